"""`formal-rl status`, live and from the shipped catalogue."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from harness.cli import main
from harness.hunt import coverage, notions
from harness.lean import catalogue
from harness.lean.audit import Audit, audit
from harness.lean.export import Request, export
from harness.lean.project import Lean, LeanError, LeanUnavailable

ROOT = Path(__file__).parent.parent
KEYS = ("id", "lean", "proved", "axioms")


def raising(error):
    def fail(*args, **options):
        raise error

    return fail


def test_the_library_passes_the_audit_and_the_shipped_catalogue_is_current(lean):
    report = audit(lean, notions.primitives())
    assert report.problems == []
    assert report.results == catalogue.shipped(), "run `make catalogue`"
    causes = [trial.cause or "" for trial in coverage.tested(catalogue.shipped()).values()]
    assert [cause for cause in causes if "probably false" in cause] == []
    assert all(
        result.keys() == catalogue.Result.__annotations__.keys() for result in report.results
    )


def test_a_wheel_shows_the_shipped_table_without_lean(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    code = "from harness.cli import main; raise SystemExit(main(['status', '--json']))"
    process = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env={"PATH": ""}, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    assert "Shipped table" in process.stderr and "not a checkout" in process.stderr
    rows = [{key: row[key] for key in KEYS} for row in json.loads(process.stdout)]
    assert rows == [{key: result[key] for key in KEYS} for result in catalogue.shipped()]


def test_a_checkout_without_lean_says_that_it_checked_nothing(monkeypatch, capsys):
    monkeypatch.setattr(Lean, "find", raising(LeanUnavailable("no Lean")))
    assert main(["status"]) == 0
    assert "no proof was checked now (no Lean)" in capsys.readouterr().out
    assert main(["status", "--wfail"]) == 2


def test_a_broken_build_does_not_fall_back_on_the_shipped_table(monkeypatch, capsys):
    monkeypatch.setattr(Lean, "find", lambda root: None)
    monkeypatch.setattr("harness.lean.audit.audit", raising(LeanError("unsolved goals")))
    assert main(["status"]) == 1
    out, err = capsys.readouterr()
    assert out == "" and "unsolved goals" in err


@pytest.mark.parametrize(
    ("proved", "problems", "status"), [(True, [], 0), (False, [], 1), (True, ["a stray gap"], 1)]
)
def test_the_exit_status_follows_the_audit(monkeypatch, capsys, proved, problems, status):
    result = {"id": "toy.one", "lean": "Toy.one", "proved": proved, "axioms": ["propext"]}
    result |= {"uses": [], "tree": {"name": "Toy.one", "root": 0, "nodes": [["True", []]]}}
    monkeypatch.setattr(Lean, "find", lambda root: None)
    monkeypatch.setattr(
        "harness.lean.audit.audit", lambda *_, wfail: Audit([result], problems, 1, ["Toy"], [])
    )
    assert main(["status"]) == status
    out, err = capsys.readouterr()
    assert out.splitlines()[2].split()[:3] == ["toy.one", "Toy.one", "yes" if proved else "NO"]
    assert f"{int(proved)} of 1 results proved" in out
    assert err.splitlines() == [f"audit failed: {problem}" for problem in problems]


def test_coverage_is_worked_out_again_only_for_other_results(tmp_path, monkeypatch):
    results, file = catalogue.shipped()[:3], tmp_path / "coverage.json"
    expected = coverage.coverage(results)
    assert coverage.remembered_coverage(results, file) == expected
    monkeypatch.setattr(coverage, "coverage", raising(LookupError()))
    assert coverage.remembered_coverage(results, file) == expected
    with pytest.raises(LookupError):
        coverage.remembered_coverage(
            [results[0] | {"tree": results[1]["tree"]}, *results[1:]], file
        )


def test_every_shipped_result_has_had_a_short_hunt_and_none_is_refuted():
    verdicts = {trial.verdict for trial in coverage.tested(catalogue.shipped()).values()}
    assert verdicts <= {"held", "inconclusive"}, "run `make catalogue`"


TRIED = """import Formal.Foundation.Result
import Formal.Foundation.Real
open Formal
variable {ℝ : Type} [RealField ℝ]
theorem real (x : ℝ) : 2 * x ≤ x * x + 1 := sorry
theorem idle (x : ℝ) (h : 0 ≤ x) (zero : x ≤ 0) : x * x ≤ x + 1 := sorry
theorem wrong (x : ℝ) : 3 * x ≤ x * x + 1 := sorry
theorem denial : ¬ ∀ x : ℝ, 3 * x ≤ x * x + 1 := sorry
"""


def test_status_tells_a_real_test_from_a_trivial_one(lean, tmp_path, monkeypatch, capsys):
    names = ["real", "idle", "wrong", "denial"]
    trees = export(lean, TRIED, Request(notions.primitives(), names), "Tried.lean")
    real, idle, wrong, denial = results = [
        {"id": name, "lean": name, "proved": True, "axioms": [], "uses": [], "tree": tree}
        for name, tree in zip(names, trees, strict=True)
    ]
    monkeypatch.setattr(coverage, "TRIALS", tmp_path / "trials.json")
    coverage.TRIALS.write_text("[]")
    first = dict(coverage.update_trials(results))
    assert [first[name].verdict for name in names] == ["held", "inconclusive", "refuted", "held"]
    assert "only where it is trivial" in first["idle"].cause

    moved, changed = idle | {"tree": idle["tree"] | {"line": 99}}, real | {"tree": wrong["tree"]}
    results = [changed, moved, denial]
    monkeypatch.setattr(catalogue, "shipped", lambda: results)
    monkeypatch.setattr("harness.hunt.hunt.hunt", raising(AssertionError("status hunted")))
    assert main(["status", "--shipped", "--json"]) == 0
    assert [(row["tested"], row["cause"]) for row in json.loads(capsys.readouterr().out)] == [
        ("untried", None),
        first["idle"],
        ("held", None),
    ]
    assert main(["status", "--shipped"]) == 0
    out = capsys.readouterr().out
    assert f"  idle: {first['idle'].cause}" in out and "1 held, 1 inconclusive, 1 untried" in out

    again = dict(coverage.update_trials(results, retry=["idle"]))
    assert again == {"real": first["wrong"], "idle": first["idle"]}
    assert list(coverage.update_trials(results)) == []
    assert len(json.loads(coverage.TRIALS.read_bytes())) == 3

    broken = real | {"tree": real["tree"] | {"nodes": []}}
    with pytest.raises(ExceptionGroup, match="crashed on real"):
        list(coverage.update_trials([broken, wrong]))
    assert coverage.tested([broken, wrong]) == {"real": coverage.UNTRIED, "wrong": first["wrong"]}
