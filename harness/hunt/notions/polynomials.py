"""How a term depends on some real variables: its degree, and its values at chosen points."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers, values
from harness.hunt.notions.notion import NOTIONS, Linearity, obstacle
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Shape, Space, Table, TooLarge
from harness.lean.tree import Node, bare, is_numeral, signature

#: The most entries of the variables that are solved for or quantified over.
_UNKNOWNS = 256
#: The most points that are evaluated at once. Each multiplies the size of every array.
_POINTS_AT_ONCE = 64


def _natural_exponent(node: Node) -> int | None:
    exponent = bare(node.children[1])
    return int(exponent.data) if exponent.op == "num" and exponent.data.isdigit() else None


def degree(root: Node, unknowns: frozenset[Node]) -> float:
    """The degree of a term as a polynomial in `unknowns`; infinite if it is none."""
    known: dict[Node, float] = dict.fromkeys(unknowns, 1)

    def of(node: Node) -> float:
        if unknowns.isdisjoint(node.free):
            return 0
        if node not in known:
            known[node] = combine(node, [of(child) for child in node.children])
        return known[node]

    def combine(node: Node, parts: list[float]) -> float:
        linearity = NOTIONS[node.op].linearity if node.op in NOTIONS else None
        if linearity is Linearity.EACH:
            return sum(parts)
        if linearity is Linearity.JOINT or (node.op == "ite" and not parts[0]):
            return max(parts)
        is_sum = node.op in ("overRange", "overList") and node.data == "sum"
        if (linearity is Linearity.FIRST or is_sum) and not parts[1]:
            return parts[0]
        if node.op == "given" and not parts[1]:
            # Where the rule's premises fail, the value is that of the last child, or unknown.
            return parts[0] if node.children[2].derived(obstacle) else max(parts)
        if node.op == "pow" and (n := _natural_exponent(node)):
            return n * parts[0]
        return math.inf

    return of(root)


def homogeneity(node: Node, x: Node) -> Fraction | None:
    """The `d` for which scaling `x` by `c > 0` scales the term by `c ^ d`, if its form shows
    one."""
    if node is x or x not in node.free:
        return Fraction(node is x)
    children = [c for c in node.children[len(node.bound) :] if not is_numeral(c, 0)]
    parts = [d for child in children if (d := homogeneity(child, x)) is not None]
    linearity = NOTIONS[node.op].linearity if node.op in NOTIONS else None
    if len(parts) < len(children):
        return None
    if linearity is Linearity.EACH:
        return sum(parts, Fraction())
    if node.op == "app" and x in node.children[1].free:
        return None
    if linearity is Linearity.FIRST:
        return parts[0] - sum(parts[1:])
    if linearity is Linearity.JOINT or node.op in ("abs", "max", "min", "sup", "largest"):
        return parts[0] if len(set(parts)) == 1 else None
    if node.op == "pow" and (n := _natural_exponent(node)):
        return n * parts[0]
    return parts[0] / 2 if node.op == "sqrt" else None


def has_irrationals(x: Node) -> bool:
    """Whether the entries of a variable range over all the reals. A type variable stands for
    those, but a named field, such as `Rat`, may lack a root."""
    return signature(x)[1].data in (None, "Formal.Real", "Real")


class Unknowns:
    """Real variables, with all their entries taken as one vector of length `size`."""

    def __init__(self, scope: Scope, variables: Sequence[Node]) -> None:
        self.scope, self.variables = scope, variables
        self.domains: list[tuple[Space, ...]] = [
            tuple(scope.space(domain) for domain in signature(x)[0]) for x in variables
        ]
        self.sizes = [math.prod(space.size for space in spaces) for spaces in self.domains]
        self.size = sum(self.sizes)
        if self.size > _UNKNOWNS:
            raise TooLarge

    def at(self, points: Array, outputs: Sequence[Node], shape: Shape) -> list[Array]:
        """Each output at the `points`, flattened to (…, entries, k). The dots are the same in all.

        `points` is (k, size), or (k, …, size) if it differs between models. `shape` is the leading
        shape of the bound variables around the outputs.
        """
        if len(points) > _POINTS_AT_ONCE:
            groups = np.array_split(points, math.ceil(len(points) / _POINTS_AT_ONCE))
            parts = [self.at(group, outputs, shape) for group in groups]
            return [np.concatenate(output, axis=-1) for output in zip(*parts, strict=True)]
        self.scope.require_room(len(points), shape)
        if points.ndim == 2:
            points = points.reshape(len(points), *[1] * len(shape), self.size)
        inner, start = self.scope, 0
        for x, spaces, size in zip(self.variables, self.domains, self.sizes, strict=True):
            entries = points[..., start : start + size]
            data = entries.reshape(*points.shape[:-1], *(space.size for space in spaces))
            inner, start = inner.bind(x, Table(data, spaces)), start + size
        tables = [inner.table(output) for output in outputs]
        lead = values.joint(points.shape[:-1], *map(values.lead, tables))
        flat = [
            table.data.reshape(*values.lead(table), math.prod(d.size for d in table.domains))
            for table in tables
        ]
        return [np.moveaxis(np.broadcast_to(x, (*lead, x.shape[-1])), 0, -1) for x in flat]

    def affine(self, outputs: Sequence[Node], shape: Shape) -> list[tuple[Array, Array]]:
        """For each output `A x + b`, its `A` (…, entries, size) and its `b` (…, entries)."""
        points = numbers.constant(np.eye(self.size + 1, self.size, -1, dtype=int), self.scope.exact)
        return [(at[..., 1:] - at[..., :1], at[..., 0]) for at in self.at(points, outputs, shape)]

    def quadratic(self, outputs: Sequence[Node], shape: Shape) -> list[Array]:
        """For each number of degree 2 or less, the symmetric `M` with which it is
        `[x 1] M [x 1]ᵀ`."""
        n, (i, j) = self.size, np.triu_indices(self.size, 1)
        self.scope.evaluation.spend(n**3)
        unit = np.eye(n, dtype=int)
        points = np.concatenate([np.zeros((1, n), int), unit, -unit, unit[i] + unit[j]])
        forms = []
        for at in self.at(numbers.constant(points, self.scope.exact), outputs, shape):
            origin, plus, minus, pairs = np.split(at[..., 0, :], [1, n + 1, 2 * n + 1], axis=-1)
            M = np.empty((*origin.shape[:-1], n + 1, n + 1), at.dtype)
            M[..., n:, n] = origin
            M[..., :n, n] = M[..., n, :n] = (plus - minus) / 4
            M[..., range(n), range(n)] = (plus + minus) / 2 - origin
            M[..., i, j] = M[..., j, i] = (pairs - plus[..., i] - plus[..., j] + origin) / 2
            forms.append(M)
        return forms
