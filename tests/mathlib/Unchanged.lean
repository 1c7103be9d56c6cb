import Mathlib.Analysis.Normed.Group.Constructions
import Mathlib.Analysis.Normed.Group.Real
import Mathlib.Analysis.Real.Sqrt
import Mathlib.Data.Fin.VecNotation
import Mathlib.Data.Matrix.Mul
import Mathlib.Tactic.Field
import Mathlib.Topology.Algebra.InfiniteSum.Defs

/-!
A file that knows nothing of our libraries. It uses tactics, an attribute and notation whose names
we share with Mathlib, and prints what Lean made of them. The test imports our libraries before and
after Mathlib, and the output must stay the same.
-/

open Finset Matrix Real

def double (x : ℝ) : ℝ := 2 * x

@[gcongr] theorem double_le_double {x y : ℝ} (h : x ≤ y) : double x ≤ double y := by
  unfold double
  linarith

theorem tactics (x y : ℝ) (h : x ≤ y) (hx : 0 < x) :
    double x ≤ double y ∧ 0 < √x + y ^ 2 ∧ (x + y) ^ 2 = x ^ 2 + 2 * x * y + y ^ 2 ∧
      x * x ≤ y * y ∧ x / x = 1 ∧ |(-2 : ℝ)| + 1 / 2 = 5 / 2 ∧ ¬y < x :=
  ⟨by gcongr, by positivity, by ring, by nlinarith, by field, by norm_num, by by_contra h; linarith⟩

theorem filters (p : ℕ → Prop) (h : ∀ᶠ n in .atTop, p n) : ∀ᶠ n in .atTop, p n ∨ n = 0 := by
  filter_upwards [h] with n hn
  exact .inl hn

theorem simplifier (f g : Fin 2 → ℚ) : (f + g - 0) 0 + 1 * 2 = f 0 + g 0 + 2 := by simp

noncomputable def notations (A : Matrix (Fin 2) (Fin 2) ℝ) (v : Fin 2 → ℝ) : ℝ :=
  ∑ i, (A ^ 2 *ᵥ v) i + ∏ i ∈ range 3, (i : ℝ) + v ⬝ᵥ ![1, 0.5] + ‖v ᵥ* A‖ + (⨆ i, |v i|) +
    ∑' n : ℕ, max (v 0) 1 ^ n + sSup {x | x < √2}

def instances (f g : Fin 2 → Bool) (q : ℚ) : Bool := f = g ∧ (∀ i, f i) ∧ min q 1 ≤ q

set_option pp.all true
set_option pp.deepTerms true
set_option pp.maxSteps 1000000

#print double_le_double
#print tactics
#print filters
#print simplifier
#print notations
#print instances
