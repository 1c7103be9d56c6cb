"""What a search has found out about one goal, in a form that passes between processes."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.hunt.search.family import Arrays, Exact, Family, Shape
from harness.hunt.search.plan import Plan
from harness.lean.tree import Node, signature


class Model(NamedTuple):
    """One model in floats. `closeness` is that of `scoring.Score`."""

    shape: Shape
    arrays: tuple[Array, ...]
    closeness: float

    @classmethod
    def of(cls, family: Family, arrays: Arrays, closeness: float) -> "Model":
        """The model of a family with these entries."""
        return cls(family.shape, tuple(arrays[x] for x in family.slots), closeness)

    def in_plan(self, plan: Plan, deadline: float = math.inf) -> tuple[Family, Arrays]:
        """Its family, and its entries by variable."""
        family = Family(plan, self.shape, deadline)
        return family, dict(zip(family.slots, self.arrays, strict=True))


class Simulated(NamedTuple):
    """A model with too many outcomes to list, on which fresh simulations break the conclusion."""

    model: Model
    #: The means of the smaller and the larger side, and the standard error of their difference.
    small: float
    large: float
    error: float
    draws: int

    @property
    def standard_errors(self) -> float:
        """By how many of them the conclusion fails."""
        gap = self.small - self.large
        return gap / self.error if self.error else math.copysign(math.inf, gap or -1)


class Trait(NamedTuple):
    """What keeps a model from being degenerate: a size of 2 or more, or a table that is not 0.

    `position` is the variable's among those of the goal.
    """

    position: int
    is_size: bool


def traits(family: Family, arrays: Arrays) -> dict[Trait, Array]:
    """For each trait of a family's variables, the models of a batch that have it."""
    position = family.plan.goal.variables.index
    found = {
        Trait(position(x), True): np.array([n >= 2])
        for x, n in family.sized.items()
        if x.type.op != "int"
    }
    for x, data in arrays.items():
        if _must_vary(family.plan, x):
            found[Trait(position(x), False)] = (data != 0).any(axis=tuple(range(1, data.ndim)))
    return found


def _must_vary(plan: Plan, x: Node) -> bool:
    """Whether a variable is a table of reals, unless the conclusion may say just that it is 0."""
    domains, entry = signature(x)
    if not domains or entry.op != "real":
        return False
    is_sequence = any(domain.op == "nat" for domain in domains)
    reals = [y for y in plan.problem.conclusion.free if signature(y)[1].op == "real"]
    return is_sequence or reals != [x]


@dataclass
class Evidence:
    """The counts are of models."""

    evaluations: int = 0
    #: In floats they met the hypotheses, and the conclusion had a value.
    satisfied: int = 0
    #: Exactly, they met the hypotheses, and the conclusion stood. `real` ones were no trivial test.
    confirmed: int = 0
    real: int = 0
    #: They seemed to refute the goal, and exact arithmetic could not settle them.
    undecided: int = 0
    #: No hypothesis failed on them, and a part of the goal had no value.
    valueless: int = 0
    #: Why those two kinds were left open.
    gaps: dict[str, None] = field(default_factory=dict)
    #: The traits that the goal allows, and those that some real test had.
    allowed: set[Trait] = field(default_factory=set)
    seen: set[Trait] = field(default_factory=set)
    #: Whether the evaluation of some models was begun.
    begun: bool = False
    #: Whether some models were small enough to evaluate, some were not, and some were simulated.
    reached: bool = False
    oversized: bool = False
    simulated: bool = False
    #: The sizes of each shape in which a model met the hypotheses, with the closest ordinary test.
    closest: dict[tuple[int, ...], float] = field(default_factory=dict)
    tightest: Model | None = None
    likely: Simulated | None = None
    counterexample: Model | None = None

    def confirm(self, family: Family, exact: Exact) -> None:
        """Count an exact model on which the conclusion stood."""
        self.confirmed += 1
        if not exact.trivial:
            self.count_real(family, exact.arrays)

    def count_real(self, family: Family, arrays: Arrays) -> None:
        """Count a real test. Its hypotheses hold exactly; its conclusion may have been
        simulated."""
        self.real += 1
        self.seen.update(trait for trait, has in traits(family, arrays).items() if has.any())

    def merged(self, later: "Evidence") -> "Evidence":
        """The evidence of two searches."""
        counts = ("evaluations", "satisfied", "confirmed", "real", "undecided", "valueless")
        unions = ("gaps", "allowed", "seen", "begun", "reached", "oversized", "simulated")
        tight = [model for model in (self.tightest, later.tightest) if model]
        closest = {s: max(c, self.closest.get(s, -math.inf)) for s, c in later.closest.items()}
        return replace(
            self,
            **{name: getattr(self, name) + getattr(later, name) for name in counts},
            **{name: getattr(self, name) | getattr(later, name) for name in unions},
            closest=self.closest | closest,
            tightest=max(tight, key=lambda model: model.closeness, default=None),
            likely=self.likely or later.likely,
            counterexample=self.counterexample or later.counterexample,
        )
