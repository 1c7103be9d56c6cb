module
import Formal.Meta.Certificate
public import Formal.Foundation.Sqrt
open Formal
namespace Mine

theorem small {ℝ : Type} [RealField ℝ] (x : ℝ) (h : 1 < x) : log x + √x ≤ exp x / 4 := sorry

-- On the model below this fails: log x + √x ≤ exp x / 4
-- The left side is about 2.10736 and the right side is about 1.84726.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬claim% Mine.small := by
  counterexample
    | x := 2

#print axioms _root_.refutation
