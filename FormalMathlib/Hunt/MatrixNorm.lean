module

public import FormalMathlib.Hunt.Euclidean
public import Mathlib.Analysis.Matrix.Normed  -- trigger

/-!
# Hunting with the norms of a matrix

Mathlib has no one norm on matrices. Each rule matches only the instance that it is stated with.
-/

public section

namespace FormalMathlib.Hunting

variable {m n : Type} [Fintype m] [Fintype n] (A : Matrix m n ℝ)

open scoped Matrix.Norms.Elementwise in
@[hunt_rule] theorem entrywise_norm_eq : ‖A‖ = ‖fun i j => A i j‖ := rfl

open scoped Matrix.Norms.Operator in
@[hunt_rule] theorem operator_norm_eq : ‖A‖ = ‖fun i => ∑ j, |A i j|‖ := by
  rw [Matrix.linfty_opNorm_def, Pi.norm_def]
  congr 2
  ext i
  simp [abs_of_nonneg (Finset.sum_nonneg fun j _ => abs_nonneg (A i j))]

open scoped Matrix.Norms.Frobenius in
@[hunt_rule] theorem frobenius_norm_eq : ‖A‖ = √(∑ i, ∑ j, A i j ^ 2) := by
  simp [Matrix.frobenius_norm_def, Real.sqrt_eq_rpow]

end FormalMathlib.Hunting
