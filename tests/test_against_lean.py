"""Each quantity equals, exactly, what Lean computes from the library's definition at `Rat`.

A topic is a function from a generator to a model, as Lean bindings, and to pairs of a Lean term and
the harness's value. To cover a new definition, add a pair. A series or an inverse cannot be run, so
`ClosedForms.lean` gives it a computable form and proves the two equal.
"""

import itertools
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from models import discount, laws, numbers, same

from harness import chain, dq, drl, episodic, exact, mdp, mixing, plugin, td
from harness.arithmetic import dot, span, sup_norm
from harness.lean.project import output

PRELUDE = Path(__file__).parent / "data/ClosedForms.lean"
SEEDS = range(3)
TOPICS = []


def topic(function):
    TOPICS.append(function)
    return function


def literal(x):
    """A rational or an array of them, as a Lean term."""
    if np.ndim(x) == 0:
        return f"({np.asarray(x)[()]} : Rat)"
    return "![" + ", ".join(map(literal, x)) + "]"


@topic
def chains(rng):
    P, f, start = laws(rng, 3, 3), numbers(rng, 3), laws(rng, 3, zeros=0.3)
    rho, G, (paths, weights) = chain.stationary(P), chain.group_inverse(P), chain.paths(start, P, 3)
    gamma = discount(rng)
    return {"P : Matrix (Fin 3) (Fin 3) Rat": P, "ρ": rho, "f": f, "μ": start, "γ": gamma}, {
        "ρ ᵥ* P": rho,
        "∑ s, ρ s": 1,
        "closedG P ρ": G,
        "spread (closedG P ρ)": chain.spread(G),
        "rowNorm (closedG P ρ)": chain.row_norm(G),
        "inverse (1 - γ • P)": mdp.resolvent(P, gamma),
        "tvDist μ ρ": chain.tv_dist(start, rho),
        "![span f, ‖f‖]": [span(f), sup_norm(f)],
        "fun k : Fin 4 => mixDist P ρ k": list(itertools.islice(mixing.distances(P, rho), 4)),
        "stepVar P f": chain.step_variance(P, f),
        "pathExpect μ P 3 fun s => f (s 1) * f (s 3)": dot(
            weights, f[paths[:, 1]] * f[paths[:, 3]]
        ),
    }


@topic
def differences_in_q(rng):
    m = dq.Experiment(laws(rng, 3, 3), laws(rng, 3, 3, zeros=0.2), numbers(rng, 3), numbers(rng, 3))
    parts = ", ".join(map(literal, (m.P0, m.P1, m.r0, m.r1, m.rho0, m.rho1)))
    skewed = chain.stationary((3 * m.P0 + m.P1) / 4)
    return {"M : DQ.Model (Fin 3) Rat": f"⟨{parts}⟩", "ρ": m.rho, "ν": skewed}, {
        "![M.ρ₀ ᵥ* M.P₀, M.ρ₁ ᵥ* M.P₁, ρ ᵥ* M.P]": [m.rho0, m.rho1, m.rho],
        "M.Δ": m.Delta,
        "![M.ATE, M.naive ρ, M.rmax, M.width]": [m.ATE, m.naive, m.rmax, m.width],
        "⨆ s, tvDist (M.P₁ s) (M.P₀ s)": m.delta,
        "closedG M.P ρ *ᵥ M.r": m.V,
        "closedQ M ρ": m.Q,
        "closedD M ρ": m.D,
        "closedWeightedD M ν (1 / 4) (2 / 3)": m.weighted_D(*exact(["1/4", "2/3"])),
        "closedCorrected M ρ 2": m.corrected(2),
    }


def random_mdp(rng, n):
    model = mdp.MDP(laws(rng, n, 2, n, zeros=0.2), numbers(rng, n, 2), discount(rng))
    parts = ", ".join(map(literal, (model.P, model.r, model.gamma)))
    return model, {f"M : MDP (Fin {n}) (Fin 2) Rat": f"⟨{parts}⟩"}


@topic
def discounted_mdps(rng):
    (m, bound), policy, f, start = (
        random_mdp(rng, 3),
        laws(rng, 3, 2),
        numbers(rng, 3),
        laws(rng, 3),
    )
    return bound | {"π": policy, "f": f, "μ": start}, {
        "M.chain π": m.follow(policy)[0],
        "M.reward π": m.follow(policy)[1],
        "M.bellman f": m.bellman(f),
        "closedV M π": m.V(policy),
        "M.backup (closedV M π)": m.Q(policy),
        "μ ⬝ᵥ closedV M π": m.J(policy, start),
        "stepVar (M.chain π) (closedV M π)": m.variance(policy),
        "fun s a => closedOccupancy M π μ (s, a)": m.occupancy(policy, start),
        "fun s => ⨆ p : Fin 3 → Fin 2, closedV M (MDP.deterministic p) s": m.optimal_V(),
    }


@topic
def episodic_mdps(rng):
    P, r, policy = laws(rng, 3, 2, 2, 2), numbers(rng, 3, 2, 2), laws(rng, 3, 2, 2)
    P_, r_, policy_ = (f"fun j => {literal(x)} (Fin.ofNat 3 j)" for x in (P, r, policy))
    played, best = episodic.values(P, r, policy), episodic.optimal_values(P, r)
    model = {
        "M : Episodic (Fin 2) (Fin 2) 3 Rat": f"⟨{P_}, {r_}⟩",
        "π : Nat → Matrix (Fin 2) (Fin 2) Rat": policy_,
        "U : Textbook.Planner (Fin 2) (Fin 2) Rat": "⟨M.P, fun _ _ _ => 1, fun j => 4 - j⟩",
    }
    return model, {
        "fun j : Fin 4 => M.V π j": played.V,
        "fun j : Fin 3 => M.Q π j": played.Q,
        "fun j : Fin 4 => M.Vopt j": best.V,
        "fun j : Fin 3 => M.Qopt j": best.Q,
        "fun j : Fin 3 => U.Q M j": episodic.optimal_values(P, r + 1, [4, 3, 2]).Q,
        "fun (j : Fin 3) s a => M.stateLaw π 0 j s * π j s a": episodic.occupancy(
            P, policy, [1, 0]
        ),
    }


@topic
def plug_in(rng):
    (m, bound), x, eps = random_mdp(rng, 2), rng.integers(0, 2, (2, 2, 3)), Fraction(1, 20)
    policy, counts = m.deterministic([1, 0]), (x[..., None] == np.arange(2)).sum(axis=2)
    data = {"x : Fin 2 → Fin 2 → Fin 3 → Fin 2": str(x.tolist()).replace("[", "![")}
    return bound | data | {"π : Fin 2 → Fin 2": "![1, 0]", "ε": eps}, {
        "closedV (M.empirical x) (MDP.deterministic π)": plugin.estimate(
            counts, m.r, m.gamma, policy
        ),
        "closedFailure M π 2 ε": plugin.failure_probability(m, policy, 2, eps),
        "(MDP.hardChain (MDP.hardStay (2 / 3 + ε)) 0).P": plugin.hard_chain(eps + exact("2/3")).P,
    }


def td_topic(rng, d, R, project):
    phi = exact(np.eye(3, d, dtype=int)) + numbers(rng, 3, d) / 4
    m = td.Problem(laws(rng, 3, 3), numbers(rng, 3, 3), phi, discount(rng), R, numbers(rng, d) / 9)
    parts = ", ".join(map(literal, (m.P, m.pi, m.reward, m.phi, m.gamma)))
    x, (last, average) = numbers(rng, d), m.errors(lambda t: 1 / exact(t + 2), 2)
    model = {f"M : TD.Process (Fin 3) {d} Rat": f"⟨{parts}⟩", "star": m.theta_star, "x": x}
    model["θ"] = f"M.run ({project}) {literal(m.theta0)} fun t => 1 / ((t : Rat) + 2)"
    return model, {
        "M.gbar star": [0] * d,
        "M.gbar x": m.mean_direction(x),
        "M.drift": m.drift,
        "M.valueNormSq x": m.value_norm_sq(x),
        "pathExpect M.π M.P 2 fun s => (star - θ s 2) ⬝ᵥ (star - θ s 2)": last.value,
        "pathExpect M.π M.P 2 fun s => M.valueNormSq (star - TD.average (θ s) 2)": average.value,
    }


@topic
def td_in_one_dimension(rng):
    """There projection clips (`projBall_fin_one`), and so stays rational."""
    return td_topic(rng, 1, Fraction(1, 8), "fun y i => max (-(1 / 8)) (min (1 / 8) (y i))")


@topic
def td_inside_the_ball(rng):
    """There projection does nothing (`projBall_of_le`)."""
    return td_topic(rng, 2, 1000, "id")


@topic
def double_reinforcement_learning(rng):
    P, r, r_prob = laws(rng, 2, 2, 2), abs(numbers(rng, 2, 2, 2)), laws(rng, 2, 2, 2)
    known = laws(rng, 2, 2, zeros=0.2), laws(rng, 2, 2), laws(rng, 2), laws(rng, 2)
    m, w, q = drl.Model(P, r, discount(rng), *known, r_prob), numbers(rng, 2), numbers(rng, 2, 2)
    parts = ", ".join(map(literal, (P, r, r_prob, *known, m.gamma, r.max())))
    model = {
        "F : DRL.FiniteModel (Fin 2) (Fin 2) (Fin 2) Rat": f"⟨{parts}⟩",
        "w": "fun s => closedVisitation F s / F.μ s",
        "ρ": "(1 - F.γ) * F.ν ⬝ᵥ closedV F.toMDP F.πe",
        "ψ": f"closedψ F {literal(w)} fun x => {literal(q)} x.1 x.2",
        "D": "fun o => ψ o - closedψ F w (closedPairQ F) o",
    }
    return model, {
        "closedVisitation F": m.d,
        "w": m.w,
        "fun s a => F.η (s, a)": m.eta,
        "fun s a => closedPairQ F (s, a)": m.q,
        "![ρ, F.EB w (closedPairQ F), F.expect ψ - ρ]": [m.rho, m.EB, m.bias(w, q)],
        "F.expect (D · ^ 2) - F.expect D ^ 2": m.variance(w, q),
        "fun t => F.expect fun o => if o.2.2 = t then 1 else 0": m.next_law,
    }


def program(model, terms):
    lets = (f"  let {k} := {v if isinstance(v, str) else literal(v)}\n" for k, v in model.items())
    listed = ",\n    ".join(f"entries ({term})" for term in terms)
    return f'#eval IO.println <|\n{"".join(lets)}  reprStr [{listed}] |>.replace "\\n" ""\n'


@pytest.fixture(scope="module")
def answers(lean, tmp_path_factory):
    """For each topic, triples of a term, Lean's value and the harness's. Lean runs once."""
    prelude = PRELUDE.read_text()
    lean.build(*(line.split()[1] for line in prelude.splitlines() if line.startswith("import")))
    cases = [(t, *t(np.random.default_rng(seed))) for t in TOPICS for seed in SEEDS]
    path = tmp_path_factory.mktemp("lean") / "Evaluate.lean"
    path.write_text("\n".join([prelude, *(program(model, terms) for _, model, terms in cases)]))
    triples = {t: [] for t in TOPICS}
    for (t, _, terms), line in zip(cases, output(lean.run_file(path)).splitlines(), strict=True):
        triples[t] += zip(terms, json.loads(line), terms.values(), strict=True)
    return triples


@pytest.mark.parametrize("name", TOPICS)
def test_the_harness_computes_what_lean_does(answers, name):
    assert answers[name]
    for term, theirs, ours in answers[name]:
        assert same(np.ravel(ours), theirs), term
        assert not same(np.ravel(ours) + Fraction(1, 10**30), theirs)
