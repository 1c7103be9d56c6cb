"""Linear systems `x = b + Q x`, in which `Q ≥ 0` holds the steps of a chain that is left for sure.

Unlike `elimination` these solvers subtract, and in return take any pattern of entries.
"""

from functools import cached_property
from typing import Any

import numpy as np

from harness.arithmetic import Array, eye, is_exact, totals
from harness.numerics import elimination

#: Up to this size a dense inverse costs less than importing SciPy.
DENSE_STATES = 200
#: Reordered, a plane grid has a band of about `√n`. With `band² > _TANGLED × n`, LU fills in badly.
_TANGLED = 10
#: Iteration gets this many rounds, of this many steps each, before LU takes over.
_ROUNDS, _STEPS = 3, 60
#: An iterate is accepted if it solves a system whose entries are all this near, relatively.
_BACKWARD_ERROR = 1e-14
#: A state with more than `_HUB × √n` neighbours makes minimum-degree ordering quadratic.
_HUB = 10
#: The columns that LU handles together. Its default suits denser factors than those of a grid.
_BLOCK = 4


class SparseSystem:
    """Solves with the SciPy matrix `A = I - Q`: by BiCGSTAB where LU would fill in, else by LU."""

    def __init__(self, A: Any) -> None:
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        self._A = A.tocsr()
        place = np.argsort(reverse_cuthill_mckee(self._A))
        rows, columns = self._A.tocoo().coords
        band = int(np.abs(place[rows] - place[columns]).max(initial=0))
        self._has_hub = np.bincount(np.append(rows, columns)).max() > _HUB * len(place) ** 0.5
        self._iterates = band**2 > _TANGLED * len(place)

    @cached_property
    def _factors(self) -> Any:
        from scipy.sparse.linalg import splu

        # `A` is diagonally dominant, so it needs no pivoting, and the order can be symmetric.
        order = "COLAMD" if self._has_hub else "MMD_AT_PLUS_A"
        blocks = {"panel_size": _BLOCK, "relax": _BLOCK}
        options = {"SymmetricMode": True}
        return splu(self._A.tocsc(), order, diag_pivot_thresh=0, options=options, **blocks)

    def _solve(self, b: Array, transposed: bool) -> Array:
        from scipy.sparse.linalg import bicgstab

        if self._iterates:
            A, x = self._A.T if transposed else self._A, np.zeros(len(b))
            with np.errstate(all="ignore"):
                for _ in range(_ROUNDS):
                    residual = b - A @ x
                    size = np.abs(residual).max() or 1
                    step, failed = bicgstab(A, residual / size, rtol=1e-9, maxiter=_STEPS)
                    x += size * step
                    if (abs(b - A @ x) <= _BACKWARD_ERROR * (abs(b) + abs(A) @ abs(x))).all():
                        return x
                    if failed > 0:  # It is slow. A breakdown, which is negative, merits a restart.
                        break
            self._iterates = False
        return np.asarray(self._factors.solve(b, "T" if transposed else "N"))

    def values(self, rewards: Array) -> Array:
        """`(I - Q)⁻¹ rewards`: the total reward from each state, until the chain is left."""
        return self._solve(rewards, transposed=False)

    def visits(self, start: Array) -> Array:
        """`start (I - Q)⁻¹`: the visits to each state, until the chain is left."""
        return self._solve(start, transposed=True)


class DenseSystem:
    """`SparseSystem` for an array `A`, which may be exact."""

    def __init__(self, A: Array) -> None:
        self._inverse = elimination.inverse(A)

    def values(self, rewards: Array) -> Array:
        """`(I - Q)⁻¹ rewards`."""
        return self._inverse @ rewards

    def visits(self, start: Array) -> Array:
        """`start (I - Q)⁻¹`."""
        return start @ self._inverse


def from_steps(n: int, s: Array, t: Array, weights: Array) -> DenseSystem | SparseSystem:
    """The system on `n` states in which `Q[s[i], t[i]]` gains `weights[i]`."""
    if n <= DENSE_STATES or is_exact(weights):
        return DenseSystem(eye(n, weights) - totals(s * n + t, weights, n * n).reshape(n, n))
    from scipy import sparse

    return SparseSystem(sparse.eye_array(n) - sparse.csr_array((weights, (s, t)), shape=(n, n)))
