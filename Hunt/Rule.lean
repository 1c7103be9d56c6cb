module

public meta import Hunt.Attr
public meta import Lean.Meta.SynthInstance

/-!
# Applying a rule

The export and the certificate both rewrite a term by the rules that match it, in the same order.
-/

public meta section

namespace Hunt

open Lean Meta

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
    unless ← isDefEq pattern target do return none
    fillInstances holes infos
    let open_ ← holes.filterM fun hole => return (← instantiateMVars hole).isMVar
    unless ← open_.allM (isProof ·) do return none
    let proof ← instantiateMVars (← mkLambdaFVars open_ (adapted.beta holes))
    let premises ← open_.mapM fun hole => do instantiateMVars (← inferType hole)
    let value ← instantiateMVars value
    if proof.hasMVar || (premises.push value).any (·.hasMVar) then return none
    return some { proof, premises, value, extra := args[arity:] }

end Hunt
