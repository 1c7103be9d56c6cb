module

public import Formal.Foundation.Result
public import Formal.PlugIn.Defs

/-!
# The resolvent and the total variance

Lemmas 10 and 11 of the paper, and its displays (27) and (70). Lemma 11 and (70) are corollaries
of sharper bounds, whose constants do not grow as `γ` falls.
-/

@[expose] public section

namespace Formal.PlugIn

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A]
  {P : Matrix S S ℝ} {γ : ℝ} {r : S → ℝ} {M : MDP S A ℝ}

/-- **Lemma 10.** The series `∑ (γ P)ⁿ` converges to the two-sided inverse `G` of `1 - γ P`. It has
no negative entry, its rows sum to `1 / (1 - γ)`, and it preserves the order of rewards. -/
@[result "plugin.resolvent"]
theorem resolvent_spec (h : IsDiscounted P γ) :
    let G := resolvent P γ
    (∀ s t, HasSum (fun n => ((γ • P) ^ n) s t) (G s t)) ∧ Matrix.IsInverse (1 - γ • P) G ∧
      (∀ s t, 0 ≤ G s t) ∧ (∀ s, ∑ t, |G s t| ≤ 1 / (1 - γ)) ∧
      (∀ s, (1 - γ) * (G *ᵥ fun _ => 1) s = 1) ∧
      ∀ r₁ r₂ : S → ℝ, (∀ s, 0 ≤ r₁ s) → (∀ s, r₁ s ≤ r₂ s) →
        ∀ s, 0 ≤ (G *ᵥ r₁) s ∧ (G *ᵥ r₁) s ≤ (G *ᵥ r₂) s :=
  ⟨by simpa [Matrix.smul_pow] using h.hasSum, h.isInverse, h.resolvent_nonneg,
    by simp [abs_of_nonneg (h.resolvent_nonneg _ _), h.sum_resolvent],
    fun _ => by rw [h.resolvent_const]; field,
    fun _ _ h₁ h₂ s =>
      ⟨mulVec_nonneg h.resolvent_nonneg h₁ s, mulVec_le_mulVec h.resolvent_nonneg h₂ s⟩⟩

/-- **Display (27).** For any rewards and any policy, deterministic or not, the series of the value
converges, solves `V = r + γ P V`, and equals `(1 - γ P)⁻¹ r`. -/
@[result "plugin.matrix_form"]
theorem matrix_form {π : Matrix S A ℝ} (h : M.IsValid) (hπ : IsStochastic π) :
    (∀ s, HasSum (fun t => M.γ ^ t * M.expectedReward π s t) (M.V π s)) ∧
      M.V π = M.reward π + M.γ • M.chain π *ᵥ M.V π ∧
      M.V π = (1 - M.γ • M.chain π)⁻¹ *ᵥ M.reward π :=
  ⟨h.hasSum_V hπ, h.V_eq hπ ▸ funext ((h.discounted hπ).bellman _), h.V_eq hπ⟩

/-- Lemma 11 without its factor `4 / γ`, and the bound on variances from which it follows. -/
@[result "plugin.variance_bound_sharp"]
theorem variance_bound_sharp (h : IsDiscounted P γ) (hr : ∀ s, 0 ≤ r s) :
    let W := resolvent P γ *ᵥ r
    (∀ s, (resolvent P γ *ᵥ stepVar P W) s ≤ ‖W‖ ^ 2) ∧
      ‖resolvent P γ *ᵥ stepDev P W‖ ≤ ‖W‖ / √(1 - γ) :=
  ⟨h.resolvent_stepVar_le hr, h.resolvent_stepDev_le hr⟩

/-- **Lemma 11.** If `W` is the value of rewards that are not negative, its discounted standard
deviations are at most `4 ‖W‖ / (γ √(1 - γ))`. -/
@[result "plugin.variance_bound"]
theorem variance_bound (h : IsDiscounted P γ) (hγ : 0 < γ) (hr : ∀ s, 0 ≤ r s) :
    let W := resolvent P γ *ᵥ r
    ‖resolvent P γ *ᵥ stepDev P W‖ ≤ 4 * ‖W‖ / (γ * √(1 - γ)) :=
  le_trans (h.resolvent_stepDev_le hr) <| div_le_div₀ (by positivity)
    (le_mul_of_one_le_left (by simp) (by simp)) (by positivity)
    (mul_le_of_le_one_left (by simp) (by linarith))

/-- For any rewards, with span `R` under the policy, the discounted variances of the value are at
most `R² / (4 (1 - γ)²)` and its discounted standard deviations at most `R / (2 (1 - γ)^(3/2))`. -/
@[result "plugin.total_variance_sharp"]
theorem total_variance_sharp (h : M.IsValid) (π : S → A) :
    let R := span (M.reward (deterministic π))
    (∀ s, (M.G (deterministic π) *ᵥ stepVar (M.chain (deterministic π)) (M.V (deterministic π))) s ≤
      R ^ 2 / (4 * (1 - M.γ) ^ 2)) ∧ totalDev M π ≤ R / (2 * (1 - M.γ) * √(1 - M.γ)) := by
  have hπ := isStochastic_deterministic (K := ℝ) π
  rw [totalDev, h.V_eq hπ]
  exact ⟨fun s => le_trans ((h.discounted hπ).resolvent_stepVar_le_span _ s) (le_of_eq (by field)),
    (h.discounted hπ).resolvent_stepDev_le_span _⟩

theorem totalDev_le [Nonempty S] {c : ℝ} (h : M.IsValid) (h0 : ∀ s a, 0 ≤ M.r s a)
    (hc : ∀ s a, M.r s a ≤ c) (π : S → A) : totalDev M π ≤ c / (2 * (1 - M.γ) * √(1 - M.γ)) := by
  refine le_trans (total_variance_sharp h π).2 (div_le_div_of_nonneg_right ?_ (by positivity))
  rw [reward_deterministic]
  exact span_le fun s t => by linarith [hc s (π s), h0 t (π t)]

/-- **Display (70).** With rewards that are not negative, the discounted standard deviations of the
value are at most `2 log 2 · max r / (γ (1 - γ)^(3/2))`. -/
@[result "plugin.total_variance"]
theorem total_variance [Nonempty S] (h : M.IsValid) (hγ : 0 < M.γ) (hr : ∀ s a, 0 ≤ M.r s a)
    (π : S → A) :
    totalDev M π ≤ 2 * log 2 * (⨆ s, ⨆ a, M.r s a) / (M.γ * (1 - M.γ) * √(1 - M.γ)) := by
  refine le_trans (totalDev_le h hr (fun s a =>
    le_trans (le_iSup (M.r s) a) (le_iSup (fun s => ⨆ a, M.r s a) s)) π) ?_
  have := half_le_log_two (ℝ := ℝ)
  exact div_le_div₀ (by positivity) (le_mul_of_one_le_left (by positivity) (by linarith))
    (by positivity) (by gcongr)

end Formal.PlugIn
