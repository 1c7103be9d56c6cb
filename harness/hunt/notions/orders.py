"""From the form of a term in `n`, a bound on the order of the linear recurrence that it follows.

The *basic* sequences are `n`, powers of a number or a matrix, iterates of an affine map, and
sampled sequences, which are constant in the end. Orders add in a sum and multiply in a product.
"""

import math
from functools import reduce

import numpy as np

from harness.hunt.notions import numbers, values
from harness.hunt.notions.notion import NOTIONS, Linearity, obstacle
from harness.hunt.notions.polynomials import degree
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import TooLarge, Value
from harness.lean.tree import Node, bare, is_finite, substitute, variable

#: The highest order of a recurrence that is looked for.
_ORDER = 40

#: Products of basic sequences that span a term. The empty product is the constant sequence.
Basis = frozenset[tuple[Node, ...]]
_CONSTANT: Basis = frozenset([()])


def look_back(index: Node, k: Node, early: bool = True) -> int | None:
    """`c`, if an index is `k - c`.

    `k - 1 + 1` is not `k` at 0, so such a form counts only if the `early` values do not matter.
    """
    if index is k:
        return 0
    if index.op not in ("monus", "add") or (c := bare(index.children[1])).op != "num":
        return None
    if (before := look_back(index.children[0], k, early)) is None:
        return None
    if index.op == "monus":
        return before + int(c.data)
    return None if early and before > 0 else before - int(c.data)


def _calls(recursion: Node) -> dict[Node, int | None]:
    """Each call that a recursion on `Nat` makes of itself, and how far it looks back."""
    itself, function = recursion.children
    calls = (call for call in function.walk(using=itself) if call.children[:1] == (itself,))
    return {call: look_back(call.children[-1], function.children[0], early=False) for call in calls}


def _cases(recursion: Node) -> tuple[int, Node] | None:
    """For a body `if k = c then … else step`, or one with `k < c`, the number `c` and the step."""
    k, body = recursion.children[1].children
    while body.op == "table":
        body = body.children[1]
    if k.type.op != "nat" or body.op != "ite" or body.children[0].op not in ("Eq", "lt"):
        return None
    condition, _, step = body.children
    left, right = condition.children[:2]
    return (int(right.data), step) if left is k and right.op == "num" else None


def _is_affine_iteration(f: Node) -> bool:
    """Whether a recursion on `Nat` has one step for all later terms, affine in earlier ones."""
    if f.op != "recursion" or (f.data["arity"], f.data["decreasing"]) != (1, 0):
        return False
    calls, cases = f.derived(_calls), f.derived(_cases)
    if not cases or not all(back in range(1, _ORDER) for back in calls.values()):
        return False
    k, earlier = f.children[1].children[0], variable("earlier", Node("other"))
    step = substitute(cases[1], dict.fromkeys(calls, earlier))
    return k not in step.free and degree(step, frozenset([earlier])) <= 1


def _is_basic(node: Node, n: Node) -> bool:
    """Whether a node is a power, or a term of a sequence of known order, at `a * n + b`."""
    if node.op not in ("pow", "matrixPower", "app"):
        return False
    source, steps = node.children[0], node.children[-1]
    if n in source.free or degree(steps, frozenset([n])) != 1:
        return False
    return node.op != "app" or source.op == "var" or source.derived(_is_affine_iteration)


def _products(a: Basis, b: Basis) -> Basis:
    return frozenset(tuple(sorted(x + y, key=id)) for x in a for y in b)


def basis(f: Node) -> Basis | None:
    """Sequences whose linear combinations hold a function on `Nat`, if its form shows some."""
    n, body = f.children
    known: dict[Node, Basis | None] = {n: frozenset([(), (n,)])}

    def of(node: Node) -> Basis | None:
        if n not in node.free:
            return _CONSTANT
        if node not in known:
            known[node] = frozenset([(node,)]) if _is_basic(node, n) else combined(node)
        return known[node]

    def combined(node: Node) -> Basis | None:
        first, last = node.children[0], node.children[-1]
        if node.op == "given" and n not in node.children[1].free:
            value = of(first)
            fallback = value if last.derived(obstacle) else of(last)
            return value | fallback if value and fallback else None
        parts = [part for child in node.children if (part := of(child)) is not None]
        if len(parts) < len(node.children) or node.op not in NOTIONS:
            return None
        linearity = NOTIONS[node.op].linearity if node.op in NOTIONS else None
        if node.op == "pow" and (power := bare(last)).op == "num" and int(power.data) < _ORDER:
            return reduce(_products, [parts[0]] * int(power.data), _CONSTANT)
        if linearity is Linearity.EACH:
            return reduce(_products, parts)
        if linearity is Linearity.FIRST and n not in last.free:
            return parts[0]
        if linearity is Linearity.JOINT or (node.op == "ite" and n not in first.free):
            return frozenset().union(*parts[len(node.bound) :])
        return None

    return of(body)


def _entries(value: Value) -> int:
    if isinstance(value, list):
        return sum(_entries(field) for field in value)
    return math.prod(space.size for space in values.as_table(value).domains)


def _never_negative(scope: Scope, steps: Node, n: Node) -> bool:
    """Whether `a * n + b` is certain to be at least 0 for all `n`."""
    first, second = (scope.bind(n, scope.number(i)).data(steps) for i in range(2))
    return bool((np.minimum(numbers.le(first * 0, first), numbers.le(first, second)) == 1).all())


def _own_order(scope: Scope, sequence: Node, n: Node) -> int:
    """The order of a basic sequence, where all its variables but `n` have values."""
    source = sequence.children[0]
    if sequence.op == "pow":
        # The powers of 0 are 0 on both sides of the exponent 0, which may come at any step.
        may_vanish = scope.exact and numbers.eq(scope.data(source), scope.number(0).data).any()
        if may_vanish and not _never_negative(scope, sequence.children[1], n):
            raise TooLarge
        return 1
    if sequence.op == "matrixPower" or source.op == "var":
        return scope.table(source).domains[0].size
    cases, backs = source.derived(_cases), source.derived(_calls).values()
    assert cases
    state = _entries(values.apply(scope.value(source), scope.number(0)))
    # The first terms, which follow no step, and the step's constant each add one.
    return max([1, *filter(None, backs)]) * state + cases[0] + 1


def _dimension(scope: Scope, sequence: Node, f: Node) -> int:
    """The order of a basic sequence in `f`, times the values of the variables bound inside `f`."""
    n = f.children[0]
    if sequence is n:
        return 1
    inner = sorted(sequence.free - f.free - {n}, key=id)
    if not all(is_finite(x.type) and x.type.free <= f.free for x in inner):
        raise TooLarge
    copies, shape = 1, scope.lead(f)
    for x in inner:
        space = scope.space(x.type)
        scope.require_room(space.size, shape)
        scope = scope.bind(x, values.every(space, len(shape), scope.exact))
        copies, shape = copies * space.size, (space.size, *shape)
    return copies and copies * _own_order(scope, sequence, n)


def order(scope: Scope, f: Node) -> int | None:
    """A bound on the order of the recurrence of a binder over `Nat`, if it has one."""
    if (products := f.derived(basis)) is None:
        return None
    dimensions = {x: _dimension(scope, x, f) for product in products for x in product}
    total = sum(math.prod(dimensions[x] for x in product) for product in products)
    if total > _ORDER:
        raise TooLarge
    return max(total, 1)
