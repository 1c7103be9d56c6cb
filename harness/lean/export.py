"""Have Lean export statements as trees."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness.errors import InputError
from harness.hunt.vocabulary import LIMITS, PREDICATES, RULES, VOCABULARY
from harness.io import sources
from harness.lean.project import Lean, enclosing_project
from harness.lean.tree import Tree

EXPORTER = "Formal.Meta.Export"
_COMMENT = r"--[^\n]*|/-(?![-!]).*?-/"
_HEADER = re.compile(rf"(?:\s|{_COMMENT})*(?:module\b)?", re.DOTALL)


def request(targets: list[str]) -> str:
    """The `Request` of `Formal/Meta/ExportTree.lean`."""
    vocabulary = [[name, entry.arity] for name, entry in VOCABULARY.items()]
    vocabulary += [[name, arity] for name, (arity, _) in RULES.items()]
    lists = {"vocabulary": vocabulary, "predicates": list(PREDICATES), "limits": LIMITS}
    return json.dumps({**lists, "targets": targets})


def split_header(source: str) -> tuple[str, str]:
    """A Lean file, cut where an import may be added: after its opening comments and `module`."""
    header = _HEADER.match(source)
    start = header.end() if header else 0
    return source[:start], source[start:]


def export(lean: Lean, source: str, targets: list[str], label: str) -> list[Tree]:
    """The trees of `targets`, in a file with the text `source`. Its imports are built first.

    The exporter's import is put on an existing line, so Lean's messages keep their line numbers.
    """
    header, rest = split_header(source)
    with TemporaryDirectory() as folder:
        asked, answer = Path(folder, "in.json"), Path(folder, "out.json")
        asked.write_text(request(targets), encoding="utf-8")
        command = f"#export_statements {json.dumps(str(asked))} {json.dumps(str(answer))}"
        errors = lean.elaborate(f"{header} import {EXPORTER} {rest}\n{command}\n", label).errors
        if not answer.exists():
            raise InputError(f"Lean could not read {label}:\n{errors}")
        trees: list[Any] = json.loads(answer.read_bytes())
    # A proof that fails does no harm. A statement that fails is missing, or holds a `sorry`.
    if errors and any("nodes" not in t or "sorryAx" in json.dumps(t) for t in trees):
        raise InputError(f"Lean found errors in {label}:\n{errors}")
    return [t if "nodes" in t else _failure(n, t) for n, t in zip(targets, trees, strict=True)]


def _failure(name: str, answer: dict[str, Any]) -> Tree:
    """The tree of a statement that could not be exported at all."""
    found = " or ".join(answer.get("candidates", []))
    what = answer.get("error") or (f"it could be {found}" if found else "no such name is declared")
    data: dict[str, Any] = {"kind": "failure", "what": what, "inside": []}
    return {"name": name, "root": 0, "nodes": [["unknown", [], data]]}


def project(file: Path) -> Lean:
    """The toolchain for a user's file: that of its Lake project, or else of the library."""
    return Lean.find(enclosing_project(file))


def export_file(file: Path, targets: list[str]) -> list[Tree]:
    """The trees of theorems or propositions in a Lean file."""
    source = sources.text(file)
    return export(project(file), source, targets, str(file))
