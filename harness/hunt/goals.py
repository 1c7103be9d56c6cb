"""Split a statement into goals: variables, hypotheses, and one relation that should follow."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from harness.hunt import obstacles
from harness.hunt.vocabulary import COMPARISONS, PREDICATES, RULES
from harness.lean.tree import Node, Tree, bare, nodes, numeral


@dataclass(frozen=True)
class Binder:
    """One binder of the Lean statement.

    `kind` is `field` (the type of numbers), `type`, `instance`, `value` or `hypothesis`. `pattern`
    is a variable's node or, for a structure, `{"constructor": name, "fields": [pattern, …]}`, with
    `None` for a proof. There `"family"` says whether it is a function to such structures, and
    `"argument"` names the finite object that stands for a measure, kernel or learner. Only types
    and values have a pattern.
    """

    name: str
    kind: str
    type: str
    pattern: Any = None


@dataclass(frozen=True)
class Projection:
    """The step from a conjunction or structure to its field `name`, the `index`-th of `count`."""

    name: str
    index: int
    count: int


@dataclass(frozen=True)
class Hypothesis:
    """`∀ prefix, guards → atom`, one part of the hypothesis or structure field `name`."""

    name: str
    text: str
    atom: Node
    prefix: tuple[Node, ...]
    guarded: bool
    whole: Node


@dataclass(frozen=True)
class Goal:
    """One conjunct of the conclusion. `path` leads to it from the statement."""

    path: tuple[Binder | Projection, ...] = ()
    variables: tuple[Node, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    conclusion: Node = field(default_factory=lambda: Node("True"))
    text: str = ""

    @property
    def relation(self) -> str:
        """`≤`, `<` or `=` between numbers or tables, and otherwise the empty string."""
        if self.conclusion.op in COMPARISONS:
            return "<" if COMPARISONS[self.conclusion.op] else "≤"
        return "=" if (self.conclusion.op, self.conclusion.data) == ("Eq", "real") else ""

    @property
    def is_inequality(self) -> bool:
        """Whether it has a ratio of left side to right side."""
        return self.relation in ("≤", "<")

    def scaled(self, scale: Fraction) -> "Goal":
        """The goal with its right side multiplied by `scale`."""
        left, right = self.conclusion.children
        right = Node("HSMul.hSMul", numeral(scale), right)
        conclusion = Node(self.conclusion.op, left, right, data=self.conclusion.data)
        return replace(self, conclusion=conclusion)

    def premises(self) -> Iterator[Hypothesis]:
        """What the closed forms of its series need. Elsewhere the goal cannot be evaluated."""
        roots = Node("and", self.conclusion, *(h.whole for h in self.hypotheses))
        for node in roots.walk():
            for premise in node.children[1:] if node.op == "given" else ():
                bound = [v for v in premise.walk() if v in premise.free and v not in self.variables]
                yield from hypotheses("", "", Node("forall", *bound, premise))

    def obstacle(self) -> str | None:
        """Why the goal cannot be evaluated, if it cannot."""
        if self.conclusion.op == "unknown" and self.conclusion.data["kind"] == "failure":
            return str(self.conclusion.data["what"])
        places = [(f"the hypothesis {h.name}", h.whole) for h in self.hypotheses]
        for place, root in [("the conclusion", self.conclusion), *places]:
            if reason := obstacles.construct(root, set()):
                return f"{place} {reason}"
        for variable in self.variables:
            if not obstacles.can_sample(variable):
                return f"the variable {variable.data} ranges over a type that cannot be sampled"
        plain = (h.atom for h in self.hypotheses if not h.guarded)
        return next(filter(None, (obstacles.long_sample(h, self.conclusion) for h in plain)), None)


def hypotheses(
    name: str, text: str, node: Node, around: tuple[Node, ...] = ()
) -> Iterator[Hypothesis]:
    """The parts of a hypothesis. `around` are the quantifiers and guards that enclose it."""
    node = bare(node)
    if node.op == "and":
        for label, part in zip(node.data, node.children, strict=True):
            yield from hypotheses(f"{name}.{label}", text, part, around)
    elif node.op in PREDICATES:
        for part in PREDICATES[node.op](*node.children[:-1]):
            yield from hypotheses(name, text, part, around)
    elif node.op == "given":
        for part in node.children:
            yield from hypotheses(name, text, part, around)
    elif node.op in ("forall", "implies"):
        yield from hypotheses(name, text, node.children[-1], (*around, node))
    else:
        whole = node
        for outer in reversed(around):
            whole = Node(outer.op, *outer.children[:-1], whole, data=outer.data)
        prefix = tuple(variable for outer in around for variable in outer.bound)
        guarded = any(outer.op == "implies" for outer in around)
        yield Hypothesis(name, text, node, prefix, guarded, whole)


@dataclass(frozen=True)
class Statement:
    """A statement's goals. If it has the form `¬∀ …`, they are those of the claim it `negates`."""

    name: str
    goals: tuple[Goal, ...]
    negates: bool = False

    @classmethod
    def of(cls, tree: Tree) -> "Statement":
        """Read an exported tree."""
        made = nodes(tree, {name: rule for name, (_, rule) in RULES.items()})
        root, outer = made[tree["root"]], Goal()
        inner = bare(root)
        while inner.op == "forall" and not inner.bound:
            outer = replace(outer, path=(*outer.path, _binder(inner.data, made)))
            inner = bare(inner.children[0])
        if inner.op == "Not" and bare(inner.children[0]).op == "forall":
            return cls(tree["name"], tuple(_goals(inner.children[0], outer, made)), negates=True)
        return cls(tree["name"], tuple(_goals(root, Goal(), made)))

    def obstacle(self) -> str | None:
        """Why no goal can be evaluated, if none can."""
        reasons = [goal.obstacle() for goal in self.goals]
        return next(iter(reasons), "it claims nothing") if all(reasons) else None

    def scaled(self, scale: Fraction) -> "Statement":
        """Multiply the right side of each inequality or, if there is none, of each equation."""
        if scale == 1:
            return self
        wanted = ("≤", "<") if any(goal.is_inequality for goal in self.goals) else ("=",)
        goals = (goal.scaled(scale) if goal.relation in wanted else goal for goal in self.goals)
        return replace(self, goals=tuple(goals))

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


def _binder(data: dict[str, Any], made: list[Node]) -> Binder:
    def resolve(pattern: Any) -> Any:
        if isinstance(pattern, dict):
            return {**pattern, "fields": [resolve(part) for part in pattern["fields"]]}
        return None if pattern is None else made[pattern]

    return Binder(data["name"], data["kind"], data["type"], resolve(data.get("pattern")))


def _goals(node: Node, goal: Goal, made: list[Node]) -> Iterator[Goal]:
    if node.op == "text":
        # The outermost printed form that is still a single relation is the one that was typed.
        text = goal.text or node.data
        yield from _goals(node.children[0], replace(goal, text=text), made)
    elif node.op in PREDICATES:
        yield from _goals(node.children[-1], goal, made)
    elif node.op == "and":
        for i, (name, part) in enumerate(zip(node.data, node.children, strict=True)):
            path = (*goal.path, Projection(name, i, len(node.children)))
            yield from _goals(part, replace(goal, path=path, text=""), made)
    elif node.op == "field":
        found = hypotheses(node.data, "", node.children[0])
        goal = replace(goal, hypotheses=(*goal.hypotheses, *found))
        yield from _goals(node.children[1], goal, made)
    elif node.op in ("forall", "implies"):
        binder, assumed = _binder(node.data, made), goal.hypotheses
        if node.op == "implies":
            name = binder.name or f"({binder.type})"
            assumed += tuple(hypotheses(name, binder.type, node.children[0]))
        text = "" if binder.type else goal.text
        goal = Goal((*goal.path, binder), goal.variables + node.bound, assumed, text=text)
        yield from _goals(node.children[-1], goal, made)
    else:
        yield replace(goal, conclusion=node)
