module

public import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Expand

/-!
# Variables that a hypothesis defines

An irrational number, a function on the reals or an endless sequence cannot be written as a table.
Its value is read from the hypothesis that defines it: an equation, or a recurrence.
-/

public section

namespace Hunt.Certificate

variable {α : Type} {k : Nat} {first : Nat → α} {next : Nat → (Nat → α) → α}

/-- The sequence whose first `k` terms are those of `first`, and whose term `n + k` is `next n` of
the terms before it. -/
@[expose] def generated (k : Nat) (first : Nat → α) (next : Nat → (Nat → α) → α) (m : Nat) : α :=
  if m < k then first m
  else next (m - k) fun i => if i < m then generated k first next i else first i

theorem generated_add (looksBack : ∀ n u v, (∀ i < n + k, u i = v i) → next n u = next n v)
    (n : Nat) : generated k first next (n + k) = next n (generated k first next) := by
  rw [generated, if_neg (by omega), Nat.add_sub_cancel]
  exact looksBack _ _ _ fun i h => if_pos h

meta section

open Lean Meta

/-- The parts of a hypothesis, through conjunctions, structures and the user's own definitions. -/
partial def clauses (p : Expr) : MetaM (List Expr) := do
  let p ← whnfCore p.cleanupAnnotations
  let .const name levels := p.getAppFn | return [p]
  if name != ``Iff && isStructure (← getEnv) name then
    let constructor := mkAppN (.const (getStructureCtor (← getEnv) name).name levels) p.getAppArgs
    return ← forallTelescope (← inferType constructor) fun xs _ =>
      xs.toList.flatMapM fun x => do clauses (← inferType x)
  (← unfoldDefinition? p).elim (pure [p]) clauses

/-- The two ways to read a relation as one side and the other. -/
private def readings (relation : Expr) : List (Expr × Expr) :=
  if relation.getAppNumArgs < 2 then [] else
    [(relation.appFn!.appArg!, relation.appArg!), (relation.appArg!, relation.appFn!.appArg!)]

/-- The value that a clause `∀ i j, x i j = t` gives the open variable `x`. -/
def explicitValue? (x clause : Expr) : MetaM (Option Expr) :=
  forallTelescope clause fun bound relation => do
    unless relation.isEq || relation.isAppOf ``Iff do return none
    let indices ← bound.filterM (not <$> isProof ·)
    (readings relation).findSomeM? fun (side, value) => do
      let args := side.getAppArgs
      unless side.getAppFn == x && !x.occurs value do return none
      unless args.size == indices.size && indices.all args.contains do return none
      some <$> mkLambdaFVars args value

/-- The sequence that a clause `∀ n i, guards → u (n + k) i = t` generates for the open variable `u`
from the terms `first`, and a proof of the clause for that sequence. Where a guard fails, or where
the clause is an inequality that the term of `first` meets, that term is kept. -/
def recurrentValue? (u first clause : Expr) : EvalM (Option (Expr × Expr)) := do
  let generator ← withLocalDeclD `u (← inferType u) fun v => do
    let general := clause.replace fun e => if e == u then v else none
    if general.hasExprMVar then return none
    forallTelescope general fun bound relation => do
      let isBound := [``LE.le, ``GE.ge].any relation.isAppOf
      unless relation.isEq || isBound do return none
      let guards ← (← bound.filterM (isProof ·)).mapM (inferType ·)
      (readings relation).findSomeM? fun (side, value) => do
        let index :: others := side.getAppArgs.toList | return none
        let some (n, k) ← withTransparency .instances (isOffset? index).run | return none
        unless side.getAppFn == v && (n :: others).all bound.contains do return none
        unless others.length + 1 + guards.size == bound.size do return none
        let sampled := first.beta side.getAppArgs
        let either (test x y : Expr) := mkAppOptM ``ite
          #[none, test, Expr.app (mkConst ``Classical.propDecidable) test, x, y]
        let met := relation.replace fun e => if e == side then sampled else none
        let value ← if isBound then either met sampled value else pure value
        let value ← if guards.isEmpty then pure value
          else either (mkAndN guards.toList) value sampled
        let next ← mkLambdaFVars (#[n, v] ++ others.toArray) value
        return some (k, next, ← mkLambdaFVars #[v] general)
  let some (k, next, claim) := generator | return none
  let entry := (← whnf (← inferType u)).bindingBody!
  let equation := mkAppN (mkConst ``generated_add) #[entry, mkNatLit k, first, next]
  let some looksBack ← attempt do
      byTactic (← Core.betaReduce (← inferType equation).bindingDomain!)
        (← `(tactic| (intro n u v same; simp (disch := omega) only [same] <;> congr)))
    | return none
  let sequence := mkAppN (mkConst ``generated) #[entry, mkNatLit k, first, next]
  let follows ← withLocalDeclD `u (← inferType u) fun v => do
    let equations := (← inferType (equation.app looksBack)).replace fun e =>
      if e == sequence then v else none
    byTactic (← Core.betaReduce (← mkForallFVars #[v] (← mkArrow equations (claim.beta #[v]))))
      (← `(tactic| (intro u step; intros; rw [step] <;> grind only)))
  return some (sequence, mkApp2 follows sequence (equation.app looksBack))

end

end Hunt.Certificate
