"""An experiment's treatment effect, its two estimates, and the bounds on their bias."""

from harness import chain, dq, mixing
from harness.arithmetic import Array
from harness.errors import InputError
from harness.io.fields import Fields
from harness.io.output import Report
from harness.reports import CONDITION, NO_MIXING, bound, mixing_keys

KEYS = ("P0", "P1", "r0", "r1", "rho0", "rho1")


def _chosen_law(fields: Fields, arm: int, P: Array) -> Array | None:
    if (key := f"rho{arm}") in fields:
        return fields.array(key, len(P))
    if len(classes := chain.closed_classes(P)) > 1:
        raise InputError(
            f"P{arm} has {len(classes)} closed classes, so its long-run reward depends on the "
            f"start; choose a stationary law as {key}"
        )
    return None


def report(fields: Fields) -> Report:
    """Evaluate an experiment."""
    n = fields.states("P0")
    P0, P1 = fields.distributions("P0", n, n), fields.distributions("P1", n, n)
    r0, r1 = fields.array("r0", n), fields.array("r1", n)
    model = dq.Experiment(P0, P1, r0, r1, _chosen_law(fields, 0, P0), _chosen_law(fields, 1, P1))
    if not fields.exact and not model.kappa * model.delta < CONDITION:
        raise InputError(
            f"the experiment mixes too slowly for floats (kappa is {model.kappa:.3g}); use --exact"
        )
    bias, bounds = abs(model.ATE - model.D), []
    if mixes := mixing.mixing_constants(model.P):
        naive, second = (abs(model.ATE - model.corrected(order)) for order in (0, 2))
        bounds = [
            bound("dq.higher_order", "|ATE - naive|", naive, model.order_bound(0)),
            bound("dq.bias_explicit", "|ATE - D|", bias, model.theorem_bound(*mixes)),
            bound("dq.bias_sharp", "|ATE - D|", bias, model.order_bound(1)),
            bound("dq.third_order", "|ATE - D|", bias, model.third_order_bound()),
            bound("dq.higher_order", "|ATE - D2|", second, model.order_bound(2)),
        ]
    return {
        **{key: getattr(model, key) for key in ("ATE", "naive", "D")},
        "D2": model.corrected(2),
        **{key: getattr(model, key) for key in ("delta", "kappa", "rmax")},
        **mixing_keys(mixes),
        **{key: getattr(model, key) for key in ("rho", "rho0", "rho1", "V", "Q")},
        "bounds": bounds,
        "notes": [] if mixes else [NO_MIXING],
    }
