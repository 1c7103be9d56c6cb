module

public import Formal.Foundation.Product

/-!
# Histories

A history is the list of the outcomes so far, **newest first**. So `ω :: h` is `h` continued by `ω`,
and `g <:+ h` says that `g` is an earlier stage of `h`.

## Main definitions

* `past h t`: the first `t` outcomes.
* `pathSum X h`, `pathProd X h`: the sum and the product of `X g ω` over the steps `ω :: g` of `h`.
* `tally key i h`: the number of steps whose key is `i`.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {Ω : Type _} {ι : Type _} {g h : List Ω} {t : Nat}
  {X Y : List Ω → Ω → K}

/-! ### Earlier stages -/

/-- The first `t` outcomes of the history `h`; all of `h` if it is shorter. -/
def past (h : List Ω) (t : Nat) : List Ω := h.drop (h.length - t)

theorem past_suffix (h : List Ω) (t : Nat) : past h t <:+ h := List.drop_suffix ..

theorem length_past (ht : t ≤ h.length) : (past h t).length = t := by
  rw [past, List.length_drop]; omega

theorem length_past_le (h : List Ω) (t : Nat) : (past h t).length ≤ t := by
  rw [past, List.length_drop]; omega

@[simp] theorem past_length (h : List Ω) : past h h.length = h := by simp [past]

theorem past_of_suffix (hg : g <:+ h) (ht : t ≤ g.length) : past h t = past g t := by
  obtain ⟨e, rfl⟩ := hg
  rw [past, past, List.length_append, Nat.add_sub_assoc ht, List.drop_length_add_append]

theorem past_eq_of_suffix (hg : g <:+ h) (ht : g.length = t) : past h t = g := by
  rw [← ht, past_of_suffix hg (Nat.le_refl _), past_length]

theorem suffix_of_cons_suffix {ω : Ω} (hg : ω :: g <:+ h) : g <:+ h :=
  (List.suffix_cons ω g).trans hg

/-! ### Sums and products along a history -/

/-- The sum of `X g ω` over the steps of a history, where `ω` is the outcome that followed `g`. -/
def pathSum (X : List Ω → Ω → K) : List Ω → K
  | [] => 0
  | ω :: h => pathSum X h + X h ω

/-- The product of `X g ω` over the steps of a history. -/
def pathProd (X : List Ω → Ω → K) : List Ω → K
  | [] => 1
  | ω :: h => pathProd X h * X h ω

@[simp] theorem pathSum_nil : pathSum X [] = 0 := rfl
@[simp] theorem pathSum_cons (ω : Ω) : pathSum X (ω :: h) = pathSum X h + X h ω := rfl
@[simp] theorem pathProd_nil : pathProd X [] = 1 := rfl
@[simp] theorem pathProd_cons (ω : Ω) : pathProd X (ω :: h) = pathProd X h * X h ω := rfl

theorem pathSum_const (c : K) (h : List Ω) : pathSum (fun _ _ => c) h = h.length * c := by
  induction h <;> simp [*, add_mul]

theorem pathSum_add (X Y : List Ω → Ω → K) (h : List Ω) :
    pathSum (fun g ω => X g ω + Y g ω) h = pathSum X h + pathSum Y h := by
  induction h <;> simp only [pathSum, *] <;> ring

theorem pathSum_sub (X Y : List Ω → Ω → K) (h : List Ω) :
    pathSum (fun g ω => X g ω - Y g ω) h = pathSum X h - pathSum Y h := by
  induction h <;> simp only [pathSum, *] <;> ring

theorem pathSum_const_mul (c : K) (X : List Ω → Ω → K) (h : List Ω) :
    pathSum (fun g ω => c * X g ω) h = c * pathSum X h := by
  induction h <;> simp [*, mul_add]

theorem pathSum_sum (l : List ι) (X : ι → List Ω → Ω → K) (h : List Ω) :
    pathSum (fun g ω => ∑ i ∈ l, X i g ω) h = ∑ i ∈ l, pathSum (X i) h := by
  induction h <;> simp [*, sum_add_distrib]

theorem pathSum_mono (hXY : ∀ g ω, ω :: g <:+ h → X g ω ≤ Y g ω) : pathSum X h ≤ pathSum Y h := by
  induction h with
  | nil => exact le_rfl
  | cons ω h ih =>
    exact add_le_add (ih fun g ω' hg => hXY g ω' (hg.trans (List.suffix_cons ..)))
      (hXY h ω (List.suffix_refl _))

theorem pathSum_congr (hXY : ∀ g ω, ω :: g <:+ h → X g ω = Y g ω) : pathSum X h = pathSum Y h :=
  le_antisymm (pathSum_mono fun g ω hg => le_of_eq (hXY g ω hg))
    (pathSum_mono fun g ω hg => le_of_eq (hXY g ω hg).symm)

theorem pathSum_le_of_suffix (hX : ∀ g ω, 0 ≤ X g ω) (hg : g <:+ h) :
    pathSum X g ≤ pathSum X h := by
  obtain ⟨e, rfl⟩ := hg
  induction e with
  | nil => exact le_rfl
  | cons ω e ih => rw [List.cons_append, pathSum_cons]; linarith [hX (e ++ g) ω]

theorem pathProd_mul (X Y : List Ω → Ω → K) (h : List Ω) :
    pathProd (fun g ω => X g ω * Y g ω) h = pathProd X h * pathProd Y h := by
  induction h <;> simp only [pathProd, *] <;> ring

theorem pathProd_nonneg (hX : ∀ g ω, 0 ≤ X g ω) (h : List Ω) : 0 ≤ pathProd X h := by
  induction h with
  | nil => exact zero_le_one
  | cons ω h ih => exact mul_nonneg ih (hX h ω)

/-! ### Counting steps -/

variable [DecidableEq ι] (key : List Ω → Ω → ι) (i : ι)

/-- The number of steps of a history whose key is `i`. -/
def tally : List Ω → Nat
  | [] => 0
  | ω :: h => tally h + if key h ω = i then 1 else 0

/-- The sum of `X` over the steps whose key is `i`. -/
def keySum (X : List Ω → Ω → K) : List Ω → K := pathSum fun g ω => if key g ω = i then X g ω else 0

theorem keySum_const_mul (c : K) (X : List Ω → Ω → K) (h : List Ω) :
    keySum key i (fun g ω => c * X g ω) h = c * keySum key i X h := by
  simp only [keySum, ← pathSum_const_mul, mul_ite_zero]

theorem tally_append (e h : List Ω) :
    tally key i h ≤ tally key i (e ++ h) ∧ tally key i (e ++ h) ≤ tally key i h + e.length := by
  induction e <;> grind [tally]

theorem tally_le_length (h : List Ω) : tally key i h ≤ h.length := by
  simpa [tally] using (tally_append key i h []).2

theorem tally_le_of_suffix (hg : g <:+ h) : tally key i g ≤ tally key i h :=
  hg.elim fun e he => he ▸ (tally_append key i e g).1

/-- The steps with one key see the counts `0, 1, …` in turn. -/
theorem keySum_tally (f : Nat → K) (h : List Ω) :
    keySum key i (fun g _ => f (tally key i g)) h = ∑ n < tally key i h, f n := by
  unfold keySum
  induction h with
  | nil => simp [tally]
  | cons ω h ih => rw [pathSum_cons, ih, tally]; split <;> simp [sum_range_succ]

theorem keySum_one (h : List Ω) : keySum key i (fun _ _ => (1 : K)) h = tally key i h := by
  simpa using keySum_tally key i (fun _ => (1 : K)) h

/-- A sum along a history, regrouped by key. -/
theorem pathSum_eq_sum_keySum [Fintype ι] (X : ι → List Ω → Ω → K) (h : List Ω) :
    pathSum (fun g ω => X (key g ω) g ω) h = ∑ i, keySum key i (X i) h := by
  simp only [keySum, ← pathSum_sum, sum_ite_eq]

theorem sum_tally [Fintype ι] (h : List Ω) : ∑ i, (tally key i h : K) = h.length := by
  simp [← keySum_one, ← pathSum_eq_sum_keySum, pathSum_const]

end Formal
