module

public import Formal.Chain.Irreducible
public import Formal.Chain.Variance

/-!
# Reversible chains and the Dirichlet form

A chain is reversible when it satisfies detailed balance. Its matrix is then self-adjoint for the
stationary distribution. The Dirichlet form of a function is half the mean square of its change in
one stationary step.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {S : Type _} {P : Matrix S S K} {ρ f : S → K}

/-- Detailed balance: under `ρ`, each step is as likely as its reverse. -/
def IsReversible (P : Matrix S S K) (ρ : S → K) : Prop := ∀ s t, ρ s * P s t = ρ t * P t s

variable [Fintype S]

namespace IsReversible
variable (h : IsReversible P ρ)
include h

theorem isStationary (hP : IsStochastic P) (hρ : IsDist ρ) : IsStationary P ρ :=
  ⟨hρ, funext fun t => by simp only [vecMul_apply, h _ t, ← mul_sum, hP.sum_eq_one, mul_one]⟩

/-- The matrix is self-adjoint in the inner product of `ρ`. -/
theorem sum_mul_mulVec (f g : S → K) :
    ∑ s, ρ s * (f s * (P *ᵥ g) s) = ∑ s, ρ s * (g s * (P *ᵥ f) s) := by
  simp only [mulVec_apply, mul_sum]
  exact sum_comm.trans (sum_congr fun s => sum_congr fun t => by field [h s t])

theorem pow (n : Nat) : IsReversible (P ^ n) ρ := by
  induction n with
  | zero => intro s t; by_cases same : s = t <;> simp [Matrix.one_apply, same, eq_comm (a := t)]
  | succ n ih =>
    intro s t
    conv => lhs; rw [Matrix.pow_succ]
    simp only [Matrix.pow_succ', Matrix.mul_apply, mul_sum]
    exact sum_congr fun u => by field [ih s u, h u t]

end IsReversible

/-- Half the mean square of the change of `f` in one step of `P` from the law `ρ`. -/
def dirichletForm (P : Matrix S S K) (ρ f : S → K) : K :=
  (∑ s, ∑ t, ρ s * P s t * (f s - f t) ^ 2) / 2

theorem dirichletForm_sub_const (f : S → K) (c : K) :
    dirichletForm P ρ (fun s => f s - c) = dirichletForm P ρ f := by
  simp only [dirichletForm]
  sum_ring

theorem dirichletForm_nonneg (hP : IsStochastic P) (hρ : IsDist ρ) (f : S → K) :
    0 ≤ dirichletForm P ρ f :=
  div_nonneg (sum_nonneg fun s => sum_nonneg fun t =>
    mul_nonneg (mul_nonneg (hρ.nonneg s) (hP.nonneg s t)) (sq_nonneg _)) (by simp)

/-- For a stationary law, the Dirichlet form is the quadratic form of `1 - P`. -/
theorem dirichletForm_eq (hP : IsStochastic P) (hρ : IsStationary P ρ) (f : S → K) :
    dirichletForm P ρ f = ρ ⬝ᵥ (fun s => f s ^ 2) - ∑ s, ρ s * (f s * (P *ᵥ f) s) := by
  have expand : ∑ s, ∑ t, ρ s * P s t * (f s - f t) ^ 2 = ∑ s, ρ s * (f s ^ 2 * ∑ t, P s t) +
      ρ ⬝ᵥ P *ᵥ (fun s => f s ^ 2) - 2 * ∑ s, ρ s * (f s * (P *ᵥ f) s) := by
    simp only [dotProduct, mulVec_apply]
    sum_ring
  simp only [hP.sum_eq_one, mul_one, hρ.dotProduct_mulVec] at expand
  rw [dirichletForm, expand, dotProduct]
  ring

/-- On an irreducible chain, only the constants have no energy. -/
theorem IsIrreducible.dirichletForm_eq_zero_iff (h : IsIrreducible P) (hP : IsStochastic P)
    (hρ : IsStationary P ρ) : dirichletForm P ρ f = 0 ↔ ∀ s t, f s = f t := by
  refine ⟨fun zero s => h.induction hP (p := (f s = f ·)) rfl fun u v same step => ?_,
    fun same => ?_⟩
  · have term (u v : S) : 0 ≤ ρ u * P u v * (f u - f v) ^ 2 :=
      mul_nonneg (mul_nonneg (hρ.nonneg u) (hP.nonneg u v)) (sq_nonneg _)
    rw [dirichletForm] at zero
    have row := eq_zero_of_sum_nonpos (fun u => sum_nonneg (term u)) (by linarith) u
    have flat := (mul_eq_zero.1 (eq_zero_of_sum_nonpos (term u) (le_of_eq row) v)).resolve_left
      (ne_of_gt (mul_pos (h.stationary_pos hP hρ u) step))
    exact same.trans (sub_eq_zero.1 (sq_eq_zero_iff.1 flat))
  · rw [dirichletForm, sum_eq_zero fun s _ => sum_eq_zero fun t _ => by simp [same s t], zero_div]

end Formal
