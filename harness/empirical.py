"""The optimal action values of an MDP whose kernel is the frequencies in a table of counts.

`counts[s, a, t]` transitions from `(s, a)` went to `t`. A pair without a transition stays where it
is. Planning with a generative model and pessimistic planning both solve such a model.
"""

import numpy as np

from harness import mdp
from harness.arithmetic import Array, Numbers, common, eye, is_exact, regular
from harness.errors import InputError
from harness.numerics import checks, empirical_planning


def pair_count(states: int, actions: int) -> int:
    """The number of state-action pairs. It checks that both sizes are positive integers."""
    return checks.count("states", states, 1) * checks.count("actions", actions, 1)


def shaped(counts: Numbers, r: Numbers, *scalars: Numbers) -> list[Array]:
    """`counts` (…, n, m, n), and `r` and the scalars of one kind, with their shapes checked."""
    counts = regular(counts)
    if counts.dtype.kind in "iu":  # Integers stay as they are, which spares a copy.
        r, *others = common(r, *scalars)
    else:
        counts, r, *others = common(counts, r, *scalars)
    checks.kernel_shape("counts", counts)
    if 0 in counts.shape[-3:]:
        raise InputError(f"counts has shape {counts.shape}; it has no state or no action")
    checks.shape("r", r, *counts.shape[-3:-1])
    checks.finite("r", r)
    return [counts, r, *others]


def visits(counts: Array) -> Array:
    """The sum of `counts` at each pair (…, n, m). It checks the counts."""
    if is_exact(counts) or not counts.min(initial=0) >= 0:
        checks.require("counts", counts, counts >= 0, "expected a number, at least 0")
    totals = np.einsum("...t->...", counts, dtype=np.promote_types(counts.dtype, np.int64))
    checks.finite("the sum of counts", totals)
    return totals


def _model(counts: Array, totals: Array, r: Array, gamma: Array) -> mdp.MDP:
    """The empirical model. The actions that `r` has beyond those of `counts` were never taken."""
    spare = [(0, 0)] * (totals.ndim - 1) + [(0, r.shape[-1] - totals.shape[-1])]
    counts, totals, r, gamma = common(
        np.pad(counts, [*spare, (0, 0)]), np.pad(totals, spare), r, gamma
    )
    unseen = (totals == 0)[..., None]
    stay = eye(r.shape[-2], r)[:, None]
    return mdp.MDP(np.where(unseen, stay, counts / (totals[..., None] + unseen)), r, gamma)


def optimal_Q(counts: Array, r: Array, gamma: Array, *, all_seen: bool) -> Array:
    """The optimal action values (…, n, k) for `counts` and rewards `r` (…, n, k), from `shaped`.

    `r` may have more actions than `counts`; they were never taken. `all_seen` refuses a pair of
    `counts` without a transition. The method is Howard's policy iteration.
    """
    checks.discount(gamma)
    checks.batches(counts=counts.shape[:-3], r=r.shape[:-2], gamma=gamma.shape)
    least = float(np.finfo(float).tiny) if all_seen else 0.0
    if (Q := empirical_planning.optimal_Q(counts, r, gamma, least)) is not None:
        return Q
    totals = visits(counts)
    if all_seen:
        checks.require("the number of samples at ", totals, totals > 0, "every pair needs one")
    return _model(counts, totals, r, gamma).optimal_Q()
