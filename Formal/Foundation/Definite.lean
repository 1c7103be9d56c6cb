module

public import Formal.Foundation.Matrix

/-!
# Definite systems have solutions

If `x ⬝ᵥ A *ᵥ x` vanishes only at `x = 0`, then `A *ᵥ x = b` can be solved. Eliminating the first
unknown leaves a smaller system with the same property. `A` need not be symmetric.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {d : Nat}

/-- The system that is left when the first unknown is eliminated. -/
private def eliminate (A : Matrix (Fin (d + 1)) (Fin (d + 1)) K) : Matrix (Fin d) (Fin d) K :=
  fun i j => A i.succ j.succ - A i.succ 0 / A 0 0 * A 0 j.succ

/-- Whatever the other unknowns, the first can be chosen to give the first row the value `c`. -/
private theorem exists_mulVec_vecCons {A : Matrix (Fin (d + 1)) (Fin (d + 1)) K} (pivot : A 0 0 ≠ 0)
    (c : K) (y : Fin d → K) :
    ∃ t, A *ᵥ vecCons t y = vecCons c fun i => A i.succ 0 / A 0 0 * c + (eliminate A *ᵥ y) i := by
  refine ⟨(c - ∑ j : Fin d, A 0 j.succ * y j) / A 0 0, funext (Fin.cases ?_ fun i => ?_)⟩
  · simp [mulVec_apply, sum_fin_succ, pivot]
  · simp only [mulVec_apply, sum_fin_succ, eliminate, vecCons_zero, vecCons_succ, sub_mul,
      sum_sub_distrib, mul_assoc, ← mul_sum]
    ring

theorem exists_mulVec_eq {A : Matrix (Fin d) (Fin d) K}
    (hA : ∀ x, x ⬝ᵥ A *ᵥ x = 0 → x = 0) (b : Fin d → K) : ∃ x, A *ᵥ x = b := by
  induction d with
  | zero => exact ⟨0, funext nofun⟩
  | succ d ih =>
    have pivot : A 0 0 ≠ 0 := fun h => by
      simpa using congrFun (hA (vecCons 1 0) (by simp [dotProduct, mulVec, sum_fin_succ, h])) 0
    have definite (y) (h : y ⬝ᵥ eliminate A *ᵥ y = 0) : y = 0 := by
      obtain ⟨t, ht⟩ := exists_mulVec_vecCons pivot 0 y
      have := hA (vecCons t y) (by simpa [ht, dotProduct, sum_fin_succ] using h)
      exact funext fun i => congrFun this i.succ
    obtain ⟨y, hy⟩ := ih definite fun i => b i.succ - A i.succ 0 / A 0 0 * b 0
    obtain ⟨t, ht⟩ := exists_mulVec_vecCons pivot (b 0) y
    exact ⟨vecCons t y, by simp [ht, hy]⟩

end Formal
