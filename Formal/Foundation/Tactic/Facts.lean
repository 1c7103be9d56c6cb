module

public meta import Lean.Elab.Tactic.ElabTerm

/-!
# What the tactics know

The arithmetic tactics see every hypothesis, and also the fields of hypotheses that are structures,
even under `∀`. So `h : IsStochastic P` gives them `0 ≤ P s t`, and standing assumptions can be
bundled at no cost.
-/

public meta section

namespace Formal.Tactic

open Lean Meta Elab Tactic

/-- A proof and its statement. -/
structure Fact where
  /-- The proof. -/
  proof : Expr
  /-- The statement. -/
  type : Expr

/-- The fact that `proof` proves, followed by its fields, recursively. -/
partial def Fact.expand (proof : Expr) : MetaM (Array Fact) := do
  let type ← whnfR (← instantiateMVars (← inferType proof)).cleanupAnnotations
  forallTelescope type fun xs body => do
    let mut facts := #[⟨proof, type⟩]
    let .const name _ := (← whnfR body).getAppFn | return facts
    unless isStructure (← getEnv) name && name != ``Iff do return facts
    for field in getStructureFields (← getEnv) name do
      facts := facts ++ (← expand (← mkLambdaFVars xs (← mkProjection (proof.beta xs) field)))
    return facts

/-- The facts of the local context. A local definition gives its equation. -/
def localFacts : MetaM (Array Fact) := do
  let mut facts := #[]
  for decl in ← getLCtx do
    if decl.isImplementationDetail then continue
    if ← isProp decl.type then
      facts := facts ++ (← Fact.expand decl.toExpr)
    else if let some value := decl.value? then
      facts := facts.push ⟨← mkEqRefl decl.toExpr, ← mkEq decl.toExpr (← instantiateMVars value)⟩
  return facts

/-- Further facts for a tactic, in square brackets. -/
syntax hints := " [" term,* "]"

/-- The facts that `hints` names. -/
def hintFacts (stx : Option (TSyntax ``hints)) : TacticM (Array Fact) := withMainContext do
  let some stx := stx | return #[]
  stx.raw[1].getSepArgs.flatMapM fun term => do
    let proof ← Term.withoutErrToSorry (elabTerm term none)
    if proof.hasExprMVar then throwErrorAt term "this hint has arguments left to infer: {proof}"
    Fact.expand proof

end Formal.Tactic
