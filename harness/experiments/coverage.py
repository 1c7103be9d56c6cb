"""DRL's normal limit: its variance against the efficiency bound, and its interval's coverage."""

import numpy as np

from harness.experiments import Plot, progress
from harness.experiments.drl import model
from harness.io.output import Report

PLOT = Plot(
    "DRL's normal limit", "n", ("coverage", "n*mse/EB"), "tends to 0.95, and to 1", "linear"
)


def run(seed: int, runs: int = 500) -> Report:
    """Independent samples of each size, estimated with the tabular learners."""
    truth, rng, rows = model(), np.random.default_rng(seed), []
    for n in progress((100, 300, 1000, 3000), "coverage"):
        results = [truth.estimate(truth.sample(n, rng), seed=None) for _ in range(runs)]
        rows.append(
            {
                "n": n,
                "coverage": np.mean([r.interval[0] <= truth.rho <= r.interval[1] for r in results]),
                "n*mse/EB": n * np.mean([(r.rho - truth.rho) ** 2 for r in results]) / truth.EB,
            }
        )
    return {"rho": truth.rho, "EB": truth.EB, "runs": runs, "rows": rows}
