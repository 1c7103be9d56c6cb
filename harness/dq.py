"""Differences-in-Q, as in `Formal.DQ` (Farias, Li, Peng, Zheng, arXiv:2206.02371v2, Theorem 1).

An experiment follows control `(P0, r0)` or treatment `(P1, r1)` with probability one half at each
step. Its chain `P` has stationary law `ρ` and group inverse `G`. The library defines `V` and `Q` as
series; the closed forms used here are its results `dq.relative_value` and `dq.first_order`.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harness import chain
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    dot,
    expand,
    floats,
    largest,
    log,
    maximum,
    mul_vec,
    span,
    sup_norm,
)
from harness.errors import InputError
from harness.estimation import behaviour, effect, intervals
from harness.estimation.outcomes import END, Outcomes, checked, group_numbers, renumber
from harness.numerics import checks, sparse


def _law(key: str, P: Numbers) -> Array:
    try:
        return chain.stationary(P)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def _arm_law(arm: int, P: Numbers, chosen: Numbers | None) -> Array:
    if chosen is None:
        return _law(f"P{arm}", P)
    chosen, P = common(chosen, P)
    checks.stationary(f"rho{arm}", chosen, P)
    return chosen


class Experiment:
    """Chains `P0`, `P1` (…, n, n) with rewards `r0`, `r1` (…, n).

    A chain with several stationary laws needs one to be chosen, as `rho0` or `rho1`.

    >>> from harness import exact
    >>> P0, P1 = exact([[[0.75, 0.25], [0.5, 0.5]], [[0.5, 0.5], [0.5, 0.5]]])
    >>> model = Experiment(P0, P1, [0, 1], [0, 2])
    >>> print(model.ATE, model.naive, model.D)
    2/3 3/7 33/49
    """

    def __init__(
        self,
        P0: Numbers,
        P1: Numbers,
        r0: Numbers,
        r1: Numbers,
        rho0: Numbers | None = None,
        rho1: Numbers | None = None,
    ) -> None:
        self.P0, self.P1, self.r0, self.r1 = common(P0, P1, r0, r1)
        checks.stochastic("P0", self.P0)
        checks.stochastic("P1", self.P1)
        n = self.P0.shape[-1]
        checks.shape("P1", self.P1, n, n)
        for key, r in (("r0", self.r0), ("r1", self.r1)):
            checks.shape(key, r, n)
            checks.finite(key, r)
        self.P, self.r = (self.P0 + self.P1) / 2, (self.r0 + self.r1) / 2
        self.Delta = (self.P1 - self.P0) / 2
        self.rho0, self.rho1 = _arm_law(0, self.P0, rho0), _arm_law(1, self.P1, rho1)
        self.rho = _law("(P0 + P1)/2", self.P)

    @cached_property
    def G(self) -> Array:
        """The group inverse of the experiment's chain."""
        return chain.group_inverse(self.P, self.rho)

    @cached_property
    def kappa(self) -> Array:
        """The spread of `G`."""
        return chain.spread(self.G)

    @property
    def delta(self) -> Array:
        """The impact: the furthest that treatment moves a row, in total variation."""
        return largest(chain.tv_dist(self.P1, self.P0))

    @property
    def rmax(self) -> Array:
        """The largest absolute reward."""
        return maximum(sup_norm(self.r0), sup_norm(self.r1))

    @property
    def width(self) -> Array:
        """The mean of the spans of the two rewards."""
        return (span(self.r0) + span(self.r1)) / 2

    @property
    def ATE(self) -> Array:
        """The average treatment effect: always treating against never treating."""
        return dot(self.rho1, self.r1) - dot(self.rho0, self.r0)

    @property
    def naive(self) -> Array:
        """The difference in rewards under the experiment's own law."""
        return dot(self.rho, self.r1 - self.r0)

    @property
    def V(self) -> Array:
        """The relative values (…, n)."""
        return mul_vec(self.G, self.r)

    @cached_property
    def Q(self) -> Array:
        """The relative action values (…, n, 2)."""
        arms = (self.r0 + mul_vec(self.P0, self.V), self.r1 + mul_vec(self.P1, self.V))
        return np.stack(arms, axis=-1) - expand(dot(self.rho, self.r), 2)

    @property
    def D(self) -> Array:
        """The differences-in-Q value."""
        return dot(self.rho, self.Q[..., 1] - self.Q[..., 0])

    def corrected(self, order: int) -> Array:
        """The expansion of `ATE` to this order: `naive` at 0, and `D` at 1."""
        up, down, total = self.r1, self.r0, self.naive
        for _ in range(order):
            up, down = (mul_vec(self.Delta, mul_vec(self.G, v)) for v in (up, -down))
            total = total + dot(self.rho, up - down)
        return total

    def weighted_D(self, p: Numbers, w: Numbers) -> Array:
        """`D` when steps are treated with probability `p`, and later rewards weigh `r1` by `w`."""
        p, w, _ = common(p, w, self.r)
        P = self.P0 + 2 * expand(p, 2) * self.Delta
        rho = chain.stationary(P)
        V = mul_vec(chain.group_inverse(P, rho), self.r0 + expand(w) * (self.r1 - self.r0))
        return dot(rho, self.r1 - self.r0 + 2 * mul_vec(self.Delta, V))

    def order_bound(self, order: int) -> Array:
        """`dq.higher_order`: a bound on `|ATE - corrected(order)|`, if the experiment mixes."""
        return self.width * (self.kappa * self.delta) ** (order + 1)

    def third_order_bound(self) -> Array:
        """`dq.third_order`: a bound on `|ATE - D|`, if the experiment mixes."""
        return span(self.r1 - self.r0) / 2 * (self.kappa * self.delta) ** 2 + self.order_bound(2)

    def theorem_bound(self, C: Numbers, lam: Numbers) -> Array:
        """`dq.bias_explicit`: Theorem 1's bound on `|ATE - D|`, with `q(x) = 2(x + 2)²`."""
        C, lam, rmax, delta = common(C, lam, self.rmax, self.delta)
        factor, rmax, delta, lam = common(log(C) + 2, rmax, delta, lam)
        return 2 * (factor * delta / (1 - lam)) ** 2 * rmax


class Effects(NamedTuple):
    """The true effect `ATE`, its two estimands, the three laws and the relative values `V`."""

    ATE: float
    naive: float
    D: float
    rho: Array
    rho0: Array
    rho1: Array
    V: Array


def sparse_effects(
    P0: sparse.Matrix, P1: sparse.Matrix, r0: Numbers, r1: Numbers, p: float = 0.5
) -> Effects:
    """The effects for SciPy sparse chains, when each step is treated with probability `p`.

    `D` and `V` weigh the rewards as `dq.general_p` does, like `Experiment.weighted_D(p, 1 - p)`.
    """
    P0, P1, r0, r1 = (
        sparse.stochastic("P0", P0),
        sparse.stochastic("P1", P1),
        floats(r0),
        floats(r1),
    )
    checks.shape("P1", P1, *P0.shape)
    for key, r in (("r0", r0), ("r1", r1)):
        checks.shape(key, r, P0.shape[0])
        checks.finite(key, r)
    checks.require("p", p, 0 <= p <= 1, "expected 0 <= p <= 1")
    P = (1 - p) * P0 + p * P1
    rho, rho0, rho1 = _law("the experiment's chain", P), _law("P0", P0), _law("P1", P1)
    V, naive = sparse.relative_values(P, rho, p * r0 + (1 - p) * r1), rho @ (r1 - r0)
    return Effects(rho1 @ r1 - rho0 @ r0, naive, naive + rho @ ((P1 - P0) @ V), rho, rho0, rho1, V)


def estimate(
    data: Iterable[Array],
    p: float | None = None,
    *,
    level: float = 0.95,
    groups: Array | None = None,
    reward_range: tuple[float, float] | None = None,
    name: behaviour.Namer = behaviour.numbered,
) -> effect.Effect:
    """The naive and differences-in-Q estimates from an experiment's log, with an interval for `D`.

    `data` is the arrays `s`, `a`, `r`, `s_next`, in the order of time; `a` is 1 for treatment. The
    treatment probability `p` is counted unless it is given. The other arguments are those of
    `drl.Target.estimate`.
    """
    checks.require("level", level, 0 < level < 1, "expected 0 < level < 1")
    s, a, r, s_next = checked(data, np.inf, 2)
    if (s_next == END).any():
        raise InputError("the log has terminal steps, but D is an average over a run without end")
    if a.min() == a.max():
        raise InputError("the log shows one arm alone")
    states, places = renumber(np.concatenate([s, s_next]))
    s, s_next = np.split(places, 2)
    if p is None:
        p = float(a.mean())
    else:
        checks.require("p", p, 0 < p < 1, "expected 0 < p < 1")
        counts = behaviour.count(s, a, (len(states), 2))
        policy, pooled = np.array([[1 - p, p]]), counts.sum(axis=0, keepdims=True)
        behaviour.check_policy("p", policy, pooled, _in_any_state, behaviour.AGREEMENT)
        policy = policy.repeat(len(states), axis=0)
        behaviour.check_policy(
            "p", policy, counts, lambda s, a: name(states[s], a), behaviour.AGREEMENT
        )
    rows = Outcomes(2 * s + a, floats(r), s_next, np.ones(len(s)))
    limits, groups = (
        intervals.reward_limits(rows.reward, reward_range),
        group_numbers(groups, len(s)),
    )
    return effect.evaluate(rows, p, limits, [] if groups is None else [groups], level)


def _in_any_state(_: int, arm: int) -> str:
    return ("control", "treatment")[arm]
