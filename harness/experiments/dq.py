"""The bias of the naive estimate and of differences-in-Q, as the impact `δ` of treatment shrinks.

Two states switch with probability `g/2`, and treatment moves the first row by `δ`. The naive bias
is of first order in `δ`, and that of `D` of second order.
"""

import numpy as np

from harness import dq
from harness.experiments import progress
from harness.experiments.plots import OUR_BOUND, PAPER_BOUND, Curve, Plot, Role
from harness.io.output import Report

PLOT = Plot(
    "Differences-in-Q",
    x="delta",
    x_label="impact δ of the treatment on the transitions",
    y_label="absolute bias of the estimated effect",
    curves=(
        Curve("naive_bias", "naive estimate", Role.NAIVE),
        Curve("dq_bias", "differences-in-Q", Role.SUBJECT),
        PAPER_BOUND,
        OUR_BOUND,
    ),
)


def run(seed: int, g: float = 0.2) -> Report:
    """Theorem 1 (`dq.bias_explicit`) and `dq.bias_sharp` beside the bias. Nothing is random."""
    P, rows = np.array([[1 - g / 2, g / 2], [g / 2, 1 - g / 2]]), []
    for delta in progress((0.001, 0.003, 0.01, 0.03, 0.1), "dq"):
        shift = np.array([[delta / 2, -delta / 2], [0, 0]])
        model = dq.Experiment(P - shift, P + shift, [0, 0], [1, -1])
        rows.append(
            {
                "delta": delta,
                "naive_bias": abs(model.ATE - model.naive),
                "dq_bias": abs(model.ATE - model.D),
                "paper_bound": model.theorem_bound(1 / 2, 1 - g),
                "our_bound": model.order_bound(1),
            }
        )
    return {"g": g, "rows": rows}
