"""TD's fixed point, its expected errors after `T` steps, and the bounds on them."""

import itertools
from functools import cache, partial
from typing import Any

import numpy as np

from harness import mixing, td
from harness.arithmetic import (
    Array,
    common,
    dot,
    floats,
    is_ball,
    largest,
    minimum,
    sqrt,
    sup_norm,
    to_flint,
)
from harness.io import limits
from harness.io.fields import Fields, is_list
from harness.io.output import Report
from harness.numerics import checks
from harness.reports import NO_MIXING, ROUNDOFF, mixing_keys, sampling
from harness.reports.statements import Bounds

KEYS = ("P", "reward", "phi", "gamma", "R", "theta0", "alpha", "T", "runs", "seed")

#: The longest paths that are summed over, and the most steps of all features on all of them.
_SUMMED, _EXACTLY_SUMMED = (2000, 3_000_000), (64, 20_000)
#: How many powers of `P` are computed: in floats, exactly, and for a large chain.
_POWERS, _EXACT_POWERS, _LARGE_CHAIN_POWERS, _LARGE_CHAIN = 1000, 16, 4, 64
#: The most terms of a harmonic number that are added one by one.
_HARMONIC_TERMS = 1000
#: The hypotheses that hold by the way in which `rmax`, `theta_star` and `omega` were computed.
_BY_CONSTRUCTION = ("h.reward_le", "h.fixed", "hω.le", "TD.Process.IsLeastEigenvalue")
_WORDING = {
    "h.φ_le": "|phi[s]| <= 1",
    "h.θstar_le": "|theta_star| <= R",
    "h.θ₀_le": "|theta0| <= R",
}


def _few_paths(problem: td.Problem, T: int, exact: bool) -> bool:
    """Whether the errors can be summed over all paths in about a second."""
    longest, work = _EXACTLY_SUMMED if exact else _SUMMED
    if longest < T:
        return False
    most = work / (T * problem.phi.shape[1] + len(problem.P))
    ending, edges = (problem.pi != 0).astype(float), (problem.P != 0).astype(float)
    for _ in range(T):
        ending = ending @ edges
        if ending.sum() > most:
            return False
    return True


def _mixing_sum(problem: td.Problem, T: int, mixes: mixing.Mixing, exact: bool) -> Array | float:
    """The sum of the first `T` distances from stationarity; those past a few are bounded."""
    powers = _EXACT_POWERS if exact else _POWERS
    count = min(T, _LARGE_CHAIN_POWERS if len(problem.P) > _LARGE_CHAIN else powers)
    head = sum(itertools.islice(mixing.distances(problem.P, problem.pi), count))
    tail = mixing.clipped_log(mixes.C * mixes.lam**count) / (1 - mixes.lam)
    return head if count == T else head + minimum(*common(tail, T - count))


def _harmonic(T: int, exact: bool) -> Any:
    """`1 + 1/2 + … + 1/T`, from the digamma function if `T` is large."""
    if T <= _HARMONIC_TERMS:
        terms = np.arange(1, T + 1)
        return (1 / (to_flint(terms) if exact else terms)).sum()
    if not exact:
        return np.log(T) + np.euler_gamma + 1 / (2 * T) - 1 / (12 * T**2)  # Off by under 1e-14.
    from flint import arb

    return arb(T + 1).digamma() + arb.const_euler()


def bounds(
    problem: td.Problem, alpha: Array, T: int, errors: td.Errors, mixes: mixing.Mixing, exact: bool
) -> Report:
    """The parts of Theorem 3 that fit the step sizes, each beside its sharper form, and notes."""
    known = dict.fromkeys(_BY_CONSTRUCTION, True) | {
        "S": len(problem.P),
        "d": len(problem.theta0),
        "M.φ": problem.phi,
        "M.γ": problem.gamma,
        "M.rmax": largest(sup_norm(problem.reward)),
        "M.R": problem.R,
        "M.θ₀": problem.theta0,
        "M.θstar": problem.theta_star,
        "ω": problem.omega,
        "T": T,
        "m": mixes.C,
        "ρ": mixes.lam,
        "Mixes": True,
        "TD.Process.mixSum": cache(partial(_mixing_sum, problem, T, mixes, exact)),
    }
    table = Bounds(exact, known, _WORDING)
    average = "M.averageError", "value_error_avg", errors.value_error_avg.value
    if callable(alpha):
        table.add("td.theorem3c", *average)
        table.add("td.sharp_c", *average, harmonic=_harmonic(T, exact))
        return table.report()
    if abs(alpha**2 * T - 1) <= (0 if exact and not is_ball(alpha) else checks.ROUNDING):
        table.add("td.theorem3a", *average)
        table.add("td.sharp_a", *average)
    for id_ in ("td.theorem3b", "td.sharp_b"):
        table.add(id_, "M.lastError", "mse_last", errors.mse_last.value, a=alpha)
    return table.report()


def _problem(fields: Fields) -> td.Problem:
    """The model. With one feature, `phi` may be a flat list and `theta0` a number."""
    n = fields.states("P")
    P, reward = fields.distributions("P", n, n), fields.array("reward", n, n)
    fields.length("phi")
    if is_list(fields["phi"][0]):
        d = fields.length("phi", 1)
        limit = limits.EXACT_FEATURES if fields.exact else limits.FEATURES
        limits.at_most("the number of features in phi", d, limit)
        phi = fields.array("phi", n, d)
    else:
        d, phi = 1, fields.array("phi", n)[:, None]
    theta0 = None
    if "theta0" in fields:
        listed = d > 1 or is_list(fields["theta0"])
        theta0 = fields.array("theta0", d) if listed else np.array([fields.scalar("theta0")])
    return td.Problem(P, reward, phi, fields.scalar("gamma"), fields.scalar("R"), theta0)


def _errors(fields: Fields, problem: td.Problem, alpha: Array, T: int) -> tuple[td.Errors, str]:
    """The expected errors, and the method that found them."""
    if _few_paths(problem, T, fields.exact):
        return problem.errors(alpha, T), "summed over all paths"
    n, d = problem.phi.shape
    runs, seed = sampling(fields, T * d + n * d, default=1000)
    limits.at_most("runs x states", runs * max(n, d), limits.ENTRIES)
    parts = problem.P, problem.reward, problem.phi, problem.gamma, problem.R, problem.theta0
    rounded = td.Problem(*map(floats, parts))
    steps = rounded.decaying if callable(alpha) else float(alpha)
    return rounded.simulate_errors(steps, T, runs, seed), f"simulated in floats from {runs:,} paths"


def report(fields: Fields) -> Report:
    """Evaluate projected TD(0)."""
    T, problem = fields.integer("T", 1, limits.STEPS), _problem(fields)
    theta_star = problem.theta_star
    if not fields.exact:  # The terms of `offset - drift θ*` cancel, and `drift⁻¹` magnifies that.
        phi = abs(problem.phi)
        terms = dot(problem.P, abs(problem.reward)) + phi @ abs(theta_star)
        error = ROUNDOFF * abs(np.linalg.inv(problem.drift)) @ ((problem.pi * terms) @ phi)
        theta_star = fields.sure(theta_star, error)
    schedules: dict[str, Any] = {
        "decaying": problem.decaying,
        "1/sqrt(T)": 1 / sqrt(fields.convert(T)),
    }
    if (alpha := schedules.get(str(fields["alpha"]))) is None:
        alpha = fields.scalar("alpha")
        checks.require("alpha", alpha, alpha > 0, "expected alpha > 0, decaying or 1/sqrt(T)")
    errors, method = _errors(fields, problem, alpha, T)
    mixes = mixing.mixing_constants(problem.P)
    table: Report = {"bounds": [], "notes": [NO_MIXING]}
    if mixes:
        table = bounds(problem, alpha, T, errors, mixes, fields.exact)
    result: Report = {"theta_star": theta_star, "method": method}
    for key, (value, error) in errors._asdict().items():
        result |= {key: value} if error is None else {key: value, f"{key}_standard_error": error}
    return result | {
        "pi": problem.pi,
        "omega": problem.omega,
        "G": problem.G,
        **mixing_keys(mixes),
        **table,
    }
