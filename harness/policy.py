"""Policy optimisation in a discounted `MDP`, as in `Formal.Policy`.

At the temperature `tau` a policy earns `r - tau log π`. Its soft value is `soft_V`, and `soft_Q`
leaves out the bonus of the first action. `theta[s, a]` are the logits of a softmax policy.
"""

from typing import NamedTuple

import numpy as np

from harness import mdp
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    dot,
    exp,
    expand,
    floats,
    is_exact,
    largest,
    like,
    log,
    sup_norm,
    vec_mul,
)
from harness.mdp import MDP
from harness.numerics import checks, natural_gradient


class SoftOptimum(NamedTuple):
    """The soft optimal values `V` (…, n) and `Q` (…, n, m), and their `policy` (…, n, m)."""

    V: Array
    Q: Array
    policy: Array


def _check_temperature(tau: Array) -> None:
    checks.finite("tau", tau)
    checks.require("tau", tau, tau > 0, "expected a positive temperature")


def _check_table(key: str, model: MDP, table: Array, **scalars: Array) -> None:
    checks.shape(key, table, model.states, model.actions)
    checks.finite(key, table)
    shapes = {"P": model.P.shape[:-3], "r": model.r.shape[:-2], "gamma": model.gamma.shape}
    shapes |= {key: table.shape[:-2]} | {name: x.shape for name, x in scalars.items()}
    checks.batches(**shapes)


def _log_softmax(logits: Array) -> Array:
    # A shift of each row changes nothing, and prevents overflow.
    shifted = logits if is_exact(logits) else logits - expand(largest(logits))
    return np.subtract(*common(shifted, expand(log(exp(shifted).sum(axis=-1)))))


def softmax(theta: Numbers) -> Array:
    """The distributions proportional to `exp(theta)`, along the last axis.

    >>> softmax([1000, 1000]).tolist()
    [0.5, 0.5]
    """
    (theta,) = common(theta)
    checks.finite("theta", theta)
    return exp(_log_softmax(theta))


def smooth_max(q: Numbers, tau: Numbers) -> Array:
    """`tau log Σ exp(q / tau)` along the last axis of `q`."""
    q, tau = common(q, tau)
    checks.finite("q", q)
    _check_temperature(tau)
    q, tau, log_policy = common(q, tau, _log_softmax(q / expand(tau)))
    return largest(q) - tau * largest(log_policy)


def _soft_V(model: MDP, policy: Array, log_policy: Array, tau: Array) -> Array:
    P, r, policy, log_policy, tau = common(model.P, model.r, policy, log_policy, tau)
    reward = dot(policy, r - expand(tau, 2) * log_policy)
    return mdp.value(vec_mul(policy, P), reward, model.gamma, check=False)


def soft_V(model: MDP, policy: Numbers, tau: Numbers) -> Array:
    """The regularised value of each state (…, n). An action that is never played adds nothing."""
    policy, tau, _ = common(policy, tau, model.P)
    _check_table("policy", model, policy, tau=tau)
    checks.distributions("policy", policy)
    _check_temperature(tau)
    return _soft_V(model, policy, log(np.where(policy == 0, policy + 1, policy)), tau)


def soft_Q(model: MDP, policy: Numbers, tau: Numbers) -> Array:
    """The regularised value of each state and first action (…, n, m)."""
    return model.backup(soft_V(model, policy, tau))


def soft_optimum(model: MDP, tau: Numbers) -> SoftOptimum:
    """The solution of the soft Bellman equation, in floats, by soft policy iteration.

    That is Newton's method. Each step raises the values, so it ends when only rounding is left.

    >>> bandit = MDP([[[1], [1]]], [[0, 0]], 0.5)
    >>> soft_optimum(bandit, 1 / np.log(2)).V.round(12).tolist()
    [2.0]
    """
    model, tau = MDP(floats(model.P), floats(model.r), floats(model.gamma)), floats(tau)
    V = soft_V(model, model.uniform(), tau)
    while True:
        log_policy = _log_softmax(model.backup(V) / expand(tau, 2))
        improved = _soft_V(model, exp(log_policy), log_policy, tau)
        rounding = 8 * np.finfo(float).eps * sup_norm(improved)
        if not (largest(improved - V) > rounding).any():
            Q = model.backup(improved)
            return SoftOptimum(improved, Q, softmax(Q / expand(tau, 2)))
        V = np.maximum(V, improved)


def _npg_arguments(model: MDP, policy: Numbers, tau: Numbers, eta: Numbers) -> list[Array]:
    """`P`, `r`, `gamma`, the logarithm of the policy, `tau` and `eta`, checked and of one kind."""
    policy, tau, eta, gamma = common(policy, tau, eta, model.gamma)
    _check_table("policy", model, policy, tau=tau, eta=eta)
    checks.distributions("policy", policy)
    checks.require("policy", policy, policy > 0, "every action needs a positive probability")
    _check_temperature(tau)
    step, most = np.broadcast_arrays(eta, (1 - gamma) / tau)
    # In floats, 1 - gamma may fall short of the decimal that was meant, by the rounding of gamma.
    slack = 0 if is_exact(most) else np.finfo(float).eps / tau
    expected = "expected 0 < eta <= (1 - gamma) / tau"
    checks.require("eta", step, (step > 0) & (step <= most + slack), expected)
    return common(model.P, model.r, gamma, log(policy), tau, eta)


def npg(model: MDP, policy: Numbers, tau: Numbers, eta: Numbers, steps: int) -> Array:
    """The policy after `steps` steps of natural policy gradient with entropy, from `policy`.

    A step makes the policy proportional to `π^(1 - eta tau / (1 - γ)) exp(eta soft_Q / (1 - γ))`.

    >>> bandit = MDP([[[1], [1]]], [[np.log(3), 0]], 0.5)
    >>> npg(bandit, bandit.uniform(), tau=1, eta=0.5, steps=1).round(12).tolist()
    [[0.75, 0.25]]
    """
    P, r, gamma, logits, tau, eta = _npg_arguments(model, policy, tau, eta)
    steps = checks.count("steps", steps, 0)
    if (moved := natural_gradient.ascend(P, r, gamma, logits, tau, eta, steps)) is not None:
        return softmax(moved)
    rate = expand(eta / (1 - gamma), 2)
    for _ in range(steps):
        log_policy = _log_softmax(logits)
        Q = model.backup(_soft_V(model, exp(log_policy), log_policy, tau))
        logits = (1 - rate * expand(tau, 2)) * log_policy + rate * Q
    return softmax(logits)


def npg_bound(model: MDP, policy: Numbers, tau: Numbers, eta: Numbers, steps: int) -> Array:
    """What `policy.entropy_npg` allows the soft value of `npg` to lose in any state, as a float.

    The theorem needs rewards in [0, 1].
    """
    _, r, _, log_policy, tau, eta = map(floats, _npg_arguments(model, policy, tau, eta))
    checks.require("r", r, (r >= 0) & (r <= 1), "the bound needs rewards from 0 to 1")
    distance = soft_optimum(model, tau).Q - expand(tau, 2) * log_policy
    return (1 - eta * tau) ** checks.count("steps", steps, 0) * largest(largest(distance))


def advantage(model: MDP, policy: Numbers) -> Array:
    """What each first action gains over following the policy (…, n, m)."""
    V = model.V(policy)
    return model.backup(V) - expand(V)


def gradient(model: MDP, theta: Numbers, start: Numbers) -> Array:
    """The gradient (…, n, m) in `theta` of the value of `softmax(theta)` from the law `start`.

    >>> gradient(MDP([[[1], [1]]], [[1, 0]], 0.5), [[0, 0]], [1]).tolist()
    [[0.5, -0.5]]
    """
    theta, _ = common(theta, model.P)
    _check_table("theta", model, theta)
    policy, gamma = common(softmax(theta), model.gamma)
    horizon = like(1, gamma) / (1 - gamma)
    return model.occupancy(policy, start) * advantage(model, policy) * expand(horizon, 2)
