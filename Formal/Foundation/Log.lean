module

public import Formal.Foundation.Exp

/-!
# The natural logarithm

`log` is the inverse of `exp` (`exp_log`, `log_exp`). As in Mathlib, `log 0 = 0` and
`log (-x) = log x`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {x y : ℝ}

/-- Every positive number is a value of `exp`: take the last point at which `exp` is below it. -/
theorem exists_exp_eq (hx : 0 < x) : ∃ y, exp y = x := by
  obtain ⟨b, hb⟩ := exists_isLUB (exp · ≤ x)
    ⟨1 - x⁻¹, by nlinarith [exp_mul_le_exp (1 - x⁻¹) 0, exp_zero (ℝ := ℝ)]⟩
    ⟨x, fun y _ => by linarith [add_one_le_exp y]⟩
  have above : b ≤ b - 1 + x / exp b := hb.least _ fun y hy => by
    have : 1 + y - b ≤ x / exp b := by
      linarith [(le_div_iff₀ (exp_pos b)).2 (mul_comm (exp b) _ ▸ le_trans (exp_mul_le_exp b y) hy)]
    linarith
  have below : b + 1 - exp b / x ≤ b := hb.le _ <| by
    have : exp (b + 1 - exp b / x) * (exp b / x) ≤ x * (exp b / x) := by
      linarith [exp_mul_le_exp (b + 1 - exp b / x) b, mul_div_cancel₀ (exp b) (ne_of_gt hx)]
    exact le_of_mul_le_mul_right this (by positivity)
  exact ⟨b, le_antisymm ((one_le_div (exp_pos b)).1 (by linarith))
    ((one_le_div hx).1 (by linarith))⟩

/-- The natural logarithm of `|x|`; `0` at `0`. -/
noncomputable def log (x : ℝ) : ℝ := if h : x = 0 then 0 else (exists_exp_eq (abs_pos.2 h)).choose

theorem exp_log (h : 0 < x) : exp (log x) = x := by
  rw [log, dif_neg (ne_of_gt h), (exists_exp_eq (abs_pos.2 (ne_of_gt h))).choose_spec, abs_of_pos h]

@[simp] theorem log_exp (x : ℝ) : log (exp x) = x := exp_injective (exp_log (exp_pos x))
@[simp] theorem log_zero : log (0 : ℝ) = 0 := by simp [log]
@[simp] theorem log_neg_eq_log (x : ℝ) : log (-x) = log x := by simp [log]
@[simp] theorem log_one : log (1 : ℝ) = 0 := by rw [← exp_zero, log_exp]
theorem log_le_iff_le_exp (h : 0 < x) : log x ≤ y ↔ x ≤ exp y := by rw [← exp_le_exp, exp_log h]
theorem le_log_iff_exp_le (h : 0 < y) : x ≤ log y ↔ exp x ≤ y := by rw [← exp_le_exp, exp_log h]
theorem log_lt_iff_lt_exp (h : 0 < x) : log x < y ↔ x < exp y := by rw [← exp_lt_exp, exp_log h]
theorem lt_log_iff_exp_lt (h : 0 < y) : x < log y ↔ exp x < y := by rw [← exp_lt_exp, exp_log h]

theorem log_mul (hx : 0 < x) (hy : 0 < y) : log (x * y) = log x + log y := by
  rw [← log_exp (log x + log y), exp_add, exp_log hx, exp_log hy]

theorem log_div (hx : 0 < x) (hy : 0 < y) : log (x / y) = log x - log y := by
  rw [← log_exp (log x - log y), exp_sub, exp_log hx, exp_log hy]

theorem log_inv (h : 0 < x) : log x⁻¹ = -log x := by rw [← log_exp (-log x), exp_neg, exp_log h]

theorem log_pow (h : 0 < x) (n : Nat) : log (x ^ n) = n * log x := by
  rw [← log_exp (n * log x), exp_nat_mul, exp_log h]

@[gcongr] theorem log_le_log (hx : 0 < x) (h : x ≤ y) : log x ≤ log y := by
  rwa [log_le_iff_le_exp hx, exp_log (by linarith)]

@[gcongr] theorem log_lt_log (hx : 0 < x) (h : x < y) : log x < log y := by
  rwa [log_lt_iff_lt_exp hx, exp_log (by linarith)]

@[positivity] theorem log_nonneg (h : 1 ≤ x) : 0 ≤ log x := by simpa using log_le_log zero_lt_one h
@[positivity] theorem log_pos (h : 1 < x) : 0 < log x := by simpa using log_lt_log zero_lt_one h
theorem log_nonpos (hx : 0 < x) (h : x ≤ 1) : log x ≤ 0 := by simpa using log_le_log hx h

theorem log_le_sub_one (h : 0 < x) : log x ≤ x - 1 := by
  linarith [add_one_le_exp (log x), exp_log h]

theorem one_sub_inv_le_log (h : 0 < x) : 1 - x⁻¹ ≤ log x := by
  linarith [log_le_sub_one (inv_pos.2 h), log_inv h]

theorem half_le_log_two : 1 / 2 ≤ log (2 : ℝ) := by
  linarith [one_sub_inv_le_log (x := (2 : ℝ)) (by simp)]

theorem log_two_le_one : log (2 : ℝ) ≤ 1 := by linarith [log_le_sub_one (x := (2 : ℝ)) (by simp)]

/-- `exp (u n * x)` tends to zero if `x` is negative and `u` tends to infinity. -/
theorem tendsto_exp_mul_zero {u : Nat → ℝ} (hu : ∀ c, Eventually fun n => c ≤ u n) (hx : x < 0) :
    Tendsto (fun n => exp (u n * x)) 0 := fun ε hε => (hu ((1 - log ε) / -x)).mono fun n hn => by
  rw [div_le_iff₀ (by linarith)] at hn
  rw [sub_zero, abs_of_pos (exp_pos _), ← lt_log_iff_exp_lt hε]
  linarith

/-- Solves a tail bound for its exponent. -/
theorem mul_exp_neg_le {c δ : ℝ} (hc : 0 < c) (hδ : 0 < δ) (h : log (c / δ) ≤ x) :
    c * exp (-x) ≤ δ := by
  rwa [log_le_iff_le_exp (by positivity), div_le_iff₀ hδ, mul_comm, ← div_le_iff₀ (exp_pos x),
    div_eq_mul_inv, ← exp_neg] at h

end Formal
