"""The values of Lean terms, for many models and many values of the bound variables at once.

The axes of an array are: one for each enclosing `∑`, `∀` or `fun`, innermost first; then the batch
of models; then the arguments of a table. All but the last kind are *leading* axes and broadcast, so
a sum over paths, say, is evaluated for every path and every model by the same few array operations.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers
from harness.hunt.notions.numbers import TRUTH, UNKNOWN

Shape: TypeAlias = tuple[int, ...]


class TooLarge(Exception):
    """Models of these sizes take too much work."""


class Space(NamedTuple):
    """A type whose elements are numbered.

    `kind` is `fin`, `prop`, `prod`, `data` or `fun`, as for the node of a type. It is `nat` for the
    first natural numbers, of which the last stands for all later ones.
    """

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


class Axis(Table):
    """The index that runs along its first axis. A table is applied to it without a copy."""

    __slots__ = ()


class Closure(NamedTuple):
    """A function that is evaluated on demand. `lead` is the leading shape of what it captures.

    A measure is the closure that integrates a function.
    """

    call: Callable[["Value"], "Value"]
    lead: Shape


class Variant(NamedTuple):
    """An element of an inductive type, whose constructor may differ from model to model.

    `tag` holds the constructor's number. `fields` has the fields of each constructor that may
    occur; where the tag is another one, they hold arbitrary values.
    """

    tag: Table
    fields: dict[int, list["Value"]]


#: A structure is the list of its fields. A table of structures is a structure of tables.
Value: TypeAlias = Table | Closure | Variant | list["Value"]


def as_table(value: Value) -> Table:
    """A value that has to be a table here."""
    if not isinstance(value, Table):
        raise TooLarge
    return value


def as_fields(value: Value) -> list[Value]:
    """A value that has to be a structure here."""
    if not isinstance(value, list):
        raise TooLarge
    return value


def joint(*shapes: Shape) -> Shape:
    """The shape that leading shapes broadcast to."""
    distinct = set(shapes) - {(1,)}
    if len(distinct) <= 1:
        return next(iter(distinct), (1,))
    axes = itertools.zip_longest(*(shape[::-1] for shape in distinct), fillvalue=1)
    return tuple([0 if 0 in lengths else max(lengths) for lengths in axes][::-1])


def lead(value: Value) -> Shape:
    """The leading shape of a value."""
    if isinstance(value, Table):
        return value.data.shape[: value.data.ndim - len(value.domains)]
    if isinstance(value, Closure):
        return value.lead
    if isinstance(value, Variant):
        return joint(lead(value.tag), *[lead(fields) for fields in value.fields.values()])
    return joint(*[lead(field) for field in value])


def map_tables(function: Callable[[Table], Table], value: Value) -> Value:
    """A value with `function` applied to each of its tables, or to the results of its closures."""
    if isinstance(value, Table):
        return function(value)
    if isinstance(value, Closure):
        return Closure(lambda x: map_tables(function, value.call(x)), value.lead)
    if isinstance(value, Variant):
        fields = {c: [map_tables(function, x) for x in xs] for c, xs in value.fields.items()}
        return Variant(function(value.tag), fields)
    return [map_tables(function, field) for field in value]


# Numbering


def function_space(source: Space, target: Space) -> Space:
    """The functions from one space to another."""
    if source.size * math.log2(max(target.size, 1)) > math.log2(numbers.LARGEST):
        raise TooLarge
    return Space("fun", target.size**source.size, (source, target))


def _places(sizes: Sequence[int]) -> list[int]:
    """What each digit counts for, in a number whose digits range over these sizes."""
    return [math.prod(max(size, 1) for size in sizes[i + 1 :]) for i in range(len(sizes))]


def _starts(space: Space) -> list[int]:
    """The number of the first element that each constructor makes."""
    return list(itertools.accumulate((part.size for part in space.parts[:-1]), initial=0))


def element(space: Space, code: Array, exact: bool, domains: tuple[Space, ...] = ()) -> Value:
    """The elements of `space` with the given numbers."""
    if space.kind == "prod":
        places = zip(space.parts, _places([part.size for part in space.parts]), strict=True)
        return [element(p, code // place % max(p.size, 1), exact, domains) for p, place in places]
    if space.kind == "data":
        starts = _starts(space)
        fields = {
            c: as_fields(element(part, code - starts[c], exact, domains))
            for c, part in enumerate(space.parts)
            if part.size
        }
        return Variant(Table(np.searchsorted(starts, code, side="right") - 1, domains), fields)
    if space.kind == "fun":
        source, target = space.parts
        digits = code[..., None] // np.array(_places([target.size] * source.size), int)
        return element(target, digits % max(target.size, 1), exact, (*domains, source))
    if space.kind == "nat":
        return Table(numbers.constant(code, exact), domains)
    return Table(code.astype(TRUTH) if space.kind == "prop" else code, domains)


def every(space: Space, depth: int, exact: bool) -> Value:
    """All elements of `space`, along a new axis in front of `depth` others."""
    codes = np.arange(space.size).reshape(space.size, *[1] * depth)
    return Axis(codes) if space.kind == "fin" else element(space, codes, exact)


def code(space: Space, value: Value) -> Array:
    """The numbers of elements of `space`."""
    if isinstance(value, list):
        places = zip(space.parts, value, _places([p.size for p in space.parts]), strict=True)
        return sum((code(part, x) * place for part, x, place in places), np.zeros(1, int))
    if isinstance(value, Variant):
        tag, starts = value.tag.data, _starts(space)
        made = [(tag == c) * (starts[c] + code(space.parts[c], x)) for c, x in value.fields.items()]
        return sum(made, np.zeros(1, int))
    if space.kind == "fun":
        source, target = space.parts
        entries = code(target, tabulate(value, source, exact=False))
        return np.asarray((entries * np.array(_places([target.size] * source.size), int)).sum(-1))
    data = as_table(value).data
    if space.kind == "nat":
        return numbers.position(data, space.size - 1)
    if space.kind == "prop" and (data == UNKNOWN).any():
        raise numbers.Undecided
    return data.astype(int, copy=False)


def count(n: Array) -> int:
    """A natural number that must be the same for all models, such as the size of a type."""
    sizes = numbers.whole(n)
    if not sizes.size or sizes.min() != sizes.max() or sizes.max() >= numbers.LARGEST:
        raise TooLarge
    return int(sizes.flat[0])


# Functions


def apply(f: Value, x: Value) -> Value:
    """The function `f` at `x`."""
    if isinstance(f, Closure):
        return f.call(x)
    return _look_up(f, x) if isinstance(f, Table) else map_tables(lambda t: _look_up(t, x), f)


def _look_up(f: Table, x: Value) -> Table:
    data, rest = f.data, f.domains[1:]
    depth = data.ndim - len(f.domains)
    if type(x) is Axis and x.data.ndim > depth and x.data.shape[0] == data.shape[depth]:
        moved = data.transpose(depth, *range(depth), *range(depth + 1, data.ndim))
        return Table(moved[(slice(None), *[None] * (x.data.ndim - 1 - depth))], rest)
    codes = code(f.domains[0], x)
    if data.shape[depth] == 0 and codes.size:
        raise TooLarge
    if codes.shape == (1,):
        return Table(data[(*[slice(None)] * depth, codes[0])], rest)
    rows = [np.arange(n).reshape(n, *[1] * (depth - 1 - i)) for i, n in enumerate(lead(f))]
    return Table(data[(*rows, codes)], rest)


def along(data: Array, size: int, ndim: int) -> Array:
    """`data` with `ndim` axes, of which the first is the new axis of length `size`."""
    if data.ndim < ndim:
        data = data[(None,) * (ndim - data.ndim)]
    return data if len(data) == size else np.broadcast_to(data, (size, *data.shape[1:]))


def abstract(body: Value, space: Space, depth: int) -> Value:
    """The table of `body`, which was evaluated at `every(space, depth)`."""

    def tabled(entries: Table) -> Table:
        data = along(entries.data, space.size, depth + 1 + len(entries.domains))
        order = (*range(1, depth + 1), 0, *range(depth + 1, data.ndim))
        return Table(data.transpose(order), (space, *entries.domains))

    if isinstance(body, Closure):
        raise TooLarge
    return map_tables(tabled, body)


#: The most values of the bound variables, for one model, that are taken at once.
CELLS = 100_000
#: The most bound variables around a term. NumPy limits the number of axes.
_DEPTH = 28


def require_room(size: int, shape: Shape) -> int:
    """The cells that `size` values take inside bound variables of the leading `shape`."""
    cells = size * math.prod(shape[:-1])
    if cells > CELLS or len(shape) > _DEPTH:
        raise TooLarge
    return cells


def tabulate(f: Value, space: Space, exact: bool) -> Value:
    """A function on `space` as a table."""
    if not isinstance(f, Closure):
        return f
    require_room(space.size, f.lead)
    return abstract(f.call(every(space, len(f.lead), exact)), space, len(f.lead))


def vector(*items: Value) -> Value:
    """The function on `Fin n` with these `n` values."""
    if items and all(isinstance(item, list) for item in items):
        return [vector(*parts) for parts in zip(*map(as_fields, items), strict=True)]
    if not items or not all(isinstance(item, Table) for item in items):
        return Closure(lambda i: pick(as_table(i).data, items), lead(list(items)))
    tables = [as_table(item) for item in items]
    domains = tables[0].domains
    data = np.stack(np.broadcast_arrays(*(item.data for item in tables)), axis=-1 - len(domains))
    return Table(data, (Space("fin", len(items)), *domains))


def pick(positions: Array, items: Sequence[Value]) -> Value:
    """For each model, the item at its position."""
    if not items:
        raise TooLarge
    if len(items) > 2 and all(isinstance(item, Table) for item in items):
        return apply(vector(*items), Table(positions))
    value = items[0]
    for i, item in enumerate(items[1:], 1):
        value = select((positions == i).astype(TRUTH), item, value)
    return value


def select(condition: Array, a: Value, b: Value) -> Value:
    """`if condition then a else b`, for values of any type."""
    if isinstance(a, Closure) or isinstance(b, Closure):
        shape = joint(condition.shape, lead(a), lead(b))
        return Closure(lambda x: select(condition, apply(a, x), apply(b, x)), shape)
    if isinstance(a, Table) and isinstance(b, Table):
        padded = Table(condition).padded(len(a.domains))
        return Table(numbers.choose(padded, a.data, b.data), a.domains)
    if isinstance(a, Variant) and isinstance(b, Variant):
        fields = b.fields | a.fields
        for c in a.fields.keys() & b.fields.keys():
            fields[c] = [
                select(condition, *xs) for xs in zip(a.fields[c], b.fields[c], strict=True)
            ]
        return Variant(as_table(select(condition, a.tag, b.tag)), fields)
    assert isinstance(a, list) and isinstance(b, list)
    return [select(condition, *pair) for pair in zip(a, b, strict=True)]


def equal(a: Value, b: Value, rounding: float = numbers.ROUNDING, kept: int = 0) -> Array:
    """Whether two values are equal. Their first `kept` arguments stay as axes of the result."""
    if isinstance(a, Table) and isinstance(b, Table):
        return _all_but(numbers.eq(a.data, b.data, rounding), len(a.domains) - kept)
    if isinstance(a, Variant) and isinstance(b, Variant):
        rank, verdict = len(a.tag.domains), numbers.eq(a.tag.data, b.tag.data)
        for c in a.fields.keys() & b.fields.keys():
            fields = equal(a.fields[c], b.fields[c], rounding, rank)
            verdict = np.minimum(verdict, np.maximum(a.tag.data != c, fields))
        return _all_but(verdict, rank - kept)
    verdict = np.ones(1, TRUTH)
    if not (isinstance(a, list) and isinstance(b, list)):
        return verdict * UNKNOWN
    for pair in zip(a, b, strict=True):
        verdict = np.minimum(verdict, equal(*pair, rounding, kept))
    return verdict


def _all_but(verdicts: Array, axes: int) -> Array:
    """The conjunction along the last `axes` axes."""
    return verdicts.min(axis=tuple(range(-axes, 0)), initial=1) if axes else verdicts


def unless(void: Array, value: Value) -> Value:
    """`value`, made unknown for the models where `void` holds."""

    def erased(table: Table) -> Table:
        if table.data.dtype.kind == "i":
            raise numbers.Undecided
        unknown = UNKNOWN if table.data.dtype == TRUTH else numbers.nan(table.data)
        where = Table(void).padded(len(table.domains))
        return Table(np.where(where, unknown, table.data), table.domains)

    if not void.any():
        return value
    if isinstance(value, Closure):
        return Closure(lambda x: unless(void, value.call(x)), joint(value.lead, void.shape))
    return map_tables(erased, value)
