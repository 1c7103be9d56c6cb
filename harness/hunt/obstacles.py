"""What keeps a goal from being hunted, as far as its tree shows that."""

import math
from decimal import Decimal
from fractions import Fraction

from harness.hunt.values import CELLS
from harness.hunt.vocabulary import COMPARISONS, PREDICATES, bounding
from harness.lean.tree import Node, bare, is_finite, signature

ADVICE = "Define it from what the hunt knows, or add it to harness/hunt/vocabulary.py."


def can_sample(variable: Node) -> bool:
    """Whether a variable's values are finite tables, or sequences of them."""
    domains, entry = signature(variable)
    known = entry.op in ("real", "nat", "type") or is_finite(entry)
    return known and all(domain.op == "nat" or is_finite(domain) for domain in domains)


def construct(node: Node, seen: set[Node]) -> str | None:
    """What a proposition does that cannot be evaluated, as the rest of a sentence about it."""
    if node in seen:
        return None
    seen.add(node)
    if node.op == "unknown":
        return _unknown(node)
    if node.op == "num" and any(abs(Decimal(x).adjusted()) > 300 for x in node.data.split("/")):
        return "has a numeral beyond the range of floats"
    if node.op in ("forall", "exists", "sup", "sum", "product") and (reason := _range(node)):
        return reason
    children = node.children[:-1] if node.op in PREDICATES else node.children
    return next(filter(None, (construct(child, seen) for child in children)), None)


def _unknown(node: Node) -> str:
    what = node.data["what"] + "".join(f", in {name}" for name in node.data["inside"][-2:])
    return {
        "limit": f"speaks of a limit ({what})",
        "measurability": "speaks of measurability on an infinite space",
        "series": f"has a series with no closed form in Formal/Meta/ExportSeries.lean: {what}",
    }.get(node.data["kind"], f"uses {what}. {ADVICE}")


def _range(node: Node) -> str | None:
    if node.data and not node.bound:
        return "ranges over every instance of a class, or every field"
    claim = "says that there is some" if node.op == "exists" else "ranges over every"
    body = node.children[-1]
    for variable in node.bound:
        type_ = variable.children[0]
        bounded = node.op != "exists" or (body.op == "and" and bounding(variable, body.children[0]))
        if not (is_finite(type_) or (type_.op == "nat" and bounded)):
            return f"{claim} {variable.data} in an infinite set"
    return None


def long_sample(hypothesis: Node, conclusion: Node) -> str | None:
    """The reason, if a hypothesis asks for more draws from a fixed set than can be listed."""
    if hypothesis.op not in COMPARISONS:
        return None
    least, n = map(bare, hypothesis.children)
    if least.op != "num" or Fraction(least.data) <= math.log2(CELLS):
        return None
    listed = Node("tuple", *(node.children[0] for node in conclusion.walk() if node.op == "sum"))
    for draws, values in (type_.children for type_ in listed.walk() if type_.op == "fun"):
        fixed = values.op == "fin" and values.children[0].op == "num"
        if fixed and int(values.children[0].data) > 1 and draws.children == (n,):
            return f"its samples of {least.data} or more draws are too many to list"
    return None
