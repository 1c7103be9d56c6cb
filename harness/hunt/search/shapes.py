"""Choose the shapes to search: mostly small ones, and now and then any scale."""

import numpy as np

from harness.arithmetic import Array
from harness.hunt.search.family import Shape, inductive_variables
from harness.hunt.search.plan import Plan

#: The usual sizes of types and the usual counts, each as often as it is to be drawn.
_TYPE_SIZES = [1] * 2 + [2] * 10 + [3] * 6 + [4] * 2
_COUNTS = [0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6]
#: A rare type has up to this many elements, unless a numeral suggests up to the second number.
_RARE_TYPE, _LARGEST_TYPE = 7, 33
#: A rare count is up to 2 to this power, and an inductive value is at most this deep.
_RARE_OCTAVES, _DEEPEST = 11, 40
#: The share of shapes that are far, and of those that have another method than the usual one.
_FAR, _OTHER_METHOD = 0.25, 0.3
#: Counts that hypotheses ask for are those of this share of the models, and go up to this.
_LESS_DEMANDING, _LARGEST_NEEDED = 0.9, 10**9


class Shapes:
    """The source of shapes for one plan."""

    def __init__(self, plan: Plan, rng: np.random.Generator) -> None:
        self.plan, self.rng = plan, rng
        #: `type`, `nat`, `int` or `depth`, for each number of a shape.
        self.kinds = [x.type.op for x in plan.sizes] + ["depth"] * len(inductive_variables(plan))

    def first(self) -> Shape:
        """The shape that is the likeliest to hold a counterexample."""
        return Shape((2,) * len(self.kinds))

    def tiny(self) -> Shape:
        """A shape whose sizes are 1, or now and then 2."""
        return Shape(tuple(int(self.rng.choice([1, 1, 2])) for _ in self.kinds))

    def _size(self, kind: str, rarity: float) -> int:
        rng = self.rng
        if rng.random() >= rarity:
            usual = _TYPE_SIZES if kind == "type" else _COUNTS
            size = usual[rng.integers(len(usual))]
        elif rng.random() < 0.4:
            constants = self.plan.constants
            size = int(min(constants[rng.integers(len(constants))], 2**31)) + int(
                rng.integers(-1, 3)
            )
        else:
            size = int(
                rng.integers(1, _RARE_TYPE)
                if kind == "type"
                else 2 ** rng.uniform(2, _RARE_OCTAVES)
            )
        return self._allowed(kind, size) * (-1 if kind == "int" and rng.random() < 0.4 else 1)

    def _allowed(self, kind: str, size: int) -> int:
        if kind == "type":
            return size if 1 <= size <= _LARGEST_TYPE else 2
        return max(size if kind != "depth" or size <= _DEEPEST else size % _DEEPEST, 0)

    def draw(self, rarity: float, varied: bool) -> Shape:
        """A shape at random. `rarity` is each size's chance of being a rare one. Unless `varied`,
        the models are ordinary ones, made in the usual way."""
        sizes = tuple(
            self._size(kind, rarity if kind != "type" else min(rarity, 0.1)) for kind in self.kinds
        )
        if not varied:
            return Shape(sizes)
        other = self.rng.random() < _OTHER_METHOD
        method = int(self.rng.integers(len(self.plan.methods))) if other or rarity > 0.3 else 0
        return Shape(sizes, method, far=bool(self.plan.usual.recipes) and self.rng.random() < _FAR)

    def beyond(self, shape: Shape) -> Shape:
        """A shape next to a promising one: with one size larger, or with every scale."""
        i = int(self.rng.integers(len(self.kinds) + 1))
        if i == len(self.kinds):
            return shape._replace(far=bool(self.plan.usual.recipes))
        sizes = list(shape.sizes)
        larger = sizes[i] + 1 if self.kinds[i] == "type" or not sizes[i] else 2 * sizes[i]
        sizes[i] = larger if self.kinds[i] == "int" else self._allowed(self.kinds[i], larger)
        return shape._replace(sizes=tuple(sizes))

    def large_enough(self, shape: Shape, needed: Array) -> Shape | None:
        """A shape with the counts that one of the less demanding models needs, if they are larger.

        `needed` has a row of sizes for each model.
        """
        rows = needed[np.argsort(needed.sum(axis=1))]
        sizes = rows[int(len(rows) * self.rng.random() ** 2 * _LESS_DEMANDING)]
        if sizes.max() > _LARGEST_NEEDED or (sizes == shape.sizes).all():
            return None
        return shape._replace(sizes=tuple(map(int, sizes)))

    def empty(self) -> list[Shape]:
        """Shapes in which one type is empty, or all are."""
        types = [i for i, kind in enumerate(self.kinds) if kind == "type"]
        choices = [[i] for i in types] + ([types] if len(types) > 1 else [])
        return [
            Shape(tuple(0 if i in chosen else rest for i in range(len(self.kinds))))
            for chosen in choices
            for rest in ((1, 2) if len(self.kinds) > len(chosen) else (1,))
        ]
