"""Projected TD(0), as in `Formal.TD` (Bhandari, Russo, Singal, arXiv:1806.02450v2, Theorem 3).

Along one path of a chain, `θ_{t+1} = Proj(θ_t + α_t g(θ_t; s_t, s_{t+1}))`, where
`g(θ; s, t) = (reward(s, t) + γ φ(t)·θ - φ(s)·θ) φ(s)` and `Proj` maps onto the ball of radius `R`.
The path starts from the stationary law `π`, and `θ*` is the zero of the mean direction.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from harness import chain, simulation
from harness.arithmetic import (
    Array,
    Numbers,
    common,
    divide,
    dot,
    exact,
    exp,
    expand,
    floats,
    is_exact,
    largest,
    log,
    maximum,
    mul_vec,
    sqrt,
    sup_norm,
    to_flint,
)
from harness.errors import InputError
from harness.numerics import checks, elimination, spectrum
from harness.numerics.jit import Loop
from harness.simulation import Estimate, Seed, draw

#: A step size, or a function from an array of times to step sizes.
Schedule: TypeAlias = Numbers | Callable[[Array], Array]

_ALL = slice(None)
#: Past this condition number, floats keep under six digits of `θ*`.
_WORST_CONDITION = 1e10
#: Uncompiled, a step costs this for each feature, and as much again for each `_PATHS` paths.
_STEP_SECONDS, _PATHS = 2.5e-5, 1000


class Errors(NamedTuple):
    """The means of `‖θ* - θ_T‖²`, and of the squared value norm of `θ*` less the mean iterate."""

    mse_last: Estimate
    value_error_avg: Estimate


def _update(
    theta: Array,
    p: Array | slice,
    phi: Array,
    s: Array,
    t: Array,
    reward: Array,
    gamma: Array | float,
    alpha: Array,
    R: Array | float,
) -> None:
    """One step on `theta[p]`: for one path when compiled, or for a slice of all paths at once."""
    error = reward
    for i in range(theta.shape[1]):
        error = error + (gamma * phi[t, i] - phi[s, i]) * theta[p, i]
    square = R * 0
    for i in range(theta.shape[1]):
        theta[p, i] += alpha * error * phi[s, i]
        square = square + theta[p, i] * theta[p, i]
    if not np.all(square <= R * R):
        shrink = divide(R, sqrt(maximum(square, R * R)))
        for i in range(theta.shape[1]):
            theta[p, i] *= shrink


def _advance(
    run: tuple[Array, Array, Array],
    lanes: Array,
    table: tuple[Array, Array],
    model: tuple[Array, Array, float, float],
    alphas: Array,
    uniforms: Array,
) -> None:
    """Take a step on each path for each of `alphas`, adding the iterates to `total`."""
    (theta, total, states), (cut, alias), (phi, reward, gamma, R) = run, table, model
    for k in range(len(alphas)):
        for p in lanes:
            for i in range(theta.shape[1]):
                total[p, i] += theta[p, i]
            s = states[p]
            t = draw(cut, alias, s, uniforms[k, p])
            _update(theta, p, phi, s, t, reward[s, t], gamma, alphas[k], R)
            states[p] = t


_ADVANCE = Loop(_advance, draw, _update, reorder=True)


class Problem:
    """A chain `P` (…, n, n), `reward` (…, n, n), features `phi` (…, n, d), `gamma` and radius `R`.

    A schedule `alpha` of step sizes is a number, or a function of an array of times.

    >>> P, reward = exact([[0.75, 0.25], [0.5, 0.5]]), [[0, 1], [0, 1]]
    >>> problem = Problem(P, reward, exact([[1], [0.5]]), exact(0.5), exact("2/3"))
    >>> print(problem.theta_star[0], problem.errors(exact(0.5), 2).value_error_avg.value)
    12/19 46157/184832
    """

    def __init__(
        self,
        P: Numbers,
        reward: Numbers,
        phi: Numbers,
        gamma: Numbers,
        R: Numbers,
        theta0: Numbers | None = None,
    ) -> None:
        (phi,) = common(phi)
        if phi.ndim < 2:
            raise InputError(f"phi has shape {phi.shape}; expected states x features")
        d = phi.shape[-1]
        self.P, self.reward, self.phi, self.gamma, self.R, self.theta0 = common(
            P, reward, phi, gamma, R, [0] * d if theta0 is None else theta0
        )
        self.pi = chain.stationary(self.P)
        n = self.P.shape[-1]
        for key, shape in (("reward", (n, n)), ("phi", (n, d)), ("theta0", (d,))):
            checks.shape(key, getattr(self, key), *shape)
            checks.finite(key, getattr(self, key))
        checks.discount(self.gamma)
        checks.finite("R", self.R)
        checks.require("R", self.R, self.R >= 0, "a radius cannot be negative")
        self._weighted = (self.phi * expand(self.pi)).swapaxes(-1, -2)
        #: The mean direction is `offset - drift θ`.
        self.drift = self._weighted @ (self.phi - expand(self.gamma, 2) * (self.P @ self.phi))
        self.offset = mul_vec(self._weighted, dot(self.P, self.reward))

    def _result(self, x: Array) -> Array:
        """Exact steps run on flint's numbers; a model of `Fraction`s gets those back."""
        return exact(x) if isinstance(self.P.flat[0], Fraction) else x

    def mean_direction(self, theta: Numbers) -> Array:
        """The mean of `g(θ; s, t)` over a stationary step."""
        theta, offset, drift = common(theta, self.offset, self.drift)
        return offset - mul_vec(drift, theta)

    def value_norm_sq(self, x: Numbers) -> Array:
        """`Σ π(s) (φ(s)·x)²`."""
        x, phi, pi = common(x, self.phi, self.pi)
        values = mul_vec(phi, x)
        return dot(pi, values * values)

    @cached_property
    def theta_star(self) -> Array:
        """The fixed point (…, d)."""
        try:
            if is_exact(self.drift) or (np.linalg.cond(self.drift) < _WORST_CONDITION).all():
                return mul_vec(elimination.inverse(self.drift), self.offset)
        except np.linalg.LinAlgError:
            pass
        nearly = "" if is_exact(self.drift) else " (or too nearly so for floats)"
        raise InputError(
            f"the columns of phi are linearly dependent on the recurrent states{nearly}, "
            "so theta_star is not unique"
        )

    @cached_property
    def omega(self) -> Array:
        """The least eigenvalue of the feature covariance."""
        return spectrum.least_eigenvalue(self._weighted @ self.phi)

    @property
    def G(self) -> Array:
        """`r_max + 2R`."""
        return largest(sup_norm(self.reward)) + 2 * self.R

    def decaying(self, t: Numbers) -> Array:
        """The step sizes `1/(ω(t+1)(1-γ))` of Theorem 3(c)."""
        t, omega, gamma = common(t, self.omega, self.gamma)
        return 1 / (expand(omega * (1 - gamma), t.ndim) * (t + 1))

    def iterates(self, path: Numbers, alpha: Schedule) -> Array:
        """`θ_0, …, θ_T` (m, …, T + 1, d) along each of the paths (m, T + 1)."""
        path, (n, d) = np.asarray(path), self.phi.shape[-2:]
        checks.require("path", path, (path >= 0) & (path < n), "there is no such state")
        T = path.shape[-1] - 1
        parts = common(
            self.theta0, self.phi, self.reward, self.gamma, self.R, _sizes(alpha, np.arange(T))
        )
        if is_exact(parts[0]):
            parts = list(map(to_flint, parts))
        # One lane for each path and model; row `n * model + s` of `phi` is that model's `φ(s)`.
        cores = [(d,), (n, d), (n, n), (), (), (T,)]
        batches = [x.shape[: x.ndim - len(core)] for x, core in zip(parts, cores, strict=True)]
        batch = np.broadcast_shapes(self.P.shape[:-2], *batches)
        size = math.prod(batch)
        theta, phi, reward, gamma, R, alphas = (
            np.broadcast_to(x, batch + core).reshape(size, *core)
            for x, core in zip(parts, cores, strict=True)
        )
        which, model = np.divmod(np.arange(len(path) * size), size)
        phi, gamma, R, history = phi.reshape(-1, d), gamma[model], R[model], [theta[model]]
        for k in range(T):
            s, t, theta = path[which, k], path[which, k + 1], history[-1].copy()
            step = reward[model, s, t], gamma, alphas[model, k], R
            _update(theta, _ALL, phi, n * model + s, n * model + t, *step)
            history.append(theta)
        return self._result(np.stack(history, axis=1).reshape(len(path), *batch, T + 1, d))

    def _losses(self, last: Array, mean: Array) -> tuple[Array, Array]:
        star, last, mean = common(self.theta_star, last, mean)
        return dot(star - last, star - last), self.value_norm_sq(star - mean)

    def errors(self, alpha: Schedule, T: int, start: Numbers | None = None) -> Errors:
        """The expected errors after `T ≥ 1` steps, summed over all paths from `start` or `π`."""
        T = checks.count("T", T, 1)
        paths, weights = chain.paths(self.pi if start is None else start, self.P, T)
        theta = self.iterates(paths, alpha)
        losses = self._losses(theta[..., T, :], theta[..., :T, :].sum(axis=-2) / T)
        means = (dot(*common(weights, np.moveaxis(loss, 0, -1))) for loss in losses)
        return Errors(*(Estimate(self._result(mean)) for mean in means))

    def simulate(self, alpha: Schedule, T: int, runs: int, seed: Seed = 0) -> tuple[Array, Array]:
        """The last and the mean iterate (runs, d) on independent paths of one model, in floats."""
        T, runs = checks.count("T", T, 1), checks.count("runs", runs, 1)
        rng, table = np.random.default_rng(seed), simulation.alias_table(self.P)
        states = simulation.choose(self.pi[None], np.zeros(runs, int), rng).astype(np.uint32)
        theta = np.tile(floats(self.theta0), (runs, 1))
        total = np.zeros_like(theta)
        phi, reward = (np.array(x, dtype=float, order="C") for x in (self.phi, self.reward))
        model = phi, reward, float(self.gamma), float(self.R)
        advance = _advance
        lanes: Any = [_ALL]
        if _ADVANCE.repays(_STEP_SECONDS * T * theta.shape[1] * (1 + runs / _PATHS)):
            advance, lanes = _ADVANCE.compiled, np.arange(runs, dtype=np.uint32)
        block = max(1, simulation.BLOCK // runs)
        for done in range(0, T, block):
            alphas = np.array(_sizes(alpha, np.arange(done, min(done + block, T))), dtype=float)
            uniforms = rng.random((len(alphas), runs))
            advance((theta, total, states), lanes, table, model, alphas, uniforms)
        return theta, total / T

    def simulate_errors(self, alpha: Schedule, T: int, runs: int, seed: Seed = 0) -> Errors:
        """The expected errors from `runs ≥ 2` paths, with their standard errors."""
        runs = checks.count("runs", runs, 2)
        losses = map(floats, self._losses(*self.simulate(alpha, T, runs, seed)))
        return Errors(*(Estimate(x.mean(), x.std(ddof=1) / math.sqrt(runs)) for x in losses))

    # The bounds take the noise constant `B`. The paper has 9 + 12τ in (a) and (b) and 9 + 24τ in
    # (c), with τ the mixing time at the last step size. The library has 5 + 12τ, and also 1 + 12K
    # with K the sum of the first T distances from stationarity.

    def _terms(self, *others: Numbers) -> list[Array]:
        gap = self.theta_star - self.theta0
        return [x[()] for x in common(dot(gap, gap), self.G**2, 1 - self.gamma, *others)]

    def bound_a(self, B: Numbers, T: int) -> Array:
        """A bound on `value_error_avg` for the step size `1/√T`."""
        distance, G2, h, B, root = self._terms(B, sqrt(T + self.gamma * 0))
        return (distance + G2 * B) / (2 * root * h)

    def bound_b(self, B: Numbers, T: int, alpha: Numbers, *, sharp: bool = False) -> Array:
        """A bound on `mse_last` for a constant step. The sharp form needs `2α(1-γ)ω ≤ 1`."""
        _, _, h, alpha, omega = self._terms(alpha, self.omega)
        rate = 2 * alpha * h * omega
        decay = (1 - rate) ** T if sharp else exp(-rate * T)
        distance, G2, _, B, alpha, rate, decay = self._terms(B, alpha, rate, decay)
        return decay * distance + (1 - decay if sharp else 1) * alpha**2 * G2 * B / rate

    def bound_c(self, B: Numbers, T: int, *, sharp: bool = False) -> Array:
        """A bound on `value_error_avg` for the decaying steps."""
        zero = self.gamma * 0
        growth = sum(1 / (zero + t) for t in range(1, T + 1)) if sharp else 1 + log(zero + T)
        _, G2, h, B, omega, growth = self._terms(B, self.omega, growth)
        return G2 * B * growth / (T * h**2 * omega)


def _sizes(alpha: Schedule, times: Array) -> Array:
    sizes = np.asarray(alpha(times)) if callable(alpha) else expand(alpha)
    checks.finite("alpha", sizes)
    return np.broadcast_to(sizes, (*sizes.shape[:-1], len(times)))
