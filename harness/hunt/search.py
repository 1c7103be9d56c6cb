"""Search a goal's models for the largest ratio of left side to right side.

Models of one shape form an *island*, which keeps its best few and breeds a batch from them in one
evaluation. Effort goes to new shapes and to the best islands that still improve. Every choice
depends on the seed and on counted work, never on the clock, so a search repeats exactly.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from harness.arithmetic import Array
from harness.hunt.models import TOLERANCE, Arrays, Exact, Family
from harness.hunt.plan import FREE, Plan
from harness.hunt.values import TooLarge, Unmet

_ELITE = 12
_BATCH = 192
#: One node costs about as much time as this many array entries.
_NODE_COST = 1500
#: Rounds without progress after which an island starts afresh.
_PATIENCE = 4
_TYPE_SIZES = np.array([1] * 2 + [2] * 10 + [3] * 6 + [4] * 2)
_COUNTS = np.array([0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6])


def row(arrays: Arrays, i: int) -> Arrays:
    """One model of a batch."""
    return {variable: x[min(i, len(x) - 1)][None].copy() for variable, x in arrays.items()}


class Island:
    """The best genes of one family of models."""

    def __init__(self, family: Family) -> None:
        self.family = family
        self.genes, self.fitness = np.empty((0, family.genes)), np.empty(0)
        self.stalls = 0
        self.batch = 1 if not family.genes else _BATCH if sum(family.sizes) < 9 else 16
        # Guesses at what is extreme: bounds that come from the model are tight, unbounded entries
        # are within ±1, and variables of one shape are close to each other.
        self.tight, self.unbounded = np.full(family.genes, np.nan), np.zeros(family.genes, bool)
        self.twins: list[tuple[slice, slice]] = []
        self.sequences: list[slice] = []
        for i, recipe in enumerate(recipes := family.recipes):
            slot = family.slots[recipe.variable]
            if any(bound.free - family.sized.keys() for bound, _ in recipe.lower):
                self.tight[slot.genes] = 0
            elif any(bound.free - family.sized.keys() for bound, _ in recipe.upper):
                self.tight[slot.genes] = 1 if recipe.lower else 0
            bounded = recipe.lower or recipe.upper or recipe.distribution or slot.entries
            self.unbounded[slot.genes] = not bounded
            if slot.domains and slot.domains[0].kind == "nat":
                self.sequences.append(slot.genes)
            for other in recipes[:i]:
                twin = family.slots[other.variable]
                alike = twin.shape == slot.shape and other.distribution == recipe.distribution
                if alike and slot.shape and not (recipe.solved or other.solved):
                    self.twins.append((twin.genes, slot.genes))

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        """New genes: a mixture of even, sparse, nearly extreme and corner values."""
        style = rng.random((5, count, 1))
        u, corner, side = rng.random((3, count, self.family.genes))
        grid = 2 * rng.integers(2, 50, (count, 1))  # A tenth of the models get small fractions.
        u = u ** np.where(style[0] < 0.4, 1, 8 * style[0] ** 2)
        u = np.where(corner < 1.3 * style[1] - 0.4, 0, u)
        u = np.where(side < 0.45, 1 - u, u)
        u = np.where(corner > 0.9, np.round(4 * side) / 4, u)
        u = np.where(self.unbounded & (style[2] < 0.75), 0.25 + u / 2, u)
        u = np.where(grid < 13, np.round(grid * u) / grid, u)
        for sequence in self.sequences:
            u[::2, sequence] = -np.sort(-u[::2, sequence])
        for a, b in self.twins:
            mix = np.where(rng.random((count, 1)) < 0.3, 10 ** (-3 * style[3]), 1)
            u[:, b] = u[:, a] + mix * (u[:, b] - u[:, a])
        return np.where((corner < 2 * style[4]) & (self.tight == self.tight), self.tight, u)

    def breed(self, rng: np.random.Generator) -> Array:
        """Children of the best genes, by steps of every scale, and a few new ones."""
        count, n = self.batch, self.family.genes
        if not len(self.genes):
            return self.sample(rng, count)
        style = rng.random((6, count, 1))
        parent, a, b = (self.genes[(style[i, :, 0] ** k * len(self.genes)).astype(int)]
                        for i, k in ((0, 3), (1, 1), (2, 1)))  # fmt: skip
        chosen = rng.random((count, n)) < np.maximum(style[3] ** 2, 1.5 / max(n, 1))
        step = rng.standard_normal((count, n)) * 10 ** (0.7 - 2.2 * style[4])
        # A step in the log-odds is small near 0 and 1, where models are the most sensitive.
        lifted = (parent + 1e-4) * np.exp(step)
        local = (1 + 2e-4) * lifted / (lifted + 1 + 1e-4 - parent) - 1e-4
        kind = style[5]
        moved = np.where(kind < 0.4, local, parent + step / 4)
        moved = np.where(kind > 0.6, self.sample(rng, count), moved)
        children = np.where(chosen, moved, parent)
        children = np.where(kind > 0.8, parent + 2 * style[4] * (a - b), children)
        return np.clip(children, 0, 1)

    def keep(self, genes: Array, fitness: Array) -> None:
        """Keep the best of the old and the new, one for each value of the fitness."""
        before = self.fitness[0] if len(self.fitness) else -math.inf
        genes, fitness = (
            np.concatenate([self.genes, genes]),
            np.concatenate([self.fitness, fitness]),
        )
        best = np.unique(-fitness.round(7), return_index=True)[1][:_ELITE]
        self.genes, self.fitness = genes[best], fitness[best]
        progress = self.fitness[0] - before > 0.02 * abs(1 - self.fitness[0]) + 1e-6
        self.stalls = 0 if progress else self.stalls + 1
        if self.stalls >= _PATIENCE:
            self.forget()

    def forget(self) -> None:
        """Start afresh."""
        self.genes, self.fitness, self.stalls = self.genes[:0], self.fitness[:0], 0


@dataclass
class Found:
    """One model, with its fitness."""

    family: Family
    arrays: Arrays
    fitness: float
    exact: Exact | None = None


@dataclass
class Search:
    """The search on one goal. Call `step` until it is `finished` or the budget is spent."""

    plan: Plan
    rng: np.random.Generator
    #: Only these sizes, if given.
    shapes: list[tuple[int, ...]] | None = None
    #: A counterexample counts if its ratio is above 1 by this much.
    margin: float = 0
    evaluations: int = 0
    satisfied: int = 0
    work: int = 0
    #: Models that seemed to refute the goal, and that exact arithmetic could not decide.
    undecided: int = 0
    #: Models that met the hypotheses, and on which the conclusion could not be evaluated.
    valueless: int = 0
    #: Whether some models were small enough to evaluate, and whether some were not.
    reached: bool = False
    oversized: bool = False
    #: The shapes in which some model met the hypotheses.
    tested: set[tuple[int, ...]] = field(default_factory=set)
    best: Found | None = None
    counterexample: Found | None = None
    tolerance: float = TOLERANCE
    islands: dict[tuple[int, ...], Island | None] = field(default_factory=dict)

    @property
    def finished(self) -> bool:
        """Whether the goal is refuted, or has a single model that has been tried."""
        return self.counterexample is not None or bool(
            self.islands and not self.plan.goal.variables
        )

    def draw(self) -> tuple[int, ...]:
        """Sizes at random. Large ones get likelier as time passes or while no model is found."""
        if self.shapes:
            return self.shapes[self.rng.integers(len(self.shapes))]
        wide = 0.0 if len(self.islands) < 4 else 0.08 if self.satisfied else 0.5
        sizes: list[int | np.integer] = []
        for variable in self.plan.sizes:
            is_type, rare = variable.children[0].op == "type", self.rng.random() < wide
            if variable is FREE:
                sizes.append(int(bool(self.islands) and self.rng.random() < 0.2))
            elif rare and is_type:
                sizes.append(self.rng.integers(1, 7) if self.satisfied else 1)
            elif rare:
                sizes.append(int(2 ** self.rng.uniform(2, 5 if self.satisfied else 12)))
            else:
                usual = _TYPE_SIZES if is_type else _COUNTS
                sizes.append(usual[self.rng.integers(len(usual))] if self.islands else 2)
        return tuple(map(int, sizes))

    def _island(self) -> Island | None:
        active = [i for i in self.islands.values() if i and len(i.fitness)]
        if active and self.rng.random() < (0.7 if self.satisfied else 0.3):
            active.sort(key=lambda island: -island.fitness[0])
            weights = np.cumsum([0.4**x.stalls / k**2 for k, x in enumerate(active, 1)])
            return active[int(np.searchsorted(weights, self.rng.random() * weights[-1]))]
        sizes = self.draw()
        if sizes not in self.islands:
            try:
                self.islands[sizes] = Island(Family(self.plan, sizes))
            except TooLarge as error:
                self.islands[sizes] = None
                self.oversized |= not isinstance(error, Unmet)
        return self.islands[sizes]

    def step(self, limit: float = math.inf) -> None:
        """Evaluate one batch of at most `limit` models."""
        island = self._island()
        self.work += 50 * _NODE_COST
        if island is None:
            self.evaluations += 1
            return
        family, genes = island.family, island.breed(self.rng)
        genes = genes[: int(min(limit, len(genes)))]
        self.evaluations += len(genes)
        try:
            arrays, fitness, satisfied, valueless = family.from_genes(genes, self.tolerance)
        except TooLarge:
            self.islands[family.sizes], self.oversized = None, True
            return
        self.reached = True
        nodes, entries = family.work
        self.work += nodes * _NODE_COST + entries
        if family.genes:
            each = entries / len(genes) + 1
            island.batch = int(np.clip((nodes + 100) * _NODE_COST / each, 16, _BATCH))
        self.satisfied += int(satisfied.sum())
        self.valueless += valueless
        if satisfied.any():
            self.tested.add(family.sizes)
        i = int(fitness.argmax())
        found = Found(family, row(arrays, i), float(fitness[i]))
        if found.fitness > 1 + self.margin and not self._confirm(found):
            return island.forget()
        if found.exact is None and not self.plan.goal.variables:
            self._confirm(found)
        if satisfied[i] and (self.best is None or found.fitness > self.best.fitness):
            self.best = found
        island.keep(genes, fitness)

    def _confirm(self, found: Found) -> bool:
        found.exact = exact = found.family.exactly(found.arrays)
        self.work += 3 * found.family.work[0] * _NODE_COST
        if exact.refutes:
            self.counterexample = found
        elif exact.satisfied == 0.5 or (exact.satisfied == 1 and exact.holds == 0.5):
            self.undecided += found.fitness > 1 + 1e-3
        if found.fitness > 1 and exact.holds != 0:
            self.tolerance = min(self.tolerance * 4, 1e-5)
        return exact.refutes
