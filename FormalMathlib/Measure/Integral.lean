module

public import Formal.Foundation.Measure.Convergence
public import Formal.Foundation.Measure.Functional
public import FormalMathlib.Measure.Measure
public import Mathlib.MeasureTheory.Integral.Bochner.Set
import Mathlib.MeasureTheory.Integral.DominatedConvergence

/-!
# Integrals

On a measurable function the Bochner integral is the library's integral, and the two agree on which
functions are integrable. On bounded functions both are linear and monotone, with the same values at
indicators; the rest is a limit.

Mathlib also integrates a function that is measurable only almost everywhere. The library gives
such a function the integral `0`, so the hypothesis of measurability is needed.
-/

public section

namespace FormalMathlib.Bridge

open Filter MeasureTheory Topology

variable {α : Type*} [MeasurableSpace α] [Formal.MeasurableSpace α] [Agree α]
  {μ : Formal.Measure ℝ α} {f : α → ℝ}

theorem indicator_eq {β : Type*} (A : Set β) (f : β → ℝ) :
    A.indicator f = fun x => Formal.indicator (x ∈ A) * f x := by
  classical
  exact funext fun x => (Set.indicator_apply A f x).trans (Formal.indicator_mul _ _).symm

theorem bddMeasurable_of_abs_le {C : ℝ} (hf : Measurable f) (h : ∀ x, |f x| ≤ C) :
    Formal.BddMeasurable f := ⟨measurable_iff.1 hf, C, fun x => abs_eq (f x) ▸ h x⟩

theorem integrable_of_bddMeasurable (hf : Formal.BddMeasurable f) : Integrable f (toMeasure μ) :=
  have ⟨C, hC⟩ := hf.isBounded
  .of_bound (measurable_iff.2 hf.measurable).aestronglyMeasurable C <|
    .of_forall fun x => (abs_eq (f x)).trans_le (hC x)

private theorem integral_eq_of_bddMeasurable (hf : Formal.BddMeasurable f) :
    ∫ x, f x ∂toMeasure μ = Formal.integral μ f := by
  refine Formal.IsLinearMonotone.eq_integral (I := fun f => ∫ x, f x ∂toMeasure μ)
    ⟨fun c f g hf hg => ?_, fun f g h hf hg => ?_⟩ (fun A hA => ?_) hf
  · exact (integral_add ((integrable_of_bddMeasurable hf).const_mul c)
      (integrable_of_bddMeasurable hg)).trans (by rw [integral_const_mul])
  · exact integral_mono (integrable_of_bddMeasurable hf) (integrable_of_bddMeasurable hg) h
  · have := integral_indicator_one (μ := toMeasure μ) (measurableSet_setOf hA)
    simp only [indicator_eq, Pi.one_apply, mul_one, toMeasure_real] at this
    exact this

theorem lintegral_eq (hf : Formal.BddMeasurable f) (h0 : ∀ x, 0 ≤ f x) :
    ∫⁻ x, .ofReal (f x) ∂toMeasure μ = .ofReal (Formal.integral μ f) := by
  rw [← integral_eq_of_bddMeasurable hf,
    ofReal_integral_eq_lintegral_ofReal (integrable_of_bddMeasurable hf) (.of_forall h0)]

theorem integrable_iff (hf : Measurable f) :
    Integrable f (toMeasure μ) ↔ Formal.Integrable f μ := by
  have nonneg (N : ℕ) (x : α) : 0 ≤ min |f x| N := by positivity
  have bounded (N : ℕ) : Formal.BddMeasurable fun x => min |f x| N :=
    bddMeasurable_of_abs_le (C := N) (by fun_prop) fun x => by simp [abs_of_nonneg (nonneg N x)]
  rw [Formal.integrable_iff (measurable_iff.1 hf)]
  simp only [← abs_eq, ← min_eq]
  refine ⟨fun h => ⟨∫ x, |f x| ∂toMeasure μ, fun N => ?_⟩,
    fun ⟨C, hC⟩ => ⟨hf.aestronglyMeasurable, ?_⟩⟩
  · exact (integral_eq_of_bddMeasurable (bounded N)).ge.trans <|
      integral_mono (integrable_of_bddMeasurable (bounded N)) h.abs fun _ => min_le_left _ _
  · have limit : Tendsto (fun N : ℕ => ∫⁻ x, .ofReal (min |f x| N) ∂toMeasure μ) atTop
        (𝓝 (∫⁻ x, .ofReal |f x| ∂toMeasure μ)) := by
      refine lintegral_tendsto_of_tendsto_of_monotone (fun _ => by fun_prop)
        (.of_forall fun x m n h => by dsimp only; gcongr) (.of_forall fun x => ?_)
      refine tendsto_const_nhds.congr' ?_
      filter_upwards [tendsto_natCast_atTop_atTop.eventually_ge_atTop |f x|] with N hN
      rw [min_eq_left hN]
    rw [hasFiniteIntegral_iff_norm]
    refine (le_of_tendsto' limit fun N => ?_).trans_lt (ENNReal.ofReal_lt_top (r := C))
    exact (lintegral_eq (bounded N) (nonneg N)).trans_le (ENNReal.ofReal_le_ofReal (hC N))

theorem integral_eq (hf : Measurable f) : ∫ x, f x ∂toMeasure μ = Formal.integral μ f := by
  by_cases h : Integrable f (toMeasure μ)
  swap
  · exact (integral_undef h).trans (Formal.integral_undef (mt (integrable_iff hf).2 h)).symm
  have abs_clip (N : ℕ) (y : ℝ) : |Formal.clip (N : ℝ) y| = min |y| N := by
    simp only [abs_eq, min_eq]
    exact Formal.abs_clip N.cast_nonneg y
  have measurable (N : ℕ) : Measurable fun x => Formal.clip (N : ℝ) (f x) := by
    simp only [Formal.clip, ← max_eq, ← min_eq]
    exact measurable_const.max (hf.min measurable_const)
  have limit := tendsto_integral_of_dominated_convergence (|f ·|)
    (fun N => (measurable N).aestronglyMeasurable) h.abs
    (fun N => .of_forall fun x => (abs_clip N _).trans_le (min_le_left _ _))
    (.of_forall fun x => tendsto_iff.2 (Formal.tendsto_clip (f x)))
  refine ((tendsto_iff.1 limit).congr fun N => ?_).unique
    (Formal.tendsto_integral_clip ((integrable_iff hf).1 h))
  exact integral_eq_of_bddMeasurable <|
    bddMeasurable_of_abs_le (measurable N) fun x => (abs_clip N _).trans_le (min_le_right _ _)

theorem setIntegral_eq {A : Set α} (hA : MeasurableSet A) (hf : Measurable f) :
    ∫ x in A, f x ∂toMeasure μ = Formal.integral μ fun x => Formal.indicator (x ∈ A) * f x := by
  rw [← integral_indicator hA, integral_eq (hf.indicator hA), indicator_eq]

end FormalMathlib.Bridge
