"""A model of a goal with exact values: the counterexample, or the tightest case."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from harness import arithmetic
from harness.arithmetic import is_ball
from harness.hunt.notions import numbers, values
from harness.hunt.notions.functions import CONS
from harness.hunt.notions.scope import Evaluation, Scope
from harness.hunt.notions.values import Closure, Table, Value, Variant
from harness.hunt.search.evidence import Simulated
from harness.hunt.search.family import Exact, Family
from harness.hunt.search.plan import Plan
from harness.hunt.statements.goals import Binder, Goal, Projection
from harness.lean.tree import Node, is_finite, signature

#: For reading, a fraction with a larger denominator is shown as a decimal.
_READABLE = 10**6


@dataclass(frozen=True)
class Constructed:
    """A value of an inductive type or a structure: its constructor's full name, and its fields."""

    constructor: str
    fields: tuple[Any, ...]

    def __str__(self) -> str:
        shown = [_shown(x) for x in self.fields]
        if self.constructor.endswith(".mk"):
            return f"({', '.join(shown)})"
        nested = (f"({x})" if " " in x and x[0] not in "([" else x for x in shown)
        return " ".join([self.constructor.rpartition(".")[2], *nested])


def _shown(value: Any) -> str:
    return f"[{', '.join(map(_shown, value))}]" if isinstance(value, list) else str(value)


class _Reader(NamedTuple):
    """Reads the values of one exact model as plain Python."""

    scope: Scope

    def read(self, value: Value, type_: Node, itself: Node | None = None) -> Any:
        if type_.op == "self" and itself:
            type_ = itself
        if isinstance(value, Closure):
            return None
        if isinstance(value, Table) and (
            type_.op != "fun" or not is_finite(type_) or value.domains
        ):
            return self._entries(value, type_)
        if type_.op == "fun":
            space = self.scope.space(type_.children[0])
            points = (values.element(space, np.array([i]), exact=True) for i in range(space.size))
            return [self.read(values.apply(value, x), type_.children[1], itself) for x in points]
        if isinstance(value, Variant):
            return self._variant(value, type_, itself)
        assert isinstance(value, list)
        if type_.data == "Prod.mk" and is_finite(type_):
            return int(values.code(self.scope.space(type_), value).item())
        return self._constructed(value, type_, itself)

    def _entries(self, table: Table, type_: Node) -> Any:
        while type_.op == "fun":
            type_ = type_.children[1]
        convert = arithmetic.exact if type_.op == "real" else lambda x: x if is_ball(x) else int(x)
        return arithmetic.each(convert, table.data).tolist()[0]

    def _constructed(self, fields: list[Value], type_: Node, itself: Node | None) -> Constructed:
        pairs = zip(fields, type_.children, strict=True)
        return Constructed(type_.data, tuple(self.read(x, t, itself) for x, t in pairs))

    def _variant(self, value: Variant, type_: Node, itself: Node | None) -> Any:
        tag = int(value.tag.data.item())
        is_recursive = any(x.op == "self" for c in type_.children for x in c.children)
        made = self._constructed(
            value.fields[tag], type_.children[tag], type_ if is_recursive else itself
        )
        if type_.data == "List":
            return [made.fields[0], *made.fields[1]] if tag == CONS else []
        return made


@dataclass(frozen=True)
class Witness:
    """Values for the variables of `goal`, and what the two sides of its conclusion come to.

    `goal.path` leads from the statement to the conclusion. To instantiate the statement, follow it:
    apply each `Binder` to the `values` of its pattern, and take each `Projection`.

    `values` has an item for each variable of the goal, whose `data` is its name, such as `M.P₀`.
    - A type has its size `n`, and stands for `Fin n`.
    - A real number is a `Fraction`, or a ball if a hypothesis makes it irrational. A natural number
      or an integer is an `int`.
    - An element of `Fin n`, of an enumeration or of a product of such is its position, and a
      proposition is 0 or 1. A list is a `list`; any other inductive value is `Constructed`.
    - A function is a list by the positions of its argument. A sequence repeats its last item.
    - `defined` names the hypothesis that gives a variable its value. Such a sequence has its first
      terms here, and goes on by that hypothesis; such a function on an infinite type is `None`.
    - `tie_breaks` has, for such a sequence of greedy choices, the choices that are kept wherever
      they are best ones.

    `left` and `right` are the sides as they are written: `Fraction`s, or balls if irrational, and
    `None` if the conclusion has no sides. `right` includes the scale. If they are tables, these are
    their values at `entry`. If they were simulated, they are floats, and `error` is the standard
    error of their difference.
    """

    goal: Goal
    values: dict[Node, Any]
    left: Any
    right: Any
    entry: tuple[int, ...]
    defined: dict[Node, str] = field(default_factory=dict)
    error: float | None = None
    tie_breaks: dict[Node, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, family: Family, exact: Exact) -> "Witness":
        """The witness of an exact evaluation."""
        goal, reader = (
            family.plan.goal,
            _Reader(Scope(Evaluation(True, terms=family.terms), family.sized)),
        )
        found = {x: reader.read(value, x.type) for x, value in exact.values.items()}
        sides = [arithmetic.exact(side) for side in exact.sides] if exact.sides else [None, None]
        left, right = sides[::-1] if goal.reversed and goal.is_inequality else sides
        defined = {x: definition.name for x, definition in family.plan.problem.definitions.items()}
        ties = {
            x: reader.read(family.slots[x].value(reader.scope, exact.arrays[x]), x.type)
            for x in defined
            if x in exact.arrays and signature(x)[1].op == "fin"
        }
        return cls(goal, found, left, right, exact.entry, defined, tie_breaks=ties)

    @classmethod
    def simulated(cls, plan: Plan, likely: Simulated) -> "Witness":
        """The witness of a model that could only be simulated."""
        family, arrays = likely.model.in_plan(plan)
        scope = Scope(Evaluation(True, terms=family.terms), family.sized)
        for x, data in arrays.items():
            scope.model[x] = family.slots[x].value(
                scope, numbers.rationals(data) if data.dtype.kind == "f" else data
            )
        found = {x: _Reader(scope).read(scope.model[x], x.type) for x in plan.problem.variables}
        left, right = (
            (likely.large, likely.small) if plan.goal.reversed else (likely.small, likely.large)
        )
        return cls(plan.goal, found, left, right, (), error=likely.error)

    @property
    def ratio(self) -> float | None:
        """The side of an inequality that should be smaller over the other, if that is positive.
        In general it is `1 + (small - large) / |large|`, which passes 1 just where the inequality
        fails."""
        if not self.goal.is_inequality or self.right is None:
            return None
        small, large = arithmetic.to_flint([self.left, self.right])[
            :: -1 if self.goal.reversed else 1
        ]
        if not abs(large) > 0:
            return None
        ratio = float(arb(1 + (small - large) / abs(large)))
        return ratio if np.isfinite(ratio) else None

    @property
    def model(self) -> dict[str, Any]:
        """The values by name, for reading. A name that is bound twice gets a prime the second
        time."""
        model: dict[str, Any] = {}
        for x, value in self.values.items():
            name, entry = x.data, signature(x)[1]
            while name in model:
                name += "'"
            is_named = (
                entry.op == "fin"
                and entry.data
                and entry.data[0] not in ("Bool.false", "PUnit.unit")
            )
            named = _named(value, entry.data) if is_named else value
            model[name] = f"as in {self.defined.get(x)}" if value is None else named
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


def _named(positions: Any, constructors: list[str]) -> Any:
    if isinstance(positions, list):
        return [_named(position, constructors) for position in positions]
    return positions if positions is None else constructors[positions].rpartition(".")[2]


def short(value: Any) -> Any:
    """Values for reading: a long fraction becomes a float, unless that would round it to 1."""
    if isinstance(value, list):
        return [short(item) for item in value]
    if (
        not isinstance(value, Fraction)
        or max(value.denominator, abs(value.numerator) // _READABLE) <= _READABLE
    ):
        return value
    if 0 < abs(1 - value) < 1 / _READABLE * 10:
        return f"1 {'-' if value < 1 else '+'} {float(abs(1 - value)):.6g}"
    return float(value) if 1e-300 < abs(value) < 1e300 else arithmetic.to_flint(value)[()] * arb(1)
