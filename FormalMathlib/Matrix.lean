module

public import Formal.Foundation.Matrix
public import FormalMathlib.Sum
public import Mathlib.Data.Matrix.Mul

/-!
# Matrices

The library's matrix is a plain function, which `Matrix.of` turns into one of Mathlib's. Sums,
differences and multiples are entrywise in both, and agree by definition.
-/

@[expose] public section

namespace FormalMathlib.Bridge

open Matrix

variable {S T : Type*}

/-- A matrix of Mathlib's as one of the library's. -/
abbrev entries (A : Matrix S T ℝ) : Formal.Matrix S T ℝ := of.symm A

variable [Fintype S] [Formal.Fintype S]

theorem dotProduct_eq (x y : S → ℝ) : x ⬝ᵥ y = Formal.dotProduct x y := sum_eq _

theorem mulVec_eq (A : Matrix T S ℝ) (v : S → ℝ) : A *ᵥ v = Formal.mulVec (entries A) v :=
  funext fun _ => sum_eq _

theorem vecMul_eq (x : S → ℝ) (A : Matrix S T ℝ) : x ᵥ* A = Formal.vecMul x (entries A) :=
  funext fun _ => sum_eq _

section
-- On plain functions `*`, `1` and `^` are now the library's, and not the pointwise ones.
open scoped Formal

theorem mul_eq (A B : Matrix S S ℝ) : A * B = of (entries A * entries B) :=
  Matrix.ext fun _ _ => sum_eq _

omit [Fintype S] in
theorem one_eq {_ : DecidableEq S} : (1 : Matrix S S ℝ) = of (1 : Formal.Matrix S S ℝ) :=
  Matrix.ext fun s t => by
    rw [of_apply, Matrix.one_apply, Formal.Matrix.one_apply]
    congr!

theorem pow_eq {_ : DecidableEq S} (A : Matrix S S ℝ) (n : ℕ) :
    A ^ n = of (Formal.Matrix.pow (entries A) n) := by
  induction n with
  | zero => exact one_eq
  | succ n ih => rw [_root_.pow_succ, ih, mul_eq]; rfl

end

end FormalMathlib.Bridge
