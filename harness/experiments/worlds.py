"""Small decision processes with known answers, and logs simulated from them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from harness import dq
from harness.arithmetic import Array
from harness.drl import Transitions
from harness.estimation.outcomes import END
from harness.mdp import MDP
from harness.numerics.jit import Loop
from harness.simulation import STEP_SECONDS, alias_table, choose, draw

#: A probability, a next state or `END`, and a reward.
Outcome = tuple[float, int, float]


def _roll(
    cut: Array, alias: Array, following: Array, starts: Array, horizon: int, uniforms: Array
) -> tuple[Array, Array]:
    """Each step's state and outcome. An episode begins after an end, or after `horizon` steps."""
    states, outcomes = np.empty(len(uniforms), np.int64), np.empty(len(uniforms), np.int64)
    s, age, episode = END, 0, 0
    for t in range(len(uniforms)):
        if s == END or age == horizon:
            s, age, episode = starts[episode % len(starts)], 0, episode + 1
        states[t], outcomes[t] = s, draw(cut, alias, s, uniforms[t])
        s, age = following[s, outcomes[t]], age + 1
    return states, outcomes


_ROLL = Loop(_roll, draw)


class World(NamedTuple):
    """The `chance`, next state and `reward` (n, m, k) of each outcome of each state and action."""

    chance: Array
    following: Array
    reward: Array

    def log(
        self, policy: Array, start: Array, rows: int, horizon: int, rng: np.random.Generator
    ) -> Transitions:
        """Episodes from the law `start`, cut after `horizon` steps. With 1, independent rows."""
        n, _, k = self.chance.shape
        table = alias_table((self.chance * policy[..., None]).reshape(n, -1))
        following, reward = self.following.reshape(n, -1), self.reward.reshape(n, -1)
        episodes = rows if (following == END).any() else -(-rows // horizon)
        starts = choose(start[None], np.zeros(episodes, int), rng)
        roll = _ROLL.for_job(STEP_SECONDS * rows)
        s, outcome = roll(*table, following, starts, horizon, rng.random(rows))
        return Transitions(s, outcome // k, reward[s, outcome], following[s, outcome])

    def value(self, policy: Array, start: Array, gamma: float) -> float:
        """`ρ`, the normalized value of a policy."""
        n, m, _ = self.chance.shape
        P, r = np.zeros((n + 1, m, n + 1)), np.zeros((n + 1, m))
        np.add.at(P, (*np.indices(self.chance.shape)[:2], self.following), self.chance)
        P[END, :, END], r[:END] = 1, (self.chance * self.reward).sum(axis=-1)
        return float((1 - gamma) * start @ MDP(P, r, gamma).V(np.vstack([policy, policy[0]]))[:END])

    def effects(self, p: float) -> dq.Effects:
        """The true effects of action 1 against action 0, when it is taken with probability `p`."""
        from scipy import sparse

        n, _, k = self.chance.shape
        s = np.repeat(np.arange(n), k)
        P0, P1 = (
            sparse.csr_array((self.chance[:, a].ravel(), (s, self.following[:, a].ravel())), (n, n))
            for a in (0, 1)
        )
        r0, r1 = (self.chance * self.reward).sum(axis=-1).T
        return dq.sparse_effects(P0, P1, r0, r1, p)


def world(states: int, actions: int, outcomes: Callable[[int, int], Iterable[Outcome]]) -> World:
    """The world in which a state and an action have these outcomes, equally many for each."""
    table = np.array([[list(outcomes(s, a)) for a in range(actions)] for s in range(states)], float)
    return World(table[..., 0], table[..., 1].astype(int), table[..., 2])


def random_world(states: int, rate: float, rng: np.random.Generator) -> World:
    """Two actions, random steps, and rewards of 0 or 1 whose means are uniform up to `2 × rate`."""
    P = rng.dirichlet(np.ones(states), (states, 2))
    mean = rng.uniform(0, 2 * rate, (states, 2))
    return world(
        states,
        2,
        lambda s, a: [
            (P[s, a, t] * chance, t, reward)
            for t in range(states)
            for reward, chance in enumerate((1 - mean[s, a], mean[s, a]))
        ],
    )


def corridor(length: int) -> World:
    """Action 1 hurries: it moves on more often, and falls more often. The far end pays 1."""

    def outcomes(s: int, a: int) -> list[Outcome]:
        forward, fall = ((0.3, 0.02), (0.6, 0.06))[a]
        onward = (forward, s + 1, 0) if s + 1 < length else (forward, END, 1)
        return [onward, (fall, END, 0), (1 - forward - fall, max(s - 1, 0), 0)]

    return world(length, 2, outcomes)


def churn(rate: float) -> World:
    """State 0 pays 1 and is left with probability `rate`, for state 1, which pays 0 for ever."""
    return world(2, 2, lambda s, a: [(1 - rate, s, 1 - s), (rate, 1, 1 - s)])


def marketplace(listings: int) -> World:
    """The marketplace of `examples/marketplace.py`, in which a booking pays 1."""

    def outcomes(s: int, a: int) -> list[Outcome]:
        appeal = (2, 2.5)[a]
        booked, freed = appeal * s / (listings + appeal * s) / 2, (listings - s) / listings / 2
        down, up = max(s - 1, 0), min(s + 1, listings)
        return [(booked, down, 1), (freed, up, 0), (1 - booked - freed, s, 0)]

    return world(listings + 1, 2, outcomes)
