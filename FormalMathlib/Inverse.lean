module

public import FormalMathlib.Matrix
public import Mathlib.LinearAlgebra.Matrix.NonsingularInverse

/-!
# The inverse of a matrix

Mathlib divides the adjugate by the determinant, and the library chooses a two-sided inverse. Both
give `0` where there is none, so they agree on every matrix.
-/

public section

namespace FormalMathlib.Bridge

open Matrix

variable {S : Type*} [Fintype S] [DecidableEq S] [Formal.Fintype S]

theorem isInverse_iff (A B : Matrix S S ℝ) :
    A * B = 1 ∧ B * A = 1 ↔ Formal.Matrix.IsInverse (entries A) (entries B) := by
  simp only [mul_eq, one_eq, of.injective.eq_iff]
  exact ⟨fun h => ⟨h.1, h.2⟩, fun h => ⟨h.1, h.2⟩⟩

theorem inv_eq (A : Matrix S S ℝ) : A⁻¹ = of (Formal.Matrix.inv (entries A)) := by
  by_cases h : IsUnit A.det
  · have inverse := (isInverse_iff A A⁻¹).1 ⟨mul_nonsing_inv A h, nonsing_inv_mul A h⟩
    exact congrArg of inverse.inv_eq.symm
  · have singular : ¬∃ B, Formal.Matrix.IsInverse (entries A) B := fun ⟨B, hB⟩ =>
      h (isUnit_det_of_right_inverse ((isInverse_iff A (of B)).2 hB).1)
    rw [nonsing_inv_apply_not_isUnit A h, Formal.Matrix.inv, dif_neg singular]
    rfl

end FormalMathlib.Bridge
