module

public import Formal.Foundation.Measure.Family
public import Formal.Foundation.Measure.Inequalities

/-!
# Mixtures and images of measures

`μ.bind m` is the law of `y` when `x` is drawn from `μ` and then `y` from `m x`. Its integral is the
iterated one (`integral_bind`), for every integrable function. Images of measures are a special
case, and so are the compositions and products of kernels.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} {β : Type _} {γ : Type _} [MeasurableSpace α]
  [MeasurableSpace β] [MeasurableSpace γ] {μ ν : Measure ℝ α} {m : α → Measure ℝ β} {f : β → ℝ}
  {B : β → Prop}

/-- `m` is a measurable family of measures whose totals are bounded. -/
structure IsFiniteFamily (m : α → Measure ℝ β) : Prop where
  /-- The family is measurable. -/
  measurable : Measurable m
  /-- The totals are bounded. -/
  isBounded : IsBounded fun x => m x fun _ => True

/-- The mixture of the measures `m x` with weights `μ`; meant for a family with `IsFiniteFamily`. -/
noncomputable def Measure.bind (μ : Measure ℝ α) (m : α → Measure ℝ β) : Measure ℝ β :=
  .ofFunctional fun f => ∫ x, ∫ y, f y ∂m x ∂μ

namespace IsFiniteFamily
variable (hm : IsFiniteFamily m)
include hm

private theorem functional (μ : Measure ℝ α) :
    IsIntegralFunctional fun f => ∫ x, ∫ y, f y ∂m x ∂μ where
  linear _ _ _ _ _ := by integral_simp
  mono _ _ h _ _ := integral_mono fun _ => integral_mono h
  tendsto_zero A _ h := by
    integral_simp
    simpa using tendsto_integral_of_dominated (μ := μ) (F := fun n x => m x (A n)) (f := fun _ => 0)
      (g := fun x => m x fun _ => True)
      (fun n => .of_forall fun x => by simp [abs_of_nonneg, measure_le_univ])
      (.of_forall fun x => tendsto_measure_zero (.of_forall h))

private theorem integral_of_bounded (hf : BddMeasurable f) :
    ∫ y, f y ∂μ.bind m = ∫ x, ∫ y, f y ∂m x ∂μ := (hm.functional μ).integral hf

theorem bind_apply (hB : MeasurableSet B := by measurability) : μ.bind m B = ∫ x, m x B ∂μ := by
  rw [← integral_indicator, hm.integral_of_bounded (by measurability)]
  integral_simp

/-- A measurable set is null for a mixture exactly when it is for almost every component. -/
theorem ae_bind_iff (hB : MeasurableSet B := by measurability) :
    (∀ᵐ y ∂μ.bind m, B y) ↔ ∀ᵐ x ∂μ, ∀ᵐ y ∂m x, B y := by
  have := hm.isBounded.measure fun _ y => ¬B y
  rw [ae_iff, hm.bind_apply]
  exact ⟨fun h => ae_eq_zero_of_integral_nonpos (fun _ => measure_nonneg ..) (le_of_eq h),
    integral_eq_zero_of_ae⟩

private theorem integral_min_le (hf : Integrable f (μ.bind m)) (N : Nat) :
    ∫ x, ∫ y, min |f y| N ∂m x ∂μ ≤ ∫ y, |f y| ∂μ.bind m := by
  rw [← hm.integral_of_bounded (by measurability)]
  exact integral_mono (by simp)

theorem ae_integrable (hf : Integrable f (μ.bind m)) : ∀ᵐ x ∂μ, Integrable f (m x) :=
  (ae_bounded_of_monotone (F := fun N x => ∫ y, min |f y| N ∂m x) (by positivity)
    (fun _ _ => integral_mono fun _ => by gcongr) (hm.integral_min_le hf)).mono fun _ h =>
      (integrable_iff hf.measurable).2 h

omit hm [MeasurableSpace α] in
private theorem abs_integral_clip_le (hf : Measurable f) (N : Nat) (x : α) :
    |∫ y, clip (N : ℝ) (f y) ∂m x| ≤ ∫ y, min |f y| N ∂m x :=
  abs_integral_le_of_ae (.of_forall (by simp [abs_clip]))

theorem integrable_integral (hf : Integrable f (μ.bind m)) :
    Integrable (fun x => ∫ y, f y ∂m x) μ :=
  .of_tendsto (F := fun N x => ∫ y, clip (N : ℝ) (f y) ∂m x)
    ((hm.ae_integrable hf).mono fun _ h => tendsto_integral_clip h) fun N =>
      le_trans (integral_mono (abs_integral_clip_le hf.measurable N)) (hm.integral_min_le hf N)

/-- The integral against a mixture is the iterated integral. -/
theorem integral_bind (hf : Integrable f (μ.bind m) := by measurability) :
    ∫ y, f y ∂μ.bind m = ∫ x, ∫ y, f y ∂m x ∂μ := by
  have ae := hm.ae_integrable hf
  refine ((tendsto_integral_clip hf).congr fun _ =>
    hm.integral_of_bounded (by measurability)).unique
    (tendsto_integral_of_dominated (fun N => ae.mono fun x _ => ?_)
      (ae.mono fun _ h => tendsto_integral_clip h) (hm.integrable_integral hf.abs))
  exact abs_integral_le_of_ae (.of_forall (by simp [abs_clip]))

/-- A function is integrable for a mixture exactly when the iterated integral of its absolute value
is finite. -/
theorem integrable_bind_iff (hf : Measurable f := by measurability) : Integrable f (μ.bind m) ↔
    (∀ᵐ x ∂μ, Integrable f (m x)) ∧ Integrable (fun x => ∫ y, |f y| ∂m x) μ := by
  refine ⟨fun h => ⟨hm.ae_integrable h, hm.integrable_integral h.abs⟩, fun ⟨ae, _⟩ =>
    (integrable_iff hf).2 ⟨∫ x, ∫ y, |f y| ∂m x ∂μ, fun N => ?_⟩⟩
  rw [hm.integral_of_bounded (by measurability)]
  exact integral_mono_ae (ae.mono fun _ _ => integral_mono (by simp))

theorem isProbabilityMeasure [IsProbabilityMeasure μ] (h : ∀ x, IsProbabilityMeasure (m x)) :
    IsProbabilityMeasure (μ.bind m) := ⟨by rw [hm.bind_apply]; simp⟩

end IsFiniteFamily

/-! ### Images -/

/-- The image of `μ` under a measurable map `g`: the law of `g x` when `x` has law `μ`. -/
noncomputable def Measure.map (g : α → β) (μ : Measure ℝ α) : Measure ℝ β :=
  μ.bind fun x => dirac (g x)

variable {g : α → β}

private theorem family (hg : Measurable g) : IsFiniteFamily fun x => (dirac (g x) : Measure ℝ β) :=
  ⟨by measurability, by measurability⟩

theorem map_apply (hg : Measurable g := by measurability) (hB : MeasurableSet B := by
  measurability) :

    μ.map g B = μ {x | B (g x)} := by
  rw [Measure.map, (family hg).bind_apply]
  integral_simp [dirac_apply]

/-- For a set that need not be measurable, the image bounds the measure of the preimage. -/
theorem le_map_apply (B : β → Prop) (hg : Measurable g := by measurability) :
    μ {x | B (g x)} ≤ μ.map g B := by
  obtain ⟨C, hC, h, e⟩ := exists_measurable_superset (μ.map g) B
  rw [← e, map_apply]
  exact measure_mono fun _ => h _

theorem isProbabilityMeasure_map [IsProbabilityMeasure μ] (hg : Measurable g := by measurability) :
    IsProbabilityMeasure (μ.map g) := ⟨by rw [map_apply, measure_univ]⟩

theorem ae_map_iff (hg : Measurable g := by measurability)
    (hB : MeasurableSet B := by measurability) : (∀ᵐ y ∂μ.map g, B y) ↔ ∀ᵐ x ∂μ, B (g x) := by
  rw [ae_iff, map_apply, ae_iff]

theorem ae_of_ae_map (h : ∀ᵐ y ∂μ.map g, B y) (hg : Measurable g := by measurability) :
    ∀ᵐ x ∂μ, B (g x) := le_antisymm (ae_iff.1 h ▸ le_map_apply {y | ¬B y}) (by simp)

private theorem integral_map_of_integrable (hg : Measurable g) (hf : Integrable f (μ.map g)) :
    ∫ y, f y ∂μ.map g = ∫ x, f (g x) ∂μ :=
  ((family hg).integral_bind hf).trans (integral_congr fun _ => integral_dirac _)

theorem integrable_map_iff (hg : Measurable g := by measurability)
    (hf : Measurable f := by measurability) :
    Integrable f (μ.map g) ↔ Integrable (fun x => f (g x)) μ := by
  rw [integrable_iff, integrable_iff]
  simp (disch := measurability) only [integral_map_of_integrable]

/-- The change of variables formula. -/
@[certificate_rule low]
theorem integral_map (hg : Measurable g := by measurability)
    (hf : Measurable f := by measurability) : ∫ y, f y ∂μ.map g = ∫ x, f (g x) ∂μ := by
  by_cases h : Integrable f (μ.map g)
  · exact integral_map_of_integrable hg h
  · rw [integral_undef h, integral_undef (mt (integrable_map_iff hg hf).2 h)]

@[simp] theorem map_id (μ : Measure ℝ α) : μ.map (fun x => x) = μ :=
  Measure.ext fun _ _ => map_apply

theorem map_map {h : β → γ} (hh : Measurable h := by measurability)
    (hg : Measurable g := by measurability) : (μ.map g).map h = μ.map fun x => h (g x) :=
  Measure.ext fun _ _ => by rw [map_apply, map_apply, map_apply]

@[measurability] protected theorem Measurable.map {g : α → β → γ} (hm : Measurable m)
    (hg : Measurable fun p : α × β => g p.1 p.2) : Measurable fun x => (m x).map (g x) :=
  measurable_measure_iff.2 fun B _ => .of_eq (fun x => m x {y | B (g x y)}) fun _ => map_apply

end Formal
