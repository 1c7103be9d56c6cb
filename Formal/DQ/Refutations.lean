module

public import Formal.Chain.TwoState
public import Formal.DQ.Defs
public import Formal.Foundation.Result

/-!
# Differences-in-Q: printed forms that are false

Lemma 2 needs `C ≥ 1`. It also needs mixing in the row norm, which is twice total variation, and so
does the bound on the remainder of Eq. (6). Theorem 1 is not affected, as it leaves its constant
open. Each statement is refuted with all its other hypotheses in place, primitivity included.

The two forms with total variation are our reconstructions of what is printed.
-/

@[expose] public section

namespace Formal.DQ

variable {ℝ : Type} [RealField ℝ]

/-- Lemma 2 fails without `C ≥ 1`: with one state and `C = 1 / 4` its bound is negative. -/
@[result "dq.refute.small_c"]
theorem refute_small_c : ¬∀ (S : Type) [Fintype S] (P : Matrix S S ℝ) (ρ : S → ℝ) (C lam : ℝ),
    IsStochastic P → IsPrimitive P → IsStationary P ρ → 0 < C → RowMixes P ρ C lam →
    rowNorm (groupInverse P ρ) ≤ (2 * log C + 1) / (1 - lam) := fun h => by
  have hP := isStochastic_one (K := ℝ) (S := Unit)
  have pow (k : Nat) : ((1 : Matrix Unit Unit ℝ) ^ k) () () = 1 := by
    simpa using (hP.pow k).sum_eq_one ()
  have := h Unit 1 (fun _ => 1) (1 / 4) (1 / 2) hP ⟨0, by simp [Matrix.one_apply]⟩
    (by simp [isStationary_iff, isDist_iff, Matrix.one_apply]) (by simp)
    (rowMixes_iff.2 ⟨by simp, by simp, fun _ k => by simp [tvDist, pow]; positivity⟩)
  have hlog : log (1 / 4 : ℝ) = -2 * log 2 := by
    rw [show (1 / 4 : ℝ) = ((2 : ℝ) ^ 2)⁻¹ by ring, log_inv (by simp), log_pow (by simp)]
    ring
  linarith [rowNorm_nonneg (groupInverse (1 : Matrix Unit Unit ℝ) fun _ => 1),
    half_le_log_two (ℝ := ℝ)]

/-- Lemma 2 fails under mixing in total variation, even with `C ≥ 1`: for two equal rows
`(1/3, 2/3)` the norm is `4 / 3` and the bound `5 / 4`. -/
@[result "dq.refute.tv"]
theorem refute_tv : ¬∀ (S : Type) [Fintype S] (P : Matrix S S ℝ) (ρ : S → ℝ) (C lam : ℝ),
    IsStochastic P → IsPrimitive P → IsStationary P ρ → 1 ≤ C → Mixes P ρ C lam →
    rowNorm (groupInverse P ρ) ≤ (2 * log C + 1) / (1 - lam) := fun h => by
  have := h (Fin 2) (twoState (2 / 3) (1 / 3)) (twoStateLaw (2 / 3) (1 / 3)) 1 (1 / 5)
    (by apply isStochastic_twoState <;> simp) (by apply isPrimitive_twoState <;> simp)
    (by apply isStationary_twoState <;> simp) le_rfl (by apply mixes_twoState <;> norm_num)
  norm_num [groupInverse_twoState, rowNorm, oneNorm] at this

/-- The counterexample to the bound on the remainder. Its experiment mixes exactly in two steps. -/
def fourStates : Model (Fin 4) ℝ where
  P₀ := (1 / 8 : ℝ) • ![![1, 3, 4, 0], ![1, 3, 0, 4], ![1, 3, 2, 2], ![1, 3, 2, 2]]
  P₁ := (1 / 8 : ℝ) • ![![3, 1, 4, 0], ![3, 1, 0, 4], ![3, 1, 2, 2], ![3, 1, 2, 2]]
  r₀ := ![1, -1, 1, -1]
  r₁ := ![1, -1, 1, -1]
  ρ₀ := ![1 / 8, 3 / 8, 3 / 16, 5 / 16]
  ρ₁ := ![3 / 8, 1 / 8, 5 / 16, 3 / 16]

section
attribute [local simp] Fin.forall_fin_succ sum_fin_succ funext_iff isStochastic_iff isDist_iff
  isStationary_iff Matrix.mul_apply Matrix.one_apply

private theorem fourStates_P : (fourStates (ℝ := ℝ)).P =
    (1 / 4 : ℝ) • ![![1, 1, 2, 0], ![1, 1, 0, 2], ![1, 1, 1, 1], ![1, 1, 1, 1]] := by
  simp [Model.P, fourStates]

private theorem fourStates_pow (k : Nat) :
    (fourStates (ℝ := ℝ)).P ^ (k + 2) = rankOne fun _ => 1 / 4 := by
  induction k with
  | zero => simp [Matrix.pow_succ, fourStates_P]
  | succ k ih => rw [Matrix.pow_succ, ih]; simp [fourStates_P]

private theorem fourStates_mixes : Mixes (fourStates (ℝ := ℝ)).P (fun _ => 1 / 4) 1 (1 / 4) :=
  ⟨by simp, by simp, fun s k => match k with
    | 0 => by revert s; norm_num [tvDist]
    | 1 => by revert s; norm_num [tvDist, fourStates_P]
    | k + 2 => by rw [fourStates_pow, rankOne_apply, tvDist_self]; positivity⟩

private theorem fourStates_G (h : IsErgodic (fourStates (ℝ := ℝ)).P fun _ => 1 / 4) (s t : Fin 4) :
    fourStates.G (fun _ => (1 / 4 : ℝ)) s t =
      (if s = t then 1 else 0) + fourStates.P s t - 1 / 2 := by
  have := ((h.hasSum_groupInverse s t).tail 2).unique <| hasSum_zero.congr fun k => by
    rw [Nat.add_comm, fourStates_pow, rankOne_apply, sub_self]
  simp [sum_range_succ] at this
  linarith

private theorem fourStates_valid : (fourStates (ℝ := ℝ)).IsValid := by
  constructor <;> simp [fourStates]

/-- The bound on the remainder of Eq. (6) fails under mixing in total variation, even with `C ≥ 1`:
on `fourStates` the remainder of order `0` is `3` and the bound `8 / 3`. -/
@[result "dq.refute.remainder"]
theorem refute_remainder : ¬∀ (S : Type) [Fintype S] (M : Model S ℝ) (ρ : S → ℝ) (A : Matrix S S ℝ)
    (C lam δ : ℝ) (n : Nat), M.IsValid → IsPrimitive M.P₀ → IsPrimitive M.P₁ → IsPrimitive M.P →
    IsStationary M.P ρ → rowNorm A ≤ 1 → M.P₀ = M.P - δ • A → M.P₁ = M.P + δ • A → 1 ≤ C →
    Mixes M.P ρ C lam →
    |M.remainder ρ A n| ≤ 2 * ((2 * log C + 1) / (1 - lam)) ^ (n + 1) * M.rmax := fun h => by
  have hρ : IsStationary (fourStates (ℝ := ℝ)).P fun _ => 1 / 4 := by simp [fourStates_P]
  have hG := fourStates_G (fourStates_mixes.isErgodic (by simp [fourStates_P]) hρ)
  have hr : (fourStates (ℝ := ℝ)).rmax ≤ 1 := by simp [Model.rmax, supNorm_le_iff, fourStates]
  have := h (Fin 4) fourStates _ (fun _ => ![1 / 2, -1 / 2, 0, 0]) 1 (1 / 4) (1 / 4) 0
    fourStates_valid ⟨2, by simp [Matrix.pow_succ, fourStates]⟩
    ⟨2, by simp [Matrix.pow_succ, fourStates]⟩ ⟨2, by simp [fourStates_pow 0]⟩ hρ
    (by norm_num [rowNorm_le_iff, oneNorm]) (by rw [fourStates_P]; simp [fourStates])
    (by rw [fourStates_P]; simp [fourStates]) le_rfl fourStates_mixes
  generalize (fourStates (ℝ := ℝ)).rmax = rmax at this hr
  simp only [Model.remainder, Matrix.pow_one, Nat.zero_add, mulVec_apply, dotProduct,
    Matrix.mul_apply, hG, fourStates_P] at this
  norm_num [fourStates] at this
  linarith

end

end Formal.DQ
