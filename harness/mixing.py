"""Mixing: how fast the powers of `P` approach the stationary law `ρ`.

`d_k` is the largest total variation distance of a row of `Pᵏ` from `ρ`, and the chain mixes with
constants `C` and `λ` if `d_k ≤ C λᵏ` for every `k ≥ 0`. Finitely many powers settle this: if no two
rows of `Pᵐ` are further apart than `λᵐ`, then `d_{k+m} ≤ λᵐ d_k`, so only `k < m` matter.
"""

import decimal
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from harness import chain
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    expand,
    eye,
    floats,
    is_ball,
    is_exact,
    largest,
    log,
    maximum,
    minimum,
    to_flint,
)
from harness.numerics import checks

#: Added to each distance that is computed in floats: far more than its rounding error.
_MARGIN = 1e-9
#: After this many squarings of `P`, a rate could not be told from 1.
_DOUBLINGS = 70
#: Once the rows of a power are this close, later powers would measure `_MARGIN` more than `P`.
_MIXED = 1e-4
#: Up to this many states, every two rows are compared. Beyond, each is compared with `ρ`.
_PAIRWISE_STATES = 64
#: A higher power of a rational is enclosed in a ball, which has these bits to spare.
_LONGEST_EXACT_POWER, _GUARD_BITS = 2000, 64


class Mixing(NamedTuple):
    """Constants with `d_k ≤ C * lam**k` for all `k`."""

    C: Array | float
    lam: Array | float


def _distance(power: Array, rho: Array) -> Array:
    return largest(chain.tv_dist(power, rho[..., None, :]))


def distances(P: Numbers, rho: Numbers) -> Iterator[Array]:
    """`d_0, d_1, …` without end."""
    P, rho = common(P, rho)
    power = eye(P.shape[-1], P)
    while True:
        yield _distance(power, rho)
        power = power @ P


def clipped_log(x: Array | float) -> Array:
    """`x` up to 1, and `1 + log x` beyond."""
    one = x * 0 + 1
    return minimum(x, one) + log(maximum(x, one))


def _exact_mixing_time(C: Any, lam: Any, eps: Any) -> Any:
    """`mixing_times` for one triple of flint's numbers. Balls may leave each comparison open."""
    from flint import arb, ctx, fmpq

    if eps >= C or (eps < C and C > 0 and lam > 0 and (lam >= 1 or eps <= 0)):
        return fmpq(0)
    if eps < C and lam >= 0 and C * lam <= eps:
        return fmpq(1)
    if eps < C and eps > 0 and lam > 0 and lam < 1:
        # A power `t` near `1/(1 - lam)` magnifies the rounding of `lam`, and needs as many bits.
        extra = 0 if is_ball(lam) else 2 * lam.height_bits()
        with ctx.workprec(ctx.prec + _GUARD_BITS + extra):
            estimate = (arb(eps) / C).log() / arb(lam).log()
            if estimate.is_finite():
                guess = int(estimate.mid().ceil().unique_fmpz())
                base = arb(lam) if guess > _LONGEST_EXACT_POWER else lam
                for t in range(max(guess - 1, 1), guess + 2):
                    if C * base**t <= eps and C * base ** (t - 1) > eps:
                        return fmpq(t)
    return arb("nan")


def mixing_times(C: Numbers, lam: Numbers, eps: Numbers) -> Array:
    """The least `t ≥ 0` with `C * lam**t ≤ eps`, and 0 if there is none, as in Lean.

    The arguments broadcast. The result holds floats, or for exact arguments flint's rationals. It
    is NaN where it is not known: for a negative `lam`, or where balls leave it open.
    """
    C, lam, eps = common(C, lam, eps)
    if is_exact(C):
        times = np.frompyfunc(_exact_mixing_time, 3, 1)(*map(to_flint, (C, lam, eps)))
        return np.asarray(times, dtype=object)
    with np.errstate(all="ignore"):
        t = np.maximum(np.ceil((np.log(eps) - np.log(C)) / np.log(lam)), 1)
        t -= C * lam ** (t - 1) <= eps  # The logarithms may be rounded across a whole number.
        t += C * lam**t > eps
    never = (lam >= 1) | ((eps <= 0) & (lam > 0)) | ((eps < 0) & (lam == 0))
    t = np.where(lam == 0, 1, np.where(lam < 0, np.nan, t))
    return np.where((eps >= C) | never, 0, t)


def mixing_time(C: Numbers, lam: Numbers, eps: Numbers) -> int:
    """`mixing_times` as an integer, for one triple with `0 ≤ lam < 1` and `eps > 0`."""
    C, lam, eps = (x[()] for x in common(C, lam, eps))
    checks.require("lam", lam, 0 <= lam < 1, "expected 0 <= lam < 1")
    checks.require("eps", eps, eps > 0, "expected eps > 0")
    time = mixing_times(C, lam, eps)[()]
    if is_ball(time):  # A tie, as far as the balls can tell.
        time = mixing_times(*map(floats, (C, lam, eps)))
    return int(time)


def least_constant(P: Numbers, rho: Numbers, lam: Numbers, steps: int = 64) -> tuple[Array, Array]:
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


def _four_digits(x: Array | float, rounding: str) -> Fraction:
    return Fraction(decimal.Context(prec=4, rounding=rounding).create_decimal(float(x)))


def _by_doubling(P: Array, rho: Array) -> Iterator[tuple[Fraction, Fraction]]:
    """Constants from m = 1, 2, 4, …, found in floats and rounded up to four digits."""
    # As `d` decreases, each `(k, d)` bounds all the distances since the previous `k`.
    known = [(0, _distance(np.eye(len(P)), rho) + _MARGIN)]
    for m in (2**j for j in range(_DOUBLINGS)):
        d = _distance(P, rho)
        apart = (chain.spread(P) if len(P) <= _PAIRWISE_STATES else 2 * d) + _MARGIN
        if apart < 1:
            gap = _four_digits(-math.expm1(math.log(apart) / m), decimal.ROUND_FLOOR)
            C = max(far * math.exp(-k * math.log1p(-gap)) for k, far in known)
            yield _four_digits(C, decimal.ROUND_CEILING), 1 - gap
        if apart < _MIXED:
            return
        known.append((2 * m - 1, d + _MARGIN))
        P = P @ P
        P /= P.sum(axis=-1, keepdims=True)


def mixing_constants(P: Numbers) -> Mixing | None:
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
    if is_exact(P) and 1 < len(P) <= _PAIRWISE_STATES and 0 < (apart := chain.spread(P)) < 1:
        candidates.append(Mixing(next(distances(P, rho)), apart))
    return min(
        (c for c in candidates if c.lam < 1),
        key=lambda c: clipped_log(2 * float(c.C)) / float(1 - c.lam),
        default=None,
    )
