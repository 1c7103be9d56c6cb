"""The models of a goal that have one shape: made and scored in floats, or decided exactly."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from harness.arithmetic import Array, expand
from harness.hunt.notions import numbers, values
from harness.hunt.notions.numbers import UNKNOWN
from harness.hunt.notions.scope import TERMS, Evaluation, Scope, Unsettled
from harness.hunt.notions.traces import Tracer
from harness.hunt.notions.values import Space, Table, TooLarge, Value
from harness.hunt.search import layout, making, scoring
from harness.hunt.search.layout import EDGE, Encoded, Slot
from harness.hunt.search.plan import Plan
from harness.hunt.search.precision import precision
from harness.hunt.search.recipes import Recipe
from harness.hunt.search.scoring import ORDINARY, Noise, Status
from harness.hunt.search.solving import eigenpairs
from harness.lean.tree import Node, signature

#: The bits of a ball, at first and where that leaves something open.
_BITS, _MORE_BITS = 256, 2048
#: Two sides whose balls agree to this share have passed the test, though they may differ.
_AGREEMENT = 2.0**-64
#: A sampled sequence has enough terms for the counts of its model, up to this many.
_MOST_TERMS = 66
#: The power of the odds that takes `EDGE` to the end of the range of floats.
_MOST_STRETCH = 70
#: In far models, the shares of variables that are not stretched, and that sit by a constant.
_UNSTRETCHED, _AT_CONSTANT = 0.45, 0.15

#: The entries of each variable, with the batch axis first.
Arrays = dict[Node, Array]


class NoModels(Exception):
    """No model has this shape: a hypothesis on the sizes fails, or a variable has no value."""


class Shape(NamedTuple):
    """What the models of a batch have in common."""

    #: The values of the plan's sizes, and then the depth of each inductive variable.
    sizes: tuple[int, ...]
    #: Which of the plan's methods makes them.
    method: int = 0
    #: Whether their numbers range over every scale, and not only from `EDGE` to its inverse.
    far: bool = False


def inductive_variables(plan: Plan) -> list[Node]:
    """The variables whose depth is part of a shape."""
    return [x for x in plan.problem.variables if layout.is_recursive(signature(x)[1])]


@dataclass(frozen=True)
class Batch:
    """Models with their scores. For one that is `MISSED`, `closeness` is negative, and the lower
    the further its hypotheses are from holding."""

    arrays: Arrays
    status: Array
    closeness: Array
    seems_false: Array
    trivial: Array
    sides: tuple[Array, Array] | None
    evaluation: Evaluation
    #: If no model met the hypotheses: the least sizes (batch, sizes) that each would need.
    needed: Array | None = None

    def model(self, i: int) -> Arrays:
        """One of the models."""
        return {x: data[min(i, len(data) - 1)][None].copy() for x, data in self.arrays.items()}


@dataclass(frozen=True)
class Exact:
    """One exact model. `satisfied` and `holds` are 1, 0, or 1/2 for unknown."""

    arrays: Arrays
    satisfied: float = 0.5
    holds: float = 0.5
    #: The value of each variable of the goal, those that hypotheses define included.
    values: dict[Node, Value] = field(default_factory=dict)
    #: The sides of a relation, the smaller one first; for tables, at the `entry` that is worst.
    sides: tuple[Any, Any] | None = None
    entry: tuple[int, ...] = ()
    trivial: bool = False
    #: Whether the evaluation came to an end, and why a part of it had no value.
    complete: bool = False
    gaps: tuple[str, ...] = ()
    work: int = 0

    @property
    def refutes(self) -> bool:
        """Whether every hypothesis is certain to hold, and the conclusion to fail."""
        return self.satisfied == 1 and self.holds == 0

    @property
    def sides_agree(self) -> bool:
        """Whether the sides are irrational, and equal as far as their balls show."""
        if not self.sides:
            return False
        with precision(_BITS):
            a, b = map(arb, self.sides)
            return bool(abs(a - b) <= _AGREEMENT * (abs(a) + abs(b) + _AGREEMENT))

    @property
    def stands(self) -> bool:
        """Whether the model truly meets the hypotheses, and the conclusion stood its test."""
        return self.satisfied == 1 and (self.holds == 1 or (self.holds > 0 and self.sides_agree))


class Family:
    """The models of a plan that have one shape."""

    def __init__(self, plan: Plan, shape: Shape, deadline: float = math.inf) -> None:
        self.plan, self.shape, self.deadline = plan, shape, deadline
        self.sized = dict(zip(plan.sizes, shape.sizes, strict=False))
        depths = dict(zip(inductive_variables(plan), shape.sizes[len(plan.sizes) :], strict=True))
        counts = [n for x, n in self.sized.items() if x.type.op == "nat"]
        self.terms = max([TERMS, *(min(n + 2, _MOST_TERMS) for n in counts)])
        scope = self._scope(exact=False)
        with np.errstate(all="ignore"):
            if not all(scope.data(check).all() for check in plan.size_checks):
                raise NoModels
        self.recipes, self.checks, self.eigenproblem = (
            plan.methods[shape.method] if shape.method else plan.usual
        )
        self.slots: dict[Node, Slot] = {}
        #: How many genes a model has. A far one has one more for each variable, for its scale.
        self.genes = 0
        for recipe in self.recipes:
            slot = Slot.of(scope, recipe.variable, self.genes, depths.get(recipe.variable, 0))
            if slot.is_empty:
                raise NoModels
            self.slots[recipe.variable], self.genes = slot, slot.genes.stop
        self.genes += len(self.recipes) * shape.far

    def _scope(self, exact: bool, **settings: Any) -> Scope:
        #: The latest evaluation, which may have been cut short.
        self.latest = Evaluation(exact, terms=self.terms, deadline=self.deadline, **settings)
        return Scope(self.latest, self.sized)

    def from_genes(self, genes: Array, noise: Noise = ORDINARY, **settings: Any) -> Batch:
        """Make and score a model for each row of `genes`. `settings` are those of an
        `Evaluation`."""
        scales = dict(zip(self.slots, genes.T[self.genes - len(self.slots) :], strict=False))

        def propose(scope: Scope, recipe: Recipe, slot: Slot) -> tuple[Array, making.Range]:
            u = genes[:, slot.genes].reshape(len(genes), *slot.shape)
            if isinstance(slot.entries, Space):
                positions = np.minimum(u * slot.entries.size, slot.entries.size - 1)
                return positions.astype(int), making.Range(None, None)
            scale = expand(scales[recipe.variable], len(slot.shape)) if self.shape.far else None
            stretch = (
                None
                if scale is None
                else _MOST_STRETCH
                ** (np.maximum(scale - _UNSTRETCHED, 0) / (1 - _UNSTRETCHED))
                ** 2
            )
            limits = making.value_range(
                scope, recipe, slot, EDGE if stretch is None else np.maximum(EDGE**stretch, 0)
            )
            if recipe.distribution:
                return u if stretch is None else u**stretch, limits
            x = layout.spread(u, *limits, whole=slot.entries != "real", stretch=stretch)
            if isinstance(slot.entries, Encoded):  # Half of them get whole numbers alone.
                x = np.where(expand(np.arange(len(x)) % 2 == 0, len(slot.shape)), np.floor(x), x)
            if scale is not None:
                x = np.where(
                    scale < _AT_CONSTANT,
                    layout.beside_constants(u, np.array(self.plan.constants)),
                    x,
                )
            return x, limits

        if not (eigen := self.eigenproblem):
            return self._scored(propose, len(genes), noise, settings)
        scope = self._scope(exact=False, batch=len(genes))
        with np.errstate(all="ignore"):
            arrays, _ = self._build(scope, propose, eigen.recipes)
            choice = genes[:, self.slots[eigen.value].genes.start]
            arrays[eigen.value], arrays[eigen.vector] = eigenpairs(scope, eigen, choice)

        def with_pair(scope: Scope, recipe: Recipe, slot: Slot) -> tuple[Array, making.Range]:
            x, limits = propose(scope, recipe, slot)
            depends = any(eigen.value in bound.limit.free for bound in recipe.lower + recipe.upper)
            return x if depends else arrays[recipe.variable], limits

        return self._scored(with_pair, len(genes), noise, settings)

    def from_values(
        self, arrays: Arrays, count: int, noise: Noise = ORDINARY, **settings: Any
    ) -> Batch:
        """Repair and score `count` proposed models."""

        def propose(scope: Scope, recipe: Recipe, slot: Slot) -> tuple[Array, making.Range]:
            return arrays[recipe.variable], making.value_range(scope, recipe, slot, 0)

        return self._scored(propose, count, noise, settings)

    def _build(
        self, scope: Scope, propose: "_Proposer", recipes: list[Recipe] | None = None
    ) -> tuple[Arrays, list[tuple[Recipe, Array]]]:
        """Each variable's entries, and for each recipe the models in which it met its equations."""
        arrays, solved = {}, []
        for recipe in recipes or self.recipes:
            slot = self.slots[recipe.variable]
            x, limits = propose(scope, recipe, slot)
            if isinstance(slot.entries, str):
                x, met = making.make(scope, recipe, slot, x, limits)
                solved.append((recipe, met))
            arrays[recipe.variable], scope.model[recipe.variable] = x, slot.value(scope, x)
            if recipe.factor:
                arrays[recipe.factor] = scope.data(recipe.factor)
        return arrays, solved

    def _scored(
        self, propose: "_Proposer", count: int, noise: Noise, settings: dict[str, Any]
    ) -> Batch:
        scope = self._scope(exact=False, batch=count, **settings)
        try:
            with np.errstate(all="ignore"):
                return self._judge(scope, *self._build(scope, propose), noise)
        except (numbers.Undecided, RecursionError, np.linalg.LinAlgError):
            raise TooLarge from None

    def _judge(
        self, scope: Scope, arrays: Arrays, solved: list[tuple[Recipe, Array]], noise: Noise
    ) -> Batch:
        evaluation, count = scope.evaluation, scope.evaluation.batch
        missed, is_open = np.zeros(count), np.zeros(count, bool)
        for recipe, met in solved:
            missed += ~met * any(
                h.clause in recipe.equations + recipe.totals for h in self.plan.problem.hypotheses
            )
        for x in arrays.values():
            missed += ~np.isfinite(x).all(axis=tuple(range(1, x.ndim)))
        for check in self.checks:
            evaluation.live = missed == 0
            verdict = scope.data(check.whole).reshape(-1)
            is_open |= verdict == UNKNOWN
            if (failed := verdict == 0).any():
                # Only where most models fail is it worth knowing by how much.
                how_badly = (
                    np.abs(scoring.violation(scope, check.whole)).reshape(-1)
                    if failed.mean() > 1 / 2
                    else 1 / 2
                )
                missed += failed * (1 + how_badly)
        evaluation.live = missed == 0
        score = scoring.Score(np.zeros(1), np.zeros(1, bool), np.zeros(1, bool))
        if evaluation.live.any():
            score = scoring.score(scope, self.plan.problem.conclusion, noise)
        closeness, seems_false, trivial = (np.broadcast_to(x.reshape(-1), count) for x in score[:3])
        status = np.select(
            [missed > 0, is_open, np.isnan(closeness)],
            [Status.MISSED, Status.OPEN, Status.VALUELESS],
            Status.TESTED,
        )
        closeness = np.where(missed > 0, -missed, closeness)
        seems_false = seems_false & (missed == 0)
        needed = self._needed(scope) if self.plan.least_sizes and missed.all() else None
        return Batch(
            arrays, status, closeness, seems_false, trivial, score.sides, evaluation, needed
        )

    def _needed(self, scope: Scope) -> Array:
        sizes = np.tile(np.array(self.shape.sizes, float), (scope.evaluation.batch, 1))
        for i, limit in self.plan.least_sizes:
            sizes[:, i] = np.fmax(sizes[:, i], np.floor(scope.data(limit)) + 1)
        return sizes

    def exactly(self, arrays: Arrays) -> Exact:
        """Read one model in floats as rationals, repair it, and decide everything about it."""
        exact = self._decided(arrays, _BITS, tracer=None)
        is_open = exact.satisfied and not (exact.refutes or exact.stands)
        is_strict = self.plan.problem.conclusion.op == "lt" and exact.holds == 0.5
        if (is_open or is_strict) and TOO_LARGE not in exact.gaps:
            again = self._decided(arrays, _MORE_BITS if self.shape.far else _BITS, tracer=Tracer())
            return replace(again, work=exact.work + again.work)
        return exact

    def _decided(self, arrays: Arrays, bits: int, tracer: Tracer | None) -> Exact:
        def propose(scope: Scope, recipe: Recipe, slot: Slot) -> tuple[Array, making.Range]:
            x = arrays[recipe.variable]
            return numbers.rationals(x) if x.dtype.kind == "f" else x, making.value_range(
                scope, recipe, slot, 0
            )

        scope = self._scope(exact=True, tracer=tracer)
        evaluation, problem, satisfied = scope.evaluation, self.plan.problem, 0.5
        with precision(bits), np.errstate(all="ignore"):
            try:
                made, solved = self._build(scope, propose)
                satisfied = self._satisfied(scope, solved)
                holds = scope.data(problem.conclusion).item() if satisfied else 0.5
                exact = Exact(made, satisfied, holds, complete=True, gaps=tuple(evaluation.gaps))
                if satisfied:
                    exact = self._described(scope, exact)
            except numbers.Undecided:
                exact = Exact(arrays, satisfied)
            except (TooLarge, RecursionError):
                exact = Exact(arrays, satisfied, gaps=(TOO_LARGE,))
        return replace(exact, work=evaluation.work)

    def _satisfied(self, scope: Scope, solved: list[tuple[Recipe, Array]]) -> float:
        """Every hypothesis is checked, but for an equation whose solution is known only as a
        ball."""
        enclosed = [
            clause
            for recipe, met in solved
            if met.all() and not numbers.is_rational(scope.data(recipe.variable))
            for clause in recipe.equations
            if all(x.type.op != "nat" for x in clause.prefix)
        ]
        verdict = 1.0
        for h in self.plan.problem.hypotheses:
            if verdict and h.clause not in enclosed:
                verdict = min(verdict, scope.data(h.whole).item())
        return verdict

    def _described(self, scope: Scope, exact: Exact) -> Exact:
        """The verdict, with the values of the variables and of the two sides."""
        problem = self.plan.problem
        nodes = {x: d.value for x, d in problem.definitions.items()}
        shown = {
            x: _first_terms(scope, x, scope.value(nodes.get(x, x)))
            for x in self.plan.goal.variables
        }
        exact = replace(exact, values=shown)
        if not self.plan.goal.relation:
            return exact
        a, b = np.broadcast_arrays(
            *(scope.data(side)[0] for side in problem.conclusion.children[:2])
        )
        if not a.size:
            return replace(exact, trivial=True)
        a, b = (np.asarray(x, object) for x in (a, b))
        entry = tuple(map(int, np.unravel_index(numbers.eq(a[None], b[None]).argmin(), a.shape)))
        trivial = bool(scoring.is_trivial(problem.conclusion, a[None], b[None]).all())
        return replace(exact, sides=(a[entry], b[entry]), entry=entry, trivial=trivial)


TOO_LARGE = Unsettled("the model is too large to evaluate exactly")
_Proposer = Callable[[Scope, Recipe, Slot], tuple[Array, making.Range]]


def _first_terms(scope: Scope, x: Node, value: Value) -> Value:
    """A sequence that a hypothesis defines, as the table of its first terms."""
    domains = signature(x)[0]
    if isinstance(value, values.Closure) and domains[0].op == "nat":
        terms = [value.call(scope.number(n)) for n in range(TERMS)]
        if all(isinstance(term, Table) for term in terms):
            return values.vector(*terms)
    return value
