"""An experiment's treatment effect, its two estimates, and the bounds on their bias."""

import numpy as np

from harness import chain, checks, dq, mixing
from harness.arithmetic import Array, vec_mul
from harness.errors import InputError
from harness.fields import Fields
from harness.output import Report
from harness.reports import bound
from harness.reports.chain import NO_MIXING

KEYS = ("P0", "P1", "r0", "r1", "rho0", "rho1")

#: Rounding errors in `D` grow as `kappa * delta`. Past this, floats keep under eight digits.
_CONDITION = 1e8


def _law(fields: Fields, arm: int, P: Array) -> Array:
    key = f"rho{arm}"
    if key not in fields:
        if len(classes := chain.closed_classes(P)) > 1:
            raise InputError(
                f"P{arm} has {len(classes)} closed classes, so its long-run reward depends on the "
                f"start; choose a stationary law as {key}"
            )
        return None
    law = fields.distributions(key, len(P))
    steady = np.abs(vec_mul(law, P) - law) <= (0 if fields.exact else checks.ROUNDING)
    checks.require(key, law, steady, f"a step of P{arm} changes it, so the law is not stationary")
    return law


def report(fields: Fields) -> Report:
    """Evaluate an experiment."""
    n = fields.states("P0")
    P0, P1 = fields.distributions("P0", n, n), fields.distributions("P1", n, n)
    r0, r1 = fields.array("r0", n), fields.array("r1", n)
    model = dq.Experiment(P0, P1, r0, r1, _law(fields, 0, P0), _law(fields, 1, P1))
    if not fields.exact and not model.kappa * model.delta < _CONDITION:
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
        "C": mixes and mixes.C,
        "lambda": mixes and mixes.lam,
        **{key: getattr(model, key) for key in ("rho", "rho0", "rho1", "V", "Q")},
        "bounds": bounds,
        "notes": [] if mixes else [NO_MIXING],
    }
