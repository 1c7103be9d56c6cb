module

public import FormalMathlib.Hunt.Finset
public import Mathlib.Data.Matrix.Mul
public import Mathlib.LinearAlgebra.Matrix.Defs  -- trigger

/-!
# Hunting with matrices

A matrix is a table. Sums, multiples, transposes, diagonals and traces unfold, and products are
primitives.
-/

@[expose] public section

namespace FormalMathlib.Hunting

open scoped Matrix

variable {l m n : Type _} {K : Type} [CommSemiring K] [LinearOrder K]

/-- Primitive: the dot product. -/
def dot [Scalar K] [Fintype n] (x y : n → K) : K := total n fun i => x i * y i

/-- Primitive: a matrix times a column. -/
def mulVec [Scalar K] [Fintype n] (A : m → n → K) (v : n → K) (i : m) : K := dot (A i) v

/-- Primitive: a row times a matrix. -/
def vecMul [Scalar K] [Fintype m] (x : m → K) (A : m → n → K) (j : n) : K := dot x (A · j)

/-- The product of two matrices, row by row. -/
def mul [Scalar K] [Fintype m] (A : l → m → K) (B : m → n → K) (i : l) : n → K := vecMul (A i) B

/-- Primitive: a power of a matrix. -/
def power [Scalar K] [Fintype n] [DecidableEq n] (A : n → n → K) : ℕ → n → n → K
  | 0, i, j => if i = j then 1 else 0
  | k + 1, i, j => vecMul (power A k i) A j

@[hunt_rule] theorem of_eq {α : Type _} (f : m → n → α) : Matrix.of f = f := rfl

@[hunt_rule] theorem sum_eq {α ι : Type _} [AddCommMonoid α] (s : Finset ι) (A : ι → Matrix m n α) :
    ∑ k ∈ s, A k = fun i j => ∑ k ∈ s, A k i j := by
  induction s using Finset.cons_induction <;> simp [*] <;> rfl

variable [Scalar K] {_ : Fintype n}

@[hunt_rule] theorem dotProduct_eq (x y : n → K) : x ⬝ᵥ y = dot x y := rfl
@[hunt_rule] theorem mulVec_eq (A : Matrix m n K) (v : n → K) : A *ᵥ v = mulVec A v := rfl
@[hunt_rule] theorem vecMul_eq (x : n → K) (A : Matrix n m K) : x ᵥ* A = vecMul x A := rfl
@[hunt_rule] theorem mul_eq (A : Matrix l n K) (B : Matrix n m K) : A * B = mul A B := rfl

@[hunt_rule] theorem pow_eq {_ : DecidableEq n} (A : Matrix n n K) (k : ℕ) :
    A ^ k = power A k := by
  induction k with
  | zero => rfl
  | succ k ih => rw [pow_succ, ih]; rfl

end FormalMathlib.Hunting
