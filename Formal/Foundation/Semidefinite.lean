module

public import Formal.Foundation.Outer
public import Formal.Foundation.Pivots
import Formal.Foundation.Definite

/-!
# Nonnegative quadratic forms on any finite type

The pivots decide whether a form is nonnegative. A symmetric nonnegative form vanishes only on the
kernel of its matrix, and if that is trivial, it is at least a positive multiple of the squared
length.
-/

@[expose] public section

namespace Formal.Matrix

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {A : Matrix S S K}

/-- The matrix `A`, indexed by the positions in `univ`. -/
def onFin (A : Matrix S S K) : Matrix (Fin (card S)) (Fin (card S)) K :=
  fun i j => A (Fintype.get i) (Fintype.get j)

private theorem dotProduct_index (x : S → K) (y : Fin (card S) → K) :
    x ⬝ᵥ (fun s => y (Fintype.index s)) = (fun i => x (Fintype.get i)) ⬝ᵥ y := by
  simpa [dotProduct] using
    sum_bij Fintype.get Fintype.index Fintype.index_get Fintype.get_index fun s =>
      x s * y (Fintype.index s)

private theorem quadratic_onFin (y : Fin (card S) → K) :
    y ⬝ᵥ onFin A *ᵥ y = (fun s => y (Fintype.index s)) ⬝ᵥ A *ᵥ fun s => y (Fintype.index s) := by
  rw [dotProduct_comm _ (A *ᵥ _), dotProduct_index, dotProduct_comm]
  simp only [mulVec, dotProduct_index]
  rfl

theorem pivotsNonneg_of_nonneg {d : Nat} {A : Matrix (Fin d) (Fin d) K} (h : ∀ x, 0 ≤ x ⬝ᵥ A *ᵥ x) :
    PivotsNonneg A := by
  induction d with
  | zero => trivial
  | succ d ih =>
    have pivot : 0 ≤ A 0 0 := by simpa [quadratic_vecCons] using h (vecCons 1 0)
    refine ⟨pivot, fun zero => funext fun j => ?_, ih fun v => ?_⟩
    · have : border A j ^ 2 ≤ A 0 0 * schur A j j := sq_le_mul_of_quadratic_nonneg pivot fun t => by
        have := h (vecCons (-t) ((1 : Matrix (Fin d) (Fin d) K) j))
        simp only [quadratic_vecCons, zero, dotProduct_comm (border A), one_dotProduct,
          mulVec_one_apply, div_zero] at this ⊢
        linarith
      exact sq_eq_zero_iff.1 (le_antisymm (by simpa [zero] using this) (sq_nonneg _))
    · refine le_trans (h (vecCons (-(border A ⬝ᵥ v) / A 0 0) v)) (le_of_eq ?_)
      rw [quadratic_vecCons]
      by_cases zero : A 0 0 = 0
      · simp [zero]
      · field

/-- Finitely many comparisons decide whether a quadratic form is nonnegative. -/
theorem nonneg_iff_pivotsNonneg : (∀ x, 0 ≤ x ⬝ᵥ A *ᵥ x) ↔ PivotsNonneg (onFin A) :=
  ⟨fun h => pivotsNonneg_of_nonneg fun y => quadratic_onFin (A := A) y ▸ h _,
    fun h x => by simpa [quadratic_onFin] using h.nonneg fun i => x (Fintype.get i)⟩

private theorem exists_solution (definite : ∀ x, x ⬝ᵥ A *ᵥ x = 0 → x = 0) (b : S → K) :
    ∃ x, A *ᵥ x = b := by
  obtain ⟨y, solves⟩ := exists_mulVec_eq (A := onFin A) (fun y zero => funext fun i =>
    Fintype.index_get i ▸ congrFun (definite _ (quadratic_onFin y ▸ zero)) (Fintype.get i))
    fun i => b (Fintype.get i)
  refine ⟨fun s => y (Fintype.index s), funext fun s => ?_⟩
  have row : (fun j => A (Fintype.get (Fintype.index s)) (Fintype.get j)) ⬝ᵥ y =
      b (Fintype.get (Fintype.index s)) := congrFun solves (Fintype.index s)
  simpa [mulVec, dotProduct_index] using row

variable (symm : ∀ u v, u ⬝ᵥ A *ᵥ v = v ⬝ᵥ A *ᵥ u) (nonneg : ∀ x, 0 ≤ x ⬝ᵥ A *ᵥ x)
include symm nonneg

/-- The Cauchy–Schwarz inequality for a symmetric nonnegative form. -/
theorem sq_dotProduct_mulVec_le (u v : S → K) : (u ⬝ᵥ A *ᵥ v) ^ 2 ≤ (u ⬝ᵥ A *ᵥ u) * v ⬝ᵥ A *ᵥ v :=
  sq_le_mul_of_quadratic_nonneg (nonneg u) fun t => by
    have := nonneg (t • u - v)
    simp only [mulVec_sub, mulVec_smul, sub_dotProduct, dotProduct_sub, smul_dotProduct,
      dotProduct_smul, symm v u] at this
    linarith

theorem mulVec_eq_zero_of_quadratic {x : S → K} (zero : x ⬝ᵥ A *ᵥ x = 0) : A *ᵥ x = 0 :=
  funext fun s => sq_eq_zero_iff.1 <| le_antisymm
    (by simpa [zero] using sq_dotProduct_mulVec_le symm nonneg ((1 : Matrix S S K) s) x)
      (sq_nonneg _)

/-- A positive definite form dominates the squared length. -/
theorem exists_le_mul_quadratic (definite : ∀ x, x ⬝ᵥ A *ᵥ x = 0 → x = 0) :
    ∃ c : K, 0 < c ∧ ∀ x : S → K, x ⬝ᵥ x ≤ c * x ⬝ᵥ A *ᵥ x := by
  obtain ⟨u, solves⟩ := Classical.skolem.1 fun s => exists_solution definite ((1 : Matrix S S K) s)
  refine ⟨1 + ∑ s, u s ⬝ᵥ A *ᵥ u s, by linarith [sum_nonneg fun s => nonneg (u s)], fun x => ?_⟩
  have entry (s : S) : x s * x s ≤ (u s ⬝ᵥ A *ᵥ u s) * x ⬝ᵥ A *ᵥ x := by
    have coordinate : u s ⬝ᵥ A *ᵥ x = x s := by rw [symm, solves, dotProduct_comm, one_dotProduct]
    simpa only [coordinate, sq] using sq_dotProduct_mulVec_le symm nonneg (u s) x
  have total : x ⬝ᵥ x ≤ ∑ s, (u s ⬝ᵥ A *ᵥ u s) * x ⬝ᵥ A *ᵥ x := sum_le_sum entry
  rw [Formal.add_mul, sum_mul]
  linarith [nonneg x]

end Formal.Matrix
