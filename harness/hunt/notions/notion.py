"""A notion: everything that the hunt knows about one operation of a tree.

Most of Lean's constants need none: they are unfolded, or rewritten by a `@[hunt_rule]` lemma. One
that needs an algorithm gets a `Notion` in one of this package's modules.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from harness.arithmetic import Array
from harness.hunt.notions.values import Space, Table, Value, as_table
from harness.lean.tree import Node

if TYPE_CHECKING:
    from harness.hunt.notions.scope import Scope


class Linearity(Enum):
    """How an operation's value depends on its children."""

    #: Linear in all of them together, as a sum is.
    JOINT = auto()
    #: Linear in each while the others are fixed, as a product is.
    EACH = auto()
    #: Linear in the first, as a quotient is.
    FIRST = auto()


@dataclass(frozen=True)
class Notion:
    """An operation. It has a `value`, a `form`, or a `rewrite` into other operations."""

    op: str
    #: The Lean constants that mean it, each with its number of explicit arguments. The children
    #: are all its arguments, less proofs, instances and implicit types.
    lean: Mapping[str, int] = field(default_factory=dict)
    #: Its value, from those of its children. It must run on floats and on exact numbers.
    value: Callable[..., Value] | None = None
    #: Its value, from the scope and the node, for one that binds variables or skips children.
    form: Callable[["Scope", Node], Value] | None = None
    #: A node that means the same as a node of this operation, to replace it when a tree is read.
    rewrite: Callable[[Node], Node] | None = None
    #: Conditions that make it true, for the search to meet when it is a hypothesis.
    aims: Callable[[Node], Iterable[Node]] | None = None
    #: Why a node cannot be evaluated, as the rest of a sentence about the proposition around it.
    obstacle: Callable[[Node], str | None] | None = None
    linearity: Linearity | None = None
    #: Whether its value at each entry depends on the children's values at that entry alone.
    entrywise: bool = False
    #: Whether its last child is its Lean definition, for the cases that its algorithm leaves open.
    with_definition: bool = False
    #: A Lean constant that lists a whole type. An argument of that form comes as an `every` node.
    listing: str | None = None
    #: Real terms that use it. The tests compare the value of each with Lean's.
    examples: Sequence[str] = ()


#: Every notion, by its operation and by each of its Lean names.
NOTIONS: dict[str, Notion] = {}


def define(op: str, **properties: Any) -> None:
    """Add the notion with these properties of `Notion`."""
    notion = Notion(op, **properties)
    NOTIONS.update(dict.fromkeys([op, *notion.lean], notion))


def make(name: str, *children: Node, data: Any = None) -> Node:
    """The node of an operation or a Lean constant, rewritten if its notion says so."""
    notion = NOTIONS.get(name)
    node = Node(notion.op if notion else name, *children, data=data)
    return notion.rewrite(node) if notion and notion.rewrite else node


def on_entries(function: Callable[..., Array]) -> Callable[..., Table]:
    """An operation on numbers as one on tables of the same domains."""
    return lambda *xs: Table(function(*[as_table(x).data for x in xs]), xs[0].domains)


def on_arrays(
    function: Callable[..., Array], domains: Callable[..., tuple[Space, ...]] = lambda *_: ()
) -> Callable[..., Table]:
    """An operation on whole vectors and matrices. `domains` gives those of the result."""
    return lambda *xs: Table(function(*[as_table(x).data for x in xs]), domains(*xs))


def obstacle(root: Node) -> str | None:
    """What a proposition does that cannot be evaluated, as the rest of a sentence about it."""
    notion = NOTIONS.get(root.op)
    if notion and notion.obstacle and (reason := notion.obstacle(root)):
        return reason
    for child in root.children[: -1 if notion and notion.with_definition else None]:
        if reason := child.derived(obstacle):
            return reason
    return None
