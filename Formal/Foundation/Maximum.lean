module

public import Formal.Foundation.Sum

/-!
# Maxima and minima over a finite type

`⨆ s, f s` is the largest value of `f` and `⨅ s, f s` the least. Both are attained when the type is
not empty, and are `0` when it is.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {ι : Type _} [Fintype ι] {f g : ι → K} {c : K}

/-- The largest value of `f`; `0` if the type is empty. -/
def iSup (f : ι → K) : K := ((univ.map f).max?).getD 0

/-- The least value of `f`; `0` if the type is empty. -/
def iInf (f : ι → K) : K := -iSup fun i => -f i

open Lean in
@[inherit_doc iSup]
scoped macro "⨆" xs:explicitBinders ", " body:term:60 : term =>
  return ⟨← expandExplicitBinders ``iSup xs body⟩

open Lean in
@[inherit_doc iInf]
scoped macro "⨅" xs:explicitBinders ", " body:term:60 : term =>
  return ⟨← expandExplicitBinders ``iInf xs body⟩

/-- Prints maxima with `⨆`. -/
@[scoped app_unexpander iSup] meta def unexpandISup : Lean.PrettyPrinter.Unexpander
  | `($_ fun $x:ident => $body) => `(⨆ $x:ident, $body)
  | _ => throw ()

/-- Prints minima with `⨅`. -/
@[scoped app_unexpander iInf] meta def unexpandIInf : Lean.PrettyPrinter.Unexpander
  | `($_ fun $x:ident => $body) => `(⨅ $x:ident, $body)
  | _ => throw ()

private theorem foldl_max_spec (l : List K) (a : K) :
    l.foldl max a ∈ a :: l ∧ ∀ b ∈ a :: l, b ≤ l.foldl max a := by
  induction l generalizing a with
  | nil => simp
  | cons c l ih => have := ih (max a c); simp only [List.forall_mem_cons] at *; grind

private theorem iSup_spec (f : ι → K) (a : ι) : (∃ i, f i = ⨆ i, f i) ∧ ∀ i, f i ≤ ⨆ i, f i := by
  obtain ⟨b, l, h⟩ := List.exists_cons_of_ne_nil (l := univ.map f)
    (List.ne_nil_of_mem (List.mem_map_of_mem (mem_univ a)))
  have := foldl_max_spec l b
  rw [iSup, h, List.max?_cons']
  simpa [← h] using this

theorem le_iSup (f : ι → K) (i : ι) : f i ≤ ⨆ i, f i := (iSup_spec f i).2 i

theorem exists_eq_iSup [h : Nonempty ι] (f : ι → K) : ∃ i, f i = ⨆ i, f i :=
  h.elim fun a => (iSup_spec f a).1

theorem iSup_of_isEmpty (h : ¬Nonempty ι) (f : ι → K) : ⨆ i, f i = 0 := by
  simp [iSup, List.eq_nil_iff_forall_not_mem (l := (univ : List ι)).2 fun a _ => h ⟨a⟩]

theorem iSup_le [Nonempty ι] (h : ∀ i, f i ≤ c) : ⨆ i, f i ≤ c := by
  obtain ⟨i, hi⟩ := exists_eq_iSup f
  exact hi ▸ h i

theorem iSup_le_iff [Nonempty ι] : ⨆ i, f i ≤ c ↔ ∀ i, f i ≤ c :=
  ⟨fun h i => le_trans (le_iSup f i) h, iSup_le⟩

theorem iSup_le_of_nonneg (hc : 0 ≤ c) (h : ∀ i, f i ≤ c) : ⨆ i, f i ≤ c := by
  by_cases hι : Nonempty ι
  · exact iSup_le h
  · rwa [iSup_of_isEmpty hι]

@[gcongr] theorem iSup_mono (h : ∀ i, f i ≤ g i) : ⨆ i, f i ≤ ⨆ i, g i := by
  by_cases hι : Nonempty ι
  · exact iSup_le fun i => le_trans (h i) (le_iSup g i)
  · simp [iSup_of_isEmpty hι]

@[positivity] theorem iSup_nonneg (h : ∀ i, 0 ≤ f i) : 0 ≤ ⨆ i, f i := by
  by_cases hι : Nonempty ι
  · exact hι.elim fun i => le_trans (h i) (le_iSup f i)
  · simp [iSup_of_isEmpty hι]

theorem iSup_eq (a : ι) (h : ∀ i, f i ≤ f a) : ⨆ i, f i = f a :=
  have : Nonempty ι := ⟨a⟩
  le_antisymm (iSup_le h) (le_iSup f a)

@[simp] theorem iSup_const [h : Nonempty ι] (c : K) : ⨆ _ : ι, c = c :=
  h.elim fun a => iSup_eq a fun _ => le_rfl

theorem iSup_bool (f : Bool → K) : ⨆ a, f a = max (f false) (f true) := rfl

theorem abs_iSup_sub_iSup_le [Nonempty ι] (h : ∀ i, |f i - g i| ≤ c) :
    |(⨆ i, f i) - ⨆ i, g i| ≤ c := by
  obtain ⟨i, hi⟩ := exists_eq_iSup f
  obtain ⟨j, hj⟩ := exists_eq_iSup g
  grind [h i, h j, le_iSup f j, le_iSup g i]

theorem iSup_prod {κ : Type _} [Fintype κ] [Nonempty ι] [Nonempty κ] (f : ι × κ → K) :
    ⨆ p, f p = ⨆ i, ⨆ j, f (i, j) :=
  le_antisymm (iSup_le fun (i, j) => le_trans (le_iSup (f ⟨i, ·⟩) j)
    (le_iSup (fun i => ⨆ j, f (i, j)) i)) (iSup_le fun _ => iSup_le fun _ => le_iSup f _)

theorem iInf_le (f : ι → K) (i : ι) : ⨅ i, f i ≤ f i := by
  linarith [le_iSup (fun i => -f i) i, iInf.eq_1 f]

theorem exists_eq_iInf [Nonempty ι] (f : ι → K) : ∃ i, f i = ⨅ i, f i := by
  obtain ⟨i, hi⟩ := exists_eq_iSup fun i => -f i
  exact ⟨i, by simp [iInf, ← hi]⟩

@[simp] theorem iSup_fin_one (f : Fin 1 → K) : ⨆ i, f i = f 0 := rfl
@[simp] theorem iSup_fin_two (f : Fin 2 → K) : ⨆ i, f i = max (f 0) (f 1) := rfl

@[simp] theorem iInf_fin_two (f : Fin 2 → K) : ⨅ i, f i = min (f 0) (f 1) := by
  grind [iInf, iSup_fin_two]

end Formal
