module

public import Formal.MDP.Tilt
public import Formal.PlugIn.Expansion

/-!
# The sample complexity of plug-in evaluation

Theorem 3 of the paper, as a corollary of a tail bound that has no iterated logarithm, no least
sample size and no upper limit on the accuracy. The proof is the exponential-moment argument of
`Formal.MDP.Tilt`, and uses none of the paper's lemmas on variance.
-/

@[expose] public section

universe u v

namespace Formal.PlugIn

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {ε δ : ℝ} {N : Nat}

/-- For every sample size and accuracy, the plug-in estimate of a fixed policy fails with
probability at most `2 |S| exp (-2 N (1 - γ)³ ε² / γ²)`. -/
@[result "plugin.sharp"]
theorem sharp (h : M.IsStandard) (π : S → A) (hN : 0 < N) (hε : 0 < ε) :
    failureProb M π N ε ≤ 2 * card S * exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) :=
  h.eventProb_V_error_le π hN hε

variable [Nonempty S]

/-- The sample size that the sharp bound asks for. -/
theorem failureProb_le (h : M.IsStandard) (π : S → A) (hN : 0 < N) (hε : 0 < ε) (hδ : 0 < δ)
    (enough : M.γ ^ 2 * log (2 * card S / δ) / (2 * (1 - M.γ) ^ 3 * ε ^ 2) ≤ N) :
    failureProb M π N ε ≤ δ := by
  have := card_pos (α := S)
  refine le_trans (sharp h π hN hε) (mul_exp_neg_le (by positivity) hδ ?_)
  rw [div_le_iff₀ (by positivity)] at enough
  rw [le_div_iff₀ (by positivity)]
  linarith

omit [Nonempty S] in
/-- With one state there is nothing to estimate. -/
theorem failureProb_eq_zero (h : M.IsValid) (π : S → A) (hN : 0 < N) (hε : 0 ≤ ε)
    (one : ∀ s t : S, s = t) : failureProb M π N ε = 0 := by
  have sure {μ : S → ℝ} (hμ : IsDist μ) (s : S) : μ s = 1 :=
    hμ.sum_eq_one ▸ (sum_eq_single s fun t ht => (ht (one t s)).elim).symm
  refine eventProb_eq_zero fun x hx => (not_le.2 hx ?_).elim
  have : (fun s a => empiricalDist (x s a)) = M.P := by
    entrywise [sure (isDist_empiricalDist hN _), sure (h.kernel.row _ _)]
  exact supNorm_le hε (by simp [empirical, this, withKernel, hε])

/-- Theorem 3 with the constant `1`, for every accuracy. -/
@[result "plugin.c0"]
theorem c0 (h : M.IsStandard) (π : S → A) (hδ : 0 < δ) (hδ1 : δ < 1) (hε : 0 < ε) (hN : 0 < N)
    (enough : log (card S * depth M.γ / δ) / ((1 - M.γ) ^ 3 * ε ^ 2) ≤ N) :
    failureProb M π N ε ≤ δ := by
  by_cases one : ∀ s t : S, s = t
  · linarith [failureProb_eq_zero h.toIsValid π hN (le_of_lt hε) one]
  have two : 2 ≤ card S := by
    obtain ⟨s, t, hst⟩ : ∃ s t : S, s ≠ t := by simpa using one
    exact two_le_card_of_ne hst
  have hm := one_le_depth h.nonneg h.lt_one
  have big : 2 ≤ card S * depth M.γ / δ := by rw [le_div_iff₀ hδ]; nlinarith
  have logs : log (2 * card S / δ) ≤ 2 * log (card S * depth M.γ / δ) := calc
    log (2 * card S / δ)
      = log 2 + log (card S * 1 / δ) := by rw [← log_mul (by simp) (by positivity)]; congr 1; ring
    _ ≤ log (card S * depth M.γ / δ) + log (card S * depth M.γ / δ) := by gcongr
    _ = 2 * log (card S * depth M.γ / δ) := by ring
  refine failureProb_le h π hN hε hδ (le_trans ?_ enough)
  calc M.γ ^ 2 * log (2 * card S / δ) / (2 * (1 - M.γ) ^ 3 * ε ^ 2)
      ≤ 1 ^ 2 * (2 * log (card S * depth M.γ / δ)) / (2 * (1 - M.γ) ^ 3 * ε ^ 2) := by gcongr
    _ = log (card S * depth M.γ / δ) / ((1 - M.γ) ^ 3 * ε ^ 2) := by field

/-- **Theorem 3.** One constant `c₀` serves every finite model and fixed policy: with
`c₀ log (|S| log (e / (1 - γ)) / δ) / ((1 - γ)³ ε²)` samples for each state and action, the plug-in
estimate is within `ε` of the value outside an event of probability `δ`. -/
@[result "plugin.theorem3"]
theorem theorem3 : ∃ c₀ : ℝ, 0 < c₀ ∧
    ∀ (S : Type u) (A : Type v) [Fintype S] [Fintype A] [Nonempty S] (M : MDP S A ℝ) (π : S → A)
      (δ ε : ℝ) (N : Nat), M.IsStandard → 0 < δ → δ < 1 → 0 < ε → ε ≤ 1 / (1 - M.γ) → 0 < N →
      c₀ * log (card S * depth M.γ / δ) / ((1 - M.γ) ^ 3 * ε ^ 2) ≤ N → failureProb M π N ε ≤ δ :=
  ⟨1, zero_lt_one, fun _ _ _ _ _ _ π _ _ _ h hδ hδ1 hε _ hN enough =>
    c0 h π hδ hδ1 hε hN (by linarith)⟩

end Formal.PlugIn
