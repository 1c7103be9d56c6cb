"""`∀` and `∃` over real numbers and vectors.

A quantifier is decided if its body is a linear programme, or compares quadratic forms or their
roots. Any other is tried at sample points, which can show only that a `∀` is false or an `∃` true.
The opposite may still follow from its linear part alone, or from Hoeffding's lemma.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from harness.hunt.notions import numbers, values
from harness.hunt.notions.clauses import (
    COMPARISONS,
    Clause,
    clauses,
    conjuncts,
    implication,
    negation,
    without_maxima,
)
from harness.hunt.notions.moments import hoeffding_conditions
from harness.hunt.notions.notion import define
from harness.hunt.notions.numbers import TRUTH, UNKNOWN
from harness.hunt.notions.polynomials import Unknowns, degree, has_irrationals, homogeneity
from harness.hunt.notions.programmes import programme
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Table
from harness.lean.tree import (
    Node,
    is_finite,
    is_numeral,
    is_real_table,
    numeral,
    over,
    substitute,
)

#: The entries of sample points: signs, the ends of the unit interval, and every scale.
_ENTRIES = ["0", "1", "-1", "1/2", "2", "-2", "1/3", "3", "-1/2", "10", "-10", "1/10", "9/10"]
_ENTRIES += ["1000", "-1000", "1/1000", "1e9", "-1e9", "1e-9"]
_POINTS = 64


def _tried(scope: Scope, node: Node) -> Table:
    """A `∀` at sample points. Where none breaks it, floats guess that it holds."""
    unknowns = Unknowns(scope, node.bound)
    chosen = np.random.default_rng(0).integers(len(_ENTRIES) // 2, size=(_POINTS, unknowns.size))
    chosen[: len(_ENTRIES)] = np.arange(len(_ENTRIES))[:, None]
    entries = numbers.constant(numbers.constant(_ENTRIES, exact=True), scope.exact)
    (verdicts,) = unknowns.at(entries[chosen], node.children[-1:], scope.lead(node))
    holds = verdicts.min(axis=(-2, -1)) > 0
    if not scope.exact:
        return Table(holds.astype(TRUTH))
    reason = f"a claim about every real {node.children[0].data} could only be tried at some values"
    return values.as_table(scope.void(holds, Table(np.zeros(holds.shape, TRUTH)), reason))


def _first_known(scope: Scope, node: Node) -> Table:
    """The first of two verdicts on one proposition, and the second where that is unknown."""
    first = scope.data(node.children[0])
    if not scope.matters(first == UNKNOWN):
        return Table(first)
    return Table(np.where(first == UNKNOWN, scope.data(node.children[1]), first))


def _unknown_unless(condition: Node) -> Node:
    """True where a condition holds, and unknown elsewhere."""
    return Node("or", condition, Node("undecided"))


def finite_clauses(parts: Sequence[Node]) -> list[Clause]:
    """The clauses of some conjuncts, with only the quantifiers over finite types opened."""
    return list(clauses(Node("and", *parts), lambda x: is_finite(x.type)))


def _implied(unknowns: Sequence[Node], guards: Sequence[Node], gap: Node) -> Node | None:
    """`∀ unknowns, guards → gap = 0`, if the guards are affine equations and the gap is affine."""
    equations = affine_equations(frozenset(unknowns), guards)
    if not equations or degree(gap, frozenset(unknowns)) > 1:
        return None
    return Node("implied", *unknowns, Node("tuple", gap, *equations))


def _feasible(unknowns: Sequence[Node], parts: Sequence[Node]) -> Node | None:
    """`∃ unknowns, parts`, if they are linear. Equations alone need no programme."""
    if contradictory := _implied(unknowns, parts, numeral(1)):
        return Node("Not", contradictory)
    return programme("feasible", unknowns, finite_clauses(parts))


def _linear_part_fails(unknowns: Sequence[Node], parts: Sequence[Node]) -> Node | None:
    """True where no `unknowns` meet even the linear ones among some conjuncts, and else unknown."""
    linear = [part for part in parts if _feasible(unknowns, [part])]
    feasible = _feasible(unknowns, linear) if linear else None
    return _unknown_unless(Node("Not", feasible)) if feasible else None


def _exists(unknowns: Sequence[Node], parts: Sequence[Node]) -> Node:
    """`∃ unknowns, parts`."""
    if not unknowns:
        return Node("and", *parts)
    inside = [part for part in parts if not part.free.isdisjoint(unknowns)]
    tried = Node("Not", Node("sampled", *unknowns, Node("Not", Node("and", *inside))))
    solved = _feasible(unknowns, inside) if inside else None
    solved = solved or _unique_solution(unknowns, inside)
    if not solved and (impossible := _linear_part_fails(unknowns, inside)):
        solved = Node("Not", impossible)
    outside = [part for part in parts if part not in inside]
    return Node("and", *outside, Node("firstKnown", solved, tried) if solved else tried)


def _unique_solution(unknowns: Sequence[Node], parts: Sequence[Node]) -> Node | None:
    """`∃ x, P x ∧ ∀ y, Q y → y = x`, for linear `P` and `Q`, as two claims without a witness.

    It holds if some `x` has `P`, and each that has equals each `y` that has `Q`. It fails if none
    has `P`, or two different `y` have `Q`. Otherwise it is unknown.
    """
    *linear, unique = parts or [Node("True")]
    if len(unknowns) != 1 or unique.op != "forall" or unique.children[1].op != "implies":
        return None
    (x,), (y, body) = unknowns, unique.children
    guard, equation = body.children
    exists = _feasible(unknowns, linear)
    if not exists or equation.op != "Eq" or {*equation.children[:2]} != {x, y} or x in guard.free:
        return None

    def is_only(premise: Node) -> Node:
        return Node("forall", x, Node("implies", premise, unique))

    possible = Node("and", exists, is_only(substitute(guard, {y: x})))
    return Node("and", possible, _unknown_unless(is_only(Node("and", *linear))))


def existential_block(node: Node) -> tuple[list[Node], list[Node], list[Node]]:
    """The real variables, the other variables and the conjuncts of nested `∃`s.

    A real number that an equation gives outright is replaced by its value.
    """
    reals, others, parts, pending = list[Node](), list[Node](), [], conjuncts(node)
    while pending:
        part = pending.pop(0)
        if part.op == "exists":
            (reals if is_real_table(part.children[0]) else others).append(part.children[0])
            pending += conjuncts(part.children[1])
        else:
            parts.append(part)
    for x in list(reals):
        if found := defining_equation(x, parts):
            reals.remove(x)
            parts = [substitute(part, {x: found[1]}) for part in parts if part is not found[0]]
    return reals, others, parts


def defining_equation(x: Node, parts: Sequence[Node]) -> tuple[Node, Node] | None:
    """A conjunct `x = value` or `-x = value`, and what it makes `x`."""
    for part in parts:
        for side, other in itertools.permutations(part.children[:2]) if part.op == "Eq" else ():
            if x not in other.free and side is x:
                return part, other
            if x not in other.free and side.op == "neg" and side.children[0] is x:
                return part, Node("neg", other)
    return None


def affine_equations(unknowns: frozenset[Node], parts: Sequence[Node]) -> list[Node] | None:
    """The tables that the parts require to vanish, if that is all they say."""
    found = finite_clauses(parts)
    if not all(c.is_equation and degree(c.excess(), unknowns) <= 1 for c in found):
        return None
    return [c.excess() for c in found]


def is_form(node: Node, unknowns: Sequence[Node]) -> bool:
    """Whether a number is a homogeneous quadratic in one vector."""
    is_quadratic = len(unknowns) == 1 and degree(node, frozenset(unknowns)) == 2
    return is_quadratic and homogeneity(node, unknowns[0]) == 2


def unit_form(part: Node, unknowns: Sequence[Node]) -> Node | None:
    """`D`, if a conjunct is `D x = 1` or `√(D x) = 1` for a quadratic form `D`.

    Such a sphere need have no rational point, so `x` must range over the reals.
    """
    is_unit = part.op == "Eq" and is_numeral(part.children[1], 1)
    if not is_unit or not all(map(has_irrationals, unknowns)):
        return None
    size = part.children[0].children[0] if part.children[0].op == "sqrt" else part.children[0]
    return size if is_form(size, unknowns) else None


def through_origin(equations: Sequence[Node], x: Node) -> bool:
    """Whether equations stay true when `x` is scaled."""
    return all(homogeneity(equation, x) == 1 for equation in equations)


def least_ratio(unknowns: Sequence[Node], N: Node, D: Node, equations: Sequence[Node]) -> Node:
    """The infimum of `N / D` where `D` is positive and the equations vanish."""
    return Node("leastRatio", *unknowns, Node("tuple", N, D, *equations))


def never_negative(unknowns: Sequence[Node], form: Node, equations: Sequence[Node]) -> Node:
    """That a quadratic is at least 0 wherever the equations vanish."""
    return Node("semidefinite", *unknowns, Node("tuple", form, *equations))


def _quadratic(unknowns: Sequence[Node], guards: Sequence[Node], atom: Node) -> Node | None:
    """`∀ unknowns, guards → atom`, for a quadratic inequality under linear equations or on a
    sphere."""
    free = frozenset(unknowns)
    is_relation = atom.op == "le" or (atom.op, atom.data) == ("Eq", "real")
    if not is_relation or degree(Node("sub", *atom.children), free) != 2:
        return None
    low, high = atom.children
    sphere = next((guard for guard in guards if unit_form(guard, unknowns)), None)
    equations = affine_equations(free, [guard for guard in guards if guard is not sphere])
    if equations is None:
        return None
    if sphere and (D := unit_form(sphere, unknowns)):
        is_bound = atom.op == "le" and free.isdisjoint(low.free) and is_form(high, unknowns)
        if not (is_bound and through_origin(equations, unknowns[0])):
            return None
        return Node("le", low, least_ratio(unknowns, high, D, equations))
    gaps = [Node("sub", high, low), Node("sub", low, high)][: 1 if atom.op == "le" else 2]
    return Node("and", *(never_negative(unknowns, gap, equations) for gap in gaps))


def _scaled_root(node: Node, unknowns: frozenset[Node]) -> tuple[Node, Node] | None:
    """`c` and `N`, if a term is `c * √N` for a quadratic `N`, as a multiple of a norm is."""
    pairs = itertools.permutations(node.children) if node.op == "mul" else [(numeral(1), node)]
    for c, root in pairs:
        is_root = root.op == "sqrt" and degree(root.children[0], unknowns) == 2
        if is_root and unknowns.isdisjoint(c.free):
            return c, root.children[0]
    return None


def _squared(unknowns: Sequence[Node], atom: Node) -> tuple[Node, Node] | None:
    """For `a * √N ≤ b * √D`: `a² N ≤ b² D`, and the condition under which that says the same."""
    if atom.op != "le":
        return None
    low, high = (_scaled_root(side, frozenset(unknowns)) for side in atom.children)
    if not (low and high):
        return None
    squares = (Node("mul", Node("pow", c, numeral(2)), form) for c, form in (low, high))
    signs = (Node("le", numeral(0), c) for c, _ in (low, high))
    return Node("le", *squares), Node("and", *signs, never_negative(unknowns, high[1], ()))


def _nonlinear(unknowns: Sequence[Node], guards: Sequence[Node], atom: Node) -> Node | None:
    """What can be known of `∀ unknowns, guards → atom`, if that is no linear programme."""
    if form := _quadratic(unknowns, guards, atom):
        return form
    squared = _squared(unknowns, atom)
    if squared and (form := _quadratic(unknowns, guards, squared[0])):
        return Node("and", Node("implies", squared[1], form), _unknown_unless(squared[1]))
    if len(unknowns) == 1 and (conditions := hoeffding_conditions(unknowns[0], atom)):
        return _unknown_unless(conditions)
    is_linear = _feasible(unknowns, [negation(atom)])
    return _linear_part_fails(unknowns, [*guards, negation(atom)]) if is_linear else None


def _for_all(clause: Clause) -> Node:
    """One clause of a `∀` over real variables."""
    mentioned = Node("and", *clause.guards, clause.atom).free
    unknowns = [x for x in clause.prefix if is_real_table(x) and x in mentioned]
    inside = tuple(guard for guard in clause.guards if not guard.free.isdisjoint(unknowns))
    outside, atom = tuple(guard for guard in clause.guards if guard not in inside), clause.atom
    body = atom
    if unknowns:
        body = Node("sampled", *unknowns, implication(inside, atom))
        failures = [negation(atom)] if atom.op in COMPARISONS else []
        if clause.is_equation:
            failures = [Node("lt", *atom.children), Node("lt", *atom.children[::-1])]
        ways = [programme("feasible", unknowns, finite_clauses([*inside, f])) for f in failures]
        gap = Node("sub", *atom.children) if clause.is_equation else None
        if gap and (implied := _implied(unknowns, inside, gap)):
            body = Node("firstKnown", implied, body)
        elif ways and all(ways):
            body = Node("firstKnown", Node("and", *(Node("Not", way) for way in ways if way)), body)
        elif known := _nonlinear(unknowns, inside, atom):
            body = Node("firstKnown", known, body)
    others = [x for x in clause.prefix if not is_real_table(x)]
    return over("forall", others, implication(outside, body))


def decision(node: Node) -> Node:
    """A node that evaluates a `forall` or an `exists` whose variable is real."""
    if node.op == "exists":
        reals, others, parts = existential_block(node)
        return over("exists", others, _exists(reals, parts))
    split = [part for clause in clauses(node) for part in without_maxima(clause.by_entries(), True)]
    return Node("and", *map(_for_all, split))


def _bounded_factors(clause: Clause) -> Iterator[Node]:
    """`∀ x, equations → c * D x ≤ N x` as `c ≤` the least ratio of the two forms, and
    `N x ≤ c * D x` as `c ≥` the largest."""
    (low, high), unknowns = clause.atom.children, frozenset(clause.prefix)
    equations = affine_equations(unknowns, clause.guards)
    if equations is None or degree(Node("sub", low, high), unknowns) != 2:
        return
    for product, N in ((low, high), (high, low)):
        for c, D in itertools.permutations(product.children) if product.op == "mul" else ():
            if c.free and unknowns.isdisjoint(c.free) and product is low:
                yield Node("le", c, least_ratio(clause.prefix, N, D, equations))
            elif c.free and unknowns.isdisjoint(c.free):
                largest = Node("neg", least_ratio(clause.prefix, Node("neg", N), D, equations))
                yield Node("le", largest, c)


def aims(node: Node) -> Iterator[Node]:
    """Conditions that make the clauses of a `∀` true, if they compare quadratic forms or their
    roots, or are sub-Gaussian bounds."""
    for clause in clauses(node):
        if clause.atom.op != "le" or not all(map(is_real_table, clause.prefix)):
            continue
        squared = _squared(clause.prefix, clause.atom)
        yield from _bounded_factors(clause._replace(atom=squared[0]) if squared else clause)
        if clause.guards and (form := _quadratic(clause.prefix, clause.guards, clause.atom)):
            yield form
        if len(clause.prefix) == 1 and (met := hoeffding_conditions(*clause.prefix, clause.atom)):
            yield met


define("sampled", form=_tried)
define("undecided", value=lambda: Table(np.array([UNKNOWN], TRUTH)))
define("firstKnown", form=_first_known)
