"""Measures with finitely many atoms. A measure is the function that integrates a function.

The library's constructions of measures are rewritten into such functions, so that kernels, products
and variances, which Lean defines from them, need no notions of their own.
"""

from collections.abc import Callable

import numpy as np

from harness.arithmetic import is_exact
from harness.hunt.notions import numbers, values
from harness.hunt.notions.functions import domain
from harness.hunt.notions.logic import unknown
from harness.hunt.notions.notion import define
from harness.hunt.notions.values import Closure, Table, Value
from harness.lean.tree import Node, numeral, variable

_UNMEASURED = "speaks of measurability on an infinite space"


def _weighted(weights: Table, f: Value) -> Table:
    """`∑ i, weights i * f i`. It is unknown if a weight is negative."""
    w = weights.data
    terms = values.as_table(values.tabulate(f, weights.domains[0], is_exact(w))).data
    valid = (w >= 0).all(axis=-1)
    return Table(np.where(valid, numbers.total(w * terms), numbers.nan(w)))


def _iid(measure: Closure, size: Table) -> Closure:
    """The law of `size` independent draws."""
    n = values.count(size.data)

    def integrate(f: Value, *drawn: Value) -> Value:
        if len(drawn) == n:
            return values.apply(f, values.vector(*drawn))
        shape = values.lead([f, *drawn])
        return measure.call(Closure(lambda x: integrate(f, *drawn, x), shape))

    return Closure(integrate, measure.lead)


def _app(f: Node, x: Node) -> Node:
    """A function's value, or a measure's integral."""
    return Node("app", f, x)


def _function(body: Callable[[Node], Node]) -> Node:
    x = variable("x", Node("other"))
    return Node("lambda", x, body(x))


def _dirac(point: Node) -> Node:
    return _function(lambda f: _app(f, point))


def _mixture(weights: Node, parts: Node) -> Node:
    """`∑ i, weights i • parts i`."""
    return _function(
        lambda f: Node("weighted", weights, _function(lambda i: _app(_app(parts, i), f)))
    )


def _bind(measure: Node, family: Node) -> Node:
    """Draw `x` from a measure, and then from `family x`."""
    return _function(lambda f: _app(measure, _function(lambda x: _app(_app(family, x), f))))


def _mass(measure: Node, event: Node) -> Node:
    return _app(measure, _function(lambda x: Node("ite", _app(event, x), numeral(1), numeral(0))))


def _atom(measure: Node, point: Node) -> Node:
    return _mass(measure, _function(lambda x: Node("Eq", x, point)))


def _almost_everywhere(measure: Node, claim: Node) -> Node:
    """The claim holds at every atom."""
    if claim.op != "table":
        failure = _function(lambda x: Node("Not", _app(claim, x)))
        return Node("Eq", _mass(measure, failure), numeral(0))
    x, body = claim.children
    return Node("forall", x, Node("implies", Node("lt", numeral(0), _atom(measure, x)), body))


def _is_density(w: Node, measure: Node, base: Node) -> Node:
    """`w` is nonnegative, and `measure` is `w` times `base` at every point."""
    if (points := domain(w)) is None:
        return unknown(_UNMEASURED)
    x = variable("x", points)
    sign = Node("le", numeral(0), _app(w, x))
    equation = Node("Eq", _atom(measure, x), Node("mul", _app(w, x), _atom(base, x)), data="real")
    return Node("and", Node("forall", x, sign), Node("forall", x, equation), data=["nonneg", "eq"])


def _is_regular(f: Node, *_: Node) -> Node:
    """On a finite discrete space every function is measurable, bounded and integrable."""
    return Node("True") if domain(f) else unknown(_UNMEASURED)


def _construction(name: str, arity: int, meaning: Callable[..., Node], *examples: str) -> None:
    name = f"Formal.{name}"
    define(name, lean={name: arity}, rewrite=lambda n: meaning(*n.children), examples=examples)


define("weighted", value=_weighted)
define(
    "iid",
    lean={"Formal.Measure.iid": 2},
    value=_iid,
    examples=["∫ x, v (x 0) * A (x 1) (x 0) ∂Measure.iid μ 2"],
)
_construction("Measure.dirac", 1, _dirac, "∫ x, v x ∂dirac 1")
_construction("Measure.mixture", 2, _mixture, "∫ x, v x ∂μ")
_construction(
    "Measure.bind", 2, _bind, "∫ p, A p.1 p.2 ∂(Measure.prod μ μ).map fun p => (p.2, p.1 + p.2)"
)
_construction("Measure.outer", 2, _mass, "μ {x | x = 1}")
_construction("integral", 2, _app, "∫ x, v x ^ 2 ∂μ")
_construction(
    "AlmostEverywhere",
    2,
    _almost_everywhere,
    "test (∀ᵐ x ∂μ, x = 1) + 2 * test (∀ᵐ x ∂(dirac 1 : Measure ℝ (Fin 2)), x = 1)",
)
_construction("IsDensity", 3, _is_density, "test (IsDensity ![0, 3 / 2] (dirac 1) μ)")
_construction("Measurable", 1, _is_regular, "test (Measurable v)")
_construction("MeasurableSet", 1, _is_regular, "test (MeasurableSet fun x : Fin 2 => x = 1)")
_construction("BddMeasurable", 1, _is_regular, "test (BddMeasurable v)")
_construction("Integrable", 2, _is_regular, "test (Integrable v μ)")
