"""Take each count of a statement through a *ladder* of values, with the other sizes small.

A wrong rate shows only after many steps, while the closest models often have few. So the ladder
gets a share of the work whatever the scores are.
"""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

from harness.hunt.search.family import Shape
from harness.hunt.search.islands import Island
from harness.hunt.search.shapes import Shapes

#: The values of a count that sizes a variable, and those of a count of steps.
_DIMENSIONS, _STEPS = (5, 7, 10, 14), (12, 48, 192, 768)
#: The ladder's share of the work. It drops to the second after this many visits, unless the highest
#: rung comes closer than the lowest by this factor.
_SHARE, _IDLE_SHARE, _FIRST_VISITS, _RISE = 0.4, 0.05, 20, 1.05
#: Most counterexamples are small, so the ladder leaves them this much work, about 0.3 seconds.
_START = 75_000_000


class Rung(NamedTuple):
    """A value for the count at one position of a shape."""

    position: int
    size: int
    #: Whether every other size is 1. One state has one path, so a long one is cheap and exact.
    is_single: bool = False


class Ladder:
    """The rungs of all counts, from the small to the large, over and over."""

    def __init__(self, shapes: Shapes) -> None:
        self.shapes, plan = shapes, shapes.plan
        ladders = [
            [Rung(i, size) for size in (_STEPS if x in plan.step_counts else _DIMENSIONS)]
            for i, x in enumerate(plan.sizes)
            if x.type.op == "nat"
        ]
        rungs = [rung for level in zip(*ladders, strict=True) for rung in level]
        if "type" in shapes.kinds:
            rungs[:0] = [rung._replace(is_single=True) for rung in rungs if rung.size == _STEPS[-1]]
        self._rungs = itertools.cycle(rungs)
        self._work = self._visits = 0
        #: The best closeness on each rung.
        self._closest: dict[int, float] = {}

    def next_rung(self, work: int) -> Rung | None:
        """The next rung, unless the ladder has had its share of the search's `work`."""
        best = [closeness for _, closeness in sorted(self._closest.items())]
        is_promising = self._visits < _FIRST_VISITS or best[-1] > _RISE * best[0] > 0
        is_due = self._work < (_SHARE if is_promising else _IDLE_SHARE) * (work - _START)
        return next(self._rungs, None) if is_due else None

    def shape(self, rung: Rung, closest: dict[tuple[int, ...], float]) -> Shape:
        """The shape of a rung. Its other sizes are those of the `closest` plain model."""
        plain = [sizes for sizes in closest if self._is_plain(sizes)]
        base = max(plain, key=closest.__getitem__, default=self.shapes.first().sizes)
        sizes = [1] * len(base) if rung.is_single else list(base)
        sizes[rung.position] = rung.size
        return Shape(tuple(sizes))

    def _is_plain(self, sizes: tuple[int, ...]) -> bool:
        """Whether each type has two elements, and each other size is 1 or 2."""
        pairs = zip(self.shapes.kinds, sizes, strict=True)
        return all(size == 2 or (size == 1 and kind != "type") for kind, size in pairs)

    def visited(self, island: Island, work: int) -> None:
        """Count a visit to the island of a rung."""
        self._work, self._visits = self._work + work, self._visits + 1
        size = max(island.family.shape.sizes)
        self._closest[size] = max(island.record_closeness, self._closest.get(size, -math.inf))


def below(rung: Rung, island: Island, others: Iterable[Island | None]) -> Island | None:
    """The highest island under a rung whose genes the rung's own `island` could start from."""

    def height(other: Island) -> int:
        return other.family.shape.sizes[rung.position]

    alike = [x for x in others if x and island.can_adopt(x)]
    lower = [x for x in alike if height(x) < rung.size]
    return max(lower, key=lambda x: (height(x), x.best), default=None)
