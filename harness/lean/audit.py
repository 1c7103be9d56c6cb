"""Audit a Lake project: the axioms of every declaration, and a replay of every module.

`Formal/Meta/Audit.lean` finds the axioms and describes the results, and `harness.lean.replay` has
the kernel check each module again. Both are skipped for compiled files that they have already
seen, which are remembered by content under `.lake/build/audit/`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypedDict

from harness.errors import InputError
from harness.lean import catalogue
from harness.lean.catalogue import Result
from harness.lean.compiled import Compiled, cache_folder, digest, source_modules, store
from harness.lean.libraries import lean_files, own_modules
from harness.lean.project import LIBRARIES, Lean, LeanError, LeanUnavailable, is_formal_rl, output
from harness.lean.replay import build_and_replay, replay, unseen

#: What the audit imports: its command, and the library's rules for the export of statements.
TOOLS = ("Formal.Meta.Audit", "Formal.Meta.Certificate")
#: A line that starts with attributes, of which one is `result`.
_MARK = re.compile(rb'^\s*(?:@|attribute\s*)\[[^]]*\bresult\s+"', re.MULTILINE)

Primitives = list[dict[str, Any]]


@dataclass(frozen=True)
class Audit:
    """The outcome. The library passes when `problems` is empty."""

    results: list[Result]
    problems: list[str]
    declarations: int
    modules: list[str]
    #: The modules that were replayed in this run; the others had passed before.
    replayed: list[str]


class _Report(TypedDict):
    """The `Report` of `Formal/Meta/Audit.lean`."""

    results: list[Result]
    problems: list[str]
    declarations: list[tuple[str, int]]


def audit(
    lean: Lean, primitives: Primitives, library: str | None = None, *, wfail: bool = False
) -> Audit:
    """Build and audit every module of the project, or only those under `library`.

    `Formal` and `Hunt` are audited together. Raises `LeanError` if the modules do not build or,
    with `wfail`, if one has a warning. If the kernel rejects a module, no result counts as proved.
    """
    if library is None or (library in LIBRARIES and is_formal_rl(lean.root)):
        sources = own_modules(lean)
        modules, strays = list(sources), _strays(lean.root, sources.values())
    else:
        modules, strays = source_modules(lean.root, library), []
    with _needing_formal_rl(lean):
        early = build_and_replay(lean, modules, *["--wfail"] * wfail, *_targets(modules))
    compiled = Compiled(lean)
    late = unseen(lean, compiled, modules)
    with ThreadPoolExecutor(1) as pool:
        replaying = pool.submit(replay, lean, compiled, late)
        report = _remembered(lean, compiled, primitives, modules, "audit")
        rejections = replaying.result()
    if rejections:
        for result in report["results"]:
            result["proved"] = False
    problems = report["problems"] + _shared_ids(report["results"]) + strays + rejections
    declarations = sum(count for _, count in report["declarations"])
    return Audit(report["results"], problems, declarations, modules, sorted({*early, *late}))


def own_result(root: Path, id_: str, primitives: Primitives) -> Result | None:
    """The result with this id that the project at `root` declares itself, if there is one.

    Only the modules that mention the id are built, if any do, so a fault elsewhere does no harm.
    Nothing is replayed: this is for the statement, and `proved` speaks of the axioms alone.
    """
    quoted = json.dumps(id_, ensure_ascii=False).encode()
    mentions = {file.resolve() for file in lean_files(root) if quoted in file.read_bytes()}
    if not mentions and any(result["id"] == id_ for result in catalogue.shipped()):
        return None
    try:
        lean = Lean.find(root)
        sources = own_modules(lean)
        modules = [m for m, file in sources.items() if file.resolve() in mentions or not mentions]
        if not modules:
            return None
        with _needing_formal_rl(lean):
            lean.build(*_targets(modules))
        report = _remembered(lean, Compiled(lean), primitives, modules, digest(modules))
    except LeanUnavailable:
        if mentions:
            raise
        return None
    except LeanError as error:
        raise InputError(f"the project in {root} must build, to find {id_}:\n{error}") from error
    found = [result for result in report["results"] if result["id"] == id_]
    if clashes := _shared_ids(found):
        raise InputError(clashes[0])
    return found[0] if found else None


def _strays(root: Path, sources: Iterable[Path]) -> list[str]:
    """A sentence for each file that marks a result, but that Lake cannot build."""
    if is_formal_rl(root):  # Its tests and its bridge to Mathlib are outside the audit.
        return []
    known = {file.resolve() for file in sources}
    return [
        f"{file.relative_to(root)} marks a result, but belongs to no library of the lakefile"
        for file in lean_files(root)
        if file.resolve() not in known and _MARK.search(file.read_bytes())
    ]


def _targets(modules: list[str]) -> list[str]:
    return [f"+{module}" for module in [*TOOLS, *modules]]


@contextmanager
def _needing_formal_rl(lean: Lean) -> Iterator[None]:
    """Name the cause if Lake does not know the audit's own module."""
    try:
        yield
    except LeanError as error:
        if f"unknown module `{TOOLS[0]}`" in str(error):
            raise LeanUnavailable(
                f"the project in {lean.root} does not `require` formal-rl, so it has no results"
            ) from error
        raise


def _shared_ids(results: list[Result]) -> list[str]:
    """A sentence for each id that is used twice. The results are in the order of their ids."""
    return [
        f"{a['lean']} in {a['module']} and {b['lean']} in {b['module']} share the id {a['id']}"
        for a, b in pairwise(results)
        if a["id"] == b["id"]
    ]


def _remembered(
    lean: Lean, compiled: Compiled, primitives: Primitives, modules: list[str], name: str
) -> _Report:
    """The report on some built modules. It is kept under `name` until one of them changes."""
    request = json.dumps({"modules": modules, "primitives": primitives})
    key = digest([request, *map(compiled.fingerprint, [*TOOLS, *modules])])
    compiled.save()
    folder = cache_folder(lean.root)
    saved = folder / f"{name}-{key}.json"
    if not saved.exists():
        fresh = _merged(_reports(lean, request, modules))
        for outdated in folder.glob(f"{name}-*.json"):
            outdated.unlink(missing_ok=True)
        store(saved, fresh)
    report: _Report = json.loads(saved.read_bytes())
    return report


def _reports(lean: Lean, request: str, modules: list[str]) -> list[_Report]:
    """Run `#audit` on the modules, in a file that is no `module` and so sees every proof.

    Two modules that declare one name cannot be imported together. Then each half gets a run.
    """
    with TemporaryDirectory(dir=cache_folder(lean.root)) as folder:
        source, asked, answer = (Path(folder, n) for n in ("Run.lean", "in.json", "out.json"))
        paths = " ".join(f'"{file.relative_to(lean.root).as_posix()}"' for file in (asked, answer))
        lines = [f"import {module}" for module in [*TOOLS, *modules]]
        source.write_text("\n".join([*lines, f"open Formal.Meta in #audit {paths}"]), "utf-8")
        asked.write_text(request, "utf-8")
        process = lean.run_file(source)
        if len(modules) < 2 or "environment already contains" not in process.stdout:
            output(process)
            return [json.loads(answer.read_bytes())]
    half = len(modules) // 2
    return _reports(lean, request, modules[:half]) + _reports(lean, request, modules[half:])


def _merged(reports: list[_Report]) -> _Report:
    """One report from several, in which a module may recur. Results are in the order of ids."""
    results = {(r["id"], r["lean"], r["module"]): r for each in reports for r in each["results"]}
    sizes = {module: count for each in reports for module, count in each["declarations"]}
    return {
        "results": [results[key] for key in sorted(results)],
        "problems": sorted({problem for each in reports for problem in each["problems"]}),
        "declarations": list(sizes.items()),
    }
