"""The value of a term of a statement's tree, on one model of any size.

A bound is arithmetic on a few numbers and vectors, once the harness has supplied its costly
subterms. That arithmetic is all that is evaluated here. The hunt's evaluator knows every operation,
but it needs python-flint even for floats, and would add a third to the time of a small `eval`.
`tests/test_bounds.py` holds the two equal.

A bound variable takes all its values at once, along a new first axis.
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from harness import arithmetic, mixing
from harness.arithmetic import Array
from harness.lean.tree import Tree
from harness.numerics import checks

#: A higher power of a rational is enclosed in a ball.
_LONGEST_EXACT_POWER = 1000


class Root(NamedTuple):
    """A square root that is not yet taken, so that its square and its comparisons stay exact."""

    square: Any


class _Function(NamedTuple):
    """A function on the first `size` indices. `call` takes an array of them."""

    size: int
    call: Callable[[Array], Any]


def _curried(table: Array, *indices: Array) -> Any:
    """An array as a function of its remaining indices, or its entries if none remain."""
    if len(indices) == table.ndim:
        return table[indices]
    return _Function(table.shape[len(indices)], partial(_curried, table, *indices))


def _taken(x: Any) -> Any:
    return arithmetic.sqrt(x.square) if isinstance(x, Root) else x


def _multiply(x: Any, y: Any) -> Any:
    if isinstance(x, Root) and isinstance(y, Root):
        return Root(x.square * y.square)
    return _taken(x) * _taken(y)


def _power(x: Any, n: Any) -> Any:
    if isinstance(x, Root) and n == 2:
        return x.square
    if n > _LONGEST_EXACT_POWER and arithmetic.is_exact(n):
        from flint import arb

        return (_taken(x) * arb(1)) ** int(n)
    return _taken(x) ** int(n)


#: Lean's `x / 0 = 0` is left out: the hypotheses exclude it, and it would hide an underflow.
_ON_NUMBERS: dict[str, Callable[..., Any]] = {
    "HAdd.hAdd": operator.add,
    "Nat.add": operator.add,
    "HSub.hSub": operator.sub,
    "HDiv.hDiv": operator.truediv,
    "Neg.neg": operator.neg,
    "LE.le": operator.le,
    "Nat.le": operator.le,
    "LT.lt": operator.lt,
    "Nat.lt": operator.lt,
    "Formal.exp": arithmetic.exp,
    "Formal.log": arithmetic.log,
    "Formal.sqrt": Root,
}


class Terms:
    """The terms of a tree, each by its position, in floats or in exact numbers.

    `known` gives values by name: those of the statement's variables, such as `M.γ`, and those of
    Lean's definitions, such as `spread`, wherever they occur. Names lack the prefix `Formal.`. A
    type has its size, a function is an array, and a proposition is a `bool`. A costly value may
    be a callable, which is called only if a term needs it.
    """

    def __init__(self, tree: Tree, known: Mapping[str, Any], exact: bool) -> None:
        self._nodes, self._known, self._exact = tree["nodes"], known, exact
        self._supplied = {
            i: known[short]
            for i, name in tree.get("origins", ())
            if (short := name.removeprefix("Formal.")) in known
        }
        #: How many bound variables have an axis at this moment.
        self._depth = 0

    def is_supplied(self, i: int) -> bool:
        """Whether a term is a definition whose value is known."""
        return i in self._supplied

    def number(self, i: int) -> Any:
        """The value of a term that is a number."""
        return _taken(self._value(i, {}))

    def holds(self, i: int) -> bool:
        """Whether a proposition is certainly true. In floats, `≤` allows for rounding."""
        return bool(self._holds(i, {}))

    def _holds(self, i: int, scope: dict[int, Any]) -> Any:
        op, children, *_ = self._nodes[i]
        if i in self._supplied:
            return self._supplied[i]
        if op == "and":
            return all(self._holds(part, scope) for part in children)
        if op == "forall":
            x, body = children
            cases = _Function(self._size(x), lambda index: self._holds(body, scope | {x: index}))
            return self._across(cases).all()
        if op == "LE.le":
            low, high = (self._value(side, scope) for side in children)
            high = _taken(high)
            high = high if self._exact else high + checks.ROUNDING * abs(high)
            if isinstance(low, Root):
                return np.all(high >= 0) and np.all(low.square <= high * high)
            return np.all(low <= high)
        return np.all(self._value(i, scope))

    def _value(self, i: int, scope: dict[int, Any]) -> Any:
        """`scope` has the values of the bound variables, and of the terms met under them."""
        if i not in scope:
            scope[i] = self._given(self._supplied[i]) if i in self._supplied else self._of(i, scope)
        return scope[i]

    def _given(self, value: Any) -> Any:
        value = value() if callable(value) else value
        if isinstance(value, bool | Root):
            return value
        return _curried(arithmetic.to_flint(value) if self._exact else arithmetic.floats(value))

    def _of(self, i: int, scope: dict[int, Any]) -> Any:
        op, children, *data = self._nodes[i]
        if (name := data[0] if op == "var" else op.removeprefix("Formal.")) in self._known:
            return self._given(self._known[name])
        value = partial(self._value, scope=scope)
        if op in _ON_NUMBERS:
            return _ON_NUMBERS[op](*(_taken(value(child)) for child in children))
        match op:
            case "num":
                return self._given(Fraction(data[0]))
            case "HMul.hMul":
                return _multiply(*map(value, children))
            case "HPow.hPow":
                return _power(*map(value, children))
            case "NatCast.natCast" | "rewritten":
                return value(children[0])
            case "Formal.card":
                return self._given(self._size(children[0]))
            case "Formal.mixingTime":
                return self._given(mixing.mixing_time(*(_taken(value(x)) for x in children)))
            case "ite":
                condition, a, b = (_taken(value(child)) for child in children)
                return np.where(condition, a, b)[()]
            case "part":
                return value(self._nodes[children[0]][1][data[0]])
            case "table":
                x, body = children
                bound = {j: index for j, index in scope.items() if self._nodes[j][0] == "var"}
                return _Function(self._size(x), lambda k: self._value(body, bound | {x: k}))
            case "app":
                return value(children[0]).call(value(children[1]))
            case "Formal.iSup":
                return arithmetic.largest(self._across(value(children[0])))
            case "Formal.dotProduct":
                return arithmetic.dot(*(self._across(value(child)) for child in children))
        raise LookupError(f"{name} has no value; supply it, or a definition that contains it")

    def _size(self, i: int) -> int:
        """The size of a finite type, or of a variable's. Pairs are numbered row by row."""
        op, children, *_ = self._nodes[i]
        if op == "fin":
            return int(self.number(children[0]))
        if op not in ("var", "prod"):
            raise LookupError(f"the type {op} cannot be listed; supply a definition that has it")
        return math.prod(map(self._size, children))

    def _across(self, f: _Function) -> Array:
        """All values of a function, along the last axis."""
        indices = np.arange(f.size).reshape(-1, *[1] * self._depth)
        self._depth += 1
        entries = _taken(f.call(indices))
        self._depth -= 1
        return np.moveaxis(np.broadcast_arrays(entries, indices)[0], 0, -1)
