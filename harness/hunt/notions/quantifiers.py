"""`∀` and `∃`. Over a finite type every case is tried; `reals` has those over real numbers.

Over whole numbers the guards may bound the range. If they do not, the first cases and a few far
ones are tried. Floats then guess that the rest go alike, and exact numbers try to prove it.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array, is_exact
from harness.errors import InputError
from harness.hunt.notions import numbers, orders, reals, values
from harness.hunt.notions.clauses import COMPARISONS, conjuncts, negation
from harness.hunt.notions.logic import truth, unknown
from harness.hunt.notions.notion import define
from harness.hunt.notions.numbers import UNKNOWN
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.spans import Span
from harness.hunt.notions.sums import at_points
from harness.hunt.notions.values import Table, TooLarge
from harness.lean.tree import Node, bare, is_finite, is_numeral, is_real_table, numeral, over

#: The first cases that are tried: of a cheap body, and of one that iterates or sums up to there.
_CASES, _COSTLY_CASES = 32, 12
#: Exact numbers try this many times more.
_EXACT_FACTOR = 3
_FAR_CASES = 10 ** np.arange(2, 16, 2)
#: The most cases of a bounded range.
_RANGE = 5000
#: A range starts no farther from 0 than this, so that its cases are machine integers.
_FARTHEST = 2**62
_COSTLY = ("recursion", "overRange", "matrixPower", "paths", "range", "fin", "forall", "exists")


class _Range(NamedTuple):
    """What the guards of `∀ k, body` say of `k`, and whether its cases are costly."""

    lower: list[Node]
    upper: list[Node]
    costly: bool


def _guards(body: Node) -> Iterator[Node]:
    """Propositions without which the body holds."""
    if body.op == "implies":
        yield from conjuncts(body.children[0])
        yield from _guards(body.children[1])
    elif body.op == "forall":
        yield from _guards(body.children[1])
    elif body.op == "Not":
        claim = body.children[0]
        while claim.op == "exists":
            claim = claim.children[1]
        yield from conjuncts(claim)


def _is_natural(node: Node) -> bool:
    """Whether a term is a natural number on its face."""
    return node.data.isdigit() if node.op == "num" else node.op == "var" and node.type.op == "nat"


def _is_positive_numeral(node: Node) -> bool:
    return node.op == "num" and _is_natural(node) and not is_numeral(node, 0)


def _grows_with(node: Node, k: Node) -> bool:
    """Whether the form of a term shows that it is at least `k`."""
    if (node := bare(node)) is k or k.type.op != "nat":
        return node is k
    terms = [bare(child) for child in node.children]
    if node.op == "pow":
        return _grows_with(terms[0], k) and _is_positive_numeral(terms[1])
    is_harmless = {"mul": _is_positive_numeral, "add": _is_natural}.get(node.op)
    if not is_harmless:
        return False
    others = [term for term in terms if not _grows_with(term, k)]
    return len(others) < len(terms) and all(map(is_harmless, others))


def _ordered_pairs(guard: Node) -> list[Sequence[Node]]:
    """The pairs of numbers `low ≤ high` that a guard implies."""
    sides = guard.children[:2]
    if guard.op == "Eq" and guard.data:
        return [sides, sides[::-1]]
    return [sides] if guard.op in COMPARISONS else []


def _range(node: Node) -> _Range:
    k, body = node.children
    around_k = (x for user in body.walk(using=k) for x in (user, *user.children))
    lower, upper = [numeral(0)] if k.type.op == "nat" else [], []
    for guard in _guards(body):
        for low, high in _ordered_pairs(guard):
            if high.free <= node.free and _grows_with(low, k):
                upper.append(high)
            if low.free <= node.free and bare(high) is k:
                lower.append(low)
    return _Range(lower, upper, any(x.op in _COSTLY for x in around_k))


def _ceiling(bound: Array) -> float:
    """A whole number that a bound does not pass in any model; infinite if that is past `_RANGE`."""
    if not is_exact(bound):
        # One wild model of a batch must not set the range for all.
        tame = bound[bound <= _RANGE]
        return math.ceil(max(tame.max(), -_FARTHEST)) if tame.size else math.inf
    tops = [Span.of(x).high for x in bound.flat]
    if any(top.infinite or top.at > _RANGE for top in tops):
        return math.inf
    return max([-_FARTHEST, *(int(top.at.ceil()) for top in tops)])


def _reach(scope: Scope, bounds: list[Node], sign: int) -> float:
    """The tightest of some upper bounds (`sign` 1) or lower ones (-1), times `sign`."""
    return min((_ceiling(scope.data(bound) * sign) for bound in bounds), default=math.inf)


def _holds_from(scope: Scope, node: Node, first: int, sign: int) -> Array:
    """Whether the body is certain for all `k` from `first` on, upwards or downwards."""
    k, body = node.children
    verdict = truth(0.5).data
    with suppress(numbers.Undecided, TooLarge, InputError):  # Some algorithms take no span.
        tail = np.array([Span.starting(first * sign) * sign], object)
        verdict = scope.bind(k, Table(tail)).data(body)
    if sign > 0 and (verdict != 1).any() and (steady := _is_steady(scope, node)) is not None:
        verdict = np.where(steady, 1, verdict)
    return np.asarray(verdict == 1)


def _is_steady(scope: Scope, node: Node) -> Array | None:
    """Whether the body compares two terms whose gap is the same for all `k`.

    That is so if the gap follows a linear recurrence, and stays put for longer than its order.
    """
    k, atom = node.children
    atom = atom.children[0] if atom.op == "Not" else atom
    if not _ordered_pairs(atom) or len(atom.children) > 2:
        return None
    gap = Node("lambda", k, Node("sub", *atom.children))
    with suppress(numbers.Undecided, TooLarge):
        if k.type.op == "nat" and (order := orders.order(scope, gap)):
            terms = at_points(scope, gap, np.arange(order + 2))
            return np.asarray((numbers.eq(terms, terms[:1]) == 1).all(axis=0))
    return None


def _over_whole_numbers(scope: Scope, node: Node) -> Table:
    bounds = node.derived(_range)
    low, high = -_reach(scope, bounds.lower, -1), _reach(scope, bounds.upper, 1)
    if high - low <= _RANGE:
        cases = np.arange(low, high + 1, dtype=int) if high >= low else np.zeros(0, int)
        return Table(at_points(scope, node, cases).min(axis=0)) if len(cases) else truth(1)
    count = max(_COSTLY_CASES if bounds.costly else _CASES, scope.evaluation.terms + 4)
    count *= _EXACT_FACTOR if scope.exact else 1
    first = int(low if math.isfinite(low) else min(high, count) - 2 * count)
    last = int(min(high, first + count * (1 if math.isfinite(low) else 2)))
    far = np.zeros(0, int) if bounds.costly else _FAR_CASES
    far = np.concatenate([far, -far]) if node.children[0].type.op == "int" else far
    verdict = truth(1).data
    # Exact cases are dear, and the first few often settle it.
    for cases in np.split(np.arange(first, last + 1), [3, 8, 20] if scope.exact else []):
        if len(cases) and verdict.any():
            verdict = np.minimum(verdict, at_points(scope, node, cases).min(axis=0))
    if len(far) and verdict.any():  # Floats may overflow out there, so only a plain failure counts.
        verdict = verdict * at_points(scope, node, far).all(axis=0)
    if not scope.exact or not verdict.any():
        return Table(verdict)
    settled = _holds_from(scope, node, last + 1, 1) | (last == high)
    if first != low:
        settled = settled & _holds_from(scope, node, first - 1, -1)
    name = node.children[0].data
    reason = f"a claim about all whole numbers {name} could only be tried on the first cases"
    return values.as_table(scope.void(~settled & (verdict > UNKNOWN), Table(verdict), reason))


def _for_all(scope: Scope, node: Node) -> Table:
    x = node.children[0]
    if x.type.op in ("nat", "int"):
        return _over_whole_numbers(scope, node)
    if is_real_table(x):
        return scope.table(node.derived(reals.decision))
    if not scope.space(x.type).size:
        return truth(1)
    return Table(scope.listed(node).min(axis=0))


def _no_counterexample(node: Node) -> Node:
    x, body = node.children
    return Node("Not", Node("forall", x, negation(body)))


def _exists(scope: Scope, node: Node) -> Table:
    is_real = is_real_table(node.children[0])
    return scope.table(node.derived(reals.decision if is_real else _no_counterexample))


def _nested(node: Node) -> Node:
    """One `forall` for each variable of a Lean binder."""
    if not node.bound:
        return unknown("ranges over every instance of a class, or every field")
    return over("forall", node.bound, node.children[-1])


def _obstacle(node: Node) -> str | None:
    x = node.children[0]
    if is_finite(x.type) or x.type.op in ("nat", "int") or is_real_table(x):
        return None
    claim = "says that there is some" if node.op == "exists" else "ranges over every"
    return f"{claim} {x.data}, of a type that is too large to search inside a proposition"


def _aims(node: Node) -> Iterator[Node]:
    if is_real_table(node.children[0]):
        yield from reals.aims(node)


define(
    "forall",
    form=_for_all,
    rewrite=_nested,
    obstacle=_obstacle,
    aims=_aims,
    examples=[
        "test (∀ s, v s < 0) + 2 * test (∀ k < 70, k * k ≠ 4624)",
        "test (∀ k < 3, 0 < k + 1)",
    ],
)
define(
    "exists",
    form=_exists,
    rewrite=lambda node: node.children[1] if node.children[1].op == "False" else node,
    obstacle=_obstacle,
    examples=["test (∃ s, v s < 0) + 2 * test (∃ n : Nat, 0 < (P ^ n) 0 0)"],
)
