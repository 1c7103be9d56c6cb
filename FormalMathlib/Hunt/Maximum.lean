module

public import FormalMathlib.Hunt.Finset
public import Mathlib.Algebra.Order.BigOperators.Group.Finset
public import Mathlib.Data.Finset.Lattice.Fold  -- trigger

/-!
# Hunting with maxima over finite sets

`Finset.sup'`, and with it `inf'`, `max'` and `min'`, becomes a maximum that starts from a number
below all the values. That needs no proof that the set has an element, so the set can be rewritten.
-/

@[expose] public section

namespace FormalMathlib.Hunting

open Finset

variable {α β : Type _}

/-- Observer: the largest of `start` and the values of `f` on `s`. -/
@[hunt_observer]
def maxOver {K : Type} [LinearOrder K] (s : Finset α) (f : α → K) (start : K) : K :=
  s.fold max start f

section
variable {K : Type} [LinearOrder K] (s t : Finset α) (f : α → K) (start : K) (a : α)

theorem maxOver_le (c : K) : maxOver s f start ≤ c ↔ start ≤ c ∧ ∀ a ∈ s, f a ≤ c := fold_max_le c

/-- Two maxima are equal if they have the same upper bounds. -/
local macro "same_bounds" : tactic => `(tactic|
  (refine eq_of_forall_ge_iff fun c => ?_; simp [maxOver_le] <;> grind))

@[hunt_rule] theorem maxOver_empty : maxOver ∅ f start = start := rfl
@[hunt_rule] theorem maxOver_singleton : maxOver {a} f start = max (f a) start := rfl

@[hunt_rule] theorem maxOver_insert {_ : DecidableEq α} :
    maxOver (insert a s) f start = max (f a) (maxOver s f start) := by same_bounds

@[hunt_rule] theorem maxOver_union {_ : DecidableEq α} :
    maxOver (s ∪ t) f start = maxOver s f (maxOver t f start) := by same_bounds

@[hunt_rule] theorem maxOver_filter (p : α → Prop) {_ : DecidablePred p} :
    maxOver (s.filter p) f start = maxOver s (fun a => if p a then f a else start) start := by
  same_bounds

@[hunt_rule] theorem maxOver_image {_ : DecidableEq α} (s : Finset β) (g : β → α) :
    maxOver (s.image g) f start = maxOver s (fun b => f (g b)) start := by same_bounds

@[hunt_rule] theorem maxOver_map (s : Finset β) (g : β ↪ α) :
    maxOver (s.map g) f start = maxOver s (fun b => f (g b)) start := by same_bounds

@[hunt_rule] theorem maxOver_range (n : ℕ) (f : ℕ → K) :
    maxOver (range n) f start = maxOver univ (fun i : Fin n => f i) start :=
  eq_of_forall_ge_iff fun c => by simp [maxOver_le, Fin.forall_iff]

@[hunt_rule] theorem maxOver_ofItems (l : List α) (h : l.Nodup) :
    maxOver (ofItems l h) f start = l.foldr (fun a rest => max (f a) rest) start := List.foldr_map

@[hunt_rule] theorem sup_eq [OrderBot K] : s.sup f = maxOver s f ⊥ := rfl

end

section
variable {K : Type} [CommSemiring K] [LinearOrder K]

/-- Primitive: the largest value over a finite type, and `0` if the type is empty. -/
def largest [Scalar K] (ι : Type _) [Fintype ι] (f : ι → K) : K :=
  if h : (univ : Finset ι).Nonempty then univ.sup' h f else 0

/-- The same over a list. -/
def listLargest (f : α → K) : List α → K
  | [] => 0
  | a :: l => l.foldr (fun b rest => max (f b) rest) (f a)

variable [Scalar K] (f : α → K)

theorem largest_le [Fintype α] [Nonempty α] (c : K) : largest α f ≤ c ↔ ∀ a, f a ≤ c := by
  simp [largest]

theorem largest_of_isEmpty [Fintype α] [IsEmpty α] : largest α f = 0 := by simp [largest]

@[hunt_rule high] theorem sup'_univ {_ : Fintype α} (h : univ.Nonempty) :
    univ.sup' h f = largest α f := by rw [largest, dif_pos h]

open Classical in
@[hunt_rule low] theorem maxOver_eq_largest [Fintype α] (s : Finset α) (start : K) :
    maxOver s f start = if Nonempty α
      then max start (largest α fun a => if a ∈ s then f a else start) else start := by
  refine eq_of_forall_ge_iff fun c => ?_
  rcases isEmpty_or_nonempty α with h | h
  · simp [maxOver_le, not_nonempty_iff.2 h]
  · simp only [maxOver_le, if_pos h, max_le_iff, largest_le]
    grind

theorem largest_eq_list [Fintype α] (l : List α) (h : (univ : Finset α).1 = l) :
    largest α f = listLargest f l := by
  have mem (a : α) : a ∈ l := Multiset.mem_coe.1 (h ▸ mem_univ_val a)
  match l, mem with
  | [], mem =>
    have : IsEmpty α := ⟨fun a => by simpa using mem a⟩
    exact largest_of_isEmpty f
  | a :: l, mem =>
    have : Nonempty α := ⟨a⟩
    have bound (c : K) (l : List α) : listLargest f (a :: l) ≤ c ↔ ∀ b ∈ a :: l, f b ≤ c := by
      induction l <;> grind [listLargest]
    exact eq_of_forall_ge_iff fun c => by rw [largest_le, bound]; grind

/-- A maximum over a finite type. -/
@[certificate_extension largest] meta def listValues : Hunt.Certificate.Extension :=
  byListing ``largest_eq_list

end

section
variable {K : Type} [CommRing K] [LinearOrder K] [IsStrictOrderedRing K] (s : Finset α)
  (h : s.Nonempty) (f : α → K)

@[hunt_rule] theorem sup'_eq : s.sup' h f = maxOver s f (-∑ a ∈ s, |f a|) := by
  refine eq_of_forall_ge_iff fun c => ?_
  obtain ⟨a, ha⟩ := id h
  have below := neg_le_of_abs_le (single_le_sum (fun a _ => abs_nonneg (f a)) ha)
  rw [maxOver_le, sup'_le_iff]
  exact ⟨fun all => ⟨below.trans (all a ha), all⟩, And.right⟩

@[hunt_rule] theorem inf'_eq : s.inf' h f = -s.sup' h fun a => -f a :=
  eq_of_forall_le_iff fun c => by simp [le_neg (a := c)]

@[hunt_rule] theorem nat_sup'_eq (f : α → ℕ) : s.sup' h f = s.sup f := sup'_eq_sup h f

@[hunt_rule] theorem nat_inf'_eq (f : α → ℕ) : s.inf' h f = (s.inf' h fun a => (f a : ℤ)).toNat :=
  eq_of_forall_le_iff fun c => by rw [Int.le_toNat (by simp)]; simp

end

end FormalMathlib.Hunting
