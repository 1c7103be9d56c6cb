"""The error of averaged TD(0) with the step size `1/√T`, on a two-state chain with one feature."""

import numpy as np

from harness import mixing, td
from harness.experiments import progress
from harness.experiments.plots import OUR_BOUND, PAPER_BOUND, Curve, Plot, Role
from harness.io.output import Report
from harness.reports.td import bounds

PLOT = Plot(
    "Projected TD(0)",
    x="T",
    x_label="steps T",
    y_label="mean squared error of the values",
    curves=(
        Curve("error", "averaged iterate", Role.SUBJECT),
        PAPER_BOUND,
        OUR_BOUND,
    ),
)


def run(seed: int, runs: int = 200) -> Report:
    """Theorem 3(a) (`td.theorem3a`) and `td.sharp_a` beside the simulated error."""
    problem = td.Problem([[0.75, 0.25], [0.5, 0.5]], [[0, 1], [0, 1]], [[1], [0.5]], 0.5, 2 / 3)
    rng, mixes, rows = np.random.default_rng(seed), mixing.Mixing(2 / 3, 1 / 4), []
    for T in progress([10**k for k in range(1, 6)], "td"):
        errors = problem.simulate_errors(T**-0.5, T, runs, rng)
        table = bounds(problem, T**-0.5, T, errors, mixes, exact=False)["bounds"]
        proved = {row["id"]: row["bound"] for row in table}
        rows.append(
            {
                "T": T,
                "error": errors.value_error_avg.value,
                "standard_error": errors.value_error_avg.standard_error,
                "paper_bound": proved["td.theorem3a"],
                "our_bound": proved["td.sharp_a"],
            }
        )
    return {"runs": runs, "rows": rows}
