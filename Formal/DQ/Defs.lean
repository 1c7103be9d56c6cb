module

public import Formal.Chain.GroupInverse

/-!
# Differences-in-Q: the definitions

An experiment treats each step with probability one half. The quantity of interest is the average
treatment effect `ATE`, the difference of long-run rewards between always and never treating. The
naive estimate compares rewards under the experiment's own law; the differences-in-Q value `D`
compares action values instead.

## Implementation notes

`V` and `Q` are series of excess rewards, with the mean reward subtracted inside each term. That
they converge, and equal expressions in the group inverse, is proved in `Formal.DQ.Milestones`.

## References

* V. F. Farias, A. A. Li, T. Peng, A. Zheng, *Markovian Interference in Experiments*,
  arXiv:2206.02371v2, Theorem 1.
-/

@[expose] public section

namespace Formal.DQ

/-- Control (`0`) and treatment (`1`): the transitions, rewards and a stationary law of each. -/
structure Model (S : Type _) (K : Type) where
  /-- The transitions under control. -/
  P₀ : Matrix S S K
  /-- The transitions under treatment. -/
  P₁ : Matrix S S K
  /-- The rewards under control. -/
  r₀ : S → K
  /-- The rewards under treatment. -/
  r₁ : S → K
  /-- A stationary law under control. -/
  ρ₀ : S → K
  /-- A stationary law under treatment. -/
  ρ₁ : S → K

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S]

/-- The total excess reward of one step with rewards `r'` and transitions `P'`, followed for ever by
the chain `P` with rewards `r`. Excess is over the mean reward under `ρ`. -/
noncomputable def actionValue (P : Matrix S S K) (r ρ : S → K) (P' : Matrix S S K) (r' : S → K)
    (s : S) : K := r' s - ρ ⬝ᵥ r + ∑' t : Nat, ((P' *ᵥ P ^ t *ᵥ r) s - ρ ⬝ᵥ r)

namespace Model
variable (M : Model S K) (ρ : S → K)

/-- Both chains are stochastic, and the two laws are stationary. -/
structure IsValid : Prop where
  /-- The control chain is stochastic. -/
  stochastic₀ : IsStochastic M.P₀
  /-- The treatment chain is stochastic. -/
  stochastic₁ : IsStochastic M.P₁
  /-- `ρ₀` is stationary under control. -/
  stationary₀ : IsStationary M.P₀ M.ρ₀
  /-- `ρ₁` is stationary under treatment. -/
  stationary₁ : IsStationary M.P₁ M.ρ₁

/-- Treatment moves each row by at most `δ` in total variation. -/
def Impact (δ : K) : Prop := ∀ s, tvDist (M.P₁ s) (M.P₀ s) ≤ δ

/-- The transitions of the experiment. -/
def P : Matrix S S K := (1 / 2 : K) • (M.P₀ + M.P₁)

/-- The rewards of the experiment. -/
def r : S → K := (1 / 2 : K) • (M.r₀ + M.r₁)

/-- Half the effect of treatment on the transitions. -/
def Δ : Matrix S S K := (1 / 2 : K) • (M.P₁ - M.P₀)

/-- The largest absolute reward. -/
def rmax : K := max ‖M.r₀‖ ‖M.r₁‖

/-- The mean of the spans of the two reward vectors; at most `2 * rmax`. -/
def width : K := (span M.r₀ + span M.r₁) / 2

/-- The average treatment effect. -/
def ATE : K := M.ρ₁ ⬝ᵥ M.r₁ - M.ρ₀ ⬝ᵥ M.r₀

/-- The naive estimate: the difference in rewards under the experiment's law `ρ`. -/
def naive : K := ρ ⬝ᵥ (M.r₁ - M.r₀)

/-- The relative value of a state under the experiment. -/
noncomputable def V (s : S) : K := ∑' t : Nat, ((M.P ^ t *ᵥ M.r) s - ρ ⬝ᵥ M.r)

/-- The relative value of taking action `a` first, and following the experiment after. -/
noncomputable def Q (s : S) (a : Fin 2) : K :=
  actionValue M.P M.r ρ (![M.P₀, M.P₁] a) (![M.r₀, M.r₁] a) s

/-- The differences-in-Q value. -/
noncomputable def D : K := ∑ s, ρ s * (M.Q ρ s 1 - M.Q ρ s 0)

/-- The group inverse of the experiment's chain. -/
noncomputable abbrev G : Matrix S S K := groupInverse M.P ρ

/-- The remainder of the expansion of `ATE` to order `n`, when `P₁ - P₀` is a multiple of `A`. -/
noncomputable def remainder (A : Matrix S S K) (n : Nat) : K :=
  M.ρ₁ ⬝ᵥ (A * M.G ρ) ^ (n + 1) *ᵥ M.r₁ - M.ρ₀ ⬝ᵥ (-A * M.G ρ) ^ (n + 1) *ᵥ M.r₀

/-- The correction of order `n`. Order `0` is the naive estimate, and order `1` is `D`. -/
noncomputable def corrected (n : Nat) : K :=
  ∑ k < n + 1, (ρ ⬝ᵥ (M.Δ * M.G ρ) ^ k *ᵥ M.r₁ - ρ ⬝ᵥ (-M.Δ * M.G ρ) ^ k *ᵥ M.r₀)

/-- The transitions when each step is treated with probability `p`. -/
def mixture (p : K) : Matrix S S K := (1 - p) • M.P₀ + p • M.P₁

/-- The difference in action values when each step is treated with probability `p`, and the rewards
after the first step are `r₁` with weight `w` and `r₀` with weight `1 - w`. The plain difference in
Q has `w = p`; swapping the weights, `w = 1 - p`, keeps the bias of second order. -/
noncomputable def weightedD (p w : K) : K :=
  ρ ⬝ᵥ (actionValue (M.mixture p) ((1 - w) • M.r₀ + w • M.r₁) ρ M.P₁ M.r₁ -
    actionValue (M.mixture p) ((1 - w) • M.r₀ + w • M.r₁) ρ M.P₀ M.r₀)

end Model

end Formal.DQ
