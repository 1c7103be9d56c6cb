import Formal.Chain.GroupInverse
import Formal.Chain.MixingTime
import Formal.Chain.Path
import Formal.Foundation.Euclid
import Formal.Foundation.Measure.Mixture

/-! What a user might write. `tests/test_hunt_lean.py` says what the hunt must make of each. -/

open Formal

namespace Mine

variable {ℝ : Type} [RealField ℝ] {S : Type} [Fintype S]

structure Walk (S : Type) (K : Type) where
  step : Matrix S S K
  start : S → K

def Walk.law (W : Walk S ℝ) : Nat → S → ℝ
  | 0 => W.start
  | n + 1 => W.law n ᵥ* W.step

def false_own (W : Walk S ℝ) : Prop := IsStochastic W.step → IsDist W.start → ∀ n : Nat,
  let last := W.law (n + 1)
  IsDist last ∧ ∀ s, last s ≤ ‖W.start‖

def false_division : Prop := ∀ x : ℝ, 0 ≤ x → x / x = 1
def false_subtraction : Prop := ∀ m n : Nat, m - n + n = m
def false_sqrt : Prop := ∀ x : ℝ, √x ^ 2 = x
def false_log : Prop := ∀ x : ℝ, x < 1 → log x ≤ 0
def false_strict : Prop := ∀ x : ℝ, 0 ≤ x → x ≤ 1 → x ^ 2 < 1
def false_inverse : Prop := ∀ P : Matrix S S ℝ, IsStochastic P → (1 - P)⁻¹ * (1 - P) = 1
def false_mixes : Prop := ∀ (P : Matrix S S ℝ) ρ, IsStochastic P → IsStationary P ρ →
  Mixes P ρ 1 (9 / 10)
def false_sequence : Prop := ∀ a : Nat → ℝ, (∀ k, 0 < a k) → a 0 ≤ ∑ k < 3, a k / 2
def false_guarded : Prop := ∀ x y : ℝ, (0 < y → 0 ≤ x) → 0 ≤ x
def false_almost_everywhere [MeasurableSpace S] : Prop := ∀ (μ : Measure ℝ S) (f : S → ℝ) s,
  (∀ᵐ t ∂μ, 0 ≤ f t) → 0 ≤ f s
def false_invariant [MeasurableSpace S] : Prop := ∀ μ ν : Measure ℝ S, μ ≪ ν → ν ≪ μ → μ = ν
def false_differs : Prop := ∀ x : ℝ, 17 * x ≠ 300
def false_root : Prop := ∀ x : ℝ, x ^ 2 = 9 → x = 3
def false_match : Prop := ∀ i j : Fin 3, (match i with | 0 => (1 : ℝ) | 1 => 2 | 2 => 0) +
  (match j with | 0 => 0 | _ => (3 : ℝ)) ≤ 4
def false_converse : Prop := ∀ p q : Prop, (p → q) → q → p
def false_bounded_exists : Prop := ∀ (a : Nat → ℝ) n, 0 < a n → ∃ k < n, 0 ≤ a k
def false_subtype : Prop := ∀ f : Fin 3 → ℝ, (∀ i : {i : Fin 3 // i ≠ 0}, 0 ≤ f i.1) → 0 ≤ f 0

def true_conventions : Prop := ∀ x : ℝ, x / 0 = 0 ∧ log (-x) = log x ∧ √(-(x ^ 2)) = 0
def true_rounding : Prop := ∀ x y : ℝ, (x + y) ^ 7 - x ^ 7 = (x + y) ^ 7 + y - x ^ 7 - y
def true_irrational : Prop := ∀ x : ℝ, 0 < x → exp (2 * log (√x)) ≤ x
/-- The hypothesis holds for the first thousand `k`, and fails later. -/
def true_spot_checked : Prop := ∀ x : ℝ, 0 < x → (∀ k : Nat, k * x ≤ 1) → x ≤ 0
def true_instance : Prop := ∀ (n : Nat) [Nonempty (Fin n)], 0 < n
def true_vacuous : Prop := ∀ x : ℝ, x ^ 2 < 0 → x = 1
def true_exists_proof : Prop := ∀ (f : Fin 3 → ℝ) (i : Nat), (∃ h : i < 3, 0 < f ⟨i, h⟩) → i < 3
def true_subtype : Prop := ∀ f : Fin 3 → ℝ, (∀ i : {i : Fin 3 // i ≠ 0}, 0 ≤ f i.1) → 0 ≤ f 1
def true_own_addition : Prop := letI : HAdd Rat Rat Rat := ⟨(· * ·)⟩; ∀ x : Rat, x + 1 = x
def true_large_index : Prop := (⟨2 ^ 41, by decide⟩ : Fin (2 ^ 42)).val = 2 ^ 41
def true_two_caps : Prop := ∀ (P Q A : Matrix S S ℝ) (δ : ℝ), IsStochastic P → IsStochastic Q →
  δ • A = Q - P → rowNorm A ≤ 1 → (∀ s, ‖A s‖ ≤ 1) → rowNorm (Q - P) ≤ |δ|
def true_alias : Prop := ∀ n : Nat, let T := Fin n; Nonempty T → 0 < n

def logistic (x : Rat) : Nat → Rat
  | 0 => x
  | n + 1 => 4 * logistic x n * (1 - logistic x n)
/-- Its exact value has `2 ^ 40` digits. -/
def chaotic : Prop := ∀ x, 0 < x → x < 1 → logistic x 40 ≤ 0.9
def false_integer : Prop := ∀ n : Nat, 0 ≤ (n : Int) - 1
def false_alternating : Prop := ∀ γ : ℝ, |γ| < 1 → 1 ≤ ∑' n : Nat, γ ^ n

opaque secret : Rat → Rat
def wrapped (x : Rat) : Rat := secret x + 1
def unknown_constant : Prop := ∀ x, wrapped x ≤ 0
def unknown_series : Prop := ∀ x : ℝ, ∑' n : Nat, x / (n + 1) ^ 2 ≤ 2 * x
def unknown_limit : Prop := ∀ x : ℝ, Tendsto (fun n : Nat => x / n) 0 ∧ x ≤ |x|
def unknown_sigma_algebra : Prop := ∀ B : Bool → Prop,
  @MeasurableSet Bool (generateFrom fun _ => False) B → (B true ↔ B false)
def unknown_instances : Prop := ∀ (B : S → Prop) s t,
  (∀ m : MeasurableSpace S, @MeasurableSet S m B) → (B s ↔ B t)
def unknown_numeral : Prop := ∀ x : ℝ, x ≤ 1 → x ≤ 1e400

def Other.true_vacuous : Prop := True

end Mine
