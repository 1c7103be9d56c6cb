module

public import Formal.MDP.Value

/-!
# Episodic Markov decision processes

An episode has the steps `0, …, H - 1`. Transitions, rewards and policies may depend on the step.
Values are defined by backward recursion from `0` at step `H`.

## Main statements

* `IsStandard.V_le_Vopt`, `V_eq_Vopt`: greedy policies are optimal.
* `expectedSum_eq`: the expected sum of a cost along a policy is a value.
* `V_sub_V`: the simulation lemma.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} {H j : Nat}

/-- The result of `n` backward steps that end at step `j`, from zero. -/
def backward (step : Nat → (S → K) → S → K) : (n j : Nat) → S → K
  | 0, _ => 0
  | n + 1, j => step j (backward step n (j + 1))

theorem backward_of_le (step : Nat → (S → K) → S → K) (h : H ≤ j) :
    backward step (H - j) j = 0 := by
  rw [Nat.sub_eq_zero_of_le h, backward]

theorem backward_of_lt (step : Nat → (S → K) → S → K) (h : j < H) :
    backward step (H - j) j = step j (backward step (H - (j + 1)) (j + 1)) := by
  rw [show H - j = H - (j + 1) + 1 by omega, backward]

/-- Induction from the end of the episode. -/
theorem backward_induction {p : Nat → Prop} (H : Nat) (last : ∀ j, H ≤ j → p j)
    (step : ∀ j < H, p (j + 1) → p j) (j : Nat) : p j :=
  if h : j < H then step j h (backward_induction H last step (j + 1)) else last j (by omega)

/-- A Markov decision process with the horizon `H`. -/
structure Episodic (S : Type _) (A : Type _) (H : Nat) (K : Type) where
  /-- `P j s a t` is the probability of moving from `s` to `t` under the action `a` at step `j`. -/
  P : Nat → S → A → S → K
  /-- The reward of each action in each state, at each step. -/
  r : Nat → S → A → K

namespace Episodic

open MDP

variable [Fintype S] [Fintype A] (M : Episodic S A H K) (π : Nat → Matrix S A K)

/-- The transitions are kernels, and the rewards lie in `[0, 1]`. -/
structure IsStandard : Prop where
  /-- The transitions are kernels. -/
  kernel : ∀ j, IsKernel (M.P j)
  /-- No reward is negative. -/
  r_nonneg : ∀ j s a, 0 ≤ M.r j s a
  /-- No reward exceeds one. -/
  r_le_one : ∀ j s a, M.r j s a ≤ 1

/-- The same process with the rewards `r`. -/
abbrev withReward (r : Nat → S → A → K) : Episodic S A H K := ⟨M.P, r⟩

/-- The reward of step `j`, plus the mean of `f` where it leads. -/
def backup (j : Nat) (f : S → K) (s : S) (a : A) : K := M.r j s a + M.P j s a ⬝ᵥ f

/-- The value of the policy `π` from step `j` on; zero from step `H`. -/
def V (j : Nat) : S → K := backward (fun j f s => π j s ⬝ᵥ M.backup j f s) (H - j) j

/-- The value of playing `a` at step `j` and following `π` after. -/
def Q (j : Nat) : S → A → K := M.backup j (M.V π (j + 1))

/-- The optimal value from step `j` on; zero from step `H`. -/
def Vopt (j : Nat) : S → K := backward (fun j f s => ⨆ a, M.backup j f s a) (H - j) j

/-- The optimal action value at step `j`. -/
def Qopt (j : Nat) : S → A → K := M.backup j (M.Vopt (j + 1))

/-- The law of the state at each step, along `π` from the state `s`. -/
def stateLaw (s : S) : Nat → S → K
  | 0 => (1 : Matrix S S K) s
  | j + 1 => stateLaw s j ᵥ* fun t => π j t ᵥ* M.P j t

/-- The mean of `∑ j < H, c j sⱼ aⱼ`, along `π` from the state `s`. -/
def expectedSum (s : S) (c : Nat → S → A → K) : K :=
  ∑ j < H, M.stateLaw π s j ⬝ᵥ fun t => π j t ⬝ᵥ c j t

theorem V_of_le (h : H ≤ j) : M.V π j = 0 := backward_of_le _ h
theorem Vopt_of_le (h : H ≤ j) : M.Vopt j = 0 := backward_of_le _ h

theorem V_of_lt (h : j < H) (s : S) : M.V π j s = π j s ⬝ᵥ M.Q π j s :=
  congrFun (backward_of_lt _ h) s

theorem Vopt_of_lt (h : j < H) (s : S) : M.Vopt j s = ⨆ a, M.Qopt j s a :=
  congrFun (backward_of_lt _ h) s

theorem expectedSum_eq (s : S) (c : Nat → S → A → K) :
    M.expectedSum π s c = (M.withReward c).V π 0 s := by
  let W := (M.withReward c).V π
  have step (j : Nat) (hj : j < H) : (M.stateLaw π s j ⬝ᵥ fun t => π j t ⬝ᵥ c j t) =
      M.stateLaw π s j ⬝ᵥ W j - M.stateLaw π s (j + 1) ⬝ᵥ W (j + 1) := by
    rw [stateLaw, ← dotProduct_mulVec, ← dotProduct_sub]
    refine congrArg _ (funext fun t => ?_)
    have bellman : W j t = π j t ⬝ᵥ (M.withReward c).Q π j t := V_of_lt _ π hj t
    rw [sub_apply, mulVec, ← dotProduct_mulVec, bellman, ← dotProduct_sub]
    congr 1
    entrywise [Q, backup, mulVec, W]
  rw [expectedSum, sum_range_congr step, sum_range_sub' fun j => M.stateLaw π s j ⬝ᵥ W j]
  simp [W, V_of_le, stateLaw, dotProduct, Matrix.one_apply]

/-- The simulation lemma, with the sum along the second process as a value. -/
theorem V_sub_V (M M' : Episodic S A H K) (j : Nat) : M.V π j - M'.V π j =
    (M'.withReward fun j s a =>
      M.r j s a - M'.r j s a + (M.P j s a - M'.P j s a) ⬝ᵥ M.V π (j + 1)).V π j := by
  induction j using backward_induction H with
  | last j h => entrywise [V_of_le _ _ h]
  | step j h ih =>
    funext s
    rw [sub_apply, V_of_lt _ _ h, V_of_lt _ _ h, V_of_lt _ _ h, ← dotProduct_sub]
    congr 1
    simp only [Q, ← ih]
    entrywise [backup]

variable {M π}

/-- A policy that is greedy for the optimal action values is optimal. -/
theorem V_eq_Vopt (h : ∀ j, IsGreedy (M.Qopt j) (π j)) (j : Nat) : M.V π j = M.Vopt j := by
  induction j using backward_induction H with
  | last j hj => rw [V_of_le _ _ hj, Vopt_of_le _ hj]
  | step j hj ih => funext s; rw [V_of_lt _ _ hj, Vopt_of_lt _ hj, Q, ih,
    ← (h j).dotProduct_eq]; rfl

theorem exists_optimal [Nonempty A] (M : Episodic S A H K) :
    ∃ π : Nat → Matrix S A K, (∀ j, IsStochastic (π j)) ∧ ∀ j, M.V π j = M.Vopt j :=
  have greedy (j : Nat) := (exists_isGreedy (M.Qopt j)).choose_spec
  ⟨_, fun j => (greedy j).stochastic, V_eq_Vopt greedy⟩

namespace IsStandard
variable (h : M.IsStandard)
include h

theorem V_le_Vopt (hπ : ∀ j, IsStochastic (π j)) (j : Nat) : ∀ s, M.V π j s ≤ M.Vopt j s := by
  induction j using backward_induction H with
  | last j hj => simp [V_of_le _ _ hj, Vopt_of_le _ hj]
  | step j hj ih =>
    intro s
    rw [V_of_lt _ _ hj, Vopt_of_lt _ hj]
    exact ((hπ j).row s).dotProduct_le fun a =>
      le_trans (by unfold Q Qopt backup; gcongr) (le_iSup _ a)

theorem expectedSum_mono (hπ : ∀ j, IsStochastic (π j)) {c c' : Nat → S → A → K}
    (hc : ∀ j < H, ∀ s a, c j s a ≤ c' j s a) (s : S) : M.expectedSum π s c ≤
      M.expectedSum π s c' := by
  have law (j : Nat) : IsDist (M.stateLaw π s j) := by
    induction j with
    | zero => exact isStochastic_one.row s
    | succ j ih => exact ih.vecMul ⟨fun t => ((hπ j).row t).vecMul ⟨(h.kernel j).row t⟩⟩
  unfold expectedSum
  gcongr

omit [Fintype A] in
theorem backup_mem {f : S → K} (hj : j < H) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ (H - (j + 1) : Nat)) (s : S)
    (a : A) : 0 ≤ M.backup j f s a ∧ M.backup j f s a ≤ (H - j : Nat) := by
  rw [show H - j = H - (j + 1) + 1 by omega, backup]
  constructor <;> linarith [h.r_nonneg j s a, h.r_le_one j s a,
    ((h.kernel j).row s a).le_dotProduct (hf · |>.1),
    ((h.kernel j).row s a).dotProduct_le (hf · |>.2)]

theorem V_mem (hπ : ∀ j, IsStochastic (π j)) (j : Nat) :
    ∀ s, 0 ≤ M.V π j s ∧ M.V π j s ≤ (H - j : Nat) := by
  induction j using backward_induction H with
  | last j hj => simp [V_of_le _ _ hj]
  | step j hj ih =>
    intro s
    rw [V_of_lt _ _ hj]
    exact ⟨((hπ j).row s).le_dotProduct (h.backup_mem hj ih s · |>.1),
      ((hπ j).row s).dotProduct_le (h.backup_mem hj ih s · |>.2)⟩

theorem Vopt_mem [Nonempty A] (j : Nat) : ∀ s, 0 ≤ M.Vopt j s ∧ M.Vopt j s ≤ (H - j : Nat) :=
  M.exists_optimal.elim fun _ ⟨hπ, e⟩ => e j ▸ h.V_mem hπ j

end IsStandard

end Episodic

end Formal
