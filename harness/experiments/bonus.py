"""What a provable bonus costs on RiverSwim, beside the bonus `4 / √n` that works in practice."""

import math

import numpy as np

from harness import online
from harness.experiments import progress, riverswim
from harness.experiments.plots import Curve, Plot, Role
from harness.io.output import Report

CHECKPOINTS = (10, 100, 1000, 10_000, 100_000)
DELTA = 0.1
_AGENTS: dict[str, online.Agent] = {
    "practical": online.UCBVI(riverswim.BONUS),
    "bernstein": online.UCBVI("bernstein", delta=DELTA),
    "hoeffding": online.UCBVI("hoeffding", delta=DELTA),
    "q_learning": online.QLearning(delta=DELTA),
}
PLOT = Plot(
    "Provable and practical bonuses",
    x="episodes",
    x_label="episodes K",
    y_label="mean cumulative regret",
    curves=(
        Curve("practical", "UCBVI, bonus 4/√n", Role.PRACTICAL_BONUS),
        Curve("hoeffding", "UCBVI, Hoeffding's bonus", Role.HOEFFDING_BONUS),
        Curve("bernstein", "UCBVI, Bernstein's bonus", Role.BERNSTEIN_BONUS),
        Curve("q_learning", "Q-learning", Role.Q_LEARNING),
    ),
)


def run(seed: int, runs: int = 3) -> Report:
    """Mean cumulative regret. The provable bonuses are set for the last checkpoint."""
    rng, task, episodes = np.random.default_rng(seed), riverswim.task(), CHECKPOINTS[-1]
    curves = {
        name: agent.regrets(task, episodes, runs, rng).mean(axis=0).cumsum()
        for name, agent in progress(_AGENTS.items(), "bonus")
    }
    L = online.level(task.states, task.actions, task.horizon, episodes, DELTA)
    return {
        "runs": runs,
        "L": L,
        "hoeffding_over_practical_bonus": task.horizon * math.sqrt(L / 2) / riverswim.BONUS,
        "rows": [
            {"episodes": k, **{name: curve[k - 1] for name, curve in curves.items()}}
            for k in CHECKPOINTS
        ],
    }
