module

public import Formal.DQ.Milestones

/-!
# The bias of differences-in-Q

Theorem 1 of the paper, as a corollary of sharper bounds in the spread `κ` of the group inverse and
the span of the rewards. The sharper bounds need no primitivity: `ρ₀` and `ρ₁` may be any stationary
laws of chains that are periodic or reducible. Only the experiment's chain has to mix.
-/

@[expose] public section

universe u

namespace Formal.DQ

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {M : Model S ℝ} {ρ : S → ℝ}
  {C lam δ p : ℝ}

namespace Model

@[positivity] theorem rmax_nonneg (M : Model S ℝ) : 0 ≤ M.rmax := by unfold rmax; positivity
@[positivity] theorem width_nonneg (M : Model S ℝ) : 0 ≤ M.width := by unfold width; positivity

theorem width_le [Nonempty S] (M : Model S ℝ) : M.width ≤ 2 * M.rmax := by
  grind [width, rmax, span_le_two_mul_supNorm M.r₀, span_le_two_mul_supNorm M.r₁]

theorem IsValid.sum_Δ (h : M.IsValid) (s : S) : ∑ t, M.Δ s t = 0 := by
  simp [Δ, ← mul_sum, sum_sub_distrib, h.stochastic₀.sum_eq_one, h.stochastic₁.sum_eq_one]

theorem Impact.rowNorm_le [Nonempty S] (h : M.Impact δ) : rowNorm M.Δ ≤ δ :=
  rowNorm_le_iff.2 fun s => by
    norm_num [Δ, oneNorm_smul, oneNorm_sub, ← mul_assoc, h s]

theorem corrected_zero (M : Model S ℝ) : M.corrected ρ 0 = M.naive ρ := by simp [corrected, naive]

theorem IsValid.corrected_one (hM : M.IsValid) (h : IsErgodic M.P ρ) : M.corrected ρ 1 = M.D ρ := by
  rw [hM.D_eq_of_smul h (δ := 1) (A := M.Δ) (by entrywise)]
  entrywise [corrected, sum_range_succ, Matrix.neg_mul, neg_mulVec, mulVec_add]

theorem corrected_two (M : Model S ℝ) :
    M.corrected ρ 2 = M.corrected ρ 1 + ρ ⬝ᵥ (M.Δ * M.G ρ) ^ 2 *ᵥ (M.r₁ - M.r₀) := by
  rw [corrected, sum_range_succ, ← corrected]
  simp [Matrix.pow_succ, Matrix.neg_mul, Matrix.mul_neg, neg_mulVec, mulVec_sub]

end Model

section
variable (hM : M.IsValid) (hρ : IsStationary M.P ρ) (hmix : Mixes M.P ρ C lam) (hδ : M.Impact δ)
include hM hρ hmix hδ

/-- The correction of order `n` has a bias of order `n + 1`. Its first two orders are the naive
estimate and `D`. -/
@[result "dq.higher_order"]
theorem higher_order (n : Nat) :
    |M.ATE - M.corrected ρ n| ≤ M.width * (spread (M.G ρ) * δ) ^ (n + 1) ∧
      M.corrected ρ 0 = M.naive ρ ∧ M.corrected ρ 1 = M.D ρ := by
  have := hρ.nonempty
  have h := hmix.isErgodic hM.stochastic hρ
  have e₁ : M.P₁ - M.P = M.Δ := by entrywise [Model.P, Model.Δ]
  have e₀ : M.P₀ - M.P = -M.Δ := by entrywise [Model.P, Model.Δ]
  have h₁ := h.abs_dotProduct_sub_le hM.stochastic₁ hM.stationary₁ (e₁ ▸ hδ.rowNorm_le) M.r₁ n
  have h₀ := h.abs_dotProduct_sub_le hM.stochastic₀ hM.stationary₀ (δ := δ)
    (by simpa [e₀] using hδ.rowNorm_le) M.r₀ n
  refine ⟨?_, M.corrected_zero, hM.corrected_one h⟩
  simp only [e₀, e₁, Model.ATE, Model.corrected, Model.width, sum_sub_distrib, abs_le] at h₀ h₁ ⊢
  constructor <;> linarith

theorem abs_bias_le : |M.ATE - M.D ρ| ≤ M.width * spread (M.G ρ) ^ 2 * δ ^ 2 := by
  obtain ⟨h, -, e⟩ := higher_order hM hρ hmix hδ 1
  linarith [e ▸ h]

theorem abs_bias_le_of_spread_le {b : ℝ} (h : spread (M.G ρ) ≤ b / (1 - lam)) :
    |M.ATE - M.D ρ| ≤ 2 * b ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 2 :=
  have := hρ.nonempty
  calc |M.ATE - M.D ρ| ≤ M.width * spread (M.G ρ) ^ 2 * δ ^ 2 := abs_bias_le hM hρ hmix hδ
    _ ≤ 2 * M.rmax * (b / (1 - lam)) ^ 2 * δ ^ 2 := by gcongr [M.width_le]
    _ = 2 * b ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 2 := by ring

/-- The bias is at most `w κ² δ²`, where `w` is the mean span of the rewards and `κ` the spread of
the group inverse. Mixing bounds `κ`, which gives the constant `2 (1 + log 2C)²`. -/
@[result "dq.bias_sharp"]
theorem bias_sharp : |M.ATE - M.D ρ| ≤ M.width * spread (M.G ρ) ^ 2 * δ ^ 2 ∧
    spread (M.G ρ) ≤ clippedLog (2 * C) / (1 - lam) ∧
    (1 / 2 ≤ C →
      |M.ATE - M.D ρ| ≤ 2 * (1 + log (2 * C)) ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 2) :=
  have hκ := hmix.spread_groupInverse_le hM.stochastic hρ
  ⟨abs_bias_le hM hρ hmix hδ, hκ, fun _ => abs_bias_le_of_spread_le hM hρ hmix hδ <| by
    rwa [clippedLog_of_one_le (by linarith)] at hκ⟩

/-- The second-order term of the bias depends only on `r₁ - r₀`. If that is constant, as when
rewards depend on the state alone, the bias is of third order. -/
@[result "dq.third_order"]
theorem third_order : M.corrected ρ 2 - M.D ρ = ρ ⬝ᵥ (M.Δ * M.G ρ) ^ 2 *ᵥ (M.r₁ - M.r₀) ∧
    |M.ATE - M.D ρ| ≤
      span (M.r₁ - M.r₀) / 2 * (spread (M.G ρ) * δ) ^ 2 + M.width * (spread (M.G ρ) * δ) ^ 3 := by
  have := hρ.nonempty
  obtain ⟨h, -, e⟩ := higher_order hM hρ hmix hδ 2
  have := hρ.abs_dotProduct_le <|
    (hmix.isErgodic hM.stochastic hρ).abs_pow_mulVec_le hM.sum_Δ hδ.rowNorm_le 1 (M.r₁ - M.r₀)
  simp only [M.corrected_two, e, abs_le, Nat.reduceAdd] at h this ⊢
  and_intros <;> linarith

/-- Theorem 1 with its polynomial, `2 (x + 2)²`, and without primitivity. -/
@[result "dq.bias_explicit"]
theorem bias_explicit :
    |M.ATE - M.D ρ| ≤ 2 * (log C + 2) ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 2 := by
  rw [← sq_abs (log C + 2)]
  refine abs_bias_le_of_spread_le hM hρ hmix hδ ?_
  have := hρ.nonempty
  refine iSup_le fun s => iSup_le fun t => ?_
  obtain rfl | hst := Decidable.em (s = t)
  · rw [tvDist_self]; positivity
  have := hmix.half_le hst
  refine le_trans (tvDist_le_spread _ s t)
    (le_trans (hmix.spread_groupInverse_le hM.stochastic hρ) ?_)
  rw [clippedLog_of_one_le (by linarith), log_mul (by simp) (by linarith)]
  gcongr 1 [log_two_le_one (ℝ := ℝ), le_abs_self (log C + 2)]

end

/-- **Theorem 1.** One polynomial in `log C`, given by its degree and coefficients, bounds the bias
of differences-in-Q at second order in `δ` for all finite models. -/
@[result "dq.bias"]
theorem bias : ∃ (degree : Nat) (q : Nat → ℝ),
    ∀ (S : Type u) [Fintype S] (M : Model S ℝ) (ρ : S → ℝ) (C lam δ : ℝ),
      M.IsValid → IsPrimitive M.P₀ → IsPrimitive M.P₁ → IsStationary M.P ρ →
      Mixes M.P ρ C lam → M.Impact δ →
      |M.ATE - M.D ρ| ≤
        (∑ i < degree + 1, q i * log C ^ i) * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 2 :=
  ⟨2, ([8, 8, 2][·]!), fun _ _ _ _ _ _ _ hM _ _ hρ hmix hδ =>
    le_trans (bias_explicit hM hρ hmix hδ) (le_of_eq (by entrywise [sum_range_succ]))⟩

/-- The closed form of `weightedD`. -/
theorem Model.IsValid.weightedD_eq (hM : M.IsValid) (h : IsErgodic (M.mixture p) ρ) (w : ℝ) :
    M.weightedD ρ p w = ρ ⬝ᵥ (M.r₁ - M.r₀ +
      (2 : ℝ) • M.Δ *ᵥ groupInverse (M.mixture p) ρ *ᵥ ((1 - w) • M.r₀ + w • M.r₁)) := by
  rw [weightedD, actionValue_sub h hM.stochastic₀ hM.stochastic₁, ← smul_mulVec,
    show M.P₁ - M.P₀ = (2 : ℝ) • M.Δ by entrywise [Δ]]

/-- With the weights swapped, the terms of first order in the two expansions cancel. -/
theorem Model.IsValid.ATE_sub_weightedD (hM : M.IsValid) (h : IsErgodic (M.mixture p) ρ) :
    M.ATE - M.weightedD ρ p (1 - p) =
      4 * (1 - p) ^ 2 * M.ρ₁ ⬝ᵥ (M.Δ * groupInverse (M.mixture p) ρ) ^ 2 *ᵥ M.r₁ -
        4 * p ^ 2 * M.ρ₀ ⬝ᵥ (M.Δ * groupInverse (M.mixture p) ρ) ^ 2 *ᵥ M.r₀ := by
  rw [hM.weightedD_eq h, ATE, h.dotProduct_expansion hM.stationary₁ _ 2,
    h.dotProduct_expansion hM.stationary₀ _ 2,
    show M.P₁ - M.mixture p = (2 * (1 - p)) • M.Δ by entrywise [mixture, Δ],
    show M.P₀ - M.mixture p = (-2 * p) • M.Δ by entrywise [mixture, Δ]]
  entrywise [sum_range_succ, Matrix.smul_mul, Matrix.smul_pow, smul_mulVec, mulVec_smul,
    mulVec_add, mul_mulVec]

/-- When each step is treated with any probability `p`, the difference in Q with the weights of the
rewards swapped has a bias of second order. -/
@[result "dq.general_p"]
theorem general_p (hM : M.IsValid) (h0 : 0 ≤ p) (h1 : p ≤ 1) (hρ : IsStationary (M.mixture p) ρ)
    (hmix : Mixes (M.mixture p) ρ C lam) (hδ : M.Impact δ) :
    let G := groupInverse (M.mixture p) ρ
    M.weightedD ρ p (1 - p) =
        ρ ⬝ᵥ (M.r₁ - M.r₀ + (2 : ℝ) • M.Δ *ᵥ G *ᵥ (p • M.r₀ + (1 - p) • M.r₁)) ∧
      M.ATE - M.weightedD ρ p (1 - p) = 4 * (1 - p) ^ 2 * M.ρ₁ ⬝ᵥ (M.Δ * G) ^ 2 *ᵥ M.r₁ -
        4 * p ^ 2 * M.ρ₀ ⬝ᵥ (M.Δ * G) ^ 2 *ᵥ M.r₀ ∧
      |M.ATE - M.weightedD ρ p (1 - p)| ≤
        2 * ((1 - p) ^ 2 * span M.r₁ + p ^ 2 * span M.r₀) * (spread G * δ) ^ 2 := by
  have := hρ.nonempty
  have h := hmix.isErgodic (hM.stochastic_mixture h0 h1) hρ
  have bound {μ : S → ℝ} (hμ : IsDist μ) (c : ℝ) (v : S → ℝ) :=
    abs_mul_le (le_of_eq (abs_of_nonneg (a := 4 * c ^ 2) (by positivity)))
      (hμ.abs_dotProduct_le (h.abs_pow_mulVec_le hM.sum_Δ hδ.rowNorm_le 1 v))
  have closed := sub_sub_cancel 1 p ▸ hM.weightedD_eq h (1 - p)
  refine ⟨closed, hM.ATE_sub_weightedD h, ?_⟩
  refine hM.ATE_sub_weightedD h ▸ le_trans (abs_sub _ _) ?_
  linarith [bound hM.stationary₁.toIsDist (1 - p) M.r₁, bound hM.stationary₀.toIsDist p M.r₀]

end Formal.DQ
