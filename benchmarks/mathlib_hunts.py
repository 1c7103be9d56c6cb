"""Hunts on Mathlib's statements: miniF2F, Mathlib's own theorems, and beside `plausible`.

    python benchmarks/mathlib_hunts.py PROJECT plausible
    python benchmarks/mathlib_hunts.py PROJECT theorems SEED
    python benchmarks/mathlib_hunts.py PROJECT minif2f CHECKOUT

PROJECT is a Lake project that requires this one and has Mathlib built. CHECKOUT is a copy of
yangky11/miniF2F-lean4. Neither is here, so `run.py` leaves this benchmark out.
"""

import argparse
import json
import os
import random
import re
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness.hunt import certificate, notions
from harness.hunt.hunt import hunt
from harness.hunt.statements.goals import Statement
from harness.hunt.witness import Witness
from harness.io.output import table
from harness.lean import export
from harness.lean.project import Lean, LeanError, output
from harness.lean.tree import Tree

#: The hunt of one statement of miniF2F or of Mathlib ends at the first of these.
EVALUATIONS, SECONDS = 3000, 1
#: What each file of miniF2F opens.
OPENS = "open BigOperators Real Nat Topology Rat\n"
BESIDE_PLAUSIBLE = Path(__file__).with_name("Plausible.lean")
UNEVALUATED = "cannot be evaluated"
#: How many theorems are drawn from these modules, whose notions the hunt has rules for.
SAMPLED = 1000
SAMPLED_MODULES = [
    *("Data.NNReal.Defs", "Data.ENNReal.Operations", "Data.ENNReal.Inv", "Data.ENNReal.Real"),
    *("Data.ENNReal.BigOperators", "Data.Finset.Card", "Order.Interval.Finset.Nat"),
    *("Algebra.Order.Archimedean.Real.Basic", "Algebra.Order.Field.Basic", "Analysis.Real.Sqrt"),
    *("Analysis.SpecialFunctions.Log.Basic", "Analysis.SpecialFunctions.Pow.Real"),
    *("Analysis.SpecialFunctions.Pow.NNReal", "Analysis.SpecificLimits.Basic"),
    *("MeasureTheory.Measure.Real", "MeasureTheory.Integral.Lebesgue.Basic"),
    *("Probability.Kernel.Composition.MeasureComp", "Probability.Moments.Variance"),
    *("Probability.ProbabilityMassFunction.Monad", "Topology.Algebra.InfiniteSum.ENNReal"),
]


def _imports(modules: Iterable[str]) -> str:
    return "".join(f"import {module}\n" for module in modules)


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


def _hunted(trees: list[Tree]) -> Iterator[tuple[Statement, str, Witness | None]]:
    """Each statement, how its short hunt ends, and the model if that refutes it."""
    for statement in map(Statement.of, trees):
        if reason := statement.obstacle():
            print(f"{statement.name}: {reason}", file=sys.stderr)
            yield statement, UNEVALUATED, None
            continue
        outcome = hunt(statement, evaluations=EVALUATIONS, seconds=SECONDS)
        print(f"{statement.name}: {outcome.verdict}; {outcome.cause}", file=sys.stderr)
        if statement.negates:  # It denies a `∀`, so a counterexample to that is in its favour.
            yield statement, "held" if outcome.counterexample else "inconclusive", None
        else:
            yield statement, outcome.verdict.value, outcome.counterexample


def _counted(ends: dict[str, str]) -> Iterator[dict[str, Any]]:
    counts = Counter(ends.values()).most_common()
    return ({"end": end, "statements": count} for end, count in [*counts, ("all", len(ends))])


def minif2f(lean: Lean, checkout: Path) -> Iterator[dict[str, Any]]:
    """How many statements end in each way. A refutation counts apart if Lean accepts it."""
    files = sorted(checkout.glob("MiniF2F/*/*.lean"))
    theorems = {f.stem: f.read_text(encoding="utf-8").partition(OPENS)[2] + "\n" for f in files}
    modules = _built_mathlib(lean)
    print(f"{len(modules)} modules of Mathlib are built.")
    header = _imports(modules) + OPENS
    trees, broken = _exported(lean, header, theorems)
    ends = dict.fromkeys(theorems, UNEVALUATED) | dict.fromkeys(broken, "Lean rejects it")
    rules = _imports(export.rule_modules(lean, header))
    for statement, end, witness in _hunted([t for t in trees if t["name"] not in broken]):
        ends[name := statement.name] = end
        if witness:
            proof = certificate.theorem("no", statement, witness, Fraction(1), False)
            complaint = certificate.check(lean, rules + header + theorems[name] + proof, ["no"])
            ends[name] += f", {'NOT ' * bool(complaint)}certified"
            print(proof, complaint or "Lean accepts it.", sep="\n", file=sys.stderr)
    return _counted(ends)


def theorems(lean: Lean, seed: int) -> Iterator[dict[str, Any]]:
    """The same for a sample of Mathlib's own theorems, where any refutation is a fault."""
    header = _imports(f"Mathlib.{module}" for module in SAMPLED_MODULES)
    listing = f"""{header}run_meta do
      let env ← Lean.getEnv
      for (module, data) in env.header.moduleNames.zip env.header.moduleData do
        if {json.dumps(SAMPLED_MODULES)}.any (s!"Mathlib.{{·}}" == toString module) then
          for info in data.constants do
            if info.type.isForall && !info.name.isInternalDetail && (← Lean.Meta.isProp info.type)
            then Lean.logInfo (toString info.name)"""
    names = random.Random(seed).sample(sorted(lean.elaborate(listing, "Names.lean").notes), SAMPLED)
    trees = export.export(lean, header, export.Request(notions.primitives(), names), "Names.lean")
    return _counted({statement.name: end for statement, end, _ in _hunted(trees)})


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
    rules = _imports(export.rule_modules(lean, source))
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

    if errors := lean.elaborate(source, "Input.lean").errors:
        raise LeanError(errors)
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
    benchmarks.add_parser("theorems").add_argument("seed", type=int)
    args = vars(parser.parse_args())
    run: Any = {f.__name__: f for f in (minif2f, theorems, plausible)}[args.pop("benchmark")]
    print(table(list(run(Lean.find(args.pop("project")), **args)), "github"))
