"""Linear programmes: `∃` over real vectors under linear constraints, and the largest value there.

A maximum or an absolute value in a constraint becomes one more unknown that lies above each of its
cases. SciPy's HiGHS solves the programmes in floats. An exact answer is the primal and the dual
solution of that basis, recomputed and checked in rationals. If a limit is irrational, as `√δ` in
`x ≤ √δ`, the answer lies between those for a rational limit on either side of it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from harness.arithmetic import Array, each
from harness.hunt.notions import numbers
from harness.hunt.notions.clauses import COMPARISONS, Clause, is_empty
from harness.hunt.notions.notion import define
from harness.hunt.notions.numbers import TRUTH, UNKNOWN
from harness.hunt.notions.polynomials import Unknowns, degree
from harness.hunt.notions.scope import NODE_COST, Scope
from harness.hunt.notions.values import Table, Value
from harness.lean.tree import Node, apply, is_finite, numeral, over, variable

#: HiGHS is accurate to about this share of a programme's numbers.
_ACCURACY = 1e-9
#: An optimum beyond this is taken for a programme without a bound.
_UNBOUNDED = 10**12
#: One programme costs about as much as this many nodes.
_COST = 20 * NODE_COST


class Row(NamedTuple):
    """What a table of a programme says: `le`, `lt` or `Eq`, each against 0.

    `defines` is the position of the added unknown that it bounds from below, if it does.
    """

    relation: str
    defines: int | None = None


class _Lineariser:
    """Replaces each maximum that depends on the unknowns by a new unknown."""

    def __init__(self, unknowns: Sequence[Node]) -> None:
        self.variables, self.rows, self.tables = list(unknowns), list[Row](), list[Node]()

    def visit(self, node: Node, binders: tuple[Node, ...]) -> Node:
        if node.free.isdisjoint(self.variables) or node.op == "var":
            return node
        if node.op == "min":
            negated = Node("max", *(Node("neg", child) for child in node.children))
            return Node("neg", self.visit(negated, binders))
        inside = (*binders, *node.bound)
        children = [self.visit(child, inside) for child in node.children]
        indices = [x for x in binders if x in node.free]
        is_grid = all(is_finite(x.type) and x.type.free.isdisjoint(binders) for x in indices)
        if node.op not in ("abs", "max", "sup") or not is_grid:
            return Node(node.op, *children, data=node.data)
        type_ = Node("real")
        for x in reversed(indices):
            type_ = Node("fun", x.type, type_)
        self.variables.append(variable("bound", type_))
        bound = apply(self.variables[-1], *indices)
        cases = [children[0], Node("neg", children[0])] if node.op == "abs" else children
        excesses = [
            over("table", node.bound, Node("sub", case, bound)) for case in cases[len(node.bound) :]
        ]
        if node.op == "sup":  # Over an empty type it is 0.
            excesses.append(Node("ite", is_empty(node.bound[0]), Node("neg", bound), numeral(0)))
        for excess in excesses:
            self.tables.append(over("table", indices, excess))
            self.rows.append(Row("le", len(self.variables) - 1))
        return bound


def programme(op: str, unknowns: Sequence[Node], constraints: Sequence[Clause]) -> Node | None:
    """The node `feasible`, or `maximum` of the first unknown, if the constraints are linear."""
    lineariser = _Lineariser(unknowns)
    for clause in constraints:
        is_relation = clause.atom.op in COMPARISONS or clause.is_equation
        if not is_relation or not all(is_finite(x.type) for x in clause.prefix):
            return None
        table = lineariser.visit(clause.excess(), ())
        lineariser.tables.append(table)
        lineariser.rows.append(Row(clause.atom.op))
    tables = Node("tuple", *lineariser.tables)
    if not constraints or degree(tables, frozenset(lineariser.variables)) > 1:
        return None
    return Node(op, *lineariser.variables, tables, data=(len(unknowns), tuple(lineariser.rows)))


class _System(NamedTuple):
    """`A x + b ≤ 0` for k models: A (k, m, n) and b (k, m). Some rows (m) are strict."""

    A: Array
    b: Array
    strict: Array
    #: The models (k) that are convex programmes with known numbers.
    usable: Array
    shape: tuple[int, ...]

    def rational(self) -> list["_System"]:
        """Itself or, if `b` is irrational, a slightly tighter and a slightly looser system."""
        if self.b.dtype != object or numbers.is_rational(self.b):
            return [self]
        rounded = (sign * each(numbers.rational_above, sign * self.b) for sign in (1, -1))
        return [self._replace(b=b) for b in rounded]


def _without_limit(table: Node, unknowns: frozenset[Node]) -> Node:
    """The table `left - right` of an inequality, less a side that has no unknown."""
    if table.op in ("table", "ite"):
        first, body, *rest = table.children
        return Node(table.op, first, _without_limit(body, unknowns), *rest, data=table.data)
    if table.op == "sub" and unknowns.isdisjoint(table.children[1].free):
        return table.children[0]
    if table.op == "sub" and unknowns.isdisjoint(table.children[0].free):
        return Node("neg", table.children[1])
    return table


def _affine_rows(unknowns: Unknowns, node: Node) -> list[tuple[Array, Array]]:
    """The `A` and `b` of each table. An irrational limit blurs `b` alone."""
    tables, shape = node.children[-1].children, unknowns.scope.lead(node)
    parts = unknowns.affine(tables, shape)
    if not unknowns.scope.exact or all(numbers.is_rational(b) for _, b in parts):
        return parts
    unlimited = [
        table if row.relation == "Eq" else _without_limit(table, frozenset(node.bound))
        for row, table in zip(node.data[1], tables, strict=True)
    ]
    slopes = [A for A, _ in unknowns.affine(unlimited, shape)]
    return [
        (np.broadcast_to(A, blurred.shape), b)
        for A, (blurred, b) in zip(slopes, parts, strict=True)
    ]


def _is_solvable(rows: Array) -> bool:
    """Whether exact rows `[A b]` have a rational `A`, and a rational number above each `b`."""
    return numbers.is_rational(rows[:, :-1]) and numbers.is_rational(
        each(numbers.rational_above, rows[:, -1])
    )


def _system(scope: Scope, node: Node) -> _System:
    (own, rows), unknowns = node.data, Unknowns(scope, node.bound)
    starts = np.cumsum([0, *unknowns.sizes])
    blocks, strict, usable = [], list[bool](), np.ones(1, bool)
    for row, (A, b) in zip(rows, _affine_rows(unknowns, node), strict=True):
        block = np.concatenate([A, b[..., None]], axis=-1)
        added = np.arange(unknowns.size) >= starts[own]
        if row.defines is not None:
            added[starts[row.defines] : starts[row.defines + 1]] = False
        for signed in (block, -block) if row.relation == "Eq" else (block,):
            # An added unknown may be lowered to its maximum only if that keeps each row true.
            usable = usable & (signed[..., :-1][..., added] >= 0).all(axis=(-2, -1))
            blocks.append(signed)
            strict += [row.relation == "lt"] * signed.shape[-2]
    whole = np.concatenate(blocks, axis=-2)
    shape = whole.shape[:-2]
    whole = whole.reshape(int(np.prod(shape)), *whole.shape[-2:])
    known = [_is_solvable(m) if scope.exact else np.isfinite(m).all() for m in whole]
    usable = usable.reshape(-1) & np.array(known, bool)
    if scope.evaluation.live is not None and shape[-1] > 1:
        usable &= np.broadcast_to(scope.evaluation.live, shape).ravel()
    scope.evaluation.spend(usable.sum() * (_COST + 10 * whole[0].size if len(whole) else 0))
    return _System(whole[..., :-1], whole[..., -1], np.array(strict, bool), usable, shape)


def _highs(c: Array, A: Array, b: Array) -> tuple[Array, Array]:
    """The primal (k, n) and dual (k, m) solutions of `min c x` with `A x + b ≤ 0`, or NaN.

    The k programmes are solved as one, since a call costs far more than a small programme.
    """
    from scipy import optimize, sparse

    k, m, n = A.shape
    which, i, j = np.nonzero(A)
    matrix = sparse.csr_array((A[which, i, j], (which * m + i, which * n + j)), (k * m, k * n))
    options = dict.fromkeys(("primal_feasibility_tolerance", "dual_feasibility_tolerance"), 1e-10)
    result: Any = optimize.linprog(
        np.tile(c, k), matrix, -b.ravel(), bounds=(None, None), method="highs-ds", options=options
    )
    if result.status == 0:
        return result.x.reshape(k, n), -result.ineqlin.marginals.reshape(k, m)
    if k == 1:
        return np.full((1, n), np.nan), np.full((1, m), np.nan)
    halves = [_highs(c, A[part], b[part]) for part in np.array_split(np.arange(k), 2)]
    return np.concatenate([x for x, _ in halves]), np.concatenate([y for _, y in halves])


def _tight_rows(A: Array, b: Array, x: Array) -> Array:
    """The rows that a solution in floats meets with equality, up to the solver's accuracy."""
    A, b = numbers.approximate(A), numbers.approximate(b)
    size = np.abs(A) @ np.abs(x) + np.abs(b) + 1e-6
    return np.asarray(A @ x + b > -_ACCURACY * size)


def _confirmed(c: Array, A: Array, b: Array, x: Array, y: Array) -> Any:
    """The exact optimum of one programme, from solutions in floats, or NaN."""
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        return numbers.NAN
    costs, tight, used = numbers.constant(c, exact=True), _tight_rows(A, b, x), y > _ACCURACY
    primal = numbers.solution_near(A[tight], b[tight], numbers.rationals(x))
    if primal is None or (numbers.total(A * primal) + b > 0).any():
        return numbers.NAN
    dual = numbers.solution_near(A[used].T, costs, numbers.rationals(y[used]))
    if dual is None or (dual < 0).any():
        return numbers.NAN
    lower, upper = numbers.total(b[used] * dual).item(), numbers.total(costs * primal).item()
    return upper if lower == upper else arb(lower).union(arb(upper))


def _least(c: Array, A: Array, b: Array, floor: int, wanted: Array) -> Array:
    """The least `c x ≥ floor` with `A x + b ≤ 0`, for the `wanted` models; NaN for the others."""
    exact = A.dtype == object
    result = np.full(len(A), numbers.nan(A), A.dtype)
    if not wanted.any():
        return result
    count = int(wanted.sum())
    A = np.concatenate([A[wanted], numbers.constant(np.tile(-c, (count, 1, 1)), exact)], axis=1)
    b = np.concatenate([b[wanted], numbers.constant(np.full((count, 1), floor), exact)], axis=1)
    x, y = _highs(c, numbers.approximate(A), numbers.approximate(b))
    result[wanted] = (
        [_confirmed(c, *one) for one in zip(A, b, x, y, strict=True)] if exact else x @ c
    )
    return result


def _shortfall(system: _System, relaxed: Array, floor: int, wanted: Array) -> Array:
    """The least `t ≥ floor` by which the `relaxed` rows have to be loosened to hold."""
    A, b = system.A, system.b
    column = numbers.constant(
        np.tile(-relaxed.astype(int), (len(A), 1))[..., None], A.dtype == object
    )
    return _least(
        np.eye(A.shape[-1] + 1, dtype=int)[-1], np.concatenate([A, column], -1), b, floor, wanted
    )


def _is_feasible(system: _System) -> Array:
    exact = system.A.dtype == object
    slack = fmpq(0) if exact else _ACCURACY
    shortfall = _shortfall(system, np.ones_like(system.strict), 0, system.usable)
    verdict = numbers.le(shortfall, np.array([slack]))
    if system.strict.any():
        room = -_shortfall(system, system.strict, -1, verdict == 1)
        verdict = np.where(verdict == 1, numbers.lt(np.array([slack]), room), verdict)
    return verdict.astype(TRUTH)


def _agreed(verdicts: Sequence[Array]) -> Array:
    """The verdict on the tightest and the loosest system, where they have the same."""
    return np.where(verdicts[0] == verdicts[-1], verdicts[0], UNKNOWN).astype(TRUTH)


def _feasible(scope: Scope, node: Node) -> Table:
    system = _system(scope, node)
    return Table(_agreed([_is_feasible(x) for x in system.rational()]).reshape(system.shape))


def _maximum(scope: Scope, node: Node) -> Value:
    """Whether the programme is feasible, and the supremum of its first unknown if it is."""
    system = _system(scope, node)
    brackets, first = system.rational(), np.eye(system.A.shape[-1], dtype=int)[0]
    feasible = _agreed([_is_feasible(x) for x in brackets])
    best, *looser = (-_least(-first, x.A, x.b, -_UNBOUNDED, feasible == 1) for x in brackets)
    if looser:
        best = numbers.pairwise(lambda a, b: arb(a).union(arb(b)), best, *looser)
    bounded = numbers.lt(best, scope.number(_UNBOUNDED // 2).data) == 1
    feasible = np.where((feasible == 1) & ~bounded, UNKNOWN, feasible)
    return [Table(feasible.reshape(system.shape)), Table(best.reshape(system.shape))]


define(
    "feasible",
    form=_feasible,
    examples=[
        "test (∃ x y : ℝ, v 1 < x ∧ x + y = 3 ∧ |x - y| ≤ 1)",
        "test (∀ x : ℝ, |x| ≤ 1 → x < 1)",
    ],
)
define("maximum", form=_maximum, examples=["sSup fun x : ℝ => 2 * x ≤ v 1 ∧ -1 ≤ x"])
