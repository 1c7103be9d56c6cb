"""Split a statement into goals: variables, hypotheses, and one relation that should follow."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from harness.hunt import notions
from harness.hunt.notions.clauses import COMPARISONS
from harness.hunt.notions.notion import NOTIONS, obstacle
from harness.hunt.statements.problem import Hypothesis, Problem, can_sample, reduced
from harness.lean.tree import Node, Tree, is_finite, numeral, substitute, variable


@dataclass(frozen=True)
class Binder:
    """One binder of the Lean statement.

    `kind` is `field` (the type of numbers), `type`, `instance`, `value` or `hypothesis`; or it is
    `witness`, for the `x` of a conclusion `¬∃ x, …`. `pattern` is a variable's node or, for a
    structure, `{"constructor": name, "fields": [pattern, …]}`, with `None` for a proof. There
    `"family"` says whether it is a function to such structures, `"indices"` counts its arguments if
    there are several, and `"argument"` names the finite object that a `@[hunt_model]` takes.
    `"names"` lists the fields if some are implicit. Instances and hypotheses have no pattern.
    """

    name: str
    kind: str
    type: str
    pattern: Any = None
    #: For a type that may be infinite: a notion that is used on it, and is tame on finite types.
    tamed: str | None = None


@dataclass(frozen=True)
class Projection:
    """The step from a conjunction or structure to its field `name`, the `index`-th of `count`."""

    name: str
    index: int
    count: int


@dataclass(frozen=True)
class Goal:
    """One conjunct of the conclusion. `path` leads to it from the statement.

    An inequality is held with its smaller side first; it is `reversed` if it was written with `≥`
    or `>`. The variables include the `x` of each hypothesis `∃ x, …` over an infinite type.
    """

    path: tuple[Binder | Projection, ...] = ()
    variables: tuple[Node, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    conclusion: Node = field(default_factory=lambda: Node("True"))
    text: str = ""
    reversed: bool = False

    @property
    def relation(self) -> str:
        """`≤`, `<` or `=` between numbers or tables, and otherwise the empty string."""
        if self.conclusion.op in COMPARISONS:
            return "<" if self.conclusion.op == "lt" else "≤"
        return "=" if self.conclusion.op == "Eq" and self.conclusion.data else ""

    @property
    def is_inequality(self) -> bool:
        """Whether it has a ratio of its smaller side to its larger."""
        return self.relation in ("≤", "<")

    @cached_property
    def problem(self) -> Problem:
        """The goal with its definitions put in."""
        return reduced(self.variables, self.hypotheses, self.conclusion)

    def scaled(self, scale: Node) -> "Goal":
        """The goal with the side that is written on the right multiplied by `scale`."""
        children, side = (
            list(self.conclusion.children),
            0 if self.reversed and self.is_inequality else 1,
        )
        children[side] = Node("scale", scale, children[side])
        data = "real" if self.relation == "=" else None
        return replace(self, conclusion=Node(self.conclusion.op, *children, data=data))

    def assuming(self, name: str, text: str, node: Node) -> "Goal":
        """The goal with one more hypothesis."""
        goal = self
        for h in Hypothesis.all_of(name, text, node):
            if h.whole.op == "exists" and not is_finite(h.whole.children[0].type):
                x, body = _opened(h.whole)
                goal = replace(goal, variables=(*goal.variables, x)).assuming(h.name, text, body)
            else:
                goal = replace(goal, hypotheses=(*goal.hypotheses, h))
        return goal

    def obstacle(self) -> str | None:
        """Why the goal cannot be evaluated, if it cannot."""
        if self.conclusion.op == "failure":
            return str(self.conclusion.data)
        problem = self.problem
        places = [(f"the hypothesis {h.name}", h.whole) for h in problem.hypotheses]
        places += [(f"the hypothesis {d.name}", d.value) for d in problem.definitions.values()]
        for place, root in [("the conclusion", problem.conclusion), *places]:
            if reason := root.derived(obstacle):
                return f"{place} {reason}"
        for x in problem.variables:
            if not can_sample(x):
                return (
                    f"the variable {x.data} ranges over a type that cannot be sampled. Give it a "
                    "finite type, or define it by a hypothesis."
                )
        return None


def _opened(binder: Node) -> tuple[Node, Node]:
    """A new variable for a binder, and its body."""
    x, body = binder.children
    fresh = variable(x.data, x.type)
    return fresh, substitute(body, {x: fresh})


@dataclass(frozen=True)
class Statement:
    """A statement's goals.

    If it has the form `¬∀ …`, they are those of the claim that it `negates`. If it has the form
    `∃ C, ∀ …`, they mention the variable `constant`, which `at` gives a value.
    """

    name: str
    goals: tuple[Goal, ...]
    negates: bool = False
    constant: Node | None = None
    #: Where it stands in its file; whether it is the goal of a `sorry`; and that goal in Lean's
    #: syntax, if it is not the whole statement of the declaration `name`.
    line: int | None = None
    is_sorry: bool = False
    inner_goal: str | None = None
    #: The last line of the command in which that `sorry` stands.
    last_line: int | None = None

    @classmethod
    def of(cls, tree: Tree) -> "Statement":
        """Read an exported tree."""
        outline = _Outline(tree)
        root, outer = outline.unwrapped(tree["root"]), Goal()
        while outline.op(root) == "forall" and len(outline.children(root)) == 1:
            outer = replace(outer, path=(*outer.path, outline.binder(root)))
            root = outline.unwrapped(outline.children(root)[0])
        place = (
            tree.get("line"),
            "command" in tree,
            tree.get("goal"),
            tree.get("command", [None])[-1],
        )
        body = outline.children(root)[-1] if outline.children(root) else root
        if outline.op(root) == "Not" and outline.op(outline.unwrapped(body)) == "forall":
            return cls(tree["name"], tuple(outline.goals(body, outer)), True, None, *place)
        if outline.op(root) == "exists":
            constant, goals = (
                outline.made[outline.children(root)[0]],
                tuple(outline.goals(body, outer)),
            )
            if constant.type.op in ("real", "nat") and any(goal.variables for goal in goals):
                return cls(tree["name"], goals, False, constant, *place)
        return cls(tree["name"], tuple(outline.goals(tree["root"], Goal())), False, None, *place)

    def obstacle(self) -> str | None:
        """Why no goal can be evaluated, if none can."""
        goals = [goal for goal in self.goals if goal.variables or not self.constant]
        reasons = [goal.obstacle() for goal in goals]
        return next(iter(reasons), "it claims nothing") if all(reasons) else None

    def scaled(self, scale: Fraction | Node) -> "Statement":
        """Multiply the right side of each inequality or, if there is none, of each equation."""
        if scale == 1:
            return self
        factor = scale if isinstance(scale, Node) else numeral(scale)

        def is_wanted(goal: Goal) -> bool:
            if any(goal.is_inequality for goal in self.goals):
                return goal.is_inequality
            return goal.relation == "=" and goal.conclusion.data == "real"

        return replace(
            self, goals=tuple(g.scaled(factor) if is_wanted(g) else g for g in self.goals)
        )

    def at(self, value: Fraction) -> "Statement":
        """The statement with this value for its constant."""
        assert self.constant
        values = {self.constant: numeral(value)}

        def fixed(goal: Goal) -> Goal:
            hypotheses = (
                part
                for h in goal.hypotheses
                for part in Hypothesis.all_of(h.name, h.text, substitute(h.whole, values))
            )
            conclusion = substitute(goal.conclusion, values)
            return replace(goal, hypotheses=tuple(hypotheses), conclusion=conclusion)

        return replace(self, goals=tuple(map(fixed, self.goals)), constant=None)

    def droppable(self) -> dict[str, str]:
        """The text of each hypothesis by name, less those that are part of a variable's type."""
        goals = [goal for goal in self.goals if not goal.obstacle()]
        return {h.name: h.text for goal in goals for h in goal.hypotheses if h.text}

    def without(self, name: str) -> "Statement":
        """The statement with one hypothesis dropped."""
        goals = (
            replace(goal, hypotheses=tuple(h for h in goal.hypotheses if h.name != name))
            for goal in self.goals
        )
        return replace(self, goals=tuple(goals))


class _Outline:
    """The binders and conjuncts of a tree as Lean wrote them, which a certificate follows too."""

    def __init__(self, tree: Tree) -> None:
        self.nodes, self.made = tree["nodes"], notions.read(tree)

    def op(self, i: int) -> str:
        return str(self.nodes[i][0])

    def children(self, i: int) -> list[int]:
        return list(self.nodes[i][1])

    def data(self, i: int) -> Any:
        return self.nodes[i][2]

    def unwrapped(self, i: int) -> int:
        return self.unwrapped(self.children(i)[0]) if self.op(i) == "text" else i

    def binder(self, i: int) -> Binder:
        def resolve(pattern: Any) -> Any:
            if isinstance(pattern, dict):
                return {**pattern, "fields": [resolve(part) for part in pattern["fields"]]}
            return None if pattern is None else self.made[pattern]

        data = self.data(i)
        pattern = resolve(data["pattern"])
        return Binder(data["name"], data["kind"], data["type"], pattern, data.get("tamed"))

    def goals(self, i: int, goal: Goal) -> Iterator[Goal]:
        """The goals of the node `i`, each continuing `goal`."""
        op, children = self.op(i), self.children(i)
        if op == "text":
            # The outermost printed form that is still a single relation is the one that was typed.
            printed = self.data(i)
            goal = replace(
                goal,
                reversed=goal.reversed
                or (printed["reversed"] and goal.text in ("", printed["text"])),
            )
            yield from self.goals(children[0], replace(goal, text=goal.text or printed["text"]))
        elif (
            op in NOTIONS
            and NOTIONS[op].with_definition
            and self.made[i].op == "and"
            and op != "given"
        ):
            yield from self.goals(children[-1], goal)
        elif op in ("and", "directions"):
            names = ["mp", "mpr"] if op == "directions" else self.data(i)
            for index, (name, child) in enumerate(zip(names, children, strict=False)):
                path = (*goal.path, Projection(name, index, len(names)))
                yield from self.goals(child, replace(goal, path=path, text="", reversed=False))
        elif op == "field":
            yield from self.goals(
                children[1], goal.assuming(self.data(i), "", self.made[children[0]])
            )
        elif op in ("forall", "implies"):
            binder, bound = self.binder(i), [self.made[child] for child in children[:-1]]
            if op == "implies":
                goal = goal.assuming(binder.name or f"({binder.type})", binder.type, bound.pop())
            goal = replace(goal, path=(*goal.path, binder), variables=(*goal.variables, *bound))
            yield from self.goals(children[-1], replace(goal, text="") if binder.type else goal)
        else:
            yield _concluding(goal, self.made[i])


def _concluding(goal: Goal, conclusion: Node) -> Goal:
    """`¬∃ x, p` over an infinite type is hunted as `∀ x, ¬p`."""
    claim = conclusion.children[0] if conclusion.op == "Not" else conclusion
    if claim is conclusion or claim.op != "exists" or is_finite(claim.children[0].type):
        return replace(goal, conclusion=conclusion)
    x, body = _opened(claim)
    path, variables = (*goal.path, Binder(x.data, "witness", "", x)), (*goal.variables, x)
    return _concluding(replace(goal, path=path, variables=variables), Node("Not", body))
