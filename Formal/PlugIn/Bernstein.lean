module

public import Formal.Chain.Concentration
public import Formal.PlugIn.Expansion

/-!
# The empirical transitions are close

For a policy fixed before the data, the levels are fixed too, so Bernstein's inequality applies to
each. That is display (82) of the paper, and with display (80) it gives Lemma 1.
-/

@[expose] public section

namespace Formal.PlugIn

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] [Nonempty S]
  {M : MDP S A ℝ} {δ c : ℝ} {N : Nat}

variable (h : M.IsStandard) (π : S → A)
include h

omit [Fintype A] in
private theorem one_lt_ratio (hδ : 0 < δ) (hδ1 : δ < 1) : 1 < 4 * card S * depth M.γ / δ := by
  rw [lt_div_iff₀ hδ]
  nlinarith [one_le_depth h.nonneg h.lt_one, card_pos (α := S)]

omit [Fintype A] in
theorem logFactor_pos (hδ : 0 < δ) (hδ1 : δ < 1) : 0 < logFactor M δ :=
  log_pos (one_lt_ratio h hδ hδ1)

open Classical in
/-- **Display (82).** Outside an event of probability `δ`, the empirical transitions are close to
the true ones at every level and in every state at once. -/
@[result "plugin.bernstein"]
theorem bernstein (hN : 0 < N) (hδ : 0 < δ) (hδ1 : δ < 1) :
    eventProb (M.sampleLaw N) (fun x => ¬CloseLevels M π (M.empirical x).P
      √(2 * logFactor M δ / N) (logFactor M δ / N)) ≤ δ := by
  have hm := one_le_depth h.nonneg h.lt_one
  obtain ⟨k, hk, hk'⟩ := exists_nat_le_lt_add_one (x := depth M.γ) (by linarith)
  have hW := level_nonneg (h.discounted (isStochastic_deterministic π))
    (h.reward_mem (isStochastic_deterministic π) · |>.1)
  have tail (l : Nat) (s : S) := (h.kernel.row s (π s)).bernstein_of_nonneg hN (hW l)
    (logFactor_pos h hδ hδ1)
  refine le_trans (h.eventProb_le_card_mul (ι := Fin (k + 1) × S) (·.2) (π ·.2)
    (fun i => tail i.1 i.2) fun x hx => not_not_intro fun l hl s => ?_) ?_
  · have := not_lt.1 (hx (⟨l, cast_lt (K := ℝ).1 (by linarith)⟩, s))
    simpa only [chain_deterministic, stepDev, stepVar, mulVec, sub_apply, sub_dotProduct] using this
  · have := card_pos (α := S)
    rw [exp_neg, logFactor, exp_log (by positivity), card_prod, card_fin]
    calc ((k + 1) * card S : Nat) * (2 * (4 * card S * depth M.γ / δ)⁻¹)
        = (k + 1) / (2 * depth M.γ) * δ := by field
      _ ≤ δ := mul_le_of_le_one_left (by linarith) ((div_le_one (by linarith)).2 (by linarith))

/-- Lemma 1 for any constant from `3` on. -/
theorem lemma1_of_le (hδ : 0 < δ) (hδ1 : δ < 1) (hN : 8 * logFactor M δ / (1 - M.γ) ≤ N)
    (hc : 3 ≤ c) : failureProb M π N (instanceBound M π c (2 * logFactor M δ) N) ≤ δ ∧
      instanceBound M π c (2 * logFactor M δ) N ≤
        (c + 1) / 2 * M.γ * √(2 * logFactor M δ / (N * (1 - M.γ) ^ 3)) := by
  have hL := logFactor_pos h hδ hδ1
  have pos : 0 < N := cast_pos.1 (lt_of_lt_of_le (by positivity) hN)
  have hN' : 4 * (2 * logFactor M δ) / (1 - M.γ) ≤ N := by linarith
  constructor
  · refine (h.isDist_sampleLaw N).eventProb_le_of_imp (bernstein h π pos hδ hδ1) fun x hx hB => ?_
    refine not_le.2 hx (valueError_le h (isKernel_empirical pos x) (by linarith) hN' ?_ hc)
    exact fun l hl s => le_trans (hB l hl s) (by gcongr)
  · refine le_trans (instanceBound_le h (by linarith) hN' (by linarith)) (le_of_eq ?_)
    rw [show 2 * logFactor M δ / (N * (1 - M.γ) ^ 3) =
      2 * logFactor M δ / (N * (1 - M.γ)) / (1 - M.γ) ^ 2 by field,
      sqrt_div (y := _ ^ 2) (by positivity), sqrt_sq (by linarith)]
    ring

/-- **Lemma 1.** With `L` the logarithmic factor and `N ≥ 32 e² L / (1 - γ)`, the error is within
the instance-dependent bound outside an event of probability `δ`. That bound is always at most
`6 √(2 L / (N (1 - γ)³))`. -/
@[result "plugin.lemma1"]
theorem lemma1 (hδ : 0 < δ) (hδ1 : δ < 1) (hN : 32 * exp 1 ^ 2 * logFactor M δ / (1 - M.γ) ≤ N) :
    failureProb M π N (instanceBound M π 4 (2 * logFactor M δ) N) ≤ δ ∧
      instanceBound M π 4 (2 * logFactor M δ) N ≤
        6 * √(2 * logFactor M δ / (N * (1 - M.γ) ^ 3)) := by
  have hL := logFactor_pos h hδ hδ1
  exact (lemma1_of_le h π hδ hδ1 (le_trans (by gcongr 2 [four_le_exp_one_sq (ℝ := ℝ)]) hN)
    (by simp)).imp_right (le_trans · (by gcongr 1))

/-- Display (80) and Lemma 2 hold from `N ≥ 4 β / (1 - γ)` on, with the constants `3` and `2 γ` in
place of `4` and `6`. So does Lemma 1, from `N ≥ 8 L / (1 - γ)` on. -/
@[result "plugin.instance_bound_sharp"]
theorem instance_bound_sharp :
    (∀ (P' : S → A → S → ℝ) (β : ℝ), IsKernel P' → 0 < β → 4 * β / (1 - M.γ) ≤ N →
      CloseLevels M π P' √(β / N) (β / N) → valueError M π P' ≤ instanceBound M π 3 β N ∧
        valueError M π P' ≤ 2 * M.γ / (1 - M.γ) * √(β / (N * (1 - M.γ)))) ∧
    ∀ δ : ℝ, 0 < δ → δ < 1 → 8 * logFactor M δ / (1 - M.γ) ≤ N →
      failureProb M π N (instanceBound M π 3 (2 * logFactor M δ) N) ≤ δ ∧
        instanceBound M π 3 (2 * logFactor M δ) N ≤
          2 * M.γ * √(2 * logFactor M δ / (N * (1 - M.γ) ^ 3)) := by
  refine ⟨fun P' β hP' hβ hN hB => ?_, fun δ hδ hδ1 hN => ?_⟩
  · have := valueError_le h hP' hβ hN hB le_rfl
    exact ⟨this, by linarith [instanceBound_le (π := π) (c := 3) h hβ hN (by simp)]⟩
  · simpa using lemma1_of_le h π hδ hδ1 hN le_rfl

end Formal.PlugIn
