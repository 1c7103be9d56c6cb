import Formal.Meta.Certificate
import Formal.PlugIn.Variance

-- On the model below this fails: totalDev M π ≤ (2 * log 2 * ⨆ s, ⨆ a, M.r s a) / (M.γ * (1 - M.γ) * √(1 - M.γ))
-- The left side is about 0.888889 and the right side is about 0.00784207.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.PlugIn.total_variance) := by
  counterexample
    | S := Fin 2
    | A := Fin 1
    | M :=
      ⟨![![![1, 0]], ![![1/2, 1/2]]],  -- M.P
       ![![1], ![0]],  -- M.r
       1/2⟩  -- M.γ
    | π := ![0, 0]

#print axioms _root_.refutation
