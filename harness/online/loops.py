"""The agents' inner loops. Each is plain Python, exact on `Fraction`s, and compiles for floats.

They share one file because Numba's cache notices a change to a loop's own file only. A kernel has
a leading axis of *layers*: one if it is the same at each step, and otherwise one for each step.
A path is an array of rows (state, action, successor), the first of which is step 0.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.numerics.jit import Loop
from harness.simulation import draw

#: How a planner explores: not at all, by one of three bonuses, or by a draw of the model.
NO_BONUS, HOEFFDING, BERNSTEIN, TUNED, DIRICHLET = range(5)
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


class Model(NamedTuple):
    """The `counts` of transitions, the `visits` to each pair, and the kernel that is planned in."""

    counts: Array
    visits: Array
    kernel: Rows


class Tables(NamedTuple):
    """`Q` (H, n, m), `V` (H + 1, n), and the greedy `policy` (H, n)."""

    Q: Array
    V: Array
    policy: Array


class Likelihoods(NamedTuple):
    """The prior times the likelihood of each model: `mantissa / _RADIX ** shift`."""

    mantissa: Array
    shift: Array


def _ceil_sqrt(z: float) -> int:
    """The least natural number whose square is at least `z`."""
    root = int(math.sqrt(z)) if z > 0 else 0
    return root + 1 if root * root < z else root


def _mean(kernel: Rows, layer: int, s: int, a: int, V: Array, j: int) -> float:
    """The mean of `V[j]` at the successor of a pair."""
    total = 0
    for k in range(kernel.size[layer, s, a]):
        total += kernel.weight[layer, s, a, k] * V[j, kernel.state[layer, s, a, k]]
    return total


def _variance(kernel: Rows, layer: int, s: int, a: int, V: Array, j: int, mean: float) -> float:
    total = 0
    for k in range(kernel.size[layer, s, a]):
        total += kernel.weight[layer, s, a, k] * (V[j, kernel.state[layer, s, a, k]] - mean) ** 2
    return total


def _choose(Q: Array, j: int, s: int) -> int:
    """The first of the best actions."""
    best = 0
    for a in range(1, Q.shape[2]):
        if Q[j, s, a] > Q[j, s, best]:
            best = a
    return best


def _count_bonus(rule: int, size: float, horizon: int, n: float) -> float:
    """The part of a bonus that depends on the count alone. `size` is L, or the tuned scale."""
    if rule == TUNED:
        return size / math.sqrt(max(n, 1))
    if rule in (HOEFFDING, BERNSTEIN) and n == 0:
        return horizon  # Enough to reach the cap.
    if rule == HOEFFDING:
        return horizon * _ceil_sqrt(n * size / 2) / n
    return 5 * horizon * size / n if rule == BERNSTEIN else 0


def plan(kernel: Rows, visits: Array, r: Array, rule: int, size: float, out: Tables) -> None:
    """Fill `out` by backward induction with a bonus, capped at the number of steps left."""
    (horizon, n, m), (Q, V, policy) = r.shape, out
    bonus = np.empty_like(visits)
    for pair in np.ndindex(visits.shape):
        seen: Any = visits[pair]  # One number, which NumPy's stubs take for an array.
        bonus[pair] = _count_bonus(rule, size, horizon, seen)
    for j in range(horizon - 1, -1, -1):
        layer, cap = min(j, len(visits) - 1), horizon - j
        for s in range(n):
            for a in range(m):
                q = r[j, s, a] + bonus[layer, s, a]
                if q < cap:
                    mean = _mean(kernel, layer, s, a, V, j + 1)
                    q += mean
                    if rule == BERNSTEIN and q < cap:
                        count = visits[layer, s, a]
                        variance = _variance(kernel, layer, s, a, V, j + 1, mean)
                        q += _ceil_sqrt(2 * count * size * variance) / count
                Q[j, s, a] = min(q, cap)
            policy[j, s] = best = _choose(Q, j, s)
            V[j, s] = Q[j, s, best]


def count(model: Model, path: Array) -> None:
    """Add the transitions of `path` to the counts."""
    for step in range(len(path)):
        layer, s, a = step % len(model.visits), path[step, 0], path[step, 1]
        model.counts[layer, s, a, path[step, 2]] += 1
        model.visits[layer, s, a] += 1


def estimate(model: Model, path: Array) -> None:
    """Set the row of each pair that `path` plays to the frequencies of its successors."""
    counts, visits, (size, state, weight) = model
    for step in range(len(path)):
        layer, s, a, k = step % len(visits), path[step, 0], path[step, 1], 0
        for t in range(counts.shape[3]):
            if counts[layer, s, a, t] > 0:
                state[layer, s, a, k] = t
                weight[layer, s, a, k] = counts[layer, s, a, t] / visits[layer, s, a]
                k += 1
        size[layer, s, a] = k


def _draw_dirichlet(model: Model, rng: np.random.Generator) -> None:
    """Draw each row, which must list every state, from Dirichlet(1 + counts)."""
    counts, weight = model.counts, model.kernel.weight
    for layer, s, a in np.ndindex(model.visits.shape):
        total = 0.0
        for t in range(counts.shape[3]):
            weight[layer, s, a, t] = rng.standard_gamma(1 + counts[layer, s, a, t])
            total += weight[layer, s, a, t]
        for t in range(counts.shape[3]):
            weight[layer, s, a, t] /= total


def update_tables(tables: Tables, visits: Array, r: Array, L: int, path: Array) -> None:
    """Q-learning's update for each step of `path`. `visits` has a layer for each step."""
    horizon, (Q, V, policy) = len(r), tables
    for step in range(len(path)):
        j, s, a = step % horizon, path[step, 0], path[step, 1]
        visits[j, s, a] += 1
        t = visits[j, s, a]
        rate, bonus = (horizon + 1) / (horizon + t), _ceil_sqrt(128 * t * horizon**3 * L) / (16 * t)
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


def _value(world: World, policy: Array, slip: float, V: Array) -> float:
    """The value of the start under `policy`, if another action is played with chance `slip`."""
    kernel, r, (horizon, n, m) = world.kernel, world.r, world.r.shape
    for j in range(horizon - 1, -1, -1):
        layer = min(j, len(kernel.size) - 1)
        for s in range(n):
            best = policy[j, s]
            total = (1 - slip) * (r[j, s, best] + _mean(kernel, layer, s, best, V, j + 1))
            for a in range(m if slip else 0):
                if a != best:
                    total += slip / (m - 1) * (r[j, s, a] + _mean(kernel, layer, s, a, V, j + 1))
            V[j, s] = total
    value = 0.0
    for s in range(n):
        value += world.start[s] * V[0, s]
    return value


def _adopt(policy: Array, played: Array) -> bool:
    """Copy `policy` to `played`, and say whether that changed it."""
    changed = False
    for j in range(policy.shape[0]):
        for s in range(policy.shape[1]):
            changed |= played[j, s] != policy[j, s]
            played[j, s] = policy[j, s]
    return changed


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
    model: Model,
    tables: Tables,
    rule: int,
    size: float,
    slip: float,
    rng: np.random.Generator,
    values: Array,
) -> None:
    """Fill `values` with the value of each episode of an agent that plans in a model."""
    path, V = np.empty((len(world.r), 3), np.int64), np.zeros_like(tables.V)
    played, value = np.full_like(tables.policy, -1), 0.0
    for k in range(len(values)):
        if rule == DIRICHLET:
            _draw_dirichlet(model, rng)
        plan(model.kernel, model.visits, world.r, rule, size, tables)
        if _adopt(tables.policy, played):
            value = _value(world, played, slip, V)
        values[k] = value
        _episode(world, played, slip, rng, path)
        count(model, path)
        if rule != DIRICHLET:
            estimate(model, path)


def _play_q_learning(
    world: World, tables: Tables, visits: Array, L: int, rng: np.random.Generator, values: Array
) -> None:
    """Fill `values` with the value of each episode of Q-learning."""
    path, V = np.empty((len(world.r), 3), np.int64), np.zeros_like(tables.V)
    played, value = np.full_like(tables.policy, -1), 0.0
    for k in range(len(values)):
        if _adopt(tables.policy, played):
            value = _value(world, played, 0.0, V)
        values[k] = value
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
        worth[z] = _value(world, policies[z], 0.0, V)
    for k in range(len(values)):
        posterior(weights, prior, law)
        left, drawn = rng.random(), 0
        for z in range(len(models)):
            if left >= 0 and law[z] > 0:
                left, drawn = left - law[z], z
        values[k] = worth[drawn]
        _episode(world, policies[drawn], 0.0, rng, path)
        reweigh(weights, models, path)


_PLANNING = (_ceil_sqrt, _mean, _variance, _choose, _count_bonus)
_PLAYING = (_mean, _value, _adopt, _episode, draw)
PLAN = Loop(plan, *_PLANNING)
PLAY_PLANNER = Loop(_play_planner, *_PLANNING, *_PLAYING, plan, count, estimate, _draw_dirichlet)
PLAY_Q_LEARNING = Loop(_play_q_learning, *_PLAYING, _ceil_sqrt, _choose, update_tables)
PLAY_PSRL = Loop(_play_psrl, *_PLAYING, reweigh, posterior)
