module

public import Formal.Chain.MixingTime
public import Formal.Foundation.Interval
public import Formal.Foundation.Probability.Normal
public meta import Formal.Foundation.Interval
public import Hunt.Certificate.Bounds
public import Hunt.Certificate.Evaluate
public meta import Hunt.Certificate.Bounds
public meta import Hunt.Certificate.Evaluate

/-!
# Certificates for roots, exponentials, logarithms and mixing times

Each extension guesses bounds or a value, and then proves its guess.
-/

public section

namespace Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ]

attribute [certificate_rule] sqrt_le_of_le_sq le_sqrt_of_sq_le

theorem exp_eq_sq (x : ℝ) : exp x = exp (x / 2) ^ 2 := by rw [sq, ← exp_add]; congr 1; ring
theorem log_eq_neg (x : ℝ) : log x = log (-x) := (log_neg_eq_log x).symm
theorem log_eq_zero {x : ℝ} (h : x = 0) : log x = 0 := by rw [h, log_zero]
theorem Φ_eq_half {x : ℝ} (h : x = 0) : Φ x = 1 / 2 := by rw [h, Φ_zero]

theorem mixingTime_eq_of (m ρ ε : ℝ) (t : Nat) (h : m * ρ ^ t ≤ ε ∧
    (t = 0 ∨ 0 ≤ m ∧ 0 ≤ ρ ∧ ρ ≤ 1 ∧ ε < m * ρ ^ (t - 1))) : mixingTime m ρ ε = t :=
  mixingTime_eq h.1 fun k hk => h.2.elim (by omega) fun ⟨hm, h0, h1, last⟩ =>
    lt_of_lt_of_le last (mul_le_mul_of_nonneg_left (pow_le_pow_of_le_one h0 h1 (by omega)) hm)

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The least `t` with `m * ρ ^ t ≤ ε`, if it is below `2 ^ 14` and the sequence decreases. -/
def guessMixingTime (m ρ ε : Rat) : Nat :=
  if m ≤ ε then 0
  else 1 + (List.range 14).foldr (fun i t => if m * ρ ^ (t + 2 ^ i) ≤ ε then t else t + 2 ^ i) 0

/-- A lemma about the function at the head of `e`, in its field and at its argument. -/
private def at_ (name : Name) (e : Expr) : Expr := mkAppN (mkConst name) e.getAppArgs

/-- The bounds `c` on `e`, by a lemma that takes the bounds `x` on its argument. -/
private def bounded (name : Name) (e : Expr) (x : Value) (c : Interval) : Finding :=
  .bounds ⟨e, c, mkAppN (mkConst name) (e.getAppArgs.pop ++ boundsArguments #[x] c)⟩

/-- Bounds on `√x`. -/
@[certificate_extension sqrt] def encloseSqrt : Extension := fun e => do
  let x ← number e.appArg!
  return bounded ``contains_sqrt e x <|
    around (sqrtBounds x.bounds.lo).lo [(sqrtBounds x.bounds.hi).hi]

/-- Bounds on `exp x`, by its Taylor polynomial once `x` has been halved into `[-1, 1]`. -/
@[certificate_extension exp] def encloseExp : Extension := fun e => do
  let x ← number e.appArg!
  let ⟨lo, hi⟩ := x.bounds
  if lo < -2 ^ 16 || 2 ^ 16 < hi then throwError "the exponent of {← shown e} is beyond ±65536"
  if lo < -1 || 1 < hi then return ← Finding.ofProof (at_ ``exp_eq_sq e)
  return bounded ``contains_exp e x (around (expSum lo - expError lo) [expSum hi + expError hi])

/-- Bounds on `log x`, which are checked by `exp`. -/
@[certificate_extension log] def encloseLog : Extension := fun e => do
  let ⟨lo, hi⟩ := (← number e.appArg!).bounds
  if hi < 0 then return ← Finding.ofProof (at_ ``log_eq_neg e)
  if lo ≤ 0 then return ← Finding.ofProof (← discharge (at_ ``log_eq_zero e))
  let c := around (logBounds lo).lo [(logBounds hi).hi]
  return some (.bounds ⟨e, c, ← discharge ((at_ ``contains_log e).app (intervalExpr c))⟩)

/-- The value of `Φ 0`. -/
@[certificate_extension Φ] def normalAtZero : Extension := fun e => do
  let some h ← attempt (discharge (at_ ``Φ_eq_half e))
    | throwError "{← shown e} has no proved rational bounds: only `Φ 0` has"
  Finding.ofProof h

/-- A mixing time, from the bound at that time and one step before. -/
@[certificate_extension mixingTime] def findMixingTime : Extension := fun e => do
  let_expr mixingTime _ _ m ρ ε := e | return none
  let value (x : Expr) := return (← number x).bounds.hi
  let t := guessMixingTime (← value m) (← value ρ) (← value ε)
  Finding.ofProof (← discharge ((at_ ``mixingTime_eq_of e).app (mkNatLit t)))

/-- A sign for all values of a variable, such as `0 < 1 / (n + 1)`. -/
@[certificate_extension] def allPositive : Extension := fun p => do
  let proof ← attempt do byTactic (← Core.betaReduce p) (← `(tactic| (intros; positivity)))
  return proof.map fun h => .step (Verdict.toStep ⟨true, h⟩ p)

end

end Formal.Meta.Certificate
