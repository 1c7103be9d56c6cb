"""The regret of ε-greedy, UCBVI and posterior sampling (PSRL) on RiverSwim.

Six states lie in a row. Swimming left is sure and pays 0.005 at the first; swimming right is hard
and pays 1 at the last. Before each episode an agent plans in its model, breaking ties to the left.
"""

import math
from functools import cache

import numpy as np

from harness import episodic, online
from harness.arithmetic import Array, exact, floats
from harness.experiments import progress
from harness.experiments.plots import Curve, Plot, Role
from harness.io.output import Report

STATES, HORIZON = 6, 20
#: UCBVI's bonus is this over `√n`, and ε-greedy draws its action with this chance.
BONUS, EPSILON = 4.0, 0.1
CHECKPOINTS = (10, 30, 100, 300, 1000, 3000)
_KINDS = ("eps_greedy_stuck", "eps_greedy_early", "eps_greedy_late")
PLOT = Plot(
    "RiverSwim",
    x="episodes",
    x_label="episodes K",
    y_label="mean cumulative regret",
    curves=(
        Curve("eps_greedy_stuck", "ε-greedy, never crosses", Role.NAIVE),
        Curve("eps_greedy_early", "ε-greedy, crosses early", Role.NAIVE, marker="1"),
        Curve("eps_greedy_late", "ε-greedy, crosses late", Role.NAIVE, marker="."),
        Curve("ucbvi", "UCBVI, bonus 4/√n", Role.PRACTICAL_BONUS),
        Curve("psrl", "posterior sampling", Role.POSTERIOR_SAMPLING),
    ),
)


def river() -> tuple[Array, Array]:
    """The kernel and the rewards, exactly. Action 0 is left."""
    P, r = np.zeros((STATES, 2, STATES)), np.zeros((STATES, 2))
    for s in range(STATES):
        P[s, 0, max(s - 1, 0)] = 1
    for s in range(1, STATES - 1):
        P[s, 1, s - 1 : s + 2] = 0.05, 0.6, 0.35
    P[0, 1, :2] = P[-1, 1, -2:] = 0.4, 0.6
    r[0, 0], r[-1, 1] = 0.005, 1
    return exact(P), exact(r)


@cache
def optimal_value() -> Array:
    """The exact optimal value of an episode."""
    return episodic.optimal_values(*(episodic.repeat(x, HORIZON) for x in river())).V[0, 0]


def task() -> online.Task:
    """The river in floats, from its first state."""
    P, r = map(floats, river())
    return online.Task(P, r, HORIZON)


def run(seed: int, runs: int = 5, greedy_runs: int = 40) -> Report:
    """Mean cumulative regret. The runs of ε-greedy are grouped by when they learn to cross."""
    rng = np.random.default_rng(seed)
    jobs = [
        (online.EpsilonGreedy(EPSILON), greedy_runs),
        (online.UCBVI(BONUS), runs),
        (online.DirichletPSRL(), runs),
    ]
    greedy, ucbvi, psrl = (
        agent.regrets(task(), CHECKPOINTS[-1], k, rng) for agent, k in progress(jobs, "riverswim")
    )
    # An episode costs about 3.3 before ε-greedy learns to cross, and about 1 after.
    stuck, early = greedy[:, -1] > 2, (greedy[:, 15:] < 2).all(axis=1)
    kinds = zip(_KINDS, (stuck, early, ~stuck & ~early), strict=True)
    groups = {name: greedy[chosen] for name, chosen in kinds} | {"ucbvi": ucbvi, "psrl": psrl}
    curves = {name: x.mean(axis=0).cumsum() for name, x in groups.items() if len(x)}
    return {
        "optimal_value": float(optimal_value()),
        "rows": [
            {
                "episodes": k,
                **{name: curves[name][k - 1] if name in curves else None for name in groups},
            }
            for k in CHECKPOINTS
        ],
        "agents": [
            {"agent": name, "runs": len(groups[name]), "slope": math.log10(curve[-1] / curve[299])}
            for name, curve in curves.items()
        ],
    }
