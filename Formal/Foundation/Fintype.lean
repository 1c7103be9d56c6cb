module

public meta import Hunt.Attr

/-!
# Finite types

A finite type comes with a list of its elements, each once, so that sums over it can be evaluated.
No theorem depends on the order of that list (see `sum_bij`).

## Implementation notes

Decidable equality is part of the class. Classically it always exists, so nothing is lost.
-/

@[expose] public section

namespace Formal

/-- A type whose elements can be listed. -/
@[hunt_standard] class Fintype (α : Type _) where
  /-- Every element, once. -/
  elems : List α
  /-- No element is listed twice. -/
  nodup : elems.Nodup
  /-- Every element is listed. -/
  complete : ∀ a, a ∈ elems
  /-- Equality is decidable. -/
  [decEq : DecidableEq α]

attribute [implicit_reducible, scoped instance 100] Fintype.decEq

variable {α : Type _} {β : Type _} [Fintype α] [Fintype β]

/-- The list of all elements of a finite type. -/
def univ : List α := Fintype.elems

@[simp] theorem mem_univ (a : α) : a ∈ (univ : List α) := Fintype.complete a
theorem nodup_univ : (univ : List α).Nodup := Fintype.nodup

/-- The number of elements of a finite type. -/
def card (α : Type _) [Fintype α] : Nat := (univ : List α).length

@[simp] theorem length_univ : (univ : List α).length = card α := rfl

theorem card_pos [h : Nonempty α] : 0 < card α :=
  h.elim fun a => List.length_pos_of_mem (mem_univ a)

theorem two_le_card_of_ne {a b : α} (h : a ≠ b) : 2 ≤ card α := by
  have ha := mem_univ a
  have hb := mem_univ b
  unfold card
  match (univ : List α), ha, hb with
  | [_], _, _ => grind
  | _ :: _ :: _, _, _ => simp

scoped instance (priority := 100) {p : α → Prop} [DecidablePred p] : Decidable (∀ a, p a) :=
  decidable_of_iff (univ.all (p ·)) (by simp)

scoped instance (priority := 100) {p : α → Prop} [DecidablePred p] : Decidable (∃ a, p a) :=
  decidable_of_iff (univ.any (p ·)) (by simp)

scoped instance {γ : Type _} [DecidableEq γ] : DecidableEq (α → γ) := fun f g =>
  decidable_of_iff (∀ a, f a = g a) funext_iff.symm

theorem nodup_map_of_injective {γ : Type _} {δ : Type _} {l : List γ} {f : γ → δ} (hl : l.Nodup)
    (hf : ∀ a b, f a = f b → a = b) : (l.map f).Nodup :=
  hl.map f fun a b h e => h (hf a b e)

/-- A type in bijection with a finite type is finite. -/
@[implicit_reducible]
def Fintype.ofInverse {γ : Type _} [DecidableEq γ] (f : α → γ) (g : γ → α)
    (hgf : ∀ a, g (f a) = a) (hfg : ∀ c, f (g c) = c) : Fintype γ where
  elems := univ.map f
  nodup := nodup_map_of_injective nodup_univ (by grind)
  complete c := List.mem_map.2 ⟨g c, mem_univ _, hfg c⟩

instance (n : Nat) : Fintype (Fin n) where
  elems := List.finRange n
  nodup := by simp [List.Nodup, List.pairwise_iff_getElem, Fin.ext_iff]; omega
  complete := List.mem_finRange

instance : Fintype Bool := { elems := [false, true], nodup := by simp, complete := by simp }
instance : Fintype Unit := { elems := [()], nodup := by simp, complete := by simp }

instance : Fintype (α × β) where
  elems := univ.flatMap fun a => univ.map (a, ·)
  nodup := List.pairwise_flatMap.2 ⟨fun _ _ => nodup_map_of_injective nodup_univ (by simp),
    List.Pairwise.imp (by grind) nodup_univ⟩
  complete := by simp

theorem univ_fin (n : Nat) : (univ : List (Fin n)) = List.finRange n := rfl
theorem univ_prod : (univ : List (α × β)) = univ.flatMap fun a => univ.map (a, ·) := rfl
@[simp] theorem card_fin (n : Nat) : card (Fin n) = n := List.length_finRange
@[simp] theorem card_unit : card Unit = 1 := rfl

@[simp] theorem card_prod : card (α × β) = card α * card β := by
  rw [card, univ_prod]
  simp [List.map_const']

theorem univ_fin_add (m n : Nat) :
    (univ : List (Fin (m + n))) = univ.map (Fin.castAdd n) ++ univ.map (Fin.natAdd m) := by
  refine List.ext_getElem (by simp) fun i _ _ => ?_
  simp only [univ_fin, List.getElem_append]
  split <;> grind

/-! ### Tuples -/

/-- The tuple that starts with `a` and goes on as `v`. -/
def vecCons {γ : Type _} {n : Nat} (a : γ) (v : Fin n → γ) : Fin (n + 1) → γ
  | ⟨0, _⟩ => a
  | ⟨i + 1, h⟩ => v ⟨i, Nat.lt_of_succ_lt_succ h⟩

/-- The empty tuple. -/
def vecEmpty {γ : Type _} : Fin 0 → γ := Fin.elim0

/-- `![a, b, c]` is the function on `Fin 3` with these values. -/
scoped syntax "![" term,* "]" : term

macro_rules
  | `(![$terms,*]) => do
    let tuple : Lean.Term ← terms.getElems.foldrM (fun a v => `(vecCons $a $v)) (← `(vecEmpty))
    return tuple

/-- Prints the empty tuple as `![]`. -/
@[scoped app_unexpander vecEmpty] meta def unexpandVecEmpty : Lean.PrettyPrinter.Unexpander
  | `($_:ident) => `(![])
  | _ => throw ()

/-- Prints tuples as `![a, b]`. -/
@[scoped app_unexpander vecCons] meta def unexpandVecCons : Lean.PrettyPrinter.Unexpander
  | `($_ $a ![]) => `(![$a])
  | `($_ $a ![$terms,*]) => `(![$a, $terms,*])
  | _ => throw ()

section
variable {γ : Type _} {n : Nat} (a : γ)

@[simp] theorem vecCons_zero (v : Fin n → γ) : vecCons a v 0 = a := rfl
@[simp] theorem vecCons_succ (v : Fin n → γ) (i : Fin n) : vecCons a v i.succ = v i := rfl
@[simp] theorem vecCons_one (v : Fin (n + 1) → γ) : vecCons a v 1 = v 0 := rfl
@[simp] theorem vecCons_two (v : Fin (n + 2) → γ) : vecCons a v 2 = v 1 := rfl
@[simp] theorem vecCons_three (v : Fin (n + 3) → γ) : vecCons a v 3 = v 2 := rfl
@[simp] theorem vecCons_four (v : Fin (n + 4) → γ) : vecCons a v 4 = v 3 := rfl

@[simp] theorem vecCons_head_tail (v : Fin (n + 1) → γ) : vecCons (v 0) (fun i => v i.succ) = v :=
  funext fun i => by cases i using Fin.cases <;> simp

end

/-- The tuples of length `n`, listed in lexicographic order. -/
@[implicit_reducible]
def Fintype.tuples (β : Type _) [Fintype β] : (n : Nat) → Fintype (Fin n → β)
  | 0 => .ofInverse (fun _ : Unit => ![]) (fun _ => ()) (by simp) fun _ => funext nofun
  | n + 1 =>
    letI := tuples β n
    .ofInverse (fun p : β × (Fin n → β) => vecCons p.1 p.2) (fun v => (v 0, fun i => v i.succ))
      (by simp) (by simp)

/-- The position of an element in `univ`. -/
def Fintype.index (a : α) : Fin (card α) := ⟨univ.idxOf a, List.idxOf_lt_length_of_mem (mem_univ a)⟩

/-- The element at a position of `univ`. -/
def Fintype.get (i : Fin (card α)) : α := (univ : List α)[i.1]'i.2

@[simp] theorem Fintype.get_index (a : α) : get (index a) = a := by simp [get, index]

@[simp] theorem Fintype.index_get (i : Fin (card α)) : index (get i) = i :=
  Fin.ext (nodup_univ.idxOf_getElem i.1 i.2)

instance : Fintype (α → β) :=
  letI := Fintype.tuples β (card α)
  .ofInverse (fun v : Fin (card α) → β => fun a => v (Fintype.index a))
    (fun f i => f (Fintype.get i)) (by simp) (by simp)

end Formal
