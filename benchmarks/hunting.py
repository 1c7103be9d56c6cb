"""Time to the first confirmed counterexample, on the held-out half of the false statements.

Every method scores its candidates with the hunt's own evaluator, which already makes variables from
hypotheses, draws the sizes of its models as the hunt does, and confirms in exact arithmetic. So
only the search differs. Times are CPU times; a run that reaches `CAP` is a miss and counts as
`CAP`. `python benchmarks/hunting.py` prints each statement of the tuning half instead.
"""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies
from scipy.optimize import differential_evolution

from harness.arithmetic import Array
from harness.hunt.goals import Statement
from harness.hunt.models import TOLERANCE, Family
from harness.hunt.plan import Plan, plan
from harness.hunt.search import Search, row
from harness.hunt.values import TooLarge
from harness.io.output import table
from harness.lean.export import export_file

SUITE = Path(__file__).with_name("FalseStatements.lean")
#: The time that `formal-rl hunt` allows itself by default.
CAP = 5.0
SEEDS = 2


def names() -> list[str]:
    """The false statements, in order."""
    return re.findall(r"^def (\w+)", SUITE.read_text(encoding="utf-8"), re.MULTILINE)


class Stop(BaseException):
    """A counterexample is confirmed, or the time is up. No optimiser may catch this."""


Score = Callable[[Array], Array]
Peer = Callable[[Family, Score, np.random.Generator], None]


def evolution(family: Family, score: Score, rng: np.random.Generator) -> None:
    """SciPy's vectorised differential evolution, for 20 generations on each shape."""
    options: dict[str, Any] = {"vectorized": True, "updating": "deferred", "polish": False}
    bounds = [(0, 1)] * family.genes
    differential_evolution(lambda x: -score(x.T), bounds, maxiter=20, rng=rng, **options)


def targeted(family: Family, score: Score, rng: np.random.Generator) -> None:
    """Hypothesis with `target()`, for 200 examples on each shape."""
    genes = strategies.tuples(*[strategies.floats(0, 1)] * family.genes)

    @hypothesis.seed(int(rng.integers(2**32)))
    @hypothesis.settings(
        max_examples=200,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(genes)
    def attempt(x: tuple[float, ...]) -> None:
        hypothesis.target(float(score(np.array([x]))[0]))

    attempt()


def dirichlet(family: Family, score: Score, rng: np.random.Generator) -> None:
    """One batch with Dirichlet(0.2) distributions, and everything else uniform."""
    genes = rng.random((192, family.genes))
    for recipe in family.recipes:
        if recipe.distribution:
            slot = family.slots[recipe.variable]
            rows = rng.dirichlet([0.2] * slot.shape[-1], (len(genes), *slot.shape[:-1]))
            genes[:, slot.genes] = rows.reshape(len(genes), -1)
    score(genes)


def _by_peer(peer: Peer) -> Callable[[Plan, np.random.Generator, float], None]:
    def search(plan: Plan, rng: np.random.Generator, deadline: float) -> None:
        sizes = Search(plan, rng)

        def score(genes: Array) -> Array:
            arrays, fitness, satisfied, _ = family.from_genes(genes, TOLERANCE)
            sizes.satisfied += int(satisfied.sum())
            best = int(fitness.argmax())
            found = fitness[best] > 1 and family.exactly(row(arrays, best)).refutes
            if found or time.process_time() > deadline:
                raise Stop
            return fitness

        with suppress(Stop):
            while time.process_time() < deadline:
                sizes.islands[shape := sizes.draw()] = None
                with suppress(TooLarge):
                    peer(family := Family(plan, shape), score, rng)

    return search


def _hunt(plan: Plan, rng: np.random.Generator, deadline: float) -> None:
    search = Search(plan, rng)
    while not search.finished and time.process_time() < deadline:
        search.step()


METHODS = {
    "hunt": _hunt,
    "SciPy's differential evolution": _by_peer(evolution),
    "Hypothesis with target()": _by_peer(targeted),
    "sparse Dirichlet sampling": _by_peer(dirichlet),
}


def times(chosen: list[str]) -> dict[str, Array]:
    """For each method, the seconds for each statement and seed."""
    plans = [plan(Statement.of(tree).goals[0]) for tree in export_file(SUITE, chosen)]
    measured = {method: np.empty((len(plans), SEEDS)) for method in METHODS}
    for (i, seed), _ in np.ndenumerate(measured["hunt"]):
        for method, search in METHODS.items():
            start = time.process_time()
            search(plans[i], np.random.default_rng(seed), start + CAP)
            measured[method][i, seed] = min(time.process_time() - start, CAP)
    return measured


def _command(name: str) -> float:
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("formal-rl"), "hunt", f"{SUITE}:{name}"]
    if subprocess.run(command, capture_output=True).returncode != 1:
        raise RuntimeError(f"formal-rl hunt did not refute {name}")
    return time.perf_counter() - start


def rows() -> Iterator[dict[str, Any]]:
    """Each method's geometric mean, and the whole command's wall time on three statements."""
    held_out = names()[1::2]
    measured = times(held_out)
    ours = statistics.geometric_mean(measured["hunt"].flat)
    for method, seconds in measured.items():
        mean = statistics.geometric_mean(seconds.flat)
        missed = f"{(seconds >= CAP).sum()} of {seconds.size}"
        yield {"method": method, "ms": round(1000 * mean, 1), "× hunt": round(mean / ours, 1)} | {
            "runs missed": missed
        }
    whole = round(1000 * statistics.geometric_mean(map(_command, held_out[::8])))
    method = "the whole command, with Lean and shrinking"
    yield {"method": method, "ms": whole, "× hunt": "", "runs missed": ""}


if __name__ == "__main__":
    tuning = times(names()[::2])
    medians = {method: np.round(1000 * np.median(s, axis=1)) for method, s in tuning.items()}
    print(
        table(
            [{"ms": n} | {m: x[i] for m, x in medians.items()} for i, n in enumerate(names()[::2])]
        )
    )
    print({method: 1000 * statistics.geometric_mean(s.flat) for method, s in tuning.items()})
