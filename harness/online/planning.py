"""Backward induction in the empirical model, with a bonus. It is exact on `Fraction`s.

The pair of the state `s` and the action `a` has the number `a n + s`, and comes last in a table, so
that passes over the pairs vectorise. While few transitions have been seen, a sum over next states
runs through a list of those alone. Layers and paths are as in `loops`.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array, Number, like

#: The rule of a bonus.
NO_BONUS, HOEFFDING, BERNSTEIN, TUNED = range(4)
#: A term of a sum costs about this many times more from a list than in a pass over the pairs.
_LISTED_COST = 5
#: Numba does not test an unsigned index for being negative.
_index = np.uint64


class Bonus(NamedTuple):
    """A `rule`, and its `size`: L, or the tuned scale."""

    rule: int
    size: float


class Seen(NamedTuple):
    """The transitions seen in each layer: the first `size` entries of `pair` and next `state`.

    They are sorted by next state, so that a sum through them rounds as one over all states does.
    """

    size: Array
    pair: Array
    state: Array


class Model(NamedTuple):
    """What a planner knows. Each array has a leading axis of layers."""

    seen: Seen
    #: How often each pair has led to each state (layers, pairs, n), and with what `frequency`
    #: (layers, n, pairs).
    counts: Array
    frequency: Array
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
    #: The steps from last to first. Inside a falling `range`, the compiler would not use vectors.
    backward: Array


def by_pair(r: Array) -> Array:
    """A table (H, n, m) as (H, pairs)."""
    return r.swapaxes(1, 2).reshape(len(r), -1).copy()


def blank_plan(r: Array) -> Plan:
    """Zeros for the rewards `r` (H, n, m), in their kind of number."""
    horizon, n, m = r.shape
    shapes = (horizon, n * m), (horizon + 1, n), n * m, n * m
    Q, V, mean, variance = (like(np.zeros(shape), r) for shape in shapes)
    policy, backward = np.zeros((horizon, n), np.int64), np.arange(horizon - 1, -1, -1)
    return Plan(Q, V, policy, mean, variance, backward)


def blank_model(layers: int, r: Array, bonus: Bonus) -> Model:
    """The model before any visit, for the rewards `r` (H, n, m), in their kind of number."""
    horizon, n, m = r.shape
    pair, state = np.zeros((2, layers, n * m * n), np.uint32)
    shapes = (layers, n * m, n), (layers, n, n * m), (layers, n * m)
    counts, frequency, visits = (like(np.zeros(shape), r) for shape in shapes)
    return Model(
        Seen(np.zeros(layers, np.int64), pair, state),
        counts,
        frequency,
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


def _insert(seen: Seen, layer: int, new_pair: int, new_state: int) -> None:
    """List a transition that is seen for the first time."""
    (size, pair, state), k = seen, seen.size[layer]
    while k > 0 and state[layer, k - 1] > new_state:
        pair[layer, k], state[layer, k] = pair[layer, k - 1], state[layer, k - 1]
        k -= 1
    pair[layer, k], state[layer, k] = new_pair, new_state
    size[layer] += 1


def observe(model: Model, bonus: Bonus, horizon: int, path: Array) -> None:
    """Count each step of `path`, and bring its pair's frequencies and bonus up to date."""
    counts, (layers, _, n) = model.counts, model.counts.shape
    for step in range(len(path)):
        layer, pair = _index(step % layers), _index(path[step, 1] * n + path[step, 0])
        if counts[layer, pair, path[step, 2]] == 0:
            _insert(model.seen, int(layer), int(pair), path[step, 2])
        counts[layer, pair, path[step, 2]] += 1
        model.visits[layer, pair] = visits = model.visits[layer, pair] + 1
        model.bonus[layer, pair] = _count_bonus(bonus, horizon, visits)
        for t in range(n):
            if counts[layer, pair, t] > 0:
                model.frequency[layer, t, pair] = counts[layer, pair, t] / visits


def _terms(model: Model, layer: int, V: Array, j: int) -> tuple[int, int]:
    """How many listed transitions a sum of `V[j]` runs through, and how many states.

    The slower way gets 0. An `if` around the two loops would make Numba count references.
    """
    size, (_, pairs, n) = model.seen.size[layer], model.counts.shape
    size = 0 if j == len(V) - 1 else size  # After the last step, every value is 0.
    return (size, 0) if _LISTED_COST * size < pairs * n else (0, n)


def _means(model: Model, layer: int, V: Array, j: int, mean: Array) -> None:
    """Write each pair's `mean` of `V[j]` at its next state."""
    seen, frequency, uniform_mean = model.seen, model.frequency, 0
    listed, states = _terms(model, layer, V, j)
    for t in range(V.shape[1]):
        uniform_mean += model.uniform * V[j, t]
    for p in range(len(mean)):
        mean[p] = 0 if model.visits[layer, p] else uniform_mean
    for k in range(listed):
        pair, state = seen.pair[layer, k], seen.state[layer, k]
        mean[pair] += frequency[layer, state, pair] * V[j, state]
    for t in range(states):
        value = V[j, t]
        for p in range(len(mean)):
            mean[p] += frequency[layer, t, p] * value


def _variances(model: Model, layer: int, V: Array, j: int, mean: Array, variance: Array) -> None:
    """Write each visited pair's `variance` of `V[j]` at its next state, about its `mean`."""
    seen, frequency, (listed, states) = model.seen, model.frequency, _terms(model, layer, V, j)
    for p in range(len(mean)):
        variance[p] = 0
    for k in range(listed):
        pair, state = seen.pair[layer, k], seen.state[layer, k]
        variance[pair] += frequency[layer, state, pair] * (V[j, state] - mean[pair]) ** 2
    for t in range(states):
        value = V[j, t]
        for p in range(len(mean)):
            variance[p] += frequency[layer, t, p] * (value - mean[p]) ** 2


def _below_cap(Q: Array, j: int, cap: int) -> int:
    """How many entries of `Q[j]` a further bonus could change."""
    count = 0
    for p in range(Q.shape[1]):
        count += Q[j, p] < cap
    return count


def _add_variance_bonus(model: Model, layer: int, L: float, j: int, out: Plan) -> None:
    """Add to `Q[j]` the part of Bernstein's bonus that depends on the next value."""
    Q, V, mean, variance = out.Q, out.V, out.mean, out.variance
    _variances(model, layer, V, j + 1, mean, variance)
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
    Q, V, mean, horizon = out.Q, out.V, out.mean, len(r)
    for step in range(horizon):
        j = int(out.backward[step])
        layer, cap = min(j, len(model.visits) - 1), horizon - j
        _means(model, layer, V, j + 1, mean)
        for p in range(len(mean)):
            Q[j, p] = r[j, p] + model.bonus[layer, p] + mean[p]
        if bonus.rule == BERNSTEIN and _below_cap(Q, j, cap):
            _add_variance_bonus(model, layer, bonus.size, j, out)
        _cap_and_choose(out, j, cap)


#: What a loop that calls `observe` and `plan` lists.
HELPERS = (
    *(observe, _insert, _count_bonus, ceil_sqrt),
    *(plan, _terms, _means, _variances, _below_cap, _add_variance_bonus, _cap_and_choose),
)
