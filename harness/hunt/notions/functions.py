"""Functions, structures, inductive values and lists."""

import numpy as np

from harness.hunt.notions import numbers, values
from harness.hunt.notions.notion import Linearity, define
from harness.hunt.notions.numbers import TRUTH
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Closure, Table, TooLarge, Value, Variant
from harness.lean.tree import Node, apply, is_finite, numeral, part, variable

#: The constructors of `List`.
NIL, CONS = 0, 1
#: The longest list that is built.
_LONGEST_LIST = 400


def _apply(scope: Scope, node: Node) -> Value:
    f, x = node.children
    # There is no table on `Fin n` when `n` varies, but there is its entry.
    domain = f.children[0].type if f.op == "table" else None
    if domain and domain.op == "fin" and scope.data(domain.children[0]).size > 1:
        return scope.bind(f.children[0], scope.value(x)).value(f.children[1])
    return values.apply(scope.value(f), scope.value(x))


def _closure(scope: Scope, node: Node) -> Closure:
    x, body = node.children
    return Closure(lambda argument: scope.bind(x, argument).value(body), scope.lead(node))


def _whole_tables(node: Node) -> Node:
    """`fun i => f i + g i` is `f + g`, which takes one array operation; so for `-` and `c * _`."""
    i, body = node.children
    if i.type.op == "fun":  # On such a domain `f` and `g` may be closures.
        return node

    def table_of(entry: Node) -> Node | None:
        is_entry = entry.op == "app" and entry.children[1] is i
        return entry.children[0] if is_entry and i not in entry.children[0].free else None

    tables = [table_of(child) for child in body.children]
    if body.op in ("add", "sub", "neg") and all(tables):
        return Node(body.op, *filter(None, tables))
    if body.op in ("mul", "scale") and i not in body.children[0].free and tables[1]:
        return Node("scale", body.children[0], tables[1])
    return node


def domain(f: Node) -> Node | None:
    """The type of a function's argument, if it is finite and can be read from the node."""
    if f.op == "vector":
        return Node("fin", numeral(len(f.children)))
    if f.op in ("add", "sub", "neg", "scale"):
        return domain(f.children[-1])
    holder = f.children[0] if f.op in ("var", "table", "lambda") else None
    found = holder.children[0] if holder and holder.op in ("fun", "var") else None
    return found if found and is_finite(found) else None


def _prepend(node: Node) -> Node:
    """`vecCons a v`, which is a literal if `v` is one."""
    n, first, rest = node.children
    if rest.op == "vector":
        return Node("vector", first, *rest.children)
    i = variable("i", Node("fin", Node("add", n, numeral(1))))
    place = Node("position", n, i)
    later = apply(rest, Node("index", n, Node("monus", place, numeral(1))))
    return Node("table", i, Node("ite", Node("Eq", place, numeral(0), data="whole"), first, later))


def _scale(c: Table, f: Value) -> Table:
    table = values.as_table(f)
    return Table(c.padded(len(table.domains)) * table.data, table.domains)


def _part(scope: Scope, node: Node) -> Value:
    return values.as_fields(scope.value(node.children[0]))[node.data]


def _variant(scope: Scope, node: Node) -> Variant:
    value = scope.value(node.children[0])
    assert isinstance(value, Variant)
    return value


def construct(tag: int, *fields: Value) -> Variant:
    """The value that one constructor makes, for every model."""
    return Variant(Table(np.array([tag])), {tag: list(fields)})


def _is(scope: Scope, node: Node) -> Table:
    value = _variant(scope, node)
    return Table(((value.tag.data == node.data) & (node.data in value.fields)).astype(TRUTH))


def _argument(scope: Scope, node: Node) -> Value:
    constructor, i = node.data
    if (fields := _variant(scope, node).fields.get(constructor)) is None:
        raise TooLarge
    return fields[i]


def _range(scope: Scope, node: Node) -> Value:
    lengths = numbers.whole(scope.data(node.children[0]))
    if lengths.max(initial=0) > _LONGEST_LIST:
        raise TooLarge
    rest: Value = construct(NIL)
    for k in reversed(range(lengths.max(initial=0))):
        tag = Table(np.where(k < lengths, CONS, NIL))
        rest = Variant(tag, {NIL: [], CONS: [scope.number(k), rest]})
    return rest


def _of_function(n: Table, f: Value) -> Value:
    if (length := values.count(n.data)) > _LONGEST_LIST:
        raise TooLarge
    rest = construct(NIL)
    for i in reversed(range(length)):
        rest = construct(CONS, values.apply(f, Table(np.array([i]))), rest)
    return rest


define("app", form=_apply, linearity=Linearity.FIRST)
define("lambda", form=_closure, linearity=Linearity.JOINT)
define(
    "table",
    form=lambda scope, node: values.abstract(*scope.across(node)),
    rewrite=_whole_tables,
    linearity=Linearity.JOINT,
)
define(
    "scale",
    value=_scale,
    linearity=Linearity.EACH,
    examples=["(v 0 • A - A) 1 ⬝ᵥ v"],
)
define("vector", value=values.vector, linearity=Linearity.JOINT)
define(
    "Formal.vecEmpty",
    lean={"Formal.vecEmpty": 0},
    rewrite=lambda _: Node("vector"),
    examples=["∫ _, (2 : ℝ) ∂dirac (![] : Fin 0 → ℝ)"],
)
define(
    "Formal.vecCons",
    lean={"Formal.vecCons": 2},
    rewrite=_prepend,
    examples=["‖vecCons 7 (A *ᵥ v)‖₁"],
)
define("tuple", value=lambda *fields: list(fields), linearity=Linearity.JOINT)
define(
    "part",
    form=_part,
    rewrite=lambda node: part(node.children[0], node.data),
    linearity=Linearity.JOINT,
)
define("construct", form=lambda scope, n: construct(n.data, *[scope.value(x) for x in n.children]))
define("is", form=_is, examples=["([v 0, v 1, 3].filter (0 < ·)).sum"])
define("argument", form=_argument, examples=["([v 0, v 1].find? (0 < ·)).getD 7"])
define(
    "range", lean={"List.range": 1}, form=_range, examples=["((List.range 5).reverse.head! : Nat)"]
)
define("List.ofFn", lean={"List.ofFn": 1}, value=_of_function, examples=["(List.ofFn v).sum"])
