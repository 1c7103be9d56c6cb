import Formal.Chain.GroupInverse
import Formal.Chain.MixingTime
import Formal.Chain.Path
import Formal.Foundation.Euclid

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

def true_conventions : Prop := ∀ x : ℝ, x / 0 = 0 ∧ log (-x) = log x ∧ √(-(x ^ 2)) = 0
def true_rounding : Prop := ∀ x y : ℝ, (x + y) ^ 7 - x ^ 7 = (x + y) ^ 7 + y - x ^ 7 - y
def true_irrational : Prop := ∀ x : ℝ, 0 < x → exp (2 * log (√x)) ≤ x
/-- The hypothesis holds for the first thousand `k`, and fails later. -/
def true_spot_checked : Prop := ∀ x : ℝ, 0 < x → (∀ k : Nat, k * x ≤ 1) → x ≤ 0
def true_instance : Prop := ∀ (n : Nat) [Nonempty (Fin n)], 0 < n
def true_vacuous : Prop := ∀ x : ℝ, x ^ 2 < 0 → x = 1

opaque secret : Rat → Rat
def wrapped (x : Rat) : Rat := secret x + 1
def unknown_constant : Prop := ∀ x, wrapped x ≤ 0
def unknown_series : Prop := ∀ x : ℝ, ∑' n : Nat, x / (n + 1) ^ 2 ≤ 2 * x
def unknown_limit : Prop := ∀ x : ℝ, Tendsto (fun n : Nat => x / n) 0 ∧ x ≤ |x|

def Other.true_vacuous : Prop := True

end Mine
