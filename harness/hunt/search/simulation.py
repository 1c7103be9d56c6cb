"""Follow up a model that has too many outcomes to list, and that seems to refute a goal."""

import math
import statistics

import numpy as np

from harness.hunt.notions.values import TooLarge
from harness.hunt.search.events import is_probability
from harness.hunt.search.evidence import Model, Simulated
from harness.hunt.search.family import Arrays, Batch, Family
from harness.hunt.search.scoring import Status

#: The model is tried again on fresh draws, this many times with this many each.
_REPEATS, _REPEAT_DRAWS = 16, 256
#: Before it is reported, one run with this many draws must show this share of the gap.
_MORE_DRAWS, _KEPT_GAP = 8192, 0.5


class Simulator:
    """Fresh simulations of one model, and the `work` that they have taken."""

    def __init__(self, family: Family, arrays: Arrays) -> None:
        self.family, self.arrays, self.work = family, arrays, 0

    def _run(self, draws: int, seed: int) -> Batch:
        batch = self.family.from_values(self.arrays, 1, draws=draws, seed=seed)
        self.work += batch.evaluation.work
        return batch

    def sides(self) -> Simulated | None:
        """The two sides, unless a hypothesis fails on some draws or the conclusion soon holds."""
        if not self.family.plan.goal.is_inequality:
            return None
        sides = []
        for seed in range(1, _REPEATS + 1):
            try:
                batch = self._run(_REPEAT_DRAWS, seed)
            except TooLarge:
                return None
            if batch.status[0] != Status.TESTED or not batch.sides:
                return None
            sides.append([x.item() for x in batch.sides])
            if seed == 3 and sum(small - large for small, large in sides) < 0:
                return None
        small, large = map(statistics.fmean, zip(*sides, strict=True))
        error = statistics.stdev(a - b for a, b in sides) / math.sqrt(_REPEATS)
        model = Model.of(self.family, self.arrays, 1)
        return Simulated(model, small, large, error, _REPEATS * _REPEAT_DRAWS)

    def persists(self, simulated: Simulated) -> bool:
        """Whether a failure keeps its size with more draws.

        The absolute value or the square of a simulated mean is too large on average. That bias is
        many standard errors, but it shrinks as the draws grow.
        """
        try:
            small, large = self._run(_MORE_DRAWS, _REPEATS + 1).sides or np.zeros((2, 1))
        except TooLarge:
            return True
        return bool((small - large).item() > _KEPT_GAP * (simulated.small - simulated.large))

    def missed_outcomes(self, simulated: Simulated) -> bool:
        """Whether a side is a mean that outcomes too rare to be drawn could move by any amount."""
        is_event = any(map(is_probability, self.family.plan.problem.conclusion.children))
        return not is_event and self.family.latest.rarest * simulated.draws <= 1
