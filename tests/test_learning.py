"""MDPs and the estimators: worked examples, batches against single models, independent methods."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import quantecon
from models import close, discount, laws, numbers, same
from scipy import stats

from harness import InputError, dq, drl, episodic, exact, mdp, plugin, td
from harness.arithmetic import floats, is_ball
from harness.experiments.drl import model as coin_model
from harness.numerics import jit


def random_mdp(rng, n=3, m=2):
    return mdp.MDP(laws(rng, n, m, n, zeros=0.3), numbers(rng, n, m, low=0), discount(rng))


def in_floats(model):
    return mdp.MDP(floats(model.P), floats(model.r), float(model.gamma))


@pytest.mark.parametrize("seed", range(8))
def test_optimal_values_beat_every_policy_and_match_quantecon(seed):
    model = random_mdp(np.random.default_rng(seed), 4, 2)
    values = model.V(model.deterministic(list(itertools.product(range(2), repeat=4))))
    best = model.optimal_V()
    assert same(best, values.max(axis=0)) and same(model.bellman(best), best)
    rounded = in_floats(model)
    peer = quantecon.markov.DiscreteDP(rounded.r, rounded.P, float(rounded.gamma))
    assert close(rounded.optimal_V(), best)
    assert close(peer.evaluate_policy(model.optimal_policy().argmax(axis=-1)), best)
    assert same(
        model.V(next(itertools.islice(model.policy_iteration(model.uniform()), 16, None))), best
    )


def test_occupancies_give_the_value():
    rng = np.random.default_rng(0)
    model, policy, start = random_mdp(rng), laws(rng, 3, 2), laws(rng, 3)
    total = (model.occupancy(policy, start) * model.r).sum()
    assert total == (1 - model.gamma) * model.J(policy, start)
    P, r, policy = laws(rng, 4, 3, 2, 3), numbers(rng, 4, 3, 2), laws(rng, 4, 3, 2)
    total = (episodic.occupancy(P, policy, start) * r).sum()
    assert total == start @ episodic.values(P, r, policy).V[0]
    best = episodic.optimal_values(P, r)
    assert same(episodic.values(P, r, mdp.greedy(best.Q)).V, best.V)
    assert same(episodic.optimal_values(P, r + 9, [4, 3, 2, 1]).V[:, 0], [4, 3, 2, 1, 0])


@pytest.mark.parametrize("kind", [floats, exact])
def test_mirror_descent_on_one_state_has_a_closed_form(kind):
    model = mdp.MDP(kind([[[1], [1]]]), kind([[0.5, 0]]), kind(0.75))
    policy = model.mirror_descent(model.uniform(), [2] * 3)
    assert close(2 - model.V(policy), [0.5 / (0.25 * (1 + np.exp(3)))])
    assert close(model.greedy_gap(model.uniform()), np.log(2))
    assert close(in_floats(model).mirror_step([[0.5, 0.5]], 1e6), [[1, 0]])


def test_plug_in_worked_example():
    model = plugin.hard_chain(Fraction(2, 5))
    assert same(plugin.level(*model.follow(model.uniform()), model.gamma, 2), ["125/256", 0])
    for eps, probability in exact([["1/5", "1/2"], ["1/4", "1/4"], ["5/12", 0]]):
        assert plugin.failure_probability(model, model.uniform(), 2, eps) == probability
        assert close(plugin.failure_probability(in_floats(model), [[1], [1]], 2, eps), probability)


def test_simulated_failure_matches_the_sum():
    rng = np.random.default_rng(1)
    model, policy = in_floats(random_mdp(rng, 2, 2)), floats(laws(rng, 2, 2))
    eps = np.median(plugin.simulate_errors(model, policy, 9, 99)) * 1.01
    value, error = plugin.simulate_failure(model, policy, 9, eps, 20_000)
    assert 0.1 < value < 0.9
    assert abs(value - plugin.failure_probability(model, policy, 9, eps)) < 4 * error


def td_model(rng, *batch):
    P, reward, phi = laws(rng, *batch, 3, 3), numbers(rng, *batch, 3, 3), numbers(rng, *batch, 3, 2)
    return P, reward, phi / 2, Fraction(1, 2), Fraction(1, 4)


def test_td_is_the_same_on_floats_on_balls_and_in_simulation(monkeypatch):
    model = td_model(np.random.default_rng(0))
    precise, rounded = td.Problem(*model), td.Problem(*map(floats, model))
    assert same(precise.mean_direction(precise.theta_star), [0, 0])
    assert close(precise.omega, rounded.omega)
    summed, enclosed = rounded.errors(rounded.decaying, 3), precise.errors(precise.decaying, 3)
    assert is_ball(enclosed.mse_last.value)
    for runs, load in ((5_000, np.inf), (2_000_000, 0)):  # On NumPy, and then on Numba.
        monkeypatch.setattr(jit, "LATER_LOAD", load)
        simulated = rounded.simulate_errors(rounded.decaying, 3, runs)
        for (truth, _), (ball, _), (mean, error) in zip(summed, enclosed, simulated, strict=True):
            assert close(ball, truth) and abs(mean - truth) < 4 * error


def test_batches_equal_single_models():
    rng = np.random.default_rng(2)
    P, reward, phi, *_ = map(floats, td_model(rng, 4))
    kernel, policy, gamma = floats(laws(rng, 4, 3, 2, 3)), floats(laws(rng, 4, 3, 2)), rng.random(4)

    def quantities(i):
        experiment = dq.Experiment(P[i], P[::-1][i], reward[i, 0], reward[i, 1])
        learner = td.Problem(P[i], reward[i], phi[i], gamma[i], 0.25)
        ope = drl.Model(kernel[i], phi[i], gamma[i], policy[i], policy[0], P[i, 0], P[i, 1])
        return [
            experiment.D,
            experiment.third_order_bound(),
            experiment.weighted_D(gamma[i], 0.25),
            learner.errors(learner.decaying, 3).value_error_avg.value,
            learner.errors(gamma[i], 2).mse_last.value,
            ope.EB,
            ope.variance(P[i, 2], policy[i]),
            ope.bounds(P[i, 2], policy[i], 1, sharp=True)[0],
            ope.mdp.optimal_V()[..., 0],
            ope.mdp.mirror_step(policy[i], gamma[i])[..., 0, 0],
        ]

    assert close(np.transpose(quantities(slice(None))), [quantities(i) for i in range(4)])


def test_cross_fitting_worked_example():
    target = drl.Target(exact(0.5), exact([[0.25, 0.75]] * 2), exact([[0.5] * 2] * 2), [1, 0])
    rows = [(0, 0, 1, 0), (1, 0, 0, 0), (1, 1, 1, 1), (0, 1, 0, 1), (1, 1, 0, 1)]

    def learn_w(fold):
        frequencies = exact(np.bincount(fold.s, minlength=2)) / len(fold.s)
        return exact(["5/8", "3/8"]) / np.maximum(frequencies, Fraction(1, 4))

    def learn_q(fold):
        return min(1, 2 * exact(fold.r).mean()) * exact([[23, 11], [7, 27]]) / 16

    result = target.estimate(drl.Transitions(*np.transpose(rows)), learn_w, learn_q, seed=None)
    assert (result.rho, result.variance) == (Fraction(13, 60), Fraction(257, 1200))
    assert close(np.diff(result.wald_interval), [2 * 1.959963984540054 * (257 / 1200 / 5) ** 0.5])


def test_drl_is_normal_and_its_interval_covers():
    model, rng, n, runs = coin_model(), np.random.default_rng(0), 2000, 400
    results = [model.estimate(model.sample(n, rng)) for _ in range(runs)]
    scaled = [(result.rho - model.rho) * (n / model.EB) ** 0.5 for result in results]
    assert stats.kstest(scaled, "norm").pvalue > 0.001
    covered = np.mean([r.interval[0] < model.rho < r.interval[1] for r in results])
    assert abs(covered - 0.95) < 3.5 * (0.95 * 0.05 / runs) ** 0.5


def test_drl_survives_sorted_data_and_one_bad_learner_but_not_missing_pairs():
    model = coin_model()
    data = model.sample(4000)
    ordered = data.take(np.lexsort((data.r, data.a, data.s)))
    for learners in ({}, {"learn_q": lambda _: np.zeros((2, 2))}, {"learn_w": lambda _: [1, 1]}):
        result = model.estimate(ordered, **learners)
        assert abs(result.rho - model.rho) < 4 * result.standard_error < 0.05
    with pytest.raises(InputError, match="not identified.*state 1 with action 1"):
        model.estimate(data.take(data.s * data.a == 0))
    with pytest.raises(InputError, match=r"the learned w\[0\] is nan"):
        model.estimate(data, learn_w=lambda _: [np.nan, 1])
