"""Other people's Lake projects: the manual's builds, and `hunt` and `status` work in each."""

import json
import re
import shutil
from pathlib import Path

import pytest

from harness.cli import main
from harness.lean.export import rule_modules
from harness.lean.project import Lean, LeanError

ROOT = Path(__file__).parent.parent
LIBRARY_PAGE = (ROOT / "docs/library.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", LIBRARY_PAGE, re.DOTALL)


def test_a_downstream_project_builds_the_manuals_examples(lean, tmp_path):
    lean.build()
    project = tmp_path / "mine"
    project.mkdir()
    (tmp_path / "formal-rl").symlink_to(ROOT)
    shutil.copy(ROOT / "lean-toolchain", project)
    (lakefile,) = blocks("toml")
    (project / "lakefile.toml").write_text(lakefile)
    header = "import Formal\n"
    source = header + "".join(block.removeprefix(header) for block in blocks("lean"))
    downstream = Lean(project, lean.lake)

    (project / "Mine.lean").write_text(source, encoding="utf-8")
    assert downstream.run_lake("build", "--wfail").returncode == 0

    (project / "Mine.lean").write_text(source.replace("Impact 0", "Impact 1"), encoding="utf-8")
    with pytest.raises(LeanError, match="linarith"):
        downstream.build()


def test_the_theorems_that_the_dictionary_names_exist(lean, tmp_path):
    page = (ROOT / "docs/mathlib.md").read_text(encoding="utf-8")
    rows = re.findall(r"\|([^|\n]*)\|\n", page.partition("## Dictionary")[2])
    names = [name for cell in rows for name in re.findall(r"`([^`]+)`", cell)]
    assert len(names) > 20
    lean.build()
    file = tmp_path / "Names.lean"
    checks = [f"#check Formal.{name}" for name in [*names, "no_such_theorem"]]
    file.write_text("\n".join(["import Formal", *checks]), encoding="utf-8")
    errors = [line for line in lean.run_file(file).stdout.splitlines() if ": error" in line]
    assert len(errors) == 1 and "no_such_theorem" in errors[0]


#: A project whose library `Strict` alone turns `autoImplicit` off.
LAKEFILES = {
    "lakefile.toml": """name = "mine"
require = [{name = "formal-rl", path = '../formal-rl'}]
lean_lib = [{name = "Mine"}, {name = "Strict", leanOptions = {autoImplicit = false}}]
""",
    "lakefile.lean": """import Lake
open Lake DSL
package mine
require «formal-rl» from ".." / "formal-rl"
lean_lib Mine
lean_lib Strict where leanOptions := #[⟨`autoImplicit, false⟩]
""",
}
IMPLICIT = "theorem claim (h : (0 : Nat) < n) : n * n ≤ n + 20 := sorry\n"
RESULTS = """import Formal.Foundation.Result
@[result "mine.true"] theorem sound (n : Nat) : n ≤ n + 1 := Nat.le_succ n
@[result "mine.false"] theorem hasty (n : Nat) : n * n ≤ n + 20 := sorry
"""


@pytest.fixture
def project(lean, tmp_path, monkeypatch):
    """Writes files in a project that was never built and pins no Lean, and works in it."""
    (tmp_path / "formal-rl").symlink_to(ROOT)
    (root := tmp_path / "mine").mkdir()
    monkeypatch.chdir(root)

    def write(files, lakefile="lakefile.toml"):
        for name, text in {lakefile: LAKEFILES[lakefile], **files}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        return root

    return write


@pytest.fixture
def run(capsys):
    """Runs the command, and returns its status and all that it printed."""

    def run(*arguments):
        budget = ["--evaluations", "2000", "--workers", "1"] * (arguments[0] == "hunt")
        status = main([*arguments, *budget])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("lakefile", LAKEFILES)
def test_a_file_is_read_with_its_librarys_options(project, run, lakefile):
    files = ("Mine/Claim.lean", "Scratch.lean", "Strict/Claim.lean")
    root = project(dict.fromkeys(files, IMPLICIT), lakefile)
    for file in files[:2]:
        status, out, err = run("hunt", f"{file}:claim", "--json")
        assert (status, json.loads(out)["verdict"]) == (1, "refuted"), err
    status, _, err = run("hunt", "Strict/Claim.lean:claim")
    assert status == 2 and "Unknown identifier `n`" in err
    assert not (root / "lean-toolchain").exists()


def test_a_project_may_turn_implicit_variables_off_everywhere(project, run):
    lakefile = LAKEFILES["lakefile.toml"] + "leanOptions = {autoImplicit = false}\n"
    project({"lakefile.toml": lakefile, "Mine/Claim.lean": IMPLICIT, "Scratch.lean": IMPLICIT})
    for file in ("Mine/Claim.lean", "Scratch.lean"):
        status, _, err = run("hunt", f"{file}:claim")
        assert status == 2 and "Unknown identifier `n`" in err


@pytest.mark.parametrize("lakefile", LAKEFILES)
def test_status_and_hunt_know_the_projects_own_results(project, run, monkeypatch, lakefile):
    root = project({"Mine.lean": "", "Strict/Unimported.lean": RESULTS}, lakefile)
    monkeypatch.chdir(root / "Strict")
    status, out, err = run("status", "--json")
    assert status == 1 and "hasty rests on the axiom sorryAx" in err
    assert [(row["id"], row["proved"], row["tested"]) for row in json.loads(out)] == [
        ("mine.false", False, "untried"),
        ("mine.true", True, "untried"),
    ]
    status, out, _ = run("hunt", "mine.false", "--json")
    assert (status, json.loads(out)["verdict"]) == (1, "refuted")
    status, _, err = run("hunt", "mine.absent")
    assert status == 2 and "no result has the id" in err


def test_a_project_without_results_says_so(project, run):
    project({"Mine.lean": "theorem plain : True := trivial"})
    status, out, _ = run("status")
    assert status == 0 and "This project has no results" in out and "dq.bias" not in out


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"lakefile.toml": 'name = "other"'}, "does not `require` formal-rl"),
        ({"lean-toolchain": "leanprover/lean4:v4.1.0"}, "Lean 4.1.0 is neither"),
    ],
)
def test_a_project_that_cannot_be_audited_never_gets_the_librarys_table(project, run, files, cause):
    project(files)
    status, out, err = run("status")
    assert (status, out) == (2, "") and cause in err
    assert run("hunt", "dq.bias_sharp", "--scale", "0.5")[0] == 1


def test_a_hunt_of_a_core_only_file_loads_nothing_of_the_library(project, run):
    record = """open Lean in
run_cmd IO.FS.writeFile "loaded" (toJson (← getEnv).header.moduleNames).compress
"""
    root = project({"Core.lean": f"import Lean.Elab.Command\n{record}{IMPLICIT}"})
    assert run("hunt", "Core.lean:claim")[0] == 1
    loaded = {module.split(".")[0] for module in json.loads((root / "loaded").read_text())}
    assert loaded == {"Init", "Std", "Lean", "Hunt"}


#: A telescoping series, whose terms follow no linear recurrence.
SERIES = """import Formal.Foundation.Series
open Formal
variable {ℝ : Type} [RealField ℝ]

TAG theorem hasSum_telescoping (c : ℝ) :
    HasSum (fun n : Nat => c / (n + 1 : Nat) - c / (n + 2 : Nat)) c := by
  have limit := (tendsto_const c).sub ((tendsto_div_cast c).shift 1)
  rw [show c - 0 = c by grind] at limit
  refine limit.congr fun n => ?_
  rw [sum_range_sub' (fun n : Nat => c / (n + 1 : Nat))]
  simp
"""
CLAIM = """import Mine.Series
open Formal
theorem claim {ℝ : Type} [RealField ℝ] (c : ℝ) (h : 0 < c) :
    ∑' n : Nat, (c / (n + 1 : Nat) - c / (n + 2 : Nat)) ≤ c * c := sorry
"""


def test_one_tagged_lemma_teaches_the_hunt_a_series(project, run):
    root = project({"Mine/Series.lean": SERIES.replace("TAG", ""), "Mine/Claim.lean": CLAIM})
    status, out, err = run("hunt", "Mine/Claim.lean:claim", "--json")
    assert (status, json.loads(out or "{}").get("verdict")) == (2, "inconclusive"), err

    project({"Mine/Series.lean": SERIES.replace("TAG", "@[hunt_rule]")})
    status, out, err = run("hunt", "Mine/Claim.lean:claim", "--json")
    assert (status, json.loads(out)["verdict"]) == (1, "refuted"), err
    status, _, err = run("hunt", "Mine/Claim.lean:claim", "--certificate", "Refutation.lean")
    assert status == 1 and "Lean checked the theorem" in err, err
    assert "counterexample" in (root / "Refutation.lean").read_text(encoding="utf-8")


def test_the_librarys_rules_reach_a_file_through_the_projects_own_modules(lean, project):
    files = {"Mine/Defs.lean": "module\nimport Formal.Foundation.Result\n", "Mine/Core.lean": ""}
    downstream = Lean(project(files), lean.lake)
    assert rule_modules(downstream, "module\nimport Mine.Defs") == ["Formal.Meta.Certificate"]
    assert rule_modules(downstream, "import Mine.Core") == []
