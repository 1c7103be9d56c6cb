"""A chain's structure, stationary laws, group inverse and mixing constants."""

import math

import numpy as np

from harness import chain, mixing
from harness.arithmetic import Array
from harness.errors import InputError
from harness.estimation.outcomes import END
from harness.io import limits, logs
from harness.io.fields import Fields
from harness.io.output import Report
from harness.numerics import sparse
from harness.reports import NO_MIXING, ROUNDOFF, mixing_keys
from harness.reports.statements import Bounds

KEYS = ("P",)
LOG_KEYS = ("transitions", "columns")

#: The name of the state that a terminal step leads to.
_END = "(end)"
#: How many states that are never left are named in the note on them.
_NAMED = 5


def report_on_log(fields: Fields) -> Report:
    """Count a chain from a path or a log, and evaluate it."""
    from_log = logs.read(fields["transitions"], fields.get("columns"), decisions=False)
    names = from_log.states + [_END] * bool((from_log.s_next == END).any())
    n = len(names)
    visits, notes = np.bincount(from_log.s, minlength=n), from_log.notes
    if stuck := [
        repr(name) for name, left in zip(from_log.states, visits, strict=False) if not left
    ]:
        listed = ", ".join(stuck[:_NAMED]) + " and others" * (len(stuck) > _NAMED)
        notes.append(
            f"The log never leaves {listed}. Such a state is made absorbing, so the long run ends "
            "there; if the log only happens to stop there, drop that step."
        )
    absorbing = np.flatnonzero(visits == 0)
    s, t = np.append(from_log.s, absorbing), np.append(from_log.s_next % n, absorbing)
    if n > limits.STATES and not fields.exact:
        from scipy.sparse import coo_array

        counts = coo_array((np.ones(len(s)), (s, t)), shape=(n, n)).tocsr()
        result = _sparse_report(sparse.stochastic("P", counts / counts.sum(axis=1)[:, None]))
    else:
        limits.at_most("the number of states in the log", n, fields.most_states)
        counts = fields.convert(np.bincount(s * n + t, minlength=n * n).reshape(n, n))
        P = counts / counts.sum(axis=-1, keepdims=True)
        result = {"P": P} | _dense_report(fields, P)
    return {
        "transitions": len(from_log.s),
        "state_names": names,
        "visits": visits,
        **result,
        "unused_columns": from_log.unused,
        "notes": notes + result["notes"],
    }


def report(fields: Fields) -> Report:
    """Evaluate a chain."""
    if fields.stays_sparse("P"):
        return _sparse_report(fields.sparse_rows("P"))
    n = fields.states("P")
    return _dense_report(fields, fields.distributions("P", n, n))


def _sparse_report(P: sparse.Matrix) -> Report:
    n = P.shape[0]
    if P.shape != (n, n):
        raise InputError(f"P has shape {P.shape}; expected a square matrix")
    classes = sparse.closed_classes(P)
    limits.at_most("closed classes x states", len(classes) * n, limits.ENTRIES)
    periods, transient = sparse.periods(P), np.ones(n, bool)
    transient[np.concatenate(classes)] = False
    return {
        "states": n,
        "closed_classes": classes,
        "transient": np.flatnonzero(transient),
        "period": math.lcm(*periods),
        "class_periods": periods,
        "stationary_laws": np.array([sparse.class_law(P, states) for states in classes]),
        "bounds": [],
        "notes": ["The group inverse and the bounds need a dense matrix, and are left out."],
    }


def _bounds(fields: Fields, mixes: mixing.Mixing, norm: Array, kappa: Array) -> Report:
    bounds = Bounds(fields.exact, {"lam": mixes.lam, "Mixes": True, "RowMixes": True})
    # The distances of `RowMixes` are twice those of `Mixes`.
    bounds.add("dq.group_inverse_bound", "rowNorm", "row norm of G", norm, C=2 * mixes.C)
    # A chain is an experiment whose two arms are the same.
    same_arms = {"DQ.Model.Impact": True}
    bounds.add("dq.bias_sharp", "spread", "spread of G", kappa, C=mixes.C, **same_arms)
    return bounds.report()


def _dense_report(fields: Fields, P: Array) -> Report:
    n = len(P)
    classes, periods, laws = chain.closed_classes(P), chain.periods(P), chain.stationary_laws(P)
    G = chain.group_inverse(P, laws[0] if len(laws) == 1 else None)
    norm, kappa, mixes = chain.row_norm(G), chain.spread(G), mixing.mixing_constants(P)
    bounds = _bounds(fields, mixes, norm, kappa) if mixes else {"bounds": [], "notes": [NO_MIXING]}
    return {
        "states": n,
        "closed_classes": classes,
        "transient": sorted(set(range(n)).difference(*classes)),
        "period": math.lcm(*periods),
        "class_periods": periods,
        "stationary_laws": laws,
        **({"limit": chain.limit(P)} if len(classes) > 1 else {}),
        "group_inverse": G if fields.exact else fields.sure(G, ROUNDOFF * abs(G).max(axis=0)),
        "group_inverse_norm": norm,
        "spread": kappa,
        **mixing_keys(mixes),
        **bounds,
    }
