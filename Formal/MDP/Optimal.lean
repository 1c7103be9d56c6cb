module

public import Formal.MDP.Value

/-!
# Optimal values and policy improvement

`M.Vopt` is the one fixed point of the Bellman operator, and a policy that is greedy for `M.Qopt`
attains it in every state at once.

## Implementation notes

No limit is taken. Among the finitely many deterministic policies, one has the largest sum of
values. Policy improvement cannot raise that sum, so its value is a fixed point.
-/

@[expose] public section

namespace Formal.MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {π π' : Matrix S A ℝ} {f : S → ℝ} {c : ℝ}

@[positivity] theorem suboptimality_nonneg : 0 ≤ M.suboptimality π := supNorm_nonneg _

namespace IsValid
variable (h : M.IsValid)
include h

/-- The Bellman operator is a contraction. -/
theorem abs_bellman_sub_le [Nonempty A] (f g : S → ℝ) (s : S) :
    |M.bellman f s - M.bellman g s| ≤ M.γ * ‖f - g‖ :=
  abs_iSup_sub_iSup_le (h.abs_backup_sub_le f g s)

theorem V_le_bellman (hπ : IsStochastic π) (s : S) : M.V π s ≤ M.bellman (M.V π) s :=
  h.dotProduct_Q hπ s ▸ (hπ.row s).dotProduct_le (le_iSup _)

/-- **Policy improvement.** A policy that gains in one step from every state gains at least as much
in the long run. -/
theorem improvement (hπ' : IsStochastic π') (hf : ∀ s, f s ≤ π' s ⬝ᵥ M.backup f s) (s : S) :
    π' s ⬝ᵥ M.backup f s ≤ M.V π' s :=
  h.dotProduct_Q hπ' s ▸ dotProduct_le_dotProduct (hπ'.nonneg s) (h.backup_mono (h.le_V hπ' hf) s)

theorem bellman_le_V (hπ : IsStochastic π) (hg : IsGreedy (M.Q π) π') (s : S) :
    M.bellman (M.V π) s ≤ M.V π' s := by
  have e (s : S) : π' s ⬝ᵥ M.backup (M.V π) s = M.bellman (M.V π) s := hg.dotProduct_eq s
  exact e s ▸ h.improvement hg.stochastic (fun s => e s ▸ h.V_le_bellman hπ s) s

theorem V_le_of_bellman_le (hπ : IsStochastic π) (hf : ∀ s, M.bellman f s ≤ f s) (s : S) :
    M.V π s ≤ f s :=
  h.V_le hπ (fun s => le_trans ((hπ.row s).dotProduct_le (le_iSup _)) (hf s)) s

theorem V_eq_of_isGreedy (hf : M.bellman f = f) (hg : IsGreedy (M.backup f) π) : M.V π = f :=
  h.V_eq_of_bellman hg.stochastic fun s => (hg.dotProduct_eq s).trans (congrFun hf s)

variable [Nonempty A]

private theorem exists_fixed : ∃ f, M.bellman f = f := by
  obtain ⟨π, best⟩ := exists_eq_iSup fun π : S → A => ∑ s, M.V (deterministic π) s
  obtain ⟨π', hg⟩ := exists_isGreedy (M.Q (deterministic π))
  have below := h.V_le_bellman (isStochastic_deterministic π)
  have above := h.bellman_le_V (isStochastic_deterministic π) hg
  have same := eq_zero_of_sum_nonpos (f := M.V (deterministic π') - M.V (deterministic π))
    (fun s => sub_nonneg.2 (le_trans (below s) (above s))) <| by
      simp only [sub_apply, sum_sub_distrib]
      linarith [le_iSup (fun π : S → A => ∑ s, M.V (deterministic π) s) π']
  exact ⟨M.V (deterministic π), funext fun s => by grind [same s, below s, above s]⟩

theorem eq_Vopt (hf : M.bellman f = f) : f = M.Vopt := funext fun s => by
  obtain ⟨π, hg⟩ := exists_isGreedy (M.backup f)
  have e := h.V_eq_of_isGreedy hf hg
  rw [Vopt, iSup_eq π fun σ => ?_, e]
  exact e ▸ h.V_le_of_bellman_le (isStochastic_deterministic σ) (by simp [hf]) s

/-- The Bellman optimality equation. -/
theorem bellman_Vopt : M.bellman M.Vopt = M.Vopt :=
  h.exists_fixed.elim fun _ hf => h.eq_Vopt hf ▸ hf

theorem iSup_Qopt (s : S) : ⨆ a, M.Qopt s a = M.Vopt s := congrFun h.bellman_Vopt s

theorem V_le_Vopt (hπ : IsStochastic π) (s : S) : M.V π s ≤ M.Vopt s :=
  h.V_le_of_bellman_le hπ (by simp [h.bellman_Vopt]) s

theorem Q_le_Qopt (hπ : IsStochastic π) (s : S) (a : A) : M.Q π s a ≤ M.Qopt s a :=
  h.backup_mono (h.V_le_Vopt hπ) s a

theorem V_eq_Vopt (hg : IsGreedy M.Qopt π) : M.V π = M.Vopt := h.V_eq_of_isGreedy h.bellman_Vopt hg

/-- One deterministic policy is optimal in every state. -/
theorem exists_optimal : ∃ π : S → A, M.V (deterministic π) = M.Vopt :=
  (exists_isGreedy M.Qopt).imp fun _ => h.V_eq_Vopt

/-- If no action has a total advantage above `c` over a sequence of policies, then their
suboptimalities total at most `c / (1 - γ)`. -/
theorem sum_Vopt_sub_V_le {π : Nat → Matrix S A ℝ} {n : Nat}
    (hc : ∀ s a, ∑ j < n, (M.Q (π j) s a - M.V (π j) s) ≤ c) (s : S) :
    ∑ j < n, (M.Vopt s - M.V (π j) s) ≤ c / (1 - M.γ) := by
  obtain ⟨σ, hσ⟩ := h.exists_optimal
  have d := h.discounted (isStochastic_deterministic σ)
  refine le_trans (d.le_resolvent (f := fun s => ∑ j < n, (M.Vopt s - M.V (π j) s))
    (fun s => le_of_eq ?_) s) (d.resolvent_le_div (fun s => hc s (σ s)) s)
  rw [mulVec_apply]
  simp only [chain_deterministic, mul_sum (l := .range _)]
  rw [sum_comm, ← hσ, ← h.Q_deterministic, mul_sum, ← sum_add_distrib]
  exact sum_congr fun j => by simp only [Q, backup, dotProduct, mul_sub, sum_sub_distrib]; ring

/-- A policy within `c` of one Bellman step from `π` is closer to optimal by the factor `γ`. -/
theorem suboptimality_le (hπ' : IsStochastic π') (hc : 0 ≤ c)
    (step : ∀ s, M.bellman (M.V π) s - c ≤ M.V π' s) :
    M.suboptimality π' ≤ M.γ * M.suboptimality π + c :=
  supNorm_le (by positivity) fun s => by
    have := h.abs_bellman_sub_le M.Vopt (M.V π) s
    rw [h.bellman_Vopt, ← suboptimality] at this
    grind [step s, h.V_le_Vopt hπ' s]

end IsValid

theorem IsStandard.Vopt_mem [Nonempty A] (h : M.IsStandard) (s : S) :
    0 ≤ M.Vopt s ∧ M.Vopt s ≤ 1 / (1 - M.γ) :=
  h.exists_optimal.elim fun π e => e ▸ h.V_mem (isStochastic_deterministic π) s

end Formal.MDP
