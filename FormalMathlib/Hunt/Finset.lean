module

public import FormalMathlib.Hunt.Numbers
public import Mathlib.Data.Finset.Defs  -- trigger
public import Mathlib.Data.Finset.Max
public import Mathlib.Data.Fintype.BigOperators

/-!
# Hunting with finite sets, sums and products

A `Finset` is a quotient, and is never computed. The hunt asks what is in it, or sums over it. Those
observers have rules for a few basic sets, into which the others are rewritten.

Instances of `Decidable` are implicit arguments of the rules, so that a classical one matches too.
-/

@[expose] public section

namespace FormalMathlib.Hunting

open Finset

variable {α β : Type _} {M : Type _}

attribute [hunt_standard] Fintype

/-! ### Variables -/

/-- A subset of a finite type, by which elements it has. -/
@[hunt_model] def ofMembers [Fintype α] (member : α → Bool) (_valid : True) : Finset α :=
  {a | member a}

/-- A finite subset of any other type, by a list of its elements. -/
@[hunt_model] def ofItems (items : List α) (nodup : items.Nodup) : Finset α := ⟨items, nodup⟩

/-! ### Sets in terms of others -/

section
variable {_ : DecidableEq α} (s t : Finset α) (a : α)

@[hunt_rule] theorem inter_eq : s ∩ t = {x ∈ s | x ∈ t} := filter_mem_eq_inter.symm
@[hunt_rule] theorem sdiff_eq : s \ t = {x ∈ s | x ∉ t} := by grind
@[hunt_rule] theorem erase_eq : s.erase a = {x ∈ s | x ≠ a} := (filter_ne' s a).symm
@[hunt_rule] theorem compl_eq [Fintype α] : sᶜ = ({x | x ∉ s} : Finset α) := by ext; simp

@[hunt_rule] theorem toFinset_eq (l : List α) : l.toFinset = ofItems l.dedup l.nodup_dedup := rfl

@[hunt_rule] theorem offDiag_eq : s.offDiag = {p ∈ s ×ˢ s | p.1 ≠ p.2} := by ext; simp [and_assoc]

end

/-! ### Membership -/

/-- Observer: `a` is in `s`. -/
@[hunt_observer] def Has (s : Finset α) (a : α) : Prop := a ∈ s

/-- Messages show it as what it means. -/
@[app_unexpander Has] meta def showHas : Lean.PrettyPrinter.Unexpander
  | `($_ $s $a) => `($a ∈ $s)
  | _ => throw ()

section
variable (s t : Finset α) (a b : α)

@[hunt_rule] theorem mem_iff : a ∈ s ↔ Has s a := .rfl
@[hunt_rule] theorem eq_iff : s = t ↔ ∀ a, a ∈ s ↔ a ∈ t := Finset.ext_iff
@[hunt_rule] theorem le_iff : s ≤ t ↔ ∀ a, a ∈ s → a ∈ t := .rfl
@[hunt_rule] theorem disjoint_iff : Disjoint s t ↔ ∀ a, a ∈ s → a ∉ t := disjoint_left

@[hunt_rule] theorem has_univ {_ : Fintype α} : Has univ a := mem_univ a
@[hunt_rule] theorem not_has_empty : ¬Has ∅ a := notMem_empty a
@[hunt_rule] theorem has_range (n k : ℕ) : Has (range n) k ↔ k < n := mem_range
@[hunt_rule] theorem has_singleton : Has {b} a ↔ a = b := mem_singleton

@[hunt_rule] theorem has_insert {_ : DecidableEq α} : Has (insert b s) a ↔ a = b ∨ a ∈ s :=
  mem_insert

@[hunt_rule] theorem has_union {_ : DecidableEq α} : Has (s ∪ t) a ↔ a ∈ s ∨ a ∈ t := mem_union

@[hunt_rule] theorem has_filter (p : α → Prop) {_ : DecidablePred p} :
    Has (s.filter p) a ↔ a ∈ s ∧ p a := mem_filter

@[hunt_rule] theorem has_product (t : Finset β) (p : α × β) :
    Has (s ×ˢ t) p ↔ p.1 ∈ s ∧ p.2 ∈ t := mem_product

@[hunt_rule] theorem has_image {_ : DecidableEq β} (g : α → β) (y : β) :
    Has (s.image g) y ↔ ∃ a ∈ s, g a = y := mem_image

@[hunt_rule] theorem has_map (g : α ↪ β) (y : β) : Has (s.map g) y ↔ ∃ a ∈ s, g a = y := mem_map

@[hunt_rule] theorem has_ofMembers {_ : Fintype α} (member : α → Bool) (h : True) :
    Has (ofMembers member h) a ↔ member a := by simp [Has, ofMembers]

variable (l : List α) (h : l.Nodup) (p : α → Prop)

@[hunt_rule] theorem has_ofItems : Has (ofItems l h) a ↔ a ∈ l := .rfl
@[hunt_rule] theorem forall_ofItems : (∀ a ∈ ofItems l h, p a) ↔ ∀ a ∈ l, p a := .rfl
@[hunt_rule] theorem exists_ofItems : (∃ a ∈ ofItems l h, p a) ↔ ∃ a ∈ l, p a := .rfl

end

/-! ### The primitives -/

section
variable {K : Type} [CommSemiring K] [LinearOrder K]

/-- Primitive: the sum over a finite type. -/
def total [Scalar K] (ι : Type _) [Fintype ι] (f : ι → K) : K := ∑ i, f i

/-- Primitive: the product over a finite type. -/
def product [Scalar K] (ι : Type _) [Fintype ι] (f : ι → K) : K := ∏ i, f i

/-- Primitive: the sum over a list. -/
def listTotal [Scalar K] (l : List α) (f : α → K) : K := l.foldr (fun a rest => f a + rest) 0

/-- Primitive: the product over a list. -/
def listProduct [Scalar K] (l : List α) (f : α → K) : K := l.foldr (fun a rest => f a * rest) 1

variable [Scalar K] (f : α → K)

@[hunt_rule] theorem sum_univ {_ : Fintype α} : ∑ a, f a = total α f := rfl
@[hunt_rule] theorem prod_univ {_ : Fintype α} : ∏ a, f a = product α f := rfl

@[hunt_rule] theorem sum_ofItems (l : List α) (h : l.Nodup) :
    ∑ a ∈ ofItems l h, f a = listTotal l f := List.foldr_map

@[hunt_rule] theorem prod_ofItems (l : List α) (h : l.Nodup) :
    ∏ a ∈ ofItems l h, f a = listProduct l f := List.foldr_map

@[hunt_rule] theorem sum_range_eq (n : ℕ) (f : ℕ → K) :
    ∑ k ∈ range n, f k = listTotal (List.range n) f := List.foldr_map

@[hunt_rule] theorem prod_range_eq (n : ℕ) (f : ℕ → K) :
    ∏ k ∈ range n, f k = listProduct (List.range n) f := List.foldr_map

open Classical in
@[hunt_rule low] theorem sum_eq_total [Fintype α] (s : Finset α) :
    ∑ a ∈ s, f a = total α fun a => if a ∈ s then f a else 0 := by simp [total]

open Classical in
@[hunt_rule low] theorem prod_eq_product [Fintype α] (s : Finset α) :
    ∏ a ∈ s, f a = product α fun a => if a ∈ s then f a else 1 := by simp [product]

/-! A certificate lists the finite type. It takes a tuple one entry at a time. -/

theorem total_eq_list [Fintype α] (l : List α) (h : (univ : Finset α).1 = l) :
    total α f = listTotal l f := by
  rw [total, Finset.sum, h]
  exact List.foldr_map

theorem product_eq_list [Fintype α] (l : List α) (h : (univ : Finset α).1 = l) :
    product α f = listProduct l f := by
  rw [product, Finset.prod, h]
  exact List.foldr_map

@[certificate_rule] theorem total_tuple_zero {_ : Fintype (Fin 0 → α)} (f : (Fin 0 → α) → K) :
    total _ f = f Fin.elim0 := Fintype.sum_subsingleton f _

@[certificate_rule] theorem total_tuple_succ {n : ℕ} [Fintype α] {_ : Fintype (Fin (n + 1) → α)}
    (f : (Fin (n + 1) → α) → K) :
    total _ f = total α fun a => total (Fin n → α) fun v => f (prepend a v) := by
  simp only [total, ← Fintype.sum_prod_type', ← cons_eq_prepend]
  exact (Fintype.sum_equiv (Fin.consEquiv fun _ => α) _ _ fun _ => rfl).symm

end

/-! ### Sums and products over other sets -/

attribute [hunt_observer] Finset.sum Finset.prod

attribute [hunt_rule] sum_empty prod_empty sum_singleton prod_singleton sum_filter prod_filter
  sum_product prod_product sum_map prod_map Fintype.card_fin card_range

@[hunt_rule low] theorem card_eq (s : Finset α) : #s = ∑ _ ∈ s, 1 := card_eq_sum_ones s

open Classical in
@[hunt_rule] theorem card_subtype [Fintype α] (p : α → Prop) {_ : Fintype {a // p a}} :
    Fintype.card {a // p a} = #{a | p a} := Fintype.card_subtype p

section
variable {_ : DecidableEq α} [CommMonoid M] (s t : Finset α) (a : α) (f : α → M)

@[to_additive] theorem prod_insert_eq :
    ∏ x ∈ insert a s, f x = (if a ∈ s then 1 else f a) * ∏ x ∈ s, f x := by
  split <;> simp [*]

@[to_additive] theorem prod_union_eq :
    ∏ x ∈ s ∪ t, f x = (∏ x ∈ s, f x) * ∏ x ∈ t \ s, f x := by
  rw [← prod_union disjoint_sdiff, union_sdiff_self_eq_union]

@[to_additive] theorem prod_entries (f : α → β → M) : ∏ a ∈ s, f a = fun b => ∏ a ∈ s, f a b := by
  induction s using Finset.cons_induction <;> simp [*] <;> rfl

/-- For a monoid that is no type of numbers. -/
@[to_additive /-- For a monoid that is no type of numbers. -/]
theorem prod_range_fold (n : ℕ) (f : ℕ → M) :
    ∏ k ∈ range n, f k = (List.range n).foldr (fun k rest => f k * rest) 1 := List.foldr_map

/-- Each value counts once, at the least point that has it. -/
@[to_additive /-- Each value counts once, at the least point that has it. -/]
theorem prod_image_eq [LinearOrder β] (s : Finset β) (g : β → α) :
    ∏ y ∈ s.image g, f y = ∏ x ∈ s with ∀ z ∈ s, g z = g x → x ≤ z, f (g x) := by
  refine (prod_nbij g (by grind) (fun x hx y hy _ => by grind) (fun y hy => ?_) fun _ _ => rfl).symm
  have fibre : {x ∈ s | g x = y}.Nonempty := by simpa [Finset.Nonempty] using hy
  obtain ⟨x, hx, least⟩ := exists_min_image _ id fibre
  simp only [mem_filter, id] at hx least
  exact ⟨x, mem_filter.2 ⟨hx.1, fun z hz same => least z ⟨hz, same.trans hx.2⟩⟩, hx.2⟩

end

attribute [hunt_rule] sum_insert_eq prod_insert_eq sum_union_eq prod_union_eq sum_image_eq
  prod_image_eq sum_entries prod_entries

attribute [hunt_rule low] sum_range_fold prod_range_fold

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The elements of the type `ι`, as a list that the kernel computes, and the proof of that. -/
def listing (ι finite : Expr) : EvalM (Expr × Expr) := do
  let all ← mkAppM ``Finset.val #[← mkAppOptM ``univ #[ι, finite]]
  let_expr Quot.mk _ _ items := ← kernelWhnf all | throwUnknown ι "cannot be listed"
  let some items ← computed? items | throwUnknown ι "cannot be listed"
  let claim ← mkEq all (← mkAppM ``Multiset.ofList #[items])
  return (items, mkExpectedPropHint (← mkEqRefl all) claim)

/-- The step from a primitive over a finite type to a list, by the lemma `name`. -/
def byListing (name : Name) : Extension := fun e => do
  let [f, finite, ι] := e.getAppRevArgs.toList.take 3 | return none
  let (items, complete) ← listing ι finite
  Finding.ofProof <| ← mkAppOptM name <|
    (#[ι] ++ e.getAppArgs.pop.pop.pop ++ #[f, finite, items, complete]).map some

/-- A sum over a finite type. -/
@[certificate_extension total] def listTerms : Extension := byListing ``total_eq_list

/-- A product over a finite type. -/
@[certificate_extension product] def listFactors : Extension := byListing ``product_eq_list

end

end FormalMathlib.Hunting
