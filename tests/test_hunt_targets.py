"""Where the hunt works: files, folders, lines, inner goals, and the tactic `hunt`."""

import json

import pytest

from harness.cli import main

PROOF = """import Hunt

theorem steps (x : Rat) (h : 0 ≤ x) : 0 ≤ x * x := by
  have wrong : x ≤ x * x := by sorry
  have fine : 0 ≤ x + x := by sorry
  exact Rat.mul_nonneg h h

theorem vacuous (n : Nat) (h : n < n) : n = 1 := sorry
"""


@pytest.fixture
def folder(lean, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "Proof.lean").write_text(PROOF, encoding="utf-8")
    (tmp_path / "Done.lean").write_text("theorem done : 1 = 1 := rfl\n", encoding="utf-8")
    return tmp_path


def run(capsys, *arguments):
    status = main(["hunt", *map(str, arguments), "--evaluations", "2000"])
    return status, *capsys.readouterr()


def test_a_folder_is_hunted_at_every_sorry_with_its_local_context(folder, capsys):
    status, printed, _ = run(capsys, folder, "--json")
    verdicts = [(facts["line"], facts["verdict"]) for facts in json.loads(printed)]
    assert (status, verdicts) == (1, [(4, "refuted"), (5, "held"), (8, "inconclusive")])


def test_lines_choose_goals_and_a_table_ends_the_output(folder, capsys):
    file = folder / "inner" / "Proof.lean"
    status, printed, _ = run(capsys, f"{file}:5", f"{file}:8")
    assert status == 2 and printed.endswith("0 refuted, 1 held, 1 inconclusive.\n")


def test_a_file_may_start_with_its_theorem(folder, capsys):
    text = "theorem first (n : Nat)\n    (h : 0 < n) : 1 < n := by\n  skip\n  sorry\n"
    (file := folder / "First.lean").write_text(text, encoding="utf-8")
    status, printed, _ = run(capsys, f"{file}:4", "--json")
    assert (status, json.loads(printed)["line"]) == (1, 4)


def test_a_file_without_sorry_has_nothing_to_hunt(folder, capsys):
    status, printed, _ = run(capsys, folder / "Done.lean")
    assert status == 0 and "nothing to hunt" in printed


def test_a_file_that_lean_cannot_read_is_never_green(folder, capsys):
    (file := folder / "Typo.lean").write_text("theorem c : nonsense 1 := sorry\n", encoding="utf-8")
    status, printed, _ = run(capsys, file)
    assert status == 2 and "nonsense" in printed


@pytest.mark.parametrize("option", ["--save", "--certificate"])
def test_no_output_replaces_the_source(folder, capsys, option):
    file = folder / "inner" / "Proof.lean"
    assert run(capsys, f"{file}:4", option, file)[0] == 2
    assert file.read_text(encoding="utf-8") == PROOF


def test_a_claim_file_imports_its_neighbours(tmp_path, capsys):
    (tmp_path / "my_bounds.py").write_text("LIMIT = 2\n")
    (file := tmp_path / "mine.py").write_text(
        "from my_bounds import LIMIT\nfrom harness.hunt.claims import Real\n\n"
        "def small(x: Real(low=0, high=3)):\n    return x, LIMIT\n"
    )
    assert run(capsys, f"{file}:small")[0] == 1


def test_the_tactic_gives_each_verdict_and_a_certificate_that_lean_accepts(lean, tmp_path):
    lean.build("Hunt")
    (file := tmp_path / "Proof.lean").write_text(
        PROOF.replace(":= sorry", ":= by sorry").replace("sorry", "hunt 1"), encoding="utf-8"
    )
    printed = lean.run_file(file).stdout
    assert "error: Refuted: the goal" in printed and "Not refuted: the goal" in printed
    assert "warning: Inconclusive: the goal" in printed
    offered = printed.partition("Lean has checked this certificate:\n")[2].partition("Not ref")[0]
    assert "counterexample" in offered
    file.write_text("import Hunt\n" + offered.partition(str(file))[0], encoding="utf-8")
    assert lean.run_file(file).returncode == 0
