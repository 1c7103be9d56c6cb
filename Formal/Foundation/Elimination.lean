module

public import Formal.Foundation.Matrix

/-!
# Computing an inverse

`A⁻¹` is defined by choice and does not run. `Matrix.inv?` runs Gauss–Jordan elimination and checks
its own answer, so whatever it returns is `A⁻¹`.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S]

/-- Makes column `j` a unit vector by row operations, if a row from `j` on has a pivot there. -/
def eliminate (rows : List (List K)) (j : Nat) : Option (List (List K)) := do
  let i ← (rows.drop j).findIdx? (·[j]! ≠ 0)
  let pivot := rows[j + i]!.map (· / (rows[j + i]!)[j]!)
  let cleared := (rows.eraseIdx (j + i)).map fun row => row.zipWith (· - row[j]! * ·) pivot
  return cleared.insertIdx j pivot

/-- The inverse of `A` by elimination; `none` if elimination finds none. -/
def Matrix.inv? (A : Matrix S S K) : Option (Matrix S S K) :=
  let augmented := univ.map fun s => univ.map (A s) ++ univ.map ((1 : Matrix S S K) s)
  ((List.range (card S)).foldlM eliminate augmented).bind fun rows =>
    let B : Matrix S S K := fun s t =>
      (rows[(Fintype.index s).1]!)[card S + (Fintype.index t).1]!
    if A * B = 1 ∧ B * A = 1 then some B else none

theorem Matrix.isInverse_of_inv? {A B : Matrix S S K} (h : inv? A = some B) : IsInverse A B := by
  simp only [inv?, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at h
  obtain ⟨_, -, h, rfl⟩ := h
  exact ⟨h.1, h.2⟩

end Formal
