"""The elimination of `elimination`, for a float chain whose steps stay near the diagonal.

Removing a state fills no entry outside the band, so memory is `n × width` and time `n × width²`.
A chain is given in SciPy's CSR form, and `W[i, below + j - i]` holds the step from `i` to `j`.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.numerics.elimination import LEAST_FLOW
from harness.numerics.jit import Loop

#: A mass is held as `digits * 2**power`, and its digits are kept within this factor of 1.
_DRIFT = 2.0**30
#: The power of a mass of 0, and a shift that turns any digits to 0.
_NO_POWER, _VANISHES = -(2**60), -1200
#: Uncompiled, the seconds for each state and for each entry that its removal updates.
_STATE_SECONDS, _ENTRY_SECONDS = 1e-5, 4e-7
#: Numba does not test an unsigned index for being negative, so its loop can be vectorised.
_index = np.uint64


class Band(NamedTuple):
    """How far `below` and `above` the diagonal the entries of a matrix reach."""

    below: int
    above: int

    @property
    def width(self) -> int:
        """The number of diagonals."""
        return self.below + self.above + 1


def band(P: Any) -> Band:
    """The band of a CSR matrix that has sorted indices and no empty row."""
    states = np.arange(P.shape[0], dtype=P.indices.dtype)
    first, last = P.indices.take(P.indptr[:-1]), P.indices.take(P.indptr[1:] - 1)
    return Band(int((states - first).max(initial=0)), int((last - states).max(initial=0)))


def _load(W: Array, below: int, starts: Array, columns: Array, data: Array, gamma: float) -> None:
    for i in range(len(W)):
        for entry in range(_index(starts[i]), _index(starts[i + 1])):
            W[i, _index(below + columns[entry] - i)] = gamma * data[entry]


def _remove(W: Array, below: int, k: int, pivot: float) -> None:
    """Remove state `k`, the last that remains. Each step into it is divided by `pivot`."""
    above = W.shape[1] - below - 1
    for gap in range(1, min(above, k) + 1):
        i, shift = _index(k - gap), _index(gap)
        W[i, _index(below + gap)] = share = W[i, _index(below + gap)] / pivot
        if share:
            for j in range(_index(below)):
                W[i, j + shift] += share * W[_index(k), j]


def _law(W: Array, below: int, starts: Array, columns: Array, data: Array, x: Array) -> bool:
    _load(W, below, starts, columns, data, 1.0)
    n, above = len(W), W.shape[1] - below - 1
    for k in range(n - 1, 0, -1):
        pivot = 0.0
        for j in range(below):
            pivot += W[k, j]
        if not pivot > LEAST_FLOW:
            return False
        _remove(W, below, k, pivot)
    powers, highest = np.zeros(n, np.int64), 0
    x[0] = 1
    for k in range(1, n):
        mass, power = 0.0, _NO_POWER
        for i in range(max(k - above, 0), k):
            if W[i, below + k - i] > 0:
                power = max(power, powers[i])
        for i in range(max(k - above, 0), k):
            flow = x[i] * W[i, below + k - i]
            if flow and powers[i] != power:
                flow = math.ldexp(flow, int(max(powers[i] - power, _VANISHES)))
            mass += flow
        if not 1 / _DRIFT < mass < _DRIFT:
            mass, carry = math.frexp(mass)
            power = power + carry if mass else _NO_POWER
        x[k], powers[k], highest = mass, power, max(highest, power)
    for k in range(n):
        if powers[k] != highest:
            shift = powers[k] - highest
            x[k] = math.ldexp(x[k], int(shift)) if shift > _VANISHES else 0.0
    return True


def _values(
    W: Array, below: int, starts: Array, columns: Array, data: Array, gamma: float, x: Array
) -> None:
    """Turn the rewards `x` into values, in place."""
    _load(W, below, starts, columns, data, gamma)
    n, above = len(W), W.shape[1] - below - 1
    leave = np.full(n, 1 - gamma)
    for k in range(n - 1, -1, -1):
        pivot = leave[k]
        for j in range(below):
            pivot += W[k, j]
        _remove(W, below, k, pivot)
        W[k, below] = 1 / pivot  # The diagonal is free: no pivot is computed from it.
        for i in range(max(k - above, 0), k):
            x[i] += W[i, below + k - i] * x[k]
            leave[i] += W[i, below + k - i] * leave[k]
    for k in range(n):
        total = x[k]
        for j in range(max(k - below, 0), k):
            total += W[k, below + j - k] * x[j]
        x[k] = total * W[k, below]


_LAW, _VALUES = Loop(_law, _load, _remove), Loop(_values, _load, _remove)


def _run(loop: Loop, P: Any, *arguments: Any) -> Any:
    n, shape = P.shape[0], band(P)
    run = loop.for_job(n * (_STATE_SECONDS + _ENTRY_SECONDS * shape.below * shape.above))
    return run(np.zeros((n, shape.width)), shape.below, P.indptr, P.indices, P.data, *arguments)


def stationary(P: Any) -> Array | None:
    """The stationary law, which may span more than the range of floats.

    `None` if some state does not lead to state 0, or does so with a chance that floats cannot hold.
    """
    law = np.empty(P.shape[0])
    return law / law.sum() if _run(_LAW, P, law) else None


def value(P: Any, r: Array, gamma: float) -> Array:
    """The discounted values of the rewards `r`."""
    values = np.array(r, dtype=float)
    _run(_VALUES, P, gamma, values)
    return values
