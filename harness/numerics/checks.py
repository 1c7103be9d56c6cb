"""Checks of arguments. Each raises an `InputError` that names the key, the index and the value."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from harness.arithmetic import Array, Numbers, floats, is_exact, regular, vec_mul
from harness.errors import InputError

#: How far from 1 a sum of floats may be. Rationals must sum to 1 exactly.
ROUNDING = 1e-12
#: How far from 1 rounding for print can move a sum: ten entries of two decimals each.
PRINT_ROUNDING = 0.05


class LooksRounded(InputError):
    """Distributions whose sums all miss 1 by no more than `PRINT_ROUNDING`."""


def entry(key: str, index: Iterable[int]) -> str:
    """The name of an entry, such as `P[1][0]`."""
    return key + "".join(f"[{i}]" for i in index)


def show(x: object) -> str:
    """One number, for a message."""
    return f"{x:.15g}" if isinstance(x, float) else str(x)


def require(key: str, x: Numbers, holds: Array | np.bool_ | bool, expected: str) -> None:
    """Refuse the first entry of `x` at which `holds` is false."""
    if not np.all(holds):
        index = tuple(np.argwhere(~np.asarray(holds, dtype=bool))[0])
        raise InputError(f"{entry(key, index)} is {show(np.asarray(x)[index])}; {expected}")


def shape(key: str, x: Array, *sizes: int) -> None:
    """The last axes of `x` have these sizes."""
    if np.shape(x)[-len(sizes) :] != sizes:
        found, wanted = (" x ".join(map(str, s)) or "()" for s in (np.shape(x), sizes))
        raise InputError(f"{key} has shape {found}; expected {wanted}")


def batches(**shapes: tuple[int, ...]) -> None:
    """The batch axes of the arguments broadcast."""
    try:
        np.broadcast_shapes(*shapes.values())
    except ValueError:
        found = ", ".join(f"{shape} of {key}" for key, shape in shapes.items())
        raise InputError(f"the batch axes do not match: {found}") from None


def finite(key: str, x: Array) -> None:
    """No entry is infinite or NaN."""
    if not is_exact(x):
        require(key, x, np.isfinite(x), "expected a finite number")


def count(key: str, x: Any, least: int) -> int:
    """`x` as an integer, which is at least `least`."""
    if not (isinstance(np.asarray(x)[()], Real) and least <= x < np.inf and x % 1 == 0):
        raise InputError(f"{key} is {show(x)}; expected a whole number, at least {least}")
    return int(x)


def discount(gamma: Array) -> None:
    """`0 ≤ gamma < 1`."""
    require("gamma", gamma, (gamma >= 0) & (gamma < 1), "expected 0 <= gamma < 1")


def accuracy(eps: float, gamma: float) -> None:
    """`eps` is positive, and no more than the range `1/(1 - gamma)` of a value."""
    require("eps", eps, 0 < eps <= 1 / (1 - gamma), "expected 0 < eps <= 1/(1 - gamma)")


def fraction(**values: Numbers) -> None:
    """Each value lies strictly between 0 and 1."""
    for key, x in values.items():
        require(key, x, (np.asarray(x) > 0) & (np.asarray(x) < 1), f"expected 0 < {key} < 1")


def sample_size(size: float) -> int:
    """The least whole number, at least 1, that is not below a bound's `size`."""
    if size == np.inf:
        raise InputError("eps is so small that the sample size is past the range of floats")
    return max(1, int(np.ceil(size)))


def _differs(x: Array, y: Array | float) -> Array:
    return np.asarray(abs(x - y) > (0 if is_exact(x) else ROUNDING))


def distributions(key: str, x: Array) -> None:
    """Each vector along the last axis is a probability distribution."""
    if x.ndim == 0 or x.shape[-1] == 0:
        raise InputError(f"{key} holds no probabilities")
    if is_exact(x):
        require(key, x, ~(x < 0), "a probability cannot be negative")
        sums = np.asarray(x.sum(axis=-1))
    else:
        if not x.min(initial=0) >= 0:
            require(key, x, x >= 0, "a probability must be a number from 0 to 1")
        sums = (x.reshape(-1, x.shape[-1]) @ np.ones(x.shape[-1])).reshape(x.shape[:-1])
        if sums.min(initial=1) >= 1 - ROUNDING and sums.max(initial=1) <= 1 + ROUNDING:
            return
    sums_to_one(key, sums, x)


def sums_to_one(key: str, sums: Array, x: Array) -> None:
    """The `sums` along the last axis of `x`, which may be sparse, are 1."""
    if (wrong := _differs(sums, 1)).any():
        index = tuple(np.argwhere(wrong)[0])
        name = f"row {index[0]} of {key}" if x.ndim == 2 else entry(key, index)
        message = f"{name} sums to {show(sums[index])}, not 1"
        if x.ndim == 2 and x.shape[0] == x.shape[1] and not _differs(x.sum(axis=0), 1).any():
            hint = "its columns sum to 1, so transpose it: a row is the law of the next state"
            raise InputError(f"{message}; {hint}")
        if np.abs(floats(sums) - 1).max() <= PRINT_ROUNDING:
            hint = 'the entries look rounded, so write them as fractions such as "1/3"'
            raise LooksRounded(f"{message}; {hint}")
        raise InputError(message)


def stochastic(key: str, P: Array) -> None:
    """`P` is a square matrix whose rows are distributions, or a batch of them."""
    if P.ndim < 2 or P.shape[-1] != P.shape[-2]:
        raise InputError(f"{key} has shape {P.shape}; expected a square matrix")
    distributions(key, P)


def one_chain(key: str, P: Array) -> None:
    """`P` is one stochastic matrix."""
    stochastic(key, P)
    if P.ndim != 2:
        raise InputError(f"{key} has shape {P.shape}; expected one matrix, not a batch")


def stationary(key: str, law: Array, P: Array) -> None:
    """`law` is a distribution that a step of `P` leaves as it is."""
    shape(key, law, P.shape[-1])
    distributions(key, law)
    after, law = np.broadcast_arrays(vec_mul(law, P), law)
    require(key, law, ~_differs(after, law), "a step changes it, so the law is not stationary")


def positions(key: str, x: Numbers, size: int, what: str) -> Array:
    """`x` as an array of integers, each of which numbers one of `size` things called `what`."""
    if (x := regular(x)).dtype.kind not in "iu":
        x = floats(x)
        require(key, x, x == np.floor(x), "expected a whole number")
    if (x.dtype.kind != "u" and x.min(initial=0) < 0) or x.max(initial=0) >= size:
        require(key, x, (x >= 0) & (x < size), f"there is no such {what}")
    return x if x.dtype.kind in "iu" else x.astype(int)


def kernel_shape(key: str, P: Array) -> None:
    """The last axes of `P` are a state, an action and a next state."""
    if P.ndim < 3 or P.shape[-1] != P.shape[-3]:
        raise InputError(f"{key} has shape {P.shape}; expected states x actions x states")


def kernel(key: str, P: Array) -> None:
    """`P[s][a]` is a distribution of next states."""
    kernel_shape(key, P)
    distributions(key, P)
