"""Arithmetic that is the same on floats, rationals and balls.

An array holds `float64`, or objects: `Fraction`s, or python-flint's `fmpq` rationals and `arb`
balls. Results have the kind of their arguments, except that an irrational result of rational
arguments is a ball that encloses it. The last axes of an array are those of the vector or matrix;
any before them are batch axes, and broadcast.
"""

import math
import reprlib
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

from harness.errors import InputError

if TYPE_CHECKING:
    from flint import arb, fmpq

#: An array of floats or of exact numbers. A result without axes may come as the number itself.
Array: TypeAlias = NDArray[Any]
#: One number.
Number: TypeAlias = Union[float, Fraction, "fmpq", "arb", np.number[Any]]
#: An argument that is made into an array: an array, one number, or nested lists of them.
Numbers: TypeAlias = Array | Number | Sequence["Numbers"]

_FLOAT = np.dtype(float)


def each(function: Callable[[Any], Any], x: Numbers) -> Array:
    """Apply a function to each entry, giving an array of objects."""
    return np.asarray(np.frompyfunc(function, 1, 1)(np.asarray(x, dtype=object)), dtype=object)


def is_exact(x: Numbers) -> bool:
    """Whether `x` holds rationals or balls."""
    return bool(np.asarray(x).dtype == object)


def is_sparse(x: object) -> bool:
    """Whether `x` is a SciPy sparse matrix. The test spares dense code the import of SciPy."""
    return hasattr(x, "tocsr")


def is_ball(x: object) -> bool:
    """Whether one number is a ball. Asking for its radius spares float code the import of flint."""
    return hasattr(x, "rad")


def _fraction(x: Any) -> Any:
    try:
        if isinstance(x, float | str | np.floating | Decimal):
            return Fraction(str(x))
        return Fraction(int(x.numerator), int(x.denominator))
    except (ValueError, ZeroDivisionError, AttributeError):
        raise InputError(f"{reprlib.repr(x)} is not a rational number") from None


def _flint(x: Any) -> Any:
    from flint import fmpq

    if isinstance(x, fmpq) or is_ball(x):
        return x
    x = _fraction(x)
    return fmpq(x.numerator, x.denominator)


def exact(x: Numbers) -> Array:
    """`x` as `Fraction`s. A float stands for the decimal that it prints as.

    Balls do not mix with `Fraction`s, so an array that holds one gets flint's rationals instead.

    >>> exact([0.1, "2/3"]).tolist()
    [Fraction(1, 10), Fraction(2, 3)]
    """
    x = np.asarray(x, dtype=object)
    return each(_flint if any(map(is_ball, x.flat)) else _fraction, x)[()]


def to_flint(x: Numbers) -> Array:
    """`x` as flint's rationals, which are faster than `Fraction`s and mix with balls."""
    return each(_flint, x)


def floats(x: Numbers) -> Array:
    """The nearest floats."""
    try:
        return np.asarray(x, dtype=float)
    except (ValueError, TypeError) as error:
        raise InputError(f"expected an array of numbers: {error}") from None


def regular(x: Numbers) -> Array:
    """`x` as an array of its own type. Lists of unequal lengths are refused."""
    if type(x) is np.ndarray:
        return x
    if is_sparse(x):
        raise InputError("this function takes no sparse matrix; pass its .toarray()")
    try:
        return np.asarray(x)
    except ValueError:
        raise InputError(f"the lists in {reprlib.repr(x)} differ in length") from None


def common(*values: Numbers) -> list[Array]:
    """The values as arrays of one kind.

    That is flint's if any value is; else `Fraction`s if some are and none is a float; else floats.
    """
    arrays, ready = [], True
    for value in values:
        arrays.append(array := regular(value))
        ready = ready and array.dtype is _FLOAT
    if ready:
        return arrays
    kinds = {type(x).__name__ for a in arrays if a.dtype.hasobject for x in a.flat}
    if any(a.dtype.kind == "c" for a in arrays):
        raise InputError("expected real numbers, not complex ones")
    if kinds & {"arb", "Traced", "fmpq"}:
        return list(map(to_flint, arrays))
    if not kinds or kinds & {"float", "float64"} or any(a.dtype.kind == "f" for a in arrays):
        return list(map(floats, arrays))
    return [each(_fraction, a) for a in arrays]


def like(integers: Numbers, model: Numbers) -> Array:
    """Integers or booleans, as numbers of the kind that `model` holds."""
    if not is_exact(model):
        return floats(integers)
    convert = _fraction if isinstance(np.asarray(model).flat[0], Fraction) else _flint
    return each(convert, np.asarray(integers, dtype=int))


def eye(n: int, model: Array) -> Array:
    """The identity matrix, in the kind that `model` holds."""
    return like(np.eye(n, dtype=int), model)


def _by_ball(name: str, x: Any) -> Any:
    from flint import arb

    return getattr(arb(_flint(x)), name)()


def _sqrt(x: Any) -> Any:
    if is_ball(x):
        return x.nonnegative_part().sqrt()
    if x <= 0:
        return x * 0
    root = type(x)(math.isqrt(int(x.numerator)), math.isqrt(int(x.denominator)))
    return root if root * root == x else _by_ball("sqrt", x)


def sqrt(x: Array | float) -> Array:
    """The square root, and 0 below 0. That of a rational square is rational."""
    return common(each(_sqrt, x))[0][()] if is_exact(x) else np.sqrt(np.maximum(x, 0))


def exp(x: Array | float) -> Array:
    """The exponential."""
    return each(lambda y: _by_ball("exp", y), x)[()] if is_exact(x) else np.exp(x)


def log(x: Array | float) -> Array:
    """The natural logarithm of positive numbers."""
    return each(lambda y: _by_ball("log", y), x)[()] if is_exact(x) else np.log(x)


def divide(x: Array | float, y: Array | float) -> Array:
    """`x / y`, and 0 where `y` is 0, as in Lean."""
    vanishes = np.asarray(y) == 0
    return np.where(vanishes, x * 0, x / np.where(vanishes, y + 1, y))[()]


def _larger(x: Any, y: Any) -> Any:
    # Overlapping balls are not ordered; the last form encloses the maximum all the same.
    return x if x >= y else y if y >= x else (x + y + abs(x - y)) / 2


_LARGER = np.frompyfunc(_larger, 2, 1)


def maximum(x: Array | float, y: Array | float) -> Array:
    """The entrywise maximum."""
    return _LARGER(x, y) if is_exact(x) or is_exact(y) else np.maximum(x, y)


def minimum(x: Array | float, y: Array | float) -> Array:
    """The entrywise minimum."""
    return -maximum(-x, -y)


def largest(x: Array) -> Array:
    """The maximum along the last axis."""
    return _LARGER.reduce(x, axis=-1) if is_exact(x) else np.max(x, axis=-1)


def sup_norm(v: Array) -> Array:
    """The largest absolute entry of a vector."""
    return largest(np.abs(v))


def span(v: Array) -> Array:
    """The largest entry of a vector less the smallest."""
    return largest(v) + largest(-v)


def dot(x: Array, y: Array) -> Array:
    """The dot product of two vectors."""
    return (x * y).sum(axis=-1)


def totals(groups: Array, x: Array, size: int) -> Array:
    """The sum of the entries of the vector `x` in each of the `groups` 0, …, `size - 1`."""
    if not is_exact(x):
        return np.bincount(groups, x, size).astype(float, copy=False)
    sums = like(np.zeros(size), x)
    np.add.at(sums, groups, x)
    return sums


def mul_vec(M: Array, v: Array) -> Array:
    """A matrix times a column vector."""
    return (M @ v[..., None])[..., 0]


def vec_mul(x: Array, M: Array) -> Array:
    """A row vector times a matrix."""
    return (x[..., None, :] @ M)[..., 0, :]


def flatten_batch(x: Array, batch: tuple[int, ...], axes: int) -> Array:
    """`x`, whose last `axes` axes are its own, broadcast to `batch` and with one axis for that."""
    own = x.shape[x.ndim - axes :]
    return np.broadcast_to(x, batch + own).reshape(math.prod(batch), *own)


def expand(x: Numbers, axes: int = 1) -> Array:
    """`x` with trailing axes of length 1, so that a batch of scalars scales a batch of arrays."""
    return np.asarray(x)[(..., *[None] * axes)]
