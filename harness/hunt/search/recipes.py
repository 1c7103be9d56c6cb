"""Decide which hypothesis makes which variable.

Random models almost never satisfy an equation or a tight bound, so each such hypothesis is given to
one of its variables, which is then built from the others: a distribution is normalised, an equation
is solved, and a bound is met by clipping or scaling. Every hypothesis is still checked afterwards,
so a poor choice costs time and never truth.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from harness.hunt.notions import numbers, values
from harness.hunt.notions.clauses import COMPARISONS, Clause, without_maxima
from harness.hunt.notions.notion import define
from harness.hunt.notions.polynomials import degree, homogeneity
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Table, Value
from harness.hunt.statements.problem import is_distribution
from harness.lean.tree import Node, bare, is_finite, is_numeral, numeral, over, signature, spine


class Bound(NamedTuple):
    """A table of a variable's shape, or of its first arguments, that the variable may not pass."""

    limit: Node
    strict: bool


class Cap(NamedTuple):
    """`size ≤ limit`, for tables over a variable's first arguments. Scaling it by `c` scales the
    size by `c ^ power`."""

    size: Node
    limit: Node
    power: Fraction


@dataclass
class Recipe:
    """How one variable is made."""

    variable: Node
    lower: list[Bound] = field(default_factory=list)
    upper: list[Bound] = field(default_factory=list)
    caps: list[Cap] = field(default_factory=list)
    #: How many of its last arguments it is a distribution over, and the clauses that say so.
    distribution: int = 0
    totals: list[Clause] = field(default_factory=list)
    #: The equations that it is solved from, and whether they are all affine in it.
    equations: list[Clause] = field(default_factory=list)
    is_affine: bool = True
    #: The tables that those, and the totals, make vanish.
    residuals: list[Node] = field(default_factory=list)
    #: The number that multiplies it in its equations. That grows when a cap scales the solution.
    factor: Node | None = None
    #: The variables that are made before it.
    needs: set[Node] = field(default_factory=set)


def _entry(node: Node, prefix: Sequence[Node]) -> tuple[Node, tuple[Node, ...]] | None:
    """`x` and `(i, j)`, if the node is `x i j` for distinct variables of the prefix."""
    x, indices = spine(bare(node))
    return (x, indices) if len({*indices} & {*prefix}) == len(indices) else None


def _is_listed(variables: Sequence[Node]) -> bool:
    """Whether a table can range over these variables. Over `Nat` it has a sequence's first
    terms."""
    return all(is_finite(x.type) or x.type.op == "nat" for x in variables)


def _if_positive(divisor: Node, limit: Node) -> Node:
    return Node("limitIf", Node("lt", numeral(0), divisor), limit)


def _limit_if(condition: Table, limit: Table) -> Value:
    """A limit where a condition holds. Elsewhere there is none, which is held as an unknown
    number."""
    return values.unless(condition.data != 1, limit)


def _least_limit(scope: Scope, node: Node) -> Table:
    """The least of the limits that there are, over a finite type."""
    limits = scope.listed(node.children[0])
    known = numbers.is_known(limits)
    if not len(limits):
        return Table(np.array([numbers.nan(limits)]))
    some = np.take_along_axis(limits, known.argmax(axis=0)[None], axis=0)
    return Table(-numbers.largest(-np.where(known, limits, some), 0))


define("limitIf", value=_limit_if)
define("leastLimit", form=_least_limit)


def _inverse(node: Node, x: Node, limit: Node) -> tuple[Node, Node, bool] | None:
    """For `node ≤ limit`: the child that holds `x`, its own limit, and whether the order turns.

    Every other term is taken to be positive.
    """
    holders = [child for child in node.children if x in child.free]
    if len(holders) != 1:
        return None
    (child,), is_first = holders, holders[0] is node.children[0]
    other = node.children[-1] if is_first else node.children[0]
    match node.op, is_first:
        case "cast", _:
            return child, limit, False
        case "neg", _:
            return child, Node("neg", limit), True
        case "add", _:
            return child, Node("sub", limit, other), False
        case "sub", _:
            return (
                child,
                Node("add", limit, other) if is_first else Node("sub", other, limit),
                not is_first,
            )
        case (("mul" | "scale"), _):
            return child, _if_positive(other, Node("div", limit, other)), False
        case "div", _:
            return (
                child,
                Node("mul", limit, other)
                if is_first
                else _if_positive(limit, Node("div", other, limit)),
                not is_first,
            )
        case "sqrt", _:
            return child, Node("mul", limit, limit), False
        case (("exp" | "log"), _):
            return child, Node("log" if node.op == "exp" else "exp", limit), False
        case "pow", True:
            root = Node("exp", Node("div", Node("log", limit), other))
            return child, Node("sqrt", limit) if is_numeral(other, 2) else root, False
    return None


def isolated(
    atom: Node, x: Node, prefix: Sequence[Node]
) -> tuple[tuple[Node, ...], Node, bool] | None:
    """`low ≤ high` solved for `x`, which it holds once: the indices, a limit, and if that is
    above."""
    is_upper = x in atom.children[0].free
    side, limit = atom.children if is_upper else atom.children[::-1]
    while x not in limit.free:
        if (entry := _entry(side, prefix)) and entry[0] is x:
            return entry[1], limit, is_upper
        if not (step := _inverse(side, x, limit)):
            break
        side, limit, is_upper = step[0], step[1], is_upper != step[2]
    return None


class Planner:
    """Gives clauses to variables, one at a time, without making a variable wait for itself."""

    def __init__(self, variables: Sequence[Node]) -> None:
        self.recipes = {x: Recipe(x) for x in variables}
        #: The clauses that hold by construction, so that floats need not check them.
        self.met: set[Clause] = set()

    def order(self) -> list[Recipe]:
        """The recipes, each after those that it needs."""
        position = list(self.recipes).index
        graph = {x: sorted(recipe.needs, key=position) for x, recipe in self.recipes.items()}
        return [self.recipes[x] for x in TopologicalSorter(graph).static_order()]

    def _depend(self, x: Node, on: Node) -> bool:
        """Let `x` be made after the other variables of a node, unless that is circular."""
        recipe = self.recipes[x]
        before = recipe.needs
        recipe.needs = before | (on.free & self.recipes.keys()) - {x}
        if recipe.needs != before:
            try:
                self.order()
            except CycleError:
                recipe.needs = before
                return False
        return True

    def _numbers_in(self, node: Node, kinds: Sequence[str] = ("real", "nat", "int")) -> list[Node]:
        return [x for x in self.recipes if x in node.free and signature(x)[1].op in kinds]

    def distribution(self, total: Clause, others: Sequence[Clause]) -> bool:
        """Take `∀ i, ∑ s, x i s = 1`, if one of the others says that `x` is not negative."""
        for x in self._numbers_in(total.atom, ["real"]):
            signs = [
                c
                for c in others
                if c.atom.op in COMPARISONS and is_numeral(c.atom.children[0], 0)
                if spine(c.atom.children[1])[0] is x
            ]
            if signs and (summed := is_distribution(total, x)) and _is_listed(total.prefix):
                recipe = self.recipes[x]
                if recipe.distribution in (0, len(summed)):
                    recipe.distribution = len(summed)
                    recipe.totals += [total, *(sign for sign in signs if sign.atom.op == "le")]
                    if self._depend(x, total.whole):
                        recipe.residuals.append(total.excess())
                    self.met.update(recipe.totals)
                    return True
        return False

    def equation(
        self, clause: Clause, chance: random.Random | None, spared: Sequence[Node] = ()
    ) -> None:
        """Take an equation: for the variable that it seems to define, or for any by `chance`.

        One of the `spared` variables gets it only if no other can.
        """
        if not _is_listed(clause.prefix):
            return
        residual = clause.excess()
        sides = [spine(side)[0] for side in clause.atom.children[:2]]

        def preference(x: Node) -> tuple[float, ...]:
            recipe, rank = self.recipes[x], len(signature(x)[0])
            is_affine, is_free = degree(residual, frozenset([x])) == 1, not recipe.distribution
            if chance:
                return x not in spared, is_affine or x in sides, chance.random()
            is_subject = x in sides and (rank == 1 or is_free)
            return (
                bool(spared) and x not in spared and is_affine,
                is_affine or (is_subject and is_free),
                is_subject,
                rank > 0,
                is_free,
                is_affine,
            )

        for x in sorted(self._numbers_in(residual, ["real"]), key=preference)[::-1]:
            recipe, is_affine = self.recipes[x], degree(residual, frozenset([x])) == 1
            is_full = recipe.equations and not (is_affine and recipe.is_affine and signature(x)[0])
            if not is_full and self._depend(x, residual):
                recipe.equations.append(clause)
                recipe.residuals.append(residual)
                recipe.is_affine = is_affine
                self.met.difference_update(recipe.totals)
                self.met.add(clause)
                return
        self._whole_equation(clause)

    def _whole_equation(self, clause: Clause) -> None:
        """An equation of whole numbers bounds one of them from both sides."""
        if len(clause.atom.children) == 2 and not clause.guards:
            for x in self._numbers_in(clause.atom, ["nat", "int"])[::-1]:
                found = isolated(clause.atom, x, clause.prefix)
                if found and all(self._limit(clause, x, *found[:2], up) for up in (True, False)):
                    return

    def bound(self, clause: Clause, boldly: bool) -> None:
        """Take an inequality. `boldly`, it may be solved for a variable as if all terms were
        positive."""
        for part in without_maxima(clause):
            candidates = self._numbers_in(part.atom)[::-1]
            candidates.sort(key=lambda x: len(signature(x)[0]))
            if (
                not any(self._plain_bound(part, x) or self._cap(part, x) for x in candidates)
                and boldly
            ):
                any(
                    self._limit(part, x, *found)
                    for x in candidates
                    if (found := isolated(part.atom, x, part.prefix))
                )

    def _plain_bound(self, clause: Clause, x: Node) -> bool:
        """`x i ≤ limit`, `limit ≤ x i`, or `-limit ≤ x i`."""
        for (side, limit), is_upper in zip(
            itertools.permutations(clause.atom.children), (True, False), strict=True
        ):
            if (entry := _entry(side, clause.prefix)) and entry[0] is x and x not in limit.free:
                return self._limit(clause, x, entry[1], limit, is_upper)
            if (
                side.op == "neg"
                and (entry := _entry(side.children[0], clause.prefix))
                and entry[0] is x
            ):
                return x not in limit.free and self._limit(
                    clause, x, entry[1], Node("neg", limit), not is_upper
                )
        return False

    def _tightest(
        self, clause: Clause, x: Node, indices: Sequence[Node], limit: Node, is_upper: bool
    ) -> Node | None:
        """A limit as a table over `indices`, at its tightest over the rest of the prefix."""
        guards = [guard for guard in clause.guards if x not in guard.free]
        if guards and not Node("and", *guards).free.isdisjoint(set(clause.prefix) - set(indices)):
            limit = Node("limitIf", Node("and", *guards), limit)
        rest = [i for i in clause.prefix if i not in indices and i in limit.free]
        if not all(is_finite(i.type) for i in rest) or not _is_listed(indices):
            return None
        if rest:
            limit = limit if is_upper else Node("neg", limit)
            for i in reversed(rest):
                limit = Node("leastLimit", Node("lambda", i, limit))
            limit = limit if is_upper else Node("neg", limit)
        return over("table", indices, limit) if limit.free & set(indices) else limit

    def _limit(
        self, clause: Clause, x: Node, indices: Sequence[Node], limit: Node, is_upper: bool
    ) -> bool:
        recipe, table = self.recipes[x], self._tightest(clause, x, indices, limit, is_upper)
        is_solved = recipe.equations and recipe.is_affine
        if (
            not table
            or (is_solved and table.free & self.recipes.keys())
            or not self._depend(x, table)
        ):
            return False
        (recipe.upper if is_upper else recipe.lower).append(Bound(table, clause.atom.op == "lt"))
        return not is_solved

    def _cap(self, clause: Clause, x: Node) -> bool:
        """`size ≤ limit`, where scaling `x`, or each of its rows, scales the size."""
        (size, limit), recipe = clause.atom.children, self.recipes[x]
        is_vector = signature(x)[0] and signature(x)[1].op == "real" and not recipe.distribution
        if not is_vector or x in limit.free or (power := homogeneity(size, x)) not in (1, 2):
            return False
        rows = [i for i in clause.prefix if i in size.free]
        uses = [spine(node)[1] for node in size.walk(using=x) if spine(node)[0] is x]
        if size.free & self.recipes.keys() != {x} or any(
            list(use[: len(rows)]) != rows[: len(use)] for use in uses
        ):
            return False
        factor = self._factor(recipe) if recipe.equations else None
        if factor and rows:  # One factor serves all rows, so they are scaled alike.
            size, rows = over("sup", rows, size), []
        if (recipe.equations and not factor) or not (
            table := self._tightest(clause, x, rows, limit, True)
        ):
            return False
        if not self._depend(x, table):
            return False
        recipe.factor = factor
        recipe.caps.append(Cap(over("table", rows, size), table, Fraction(power or 1)))
        return True

    def _factor(self, recipe: Recipe) -> Node | None:
        """The number `c`, if the recipe's variable `x` is in its equations only as `c • x`, or
        entry by entry as `c * x i`."""
        x, nodes = recipe.variable, Node("and", *recipe.residuals).walk()
        uses = [
            node
            for node in nodes
            if node.op != "app" and any(spine(child)[0] is x for child in node.children)
        ]
        c = uses[0].children[0]
        alone = all(node.op in ("scale", "mul") and node.children[0] is c for node in uses)
        is_free = c is not x and c in self.recipes and not self.recipes[c].equations
        return c if alone and is_free else None

    def loose(self) -> set[Node]:
        """The variables that nothing makes yet."""
        return {
            x for x, r in self.recipes.items() if not (r.lower or r.upper or r.residuals or r.caps)
        }

    def summary(self) -> Iterator[tuple[int, ...]]:
        """Enough to tell two plans apart."""
        for r in self.recipes.values():
            yield len(r.lower), len(r.upper), len(r.caps), r.distribution, *map(hash, r.equations)
