"""The optimal action values of an MDP whose kernel is the frequencies in a table of counts.

`counts[s, a, t]` transitions from `(s, a)` went to `t`. A pair without a transition stays where it
is. Planning with a generative model and pessimistic planning both solve such a model.
"""

import math

import numpy as np

from harness import mdp
from harness.arithmetic import Array, common, eye, flatten_batch, is_exact, regular
from harness.errors import InputError
from harness.numerics import checks
from harness.numerics.jit import Loop


def checked(counts: Array, r: Array, *scalars: Array) -> list[Array]:
    """`counts` (…, n, m, n) and their sum at each pair; then `r` and the scalars, of one kind."""
    counts = regular(counts)
    if counts.dtype.kind in "iu":  # Integers stay as they are, which spares a copy.
        r, *others = common(r, *scalars)
    else:
        counts, r, *others = common(counts, r, *scalars)
    checks.kernel_shape("counts", counts)
    if 0 in counts.shape[-3:]:
        raise InputError(f"counts has shape {counts.shape}; it has no state or no action")
    if is_exact(counts) or not counts.min(initial=0) >= 0:
        checks.require("counts", counts, counts >= 0, "expected a number, at least 0")
    checks.shape("r", r, *counts.shape[-3:-1])
    checks.finite("r", r)
    totals = np.einsum("...t->...", counts, dtype=np.promote_types(counts.dtype, np.int64))
    checks.finite("the sum of counts", totals)
    return [counts, *common(totals, r, *others)]


def _model(counts: Array, totals: Array, r: Array, gamma: Array) -> mdp.MDP:
    """The empirical model. The actions that `r` has beyond those of `counts` were never taken."""
    spare = [(0, 0)] * (totals.ndim - 1) + [(0, r.shape[-1] - totals.shape[-1])]
    counts, totals, r, gamma = common(
        np.pad(counts, [*spare, (0, 0)]), np.pad(totals, spare), r, gamma
    )
    unseen = (totals == 0)[..., None]
    stay = eye(r.shape[-2], r)[:, None]
    return mdp.MDP(np.where(unseen, stay, counts / (totals[..., None] + unseen)), r, gamma)


def _improve(
    model: Array, live: Array, V: Array, progress: Array, Q: Array, followed: Array
) -> int:
    """One step of policy iteration for the models `live`, whose policies have the values `V`.

    It writes their action values to `Q`. Those whose policy changes move to the front of `live`,
    with the new policy's chain and rewards at the front of `followed`. It returns their number.
    """
    (counts, totals, r, gamma), (policy, best_sum), (chain, reward) = model, progress, followed
    n, counted, actions, kept = counts.shape[1], counts.shape[2], r.shape[2], 0
    for k in range(len(V)):
        b, changed, total = live[k], False, 0.0
        first = policy[b, 0] < 0  # There is no policy yet, and `V` is zero.
        for s in range(n):
            best = 0
            for a in range(actions):
                ahead = V[k, s]
                if not first and a < counted and totals[b, s, a] > 0:
                    ahead = 0.0
                    for t in range(n):
                        ahead += counts[b, s, a, t] * V[k, t]
                    ahead /= totals[b, s, a]
                Q[b, s, a] = r[b, s, a] + gamma[b] * ahead
                best = a if Q[b, s, a] > Q[b, s, best] else best
            changed |= best != policy[b, s]
            total += V[k, s]
            policy[b, s] = best
        # A true improvement raises the sum of the values, so rounding cannot cause a cycle.
        if not (changed and total > best_sum[b]):
            continue
        best_sum[b], live[kept] = -np.inf if first else total, b
        for s in range(n):
            a = policy[b, s]
            reward[kept, s], seen = r[b, s, a], a < counted and totals[b, s, a] > 0
            share = 1 / totals[b, s, a] if seen else 0.0
            for t in range(n):
                chain[kept, s, t] = counts[b, s, a, t] * share if seen else t == s
        kept += 1
    return kept


_IMPROVE = Loop(_improve, reorder=True)


def optimal_Q(counts: Array, totals: Array, r: Array, gamma: Array) -> Array:
    """The optimal action values (…, n, k) for `counts`, their sums and rewards `r` (…, n, k).

    `r` may have more actions than `counts`; they were never taken. The method is Howard's policy
    iteration, in which each model of a batch stops as soon as its own policy does.
    """
    checks.discount(gamma)
    checks.batches(counts=counts.shape[:-3], r=r.shape[:-2], gamma=gamma.shape)
    if is_exact(r) or not _IMPROVE.repays(5e-4 + 1e-7 * counts.size):
        return _model(counts, totals, r, gamma).optimal_Q()
    batch = np.broadcast_shapes(counts.shape[:-3], r.shape[:-2], gamma.shape)
    size, n = math.prod(batch), r.shape[-2]
    model = tuple(
        np.ascontiguousarray(flatten_batch(x, batch, axes))
        for x, axes in ((counts, 3), (totals, 2), (r, 2), (gamma, 0))
    )
    progress = np.full((size, n), -1, np.int32), np.full(size, -np.inf)
    chain, reward, Q = np.empty((size, n, n)), np.empty((size, n)), np.empty(model[2].shape)
    live, V = np.arange(size), np.zeros((size, n))
    while kept := _IMPROVE.compiled(model, live, V, progress, Q, (chain, reward)):
        discounts = model[3][live[:kept]] if gamma.ndim else gamma
        V = mdp.value(chain[:kept], reward[:kept], discounts, check=False)
    return Q.reshape(*batch, *r.shape[-2:])
