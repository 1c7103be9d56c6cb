module

public import Hunt.Certificate.Greedy
public meta import Hunt.Certificate.Greedy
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

/-- `x defined` gives the next variable the value that a hypothesis `∀ i, x i = …` states.
`u defined from v` gives it the sequence that a recurrence generates from the first terms of `v`, or
the greedy choices that a hypothesis asks for, with ties broken by `v`. -/
syntax definition := atomic(rawIdent &" defined") (" from " term)?

/-- `witness x := v` is a value to try for each `∃ x` in the statement. -/
syntax witness := atomic(&"witness " rawIdent " := ") term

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

/-- A statement at the values of a model. Its hypotheses, and the variables that they define, are
still open. -/
private structure Instance where
  /-- The proof of what is left of the statement. -/
  proof : Expr
  /-- The hypotheses by their names, as holes. -/
  hypotheses : Array (Name × MVarId) := #[]
  /-- The variables that hypotheses define, as holes, and a recurrence's first terms. -/
  defined : Array (Name × MVarId × Option Expr) := #[]
  /-- The values that were given, by their names. -/
  values : Array (Expr × Name) := #[]

/-- Applies a statement to the values in `steps`, and to one of the `fields`, to instances and to
holes for its hypotheses as they are needed. -/
private partial def specialize (fields : Array Expr) (done : Instance) (steps : List Syntax) :
    TermElabM Instance := do
  let original ← inferType done.proof
  let claim ← if steps.isEmpty then whnfCore original else whnf original
  let apply (x : Expr) (steps : List Syntax) (done := done) :=
    specialize fields { done with proof := done.proof.app x } steps
  let .forallE name domain _ _ := claim | match steps with
    | [] => return done
    | step :: rest =>
      let `(conjunct| part $i of $n) := step | throwErrorAt step "{claim} has no more variables"
      let proof ← project done.proof claim (i.getNat - 1) n.getNat
      specialize fields { done with proof } rest
  if (← isClass? domain).isSome then
    if let some found ← synthInstance? domain then return ← apply found steps
    unless ← isProp domain do
      let classical ← Term.elabTermAndSynthesize (← `(open Classical in inferInstance)) domain
      return ← apply classical steps
  if ← isProp domain then
    let hole ← mkFreshExprSyntheticOpaqueMVar domain
    return ← apply hole steps { done with hypotheses := done.hypotheses.push (name, hole.mvarId!) }
  if ← pure domain.isSort <&&> bindsNumbers claim then
    return ← apply (← chooseField fields claim) steps
  let step :: rest := steps | return done
  let label := step[0].getId
  if step.isOfKind ``definition then
    let first ← step[2].getArgs[1]?.mapM (elabValue ⟨·⟩ domain)
    let hole ← mkFreshExprSyntheticOpaqueMVar domain
    return ← apply hole rest { done with defined := done.defined.push (label, hole.mvarId!, first) }
  unless step.isOfKind ``assignment do throwErrorAt step "{name} needs a value here"
  let value ← elabValue ⟨step[2]⟩ domain
  apply value rest { done with values := done.values.push (value, label) }

/-- Gives the open variable `x` its value, if a hypothesis defines it in terms of what is known. -/
private def define? (model : Instance) (x : MVarId) (first : Option Expr) : EvalM Bool := do
  let parts ← model.hypotheses.toList.flatMapM fun (_, h) => do
    clauses (← instantiateMVars (← h.getType))
  let some value ← parts.findSomeM? fun clause => do
      let some first := first | explicitValue? (.mvar x) clause
      let some (value, proof) ←
        [recurrentValue?, greedyValue?].findSomeM? (· (.mvar x) first clause) | return none
      let at_ (value : Expr) := clause.replace fun e => if e == .mvar x then value else none
      -- If the given terms meet an inequality they are the sequence, and one that is easy to bound.
      unless clause.getForallBody.isEq do
        if (← attempt (prove (at_ first))).isSome then return first
      modify fun s => { s with verdicts := s.verdicts.insert (at_ value) (.ok ⟨true, proof⟩) }
      return value
    | return false
  x.assign value
  return true

/-- Gives the open variables their values, in any order that works, and returns these by name. -/
private def define (model : Instance) : EvalM (Array (Expr × Name)) := do
  let mut waiting := model.defined.toList
  while true do
    let (name, _) :: _ := waiting | break
    let left ← waiting.filterM fun (_, x, first) => not <$> define? model x first
    if left.length == waiting.length then
      throwError "no hypothesis gives {name} by an equation, or by a recurrence of its own"
    waiting := left
  model.defined.mapM fun (name, x, _) => return (← instantiateMVars (.mvar x), name)

/-- A proof of `False` from a statement at a model: its hypotheses hold and its conclusion fails. -/
private def refute (model : Instance) : EvalM Expr := do
  -- Messages show a number or an index as it is, and anything longer by its name.
  let names ← (model.values ++ (← define model)).filterM fun (value, _) => do
    let type ← whnfR (← inferType value)
    pure type.isForall <||> return !(type.isSort || (← isDiscrete type) || (← field? type).isSome)
  withReader ({ · with names }) do
    for (name, hole) in model.hypotheses do
      hole.assign <| ← try prove (← instantiateMVars (← hole.getType)) catch reason =>
        let which := if name.hasMacroScopes then m!"a hypothesis" else m!"the hypothesis {name}"
        throwError "{which} was not proved: {reason.toMessageData}"
    let proof ← instantiateMVars model.proof
    let result ← try verdict (← instantiateMVars (← inferType model.proof)) catch reason =>
      throwError "the conclusion was not decided: {reason.toMessageData}"
    if result.holds then throwError "this is no counterexample: the conclusion holds"
    return result.proof.app proof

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
elab "counterexample"
    steps:(ppLine colGt "| " (assignment <|> definition <|> witness <|> conjunct))* : tactic =>
  Tactic.closeMainGoalUsing `counterexample fun goal _ => do
    let some claim := (← instantiateMVars goal).cleanupAnnotations.not?
      | throwError "the goal is not a negation"
    let (given, steps) := (steps.toList.map (·.raw[1])).partition (·.isOfKind ``witness)
    let witnesses := given.map fun step =>
      (step[1].getId, fun type => withDefault (elabValue ⟨step[3]⟩ type).run')
    withLocalDecl `claim .default claim (kind := .implDetail) fun h => do
      mkLambdaFVars #[h] <| ← withFields (← realFields.names).toList fun fields => do
        let model ← specialize fields { proof := ← modelCase h } steps
        EvalM.run (withReader ({ · with witnesses }) (refute model))

/-- Proves a proposition about concrete numbers, vectors and chains by evaluating it. -/
elab "evaluate" : tactic =>
  Tactic.closeMainGoalUsing `evaluate fun goal _ => do EvalM.run (prove (← instantiateMVars goal))

end Hunt.Certificate
