module

public import Formal.Foundation.Sum

/-!
# A finite type with one more element

`Option α` is finite when `α` is.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {α : Type _} [Fintype α]

instance : Fintype (Option α) where
  elems := none :: univ.map some
  nodup := List.nodup_cons.2 ⟨by simp, nodup_map_of_injective nodup_univ (by simp)⟩
  complete a := by cases a <;> simp

theorem sum_option (f : Option α → K) : ∑ o, f o = f none + ∑ a, f (some a) :=
  congrArg (f none + ·) (sum_map univ some f)

end Formal
