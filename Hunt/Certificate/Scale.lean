module

public import Hunt.Certificate.Evaluate
public meta import Hunt.Certificate.Evaluate

/-!
# A statement with one side scaled

`formal-rl hunt --scale c` hunts a statement with the right side of its conclusion multiplied by
`c`. `scaled%` makes that statement in Lean.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta Elab

/-- Which sides are scaled. -/
inductive Sides where
  /-- The larger side of each inequality, however it is written. -/
  | larger
  /-- The side of each inequality that is written on the right. -/
  | right
  /-- The right side of each equation. -/
  | equations
  deriving BEq

/-- The relation `p` with its right side multiplied by `c`, if its sides are numbers or tables of
them. Whole numbers are compared as rationals. -/
private partial def scaleRelation (c : Rat) (sides : Sides) (p : Expr) : MetaM Expr := do
  let (x, y) := (p.appFn!.appArg!, p.appArg!)
  let type ← whnfR (← inferType y)
  if type.isForall && p.isEq then
    return ← withLocalDeclD `i type.bindingDomain! fun i => do
      let entry ← mkEq (x.app i) (y.app i)
      let scaled ← scaleRelation c sides entry
      if scaled == entry then return p
      mkEq x (← mkLambdaFVars #[i] scaled.appArg!)
  if type.isConstOf ``Nat && !p.isEq || type.isConstOf ``Int && sides == .right then
    let name := if type.isConstOf ``Nat then ``Nat.cast else ``Int.cast
    let cast (n : Expr) := mkAppOptM name #[mkConst ``Rat, none, n]
    return ← mkAppM p.getAppFn.constName #[← cast x, ← mkMul (toExpr c) (← cast y)]
  let some K ← numbers? type | return p
  return p.appFn!.app (← mkMul (K.ofRat (toExpr c)) y)

/-- `p` with `sides` of its conclusions multiplied by `c`. A structure of conclusions becomes a
conjunction. A notion that has an extension is left whole. -/
partial def scale (c : Rat) (sides : Sides) (p : Expr) : MetaM Expr := do
  let p ← whnfCore p
  if p.isForall then
    return ← forallBoundedTelescope p (some 1) fun x body => do
      mkForallFVars x (← scale c sides body)
  let name := p.getAppFn.constName
  let isReversed := name == ``GE.ge || name == ``GT.gt
  if [``LE.le, ``LT.lt, ``Eq].contains name || sides == .right && isReversed then
    return ← if p.isEq == (sides == .equations) then scaleRelation c sides p else pure p
  if name == ``Not || !(← extensionsFor p).isEmpty then return p
  if isStructure (← getEnv) name then
    let constructor := Expr.const (getStructureCtor (← getEnv) name).name p.getAppFn.constLevels!
    return ← forallTelescope (← inferType (mkAppN constructor p.getAppArgs)) fun xs _ => do
      let parts ← xs.toList.mapM (inferType ·)
      let scaled ← parts.mapM (scale c sides)
      if scaled == parts || parts.any (·.hasAnyFVar (xs.contains <| .fvar ·)) then return p
      return mkAndN (if xs.size == 1 then scaled ++ [mkConst ``True] else scaled)
  let some unfolded ← unfoldDefinition? p | return p
  let scaled ← scale c sides unfolded
  return if scaled == unfolded then p else scaled

/-- The relations that `scaled%` scales. -/
syntax relations := ("≤" (ppSpace "≥")?) <|> "="

/-- `scaled% (≤ ≥) c p` is `p` with the side that is written on the right of each inequality that it
concludes multiplied by the rational `c`. `scaled% (≤) c p` reads `a ≥ b` as `b ≤ a`, and so scales
the larger side. `scaled% (=) c p` scales the right side of each equation. -/
elab "scaled% " "(" written:relations ") " c:term:max ppSpace p:term:max : term => do
  let c ← EvalM.run (ratValue (← Term.elabTermAndSynthesize c (mkConst ``Rat)))
  let has (symbol : String) := (written.raw.find? (·.getAtomVal == symbol)).isSome
  let sides : Sides := if has "=" then .equations else if has "≥" then .right else .larger
  scale c sides (← Term.elabTermAndSynthesize p (some (.sort 0)))

end Hunt.Certificate
