"""The steps of `policy.npg` on floats, compiled, in the two layouts of `solvers`.

A policy is held as logits, which stay finite where its probabilities underflow. `keep` and `rate`
are the weights of the old logits and of the soft action values in the new logits. A model takes all
its steps while it is in the cache.
"""

import math

import numpy as np

from harness.arithmetic import Array
from harness.numerics import solvers
from harness.numerics.checks import ROUNDING
from harness.numerics.jit import Loop
from harness.numerics.solvers import LANES, LEAD, LEAVE, REWARD, solve_lanes, values_by_rows

#: How many entries of the kernels are stepped together: a quarter of a megabyte.
_CACHED_ENTRIES = 2**15

#: Eliminating `n` states costs about as much as `n` over this many sweeps of value iteration.
_STATES_PER_SWEEP = 4
#: Inverting a system costs about as much as this many eliminations. It is done only after so many
#: steps, and with as many still to come.
_INVERSE_COST = 16
#: With fewer states, elimination is cheaper than the sweeps that refinement needs.
_REFINED_STATES = 48
#: Up to this discount, the system of a chain that is stochastic within rounding has an inverse.
_INVERTIBLE = 1 - 100 * ROUNDING
#: A sweep that moves the values apart by no more than this share of their size only rounds them.
_SETTLED = 8 * float(np.finfo(float).eps)

#: `gamma`, `tau`, `keep` and `rate`.
_Constants = tuple[float, float, float, float]


# Rows


def _normalise(logits: Array, policy: Array) -> None:
    """Write the policy (n, m) of `logits`, and make them its logarithm."""
    n, m = logits.shape
    for s in range(n):
        top, total = logits[s, 0], 0.0
        for a in range(1, m):
            top = max(top, logits[s, a])
        for a in range(m):
            policy[s, a] = math.exp(logits[s, a] - top)
            total += policy[s, a]
        shift = top + math.log(total)
        for a in range(m):
            logits[s, a] -= shift
            policy[s, a] /= total


def _follow(P: Array, policy: Array, chain: Array) -> None:
    """Write the `chain` (n, n) of `policy`. Each pass over a row mixes in two actions."""
    n, m = policy.shape
    for s in range(n):
        for t in range(n):
            chain[s, t] = policy[s, 0] * P[s, 0, t] if m % 2 else 0.0
        for a in range(m % 2, m, 2):
            p, q = policy[s, a], policy[s, a + 1]
            for t in range(n):
                chain[s, t] += p * P[s, a, t] + q * P[s, a + 1, t]


def _sweep(
    chain: Array, reward: Array, gamma: float, inverse: Array, V: Array, space: Array
) -> bool:
    """Relative value iteration from `V`. Says whether it found the value, up to a constant.

    That takes a few sweeps if the chain mixes fast and `V` is the last policy's value. If it mixes
    slowly, the `inverse` of a recent policy's system turns each move into nearly the whole error
    (iterative refinement); an empty one is not used. It gives up if the moves double, or once it
    has cost about as much as elimination would.
    """
    n, ahead, move, spread = len(V), space[0], space[1], np.inf
    for _ in range(n // _STATES_PER_SWEEP // (2 if len(inverse) else 1)):
        np.dot(chain, V, ahead)
        low, high, size = np.inf, -np.inf, 0.0
        for s in range(n):
            ahead[s] = reward[s] + gamma * ahead[s]
            low, high = min(low, ahead[s] - V[s]), max(high, ahead[s] - V[s])
            size = max(size, abs(ahead[s]), abs(V[s]))
        if high - low > 2 * spread:  # A stale inverse can make it diverge.
            return False
        spread = high - low
        settled = spread <= _SETTLED * size
        if len(inverse) and not settled:
            for s in range(n):
                move[s] = ahead[s] - V[s] - low  # A constant would only be magnified.
            np.dot(inverse, move, ahead)
            for s in range(n):
                ahead[s] += V[s]
        for s in range(n):
            V[s] = ahead[s] - ahead[0]
        if settled:
            return True
    return False


def _ascend_by_rows(P: Array, r: Array, constants: _Constants, steps: int, logits: Array) -> bool:
    """Take the steps in place. Says whether each policy's chain was stochastic within rounding."""
    (gamma, tau, keep, rate), (models, n, m) = constants, r.shape
    chains, rewards, values = np.empty((1, n, n)), np.empty((1, n)), np.empty((1, n))
    chain, reward, V = chains[0], rewards[0], values[0]
    policy, space, future = np.empty((n, m)), np.empty((2, n)), np.empty(n * m)
    for i in range(models):
        kernel, pairs, table, next_try = P[i], P[i].reshape(n * m, n), logits[i], 1
        inverse = np.empty((0, 0))
        for step in range(steps):
            _normalise(table, policy)
            _follow(kernel, policy, chain)
            for s in range(n):
                reward[s] = 0
                for a in range(m):
                    reward[s] += policy[s, a] * (r[i, s, a] - tau * table[s, a])
            repays = n >= _REFINED_STATES and _INVERSE_COST <= step < steps - _INVERSE_COST
            if step == next_try and repays:
                system = np.eye(n) - min(gamma, _INVERTIBLE) * chain
                inverse = np.ascontiguousarray(np.linalg.inv(system))
            if step < next_try or not _sweep(chain, reward, gamma, inverse, V, space):
                if step >= next_try:  # Sweeps that fail are tried ever more rarely.
                    next_try = 2 * step
                if values_by_rows(chains, rewards, gamma, values) == solvers.INVALID:
                    return False
            np.dot(pairs, V, future)
            for s in range(n):
                for a in range(m):
                    Q = r[i, s, a] + gamma * future[s * m + a]
                    table[s, a] = keep * table[s, a] + rate * Q
    return True


# Lanes


def _load_policy(W: Array, P: Array, r: Array, tau: float, logits: Array, policy: Array) -> None:
    """Normalise `logits` and their exponentials `policy`, and load `W` with what they lead to."""
    n, m, _ = r.shape
    total, shift = np.empty(LANES), np.empty(LANES)
    for s in range(n):
        total[:] = 0
        for a in range(m):
            for p in range(LANES):
                total[p] += policy[s, a, p]
        for p in range(LANES):
            shift[p] = math.log(total[p])
        for p in range(LANES):
            total[p], W[s, REWARD, p] = 1 / total[p], 0
        for a in range(m):
            for p in range(LANES):
                policy[s, a, p] *= total[p]
                logits[s, a, p] -= shift[p]
            for p in range(LANES):
                W[s, REWARD, p] += policy[s, a, p] * (r[s, a, p] - tau * logits[s, a, p])
        for t in range(n):
            for p in range(LANES):
                W[s, LEAD + t, p] = policy[s, 0, p] * P[s, 0, t, p]
            for a in range(1, m):
                for p in range(LANES):
                    W[s, LEAD + t, p] += policy[s, a, p] * P[s, a, t, p]


def _move_logits(W: Array, P: Array, r: Array, keep: float, rate: float, logits: Array) -> None:
    """Move `logits` by the values in the solved `W`, and shift each state's largest to 0."""
    n, m, _ = r.shape
    Q, top = np.empty(LANES), np.empty(LANES)
    for s in range(n):
        top[:] = -np.inf
        for a in range(m):
            for p in range(LANES):
                Q[p] = r[s, a, p]
            for t in range(n):
                for p in range(LANES):
                    Q[p] += P[s, a, t, p] * W[t, REWARD, p]
            for p in range(LANES):
                logits[s, a, p] = moved = keep * logits[s, a, p] + rate * Q[p]
                top[p] = moved if moved > top[p] else top[p]
        for a in range(m):
            for p in range(LANES):
                logits[s, a, p] -= top[p]


def _step_by_lanes(P: Array, r: Array, constants: _Constants, logits: Array, policy: Array) -> None:
    """One step for each block. `P` is already discounted, and `policy` is `exp(logits)`."""
    (gamma, tau, keep, rate), n = constants, r.shape[1]
    W, scales = np.empty((n, LEAD + n, LANES)), np.empty((n, LANES))
    for block in range(len(P)):
        _load_policy(W, P[block], r[block], tau, logits[block], policy[block])
        for s in range(n):
            for p in range(LANES):
                W[s, LEAVE, p] = 1 - gamma
        solve_lanes(W, scales)
        _move_logits(W, P[block], r[block], keep, rate, logits[block])


_BY_ROWS = Loop(_ascend_by_rows, _normalise, _follow, _sweep, *solvers.ROW_HELPERS, reorder=True)
_BY_LANES = Loop(_step_by_lanes, _load_policy, _move_logits, *solvers.LANE_HELPERS, reorder=True)


def _lanes(x: Array) -> Array:
    """The batch `x` (b, …) in blocks (blocks, …, LANES). Copies of its last model fill them up."""
    models = np.arange(-(-len(x) // LANES) * LANES).reshape(-1, LANES)
    return np.moveaxis(x.take(models, axis=0, mode="clip"), 1, -1).copy()


def _ascend_by_lanes(P: Array, r: Array, constants: _Constants, steps: int, logits: Array) -> None:
    """Take the steps in place. NumPy takes the exponentials, which Numba does not vectorise."""
    size = LANES * max(1, _CACHED_ENTRIES // (LANES * P[0].size))
    for part in (slice(first, first + size) for first in range(0, len(P), size)):
        kernels, rewards, moved = (
            constants[0] * _lanes(P[part]),
            _lanes(r[part]),
            _lanes(logits[part]),
        )
        policy = np.empty_like(moved)
        for _ in range(steps):
            _BY_LANES.compiled(kernels, rewards, constants, moved, np.exp(moved, out=policy))
        logits[part] = np.moveaxis(moved, -1, 1).reshape(-1, *r.shape[1:])[: len(r[part])]


def ascend(
    P: Array, r: Array, gamma: Array, log_policy: Array, tau: Array, eta: Array, steps: int
) -> Array | None:
    """The logits (…, n, m) after `steps` steps, up to a constant in each state.

    `None` leaves the job to NumPy: it is small, or exact, or a parameter varies over the batch.
    """
    if log_policy.dtype.kind != "f" or gamma.ndim or tau.ndim or eta.ndim:
        return None
    *batch, n, m = shape = np.broadcast_shapes(P.shape[:-1], r.shape, log_policy.shape)
    loop = _BY_LANES if math.prod(batch) >= LANES and n <= solvers.LANE_STATES else _BY_ROWS
    if not loop.repays(steps * (1e-4 + 3e-8 * math.prod(shape) * n)):
        return None
    P = np.broadcast_to(P, (*shape, n)).reshape(-1, n, m, n)
    r, logits = (np.broadcast_to(x, shape).reshape(-1, n, m).copy() for x in (r, log_policy))
    rate = float(eta / (1 - gamma))
    constants = float(gamma), float(tau), 1 - rate * float(tau), rate
    if loop is _BY_LANES:
        _ascend_by_lanes(P, r, constants, steps, logits)
    elif not loop.compiled(P.copy(), r, constants, steps, logits):
        return None
    return logits.reshape(shape)
