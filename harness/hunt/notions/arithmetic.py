"""The operations of an ordered field, of natural numbers, of integers and of `Fin n`."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers
from harness.hunt.notions.notion import Linearity, define, on_entries
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Table, TooLarge
from harness.lean.tree import Node, is_numeral, numeral

#: Numerals up to this power of ten are within the range of floats.
_DIGITS = 300


def _operation(op: str, function: Callable[..., Array], **properties: Any) -> None:
    define(op, value=on_entries(function), entrywise=True, **properties)


def _alias(name: str, arity: int, meaning: Callable[..., Node], *examples: str) -> None:
    """A Lean constant that is written with other operations."""
    define(name, lean={name: arity}, rewrite=lambda n: meaning(*n.children), examples=examples)


def _numeral_obstacle(node: Node) -> str | None:
    far = any(abs(Decimal(part).adjusted()) > _DIGITS for part in node.data.split("/"))
    return "has a numeral beyond the range of floats" if far else None


def _fraction(node: Node) -> Fraction:
    return Fraction(node.data)


def _square_of_root(node: Node) -> Node:
    """`‖x‖₂ ^ 2` is `x ⬝ᵥ x`, which is rational and a quadratic form."""
    base, exponent = node.children
    inside = base.children[0] if base.op == "sqrt" and is_numeral(exponent, 2) else node
    return inside if inside.op == "dot" and inside.children[0] is inside.children[1] else node


def _comparison(test: Callable[[Array, Array, float], Array]) -> Callable[[Scope, Node], Table]:
    def form(scope: Scope, node: Node) -> Table:
        a, b = node.children
        rounding = 0 if node.data == "whole" else numbers.ROUNDING
        return Table(test(scope.data(a), scope.data(b), rounding))

    return form


define(
    "num",
    form=lambda scope, node: scope.number(node.derived(_fraction)),
    obstacle=_numeral_obstacle,
    examples=["2.5 + 1e3"],
)
define(
    "cast",
    lean={"NatCast.natCast": 1, "IntCast.intCast": 1, "Int.ofNat": 1, "Formal.ratCast": 1},
    value=lambda x: x,
    linearity=Linearity.JOINT,
    examples=["((3 : Nat) : ℝ) + ((Int.ofNat 2 - 5 : Int) : ℝ) + ratCast (1 / 3)"],
)
_operation(
    "add",
    np.add,
    lean={"HAdd.hAdd": 2, "Nat.add": 2, "Int.add": 2},
    linearity=Linearity.JOINT,
    examples=["v 0 + v 1", "((2 + 3 : Nat) + 4 : Int)"],
)
_operation(
    "sub",
    np.subtract,
    lean={"HSub.hSub": 2, "Int.sub": 2},
    linearity=Linearity.JOINT,
    examples=["(v - A 0 + -v) 1", "((2 - 5 : Int) : ℝ)"],
)
_operation(
    "neg",
    np.negative,
    lean={"Neg.neg": 1, "Int.neg": 1},
    linearity=Linearity.JOINT,
    examples=["-v 0 + (-3 : Int)"],
)
_operation(
    "mul",
    np.multiply,
    lean={"HMul.hMul": 2, "Nat.mul": 2, "Int.mul": 2},
    linearity=Linearity.EACH,
    examples=["v 0 * v 1", "((2 * 3 : Nat) * -4 : Int)"],
)
_operation(
    "div",
    numbers.divide,
    lean={"HDiv.hDiv": 2},
    linearity=Linearity.FIRST,
    examples=["v 0 / v 1 + v 0 / 0"],
)
_alias("Inv.inv", 1, lambda x: Node("div", numeral(1), x), "(v 0)⁻¹ + (0 : ℝ)⁻¹")
_operation(
    "pow",
    numbers.power,
    lean={"HPow.hPow": 2, "Nat.pow": 2, "Int.pow": 2},
    rewrite=_square_of_root,
    examples=["v 0 ^ 3 + 0 ^ 0", "((2 ^ 7 : Nat) + (-2) ^ 3 : Int)", "(√2 - √2) ^ 2"],
)
_operation("max", numbers.maximum)
_operation("min", numbers.minimum)
_operation("abs", np.abs)
_operation("sqrt", numbers.sqrt, lean={"Formal.sqrt": 1}, examples=["√2 + √(-1)", "‖v‖₂"])
_operation("exp", numbers.exp, lean={"Formal.exp": 1}, examples=["exp (7 / 2) + exp (-1)"])
_operation(
    "log", numbers.log, lean={"Formal.log": 1}, examples=["log 3 + 2 * log (-1 / 5) + log 0"]
)
_operation("Φ", numbers.normal_cdf, lean={"Formal.Φ": 1}, examples=["Φ 0"])
_operation("floor", numbers.floor, lean={"Rat.floor": 1}, examples=["(Rat.floor (-7 / 2) : Int)"])
define("le", lean={"LE.le": 2}, form=_comparison(numbers.le), examples=["test (v 0 ≤ v 0)"])
define("lt", lean={"LT.lt": 2}, form=_comparison(numbers.lt), examples=["test (v 0 < v 0)"])

# Whole numbers

_operation(
    "mod",
    numbers.remainder,
    lean={"Nat.mod": 2, "Int.emod": 2},
    examples=["((7 % 4 + 3 % 0 : Nat) + 10 * (-7 % -4) : Int)"],
)
_operation(
    "quotient",
    lambda a, b: numbers.divide(a - numbers.remainder(a, b), b),
    lean={"Nat.div": 2, "Int.ediv": 2},
    examples=["((7 / 2 + 3 / 0 : Nat) + 10 * (-7 / 2) + 100 * (-7 / -2) : Int)"],
)
_operation(
    "gcd", numbers.gcd, lean={"Nat.gcd": 2}, examples=["(Nat.gcd 12 18 + Nat.gcd 0 5 : Nat)"]
)
_operation(
    "monus",
    lambda a, b: numbers.maximum(a - b, numbers.constant([0], a.dtype == object)),
    lean={"Nat.sub": 2},
    examples=["((2 - 5 + (5 - 2) : Nat) : ℝ)"],
)
_operation("log2", numbers.log2, lean={"Nat.log2": 1}, examples=["(Nat.log2 8 + Nat.log2 0 : Nat)"])
_alias("Nat.zero", 0, lambda: numeral(0), "(Nat.zero : Nat)")
_alias("Nat.succ", 1, lambda n: Node("add", n, numeral(1)), "(Nat.succ 1 : Nat)")
_alias("Int.negSucc", 1, lambda n: Node("sub", numeral(-1), n), "(Int.negSucc 2 : Int)")
_alias(
    "Int.toNat",
    1,
    lambda n: Node("max", n, numeral(0)),
    "((-3 : Int).toNat + Int.natAbs (-4) : Nat)",
)
_alias(
    "Rat.ceil", 1, lambda x: Node("neg", Node("floor", Node("neg", x))), "(Rat.ceil (-7 / 2) : Int)"
)
_alias("Nat.le", 2, lambda a, b: Node("le", a, b, data="whole"), "test (2 ≤ 2)")
_alias("Nat.lt", 2, lambda a, b: Node("lt", a, b, data="whole"), "test (2 < 2)")
_alias("Int.le", 2, lambda a, b: Node("le", a, b, data="whole"), "test ((-2 : Int) ≤ -3)")
_alias("Int.lt", 2, lambda a, b: Node("lt", a, b, data="whole"), "test ((-3 : Int) < -2)")

# Indices


def _index(n: Table, value: Table) -> Table:
    """An element of `Fin n`. It is out of range only in a branch that is not taken."""
    sizes = numbers.whole(n.data)
    if (sizes >= numbers.LARGEST).any():
        raise TooLarge
    return Table(np.minimum(numbers.whole(value.data), np.maximum(sizes - 1, 0)))


define(
    "index",
    lean={"Fin.mk": 1},
    value=_index,
    examples=[
        "∑ i : Fin 3, ∑ j, (((i + j).val + 3 * (i * j - 1).val + 9 * (-j).val) * j : Nat) * v 0",
        "∑ i : Fin 3, ∑ j, (test (i ≤ j) + 2 * test (i < j) + 4 * test (i.rev ≥ j)) * v 0 ^ j.val",
        "∑ a : Bool, ∑ b : Bool, (test (a && b) + 4 * test (a || !b) + 16 * test (a == b))",
    ],
)
define(
    "position",
    lean={"Fin.val": 1},
    form=lambda scope, node: Table(numbers.constant(scope.data(node.children[1]), scope.exact)),
    examples=["∑ i : Fin 2, (i.succ.val + 3 * i.castSucc.val : Nat) * v i"],
)
define(
    "card",
    lean={"Formal.card": 1},
    form=lambda scope, node: scope.number(scope.space(node.children[0]).size),
    rewrite=lambda node: node.children[0].children[0] if node.children[0].op == "fin" else node,
    examples=["(card (Fin 3 → Bool × Fin 2) : Nat)"],
)
