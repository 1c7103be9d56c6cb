"""`eval` prints what the Lean statements say: their hypotheses, their sides and their sizes."""

import copy
import math

import numpy as np
import pytest
from models import EXAMPLES, evaluate, refusal, saved
from stated import Stated, goals, scope_of
from test_eval import random_models

from harness import generative, plugin
from harness.arithmetic import exact, floats
from harness.reports import statements

#: The hunt simulates a probability from this many draws, with a standard error below 1/(2√DRAWS).
DRAWS = 1000
#: How Lean begins the inequality on each quantity, and the variables that choose the quantity.
QUANTITIES = {
    "row norm of G": ("rowNorm", {}),
    "spread of G": ("spread", {}),
    "|ATE - naive|": ("|M.ATE", {"n": 0}),
    "|ATE - D|": ("|M.ATE", {}),
    "|ATE - D2|": ("|M.ATE", {"n": 2}),
    "total deviation": ("totalDev", {}),
    "failure probability": ("failureProb", {}),
    "value_error_avg": ("M.averageError", {}),
    "mse_last": ("M.lastError", {}),
    "|bias|": ("|∫", {}),
    "variance": ("variance", {}),
}


def chain_variables(keys, report):
    P, (rho,) = keys["P"], report["stationary_laws"]
    arms = {"M.P₀": P, "M.P₁": P, "M.ρ₀": rho, "M.ρ₁": rho, "M.r₀": [0] * 3, "M.r₁": [0] * 3}
    return arms | {"P": P, "ρ": rho, "δ": 0, "C": report["C"], "lam": report["lambda"]}


def dq_variables(keys, report):
    given = {"M.P₀": keys["P0"], "M.P₁": keys["P1"], "M.r₀": keys["r0"], "M.r₁": keys["r1"]}
    given |= {"M.ρ₀": report["rho0"], "M.ρ₁": report["rho1"], "ρ": report["rho"]}
    return given | {"δ": report["delta"], "C": report["C"], "lam": report["lambda"]}


def mdp_variables(keys, _):
    given = {"M.P": keys["P"], "M.r": keys["r"], "M.γ": keys["gamma"], "π": keys["policy"]}
    return given | {"N": keys["N"], "ε": float(keys["eps"])}


def td_variables(keys, report):
    given = {f"M.{key}": keys[key] for key in ("P", "reward", "R")}
    given |= {"M.π": report["pi"], "M.φ": keys["phi"], "M.γ": keys["gamma"], "M.θ₀": [0, 0]}
    given |= {"M.θstar": report["theta_star"], "M.rmax": abs(keys["reward"]).max(), "d": 2}
    a = {"1/4": 1 / 4, "1/sqrt(T)": keys["T"] ** -0.5}.get(keys["alpha"], 0)
    mixes = {"m": report["C"], "ρ": report["lambda"]}
    return given | mixes | {"ω": report["omega"], "T": keys["T"], "a": a}


def ope_variables(keys, report):
    P, r, pi_b, mu, q = (floats(keys[key]) for key in ("P", "r", "pi_b", "init_b", "q_hat"))
    given = {"M.P": P, "M.reward": np.dstack([r, r]), "M.prob": np.full((3, 2, 2), 0.5)}
    given |= {"M.πe": np.eye(2)[keys["pi_e"]], "M.πb": pi_b, "M.ν": keys["init_e"], "M.μ": mu}
    given |= {"M.γ": keys["gamma"], "M.Rmax": max(r.max(), (1 - keys["gamma"]) * q.max())}
    given |= {"w": report["w"], "η": report["eta"], "w'": keys["w_hat"], "q'": q}
    C_s = (np.einsum("s,sa,sat->t", mu, pi_b, P) / mu).max()
    return given | {"Cw": max(*report["w"], *keys["w_hat"]), "Cs": C_s, "Cη": np.max(report["eta"])}


def fails(scope, hypothesis):
    """Whether a hypothesis is false by more than rounding. Floats may leave it unsettled."""
    if hypothesis.name == "h.fixed":  # An equation with 0, which no relative error allows for.
        return abs(scope.data(hypothesis.clause.excess())).max() > 1e-12
    return scope.data(hypothesis.whole).item() == 0


VARIABLES = {
    "chain": chain_variables,
    "dq": dq_variables,
    "mdp": mdp_variables,
    "td": td_variables,
    "ope": ope_variables,
}


@pytest.mark.parametrize("seed", range(3))
def test_each_row_is_its_whole_statement_with_nothing_supplied(tmp_path, seed):
    """The hunt's evaluator is given the variables alone, so it checks all that `eval` supplies."""
    ids = set()
    for kind, keys in random_models(np.random.default_rng(seed)):
        if kind == "mdp":
            keys["r"] = (keys["r"] + 1) / 3  # In [0, 1], where the statement applies as it stands.
        report = evaluate(kind, saved(tmp_path, **keys))
        for row in report["bounds"]:
            left, chosen = QUANTITIES[row["quantity"]]
            given = {"S": 3, "A": 2} | VARIABLES[kind](keys, report) | chosen
            if row["id"] == "dq.group_inverse_bound":
                given["C"] *= 2
            limits = []
            for goal in (goal for goal in goals(row["id"]) if goal.text.startswith(left)):
                scope = scope_of(goal.variables, given)
                scope.evaluation.draws = DRAWS
                assert [h.name for h in goal.hypotheses if fails(scope, h)] == []
                true, limit = (scope.data(side).item() for side in goal.conclusion.children)
                error = 2 / math.sqrt(DRAWS) if scope.evaluation.simulated else 0
                assert row["true"] == pytest.approx(true, rel=1e-9, abs=error), row
                limits.append(limit)
            assert row["bound"] == pytest.approx(min(limits), rel=1e-9), row
            ids.add(row["id"])
    assert len(ids) == 16


@pytest.mark.parametrize("options", [[], ["--exact"]])
@pytest.mark.parametrize("seed", range(3))
def test_the_sample_sizes_are_the_least_that_the_statements_allow(tmp_path, seed, options):
    gamma, eps, delta = np.random.default_rng(seed).uniform(0.01, 0.99, 3).round(3).tolist()
    model = {"P": [[[1, 0, 0]] * 2] * 3, "r": [[0, 1]] * 3, "policy": [0, 1, 0], "gamma": gamma}
    report = evaluate("mdp", saved(tmp_path, **model, eps=eps, delta=delta), *options)
    given = {"S": 3, "A": 2, "M.γ": gamma, "ε": eps, "δ": delta}
    N = report["sample_size"]
    below, at = (Stated("plugin.sharp", given, N=size).bound() for size in (N - 1, N))
    assert at <= delta < below
    assert report["theorem_sample_size"] == math.ceil(Stated("plugin.c0", given).assumed("enough"))
    assert report["planning_sample_size"] == generative.planning_sample_size(
        3, 2, gamma, eps, delta
    )


def test_planning_rescales_all_rewards_and_needs_no_policy(tmp_path):
    model = {"P": [[[1, 0]] * 2] * 2, "r": [[0, -3], [1, 5]], "gamma": 0.5, "eps": 1, "delta": 0.1}
    uniform, chosen = (
        evaluate("mdp", saved(tmp_path, **model, **policy)) for policy in ({}, {"policy": [0, 0]})
    )
    size = generative.planning_sample_size(2, 2, 0.5, 1 / 8, 0.1)
    assert uniform["planning_sample_size"] == chosen["planning_sample_size"] == size
    assert uniform["sample_size"] is None and "rescaled" in uniform["notes"][-1]
    assert chosen["sample_size"] == math.ceil(plugin.sample_size(2, 0.5, 1, 0.1))


def test_a_sample_size_beyond_floats():
    tiny = ("mdp", EXAMPLES / "mdp.toml", "--set", "eps=1e-200")
    assert "sample_size is beyond the range of floats" in refusal("eval", *tiny)
    size = plugin.sample_size(2, *exact([0.4, "1e-200", 0.05]))
    assert float(evaluate(*tiny, "--exact")["sample_size"] / size) == pytest.approx(1, rel=1e-13)


@pytest.mark.parametrize("options", [[], ["--exact"]])
@pytest.mark.parametrize(
    ("kind", "setting", "ids", "note"),
    [
        ("td", "phi=[1, 1.01]", [], "|phi[s]| <= 1 fails"),
        ("td", "theta0=-0.7", [], "|theta0| <= R fails"),
        ("td", "alpha=1.5", ["td.theorem3b"], "td.sharp_b: 0 ≤ 1 - 2 * a * (1 - M.γ) * ω fails"),
        ("mdp", "gamma=0", ["plugin.total_variance_sharp"], "plugin.c0: gamma > 0 fails"),
        ("ope", "w_hat=[1, -1]", [], "w_hat >= 0 fails"),
        ("ope", "q_hat=[[0, 1], [-1, 1]]", [], "q_hat >= 0 fails"),
        ("ope", "r=[[0, 1], [-1, 1]]", [], "r >= 0 fails"),
    ],
)
def test_a_note_names_the_hypothesis_that_fails(kind, setting, ids, note, options):
    report = evaluate(kind, EXAMPLES / f"{kind}.toml", "--set", setting, *options)
    assert [row["id"] for row in report.get("bounds", [])] == ids and note in report["notes"][0]


def test_exact_numbers_settle_a_hypothesis_at_its_edge(tmp_path):
    model = {"P": [[0.5, 0.5]] * 2, "reward": [[0, 0]] * 2, "gamma": 0, "R": 1, "T": 1, "alpha": 1}
    on_circle, outside = (
        evaluate("td", saved(tmp_path, **model, phi=[[0.6, 0.8], [1, y]]), "--exact")
        for y in (0, "1e-30")
    )
    assert on_circle["bounds"] and not outside["bounds"]


@pytest.mark.parametrize("options", [[], ["--exact"]])
@pytest.mark.parametrize("alpha", ["decaying", "0.001"])
def test_long_runs_have_the_statement_s_bound(alpha, options):
    settings = ("--set", "T=1500", "--set", f"alpha={alpha}", "--set", "runs=2")
    report = evaluate("td", EXAMPLES / "td.toml", *settings, *options)
    given = {"S": 2, "d": 1, "M.P": [[0.75, 0.25], [0.5, 0.5]], "M.π": [2 / 3, 1 / 3], "a": 0.001}
    given |= {"M.γ": 0.5, "M.rmax": 1, "M.R": 2 / 3, "M.θ₀": [0], "M.θstar": [12 / 19], "ω": 0.75}
    row = report["bounds"][-1]
    printed = float(str(row["bound"]).strip("[").split()[0])
    assert printed == pytest.approx(Stated(row["id"], given, T=1500).bound(), rel=1e-8)


def test_a_changed_statement_changes_the_report(monkeypatch):
    def bounds():
        return {row["id"]: row["bound"] for row in evaluate("dq", EXAMPLES / "dq.toml")["bounds"]}

    before, shipped = bounds(), statements._tree
    tree = copy.deepcopy(shipped("dq.bias_explicit"))
    monkeypatch.setattr(
        statements, "_tree", lambda id_: tree if id_ == "dq.bias_explicit" else shipped(id_)
    )
    (claim,) = statements._inequalities(tree, tree["root"], ())
    nodes, new = tree["nodes"], len(tree["nodes"])
    nodes += [nodes[claim.bound], ["num", [], "2"], ["LT.lt", [new + 1, new + 1]]]
    nodes[claim.bound] = ["HDiv.hDiv", [new, new + 1]]
    assert bounds() == before | {"dq.bias_explicit": before["dq.bias_explicit"] / 2}
    nodes.append(["implies", [new + 2, tree["root"]], {"name": "absurd", "type": "2 < 2"}])
    tree["root"] = len(nodes) - 1
    assert bounds().keys() == before.keys() - {"dq.bias_explicit"}
    notes = evaluate("dq", EXAMPLES / "dq.toml")["notes"]
    assert notes == ["No bound applies from dq.bias_explicit: 2 < 2 fails."]
