module

public import Formal.MDP.Generative

/-!
# Plug-in policy evaluation: the definitions

The plug-in estimate of the value of a policy is its value in the empirical process. The paper
controls the error through *levels*: the value, then the value of its standard deviation as a
reward, and so on to the depth `log (e / (1 - γ))`.

## Implementation notes

The depth is a real number, and the levels are the integers from `0` up to it. A failure is always a
strict inequality.

## References

* G. Li, Y. Wei, Y. Chi, Y. Chen, *Breaking the Sample Size Barrier in Model-Based Reinforcement
  Learning with a Generative Model*, arXiv:2005.12900v8, Theorem 3.
-/

@[expose] public section

namespace Formal.PlugIn

open MDP

variable {S : Type _} {A : Type _} [Fintype S] [Fintype A]

section OrderedField

variable {K : Type} [OrderedField K] (M : MDP S A K) (π : S → A)

/-- The largest error in the value of `π` when the transitions are replaced by `P'`. -/
noncomputable def valueError (P' : S → A → S → K) : K :=
  ‖(M.withKernel P').V (deterministic π) - M.V (deterministic π)‖

/-- The largest error of the plug-in estimate from the data `x`. -/
noncomputable def error {N : Nat} (x : S → A → Fin N → S) : K :=
  ‖(M.empirical x).V (deterministic π) - M.V (deterministic π)‖

/-- The probability that the plug-in estimate from `N` samples errs by more than `ε`. -/
noncomputable def failureProb (N : Nat) (ε : K) : K :=
  eventProb (M.sampleLaw N) fun x => ε < error M π x

end OrderedField

variable {ℝ : Type} [RealField ℝ]

/-- The depth of the expansion, `log (e / (1 - γ))`. -/
noncomputable def depth (γ : ℝ) : ℝ := log (exp 1 / (1 - γ))

/-- Level `0` is the value of the rewards `r`, and each level is the value of the standard deviation
of the one before. -/
noncomputable def level (P : Matrix S S ℝ) (γ : ℝ) (r : S → ℝ) : Nat → S → ℝ
  | 0 => resolvent P γ *ᵥ r
  | l + 1 => resolvent P γ *ᵥ stepDev P (level P γ r l)

/-- In every state, the mean of `f` under `P'` is within `a` standard deviations and `b ‖f‖` of its
mean under `P`. -/
def Close (P P' : Matrix S S ℝ) (a b : ℝ) (f : S → ℝ) : Prop :=
  ∀ s, |((P' - P) *ᵥ f) s| ≤ a * stepDev P f s + b * ‖f‖

variable (M : MDP S A ℝ) (π : S → A)

/-- Under the policy `π`, the transitions `P'` are close to the true ones at every level up to the
depth. The paper's condition has `a = √(β / N)` and `b = β / N`. -/
def CloseLevels (P' : S → A → S → ℝ) (a b : ℝ) : Prop :=
  ∀ l : Nat, l ≤ depth M.γ → Close (M.chain (deterministic π)) (fun s => P' s (π s)) a b
    (level (M.chain (deterministic π)) M.γ (M.reward (deterministic π)) l)

/-- The largest discounted sum of the standard deviations of the value, `‖G σ(V)‖`. -/
noncomputable def totalDev : ℝ :=
  ‖M.G (deterministic π) *ᵥ stepDev (M.chain (deterministic π)) (M.V (deterministic π))‖

/-- The instance-dependent bound on the error, in which the paper has `c = 4`. -/
noncomputable def instanceBound (c β : ℝ) (N : Nat) : ℝ :=
  c * M.γ * √(β / N) * totalDev M π + M.γ * β * ‖M.V (deterministic π)‖ / ((1 - M.γ) * N)

/-- The logarithmic factor `log (4 |S| m / δ)`, where `m` is the depth. -/
noncomputable def logFactor (δ : ℝ) : ℝ := log (4 * card S * depth M.γ / δ)

end Formal.PlugIn
