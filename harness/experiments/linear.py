"""The regret of LSVI-UCB on a random mixture of two laws, with the proved bonus and a small one."""

import numpy as np

from harness import linear
from harness.experiments import progress
from harness.experiments.plots import OUR_BOUND, Curve, Plot, Role
from harness.io.output import Report

STATES, ACTIONS, FEATURES, HORIZON = 20, 3, 2, 2
EPISODES = tuple(10**k for k in range(1, 7))
_COLUMNS = "regret", "our_bound", "trivial_bound", "regret_with_bonus_1"
PLOT = Plot(
    "LSVI-UCB",
    x="episodes",
    x_label="episodes K",
    y_label="mean cumulative regret",
    curves=(
        Curve("regret", "proved bonus", Role.SUBJECT),
        Curve("regret_with_bonus_1", "bonus 1", Role.PRACTICAL_BONUS),
        OUR_BOUND,
        Curve("trivial_bound", "trivial bound KH", Role.TRIVIAL_BOUND, is_bound=True),
    ),
)


def run(seed: int, delta: float = 0.05, runs: int = 3) -> Report:
    """`linear.lsvi_ucb` beside the regret. Each row has the bonus for its number of episodes."""
    rng, rows = np.random.default_rng(seed), []
    model = linear.random_mixture(STATES, ACTIONS, FEATURES, HORIZON, rng)

    def regret(beta: float, K: int) -> float:
        return float(model.simulate(beta, K, runs, seed=rng).regret.sum() / runs)

    for K in progress(EPISODES, "linear"):
        beta = linear.bonus(FEATURES, HORIZON, K, delta)
        bound = linear.regret_bound(FEATURES, HORIZON, K, delta)
        columns = regret(beta, K), bound, K * HORIZON, regret(1, K)
        rows.append({"episodes": K, "bonus": beta, **dict(zip(_COLUMNS, columns, strict=True))})
    return {"delta": delta, "runs": runs, "rows": rows}
