"""Sparse chains and MDPs: against dense ones and closed forms, and within their memory."""

import tracemalloc

import numpy as np
import pytest
from models import close, evaluate, laws, saved
from scipy import sparse

import harness
from harness import chain, dq
from harness.arithmetic import floats
from harness.mdp import MDP


def walk(weights):
    """A reversible chain, and its law."""
    weights = sparse.csr_array(weights + weights.T)
    sums = weights.sum(axis=1)
    return sparse.diags_array(1 / sums) @ weights, sums / sums.sum()


def birth_death(up, down):
    stay = 1 - np.append(up, 0) - np.append(0, down)
    return sparse.diags_array([down, stay, up], offsets=[-1, 0, 1], format="csr")


@pytest.mark.parametrize("seed", range(20))
def test_small_chains_agree_with_dense_ones(seed):
    rng = np.random.default_rng(seed)
    P, r = floats(laws(rng, 7, 7, zeros=0.8)), rng.normal(size=7)
    S = [sparse.csr_array, sparse.coo_matrix, sparse.csc_array, sparse.lil_array][seed % 4](P)
    assert (chain.closed_classes(S), chain.periods(S)) == (
        chain.closed_classes(P),
        chain.periods(P),
    )
    assert close(chain.stationary_laws(S), chain.stationary_laws(P))
    assert close(chain.stationary(S, unique=False), chain.stationary(P, unique=False))
    assert close(harness.value(S, r, 0.9), harness.value(P, r, 0.9))


def graph(kind, n, rng):
    s = np.arange(n)
    ends = {
        "shuffled": [(s + 1) % n],
        "grid": [(s + 1) % n, (s + 20) % n],
        "tangle": [rng.permutation(n) for _ in range(3)],
        "star": [(s + 1) % n, s * 0],
    }[kind]
    order, size = rng.permutation(n), n * len(ends)
    places = order[np.tile(s, len(ends))], order[np.concatenate(ends)]
    return sparse.csr_array((rng.uniform(0.1, 1, size), places), shape=(n, n))


@pytest.mark.parametrize("kind", ["shuffled", "grid", "tangle", "star"])
@pytest.mark.parametrize("leak", [1, 1e-14])
def test_any_pattern_keeps_its_accuracy_even_when_nearly_split(kind, leak):
    rng = np.random.default_rng(0)
    weights = sparse.block_diag([graph(kind, 400, rng), 3 * graph(kind, 400, rng)], format="lil")
    weights[0, 400] = leak
    (P, law), r = walk(weights), rng.random(800)
    np.testing.assert_allclose(harness.stationary(P), law, rtol=1e-8)
    assert close(harness.value(P, r, 0.99), harness.value(P.toarray(), r, 0.99))


def test_a_million_states_keep_relative_accuracy_in_little_memory():
    n = 10**6 + 1
    up = np.repeat([0.2, 0.3], n // 2)  # Two wells, with a barrier of 10⁻⁸⁸⁰⁰⁰ between them.
    P = birth_death(up, up[::-1])
    r = np.eye(1, n)[0]
    harness.stationary(P), harness.value(P, r, 0.5)
    tracemalloc.start()
    law, values = harness.stationary(P), harness.value(P, r, 0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * P.nnz
    for well in (law, law[::-1]):
        np.testing.assert_allclose(well[:1500], (2 / 3) ** np.arange(1500) / 6, rtol=1e-9)
    decay = min(np.roots([0.1, -0.75, 0.15]))
    np.testing.assert_allclose(values[1:400] / values[:399], decay, rtol=1e-12)


def test_a_sparse_mdp_and_experiment_agree_with_dense_ones():
    rng = np.random.default_rng(0)
    P, r = floats(laws(rng, 6, 2, 6, zeros=0.4)), rng.normal(size=(6, 2))
    models = MDP(P, r, 0.9), MDP(sparse.csr_array(P.reshape(12, 6)), r, 0.9)
    policy, start = floats(laws(rng, 6, 2)), floats(laws(rng, 6))
    assert close(*(x.optimal_Q() for x in models)) and close(*(x.variance(policy) for x in models))
    assert close(*(x.occupancy(policy, start) for x in models))
    dense = dq.Experiment(P[:, 0], P[:, 1], *r.T)
    found = dq.sparse_effects(sparse.csr_array(P[:, 0]), sparse.csr_array(P[:, 1]), *r.T, 0.3)
    assert close([found.ATE, found.D], [dense.ATE, dense.weighted_D(0.3, 0.7)])


@pytest.mark.parametrize(
    ("P", "message"),
    [
        ([[1.5, -0.5], [0, 1]], r"P\[0\]\[1\] is -0.5"),
        ([[np.nan, 1], [0, 1]], r"P\[0\]\[0\] is nan"),
        ([[1, 0], [0, 0]], "row 1 of P sums to 0"),
        ([[1, 0], [0, 1]], "not unique"),
        ([[1, 0]], "square"),
    ],
)
def test_bad_sparse_chains(P, message):
    with pytest.raises(harness.InputError, match=message):
        harness.stationary(sparse.csr_array(np.array(P)))


def test_eval_keeps_large_models_sparse(tmp_path):
    n = 30_000  # Dense, one matrix would take 7 GB.
    P = birth_death(np.full(n - 1, 0.1), np.full(n - 1, 0.4))
    sparse.save_npz(tmp_path / "P.npz", P)
    assert close(evaluate("chain", tmp_path / "P.npz")["stationary_laws"][0][:2], [3 / 4, 3 / 16])
    leftward = sparse.csr_array(
        (np.ones(n), (np.arange(n), np.maximum(np.arange(n) - 1, 0))), P.shape
    )
    rows = np.arange(2 * n).reshape(2, n).T.ravel()
    sparse.save_npz(tmp_path / "K.npz", sparse.vstack([P, leftward], format="csr")[rows])
    np.save(tmp_path / "r.npy", np.eye(n, 1).repeat(2, axis=1))
    result = evaluate("mdp", saved(tmp_path, P="K.npz", r="r.npy", gamma=0.5))
    assert close(result["V_optimal"][:3], [2, 1, 0.5])
    cycle = [{(s + 1) % 3000: 1} for s in range(3000)]
    assert evaluate("chain", saved(tmp_path, P=cycle))["period"] == 3000
    model = saved(tmp_path, P=[[row] for row in cycle], r=[[1]] * 3000, gamma=0.5)
    assert close(evaluate("mdp", model)["V"], [2] * 3000)
    model = saved(tmp_path, table=[[[[1, 0, 1, s == 0]]] for s in range(3000)], gamma=0.5)
    assert evaluate("mdp", model)["V"][:2] == [1, 1.5]
