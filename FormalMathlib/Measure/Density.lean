module

public import Formal.Foundation.Measure.Density
public import FormalMathlib.Measure.Kernel
public import Mathlib.Probability.Kernel.RadonNikodym

/-!
# Densities

The library speaks of any version of a density. Mathlib's Radon–Nikodym derivatives, of measures and
of kernels, are versions.
-/

public section

namespace FormalMathlib.Bridge

open MeasureTheory ProbabilityTheory

variable {α β : Type*} [MeasurableSpace α] [Formal.MeasurableSpace α] [Agree α]
  [MeasurableSpace β] [Formal.MeasurableSpace β] [Agree β] {μ ν : Formal.Measure ℝ α}

theorem isDensity_of_ae_eq_rnDeriv {f : α → ENNReal} (h : toMeasure ν ≪ toMeasure μ)
    (hf : Measurable f) (eq : f =ᵐ[toMeasure μ] (toMeasure ν).rnDeriv (toMeasure μ)) :
    Formal.IsDensity (fun x => (f x).toReal) ν μ where
  nonneg _ := ENNReal.toReal_nonneg
  integrable := (integrable_iff hf.ennreal_toReal).1 <|
    integrable_toReal_of_lintegral_ne_top hf.aemeasurable <|
      (lintegral_congr_ae eq).trans_ne (Measure.lintegral_rnDeriv_lt_top _ _).ne
  apply A hA := calc
    ν A = (toMeasure ν).real {x | A x} := (toMeasure_real ν {x | A x}).symm
    _ = ∫ x in {x | A x}, (f x).toReal ∂toMeasure μ :=
      (Measure.setIntegral_toReal_rnDeriv h _).symm.trans <|
        integral_congr_ae (ae_restrict_of_ae (eq.fun_comp ENNReal.toReal).symm)
    _ = Formal.integral μ fun x => Formal.indicator (A x) * (f x).toReal :=
      setIntegral_eq (measurableSet_setOf hA) hf.ennreal_toReal

theorem isDensity_rnDeriv (h : toMeasure ν ≪ toMeasure μ) :
    Formal.IsDensity (fun x => ((toMeasure ν).rnDeriv (toMeasure μ) x).toReal) ν μ :=
  isDensity_of_ae_eq_rnDeriv h (Measure.measurable_rnDeriv _ _) .rfl

/-- The derivative of two kernels is a density of the joint laws. -/
theorem isDensity_kernel_rnDeriv [MeasurableSpace.CountableOrCountablyGenerated α β]
    {κ' κ : Formal.Kernel ℝ α β} (h : ∀ x, toKernel κ' x ≪ toKernel κ x) (μ : Formal.Measure ℝ α) :
    Formal.IsDensity (fun p => ((toKernel κ').rnDeriv (toKernel κ) p.1 p.2).toReal)
      (μ.compProd κ') (μ.compProd κ) :=
  .compProd_right (η := fun x y => ((toKernel κ').rnDeriv (toKernel κ) x y).toReal)
    (fun x => isDensity_of_ae_eq_rnDeriv (h x) (Kernel.measurable_rnDeriv_right _ _ x)
      (Kernel.rnDeriv_eq_rnDeriv_measure (κ := toKernel κ') (η := toKernel κ)))
    μ (measurable_iff.1 (Kernel.measurable_rnDeriv _ _).ennreal_toReal)

end FormalMathlib.Bridge
