"""A hypothesis that says that a choice is greedy: `∀ a, f a ≤ f (σ s)`.

The choice keeps its sampled value where that is a best one, so that every rule for ties can occur,
and takes the first best value elsewhere.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from harness.hunt.notions import numbers, values
from harness.hunt.notions.clauses import Clause
from harness.hunt.notions.notion import define
from harness.hunt.notions.values import Table, Value
from harness.lean.tree import Node, spine, substitute


class Choice(NamedTuple):
    """The entry `chosen` of a variable maximises `scores`, a table over the variable `option`."""

    chosen: Node
    option: Node
    scores: Node


def _same(a: Node, b: Node, renamed: dict[Node, Node]) -> bool:
    """Whether two nodes differ only in the names of bound variables."""
    if renamed.get(a, a) is b:
        return True
    if a.op == "var" or (a.op, a.data, len(a.children)) != (b.op, b.data, len(b.children)):
        return False
    renamed = renamed | dict(zip(a.bound, b.bound, strict=True))
    return all(_same(x, y, renamed) for x, y in zip(a.children, b.children, strict=True))


def choices(clause: Clause) -> Iterator[Choice]:
    """The ways in which a clause says that some entry of a variable is a best, or a worst, one."""
    if clause.atom.op != "le":
        return
    for option in clause.prefix:
        if option.type.op != "fin" or any(option in guard.free for guard in clause.guards):
            continue
        for sign, (any_, best) in ((1, clause.atom.children), (-1, clause.atom.children[::-1])):
            if option not in any_.free or option in best.free:
                continue
            inside = set(any_.walk())
            for chosen in best.walk():
                is_entry = spine(chosen)[0].op == "var" and chosen.free <= best.free
                if (
                    is_entry
                    and chosen not in inside
                    and _same(substitute(any_, {option: chosen}), best, {})
                ):
                    score = any_ if sign > 0 else Node("neg", any_)
                    yield Choice(chosen, option, Node("table", option, score))


def _greedy(sampled: Table, scores: Table) -> Value:
    is_best = numbers.le(numbers.largest(scores.data, -1)[..., None], scores.data) == 1
    if scores.data.dtype == object and not is_best.any(axis=-1).all():
        raise numbers.Undecided
    kept = values.as_table(values.apply(Table(is_best, scores.domains), sampled)).data
    return Table(np.where(kept, sampled.data, is_best.argmax(axis=-1)))


define("greedy", value=_greedy)
