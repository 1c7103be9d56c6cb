"""The error that the plug-in estimate exceeds with probability `δ`, on the hard chain."""

import math

import numpy as np

from harness import plugin
from harness.experiments import progress
from harness.experiments.plots import OUR_BOUND, PAPER_BOUND, Curve, Plot, Role
from harness.io.output import Report

PLOT = Plot(
    "Plug-in evaluation",
    x="N",
    x_label="samples N of each pair",
    y_label="largest error of a value, 95% quantile",
    curves=(
        Curve("error", "plug-in estimate", Role.SUBJECT),
        PAPER_BOUND,
        OUR_BOUND,
    ),
)


def run(seed: int, gamma: float = 0.9, delta: float = 0.05, runs: int = 20_000) -> Report:
    """Lemma 1 (`plugin.lemma1`), where it applies, and `plugin.sharp` beside the quantile."""
    model, rng, rows = plugin.hard_chain(gamma), np.random.default_rng(seed), []
    for N in progress([10**k for k in range(2, 8)], "plugin"):
        errors = plugin.simulate_errors(model, model.uniform(), N, runs, rng)
        rows.append(
            {
                "N": N,
                "error": np.quantile(errors, 1 - delta),
                "paper_bound": plugin.lemma_bound(model.states, gamma, N, delta),
                "our_bound": math.sqrt(plugin.sample_size(model.states, gamma, 1, delta) / N),
            }
        )
    return {"gamma": gamma, "delta": delta, "runs": runs, "rows": rows}
