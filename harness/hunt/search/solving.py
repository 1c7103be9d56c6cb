"""Solve a recipe's equations for its variable, near the value that was proposed.

Affine equations take least squares in floats and elimination in rationals. Others take Newton's
method. Its answer is exact if the equations are affine near it, as Bellman's are; otherwise a
theorem shows that a solution lies in a tiny ball, and the variable's value is that ball.
"""

from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from harness.arithmetic import Array, each
from harness.hunt.notions import numbers
from harness.hunt.notions.polynomials import Unknowns, has_irrationals
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import TooLarge
from harness.hunt.search.plan import Eigenproblem
from harness.hunt.search.recipes import Recipe
from harness.lean.tree import Node, over, spine

#: In floats, a residual counts as 0 below this share of the terms that make it up.
_RESIDUAL = 1e-9
#: Damping keeps least squares finite where the solutions are many, and picks the nearest.
_DAMPING = 1e-14
_REFINEMENTS, _NEWTON_STEPS, _EXACT_NEWTON_STEPS = 3, 14, 3
#: The steps of the difference quotients, relative to the point: in floats and in rationals.
_STEP, _EXACT_STEP = 1e-7, fmpq(1, 10**40)
#: The relative radius of the ball that is shown to hold an irrational solution.
_RADIUS = fmpq(1, 10**30)
#: Operations that may be discontinuous in a ball although they have a value there.
_JUMPS = ("floor", "mod", "quotient", "converged", "supremum", "mixingTime", "inverse")


class Solution(NamedTuple):
    """The entries (batch, n), and the models in which they solve the equations."""

    x: Array
    solved: Array


def _least_squares(A: Array, b: Array, x: Array, signed: bool = True) -> Array:
    """The point nearest to `x` (batch, n) with `A x + b = 0`; unless `signed`, one with `x ≥ 0`."""
    scale = np.abs(A).max(axis=-1, keepdims=True, initial=0)
    weights = np.where(np.isfinite(scale) & (scale > 0), 1 / scale, 0)
    A, b = np.nan_to_num(A * weights), np.nan_to_num(b[..., None] * weights)
    At, point = np.swapaxes(A, -1, -2), x[..., None]
    gram = At @ A
    damping = _DAMPING * (np.einsum("...ii->...", gram)[..., None, None] + 1)
    inverse = np.linalg.inv(gram + damping * np.eye(A.shape[-1]))
    for step in range(_REFINEMENTS if signed else 3 * _REFINEMENTS):
        if not signed and 0 < step <= 2 * _REFINEMENTS:
            point = np.abs(point)
        point = point - inverse @ (At @ (A @ point + b))
    size = np.maximum(np.abs(point), np.abs(x[..., None])).max(axis=-2, keepdims=True)
    return np.where(np.abs(point) < _DAMPING * 10 * size, 0, point)[..., 0]


def _is_small(residual: Array, A: Array, x: Array) -> Array:
    terms = (np.abs(A) * np.abs(x).max(axis=-1)[..., None, None]).sum(axis=-1)
    return np.asarray((np.abs(residual) <= _RESIDUAL * terms).all(axis=-1))


def _affine(unknowns: Unknowns, recipe: Recipe, x: Array) -> Solution:
    parts = unknowns.affine(recipe.residuals, (1,))
    A, b = (
        np.concatenate([A for A, _ in parts], axis=-2),
        np.concatenate([b for _, b in parts], axis=-1),
    )
    if not unknowns.scope.exact:
        x = _least_squares(A, b, x, signed=not recipe.distribution)
        return Solution(x, _is_small(numbers.total(A * x[..., None, :]) + b, A, x))
    if numbers.is_rational(A) and numbers.is_rational(b):
        found = numbers.solution_near(A[0], b[0], x[0])
        return Solution(x if found is None else found[None], np.array([found is not None]))
    return _enclosed_solution(A[0], b[0], x, recipe)


def _enclosed_solution(A: Array, b: Array, x: Array, recipe: Recipe) -> Solution:
    """A regular system with irrational entries has one solution, which ball arithmetic encloses."""
    from flint import arb_mat

    rows = [i for i in range(len(A)) if not all(entry == 0 for entry in (*A[i], b[i]))]
    columns = [j for j in range(A.shape[1]) if not all(entry == 0 for entry in A[:, j])]
    if len(rows) != len(columns) or not rows or not has_irrationals(recipe.variable):
        return Solution(x, np.zeros(1, bool))
    matrix = arb_mat(A[np.ix_(rows, columns)].tolist())
    found = matrix.solve(arb_mat([[-b[i]] for i in rows]), nonstop=True).entries()
    solved, y = all(entry.is_finite() for entry in found), x.copy()
    y[0, columns] = found
    return Solution(y if solved else x, np.array([solved]))


def _linearised(unknowns: Unknowns, recipe: Recipe, x: Array, step: Array) -> tuple[Array, Array]:
    """The residual (batch, m) at `x`, and its difference quotients (batch, m, n)."""
    moves = numbers.constant(
        np.eye(unknowns.size + 1, unknowns.size, -1, int), unknowns.scope.exact
    )
    at = np.concatenate(unknowns.at(x + moves[:, None] * step, recipe.residuals, (1,)), axis=-2)
    return at[..., 0], (at[..., 1:] - at[..., :1]) / step[..., None]


def _newton(unknowns: Unknowns, recipe: Recipe, x: Array) -> Solution:
    for _ in range(_NEWTON_STEPS):
        step = _STEP * (np.abs(x).max(axis=-1, keepdims=True) + _STEP)
        residual, A = _linearised(unknowns, recipe, x, step)
        solved = _is_small(residual * 1000, A, x)
        if solved.mean() > 0.9:
            break
        x = np.where(solved[:, None], x, x + _least_squares(A, residual, np.zeros_like(x)))
    return Solution(x, solved)


def _midpoint(x: object) -> object:
    return numbers.rational_above(x, digits=70)


def _exact_newton(unknowns: Unknowns, recipe: Recipe, x: Array) -> Solution:
    def residual_at(point: Array) -> Array:
        return np.concatenate(unknowns.at(point[None], recipe.residuals, (1,)), axis=-2)

    scale = max(abs(x).max(), _EXACT_STEP)
    for guess in (each(lambda y: numbers.rational(float(f"{float(y):.11g}")), x), x):
        if (residual_at(guess) == 0).all():
            return Solution(guess, np.ones(1, bool))
    for _ in range(_EXACT_NEWTON_STEPS):
        # Off every kink, the difference quotients are those of one affine piece.
        start = x + scale * _RADIUS / 1000 * np.array(
            [fmpq(i + 1) ** 2 for i in range(x.size)], object
        )
        residual, A = _linearised(
            unknowns, recipe, start, np.array([[scale * _EXACT_STEP]], object)
        )
        if not (numbers.is_known(residual).all() and numbers.is_known(A).all()):
            break
        slopes = each(_midpoint, A[0])
        found = numbers.solution_near(
            slopes, each(_midpoint, residual[0]) - numbers.total(slopes * start[0]), x[0]
        )
        if found is None:
            break
        if (residual_at(found[None]) == 0).all():
            return Solution(found[None], np.ones(1, bool))
        x = each(lambda y: _midpoint(arb(y)), found[None])
    return _enclosed_root(unknowns, recipe, x, scale * _RADIUS)


def _fixed_map(recipe: Recipe) -> Node | None:
    """`T`, if the recipe's equation is `x = T x` in every entry."""
    (clause,) = recipe.equations
    sides = clause.atom.children[:2]
    for side, image in (sides, sides[::-1]):
        if spine(side) == (recipe.variable, clause.prefix) and not clause.guards:
            return over("table", clause.prefix, image)
    return None


def _enclosed_root(unknowns: Unknowns, recipe: Recipe, x: Array, radius: fmpq) -> Solution:
    """Balls around `x`, if they hold a solution: by the intermediate value theorem for one number,
    and by Brouwer's theorem for a map that takes the box into itself."""
    unsolved, residuals = Solution(x, np.zeros(1, bool)), Node("tuple", *recipe.residuals)
    jumps = any(node.op in _JUMPS for node in residuals.walk(using=recipe.variable))
    if jumps or not has_irrationals(recipe.variable) or len(recipe.residuals) != 1:
        return unsolved
    low, high = x - radius, x + radius
    box = numbers.pairwise(lambda a, b: arb(a).union(arb(b)), low, high)
    evaluation = unknowns.scope.evaluation
    open_before = evaluation.open_conditions
    (at,) = unknowns.at(np.stack([low, high, box]), recipe.residuals, (1,))
    if evaluation.open_conditions > open_before:  # An `if` may jump inside the box.
        return unsolved
    if at.size == 3:
        below, above, between = at.ravel()
        holds = below * above < 0 and arb(between).is_finite()
    elif image := _fixed_map(recipe):
        (mapped,) = unknowns.at(box[None], [image], (1,))
        holds = ((low < mapped[..., 0]) & (mapped[..., 0] < high)).all()
    else:
        holds = False
    return Solution(box, np.ones(1, bool)) if holds else unsolved


def eigenpairs(scope: Scope, problem: Eigenproblem, choice: Array) -> tuple[Array, Array]:
    """In floats, an eigenvalue (batch) and its vector (batch, n). `choice`, in [0, 1], says which:
    its lower half picks the second largest, which sets the rate of a chain."""
    unknowns, residual = (
        Unknowns(scope.bind(problem.value, scope.number(0)), [problem.vector]),
        problem.clause.excess(),
    )
    ((A, _),) = unknowns.affine([residual], (1,))
    ((B, _),) = Unknowns(scope.bind(problem.value, scope.number(1)), [problem.vector]).affine(
        [residual], (1,)
    )
    if not (n := unknowns.size):
        raise TooLarge
    scope.evaluation.spend(len(choice) * n**2 * (100 + n))
    matrix = np.broadcast_to(np.nan_to_num(A / (A - B)[..., :1, :1]), (len(choice), n, n))
    values, vectors = np.linalg.eig(matrix)
    rank = np.where(choice < 1 / 2, 1, (2 * choice - 1) * n).astype(int).clip(0, n - 1)
    models = np.arange(len(choice))
    chosen = np.argsort(-values.real, axis=-1)[models, rank]
    vector = vectors[models, :, chosen].real
    return values[models, chosen].real, vector / np.abs(vector).max(axis=-1, keepdims=True)


def solve(scope: Scope, recipe: Recipe, x: Array) -> Solution:
    """Move the proposed entries `x` (batch, …) of a variable to where its residuals vanish."""
    unknowns = Unknowns(scope, [recipe.variable])
    flat = x.reshape(len(x), unknowns.size)
    rounds = 1 if recipe.is_affine else _NEWTON_STEPS // 2
    scope.evaluation.spend(rounds * len(x) * unknowns.size**2 * (10 + unknowns.size / 8))
    method = _affine if recipe.is_affine else _exact_newton if scope.exact else _newton
    found, solved = method(unknowns, recipe, flat)
    return Solution(found.reshape(len(found), *x.shape[1:]), solved)
