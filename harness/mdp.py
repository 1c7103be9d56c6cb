"""Finite discounted MDPs, as in `Formal.MDP`.

`P[s, a, t]` is the probability that action `a` leads from `s` to `t`, `r[s, a]` is its reward, and
`policy[s, a]` its probability. The library defines a value as the series `Σ γᵗ E r_t`, and proves
it equal to `(I - γP)⁻¹ r` in `plugin.matrix_form`.
"""

from collections.abc import Iterator

import numpy as np

from harness import chain
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    dot,
    exp,
    expand,
    eye,
    floats,
    is_exact,
    is_sparse,
    largest,
    like,
    log,
    mul_vec,
    sup_norm,
    vec_mul,
)
from harness.errors import InputError
from harness.numerics import checks, elimination, solvers, sparse

#: In floats, an action must win by this share of the largest value to replace the present one.
_LEAST_GAIN = 8 * np.finfo(float).eps


def discounted(P: Array, B: Array, gamma: Array) -> Array:
    """`(I - γP)⁻¹ B` for arrays of one kind that are already checked."""
    leave = np.broadcast_to(expand(1 - gamma), (*np.shape(gamma), P.shape[-1]))
    return elimination.accumulate(P, leave, B, scale=gamma)


def resolvent(P: Numbers, gamma: Numbers) -> Array:
    """`(I - γP)⁻¹` for chains `P` (…, n, n)."""
    P, gamma = common(P, gamma)
    checks.stochastic("P", P)
    checks.discount(gamma)
    return discounted(P, eye(P.shape[-1], P), gamma)


def _one_model(r: Numbers, gamma: Numbers, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """The checked rewards and discount that go with a sparse matrix: floats, and no batch."""
    r, gamma = floats(r), floats(gamma)
    checks.shape("r", r, *shape)
    if r.shape != shape or gamma.ndim:
        raise InputError("a sparse P takes one r and one gamma, not a batch")
    checks.finite("r", r)
    checks.discount(gamma)
    return r, gamma


def value(P: Numbers, r: Numbers, gamma: Numbers, *, check: bool = True) -> Array:
    """The discounted value (…, n) of the chain `P` (…, n, n) with rewards `r` (…, n).

    One chain may be a SciPy sparse matrix.
    `check=False` is for arguments that are made from checked ones, and may have more rounding.

    >>> value([[0.5, 0.5], [0, 1]], [1, 0], 0.4).tolist()
    [1.25, 0.0]
    """
    if is_sparse(P):
        matrix: sparse.Matrix = sparse.stochastic("P", P) if check else P
        r, gamma = _one_model(r, gamma, matrix.shape[:1])
        return sparse.value(matrix, r, float(gamma))
    P, r, gamma = common(P, r, gamma)
    if (solved := solvers.value(P, r, gamma)) is not None:
        return solved
    if check:
        checks.stochastic("P", P)
        checks.shape("r", r, P.shape[-1])
        checks.finite("r", r)
        checks.discount(gamma)
        checks.batches(P=P.shape[:-2], r=r.shape[:-1], gamma=gamma.shape)
    return discounted(P, r[..., None], gamma)[..., 0]


def expected_next(P: Array, f: Array) -> Array:
    """The mean of `f` (…, n) at the state after each state and action, (…, n, m)."""
    return mul_vec(P, f[..., None, :])


def greedy(Q: Numbers) -> Array:
    """The policy that takes the first best action of `Q` (…, n, m)."""
    Q = np.asarray(Q)
    return like(Q.argmax(axis=-1)[..., None] == np.arange(Q.shape[-1]), Q)


class MDP:
    """A kernel `P` (…, n, m, n), rewards `r` (…, n, m) and a discount `gamma` (…).

    One kernel may be a SciPy sparse matrix (n × m, n), with `(s, a)` in row `s × m + a`.
    A policy is always a matrix (…, n, m); `deterministic` makes one from a list of actions.
    """

    def __init__(self, P: Numbers, r: Numbers, gamma: Numbers) -> None:
        if is_sparse(P):
            self.P = sparse.distributions("P", P)
            pairs, self.states = self.P.shape
            self.actions, spare = divmod(pairs, self.states)
            if spare:
                raise InputError(
                    f"P has shape {self.P.shape}; expected (states x actions) x states"
                )
            self.r, self.gamma = _one_model(r, gamma, (self.states, self.actions))
            return
        self.P, self.r, self.gamma = common(P, r, gamma)
        checks.kernel("P", self.P)
        self.states, self.actions = self.P.shape[-3:-1]
        checks.shape("r", self.r, self.states, self.actions)
        checks.finite("r", self.r)
        checks.discount(self.gamma)
        checks.batches(P=self.P.shape[:-3], r=self.r.shape[:-2], gamma=self.gamma.shape)

    def deterministic(self, actions: Numbers) -> Array:
        """The policy that takes `actions[s]` at `s`."""
        chosen = np.asarray(actions)[..., None] == np.arange(self.actions)
        checks.require("actions", actions, chosen.any(axis=-1), "there is no such action")
        return like(chosen, self.r)

    def uniform(self) -> Array:
        """The policy that takes every action equally often."""
        return like(np.ones((self.states, self.actions)), self.r) / self.actions

    def follow(self, policy: Numbers) -> tuple[Array, Array]:
        """The chain (…, n, n) and the rewards (…, n) of a policy."""
        policy, r = common(policy, self.r)
        checks.shape("policy", policy, self.states, self.actions)
        checks.distributions("policy", policy)
        if is_sparse(self.P):
            return sparse.mix_rows(self.P, policy), dot(policy, r)
        return vec_mul(*common(policy, self.P)), dot(policy, r)

    def V(self, policy: Numbers) -> Array:
        """The value of each state (…, n)."""
        return value(*self.follow(policy), self.gamma, check=False)

    def backup(self, f: Numbers) -> Array:
        """`r + γPf`, (…, n, m)."""
        if is_sparse(self.P):
            return self.r + self.gamma * (self.P @ floats(f)).reshape(self.r.shape)
        f, P, r, gamma = common(f, self.P, self.r, self.gamma)
        return r + expand(gamma, 2) * expected_next(P, f)

    def Q(self, policy: Numbers) -> Array:
        """The value of each state and first action (…, n, m)."""
        return self.backup(self.V(policy))

    def bellman(self, f: Array) -> Array:
        """The optimality operator: the best backup at each state."""
        return largest(self.backup(f))

    def variance(self, policy: Numbers) -> Array:
        """The variance of the next state's value (…, n)."""
        return chain.step_variance(self.follow(policy)[0], self.V(policy))

    def visitation(self, policy: Numbers, start: Numbers) -> Array:
        """The discounted law of the state (…, n), from the initial law `start`."""
        P, (start, gamma) = self.follow(policy)[0], common(start, self.gamma)
        checks.shape("start", start, self.states)
        checks.distributions("start", start)
        if is_sparse(P):
            return (1 - gamma) * sparse.visits(P, start, float(gamma))
        P, start, gamma = common(P, start, gamma)
        return expand(1 - gamma) * vec_mul(start, discounted(P, eye(self.states, P), gamma))

    def occupancy(self, policy: Numbers, start: Numbers) -> Array:
        """The discounted law of the state and action (…, n, m)."""
        d, policy = common(self.visitation(policy, start), policy)
        return expand(d) * policy

    def J(self, policy: Numbers, start: Numbers) -> Array:
        """The value of the initial law `start`, not normalized."""
        return dot(*common(start, self.V(policy)))

    def policy_iteration(self, policy: Array) -> Iterator[Array]:
        """`policy`, then for ever the policy that is greedy for the last one's `Q`."""
        while True:
            yield policy
            policy = greedy(self.Q(policy))

    def optimal_policy(self) -> Array:
        """A deterministic optimal policy, by policy iteration on floats or rationals."""
        policy, seen = greedy(self.Q(self.uniform())), set()
        while (key := policy.argmax(axis=-1).tobytes()) not in seen:
            seen.add(key)
            Q = self.Q(policy)
            noise = 0 if is_exact(Q) else _LEAST_GAIN * sup_norm(Q)
            policy = np.where(expand(largest(Q) - dot(policy, Q) > noise), greedy(Q), policy)
        return policy

    def optimal_V(self) -> Array:
        """The optimal value of each state."""
        return self.V(self.optimal_policy())

    def optimal_Q(self) -> Array:
        """The optimal value of each state and first action."""
        return self.Q(self.optimal_policy())

    def mirror_step(self, policy: Numbers, eta: Numbers) -> Array:
        """A step of mirror descent: the policy times `exp(eta Q)`, normalized."""
        policy, eta, Q = common(policy, eta, self.Q(policy))
        scores = expand(eta, 2) * Q
        if not is_exact(scores):  # A shift of each row changes nothing, and prevents overflow.
            scores = np.where(policy > 0, scores, -np.inf)
            scores -= scores.max(axis=-1, keepdims=True)
        weights = np.multiply(*common(policy, exp(scores)))
        return weights / weights.sum(axis=-1, keepdims=True)

    def mirror_descent(self, policy: Numbers, etas: Array) -> Array:
        """The policy after one step of mirror descent for each of the step sizes `etas`."""
        (policy,) = common(policy)
        for eta in etas:
            policy = self.mirror_step(policy, eta)
        return policy

    def greedy_gap(self, policy: Numbers) -> Array:
        """The largest `log(1/p)`, where `p` is the policy's mass on its own best actions."""
        policy, Q = common(policy, self.Q(policy))
        return largest(-log(np.where(expand(largest(Q)) > Q, policy * 0, policy).sum(axis=-1)))
