"""Spend a hunt's budget, on one core or many.

A hunt is a sequence of independent *runs*, each with its own seed and number of evaluations. Their
evidence is merged in order, so the outcome of a given seed and number of evaluations does not
depend on how many workers there are, nor on whether some are lost.
"""

import itertools
import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from harness.hunt.notions.scope import OutOfTime
from harness.hunt.search.evidence import Evidence
from harness.hunt.search.family import Exact
from harness.hunt.search.plan import Plan
from harness.hunt.search.search import Search
from harness.hunt.statements.goals import Goal

#: The evaluations of each run. The first takes about a second, and needs no worker.
RUN = 60_000
#: Where evaluations are the budget, each pays for this much work, about 0.1 ms. Costlier models
#: use them up sooner, though never within the least work, which is about two seconds.
_WORK_EACH, _LEAST_WORK = 25_000, 500_000_000
#: When the time is up, the last exact checks may take this many seconds more.
GRACE = 1.5
#: Workers take about a second to start, so they are used only if this many seconds remain.
_WORTH_WORKERS = 5
#: A run that a worker has not returned in this many seconds is taken for lost.
_LOST = 300
#: Progress is shown after this many steps.
_STEPS_SHOWN = 32

#: Opens a pool of workers, and says how many there are.
Pool = Callable[[], AbstractContextManager[tuple[Executor, int]]]
#: Is told the evaluations so far, and the largest ratio.
Progress = Callable[[int, float], None]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _interest(search: Search) -> float:
    """A goal with no model yet, and an inequality that is nearly tight, get more of the work."""
    if not search.evidence.satisfied:
        return 3
    return 1 + 2 * min(max(search.closeness, 0), 1) if search.plan.goal.is_inequality else 1


class _Run:
    """One search for each goal."""

    def __init__(self, plans: list[Plan], seed: int, number: int, deadline: float) -> None:
        self.number, self.deadline = number, deadline
        self.searches = [
            Search(plan, np.random.default_rng([seed, number, i]), deadline + GRACE)
            for i, plan in enumerate(plans)
        ]

    @property
    def evidence(self) -> list[Evidence]:
        return [search.evidence for search in self.searches]

    @property
    def is_refuted(self) -> bool:
        return any(found.counterexample for found in self.evidence)

    def advance(self, evaluations: float, show: Callable[["_Run"], None] | None = None) -> None:
        """Step the search that has had the least work, until one refutes or the budget is spent."""
        is_timed = math.isfinite(self.deadline)
        most_work = math.inf if is_timed else max(evaluations * _WORK_EACH, _LEAST_WORK)
        # The matrices are small. On a busy machine, threads would slow each solve tenfold.
        with suppress(OutOfTime), _thread_pools().limit(limits=1):
            for step in itertools.count(1):
                left = evaluations - sum(found.evaluations for found in self.evidence)
                open_ = [search for search in self.searches if not search.finished]
                is_spent = left <= 0 or sum(search.work for search in self.searches) > most_work
                if is_spent or not open_ or self.is_refuted or time.monotonic() > self.deadline:
                    break
                min(open_, key=lambda search: search.work / _interest(search)).step(left)
                if show and step % _STEPS_SHOWN == 0:
                    show(self)
        self.conclude()

    def conclude(self) -> None:
        """Make the last checks of each search that no counterexample has made needless."""
        for search in self.searches:
            with suppress(OutOfTime):
                if not self.is_refuted:
                    search.conclude()


def _remote(
    goals: list[Goal], seed: int, number: int, evaluations: float, end: float
) -> list[Evidence]:
    """A run in a worker. `end` is by the calendar clock, which processes share."""
    run = _Run(list(map(Plan, goals)), seed, number, time.monotonic() + end - time.time())
    run.advance(evaluations)
    return run.evidence


@dataclass
class Runs:
    """The runs of one hunt, and the evidence on each plan so far."""

    plans: list[Plan]
    seed: int
    evaluations: float
    deadline: float
    progress: Progress

    def __post_init__(self) -> None:
        self.evidence = [Evidence() for _ in self.plans]
        self.done = 0
        #: The exact form of each counterexample that was found in this process.
        self.refutations: dict[Plan, Exact] = {}

    def _budget(self, number: int) -> float:
        return min(RUN, self.evaluations - number * RUN)

    @property
    def _is_refuted(self) -> bool:
        return any(found.counterexample for found in self.evidence)

    def _is_over(self, number: int) -> bool:
        is_single = number > 0 and not any(plan.problem.variables for plan in self.plans)
        is_spent = self._budget(number) <= 0 or time.monotonic() > self.deadline
        return self._is_refuted or is_single or is_spent or not self.plans

    def _merged(self, later: list[Evidence]) -> list[Evidence]:
        return [a.merged(b) for a, b in zip(self.evidence, later, strict=True)]

    def _show(self, evidence: list[Evidence]) -> None:
        pairs = zip(self.plans, evidence, strict=True)
        ratios = [
            x for plan, found in pairs if plan.goal.is_inequality for x in found.closest.values()
        ]
        self.progress(sum(found.evaluations for found in evidence), max(ratios, default=-math.inf))

    def _run_here(self) -> None:
        run = _Run(self.plans, self.seed, self.done, self.deadline)
        try:
            run.advance(self._budget(self.done), lambda r: self._show(self._merged(r.evidence)))
        except KeyboardInterrupt:
            run.conclude()
            raise
        finally:
            self.evidence, self.done = self._merged(run.evidence), self.done + 1
            self.refutations |= {s.plan: s.refutation for s in run.searches if s.refutation}

    def _run_on(self, executor: Executor, workers: int) -> None:
        """Hand out runs until the hunt is over, or a worker is lost."""
        pending: deque[Future[list[Evidence]]] = deque()
        goals = [plan.goal for plan in self.plans]
        while not self._is_refuted:
            try:
                while len(pending) < workers and not self._is_over(
                    number := self.done + len(pending)
                ):
                    end = time.time() + self.deadline - time.monotonic()
                    pending.append(
                        executor.submit(
                            _remote, goals, self.seed, number, self._budget(number), end
                        )
                    )
                if not pending:
                    return
                patience = min(self.deadline + 2 * GRACE - time.monotonic(), _LOST)
                found = pending.popleft().result(max(patience, 0))
            except Exception:  # The same run is made here, where a fault of its own shows again.
                return
            self.evidence, self.done = self._merged(found), self.done + 1
            self._show(self.evidence)

    def _try_empty_types(self) -> None:
        for i, plan in enumerate(self.plans):
            search = Search(plan, np.random.default_rng(self.seed), time.monotonic() + GRACE)
            with suppress(OutOfTime):
                if not self._is_refuted:
                    search.try_empty_types()
            self.evidence[i] = self.evidence[i].merged(search.evidence)

    def spend(self, pool: Pool | None) -> None:
        """Search until a goal is refuted or the budget runs out."""
        while not self._is_over(self.done):
            if pool and self.done == 1 and self.deadline - time.monotonic() > _WORTH_WORKERS:
                with pool() as (executor, workers):
                    self._run_on(executor, workers)
                pool = None
            else:
                self._run_here()
        self._try_empty_types()
