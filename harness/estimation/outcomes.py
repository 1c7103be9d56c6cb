"""Logged steps, as weighted outcomes of their state-action pairs."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array, divide, floats
from harness.errors import InputError
from harness.numerics import checks

#: The next state of a terminal step. As an index it picks the 0 that `with_end` appends.
END = -1


class Outcomes(NamedTuple):
    """Arrays of one length. `pair` is `state × actions + action`; a plain row has `weight` 1."""

    pair: Array
    reward: Array
    following: Array
    weight: Array

    def take(self, index: Array | slice) -> "Outcomes":
        """Some of the outcomes."""
        return Outcomes(*(column[index] for column in self))

    def plus(self, other: "Outcomes") -> "Outcomes":
        """These outcomes, then the others."""
        return Outcomes(*map(np.concatenate, zip(self, other, strict=True)))


def with_end(values: Array) -> Array:
    """Values of states (…, n), followed by the value of `END`, which is 0."""
    return np.concatenate([values, values[..., :1] * 0], axis=-1)


def renumber(keys: Array) -> tuple[Array, Array]:
    """The distinct natural numbers in `keys`, and the place of each key among them."""
    if keys.max(initial=0) > len(keys):
        return np.unique(keys, return_inverse=True)
    present = np.bincount(keys) > 0  # Counting is several times faster than sorting.
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]


def checked(data: Iterable[Array], states: float, actions: int) -> list[Array]:
    """The arrays `s`, `a`, `r` and `s_next` of a log, checked, with integers for all but `r`."""
    s, a, r, s_next = map(np.asarray, data)
    if {x.shape for x in (s, a, r, s_next)} != {(s.size,)} or s.size < 2:
        raise InputError("transitions must be four lists of one length, at least 2")
    checks.finite("r", r)
    ranges = ("s", s, 0, states), ("a", a, 0, actions), ("s_next", s_next, END, states)
    for key, column, least, size in ranges:
        column = column if column.dtype.kind in "iu" else floats(column)
        valid = (column >= least) & (column < size) & (column == column.round())
        checks.require(key, column, valid, f"expected a whole number from 0 to {size - 1}")
    return [s.astype(int, copy=False), a.astype(int, copy=False), r, s_next.astype(int, copy=False)]


def group_numbers(labels: Array | None, rows: int) -> Array | None:
    """The rows' groups, numbered from 0. `None` if there are not two groups to compare."""
    if labels is None:
        return None
    labels = np.asarray(labels)
    checks.shape("groups", labels, rows)
    natural = labels.dtype.kind == "i" and labels.min() >= 0
    distinct, numbers = renumber(labels) if natural else np.unique(labels, return_inverse=True)
    return numbers if len(distinct) > 1 else None


def summarise(rows: Outcomes) -> Outcomes:
    """At most two outcomes for each pair and next state, however many rewards were logged.

    The two rewards are the nodes of Gauss's quadrature: they lie within the logged ones, and keep
    their mean, variance and third moment. A reward with two values is kept as it is.
    """
    width = int(rows.following.max()) + 2
    cells, cell = renumber(rows.pair * width + rows.following + 1)
    count = np.bincount(cell, rows.weight)
    mean = np.bincount(cell, rows.weight * rows.reward) / count
    deviation = rows.reward - mean[cell]
    squares = rows.weight * deviation * deviation
    variance = np.bincount(cell, squares) / count
    lean = divide(np.bincount(cell, squares * deviation) / count, 2 * variance)
    half_gap = np.sqrt(lean**2 + variance)
    upper_share = np.clip(divide(half_gap - lean, 2 * half_gap), 0, 1)
    pair, following = cells // width, cells % width - 1
    lower = Outcomes(pair, mean + lean - half_gap, following, count * (1 - upper_share))
    both = lower.plus(Outcomes(pair, mean + lean + half_gap, following, count * upper_share))
    return both.take(both.weight > 0)
