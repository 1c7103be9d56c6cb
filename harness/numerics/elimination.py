"""Linear systems.

Those of Markov chains are solved by removing one state at a time, as Grassmann, Taksar and Heyman
do. A pivot is the sum of the probabilities of leaving a state, never one less the probability of
staying, so nothing is subtracted and tiny probabilities keep their relative accuracy.

The work arrays have the batch axis last and fit in the cache, so each step is a vector operation
over many small chains. One large chain is reduced in panels, so most of its work is a matrix
product. This runs on exact numbers too; `solvers` holds the compiled form for floats.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from harness.arithmetic import (
    Array,
    Numbers,
    common,
    exact,
    expand,
    eye,
    is_ball,
    is_exact,
    to_flint,
)

#: Underflow moves a probability by about 1e-320, which cannot matter beside a flow of this size.
LEAST_FLOW = 1e-290

#: How many states are removed before the others are updated by one matrix product.
_PANEL = 64
#: How many floats stay in the processor's cache, and the fewest chains that fill a vector loop.
_CACHED_ENTRIES, _LEAST_CHUNK = 60_000, 16
#: A chain with this many entries is reduced alone, so that BLAS does its products.
_LARGE_CHAIN = 20_000
#: A float matrix with a smaller determinant counts as singular: its inverse could overflow.
_LEAST_DETERMINANT = 1e-200
#: The exponent that stands for a zero in `balance_wide`.
_NOTHING = -(2**29)


def _product(A: Array, B: Array) -> Array:
    """The matrix products of `A` (i, k, b) and `B` (k, j, b), whose batch axis is last."""
    if A.shape[-1] == 1:
        return (A[..., 0] @ B[..., 0])[..., None]
    return A * B if A.shape[1] == 1 else np.einsum("ikb,kjb->ijb", A, B)


def _chunks(count: int, entries: int) -> Iterator[slice]:
    """Split `count` chains, of so many `entries` each, into runs that fit in the cache."""
    size = max(_CACHED_ENTRIES // entries, _LEAST_CHUNK) if entries < _LARGE_CHAIN else 1
    return (slice(start, start + size) for start in range(0, count, size))


def _remove_states(W: Array, lead: int) -> Array:
    """Remove the states from last to first, in place, and return the pivots.

    A row of `W` is `lead` extra columns, then transition probabilities. The last extra column is
    the probability of leaving the chain; those before it are carried along.
    """
    pivots = np.empty_like(W[:, 0])
    for top in range(len(W), 0, -_PANEL):
        low, end = max(top - _PANEL, 0), lead + top
        for k in range(top - 1, low - 1, -1):
            c = lead + k
            if k + 1 < top:
                W[k : k + 1, :c] += _product(W[k : k + 1, c + 1 : end], W[k + 1 : top, :c])
                W[:k, c : c + 1] += _product(W[:k, c + 1 : end], W[k + 1 : top, c : c + 1])
            W[k, max(lead - 1, 0) : c].sum(axis=0, out=pivots[k])
            W[:k, c] /= pivots[k]
        if low:
            c = lead + low
            W[:low, :c] += _product(W[:low, c:end], W[low:top, :c])
    return pivots


def balance(P: Array, rescale: bool = False) -> Array:
    """The stationary laws of chains `P` (b, n, n) in which every state leads to state 0.

    In floats an entry is 0 where underflow may have harmed it, and all are 0 after an overflow or
    if some state does not lead to state 0. With `rescale` nothing is set to 0, and a law may span
    more than the range of floats; underflow is then for the caller to rule out.
    """
    n = P.shape[-1]
    laws = np.empty(P.shape[:-1], P.dtype)
    for chunk in _chunks(len(P), n * n):
        W = P[chunk].transpose(1, 2, 0).copy()
        pivots, x = _remove_states(W, 0), np.empty_like(W[:1])
        x[0, 0] = pivots[0] = eye(1, P)[0]
        for k in range(1, n):
            x[:, k : k + 1] = _product(x[:, :k], W[:k, k : k + 1])
            if rescale:
                x[0, : k + 1] /= x[0, : k + 1].sum(axis=0)
        x /= x[0].sum(axis=0)
        if not (rescale or is_exact(P)):
            x[~(x * pivots > LEAST_FLOW)] = 0
        laws[chunk] = x[0].T
    return laws


def _wide_sum(digits: Array, powers: Array) -> tuple[Array, Array]:
    """The sum along the first axis of the numbers `digits * 2**powers`, in the same form."""
    top = powers.max(axis=0)
    digits, carry = np.frexp(np.ldexp(digits, powers - top).sum(axis=0))
    return digits, np.where(digits > 0, top + carry, _NOTHING)


def balance_wide(P: Array) -> Array:
    """`balance` for one float chain, with each exponent held apart so that nothing underflows.

    It skips zeros, but has no matrix product: a large dense chain is slow.
    """
    digits, powers = np.frexp(P)
    powers[P == 0] = _NOTHING
    for k in range(len(P) - 1, 0, -1):
        into, out = np.flatnonzero(digits[:k, k]), np.flatnonzero(digits[k, :k])
        pivot, power = _wide_sum(digits[k, out], powers[k, out])
        digits[into, k] /= pivot
        powers[into, k] -= power
        block = np.ix_(into, out)
        digits[block], powers[block] = _wide_sum(
            np.stack([digits[block], digits[into, k, None] * digits[k, out]]),
            np.stack([powers[block], powers[into, k, None] + powers[k, out]]),
        )
    x, x_powers = np.ones(len(P)), np.zeros(len(P), powers.dtype)
    for k in range(1, len(P)):
        x[k], x_powers[k] = _wide_sum(x[:k] * digits[:k, k], x_powers[:k] + powers[:k, k])
    total, power = _wide_sum(x, x_powers)
    return np.ldexp(x / total, x_powers - power)


def accumulate(Q: Array, leave: Array, B: Array, scale: Array | float = 1) -> Array:
    """The solution of `X = B + scale Q X`: the total of the rewards `B` until the chain is left.

    `scale Q` (…, n, n) is nonnegative and row `s` sums to `1 - leave[s]`; every state must
    lead out of the chain. `B` has shape (…, n, m). The diagonal of `Q` is never read.
    """
    n, m = B.shape[-2:]
    batch = np.broadcast_shapes(Q.shape[:-2], leave.shape[:-1], B.shape[:-2])
    count = math.prod(batch)
    parts = [
        np.broadcast_to(part, (*batch, n, width)).reshape(count, n, width).transpose(1, 2, 0)
        for part, width in ((B, m), (leave[..., None], 1), (Q, n))
    ]
    scales = np.broadcast_to(scale, batch).reshape(count)
    X = np.empty((count, n, m), Q.dtype)
    for chunk in _chunks(count, n * (n + m + 1)):
        W = np.empty((n, m + 1 + n, len(X[chunk])), Q.dtype)
        np.concatenate([part[..., chunk] for part in parts], axis=1, out=W)
        W[:, m + 1 :] *= scales[chunk]
        pivots = _remove_states(W, m + 1)
        for k in range(n):
            if k:
                W[k : k + 1, :m] += _product(W[k : k + 1, m + 1 : m + 1 + k], W[:k, :m])
            W[k, :m] /= pivots[k]
        X[chunk] = W[:, :m].transpose(2, 0, 1)
    return X.reshape(*batch, n, m)


def _exact_inverse(A: Array) -> Array | None:
    """The inverse of one matrix, by FLINT. Balls that may be singular give balls of NaN."""
    from flint import arb_mat, fmpq_mat

    entries = to_flint(A).tolist()
    if any(map(is_ball, A.flat)):
        return np.array(arb_mat(entries).inv(nonstop=True).tolist(), dtype=object)
    try:
        result = np.array(fmpq_mat(entries).inv().tolist(), dtype=object)
    except ZeroDivisionError:
        return None
    return exact(result) if isinstance(A.flat[0], Fraction) else result


def inverse(A: Numbers, *, or_zero: bool = False) -> Array:
    """The inverses of any matrices (…, n, n), of floats or of exact numbers.

    A singular matrix raises `LinAlgError`; with `or_zero` its inverse is 0, as in Lean.
    """
    (A,) = common(A)
    if not A.size:
        return A
    if not is_exact(A):
        if not or_zero:
            return np.linalg.inv(A)
        regular = expand(np.abs(np.linalg.det(A)) > _LEAST_DETERMINANT, 2)
        return np.where(regular, np.linalg.inv(np.where(regular, A, np.eye(A.shape[-1]))), A * 0)
    result = np.empty_like(A)
    for index in np.ndindex(A.shape[:-2]):
        found = _exact_inverse(A[index])
        if found is None and not or_zero:
            raise np.linalg.LinAlgError("Singular matrix")
        result[index] = A[index] * 0 if found is None else found
    return result
