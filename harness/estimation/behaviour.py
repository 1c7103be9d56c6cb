"""The behaviour policy of a log: counted from it, or tested against it."""

import math
from collections.abc import Callable

import numpy as np

from harness.arithmetic import Array, divide
from harness.errors import InputError

#: The chance that a test refuses a log of a policy that is stated rightly.
_FALSE_ALARM = 1e-6
#: Two statements of one probability agree if rounding to two decimals explains their difference.
AGREEMENT = 0.005 + 1e-9

#: Words for a pair, from its state and action.
Namer = Callable[[int, int], str]


def numbered(s: int, a: int) -> str:
    """The `Namer` of states and actions that have no names."""
    return f"state {s} with action {a}"


def count(s: Array, a: Array, shape: tuple[int, int]) -> Array:
    """How often each action was taken in each state, (n, m)."""
    return np.bincount(s * shape[1] + a, minlength=math.prod(shape)).reshape(shape)


def counted(counts: Array) -> Array:
    """The frequencies of the actions in each state; uniform in a state without rows."""
    counts = np.where(counts.sum(axis=-1, keepdims=True) == 0, counts + 1, counts)
    return counts / counts.sum(axis=-1, keepdims=True)


def _refuse(key: str, claim: str, counts: Array, surprise: Array, name: Namer) -> None:
    """Refuse if some pair's `surprise`, a bound on minus its log probability, is too great."""
    if surprise.max() > math.log(2 * counts.size / _FALSE_ALARM):
        s, a = map(int, np.unravel_index(surprise.argmax(), counts.shape))
        raise InputError(
            f"the log contradicts {key}: {name(s, a)} has {counts[s, a]:,} of "
            f"{counts[s].sum():,} rows, {claim}; correct {key}, or leave it out to have it counted"
        )


def check_policy(key: str, policy: Array, counts: Array, name: Namer, slack: float = 0) -> None:
    """Refuse a `policy` (n, m) that the `counts` contradict, by Chernoff's bound for each pair.

    Each probability may be off by `slack`. One that is NaN is not tested.
    """
    totals, seen = counts.sum(axis=-1, keepdims=True), counted(counts)
    nearest = np.where(np.isnan(policy), seen, np.clip(seen, policy - slack, policy + slack))
    with np.errstate(all="ignore"):
        sides = (seen, nearest), (1 - seen, 1 - nearest)
        divergence = sum(np.where(x > 0, x * np.log(x / y), 0) for x, y in sides)
        surprise = np.where(totals > 0, totals * divergence, 0)
    stated = policy.flat[surprise.argmax()]
    _refuse(key, f"against a probability of {stated:.3g}", counts, surprise, name)


def check_propensities(s: Array, a: Array, p: Array, counts: Array, name: Namer) -> None:
    """Refuse `p`, each row's probability of its own action, if the `counts` contradict it."""
    key, pair = "the column of propensities", s * counts.shape[1] + a
    table = np.full(counts.size, np.nan)
    table[pair] = p
    if np.abs(table[pair] - p).max() <= AGREEMENT:
        check_policy(key, table.reshape(counts.shape), counts, name, AGREEMENT)
        return
    # The policy varies. Still, a pair's sum of `1/p` has the mean `totals`: Bernstein's bound.
    totals = counts.sum(axis=-1, keepdims=True)
    sums = np.bincount(pair, 1 / p, counts.size).reshape(counts.shape)
    gap = np.maximum(np.abs(sums - totals) - totals * AGREEMENT / p.min(), 0) * (counts > 0)
    surprise = divide(gap**2 * p.min(), 2 * (totals + gap / 3))
    _refuse(key, "which its propensities do not explain", counts, surprise, name)
