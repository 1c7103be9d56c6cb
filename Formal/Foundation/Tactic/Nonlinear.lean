module

public import Formal.Foundation.Tactic.Positivity
public meta import Lean.Meta.Tactic.Generalize

/-!
# The tactics `nlinarith` and `field`

Both ask `positivity` about the atoms of the goal. `nlinarith` then multiplies constraints in pairs;
`field` learns which inverses cancel and leaves the rest to core's Gröbner basis solver.
-/

public meta section

namespace Formal.Tactic

open Lean Meta Elab Tactic

/-- A proof of `p` by `positivity`. -/
private def positivity? (p : Expr) : SearchM (Option Expr) := do
  let goal ← mkFreshExprMVar p
  if ← attempt (byPositivity goal.mvarId!) then instantiateMVars goal else return none

/-- A proof of `x * x⁻¹ = 1`, if `atom` is `x⁻¹` and `positivity` shows `x ≠ 0`. -/
private def cancellation? (K : Carrier) (atom : Expr) : SearchM (Option Expr) := do
  let_expr Inv.inv _ _ x := atom | return none
  let proof ← positivity? (← mkAppM ``Ne #[x, ← mkNumeral K.type 0])
  return proof.map fun h => K.app ``mul_inv_cancel₀ #[x, h]

/-- The subterms of a term, itself included. -/
private def Term.subterms : Term → Array Term
  | t@(.add a b) | t@(.sub a b) | t@(.mul a b) => (a.subterms ++ b.subterms).push t
  | t@(.neg a) | t@(.pow a _) => a.subterms.push t
  | t => #[t]

/-- The indices of the atoms of a term. -/
private def Term.atoms (t : Term) : Array Nat :=
  t.subterms.filterMap fun | .atom i => some i | _ => none

/-- The constraints that are linked to `goal` through shared atoms, `goal` included. -/
private partial def linked (goal others : Array Constraint) : Array Constraint :=
  let atoms := goal.flatMap (·.term.atoms)
  let (near, far) := others.partition (·.term.atoms.any atoms.contains)
  if near.isEmpty then goal else linked (goal ++ near) far

/-- Refutes the constraints with the help of signs of atoms, squares, and products of pairs. -/
private def refuteNonlinear? (K : Carrier) (facts : Array Fact) (known goal : Array Constraint) :
    AtomM (Option Expr) := do
  if let some proof ← refute? K (known ++ goal) then return proof
  let read (proofs : Array Expr) := proofs.flatMapM fun h => do Constraint.of K h (← inferType h)
  let known := known ++ (← read (← ((← get).filterMapM (cancellation? K)).from facts))
  let given := if goal.isEmpty then known else linked goal known
  let atoms ← get
  let zero ← mkNumeral K.type 0
  let used := (given.flatMap (·.term.atoms)).toList.eraseDups.toArray
  let signs ← SearchM.from (facts := facts) <| used.filterMapM fun i => do
    if let some h ← positivity? (← mkLT zero atoms[i]!) then return h
    positivity? (← mkLE zero atoms[i]!)
  let squares := (given.flatMap (·.term.subterms)).filterMap fun
    | .pow t 2 => some (Constraint.sq t)
    | .mul (.atom i) (.atom j) => if i == j then some (.sq (.atom i)) else none
    | _ => none
  let mut base : Array Constraint := #[]
  let mut seen : Std.HashSet (Bool × Lean.Grind.CommRing.Poly) := {}
  for c in given ++ (← read signs) ++ squares do
    let (numerator, denominator) := c.term.fraction
    let key := (c.strict, numerator.toPoly.mulConst denominator.sign)
    unless seen.contains key do (seen, base) := (seen.insert key, base.push c)
  refute? K (base ++ base.zipIdx.flatMap fun (c, i) => (base.extract i).map c.mul)

/-- The atoms `x⁻¹` of some expressions, and those of each such `x`. -/
private partial def inverseAtoms (es : Array Expr) : AtomM (Array Expr) := do
  let known := (← get).size
  discard (es.mapM reify)
  let found := ((← get).extract known).filter (·.isAppOfArity ``Inv.inv 3)
  if found.isEmpty then return #[] else return found ++ (← inverseAtoms (found.map (·.appArg!)))

end Formal.Tactic

namespace Formal

open Lean Meta Elab Tactic Formal.Tactic

/-- `nlinarith [h₁, h₂]` is `linarith` with more to combine: the sign of each atom that `positivity`
knows, `x * x⁻¹ = 1` where `x ≠ 0`, the squares that occur, and the product of any two of these and
the hypotheses. Giving the needed product to `linarith` is faster. -/
scoped elab "nlinarith" stx:(hints)? : tactic => do
  closeByRefutation `nlinarith (← hintFacts stx) refuteNonlinear?

/-- `field [h₁, h₂]` proves an equation between rational expressions. `positivity` shows that the
denominators are not zero. Equations among the hints are used; those in the context are not. -/
scoped elab "field" stx:(hints)? : tactic => do
  let hints ← hintFacts stx
  liftMetaTactic1 fun goal => do
    let type ← goal.getType'
    let some K ← Carrier.ofComparison? type | throwTacticEx `field goal "expected an equation"
    let mut equations := #[]
    for hint in hints.filter (·.type.isEq) do
      equations := equations.push (← (← normalize hint.type).mkEqMP hint.proof)
    let goal ← applySimpResultToTarget goal type (← normalize type)
    let sides := (#[← goal.getType] ++ (← equations.mapM inferType)).flatMap (·.getAppArgs[1:])
    let atoms ← (inverseAtoms sides).run' #[]
    let inverses ← (atoms.filterMapM (cancellation? K)).from ((← localFacts) ++ hints)
    let mut goal := goal
    for h in equations ++ inverses do
      goal ← goal.assert `h (← inferType h) h
    -- Inverses become plain variables, so that the solver neither unfolds nor splits on them.
    let (_, general) ← goal.generalize <|
      (atoms.qsort (·.sizeWithoutSharing < ·.sizeWithoutSharing)).map ({ expr := · })
    general.withContext do general.tryClearMany (← getPropHyps)
  evalTactic (← `(tactic| first | grobner | fail "`field` could not prove the equation"))

end Formal
