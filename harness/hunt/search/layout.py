"""How a variable's value is held as an array, and how *genes*, numbers in [0, 1], propose one.

A table of numbers is an array of them, and an element of a finite type is its position. A list, a
pair of reals or another inductive value is a row of numbers, which `Encoded` reads as the value.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers, values
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Space, Table, TooLarge, Value, Variant
from harness.lean.tree import Node, is_finite, signature

#: Ordinary models come this near a strict bound. Its inverse is how far they go with no bound.
EDGE = 1e-4
#: A whole number with no bound on one side is about this far from the other.
_TYPICAL_WHOLE = 4
#: The most entries of one variable.
_ENTRIES = 4096
#: An inductive value inside another one is at most this deep.
_INNER_DEPTH = 3


class Encoded(NamedTuple):
    """A type with numbers in it, whose recursive values are cut off at `depth` constructors.

    A list has exactly that length, so that its length can be searched and shrunk like a size.
    """

    type: Node
    depth: int

    def read(self, scope: Scope, row: Iterator[Array], domains: tuple[Space, ...]) -> Value:
        """The value that the next numbers of a row stand for."""

        def whole(size: int | None = None) -> Array:
            n = numbers.floor(abs(next(row)))
            return n if size is None else numbers.whole(n) % max(size, 1)

        def value(type_: Node, itself: Node | None, depth: int, outermost: bool) -> Value:
            if type_.op == "self" and itself:
                return value(itself, itself, depth - 1, outermost)
            if type_.op in ("real", "nat", "int"):
                data = whole() if type_.op == "nat" else next(row)
                return Table(numbers.floor(data) if type_.op == "int" else data, domains)
            if is_finite(type_):
                if not (space := scope.space(type_)).size:
                    raise TooLarge
                return values.element(space, whole(space.size), scope.exact, domains)
            if type_.op == "prod":
                return [field(x, itself, depth, outermost) for x in type_.children]
            if type_.op == "fun" and not domains:
                source, target = scope.space(type_.children[0]), type_.children[1]
                entries = [field(target, itself, depth, False) for _ in range(source.size)]
                return values.map_tables(
                    lambda t: Table(t.data, (source, *t.domains[1:])), values.vector(*entries)
                )
            if type_.op != "data":
                raise TooLarge
            recurs = [any(x.op == "self" for x in c.children) for c in type_.children]
            options = [c for c, recursive in enumerate(recurs) if depth > 0 or not recursive]
            if outermost and depth > 0 and type_.data == "List":
                options = [recurs.index(True)]
            if not options:
                raise TooLarge
            tag = np.array(options)[whole(len(options))]
            inside = type_ if any(recurs) else itself
            fields = {
                c: [field(x, inside, depth, outermost) for x in type_.children[c].children]
                for c in options
            }
            return Variant(Table(tag, domains), fields)

        def field(type_: Node, itself: Node | None, depth: int, outermost: bool) -> Value:
            if is_recursive(type_) and type_.op == "data":
                return value(type_, None, min(self.depth, _INNER_DEPTH), False)
            return value(type_, itself, depth, outermost)

        return value(self.type, None, self.depth, not domains)


def is_recursive(type_: Node) -> bool:
    """Whether a type has values of every depth."""
    return any(node.op == "self" for node in type_.walk())


class Slot(NamedTuple):
    """Where a variable's genes lie, its arguments' types, and how its entries are held."""

    genes: slice
    domains: tuple[Space, ...]
    shape: tuple[int, ...]
    #: `real`, `nat` or `int`, a finite type, or a type that is encoded along one more axis.
    entries: str | Space | Encoded

    @classmethod
    def of(cls, scope: Scope, x: Node, start: int, depth: int) -> "Slot":
        """The slot of a variable whose genes begin at `start`. `depth` is for an inductive one."""
        types, entry = signature(x)
        if not x.type.free <= scope.model.keys():  # Its shape would differ from model to model.
            raise TooLarge
        domains = tuple(map(scope.space, types))
        shape = tuple(domain.size for domain in domains)
        entries: str | Space | Encoded = entry.op
        if is_finite(entry):
            entries = scope.space(entry)
        elif entry.op not in ("real", "nat", "int"):
            entries, zeros = Encoded(entry, depth), iter([np.zeros((1, *shape))] * _ENTRIES)
            try:
                entries.read(scope, zeros, domains)
            except StopIteration:
                raise TooLarge from None
            shape += (_ENTRIES - sum(1 for _ in zeros),)
        if math.prod(shape) > _ENTRIES:
            raise TooLarge
        return cls(slice(start, start + math.prod(shape)), domains, shape, entries)

    @property
    def is_empty(self) -> bool:
        """Whether the variable has no value at all, as an element of an empty type has none."""
        return isinstance(self.entries, Space) and not self.entries.size and all(self.shape)

    def value(self, scope: Scope, x: Array) -> Value:
        """The value that an array (batch, …) holds."""
        if isinstance(self.entries, Space):
            return values.element(self.entries, x, scope.exact, self.domains)
        if isinstance(self.entries, Encoded):
            return self.entries.read(scope, iter(np.moveaxis(x, -1, 0)), self.domains)
        return Table(x, self.domains)


def spread(
    u: Array, low: Array | None, high: Array | None, whole: bool, stretch: Array | None
) -> Array:
    """Genes as numbers: evenly between two bounds, and by their odds towards a missing one.

    A `stretch` raises the odds to that power, which reaches every scale.
    """

    def odds(p: Array) -> Array:
        plain = p / np.maximum(1 - p, EDGE)
        return plain if stretch is None else plain**stretch

    if low is not None and high is not None:
        width = high - low + whole
        if stretch is None:
            return np.asarray(low + width * u)
        near, far = odds(np.minimum(u, 1 - u)), u > 1 / 2
        return np.where(
            far, high + whole - width * near / (1 + near), low + width * near / (1 + near)
        )
    unit = _TYPICAL_WHOLE if whole else 1
    if low is not None:
        return np.asarray(low + unit * odds(u) * (1 if whole else np.maximum(np.abs(low), 1)))
    if high is not None:
        return np.asarray(
            high + whole - unit * odds(u) * (1 if whole else np.maximum(np.abs(high), 1))
        )
    return np.asarray(np.sign(2 * u - 1) * unit * odds(np.abs(2 * u - 1)) + whole / 2)


def beside_constants(u: Array, constants: Array) -> Array:
    """Genes as the statement's own numerals, their neighbours, inverses and roots, of either
    sign."""
    c = constants[:, None]
    nearby = np.hstack(
        [c, c + 1, c - 1, c * (1 + EDGE**2), c * (1 - EDGE**2), 1 / c, 1 - 1 / c, 2 * c, c / 2]
    )
    options = np.concatenate(
        [nearby.ravel(), np.sqrt(constants), constants**2, -constants, -constants - 1]
    )
    # Neighbouring genes are spread over the options, so that a small change tries another one.
    return np.asarray(options[(u * 1e6).astype(int) % len(options)])
