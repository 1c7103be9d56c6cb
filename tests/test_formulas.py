"""Each bound and sample size of the Python API is that of its Lean statement, on random inputs."""

import math
from fractions import Fraction

import numpy as np
import pytest
from stated import Stated

from harness import dq, drl, generative, linear, mixing, offline, plugin, policy, td
from harness.mdp import MDP
from harness.online import bounds


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def about(x):
    return pytest.approx(x, rel=1e-10, abs=0)


def laws(rng, *shape):
    return rng.dirichlet(np.ones(shape[-1]), shape[:-1])


def sizes(rng, count, low=2, high=40):
    return rng.integers(low, high, count).tolist()


def sampling(rng):
    """`S`, `A`, `γ`, `ε`, `δ` and `N`, and the same by their names in Lean."""
    values = *sizes(rng, 2), *rng.uniform(0.05, 0.95, 3).tolist(), *sizes(rng, 1, 10, 10**4)
    return *values, dict(zip(("S", "A", "M.γ", "ε", "δ", "N"), values, strict=True))


def test_dq(rng):
    model = dq.Experiment(*laws(rng, 2, 3, 3), *rng.normal(size=(2, 3)))
    C, lam = mixing.mixing_constants(model.P)
    given = {"S": 3, "M.P₀": model.P0, "M.P₁": model.P1, "M.r₀": model.r0, "M.r₁": model.r1}
    given |= {"ρ": model.rho, "C": C, "lam": lam, "δ": model.delta}
    assert model.theorem_bound(C, lam) == about(Stated("dq.bias_explicit", given).bound())
    assert model.third_order_bound() == about(Stated("dq.third_order", given).bound("|M.ATE"))
    assert model.order_bound(1) == about(Stated("dq.bias_sharp", given).bound())
    for n in range(4):
        assert model.order_bound(n) == about(Stated("dq.higher_order", given, n=n).bound())


def test_td(rng):
    P, gamma, a = laws(rng, 3, 3), *rng.uniform(0.05, 0.5, 2)
    phi, theta0, (T,) = rng.uniform(-0.7, 0.7, (3, 2)), rng.normal(size=2), sizes(rng, 1)
    problem, (m, rho) = td.Problem(P, P - 1, phi, gamma, 9, theta0), mixing.mixing_constants(P)
    given = {"S": 3, "d": 2, "M.γ": gamma, "M.rmax": 1 - P.min(), "M.R": 9, "M.θ₀": theta0}
    given |= {"M.θstar": problem.theta_star, "ω": problem.omega, "T": T, "a": a, "m": m, "ρ": rho}
    tau_a, tau_b, tau_c = (
        mixing.mixing_time(m, rho, step) for step in (T**-0.5, a, problem.decaying(T))
    )
    formulas = {
        "td.theorem3a": problem.bound_a(9 + 12 * tau_a, T),
        "td.theorem3b": problem.bound_b(9 + 12 * tau_b, T, a),
        "td.theorem3c": problem.bound_c(9 + 24 * tau_c, T),
        "td.sharp_a": problem.bound_a(5 + 12 * tau_a, T),
        "td.sharp_b": problem.bound_b(5 + 12 * tau_b, T, a, sharp=True),
        "td.sharp_c": problem.bound_c(5 + 12 * tau_c, T, sharp=True),
    }
    assert formulas == about({id_: Stated(id_, given).bound(which=-1) for id_ in formulas})


def test_plugin(rng):
    S, _, gamma, eps, delta, N, given = sampling(rng)
    sharp = Stated("plugin.sharp", given, ε=eps / 50).bound()
    assert plugin.failure_bound(S, gamma, N, eps / 50) == about(sharp)
    size = plugin.sample_size(S, gamma, eps, delta)
    at_size = Stated("plugin.sharp", given, N=Fraction(float(size)))
    assert at_size.bound() == about(delta)
    enough = Stated("plugin.c0", given).assumed("enough")
    assert plugin.theorem_sample_size(S, gamma, eps, delta) == about(enough)
    least = math.ceil(Stated("plugin.lemma1", given).assumed("hN"))
    error = Stated("plugin.lemma1", given, N=least).bound("instanceBound")
    assert plugin.lemma_bound(S, gamma, least, delta) == about(error)
    assert plugin.lemma_bound(S, gamma, least - 1, delta) is None


def test_drl(rng):
    P, r, w, q = laws(rng, 3, 2, 3), rng.random((3, 2)), 9 * rng.random(3), rng.random((3, 2))
    model = drl.Model(P, r, rng.random(), *laws(rng, 2, 3, 2), *laws(rng, 2, 3))
    C_w, C_s, C_eta = model.constants()
    given = {"S": 3, "A": 2, "M.P": P, "M.reward": np.dstack([r, r]), "M.prob": laws(rng, 3, 2, 2)}
    given |= {"M.πe": model.pi_e, "M.πb": model.pi_b, "M.ν": model.init_e, "M.μ": model.init_b}
    given |= {"M.γ": model.gamma, "M.Rmax": 1.5, "w": model.w, "w'": w, "q'": q}
    given |= {"Cw": max(C_w, w.max()), "Cs": C_s, "Cη": C_eta}
    plain = Stated("drl.bias", given).bound(), Stated("drl.variance", given).bound()
    sharp = tuple(Stated("drl.bias_sharp", given).bound(which=i) for i in range(2))
    assert model.bounds(w, q, 1.5, sharp=False) == about(plain)
    assert model.bounds(w, q, 1.5, sharp=True) == about(sharp)


def test_online(rng):
    S, A, H, K, L = sizes(rng, 5, low=4)
    given = {"S": S, "A": A, "H": H, "K": K, "L": L, "δ": (delta := rng.random())}
    for id_, formula in (
        ("online.ucbvi_hoeffding", bounds.hoeffding),
        ("online.ucbvi_bernstein", bounds.bernstein),
        ("online.q_learning", bounds.q_learning),
    ):
        stated = Stated(id_, given)
        assert formula(S, A, H, K, L) == about(stated.threshold("Formal.Episodic.regret"))
        least = bounds.level(S, A, H, K, delta)
        levels = (Stated(id_, given, L=L).holds("hL") for L in (least - 1, least))
        assert list(levels) == [False, True]
    psrl = Stated("online.psrl", given)
    assert bounds.psrl(S, A, H, K, L) == about(psrl.bound())
    assert bounds.level(S, A, H, K, 1 / (K * H)) == math.ceil(psrl.assumed("hL"))
    for episodes in (1, K * S * A):  # Each side of the minimum.
        lower = bounds.lower_bound(S, A, H, episodes)
        assert Stated("online.lower_bound", given, K=episodes).has(lower)


def test_the_planning_size(rng):
    S, A, gamma, eps, delta, _, given = sampling(rng)
    m = math.ceil(Stated("generative.planning_size", given).assumed("hm"))
    enough = Stated("generative.planning_size", given, m=m).assumed("enough")
    assert generative.planning_sample_size(S, A, gamma, eps, delta) == math.ceil(enough)


def test_the_planning_bound_fails_with_probability_delta_on_the_best_grid(rng):
    S, A, gamma, _, delta, N, given = sampling(rng)
    loss, chances = generative.planning_bound(S, A, gamma, N, delta), []
    for m in (2**j for j in range(30)):
        at_0, at_1 = (
            Stated("generative.planning", given, m=m, η=0, ε=eps).threshold(
                "Formal.MDP.suboptimality"
            )
            for eps in (0, 1)
        )
        if (eps := (loss - at_0) / (at_1 - at_0)) > 0:  # The threshold is affine in ε.
            chances.append(Stated("generative.planning", given, m=m, ε=eps).bound())
    assert min(chances) == about(delta)


def test_q_learning(rng):
    S, A, gamma, eps, delta, T, given = sampling(rng)
    error = Stated("generative.q_learning", given, T=T).threshold("Formal.Generative.error")
    assert generative.q_learning_bound(S, A, gamma, T, delta) == about(error)
    K, N, T = generative.schedule(S, A, gamma, eps, delta)
    stated = Stated("generative.variance_reduced", given, K=K, T=T)
    assert math.ceil(math.log2(stated.assumed("hK"))) == K
    assert math.ceil(stated.assumed(starting="40")) == N
    assert math.ceil(stated.assumed(starting="64")) == T


def test_offline(rng):
    S, A, gamma, eps, delta, N, given = sampling(rng)
    given["C"] = C = rng.uniform(1, 9)
    m = math.ceil(Stated("offline.lcb_size", given).assumed("hm"))
    stated = Stated("offline.lcb_size", given, m=m)
    tuning = offline.tune_for_loss(S, A, gamma, C, eps, delta)
    assert stated.has(tuning.penalty) and tuning.loss == eps
    assert tuning.N in map(math.ceil, stated.formulas())
    stated, tuning = (
        Stated("offline.lcb_rate", given),
        offline.tune_for_size(S, A, gamma, C, N, delta),
    )
    assert stated.has(tuning.penalty) and stated.has(tuning.loss) and tuning.N == N
    (size, K), beta = sizes(rng, 2, high=9), rng.random()
    stated = Stated("offline.fqi", given, ι=size, K=K, β=beta)
    loss = offline.fitted_q_bound(size, gamma, C, beta, N, K, delta)
    assert stated.has(loss) and stated.has(loss * (1 - gamma))


def test_linear(rng):
    (d, n, H, K), delta = sizes(rng, 4), rng.random()
    given = {"ι": d, "n": n, "H": H, "K": K, "δ": delta, "R": 1}
    assert linear.potential_bound(d, n) == about(Stated("linear.potential", given).bound(which=-1))
    noise = Stated("linear.self_normalised", given).threshold("Formal.Linear.normalisedNoise")
    assert linear.noise_bound(d, n, delta) == about(noise)
    stated = Stated("linear.lsvi_ucb", given, L=Stated("linear.lsvi_ucb", given).assumed("hL"))
    assert linear.regret_bound(d, H, K, delta) == about(stated.threshold("Formal.Episodic.regret"))
    assert stated.has(linear.bonus(d, H, K, delta))


def test_policy(rng):
    gamma, tau, share = rng.uniform(0.1, 0.9, 3)
    model, start = MDP(laws(rng, 3, 2, 3), rng.random((3, 2)), gamma), laws(rng, 3, 2)
    eta, (k,) = share * (1 - gamma) / tau, sizes(rng, 1)
    stated = Stated("policy.entropy_npg", {"S": 3, "A": 2, "π": start}, τ=tau, η=eta, k=k)
    stated.define("Formal.Policy.softQopt", policy.soft_optimum(model, tau).Q)
    assert policy.npg_bound(model, start, tau, eta, k) == about(stated.bound("softVopt"))
