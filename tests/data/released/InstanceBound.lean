import Formal.Meta.Certificate
import Formal.PlugIn.Expansion

-- On the model below this fails: valueError M π P' ≤ instanceBound M π 4 β N
-- The left side is about 0.00796813 and the right side is about 8.43882e-06.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.PlugIn.instance_bound) := by
  counterexample
    | S := Fin 2
    | A := Fin 1
    | β := 1
    | N := 237
    | M :=
      ⟨![![![1, 0]], ![![1, 0]]],  -- M.P
       ![![1], ![0]],  -- M.r
       1/2⟩  -- M.γ
    | π := ![0, 0]
    | P' := ![![![124/125, 1/125]], ![![1, 0]]]

#print axioms _root_.refutation
