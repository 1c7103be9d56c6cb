module

public import Formal.Foundation.Elimination
public import Formal.Foundation.Interval
public meta import Formal.Foundation.Elimination
public meta import Formal.Foundation.Interval
public meta import Lean.ToExpr

/-!
# Guesses for a certificate

These functions choose the rational bounds, inverses and mixing times that a certificate then
proves. Nothing here is trusted: the kernel rejects a wrong guess.
-/

public meta section

namespace Formal.Meta.Certificate

open Lean

/-- A power of two that turns `q` into a number of about 96 binary digits. -/
private def scaleOf (q : Rat) : Rat := 2 ^ (96 + (q.den.log2 : Int) - q.num.natAbs.log2)

private def roundDown (q : Rat) : Rat := (q * scaleOf q).floor / scaleOf q

/-- An interval with short ends around `first :: rest`. A single number stays exact. -/
def around (first : Rat) (rest : List Rat) : Interval :=
  let (lo, hi) := (rest.foldl min first, rest.foldl max first)
  if lo == hi then .point lo else ⟨roundDown lo, -roundDown (-hi)⟩

private partial def natSqrt (n : Nat) (guess : Nat := 2 ^ (n.log2 / 2 + 1)) : Nat :=
  let next := (guess + n / guess) / 2
  if next < guess then natSqrt n next else guess

/-- Bounds on `√q`, which are equal if it is rational. -/
def sqrtBounds (q : Rat) : Interval :=
  let scale := q.den * 2 ^ 96
  let square := q.num.toNat * q.den * 4 ^ 96
  let root := natSqrt square
  around (mkRat root scale) (if root * root == square then [] else [mkRat (root + 1) scale])

/-- `log q` for `q` between 1/2 and 2, by the series of the inverse hyperbolic tangent. -/
private def smallLog (q : Rat) : Rat :=
  let z := roundDown ((q - 1) / (q + 1))
  (List.range 30).foldr (fun k total => roundDown (2 * z / (2 * k + 1 : Nat) + z * z * total)) 0

/-- Bounds on `log q` for positive `q`, with room for the error of `exp` that checks them. -/
def logBounds (q : Rat) : Interval :=
  let k : Int := q.num.natAbs.log2 - q.den.log2
  let value := k * smallLog 2 + smallLog (q / 2 ^ k)
  let room := if q == 1 then 0 else (1 + value.abs) / 2 ^ 64
  around (value - room) [value + room]

/-- The least `t` with `m * ρ ^ t ≤ ε`, if it is below `2 ^ 14` and the sequence decreases. -/
def guessMixingTime (m ρ ε : Rat) : Nat :=
  if m ≤ ε then 0
  else 1 + (List.range 14).foldr (fun i t => if m * ρ ^ (t + 2 ^ i) ≤ ε then t else t + 2 ^ i) 0

/-- The inverse of a square matrix or, as an error, a nonzero matrix that it annihilates. -/
def guessInverse (A : List (List Rat)) : Except (List (List Rat)) (List (List Rat)) := do
  let indices := List.range A.length
  let mut rows := A.mapIdx fun i row => row ++ indices.map (if · == i then 1 else 0)
  for j in indices do
    let some next := eliminate rows j
      | throw <| rows.mapIdx fun i row => [if i < j then row[j]! else if i == j then -1 else 0]
    rows := next
  return rows.map (·.drop A.length)

/-- A rational number as a term that the kernel evaluates quickly. -/
def ratExpr (q : Rat) : Expr :=
  let num := match q.num with
    | .ofNat n => mkApp (mkConst ``Int.ofNat) (mkRawNatLit n)
    | .negSucc n => mkApp (mkConst ``Int.negSucc) (mkRawNatLit n)
  mkApp2 (mkConst ``mkRat) num (mkRawNatLit q.den)

/-- An interval as a term. -/
def intervalExpr (a : Interval) : Expr :=
  if a.lo == a.hi then mkApp (mkConst ``Interval.point) (ratExpr a.lo)
  else mkApp2 (mkConst ``Interval.mk) (ratExpr a.lo) (ratExpr a.hi)

end Formal.Meta.Certificate
