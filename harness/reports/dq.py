"""An experiment's treatment effect, its two estimates, and the bounds on their bias."""

from collections import defaultdict

import numpy as np

from harness import chain, dq, mixing
from harness.arithmetic import Array, floats
from harness.errors import InputError
from harness.estimation import behaviour
from harness.io import logs
from harness.io.fields import Fields, label
from harness.io.output import Report
from harness.reports import CONDITION, NO_MIXING, ROUNDOFF, interval_options, mixing_keys
from harness.reports.statements import Bounds

KEYS = ("P0", "P1", "r0", "r1", "rho0", "rho1")
LOG_KEYS = ("transitions", "columns", "p", "treatment", "level", "reward_range")

#: The names by which a control is known without the key `treatment`.
_CONTROL = {"0", "false", "no", "control", "untreated", "off"}


def _arms(fields: Fields, actions: list[str]) -> tuple[str, str]:
    """The names of control and of treatment."""
    if len(actions) != 2:
        raise InputError(f"the log's actions are {actions[:5]}; expected a control and a treatment")
    for control, treatment in (actions, actions[::-1]):
        if "treatment" in fields:
            if treatment == label(fields["treatment"]):
                return control, treatment
        elif control.lower() in _CONTROL and treatment.lower() not in _CONTROL:
            return control, treatment
    raise InputError(f"which of {actions} is the treatment? Say so with --set treatment=NAME")


def _probability(fields: Fields, treated: Array, propensities: Array | None) -> float | None:
    """The probability of treatment, if it is stated. A column gives it, or each action's."""
    p = float(fields.scalar("p")) if "p" in fields else None
    if propensities is None:
        return p
    for column in (propensities, np.where(treated, propensities, 1 - propensities)):
        if np.ptp(column) <= behaviour.AGREEMENT:
            if p is not None and abs(column[0] - p) > behaviour.AGREEMENT:
                raise InputError(f"p is {p:g}, but the column of propensities says {column[0]:g}")
            return float(column[0]) if p is None else p
    raise InputError("the propensities vary, but D is defined for one probability of treatment")


def report_on_log(fields: Fields) -> Report:
    """Estimate the effect from an experiment's log."""
    if fields.exact:
        raise InputError("dq estimates from a log in floats; leave out --exact")
    log = logs.read(fields["transitions"], fields.get("columns"), shared_state=True)
    arms = _arms(fields, log.actions)
    treated, options = log.a == log.actions.index(arms[1]), interval_options(fields)
    result = dq.estimate(
        (log.s, treated.astype(int), log.r, log.s_next),
        _probability(fields, treated, log.propensities),
        groups=log.groups,
        name=lambda s, a: f"state {log.states[s]} with action {arms[a]}",
        **options,
    )
    return {
        "transitions": len(log.s),
        "states": len(log.states),
        "control": arms[0],
        "treatment": arms[1],
        **result._asdict(),
        "level": options["level"],
        "grouped_by": log.grouped_by,
        "unused_columns": log.unused,
        "notes": [
            "The interval is for D, whose own distance from the ATE is of second order "
            "(dq.general_p).",
            *log.notes,
        ],
    }


def _sparse_report(fields: Fields) -> Report:
    if "rho0" in fields or "rho1" in fields:
        raise InputError("rho0 and rho1 can be chosen only for dense matrices")
    P0, P1 = fields.sparse_rows("P0"), fields.sparse_rows("P1")
    r0, r1 = fields.array("r0", P0.shape[0]), fields.array("r1", P0.shape[0])
    result = dq.sparse_effects(P0, P1, r0, r1)._asdict()
    error = ROUNDOFF * max(abs(r0).max(), abs(r1).max())
    errors = {
        "ATE": error,
        "naive": error,
        "D": error + ROUNDOFF * result["rho"] @ abs(result["V"]),
    }
    return result | {
        **{key: fields.sure(result[key], errors[key]) for key in errors},
        "bounds": [],
        "notes": ["kappa and the bounds need dense matrices, and are left out."],
    }


def _rounding_errors(model: dq.Experiment) -> dict[str, float]:
    """About how far floats may be from each result. Differences of `V` magnify its error."""
    rmax, kappa, delta = (float(x) for x in (model.rmax, model.kappa, model.delta))
    mean, V = ROUNDOFF * rmax, ROUNDOFF * rmax * (1 + kappa)
    D = mean + ROUNDOFF * np.abs(floats(model.V)).max() + delta * V
    D2, impact = D * (1 + kappa * delta), ROUNDOFF * bool(delta)
    return {"ATE": mean, "naive": mean, "D": D, "D2": D2, "delta": impact, "V": V, "Q": V}


def _chosen_law(fields: Fields, arm: int, P: Array) -> Array | None:
    if (key := f"rho{arm}") in fields:
        return fields.array(key, len(P))
    if len(classes := chain.closed_classes(P)) > 1:
        raise InputError(
            f"P{arm} has {len(classes)} closed classes, so its long-run reward depends on the "
            f"start; choose a stationary law as {key}"
        )
    return None


def _bounds(
    fields: Fields, model: dq.Experiment, mixes: mixing.Mixing, biases: tuple[Array, Array, Array]
) -> Report:
    """The bounds on the `biases` of the naive estimate, of `D` and of `D2`."""
    naive, bias, second = biases
    known = {"S": len(model.P), "M.r₀": model.r0, "M.r₁": model.r1, "spread": model.kappa}
    known |= {"C": mixes.C, "lam": mixes.lam, "Mixes": True}
    known |= {"δ": model.delta, "DQ.Model.Impact": True}
    bounds = Bounds(fields.exact, known)
    bounds.add("dq.higher_order", "|M.ATE - M.corrected ρ n|", "|ATE - naive|", naive, n=0)
    for id_ in ("dq.bias_explicit", "dq.bias_sharp", "dq.third_order"):
        bounds.add(id_, "|M.ATE - M.D ρ|", "|ATE - D|", bias)
    bounds.add("dq.higher_order", "|M.ATE - M.corrected ρ n|", "|ATE - D2|", second, n=2)
    return bounds.report()


def report(fields: Fields) -> Report:
    """Evaluate an experiment."""
    if fields.stays_sparse("P0") | fields.stays_sparse("P1"):
        return _sparse_report(fields)
    n = fields.states("P0")
    P0, P1 = fields.distributions("P0", n, n), fields.distributions("P1", n, n)
    r0, r1 = fields.array("r0", n), fields.array("r1", n)
    model = dq.Experiment(P0, P1, r0, r1, _chosen_law(fields, 0, P0), _chosen_law(fields, 1, P1))
    if not fields.exact and not model.kappa * model.delta < CONDITION:
        raise InputError(
            f"the experiment mixes too slowly for floats (kappa is {model.kappa:.3g}); use --exact"
        )
    errors = defaultdict(float, {} if fields.exact else _rounding_errors(model))
    naive, bias, second = (
        fields.sure(abs(model.ATE - estimate), errors[key])
        for key, estimate in (("naive", model.naive), ("D", model.D), ("D2", model.corrected(2)))
    )
    bounds: Report = {"bounds": [], "notes": [NO_MIXING]}
    if mixes := mixing.mixing_constants(model.P):
        bounds = _bounds(fields, model, mixes, (naive, bias, second))

    def results(*keys: str) -> Report:
        return {key: fields.sure(getattr(model, key), errors[key]) for key in keys}

    return {
        **results("ATE", "naive", "D"),
        "D2": fields.sure(model.corrected(2), errors["D2"]),
        **results("delta", "kappa", "rmax"),
        **mixing_keys(mixes),
        **results("rho", "rho0", "rho1", "V", "Q"),
        **bounds,
    }
