"""Exploring agents, beside NumPy.

The peer plays the same agent, vectorised over states and actions, and like ours it evaluates a
policy only when it has changed. A run is sequential, so neither side can vectorise over episodes.
Both draw the same random numbers, except in PSRL, where ours leaves out the rows that it does not
need. There the mean regrets of further runs, which are not timed, are compared.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from speed import Row, compare
from threadpoolctl import threadpool_limits

from harness import online
from harness.arithmetic import Array
from harness.experiments import riverswim
from harness.simulation import _TICKS

LEVEL, EPSILON = 1, 0.1  # At the proved level, runs this short would leave every value at its cap.
#: Rounding can break a tie differently, after which the two runs part.
TOLERANCE = 0.1
#: Where the draws differ, the means of so many runs must agree within so many standard errors.
RUNS, STANDARD_ERRORS = 12, 4
AGENTS: dict[str, online.Agent] = {
    "ε-greedy": online.EpsilonGreedy(EPSILON),
    "UCBVI, Hoeffding": online.UCBVI("hoeffding", L=LEVEL),
    "UCBVI, Bernstein": online.UCBVI("bernstein", L=LEVEL),
    "Q-learning": online.QLearning(L=LEVEL),
    "PSRL, Dirichlet": online.DirichletPSRL(),
}


def _plan(name: str, counts: Array, r: Array, horizon: int, rng: np.random.Generator) -> Array:
    visits = counts.sum(axis=-1)
    unseen, n = visits == 0, np.maximum(visits, 1)
    model = rng.standard_gamma(1 + counts) if "PSRL" in name else counts + unseen[..., None]
    model = (model / model.sum(axis=-1, keepdims=True)).reshape(-1, len(r))
    if "Hoeffding" in name:
        r = r + horizon * (np.ceil(np.sqrt(n * LEVEL / 2)) / n + unseen)
    elif "Bernstein" in name:
        r = r + horizon * (5 * LEVEL / n + unseen)
    V, states, policy = np.zeros(len(r)), np.arange(len(r)), np.empty((horizon, len(r)), int)
    for j in reversed(range(horizon)):
        mean = (model @ V).reshape(r.shape)
        Q = r + mean
        if "Bernstein" in name:
            variance = np.maximum((model @ V**2).reshape(r.shape) - mean**2, 0)
            Q += np.ceil(np.sqrt(2 * LEVEL * n * variance)) / n
        Q = np.minimum(Q, horizon - j)
        policy[j] = Q.argmax(axis=1)
        V = Q[states, policy[j]]
    return policy


def _value(P: Array, r: Array, policy: Array, epsilon: float) -> float:
    V, states, rows = np.zeros(len(r)), np.arange(len(r)), P.reshape(-1, len(r))
    for actions in policy[::-1]:
        Q = r + (rows @ V).reshape(r.shape)
        V = Q[states, actions]
        if epsilon:
            V = (1 - epsilon) * V + epsilon * Q.mean(axis=1)
    return float(V[0])


def peer(name: str, task: online.Task, episodes: int, seed: int = 0) -> Array:
    """The regret of each episode of one run from state 0, in NumPy."""
    rng, P, r, H = np.random.default_rng(seed), task.P[0], task.r[0], task.horizon
    counts, epsilon, m = np.zeros(P.shape), EPSILON * (name == "ε-greedy"), task.actions
    slip, cut, alias = epsilon * (m - 1) / m, task.world.cut.tolist(), task.world.alias.tolist()
    Q, visits = np.full((H + 1, *r.shape), float(H)), np.zeros((H, *r.shape))
    Q[H], played, values, steps = 0, None, [], np.arange(H)
    for _ in range(episodes):
        policy = Q[:H].argmax(axis=2) if name == "Q-learning" else _plan(name, counts, r, H, rng)
        changed = not np.array_equal(policy, played)
        values.append(_value(P, r, policy, epsilon) if changed else values[-1])
        played, path, actions = policy, [0], []
        for row, (u, v) in zip(policy.tolist(), rng.random((H, 2)).tolist(), strict=True):
            actions.append((row[path[-1]] + (1 + int(u / slip * (m - 1)) if u < slip else 0)) % m)
            pair, column = path[-1] * m + actions[-1], int(v := v * task.states)
            path.append(alias[pair][column][v * _TICKS >= cut[pair][column]])
        s, a, t = np.array(path[:-1]), np.array(actions), np.array(path[1:])
        if name == "Q-learning":
            visits[steps, s, a] = n = visits[steps, s, a] + 1
            bonus = np.ceil(np.sqrt(128 * H**3 * LEVEL * n)) / (16 * n)
            target = r[s, a] + np.minimum(Q[steps + 1, t].max(axis=1), H) + bonus
            Q[steps, s, a] += (H + 1) / (H + n) * (target - Q[steps, s, a])
        else:
            np.add.at(counts, (s, a, t), 1)
    return task.regret(np.array(values))


def _random(states: int, actions: int, successors: int, horizon: int) -> online.Task:
    rng, P = np.random.default_rng(0), np.zeros((states, actions, states))
    P[..., :successors] = rng.dirichlet(np.ones(successors), (states, actions))
    return online.Task(rng.permuted(P, axis=-1), rng.random((states, actions)), horizon)


TASKS: dict[str, Callable[[], online.Task]] = {
    "RiverSwim": riverswim.task,
    "10 states, 3 actions, dense, H = 10": partial(_random, 10, 3, 10, 10),
    "50 states, 4 actions, 3 successors, H = 10": partial(_random, 50, 4, 3, 10),
}


def _check_mean_regrets(name: str, task: online.Task, episodes: int) -> None:
    ours = AGENTS[name].regrets(task, episodes, RUNS).sum(axis=1)
    theirs = np.array([peer(name, task, episodes, seed).sum() for seed in range(1, RUNS + 1)])
    error = np.sqrt((ours.var(ddof=1) + theirs.var(ddof=1)) / RUNS)
    np.testing.assert_allclose(ours.mean(), theirs.mean(), 0, STANDARD_ERRORS * error, err_msg=name)


def rows(episodes: int = 2000) -> Iterator[Row]:
    """Each agent on each task. The total regrets of the two sides are compared."""
    with threadpool_limits(1):
        for title, make in TASKS.items():
            for name, agent in AGENTS.items():
                task = make()
                ours, theirs = (
                    partial(agent.regrets, task, episodes),
                    partial(peer, name, task, episodes),
                )
                same_draws = not isinstance(agent, online.DirichletPSRL)
                if not same_draws:
                    _check_mean_regrets(name, task, episodes)
                summary = np.sum if same_draws else np.size
                yield compare(f"{name}; {title}", "NumPy", ours, theirs, summary, TOLERANCE)
