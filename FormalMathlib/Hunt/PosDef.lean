module

public import FormalMathlib.Hunt.Inverse
public import Mathlib.Data.Real.Star
public import Mathlib.LinearAlgebra.Matrix.PosDef  -- trigger

/-!
# Hunting with positive semidefinite matrices

Such a matrix is symmetric, and its quadratic form is never negative. The hunt decides that form.
-/

public section

namespace FormalMathlib.Hunting

open scoped Matrix

variable {n : Type} [Fintype n] (A : Matrix n n ℝ)

@[hunt_rule] theorem posSemidef_iff : A.PosSemidef ↔ Aᵀ = A ∧ ∀ x, 0 ≤ x ⬝ᵥ A *ᵥ x :=
  Matrix.posSemidef_iff_dotProduct_mulVec

/-- If the form vanishes at `x`, then it is least there, and so `A *ᵥ x = 0`. -/
private theorem mulVec_eq_zero (h : A.PosSemidef) {x : n → ℝ} (zero : x ⬝ᵥ A *ᵥ x = 0) :
    A *ᵥ x = 0 := by
  obtain ⟨symm, nonneg⟩ := (posSemidef_iff A).1 h
  set y := A *ᵥ x with hy
  have swap : x ⬝ᵥ A *ᵥ y = y ⬝ᵥ y := by
    rw [Matrix.dotProduct_mulVec, ← Matrix.mulVec_transpose, symm]
  have line (t : ℝ) : 0 ≤ 2 * t * (y ⬝ᵥ y) + t ^ 2 * (y ⬝ᵥ A *ᵥ y) := by
    have := nonneg (x + t • y)
    simp only [Matrix.mulVec_add, Matrix.mulVec_smul, add_dotProduct, dotProduct_add,
      smul_dotProduct, dotProduct_smul, smul_eq_mul, ← hy, swap, zero] at this
    linarith
  by_contra ne
  have pos : 0 < y ⬝ᵥ y := (Finset.sum_nonneg fun i _ => mul_self_nonneg (y i)).lt_of_ne'
    (mt dotProduct_self_eq_zero.1 ne)
  obtain ⟨t, ht, small⟩ := exists_pos_mul_lt pos (y ⬝ᵥ A *ᵥ y)
  nlinarith [line (-t), mul_pos ht pos, mul_lt_mul_of_pos_left small ht]

@[hunt_rule] theorem posDef_iff [DecidableEq n] : A.PosDef ↔ A.PosSemidef ∧ A.det ≠ 0 := by
  refine ⟨fun h => ⟨h.posSemidef, (isUnit_iff A).1 h.isUnit⟩, fun ⟨h, det⟩ => ?_⟩
  refine .of_dotProduct_mulVec_pos h.1 fun x ne => (h.dotProduct_mulVec_nonneg x).lt_of_ne' ?_
  exact fun zero => ne (Matrix.eq_zero_of_mulVec_eq_zero det (mulVec_eq_zero A h zero))

end FormalMathlib.Hunting
