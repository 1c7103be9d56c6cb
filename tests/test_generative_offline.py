"""`harness.generative` and `harness.offline`: against Lean, the proved bounds, and bad input."""

import itertools
import json
import math
from fractions import Fraction

import numpy as np
import pytest
from models import close, discount, laws, numbers, same
from test_against_lean import PRELUDE, SEEDS, literal, program
from test_experiments import reproduce

from harness import InputError, exact, generative, offline
from harness.lean.project import output
from harness.mdp import MDP, greedy
from harness.numerics import jit

MODULES = ["Formal.Generative.Defs", "Formal.Offline.Defs"]


@pytest.fixture(params=["plain", "compiled"])
def loops(request, monkeypatch):
    """Runs a test with each form of the loops."""
    monkeypatch.setattr(jit.Loop, "repays", lambda *_: request.param == "compiled")


def positions(x):
    """An array of states or actions, as a Lean term."""
    return str(x) if np.ndim(x) == 0 else "![" + ", ".join(map(positions, x)) + "]"


def solved(model):
    """Bindings that end in `Q`, the model's `Qopt` by its definition, with each value closed."""
    best = "Vector.ofFn fun s : Fin 3 => ⨆ p, closedV M (MDP.deterministic p) s"
    return {"M": model, "V": best, "Q": "M.backup fun s => V[s]"}


def with_a_simulator(rng):
    x, r, Q0, gamma = (
        rng.integers(0, 3, (3, 2, 6)),
        numbers(rng, 3, 2),
        numbers(rng, 3, 2),
        discount(rng),
    )
    counts = (x[..., None] == np.arange(3)).sum(axis=-2)
    bound = {"x : Fin 3 → Fin 2 → Fin 6 → Fin 3": positions(x), "r": r, "Q₀": Q0, "γ": gamma}
    return bound | solved("MDP.empirical ⟨0, r, γ⟩ x"), {
        "Generative.qLearning r γ Q₀ x": generative.q_learning(x, r, gamma, Q0),
        "Generative.varianceReduced r γ 1 2 2 x": generative.variance_reduced(x, r, gamma, 1, 2),
        "Generative.varianceReduced r γ 2 1 2 x": generative.variance_reduced(x, r, gamma, 2, 1),
        "Q": generative.empirical_Q(counts, r, gamma),
    }


def with_offline_data(rng):
    # Seven transitions among six pairs: some pairs repeat, and some are never seen.
    data, r, gamma = rng.integers(0, [3, 2, 3], (7, 3)), numbers(rng, 3, 2, low=0), discount(rng)
    F, penalty = numbers(rng, 6, 3, 2, low=0), Fraction(2, 5)
    rows = ", ".join(f"(({s}, {a}), {t})" for s, a, t in data)
    bound = {"x : Fin 7 → (Fin 3 × Fin 2) × Fin 3": f"![{rows}]", "r": r, "γ": gamma, "F": F}
    bound |= solved(f"Offline.pessimistic r γ {literal(penalty)} x")
    least = "(List.finRange 6).find? fun g => loss f g = ⨅ g, loss f g"
    counts = offline.count(data, 3, 2)
    return bound | {"loss": "fun f g => Offline.loss r γ x (F f) (F g)"}, {
        "fun s a => (Offline.visits x (s, a) : Rat)": counts.sum(axis=-1),
        "fun s a => Q s (some a)": offline.pessimistic_Q(counts, r, gamma, penalty),
        f"fun f => ((({least}).getD 0).val : Rat)": [
            offline.fitted_q(data, F, r, gamma, 1, first)[1] for first in range(6)
        ],
    }


def test_the_algorithms_compute_what_lean_does(lean, tmp_path):
    source = "".join(f"import {module}\n" for module in MODULES) + PRELUDE.read_text()
    lean.build(*(line.split()[1] for line in source.splitlines() if line.startswith("import")))
    topics = with_a_simulator, with_offline_data
    cases = [topic(np.random.default_rng(seed)) for topic in topics for seed in SEEDS]
    path = tmp_path / "Evaluate.lean"
    path.write_text("\n".join([source, *itertools.starmap(program, cases)]))
    for (_, terms), line in zip(cases, output(lean.run_file(path)).splitlines(), strict=True):
        for (term, ours), theirs in zip(terms.items(), json.loads(line), strict=True):
            assert same(np.ravel(ours), theirs), term
            assert not same(np.ravel(ours) + Fraction(1, 10**30), theirs)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_a_batch_in_floats_equals_each_exact_run(loops, monkeypatch, n):
    monkeypatch.setattr(generative, "BLOCK", 100)
    rng = np.random.default_rng(n)
    x, r, gamma = rng.integers(0, n, (3, 1, n, 2, 12)), numbers(rng, 2, n, 2), Fraction(4, 5)
    counts = (x[..., None] == np.arange(n)).sum(axis=-2)
    sparse = counts * (rng.random((3, 1, n, 2, 1)) < 0.7)
    for method, data, extra in (
        (generative.q_learning, x, ()),
        (generative.variance_reduced, x, (2, 4)),
        (generative.empirical_Q, counts, ()),
        (offline.pessimistic_Q, sparse, (3,)),
    ):
        each = [[method(one[0], rewards, gamma, *extra) for rewards in r] for one in data]
        assert close(method(data, r.astype(float), 0.8, *extra), each), method.__name__


def test_q_learning_goes_on_where_it_stopped():
    rng = np.random.default_rng(0)
    x, r, gamma = rng.integers(0, 3, (3, 2, 9)), numbers(rng, 3, 2), Fraction(1, 2)
    half = generative.q_learning(x[..., :4], r, gamma)
    assert same(
        generative.q_learning(x[..., 4:], r, gamma, half, 4), generative.q_learning(x, r, gamma)
    )


@pytest.mark.parametrize(("runs", "N"), [(70, 300), (700, 3)], ids=["past a byte", "two tiles"])
def test_variance_reduction_may_count_the_next_states(monkeypatch, runs, N):
    monkeypatch.setattr(jit.Loop, "repays", lambda *_: True)
    rng = np.random.default_rng(0)
    x, r = rng.choice(3, (runs, 3, 2, 2 * (N + 2)), p=[0.05, 0.9, 0.05]), rng.random((3, 2))
    alone = [generative.variance_reduced(one, r, 0.8, N, 2) for one in x]
    assert close(generative.variance_reduced(x, r, 0.8, N, 2), alone)


def test_variance_reduction_checks_the_samples_that_it_need_not_look_up():
    with pytest.raises(InputError, match="no such state"):
        generative.variance_reduced([[[1, 0]]], [[1]], 0.5, 1, 1)


def test_states_past_255_are_told_apart(loops):
    x, r = np.full((300, 1, 2), 299), np.arange(300)[:, None]
    assert close(generative.q_learning(x, r, 0.5), r + 299 / 3)


@pytest.mark.parametrize("gamma", [0, 0.5, 1 - 1e-9, [0.3, 0.99] * 50])
@pytest.mark.parametrize("n", [6, 15], ids=["lanes", "rows"])
def test_compiled_policy_iteration_solves_models_full_of_ties(monkeypatch, gamma, n):
    rng = np.random.default_rng(0)
    counts = rng.multinomial(2, np.full(n, 1 / n), (100, n, 3)).astype(np.uint8) * np.uint8(100)
    r = rng.integers(0, 2, (100, n, 3))
    truth = MDP(counts / 200, r, gamma).optimal_Q()
    monkeypatch.setattr(jit.Loop, "repays", lambda *_: True)
    monkeypatch.delattr(MDP, "optimal_Q")  # Nothing is left to NumPy.
    assert close(
        generative.empirical_Q(counts, r, gamma), truth, 1e-7 if gamma == 1 - 1e-9 else 1e-11
    )


@pytest.mark.parametrize("runs", [3, 70])
def test_compiled_pessimism_agrees_with_numpy_where_pairs_are_unseen(monkeypatch, runs):
    rng = np.random.default_rng(0)
    arguments = rng.poisson(0.3, (runs, 4, 2, 4)), rng.random((4, 2)), 0.9, 0.2
    monkeypatch.setattr(jit.Loop, "repays", lambda *_: False)
    truth = offline.pessimistic_Q(*arguments)
    monkeypatch.setattr(jit.Loop, "repays", lambda *_: True)
    monkeypatch.delattr(MDP, "optimal_Q")
    assert close(offline.pessimistic_Q(*arguments), truth)


@pytest.mark.parametrize("runs", [3, 70])
@pytest.mark.parametrize(
    ("row", "message"),
    [([2, -1], "is -1"), ([0, 0], "every pair needs one"), ([1, math.nan], "is nan")],
)
def test_bad_counts_are_refused_in_each_layout(loops, runs, row, message):
    counts = np.ones((runs, 2, 1, 2), np.array(row).dtype)
    counts[-1, 1, 0] = row
    with pytest.raises(InputError, match=message):
        generative.plan(counts, [[1], [0]], 0.5)


@pytest.mark.parametrize(("runs", "n"), [(0, 3), (150, 2), (150, 11)])
def test_tiles_of_runs_equal_each_run_alone(monkeypatch, runs, n):
    monkeypatch.setattr(jit.Loop, "repays", lambda *_: True)
    rng = np.random.default_rng(0)
    x, r = rng.integers(0, n, (runs, n, 2, 6)), rng.random((runs, n, 2))
    for method, extra in ((generative.q_learning, ()), (generative.variance_reduced, (1, 2))):
        each = [method(*run, 0.8, *extra) for run in zip(x, r, strict=True)]
        assert np.allclose(method(x, r, 0.8, *extra), np.reshape(each, r.shape), 1e-12, 0)


def test_a_bad_state_in_a_late_block_is_named_by_its_place(monkeypatch):
    monkeypatch.setattr(generative, "BLOCK", 2)
    with pytest.raises(InputError, match=r"x\[0\]\[0\]\[4\] is 1"):
        generative.q_learning([[[0, 0, 0, 0, 1]]], [[1]], 0.5)


@pytest.mark.parametrize("N", [0, 10, 500])
def test_fitted_q_takes_the_least_squared_error(loops, N):
    rng = np.random.default_rng(N)
    data, F, r = rng.integers(0, [3, 2, 3], (N, 3)), rng.random((30, 3, 2)), rng.random((3, 2)) / 2
    F = np.concatenate([F, F])  # Every least error is a tie, which goes to the first.
    (s, a, t), found = data.T, offline.fitted_q(data, F, r, 0.5, 4, first=45)
    assert len(found) == 5 and found[0] == 45
    for f, g in itertools.pairwise(found):
        assert g == ((F[:, s, a] - r[s, a] - 0.5 * F[f].max(axis=1)[t]) ** 2).sum(axis=1).argmin()


def small_model(seed):
    rng = np.random.default_rng(seed)
    return MDP(laws(rng, 3, 2, 3, zeros=0.3).astype(float), rng.random((3, 2)), 0.5)


def test_the_samples_have_the_right_laws():
    model, mu, N = small_model(0), np.array([[0.1, 0.2], [0, 0.3], [0.25, 0.15]]), 20_000
    x = generative.sample(model, N // 2, runs=2)
    for shares, law in (
        ((x[..., None] == np.arange(3)).mean(axis=(0, 3)), model.P),
        (generative.sample_counts(model, N)[0] / N, model.P),
        (offline.count(offline.sample(model, mu, N), 3, 2) / N, mu[..., None] * model.P),
        (offline.sample_counts(model, mu, N)[0] / N, mu[..., None] * model.P),
    ):
        assert (abs(shares - law) <= 4 * np.sqrt(law * (1 - law) / N)).all()


def test_the_sizes_meet_the_lean_witnesses():
    assert generative.planning_sample_size(2, 2, 0.5, 0.5, 0.1) == math.ceil(36 * math.log(1000))
    assert generative.planning_sample_size(2, 2, *exact(["1/2", "1/2", "1/10"])) == 249
    assert 0.3 < generative.planning_bound(2, 2, 0.5, 249, 0.1) <= 0.5
    factor = math.log(80) + 2 * (1 + math.log(4096)) * math.log(2)
    assert close(
        generative.q_learning_bound(2, 2, 0.5, 4096, 0.1), (factor / 1024) ** 0.5 + 1 / 1024
    )
    K, N, T = generative.schedule(2, 2, 0.5, 0.5, 0.1)
    assert (3, math.ceil(2080 * math.log(720))) == (K, N)
    assert math.ceil(256 * (math.log(720) + 2 * (1 + math.log(T)) * math.log(2))) == T
    tuned = offline.tune_for_loss(2, 2, 0.5, 2, 0.5, 0.1)
    assert close(tuned, [16 * math.log(7680), math.ceil(3072 * math.log(7680)), 0.5])
    level = math.log(1.2e8)
    expected = level / (2 * (2e-6 * level) ** 0.5), 10**6, 5 * (32e-6 * level) ** 0.5
    assert close(offline.tune_for_size(2, 2, 0.5, 2, 10**6, 0.1), expected)
    fitted = offline.fitted_q_bound(2, 0.5, 4, 0, 10**6, 10, 0.1)
    assert close(fitted, 16 * (24e-6 * math.log(80)) ** 0.5 + 1 / 128)


def test_variance_reduction_meets_its_bound():
    model, (K, N, T) = small_model(1), generative.schedule(3, 2, 0.5, 0.5, 0.1)
    Q = generative.variance_reduced(generative.sample(model, K * (N + T), 5), model.r, 0.5, N, T)
    assert abs(Q - model.optimal_Q()).max() <= 0.5 < model.optimal_Q().max()


def test_fitted_q_meets_its_bound():
    model, iterates = small_model(2), [np.zeros((3, 2))]
    for _ in range(20):
        iterates.append(model.backup(iterates[-1].max(axis=1)))
    F, N = np.array(iterates), 10**6
    found = offline.fitted_q(offline.sample(model, np.full((3, 2), 1 / 6), N), F, model.r, 0.5, 12)
    assert found[:6].tolist() == list(range(6))
    loss = (model.optimal_V() - model.V(greedy(F[found[-1]]))).max()
    assert loss <= offline.fitted_q_bound(21, 0.5, 6, 4.0**-20, N, 12, 0.1) < 0.5


def test_coverage_is_infinite_only_for_a_missing_pair_that_is_reached():
    model = MDP([[[1, 0], [0, 1]], [[0, 1], [0, 1]]], np.zeros((2, 2)), 0.5)
    policies = model.deterministic([[0, 0], [1, 0]])
    found = offline.coverage(model, [[0.25, 0.75], [0, 0]], policies, [1, 0])
    assert found.tolist() == [4, math.inf]


def test_the_experiments_stay_below_their_bounds(tmp_path):
    for row in reproduce(tmp_path, "generative")["rows"]:
        assert 0 < row["planning_loss"] < row["planning_bound"] < 20 * row["planning_loss"]
        assert 0 < row["q_learning_error"] < row["q_learning_bound"] < 10 * row["q_learning_error"]
    rows = reproduce(tmp_path, "offline")["rows"]
    assert all(0 < row["pessimistic"] < row["our_bound"] for row in rows)
    assert rows[-1]["no_penalty"] > 10 * rows[-1]["our_bound"]


R, BATCH = [[1], [0]], MDP(np.ones((2, 1, 1, 1)), [[0]], 0.5)
X, COUNTS = [[[0, 1]], [[1, 1]]], [[[1, 1]], [[0, 2]]]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (
            generative.q_learning,
            ([[[0, 2]], [[1, 1]]], R, 0.5),
            r"x\[0\]\[0\]\[1\] is 2; there is no",
        ),
        (generative.q_learning, ([[[0, -1]], [[1, 1]]], R, 0.5), "is -1; there is no such state"),
        (generative.q_learning, ([[[0, 0.5]], [[1, 1]]], R, 0.5), "expected a whole number"),
        (generative.q_learning, ([[[0, 1]], [[1]]], R, 0.5), "differ in length"),
        (generative.q_learning, ([[0, 1]], R, 0.5), "expected 2 x 1 x times"),
        (generative.q_learning, (X, R, [0.5, 0.6]), "expected one number"),
        (generative.q_learning, (X, R, 1), "gamma is 1"),
        (generative.q_learning, (X, R, 0.5, math.nan), "Q0"),
        (generative.variance_reduced, (X, R, 0.5, 1, 2), "a multiple of N"),
        (generative.plan, ([[[1, 1]], [[0, 0]]], R, 0.5), "every pair needs one"),
        (generative.plan, ([[[2, -1]], [[0, 2]]], R, 0.5), r"counts\[0\]\[0\]\[1\] is -1"),
        (generative.plan, ([[[1, math.inf]], [[0, 2]]], R, 0.5), "expected a finite number"),
        (generative.plan, (COUNTS, [[1, 0]], 0.5), "r has shape"),
        (generative.sample, (BATCH, 3), "not a batch"),
        (generative.planning_sample_size, (2, 2, 0.5, 0, 0.1), "eps is 0"),
        (generative.planning_sample_size, (2, 2, 0.5, 1e-300, 0.1), "past the range of floats"),
        (generative.planning_sample_size, (2, 2, 0.5, 0.1, 1), "delta is 1"),
        (generative.schedule, (2, 2, 0.5, 3, 0.1), "eps is 3"),
        (offline.pessimistic_Q, (COUNTS, R, 0.5, -1), "penalty is -1"),
        (offline.pessimistic_Q, (np.ones((2, 0, 2)), [[], []], 0.5, 1), "no state or no action"),
        (offline.count, ([[0, 1, 0]], 2, 1), r"a\[0\] is 1; there is no such action"),
        (offline.count, ([[0, 0, 1, 0]], 2, 1), "expected rows of s, a and s_next"),
        (offline.sample, (BATCH, [[0.5]], 3), "mu sums to 0.5"),
        (offline.fitted_q, ([[0, 0, 1]], [R], R, 0.5, 1, 1), "no such member"),
        (offline.fitted_q, ([[0, 0, 1]], R, R, 0.5, 1), "expected members x states x actions"),
        (offline.tune_for_size, (2, 2, 0.5, math.inf, 10, 0.1), "C is inf"),
    ],
)
def test_bad_input_is_refused_by_name(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)
