"""Chains: floats against rationals, both against the defining equations, and against QuantEcon."""

import doctest
import importlib
import itertools
import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
import quantecon
from flint import arb
from models import close, laws, same

import harness
from harness import arithmetic, chain, exact, mixing, simulation
from harness.arithmetic import floats
from harness.numerics import elimination, jit, solvers, spectrum


@pytest.fixture(params=["plain", "compiled"])
def both_forms(request, monkeypatch):
    """Run a test with no loop compiled, and with every one."""
    for name in ("FIRST_LOAD", "LATER_LOAD"):
        monkeypatch.setattr(jit, name, math.inf if request.param == "plain" else 0)
    assert (solvers.stationary(np.ones((1, 1))) is None) == (request.param == "plain")


@pytest.mark.parametrize(
    "name",
    [
        "",
        ".arithmetic",
        ".chain",
        ".mixing",
        ".dq",
        ".mdp",
        ".plugin",
        ".td",
        ".simulation",
        ".reports",
    ],
)
def test_docstring_examples(name):
    result = doctest.testmod(importlib.import_module(f"harness{name}"))
    assert result.attempted and not result.failed


@pytest.mark.parametrize("seed", range(25))
def test_structure_and_group_inverse_of_sparse_chains(seed):
    P = laws(np.random.default_rng(seed), 6, 6, zeros=0.75)
    A, G, limit = exact(np.eye(6)) - P, chain.group_inverse(P), chain.limit(P)
    assert same(A @ G @ A, A) and same(G @ A @ G, G) and same(A @ G, G @ A)
    assert same(G, elimination.inverse(A + limit) - limit)
    assert close(chain.group_inverse(floats(P)), G)
    peer = quantecon.MarkovChain(floats(P))
    assert chain.closed_classes(P) == sorted(c.tolist() for c in peer.recurrent_classes)
    assert chain.period(P) == peer.period
    theirs = sorted(peer.stationary_distributions, key=lambda law: np.flatnonzero(law)[0])
    assert close(chain.stationary_laws(P), theirs)


def test_a_batch_may_hold_transient_states_and_several_classes(both_forms):
    P = laws(np.random.default_rng(0), 4, 50, 4, 4, zeros=0.6)
    rho = chain.stationary(P, unique=False)
    assert same(arithmetic.vec_mul(rho, P), rho) and same(rho.sum(axis=-1), np.ones((4, 50)))
    assert close(chain.stationary(floats(P), unique=False), rho)
    for batch in (P, floats(P)):
        with pytest.raises(harness.InputError, match="not unique"):
            chain.stationary(batch)


@pytest.mark.parametrize(
    "shape", [(7000, 5), (3, 70), (401,), (0, 3), (1,), (7,), (2, 9), (65, 13)]
)
def test_chunks_and_panels_agree_with_lapack(shape, both_forms):
    rng, n = np.random.default_rng(1), shape[-1]
    P, r, gamma = rng.dirichlet(np.ones(n), shape), rng.normal(size=shape), rng.random(shape[:-1])
    rho = harness.stationary(P)
    np.testing.assert_allclose(arithmetic.vec_mul(rho, P), rho, rtol=1e-12)
    np.testing.assert_allclose(rho.sum(axis=-1), 1)
    for g, rewards in ((gamma, r), (0.99, r), (0, r), (0.5, np.arange(n))):
        solved = np.linalg.inv(np.eye(n) - arithmetic.expand(g, 2) * P) @ rewards[..., None]
        found = harness.value(P, rewards, g)
        np.testing.assert_allclose(found, solved[..., 0], rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("count", [3, 101])
def test_a_bad_chain_at_the_end_of_a_batch_is_named(count, both_forms):
    P, r = np.full((count, 4, 4), 0.25), np.ones((count, 4))
    with pytest.raises(harness.InputError, match="gamma is 1"):
        harness.value(P, r, 1)
    with pytest.raises(harness.InputError, match=rf"r\[{count - 1}\]\[3\] is inf"):
        harness.value(P, np.append(r.flat[:-1], np.inf).reshape(r.shape), 0.9)
    for row in ([0.5, 0.6, 0, 0], [1.5, -0.5, 0, 0], [np.nan, 0, 0, 1]):
        P[-1, 3] = row
        for solve in (harness.stationary, lambda P: harness.value(P, r, 0.9)):
            with pytest.raises(harness.InputError, match=rf"P\[{count - 1}\]\[3\]"):
                solve(P)


def test_a_loop_is_compiled_once_its_jobs_add_up():
    loop = jit.Loop(abs)  # QuantEcon has imported Numba.
    assert [loop.repays(0.4 * jit.LATER_LOAD) for _ in range(4)] == [False, False, True, True]


def birth_death(up, down):
    P = np.diag(up, 1) + np.diag(down, -1)
    return P + np.diag(1 - P.sum(axis=1))


@pytest.mark.parametrize(("half", "out"), [(400, 0.05), (30, 1e-15), (3, 1e-160)])
def test_two_wells_share_the_mass_across_a_barrier_below_the_range_of_floats(half, out, both_forms):
    up = np.repeat([out, 0.5], half)
    law = (2 * out) ** np.minimum(np.arange(2 * half + 1), np.arange(2 * half, -1, -1))
    found = harness.stationary(birth_death(up, up[::-1]))
    np.testing.assert_allclose(found, law / law.sum(), rtol=1e-12, atol=1e-300)


def test_tiny_probabilities_give_the_exact_law(both_forms):
    rng, count, n = np.random.default_rng(400), 400, 5
    sizes = rng.choice(exact(["1", "1e-110", "1e-160", "1e-290"]), (count, n, n))
    weights = laws(rng, count, n, n, zeros=0.5) * sizes
    P = weights + exact(np.eye(n)) * (1 - weights.sum(axis=-1, keepdims=True))
    truth = floats(chain.stationary(arithmetic.to_flint(P), unique=False))
    for parts in (1, 10):  # A long batch and a short one are compiled in different layouts.
        found = [chain.stationary(part, unique=False) for part in np.split(floats(P), parts)]
        np.testing.assert_allclose(np.concatenate(found), truth, rtol=1e-12, atol=1e-300)


@pytest.mark.parametrize("up", [0.9, 0.1])
def test_a_law_that_spans_more_than_the_range_of_floats(up, both_forms):
    P = birth_death([up] * 499, [1 - up] * 499)
    rho = harness.stationary(P)[:: -1 if up > 0.5 else 1]
    np.testing.assert_allclose(rho[:300], 8 / 9 * (1 / 9) ** np.arange(300), rtol=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_mixing_constants_hold_far_past_the_powers_that_found_them(seed):
    rng = np.random.default_rng(seed)
    cycle = exact(np.roll(np.eye(4), 1, axis=1))
    P = (3 * cycle + 6 * exact(np.eye(4)) + laws(rng, 4, 4, zeros=0.6)) / 10
    rho, (C, lam) = chain.stationary(P), mixing.mixing_constants(P)
    ratios = [d / lam**k for k, d in enumerate(itertools.islice(mixing.distances(P, rho), 120))]
    assert C / 10 < max(ratios) <= C
    least, settled = mixing.least_constant(P, rho, lam)
    assert settled and least == max(ratios)
    assert not mixing.least_constant(P, rho, lam / 10, steps=8)[1]


def test_mixing_time_is_the_least():
    C, lam = Fraction(2, 3), Fraction(1, 4)
    times = [mixing.mixing_time(C, lam, eps) for eps in exact([1, "2/3", "1/6", "1/7"])]
    assert times == [0, 0, 1, 2]
    tiny = Fraction(1, 10**400)
    assert [mixing.mixing_time(C, lam, tiny**3) for lam in (0, tiny)] == [1, 3]


def test_mixing_times_of_a_batch_agree_with_a_search():
    numbers = exact([0, "1/8", "1/3", "1/2", 1, 2])
    C, lam, eps = np.meshgrid(numbers, numbers, np.append(numbers, -1))
    searched = [
        next((t for t in range(20) if c * rate**t <= e), 0)
        for c, rate, e in zip(C.flat, lam.flat, eps.flat, strict=True)
    ]
    assert mixing.mixing_times(*map(floats, (C, lam, eps))).ravel().tolist() == searched
    known = floats(mixing.mixing_times(C, lam, eps)).ravel()
    assert (known == searched)[(eps >= 0).ravel()].all()
    slow = 1 - Fraction(1, 10**20)  # The time is log 2 / -log(slow), rounded up.
    assert mixing.mixing_time(1, slow, Fraction(1, 2)) == 69314718055994530942
    assert np.isnan(mixing.mixing_times(1, -0.5, 0.1))


@pytest.mark.parametrize("kind", [floats, exact, arithmetic.to_flint])
def test_inverses_and_least_eigenvalues_of_a_batch(kind):
    A = kind([[[2, 1], [1, 2]], [[1, 1], [1, 1]], [[1, 1], [1, 2]]])
    inverses = [[["2/3", "-1/3"], ["-1/3", "2/3"]], [[0, 0], [0, 0]], [[2, -1], [-1, 1]]]
    assert close(elimination.inverse(A, or_zero=True), inverses)
    with pytest.raises(np.linalg.LinAlgError):
        elimination.inverse(A)
    least = spectrum.least_eigenvalue(A)
    assert close(least, [1, 0, (3 - 5**0.5) / 2])
    assert list(map(arithmetic.is_ball, least)) == [False, False, kind is not floats]


HALVES = [[0.5, 0.5], [0.5, 0.5]]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (harness.stationary, [[[1, 0], [1]]], "differ in length"),
        (harness.stationary, [[[1, None], [0, 1]]], "None is not a rational"),
        (harness.stationary, [[["a"]]], "array of numbers"),
        (harness.stationary, [[[1 + 1j]]], "not complex"),
        (harness.exact, [math.nan], "nan is not a rational"),
        (harness.value, [[HALVES] * 2, [[1, 0]] * 3, 0.5], r"\(2,\) of P, \(3,\) of r"),
        (harness.simulate, [HALVES, 3, 0.5], "start is 0.5"),
        (harness.simulate, [HALVES, -1], "steps is -1"),
        (harness.group_inverse, [HALVES, [1, 0, 0]], "rho has shape 3"),
        (mixing.mixing_time, [1, 1, 0.1], "lam is 1"),
        (harness.dq.Experiment, [HALVES, HALVES, [0, 1], [0, 1], [1, 0]], "not stationary"),
    ],
)
def test_bad_arguments(function, arguments, message):
    with pytest.raises(harness.InputError, match=message):
        function(*arguments)


def test_balls_enclose_the_rational_answer():
    P = laws(np.random.default_rng(0), 3, 3)
    balls = arithmetic.each(arb, arithmetic.to_flint(P))
    truth = arithmetic.to_flint(chain.row_norm(chain.group_inverse(P)))[()]
    norm = chain.row_norm(chain.group_inverse(balls))
    assert norm.overlaps(arb(truth)) and norm.rad() < 1e-12
    larger = arithmetic.maximum(arb(0, 1), arb(0.5, 0.125))
    assert larger.contains(1) and larger.contains(0.375)


def test_simulated_steps_follow_the_chain(both_forms):
    steps = 70_000
    P = floats(laws(np.random.default_rng(3), 5, 5, zeros=0.3))
    path, counts = harness.simulate(P, steps, start=2, seed=1), np.zeros((5, 5))
    np.add.at(counts, (path[:-1], path[1:]), 1)
    totals = counts.sum(axis=1, keepdims=True)
    assert (abs(counts - totals * P) <= 4.5 * np.sqrt(totals * P * (1 - P))).all()
    assert np.array_equal(simulation.visits(P, steps, 2, 1), counts.sum(axis=0))
    assert np.array_equal(harness.simulate(P, 100, start=2, seed=1), path[:101])


def test_counting_visits_keeps_no_path():
    P = np.full((3, 3), 1 / 3)
    simulation.visits(P, 100_000)
    tracemalloc.start()
    simulation.visits(P, 5_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_the_examples_in_the_manual():
    result = doctest.testfile("../docs/python.md")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("up", [0.3, 1e-3, 1e-15])
@pytest.mark.parametrize("flip", [1, -1])
def test_a_long_birth_death_chain_keeps_its_relative_accuracy(up, flip, both_forms):
    n = 90
    P = birth_death([up] * (n - 1), [0.5] * (n - 1))
    law = (2 * up) ** np.arange(n)
    found = chain.stationary(P[::flip, ::flip])[::flip]
    np.testing.assert_allclose(found, law / law.sum(), rtol=1e-12, atol=1e-300)
