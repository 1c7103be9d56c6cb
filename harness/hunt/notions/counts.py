"""How often each outcome occurs in rows of independent draws, with multinomial weights."""

import itertools
import math
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb, fmpq

from harness.arithmetic import Array
from harness.hunt.notions import numbers
from harness.hunt.notions.values import TooLarge

#: The most samples, paths or tables of counts that floats list, and that exact numbers do.
LISTED, LISTED_EXACTLY = 600, 12_000
#: An event with more tables of counts than this leaves out those of a negligible probability,
#: and has no exact value if the others make up less than the last share.
_FEW_EXACT, _NEGLIGIBLE, _KEPT = 2000, 1e-9, 0.99
#: The most counts of one row from which the likely ones are chosen.
CANDIDATES = 400_000
#: Weights are balls if their fractions would take more bits than this in all.
_RATIONAL_BITS = 3_000_000


@lru_cache(maxsize=32)
def _compositions(n: int, parts: int) -> Array:
    """All ways to write `n` as an ordered sum of `parts` natural numbers, as rows."""
    if parts <= 1:
        return np.full((int(parts == 1 or n == 0), parts), n)
    bars = np.array(list(itertools.combinations(range(n + parts - 1), parts - 1)))
    return np.asarray(np.diff(bars, prepend=-1, append=n + parts - 1) - 1)


def _log_multinomials(counts: Array) -> Array:
    n = int(counts.sum(axis=-1).max(initial=0))
    log_factorials = np.concatenate([[0], np.cumsum(np.log(np.arange(1, n + 1)))])
    return np.asarray(log_factorials[n] - log_factorials[counts].sum(axis=-1))


def _exact_weight(counts: Array, w: Array, as_ball: bool) -> Any:
    """The total weight of the samples of one row that have these counts."""

    def factorial(k: int) -> Any:
        return arb(k + 1).gamma() if as_ball else fmpq(math.factorial(k))

    result = factorial(int(counts.sum()))
    for k, weight in zip(counts.tolist(), w, strict=True):
        if k:
            result = result * (arb(weight) if as_ball else weight) ** k / factorial(k)
    return result


def _row_counts(w: Array, n: int) -> tuple[Array, Array]:
    """The possible counts (k, S) of one row, and their log-probabilities, the likeliest first."""
    support = np.flatnonzero(~(w == 0))
    if math.comb(n + max(len(support), 1) - 1, n) > CANDIDATES:
        raise TooLarge
    inside = _compositions(n, len(support))
    logs = np.zeros(len(inside))
    if len(inside) > 1:
        sizes = np.abs(numbers.approximate(w[support])) + 1e-300
        logs = _log_multinomials(inside) + inside @ (np.log(sizes) - np.log(sizes.sum()))
        if not np.isfinite(logs).all():
            raise numbers.Undecided
    counts, order = np.zeros((len(inside), len(w)), int), np.argsort(-logs)
    counts[:, support] = inside
    return counts[order], logs[order]


def likely_counts(w: Array, n: int, may_drop: bool) -> tuple[Array, Array, bool]:
    """Tables of counts (k, rows, S) for exact weights (rows, S), and each table's weight (k).

    Impossible counts are left out. So are the least likely, if that is allowed and they are too
    many; the last result says whether they were.
    """
    rows = [_row_counts(row, n) for row in w]
    tables = math.prod(len(logs) for _, logs in rows)
    if (drops := tables > (_FEW_EXACT if may_drop else LISTED_EXACTLY)) and not may_drop:
        raise TooLarge
    chosen, total = np.zeros((1, 0), int), np.zeros(1)
    for _, logs in rows:
        least = math.log(_NEGLIGIBLE) if drops else -math.inf
        pairs = total[:, None] + logs[logs >= least][: CANDIDATES // max(len(total), 1)]
        best = np.argsort(-pairs, axis=None)[: min(int((pairs >= least).sum()), LISTED_EXACTLY)]
        before, now = np.unravel_index(best, pairs.shape)
        chosen, total = np.column_stack([chosen[before], now]), pairs.ravel()[best]
        if drops and np.exp(total).sum() < _KEPT:
            raise TooLarge
    bits = n * sum(x.height_bits() if type(x) is fmpq else 0 for x in w.flat)
    as_ball = drops or bits * len(chosen) > _RATIONAL_BITS
    counts, weights = np.zeros((len(chosen), *w.shape), int), np.full(len(chosen), fmpq(1))
    for r, ((options, _), row) in enumerate(zip(rows, w, strict=True)):
        used, which = np.unique(chosen[:, r], return_inverse=True)
        counts[:, r] = options[chosen[:, r]]
        own = [_exact_weight(options[i], row, as_ball and len(options) > 1) for i in used]
        weights = weights * np.array(own, object)[which]
    return counts, weights, drops


def all_counts(w: Array, n: int) -> tuple[Array, Array]:
    """Every table of counts (k, 1…, rows, S) for weights (…, rows, S), and their weights (k, …)."""
    *lead, rows, outcomes = w.shape
    options = _compositions(n, outcomes)
    chosen = (
        np.indices([len(options)] * rows).reshape(rows, -1).T if rows else np.zeros((1, 0), int)
    )
    counts = options[chosen].reshape(len(chosen), *[1] * len(lead), rows, outcomes)
    ways = [math.factorial(n) // math.prod(map(math.factorial, row)) for row in options.tolist()]
    exact = w.dtype == object
    factors = numbers.product(numbers.constant(np.array(ways, object), exact)[chosen], 1)
    powers = numbers.product(
        numbers.product(numbers.power(w, numbers.constant(counts, exact)), -1), -1
    )
    return counts, factors.reshape(-1, *[1] * len(lead)) * powers
