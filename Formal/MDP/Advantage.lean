module

public import Formal.MDP.Comparison

/-!
# The advantage and the performance difference lemma

The advantage of an action is what playing it once gains over following the policy. The value of
another policy exceeds that of `π` by the discounted sum of the advantages over `π` that it
collects.
-/

@[expose] public section

namespace Formal.MDP

section OrderedField
variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} [Fintype S] [Fintype A]
  (M : MDP S A K) (π : Matrix S A K)

/-- What playing `a` first, and `π` after, gains over following `π` from the state `s`. -/
noncomputable def advantage (s : S) (a : A) : K := M.Q π s a - M.V π s

/-- The normalised discounted occupancy of states, under the policy `π` from the initial law `μ`. -/
noncomputable def stateOccupancy (μ : S → K) (s : S) : K := ∑ a, M.occupancy π μ (s, a)

end OrderedField

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {π π' : Matrix S A ℝ} {μ : S → ℝ}

namespace IsValid
variable (h : M.IsValid) (hπ : IsStochastic π)
include h hπ

/-- A policy has no advantage over itself. -/
theorem dotProduct_advantage (s : S) : π s ⬝ᵥ M.advantage π s = 0 := by
  rw [show M.advantage π s = M.Q π s - fun _ => M.V π s from rfl, dotProduct_sub,
    h.dotProduct_Q hπ, (hπ.row s).dotProduct_const, sub_self]

/-- **The performance difference lemma,** in each state. -/
theorem V_sub_V (π' : Matrix S A ℝ) :
    M.V π - M.V π' = M.G π *ᵥ fun s => π s ⬝ᵥ M.advantage π' s := by
  refine ((h.discounted hπ).resolvent_eq fun s => ?_).symm
  rw [show M.advantage π' s = M.Q π' s - fun _ => M.V π' s from rfl, dotProduct_sub,
    (hπ.row s).dotProduct_const, mulVec_sub, sub_apply, sub_apply, ← h.dotProduct_Q hπ s, Q, Q,
    dotProduct_backup, dotProduct_backup]
  ring

/-- The mean of `b` under the occupancy, by the resolvent. -/
theorem occupancy_dotProduct (μ : S → ℝ) (b : S × A → ℝ) :
    M.occupancy π μ ⬝ᵥ b / (1 - M.γ) = μ ⬝ᵥ M.G π *ᵥ fun s => π s ⬝ᵥ fun a => b (s, a) :=
  (h.J_withReward hπ μ fun s a => b (s, a)).symm.trans
    (congrArg (μ ⬝ᵥ ·) ((h.withReward _).V_eq hπ))

/-- **The performance difference lemma.** -/
theorem J_sub_J (π' : Matrix S A ℝ) (μ : S → ℝ) :
    M.J π μ - M.J π' μ = (M.occupancy π μ ⬝ᵥ fun i => M.advantage π' i.1 i.2) / (1 - M.γ) := by
  rw [h.occupancy_dotProduct hπ, ← h.V_sub_V hπ, dotProduct_sub, J, J]

theorem stateOccupancy_eq (μ : S → ℝ) (s : S) :
    M.stateOccupancy π μ s = (1 - M.γ) * (μ ᵥ* M.G π) s := by
  simp only [stateOccupancy, h.occupancy_eq hπ, ← mul_sum, hπ.sum_eq_one, mul_one]

theorem occupancy_eq_mul (μ : S → ℝ) (s : S) (a : A) :
    M.occupancy π μ (s, a) = M.stateOccupancy π μ s * π s a := by
  rw [h.stateOccupancy_eq hπ, h.occupancy_eq hπ]

theorem isDist_stateOccupancy (hμ : IsDist μ) : IsDist (M.stateOccupancy π μ) :=
  have d := h.isDist_occupancy hπ hμ
  ⟨fun _ => sum_nonneg fun _ => d.nonneg _, (sum_prod_type _).symm.trans d.sum_eq_one⟩

/-- The first step alone gives each state this much occupancy. -/
theorem le_stateOccupancy (hμ : IsDist μ) (s : S) : (1 - M.γ) * μ s ≤ M.stateOccupancy π μ s := by
  have d := h.discounted hπ
  have first : μ s ≤ (μ ᵥ* M.G π) s := by
    simpa using (d.hasSum_vecMul μ s).sum_le
      (fun n => mul_nonneg (pow_nonneg h.nonneg n) ((hμ.vecMul (d.stochastic.pow n)).nonneg s)) 1
  rw [h.stateOccupancy_eq hπ]
  gcongr

/-- A policy is optimal exactly when no action has an advantage over it. -/
theorem V_eq_Vopt_iff [Nonempty A] : M.V π = M.Vopt ↔ ∀ s a, M.advantage π s a ≤ 0 := by
  refine ⟨fun optimal s a => ?_, fun none => h.eq_Vopt (funext fun s => ?_)⟩
  · rw [advantage, Q, optimal, ← Qopt, ← h.iSup_Qopt s]
    linarith [le_iSup (M.Qopt s) a]
  · refine le_antisymm (iSup_le fun a => ?_) (h.V_le_bellman hπ s)
    linarith [show M.backup (M.V π) s a - M.V π s ≤ 0 from none s a]

end IsValid

theorem IsStandard.abs_advantage_le (h : M.IsStandard) (hπ : IsStochastic π) (s : S) (a : A) :
    |M.advantage π s a| ≤ 1 / (1 - M.γ) :=
  abs_sub_le_of_mem (h.backup_mem (h.V_mem hπ) s a) (h.V_mem hπ s)

end Formal.MDP
