module

public import Formal.Online.Bernstein
public import Formal.Online.EpsilonGreedy
public import Formal.Online.Hoeffding
public import Formal.Online.LowerBound
public import Formal.Online.PSRLRegret
public import Formal.Online.QLearningRegret

/-!
# The bounds on regret are not vacuous

With two states, two actions, `H = 3` and four million episodes, each upper bound is met by an agent
that runs, with a rational bonus. Each is below `T`, which is the regret of an agent that always
plays the wrong action. In the corridor, Bernstein's bound is over ten thousand times below the
regret of ε-greedy.

The number of episodes is a variable with an equation, so that nothing tries to unfold that many
steps.
-/

@[expose] public section

universe w

namespace Formal.Online

open Episodic
open MDP (deterministic)

variable {ℝ : Type} [RealField ℝ] {K : Nat}

/-- The probability that the agent that takes the first best action of the tables `Q` has regret
above `R` after `K` episodes. -/
noncomputable def exceeds {S A : Type} [Fintype S] [Fintype A] [Inhabited A] {H : Nat}
    (M : Episodic S A H ℝ) (s₀ : S) (Q : History Unit A S → Nat → S → A → ℝ)
    (K : Nat) (R : ℝ) : ℝ :=
  procProb (M.law s₀ (policyAgent H s₀ (greedyPolicy Q))) (K * H) fun h =>
    R < M.regret s₀ (policyAgent H s₀ (greedyPolicy Q)) K h

/-- Two states, drawn by a fair coin, and a reward equal to the action. -/
def levers : Episodic (Fin 2) (Fin 2) 3 ℝ := ⟨fun _ _ _ _ => 1 / 2, fun _ _ a => ![0, 1] a⟩

private theorem isLevel_small (hK : K = 4000000) :
    IsLevel (card (Fin 2)) (card (Fin 2)) 3 K (1 / 10 : ℝ) (40 : Nat) :=
  ⟨by simp, by simp, by simp, by omega, by simp, by simp,
    log_le_of_le_pow 40 (by norm_num [hK]) (by norm_num [hK])⟩

theorem isHomogeneous_levers : (levers (ℝ := ℝ)).IsHomogeneous := by
  refine ⟨⟨fun _ => ⟨fun _ _ => ?_⟩, ?_, ?_⟩, fun _ => rfl⟩ <;>
    norm_num [levers, isDist_iff, Fin.forall_fin_two]

/-- The agent that always plays `0` loses every reward. -/
theorem regret_levers {h : History Unit (Fin 2) (Fin 2)} (hh : h.length = K * 3) :
    (levers (ℝ := ℝ)).regret 0 (policyAgent 3 0 fun _ _ _ => 0) K h = K * 3 := by
  rw [isHomogeneous_levers.regret_policyAgent _ hh]
  norm_num [Vopt, V, backward, backup, levers, dotProduct, deterministic]

/-- At `K = 4 · 10⁶`, `δ = 1 / 10` and `L = 40`, the three agents with rational bonuses have regret
below `9 · 10⁵`, `4.1 · 10⁶` and `2.8 · 10⁶`, in every model of this size. -/
theorem small_bounds {M : Episodic (Fin 2) (Fin 2) 3 ℝ} (hM : M.IsHomogeneous) (hK : K = 4000000) :
    exceeds M 0 (UCBVI.Q 3 0 M.r (UCBVI.hoeffdingBonus 3 40)) K 900000 ≤ 1 / 10 ∧
    exceeds M 0 (UCBVI.Q 3 0 M.r (UCBVI.bernsteinBonus 3 40)) K 4100000 ≤ 1 / 10 ∧
    exceeds M 0 (QLearning.Q 3 0 M.r (QLearning.bonus 3 40)) K 2800000 ≤ 1 / 10 := by
  have level := isLevel_small (ℝ := ℝ) hK
  have root : √(card (Fin 2) * card (Fin 2) * (K * (3 : Nat)) * (40 : Nat) : ℝ) ≤ 44000 :=
    sqrt_le_of_le_sq (by simp) (by norm_num [hK])
  have root' : √(card (Fin 2) * card (Fin 2) * K : ℝ) ≤ 4000 :=
    sqrt_le_of_le_sq (by simp) (by norm_num [hK])
  have two : (card (Fin 2) : ℝ) = 2 := by simp
  refine ⟨(hM.law_policyAgent 0 _).procProb_le_of_imp (UCBVI.regret_hoeffding hM level
      (UCBVI.isHoeffdingBonus 3 40) (isGreedyFor_greedyPolicy _)) fun _ _ => lt_of_le_of_lt ?_,
    (hM.law_policyAgent 0 _).procProb_le_of_imp (UCBVI.regret_bernstein hM level
      (UCBVI.isBernsteinBonus (by simp) 40) (isGreedyFor_greedyPolicy _))
      fun _ _ => lt_of_le_of_lt ?_,
    (hM.law_policyAgent 0 _).procProb_le_of_imp (QLearning.regret_le hM.toIsStandard level
      (QLearning.isBonus (by simp) (by simp)) (isGreedyFor_greedyPolicy _))
      fun _ _ => lt_of_le_of_lt ?_⟩ <;> rw [two] at root root' ⊢ <;> linarith

/-- At the same size, posterior sampling has Bayesian regret below `6.8 · 10⁶`, for every prior. -/
theorem small_bayesRegret {Θ : Type w} [Fintype Θ] {μ : Θ → ℝ} {P : Θ → Fin 2 → Fin 2 → Fin 2 → ℝ}
    {r : Nat → Fin 2 → Fin 2 → ℝ} (hμ : IsDist μ) (hM : ∀ θ, (PSRL.model 3 P r θ).IsStandard)
    (hK : K = 4000000) : PSRL.bayesRegret 3 0 μ P
      (fun θ => greedyPolicy (fun _ => (PSRL.model 3 P r θ).Qopt) []) r K ≤ 6800000 := by
  refine le_trans (PSRL.bayesRegret_le (L := ((40 : Nat) : ℝ)) hμ hM
    (fun θ => V_eq_Vopt fun j => ⟨MDP.isStochastic_deterministic _, fun s a => ?_⟩) (by simp)
      (by omega) (log_le_of_le_pow 40 (by norm_num [hK]) (by norm_num [hK]))) ?_
  · rw [MDP.deterministic_dotProduct]
    exact isGreedyFor_greedyPolicy (H := j + 1) (fun _ => (PSRL.model 3 P r θ).Qopt)
      [] j j.lt_succ_self s a
  · have root : √(card (Fin 2) * card (Fin 2) * K : ℝ) ≤ 4000 :=
      sqrt_le_of_le_sq (by simp) (by norm_num [hK])
    rw [show (card (Fin 2) : ℝ) = 2 by simp] at root ⊢
    linarith

/-- With four states, two actions and `H = 3`, every agent loses `1` in 200 episodes of some
model. -/
theorem small_lower_bound (hK : K = 200) : ∃ r s₀,
    ∀ (Z : Type) [Fintype Z] (agent : Agent Z (Fin 2) (Fin 4) ℝ), IsStochastic agent →
      ∃ M : Episodic (Fin 4) (Fin 2) 3 ℝ, M.IsHomogeneous ∧ M.r = r ∧
        1 ≤ M.meanRegret s₀ agent K := by
  obtain ⟨r, s₀, bound⟩ := lower_bound.{0} (ℝ := ℝ) (S := Fin 4) (A := Fin 2) (H := 3) (K := K)
    (by simp) (by simp) (by simp) (by omega)
  refine ⟨r, s₀, fun Z _ agent ha => (bound Z agent ha).imp fun M ⟨hM, hr, large, _⟩ =>
    ⟨hM, hr, le_trans ?_ large⟩⟩
  rw [sqrt_eq_of_sq_eq (y := 20) (by simp) (by norm_num [hK])]
  norm_num [hK]

open EpsilonGreedy in
/-- In the corridor of length 100, over `10²⁰` episodes, the mean regret of ε-greedy with `ε = 1` is
at least `5 · 10²¹`. That of UCBVI is below `10¹⁷`, outside probability `1 / 10`. -/
theorem corridor_bounds {m : Nat} (hm : m = 100) (hK : K = 10 ^ 20) :
    let M := corridor (𝕜 := ℝ) m
    5 * 10 ^ 21 ≤ M.meanRegret 0
      (agent (4 * m) 0 1 (greedyPolicy (EpsilonGreedy.Q (4 * m) 0 M.r))) K ∧
    exceeds M 0 (UCBVI.Q (4 * m) 0 M.r (UCBVI.bernsteinBonus (4 * m) 70)) K (10 ^ 17) ≤ 1 / 10 := by
  have hM := isHomogeneous_corridor (𝕜 := ℝ) m
  have states : card (Fin (4 * m + 1)) = 401 := by simp [hm]
  have actions : card Bool = 2 := rfl
  have level : IsLevel (card (Fin (4 * m + 1))) (card Bool) (4 * m) K (1 / 10 : ℝ) (70 : Nat) :=
    ⟨by omega, by omega, by omega, by omega, by simp, by simp,
      log_le_of_le_pow 70 (by norm_num [hK, hm, actions]) (by norm_num [hK, hm, actions])⟩
  refine ⟨le_trans (by norm_num [hK, hm]) ((regret_ge (by omega) zero_lt_one le_rfl
      (isGreedyFor_greedyPolicy _) K).2.2 (by norm_num [hK, hm])),
    (hM.law_policyAgent 0 _).procProb_le_of_imp (UCBVI.regret_bernstein hM level
      (UCBVI.isBernsteinBonus (by omega) 70) (isGreedyFor_greedyPolicy _))
      fun _ _ => lt_of_le_of_lt ?_⟩
  have root : √((401 : Nat) * (2 : Nat) * K : ℝ) ≤ 3 * 10 ^ 11 :=
    sqrt_le_of_le_sq (by norm_num) (by norm_num [hK])
  rw [states, actions, hm]
  linarith

/-- Agents that run meet each upper bound, and each bound excludes an agent that never learns. The
lower bound is positive, and ε-greedy is far above Bernstein's bound. -/
@[result "online.witness"]
theorem witness :
    (levers (ℝ := ℝ)).IsHomogeneous ∧
    (∀ K, K = 4000000 →
      (∀ h, h.length = K * 3 →
        (levers (ℝ := ℝ)).regret 0 (policyAgent 3 0 fun _ _ _ => 0) K h = 12000000) ∧
      (∀ M : Episodic (Fin 2) (Fin 2) 3 ℝ, M.IsHomogeneous →
        exceeds M 0 (UCBVI.Q 3 0 M.r (UCBVI.hoeffdingBonus 3 40)) K 900000 ≤ 1 / 10 ∧
        exceeds M 0 (UCBVI.Q 3 0 M.r (UCBVI.bernsteinBonus 3 40)) K 4100000 ≤ 1 / 10 ∧
        exceeds M 0 (QLearning.Q 3 0 M.r (QLearning.bonus 3 40)) K 2800000 ≤ 1 / 10) ∧
      ∀ n (μ : Fin n → ℝ) (P : Fin n → Fin 2 → Fin 2 → Fin 2 → ℝ) r, IsDist μ →
        (∀ θ, (PSRL.model 3 P r θ).IsStandard) → PSRL.bayesRegret 3 0 μ P
          (fun θ => greedyPolicy (fun _ => (PSRL.model 3 P r θ).Qopt) []) r K ≤ 6800000) ∧
    (∀ K, K = 200 → ∃ r s₀,
      ∀ (Z : Type) [Fintype Z] (agent : Agent Z (Fin 2) (Fin 4) ℝ), IsStochastic agent →
      ∃ M : Episodic (Fin 4) (Fin 2) 3 ℝ, M.IsHomogeneous ∧ M.r = r ∧ 1 ≤ M.meanRegret s₀ agent K) ∧
    ∀ m K, m = 100 → K = 10 ^ 20 →
      let M := EpsilonGreedy.corridor (𝕜 := ℝ) m
      5 * 10 ^ 21 ≤ M.meanRegret 0
        (EpsilonGreedy.agent (4 * m) 0 1 (greedyPolicy (EpsilonGreedy.Q (4 * m) 0 M.r))) K ∧
      exceeds M 0 (UCBVI.Q (4 * m) 0 M.r (UCBVI.bernsteinBonus (4 * m) 70)) K (10 ^ 17) ≤ 1 / 10 :=
  ⟨isHomogeneous_levers, fun _ hK => ⟨fun _ hh => by rw [regret_levers hh, hK]; norm_num,
    fun _ hM => small_bounds hM hK, fun _ _ _ _ hμ hM => small_bayesRegret hμ hM hK⟩,
    fun _ => small_lower_bound, fun _ _ => corridor_bounds⟩

end Formal.Online
