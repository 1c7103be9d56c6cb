"""Planning, Q-learning and offline learning, beside vectorised NumPy.

The method is that of `speed`. Each peer gets the data in the layout that suits it.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from speed import Row, compare
from threadpoolctl import threadpool_limits

from harness import generative, offline
from harness.arithmetic import Array
from harness.mdp import MDP

GAMMA = 0.9


def _model(n: int, m: int) -> MDP:
    """Each pair leads mostly to a few states, so that the best action is not just the best paid."""
    rng = np.random.default_rng(0)
    return MDP(rng.dirichlet(np.full(n, 1 / n), (n, m)), rng.random((n, m)), GAMMA)


def _policy_iteration(P: Array, r: Array) -> Array:
    """The optimal action values of a batch, with one batched solve in each step."""
    runs, n = P.shape[:2]
    r, run, state = np.broadcast_to(r, P.shape[:3]), np.arange(runs)[:, None], np.arange(n)
    policy = r.argmax(axis=-1)
    while True:
        chosen = run, state, policy
        V = np.linalg.solve(np.eye(n) - GAMMA * P[chosen], r[chosen][..., None])
        Q = r + GAMMA * (P.reshape(runs, -1, n) @ V).reshape(r.shape)
        best = Q.argmax(axis=-1)
        if (Q[run, state, best] - Q[chosen]).max() < 1e-12:
            return Q
        policy = best


def _plan(counts: Array, r: Array) -> Array:
    return _policy_iteration(counts / counts.sum(axis=-1, keepdims=True), r)


def _pessimistic(counts: Array, r: Array, penalty: float) -> Array:
    counts = np.pad(counts, [(0, 0), (0, 0), (0, 1), (0, 0)])
    visits = counts.sum(axis=-1)
    seen, visits = visits > 0, np.maximum(visits, 1)
    P = np.where(seen[..., None], counts / visits[..., None], np.eye(len(r))[:, None])
    rewards = np.where(seen, np.pad(r, [(0, 0), (0, 1)]) - penalty / visits, 0)
    return _policy_iteration(P, rewards)[..., :-1]


def _at(V: Array, x: Array) -> Array:
    """`V` (n, runs) at the next states `x` (…, runs)."""
    runs = V.shape[1]
    return V.take(x.astype(np.intp) * runs + np.arange(runs))


def _steps(Q: Array, x: Array, r: Array) -> Array:
    """Q-learning on tables (m, n, runs), for next states (T, m, n, runs)."""
    for t, next_states in enumerate(x):
        Q += (r + GAMMA * _at(Q.max(axis=0), next_states) - Q) / (1 + (1 - GAMMA) * t)
    return Q


def _q_learning(x: Array, r: Array) -> Array:
    return _steps(np.zeros(x.T.shape[1:]), x.T, r.T[..., None]).T


def _variance_reduced(x: Array, r: Array, N: int, T: int) -> Array:
    Q = np.zeros(x.T.shape[1:])
    for epoch in x.T.reshape(-1, N + T, *Q.shape):
        V = Q.max(axis=0)
        shaped = r.T[..., None] + GAMMA * sum(_at(V, y) for y in epoch[:N]) / N - V
        Q = V + _steps(Q - V, epoch[N:], shaped)
    return Q.T


def _fitted_q(data: Array, F: Array, r: Array, K: int) -> Array:
    """Least squares on each pair's mean target, which is far faster than on the transitions."""
    pairs, positions = data[:, 0] * r.shape[1] + data[:, 1], [0]
    visits, members = np.bincount(pairs, minlength=r.size), F.reshape(len(F), -1)
    for _ in range(K):
        ahead = np.bincount(pairs, F[positions[-1]].max(axis=1)[data[:, 2]], r.size)
        targets = r.ravel() + GAMMA * ahead / np.maximum(visits, 1)
        positions.append(np.argmin((members - targets) ** 2 @ visits))
    return np.array(positions)


def _planning() -> Iterator[Row]:
    for runs, n, m in ((30_000, 5, 3), (2000, 20, 4)):
        model, of = _model(n, m), f"{runs:,} data sets, {n} states, {m} actions"
        counts = generative.sample_counts(model, 20, runs)
        ours = partial(generative.empirical_Q, counts, model.r, GAMMA)
        yield compare(f"planning, {of}", "NumPy", ours, partial(_plan, counts, model.r))
        counts = offline.sample_counts(model, np.full((n, m), 1 / (n * m)), 10 * n * m, runs)
        ours = partial(offline.pessimistic_Q, counts, model.r, GAMMA, 1.0)
        theirs = partial(_pessimistic, counts, model.r, 1.0)
        yield compare(f"pessimistic planning, {of}", "NumPy", ours, theirs, lambda Q: Q + 10)


def _learning() -> Iterator[Row]:
    for runs, T, n, m in ((1, 30_000, 20, 4), (100, 6000, 5, 3), (1000, 600, 10, 4)):
        model = _model(n, m)
        x, of = (
            generative.sample(model, T, runs),
            f"{runs:,} × {T:,} steps, {n} states, {m} actions",
        )
        ours = partial(generative.q_learning, x, model.r, GAMMA)
        yield compare(f"Q-learning, {of}", "NumPy", ours, partial(_q_learning, x, model.r))
        sizes = T // 6, T // 6
        ours = partial(generative.variance_reduced, x, model.r, GAMMA, *sizes)
        theirs = partial(_variance_reduced, x, model.r, *sizes)
        yield compare(f"variance reduction, {of}", "NumPy", ours, theirs)


def _fitting() -> Iterator[Row]:
    for N, size, K in ((10**6, 100, 50), (10**5, 10_000, 50)):
        model, rng = _model(20, 4), np.random.default_rng(1)
        # Members of every scale between 0 and the optimum, so that the iterates climb.
        F = np.linspace(0, 1, size)[:, None, None] * model.optimal_Q()
        F += 0.1 * rng.random(F.shape)
        data = offline.sample(model, np.full((20, 4), 1 / 80), N)
        ours = partial(offline.fitted_q, data, F, model.r, GAMMA, K)
        work = f"fitted Q-iteration, {N:,} transitions, {size:,} members, {K} steps"
        yield compare(work, "NumPy", ours, partial(_fitted_q, data, F, model.r, K))


def rows() -> Iterator[Row]:
    """Each comparison in turn."""
    with threadpool_limits(1):
        for group in (_planning, _learning, _fitting):
            yield from group()
