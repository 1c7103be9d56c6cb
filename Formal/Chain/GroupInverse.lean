module

public import Formal.Chain.Ergodic

/-!
# The group inverse

With `Π` the matrix whose rows all equal `ρ`, the group inverse of `1 - P` is
`G = (1 - P + Π)⁻¹ - Π`. For a chain that mixes, the inverse exists and `G = ∑ₖ (Pᵏ - Π)`.

## Main statements

* `IsErgodic.isInverse`, `IsErgodic.hasSum_groupInverse`: the inverse is two-sided, and is the
  series.
* `Mixes.rowNorm_groupInverse_le`, `Mixes.spread_groupInverse_le`: its size grows as `log C`.
* `IsErgodic.hasSum_excess`: `G *ᵥ r` is the total excess reward.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {P : Matrix S S K} {ρ : S → K}
  {C lam : K}

/-- The matrix `Π` whose rows all equal `ρ`. -/
def rankOne (ρ : S → K) : Matrix S S K := fun _ => ρ

omit [OrderedField K] [Fintype S] in
@[simp] theorem rankOne_apply (ρ : S → K) (s : S) : rankOne ρ s = ρ := rfl

/-- The group inverse of `1 - P`. It is `-Π` if `1 - P + Π` is singular. -/
noncomputable def groupInverse (P : Matrix S S K) (ρ : S → K) : Matrix S S K :=
  (1 - P + rankOne ρ)⁻¹ - rankOne ρ

/-- Half the largest `ℓ¹` distance between two rows. -/
def spread (G : Matrix S S K) : K := ⨆ s, ⨆ t, tvDist (G s) (G t)

/-- Geometric mixing, measured by the largest absolute row sum of `Pᵏ - Π`. -/
structure RowMixes (P : Matrix S S K) (ρ : S → K) (C lam : K) : Prop where
  /-- The rate is positive. -/
  pos : 0 < lam
  /-- The rate is below one. -/
  lt_one : lam < 1
  /-- The bound, at every time, `0` included. -/
  rowNorm_le : ∀ k : Nat, rowNorm (P ^ k - rankOne ρ) ≤ C * lam ^ k

@[certificate_rule]
theorem rowMixes_iff [Nonempty S] : RowMixes P ρ C lam ↔ Mixes P ρ (C / 2) lam := by
  have (k : Nat) : rowNorm (P ^ k - rankOne ρ) ≤ C * lam ^ k ↔
      ∀ s, tvDist ((P ^ k) s) ρ ≤ C / 2 * lam ^ k := by
    simp only [rowNorm_le_iff, sub_apply, rankOne_apply, oneNorm_sub]
    exact forall_congr' fun s => ⟨fun _ => by linarith, fun _ => by linarith⟩
  exact ⟨fun h => ⟨h.pos, h.lt_one, fun s k => (this k).1 (h.rowNorm_le k) s⟩,
    fun h => ⟨h.pos, h.lt_one, fun k => (this k).2 (h.tvDist_le · k)⟩⟩

@[positivity] theorem spread_nonneg (G : Matrix S S K) : 0 ≤ spread G := by
  unfold spread; positivity

theorem tvDist_le_spread (G : Matrix S S K) (s t : S) : tvDist (G s) (G t) ≤ spread G :=
  le_trans (le_iSup (fun t => tvDist (G s) (G t)) t) (le_iSup (fun s => ⨆ t, tvDist (G s) (G t)) s)

/-- A matrix with equal row sums scales spans by at most its spread. -/
theorem span_mulVec_le [Nonempty S] {G : Matrix S S K} {c : K} (hG : ∀ s, ∑ t, G s t = c)
    (v : S → K) : span (G *ᵥ v) ≤ spread G * span v := span_le fun s t => by
  have := abs_dotProduct_le_span (x := G s - G t) (by simp [sum_sub_distrib, hG]) v
  rw [sub_dotProduct, oneNorm_sub] at this
  calc G s ⬝ᵥ v - G t ⬝ᵥ v ≤ tvDist (G s) (G t) * span v := by linarith [abs_le.1 this]
    _ ≤ spread G * span v := by gcongr [tvDist_le_spread G]

end OrderedField

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {P G : Matrix S S ℝ} {ρ : S → ℝ}
  {C lam : ℝ}

namespace IsErgodic

section
variable (h : IsErgodic P ρ) (hG : ∀ s t, HasSum (fun k : Nat => (P ^ k) s t - ρ t) (G s t))
include h hG

private theorem mul_series (s t : S) : (P * G) s t = G s t - (P ^ 0) s t + ρ t := by
  have := (hasSum_sum univ fun u => (hG u t).mul_left (P s u)).unique <|
    (hG s t).succ.congr fun k => by
    simp [Matrix.pow_succ', Matrix.mul_apply, mul_sub, sum_sub_distrib,
      (h.stochastic.row s).sum_mul_const]
  linarith [Matrix.mul_apply P G s t]

private theorem series_mul (s t : S) : (G * P) s t = G s t - (P ^ 0) s t + ρ t := by
  have := (hasSum_sum univ fun u => (hG s u).mul_right (P u t)).unique <|
    (hG s t).succ.congr fun k => by
    simp [Matrix.pow_succ, Matrix.mul_apply, sub_mul, sum_sub_distrib,
      (isStationary_iff.1 h.stationary).2]
  linarith [Matrix.mul_apply G P s t]

private theorem sum_series (s : S) : ∑ t, G s t = 0 :=
  (hasSum_sum univ (hG s)).unique <| hasSum_zero.congr fun k =>
    (((h.stochastic.pow k).row s).sum_sub_eq_zero h.stationary.toIsDist).symm

private theorem vecMul_series (t : S) : ∑ s, ρ s * G s t = 0 :=
  (hasSum_sum univ fun s => (hG s t).mul_left (ρ s)).unique <| hasSum_zero.congr fun k => by
    simp [mul_sub, sum_sub_distrib, h.stationary.sum_mul_const,
      (isStationary_iff.1 (h.stationary.pow k)).2]

private theorem isInverse_series : Matrix.IsInverse (1 - P + rankOne ρ) (G + rankOne ρ) := by
  constructor <;> funext s t <;>
    simp only [Matrix.mul_add, Matrix.add_mul, Matrix.mul_sub, Matrix.sub_mul, Matrix.one_mul,
      Matrix.mul_one, add_apply, sub_apply, mul_series h hG, series_mul h hG] <;>
    simp [Matrix.mul_apply, vecMul_series h hG, ← sum_mul, sum_series h hG, h.stationary.sum_eq_one,
      h.stochastic.sum_eq_one, (isStationary_iff.1 h.stationary).2] <;> ring

end

variable (h : IsErgodic P ρ)
include h

@[hunt_rule] theorem hasSum_groupInverse (s t : S) :
    HasSum (fun k : Nat => (P ^ k) s t - ρ t) (groupInverse P ρ s t) := by
  obtain ⟨C, lam, hm⟩ := h.mixes
  have hG (s t : S) :=
    (summable_of_abs_le_geometric (le_of_lt hm.pos) hm.lt_one (hm.abs_sub_le s t)).hasSum
  simpa [groupInverse, (isInverse_series h hG).inv_eq] using hG s t

/-- The inverse in the definition of `groupInverse` exists. -/
theorem isInverse : Matrix.IsInverse (1 - P + rankOne ρ) (groupInverse P ρ + rankOne ρ) :=
  isInverse_series h h.hasSum_groupInverse

theorem sum_groupInverse (s : S) : ∑ t, groupInverse P ρ s t = 0 :=
  sum_series h h.hasSum_groupInverse s

theorem vecMul_groupInverse : ρ ᵥ* groupInverse P ρ = 0 :=
  funext (vecMul_series h h.hasSum_groupInverse)

theorem mul_groupInverse : P * groupInverse P ρ = groupInverse P ρ - 1 + rankOne ρ :=
  funext fun s => funext (mul_series h h.hasSum_groupInverse s)

theorem groupInverse_mul : groupInverse P ρ * P = groupInverse P ρ - 1 + rankOne ρ :=
  funext fun s => funext (series_mul h h.hasSum_groupInverse s)

/-- The rewards in excess of their stationary mean sum to `G *ᵥ r`. -/
@[hunt_rule] theorem hasSum_excess (r : S → ℝ) (s : S) :
    HasSum (fun k : Nat => (P ^ k *ᵥ r) s - ρ ⬝ᵥ r) ((groupInverse P ρ *ᵥ r) s) :=
  (hasSum_sum univ fun t => (h.hasSum_groupInverse s t).mul_right (r t)).congr fun k => by
    entrywise [mulVec, dotProduct]

end IsErgodic

private theorem oneNorm_le_of_hasSum {x : Nat → S → ℝ} {y : S → ℝ} {c : ℝ}
    (h : ∀ t, HasSum (x · t) (y t)) (hc : ∀ n, ∑ k < n, ‖x k‖₁ ≤ c) : ‖y‖₁ ≤ c :=
  (tendsto_sum univ fun t => (h t).tendsto.abs).le_const fun n => calc
    ∑ t, |∑ k < n, x k t| ≤ ∑ t, ∑ k < n, |x k t| := sum_le_sum fun _ => abs_sum_le_sum_abs _
    _ ≤ c := sum_comm (K := ℝ) ▸ hc n

namespace Mixes
variable (h : Mixes P ρ C lam) (hP : IsStochastic P) (hρ : IsStationary P ρ)
include h hP hρ

theorem rowNorm_groupInverse_le : rowNorm (groupInverse P ρ) ≤ 2 * (clippedLog C / (1 - lam)) :=
  have := hρ.nonempty
  rowNorm_le_iff.2 fun s => oneNorm_le_of_hasSum (x := fun k => (P ^ k) s - ρ)
    ((h.isErgodic hP hρ).hasSum_groupInverse s) fun n => by
      simp only [oneNorm_sub, ← mul_sum]
      gcongr 1
      exact le_trans (by gcongr [tvDist_le_mixDist P ρ]) (h.sum_mixDist_le hP hρ.toIsDist n)

theorem spread_groupInverse_le : spread (groupInverse P ρ) ≤ clippedLog (2 * C) / (1 - lam) := by
  have := hρ.nonempty
  refine iSup_le fun s => iSup_le fun s' => le_of_mul_le_mul_left (c := 2) ?_ (by simp)
  have rows (k : Nat) : tvDist ((P ^ k) s) ((P ^ k) s') ≤ min 1 (2 * C * lam ^ k) :=
    le_min (((hP.pow k).row s).tvDist_le_one ((hP.pow k).row s')) <| by
      linarith [tvDist_triangle ((P ^ k) s) ρ ((P ^ k) s'), tvDist_comm ρ ((P ^ k) s'),
        h.tvDist_le s k, h.tvDist_le s' k]
  have series := (h.isErgodic hP hρ).hasSum_groupInverse
  rw [← oneNorm_sub]
  refine oneNorm_le_of_hasSum (x := fun k => (P ^ k) s - (P ^ k) s')
    (fun t => ((series s t).sub (series s' t)).congr fun k => by entrywise) fun n => ?_
  simp only [oneNorm_sub, ← mul_sum]
  gcongr 1
  exact le_trans (by gcongr)
    (sum_min_geometric_le (x := 2 * C) (by linarith [h.nonneg]) h.pos h.lt_one n)

omit hP hρ in
/-- With two states or more, the bound at time `0` forces `C ≥ 1 / 2`. -/
theorem half_le {s t : S} (hst : s ≠ t) : 1 / 2 ≤ C := by
  have one : tvDist ((P ^ 0) s) ((P ^ 0) t) = 1 := by
    rw [tvDist, sum_congr (g := fun u => (if s = u then 1 else 0) + if t = u then 1 else 0)]
    · simp [sum_add_distrib]
    · simp only [Matrix.pow_zero, Matrix.one_apply]; grind
  linarith [tvDist_triangle ((P ^ 0) s) ρ ((P ^ 0) t), tvDist_comm ρ ((P ^ 0) t),
    h.tvDist_le s 0, h.tvDist_le t 0]

end Mixes

end Formal
