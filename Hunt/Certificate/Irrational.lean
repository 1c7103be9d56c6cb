module

public import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Polynomial

/-!
# Irrational numbers that are equal

No bounds show that `√2 ≤ √(1 + 1)`. Both sides are expanded, and compared as polynomials in their
irrational atoms. A rule for the square of an atom, as for `√x ^ 2`, is used too.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta

/-- `p` with the rational `square` in place of the square of the unknown `i`. -/
private def withSquare (p : Polynomial) (i : Nat) (square : Rat) : Polynomial :=
  p.terms.foldl (init := {}) fun total monomial c =>
    let (pairs, others) := (monomial.count i / 2, monomial.filter (· != i))
    total.plus (others.merge (.replicate (monomial.count i % 2) i)) (c * square ^ pairs)

/-- The square of an atom and the proof of that value, if a rule shows that it is rational. -/
private def square? (K : Numbers) (atom : Expr) : EvalM (Option (Rat × Expr)) := attempt do
  let power ← mkAppM ``HPow.hPow #[atom, mkNatLit 2]
  let s ← firstOf (← ruleSteps power) (throwUnknown power)
  let x ← numberIn K s.next
  unless x.isExact do throwUnknown power
  return (x.bounds.lo, ← (← s.trans (← expand s.next)).proof power)

/-- `x ≤ y`, where the two are equal as polynomials. -/
@[certificate_extension LE.le] def equalSides : Extension := fun p => do
  let_expr LE.le type _ x y := p | return none
  let some K ← field? type | return none
  if ← isSymbolic p then return none
  let (left, right) := (← expand x, ← expand y)
  let (gap, reading) ← ((· - ·) <$> readNumber left.next <*> readNumber right.next).run {}
  let squares ← reading.atoms.mapM (square? K)
  let gap := squares.zipIdx.foldl (init := gap) fun gap (square, i) =>
    square.elim gap (withSquare gap i ·.1)
  unless gap.terms.isEmpty do
    -- A rule may know the sides in their plain form, as for `√x ≤ y`.
    let plain ← expandArguments p 2
    if plain.next == p then return none
    let some s ← attempt (firstOf (← ruleSteps plain.next) (throwUnknown p)) | return none
    return some (.step (← plain.trans s))
  let facts := squares.filterMap (·.map (·.2))
  let claim ← mkArrowN (← facts.mapM (inferType ·)) (← mkEq left.next right.next)
  let same ← mkEqTrans (← left.proof x) <|
    ← mkEqTrans (mkAppN (← byGrind claim) facts) (← mkEqSymm (← right.proof y))
  let proof := K.lemma ``le_of_le_of_same #[x, x, y, K.lemma ``le_self_of_field #[x], same]
  return some (.step (Verdict.toStep ⟨true, proof⟩ p))

end Hunt.Certificate
