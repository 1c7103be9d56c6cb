module

public import Formal.Chain.Path
public import Formal.Chain.Resolvent

/-!
# Finite discounted Markov decision processes

A stationary policy is a stochastic matrix from states to actions; `deterministic π` is the one that
always plays `π s`. A policy turns the process into a chain with rewards, and its value is the
series of expected discounted rewards along that chain.

## Main definitions

* `MDP`, with the assumptions `IsValid` (any rewards) and `IsStandard` (rewards in `[0, 1]`).
* `M.V π`, `M.Q π`: the value and the action value of a policy.
* `M.Vopt`, `M.Qopt`, `M.bellman`: the optimal values and the Bellman operator.

## Implementation notes

`V` is a series of sums over paths, so that `V = (1 - γ P)⁻¹ r` is a theorem (`IsValid.V_eq`).
`Vopt` is the best value of a deterministic policy, a finite maximum. That it is the one fixed point
of `bellman`, and that no randomised policy does better, is proved in `Formal.MDP.Optimal`.
-/

@[expose] public section

namespace Formal

/-- A discounted Markov decision process with states `S` and actions `A`. -/
structure MDP (S : Type _) (A : Type _) (K : Type) where
  /-- `P s a t` is the probability of moving from `s` to `t` under the action `a`. -/
  P : S → A → S → K
  /-- The reward of each action in each state. -/
  r : S → A → K
  /-- The discount factor. -/
  γ : K

namespace MDP

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} [Fintype S] [Fintype A]

/-- `P s a` is a distribution for every state and action. -/
structure IsKernel (P : S → A → S → K) : Prop where
  /-- Each row is a distribution. -/
  row : ∀ s a, IsDist (P s a)

/-- The policy that always plays `π s` in the state `s`. -/
def deterministic (π : S → A) : Matrix S A K := fun s a => if π s = a then 1 else 0

/-- `π` is a policy whose mean of `Q s` is the largest entry, in each state `s`. -/
structure IsGreedy (Q : S → A → K) (π : Matrix S A K) : Prop where
  /-- It is a policy. -/
  stochastic : IsStochastic π
  /-- No action is better than its mean. -/
  le : ∀ s a, Q s a ≤ π s ⬝ᵥ Q s

variable (M : MDP S A K) (π : Matrix S A K)

/-- The transitions are a kernel and `0 ≤ γ < 1`. The rewards may be any numbers. -/
structure IsValid : Prop where
  /-- The transitions are a kernel. -/
  kernel : IsKernel M.P
  /-- The discount is not negative. -/
  nonneg : 0 ≤ M.γ
  /-- The discount is below one. -/
  lt_one : M.γ < 1

/-- The transitions are a kernel, `0 < γ < 1`, and the rewards lie in `[0, 1]`. -/
structure IsStandard : Prop extends M.IsValid where
  /-- The discount is positive. -/
  pos : 0 < M.γ
  /-- No reward is negative. -/
  r_nonneg : ∀ s a, 0 ≤ M.r s a
  /-- No reward exceeds one. -/
  r_le_one : ∀ s a, M.r s a ≤ 1

/-- The same process with the transitions `P`. -/
abbrev withKernel (P : S → A → S → K) : MDP S A K := ⟨P, M.r, M.γ⟩

/-- The same process with the rewards `r`. -/
abbrev withReward (r : S → A → K) : MDP S A K := ⟨M.P, r, M.γ⟩

/-- The chain of states under the policy `π`. -/
def chain : Matrix S S K := fun s => π s ᵥ* M.P s

/-- The mean reward in each state under the policy `π`. -/
def reward : S → K := fun s => π s ⬝ᵥ M.r s

/-- The expected reward at time `t` from the state `s`: a finite sum over paths. -/
def expectedReward (s : S) (t : Nat) : K :=
  pathExpect ((1 : Matrix S S K) s) (M.chain π) t fun x => M.reward π (x t)

/-- The value of the policy `π`: the series of expected discounted rewards. -/
noncomputable def V (s : S) : K := ∑' t : Nat, M.γ ^ t * M.expectedReward π s t

/-- The resolvent of the chain of the policy `π`. -/
noncomputable abbrev G : Matrix S S K := resolvent (M.chain π) M.γ

/-- The reward of one step, plus the discounted mean of `f` where it leads. -/
def backup (f : S → K) (s : S) (a : A) : K := M.r s a + M.γ * M.P s a ⬝ᵥ f

/-- The value of playing `a` first and following `π` after. -/
noncomputable def Q : S → A → K := M.backup (M.V π)

/-- The Bellman optimality operator. -/
def bellman (f : S → K) (s : S) : K := ⨆ a, M.backup f s a

/-- The optimal value: the best value of a deterministic policy; `0` if there is no action. -/
noncomputable def Vopt (s : S) : K := ⨆ π : S → A, M.V (deterministic π) s

/-- The optimal action value. -/
noncomputable def Qopt : S → A → K := M.backup M.Vopt

/-- The most that the policy `π` loses in any state. -/
noncomputable def suboptimality : K := ‖M.Vopt - M.V π‖

/-- The value of the policy `π` from the initial law `μ`. -/
noncomputable def J (μ : S → K) : K := μ ⬝ᵥ M.V π

/-- The normalised discounted occupancy of pairs, under the policy `π` from the initial law `μ`. -/
noncomputable def occupancy (μ : S → K) (i : S × A) : K :=
  (1 - M.γ) * (∑' t : Nat, M.γ ^ t * (μ ᵥ* M.chain π ^ t) i.1) * π i.1 i.2

end MDP

end Formal
