"""The regret of ε-greedy, UCBVI and posterior sampling (PSRL) on RiverSwim.

Six states lie in a row. Swimming left is sure and pays 0.005 at the first; swimming right is hard
and pays 1 at the last. Before each episode an agent plans in its model, breaking ties to the left.
"""

import math
from functools import cache

import numpy as np

from harness import episodic
from harness.arithmetic import Array, exact, floats
from harness.experiments import Plot, progress
from harness.io.output import Report
from harness.numerics.jit import Loop
from harness.simulation import alias_table, draw

STATES, HORIZON = 6, 20
GREEDY, UCBVI, PSRL = range(3)
CHECKPOINTS = (10, 30, 100, 300, 1000, 3000)
_KINDS = ("eps_greedy_stuck", "eps_greedy_early", "eps_greedy_late")
PLOT = Plot("RiverSwim", "episodes", (*_KINDS, "ucbvi", "psrl"), "mean cumulative regret")


def river() -> tuple[Array, Array]:
    """The kernel and the rewards, exactly. Action 0 is left."""
    P, r = np.zeros((STATES, 2, STATES)), np.zeros((STATES, 2))
    for s in range(STATES):
        P[s, 0, max(s - 1, 0)] = 1
    for s in range(1, STATES - 1):
        P[s, 1, s - 1 : s + 2] = 0.05, 0.6, 0.35
    P[0, 1, :2] = P[-1, 1, -2:] = 0.4, 0.6
    r[0, 0], r[-1, 1] = 0.005, 1
    return exact(P), exact(r)


@cache
def optimal_value() -> Array:
    """The exact optimal value of an episode."""
    return episodic.optimal_values(*(episodic.repeat(x, HORIZON) for x in river())).V[0, 0]


def _believe(
    agent: int, counts: Array, r: Array, model: Array, gain: Array, rng: np.random.Generator
) -> None:
    """Fill in the kernel and the rewards in which the agent plans."""
    for s in range(STATES):
        for a in range(2):
            total = 0.0
            for t in range(STATES):
                count = counts[s, a, t]
                model[s, a, t] = rng.standard_gamma(1 + count) if agent == PSRL else count
                total += model[s, a, t]
            for t in range(STATES):
                model[s, a, t] = model[s, a, t] / total if total else 1 / STATES
            gain[s, a] = r[s, a] + (4 / math.sqrt(max(total, 1.0)) if agent == UCBVI else 0.0)


def _backup(P: Array, r: Array, V: Array, j: int, s: int, a: int) -> float:
    future = 0.0
    for t in range(STATES):
        future += P[s, a, t] * V[j + 1, t]
    return r[s, a] + future


def _play(
    agent: int,
    P: Array,
    r: Array,
    table: tuple[Array, Array],
    rng: np.random.Generator,
    values: Array,
) -> None:
    """Fill `values` with the exact value of the policy that the agent plays in each episode."""
    counts, model, gain = np.zeros(P.shape), np.empty(P.shape), np.empty(r.shape)
    planned, true = np.zeros((HORIZON + 1, STATES)), np.zeros((HORIZON + 1, STATES))
    action = np.empty((HORIZON, STATES), np.int64)
    slip = 0.05 if agent == GREEDY else 0.0
    for episode in range(len(values)):
        _believe(agent, counts, r, model, gain, rng)
        for j in range(HORIZON - 1, -1, -1):
            for s in range(STATES):
                left = min(_backup(model, gain, planned, j, s, 0), HORIZON - j)
                right = min(_backup(model, gain, planned, j, s, 1), HORIZON - j)
                a = action[j, s] = 1 if right > left else 0
                planned[j, s] = max(left, right)
                true[j, s] = (1 - slip) * _backup(P, r, true, j, s, a)
                if slip:
                    true[j, s] += slip * _backup(P, r, true, j, s, 1 - a)
        values[episode], s = true[0, 0], 0
        for j in range(HORIZON):
            a = 1 - action[j, s] if rng.random() < slip else action[j, s]
            t = draw(table[0], table[1], 2 * s + a, rng.random())
            counts[s, a, t] += 1
            s = int(t)


_PLAY = Loop(_play, _believe, _backup, draw)


def regrets(agent: int, runs: int, episodes: int, rng: np.random.Generator) -> Array:
    """The regret of each episode of each run."""
    P, r = map(floats, river())
    table, values = alias_table(P.reshape(-1, STATES)), np.empty((runs, episodes))
    for row in values:
        _PLAY.compiled(agent, P, r, table, rng, row)
    return float(optimal_value()) - values


def run(seed: int, runs: int = 5, greedy_runs: int = 40) -> Report:
    """Mean cumulative regret. The runs of ε-greedy are grouped by when they learn to cross."""
    rng = np.random.default_rng(seed)
    agents = progress([(GREEDY, greedy_runs), (UCBVI, runs), (PSRL, runs)], "riverswim")
    greedy, ucbvi, psrl = (regrets(agent, k, CHECKPOINTS[-1], rng) for agent, k in agents)
    # An episode costs about 3.3 before ε-greedy learns to cross, and about 1 after.
    stuck, early = greedy[:, -1] > 2, (greedy[:, 15:] < 2).all(axis=1)
    kinds = zip(_KINDS, (stuck, early, ~stuck & ~early), strict=True)
    groups = {name: greedy[chosen] for name, chosen in kinds} | {"ucbvi": ucbvi, "psrl": psrl}
    curves = {name: x.mean(axis=0).cumsum() for name, x in groups.items() if len(x)}
    return {
        "optimal_value": float(optimal_value()),
        "rows": [
            {
                "episodes": k,
                **{name: curves[name][k - 1] if name in curves else None for name in groups},
            }
            for k in CHECKPOINTS
        ],
        "agents": [
            {"agent": name, "runs": len(groups[name]), "slope": math.log10(curve[-1] / curve[299])}
            for name, curve in curves.items()
        ],
    }
