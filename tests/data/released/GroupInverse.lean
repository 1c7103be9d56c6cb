import Formal.Meta.Certificate
import Formal.DQ.Milestones

-- On the model below this fails: rowNorm (groupInverse P ρ) ≤ (2 * log C + 1) / (1 - lam)
-- The left side is about 2 and the right side is about 0.00477259.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.DQ.group_inverse_bound) := by
  counterexample
    | S := Fin 2
    | P := ![![0, 1], ![0, 1]]
    | ρ := ![0, 1]
    | C := 2
    | lam := 1/2

#print axioms _root_.refutation
