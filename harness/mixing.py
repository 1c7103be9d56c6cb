"""Mixing: how fast the powers of `P` approach the stationary law `ρ`.

`d_k` is the largest total variation distance of a row of `Pᵏ` from `ρ`, and the chain mixes with
constants `C` and `λ` if `d_k ≤ C λᵏ` for every `k ≥ 0`. Finitely many powers settle this: if no two
rows of `Pᵐ` are further apart than `λᵐ`, then `d_{k+m} ≤ λᵐ d_k`, so only `k < m` matter.
"""

import decimal
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from harness import chain
from harness.arithmetic import (
    Array,
    common,
    expand,
    eye,
    floats,
    is_exact,
    largest,
    log,
    maximum,
    minimum,
)
from harness.numerics import checks

#: Added to each distance that is computed in floats: far more than its rounding error.
_MARGIN = 1e-9
_DOUBLINGS = 70


class Mixing(NamedTuple):
    """Constants with `d_k ≤ C * lam**k` for all `k`."""

    C: Array
    lam: Array


def _distance(power: Array, rho: Array) -> Array:
    return largest(chain.tv_dist(power, rho[..., None, :]))


def distances(P: Array, rho: Array) -> Iterator[Array]:
    """`d_0, d_1, …` without end."""
    P, rho = common(P, rho)
    power = eye(P.shape[-1], P)
    while True:
        yield _distance(power, rho)
        power = power @ P


def clipped_log(x: Array) -> Array:
    """`x` up to 1, and `1 + log x` beyond."""
    one = x * 0 + 1
    return minimum(x, one) + log(maximum(x, one))


def mixing_time(C: Array, lam: Array, eps: Array) -> int:
    """The least `t ≥ 0` with `C * lam**t ≤ eps`, for one triple of numbers."""
    C, lam, eps = (x[()] for x in common(C, lam, eps))
    checks.require("lam", lam, 0 <= lam < 1, "expected 0 <= lam < 1")
    checks.require("eps", eps, eps > 0, "expected eps > 0")
    if C * lam <= eps:
        return 0 if eps >= C else 1
    rate = float(log(lam)) if 2 * lam < 1 else math.log1p(-float(1 - lam))
    t = math.ceil((float(log(eps)) - float(log(C))) / rate)
    if t > 100_000:  # The powers are too long to compare exactly.
        return t
    return next(k for k in range(max(0, t - 1), t + 3) if C * lam**k <= eps)


def least_constant(P: Array, rho: Array, lam: Array, steps: int = 64) -> tuple[Array, Array]:
    """The least `C` for a given `lam`, and whether `steps` powers showed that it serves all `k`."""
    P, rho, lam = common(P, rho, lam)
    scaled = (P - rho[..., None, :]) / expand(lam, 2)
    C, power = _distance(eye(P.shape[-1], P), rho), scaled
    settled = np.zeros(scaled.shape[:-2], dtype=bool)
    for _ in range(steps):
        settled = settled | (chain.spread(power) <= 1)
        if settled.all():
            break
        C, power = maximum(C, chain.row_norm(power) / 2), power @ scaled
    return C, settled[()]


def _four_digits(x: float, rounding: str) -> Fraction:
    return Fraction(decimal.Context(prec=4, rounding=rounding).create_decimal(x))


def _by_doubling(P: Array, rho: Array) -> Iterator[tuple[Fraction, Fraction]]:
    """Constants from m = 1, 2, 4, …, found in floats and rounded up to four digits."""
    # As `d` decreases, each `(k, d)` bounds all the distances since the previous `k`.
    known = [(0, _distance(np.eye(len(P)), rho) + _MARGIN)]
    for m in (2**j for j in range(_DOUBLINGS)):
        d = _distance(P, rho)
        apart = (chain.spread(P) if len(P) <= 64 else 2 * d) + _MARGIN
        if apart < 1:
            gap = _four_digits(-math.expm1(math.log(apart) / m), decimal.ROUND_FLOOR)
            C = max(far * math.exp(-k * math.log1p(-gap)) for k, far in known)
            yield _four_digits(C, decimal.ROUND_CEILING), 1 - gap
        if apart < 1e-4:
            return
        known.append((2 * m - 1, d + _MARGIN))
        P = P @ P
        P /= P.sum(axis=-1, keepdims=True)


def mixing_constants(P: Array) -> Mixing | None:
    """Constants for one chain that hold for every `k`, chosen to make the bounds small.

    `None` if there are none (the chain is periodic, or has several closed classes), or if it mixes
    too slowly to tell `lam` from 1. `C` is at least 1/2, which only one state could improve on.

    >>> from harness import exact
    >>> mixing_constants(exact([["5/8", "3/8"], ["1/2", "1/2"]]))
    Mixing(C=Fraction(4, 7), lam=Fraction(1, 8))
    """
    (P,) = common(P)
    if chain.periods(P) != [1]:
        return None
    rho = chain.stationary(P)
    candidates = [
        Mixing(*(x[()] for x in common(max(C, Fraction(1, 2)), lam, rho)[:2]))
        for C, lam in _by_doubling(floats(P), floats(rho))
    ]
    if is_exact(P) and 1 < len(P) <= 64 and 0 < (apart := chain.spread(P)) < 1:
        candidates.append(Mixing(next(distances(P, rho)), apart))
    return min(
        (c for c in candidates if c.lam < 1),
        key=lambda c: clipped_log(2 * float(c.C)) / float(1 - c.lam),
        default=None,
    )
