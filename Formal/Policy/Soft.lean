module

public import Formal.Chain.SmoothMax
public import Formal.Foundation.Result
public import Formal.MDP.Comparison
import Formal.Foundation.FixedPoint

/-!
# The soft optimum

Entropy regularisation pays a policy `-τ log π` on top of each reward. The best regularised value
solves the Bellman equation with the smooth maximum in place of the maximum, and the Boltzmann
policy of its action values attains it.

## Implementation notes

`softQ` leaves out the entropy of the first action. The rewards may be any numbers.
-/

@[expose] public section

namespace Formal.Policy

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A]

section Definitions
variable (M : MDP S A ℝ) (τ : ℝ) (π : Matrix S A ℝ)

/-- The value of the policy `π` for the rewards `r - τ log π`. -/
noncomputable def softV : S → ℝ := (M.withReward fun s a => M.r s a - τ * log (π s a)).V π

/-- The regularised value of playing `a` first, with no bonus for it, and following `π` after. -/
noncomputable def softQ : S → A → ℝ := M.backup (softV M τ π)

/-- The Bellman operator with the smooth maximum. -/
noncomputable def softBellman (f : S → ℝ) (s : S) : ℝ := smoothMax τ (M.backup f s)

open Classical in
/-- The soft optimal value: the fixed point of `softBellman`, and `0` if there is none. -/
noncomputable def softVopt : S → ℝ := if h : ∃ f, softBellman M τ f = f then h.choose else 0

/-- The soft optimal action value. -/
noncomputable def softQopt : S → A → ℝ := M.backup (softVopt M τ)

/-- The soft optimal policy. -/
noncomputable def softPolicy : Matrix S A ℝ := fun s => boltzmann τ (softQopt M τ s)

end Definitions

variable {M : MDP S A ℝ} {τ c : ℝ} {π : Matrix S A ℝ} {f g : S → ℝ}

/-! ### The regularised value of a policy -/

private theorem dotProduct_backup_eq (f : S → ℝ) (s : S) :
    π s ⬝ᵥ (M.withReward fun s a => M.r s a - τ * log (π s a)).backup f s =
      π s ⬝ᵥ M.backup f s + τ * shannonEntropy (π s) := by
  simp only [dotProduct.eq_1 (π s), backup, shannonEntropy]
  sum_ring

section Policy
variable (h : M.IsValid) (hπ : IsStochastic π)
include h hπ

/-- The Bellman equation of a regularised policy. -/
theorem softV_eq (s : S) : softV M τ π s = π s ⬝ᵥ softQ M τ π s + τ * shannonEntropy (π s) :=
  ((h.withReward _).dotProduct_Q hπ s).symm.trans (dotProduct_backup_eq _ s)

theorem softV_le (hf : ∀ s, π s ⬝ᵥ M.backup f s + τ * shannonEntropy (π s) ≤ f s) :
    ∀ s, softV M τ π s ≤ f s :=
  (h.withReward _).V_le hπ (by simpa only [dotProduct_backup_eq] using hf)

theorem le_softV (hf : ∀ s, f s ≤ π s ⬝ᵥ M.backup f s + τ * shannonEntropy (π s)) :
    ∀ s, f s ≤ softV M τ π s :=
  (h.withReward _).le_V hπ (by simpa only [dotProduct_backup_eq] using hf)

theorem V_le_softV (hτ : 0 < τ) : ∀ s, M.V π s ≤ softV M τ π s := le_softV h hπ fun s => by
  rw [← Q, h.dotProduct_Q hπ]
  linarith [mul_nonneg (le_of_lt hτ) (hπ.row s).shannonEntropy_nonneg]

/-- The entropy adds at most `τ log |A|` at each step. -/
theorem softV_le_V_add (hτ : 0 < τ) :
    ∀ s, softV M τ π s ≤ M.V π s + τ * log (card A : ℝ) / (1 - M.γ) := by
  obtain ⟨c, hc⟩ : ∃ c, c = τ * log (card A : ℝ) / (1 - M.γ) := ⟨_, rfl⟩
  have total : (1 - M.γ) * c = τ * log (card A : ℝ) := by rw [hc]; field
  refine hc ▸ softV_le h hπ fun s => ?_
  have step : π s ⬝ᵥ (M.backup (fun s => M.V π s + c) s - M.Q π s) ≤ M.γ * c :=
    (hπ.row s).dotProduct_le fun a => by
      rw [sub_apply, Q]
      linarith [h.backup_le_add (f := fun s => M.V π s + c) (g := M.V π) (fun _ => le_rfl) s a]
  rw [dotProduct_sub, h.dotProduct_Q hπ] at step
  linarith [mul_le_mul_of_nonneg_left (hπ.row s).shannonEntropy_le_log_card (le_of_lt hτ)]

end Policy

/-! ### The optimum -/

variable [Nonempty A]

theorem isStochastic_softPolicy : IsStochastic (softPolicy M τ) := ⟨fun _ => isDist_boltzmann _ _⟩

variable (h : M.IsValid) (hτ : 0 < τ)
include h hτ

private theorem isDiscounting : IsDiscounting (softBellman M τ) M.γ :=
  ⟨h.nonneg, h.lt_one, fun _ _ _ lead s => smoothMax_le_add hτ (h.backup_le_add lead s)⟩

/-- The soft Bellman equation. -/
theorem softBellman_softVopt : softBellman M τ (softVopt M τ) = softVopt M τ := by
  have fixed := (isDiscounting h hτ).exists_fixed
  rw [softVopt, dif_pos fixed]
  exact fixed.choose_spec

/-- The soft Bellman equation has no other solution. -/
@[hunt_rule] theorem softVopt_eq_iff : softVopt M τ = f ↔ softBellman M τ f = f :=
  ⟨fun e => e ▸ softBellman_softVopt h hτ,
    (isDiscounting h hτ).eq_of_fixed (softBellman_softVopt h hτ)⟩

theorem smoothMax_softQopt (s : S) : smoothMax τ (softQopt M τ s) = softVopt M τ s :=
  congrFun (softBellman_softVopt h hτ) s

theorem softV_le_softVopt (hπ : IsStochastic π) : ∀ s, softV M τ π s ≤ softVopt M τ s :=
  softV_le h hπ fun s =>
    smoothMax_softQopt h hτ s ▸ (hπ.row s).dotProduct_add_entropy_le hτ (softQopt M τ s)

theorem softV_softPolicy : softV M τ (softPolicy M τ) = softVopt M τ := funext fun s =>
  le_antisymm (softV_le_softVopt h hτ isStochastic_softPolicy s) <|
    le_softV h isStochastic_softPolicy
      (fun s => le_of_eq ((smoothMax_softQopt h hτ s).symm.trans (smoothMax_eq hτ _))) s

theorem Vopt_le_softVopt (s : S) : M.Vopt s ≤ softVopt M τ s := by
  obtain ⟨π, optimal⟩ := h.exists_optimal
  have hπ := isStochastic_deterministic (K := ℝ) π
  exact optimal ▸ le_trans (V_le_softV h hπ hτ s) (softV_le_softVopt h hτ hπ s)

theorem softVopt_le_Vopt_add (s : S) :
    softVopt M τ s ≤ M.Vopt s + τ * log (card A : ℝ) / (1 - M.γ) := by
  have hπ := isStochastic_softPolicy (M := M) (τ := τ)
  rw [← softV_softPolicy h hτ]
  linarith [softV_le_V_add h hπ hτ s, h.V_le_Vopt hπ s]

/-- **The soft optimum.** The soft Bellman equation has exactly one solution. Its Boltzmann policy
has the best regularised value, which exceeds the optimal value by at most `τ log |A| / (1 - γ)`. -/
@[result "policy.soft_optimal"]
theorem soft_optimal :
    (∀ Q : S → A → ℝ, M.backup (fun s => smoothMax τ (Q s)) = Q ↔ Q = softQopt M τ) ∧
      (∀ s, softVopt M τ s = smoothMax τ (softQopt M τ s)) ∧
      (∀ π, IsStochastic π → ∀ s, softV M τ π s ≤ softVopt M τ s) ∧
      softV M τ (softPolicy M τ) = softVopt M τ ∧
      ∀ s, M.Vopt s ≤ softVopt M τ s ∧
        softVopt M τ s ≤ M.Vopt s + τ * log (card A : ℝ) / (1 - M.γ) := by
  refine ⟨fun Q => ⟨fun fixed => ?_, ?_⟩, fun s => (smoothMax_softQopt h hτ s).symm,
    fun _ => softV_le_softVopt h hτ, softV_softPolicy h hτ,
    fun s => ⟨Vopt_le_softVopt h hτ s, softVopt_le_Vopt_add h hτ s⟩⟩
  · have : softVopt M τ = fun s => smoothMax τ (Q s) :=
      (softVopt_eq_iff h hτ).2 (funext fun s => by rw [softBellman, fixed])
    rw [softQopt, this, fixed]
  · rintro rfl
    simp only [smoothMax_softQopt h hτ]
    rfl

end Formal.Policy
