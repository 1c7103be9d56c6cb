module

public import Formal.Foundation.Elimination
public import Formal.Foundation.RatCast
public meta import Formal.Foundation.Elimination
public import Hunt.Certificate.Evaluate
public meta import Hunt.Certificate.Evaluate

/-!
# Certificates for the inverse of a matrix

The inverse is guessed by elimination and multiplied out. A singular matrix is shown so by a vector
that it annihilates.
-/

public section

namespace Formal.Meta.Certificate

variable {K : Type} [OrderedField K] {α : Type}

/-- The matrix with these rows, in the order of `univ`. -/
@[expose] def ofRows [Fintype α] (rows : List (List Rat)) : Matrix α α K :=
  fun s t => (((rows.getD (univ.idxOf s) []).getD (univ.idxOf t) 0 : Rat) : K)

theorem inv_eq_ofRows [Fintype α] (A : Matrix α α K) (rows : List (List Rat))
    (h : Matrix.IsInverse A (ofRows rows)) : Matrix.inv A = ofRows rows := h.inv_eq

theorem inv_eq_zero [Fintype α] (A : Matrix α α K) (rows : List (List Rat))
    (h : A * ofRows rows = 0 ∧ (ofRows rows : Matrix α α K) ≠ 0) : Matrix.inv A = 0 :=
  dif_neg fun ⟨B, hB⟩ => h.2 <| by
    rw [← Matrix.one_mul (ofRows rows), ← hB.mul_eq_one', Matrix.mul_assoc, h.1, Matrix.mul_zero]

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The inverse of a square matrix or, as an error, a nonzero matrix that it annihilates. -/
def guessInverse (A : List (List Rat)) : Except (List (List Rat)) (List (List Rat)) := do
  let indices := List.range A.length
  let mut rows := A.mapIdx fun i row => row ++ indices.map (if · == i then 1 else 0)
  for j in indices do
    let some next := eliminate rows j
      | throw <| rows.mapIdx fun i row => [if i < j then row[j]! else if i == j then -1 else 0]
    rows := next
  return rows.map (·.drop A.length)

/-- The elements of the type `S`, which has the instance `finite` of `Fintype`. -/
def elements (S finite : Expr) : EvalM (List Expr) :=
  return itemsOf (← normal (mkApp2 (.const ``univ [0]) S finite)).next

/-- A list of rationals as a term. -/
def entriesExpr (entries : List Rat) : MetaM Expr := mkListLit (mkConst ``Rat) (entries.map ratExpr)

/-- The inverse of a matrix with rational entries. -/
@[certificate_extension Matrix.inv] def findInverse : Extension := fun e => do
  let args := e.getAppArgs
  let #[K, field, S, finite, A] := args.take 5 | return none
  let s ← guessOnce A do
    let states ← elements S finite
    let entries ← states.mapM fun s => states.mapM fun t =>
      exactNumber (mkApp2 A s t) "is an entry of a matrix that is inverted"
    let (name, rows) := match guessInverse entries with
      | .ok rows => (``inv_eq_ofRows, rows)
      | .error rows => (``inv_eq_zero, rows)
    let rows ← mkListLit (toTypeExpr (List Rat)) (← rows.mapM (entriesExpr ·))
    Step.ofProof (← discharge (mkAppN (mkConst name) #[K, field, S, finite, A, rows]))
  return some (.step (← s.apply args[5:]))

end

end Formal.Meta.Certificate
