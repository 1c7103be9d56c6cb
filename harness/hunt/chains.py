"""Finite tests for the properties of a chain that speak of all its powers, or of all vectors."""

import math
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat

from harness import chain, mixing
from harness.arithmetic import Array, each, eye, floats, is_ball, is_exact, like, vec_mul
from harness.hunt import numbers
from harness.hunt.numbers import NAN, TRUTH, UNKNOWN

#: The powers of `P` that are searched for a contraction.
_POWERS = 6
#: Keeps a float on the right side of a bound once it is read as a fraction.
_MARGIN = 1e-9


def _all(verdicts: Array, axes: int) -> Array:
    return verdicts.min(axis=tuple(range(-axes, 0)), initial=1)


def _is_fixed(P: Array, rho: Array) -> Array:
    """Whether the rows of `P` and `rho` sum to 1, and `rho P = rho`."""
    one = like(np.ones(1), P)
    sums = np.minimum(
        _all(numbers.eq(numbers.total(P), one), 1), numbers.eq(numbers.total(rho), one)
    )
    return np.minimum(sums, _all(numbers.eq(vec_mul(rho, P), rho), 1))


def _late_support(P: Array) -> tuple[Array, Array]:
    """The positive entries of a power past Wielandt's bound, and whether that is certain."""
    zero = like(np.zeros(1), P)
    positive = numbers.lt(zero, P)
    certain = (_all(numbers.le(zero, P), 2) == 1) & (positive != UNKNOWN).all(axis=(-2, -1))
    support = (positive == 1).astype(float)
    for _ in range(math.ceil(math.log2((P.shape[-1] - 1) ** 2 + 1))):
        support = np.minimum(support @ support, 1)
    return support > 0, certain


def is_primitive(P: Array) -> Array:
    """Whether a power of `P` is positive. With a negative entry this is unknown."""
    if P.shape[-1] <= 1:
        return np.ones(1, TRUTH)
    support, certain = _late_support(P)
    return np.where(certain, support.all(axis=(-2, -1)), UNKNOWN).astype(TRUTH)


def is_ergodic(P: Array, rho: Array) -> Array:
    """Whether `P` is stochastic, `rho` is stationary, and a power has a positive column."""
    support, certain = _late_support(P)
    verdict = np.minimum(_is_fixed(P, rho), support.all(axis=-2).any(axis=-1))
    return np.where(certain, verdict, UNKNOWN).astype(TRUTH)


def mixing_rate(P: Array) -> Array:
    """A rate from which on `mixing_constant` finds a constant. It is only a guide."""
    if is_exact(P):
        return np.array([NAN])
    power, rate = P, chain.spread(P)
    for k in range(2, _POWERS + 1 if P.shape[-1] > 2 else 0):
        power = power @ P
        rate = np.minimum(rate, (chain.spread(power) + 1e-15) ** (1 / k))
    return rate * (1 + _MARGIN)


def mixing_constant(P: Array, rho: Array, lam: Array) -> Array:
    """The least `C` for which `P` mixes at the rate `lam`, if a few powers settle that."""
    positive = numbers.lt(lam * 0, lam) == 1
    steps = 4 * _POWERS if is_exact(P) else _POWERS
    C, settled = mixing.least_constant(P, rho, np.where(positive, lam, lam * 0 + 1), steps)
    return np.where(positive & settled & (_is_fixed(P, rho) == 1), C, numbers.nan(P))


def _exact_mixing_time(m: Any, rho: Any, eps: Any, guess: float) -> Any:
    if m <= eps:
        return fmpq(0)
    if m > eps and m > 0 and rho > 0 and (rho >= 1 or eps <= 0):
        return fmpq(0)
    if m > eps and m > 0 and rho >= 0 and rho < 1 and math.isfinite(guess):
        rho = arb(rho) if guess > 1000 else rho
        for t in range(max(int(guess) - 1, 1), int(guess) + 2):
            if m * rho**t <= eps and m * rho ** (t - 1) > eps:
                return fmpq(t)
    return NAN


def mixing_time(m: Array, rho: Array, eps: Array) -> Array:
    """The least `t` with `m * rho**t ≤ eps`, and 0 if there is none. Unknown for negative `rho`."""
    a, r, e = floats(m), floats(rho), floats(eps)
    t = np.where(r > 0, np.maximum(np.ceil(np.log(e / a) / np.log(r) - _MARGIN), 1), 1)
    t = np.where((a <= e) | (r >= 1) | ((e <= 0) & (r > 0)), 0, np.where(r < 0, np.nan, t))
    return np.frompyfunc(_exact_mixing_time, 4, 1)(m, rho, eps, t) if is_exact(m) else t


def covariance(weights: Array, features: Array) -> Array:
    """`∑ s, weights s • features s ⊗ features s`."""
    return np.swapaxes(features * weights[..., None], -1, -2) @ features


def _rational_least_eigenvalue(A: Array) -> Any:
    if not A.size or any(map(is_ball, A.flat)):
        return NAN
    roots = [root for root, _ in fmpq_mat(A.tolist()).charpoly().roots()]
    return min(roots) if roots and _is_semidefinite(A - min(roots) * eye(len(A), A)) else NAN


def _per_matrix(function: Any, A: Array) -> Array:
    matrices = A.reshape(math.prod(A.shape[:-2]), *A.shape[-2:])
    return each(lambda i: function(matrices[i]), range(len(matrices))).reshape(A.shape[:-2])


def least_eigenvalue(A: Array) -> Array:
    """The least eigenvalue of symmetric matrices. Exactly, it is known only if it is rational."""
    if is_exact(A):
        return _per_matrix(_rational_least_eigenvalue, A)
    return np.linalg.eigvalsh(np.nan_to_num(A)).min(axis=-1, initial=np.inf)


def _is_semidefinite(A: Array) -> bool:
    while len(A):
        pivot, row = A[0, 0], A[0, 1:]
        if not (pivot > 0 or (pivot == 0 and all(x == 0 for x in row))):
            return False
        A = A[1:, 1:] - (row[:, None] * row / pivot if pivot > 0 else 0)
    return True


def is_above(A: Array, omega: Array) -> Array:
    """Whether every eigenvalue of symmetric matrices is at least `omega`, or else unknown."""
    if not is_exact(A):
        return np.maximum(numbers.le(omega, least_eigenvalue(A)), UNKNOWN)
    shifted = A - omega[..., None, None] * eye(A.shape[-1], omega)
    return np.maximum(_per_matrix(_is_semidefinite, shifted).astype(TRUTH), UNKNOWN)
