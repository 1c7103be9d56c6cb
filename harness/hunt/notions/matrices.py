"""Products, powers and inverses of matrices."""

import numpy as np

from harness.arithmetic import Array, is_exact
from harness.hunt.notions import numbers
from harness.hunt.notions.notion import Linearity, define, on_arrays
from harness.hunt.notions.numbers import total
from harness.hunt.notions.values import TooLarge
from harness.numerics import elimination


def _vec_mul(x: Array, M: Array) -> Array:
    """For the short axes of a hunt, a loop over the rows is faster than `matmul`."""
    if M.shape[-2] == 0:
        return total(x[..., None] * M, -2)
    terms = (x[..., s, None] * M[..., s, :] for s in range(M.shape[-2]))
    return sum(terms, next(terms))


def _power(square: Array, n: Array) -> Array:
    """By repeated squaring. The exponent may differ from model to model."""
    steps = numbers.whole(n)
    if (steps >= numbers.LARGEST).any():
        raise TooLarge
    result = numbers.constant(np.eye(square.shape[-1], dtype=int), is_exact(square))[None]
    while steps.any() and square.size:
        odd = (steps % 2 == 1)[..., None, None]
        if odd.any():
            result = np.where(odd, numbers.shortened(result @ square), result)
        if (steps := steps // 2).any():
            square = numbers.shortened(square @ square)
    return result


define(
    "dot",
    lean={"Formal.dotProduct": 2},
    value=on_arrays(lambda x, y: total(x * y)),
    linearity=Linearity.EACH,
    examples=["v ⬝ᵥ A 1"],
)
define(
    "mulVec",
    lean={"Formal.mulVec": 2},
    value=on_arrays(lambda M, v: _vec_mul(v, np.swapaxes(M, -1, -2)), lambda M, _: M.domains[:1]),
    linearity=Linearity.EACH,
    examples=["(A *ᵥ v) 0"],
)
define(
    "vecMul",
    lean={"Formal.vecMul": 2},
    value=on_arrays(_vec_mul, lambda _, M: M.domains[1:]),
    linearity=Linearity.EACH,
    examples=["(v ᵥ* (A * A)) 1"],
)
define(
    "matrixPower",
    lean={"Formal.Matrix.pow": 2},
    value=on_arrays(_power, lambda M, _: M.domains),
    examples=["(A ^ 5 + A ^ 0) 1 1"],
)
define(
    "inverse",
    lean={"Formal.Matrix.inv": 1},
    value=on_arrays(lambda A: elimination.inverse(A, or_zero=True), lambda A: A.domains),
    examples=["Matrix.inv A 0 1", "Matrix.inv (fun _ _ : Fin 2 => (1 : ℝ)) 0 0"],
)
