module

public meta import Hunt.Attr

/-!
# Rules for Lean's core library

The hunt unfolds what core defines by recursion or by cases. These rules serve for the rest:
inductive predicates, quantifiers over a list, and what is faster in another form.
-/

@[expose] public section

namespace Hunt

variable {α : Type _} {β : Type _}

/-- `p` holds for each item of a list. -/
def Every (p : α → Prop) : List α → Prop
  | [] => True
  | a :: l => p a ∧ Every p l

/-- `r` holds of each item of a list and each later one. -/
def EveryPair (r : α → α → Prop) : List α → Prop
  | [] => True
  | a :: l => Every (r a) l ∧ EveryPair r l

@[hunt_rule] theorem forall_mem_iff (l : List α) (p : α → Prop) :
    (∀ a ∈ l, p a) ↔ Every p l := by induction l <;> simp_all [Every]

@[hunt_rule] theorem exists_mem_iff (l : List α) (p : α → Prop) :
    (∃ a ∈ l, p a) ↔ ¬Every (¬p ·) l := by simp [← forall_mem_iff]

@[hunt_rule] theorem mem_iff (a : α) (l : List α) : List.Mem a l ↔ ¬Every (¬a = ·) l := by
  rw [← exists_mem_iff]
  exact ⟨fun h => ⟨a, h, rfl⟩, fun ⟨_, h, e⟩ => e ▸ h⟩

@[hunt_rule] theorem pairwise_iff (r : α → α → Prop) (l : List α) :
    l.Pairwise r ↔ EveryPair r l := by induction l <;> simp [EveryPair, forall_mem_iff, *]

@[hunt_rule] theorem nonempty_fin_iff (n : Nat) : Nonempty (Fin n) ↔ 0 < n :=
  Fin.pos_iff_nonempty.symm

@[hunt_rule] theorem nonempty_iff (α : Type _) : Nonempty α ↔ ∃ _ : α, True :=
  ⟨fun ⟨a⟩ => ⟨a, trivial⟩, fun ⟨a, _⟩ => ⟨a⟩⟩

@[hunt_rule] theorem nat_beq_eq (m n : Nat) : m.beq n = decide (m = n) :=
  Bool.eq_iff_iff.2 (by simp)

@[hunt_rule] theorem nat_ble_eq (m n : Nat) : m.ble n = decide (m ≤ n) :=
  Bool.eq_iff_iff.2 (by simp)

@[hunt_rule] theorem int_natAbs_eq (n : Int) : n.natAbs = (max n (-n)).toNat := by omega

@[hunt_rule] theorem int_tdiv_eq (m n : Int) : m.tdiv n = m.sign * (m.natAbs / n) := by
  rw [← Int.tdiv_eq_ediv_of_nonneg (Int.natCast_nonneg _)]
  rcases Int.lt_trichotomy m 0 with h | rfl | h
  · simp [Int.sign_eq_neg_one_of_neg h, Int.ofNat_natAbs_of_nonpos (Int.le_of_lt h)]
  · simp
  · simp [Int.sign_eq_one_of_pos h, Int.natAbs_of_nonneg (Int.le_of_lt h)]

attribute [hunt_rule] Nat.dvd_iff_mod_eq_zero Int.dvd_iff_emod_eq_zero Int.tmod_def
  Int.fdiv_eq_ediv Int.fmod_def

end Hunt
