module

public import Formal.MDP.Generative

/-!
# Learning from a generative model: the definitions

The data `x s a t` are next states, drawn independently for each state `s`, action `a` and time `t`
(`MDP.sampleLaw`). Planning needs no definition of its own: it solves `M.empirical x`. This file has
synchronous Q-learning and its variance-reduced form.

## Implementation notes

Each algorithm takes the rewards, the discount and the data, and never sees the transitions.
-/

@[expose] public section

namespace Formal.Generative

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} {N T : Nat}

/-- The first `N` samples of each pair. -/
def take (x : S → A → Fin (N + T) → S) : S → A → Fin N → S := fun s a i => x s a (i.castAdd T)

/-- The last `T` samples of each pair. -/
def drop (x : S → A → Fin (N + T) → S) : S → A → Fin T → S := fun s a i => x s a (i.natAdd N)

variable [Fintype A]

/-- The step size `1 / (1 + (1 - γ) t)`. The first step has the size `1`. -/
def stepSize (γ : K) (t : Nat) : K := 1 / (1 + (1 - γ) * t)

/-- At each time, every entry `Q s a` moves by the step size towards `target s a s' v`, where `s'`
is the next state drawn for the pair and `v` is the largest entry of `Q s'`. -/
def track (γ : K) (target : S → A → S → K → K) (Q₀ : S → A → K) :
    {T : Nat} → (S → A → Fin T → S) → S → A → K
  | 0, _ => Q₀
  | T + 1, x => fun s a =>
    let Q := track γ target Q₀ (take x)
    let next := drop x s a 0
    (1 - stepSize γ T) * Q s a + stepSize γ T * target s a next (⨆ b, Q next b)

/-- Synchronous Q-learning from `Q₀`, with one step for each sample of a pair. -/
def qLearning (r : S → A → K) (γ : K) (Q₀ : S → A → K) (x : S → A → Fin T → S) : S → A → K :=
  track γ (fun s a _ v => r s a + γ * v) Q₀ x

variable [Fintype S]

/-- One epoch of variance reduction about `Q`. The first `N` samples estimate the backup of its
value `V` once. The other `T` run Q-learning on the difference from `V`. -/
def epoch (r : S → A → K) (γ : K) (Q : S → A → K) (x : S → A → Fin (N + T) → S) : S → A → K :=
  let V (s : S) := ⨆ b, Q s b
  track γ (fun s a next v => r s a + γ * empiricalDist (take x s a) ⬝ᵥ V + γ * (v - V next)) Q
    (drop x)

/-- Variance-reduced Q-learning: `k` epochs from zero, each on `N + T` fresh samples of a pair. -/
def varianceReduced (r : S → A → K) (γ : K) (N T : Nat) :
    (k : Nat) → (S → A → Fin ((N + T) * k) → S) → S → A → K
  | 0, _ => 0
  | k + 1, x => epoch r γ (varianceReduced r γ N T k (take (T := N + T) x))
      (drop (N := (N + T) * k) (T := N + T) x)

/-- The largest error of `Q` as an estimate of the optimal action value. -/
noncomputable def error (M : MDP S A K) (Q : S → A → K) : K :=
  ‖fun i : S × A => Q i.1 i.2 - M.Qopt i.1 i.2‖

variable {M : MDP S A K} {Q : S → A → K} {c : K}

@[positivity] theorem error_nonneg : 0 ≤ error M Q := supNorm_nonneg _

theorem abs_sub_le_error (M : MDP S A K) (Q : S → A → K) (s : S) (a : A) :
    |Q s a - M.Qopt s a| ≤ error M Q :=
  abs_le_supNorm (fun i : S × A => Q i.1 i.2 - M.Qopt i.1 i.2) (s, a)

theorem error_le (hc : 0 ≤ c) (h : ∀ s a, |Q s a - M.Qopt s a| ≤ c) : error M Q ≤ c :=
  supNorm_le hc fun i => h i.1 i.2

end Formal.Generative
