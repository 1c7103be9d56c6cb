"""Have Lean export the statements of a file as trees. `Hunt/Export/File.lean` is the other side."""

import json
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from harness.errors import InputError
from harness.io import sources
from harness.lean.compiled import module_path, source_imports, source_modules
from harness.lean.project import Lean, enclosing_project
from harness.lean.tree import Tree

EXPORTER = "Hunt.Export.File"
#: For a file that imports a module of the first library, the module that gathers its rules.
RULES = {"Formal": "Formal.Meta.Certificate"}
#: The rules for Mathlib's notions are in this module and in those below it.
MATHLIB_RULES = "FormalMathlib.Hunt"

#: A module of rules marks the imports that define its notions.
_TRIGGER = re.compile(r"^public import (\S+) +-- trigger$", re.MULTILINE)
_ANSWER = "hunt tree: "
_COMMENT = r"--[^\n]*|/-(?![-!]).*?-/"
_HEADER = re.compile(rf"(?:\s|{_COMMENT})*(?:module\b)?", re.DOTALL)


class Request(NamedTuple):
    """What to export from a file: declarations by name, lines, or the goal of every `sorry`."""

    primitives: list[dict[str, Any]]
    names: Sequence[str] = ()
    lines: Sequence[int] = ()
    every_sorry: bool = False

    def as_json(self) -> str:
        """The `Request` of `Hunt/Export/File.lean`."""
        keys = "primitives", "names", "lines", "everySorry"
        return json.dumps(dict(zip(keys, self, strict=True)))


class FileErrors(InputError):
    """Lean found errors that may have cost a statement. `trees` are those that it did export."""

    def __init__(self, message: str, line: int | None, trees: list[Tree]) -> None:
        super().__init__(message)
        self.line, self.trees = line, trees


def failure(name: str, line: int | None, reason: str) -> Tree:
    """The tree of a statement that could not be exported at all."""
    return {"name": name, "line": line, "root": 0, "nodes": [["failure", [], reason]]}


def _is_failure(tree: Tree) -> bool:
    return bool(tree["nodes"][tree["root"]][0] == "failure")


def split_header(source: str) -> tuple[str, str]:
    """A Lean file, cut where an import may be added: after its opening comments and `module`."""
    header = _HEADER.match(source)
    start = header.end() if header else 0
    return source[:start], source[start:]


def mathlib_rules(root: Path, imported: Collection[str]) -> list[str]:
    """The modules of rules for the notions of Mathlib that are `imported`, from the sources of
    formal-rl at `root`. One that another of them imports is left out."""
    texts = {
        module: (root / f"{module_path(module)}.lean").read_text(encoding="utf-8")
        for module in source_modules(root, MATHLIB_RULES)
    }
    triggers = {module: found for module in texts if (found := _TRIGGER.findall(texts[module]))}
    wanted = [module for module in triggers if all(m in imported for m in triggers[module])]
    if wanted and len(wanted) == len(triggers):
        return [MATHLIB_RULES]
    implied = {other for module in wanted for other in source_imports(texts[module])}
    return [module for module in wanted if module not in implied]


def rule_modules(lean: Lean, source: str) -> list[str]:
    """The modules that hold the rules of the libraries that a text may draw on."""
    imported = set(lean.imports(source))
    roots = {module.partition(".")[0] for module in imported}
    modules = [module for root, module in RULES.items() if root in roots]
    if "Mathlib" in roots:
        for folder in lean.environment["LEAN_SRC_PATH"].split(os.pathsep):
            modules += mathlib_rules(lean.root / folder, imported)
    return list(dict.fromkeys(modules))


def _at_line(line: int, sorries: list[Tree], declarations: list[Tree]) -> list[Tree]:
    """The `sorry`s of a line, or else the next ones of its command, or else its declaration."""
    later = [t for t in sorries if t["command"][0] <= line <= (t["line"] or 0)]
    nearest = min((tree["line"] or 0 for tree in later), default=None)
    found = [tree for tree in later if tree["line"] == nearest]
    found = found or [tree for tree in declarations if tree["target"] == line]
    return found or [failure(f"line {line}", line, "no statement stands on that line")]


def _chosen(request: Request, answers: list[Tree]) -> list[Tree]:
    """The trees that were asked for, each once: the named ones in order, and then the others."""
    sorries = [tree for tree in answers if "command" in tree]
    declarations = [tree for tree in answers if "command" not in tree]
    chosen = [tree for tree in declarations if isinstance(tree["target"], str)]
    chosen += sorries if request.every_sorry else []
    for line in request.lines:
        chosen += _at_line(line, sorries, declarations)
    unique: dict[str, Tree] = {}
    for tree in chosen:
        unique.setdefault(
            json.dumps(
                [
                    tree["name"],
                    tree.get("goal") and tree["line"],
                    tree["nodes"],
                    tree.get("command") if tree["name"] == "example" else None,
                ]
            ),
            tree,
        )
    return list(unique.values())


def _one_line_up(tree: Tree) -> Tree:
    """A tree with each of its line numbers lowered by one."""
    lowered = tree.copy()
    for key in ("line", "target"):
        if isinstance(number := tree.get(key), int):
            lowered[key] = number - 1
    if "command" in tree:
        lowered["command"] = [line - 1 for line in tree["command"]]
    return lowered


def export(
    lean: Lean, source: str, request: Request, label: str, file: Path | None = None
) -> list[Tree]:
    """The trees of a text, which stands for `file` if that is given. Its imports are built first.

    The added imports take one line, which is left out again of every line number.
    """
    header, rest = split_header(source)
    added = "".join(f" import {module}" for module in [EXPORTER, *rule_modules(lean, source)])
    text = f"{header}{added}\n{rest}\nopen Hunt.Export in #export_statements\n"
    with TemporaryDirectory() as folder:
        moved = request._replace(lines=[line + 1 for line in request.lines])
        (asked := Path(folder, "request.json")).write_text(moved.as_json(), encoding="utf-8")
        errors, notes = lean.elaborate(text, label, file, {"HUNT_REQUEST": str(asked)})
    answers = [json.loads(n.removeprefix(_ANSWER)) for n in notes if n.startswith(_ANSWER)]
    place = re.compile(rf"^{re.escape(label)}:(\d+):", re.MULTILINE)
    errors = place.sub(lambda found: f"{label}:{max(int(found[1]) - 1, 1)}:", errors)
    line = int(first[1]) if (first := place.match(errors)) else None
    if None not in answers:
        advice = "\nTo hunt in a Lake project, `require` formal-rl in its lakefile." * (
            EXPORTER in errors or "'Hunt'" in errors
        )
        raise FileErrors(
            f"Lean could not read {label}:\n{errors or 'it stops before its end'}{advice}", line, []
        )
    trees = _chosen(request, [_one_line_up(tree) for tree in answers if tree])
    # A proof that fails does no harm to a statement that is named. But it may hide a `sorry`.
    if errors and (request.every_sorry or any(map(_is_failure, trees))):
        raise FileErrors(
            f"Lean found errors in {label}:\n{errors}",
            line,
            [t for t in trees if not _is_failure(t)],
        )
    return trees


def project(file: Path) -> Lean:
    """The toolchain for a user's file: that of its Lake project, or else of the library."""
    return Lean.find(enclosing_project(file))


def may_have_sorry(file: Path) -> bool:
    """Whether a file has a word that leaves a goal open. Lean need not be started for one
    without."""
    return bool(re.search(r"\b(sorry|admit|hunt|stop)\b", sources.text(file)))


def export_file(file: Path, request: Request) -> list[Tree]:
    """The trees of a Lean file."""
    source = sources.text(file)
    return export(project(file), source, request, str(file), file)
