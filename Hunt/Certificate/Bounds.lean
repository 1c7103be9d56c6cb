module

public import Hunt.Certificate.Arithmetic
public meta import Hunt.Certificate.Arithmetic

/-!
# Guesses at roots and logarithms

A library that defines `√` or `log` proves these bounds for its own.
-/

public meta section

namespace Hunt.Certificate

/-- The whole part of `√n`, by Newton's method. -/
private partial def natSqrt (n : Nat) (guess : Nat := 2 ^ (n.log2 / 2 + 1)) : Nat :=
  let next := (guess + n / guess) / 2
  if next < guess then natSqrt n next else guess

/-- Bounds on `√q`, which are equal if it is rational. -/
def sqrtBounds (q : Rat) : Interval :=
  let scale := q.den * 2 ^ precision
  let square := q.num.toNat * q.den * 4 ^ precision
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

end Hunt.Certificate
