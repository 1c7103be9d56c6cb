"""Find the statements that a target names.

A target is a result's id, a Lean file or a folder of them, `File.lean:name`, `File.lean:LINE` or
`file.py:name`. Lean is started once for each file, however many targets are in it.
"""

import difflib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from harness.cores import cores
from harness.errors import InputError
from harness.hunt import notions
from harness.hunt.statements.goals import Statement
from harness.lean import catalogue, export
from harness.lean.project import Lean, checkout, enclosing_project


class Target(NamedTuple):
    """A target, taken apart. An id has no `path`; a whole file or folder has no `name`."""

    path: Path | None
    name: str | None

    @classmethod
    def of(cls, text: str) -> "Target":
        """Read a target. A name may hold colons, and so may a path."""
        if Path(text).is_dir() or text.endswith(".lean"):
            return cls(Path(text), None)
        for suffix in (".lean:", ".py:"):
            start, colon, name = text.rpartition(suffix)
            if colon and name:
                return cls(Path(start + suffix[:-1]), name)
        if text.endswith((".py", ".py:", ".lean:")):
            raise InputError(f"name the statement too, as in {text.rstrip(':')}:conjecture")
        if ":" in text:
            raise InputError(f"{text.rpartition(':')[0]} is neither a .lean file nor a .py file")
        if "/" in text:
            raise InputError(f"there is no folder {text}")
        return cls(None, text)


@dataclass(frozen=True)
class Found:
    """A statement and its file. A result's id has the `module` that declares it instead."""

    statement: Statement
    file: Path | None = None
    module: str | None = None
    #: The Lake project in which that module can be imported, if it is not the library's own.
    project: Path | None = None


def result(id_: str) -> catalogue.Result:
    """The shipped result with this id."""
    results = {result["id"]: result for result in catalogue.shipped()}
    if id_ not in results:
        close = "".join(f"; did you mean {c}?" for c in difflib.get_close_matches(id_, results, 1))
        raise InputError(f"no result has the id {id_} (formal-rl status lists them){close}")
    return results[id_]


def _by_id(id_: str) -> Found:
    """A result of the Lake project around the working folder, or else of the library."""
    root = enclosing_project(Path.cwd())
    if root and root != checkout():
        from harness.lean.audit import own_result

        if own := own_result(root, id_, notions.primitives()):
            return Found(Statement.of(own["tree"]), module=own["module"], project=root)
    found = result(id_)
    line = found["lines"] and found["lines"][0]
    return Found(replace(Statement.of(found["tree"]), line=line or None), module=found["module"])


def _lean_files(folder: Path) -> list[Path]:
    """The Lean files under a folder that may hold a `sorry`. Hidden folders, such as `.lake`, do
    not count."""
    files = []
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not path.name.startswith(".") and not path.is_symlink():
            files += _lean_files(path)
        elif (
            path.suffix == ".lean"
            and not path.name.startswith(".")
            and path.name != "lakefile.lean"
        ):
            files.append(path)
    return files


def _in_file(file: Path, names: list[str | None], alone: bool) -> Iterator[Found]:
    """The statements of one Lean file. Unless a name is `alone`, Lean's errors become a
    statement."""
    lines = [int(name) for name in names if name and name.isdecimal()]
    named = [name for name in names if name and not name.isdecimal()]
    request = export.Request(notions.primitives(), named, lines, every_sorry=None in names)
    try:
        trees = export.export_file(file, request)
    except export.FileErrors as error:
        if alone:
            raise
        trees = [*error.trees, export.failure(file.name, error.line, str(error))]
    for tree in sorted(trees, key=lambda tree: tree.get("line") or 0):
        yield Found(Statement.of(tree), file)


def find(texts: Sequence[str]) -> list[Found]:
    """The statements of some targets. Those of one file stand together, in their order there."""
    wanted: dict[Path | Target, list[str | None]] = {}
    for target in map(Target.of, texts):
        if target.path is None or target.path.suffix == ".py" and target.name:
            wanted[target] = []
        elif not target.path.is_dir():
            same = (
                p for p in wanted if isinstance(p, Path) and p.resolve() == target.path.resolve()
            )
            wanted.setdefault(next(same, target.path), []).append(target.name)
        elif files := _lean_files(target.path):
            for file in filter(export.may_have_sorry, files):
                wanted.setdefault(file, []).append(None)
        else:
            raise InputError(f"there is no Lean file in {target.path}")

    def statements(source: Path | Target) -> list[Found]:
        if isinstance(source, Path):
            return list(
                _in_file(
                    source, wanted[source], alone=len(texts) == 1 and None not in wanted[source]
                )
            )
        assert source.name
        if source.path is None:
            return [_by_id(source.name)]
        from harness.hunt.claims import from_file

        return [Found(from_file(source.path, source.name), source.path)]

    # The first file builds what the others import, and two builds at once would race.
    with ThreadPoolExecutor(cores()) as pool:
        first, *others = wanted or [None]
        found = [statements(first), *pool.map(statements, others)] if first else []
    return [item for items in found for item in items]


def load(target: str) -> Statement:
    """The one statement of a target. Only a Lean file needs Lean."""
    if len(found := find([target])) != 1:
        raise InputError(
            f"{target} has {len(found)} statements; name one, as in Mine.lean:conjecture"
        )
    return found[0].statement


def toolchain(found: Found) -> Lean:
    """The Lean that reads a statement's file or module."""
    return export.project(found.file) if found.file else Lean.find(found.project)
