"""`elimination`, compiled for float chains. One pass checks a chain and solves it.

It has two layouts. *Rows* takes one chain at a time, and its vector instructions run along a row.
*Lanes* copies a block of chains with the batch axis last, and they run across the chains. On a
batch of chains with 3 to 10 states, whose rows are short, that is the faster;
`benchmarks/eliminations.py` measures each form.

A row of the work array `W` is `lead` extra columns, then transition probabilities. A value has two,
the reward and the probability of leaving; a stationary law has none. `scales` are 1/pivot.
"""

import numpy as np

from harness.arithmetic import Array
from harness.numerics.checks import ROUNDING
from harness.numerics.elimination import LEAST_FLOW
from harness.numerics.jit import Loop

#: The extra columns of a value's work array, and their number.
REWARD, LEAVE, LEAD = 0, 1, 2
#: The chains in a block of lanes, and the most states with which a block fits in the cache.
LANES, LANE_STATES = 64, 12
#: The states that are removed before a matrix product, and the rows that one product updates.
_PANEL, _STRIP = 64, 256
#: The states that `_pass_four_down` removes at once.
_GROUP = 4
#: The seconds that `elimination` takes for a call, for each state, and for each entry.
_CALL_SECONDS, _STATE_SECONDS, _ENTRY_SECONDS = 5e-5, 2e-5, 1e-8
#: What a solver returns in place of a count when its input is not valid.
INVALID = -1
#: Numba does not test an unsigned index for being negative, so its loop can be vectorised.
_index = np.uint64


# Rows


def _load_rows(W: Array, lead: int, P: Array, gamma: float) -> bool:
    """Copy `gamma P` into `W`, and say whether `P` is stochastic."""
    faults = 0
    for i in range(len(P)):
        total = 0.0
        for j in range(len(P)):
            W[i, lead + j] = gamma * P[i, j]
            total += P[i, j]
            faults += P[i, j] < 0
        faults += not abs(total - 1) <= ROUNDING
    return faults == 0


def _remove_group(W: Array, lead: int, scales: Array, first: int, top: int) -> None:
    """Remove the states from `top - 1` down to `first`, from the rows of these states alone."""
    for state in range(top - 1, first - 1, -1):
        k, column, pivot = _index(state), _index(lead + state), 0.0
        for j in range(_index(max(lead - 1, 0)), column):
            pivot += W[k, j]
        scales[k] = 1 / pivot
        for i in range(_index(first), k):
            W[i, column] = share = W[i, column] * scales[k]
            for j in range(column):
                W[i, j] += share * W[k, j]


def _pass_four_down(W: Array, lead: int, scales: Array, first: int, low: int) -> None:
    """Remove the four states from `first` from the rows before them, in one pass over each row.

    In the rows before `low`, the columns of the states before `low` are left to a matrix product.
    """
    a, b, c, d = _index(first), _index(first + 1), _index(first + 2), _index(first + 3)
    A, B, C, D = a + _index(lead), b + _index(lead), c + _index(lead), d + _index(lead)
    for i in range(a):
        W[i, D] = z = W[i, D] * scales[d]
        W[i, C] = y = (W[i, C] + z * W[d, C]) * scales[c]
        W[i, B] = x = (W[i, B] + z * W[d, B] + y * W[c, B]) * scales[b]
        W[i, A] = w = (W[i, A] + z * W[d, A] + y * W[c, A] + x * W[b, A]) * scales[a]
        for j in range(_index(lead + low if i < low else 0), A):
            W[i, j] += w * W[a, j] + x * W[b, j] + y * W[c, j] + z * W[d, j]


def _remove_rows(W: Array, lead: int, scales: Array) -> None:
    """Remove the states from last to first: four at a time, in panels while many remain."""
    top = len(W)
    while top:
        low, end = top - _PANEL if top > 2 * _PANEL else 0, top
        while top > low:
            first = top - _GROUP if top >= 2 * _GROUP else 0
            _remove_group(W, lead, scales, first, top)
            _pass_four_down(W, lead, scales, first, low)
            top = first
        if low:
            panel = W[low:end, : lead + low].copy()
            for start in range(0, low, _STRIP):
                strip = W[start : min(start + _STRIP, low)]
                gain = strip[:, lead + low : lead + end].copy() @ panel
                for i in range(len(gain)):
                    for j in range(gain.shape[1]):
                        strip[i, j] += gain[i, j]


def _laws_by_rows(P: Array, out: Array) -> int:
    """Write the laws of `P` (b, n, n) to `out`, and return how many of their entries are 0."""
    n, zeros = P.shape[1], 0
    W, scales = np.empty((n, n)), np.empty(n)
    for p in range(len(P)):
        if not _load_rows(W, 0, P[p], 1.0):
            return INVALID
        _remove_rows(W, 0, scales)
        x = out[p]
        x[:], total = 0, 0.0
        x[0] = scales[0] = 1
        for k in range(n):
            mass = x[k]
            total += mass
            for j in range(_index(k + 1), _index(n)):
                x[j] += mass * W[k, j]
        for k in range(n):
            mass = x[k] / total
            x[k] = mass if mass > LEAST_FLOW * scales[k] else 0
            zeros += x[k] == 0
    return zeros


def values_by_rows(P: Array, r: Array, gamma: float, out: Array) -> int:
    """Write the values of `P` (b, n, n) and `r` (b, n) to `out`, and return 0.

    A loop that calls it lists `ROW_HELPERS`.
    """
    n = P.shape[1]
    W, scales = np.empty((n, LEAD + n)), np.empty(n)
    for p in range(len(P)):
        if not _load_rows(W, LEAD, P[p], gamma):
            return INVALID
        for i in range(n):
            W[i, REWARD], W[i, LEAVE] = r[p, i], 1 - gamma
        _remove_rows(W, LEAD, scales)
        for k in range(n):
            total = W[k, REWARD]
            for j in range(k):
                total += W[k, LEAD + j] * out[p, j]
            out[p, k] = total * scales[k]
            if not np.isfinite(out[p, k]):
                return INVALID
    return 0


# Lanes


def _load_lanes(W: Array, P: Array, gamma: float, total: Array) -> bool:
    """Copy `gamma P` for a block of chains into `W`, and say whether they are stochastic."""
    faults = 0
    for i in range(len(W)):
        total[:] = 0
        for j in range(len(W)):
            for p in range(LANES):
                W[i, LEAD + j, p] = P[p, i, j]
            for p in range(LANES):
                total[p] += W[i, LEAD + j, p]
                faults += W[i, LEAD + j, p] < 0
                W[i, LEAD + j, p] *= gamma
        for p in range(LANES):
            faults += not abs(total[p] - 1) <= ROUNDING
    return faults == 0


def _remove_lanes(W: Array, scales: Array, low: int) -> None:
    """Remove the states from last to first. The columns before `low` are not in use."""
    for k in range(len(W) - 1, -1 if low == REWARD else 0, -1):
        scale = scales[k]
        scale[:] = 0
        for j in range(max(low, LEAVE), LEAD + k):
            for p in range(LANES):
                scale[p] += W[k, j, p]
        for p in range(LANES):
            scale[p] = 1 / scale[p]
        for i in range(k):
            for p in range(LANES):
                W[i, LEAD + k, p] *= scale[p]
            for j in range(low, LEAD + k):
                if j != LEAD + i:
                    for p in range(LANES):
                        W[i, j, p] += W[i, LEAD + k, p] * W[k, j, p]


def _laws_by_lanes(P: Array, out: Array) -> int:
    """`_laws_by_rows`, in lanes. The last block overlaps the one before it."""
    n, zeros = P.shape[1], 0
    W, total = np.empty((n, LEAD + n, LANES)), np.empty(LANES)
    x, scales = np.empty((n, LANES)), np.ones((n, LANES))
    for block in range(0, len(P), LANES):
        start = min(block, len(P) - LANES)
        if not _load_lanes(W, P[start:], 1.0, total):
            return INVALID
        _remove_lanes(W, scales, LEAD)
        x[0], total[:] = 1, 1
        for k in range(1, n):
            x[k] = 0
            for i in range(k):
                for p in range(LANES):
                    x[k, p] += x[i, p] * W[i, LEAD + k, p]
            for p in range(LANES):
                total[p] += x[k, p]
        laws = out[start:]
        for k in range(n):
            for p in range(LANES):
                mass = x[k, p] / total[p]
                x[k, p] = mass if mass > LEAST_FLOW * scales[k, p] else 0
                zeros += x[k, p] == 0
            for p in range(LANES):
                laws[p, k] = x[k, p]
    return zeros


def solve_lanes(W: Array, scales: Array) -> None:
    """Turn the rewards in the loaded `W` into values. A loop that calls it lists `LANE_HELPERS`."""
    _remove_lanes(W, scales, REWARD)
    for k in range(len(W)):
        for j in range(k):
            for p in range(LANES):
                W[k, REWARD, p] += W[k, LEAD + j, p] * W[j, REWARD, p]
        for p in range(LANES):
            W[k, REWARD, p] *= scales[k, p]


def _values_by_lanes(P: Array, r: Array, gamma: float, out: Array) -> int:
    """`values_by_rows`, in lanes."""
    n, faults = P.shape[1], 0
    W, scales, total = np.empty((n, LEAD + n, LANES)), np.empty((n, LANES)), np.empty(LANES)
    for block in range(0, len(P), LANES):
        start = min(block, len(P) - LANES)
        if not _load_lanes(W, P[start:], gamma, total):
            return INVALID
        rewards, values = r[start:], out[start:]
        for i in range(n):
            W[i, LEAVE] = 1 - gamma
            for p in range(LANES):
                W[i, REWARD, p] = rewards[p, i]
        solve_lanes(W, scales)
        for k in range(n):
            for p in range(LANES):
                faults += not np.isfinite(W[k, REWARD, p])
            for p in range(LANES):
                values[p, k] = W[k, REWARD, p]
    return INVALID if faults else 0


_ROWS = _load_rows, _remove_group, _pass_four_down, _remove_rows
LANE_HELPERS = solve_lanes, _remove_lanes
ROW_HELPERS = values_by_rows, *_ROWS
_LAWS = Loop(_laws_by_rows, *_ROWS, reorder=True), Loop(_laws_by_lanes, _load_lanes, _remove_lanes)
_VALUES = (
    Loop(values_by_rows, *_ROWS, reorder=True),
    Loop(_values_by_lanes, _load_lanes, *LANE_HELPERS),
)


def _choose(loops: tuple[Loop, Loop], P: Array) -> Loop | None:
    """The layout for `P`, if it holds square matrices of floats and compiling repays."""
    shape, size = P.shape, P.size
    if len(shape) < 2 or (n := shape[-1]) != shape[-2] or not size or P.dtype.kind != "f":
        return None
    by_rows, by_lanes = loops
    loop = by_lanes if n <= LANE_STATES and size >= LANES * n * n else by_rows
    return loop if loop.repays(_CALL_SECONDS + _STATE_SECONDS * n + _ENTRY_SECONDS * size) else None


def stationary(P: Array) -> tuple[Array, bool] | None:
    """The laws (…, n) as `elimination.balance` gives them, and whether every entry is positive.

    `None` leaves the job to `elimination`: it is small, or exact, or `P` is not stochastic.
    """
    if (loop := _choose(_LAWS, P)) is None:
        return None
    n, out = P.shape[-1], np.empty(P.shape[:-1])
    zeros = loop.compiled(np.ascontiguousarray(P).reshape(-1, n, n), out.reshape(-1, n))
    return None if zeros == INVALID else (out, not zeros)


def value(P: Array, r: Array, gamma: Array) -> Array | None:
    """The discounted values (…, n) for one `gamma`, or `None` as for `stationary`."""
    if gamma.ndim or r.shape not in (P.shape[:-1], P.shape[-1:]):
        return None
    if (loop := _choose(_VALUES, P)) is None or not 0 <= (discount := float(gamma)) < 1:
        return None
    n, out = P.shape[-1], np.empty(P.shape[:-1])
    r = np.ascontiguousarray(r) if r.ndim == out.ndim else np.tile(r, out.size // n)
    chains = np.ascontiguousarray(P).reshape(-1, n, n)
    status = loop.compiled(chains, r.reshape(-1, n), discount, out.reshape(-1, n))
    return None if status == INVALID else out
