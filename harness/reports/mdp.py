"""A policy's values, the optimal ones, and the samples that suffice to evaluate and to plan."""

import numpy as np

from harness import chain, plugin
from harness.arithmetic import (
    Array,
    dot,
    floats,
    is_sparse,
    like,
    span,
    sup_norm,
)
from harness.errors import InputError
from harness.io import gym, limits
from harness.io.fields import Fields
from harness.io.output import Report
from harness.mdp import MDP
from harness.numerics import checks
from harness.reports import ROUNDOFF, sampling, square_error
from harness.reports.statements import Bounds

KEYS = (
    *("P", "r", "table", "gamma", "policy", "init", "time_limit"),
    *("N", "eps", "delta", "runs", "seed"),
)

#: The failure probability is summed over at most so many data sets, and so much work in all.
_SUMMED, _SUMMED_WORK = 200_000, 10**7
_EXACTLY_SUMMED, _EXACTLY_SUMMED_WORK = 1000, 10**5
#: Drawing a count costs about as much as this many steps of a simulation.
_DRAW_STEPS = 30


def _from_table(fields: Fields) -> tuple[Array, Array]:
    """The kernel and mean rewards of `table`. Termination leads to one more state, which pays 0."""
    if "P" in fields or "r" in fields:
        raise InputError("give either table, or P and r")
    n, m = fields.length("table"), fields.length("table", 1)
    table = gym.Outcomes.of(fields["table"], m, fields.convert)
    if n > limits.STATES and not fields.exact:
        P = table.sparse_kernel()
    else:
        entries = fields.states("table") * m * n
        limits.at_most("the number of entries in table", entries, limits.ENTRIES)
        P = table.kernel()
    return fields.checked("table", P), table.mean_rewards()


def _kernel(fields: Fields) -> tuple[int, Array, Array]:
    """The number of states that the source lists, the kernel, and the rewards."""
    if "table" in fields:
        return fields.length("table"), *_from_table(fields)
    stacked = is_sparse(fields["P"])
    if fields.stays_sparse("P"):
        P = fields.sparse_rows("P")
        n, m = P.shape[1], max(P.shape[0] // P.shape[1], 1)
    else:
        if stacked and not len(fields["P"]) % (n := fields["P"].shape[-1]):
            fields.keys["P"] = fields["P"].reshape(n, -1, n)
        n, m = fields.states("P"), fields.length("P", 1)
        P = fields.distributions("P", n, m, n)
    flat = m == 1 and isinstance(fields["r"], np.ndarray) and fields["r"].ndim == 1
    return n, P, fields.array("r", n)[:, None] if flat else fields.array("r", n, m)


def _failure(fields: Fields, model: MDP, policy: Array, N: int, eps: Array) -> Report:
    cost = int((policy != 0).sum()) * model.states * (1 + model.states // 100)
    outcomes = plugin.outcome_count(model, policy, N)
    most, work = (
        (_EXACTLY_SUMMED, _EXACTLY_SUMMED_WORK) if fields.exact else (_SUMMED, _SUMMED_WORK)
    )
    if outcomes <= most and outcomes * cost <= work:
        probability = plugin.failure_probability(model, policy, N, eps)
        return {"failure_probability": probability, "method": "summed over all data sets"}
    runs, seed = sampling(fields, cost * _DRAW_STEPS, default=10_000)
    probability, error = plugin.simulate_failure(model, policy, N, eps, runs, seed)
    method = f"simulated in floats from {runs:,} data sets"
    return {"failure_probability": probability, "standard_error": error, "method": method}


def _standard(fields: Fields, model: MDP, r: Array, **known: Array) -> Bounds:
    """The bounds for the rewards `r` (n, m) and the accuracy `ε`. Rewards outside [0, 1] are mapped
    onto it, and the accuracy with them."""
    if _needs_rescaling(r):
        width = span(r.ravel()) or 1
        r, known["ε"] = (r - r.min()) / width, known["ε"] / width
    states, actions = r.shape
    known |= {"M.γ": model.gamma, "M.r": r}
    return Bounds(fields.exact, {"S": states, "A": actions, **known}, {"h.pos": "gamma > 0"})


def _needs_rescaling(r: Array) -> bool:
    return bool(r.min() < 0 or r.max() > 1)


def _sampled(fields: Fields, model: MDP, policy: Array, is_deterministic: bool) -> Report:
    """The sample sizes for `eps` and `delta`, and the failure probability for `eps` and `N`."""
    known = {"ε": (eps := fields.scalar("eps"))}
    checks.require("eps", eps, eps > 0, "expected eps > 0")
    if "N" not in fields and "delta" not in fields:
        raise InputError("eps needs N, for a failure probability, or delta, for a sample size")
    if "delta" in fields:
        known["δ"] = delta = fields.scalar("delta")
        checks.require("delta", delta, 0 < delta < 1, "expected 0 < delta < 1")
    # To evaluate a deterministic policy is to evaluate the MDP that has its actions alone.
    followed = dot(policy, model.r)[:, None]
    evaluation, planning = (_standard(fields, model, r, **known) for r in (followed, model.r))
    result: Report = {}
    if "delta" in fields:
        result = {"sample_size": None, "theorem_sample_size": None}
        if is_deterministic:
            result["sample_size"] = evaluation.size_reaching("plugin.sharp", "N", delta)
            result["theorem_sample_size"] = evaluation.size_assumed("plugin.c0", N="enough")
        size = planning.size_assumed("generative.planning_size", m="hm", N="enough")
        result["planning_sample_size"] = size
    if "N" in fields:
        N = fields.integer("N", 1, limits.SAMPLES)
        result |= _failure(fields, model, policy, N, eps)
        if is_deterministic:
            true = result["failure_probability"]
            evaluation.add("plugin.sharp", "failureProb", "failure probability", true, N=N)
    notes = evaluation.notes() + planning.notes()
    if not is_deterministic:
        notes.append("The bounds on evaluation are proved for a deterministic policy.")
    if (is_deterministic and _needs_rescaling(followed)) or (
        "delta" in fields and _needs_rescaling(model.r)
    ):
        notes.append("The bounds are applied to the rewards rescaled to [0, 1].")
    return {"bounds": evaluation.rows, "notes": notes} | result


def _plug_in(fields: Fields, model: MDP, policy: Array) -> Report:
    has_samples = any(key in fields for key in ("N", "eps", "delta"))
    if is_sparse(model.P):
        if has_samples:
            raise InputError(f"N, eps and delta need a dense P, of up to {limits.STATES:,} states")
        return {"bounds": [], "notes": ["The bounds need a dense P, and are left out."]}
    P, r = model.follow(policy)
    bounds = Bounds(fields.exact, {"S": model.states, "M.γ": model.gamma, "MDP.reward": r})
    if is_deterministic := bool(((policy == 0) | (policy == 1)).all()):
        true = sup_norm(plugin.level(P, r, model.gamma[()], 1))
        bounds.add("plugin.total_variance_sharp", "totalDev", "total deviation", true)
    if not has_samples:
        return bounds.report()
    result = _sampled(fields, model, policy, is_deterministic)
    return result | {key: first + result[key] for key, first in bounds.report().items()}


def _values(fields: Fields, model: MDP, policy: Array) -> tuple[Array, Array]:
    """`V` and `Q`. Rewards of both signs can cancel, and leave digits that are not sure."""
    V = model.V(policy)
    Q = model.backup(V)
    if fields.exact or model.r.min() >= 0 or model.r.max() <= 0:
        return V, Q
    errors = ROUNDOFF * MDP(model.P, abs(model.r), model.gamma).Q(policy)
    return fields.sure(V, dot(policy, errors)), fields.sure(Q, errors)


def _variance(fields: Fields, model: MDP, policy: Array, V: Array) -> Array:
    P = model.follow(policy)[0]
    variance = chain.step_variance(P, V)
    if fields.exact:
        return variance
    return fields.sure(variance, square_error(variance, ROUNDOFF * (P @ abs(V))))


def report(fields: Fields) -> Report:
    """Evaluate a policy in an MDP."""
    gamma, (n, P, r) = fields.scalar("gamma"), _kernel(fields)
    model = MDP(P, r, gamma)
    policy = model.uniform()
    if "policy" in fields:
        policy[:n] = fields.policy("policy", n, model.actions)
    policy[n:] = like(np.arange(model.actions) == 0, r)
    plug_in = _plug_in(fields, model, policy)
    best = model.optimal_policy()
    (V, Q), (V_optimal, Q_optimal) = (_values(fields, model, x) for x in (policy, best))
    result: Report = {}
    if "init" in fields:
        init = fields.distributions("init", n)
        for key, values in (("J", V[:n]), ("J_optimal", V_optimal[:n])):
            result[key] = fields.sure(dot(init, values), ROUNDOFF * floats(dot(init, abs(values))))
    if "time_limit" in fields:
        steps = fields.integer("time_limit", 1, limits.SAMPLES)
        plug_in["notes"].append(
            f"Episodes are cut off after {steps:,} steps, and these values are not: later steps "
            f"carry {float(gamma) ** steps:.3g} of the discount's weight."
        )
    return result | {
        "V": V[:n],
        "Q": Q[:n],
        "variance": _variance(fields, model, policy, V)[:n],
        "V_optimal": V_optimal[:n],
        "Q_optimal": Q_optimal[:n],
        "optimal_policy": best.argmax(axis=-1)[:n],
        **plug_in,
    }
