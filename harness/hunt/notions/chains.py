"""Finite tests for what speaks of all the powers of a chain, and the optimal value of an MDP."""

import math
from collections.abc import Iterator

import numpy as np

from harness import chain, mixing
from harness.arithmetic import Array, is_exact, vec_mul
from harness.hunt.notions import numbers, values
from harness.hunt.notions.logic import otherwise
from harness.hunt.notions.notion import define, on_arrays
from harness.hunt.notions.numbers import TRUTH, UNKNOWN, total
from harness.hunt.notions.scope import Scope, Unsettled
from harness.hunt.notions.values import Table, Value
from harness.lean.tree import Node, field, numeral
from harness.numerics import elimination, spectrum

#: The powers of `P` that are searched for a contraction, in floats and exactly.
_POWERS, _EXACT_POWERS = 6, 48
#: Keeps a float on the right side of a bound once it is read as a fraction.
_MARGIN = 1e-9
#: Sums of floats that should be equal may differ by this much.
_SLACK = 1e-10
#: The most rounds of policy iteration. It seldom needs ten.
_IMPROVEMENTS = 200
#: In floats, an action must win by this share of the largest value to replace the present one.
_LEAST_GAIN = 1e-14


def _all(verdicts: Array, axes: int) -> Array:
    return verdicts.min(axis=tuple(range(-axes, 0)), initial=1)


def _close(a: Array, b: Array) -> Array:
    """Whether two probabilities are equal."""
    return numbers.eq(a, b) if is_exact(a) else (np.abs(a - b) <= _SLACK).astype(TRUTH)


def _sums_to_one(x: Array) -> Array:
    return _close(total(x), numbers.constant([1], is_exact(x)))


def _is_nonnegative(x: Array) -> Array:
    return numbers.le(numbers.constant([0], is_exact(x)), x)


def _is_fixed(P: Array, rho: Array) -> Array:
    """Whether the rows of `P` and `rho` sum to 1, and `rho P = rho`."""
    sums = np.minimum(_all(_sums_to_one(P), 1), _sums_to_one(rho))
    return np.minimum(sums, _all(_close(vec_mul(rho, P), rho), 1))


def _late_support(P: Array) -> tuple[Array, Array]:
    """The positive entries of a power past Wielandt's bound, and whether that is certain."""
    positive = 1 - _is_nonnegative(-P)
    certain = (_all(_is_nonnegative(P), 2) == 1) & (positive != UNKNOWN).all(axis=(-2, -1))
    support = (positive == 1).astype(float)
    for _ in range(math.ceil(math.log2((P.shape[-1] - 1) ** 2 + 1))):
        support = np.minimum(support @ support, 1)
    return support > 0, certain


def _is_primitive(scope: Scope, node: Node) -> Value:
    """Whether a power of `P` is positive."""
    if (P := scope.data(node.children[0])).shape[-1] <= 1:
        return Table(np.ones(1, TRUTH))
    support, certain = _late_support(P)
    verdict = Table(np.asarray(support.all(axis=(-2, -1)), TRUTH))
    return otherwise(scope, node, verdict, ~certain, "a matrix has a negative entry")


def _is_ergodic(P: Array, rho: Array) -> Array:
    """Whether `P` is stochastic, `rho` is stationary, and a power has a positive column."""
    support, certain = _late_support(P)
    mixes = np.where(certain, support.all(axis=-2).any(axis=-1), UNKNOWN)
    signs = np.minimum(_all(_is_nonnegative(P), 2), _all(_is_nonnegative(rho), 1))
    return np.minimum(np.minimum(_is_fixed(P, rho), signs), mixes).astype(TRUTH)


def _mixing_rate(P: Array) -> Array:
    """A rate from which on `_mixing` settles a constant. It is only a guide."""
    if is_exact(P) or not P.size:
        return np.array([numbers.nan(P)])
    power, rate = P, chain.spread(P)
    for k in range(2, _POWERS + 1 if P.shape[-1] > 2 else 0):
        power = power @ P
        rate = np.minimum(rate, (chain.spread(power) + np.finfo(float).eps) ** (1 / k))
    return np.asarray(rate * (1 + _MARGIN))


def _mixing(scope: Scope, node: Node) -> Value:
    """The least `C` that the first powers allow at the rate `lam`, and whether it serves for
    all."""
    P, rho, lam = (scope.data(child) for child in node.children)
    if not P.shape[-1]:
        raise values.TooLarge
    positive = _is_nonnegative(-lam) == 0
    rate = np.where(positive, lam, scope.number(1).data)
    C, settled = mixing.least_constant(P, rho, rate, _EXACT_POWERS if scope.exact else _POWERS)
    certain = settled & (_is_fixed(P, rho) == 1)
    serves = scope.void(
        ~certain & positive,
        Table(np.ones(1, TRUTH)),
        Unsettled("a rate of mixing is too fine to settle"),
    )
    return [Table(np.asarray(C)), serves]


def _mixes(node: Node) -> Node:
    """`Mixes`, or `RowMixes`, whose distances are twice as large."""
    P, rho, C, lam, _ = node.children
    found = Node("mixing", P, rho, lam)
    least = Node(
        "mul", numeral(2 if node.op == "Formal.RowMixes" else 1), Node("part", found, data=0)
    )
    parts = (
        Node("lt", numeral(0), lam),
        Node("lt", lam, numeral(1)),
        Node("mixesWith", least, C, found),
    )
    return Node("and", *parts, data=["pos", "lt_one", "bound"])


def _mixes_with(least: Table, C: Table, found: list[Table]) -> Table:
    return Table(np.minimum(numbers.le(least.data, C.data), found[1].data))


def _mixing_aims(node: Node) -> Iterator[Node]:
    least, C, found = node.children
    P, _, lam = found.children
    yield Node("le", Node("mixingRate", P), lam)
    yield Node("le", least, C)


def _least_eigenvalue(node: Node) -> Node:
    """`ω` is positive, and is the least eigenvalue of the features' covariance."""
    _, process, omega, _ = node.children
    least = Node("leastEigenvalue", field(process, "π"), field(process, "φ"))
    parts = Node("lt", numeral(0), omega), Node("Eq", omega, least, data="real")
    return Node("and", *parts, data=["pos", "eq"])


def _least_variance(weights: Array, features: Array) -> Array:
    if not features.size:
        raise values.TooLarge
    covariance = np.swapaxes(features * weights[..., None], -1, -2) @ features
    return np.asarray(spectrum.least_eigenvalue(covariance))


def _policy_iteration(P: Array, r: Array, gamma: Array, policy: Array) -> tuple[Array, Array]:
    """The optimal value (…, S) and policy, from a first `policy`, of valid MDPs with one shape."""
    identity = numbers.constant(np.eye(P.shape[-1], dtype=int), is_exact(P))
    for step in range(_IMPROVEMENTS):
        chosen = policy[..., None]
        steps = np.take_along_axis(P, chosen[..., None], axis=-2)[..., 0, :]
        A, b = identity - gamma[..., None, None] * steps, np.take_along_axis(r, chosen, axis=-1)
        V = (elimination.inverse(A) @ b if is_exact(A) else np.linalg.solve(A, b))[..., 0]
        Q = r + gamma[..., None, None] * total(P * V[..., None, None, :])
        noise = 0 if is_exact(Q) else _LEAST_GAIN * np.abs(Q).max(axis=(-2, -1))[..., None]
        better = numbers.largest(Q, -1) > V + noise
        # In floats, rounding can make a few models of a batch go round in a circle.
        if not better.any() or (not is_exact(Q) and step > 10 + P.shape[-1]):
            return V, policy
        policy = np.where(better, Q.argmax(axis=-1), policy)
    raise values.TooLarge


def _first_policy(P: Array, r: Array, gamma: Array) -> Array:
    """The greedy policy after as many backups as there are states, by when every reward has reached
    every state that leads to it. Policy iteration would take a round for each step of the way."""
    Q, rows = r, P.reshape(len(P), -1, P.shape[-1])
    for _ in range(P.shape[-1] - 1):
        Q = r + gamma[:, None, None] * (rows @ Q.max(axis=-1)[..., None]).reshape(r.shape)
    return np.asarray(Q.argmax(axis=-1))


def _optimal_value(scope: Scope, node: Node) -> Value:
    table = scope.table(field(node.children[0], "P"))
    r, gamma = (scope.data(field(node.children[0], name)) for name in ("r", "γ"))
    shape = values.joint(values.lead(table), r.shape[:-2], gamma.shape)
    P, r = (np.broadcast_to(x, shape + x.shape[-n:]) for x, n in ((table.data, 3), (r, 2)))
    is_kernel = np.minimum(_all(_is_nonnegative(P), 3), _all(_sums_to_one(P), 2))
    discounts = np.minimum(_is_nonnegative(gamma), 1 - _is_nonnegative(gamma - 1))
    valid = (np.minimum(is_kernel, discounts) == 1) & bool(P.size)
    if scope.exact and not all(map(numbers.is_rational, (P, r, gamma))):
        valid = np.zeros(shape, bool)
    V = numbers.constant(np.zeros(r.shape[:-1], int), scope.exact)
    if valid.any():
        model = P[valid], r[valid], np.broadcast_to(gamma, shape)[valid]
        scope.evaluation.spend(P.size * 10 + r.size * r.shape[-2] ** 2 / (50 if scope.exact else 5))
        # Floats find the policy, so that rationals seldom need a second round.
        P, r, gamma = (np.nan_to_num(numbers.approximate(x)) for x in model)
        found, policy = _policy_iteration(P, r, gamma, _first_policy(P, r, gamma))
        V[valid] = _policy_iteration(*model, policy)[0] if scope.exact else found
    reason = "the optimal value of an MDP that is not valid has no closed form"
    return otherwise(scope, node, Table(V, table.domains[:1]), ~valid, reason)


define(
    "isPrimitive",
    lean={"Formal.IsPrimitive": 1},
    form=_is_primitive,
    with_definition=True,
    examples=["test (IsPrimitive P)"],
)
define(
    "isErgodic",
    lean={"Formal.IsErgodic": 2},
    value=on_arrays(_is_ergodic),
    examples=["test (IsErgodic P ![1 / 3, 2 / 3])"],
)
define(
    "mixingTime",
    lean={"Formal.mixingTime": 3},
    value=on_arrays(mixing.mixing_times),
    examples=["(mixingTime (3 : ℝ) (1 / 2) (1 / 10) + 8 * mixingTime (1 : ℝ) (1 / 2) 1 : Nat)"],
)
define("mixing", form=_mixing)
define("mixingRate", value=on_arrays(_mixing_rate))
define("mixesWith", value=_mixes_with, aims=_mixing_aims)
for _name in ("Mixes", "RowMixes"):
    define(
        f"Formal.{_name}",
        lean={f"Formal.{_name}": 4},
        rewrite=_mixes,
        with_definition=True,
        examples=[f"test ({_name} P ![1 / 3, 2 / 3] 2 (1 / 2))"],
    )
define("leastEigenvalue", value=on_arrays(_least_variance))
define(
    "Formal.TD.Process.IsLeastEigenvalue",
    lean={"Formal.TD.Process.IsLeastEigenvalue": 2},
    rewrite=_least_eigenvalue,
    with_definition=True,
    examples=[
        "test ((⟨P, ![1 / 3, 2 / 3], A, ![![1], ![2]], 0⟩ : TD.Process _ 1 ℝ).IsLeastEigenvalue 3)"
    ],
)
define(
    "optimalValue",
    lean={"Formal.MDP.Vopt": 1},
    form=_optimal_value,
    with_definition=True,
    examples=["(⟨fun s a => P (s + a), A, 1 / 2⟩ : MDP (Fin 2) (Fin 2) ℝ).Vopt 0"],
)
