module

public import Formal.Policy.Gradient
public import Formal.Policy.NaturalGradient

/-!
# The bounds on policy optimisation are not vacuous

A bandit with two arms meets the hypotheses of each theorem, with bounds below the trivial ones.
-/

@[expose] public section

namespace Formal.Policy

open MDP

variable {ℝ : Type} [RealField ℝ]

/-- One state and two actions, of which the first pays `1` and the second `0`; `γ = 1 / 2`. -/
def twoArms : MDP (Fin 1) (Fin 2) ℝ := ⟨fun _ _ _ => 1, fun _ => ![1, 0], 1 / 2⟩

theorem isStandard_twoArms : (twoArms : MDP _ _ ℝ).IsStandard := by
  refine ⟨⟨⟨?_⟩, ?_, ?_⟩, ?_, ?_, ?_⟩ <;> simp [twoArms, isDist_iff, Fin.forall_fin_two]

/-- The first arm is the optimal one. -/
theorem V_twoArms : (twoArms : MDP _ _ ℝ).V (deterministic fun _ => 0) = twoArms.Vopt := by
  have h := isStandard_twoArms (ℝ := ℝ)
  rw [← h.eq_Vopt (f := fun _ => 2) (by funext s; norm_num [bellman, backup, twoArms, dotProduct])]
  exact h.V_eq_of_bellman (isStochastic_deterministic _) fun s => by
    rw [deterministic_dotProduct]
    norm_num [backup, twoArms, dotProduct]

/-- On `twoArms`, ten steps of natural policy gradient with `τ = 1` and `η = 1 / 4` are within
`1 / 4` of the soft optimum, by the bound, and that optimum exceeds `2`. A move of size `1 / 100`
changes the value as the gradient says, up to `2 / 125`. And the bound of gradient domination is an
equality. -/
@[result "policy.witness"]
theorem witness :
    let M : MDP (Fin 1) (Fin 2) ℝ := twoArms
    let μ : Fin 1 → ℝ := fun _ => 1
    M.IsStandard ∧
      (softVopt M 1 0 - softV M 1 (npg M 1 (1 / 4) uniformPolicy 10) 0 ≤ 1 / 4 ∧
        npgBound M 1 (1 / 4) uniformPolicy 10 ≤ 1 / 4 ∧ 2 < softVopt M 1 0) ∧
      (∀ θ v, ‖v‖ = 1 / 100 →
        |M.J (softmaxPolicy (θ + v)) μ - M.J (softmaxPolicy θ) μ - policyGradient M μ θ ⬝ᵥ v| ≤
          2 / 125) ∧
      ∀ θ, M.Vopt 0 - M.V (softmaxPolicy θ) 0 =
        1 / softmaxPolicy θ 0 0 * |policyGradient M μ θ (0, 0)| := by
  intro M μ
  have h : M.IsStandard := isStandard_twoArms
  have γ : M.γ = 1 / 2 := rfl
  obtain ⟨value, -, -, -, uniform⟩ := entropy_npg (τ := (1 : ℝ)) (η := (1 / 4 : ℝ)) h (by simp)
    (by simp) (by simp [γ]) hasFullSupport_uniformPolicy 10
  have small : npgBound M 1 (1 / 4) uniformPolicy 10 ≤ 1 / 4 := by
    have bound := uniform rfl
    simp only [γ, card_fin, cast_ofNat] at bound
    linarith [log_two_le_one (ℝ := ℝ)]
  refine ⟨h, ⟨le_trans (value 0).2 small, small, ?_⟩, fun θ v hv => ?_, fun θ =>
    domination_tight (σ := fun _ => 0) h.toIsValid (V_twoArms (ℝ := ℝ)) θ⟩
  · have best : softQopt M 1 0 0 = 1 + softVopt M 1 0 / 2 := by
      simp [softQopt, backup, M, twoArms, dotProduct]; ring
    have total := (isDist_boltzmann 1 (softQopt M 1 0)).sum_eq_one
    rw [sum_fin_two] at total
    have mixed := log_lt_log (boltzmann_pos 1 (softQopt M 1 0) 0) (y := 1)
      (by linarith [boltzmann_pos 1 (softQopt M 1 0) 1])
    linarith [mul_log_boltzmann zero_lt_one (softQopt M 1 0) 0, log_one (ℝ := ℝ),
      smoothMax_softQopt h.toIsValid zero_lt_one 0]
  · refine le_trans (abs_J_sub_gradient_le h (by simp [μ, isDist_iff]) θ (by simp [hv])) ?_
    simp [hv, γ]

end Formal.Policy
