module

public import Formal.MDP.Comparison

/-!
# Rewards that are off by a variance

If each reward moves by at most `κ` times the variance of the next optimal value, the optimal action
value moves by at most `κ / (1 - γ)²`. That is one factor `1 - γ` better than the variances alone
suggest. A quadratic function of `Qopt` serves as the supersolution and as the subsolution.
-/

public section

namespace Formal.MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] [Nonempty A]
  {M : MDP S A ℝ} {r' : S → A → ℝ} {κ c : ℝ}

omit [Nonempty A] in
/-- The Bellman inequality for the square of the optimal value. -/
private theorem distVar_Vopt_le (h : M.IsStandard) (s : S) (a : A) :
    M.γ * distVar (M.P s a) M.Vopt ≤
      M.γ * (M.P s a ⬝ᵥ fun t => M.Vopt t ^ 2) - M.Qopt s a ^ 2 + 1 / (1 - M.γ) := by
  obtain ⟨y, hy⟩ : ∃ y, M.r s a = (1 - M.γ) * y := ⟨M.r s a / (1 - M.γ), by field⟩
  have small : (1 - M.γ) * y ^ 2 ≤ 1 / (1 - M.γ) := (le_div_iff₀ (by positivity)).2 <| by
    have := pow_le_one₀ (n := 2) (h.r_nonneg s a) (h.r_le_one s a)
    rw [hy] at this
    linarith
  rw [Qopt, backup, distVar, hy]
  linarith [show 0 ≤ M.γ * (1 - M.γ) * (y - M.P s a ⬝ᵥ M.Vopt) ^ 2 by positivity]

/-- One side of the bound, given by the sign `σ`. -/
private theorem mul_Qopt_sub_le (h : M.IsStandard) (hκ : 0 ≤ κ) (hκ1 : κ ≤ (1 - M.γ) / 2) {σ : ℝ}
    (hσ : σ = 1 ∨ σ = -1)
    (close : ∀ s a, σ * (r' s a - M.r s a) ≤ M.γ * κ * distVar (M.P s a) M.Vopt + c) (s : S)
    (a : A) :
    σ * ((M.withReward r').Qopt s a - M.Qopt s a) ≤ κ / (1 - M.γ) ^ 2 + c / (1 - M.γ) := by
  obtain ⟨b, hb⟩ : ∃ b, b = κ / (1 - M.γ) ^ 2 + c / (1 - M.γ) := ⟨_, rfl⟩
  have budget : (1 - M.γ) * b = κ * (1 / (1 - M.γ)) + c := by rw [hb]; field
  let F (q : ℝ) := q + σ * (b - κ * q ^ 2)
  have increasing (t : S) (a : A) : F (M.Qopt t a) ≤ F (M.Vopt t) := by
    have slope : κ * (M.Qopt t a + M.Vopt t) ≤ 1 := calc
      κ * (M.Qopt t a + M.Vopt t) ≤ (1 - M.γ) / 2 * (1 / (1 - M.γ) + 1 / (1 - M.γ)) := by
        gcongr [h.Qopt_mem t a, h.Vopt_mem t]
      _ = 1 := by field
    have gap := sub_nonneg.2 (h.Qopt_le_Vopt t a)
    have : 0 ≤ κ * (M.Qopt t a + M.Vopt t) := by positivity [h.Qopt_mem t a, h.Vopt_mem t]
    obtain rfl | rfl := hσ <;> simp only [F] <;>
      linarith [mul_le_of_le_one_left gap slope, mul_nonneg this gap]
  have largest (t : S) : ⨆ a, F (M.Qopt t a) = F (M.Vopt t) := by
    obtain ⟨a, best⟩ := h.exists_Qopt_eq t
    rw [iSup_eq a fun a' => best ▸ increasing t a', best]
  have mean (s : S) (a : A) : M.P s a ⬝ᵥ (fun t => F (M.Vopt t)) =
      M.P s a ⬝ᵥ M.Vopt + σ * M.P s a ⬝ᵥ fun t => -κ * M.Vopt t ^ 2 + b := by
    simp only [F, dotProduct]; sum_ring
  have compared := (h.withReward r').mul_Qopt_le (θ := σ) (U := fun s a => F (M.Qopt s a))
    (fun s a => ?_) s a
  · obtain rfl | rfl := hσ <;> simp only [F] at compared <;>
      linarith [show 0 ≤ κ * M.Qopt s a ^ 2 by positivity]
  simp only [largest, backup, mean, (h.kernel.row s a).dotProduct_affine]
  have bellman : M.Qopt s a = M.r s a + M.γ * M.P s a ⬝ᵥ M.Vopt := rfl
  obtain rfl | rfl := hσ <;> simp only [F] <;>
    linarith [close s a, mul_le_mul_of_nonneg_left (distVar_Vopt_le h s a) hκ]

/-- Rewards within `γ κ Var(V*) + c` of the true ones have an optimal action value within
`κ / (1 - γ)² + c / (1 - γ)` of the true one. -/
theorem IsStandard.abs_Qopt_withReward_sub_le (h : M.IsStandard) (hκ : 0 ≤ κ)
    (hκ1 : κ ≤ (1 - M.γ) / 2)
    (close : ∀ s a, |r' s a - M.r s a| ≤ M.γ * κ * distVar (M.P s a) M.Vopt + c) (s : S) (a : A) :
    |(M.withReward r').Qopt s a - M.Qopt s a| ≤ κ / (1 - M.γ) ^ 2 + c / (1 - M.γ) := by
  have above := mul_Qopt_sub_le (r' := r') (c := c) h hκ hκ1 (.inl rfl)
    (fun s a => by linarith [abs_le.1 (close s a)]) s a
  have below := mul_Qopt_sub_le (r' := r') (c := c) h hκ hκ1 (.inr rfl)
    (fun s a => by linarith [abs_le.1 (close s a)]) s a
  exact abs_le.2 ⟨by linarith, by linarith⟩

end Formal.MDP
