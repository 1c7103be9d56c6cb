"""What each operation of a statement's tree means, on floats and on exact numbers.

`notion` says what a notion is, and `scope` evaluates a tree. Each module imported here defines
some.
"""

from typing import Any

from harness.hunt.notions import (  # noqa: F401
    arithmetic,
    chains,
    functions,
    logic,
    mathlib,
    matrices,
    measures,
    paths,
    quadratic,
    quantifiers,
    recursion,
    series,
    sums,
    suprema,
)
from harness.hunt.notions.notion import NOTIONS, make
from harness.lean.tree import Node, Tree


def primitives() -> list[dict[str, Any]]:
    """The constants at which the export stops, as `Hunt.Export.Primitive` describes them."""
    return [
        {"name": name, "arity": n.lean[name], "withDefinition": n.with_definition}
        | {"listing": n.listing}
        for name, n in sorted(NOTIONS.items())
        if name in n.lean
    ]


def read(tree: Tree) -> list[Node]:
    """The nodes of an exported tree, by position, in the operations that can be evaluated."""
    made: list[Node] = []
    for op, children, *data in tree["nodes"]:
        made.append(make(op, *(made[i] for i in children), data=data[0] if data else None))
    return made
