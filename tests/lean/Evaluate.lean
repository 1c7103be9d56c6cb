import Formal.Meta.Certificate

/-! `evaluate` proves true closed statements, and `counterexample` checks what it is given. -/

open Formal Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ]

/-! ### Arithmetic, with Lean's conventions -/

example : (1 / 3 + 1 / 6 : ℝ) = 1 / 2 ∧ (1 / 0 : ℝ) = 0 ∧ ((2 - 5 : Nat) : ℝ) = 0 := by evaluate
example : min |(-3 : ℝ)| 2 ^ 3 = 8 ∧ ¬(1 : ℝ) < 1 := by evaluate
example : ∑ i < 4, (i : ℝ) = 6 ∧ ∏ i : Fin 3, ((i : Nat) + 2 : ℝ) = 24 := by evaluate
example : ‖![1, -(4 : ℝ), 2]‖ = 4 ∧ ∃ i, ![1, (5 : ℝ)] i = 5 := by evaluate
example : (1 / 3 + 0.25 : Rat) = 7 / 12 := by evaluate

/-! ### Roots, exponentials and logarithms -/

example : √(9 / 4 : ℝ) = 3 / 2 ∧ √(-1 : ℝ) = 0 ∧ exp (0 : ℝ) = 1 ∧ log (1 : ℝ) = 0 := by evaluate
example : |√(2 : ℝ) - 14142135623 / 10000000000| < (1 / 10 ^ 10 : ℝ) := by evaluate
example : |exp (10 : ℝ) - 22026| < 1 / 2 ∧ exp (-50 : ℝ) < 1 / 10 ^ 21 := by evaluate
example : |log (-1000 : ℝ) - 6907755 / 1000000| < 1 / 1000000 ∧ log (0 : ℝ) = 0 := by evaluate
example : 1 / (1 - √(2 : ℝ)) < -2 ∧ log (log (2 : ℝ)) ^ 3 < 0 := by evaluate

/-! ### Matrices, chains and sequences -/

def flip₂ (p : ℝ) : Matrix (Fin 2) (Fin 2) ℝ := ![![1 - p, p], ![p, 1 - p]]

example : (flip₂ (1 / 4 : ℝ))⁻¹ = flip₂ (-1 / 2) ∧ (flip₂ (1 / 2 : ℝ))⁻¹ = 0 := by evaluate
example : Mixes (flip₂ (1 / 4 : ℝ)) ![1 / 2, 1 / 2] (1 / 2) (1 / 2) := by evaluate
example : IsErgodic (flip₂ (1 / 4 : ℝ)) ![1 / 2, 1 / 2] := by evaluate
example : IsPrimitive (![![0, 1], ![1 / 2, 1 / 2]] : Matrix (Fin 2) (Fin 2) ℝ) := by evaluate
example : ∑' n : Nat, (1 / 3 : ℝ) ^ n = 3 / 2 := by evaluate
example : mixingTime (1 : ℝ) (1 / 2) (1 / 10) = 4 := by evaluate
example : pathExpect ![1, 0] (flip₂ (1 / 4 : ℝ)) 2 (fun s => (s 2 : Nat)) = 3 / 8 := by evaluate
example : ∀ s t, s ≤ t → sequence (3 : ℝ) [2, 1] t ≤ sequence 3 [2, 1] s := by evaluate
example : ∀ n : Nat, n < 5 → (n : ℝ) ^ 2 ≤ 16 := by evaluate

/-! ### Discrete values that depend on real numbers -/

def greedy (Q : Fin 2 → ℝ) : Fin 2 := if Q 0 ≤ Q 1 then 1 else 0

example : ![5, (7 : ℝ)] (greedy ![1, √(2 : ℝ)]) = 7 ∧ decide ((2 : ℝ) ≤ 1) = false := by evaluate

/-! ### What is false, or undecided, is not proved -/

example : True := by
  fail_if_success have : (1 / 3 : ℝ) = 333 / 1000 := by evaluate
  fail_if_success have : √(2 : ℝ) * √(2 : ℝ) < 2 := by evaluate
  fail_if_success have : ∀ n : Nat, (n : ℝ) ≤ 1000 := by evaluate
  fail_if_success have : ∑' n : Nat, (2 : ℝ) ^ n = -1 := by evaluate
  fail_if_success have : Mixes (flip₂ (1 / 4 : ℝ)) ![1 / 2, 1 / 2] 1 (1 / 4) := by evaluate
  trivial

/-! ### Counterexamples -/

def shrinks : Prop := ∀ {K : Type} [OrderedField K] (x : K), 0 ≤ x → 0 ≤ x ^ 2 ∧ x ^ 2 ≤ x

example : ¬shrinks := by
  counterexample
    | x := 2
    | part 2 of 2

/-- error: this is no counterexample: the conclusion holds -/
#guard_msgs in
example : ¬shrinks := by counterexample | x := 1 / 2

/-- error: a hypothesis was not proved: 0 ≤ -1 is false -/
#guard_msgs in
example : ¬shrinks := by counterexample | x := -1

example : (scaled% (≤) (1 / 2) (∀ x : Rat, 0 ≤ x → x = x ∧ x ≤ 2)) =
    ∀ x : Rat, 0 ≤ x → x = x ∧ x ≤ ratCast (1 / 2) * 2 := rfl
