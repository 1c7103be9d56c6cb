"""A whole hunt: every goal of a statement, within a budget."""

import math
import time
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from harness.hunt import constants, verdict
from harness.hunt.outcome import Constant, Outcome, Part
from harness.hunt.runs import RUN, Pool, Progress, Runs
from harness.hunt.search.evidence import Evidence
from harness.hunt.search.family import Exact
from harness.hunt.search.plan import Plan
from harness.hunt.search.shrink import Found, shrink
from harness.hunt.statements.goals import Statement
from harness.hunt.verdict import Verdict
from harness.hunt.witness import Witness
from harness.lean.tree import Node, variable

__all__ = ["RUN", "Outcome", "Part", "Pool", "Verdict", "best_constant", "hunt"]

#: When a hunt is timed, shrinking its counterexample takes at most this many seconds more.
_SHRINKING = 4


def hunt(
    statement: Statement,
    *,
    seconds: float = math.inf,
    evaluations: float = math.inf,
    seed: int = 0,
    scale: Fraction = Fraction(1),
    simplify: bool = True,
    pool: Pool | None = None,
    progress: Progress = lambda *_: None,
) -> Outcome:
    """Hunt until a goal is refuted, or `seconds` or `evaluations` run out, or Ctrl-C.

    `scale` multiplies the right sides. Without `simplify` a counterexample is not shrunk.
    `progress` is told the evaluations so far and the largest ratio.
    """
    deadline, statement = time.monotonic() + seconds, statement.scaled(scale)
    if statement.constant:
        return replace(
            constants.search(statement, partial(hunt, seed=seed), seconds, evaluations), scale=scale
        )
    obstacles = [goal.obstacle() for goal in statement.goals]
    plans = [
        Plan(goal) for goal, reason in zip(statement.goals, obstacles, strict=True) if not reason
    ]
    runs, interrupted = Runs(plans, seed, evaluations, deadline, progress), False
    try:
        runs.spend(pool)
    except KeyboardInterrupt:
        interrupted = True
    rng = np.random.default_rng(seed) if simplify else None
    limit = math.inf if seconds == math.inf else time.monotonic() + _SHRINKING
    hunted = (
        _part(plan, found, runs.refutations.get(plan), rng, limit)
        for plan, found in zip(plans, runs.evidence, strict=True)
    )
    parts = [
        Part(goal, cause=f"it cannot be evaluated: {reason}", obstacle=reason)
        if reason
        else next(hunted)
        for goal, reason in zip(statement.goals, obstacles, strict=True)
    ]
    return Outcome(statement, parts, interrupted, scale)


def best_constant(
    statement: Statement, *, seconds: float = math.inf, evaluations: float = math.inf, seed: int = 0
) -> Constant | None:
    """What the models allow for a factor on the right side of a statement's inequalities."""
    goals = tuple(goal for goal in statement.goals if goal.is_inequality and not goal.obstacle())
    if statement.constant or not goals:
        return None
    factor = variable("factor", Node("real"))
    claim = replace(replace(statement, goals=goals).scaled(factor), constant=factor, negates=False)
    return hunt(claim, seconds=seconds, evaluations=evaluations, seed=seed).constant


def _part(
    plan: Plan,
    evidence: Evidence,
    exact: Exact | None,
    rng: np.random.Generator | None,
    deadline: float,
) -> Part:
    if evidence.counterexample:
        family, arrays = evidence.counterexample.in_plan(plan)
        found = Found(family, arrays, exact or family.exactly(arrays))
        if rng:
            family.deadline = deadline
            found = shrink(found, rng)
        model = Witness.of(found.family, found.exact)
        return Part(plan.goal, Verdict.REFUTED, evidence=evidence, witness=model, plan=plan)
    cause, witness = verdict.doubt(plan, evidence), None
    if evidence.likely:
        witness = Witness.simulated(plan, evidence.likely)
    elif evidence.tightest:
        family, arrays = evidence.tightest.in_plan(plan)
        witness = Witness.of(family, family.exactly(arrays))
    said = Verdict.INCONCLUSIVE if cause else Verdict.HELD
    return Part(plan.goal, said, cause, evidence=evidence, witness=witness, plan=plan)
