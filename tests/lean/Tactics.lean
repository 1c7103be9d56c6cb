import Formal.Chain.Mixing
import Formal.Foundation.Sqrt

/-! What each tactic proves, and that each refuses a false neighbour. -/

open Formal

variable {ℝ : Type} [RealField ℝ] {S : Type} [Fintype S] (a b c γ : ℝ) (m n : Nat)

/-- The tactic fails, or leaves goals, on the statement. -/
macro "refuses " tactic:tactic " on " statement:term : term =>
  `(show True by
    have : Prop := $statement
    fail_if_success have : $statement := by intros; ($tactic:tactic); done
    trivial)

/-! ### `ring` and `field` -/

example : (a + b) ^ 3 / 2 = a ^ 3 / 2 + 3 / 2 * a * b * (a + b) + b ^ 3 / (1 + 1) := by ring
example : a / (b * c ^ 2) / 3 = 1 / c * (a / 3) / b / c := by ring
example : ((m + 2 * n : Nat) : ℝ) * γ ^ (n + 1) = γ * (m + n + n) * γ ^ n := by ring
example : a / 0 = 0 := by ring
example (x y : Rat) : (x - y) * (x + y) / 4 = (x / 2) ^ 2 - (y / 2) ^ 2 := by ring
example := refuses ring on (a + b) ^ 2 = a ^ 2 + b ^ 2
example := refuses ring on a / a = 1
example (h : γ < 1) : 1 + γ / (1 - γ) = 1 / (1 - γ) := by field
example (ha : 0 < a) (hb : 0 < b) : (1 / a + 1 / b)⁻¹ = a * b / (a + b) := by field
example (h : 0 < a) : a / √a = √a := by field [sq_sqrt (le_of_lt h)]

example (h : γ < 1) (h' : 1 / 4 < γ) :
    1 / (1 - γ * ((4 * γ - 1) / (3 * γ))) = 3 / (4 * (1 - γ)) := by
  rw [show 1 - γ * ((4 * γ - 1) / (3 * γ)) = 4 * (1 - γ) / 3 by field]
  field

example := refuses field on 1 + γ / (1 - γ) = 1 / (1 - γ)

/-! ### `linarith` and `nlinarith` -/

example (h : 2 * a + b ≤ 3) (h' : a - b < 0) : a < 1 := by linarith
example (h : a ≥ b ∧ b > c) : c ≠ a := by linarith
example (h : m < n) : (m : ℝ) + 1 ≤ n := by linarith
example (h : a < a) : m = n := by linarith
example (x y : Rat) (h : x / 3 ≤ y) : x ≤ 3 * y := by linarith
example {P : Matrix S S ℝ} {ρ} (h : Mixes P ρ c γ) : 0 < 1 - γ := by linarith
example := refuses linarith on a ≤ b → a < b
example (h : 0 ≤ γ) (h' : γ ≤ 1) : γ ^ 2 ≤ γ := by nlinarith
example (h : 1 ≤ a) : a⁻¹ ≤ 1 := by nlinarith
example : 2 * a * b ≤ a ^ 2 + b ^ 2 := by nlinarith [sq_nonneg (a - b)]
example := refuses nlinarith on 0 ≤ γ → γ ^ 2 ≤ γ

/-! ### `positivity` -/

example (h : γ < 1) (hn : n ≠ 0) : 0 < a ^ 2 / (1 - γ) + exp b * √(n : ℝ) := by positivity
example (h : 0 ≤ γ) (h' : γ ≤ 1) : 0 ≤ (1 - γ ^ n) * |a| := by positivity
example {P : Matrix S S ℝ} (h : IsStochastic P) (s : S) : 0 ≤ ∑ t, P s t * (P ^ n) t s := by
  positivity

example (α : Nat → ℝ) (h : ∀ t ≤ n, 0 < α t) : 0 ≤ ∑ t < n, α t := by positivity
example (x : Rat) (h : 0 < x) : 2 * x / 3 ≠ 0 := by positivity
example := refuses positivity on 0 < a ^ 2
example := refuses positivity on 0 ≤ a → 0 ≤ a * b

/-! ### `gcongr` -/

example (h : a ≤ b) (hγ : γ < 1) : exp (a / (1 - γ)) + c ≤ exp (b / (1 - γ)) + c := by gcongr
example (h : a ≤ b) (ha : 0 < a) : c ^ 2 / b ≤ c ^ 2 / a := by gcongr
example (h : m ≤ n) (h0 : 0 ≤ γ) (h1 : γ < 1) : 2 * γ ^ n ≤ 2 * γ ^ m := by gcongr

example {μ f : S → ℝ} (h : IsDist μ) : ∑ s, μ s * f s ≤ ∑ s, μ s * |f s| := by
  gcongr with s
  exact le_abs_self (f s)

example := refuses gcongr on a ≤ b → c * a ≤ c * b

/-! ### Numerals, casts, sums and vectors -/

example : |(1 / 3 - 1 / 2 : ℝ)| * max 2 (3 / 2) ^ 2 / min 4 (1 - 1 / 2) = 4 / 3 := by norm_num
example := refuses norm_num on (1 / 3 : ℝ) < 33 / 100
example : (0.25 : ℝ) * 1e2 = 25 ∧ (0.5 : Rat) < 2 / 3 := by norm_num
example (h : a ≤ 0.5) : 0.1 * a < 1 / 19 := by linarith
example (h : a ≤ 0.5) : 0.1 * a < 1 / 19 := by grind
example : 0.5 * a + a / 2 = a := by ring
example : 0 < 0.5 + 1.5 * a ^ 2 := by positivity
example := refuses norm_num on (1 / 3 : ℝ) < 0.33
example (h : (m : ℝ) + 1 ≤ n) : m + 1 ≤ n := by exact_mod_cast h
example (f g : S → ℝ) : ∑ s, (a * f s - g s) / 2 = a / 2 * ∑ s, f s - (∑ s, g s) / 2 := by sum_ring
example (x y : S → ℝ) : (1 - a) • x + a • y = x + a • (y - x) := by entrywise

example : IsStationary ![![3 / 4, 1 / 4], ![1 / 2, 1 / 2]] ![(2 / 3 : ℝ), 1 / 3] := by
  norm_num [isStationary_iff, isDist_iff, Fin.forall_fin_two]

example : ∑ x : Fin 3 → Fin 2, ∏ i, ![(1 / 3 : Rat), 2 / 3] (x i) = 1 := by decide +kernel
