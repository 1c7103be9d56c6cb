"""Backward induction in the empirical model, with a bonus. It is exact on `Fraction`s.

A step costs one term for each transition that has been seen, and a few passes over the pairs. The
pair of the state `s` and the action `a` has the number `a n + s`, and comes last in a table, so
that those passes vectorise. Layers and paths are as in `loops`.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array, Number, like

#: The rule of a bonus.
NO_BONUS, HOEFFDING, BERNSTEIN, TUNED = range(4)
#: Numba does not test an unsigned index for being negative.
_index = np.uint64


class Bonus(NamedTuple):
    """A `rule`, and its `size`: L, or the tuned scale."""

    rule: int
    size: float


class Transitions(NamedTuple):
    """A sparse kernel: in each layer, the first `size` of `pair`, next `state` and `weight`.

    They are sorted by next state, so that the rounding of a sum does not depend on the order in
    which its terms were first seen.
    """

    size: Array
    pair: Array
    state: Array
    weight: Array


class Model(NamedTuple):
    """What a planner knows. Each array has a leading axis of layers."""

    kernel: Transitions
    #: How often each pair has led to each state, and the place of that transition in `kernel`.
    counts: Array
    place: Array
    #: The visits to each pair, and the part of its bonus that depends on them alone.
    visits: Array
    bonus: Array
    #: A pair that was never visited leads to each state with this chance, 1/n.
    uniform: Number


class Plan(NamedTuple):
    """`Q` (H, pairs), `V` (H + 1, n) and the greedy `policy` (H, n), with space for two moments."""

    Q: Array
    V: Array
    policy: Array
    mean: Array
    variance: Array


def by_pair(r: Array) -> Array:
    """A table (H, n, m) as (H, pairs)."""
    return r.swapaxes(1, 2).reshape(len(r), -1).copy()


def blank_plan(r: Array) -> Plan:
    """Zeros for the rewards `r` (H, n, m), in their kind of number."""
    horizon, n, m = r.shape
    shapes = (horizon, n * m), (horizon + 1, n), n * m, n * m
    Q, V, mean, variance = (like(np.zeros(shape), r) for shape in shapes)
    return Plan(Q, V, np.zeros((horizon, n), np.int64), mean, variance)


def blank_model(layers: int, r: Array, bonus: Bonus) -> Model:
    """The model before any visit, for the rewards `r` (H, n, m), in their kind of number."""
    horizon, n, m = r.shape
    pair, state, place = np.zeros((3, layers, n * m * n), np.uint32)
    weight, counts = like(np.zeros((2, layers, n * m * n)), r)
    visits, shape = like(np.zeros((layers, n * m)), r), (layers, n * m, n)
    return Model(
        Transitions(np.zeros(layers, np.int64), pair, state, weight),
        counts.reshape(shape),
        place.reshape(shape),
        visits,
        visits + _count_bonus(bonus, horizon, 0),
        like(np.ones(1), r)[0] / n,
    )


def ceil_sqrt(z: float) -> int:
    """The least natural number whose square is at least `z`, which is not negative."""
    root = int(math.sqrt(z))
    return root + 1 if root * root < z else root


def _count_bonus(bonus: Bonus, horizon: int, n: float) -> float:
    """The part of a bonus that depends on the count `n` alone."""
    rule, size = bonus
    if rule == TUNED:
        return size / math.sqrt(max(n, 1))
    if rule in (HOEFFDING, BERNSTEIN) and n == 0:
        return horizon  # Enough to reach the cap.
    if rule == HOEFFDING:
        return horizon * ceil_sqrt(n * size / 2) / n
    return 5 * horizon * size / n if rule == BERNSTEIN else 0


def _insert(model: Model, layer: int, new_pair: int, new_state: int) -> None:
    """List a transition that is seen for the first time."""
    (size, pair, state, weight), place = model.kernel, model.place
    k = size[layer]
    while k > 0 and state[layer, k - 1] > new_state:
        pair[layer, k], state[layer, k] = pair[layer, k - 1], state[layer, k - 1]
        weight[layer, k] = weight[layer, k - 1]
        place[layer, pair[layer, k], state[layer, k]] = k
        k -= 1
    pair[layer, k], state[layer, k], place[layer, new_pair, new_state] = new_pair, new_state, k
    size[layer] += 1


def observe(model: Model, bonus: Bonus, horizon: int, path: Array) -> None:
    """Count each step of `path`, and bring its pair's frequencies and bonus up to date."""
    counts, weight, (layers, _, n) = model.counts, model.kernel.weight, model.counts.shape
    for step in range(len(path)):
        layer, pair = _index(step % layers), _index(path[step, 1] * n + path[step, 0])
        if counts[layer, pair, path[step, 2]] == 0:
            _insert(model, int(layer), int(pair), path[step, 2])
        counts[layer, pair, path[step, 2]] += 1
        model.visits[layer, pair] = visits = model.visits[layer, pair] + 1
        model.bonus[layer, pair] = _count_bonus(bonus, horizon, visits)
        for t in range(n):
            if counts[layer, pair, t] > 0:
                weight[layer, model.place[layer, pair, t]] = counts[layer, pair, t] / visits


def _means(model: Model, layer: int, V: Array, j: int, mean: Array) -> None:
    """Write each pair's `mean` of `V[j]` at its next state."""
    (size, pair, state, weight), visits, uniform_mean = model.kernel, model.visits, 0
    for t in range(V.shape[1]):
        uniform_mean += model.uniform * V[j, t]
    for p in range(len(mean)):
        mean[p] = 0 if visits[layer, p] else uniform_mean
    for k in range(size[layer]):
        mean[pair[layer, k]] += weight[layer, k] * V[j, state[layer, k]]


def _add_variance_bonus(model: Model, layer: int, L: float, j: int, out: Plan) -> None:
    """Add to `Q[j]` the part of Bernstein's bonus that depends on the next value."""
    (size, pair, state, weight), (Q, V, _, mean, variance) = model.kernel, out
    for p in range(len(variance)):
        variance[p] = 0
    for k in range(size[layer]):
        p = pair[layer, k]
        variance[p] += weight[layer, k] * (V[j + 1, state[layer, k]] - mean[p]) ** 2
    for p in range(len(variance)):
        visits = model.visits[layer, p]
        count = visits if visits else visits + 1
        Q[j, p] += ceil_sqrt(2 * count * L * variance[p]) / count


def _cap_and_choose(out: Plan, j: int, cap: int) -> None:
    """Cap `Q[j]`, and write each state's largest entry and the first action that has it."""
    Q, V, policy, n = out.Q, out.V, out.policy, out.V.shape[1]
    for p in range(Q.shape[1]):
        Q[j, p] = Q[j, p] if Q[j, p] < cap else cap
    for s in range(n):
        V[j, s], policy[j, s] = Q[j, s], 0
    for a in range(1, Q.shape[1] // n):
        for s in range(n):
            q, best, action = Q[j, _index(a * n + s)], V[j, s], policy[j, s]
            V[j, s], policy[j, s] = (q, a) if q > best else (best, action)


def plan(model: Model, r: Array, bonus: Bonus, out: Plan) -> None:
    """Fill `out` for the rewards `r` (H, pairs). Each value is capped at the steps left."""
    Q, mean, horizon = out.Q, out.mean, len(r)
    for j in range(horizon - 1, -1, -1):
        layer, cap, below_cap = min(j, len(model.visits) - 1), horizon - j, 0
        _means(model, layer, out.V, j + 1, mean)
        for p in range(len(mean)):
            Q[j, p] = q = r[j, p] + model.bonus[layer, p] + mean[p]
            below_cap += q < cap
        if bonus.rule == BERNSTEIN and below_cap:
            _add_variance_bonus(model, layer, bonus.size, j, out)
        _cap_and_choose(out, j, cap)


#: What a loop that calls `observe` and `plan` lists.
HELPERS = (
    *(observe, _insert, _count_bonus, ceil_sqrt),
    *(plan, _means, _add_variance_bonus, _cap_and_choose),
)
