"""Each verdict must be earned: the conjectures of `lean/cases`, and what a hunt says of them."""

import csv
import json
import time
from fractions import Fraction
from pathlib import Path

import pytest

from harness.cli import main
from harness.hunt import report, targets
from harness.hunt.hunt import best_constant, hunt

CASES = Path(__file__).parent / "lean" / "cases"
POWERS = Path(__file__).parents[1] / "benchmarks" / "BetterPowers.lean"
with (CASES / "expected.tsv").open(encoding="utf-8") as table:
    TRUTHS = {(r["file"], r["name"]): r["truth"] for r in csv.DictReader(table, delimiter="\t")}
VERDICTS = {
    "true": "held",
    "false": "refuted",
    "vacuous": "inconclusive",
    "false-no-finite-model": "inconclusive",
    "false-out-of-reach": "inconclusive",
}


@pytest.fixture(scope="module")
def cases(lean):
    found = targets.find([f"{CASES / file}:{name}" for file, name in TRUTHS])
    return {(item.file.name, item.statement.name): item.statement for item in found}


@pytest.mark.parametrize("case", TRUTHS, ids=":".join)
def test_each_case_gets_its_verdict(cases, case):
    evaluations = 200_000 if TRUTHS[case] == "false" else 20_000
    outcome = hunt(cases[case], evaluations=evaluations, simplify=False)
    assert outcome.verdict == VERDICTS[TRUTHS[case]], outcome.cause
    if outcome.verdict == "held":
        assert report.report(outcome)["confirmed"] > 0


@pytest.mark.parametrize("name", "abcd")
def test_no_model_is_said_to_meet_contradictory_hypotheses(cases, name):
    facts = report.report(hunt(cases["Vacuous.lean", f"Case.{name}"], evaluations=5000))
    assert facts["evaluations"] > 0 and facts["satisfied"] == facts["confirmed"] == 0


def test_the_sides_are_shown_and_scaled_as_they_were_written(cases):
    square = hunt(cases["Sides.lean", "Case.b"], evaluations=5000).counterexample
    assert square.left == square.model["x"] ** 2 < square.right == square.model["x"]
    double = cases["Sides.lean", "Case.a"]
    assert hunt(double, evaluations=5000, scale=Fraction(3)).verdict == "refuted"
    assert hunt(double, evaluations=5000, scale=Fraction(1, 3)).verdict == "held"


def test_a_branching_recursion_stops_when_its_time_is_up(cases):
    """Unless it is stopped, one model of this statement can take years."""
    start = time.process_time()
    outcome = hunt(cases["Branching.lean", "Case.claim"], seconds=0.5)
    assert outcome.verdict != "refuted" and time.process_time() - start < 60


def test_the_library_s_rates_do_not_pass_with_a_better_power(lean):
    """`benchmarks/better_powers.py` hunts all the copies. These show the ways in which one ends."""
    expected = {
        "plugin_c0_horizon": "refuted",
        "textbook_minimax_q_steps": "refuted",
        "generative_planning_size_horizon": "never approached",
        "td_theorem3c_horizon": "never approached",
    }
    for found in targets.find([f"{POWERS}:{name}" for name in expected]):
        outcome = hunt(found.statement, evaluations=60_000, simplify=False)
        assert expected[found.statement.name] in (outcome.cause or outcome.verdict)


def test_a_count_goes_as_high_as_a_hypothesis_asks():
    """No count that is drawn by chance is above 2,048, and few of those would do here."""
    outcome = hunt(targets.load("plugin.lemma1"), evaluations=8000)
    assert outcome.parts[0].largest["N"] > 2048


def test_costly_models_use_up_a_budget_of_evaluations_sooner():
    (part,) = hunt(targets.load("online.psrl"), evaluations=20_000).parts
    assert 0 < part.evidence.evaluations < 10_000


def test_a_constant_that_cannot_exist_keeps_growing(cases):
    constant = hunt(cases["ExistsConstant.lean", "Case.claim"], evaluations=20_000).constant
    assert constant.name == "C" and constant.refuted > 100 and "γ" in constant.grows


def test_the_best_constant_of_a_sharp_bound_is_one():
    constant = best_constant(targets.load("dq.bias_sharp"), evaluations=20_000)
    assert constant.grows is None and 0.9 < constant.refuted < 1 <= constant.stood < 1.2


def test_probe_never_calls_a_hypothesis_idle_where_models_had_no_value(lean, tmp_path, capsys):
    source = (CASES / "OutsideClosedForm.lean").read_text(encoding="utf-8")
    (file := tmp_path / "Mine.lean").write_text(
        source.replace("(c : ℝ)", "(h1 : M.γ < 1) (c : ℝ)"), encoding="utf-8"
    )
    main(["probe", f"{file}:claim", "--evaluations", "10000", "--json"])
    rows = {row["name"]: row for row in json.loads(capsys.readouterr().out)["hypotheses"]}
    assert rows["h1"]["needed"]
