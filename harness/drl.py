"""Double reinforcement learning (Kallus and Uehara, arXiv:1909.05850v6), on finite spaces.

The estimand `ρ` is the normalized discounted value of the target policy `pi_e` from `init_e`. An
observation `(s, a, r, s')` has `s ~ init_b` and `a ~ pi_b`; then `r` and `s'` are independent. `w`
is the target's discounted visitation over `init_b`, `η = pi_e/pi_b`, and the estimating function is

    ψ(w, q) = (1-γ) init_e·v + w(s) η(s, a) (r + γ v(s') - q(s, a)),  with v(s) = pi_e(s)·q(s).
"""

import math
from collections.abc import Callable
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np

from harness.arithmetic import (
    Array,
    common,
    divide,
    dot,
    expand,
    largest,
    like,
    maximum,
    span,
    sqrt,
    sup_norm,
)
from harness.errors import InputError
from harness.mdp import MDP
from harness.numerics import checks
from harness.simulation import Seed, choose


class Transitions(NamedTuple):
    """Observations, as four arrays of one length. States and actions are numbered from 0."""

    s: Array
    a: Array
    r: Array
    s_next: Array

    def take(self, index: Array) -> "Transitions":
        """Some of the observations."""
        return Transitions(*(np.asarray(column)[index] for column in self))


#: Fits `w` (n) or `q` (n, m) to the observations of one fold.
Learner: TypeAlias = Callable[[Transitions], Array]


class Result(NamedTuple):
    """The estimate of `ρ`, the sample variance of `ψ`, and the Wald interval."""

    rho: Array
    variance: Array
    standard_error: float
    interval: tuple[float, float]


class Target:
    """What the estimator knows: `gamma`, the policies (…, n, m), and `init_e` (…, n)."""

    def __init__(self, gamma: Array, pi_e: Array, pi_b: Array, init_e: Array) -> None:
        self.gamma, self.pi_e, self.pi_b, self.init_e = common(gamma, pi_e, pi_b, init_e)
        checks.discount(self.gamma)
        if self.pi_e.ndim < 2:
            raise InputError(f"pi_e has shape {self.pi_e.shape}; expected states x actions")
        n, m = self.states, self.actions = self.pi_e.shape[-2:]
        for key, shape in (("pi_e", (n, m)), ("pi_b", (n, m)), ("init_e", (n,))):
            checks.shape(key, getattr(self, key), *shape)
            checks.distributions(key, getattr(self, key))
        #: The action ratio, and 0 for an action that the behaviour policy never takes.
        self.eta = divide(self.pi_e, self.pi_b)

    def psi(self, w: Array, q: Array, s: Array, a: Array, r: Array, s_next: Array) -> Array:
        """The estimating function at arrays of observations, which have equally many axes."""
        w, q, r, gamma, pi_e, eta, init_e = common(
            w, q, r, self.gamma, self.pi_e, self.eta, self.init_e
        )
        v, axes = dot(pi_e, q), np.ndim(s)
        residual = r + expand(gamma, axes) * v[..., s_next] - q[..., s, a]
        return expand((1 - gamma) * dot(init_e, v), axes) + w[..., s] * eta[..., s, a] * residual

    def empirical(self, data: Transitions) -> tuple[MDP, Array]:
        """The MDP of the data's frequencies and mean rewards, and the visits (n, m) to each pair.

        A pair without data earns the mean of all rewards, and leads back to `init_e`.
        """
        r, init_e = common(data.r, self.init_e)
        n, m = self.states, self.actions
        counts = np.bincount((data.s * m + data.a) * n + data.s_next, minlength=n * m * n)
        counts = like(counts.reshape(n, m, n), r)
        visits = counts.sum(axis=-1)
        earned = visits * 0
        np.add.at(earned, (data.s, data.a), r)
        P = np.where(expand(visits == 0), init_e, divide(counts, expand(visits)))
        mean = np.where(visits == 0, r.sum() / len(r), divide(earned, visits))
        return MDP(P, mean, self.gamma), visits

    def tabular_w(self, data: Transitions) -> Array:
        """The default learner of `w`: that of the empirical MDP and state frequencies."""
        model, visits = self.empirical(data)
        return divide(model.visitation(self.pi_e, self.init_e) * len(data.s), visits.sum(axis=-1))

    def tabular_q(self, data: Transitions) -> Array:
        """The default learner of `q`: that of the empirical MDP."""
        return self.empirical(data)[0].Q(self.pi_e)

    def cross_fit(self, data: Transitions, learn_w: Learner, learn_q: Learner) -> Array:
        """`ψ` at each observation, with `w` and `q` fitted on the half that does not hold it."""
        half = len(data.s) // 2
        first, second = data.take(slice(half)), data.take(slice(half, None))
        scores = []
        for held_out, training in ((first, second), (second, first)):
            w, q = common(learn_w(training), learn_q(training))
            for key, fitted, shape in (("w", w, self.init_e.shape), ("q", q, self.pi_e.shape)):
                checks.shape(f"the learned {key}", fitted, *shape)
                checks.finite(f"the learned {key}", fitted)
            scores.append(self.psi(w, q, *held_out))
        return np.concatenate(scores)

    def _checked(self, data: Transitions) -> Transitions:
        s, a, r, s_next = map(np.asarray, data)
        if {x.shape for x in (s, a, r, s_next)} != {(s.size,)} or s.size < 2:
            raise InputError("transitions must be four lists of one length, at least 2")
        checks.finite("r", r)
        n, m = self.states, self.actions
        for key, column, size in (("s", s, n), ("a", a, m), ("s_next", s_next, n)):
            valid = np.isin(column, np.arange(size))
            checks.require(key, column, valid, f"expected a whole number from 0 to {size - 1}")
        s, a, s_next = (column.astype(int) for column in (s, a, s_next))
        checks.require("a", a, self.pi_b[s, a] > 0, "pi_b never takes that action in that state")
        return Transitions(s, a, r, s_next)

    def _require_coverage(self, data: Transitions, tabular: bool, error: float) -> None:
        """Refuse if pairs without data could move the value by more than the standard error."""
        model, visits = self.empirical(data)
        occupancy = model.occupancy(self.pi_e, self.init_e)
        unseen = np.where(visits == 0 if tabular else self.pi_b == 0, occupancy, 0).astype(float)
        scale = float(span(data.r) or sup_norm(data.r) or 1)
        s, a = np.unravel_index(unseen.argmax(), unseen.shape)
        if unseen.sum() * scale / float(1 - self.gamma) > error or unseen[self.pi_b == 0].any():
            raise InputError(
                f"the value is not identified: pi_e spends {unseen.sum():.3g} of its time on pairs "
                f"without transitions, most on state {s} with action {a}"
            )

    def estimate(
        self,
        data: Transitions,
        learn_w: Learner | None = None,
        learn_q: Learner | None = None,
        *,
        level: float = 0.95,
        seed: Seed | None = 0,
    ) -> Result:
        """The cross-fitted estimate from independent observations, and its Wald interval.

        The observations are shuffled first, since sorted ones would give unlike folds. With
        `seed=None` they keep their order, as in the theorem.
        """
        checks.require("level", level, 0 < level < 1, "expected 0 < level < 1")
        data = self._checked(data)
        n = len(data.s)
        if seed is not None:
            data = data.take(np.random.default_rng(seed).permutation(n))
        scores = self.cross_fit(data, learn_w or self.tabular_w, learn_q or self.tabular_q)
        rho = scores.sum() / n
        variance = dot(scores - rho, scores - rho) / n
        error = math.sqrt(float(variance) / n)
        self._require_coverage(data, learn_q is None and learn_w is None, error)
        radius = NormalDist().inv_cdf((1 + float(level)) / 2) * error
        return Result(rho, variance, error, (float(rho) - radius, float(rho) + radius))


class Model(Target):
    """A target, with the kernel `P` (…, n, m, n), the rewards, and the data's state law `init_b`.

    `r` (…, n, m) is a sure reward. With `r_prob`, both are (…, n, m, k): values and probabilities.
    """

    def __init__(
        self,
        P: Array,
        r: Array,
        gamma: Array,
        pi_e: Array,
        pi_b: Array,
        init_e: Array,
        init_b: Array,
        r_prob: Array = None,
    ) -> None:
        if r_prob is None:
            r, r_prob = expand(r), [1]
        P, r, r_prob, self.init_b, *known = common(P, r, r_prob, init_b, gamma, pi_e, pi_b, init_e)
        super().__init__(*known)
        checks.distributions("r_prob", r_prob)
        checks.shape("init_b", self.init_b, self.states)
        checks.distributions("init_b", self.init_b)
        self.r, self.r_prob = np.broadcast_arrays(r, r_prob)
        self.mdp = MDP(P, dot(r, r_prob), self.gamma)
        self.q = self.mdp.Q(self.pi_e)
        self.v = dot(self.pi_e, self.q)
        self.d = self.mdp.visitation(self.pi_e, self.init_e)
        #: The law of `(s, a)` in the data.
        self.pairs = expand(self.init_b) * self.pi_b
        #: The pairs that the target visits and the data never do.
        self.uncovered = ~(expand(self.d) * self.pi_e == 0) & (self.pairs == 0)
        self.rho = dot(self.d, dot(self.pi_e, self.mdp.r))

    @cached_property
    def w(self) -> Array:
        """The state ratio, and 0 where neither side has mass. Refused without overlap."""
        checks.require("pi_e", self.pi_e, ~self.uncovered, "the data never visit this pair")
        return divide(self.d, self.init_b)

    def _psi_table(self, w: Array, q: Array) -> Array:
        """`ψ` at the mean reward, for each `(s, a, s')`."""
        s, a, s_next = np.ix_(*map(range, (self.states, self.actions, self.states)))
        return self.psi(w, q, s, a, expand(self.mdp.r), s_next)

    def _mean(self, table: Array) -> Array:
        return dot(self.pairs, dot(self.mdp.P, table)).sum(axis=-1)

    def _variance(self, table: Array, w: Array) -> Array:
        """The variance of `table + w η (r - mean reward)`."""
        centred, noise = table - expand(self._mean(table), 3), self.r - expand(self.mdp.r)
        from_reward = (expand(w) * self.eta) ** 2 * dot(self.r_prob, noise * noise)
        return self._mean(centred * centred + expand(from_reward))

    @property
    def EB(self) -> Array:
        """The efficiency bound: the variance of `ψ` at the true `w` and `q`."""
        return self._variance(self._psi_table(self.w, self.q), self.w)

    def bias(self, w: Array, q: Array) -> Array:
        """`E ψ(w, q) - ρ`."""
        return self._mean(self._psi_table(w, q)) - self.rho

    def variance(self, w: Array, q: Array) -> Array:
        """The variance of `ψ(w, q)` less `ψ` at the true `w` and `q`."""
        return self._variance(self._psi_table(w, q) - self._psi_table(self.w, self.q), w - self.w)

    def squared_errors(self, w: Array, q: Array) -> tuple[Array, Array]:
        """The mean squared errors of `w` and of `q` under the data's law."""
        return dot(self.init_b, (w - self.w) ** 2), dot(self.pairs, (q - self.q) ** 2).sum(axis=-1)

    @property
    def next_law(self) -> Array:
        """The law of `s'` in the data."""
        return (expand(self.pairs) * self.mdp.P).sum(axis=(-3, -2))

    def constants(self) -> tuple[Array, Array, Array]:
        """The least `C_w`, `C_S'` and `C_η`, over the states that the data visit."""
        eta = np.where(self.pairs == 0, self.pairs, self.eta)
        return largest(self.w), largest(divide(self.next_law, self.init_b)), largest(largest(eta))

    def bounds(self, w: Array, q: Array, r_max: Array, *, sharp: bool) -> tuple[Array, Array]:
        """Bounds on `|bias|` and on `variance`: `drl.bias` and `drl.variance`, or `drl.bias_sharp`.

        They need rewards in `[0, r_max]`, `0 ≤ w`, `0 ≤ q ≤ r_max/(1-γ)`, and finite constants.
        """
        C_w, C_s, C_eta = self.constants()
        roots = sqrt(C_s * C_eta), sqrt(C_eta) if sharp else C_eta
        e_w, e_q = self.squared_errors(w, q)
        root, factor, product, e_w, e_q, C_w, C_eta, gamma, r_max = common(
            *roots, sqrt(e_w * e_q), e_w, e_q, maximum(C_w, largest(w)), C_eta, self.gamma, r_max
        )
        kappa = 1 + gamma * root
        a, b = factor * r_max / (1 - gamma), C_w * C_eta * kappa
        return factor * kappa * product, 2 * a**2 * e_w + 2 * b**2 * e_q

    def sample(self, n: int, seed: Seed = 0) -> Transitions:
        """Independent observations from one model."""
        rng = np.random.default_rng(seed)
        s = choose(self.init_b[None], np.zeros(n, int), rng)
        a = choose(self.pi_b, s, rng)
        k, s_next = (
            choose(law.reshape(-1, law.shape[-1]), s * self.actions + a, rng)
            for law in (self.r_prob, self.mdp.P)
        )
        return Transitions(s, a, self.r[s, a, k], s_next)
