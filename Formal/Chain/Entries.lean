module

public import Formal.Chain.History

/-!
# The entries of a history, as a list

A sum along a history is a sum over this list, so the lemmas on lists and their sums apply to it.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {Ω : Type _}

/-- The entries of a history, newest first, each after the history that preceded it. -/
def pathEntries : List Ω → List (List Ω × Ω)
  | [] => []
  | ω :: h => (h, ω) :: pathEntries h

theorem suffix_of_mem_pathEntries {h : List Ω} {e : List Ω × Ω} (he : e ∈ pathEntries h) :
    e.2 :: e.1 <:+ h := by
  induction h with
  | nil => cases he
  | cons ω h ih =>
    obtain rfl | older := List.mem_cons.1 he
    · exact List.suffix_refl _
    · exact (ih older).trans (List.suffix_cons ω h)

theorem pathEntries_suffix {g h : List Ω} (hg : g <:+ h) : pathEntries g <:+ pathEntries h := by
  obtain ⟨new, rfl⟩ := hg
  induction new with
  | nil => exact List.suffix_refl _
  | cons ω new ih => exact ih.trans (List.suffix_cons _ _)

@[simp] theorem length_pathEntries (h : List Ω) : (pathEntries h).length = h.length := by
  induction h <;> simp [pathEntries, *]

theorem pathSum_eq_sum_pathEntries (X : List Ω → Ω → K) (h : List Ω) :
    pathSum X h = ∑ e ∈ pathEntries h, X e.1 e.2 := by
  induction h <;> simp [pathEntries, add_comm, *]

theorem pathSum_ite (used : List Ω → Bool) (X : List Ω → Ω → K) (h : List Ω) :
    pathSum (fun g ω => if used g then X g ω else 0) h =
      ∑ e ∈ (pathEntries h).filter (used ·.1), X e.1 e.2 := by
  induction h with
  | nil => rfl
  | cons ω h ih => by_cases u : used h <;> simp [pathEntries, u, ih, add_comm]

end Formal
