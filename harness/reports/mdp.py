"""A policy's values, the optimal ones, and the sample size that plug-in evaluation needs."""

import math

import numpy as np

from harness import plugin
from harness.arithmetic import Array, is_ball, like, span, sqrt, sup_norm
from harness.errors import InputError
from harness.io import limits
from harness.io.fields import Fields, entries, integer, number
from harness.io.output import Report
from harness.mdp import MDP
from harness.numerics import checks
from harness.reports import bound, sampling

KEYS = ("P", "r", "table", "gamma", "policy", "N", "eps", "delta", "runs", "seed")

_FLAGS = {"true": True, "1": True, "false": False, "0": False}


def _from_outcomes(fields: Fields) -> tuple[Array, Array]:
    """The kernel and mean rewards of `table`. Termination leads to one more state, which pays 0."""
    if "P" in fields or "r" in fields:
        raise InputError("give either table, or P and r")
    n, m = fields.states("table"), fields.length("table", 1)
    limits.at_most("the number of entries in table", n * m * n, limits.ENTRIES)
    P, r = (
        fields.convert(np.zeros((n + 1, m, n + 1), int)),
        fields.convert(np.zeros((n + 1, m), int)),
    )
    P[n, :, n] += 1
    for s, actions in enumerate(fields["table"]):
        for a, outcomes in enumerate(entries(f"table[{s}]", actions, m)):
            for i, outcome in enumerate(entries(f"table[{s}][{a}]", outcomes)):
                name = checks.entry("table", (s, a, i))
                p, t, reward, ends = entries(name, outcome, 4)
                p, reward = fields.convert([number(f"{name}[0]", p), number(f"{name}[2]", reward)])
                checks.require(f"{name}[0]", p, p >= 0, "a probability cannot be negative")
                if (flag := _FLAGS.get(str(ends).lower())) is None:
                    raise InputError(f"{name}[3] is {ends!r}; expected true or false")
                t = integer(f"{name}[1]", t, 0, n - 1)
                P[s, a, n if flag else t] += p
                r[s, a] += p * reward
    checks.distributions("table", P)
    return (P[:n, :, :n], r[:n]) if (P[:n, :, n] == 0).all() else (P, r)


def _ceiling(x: Array) -> int | float:
    x = np.asarray(x)[()]
    if is_ball(x):
        return max(1, int(x.upper().ceil().unique_fmpz() or math.ceil(float(x.upper()))))
    return max(1, math.ceil(x)) if math.isfinite(x) else math.inf


def _failure(fields: Fields, model: MDP, policy: Array, N: int, eps: Array) -> Report:
    cost = int((policy != 0).sum()) * model.states * (1 + model.states // 100)
    outcomes = plugin.outcome_count(model, policy, N)
    small = outcomes <= 1000 and outcomes * cost <= 10**5 if fields.exact else outcomes <= 2e5
    if small and outcomes * cost <= 10**7:
        probability = plugin.failure_probability(model, policy, N, eps)
        return {"failure_probability": probability, "method": "summed over all data sets"}
    runs, seed = sampling(fields, cost * 30, default=10_000)
    probability, error = plugin.simulate_failure(model, policy, N, eps, runs, seed)
    method = f"simulated in floats from {runs:,} data sets"
    return {"failure_probability": probability, "standard_error": error, "method": method}


def _plug_in(fields: Fields, model: MDP, policy: Array) -> Report:
    P, r = model.follow(policy)
    n, gamma, width = model.states, model.gamma[()], span(r)
    proved = bool(((policy == 0) | (policy == 1)).all() and gamma > 0)
    result: Report = {"bounds": [], "notes": []}
    if proved:
        true, h = sup_norm(plugin.level(P, r, gamma, 1)), 1 - gamma
        row = "plugin.total_variance_sharp", "total deviation", true, width / (2 * h * sqrt(h))
        result["bounds"].append(bound(*row))
    if not any(key in fields for key in ("N", "eps", "delta")):
        return result
    eps = fields.scalar("eps")
    checks.require("eps", eps, eps > 0, "expected eps > 0")
    if "N" not in fields and "delta" not in fields:
        raise InputError("eps needs N, for a failure probability, or delta, for a sample size")
    scaled = eps
    if not proved:
        result["notes"].append("The bounds are proved for a deterministic policy and gamma > 0.")
    elif ((r < 0) | (r > 1)).any() and width > 0:
        scaled = eps / width
        result["notes"].append("The bounds are applied to the rewards rescaled to [0, 1].")
    if "delta" in fields:
        delta = fields.scalar("delta")
        checks.require("delta", delta, 0 < delta < 1, "expected 0 < delta < 1")
        for size in (plugin.sample_size, plugin.theorem_sample_size):
            result[size.__name__] = _ceiling(size(n, gamma, scaled, delta)) if proved else None
    if "N" in fields:
        N = fields.integer("N", 1, limits.SAMPLES)
        result |= _failure(fields, model, policy, N, eps)
        if proved:
            true, limit = result["failure_probability"], plugin.failure_bound(n, gamma, N, scaled)
            result["bounds"].append(bound("plugin.sharp", "failure probability", true, limit))
    return result


def report(fields: Fields) -> Report:
    """Evaluate a policy in an MDP."""
    gamma = fields.scalar("gamma")
    if "table" in fields:
        n, (P, r) = fields.states("table"), _from_outcomes(fields)
    else:
        n, m = fields.states("P"), fields.length("P", 1)
        P, r = fields.distributions("P", n, m, n), fields.array("r", n, m)
    model = MDP(P, r, gamma)
    policy = model.uniform()
    if "policy" in fields:
        policy[:n] = fields.policy("policy", n, model.actions)
    policy[n:] = like(np.arange(model.actions) == 0, P)
    plug_in = _plug_in(fields, model, policy)
    V, best = model.V(policy), model.optimal_policy()
    optimal = model.V(best)
    return {
        "V": V[:n],
        "Q": model.backup(V)[:n],
        "variance": model.variance(policy)[:n],
        "V_optimal": optimal[:n],
        "Q_optimal": model.backup(optimal)[:n],
        "optimal_policy": best.argmax(axis=-1)[:n],
        **plug_in,
    }
