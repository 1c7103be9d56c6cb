"""Time to the first confirmed counterexample, on false statements that no tuning has touched.

Every method scores its candidates with the hunt's own evaluator, which already makes variables from
hypotheses, draws the shapes of its models as the hunt does, and confirms in exact arithmetic. So
only the search differs. Times are CPU times; a run that reaches `CAP` is a miss and counts as
`CAP`.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies
from scipy.optimize import differential_evolution
from verdicts import ROUNDS, labelled

from harness.arithmetic import Array
from harness.hunt.notions.values import TooLarge
from harness.hunt.search.family import Family, NoModels
from harness.hunt.search.plan import Plan
from harness.hunt.search.scoring import Status
from harness.hunt.search.search import Search
from harness.hunt.search.shapes import Shapes
from harness.hunt.statements.goals import Statement

#: The seconds of one run.
CAP = 1.0
#: The table gives the share of statements that each method has refuted after these seconds.
MARKS = 0.01, 0.03, 0.1, 0.3, CAP
#: A peer's first shapes are plain, and then each size is a rare one with this chance, as in a hunt.
PLAIN_SHAPES, RARITY = 4, 0.15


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

    with suppress(hypothesis.errors.Unsatisfiable):  # The shape has more genes than it can draw.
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


def _fitness(status: Array, closeness: Array) -> Array:
    """One number for an optimiser: models that meet the hypotheses rank above all others."""
    known = np.nan_to_num(closeness, nan=-1)
    return np.where(status == Status.TESTED, np.clip(known, -1, 2), np.tanh(known) - 2)


def _by_peer(peer: Peer) -> Callable[[list[Plan], np.random.Generator, float], None]:
    def search(plans: list[Plan], rng: np.random.Generator, deadline: float) -> None:
        def score(genes: Array) -> Array:
            batch = family.from_genes(genes)
            fitness = _fitness(batch.status, batch.closeness)
            suspects = np.flatnonzero(batch.seems_false & (batch.status == Status.TESTED))
            if len(suspects):
                closest = int(suspects[fitness[suspects].argmax()])
                if family.exactly(batch.model(closest)).refutes:
                    raise Stop
            if time.process_time() > deadline:
                raise Stop
            return fitness

        with suppress(Stop):
            turn = 0
            while time.process_time() < deadline:
                plan, drawn = plans[turn % len(plans)], turn // len(plans)
                shapes, varied, turn = Shapes(plan, rng), drawn >= PLAIN_SHAPES, turn + 1
                shape = shapes.draw(RARITY * varied, varied) if drawn else shapes.first()
                with suppress(TooLarge, NoModels):
                    if (family := Family(plan, shape)).genes:
                        peer(family, score, rng)
                    else:
                        score(np.empty((1, 0)))

    return search


def _hunt(plans: list[Plan], rng: np.random.Generator, deadline: float) -> None:
    searches = [Search(plan, rng) for plan in plans]
    while time.process_time() < deadline:
        for search in searches:
            search.step()
            if search.evidence.counterexample:
                return


METHODS = {
    "hunt": _hunt,
    "SciPy's differential evolution": _by_peer(evolution),
    "Hypothesis with target()": _by_peer(targeted),
    "sparse Dirichlet sampling": _by_peer(dirichlet),
}


def _seconds(method: str, statement: Statement) -> float:
    plans = [Plan(goal) for goal in statement.goals if not goal.obstacle()]
    if not plans:
        return CAP
    start = time.process_time()
    METHODS[method](plans, np.random.default_rng(0), start + CAP)
    return min(time.process_time() - start, CAP)


def rows() -> Iterator[dict[str, Any]]:
    """For each method: its times, how they compare with the hunt's, and the shares refuted."""
    false = [statement for statement, is_true in labelled(ROUNDS[-1]) if not is_true]
    for method in METHODS:  # The first run loads libraries.
        _seconds(method, false[0])
    measured = {method: np.array([_seconds(method, x) for x in false]) for method in METHODS}
    for method, seconds in measured.items():
        yield {
            "method": method,
            "median ms": round(1000 * float(np.median(seconds)), 1),
            "geometric mean ms": round(1000 * statistics.geometric_mean(seconds), 1),
            "median × hunt": round(float(np.median(seconds / measured["hunt"])), 1),
        } | {f"in {mark} s": f"{(seconds < mark).sum()} of {len(false)}" for mark in MARKS}
