"""The steps of synchronous Q-learning on a batch of runs. They are exact on `Fraction`s too.

The runs are cut into *tiles* of equal width, and a tile takes all its steps while it is in the
cache. Its table has a row for each action, in which the state `s` of run `p` has the column
`s * width + p`. So the loops are long whether the batch or the model is large. The next states are
`x` (times, actions, states, runs).
"""

import math

import numpy as np

from harness.arithmetic import Array
from harness.numerics.jit import CACHE_LINE, Loop

#: The entries of a tile that fit in the first-level cache, with as many rewards.
_TILE_ENTRIES = 2560
#: Up to this many states, counting a wide tile's next states is faster than looking them up.
COUNTED_STATES = 12
_LARGEST_BYTE = 255
#: Numba does not test an unsigned index for being negative.
_index = np.uint64


def tile_runs(runs: int, pairs: int) -> Array:
    """The runs (tiles, width) in each tile. The last tile may overlap the one before it.

    The width is a multiple of `CACHE_LINE` if there are that many runs, so that a tile reads its
    next states, which are usually bytes, a line at a time.
    """
    lines = max(1, math.ceil(runs / CACHE_LINE))
    tiles = math.ceil(lines / max(1, _TILE_ENTRIES // (pairs * CACHE_LINE)))
    width = min(runs, math.ceil(lines / tiles) * CACHE_LINE)
    return np.minimum(np.arange(tiles) * width, runs - width)[:, None] + np.arange(width)


def _gather(V: Array, x: Array, t: int, a: int, first: int, width: int, out: Array) -> None:
    """`_look_up` for a tile of this `width`, whose runs start at `first`."""
    n, start, runs = _index(x.shape[2]), _index(first), _index(width)
    for s in range(n):
        for p in range(runs):
            out[s * runs + p] = V[_index(x[t, a, s, start + p]) * runs + p]


def _look_up(V: Array, x: Array, t: int, a: int, runs: Array, k: int, out: Array) -> None:
    """Write to `out` the value `V` of each run of tile `k` at its next states in `x[t, a]`."""
    first, width = runs[k, 0], runs.shape[1]
    # The two usual widths are written out, so that the compiler knows them.
    if width == 1:
        _gather(V, x, t, a, first, 1, out)
    elif width == CACHE_LINE:
        _gather(V, x, t, a, first, CACHE_LINE, out)
    else:
        _gather(V, x, t, a, first, width, out)


def _best_values(Q: Array, k: int, V: Array) -> None:
    """Write to `V` the largest entry of each column of tile `k`."""
    last = Q.shape[1] - 1
    for i in range(len(V)):
        new, old = Q[k, last, i], Q[k, 0, i]
        V[i] = new if new > old else old
    for a in range(1, last):
        for i in range(len(V)):
            new, old = Q[k, a, i], V[i]
            V[i] = new if new > old else old


def _learn(
    Q: Array, r: Array, gamma: Array, done: int, x: Array, runs: Array, V: Array, ahead: Array
) -> None:
    """Update the tiles `Q` for the rewards `r` once for each time of `x`, after `done` steps.

    `V` and `ahead` are space for one row.
    """
    for k in range(len(Q)):
        for t in range(len(x)):
            step = 1 / (1 + (1 - gamma) * (done + t))
            _best_values(Q, k, V)
            for a in range(Q.shape[1]):
                _look_up(V, x, t, a, runs, k, ahead)
                for i in range(len(V)):
                    Q[k, a, i] += step * (r[k, a, i] + gamma * ahead[i] - Q[k, a, i])


def _learn_two_states(
    Q: Array, r: Array, gamma: Array, done: int, x: Array, runs: Array, V: Array, ahead: Array
) -> None:
    """`_learn` for two states. A choice between them can be vectorised, and needs no `ahead`."""
    width = _index(runs.shape[1])
    for k in range(len(Q)):
        first = _index(runs[k, 0])
        for t in range(len(x)):
            step = 1 / (1 + (1 - gamma) * (done + t))
            _best_values(Q, k, V)
            for a in range(Q.shape[1]):
                for s in range(_index(2)):
                    for p in range(width):
                        low, high, i = V[p], V[width + p], s * width + p
                        value = high if x[t, a, s, first + p] else low
                        Q[k, a, i] += step * (r[k, a, i] + gamma * value - Q[k, a, i])


def _add_up(total: Array, V: Array, x: Array, runs: Array, ahead: Array) -> None:
    """Add to the tiles `total` their values `V` at each of the next states."""
    for k in range(len(total)):
        values = V[k]
        for t in range(len(x)):
            for a in range(total.shape[1]):
                _look_up(values, x, t, a, runs, k, ahead)
                for i in range(len(ahead)):
                    total[k, a, i] += ahead[i]


def _add_up_by_counts(total: Array, V: Array, x: Array, runs: Array, ahead: Array) -> None:
    """`_add_up`, by counting in bytes how often each state comes next. It needs no `ahead`.

    That takes a pass over `x` for each state, but one instruction compares many runs.
    """
    (times, m, n, batch), width = x.shape, _index(runs.shape[1])
    rows, counts = x.reshape(times, m, n * batch), np.empty(n * batch, np.uint8)
    for start in range(0, times, _LARGEST_BYTE):
        for a in range(m):
            for state in range(n):
                counts[:] = 0
                for t in range(start, min(start + _LARGEST_BYTE, times)):
                    for i in range(len(counts)):
                        counts[i] += rows[t, a, i] == np.uint8(state)
                for k in range(len(total)):
                    for s in range(n):
                        first = _index(s * batch + runs[k, 0])
                        here, there = _index(s) * width, _index(state) * width
                        for p in range(width):
                            total[k, a, here + p] += counts[first + p] * V[k, there + p]


LEARN = Loop(_learn, _best_values, _look_up, _gather, reorder=True)
LEARN_TWO_STATES = Loop(_learn_two_states, _best_values, reorder=True)
ADD_UP = Loop(_add_up, _look_up, _gather)
ADD_UP_BY_COUNTS = Loop(_add_up_by_counts)
