module

public import Formal.Online.Bernstein

/-!
# From regret to a good policy

An agent with little regret plays few bad policies, and one drawn uniformly from those that it
played is good in the mean. The number of episodes occurs on both sides of the conditions, through
`L`.
-/

@[expose] public section

namespace Formal.Online

open Episodic UCBVI

variable {ℝ : Type} [RealField ℝ] {A : Type _} {S : Type _} [Fintype A] [Fintype S] {H K : Nat}
  {M : Episodic S A H ℝ} {s₀ : S} {π : History Unit A S → Nat → S → A} {ε : ℝ}

/-- With regret at most `R`, at most `R / ε` episodes lose more than `ε`, and the mean loss is at
most `R / K`. -/
theorem few_bad_episodes {h : History Unit A S} {R : ℝ} (hM : M.IsStandard) (hε : 0 < ε)
    (hh : h.length = K * H) (hR : M.regret s₀ (policyAgent H s₀ π) K h ≤ R) :
    ∑ k < K, (if ε < loss M (π (past h (k * H))) 0 s₀ then 1 else 0) ≤ R / ε ∧
      (∑ k < K, loss M (π (past h (k * H))) 0 s₀) / K ≤ R / K := by
  rw [hM.regret_policyAgent π hh] at hR
  refine ⟨?_, div_le_div_of_nonneg_right hR (cast_nonneg K)⟩
  rw [le_div_iff₀ hε, sum_mul]
  refine le_trans (sum_range_le_sum_range fun k _ => ?_) hR
  rw [← loss]
  split <;> linarith [loss_mem (π := π (past h (k * H))) hM 0 s₀]

/-- After enough episodes of UCBVI with Bernstein's bonus, outside probability `δ`, a policy drawn
uniformly from those played loses at most `ε` from `s₀`. -/
theorem mean_loss_le {b : Nat → ℝ → ℝ} {δ L : ℝ} (hM : M.IsHomogeneous) (hε : 0 < ε)
    (hL : IsLevel (card S) (card A) H K δ L) (hb : IsBernsteinBonus H L b)
    (hπ : IsGreedyFor H (UCBVI.Q H s₀ M.r b) π)
    (first : 144 * H ^ 2 * card S * card A * L ^ 2 / ε ^ 2 ≤ K)
    (second : 18 * (card S + 5) * H * card S * card A * L ^ 2 / ε ≤ K) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H)
      (fun h => ε < (∑ k < K, loss M (π (past h (k * H))) 0 s₀) / K) ≤ δ := by
  rw [div_le_iff₀ (by positivity)] at first second
  have leading : 6 * H * L * √((card S : ℝ) * card A * K) ≤ ε * K / 2 := by
    refine le_of_sq_le_sq ?_ (by positivity)
    rw [mul_pow, sq_sqrt (by positivity)]
    linarith [mul_le_mul_of_nonneg_left first (cast_nonneg K)]
  refine (hM.law_policyAgent s₀ π).procProb_le_of_imp (regret_bernstein hM hL hb hπ)
    fun h r large => ?_
  rw [lt_div_iff₀ (cast_pos.2 hL.episodes)] at large
  rw [hM.regret_policyAgent π r.length]
  exact lt_of_le_of_lt (by linarith) large

/-- A policy agent with regret at most `R` plays at most `R / ε` policies that lose more than `ε`,
and its mean loss is at most `R / K`. So UCBVI with Bernstein's bonus finds an `ε`-optimal mixture
of policies in `O(H² S A L² / ε²)` episodes. -/
@[result "online.pac"]
theorem pac (hM : M.IsStandard) (hε : 0 < ε) :
    let lost (h : History Unit A S) (k : Nat) := loss M (π (past h (k * H))) 0 s₀
    (∀ h R, h.length = K * H → M.regret s₀ (policyAgent H s₀ π) K h ≤ R →
      ∑ k < K, (if ε < lost h k then 1 else 0) ≤ R / ε ∧ (∑ k < K, lost h k) / K ≤ R / K) ∧
    ∀ b δ L, M.IsHomogeneous → IsLevel (card S) (card A) H K δ L → IsBernsteinBonus H L b →
      IsGreedyFor H (UCBVI.Q H s₀ M.r b) π → 144 * H ^ 2 * card S * card A * L ^ 2 / ε ^ 2 ≤ K →
      18 * (card S + 5) * H * card S * card A * L ^ 2 / ε ≤ K →
      procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h => ε < (∑ k < K, lost h k) / K) ≤ δ :=
  ⟨fun _ _ => few_bad_episodes hM hε, fun _ _ _ hM => mean_loss_le hM hε⟩

end Formal.Online
