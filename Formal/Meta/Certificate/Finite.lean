module

public import Formal.Chain.Event
public import Formal.Chain.Path
public import Hunt.Certificate.Evaluate
public meta import Hunt.Certificate.Evaluate

/-!
# Certificates over finite types

Quantifiers and maxima go through the list of all elements, and a tuple is looked up in one step.
-/

public section

namespace Formal.Meta.Certificate

variable {K : Type} [OrderedField K] {α : Type _}

@[certificate_rule] theorem forall_iff_every [Fintype α] (p : α → Prop) :
    (∀ a, p a) ↔ Hunt.Every p univ := by simp [← Hunt.forall_mem_iff]

@[certificate_rule] theorem abs_eq (x : K) : |x| = max x (-x) := by grind

/-- The largest value of `f` on a list; `0` if the list is empty. -/
@[expose] def largest (f : α → K) : List α → K
  | [] => 0
  | a :: l => l.foldr (fun b m => max (f b) m) (f a)

@[certificate_rule] theorem iSup_eq_largest [Fintype α] (f : α → K) : iSup f = largest f univ := by
  have fold (l : List α) (x y : K) : l.foldr (fun b m => max (f b) m) (max x y) =
      max y (l.foldr (fun b m => max (f b) m) x) := by induction l <;> grind
  have (l : List α) (x : K) : (l.map f).foldl max x = l.foldr (fun b m => max (f b) m) x := by
    induction l generalizing x <;> simp [*]
  unfold iSup
  cases (univ : List α) <;> simp [largest, List.max?, this]

/-- An event need not be decided where it has no weight. -/
@[certificate_rule]
theorem eventProb_eq [Fintype α] (μ : α → K) (E : α → Prop) {_ : DecidablePred E} :
    eventProb μ E = ∑ x, μ x * if E x then 1 else 0 := sum_congr fun _ => by grind

-- A step at a time, so that a path is left as soon as its weight is 0.
attribute [certificate_rule] pathExpect_zero pathExpect_succ

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The entry of `![a, b, …]` at an index. -/
@[certificate_extension vecCons] def tupleEntry : Extension := fun e => do
  let args := e.getAppArgs
  let some index := args[4]? | return none
  let some s ← replaceArgument? e 4 (← normal index) | return none
  let rest (v : Expr) := if v.isAppOfArity ``vecCons 4 then v.appArg! else v
  let position := (integerOf ((s.next.getArg! 4).getArg! 1)).toNat
  let_expr vecCons _ _ entry _ := position.repeat rest (mkAppN e.getAppFn args[:4]) | return none
  return some (.step { s with next := entry.beta args[5:] })

end

end Formal.Meta.Certificate
