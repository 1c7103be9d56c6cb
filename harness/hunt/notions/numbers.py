"""Lean's arithmetic on arrays of floats, or of exact numbers: rationals, balls and spans.

A natural number or an integer is held as the real number that it casts to. A number that is not
known is NaN, or the ball that holds everything. A truth value is a `float32`: 1, 0, or 1/2 for
unknown, so that "and" is the minimum. Floats compare up to rounding and only guide the search.
Exact numbers give 1 or 0 only when that is certain.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat

from harness import arithmetic
from harness.arithmetic import Array, each, is_exact
from harness.hunt.notions.spans import EVERYTHING, End, Span

TRUTH = np.float32
UNKNOWN = TRUTH(0.5)
NAN = arb("nan")
#: Floats that differ by this share of their size count as equal.
ROUNDING = 1e-12
#: A rational with more bits than this is replaced by a ball around it.
_LONGEST_FRACTION = 20_000
#: A span is raised to no higher power than this, since its ends are fractions.
_HIGHEST_SPAN_POWER = 1024
#: Sizes and indices are capped here, far above any that can be listed.
LARGEST = 2**40
#: Floats hold every whole number up to here.
_WHOLE_FLOATS = 2.0**53
#: A float that is a fraction with a denominator up to this is read as that fraction.
_SMALL_DENOMINATOR = 10_000
#: It may be off by this share, which is a few roundings.
_LAST_BITS = 1e-15


class Undecided(Exception):
    """Exact evaluation needs an index or a count that its enclosures leave open."""


#: NumPy's stubs know nothing of flint's numbers.
ZERO: Any = fmpq(0)
ONE: Any = fmpq(1)


def constant(value: Any, exact: bool) -> Array:
    """Integers or fractions, as floats or as exact numbers."""
    if not exact:
        return np.asarray(value, dtype=float)
    array = np.asarray(value)
    return each(fmpq, array) if array.dtype.kind == "i" else arithmetic.to_flint(value)


def nan(like: Array) -> Any:
    """The unknown number of the kind that `like` holds."""
    return NAN if is_exact(like) else np.nan


def is_rational(x: Array) -> bool:
    """Whether an exact array holds no ball and no span."""
    return all(type(entry) is fmpq for entry in x.flat)


def is_known(x: Array) -> Array:
    """Which entries have a value."""
    if not is_exact(x):
        return np.isfinite(x)
    return each(lambda y: not isinstance(y, arb) or y.is_finite(), x).astype(bool)


def pairwise(function: Callable[[Any, Any], Any], a: Array, b: Array) -> Array:
    """Apply a function to the pairs of entries of two exact arrays."""
    return np.asarray(np.frompyfunc(function, 2, 1)(a, b), dtype=object)


def whole(x: Array) -> Array:
    """Natural numbers as machine integers, capped at `LARGEST`."""
    if not is_exact(x):
        return np.minimum(np.where(x >= 0, x, 0), LARGEST).astype(int)
    if not is_rational(x):
        raise Undecided
    return each(lambda n: min(max(int(n), 0), LARGEST), x).astype(int)


def position(n: Array, last: int) -> Array:
    """`min(n, last)` as machine integers. A span that lies past `last` is no obstacle."""
    if is_exact(n):
        n = each(lambda k: fmpq(last) if k >= last else k, n)
    return np.minimum(whole(n), last)


# Comparisons


def _same_ball(a: Any, b: Any) -> bool:
    """One ball stands for one number, so it equals itself although it has a width."""
    return a is b and isinstance(a, arb) and a.is_finite()


def _exact_le(a: Any, b: Any) -> float:
    gap = a - b
    return 1 if gap <= 0 or _same_ball(a, b) else 0 if gap > 0 else 0.5


def le(a: Array, b: Array, rounding: float = ROUNDING) -> Array:
    """`a ≤ b`. For floats, `a` may exceed `b` by the share `rounding` of it."""
    if is_exact(a):
        return pairwise(_exact_le, a, b).astype(TRUTH)
    gap = a - b
    verdict = (gap <= rounding * np.abs(b)).astype(TRUTH)
    verdict[np.isnan(gap)] = UNKNOWN
    return verdict


def lt(a: Array, b: Array, rounding: float = ROUNDING) -> Array:
    """`a < b`."""
    return 1 - le(b, a, rounding)


def eq(a: Array, b: Array, rounding: float = ROUNDING) -> Array:
    """`a = b`, for numbers, indices or truth values."""
    if a.dtype == TRUTH:
        return np.maximum(np.minimum(a, b), 1 - np.maximum(a, b))
    if a.dtype.kind == "i":
        return (a == b).astype(TRUTH)
    return np.minimum(le(a, b, rounding), le(b, a, rounding))


def _either(a: Any, b: Any) -> Any:
    if isinstance(a, Span) or isinstance(b, Span):
        return Span.of(a).hull(b)
    return a if type(a) is type(b) is fmpq and a == b else arb(a).union(arb(b))


def choose(condition: Array, a: Array, b: Array) -> Array:
    """`if condition then a else b`. Where that is unknown, the result covers both."""
    chosen: Array = np.where(condition == 1, a, b)
    open_ = condition == UNKNOWN
    if not open_.any():
        return chosen
    if chosen.dtype == TRUTH:
        return np.where(open_ & (a != b), UNKNOWN, chosen)
    if chosen.dtype.kind == "i":
        if (open_ & (a != b)).any():
            raise Undecided
        return chosen
    return np.where(open_, pairwise(_either, a, b) if is_exact(a) else np.nan, chosen)


# Operations


def total(x: Array, axis: int = -1) -> Array:
    """The sum along an axis. For a short last axis a product with ones is the fastest way."""
    if is_exact(x):
        return np.asarray(x.sum(axis=axis, initial=ZERO))
    return np.asarray(x @ np.ones(x.shape[-1]) if axis == -1 else x.sum(axis=axis))


def product(x: Array, axis: int) -> Array:
    """The product along an axis."""
    return np.asarray(x.prod(axis=axis, initial=ONE if is_exact(x) else 1))


def _exact_maximum(a: Any, b: Any) -> Any:
    if isinstance(a, Span) or isinstance(b, Span):
        return a if Span.of(a) >= b else b if Span.of(a) <= b else Span.of(a).larger(b)
    return a if _exact_le(b, a) == 1 else b if b >= a else arb(a).max(arb(b))


def maximum(a: Array, b: Array) -> Array:
    """The entrywise maximum."""
    return pairwise(_exact_maximum, a, b) if is_exact(a) else np.maximum(a, b)


def minimum(a: Array, b: Array) -> Array:
    """The entrywise minimum."""
    return -maximum(-a, -b) if is_exact(a) else np.minimum(a, b)


def largest(x: Array, axis: int) -> Array:
    """The maximum along an axis, and 0 along an empty one."""
    if x.shape[axis] == 0:
        return total(x, axis)
    if is_exact(x):
        return np.asarray(np.frompyfunc(_exact_maximum, 2, 1).reduce(x, axis=axis), dtype=object)
    return np.asarray(x.max(axis=axis))


def divide(a: Array, b: Array) -> Array:
    """`a / b`, which is 0 where `b` is."""
    if is_exact(a):
        return pairwise(lambda x, y: fmpq(0) if y == 0 else x / y, a, b)
    return np.asarray(a / b if b.all() else np.where(b == 0, 0, a / np.where(b == 0, 1, b)))


def _power_by_squaring(x: Any, n: int) -> Any:
    """flint's own power of a ball that holds 0 has no value."""
    result = fmpq(1)
    while n:
        result = result * x if n % 2 else result
        x, n = abs(x) * abs(x), n // 2
    return result


def _power_to_span(x: Span, n: Span) -> Span:
    """`x ^ n` for all natural numbers `n` of a span."""
    if not n >= 0:
        return EVERYTHING
    first = Span.of(_power_by_squaring(x, min(int(n.low.at), _HIGHEST_SPAN_POWER)))
    if x >= 1:
        return Span(first.low, EVERYTHING.high)
    if x >= 0 and x <= 1:
        return Span(End(fmpq(0), not x > 0), first.high)
    if x >= 0:
        return Span.starting(0, closed=not x > 0)
    return abs(first).hull(-abs(first)) if abs(x) <= 1 else EVERYTHING


def _exact_power(x: Any, n: Any) -> Any:
    if isinstance(n, Span):
        return _power_to_span(Span.of(x), n)
    if isinstance(n, arb):
        return NAN
    if n < 0:
        return _exact_power(x if x == 0 else 1 / x, -n)
    if isinstance(x, Span) and n > _HIGHEST_SPAN_POWER:
        return _power_to_span(x, Span.of(n))
    if type(x) is fmpq and x in (0, 1, -1):
        return x ** int(n if n < 2 else 2 + int(n) % 2)
    if type(x) is fmpq and n * x.height_bits() <= _LONGEST_FRACTION:
        return x ** int(n)
    return NAN if n > 2**100 else _power_by_squaring(_enclosed(x), int(n))


def _enclosed(x: Any) -> Any:
    return arb(x) if type(x) is fmpq else x


def power(x: Array, n: Array) -> Array:
    """`x ^ n` for a whole number `n`."""
    if is_exact(x):
        return pairwise(_exact_power, x, n)
    if n.shape == (1,) and n[0] >= 0:
        return np.asarray(x * x if n[0] == 2 else x**n)
    return np.where((x == 0) & (n < 0), 0, x**n)


def shortened(x: Array) -> Array:
    """`x`, with balls in place of its very long fractions."""
    if not is_exact(x):
        return x
    return each(
        lambda y: arb(y) if type(y) is fmpq and y.height_bits() > _LONGEST_FRACTION else y, x
    )


def _exact_sqrt(x: Any) -> Any:
    if not isinstance(x, Span):
        return arithmetic.sqrt(np.array(x, dtype=object))
    root = x.larger(0).increasing(_exact_sqrt, End(fmpq(0)))
    return root if root > 0 or not x > 0 else Span(End(fmpq(0), False), root.high)


def sqrt(x: Array) -> Array:
    """The square root, which is 0 below 0. That of a rational square is rational."""
    return each(_exact_sqrt, x) if is_exact(x) else np.sqrt(np.maximum(x, 0))


def exp(x: Array) -> Array:
    """The exponential. That of 0 is rational."""
    return (
        each(lambda y: fmpq(1) if y == 0 else _enclosed(y).exp(), x) if is_exact(x) else np.exp(x)
    )


def _exact_log(x: Any) -> Any:
    if isinstance(x, Span):
        return x.increasing(_exact_log, EVERYTHING.low) if x > 0 and x.low.at else EVERYTHING
    return fmpq(0) if x == 0 or x == 1 else arb(x).log()


def log(x: Array) -> Array:
    """The logarithm of `|x|`, and 0 at 0. That of 1 is rational."""
    return each(_exact_log, abs(x)) if is_exact(x) else np.log(np.where(x == 0, 1, np.abs(x)))


def _exact_normal_cdf(x: Any) -> Any:
    if isinstance(x, Span):
        return Span.of(0).hull(1)
    return fmpq(1, 2) if x == 0 else (-arb(x) / arb(2).sqrt()).erfc() / 2


def normal_cdf(x: Array) -> Array:
    """The standard normal distribution function. Its value at 0 is rational."""
    if is_exact(x):
        return each(_exact_normal_cdf, x)
    return each(math.erfc, -x / math.sqrt(2)).astype(float) / 2


def _exact_floor(x: Any) -> Any:
    if isinstance(x, Span):
        return x.increasing(_exact_floor, EVERYTHING.low)
    if not isinstance(x, arb):
        return fmpq(x.floor())
    # A ball can be a power of 2 whose digits would fill the memory.
    n = x.floor().unique_fmpz() if abs(x) < arb(2) ** _LONGEST_FRACTION else None
    return NAN if n is None else fmpq(n)


def floor(x: Array) -> Array:
    """The largest integer that is at most `x`."""
    if is_exact(x):
        return each(_exact_floor, x)
    return np.floor(x + ROUNDING * np.minimum(np.abs(x), 1000))


def remainder(a: Array, b: Array) -> Array:
    """The remainder of whole numbers, from 0 to below `|b|`; it is `a` if `b` is 0."""
    if is_exact(a):
        return a - abs(b) * floor(divide(a, abs(b)))
    rest = np.where(b == 0, a, np.mod(a, np.where(b == 0, 1, np.abs(b))))
    return np.where(np.abs(a) < _WHOLE_FLOATS, rest, np.nan)


def gcd(a: Array, b: Array) -> Array:
    """The greatest common divisor of whole numbers."""
    if is_exact(a):
        return pairwise(lambda x, y: x.gcd(y) if type(x) is type(y) is fmpq else NAN, a, b)
    held = (np.abs(a) < _WHOLE_FLOATS) & (np.abs(b) < _WHOLE_FLOATS)
    return np.where(held, np.gcd(*(np.where(held, x, 0).astype(int) for x in (a, b))), np.nan)


def log2(n: Array) -> Array:
    """The whole part of the binary logarithm of natural numbers, and 0 at 0."""
    if is_exact(n):
        return each(lambda k: fmpq(max(int(k).bit_length() - 1, 0)) if type(k) is fmpq else NAN, n)
    return np.where(np.isfinite(n), np.maximum(np.frexp(n)[1] - 1, 0), np.nan)


# Between floats and rationals


def approximate(x: Array) -> Array:
    """The nearest floats. It is `Undecided` for a span, or beyond the range of floats."""
    try:
        return np.asarray(x, dtype=float)
    except (OverflowError, TypeError):
        raise Undecided from None


def rational(x: float) -> fmpq:
    """A small fraction or a short decimal if `x` is one up to rounding, and else all its digits."""
    short = Fraction(x).limit_denominator(_SMALL_DENOMINATOR), Fraction(f"{x:.13g}")
    near = (guess for guess in short if abs(guess - x) <= _LAST_BITS * abs(x))
    chosen = next(near, None) or Fraction(repr(float(x)))
    return fmpq(chosen.numerator, chosen.denominator)


def rationals(x: Array) -> Array:
    """Floats as rationals. What is not finite becomes 0."""
    return each(rational, np.where(np.isfinite(x), x, 0))


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator between two others, by continued fractions."""
    if low.ceil() <= high:
        return fmpq(0 if low <= 0 <= high else low.ceil())
    whole_part = fmpq(low.floor())
    return whole_part + 1 / simplest(1 / (high - whole_part), 1 / (low - whole_part))


def rational_above(x: Any, digits: int = 14) -> Any:
    """A rational itself, or one of that many digits just above a ball. NaN stays as it is."""
    if not isinstance(x, arb) or not (span := Span.of(x)).high.closed:
        return x
    top = span.high.at
    if not top or x.is_exact():
        return top
    unit = fmpq(10) ** (math.floor(math.log10(abs(float(top)) or 1)) - digits)
    return (top / unit).ceil() * unit


def solution_near(A: Array, b: Array, x: Array) -> Array | None:
    """A solution of `A y + b = 0` in rationals near `x`, if there is one.

    The largest entries of `x` are the ones that move, so that its zeros stay.
    """
    y = x.copy()
    if not len(A):
        return y
    order = np.argsort(-abs(x), kind="stable")
    system = np.concatenate([A[:, order], (total(A * x) + b)[:, None]], axis=1)
    if not is_rational(system):
        return None
    for *row, excess in fmpq_mat(system.tolist()).rref()[0].tolist():
        pivot = next((i for i, entry in enumerate(row) if entry != 0), None)
        if pivot is not None:
            y[order[pivot]] -= excess
        elif excess != 0:
            return None
    return y
