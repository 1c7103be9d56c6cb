"""A model of a goal with exact values: the counterexample, or the tightest case."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from harness import arithmetic
from harness.arithmetic import is_ball
from harness.hunt.goals import Binder, Goal, Projection
from harness.hunt.models import Exact, Family
from harness.lean.tree import Node, signature


@dataclass(frozen=True)
class Witness:
    """Values for the variables of `goal`, and what the two sides of its conclusion come to.

    `goal.path` leads from the statement to the conclusion. To instantiate the statement, follow it:
    apply each `Binder` to the `values` of its pattern, and take each `Projection`.

    `values` has an item for each variable of a pattern, whose `data` is its name, such as `M.P₀`.
    - A type has its size `n`, and stands for `Fin n`.
    - A real number is a `Fraction`, and a natural number an `int`.
    - An element of a finite type is its position in `Formal.univ`, and a proposition is 0 or 1.
    - A function is a list by the positions of its argument. A sequence repeats its last item.

    `left` and `right` are `Fraction`s, or balls if irrational, and `None` if the conclusion has no
    sides. `right` includes the scale. If they are tables, these are their values at `entry`.
    """

    goal: Goal
    values: dict[Node, Any]
    left: Any
    right: Any
    entry: tuple[int, ...]

    @classmethod
    def of(cls, family: Family, exact: Exact) -> "Witness":
        """The witness of an exact evaluation."""
        values: dict[Node, Any] = dict(family.sized)
        for variable, x in exact.arrays.items():
            x = arithmetic.each(arithmetic.exact, x) if x.dtype.kind != "i" else x
            natural = signature(variable)[1].op == "nat"
            values[variable] = (arithmetic.each(int, x) if natural else x).tolist()[0]
        goal = family.plan.goal
        left, right = map(arithmetic.exact, exact.sides) if exact.sides else (None, None)
        return cls(goal, {v: values[v] for v in goal.variables}, left, right, exact.entry)

    @property
    def ratio(self) -> float | None:
        """`left / right` of an inequality, if `right` is positive. In general it is
        `1 + (left - right) / |right|`, which passes 1 just where the inequality fails."""
        if not self.goal.is_inequality or self.right is None:
            return None
        left, right = arithmetic.to_flint([self.left, self.right])
        if not abs(right) > 0:
            return None
        ratio = float(1 + (left - right) / abs(right))
        return ratio if np.isfinite(ratio) else None

    @property
    def model(self) -> dict[str, Any]:
        """The values by name. A name that is bound twice gets a prime the second time."""
        model: dict[str, Any] = {}
        for variable, value in self.values.items():
            name = variable.data
            while name in model:
                name += "'"
            model[name] = value
        return model

    @property
    def conjunct(self) -> list[str]:
        """The fields that lead to the conclusion, such as `["right", "left"]`."""
        return [step.name for step in self.goal.path if isinstance(step, Projection)]

    @property
    def binders(self) -> list[Binder]:
        """The binders on the way to the conclusion, in order."""
        return [step for step in self.goal.path if isinstance(step, Binder)]

    @property
    def is_rational(self) -> bool:
        """Whether both sides are rational."""
        return not (is_ball(self.left) or is_ball(self.right))


def short(value: Any) -> Any:
    """Values for reading: a long fraction becomes a float."""
    if isinstance(value, list):
        return [short(item) for item in value]
    return float(value) if isinstance(value, Fraction) and value.denominator > 10**6 else value
