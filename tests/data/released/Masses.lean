import Formal.Meta.Certificate
import Formal.Foundation.Measure.Mixture
open Formal

def null_sets {ℝ : Type} [RealField ℝ] (S : Type) [Fintype S] [MeasurableSpace S] : Prop :=
  ∀ (μ : Measure ℝ S) (f : S → ℝ) s, (∀ᵐ t ∂μ, 0 ≤ f t) → 0 ≤ f s

-- On the model below this fails: 0 ≤ f s
-- The left side is 0 and the right side is -1.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬claim% null_sets := by
  counterexample
    | S := Fin 1
    | μ :=
      Formal.Meta.Export.ofMasses (w :=
      ![0]  -- μ
      ) (by evaluate)
    | f := ![-1]
    | s := 0

#print axioms _root_.refutation
