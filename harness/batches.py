"""The elimination of `linear`, compiled for large batches of small float chains.

Such a batch is bound by memory, so one pass checks the chains and solves them. Blocks of chains are
copied with the batch axis last, which lets the compiler use vector instructions.
"""

import numpy as np

from harness.arithmetic import Array
from harness.checks import ROUNDING
from harness.jit import compiled

_LANES = 64
_REWARD, _LEAVE, _FIRST = 0, 1, 2  # The columns of the work array.


def _load(W: Array, P: Array, total: Array) -> bool:
    """Copy a block of chains into `W`, and say whether they are stochastic."""
    faults = 0
    for i in range(len(W)):
        total[:] = 0
        for j in range(len(W)):
            for p in range(_LANES):
                W[i, _FIRST + j, p] = P[p, i, j]
            for p in range(_LANES):
                total[p] += W[i, _FIRST + j, p]
                faults += W[i, _FIRST + j, p] < 0
        for p in range(_LANES):
            faults += not abs(total[p] - 1) <= ROUNDING
    return faults == 0


def _remove_states(W: Array, scales: Array, low: int) -> None:
    """Remove the states from last to first, in columns from `low`; `scales` are 1/pivot."""
    for k in range(len(W) - 1, -1 if low == _REWARD else 0, -1):
        scale = scales[k]
        scale[:] = 0
        for j in range(max(low, _LEAVE), _FIRST + k):
            for p in range(_LANES):
                scale[p] += W[k, j, p]
        for p in range(_LANES):
            scale[p] = 1 / scale[p]
        for i in range(k):
            for p in range(_LANES):
                W[i, _FIRST + k, p] *= scale[p]
            for j in range(low, _FIRST + k):
                if j != _FIRST + i:
                    for p in range(_LANES):
                        W[i, j, p] += W[i, _FIRST + k, p] * W[k, j, p]


def _stationary(P: Array, out: Array) -> bool:
    n = P.shape[1]
    W, x, total = np.empty((n, _FIRST + n, _LANES)), np.empty((n, _LANES)), np.empty(_LANES)
    for block in range(0, len(P), _LANES):
        start = min(block, len(P) - _LANES)
        if not _load(W, P[start:], total):
            return False
        _remove_states(W, x, _FIRST)
        x[0], total[:] = 1, 1
        for k in range(1, n):
            x[k] = 0
            for i in range(k):
                for p in range(_LANES):
                    x[k, p] += x[i, p] * W[i, _FIRST + k, p]
            for p in range(_LANES):
                total[p] += x[k, p]
        laws = out[start:]
        for k in range(n):
            for p in range(_LANES):
                x[k, p] /= total[p]
            for p in range(_LANES):
                laws[p, k] = x[k, p]
    return True


def _value(P: Array, r: Array, gamma: float, out: Array) -> bool:
    # The system is divided by γ, which leaves `P` as it is.
    n, inverse = P.shape[1], 1 / gamma
    W, scales, total = np.empty((n, _FIRST + n, _LANES)), np.empty((n, _LANES)), np.empty(_LANES)
    for block in range(0, len(P), _LANES):
        start = min(block, len(P) - _LANES)
        if not _load(W, P[start:], total):
            return False
        rewards, values = r[start:], out[start:]
        for i in range(n):
            W[i, _LEAVE] = (1 - gamma) * inverse
            for p in range(_LANES):
                W[i, _REWARD, p] = rewards[p, i] * inverse
        _remove_states(W, scales, _REWARD)
        for k in range(n):
            for j in range(k):
                for p in range(_LANES):
                    W[k, _REWARD, p] += W[k, _FIRST + j, p] * W[j, _REWARD, p]
            for p in range(_LANES):
                W[k, _REWARD, p] *= scales[k, p]
            for p in range(_LANES):
                values[p, k] = W[k, _REWARD, p]
    return True


def _suits(P: Array) -> bool:
    square = P.ndim > 2 and 0 < P.shape[-1] == P.shape[-2] <= 16
    return bool(square and P.dtype == float and P.size >= 20_000 * P.shape[-1] ** 2)


def _flat(x: Array, axes: int) -> Array:
    return np.ascontiguousarray(x).reshape(-1, *x.shape[-axes:])


def stationary(P: Array) -> Array | None:
    """What `linear.balance` gives; `None` if the batch does not suit, or is not stochastic."""
    if not _suits(P):
        return None
    out = np.empty((P.size // P.shape[-1] ** 2, P.shape[-1]))
    return out if compiled(_stationary, _load, _remove_states)(_flat(P, 2), out) else None


def value(P: Array, r: Array, gamma: Array) -> Array | None:
    """The discounted values; `None` if the batch does not suit, or is not valid."""
    if not (_suits(P) and r.shape == P.shape[:-1] and gamma.ndim == 0 and 1e-6 < gamma < 1):
        return None
    out, solve = np.empty(r.shape), compiled(_value, _load, _remove_states)
    valid = solve(_flat(P, 2), _flat(r, 1), float(gamma), _flat(out, 1))
    return out if valid and np.isfinite(out).all() else None
