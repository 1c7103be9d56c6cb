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
from harness.hunt.statements.goals import Statement
from harness.hunt.witness import Witness

#: The evaluations of a short hunt, and the most of the time that one may take.
_SHORT, _SHORT_SHARE = 5000, 1 / 12
#: The powers of ten that are tried for a value that stands, in the likelier direction.
_LADDER = (1, 3, 6, 9)
#: The boldest value that stands is found to within this factor, in at most this many steps.
_CLOSE, _BISECTIONS = 1.02, 10
#: A number is extreme beyond this, or this near 0 or 1. So is a size from its root on.
_EXTREME = 100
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

    def __init__(self, statement: Statement, hunt: Callable[..., Outcome], deadline: float, evaluations: float) -> None:
        assert statement.constant
        self.statement, self.hunt, self.constant = statement, hunt, statement.constant
        self.deadline, self.evaluations = deadline, evaluations
        self.slice = (deadline - time.monotonic()) * _SHORT_SHARE
        self.tried: dict[Fraction, Outcome] = {}

    @property
    def is_spent(self) -> bool:
        is_interrupted = any(outcome.interrupted for outcome in self.tried.values())
        return is_interrupted or self.evaluations <= 0 or time.monotonic() > self.deadline

    def stands(self, value: Fraction, at_length: bool = False) -> bool:
        """Hunt at a value, briefly or with what is left of the budget."""
        seconds, evaluations = self.deadline - time.monotonic(), self.evaluations
        if not at_length:
            seconds, evaluations = self.slice, min(_SHORT, max(evaluations, _SHORT / 10))
        outcome = self.hunt(self.statement.at(value), seconds=seconds, evaluations=evaluations, simplify=False)
        self.evaluations -= sum(part.evidence.evaluations for part in outcome.parts)
        self.tried[value] = outcome
        return not outcome.counterexample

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
            if self.is_spent or (bold and abs(math.log(safe / bold)) <= math.log(_CLOSE)):
                break
            ratio = self.tried[safe].ratio
            guess = math.sqrt(safe * bold) if bold else float(safe) / 1000**sign
            if ratio and 1e-9 < ratio and step < _BISECTIONS / 2:
                by_ratio = float(safe) * (ratio * 1.001 if ratio < 0.995 else 1 / 1.01) ** sign
                guess = by_ratio if not bold or (by_ratio - bold) * sign > 0 else guess
            if (value := self.rounded(guess)) in self.tried or (not bold and abs(math.log10(value)) > _LADDER[-1]):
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
        again = self.hunt(self.statement.at(value), seconds=2 * self.slice, evaluations=4 * _SHORT)
        return again.counterexample or self.tried[value].counterexample


def _growth(outcome: Outcome) -> str | None:
    """What a constant that stood still grows with, if the ratios at the edge of the search say so."""
    for part in outcome.parts:
        if part.plan:
            for name, _, _ in verdict.growing(part.plan, part.evidence, _GROWTH):
                return f"as {name} grows"
        ordinary = max(part.evidence.closest.values(), default=0)
        if part.ratio and part.ratio > _FAR_GAIN * ordinary > 0:
            return _along_with(part.witness)
    return None


def search(statement: Statement, hunt: Callable[..., Outcome], deadline: float, evaluations: float) -> Outcome:
    """The outcome at the best value of a statement's constant, with what was found about it."""
    ladder, safe = _Ladder(statement, hunt, deadline, evaluations), Fraction(1)
    small_sides = [goal.conclusion.children[0] for goal in statement.goals if goal.variables and goal.is_inequality]
    sign = -1 if any(ladder.constant in side.free for side in small_sides) else 1
    found: tuple[Fraction, int] | None = (safe, sign)
    if not ladder.stands(safe):
        found = ladder.find_standing(safe, [sign, -sign])
    while found and not statement.at(safe).obstacle():
        safe, sign = found
        safe = ladder.close_in(safe, sign)
        if ladder.is_spent:
            break
        # The long hunt gets some room, so that it does not fall to a slightly better model.
        roomy = ladder.rounded(float(safe) * (2 * _CLOSE - 1) ** sign)
        if ladder.stands(roomy, at_length=True):
            ratio = ladder.tried[roomy].ratio or 0
            safe = safe if ratio * (2 * _CLOSE - 1) <= 1 else roomy
            ladder.tried[safe] = ladder.tried[roomy]
            break
        found = ladder.find_standing(roomy, [sign])
    refuted = ladder.safest_refuted(sign, before=safe if found else None)
    outcome, witness = ladder.tried[safe if found else refuted or safe], ladder.witness(refuted)
    grows = _growth(outcome) if found else _along_with(witness)
    constant = Constant(ladder.constant.data, refuted, witness, safe if found else None, sign < 0, grows)
    interrupted = any(tried.interrupted for tried in ladder.tried.values())
    return replace(outcome, statement=statement, constant=constant, interrupted=interrupted)
