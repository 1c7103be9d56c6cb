module

public meta import Hunt.Attr
public meta import Lean.Meta.FunInfo
public meta import Lean.Meta.GetUnfoldableConst
public meta import Lean.Meta.SynthInstance
public meta import Lean.Meta.Transform

/-!
# Applying a rule

The export and the certificate both rewrite a term by the rules that match it, in the same order.

Some values cannot be computed, such as a quotient or a measure, though questions about them can be
answered. A function that asks such a question is an *observer*. Its rules answer it for a few basic
values, and the rules of other values rewrite them into those.
-/

public meta section

namespace Hunt

open Lean Meta

/-- `@[hunt_observer]` marks a function that the export knows by its rules alone. Where none of them
matches, its first explicit argument is rewritten. -/
initialize observers : Tag ← registerTag `hunt_observer "a question about a value that has rules"

/-- A rule, applied to a term or to that term without its last arguments. -/
structure Match where
  /-- A function from proofs of the premises to the rule's conclusion. -/
  proof : Expr
  /-- The hypotheses of the rule. -/
  premises : Array Expr
  /-- The value that the rule gives. -/
  value : Expr
  /-- The last arguments of the term, to which `value` has yet to be applied. -/
  extra : Array Expr

/-- The rules that may speak of `e`, in the order in which to try them. -/
def rulesFor (e : Expr) : CoreM (Array Rule) := do
  unless e.isForall || e.getAppFn.isConst do return #[]
  return (rules.getState (← getEnv)).getD e.getAppFn.constName #[]

/-- Fills those of the `holes` that are instances, where they can be found already. -/
private def fillInstances (holes : Array Expr) (infos : Array BinderInfo) : MetaM Unit := do
  for hole in holes, info in infos do
    if info.isInstImplicit && !(← hole.mvarId!.isAssigned) then
      if let .some found ← trySynthInstance (← inferType hole) then discard (isDefEq hole found)

/-- Whether a constant is declared in the user's own project. -/
def isOwnConstant (name : Name) : CoreM Bool := do
  let env ← getEnv
  return (env.getModuleIdxFor? name).all fun i =>
    env.header.modules[i]!.module.getRoot == env.mainModule.getRoot

/-- Runs `k` so that it sees through the user's definitions. -/
private def withOwnDefinitions {α : Type} : MetaM α → MetaM α :=
  withCanUnfoldPred fun config info => canUnfoldDefault config info <||> isOwnConstant info.name

/-- Whether a rule's left side matches a term. A part may have its type under another name, as
Mathlib's `Matrix` is a type of functions. -/
private def Rule.fits (rule : Rule) (pattern e : Expr) : MetaM Bool :=
  withOptions (·.set `backward.isDefEq.respectTransparency.types false) do
    if rule.exported then withOwnDefinitions (isDefEq pattern e) else isDefEq pattern e

/-- The rule at `e`, if its left side matches and only hypotheses remain open. -/
def Rule.match? (rule : Rule) (e : Expr) : MetaM (Option Match) :=
  withNewMCtxDepth <| withTransparency .instances do
    let lemma ← mkConstWithFreshMVarLevels rule.name
    let adapted ← rule.adapter.elim (pure lemma) fun adapter => do
      forallTelescope (← inferType lemma) fun xs _ => do
        mkLambdaFVars xs (← mkAppM adapter #[mkAppN lemma xs])
    let (holes, infos, conclusion) ← forallMetaTelescope (← inferType adapted)
    let (pattern, value) := sides conclusion
    let (args, arity) := (e.getAppArgs, pattern.getAppNumArgs)
    unless args.size ≥ arity do return none
    let target := mkAppN e.getAppFn args[:arity]
    unless ← isDefEq (← inferType pattern) (← inferType target) do return none
    fillInstances holes infos
    unless ← rule.fits pattern target do return none
    fillInstances holes infos
    let open_ ← holes.filterM fun hole => return (← instantiateMVars hole).isMVar
    unless ← open_.allM (isProof ·) do return none
    let proof ← instantiateMVars (← mkLambdaFVars open_ (adapted.beta holes))
    let premises ← open_.mapM fun hole => do instantiateMVars (← inferType hole)
    let value ← instantiateMVars value
    if proof.hasMVar || (premises.push value).any (·.hasMVar) then return none
    return some { proof, premises, value, extra := args[arity:] }

/-- The position of the argument that `e` asks about, if `e` starts with an observer. -/
def observed? (e : Expr) : MetaM (Option Nat) := do
  unless e.getAppFn.isConst && (← observers.names).contains e.getAppFn.constName do return none
  return (← getFunInfoNArgs e.getAppFn e.getAppNumArgs).paramInfo.findIdx? (·.isExplicit)

/-- A value without the names, the `let`s and the user's definitions at its head. -/
private def plainValue (x : Expr) : MetaM Expr := withOwnDefinitions (whnfR x)

/-- The match for a value, as one for the function `f` of that value. -/
private def Match.under (found : Match) (f : Expr) : MetaM Match := do
  let proof ← forallBoundedTelescope (← inferType found.proof) found.premises.size fun hs _ => do
    mkLambdaFVars hs (← mkCongrArg f (← found.extra.foldlM mkCongrFun (found.proof.beta hs)))
  return { found with proof, value := f.beta #[found.value.beta found.extra], extra := #[] }

/-- The match that takes the function `f` into the branches of `x`, if that is a conditional. -/
private def intoBranches? (f x : Expr) : MetaM (Option Match) := do
  unless x.isAppOfArity ``ite 5 || x.isAppOfArity ``dite 5 do return none
  let name := if x.isAppOf ``ite then ``apply_ite else ``apply_dite
  let proof ← mkAppOptM name (#[none, none, some f] ++ (x.getAppArgs.extract 1).map some)
  let value ← Core.betaReduce (← inferType proof).appArg!
  return some { proof, premises := #[], value, extra := #[] }

/-- The ways to rewrite `e` by the rules that `use` picks, in order, each with the rule's name. -/
partial def rewrites (e : Expr) (use : Rule → Bool := fun _ => true) :
    MetaM (List (Name × MetaM (Option Match))) := do
  let own := ((← rulesFor e).filter use).toList.map fun rule => (rule.name, rule.match? e)
  let some i ← observed? e | return own
  let (x, plain) := (e.getArg! i, ← plainValue (e.getArg! i))
  let f := Expr.lam `x (← inferType x) (mkAppN e.getAppFn (e.getAppArgs.set! i (.bvar 0))) .default
  let inner ← [x, plain].eraseDups.flatMapM (rewrites · (·.exported))
  return own ++ inner.map (fun (name, way) => (name, do (← way).mapM (withDefault <| ·.under f))) ++
    [(``apply_ite, withDefault (intoBranches? f plain))]

end Hunt
