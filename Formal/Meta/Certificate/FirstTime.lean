module

public import Formal.Meta.Certificate.Supremum
public meta import Formal.Meta.Certificate.Supremum

/-!
# Certificates for the first time of an event

A first time is written as the infimum of the reals `k` at which the event holds. The times are
tried in turn.
-/

public section

namespace Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ] (set : ℝ → Prop) (p : Nat → Prop)
  (same : ∀ x, set x ↔ ∃ k : Nat, x = k ∧ p k)
include same

theorem sInf_eq_first (n : Nat) (holds : p n) (before : ∀ k < n, ¬p k) : sInf set = n := by
  have below (x : ℝ) (hx : set x) : (n : ℝ) ≤ x := by
    obtain ⟨k, rfl, hk⟩ := (same x).1 hx
    simpa using Nat.le_of_not_lt (before k · hk)
  have mem := (same n).2 ⟨n, rfl, holds⟩
  exact le_antisymm (sInf_le below mem) (le_sInf mem below)

theorem sInf_eq_zero_of_never (never : ∀ k, ¬p k) : sInf set = 0 := by
  rw [sInf, sSup_eq_zero_of_empty _ (by simp [same, never]), neg_zero]

meta section

open Lean Lean.Meta Hunt.Certificate

/-- How many times are tried. -/
private def timeLimit : Nat := 1024

/-- The conjuncts of `q`. -/
private partial def conjuncts (q : Expr) : List Expr :=
  q.and?.elim [q] fun (first, second) => conjuncts first ++ conjuncts second

/-- The event `p` of a set `fun x => ∃ k : Nat, x = k ∧ p k`, with its conjuncts in any order. -/
private def eventOf? (K set : Expr) : MetaM (Option Expr) := withLocalDeclD `x K fun x => do
  let_expr Exists times f := ← whnfCore (set.beta #[x]) | return none
  unless times.isConstOf ``Nat do return none
  withLocalDeclD `k times fun k => do
    let (equations, others) := (conjuncts (f.beta #[k])).partition x.occurs
    let [equation] := equations | return none
    let some (_, left, right) := equation.eq? | return none
    let time := if left == x then right else left
    unless time.isAppOf ``NatCast.natCast || time.isAppOf ``Nat.cast do return none
    if time.appArg! == k then mkLambdaFVars #[k] (mkAndN others) else return none

/-- The first time of an event, which is 0 if it never holds. -/
@[certificate_extension sInf] def findFirstTime : Extension := fun e => do
  let some p ← eventOf? (← inferType e) e.appArg! | return none
  let at_ (name : Name) := mkAppN (mkConst name) (e.getAppArgs.push p)
  let same ← byTactic (← Core.betaReduce (← inferType (at_ ``sInf_eq_first)).bindingDomain!)
    (← `(tactic| (intro x; refine exists_congr fun k => ?_; grind only)))
  for n in [:timeLimit] do
    if (← verdict (p.beta #[mkNatLit n])).holds then
      return ← Finding.ofProof (← discharge (mkApp2 (at_ ``sInf_eq_first) same (mkNatLit n)))
    if n == caseLimit then
      if let some h ← attempt (discharge ((at_ ``sInf_eq_zero_of_never).app same)) then
        return ← Finding.ofProof h
  throwUnknown e s!"is a first time, and the event does not hold at the first {timeLimit} times"

end

end Formal.Meta.Certificate
