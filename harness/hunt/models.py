"""Build models of one shape by a plan, and measure how close each comes to refuting the goal.

A model is made from *genes*, numbers in [0, 1] with one for each entry of each variable, or from
proposed values. Either way the recipes then repair it. The same code runs on a batch of floats and
on one exact model.
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import ctx, fmpq, fmpq_mat

from harness.arithmetic import Array, divide, each, expand, is_ball, is_exact, like, maximum
from harness.hunt import numbers, values
from harness.hunt.evaluate import Scope
from harness.hunt.plan import FREE, Plan, Recipe
from harness.hunt.values import CELLS, Space, Table, TooLarge, Unmet
from harness.hunt.vocabulary import NORMS, VOCABULARY
from harness.lean.tree import Node, signature

#: How near a strict bound floats go. Its inverse is how far they go where there is no bound.
EDGE = 1e-4
_BITS = 256
#: The most entries of a variable that is solved for.
_UNKNOWNS = 64

#: The entries of each variable, with the batch axis first. An element of a finite type is a number.
Arrays = dict[Node, Array]


class Slot(NamedTuple):
    """Where a variable's genes lie, its arguments' types, and that of its entries if finite."""

    genes: slice
    domains: tuple[Space, ...]
    entries: Space | None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(domain.size for domain in self.domains)


class Batch(NamedTuple):
    """Models with their scores.

    `fitness` is above 1 where the goal seems to fail, and is the ratio of the sides where that is
    positive. It is below -1 where a hypothesis fails, and the lower the further it is from holding.
    """

    arrays: Arrays
    fitness: Array
    satisfied: Array
    #: How many models meet the hypotheses, but give the conclusion no value.
    valueless: int


class Exact(NamedTuple):
    """One exact model. `holds` and `satisfied` are 1, 0, or 1/2 for unknown."""

    arrays: Arrays
    satisfied: float
    holds: float
    sides: tuple[Any, Any] | None
    entry: tuple[int, ...]
    #: Whether the evaluation came to an end.
    complete: bool = True

    @property
    def refutes(self) -> bool:
        """Whether every hypothesis is certain to hold, and the conclusion to fail."""
        return self.satisfied == 1 and self.holds == 0


class Family:
    """The models of a goal in which the types and the counts have the given `sizes`."""

    def __init__(self, plan: Plan, sizes: tuple[int, ...]) -> None:
        self.plan, self.sizes = plan, sizes
        self.sized = dict(zip(plan.sizes, sizes, strict=True))
        self.recipes, self.checks = plan.free if self.sized.get(FREE) else plan.usual
        scope = Scope(False, self.sized)
        if any(c.free <= self.sized.keys() and not scope(c).data.all() for c in self.checks):
            raise Unmet
        self.slots: dict[Node, Slot] = {}
        self.genes = 0
        for recipe in self.recipes:
            types, entry = signature(recipe.variable)
            domains = tuple(map(scope.space, types))
            entries = None if entry.op in ("real", "nat") else scope.space(entry)
            count = math.prod(domain.size for domain in domains)
            if count > CELLS // 20 or (entries and not entries.size):
                raise TooLarge
            self.slots[recipe.variable] = Slot(
                slice(self.genes, self.genes + count), domains, entries
            )
            self.genes += count
        #: The nodes and the array entries of the last evaluation.
        self.work = [0, 0]

    def from_genes(self, genes: Array, tolerance: float) -> Batch:
        """Build and score a model for each row of `genes`."""

        def propose(recipe: Recipe, low: Array, high: Array) -> Array:
            slot = self.slots[recipe.variable]
            u = genes[:, slot.genes].reshape(len(genes), *slot.shape)
            if slot.entries:
                return np.minimum(u * slot.entries.size, slot.entries.size - 1).astype(int)
            return u if recipe.distribution else _spread(u, low, high, _is_natural(recipe))

        return self._score(propose, len(genes), tolerance)

    def from_values(self, arrays: Arrays, count: int, tolerance: float) -> Batch:
        """Repair and score `count` proposed models."""
        return self._score(lambda recipe, *_: arrays[recipe.variable], count, tolerance)

    def exactly(self, arrays: Arrays) -> Exact:
        """Read one float model as rationals, repair it, and decide everything about it."""

        def propose(recipe: Recipe, *_: Array) -> Array:
            x = arrays[recipe.variable]
            return x if x.dtype.kind != "f" else each(numbers.rational, np.nan_to_num(x))

        goal, scope = self.plan.goal, Scope(True, self.sized)
        with ctx.workprec(_BITS), np.errstate(all="ignore"):
            try:
                made = self._build(scope, propose)
                verdicts = (scope(h.whole).data.item() for h in goal.hypotheses)
                satisfied, holds = min(verdicts, default=1), scope(goal.conclusion).data.item()
            except (numbers.Undecided, TooLarge, RecursionError):
                return Exact(arrays, 0.5, 0.5, None, (), complete=False)
            if not goal.relation:
                return Exact(made, satisfied, holds, None, ())
            a, b = (scope(side) for side in goal.conclusion.children)
            left, right = (side.data.reshape([d.size for d in side.domains]) for side in (a, b))
            if not left.size:
                return Exact(made, satisfied, holds, None, ())
            entry = np.unravel_index(numbers.eq(a.data, b.data).argmin(), left.shape)
        return Exact(made, satisfied, holds, (left[entry], right[entry]), tuple(map(int, entry)))

    def _build(self, scope: Scope, propose: Callable[[Recipe, Array, Array], Array]) -> Arrays:
        arrays = {}
        for recipe in self.recipes:
            slot = self.slots[recipe.variable]
            low = _limit(scope, recipe.lower, len(slot.domains), 1)
            high = _limit(scope, recipe.upper, len(slot.domains), -1)
            x = arrays[recipe.variable] = propose(recipe, low, high)
            if slot.entries:
                value = values.element(slot.entries, x, scope.exact, slot.domains)
            else:
                x = arrays[recipe.variable] = _repair(scope, recipe, slot, x, low, high)
                value = Table(x, slot.domains)
            scope.model[recipe.variable] = value
            if recipe.factor:
                arrays[recipe.factor] = scope(recipe.factor).data
        return arrays

    def _score(self, propose: Any, count: int, tolerance: float) -> Batch:
        scope = Scope(False, self.sized)
        self.work = scope.work
        with np.errstate(all="ignore"):
            try:
                arrays, missed = self._build(scope, propose), np.zeros(count)
                for check in self.checks:
                    failed = scope(check).data.reshape(-1) != 1
                    if failed.any():
                        missed += failed * (1 + _shortfall(scope, check))
                fitness = np.full(count, -1.0)
                if not missed.all():
                    fitness = np.nan_to_num(self._fitness(scope, tolerance).reshape(-1), nan=-2.0)
            except (numbers.Undecided, RecursionError):
                raise TooLarge from None
        valueless = int(((missed == 0) & (fitness == -2)).sum())
        missed += fitness == -2
        return Batch(arrays, np.where(missed > 0, -1 - missed, fitness), missed == 0, valueless)

    def _fitness(self, scope: Scope, tolerance: float) -> Array:
        goal = self.plan.goal
        if not goal.relation:
            verdict = scope(goal.conclusion).data.astype(float)
            return np.where(verdict == 0.5, np.nan, 2 - 2 * verdict)
        left, right = map(scope, goal.conclusion.children)
        a, b = left.data, right.data
        noise = tolerance * (1 + np.abs(a) + np.abs(b))
        if goal.relation == "=":
            gap = np.maximum(np.abs(a - b) - 100 * noise, 0) / (1 + np.abs(b))
            return 1 + gap.max(axis=tuple(range(-len(left.domains), 0)), initial=0)
        # Equal sides refute a strict inequality, until rounding has raised a false alarm.
        gap = a - b - (-noise / 1e4 if goal.relation == "<" and tolerance <= TOLERANCE else noise)
        if any(side.data == "0" for side in goal.conclusion.children):
            return 1 + gap / (1 + np.abs(gap))
        ratio = 1 + gap / (np.abs(b) + noise)
        return np.where(ratio < 0, ratio / (1 - ratio), np.minimum(ratio, 1e9))


#: The relative gap between the sides that is put down to rounding, at first.
TOLERANCE = 1e-9


def _is_natural(recipe: Recipe) -> bool:
    return signature(recipe.variable)[1].op == "nat"


def _shortfall(scope: Scope, check: Node) -> Array:
    """How badly an inequality fails, from 0 to 1, so that the search can mend it."""
    if check.op not in ("LE.le", "LT.lt"):
        return 0.5
    a, b = (scope(side).data.reshape(-1) for side in check.children)
    return np.nan_to_num(np.abs(a - b) / (np.abs(a) + np.abs(b) + EDGE), nan=1.0)


def _limit(scope: Scope, bounds: list[tuple[Node, bool]], rank: int, sign: int) -> Array:
    """The tightest of some lower bounds (`sign` 1) or upper bounds (-1), or `None`."""
    found = []
    for node, strict in bounds:
        bound = scope(node).padded(rank) * sign
        if not scope.exact:
            found.append(bound + EDGE * np.where(bound == 0, 1, np.abs(bound)) if strict else bound)
        elif not strict and all(not is_ball(x) or x.is_finite() for x in bound.flat):
            found.append(each(numbers.rational_above, bound))
    return reduce(maximum, found) * sign if found else None


def _spread(u: Array, low: Array, high: Array, natural: bool) -> Array:
    """Genes as values: evenly between two bounds, and by their odds towards a missing one."""
    if natural and low is None:
        low = np.zeros(1)
    if low is not None and high is not None:
        return low + (high - low) * u
    if low is None and high is None:
        z = 2 * u - 1
        return z / np.maximum(1 - np.abs(z), EDGE)
    odds = u / np.maximum(1 - u, EDGE) * (4 if natural else 1)
    return high - odds if low is None else low + odds


def _repair(scope: Scope, recipe: Recipe, slot: Slot, x: Array, low: Array, high: Array) -> Array:
    if high is not None:
        x = -maximum(-x, -high)
    if low is not None:
        x = maximum(x, low)
    if _is_natural(recipe):
        x = -numbers.floor(-maximum(x, x * 0))
    if recipe.distribution:
        rows = maximum(x, x * 0).reshape(*x.shape[: -recipe.distribution], -1 if x.size else 0)
        rows = rows + like(numbers.total(rows) == 0, rows)[..., None] if x.size else rows
        x = (rows / numbers.total(rows)[..., None]).reshape(x.shape)
    if recipe.solved and x.size:
        x = _solve(scope, recipe, slot, x)
    for norm, limit in recipe.caps:
        size = VOCABULARY[norm].function(Table(x, slot.domains)).data
        size = each(numbers.rational_above, size) if scope.exact else size
        most = scope(limit).padded(size.ndim - 1)
        most = -each(numbers.rational_above, -most) if scope.exact else most
        shrinkage = np.where(size > most, divide(most, size), size * 0 + 1)
        x = x * expand(shrinkage, NORMS[norm])
        if recipe.factor:
            scope.replace(recipe.factor, Table(divide(scope(recipe.factor).data, shrinkage)))
    return x


def _solve(scope: Scope, recipe: Recipe, slot: Slot, x: Array) -> Array:
    """Move `x` to where its residuals, which are affine in it, vanish."""
    count, n = len(x), math.prod(slot.shape)
    if n > _UNKNOWNS:
        raise TooLarge
    probes = like(np.eye(n + 1, n, -1), x).reshape(n + 1, 1, *slot.shape)
    inner = scope.bind(recipe.variable, Table(probes, slot.domains))
    columns = []
    for residual in map(inner, recipe.residuals):
        shape = tuple(domain.size for domain in residual.domains)
        data = residual.data.reshape(n + 1, -1, math.prod(shape)) if residual.data.size else None
        if data is not None:
            columns.append(np.broadcast_to(data, (n + 1, count, data.shape[-1])))
    if not columns:
        return x
    at = np.concatenate(columns, axis=-1).transpose(1, 2, 0)
    A, b, flat = at[..., 1:] - at[..., :1], at[..., :1], x.reshape(count, n, 1)
    if is_exact(x):
        return _exact_solution(A[0], b[0], flat[0]).reshape(x.shape)
    # Damped least squares finds the nearest solution, whether or not there are many.
    At = np.nan_to_num(np.swapaxes(A, 1, 2), posinf=0, neginf=0)
    gram = At @ np.swapaxes(At, 1, 2)
    damping = 1e-14 * np.einsum("bii->b", gram)[:, None, None] + 1e-30
    inverse = np.linalg.inv(gram + damping * np.eye(n))
    for _ in range(3):
        flat = flat - inverse @ (At @ (A @ flat + b))
    return np.where(np.abs(flat) < 1e-13, 0, flat).reshape(x.shape)


def _exact_solution(A: Array, b: Array, x: Array) -> Array:
    """A solution of `A x + b = 0` that keeps the free entries of `x`, or `x` if there is none."""
    system = np.concatenate([A, A @ x + b], axis=1)
    if any(map(is_ball, system.flat)):
        return x
    x = x.copy()
    for *row, excess in fmpq_mat(system.tolist()).rref()[0].tolist():
        if fmpq(1) in row:
            x[next(i for i, entry in enumerate(row) if entry != 0)] -= excess
    return x
