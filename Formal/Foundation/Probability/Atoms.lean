module

public import Formal.Foundation.Probability.Sample

/-!
# Measures with finitely many atoms

If a measure sits on finitely many points, so does the law of a sample from it, and the measure of
every set, measurable or not, is a finite sum.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {ι : Type _} [Fintype ι]
  {μ : Measure ℝ α} {w : ι → ℝ} {x : ι → α}

/-- `μ` has the mass `w i` at the point `x i`, and no other mass. Points may repeat. -/
structure HasAtoms (μ : Measure ℝ α) (w : ι → ℝ) (x : ι → α) : Prop where
  /-- Each of the points is a measurable set. -/
  measurableSet : ∀ i, MeasurableSet {a | a = x i}
  /-- An integral is a weighted sum. -/
  integral : ∀ f, BddMeasurable f → ∫ a, f a ∂μ = ∑ i, w i * f (x i)

namespace HasAtoms
variable (h : HasAtoms μ w x)
include h

theorem apply (A : α → Prop) : μ A = ∑ i, w i * indicator (A (x i)) := by
  have among (B : α → Prop) : MeasurableSet {a | ∃ i, B (x i) ∧ a = x i} := by
    have := h.measurableSet
    measurability
  have sum {B : α → Prop} (hB : MeasurableSet B) : μ B = ∑ i, w i * indicator (B (x i)) := by
    rw [← integral_indicator hB, h.integral _ (by measurability)]
  have atom : ∀ᵐ a ∂μ, ∃ i, True ∧ a = x i := by
    rw [ae_iff, sum (among fun _ => True).compl]
    exact sum_eq_zero fun i _ => by simp [show ∃ j, x i = x j from ⟨i, rfl⟩]
  rw [measure_congr_ae (B := {a | ∃ i, A (x i) ∧ a = x i}) (atom.mono (by grind)), sum (among A)]
  exact sum_congr fun i => by congr 2; grind

theorem iid (n : Nat) :
    HasAtoms (μ.iid n) (fun v : Fin n → ι => ∏ k, w (v k)) fun v k => x (v k) := by
  refine ⟨fun v => ?_, fun f hf => ?_⟩
  · have (k : Fin n) : MeasurableSet {a : Fin n → α | a k = x (v k)} :=
      (h.measurableSet (v k)).comp (g := fun a : Fin n → α => a k) (by measurability)
    simp only [funext_iff]
    measurability
  · induction n with
    | zero => rw [Measure.iid, integral_dirac]; simpa using congrArg f (funext nofun)
    | succ n ih =>
      rw [integral_iid_succ, h.integral _ (by measurability), sum_tuple_succ]
      refine sum_congr fun i => ?_
      rw [ih _ (by measurability), mul_sum]
      refine sum_congr fun v => ?_
      rw [prod_fin_succ, ← mul_assoc]
      exact congrArg (_ * f ·) (funext (Fin.cases rfl fun _ => rfl))

end HasAtoms

end Formal
