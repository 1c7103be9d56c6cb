"""Lean accepts the certificate of each false statement, and rejects wrong ones."""

import csv
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from harness.cli import main
from harness.errors import InputError
from harness.hunt import targets
from harness.hunt.certificate import Certifier, check, theorem
from harness.hunt.hunt import hunt

ROOT = Path(__file__).parent.parent
SUITE, MINE = ROOT / "benchmarks" / "FalseStatements.lean", ROOT / "tests/lean/Conjectures.lean"
FALSE, CASES = ROOT / "tests/data/false", ROOT / "tests/lean/cases"
ONE = Fraction(1)
SCALED = [
    *("dq.bias_explicit", "dq.ate_expansion", "dq.group_inverse_bound", "dq.general_p"),
    *("td.theorem3a", "td.theorem3b", "td.theorem3c", "td.norm_equivalence"),
    *("plugin.resolvent", "plugin.total_variance", "plugin.instance_bound"),
    *("drl.bias", "drl.jensen", "drl.variance", "drl.robust_w", "textbook.bayes_regret"),
    *("td.coupling", "drl.remainder", "drl.normal_rate", "drl.witness", "textbook.mirror_step"),
]
SQUARE = """\
/- A header. -/
module
public import Formal.Foundation.Sqrt
open Formal
namespace Mine
-- The word refutation is taken.
private theorem «odd -/ name» {ℝ : Type} [RealField ℝ] («fun» : ℝ) («a -/ "b» : Bool × Fin 2 → ℝ)
    (h : 0 ≤ «fun») : «fun» + «a -/ "b» (true, 1) ^ 2 ≤ √«fun» := sorry
"""
PATHS = """\
import Formal.Foundation.Sum
open Formal
set_option maxHeartbeats 2000
def paths : Prop := ∑ x : Fin 12 → Fin 2, ((x 11).val : Rat) ≤ 1
"""
COUPLED = """\
namespace Coupled
theorem t (u v : Nat → Rat) (hu : ∀ n, u (n + 1) = u n + v n)
    (hv : ∀ n, v (n + 1) = v n - u n) : u 3 = u 0 := sorry
"""
INDUCTION = """\
theorem t (u : Nat → Rat) (h : ∀ n, 0 ≤ u n) (hu : ∀ n, u (n + 1) = u n / 2 + 1) :
    u 2 ≤ u 0 := sorry
"""
NORMAL = """\
import Formal.Foundation.Probability.Normal
open Formal
theorem t {ℝ : Type} [RealField ℝ] (x : ℝ) : Φ x ≤ 3 / 4 := sorry
"""

FALSE_CASES = {}
for case in csv.DictReader(
    (CASES / "expected.tsv").read_text("utf-8").splitlines(), delimiter="\t"
):
    if case["truth"] == "false":
        FALSE_CASES.setdefault(case["file"], []).append(case["name"])


def counterexample(statement, scale=ONE):
    witness = hunt(statement, evaluations=200_000, scale=scale).counterexample
    assert witness, statement.name
    return witness


def complaint(found, scale=ONE):
    """What Lean says against the certificates of all these statements of one file."""
    certifier = Certifier.of(found[0])
    imports = "".join(f"import {item.module}\n" for item in found if item.module)
    names = {f"no_{i}": item.statement for i, item in enumerate(found)}
    proofs = [
        theorem(name, s, counterexample(s, scale), scale, certifier.library)
        for name, s in names.items()
    ]
    return check(certifier.lean, "\n".join([imports + certifier.source, *proofs]), list(names))


@pytest.mark.parametrize(
    ("file", "pattern", "least"),
    [
        (SUITE, r"\w+", 40),
        (MINE, r"false_\w+", 9),
        (FALSE / "Core.lean", r"\w+(?=\s.*:= sorry)", 19),
        (FALSE / "Library.lean", r"\w+", 11),
    ],
    ids=["suite", "conjectures", "core", "library"],
)
def test_every_false_statement_is_certified(lean, file, pattern, least):
    names = re.findall(rf"^(?:def|theorem) ({pattern})\s", file.read_text("utf-8"), re.MULTILINE)
    assert len(names) >= least
    assert complaint(targets.find([f"{file}:{name}" for name in names])) is None


@pytest.mark.parametrize("file", sorted(FALSE_CASES))
def test_the_false_cases_are_certified(lean, file):
    assert complaint(targets.find([f"{CASES / file}:{name}" for name in FALSE_CASES[file]])) is None


def test_sample_sizes_with_a_better_power_are_certified(lean):
    file = ROOT / "benchmarks" / "BetterPowers.lean"
    names = ["plugin_c0_horizon", "textbook_minimax_q_steps"]
    assert complaint(targets.find([f"{file}:{name}" for name in names])) is None


def test_scaled_results_are_certified(lean):
    assert complaint(targets.find(SCALED), Fraction(1, 1000)) is None


def certified(target, folder, *options):
    """The certificate that the command writes."""
    assert main(["hunt", target, "--certificate", str(folder / "Out.lean"), *options]) == 1
    return (folder / "Out.lean").read_text("utf-8")


def test_a_file_on_core_alone_needs_no_library(lean, tmp_path):
    text = certified(f"{FALSE / 'Core.lean'}:universes", tmp_path)
    assert text.startswith("import Hunt\n")
    assert "Formal" not in text


@pytest.mark.parametrize("line", [15, 22])
def test_a_goal_inside_a_proof_is_certified(lean, tmp_path, line):
    text = certified(f"{FALSE / 'Inside.lean'}:{line}", tmp_path)
    assert "claim%" not in text
    assert text.index("theorem _root_.refutation : ¬(∀") < text.index("end Inside")


def test_the_side_on_the_right_is_scaled(lean, tmp_path):
    text = certified(f"{CASES / 'Sides.lean'}:Case.a", tmp_path, "--scale", "3")
    assert "scaled% (≤ ≥) (3)" in text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("theorem t (x : Rat) : x ≤ 1 := sorry\nexample : 1 = 2 := rfl", "an error elsewhere"),
        (COUPLED, "no hypothesis gives u by an equation, or by a recurrence of its own"),
        (INDUCTION, "needs induction"),
        (NORMAL, "the conclusion was not decided: Φ "),
    ],
    ids=["error", "coupled", "induction", "normal"],
)
def test_the_reason_for_no_certificate_is_given(lean, tmp_path, capsys, text, reason):
    (mine := tmp_path / "Mine.lean").write_text(text, encoding="utf-8")
    assert main(["hunt", f"{mine}:t", "--certificate", str(tmp_path / "Out.lean")]) == 2
    assert reason in capsys.readouterr().err
    assert not (tmp_path / "Out.lean").exists()


def test_a_wrong_model_is_rejected_and_the_old_file_is_kept(lean, tmp_path):
    [found], scale = targets.find(["dq.bias_explicit"]), Fraction(1, 1000)
    statement, certifier = found.statement, Certifier.of(found)
    witness = counterexample(statement, scale)
    (file := tmp_path / "Old.lean").write_text("old")
    with pytest.raises(InputError, match="the conclusion holds"):
        certifier.write(file, statement, witness, ONE)
    values = {v: Fraction(1) if v.data == "lam" else x for v, x in witness.values.items()}
    with pytest.raises(InputError, match="hypothesis .* was not proved"):
        certifier.write(file, statement, replace(witness, values=values), scale)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("theorem no : False := sorry\n#print axioms no", "depends on sorryAx"),
        ("axiom bad : False\ntheorem no : False := bad\n#print axioms no", "depends on bad"),
        ("theorem no : True := trivial", "did not report"),
    ],
)
def test_only_the_standard_axioms_pass(lean, text, reason):
    assert reason in check(lean, text, ["no"])


def test_the_kernel_checks_the_arithmetic(lean):
    text = """import Hunt
        open Lean Meta Hunt Certificate
        elab "guess" : term => do
          let (half, third) := (ratExpr (1 / 2), ratExpr (1 / 3))
          let some K ← numbers? (mkConst ``Rat) | failure
          return K.lemma ``Interval.contains_ofRat #[half, third, byKernel]
        theorem no : True := let _ := guess; trivial"""
    assert "(kernel) application type mismatch" in check(lean, text, [])


def test_a_model_with_too_many_paths_is_refused_in_words(lean, tmp_path, capsys):
    (mine := tmp_path / "Mine.lean").write_text(PATHS, encoding="utf-8")
    assert main(["hunt", f"{mine}:paths", "--certificate", str(tmp_path / "Out.lean")]) == 2
    assert "more steps to evaluate than Lean's default limit" in capsys.readouterr().err


def test_the_command_keeps_the_users_text(lean, tmp_path, capsys):
    mine, certificate = tmp_path / "Mine.lean", tmp_path / "Out.lean"
    mine.write_text(SQUARE, encoding="utf-8-sig", newline="\r\n")
    assert main(["hunt", f"{mine}:«odd -/ name»", "--certificate", str(certificate)]) == 1
    assert "Lean checked the theorem refutation_ " in capsys.readouterr().err
    assert set(SQUARE.splitlines()) < set(certificate.read_text("utf-8").splitlines())


def test_what_cannot_be_certified_is_refused(lean, tmp_path, capsys):
    (mine := tmp_path / "Mine.lean").write_text(SQUARE, encoding="utf-8")
    for target, reason in [(f"{mine}:x", "it is an input"), ("claim.py:x", "statement in Lean")]:
        assert main(["hunt", target, "--certificate", str(mine)]) == 2
        assert reason in capsys.readouterr().err
    assert main(["hunt", "td.descent", "--evaluations", "500", "--certificate", str(mine)]) == 0
    assert mine.read_text("utf-8") == SQUARE
