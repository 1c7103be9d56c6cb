"""The error of planning and of Q-learning that is exceeded with probability `δ`, and the bounds.

State 0 pays 1, and the other state pays 0 and absorbs, as in the hard chain. Under one action state
0 stays with probability `(4γ-1)/(3γ)`. Under the other it stays less often, by one standard error
of a frequency from `N` samples, so that planning is about as hard as it can be at each `N`.
"""

import math

import numpy as np

from harness import generative, plugin
from harness.arithmetic import sup_norm
from harness.experiments import progress
from harness.experiments.plots import Curve, Plot, Role
from harness.io.output import Report
from harness.mdp import MDP

SIZES = (100, 300, 1_000, 3_000, 10_000, 30_000)
PLOT = Plot(
    "Learning from a generative model",
    x="N",
    x_label="samples N of each pair",
    y_label="loss or error of value, 95% quantile",
    curves=(
        Curve("planning_loss", "loss of planning", Role.PLANNING),
        Curve("q_learning_error", "error of Q-learning", Role.Q_LEARNING),
        Curve("planning_bound", "bound for planning", Role.PLANNING, is_bound=True),
        Curve("q_learning_bound", "bound for Q-learning", Role.Q_LEARNING, is_bound=True),
    ),
)


def close_call(gamma: float, N: int) -> MDP:
    """The hard chain with a second action, which `N` samples can barely tell from the first."""
    best = plugin.hard_chain(gamma)
    p = best.P[0, 0, 0]
    worse = plugin.hard_chain(gamma, p - math.sqrt(p * (1 - p) / N))
    return MDP(np.hstack([best.P, worse.P]), np.hstack([best.r, worse.r]), gamma)


def run(seed: int, gamma: float = 0.8, delta: float = 0.05, runs: int = 200) -> Report:
    """The two quantiles for each `N`, beside `generative.planning` and `generative.q_learning`."""
    rng, rows = np.random.default_rng(seed), []
    for N in progress(SIZES, "generative"):
        model = close_call(gamma, N)
        policies = generative.plan(generative.sample_counts(model, N, runs, rng), model.r, gamma)
        losses = sup_norm(model.optimal_V() - model.V(policies))
        Q = generative.q_learning(generative.sample(model, N, runs, rng), model.r, gamma)
        errors = abs(Q - model.optimal_Q()).max(axis=(-2, -1))
        setting = model.states, model.actions, gamma, N, delta
        rows.append(
            {
                "N": N,
                "planning_loss": np.quantile(losses, 1 - delta),
                "planning_bound": generative.planning_bound(*setting),
                "q_learning_error": np.quantile(errors, 1 - delta),
                "q_learning_bound": generative.q_learning_bound(*setting),
            }
        )
    return {"gamma": gamma, "delta": delta, "runs": runs, "rows": rows}
