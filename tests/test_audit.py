"""The audit, on small throw-away libraries that require this one."""

import shutil
import threading

import pytest
from toys import toy_project

from harness.errors import InputError
from harness.hunt import notions
from harness.lean import replay
from harness.lean.audit import audit, own_result
from harness.lean.libraries import own_modules
from harness.lean.project import Lean, LeanError

PRIMITIVES = notions.primitives()
HEADER = "module\npublic import Formal.Foundation.Result\n"

BASE = """public section
namespace Toy
scoped infix:50 " ≺ " => Nat.lt

/-- Two is positive. -/
@[result "toy.pos"]
theorem pos : 0 ≺ 2 := Nat.zero_lt_two

@[result "toy.ne"] theorem ne : 2 ≠ 0 := Nat.ne_of_gt pos
private theorem hidden : 2 ≠ 0 := ne
theorem step : 2 ≠ 0 := hidden
"""

TOP = """import Toy.Base
public section
@[result "toy.top"] theorem top (p : Prop) : (p ∨ ¬ p) ∧ 2 ≠ 0 := ⟨Classical.em p, Toy.step⟩
"""

FAULTY = {
    "Gap": """private theorem gap : 1 = 2 := sorry
public theorem lemma : 1 = 2 := gap
private theorem unused : 1 = 3 := sorry
public structure Box where
  equal : (sorry : Nat) = 0
""",
    "Results": """public import Toy.Gap
meta import Toy.Gap
public section
@[result "sorry"] theorem viaLemma : 1 = 2 := lemma
@[result "type"] theorem viaType : Box → True := fun _ => trivial
axiom convenient : 2 = 3
@[result "axiom"] theorem viaAxiom : 2 = 3 := convenient
@[result "native"] theorem viaCompiler : 2 ^ 10 = 1024 := by native_decide
@[result "claim"] def claim : Prop := 1 = 2
@[result "twice"] theorem first : True := trivial
@[result "twice"] private theorem second : True := trivial
""",
}

UNCHECKED = """public meta import Lean.Elab.Command
open Lean in
set_option debug.skipKernelTC true in
run_cmd Elab.Command.liftCoreM <| addDecl <| .thmDecl {
  name := `forged, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro }
@[result "toy.false"] public theorem absurdity : 0 = 1 := forged.elim
"""


def write(toy, **modules):
    for name, text in modules.items():
        path = toy.root.joinpath("Toy", *name.split("_")).with_suffix(".lean")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(HEADER + text, encoding="utf-8")


def project(lean, root, **modules):
    toy = toy_project(lean, root)
    write(toy, **modules)
    return toy


def by_id(report):
    return {result["id"]: result for result in report.results}


@pytest.fixture(scope="module")
def clean(lean, tmp_path_factory):
    toy = project(lean, tmp_path_factory.mktemp("clean"), Base=BASE, Top=TOP, Apart="")
    return toy, audit(toy, PRIMITIVES)


@pytest.fixture
def copy(clean, tmp_path):
    """The clean library with its build, free to be changed."""
    toy, _ = clean
    return Lean(shutil.copytree(toy.root, tmp_path / "toy"), toy.lake)


@pytest.fixture(scope="module")
def faulty(lean, tmp_path_factory):
    return audit(project(lean, tmp_path_factory.mktemp("faulty"), **FAULTY), PRIMITIVES, "Toy")


def test_a_clean_library_passes(clean):
    _, report = clean
    assert report.problems == []
    assert [result["proved"] for result in report.results] == [True] * 3
    assert report.replayed == report.modules == ["Toy.Apart", "Toy.Base", "Toy.Top"]
    assert by_id(report)["toy.top"]["axioms"] == ["Classical.choice", "Quot.sound", "propext"]


def test_a_result_is_described_for_the_blueprint(clean):
    expected = {
        "id": "toy.pos",
        "lean": "Toy.pos",
        "proved": True,
        "axioms": [],
        "module": "Toy.Base",
        "lines": [7, 9],
        "doc": "Two is positive.",
        "statement": "Toy.pos : 0 ≺ 2",
        "uses": [],
    }
    assert {key: by_id(clean[1])["toy.pos"][key] for key in expected} == expected


def test_edges_pass_through_lemmas_and_stop_at_the_nearest_result(clean):
    uses = {id: result["uses"] for id, result in by_id(clean[1]).items()}
    assert uses == {"toy.pos": [], "toy.ne": ["toy.pos"], "toy.top": ["toy.ne"]}


@pytest.mark.parametrize(
    ("id", "axiom", "problem"),
    [
        ("sorry", "sorryAx", "gap rests on the axiom sorryAx"),
        ("type", "sorryAx", "Box.mk rests on the axiom sorryAx"),
        ("axiom", "convenient", "convenient is a new axiom"),
        ("native", "native_decide", "viaCompiler._native.native_decide"),
    ],
)
def test_a_result_on_another_axiom_is_rejected(faulty, id, axiom, problem):
    result = by_id(faulty)[id]
    assert not result["proved"]
    assert any(axiom in name for name in result["axioms"])
    assert any(text.startswith(problem) for text in faulty.problems)


def test_a_private_lemma_that_nothing_uses_is_audited(faulty):
    assert "unused rests on the axiom sorryAx" in faulty.problems


def test_a_proposition_without_a_proof_is_no_result(faulty):
    assert not by_id(faulty)["claim"]["proved"]
    assert "claim has the id claim but is not a theorem" in faulty.problems


def test_an_id_names_one_theorem(faulty):
    (problem,) = [text for text in faulty.problems if text.endswith("share the id twice")]
    assert {"first", "second"} <= set(problem.split())


def test_a_theorem_that_skipped_the_kernel_is_rejected_until_its_source_is_gone(copy):
    write(copy, Apart_Forged=UNCHECKED)
    for _ in range(2):  # a failure is not remembered as a pass
        report = audit(copy, PRIMITIVES)
        assert by_id(report)["toy.false"]["axioms"] == []
        assert not by_id(report)["toy.false"]["proved"]
        (problem,) = report.problems
        assert "Toy.Apart.Forged" in problem and "'forged'" in problem

    (copy.root / "Toy/Apart/Forged.lean").unlink()
    write(copy, Apart="theorem changed : True := trivial")
    report = audit(copy, PRIMITIVES)
    assert (copy.root / ".lake/build/lib/lean/Toy/Apart/Forged.olean").exists()
    assert (report.problems, report.replayed) == ([], ["Toy.Apart"])


def test_nothing_is_done_twice(clean, copy, monkeypatch):
    monkeypatch.setattr(Lean, "run", lambda *args, **options: pytest.fail("Lean ran again"))
    report = audit(copy, PRIMITIVES)
    assert (report.results, report.replayed) == (clean[1].results, [])


def test_a_change_to_a_hidden_proof_reaches_its_importers(copy):
    write(copy, Base=BASE.replace(":= ne\n", ":= sorry\n"))
    report = audit(copy, PRIMITIVES)
    assert report.replayed == ["Toy.Base", "Toy.Top"]
    assert [result["id"] for result in report.results if not result["proved"]] == ["toy.top"]


def test_a_library_that_no_longer_builds_gives_no_table(copy):
    write(copy, Apart="theorem wrong : 1 = 2 := rfl")
    with pytest.raises(LeanError, match="Apart.lean"):
        audit(copy, PRIMITIVES)


def test_the_audit_refuses_to_run_where_proofs_are_hidden(lean, tmp_path):
    lean.build("Formal.Meta.Audit")
    file = tmp_path / "Blind.lean"
    (tmp_path / "in.json").write_text('{"modules": [], "primitives": []}')
    command = f'open Formal.Meta in #audit "{tmp_path}/in.json" "{tmp_path}/out.json"'
    file.write_text(f"module\nimport Formal.Meta.Audit\n{command}\n")
    assert "cannot see the proofs" in lean.run_file(file).stdout


def test_a_warning_fails_the_audit_only_if_asked(copy):
    write(copy, Apart="def ignoring (unused : Nat) : Nat := 0")
    assert audit(copy, PRIMITIVES).problems == []
    with pytest.raises(LeanError, match="unused"):
        audit(copy, PRIMITIVES, wfail=True)


def test_modules_are_replayed_while_lake_builds_and_only_a_pass_counts(copy, monkeypatch):
    write(copy, Apart="theorem changed : True := trivial", Forged=UNCHECKED)
    copy.build("+Toy.Apart", "+Toy.Forged")
    events, finished = [], threading.Semaphore(0)

    def building(lean, *arguments):
        yield from ("Formal.Meta.Audit", "Toy.Forged", "Toy.Apart")
        assert finished.acquire(timeout=120) and finished.acquire(timeout=120)
        events.append("built")

    def check(lean, compiled, modules, real=replay._check):
        complaint = real(lean, compiled, modules)
        events.extend(modules)
        finished.release()
        return complaint

    monkeypatch.setattr(Lean, "building", building)
    monkeypatch.setattr(replay, "_check", check)
    monkeypatch.setattr(replay, "BATCH", 1)
    (problem,) = audit(copy, PRIMITIVES).problems
    assert "'forged'" in problem
    assert sorted(events[:2]) == ["Toy.Apart", "Toy.Forged"]
    assert events[2:] == ["built", "Toy.Forged"]


def test_a_build_names_the_modules_that_it_compiled(copy):
    write(copy, Apart="theorem changed : True := trivial", **{"my-file": ""})
    built = copy.building("+Toy.Base", "+Toy.Apart", "+Toy.«my-file»")
    assert sorted(built) == ["Toy.Apart", "Toy.«my-file»"]


def test_modules_that_cannot_be_imported_together_are_all_audited(copy):
    claim = '@[result "same"] public theorem claim : {} := {}'
    write(copy, Apart=claim.format("1 = 1", "rfl"), **{"z-draft": claim.format("1 = 2", "sorry")})
    report = audit(copy, PRIMITIVES)
    assert [(r["module"], r["proved"]) for r in report.results if r["id"] == "same"] == [
        ("Toy.Apart", True),
        ("Toy.«z-draft»", False),
    ]
    assert len(report.results) == 5
    assert report.problems == [
        "claim rests on the axiom sorryAx",
        "claim in Toy.Apart and claim in Toy.«z-draft» share the id same",
    ]


def test_the_audit_of_formal_rl_covers_the_hunt(lean):
    assert {"Formal.Main", "Hunt", "Hunt.Export.File"} <= own_modules(lean).keys()
    assert {module.split(".")[0] for module in own_modules(lean)} == {"Formal", "Hunt"}


LAYOUTS = {
    "lakefile.toml": """name = "toy"
srcDir = "src"
lean_lib = [
  {name = "A"}, {name = "B", globs = ["B.+"]}, {name = "Cs", srcDir = "more", roots = ["C"]}]
lean_exe = [{name = "run", root = "Main"}]
""",
    "lakefile.lean": """import Lake
open Lake DSL
package toy where srcDir := "src"
lean_lib A
lean_lib B where globs := #[.submodules `B]
lean_lib Cs where
  srcDir := "more"
  roots := #[`C]
lean_exe run where root := `Main
""",
}


@pytest.mark.parametrize("lakefile", LAYOUTS)
def test_a_projects_modules_are_those_that_lake_can_build(lean, tmp_path, lakefile):
    (tmp_path / lakefile).write_text(LAYOUTS[lakefile])
    for name in "A A/Deep/X A/.hidden B B/Y more/C more/C/Z Main Stray".split():  # noqa: SIM905
        (file := tmp_path / "src" / f"{name}.lean").parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    toy = Lean(tmp_path, lean.lake)
    modules = own_modules(toy)
    assert list(modules) == ["A", "A.Deep.X", "B.Y", "C", "C.Z", "Main"]
    assert all(file.is_file() for file in modules.values())
    toy.build(*(f"+{module}" for module in modules))


def test_an_own_result_is_found_without_a_replay_or_the_other_modules(clean, copy, monkeypatch):
    write(copy, Apart="theorem wrong : 1 = 2 := rfl")
    monkeypatch.setattr(replay, "_leanchecker", lambda *_: pytest.fail("a module was replayed"))
    found = own_result(copy.root, "toy.pos", PRIMITIVES)
    assert found == by_id(clean[1])["toy.pos"]
    with pytest.raises(InputError, match="Apart.lean"):
        own_result(copy.root, "toy.typo", PRIMITIVES)
    monkeypatch.setattr(Lean, "run", lambda *args, **options: pytest.fail("Lean ran again"))
    assert own_result(copy.root, "toy.pos", PRIMITIVES) == found


def test_a_librarys_id_needs_no_lean_unless_the_project_declares_it_too(copy, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Lean, "find", lambda *_: pytest.fail("Lean was looked for"))
        assert own_result(copy.root, "dq.bias", PRIMITIVES) is None
    write(copy, Apart='@[result "dq.bias"] private theorem mine : 1 = 2 := sorry')
    found = own_result(copy.root, "dq.bias", PRIMITIVES)
    assert (found["lean"], found["proved"]) == ("mine", False)
    assert found["tree"]["nodes"][found["tree"]["root"]][0] != "failure"


def test_a_result_in_a_file_that_lake_cannot_build_fails_the_audit(copy):
    gap = '@[simp, result "toy.gap"] theorem gap : 1 = 2 := sorry'
    files = {"Draft.lean": gap, "Notes.lean": f"-- {gap}", "inner/Own.lean": gap}
    (copy.root / "inner").mkdir()
    for name, text in (files | {"inner/lakefile.toml": ""}).items():
        (copy.root / name).write_text(text)
    (problem,) = audit(copy, PRIMITIVES).problems
    assert problem.startswith("Draft.lean marks a result")
