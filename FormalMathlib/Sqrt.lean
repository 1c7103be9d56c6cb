module

public import Formal.Foundation.Sqrt
public import FormalMathlib.Real
public import Mathlib.Analysis.Real.Sqrt

/-!
# The square root

The two agree also at negative numbers, where both are `0`.
-/

public section

namespace FormalMathlib.Bridge

theorem sqrt_eq (x : ℝ) : √x = Formal.sqrt x := by
  rcases le_total 0 x with h | h
  · exact (Formal.sqrt_eq_of_sq_eq (Real.sqrt_nonneg x) (Real.sq_sqrt h)).symm
  · exact (Real.sqrt_eq_zero_of_nonpos h).trans (Formal.sqrt_of_nonpos h).symm

end FormalMathlib.Bridge
