"""`harness.policy` and `harness.linear`, against closed forms, other methods and the bounds."""

import doctest
from fractions import Fraction

import numpy as np
import pytest
from models import close, laws, numbers, same
from test_experiments import reproduce

from harness import InputError, episodic, exact, linear, policy
from harness.arithmetic import floats
from harness.mdp import MDP
from harness.numerics.jit import Loop

TAU, ETA = 0.2, 0.1


def random_model(*batch, n=4, m=3, gamma=0.9):
    rng = np.random.default_rng(0)
    return MDP(rng.dirichlet(np.ones(n), (*batch, n, m)), rng.random((*batch, n, m)), gamma)


@pytest.fixture(params=[False, True], ids=["plain", "compiled"])
def either_form(request, monkeypatch):
    monkeypatch.setattr(Loop, "repays", lambda *_: request.param)


@pytest.mark.parametrize("module", [linear, policy])
def test_docstring_examples(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


# Policy optimisation


def test_the_soft_optimum_is_the_limit_of_soft_value_iteration():
    model, V = random_model(5), np.zeros(4)
    for _ in range(400):  # 0.9 ** 400 is below rounding.
        V = policy.smooth_max(model.backup(V), TAU)
    best = policy.soft_optimum(model, TAU)
    assert close(best.V, V) and close(policy.soft_V(model, best.policy, TAU), V)
    bias = best.V - model.optimal_V()
    assert (bias >= 0).all() and (bias <= TAU * np.log(3) / 0.1).all()


@pytest.mark.parametrize(("gamma", "tau"), [(0, 1), (0.9, 1e-12), (1 - 1e-9, 1e-3), (0.5, 1e6)])
def test_the_soft_optimum_at_extreme_parameters(gamma, tau):
    model = random_model(20, gamma=gamma)
    V = policy.soft_optimum(model, tau).V
    assert close(policy.smooth_max(model.backup(V), tau), V)


def test_a_deterministic_policy_has_no_entropy():
    model = random_model()
    first = model.deterministic([0] * 4)
    assert close(policy.soft_V(model, first, TAU), model.V(first))


@pytest.mark.parametrize(("batch", "n"), [((), 4), ((2, 35), 4), ((1500,), 3), ((2,), 15)])
def test_npg_repeats_its_update(either_form, batch, n):
    model = random_model(*batch, n=n)
    expected = start = np.random.default_rng(1).dirichlet(np.ones(3), n)
    for _ in range(3):
        gain = np.exp(ETA * policy.soft_Q(model, expected, TAU) / 0.1)
        weights = expected ** (1 - ETA * TAU / 0.1) * gain
        expected = weights / weights.sum(axis=-1, keepdims=True)
    assert np.allclose(policy.npg(model, start, TAU, ETA, 3), expected, rtol=1e-10, atol=0)


@pytest.mark.parametrize(
    ("stay", "gamma"), [(0, 0.9), (0.99, 0.9), (0.99, 0.9999)], ids=["sweeps", "refined", "long"]
)
def test_compiled_npg_on_a_large_model_agrees_with_numpy(monkeypatch, stay, gamma):
    fast = random_model(n=80)
    model = MDP(stay * np.eye(80)[:, None] + (1 - stay) * fast.P, fast.r, gamma)
    answers = []
    for compiled in (False, True):
        monkeypatch.setattr(Loop, "repays", lambda *_, compiled=compiled: compiled)
        answers.append(policy.npg(model, model.uniform(), TAU, 1 - gamma, 200))
    assert np.allclose(*answers, rtol=1e-11 / (1 - gamma), atol=0)


@pytest.mark.parametrize("batch", [(), (64,)])
def test_npg_survives_probabilities_that_underflow(either_form, batch):
    model, tau = random_model(*batch), 1e-6
    learned = policy.npg(model, model.uniform(), tau, 0.1 / tau, 20)
    assert (learned == 0).any() and close(model.V(learned), model.optimal_V(), 1e-4)


def test_npg_takes_exact_numbers_and_batches_of_parameters():
    rng, tau, etas = np.random.default_rng(0), Fraction(1, 2), exact(["1/4", "1/2"])
    model = MDP(laws(rng, 2, 2, 2), numbers(rng, 2, 2), Fraction(1, 2))
    balls = policy.npg(model, model.uniform(), tau, etas, 2)
    singly = [policy.npg(model, model.uniform(), 0.5, eta, 2) for eta in floats(etas)]
    assert balls.dtype == object and close(floats(balls), singly)


@pytest.mark.parametrize("steps", [0, 1, 10, 100])
def test_npg_stays_within_its_bound(steps):
    model = random_model(30)
    arguments = model, model.uniform(), TAU, ETA, steps
    loss = policy.soft_optimum(model, TAU).V - policy.soft_V(model, policy.npg(*arguments), TAU)
    bound = policy.npg_bound(*arguments)
    assert (loss.max(axis=-1) <= bound).all()
    assert (bound <= (1 - ETA * TAU) ** steps * (1 + TAU * np.log(3)) / 0.1).all()


def test_the_gradient_is_the_slope_of_the_value():
    model, rng, start = random_model(5), np.random.default_rng(1), np.full(4, 0.25)
    theta, v = rng.normal(size=(4, 3)), 1e-5 * rng.normal(size=(4, 3))
    ahead, behind = (model.J(policy.softmax(theta + step), start) for step in (v, -v))
    slope = (policy.gradient(model, theta, start) * v).sum(axis=(-2, -1))
    assert np.allclose(slope, (ahead - behind) / 2, rtol=1e-6, atol=0)


def test_the_performance_difference_lemma_holds_exactly():
    rng = np.random.default_rng(0)
    model = MDP(laws(rng, 3, 2, 3), numbers(rng, 3, 2), Fraction(3, 4))
    old, new, start = laws(rng, 3, 2), laws(rng, 3, 2), laws(rng, 3)
    collected = (model.occupancy(new, start) * policy.advantage(model, old)).sum()
    assert same(model.J(new, start) - model.J(old, start), 4 * collected)


# Linear MDPs


def test_the_potentials_multiply_to_the_determinant():
    x = np.random.default_rng(0).dirichlet(np.ones(3), (4, 200))
    squares = linear.potentials(x)
    assert close(np.log1p(squares).sum(axis=-1), np.linalg.slogdet(linear.gram(x))[1])
    assert (squares.sum(axis=-1) <= linear.potential_bound(3, 200)).all()


def test_one_repeated_vector_has_closed_forms():
    x = exact([[1, 0]] * 3)
    assert same(linear.potentials(x), ["1", "1/2", "1/3"])
    assert same(linear.normalised_noise(x, [1, 1, 1]), "9/4")


def test_the_bounds_have_the_values_of_the_witness():
    assert linear.noise_bound(2, 1024, 1 / 16) == pytest.approx(26 * np.log(2))
    L = 38 * np.log(2)
    assert linear.bonus(2, 2, 2**30, 1 / 16) == pytest.approx(32 * np.sqrt(L))
    assert linear.regret_bound(2, 2, 2**30, 1 / 16) == pytest.approx(36 * L * 2**18.5)


def test_lsvi_on_exact_numbers_and_without_data():
    model = linear.random_mixture(3, 2, 2, 2)
    data = model.simulate(1, 4).episodes
    balls = linear.lsvi(exact(model.phi), exact(0.5), data._replace(rewards=exact(data.rewards)))
    assert balls.Q.dtype == object and close(floats(balls.Q), linear.lsvi(model.phi, 0.5, data).Q)
    untaught = linear.lsvi(model.phi, 0.5, model.simulate(1, 0).episodes)
    assert close(untaught.Q[0], [0.5 * np.linalg.norm(model.phi, axis=-1)] * 2)


@pytest.mark.parametrize(("d", "beta", "H"), [(2, 0.3, 3), (5, 2, 3), (9, 1, 3), (2, 0.3, 1)])
def test_each_episode_is_greedy_for_lsvi_on_those_before(either_form, d, beta, H):
    model = linear.random_mixture(5, 3, d, H)
    regret, data = model.simulate(beta, 25, runs=2, start=1)
    best, steps = episodic.optimal_values(model.P, model.r).V[0, 1], np.arange(H)
    assert (data.states[..., 0] == 1).all()
    assert close(data.rewards, model.r[steps, data.states[..., :-1], data.actions])
    for k in range(25):
        before = linear.Episodes(*(x[:, :k] for x in data))
        plan = linear.lsvi(model.phi, beta, before).Q.argmax(axis=-1)
        assert (plan[[[0], [1]], steps, data.states[:, k, :-1]] == data.actions[:, k]).all()
        played = episodic.values(model.P, model.r, np.eye(3)[plan]).V[:, 0, 1]
        assert close(regret[:, k], best - played)


def test_the_episodes_follow_the_kernel():
    model = linear.random_mixture(3, 2, 2, 2)
    states, actions, _ = model.simulate(50, 20_000).episodes
    for j in range(2):
        expected = model.P[j, states[0, :, j], actions[0, :, j]].mean(axis=0)
        seen = np.bincount(states[0, :, j + 1]) / 20_000
        assert np.allclose(seen, expected, atol=4 * 0.5 / 20_000**0.5)


def test_signed_weights_may_cancel_to_a_probability_of_zero():
    mu = [[[0.3, -0.1, -0.2], [0.5, 0.25, 0.25]]]  # In floats the first row sums to below 0.
    model = linear.LinearMDP([[[1, 1, 1]]] * 2, mu, [[0] * 3])
    assert close(model.P, [[[[0, 1]]] * 2])


MODEL, MIXTURE = random_model(), linear.random_mixture(3, 2, 2, 2)
UNIFORM, ONCE = MODEL.uniform(), linear.Episodes([[0, 1]], [[0]], [[1]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: policy.soft_optimum(MODEL, 0), "tau is 0"),
        (lambda: policy.npg(MODEL, MODEL.deterministic([0] * 4), 1, 0.1, 1), r"policy\[0\]\[1\]"),
        (lambda: policy.npg(MODEL, UNIFORM, 1, 0.11, 1), "eta is 0.11"),
        (lambda: policy.npg(MODEL, UNIFORM, 1, 0.1, -1), "steps is -1"),
        (lambda: policy.npg(MODEL, UNIFORM, [1, 1], [0.1] * 3, 1), "batch axes"),
        (lambda: policy.npg_bound(MDP(MODEL.P, -MODEL.r, 0.5), UNIFORM, 1, 0.1, 1), "rewards from"),
        (lambda: policy.gradient(MODEL, np.zeros((3, 4)), [0.25] * 4), "theta has shape 3 x 4"),
        (lambda: linear.LinearMDP(MIXTURE.phi, 2 * MIXTURE.mu, MIXTURE.theta), "sums to 2"),
        (lambda: linear.LinearMDP(MIXTURE.phi, MIXTURE.mu[0], MIXTURE.theta), "mu has shape"),
        (lambda: MIXTURE.simulate(-1, 10), "beta is -1"),
        (lambda: MIXTURE.simulate(1, 10, start=3), "start is 3"),
        (lambda: linear.lsvi(MIXTURE.phi, 1, ONCE._replace(actions=[[-1]])), "no such action"),
        (lambda: linear.lsvi(MIXTURE.phi, 1, ONCE._replace(states=[[0]])), "states has shape"),
        (lambda: linear.regret_bound(2, 2, 10, 0), "delta is 0"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


# The experiments


def test_the_policy_experiment_converges_below_its_bound(tmp_path):
    rows = reproduce(tmp_path, "policy")["rows"]
    assert all(0 < row["error"] < row["our_bound"] for row in rows)
    assert rows[-1]["our_bound"] < rows[0]["error"]


def test_the_linear_experiment_learns_below_its_bound(tmp_path):
    *_, earlier, last = rows = reproduce(tmp_path, "linear")["rows"]
    assert all(0 < row["regret"] < row["our_bound"] for row in rows)
    assert last["regret_with_bonus_1"] < last["regret"] < 10 * earlier["regret"]
