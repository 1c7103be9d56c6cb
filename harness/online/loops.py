"""The agents' inner loops. Each is plain Python, exact on `Fraction`s, and compiles for floats.

Those that plan in an estimated or a drawn kernel call `planning` or `dirichlet`.

A kernel has a leading axis of *layers*: one if it is the same at each step, and otherwise one for
each step. A path is an array of rows (state, action, successor), the first of which is step 0.
"""

from typing import Any, NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.numerics.jit import Loop
from harness.online import dirichlet, planning
from harness.simulation import draw

#: A likelihood is kept as a number from 1 up to this, and a count of the factors taken out.
_RADIX = 2**32


class Rows(NamedTuple):
    """A sparse kernel. A pair's successors are the first `size` of `state`, with their `weight`."""

    size: Array
    state: Array
    weight: Array


class World(NamedTuple):
    """A task, as the loops read it. `cut` and `alias` sample each pair's row, and last `start`."""

    kernel: Rows
    r: Array
    start: Array
    #: The state in which every episode starts, or -1 if it is drawn.
    first: int
    cut: Array
    alias: Array


class Tables(NamedTuple):
    """`Q` (H, n, m), `V` (H + 1, n), and the greedy `policy` (H, n)."""

    Q: Array
    V: Array
    policy: Array


class Likelihoods(NamedTuple):
    """The prior times the likelihood of each model: `mantissa / _RADIX ** shift`."""

    mantissa: Array
    shift: Array


def _mean(kernel: Rows, layer: int, s: int, a: int, V: Array, j: int) -> float:
    """The mean of `V[j]` at the successor of a pair."""
    total = 0
    for k in range(kernel.size[layer, s, a]):
        total += kernel.weight[layer, s, a, k] * V[j, kernel.state[layer, s, a, k]]
    return total


def _choose(Q: Array, j: int, s: int) -> int:
    """The first of the best actions."""
    best = 0
    for a in range(1, Q.shape[2]):
        if Q[j, s, a] > Q[j, s, best]:
            best = a
    return best


def solve(kernel: Rows, r: Array, out: Tables) -> None:
    """Fill `out` with the optimal values and the first optimal policy of a known kernel."""
    (horizon, n, m), (Q, V, policy) = r.shape, out
    for j in range(horizon - 1, -1, -1):
        layer = min(j, len(kernel.size) - 1)
        for s in range(n):
            for a in range(m):
                Q[j, s, a] = r[j, s, a] + _mean(kernel, layer, s, a, V, j + 1)
            policy[j, s] = best = _choose(Q, j, s)
            V[j, s] = Q[j, s, best]


def update_tables(tables: Tables, visits: Array, r: Array, L: int, path: Array) -> None:
    """Q-learning's update for each step of `path`. `visits` has a layer for each step."""
    horizon, (Q, V, policy) = len(r), tables
    for step in range(len(path)):
        j, s, a = step % horizon, path[step, 0], path[step, 1]
        visits[j, s, a] += 1
        t = visits[j, s, a]
        rate = (horizon + 1) / (horizon + t)
        bonus = planning.ceil_sqrt(128 * t * horizon**3 * L) / (16 * t)
        target = r[j, s, a] + V[j + 1, path[step, 2]] + bonus
        Q[j, s, a] = (1 - rate) * Q[j, s, a] + rate * target
        policy[j, s] = best = _choose(Q, j, s)
        V[j, s] = min(Q[j, s, best], horizon)


def reweigh(weights: Likelihoods, models: Array, path: Array) -> None:
    """Multiply each model's weight by its likelihood of `path`, which cannot underflow."""
    mantissa, shift = weights
    for z in range(len(models)):
        for step in range(len(path)):
            mantissa[z] *= models[z, path[step, 0], path[step, 1], path[step, 2]]
            while 0 < mantissa[z] < 1:
                mantissa[z] *= _RADIX
                shift[z] += 1


def posterior(weights: Likelihoods, prior: Array, out: Array) -> None:
    """Fill `out` with the normalised weights, or with the prior if they are all 0."""
    mantissa, shift = weights
    least, total = -1, 0
    for z in range(len(out)):
        if mantissa[z] > 0 and (least < 0 or shift[z] < least):
            least = shift[z]
    for z in range(len(out)):
        out[z] = mantissa[z] if least >= 0 else prior[z]
        excess = shift[z] - least if least >= 0 else 0
        while excess > 0 and out[z] > 0:
            out[z] /= _RADIX
            excess -= 1
        total += out[z]
    for z in range(len(out)):
        out[z] /= total


def _value(world: World, policy: Array, slip: float, V: Array, stale: int) -> float:
    """The value of the start under `policy`, if another action is played with chance `slip`.

    It fills the first `stale` rows of `V`. The later ones must already be those of `policy`.
    """
    kernel, r, (_, n, m) = world.kernel, world.r, world.r.shape
    for j in range(stale - 1, -1, -1):
        layer = min(j, len(kernel.size) - 1)
        for s in range(n):
            best: Any = np.uint32(policy[j, s])  # Numba need not test it for being negative.
            total = (1 - slip) * (r[j, s, best] + _mean(kernel, layer, s, best, V, j + 1))
            for a in range(m if slip else 0):
                if a != best:
                    total += slip / (m - 1) * (r[j, s, a] + _mean(kernel, layer, s, a, V, j + 1))
            V[j, s] = total
    value = 0.0
    for s in range(n):
        value += world.start[s] * V[0, s]
    return value


def _adopt(policy: Array, played: Array) -> int:
    """Copy `policy` to `played`, and return the number of steps up to the last that changed."""
    steps = 0
    for j in range(policy.shape[0]):
        changes = 0
        for s in range(policy.shape[1]):
            changes += played[j, s] != policy[j, s]
            played[j, s] = policy[j, s]
        steps = j + 1 if changes else steps
    return steps


def _episode(
    world: World, policy: Array, slip: float, rng: np.random.Generator, path: Array
) -> None:
    """Fill `path` with one episode."""
    (horizon, n, m), cut, alias, s = world.r.shape, world.cut, world.alias, world.first
    if s < 0:
        s = int(draw(cut, alias, len(cut) - 1, rng.random()))
    for j in range(horizon):
        a, u = policy[j, s], rng.random()
        if u < slip:
            a = (a + 1 + int(u / slip * (m - 1))) % m
        row = (min(j, len(world.kernel.size) - 1) * n + s) * m + a
        path[j, 0], path[j, 1] = s, a
        path[j, 2] = s = int(draw(cut, alias, row, rng.random()))


def _play_planner(
    world: World,
    model: planning.Model,
    r: Array,
    bonus: planning.Bonus,
    plan: planning.Plan,
    slip: float,
    rng: np.random.Generator,
    values: Array,
) -> None:
    """Fill `values` with the value of each episode of an agent that plans in its estimates."""
    path, V = np.empty((len(r), 3), np.int64), np.zeros_like(plan.V)
    played = np.full_like(plan.policy, -1)
    for k in range(len(values)):
        planning.plan(model, r, bonus, plan)
        stale = _adopt(plan.policy, played)
        values[k] = _value(world, played, slip, V, stale)
        _episode(world, played, slip, rng, path)
        planning.observe(model, bonus, len(r), path)


def _play_dirichlet(
    world: World, sampler: dirichlet.Sampler, rng: np.random.Generator, values: Array
) -> None:
    """Fill `values` with the value of each episode of posterior sampling from Dirichlet rows."""
    path, V = np.empty((len(world.r), 3), np.int64), np.zeros_like(sampler.V)
    played = np.full_like(sampler.policy, -1)
    for k in range(len(values)):
        dirichlet.plan(sampler, world.r, world.start, rng)
        stale = _adopt(sampler.policy, played)
        values[k] = _value(world, played, 0.0, V, stale)
        _episode(world, played, 0.0, rng, path)
        dirichlet.observe(sampler, path)


def _play_q_learning(
    world: World, tables: Tables, visits: Array, L: int, rng: np.random.Generator, values: Array
) -> None:
    """Fill `values` with the value of each episode of Q-learning."""
    path, V = np.empty((len(world.r), 3), np.int64), np.zeros_like(tables.V)
    played = np.full_like(tables.policy, -1)
    for k in range(len(values)):
        stale = _adopt(tables.policy, played)
        values[k] = _value(world, played, 0.0, V, stale)
        _episode(world, played, 0.0, rng, path)
        update_tables(tables, visits, world.r, L, path)


def _play_psrl(
    world: World,
    models: Array,
    policies: Array,
    prior: Array,
    weights: Likelihoods,
    rng: np.random.Generator,
    values: Array,
) -> None:
    """Fill `values` with the value of each episode of posterior sampling from `models`."""
    horizon, n, _ = world.r.shape
    path, V = np.empty((horizon, 3), np.int64), np.zeros((horizon + 1, n))
    law, worth = np.empty_like(prior), np.empty_like(prior)
    for z in range(len(models)):
        worth[z] = _value(world, policies[z], 0.0, V, horizon)
    for k in range(len(values)):
        posterior(weights, prior, law)
        left, drawn = rng.random(), 0
        for z in range(len(models)):
            if left >= 0 and law[z] > 0:
                left, drawn = left - law[z], z
        values[k] = worth[drawn]
        _episode(world, policies[drawn], 0.0, rng, path)
        reweigh(weights, models, path)


_PLAYING = (_mean, _value, _adopt, _episode, draw)
PLAY_PLANNER = Loop(_play_planner, *_PLAYING, *planning.HELPERS)
PLAY_DIRICHLET = Loop(_play_dirichlet, *_PLAYING, *dirichlet.HELPERS, reorder=True)
PLAY_Q_LEARNING = Loop(_play_q_learning, *_PLAYING, planning.ceil_sqrt, _choose, update_tables)
PLAY_PSRL = Loop(_play_psrl, *_PLAYING, reweigh, posterior)
SOLVE = Loop(solve, _mean, _choose)
