module

public import Formal.Foundation.Sum

/-!
# Finite products

`∏` takes the same binders as `∑`. The main statement is `prod_sum`: a product of sums is a sum,
over all choices, of products. It is what makes independent samples independent.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {ι : Type _} {κ : Type _} {l : List ι} {f g : ι → K} {n : Nat}

/-- The product of `f` over a list; `1` if the list is empty. -/
def prod (l : List ι) (f : ι → K) : K := l.foldr (fun i total => f i * total) 1

@[inherit_doc prod]
scoped macro "∏ " binder:bigBinder ", " body:term:67 : term => expandBig ``prod binder body

/-- Prints products with `∏`. -/
@[scoped app_unexpander prod] meta def unexpandProd : Lean.PrettyPrinter.Unexpander
  | `($_ $l fun $x:ident => $body) => do `(∏ $(← unexpandBig x l), $body)
  | _ => throw ()

@[simp] theorem prod_nil (f : ι → K) : ∏ i ∈ [], f i = 1 := rfl
@[simp] theorem prod_cons (a : ι) (l) (f : ι → K) : ∏ i ∈ a :: l, f i = f a * ∏ i ∈ l, f i := rfl

theorem prod_append (l l' : List ι) (f : ι → K) :
    ∏ i ∈ l ++ l', f i = (∏ i ∈ l, f i) * ∏ i ∈ l', f i := by induction l <;> simp [mul_assoc, *]

theorem prod_map (l : List ι) (e : ι → κ) (f : κ → K) : ∏ j ∈ l.map e, f j = ∏ i ∈ l, f (e i) := by
  induction l <;> simp [*]

theorem prod_perm {l' : List ι} (h : l.Perm l') (f : ι → K) : ∏ i ∈ l, f i = ∏ i ∈ l', f i := by
  induction h <;> grind [prod_cons]

theorem prod_congr (h : ∀ i, f i = g i) : ∏ i ∈ l, f i = ∏ i ∈ l, g i := by simp only [h]

theorem prod_congr_of_mem (h : ∀ i ∈ l, f i = g i) : ∏ i ∈ l, f i = ∏ i ∈ l, g i := by
  induction l <;> simp_all

@[simp] theorem prod_const (l : List ι) (c : K) : ∏ _ ∈ l, c = c ^ l.length := by
  induction l <;> simp [pow_succ', *]

theorem prod_mul_distrib : ∏ i ∈ l, f i * g i = (∏ i ∈ l, f i) * ∏ i ∈ l, g i := by
  induction l <;> grind [prod_nil, prod_cons]

@[positivity] theorem prod_nonneg (h : ∀ i, 0 ≤ f i) : 0 ≤ ∏ i ∈ l, f i := by
  induction l <;> simp [mul_nonneg, *]

@[positivity] theorem prod_pos (h : ∀ i, 0 < f i) : 0 < ∏ i ∈ l, f i := by
  induction l <;> simp [mul_pos, *]

@[gcongr] theorem prod_le_prod (h0 : ∀ i, 0 ≤ f i) (h : ∀ i, f i ≤ g i) :
    ∏ i ∈ l, f i ≤ ∏ i ∈ l, g i := by
  induction l with
  | nil => simp
  | cons a l ih => exact mul_le_mul_of_le_of_le (h a) ih (h0 a) (prod_nonneg h0)

theorem prod_div_distrib : ∏ i ∈ l, f i / g i = (∏ i ∈ l, f i) / ∏ i ∈ l, g i := by
  induction l <;> simp [*]
  ring

theorem prod_eq_zero_iff : ∏ i ∈ l, f i = 0 ↔ ∃ i ∈ l, f i = 0 := by induction l <;> simp [*]

theorem prod_filter (l : List ι) (p : ι → Bool) (f : ι → K) :
    ∏ i ∈ l.filter p, f i = ∏ i ∈ l, if p i then f i else 1 := by
  induction l <;> grind [prod_nil, prod_cons]

@[simp] theorem prod_fin_zero (f : Fin 0 → K) : ∏ i, f i = 1 := rfl

theorem prod_fin_succ (f : Fin (n + 1) → K) : ∏ i, f i = f 0 * ∏ i : Fin n, f i.succ := by
  simp only [univ_fin, List.finRange_succ, prod_cons, prod_map]

theorem prod_fin_add {m n : Nat} (f : Fin (m + n) → K) :
    ∏ i, f i = (∏ i : Fin m, f (i.castAdd n)) * ∏ i : Fin n, f (i.natAdd m) := by
  rw [univ_fin_add, prod_append, prod_map, prod_map]

variable [Fintype ι] [Fintype κ]

theorem prod_eq_single (a : ι) (h : ∀ i, i ≠ a → f i = 1) : ∏ i, f i = f a := by
  rw [prod_perm (List.perm_cons_erase (mem_univ a)), prod_cons,
    prod_congr_of_mem fun i hi => h i (nodup_univ.mem_erase_iff.1 hi).1]
  simp

theorem prod_ite_mem (hl : l.Nodup) (f : ι → K) :
    ∏ i, (if i ∈ l then f i else 1) = ∏ i ∈ l, f i := by
  have : (univ.filter (· ∈ l)).Perm l :=
    (List.perm_ext_iff_of_nodup (nodup_univ.filter _) hl).2 (by simp)
  simp [← prod_perm this, prod_filter]

private theorem prod_eq_prod_get (f : ι → K) : ∏ i, f i = ∏ k, f (Fintype.get k) := by
  rw [← prod_map univ Fintype.get]
  congr 1
  exact List.ext_getElem (by simp) fun _ _ _ => by simp [univ_fin]; rfl

private theorem prod_sum_fin (f : Fin n → κ → K) :
    ∏ i, ∑ j, f i j = ∑ x : Fin n → κ, ∏ i, f i (x i) := by
  induction n with
  | zero => rw [sum_tuple_zero]; rfl
  | succ n ih =>
    simp only [prod_fin_succ, sum_tuple_succ, ih, sum_mul_sum, vecCons_zero, vecCons_succ]

/-- A product of sums, multiplied out. -/
theorem prod_sum (f : ι → κ → K) : ∏ i, ∑ j, f i j = ∑ x : ι → κ, ∏ i, f i (x i) := by
  rw [prod_eq_prod_get, prod_sum_fin,
    sum_bij (fun (x : ι → κ) k => x (Fintype.get k)) (fun v i => v (Fintype.index i))
      (by simp) (by simp)]
  exact sum_congr fun x => (prod_eq_prod_get fun i => f i (x i)).symm

end Formal
