module

public import Formal.Foundation.Probability.Normal
public import Formal.Foundation.Vector

/-!
# The solution of Stein's equation

`stein z` is the bounded function `f` whose slope is `x * f x + 1 - Φ z` left of `z` and
`x * f x - Φ z` right of it. A law under which `f' x - x * f x` has a small mean therefore gives
`(-∞, z]` a mass near `Φ z`. This file has the bounds on `f`; it needs no probability.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {x y z u δ a b q e : ℝ}

/-- Mills' ratio: the area under the bell curve beyond `x`, over its height at `x`. -/
noncomputable def mills (x : ℝ) : ℝ := (halfMass ℝ - gaussArea x) / gauss x

theorem mills_eq (x : ℝ) : mills x = 2 * halfMass ℝ / gauss x * (1 - Φ x) := by
  rw [one_sub_Φ, mills]; field

@[positivity] theorem mills_nonneg (x : ℝ) : 0 ≤ mills x := by rw [mills_eq]; positivity

theorem hasSlope_mills : HasSlope (mills : ℝ → ℝ) fun x => x * mills x - 1 := by
  have (x : ℝ) : exp (1 / 2 * (x * x)) = (gauss x)⁻¹ := by rw [gauss, ← exp_neg]; congr 1; ring
  have slope := ((hasSlope_const (halfMass ℝ)).sub hasSlope_gaussArea).mul
    (hasSlope_exp_mul_sq (1 / 2))
  simp only [this, ← div_eq_mul_inv] at slope
  exact slope.congr fun x => by rw [mills]; field

theorem mul_mills_le_one (hx : 0 ≤ x) : x * mills x ≤ 1 := by
  rw [mills, ← mul_div_assoc, div_le_one (gauss_pos x)]
  exact mul_halfMass_sub_le hx

theorem mills_le_two (hx : 0 ≤ x) : mills x ≤ 2 := by
  have := hasSlope_mills.sub_le (c := 0) hx fun t ht _ => by linarith [mul_mills_le_one ht]
  linarith [halfMass_le_two (ℝ := ℝ), show mills 0 = halfMass ℝ by simp [mills]]

/-- The solution of Stein's equation for the half-line up to `z`. -/
noncomputable def stein (z x : ℝ) : ℝ := if x ≤ z then (1 - Φ z) * mills (-x) else Φ z * mills x

private theorem stein_of_ge (h : z ≤ x) : stein z x = Φ z * mills x := by
  obtain rfl | h := eq_or_lt_of_le h
  · entrywise [stein, mills_eq, Φ_neg]
  · exact if_neg (not_le.2 h)

@[positivity] theorem stein_nonneg (z x : ℝ) : 0 ≤ stein z x := by unfold stein; positivity

theorem stein_le_mills (z x : ℝ) : stein z x ≤ mills |x| := by
  have form : stein z x = 2 * halfMass ℝ / gauss x * (Φ (min x z) * (1 - Φ (max x z))) := by
    obtain h | h := le_total x z
    · entrywise [stein, mills_eq, Φ_neg, h]
    · entrywise [stein_of_ge, mills_eq, h]
  rw [form]
  obtain h | h := le_total 0 x
  · rw [abs_of_nonneg h, mills_eq, ← one_mul (1 - Φ x)]
    gcongr [le_max_left x z]
  · rw [abs_of_nonpos h, mills_eq, Φ_neg, gauss_neg, sub_sub_cancel, ← mul_one (Φ x)]
    gcongr 2 [Φ_mono (min_le_left x z), Φ_nonneg (max x z)]

theorem abs_stein_le (z x : ℝ) : |stein z x| ≤ 2 := by
  grind [stein_nonneg z x, stein_le_mills z x, mills_le_two (abs_nonneg x)]

theorem abs_mul_stein_le (z x : ℝ) : |x * stein z x| ≤ 1 :=
  le_trans (abs_mul_le le_rfl <| by
    simpa [abs_of_nonneg (stein_nonneg z x)] using stein_le_mills z x)
    (mul_mills_le_one (abs_nonneg x))

private theorem abs_stein_sub_le_left (h : ∀ t, a ≤ t → t ≤ b → |t * stein z t - q| ≤ e)
    (hx : a ≤ x) (hxy : x ≤ y) (hy : y ≤ b) (hz : y ≤ z) :
    |stein z y - stein z x - (y - x) * (q + 1 - Φ z)| ≤ (y - x) * e := by
  rw [stein, stein, if_pos hz, if_pos (le_trans hxy hz)]
  refine le_trans (((hasSlope_mills.comp hasSlope_id.neg).const_mul (1 - Φ z)).abs_sub_le (e := e)
    fun t h₁ h₂ => ?_) (by rw [abs_of_nonneg (sub_nonneg.2 hxy)])
  have := h t (by grind) (by grind)
  rw [stein, if_pos (by grind)] at this
  exact le_trans (le_of_eq (congrArg abs (by ring))) this

private theorem abs_stein_sub_le_right (h : ∀ t, a ≤ t → t ≤ b → |t * stein z t - q| ≤ e)
    (hx : a ≤ x) (hxy : x ≤ y) (hy : y ≤ b) (hz : z ≤ x) :
    |stein z y - stein z x - (y - x) * (q - Φ z)| ≤ (y - x) * e := by
  rw [stein_of_ge hz, stein_of_ge (le_trans hz hxy)]
  refine le_trans ((hasSlope_mills.const_mul (Φ z)).abs_sub_le (e := e) fun t h₁ h₂ => ?_)
    (by rw [abs_of_nonneg (sub_nonneg.2 hxy)])
  have := h t (by grind) (by grind)
  rw [stein_of_ge (by grind)] at this
  exact le_trans (le_of_eq (congrArg abs (by ring))) this

/-- The mean value inequality for `stein z`, across its corner at `z`. -/
private theorem abs_stein_sub_le_of_le (hab : a ≤ b)
    (h : ∀ t, a ≤ t → t ≤ b → |t * stein z t - q| ≤ e) :
    |stein z b - stein z a - (b - a) * (q - Φ z) - (min b z - min a z)| ≤ (b - a) * e := by
  have left {x y : ℝ} := abs_stein_sub_le_left h (x := x) (y := y)
  have right {x y : ℝ} := abs_stein_sub_le_right h (x := x) (y := y)
  simp only [abs_le] at left right ⊢
  obtain hb | hb := le_total b z
  · constructor <;>
      linarith [left le_rfl hab le_rfl hb, min_eq_left hb, min_eq_left (le_trans hab hb)]
  obtain ha | ha := le_total z a
  · constructor <;> linarith [right le_rfl hab le_rfl ha, min_eq_right hb, min_eq_right ha]
  · constructor <;>
      linarith [left le_rfl ha hb le_rfl, right ha hb le_rfl le_rfl, min_eq_right hb,
        min_eq_left ha]

private theorem abs_stein_sub_le' (h : ∀ t, |t - a| ≤ |b - a| → |t * stein z t - q| ≤ e) :
    |stein z b - stein z a - (b - a) * (q - Φ z) - (min b z - min a z)| ≤ |b - a| * e := by
  obtain hab | hab := le_total a b <;>
  have := abs_le.1 (abs_stein_sub_le_of_le hab fun t _ _ => h t (by grind))
  · rw [abs_of_nonneg (sub_nonneg.2 hab), abs_le]; constructor <;> linarith
  · rw [abs_sub_comm b, abs_of_nonneg (sub_nonneg.2 hab), abs_le]; constructor <;> linarith

theorem abs_stein_sub_le (z x y : ℝ) : |stein z y - stein z x| ≤ 2 * |y - x| := by
  have := abs_le.1 (abs_stein_sub_le' (z := z) (a := x) (b := y) (q := 0) (e := 1) fun t _ => by
    simpa using abs_mul_stein_le z t)
  rw [abs_le]
  obtain h | h := le_total x y
  · rw [abs_of_nonneg (sub_nonneg.2 h)] at this ⊢
    have : 0 ≤ min y z - min x z ∧ min y z - min x z ≤ y - x := by grind
    constructor <;> nlinarith [Φ_nonneg z, Φ_le_one z]
  · rw [abs_sub_comm, abs_of_nonneg (sub_nonneg.2 h)] at this ⊢
    have : 0 ≤ min x z - min y z ∧ min x z - min y z ≤ x - y := by grind
    constructor <;> nlinarith [Φ_nonneg z, Φ_le_one z]

theorem abs_mul_stein_sub_le (h : |x - y| ≤ δ) :
    |x * stein z x - y * stein z y| ≤ δ * (2 + 2 * |y|) := by
  rw [show x * stein z x - y * stein z y = (x - y) * stein z x + y * (stein z x - stein z y) by
    ring]
  linarith [abs_add_le ((x - y) * stein z x) (y * (stein z x - stein z y)),
    abs_mul_le h (abs_stein_le z x),
    abs_mul_le (le_refl |y|) (show |stein z x - stein z y| ≤ 2 * δ by
      linarith [abs_stein_sub_le z y x])]

/-- Stein's equation over a step `u` of size at most `δ`. -/
theorem stein_step (hu : |u| ≤ δ) (z y : ℝ) :
    u ^ 2 * (y * stein z y - δ * (2 + 2 * |y|) + (if y ≤ z - δ then 1 else 0) - Φ z) ≤
        u * (stein z (y + u) - stein z y) ∧
      u * (stein z (y + u) - stein z y) ≤
        u ^ 2 * (y * stein z y + δ * (2 + 2 * |y|) + (if y ≤ z + δ then 1 else 0) - Φ z) := by
  have mean := abs_mul_le (le_refl |u|) <| abs_stein_sub_le' (z := z) (a := y) (b := y + u)
    fun t ht => abs_mul_stein_sub_le (y := y) (δ := δ) (by grind)
  rw [add_sub_cancel_left, ← mul_assoc, ← sq, sq_abs, abs_le] at mean
  have between : 0 ≤ u * (min (y + u) z - min y z) ∧ 0 ≤ u * (u - (min (y + u) z - min y z)) := by
    obtain h | h := le_total 0 u
    · exact ⟨mul_nonneg h (by grind), mul_nonneg h (by grind)⟩
    · exact ⟨by nlinarith [show min (y + u) z - min y z ≤ 0 by grind],
        by nlinarith [show u - (min (y + u) z - min y z) ≤ 0 by grind]⟩
  constructor <;> split
  · rw [min_eq_left (by grind), min_eq_left (a := y) (by grind)] at mean; linarith
  · linarith
  · linarith
  · rw [min_eq_right (by grind), min_eq_right (a := y) (by grind)] at mean; linarith

end Formal
