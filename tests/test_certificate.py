"""Lean accepts the certificate of each false statement, and rejects wrong ones."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from harness.cli import main
from harness.errors import InputError
from harness.hunt import targets
from harness.hunt.certificate import TACTICS, Certifier, check, theorem
from harness.hunt.goals import Statement
from harness.hunt.hunt import hunt
from harness.lean.export import export_file

ROOT = Path(__file__).parent.parent
SUITE, MINE = ROOT / "benchmarks" / "FalseStatements.lean", ROOT / "tests/lean/Conjectures.lean"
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
def paths : Prop := ∑ x : Fin 12 → Fin 2, ((x 0).val : Rat) ≤ 1
"""


def counterexample(statement, scale=ONE):
    witness = hunt(statement, evaluations=200_000, scale=scale).counterexample
    assert witness, statement.name
    return witness


def complaint(lean, source, statements, scale=ONE):
    """What Lean says against the certificates of all these statements, in one file."""
    names = {f"no_{i}": statement for i, statement in enumerate(statements)}
    proofs = [theorem(name, s, counterexample(s, scale), scale) for name, s in names.items()]
    return check(lean, "\n".join([source, *proofs]), list(names))


@pytest.mark.parametrize(
    ("file", "pattern", "least"), [(SUITE, r"\w+", 40), (MINE, r"false_\w+", 9)]
)
def test_every_false_statement_is_certified(lean, file, pattern, least):
    names = re.findall(rf"^(?:def|theorem) ({pattern})\s", file.read_text("utf-8"), re.MULTILINE)
    assert len(names) >= least
    statements = map(Statement.of, export_file(file, names))
    assert complaint(lean, Certifier.of(f"{file}:any").source, statements) is None


def test_scaled_results_are_certified(lean):
    modules = [TACTICS, *(targets.result(id_)["module"] for id_ in SCALED)]
    source = "".join(f"import {module}\n" for module in modules)
    assert complaint(lean, source, map(targets.load, SCALED), Fraction(1, 1000)) is None


def test_a_wrong_model_is_rejected_and_the_old_file_is_kept(lean, tmp_path):
    statement, scale = targets.load("dq.bias_explicit"), Fraction(1, 1000)
    witness, certifier = counterexample(statement, scale), Certifier.of("dq.bias_explicit")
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
    for target, reason in [(f"{mine}:x", "would replace"), ("claim.py:x", "statement in Lean")]:
        assert main(["hunt", target, "--certificate", str(mine)]) == 2
        assert reason in capsys.readouterr().err
    assert main(["hunt", "td.descent", "--evaluations", "500", "--certificate", str(mine)]) == 0
    assert mine.read_text("utf-8") == SQUARE
