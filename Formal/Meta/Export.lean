module

public import Formal.Meta.ExportTerm
public meta import Formal.Meta.ExportTerm
public meta import Formal.Meta.ExportTree
public meta import Lean.Elab.Command
public meta import Lean.Meta.AbstractMVars

/-!
# Exporting a statement to the harness

`#export_statements "request.json" "out.json"` finds the propositions that the request names and
writes each as a tree, over the vocabulary of the request.
-/

public meta section

namespace Formal.Meta.Export

open Lean Meta

/-- The proposition that `name` stands for: a theorem's type, or the value of a `Prop`, with its
parameters as universal binders and its type variables in `Type`. -/
def proposition (name : Name) : MetaM Expr := do
  let info ← getConstInfo name
  let claim ← if ← isProp info.type then pure info.type else
    forallTelescope info.type fun xs sort => do
      unless sort.isProp do throwError "{name} is neither a theorem nor a proposition"
      let claim := mkAppN (.const name (info.levelParams.map .param)) xs
      mkForallFVars xs ((info.value?.map (·.beta xs)).getD claim)
  return claim.instantiateLevelParams info.levelParams (info.levelParams.map fun _ => 0)

/-- If what `h` proves assumes `IsIID X μ P` of `n` variables on any space, its case in which that
space is the set of samples, `μ` is `P.iid n`, and `X` the coordinates. Otherwise `h` itself. -/
def onSamples (h : Expr) : MetaM Expr := withNewMCtxDepth do
  let (holes, _) ← forallMetaTelescope (← whnf (← inferType h))
  let some hole ← holes.findM? fun hole => return (← inferType hole).isAppOf ``IsIID | return h
  let rule ← mkConstWithFreshMVarLevels ``isIID_eval
  let (arguments, _, claim) ← forallMetaTelescope (← inferType rule)
  unless ← withReducible (isDefEq claim (← inferType hole)) do return h
  hole.mvarId!.assign (mkAppN rule arguments)
  return (← abstractMVars (mkAppN h holes)).expr

/-- The declarations that `name` may mean: itself, or else those of this file that end with it. -/
def candidates (name : Name) : MetaM (List Name) := do
  let env ← getEnv
  let own := env.constants.map₂.toList.map (·.1)
  let exact := own.filter (privateToUserName · == name)
  let suffixed := own.filter fun full => name.isSuffixOf (privateToUserName full)
  return if !exact.isEmpty then exact else if !suffixed.isEmpty then suffixed
    else [name].filter env.contains

/-- The tree of one target, or the reason why there is none. -/
def statement (request : Request) (target : Name) : MetaM Json := do
  let names ← candidates target
  let [name] := names | return .mkObj [("candidates", toJson (names.map privateToUserName))]
  let run := withoutModifyingEnv do
    let namespaces := [`Formal, (privateToUserName name).getPrefix]
    namespaces.forM activateScoped
    withTheReader Core.Context ({ · with currNamespace := namespaces[1]!, maxRecDepth := 2000 }) do
      let claim ← withLocalDeclD `h (← proposition name) fun h => do inferType (← onSamples h)
      let (root, state) ← (term claim { request with }).run {}
      return .mkObj [("name", toJson (privateToUserName name)), ("root", toJson root),
        ("nodes", .arr state.nodes)]
  tryCatchRuntimeEx run fun error => return .mkObj [("error", ← error.toMessageData.toString)]

/-- `#export_statements "request.json" "out.json"` writes the trees of a `Request`. -/
elab "#export_statements " input:str output:str : command => Elab.Command.liftTermElabM do
  let request : Request ← IO.ofExcept (Json.parse (← IO.FS.readFile input.getString) >>= fromJson?)
  let trees ← request.targets.mapM fun target => withCurrHeartbeats (statement request target)
  IO.FS.writeFile output.getString (Json.arr trees).compress

end Formal.Meta.Export
