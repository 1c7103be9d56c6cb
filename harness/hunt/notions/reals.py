"""`∀`, `∃` and `sSup` over real numbers and vectors.

A quantifier is decided if its body is a linear programme or a quadratic form. Any other is tried at
sample points, which can show only that a `∀` is false or an `∃` true.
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
from harness.hunt.notions.notion import define, obstacle
from harness.hunt.notions.numbers import TRUTH, UNKNOWN
from harness.hunt.notions.polynomials import Unknowns, degree, homogeneity
from harness.hunt.notions.programmes import programme
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Table, Value
from harness.lean.tree import (
    Node,
    apply,
    is_finite,
    is_numeral,
    is_real_table,
    numeral,
    over,
    substitute,
    variable,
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


def _finite_clauses(parts: Sequence[Node]) -> list[Clause]:
    return list(clauses(Node("and", *parts), lambda x: is_finite(x.type)))


def _exists(unknowns: Sequence[Node], parts: Sequence[Node]) -> Node:
    """`∃ unknowns, parts`."""
    if not unknowns:
        return Node("and", *parts)
    inside = [part for part in parts if not part.free.isdisjoint(unknowns)]
    tried = Node("Not", Node("sampled", *unknowns, Node("Not", Node("and", *inside))))
    solved = programme("feasible", unknowns, _finite_clauses(inside)) if inside else None
    outside = [part for part in parts if part not in inside]
    return Node("and", *outside, Node("firstKnown", solved, tried) if solved else tried)


def _block(node: Node) -> tuple[list[Node], list[Node], list[Node]]:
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
        if found := _defined(x, parts):
            reals.remove(x)
            parts = [substitute(part, {x: found[1]}) for part in parts if part is not found[0]]
    return reals, others, parts


def _defined(x: Node, parts: Sequence[Node]) -> tuple[Node, Node] | None:
    """A conjunct `x = value` or `-x = value`, and what it makes `x`."""
    for part in parts:
        for side, other in itertools.permutations(part.children[:2]) if part.op == "Eq" else ():
            if x not in other.free and side is x:
                return part, other
            if x not in other.free and side.op == "neg" and side.children[0] is x:
                return part, Node("neg", other)
    return None


def _affine_equations(unknowns: frozenset[Node], parts: Sequence[Node]) -> list[Node] | None:
    """The tables that the parts require to vanish, if that is all they say."""
    found = _finite_clauses(parts)
    if not all(c.is_equation and degree(c.excess(), unknowns) <= 1 for c in found):
        return None
    return [c.excess() for c in found]


def _is_form(node: Node, unknowns: Sequence[Node]) -> bool:
    """Whether a number is a homogeneous quadratic in one vector."""
    is_quadratic = len(unknowns) == 1 and degree(node, frozenset(unknowns)) == 2
    return is_quadratic and homogeneity(node, unknowns[0]) == 2


def _unit_form(part: Node, unknowns: Sequence[Node]) -> Node | None:
    """`D`, if a conjunct is `D x = 1` or `√(D x) = 1` for a quadratic form `D`."""
    if part.op != "Eq" or not is_numeral(part.children[1], 1):
        return None
    size = part.children[0].children[0] if part.children[0].op == "sqrt" else part.children[0]
    return size if _is_form(size, unknowns) else None


def _through_origin(equations: Sequence[Node], x: Node) -> bool:
    """Whether equations stay true when `x` is scaled."""
    return all(homogeneity(equation, x) == 1 for equation in equations)


def _quadratic(unknowns: Sequence[Node], guards: Sequence[Node], atom: Node) -> Node | None:
    """`∀ unknowns, guards → atom`, for a quadratic inequality under linear equations or on a
    sphere."""
    free = frozenset(unknowns)
    if (
        not (atom.op == "le" or (atom.op, atom.data) == ("Eq", "real"))
        or degree(Node("sub", *atom.children), free) != 2
    ):
        return None
    low, high = atom.children
    spheres = [(guard, D) for guard in guards if (D := _unit_form(guard, unknowns))][:1]
    equations = _affine_equations(free, [g for g in guards if g not in dict(spheres)])
    if equations is None:
        return None
    if spheres:
        is_bound = atom.op == "le" and free.isdisjoint(low.free) and _is_form(high, unknowns)
        if not (is_bound and _through_origin(equations, unknowns[0])):
            return None
        ratio = Node("leastRatio", *unknowns, Node("tuple", high, spheres[0][1], *equations))
        return Node("le", low, ratio)
    gaps = [Node("sub", high, low), Node("sub", low, high)][: 1 if atom.op == "le" else 2]
    return Node(
        "and", *(Node("semidefinite", *unknowns, Node("tuple", gap, *equations)) for gap in gaps)
    )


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
        ways = [programme("feasible", unknowns, _finite_clauses([*inside, f])) for f in failures]
        if ways and all(ways):
            body = Node("firstKnown", Node("and", *(Node("Not", way) for way in ways if way)), body)
        elif form := _quadratic(unknowns, inside, atom):
            body = Node("firstKnown", form, body)
    others = [x for x in clause.prefix if not is_real_table(x)]
    return over("forall", others, implication(outside, body))


def decision(node: Node) -> Node:
    """A node that evaluates a `forall` or an `exists` whose variable is real."""
    if node.op == "exists":
        reals, others, parts = _block(node)
        return over("exists", others, _exists(reals, parts))
    split = [part for clause in clauses(node) for part in _linear_parts(clause)]
    return Node("and", *map(_for_all, split))


def _linear_parts(clause: Clause) -> Iterator[Clause]:
    """A clause with its maxima taken apart. The supremum of an empty type is 0, so that stays."""
    clause = clause.by_entries()
    low = clause.atom.children[0] if clause.atom.op in COMPARISONS else None
    if low and low.op == "sup":
        is_empty = Node("Not", Node("exists", low.children[0], Node("True")))
        bound = Node(clause.atom.op, numeral(0), clause.atom.children[1])
        yield clause._replace(guards=(*clause.guards, is_empty), atom=bound)
    yield from without_maxima(clause)


def aims(node: Node) -> Iterator[Node]:
    """`∀ x, c * D x ≤ N x` holds up to the least ratio of the two forms, and so on the sphere."""
    for clause in clauses(node):
        unknowns = list(clause.prefix)
        if clause.atom.op != "le" or not all(map(is_real_table, unknowns)):
            continue
        (low, high), free = clause.atom.children, frozenset(unknowns)
        equations = _affine_equations(free, clause.guards)
        if low.op == "mul" and equations is not None and degree(clause.excess(), free) == 2:
            for c, D in (low.children, low.children[::-1]):
                if free.isdisjoint(c.free):
                    yield Node(
                        "le", c, Node("leastRatio", *unknowns, Node("tuple", high, D, *equations))
                    )
        elif clause.guards and (form := _quadratic(unknowns, clause.guards, clause.atom)):
            yield form


# Suprema


def _rayleigh(unknowns: Sequence[Node], parts: Sequence[Node], value: Node) -> Node | None:
    """The supremum of `±N x / D x` where `D x` is positive, or of `±N x` where `D x = 1`."""
    sign, value = (-1, value.children[0]) if value.op == "neg" else (1, value)
    for condition in parts:
        N, D = value.children if value.op == "div" else (value, _unit_form(condition, unknowns))
        sides = (condition.children[0] if condition.op == "Not" else condition).children
        is_nonzero = condition.op in ("lt", "Not") and len(sides) == 2
        is_nonzero = is_nonzero and {D} == {side for side in sides if not is_numeral(side, 0)}
        if condition.op == "Not" and condition.children[0].op != "Eq":
            is_nonzero = False
        if not D or (
            value.op == "div" and not (is_nonzero and (condition.op == "Not" or sides[1] is D))
        ):
            continue
        equations = _affine_equations(frozenset(unknowns), [p for p in parts if p is not condition])
        if equations is None or not (_is_form(N, unknowns) and _is_form(D, unknowns)):
            continue
        if _through_origin(equations, unknowns[0]):
            lowered = N if sign < 0 else Node("neg", N)
            empty = Node("semidefinite", *unknowns, Node("tuple", Node("neg", D), *equations))
            least = Node("leastRatio", *unknowns, Node("tuple", lowered, D, *equations))
            return Node("tuple", Node("Not", empty), Node("neg", least))
    return None


def _candidates(node: Node) -> tuple[list[Node], Node] | None:
    """Finite variables, and for each of their values whether the set meets it and how high."""
    x = variable("x", Node("real"))
    reals, others, parts = _block(apply(node.children[0], x))
    if not all(is_finite(y.type) for y in others):
        return None
    if found := _defined(x, parts):
        rest = [substitute(part, {x: found[1]}) for part in parts if part is not found[0]]
        if not reals:
            return others, Node("tuple", Node("and", *rest), found[1])
        if ratio := _rayleigh(reals, rest, found[1]):
            return others, ratio
    if not reals and len(parts) == 1 and (bound := _only_bound(x, parts[0])):
        return others, Node("tuple", Node("True"), bound)
    free = [x, *reals]
    inside = [part for part in parts if not part.free.isdisjoint(free)]
    if not inside or not (best := programme("maximum", free, _finite_clauses(inside))):
        return None
    reached = Node(
        "and", *(part for part in parts if part not in inside), Node("part", best, data=0)
    )
    return others, Node("tuple", reached, Node("part", best, data=1))


def _only_bound(x: Node, claim: Node) -> Node | None:
    """The largest `x` with `∀ f, x * D f ≤ N f`."""
    if claim.op != "forall" or len(list(clauses(claim))) != 1:
        return None
    bounds = [aim.children for aim in aims(claim) if aim.op == "le"]
    return next((high for low, high in bounds if low is x and x not in high.free), None)


def _supremum_node(node: Node) -> Node | None:
    if not (found := _candidates(node)):
        return None
    return over("table", *found)


def _supremum(scope: Scope, node: Node) -> Value:
    """`sSup`, which is 0 for an empty set."""
    candidates = node.derived(_supremum_node)
    assert candidates
    pair = scope.value(candidates)
    assert isinstance(pair, list)
    reached, heights = (values.as_table(part) for part in pair)
    present, value = np.broadcast_arrays(reached.data, heights.data)
    flat = (*present.shape[: present.ndim - len(reached.domains)], -1)
    present, value = present.reshape(flat), value.reshape(flat)
    first = np.take_along_axis(value, (present == 1).argmax(axis=-1)[..., None], axis=-1)
    highest = numbers.largest(np.where(present == 1, value, first), -1)
    result = np.where((present == 1).any(axis=-1), highest, scope.number(0).data)
    open_ = (present == UNKNOWN).any(axis=-1) | ~numbers.is_known(result)
    return scope.void(open_, Table(result), "a supremum has no bound, or could not be settled")


def _supremum_obstacle(node: Node) -> str | None:
    if node.derived(_supremum_node):
        return None
    return obstacle(node.children[0]) or (
        "takes a supremum or infimum over a set that is not finite, not a linear programme, and "
        "not the ratios of two quadratic forms"
    )


define("sampled", form=_tried)
define("firstKnown", form=_first_known)
define("supremum", lean={"Formal.sSup": 1}, form=_supremum, obstacle=_supremum_obstacle)
