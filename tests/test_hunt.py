"""Hunts that need no Lean: the shipped results, Python claims, the commands and long hunts."""

import json
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import harness
from harness import mixing
from harness.arithmetic import to_flint
from harness.cli import main
from harness.hunt import hunt as hunting
from harness.hunt import report, targets, workers
from harness.hunt.claims import Real, Stochastic, statement
from harness.hunt.coverage import coverage
from harness.hunt.hunt import hunt
from harness.hunt.notions import numbers
from harness.hunt.search.family import Family, Shape
from harness.hunt.search.plan import Plan
from harness.lean import catalogue
from harness.numerics import jit

COVERAGE = coverage(catalogue.shipped())
#: These are limits, or say that something exists.
NOT_HUNTED = {
    *("dq.bias", "textbook.mirror_limit", "policy.entropy_npg", "policy.soft_optimal"),
    *("drl.theorem6", "drl.empirical_process", "drl.wald", "drl.double_robust"),
    *("drl.variance_estimate", "drl.refute.product_rate"),
}
#: These range over all functions of a history, or of an infinite space.
NOT_HUNTED |= {
    *("generative.lower_bound", "linear.lsvi_ucb", "linear.self_normalised", "offline.fqi"),
    *("online.azuma", "online.bernstein_optimism", "online.change_of_measure", "online.confidence"),
    *("online.count", "online.epsilon_greedy", "online.freedman", "online.lower_bound"),
    *("online.pac", "online.q_learning", "online.regret_basic", "online.telescope"),
    *("online.transfer", "online.ucbvi_bernstein", "online.ucbvi_hoeffding", "online.ville"),
}
#: In a short hunt, some part of these may have no exact model. They fix sample sizes or horizons in
#: the thousands and beyond, bound a sampled sequence by one that grows for ever, or have an event
#: that ranges over all start distributions.
OUT_OF_REACH = {
    *("drl.witness", "generative.witness", "linear.witness", "offline.witness", "online.witness"),
    *("generative.variance_reduced", "textbook.mirror_linear"),
    *("offline.lcb", "offline.lcb_rate", "offline.lcb_size"),
}


def run(capsys, *args):
    status = main([*args, "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_only_the_expected_results_cannot_be_hunted():
    assert {id_ for id_, reach in COVERAGE.items() if reach.hunted == "no"} == NOT_HUNTED
    assert "dq.bias_explicit" in COVERAGE["dq.bias"].not_hunted[0]
    assert COVERAGE["plugin.witness"].hunted == "yes"


@pytest.mark.parametrize("id_", sorted(COVERAGE.keys() - NOT_HUNTED))
def test_each_result_survives_and_each_refuted_claim_falls(id_):
    claim = targets.load(id_)
    budget = 1_000_000 if claim.negates else 4000 * len(claim.goals)
    outcome = hunt(claim, evaluations=budget, simplify=False)
    assert (outcome.counterexample is not None) == claim.negates
    if not claim.negates and id_ not in OUT_OF_REACH:
        assert [part.goal.text for part in outcome.untested] == []


def test_a_hunt_says_how_large_its_models_were(capsys):
    _, facts = run(capsys, "hunt", "plugin.lemma1", "--evaluations", "8000")
    probability, bound = (part["largest"] for part in facts["parts"])
    assert min(probability["S"], bound["S"]) > 1 and probability["N"] > 100


def test_a_direction_that_is_solved_for_meets_its_cap():
    """Here `P₁ = P + δ • A` fixes `A`, and `rowNorm A ≤ 1` is then met by raising `|δ|`."""
    family = Family(Plan(targets.load("dq.ate_expansion").goals[0]), Shape((3, 1)))
    genes = np.random.default_rng(0).random((100, family.genes))
    model = {v.data: x for v, x in family.from_genes(genes).arrays.items()}
    norms = abs(model["A"]).sum(axis=2).max(axis=1)
    assert norms.max() == pytest.approx(1) and model["δ"].min() < 0 < model["δ"].max()
    assert np.allclose(model["M.P₁"] - model["M.P₀"], 2 * model["δ"][:, None, None] * model["A"])


def test_tightness_is_the_known_ratio():
    def tightness(id_):
        return hunt(targets.load(id_), evaluations=10_000).ratio

    assert tightness("dq.bias_sharp") == pytest.approx(1, abs=1e-6)
    assert 0.2 < tightness("plugin.variance_bound") / 0.7 < 0.26
    assert tightness("dq.perturbation") is None


@pytest.mark.parametrize(
    ("id_", "needed"), [("dq.group_inverse_bound", "hC"), ("plugin.variance_bound", "hr")]
)
def test_probe_finds_the_hypotheses_that_are_needed(capsys, id_, needed):
    status, facts = run(capsys, "probe", id_, "--evaluations", "10000")
    rows = {row["name"]: row for row in facts["hypotheses"]}
    assert status == 0 and rows[needed]["needed"] and rows[needed]["model"]
    assert not all(row["needed"] for row in rows.values())


@pytest.mark.parametrize(
    ("id_", "scale", "kind", "key"),
    [
        ("dq.bias_explicit", "1/10", "dq", "ATE"),
        ("dq.group_inverse_bound", "0.9", "chain", "period"),
        ("plugin.sharp", "0.1", "mdp", "V"),
        ("td.theorem3b", "0.5", "td", "theta_star"),
    ],
)
def test_eval_loads_a_saved_counterexample(capsys, tmp_path, id_, scale, kind, key):
    file = str(tmp_path / "model.json")
    status, facts = run(capsys, "hunt", id_, "--scale", scale, "--save", file)
    assert status == 1 and facts["refuted"] and facts["ratio"] > 1
    status, quantities = run(capsys, "eval", kind, file, "--exact")
    assert status == 0 and key in quantities
    if kind == "dq":
        assert abs(Fraction(quantities["ATE"]) - Fraction(quantities["D"])) == Fraction(
            facts["left"]
        )


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["dq.bias_sharpe"], "did you mean dq.bias_sharp"),
        (["dq.bias"], "cannot be evaluated"),
        (["Mine.lean"], "cannot read Mine.lean"),
        (["nowhere.py:claim"], "nowhere.py"),
        (["dq.bias_sharp", "--seconds", "nan"], "--seconds must be positive"),
        (["dq.bias_sharp", "--scale", "much"], "--scale"),
    ],
)
def test_bad_input_is_named(capsys, args, words):
    assert main(["hunt", *args]) == 2
    assert words in capsys.readouterr().err


def bounded(P: Stochastic("S"), r: Real("S", low=0, high=1), gamma: Real(low=0, below=1)):
    return harness.value(P, r, gamma), 1 / (1 - gamma)


def test_a_python_claim_is_hunted_on_floats_and_confirmed_exactly():
    assert hunt(statement(bounded), evaluations=3000).ratio == pytest.approx(1)
    witness = hunt(statement(bounded), evaluations=3000, scale=Fraction(9, 10)).counterexample
    assert witness.model == {"S": 1, "P": [[1]], "r": [1], "gamma": 0}


def test_a_python_claim_rounds_the_same_whatever_the_process_did_before(monkeypatch):
    def model(load_time):
        monkeypatch.setattr(jit, "LATER_LOAD", load_time)
        return hunt(statement(average), evaluations=2000).witness.model

    def average(P: Stochastic(4), r: Real(4, low=0, high=1)):
        values.append(harness.value(P, r, Fraction(9, 10)))
        return values[-1].sum(axis=-1), 50

    import numba  # noqa: F401

    values = []
    assert model(0) == model(1e9)
    assert np.array_equal(values[0], values[len(values) // 2])


CLAIMS = """
import harness
from harness.hunt.claims import Real, Stochastic

def likely(P: Stochastic("S")):
    return harness.stationary(P), P.max(axis=(1, 2)) * 3 / 5, P.min(axis=(1, 2)) > 0

def rounded(x: Real(low=0, high=1)):
    return x.astype(float), x / 2
"""


def test_a_python_file_with_a_condition_and_refused_models(capsys, tmp_path):
    (file := tmp_path / "mine.py").write_text(CLAIMS)
    status, facts = run(capsys, "hunt", f"{file}:likely")
    assert status == 1 and "0" not in np.ravel(facts["model"]["P"])
    assert main(["hunt", f"{file}:rounded"]) == 2
    assert "became a float" in capsys.readouterr().err


def test_exact_comparisons_say_when_they_do_not_know():
    two = to_flint([2])
    almost = numbers.exp(numbers.log(two))
    assert (numbers.le(almost, two), numbers.eq(almost, two), numbers.lt(two, almost + 1)) == (
        0.5,
        0.5,
        1,
    )
    assert numbers.le(numbers.log(np.array([numbers.NAN])) * 0, two) != 0


def test_a_rate_that_is_slightly_too_fast_has_no_mixing_constant():
    P, rho = to_flint([[["3/4", "1/4"], ["1/4", "3/4"]]]), to_flint([["1/2", "1/2"]])
    constant, serves = mixing.least_constant(P, rho, to_flint(["1/2"]), 64)
    assert (str(constant[0]), serves[0]) == ("1/2", True)
    assert not mixing.least_constant(P, rho, to_flint(["499999/1000000"]), 64)[1][0]


def long_hunt(**options):
    outcome = hunt(
        targets.load("plugin.variance_bound"), evaluations=3 * hunting.RUN + 7, **options
    )
    return report.report(outcome)


@pytest.fixture(scope="module")
def alone():
    return long_hunt()


def test_a_hunt_repeats_exactly_on_any_number_of_cores(alone):
    assert alone["evaluations"] == 3 * hunting.RUN + 7
    assert str(long_hunt(pool=partial(workers.processes, 2))) == str(alone)
    assert long_hunt(seed=1)["model"] != alone["model"]


def test_a_hunt_repeats_exactly_on_a_dask_cluster(alone):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    local = {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}, "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options, **local) as cluster:
        assert str(long_hunt(pool=partial(workers.cluster, cluster.scheduler_address))) == str(
            alone
        )


def test_an_interrupt_keeps_the_best_model():
    def interrupt(evaluations, ratio):
        raise KeyboardInterrupt

    outcome = hunt(targets.load("plugin.variance_bound"), progress=interrupt)
    assert outcome.interrupted and 0.1 < outcome.ratio < 1


def test_a_saved_off_policy_counterexample_is_read_by_eval(capsys, tmp_path):
    file = tmp_path / "model.json"
    status, hunted = run(capsys, "hunt", "drl.refute.jensen", "--save", str(file))
    assert status == 1
    status, evaluated = run(capsys, "eval", "ope", str(file), "--exact")
    assert status == 0 and evaluated["overlap"]
    assert json.loads(file.read_text())["pi_e"] == hunted["model"]["M.πe"]
