"""Learning from a generative model, as in `Formal.Generative`.

The data `x[s, a, t]` are next states, drawn independently for each state `s`, action `a` and time
`t`. Planning needs only their counts. Q-learning takes one step for each time, at all pairs at
once. The rewards `r[s, a]` and the discount are known.

The bounds are for rewards in [0, 1] and 0 < γ < 1. They take floats, and `h` stands for `1 - γ`.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from harness import empirical, simulation
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    flatten_batch,
    floats,
    is_exact,
    largest,
    regular,
)
from harness.errors import InputError
from harness.mdp import MDP, greedy
from harness.numerics import checks, q_steps
from harness.numerics.jit import CACHE_LINE, Loop, aligned
from harness.simulation import Seed

#: How many next states are laid out for the compiled loops at once; it bounds the extra memory.
BLOCK = 2**20


def _one_kernel(model: MDP) -> Array:
    if model.P.ndim != 3:
        raise InputError(f"P has shape {model.P.shape}; expected one model, not a batch")
    return floats(model.P)


def sample(model: MDP, T: int, runs: int = 1, seed: Seed = 0) -> Array:
    """`runs` data sets (runs, n, m, T) of `T` next states for each pair of one model."""
    P, rng = _one_kernel(model), np.random.default_rng(seed)
    T, runs, (n, m) = checks.count("T", T, 0), checks.count("runs", runs, 1), P.shape[:2]
    table = simulation.alias_table(P.swapaxes(0, 1).reshape(m * n, n))
    x = np.empty((T, m * n, runs), np.min_scalar_type(n - 1))
    rows, steps = np.arange(m * n)[:, None], max(1, simulation.BLOCK // (m * n * runs))
    for done in range(0, T, steps):
        block = x[done : done + steps]
        block[:] = simulation.draw(*table, rows, rng.random(block.shape))
    # In memory the time comes first and the run last, as Q-learning reads them.
    return x.reshape(T, m, n, runs).T


def sample_counts(model: MDP, N: int, runs: int = 1, seed: Seed = 0) -> Array:
    """The counts (runs, n, m, n) of `N` next states for each pair, in a time free of `N`."""
    P, rng = _one_kernel(model), np.random.default_rng(seed)
    shape = checks.count("runs", runs, 1), *P.shape[:2]
    return rng.multinomial(checks.count("N", N, 0), P / P.sum(axis=-1, keepdims=True), shape)


def empirical_Q(counts: Numbers, r: Numbers, gamma: Numbers) -> Array:
    """The optimal action values (…, n, m) of the model with the frequencies of `counts`."""
    counts, r, gamma = empirical.shaped(counts, r, gamma)
    return empirical.optimal_Q(counts, r, gamma, all_seen=True)


def plan(counts: Numbers, r: Numbers, gamma: Numbers) -> Array:
    """The policy (…, n, m) that takes the first best action of `empirical_Q`.

    >>> plan([[[1, 1], [2, 0]], [[0, 2], [0, 2]]], [[1, 0.9], [0, 0]], 0.9).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    return greedy(empirical_Q(counts, r, gamma))


class _Tables:
    """The checked arguments of Q-learning, in the layout of `q_steps`."""

    def __init__(self, x: Numbers, r: Numbers, gamma: Numbers, Q0: Numbers) -> None:
        r, gamma, Q0 = common(r, gamma, Q0)
        if r.ndim < 2 or 0 in r.shape[-2:]:
            raise InputError(f"r has shape {r.shape}; expected states x actions")
        self.n, self.m = r.shape[-2:]
        x = regular(x)
        if x.shape[-3:-1] != (self.n, self.m):
            raise InputError(f"x has shape {x.shape}; expected {self.n} x {self.m} x times")
        Q0 = Q0 if Q0.ndim else np.full((self.n, self.m), Q0[()], Q0.dtype)
        checks.shape("Q0", Q0, self.n, self.m)
        checks.finite("r", r)
        checks.finite("Q0", Q0)
        checks.discount(gamma)
        if gamma.ndim:
            raise InputError(f"gamma has shape {gamma.shape}; expected one number, not a batch")
        shapes = {"x": x.shape[:-3], "r": r.shape[:-2], "Q0": Q0.shape[:-2]}
        checks.batches(**shapes)
        self.batch = np.broadcast_shapes(*shapes.values())
        self.x, self.times = x, x.shape[-1]
        self.runs = q_steps.tile_runs(math.prod(self.batch), self.n * self.m)
        self.r, self.Q, self.gamma = self._tiles(r), self._tiles(Q0), gamma[()]

    def _tiles(self, table: Array) -> Array:
        """`table` (…, n, m) as tiles (tiles, m, n × width)."""
        tiles = flatten_batch(table, self.batch, 2).take(self.runs, axis=0).swapaxes(1, 3)
        return aligned(tiles.reshape(len(tiles), self.m, -1))

    def _checked(self, block: Array) -> Array:
        """A block of `x`. Checking it just before its use also brings it into the cache."""
        try:
            return checks.positions("x", block, self.n, "state")
        except InputError:  # Check the whole, so that the message names the entry's true place.
            return checks.positions("x", self.x, self.n, "state")

    def _blocks(
        self, loop: Loop, start: int, stop: int, passes: int = 1
    ) -> Iterator[tuple[Any, Array, int]]:
        """The form of `loop` to run, each block of the times, and how many times precede it.

        `passes` is how often the loop reads a block.
        """
        if not self.Q.size:
            return
        seconds = 2e-6 * passes * self.Q.size * (stop - start)
        run = loop.for_job(seconds, exact=is_exact(self.Q))
        steps = max(1, BLOCK // self.Q.size)
        for first in range(start, stop, steps):
            x = self._checked(self.x[..., first : min(first + steps, stop)])
            x = x.astype(np.min_scalar_type(self.n - 1), copy=False)  # Small entries move faster.
            yield run, np.ascontiguousarray(flatten_batch(x, self.batch, 3).T), first - start

    def learn(self, r: Array, start: int, stop: int, done: int = 0) -> None:
        """Run Q-learning for the rewards `r` on these times, after `done` earlier steps."""
        r, V, ahead = map(aligned, (r, self.Q[0, 0], self.Q[0, 0]))
        loop = q_steps.LEARN_TWO_STATES if self.n == 2 else q_steps.LEARN
        for run, x, before in self._blocks(loop, start, stop):
            run(self.Q, r, self.gamma, done + before, x, self.runs, V, ahead)

    def mean_next(self, V: Array, start: int, stop: int) -> Array:
        """The mean of `V` at the next states of these times."""
        total, V, ahead = map(aligned, (self.Q * 0, V, V[0]))
        if not V.any():  # As in the first epoch. There is nothing to look up.
            self._checked(self.x[..., start:stop])
            return total
        wide = self.runs.shape[1] >= CACHE_LINE and not is_exact(V)
        counted = wide and self.n <= q_steps.COUNTED_STATES
        loop, passes = (q_steps.ADD_UP_BY_COUNTS, self.n) if counted else (q_steps.ADD_UP, 1)
        for run, x, _ in self._blocks(loop, start, stop, passes):
            run(total, V, x, self.runs, ahead)
        return total / (stop - start)

    def result(self) -> Array:
        """`Q` (…, n, m)."""
        (tiles, width), place = self.runs.shape, np.empty(math.prod(self.batch), int)
        place[self.runs.ravel()] = np.arange(self.runs.size)
        tables = self.Q.reshape(tiles, self.m, self.n, width).swapaxes(1, 3)
        tables = tables.reshape(-1, self.n, self.m).take(place, axis=0)
        return tables.reshape(*self.batch, self.n, self.m)


def q_learning(x: Numbers, r: Numbers, gamma: Numbers, Q0: Numbers = 0, done: int = 0) -> Array:
    """Synchronous Q-learning (…, n, m) from `Q0` on the next states `x` (…, n, m, T).

    The step at time `t` is `1/(1 + (1-γ)t)`, for one `gamma`. To go on from an earlier call, so
    that the data need not be held at once, pass its result as `Q0` and the steps so far as `done`.

    >>> q_learning([[[0, 0]]], [[1]], 0.5).round(3).tolist()
    [[1.333]]
    """
    tables = _Tables(x, r, gamma, Q0)
    tables.learn(tables.r, 0, tables.times, checks.count("done", done, 0))
    return tables.result()


def variance_reduced(x: Numbers, r: Numbers, gamma: Numbers, N: int, T: int) -> Array:
    """Variance-reduced Q-learning (…, n, m) from zero, on the next states `x` (…, n, m, K(N+T)).

    Each of the `K` epochs estimates the backup of the last value `V` from `N` samples. Then it
    takes `T` steps of Q-learning on the difference from `V`.
    """
    tables, N, T = _Tables(x, r, gamma, 0), checks.count("N", N, 1), checks.count("T", T, 0)
    if tables.times % (N + T):
        raise InputError(f"x has {tables.times} times; expected a multiple of N + T = {N + T}")
    for start in range(0, tables.times, N + T):
        V = largest(tables.Q.swapaxes(1, 2))[:, None]
        shaped = tables.r + tables.gamma * tables.mean_next(V[:, 0], start, start + N) - V
        tables.Q -= V
        tables.learn(shaped, start + N, start + N + T)
        tables.Q += V
    return tables.result()


def _planning_log(states: int, actions: int, grid: Array | float, delta: float) -> Array:
    """`log(|S|(|A|m + 2)/δ)` for a grid of `m` points."""
    return np.log(empirical.pair_count(states, actions) * grid + 2 * states) - math.log(delta)


def planning_sample_size(states: int, actions: int, gamma: float, eps: float, delta: float) -> int:
    """`generative.planning_size`: the samples of each pair that suffice for planning.

    From so many on, outside probability `delta`, `plan` loses at most `eps` in every state.

    >>> planning_sample_size(2, 2, 0.5, 0.5, 0.1)
    249
    """
    gamma, eps, delta = float(gamma), float(eps), float(delta)
    checks.fraction(gamma=gamma, delta=delta)
    checks.require("eps", eps, 0 < eps < math.inf, "expected a finite number above 0")
    factor = float(_planning_log(states, actions, np.ceil(3 / (1 - gamma) ** 2 / eps), delta))
    return checks.sample_size(9 * gamma**2 * factor / (2 * (1 - gamma) ** 3) / eps / eps)


def planning_bound(states: int, actions: int, gamma: float, N: int, delta: float) -> float:
    """`generative.planning`: the most that `plan` loses from `N` samples, outside probability δ."""
    checks.fraction(gamma=gamma, delta=delta)
    N, h, grids = checks.count("N", N, 1), 1 - gamma, 2.0 ** np.arange(128)  # Any grid is valid.
    factors = _planning_log(states, actions, grids, delta)
    return float(np.min(2 * gamma * np.sqrt(factors / (2 * N * h**3)) + 1 / (grids * h**2)))


def _log_factor(states: int, actions: int, gamma: float, T: int, delta: float) -> float:
    """`Generative.logFactor`."""
    level = math.log(2 * empirical.pair_count(states, actions)) - math.log(delta)
    return level + (1 + math.log(T)) * math.log(actions) / (1 - gamma)


def q_learning_bound(states: int, actions: int, gamma: float, T: int, delta: float) -> float:
    """`generative.q_learning`: the largest error after `T` steps, outside probability `delta`.

    The start may be anywhere in `[0, 1/h]`.
    """
    checks.fraction(gamma=gamma, delta=delta)
    T, h = checks.count("T", T, 1), 1 - gamma
    noise = math.sqrt(_log_factor(states, actions, gamma, T, delta) / (2 * h**3 * T))
    return noise + 1 / (h**2 * T)


class Schedule(NamedTuple):
    """The epochs of `variance_reduced`, and the two sizes of each."""

    K: int
    N: int
    T: int


def schedule(states: int, actions: int, gamma: float, eps: float, delta: float) -> Schedule:
    """`generative.variance_reduced`: the least sizes that it asks for an error of `eps ≤ 1/h`."""
    checks.fraction(gamma=gamma, delta=delta)
    checks.accuracy(eps, gamma)
    h = 1 - gamma
    K = max(1, math.ceil(1 - math.log2(h) - math.log2(eps)))
    level = math.log(6 * empirical.pair_count(states, actions) * K) - math.log(delta)
    N, T = checks.sample_size(40 * level / h**3 / eps / eps + 200 * level / h**2), 1
    while (needed := 64 * _log_factor(states, actions, gamma, T, delta / (3 * K)) / h**2) > T:
        T = math.ceil(needed)
    return Schedule(K, N, T)
