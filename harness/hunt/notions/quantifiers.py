"""`∀` and `∃`. Over a finite type every case is tried; `reals` has those over real numbers.

Over whole numbers the guards may bound the range. If they do not, the first cases and a few far
ones are tried. Floats then guess that the rest go alike, and exact numbers try to prove it.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.errors import InputError
from harness.hunt.notions import numbers, reals, series, values
from harness.hunt.notions.clauses import COMPARISONS, conjuncts, negation
from harness.hunt.notions.logic import truth, unknown
from harness.hunt.notions.notion import define
from harness.hunt.notions.numbers import UNKNOWN
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.spans import Span
from harness.hunt.notions.sums import at_points
from harness.hunt.notions.values import Table, TooLarge
from harness.lean.tree import Node, bare, is_finite, is_real_table, numeral, over

#: The first cases that are tried: of a cheap body, and of one that iterates or sums up to there.
_CASES, _COSTLY_CASES = 32, 12
#: Exact numbers try this many times more.
_EXACT_FACTOR = 3
_FAR_CASES = 10 ** np.arange(2, 16, 2)
#: The most cases of a bounded range.
_RANGE = 5000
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


def _grows_with(node: Node, k: Node) -> bool:
    """Whether a natural number is at least `k`, wherever `k` is."""
    if (node := bare(node)) is k or k.type.op != "nat":
        return node is k
    if node.op == "pow" and node.children[1].op == "num" and node.children[1].data != "0":
        return _grows_with(node.children[0], k)
    terms = [bare(child) for child in node.children]
    if node.op == "mul":
        factors = [t for t in terms if not (t.op == "num" and t.data.isdigit() and t.data != "0")]
        return bool(factors) and all(_grows_with(t, k) for t in factors)
    is_natural = [t.op == "num" or (t.op == "var" and t.type.op == "nat") for t in terms]
    grows = [_grows_with(t, k) for t in terms]
    return node.op == "add" and any(grows) and all(map(max, is_natural, grows))


def _range(node: Node) -> _Range:
    k, body = node.children
    found = _Range(
        [], [], any(x.op in _COSTLY for y in body.walk(using=k) for x in (y, *y.children))
    )
    for guard in _guards(body):
        if guard.op not in (*COMPARISONS, "Eq") or (guard.op == "Eq" and not guard.data):
            continue
        pairs = [guard.children[:2], guard.children[1::-1]][: 2 if guard.op == "Eq" else 1]
        for low, high in pairs:
            if high.free <= node.free and _grows_with(low, k):
                found.upper.append(high)
            if low.free <= node.free and bare(high) is k:
                found.lower.append(low)
    if k.type.op == "nat":
        found.lower.append(numeral(0))
    return found


def _reach(scope: Scope, bounds: list[Node], sign: int) -> float:
    """How far the tightest of some upper bounds (`sign` 1) or lower ones (-1) reaches, times
    `sign`."""
    reaches = [math.inf]
    for bound in bounds:
        x = scope.data(bound) * sign
        if not scope.exact:
            # One wild model of a batch must not set the range for all.
            reaches.append(
                float(np.floor(x[x <= _RANGE].max(initial=-_RANGE)) + 1)
                if (x <= _RANGE).any()
                else math.inf
            )
        elif all(y <= _RANGE and y >= -(2**62) for y in x.flat):
            reaches.append(max((math.ceil(float(Span.of(y).high.at)) for y in x.flat), default=0))
    return min(reaches)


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
    if (
        atom.op not in (*COMPARISONS, "Eq")
        or len(atom.children) > 2
        or (atom.op == "Eq" and not atom.data)
    ):
        return None
    gap = Node("lambda", k, Node("sub", *atom.children))
    with suppress(numbers.Undecided, TooLarge):
        if k.type.op == "nat" and (order := series.order(scope, gap)):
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
    examples=["test (∀ s, v s < 0) + 2 * test (∀ k < 70, k * k ≠ 4624)"],
)
define(
    "exists",
    form=_exists,
    obstacle=_obstacle,
    examples=["test (∃ s, v s < 0) + 2 * test (∃ n : Nat, 0 < (P ^ n) 0 0)"],
)
