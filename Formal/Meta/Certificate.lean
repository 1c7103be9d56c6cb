module

public import Formal.Meta.CertificateEvaluate
public import Formal.Meta.Export
public meta import Formal.Meta.CertificateEvaluate
public meta import Formal.Meta.Export

/-!
# Certificates: proofs that a statement is false

`claim% name` is the statement of a theorem or proposition. The tactic `counterexample` proves its
negation from values for its variables, and `evaluate` proves a proposition that has none.
`formal-rl hunt --certificate` writes files that use them; see `docs/certificates.md`.
-/

public meta section

namespace Formal.Meta.Certificate

open Lean Meta Elab

/-- `p` with the right side of each conclusion multiplied by `c`, among the conclusions whose
relation is in `relations`. A structure of conclusions becomes a conjunction. -/
partial def scaleRight (c : Rat) (relations : List Name) (p : Expr) : MetaM Expr := do
  let recur := scaleRight c relations
  let p ← whnfCore p
  if p.isForall then
    return ← forallBoundedTelescope p (some 1) fun x body => do mkForallFVars x (← recur body)
  let name := p.getAppFn.constName
  if [``LE.le, ``LT.lt, ``Eq].contains name then
    unless relations.contains name do return p
    let (x, y) := (p.appFn!.appArg!, p.appArg!)
    let α ← whnfR (← inferType y)
    if α.isForall then
      return ← withLocalDeclD `i α.bindingDomain! fun i => do
        let entry ← mkEq (x.app i) (y.app i)
        let scaled ← recur entry
        if scaled == entry then return p
        mkEq x (← mkLambdaFVars #[i] scaled.appArg!)
    let factor (K : Expr) := mkAppOptM ``ratCast #[K, none, toExpr c]
    if α.isConstOf ``Nat && name != ``Eq then
      let cast (n : Expr) := mkAppOptM ``Nat.cast #[mkConst ``Rat, none, n]
      return ← mkAppM name #[← cast x, ← mkMul (toExpr c) (← cast y)]
    let some factor ← observing? (factor α) | return p
    return p.appFn!.app (← mkMul factor y)
  if isStructure (← getEnv) name then
    let constructor := Expr.const (getStructureCtor (← getEnv) name).name p.getAppFn.constLevels!
    return ← forallTelescope (← inferType (mkAppN constructor p.getAppArgs)) fun xs _ => do
      let parts ← xs.toList.mapM (inferType ·)
      let scaled ← parts.mapM recur
      if scaled == parts || parts.any (·.hasAnyFVar (xs.contains <| .fvar ·)) then return p
      return mkAndN (if xs.size == 1 then scaled ++ [mkConst ``True] else scaled)
  if (``Not :: ``HasSum :: ``Tendsto :: regularity).contains name then return p
  let some unfolded ← unfoldDefinition? p | return p
  let scaled ← recur unfolded
  return if scaled == unfolded then p else scaled

/-- `claim% name` is the statement of the theorem `name`, or the proposition `name` for all values
of its parameters, about types in `Type`. It does not use the theorem's proof. -/
elab "claim% " name:ident : term => do
  let [found] ← Export.candidates name.getId | throwError "{name} is not one declaration"
  let info ← getConstInfo found
  if info.type.isProp then return .const found (info.levelParams.map fun _ => 0)
  Export.proposition found

/-- `scaled% (≤) c p` is `p` with the right side of each inequality that it concludes multiplied by
the rational `c`. `scaled% (=) c p` does that to each equation. -/
elab "scaled% " "(" relation:("≤" <|> "=") ") " c:term:max ppSpace p:term:max : term => do
  let c ← ratValue (← Term.elabTermAndSynthesize c (mkConst ``Rat))
  let relations := if relation.raw[0].getAtomVal == "=" then [``Eq] else [``LE.le, ``LT.lt]
  scaleRight c relations (← Term.elabTermAndSynthesize p (some (.sort 0)))

/-- `x := v` gives the next variable its value. The name is for the reader. -/
syntax assignment := atomic(rawIdent " := ") term

/-- `part i of n` takes the `i`-th of the `n` parts of a conjunction or structure. -/
syntax conjunct := &"part " num &" of " num

/-- Whether the binder `p` starts with is the type of numbers. -/
private def bindsField (p : Expr) : MetaM Bool :=
  forallBoundedTelescope p (some 1) fun x body => return (body.find? fun e =>
    [``OrderedField, ``RealField].any fun name => e == .app (mkConst name) x[0]!).isSome

/-- The `i`-th of the `n` parts of what `h` proves, counted from 0. -/
private def project (h claim : Expr) (i n : Nat) : MetaM Expr := do
  let name := claim.getAppFn.constName
  unless isStructure (← getEnv) name && i < n do throwError "{claim} has no part {i + 1}"
  if name != ``And then return .proj name i h
  let rest := i.repeat (.proj ``And 1) h
  return if i + 1 == n && n > 1 then rest else .proj ``And 0 rest

/-- A value of a type. A family of structures is `⟨a, b⟩`, with a family for each field. -/
private def elabValue (value : Term) (type : Expr) : TermElabM Expr := do
  let mut value := value
  if let `(⟨$fields,*⟩) := value then
    if (← whnfR type).isArrow then value ← `(fun i => ⟨$[entry i $(fields.getElems)],*⟩)
  instantiateMVars (← Term.withoutErrToSorry <| Term.withSynthesize <|
    Term.elabTermEnsuringType value type)

/-- Applies the proof `h` to the values in `steps`, and to the field `ℝ`, instances and proofs of
hypotheses as they are needed. -/
private partial def specialize (ℝ h : Expr) (steps : List Syntax) (cache : IO.Ref Cache) :
    TermElabM Expr := do
  let original ← inferType h
  let claim ← if steps.isEmpty then whnfCore original else whnf original
  let continue_ (x : Expr) (steps : List Syntax) := specialize ℝ (h.app x) steps cache
  let .forallE name domain _ _ := claim | match steps with
    | [] => return h
    | step :: rest =>
      let `(conjunct| part $i of $n) := step | throwErrorAt step "{claim} has no more variables"
      specialize ℝ (← project h claim (i.getNat - 1) n.getNat) rest cache
  if (← isClass? domain).isSome then
    if let some found ← synthInstance? domain then return ← continue_ found steps
    unless ← isProp domain do
      let classical ← Term.elabTermAndSynthesize (← `(open Classical in inferInstance)) domain
      return ← continue_ classical steps
  if ← isProp domain then
    let proof ← try withTransparency .all (prove domain #[] cache) catch error =>
      let which := if name.hasMacroScopes then m!"a hypothesis" else m!"the hypothesis {name}"
      throwError "{which} was not proved: {error.toMessageData}"
    return ← continue_ proof steps
  if domain.isSort && (← bindsField claim) then return ← continue_ ℝ steps
  let step :: rest := steps | return h
  unless step.isOfKind ``assignment do throwErrorAt step "{name} needs a value here"
  continue_ (← elabValue ⟨step[2]⟩ domain) rest

/-- Proves `¬∀ x y, hypotheses → conclusion` from values for `x` and `y`, by evaluating the
hypotheses and the conclusion there. The type of numbers and the instances are filled in. -/
elab "counterexample" steps:(ppLine colGt "| " (assignment <|> conjunct))* : tactic =>
  Tactic.closeMainGoalUsing `counterexample fun goal _ => do
    let some claim := (← instantiateMVars goal).cleanupAnnotations.not?
      | throwError "the goal is not a negation"
    let cache ← IO.mkRef { rules := ← indexRules : Cache }
    withLocalDeclD `claim claim fun h => withLocalDeclD `ℝ (.sort 1) fun ℝ => do
      withLocalDecl `inst .instImplicit (mkApp (mkConst ``RealField) ℝ) fun inst => do
        let conclusion ← specialize ℝ (← Export.onSamples h) (steps.toList.map (·.raw[1])) cache
        let p ← inferType conclusion
        let result ← withTransparency .all (verdict p #[] cache)
        if result.holds then throwError "this is no counterexample: the conclusion holds"
        let absurd ← mkLambdaFVars #[ℝ, inst] (result.proof.app conclusion)
        mkLambdaFVars #[h] (mkApp (mkConst ``false_of_realField) absurd)

/-- Proves a proposition about concrete numbers, vectors and chains by evaluating it. -/
elab "evaluate" : tactic =>
  Tactic.closeMainGoalUsing `evaluate fun goal _ => do
    withTransparency .all (EvalM.run (prove (← instantiateMVars goal)))

end Formal.Meta.Certificate
