"""Audit a Lean library: the axioms of every declaration, and a replay of every module.

`Formal/Meta/Audit.lean` finds the axioms and describes the results. `leanchecker` sends each
module's declarations through the kernel again. Both are skipped for compiled files that they have
already seen, which are remembered by content under `.lake/build/audit/`.
"""

import json
import math
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from harness.cores import cores
from harness.lean.catalogue import Result
from harness.lean.compiled import OLEANS, Compiled, digest, source_modules
from harness.lean.export import EXPORTER, Request, export
from harness.lean.project import Lean, output

AUDITOR = "Formal.Meta.Audit"
#: Modules to one `leanchecker` process: enough to hide its start-up, few enough to share out well.
BATCH = 8
#: Each process loads all of Lean, so their number is bounded even on a large machine.
MAX_PROCESSES = 8


@dataclass(frozen=True)
class Audit:
    """The outcome. The library passes when `problems` is empty."""

    results: list[Result]
    problems: list[str]
    declarations: int
    modules: list[str]
    #: The modules that were replayed in this run; the others had passed before.
    replayed: list[str]


def audit(lean: Lean, primitives: list[dict[str, Any]], library: str = "Formal") -> Audit:
    """Build and audit the modules under `library`. Raises `LeanError` if they do not build.

    If the kernel rejects a module, no result counts as proved.
    """
    modules = source_modules(lean.root, library)
    lean.build(*(f"+{module}" for module in [AUDITOR, EXPORTER, *modules]))
    compiled = Compiled(lean)
    cache = lean.root / ".lake" / "build" / "audit"
    cache.mkdir(parents=True, exist_ok=True)
    report = _export(lean, compiled, cache, library, modules, Request(primitives))
    unseen = [module for module in modules if not (cache / compiled.fingerprint(module)).exists()]
    rejections = _replay(lean, compiled, cache, unseen)
    if rejections:
        for result in report["results"]:
            result["proved"] = False
    problems = report["problems"] + rejections
    return Audit(report["results"], problems, report["declarations"], modules, unseen)


def _export(
    lean: Lean, compiled: Compiled, cache: Path, library: str, modules: list[str], request: Request
) -> dict[str, Any]:
    """The `Report` of `#audit`, with the tree of each result.

    The file that runs it is no `module`, so it sees every proof.
    """
    imports = [AUDITOR, EXPORTER, *modules]
    saved = (
        cache / f"{library}-{digest([request.as_json(), *map(compiled.fingerprint, imports)])}.json"
    )
    if not saved.exists():
        with TemporaryDirectory(dir=cache) as folder:
            source, target = Path(folder, "Run.lean"), Path(folder, "report.json")
            lines = [f"import {module}" for module in imports]
            command = f'#audit {library} "{target.relative_to(lean.root).as_posix()}"'
            source.write_text("\n".join([*lines, command]), encoding="utf-8")
            output(lean.run_file(source, "-DmaxHeartbeats=0"))
            fresh = json.loads(target.read_bytes())
            names = [result["lean"] for result in fresh["results"]]
            trees = export(lean, "\n".join(lines), request._replace(names=names), library)
            for result, tree in zip(fresh["results"], trees, strict=True):
                result["tree"] = tree
            target.write_text(json.dumps(fresh), encoding="utf-8")
            for outdated in cache.glob(f"{library}-*.json"):
                outdated.unlink(missing_ok=True)
            target.replace(saved)
    report: dict[str, Any] = json.loads(saved.read_bytes())
    return report


def _replay(lean: Lean, compiled: Compiled, cache: Path, modules: list[str]) -> list[str]:
    """Replay the modules on all cores, remember those that pass, and describe the failures."""
    if not modules:
        return []
    processes = min(cores(), MAX_PROCESSES)
    count = min(len(modules), processes * math.ceil(len(modules) / (processes * BATCH)))
    batches = [modules[i::count] for i in range(count)]
    rejections = []
    with (
        tqdm(total=len(modules), desc="leanchecker", unit="module", disable=None) as progress,
        ThreadPoolExecutor(processes) as pool,
    ):
        outcomes = pool.map(lambda batch: _leanchecker(lean, compiled, batch), batches)
        for batch, rejection in zip(batches, outcomes, strict=True):
            if rejection:
                rejections.append(rejection)
            else:
                for module in batch:
                    (cache / compiled.fingerprint(module)).touch()
            progress.update(len(batch))
    return rejections


def _leanchecker(lean: Lean, compiled: Compiled, modules: list[str]) -> str | None:
    """Run `leanchecker` on exactly these modules, and return its complaint if it has one.

    It takes each argument as a prefix and scans the whole toolchain for it. So it gets one prefix,
    `Replay`, which holds a copy of each module. Its threads cannot share the memory map of an
    import, so one thread to a process is the fastest.
    """
    with TemporaryDirectory() as folder:
        copies = Path(folder, "Replay")
        copies.mkdir()
        for i, module in enumerate(modules):
            for suffix, file in compiled.files(module, OLEANS).items():
                shutil.copyfile(file, copies / f"M{i}{suffix}")
        path = os.pathsep.join([lean.environment["LEAN_PATH"], folder])
        env = {"LEAN_PATH": path, "LEAN_NUM_THREADS": "1"}
        process = lean.run("leanchecker", "--verbose", "Replay", env=env)
    if process.returncode != 0:
        complaint = re.sub(r"Replay\.M(\d+)", lambda m: modules[int(m[1])], process.stderr)
        return complaint.strip() or f"leanchecker stopped with status {process.returncode}"
    replayed = set(process.stdout.split())
    missed = [module for i, module in enumerate(modules) if f"Replay.M{i}" not in replayed]
    return f"leanchecker did not replay {', '.join(missed)}" if missed else None
