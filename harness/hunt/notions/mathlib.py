"""The primitives into which `FormalMathlib/Hunt/` rewrites Mathlib's notions.

All but the determinant mean what a primitive of the library means. `tests/mathlib/Values.lean` has
the values against which they are tested.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from harness.arithmetic import Array, is_exact
from harness.hunt.notions import numbers
from harness.hunt.notions.notion import define, make, on_arrays
from harness.hunt.notions.sums import binder
from harness.lean.tree import Node

NAMESPACE = "FormalMathlib.Hunting."

#: Each primitive's number of explicit arguments, and the operation that it is.
_SAME = {
    "ofRat": (1, "cast"),
    "floor": (1, "floor"),
    "sqrt": (1, "sqrt"),
    "exp": (1, "exp"),
    "log": (1, "log"),
    "emptyTuple": (0, "Formal.vecEmpty"),
    "prepend": (2, "Formal.vecCons"),
    "listTotal": (2, "Formal.sum"),
    "listProduct": (2, "Formal.prod"),
    "supremum": (1, "supremum"),
    "dot": (2, "dot"),
    "mulVec": (2, "mulVec"),
    "vecMul": (2, "vecMul"),
    "power": (2, "matrixPower"),
    "inverse": (1, "inverse"),
    "det": (1, "determinant"),
    "series": (1, "Formal.tsum"),
    "Converges": (1, "Formal.Summable"),
}


def _determinant(A: Array) -> Array:
    """By Bird's algorithm, which never divides: whole numbers stay whole, and balls need no
    pivot."""
    size, exact = A.shape[-1], is_exact(A)
    if not size:
        return numbers.constant([1], exact)
    upper, identity, later = (
        numbers.constant(mask, exact)
        for mask in (
            np.triu(np.ones((size, size), int), 1),
            np.eye(size, dtype=int),
            np.tril(np.ones((size, size), int), -1),
        )
    )
    X = A
    for _ in range(size - 1):
        traces_below = np.diagonal(X, axis1=-2, axis2=-1) @ later
        X = (X * upper - traces_below[..., None] * identity) @ A
    return np.asarray(X[..., 0, 0] if size % 2 else -X[..., 0, 0])


def _primitive(name: str, arity: int, meaning: Callable[..., Node]) -> None:
    name = NAMESPACE + name
    define(name, lean={name: arity}, rewrite=lambda node: meaning(*node.children))


def _over_type(operation: str, type_: Node, f: Node) -> Node:
    return make(operation, Node("every", type_), f)


def _row_mixes(P: Node, rho: Node, C: Node, rate: Node) -> Node:
    """The library's `RowMixes` takes its definition too, which it does not read."""
    return make("Formal.RowMixes", P, rho, C, rate, Node("True"))


define("determinant", value=on_arrays(_determinant))
for _name, (_arity, _operation) in _SAME.items():
    _primitive(_name, _arity, partial(make, _operation))
_primitive("total", 2, partial(_over_type, "Formal.sum"))
_primitive("product", 2, partial(_over_type, "Formal.prod"))
_primitive("largest", 2, partial(binder, "sup"))
_primitive("RowMixes", 4, _row_mixes)
