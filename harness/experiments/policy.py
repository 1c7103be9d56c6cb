"""The error of natural policy gradient with entropy, on a random MDP."""

import numpy as np

from harness import policy
from harness.experiments import progress
from harness.experiments.plots import OUR_BOUND, Curve, Plot, Role
from harness.io.output import Report
from harness.mdp import MDP

STATES, ACTIONS = 20, 4
STEPS = (1, 2, 5, 10, 20, 50, 100)
PLOT = Plot(
    "Natural policy gradient",
    x="steps",
    x_label="steps k",
    y_label="largest loss of soft value",
    curves=(
        Curve("error", "natural policy gradient", Role.SUBJECT),
        OUR_BOUND,
    ),
)


def run(seed: int, gamma: float = 0.7, tau: float = 0.1, eta: float = 0.3) -> Report:
    """`policy.entropy_npg` beside the largest loss of soft value, from the uniform policy."""
    rng = np.random.default_rng(seed)
    P = rng.dirichlet(np.full(STATES, 1 / STATES), (STATES, ACTIONS))
    model, rows = MDP(P, rng.random((STATES, ACTIONS)), gamma), []
    best = policy.soft_optimum(model, tau).V
    for steps in progress(STEPS, "policy"):
        arguments = model, model.uniform(), tau, eta, steps
        loss = best - policy.soft_V(model, policy.npg(*arguments), tau)
        rows.append(
            {"steps": steps, "error": loss.max(), "our_bound": policy.npg_bound(*arguments)}
        )
    return {"gamma": gamma, "tau": tau, "eta": eta, "rows": rows}
