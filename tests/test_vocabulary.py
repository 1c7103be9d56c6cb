"""The hunt's vocabulary means what Lean's constants mean."""

from fractions import Fraction
from statistics import NormalDist

import pytest

from harness.hunt import measures
from harness.hunt.evaluate import Scope
from harness.hunt.goals import Statement
from harness.hunt.vocabulary import LIMITS, PREDICATES, RULES, VOCABULARY
from harness.lean.export import export
from harness.lean.tree import Node, numeral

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
    "∑ i : Fin 3, ∑ j, (((i + j).val + 3 * (i * j - 1).val + 9 * (-j).val) * j.val : Nat) * v 0",
    "∑ i : Fin 3, ∑ j, (test (i ≤ j) + 2 * test (i < j) + 4 * test (i.rev ≥ j)) * v 0 ^ j.val",
    "∑ a : Bool, ∑ b : Bool, (test (a && b) + 4 * test (a || !b) + 16 * test (a == b))",
    "pathExpect v A 3 fun s => v (s 1) * A (s 3) (s 0) + v (s 9)",
]
REAL_HEADER = """import Formal.Meta.Certificate
open Formal
noncomputable section
variable (ℝ : Type) [RealField ℝ]
def A : Matrix (Fin 2) (Fin 2) ℝ := ![![1 / 3, -2], ![5, 1 / 7]]
def P : Matrix (Fin 2) (Fin 2) ℝ := ![![0, 1], ![1 / 2, 1 / 2]]
def v : Fin 2 → ℝ := ![-3 / 2, 1 / 5]
def μ : Measure ℝ (Fin 2) := .ofWeights ![1 / 3, 2 / 3]
def test (p : Prop) : ℝ := open Classical in if p then 1 else 0
"""
#: Lean cannot compute these, so it proves that each is near the harness's value.
REAL_TERMS = [
    *("√(2 : ℝ) + √(-1 : ℝ)", "exp (7 / 2 : ℝ) + exp (-1 : ℝ)", "‖v ℝ‖₂", "Φ (0 : ℝ)"),
    *("log (3 : ℝ) + 2 * log (-1 / 5 : ℝ) + log (0 : ℝ)", "Matrix.inv (A ℝ) 0 1"),
    "Matrix.inv (fun _ _ : Fin 2 => (1 : ℝ)) 0 0",
    "test ℝ (IsPrimitive (P ℝ)) + 2 * test ℝ (IsErgodic (P ℝ) ![1 / 3, 2 / 3])",
    "(mixingTime (3 : ℝ) (1 / 2) (1 / 10) : Nat) + 8 * (mixingTime (1 : ℝ) (1 / 2) 1 : Nat)",
    "∫ _, (2 : ℝ) ∂dirac (![] : Fin 0 → ℝ)",
    "∫ x, v ℝ x ∂μ ℝ + 10 * ∫ x, v ℝ x ∂dirac 1 + 100 * μ ℝ {x | x = 1}",
    "∫ p, A ℝ p.1 p.2 ∂((μ ℝ).prod (μ ℝ)).map fun p => (p.2, p.1 + p.2)",
    "∫ x, v ℝ (x 0) * A ℝ (x 1) (x 0) ∂(μ ℝ).iid 2",
    "test ℝ (∀ᵐ x ∂μ ℝ, x = 1) + 2 * test ℝ (∀ᵐ x ∂(dirac 1 : Measure ℝ (Fin 2)), x = 1)",
    "test ℝ (IsDensity ![0, 3 / 2] (dirac 1) (μ ℝ))",
]


def sides(lean, header, terms, type_):
    """The node of each term."""
    claims = "".join(f"def c{i} : Prop := (({t}) : {type_}) = 0\n" for i, t in enumerate(terms))
    trees = export(lean, header + claims, [f"c{i}" for i in range(len(terms))], "Claims")
    used = {node[0] for tree in trees for node in tree["nodes"]}
    return [Statement.of(tree).goals[0].conclusion.children[0] for tree in trees], used


@pytest.fixture(scope="module")
def rational(lean):
    return sides(lean, HEADER, TERMS, "Rat")


@pytest.fixture(scope="module")
def real(lean):
    return sides(lean, REAL_HEADER, REAL_TERMS, "ℝ")


def test_the_vocabulary_agrees_with_lean_at_rat(lean, rational):
    text = HEADER + "".join(f"#eval IO.println (({t}) : Rat)\n" for t in TERMS)
    expected = map(Fraction, lean.elaborate(text, "Values").notes)
    for term, value, side in zip(TERMS, expected, rational[0], strict=True):
        assert str(Scope(True, {})(side).data.item()) == str(value), term
        assert Scope(False, {})(side).data.item() == pytest.approx(float(value)), term


@pytest.mark.filterwarnings("ignore:divide by zero")
def test_lean_proves_the_values_that_it_cannot_compute(lean, real):
    def errors(shift):
        lines = []
        for term, side in zip(REAL_TERMS, real[0], strict=True):
            value = Scope(False, {})(side).data.item()
            assert float(Scope(True, {})(side).data.item()) == pytest.approx(value), term
            lines.append(
                f"example : |(({term}) : ℝ) - ({value + shift:.12f})| ≤ 1e-9 := by evaluate"
            )
        return lean.elaborate(REAL_HEADER + "\n".join(lines), "Values").errors

    assert errors(0) == ""
    assert errors(1e-6).count("error:") == len(REAL_TERMS)


@pytest.mark.parametrize("x", ["-3", "1/2", "2"])
def test_the_normal_law_is_the_standard_one(x):
    expected = NormalDist().cdf(Fraction(x))
    for exact in (False, True):
        value = Scope(exact, {})(Node("Formal.Φ", numeral(x))).data.item()
        assert float(value) == pytest.approx(expected)


def test_each_entry_is_compared_with_lean(rational, real):
    constants = {name for name in [*VOCABULARY, *RULES] if "." in name or name[0].isupper()}
    always_true = {name for name, (_, rule) in RULES.items() if rule is measures.is_regular}
    assert constants - rational[1] - real[1] == always_true


def test_every_name_in_the_vocabulary_is_declared(lean):
    names = [n for n in [*VOCABULARY, *RULES, *PREDICATES, *LIMITS] if n.startswith("Formal.")]
    text = "import Formal\n" + "".join(f"#check @{name}\n" for name in names)
    assert lean.elaborate(text, "Names").errors == ""
