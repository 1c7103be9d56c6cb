"""The least eigenvalue of symmetric matrices, of floats or of exact numbers."""

from fractions import Fraction
from typing import Any

import numpy as np

from harness.arithmetic import Array, Numbers, common, exact, is_ball, is_exact, largest, to_flint


def _exact_least_eigenvalue(A: Array) -> Any:
    """The least root of the characteristic polynomial of one matrix."""
    from flint import arb, fmpq_mat

    if not A.size or any(map(is_ball, A.flat)):
        return arb("nan")
    polynomial: Any = fmpq_mat(to_flint(A).tolist()).charpoly()
    # FLINT encloses distinct roots in disjoint balls, so only the least can overlap `least`.
    least: Any = -largest(np.array([-root.real for root, _ in polynomial.complex_roots()]))
    return next((root for root, _ in polynomial.roots() if least.overlaps(arb(root))), least)


def least_eigenvalue(A: Numbers) -> Array:
    """The least eigenvalue (…) of symmetric matrices (…, n, n).

    For rationals it is rational if it can be, and otherwise a ball. It is NaN for a matrix that
    holds a ball or a NaN. An empty matrix gives infinity in floats, and NaN exactly.
    """
    (A,) = common(A)
    if not is_exact(A):
        least = np.linalg.eigvalsh(np.nan_to_num(A)).min(axis=-1, initial=np.inf)
        return np.where(np.isnan(A).any(axis=(-2, -1)), np.nan, least)[()]
    result = np.empty(A.shape[:-2], dtype=object)
    for index in np.ndindex(result.shape):
        result[index] = _exact_least_eigenvalue(A[index])
    return exact(result) if A.size and isinstance(A.flat[0], Fraction) else result[()]
