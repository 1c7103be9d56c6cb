"""A whole hunt: every goal of a statement, within a budget, on one core or many.

A hunt is a sequence of independent *runs*, each with its own seed and number of evaluations. Their
results are merged in order, so the outcome of a given seed and number of evaluations does not
depend on how many workers there are.
"""

import itertools
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from harness.hunt.goals import Goal, Statement
from harness.hunt.models import Family
from harness.hunt.plan import FREE, Plan, plan
from harness.hunt.search import Found, Search
from harness.hunt.shrink import shrink
from harness.hunt.witness import Witness

#: The evaluations of each run. The first takes about a second, and needs no worker.
RUN = 60_000
NO_VALUE = "a series has no closed form there, or floats overflow"

#: Opens a pool of workers, and says how many there are.
Pool = Callable[[], AbstractContextManager[tuple[Executor, int]]]


class Tally(NamedTuple):
    """What runs found for one goal, in a form that passes between processes."""

    evaluations: int = 0
    satisfied: int = 0
    undecided: int = 0
    valueless: int = 0
    reached: bool = False
    oversized: bool = False
    tested: frozenset[tuple[int, ...]] = frozenset()
    #: That of the best model, and infinite for a confirmed counterexample.
    fitness: float = -math.inf
    sizes: tuple[int, ...] = ()
    arrays: tuple[Any, ...] = ()

    @classmethod
    def of(cls, search: Search) -> "Tally":
        counts = search.evaluations, search.satisfied, search.undecided, search.valueless
        flags = search.reached, search.oversized, frozenset(search.tested)
        if (found := search.counterexample or search.best) is None:
            return cls(*counts, *flags)
        fitness = math.inf if search.counterexample else found.fitness
        return cls(*counts, *flags, fitness, found.family.sizes, tuple(found.arrays.values()))

    def merge(self, later: "Tally") -> "Tally":
        return (later if later.fitness > self.fitness else self)._replace(
            evaluations=self.evaluations + later.evaluations,
            satisfied=self.satisfied + later.satisfied,
            undecided=self.undecided + later.undecided,
            valueless=self.valueless + later.valueless,
            reached=self.reached or later.reached,
            oversized=self.oversized or later.oversized,
            tested=self.tested | later.tested,
        )


@dataclass(frozen=True)
class Part:
    """The outcome for one goal. `witness` is its counterexample, or else its tightest model."""

    goal: Goal
    obstacle: str | None = None
    evaluations: int = 0
    satisfied: int = 0
    undecided: int = 0
    valueless: int = 0
    #: The most that each type's size and each count was, in a model that met the hypotheses.
    largest: dict[str, int] = field(default_factory=dict)
    refuted: bool = False
    witness: Witness | None = None

    @property
    def ratio(self) -> float | None:
        """The ratio of the sides at the witness."""
        return self.witness.ratio if self.witness else None


@dataclass(frozen=True)
class Outcome:
    """The outcome of a hunt."""

    statement: Statement
    parts: list[Part]
    interrupted: bool = False
    #: What the right sides were multiplied by.
    scale: Fraction = Fraction(1)

    @property
    def counterexample(self) -> Witness | None:
        """A model on which the statement is false, confirmed in exact arithmetic."""
        return next((part.witness for part in self.parts if part.refuted), None)

    @property
    def witness(self) -> Witness | None:
        """The counterexample, or else the model with the largest ratio."""
        ratios = [part for part in self.parts if part.ratio is not None]
        tightest = max(ratios, key=lambda part: part.ratio or 0, default=None)
        return self.counterexample or (tightest.witness if tightest else None)

    @property
    def ratio(self) -> float | None:
        """The largest ratio of left side to right side, or that of the counterexample."""
        return self.witness.ratio if self.witness else None

    @property
    def untested(self) -> list[Part]:
        """The goals that could be evaluated, but whose hypotheses no model met."""
        return [part for part in self.parts if not part.obstacle and not part.satisfied]


def _searches(plans: list[Plan], seed: int, run: int) -> list[Search]:
    return [Search(p, np.random.default_rng([seed, run, i])) for i, p in enumerate(plans)]


def _advance(searches: list[Search], evaluations: float, deadline: float) -> Iterator[None]:
    """Step the search that has had the least work, until one refutes or the budget is spent."""
    while (left := evaluations - sum(s.evaluations for s in searches)) > 0:
        open_ = [search for search in searches if not search.finished]
        if not open_ or time.monotonic() > deadline or any(s.counterexample for s in searches):
            return
        # A goal with no model yet, and an inequality that is nearly tight, get more.
        min(open_, key=lambda search: search.work / _interest(search)).step(left)
        yield


def _interest(search: Search) -> float:
    if search.best is None:
        return 3
    return 1 + 2 * max(search.best.fitness, 0) if search.plan.goal.is_inequality else 1


def _plans(statement: Statement) -> list[Plan]:
    return [plan(goal) for goal in statement.goals if not goal.obstacle()]


def _run(statement: Statement, seed: int, run: int, evaluations: float, seconds: float) -> Any:
    searches = _searches(_plans(statement), seed, run)
    deque(_advance(searches, evaluations, time.monotonic() + seconds), maxlen=0)
    return [Tally.of(search) for search in searches]


@dataclass
class _Hunt:
    statement: Statement
    seed: int
    evaluations: float
    deadline: float
    progress: Callable[[int, float], None]
    plans: list[Plan]
    tallies: list[Tally] = field(default_factory=list)

    def budget(self, run: int) -> float:
        return min(RUN, self.evaluations - run * RUN)

    def over(self, run: int) -> bool:
        refuted = any(tally.fitness == math.inf for tally in self.tallies)
        single = run > 0 and not any(p.goal.variables for p in self.plans)
        return refuted or single or self.budget(run) <= 0 or time.monotonic() > self.deadline

    def show(self, tallies: list[Tally]) -> None:
        pairs = zip(self.plans, tallies, strict=True)
        best = max((t.fitness for p, t in pairs if p.goal.is_inequality), default=-math.inf)
        self.progress(sum(tally.evaluations for tally in tallies), best)

    def merged(self, later: list[Tally]) -> list[Tally]:
        return [a.merge(b) for a, b in zip(self.tallies, later, strict=True)]

    def here(self, run: int) -> None:
        searches = _searches(self.plans, self.seed, run)
        try:
            for i, _ in enumerate(_advance(searches, self.budget(run), self.deadline), 1):
                if i % 32 == 0:
                    self.show(self.merged([Tally.of(search) for search in searches]))
        finally:
            self.tallies = self.merged([Tally.of(search) for search in searches])

    def spread(self, executor: Executor, workers: int) -> None:
        pending: deque[Any] = deque()
        run = 1
        while not any(tally.fitness == math.inf for tally in self.tallies):
            while len(pending) < workers and not self.over(run):
                seconds = self.deadline - time.monotonic()
                task = (self.statement, self.seed, run, self.budget(run), seconds)
                pending.append(executor.submit(_run, *task))
                run += 1
            if not pending:
                return
            self.tallies = self.merged(pending.popleft().result())
            self.show(self.tallies)


def hunt(
    statement: Statement,
    *,
    seconds: float = math.inf,
    evaluations: float = math.inf,
    seed: int = 0,
    scale: Fraction = Fraction(1),
    simplify: bool = True,
    pool: Pool | None = None,
    progress: Callable[[int, float], None] = lambda *_: None,
) -> Outcome:
    """Hunt until a goal is refuted, or `seconds` or `evaluations` run out, or Ctrl-C.

    `scale` multiplies the right sides. Without `simplify` a counterexample is not shrunk.
    `progress` is told the evaluations so far and the largest ratio.
    """
    statement = statement.scaled(scale)
    plans = _plans(statement)
    deadline = time.monotonic() + seconds
    state = _Hunt(statement, seed, evaluations, deadline, progress, plans, [Tally()] * len(plans))
    interrupted = False
    try:
        with ExitStack() as stack:
            for run in itertools.takewhile(lambda run: not state.over(run), itertools.count()):
                # Workers take about a second to start.
                if pool and run == 1 and deadline - time.monotonic() > 5:
                    state.spread(*stack.enter_context(pool()))
                    break
                state.here(run)
    except KeyboardInterrupt:
        interrupted = True
    hunted = {id(p.goal): (p, tally) for p, tally in zip(plans, state.tallies, strict=True)}
    rng = np.random.default_rng(seed) if simplify else None
    parts = [
        _part(*hunted[id(goal)], rng) if id(goal) in hunted else Part(goal, goal.obstacle())
        for goal in statement.goals
    ]
    return Outcome(statement, parts, interrupted, scale)


def _part(plan: Plan, tally: Tally, rng: np.random.Generator | None) -> Part:
    sizes = zip(plan.sizes, *tally.tested, strict=True)
    largest = {v.data: max(n) for v, *n in sizes if n and v is not FREE}
    counts = tally.evaluations, tally.satisfied, tally.undecided, tally.valueless, largest
    refuted = tally.fitness == math.inf
    if tally.oversized and not tally.reached:
        return Part(plan.goal, "its models have too many outcomes to list", *counts)
    if tally.valueless and not (tally.satisfied or refuted):
        return Part(plan.goal, f"the conclusion has no value on any model ({NO_VALUE})", *counts)
    if not refuted and (tally.fitness == -math.inf or not plan.goal.is_inequality):
        return Part(plan.goal, None, *counts)
    family = Family(plan, tally.sizes)
    found = Found(family, dict(zip(family.slots, tally.arrays, strict=True)), 2)
    if refuted and rng:
        with suppress(KeyboardInterrupt):
            found = shrink(found, rng)
    exact = found.exact or found.family.exactly(found.arrays)
    witness = Witness.of(found.family, exact) if exact.satisfied and exact.complete else None
    return Part(plan.goal, None, *counts, exact.refutes, witness)
