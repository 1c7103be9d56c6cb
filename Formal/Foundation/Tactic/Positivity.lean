module

public import Formal.Foundation.Tactic.Linarith
public meta import Lean.Elab.Tactic.Omega

/-!
# The tactic `positivity`

A goal is proved by a fact, or else by a lemma marked `@[positivity]` whose hypotheses are proved in
the same way, or else by linear arithmetic. So `0 < x ^ 2 / (1 - γ) + 1` follows from `γ < 1`.
-/

public meta section

namespace Formal.Tactic

open Lean Meta Elab Tactic

/-- What a search has found out so far under one list of facts. -/
structure Memo where
  /-- The outcome of each goal that was tried. -/
  proofs : Std.HashMap Expr (Option Expr) := {}
  /-- The field last met, with the atoms and constraints of the facts in it. -/
  linear : Option (Expr × Array Expr × Array Constraint) := none

/-- A search for proofs from a list of facts. -/
abbrev SearchM := ReaderT (Array Fact) (StateRefT Memo MetaM)

/-- Runs a search from `facts`. -/
def SearchM.from {α : Type} (x : SearchM α) (facts : Array Fact) : MetaM α := (x.run facts).run' {}

/-- Runs `x`, and takes back what it assigned unless it succeeds. -/
def attempt (x : SearchM Bool) : SearchM Bool := do
  let saved ← getMCtx
  if ← x then return true
  setMCtx saved
  return false

/-- Introduces the binders of `goal`, named by `names` as far as they go, and continues with the new
hypotheses among the facts. -/
def underBinders {α : Type} (goal : MVarId) (names : List Name) (k : MVarId → Nat → SearchM α) :
    SearchM α := do
  let count := (← instantiateMVars (← goal.getType)).cleanupAnnotations.getForallArity
  if count == 0 then return ← goal.withContext (k goal 0)
  let (xs, goal) ← goal.introN count names
  goal.withContext do
    let proofs ← (xs.map Expr.fvar).filterM (isProof ·)
    (k goal count).from ((← read) ++ (← proofs.flatMapM (Fact.expand ·)))

/-- Applies `proof` to `goal` without unfolding definitions, and returns all its arguments. -/
def applyProof? (goal : MVarId) (proof type : Expr) : MetaM (Option (Array Expr)) := do
  let (args, infos, conclusion) ← forallMetaTelescope type
  unless ← withReducible (isDefEq conclusion (← goal.getType)) do return none
  for arg in args, info in infos do
    if info.isInstImplicit && !(← arg.mvarId!.isAssigned) then
      let .some inst ← trySynthInstance (← inferType arg) | return none
      arg.mvarId!.assign inst
  goal.assign (mkAppN proof args)
  return args

/-- Applies the lemma `name`, as `applyProof?` does. -/
def applyRule? (goal : MVarId) (name : Name) : MetaM (Option (Array Expr)) := do
  let rule ← mkConstWithFreshMVarLevels name
  applyProof? goal rule (← inferType rule)

/-- Proves the hypotheses among `args` by `prove`; that must determine the other arguments. -/
def proveArguments (args : Option (Array Expr)) (prove : MVarId → SearchM Bool) : SearchM Bool := do
  let some args := args | return false
  for arg in args do
    if !(← arg.mvarId!.isAssigned) && (← isProof arg) then
      unless ← prove arg.mvarId! do return false
  args.allM (·.mvarId!.isAssigned)

/-- Proves `goal` by `linarith` in a field, and by `omega` in `Nat`. -/
def byArithmetic (goal : MVarId) : SearchM Bool := do
  let type ← instantiateMVars (← goal.getType)
  if type.hasExprMVar then return false
  let some K ← Carrier.ofComparison? type
    | let type ← whnfR type
      unless (type.not?.getD type).getAppArgs[0]?.any (·.isConstOf ``Nat) do return false
      let saved ← Meta.saveState
      try
        let some goal ← goal.falseOrByContra | return true
        goal.withContext do
          let hypotheses := (← getLocalHyps) ++ (← read).map (·.proof)
          Omega.omega hypotheses.toList goal
        return true
      catch _ => saved.restore; return false
  unless (← get).linear.any (·.1 == K.type) do
    let (known, atoms) ← (Constraint.ofFacts K (← read)).run #[]
    modify ({ · with linear := some (K.type, atoms, known) })
  let some (_, atoms, known) := (← get).linear | return false
  let some proof ← (byRefutation? K type fun c => refute? K (known ++ c)).run' atoms | return false
  goal.assign proof
  return true

/-- Proves `goal` by an instance of a fact, whose own hypotheses are facts or arithmetic. -/
partial def byFact (goal : MVarId) (nested := false) : SearchM Bool := do
  let head := (← whnfR (← goal.getType)).getAppFn.constName?
  (← read).reverse.anyM fun fact => do
    if nested && fact.type.isForall then return false
    unless fact.type.isForall || fact.type.getAppFn.constName? == head do return false
    attempt do
      proveArguments (← applyProof? goal fact.proof fact.type) fun premise =>
        byFact premise true <||> byArithmetic premise

/-- Proves `goal` by facts, `@[positivity]` lemmas and linear arithmetic. -/
partial def byPositivity (goal : MVarId) : SearchM Bool := underBinders goal [] fun goal _ => do
  let type ← whnfR (← instantiateMVars (← goal.getType))
  if let some known := (← get).proofs[type]? then
    known.forM goal.assign
    return known.isSome
  if type.hasExprMVar then return ← byFact goal
  modify fun memo => { memo with proofs := memo.proofs.insert type none }
  let byRule (name : Name) := attempt do proveArguments (← applyRule? goal name) byPositivity
  unless ← byFact goal <||> (← positivityRules.candidates type).anyM byRule <||>
    byArithmetic goal do return false
  let proof ← instantiateMVars (.mvar goal)
  modify fun memo => { memo with proofs := memo.proofs.insert type proof }
  return true

end Formal.Tactic

namespace Formal

open Lean Meta Elab Tactic Formal.Tactic

/-- `positivity [h₁, h₂]` proves `0 ≤ e`, `0 < e` or `e ≠ 0` from the shape of `e`. The parts of `e`
may get their sign from a hypothesis or hint (under `∀` or in a structure too), or by `linarith`. -/
scoped elab "positivity" stx:(hints)? : tactic => do
  let hints ← hintFacts stx
  liftMetaFinishingTactic fun goal => do
    unless ← (attempt (byPositivity goal)).from ((← localFacts) ++ hints) do
      throwTacticEx `positivity goal "could not find the sign"

end Formal
