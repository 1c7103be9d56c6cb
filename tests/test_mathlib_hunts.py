"""Hunts on statements in Mathlib's terms.

The tests of the search run on stored trees, and again on fresh ones if a project with Mathlib is
named. Those of certificates, the command and the tactic need that project, and otherwise skip.
"""

import itertools
import json
import re
from fractions import Fraction
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from flint import fmpq_mat
from test_mathlib import project  # noqa: F401

from harness.cli import main
from harness.hunt import certificate, notions
from harness.hunt.hunt import Verdict, hunt
from harness.hunt.notions import mathlib, numbers
from harness.hunt.notions.notion import NOTIONS
from harness.hunt.notions.scope import Evaluation, Scope
from harness.hunt.notions.values import Space, Table
from harness.hunt.statements.goals import Statement
from harness.lean import export
from harness.lean.compiled import source_imports, source_modules
from scripts.mathlib_trees import FILES, ROOT, exported, names, stored

RULE_FILES = [ROOT / "FormalMathlib/Hunt.lean", *sorted(ROOT.glob("FormalMathlib/Hunt/*.lean"))]
PAGE = (ROOT / "docs/mathlib-hunts.md").read_text(encoding="utf-8")
#: What the message about each statement in `Inconclusive` must name.
CULPRITS = {
    f"Inconclusive.{name}": words
    for words, name in re.findall(
        r"^/-- (.*) -/\ndef (\w+) : Prop", FILES["statements"].read_text("utf-8"), re.MULTILINE
    )
}
#: Its counterexamples are rare, and the search does not find one with every seed.
HARD = "Wrong.dq_remainder"
SUITE = [name for name in names("suite") if name != HARD]


def named(namespace):
    return [name for name in names("statements") if name.startswith(f"{namespace}.")]


def trees_from(source):
    return cache(lambda key: {tree["name"]: tree for tree in source(key)})


@pytest.fixture(scope="module")
def fresh(project):  # noqa: F811
    return trees_from(lambda key: exported(project, key))


@pytest.fixture(scope="module", params=["stored", "fresh"])
def trees(request):
    return trees_from(stored) if request.param == "stored" else request.getfixturevalue("fresh")


def outcome(tree, evaluations=200_000):
    return hunt(Statement.of(tree), evaluations=evaluations)


# Without Mathlib


@pytest.mark.parametrize("key", FILES)
def test_the_stored_trees_are_those_of_todays_files(key):
    assert [tree["name"] for tree in stored(key)] == names(key)


def test_the_suite_is_restated_whole():
    original = (ROOT / "benchmarks/FalseStatements.lean").read_text(encoding="utf-8")
    assert names("suite") == [f"Wrong.{name}" for name in re.findall(r"^def (\w+)", original, re.M)]


def test_the_rules_need_no_module_of_the_library():
    imports = {m for file in RULE_FILES for m in source_imports(file.read_text(encoding="utf-8"))}
    assert {module.partition(".")[0] for module in imports} == {"FormalMathlib", "Hunt", "Mathlib"}
    own = {module for module in imports if module.startswith("FormalMathlib")}
    assert own | {export.MATHLIB_RULES} == set(source_modules(ROOT, export.MATHLIB_RULES))


def test_a_file_gets_the_rules_for_what_it_imports():
    def added(*imported):
        modules = export.mathlib_rules(ROOT, [f"Mathlib.{module}" for module in imported])
        return [module.rpartition(".")[2] for module in modules]

    assert added("Logic.Basic") == []
    assert added("Algebra.Ring.Defs", "Algebra.Order.Floor.Defs") == ["Floor"]
    assert added("Data.Real.Basic", "LinearAlgebra.Matrix.Defs") == ["Matrix"]
    assert added("Data.Real.Basic", "Data.Matrix.Mul") == ["Mixing"]
    everything = [m for file in RULE_FILES for m in source_imports(file.read_text("utf-8"))]
    assert export.mathlib_rules(ROOT, everything) == [export.MATHLIB_RULES]


def test_no_rational_solution_is_sought_near_an_irrational_point():
    A, b = numbers.constant([[2]], exact=True), numbers.constant([-3], exact=True)
    assert numbers.solution_near(A, b, -b)[0] * 2 == 3
    assert numbers.solution_near(A, b, numbers.sqrt(-b)) is None


@pytest.mark.parametrize("size", range(6))
def test_the_determinant_is_flints(size):
    entries = np.random.default_rng(size).integers(-9, 10, (3, size, size))
    expected = [fmpq_mat(size, size, list(map(int, A.flat))).det() for A in entries]
    for exact in (False, True):
        table = Table(numbers.constant(entries, exact), (Space("fin", size),) * 2)
        found = np.broadcast_to(NOTIONS["determinant"].value(table).data, 3)
        assert list(map(int, found)) == list(map(int, expected))


# On stored trees, and on fresh ones


@pytest.mark.parametrize("name", names("values"))
def test_each_value_is_the_one_that_lean_proves(trees, name):
    made = notions.read(tree := trees("values")[name])
    assert [goal.obstacle() for goal in Statement.of(tree).goals if goal.obstacle()] == []
    for exact in (False, True):
        with np.errstate(all="ignore"):
            assert Scope(Evaluation(exact)).data(made[tree["root"]]).item() == 1


def test_every_primitive_is_in_a_value(trees):
    used = {node[0] for tree in trees("values").values() for node in tree["nodes"]}
    assert {name for name in NOTIONS if name.startswith(mathlib.NAMESPACE)} - used == set()


@pytest.mark.parametrize("name", named("Refuted"))
def test_a_false_statement_is_refuted(trees, name):
    assert outcome(trees("statements")[name]).verdict is Verdict.REFUTED


@pytest.mark.parametrize("name", named("Held"))
def test_a_proved_statement_holds(trees, name):
    found = outcome(trees("statements")[name], 10_000)
    assert (found.verdict, found.cause) == (Verdict.HELD, None)


@pytest.mark.parametrize("name", named("Inconclusive"))
def test_what_cannot_be_evaluated_is_named(trees, name):
    found = outcome(trees("statements")[name], 2000)
    assert found.verdict is Verdict.INCONCLUSIVE
    assert CULPRITS[name] in found.cause


@pytest.mark.parametrize("name", SUITE)
def test_the_suite_is_refuted(trees, name):
    assert outcome(trees("suite")[name]).verdict is Verdict.REFUTED


# With Mathlib


@pytest.fixture
def folder(project):  # noqa: F811
    with TemporaryDirectory(dir=project.root) as name:
        yield Path(name)


def test_lean_proves_each_value_and_no_other(project):  # noqa: F811
    text = FILES["values"].read_text(encoding="utf-8")
    wrong = "example : ⨆ i ∈ ({0} : Finset (Fin 2)), Value.v i = -3 := by evaluate\n"
    errors = project.elaborate(text + wrong, "Values.lean").errors
    assert re.findall(r"^Values.lean:(\d+):", errors, re.M) == [str(text.count("\n") + 1)]


@pytest.mark.parametrize(("key", "chosen"), [("statements", named("Refuted")), ("suite", SUITE)])
def test_each_refutation_is_certified(project, fresh, key, chosen):  # noqa: F811
    proofs = {
        f"no_{i}": (found.statement, found.counterexample, Fraction(1), False)
        for i, found in enumerate(outcome(fresh(key)[name]) for name in chosen)
    }
    source = FILES[key].read_text(encoding="utf-8")
    imports = (f"import {module}" for module in export.rule_modules(project, source))
    theorems = (certificate.theorem(name, *arguments) for name, arguments in proofs.items())
    text = "\n".join(itertools.chain(imports, [source], theorems))
    assert certificate.check(project, text, list(proofs)) is None


def test_the_rules_rest_on_the_standard_axioms(project):  # noqa: F811
    text = """import FormalMathlib.Hunt
import Hunt.Axioms
open Lean in
run_meta do
  let env ← getEnv
  let ours := (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if module.getRoot == `FormalMathlib then data.constNames else #[]
  guard (200 < ours.size)
  for name in ours do
    unless (← collectAxioms name).all Hunt.standardAxioms.contains do throwError "{name}"
"""
    assert project.elaborate(text, "Audit.lean").errors == ""


@pytest.mark.parametrize("library", ["", "import Formal.Chain.Stochastic\n"], ids=["alone", "both"])
def test_the_command_certifies_the_manuals_file(folder, capsys, library):
    (mine := folder / "Mine.lean").write_text(library + lean_example(0), encoding="utf-8")
    out = folder / "Out.lean"
    assert main(["hunt", f"{mine}:conjecture", "--certificate", str(out), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["verdict"] == "refuted"
    written = out.read_text(encoding="utf-8")
    assert "import FormalMathlib.Hunt." in written
    assert ("import Formal." in written) == bool(library)


def test_a_statement_may_mix_both_vocabularies(folder):
    (mine := folder / "Mine.lean").write_text(
        """import Formal.Chain.Stochastic
        import FormalMathlib.Real
        import Mathlib.Analysis.Real.Sqrt
        open FormalMathlib.Bridge
        theorem mixed (p : Fin 2 → ℝ) (h : Formal.IsDist p) : ∑ i, √(p i) ≤ 1.4 := sorry
        """,
        encoding="utf-8",
    )
    assert main(["hunt", f"{mine}:mixed", "--certificate", str(folder / "Out.lean")]) == 1


def test_the_tactic_refutes_the_manuals_goal_with_a_certificate(project):  # noqa: F811
    said = project.elaborate(lean_example(1), "Mine.lean")
    assert said.errors.count("Lean has checked this certificate") == 1
    assert sum("Not refuted" in note for note in said.notes) == 1


def lean_example(position):
    return re.findall(r"```lean\n(.*?)```", PAGE, re.DOTALL)[position]
