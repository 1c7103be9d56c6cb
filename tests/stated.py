"""The terms of a shipped statement, evaluated in floats by the hunt's evaluator."""

from functools import cache

import numpy as np

from harness.hunt import notions
from harness.hunt.notions.scope import Evaluation, Scope
from harness.hunt.notions.values import Space, Table
from harness.hunt.statements.goals import Statement
from harness.lean import catalogue
from harness.lean.tree import signature

TREES = {result["id"]: result["tree"] for result in catalogue.shipped()}
ARITHMETIC = {"add", "sub", "mul", "div", "sqrt", "log"}


@cache
def nodes(id_):
    return notions.read(TREES[id_])


@cache
def goals(id_):
    return Statement.of(TREES[id_]).goals


def scope_of(variables, given):
    """A scope in which the first of the `variables` with each `given` name has that value."""
    variables = {x.data: x for x in reversed(variables) if x.data in given}.values()
    sizes = {x: given[x.data] for x in variables if x.type.op in ("type", "nat")}
    scope = Scope(Evaluation(exact=False), sizes)
    for x in (x for x in variables if x not in sizes):
        domains, entry = signature(x)
        spaces = tuple(map(scope.space, domains))
        data = np.asarray(given[x.data], int if entry.op == "fin" else float)
        scope.model[x] = Table(data.reshape(1, *(space.size for space in spaces)), spaces)
    return scope


class Stated:
    """The result `id_` at some values of its variables, which are given by name."""

    def __init__(self, id_, given, **more):
        self.raw, self.made = TREES[id_]["nodes"], nodes(id_)
        self.origins = [tuple(pair) for pair in TREES[id_]["origins"]]
        self.scope = scope_of([x for x in self.made if x.op == "var"], given | more)

    def _value(self, i):
        return self.scope.data(self.made[i]).item()

    def _relation(self, op, key, start, which=0):
        """The two sides of the proposition under an `op` whose `key` begins with `start`."""
        found = [n[1][0] for n in self.raw if n[0] == op and n[2][key].startswith(start)]
        return self.raw[found[which]][1]

    def define(self, definition, table):
        """Supply the value of a definition that the hunt cannot evaluate."""
        for i in (i for i, name in self.origins if name == definition):
            spaces = tuple(Space("fin", size) for size in table.shape)
            self.scope.model[self.made[i]] = Table(table[None], spaces)
        return self

    def bound(self, left="", which=0):
        """The right side of a conclusion that begins with `left`."""
        return self._value(self._relation("text", "text", left, which)[1])

    def assumed(self, name=None, *, starting=None):
        """The left side of a hypothesis, by its name or by how it is printed."""
        key = "name" if name else "type"
        return self._value(self._relation("implies", key, name or starting)[0])

    def holds(self, name):
        """Whether a hypothesis is true."""
        (i,) = (n[1][0] for n in self.raw if n[0] == "implies" and n[2]["name"] == name)
        return self._value(i) == 1

    def threshold(self, definition):
        """The `x` of the event `x < definition …`."""
        (x,) = {
            children[0]
            for op, children, *_ in self.raw
            if op == "LT.lt" and (children[1], definition) in self.origins
        }
        return self._value(x)

    def formulas(self):
        """The values of the whole formulas in the given variables, and not of their parts."""
        given = set(self.scope.model)
        return [
            self.scope.data(child).item()
            for node in self.made
            if node.op not in ARITHMETIC or not node.free <= given
            for child in node.children
            if child.op in ARITHMETIC and child.free <= given
        ]

    def has(self, value):
        """Whether this is the value of one of the `formulas`."""
        return np.isclose(self.formulas(), value, rtol=1e-11, atol=0).any()
