"""How the error of the model-based estimate and of Q-learning grows with the horizon `1/(1-γ)`.

The model is the hard chain with two identical actions: state 0 pays 1 and stays with probability
`(4γ-1)/(3γ)`, so its optimal value is `3/(4(1-γ))`. Each method gets `N` samples of each action.
"""

import numpy as np

from harness import plugin
from harness.arithmetic import Array
from harness.experiments import Plot, progress
from harness.io.output import Report
from harness.numerics.jit import Loop

GAMMAS = (0.9, 0.95, 0.98, 0.99, 0.995)
PLOT = Plot(
    "Error against horizon", "horizon", ("model_based", "q_learning"), "mean absolute error"
)

_BLOCK = 2**15


def _learn(Q0: Array, Q1: Array, draws: Array, stay: Array, gamma: float, first: int) -> None:
    """Update both actions of every run once for each row of the 32-bit `draws` (steps, 2, runs)."""
    for t in range(len(draws)):
        step = 1 / (1 + (1 - gamma) * (first + t))
        for i in range(len(Q0)):
            a, b = Q0[i], Q1[i]
            future = gamma * (a if a > b else b)
            Q0[i] = a + step * (1 + (future if draws[t, 0, i] < stay else 0.0) - a)
            Q1[i] = b + step * (1 + (future if draws[t, 1, i] < stay else 0.0) - b)


_LEARN = Loop(_learn)


def errors(gamma: float, N: int, runs: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The absolute errors of the model-based estimate and of Q-learning in each run."""
    model = plugin.hard_chain(gamma)
    p, truth = model.P[0, 0, 0], model.optimal_V()[0]
    best = rng.binomial(N, p, (2, runs)).max(axis=0) / N
    Q, block = np.zeros((2, runs)), max(1, _BLOCK // runs)
    for done in range(0, N, block):
        draws = rng.bit_generator.random_raw((min(block, N - done), runs)).view(np.uint32)
        _LEARN.compiled(*Q, draws.reshape(-1, 2, runs), np.uint32(p * 2**32), gamma, done)
    return abs(1 / (1 - gamma * best) - truth), abs(Q.max(axis=0) - truth)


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
