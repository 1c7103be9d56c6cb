"""The MDP that an agent explores, with its horizon and its start."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from harness.arithmetic import Array, Number, Numbers, common, exact, floats, like, regular
from harness.errors import InputError
from harness.io import gym
from harness.numerics import checks
from harness.online import loops
from harness.simulation import alias_table

#: About how many seconds one term of a backup takes in a loop that is not compiled.
TERM_SECONDS = 1e-6


def sparse_rows(P: Array) -> loops.Rows:
    """A kernel (layers, n, m, n), with the successors of positive weight first in each row."""
    state = np.argsort(P == 0, axis=-1, kind="stable")
    arrays = (P != 0).sum(axis=-1), state.astype(np.uint32), np.take_along_axis(P, state, axis=-1)
    return loops.Rows(*map(np.ascontiguousarray, arrays))


def empty_tables(r: Array) -> loops.Tables:
    """Tables of zeros for the rewards `r` (H, n, m), in their kind of number."""
    horizon, n, _ = r.shape
    Q, V = (like(np.zeros(shape), r) for shape in (r.shape, (horizon + 1, n)))
    return loops.Tables(Q, V, np.zeros((horizon, n), np.int64))


def solve(kernel: loops.Rows, r: Array) -> loops.Tables:
    """The optimal values and the first optimal policy, in floats."""
    run = loops.SOLVE.for_job(TERM_SECONDS * len(r) * kernel.size[0].sum())
    run(kernel, r, tables := empty_tables(r))
    return tables


class Task:
    """Episodes of `horizon` steps from `start`, which is a state or a law (n).

    `P` is (n, m, n), or (H, n, m, n) if it depends on the step. `r` is (n, m) or (H, n, m).
    If a reward lies outside [0, 1], the agents see the rewards shifted and divided by `unit`, so
    that they lie in it. Regrets and bounds are in the original units.
    """

    def __init__(self, P: Numbers, r: Numbers, horizon: int, start: Numbers = 0) -> None:
        P, r = common(P, r)
        self.horizon = checks.count("horizon", horizon, 1)
        checks.kernel("P", P)
        self.states, self.actions = P.shape[-3:-1]
        checks.count("the number of actions", self.actions, 1)
        checks.shape("r", r, self.states, self.actions)
        checks.finite("r", r)
        for key, steps in (("P", P.shape[:-3]), ("r", r.shape[:-2])):
            if steps not in ((), (self.horizon,)):
                raise InputError(f"{key} has the leading axes {steps}; expected none, or {horizon}")
        P = P.reshape(-1, *P.shape[-3:])
        #: The kernel, with one layer if it is the same at each step, and otherwise H.
        self.P = P[:1] if (P[0] == P).all() else P
        inside = r.min() >= 0 and r.max() <= 1
        self._lowest: Number = 0 if inside else r.min()
        self.unit: Number = 1 if inside else (r.max() - r.min() or 1)
        #: The rewards as the agents see them (H, n, m).
        self.r = np.broadcast_to(
            (r - self._lowest) / self.unit, (self.horizon, *r.shape[-2:])
        ).copy()
        #: The law of the first state.
        self.start = self._start_law(start)

    def _start_law(self, start: Numbers) -> Array:
        if regular(start).ndim == 0:
            state = checks.count("start", start, 0)
            checks.require("start", state, state < self.states, "there is no such state")
            return floats(np.arange(self.states) == state)
        (law,) = common(start)
        if law.shape != (self.states,):
            raise InputError(f"start has shape {law.shape}; expected a state, or {self.states}")
        checks.distributions("start", law)
        return floats(law)

    @classmethod
    def from_gym(cls, environment: Any, horizon: int) -> Self:
        """The task of a Gymnasium environment that has a table of transitions, from its own start.

        The rewards are the means of the table's. Termination leads to one more state, which pays 0.
        """
        keys = gym.keys_of(environment)
        if "init" not in keys:
            raise InputError(f"{environment} has no table of its first states")
        table = gym.Outcomes.of(keys["table"], len(keys["table"][0]), floats)
        start = np.zeros(table.states)
        start[: len(keys["init"])] = exact(keys["init"])
        return cls(table.kernel(), table.mean_rewards(), horizon, start)

    @cached_property
    def world(self) -> loops.World:
        """The task in floats, as the loops read it."""
        P, starts = floats(self.P), np.flatnonzero(self.start)
        cut, alias = alias_table(np.vstack([P.reshape(-1, self.states), self.start]))
        first = int(starts[0]) if len(starts) == 1 else -1
        return loops.World(sparse_rows(P), floats(self.r), self.start, first, cut, alias)

    @cached_property
    def _best(self) -> float:
        return float(self.start @ solve(self.world.kernel, self.world.r).V[0])

    @property
    def optimal_value(self) -> float:
        """The optimal value of an episode."""
        return self._best * float(self.unit) + self.horizon * float(self._lowest)

    def regret(self, values: Array) -> Array:
        """The regret of episodes that have these values under the rewards that the agents see."""
        return np.maximum(self._best - values, 0) * float(self.unit)

    def path(self, history: Numbers) -> Array:
        """`history` as an array, once checked: rows (state, action, successor), oldest first."""
        steps = floats(history)
        if steps.size and steps.shape[1:] != (3,):
            raise InputError(f"history has shape {steps.shape}; expected steps x 3")
        steps = steps.reshape(-1, 3)
        known = (steps >= 0) & (steps < (self.states, self.actions, self.states))
        known &= steps == steps.round()
        checks.require("history", steps, known, "there is no such state or action")
        return steps.astype(np.int64)
