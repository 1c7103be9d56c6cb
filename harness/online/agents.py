"""The agents. Each holds its settings only, so one agent can play many tasks.

A history is a list of rows (state, action, successor), oldest first, with `H` rows to an episode.
What an agent computes from one is exact if the task is given in `Fraction`s.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Real
from typing import Literal

import numpy as np

from harness.arithmetic import Array, Numbers, common, floats, like
from harness.errors import InputError
from harness.numerics import checks
from harness.online import bounds, dirichlet, loops, planning
from harness.online.task import TERM_SECONDS, Task, empty_tables, solve, sparse_rows
from harness.simulation import Seed

#: Plays one run, and fills the array with the value of each of its episodes.
Player = Callable[[np.random.Generator, Array], None]
_NO_BONUS = planning.Bonus(planning.NO_BONUS, 0)


class Agent(ABC):
    """What all agents do."""

    def regrets(self, task: Task, episodes: int, runs: int = 1, seed: Seed = 0) -> Array:
        """The regret of each episode (runs, episodes). Each run starts knowing nothing."""
        episodes, runs = checks.count("episodes", episodes, 1), checks.count("runs", runs, 1)
        seconds = TERM_SECONDS * runs * episodes * task.r.size * task.states
        play, rng = self._player(task, episodes, seconds), np.random.default_rng(seed)
        values = np.empty((runs, episodes))
        for row in values:
            play(rng, row)
        return task.regret(values)

    def bound(self, task: Task, episodes: int) -> float:
        """The proved bound on the total regret of `episodes`. `InputError` if none applies."""
        episodes = checks.count("episodes", episodes, 1)
        if np.count_nonzero(task.start) > 1:
            raise InputError("the bounds are proved for one starting state, not for a law")
        return float(task.unit) * self._bound(task, episodes)

    @abstractmethod
    def _player(self, task: Task, episodes: int, seconds: float) -> Player:
        """The player for a job that would take about `seconds` if it were not compiled."""

    def _bound(self, task: Task, episodes: int) -> float:
        raise InputError(f"no upper bound is proved for {type(self).__name__}")


def _sizes(task: Task, episodes: int) -> tuple[int, int, int, int]:
    return task.states, task.actions, task.horizon, episodes


def _require_homogeneous(task: Task) -> None:
    if len(task.P) > 1:
        raise InputError("the bound is proved for transitions that do not depend on the step")


def _planner(task: Task, bonus: planning.Bonus, slip: float, seconds: float) -> Player:
    run, world = loops.PLAY_PLANNER.for_job(seconds), task.world
    r, bonus = planning.by_pair(world.r), bonus._replace(size=float(bonus.size))

    def play(rng: np.random.Generator, values: Array) -> None:
        model = planning.blank_model(len(task.P), world.r, bonus)
        run(world, model, r, bonus, planning.blank_plan(world.r), slip, rng, values)

    return play


def _planned(task: Task, history: Numbers, bonus: planning.Bonus) -> Array:
    r = floats(task.r) if bonus.rule == planning.TUNED else task.r
    model, plan = planning.blank_model(len(task.P), r, bonus), planning.blank_plan(r)
    planning.observe(model, bonus, task.horizon, task.path(history))
    planning.plan(model, planning.by_pair(r), bonus, plan)
    return common(plan.Q.reshape(task.horizon, task.actions, -1).swapaxes(1, 2), r)[0]


class EpsilonGreedy(Agent):
    """Plans in the empirical model, and plays a uniformly drawn action with chance `epsilon`."""

    def __init__(self, epsilon: float = 0.1) -> None:
        checks.require("epsilon", epsilon, 0 <= epsilon <= 1, "expected 0 <= epsilon <= 1")
        self.epsilon = float(epsilon)

    def Q(self, task: Task, history: Numbers) -> Array:
        """The planned action values (H, n, m) after `history`."""
        return _planned(task, history, _NO_BONUS)

    def _player(self, task: Task, episodes: int, seconds: float) -> Player:
        slip = self.epsilon * (task.actions - 1) / task.actions
        return _planner(task, _NO_BONUS, slip, seconds)


class _Optimist(Agent):
    """An agent whose bound fails with chance `delta`. `L` replaces the logarithm in its bonus."""

    def __init__(self, *, delta: float = 0.1, L: int | None = None) -> None:
        checks.require("delta", delta, 0 < delta <= 1, "expected 0 < delta <= 1")
        self.delta, self.L = delta, None if L is None else checks.count("L", L, 1)

    def _level(self, task: Task, episodes: int | None) -> int:
        if self.L is not None:
            return self.L
        if episodes is None:
            raise InputError("the bonus depends on the number of episodes; give episodes, or L")
        return bounds.level(*_sizes(task, episodes), self.delta)

    def _proved_level(self, task: Task, episodes: int) -> int:
        L, least = self._level(task, episodes), bounds.level(*_sizes(task, episodes), self.delta)
        checks.require("L", L, least <= L, f"the bound is proved for L >= {least}")
        return L


class UCBVI(_Optimist):
    """Plans in the empirical model with a bonus, and caps each value at the steps left.

    `bonus` is "bernstein" or "hoeffding", the rational bonuses whose bounds are proved. A number
    `c` gives the bonus `c / √max(n, 1)` of practice, after `n` visits, for which none is.
    """

    def __init__(
        self,
        bonus: Literal["bernstein", "hoeffding"] | float = "bernstein",
        *,
        delta: float = 0.1,
        L: int | None = None,
    ) -> None:
        super().__init__(delta=delta, L=L)
        is_scale = isinstance(bonus, Real) and 0 <= float(bonus) < math.inf
        if not is_scale and bonus not in ("bernstein", "hoeffding"):
            raise InputError(f'bonus is {bonus!r}; expected "bernstein", "hoeffding" or c >= 0')
        self.bonus = bonus

    def Q(self, task: Task, history: Numbers, episodes: int | None = None) -> Array:
        """The optimistic action values (H, n, m) after `history`, in a run of `episodes`."""
        return _planned(task, history, self._bonus(task, episodes))

    def _bonus(self, task: Task, episodes: int | None) -> planning.Bonus:
        if not isinstance(self.bonus, str):
            return planning.Bonus(planning.TUNED, float(self.bonus))
        rule = planning.BERNSTEIN if self.bonus == "bernstein" else planning.HOEFFDING
        return planning.Bonus(rule, self._level(task, episodes))

    def _player(self, task: Task, episodes: int, seconds: float) -> Player:
        return _planner(task, self._bonus(task, episodes), 0.0, seconds)

    def _bound(self, task: Task, episodes: int) -> float:
        if not isinstance(self.bonus, str):
            raise InputError(f"no bound is proved for the bonus {self.bonus}/√n")
        _require_homogeneous(task)
        formula = bounds.bernstein if self.bonus == "bernstein" else bounds.hoeffding
        return formula(*_sizes(task, episodes), self._proved_level(task, episodes))


class QLearning(_Optimist):
    """Q-learning with the step size `(H + 1) / (H + t)` and Hoeffding's bonus, rounded up."""

    def Q(self, task: Task, history: Numbers, episodes: int | None = None) -> Array:
        """The tables (H, n, m) after `history`, in a run of `episodes`."""
        tables, visits = self._initial(task.r)
        loops.update_tables(tables, visits, task.r, self._level(task, episodes), task.path(history))
        return tables.Q

    @staticmethod
    def _initial(r: Array) -> tuple[loops.Tables, Array]:
        """Tables at `H`, and no visits."""
        tables = empty_tables(r)
        visits = tables.Q.copy()
        tables.Q[:] += len(r)
        tables.V[:-1] += len(r)
        return tables, visits

    def _player(self, task: Task, episodes: int, seconds: float) -> Player:
        run, L = loops.PLAY_Q_LEARNING.for_job(seconds), self._level(task, episodes)
        return lambda rng, values: run(task.world, *self._initial(task.world.r), L, rng, values)

    def _bound(self, task: Task, episodes: int) -> float:
        return bounds.q_learning(*_sizes(task, episodes), self._proved_level(task, episodes))


class DirichletPSRL(Agent):
    """Posterior sampling with a uniform prior: each row is drawn from Dirichlet(1 + counts)."""

    def _player(self, task: Task, episodes: int, seconds: float) -> Player:
        run, world, layers = loops.PLAY_DIRICHLET.for_job(seconds), task.world, len(task.P)
        return lambda rng, values: run(world, dirichlet.blank(layers, world.r), rng, values)


class PSRL(Agent):
    """Posterior sampling from the kernels `models` (k, n, m, n), under `prior` (k).

    That is uniform by default. The `bound` is on the mean regret when the task's kernel is drawn
    from the prior.
    """

    def __init__(self, models: Numbers, prior: Numbers | None = None) -> None:
        (models,) = common(models)
        if models.ndim != 4 or not len(models):
            raise InputError(f"models has shape {models.shape}; expected a list of kernels")
        checks.kernel("models", models)
        uniform = like(np.ones(len(models)), models) / len(models)
        self.models, self.prior = common(models, uniform if prior is None else prior)
        if self.prior.shape != uniform.shape:
            raise InputError(f"prior has shape {self.prior.shape}; expected {len(models)}")
        checks.distributions("prior", self.prior)

    def posterior(self, task: Task, history: Numbers) -> Array:
        """The law of the next sample (k); the prior, if no model of it allows `history`."""
        self._check(task)
        weights, law = self._initial(self.prior), self.prior.copy()
        loops.reweigh(weights, self.models, task.path(history))
        loops.posterior(weights, self.prior, law)
        return law

    def _check(self, task: Task) -> None:
        checks.shape("models", self.models, *task.P.shape[1:])

    @staticmethod
    def _initial(prior: Array) -> loops.Likelihoods:
        return loops.Likelihoods(prior.copy(), np.zeros(len(prior), np.int64))

    def _player(self, task: Task, episodes: int, seconds: float) -> Player:
        self._check(task)
        models, prior, world = floats(self.models), floats(self.prior), task.world
        policies = np.stack([solve(sparse_rows(P[None]), world.r).policy for P in models])
        run = loops.PLAY_PSRL.for_job(seconds)
        return lambda rng, row: run(world, models, policies, prior, self._initial(prior), rng, row)

    def _bound(self, task: Task, episodes: int) -> float:
        self._check(task)
        _require_homogeneous(task)
        sizes = _sizes(task, episodes)
        return bounds.psrl(*sizes, bounds.level(*sizes, 1 / (episodes * task.horizon)))
