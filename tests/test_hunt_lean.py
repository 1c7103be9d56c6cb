"""Hunts on Lean files: the export, the vocabulary against Lean itself, and the false statements."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

from harness.cli import main
from harness.errors import InputError
from harness.hunt.evaluate import Scope
from harness.hunt.export import EXPORTER, export, export_file
from harness.hunt.goals import Statement
from harness.hunt.hunt import hunt
from harness.hunt.vocabulary import LIMITS, PREDICATES, RULES, VOCABULARY

MINE = Path(__file__).parent / "lean" / "Conjectures.lean"
SUITE = Path(__file__).parent.parent / "benchmarks" / "FalseStatements.lean"


def declared(file, pattern):
    return re.findall(rf"^(?:def|theorem) ({pattern}) ", file.read_text("utf-8"), re.MULTILINE)


OWN, FALSE = declared(MINE, r"(?:false|true|unknown)_\w+"), declared(SUITE, r"\w+")


@pytest.fixture(scope="module")
def mine(lean):
    names = [*OWN, "missing", "true_vacuous"]
    trees = export_file(MINE, [f"Mine.{name}" for name in OWN] + names[-2:])
    return dict(zip([*OWN, "missing", "ambiguous"], map(Statement.of, trees), strict=True))


@pytest.fixture(scope="module")
def suite(lean):
    return dict(zip(FALSE, map(Statement.of, export_file(SUITE, FALSE)), strict=True))


@pytest.mark.parametrize("name", FALSE)
def test_each_false_statement_is_refuted_in_small_fractions(suite, name):
    witness = hunt(suite[name], evaluations=100_000).counterexample
    assert witness is not None
    assert all(int(q) <= 10_000 for q in re.findall(r", (\d+)\)", str(witness.model)))


def test_the_suite_covers_the_four_papers():
    assert len(FALSE) >= 40
    assert {name.split("_")[0] for name in FALSE} == {"dq", "td", "plugin", "drl"}


@pytest.mark.parametrize("name", [name for name in OWN if not name.startswith("unknown")])
def test_the_hunt_follows_lean(mine, name):
    refuted = hunt(mine[name], evaluations=20_000).counterexample is not None
    assert refuted == name.startswith("false")


def test_a_counterexample_lists_the_binders_and_the_conjunct(mine):
    witness = hunt(mine["false_own"], evaluations=20_000).counterexample
    binders = [(b.name, b.kind) for b in witness.binders if b.kind != "instance"]
    assert binders == [
        *[("ℝ", "field"), ("S", "type"), ("W", "value"), ("", "hypothesis")],
        *[("", "hypothesis"), ("n", "value"), ("s", "value")],
    ]
    model = witness.model
    assert (witness.conjunct, model["S"], model["n"]) == (["right"], 2, 0)
    steps = zip(model["W.start"], model["W.step"], strict=True)
    assert witness.left == sum(weight * row[model["s"]] for weight, row in steps)
    assert witness.left > witness.right == max(model["W.start"])


def test_a_spot_check_supports_no_refutation(mine):
    (part,) = hunt(mine["true_spot_checked"], evaluations=3000).parts
    assert part.undecided and not part.refuted


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unknown_constant", ["the conclusion uses Mine.secret, in Mine.wrapped", "vocabulary.py"]),
        ("unknown_series", ["no closed form", "∑'"]),
        ("missing", ["no such name"]),
        ("ambiguous", ["Mine.true_vacuous", "Mine.Other.true_vacuous"]),
    ],
)
def test_what_cannot_be_evaluated_is_named(mine, name, words):
    assert all(word in mine[name].obstacle() for word in words)


def test_a_limit_costs_only_its_own_conjunct(mine):
    limit, bound = hunt(mine["unknown_limit"], evaluations=500).parts
    assert "limit" in limit.obstacle and bound.ratio == 1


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
    lean.build(EXPORTER)
    with pytest.raises(InputError, match=r"Mine.lean:2:.*nonsense"):
        export(lean, "-- Mine.\ndef c : Prop := ∀ x : Rat, nonsense ≤ x", ["c"], "Mine.lean")


HEADER = """import Formal.Foundation.Elimination
import Formal.Foundation.RatCast
import Formal.Chain.Path
open Formal
def A : Matrix (Fin 2) (Fin 2) Rat := ![![1 / 3, -2], ![5, 1 / 7]]
def v : Fin 2 → Rat := ![-3 / 2, 1 / 5]
def test (p : Prop) [Decidable p] : Rat := if p then 1 else 0
"""
TERMS = [
    *("v 0 + v 1 - v 0 * 2.5", "v 0 / v 1 + v 0 / 0", "(v 0)⁻¹ + (0 : Rat)⁻¹", "-v 0 ^ 3 + 0 ^ 0"),
    *("max (v 0) (v 1) - 2 * min (v 0) (v 1)", "|v 0|", "((v 0 • v - v + v) 1)", "ratCast (v 0)"),
    "((2 - 5 + 7 / 2 * (7 % 4) + 2 ^ 70 + 3 / 0 + 3 % 0 + Nat.succ 1 : Nat) : Rat)",
    "test (v 0 ≤ v 0 ∧ ¬v 0 < v 0) + 2 * test (False ∨ (True ↔ v 0 = v 1)) + 4 * test (v = v)",
    "test (2 ≤ 2) + 2 * test (2 < 2) + 4 * test (∃ s, v s < 0) + 8 * test (∀ s, v s < 0)",
    "∑ i : Fin 2, (i.succ.val + 3 * i.castSucc.val : Nat) * v i",
    *("(card (Fin 3 → Bool × Fin 2) : Rat)", "∏ k < 4, ((k : Rat) + v 0)", "⨅ s, ⨆ t, A s t"),
    *("v ⬝ᵥ A *ᵥ v", "(v ᵥ* A ^ 3) 1", "‖v‖ + 2 * ‖v‖₁", "rowNorm A", "⨆ _ : Fin 0, v 0"),
    "∑ f : Fin 2 → Fin 2, A (f 0) (f 1) * v (f 1)",
    "∑ p : Fin 2 × Bool, if p.2 then v p.1 else 1",
    "pathExpect v A 3 fun s => v (s 1) * A (s 3) (s 0) + v (s 9)",
]
#: Lean cannot compute these. Theorems of the library pin them down, and are hunted.
NONCOMPUTABLE = {"sqrt", "exp", "log", "twoNorm", "inv", "IsPrimitive", "IsErgodic", "mixingTime"}


def test_the_vocabulary_agrees_with_lean_at_rat(lean, tmp_path):
    lean.build(EXPORTER, "Formal.Foundation.Elimination", "Formal.Foundation.RatCast")
    file = tmp_path / "Values.lean"
    file.write_text(HEADER + "".join(f"#eval IO.println (({t}) : Rat)\n" for t in TERMS), "utf-8")
    expected = [Fraction(line) for line in lean.run_file(file).stdout.splitlines()]
    claims = "".join(f"def c{i} : Prop := (({t}) : Rat) = 0\n" for i, t in enumerate(TERMS))
    trees = export(lean, HEADER + claims, [f"c{i}" for i in range(len(TERMS))], "Claims")
    for term, value, tree in zip(TERMS, expected, trees, strict=True):
        side = Statement.of(tree).goals[0].conclusion.children[0]
        assert str(Scope(True, {})(side).data.item()) == str(value), term
        assert Scope(False, {})(side).data.item() == pytest.approx(float(value)), term
    used = {node[0] for tree in trees for node in tree["nodes"]} | {"Formal.vecEmpty"}
    left = {name for name in VOCABULARY.keys() - used if "." in name or name[0].isupper()}
    assert {name.rpartition(".")[2] for name in left} <= NONCOMPUTABLE


def test_every_name_in_the_vocabulary_is_declared(lean, tmp_path):
    lean.build("Formal")
    names = [n for n in [*VOCABULARY, *RULES, *PREDICATES, *LIMITS] if n.startswith("Formal.")]
    file = tmp_path / "Names.lean"
    file.write_text("import Formal\n" + "".join(f"#check @{name}\n" for name in names), "utf-8")
    process = lean.run_file(file)
    assert process.returncode == 0, process.stdout
