module

public meta import Hunt.Attr
public meta import Lean.Meta.AbstractMVars
public meta import Lean.Util.CollectLevelParams
public meta import Lean.Util.ReplaceLevel

/-!
# The proposition that is hunted

It is the statement of a declaration, or a goal together with its context. Its type variables range
over `Type`, which refutes a statement about every universe too.
-/

public meta section

namespace Hunt

open Lean Meta

/-- The declarations that `name` may mean: itself, or else those of this file that end with it. -/
def candidates (name : Name) : MetaM (List Name) := do
  let env ← getEnv
  let own := env.constants.map₂.toList.map (·.1)
  let exact := own.filter (privateToUserName · == name)
  let suffixed := own.filter fun full => name.isSuffixOf (privateToUserName full)
  return if !exact.isEmpty then exact else if !suffixed.isEmpty then suffixed
    else [name].filter env.contains

/-- `p` with each universe variable set to 0. -/
def inLowestUniverse (p : Expr) : Expr :=
  let levels := (collectLevelParams {} p).params.toList
  (p.instantiateLevelParams levels (levels.map fun _ => 0)).replaceLevel fun level =>
    if level.isMVar then some 0 else none

/-- The proposition that `name` stands for: a theorem's type, or the value of a `Prop` for all
values of its parameters. -/
def proposition (name : Name) : MetaM Expr := do
  let info ← getConstInfo name
  if ← isProp info.type then return inLowestUniverse info.type
  forallTelescope info.type fun xs sort => do
    unless sort.isProp do throwError "{name} is neither a theorem nor a proposition"
    let claim := mkAppN (.const name (info.levelParams.map .param)) xs
    return inLowestUniverse (← mkForallFVars xs ((info.value?.map (·.beta xs)).getD claim))

/-- The proposition that `goal` follows from the local context. -/
def inContext (goal : Expr) : MetaM Expr := do
  let locals := (← getLCtx).foldl (init := #[]) fun locals decl =>
    if decl.isImplementationDetail then locals else locals.push decl.toExpr
  let claim ← instantiateMVars (← mkForallFVars locals (← instantiateMVars goal))
  if claim.hasExprMVar then throwError "the goal still has holes in it"
  if claim.hasFVar then throwError "the goal speaks of the declaration that is being defined"
  return inLowestUniverse claim

/-- The case of what `h` proves in which a `@[hunt_model]` theorem meets one of its hypotheses, such
as independent variables that are the coordinates of a sample. It is `h` itself if there is none. -/
def modelCase (h : Expr) : MetaM Expr := do
  let theorems ← (← models.names).filterM fun name => do isProp (← getConstInfo name).type
  theorems.foldlM (init := h) fun h name => withNewMCtxDepth do
    let head := (← getConstInfo name).type.getForallBody.getAppFn.constName
    let (holes, _) ← forallMetaTelescope (← whnf (← inferType h))
    let some hole ← holes.findM? fun hole => return (← inferType hole).isAppOf head | return h
    let model ← mkConstWithFreshMVarLevels name
    let (arguments, _, conclusion) ← forallMetaTelescope (← inferType model)
    unless ← withReducible (isDefEq conclusion (← inferType hole)) do return h
    hole.mvarId!.assign (mkAppN model arguments)
    return (← abstractMVars (mkAppN h holes)).expr

end Hunt
