"""Natural policy gradient and LSVI-UCB, beside vectorised NumPy.

The peers run the same algorithms on the whole batch at once. That of LSVI-UCB also updates its
inverses and widths by rank one. Timing and the comparison of the answers are those of `speed`.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from speed import Row, compare
from threadpoolctl import threadpool_limits

from harness import episodic, linear, policy
from harness.arithmetic import Array
from harness.mdp import MDP

GAMMA, TAU, ETA = 0.9, 0.1, 0.1


def numpy_npg(P: Array, r: Array, steps: int) -> Array:
    """The policies (b, n, m) after `steps` steps from the uniform one."""
    b, n, m = r.shape
    rate, pairs, ones = ETA / (1 - GAMMA), P.reshape(b, n * m, n), np.ones((m, 1))
    pi, log_pi = np.full(r.shape, 1 / m), np.full(r.shape, -np.log(m))
    for _ in range(steps):
        system = np.eye(n) - GAMMA * (pi[:, :, None] @ P)[:, :, 0]
        V = np.linalg.solve(system, (pi * (r - TAU * log_pi)) @ ones)
        logits = (1 - rate * TAU) * log_pi + rate * (r + GAMMA * (pairs @ V).reshape(r.shape))
        logits -= logits.max(axis=-1, keepdims=True)
        weights = np.exp(logits)
        total = weights @ ones
        pi, log_pi = weights / total, logits - np.log(total)
    return pi


def numpy_lsvi(model: linear.LinearMDP, beta: float, episodes: int, runs: int) -> Array:
    """The regret (runs, episodes) of each episode."""
    n, m, d, H = model.states, model.actions, model.d, model.H
    rng, run, state = np.random.default_rng(0), np.arange(runs), np.arange(n)
    features, cumulative = model.phi.reshape(-1, d).T.copy(), model.P.cumsum(axis=-1)
    inverse = np.tile(np.eye(d), (H, runs, 1, 1))
    widths = np.tile((features**2).sum(axis=0), (H, runs, 1))
    paid, arrivals = np.zeros((H, runs, d, 1)), np.zeros((H, runs, d, n))
    action, values = np.empty((H, runs, n), int), np.empty((runs, episodes))
    for episode in range(episodes):
        planned = true = np.zeros((runs, n))
        for j in reversed(range(H)):
            w = inverse[j] @ (paid[j] + arrivals[j] @ planned[..., None])
            Q = (w[..., 0] @ features + beta * np.sqrt(widths[j])).clip(0, H - j)
            action[j] = Q.reshape(runs, n, m).argmax(axis=-1)
            chosen = run[:, None] * (n * m) + state * m + action[j]
            planned = Q.take(chosen)
            true = ((model.theta[j] + true @ model.mu[j]) @ features).take(chosen)
        values[:, episode], s = true[:, 0], np.zeros(runs, int)
        for j in range(H):
            a = action[j, run, s]
            x, reward = model.phi[s, a], model.r[j, s, a]
            s = (cumulative[j, s, a] > rng.random((runs, 1))).argmax(axis=-1)
            paid[j, ..., 0] += reward[:, None] * x
            arrivals[j, run, :, s] += x
            u = np.einsum("rik,rk->ri", inverse[j], x)
            u /= np.sqrt(1 + np.einsum("ri,ri->r", x, u))[:, None]
            inverse[j] -= u[:, :, None] * u[:, None, :]
            widths[j] -= (u @ features) ** 2
    return episodic.optimal_values(model.P, model.r).V[0, 0] - values


def _npg(P: Array, r: Array, steps: int) -> Array:
    model = MDP(P, r, GAMMA)
    return policy.npg(model, model.uniform(), TAU, ETA, steps)


def _lsvi(model: linear.LinearMDP, beta: float, episodes: int, runs: int) -> Array:
    return model.simulate(beta, episodes, runs).regret


def rows() -> Iterator[Row]:
    """Each comparison in turn."""
    rng = np.random.default_rng(0)
    with threadpool_limits(1):
        for b, n, m, steps, stay in (
            (1, 10, 4, 5000, 0),
            (2000, 3, 2, 100, 0),
            (1000, 10, 4, 50, 0),
            (1, 100, 4, 500, 0),
            (1, 100, 4, 500, 0.9),
        ):
            P = stay * np.eye(n)[:, None] + (1 - stay) * rng.dirichlet(np.ones(n), (b, n, m))
            job = P, rng.random((b, n, m)), steps
            work = f"NPG, {b:,} × {steps:,} steps, {n} states, {m} actions"
            work += ", slow mixing" if stay else ""
            yield compare(work, "NumPy", partial(_npg, *job), partial(numpy_npg, *job))
        for runs, K, n, d in (
            (1, 2000, 20, 4),
            (20, 1000, 20, 4),
            (500, 200, 20, 4),
            (20, 300, 200, 8),
        ):
            job = linear.random_mixture(n, 3, d, 3, rng), 1.0, K, runs
            work = f"LSVI-UCB, {runs:,} × {K:,} episodes, {n} states, d = {d}"
            ours, theirs = partial(_lsvi, *job), partial(numpy_lsvi, *job)
            yield compare(work, "NumPy", ours, theirs, np.mean, 0.2)
