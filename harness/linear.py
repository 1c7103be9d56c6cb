"""Linear MDPs and LSVI-UCB, as in `Formal.Linear`.

`phi[s, a]` is the feature vector of a pair, with `d` entries. At step `j` of an episode, the pair
leads to `t` with probability `phi[s, a] · mu[j, t]` and pays `phi[s, a] · theta[j]`. The Gram
matrix of some vectors is the identity plus their outer products.
"""

import math
from typing import NamedTuple

import numpy as np

from harness import episodic
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    dot,
    expand,
    eye,
    floats,
    largest,
    like,
    maximum,
    minimum,
    mul_vec,
    sqrt,
    vec_mul,
)
from harness.errors import InputError
from harness.numerics import checks, elimination, lsvi_episodes
from harness.simulation import Seed


class Episodes(NamedTuple):
    """The `states` (…, K, H + 1), `actions` (…, K, H) and `rewards` (…, K, H) of `K` episodes."""

    states: Array
    actions: Array
    rewards: Array


class Runs(NamedTuple):
    """The exact `regret` (runs, K) of each episode's policy, and the `episodes` played."""

    regret: Array
    episodes: Episodes


def _check_axes(key: str, x: Array, *axes: str, batch: bool = False) -> None:
    if x.ndim < len(axes) or (x.ndim > len(axes) and not batch):
        raise InputError(f"{key} has shape {x.shape}; expected {' x '.join(axes)}")
    checks.finite(key, x)


def _check_bonus(beta: Array | float) -> None:
    checks.require("beta", beta, (beta >= 0) & (beta < math.inf), "expected a number, at least 0")


def gram(x: Numbers) -> Array:
    """The Gram matrix (…, d, d) of the vectors `x` (…, k, d)."""
    (x,) = common(x)
    _check_axes("x", x, "vectors", "features", batch=True)
    return eye(x.shape[-1], x) + x.swapaxes(-1, -2) @ x


def potentials(x: Numbers) -> Array:
    """For each of the vectors `x` (…, k, d), its square in the inverse Gram matrix of those before.

    >>> potentials([[1], [1], [1]]).round(3).tolist()
    [1.0, 0.5, 0.333]
    """
    (x,) = common(x)
    _check_axes("x", x, "vectors", "features", batch=True)
    inverse, squares = eye(x.shape[-1], x), x.sum(axis=-1)
    for k in range(x.shape[-2]):
        u = mul_vec(inverse, x[..., k, :])
        squares[..., k] = dot(x[..., k, :], u)
        inverse = inverse - expand(u) * u[..., None, :] / expand(1 + squares[..., k], 2)
    return squares


def potential_bound(d: int, n: int) -> float:
    """`linear.potential`: the most that the `potentials` of `n` vectors in the unit ball total."""
    return checks.count("d", d, 1) * (3 + 4 * math.log(checks.count("n", n, 1)))


def normalised_noise(x: Numbers, noise: Numbers) -> Array:
    """The square of `Σ noise[i] x[i]` in the inverse Gram matrix of `x` (…, k, d)."""
    x, noise = common(x, noise)
    inverse = elimination.inverse(gram(x))
    checks.shape("noise", noise, x.shape[-2])
    checks.finite("noise", noise)
    checks.batches(x=x.shape[:-2], noise=noise.shape[:-1])
    total = vec_mul(noise, x)
    return dot(total, mul_vec(inverse, total))


def _log_inverse(delta: float) -> float:
    checks.require("delta", delta, 0 < delta <= 1, "expected 0 < delta <= 1")
    return -math.log(delta)


def noise_bound(d: int, n: int, delta: float) -> float:
    """`linear.self_normalised`, for `n` vectors in the unit ball and outcomes from 0 to 1."""
    d, n = checks.count("d", d, 1), checks.count("n", n, 1)
    return d * math.log(4 * n) + _log_inverse(delta) / 2


def _log_factor(d: int, H: int, K: int, delta: float) -> float:
    size = 4 * checks.count("d", d, 1) * checks.count("H", H, 1) * checks.count("K", K, 1)
    return math.log(size) + _log_inverse(delta)


def bonus(d: int, H: int, K: int, delta: float) -> float:
    """The `beta` with which `regret_bound` holds."""
    return 8 * math.sqrt(_log_factor(d, H, K, delta)) * d * H


def regret_bound(d: int, H: int, K: int, delta: float) -> float:
    """`linear.lsvi_ucb`: outside probability `delta`, the most regret in `K` episodes."""
    return 36 * _log_factor(d, H, K, delta) * H**2 * d * math.sqrt(d * K)


def lsvi(phi: Numbers, beta: Numbers, data: Episodes) -> episodic.Values:
    """The optimistic values of LSVI-UCB after the episodes `data`, with features `phi` (n, m, d).

    Going backward, step `j` fits the reward plus the next value by ridge regression, adds `beta`
    times each pair's length in the inverse Gram matrix, and clips to [0, H - j].

    >>> once = Episodes(states=[[0, 0]], actions=[[0]], rewards=[[0.5]])
    >>> lsvi([[[1, 0], [0, 1]]], 0, once).Q.tolist()
    [[[0.25, 0.0]]]
    """
    phi, beta, rewards = common(phi, beta, data.rewards)
    _check_axes("phi", phi, "states", "actions", "features")
    _check_axes("rewards", rewards, "episodes", "steps", batch=True)
    _check_bonus(beta)
    (n, m, d), (K, H) = phi.shape, rewards.shape[-2:]
    checks.count("the number of steps", H, 1)
    states = checks.positions("states", data.states, n, "state").astype(int, copy=False)
    actions = checks.positions("actions", data.actions, m, "action")
    checks.shape("states", states, K, H + 1)
    checks.shape("actions", actions, K, H)
    leading = {"states": states, "actions": actions, "rewards": rewards}
    checks.batches(beta=beta.shape, **{key: x.shape[:-2] for key, x in leading.items()})
    batch = np.broadcast_shapes(beta.shape, *(x.shape[:-2] for x in leading.values()))
    states, pairs = np.broadcast_to(states, (*batch, K, H + 1)), phi.reshape(-1, d)
    V, Q = [like(np.zeros((*batch, n)), phi)], []
    for j in reversed(range(H)):
        x = phi[states[..., j], actions[..., j]]
        inverse = elimination.inverse(gram(x))
        width = sqrt(dot(pairs @ inverse, pairs))
        following = np.take_along_axis(V[-1], states[..., j + 1], axis=-1)
        target, x, inverse, features, width, size = common(
            np.add(*common(rewards[..., j], following)), x, inverse, pairs, width, beta
        )
        fit = mul_vec(features, mul_vec(inverse, vec_mul(target, x))) + expand(size) * width
        Q.append(maximum(like(0, fit), minimum(like(H - j, fit), fit)).reshape(*batch, n, m))
        V.append(largest(Q[-1]))
    return episodic.Values(np.stack(common(*V[::-1]), -2), np.stack(common(*Q[::-1]), -3))


class LinearMDP:
    """Features `phi` (n, m, d), with the weights `mu` (H, n, d) and `theta` (H, d) of each step.

    `P` (H, n, m, n) and `r` (H, n, m) are the transitions and rewards, as `episodic` takes them.
    """

    def __init__(self, phi: Numbers, mu: Numbers, theta: Numbers) -> None:
        self.phi, self.mu, self.theta = common(phi, mu, theta)
        _check_axes("phi", self.phi, "states", "actions", "features")
        _check_axes("mu", self.mu, "steps", "states", "features")
        _check_axes("theta", self.theta, "steps", "features")
        (self.states, self.actions, self.d), self.H = self.phi.shape, len(self.mu)
        checks.count("the size of phi", self.phi.size, 1)
        checks.count("the number of steps", self.H, 1)
        checks.shape("mu", self.mu, self.H, self.states, self.d)
        checks.shape("theta", self.theta, self.H, self.d)
        P = self.phi @ self.mu.swapaxes(-1, -2)[:, None]
        # Terms of both signs cancel, which can leave a probability of 0 just below it.
        self.P = P if P.dtype == object else np.where((P < 0) & (P > -checks.ROUNDING), 0, P)
        self.r = mul_vec(self.phi, self.theta[:, None])
        checks.kernel("(phi · mu)", self.P)

    def simulate(
        self, beta: float, episodes: int, runs: int = 1, start: int = 0, seed: Seed = 0
    ) -> Runs:
        """Independent runs of LSVI-UCB from the state `start`, in floats.

        Each episode plays the first best action of `lsvi` on the episodes before it.
        """
        K, runs = checks.count("episodes", episodes, 0), checks.count("runs", runs, 1)
        start = checks.count("start", start, 0)
        checks.require("start", start, start < self.states, "there is no such state")
        _check_axes("beta", floats(beta))
        _check_bonus(beta)
        P, r, rng = floats(self.P), floats(self.r), np.random.default_rng(seed)
        model = floats(self.phi), floats(self.mu), P, r
        values, *played = lsvi_episodes.play(*model, float(beta), start, runs, K, rng)
        best = episodic.optimal_values(P, r).V[0, start]
        return Runs(best - values, Episodes(*played))


def random_mixture(states: int, actions: int, d: int, H: int, seed: Seed = 0) -> LinearMDP:
    """A model that meets the assumptions of `regret_bound`, as in `linear.witness`.

    Each feature vector, and each of the `d` laws that it mixes, is a uniformly random distribution.
    """
    sizes = {"states": states, "actions": actions, "d": d, "H": H}
    n, m, d, H = (checks.count(key, size, 1) for key, size in sizes.items())
    rng = np.random.default_rng(seed)
    phi, laws = rng.dirichlet(np.ones(d), (n, m)), rng.dirichlet(np.ones(n), (H, d))
    return LinearMDP(phi, laws.swapaxes(1, 2), rng.random((H, d)))
