"""A guide for the search where one side of the conclusion is the probability of an event.

In most models a failure never occurs in the draws at hand, and the search would have no slope to
climb. So floats add to its probability a little for each draw, the more the nearer it came.
"""

from functools import reduce

from harness.hunt.notions import samples
from harness.hunt.notions.clauses import COMPARISONS, negation
from harness.lean.tree import Node, bare, is_finite, is_numeral, numeral

#: A draw that just misses the event counts for this share of what the bound allows.
WEIGHT = "1/200"


def is_probability(node: Node) -> bool:
    """Whether a term is the probability of an event of a sample."""
    node = bare(node)
    sample = node.derived(samples.as_sample) if node.op == "sum" else None
    return bool(sample and sample.is_event)


def is_high_probability(conclusion: Node) -> bool:
    """Whether a conclusion has the form `1 - δ ≤ P(event)`."""
    small, large = map(bare, conclusion.children[:2])
    return is_probability(large) and small.op == "sub" and is_numeral(small.children[0], 1)


def _nearness(event: Node) -> Node:
    """From 0 to 1, how near a proposition is to holding. Comparisons count by their ratio."""
    if event.op == "Not":
        inside = event.children[0]
        opposite = {"and": "or", "or": "and", "forall": "exists", "exists": "forall"}
        if inside.op in opposite:
            parts = map(negation, inside.children[len(inside.bound) :])
            return _nearness(Node(opposite[inside.op], *inside.bound, *parts))
        if inside.op == "implies":
            return _nearness(Node("and", inside.children[0], negation(inside.children[1])))
        if inside.op in (*COMPARISONS, "Not"):
            return _nearness(negation(inside))
    if event.op in COMPARISONS:
        low, high = event.children
        ratio = Node("max", Node("div", high, Node("abs", low)), numeral(0))
        return Node("ite", event, numeral(1), Node("min", ratio, numeral(1)))
    if event.op in ("and", "or") and event.children:
        op = "min" if event.op == "and" else "max"
        return reduce(lambda a, b: Node(op, a, b), map(_nearness, event.children))
    if event.op in ("exists", "forall") and is_finite(event.children[0].type):
        x, near = event.children[0], _nearness(event.children[1])
        if event.op == "exists":
            return Node("sup", x, near)
        return Node("sub", numeral(1), Node("sup", x, Node("sub", numeral(1), near)))
    return Node("ite", event, numeral(1), numeral(0))


def _with_near_misses(probability: Node, failure_is_event: bool, allowed: Node) -> Node:
    """The probability, moved towards failure by the draws that nearly failed."""
    x, term = bare(probability).children
    if term.op != "ite" or not is_numeral(term.children[2], 0):
        return probability
    event, weight, _ = term.children
    failure = event if failure_is_event else negation(event)
    near = Node("ite", failure, numeral(0), _nearness(failure))
    extra = Node("mul", Node("mul", numeral(WEIGHT), allowed), near)
    counted = Node("ite", event, numeral(1), numeral(0))
    return Node(
        "sum", x, Node("mul", weight, Node("add" if failure_is_event else "sub", counted, extra))
    )


def guided_sides(conclusion: Node) -> tuple[Node, Node]:
    """The two sides of an inequality as floats take them, the smaller one first."""
    small, large = conclusion.children
    if is_probability(small):
        return _with_near_misses(small, True, large), large
    if is_probability(large):
        return small, _with_near_misses(large, False, Node("sub", numeral(1), small))
    return small, large
