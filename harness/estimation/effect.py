"""Differences-in-Q in the empirical model of an experiment's log, and an interval for it.

The estimand is that of `dq.general_p`. Steps are treated with probability `p`, and

    D = ρ (r₁ - r₀ + (P₁ - P₀) V),  with V = G (p r₀ + (1 - p) r₁).

The derivatives of `D` by the weights of successive rows are martingale differences, because `G`
carries each step's effect on all later ones. So their squares add up to the variance.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from harness import chain
from harness.arithmetic import Array
from harness.errors import InputError
from harness.estimation import intervals
from harness.estimation.outcomes import Outcomes, renumber, summarise
from harness.numerics import systems

#: The greatest share of rows outside the states that the log keeps returning to.
_MOST_TRANSIENT = 0.2
#: The greatest stationary mass of states in which the log shows one arm alone.
_MOST_ONE_ARMED = 0.1
#: A log must span this many relaxation times of `V`.
_LEAST_RELAXATIONS = 20
#: From `k` relaxation times a rate of relaxation comes out too high by about `4/k` of itself, as
#: for an autoregression, and `V` too small. The interval allows for that.
_SHORT_LOG_BIAS = 4


class Effect(NamedTuple):
    """The estimates from a log.

    `relaxation_time` is the number of steps over which `V` forgets its past. `transient_rows` were
    left out, and `one_armed_mass` is the stationary mass of the states that lack an arm.
    """

    naive: float
    D: float
    standard_error: float
    interval: tuple[float, float]
    p: float
    relaxation_time: float
    transient_rows: int
    one_armed_mass: float


class _Tabular:
    """`D` for outcomes among `n` states that all lead to each other, and all have both arms."""

    def __init__(self, n: int, p: float, outcomes: Outcomes) -> None:
        self._outcomes, (pair, reward, following, count) = outcomes, outcomes
        self.visits = np.bincount(pair, count, 2 * n)
        self._share = count / self.visits[pair]
        arms, contrast = np.array([1 - p, p]), np.array([-1.0, 1.0])
        # The chain is stopped on entering its most visited state, which makes `I - P` regular.
        root, flow = int(self.visits.argmax()) // 2, arms[pair % 2] * self._share
        goes = following != root
        system = systems.from_steps(n, pair[goes] // 2, following[goes], flow[goes])
        rho = system.visits(np.eye(1, n, root)[0])
        self.rho = rho = rho / rho.sum()
        self._rewards = self._mean(reward)
        swapped = self._rewards @ arms[::-1]
        self.V = system.values(swapped - rho @ swapped)
        self._next_V = self._mean(self.V[following])
        gains = (self._rewards + self._next_V) @ contrast
        self.value = float(rho @ gains)
        self.interference = float(rho @ self._next_V @ contrast)
        # `H = G gains` carries a change of `ρ` to `D`, and `y = ρ (P₁ - P₀) G` a change of `V`.
        self._H = system.values(gains - self.value)
        self._next_H = self._mean(self._H[following])
        direct, self.occupancy = np.outer(rho, contrast), np.outer(rho, arms).ravel()
        y = system.visits(np.bincount(following, direct.ravel()[pair] * self._share, n))
        y -= y.sum() * rho
        self._by_reward = (direct + np.outer(y, arms[::-1])).ravel()
        self._by_V = (direct + np.outer(y, arms)).ravel()

    def _mean(self, x: Array) -> Array:
        """The mean (n, 2) of a quantity of the outcomes, for each state and arm."""
        return np.bincount(self._outcomes.pair, self._share * x, len(self.visits)).reshape(-1, 2)

    def slopes(self, outcomes: Outcomes) -> Array:
        """The derivative of `value` by the weight of each outcome."""
        pair, reward, following, _ = outcomes
        through_reward = self._by_reward[pair] * (reward - self._rewards.ravel()[pair])
        through_V = self._by_V[pair] * (self.V[following] - self._next_V.ravel()[pair])
        through_rho = self.occupancy[pair] * (self._H[following] - self._next_H.ravel()[pair])
        return (through_reward + through_V + through_rho) / self.visits[pair]

    @property
    def moves(self) -> Array:
        """The change of `V` in each outcome."""
        return self.V[self._outcomes.following] - self.V[self._outcomes.pair // 2]

    @property
    def relaxation_time(self) -> float:
        """The variance of `V` over half its mean squared step: `1/(1 - λ)` for an eigenvector."""
        energy = self.occupancy @ self._mean(self.moves**2).ravel() / 2
        return float(self.rho @ (self.V - self.rho @ self.V) ** 2 / energy) if energy else 1.0


def _components(n: int, s: Array, t: Array) -> Array:
    """A label for each state's strongly connected component, in the graph of the steps `s → t`."""
    if n <= systems.DENSE_STATES:
        reach = chain.reachable(np.bincount(s * n + t, minlength=n * n).reshape(n, n))
        return (reach & reach.T).argmax(axis=-1)
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    graph = sparse.csr_array((np.ones(len(s)), (s, t)), shape=(n, n))
    return connected_components(graph, connection="strong")[1]


def _recurrent(rows: Outcomes) -> Array:
    """Whether each row stays within the strongly connected set of states that has the most rows."""
    s = rows.pair // 2
    labels = _components(int(max(s.max(), rows.following.max())) + 1, s, rows.following)
    inside = labels[s] == labels[rows.following]
    return inside & (labels[s] == np.bincount(labels[s], inside).argmax())


def _unseen(logged: Outcomes, limits: tuple[float, float]) -> Outcomes:
    """In either arm, each step that the log shows in some arm, with either extreme reward."""
    arm, reward, step = np.indices((2, 2, len(logged.pair))).reshape(3, -1)
    pair = logged.pair[step] // 2 * 2 + arm
    return Outcomes(pair, np.array(limits)[reward], logged.following[step], np.ones(len(step)))


def evaluate(
    rows: Outcomes, p: float, limits: tuple[float, float], groupings: list[Array], level: float
) -> Effect:
    """Fit the `rows`, whose action 1 is the treatment. Rewards lie within `limits`."""
    treated = rows.pair % 2 == 1
    naive = float(rows.reward[treated].mean() - rows.reward[~treated].mean())
    kept = _recurrent(rows)
    if (transient := len(kept) - int(kept.sum())) > _MOST_TRANSIENT * len(kept):
        raise InputError(
            f"D is not identified: {transient:,} of the {len(kept):,} rows are in states that the "
            "log does not keep returning to, so it shows no single long run"
        )
    rows = rows.take(kept)
    states, s = renumber(rows.pair // 2)
    place = np.zeros(states[-1] + 1, int)
    place[states] = np.arange(len(states))
    rows = rows._replace(pair=2 * s + treated[kept], following=place[rows.following])
    # A state that lacks an arm gets the other's outcomes, and the interval allows for any others.
    logged, lacks = summarise(rows), np.bincount(rows.pair, minlength=2 * len(states)) == 0
    mirrored = logged._replace(pair=logged.pair ^ 1)
    logged = logged.plus(mirrored.take(lacks[mirrored.pair]))
    refit = partial(_Tabular, len(states), p)
    fit = refit(logged)
    one_armed, relaxation = float(fit.rho @ lacks.reshape(-1, 2).any(axis=-1)), fit.relaxation_time
    if one_armed > _MOST_ONE_ARMED:
        raise InputError(
            f"D is not identified: the experiment spends {one_armed:.3g} of its time in states "
            "where the log shows one arm alone; log more steps, or merge states"
        )
    if len(s) < _LEAST_RELAXATIONS * relaxation:
        raise InputError(
            f"the log is too short: its state takes about {relaxation:,.0f} steps to forget its "
            f"past, and D needs {_LEAST_RELAXATIONS} times as many rows, not {len(s):,}"
        )
    # Runs of √T rows also catch dependence that the logged state does not explain.
    runs = np.arange(len(s)) // math.isqrt(len(s))
    groupings = [runs, *(groups[kept] for groups in groupings)]
    spread = intervals.uncertainty(fit, rows, fit.occupancy, groupings, level)
    slack = one_armed * (limits[1] - limits[0] + 2 * np.abs(fit.moves).max())
    bias = fit.interference * _SHORT_LOG_BIAS * relaxation / len(s)
    # Without a discount, further refits would make a trap of some state with a handful of rows.
    low, high = (
        intervals.end(refit, logged, _unseen(logged, limits), spread, sign, refits=1)
        + sign * float(slack + max(sign * bias, 0))
        for sign in (-1, 1)
    )
    error = math.sqrt(spread.measured)
    return Effect(naive, fit.value, error, (low, high), p, relaxation, transient, one_armed)
