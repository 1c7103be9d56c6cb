"""`sSup` of a set of reals: a finite one, a linear programme, or the ratios of quadratic forms.

The set is cut into pieces, one for each value of the finite variables in its description. A piece
is a `tuple` of whether it has an element, and of its supremum if so.
"""

import math
from collections.abc import Sequence

import numpy as np

from harness.hunt.notions import numbers, reals, values
from harness.hunt.notions.clauses import clauses
from harness.hunt.notions.notion import define, obstacle
from harness.hunt.notions.numbers import UNKNOWN
from harness.hunt.notions.programmes import programme
from harness.hunt.notions.scope import Scope, Unsettled
from harness.hunt.notions.sums import at_points
from harness.hunt.notions.values import Table, Value
from harness.lean.tree import (
    Node,
    apply,
    bare,
    is_finite,
    is_numeral,
    over,
    part,
    substitute,
    variable,
)

#: The first time of an event is looked for among this many steps, and then among this many.
_TIMES = (8, 64)


def _signs(condition: Node, D: Node) -> list[Node]:
    """Those of `D` and `-D` that a condition `0 < D` or `D ≠ 0` allows to be positive."""
    is_negated = condition.op == "Not"
    relation = condition.children[0] if is_negated else condition
    if relation.op != ("Eq" if is_negated else "lt"):
        return []
    a, b = relation.children[:2]
    if (is_numeral(a, 0) and b is D) or (is_negated and a is D and is_numeral(b, 0)):
        return [D, Node("neg", D)] if is_negated else [D]
    return []


def _rayleigh(unknowns: Sequence[Node], parts: Sequence[Node], value: Node) -> Node | None:
    """The piece of the values `±N x / D x` where `D x` is not 0, or `±N x` where `D x = 1`."""
    is_negated = value.op == "neg"
    value = value.children[0] if is_negated else value
    for condition in parts:
        if value.op == "div":
            (N, D), signs = value.children, _signs(condition, value.children[1])
        elif sphere := reals.unit_form(condition, unknowns):
            N, D, signs = value, sphere, [sphere]
        else:
            continue
        if not (signs and reals.is_form(N, unknowns) and reals.is_form(D, unknowns)):
            continue
        others = [other for other in parts if other is not condition]
        equations = reals.affine_equations(frozenset(unknowns), others)
        if equations is None or not reals.through_origin(equations, unknowns[0]):
            continue
        unmet = [reals.never_negative(unknowns, Node("neg", form), equations) for form in signs]
        least = reals.least_ratio(unknowns, N if is_negated else Node("neg", N), D, equations)
        return Node("tuple", Node("Not", Node("and", *unmet)), Node("neg", least))
    return None


def _best_factor(x: Node, claim: Node) -> Node | None:
    """The largest `x` with `∀ f, x * D f ≤ N f`."""
    if claim.op != "forall" or len(list(clauses(claim))) != 1:
        return None
    bounds = [aim.children for aim in reals.aims(claim) if aim.op == "le"]
    return next((high for low, high in bounds if low is x and x not in high.free), None)


def _piece(x: Node, unknowns: Sequence[Node], parts: Sequence[Node]) -> Node | None:
    """The piece `{x | ∃ unknowns, parts}`."""
    if found := reals.defining_equation(x, parts):
        equation, value = found
        rest = [substitute(other, {x: value}) for other in parts if other is not equation]
        if not unknowns:
            return Node("tuple", Node("and", *rest), value)
        if ratios := _rayleigh(unknowns, rest, value):
            return ratios
    if not unknowns and len(parts) == 1 and (factor := _best_factor(x, parts[0])):
        return Node("tuple", Node("True"), factor)
    free = [x, *unknowns]
    inside = [other for other in parts if not other.free.isdisjoint(free)]
    if not (best := programme("maximum", free, reals.finite_clauses(inside))):
        return None
    outside = [other for other in parts if other not in inside]
    return Node("tuple", Node("and", *outside, part(best, 0)), part(best, 1))


def _first_time(x: Node, indices: Sequence[Node], parts: Sequence[Node]) -> Node | None:
    """The piece `{x | ∃ k : Nat, -x = k ∧ …}`, which is how the first time of an event arrives."""
    k, found = indices[0], reals.defining_equation(x, parts)
    if len(indices) > 1 or k.type.op != "nat" or not found:
        return None
    equation, value = found
    if value.op != "neg" or bare(value.children[0]) is not k:
        return None
    event = substitute(Node("and", *(p for p in parts if p is not equation)), {x: value})
    return Node("tuple", Node("True"), Node("neg", Node("firstTime", Node("lambda", k, event))))


def _first_occurrence(scope: Scope, node: Node) -> Value:
    """The least natural number of which a predicate holds, if it is among the first ones."""
    for count in _TIMES:
        verdicts = at_points(scope, node.children[0], np.arange(count))
        first = (verdicts > 0).argmax(axis=0)
        is_open = np.take_along_axis(verdicts, first[None], axis=0)[0] != 1
        if not scope.matters(is_open):
            break
    reason = Unsettled(f"an event did not occur within {_TIMES[-1]} steps")
    return scope.void(is_open, Table(numbers.constant(first, scope.exact)), reason)


def _pieces(node: Node) -> Node | None:
    """The table of the pieces of a `supremum` node's set, if each has a known form."""
    x = variable("x", Node("real"))
    unknowns, indices, parts = reals.existential_block(apply(node.children[0], x))
    if not all(is_finite(index.type) for index in indices):
        return None if unknowns else _first_time(x, indices, parts)
    piece = _piece(x, unknowns, parts)
    return piece and over("table", indices, piece)


def _supremum(scope: Scope, node: Node) -> Value:
    """`sSup`, which is 0 for an empty set."""
    pieces = node.derived(_pieces)
    assert pieces
    reached, heights = map(values.as_table, values.as_fields(scope.value(pieces)))
    if not (count := math.prod(space.size for space in reached.domains)):
        return scope.number(0)
    flat = (*values.joint(values.lead(reached), values.lead(heights)), count)
    present, height = (x.reshape(flat) for x in np.broadcast_arrays(reached.data, heights.data))
    # An empty piece takes the height of the first that is not, and so changes nothing.
    first = np.take_along_axis(height, (present == 1).argmax(axis=-1)[..., None], axis=-1)
    highest = numbers.largest(np.where(present == 1, height, first), -1)
    result = np.where((present == 1).any(axis=-1), highest, scope.number(0).data)
    open_ = (present == UNKNOWN).any(axis=-1) | ~numbers.is_known(result)
    reason = Unsettled("a supremum has no bound, or could not be settled")
    return scope.void(open_, Table(result), reason)


def _obstacle(node: Node) -> str | None:
    if pieces := node.derived(_pieces):
        return obstacle(pieces)
    return obstacle(node.children[0]) or (
        "takes a supremum or infimum over a set that is not finite, not a linear programme, and "
        "not the ratios of two quadratic forms"
    )


define("firstTime", form=_first_occurrence)
define(
    "supremum",
    lean={"Formal.sSup": 1},
    form=_supremum,
    obstacle=_obstacle,
    examples=["sSup fun x : ℝ => ∃ q, IsDist q ∧ x = q ⬝ᵥ v"],
)
