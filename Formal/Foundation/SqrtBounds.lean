module

public import Formal.Foundation.Sqrt

/-!
# Estimates with square roots

The inequality of the means, the sums of `√x` and `1 / √n`, and `ceilSqrt`, a natural number that
stands in for a square root in any ordered field.
-/

@[expose] public section

namespace Formal

section Ceiling

variable {K : Type} [OrderedField K]

/-- Bisection for the least `n` in `(low, low + 2 ^ depth]` that passes a monotone test. -/
def bisect (test : Nat → Bool) (low : Nat) : (depth : Nat) → Nat
  | 0 => low + 1
  | d + 1 => if test (low + 2 ^ d) then bisect test low d else bisect test (low + 2 ^ d) d

theorem bisect_spec {test : Nat → Bool} {low depth : Nat} (fails : test low = false)
    (passes : test (low + 2 ^ depth)) :
    ∃ n, bisect test low depth = n + 1 ∧ test n = false ∧ test (n + 1) := by
  induction depth generalizing low with
  | zero => exact ⟨low, rfl, fails, passes⟩
  | succ d ih =>
    rw [bisect]
    split
    next middle => exact ih fails middle
    next middle => exact ih (by simpa using middle) (by rwa [Nat.add_assoc, ← Nat.two_pow_succ])

/-- The least natural number whose square is at least `z`, for `z ≤ bound`. The bound limits the
search, which need not end in a field that is not Archimedean. -/
def ceilSqrt (bound : Nat) (z : K) : Nat :=
  if z ≤ 0 then 0 else bisect (fun n => z ≤ (n : K) ^ 2) 0 (bound.log2 / 2 + 1)

end Ceiling

variable {ℝ : Type} [RealField ℝ] {x a b η : ℝ}

/-- `ceilSqrt` rounds the square root up. -/
theorem ceilSqrt_mem {bound : Nat} (hx : x ≤ bound) :
    √x ≤ ceilSqrt bound x ∧ ceilSqrt bound x < √x + 1 := by
  unfold ceilSqrt
  split
  next h => simp [sqrt_of_nonpos h]
  next h =>
    have enough : bound ≤ (2 ^ (bound.log2 / 2 + 1)) ^ 2 := by
      rw [← Nat.pow_mul]
      exact Nat.le_trans (Nat.le_of_lt Nat.lt_log2_self)
        (Nat.pow_le_pow_right (by omega) (by omega))
    obtain ⟨n, e, fails, passes⟩ := bisect_spec (test := fun n => x ≤ (n : ℝ) ^ 2) (low := 0)
      (depth := bound.log2 / 2 + 1) (by simpa using h)
      (by simpa using le_trans hx (cast_le.2 enough))
    rw [e]
    refine ⟨sqrt_le_of_le_sq (cast_nonneg _) (of_decide_eq_true passes), ?_⟩
    have : (n : ℝ) < √x := not_le.1 fun le => of_decide_eq_false fails
      (le_trans (le_sq_sqrt x) (pow_le_pow_left₀ (sqrt_nonneg x) le 2))
    linarith

/-- The inequality of the means, with a weight `η`. -/
theorem mul_sqrt_le (hη : 0 < η) (hx : 0 ≤ x) (a : ℝ) : a * √x ≤ η * x + a ^ 2 / (4 * η) := by
  have : η * x + a ^ 2 / (4 * η) - a * √x = (2 * η * √x - a) ^ 2 / (4 * η) := by field [sq_sqrt hx]
  linarith [show 0 ≤ (2 * η * √x - a) ^ 2 / (4 * η) by positivity]

theorem sqrt_le_add (ha : 0 ≤ a) (hb : 0 ≤ b) (h : x ≤ a ^ 2 + b ^ 2) : √x ≤ a + b :=
  sqrt_le_of_le_sq (add_nonneg ha hb) (by linarith [mul_nonneg ha hb])

theorem sqrt_le_sqrt_add {y c : ℝ} (hc : 0 ≤ c) (h : x ≤ y + c ^ 2) : √x ≤ √y + c :=
  sqrt_le_of_le_sq (by positivity) (by linarith [le_sq_sqrt y, mul_nonneg (sqrt_nonneg y) hc])

theorem sum_one_div_sqrt_le (n : Nat) : ∑ i < n, 1 / √((i : ℝ) + 1) ≤ 2 * √(n : ℝ) := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [sum_range_succ, cast_add, cast_one]
    linarith [one_div_sqrt_le (cast_nonneg (K := ℝ) n)]

/-- The Cauchy–Schwarz inequality, for a sum of square roots. -/
theorem sum_sqrt_le {ι : Type _} [Fintype ι] {f : ι → ℝ} (hf : ∀ i, 0 ≤ f i) :
    ∑ i, √(f i) ≤ √(card ι * ∑ i, f i) :=
  le_sqrt_of_sq_le <| by
    simpa [sq_sqrt (hf _)] using sq_sum_le_length_mul (l := univ) fun i => √(f i)

end Formal
