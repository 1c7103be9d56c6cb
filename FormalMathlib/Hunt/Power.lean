module

public import FormalMathlib.Hunt.Floor
public import FormalMathlib.Hunt.Log
public import Mathlib.Analysis.SpecialFunctions.Pow.Real

/-!
# Hunting with real powers

A whole exponent gives a rational power of a rational, and half of one a square root. Any other power
of a negative number has a cosine in it, and the hunt gives it no value.
-/

public section

namespace FormalMathlib.Hunting

variable (x y : ℝ)

@[hunt_rule] theorem rpow_eq (real : 0 ≤ x ∨ y = ⌊y⌋) :
    x ^ y = if y = ⌊y⌋ then x ^ ⌊y⌋ else if x = 0 then 0
      else if 2 * y = ⌊2 * y⌋ then √x ^ ⌊2 * y⌋ else Real.exp (Real.log x * y) := by
  split_ifs with whole zero half
  · rw [← Real.rpow_intCast, ← whole]
  · rw [zero, Real.zero_rpow]
    rintro rfl
    simp at whole
  · rw [← Real.rpow_intCast, ← half, Real.sqrt_eq_rpow, ← Real.rpow_mul (real.resolve_right whole)]
    ring_nf
  · exact Real.rpow_def_of_pos ((real.resolve_right whole).lt_of_ne' zero) y

@[hunt_rule] theorem rpow_half (h : y = 1 / 2) : x ^ y = √x := by rw [h, Real.sqrt_eq_rpow]

end FormalMathlib.Hunting
