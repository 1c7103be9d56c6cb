"""A policy's discounted value in the empirical model of a log, and an interval for it."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array, divide, dot, floats, totals
from harness.estimation import intervals
from harness.estimation.outcomes import END, Outcomes, summarise, with_end
from harness.numerics import systems

#: A state is taken as terminal only if the log enters it this many times for each row that it has.
_ENTRIES_PER_ROW = 10


class Question(NamedTuple):
    """What is asked: `gamma`, `pi_e` (n, m), `init_e` (n), and which states are `terminal` (n)."""

    gamma: Array
    pi_e: Array
    init_e: Array
    terminal: Array

    def in_floats(self) -> "Question":
        """The same question, rounded."""
        return Question(floats(self.gamma), floats(self.pi_e), floats(self.init_e), self.terminal)


def absorbing_states(rows: Outcomes, pi_e: Array) -> Array:
    """The states (n) that a log marks as terminal by a few self-loops that pay 0.

    Each action of `pi_e` has such a row, the state has no other, and the log enters it far more
    often: its episodes stop there. A state that is only slow to leave has a row for each entry.
    """
    n, m = pi_e.shape
    s = rows.pair // m
    idle = (rows.following == s) & (rows.reward == 0)
    loops = np.bincount(rows.pair[idle], minlength=n * m).reshape(n, m)
    own, entries = np.bincount(s, minlength=n), np.bincount(rows.following + 1, minlength=n + 1)[1:]
    marked = (loops.sum(axis=-1) == own) & ((loops > 0) | (pi_e == 0)).all(axis=-1)
    return marked & (entries - own >= _ENTRIES_PER_ROW * own)


class Tabular:
    """The target policy in the model whose transitions and rewards are those of `outcomes`.

    A pair without outcomes gets no successor. Its `q` is `unseen_value`, or else the value of the
    start. `unseen_reach` (n, m) is the discounted chance of coming to each such pair first.
    """

    def __init__(
        self, question: Question, outcomes: Outcomes, unseen_value: float | None = None
    ) -> None:
        self._gamma, pi_e, init_e, terminal = question
        (n, m), (pair, reward, following, count) = pi_e.shape, outcomes
        self.visits = totals(pair, count, n * m)
        share, s = count / self.visits[pair], pair // m
        flow = pi_e.ravel()[pair] * share
        onward = np.where(following == END, flow * 0, self._gamma * flow)
        system = systems.from_steps(n, s, following % n, onward)
        unseen = np.where((self.visits.reshape(n, m) == 0) & ~terminal[:, None], pi_e, pi_e * 0)
        arrivals, earned = system.visits(init_e), totals(s, flow * reward, n)
        self.unseen_reach = arrivals[:, None] * unseen
        start_value = divide(dot(arrivals, earned), 1 - self.unseen_reach.sum())
        fill = start_value if unseen_value is None else unseen_value
        self.v = with_end(system.values(earned + fill * unseen.sum(axis=-1)))
        backups = totals(pair, share * (reward + self._gamma * self.v[following]), n * m)
        self.q = np.where(unseen == 0, backups.reshape(n, m), fill)
        self.d = (1 - self._gamma) * arrivals
        self.occupancy = (self.d[:, None] * pi_e).ravel()
        self.value = (1 - self._gamma) * dot(init_e, self.v[:END])

    def residuals(self, outcomes: Outcomes) -> Array:
        """`r + γ v(s') - q(s, a)` for each outcome."""
        backups = outcomes.reward + self._gamma * self.v[outcomes.following]
        return backups - self.q.ravel()[outcomes.pair]

    def slopes(self, outcomes: Outcomes) -> Array:
        """The derivative of `value` by the weight of each outcome."""
        return divide(self.occupancy, self.visits)[outcomes.pair] * self.residuals(outcomes)


class Answer(NamedTuple):
    """The empirical model, the standard error of its value, and the interval."""

    fit: Tabular
    standard_error: float
    interval: tuple[float, float]


def _lone_variance(fit: Tabular, rows: Outcomes) -> float:
    """The variance from pairs with one row, whose residual is 0. They get that of the others."""
    seen, residuals = np.bincount(rows.pair, minlength=len(fit.visits)), fit.residuals(rows)
    pooled = (residuals @ residuals + rows.reward.var()) / (np.maximum(seen - 1, 0).sum() + 1)
    return float(pooled * (fit.occupancy[seen == 1] ** 2).sum())


def _worst_successor(fit: Tabular, rows: Outcomes, may_end: bool, sign: int) -> int:
    """The next state with the most extreme value, for the row that is added to the log.

    A state without rows may be worth anything. But in a log with terminal steps, such states are
    taken to be the terminal ones.
    """
    has_rows = fit.visits.reshape(fit.q.shape).any(axis=-1)
    if not has_rows.all() and not (rows.following == END).any():
        return int(has_rows.argmin())
    choices = np.append(np.flatnonzero(has_rows), [END] * may_end).astype(int)
    return int(choices[(sign * fit.v[choices]).argmax()])


def evaluate(
    question: Question,
    rows: Outcomes,
    limits: tuple[float, float],
    may_end: bool,
    groupings: list[Array],
    level: float,
) -> Answer:
    """Fit the logged `rows`, in floats. Rewards lie within `limits`.

    For each end of the interval, the pairs without rows pay that end's limit for ever.
    """
    logged = summarise(rows)
    fit = Tabular(question, logged)
    spread = intervals.uncertainty(fit, rows, fit.occupancy, groupings, level)
    spread = spread._replace(measured=spread.measured + _lone_variance(fit, rows))
    pairs, ends = np.flatnonzero(fit.visits), []
    for sign, reward in zip((-1, 1), limits, strict=True):
        successor = _worst_successor(fit, rows, may_end, sign)
        unseen = Outcomes(pairs, *(np.full(len(pairs), x) for x in (reward, successor, 1.0)))
        refit = partial(Tabular, question, unseen_value=reward / (1 - float(question.gamma)))
        ends.append(float(np.clip(intervals.end(refit, logged, unseen, spread, sign), *limits)))
    return Answer(fit, math.sqrt(spread.measured), (ends[0], ends[1]))
