module

public import FormalMathlib.Hunt.Lebesgue
public import Mathlib.MeasureTheory.Constructions.Pi  -- trigger

/-! # Hunting with independent samples from finite types -/

public section

namespace FormalMathlib.Hunting

open MeasureTheory

@[hunt_rule] theorem weight_pi {ι α : Type _} [Fintype ι] [MeasurableSpace α] (μ : ι → Measure α)
    [∀ i, SigmaFinite (μ i)] (x : ι → α) : weight (.pi μ) x = ∏ i, weight (μ i) (x i) :=
  Measure.pi_singleton μ x

@[hunt_rule] theorem sigmaFinite {α : Type _} [MeasurableSpace α] (μ : Measure α)
    (_ : IsFiniteMeasure μ) : SigmaFinite μ := inferInstance

end FormalMathlib.Hunting
