module

public import Formal.Foundation.Matrix

/-!
# Definite systems have solutions

If `x ⬝ᵥ A *ᵥ x` vanishes only at `x = 0`, then `A *ᵥ x = b` can be solved. Eliminating the first
unknown leaves a smaller system with the same property. `A` need not be symmetric.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K]

theorem exists_mulVec_eq {d : Nat} {A : Matrix (Fin d) (Fin d) K}
    (hA : ∀ x, x ⬝ᵥ A *ᵥ x = 0 → x = 0) (b : Fin d → K) : ∃ x, A *ᵥ x = b := by
  induction d with
  | zero => exact ⟨0, funext nofun⟩
  | succ d ih =>
    have pivot : A 0 0 ≠ 0 := fun h => by
      simpa using congrFun (hA (vecCons 1 0) (by simp [dotProduct, mulVec, sum_fin_succ, h])) 0
    let rest : Matrix (Fin d) (Fin d) K := fun i j =>
      A i.succ j.succ - A i.succ 0 / A 0 0 * A 0 j.succ
    let lift (c : K) (y : Fin d → K) := vecCons ((c - ∑ j : Fin d, A 0 j.succ * y j) / A 0 0) y
    have head (c y) : (A *ᵥ lift c y) 0 = c := by simp [mulVec_apply, sum_fin_succ, lift, pivot]
    have tail (c y) (i : Fin d) :
        (A *ᵥ lift c y) i.succ = A i.succ 0 / A 0 0 * c + (rest *ᵥ y) i := by
      simp only [mulVec_apply, sum_fin_succ, lift, rest, vecCons_zero, vecCons_succ, sub_mul,
        sum_sub_distrib, mul_assoc, ← mul_sum]
      ring
    have definite (y) (h : y ⬝ᵥ rest *ᵥ y = 0) : y = 0 := funext fun i =>
      congrFun (hA (lift 0 y) (by
        simpa [dotProduct, sum_fin_succ, head, tail, show ∀ i, lift 0 y (Fin.succ i) = y i from
          fun _ => rfl] using h)) i.succ
    obtain ⟨y, hy⟩ := ih definite fun i => b i.succ - A i.succ 0 / A 0 0 * b 0
    exact ⟨lift (b 0) y, funext fun i => by cases i using Fin.cases <;> simp [head, tail, hy]⟩

end Formal
