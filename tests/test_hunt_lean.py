"""Hunts on Lean files: the export, and the false statements."""

import json
import re
from pathlib import Path

import pytest

from harness.cli import main
from harness.errors import InputError
from harness.hunt import notions
from harness.hunt.hunt import hunt
from harness.hunt.statements.goals import Binder, Projection, Statement
from harness.lean.export import Request, export, export_file

MINE = Path(__file__).parent / "lean" / "Conjectures.lean"
SUITE = Path(__file__).parent.parent / "benchmarks" / "FalseStatements.lean"


def declared(file, pattern):
    return re.findall(rf"^(?:def|theorem) ({pattern}) ", file.read_text("utf-8"), re.MULTILINE)


def named(*names):
    return Request(notions.primitives(), names)


OWN, FALSE = (
    declared(MINE, r"(?:false|true|unknown)_\w+|chaotic"),
    declared(SUITE, r"\w+"),
)


#: These are true, but no model puts them to a real test.
UNTESTABLE = {"true_vacuous", "true_spot_checked", "true_large_index"}


@pytest.fixture(scope="module")
def mine(lean):
    names = [*OWN, "missing", "true_vacuous"]
    trees = export_file(MINE, named(*[f"Mine.{name}" for name in OWN], *names[-2:]))
    return dict(zip([*OWN, "missing", "ambiguous"], map(Statement.of, trees), strict=True))


@pytest.fixture(scope="module")
def suite(lean):
    return dict(zip(FALSE, map(Statement.of, export_file(SUITE, named(*FALSE))), strict=True))


@pytest.mark.parametrize("name", FALSE)
def test_each_false_statement_is_refuted_in_small_fractions(suite, name):
    witness = hunt(suite[name], evaluations=200_000).counterexample
    assert witness is not None
    assert all(int(q) <= 10_000 for q in re.findall(r", (\d+)\)", str(witness.model)))


def test_the_suite_covers_the_four_papers():
    assert len(FALSE) >= 40
    assert {name.split("_")[0] for name in FALSE} == {"dq", "td", "plugin", "drl"}


@pytest.mark.parametrize("name", [name for name in OWN if name.startswith(("true", "false"))])
def test_the_hunt_follows_lean(mine, name):
    expected = "refuted" if name.startswith("false") else "held"
    assert hunt(mine[name], evaluations=20_000).verdict == (
        "inconclusive" if name in UNTESTABLE else expected
    )


def test_a_counterexample_lists_the_binders_and_the_conjunct(mine):
    witness = hunt(mine["false_own"], evaluations=20_000).counterexample
    path = witness.goal.path
    binders = [(b.name, b.kind) for b in path if isinstance(b, Binder) and b.kind != "instance"]
    (conjunct,) = [step.index for step in path if isinstance(step, Projection)]
    assert binders == [
        *[("ℝ", "field"), ("S", "type"), ("W", "value"), ("", "hypothesis")],
        *[("", "hypothesis"), ("n", "value"), ("s", "value")],
    ]
    model = witness.model
    assert (conjunct, model["S"], model["n"]) == (1, 2, 0)
    steps = zip(model["W.start"], model["W.step"], strict=True)
    assert witness.left == sum(weight * row[model["s"]] for weight, row in steps)
    assert witness.left > witness.right == max(model["W.start"])


def test_fractions_that_grow_without_limit_become_balls(mine):
    assert not hunt(mine["chaotic"], evaluations=3000, simplify=False).counterexample.is_rational


def test_a_spot_check_supports_no_refutation(mine):
    (part,) = hunt(mine["true_spot_checked"], evaluations=3000).parts
    assert part.cause and not part.refuted


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unknown_constant", ["the conclusion uses Mine.secret, in Mine.wrapped", "hunt_rule"]),
        ("unknown_series", ["no linear recurrence", "hunt_rule"]),
        ("unknown_sigma_algebra", ["the instance", "generateFrom"]),
        ("unknown_instances", ["every instance"]),
        ("unknown_numeral", ["range of floats"]),
        ("missing", ["no such name"]),
        ("ambiguous", ["Mine.true_vacuous", "Mine.Other.true_vacuous"]),
    ],
)
def test_what_cannot_be_evaluated_is_named(mine, name, words):
    assert all(word in mine[name].obstacle() for word in words)


def test_a_limit_costs_only_its_own_conjunct(mine):
    outcome = hunt(mine["unknown_limit"], evaluations=500)
    limit, bound = outcome.parts
    assert "limit" in limit.obstacle and bound.ratio == 1 and outcome.verdict == "inconclusive"


def test_a_statement_without_models_is_an_error(lean, capsys):
    assert main(["hunt", f"{MINE}:Mine.true_vacuous", "--evaluations", "500"]) == 2
    assert "no model met the hypotheses" in capsys.readouterr().err


def test_a_module_with_a_byte_order_mark_and_a_broken_proof_is_hunted(lean, tmp_path, capsys):
    file = tmp_path / "my file.lean"
    text = "-- Mine.\r\nmodule\r\nimport Formal.Foundation.Abs\r\nopen Formal\r\n"
    file.write_text(text + "theorem c (x : Rat) : |x| ≤ x + 0.5 := by omega\r\n", "utf-8-sig")
    assert main(["hunt", f"{file}:c", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["model"] == {"x": "-1"}


def test_an_error_in_the_statement_is_shown_at_its_line(lean):
    with pytest.raises(InputError, match=r"Mine.lean:2:.*nonsense"):
        export(lean, "-- Mine.\ndef c : Prop := ∀ x : Rat, nonsense ≤ x", named("c"), "Mine.lean")


def test_an_import_that_does_not_exist_is_named(lean):
    with pytest.raises(InputError, match="Mine.lean: bad import 'Formal.Nowhere'"):
        export(lean, "import Formal.Nowhere\ndef c : Prop := True", named("c"), "Mine.lean")
