module

public import FormalMathlib.Hunt.ENNReal
public import FormalMathlib.Hunt.Power
public import Mathlib.Analysis.SpecialFunctions.Pow.NNReal  -- trigger

/-! # Hunting with real powers in `ℝ≥0` and `ℝ≥0∞` -/

public section

namespace FormalMathlib.Hunting

open ENNReal

attribute [hunt_rule] NNReal.coe_rpow

variable (a : ℝ≥0∞) (y : ℝ)

@[hunt_rule] theorem toReal_rpow_eq : (a ^ y).toReal = a.toReal ^ y := (toReal_rpow a y).symm

@[hunt_rule] theorem infinite_rpow : Infinite (a ^ y) ↔ a = 0 ∧ y < 0 ∨ Infinite a ∧ 0 < y :=
  rpow_eq_top_iff

end FormalMathlib.Hunting
