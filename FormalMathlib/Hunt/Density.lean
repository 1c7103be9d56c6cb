module

public import FormalMathlib.Hunt.Lebesgue
public import Mathlib.MeasureTheory.Measure.WithDensity  -- trigger

/-! # Hunting with densities on finite types -/

public section

namespace FormalMathlib.Hunting

open MeasureTheory ENNReal

@[hunt_rule] theorem weight_withDensity {α : Type _} [MeasurableSpace α]
    [MeasurableSingletonClass α] (μ : Measure α) (f : α → ℝ≥0∞) (a : α) :
    weight (μ.withDensity f) a = f a * weight μ a := by simp [weight, mul_comm]

end FormalMathlib.Hunting
