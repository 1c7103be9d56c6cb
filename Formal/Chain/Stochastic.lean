module

public import Formal.Foundation.Matrix

/-!
# Distributions and stochastic matrices

A distribution on a finite type is a row vector `μ`, and `μ ⬝ᵥ f` is the mean of `f` under it. A
stochastic matrix has a distribution in each row, and `(P *ᵥ f) s` is the mean of `f` one step on
from `s`.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {S : Type _} {T : Type _} [Fintype S] {c : K}

/-- `μ` is a probability distribution. -/
structure IsDist (μ : S → K) : Prop where
  /-- No mass is negative. -/
  nonneg : ∀ s, 0 ≤ μ s
  /-- The masses sum to one. -/
  sum_eq_one : ∑ s, μ s = 1

/-- Each row of `P` is a distribution. -/
structure IsStochastic (P : Matrix T S K) : Prop where
  /-- Each row is a distribution. -/
  row : ∀ t, IsDist (P t)

/-- `ρ` is a distribution that one step of `P` preserves. -/
structure IsStationary (P : Matrix S S K) (ρ : S → K) : Prop extends IsDist ρ where
  /-- One step preserves it. -/
  vecMul_eq : ρ ᵥ* P = ρ

/-- Some power of `P` has only positive entries. -/
def IsPrimitive (P : Matrix S S K) : Prop := ∃ n : Nat, ∀ s t, 0 < (P ^ n) s t

theorem isDist_iff {μ : S → K} : IsDist μ ↔ (∀ s, 0 ≤ μ s) ∧ ∑ s, μ s = 1 := by grind [IsDist]

theorem isStochastic_iff {P : Matrix T S K} : IsStochastic P ↔ ∀ t, IsDist (P t) :=
  ⟨(·.row), .mk⟩

theorem isStationary_iff {P : Matrix S S K} {ρ : S → K} :
    IsStationary P ρ ↔ IsDist ρ ∧ ∀ t, ∑ s, ρ s * P s t = ρ t :=
  ⟨fun h => ⟨h.toIsDist, congrFun h.vecMul_eq⟩, fun h => ⟨h.1, funext h.2⟩⟩

namespace IsDist
variable {μ ν f : S → K} (h : IsDist μ)
include h

theorem nonempty : Nonempty S := by
  by_contra hS
  linarith [sum_eq_zero (l := univ) (f := μ) fun s _ => (hS ⟨s⟩).elim]

theorem le_one (s : S) : μ s ≤ 1 := h.sum_eq_one ▸ single_le_sum h.nonneg s
theorem oneNorm_eq : ‖μ‖₁ = 1 := by simp [oneNorm, abs_of_nonneg (h.nonneg _), h.sum_eq_one]
theorem sum_mul_const (c : K) : ∑ s, μ s * c = c := by rw [← sum_mul, h.sum_eq_one, one_mul]
theorem dotProduct_const (c : K) : μ ⬝ᵥ (fun _ => c) = c := h.sum_mul_const c
theorem dotProduct_le (hf : ∀ s, f s ≤ c) : μ ⬝ᵥ f ≤ c := by rw [← h.dotProduct_const c]; gcongr
theorem le_dotProduct (hf : ∀ s, c ≤ f s) : c ≤ μ ⬝ᵥ f := by rw [← h.dotProduct_const c]; gcongr

theorem abs_dotProduct_le (hf : ∀ s, |f s| ≤ c) : |μ ⬝ᵥ f| ≤ c := by
  simpa [h.oneNorm_eq] using abs_dotProduct_le_of_abs_le μ hf

/-- Jensen's inequality for the square. -/
theorem sq_dotProduct_le (f : S → K) : (μ ⬝ᵥ f) ^ 2 ≤ μ ⬝ᵥ fun s => f s ^ 2 := by
  simpa [dotProduct, h.sum_eq_one] using sq_sum_mul_mul_le (l := univ) h.nonneg f fun _ => 1

theorem sum_sub_eq_zero (hν : IsDist ν) : ∑ s, (μ - ν) s = 0 := by
  simp [sum_sub_distrib, h.sum_eq_one, hν.sum_eq_one]

/-- A mixture of two distributions is one. -/
theorem convex (hν : IsDist ν) {p : K} (h0 : 0 ≤ p) (h1 : p ≤ 1) : IsDist ((1 - p) • μ + p • ν) :=
  ⟨fun s => by simp only [add_apply, smul_apply, smul_eq_mul]; positivity,
    by simp [sum_add_distrib, ← mul_sum, h.sum_eq_one, hν.sum_eq_one]⟩

theorem vecMul [Fintype T] {P : Matrix S T K} (hP : IsStochastic P) : IsDist (μ ᵥ* P) :=
  ⟨fun t => by rw [vecMul_apply]; positivity,
    by simp [sum_vecMul, (hP.row _).sum_eq_one, h.sum_eq_one]⟩

end IsDist

theorem isStochastic_one : IsStochastic (1 : Matrix S S K) :=
  ⟨fun s => ⟨fun t => by rw [Matrix.one_apply]; positivity, by simp [Matrix.one_apply]⟩⟩

namespace IsStochastic

section
variable {P : Matrix T S K} (h : IsStochastic P)
include h

theorem nonneg (t : T) (s : S) : 0 ≤ P t s := (h.row t).nonneg s
theorem sum_eq_one (t : T) : ∑ s, P t s = 1 := (h.row t).sum_eq_one

theorem mulVec_const (c : K) : P *ᵥ (fun _ => c) = fun _ => c :=
  funext fun t => (h.row t).dotProduct_const c

variable [Fintype T]

theorem sum_vecMul (x : T → K) : ∑ s, (x ᵥ* P) s = ∑ t, x t := by
  simp [Formal.sum_vecMul, h.sum_eq_one]

theorem rowNorm_le : rowNorm P ≤ 1 :=
  iSup_le_of_nonneg zero_le_one fun t => le_of_eq (h.row t).oneNorm_eq

theorem oneNorm_vecMul_le (x : T → K) : ‖x ᵥ* P‖₁ ≤ ‖x‖₁ :=
  le_trans (Formal.oneNorm_vecMul_le P x) (mul_le_of_le_one_right (by simp) h.rowNorm_le)

end

variable {P Q : Matrix S S K}

theorem mul (hP : IsStochastic P) (hQ : IsStochastic Q) : IsStochastic (P * Q) :=
  ⟨fun s => (hP.row s).vecMul hQ⟩

theorem pow (h : IsStochastic P) (n : Nat) : IsStochastic (P ^ n) := by
  induction n <;> simp [isStochastic_one, Matrix.pow_succ, mul, *]

@[positivity] theorem pow_nonneg (h : IsStochastic P) (n : Nat) (s t : S) : 0 ≤ (P ^ n) s t :=
  (h.pow n).nonneg s t

end IsStochastic

namespace IsStationary
variable {P : Matrix S S K} {ρ : S → K} (h : IsStationary P ρ)
include h

theorem pow (n : Nat) : IsStationary (P ^ n) ρ :=
  ⟨h.toIsDist, by induction n <;> simp [Matrix.pow_succ, vecMul_mul, h.vecMul_eq, *]⟩

theorem dotProduct_mulVec (f : S → K) : ρ ⬝ᵥ P *ᵥ f = ρ ⬝ᵥ f := by
  rw [Formal.dotProduct_mulVec, h.vecMul_eq]

end IsStationary

end Formal
