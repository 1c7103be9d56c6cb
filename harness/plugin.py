"""Plug-in evaluation, as in `Formal.PlugIn` (Li, Wei, Chi, Chen, arXiv:2005.12900v8, Theorem 3).

The data are `N` independent next states for each state and action. The plug-in estimate is the
value of a fixed policy in the MDP whose kernel is their frequencies, with the true rewards. Only
the counts matter, and only those of the actions that the policy takes.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from harness import chain
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    exp,
    floats,
    is_exact,
    like,
    log,
    sqrt,
    sup_norm,
)
from harness.mdp import MDP, value
from harness.numerics import checks
from harness.simulation import Estimate, Seed

#: How many counts are held at once.
_BLOCK_ENTRIES = 2**20
#: A value's rounding error, as a share of the greatest possible value.
_ROUNDING = 1e-14
#: More tables of counts than this are not counted.
_MOST_TABLES = 10**18


def hard_chain(gamma: Array | float, p: Numbers | None = None) -> MDP:
    """State 0 pays 1 and stays with probability `p`, by default `(4γ-1)/(3γ)`; state 1 absorbs."""
    gamma, p = (x[()] for x in common(gamma, (4 * gamma - 1) / (3 * gamma) if p is None else p))
    return MDP([[[p, 1 - p]], [[0, 1]]], [[1], [0]], gamma)


def estimate(counts: Numbers, r: Numbers, gamma: Numbers, policy: Numbers) -> Array:
    """The plug-in value (…, n), where `counts[s, a, t]` samples of `(s, a)` went to `t`.

    >>> estimate([[[1, 1]], [[0, 2]]], [[1], [0]], 0.4, [[1], [1]]).tolist()
    [1.25, 0.0]
    """
    counts, r, gamma, policy = common(counts, r, gamma, policy)
    totals = counts.sum(axis=-1)
    checks.require("the number of samples at ", totals, totals > 0, "every pair needs one")
    return MDP(counts / totals[..., None], r, gamma).V(policy)


def level(P: Array, r: Array, gamma: Array, depth: int) -> Array:
    """The value at depth 0; then the value of the standard deviation of the level before."""
    V = value(P, r, gamma)
    for _ in range(depth):
        V = value(P, sqrt(chain.step_variance(P, V)), gamma)
    return V


class _Errors:
    """The plug-in error of one model and policy, as a function of the counts that it depends on."""

    def __init__(self, model: MDP, policy: Array, N: int) -> None:
        self.truth, self.N = model.V(policy), checks.count("N", N, 1)
        policy, P, self.r, self.gamma = common(
            policy, model.P, model.follow(policy)[1], model.gamma
        )
        used = ~(policy == 0)
        self.rows, self.weights = P[used], policy[used][:, None]
        self.firsts = np.searchsorted(np.nonzero(used)[0], np.arange(model.states))
        self.block = max(1, _BLOCK_ENTRIES // self.rows.size)

    def __call__(self, counts: Array) -> Array:
        P = np.add.reduceat(like(counts, self.rows) * self.weights, self.firsts, axis=-2) / self.N
        return sup_norm(value(P, self.r, self.gamma, check=False) - self.truth)

    def exceeds(self, errors: Array, eps: Array | float) -> Array:
        """Failure is strict, so in floats an error within rounding of `eps` is no failure."""
        if is_exact(errors):
            return errors > common(eps, self.gamma)[0]
        return errors > float(eps) + _ROUNDING * sup_norm(self.r) / (1 - self.gamma)


def outcome_count(model: MDP, policy: Numbers, N: int) -> float:
    """How many tables of counts are possible; infinite if astronomical."""
    sizes = (~(model.P == 0)).sum(axis=-1)[~(np.asarray(policy) == 0)]
    count = 1
    for size in sizes.tolist():
        if (count := count * math.comb(N + size - 1, size - 1)) > _MOST_TABLES:
            return math.inf
    return count


def _multinomial(row: Array, N: int) -> tuple[Array, Array]:
    """Each possible vector of counts from `N` draws, and its probability."""
    support = np.flatnonzero(~(row == 0))
    k, p = len(support), row[support]
    bars = list(itertools.combinations(range(N + k - 1), k - 1)) if k > 1 else [()]
    split = np.diff(np.array(bars, dtype=int), prepend=-1, append=N + k - 1) - 1
    counts = np.zeros((len(split), len(row)), dtype=int)
    counts[:, support] = split
    if k == 1:
        return counts, p
    if is_exact(row):
        ways = [math.factorial(N) // math.prod(map(math.factorial, c)) for c in split.tolist()]
        return counts, np.array(ways, dtype=object) * (p ** split.astype(object)).prod(axis=-1)
    logs = split @ np.log(p) - np.vectorize(math.lgamma)(split + 1).sum(axis=-1)
    weights = np.exp(logs - logs.max())
    return counts, weights / weights.sum()


def _outcomes(errors: _Errors) -> Iterator[tuple[Array, Array]]:
    laws = [_multinomial(row, errors.N) for row in errors.rows]
    total = math.prod(len(counts) for counts, _ in laws)
    for start in range(0, total, errors.block):
        index, rows = np.arange(start, min(start + errors.block, total)), []
        weight = like(np.ones(len(index)), errors.rows)
        for counts, probabilities in laws:
            index, pick = np.divmod(index, len(counts))
            rows.append(counts[pick])
            weight = weight * probabilities[pick]
        yield errors(np.stack(rows, axis=1)), weight


def failure_probability(model: MDP, policy: Array, N: int, eps: Array | float) -> Array | float:
    """The probability that the error exceeds `eps`, summed over all `outcome_count` tables."""
    errors = _Errors(model, policy, N)
    return sum(
        np.where(errors.exceeds(error, eps), weight, weight * 0).sum()
        for error, weight in _outcomes(errors)
    )


def _simulate(errors: _Errors, runs: int, seed: Seed) -> Array:
    rng, rows, runs = np.random.default_rng(seed), errors.rows, checks.count("runs", runs, 1)
    rows = rows / rows.sum(axis=-1, keepdims=True)
    sizes = (min(errors.block, runs - done) for done in range(0, runs, errors.block))
    return np.concatenate([errors(rng.multinomial(errors.N, rows, (b, len(rows)))) for b in sizes])


def _in_floats(model: MDP, policy: Array, N: int) -> _Errors:
    return _Errors(MDP(floats(model.P), floats(model.r), floats(model.gamma)), floats(policy), N)


def simulate_errors(model: MDP, policy: Array, N: int, runs: int, seed: Seed = 0) -> Array:
    """The errors of `runs` independent data sets."""
    return _simulate(_in_floats(model, policy, N), runs, seed)


def simulate_failure(
    model: MDP, policy: Array, N: int, eps: Array | float, runs: int, seed: Seed = 0
) -> Estimate:
    """The simulated failure probability. Its standard error stays positive when nothing fails."""
    errors = _in_floats(model, policy, N)
    failures = int(errors.exceeds(_simulate(errors, runs, seed), eps).sum())
    smoothed = (failures + 1) / (runs + 2)
    return Estimate(failures / runs, math.sqrt(smoothed * (1 - smoothed) / runs))


# The bounds are for a deterministic policy, rewards in [0, 1] and 0 < γ < 1.


def failure_bound(states: int, gamma: Array, N: int, eps: Array) -> Array:
    """`plugin.sharp`: a bound on the failure probability."""
    return 2 * states * exp(-2 * N * (1 - gamma) ** 3 * eps**2 / gamma**2)


def sample_size(states: int, gamma: Numbers, eps: Numbers, delta: Array | float) -> Array:
    """`plugin.sharp`: from this `N` on, the failure probability is at most `delta`."""
    factor, gamma, eps = common(log(2 * states / delta), gamma, eps)
    return gamma**2 * factor / (2 * (1 - gamma) ** 3 * eps**2)


def _log_factor(count: int, gamma: Array | float, delta: Array | float) -> Array:
    depth, delta = common(1 - log(1 - gamma), delta)
    return log(count * depth / delta)


def theorem_sample_size(
    states: int,
    gamma: Array | float,
    eps: Numbers,
    delta: Array | float,
) -> Array:
    """`plugin.c0`: the sample size of Theorem 3, with `c₀ = 1`."""
    factor, gamma, eps = common(_log_factor(states, gamma, delta), gamma, eps)
    return factor / ((1 - gamma) ** 3 * eps**2)


def lemma_bound(states: int, gamma: float, N: int, delta: float) -> float | None:
    """`plugin.lemma1`: the error outside probability `delta`; `None` if `N` is too small for it."""
    L, h = _log_factor(4 * states, gamma, delta), 1 - gamma
    return 6 * math.sqrt(2 * L / (N * h**3)) if 32 * math.e**2 * L / h <= N else None
