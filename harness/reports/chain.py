"""A chain's structure, stationary laws, group inverse and mixing constants."""

from harness import chain, mixing
from harness.arithmetic import log
from harness.fields import Fields
from harness.output import Report
from harness.reports import bound

KEYS = ("P",)

NO_MIXING = (
    "No bound applies without mixing constants: the chain is periodic, has several closed classes, "
    "or mixes too slowly to tell lambda from 1."
)


def report(fields: Fields) -> Report:
    """Evaluate a chain."""
    n = fields.states("P")
    P = fields.distributions("P", n, n)
    classes, G = chain.closed_classes(P), chain.group_inverse(P)
    norm, kappa, mixes = chain.row_norm(G), chain.spread(G), mixing.mixing_constants(P)
    bounds = []
    if mixes:
        C, lam = mixes
        rows = (2 * log(2 * C) + 1) / (1 - lam)
        bounds = [
            bound("dq.group_inverse_bound", "row norm of G", norm, rows),
            bound("dq.bias_sharp", "spread of G", kappa, mixing.clipped_log(2 * C) / (1 - lam)),
        ]
    return {
        "states": n,
        "closed_classes": classes,
        "transient": sorted(set(range(n)).difference(*classes)),
        "period": chain.period(P),
        "class_periods": chain.periods(P),
        "stationary_laws": chain.stationary_laws(P),
        **({"limit": chain.limit(P)} if len(classes) > 1 else {}),
        "group_inverse": G,
        "group_inverse_norm": norm,
        "spread": kappa,
        "C": mixes and mixes.C,
        "lambda": mixes and mixes.lam,
        "bounds": bounds,
        "notes": [] if mixes else [NO_MIXING],
    }
