"""Recursive functions, by dynamic programming: each value is computed once and remembered.

A `recursion` node binds the function itself in its body, which is `arity` nested `lambda`s.
`decreasing` is the position of the argument that every call makes smaller, if there is one.
"""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np
from flint import fmpq

from harness.arithmetic import each, is_exact
from harness.hunt.notions import numbers, values
from harness.hunt.notions.notion import define
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.spans import End, Span
from harness.hunt.notions.values import Closure, Shape, Table, TooLarge, Value
from harness.lean.tree import Node

#: The most steps of a recursion on a natural number.
STEPS = 4096
#: An induction over a span of steps may look this many steps back.
_LOOK_BACK = 4
#: The rounds in which an invariant is widened. Each end has only a few stops.
_WIDENINGS = 6


def _key(value: Value) -> Hashable:
    """Equal keys mean equal values. The caller keeps the value alive, since ids can be reused."""
    if isinstance(value, Table):
        if not is_exact(value.data):
            return value.data.shape, value.data.tobytes()
        return value.data.shape, *(x if type(x) is fmpq else (id(x),) for x in value.data.flat)
    return tuple([_key(field) for field in value]) if isinstance(value, list) else id(value)


def _shortened(table: Table) -> Table:
    return Table(numbers.shortened(table.data), table.domains)


class _Function:
    """The function that a `recursion` node denotes in a scope."""

    def __init__(self, scope: Scope, node: Node) -> None:
        self.outer, self.lead = scope, scope.lead(node)
        self.name, self.body = node.children
        self.parameters: list[Node] = []
        for _ in range(node.data["arity"]):
            parameter, self.body = self.body.children
            self.parameters.append(parameter)
        decreasing = node.data["decreasing"]
        #: The whole numbers that decide when it stops. It is run for one value of them at a time.
        self.counters = [
            i
            for i, parameter in enumerate(self.parameters)
            if parameter.type.op in ("nat", "int") and decreasing in (None, i)
        ]
        self.is_sequence = decreasing == 0 and self.counters == [0] and len(self.parameters) == 1
        self.known: dict[Hashable, tuple[Value, list[Value]]] = {}
        self.terms: list[Value] = []
        #: The number of leading axes of the arguments of each call that is under way.
        self.depths: list[int] = []
        self.scope = scope.bind(self.name, self.curried([]))

    def curried(self, given: list[Value]) -> Value:
        if len(given) == len(self.parameters):
            return self.call(given)
        return Closure(
            lambda x: self.curried([*given, x]), values.joint(self.lead, values.lead(given))
        )

    def call(self, arguments: list[Value]) -> Value:
        for i in self.counters:
            n = values.as_table(arguments[i]).data
            if is_exact(n) and not numbers.is_rational(n):
                return self._over_span(n)
            if n.shape != (1,):
                return self._by_counter(arguments, i)
        if self.is_sequence:
            return self._term(int(numbers.whole(values.as_table(arguments[0]).data)[0]))
        shape = values.lead(arguments)
        if self.depths and len(shape) > self.depths[-1] and _are_tables(arguments):
            return self._by_outcome(arguments, shape)
        key = _key(arguments)
        if key not in self.known:
            self.depths.append(max([len(shape), *self.depths[-1:]]))
            self.known[key] = self._run(self.scope, arguments), arguments
            self.depths.pop()
        return self.known[key][0]

    def _run(self, scope: Scope, arguments: list[Value]) -> Value:
        for parameter, argument in zip(self.parameters, arguments, strict=True):
            scope = scope.bind(parameter, argument)
        result = scope.value(self.body)
        return values.map_tables(_shortened, result) if scope.exact else result

    def _term(self, n: int) -> Value:
        """A term of a sequence. The earlier ones come first, so that the stack stays shallow."""
        if n > STEPS:
            raise TooLarge
        while len(self.terms) <= n:
            self.terms.append(self._run(self.scope, [self.scope.number(len(self.terms))]))
        return self.terms[n]

    def _by_counter(self, arguments: list[Value], i: int) -> Value:
        """One call for each value that the `i`-th argument takes."""
        n = values.as_table(arguments[i]).data
        rounded = np.nan_to_num(numbers.approximate(n))
        if not n.size or np.abs(rounded).max() > numbers.LARGEST:
            raise TooLarge
        distinct, positions = np.unique(rounded, return_inverse=True)
        results = [
            self.call([*arguments[:i], self.scope.number(int(k)), *arguments[i + 1 :]])
            for k in distinct
        ]
        return values.pick(positions.reshape(n.shape), results)

    def _by_outcome(self, arguments: list[Value], shape: Shape) -> Value:
        """One call for each value of the variable that the caller's body sums over.

        Taken all at once, the outcomes of each step would multiply, and no state would recur.
        """

        def at(outcome: int) -> list[Value]:
            def entry(table: Table) -> Table:
                if len(values.lead(table)) < len(shape):
                    return table
                return Table(_squeezed(table, min(outcome, len(table.data) - 1)), table.domains)

            return [values.map_tables(entry, argument) for argument in arguments]

        positions = np.arange(shape[0]).reshape(-1, *[1] * (len(shape) - 1))
        return values.pick(positions, [self.call(at(outcome)) for outcome in range(shape[0])])

    def _over_span(self, n: Any) -> Value:
        """Spans that hold every term from some step on, found and proved by induction."""
        steps = n.item() if n.size == 1 else None
        if not (self.is_sequence and isinstance(steps, Span) and steps >= _LOOK_BACK + 1):
            raise numbers.Undecided
        first = math.floor(steps.low.at)
        invariant = values.map_tables(_spans, self._term(first - _LOOK_BACK))
        for k in range(first - _LOOK_BACK + 1, first):
            invariant = _combined(Span.hull, invariant, self._term(k))

        def earlier(k: Value) -> Value:
            index = values.as_table(k).data
            if numbers.is_rational(index):
                return self.call([k])
            if index.size != 1 or not index.item() >= first - _LOOK_BACK:
                raise numbers.Undecided
            return invariant

        assuming = self.outer.bind(self.name, Closure(earlier, self.lead))
        # The induction must cover `first` too, though the span may start just above it.
        later = Table(np.array([Span(End(fmpq(first)), steps.high)], object))
        for _ in range(_WIDENINGS):
            following = self._run(assuming, [later])
            if _holds(invariant, following):
                return following
            invariant = _combined(Span.widened, invariant, following)
        raise numbers.Undecided


def _squeezed(table: Table, outcome: int) -> Any:
    """A table at one place of its first axis, less the leading axes of length 1 that follow."""
    data = table.data[outcome]
    while data.ndim > len(table.domains) + 1 and len(data) == 1:
        data = data[0]
    return data


def _are_tables(value: Value) -> bool:
    if isinstance(value, Closure):
        return False
    if isinstance(value, values.Variant):
        return all(_are_tables(fields) for fields in value.fields.values())
    return isinstance(value, Table) or all(_are_tables(field) for field in value)


def _spans(table: Table) -> Table:
    if not is_exact(table.data):
        raise numbers.Undecided
    return Table(each(Span.of, table.data), table.domains)


def _combined(how: Any, spans: Value, value: Value) -> Value:
    if isinstance(spans, list) and isinstance(value, list):
        return [_combined(how, *pair) for pair in zip(spans, value, strict=True)]
    if not (isinstance(spans, Table) and isinstance(value, Table)):
        raise numbers.Undecided
    return Table(numbers.pairwise(how, spans.data, value.data), spans.domains)


def _holds(spans: Value, value: Value) -> bool:
    if isinstance(spans, list) and isinstance(value, list):
        return all(_holds(*pair) for pair in zip(spans, value, strict=True))
    return bool(values.as_table(_combined(Span.holds, spans, value)).data.astype(bool).all())


define(
    "recursion",
    form=lambda scope, node: _Function(scope, node).curried([]),
    examples=[
        "(factorial 6 : Nat)",
        "Nat.repeat (A *ᵥ ·) 3 v 0",
        "(fibonacci 12 : Nat)",
        "spread 6 1",
    ],
)
