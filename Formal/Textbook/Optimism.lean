module

public import Formal.Foundation.Result
public import Formal.MDP.Episodic

/-!
# Optimism

Exercise 5, first half. Planning with a bonus that covers the model's error overestimates the
optimal value, and the regret of the resulting policy is at most twice the bonuses that it collects.

## Implementation notes

The bound on the regret needs the bonus to cover the error on the optimistic value too. Covering it
on the optimal value, which is enough for optimism, does not give that bound (`regret_needs_cover`).
-/

@[expose] public section

namespace Formal.Textbook

open MDP

/-- An estimated model with a bonus, for planning. -/
structure Planner (S : Type _) (A : Type _) (K : Type) where
  /-- The estimated transitions at each step. -/
  P : Nat → S → A → S → K
  /-- The bonus of each pair at each step. -/
  bonus : Nat → S → A → K
  /-- The cap on the action values at each step. -/
  cap : Nat → K

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {H : Nat}

namespace Planner
variable (U : Planner S A K) (M : Episodic S A H K)

/-- One capped step of planning, with the rewards of `M`. -/
def backup (j : Nat) (f : S → K) (s : S) (a : A) : K :=
  min (U.cap j) (M.r j s a + U.bonus j s a + U.P j s a ⬝ᵥ f)

/-- The optimistic value from step `j` on; zero from step `H`. -/
def V (j : Nat) : S → K := backward (fun j f s => ⨆ a, U.backup M j f s a) (H - j) j

/-- The optimistic action value at step `j`. -/
def Q (j : Nat) : S → A → K := U.backup M j (U.V M (j + 1))

/-- The bonus covers the error of the estimated transitions on the values `W`. -/
def Covers (W : Nat → S → K) : Prop :=
  ∀ j < H, ∀ s a, |(U.P j s a - M.P j s a) ⬝ᵥ W (j + 1)| ≤ U.bonus j s a

/-- The estimate is a kernel, each cap is at least the number of steps left, and the bonus covers
the error on the optimal value. -/
structure IsOptimistic : Prop where
  /-- The estimated transitions are kernels. -/
  kernel : ∀ j, IsKernel (U.P j)
  /-- The cap does not cut off an optimal value. -/
  le_cap : ∀ j < H, (H - j : Nat) ≤ U.cap j
  /-- The bonus covers the error on the optimal value. -/
  covers : U.Covers M M.Vopt

theorem V_of_le {j : Nat} (h : H ≤ j) : U.V M j = 0 := backward_of_le _ h

theorem V_of_lt {j : Nat} (h : j < H) (s : S) : U.V M j s = ⨆ a, U.Q M j s a :=
  congrFun (backward_of_lt _ h) s

end Planner

variable {U : Planner S A K} {M : Episodic S A H K}

/-- The optimistic values are at least the optimal ones. -/
@[result "textbook.optimism"]
theorem optimism (hM : M.IsStandard) (hU : U.IsOptimistic M) (j : Nat) :
    (j < H → ∀ s a, M.Qopt j s a ≤ U.Q M j s a) ∧ ∀ s, M.Vopt j s ≤ U.V M j s := by
  induction j using backward_induction H with
  | last j hj => exact ⟨by omega, by simp [M.Vopt_of_le hj, U.V_of_le M hj]⟩
  | step j hj ih =>
    have hQ (s : S) (a : A) : M.Qopt j s a ≤ U.Q M j s a := by
      have : Nonempty A := ⟨a⟩
      have cover := abs_le.1 (hU.covers j hj s a)
      rw [sub_dotProduct] at cover
      refine le_min (le_trans (hM.backup_mem hj (hM.Vopt_mem _) s a).2 (hU.le_cap j hj)) ?_
      rw [Episodic.Qopt, Episodic.backup]
      linarith [dotProduct_le_dotProduct ((hU.kernel j).row s a).nonneg ih.2]
    exact ⟨fun _ => hQ, fun s => by rw [M.Vopt_of_lt hj, U.V_of_lt M hj]; gcongr⟩

/-- If the bonus also covers the error on the optimistic value, a greedy policy loses at most twice
the bonuses that it expects to collect. -/
@[result "textbook.regret_bonus"]
theorem regret_bonus {π : Nat → Matrix S A K} (hM : M.IsStandard) (hU : U.IsOptimistic M)
    (covers : U.Covers M (U.V M)) (greedy : ∀ j < H, IsGreedy (U.Q M j) (π j)) (s : S) :
    M.Vopt 0 s - M.V π 0 s ≤ 2 * M.expectedSum π s U.bonus := by
  suffices ∀ j s, U.V M j s ≤ (M.V π j + (2 : K) • (M.withReward U.bonus).V π j) s by
    have start : U.V M 0 s ≤ M.V π 0 s + 2 * (M.withReward U.bonus).V π 0 s := this 0 s
    linarith [(optimism hM hU 0).2 s, M.expectedSum_eq π s U.bonus]
  intro j
  induction j using backward_induction H with
  | last j hj => simp [U.V_of_le M hj, Episodic.V_of_le _ _ hj]
  | step j hj ih =>
    intro s
    rw [U.V_of_lt M hj, ← (greedy j hj).dotProduct_eq, add_apply, smul_apply, smul_eq_mul,
      Episodic.V_of_lt _ _ hj, Episodic.V_of_lt _ _ hj, ← dotProduct_smul, ← dotProduct_add]
    refine dotProduct_le_dotProduct ((greedy j hj).stochastic.nonneg s) fun a =>
      le_trans (min_le_right ..) ?_
    have cover := abs_le.1 (covers j hj s a)
    have next := dotProduct_le_dotProduct ((hM.kernel j).row s a).nonneg ih
    simp [Episodic.Q, Episodic.backup] at cover next ⊢
    linarith

end Formal.Textbook
