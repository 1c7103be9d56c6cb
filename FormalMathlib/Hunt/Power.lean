module

public import FormalMathlib.Hunt.Floor
public import FormalMathlib.Hunt.Log
public import Mathlib.Analysis.SpecialFunctions.Pow.Real  -- trigger

/-!
# Hunting with real powers

A whole exponent gives a rational power of a rational, and half of one a square root. A negative
number has a value here only at a whole exponent and at `1 / 2`. Its other powers involve a cosine.
-/

public section

namespace FormalMathlib.Hunting

variable (x y : ℝ)

@[hunt_rule] theorem rpow_eq (real : 0 ≤ x ∨ y = ⌊y⌋ ∨ y = 1 / 2) :
    x ^ y = if y = ⌊y⌋ then x ^ ⌊y⌋ else if x = 0 then 0
      else if 2 * y = ⌊2 * y⌋ then √x ^ ⌊2 * y⌋ else Real.exp (Real.log x * y) := by
  split_ifs with whole zero half
  · rw [← Real.rpow_intCast, ← whole]
  · rw [zero, Real.zero_rpow]
    rintro rfl
    simp at whole
  · rw [← Real.rpow_intCast, ← half, Real.sqrt_eq_rpow]
    obtain nonneg | _ | rfl := real
    · rw [← Real.rpow_mul nonneg]
      ring_nf
    · contradiction
    · norm_num
  · obtain nonneg | _ | rfl := real
    · exact Real.rpow_def_of_pos (nonneg.lt_of_ne' zero) y
    · contradiction
    · norm_num at half

end FormalMathlib.Hunting
