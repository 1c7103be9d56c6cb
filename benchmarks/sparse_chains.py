"""Sparse chains, beside their peers.

The method is that of `speed`. SciPy's stationary law fixes the mass of state 0 and solves for the
others. `solve_banded` is timed with the extraction of the diagonals from the sparse matrix.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import quantecon
from scipy import linalg, sparse
from scipy.sparse.linalg import spsolve
from speed import Row, compare
from threadpoolctl import threadpool_limits

import harness

GAMMA = 0.99


def _walk(edges):
    """A walk on an undirected graph with random weights, so that no state is very unlikely."""
    edges = sparse.csr_array(edges)
    edges.data = np.random.default_rng(0).uniform(0.5, 1, edges.nnz)
    edges = edges + edges.T
    return sparse.csr_array(sparse.diags_array(1 / edges.sum(axis=1)) @ edges).sorted_indices()


def _band(n, reach):
    offsets = range(-reach, reach + 1)
    return _walk(sparse.diags_array([1.0] * len(offsets), offsets=offsets, shape=(n, n)))


def _grid(side):
    return _walk(sparse.kronsum(_band(side, 1), _band(side, 1)))


def _tangle(n):
    s = np.repeat(np.arange(n), 3)
    return _walk((np.ones(len(s)), (s, np.random.default_rng(1).permutation(s))))


def _shuffled(P):
    order = np.random.default_rng(2).permutation(P.shape[0])
    return P[order][:, order].sorted_indices()


def _scipy_law(P):
    A = (sparse.eye_array(P.shape[0]) - P).T.tocsc()
    law = np.append(1, spsolve(A[1:, 1:], -A[1:, [0]].toarray()))
    return law / law.sum()


def _scipy_values(P, r):
    return spsolve(sparse.eye_array(len(r), format="csr") - GAMMA * P, r)


def _lapack_values(P, r, reach):
    bands = np.zeros((2 * reach + 1, len(r)))
    for k in range(-reach, reach + 1):
        bands[reach - k, max(k, 0) : len(r) + min(k, 0)] = (k == 0) - GAMMA * P.diagonal(k)
    return linalg.solve_banded((reach, reach), bands, r, overwrite_ab=True)


def _quantecon_law(P):
    return quantecon.MarkovChain(P).stationary_distributions[0]


def _quantecon_values(P, r):
    only = np.zeros(len(r), int)
    return quantecon.markov.DiscreteDP(r, P, GAMMA, np.arange(len(r)), only).evaluate_policy(only)


def rows() -> Iterator[Row]:
    """Each comparison in turn."""
    chains = (
        ("3 diagonals", _band(10**6, 1), 1),
        ("21 diagonals", _band(10**5, 10), 10),
        ("3 diagonals", _band(2000, 1), 1),
        ("5 diagonals, shuffled", _shuffled(_band(10**5, 2)), None),
        ("a plane grid", _grid(200), None),
        ("a random graph", _tangle(3000), None),
    )
    with threadpool_limits(1):
        for name, P, reach in chains:
            r = np.random.default_rng(3).random(P.shape[0])
            of = f"{len(r):,} states, {name}"
            law, values = partial(harness.stationary, P), partial(harness.value, P, r, GAMMA)
            yield compare(f"law, {of}", "`spsolve`", law, partial(_scipy_law, P), rtol=1e-3)
            yield compare(f"values, {of}", "`spsolve`", values, partial(_scipy_values, P, r))
            if reach and len(r) <= 2000:  # QuantEcon makes the chain dense to find its law.
                yield compare(f"law, {of}", "QuantEcon", law, partial(_quantecon_law, P))
            elif reach:
                theirs = partial(_quantecon_values, P, r), partial(_lapack_values, P, r, reach)
                yield compare(f"values, {of}", "QuantEcon", values, theirs[0])
                yield compare(f"values, {of}", "`solve_banded`", values, theirs[1])
