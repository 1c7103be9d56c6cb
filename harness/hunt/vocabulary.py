"""The vocabulary: the Lean constants that the export stops at, and their meaning in Python.

To add one, give its full Lean name an `Entry`. The function takes the constant's arguments, less
types, instances and proofs, and must run on floats and on exact numbers. An overloaded operation
such as `HAdd.hAdd` is stopped at only on an ordered field; elsewhere its instance is unfolded.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from harness import arithmetic
from harness.arithmetic import Array, divide, maximum, minimum
from harness.hunt import chains, measures, numbers, values
from harness.hunt.numbers import TRUTH, largest, total
from harness.hunt.values import Table, Value
from harness.lean.tree import Node, bare, numeral, part


class Entry(NamedTuple):
    """A constant's number of explicit arguments, and its meaning."""

    arity: int
    function: Callable[..., Value]


def entrywise(arity: int, function: Callable[..., Array]) -> Entry:
    """An operation on numbers, which also applies to each entry of tables."""

    def unary(x: Table) -> Table:
        return Table(function(x.data), x.domains)

    def binary(a: Table, b: Table) -> Table:
        if len(a.domains) == len(b.domains):
            return Table(function(a.data, b.data), b.domains)
        return Table(function(a.padded(len(b.domains)), b.data), b.domains)

    return Entry(arity, unary if arity == 1 else binary)


def on_arrays(arity: int, function: Callable[..., Array], domains: Any = lambda *_: ()) -> Entry:
    """An operation on whole vectors and matrices. `domains` gives those of the result."""
    return Entry(arity, lambda *xs: Table(function(*(x.data for x in xs)), domains(*xs)))


def _dot(x: Array, y: Array) -> Array:
    return total(x * y)


def _vec_mul(x: Array, M: Array) -> Array:
    if M.shape[-2] == 0:
        return total(x[..., None] * M, -2)
    terms = (x[..., s, None] * M[..., s, :] for s in range(M.shape[-2]))
    return sum(terms, next(terms))


def _nat_div(a: Array, b: Array) -> Array:
    return numbers.floor(divide(a, b))


def _fin(n: Array, value: Array) -> Array:
    """An index. It is out of range only in a branch that is not taken."""
    return np.clip(numbers.whole(value), 0, np.maximum(values.size(n) - 1, 0))


_ADD, _MUL = entrywise(2, np.add), entrywise(2, np.multiply)
_LE, _LT, _POW = entrywise(2, numbers.le), entrywise(2, numbers.lt), entrywise(2, numbers.power)
#: Has its own rule in the evaluator.
_FORM = values.unreachable

VOCABULARY: dict[str, Entry] = {
    # Logic
    "True": Entry(0, lambda: Table(np.ones(1, TRUTH))),
    "False": Entry(0, lambda: Table(np.zeros(1, TRUTH))),
    "Not": entrywise(1, lambda p: 1 - p),
    "Or": entrywise(2, np.maximum),
    "Iff": entrywise(2, numbers.eq),
    "Eq": Entry(2, lambda a, b: Table(values.equal(a, b))),
    "ite": Entry(3, _FORM),
    # Ordered fields
    "HAdd.hAdd": _ADD,
    "HSub.hSub": entrywise(2, np.subtract),
    "HMul.hMul": _MUL,
    "HSMul.hSMul": _MUL,
    "HDiv.hDiv": entrywise(2, divide),
    "HPow.hPow": _POW,
    "Neg.neg": entrywise(1, np.negative),
    "Inv.inv": entrywise(1, lambda x: divide(arithmetic.like(np.ones(1), x), x)),
    "Max.max": entrywise(2, maximum),
    "Min.min": entrywise(2, minimum),
    "LE.le": _LE,
    "LT.lt": _LT,
    "NatCast.natCast": Entry(1, lambda n: n),
    "Formal.ratCast": Entry(1, lambda q: q),
    "Formal.abs": entrywise(1, np.abs),
    "Formal.sqrt": entrywise(1, arithmetic.sqrt),
    "Formal.exp": entrywise(1, numbers.exp),
    "Formal.log": entrywise(1, numbers.log),
    "Formal.Φ": entrywise(1, numbers.normal_cdf),
    # Natural numbers and indices
    "Nat.succ": entrywise(1, lambda n: n + 1),
    "Nat.add": _ADD,
    "Nat.sub": entrywise(2, lambda a, b: maximum(a, b) - b),
    "Nat.mul": _MUL,
    "Nat.div": entrywise(2, _nat_div),
    "Nat.mod": entrywise(2, lambda a, b: a - b * _nat_div(a, b)),
    "Nat.pow": _POW,
    "Nat.le": _LE,
    "Nat.lt": _LT,
    "Fin.mk": on_arrays(1, _fin),
    "Fin.val": Entry(1, _FORM),
    "Fin.castSucc": Entry(1, lambda n, i: Table(i.data)),
    "Fin.succ": Entry(1, lambda n, i: Table(i.data + 1)),
    "Formal.card": Entry(1, _FORM),
    "Formal.vecEmpty": Entry(0, values.vector),
    # Vectors and matrices
    "Formal.dotProduct": on_arrays(2, _dot),
    "Formal.mulVec": on_arrays(
        2, lambda M, v: _vec_mul(v, np.swapaxes(M, -1, -2)), lambda M, v: M.domains[:1]
    ),
    "Formal.vecMul": on_arrays(2, _vec_mul, lambda x, M: M.domains[1:]),
    "Formal.Matrix.inv": on_arrays(1, numbers.inverse, lambda A: A.domains),
    "Formal.supNorm": on_arrays(1, lambda v: largest(np.abs(v))),
    "Formal.oneNorm": on_arrays(1, lambda v: total(np.abs(v))),
    "Formal.twoNorm": on_arrays(1, lambda v: arithmetic.sqrt(_dot(v, v))),
    "Formal.rowNorm": on_arrays(1, lambda M: largest(total(np.abs(M)))),
    # Chains
    "Formal.IsPrimitive": on_arrays(1, chains.is_primitive),
    "Formal.IsErgodic": on_arrays(2, chains.is_ergodic),
    "Formal.mixingTime": on_arrays(3, chains.mixing_time),
    # Samples
    "Formal.Measure.iid": Entry(2, measures.iid),
    # Not in Lean: what `PREDICATES` and `RULES` are stated with
    "weighted": Entry(2, measures.weighted),
    "mixingRate": on_arrays(1, chains.mixing_rate),
    "mixingConstant": on_arrays(3, chains.mixing_constant),
    "covariance": on_arrays(2, chains.covariance, lambda _, phi: phi.domains[1:] * 2),
    "leastEigenvalue": on_arrays(1, chains.least_eigenvalue),
    "isAbove": on_arrays(2, chains.is_above),
}

#: The constants that are replaced by trees, and their numbers of explicit arguments.
RULES: dict[str, tuple[int, Callable[..., Node]]] = {
    "Formal.Measure.dirac": (1, measures.dirac),
    "Formal.Measure.mixture": (2, measures.mixture),
    "Formal.Measure.bind": (2, measures.bind),
    "Formal.Measure.outer": (2, measures.mass),
    "Formal.integral": (2, measures.app),
    "Formal.AlmostEverywhere": (2, measures.almost_everywhere),
    "Formal.IsDensity": (3, measures.is_density),
    "Formal.Measurable": (1, measures.is_regular),
    "Formal.MeasurableSet": (1, measures.is_regular),
    "Formal.BddMeasurable": (1, measures.is_regular),
    "Formal.Integrable": (2, measures.is_regular),
}

#: The operations `a ≤ b` and `a < b`, and whether each is strict.
COMPARISONS = {"LE.le": False, "Nat.le": False, "LT.lt": True, "Nat.lt": True}


def bounding(k: Node, guard: Node) -> Node | None:
    """`n`, if the guard is `k < n` or `k ≤ n`."""
    if (guard := bare(guard)).op in COMPARISONS and bare(guard.children[0]) is k:
        return None if k in guard.children[1].free else guard.children[1]
    return None


#: The norms, and how many arguments of a table each takes up.
NORMS = {"Formal.supNorm": 1, "Formal.oneNorm": 1, "Formal.twoNorm": 1, "Formal.rowNorm": 2}

#: What speaks of a limit. No finite model can refute it.
LIMITS = [
    *("Formal.Tendsto", "Formal.HasSum", "Formal.Summable", "Formal.Eventually", "Formal.lim"),
    "Formal.TendstoInProbability",
]


def _mixes(factor: int) -> Callable[..., list[Node]]:
    def conditions(P: Node, rho: Node, C: Node, lam: Node) -> list[Node]:
        least = Node("HMul.hMul", numeral(factor), Node("mixingConstant", P, rho, lam))
        return [
            Node("LT.lt", numeral(0), lam),
            Node("LT.lt", lam, numeral(1)),
            Node("hint", Node("LE.le", Node("mixingRate", P), lam)),
            Node("LE.le", least, C),
        ]

    return conditions


def _eigenvalue(attained: bool) -> Callable[..., list[Node]]:
    def conditions(d: Node, process: Node, omega: Node) -> list[Node]:
        pi, phi = (part(process, i) for i in (1, 3))
        matrix = Node("covariance", pi, phi)
        least = Node("leastEigenvalue", matrix)
        below = Node("LE.le", omega, least)
        rest = [below, Node("LE.le", least, omega)]
        if not attained:
            rest = [Node("hint", below), Node("isAbove", matrix, omega)]
        return [Node("LT.lt", numeral(0), omega), *rest]

    return conditions


#: Hypotheses that quantify over all powers or all vectors, and finitely many conditions that imply
#: them. A `hint` is no condition; it tells the search where they hold.
PREDICATES: dict[str, Callable[..., list[Node]]] = {
    "Formal.Mixes": _mixes(1),
    "Formal.RowMixes": _mixes(2),
    "Formal.TD.Process.IsCoercive": _eigenvalue(attained=False),
    "Formal.TD.Process.IsLeastEigenvalue": _eigenvalue(attained=True),
}
