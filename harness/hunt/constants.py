"""The best constant that the models allow, for a statement `∃ C, ∀ …`.

Short hunts look for a value that stands, and then close in on the boldest such value. The rest of
the budget tries that one. If it falls after all, the search goes on from there.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from harness.hunt import verdict
from harness.hunt.outcome import Constant, Outcome
from harness.hunt.search.events import is_probability
from harness.hunt.statements.goals import Statement
from harness.hunt.witness import Witness

#: The evaluations of a short hunt, and the most of the time that one may take.
_SHORT, _SHORT_SHARE = 5000, 1 / 16
#: The share of the time for a long hunt, and how often a value may fall to one.
_LONG_SHARE, _FALLS = 1 / 2, 3
#: The powers of ten that are tried for a value that stands, in the likelier direction.
_LADDER = (1, 3, 6, 9)
#: The boldest value that stands is found to within this factor, in at most this many steps.
_CLOSE, _BISECTIONS = 1.02, 10
#: A number is extreme beyond this, or this near 0 or 1. So is a size from its root on.
_EXTREME = 100
#: Models that refute values up to this say little about growth: the best constant may be as large.
_RUN_OFF = 10
#: A constant grows if far models need this many times what ordinary ones do, or if each doubling
#: of a size multiplies it by the second number.
_FAR_GAIN, _GROWTH = 1.5, 1.04


def _extremes(witness: Witness) -> Iterator[str]:
    """What is extreme in a model that has been shrunk, and so has to be."""
    for x, value in witness.values.items():
        try:
            entries = np.abs(np.array(value, float)).ravel()
        except (TypeError, ValueError):
            continue
        if x.type.op in ("type", "nat", "int"):
            yield from [f"{x.data} grows"] * bool(entries[0] >= math.sqrt(_EXTREME))
            continue
        subject = x.data if np.ndim(value) == 0 else f"an entry of {x.data}"
        if (entries > _EXTREME).any():
            yield f"{subject} grows"
        elif ((entries > 0) & (entries < 1 / _EXTREME)).any():
            yield f"{subject} nears 0"
        elif ((entries != 1) & (np.abs(entries - 1) < 1 / _EXTREME)).any():
            yield f"{subject} nears 1"


def _along_with(witness: Witness | None) -> str:
    found = list(_extremes(witness)) if witness else []
    return f"as {' and '.join(found)}" if found else ""


class _Ladder:
    """The values of the constant that have been tried."""

    def __init__(
        self, statement: Statement, hunt: Callable[..., Outcome], seconds: float, evaluations: float
    ) -> None:
        assert statement.constant
        self.statement, self.hunt, self.constant = statement, hunt, statement.constant
        self.evaluations, self.seconds = evaluations, seconds
        self.halfway = time.monotonic() + seconds / 2
        self.tried: dict[Fraction, Outcome] = {}

    @property
    def interrupted(self) -> bool:
        return any(outcome.interrupted for outcome in self.tried.values())

    def stands(self, value: Fraction, at_length: bool = False) -> bool:
        """Hunt at a value, briefly or at length."""
        if not self.interrupted:
            seconds = self.seconds * (_LONG_SHARE if at_length else _SHORT_SHARE)
            evaluations = self.evaluations if at_length else min(self.evaluations, _SHORT)
            claim = self.statement.at(value)
            self.tried[value] = self.hunt(
                claim, seconds=seconds, evaluations=evaluations, simplify=False
            )
        return not self.tried.setdefault(value, next(iter(self.tried.values()))).counterexample

    def rounded(self, value: float) -> Fraction:
        return Fraction(math.ceil(value) if self.constant.type.op == "nat" else f"{value:.4g}")

    def find_standing(self, start: Fraction, signs: list[int]) -> tuple[Fraction, int] | None:
        """A value that stands, and the direction from `start` in which it lies."""
        for sign in signs:
            for power in _LADDER:
                value = self.rounded(float(start) * 10.0 ** (sign * power))
                if value not in self.tried and self.stands(value):
                    return value, sign
        return None

    def close_in(self, safe: Fraction, sign: int) -> Fraction:
        """The boldest value that stands in a short hunt, by the ratio where that helps."""
        for step in range(_BISECTIONS):
            bold = self.safest_refuted(sign, before=safe)
            if time.monotonic() > self.halfway or (
                bold and abs(math.log(safe / bold)) <= math.log(_CLOSE)
            ):
                break
            ratio = self.tried[safe].ratio
            guess = math.sqrt(safe * bold) if bold else float(safe) / 1000**sign
            if ratio and ratio > 1e-9 and step < _BISECTIONS / 2:
                by_ratio = float(safe) * (ratio * 1.001 if ratio < 0.995 else 1 / 1.01) ** sign
                guess = by_ratio if not bold or (by_ratio - bold) * sign > 0 else guess
            if (value := self.rounded(guess)) in self.tried or (
                not bold and abs(math.log10(value)) > _LADDER[-1]
            ):
                break
            safe = value if self.stands(value) else safe
        return safe

    def safest_refuted(self, sign: int, before: Fraction | None = None) -> Fraction | None:
        refuted = [value for value, outcome in self.tried.items() if outcome.counterexample]
        bolder = [value for value in refuted if before is None or (before - value) * sign > 0]
        return max(bolder, key=lambda value: value * sign, default=None)

    def witness(self, value: Fraction | None) -> Witness | None:
        """A shrunk model that refutes a value."""
        if value is None:
            return None
        again = self.hunt(
            self.statement.at(value),
            seconds=2 * self.seconds * _SHORT_SHARE,
            evaluations=4 * _SHORT,
        )
        return again.counterexample or self.tried[value].counterexample


def _growth(outcome: Outcome, witness: Witness | None, nearness: float) -> str | None:
    """What a constant that stood still grows with, if the ratios at the edge of the search say so.

    `witness` refutes a value that is the share `nearness` of the one that stood. That is 0 if the
    value is too modest to suggest growth.
    """
    # A probability is far from proportional to the constant, so its ratios say nothing of that.
    is_event = any(is_probability(x) for p in outcome.parts for x in p.goal.conclusion.children)
    for part in outcome.parts:
        if part.plan:
            for name, _, _ in verdict.growing(part.plan, part.evidence, _GROWTH):
                return f"as {name} grows"
        ordinary = max(part.evidence.closest.values(), default=0)
        if not is_event and part.ratio and part.ratio > _FAR_GAIN * ordinary > 0:
            return _along_with(part.witness)
    # The search may have lost sight of the extreme models that refuted the last value.
    ordinary = max((x for p in outcome.parts for x in p.evidence.closest.values()), default=0)
    is_lost = nearness > 0 if is_event else nearness > _FAR_GAIN * ordinary > 0
    return (_along_with(witness) or None) if is_lost else None


def search(
    statement: Statement, hunt: Callable[..., Outcome], seconds: float, evaluations: float
) -> Outcome:
    """The outcome at the best value of a statement's constant, with what was found about it."""
    ladder, value = _Ladder(statement, hunt, seconds, evaluations), Fraction(1)
    bounds = [goal.conclusion for goal in statement.goals if goal.variables and goal.is_inequality]
    sign = -1 if any(ladder.constant in bound.children[0].free for bound in bounds) else 1
    found = (value, sign) if ladder.stands(value) else ladder.find_standing(value, [sign, -sign])
    stood = value if statement.obstacle() else None
    for _ in range(_FALLS):
        if stood or not found:
            break
        safe, sign = found
        # The long hunt gets some room, so that it does not fall to a slightly better model.
        value = ladder.rounded(float(ladder.close_in(safe, sign)) * _CLOSE**sign)
        if ladder.stands(value, at_length=True):
            stood = value
        else:
            found = ladder.find_standing(value, [sign])
    refuted = ladder.safest_refuted(sign, before=stood)
    outcome, witness = ladder.tried[stood or refuted or value], ladder.witness(refuted)
    nearness = float(refuted / stood) ** sign if refuted and stood else 0
    has_run_off = bool(refuted and refuted**sign > _RUN_OFF)
    # A huge constant that only extreme models need has met the edge of the search, not a limit.
    is_huge = bool(refuted and refuted**sign > _EXTREME)
    if stood and is_huge and _along_with(witness):
        grows: str | None = _along_with(witness)
    elif stood:
        grows = _growth(outcome, witness, nearness * has_run_off)
    else:
        grows = _along_with(witness) if has_run_off or not refuted else None
    constant = Constant(ladder.constant.data, refuted, witness, stood, sign < 0, grows)
    found_any = None if statement.obstacle() else constant
    return replace(outcome, statement=statement, constant=found_any, interrupted=ladder.interrupted)
