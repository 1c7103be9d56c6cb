module

public import FormalMathlib.Hunt.Measure
public import Mathlib.MeasureTheory.Integral.Lebesgue.Basic  -- trigger
public import Mathlib.MeasureTheory.Measure.Prod

/-! # Hunting with `∫⁻`, `bind` and products of measures on finite types -/

public section

namespace FormalMathlib.Hunting

open MeasureTheory ENNReal

variable {α β : Type _} [MeasurableSpace α] [MeasurableSpace β] (μ : Measure α)

@[hunt_rule] theorem weight_prod (ν : Measure β) [SFinite ν] (p : α × β) :
    weight (μ.prod ν) p = weight μ p.1 * weight ν p.2 := by
  rw [weight, weight, weight, ← Measure.prod_prod, Set.singleton_prod_singleton]

@[hunt_rule] theorem fst_eq (μ : Measure (α × β)) : μ.fst = μ.map Prod.fst := rfl
@[hunt_rule] theorem snd_eq (μ : Measure (α × β)) : μ.snd = μ.map Prod.snd := rfl

variable [MeasurableSingletonClass α]

@[hunt_rule] theorem weight_count (a : α) : weight .count a = 1 := Measure.count_singleton a

variable [Fintype α]

@[hunt_rule] theorem lintegral_eq (f : α → ℝ≥0∞) : ∫⁻ a, f a ∂μ = ∑ a, f a * weight μ a :=
  lintegral_fintype f

@[hunt_rule] theorem weight_bind [MeasurableSingletonClass β] (κ : α → Measure β) (b : β) :
    weight (μ.bind κ) b = ∑ a, weight (κ a) b * weight μ a :=
  (Measure.bind_apply (.singleton b) .of_discrete).trans (lintegral_fintype _)

end FormalMathlib.Hunting
