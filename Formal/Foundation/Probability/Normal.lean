module

public import Formal.Foundation.Slope

/-!
# The normal distribution function

`gaussArea x` is the integral of `exp (-t ^ 2 / 2)` from `0` to `x`, as a lower Darboux integral,
and `halfMass` is its supremum. Then `Φ x = 1 / 2 + gaussArea x / (2 * halfMass)`.

## Main statements

* `tendsto_riemannSum_gauss`: `gaussArea` is the limit of the Riemann sums.
* `eq_Φ_of_hasSlope`: `Φ` is the only function that runs from `0` to `1` with a slope proportional
  to `exp (-x ^ 2 / 2)`.

## Implementation notes

The constant `2 * halfMass` is `√(2 π)`. That identity is not needed, and is not proved.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {x y s c e : ℝ}

/-- The bell curve `exp (-x ^ 2 / 2)`. -/
noncomputable def gauss (x : ℝ) : ℝ := exp (-x ^ 2 / 2)

@[positivity] theorem gauss_pos (x : ℝ) : 0 < gauss x := exp_pos _
@[simp] theorem gauss_neg (x : ℝ) : gauss (-x) = gauss x := by simp [gauss, sq]
@[simp] theorem gauss_zero : gauss (0 : ℝ) = 1 := by simp [gauss]
theorem gauss_le_one (x : ℝ) : gauss x ≤ 1 := exp_le_one (by linarith [sq_nonneg x])
theorem gauss_anti (hx : 0 ≤ x) (h : x ≤ y) : gauss y ≤ gauss x := by unfold gauss; gcongr

theorem hasSlope_exp_mul_sq (c : ℝ) :
    HasSlope (fun x => exp (c * (x * x))) fun x => 2 * c * x * exp (c * (x * x)) :=
  (hasSlope_exp.comp ((hasSlope_id.mul hasSlope_id).const_mul c)).congr fun _ => by ring

theorem hasSlope_gauss : HasSlope (gauss : ℝ → ℝ) fun x => -x * gauss x := by
  have (x : ℝ) : exp (-1 / 2 * (x * x)) = gauss x := congrArg exp (by ring)
  have slope := hasSlope_exp_mul_sq (-1 / 2 : ℝ)
  simp only [this] at slope
  exact slope.congr fun _ => by ring

/-! ### The area under the bell curve -/

/-- `s` is a lower Darboux sum of `gauss` over `[0, x]`. -/
inductive IsLowerSum : ℝ → ℝ → Prop
  /-- The empty partition. -/
  | zero : IsLowerSum 0 0
  /-- One more interval, on which `gauss` is least at the right end. -/
  | step {x s y : ℝ} : IsLowerSum x s → x ≤ y → IsLowerSum y (s + (y - x) * gauss y)

theorem IsLowerSum.bounds (h : IsLowerSum x s) : 0 ≤ x ∧ s ≤ x := by
  induction h with
  | zero => simp
  | @step x s y _ _ ih => constructor <;> nlinarith [gauss_le_one y]

theorem exists_isLUB_isLowerSum (x : ℝ) : ∃ b, IsLUB (IsLowerSum |x|) b :=
  exists_isLUB _ ⟨_, .step .zero (abs_nonneg x)⟩ ⟨|x|, fun _ h => h.bounds.2⟩

/-- The integral of `gauss` from `0` to `x`. -/
noncomputable def gaussArea (x : ℝ) : ℝ :=
  if 0 ≤ x then (exists_isLUB_isLowerSum x).choose else -(exists_isLUB_isLowerSum x).choose

theorem isLUB_gaussArea (h : 0 ≤ x) : IsLUB (IsLowerSum x) (gaussArea x) := by
  simpa only [gaussArea, if_pos h, abs_of_nonneg h] using (exists_isLUB_isLowerSum x).choose_spec

@[simp] theorem gaussArea_zero : gaussArea (0 : ℝ) = 0 :=
  le_antisymm ((isLUB_gaussArea le_rfl).least 0 fun _ h => h.bounds.2)
    ((isLUB_gaussArea le_rfl).le 0 .zero)

@[simp] theorem gaussArea_neg (x : ℝ) : gaussArea (-x) = -gaussArea x := by
  obtain h | rfl | h := lt_trichotomy x 0
  · simp [gaussArea, le_of_lt h, not_le.2 h]
  · simp
  · simp [gaussArea, le_of_lt h, not_le.2 h]

private theorem le_gaussArea_sub (hx : 0 ≤ x) (h : x ≤ y) :
    (y - x) * gauss y ≤ gaussArea y - gaussArea x := by
  linarith [(isLUB_gaussArea hx).least (gaussArea y - (y - x) * gauss y) fun s hs => by
    linarith [(isLUB_gaussArea (le_trans hx h)).le _ (hs.step h)]]

private theorem gaussArea_sub_le (hx : 0 ≤ x) (h : x ≤ y) :
    gaussArea y - gaussArea x ≤ (y - x) * gauss x := by
  suffices ∀ s, IsLowerSum y s → s ≤ gaussArea x + (y - x) * gauss x by
    linarith [(isLUB_gaussArea (le_trans hx h)).least _ this]
  intro s hs
  induction hs with
  | zero => simp [le_antisymm h hx]
  | @step z s y hs hzy ih =>
    have := mul_le_mul_of_nonneg_left (gauss_anti hx h) (sub_nonneg.2 hzy)
    obtain hz | hz := le_total x z
    · linarith [ih hz]
    · linarith [(isLUB_gaussArea hx).le _ (hs.step hz)]

/-- Right of `0` the density falls, so its values at the two ends control the area. -/
private theorem gaussArea_sub_mem (hx : 0 ≤ x) (h : x ≤ y) (h₁ : |gauss x - c| ≤ e)
    (h₂ : |gauss y - c| ≤ e) : -((y - x) * e) ≤ gaussArea y - gaussArea x - (y - x) * c ∧
      gaussArea y - gaussArea x - (y - x) * c ≤ (y - x) * e := by
  rw [abs_le] at h₁ h₂
  constructor <;> nlinarith [le_gaussArea_sub hx h, gaussArea_sub_le hx h]

private theorem abs_gaussArea_sub_le (h : x ≤ y) (hc : ∀ t, x ≤ t → t ≤ y → |gauss t - c| ≤ e) :
    |gaussArea y - gaussArea x - (y - x) * c| ≤ (y - x) * e := by
  have piece {x y : ℝ} := gaussArea_sub_mem (x := x) (y := y) (c := c) (e := e)
  have left := hc x le_rfl h
  have right := hc y h le_rfl
  rw [abs_le]
  obtain hx | hx := le_total 0 x
  · exact piece hx h left right
  obtain hy | hy := le_total y 0
  · have := piece (x := -y) (y := -x) (by linarith) (by linarith) (by simpa) (by simpa)
    simp only [gaussArea_neg] at this
    constructor <;> linarith
  · have := piece (y := -x) le_rfl (by linarith) (hc 0 hx hy) (by simpa)
    simp only [gaussArea_neg, gaussArea_zero] at this
    constructor <;> linarith [piece le_rfl hy (hc 0 hx hy) right, gaussArea_zero (ℝ := ℝ)]

private theorem abs_le_of_between {t R : ℝ} (hx : |x| ≤ R) (hy : |y| ≤ R)
    (h : x ≤ t ∧ t ≤ y ∨ y ≤ t ∧ t ≤ x) : |t| ≤ R ∧ |t - x| ≤ |y - x| := by
  simp only [abs_le] at hx hy
  exact ⟨abs_le.2 (by grind), by grind⟩

theorem hasSlope_gaussArea : HasSlope (gaussArea : ℝ → ℝ) gauss := by
  refine ⟨hasSlope_gauss.lipschitz.weaken.bounded, fun R => ?_⟩
  obtain ⟨C, h0, hC⟩ := hasSlope_gauss.lipschitz (ℝ := ℝ) R
  refine ⟨C, h0, fun x y hx hy => ?_⟩
  have near (t : ℝ) (h : x ≤ t ∧ t ≤ y ∨ y ≤ t ∧ t ≤ x) : |gauss t - gauss x| ≤ C * |y - x| :=
    have ht := abs_le_of_between hx hy h
    le_trans (hC x t hx ht.1) (by rw [pow_one]; gcongr)
  obtain h | h := le_total x y
  · have := abs_gaussArea_sub_le h fun t h₁ h₂ => near t (.inl ⟨h₁, h₂⟩)
    rw [abs_of_nonneg (sub_nonneg.2 h)] at this ⊢
    linarith
  · have := abs_le.1 (abs_gaussArea_sub_le h fun t h₁ h₂ => near t (.inr ⟨h₁, h₂⟩))
    rw [abs_of_nonpos (a := y - x) (by linarith)] at this ⊢
    rw [abs_le]
    constructor <;> linarith

/-- `gaussArea x` is the limit of the Riemann sums of `gauss` over `[0, x]`. -/
theorem tendsto_riemannSum_gauss (hx : 0 ≤ x) :
    Tendsto (fun n => ∑ i < n + 1, x / (n + 1) * gauss (i * (x / (n + 1)))) (gaussArea x) := by
  simpa only [sub_zero, zero_add, gaussArea_zero] using hasSlope_gaussArea.tendsto_riemannSum hx

theorem gaussArea_lt (h : x < y) : gaussArea x < gaussArea y := by
  have := hasSlope_gaussArea.neg.sub_le (c := -gauss (|x| + |y|)) (le_of_lt h) fun t _ _ => by
    rw [neg_le_neg_iff, show gauss t = gauss |t| by simp [gauss]]
    exact gauss_anti (abs_nonneg t) (by grind)
  linarith [mul_pos (sub_pos.2 h) (gauss_pos (|x| + |y|))]

@[gcongr] theorem gaussArea_mono (h : x ≤ y) : gaussArea x ≤ gaussArea y := by
  obtain rfl | h := eq_or_lt_of_le h
  · exact le_rfl
  · exact le_of_lt (gaussArea_lt h)

/-- Mills' bound. -/
theorem mul_gaussArea_sub_le (hx : 0 ≤ x) (y : ℝ) : x * (gaussArea y - gaussArea x) ≤ gauss x := by
  obtain h | h := le_total y x
  · nlinarith [gaussArea_mono h, gauss_pos x]
  · linarith [gauss_pos y, ((hasSlope_gaussArea.const_mul x).add hasSlope_gauss).sub_le (c := 0) h
      fun t _ _ => by nlinarith [gauss_pos t]]

private theorem gaussArea_le_two (y : ℝ) : gaussArea y ≤ 2 := by
  linarith [mul_gaussArea_sub_le zero_le_one y, gaussArea_sub_le (ℝ := ℝ) le_rfl zero_le_one,
    gauss_le_one (1 : ℝ), gauss_le_one (0 : ℝ), gaussArea_zero (ℝ := ℝ)]

/-- The area under the right half of the bell curve. -/
noncomputable def halfMass (ℝ : Type) [RealField ℝ] : ℝ := lim fun n => gaussArea (n : ℝ)

theorem tendsto_gaussArea : Tendsto (fun n => gaussArea (n : ℝ)) (halfMass ℝ) :=
  tendsto_lim (exists_tendsto_of_monotone (fun _ => by gcongr) fun _ => gaussArea_le_two _)

theorem gaussArea_le_halfMass (x : ℝ) : gaussArea x ≤ halfMass ℝ :=
  (tendsto_const _).le_of_eventually tendsto_gaussArea ((eventually_lt_cast x).mono fun _ _ => by
    gcongr)

theorem halfMass_le_two : halfMass ℝ ≤ 2 := tendsto_gaussArea.le_const fun _ => gaussArea_le_two _

theorem half_le_halfMass : 1 / 2 ≤ halfMass ℝ := by
  linarith [gaussArea_le_halfMass (1 : ℝ), le_gaussArea_sub (ℝ := ℝ) le_rfl zero_le_one,
    gaussArea_zero (ℝ := ℝ), add_one_le_exp (-1 ^ 2 / 2 : ℝ), gauss.eq_1 (1 : ℝ)]

@[positivity] theorem halfMass_pos : 0 < halfMass ℝ := by linarith [half_le_halfMass (ℝ := ℝ)]

theorem mul_halfMass_sub_le (hx : 0 ≤ x) : x * (halfMass ℝ - gaussArea x) ≤ gauss x :=
  ((tendsto_gaussArea.sub (tendsto_const _)).const_mul x).le_const fun _ =>
    mul_gaussArea_sub_le hx _

/-! ### The distribution function -/

/-- The distribution function of the standard normal law. -/
noncomputable def Φ (x : ℝ) : ℝ := 1 / 2 + (2 * halfMass ℝ)⁻¹ * gaussArea x

theorem Φ_neg (x : ℝ) : Φ (-x) = 1 - Φ x := by simp only [Φ, gaussArea_neg]; ring
@[simp] theorem Φ_zero : Φ (0 : ℝ) = 1 / 2 := by simp [Φ]
@[gcongr] theorem Φ_mono (h : x ≤ y) : Φ x ≤ Φ y := by unfold Φ; gcongr
@[gcongr] theorem Φ_lt_Φ (h : x < y) : Φ x < Φ y := by unfold Φ; gcongr [gaussArea_lt h]

theorem one_sub_Φ (x : ℝ) : 1 - Φ x = (halfMass ℝ - gaussArea x) / (2 * halfMass ℝ) := by
  unfold Φ; field

@[positivity] theorem Φ_le_one (x : ℝ) : Φ x ≤ 1 := by
  rw [← sub_nonneg, one_sub_Φ]
  positivity [gaussArea_le_halfMass x]

@[positivity] theorem Φ_nonneg (x : ℝ) : 0 ≤ Φ x := by linarith [Φ_neg x, Φ_le_one (-x)]

theorem hasSlope_Φ : HasSlope (Φ : ℝ → ℝ) fun x => (2 * halfMass ℝ)⁻¹ * gauss x :=
  ((hasSlope_const _).add (hasSlope_gaussArea.const_mul _)).congr fun _ => zero_add _

theorem abs_Φ_sub_le (x y : ℝ) : |Φ y - Φ x| ≤ |y - x| := by
  have := hasSlope_Φ.abs_sub_le (a := x) (b := y) (c := 0) (e := 1) fun t _ _ => by
    rw [sub_zero, abs_of_nonneg (by positivity), mul_comm, ← div_eq_mul_inv,
      div_le_one (by positivity)]
    linarith [gauss_le_one t, half_le_halfMass (ℝ := ℝ)]
  simpa using this

theorem Φ_sub_le (h : x ≤ y) : Φ y - Φ x ≤ y - x := by
  linarith [abs_le.1 (abs_Φ_sub_le x y), abs_of_nonneg (sub_nonneg.2 h)]

theorem abs_Φ_div_sub_le {σ : ℝ} (hσ : 0 < σ) (x y : ℝ) :
    |Φ (y / σ) - Φ (x / σ)| ≤ |y - x| / σ := by
  simpa only [← sub_div, abs_div, abs_of_pos hσ] using abs_Φ_sub_le (x / σ) (y / σ)

theorem tendsto_Φ : Tendsto (fun n => Φ (n : ℝ)) 1 :=
  cast (congrArg _ (by field)) ((tendsto_const (1 / 2)).add
    (tendsto_gaussArea.const_mul (2 * halfMass ℝ)⁻¹))

theorem tendsto_Φ_neg : Tendsto (fun n => Φ (-n : ℝ)) 0 := by
  simpa only [Φ_neg, sub_self] using (tendsto_const (1 : ℝ)).sub tendsto_Φ

/-- `Φ` is the only function from `0` at `-∞` to `1` at `∞` whose slope is a multiple of `gauss`. -/
theorem eq_Φ_of_hasSlope {F : ℝ → ℝ} (h : HasSlope F fun x => c * gauss x)
    (h0 : Tendsto (fun n => F (-n)) 0) (h1 : Tendsto (fun n => F n) 1) : F = Φ := by
  have form (x : ℝ) : F x = F 0 + c * gaussArea x := by
    have := (h.sub (hasSlope_gaussArea.const_mul c)).abs_sub_le (a := 0) (b := x) (c := 0) (e := 0)
      (by simp)
    simp at this
    linarith
  have top := h1.unique
    (((tendsto_const _).add (tendsto_gaussArea.const_mul c)).congr (form · |>.symm))
  have bottom := h0.unique (((tendsto_const (F 0)).sub (tendsto_gaussArea.const_mul c)).congr
    fun n => by rw [form (-n), gaussArea_neg]; ring)
  funext x
  rw [form, Φ]
  field [top, bottom]

end Formal
