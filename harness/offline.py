"""Learning from offline data, as in `Formal.Offline`.

The data are `N` independent transitions, each a row `(s, a, s')`. The pair has a law `mu[s, a]`
that the learner neither chooses nor knows. The rewards `r[s, a]` and the discount are known.

The bounds are for rewards in [0, 1] and 0 < γ < 1. They take floats, and `h` stands for `1 - γ`.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from harness import empirical
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    divide,
    expand,
    floats,
    is_exact,
    largest,
    like,
    regular,
)
from harness.errors import InputError
from harness.mdp import MDP, greedy
from harness.numerics import checks
from harness.numerics.jit import Loop
from harness.simulation import Seed


def _pair_law(model: MDP, mu: Numbers) -> Array:
    """`mu` (…, n, m), checked to be a law on the pairs of `model`."""
    mu = common(mu, model.r)[0]
    checks.shape("mu", mu, model.states, model.actions)
    checks.distributions("mu", mu.reshape(*mu.shape[:-2], -1))
    return mu


def _transition_law(model: MDP, mu: Numbers) -> Array:
    """The probability of each transition of one model, flattened."""
    law = floats(expand(_pair_law(model, mu))) * floats(model.P)
    if law.ndim != 3:
        raise InputError(f"P and mu have the shape {law.shape}; expected one model, not a batch")
    return law.ravel() / law.sum()


def sample(model: MDP, mu: Numbers, N: int, seed: Seed = 0) -> Array:
    """`N` transitions (N, 3) of one model, from pairs with the law `mu` (n, m)."""
    law = _transition_law(model, mu)
    drawn = np.random.default_rng(seed).choice(len(law), checks.count("N", N, 0), p=law)
    return np.stack(np.unravel_index(drawn, model.P.shape), axis=-1)


def sample_counts(model: MDP, mu: Numbers, N: int, runs: int = 1, seed: Seed = 0) -> Array:
    """The counts (runs, n, m, n) of `N` transitions in each run, in a time free of `N`."""
    N, runs = checks.count("N", N, 0), checks.count("runs", runs, 1)
    drawn = np.random.default_rng(seed).multinomial(N, _transition_law(model, mu), runs)
    return drawn.reshape(runs, *model.P.shape)


def _pairs_and_ends(data: Numbers, states: int, actions: int) -> tuple[Array, Array]:
    """The number `s × actions + a` of each transition's pair, and its next state."""
    if (data := regular(data)).ndim != 2 or data.shape[1] != 3:
        raise InputError(f"data has shape {data.shape}; expected rows of s, a and s_next")
    s = checks.positions("s", data[:, 0], states, "state").astype(int, copy=False)
    a = checks.positions("a", data[:, 1], actions, "action").astype(int, copy=False)
    ends = checks.positions("s_next", data[:, 2], states, "state")
    return s * actions + a, np.ascontiguousarray(ends, int)


def count(data: Numbers, states: int, actions: int) -> Array:
    """How many of the transitions `data` (N, 3) go from each pair to each state, (n, m, n)."""
    n, m = checks.count("states", states, 1), checks.count("actions", actions, 1)
    pairs, ends = _pairs_and_ends(data, n, m)
    return np.bincount(pairs * n + ends, minlength=n * m * n).reshape(n, m, n)


def coverage(model: MDP, mu: Numbers, policy: Numbers, start: Numbers) -> Array:
    """The least `C` (…), in floats, such that the policy's occupancy is at most `C mu`.

    It is infinite if the policy reaches a pair that the data never hold.
    """
    occupancy, mu = floats(model.occupancy(policy, start)), floats(_pair_law(model, mu))
    return np.where((mu == 0) & (occupancy > 0), np.inf, divide(occupancy, mu)).max(axis=(-2, -1))


def pessimistic_Q(counts: Numbers, r: Numbers, gamma: Numbers, penalty: Numbers) -> Array:
    """The optimal action values (…, n, m) of the pessimistic model of `counts` (…, n, m, n).

    A pair with `k` visits has their frequencies, and the reward `r - penalty/k`. A pair with none
    pays 0 and stays. So does an extra action, whose values are not returned.
    """
    counts, r, gamma, penalty = empirical.shaped(counts, r, gamma, penalty)
    visits, r = common(empirical.visits(counts), r)
    checks.require("penalty", penalty, (penalty >= 0) & (penalty < np.inf), "expected at least 0")
    checks.batches(counts=counts.shape[:-3], r=r.shape[:-2], penalty=penalty.shape)
    unseen = visits == 0
    lowered = r - expand(penalty, 2) / (visits + unseen)
    *batch, n, m = lowered.shape
    rewards = np.zeros((*batch, n, m + 1), lowered.dtype)
    np.copyto(rewards[..., :m], lowered, where=~unseen)
    rewards, gamma = common(rewards, gamma)
    return empirical.optimal_Q(counts, rewards, gamma, all_seen=False)[..., :m]


def pessimistic_policy(counts: Numbers, r: Numbers, gamma: Numbers, penalty: Numbers) -> Array:
    """The policy (…, n, m) that takes the first best action of `pessimistic_Q`.

    >>> pessimistic_policy([[[1], [100]]], [[1, 0.9]], 0.5, penalty=1).tolist()
    [[0.0, 1.0]]
    """
    return greedy(pessimistic_Q(counts, r, gamma, penalty))


def _nearest(members: Array, targets: Array, weights: Array, guess: int) -> int:
    """The first of the `members` with the least weighted squared distance from `targets`.

    This is partial distance search: a sum is given up once it passes the least so far. It tries
    the member `guess` before all others, so that most sums are given up at once.
    """
    best, least = -1, 0 * weights[0]
    for turn in range(-1, len(members)):
        g, total = guess if turn < 0 else turn, 0 * weights[0]
        for p in range(len(targets)):
            total += weights[p] * (members[g, p] - targets[p]) ** 2
            if best >= 0 and total > least:
                break
        if best < 0 or total < least or (total == least and g < best):
            best, least = g, total
    return best


_NEAREST = Loop(_nearest)


def fitted_q(
    data: Numbers, F: Numbers, r: Numbers, gamma: Numbers, K: int, first: int = 0
) -> Array:
    """Fitted Q-iteration on one data set (N, 3), in the finite family `F` (size, n, m).

    It returns the positions (K + 1) in `F` of the iterates, from `first` on. Each is the first
    member with the least squared error against the targets of the one before. The last policy is
    `mdp.greedy(F[positions[-1]])`.
    """
    F, r, gamma = common(F, r, gamma)
    if F.ndim != 3 or r.shape != F.shape[1:] or gamma.ndim or not F.size:
        raise InputError(
            f"F, r and gamma have the shapes {F.shape}, {r.shape} and {gamma.shape}; "
            "expected members x states x actions, states x actions, and one number"
        )
    checks.finite("F", F)
    checks.finite("r", r)
    checks.discount(gamma)
    pairs, ends = _pairs_and_ends(data, *r.shape)
    repeats: Array | int = 1
    if r.size * len(r) < len(pairs):  # Few transitions are possible, so take each only once.
        repeats = np.bincount(pairs * len(r) + ends)
        pairs, ends = np.divmod(np.arange(len(repeats)), len(r))
    members = F.reshape(len(F), -1)

    def total(values: Array) -> Array:
        """The sum over each pair's transitions of the `values` (n) at their next states."""
        sums = r.ravel() * 0
        np.add.at(sums, pairs, repeats * values[ends])
        return sums

    visits = total(like(np.ones(len(r)), r))

    @cache
    def fit(last: int) -> int:
        # The squared error is that against each pair's mean target, plus a constant.
        targets = r.ravel() + gamma * divide(total(largest(F[last])), visits)
        nearest = _NEAREST.for_job(1e-6 * F.size, exact=is_exact(F))
        return int(nearest(members, targets, visits, last))

    positions = [int(checks.positions("first", first, len(F), "member of F"))]
    for _ in range(checks.count("K", K, 0)):
        positions.append(fit(positions[-1]))
    return np.array(positions)


class Tuning(NamedTuple):
    """A penalty for `pessimistic_policy`, with the guarantee that it has."""

    penalty: float
    #: With `N` transitions, a covered policy is at most `loss` better, outside probability δ.
    N: int
    loss: float


def _level(states: int, actions: int, grid: float, delta: float) -> float:
    """`Λ = log(3|S||A|m/δ)` for a grid of `m` points."""
    return math.log(3 * empirical.pair_count(states, actions) * grid) - math.log(delta)


def _check_coverage(C: float) -> None:
    checks.require("C", C, 1 <= C < math.inf, "expected a finite number, at least 1")


def tune_for_loss(
    states: int, actions: int, gamma: float, C: float, eps: float, delta: float
) -> Tuning:
    """`offline.lcb_size`: the penalty and the transitions for a loss of `eps ≤ 1/h`.

    The penalty does not depend on the coverage `C`.
    """
    checks.fraction(gamma=gamma, delta=delta)
    checks.accuracy(eps, gamma)
    _check_coverage(C)
    h = 1 - gamma
    level = _level(states, actions, float(np.ceil(8 / h**2 / eps)), delta)
    N = checks.sample_size(24 * states * C * level / h**3 / eps / eps)
    return Tuning(2 * level / (h**2 * eps), N, eps)


def tune_for_size(
    states: int, actions: int, gamma: float, C: float, N: int, delta: float
) -> Tuning:
    """`offline.lcb_rate`: the penalty and the loss for `N` transitions, with the coverage `C`."""
    checks.fraction(gamma=gamma, delta=delta)
    _check_coverage(C)
    N, h = checks.count("N", N, 1), 1 - gamma
    level = _level(states, actions, N, delta)
    scale = math.sqrt(states * C * level / (h * N))
    return Tuning(level / (2 * h * scale), N, 5 * scale / h)


def fitted_q_bound(
    size: int, gamma: float, C: float, beta: float, N: int, K: int, delta: float
) -> float:
    """`offline.fqi`: the most that the last greedy policy loses, outside probability `delta`.

    The family has `size` members in `[0, 1/h]` and is complete up to `beta`, and `C mu` covers
    every reachable law. For all `K` policies, played from the last to the first, multiply by `h`.
    """
    checks.fraction(gamma=gamma, delta=delta)
    checks.require("beta", beta, 0 <= beta < math.inf, "expected a finite number, at least 0")
    _check_coverage(C)
    level, h = math.log(2 * checks.count("size", size, 1) ** 2) - math.log(delta), 1 - gamma
    residual = math.sqrt(12 * beta + 6 * level / (h**2 * checks.count("N", N, 1)))
    return 2 * (math.sqrt(C) * residual + gamma ** checks.count("K", K, 0)) / h**2
