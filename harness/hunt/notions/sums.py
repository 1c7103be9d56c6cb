"""Finite sums, products and maxima: over a type, a range of natural numbers or a list."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers, samples, values
from harness.hunt.notions.functions import CONS
from harness.hunt.notions.notion import Linearity, define, on_arrays
from harness.hunt.notions.scope import BatchTooLarge, Scope, sets_a_size
from harness.hunt.notions.values import Table, TooLarge, Value, Variant
from harness.lean.tree import Node, apply, is_finite, variable


class _Fold(NamedTuple):
    """How terms are combined along an axis, and the term that changes nothing."""

    reduce: Callable[[Array, int], Array]
    neutral: int


_FOLDS = {"sum": _Fold(numbers.total, 0), "product": _Fold(numbers.product, 1)}


def at_points(scope: Scope, binder: Node, points: Array) -> Array:
    """The body of a binder over whole numbers at each of `points`, along a new first axis."""
    (k, body), shape = binder.children, scope.lead(binder)
    points = numbers.constant(points, scope.exact)
    if not binder.derived(sets_a_size):
        try:
            scope.require_room(len(points), shape)
            inner = scope.bind(k, Table(points.reshape(-1, *[1] * len(shape))))
            return values.along(inner.data(body), len(points), len(shape) + 1)
        except BatchTooLarge:
            raise
        except TooLarge:
            pass
    return scope.one_by_one(binder, len(points), lambda i: Table(points[i : i + 1]))


def _over_range(scope: Scope, node: Node) -> Table:
    """A sum or product over `k < n`, where `n` may differ from model to model."""
    (f, count), fold = node.children, _FOLDS[node.data]
    n, neutral = scope.data(count), scope.number(fold.neutral).data
    steps = numbers.whole(n)
    if not (most := int(steps.max(initial=0))):
        return Table(neutral)
    scope.require_room(most, scope.lead(f))
    terms = at_points(scope, f, np.arange(most))
    if steps.min() < most:
        depth = max(terms.ndim - 1, steps.ndim)
        terms = terms[(slice(None), *[None] * (depth + 1 - terms.ndim))]
        scope.require_room(most, values.joint(steps.shape, terms.shape[1:]))
        terms = np.where(np.arange(most).reshape(-1, *[1] * depth) < steps, terms, neutral)
    return values.as_table(values.unless(~numbers.is_known(n), Table(fold.reduce(terms, 0))))


def _over_list(scope: Scope, node: Node) -> Table:
    (f, items), fold = [scope.value(child) for child in node.children], _FOLDS[node.data]
    neutral, present, terms = scope.number(fold.neutral).data, np.ones(1, bool), []
    while isinstance(items, Variant) and CONS in items.fields:
        present = present & (items.tag.data == CONS)
        first, items = items.fields[CONS]
        terms.append(np.where(present, values.as_table(values.apply(f, first)).data, neutral))
    return Table(fold.reduce(np.stack(np.broadcast_arrays(neutral, *terms)), 0))


def binder(op: str, type_: Node, f: Node) -> Node:
    """The binder `op` whose body is the value of the function `f` on a type."""
    if f.op in ("table", "lambda"):
        return Node(op, *f.children)
    x = variable("i", type_)
    return Node(op, x, apply(f, x))


def _big_operator(op: str) -> Callable[[Node], Node]:
    def rewrite(node: Node) -> Node:
        items, f = node.children
        if items.op == "every":
            return binder(op, items.children[0], f)
        if items.op == "range":
            return Node("overRange", binder("lambda", Node("nat"), f), items.children[0], data=op)
        return Node("overList", f, items, data=op)

    return rewrite


def _sum(scope: Scope, node: Node) -> Value:
    return samples.total(scope, node) or Table(numbers.total(scope.listed(node), 0))


def _unlisted(node: Node) -> str | None:
    x = node.children[0]
    return None if is_finite(x.type) else f"sums over a type that it cannot list, that of {x.data}"


define("sum", form=_sum, obstacle=_unlisted, linearity=Linearity.JOINT)
define(
    "product",
    form=lambda scope, node: Table(numbers.product(scope.listed(node), 0)),
    obstacle=_unlisted,
)
define("sup", form=lambda scope, n: Table(numbers.largest(scope.listed(n), 0)), obstacle=_unlisted)
define("overRange", form=_over_range)
define("overList", form=_over_list)
define(
    "Formal.sum",
    lean={"Formal.sum": 2},
    listing="Formal.univ",
    rewrite=_big_operator("sum"),
    examples=[
        "∑ f : Fin 2 → Fin 2, A (f 0) (f 1) * v (f 1)",
        "∑ n < 4, ∑ k < n, v 0 ^ k",
        "∑ x ∈ [v 0, 2], x ^ 2",
        "∑ i : Fin 3, ∑ j : Fin i.val, v 0 ^ j.val",
    ],
)
define(
    "Formal.prod",
    lean={"Formal.prod": 2},
    listing="Formal.univ",
    rewrite=_big_operator("product"),
    examples=["∏ k < 4, ((k : ℝ) + v 0)", "∏ i, v i"],
)
define(
    "Formal.iSup",
    lean={"Formal.iSup": 1},
    rewrite=lambda node: _largest(node.children[0]),
    examples=["⨅ s, ⨆ t, A s t", "⨆ _ : Fin 0, v 0", "‖v‖ + 2 * ‖v‖₁ + rowNorm A"],
)


def _largest(f: Node) -> Node:
    return Node("sup", *f.children) if f.op in ("table", "lambda") else Node("largest", f)


define("largest", value=on_arrays(lambda f: numbers.largest(f, -1)))
