module

public import Formal.Foundation.Abs
public import Formal.Foundation.Fintype

/-!
# Finite sums

`∑ i ∈ l, f i` sums over a list. `∑ s, f s` is the sum over `univ`, all of a finite type, and
`∑ i < n, f i` the sum over `List.range n`. So one set of lemmas serves all three.

As in Mathlib, `∑ i, a * b + c` means `(∑ i, a * b) + c`.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {ι : Type _} {κ : Type _} {l : List ι} {f g : ι → K} {n : Nat}

/-- The sum of `f` over a list; `0` if the list is empty. -/
def sum (l : List ι) (f : ι → K) : K := l.foldr (fun i total => f i + total) 0

open Lean in
/-- The variable of a big operator and its range: `i`, `i : T`, `i ∈ l` or `i < n`. -/
syntax bigBinder := binderIdent (" : " term)? (" ∈ " term)? (" < " term)?

open Lean in
/-- Expands a big operator `op` over `binder` with the summand `body`. -/
meta def expandBig (op : Name) (binder : TSyntax ``bigBinder) (body : Term) : MacroM Term := do
  let op := mkCIdent op
  let x : Term ← if binder.raw[0][0].isIdent then pure ⟨binder.raw[0][0]⟩ else `(_)
  match binder with
  | `(bigBinder| $_:binderIdent : $type) => `($op (univ : List $type) fun $x => $body)
  | `(bigBinder| $_:binderIdent ∈ $l) => `($op $l fun $x => $body)
  | `(bigBinder| $_:binderIdent < $n) => `($op (List.range $n) fun $x => $body)
  | `(bigBinder| $_:binderIdent) => `($op univ fun $x => $body)
  | _ => Macro.throwErrorAt binder "expected one range"

open Lean in
/-- The binder that ranges `x` over `l`, for printing. -/
meta def unexpandBig (x : Ident) : Term → PrettyPrinter.UnexpandM (TSyntax ``bigBinder)
  | `(univ) => `(bigBinder| $x:ident)
  | `(List.range $n) => `(bigBinder| $x:ident < $n)
  | l => `(bigBinder| $x:ident ∈ $l)

@[inherit_doc sum]
scoped macro "∑ " binder:bigBinder ", " body:term:67 : term => expandBig ``sum binder body

/-- Prints sums with `∑`. -/
@[scoped app_unexpander sum] meta def unexpandSum : Lean.PrettyPrinter.Unexpander
  | `($_ $l fun $x:ident => $body) => do `(∑ $(← unexpandBig x l), $body)
  | _ => throw ()

/-! ### Over any list -/

@[simp] theorem sum_nil (f : ι → K) : ∑ i ∈ [], f i = 0 := rfl
@[simp] theorem sum_cons (a : ι) (l) (f : ι → K) : ∑ i ∈ a :: l, f i = f a + ∑ i ∈ l, f i := rfl

theorem sum_append (l l' : List ι) (f : ι → K) :
    ∑ i ∈ l ++ l', f i = ∑ i ∈ l, f i + ∑ i ∈ l', f i := by induction l <;> simp [add_assoc, *]

theorem sum_map (l : List ι) (e : ι → κ) (f : κ → K) : ∑ j ∈ l.map e, f j = ∑ i ∈ l, f (e i) := by
  induction l <;> simp [*]

theorem sum_flatMap (l : List ι) (e : ι → List κ) (f : κ → K) :
    ∑ j ∈ l.flatMap e, f j = ∑ i ∈ l, ∑ j ∈ e i, f j := by induction l <;> simp [sum_append, *]

theorem sum_perm {l' : List ι} (h : l.Perm l') (f : ι → K) : ∑ i ∈ l, f i = ∑ i ∈ l', f i := by
  induction h <;> grind [sum_cons]

theorem sum_filter_of_zero {keep : ι → Bool} (h : ∀ i, ¬keep i → f i = 0) :
    ∑ i ∈ l.filter keep, f i = ∑ i ∈ l, f i := by
  induction l with
  | nil => rfl
  | cons i l ih => by_cases k : keep i <;> simp [k, ih, h i]

theorem sum_congr (h : ∀ i, f i = g i) : ∑ i ∈ l, f i = ∑ i ∈ l, g i := by simp only [h]

theorem sum_congr_of_mem (h : ∀ i ∈ l, f i = g i) : ∑ i ∈ l, f i = ∑ i ∈ l, g i := by
  induction l <;> simp_all

@[simp] theorem sum_const (l : List ι) (c : K) : ∑ _ ∈ l, c = l.length * c := by
  induction l <;> simp [add_mul, add_comm, *]

theorem sum_eq_zero (h : ∀ i ∈ l, f i = 0) : ∑ i ∈ l, f i = 0 := by simp [sum_congr_of_mem h]

theorem sum_add_distrib : ∑ i ∈ l, (f i + g i) = ∑ i ∈ l, f i + ∑ i ∈ l, g i := by
  induction l <;> grind [sum_nil, sum_cons]

theorem sum_sub_distrib : ∑ i ∈ l, (f i - g i) = ∑ i ∈ l, f i - ∑ i ∈ l, g i := by
  induction l <;> grind [sum_nil, sum_cons]

@[simp] theorem sum_neg_distrib : ∑ i ∈ l, -f i = -∑ i ∈ l, f i := by
  induction l <;> simp [neg_add, *]

theorem mul_sum (c : K) : c * ∑ i ∈ l, f i = ∑ i ∈ l, c * f i := by
  induction l <;> simp [mul_add, *]

theorem sum_mul (c : K) : (∑ i ∈ l, f i) * c = ∑ i ∈ l, f i * c := by
  induction l <;> simp [add_mul, *]

theorem sum_div (c : K) : (∑ i ∈ l, f i) / c = ∑ i ∈ l, f i / c := by
  simp only [div_eq_mul_inv, sum_mul]

theorem sum_comm {l' : List κ} {f : ι → κ → K} :
    ∑ i ∈ l, ∑ j ∈ l', f i j = ∑ j ∈ l', ∑ i ∈ l, f i j := by
  induction l <;> simp [sum_add_distrib, *]

theorem sum_mul_sum {l' : List κ} (f : ι → K) (g : κ → K) :
    (∑ i ∈ l, f i) * ∑ j ∈ l', g j = ∑ i ∈ l, ∑ j ∈ l', f i * g j := by
  rw [sum_mul]
  simp only [mul_sum]

/-- `sum_ring` proves that two linear combinations of sums over the same range are equal, by
gathering each side into one sum and calling `ring` on the summands. -/
scoped macro "sum_ring" : tactic => `(tactic| (
  simp -failIfUnchanged only [mul_sum, sum_mul, sum_div, ← sum_add_distrib, ← sum_sub_distrib,
    ← sum_neg_distrib]
  all_goals (repeat refine sum_congr fun _ => ?_); ring))

@[gcongr low] theorem sum_le_sum_of_mem (h : ∀ i ∈ l, f i ≤ g i) : ∑ i ∈ l, f i ≤ ∑ i ∈ l, g i := by
  induction l <;> simp_all [add_le_add]

@[positivity low] theorem sum_nonneg_of_mem (h : ∀ i ∈ l, 0 ≤ f i) : 0 ≤ ∑ i ∈ l, f i := by
  simpa using sum_le_sum_of_mem h

theorem abs_sum_le_sum_abs (f : ι → K) : |∑ i ∈ l, f i| ≤ ∑ i ∈ l, |f i| := by
  induction l <;> grind [sum_nil, sum_cons]

theorem single_le_sum_of_mem (h : ∀ i ∈ l, 0 ≤ f i) {a : ι} (ha : a ∈ l) : f a ≤ ∑ i ∈ l, f i := by
  obtain ⟨s, t, rfl⟩ := List.append_of_mem ha
  rw [sum_append, sum_cons]
  linarith [sum_nonneg_of_mem (l := s) (f := f) (by grind),
    sum_nonneg_of_mem (l := t) (f := f) (by grind)]

/-- The Cauchy–Schwarz inequality with weights. -/
theorem sq_sum_mul_mul_le {w : ι → K} (hw : ∀ i, 0 ≤ w i) (f g : ι → K) :
    (∑ i ∈ l, w i * (f i * g i)) ^ 2 ≤ (∑ i ∈ l, w i * f i ^ 2) * ∑ i ∈ l, w i * g i ^ 2 :=
  sq_le_mul_of_quadratic_nonneg (by positivity) fun x =>
    calc (0 : K) ≤ ∑ i ∈ l, w i * (f i * x - g i) ^ 2 := by positivity
      _ = (∑ i ∈ l, w i * f i ^ 2) * x ^ 2 - 2 * (∑ i ∈ l, w i * (f i * g i)) * x +
          ∑ i ∈ l, w i * g i ^ 2 := by sum_ring

/-- The Cauchy–Schwarz inequality. -/
theorem sq_sum_mul_le (f g : ι → K) :
    (∑ i ∈ l, f i * g i) ^ 2 ≤ (∑ i ∈ l, f i ^ 2) * ∑ i ∈ l, g i ^ 2 := by
  simpa using sq_sum_mul_mul_le (l := l) (fun _ => zero_le_one) f g

theorem sq_sum_le_length_mul (f : ι → K) : (∑ i ∈ l, f i) ^ 2 ≤ l.length * ∑ i ∈ l, f i ^ 2 := by
  simpa using sq_sum_mul_le (l := l) (fun _ => 1) f

/-! ### Over a finite type -/

section
variable [Fintype ι] [Fintype κ]

@[gcongr] theorem sum_le_sum (h : ∀ i, f i ≤ g i) : ∑ i, f i ≤ ∑ i, g i :=
  sum_le_sum_of_mem fun i _ => h i

@[positivity] theorem sum_nonneg (h : ∀ i, 0 ≤ f i) : 0 ≤ ∑ i, f i :=
  sum_nonneg_of_mem fun i _ => h i

theorem single_le_sum (h : ∀ i, 0 ≤ f i) (a : ι) : f a ≤ ∑ i, f i :=
  single_le_sum_of_mem (fun i _ => h i) (mem_univ a)

theorem eq_zero_of_sum_nonpos (h : ∀ i, 0 ≤ f i) (h0 : ∑ i, f i ≤ 0) (a : ι) : f a = 0 := by
  linarith [single_le_sum h a, h a]

theorem sum_eq_single (a : ι) (h : ∀ i, i ≠ a → f i = 0) : ∑ i, f i = f a := by
  rw [sum_perm (List.perm_cons_erase (mem_univ a)), sum_cons, sum_eq_zero, add_zero]
  exact fun i hi => h i (nodup_univ.mem_erase_iff.1 hi).1

@[simp] theorem sum_ite_eq (a : ι) (f : ι → K) {_ : ∀ i, Decidable (a = i)} :
    ∑ i, (if a = i then f i else 0) = f a := by rw [sum_eq_single a] <;> grind

@[simp] theorem sum_ite_eq' (a : ι) (f : ι → K) {_ : ∀ i, Decidable (i = a)} :
    ∑ i, (if i = a then f i else 0) = f a := by rw [sum_eq_single a] <;> grind

@[simp] theorem ite_zero_mul (p : Prop) [Decidable p] (a b : K) :
    (if p then a else 0) * b = if p then a * b else 0 := by grind

@[simp] theorem mul_ite_zero (p : Prop) [Decidable p] (a b : K) :
    a * (if p then b else 0) = if p then a * b else 0 := by grind

/-- A sum may be reindexed by a bijection; in particular the order of `univ` does not matter. -/
theorem sum_bij (e : ι → κ) (e' : κ → ι) (h : ∀ i, e' (e i) = i) (h' : ∀ j, e (e' j) = j)
    (f : κ → K) : ∑ j, f j = ∑ i, f (e i) := calc
  ∑ j, f j = ∑ j, ∑ i, if i = e' j then f j else 0 := by simp
  _ = ∑ i, ∑ j, if j = e i then f j else 0 := by
    rw [sum_comm]
    exact sum_congr fun i => sum_congr fun j => by grind
  _ = ∑ i, f (e i) := by simp

theorem sum_prod_type (f : ι × κ → K) : ∑ p, f p = ∑ i, ∑ j, f (i, j) := by
  simp only [univ_prod, sum_flatMap, sum_map]

@[simp] theorem sum_fin_zero (f : Fin 0 → K) : ∑ i, f i = 0 := rfl

theorem sum_fin_succ (f : Fin (n + 1) → K) : ∑ i, f i = f 0 + ∑ i : Fin n, f i.succ := by
  simp only [univ_fin, List.finRange_succ, sum_cons, sum_map]

@[simp] theorem sum_fin_one (f : Fin 1 → K) : ∑ i, f i = f 0 := add_zero _
@[simp] theorem sum_fin_two (f : Fin 2 → K) : ∑ i, f i = f 0 + f 1 := by simp [sum_fin_succ]
@[simp] theorem sum_bool (f : Bool → K) : ∑ i, f i = f false + f true := congrArg _ (add_zero _)
@[simp] theorem sum_unit (f : Unit → K) : ∑ i, f i = f () := add_zero _

theorem mean_sq_sub_mean (x : Fin n → K) :
    (∑ i, (x i - (∑ k, x k) / n) ^ 2) / n = (∑ i, x i ^ 2) / n - ((∑ i, x i) / n) ^ 2 := by
  obtain rfl | _ := Nat.eq_zero_or_pos n
  · simp
  have (a m : K) : (a - m) ^ 2 = a ^ 2 - 2 * m * a + m ^ 2 := by ring
  simp only [this, sum_add_distrib, sum_sub_distrib, ← mul_sum, sum_const, length_univ, card_fin]
  field

@[simp, certificate_rule] theorem sum_tuple_zero (f : (Fin 0 → ι) → K) : ∑ v, f v = f ![] :=
  sum_eq_single _ fun _ h => (h (funext nofun)).elim

/-- A sum over tuples is a sum over the first entry and the rest. -/
@[certificate_rule] theorem sum_tuple_succ (f : (Fin (n + 1) → ι) → K) :
    ∑ v, f v = ∑ a, ∑ v : Fin n → ι, f (vecCons a v) := by
  rw [sum_bij (fun p : ι × (Fin n → ι) => vecCons p.1 p.2) (fun v => (v 0, fun i => v i.succ))
    (by simp) (by simp), sum_prod_type]

end

/-! ### Over `0, …, n - 1` -/

section
variable {f g : Nat → K}

theorem sum_range_succ (f : Nat → K) (n : Nat) : ∑ i < n + 1, f i = ∑ i < n, f i + f n := by
  simp [List.range_succ, sum_append]

theorem sum_range_succ' (f : Nat → K) (n : Nat) : ∑ i < n + 1, f i = f 0 + ∑ i < n, f (i + 1) := by
  simp [List.range_succ_eq_map, sum_map]

theorem sum_range_add (f : Nat → K) (m n : Nat) :
    ∑ i < m + n, f i = ∑ i < m, f i + ∑ i < n, f (m + i) := by
  simp [List.range_add, sum_append, sum_map]

theorem sum_range_congr (h : ∀ i < n, f i = g i) : ∑ i < n, f i = ∑ i < n, g i :=
  sum_congr_of_mem (by simpa)

@[gcongr] theorem sum_range_le_sum_range (h : ∀ i < n, f i ≤ g i) : ∑ i < n, f i ≤ ∑ i < n, g i :=
  sum_le_sum_of_mem (by simpa)

@[positivity] theorem sum_range_nonneg (h : ∀ i < n, 0 ≤ f i) : 0 ≤ ∑ i < n, f i :=
  sum_nonneg_of_mem (by simpa)

theorem sum_range_le_of_le {m : Nat} (h : m ≤ n) (hf : ∀ i < n, 0 ≤ f i) :
    ∑ i < m, f i ≤ ∑ i < n, f i := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  linarith [sum_range_add f m k, show 0 ≤ ∑ i < k, f (m + i) by positivity]

@[gcongr low] theorem sum_range_mono {m : Nat} (h : m ≤ n) (hf : ∀ i, 0 ≤ f i) :
    ∑ i < m, f i ≤ ∑ i < n, f i := sum_range_le_of_le h fun i _ => hf i

/-- A telescoping sum. -/
theorem sum_range_sub (f : Nat → K) (n : Nat) : ∑ i < n, (f (i + 1) - f i) = f n - f 0 := by
  linarith [sum_sub_distrib (l := .range n) (f := fun i => f (i + 1)) (g := f),
    sum_range_succ f n, sum_range_succ' f n]

/-- A telescoping sum. -/
theorem sum_range_sub' (f : Nat → K) (n : Nat) : ∑ i < n, (f i - f (i + 1)) = f 0 - f n := by
  rw [← neg_sub (f n), ← sum_range_sub f n]
  sum_ring

theorem sum_range_reflect (f : Nat → K) (n : Nat) : ∑ i < n, f (n - 1 - i) = ∑ i < n, f i := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [sum_range_succ', sum_range_succ, ← ih]
    simp [add_comm, Nat.sub_sub, Nat.add_comm]

theorem sum_fin_eq_sum_range (f : Nat → K) (n : Nat) : ∑ i : Fin n, f i = ∑ i < n, f i := by
  induction n generalizing f with
  | zero => rfl
  | succ n ih => rw [sum_fin_succ, sum_range_succ', ← ih]; rfl

/-- The square of a mean is at most the mean of the squares. -/
theorem sq_mean_le (f : Nat → K) (n : Nat) : ((∑ i < n, f i) / n) ^ 2 ≤ (∑ i < n, f i ^ 2) / n := by
  obtain rfl | _ := Nat.eq_zero_or_pos n
  · simp
  have := sq_sum_le_length_mul (l := .range n) f
  rw [List.length_range] at this
  rw [div_pow, div_le_div_iff₀ (by positivity) (by positivity)]
  linarith [mul_le_mul_of_nonneg_left this (cast_nonneg n)]

/-- The geometric sum. -/
theorem one_sub_mul_geom_sum (x : K) (n : Nat) : (1 - x) * ∑ i < n, x ^ i = 1 - x ^ n := by
  rw [← pow_zero x, ← sum_range_sub' (x ^ ·)]
  sum_ring

theorem geom_sum_le {x : K} (h0 : 0 ≤ x) (h1 : x < 1) (n : Nat) : ∑ i < n, x ^ i ≤ 1 / (1 - x) := by
  rw [le_div_iff₀ (by positivity)]
  linarith [one_sub_mul_geom_sum x n, pow_nonneg h0 n]

end

end Formal
