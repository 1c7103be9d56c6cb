"""Decide which hypothesis makes which variable.

Random models almost never satisfy an equation or a tight bound, so each such hypothesis is given to
one of its variables, which is then built from the others: a distribution is normalised, an equation
that is affine in the variable is solved, and a bound is met by clipping or scaling. Every
hypothesis is still checked afterwards, so a poor plan costs time and never truth.
"""

from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from harness.hunt.goals import Goal, Hypothesis, hypotheses
from harness.hunt.vocabulary import COMPARISONS, NORMS
from harness.lean.tree import Node, bare, is_finite, signature

_LINEAR = {"HAdd.hAdd", "HSub.hSub", "Neg.neg", "table", "sum", "vector", "text"}
_BILINEAR = {"HMul.hMul", "HSMul.hSMul", "Formal.dotProduct", "Formal.mulVec", "Formal.vecMul"}


@dataclass
class Recipe:
    """How one variable is made. Each bound is a table of its shape, with whether it is strict."""

    variable: Node
    lower: list[tuple[Node, bool]] = field(default_factory=list)
    upper: list[tuple[Node, bool]] = field(default_factory=list)
    #: Each is a norm and the most that it may be.
    caps: list[tuple[str, Node]] = field(default_factory=list)
    #: Tables that must vanish.
    residuals: list[Node] = field(default_factory=list)
    #: How many of its last arguments it is a distribution over.
    distribution: int = 0
    #: Whether it must be solved for, and not just normalised.
    solved: bool = False
    #: The number that multiplies it in its equations. That grows when a cap scales the solution.
    factor: Node | None = None
    needs: set[Node] = field(default_factory=set)


class Method(NamedTuple):
    """Recipes in a usable order, and the hypotheses that floats must check. The rest hold."""

    recipes: list[Recipe]
    checks: list[Node]


#: A size that is 1 for models that are made by a plan's `free` method, and otherwise 0.
FREE = Node("var", Node("prop"))


@dataclass(frozen=True)
class Plan:
    """The variables that fix the shape of a model, and two ways to make the rest.

    The `usual` one meets `guard → bound` by meeting the bound, and keeps each series where it has a
    closed form. That leaves models out, so the `free` one does neither.
    """

    goal: Goal
    sizes: list[Node]
    usual: Method
    free: Method


def _is_size(variable: Node, roots: list[Node]) -> bool:
    """A natural number is a size unless it is only cast and compared."""
    kind = variable.children[0].op
    if kind != "nat":
        return kind == "type"
    users = (node for root in roots for node in root.walk() if variable in node.children)
    return any(node.op not in ("NatCast.natCast", *COMPARISONS) for node in users)


def _entry(node: Node, prefix: tuple[Node, ...]) -> tuple[Node, tuple[Node, ...]]:
    """`x` and `(i, j)` if the node is `x i j` for distinct variables of the prefix."""
    node, indices = bare(node), list[Node]()
    while node.op == "app" and node.children[1] in prefix and node.children[1] not in indices:
        indices.insert(0, node.children[1])
        node = node.children[0]
    return node, tuple(indices)


def _degree(node: Node, x: Node) -> int:
    """The degree of a node as a polynomial in `x`, or at least 2 if it is none."""
    if x not in node.free or node is x:
        return int(node is x)
    degrees = [_degree(child, x) for child in node.children]
    if node.op in _BILINEAR:
        return sum(degrees)
    if node.op in ("app", "HDiv.hDiv") and not degrees[1]:
        return degrees[0]
    return max(degrees) if node.op in _LINEAR or (node.op == "ite" and not degrees[0]) else 2


def _over(op: str, variables: tuple[Node, ...], body: Node) -> Node:
    for variable in reversed(variables):
        body = Node(op, variable, body)
    return body


def _negated(node: Node) -> Node:
    return Node("Neg.neg", node)


class _Planner:
    def __init__(self, variables: list[Node]) -> None:
        self.recipes = {variable: Recipe(variable) for variable in variables}
        self.settled: set[Hypothesis] = set()

    def order(self) -> list[Recipe]:
        position = list(self.recipes).index
        graph = {x: sorted(recipe.needs, key=position) for x, recipe in self.recipes.items()}
        return [self.recipes[x] for x in TopologicalSorter(graph).static_order()]

    def depend(self, x: Node, on: Node) -> bool:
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

    def is_number(self, x: Node) -> bool:
        return x in self.recipes and signature(x)[1].op in ("real", "nat")

    def distribution(self, h: Hypothesis, others: tuple[Hypothesis, ...]) -> bool:
        """`∀ i, ∑ s, x i s = 1`, when the entries of `x` are also nonnegative."""
        (total, one), summed = map(bare, h.atom.children), []
        while total.op == "sum" and len(total.children) == 2:
            summed.append(total.children[0])
            total = total.children[1]
        x, indices = _entry(total, (*h.prefix, *summed))
        if not (summed and one.data == "1" and self.is_number(x)):
            return False
        signs = [
            other
            for other in others
            if other.atom.op in ("LE.le", "LT.lt")
            and other.atom.children[0].data == "0"
            and _entry(other.atom.children[1], other.prefix)[0] is x
        ]
        if not signs or indices[-len(summed) :] != tuple(summed):
            return False
        self.recipes[x].distribution = len(summed)
        self.recipes[x].residuals.append(
            _over("table", h.prefix, Node("HSub.hSub", *h.atom.children))
        )
        self.settled.update([h, *(other for other in signs if other.atom.op == "LE.le")])
        return True

    def definition(self, h: Hypothesis, x: Node) -> bool:
        """`∀ i, x i = other`, which bounds `x` from both sides."""
        recipe = self.recipes[x]
        for side, other in (h.atom.children, h.atom.children[::-1]):
            head, indices = _entry(side, h.prefix)
            plain = head is x and len(indices) == len(h.prefix) and x not in other.free
            if plain and not recipe.distribution and self.depend(x, other):
                value = _over("table", indices, other)
                recipe.lower.append((value, False))
                recipe.upper.append((value, False))
                return True
        return False

    def equation(self, h: Hypothesis) -> None:
        residual = _over("table", h.prefix, Node("HSub.hSub", *h.atom.children))
        sides = [_entry(side, h.prefix)[0] for side in h.atom.children]

        def preference(x: Node) -> tuple[bool, ...]:
            rank, free = len(signature(x)[0]), not self.recipes[x].distribution
            return x in sides and (rank == 1 or free), rank > 0, free

        real = [x for x in self.recipes if signature(x)[1].op == "real" and x in residual.free]
        for x in sorted(real, key=preference)[::-1]:
            if self.definition(h, x):
                return
            if _degree(residual, x) == 1 and self.depend(x, residual):
                self.recipes[x].residuals.append(residual)
                self.recipes[x].solved = True
                return

    def factor(self, recipe: Recipe) -> Node | None:
        """The variable `c`, if the recipe's variable `x` is in its equations only as `c • x`."""
        nodes = Node("and", *recipe.residuals).walk()
        uses = [node for node in nodes if recipe.variable in node.children]
        c = uses[0].children[0]
        alone = all(node.op == "HSMul.hSMul" and node.children[0] is c for node in uses)
        return c if alone and c in self.recipes and not self.recipes[c].solved else None

    def bound(self, h: Hypothesis, atom: Node) -> None:
        """Give `low ≤ high` to a variable that is one side of it, or whose norm is the left."""
        (low, high), strict = atom.children, COMPARISONS[atom.op]
        options = [("lower", high, low), ("upper", low, high)]
        if low.op == "Formal.abs" or low.op in NORMS:
            options.append((low.op, low.children[0], high))
        if low.op == "HSub.hSub":
            options.append(("lower", low.children[1], Node("HSub.hSub", low.children[0], high)))
        if high.op == "HMul.hMul":  # The other factor is taken to be positive.
            options.append(("lower", high.children[0], Node("HDiv.hDiv", low, high.children[1])))
        found = [(how, *_entry(side, h.prefix), other) for how, side, other in options]
        found = [option for option in found if self.is_number(option[1])]
        position = list(self.recipes).index
        found.sort(key=lambda option: (len(signature(option[1])[0]), -position(option[1])))
        for how, x, indices, other in found:
            rest = tuple(v for v in h.prefix if v not in indices)
            if x in other.free or not all(is_finite(v.children[0]) for v in rest):
                continue
            if how == "lower":
                limit = _over("sup", rest, other)
            else:
                limit = _negated(_over("sup", rest, _negated(other))) if rest else other
            if limit.free & set(indices):
                limit = _over("table", indices, limit)
            recipe = self.recipes[x]
            # A solution takes no bound but one on its whole norm, which its factor makes up for.
            factor = self.factor(recipe) if recipe.solved and how in NORMS and not indices else None
            if (recipe.solved and not factor) or not self.depend(x, limit):
                continue
            recipe.factor = factor
            if how in NORMS:
                recipe.caps.append((how, limit))
            else:
                (recipe.lower if how == "lower" else recipe.upper).append((limit, strict))
                if how == "Formal.abs":
                    recipe.lower.append((_negated(limit), strict))
            return


def _meet_premises(planner: _Planner, premises: tuple[Hypothesis, ...]) -> None:
    """Make the variables that no hypothesis makes so that the series have closed forms."""
    loose = {
        x
        for x, recipe in planner.recipes.items()
        if not (recipe.lower or recipe.upper or recipe.residuals or recipe.caps)
    }
    for h in premises:
        used = h.atom.free & planner.recipes.keys()
        if len(used) != 1 or not used <= loose:
            continue
        if h.atom.op == "Eq" and planner.distribution(h, premises):
            loose -= used
        elif h.atom.op in COMPARISONS:
            planner.bound(h, h.atom)


def _method(goal: Goal, sizes: list[Node], *, free: bool) -> Method:
    planner = _Planner([variable for variable in goal.variables if variable not in sizes])
    aims = tuple(h for h in goal.hypotheses if not (free and h.guarded))
    if goal.conclusion.op == "Not":  # A counterexample satisfies what is denied.
        aims += tuple(h for h in hypotheses("", "", goal.conclusion.children[0]) if not h.guarded)
    equations = [h for h in aims if (h.atom.op, h.atom.data) == ("Eq", "real")]
    equations = [h for h in equations if not planner.distribution(h, aims)]
    for h in equations:
        if not h.guarded:
            planner.equation(h)
    for h in aims:
        atom = h.atom.children[0] if h.atom.op == "hint" else h.atom
        if atom.op in COMPARISONS and h not in planner.settled:
            planner.bound(h, atom)
    if not free:
        _meet_premises(planner, tuple(goal.premises()))
    solved = {x for x, recipe in planner.recipes.items() if recipe.solved}
    checks = [h.whole for h in goal.hypotheses if h not in planner.settled or h.whole.free & solved]
    return Method(planner.order(), checks)


def _constraints(method: Method) -> int:
    return sum(len(r.lower + r.upper) + len(r.caps) + len(r.residuals) for r in method.recipes)


def plan(goal: Goal) -> Plan:
    """How to make models of a goal's hypotheses."""
    roots = [goal.conclusion, *goal.variables, *(h.whole for h in goal.hypotheses)]
    sizes = [variable for variable in goal.variables if _is_size(variable, roots)]
    usual, free = (_method(goal, sizes, free=free) for free in (False, True))
    return Plan(goal, sizes + [FREE] * (_constraints(free) != _constraints(usual)), usual, free)
