"""Measures with finitely many atoms. A measure is the function that integrates a function.

These rules replace the library's constructions of measures by such functions, so that kernels,
products and variances, which Lean defines from them, need no rules of their own.
"""

from collections.abc import Callable

import numpy as np

from harness.arithmetic import is_exact
from harness.hunt import numbers, values
from harness.hunt.values import Closure, Table, Value
from harness.lean.tree import Node, is_finite, numeral


def weighted(weights: Table, f: Value) -> Table:
    """`∑ i, weights i * f i`. It is unknown if a weight is negative."""
    w = weights.data
    terms = values.tabulate(f, weights.domains[0], is_exact(w)).data
    valid = (numbers.le(w * 0, w) == 1).all(axis=-1)
    return Table(np.where(valid, numbers.total(w * terms), numbers.nan(w)))


def iid(measure: Closure, size: Table) -> Closure:
    """The law of `size` independent draws."""
    n = values.count(size)

    def integrate(f: Value, *drawn: Value) -> Value:
        if len(drawn) == n:
            return values.apply(f, values.vector(*drawn))
        shape = values.lead([f, *drawn])
        return measure.call(Closure(lambda x: integrate(f, *drawn, x), shape))

    return Closure(integrate, measure.lead)


def app(f: Node, x: Node) -> Node:
    """A function's value, or a measure's integral."""
    return Node("app", f, x)


def _function(body: Callable[[Node], Node]) -> Node:
    x = Node("var", Node("other"), data="x")
    return Node("lambda", x, body(x))


def dirac(point: Node) -> Node:
    """The unit mass at a point."""
    return _function(lambda f: app(f, point))


def mixture(weights: Node, parts: Node) -> Node:
    """`∑ i, weights i • parts i`."""
    return _function(
        lambda f: Node("weighted", weights, _function(lambda i: app(app(parts, i), f)))
    )


def bind(measure: Node, family: Node) -> Node:
    """Draw `x` from a measure, and then from `family x`."""
    return _function(lambda f: app(measure, _function(lambda x: app(app(family, x), f))))


def mass(measure: Node, event: Node) -> Node:
    """The measure of a set."""
    return app(measure, _function(lambda x: Node("ite", app(event, x), numeral(1), numeral(0))))


def _atom(measure: Node, point: Node) -> Node:
    return mass(measure, _function(lambda x: Node("Eq", x, point)))


def _finite_domain(f: Node) -> Node | None:
    """The type of a function's argument, if it is finite and can be read from the node."""
    if f.op == "vector":
        return Node("fin", numeral(len(f.children)))
    holder = f.children[0] if f.op in ("var", "table", "lambda") else None
    domain = holder.children[0] if holder and holder.op in ("fun", "var") else None
    return domain if domain and is_finite(domain) else None


def _for_all(x: Node, body: Node) -> Node:
    return Node("forall", x, body, data={"name": x.data, "kind": "value", "type": ""})


def _unmeasured() -> Node:
    return Node("unknown", data={"kind": "measurability", "what": "", "inside": []})


def almost_everywhere(measure: Node, claim: Node) -> Node:
    """The claim holds at every atom."""
    if claim.op != "table":
        failure = _function(lambda x: Node("Not", app(claim, x)))
        return Node("Eq", mass(measure, failure), numeral(0))
    x, body = claim.children
    positive = Node("LT.lt", numeral(0), _atom(measure, x))
    described = {"name": "", "kind": "hypothesis", "type": ""}
    return _for_all(x, Node("implies", positive, body, data=described))


def is_density(w: Node, measure: Node, base: Node) -> Node:
    """`w` is nonnegative, and `measure` is `w` times `base` at every point."""
    if (domain := _finite_domain(w)) is None:
        return _unmeasured()
    x = Node("var", domain, data="x")
    sign = Node("LE.le", numeral(0), app(w, x))
    product = Node("HMul.hMul", app(w, x), _atom(base, x))
    equation = Node("Eq", _atom(measure, x), product, data="real")
    return Node("and", _for_all(x, sign), _for_all(x, equation), data=["nonneg", "eq"])


def is_regular(f: Node, *_: Node) -> Node:
    """On a finite discrete space every function is measurable, bounded and integrable."""
    return Node("True") if _finite_domain(f) else _unmeasured()
