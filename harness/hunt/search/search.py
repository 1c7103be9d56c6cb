"""Search one goal's models for the one that comes closest to breaking the conclusion.

Effort goes to new shapes and to the best islands that still improve. Floats propose and exact
arithmetic decides: it checks each model that seems to refute the goal, and a sample of the others.
Every choice depends on the seed and on counted work, never on the clock, so a search repeats
exactly.
"""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from flint import arb

from harness.arithmetic import Array
from harness.hunt.notions.scope import NODE_COST, BatchTooLarge, Unsettled
from harness.hunt.notions.values import TooLarge
from harness.hunt.search.evidence import Evidence, Model, Simulated, traits
from harness.hunt.search.family import TOO_LARGE, Arrays, Batch, Exact, Family, NoModels, Shape
from harness.hunt.search.islands import Island
from harness.hunt.search.ladder import Ladder, below
from harness.hunt.search.plan import Plan
from harness.hunt.search.scoring import Status
from harness.hunt.search.shapes import Shapes
from harness.hunt.search.simulation import Simulator

#: The work of a step apart from its evaluation, and of a model that is too large.
_STEP_WORK, _WASTED_WORK = 50 * NODE_COST, 5000 * NODE_COST
#: Most counterexamples are small and ordinary, so the first steps look for nothing else.
_PLAIN_STEPS = 4
#: The share of steps that go on with a good island, and that try a shape next to one.
_EXPLOIT, _CLIMB = 0.65, 0.3
#: The share of steps that try a tiny shape, while all that were tried were too large to confirm.
_TINY = 0.6
#: From this ratio on a bound is attained. This many such batches halve the promise of their sizes.
_ATTAINED, _ATTEMPTS = 0.9995, 2
#: Each size's chance of being a rare one: when models meet the hypotheses, and when none does.
_RARITY, _RARITY_WITHOUT_MODELS = 0.15, 0.5
#: While shapes have no models, others are drawn, this many in a step, with a rarity rising to this.
_DRAWS, _MOST_RARITY = 30, 0.7
#: Exact checks of models that seem fine take at most this share of the work.
_AUDIT_SHARE = 0.1
#: They may take this share while the evidence still lacks something.
_NEWS_SHARE = 0.6
#: The models of an island that are checked exactly because floats left them open.
_INQUIRIES = 2
#: A model that fails by less than this in floats may be rounding, and casts no doubt.
_CLEAR_MARGIN = 1e-3
#: By how many standard errors a simulated model must fail: to be evaluated exactly, and to be
#: reported.
_WORTH_CHECKING, _LIKELY = 2, 6


@dataclass
class Search:
    """The search on one goal. Call `step` until it is `finished`, and then `conclude`."""

    plan: Plan
    rng: np.random.Generator
    deadline: float = math.inf
    #: Only this shape, if one is given.
    only: Shape | None = None
    #: A counterexample counts if its closeness is above 1 by this much.
    margin: float = 0
    evidence: Evidence = field(default_factory=Evidence)
    #: The exact form of the counterexample.
    refutation: Exact | None = None
    work: int = 0
    audit_work: int = 0
    steps: int = 0
    #: The islands by shape. A shape without one has no models, or is too large.
    islands: dict[Shape, Island | None] = field(default_factory=dict)

    #: For the sizes of the types, how many batches ended with the bound attained.
    attained: Counter[tuple[int, ...]] = field(default_factory=Counter)
    #: The shape to try next, where the last one had too few samples or steps for the hypotheses.
    larger: Shape | None = None

    def __post_init__(self) -> None:
        self.shapes = Shapes(self.plan, self.rng)
        self.ladder = Ladder(self.shapes)

    @property
    def finished(self) -> bool:
        """Whether the goal is refuted, or has a single model that has been tried."""
        if self.evidence.counterexample:
            return True
        if self.only in self.islands:
            island = self.islands[self.only] if self.only else None
            return not (island and island.family.genes)
        return bool(self.steps and not self.plan.problem.variables)

    @property
    def closeness(self) -> float:
        """That of the closest ordinary model so far, in floats."""
        return max(self.evidence.closest.values(), default=-math.inf)

    def _island(self, shape: Shape) -> Island | None:
        if shape not in self.islands:
            self.islands[shape] = None
            self.work += _STEP_WORK // 5
            try:
                family = Family(self.plan, shape, self.deadline)
            except NoModels:
                return None
            except TooLarge:
                self.evidence.oversized = True
                return None
            self.islands[shape] = Island(family)
            probe = {x: np.ones((1, 1)) for x in family.slots}
            self.evidence.allowed.update(t for t, has in traits(family, probe).items() if has.any())
        return self.islands[shape]

    def _types(self, island: Island) -> tuple[int, ...]:
        pairs = zip(self.shapes.kinds, island.family.shape.sizes, strict=True)
        return tuple(size for kind, size in pairs if kind == "type")

    def _promise(self, island: Island) -> tuple[int, float]:
        """An island's best score. A bound that is attained and never crossed with some sizes of
        types is likely to be sharp there, so they give way to other sizes."""
        status, closeness = island.best
        return status, closeness / (1 + self.attained[self._types(island)] / _ATTEMPTS)

    def _choose(self) -> Island | None:
        if self.only or not self.steps:
            return self._island(self.only or self.shapes.first())
        larger, self.larger = self.larger, None
        if larger and (island := self._island(larger)):
            return island
        evidence = self.evidence
        was_cut_short = evidence.begun and not evidence.reached
        was_too_large = was_cut_short or evidence.oversized or TOO_LARGE in evidence.gaps
        tries_tiny = was_too_large and not evidence.confirmed and self.rng.random() < _TINY
        if tries_tiny and (island := self._island(self.shapes.tiny())):
            return island
        has_models, varied = bool(self.evidence.satisfied), self.steps >= _PLAIN_STEPS
        active = [island for island in self.islands.values() if island and len(island.genes)]
        if active and self.rng.random() < (_EXPLOIT if has_models else 1 - _EXPLOIT):
            active.sort(key=self._promise, reverse=True)
            weights = np.cumsum(
                [0.4 ** (x.stalls + min(x.alarms, 4)) / rank**2 for rank, x in enumerate(active, 1)]
            )
            chosen = active[int(np.searchsorted(weights, self.rng.random() * weights[-1]))]
            climbs = (
                varied
                and chosen.best[0] == Status.TESTED
                and (chosen.stalls or not chosen.family.genes)
            )
            if not (climbs and self.rng.random() < (_CLIMB if chosen.family.genes else 1)):
                return chosen
            if beyond := self._island(self.shapes.beyond(chosen.family.shape)):
                beyond.adopt(chosen, self.rng)
                if beyond.family.genes or beyond.record is None:
                    return beyond
        rarity = (_RARITY if has_models else _RARITY_WITHOUT_MODELS) * varied
        for _ in range(_DRAWS):
            island = self._island(self.shapes.draw(rarity, varied))
            if island and (island.family.genes or island.record is None):
                return island
            rarity = min(rarity + _MOST_RARITY / _DRAWS, _MOST_RARITY)
        return None

    def _next_rung(self) -> Island | None:
        """An island of the ladder, if it is the ladder's turn."""
        has_start = self.evidence.confirmed or self.evidence.real
        if self.only or self.larger or not has_start:
            return None
        if not (rung := self.ladder.next_rung(self.work)):
            return None
        island = self._island(self.ladder.shape(rung, self.evidence.closest))
        if not island or (not island.family.genes and island.record is not None):
            return None
        if lower := below(rung, island, self.islands.values()):
            island.adopt(lower, self.rng)
        return island

    def step(self, limit: float = math.inf) -> None:
        """Evaluate one batch of at most `limit` models."""
        before, rung = self.work, self._next_rung()
        island = rung or self._choose()
        self.steps, self.work = self.steps + 1, self.work + _STEP_WORK
        if island is None:
            self.evidence.evaluations += int(min(limit, 20))
        else:
            self._visit(island, limit)
        if rung:
            self.ladder.visited(rung, self.work - before)

    def _visit(self, island: Island, limit: float) -> None:
        family, evidence = island.family, self.evidence
        genes = island.breed(self.rng)[: int(min(limit, island.batch))]
        evidence.evaluations, evidence.begun = evidence.evaluations + len(genes), True
        try:
            batch = family.from_genes(genes, island.noise, draws=island.draws)
        except TooLarge as error:
            self.work += _WASTED_WORK + family.latest.work
            if isinstance(error, BatchTooLarge) and island.batch > 1:
                island.batch //= 4 if island.batch > 4 else 2
            else:
                self.islands[family.shape], evidence.oversized = None, True
            return
        self.work += batch.evaluation.work
        if batch.needed is not None:
            self.larger = self.shapes.large_enough(family.shape, batch.needed)
        tested = batch.status == Status.TESTED
        evidence.reached, evidence.satisfied = True, evidence.satisfied + int(tested.sum())
        evidence.simulated |= batch.evaluation.simulated and bool(tested.any())
        suspects = np.flatnonzero(
            batch.seems_false
            & tested
            & (batch.closeness >= 1 + self.margin if self.margin else True)
        )
        if len(suspects):
            # Once rounding has fooled it, the closest model is the likeliest to fool it again.
            closest = suspects[batch.closeness[suspects].argmax()]
            self._try(island, batch, int(self.rng.choice(suspects) if island.alarms else closest))
        if evidence.counterexample:
            return
        sound = tested & ~batch.seems_false
        if sound.any():
            self._record(island, batch, sound)
        if not len(suspects):
            island.keep(genes, batch)
            self.attained[self._types(island)] += island.best >= (Status.TESTED, _ATTAINED)
        if not self.only:
            self._inquire(island, batch)
            if self.steps >= _PLAIN_STEPS or not family.genes:
                self._audit(island, batch, sound)

    def _record(self, island: Island, batch: Batch, tested: Array) -> None:
        i = int(np.where(tested, batch.closeness, -np.inf).argmax())
        if batch.closeness[i] > island.record_closeness:
            island.record, island.record_closeness = batch.model(i), float(batch.closeness[i])
        shape, real = island.family.shape, tested & ~batch.trivial & (not island.family.shape.far)
        before = self.evidence.closest.get(shape.sizes, -math.inf)
        self.evidence.closest[shape.sizes] = float(batch.closeness.max(where=real, initial=before))

    def _decide(self, family: Family, arrays: Arrays, closeness: float) -> Exact:
        """Evaluate a model exactly, and count what that shows."""
        exact = family.exactly(arrays)
        self.work += 3 * exact.work
        if exact.refutes and not self.evidence.counterexample:
            self.evidence.counterexample = Model.of(family, arrays, closeness)
            self.refutation = exact
        elif exact.stands:
            self.evidence.confirm(family, exact)
        return exact

    def _leave_open(self, family: Family, exact: Exact) -> bool:
        """Note why an exact model is neither a pass nor a miss, if it is neither.

        Far models may just be past the reach of balls, so they count only for a definite reason.
        """
        is_open = exact.satisfied and exact.holds < 1 and not (exact.refutes or exact.stands)
        gaps = [gap for gap in exact.gaps if not (family.shape.far and isinstance(gap, Unsettled))]
        if not is_open or (family.shape.far and not gaps) or exact.sides_agree:
            return False
        self.evidence.gaps.update(
            dict.fromkeys(gaps or ["irrational numbers could not be told apart"])
        )
        return True

    def _try(self, island: Island, batch: Batch, i: int) -> None:
        """Follow up a model that seems to refute the goal."""
        family, arrays, closeness = island.family, batch.model(i), float(batch.closeness[i])
        simulator = Simulator(family, arrays)
        simulated = simulator.sides() if batch.evaluation.simulated else None
        if not batch.evaluation.simulated or (
            simulated and simulated.standard_errors > _WORTH_CHECKING
        ):
            exact = self._decide(family, arrays, closeness)
            if simulated and not exact.complete:
                # Floats are not to be trusted on a far model, and here nothing checks them.
                if exact.satisfied and not family.shape.far:
                    self._suspect(simulator, simulated)
            elif closeness > 1 + _CLEAR_MARGIN and self._leave_open(family, exact):
                self.evidence.undecided += 1
        self.work += simulator.work
        if not self.evidence.counterexample:
            island.false_alarm(batch.evaluation.simulated)
            if not family.genes:
                island.record = arrays

    def _suspect(self, simulator: Simulator, simulated: Simulated) -> None:
        """Report a failure that only simulation shows, as far as that can be trusted."""
        is_new = not self.evidence.likely and simulated.standard_errors > _LIKELY
        if not (is_new and simulator.persists(simulated)):
            return
        if simulator.missed_outcomes(simulated):
            self.evidence.undecided += 1
            self.evidence.gaps["some of their outcomes are too rare to simulate"] = None
        else:
            self.evidence.likely = simulated

    def _inquire(self, island: Island, batch: Batch) -> None:
        """Follow up a model that floats left open, unless its conclusion holds anyway."""
        is_open = (batch.status == Status.OPEN) & (batch.seems_false | np.isnan(batch.closeness))
        open_ = np.flatnonzero(is_open | (batch.status == Status.VALUELESS))
        has_reason = batch.evaluation.gaps or not island.family.shape.far
        if (
            len(open_)
            and island.inquiries < _INQUIRIES
            and has_reason
            and not self.evidence.valueless
        ):
            island.inquiries += 1
            exact = self._decide(island.family, batch.model(int(self.rng.choice(open_))), 2)
            if exact.complete and exact.gaps and self._leave_open(island.family, exact):
                self.evidence.valueless += len(open_)

    def _audit(self, island: Island, batch: Batch, tested: Array) -> None:
        """Check exactly a model that seems fine: at once if it would show something new, and
        otherwise as far as the share of the work allows."""
        family, evidence = island.family, self.evidence
        if not tested.any():
            return
        real = tested & ~batch.trivial
        news = real * int(not evidence.real)
        for trait, has in traits(family, batch.arrays).items():
            news = news + real * has * (trait not in evidence.seen)
        is_news = bool(news.any()) or not evidence.confirmed
        share = _NEWS_SHARE if is_news else _AUDIT_SHARE
        if self.audit_work > share * self.work or (
            is_news and island.audits >= _INQUIRIES + self.steps / 50
        ):
            return
        # Exact numbers are cheap on a sparse model, and rounding is least to blame in a close one.
        zeros = sum((x == 0).reshape(len(x), -1).sum(axis=1) for x in batch.arrays.values())
        simplicity = (
            zeros / (family.genes + 1)
            if batch.evaluation.simulated
            else np.clip(batch.closeness, 0, 1) / 4
        )
        worth = np.where(
            tested, 2 * real + news / 4 + simplicity + self.rng.random(len(tested)) / 20, -1
        )
        before, i = self.work, int(worth.argmax())
        exact = self._decide(family, batch.model(i), float(batch.closeness[i]))
        if batch.evaluation.simulated and exact.satisfied == 1 and not exact.complete and real[i]:
            evidence.count_real(family, batch.model(i))
        if not evidence.confirmed and exact.satisfied:
            evidence.gaps.update(dict.fromkeys(exact.gaps))
        island.audits += is_news
        self.audit_work += self.work - before

    def try_empty_types(self) -> None:
        """A statement may fail only where a type is empty, which is the last thing to report."""
        evidence, self.evidence = self.evidence, Evidence()
        try:
            for shape in self.shapes.empty():
                if not self.finished and (island := self._island(shape)):
                    with suppress(ValueError):  # NumPy has no maximum of nothing, for one.
                        self._visit(island, 32)
                    self.islands[shape] = None
        finally:
            evidence.counterexample, self.evidence = self.evidence.counterexample, evidence

    def conclude(self) -> None:
        """Check the closest models exactly, since floats may have misjudged them."""
        islands = [x for x in self.islands.values() if x and x.record is not None]
        islands.sort(key=lambda island: -island.record_closeness)
        ordinary = [x for x in islands if not x.family.shape.far]
        far = [x for x in islands if x.family.shape.far and not x.alarms]
        found: list[Model] = []
        trivial: list[Model] = []
        for island in ordinary[:3] + far[:1] + ordinary[3:8]:
            if self.evidence.counterexample or (found and island in ordinary[3:]):
                break
            assert island.record is not None
            exact = self._decide(island.family, island.record, island.record_closeness)
            if exact.stands and exact.sides and self.plan.goal.is_inequality:
                small, large = map(arb, exact.sides)
                ratio = float(1 + (small - large) / abs(large))
                if math.isfinite(ratio):
                    # A far model has to be clearly tighter to be shown, since it is hard to read.
                    ratio -= _CLEAR_MARGIN * abs(ratio) * island.family.shape.far
                    model = Model.of(island.family, island.record, ratio)
                    (trivial if exact.trivial else found).append(model)
        self.evidence.tightest = max(found or trivial, key=lambda x: x.closeness, default=None)
