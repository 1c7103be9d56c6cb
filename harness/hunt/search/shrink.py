"""Shrink a counterexample to few states and small fractions. Each step is confirmed exactly."""

import itertools
import math
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers
from harness.hunt.notions.scope import OutOfTime
from harness.hunt.notions.values import TooLarge
from harness.hunt.search.family import Arrays, Exact, Family, Shape
from harness.hunt.search.scoring import Noise, Status
from harness.hunt.search.search import Search

#: The denominators to round to, each as often as it is to be tried.
_DENOMINATORS = np.array([1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, 12, 16, 20, 32, 50, 100, 1000])
#: A fraction with a larger denominator is long.
_SHORT = 1000
#: The counted work for each smaller shape, and the number of shapes that get it.
_WORK, _SHAPES = 8_000_000, 8
#: The most rounds of rounding, those without progress that end it, and its counted work.
_ROUNDS, _PATIENCE, _ROUNDING_WORK = 60, 6, 100_000_000
#: The counted work of the search for a wider margin, and that margin.
_SECOND_WORK, _MARGIN = 150_000_000, 0.004
#: The terms of a continued fraction that are looked at, and the cost of one that does not end.
_TERMS, _ENDLESS = 12, 1e6


class Found(NamedTuple):
    """A counterexample: its family, its entries in floats, and its exact form."""

    family: Family
    arrays: Arrays
    exact: Exact


class _Shrinker:
    def __init__(self, found: Found, rng: np.random.Generator) -> None:
        self.best, self.rng = found, rng

    def search(self, shape: Shape, work: float, margin: float = 0) -> tuple[Found | None, int]:
        """A counterexample of one shape, if this much work finds one, and the work that was
        done."""
        plan, deadline = self.best.family.plan, self.best.family.deadline
        search = Search(plan, self.rng, deadline, only=shape, margin=margin)
        while not search.finished and search.work < work:
            search.step()
            is_hopeless = search.steps > 2 and search.closeness < 0.01 and not shape.far
            if is_hopeless and not margin:
                break
        if not (search.evidence.counterexample and search.refutation):
            return None, search.work
        return Found(
            *search.evidence.counterexample.in_plan(plan, deadline), search.refutation
        ), search.work

    def fewer_states(self) -> None:
        shape, plan = self.best.family.shape, self.best.family.plan
        least = [int(x.type.op == "type") for x in plan.sizes] + [0] * len(shape.sizes)
        options = [
            sorted(
                {
                    m * (1 if n >= 0 else -1)
                    for m in (abs(n) // 8, abs(n) // 2, abs(n) - 1, abs(n), *range(4))
                    if low <= m <= abs(n)
                }
                | {n}
            )
            for n, low in zip(shape.sizes, least, strict=False)
        ]
        smaller = sorted(itertools.islice(itertools.product(*options), 5000), key=_total)
        shapes = [
            shape._replace(sizes=sizes) for sizes in smaller if _total(sizes) < _total(shape.sizes)
        ]
        if shape.far:
            shapes = [s._replace(far=False) for s in [*shapes[: _SHAPES // 2], shape]] + shapes
        spent = 0
        for candidate in shapes:
            found, work = self.search(candidate, _WORK)
            if found:
                self.best = found
            if found or (spent := spent + work) > _WORK * _SHAPES:
                break
        self._least_count()

    def _least_count(self) -> None:
        """With no other variable, counts are cheap to lower further, by bisection."""
        for i in range(len(self.best.family.shape.sizes) * (not self.best.family.genes)):
            low = 0
            while low < (high := (shape := self.best.family.shape).sizes[i]) - 1:
                sizes = (*shape.sizes[:i], middle := (low + high) // 2, *shape.sizes[i + 1 :])
                found, _ = self.search(shape._replace(sizes=sizes), _WORK)
                self.best, low = (found, low) if found else (self.best, middle)

    def wider_margin(self) -> None:
        """A model that barely refutes leaves no room to round, so look for one that does."""
        spent = 0
        while self.best.family.genes and _is_long(self.best) and spent < _SECOND_WORK:
            found, work = self.search(self.best.family.shape, _SECOND_WORK - spent, _MARGIN)
            spent += work + _WORK
            if found:
                self.best = min(self.best, self.rounded(found), key=lambda f: _cost(f.arrays, 1)[0])

    def rounded(self, found: Found) -> Found:
        family, noise = found.family, Noise(floor=0)
        if not family.genes:
            return found
        first = family.from_values(found.arrays, 1, noise)
        count = 256 if first.evaluation.entries < 10_000 else 32
        # A margin keeps rounding errors out, unless the first counterexample had none.
        enough = 1 + min(1e-4, (np.nan_to_num(first.closeness[0]) - 1) / 2)
        trail, stalls, cost, spent = [found.arrays], 0, _cost(found.arrays, 1)[0], 0
        for _ in range(_ROUNDS):
            batch = family.from_values(_neighbours(trail[-1], count, self.rng), count, noise)
            refutes = (
                (batch.status == Status.TESTED) & batch.seems_false & (batch.closeness >= enough)
            )
            costs = np.where(refutes, _cost(batch.arrays, count), np.inf)
            stalls = 0 if costs.min() < cost - 1e-6 else stalls + 1
            if not stalls:
                cost = costs.min()
                trail.append(batch.model(int(costs.argmin())))
            if stalls == _PATIENCE or (spent := spent + batch.evaluation.work) > _ROUNDING_WORK:
                break
        spent = 0
        for arrays in [_snapped(trail[-1]), *trail[:0:-1]]:
            if (exact := family.exactly(arrays)).refutes:
                return Found(family, arrays, exact)
            if (spent := spent + exact.work) > _ROUNDING_WORK:
                break
        return found


def shrink(found: Found, rng: np.random.Generator) -> Found:
    """The simplest counterexample that a short search finds, by the deadline of its family."""
    shrinker = _Shrinker(found, rng)
    with suppress(OutOfTime, TooLarge, KeyboardInterrupt):
        shrinker.fewer_states()
        shrinker.best = shrinker.rounded(shrinker.best)
        shrinker.wider_margin()
    return shrinker.best


def _total(sizes: tuple[int, ...]) -> int:
    return sum(map(abs, sizes))


def _is_long(found: Found) -> bool:
    arrays = [
        x for x in found.exact.arrays.values() if x.dtype == object and numbers.is_rational(x)
    ]
    return not found.family.shape.far and any(
        y.denominator > _SHORT for x in arrays for y in x.flat
    )


def _length(x: Array) -> Array:
    """About the number of digits of each entry as a fraction, from its continued fraction.

    One that is no small fraction counts by its significant digits, and how far it is from 0 or 1.
    """
    rest = size = np.abs(x).astype(float)
    before, denominator = np.zeros_like(size), np.ones_like(size)
    for _ in range(_TERMS):
        scaled = size * denominator
        goes_on = (np.abs(scaled - np.round(scaled)) > 1e-13 * scaled) & (denominator < 1e4)
        rest = 1 / np.maximum(rest - np.floor(rest + 1e-9), 1e-9)
        following = np.floor(rest + 1e-6) * denominator + before
        before, denominator = denominator, np.where(goes_on, following, denominator)
    distance = np.where(size < 1, np.minimum(size, 1 - size), size)
    leading = _one_digit(distance)
    is_round = np.abs(leading - distance) <= 1e-6 * distance
    remote = np.abs(np.log(distance + (distance == 0))) + np.where(is_round, 0, math.log(_ENDLESS))
    digits = np.where(
        denominator < 1e4,
        np.log(denominator) + np.log1p(size * denominator),
        2 * math.log(1e4) + remote,
    )
    return np.asarray(digits + np.where((size > 1e4) & ~is_round, 3, 0) + 0.1 * (x < 0))


def _snapped(arrays: Arrays) -> Arrays:
    """The model with each entry that only rounding keeps from a short fraction put on it."""

    def snap(x: float) -> float:
        near = float(Fraction(x).limit_denominator(10 * _SHORT)) if math.isfinite(x) else x
        return near if math.isclose(near, x, rel_tol=1e-12) else x

    each = np.vectorize(snap, otypes=[float])
    return {x: each(data) if data.dtype.kind == "f" else data for x, data in arrays.items()}


def _one_digit(x: Array) -> Array:
    """Numbers rounded to one significant digit."""
    unit = 10 ** np.floor(np.log10(np.abs(x) + (x == 0)))
    return np.asarray(np.round(x / unit) * unit)


def _cost(arrays: Arrays, count: int) -> Array:
    rows = [np.broadcast_to(x, (count, *x.shape[1:])).reshape(count, -1) for x in arrays.values()]
    with np.errstate(all="ignore"):
        return np.asarray(_length(np.nan_to_num(np.concatenate(rows, axis=1))).sum(axis=1))


def _neighbours(arrays: Arrays, count: int, rng: np.random.Generator) -> Arrays:
    """Models with some entries rounded, some variables rescaled, or an entry changed outright."""
    proposals = {}
    breadth, coarseness = rng.random((2, count))
    for variable, x in arrays.items():
        shape, column = (count, *x.shape[1:]), (count, *[1] * (x.ndim - 1))
        if x.dtype.kind != "f" or not x.size:
            proposals[variable] = np.broadcast_to(x, shape)
            continue
        level = np.where(rng.random(count) < 1 / 2, coarseness, rng.random(count))
        q = _DENOMINATORS[(level * len(_DENOMINATORS)).astype(int)].reshape(column)
        how = rng.random(column)
        with np.errstate(all="ignore"):
            rescaled = [x / (np.abs(x).max() or 1), x * np.exp(rng.standard_normal(column))]
            scaled = np.select([how < 0.2, how > 0.9], rescaled, x)
            nudge = np.where(how < 0.5, 1 / 2, rng.uniform(-1 / 2, 3 / 2, shape))
            proposed = np.floor(scaled * q + nudge) / q
            # An extreme entry moves towards the ordinary range, by a power of its distance from 0
            # or 1.
            near_one = (x > 1 / 2) & (x < 1)
            distance = np.where(near_one, 1 - x, np.abs(x))
            tamed = _one_digit(
                distance ** np.minimum(2 * rng.random(shape), rng.uniform(1, 1.05, shape))
            )
            is_extreme = (np.abs(np.log10(distance + (distance == 0))) > 2) & (
                rng.random(shape) < 2 / 3
            )
            proposed = np.where(
                is_extreme, np.where(near_one, 1 - tamed, np.sign(x) * tamed), proposed
            )
        is_changed = rng.random(count) < np.maximum(1.5 * breadth**2, 1 / len(arrays))
        chosen = is_changed.reshape(column) & (rng.random(shape) < 2 * rng.random(column))
        proposals[variable] = np.where(chosen, proposed, x)
    return proposals
