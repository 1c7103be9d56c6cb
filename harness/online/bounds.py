"""The bounds on regret that `Formal/Online/` proves, for rewards in [0, 1].

`S`, `A`, `H` and `K` count the states, the actions, the steps of an episode and the episodes.
"""

import math

from harness.errors import InputError
from harness.numerics import checks


def level(S: int, A: int, H: int, K: int, delta: float) -> int:
    """The least whole `L` with `L ≥ log(3 H S A T / delta)`, where `T = K H`."""
    S, A, H, K = (checks.count(key, x, 1) for key, x in zip("SAHK", (S, A, H, K), strict=True))
    checks.require("delta", delta, 0 < delta <= 1, "expected 0 < delta <= 1")
    return math.ceil(math.log(3 * H * S * A * K * H) - math.log(delta))


def hoeffding(S: int, A: int, H: int, K: int, L: float) -> float:
    """The bound of `online.ucbvi_hoeffding`."""
    return 5 * H * math.sqrt(S * A * K * H * L) + 6 * H * S**2 * A * L**2 + 2 * H**2 * S * A


def bernstein(S: int, A: int, H: int, K: int, L: float) -> float:
    """The bound of `online.ucbvi_bernstein`."""
    return 6 * H * L * math.sqrt(S * A * K) + 9 * (S + 5) * H * S * A * L**2


def q_learning(S: int, A: int, H: int, K: int, L: float) -> float:
    """The bound of `online.q_learning`."""
    return 7 * H**2 * math.sqrt(S * A * K * H * L) + 2 * H**2 * S * A


def psrl(S: int, A: int, H: int, K: int, L: float) -> float:
    """The bound of `online.psrl`, for the level `L` of `delta = 1 / T`."""
    return 9 * H * L * math.sqrt(S * A * K) + 18 * (S + 5) * H * S * A * L**2 + 2 * H**2 * S * A


def lower_bound(S: int, A: int, H: int, K: int) -> float:
    """The mean regret that every agent reaches in some model of this size (`online.lower_bound`).

    >>> lower_bound(4, 2, 3, 200)
    1.0
    """
    S, A, H, K = (checks.count(key, x, 1) for key, x in zip("SAHK", (S, A, H, K), strict=True))
    if S < 4 or A < 2 or H < 3:
        raise InputError("the lower bound needs at least 4 states, 2 actions and 3 steps")
    return (H - 2) * min(K, math.sqrt((S - 3) * A * K)) / 20
