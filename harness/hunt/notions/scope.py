"""Evaluate a tree on a batch of models, in floats or exactly.

Each node is evaluated once for each value of the innermost variable that it mentions, so shared
subterms and those that do not depend on a loop cost nothing more.
"""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np
from flint import fmpq

from harness.arithmetic import Array
from harness.hunt.notions import numbers, values
from harness.hunt.notions.notion import NOTIONS
from harness.hunt.notions.traces import Tracer
from harness.hunt.notions.values import Shape, Space, Table, TooLarge, Value
from harness.lean.tree import Node

#: A sequence that is a variable has at least this many terms, and repeats the last for ever.
TERMS = 8
#: One node costs about as much time as this many entries of an array of floats.
NODE_COST = 1500
#: An exact number costs about as much as this many floats.
EXACT_COST = 60
#: A fraction of this many bits costs twice as much.
_SHORT_BITS = 150
#: The most work of one evaluation, in entries of floats: about a second.
_MOST_WORK = 250_000_000
#: The most entries of one array, for all models together.
_MOST_ENTRIES = 4_000_000
#: The most terms that are taken one at a time, where they cannot be taken at once.
_LONGEST_LOOP = 256
#: A recursion in Lean takes about twenty Python frames for each of its steps.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))


class BatchTooLarge(TooLarge):
    """Fewer models of these sizes at a time might fit."""


class Unsettled(str):
    """A reason for a missing value that may be only a matter of size or precision."""


class OutOfTime(Exception):
    """The hunt's time has run out."""


@dataclass
class Evaluation:
    """The settings of one evaluation, and what it comes to know besides values."""

    exact: bool
    batch: int = 1
    #: The terms of a sequence that is a variable.
    terms: int = TERMS
    #: A mean over too many samples is simulated from this many draws, with this seed.
    draws: int = 32
    seed: int = 0
    deadline: float = math.inf
    #: The models that may still meet the hypotheses. No costly case is worked out for the others.
    live: Array | None = None
    #: With a tracer, balls remember how they were computed. That is slower, and settles more ties.
    tracer: Tracer | None = None

    nodes: int = 0
    entries: int = 0
    simulated: bool = False
    #: The least positive probability of an outcome in a simulation.
    rarest: float = 1
    #: How many conditions were unknown in exact numbers, so that both branches were enclosed.
    open_conditions: int = 0
    #: The finite types that depend on no bound variable.
    spaces: dict[Node, Space] = field(default_factory=dict)
    #: Why some term had no value.
    gaps: list[str] = field(default_factory=list)

    @property
    def work(self) -> int:
        """A measure of the time taken that repeats exactly, in entries of floats."""
        return self.nodes * NODE_COST + self.entries * (EXACT_COST if self.exact else 1)

    def spend(self, entries: float) -> None:
        """Count work that is about to be done outside the nodes, if there is room for it."""
        self.entries += int(entries)
        self.check()

    def check(self) -> None:
        """Stop if the work or the time has run out."""
        if self.batch > 1 and self.entries > _MOST_WORK // 4:
            raise BatchTooLarge
        if self.work > _MOST_WORK:
            raise TooLarge
        if time.monotonic() > self.deadline:
            raise OutOfTime


class Scope:
    """Values of the statement's variables, and of the bound variables around a node."""

    __slots__ = ("evaluation", "exact", "frames", "model")

    def __init__(self, evaluation: Evaluation, sizes: dict[Node, int] | None = None) -> None:
        self.evaluation, self.exact = evaluation, evaluation.exact
        #: The values of the statement's variables, and of the nodes that mention only those.
        self.model: dict[Node, Value] = {x: self.number(n) for x, n in (sizes or {}).items()}
        #: Each bound variable, innermost first, with the nodes whose innermost variable it is.
        self.frames: tuple[tuple[Node, dict[Node, Value]], ...] = ()

    def number(self, value: int | Fraction) -> Table:
        """One number, for every model."""
        return Table(numbers.constant([value], self.exact))

    def bind(self, variable: Node, value: Value) -> "Scope":
        """This scope with one more bound variable."""
        inner = object.__new__(Scope)
        inner.evaluation, inner.exact, inner.model = self.evaluation, self.exact, self.model
        inner.frames = ((variable, {variable: value}), *self.frames)
        return inner

    def replace(self, variable: Node, value: Value) -> None:
        """Give one of the statement's variables a new value."""
        for node in [node for node in self.model if variable in node.free]:
            del self.model[node]
        self.model[variable] = value

    def value(self, node: Node) -> Value:
        """The value of a node."""
        known = self.model
        for variable, frame in self.frames:
            if variable in node.free:
                known = frame
                break
        value = known.get(node)
        if value is not None:
            return value
        notion, evaluation = NOTIONS[node.op], self.evaluation
        if notion.form:
            value = notion.form(self, node)
        else:
            assert notion.value
            arguments = [self.value(child) for child in node.children]
            value = notion.value(*arguments)
            if evaluation.tracer and notion.entrywise:
                value = _traced(evaluation.tracer, node.op, arguments, values.as_table(value))
        known[node] = value
        evaluation.nodes += 1
        size = value.data.size if type(value) is Table else 0
        if size and self.exact:
            size = int(size * _length_cost(values.as_table(value).data))
        evaluation.entries += size
        if size > NODE_COST or not evaluation.nodes % 64:
            evaluation.check()
        return value

    def table(self, node: Node) -> Table:
        """The value of a node that is a number, a proposition or a table."""
        return values.as_table(self.value(node))

    def data(self, node: Node) -> Array:
        """The array of such a node."""
        return values.as_table(self.value(node)).data

    def lead(self, node: Node) -> Shape:
        """The leading shape of the bound variables that a node mentions."""
        return values.joint(*[values.lead(known[x]) for x, known in self.frames if x in node.free])

    def space(self, type_: Node) -> Space:
        """A finite type, numbered."""
        if any(x in type_.free for x, _ in self.frames):
            return self._numbered(type_)
        spaces = self.evaluation.spaces
        if type_ not in spaces:
            spaces[type_] = self._numbered(type_)
        return spaces[type_]

    def _numbered(self, type_: Node) -> Space:
        if type_.op == "fin":
            return Space("fin", values.count(self.data(type_.children[0])))
        if type_.op in ("prop", "nat"):
            return Space(type_.op, 2 if type_.op == "prop" else self.evaluation.terms)
        if type_.op not in ("prod", "data", "fun"):
            raise TooLarge
        parts = tuple([self.space(part) for part in type_.children])
        if type_.op == "fun":
            return values.function_space(*parts)
        sizes = [part.size for part in parts]
        return Space(type_.op, math.prod(sizes) if type_.op == "prod" else sum(sizes), parts)

    def require_room(self, size: int, shape: Shape) -> None:
        """Refuse a new axis of this size inside the leading `shape`, if that is too much."""
        if values.require_room(size, shape) * self.evaluation.batch > _MOST_ENTRIES:
            raise BatchTooLarge

    def across(self, node: Node) -> tuple[Value, Space, int]:
        """A binder's body at all values of its variable, their space, and the axes behind
        theirs."""
        variable, body = node.children
        space, shape = self.space(variable.type), self.lead(node)
        self.require_room(space.size, shape)
        inner = self.bind(variable, values.every(space, len(shape), self.exact))
        return inner.value(body), space, len(shape)

    def listed(self, node: Node) -> Array:
        """The same for a body that is a number or a proposition, along the first axis."""
        space = self.space(node.children[0].type)
        if not space.size:
            return numbers.constant(np.zeros((0, 1), int), self.exact)
        if node.derived(sets_a_size):
            codes = np.arange(space.size)[:, None]
            return self.one_by_one(
                node, space.size, lambda i: values.element(space, codes[i], self.exact)
            )
        body, space, depth = self.across(node)
        return values.along(values.as_table(body).data, space.size, depth + 1)

    def one_by_one(self, node: Node, count: int, point: Callable[[int], Value]) -> Array:
        """A binder's body at each `point(i)` in turn, along the first axis."""
        if count > _LONGEST_LOOP:
            raise TooLarge
        variable, body = node.children
        terms = [self.bind(variable, point(i)).data(body) for i in range(count)]
        return np.stack(np.broadcast_arrays(*terms, np.empty(self.lead(node)))[:-1])

    def matters(self, where: Array) -> bool:
        """Whether some model that may still meet the hypotheses is among these."""
        live = self.evaluation.live
        return bool((where if live is None else where & live).any())

    def void(self, where: Array, value: Value, reason: str) -> Value:
        """`value`, made unknown for some models, with the reason noted."""
        if self.matters(where) and reason not in self.evaluation.gaps:
            self.evaluation.gaps.append(reason)
        return values.unless(where, value)


def sets_a_size(binder: Node) -> bool:
    """Whether the size of a type, or the length of a path, depends on a binder's variable."""
    k, body = binder.children
    sizes = (
        node.children[0 if node.op == "fin" else 2]
        for node in body.walk(using=k)
        if node.op in ("fin", "paths")
    )
    return any(k in size.free for size in sizes)


def _length_cost(x: Array) -> float:
    """How many times more than short ones the exact numbers of an array cost, going by its last."""
    last = x[(-1,) * x.ndim]
    return 1 + (last.height_bits() / _SHORT_BITS) ** 1.3 if type(last) is fmpq else 1


def _traced(tracer: Tracer, op: str, arguments: list[Value], result: Table) -> Table:
    arrays = [values.as_table(argument).data for argument in arguments]
    named = np.frompyfunc(partial(tracer.named, op), len(arrays) + 1, 1)
    return Table(named(result.data, *arrays), result.domains)
