import Formal.Chain.Sample
import Formal.Chain.SpectralGap
import Formal.Meta.Certificate

/-! What `evaluate` and `counterexample` decide by a guess, which they then prove. -/

open Formal Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ]

def flip₂ (p : ℝ) : Matrix (Fin 2) (Fin 2) ℝ := ![![1 - p, p], ![p, 1 - p]]
def leak : Matrix (Fin 3) (Fin 3) ℝ := ![![1 / 2, 1 / 2, 0], ![0, 0, 1], ![0, 1, 0]]

/-! ### Reachability -/

example : ∃ n : Nat, 0 < (leak ^ n : Matrix _ _ ℝ) 0 2 := by evaluate
example : ¬∀ s t, ∃ n : Nat, (0 : ℝ) < (leak ^ n : Matrix _ _ ℝ) s t := by evaluate
example : ¬IsPrimitive (leak (ℝ := ℝ)) ∧ ¬IsPrimitive (flip₂ (1 : ℝ)) := by evaluate

/-! ### Linear programmes -/

example : ∃ x y : ℝ, 1 < x ∧ x + y = 3 ∧ |x - y| ≤ 1 / 2 := by evaluate
example : ∀ x y : ℝ, max x y ≤ 1 → x + y ≤ 2 := by evaluate
example : ¬∃ q : Fin 3 → ℝ, IsDist q ∧ q ⬝ᵥ ![1, 2, 3] < 1 := by evaluate
example : sSup (fun x : ℝ => ∃ q : Fin 2 → ℝ, IsDist q ∧ x = q ⬝ᵥ ![1, 3]) = 3 := by evaluate
example : sInf (fun x : ℝ => 1 ≤ x ∧ x ≤ 0) = 0 := by evaluate

example : sInf (fun x : ℝ => ∃ q, IsDist q ∧ tvDist ![1 / 2, 1 / 4, 1 / 4] q ≤ 1 / 3 ∧
    x = q ⬝ᵥ ![0, 1, 2]) = 1 / 6 := by evaluate

/-! ### Quadratic forms -/

example : ∀ x : Fin 2 → ℝ, x ⬝ᵥ flip₂ (1 / 3) *ᵥ x ≤ x ⬝ᵥ x := by evaluate
example : ¬∀ x : Fin 2 → ℝ, 0 ≤ x ⬝ᵥ flip₂ (2 / 3) *ᵥ x := by evaluate
example : ∀ x : Fin 2 → ℝ, x 0 + x 1 = 0 → x ⬝ᵥ flip₂ (1 / 3) *ᵥ x ≤ x ⬝ᵥ x / 3 := by evaluate
example : (∀ x : ℝ, 2 * x ≤ x ^ 2 + 1) ∧ ¬∀ x y : ℝ, 0 ≤ x * y + 5 := by evaluate

example : spectralGap (flip₂ (1 / 3 : ℝ)) ![1 / 2, 1 / 2] = 2 / 3 := by evaluate
example : spectralGap ![![(1 : ℝ)]] ![1] = 0 := by evaluate

/-- The gap of this chain is irrational. -/
example : |spectralGap ![![3 / 4, 1 / 4, 0], ![1 / 4, 1 / 4, 1 / 2], ![0, 1 / 2, 1 / 2]]
    (fun _ => 1 / 3) - (3 - √3) / 4| < (1 / 10 ^ 15 : ℝ) := by evaluate

/-! ### Irrational numbers that are equal -/

example : √(1 + 1 : ℝ) + log 3 = log (6 / 2) + √2 ∧ (1 + √(2 : ℝ)) ^ 2 = 3 + 2 * √2 := by evaluate
example : ‖![√(1 / 3), -√(2 / 3 : ℝ)]‖₂ = 1 := by evaluate

/-! ### Samples, by their counts -/

example : eventProb (iidDist (coin (1 / 2 : ℝ)) 101) (fun x => 1 / 2 < (empiricalDist x 0 : ℝ)) =
    1 / 2 := by evaluate

example : iidDist ![1 / 2, 1 / 3, (1 / 6 : ℝ)] 12 ⬝ᵥ (fun x => ∑ i, ((x i).val : ℝ)) = 8 := by
  evaluate

/-- This one depends on the order, so the samples are listed. -/
example : ∑ x : Fin 8 → Bool, (if x 0 then 1 else 0 : ℝ) = 128 := by evaluate

/-! ### Series and limits -/

example : ∑' n : Nat, (-1 / 2 : ℝ) ^ n = 2 / 3 ∧ ∑' n : Nat, n * (1 / 2 : ℝ) ^ n = 2 := by evaluate
example : ∑' n : Nat, (2 : ℝ) ^ n = 0 ∧ ¬Summable fun n => (-1 : ℝ) ^ n := by evaluate
example : ∑' n : Nat, (leak ^ n : Matrix _ _ ℝ) 0 0 = 2 := by evaluate
example : ∑' n : Nat, (leak ^ n : Matrix _ _ ℝ) 0 1 = 0 := by evaluate
example : HasSum (fun n => (flip₂ (1 / 4 : ℝ) ^ n) 0 0 - 1 / 2) 1 := by evaluate
example : Tendsto (fun n => (flip₂ (1 / 4 : ℝ) ^ n) 0 0) (1 / 2) := by evaluate
example : ¬Tendsto (fun n => (flip₂ (1 : ℝ) ^ n) 0 0) (1 / 2) := by evaluate
example : lim (fun n => (3 : ℝ) + (1 / 2) ^ n) = 3 ∧ lim (fun n => (2 : ℝ) ^ n) = 0 := by evaluate
example : ∀ n : Nat, (0 : ℝ) < 1 / (n + 1) := by evaluate

/-! ### Optimal values -/

/-- Twelve states in a row, of which the last pays. There are 4096 policies. -/
def corridor : MDP (Fin 12) Bool ℝ where
  P s go t := if t = (if go ∧ s < 11 then s + 1 else s) then 1 else 0
  r s _ := if s = 11 then 1 else 0
  γ := 1 / 2

example : corridor.Vopt 0 = (1 / 2 ^ 10 : ℝ) := by evaluate

/-! ### Sizes and indices that depend on real numbers -/

example : ∑ _ : Fin (mixingTime (1 : ℝ) (1 / 2) (1 / 10) + 1), (1 : ℝ) = 5 := by evaluate

/-! ### Variables that a hypothesis defines -/

example : ¬∀ (f : ℝ → ℝ) (y x : ℝ), y = √x → (∀ t, f t = t + y) → f 0 ≤ 1 := by
  counterexample
    | f defined
    | y defined
    | x := 2

example : ¬∀ (u : Nat → ℝ) (γ : ℝ), (∀ n, u (n + 2) = γ * u (n + 1) + u n) → u 9 < 34 := by
  counterexample
    | u defined from sequence 0 [1]
    | γ := 1

example : ¬∀ (v : Nat → Fin 2 → ℝ), (∀ n, v (n + 1) = flip₂ 1 *ᵥ v n) → v 5 0 = v 0 0 := by
  counterexample | v defined from fun _ => ![0, 1]

example : ¬∀ (e : Nat → ℝ), (∀ n, 1 ≤ n → e (n + 1) ≤ e n / 2) → e 3 ≤ e 0 / 8 := by
  counterexample | e defined from fun _ => 1

example : ¬∀ v u : Nat → ℝ,
    (∀ n, v (n + 1) = v n + u n) → (∀ n, u (n + 1) = 2 * u n) → v 3 < 8 := by
  counterexample
    | v defined from fun _ => 1
    | u defined from fun _ => 1

example : ¬∀ y : ℝ, (∃ x : ℝ, x ^ 3 = y) → y < 8 := by
  counterexample
    | y := 8
    | witness x := 2

/-! ### What is false is not proved, and what is undecided says why -/

example : True := by
  fail_if_success have : ∀ x y : ℝ, max x y ≤ 1 → x + y < 2 := by evaluate
  fail_if_success have : ∀ x : ℝ, 3 * x ≤ x ^ 2 + 1 := by evaluate
  fail_if_success have : ∑' n : Nat, (-1 / 2 : ℝ) ^ n = 2 := by evaluate
  fail_if_success have : ∀ n : Nat, (leak ^ n : Matrix _ _ ℝ) 0 2 = 0 := by evaluate
  fail_if_success have : √(2 : ℝ) * √2 = 2 + 1 / 10 ^ 40 := by evaluate
  trivial

/-- error: ∑' n, 1 / (↑n + 1) ^ 2 has terms that follow no short linear recurrence -/
#guard_msgs in
example : ∑' n : Nat, 1 / (n + 1 : ℝ) ^ 2 ≤ 2 := by evaluate

/-- error: ∃ x, x ^ 3 = 2 ranges over an infinite set, and no value settles it -/
#guard_msgs in
example : ∃ x : ℝ, x ^ 3 = 2 := by evaluate

/-! ### First times, unique solutions and shifted powers -/

example : (sInf fun x : ℝ => ∃ k : Nat, 2 ≤ k ∧ k = x ∧ (1 / 2 : ℝ) ^ k ≤ 1 / 5) = 3 := by evaluate
example : (sInf fun x : ℝ => ∃ k : Nat, x = k ∧ k + 1 = 0) = 0 := by evaluate
example : ∃ x : ℝ, 2 * x = 1 ∧ ∀ y, 2 * y = 1 → y = x := by evaluate
example : ¬∃ x : ℝ, 0 ≤ x ∧ ∀ y, 0 ≤ y → x = y := by evaluate
example : ∑' t : Nat, (1 / 2 : ℝ) ^ (3 + 2 * t) = 1 / 6 := by evaluate

/-! ### Sequences that inequalities define -/

-- A tie keeps the given choice, and a given choice that is not the best is replaced.
example : ¬∀ u : Nat → Fin 3, (∀ n (a : Fin 3), a.val * n ≤ (u n).val * n) → u 0 ≠ 1 ∨ u 5 ≠ 2 := by
  counterexample
    | u defined from fun _ => 1

-- The least score, which depends on the choice before.
example : ¬∀ u : Nat → Fin 2, (∀ n a, (u (n + 1) + u n + 1).val ≤ (a + u n + 1).val) →
    u 3 = u 0 := by
  counterexample
    | u defined from fun _ => 0

-- Terms that meet a recurrent inequality are kept, so that the other hypothesis needs no induction.
example : ¬∀ e : Nat → Rat, (∀ n, 0 ≤ e n) → (∀ n, e (n + 1) ≤ e n / 2 + 1) → e 1 ≤ e 0 := by
  counterexample
    | e defined from sequence 0 [1, 0]

/-! ### Optimal values with one next state -/

def ring₃ : MDP (Fin 3) Bool ℝ :=
  ⟨fun s a t => if (if a then s + 1 else s) = t then 1 else 0,
    fun s a => if s = 2 ∧ a then 1 else 0, 1 / 2⟩

example : (ring₃ (ℝ := ℝ)).Vopt = ![2 / 7, 4 / 7, 8 / 7] := by evaluate
