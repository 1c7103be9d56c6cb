module

public import Formal.Chain.Gibbs
public import Formal.MDP.Optimal

/-!
# Policy mirror descent

Each step reweights the policy in every state by `exp (η Q)`, where `Q` is its own action value. It
is a softened step of policy iteration, and falls short of one by at most `M.greedyGap π / η`.
-/

@[expose] public section

namespace Formal.MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {π : Matrix S A ℝ} {η : ℝ}

/-- `π` is a policy that gives every action a positive probability. -/
structure HasFullSupport {K : Type} [OrderedField K] (π : Matrix S A K) : Prop where
  /-- It is a policy. -/
  stochastic : IsStochastic π
  /-- Every action has a positive probability. -/
  pos : ∀ s a, 0 < π s a

/-- The policy that plays all actions alike. -/
def uniformPolicy {K : Type} [OrderedField K] : Matrix S A K := fun _ _ => 1 / card A

/-- One step of mirror descent with the step size `η`. -/
noncomputable def mirrorStep (M : MDP S A ℝ) (η : ℝ) (π : Matrix S A ℝ) : Matrix S A ℝ :=
  fun s => gibbs (π s) η (M.Q π s)

/-- The policy after `k` steps of mirror descent from `π`, with the step sizes `η`. -/
noncomputable def mirrorDescent (M : MDP S A ℝ) (η : Nat → ℝ) (π : Matrix S A ℝ) :
    Nat → Matrix S A ℝ
  | 0 => π
  | k + 1 => M.mirrorStep (η k) (mirrorDescent M η π k)

/-- The largest, over states, of `log (1 / p)`, where `π` plays a greedy action with probability
`p`. -/
noncomputable def greedyGap (M : MDP S A ℝ) (π : Matrix S A ℝ) : ℝ :=
  ⨆ s, log (1 / topMass (π s) (M.Q π s))

omit [Fintype S] in
theorem hasFullSupport_uniformPolicy [Nonempty A] : HasFullSupport (uniformPolicy : Matrix S A ℝ) :=
  have := card_pos (α := A)
  have pos : (0 : ℝ) < 1 / card A := by positivity
  ⟨⟨fun _ => ⟨fun _ => le_of_lt pos, by simp [uniformPolicy, Nat.ne_of_gt this]⟩⟩, fun _ _ => pos⟩

@[hunt_rule]
theorem isStochastic_mirrorStep (hπ : IsStochastic π) : IsStochastic (M.mirrorStep η π) :=
  ⟨fun s => (hπ.row s).isDist_gibbs _ _⟩

@[hunt_rule] theorem isStochastic_mirrorDescent {η : Nat → ℝ} (hπ : IsStochastic π) (k : Nat) :
    IsStochastic (M.mirrorDescent η π k) := by
  induction k with
  | zero => exact hπ
  | succ k ih => exact isStochastic_mirrorStep ih

namespace HasFullSupport
variable (hπ : HasFullSupport π)
include hπ

theorem mirrorStep (M : MDP S A ℝ) (η : ℝ) : HasFullSupport (M.mirrorStep η π) :=
  ⟨isStochastic_mirrorStep hπ.stochastic,
    fun s a => (hπ.stochastic.row s).gibbs_pos (hπ.pos s a)⟩

theorem mirrorDescent (M : MDP S A ℝ) (η : Nat → ℝ) (k : Nat) :
    HasFullSupport (M.mirrorDescent η π k) := by
  induction k with
  | zero => exact hπ
  | succ k ih => exact ih.mirrorStep M _

omit [Fintype S] in
theorem topMass_pos (s : S) (q : A → ℝ) : 0 < topMass (π s) q :=
  (hπ.stochastic.row s).topMass_pos (hπ.pos s) q

theorem greedyGap_nonneg (M : MDP S A ℝ) : 0 ≤ M.greedyGap π :=
  iSup_nonneg fun s => log_nonneg <|
    (one_le_div (hπ.topMass_pos s _)).2 (hπ.stochastic.row s).eventProb_le_one

end HasFullSupport

namespace IsValid
variable (h : M.IsValid) (hπ : HasFullSupport π) (hη : 0 < η)
include h hπ hη

private theorem V_le_gibbs (s : S) : M.V π s ≤ M.mirrorStep η π s ⬝ᵥ M.Q π s :=
  h.dotProduct_Q hπ.stochastic s ▸ (hπ.stochastic.row s).dotProduct_le_gibbs hη _

private theorem gibbs_le_V (s : S) : M.mirrorStep η π s ⬝ᵥ M.Q π s ≤ M.V (M.mirrorStep η π) s :=
  h.improvement (hπ.mirrorStep M η).stochastic (h.V_le_gibbs hπ hη) s

theorem V_le_V_mirrorStep (s : S) : M.V π s ≤ M.V (M.mirrorStep η π) s :=
  le_trans (h.V_le_gibbs hπ hη s) (h.gibbs_le_V hπ hη s)

theorem bellman_sub_le_V_mirrorStep (s : S) :
    M.bellman (M.V π) s - M.greedyGap π / η ≤ M.V (M.mirrorStep η π) s :=
  calc M.bellman (M.V π) s - M.greedyGap π / η
      ≤ (⨆ a, M.Q π s a) - log (1 / topMass (π s) (M.Q π s)) / η :=
        sub_le_sub le_rfl <| div_le_div_of_nonneg_right
          (le_iSup (fun s => log (1 / topMass (π s) (M.Q π s))) s) (le_of_lt hη)
    _ ≤ M.mirrorStep η π s ⬝ᵥ M.Q π s :=
      (hπ.stochastic.row s).iSup_sub_le_gibbs hη (hπ.topMass_pos s _)
    _ ≤ M.V (M.mirrorStep η π) s := h.gibbs_le_V hπ hη s

/-- An action whose value beats the new policy's gains weight. -/
theorem Q_sub_V_mirrorStep_le (s : S) (a : A) :
    η * (M.Q π s a - M.V (M.mirrorStep η π) s) ≤ log (M.mirrorStep η π s a) - log (π s a) := by
  have gain := mul_le_mul_of_nonneg_left (h.gibbs_le_V hπ hη s) (le_of_lt hη)
  simp only [mirrorStep.eq_1 M η π s] at gain ⊢
  linarith [(hπ.stochastic.row s).log_gibbs (η := η) (q := M.Q π s) (hπ.pos s a),
    (hπ.stochastic.row s).logMeanExp_le_gibbs η (M.Q π s)]

end IsValid

end Formal.MDP
