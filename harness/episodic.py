"""Episodic MDPs, solved by backward induction.

Steps are numbered from 0 to `H - 1`. The kernels `P` (…, H, n, m, n), the rewards `r` (…, H, n, m)
and a policy (…, H, n, m) each have a step axis; `repeat` adds one to what is the same at each step.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array, Numbers, common, dot, expand, largest, minimum
from harness.errors import InputError
from harness.mdp import expected_next
from harness.numerics import checks


class Values(NamedTuple):
    """`V` (…, H + 1, n), whose last row is 0, and `Q` (…, H, n, m)."""

    V: Array
    Q: Array


def repeat(x: Array, horizon: int) -> Array:
    """One kernel, reward table or policy, at each of `horizon` steps."""
    return np.broadcast_to(x, (horizon, *np.shape(x)))


def _check(P: Array, **tables: Array) -> None:
    if P.ndim < 4:
        raise InputError(f"P has shape {P.shape}; expected steps x states x actions x states")
    checks.kernel("P", P)
    for key, table in tables.items():
        checks.shape(key, table, *P.shape[-4:-1])
        checks.finite(key, table)


def _backward(P: Array, r: Array, settle: Callable[[int, Array], tuple[Array, Array]]) -> Values:
    V, Q = [r[..., 0, :, 0] * 0], []
    for j in reversed(range(r.shape[-3])):
        v, q = settle(j, r[..., j, :, :] + expected_next(P[..., j, :, :, :], V[-1]))
        V.append(v)
        Q.append(q)
    return Values(
        np.stack(np.broadcast_arrays(*V[::-1]), axis=-2),
        np.stack(np.broadcast_arrays(*Q[::-1]), axis=-3),
    )


def values(P: Numbers, r: Numbers, policy: Numbers) -> Values:
    """The values of a policy."""
    P, r, policy = common(P, r, policy)
    _check(P, r=r, policy=policy)
    checks.distributions("policy", policy)
    return _backward(P, r, lambda j, q: (dot(policy[..., j, :, :], q), q))


def optimal_values(P: Numbers, r: Numbers, caps: Array | None = None) -> Values:
    """The optimal values. With a bonus added to `r`, and `caps` (…, H) on `Q`: optimistic ones."""
    P, r, cap = common(P, r, 0 if caps is None else caps)
    _check(P, r=r)

    def settle(j: int, q: Array) -> tuple[Array, Array]:
        q = q if caps is None else minimum(q, expand(cap[..., j], 2))
        return largest(q), q

    return _backward(P, r, settle)


def occupancy(P: Numbers, policy: Numbers, start: Numbers) -> Array:
    """The law of the state and action at each step (…, H, n, m), from the initial law `start`."""
    P, policy, law = common(P, policy, start)
    _check(P, policy=policy)
    checks.distributions("policy", policy)
    checks.distributions("start", law)
    steps = []
    for j in range(policy.shape[-3]):
        steps.append(expand(law) * policy[..., j, :, :])
        law = (expand(steps[-1]) * P[..., j, :, :, :]).sum(axis=(-3, -2))
    return np.stack(np.broadcast_arrays(*steps), axis=-3)
