"""An *island* keeps the best few models of one shape, and breeds a batch from them.

It is an evolution strategy with steps of every scale, mixed with differential evolution. New genes
favour what tends to be extreme: zeros, corners, tight bounds, small fractions and near twins. From
each fresh start, an island may keep to models with one `symmetry`.
"""

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions.scope import NODE_COST
from harness.hunt.search.family import Arrays, Batch, Family
from harness.hunt.search.layout import EDGE
from harness.hunt.search.scoring import Noise, Status
from harness.hunt.search.symmetry import symmetries

#: The models that an island keeps, and the most and the fewest that it breeds at once.
_ELITE, _BATCH, _SMALL_BATCH = 12, 192, 16
#: Rounds without progress after which an island starts afresh.
_PATIENCE = 4
#: Progress is closing this share of the way to a ratio of 1.
_PROGRESS = 0.02
#: Each false alarm widens what is put down to rounding by this factor, up to a limit.
_WIDENING, _MOST_NOISE = 10, 1e-4
#: The share of fresh starts that keep to a symmetry, where the models can have one.
_SYMMETRIC = 0.6
#: The draws of a simulation, at first and at most.
_DRAWS, _MOST_DRAWS = 32, 2048

# How new models are drawn. Each is a share of the models, or of a model's genes.
_EVEN = 0.4  # models whose genes are uniform; the rest are raised to a power, up to:
_SKEW = 8
_DENSE = 0.3  # models with no gene put at an end; in the rest the share of such genes is uniform
_MIRRORED = 0.45  # genes that are measured from 1 instead of 0
_QUARTERS = 0.1  # genes that are a multiple of 1/4
_MODERATE = 0.75  # models whose unbounded entries lie within ±1
_COARSE = 0.1  # models whose genes are all multiples of 1/4, 1/6, … or 1/12
_TWINS = 0.3  # models in which two variables of one shape are close
_TIGHT = 0.5  # models in which every bound that comes from the model is attained

# How children are made. The shares of a step in the log-odds, a plain step, new genes, and a step
# along the difference of two other models.
_MOVES = np.cumsum([0.4, 0.2, 0.2])
#: A step's size is 10 to a power that is uniform in this range.
_STEP_POWERS = (-1.5, 0.7)
#: The periods of sequences that repeat, each as often as it is to be drawn.
_PERIODS = (1, 2, 2, 2, 3, 4)


def _periodic(u: Array, terms: int, period: int) -> Array:
    """The genes (count, genes) of sequences, made to repeat after their first term."""
    n = np.arange(terms)
    repeated = np.where(n == 0, 0, 1 + (n - 1) % period)
    return u.reshape(len(u), terms, u.shape[1] // terms)[:, repeated].reshape(u.shape)


def _sources(family: Family, other: Family) -> Array | None:
    """For the first genes of a family, the positions of the matching genes of another, if its
    variables differ at most in the lengths of sequences."""
    if list(family.slots) != list(other.slots):
        return None
    sources = [np.empty(0, int)]
    for slot, source in zip(family.slots.values(), other.slots.values(), strict=True):
        positions = np.arange(source.genes.start, source.genes.stop).reshape(source.shape)
        if slot.domains and slot.domains[0].kind == "nat":
            positions = positions[np.minimum(np.arange(slot.shape[0]), len(positions) - 1)]
        if positions.shape != slot.shape:
            return None
        sources.append(positions.ravel())
    if family.shape.far and other.shape.far:
        sources.append(np.arange(other.genes - len(other.slots), other.genes))
    return np.concatenate(sources)


class Island:
    """The best genes of one family of models."""

    def __init__(self, family: Family) -> None:
        self.family = family
        self.genes = np.empty((0, family.genes))
        self.status, self.closeness = np.empty(0, int), np.empty(0)
        self.stalls = self.alarms = 0
        is_small = sum(n.bit_length() for n in family.shape.sizes) < 12 and family.genes < 100
        self.batch = 1 if not family.genes else _BATCH if is_small else _SMALL_BATCH
        self.noise, self.draws = Noise(floor=0 if family.shape.far else 1), _DRAWS
        #: The closest model that it has tested, and how close that was.
        self.record: Arrays | None = None
        self.record_closeness = -np.inf
        #: How many of its models were checked exactly because floats left them open.
        self.inquiries = 0
        #: How many were checked for something that the evidence lacked.
        self.audits = 0
        self._symmetries = symmetries(family)
        #: For each gene, the one that it copies, and how many copy only themselves.
        self._ties, self._free = np.arange(family.genes), family.genes
        self._guess_extremes()

    def _guess_extremes(self) -> None:
        family = self.family
        #: The genes that attain a bound which comes from the model, and at which end they do.
        self._has_tight, self._tight = np.zeros(family.genes, bool), np.zeros(family.genes)
        self._unbounded = np.zeros(family.genes, bool)
        self._twins: list[tuple[slice, slice]] = []
        #: The genes of each sequence, and its number of terms.
        self._sequences: list[tuple[slice, int]] = []
        for i, recipe in enumerate(family.recipes):
            slot = family.slots[recipe.variable]
            below, above = (
                any(bound.limit.free - family.sized.keys() for bound in bounds)
                for bounds in (recipe.lower, recipe.upper)
            )
            self._has_tight[slot.genes] = below or above
            self._tight[slot.genes] = bool(not below and recipe.lower)
            self._unbounded[slot.genes] = slot.entries == "real" and not (
                recipe.lower or recipe.upper or recipe.distribution
            )
            if slot.domains and slot.domains[0].kind == "nat":
                self._sequences.append((slot.genes, slot.shape[0]))
            for other in family.recipes[:i]:
                twin = family.slots[other.variable]
                alike = twin.shape == slot.shape and other.distribution == recipe.distribution
                if alike and slot.shape and not (recipe.equations or other.equations):
                    self._twins.append((twin.genes, slot.genes))

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        """New genes (count, genes)."""
        skew, sparsity, moderation, nearness, tightness, coarseness = rng.random((6, count, 1))
        u, corner, side = rng.random((3, count, self.family.genes))
        u = u ** np.where(skew < _EVEN, 1, _SKEW * skew**2)
        u = np.where(corner < (sparsity - _DENSE) / (1 - _DENSE) * (1 - _QUARTERS), 0, u)
        u = np.where(side < _MIRRORED, 1 - u, u)
        u = np.where(corner > 1 - _QUARTERS, np.round(4 * side) / 4, u)
        u = np.where(self._unbounded & (moderation < _MODERATE), 1 / 4 + u / 2, u)
        grid = 2 * rng.integers(2, 7, (count, 1))
        u = np.where(coarseness < _COARSE, np.round(grid * u) / grid, u)
        u = u[:, self._ties]
        for sequence, terms in self._sequences:
            # Step sizes decrease, a recurrence is often tight, and an adversary goes in circles.
            u[::2, sequence] = -np.sort(-u[::2, sequence])
            u[1::4, sequence] = _periodic(u[1::4, sequence], terms, int(rng.choice(_PERIODS)))
        for a, b in self._twins:
            distance = np.where(rng.random((count, 1)) < _TWINS, 10 ** (-3 * nearness), 1)
            u[:, b] = u[:, a] + distance * (u[:, b] - u[:, a])
        if self.family.shape.far:
            u[:, -len(self.family.slots) :] = rng.random((count, len(self.family.slots)))
        return np.where(self._has_tight & (corner * _TIGHT < tightness), self._tight, u)

    def _tie(self, ties: Array) -> None:
        self._ties, self._free = ties, int((ties == np.arange(len(ties))).sum())

    def _choose_symmetry(self, rng: np.random.Generator) -> None:
        if self._symmetries and rng.random() < _SYMMETRIC:
            self._tie(self._symmetries[rng.integers(len(self._symmetries))])
        else:
            self._tie(np.arange(self.family.genes))

    def breed(self, rng: np.random.Generator) -> Array:
        """Children of the best genes, and a few new ones."""
        count, n = self.batch, self.family.genes
        if not len(self.genes):
            self._choose_symmetry(rng)
            return self.sample(rng, count)[:, self._ties]
        rank, first, second, breadth, reach, move = rng.random((6, count, 1))
        parent, a, b = (
            self.genes[(u[:, 0] * len(self.genes)).astype(int)] for u in (rank**3, first, second)
        )
        changed = rng.random((count, n)) < np.maximum(breadth**2, 1.5 / max(self._free, 1))
        step = rng.standard_normal((count, n)) * 10 ** np.interp(reach, (0, 1), _STEP_POWERS)
        # A step in the log-odds is small near 0 and 1, where models are the most sensitive.
        odds = (parent + EDGE) / (1 + EDGE - parent) * np.exp(step)
        local = (1 + 2 * EDGE) * odds / (1 + odds) - EDGE
        moved = np.select(
            [move < _MOVES[0], move < _MOVES[1]],
            [local, parent + step / 4],
            self.sample(rng, count),
        )
        children = np.where(
            move > _MOVES[2], parent + 2 * reach * (a - b), np.where(changed, moved, parent)
        )
        return np.clip(children[:, self._ties], 0, 1)

    def can_adopt(self, other: "Island") -> bool:
        """Whether another island has genes, and its variables have the same shapes as these, but
        for the lengths of sequences."""
        return bool(len(other.genes)) and _sources(self.family, other.family) is not None

    def adopt(self, other: "Island", rng: np.random.Generator) -> None:
        """Start from the best genes of another island, and from its symmetry. Where its sequences
        are shorter, their last terms repeat."""
        if len(self.genes) or not self.can_adopt(other):
            return
        sources = _sources(self.family, other.family)
        assert sources is not None
        self._tie(np.arange(self.family.genes))
        self.genes = self.sample(rng, len(other.genes))
        self.genes[:, : len(sources)] = other.genes[:, sources]
        self.status = np.full(len(self.genes), Status.MISSED)
        self.closeness = -np.inf * np.ones(len(self.genes))
        if other._free < other.family.genes:
            _, first, group = np.unique(other._ties[sources], True, True)
            self._tie(np.append(first[group], self._ties[len(sources) :]))

    @property
    def best(self) -> tuple[int, float]:
        """The status and closeness of its best genes."""
        return (int(self.status[0]), float(self.closeness[0])) if len(self.genes) else (-1, -np.inf)

    def keep(self, genes: Array, batch: Batch) -> None:
        """Keep the best of the old and the new, one for each score, and fit the batch to its
        cost."""
        status_before, before = self.best
        genes = np.concatenate([self.genes, genes])
        status = np.concatenate([self.status, batch.status])
        closeness = np.concatenate([self.closeness, np.nan_to_num(batch.closeness, nan=-1)])
        rounded = closeness.round(7)
        order = np.lexsort((-rounded, -status))
        is_new = np.append(
            True,
            (rounded[order][1:] != rounded[order][:-1]) | (status[order][1:] != status[order][:-1]),
        )
        best = order[is_new][:_ELITE]
        self.genes, self.status, self.closeness = genes[best], status[best], closeness[best]
        status_now, now = self.best
        progress = (
            status_now > status_before
            or now - before > _PROGRESS * min(abs(1 - now), 2 * abs(now)) + 1e-6
        )
        self.stalls = 0 if progress else self.stalls + 1
        if self.stalls >= _PATIENCE:
            self.forget()
        if self.family.genes:
            work, count = batch.evaluation, len(batch.status)
            affordable = (work.nodes + 100) * NODE_COST / (work.entries / count + 1)
            self.batch = int(np.clip(affordable, min(_SMALL_BATCH, self.batch), _BATCH))

    def false_alarm(self, simulated: bool) -> None:
        """Floats seemed to refute the goal here, and were wrong. Trust them less."""
        self.alarms += 1
        if simulated:
            self.draws = min(4 * self.draws, _MOST_DRAWS)
        else:
            self.noise = self.noise._replace(share=min(self.noise.share * _WIDENING, _MOST_NOISE))
        self.forget()

    def forget(self) -> None:
        """Start afresh."""
        self.genes, self.status, self.closeness = (
            self.genes[:0],
            self.status[:0],
            self.closeness[:0],
        )
        self.stalls = 0
