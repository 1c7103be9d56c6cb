"""Evaluate a tree on a batch of models, in floats or exactly.

Each node is evaluated once for each value of the innermost variable that it mentions, so shared
subterms and those that do not depend on a loop cost nothing more.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from harness.arithmetic import Array
from harness.hunt import numbers, values
from harness.hunt.numbers import TRUTH, UNKNOWN
from harness.hunt.values import TERMS, Closure, Space, Table, TooLarge, Value
from harness.hunt.vocabulary import PREDICATES, VOCABULARY, bounding
from harness.lean.tree import Node, bare

#: The most steps of a recursion, or terms of a sum over natural numbers.
STEPS = 64


class Scope:
    """Values of the statement's variables, and of the bound variables around a node."""

    __slots__ = ("exact", "frames", "model", "work")

    def __init__(self, exact: bool, sizes: dict[Node, int]) -> None:
        self.exact = exact
        #: The values of the statement's variables, and of the nodes that mention only those.
        self.model: dict[Node, Value] = {v: self.number(n) for v, n in sizes.items()}
        #: Each bound variable, innermost first, with the nodes whose innermost variable it is.
        self.frames: tuple[tuple[Node, dict[Node, Value]], ...] = ()
        #: The nodes evaluated and the array entries made: a measure of time that repeats exactly.
        self.work = [0, 0]

    def number(self, value: int | Fraction) -> Table:
        """One number, for every model."""
        return Table(numbers.constant([value], self.exact))

    def bind(self, variable: Node, value: Value) -> "Scope":
        """This scope with one more bound variable."""
        inner = object.__new__(Scope)
        inner.exact, inner.model, inner.work = self.exact, self.model, self.work
        inner.frames = ((variable, {variable: value}), *self.frames)
        return inner

    def replace(self, variable: Node, value: Value) -> None:
        """Give one of the statement's variables a new value."""
        for node in [node for node in self.model if variable in node.free]:
            del self.model[node]
        self.model[variable] = value

    def __call__(self, node: Node) -> Value:
        """The value of a node."""
        known = self.model
        for variable, frame in self.frames:
            if variable in node.free:
                known = frame
                break
        value = known.get(node)
        if value is None:
            if form := _FORMS.get(node.op):
                value = form(self, node)
            else:
                value = VOCABULARY[node.op].function(*map(self, node.children))
            known[node] = value
            self.work[0] += 1
            self.work[1] += value.data.size if type(value) is Table else 0
        return value

    def lead(self, node: Node) -> tuple[int, ...]:
        """The leading shape of the bound variables that a node mentions."""
        return values.joint(*(values.lead(known[v]) for v, known in self.frames if v in node.free))

    def space(self, type_: Node) -> Space:
        """A finite type, numbered."""
        if type_.op in ("prop", "nat"):
            return Space(type_.op, 2 if type_.op == "prop" else TERMS)
        if type_.op in ("prod", "fun"):
            a, b = map(self.space, type_.children)
            if type_.op == "fun":
                return values.function_space(a, b)
            return Space("prod", a.size * b.size, (a, b))
        return Space("fin", values.count(self(type_.children[0] if type_.op == "fin" else type_)))

    def across(self, node: Node, variable: Node, body: Node) -> tuple[Value, Space, int]:
        """`body` at all values of a variable, its type, and the number of axes behind its own."""
        space, shape = self.space(variable.children[0]), self.lead(node)
        values.require_room(space, shape)
        inner = self.bind(variable, values.every(space, len(shape), self.exact))
        return inner(body), space, len(shape)


def _truth(value: float) -> Table:
    return Table(np.array([value], TRUTH))


def _apply(scope: Scope, node: Node) -> Value:
    f, x = node.children
    # There is no table on `Fin n` when `n` varies, but there is its entry.
    domain = f.children[0].children[0] if f.op == "table" else None
    if domain and domain.op == "fin" and scope(domain.children[0]).data.size > 1:
        return scope.bind(f.children[0], scope(x))(f.children[1])
    return values.apply(scope(f), scope(x))


def _reduce(scope: Scope, node: Node, variable: Node, body: Node, how: Any) -> Table:
    value, space, depth = scope.across(node, variable, body)
    return Table(how(values.along(value.data, space.size, depth + 1)))


def _loop(scope: Scope, node: Node, step: Any, start: int) -> Table:
    """A sum or product over `k < n`, where `n` may differ from model to model."""
    variable, body, count = node.children
    n, result = scope(count).data, scope.number(start).data
    steps = numbers.whole(n)
    if (steps > STEPS).any() and (scope.exact or (steps > STEPS).all()):
        raise TooLarge
    for k in range(min(steps.max(initial=0), STEPS)):
        term = scope.bind(variable, scope.number(k))(body).data
        result = np.where(k < steps, step(result, term), result)
    return Table(result if scope.exact else np.where(n <= STEPS, result, np.nan))


def _sum(scope: Scope, node: Node) -> Table:
    if len(node.children) == 3:
        return _loop(scope, node, np.add, 0)
    variable, body = node.children
    return _reduce(scope, node, variable, body, lambda x: numbers.total(x, 0))


def _product(scope: Scope, node: Node) -> Table:
    if len(node.children) == 3:
        return _loop(scope, node, np.multiply, 1)
    variable, body = node.children
    one = scope.number(1).data[0]
    return _reduce(scope, node, variable, body, lambda x: x.prod(axis=0, initial=one))


def _last_needed(scope: Scope, k: Node, body: Node) -> int | None:
    """A number past which `∀ k, body` needs no check, if the form of `body` gives one."""
    body = bare(body)
    if body.op == "implies" and (high := bounding(k, body.children[0])):
        for last in range(STEPS):
            within = numbers.le(scope.number(last + 1).data, scope(high).data)
            if not (within != 0 if scope.exact else within == 1).any():
                return last
    # Sequences that are variables are constant from `TERMS` on.
    return TERMS if _only_indexes(scope, k, body) else None


def _only_indexes(scope: Scope, k: Node, node: Node) -> bool:
    if k not in node.free:
        return True
    if node.op == "app" and (f := node.children[0]).op == "var" and f in scope.model:
        index = node.children[1]
        if index is k or (index.op == "Nat.add" and k in index.children):
            return True
    return node is not k and all(_only_indexes(scope, k, child) for child in node.children)


def _for_all(scope: Scope, node: Node) -> Table:
    *variables, body = node.children
    if not variables:
        return Table(scope(body).data)
    variable = variables[0]
    if len(variables) > 1:
        body = Node("forall", *variables[1:], body)
    if variable.children[0].op != "nat":
        return _reduce(scope, node, variable, body, lambda x: x.min(axis=0, initial=1))
    last = _last_needed(scope, variable, body)
    # A spot check guides the search, but exactly it can only show that the claim is false.
    verdict = _truth(0.5 if last is None and scope.exact else 1).data
    for k in range(2 * TERMS if last is None else last + 1):
        verdict = np.minimum(verdict, scope.bind(variable, scope.number(k))(body).data)
    return Table(verdict)


def _exists(scope: Scope, node: Node) -> Table:
    variable, body = node.children
    fails = Node("Not", body)
    if variable.children[0].op == "nat":
        fails = Node("implies", body.children[0], fails)
    return Table(1 - _for_all(scope, Node("forall", variable, fails)).data)


def _and(scope: Scope, node: Node) -> Table:
    verdict = _truth(1).data
    for part in node.children:
        verdict = np.minimum(verdict, scope(part).data)
    return Table(verdict)


def _implies(scope: Scope, node: Node) -> Table:
    return Table(np.maximum(1 - scope(node.children[0]).data, scope(node.children[1]).data))


def _if(scope: Scope, node: Node) -> Value:
    condition, a, b = node.children
    verdict = scope(condition).data
    if verdict.size == 1 and verdict.item() != UNKNOWN:
        return scope(a if verdict.item() else b)
    return values.select(verdict, scope(a), scope(b))


def _recursion(scope: Scope, node: Node) -> Closure:
    k, previous, step, start = node.children
    terms = [scope(start)]

    def term(n: Table) -> Value:
        far = (steps := numbers.whole(n.data)) > STEPS
        if far.any() and (scope.exact or far.all()):
            raise TooLarge
        wanted = np.unique(steps[~far])
        while wanted.size and len(terms) <= wanted[-1]:
            inner = scope.bind(k, scope.number(len(terms) - 1)).bind(previous, terms[-1])
            terms.append(_shortened(inner(step)) if scope.exact else inner(step))
        value = terms[wanted[0] if wanted.size else 0]
        for i in wanted[1:]:
            value = values.select((steps == i).astype(TRUTH), terms[i], value)
        return _unless(value, far)

    return Closure(term, values.joint(scope.lead(node), values.lead(terms[0])))


def _shortened(value: Value) -> Value:
    if isinstance(value, Closure):
        return Closure(lambda x: _shortened(value.call(x)), value.lead)
    if isinstance(value, list):
        return list(map(_shortened, value))
    return Table(numbers.shortened(value.data), value.domains)


def _given(scope: Scope, node: Node) -> Value:
    """A closed form, which is unknown where a premise of its theorem is not certain."""
    value, *premises = node.children
    return _unless(scope(value), _and(scope, Node("and", *premises)).data != 1)


def _unless(value: Value, void: Array) -> Value:
    if not void.any():
        return value
    if isinstance(value, Closure):
        shape = values.joint(value.lead, void.shape)
        return Closure(lambda x: _unless(value.call(x), void), shape)
    if isinstance(value, list) or value.data.dtype not in (float, object, TRUTH):
        raise TooLarge
    void = Table(void).padded(len(value.domains))
    unknown = UNKNOWN if value.data.dtype == TRUTH else numbers.nan(value.data)
    return Table(np.where(void, unknown, value.data), value.domains)


def _predicate(scope: Scope, node: Node) -> Table:
    """True where the conditions that establish it are, and otherwise unknown."""
    conditions = Node("and", *PREDICATES[node.op](*node.children[:-1]))
    return Table(np.maximum(_and(scope, conditions).data, UNKNOWN))


_FORMS: dict[str, Callable[[Scope, Node], Value]] = {
    "num": lambda scope, node: scope.number(Fraction(node.data)),
    "text": lambda scope, node: scope(node.children[0]),
    "app": _apply,
    "table": lambda scope, node: values.abstract(*scope.across(node, *node.children)),
    "lambda": lambda scope, node: Closure(
        lambda x: scope.bind(node.children[0], x)(node.children[1]), scope.lead(node)
    ),
    "tuple": lambda scope, node: [scope(part) for part in node.children],
    "part": lambda scope, node: scope(node.children[0])[node.data],
    "sup": lambda scope, node: _reduce(
        scope, node, node.children[0], node.children[1], lambda x: numbers.largest(x, 0)
    ),
    "Formal.card": lambda scope, node: scope.number(scope.space(node.children[0]).size),
    "Fin.val": lambda scope, node: Table(
        numbers.constant(scope(node.children[1]).data, scope.exact)
    ),
    "hint": lambda scope, node: _truth(1),
    "python": lambda scope, node: node.data(scope.exact, *map(scope, node.children)),
    "sum": _sum,
    "product": _product,
    "forall": _for_all,
    "exists": _exists,
    "and": _and,
    "implies": _implies,
    "field": _implies,
    "ite": _if,
    "recursion": _recursion,
    "given": _given,
    "vector": lambda scope, node: values.vector(*map(scope, node.children)),
    **dict.fromkeys(PREDICATES, _predicate),
}
