"""Differences-in-Q, as in `Formal.DQ` (Farias, Li, Peng, Zheng, arXiv:2206.02371v2, Theorem 1).

An experiment follows control `(P0, r0)` or treatment `(P1, r1)` with probability one half at each
step. Its chain `P` has stationary law `ρ` and group inverse `G`. The library defines `V` and `Q` as
series; the closed forms used here are its results `dq.relative_value` and `dq.first_order`.
"""

from functools import cached_property

import numpy as np

from harness import chain
from harness.arithmetic import (
    Array,
    common,
    dot,
    expand,
    largest,
    log,
    maximum,
    mul_vec,
    span,
    sup_norm,
)
from harness.errors import InputError
from harness.numerics import checks


def _law(key: str, P: Array) -> Array:
    try:
        return chain.stationary(P)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def _arm_law(arm: int, P: Array, chosen: Array | None) -> Array:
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
        self, P0: Array, P1: Array, r0: Array, r1: Array, rho0: Array = None, rho1: Array = None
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

    def weighted_D(self, p: Array, w: Array) -> Array:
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

    def theorem_bound(self, C: Array, lam: Array) -> Array:
        """`dq.bias_explicit`: Theorem 1's bound on `|ATE - D|`, with `q(x) = 2(x + 2)²`."""
        C, lam, rmax, delta = common(C, lam, self.rmax, self.delta)
        factor, rmax, delta, lam = common(log(C) + 2, rmax, delta, lam)
        return 2 * (factor * delta / (1 - lam)) ** 2 * rmax
