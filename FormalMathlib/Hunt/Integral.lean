module

public import FormalMathlib.Hunt.Lebesgue
public import Mathlib.MeasureTheory.Integral.Bochner.Basic  -- trigger
public import Mathlib.MeasureTheory.Integral.Bochner.SumMeasure

/-!
# Hunting with `∫` on finite types

A function that is not `0` at a point of weight `∞` is not integrable, and its integral is `0`.
-/

public section

namespace FormalMathlib.Hunting

open MeasureTheory Classical

variable {α E : Type _} [MeasurableSpace α] [MeasurableSingletonClass α] [Fintype α]
  [NormedAddCommGroup E] (μ : Measure α) (f : α → E)

@[hunt_rule] theorem integrable_iff : Integrable f μ ↔ ¬∃ a, Infinite (weight μ a) ∧ f a ≠ 0 := by
  simp [Integrable, AEStronglyMeasurable.of_discrete, HasFiniteIntegral, lintegral_eq,
    lt_top_iff_ne_top, ENNReal.mul_eq_top, Infinite, not_imp_not]

@[hunt_rule] theorem integral_eq [NormedSpace ℝ E] [CompleteSpace E] :
    ∫ a, f a ∂μ = if ∃ a, Infinite (weight μ a) ∧ f a ≠ 0 then 0
      else ∑ a, (weight μ a).toReal • f a := by
  split_ifs with h
  · exact integral_undef fun integrable => (integrable_iff μ f).1 integrable h
  · exact integral_fintype ((integrable_iff μ f).2 h)

end FormalMathlib.Hunting
