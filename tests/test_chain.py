"""Chains: floats against rationals, both against the defining equations, and against QuantEcon."""

import doctest
import importlib
import itertools
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
import quantecon
from flint import arb
from models import close, laws, same

import harness
from harness import arithmetic, batches, chain, exact, linear, mixing, simulation
from harness.arithmetic import floats


@pytest.mark.parametrize(
    "name", ["", ".arithmetic", ".chain", ".mixing", ".dq", ".mdp", ".plugin", ".td", ".simulation"]
)
def test_docstring_examples(name):
    result = doctest.testmod(importlib.import_module(f"harness{name}"))
    assert result.attempted and not result.failed


@pytest.mark.parametrize("seed", range(25))
def test_structure_and_group_inverse_of_sparse_chains(seed):
    P = laws(np.random.default_rng(seed), 6, 6, zeros=0.75)
    A, G, limit = exact(np.eye(6)) - P, chain.group_inverse(P), chain.limit(P)
    assert same(A @ G @ A, A) and same(G @ A @ G, G) and same(A @ G, G @ A)
    assert same(G, linear.inverse(A + limit) - limit)
    assert close(chain.group_inverse(floats(P)), G)
    peer = quantecon.MarkovChain(floats(P))
    assert chain.closed_classes(P) == sorted(c.tolist() for c in peer.recurrent_classes)
    assert chain.period(P) == peer.period
    theirs = sorted(peer.stationary_distributions, key=lambda law: np.flatnonzero(law)[0])
    assert close(chain.stationary_laws(P), theirs)


def test_a_batch_may_hold_transient_states_and_several_classes():
    P = laws(np.random.default_rng(0), 4, 50, 4, 4, zeros=0.6)
    rho = chain.stationary(P, unique=False)
    assert same(arithmetic.vec_mul(rho, P), rho) and same(rho.sum(axis=-1), np.ones((4, 50)))
    assert close(chain.stationary(floats(P), unique=False), rho)
    for batch in (P, floats(P)):
        with pytest.raises(harness.InputError, match="not unique"):
            chain.stationary(batch)


@pytest.mark.parametrize("shape", [(7000, 5), (3, 70), (200,), (0, 3), (1,)])
def test_chunks_and_panels_agree_with_lapack(shape):
    rng, n = np.random.default_rng(1), shape[-1]
    P, r, gamma = rng.dirichlet(np.ones(n), shape), rng.normal(size=shape), rng.random(shape[:-1])
    rho = harness.stationary(P)
    np.testing.assert_allclose(arithmetic.vec_mul(rho, P), rho, rtol=1e-12)
    np.testing.assert_allclose(rho.sum(axis=-1), 1)
    solved = np.linalg.solve(np.eye(n) - arithmetic.expand(gamma, 2) * P, r[..., None])[..., 0]
    np.testing.assert_allclose(harness.value(P, r, gamma), solved, rtol=1e-8, atol=1e-10)


def test_the_compiled_path_agrees_with_the_general_one():
    rng = np.random.default_rng(2)
    P, r = rng.dirichlet(np.ones(4), (3, 7001, 4)), rng.normal(size=(3, 7001, 4))
    P[1, 5] = np.eye(4)[[1, 2, 3, 3]]
    assert batches.stationary(P) is not None and batches.stationary(P[0]) is None
    np.testing.assert_allclose(harness.stationary(P), list(map(harness.stationary, P)), rtol=1e-13)
    apart = [harness.value(*model, 0.9) for model in zip(P, r, strict=True)]
    np.testing.assert_allclose(batches.value(P, r, np.array(0.9)), apart, atol=1e-12)
    for row in ([0.5, 0.6, 0, 0], [1.5, -0.5, 0, 0], [np.nan, 0, 0, 1]):
        P[2, 7000, 3] = row
        for solve in (harness.stationary, lambda P: harness.value(P, r, 0.9)):
            with pytest.raises(harness.InputError, match=r"P\[2\]\[7000\]\[3\]"):
                solve(P)


@pytest.mark.parametrize("up", [0.9, 0.1])
def test_a_law_that_spans_more_than_the_range_of_floats(up):
    P = np.diag([up] * 499, 1) + np.diag([1 - up] * 499, -1)
    P[0, 0], P[-1, -1] = 1 - up, up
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


def test_balls_enclose_the_rational_answer():
    P = laws(np.random.default_rng(0), 3, 3)
    balls = arithmetic.each(arb, arithmetic.to_flint(P))
    truth = arithmetic.to_flint(chain.row_norm(chain.group_inverse(P)))[()]
    norm = chain.row_norm(chain.group_inverse(balls))
    assert norm.overlaps(arb(truth)) and norm.rad() < 1e-12
    larger = arithmetic.maximum(arb(0, 1), arb(0.5, 0.125))
    assert larger.contains(1) and larger.contains(0.375)


@pytest.mark.parametrize("steps", [40_000, 400_000])
def test_simulated_steps_follow_the_chain(steps):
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
def test_a_long_birth_death_chain_keeps_its_relative_accuracy(up, flip):
    """With `up = 1e-15` the visits to a block overflow, in one of the two orders of the states."""
    n = 90
    P = np.diag(np.full(n - 1, up), 1) + np.diag(np.full(n - 1, 0.5), -1)
    P += np.diag(1 - P.sum(axis=1))
    law = (2 * up) ** np.arange(n)
    found = chain.stationary(P[::flip, ::flip])[::flip]
    np.testing.assert_allclose(found, law / law.sum(), rtol=1e-12, atol=1e-300)
