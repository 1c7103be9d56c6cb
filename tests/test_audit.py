"""The audit, on small throw-away libraries that require this one."""

import json
import shutil

import pytest

from harness.lean.audit import audit
from harness.lean.project import Lean, LeanError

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
    shutil.copy(lean.root / "lean-toolchain", root)
    (root / "lakefile.toml").write_text(
        f'name = "toy"\n[[require]]\nname = "formal-rl"\npath = {json.dumps(str(lean.root))}\n'
        '[[lean_lib]]\nname = "Toy"\n'
    )
    toy = Lean(root, lean.lake)
    write(toy, **modules)
    return toy


def by_id(report):
    return {result["id"]: result for result in report.results}


@pytest.fixture(scope="module")
def clean(lean, tmp_path_factory):
    toy = project(lean, tmp_path_factory.mktemp("clean"), Base=BASE, Top=TOP, Apart="")
    return toy, audit(toy, "Toy")


@pytest.fixture
def copy(clean, tmp_path):
    """The clean library with its build, free to be changed."""
    toy, _ = clean
    return Lean(shutil.copytree(toy.root, tmp_path / "toy"), toy.lake)


@pytest.fixture(scope="module")
def faulty(lean, tmp_path_factory):
    return audit(project(lean, tmp_path_factory.mktemp("faulty"), **FAULTY), "Toy")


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
        report = audit(copy, "Toy")
        assert by_id(report)["toy.false"]["axioms"] == []
        assert not by_id(report)["toy.false"]["proved"]
        (problem,) = report.problems
        assert "Toy.Apart.Forged" in problem and "'forged'" in problem

    (copy.root / "Toy/Apart/Forged.lean").unlink()
    write(copy, Apart="theorem changed : True := trivial")
    report = audit(copy, "Toy")
    assert (copy.root / ".lake/build/lib/lean/Toy/Apart/Forged.olean").exists()
    assert (report.problems, report.replayed) == ([], ["Toy.Apart"])


def test_nothing_is_done_twice(clean, copy, monkeypatch):
    monkeypatch.setattr(Lean, "run", lambda *args, **options: pytest.fail("Lean ran again"))
    report = audit(copy, "Toy")
    assert (report.results, report.replayed) == (clean[1].results, [])


def test_a_change_to_a_hidden_proof_reaches_its_importers(copy):
    write(copy, Base=BASE.replace(":= ne\n", ":= sorry\n"))
    report = audit(copy, "Toy")
    assert report.replayed == ["Toy.Base", "Toy.Top"]
    assert [result["id"] for result in report.results if not result["proved"]] == ["toy.top"]


def test_a_library_that_no_longer_builds_gives_no_table(copy):
    write(copy, Apart="theorem wrong : 1 = 2 := rfl")
    with pytest.raises(LeanError, match="Apart.lean"):
        audit(copy, "Toy")


def test_the_audit_refuses_to_run_where_proofs_are_hidden(lean, tmp_path):
    lean.build("Formal.Meta.Audit")
    file = tmp_path / "Blind.lean"
    file.write_text(f'module\nimport Formal.Meta.Audit\n#audit Formal "{tmp_path}/out.json"\n')
    assert "cannot see the proofs" in lean.run_file(file).stdout
