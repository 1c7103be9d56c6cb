"""Straightforward NumPy versions of the work that `speed` measures."""

import numpy as np

from harness.arithmetic import Array
from harness.experiments import horizon as horizon_experiment


def stationary(P: Array) -> Array:
    """One batched solve, with the last equation replaced by the total."""
    n = P.shape[-1]
    A = P.swapaxes(-1, -2) - np.eye(n)
    A[..., -1, :] = 1
    return np.linalg.solve(A, np.eye(n)[-1])


def value(P: Array, r: Array, gamma: float) -> Array:
    """One batched solve."""
    return np.linalg.solve(np.eye(P.shape[-1]) - gamma * P, r[..., None])[..., 0]


def td(
    P: Array, reward: Array, phi: Array, gamma: float, R: float, alpha: float, T: int, runs: int
) -> Array:
    """The mean iterate of projected TD(0), vectorised over paths."""
    rng, cdf = np.random.default_rng(0), P.cumsum(axis=1)
    s = rng.choice(len(P), runs, p=stationary(P))
    theta, total = np.zeros((2, runs, phi.shape[1]))
    for _ in range(T):
        total += theta
        t = (rng.random((runs, 1)) > cdf[s, :-1]).sum(axis=1)
        here = phi[s]
        error = reward[s, t] + np.einsum("pi,pi->p", gamma * phi[t] - here, theta)
        theta += (alpha * error)[:, None] * here
        theta *= (R / np.maximum(np.sqrt(np.einsum("pi,pi->p", theta, theta)), R))[:, None]
        s = t
    return total / T


def horizon(N: int, runs: int) -> Array:
    """The two mean errors at each discount, vectorised over runs and actions."""
    rng, means = np.random.default_rng(0), []
    for gamma in horizon_experiment.GAMMAS:
        p, h, Q = (4 * gamma - 1) / (3 * gamma), 1 - gamma, np.zeros((2, runs))
        for t in range(N):
            Q += (1 + gamma * (rng.random((2, runs)) < p) * Q.max(axis=0) - Q) / (1 + h * t)
        model_based = 1 / (1 - gamma * rng.binomial(N, p, (2, runs)).max(axis=0) / N)
        means.append([abs(x - 3 / (4 * h)).mean() for x in (model_based, Q.max(axis=0))])
    return np.array(means)
