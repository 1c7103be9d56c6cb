module

public import Hunt.Core
public meta import Hunt.Claim
public meta import Hunt.Export.Term

/-!
# Exporting a statement

The result is the JSON that `harness/lean/tree.py` calls a `Tree`.
-/

public meta section

namespace Hunt.Export

open Lean Meta

/-- Definitions nest deeply once they are unfolded down to arithmetic. -/
private def recursionDepth : Nat := 2000

/-- Opens the notation and instances of the libraries that `claim` draws on, and of the namespaces
around the declaration `name`. -/
def withScopes {α : Type} (name : Name) (claim : Expr) (k : MetaM α) : MetaM α :=
  withoutModifyingEnv do
    let currNamespace := (privateToUserName name).getPrefix
    let enclosing :=
      currNamespace.components.foldl (fun ns part => (ns.head! ++ part) :: ns) [.anonymous]
    let libraries := claim.getUsedConstants.map (·.getRoot) |>.toList.eraseDups
    let libraries ← libraries.filterM fun root => return !(← getEnv).contains root
    (libraries ++ enclosing.reverse.tail).forM activateScoped
    let openDecls := (libraries.filter (· ∉ [`Lean, `Std])).map (OpenDecl.simple · [])
    withTheReader Core.Context
      (fun c => { c with currNamespace, openDecls := c.openDecls ++ openDecls }) k

/-- The tree of the proposition that `claim` gives, with the keys `about` added. If the export
fails, the tree is a single node with the reason. -/
def statement (primitives : Array Primitive) (name : Name) (claim : MetaM Expr)
    (about : List (String × Json) := []) : MetaM Json := do
  let tree (root : Nat) (state : State) := Json.mkObj <| about ++
    [("name", toJson (privateToUserName name)), ("root", toJson root), ("nodes", .arr state.nodes),
      ("origins", toJson state.origins)]
  let context : Context := { primitives := primitives.foldl (fun all p => all.insert p.name p) {} }
  let run := withTheReader Core.Context ({ · with maxRecDepth := recursionDepth }) do
    let claim ← claim
    if claim.hasSorry then throwError "its statement has an error or a `sorry` in it"
    withScopes name claim do
      let case ← withLocalDeclD `h claim fun h => do inferType (← modelCase h)
      (term case context).run {}
  let (root, state) ← withCurrHeartbeats <| tryCatchRuntimeEx run fun error => do
    (node "failure" #[] (← error.toMessageData.toString) context).run {}
  return tree root state

end Hunt.Export
