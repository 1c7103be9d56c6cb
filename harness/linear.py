"""Linear systems.

Those of Markov chains are solved by removing one state at a time, as Grassmann, Taksar and Heyman
do. A pivot is the sum of the probabilities of leaving a state, never one less the probability of
staying, so nothing is subtracted and tiny probabilities keep their relative accuracy.

The work arrays have the batch axis last and fit in the cache, so each step is a vector operation
over many small chains. One large chain is reduced in panels, so most of its work is a matrix
product.
"""

import math
from collections.abc import Iterator

import numpy as np

from harness.arithmetic import Array, common, eye, is_exact

_PANEL = 64
_CACHED_ENTRIES = 60_000


def _product(A: Array, B: Array) -> Array:
    if A.shape[-1] == 1:
        return (A[..., 0] @ B[..., 0])[..., None]
    return A * B if A.shape[1] == 1 else np.einsum("ikb,kjb->ijb", A, B)


def _chunks(count: int, entries: int) -> Iterator[slice]:
    size = _CACHED_ENTRIES // entries
    size = size if size >= 16 else 1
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


def balance(P: Array, rescale: bool) -> Array:
    """The stationary laws of chains `P` (b, n, n) in which every state leads to state 0.

    A float chain in which some state does not gets NaN. `rescale` guards against overflow.
    """
    n = P.shape[-1]
    laws = np.empty(P.shape[:-1], P.dtype)
    for chunk in _chunks(len(P), n * n):
        W = P[chunk].transpose(1, 2, 0).copy()
        _remove_states(W, 0)
        x = np.empty_like(W[:1])
        x[0, 0] = eye(1, P)[0]
        for k in range(1, n):
            x[:, k : k + 1] = _product(x[:, :k], W[:k, k : k + 1])
            if rescale:
                x[0, : k + 1] /= x[0, : k + 1].sum(axis=0)
        x /= x[0].sum(axis=0)
        laws[chunk] = x[0].T
    return laws


def _visits(Q: Array, leave: Array) -> Array:
    """`(I - Q)⁻¹` for one small block of floats, in as few NumPy calls as can be."""
    m = len(Q)
    Z = np.concatenate([np.eye(m), leave[:, None], Q], axis=1)
    ones, rows, columns = np.ones(m), Z[:, None, :], Z.T[:, :, None]
    for k in range(m - 1, -1, -1):
        row, c = rows[k], m + 1 + k
        row *= 1 / Z[k, m:c].dot(ones[: k + 1])
        Z[k, c] = 0
        Z += columns[c].dot(row)
    return Z[:, :m]


def balance_by_blocks(P: Array) -> Array:
    """`balance` for one large float chain, removing whole blocks of states by their visits.

    The visits to a block that is almost never left can overflow. The law is then not a law, and
    `balance` has to do the work.
    """
    entries = []
    while len(P) > 1:
        low = max(len(P) - _PANEL // 2, 1)
        entries.append(P[:low, low:] @ _visits(P[low:, low:], P[low:, :low].sum(axis=1)))
        rest = entries[-1] @ P[low:, :low]
        P = np.add(rest, P[:low, :low], out=rest)
    x = np.ones(1)
    for entry in reversed(entries):
        x = np.concatenate([x, x @ entry])
        x /= x.sum()
    return x


def accumulate(Q: Array, leave: Array, B: Array, scale: Array = 1) -> Array:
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


def inverse(A: Array) -> Array:
    """The inverse of any matrix (…, n, n). Raises `LinAlgError` if there is none."""
    (A,) = common(A)
    if not is_exact(A):
        return np.linalg.inv(A)
    n = A.shape[-1]
    W = np.concatenate([A, np.broadcast_to(eye(n, A), A.shape)], axis=-1)
    for rows in W.reshape(-1, n, 2 * n):
        for k in range(n):
            pivot = next((i for i in range(k, n) if abs(rows[i, k]) > 0), None)
            if pivot is None:
                raise np.linalg.LinAlgError("Singular matrix")
            rows[[k, pivot]] = rows[[pivot, k]]
            unit = rows[k] / rows[k, k : k + 1]
            rows -= rows[:, k : k + 1] * unit
            rows[k] = unit
    return W[..., n:]
