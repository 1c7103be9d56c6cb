"""The bias of DRL's estimating function as `w` and `q` move towards the truth together."""

import numpy as np

from harness import drl
from harness.experiments import progress
from harness.experiments.plots import OUR_BOUND, PAPER_BOUND, Curve, Plot, Role
from harness.io.output import Report

PLOT = Plot(
    "Double reinforcement learning",
    x="step",
    x_label="error of both learners, as a share of a fixed error",
    y_label="absolute bias of the estimating function",
    curves=(
        Curve("bias", "double RL", Role.SUBJECT),
        PAPER_BOUND._replace(label="the paper's bound, corrected"),
        OUR_BOUND,
    ),
)


def model() -> drl.Model:
    """Two states. The action is the next state, and staying pays a fair coin."""
    P, heads = np.broadcast_to(np.eye(2), (2, 2, 2)), np.eye(2) / 2
    policies = [[1 / 4, 3 / 4]] * 2, [[1 / 2, 1 / 2]] * 2
    coin = np.stack([1 - heads, heads], axis=-1)
    return drl.Model(P, [0, 1], 1 / 2, *policies, [1, 0], [1 / 3, 2 / 3], coin)


def run(seed: int) -> Report:
    """The corrected bound (`drl.bias`) and `drl.bias_sharp` beside the bias. Nothing is random."""
    truth, rows = model(), []
    for step in progress((0.01, 0.03, 0.1, 0.3, 1.0), "drl"):
        w, q = truth.w + step * (1 - truth.w), truth.q + step * ([0, 1] - truth.q)
        rows.append(
            {
                "step": step,
                "bias": abs(truth.bias(w, q)),
                "paper_bound": truth.bounds(w, q, 1, sharp=False)[0],
                "our_bound": truth.bounds(w, q, 1, sharp=True)[0],
            }
        )
    return {"rows": rows}
