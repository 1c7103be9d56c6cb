module

public import FormalMathlib.Hunt.Sqrt
public import Mathlib.Analysis.Complex.Exponential  -- trigger

/-!
# Hunting with the exponential

A certificate halves the argument into `[-1, 1]`, and there bounds the error of a Taylor polynomial.
-/

@[expose] public section

namespace FormalMathlib.Hunting

open Hunt.Certificate (Interval)

/-- Primitive: the exponential. -/
noncomputable def exp (x : ℝ) : ℝ := Real.exp x

@[hunt_rule] theorem exp_eq (x : ℝ) : Real.exp x = exp x := rfl

/-- Bounds on `exp q` for `|q| ≤ 1`, by the Taylor polynomial with 24 terms. -/
def taylor (q : ℚ) : Interval :=
  let sum := ∑ i ∈ Finset.range 24, q ^ i / i.factorial
  let error := |q| ^ 24 * (25 / (Nat.factorial 24 * 24))
  ⟨sum - error, sum + error⟩

theorem taylor_contains {q : ℚ} (h : |q| ≤ 1) : (taylor q).Contains (exp q) := by
  have bound := abs_le.1 (Real.exp_bound (x := q) (mod_cast h) (n := 24) (by decide))
  have cast_sum (f : ℕ → ℚ) := map_sum (Rat.castHom ℝ) f (Finset.range 24)
  simp only [Rat.coe_castHom] at cast_sum
  simp only [contains_iff, taylor, exp]
  push_cast [cast_sum] at bound ⊢
  constructor <;> linarith

variable {x : ℝ} {a c : Interval}

theorem contains_exp (hx : a.Contains x)
    (h : |a.lo| ≤ 1 && |a.hi| ≤ 1 && c.lo ≤ (taylor a.lo).lo && (taylor a.hi).hi ≤ c.hi) :
    c.Contains (exp x) := by
  simp only [Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨⟨hlo, hhi⟩, below⟩, above⟩ := h
  rw [contains_iff] at hx ⊢
  constructor
  · calc (c.lo : ℝ) ≤ (taylor a.lo).lo := mod_cast below
      _ ≤ exp a.lo := (contains_iff.1 (taylor_contains hlo)).1
      _ ≤ exp x := Real.exp_le_exp.2 hx.1
  · calc exp x ≤ exp a.hi := Real.exp_le_exp.2 hx.2
      _ ≤ (taylor a.hi).hi := (contains_iff.1 (taylor_contains hhi)).2
      _ ≤ c.hi := mod_cast above

theorem exp_eq_sq (x : ℝ) : exp x = exp (x / 2) ^ 2 := by
  simp only [exp, sq, ← Real.exp_add, add_halves]

open Lean Hunt.Certificate in
/-- Bounds on an exponential. -/
@[certificate_extension exp] meta def encloseExp : Extension := fun e => do
  let x ← number e.appArg!
  let ⟨lo, hi⟩ := x.bounds
  if lo < -2 ^ 16 || 2 ^ 16 < hi then throwError "the exponent of {← shown e} is beyond ±65536"
  if lo < -1 || 1 < hi then return ← Finding.ofProof (.app (mkConst ``exp_eq_sq) x.term)
  let bound (side : Name) (q : Rat) :=
    ratValue (.app (mkConst side) (.app (mkConst ``taylor) (ratExpr q)))
  let c := around (← bound ``Interval.lo lo) [← bound ``Interval.hi hi]
  return some (.bounds ⟨e, c, mkAppN (mkConst ``contains_exp) (boundsArguments #[x] c)⟩)

end FormalMathlib.Hunting
