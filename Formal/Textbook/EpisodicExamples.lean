module

public import Formal.Textbook.Linear
public import Formal.Textbook.Optimism
public import Formal.Textbook.Pigeonhole
public import Formal.Textbook.PosteriorSampling

/-!
# Instances of the episodic exercises

Each hypothesis of Exercises 4 to 6 is met on one small family: two doors, of which one leads
to the paying state.
-/

@[expose] public section

namespace Formal.Textbook

open MDP

variable {K : Type} [OrderedField K]

/-- Two steps. The action `good` leads to the state `1`, which pays `1`; the other leads to `0`. -/
def doors (good : Fin 2) : Episodic (Fin 2) (Fin 2) 2 K where
  P _ _ a := if a = good then ![0, 1] else ![1, 0]
  r _ s _ := ![0, 1] s

theorem doors_isStandard (good : Fin 2) : (doors (K := K) good).IsStandard := by
  refine ⟨fun _ => ⟨fun _ a => ?_⟩, ?_, ?_⟩
  · by_cases h : a = good <;> simp [doors, h, isDist_iff, Fin.forall_fin_two]
  all_goals simp [doors, Fin.forall_fin_two]

/-- Exercise 4. The history names the good door with probability `3 / 4`, and the confidence set
is that one door. The regret of posterior sampling is `3 / 8`, and its bound is `1`. -/
theorem doors_posterior :
    let joint (p : Fin 2 × Fin 2) : Rat := if p.1 = p.2 then 3 / 8 else 1 / 8
    let π (θ : Fin 2) (_ : Nat) : Matrix (Fin 2) (Fin 2) Rat := deterministic fun _ => θ
    bayesRegret joint doors π 0 = 3 / 8 ∧ bayesRegret joint doors π 0 ≤ 1 := by
  intro joint π
  refine ⟨by decide +kernel, ?_⟩
  refine le_trans (posterior_width (C := (· == ·)) (w := fun _ _ _ => 0) (δ := 1 / 4)
    (isDist_iff.2 (by decide +kernel)) doors_isStandard (fun _ _ => isStochastic_deterministic _)
    (by decide +kernel) (by decide +kernel) (by simp) ?_) (by decide +kernel)
  simp [IsWidth]

/-- A planner that believes every step to be a coin toss, with a bonus at the first step. -/
def tossPlanner : Planner (Fin 2) (Fin 2) Rat :=
  ⟨fun _ _ _ _ => 1 / 2, fun j _ _ => if j = 0 then 1 / 2 else 0, fun j => (2 - j : Nat)⟩

/-- Exercise 5. The planner is optimistic on `doors 1`, and the wrong door is greedy for it. The
regret of that door is `1`, which attains the bound. -/
theorem doors_optimism :
    let M : Episodic (Fin 2) (Fin 2) 2 Rat := doors 1
    let π (_ : Nat) : Matrix (Fin 2) (Fin 2) Rat := deterministic fun _ => 0
    tossPlanner.IsOptimistic M ∧ tossPlanner.Covers M (tossPlanner.V M) ∧
      (∀ j < 2, IsGreedy (tossPlanner.Q M j) (π j)) ∧
      M.Vopt 0 0 - M.V π 0 0 = 1 ∧ 2 * M.expectedSum π 0 tossPlanner.bonus = 1 := by
  intro M π
  have greedy : ∀ j < 2, ∀ s a, tossPlanner.Q M j s a ≤ π j s ⬝ᵥ tossPlanner.Q M j s := by
    decide +kernel
  refine ⟨⟨fun _ => ⟨by simp [tossPlanner, isDist_iff]⟩, fun _ _ => le_rfl, ?_⟩, ?_,
    fun j hj => ⟨isStochastic_deterministic _, greedy j hj⟩, by decide +kernel, by decide +kernel⟩
  all_goals unfold Planner.Covers; decide +kernel

/-- Exercise 5. Covering the optimal value is not enough for the bound on the regret. Every step
leads to state `0`, but the planner believes that action `0` leads to the bonus of state `1`. It
forgoes a reward of `1 / 2`, and collects no bonus. -/
theorem regret_needs_cover :
    let M : Episodic (Fin 2) (Fin 2) 2 Rat :=
      ⟨fun _ _ _ => ![1, 0], fun j _ a => if j = 0 ∧ a = 1 then 1 / 2 else 0⟩
    let U : Planner (Fin 2) (Fin 2) Rat := ⟨fun _ _ => ![![0, 1], ![1, 0]],
      fun j s _ => if j = 1 ∧ s = 1 then 1 else 0, fun j => (2 - j : Nat)⟩
    let π (_ : Nat) : Matrix (Fin 2) (Fin 2) Rat := deterministic fun _ => 0
    M.IsStandard ∧ U.IsOptimistic M ∧ (∀ j < 2, IsGreedy (U.Q M j) (π j)) ∧
      M.Vopt 0 0 - M.V π 0 0 = 1 / 2 ∧ M.expectedSum π 0 U.bonus = 0 := by
  intro M U π
  have greedy : ∀ j < 2, ∀ s a, U.Q M j s a ≤ π j s ⬝ᵥ U.Q M j s := by decide +kernel
  have standard : M.IsStandard := by
    refine ⟨fun _ => ⟨by simp [M, isDist_iff, Fin.forall_fin_two]⟩, ?_, ?_⟩ <;>
      intros <;> dsimp only [M] <;> split <;> decide +kernel
  refine ⟨standard,
    ⟨fun _ => ⟨by simp [U, isDist_iff, Fin.forall_fin_two]⟩, fun _ _ => le_rfl, ?_⟩,
    fun j hj => ⟨isStochastic_deterministic _, greedy j hj⟩, by decide +kernel, by decide +kernel⟩
  unfold Planner.Covers
  decide +kernel

/-- Exercise 5. Two visits to the only pair collect `2`, against the bound `2 √2`. -/
theorem pigeonhole_example {ℝ : Type} [RealField ℝ] : (2 : ℝ) ≤ 2 * √2 := by
  have := pigeonhole (ℝ := ℝ) (S := Fin 1) (A := Fin 1) (fun _ => (0, 0)) 2
  norm_num [sum_range_succ, visits, unitBonus] at this
  exact this

/-- Exercise 6. `doors 1` is linear in three features: the action, as two indicators, and the
reward. -/
theorem doors_isLinear : IsLinear (doors (K := K) 1)
    (fun s a => ![![1, 0] a, ![0, 1] a, ![0, 1] s]) (fun _ => ![![1, 0, 0], ![0, 1, 0]])
    fun _ => ![0, 0, 1] := by
  constructor <;> simp [doors, Fin.forall_fin_two, dotProduct, sum_fin_succ]

end Formal.Textbook
