module

public import Hunt.Core

/-!
# Connectives and quantifiers in terms of others

The evaluator decides negations, implications, conjunctions and `Every`. These lemmas lead there.
-/

@[expose] public section

namespace Hunt.Certificate

variable {α : Type _} {p q : Prop}

/-- `f i`, for a table `f` whose type is inferred from `i` and from the result. -/
def valueAt {ι γ : Type} (i : ι) (f : ι → γ) : γ := f i

theorem exists_iff {α : Sort _} (p : α → Prop) : Exists p ↔ ¬∀ a, ¬p a := by simp
theorem not_of_eq (h : p = q) (hq : ¬q) : ¬p := h ▸ hq

theorem forall_of_tail (p : Nat → Prop) (n : Nat) (head : Every p (List.range n))
    (tail : ∀ k, p (k + n)) (i : Nat) : p i :=
  if h : i < n then (forall_mem_iff _ p).2 head i (List.mem_range.2 h)
  else Nat.sub_add_cancel (Nat.le_of_not_lt h) ▸ tail _

theorem fin_mk_eq {n i j : Nat} (hi : i < n) (hj : j < n) (h : i = j) :
    Fin.mk i hi = Fin.mk j hj := Fin.ext h

@[certificate_rule] theorem le_self [LE α] [Std.IsPreorder α] (a : α) : a ≤ a := Std.le_refl a

@[certificate_rule] theorem forall_fin_iff {n : Nat} (p : Fin n → Prop) :
    (∀ i, p i) ↔ Every p (List.finRange n) := by simp [← forall_mem_iff]

@[certificate_rule] theorem forall_prop_iff (f : Prop → Prop) : (∀ p, f p) ↔ f True ∧ f False :=
  ⟨fun h => ⟨h _, h _⟩, fun h p => by by_cases hp : p <;> simp [hp, h]⟩

@[certificate_rule low] theorem forall_tuple_zero_iff (p : (Fin 0 → α) → Prop) :
    (∀ v, p v) ↔ p Fin.elim0 :=
  ⟨fun h => h _, fun h v => (funext (·.elim0) : Fin.elim0 = v) ▸ h⟩

@[certificate_rule low] theorem forall_tuple_succ_iff {n : Nat} (p : (Fin (n + 1) → α) → Prop) :
    (∀ v, p v) ↔ ∀ a v, p fun i => Fin.cases a v i := by
  refine ⟨fun h _ _ => h _, fun h v => cast (congrArg p ?_) (h (v 0) fun i => v i.succ)⟩
  exact funext fun i => by cases i using Fin.cases <;> simp

/-- Neither part has one quantifier inside the other kind, so each may be a linear problem. -/
@[certificate_rule] theorem exists_unique_iff (p : α → Prop) :
    (∃ a, p a ∧ ∀ b, p b → b = a) ↔ (∀ a b, p a → p b → a = b) ∧ ∃ a, p a := by grind

@[certificate_rule] theorem exists_unique_iff' (p : α → Prop) :
    (∃ a, p a ∧ ∀ b, p b → a = b) ↔ (∀ a b, p a → p b → a = b) ∧ ∃ a, p a := by grind

/-! ### Bounded quantifiers -/

@[certificate_rule] theorem forall_lt_iff (n : Nat) (p : Nat → Prop) :
    (∀ k < n, p k) ↔ Every p (List.range n) := by simp [← forall_mem_iff]

@[certificate_rule] theorem forall_le_iff (n : Nat) (p : Nat → Prop) :
    (∀ k ≤ n, p k) ↔ ∀ k < n + 1, p k := by simp [Nat.lt_succ_iff]

@[certificate_rule] theorem forall_not_and_iff (g p : α → Prop) :
    (∀ a, ¬(g a ∧ p a)) ↔ ∀ a, g a → ¬p a := by simp

attribute [certificate_rule] Classical.or_iff_not_imp_left

end Hunt.Certificate
