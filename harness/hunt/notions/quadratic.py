"""Claims that linear algebra decides: whether linear equations imply another, whether a quadratic
form is never negative, and the least ratio of two."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat

from harness.arithmetic import Array, is_exact
from harness.hunt.notions import numbers
from harness.hunt.notions.notion import define
from harness.hunt.notions.numbers import TRUTH, UNKNOWN
from harness.hunt.notions.polynomials import Unknowns
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Shape, Table
from harness.lean.tree import Node
from harness.numerics import elimination

#: In floats, an eigenvalue below this share of a matrix's largest entry counts as 0.
_NEGLIGIBLE = 1e-11
#: In floats, an equation follows from others if it is met to this share of its coefficients.
_VANISHING = 1e-6
#: A least ratio from floats is trusted to this share, and then halved this often.
_BRACKET, _BISECTIONS = fmpq(1, 10**6), 100


def per_matrix(function: Callable[..., Any], *matrices: Array) -> Array:
    """`function` of each exact matrix (…, n, m), or of each tuple of them."""
    result = np.empty(matrices[0].shape[:-2], object)
    for index in np.ndindex(result.shape):
        result[index] = function(*(M[index] for M in matrices))
    return result


def _exactly_semidefinite(M: Array) -> float:
    """By completing squares, which is the decomposition `L D Lᵀ`."""
    while len(M):
        pivot, row = M[0, 0], M[0, 1:]
        if pivot < 0 or (pivot == 0 and any(x < 0 or x > 0 for x in row)):
            return 0
        if not (pivot > 0 or (pivot == 0 and all(x == 0 for x in row))):
            return 0.5
        M = M[1:, 1:] - (row[:, None] * row / pivot if pivot > 0 else 0)
    return 1


def is_semidefinite(M: Array) -> Array:
    """Whether symmetric matrices (…, n, n) have no negative eigenvalue."""
    if is_exact(M):
        return per_matrix(_exactly_semidefinite, M).astype(TRUTH)
    known, scale = np.isfinite(M).all(axis=(-2, -1)), np.abs(M).max(axis=(-2, -1), initial=0)
    finite = np.where(np.expand_dims(known, (-2, -1)), M, 0)
    least = np.linalg.eigvalsh(finite).min(axis=-1, initial=0)
    return np.where(known, least >= -_NEGLIGIBLE * scale, UNKNOWN).astype(TRUTH)


def _exact_projector(A: Array) -> Array:
    identity = numbers.constant(np.eye(A.shape[1], dtype=int), exact=True)
    if not numbers.is_rational(A):
        return identity * numbers.NAN
    reduced, rank = fmpq_mat(len(A), A.shape[1], list(A.flat)).rref()
    rows = np.array(reduced.tolist(), object).reshape(A.shape)[:rank]
    return identity - rows.T @ elimination.inverse(rows @ rows.T) @ rows if rank else identity


def _projector(A: Array) -> Array:
    """The orthogonal projection on the solutions of `A x = 0`, for A (…, m, n)."""
    if not is_exact(A):
        A = np.where(np.isfinite(A), A, 0)
        return np.asarray(np.eye(A.shape[-1]) - np.linalg.pinv(A, _NEGLIGIBLE) @ A)
    projectors = [_exact_projector(A[index]) for index in np.ndindex(A.shape[:-2])]
    return np.array(projectors, object).reshape(*A.shape[:-2], A.shape[-1], A.shape[-1])


def _rows(unknowns: Unknowns, tables: Sequence[Node], shape: Shape) -> Array:
    """The entries of affine tables, as the rows of a matrix that multiplies `[x 1]`."""
    rows = [np.concatenate([A, b[..., None]], -1) for A, b in unknowns.affine(tables, shape)]
    return np.concatenate(rows, axis=-2)


def _solutions(rows: Array) -> tuple[Array, Array]:
    """The projection on the vectors on which some rows vanish, and whether one is `[x 1]`."""
    P = _projector(rows)
    least = fmpq(0) if is_exact(rows) else _NEGLIGIBLE
    return P, numbers.lt(np.array([least]), P[..., -1, -1])


def _restricted(scope: Scope, node: Node, count: int) -> tuple[list[Array], Array]:
    """The first `count` parts of a node's body as matrices on `[x 1]`, restricted to where the
    other parts, which are affine, vanish. And whether there is such an `x`."""
    unknowns, shape = Unknowns(scope, node.bound), scope.lead(node)
    parts: Sequence[Node] = node.children[-1].children
    forms = unknowns.quadratic(parts[:count], shape)
    if len(parts) == count:
        return forms, np.ones(1, TRUTH)
    P, solvable = _solutions(_rows(unknowns, parts[count:], shape))
    return [P @ M @ P for M in forms], solvable


def _implied(scope: Scope, node: Node) -> Table:
    """`∀ x, equations → gap = 0`, for the body `(gap, equations…)`, all of which are affine."""
    unknowns, shape = Unknowns(scope, node.bound), scope.lead(node)
    gap, *equations = node.children[-1].children
    (P, solvable), rows = (
        _solutions(_rows(unknowns, equations, shape)),
        _rows(unknowns, [gap], shape),
    )
    scope.evaluation.spend(P.size * unknowns.size * 10)
    if scope.exact:
        vanishes = numbers.eq(rows @ P, scope.number(0).data)
    else:
        vanishes = np.abs(rows @ P) <= _VANISHING * np.abs(rows).max(axis=-1, keepdims=True)
    return Table(np.maximum(vanishes.astype(TRUTH).min(axis=(-2, -1), initial=1), 1 - solvable))


def _semidefinite(scope: Scope, node: Node) -> Table:
    """`∀ x, equations → 0 ≤ form`, for the body `(form, equations…)`."""
    (M,), solvable = _restricted(scope, node, 1)
    return Table(np.maximum(is_semidefinite(M), 1 - solvable))


def _float_least_ratio(N: Array, D: Array) -> Array:
    """The least eigenvalue of `N` in the basis that whitens `D`, with `D`'s kernel minimised
    out."""
    known = np.isfinite(N + D).all(axis=(-2, -1))
    N, D = (np.where(np.expand_dims(known, (-2, -1)), M, 0) for M in (N, D))
    sizes, basis = np.linalg.eigh(D)
    kept = sizes > _NEGLIGIBLE * np.abs(sizes).max(axis=-1, keepdims=True)
    N = np.swapaxes(basis, -1, -2) @ N @ basis
    null = ~kept[..., :, None] & ~kept[..., None, :]
    large = np.abs(N) > _NEGLIGIBLE * np.abs(N).max(axis=(-2, -1), keepdims=True)
    N = N - N @ np.linalg.pinv(N * (null & large), _NEGLIGIBLE, hermitian=True) @ N
    scales = np.where(kept, 1 / np.sqrt(np.where(kept, sizes, 1)), 0)
    whitened = N * scales[..., :, None] * scales[..., None, :]
    above = np.abs(whitened).sum(axis=(-2, -1))[..., None] * ~kept
    least = np.linalg.eigvalsh(whitened + above[..., None] * np.eye(N.shape[-1]))[..., 0]
    return np.where(known & kept.any(axis=-1) & (is_semidefinite(D) == 1), least, np.nan)


def _rank(M: Array) -> int:
    return int(fmpq_mat(M.tolist()).rank())


def _exact_least_ratio(N: Array, D: Array) -> Any:
    """The largest `c` with `N - c D` semidefinite, by bisection around the value in floats."""
    guess = float(_float_least_ratio(numbers.approximate(N), numbers.approximate(D)))
    if not np.isfinite(guess) or _exactly_semidefinite(D) != 1:
        return numbers.NAN

    def below(c: Any) -> float:
        return _exactly_semidefinite(N - c * D)

    c = numbers.rational(float(f"{guess:.12g}") if abs(guess) > _NEGLIGIBLE else 0)
    low, high = c - _BRACKET * (abs(c) + _BRACKET), c + _BRACKET * (abs(c) + _BRACKET)
    if below(low) != 1 or below(high) != 0:
        return numbers.NAN
    for _ in range(_BISECTIONS):
        if (verdict := below(middle := (low + high) / 2)) == 0.5:
            break
        low, high = (middle, high) if verdict else (low, middle)
    # The simplest fraction near the end is the answer if the form is singular there.
    c = numbers.simplest(low, high)
    is_rational = numbers.is_rational(N) and numbers.is_rational(D)
    if is_rational and below(c) == 1 and _rank(N - c * D) < _rank(N - (c - 1) * D):
        return c
    return arb(low).union(arb(high))


def _least_ratio(scope: Scope, node: Node) -> Table:
    """The infimum of `N x / D x` where `D x > 0`, for the body `(N, D, equations…)`."""
    (N, D), solvable = _restricted(scope, node, 2)
    N, D = np.broadcast_arrays(N, D)
    scope.evaluation.spend(scope.exact * N.size * N.shape[-1] * _BISECTIONS * 10)
    ratio = per_matrix(_exact_least_ratio, N, D) if scope.exact else _float_least_ratio(N, D)
    return Table(np.where(solvable == 1, ratio, numbers.nan(ratio)))


define("semidefinite", form=_semidefinite, examples=["test (∀ x : Fin 2 → ℝ, x 0 * x 1 ≤ x ⬝ᵥ x)"])
define("implied", form=_implied, examples=["test (∀ x y : ℝ, x + y = 1 → 2 * x = 2 - 2 * y)"])
define("leastRatio", form=_least_ratio, examples=["spectralGap P ![1 / 3, 2 / 3]"])
