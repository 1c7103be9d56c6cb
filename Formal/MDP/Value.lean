module

public import Formal.MDP.Defs

/-!
# The value of a policy

The series `M.V π` converges to `G r`, so it is the one solution of the Bellman equation of `π`.
Most facts about values follow from the comparison principle, `IsValid.V_le` and `IsValid.le_V`.
Occupancies turn a value into a mean of rewards.
-/

@[expose] public section

namespace Formal.MDP

variable {S : Type _} {A : Type _}

section OrderedField

variable {K : Type} [OrderedField K] {M : MDP S A K} {π : Matrix S A K} {f g : S → K}

section
variable [Fintype A]

@[simp] theorem deterministic_dotProduct (π : S → A) (s : S) (q : A → K) :
    deterministic π s ⬝ᵥ q = q (π s) := by simp [deterministic, dotProduct]

theorem isStochastic_deterministic (π : S → A) : IsStochastic (deterministic π : Matrix S A K) :=
  ⟨fun s => ⟨fun a => by unfold deterministic; positivity, by simp [deterministic]⟩⟩

@[simp] theorem chain_deterministic (π : S → A) :
    M.chain (deterministic π) = fun s => M.P s (π s) := by
  entrywise [chain, vecMul, deterministic]

@[simp] theorem reward_deterministic (π : S → A) :
    M.reward (deterministic π) = fun s => M.r s (π s) := by entrywise [reward]

theorem IsGreedy.dotProduct_eq {Q : S → A → K} (h : IsGreedy Q π) (s : S) :
    π s ⬝ᵥ Q s = ⨆ a, Q s a :=
  have := (h.stochastic.row s).nonempty
  le_antisymm ((h.stochastic.row s).dotProduct_le (le_iSup _)) (iSup_le (h.le s))

theorem exists_isGreedy [Nonempty A] (Q : S → A → K) : ∃ π : S → A, IsGreedy Q (deterministic π) :=
  (Classical.axiomOfChoice fun s => exists_eq_iSup (Q s)).imp fun π h =>
    ⟨isStochastic_deterministic π, fun s a => by simp [h, le_iSup]⟩

end

variable [Fintype S]

theorem IsValid.withKernel {P : S → A → S → K} (h : M.IsValid) (hP : IsKernel P) :
    (M.withKernel P).IsValid := ⟨hP, h.nonneg, h.lt_one⟩

theorem IsValid.withReward (h : M.IsValid) (r : S → A → K) : (M.withReward r).IsValid :=
  ⟨h.kernel, h.nonneg, h.lt_one⟩

@[gcongr] theorem IsValid.backup_mono (h : M.IsValid) (hf : ∀ s, f s ≤ g s) (s : S) (a : A) :
    M.backup f s a ≤ M.backup g s a := by unfold backup; gcongr

theorem IsValid.abs_backup_sub_le (h : M.IsValid) (f g : S → K) (s : S) (a : A) :
    |M.backup f s a - M.backup g s a| ≤ M.γ * ‖f - g‖ := by
  rw [show M.backup f s a - M.backup g s a = M.γ * M.P s a ⬝ᵥ (f - g) by entrywise [backup],
    abs_mul_of_nonneg h.nonneg]
  gcongr [(h.kernel.row s a).abs_dotProduct_le (abs_le_supNorm (f - g))]

variable [Fintype A]

theorem IsValid.discounted (h : M.IsValid) (hπ : IsStochastic π) : IsDiscounted (M.chain π) M.γ :=
  ⟨⟨fun s => (hπ.row s).vecMul ⟨h.kernel.row s⟩⟩, h.nonneg, h.lt_one⟩

theorem dotProduct_backup (M : MDP S A K) (π : Matrix S A K) (f : S → K) (s : S) :
    π s ⬝ᵥ M.backup f s = M.reward π s + M.γ * (M.chain π *ᵥ f) s := by
  rw [show M.backup f s = M.r s + M.γ • M.P s *ᵥ f from rfl]
  simp [dotProduct_mulVec, reward, chain, mulVec.eq_1 (M.chain π)]

@[hunt_rule]
theorem IsValid.expectedReward_eq (h : M.IsValid) (hπ : IsStochastic π) (s : S) (t : Nat) :
    M.expectedReward π s t = (M.chain π ^ t *ᵥ M.reward π) s :=
  (pathExpect_state (h.discounted hπ).stochastic _ (Nat.le_refl t)).trans
    (congrFun (one_mulVec _) s)

end OrderedField

variable {ℝ : Type} [RealField ℝ] [Fintype S] [Fintype A] {M : MDP S A ℝ} {π : Matrix S A ℝ}
  {f μ : S → ℝ}

namespace IsValid
variable (h : M.IsValid) (hπ : IsStochastic π)
include h hπ

/-- The closed form of the value. -/
@[hunt_rule] theorem V_eq : M.V π = M.G π *ᵥ M.reward π := funext fun s => by
  simpa only [V, h.expectedReward_eq hπ] using ((h.discounted hπ).hasSum_mulVec _ s).tsum_eq

/-- The series of the value converges. -/
theorem hasSum_V (s : S) : HasSum (fun t => M.γ ^ t * M.expectedReward π s t) (M.V π s) := by
  simpa only [h.V_eq hπ, h.expectedReward_eq hπ] using (h.discounted hπ).hasSum_mulVec _ s

/-- The Bellman equation of a policy. -/
theorem dotProduct_Q (s : S) : π s ⬝ᵥ M.Q π s = M.V π s := by
  rw [Q, dotProduct_backup, h.V_eq hπ, ← (h.discounted hπ).bellman]

/-- The comparison principle, from above. -/
theorem V_le (hf : ∀ s, π s ⬝ᵥ M.backup f s ≤ f s) : ∀ s, M.V π s ≤ f s :=
  h.V_eq hπ ▸ (h.discounted hπ).resolvent_le (by simpa only [dotProduct_backup] using hf)

/-- The comparison principle, from below. -/
theorem le_V (hf : ∀ s, f s ≤ π s ⬝ᵥ M.backup f s) : ∀ s, f s ≤ M.V π s :=
  h.V_eq hπ ▸ (h.discounted hπ).le_resolvent (by simpa only [dotProduct_backup] using hf)

theorem V_eq_of_bellman (hf : ∀ s, π s ⬝ᵥ M.backup f s = f s) : M.V π = f :=
  funext fun s => le_antisymm (h.V_le hπ (by simp [hf]) s) (h.le_V hπ (by simp [hf]) s)

/-- The closed form of the occupancy. -/
@[hunt_rule] theorem occupancy_eq (μ : S → ℝ) (i : S × A) :
    M.occupancy π μ i = (1 - M.γ) * (μ ᵥ* M.G π) i.1 * π i.1 i.2 := by
  rw [occupancy, ((h.discounted hπ).hasSum_vecMul μ i.1).tsum_eq]

theorem isDist_occupancy (hμ : IsDist μ) : IsDist (M.occupancy π μ) := by
  have d := hμ.vecMul (h.discounted hπ).isStochastic_smul
  have e (i : S × A) : M.occupancy π μ i = (μ ᵥ* ((1 - M.γ) • M.G π)) i.1 * π i.1 i.2 := by
    simp [h.occupancy_eq hπ, vecMul_smul]
  exact ⟨fun i => by rw [e]; positivity,
    by simp only [e, sum_prod_type, ← mul_sum, hπ.sum_eq_one, mul_one, d.sum_eq_one]⟩

/-- The value of any rewards `b` is their mean under the occupancy, over `1 - γ`. -/
theorem J_withReward (μ : S → ℝ) (b : S → A → ℝ) :
    (M.withReward b).J π μ = (M.occupancy π μ ⬝ᵥ fun i => b i.1 i.2) / (1 - M.γ) := by
  rw [J, (h.withReward b).V_eq hπ, dotProduct_mulVec, eq_div_iff (by positivity)]
  show (μ ᵥ* M.G π ⬝ᵥ fun s => π s ⬝ᵥ b s) * (1 - M.γ) = M.occupancy π μ ⬝ᵥ fun i => b i.1 i.2
  simp only [dotProduct, sum_prod_type, h.occupancy_eq hπ]
  sum_ring

end IsValid

theorem IsValid.Q_deterministic (h : M.IsValid) (π : S → A) (s : S) :
    M.Q (deterministic π) s (π s) = M.V (deterministic π) s := by
  simpa using h.dotProduct_Q (isStochastic_deterministic π) s

namespace IsStandard
variable (h : M.IsStandard) (hπ : IsStochastic π)
include h hπ

theorem reward_mem (s : S) : 0 ≤ M.reward π s ∧ M.reward π s ≤ 1 :=
  ⟨(hπ.row s).le_dotProduct (h.r_nonneg s), (hπ.row s).dotProduct_le (h.r_le_one s)⟩

theorem V_mem (s : S) : 0 ≤ M.V π s ∧ M.V π s ≤ 1 / (1 - M.γ) :=
  have d := h.discounted hπ
  h.V_eq hπ ▸ ⟨by positivity [h.reward_mem hπ], d.resolvent_le_div (h.reward_mem hπ · |>.2) s⟩

theorem supNorm_V_le : ‖M.V π‖ ≤ 1 / (1 - M.γ) :=
  supNorm_le (by positivity) fun s => by grind [h.V_mem hπ s]

end IsStandard

end Formal.MDP
