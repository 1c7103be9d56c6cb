module

public import Formal.Foundation.Sqrt
public import Formal.Foundation.Vector

/-!
# The Euclidean norm, and projection onto a ball

`‖x‖₂` is `√(x ⬝ᵥ x)`. `projBall R y` rescales `y` into the ball of radius `R`, and is the nearest
point of that ball (`norm_projBall_sub_self_le`).
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {ι : Type _} [Fintype ι] {x y z : ι → ℝ} {a b R : ℝ}

/-- The Euclidean norm, written `‖x‖₂`. -/
noncomputable def twoNorm (x : ι → ℝ) : ℝ := √(x ⬝ᵥ x)

@[inherit_doc] scoped notation "‖" x "‖₂" => twoNorm x

@[simp, positivity] theorem twoNorm_nonneg (x : ι → ℝ) : 0 ≤ ‖x‖₂ := sqrt_nonneg _
theorem twoNorm_sq (x : ι → ℝ) : ‖x‖₂ ^ 2 = x ⬝ᵥ x := sq_sqrt (dotProduct_self_nonneg x)
@[simp] theorem twoNorm_neg (x : ι → ℝ) : ‖-x‖₂ = ‖x‖₂ := by simp [twoNorm]
@[simp] theorem twoNorm_zero : ‖(0 : ι → ℝ)‖₂ = 0 := by simp [twoNorm]

@[simp] theorem twoNorm_fin_one (x : Fin 1 → ℝ) : ‖x‖₂ = |x 0| := by
  simp [twoNorm, dotProduct, ← sq, sqrt_sq_eq_abs]

theorem twoNorm_sub_comm (x y : ι → ℝ) : ‖x - y‖₂ = ‖y - x‖₂ := by
  rw [← twoNorm_neg, show -(x - y) = y - x by entrywise]

theorem twoNorm_smul (c : ℝ) (x : ι → ℝ) : ‖c • x‖₂ = |c| * ‖x‖₂ :=
  sqrt_eq_of_sq_eq (by positivity) (by entrywise [mul_pow, twoNorm_sq])

theorem twoNorm_add_sq (x y : ι → ℝ) : ‖x + y‖₂ ^ 2 = ‖x‖₂ ^ 2 + 2 * x ⬝ᵥ y + ‖y‖₂ ^ 2 := by
  entrywise [twoNorm_sq, dotProduct_comm y x]

theorem twoNorm_sub_sq (x y : ι → ℝ) : ‖x - y‖₂ ^ 2 = ‖x‖₂ ^ 2 - 2 * x ⬝ᵥ y + ‖y‖₂ ^ 2 := by
  entrywise [twoNorm_sq, dotProduct_comm y x]

theorem eq_zero_of_twoNorm_sq_nonpos (h : ‖x‖₂ ^ 2 ≤ 0) : x = 0 := funext fun i => by
  simpa using eq_zero_of_sum_nonpos (fun i => mul_self_nonneg (x i))
    (twoNorm_sq x ▸ h : x ⬝ᵥ x ≤ 0) i

/-- The Cauchy–Schwarz inequality. -/
theorem abs_dotProduct_le_mul (hx : ‖x‖₂ ≤ a) (hy : ‖y‖₂ ≤ b) : |x ⬝ᵥ y| ≤ a * b := by
  refine le_trans (b := ‖x‖₂ * ‖y‖₂) (abs_le_of_sq_le_sq ?_ (by positivity)) (by gcongr)
  rw [mul_pow, twoNorm_sq, twoNorm_sq]
  simpa only [dotProduct, sq] using sq_sum_mul_le (l := univ) x y

theorem twoNorm_add_le (x y : ι → ℝ) : ‖x + y‖₂ ≤ ‖x‖₂ + ‖y‖₂ :=
  le_of_sq_le_sq (by
    linarith [twoNorm_add_sq x y, abs_le.1 (abs_dotProduct_le_mul (x := x) (y := y) le_rfl le_rfl)])
    (by positivity)

theorem twoNorm_sub_le (x y : ι → ℝ) : ‖x - y‖₂ ≤ ‖x‖₂ + ‖y‖₂ := by
  simpa [show x + -y = x - y by entrywise] using twoNorm_add_le x (-y)

/-- The projection of `y` onto the ball of radius `R ≥ 0` about the origin. -/
noncomputable def projBall (R : ℝ) (y : ι → ℝ) : ι → ℝ := if ‖y‖₂ ≤ R then y else (R / ‖y‖₂) • y

theorem projBall_of_le (h : ‖y‖₂ ≤ R) : projBall R y = y := if_pos h

theorem norm_projBall_le (hR : 0 ≤ R) (y : ι → ℝ) : ‖projBall R y‖₂ ≤ R := by
  unfold projBall
  split
  · assumption
  · rw [twoNorm_smul, abs_of_nonneg (by positivity), div_mul_cancel₀ _ (by positivity)]

/-- The angle at the projection, between `y` and a point `z` of the ball, is not acute. -/
theorem norm_projBall_sq_add_le (hz : ‖z‖₂ ≤ R) (y : ι → ℝ) :
    ‖projBall R y - z‖₂ ^ 2 + ‖projBall R y - y‖₂ ^ 2 ≤ ‖y - z‖₂ ^ 2 := by
  unfold projBall
  split
  · simp [show y - y = 0 by entrywise]
  have : 0 < ‖y‖₂ := by linarith [twoNorm_nonneg z]
  obtain ⟨c, hc, rfl⟩ : ∃ c, c ≤ 1 ∧ R = c * ‖y‖₂ :=
    ⟨R / ‖y‖₂, (div_le_one this).2 (by linarith), by field⟩
  have angle := (abs_le.1 (abs_dotProduct_le_mul (x := y) le_rfl hz)).2
  simp only [mul_div_cancel_right₀ c (ne_of_gt this), twoNorm_sub_sq, twoNorm_smul, mul_pow, sq_abs,
    smul_dotProduct, ← twoNorm_sq y]
  linarith [mul_le_mul_of_nonneg_left angle (sub_nonneg.2 hc)]

/-- Projection brings `y` no further from any point of the ball. -/
theorem norm_projBall_sub_le (hz : ‖z‖₂ ≤ R) (y : ι → ℝ) : ‖projBall R y - z‖₂ ≤ ‖y - z‖₂ :=
  le_of_sq_le_sq (by nlinarith [norm_projBall_sq_add_le hz y]) (by positivity)

/-- No point of the ball is nearer to `y` than its projection. -/
theorem norm_projBall_sub_self_le (hz : ‖z‖₂ ≤ R) (y : ι → ℝ) : ‖projBall R y - y‖₂ ≤ ‖y - z‖₂ :=
  le_of_sq_le_sq (by nlinarith [norm_projBall_sq_add_le hz y]) (by positivity)

/-- In one dimension, projection clips. -/
theorem projBall_fin_one (hR : 0 ≤ R) (y : Fin 1 → ℝ) :
    projBall R y = fun i => max (-R) (min R (y i)) := by
  simp only [funext_iff, Fin.forall_fin_one, projBall, twoNorm_fin_one]
  split
  · grind
  obtain h | h := le_total 0 (y 0)
  · rw [show max (-R) (min R (y 0)) = R by grind, smul_apply, smul_eq_mul, abs_of_nonneg h]
    exact div_mul_cancel₀ R (by grind)
  · rw [show max (-R) (min R (y 0)) = -R by grind, smul_apply, smul_eq_mul, abs_of_nonpos h]
    linarith [div_mul_cancel₀ R (b := y 0) (by grind)]

end Formal
