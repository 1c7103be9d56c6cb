"""A chain's structure, stationary laws, group inverse and mixing constants."""

import math

from harness import chain, mixing
from harness.arithmetic import log
from harness.io.fields import Fields
from harness.io.output import Report
from harness.reports import NO_MIXING, bound, mixing_keys

KEYS = ("P",)


def report(fields: Fields) -> Report:
    """Evaluate a chain."""
    n = fields.states("P")
    P = fields.distributions("P", n, n)
    classes, periods, laws = chain.closed_classes(P), chain.periods(P), chain.stationary_laws(P)
    G = chain.group_inverse(P, laws[0] if len(laws) == 1 else None)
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
        "period": math.lcm(*periods),
        "class_periods": periods,
        "stationary_laws": laws,
        **({"limit": chain.limit(P)} if len(classes) > 1 else {}),
        "group_inverse": G,
        "group_inverse_norm": norm,
        "spread": kappa,
        **mixing_keys(mixes),
        "bounds": bounds,
        "notes": [] if mixes else [NO_MIXING],
    }
