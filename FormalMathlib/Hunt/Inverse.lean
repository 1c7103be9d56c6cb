module

public import FormalMathlib.Hunt.Matrix
public import Mathlib.LinearAlgebra.Matrix.Determinant.Basic  -- trigger
public import Mathlib.LinearAlgebra.Matrix.NonsingularInverse
public meta import Hunt.Certificate.Polynomial

/-!
# Hunting with determinants and inverses

The inverse of a singular matrix is `0`. A certificate expands a determinant along its first row. It
guesses an inverse and multiplies it out, or else a vector that the matrix annihilates.
-/

@[expose] public section

namespace FormalMathlib.Hunting

open scoped Matrix

variable {n : Type} {K : Type} [LinearOrder K]

/-- Primitive: the determinant. -/
def det [CommRing K] [Scalar K] [Fintype n] [DecidableEq n] (A : n → n → K) : K := (Matrix.of A).det

/-- Primitive: the inverse, or `0` if there is none. -/
noncomputable def inverse [Field K] [Scalar K] [Fintype n] [DecidableEq n] (A : n → n → K) :
    n → n → K := fun i j => (Matrix.of A)⁻¹ i j

section
variable [CommRing K] [Scalar K]

@[hunt_rule] theorem det_eq {_ : Fintype n} {_ : DecidableEq n} (A : Matrix n n K) :
    A.det = det A := rfl

@[certificate_rule] theorem det_zero {_ : DecidableEq (Fin 0)} (A : Fin 0 → Fin 0 → K) :
    det A = 1 := Matrix.det_isEmpty

@[certificate_rule] theorem det_succ {k : ℕ} {_ : DecidableEq (Fin (k + 1))}
    (A : Fin (k + 1) → Fin (k + 1) → K) :
    det A = ∑ j, A 0 j * ((-1) ^ j.1 * det fun a b => A a.succ (j.succAbove b)) := by
  convert Matrix.det_succ_row_zero (Matrix.of A) using 2
  · rw [det]; congr!
  · rw [← mul_assoc, mul_comm (A 0 _)]; rfl

end

variable [Field K] [Scalar K]

@[hunt_rule] theorem inv_eq {_ : Fintype n} {_ : DecidableEq n} (A : Matrix n n K) :
    A⁻¹ = inverse A := rfl

omit [LinearOrder K] [Scalar K] in
@[hunt_rule] theorem isUnit_iff {_ : Fintype n} {_ : DecidableEq n} (A : Matrix n n K) :
    IsUnit A ↔ A.det ≠ 0 := A.isUnit_iff_isUnit_det.trans isUnit_iff_ne_zero

attribute [hunt_rule] isUnit_iff_ne_zero

/-- The matrix with these columns. Rows and columns are in the order of `items`. -/
def ofColumns [DecidableEq n] (items : List n) (columns : List (List ℚ)) (i j : n) : K :=
  ofRat ((columns.getD (items.idxOf j) []).getD (items.idxOf i) 0)

variable [Fintype n] [DecidableEq n] (A B : n → n → K)

theorem inverse_eq (h : ∀ i j, mul A B i j = if i = j then 1 else 0) : inverse A = B :=
  Matrix.inv_eq_right_inv (Matrix.ext h)

theorem inverse_eq_zero (h : (∀ i j, mul A B i j = 0) ∧ ∃ i j, B i j ≠ 0) :
    inverse A = fun _ _ => 0 := Matrix.nonsing_inv_apply_not_isUnit _ fun unit => by
  obtain ⟨i, j, ne⟩ := h.2
  have zero : Matrix.of A * Matrix.of B = 0 := Matrix.ext h.1
  have := Matrix.nonsing_inv_mul_cancel_left (Matrix.of A) (Matrix.of B) unit
  rw [zero, Matrix.mul_zero] at this
  exact ne (congrFun₂ this i j).symm

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The columns of the inverse of the matrix with these `columns` or, as an error, a nonzero vector
that it annihilates. Each comes from the first linear dependence among the columns and one more. -/
def guessColumns (columns : List (List Rat)) : Except (List Rat) (List (List Rat)) :=
  let size := columns.length
  let vectors := columns.map fun column =>
    column.zipIdx.foldl (fun (p : Hunt.Certificate.Polynomial) (c, i) => p.plus [i] c) {}
  (List.range size).mapM fun j =>
    let vector (i : Nat) := vectors.getD i (.unknown j)
    let found := (Polynomial.firstDependence? (m := Id) vector size).run.getD []
    if found.length == size then .ok found else .error (found ++ [-1])

/-- The inverse of a matrix with rational entries. -/
@[certificate_extension inverse] def findInverse : Extension := fun e => do
  let args := e.getAppArgs
  let #[n, K, order, field, scalar, finite, _, A] := args.take 8 | return none
  let s ← guessOnce (mkAppN e.getAppFn args[:8]) do
    let (items, _) ← listing n finite
    let entries ← (itemsOf items).mapM fun j => (itemsOf items).mapM fun i =>
      exactNumber (mkApp2 A i j) "is an entry of a matrix that is inverted"
    let (name, columns) := match guessColumns entries with
      | .ok columns => (``inverse_eq, columns)
      | .error vector => (``inverse_eq_zero, [vector])
    let columns ← mkListLit (toTypeExpr (List Rat)) <|
      ← columns.mapM fun column => mkListLit (mkConst ``Rat) (column.map ratExpr)
    let B ← mkAppOptM ``ofColumns #[n, K, order, field, scalar, none, items, columns]
    Step.ofProof (← discharge (mkAppN (mkConst name) ((args.take 8).push B)))
  return some (.step (← s.apply args[8:]))

end

end FormalMathlib.Hunting
