module

public import FormalMathlib.Hunt.NNReal
public import Mathlib.Analysis.Real.Sqrt  -- trigger

/-! # Hunting with square roots -/

@[expose] public section

namespace FormalMathlib.Hunting

open Hunt.Certificate (Interval)

/-- Primitive: the square root, which is `0` below `0`. -/
noncomputable def sqrt (x : ℝ) : ℝ := √x

@[hunt_rule] theorem sqrt_eq (x : ℝ) : √x = sqrt x := rfl
@[hunt_rule] theorem coe_sqrt (x : NNReal) : (NNReal.sqrt x : ℝ) = √x := Real.coe_sqrt

variable {x y : ℝ} {a c : Interval}

/-! Rules for where the bounds on two sides overlap, since the sides are equal. -/

@[certificate_rule] theorem sq_sqrt (h : 0 ≤ x) : sqrt x ^ 2 = x := Real.sq_sqrt h
@[certificate_rule] theorem sqrt_le (hy : 0 ≤ y) (h : x ≤ y ^ 2) : sqrt x ≤ y :=
  Real.sqrt_le_iff.2 ⟨hy, h⟩
@[certificate_rule] theorem le_sqrt (h : y ^ 2 ≤ x) : y ≤ sqrt x := Real.le_sqrt_of_sq_le h

theorem contains_iff : a.Contains x ↔ a.lo ≤ x ∧ x ≤ a.hi := by
  rw [ratCast_eq, ratCast_eq]
  rfl

theorem contains_sqrt (hx : a.Contains x)
    (h : (c.lo ≤ 0 || c.lo ^ 2 ≤ a.lo) && 0 ≤ c.hi && a.hi ≤ c.hi ^ 2) : c.Contains (sqrt x) := by
  simp only [Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, ← Rat.cast_le (K := ℝ),
    Rat.cast_pow, Rat.cast_zero] at h
  obtain ⟨⟨below, nonneg⟩, above⟩ := h
  rw [contains_iff] at hx ⊢
  refine ⟨?_, sqrt_le nonneg (hx.2.trans above)⟩
  exact below.elim (·.trans (Real.sqrt_nonneg x)) fun h => le_sqrt (h.trans hx.1)

open Lean Hunt.Certificate in
/-- Bounds on a square root. -/
@[certificate_extension sqrt] meta def encloseSqrt : Extension := fun e => do
  let x ← number e.appArg!
  let c := around (sqrtBounds x.bounds.lo).lo [(sqrtBounds x.bounds.hi).hi]
  return some (.bounds ⟨e, c, mkAppN (mkConst ``contains_sqrt) (boundsArguments #[x] c)⟩)

end FormalMathlib.Hunting
