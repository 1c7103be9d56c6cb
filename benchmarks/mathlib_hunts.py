"""Hunts on Mathlib's statements: miniF2F, and beside `plausible`.

    python benchmarks/mathlib_hunts.py PROJECT plausible
    python benchmarks/mathlib_hunts.py PROJECT minif2f CHECKOUT

PROJECT is a Lake project that requires this one and has Mathlib built. CHECKOUT is a copy of
yangky11/miniF2F-lean4. Neither is here, so `run.py` leaves this benchmark out.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness.hunt import certificate, notions
from harness.hunt.hunt import Verdict, hunt
from harness.hunt.statements.goals import Statement
from harness.io.output import table
from harness.lean import export
from harness.lean.project import Lean, output
from harness.lean.tree import Tree

#: The hunt of one statement of miniF2F ends at the first of these.
EVALUATIONS, SECONDS = 3000, 1
#: What each file of miniF2F opens.
OPENS = "open BigOperators Real Nat Topology Rat\n"
BESIDE_PLAUSIBLE = Path(__file__).with_name("Plausible.lean")


def _built_mathlib(lean: Lean) -> list[str]:
    """The modules of Mathlib that the project has built. They stand for `import Mathlib`."""
    folders = [lean.root / entry for entry in lean.environment["LEAN_PATH"].split(os.pathsep)]
    files = (f.relative_to(folder) for folder in folders for f in folder.glob("Mathlib/**/*.olean"))
    modules = sorted(".".join(file.with_suffix("").parts) for file in files)
    output(lean.run_lake("build", "--no-build", *modules))  # Stop, rather than rebuild one.
    return modules


def _lines_with_errors(errors: str) -> set[int]:
    return {int(line) for line in re.findall(r"^\w+\.lean:(\d+):\d+: error", errors, re.MULTILINE)}


def _exported(lean: Lean, header: str, theorems: dict[str, str]) -> tuple[list[Tree], set[str]]:
    """The trees of some theorems, from one start of Lean, and the names of those with errors."""
    text = header + "".join(theorems.values())
    try:
        request = export.Request(notions.primitives(), list(theorems))
        return export.export(lean, text, request, "MiniF2F.lean"), set()
    except export.FileErrors as error:
        owners = [""] * (header.count("\n") + 1)
        owners += [name for name, source in theorems.items() for _ in source.splitlines()]
        return error.trees, {owners[line] for line in _lines_with_errors(str(error))}


def minif2f(lean: Lean, checkout: Path) -> Iterator[dict[str, Any]]:
    """How many statements end in each way. A refutation counts apart if Lean accepts it."""
    files = sorted(checkout.glob("MiniF2F/*/*.lean"))
    theorems = {f.stem: f.read_text(encoding="utf-8").partition(OPENS)[2] + "\n" for f in files}
    modules = _built_mathlib(lean)
    header = "".join(f"import {module}\n" for module in modules) + OPENS
    trees, broken = _exported(lean, header, theorems)
    ends = dict.fromkeys(theorems, "cannot be evaluated") | dict.fromkeys(broken, "Lean rejects it")
    proofs = {}
    for statement in (Statement.of(tree) for tree in trees if tree["name"] not in broken):
        name = statement.name
        if reason := statement.obstacle():
            print(f"{name}: {reason}", file=sys.stderr)
            continue
        outcome = hunt(statement, evaluations=EVALUATIONS, seconds=SECONDS)
        ends[name] = outcome.verdict.value
        print(f"{name}: {ends[name]}; {outcome.cause}", file=sys.stderr)
        if witness := outcome.verdict is Verdict.REFUTED and outcome.counterexample:
            proofs[name] = certificate.theorem(
                f"not_{name}", statement, witness, Fraction(1), False
            )
    rules = "".join(f"import {module}\n" for module in export.rule_modules(lean, header))
    for name, proof in proofs.items():
        text = rules + header + theorems[name] + proof
        complaint = certificate.check(lean, text, [f"not_{name}"])
        ends[name] = f"refuted, {'NOT ' * bool(complaint)}certified"
        print(proof, complaint or "Lean accepts it.", sep="\n", file=sys.stderr)
    print(f"{len(files)} statements, with {len(modules)} modules of Mathlib.")
    return ({"end": end, "statements": count} for end, count in Counter(ends.values()).items())


def _timed(run: Callable[[], set[int]]) -> tuple[set[int], float, float]:
    """The result of `run`, and the seconds that its processes took, of CPU and on the clock."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu, clock = used(), time.monotonic()
    return run(), used() - cpu, time.monotonic() - clock


def plausible(lean: Lean) -> Iterator[dict[str, Any]]:
    """How many statements each way refutes, and its time for the whole file."""
    source = BESIDE_PLAUSIBLE.read_text(encoding="utf-8")
    rules = "".join(f"import {module}\n" for module in export.rule_modules(lean, source))
    lean.build(*export.rule_modules(lean, source))

    def by_tactic(tactic: str, refutes: str, imports: str = "") -> set[int]:
        """The lines on which the tactic says that it `refutes` the statement."""
        text = imports + source.replace("by sorry", f"by {tactic}")
        errors = re.split(
            r"^(?=Input\.lean:)", lean.elaborate(text, "Input.lean").errors, flags=re.M
        )
        lines = _lines_with_errors("".join(error for error in errors if refutes in error))
        return {line - imports.count("\n") for line in lines}

    def by_command() -> set[int]:
        with TemporaryDirectory(dir=lean.root) as folder:
            (file := Path(folder, "Input.lean")).write_text(source, encoding="utf-8")
            command = [Path(sys.executable).with_name("formal-rl"), "hunt", file, "--json"]
            said = json.loads(subprocess.run(command, capture_output=True).stdout)
        return {item["line"] for item in said if item["refuted"]}

    seeded = "plausible (config := { randomSeed := some 0 })"
    ways = {
        "`plausible`": lambda: by_tactic(seeded, "Found a counter-example"),
        "`formal-rl hunt`": by_command,
        "`by hunt`, certified": lambda: by_tactic("hunt", "Lean has checked", rules),
        "`sorry` alone": lambda: by_tactic("sorry", "refuted"),
    }
    results = {name: _timed(way) for name, way in ways.items()}
    for name, (refuted, cpu, clock) in results.items():
        yield {
            "way": name,
            "refuted": f"{len(refuted)} of {source.count('by sorry')}",
            "missed, of plausible's": len(results["`plausible`"][0] - refuted),
            "CPU, s": round(cpu, 1),
            "clock, s": round(clock, 1),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    benchmarks = parser.add_subparsers(dest="benchmark", required=True)
    benchmarks.add_parser("plausible")
    benchmarks.add_parser("minif2f").add_argument("checkout", type=Path)
    args = parser.parse_args()
    project = Lean.find(args.project)
    found = minif2f(project, args.checkout) if args.benchmark == "minif2f" else plausible(project)
    print(table(list(found), "github"))
