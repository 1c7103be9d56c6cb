module

public import Formal.Foundation.Probability.InProbability
public import FormalMathlib.Measure.Measure
public import Mathlib.MeasureTheory.Function.ConvergenceInMeasure

/-!
# Convergence in probability

On one space, the library's convergence in probability to a constant is Mathlib's convergence in
measure of measurable functions.
-/

public section

namespace FormalMathlib.Bridge

open Filter MeasureTheory

variable {Ω : Type*} [MeasurableSpace Ω] [Formal.MeasurableSpace Ω] [Agree Ω]
  {μ : Formal.Measure ℝ Ω} {X : ℕ → Ω → ℝ} {a : ℝ}

theorem tendstoInMeasure_iff :
    (∀ n, Measurable (X n)) ∧ TendstoInMeasure (toMeasure μ) X atTop (fun _ => a) ↔
      Formal.TendstoInProbability (fun _ => μ) X a := by
  simp only [tendstoInMeasure_iff_measureReal_dist, toMeasure_real, Set.mem_setOf_eq,
    Real.dist_eq, abs_eq, measurable_iff, tendsto_iff]
  -- Mathlib's events are `ε ≤ |X - a|`, and the library's `ε < |X - a|`.
  refine ⟨fun h => ⟨h.1, fun ε hε => ?_⟩, fun h => ⟨h.measurable, fun ε hε => ?_⟩⟩
  · exact Formal.tendsto_measure_of_le (P := fun _ => μ) (h.2 ε hε) <|
      .of_forall fun _ => Formal.measure_mono fun _ => le_of_lt
  · exact Formal.tendsto_measure_of_le (P := fun _ => μ) (h.tendsto (ε / 2) (half_pos hε)) <|
      .of_forall fun _ => Formal.measure_mono fun _ => (half_lt_self hε).trans_le

end FormalMathlib.Bridge
