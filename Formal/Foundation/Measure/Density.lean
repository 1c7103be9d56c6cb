module

public import Formal.Foundation.Measure.Kernel
public import Formal.Foundation.Measure.Mixture

/-!
# Densities

`h` is a density of `ν` against `μ` if `ν A = ∫ x in A, h x ∂μ` for every measurable `A`. Then every
integral against `ν` is one against `μ` (`IsDensity.integral_eq`). Densities are unique almost
everywhere, multiply along a chain and pass to joint laws. That they exist is the theorem of
`Formal.Foundation.Measure.RadonNikodym`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} {β : Type _} [MeasurableSpace α] [MeasurableSpace β]
  {μ ν ξ : Measure ℝ α} {h k g : α → ℝ} {c : ℝ}

/-- `h` is a density of `ν` against `μ`. -/
structure IsDensity (h : α → ℝ) (ν μ : Measure ℝ α) : Prop where
  /-- It is nonnegative. -/
  nonneg : ∀ x, 0 ≤ h x
  /-- It is integrable. -/
  integrable : Integrable h μ
  /-- Its integral over a measurable set is the mass of that set. -/
  apply : ∀ A, MeasurableSet A → ν A = ∫ x in A, h x ∂μ

theorem isDensity_one (μ : Measure ℝ α) : IsDensity (fun _ => 1) μ μ :=
  ⟨by simp, by measurability, fun _ _ => by integral_simp [mul_one]⟩

namespace IsDensity
variable (hh : IsDensity h ν μ)
include hh

theorem measurable : Measurable h := hh.integrable.measurable

private theorem integral_of_bounded (hg : BddMeasurable g) : ∫ x, g x ∂ν = ∫ x, h x * g x ∂μ := by
  refine .symm <| IsLinearMonotone.eq_integral (I := fun g => ∫ x, h x * g x ∂μ)
    ⟨fun c _ _ _ _ => ?_, fun _ _ _ _ _ => integral_mono fun _ => by gcongr⟩ fun A hA => ?_
  · integral_simp [mul_add, mul_left_comm _ c]
  · simp only [hh.apply A hA, mul_comm]

theorem integrable_iff (hg : Measurable g := by measurability) :
    Integrable g ν ↔ Integrable (fun x => h x * g x) μ := by
  refine ⟨fun _ => ?_, fun _ => (Formal.integrable_iff hg).2 ⟨∫ x, |h x * g x| ∂μ, fun N => ?_⟩⟩
  · refine .of_tendsto (F := fun N x => h x * clip (N : ℝ) (g x)) (c := ∫ x, |g x| ∂ν)
      (.of_forall fun _ => (tendsto_clip _).const_mul _) fun N => ?_
    simp only [abs_mul_of_nonneg (hh.nonneg _), abs_clip (cast_nonneg N)]
    rw [← hh.integral_of_bounded (by measurability)]
    exact integral_mono (by simp)
  · rw [hh.integral_of_bounded (by measurability)]
    exact integral_mono fun x => abs_mul_of_nonneg (hh.nonneg x) _ ▸
      mul_le_mul_of_nonneg_left (min_le_left ..) (hh.nonneg x)

/-- The change of measure. -/
theorem integral_eq (g : α → ℝ) (hg : Measurable g := by measurability) :
    ∫ x, g x ∂ν = ∫ x, h x * g x ∂μ := by
  by_cases int : Integrable g ν
  · refine ((tendsto_integral_clip int).congr fun _ =>
      hh.integral_of_bounded (by measurability)).unique
      (tendsto_integral_of_dominated (fun N => .of_forall fun x => ?_)
        (.of_forall fun _ => (tendsto_clip _).const_mul _) ((hh.integrable_iff hg).1 int).abs)
    simp only [abs_mul, abs_clip (cast_nonneg N)]
    gcongr [min_le_left |g x| N]
  · rw [integral_undef int, integral_undef (mt (hh.integrable_iff hg).2 int)]

theorem integral_eq_one [IsProbabilityMeasure ν] : ∫ x, h x ∂μ = 1 := by
  simpa using (hh.apply _ (.const True)).symm

theorem absolutelyContinuous : ν ≪ μ := fun A hA h0 =>
  (hh.apply A hA).trans <| integral_eq_zero_of_ae <|
    (measure_eq_zero_iff_ae.1 h0).mono fun _ h => by simp [h]

/-- A density is unique almost everywhere. -/
theorem ae_eq (hk : IsDensity k ν μ) : ∀ᵐ x ∂μ, h x = k x := by
  have eq (A) (hA) := (hh.apply A hA).symm.trans (hk.apply A hA)
  filter_upwards [ae_le_of_forall_setIntegral_le fun A hA => le_of_eq (eq A hA),
    ae_le_of_forall_setIntegral_le fun A hA => le_of_eq (eq A hA).symm] with x h h'
  exact le_antisymm h h'

/-- A bound on the density is a bound on the measure. -/
theorem ae_le_iff : (∀ᵐ x ∂μ, h x ≤ c) ↔ ∀ A, MeasurableSet A → ν A ≤ c * μ A := by
  have eq (A) (hA : MeasurableSet A) : ν A ≤ c * μ A ↔ ∫ x in A, h x ∂μ ≤ ∫ x in A, c ∂μ := by
    integral_simp [hh.apply A hA, mul_comm (μ A)]
  exact ⟨fun le A hA => (eq A hA).2 (integral_mono_ae (le.mono fun _ _ => by gcongr)),
    fun le => ae_le_of_forall_setIntegral_le fun A hA => (eq A hA).1 (le A hA)⟩

/-- The chain rule. -/
theorem mul (hk : IsDensity k ξ ν) : IsDensity (fun x => h x * k x) ξ μ :=
  ⟨by positivity, (hh.integrable_iff hk.measurable).1 hk.integrable, fun A hA => by
    rw [hk.apply A hA, hh.integral_eq _]
    simp only [mul_left_comm]⟩

/-- A density of the marginal is one of the joint law. -/
theorem compProd_left (κ : Kernel ℝ α β) : IsDensity (fun p => h p.1) (ν ⊗ₘ κ) (μ ⊗ₘ κ) := by
  have int := hh.integrable.compProd_fst κ
  refine ⟨fun _ => hh.nonneg _, int, fun S _ => ?_⟩
  rw [compProd_apply, hh.integral_eq _, integral_compProd]
  integral_simp [mul_comm (κ _ _)]

end IsDensity

/-- A jointly measurable family of densities of the sections is a density of the joint law. -/
theorem IsDensity.compProd_right {κ κ' : Kernel ℝ α β} {η : α → β → ℝ}
    (hη : ∀ x, IsDensity (η x) (κ' x) (κ x)) (μ : Measure ℝ α)
    (hm : Measurable fun p : α × β => η p.1 p.2 := by measurability) :
    IsDensity (fun p => η p.1 p.2) (μ ⊗ₘ κ') (μ ⊗ₘ κ) := by
  have int : Integrable (fun p => η p.1 p.2) (μ ⊗ₘ κ) := by
    refine (integrable_compProd_iff hm).2 ⟨.of_forall (hη · |>.integrable), ?_⟩
    simp only [abs_of_nonneg ((hη _).nonneg _), (hη _).integral_eq_one]
    measurability
  refine ⟨fun p => (hη p.1).nonneg p.2, int, fun S _ => ?_⟩
  rw [compProd_apply, integral_compProd]
  exact integral_congr fun x => (hη x).apply _ (by measurability)

/-- On a finite space a density is a ratio of weights. -/
theorem isDensity_ofWeights [Fintype α] [DiscreteMeasurableSpace α] {v w : α → ℝ}
    (hw : ∀ x, 0 ≤ w x) (h0 : ∀ x, 0 ≤ h x) (hv : ∀ x, v x = w x * h x) :
    IsDensity h (.ofWeights v) (.ofWeights w) :=
  ⟨h0, by measurability, fun A _ => by
    rw [ofWeights_apply fun x => hv x ▸ mul_nonneg (hw x) (h0 x), integral_ofWeights hw]
    simp only [hv]
    sum_ring⟩

end Formal
