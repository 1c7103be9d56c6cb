"""How near a model in floats comes to breaking a proposition."""

from enum import IntEnum
from functools import reduce
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers, values
from harness.hunt.notions.clauses import COMPARISONS
from harness.hunt.notions.numbers import UNKNOWN
from harness.hunt.notions.scope import Scope
from harness.hunt.search.events import guided_sides, is_high_probability, is_probability
from harness.lean.tree import Node, is_finite, signature

#: A ratio is cut off here, so that a right side near 0 does not drown all else.
_LARGEST_RATIO = 1e9
_VANISHING = 1e-7


class Status(IntEnum):
    """What became of a model. The search prefers the later ones."""

    #: A hypothesis fails.
    MISSED = 0
    #: None fails, but one has no truth value.
    OPEN = 1
    #: The hypotheses hold, and the conclusion has no truth value.
    VALUELESS = 2
    TESTED = 3


class Noise(NamedTuple):
    """The gap between two sides that is put down to rounding: `share * (floor + |a| + |b|)`."""

    share: float = 1e-9
    floor: float = 1


ORDINARY = Noise()


class Score(NamedTuple):
    """A conclusion on a batch of models."""

    #: The ratio of the sides where that is positive. In general it is above -1, passes 1 where the
    #: conclusion starts to fail, and is NaN where that has no value.
    closeness: Array
    seems_false: Array
    #: Where the conclusion holds for no better reason than that a side is 0, or a probability ≤ 1.
    trivial: Array
    #: The smaller and the larger side of an inequality.
    sides: tuple[Array, Array] | None = None


def _relative_gap(a: Array, b: Array) -> Array:
    return np.nan_to_num((a - b) / (np.abs(a) + np.abs(b) + 1e-2))


def violation(scope: Scope, node: Node) -> Array:
    """How badly a proposition fails, from -1 to 1, so that the search can move towards that."""
    parts = node.children
    if node.op in COMPARISONS:
        return _relative_gap(scope.data(parts[0]), scope.data(parts[1]))
    if node.op == "Eq" and node.data and len(parts) == 2:
        return np.abs(_relative_gap(scope.data(parts[0]), scope.data(parts[1])))
    if node.op == "Not":
        return -violation(scope, parts[0])
    if node.op in ("and", "or") and parts:
        return reduce(
            np.maximum if node.op == "and" else np.minimum, [violation(scope, p) for p in parts]
        )
    if node.op == "implies" and (scope.data(parts[0]) != 0).any():
        premise = -violation(scope, parts[0])
        return np.where(
            scope.data(parts[0]) == 1, violation(scope, parts[1]), np.minimum(premise, 0) - 1e-3
        )
    if (
        node.op in ("forall", "exists")
        and is_finite(parts[0].type)
        and (space := scope.space(parts[0].type)).size
    ):
        depth = len(scope.lead(node))
        inner = scope.bind(parts[0], values.every(space, depth, exact=False))
        cases = values.along(violation(inner, parts[1]), space.size, depth + 1)
        return np.asarray(cases.max(axis=0) if node.op == "forall" else cases.min(axis=0))
    return np.asarray(1 / 2 - scope.data(node), float)


def is_trivial(conclusion: Node, a: Array, b: Array) -> Array:
    """Where a relation between the values `a` and `b` of its sides tests nothing. They may be
    exact."""
    small, large = conclusion.children[:2]
    if not any(signature(x)[1].op == "real" for x in conclusion.free):
        return np.zeros(a.shape, bool)  # A concrete fact is what it is.
    if conclusion.op == "Eq":
        return np.asarray((a == 0) & (b == 0) & bool(small.free and large.free))
    if is_probability(small):
        return np.asarray((a == 0) | (b >= 1))
    if is_probability(large):
        return np.asarray((a <= 0) | (b == 1))
    if not small.free:
        return np.asarray((b == 0) & bool(large.free))
    return np.asarray((a == 0) & bool(large.free or (b != 0).any()))


def score(scope: Scope, conclusion: Node, noise: Noise) -> Score:
    """Score a conclusion."""
    is_equation = conclusion.op == "Eq" and conclusion.data
    if not is_equation and conclusion.op not in COMPARISONS:
        verdict = scope.data(conclusion)
        closeness = np.where(verdict == 0, 2, 1 + np.minimum(violation(scope, conclusion), 0))
        return Score(
            np.where(verdict == UNKNOWN, np.nan, closeness), verdict == 0, np.zeros(1, bool)
        )
    sides = conclusion.children[:2] if is_equation else conclusion.derived(guided_sides)
    left, right = map(scope.table, sides)
    a, b = left.data, right.data
    size = np.abs(a) + np.abs(b)
    rounding = noise.share * (noise.floor + size)
    if conclusion.data == "whole":
        rounding = np.where(size < 2**52, 0, rounding)
    # A side that is 0 but for rounding, or the root of that, tests nothing either.
    trivial = is_trivial(conclusion, np.where(np.abs(a) < _VANISHING * np.abs(b), 0, a), b)
    if is_equation:
        axes = tuple(range(-len(left.domains), 0))
        gap = (np.maximum(np.abs(a - b) - rounding, 0) / (size + rounding + 1e-300)).max(
            axis=axes, initial=0
        )
        return Score(1 + gap, gap > 0, np.asarray(trivial.all(axis=axes)))
    gap = a - b - rounding
    seems_false = gap > 0
    if conclusion.op == "lt":  # Equal sides refute it, until rounding has raised a false alarm.
        is_tie = np.abs(a - b) <= numbers.ROUNDING * size
        seems_false |= is_tie & (noise.share == ORDINARY.share or conclusion.data == "whole")
    if any(
        not side.free and not x.any() for side, x in zip(conclusion.children, (a, b), strict=True)
    ):
        return Score(1 + gap / (1 + np.abs(gap)), seems_false, trivial, (a, b))
    # Where success is to be likely, it is the probability of failure that nears its bound.
    allowed = 1 - a if is_high_probability(conclusion) else b
    ratio = 1 + gap / (np.abs(allowed) + rounding + 1e-300)
    return Score(
        np.where(ratio < 0, ratio / (1 - ratio), np.minimum(ratio, _LARGEST_RATIO)),
        seems_false,
        trivial,
        (a, b),
    )
