"""A statement as a tree, in the form that `Hunt/Export/` writes, and operations on its nodes.

An operation is a primitive, under its Lean name, or one of these forms.

    var [type]                          a variable; `data` is its name
    real, nat, int, prop, type, other   types; a variable of the type `type` is the size of a set
    fin [n], fun [a, b]                 `Fin n`, or an enumeration with `data` its constructors
    prod [fields…], data [prods…]       a structure, and a type with several constructors
    self                                an inductive type, in one of its own fields
    num                                 a numeral
    table, lambda [x, body]             a function, kept as an array or as a closure
    forall [x, …, body]                 one Lean binder, with a variable for each of its fields
    exists [x, body], implies [p, q]
    field [hypothesis, rest]            a proof inside the binder that `rest` leads to
    Eq [a, b, domains…]                 `data` is `real` or `whole` for numbers and their tables
    and [parts…], directions [mp, mpr, iff]
    tuple [fields…], part [tuple]       a structure
    construct [fields…], is [x], argument [x]       a constructor, its test, and one of its fields
    app [f, x], recursion [self, body]
    rewritten [value]                   the value that a rule gives
    given [value, premises, otherwise]  the same, where the rule's premises hold
    text [proposition]                  a conclusion, with how Lean prints it
    absurd, unknown, failure            an impossible case; what could not be exported
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NotRequired, TypedDict, TypeVar

T = TypeVar("T")


class Tree(TypedDict):
    """An exported statement. Each node is `[operation, children]` or has `data` as well."""

    name: str
    root: int
    nodes: list[list[Any]]
    #: Pairs of a node and a definition that was unfolded to give it.
    origins: NotRequired[list[tuple[int, str]]]
    #: The line of the declaration or of the `sorry`, and the first and last lines of its command.
    line: NotRequired[int | None]
    command: NotRequired[list[int]]
    #: The name or the line that was asked for.
    target: NotRequired[str | int]
    #: The proposition in Lean's syntax, if it is a goal inside a proof.
    goal: NotRequired[str]


#: The operations whose last child is a body, and whose other children are variables bound in it.
BINDERS = {
    *("table", "lambda", "sum", "product", "sup", "forall", "exists", "recursion"),
    *("feasible", "maximum", "semidefinite", "leastRatio", "implied", "sampled"),
}


class Node:
    """One operation on its children. Nodes compare by identity."""

    __slots__ = ("_derived", "children", "data", "free", "op")

    def __init__(self, op: str, *children: "Node", data: Any = None) -> None:
        self.op, self.children, self.data = op, children, data
        own = [self] if op == "var" else []
        #: The variables that occur in it unbound, those in the types of variables included.
        self.free: frozenset[Node] = frozenset(own).union(*(child.free for child in children))
        if op in BINDERS:
            self.free -= frozenset(self.bound)
        self._derived: dict[Any, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.op, self.children, self.data)

    @property
    def bound(self) -> tuple["Node", ...]:
        """The variables that this node binds."""
        return self.children[:-1] if self.op in BINDERS else ()

    @property
    def type(self) -> "Node":
        """The type of a variable."""
        return self.children[0]

    def derived(self, analysis: Callable[["Node"], T]) -> T:
        """`analysis(self)`, computed once."""
        if analysis not in self._derived:
            self._derived[analysis] = analysis(self)
        result: T = self._derived[analysis]
        return result

    def walk(self, using: "Node | None" = None) -> Iterator["Node"]:
        """This node and all below it, once each; with `using`, those that mention that variable."""
        seen, stack = {self}, [self] if using is None or using in self.free else []
        while stack:
            yield (node := stack.pop())
            for child in reversed(node.children):
                if child not in seen and (using is None or using in child.free):
                    seen.add(child)
                    stack.append(child)


def _rebuild(op: str, children: tuple[Node, ...], data: Any) -> Node:
    return Node(op, *children, data=data)


def variable(name: str, type_: Node) -> Node:
    """A new variable."""
    return Node("var", type_, data=name)


def numeral(value: object) -> Node:
    """The node of a number, such as 2 or "1/3"."""
    return Node("num", data=str(value))


def is_numeral(node: Node, value: int) -> bool:
    """Whether a node is this number, written as a numeral."""
    return (node := bare(node)).op == "num" and node.data == str(value)


def bare(node: Node) -> Node:
    """A node without the casts around it."""
    while node.op == "cast":
        node = node.children[0]
    return node


def part(structure: Node, i: int) -> Node:
    """A field of a structure."""
    return structure.children[i] if structure.op == "tuple" else Node("part", structure, data=i)


def field(structure: Node, name: str) -> Node:
    """The field `name` of a structure that is the argument of a primitive."""
    return structure.children[list(structure.data).index(name)]


def apply(f: Node, *arguments: Node) -> Node:
    """A function at its arguments. A `lambda` is replaced by its body."""
    for x in arguments:
        f = substitute(f.children[1], {f.children[0]: x}) if f.op == "lambda" else Node("app", f, x)
    return f


def spine(node: Node) -> tuple[Node, tuple[Node, ...]]:
    """The function at the head of an application, and its arguments."""
    arguments: tuple[Node, ...] = ()
    while node.op == "app":
        node, arguments = node.children[0], (node.children[1], *arguments)
    return node, arguments


def over(op: str, variables: Sequence[Node], body: Node) -> Node:
    """`body` under a binder `op` for each of the variables."""
    for x in reversed(variables):
        body = Node(op, x, body)
    return body


def substitute(root: Node, replacements: Mapping[Node, Node]) -> Node:
    """`root` with nodes replaced. Each of those must be a variable, or mention one.

    A binder that changes gets a new variable, so that no variable of a replacement is captured.
    """
    done = dict(replacements)
    affected = set().union(*({old} if old.op == "var" else old.free for old in replacements))

    def visit(node: Node) -> Node:
        if node in replacements and node.op != "var":
            # Its replacement may mention the same bound variables, under their old names.
            renamed = {x: done[x] for x in node.free if x in done and x not in replacements}
            return substitute(replacements[node], renamed)
        if node in done:
            return done[node]
        if affected.isdisjoint(node.free):
            return node
        for x in node.bound:
            if x not in done:
                done[x] = variable(x.data, visit(x.type))
                affected.add(x)
        children = tuple([visit(child) for child in node.children])
        if children == node.children:
            new = node
        elif node.op == "app" and node.children[0].op != "lambda":
            new = apply(*children)
        elif node.op == "part":
            new = part(children[0], node.data)
        else:
            new = Node(node.op, *children, data=node.data)
        done[node] = new
        return new

    return visit(root)


def signature(x: Node) -> tuple[list[Node], Node]:
    """The types of a variable's arguments, and the type of its entries."""
    domains, entry = [], x.type
    while entry.op == "fun":
        domains.append(entry.children[0])
        entry = entry.children[1]
    return domains, entry


def is_finite(type_: Node) -> bool:
    """Whether a type can be enumerated."""
    if type_.op in ("prod", "data", "fun"):
        return all(map(is_finite, type_.children))
    return type_.op in ("fin", "prop")


def is_real_table(x: Node) -> bool:
    """Whether a variable is a real number, or finitely many of them."""
    domains, entry = signature(x)
    return entry.op == "real" and all(map(is_finite, domains))
