"""Float chains that are SciPy sparse matrices. Nothing here makes one dense.

A chain that is banded, as given or reordered by reverse Cuthill-McKee, goes to `banded`. Any other
goes to `systems`, and back to `banded` if that has lost digits. SciPy is slow to import, so each
function imports what it needs.
"""

from typing import Any, TypeAlias

import numpy as np

from harness.arithmetic import Array
from harness.errors import InputError
from harness.numerics import banded, checks
from harness.numerics.systems import SparseSystem

#: A `scipy.sparse.csr_array` of floats, with sorted indices and no stored zero.
Matrix: TypeAlias = Any

#: A band is narrow if it holds at most this many times the matrix's entries.
_BAND_WASTE = 8
#: The most entries of a band that is used for its accuracy alone.
_LARGEST_BAND = 10**8
#: A law from a solver that subtracts is kept if a known solution comes out this accurately.
_ACCURACY = 1e-9
#: How many steps of the chain are taken to guess its likeliest state.
_GUESSING_STEPS = 8


def distributions(key: str, P: Any) -> Matrix:
    """Any sparse matrix as a `Matrix`, after checking that each row is a distribution."""
    from scipy import sparse

    if P.ndim != 2 or P.dtype.kind not in "biuf" or 0 in P.shape:
        raise InputError(f"{key} is not a matrix of real numbers")
    P = sparse.csr_array(P, dtype=float)
    if not (P.has_canonical_format and P.data.min(initial=1) > 0):
        P = P.copy()
        P.sum_duplicates()
        P.eliminate_zeros()
        for i in np.flatnonzero(~(P.data > 0))[:1]:
            name = checks.entry(key, (P.tocoo().row[i], P.indices[i]))
            raise InputError(f"{name} is {P.data[i]}; a probability must be a number from 0 to 1")
    checks.sums_to_one(key, P @ np.ones(P.shape[1]), P)
    return P


def stochastic(key: str, P: Any) -> Matrix:
    """`distributions`, for a matrix that must be square."""
    if P.ndim != 2 or P.shape[0] != P.shape[1]:
        raise InputError(f"{key} has shape {P.shape}; expected a square matrix")
    return distributions(key, P)


def _within(P: Matrix, states: Array) -> Matrix:
    """The steps among these states, which are renumbered in this order."""
    return P[states][:, states].sorted_indices()


def _is_narrow(P: Matrix) -> bool:
    return bool(P.shape[0] * banded.band(P).width <= _BAND_WASTE * P.nnz)


def _reordered(P: Matrix) -> tuple[Matrix, Array]:
    """The chain in an order that makes its band narrow, and the new place of each state."""
    from scipy.sparse import csgraph

    order = csgraph.reverse_cuthill_mckee(P)
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    return _within(P, order), place


def closed_classes(P: Matrix) -> list[Array]:
    """The states of each closed class, in the order of the classes' first states."""
    from scipy.sparse import csgraph

    _, labels = csgraph.connected_components(P, connection="strong")
    sources = np.repeat(labels, np.diff(P.indptr))
    recurrent = np.flatnonzero(~np.isin(labels, sources[sources != labels[P.indices]]))
    recurrent = recurrent[np.argsort(labels[recurrent], kind="stable")]
    classes = np.split(recurrent, np.flatnonzero(np.diff(labels[recurrent])) + 1)
    return sorted(classes, key=lambda states: states[0])


def periods(P: Matrix) -> list[int]:
    """The period of each closed class, from the depths of a search that starts in each."""
    from scipy.sparse import csgraph

    classes = closed_classes(P)
    firsts = [states[0] for states in classes]
    depth = csgraph.dijkstra(P, indices=firsts, unweighted=True, min_only=True)
    depth = np.nan_to_num(depth, posinf=0).astype(int)
    slips = np.repeat(depth, np.diff(P.indptr)) + 1 - depth[P.indices]
    by_state = np.gcd.reduceat(np.abs(slips), P.indptr[:-1])
    return [int(np.gcd.reduce(by_state[states])) for states in classes]


def _stopped_at(P: Matrix, root: int) -> tuple[SparseSystem, Array]:
    """The system of the chain that is left on entering `root`, and each state's chance of that.

    Its diagonal is the sum of the steps to other states, not 1 less the chance of staying.
    """
    from scipy import sparse

    n, (s, t) = P.shape[0], P.tocoo().coords
    moves = (s != t) & (t != root)
    enters = np.bincount(s[t == root], P.data[t == root], n)
    Q = sparse.csr_array((P.data[moves], (s[moves], t[moves])), shape=P.shape)
    return SparseSystem(sparse.diags_array(Q @ np.ones(n) + enters) - Q), enters


def _law_by_excursions(P: Matrix) -> Array | None:
    """The law as the visits between two returns to a likely state; `None` if digits were lost."""
    n = P.shape[0]
    guess = np.ones(n)
    for _ in range(_GUESSING_STEPS):
        guess = guess @ P
    for _ in range(2):  # A poor root still shows where the mass is.
        root = int(guess.argmax())
        system, enters = _stopped_at(P, root)
        try:
            guess = np.abs(system.visits(np.eye(1, n, root)[0]))
            if np.abs(system.values(enters) - 1).max() <= _ACCURACY:  # The return is sure.
                return guess / guess.sum()
        except RuntimeError:  # A pivot has cancelled to 0.
            break
    return None


def _irreducible_law(P: Matrix) -> Array | None:
    if _is_narrow(P) and (law := banded.stationary(P)) is not None:
        return law
    reordered, place = _reordered(P)
    if not _is_narrow(reordered) and (law := _law_by_excursions(P)) is not None:
        return law
    if P.shape[0] * banded.band(reordered).width > _LARGEST_BAND:
        return None
    law = banded.stationary(reordered)
    return None if law is None else law[place]


def class_law(P: Matrix, states: Array) -> Array:
    """The stationary law (n) that lives on the closed class `states`."""
    law = np.zeros(P.shape[0])
    found = (
        1
        if len(states) == 1
        else _irreducible_law(P if len(states) == len(law) else _within(P, states))
    )
    if found is None:
        raise InputError(
            "the chain is so nearly split in parts that its sparse form would lose the law to "
            "rounding; give it as a dense matrix"
        )
    law[states] = found
    return law


def stationary(P: Matrix, unique: bool = True) -> Array:
    """The stationary law, as `chain.stationary` defines it."""
    if _is_narrow(P) and (law := banded.stationary(P)) is not None:
        return law
    classes = closed_classes(P)
    if unique and len(classes) > 1:
        raise InputError(
            f"the stationary law is not unique: there are {len(classes)} closed classes; "
            "stationary_laws gives the law of each"
        )
    return class_law(P, classes[0])


def _discounted(P: Matrix, gamma: float) -> SparseSystem:
    from scipy import sparse

    return SparseSystem(sparse.eye_array(P.shape[0]) - gamma * P)


def value(P: Matrix, r: Array, gamma: float) -> Array:
    """The discounted values `(I - γP)⁻¹ r`."""
    if _is_narrow(P):
        return banded.value(P, r, gamma)
    reordered, place = _reordered(P)
    if _is_narrow(reordered):
        return banded.value(reordered, r[np.argsort(place)], gamma)[place]
    return _discounted(P, gamma).values(r)


def visits(P: Matrix, start: Array, gamma: float) -> Array:
    """The discounted visits `start (I - γP)⁻¹`."""
    return _discounted(P, gamma).visits(start)


def relative_values(P: Matrix, law: Array, r: Array) -> Array:
    """`G r`, for the group inverse `G` of a chain whose only stationary law is `law`."""
    values = _stopped_at(P, int(law.argmax()))[0].values(r - law @ r)
    return values - law @ values


def mix_rows(P: Matrix, policy: Array) -> Matrix:
    """The chain of a `policy` (n, m), where row `s × m + a` of `P` is the law after `(s, a)`."""
    from scipy import sparse

    s, a = np.nonzero(policy)
    weights = sparse.csr_array((policy[s, a], (s, s * policy.shape[1] + a)), shape=P.shape[::-1])
    return (weights @ P).sorted_indices()


def step_variance(P: Matrix, f: Array) -> Array:
    """The variance of `f` at the next state."""
    deviation = f[P.indices] - np.repeat(P @ f, np.diff(P.indptr))
    return np.add.reduceat(P.data * deviation**2, P.indptr[:-1])
