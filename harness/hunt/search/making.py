"""Make one variable by its recipe from a proposed value, in floats or exactly."""

import math
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from harness.arithmetic import Array, each, expand, is_exact
from harness.hunt.notions import numbers
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Table
from harness.hunt.search.layout import Slot
from harness.hunt.search.recipes import Bound, Recipe
from harness.hunt.search.solving import Solution, solve

#: A float this near a bound, relatively, was clipped to it.
_CLIPPED = 1e-13
#: Where a model has no limit, floats keep within this one; exact numbers are not held back.
_LOOSE = 10
_NO_LIMIT: Any = fmpq(10) ** 400


class Range(NamedTuple):
    """The least and the largest value of each entry, where there is one."""

    low: Array | None
    high: Array | None


def _inward(bound: Array, strict: bool, whole: bool, margin: Array) -> Array | None:
    """The least value that a lower bound allows. Exactly, a strict one is left to the check."""
    if is_exact(bound):
        if strict and not whole:
            return None
        bound = each(numbers.rational_above, bound)
    if whole:
        return numbers.floor(bound) + 1 if strict else -numbers.floor(-bound)
    return bound + margin if strict else bound


def value_range(scope: Scope, recipe: Recipe, slot: Slot, edge: Array | float) -> Range:
    """A variable's range. Floats stay off a strict bound by the share `edge` of it, or of the
    range."""
    whole, rank = slot.entries in ("nat", "int"), len(slot.shape)

    def limits(bounds: list[Bound], sign: int) -> list[tuple[Array, bool]]:
        found = [(scope.table(limit).padded(rank) * sign, strict) for limit, strict in bounds]
        if scope.exact:
            return [(np.where(numbers.is_known(x), x, -_NO_LIMIT), strict) for x, strict in found]
        return [(np.where(np.isnan(x), -_LOOSE, x), strict) for x, strict in found]

    lower, upper = limits(recipe.lower, 1), limits(recipe.upper, -1)
    if slot.entries == "nat":
        lower.append((scope.number(0).padded(rank), False))
    width: Array | float = np.inf
    if lower and upper and not scope.exact:
        width = -sum(reduce(np.maximum, [x for x, _ in side]) for side in (lower, upper))

    def tightest(side: list[tuple[Array, bool]]) -> Array | None:
        found = []
        for x, strict in side:
            margin = (
                x
                if scope.exact or not strict
                else edge * np.minimum(np.where(x == 0, 1, np.abs(x)), width)
            )
            if (least := _inward(x, strict, whole, margin)) is not None:
                found.append(least)
        return reduce(numbers.maximum, found) if found else None

    low, high = tightest(lower), tightest(upper)
    return Range(low, None if high is None else -high)


def _clipped(x: Array, limits: Range) -> Array:
    for limit, clip in ((limits.high, numbers.minimum), (limits.low, numbers.maximum)):
        if limit is not None:
            x = clip(x, limit)
            if is_exact(x):
                was_clipped = abs(x - limit) <= abs(limit) * numbers.constant(
                    [_CLIPPED], exact=True
                )
                x = np.where(was_clipped, limit, x)
    return x


def _normalised(x: Array, axes: int) -> Array:
    """`x` as distributions over its last axes. A row of zeros becomes uniform."""
    rows = x.reshape(*x.shape[:-axes], math.prod(x.shape[-axes:]))
    rows = numbers.maximum(rows, numbers.constant([0], is_exact(x)))
    rows = rows + numbers.constant((numbers.total(rows) == 0).astype(int), is_exact(x))[..., None]
    return np.asarray(rows / numbers.total(rows)[..., None]).reshape(x.shape)


def _capped(scope: Scope, recipe: Recipe, slot: Slot, x: Array) -> Array:
    for cap in recipe.caps:
        size = scope.bind(recipe.variable, Table(x, slot.domains)).table(cap.size)
        ratio = numbers.divide(scope.table(cap.limit).padded(len(size.domains)), size.data)
        ratio = numbers.sqrt(ratio) if cap.power == 2 else ratio
        ratio = -each(numbers.rational_above, -ratio) if scope.exact else ratio
        shrinkage = np.where(
            (ratio < 1) & (ratio >= 0) & (size.data != 0), ratio, scope.number(1).data
        )
        x = x * expand(shrinkage, len(slot.domains) - len(size.domains))
        if recipe.factor:
            scope.replace(
                recipe.factor, Table(numbers.divide(scope.data(recipe.factor), shrinkage))
            )
    return x


def make(scope: Scope, recipe: Recipe, slot: Slot, x: Array, limits: Range) -> Solution:
    """The entries of a variable of numbers, and the models in which its equations were solved."""
    solved = np.ones(1, bool)
    if slot.entries in ("nat", "int"):
        x = numbers.floor(x)
    x = _clipped(x, limits)
    if recipe.distribution and x.size:
        x = _normalised(x, recipe.distribution)
    if recipe.equations and x.size:
        x, solved = solve(scope, recipe, x)
    elif not x.size and (recipe.equations or recipe.distribution):
        verdicts = [
            scope.bind(recipe.variable, Table(x, slot.domains)).data(c.whole)
            for c in recipe.equations + recipe.totals
        ]
        solved = reduce(np.minimum, verdicts) == 1
    if recipe.equations and scope.exact and not numbers.is_rational(x):
        return Solution(x, solved)  # Its equations are not checked again, so it must not move.
    return Solution(_capped(scope, recipe, slot, x), solved)
