module

public import Formal.Foundation.Tactic.Linarith
public meta import Lean.Meta.Tactic.Simp.Simproc

/-!
# Numerals in an ordered field

Simplification procedures that bring closed arithmetic to the form `n`, `n / d`, `-n` or `-(n / d)`,
and decide comparisons of such numbers. `simp` uses them where `Formal` is open.
-/

public meta section

namespace Formal.Tactic

open Lean Meta

/-- The value of an expression built from numerals alone. -/
private partial def value? (e : Expr) : Option Rat :=
  match_expr e with
  | OfNat.ofNat _ n _ => n.rawNatLit?.map Nat.cast
  | HAdd.hAdd _ _ _ _ a b => return (← value? a) + (← value? b)
  | HSub.hSub _ _ _ _ a b => return (← value? a) - (← value? b)
  | HMul.hMul _ _ _ _ a b => return (← value? a) * (← value? b)
  | HDiv.hDiv _ _ _ _ a b => return (← value? a) / (← value? b)
  | HPow.hPow _ _ _ _ a n => return (← value? a) ^ (← n.nat?)
  | Neg.neg _ _ a => return -(← value? a)
  | Inv.inv _ _ a => return (← value? a)⁻¹
  | _ => none

/-- The normal form of `q` in `K`. -/
def Carrier.numeral (K : Carrier) (q : Rat) : MetaM Expr := do
  let n ← mkNumeral K.type q.num.natAbs
  let size ← if q.den == 1 then pure n else mkAppM ``HDiv.hDiv #[n, ← mkNumeral K.type q.den]
  if q < 0 then mkAppM ``Neg.neg #[size] else pure size

/-- Evaluates closed arithmetic. -/
def evalNumber : Simp.Simproc := fun e => do
  let some q := value? e | return .continue
  let some K ← Carrier.of? e | return .continue
  let result ← K.numeral q
  if ← withReducible (isDefEq e result) then return .done { expr := e }
  let some proof ← proveRing? K e result | return .continue
  return .done { expr := result, proof? := proof }

/-- Decides a comparison of closed arithmetic, where `holds` decides it at `Rat`. -/
def evalComparison (holds : Rat → Rat → Bool) : Simp.Simproc := fun e => do
  let .app (.app _ a) b := e | return .continue
  let (some a, some b) := (value? a, value? b) | return .continue
  let some K ← Carrier.ofComparison? e | return .continue
  let goal := if holds a b then e else mkNot e
  let some proof ← (byRefutation? K goal (refute? K)).run' #[] | return .continue
  let proof ← mkExpectedTypeHint proof goal
  return .done {
    expr := .const (if holds a b then ``True else ``False) []
    proof? := ← if holds a b then mkEqTrue proof else mkEqFalse proof }

end Formal.Tactic

namespace Formal

open Formal.Tactic

/-- Adds numbers. -/ scoped simproc reduceAdd (_ + _) := evalNumber
/-- Subtracts numbers. -/ scoped simproc reduceSub (_ - _) := evalNumber
/-- Multiplies numbers. -/ scoped simproc reduceMul (_ * _) := evalNumber
/-- Divides numbers. -/ scoped simproc reduceDiv (_ / _) := evalNumber
/-- Raises a number to a numeral. -/ scoped simproc reducePow (_ ^ _) := evalNumber
/-- Inverts a number. -/ scoped simproc reduceInv (_⁻¹) := evalNumber
/-- Decides `≤` on numbers. -/ scoped simproc reduceLE (_ ≤ _) := evalComparison (· ≤ ·)
/-- Decides `<` on numbers. -/ scoped simproc reduceLT (_ < _) := evalComparison (· < ·)
/-- Decides `=` on numbers. -/ scoped simproc reduceEq (_ = _) := evalComparison (· == ·)

end Formal
