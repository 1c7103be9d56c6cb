"""The values of Lean terms, for many models and many values of the bound variables at once.

The axes of an array are: one for each enclosing `∑`, `∀` or `fun`, innermost first; then the batch
of models; then the arguments of a table. All but the last kind are *leading* axes and broadcast, so
a sum over paths, say, is evaluated for every path and every model by the same few array operations.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from harness.arithmetic import Array
from harness.hunt import numbers

#: A sequence that is a variable has this many terms, and repeats the last for ever.
TERMS = 8
#: The most values of the bound variables, for one model, that are taken at once.
CELLS = 20_000
#: The most bound variables around a term. NumPy limits the number of axes.
_DEPTH = 28


class TooLarge(Exception):
    """Models of these sizes take too much work."""


class Unmet(TooLarge):
    """There are no models of these sizes."""


class Space(NamedTuple):
    """A type whose elements are numbered: `fin`, `prop`, `prod`, `fun`, or the first `nat`s."""

    kind: str
    size: int
    parts: tuple["Space", ...] = ()


class Table:
    """Numbers, indices or truth values, as a function of arguments in `domains`."""

    __slots__ = ("data", "domains")

    def __init__(self, data: Array, domains: tuple[Space, ...] = ()) -> None:
        self.data, self.domains = data, domains

    def padded(self, rank: int) -> Array:
        """The data, made to broadcast against a table with `rank` arguments."""
        return self.data[(..., *[None] * (rank - len(self.domains)))]


class Closure(NamedTuple):
    """A function that is evaluated on demand. `lead` is the leading shape of what it captures.

    A measure is the closure that integrates a function.
    """

    call: Callable[[Any], Any]
    lead: tuple[int, ...]


#: A `Table`, a `Closure`, or a list of values for a pair or a structure.
Value: TypeAlias = Any


def joint(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    """The shape that leading shapes broadcast to."""
    distinct = set(shapes) - {(1,)}
    return np.broadcast_shapes(*distinct) if len(distinct) > 1 else next(iter(distinct), (1,))


def lead(value: Value) -> tuple[int, ...]:
    """The leading shape of a value."""
    if isinstance(value, Table):
        shape: tuple[int, ...] = value.data.shape
        return shape[: len(shape) - len(value.domains)]
    return value.lead if isinstance(value, Closure) else joint(*map(lead, value))


class Axis(Table):
    """The index that runs along its first axis. A table is applied to it without a copy."""

    __slots__ = ()


def element(space: Space, code: Array, exact: bool, domains: tuple[Space, ...] = ()) -> Value:
    """The elements of `space` with the given numbers."""
    if space.kind == "prod":
        codes = divmod(code, space.parts[1].size)
        return [element(*pair, exact, domains) for pair in zip(space.parts, codes, strict=True)]
    if space.kind == "fun":
        source, target = space.parts
        digits = code[..., None] // _places(space) % max(target.size, 1)
        return element(target, digits, exact, (*domains, source))
    if space.kind == "nat":
        return Table(numbers.constant(code, exact), domains)
    return Table(code.astype(numbers.TRUTH) if space.kind == "prop" else code, domains)


def _places(space: Space) -> Array:
    return space.parts[1].size ** np.arange(space.parts[0].size)[::-1]


def every(space: Space, depth: int, exact: bool) -> Value:
    """All elements of `space`, along a new axis in front of `depth` others."""
    codes = np.arange(space.size).reshape(space.size, *[1] * depth)
    return Axis(codes) if space.kind == "fin" else element(space, codes, exact)


def require_room(space: Space, shape: tuple[int, ...]) -> None:
    """Refuse to list `space` inside bound variables of the leading `shape`, if that is too much."""
    if space.size * math.prod(shape[:-1]) > CELLS or len(shape) > _DEPTH:
        raise TooLarge


def code(space: Space, value: Value) -> Array:
    """The numbers of elements of `space`."""
    if space.kind == "prod":
        return code(space.parts[0], value[0]) * space.parts[1].size + code(space.parts[1], value[1])
    if space.kind == "fun":
        if isinstance(value, Closure):
            value = tabulate(value, space.parts[0], False)
        return (code(space.parts[1], value) * _places(space)).sum(axis=-1)
    if space.kind == "nat":
        return np.minimum(numbers.whole(value.data), space.size - 1)
    if space.kind == "prop" and (value.data == numbers.UNKNOWN).any():
        raise numbers.Undecided
    return value.data.astype(int, copy=False)


def apply(f: Value, x: Value) -> Value:
    """The function `f` at `x`."""
    if isinstance(f, Closure):
        return f.call(x)
    if isinstance(f, list):
        return [apply(part, x) for part in f]
    data, rest = f.data, f.domains[1:]
    depth = data.ndim - len(f.domains)
    if type(x) is Axis and x.data.ndim > depth and x.data.shape[0] == data.shape[depth]:
        moved = data.transpose(depth, *range(depth), *range(depth + 1, data.ndim))
        return Table(moved[(slice(None), *[None] * (x.data.ndim - 1 - depth))], rest)
    if data.shape[depth] == 0:
        raise TooLarge
    rows = [np.arange(n).reshape(n, *[1] * (depth - 1 - i)) for i, n in enumerate(lead(f))]
    return Table(data[(*rows, code(f.domains[0], x))], rest)


def along(data: Array, size: int, ndim: int) -> Array:
    """`data` with `ndim` axes, of which the first is the new axis of length `size`."""
    if data.ndim < ndim:
        data = data[(None,) * (ndim - data.ndim)]
    return data if len(data) == size else np.broadcast_to(data, (size, *data.shape[1:]))


def abstract(body: Value, space: Space, depth: int) -> Value:
    """The table of `body`, which was evaluated at `every(space, depth)`."""
    if isinstance(body, list):
        return [abstract(part, space, depth) for part in body]
    data = along(body.data, space.size, depth + 1 + len(body.domains))
    order = (*range(1, depth + 1), 0, *range(depth + 1, data.ndim))
    return Table(data.transpose(order), (space, *body.domains))


def tabulate(f: Value, space: Space, exact: bool) -> Value:
    """A function on `space` as a table."""
    if not isinstance(f, Closure):
        return f
    require_room(space, f.lead)
    return abstract(f.call(every(space, len(f.lead), exact)), space, len(f.lead))


def unreachable(*_: Value) -> Value:
    """The value of a function on an empty type."""
    raise TooLarge


def vector(*items: Value) -> Value:
    """The function on `Fin n` with these `n` values."""
    if not items:
        return Closure(unreachable, (1,))
    if isinstance(items[0], list):
        return [vector(*parts) for parts in zip(*items, strict=True)]
    if not all(isinstance(item, Table) for item in items):
        raise TooLarge
    domains = items[0].domains
    data = np.stack(np.broadcast_arrays(*(item.data for item in items)), axis=-1 - len(domains))
    return Table(data, (Space("fin", len(items)), *domains))


def count(n: Table) -> int:
    """A natural number that must be the same for all models, such as the size of a type."""
    if n.data.size != 1:
        raise TooLarge
    return int(size(n.data).item())


def size(n: Array) -> Array:
    """The sizes of types, as machine integers."""
    if ((sizes := numbers.whole(n)) >= numbers.LARGEST).any():
        raise TooLarge
    return sizes


def select(condition: Array, a: Value, b: Value) -> Value:
    """`if condition then a else b`, for values of any type."""
    if isinstance(a, Closure) or isinstance(b, Closure):
        shape = joint(condition.shape, lead(a), lead(b))
        return Closure(lambda x: select(condition, apply(a, x), apply(b, x)), shape)
    if isinstance(a, list):
        return [select(condition, *pair) for pair in zip(a, b, strict=True)]
    padded = Table(condition).padded(len(a.domains))
    return Table(numbers.choose(padded, a.data, b.data), a.domains)


def equal(a: Value, b: Value) -> Array:
    """Whether two values are equal."""
    if isinstance(a, Closure) or isinstance(b, Closure):
        return np.array([numbers.UNKNOWN])
    if isinstance(a, list):
        verdict = np.ones(1, numbers.TRUTH)
        for pair in zip(a, b, strict=True):
            verdict = np.minimum(verdict, equal(*pair))
        return verdict
    entries = numbers.eq(a.data, b.data)
    return entries.min(axis=tuple(range(-len(a.domains), 0)), initial=1) if a.domains else entries


def function_space(source: Space, target: Space) -> Space:
    """The functions from one space to another."""
    if source.size * math.log2(max(target.size, 1)) > 40:
        raise TooLarge
    return Space("fun", target.size**source.size, (source, target))
