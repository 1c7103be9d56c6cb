module

public import Formal.Textbook.HardInstance
public import Formal.Textbook.MirrorDescent
public import Formal.Textbook.ModelBased
public import Formal.Textbook.Optimality
public import Formal.Textbook.Pessimism

/-!
# Instances of the discounted exercises

For each exercise, a concrete model that meets its hypotheses.
-/

@[expose] public section

namespace Formal.Textbook

open MDP

variable {ℝ : Type} [RealField ℝ] {q : ℝ}

/-- Two states, of which the first pays `1`. The action `a` leads to the state `a` with probability
`q`, and the discount is `1 / 2`. -/
def steering (q : ℝ) : MDP (Fin 2) (Fin 2) ℝ :=
  ⟨fun _ a => coin (![q, 1 - q] a), fun s _ => ![1, 0] s, 1 / 2⟩

theorem isStandard_steering (h0 : 0 ≤ q) (h1 : q ≤ 1) : (steering q).IsStandard := by
  have := isDist_coin (p := 1 - q) (by linarith) (by linarith)
  refine ⟨⟨⟨?_⟩, ?_, ?_⟩, ?_, ?_, ?_⟩ <;> simp [steering, Fin.forall_fin_two, isDist_coin, *]

private theorem standard : (steering (3 / 4 : ℝ)).IsStandard :=
  isStandard_steering (by simp) (by simp)

/-- The value of always playing `a`, when every reward is lowered by `c`. -/
private theorem V_steering_sub (h0 : 0 ≤ q) (h1 : q ≤ 1) (c : ℝ) (a : Fin 2) :
    ((steering q).withReward fun s _ => ![1, 0] s - c).V (deterministic fun _ => a) =
      ![1 + ![q, 1 - q] a - 2 * c, ![q, 1 - q] a - 2 * c] := by
  refine ((isStandard_steering h0 h1).withReward _).V_eq_of_bellman
    (isStochastic_deterministic _) ?_
  simp only [deterministic_dotProduct]
  simp [Fin.forall_fin_two, backup, steering, coin, dotProduct]
  constructor <;> ring

theorem V_steering (h0 : 0 ≤ q) (h1 : q ≤ 1) (a : Fin 2) :
    (steering q).V (deterministic fun _ => a) = ![1 + ![q, 1 - q] a, ![q, 1 - q] a] := by
  simpa [steering, withReward] using V_steering_sub h0 h1 0 a

/-- Optimality: the fixed point of the Bellman operator on `steering`. -/
theorem Vopt_steering (h0 : 1 / 2 ≤ q) (h1 : q ≤ 1) : (steering q).Vopt = ![1 + q, q] := by
  refine (((optimality (isStandard_steering (by linarith) h1).toIsValid).1 _).1 ?_).symm
  simp [funext_iff, Fin.forall_fin_two, bellman, backup, steering, coin, dotProduct]
  constructor <;> rw [max_eq_left (by linarith)] <;> ring

/-- Exercise 1: the perturbation bound is attained when steering becomes sure. -/
theorem q_perturbation_example :
    let M := steering (3 / 4 : ℝ)
    let P' := (steering (1 : ℝ)).P
    M.IsValid ∧ IsKernel P' ∧ qDist (M.withKernel P') M = 1 / 4 ∧
      M.γ / (1 - M.γ) * ‖fun i : Fin 2 × Fin 2 => (P' i.1 i.2 - M.P i.1 i.2) ⬝ᵥ M.Vopt‖ =
        1 / 4 := by
  refine ⟨standard.toIsValid, (isStandard_steering zero_le_one le_rfl).kernel, ?_⟩
  simp only [show (steering (3 / 4 : ℝ)).withKernel (steering 1).P = steering 1 from rfl, qDist,
    Qopt, Vopt_steering (q := (3 / 4 : ℝ)) (by simp) (by simp),
    Vopt_steering (q := (1 : ℝ)) (by simp) le_rfl]
  norm_num [supNorm, iSup_prod, backup, steering, coin, dotProduct]

/-- Exercise 1: for the accuracy `1 / 5` with probability `9 / 10`, Hoeffding's inequality is
content with `250` samples and the minimax bound with `125`. -/
theorem sample_size_example :
    let M := steering (3 / 4 : ℝ)
    eventProb (M.sampleLaw 250) (fun x => 1 / 5 < qDist (M.empirical x) M) ≤ 1 / 10 ∧
      eventProb (M.sampleLaw 125) (fun x => 1 / 5 < qDist (M.empirical x) M) ≤ 1 / 10 := by
  have : log (80 : ℝ) ≤ (5 : Nat) * 1 := by
    rw [log_le_iff_le_exp (by simp), exp_nat_mul]
    linarith [pow_le_pow_left₀ (by simp) (le_of_lt (exp_one_bounds (ℝ := ℝ)).1) 5]
  refine ⟨(hoeffding_bound standard (by omega) (by simp) (by simp)).2 _ (by simp) ?_,
    (minimax_q standard (by omega) (by simp) (by simp)).2 _ (by simp) ?_⟩ <;>
    simp [steering] <;> linarith

/-- Exercises 2 and 3 at `γ = 1 / 2`, with four samples and `Δ = 1 / 3`. -/
theorem hard_instance_example :
    hardStay (1 / 2 : ℝ) = 2 / 3 ∧ hardValue (2 / 3 : ℝ) (1 / 2) = 3 / 2 ∧
      iidDist (coin (2 / 3 : ℝ)) 4 ⬝ᵥ
        (fun y => (hardValue (empiricalDist y 0) (1 / 2) - 3 / 2) ^ 2) ≤ 1 / 8 ∧
      3 / 8 < hardValue (1 : ℝ) (1 / 2) - 3 / 2 := by
  have hp : hardStay (1 / 2 : ℝ) = 2 / 3 := by simp [hardStay]
  have hV : hardValue (2 / 3 : ℝ) (1 / 2) = 3 / 2 := by
    simpa [hp] using (hard_variance (γ := (1 / 2 : ℝ)) (by simp) (by simp)).1
  exact ⟨hp, hV,
    by simpa [hp, hV] using
      (hard_error (γ := (1 / 2 : ℝ)) (N := 4) (by simp) (by simp) (by simp)).2.1,
    by simpa [hp, hV] using
      (value_gap (γ := (1 / 2 : ℝ)) (Δ := 1 / 3) (by simp) (by simp) (by simp) (by simp [hp])).2⟩

/-- Exercise 3: two tosses tell a sure coin from a fair one with errors of at most `1 / 4`. -/
theorem two_point_example :
    let test (y : Fin 2 → Fin 2) : Bool := y 0 = 0 ∧ y 1 = 0
    eventProb (iidDist (coin (1 / 2 : ℝ)) 2) (test · = true) = 1 / 4 ∧
      eventProb (iidDist (coin (1 / 2 + 1 / 2 : ℝ)) 2) (test · = false) = 0 ∧
      log (9 / 4 : ℝ) ≤ 2 := by
  intro test
  refine and_assoc.1 ((and_iff_left_of_imp fun h => ?_).2 ?_)
  · simpa using two_point (ℝ := ℝ) (δ := 1 / 4) (by simp) (by simp) (by simp) (by simp) test
      (le_of_eq h.1) (le_trans (le_of_eq h.2) (by simp))
  · simp only [eventProb, sum_tuple_succ, sum_tuple_zero]
    simp [test, iidDist, piDist, prod_fin_succ, coin]

/-- Exercise 7: a model that takes steering to be sure, with the penalty `1 / 8`, meets the
premise of pessimism for both constant policies, and ranks the optimal one first. -/
theorem pessimism_example :
    let M := steering (3 / 4 : ℝ)
    let π (a : Fin 2) : Matrix (Fin 2) (Fin 2) ℝ := deterministic fun _ => a
    let μ := coin (1 / 2 : ℝ)
    let lower := ![(5 / 4 : ℝ), 1 / 4]
    (∀ a, M.J (π a) μ - penaltyCost M (π a) μ (fun _ _ => 1 / 8) ≤ lower a ∧
      lower a ≤ M.J (π a) μ) ∧ ∀ a, lower a ≤ lower 0 := by
  intro M π μ lower
  refine ⟨fun a => ?_, by simp [lower, Fin.forall_fin_two]⟩
  have hV : (⟨(steering 1).P, M.r - fun _ _ => 1 / 8, M.γ⟩ : MDP _ _ ℝ).V (π a) =
      ![1 + ![1, 1 - 1] a - 2 * (1 / 8), ![1, 1 - 1] a - 2 * (1 / 8)] :=
    V_steering_sub zero_le_one le_rfl (1 / 8) a
  have := pessimism_valid (M := M) (π := π a) (μ := μ) (b := fun _ _ => 1 / 8) standard.toIsValid
    (isStandard_steering zero_le_one le_rfl).kernel (isStochastic_deterministic _)
    (isDist_coin (by simp) (by simp))
  simp only [J.eq_1 (MDP.mk ..), hV] at this
  rw [show lower a = μ ⬝ᵥ ![1 + ![1, 1 - 1] a - 2 * (1 / 8), ![1, 1 - 1] a - 2 * (1 / 8)] by
    obtain rfl | rfl : a = 0 ∨ a = 1 := by omega
    all_goals simp [lower, μ, coin, dotProduct]]
  refine this fun _ => Fin.forall_fin_two.2 ⟨?_, ?_⟩ <;>
    simp [M, steering, coin, dotProduct] <;> grind

/-- Exercise 7: `200` samples of each pair, out of `800`, cover every deterministic policy. -/
theorem coverage_example (π : Fin 2 → Fin 2) :
    penaltyCost (steering (3 / 4 : ℝ)) (deterministic π) (coin (1 / 2))
      (fun _ _ => 1 / √(200 : ℝ)) ≤ 2 / 5 := by
  have hμ := isDist_coin (p := (1 / 2 : ℝ)) (by simp) (by simp)
  have := (coverage (ν := fun _ => 1 / 4) (n := fun _ _ => 200) (C := 4) (N := 800)
    standard.toIsValid hμ (by simp [isDist_iff]) zero_lt_one (by simp) zero_le_one (by simp)).1 π
    (by simpa using (standard.isDist_occupancy (isStochastic_deterministic π) hμ).le_one)
  simpa [steering, max_eq_left, sqrt_eq_of_sq_eq (x := (1 / 100 : ℝ)) (y := 1 / 10)] using this

/-- Exercise 8: from the worst policy, one greedy step reaches the best. -/
theorem policy_iteration_example :
    let M := steering (3 / 4 : ℝ)
    IsGreedy (M.Q (deterministic fun _ => 1)) (deterministic fun _ => 0) ∧
      M.suboptimality (deterministic fun _ => 1) = 1 / 2 ∧
      M.suboptimality (deterministic fun _ => 0) = 0 := by
  refine ⟨⟨isStochastic_deterministic _, ?_⟩, ?_⟩ <;>
    simp only [deterministic_dotProduct, Q, suboptimality,
      V_steering (q := (3 / 4 : ℝ)) (by simp) (by simp),
      Vopt_steering (q := (3 / 4 : ℝ)) (by simp) (by simp)] <;>
    norm_num [Fin.forall_fin_two, supNorm, backup, steering, coin, dotProduct]

/-- Exercise 8: on the bandit, the steps `4 ^ (k + 1)` are large enough for the linear rate. -/
theorem mirror_linear_example (k : Nat) :
    let M := bandit (1 : ℝ) (1 / 2)
    M.suboptimality (M.mirrorDescent (fun k => 1 / (1 / 2) ^ (2 * k + 2)) uniformPolicy k) ≤
      (1 / 2) ^ k * 2 := by
  intro M
  have h : M.IsStandard := isStandard_bandit zero_le_one le_rfl (by simp) (by simp)
  have full := hasFullSupport_uniformPolicy (ℝ := ℝ) (S := Fin 1) (A := Fin 2)
  refine le_trans (mirror_linear (c := 1) h.toIsValid h.pos full zero_lt_one (by positivity)
    (fun k => ?_) k) ?_
  · rw [one_mul]
    exact div_le_div_of_nonneg_right (greedyGap_bandit_le zero_le_one (by positivity) k)
      (by positivity)
  · rw [suboptimality_bandit zero_le_one le_rfl (by simp) (by simp) full.stochastic]
    simp [M, bandit, uniformPolicy]

/-- Exercise 8: constant steps on the bandit, where the exact suboptimality is known. -/
theorem mirror_constant_example (k : Nat) :
    1 / ((1 - 1 / 2) * (1 + exp (k : ℝ))) ≤ (log 2 + 2) / ((1 - 1 / 2) * (k + 1)) := by
  have := mirror_constant
    (isStandard_bandit (γ := (1 / 2 : ℝ)) zero_le_one le_rfl (by simp) (by simp)) zero_lt_one k
  rw [mirror_constant_tight zero_lt_one le_rfl (by simp) (by simp)] at this
  simpa [bandit] using this

end Formal.Textbook
