module

public import Formal.Foundation.Tactic.Positivity

/-!
# The tactic `gcongr`

To compare two expressions of the same shape, compare the parts in which they differ. In a lemma
marked `@[gcongr]`, a hypothesis that compares two of the lemma's variables is such a part; any
other hypothesis is a side condition and goes to `positivity`.
-/

public meta section

namespace Formal.Tactic

open Lean Meta Elab Tactic

/-- For each argument of the lemma `name`, whether it compares two of the lemma's variables. -/
private def mainArguments (name : Name) : MetaM (Array Bool) := do
  forallTelescope (← getConstVal name).type fun args _ => args.mapM fun arg => do
    let body := (← inferType arg).getForallBody
    return (body.isAppOfArity ``LE.le 4 || body.isAppOfArity ``LT.lt 4) &&
      body.appArg!.getAppFn.isFVar && body.appFn!.appArg!.getAppFn.isFVar

/-- Applies `name` and returns the parts to compare and the side conditions that were not proved. -/
private def step? (goal : MVarId) (name : Name) : SearchM (Option (List MVarId × List MVarId)) := do
  let some args ← applyRule? goal name | return none
  let mut (parts, sides) := ([], [])
  for arg in args, main in ← mainArguments name do
    if ← arg.mvarId!.isAssigned then continue
    if main then parts := parts ++ [arg.mvarId!]
    else unless ← attempt (byPositivity arg.mvarId!) do sides := sides ++ [arg.mvarId!]
  return some (parts, sides)

/-- Descends at most `depth` levels, and returns the goals that are left. It takes the first lemma
whose side conditions hold, or else the first that applies. -/
private partial def descend (goal : MVarId) (depth : Nat) (names : List Name) :
    SearchM (List MVarId) := underBinders goal names fun goal used => do
  let type ← whnfR (← instantiateMVars (← goal.getType))
  goal.setType (← Core.betaReduce type)
  if ← byFact goal then return []
  let saved ← getMCtx
  let mut found := none
  if depth > 0 then
    for name in ← gcongrRules.candidates (← goal.getType) do
      if let some (parts, sides) ← step? goal name then
        if sides.isEmpty || found.isNone then found := some (parts, sides, ← getMCtx)
        if sides.isEmpty then break
      setMCtx saved
  let some (parts, sides, state) := found
    | return if ← attempt (byPositivity goal) then [] else [goal]
  setMCtx state
  let left := (← parts.flatMapM (descend · (depth - 1) (names.drop used))) ++ sides
  if left.isEmpty then return []
  let state ← getMCtx
  setMCtx saved
  if ← byArithmetic goal then return []
  setMCtx state
  return left

/-- Names for the variables that `gcongr` introduces. -/
syntax withNames := " with" (ppSpace colGt ident)+

end Formal.Tactic

namespace Formal

open Lean Meta Elab Tactic Formal.Tactic

/-- `gcongr` proves `f a ≤ f b` from `a ≤ b`, through sums, products, quotients and every function
with a `@[gcongr]` lemma. Parts that a hypothesis, a hint or `linarith` settles are closed; the rest
become goals. `gcongr 2 [h] with i hi` goes at most two levels down, uses the hint `h`, and names
the variables of a sum. -/
scoped elab "gcongr" depth:(ppSpace num)? stx:(hints)? names:(withNames)? : tactic => do
  let hints ← hintFacts stx
  let names := (names.map (·.raw[1].getArgs.toList.map (·.getId))).getD []
  liftMetaTactic fun goal => do
    let left ← (descend goal ((depth.map (·.getNat)).getD 100) names).from ((← localFacts) ++ hints)
    if left == [goal] then throwTacticEx `gcongr goal "the two sides have no common shape"
    return left

end Formal
