module

public import FormalMathlib.Hunt.Integral
public import FormalMathlib.Hunt.Norm
public import Mathlib.Probability.Moments.Variance  -- trigger

/-! # Hunting with variances on finite types -/

public section

namespace FormalMathlib.Hunting

open MeasureTheory ProbabilityTheory

variable {α : Type _} [MeasurableSpace α] (μ : Measure α) (X : α → ℝ)

@[hunt_rule] theorem evariance_eq : evariance X μ = ∫⁻ a, ‖X a - ∫ b, X b ∂μ‖ₑ ^ 2 ∂μ := rfl

/-- In this form the search sees a quadratic form. -/
@[hunt_rule] theorem variance_eq [MeasurableSingletonClass α] [Fintype α] :
    variance X μ = ∫ a, (X a - ∫ b, X b ∂μ) ^ 2 ∂μ := variance_eq_integral .of_discrete

end FormalMathlib.Hunting
