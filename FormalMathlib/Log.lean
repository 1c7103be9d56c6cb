module

public import Formal.Foundation.Log
public import FormalMathlib.Exp
public import Mathlib.Analysis.SpecialFunctions.Log.Basic

/-!
# The logarithm

The two agree also where a value is only a convention: `log 0 = 0` and `log (-x) = log x`.
-/

public section

namespace FormalMathlib.Bridge

theorem log_eq (x : ℝ) : Real.log x = Formal.log x := by
  have positive {y : ℝ} (hy : 0 < y) : Real.log y = Formal.log y := by
    rw [← Real.exp_eq_exp, Real.exp_log hy, exp_eq, Formal.exp_log hy]
  rcases lt_trichotomy x 0 with h | rfl | h
  · rw [← Real.log_neg_eq_log, positive (neg_pos.2 h)]
    exact Formal.log_neg_eq_log x
  · exact Real.log_zero.trans Formal.log_zero.symm
  · exact positive h

end FormalMathlib.Bridge
