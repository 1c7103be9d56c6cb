"""Sub-Gaussian hypotheses, `∀ η, ∑ s, w s * exp (η * x s) ≤ exp (c * η ^ 2)`.

No finite number of values of `η` can confirm one. Hoeffding's lemma does, if `w` is a distribution
under which `x` has mean 0, and no two values of `x` differ by more than `√(8 c)`.
"""

from harness.hunt.notions.polynomials import degree, homogeneity
from harness.lean.tree import Node, apply, numeral, substitute, variable


def _weighted_exponential(mean: Node) -> tuple[Node, Node, Node] | None:
    """`s`, `w` and `u`, if a term is `∑ s, w * exp u`."""
    if mean.op == "dot" and mean.children[1].op == "table":
        s, factor = mean.children[1].children
        products = [(apply(mean.children[0], s), factor)]
    elif mean.op == "sum" and mean.children[1].op == "mul":
        s, (a, b) = mean.children[0], mean.children[1].children
        products = [(a, b), (b, a)]
    else:
        return None
    return next(((s, w, factor.children[0]) for w, factor in products if factor.op == "exp"), None)


def _is_power(node: Node, eta: Node, power: int) -> bool:
    """Whether a term is a multiple of this power of `η`."""
    return degree(node, frozenset([eta])) == homogeneity(node, eta) == power


def hoeffding_conditions(eta: Node, atom: Node) -> Node | None:
    """Conditions under which an inequality holds for every `η`, if it is a sub-Gaussian bound or
    the logarithm of one."""
    if atom.op != "le" or eta.type.op != "real":
        return None
    mean, exponent = atom.children
    if mean.op == "log":
        mean = mean.children[0]
    elif exponent.op == "exp":
        exponent = exponent.children[0]
    else:
        return None
    if not (found := _weighted_exponential(mean)):
        return None
    s, w, u = found
    if eta in w.free or not (_is_power(u, eta, 1) and _is_power(exponent, eta, 2)):
        return None
    x, c = (substitute(term, {eta: numeral(1)}) for term in (u, exponent))
    t = variable("t", s.type)
    squared_gap = Node("pow", Node("sub", x, substitute(x, {s: t})), numeral(2))
    return Node(
        "and",
        Node("forall", s, Node("le", numeral(0), w)),
        Node("Eq", Node("sum", s, w), numeral(1), data="real"),
        Node("Eq", Node("sum", s, Node("mul", w, x)), numeral(0), data="real"),
        Node("forall", s, Node("forall", t, Node("le", squared_gap, Node("mul", numeral(8), c)))),
    )
