"""Each agent's regret between its proved bound and the lower bound, in the lower bound's models.

From the start every action leads to one of two contexts. There one action wins with chance
`1/2 + ε` and the others with `1/2`. A win pays 1 at each step that is left. For each number of
episodes, `ε` is that of `online.lower_bound`, and the regret is averaged over all the models.
"""

import itertools
import math

import numpy as np

from harness import online
from harness.arithmetic import Array
from harness.experiments import progress
from harness.experiments.plots import Curve, Plot, Role
from harness.io.output import Report

CONTEXTS, ACTIONS, HORIZON = 2, 4, 4
START, WIN, LOSE = range(CONTEXTS, CONTEXTS + 3)
STATES = CONTEXTS + 3
EPISODES = (10, 100, 1000, 10_000, 100_000)
_AGENTS = ("hoeffding", "bernstein", "q_learning", "psrl")
PLOT = Plot(
    "Regret in the hardest models",
    x="episodes",
    x_label="episodes K",
    y_label="mean cumulative regret",
    curves=(
        Curve("hoeffding", "UCBVI, Hoeffding's bonus", Role.HOEFFDING_BONUS),
        Curve("bernstein", "UCBVI, Bernstein's bonus", Role.BERNSTEIN_BONUS),
        Curve("q_learning", "Q-learning", Role.Q_LEARNING),
        Curve("psrl", "posterior sampling", Role.POSTERIOR_SAMPLING),
        Curve("lower_bound", "lower bound for every agent", Role.LOWER_BOUND, is_bound=True),
        Curve("hoeffding_bound", "its bound", Role.HOEFFDING_BONUS, is_bound=True),
        Curve("bernstein_bound", "its bound", Role.BERNSTEIN_BONUS, is_bound=True),
        Curve("q_learning_bound", "its bound", Role.Q_LEARNING, is_bound=True),
        Curve("psrl_bound", "its bound", Role.POSTERIOR_SAMPLING, is_bound=True),
    ),
)


def lotteries(episodes: int) -> tuple[Array, Array]:
    """The kernel for each choice of the contexts' best actions, and the rewards that all share."""
    edge = min(1, math.sqrt(CONTEXTS * ACTIONS / episodes)) / 4
    best = np.array(list(itertools.product(range(ACTIONS), repeat=CONTEXTS)))
    wins = 1 / 2 + edge * (best[..., None] == np.arange(ACTIONS))
    P, r = np.zeros((len(best), STATES, ACTIONS, STATES)), np.zeros((STATES, ACTIONS))
    P[:, START, :, :CONTEXTS] = 1 / CONTEXTS
    P[:, :CONTEXTS, :, WIN], P[:, :CONTEXTS, :, LOSE] = wins, 1 - wins
    P[:, WIN, :, WIN] = P[:, LOSE, :, LOSE] = r[WIN] = 1
    return P, r


def run(seed: int) -> Report:
    """One run in each model. The upper bounds of the optimists fail with chance at most 0.1."""
    rng, rows = np.random.default_rng(seed), []
    for episodes in progress(EPISODES, "regret"):
        models, r = lotteries(episodes)
        tasks = [online.Task(P, r, HORIZON, START) for P in models]
        agents = online.UCBVI("hoeffding"), online.UCBVI(), online.QLearning(), online.PSRL(models)
        lowest = online.lower_bound(STATES, ACTIONS, HORIZON, episodes)
        row = {"episodes": episodes, "lower_bound": lowest}
        for name, agent in zip(_AGENTS, agents, strict=True):
            totals = [agent.regrets(task, episodes, seed=rng).sum() for task in tasks]
            row |= {name: float(np.mean(totals)), f"{name}_bound": agent.bound(tasks[0], episodes)}
        rows.append(row)
    return {"models": len(models), "rows": rows}
