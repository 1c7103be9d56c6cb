"""A proposition as a conjunction of clauses `∀ prefix, guards → atom`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from harness.lean.tree import Node, apply, numeral, over, variable

COMPARISONS = ("le", "lt")


class Clause(NamedTuple):
    """`∀ prefix, guards → atom`. `label` names the fields of structures that lead to it."""

    prefix: tuple[Node, ...]
    guards: tuple[Node, ...]
    atom: Node
    label: str = ""

    @property
    def whole(self) -> Node:
        """The clause as one proposition."""
        return over("forall", self.prefix, implication(self.guards, self.atom))

    @property
    def is_equation(self) -> bool:
        """Whether the atom is an equation between numbers, or between tables of them."""
        return self.atom.op == "Eq" and self.atom.data in ("real", "whole")

    def by_entries(self) -> "Clause":
        """An equation between tables as one between their entries."""
        if self.atom.op != "Eq" or len(self.atom.children) == 2:
            return self
        left, right, *domains = self.atom.children
        indices = [variable("i", domain) for domain in domains]
        atom = Node("Eq", apply(left, *indices), apply(right, *indices), data=self.atom.data)
        return self._replace(prefix=(*self.prefix, *indices), atom=atom)

    def excess(self) -> Node:
        """The table of the atom's left side less its right. Where a guard fails, the relation
        holds."""
        clause = self.by_entries() if self.guards else self
        gap = Node("sub", *clause.atom.children[:2])
        if self.guards:
            elsewhere = numeral(-1 if self.atom.op == "lt" else 0)
            gap = Node("ite", Node("and", *self.guards), gap, elsewhere)
        return over("table", clause.prefix, gap)


def implication(guards: tuple[Node, ...], body: Node) -> Node:
    """`guards → body`."""
    return Node("implies", Node("and", *guards), body) if guards else body


def conjuncts(node: Node) -> list[Node]:
    """The parts of a conjunction, however it is nested."""
    return [p for child in node.children for p in conjuncts(child)] if node.op == "and" else [node]


def negation(node: Node) -> Node:
    """The negation of a proposition. That of a comparison is a comparison."""
    if node.op in COMPARISONS:
        return Node("lt" if node.op == "le" else "le", *node.children[::-1], data=node.data)
    return node.children[0] if node.op == "Not" else Node("Not", node)


def clauses(node: Node, opens: Callable[[Node], bool] = lambda _: True) -> Iterator[Clause]:
    """The clauses of a proposition. A quantifier joins the prefix if it `opens` its variable."""

    def split(c: Clause) -> Iterator[Clause]:
        atom = c.atom
        if atom.op == "and":
            for i, part in enumerate(atom.children):
                label = f"{c.label}.{atom.data[i]}" if atom.data else c.label
                yield from split(c._replace(atom=part, label=label))
        elif atom.op == "forall" and opens(atom.children[0]):
            yield from split(
                c._replace(prefix=(*c.prefix, atom.children[0]), atom=atom.children[1])
            )
        elif atom.op == "implies":
            guards = (*c.guards, *conjuncts(atom.children[0]))
            yield from split(c._replace(guards=guards, atom=atom.children[1]))
        elif atom.op == "Not" and atom.children[0].op in (*COMPARISONS, "Not"):
            yield from split(c._replace(atom=negation(atom.children[0])))
        elif atom.op != "True":
            yield c

    return split(Clause((), (), node))


def is_empty(x: Node) -> Node:
    """That the type of a variable has no element."""
    return Node("forall", variable(x.data, x.type), Node("False"))


def without_maxima(clause: Clause, exactly: bool = False) -> Iterator[Clause]:
    """`max a b ≤ c` as `a ≤ c` and `b ≤ c`, and so for `|a|`, `⨆` and `c ≤ min a b`.

    Over an empty type `⨆` is 0. The clause for that case is given only if `exactly`.
    """
    atom = clause.atom
    if atom.op not in COMPARISONS:
        yield clause
        return
    (low, high), prefix = atom.children, clause.prefix
    if low.op == "abs":
        pairs = [(low.children[0], high), (Node("neg", high), low.children[0])]
    elif low.op == "max":
        pairs = [(x, high) for x in low.children]
    elif high.op == "min":
        pairs = [(low, x) for x in high.children]
    elif low.op == "sup":
        pairs, prefix = [(low.children[1], high)], (*prefix, low.children[0])
        if exactly:
            guards = (*clause.guards, is_empty(low.children[0]))
            yield clause._replace(guards=guards, atom=Node(atom.op, numeral(0), high))
    else:
        yield clause
        return
    for pair in pairs:
        part = Node(atom.op, *pair, data=atom.data)
        yield from without_maxima(clause._replace(prefix=prefix, atom=part), exactly)
