module

public import Hunt.Certificate.Definition
public meta import Hunt.Certificate.Definition

/-!
# Sequences of greedy choices

A hypothesis `∀ n a, score n a ≤ score n (u n)` says that each `u n` is a best choice. It defines
`u` once ties are broken: a given term is kept if it is a best one, and the first best one is taken
otherwise. The score may use the choice before, as in policy iteration.
-/

public section

namespace Hunt.Certificate

variable {α K : Type} [LE K] [Std.IsLinearOrder K] {n : Nat}

open Classical in
/-- The first best one of `a :: l`, where `le b a` says that `b` is no better than `a`. -/
@[expose] noncomputable def firstBest (le : α → α → Prop) (a : α) : List α → α
  | [] => a
  | b :: l => firstBest le (if le b a then a else b) l

private theorem firstBest_spec {le : α → α → Prop} (total : ∀ a b, le a b ∨ le b a)
    (trans : ∀ a b c, le a b → le b c → le a c) (a : α) (l : List α) :
    ∀ b ∈ a :: l, le b (firstBest le a l) := by
  induction l generalizing a with
  | nil => simpa [firstBest] using total a a
  | cons c l ih =>
    simp only [List.forall_mem_cons, firstBest] at ih ⊢
    split
    next h => exact ⟨(ih a).1, trans _ _ _ h (ih a).1, (ih a).2⟩
    next h => exact ⟨trans _ _ _ ((total a c).resolve_right h) (ih c).1, ih c⟩

theorem le_of_eq_firstBest (score : Fin n → K) (given b : Fin n) {chosen : Fin n}
    (h : chosen = firstBest (fun b a => score b ≤ score a) given (List.finRange n)) :
    score b ≤ score chosen :=
  h ▸ firstBest_spec (le := fun b a => score b ≤ score a) (fun _ _ => Std.le_total)
    (fun _ _ _ => Std.le_trans) given _ b (by simp)

theorem ge_of_eq_firstBest (score : Fin n → K) (given b : Fin n) {chosen : Fin n}
    (h : chosen = firstBest (fun b a => score a ≤ score b) given (List.finRange n)) :
    score chosen ≤ score b :=
  h ▸ firstBest_spec (le := fun b a => score a ≤ score b) (fun _ _ => Std.le_total)
    (fun _ _ _ ab bc => Std.le_trans bc ab) given _ b (by simp)

meta section

open Lean Meta

/-- For a `relation` that compares the score of any `option` with that of an entry of `u`: the
entry, and the lemma that gives the relation if the entry is the first best from that of `first`. -/
private def readChoice? (u first option relation : Expr) : MetaM (Option (Expr × Expr)) := do
  let (small, large) ← match_expr relation with
    | LE.le _ _ x y => pure (x, y)
    | GE.ge _ _ x y => pure (y, x)
    | _ => return none
  let ways := [(small, large, ``le_of_eq_firstBest), (large, small, ``ge_of_eq_firstBest)]
  ways.findSomeM? fun (any, best, name) => observing? do
    guard (option.occurs any && !option.occurs best)
    let score ← mkLambdaFVars #[option] any
    let chosen ← mkFreshExprMVar (← inferType option)
    guard (← withReducible (isDefEq (score.beta #[chosen]) best))
    let chosen ← instantiateMVars chosen
    guard (chosen.getAppFn == u)
    let h ← mkAppOptM name
      #[none, none, none, none, score, first.beta chosen.getAppArgs, option, chosen]
    return (chosen, h)

/-- The sequence of choices that a clause `∀ n i a, guards → score a ≤ score (u (n + k) i)` makes
from the terms `first` for the open variable `u`, and a proof of the clause for that sequence. The
inequality may also ask for a least score. -/
def greedyValue? (u first clause : Expr) : EvalM (Option (Expr × Expr)) := do
  let found ← withLocalDeclD `u (← inferType u) fun v => do
    let general := clause.replace fun e => if e == u then v else none
    if general.hasExprMVar then return none
    forallTelescope general fun bound relation => bound.findSomeM? fun option => do
      let some (chosen, h) ← readChoice? v first option relation | return none
      -- A recurrence has the index `n + k`, even if `k` is 0.
      let args := chosen.getAppArgs.modify 0 fun n =>
        if n.isFVar then mkNatAdd n (mkNatLit 0) else n
      let others := bound.erase option
      let best := (← Core.betaReduce (← inferType h)).bindingDomain!.appArg!
      let equation ← mkForallFVars others (← mkEq (mkAppN v args) best)
      if option.occurs equation then return none
      withLocalDeclD `follows equation fun follows => do
        let proof ← mkLambdaFVars (#[v, follows] ++ bound) (h.app (mkAppN follows others))
        return some (equation.replaceFVar v u, proof)
  let some (equation, proof) := found | return none
  let some (sequence, follows) ← recurrentValue? u first equation | return none
  return some (sequence, mkApp2 proof sequence follows)

end

end Hunt.Certificate
