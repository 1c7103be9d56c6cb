module

public import Hunt.Certificate.Evaluate
public meta import Hunt.Certificate.Evaluate
public meta import Hunt.Claim
public meta import Lean.Elab.Tactic.ElabTerm

/-!
# Certificates: proofs that a statement is false

`claim% name` is the statement of a theorem or proposition. The tactic `counterexample` proves its
negation from values for its variables, and `evaluate` proves a proposition that has none.
`formal-rl hunt --certificate` writes files that use them; see `docs/certificates.md`.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta Elab

/-- `claim% name` is the statement of the theorem `name`, or the proposition `name` for all values
of its parameters, about types in `Type`. It does not use the theorem's proof. -/
elab "claim% " name:ident : term => do
  let [found] ← candidates name.getId | throwError "{name} is not one declaration"
  let info ← getConstInfo found
  if info.type.isProp then return .const found (info.levelParams.map fun _ => 0)
  proposition found

/-- `x := v` gives the next variable its value. The name is for the reader. -/
syntax assignment := atomic(rawIdent " := ") term

/-- `part i of n` takes the `i`-th of the `n` parts of a conjunction, a structure or an `↔`. -/
syntax conjunct := &"part " num &" of " num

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
    if (← whnfR type).isArrow then
      value ← `(fun i => ⟨$[valueAt i $(fields.getElems)],*⟩)
  instantiateMVars (← Term.withoutErrToSorry <| Term.withSynthesize <|
    Term.elabTermEnsuringType value type)

/-- The first of `fields` that has the instances which `claim` asks of its first variable. -/
private def chooseField (fields : Array Expr) (claim : Expr) : MetaM Expr := do
  let rec fits (K : Expr) : Expr → MetaM Bool
    | .forallE _ domain body _ =>
      let isAsked := domain.getAppNumArgs == 1 && domain.appArg! == K
      (do if ← pure isAsked <&&> holdsOfNumbers domain.getAppFn.constName then
        Option.isSome <$> synthInstance? domain else pure true) <&&> fits K body
    | _ => pure true
  let some K ← fields.findM? fun K => fits K (claim.bindingBody!.instantiate1 K)
    | throwError "no field is known that {claim.bindingName!} can stand for"
  return K

/-- The state of a refutation. -/
private structure Refutation where
  /-- The fields that a type of numbers may stand for. -/
  fields : Array Expr
  /-- What has been evaluated. -/
  cache : IO.Ref Cache
  /-- The values so far, by their names. -/
  context : Context := {}

/-- Runs the evaluator within a refutation. -/
private def Refutation.run {α : Type} (r : Refutation) (k : EvalM α) : MetaM α :=
  withTransparency .all (k r.context r.cache)

/-- Refutes what `h` proves: applies `h` to the values in `steps`, and to a field, instances and
proofs of hypotheses as they are needed, and then evaluates the conclusion. -/
private partial def refute (r : Refutation) (h : Expr) (steps : List Syntax) : TermElabM Expr := do
  let original ← inferType h
  let claim ← if steps.isEmpty then whnfCore original else whnf original
  let conclude : TermElabM Expr := do
    let result ← r.run (verdict original)
    if result.holds then throwError "this is no counterexample: the conclusion holds"
    return result.proof.app h
  let .forallE name domain _ _ := claim | match steps with
    | [] => conclude
    | step :: rest =>
      let `(conjunct| part $i of $n) := step | throwErrorAt step "{claim} has no more variables"
      refute r (← project h claim (i.getNat - 1) n.getNat) rest
  if (← isClass? domain).isSome then
    if let some found ← synthInstance? domain then return ← refute r (h.app found) steps
    unless ← isProp domain do
      let classical ← Term.elabTermAndSynthesize (← `(open Classical in inferInstance)) domain
      return ← refute r (h.app classical) steps
  if ← isProp domain then
    let proof ← try r.run (prove domain) catch error =>
      let which := if name.hasMacroScopes then m!"a hypothesis" else m!"the hypothesis {name}"
      throwError "{which} was not proved: {error.toMessageData}"
    return ← refute r (h.app proof) steps
  if ← pure domain.isSort <&&> bindsNumbers claim then
    return ← refute r (h.app (← chooseField r.fields claim)) steps
  let step :: rest := steps | conclude
  unless step.isOfKind ``assignment do throwErrorAt step "{name} needs a value here"
  let value ← elabValue ⟨step[2]⟩ domain
  let isLong ← pure (!domain.isSort) <&&> r.run do
    return (← whnfR domain).isForall || !(← isDiscrete domain) && (← field? domain).isNone
  let names := if isLong then r.context.names.push (value, step[0].getId) else r.context.names
  refute { r with context.names := names } (h.app value) rest

/-- A proof of `False` by `k`, which gets the fields that the `lemmas` provide, and `Rat`. -/
private def withFields (lemmas : List Name) (k : Array Expr → TermElabM Expr) : TermElabM Expr :=
  match lemmas with
  | [] => k #[mkConst ``Rat]
  | name :: rest => do
    forallTelescope (← getConstInfo name).type.bindingDomain! fun xs _ => do
      let proof ← withFields rest fun fields => k (#[xs[0]!] ++ fields)
      unless proof.containsFVar xs[0]!.fvarId! do return proof
      return .app (mkConst name) (← mkLambdaFVars xs proof)

/-- Proves `¬∀ x y, hypotheses → conclusion` from values for `x` and `y`, by evaluating the
hypotheses and the conclusion there. The type of numbers and the instances are filled in. -/
elab "counterexample" steps:(ppLine colGt "| " (assignment <|> conjunct))* : tactic =>
  Tactic.closeMainGoalUsing `counterexample fun goal _ => do
    let some claim := (← instantiateMVars goal).cleanupAnnotations.not?
      | throwError "the goal is not a negation"
    withLocalDeclD `claim claim fun h => do
      mkLambdaFVars #[h] <| ← withFields (← realFields.names).toList fun fields => do
        refute { fields, cache := ← IO.mkRef {} } (← modelCase h) (steps.toList.map (·.raw[1]))

/-- Proves a proposition about concrete numbers, vectors and chains by evaluating it. -/
elab "evaluate" : tactic =>
  Tactic.closeMainGoalUsing `evaluate fun goal _ => do EvalM.run (prove (← instantiateMVars goal))

end Hunt.Certificate
