"""A statement as a tree of nodes, in the form that `Formal/Meta/ExportTerm.lean` writes.

An operation is a constant of the vocabulary, under its Lean name, or one of these forms.

    var [type]                          a variable; `data` is its name
    real, nat, prop, type, fin [n], prod [a, b], fun [a, b], measure [a], other       types
    num                                 a numeral
    table, lambda [x, body]             a function, kept as an array or as a closure
    sum, product, sup, exists [x, body] with a third child `n`, the range is `x < n`
    forall [x, …, body]                 one Lean binder, with a variable for each field
    implies, field [hypothesis, body]   a `field` is a proof inside a structure-valued binder
    and [parts…], tuple [parts…], part [tuple], vector [items…], app [f, x]
    recursion [k, previous, step, start]
    given [value, premises…]            a closed form, by the theorem in `data`
    text [proposition]                  `data` is how Lean prints it
    unknown                             `data` says what could not be exported
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypedDict


class Tree(TypedDict):
    """An exported statement. Each node is `[operation, children]` or has `data` as well."""

    name: str
    root: int
    nodes: list[list[Any]]


_BOUND = {"table": 1, "lambda": 1, "sum": 1, "product": 1, "sup": 1, "exists": 1, "recursion": 2}


class Node:
    """One operation on its children. Nodes compare by identity."""

    __slots__ = ("children", "data", "free", "op")

    def __init__(self, op: str, *children: "Node", data: Any = None) -> None:
        self.op, self.children, self.data = op, children, data
        own = [self] if op == "var" else []
        self.free: frozenset[Node] = frozenset(own).union(*(child.free for child in children))
        self.free -= frozenset(self.bound)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.op, self.children, self.data)

    @property
    def bound(self) -> tuple["Node", ...]:
        """The variables that this node binds."""
        return self.children[: -1 if self.op == "forall" else _BOUND.get(self.op, 0)]

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, once each, outermost first."""
        seen, stack = {self}, [self]
        while stack:
            yield (node := stack.pop())
            fresh = [child for child in reversed(node.children) if child not in seen]
            seen.update(fresh)
            stack += fresh


def _rebuild(op: str, children: tuple[Node, ...], data: Any) -> Node:
    return Node(op, *children, data=data)


def nodes(tree: Tree, rules: Mapping[str, Callable[..., Node]]) -> list[Node]:
    """The nodes of a tree, by position, with each operation in `rules` replaced by its meaning."""
    made: list[Node] = []
    for op, children, *data in tree["nodes"]:
        parts = [made[i] for i in children]
        if op in rules:
            made.append(rules[op](*parts))
        elif op == "part":
            made.append(part(parts[0], data[0]))
        elif op == "field":  # Its hypothesis speaks of the variables that its body binds.
            hypothesis, binder = parts
            body = Node(op, hypothesis, binder.children[-1], data=data[0])
            made.append(Node("forall", *binder.bound, body, data=binder.data))
        elif op == "ite" and any(map(_is_absurd, parts[1:])):
            made.append(parts[2] if _is_absurd(parts[1]) else parts[1])
        else:
            made.append(Node(op, *parts, data=data[0] if data else None))
    return made


def _is_absurd(node: Node) -> bool:
    return (node := bare(node)).op == "unknown" and node.data["kind"] == "absurd"


def part(structure: Node, i: int) -> Node:
    """A field of a structure."""
    return structure.children[i] if structure.op == "tuple" else Node("part", structure, data=i)


def numeral(value: object) -> Node:
    """The node of a number, such as 2 or "1/3"."""
    return Node("num", data=str(value))


def bare(node: Node) -> Node:
    """A node without its printed form, and without a cast from the natural numbers."""
    while node.op in ("text", "NatCast.natCast"):
        node = node.children[0]
    return node


def signature(variable: Node) -> tuple[list[Node], Node]:
    """The types of a variable's arguments, and of its entries."""
    domains, entry = [], variable.children[0]
    while entry.op == "fun":
        domains.append(entry.children[0])
        entry = entry.children[1]
    return domains, entry


def is_finite(type_: Node) -> bool:
    """Whether a type can be enumerated. A type variable stands for a finite set."""
    if type_.op in ("prod", "fun"):
        return all(map(is_finite, type_.children))
    return type_.op in ("fin", "var", "prop")
