module

public import Formal.Foundation.Result
public import Formal.MDP.Optimal

/-!
# Bellman optimality and policy iteration

The fact on which the discounted exercises rest, and the first part of Exercise 8.
-/

@[expose] public section

namespace Formal.Textbook

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] [Nonempty A]
  {M : MDP S A ℝ}

/-- The optimal value is the one fixed point of the Bellman operator. No stationary randomised
policy exceeds it, every policy that is greedy for `Qopt` attains it, and there is such a policy. -/
@[result "textbook.optimality"]
theorem optimality (h : M.IsValid) : (∀ f, M.bellman f = f ↔ f = M.Vopt) ∧
    (∀ π, IsStochastic π → ∀ s, M.V π s ≤ M.Vopt s) ∧ (∀ π, IsGreedy M.Qopt π → M.V π = M.Vopt) ∧
    ∃ π : S → A, IsGreedy M.Qopt (deterministic π) :=
  ⟨fun _ => ⟨h.eq_Vopt, (· ▸ h.bellman_Vopt)⟩, fun _ => h.V_le_Vopt, fun _ => h.V_eq_Vopt,
    exists_isGreedy _⟩

/-- A step of policy iteration is at least as good as a step of value iteration, so it never lowers
the value and shrinks the suboptimality by the factor `γ`. -/
@[result "textbook.policy_iteration"]
theorem policy_iteration {π π' : Matrix S A ℝ} (h : M.IsValid) (hπ : IsStochastic π)
    (hg : IsGreedy (M.Q π) π') :
    (∀ s, M.V π s ≤ M.bellman (M.V π) s ∧ M.bellman (M.V π) s ≤ M.V π' s) ∧
      M.suboptimality π' ≤ M.γ * M.suboptimality π :=
  ⟨fun s => ⟨h.V_le_bellman hπ s, h.bellman_le_V hπ hg s⟩, by
    simpa using h.suboptimality_le hg.stochastic le_rfl (by simpa using h.bellman_le_V hπ hg)⟩

end Formal.Textbook
