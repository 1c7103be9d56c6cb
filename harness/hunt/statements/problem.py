"""A goal in the form in which it is searched: hypotheses that define a variable are put in.

`∀ i, x i = e` replaces `x` by its value, which may be irrational, or a function on the reals. A
recurrence replaces a sequence by the one that it generates, for ever, from sampled first terms.
`‖x‖ = c` replaces `x` by its multiple of that size. Each such hypothesis then holds by
construction.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from harness.hunt.notions.clauses import COMPARISONS, Clause, clauses
from harness.hunt.notions.orders import look_back
from harness.hunt.notions.polynomials import has_irrationals, homogeneity
from harness.hunt.statements.choices import choices
from harness.lean.tree import (
    Node,
    apply,
    is_finite,
    is_numeral,
    is_real_table,
    numeral,
    part,
    signature,
    spine,
    substitute,
    variable,
)


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """One clause of the hypothesis or structure field `name`, which Lean prints as `text`."""

    name: str
    text: str
    clause: Clause
    whole: Node

    @classmethod
    def all_of(cls, name: str, text: str, node: Node) -> Iterator["Hypothesis"]:
        """The clauses of a proposition."""
        return (cls(name + c.label, text, c, c.whole) for c in clauses(node))


class Definition(NamedTuple):
    """The value that the hypothesis `name` gives a variable."""

    value: Node
    name: str


@dataclass(frozen=True)
class Problem:
    """What is left of a goal. A variable that a recurrence or a size defines is still sampled, and
    stands for the first terms or the direction; `hints` are the bounds on it."""

    variables: tuple[Node, ...]
    hypotheses: tuple[Hypothesis, ...]
    conclusion: Node
    definitions: dict[Node, Definition]
    hints: tuple[Clause, ...] = ()

    def put_in(
        self,
        values: dict[Node, Definition],
        met: Sequence[Hypothesis],
        also: dict[Node, Node] | None = None,
    ) -> "Problem":
        """The problem with variables replaced by their values, and the hypotheses `met` dropped."""
        kept = [h for h in self.hypotheses if h not in met]
        roots = [
            self.conclusion,
            *(h.whole for h in kept),
            *(d.value for d in self.definitions.values()),
        ]
        replacements = {x: d.value for x, d in values.items()} | (also or {})
        conclusion, *new = substitute(Node("tuple", *roots), replacements).children
        hypotheses = [
            part
            for h, whole in zip(kept, new, strict=False)
            for part in ([h] if whole is h.whole else Hypothesis.all_of(h.name, h.text, whole))
        ]
        earlier = zip(self.definitions.items(), new[len(kept) :], strict=True)
        sampled = {x for x, d in values.items() if x in d.value.free}
        hints = [h.clause for h in kept if _bounds(h.clause, sampled)]
        return Problem(
            tuple(x for x in self.variables if x not in values or x in sampled),
            tuple(hypotheses),
            conclusion,
            values | {x: d._replace(value=value) for (x, d), value in earlier},
            (*self.hints, *hints),
        )


def _bounds(clause: Clause, variables: set[Node]) -> bool:
    sides = clause.atom.children if clause.atom.op in COMPARISONS else ()
    entries = (side.children[0] if side.op == "abs" else side for side in sides)
    return any(spine(entry)[0] in variables for entry in entries)


def can_sample(x: Node) -> bool:
    """Whether a variable's values are finite tables, or sequences of them."""

    def is_plain(type_: Node) -> bool:
        if type_.op in ("prod", "data"):
            return all(map(is_plain, type_.children))
        if type_.op == "fun":
            return is_finite(type_.children[0]) and is_plain(type_.children[1])
        return type_.op in ("real", "nat", "int", "fin", "prop", "type", "self")

    domains, entry = signature(x)
    return is_plain(entry) and all(domain.op == "nat" or is_finite(domain) for domain in domains)


def is_distribution(clause: Clause, x: Node) -> tuple[Node, ...]:
    """The last arguments of `x`, if the clause says that it sums to 1 over them."""
    if not clause.is_equation or clause.guards or not is_numeral(clause.atom.children[1], 1):
        return ()
    total, summed = clause.atom.children[0], list[Node]()
    while total.op == "sum":
        summed.append(total.children[0])
        total = total.children[1]
    head, indices = spine(total)
    fits = head is x and summed and indices[-len(summed) :] == tuple(summed)
    return tuple(summed) if fits and len(indices) == len(signature(x)[0]) else ()


def _function(x: Node, indices: Sequence[Node], body: Node, skipped: int = 0) -> Node:
    """`fun indices => body`, as a table wherever the variable `x` is one."""
    domains, entry = signature(x)
    is_flat = entry.op in ("real", "nat", "int") or is_finite(entry)
    for i, index in reversed(list(enumerate(indices, skipped))):
        is_table = is_flat and all(is_finite(d) and d.op != "fun" for d in domains[i:])
        body = Node("table" if is_table else "lambda", index, body)
    return body


def _explicit(problem: Problem) -> Problem | None:
    """The problem without one variable that a hypothesis gives outright."""
    roots = Node(
        "tuple", problem.conclusion, *problem.variables, *(h.whole for h in problem.hypotheses)
    )
    in_types = frozenset().union(*(node.free for node in roots.walk() if node.op == "fin"))
    for h in problem.hypotheses:
        prefix, guards, atom, _ = h.clause
        if atom.op not in ("Eq", "Iff"):
            continue
        for side, other in itertools.permutations(atom.children[:2]):
            x, indices = spine(side)
            if x not in problem.variables or x in other.free | in_types or x in problem.definitions:
                continue
            if (
                len(indices) != len(prefix)
                or set(indices) != set(prefix)
                or (guards and can_sample(x))
            ):
                continue
            if not any(is_distribution(g.clause, x) for g in problem.hypotheses):
                return problem.put_in({x: Definition(_function(x, indices, other), h.name)}, [h])
    return None


def _size_degree(size: Node, x: Node) -> Fraction | None:
    """1 if a term grows with the real vector `x` as a norm does, and 2 if as its square."""
    is_vector = is_real_table(x) and signature(x)[0] and has_irrationals(x)
    is_bent = any(node.op in ("abs", "sqrt", "pow", "dot") for node in size.walk(using=x))
    power = homogeneity(size, x) if is_vector and is_bent else None
    return power if power == 2 or (power == 1 and size.op != "dot") else None


def _normalised(problem: Problem) -> Problem | None:
    """The problem with one vector scaled to the size that a hypothesis gives it."""
    equations = [h for h in problem.hypotheses if h.clause.is_equation]
    for h, x in itertools.product(equations, problem.variables):
        size, wanted, *domains = h.clause.atom.children
        is_one_number = h.whole is h.clause.atom and not domains
        is_alone = [g for g in equations if x in g.whole.free] == [h]
        if not (is_one_number and is_alone) or x in wanted.free or x in problem.definitions:
            continue
        if power := _size_degree(size, x):
            factor = Node("div", wanted, size)
            value = Node("scale", Node("sqrt", factor) if power == 2 else factor, x)
            scaled = problem.put_in({x: Definition(value, h.name)}, [h])
            positive = Hypothesis.all_of(h.name, h.text, Node("lt", numeral(0), factor))
            return replace(scaled, hypotheses=(*scaled.hypotheses, *positive))
    return None


def _greedy(problem: Problem) -> Problem | None:
    """The problem with one choice made greedy, as a hypothesis asks."""
    for h in problem.hypotheses:
        for chosen, option, scores in choices(h.clause):
            x, indices = spine(chosen)
            is_whole = sorted(map(id, (*indices, option))) == sorted(map(id, h.clause.prefix))
            is_free = x in problem.variables and x not in {*problem.definitions, *scores.free}
            guards = Node("and", *h.clause.guards)
            if is_whole and is_free and guards.free.isdisjoint({x, option}):
                choice = Node("greedy", chosen, scores)
                choice = Node("ite", guards, choice, chosen) if h.clause.guards else choice
                value = _function(x, indices, choice)
                return problem.put_in({x: Definition(value, h.name)}, [h])
    return None


def _undirected(problem: Problem) -> Problem | None:
    """The problem with one relation, such as a graph's, made symmetric as a hypothesis asks, and
    given the diagonal that another may ask for. A matrix of reals is left to its equations."""
    equations = [
        h for h in problem.hypotheses if h.clause.atom.op in ("Eq", "Iff") and not h.clause.guards
    ]
    for h in equations:
        (x, indices), mirrored = map(spine, h.clause.atom.children[:2])
        if x not in problem.variables or x in problem.definitions or len(indices) != 2:
            continue
        is_mirrored = mirrored == (x, indices[::-1]) and {*indices} == {*h.clause.prefix}
        if not is_mirrored or is_real_table(x) or any(i.type.op != "fin" for i in indices):
            continue
        (i, j), met = indices, [h]
        entry = Node("ite", Node("le", i, j, data="whole"), apply(x, i, j), apply(x, j, i))
        for g in equations:
            side, value = g.clause.atom.children[:2]
            if spine(side) == (x, g.clause.prefix * 2) and not value.free:
                entry, met = Node("ite", Node("Eq", i, j), value, entry), [*met, g]
                break
        return problem.put_in({x: Definition(_function(x, indices, entry), h.name)}, met)
    return None


class _Step(NamedTuple):
    """`∀ n indices, guards → u (n + order) indices = value`; `limit` is `min` for `≤`, `max` for
    `≥`, and `greedy` if `value` is a table of scores."""

    hypothesis: Hypothesis
    u: Node
    n: Node
    order: int
    indices: tuple[Node, ...]
    value: Node
    limit: str | None

    @property
    def given(self) -> int:
        """How many first terms are sampled."""
        return max(self.order, 1)

    @property
    def uses(self) -> Node:
        return Node("tuple", self.value, *self.hypothesis.clause.guards)

    def lags(self, v: Node) -> set[int] | None:
        """How far back each use of the sequence `v` looks, if each is of a term that is known."""
        earlier = {
            node.children[0].children[0]
            for node in self.uses.walk()
            if node.op == "overRange"
            and (back := look_back(node.children[1], self.n)) is not None
            and back >= -self.order
        }
        lags = set()
        for node in self.uses.walk(using=v):
            if v not in node.children:
                continue
            index = node.children[-1]
            if node.op != "app" or index is v:
                return None
            if index in earlier or (index.op == "num" and int(index.data) < self.given):
                lags.add(1)
            elif (back := look_back(index, self.n)) is not None and back + self.order >= 0:
                lags.add(back + self.order)
            else:
                return None
        return lags


def _readings(clause: Clause) -> Iterator[tuple[Node, Node, str | None, tuple[Node, ...]]]:
    """The ways in which a clause may give a term: the term, the `value` and `limit` of a `_Step`,
    and the variables of the prefix that the term has to use."""
    sides = itertools.permutations(clause.atom.children[:2])
    limits = {"Eq": (None, None), "le": ("min", "max")}.get(clause.atom.op, ())
    for (term, value), limit in zip(sides, limits, strict=False):
        yield term, value, limit, clause.prefix
    for chosen, option, scores in choices(clause):
        yield chosen, scores, "greedy", tuple(x for x in clause.prefix if x is not option)


def _as_step(
    h: Hypothesis, term: Node, value: Node, limit: str | None, prefix: tuple[Node, ...]
) -> _Step | None:
    """The step of a reading, if its `term` is one of a sequence and its `value` has only earlier
    ones."""
    u, arguments = spine(term)
    if not arguments or not can_sample(u) or signature(u)[0][0].op != "nat":
        return None
    for n in prefix:
        back, indices = look_back(arguments[0], n), arguments[1:]
        is_whole = len(indices) == len(prefix) - 1 and {n, *indices} == set(prefix)
        if back is not None and back <= 0 and is_whole and (back or u in value.free):
            step = _Step(h, u, n, -back, indices, value, limit)
            if (lags := step.lags(u)) is not None and 0 not in lags:
                return step
    return None


def _steps(problem: Problem) -> list[_Step]:
    """One step for each sequence that has any. An equation is preferred to an inequality."""
    undefined = set(problem.variables) - problem.definitions.keys()
    steps: dict[Node, _Step] = {}
    for h in sorted(problem.hypotheses, key=lambda h: h.clause.atom.op != "Eq"):
        for term, value, limit, prefix in _readings(h.clause):
            if spine(term)[0] in undefined and (step := _as_step(h, term, value, limit, prefix)):
                steps.setdefault(step.u, step)
    return list(steps.values())


def _term(step: _Step, m: Node, known: dict[Node, Node]) -> Node:
    """The term `m` of a sequence, with the sequences and terms that it uses replaced by `known`."""
    n = Node("monus", m, numeral(step.order))
    value, *guards = substitute(step.uses, known | {step.n: n}).children
    sampled = apply(step.u, m, *step.indices)
    if step.limit:
        value = Node(step.limit, sampled, value)
    if guards:
        value = Node("ite", Node("and", *guards), value, sampled)
    term = Node("ite", Node("lt", m, numeral(step.given), data="whole"), sampled, value)
    return _function(step.u, step.indices, term, skipped=1)


def _generated(steps: list[_Step]) -> dict[Node, Node] | None:
    """The sequences that some recurrences generate together, unless they run in a circle."""
    lags = {(a.u, b.u): a.lags(b.u) for a in steps for b in steps}
    if None in lags.values():
        return None
    at_once = {a.u: [b.u for b in steps if 0 in (lags[a.u, b.u] or ())] for a in steps}
    try:
        order = list(TopologicalSorter(at_once).static_order())
    except CycleError:
        return None
    itself, m, k = (
        variable("self", Node("other")),
        variable("n", Node("nat")),
        variable("k", Node("nat")),
    )
    single, by_sequence = len(steps) == 1, {step.u: step for step in steps}

    def component(function: Node, i: int) -> Node:
        return function if single else Node("lambda", k, part(Node("app", function, k), i))

    terms: dict[Node, Node] = {}
    for u in order:
        step, known = by_sequence[u], {v: component(itself, i) for i, v in enumerate(order)}
        for node in step.uses.walk():
            is_use = node.op == "app" and node.children[0] in terms
            if is_use and look_back(node.children[1], step.n) == -step.order:
                known[node] = terms[node.children[0]]
        terms[u] = _term(step, m, known)
    body = terms[order[0]] if single else Node("tuple", *terms.values())
    shape = {"name": order[0].data, "arity": 1, "decreasing": 0}
    function = Node("recursion", itself, Node("lambda", m, body), data=shape)
    return {u: component(function, i) for i, u in enumerate(order)}


def _first_terms(problem: Problem, steps: list[_Step]) -> Iterator[Node]:
    """The uses, such as `u 0`, that hypotheses make of terms that are sampled."""
    given = {step.u: step.given for step in steps}
    for h in problem.hypotheses:
        for node in h.whole.walk():
            if node.op == "app" and node.children[0] in given:
                u, index = node.children
                if index.op == "num" and int(index.data) < given[u]:
                    yield node


def _at_zero(step: _Step) -> Iterator[Hypothesis]:
    """What a step `u n = …` says of the sampled term `u 0`."""
    h = step.hypothesis
    others = tuple(x for x in h.clause.prefix if x is not step.n)
    claim = substitute(h.clause._replace(prefix=others).whole, {step.n: numeral(0)})
    return Hypothesis.all_of(h.name, h.text, claim)


def _recurrent(problem: Problem) -> Problem | None:
    """The problem with one sequence, or several that use each other, generated by recurrences."""
    steps = _steps(problem)
    alone = ([a] for a in steps if not any(b.u in a.uses.free for b in steps if b is not a))
    for group in itertools.chain(alone, [steps] if steps else []):
        if sequences := _generated(group):
            values = {s.u: Definition(sequences[s.u], s.hypothesis.name) for s in group}
            starts = [start for step in group if not step.order for start in _at_zero(step)]
            unchanged = {term: term for term in _first_terms(problem, group)}
            extended = replace(problem, hypotheses=(*problem.hypotheses, *starts))
            return extended.put_in(values, [step.hypothesis for step in group], unchanged)
    return None


def reduced(
    variables: Sequence[Node], hypotheses: Sequence[Hypothesis], conclusion: Node
) -> Problem:
    """The problem of a goal, with every definition put in."""
    problem = Problem(tuple(variables), tuple(hypotheses), conclusion, {})
    while (
        simpler := _explicit(problem)
        or _recurrent(problem)
        or _greedy(problem)
        or _normalised(problem)
        or _undirected(problem)
    ):
        problem = simpler
    return problem
