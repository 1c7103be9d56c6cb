"""Series and limits whose terms follow a linear recurrence with constant coefficients.

Powers of a number or a matrix, iterates of an affine map and polynomials in `n` do, and so do their
sums and products. The form of a term bounds the order of its recurrence, and twice that many terms
then determine it. The series converges just when the least recurrence has all its roots inside the
unit circle; otherwise its sum is 0, as in Lean.
"""

import math
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq

from harness.arithmetic import Array, expand
from harness.hunt.notions import numbers, values
from harness.hunt.notions.notion import NOTIONS, Linearity, define, obstacle
from harness.hunt.notions.numbers import TRUTH, UNKNOWN
from harness.hunt.notions.polynomials import degree
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.sums import at_points, binder
from harness.hunt.notions.values import Table, TooLarge, Value
from harness.lean.tree import Node, bare, is_finite, signature, spine, substitute, variable

#: The highest order of a recurrence that is looked for.
_ORDER = 40
#: In floats, a root this near the unit circle is on it, or else too near to tell.
_ON_CIRCLE, _NEAR_CIRCLE = 1e-9, 1e-6
#: In floats, singular values below this share of the largest count as rounding.
_RANK = 1e-12

#: Products of basic sequences that span a term. The empty product is the constant sequence.
Basis = frozenset[tuple[Node, ...]]
_CONSTANT: Basis = frozenset([()])


def _products(a: Basis, b: Basis) -> Basis:
    return frozenset(tuple(sorted(x + y, key=id)) for x in a for y in b)


def _is_step_count(node: Node, n: Node) -> bool:
    """Whether a natural number is `a * n + b`."""
    return degree(node, frozenset([n])) == 1


def _is_affine_iteration(f: Node) -> bool:
    """Whether a recursion on `Nat` has a step that is affine in earlier terms, and the same at
    all."""
    if f.op != "recursion" or (f.data["arity"], f.data["decreasing"]) != (1, 0):
        return False
    itself, (k, body) = f.children[0], f.children[1].children
    while body.op == "table":
        body = body.children[1]
    if k.type.op != "nat" or body.op != "ite" or body.children[0].op not in ("Eq", "lt"):
        return False
    if not all(side is k or side.op == "num" for side in body.children[0].children):
        return False
    if body.children[0].op == "lt" and body.children[0].children[0] is not k:
        return False
    step, earlier = body.children[2], variable("earlier", Node("other"))
    calls = [call for call in step.walk(using=itself) if call.children[:1] == (itself,)]
    if not all(look_back(call.children[1], k) in range(1, _ORDER) for call in calls):
        return False
    plain = substitute(step, dict.fromkeys(calls, earlier)) if calls else step
    return k not in plain.free and degree(plain, frozenset([earlier])) <= 1


def look_back(index: Node, k: Node) -> int | None:
    """`c`, if an index is `k - c`."""
    if index is k:
        return 0
    if index.op not in ("monus", "add") or (c := bare(index.children[1])).op != "num":
        return None
    before = look_back(index.children[0], k)
    return None if before is None else before + int(c.data) * (1 if index.op == "monus" else -1)


def basis(root: Node, n: Node) -> Basis | None:
    """Sequences in `n` whose linear combinations hold a term, or `None` if its form shows none."""
    known: dict[Node, Basis | None] = {n: frozenset([(), (n,)])}

    def of(node: Node) -> Basis | None:
        if n not in node.free:
            return _CONSTANT
        if node not in known:
            known[node] = analyse(node)
        return known[node]

    def analyse(node: Node) -> Basis | None:
        first, last = node.children[0], node.children[-1]
        if n not in first.free and _is_step_count(last, n):
            is_sequence = first.op == "var" or first.derived(_is_affine_iteration)
            if node.op in ("pow", "matrixPower") or (node.op == "app" and is_sequence):
                return frozenset([(node,)])
        parts = [part for child in node.children if (part := of(child)) is not None]
        if node.op == "given" and n not in node.children[1].free and (value := of(first)):
            return (
                None
                if of(last) is None and not last.derived(obstacle)
                else value | (of(last) or value)
            )
        if len(parts) < len(node.children):
            return None
        linearity = NOTIONS[node.op].linearity if node.op in NOTIONS else None
        if node.op == "pow" and (power := bare(last)).op == "num" and int(power.data) < _ORDER:
            return reduce(_products, [parts[0]] * int(power.data), _CONSTANT)
        if linearity is Linearity.EACH:
            return reduce(_products, parts)
        if linearity is Linearity.FIRST and n not in last.free:
            return parts[0]
        if linearity is Linearity.JOINT or (node.op == "ite" and n not in first.free):
            return frozenset().union(
                *(p for c, p in zip(node.children, parts, strict=True) if c not in node.bound)
            )
        return None

    return of(root)


def _entries(value: Value) -> int:
    if isinstance(value, list):
        return sum(_entries(field) for field in value)
    return math.prod(space.size for space in values.as_table(value).domains)


def _dimension(scope: Scope, sequence: Node, term: Node) -> int:
    """The order of a basic sequence. Each value of a variable bound in the `term` gives another."""
    if sequence.op == "var":
        return 1
    source = sequence.children[0]
    inner = sorted(source.free - term.free, key=id)
    if not all(is_finite(x.type) for x in inner):
        raise TooLarge
    copies = math.prod(scope.space(x.type).size for x in inner)
    for x in inner:
        scope = scope.bind(x, values.element(scope.space(x.type), np.zeros(1, int), scope.exact))
    if sequence.op == "pow" or not copies:
        return copies
    if sequence.op == "matrixPower":
        return copies * scope.table(source).domains[0].size
    if source.op == "var":
        return scope.evaluation.terms
    (itself, function), start = source.children, values.apply(scope.value(source), scope.number(0))
    calls = [call for call in function.walk(using=itself) if call.children[:1] == (itself,)]
    depth = max([1, *(look_back(call.children[1], function.children[0]) or 1 for call in calls)])
    condition = next(x for x in function.walk() if x.op == "ite").children[0]
    given = 1 + max((int(x.data) for x in condition.children if x.op == "num"), default=0)
    return copies * (depth * _entries(start) + given)


def _own_basis(f: Node) -> Basis | None:
    return basis(f.children[1], f.children[0])


def order(scope: Scope, f: Node) -> int | None:
    """A bound on the order of the recurrence of a binder over `Nat`, if it has one."""
    if (products := f.derived(_own_basis)) is None:
        return None
    dimensions = {x: _dimension(scope, x, f) for product in products for x in product}
    total = sum(math.prod(dimensions[x] for x in product) for product in products)
    if total > _ORDER:
        raise TooLarge
    return max(total, 1)


def _least_recurrence(terms: list[Any]) -> list[Any]:
    """Coefficients `q` with `q[0] = 1` and `∑ q[i] * terms[n - i] = 0`, by Berlekamp and Massey."""
    q, before, length, shift, last = [fmpq(1)], [fmpq(1)], 0, 1, fmpq(1)
    for n in range(len(terms)):
        error = sum(c * terms[n - i] for i, c in enumerate(q[: n + 1]))
        if error == 0:
            shift += 1
            continue
        mended = q + [fmpq(0)] * (len(before) + shift - len(q))
        for i, c in enumerate(before):
            mended[i + shift] -= error / last * c
        if 2 * length <= n:
            length, before, last, shift = n + 1 - length, q, error, 0
        q, shift = mended, shift + 1
    return (q + [fmpq(0)] * length)[: length + 1]


def _is_stable(q: list[Any]) -> bool:
    """Whether every root of `∑ q[i] z^(m - i)` is inside the unit circle, by Schur and Cohn."""
    while len(q) > 1:
        if abs(reflection := q[-1] / q[0]) >= 1:
            return False
        q = [a - reflection * b for a, b in zip(q[:-1], q[:0:-1], strict=True)]
    return True


def _generating_value(q: Array, terms: Array) -> Array:
    """The sum of a series, as the value at 1 of its generating function. `q` is (…, m + 1)."""
    m = q.shape[-1] - 1
    heads = np.cumsum(q[..., :m], axis=-1)[..., ::-1]
    return numbers.divide(numbers.total(heads * terms[..., :m]), numbers.total(q))


def _exact_sum(terms: Array) -> tuple[float, Any]:
    if not numbers.is_rational(terms):
        return 0.5, numbers.NAN
    q = _least_recurrence(list(terms))
    if not _is_stable(q):
        return 0, fmpq(0)
    return 1, _generating_value(np.array([q], object), terms[None]).item()


def _float_sums(terms: Array, m: int) -> tuple[Array, Array]:
    """Prony's method. The recurrence of least norm adds only roots that are inside the circle."""
    known = np.isfinite(terms).all(axis=-1)
    terms = np.where(expand(known), terms, 0)
    windows = np.lib.stride_tricks.sliding_window_view(terms, m + 1, axis=-1)[..., ::-1]
    predictors = (np.linalg.pinv(windows[..., 1:], _RANK) @ windows[..., :1])[..., 0]
    companion = np.broadcast_to(np.eye(m, k=-1), (*predictors.shape, m)).copy()
    companion[..., 0, :] = predictors
    margin = 1 - np.abs(np.linalg.eigvals(companion)).max(axis=-1)
    converges = np.where(margin < _ON_CIRCLE, 0, np.where(margin > _NEAR_CIRCLE, 1, UNKNOWN))
    q = np.concatenate([np.ones_like(predictors[..., :1]), -predictors], axis=-1)
    return np.where(known, converges, UNKNOWN).astype(TRUTH), _generating_value(q, terms)


def _converged(scope: Scope, node: Node) -> Value:
    """Whether a series converges, and its sum. With `data`, the same for a sequence and its
    limit."""
    f = node.children[0]
    if (m := order(scope, f)) is None:
        raise TooLarge
    terms = np.moveaxis(at_points(scope, f, np.arange(2 * m + 2)), 0, -1)
    start = terms[..., 0] if node.data else scope.number(0).data
    if node.data:
        # A difference at the level of rounding would pass for a sequence of its own.
        steps = np.diff(terms, axis=-1)
        noise = not scope.exact and np.abs(steps) <= numbers.ROUNDING * np.abs(terms[..., 1:])
        terms = np.where(noise, 0.0, steps) if not scope.exact else steps
    if scope.exact:
        found = [_exact_sum(terms[index]) for index in np.ndindex(terms.shape[:-1])]
        verdicts = np.array([verdict for verdict, _ in found], TRUTH).reshape(terms.shape[:-1])
        sums = np.array([total for _, total in found], object).reshape(verdicts.shape)
    else:
        scope.evaluation.spend(terms.size * (m + 5) * 30)
        verdicts, sums = _float_sums(terms, m)
    value = Table(np.where(verdicts == 1, start + sums, scope.number(0).data))
    reason = "a series or limit has irrational terms"
    return [Table(verdicts), scope.void(verdicts == UNKNOWN, value, reason)]


def _obstacle(node: Node) -> str | None:
    if node.children[0].derived(_own_basis):
        return None
    return obstacle(node.children[0]) or (
        f"speaks of a {'limit' if node.data else 'series'} whose terms follow no linear recurrence "
        "that the hunt can see. Tag a lemma that gives its value with @[hunt_rule]."
    )


def free_sequences(root: Node) -> list[Node]:
    """The variables that are sequences and stand under a limit. Sampled ones always converge."""
    limits = [node for node in root.walk() if node.op == "converged"]
    found = (spine(node)[0] for limit in limits for node in limit.walk())
    return [x for x in found if x in root.free and any(d.op == "nat" for d in signature(x)[0])]


def _define(name: str, arity: int, is_limit: bool, *examples: str) -> None:
    """With one argument the constant is the value, or for `Summable` the verdict; with two,
    both."""

    def rewrite(node: Node) -> Node:
        both = Node("converged", binder("lambda", Node("nat"), node.children[0]), data=is_limit)
        converges, value = Node("part", both, data=0), Node("part", both, data=1)
        if arity == 2:
            return Node("and", converges, Node("Eq", value, node.children[1], data="real"))
        return converges if name == "Formal.Summable" else value

    define(name, lean={name: arity}, rewrite=rewrite, examples=examples)


define("converged", form=_converged, obstacle=_obstacle)
_define("Formal.tsum", 1, False)
_define("Formal.Summable", 1, False)
_define("Formal.HasSum", 2, False)
_define("Formal.lim", 1, True)
_define("Formal.Tendsto", 2, True)
for _name, _arity in (("Formal.Eventually", 1), ("Formal.TendstoInProbability", 3)):
    define(
        _name,
        lean={_name: _arity},
        obstacle=lambda node: f"speaks of a limit ({node.op}), which no finite model shows",
    )
