module

public import Formal.Foundation.Matrix

/-!
# Deciding the sign of a quadratic form

Completing the square in the first variable leaves a form in the others, the Schur complement. So
finitely many comparisons show that a form is nonnegative, or that it vanishes on some `x ≠ 0`.
-/

@[expose] public section

namespace Formal.Matrix

variable {K : Type} [OrderedField K] {d : Nat}

/-- Half the coefficient of `x 0 * x (j + 1)` in the quadratic form of `A`. -/
def border (A : Matrix (Fin (d + 1)) (Fin (d + 1)) K) (j : Fin d) : K :=
  (A 0 j.succ + A j.succ 0) / 2

/-- The form that is left when the square is completed. If `A 0 0 = 0`, nothing is subtracted. -/
def schur (A : Matrix (Fin (d + 1)) (Fin (d + 1)) K) : Matrix (Fin d) (Fin d) K :=
  fun i j => A i.succ j.succ - border A i * border A j / A 0 0

/-- No pivot is negative, and a zero pivot has a zero border. -/
def PivotsNonneg : {d : Nat} → Matrix (Fin d) (Fin d) K → Prop
  | 0, _ => True
  | _ + 1, A => 0 ≤ A 0 0 ∧ (A 0 0 = 0 → border A = 0) ∧ PivotsNonneg (schur A)

/-- Some pivot is zero. -/
def HasZeroPivot : {d : Nat} → Matrix (Fin d) (Fin d) K → Prop
  | 0, _ => False
  | _ + 1, A => A 0 0 = 0 ∨ HasZeroPivot (schur A)

private theorem quadratic_schur (A : Matrix (Fin (d + 1)) (Fin (d + 1)) K) (v : Fin d → K) :
    v ⬝ᵥ schur A *ᵥ v =
      ∑ i, v i * ∑ j : Fin d, A i.succ j.succ * v j - (border A ⬝ᵥ v) ^ 2 / A 0 0 := by
  rw [sq, dotProduct.eq_1 (border A), sum_mul_sum]
  simp only [mulVec, dotProduct, schur]
  sum_ring

/-- Completing the square in the first variable. -/
theorem quadratic_vecCons (A : Matrix (Fin (d + 1)) (Fin (d + 1)) K) (t : K) (v : Fin d → K) :
    vecCons t v ⬝ᵥ A *ᵥ vecCons t v = A 0 0 * t ^ 2 + 2 * t * border A ⬝ᵥ v
      + (border A ⬝ᵥ v) ^ 2 / A 0 0 + v ⬝ᵥ schur A *ᵥ v := by
  have mixed : 2 * border A ⬝ᵥ v =
      ∑ j : Fin d, A 0 j.succ * v j + ∑ j : Fin d, v j * A j.succ 0 := by
    simp only [dotProduct, border]
    sum_ring
  rw [quadratic_schur]
  generalize border A ⬝ᵥ v = b at *
  simp only [mulVec, dotProduct, sum_fin_succ, vecCons_zero, vecCons_succ, Formal.mul_add,
    sum_add_distrib, ← Formal.mul_assoc, ← sum_mul]
  grind

theorem PivotsNonneg.nonneg {A : Matrix (Fin d) (Fin d) K} (h : PivotsNonneg A) (x : Fin d → K) :
    0 ≤ x ⬝ᵥ A *ᵥ x := by
  induction d with
  | zero => simp [dotProduct]
  | succ d ih =>
    rw [← vecCons_head_tail x, quadratic_vecCons]
    refine add_nonneg ?_ (ih h.2.2 _)
    generalize (fun i : Fin d => x i.succ) = v
    by_cases zero : A 0 0 = 0
    · simp [zero, h.2.1 zero]
    · refine le_trans (div_nonneg (sq_nonneg (A 0 0 * x 0 + border A ⬝ᵥ v)) h.1) (le_of_eq ?_)
      field

theorem HasZeroPivot.exists_eq_zero {A : Matrix (Fin d) (Fin d) K} (h : HasZeroPivot A) :
    ∃ x : Fin d → K, (∃ i, x i ≠ 0) ∧ x ⬝ᵥ A *ᵥ x = 0 := by
  induction d with
  | zero => exact h.elim
  | succ d ih =>
    by_cases zero : A 0 0 = 0
    · exact ⟨vecCons 1 0, ⟨0, by simp⟩, by simp [quadratic_vecCons, zero]⟩
    · obtain ⟨v, ⟨i, hi⟩, hv⟩ := ih (h.resolve_left zero)
      refine ⟨vecCons (-(border A ⬝ᵥ v) / A 0 0) v, ⟨i.succ, hi⟩, ?_⟩
      rw [quadratic_vecCons, hv]
      field

end Formal.Matrix
