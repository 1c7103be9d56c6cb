module

public import Formal.Chain.GroupInverse

/-!
# How the stationary law moves with the chain

If `P` mixes, with group inverse `G`, then any stationary law `ρ'` of any other chain `P'` satisfies
`ρ' = ρ + ρ' (P' - P) G`. Iterating expands a mean under `ρ'` in powers of `(P' - P) G`, and each
power costs one factor of the spread of `G` times the size of `P' - P`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {P P' B : Matrix S S ℝ} {ρ ρ' : S → ℝ}
  {δ : ℝ}

namespace IsErgodic
variable (h : IsErgodic P ρ)
include h

theorem stationary_eq (h' : IsStationary P' ρ') :
    ρ' = ρ + ρ' ᵥ* ((P' - P) * groupInverse P ρ) := by
  have : ρ' ᵥ* rankOne ρ = ρ := funext fun t => h'.sum_mul_const (ρ t)
  rw [Matrix.sub_mul, vecMul_sub, vecMul_mul, h'.vecMul_eq, h.mul_groupInverse, vecMul_add,
    vecMul_sub, this]
  entrywise

theorem dotProduct_expansion (h' : IsStationary P' ρ') (v : S → ℝ) (n : Nat) :
    ρ' ⬝ᵥ v = ∑ k < n, ρ ⬝ᵥ ((P' - P) * groupInverse P ρ) ^ k *ᵥ v +
      ρ' ⬝ᵥ ((P' - P) * groupInverse P ρ) ^ n *ᵥ v := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [sum_range_succ, add_assoc, Matrix.pow_succ', mul_mulVec, dotProduct_mulVec (_ * _) ρ',
      ← add_dotProduct, ← h.stationary_eq h', ih]

private theorem abs_mulVec_le (hB : ∀ s, ∑ t, B s t = 0) (hδ : rowNorm B ≤ δ) (v : S → ℝ) (s : S) :
    |((B * groupInverse P ρ) *ᵥ v) s| ≤ spread (groupInverse P ρ) * δ * span v / 2 := by
  have := h.stationary.nonempty
  have : 0 ≤ δ := le_trans (rowNorm_nonneg B) hδ
  rw [mul_mulVec]
  calc |(B *ᵥ groupInverse P ρ *ᵥ v) s|
      ≤ ‖B s‖₁ * (span (groupInverse P ρ *ᵥ v) / 2) := abs_dotProduct_le_span (hB s) _
    _ ≤ δ * (spread (groupInverse P ρ) * span v / 2) := by
      gcongr [rowNorm_le_iff.1 hδ s, span_mulVec_le h.sum_groupInverse v]
    _ = spread (groupInverse P ρ) * δ * span v / 2 := by ring

/-- Each power of `B * G`, for `B` with rows of sum zero, costs a factor `spread G * rowNorm B`. -/
theorem abs_pow_mulVec_le (hB : ∀ s, ∑ t, B s t = 0) (hδ : rowNorm B ≤ δ) (n : Nat) (v : S → ℝ)
    (s : S) : |((B * groupInverse P ρ) ^ (n + 1) *ᵥ v) s| ≤
      (spread (groupInverse P ρ) * δ) ^ (n + 1) * span v / 2 := by
  have := h.stationary.nonempty
  have : 0 ≤ δ := le_trans (rowNorm_nonneg B) hδ
  have step := h.abs_mulVec_le hB hδ
  induction n generalizing v with
  | zero => simpa using step v s
  | succ n ih =>
    rw [Matrix.pow_succ, mul_mulVec, pow_succ, mul_assoc]
    refine le_trans (ih _) ?_
    gcongr
    exact span_le fun s t => by linarith [abs_le.1 (step v s), abs_le.1 (step v t)]

/-- The error of the expansion of `ρ' ⬝ᵥ v` to order `n`. -/
theorem abs_dotProduct_sub_le (hP' : IsStochastic P') (h' : IsStationary P' ρ')
    (hδ : rowNorm (P' - P) ≤ δ) (v : S → ℝ) (n : Nat) :
    |ρ' ⬝ᵥ v - ∑ k < n + 1, ρ ⬝ᵥ ((P' - P) * groupInverse P ρ) ^ k *ᵥ v| ≤
      (spread (groupInverse P ρ) * δ) ^ (n + 1) * span v / 2 := by
  rw [h.dotProduct_expansion h' v (n + 1), add_sub_cancel_left]
  exact h'.abs_dotProduct_le <|
    h.abs_pow_mulVec_le (fun s => (hP'.row s).sum_sub_eq_zero (h.stochastic.row s)) hδ n v

end IsErgodic

end Formal
