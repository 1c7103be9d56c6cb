module

public import Formal.Chain.Sample
public import Formal.Foundation.Option
public import Formal.MDP.Value

/-!
# Learning from offline data: the definitions

The data are `N` independent transitions `((s, a), s')`. The pair has a law `μ` that the learner
neither chooses nor knows, and the next state follows the process. This file has the two algorithms,
pessimistic planning and fitted Q-iteration, and the conditions under which they work.

## Implementation notes

An algorithm is a relation between the data and its output, so that every rule for ties is covered.
It takes the rewards and the discount, and never sees the transitions or `μ`.

Coverage is written `d ≤ C μ`. The form `d / μ ≤ C` would hold wherever `μ` vanishes.
-/

@[expose] public section

namespace Formal.Offline

open MDP

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} {ι : Type _} {N : Nat}

/-- The law of one transition: a pair from `μ`, and a next state from the process. -/
def transitionLaw (M : MDP S A K) (μ : S × A → K) (o : (S × A) × S) : K :=
  μ o.1 * M.P o.1.1 o.1.2 o.2

/-- The law of `N` independent transitions. -/
def dataLaw (M : MDP S A K) (μ : S × A → K) (N : Nat) : (Fin N → (S × A) × S) → K :=
  iidDist (transitionLaw M μ) N

variable [Fintype S] [Fintype A]

/-! ### Pessimistic planning -/

/-- How many of the transitions start from the pair `p`. -/
def visits (x : Fin N → (S × A) × S) (p : S × A) : K := ∑ i, if (x i).1 = p then 1 else 0

/-- The share of the transitions from `p` that lead to `t`; `0` if there is none. -/
def frequency (x : Fin N → (S × A) × S) (p : S × A) (t : S) : K :=
  (∑ i, if x i = (p, t) then 1 else 0) / visits x p

/-- The pessimistic process. A pair that was visited `n` times has the empirical row, and its reward
is lowered by `penalty / n`. A pair that was never visited pays `0` and stays, and so does the extra
action `none`, which keeps the optimal value from being negative. -/
def pessimistic (r : S → A → K) (γ penalty : K) (x : Fin N → (S × A) × S) : MDP S (Option A) K where
  P s
    | none => (1 : Matrix S S K) s
    | some a => if (visits x (s, a) : K) = 0 then (1 : Matrix S S K) s else frequency x (s, a)
  r s
    | none => 0
    | some a => if (visits x (s, a) : K) = 0 then 0 else r s a - penalty / visits x (s, a)
  γ := γ

/-- In each state, `π` plays a real action that is best in the pessimistic process. -/
def IsPessimistic (r : S → A → K) (γ penalty : K) (x : Fin N → (S × A) × S) (π : S → A) : Prop :=
  ∀ s a, (pessimistic r γ penalty x).Qopt s (some a) ≤
    (pessimistic r γ penalty x).Qopt s (some (π s))

/-- From the initial law `ρ`, the policy `π` occupies no pair more than `C` times as often as the
data do. -/
structure Covers (M : MDP S A K) (μ : S × A → K) (C : K) (ρ : S → K) (π : S → A) : Prop where
  /-- The initial law is a distribution. -/
  initial : IsDist ρ
  /-- The occupancy is at most `C μ`. -/
  le : ∀ p, M.occupancy (deterministic π) ρ p ≤ C * μ p

/-! ### Fitted Q-iteration -/

/-- The squared error of `g` on the data, against the targets that `f` gives. -/
def loss (r : S → A → K) (γ : K) (x : Fin N → (S × A) × S) (f g : S → A → K) : K :=
  ∑ i, (g (x i).1.1 (x i).1.2 - (r (x i).1.1 (x i).1.2 + γ * ⨆ b, f (x i).2 b)) ^ 2

/-- A run of fitted Q-iteration in the family `F`, from any member. All steps use the same data. -/
structure IsFitted (r : S → A → K) (γ : K) (F : ι → S → A → K) (x : Fin N → (S × A) × S)
    (f : Nat → ι) (π : Nat → S → A) : Prop where
  /-- Each iterate has the least loss against the one before. -/
  least : ∀ k g, loss r γ x (F (f k)) (F (f (k + 1))) ≤ loss r γ x (F (f k)) (F g)
  /-- Each policy is greedy for its iterate. -/
  greedy : ∀ k s a, F (f k) s a ≤ F (f k) s (π k s)

/-- How far `g` is from the Bellman backup of `f`, at the pair `p`. -/
def residual (M : MDP S A K) (f g : S → A → K) (p : S × A) : K :=
  g p.1 p.2 - M.backup (fun t => ⨆ b, f t b) p.1 p.2

/-- The laws of the state that some sequence of policies reaches from the initial law `ρ`. -/
inductive Reachable (M : MDP S A K) (ρ : S → K) : (S → K) → Prop
  /-- The initial law. -/
  | start : Reachable M ρ ρ
  /-- One more step, under any policy. -/
  | step {ν : S → K} (σ : S → A) : Reachable M ρ ν → Reachable M ρ (ν ᵥ* fun s => M.P s (σ s))

/-- The return of the `k` steps that play `π k`, `π (k - 1)`, …, `π 1` in turn. -/
def rollout (M : MDP S A K) (π : Nat → S → A) : Nat → S → K
  | 0 => 0
  | k + 1 => fun s => M.backup (rollout M π k) s (π (k + 1) s)

end Formal.Offline
