module

public import Formal.Foundation.Log

/-!
# The square root

`√x` is the one nonnegative number whose square is `x` (`sq_sqrt`, `sqrt_sq`). As in Mathlib, it is
`0` for negative `x`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {x y : ℝ}

/-- The square root, written `√x`; `0` if `x` is negative. -/
noncomputable def sqrt (x : ℝ) : ℝ := if 0 < x then exp (log x / 2) else 0

@[inherit_doc] scoped prefix:max "√" => sqrt

@[simp, positivity] theorem sqrt_nonneg (x : ℝ) : 0 ≤ √x := by unfold sqrt; positivity
@[positivity] theorem sqrt_pos (h : 0 < x) : 0 < √x := by simp [sqrt, h]
theorem sqrt_of_nonpos (h : x ≤ 0) : √x = 0 := if_neg (by linarith)
@[simp] theorem sqrt_zero : √(0 : ℝ) = 0 := sqrt_of_nonpos le_rfl
@[simp] theorem sqrt_one : √(1 : ℝ) = 1 := by simp [sqrt]

theorem mul_self_sqrt (h : 0 ≤ x) : √x * √x = x := by
  obtain rfl | h := eq_or_lt_of_le h
  · simp
  · rw [sqrt, if_pos h, ← exp_add, show log x / 2 + log x / 2 = log x by ring, exp_log h]

@[simp, certificate_rule] theorem sq_sqrt (h : 0 ≤ x) : √x ^ 2 = x := by rw [sq, mul_self_sqrt h]
theorem le_sq_sqrt (x : ℝ) : x ≤ √x ^ 2 := by grind [sq_sqrt, sq_nonneg √x]

theorem le_sqrt_of_sq_le (h : x ^ 2 ≤ y) : x ≤ √y :=
  le_of_sq_le_sq (le_trans h (le_sq_sqrt y)) (by simp)

theorem sqrt_le_of_le_sq (hy : 0 ≤ y) (h : x ≤ y ^ 2) : √x ≤ y := by
  obtain hx | hx := le_total x 0
  · rwa [sqrt_of_nonpos hx]
  · exact le_of_sq_le_sq (by rwa [sq_sqrt hx]) hy

theorem sqrt_eq_of_sq_eq (hy : 0 ≤ y) (h : y ^ 2 = x) : √x = y :=
  le_antisymm (sqrt_le_of_le_sq hy (by linarith)) (le_sqrt_of_sq_le (by linarith))

theorem sqrt_sq (h : 0 ≤ x) : √(x ^ 2) = x := sqrt_eq_of_sq_eq h rfl
theorem sqrt_sq_eq_abs (x : ℝ) : √(x ^ 2) = |x| := sqrt_eq_of_sq_eq (abs_nonneg x) (sq_abs x)

@[gcongr] theorem sqrt_le_sqrt (h : x ≤ y) : √x ≤ √y :=
  sqrt_le_of_le_sq (sqrt_nonneg y) (le_trans h (le_sq_sqrt y))

theorem sqrt_mul (hx : 0 ≤ x) (y : ℝ) : √(x * y) = √x * √y := by
  obtain hy | hy := le_total y 0
  · rw [sqrt_of_nonpos hy, sqrt_of_nonpos (by nlinarith), mul_zero]
  · exact sqrt_eq_of_sq_eq (by positivity) (by simp [mul_pow, hx, hy])

theorem sqrt_inv (x : ℝ) : √x⁻¹ = (√x)⁻¹ := by
  by_cases h : 0 < x <;> simp [sqrt, h, log_inv, neg_div, exp_neg]

theorem sqrt_div (hx : 0 ≤ x) (y : ℝ) : √(x / y) = √x / √y := by
  simp only [div_eq_mul_inv, sqrt_mul hx, sqrt_inv]

theorem sqrt_le_self (h : 1 ≤ x) : √x ≤ x := sqrt_le_of_le_sq (by linarith) (by nlinarith)

/-- The step by which sums of `1 / √n` telescope. -/
theorem one_div_sqrt_le (h : 0 ≤ x) : 1 / √(x + 1) ≤ 2 * √(x + 1) - 2 * √x := by
  rw [div_le_iff₀ (by positivity)]
  linarith [sq_nonneg (√(x + 1) - √x), sq_sqrt h, sq_sqrt (x := x + 1) (by linarith)]

theorem tendsto_div_sqrt (c : ℝ) : Tendsto (fun n => c / √(n : ℝ)) 0 := fun ε hε =>
  ((tendsto_div_cast (c ^ 2)).eventually_lt (pow_pos hε 2)).mono fun n h => by
    rw [← sq_sqrt (cast_nonneg n), ← div_pow, ← sq_abs] at h
    exact not_le.1 fun le => not_le.2 h (by rw [sub_zero] at le; gcongr)

end Formal
