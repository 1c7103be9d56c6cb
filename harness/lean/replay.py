"""Have `leanchecker` send the declarations of modules through the kernel again.

A module that passes is remembered by its fingerprint, and not replayed again. This needs the
standard library alone, so that `make check` can start it before the Python packages are installed.
"""

import math
import os
import re
import shutil
import sys
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.cores import cores
from harness.lean.compiled import OLEANS, Compiled, cache_folder
from harness.lean.project import Lean

#: Modules to one `leanchecker` process: enough to hide its start-up, few enough to share out well.
BATCH = 8
#: Each process loads all of Lean, so their number is bounded even on a large machine.
MAX_PROCESSES = 8


def build_and_replay(lean: Lean, modules: Collection[str], *arguments: str) -> list[str]:
    """Run `lake build` with these arguments, and replay those of `modules` that it compiles.

    Half of the cores replay while Lake goes on. This only gains time: a module that is rejected, or
    still waiting at the end, is left to `replay`. Returns the modules that passed.
    """
    compiled = cache(lambda: Compiled(lean))  # It starts Lake, so it waits until it is needed.
    waiting: list[str] = []
    passed: list[str] = []

    def check(batch: list[str]) -> None:
        batch = unseen(lean, compiled(), batch)
        if batch and not _check(lean, compiled(), batch):
            passed.extend(batch)

    pool = ThreadPoolExecutor(min(math.ceil(cores() / 2), MAX_PROCESSES))
    try:
        for module in lean.building(*arguments):
            waiting += [module] if module in modules else []
            if len(waiting) == BATCH:
                pool.submit(check, waiting)
                waiting = []
    finally:
        pool.shutdown(cancel_futures=True)
    return passed


def unseen(lean: Lean, compiled: Compiled, modules: Collection[str]) -> list[str]:
    """Those of the modules that have not passed as they are now."""
    folder = cache_folder(lean.root)
    return [module for module in modules if not (folder / compiled.fingerprint(module)).exists()]


def replay(lean: Lean, compiled: Compiled, modules: list[str]) -> list[str]:
    """Replay the modules on all cores, and describe the failures."""
    if not modules:
        return []
    print(f"Replaying {len(modules)} module{'s' * (len(modules) > 1)}", file=sys.stderr)
    processes = min(cores(), MAX_PROCESSES)
    count = min(len(modules), processes * math.ceil(len(modules) / (processes * BATCH)))
    batches = [modules[i::count] for i in range(count)]
    with ThreadPoolExecutor(processes) as pool:
        return list(filter(None, pool.map(lambda batch: _check(lean, compiled, batch), batches)))


def _check(lean: Lean, compiled: Compiled, modules: list[str]) -> str | None:
    """Replay the modules, and remember them if they pass. Otherwise return the complaint."""
    marks = [cache_folder(lean.root) / compiled.fingerprint(module) for module in modules]
    if complaint := _leanchecker(lean, compiled, modules):
        return complaint
    for mark in marks:
        mark.touch()
    return None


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
