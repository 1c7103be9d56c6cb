module

public import Formal.Foundation.Measure.Functional

/-!
# Weights and mixtures

On a finite discrete space a measure is a vector of weights, and its integral is the weighted sum.
A finite mixture of measures, and the geometric mixture `∑' t, (1 - γ) * γ ^ t * p t` of a sequence
of laws, have the mixtures of the integrals as their integrals.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {ι : Type _} [Fintype ι]
  {f : α → ℝ} {A : α → Prop}

/-! ### Finite mixtures -/

/-- The measure `∑ i, w i * m i`, for nonnegative weights. -/
noncomputable def Measure.mixture (w : ι → ℝ) (m : ι → Measure ℝ α) : Measure ℝ α :=
  .ofFunctional fun f => ∑ i, w i * ∫ x, f x ∂m i

@[certificate_rule low]
theorem integral_mixture {w : ι → ℝ} {m : ι → Measure ℝ α} (hw : ∀ i, 0 ≤ w i)
    (hf : BddMeasurable f := by measurability) :
    ∫ x, f x ∂.mixture w m = ∑ i, w i * ∫ x, f x ∂m i := by
  refine IsIntegralFunctional.integral
    ⟨⟨fun _ _ _ _ _ => ?_, fun _ _ h _ _ => ?_⟩, fun A _ h => ?_⟩ hf
  · integral_simp
    sum_ring
  · exact sum_le_sum fun i => mul_le_mul_of_nonneg_left (integral_mono h) (hw i)
  · integral_simp
    simpa using tendsto_sum univ fun i =>
      (tendsto_measure_zero (μ := m i) (A := A) (.of_forall h)).const_mul (w i)

theorem mixture_apply {w : ι → ℝ} {m : ι → Measure ℝ α} (hw : ∀ i, 0 ≤ w i)
    (hA : MeasurableSet A := by measurability) : Measure.mixture w m A = ∑ i, w i * m i A := by
  rw [← integral_indicator, integral_mixture hw]
  integral_simp

theorem ae_mixture_dirac {w : ι → ℝ} {x : ι → α} {p : α → Prop}
    (hw : ∀ i, 0 ≤ w i) (h : ∀ i, p (x i)) (hp : MeasurableSet p := by measurability) :
    ∀ᵐ a ∂.mixture w fun i => dirac (x i), p a := by
  simp [ae_iff, mixture_apply hw hp.compl, dirac_apply _ hp.compl, h]

/-! ### Finite spaces -/

section
variable [Fintype α] {w : α → ℝ}

/-- The measure with mass `w x` at each point, for nonnegative weights. -/
noncomputable def Measure.ofWeights (w : α → ℝ) : Measure ℝ α := .mixture w dirac

variable [DiscreteMeasurableSpace α]

@[certificate_rule low]
theorem integral_ofWeights (hw : ∀ x, 0 ≤ w x) (f : α → ℝ) :
    ∫ x, f x ∂.ofWeights w = ∑ x, w x * f x := by
  rw [Measure.ofWeights, integral_mixture hw]
  integral_simp [integral_dirac]

theorem ofWeights_apply (hw : ∀ x, 0 ≤ w x) (A : α → Prop) :
    Measure.ofWeights w A = ∑ x, w x * indicator (A x) := by
  rw [← integral_indicator, integral_ofWeights hw]

@[hunt_rule] theorem isProbabilityMeasure_ofWeights_iff (hw : ∀ x, 0 ≤ w x) :
    IsProbabilityMeasure (.ofWeights w) ↔ ∑ x, w x = 1 := by
  rw [← show Measure.ofWeights w (fun _ => True) = ∑ x, w x by simp [ofWeights_apply hw]]
  exact ⟨(·.measure_univ), (⟨·⟩)⟩

theorem ofWeights_singleton (hw : ∀ x, 0 ≤ w x) (a : α) :
    Measure.ofWeights w {x | x = a} = w a := by
  simp [ofWeights_apply hw, indicator_eq_ite]

/-- On a finite space every integral is a weighted sum. -/
theorem integral_fintype (μ : Measure ℝ α) (f : α → ℝ) :
    ∫ x, f x ∂μ = ∑ a, μ {x | x = a} * f a := calc
  ∫ x, f x ∂μ = ∫ x, ∑ a, indicator (x = a) * f a ∂μ := by simp [indicator_eq_ite]
  _ = ∑ a, μ {x | x = a} * f a := by integral_simp

/-- A measure on a finite space is the one of its weights. -/
theorem eq_ofWeights {μ : Measure ℝ α} (h : ∀ a, μ {x | x = a} = w a) : μ = .ofWeights w :=
  Measure.ext_of_integral fun f _ => by
    rw [integral_ofWeights fun a => h a ▸ measure_nonneg .., integral_fintype]
    simp only [h]

@[hunt_rule] theorem Measure.ext_iff_singleton {μ ν : Measure ℝ α} :
    μ = ν ↔ ∀ a, μ {x | x = a} = ν {x | x = a} :=
  ⟨fun h _ => h ▸ rfl, fun h => (eq_ofWeights h).trans (eq_ofWeights fun _ => rfl).symm⟩

theorem ae_ofWeights_iff (hw : ∀ x, 0 ≤ w x) : (∀ᵐ x ∂.ofWeights w, A x) ↔ ∀ x, w x ≠ 0 → A x := by
  rw [ae_iff, ofWeights_apply hw]
  refine ⟨fun h x => ?_, fun h => sum_eq_zero fun x _ => by grind [h x]⟩
  grind [eq_zero_of_sum_nonpos (by positivity) (le_of_eq h) x]

theorem ofWeights_absolutelyContinuous {v : α → ℝ} (hv : ∀ x, 0 ≤ v x) (hw : ∀ x, 0 ≤ w x)
    (h : ∀ x, w x = 0 → v x = 0) : Measure.ofWeights v ≪ .ofWeights w := fun A _ => by
  simp only [measure_eq_zero_iff_ae, ae_ofWeights_iff hv, ae_ofWeights_iff hw]
  grind

end

/-! ### Geometric mixtures -/

/-- The law `∑' t, (1 - γ) * γ ^ t * p t`, for `0 ≤ γ < 1` and probability measures `p t`. -/
noncomputable def Measure.geometricMixture (γ : ℝ) (p : Nat → Measure ℝ α) : Measure ℝ α :=
  .ofFunctional fun f => ∑' t, (1 - γ) * γ ^ t * ∫ x, f x ∂p t

variable {γ : ℝ} (h0 : 0 ≤ γ) (h1 : γ < 1) (p : Nat → Measure ℝ α) [∀ t, IsProbabilityMeasure (p t)]
include h0 h1

private theorem hasSum_weights : HasSum (fun t => (1 - γ) * γ ^ t) 1 := by
  have := (hasSum_geometric h0 h1).mul_left (1 - γ)
  rwa [mul_div_cancel₀ _ (by positivity)] at this

private theorem abs_term_le {C : ℝ} (h : ∀ x, |f x| ≤ C) (t : Nat) :
    |(1 - γ) * γ ^ t * ∫ x, f x ∂p t| ≤ (1 - γ) * γ ^ t * C := by
  rw [abs_mul_of_nonneg (by positivity)]
  gcongr [abs_integral_le_const (μ := p t) h]

/-- The integral against a geometric mixture is the series of the integrals. -/
theorem hasSum_integral_geometricMixture (hf : BddMeasurable f := by measurability) :
    HasSum (fun t => (1 - γ) * γ ^ t * ∫ x, f x ∂p t) (∫ x, f x ∂.geometricMixture γ p) := by
  have sum {f : α → ℝ} (hf : IsBounded f) := Summable.hasSum <| hf.elim fun C h =>
    ((hasSum_weights h0 h1).mul_right C).summable.of_abs_le (abs_term_le h0 h1 p h)
  rw [Measure.geometricMixture, IsIntegralFunctional.integral _ hf]
  · exact sum hf.isBounded
  refine ⟨⟨fun c f g hf hg => ?_, fun f g h hf hg => ?_⟩, fun A _ h => ?_⟩
  · exact ((((sum hf.isBounded).mul_left c).add (sum hg.isBounded)).congr fun _ => by
      integral_simp; ring).tsum_eq
  · exact (sum hf.isBounded).le_of_le (sum hg.isBounded) fun _ =>
      mul_le_mul_of_nonneg_left (integral_mono h) (by positivity)
  · refine tendsto_zero_of_hasSum_of_le ((hasSum_weights h0 h1).mul_right 1)
      (fun n => sum (.indicator (A n))) (fun n => abs_term_le h0 h1 p (by simp [abs_of_nonneg]))
      fun t => ?_
    integral_simp
    simpa using (tendsto_measure_zero (μ := p t) (A := A) (.of_forall h)).const_mul
      ((1 - γ) * γ ^ t)

theorem hasSum_geometricMixture (hA : MeasurableSet A := by measurability) :
    HasSum (fun t => (1 - γ) * γ ^ t * p t A) (Measure.geometricMixture γ p A) := by
  simpa only [integral_indicator hA] using
    hasSum_integral_geometricMixture h0 h1 p (f := fun x => indicator (A x))

theorem isProbabilityMeasure_geometricMixture : IsProbabilityMeasure (.geometricMixture γ p) :=
  ⟨(hasSum_geometricMixture h0 h1 p).unique (by simpa using hasSum_weights h0 h1)⟩

end Formal
