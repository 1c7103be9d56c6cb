"""How to make a goal's models: the variables that fix a shape, and methods for the rest."""

import itertools
import random
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from harness.hunt.notions.clauses import COMPARISONS, Clause, clauses
from harness.hunt.notions.notion import NOTIONS
from harness.hunt.notions.polynomials import degree, homogeneity
from harness.hunt.search.recipes import Planner, Recipe, isolated
from harness.hunt.statements.goals import Goal
from harness.hunt.statements.problem import Hypothesis
from harness.lean.tree import (
    Node,
    is_finite,
    is_real_table,
    over,
    signature,
    spine,
    substitute,
    variable,
)

#: The random assignments of equations to variables that are tried, besides the usual one.
_ALTERNATIVES = 8


class Eigenproblem(NamedTuple):
    """An equation `A f = λ f`, and the recipes that make a model without it.

    An eigenpair of that model is proposed for `f` and `λ`. The equation itself then only moves the
    matrix a little, so that rational values satisfy it exactly.
    """

    clause: Clause
    vector: Node
    value: Node
    recipes: list[Recipe]


class Method(NamedTuple):
    """Recipes in a usable order, and the hypotheses that floats must check. The rest hold."""

    recipes: list[Recipe]
    checks: list[Hypothesis]
    eigenproblem: Eigenproblem | None = None


def _aims(clause: Clause) -> Iterator[Clause]:
    """Equations and inequalities that make a clause true."""
    if any(map(is_real_table, clause.prefix)):
        clause = Clause((), (), clause.whole)
    atom = clause.atom
    if clause.is_equation or atom.op in COMPARISONS:
        yield clause
        return
    notion = NOTIONS.get(atom.op)
    conditions = (
        atom.children[:2]
        if atom.op == "given"
        else notion.aims(atom)
        if notion and notion.aims
        else ()
    )
    for condition in conditions:
        for part in clauses(condition):
            yield from _aims(
                Clause(clause.prefix + part.prefix, clause.guards + part.guards, part.atom)
            )


def _eigenpairs(clause: Clause) -> Iterator[tuple[Node, Node]]:
    """`f` and `λ`, if the clause is `A f = λ f` for a linear `A`, entry by entry or as a whole."""
    if not clause.is_equation or clause.guards:
        return
    for side, image in itertools.permutations(clause.atom.children[:2]):
        factors = side.children if side.op in ("scale", "mul") else ()
        for value, entry in itertools.permutations(factors, 2):
            f, indices = spine(entry)
            if f.op != "var" or value.op != "var" or indices != clause.prefix:
                continue
            is_pair = value.type.op == "real" and is_real_table(f) and len(signature(f)[0]) == 1
            is_linear = homogeneity(image, f) == degree(image, frozenset([f])) == 1
            if is_pair and is_linear and value not in image.free:
                yield f, value


def _counts(node: Node) -> Iterable[Node]:
    """The children of a node that say how large something is, or how often something repeats."""
    if node.op == "app":
        f = node.children[0]
        is_sequence = f.op == "var" and f.type.op == "fun" and f.type.children[0].op == "nat"
        return node.children[1:] if is_sequence or spine(f)[0].op == "recursion" else ()
    positions = {"fin": 0, "range": 0, "overRange": 1, "matrixPower": 1, "iid": 1, "paths": 2}
    return [node.children[positions[node.op]]] if node.op in positions else ()


def _at_every_index(premise: Node) -> Node:
    """A premise about `π i`, say, as one about every `π i`."""
    finite = [x for x in premise.walk() if x in premise.free and is_finite(x.type)]
    fresh = {x: variable(x.data, x.type) for x in finite}
    return over("forall", list(fresh.values()), substitute(premise, fresh))


class Plan:
    """The ways to make a goal's models.

    The first method meets `guard → bound` by meeting the bound, solves inequalities as if all terms
    were positive, and keeps each rule's premises true. That leaves models out, so the second does
    none of it. The others give the equations to other variables.
    """

    def __init__(self, goal: Goal) -> None:
        self.goal, self.problem = goal, goal.problem
        problem = self.problem
        self.roots = Node(
            "tuple",
            problem.conclusion,
            *problem.variables,
            *(h.whole for h in problem.hypotheses),
            *(d.value for d in problem.definitions.values()),
        )
        counted = frozenset().union(*(c.free for node in self.roots.walk() for c in _counts(node)))
        for h in problem.hypotheses:  # A sequence needs as many terms as an equation speaks of.
            if h.clause.is_equation and any(k.type.op == "nat" for k in h.clause.prefix):
                counted = counted.union(*(guard.free for guard in h.clause.guards))
        #: The variables that are the same in all the models of a batch.
        self.sizes = [
            x
            for x in problem.variables
            if x.type.op == "type" or (x.type.op in ("nat", "int") and x in counted)
        ]
        #: The hypotheses that speak of those alone.
        self.size_checks = [h.whole for h in problem.hypotheses if h.whole.free <= set(self.sizes)]
        self._usual = self._planner(boldly=True)
        self.usual = self._method(self._usual)._replace(eigenproblem=self._eigenproblem)

    @cached_property
    def methods(self) -> list[Method]:
        """The usual method, and every other that differs from it."""
        planners = [self._usual, self._planner(boldly=False)]
        if any(recipe.equations for recipe in self._usual.recipes.values()):
            planners += [self._planner(True, random.Random(seed)) for seed in range(_ALTERNATIVES)]
        distinct = {tuple(planner.summary()): planner for planner in planners[::-1]}
        others = [p for p in planners[1:] if p in distinct.values()]
        return [self.usual, *map(self._method, others)]

    @cached_property
    def constants(self) -> list[float]:
        """The sizes of the statement's numerals. What matters often happens just beside them."""
        numerals = {Fraction(node.data) for node in self.roots.walk() if node.op == "num"}
        return sorted(float(abs(x)) for x in numerals if x and 1e-300 < abs(x) < 1e300) or [1]

    @cached_property
    def step_counts(self) -> list[Node]:
        """The sizes that count steps or samples, and are not the dimension of a variable."""
        dimensions = frozenset().union(*(x.type.free for x in self.problem.variables))
        return [x for x in self.sizes if x.type.op == "nat" and x not in dimensions]

    @cached_property
    def least_sizes(self) -> list[tuple[int, Node]]:
        """The hypotheses `limit ≤ N` on a count, as its position in `sizes` and the limit."""
        bounds = [h.whole for h in self.problem.hypotheses if h.whole.op in COMPARISONS]
        return [
            (i, found[1])
            for i, x in enumerate(self.sizes)
            for bound in bounds
            if x.type.op == "nat" and x in bound.children[1].free
            if (found := isolated(bound, x, ())) and not found[2]
        ]

    @cached_property
    def _wanted(self) -> list[Clause]:
        problem = self.problem
        found = [*(h.clause for h in problem.hypotheses), *problem.hints]
        if problem.conclusion.op == "Not":  # A counterexample satisfies what is denied.
            found += clauses(problem.conclusion.children[0])
        return [aim for clause in found for aim in _aims(clause)]

    @cached_property
    def _eigenproblem(self) -> Eigenproblem | None:
        for clause in self._wanted:
            for f, value in _eigenpairs(clause):
                if f in self.problem.variables and value in self.problem.variables:
                    return Eigenproblem(clause, f, value, self._planner(True, without=f).order())
        return None

    def _planner(
        self, boldly: bool, chance: random.Random | None = None, without: Node | None = None
    ) -> Planner:
        planner = Planner([x for x in self.problem.variables if x not in self.sizes])
        aims = [c for c in self._wanted if boldly or c.is_equation or not c.guards]
        aims = [c for c in aims if without not in c.atom.free]
        eigen = None if without or chance else self._eigenproblem
        equations = [c for c in aims if c.is_equation and not planner.distribution(c, aims)]
        for clause in equations:
            is_eigen = eigen and clause == eigen.clause
            planner.equation(
                clause, chance, (eigen.vector, eigen.value) if eigen and is_eigen else ()
            )
        for clause in aims:
            if clause.atom.op in COMPARISONS and clause not in planner.met:
                planner.bound(clause, boldly)
        if boldly:
            self._meet_premises(planner)
        return planner

    def _meet_premises(self, planner: Planner) -> None:
        """Make the variables that no hypothesis makes so that the rules of the statement apply."""
        known, premises = set(self.problem.variables), list[Clause]()
        for node in self.roots.walk():
            if node.op == "given" and (premise := _at_every_index(node.children[1])).free <= known:
                premises += clauses(premise)
        loose = planner.loose()
        for clause in premises:
            used = clause.atom.free & planner.recipes.keys()
            if len(used) != 1 or not used <= loose:
                continue
            if clause.is_equation and planner.distribution(clause, premises):
                loose -= used
            elif clause.atom.op in COMPARISONS:
                planner.bound(clause, boldly=False)

    def _method(self, planner: Planner) -> Method:
        checks = [h for h in self.problem.hypotheses if h.clause not in planner.met]
        return Method(planner.order(), checks)
