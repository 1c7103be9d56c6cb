"""Series and limits whose terms follow a linear recurrence with constant coefficients.

`orders` bounds the order of that recurrence, and twice that many terms then determine it. The
series converges just when the least recurrence has all its roots inside the unit circle; otherwise
its sum is 0, as in Lean.
"""

from typing import Any

import numpy as np
from flint import fmpq

from harness.arithmetic import Array
from harness.hunt.notions import numbers, orders
from harness.hunt.notions.notion import define, obstacle
from harness.hunt.notions.numbers import TRUTH, UNKNOWN
from harness.hunt.notions.scope import Scope, Unsettled
from harness.hunt.notions.sums import at_points, binder
from harness.hunt.notions.values import Table, TooLarge, Value
from harness.lean.tree import Node, signature

#: In floats, a root this near the unit circle is on it, or else too near to tell.
_ON_CIRCLE, _NEAR_CIRCLE = 1e-9, 1e-6
#: In floats, singular values below this share of the largest count as rounding.
_RANK = 1e-12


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
    terms = np.where(np.expand_dims(known, -1), terms, 0)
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
    if (m := orders.order(scope, f)) is None:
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
    reason = Unsettled("a series or limit has irrational terms")
    return [Table(verdicts), scope.void(verdicts == UNKNOWN, value, reason)]


def _obstacle(node: Node) -> str | None:
    if node.children[0].derived(orders.basis):
        return None
    return obstacle(node.children[0]) or (
        f"speaks of a {'limit' if node.data else 'series'} whose terms follow no linear recurrence "
        "that the hunt can see. Tag a lemma that gives its value with @[hunt_rule]."
    )


def free_sequences(root: Node) -> list[Node]:
    """The variables that are sequences and stand under a limit. Sampled ones always converge."""
    return [
        node.children[0]
        for limit in root.walk()
        if limit.op == "converged"
        for node in limit.children[0].children[1].walk(using=limit.children[0].children[0])
        if node.op == "app" and node.children[0] in root.free
        if signature(node.children[0])[0][0].op == "nat"
    ]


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
_define("Formal.tsum", 1, False, "∑' n : Nat, (2 : ℝ) ^ n", "∑' n : Nat, n * v 1 ^ n")
_define("Formal.Summable", 1, False, "test (Summable fun n => v 1 ^ n)")
_define("Formal.HasSum", 2, False, "test (HasSum (fun n => v 1 ^ n) (5 / 4))")
_define("Formal.lim", 1, True, "lim fun n => 3 + v 1 ^ n")
_define("Formal.Tendsto", 2, True, "test (Tendsto (fun n => v 1 ^ n) 0)")
for _name, _arity in (("Formal.Eventually", 1), ("Formal.TendstoInProbability", 3)):
    define(
        _name,
        lean={_name: _arity},
        obstacle=lambda node: f"speaks of a limit ({node.op}), which no finite model shows",
    )
