"""A confidence interval for a smooth function of a tabular model, by profile likelihood.

Each end is the most extreme value that reweighting the logged outcomes can reach within the
likelihood-ratio limit, as in Owen's empirical likelihood. One row is added first: the unseen
outcome that would move the value furthest, as in Clopper and Pearson's interval for a proportion.
So an event that the log never shows still gets a probability of about 4/n. The limit is raised
where rows are few or dependent. Weights cannot reach past the logged outcomes, as the truth can
with a few unlike users, so each end is also at least as far out as Student's. With ample data the
interval tends to Wald's.
"""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple, Protocol

import numpy as np

from harness.arithmetic import Array, divide
from harness.errors import InputError
from harness.estimation.outcomes import Outcomes

#: The weights are refitted at most this often, or until an end moves by this share of its reach.
_REFITS, _SETTLED = 6, 0.02
#: The likelihood limit is met to this relative accuracy, within this many steps.
_TOLERANCE, _STEPS = 1e-3, 50
#: About the weight that the added row reaches at the level 0.95.
_ADDED_WEIGHT = 4
#: With more degrees of freedom, Student's quantile is within 0.2% of the normal one at that level,
#: which spares the import of SciPy.
_NEARLY_NORMAL = 800


class Fit(Protocol):
    """An estimate from weighted outcomes."""

    @property
    def value(self) -> float:
        """The estimate."""

    @property
    def visits(self) -> Array:
        """The total weight of each pair."""

    def slopes(self, outcomes: Outcomes) -> Array:
        """The derivative of `value` by the weight of each of these outcomes, logged or not."""


class Uncertainty(NamedTuple):
    """The variance of an estimate: by the likelihood of `independent` rows, and as `measured`.

    `quantile` is how many measured standard errors an interval must reach to either side.
    """

    independent: float
    measured: float
    quantile: float


def normal_quantile(level: float) -> float:
    """The `z` for which a standard normal lies within `±z` with probability `level`."""
    return NormalDist().inv_cdf((1 + level) / 2)


def _student_quantile(freedom: float, level: float) -> float:
    if freedom > _NEARLY_NORMAL:
        return normal_quantile(level)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + level) / 2))


def reward_limits(
    rewards: Array, given: tuple[float, float] | None, may_end: bool = False
) -> tuple[float, float]:
    """The range of a step's reward: as given, or else as logged. After an end the reward is 0."""
    low, high = float(rewards.min()), float(rewards.max())
    if given is not None:
        if not -math.inf < given[0] <= low <= high <= given[1] < math.inf:
            raise InputError(
                f"reward_range is {list(given)}, but the log's rewards go from {low:g} to {high:g}"
            )
        low, high = given
    if may_end:
        low, high = min(low, 0), max(high, 0)
    if low == high and given is None:
        raise InputError(
            f"every reward in the log is {low:g}, so it cannot tell what an unseen step might "
            "pay; give the least and the greatest possible reward as reward_range"
        )
    return float(low), float(high)


def _between_groups(effects: Array, shares: Array, groups: Array, level: float) -> Uncertainty:
    """The cluster-robust variance of a sum of `effects`, and Student's quantile for it.

    A group's share of the estimate corrects its sum for leverage, and the shares give Kish's
    effective number of groups. Skewed sums raise the quantile by their Edgeworth term.
    """
    share = np.bincount(groups, shares) / shares.sum()
    sums = divide(np.bincount(groups, effects), np.sqrt(np.maximum(1 - share, 0)))
    variance = float(sums @ sums)
    t = _student_quantile(max(1 / (share @ share) - 1, 1), level)
    skewness = abs(float(divide((sums**3).sum(), variance**1.5)))
    return Uncertainty(0, variance, t + skewness * (2 * normal_quantile(level) ** 2 + 1) / 6)


def uncertainty(
    fit: Fit, rows: Outcomes, importance: Array, groupings: list[Array], level: float
) -> Uncertainty:
    """The variance of `fit.value`, from the logged `rows` that it was fitted to.

    `importance` is each pair's weight in the estimate. Each grouping numbers the rows' groups,
    within which they may depend on each other; the one that gives the widest interval counts.
    """
    slopes = fit.slopes(rows)
    effects, seen = slopes * rows.weight, np.bincount(rows.pair, minlength=len(importance))
    # A pair's own mean takes one degree of freedom from its residuals.
    by_rows = float(np.bincount(rows.pair, effects**2, len(seen)) @ divide(seen, seen - 1))
    options = [Uncertainty(0, by_rows, normal_quantile(level))]
    shares = divide(importance, fit.visits)[rows.pair] * rows.weight
    if shares.any():
        options += [_between_groups(effects, shares, groups, level) for groups in groupings]
    widest = max(options, key=lambda option: option.measured * option.quantile**2)
    return widest._replace(independent=float(effects @ slopes))


def _tilt(slopes: Array, counts: Array, z: float) -> Array:
    """The `u` that maximise `Σ counts × slopes × u`, given `2 Σ counts (u - 1 - log u) = z²`.

    They are `1/(1 - λ slopes)`. The search is on the largest of them less 1, called `excess`.
    """
    relative = slopes / slopes.max()
    excess = z / math.sqrt(counts @ relative**2)
    for _ in range(_STEPS):
        gain = excess * relative / (1 + excess * (1 - relative))
        reached = math.sqrt(2 * counts @ (gain - np.log1p(gain)))
        if not reached or abs(reached - z) <= _TOLERANCE * z:
            break
        excess *= z / reached
    return 1 + gain


def end(
    refit: Callable[[Outcomes], Fit],
    logged: Outcomes,
    unseen: Outcomes,
    spread: Uncertainty,
    sign: int,
    refits: int = _REFITS,
) -> float:
    """The upper end of the interval for `sign` 1, and the lower for -1.

    `refit` estimates from any weights. `unseen` lists the rows of which the worst is added.
    With `refits` 1 the weights move only in the direction that is worst at the estimate.
    """
    fit = refit(logged)
    centre, visits = fit.value, fit.visits[unseen.pair]
    harm = sign * fit.slopes(unseen) * visits / (visits + _ADDED_WEIGHT)
    outcomes = logged.plus(unseen.take(harm.argmax(keepdims=True)))
    floor = float(harm.max()) ** 2  # Without it, the next ratio could be one of rounding errors.
    ratio = float(divide(spread.measured + floor, spread.independent + floor))
    z, reach = spread.quantile * math.sqrt(ratio or 1), 0.0
    for _ in range(refits):
        slopes = sign * fit.slopes(outcomes)
        if not slopes.max() > np.finfo(float).eps * np.abs(slopes).max():
            break
        fit = refit(outcomes._replace(weight=outcomes.weight * _tilt(slopes, outcomes.weight, z)))
        previous, reach = reach, max(reach, sign * (fit.value - centre))
        if reach - previous <= _SETTLED * reach:
            break
    return centre + sign * max(reach, spread.quantile * math.sqrt(spread.measured))
