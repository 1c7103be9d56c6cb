"""Connectives, conditionals, and the terms that a rule rewrote or that could not be exported."""

import numpy as np

from harness.hunt.notions import numbers, values
from harness.hunt.notions.notion import define, obstacle, on_entries
from harness.hunt.notions.numbers import TRUTH, UNKNOWN
from harness.hunt.notions.scope import BatchTooLarge, Scope
from harness.hunt.notions.values import Table, TooLarge, Value
from harness.lean.tree import Node, is_numeral, over

ADVICE = "Define it from what the hunt knows, or tag a lemma about it with @[hunt_rule]."


def truth(value: float) -> Table:
    """One truth value, for every model."""
    return Table(np.array([value], TRUTH))


def unknown(what: str) -> Node:
    """A node that cannot be evaluated, since the proposition around it does `what`."""
    return Node("unknown", data={"does": what})


def _and(scope: Scope, node: Node) -> Table:
    verdict = truth(1).data
    for part in node.children:
        verdict = np.minimum(verdict, scope.data(part))
        if not verdict.any():
            break
    return Table(verdict)


def _implies(scope: Scope, node: Node) -> Table:
    fails = 1 - scope.data(node.children[0])
    return Table(fails if (fails == 1).all() else np.maximum(fails, scope.data(node.children[1])))


def _field(node: Node) -> Node:
    """The hypothesis of a `field` speaks of the variables that its body binds."""
    (hypothesis, body), variables = node.children, []
    while body.op == "forall":
        variables.append(body.children[0])
        body = body.children[1]
    return over("forall", variables, Node("implies", hypothesis, body))


def _equal(scope: Scope, node: Node) -> Table:
    a, b, *_ = node.children
    rounding = 0 if node.data == "whole" else numbers.ROUNDING
    return Table(values.equal(scope.value(a), scope.value(b), rounding))


def _if(scope: Scope, node: Node) -> Value:
    condition, a, b = node.children
    verdict = scope.data(condition)
    if not scope.exact and (open_ := verdict == UNKNOWN).any():
        # Floats are only a guide, so one model without a value must not stop the whole batch.
        chosen = values.select(verdict * ~open_, scope.value(a), scope.value(b))
        is_index = isinstance(chosen, Table) and chosen.data.dtype.kind == "i"
        return (
            values.unless(open_, chosen) if isinstance(chosen, Table) and not is_index else chosen
        )
    if not verdict.any():
        return scope.value(b)
    if (verdict == 1).all():
        return scope.value(a)
    if scope.exact and (verdict == UNKNOWN).any():
        scope.evaluation.open_conditions += 1
    return values.select(verdict, scope.value(a), scope.value(b))


def _simpler_if(node: Node) -> Node:
    """Drop a branch that cannot be taken, and recognise `max`, `min` and `abs`."""
    condition, a, b = node.children
    if condition.op == "True" or b.op == "absurd" or a is b:
        return a
    if condition.op == "False" or a.op == "absurd":
        return b
    if condition.op == "le":
        if condition.children in ((a, b), (b, a)):
            return Node("min" if condition.children == (a, b) else "max", *condition.children)
        low, x = condition.children
        if is_numeral(low, 0) and a is x and b.op == "neg" and b.children == (x,):
            return Node("abs", x)
    return node


def otherwise(scope: Scope, node: Node, settled: Value, open_: np.ndarray, reason: str) -> Value:
    """`settled`, but where that is `open_` the value of the node's last child, if it has one."""
    definition = node.children[-1]
    if scope.matters(open_) and not definition.derived(obstacle):
        try:
            return values.select(open_.astype(TRUTH), scope.value(definition), settled)
        except BatchTooLarge:
            raise
        except TooLarge:
            pass
    return scope.void(open_, settled, reason)


def _given(scope: Scope, node: Node) -> Value:
    value, premises, _ = node.children
    reason = f"the hypotheses of {node.data} do not hold, and no other rule applies"
    return otherwise(scope, node, scope.value(value), scope.data(premises) != 1, reason)


def _unknown(node: Node) -> str:
    if "does" in node.data:
        return str(node.data["does"])
    places = "".join(f", in {name}" for name in node.data["inside"][::-1][:2])
    return f"uses {node.data['what']}{places}. {ADVICE}"


define("True", lean={"True": 0}, value=lambda: truth(1), examples=["test True"])
define("False", lean={"False": 0}, value=lambda: truth(0), examples=["test False"])
define("Not", value=on_entries(lambda p: 1 - p), examples=["test (¬v 0 < v 0)"])
define(
    "and",
    form=_and,
    rewrite=lambda node: next((part for part in node.children if part.op == "False"), node),
    examples=["test (v 0 ≤ v 0 ∧ v 1 < 0) + 2 * test (True ∧ v 0 < 0)"],
)
define("or", lean={"Or": 2}, value=on_entries(np.maximum), examples=["test (False ∨ v 0 < 0)"])
define("implies", form=_implies, examples=["test (v 0 < 0 → False) + 2 * test (False → False)"])
define("Iff", value=on_entries(numbers.eq), examples=["test (True ↔ v 0 = v 1)"])
define("Eq", form=_equal, examples=["test (v = v) + 2 * test (A 0 = v)"])
define(
    "ite",
    form=_if,
    rewrite=_simpler_if,
    examples=["∑ p : Fin 2 × Bool, if p.2 then v p.1 else 1", "|v 0| + max (v 0) 1 - min (v 0) 1"],
)
define("field", rewrite=_field)
define("directions", rewrite=lambda node: node.children[-1])
define("text", rewrite=lambda node: node.children[0])
define("rewritten", rewrite=lambda node: node.children[0])
define("given", form=_given, with_definition=True, examples=["∑' n : Nat, v 1 ^ n"])
define("unknown", obstacle=_unknown)
define("absurd", obstacle=lambda _: "takes a value from a contradiction")
define("failure", obstacle=lambda node: f"could not be read: {node.data}")
