import Formal.Meta.Certificate
import Formal.Foundation.Abs
open Formal

theorem doubles (x : Rat) (h : 0 ≤ x) : 2 * x ≥ x := sorry

-- On the model below this fails: 2 * x ≥ x
-- The left side is 1 and the right side is 2/3.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/3) (claim% doubles) := by
  counterexample
    | x := 1

#print axioms _root_.refutation
