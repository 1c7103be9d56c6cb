"""Shrink a counterexample to few states and small fractions. Each step is confirmed exactly."""

import itertools

import numpy as np

from harness.arithmetic import Array
from harness.hunt.models import TOLERANCE, Arrays
from harness.hunt.search import Found, Search, row
from harness.hunt.values import TooLarge

_DENOMINATORS = np.array([1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, 12, 16, 20, 32, 50, 100, 1000])
#: The counted work for each smaller shape, and the number of shapes that get it.
_WORK = 12_000_000
_SHAPES = 10
_ROUNDS = 60
#: The counted work of the search for a wider margin, and that margin.
_SECOND_WORK = 150_000_000
_MARGIN = 0.004


def shrink(found: Found, rng: np.random.Generator) -> Found:
    """The simplest counterexample that a short search finds, given one."""
    best = _round(_fewer_states(found, rng), rng)
    # A model that barely refutes leaves no room to round, so look for one that does.
    work = 0
    while best.family.genes and _is_long(best) and work < _SECOND_WORK:
        search = Search(best.family.plan, rng, [best.family.sizes], margin=_MARGIN)
        while not search.finished and search.work < _SECOND_WORK - work:
            search.step()
        work += search.work + _WORK
        if search.counterexample:
            other = _round(search.counterexample, rng)
            best = min(best, other, key=lambda found: _cost(found.arrays, 1)[0])
    return best


def _is_long(found: Found) -> bool:
    arrays = (found.exact or found.family.exactly(found.arrays)).arrays.values()
    return any(getattr(x, "denominator", 1) > 1000 for array in arrays for x in array.flat)


def _fewer_states(found: Found, rng: np.random.Generator) -> Found:
    plan, sizes = found.family.plan, found.family.sizes
    options = [
        sorted({n // 2, n - 1, n, *range(min(n, 4))} - {-1} - ({0} if is_type else set()))
        for n, is_type in zip(sizes, (v.children[0].op == "type" for v in plan.sizes), strict=True)
    ]
    smaller = sorted(itertools.islice(itertools.product(*options), 5000), key=sum)
    tried = 0
    for shape in smaller:
        if sum(shape) >= sum(sizes) or tried >= _SHAPES:
            break
        search = Search(plan, rng, [shape])
        while not search.finished and search.work < _WORK and all(search.islands.values()):
            search.step()
            if search.evaluations > 400 and (search.best is None or search.best.fitness < 0.01):
                break
        if search.counterexample:
            return search.counterexample
        tried += search.work >= _WORK
    return found


def _length(x: Array) -> Array:
    """About the number of digits of each entry as a fraction, from its continued fraction."""
    rest = size = np.abs(x).astype(float)
    before, denominator = np.zeros_like(size), np.ones_like(size)
    for _ in range(12):
        open_ = (
            np.abs(size * denominator - np.round(size * denominator)) > 4e-9 * size * denominator
        )
        open_ &= (denominator < 1e4) & (size > 1e-13)
        rest = 1 / np.maximum(rest - np.floor(rest + 1e-9), 1e-9)
        following = np.floor(rest + 1e-6) * denominator + before
        before, denominator = denominator, np.where(open_, following, denominator)
    denominator = np.where(denominator < 1e4, denominator, 1e6)
    return np.log(denominator) + np.log1p(size * denominator) + 0.1 * (x < 0)


def _cost(arrays: Arrays, count: int) -> Array:
    rows = [np.broadcast_to(x, (count, *x.shape[1:])).reshape(count, -1) for x in arrays.values()]
    return _length(np.nan_to_num(np.concatenate(rows, axis=1))).sum(axis=1)


def _neighbours(arrays: Arrays, count: int, rng: np.random.Generator) -> Arrays:
    """Models with some entries rounded, some variables rescaled, or an entry changed outright."""
    proposals = {}
    share, coarse = rng.random((2, count))
    for variable, x in arrays.items():
        shape, column = (count, *x.shape[1:]), (count, *[1] * (x.ndim - 1))
        if x.dtype.kind != "f" or not x.size:
            proposals[variable] = np.broadcast_to(x, shape)
            continue
        level = np.where(rng.random(count) < 0.5, coarse, rng.random(count))
        q = _DENOMINATORS[(level * len(_DENOMINATORS)).astype(int)].reshape(column)
        how = rng.random(column)
        scaled = np.where(how < 0.2, x / (np.abs(x).max() or 1), x)
        scaled = np.where(how > 0.9, x * np.exp(rng.standard_normal(column)), scaled)
        rounded = np.floor(scaled * q + np.where(how < 0.5, 0.5, rng.uniform(-0.5, 1.5, shape))) / q
        whole = rng.random(count) < np.maximum(1.5 * share**2, 1 / len(arrays))
        chosen = whole.reshape(column) & (rng.random(shape) < 2 * rng.random(column))
        proposals[variable] = np.where(chosen, rounded, x)
    return proposals


def _round(found: Found, rng: np.random.Generator) -> Found:
    family = found.family
    if not family.genes:
        return found
    found.fitness = float(family.from_values(found.arrays, 1, TOLERANCE).fitness[0])
    count = 256 if family.work[1] < 10_000 else 32
    trail, stalls = [found], 0
    cost = _cost(found.arrays, 1)[0]
    for _ in range(_ROUNDS):
        try:
            batch = family.from_values(_neighbours(trail[-1].arrays, count, rng), count, TOLERANCE)
        except TooLarge:
            break
        # A margin keeps rounding errors out, unless the first counterexample had none.
        enough = 1 + min(1e-4, (found.fitness - 1) / 2)
        costs = np.where(batch.fitness > enough, _cost(batch.arrays, count), np.inf)
        i = int(costs.argmin())
        stalls = 0 if costs[i] < cost - 1e-6 else stalls + 1
        if stalls == 0:
            cost = costs[i]
            trail.append(Found(family, row(batch.arrays, i), float(batch.fitness[i])))
        if stalls == 8:
            break
    for candidate in trail[:0:-1]:
        candidate.exact = family.exactly(candidate.arrays)
        if candidate.exact.refutes:
            return candidate
    return found
