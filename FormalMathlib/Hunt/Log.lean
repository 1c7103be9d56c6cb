module

public import FormalMathlib.Hunt.Exp
public import Mathlib.Analysis.SpecialFunctions.Log.Basic  -- trigger

/-! # Hunting with the logarithm -/

@[expose] public section

namespace FormalMathlib.Hunting

open Hunt.Certificate (Interval)

/-- Primitive: the logarithm of `|x|`, and `0` at `0`. -/
noncomputable def log (x : ℝ) : ℝ := Real.log x

variable (x : ℝ)

@[hunt_rule] theorem log_eq : Real.log x = log x := rfl

theorem log_eq_neg : log x = log (-x) := (Real.log_neg_eq_log x).symm
theorem log_eq_zero (h : x = 0) : log x = 0 := h ▸ Real.log_zero

theorem contains_log (c : Interval) (h : exp c.lo ≤ x ∧ x ≤ exp c.hi) : c.Contains (log x) :=
  have pos := (Real.exp_pos _).trans_le h.1
  contains_iff.2 ⟨(Real.le_log_iff_exp_le pos).2 h.1, (Real.log_le_iff_le_exp pos).2 h.2⟩

open Lean Hunt.Certificate in
/-- Bounds on a logarithm, which the exponential checks. -/
@[certificate_extension log] meta def encloseLog : Extension := fun e => do
  let at_ (name : Name) := Expr.app (mkConst name) e.appArg!
  let x := (← number e.appArg!).bounds
  if 0 < x.lo then
    let c := around (logBounds x.lo).lo [(logBounds x.hi).hi]
    return some (.bounds ⟨e, c, ← discharge ((at_ ``contains_log).app (intervalExpr c))⟩)
  Finding.ofProof (← discharge (at_ (if x.hi < 0 then ``log_eq_neg else ``log_eq_zero)))

end FormalMathlib.Hunting
