"""How the error of the model-based estimate and of Q-learning grows with the horizon `1/(1-γ)`.

The model is the hard chain with two identical actions: state 0 pays 1 and stays with probability
`(4γ-1)/(3γ)`, so its optimal value is `3/(4(1-γ))`. Each method gets `N` samples of each action.
"""

import numpy as np

from harness import generative, plugin
from harness.arithmetic import Array
from harness.experiments import progress
from harness.experiments.plots import Curve, Plot, Role
from harness.io.output import Report

GAMMAS = (0.9, 0.95, 0.98, 0.99, 0.995)
PLOT = Plot(
    "Error against horizon",
    x="horizon",
    x_label="horizon 1/(1 − γ)",
    y_label="mean absolute error of the optimal value",
    curves=(
        Curve("model_based", "model-based estimate", Role.PLANNING),
        Curve("q_learning", "Q-learning", Role.Q_LEARNING),
    ),
)


def _q_learning(p: float, gamma: float, N: int, runs: int, rng: np.random.Generator) -> Array:
    """The estimate of the optimal value of state 0 in each run.

    Few samples leave state 0, so only those are drawn: they are the ones that a Poisson process of
    rate `-log p` hits, which misses each independently with probability `p`.
    """
    steps = max(1, generative.BLOCK // runs)
    Q, x = np.zeros((2, 2)), np.zeros((steps, 2, 2, runs), np.uint8)
    x[:, :, 1] = 1  # State 1 absorbs.
    for done in range(0, N, steps):
        block = x[: N - done]
        samples = block[:, :, 0].size
        hits = rng.integers(samples, size=rng.poisson(-np.log(p) * samples))
        leaves = hits + hits // runs * runs  # In memory, a row of state 1 follows each of state 0.
        block.ravel()[leaves] = 1
        Q = generative.q_learning(block.T, [[1, 1], [0, 0]], gamma, Q, done)
        block.ravel()[leaves] = 0
    return Q[:, 0].max(axis=-1)


def errors(gamma: float, N: int, runs: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The absolute errors of the model-based estimate and of Q-learning in each run."""
    model = plugin.hard_chain(gamma)
    p, truth = model.P[0, 0, 0], model.optimal_V()[0]
    best = rng.binomial(N, p, (2, runs)).max(axis=0) / N
    return abs(1 / (1 - gamma * best) - truth), abs(_q_learning(p, gamma, N, runs, rng) - truth)


def run(seed: int, N: int = 20_000, runs: int = 1_000) -> Report:
    """The mean errors at each discount, and the same scaled by powers of `h = 1 - γ`."""
    rng, rows = np.random.Generator(np.random.SFC64(seed)), []
    for gamma in progress(GAMMAS, "horizon"):
        (model_based, q_learning), h = (e.mean() for e in errors(gamma, N, runs, rng)), 1 - gamma
        rows.append(
            {
                "gamma": gamma,
                "horizon": 1 / h,
                "model_based": model_based,
                "q_learning": q_learning,
                "model_based*h^1.5": model_based * h**1.5,
                "q_learning*h^1.5": q_learning * h**1.5,
                "q_learning*h^2": q_learning * h**2,
            }
        )
    return {"N": N, "runs": runs, "rows": rows}
