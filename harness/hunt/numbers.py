"""Lean's arithmetic on arrays of floats, or of rationals and balls.

A natural number is held as the real number that it casts to. A number that is not known is NaN, or
the ball that holds everything. A truth value is a `float32`: 1, 0, or 1/2 for unknown, so that
"and" is the minimum. Floats compare up to rounding and only guide the search. Exact numbers give 1
or 0 only when that is certain.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat

from harness import arithmetic
from harness.arithmetic import Array, each, is_ball, is_exact

TRUTH = np.float32
UNKNOWN = TRUTH(0.5)
NAN = arb("nan")
_ROUNDING = 1e-11
#: A higher power of a rational is enclosed in a ball.
_LONGEST_POWER = 2000
#: So is a term of a recursion that has more bits.
_LONGEST_TERM = 20_000
LARGEST = 2**40


class Undecided(Exception):
    """Exact evaluation needs an index that the balls leave open."""


def constant(value: Any, exact: bool) -> Array:
    """Integers or fractions, as floats or as exact numbers."""
    return arithmetic.to_flint(value) if exact else np.asarray(value, dtype=float)


def nan(like: Array) -> Any:
    """The unknown number of the kind that `like` holds."""
    return NAN if is_exact(like) else np.nan


def whole(x: Array) -> Array:
    """Natural numbers as machine integers, capped at `LARGEST`."""
    if not is_exact(x):
        return np.minimum(np.where(x >= 0, x, 0), LARGEST).astype(int)
    if any(map(is_ball, x.flat)):
        raise Undecided
    return each(lambda n: min(int(n), LARGEST), x).astype(int)


def _sign(x: Any) -> float:
    return 1.0 if x > 0 else -1.0 if x < 0 else 0.0 if x == 0 else math.nan


def _verdict(a: Array, b: Array, test: Any) -> Array:
    if is_exact(a):
        gap, slack = each(_sign, a - b).astype(float), 0.0
    else:
        gap, slack = a - b, _ROUNDING * (1 + np.abs(b))
    verdict = test(gap, slack).astype(TRUTH)
    verdict[gap != gap] = UNKNOWN
    return verdict


def le(a: Array, b: Array) -> Array:
    """`a ≤ b`."""
    return _verdict(a, b, np.less_equal)


def lt(a: Array, b: Array) -> Array:
    """`a < b`."""
    return 1 - le(b, a)


def eq(a: Array, b: Array) -> Array:
    """`a = b`, for numbers, indices or truth values."""
    if a.dtype == TRUTH:
        return np.maximum(np.minimum(a, b), 1 - np.maximum(a, b))
    if a.dtype.kind == "i":
        return (a == b).astype(TRUTH)
    return _verdict(a, b, lambda gap, slack: np.abs(gap) <= slack)


def choose(condition: Array, a: Array, b: Array) -> Array:
    """`if condition then a else b`. Where that is unknown, the result covers both."""
    chosen: Array = np.where(condition == 1, a, b)
    open_ = condition == UNKNOWN
    if not open_.any():
        return chosen
    if chosen.dtype == TRUTH:
        return np.where(open_ & (a != b), UNKNOWN, chosen)
    if chosen.dtype.kind == "i":
        raise Undecided
    both = np.frompyfunc(lambda x, y: arb(x).union(arb(y)), 2, 1)(a, b) if is_exact(a) else np.nan
    return np.where(open_, both, chosen)


def total(x: Array, axis: int = -1) -> Array:
    """The sum along an axis. For short axes a product with ones is the fastest way."""
    if is_exact(x):
        return x.sum(axis=axis, initial=fmpq(0))
    return x @ np.ones(x.shape[-1]) if axis == -1 else x.sum(axis=axis)


def largest(x: Array, axis: int = -1) -> Array:
    """The maximum along an axis, and 0 along an empty one."""
    if x.shape[axis] == 0:
        return total(x, axis)
    best, *rest = np.moveaxis(x, axis, 0) if axis else x
    for row in rest:
        best = arithmetic.maximum(best, row)
    return best


def _power(x: Any, n: Any) -> Any:
    if is_ball(n):
        return NAN
    return (arb(x) if n > _LONGEST_POWER else x) ** int(n)


def power(x: Array, n: Array) -> Array:
    """`x ^ n` for a natural number `n`."""
    if is_exact(x):
        return np.frompyfunc(_power, 2, 1)(x, n)
    return x * x if n.shape == (1,) and n[0] == 2 else x**n


def shortened(x: Array) -> Array:
    """`x`, with balls in place of its very long fractions."""
    if not is_exact(x):
        return x
    return each(lambda y: y if is_ball(y) or y.height_bits() < _LONGEST_TERM else arb(y), x)


def exp(x: Array) -> Array:
    """The exponential. That of 0 is rational."""
    return np.where(x == 0, x + 1, arithmetic.exp(x))


def log(x: Array) -> Array:
    """The logarithm of `|x|`, and 0 at 0. That of 1 is rational."""
    size = np.abs(x)
    return np.where((size == 0) | (size == 1), x * 0, arithmetic.log(size))


def normal_cdf(x: Array) -> Array:
    """The standard normal distribution function. Its value at 0 is rational."""
    if is_exact(x):
        return each(lambda y: fmpq(1, 2) if y == 0 else (-arb(y) / arb(2).sqrt()).erfc() / 2, x)
    return np.frompyfunc(math.erfc, 1, 1)(-x / math.sqrt(2)).astype(float) / 2


def floor(x: Array) -> Array:
    """The largest integer that is at most `x`."""
    if not is_exact(x):
        return np.floor(x + _ROUNDING)
    return each(lambda y: NAN if is_ball(y) else fmpq(y.floor()), x)


def _exact_inverse(A: Array) -> Any:
    if any(map(is_ball, A.flat)):
        from flint import arb_mat

        return arb_mat(A.tolist()).inv(nonstop=True).tolist()
    matrix = fmpq_mat(A.tolist())
    return matrix.inv().tolist() if matrix.det() != 0 else A * 0


def inverse(A: Array) -> Array:
    """The inverses of matrices, and 0 for those that have none."""
    if A.size == 0:
        return A
    if is_exact(A):
        flat = [_exact_inverse(matrix) for matrix in A.reshape(-1, *A.shape[-2:])]
        return np.array(flat, dtype=object).reshape(A.shape)
    regular = (np.abs(np.linalg.det(A)) > 1e-200)[..., None, None]
    return np.where(regular, np.linalg.inv(np.where(regular, A, np.eye(A.shape[-1]))), A * 0)


def rational(x: float) -> Any:
    """A small fraction if `x` is one up to rounding, and otherwise a close one."""
    small = Fraction(x).limit_denominator(10_000)
    near = abs(small - x) <= 3e-9 * abs(x) + 1e-13
    chosen = small if near else Fraction(f"{x:.13g}")
    return fmpq(chosen.numerator, chosen.denominator)


def rational_above(x: Any) -> Any:
    """A rational itself, or a short one just above a finite ball."""
    if not is_ball(x):
        return x
    return fmpq(int((x * 10**12).upper().ceil().unique_fmpz()) + 1, 10**12)
