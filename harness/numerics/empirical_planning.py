"""The loops of `empirical`, compiled for floats, in the two layouts of `solvers`.

The method is Howard's policy iteration, and a model is solved while it is in the cache. A true
improvement raises the sum of the values. A policy changes only then, so rounding causes no cycle.
"""

import math

import numpy as np

from harness.arithmetic import Array, flatten_batch, is_exact
from harness.numerics import solvers
from harness.numerics.jit import Loop
from harness.numerics.solvers import LANES, LEAD, LEAVE, REWARD, solve_lanes, values_by_rows

#: Numba does not test an unsigned index for being negative.
_index = np.uint64


# Rows


def _add_up(counts: Array, b: int, least: float, totals: Array) -> bool:
    """Write the `totals` (n, m) of model `b`, and check its counts."""
    faults = 0
    for s in range(counts.shape[1]):
        for a in range(counts.shape[2]):
            total = 0.0
            for t in range(counts.shape[3]):
                total += counts[b, s, a, t]
                faults += counts[b, s, a, t] < 0
            totals[s, a] = total
            faults += not least <= total < np.inf
    return faults == 0


def _by_rows(counts: Array, least: float, r: Array, gamma: Array, Q: Array) -> bool:
    """Fill in the optimal `Q` of each model, and say whether that succeeded.

    It fails if a count is negative, a pair has less than `least` in all, or a number is not finite.
    """
    n, counted, actions = counts.shape[1], counts.shape[2], r.shape[2]
    chain, reward, V = np.empty((1, n, n)), np.empty((1, n)), np.empty((1, n))
    policy, totals = np.zeros(n, np.uint64), np.empty((n, counted))
    for b in range(len(Q)):
        if not _add_up(counts, b, least, totals):
            return False
        best_sum, first = -np.inf, True
        while True:
            changed, total = first, 0.0
            for s in range(n):
                best, most = 0, -np.inf
                for a in range(actions):
                    ahead = 0.0 if first else V[0, s]
                    if not first and a < counted and totals[s, a] > 0:
                        ahead = 0.0
                        for t in range(n):
                            ahead += counts[b, s, a, t] * V[0, t]
                        ahead /= totals[s, a]
                    Q[b, s, a] = q = r[b, s, a] + gamma[b] * ahead
                    best, most = (a, q) if q > most else (best, most)
                changed |= _index(best) != policy[s]
                policy[s], total = best, total + V[0, s]
            if not (first or (changed and total > best_sum)):
                break
            best_sum, first = -np.inf if first else total, False
            for s in range(n):
                chosen = policy[s]
                reward[0, s] = r[b, s, chosen]
                if chosen < counted and totals[s, chosen] > 0:
                    share = 1 / totals[s, chosen]
                    for t in range(n):
                        chain[0, s, t] = counts[b, s, chosen, t] * share
                else:
                    for t in range(n):
                        chain[0, s, t] = t == s
            if values_by_rows(chain, reward, gamma[b], V) == solvers.INVALID:
                return False
    return True


# Lanes


def _load(P: Array, counts: Array, least: float, gamma: Array, share: Array) -> bool:
    """Write the discounted kernels `P` (n, k, n, LANES) of the first models, and check them."""
    (n, counted), faults = counts.shape[1:3], 0
    rows, lanes = counts.reshape(-1, n, counted * n), P.reshape(n, -1, LANES)
    for p in range(LANES):
        for s in range(n):
            for entry in range(counted * n):
                lanes[s, entry, p] = rows[p, s, entry]
    for s in range(n):
        for a in range(counted, P.shape[1]):
            for p in range(LANES):
                P[s, a, s, p] = gamma[p]
        for a in range(counted):
            share[:] = 0
            for t in range(n):
                for p in range(LANES):
                    share[p] += P[s, a, t, p]
                    faults += P[s, a, t, p] < 0
            for p in range(LANES):
                total = share[p]
                faults += (total < least) | (not np.isfinite(total))
                P[s, a, s, p] += total == 0  # A pair without a transition stays.
                share[p] = gamma[p] / (total + (total == 0))
            for t in range(n):
                for p in range(LANES):
                    P[s, a, t, p] *= share[p]
    return faults == 0


def _improve(Q: Array, live: Array, policy: Array, best: Array, most: Array) -> bool:
    """Make the `policy` of each `live` lane greedy for `Q`, and say whether any changed."""
    changes = 0
    for s in range(len(Q)):
        for p in range(LANES):
            best[p], most[p] = 0, Q[s, 0, p]
        for a in range(1, Q.shape[1]):
            for p in range(LANES):
                q, old, action = Q[s, a, p], most[p], best[p]
                best[p], most[p] = a if q > old else action, q if q > old else old
        for p in range(LANES):
            old, new = policy[s, p], best[p]
            policy[s, p] = new if live[p] else old
            changes += live[p] & (new != old)
    return changes > 0


def _follow(W: Array, P: Array, r: Array, gamma: Array, policy: Array) -> None:
    """Load `W` with the chains and rewards of `policy`."""
    n, actions = r.shape[:2]
    for s in range(n):
        for p in range(LANES):
            W[s, LEAVE, p] = 1 - gamma[p]
        for a in range(actions):
            for p in range(LANES):
                new, old = r[s, a, p], W[s, REWARD, p]
                W[s, REWARD, p] = new if policy[s, p] == a else old
            for t in range(n):
                for p in range(LANES):
                    new, old = P[s, a, t, p], W[s, LEAD + t, p]
                    W[s, LEAD + t, p] = new if policy[s, p] == a else old


def _back_up(Q: Array, P: Array, r: Array, W: Array) -> None:
    """Write the action values for the values in the solved `W`."""
    n, actions = r.shape[:2]
    for s in range(n):
        for a in range(actions):
            for p in range(LANES):
                Q[s, a, p] = r[s, a, p]
            for t in range(n):
                for p in range(LANES):
                    Q[s, a, p] += P[s, a, t, p] * W[t, REWARD, p]


def _by_lanes(counts: Array, least: float, r: Array, gamma: Array, out: Array) -> bool:
    """`_by_rows`, in lanes. The last block overlaps the one before it."""
    n, actions = r.shape[1:]
    P, W = np.zeros((n, actions, n, LANES)), np.zeros((n, LEAD + n, LANES))
    rewards, Q = np.empty((n, actions, LANES)), np.empty((n, actions, LANES))
    policy, best = np.empty((n, LANES), np.int64), np.empty(LANES, np.int64)
    live, scales = np.empty(LANES, np.bool_), np.empty((n, LANES))
    spare, best_sum = np.empty(LANES), np.empty(LANES)
    for block in range(0, len(out), LANES):
        start = min(block, len(out) - LANES)
        discounts, given, found = gamma[start:], r[start:], out[start:]
        if not _load(P, counts[start:], least, discounts, spare):
            return False
        for s in range(n):
            for a in range(actions):
                for p in range(LANES):
                    Q[s, a, p] = rewards[s, a, p] = given[p, s, a]
        policy[:], live[:], best_sum[:] = -1, True, -np.inf
        while _improve(Q, live, policy, best, spare):
            _follow(W, P, rewards, discounts, policy)
            solve_lanes(W, scales)
            _back_up(Q, P, rewards, W)
            spare[:] = 0
            for s in range(n):
                for p in range(LANES):
                    spare[p] += W[s, REWARD, p]
            for p in range(LANES):
                if not np.isfinite(spare[p]):
                    return False
                live[p], best_sum[p] = live[p] and spare[p] > best_sum[p], spare[p]
        for s in range(n):
            for a in range(actions):
                for p in range(LANES):
                    found[p, s, a] = Q[s, a, p]
    return True


_BY_ROWS = Loop(_by_rows, _add_up, *solvers.ROW_HELPERS, reorder=True)
_BY_LANES = Loop(_by_lanes, _load, _improve, _follow, _back_up, *solvers.LANE_HELPERS)


def optimal_Q(counts: Array, r: Array, gamma: Array, least: float) -> Array | None:
    """`empirical.optimal_Q` for arguments of the right shapes, with `least` or more at each pair.

    `None` leaves the job to NumPy: it is small, or exact, or the counts are not valid.
    """
    batch = np.broadcast_shapes(counts.shape[:-3], r.shape[:-2], gamma.shape)
    in_lanes = math.prod(batch) >= LANES and r.shape[-2] <= solvers.LANE_STATES
    loop = _BY_LANES if in_lanes else _BY_ROWS
    if is_exact(r) or not loop.repays(5e-4 + 1e-7 * counts.size):
        return None
    counts, r, gamma = (
        np.ascontiguousarray(flatten_batch(x, batch, axes))
        for x, axes in ((counts, 3), (r, 2), (gamma, 0))
    )
    Q = np.empty(r.shape)
    return Q.reshape(*batch, *r.shape[1:]) if loop.compiled(counts, least, r, gamma, Q) else None
