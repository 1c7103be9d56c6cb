import Formal.DQ.Milestones
import Formal.DRL.Defs
import Formal.PlugIn.Defs
import Formal.Chain.MixingTime
import Formal.TD.Coupling
import Formal.TD.Defs

/-!
# False statements

Each proposition here is false, and its docstring says what was done to a true one. The tests
require that the hunt refutes them all, and `make bench` times one command that does so. The search
was tuned on them, so it meets its peers on the statements of `unseen/` instead.
-/

open Formal

namespace Wrong

variable (ℝ : Type) [RealField ℝ] (S : Type) (A : Type)

section Finite
variable [Fintype S] [Fintype A]

/-! ## Differences in Q -/

section
open DQ

/-- Lemma 2 as printed, for any positive `C`. -/
def dq_small_c : Prop := ∀ (P : Matrix S S ℝ) ρ C lam, IsStochastic P → IsStationary P ρ → 0 < C →
  RowMixes P ρ C lam → rowNorm (groupInverse P ρ) ≤ (2 * log C + 1) / (1 - lam)

/-- Lemma 2 with total variation in place of the row norm. -/
def dq_total_variation : Prop := ∀ (P : Matrix S S ℝ) ρ C lam, IsStochastic P → IsStationary P ρ →
  1 ≤ C → Mixes P ρ C lam → rowNorm (groupInverse P ρ) ≤ (2 * log C + 1) / (1 - lam)

/-- Lemma 2 with a constant 2% too small. -/
def dq_group_inverse_constant : Prop := ∀ (P : Matrix S S ℝ) ρ C lam, IsStochastic P →
  IsStationary P ρ → 1 ≤ C → RowMixes P ρ C lam →
  rowNorm (groupInverse P ρ) ≤ 49 / 50 * (2 * log C + 1) / (1 - lam)

/-- The perturbation identity with the wrong sign. -/
def dq_perturbation_sign : Prop := ∀ (P P' : Matrix S S ℝ) ρ ρ', IsStochastic P → IsStochastic P' →
  IsPrimitive P → IsStationary P ρ → IsStationary P' ρ' →
  ρ' = ρ - ρ' ᵥ* ((P' - P) * groupInverse P ρ)

/-- The naive estimator has a bias of the second order. -/
def dq_naive_second_order : Prop := ∀ (M : Model S ℝ) ρ C lam δ, M.IsValid → IsStationary M.P ρ →
  Mixes M.P ρ C lam → M.Impact δ →
  |M.ATE - M.naive ρ| ≤ 2 * (log C + 2) ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 2

/-- The sharp bound with a constant 2% too small. -/
def dq_sharp_constant : Prop := ∀ (M : Model S ℝ) ρ C lam δ, M.IsValid → IsStationary M.P ρ →
  Mixes M.P ρ C lam → M.Impact δ → |M.ATE - M.D ρ| ≤ 49 / 50 * M.width * spread (M.G ρ) ^ 2 * δ ^ 2

/-- The theorem with one power of the mixing time. -/
def dq_one_mixing_time : Prop := ∀ (M : Model S ℝ) ρ C lam δ, M.IsValid → IsStationary M.P ρ →
  Mixes M.P ρ C lam → M.Impact δ →
  |M.ATE - M.D ρ| ≤ 2 * (log C + 2) ^ 2 * (1 / (1 - lam)) * M.rmax * δ ^ 2

/-- The theorem with `δ ^ 3`. -/
def dq_third_order : Prop := ∀ (M : Model S ℝ) ρ C lam δ, M.IsValid → IsStationary M.P ρ →
  Mixes M.P ρ C lam → M.Impact δ →
  |M.ATE - M.D ρ| ≤ 2 * (log C + 2) ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 3

/-- The estimator is never worse than the naive one. -/
def dq_never_worse : Prop := ∀ (M : Model S ℝ) ρ, M.IsValid → IsPrimitive M.P →
  IsStationary M.P ρ → |M.ATE - M.D ρ| ≤ |M.ATE - M.naive ρ|

/-- The plain weights at any treatment probability. It holds at `p = 1/2`. -/
def dq_plain_weights : Prop := ∀ (M : Model S ℝ) ρ p δ, M.IsValid → 1 / 4 ≤ p → p ≤ 3 / 4 →
  IsPrimitive (M.mixture p) → IsStationary (M.mixture p) ρ → M.Impact δ →
  |M.ATE - M.weightedD ρ p p| ≤ 4 * M.width * (spread (groupInverse (M.mixture p) ρ) * δ) ^ 2

/-- The bound on the spread of the group inverse, 2% too small. -/
def dq_spread_constant : Prop := ∀ (P : Matrix S S ℝ) ρ C lam, IsStochastic P → IsStationary P ρ →
  Mixes P ρ C lam → spread (groupInverse P ρ) ≤ 49 / 50 * clippedLog (2 * C) / (1 - lam)

/-- Inside only: a bound on the two rates of a chain, whose left side is 0 on every edge. -/
def dq_inside : Prop := ∀ a b : ℝ, 0 < a → a ≤ 1 → 0 < b → b ≤ 1 →
  a * b * (1 - a) * (1 - b) * |a - b| ≤ 49 / 50 * (1 / (25 * √5))

/-- The remainder of Eq. (6) with total variation in place of the row norm. It holds, and is tight,
on two states. -/
def dq_remainder : Prop := ∀ (M : Model S ℝ) ρ A C lam (δ : ℝ) n, M.IsValid → IsPrimitive M.P →
  IsStationary M.P ρ → rowNorm A ≤ 1 → M.P₀ = M.P - δ • A → M.P₁ = M.P + δ • A → 1 ≤ C →
  Mixes M.P ρ C lam → |M.remainder ρ A n| ≤ 2 * ((2 * log C + 1) / (1 - lam)) ^ (n + 1) * M.rmax

end

/-! ## Temporal differences -/

section
open TD
variable (d : Nat)

/-- Lemma 9 with a constant 2% too small. -/
def td_coupling_constant : Prop := ∀ (P : Matrix S S ℝ) π m ρ n b (κ η : S → Measure ℝ Bool)
  (v : Bool × Bool → ℝ), (∀ s, IsProbabilityMeasure (κ s) ∧ IsProbabilityMeasure (η s)) →
  IsStochastic P → IsStationary P π → Mixes P π m ρ → (∀ z, |v z| ≤ b) →
  let joint := linkedLaw π (P ^ n) κ η
  |∫ z, v z ∂joint - ∫ z, v z ∂(joint.map (·.1)).prod (joint.map (·.2))| ≤ 49 / 25 * b * m * ρ ^ n

/-- The norm equivalence with `ω` for `√ω` on the wrong side. -/
def td_norm_upper : Prop := ∀ (M : Process S d ℝ) ω θ, IsDist M.π → (∀ s, ‖M.φ s‖₂ ≤ 1) →
  M.IsCoercive ω → √(M.valueNormSq θ) ≤ √ω * ‖θ‖₂

/-- The descent lemma without `1 - γ`. -/
def td_descent_factor : Prop := ∀ (M : Process S d ℝ) θstar θ, M.IsValid → M.gbar θstar = 0 →
  M.valueNormSq (θstar - θ) ≤ (θstar - θ) ⬝ᵥ M.gbar θ

/-- The descent lemma off the stationary law. -/
def td_descent_off_policy : Prop := ∀ (M : Process S d ℝ) θstar θ, IsStochastic M.P → IsDist M.π →
  0 ≤ M.γ → M.γ < 1 → M.gbar θstar = 0 → 0 ≤ (θstar - θ) ⬝ᵥ M.gbar θ

/-- The gradient bound with a constant 2% too small. -/
def td_gradient_constant : Prop := ∀ (M : Process S d ℝ) rmax θ s s',
  (∀ s s', |M.reward s s'| ≤ rmax) → (∀ s, ‖M.φ s‖₂ ≤ 1) → 0 ≤ M.γ → M.γ < 1 →
  ‖M.g θ s s'‖₂ ≤ rmax + 49 / 25 * ‖θ‖₂

/-- The gradient bound with features bounded in the wrong norm. -/
def td_gradient_norm : Prop := ∀ (M : Process S d ℝ) rmax θ s s',
  (∀ s s', |M.reward s s'| ≤ rmax) → (∀ s, ‖M.φ s‖ ≤ 1) → 0 ≤ M.γ → M.γ < 1 →
  ‖M.g θ s s'‖₂ ≤ rmax + 2 * ‖θ‖₂

/-- The recursion without its noise term. -/
def td_recursion_noise : Prop := ∀ (M : Problem S d ℝ) α s t, M.IsValid → 0 ≤ α t →
  ‖M.θstar - M.θ α s (t + 1)‖₂ ^ 2 ≤ ‖M.θstar - M.θ α s t‖₂ ^ 2 -
    2 * α t * (1 - M.γ) * M.valueNormSq (M.θstar - M.θ α s t) + α t ^ 2 * M.G ^ 2

/-- The recursion with the wrong sign on its noise term. -/
def td_recursion_sign : Prop := ∀ (M : Problem S d ℝ) α s t, M.IsValid → 0 ≤ α t →
  ‖M.θstar - M.θ α s (t + 1)‖₂ ^ 2 ≤ ‖M.θstar - M.θ α s t‖₂ ^ 2 -
    2 * α t * M.ζ (M.θ α s t) (s t) (s (t + 1)) + α t ^ 2 * M.G ^ 2

/-- The bound on `ζ` with `G ^ 2 / 2`. -/
def td_zeta_constant : Prop := ∀ (M : Problem S d ℝ) θ s s', M.IsValid → ‖θ‖₂ ≤ M.R →
  |M.ζ θ s s'| ≤ M.G ^ 2 / 2

/-- Markov noise has no bias. -/
def td_unbiased : Prop := ∀ (M : Problem S d ℝ) a T t, M.IsValid → 0 < a → t < T →
  M.bias M.π (fun _ => a) T t ≤ a * M.G ^ 2 / 8

/-- Theorem 3(b) without its second term. -/
def td_no_floor : Prop := ∀ (M : Problem S d ℝ) ω a (T : Nat), M.IsValid → M.IsCoercive ω →
  0 < a → a ≤ 1 / 2 →
  M.lastError M.π (fun _ => a) T ≤ exp (-a * (1 - M.γ) * ω * T) * ‖M.θstar - M.θ₀‖₂ ^ 2

/-- Theorem 3(a) without its noise term. -/
def td_average_start : Prop := ∀ (M : Problem S d ℝ) (T : Nat), M.IsValid → 2 ≤ T →
  M.averageError M.π (fun _ => 1 / √(T : ℝ)) T ≤
    (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 / 8) / (2 * √(T : ℝ) * (1 - M.γ))

/-- The distance falls below `ε` one step before the mixing time. -/
def td_mixing_time_early : Prop := ∀ (P : Matrix S S ℝ) π m ρ ε, IsStochastic P →
  IsStationary P π → Mixes P π m ρ → 0 < ε → ε < 1 / 4 →
  mixDist P π (mixingTime m ρ ε - 1) ≤ ε

end

/-! ## Plug-in evaluation -/

section
open PlugIn MDP

/-- Lemma 11 without nonnegative rewards. -/
def plugin_signed_rewards : Prop := ∀ (P : Matrix S S ℝ) γ r, IsDiscounted P γ → 0 < γ →
  ‖resolvent P γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ ≤ 4 * ‖resolvent P γ *ᵥ r‖ / (γ * √(1 - γ))

/-- The sharp Lemma 11 without the horizon. -/
def plugin_no_horizon : Prop := ∀ (P : Matrix S S ℝ) γ (r : S → ℝ), IsDiscounted P γ →
  (∀ s, 0 ≤ r s) → ‖resolvent P γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ ≤ 2 * ‖resolvent P γ *ᵥ r‖

/-- The sharp bound on the total variance, 2% too small. -/
def plugin_variance_constant : Prop := ∀ (M : MDP S A ℝ) π, M.IsValid →
  totalDev M π ≤ 49 / 50 * span (M.reward (deterministic π)) / (2 * (1 - M.γ) * √(1 - M.γ))

/-- The total deviation with one power of the horizon. -/
def plugin_one_horizon : Prop := ∀ (M : MDP S A ℝ) π, M.IsStandard → totalDev M π ≤ 1 / (1 - M.γ)

/-- The resolvent's columns, not its rows, sum to the horizon. -/
def plugin_columns : Prop := ∀ (P : Matrix S S ℝ) γ t, IsDiscounted P γ →
  ∑ s, resolvent P γ s t ≤ 1 / (1 - γ)

/-- The resolvent contracts in the wrong norm. -/
def plugin_two_norm : Prop := ∀ (P : Matrix S S ℝ) γ (r : S → ℝ), IsDiscounted P γ →
  ‖resolvent P γ *ᵥ r‖₂ ≤ ‖r‖₂ / (1 - γ)

/-- The Bellman equation with the chain transposed. -/
def plugin_transposed : Prop := ∀ (M : MDP S A ℝ) π, M.IsValid → IsStochastic π →
  M.V π = M.reward π + M.γ • (M.V π ᵥ* M.chain π)

/-- The tail bound with `1 - γ` for its cube. -/
def plugin_tail_horizon : Prop := ∀ (M : MDP S A ℝ) π (N : Nat) ε, M.IsStandard → 0 < N → 0 < ε →
  failureProb M π N ε ≤ 2 * card S * exp (-(2 * N * (1 - M.γ) * ε ^ 2 / M.γ ^ 2))

/-- The simulation lemma with one power of the horizon. -/
def plugin_simulation : Prop := ∀ (M : MDP S A ℝ) π P' ε, M.IsStandard → IsKernel P' →
  (∀ s a, tvDist (P' s a) (M.P s a) ≤ ε) → valueError M π P' ≤ 2 * ε / (1 - M.γ)

/-- The simulation lemma with a constant 2% too small. -/
def plugin_simulation_constant : Prop := ∀ (M : MDP S A ℝ) π P' ε, M.IsStandard → IsKernel P' →
  (∀ s a, tvDist (P' s a) (M.P s a) ≤ ε) → valueError M π P' ≤ 49 / 50 * M.γ * ε / (1 - M.γ) ^ 2

/-- Inside only: both sides' ratio vanishes as `γ` tends to 0 and to 1. -/
def plugin_inside_discount : Prop := ∀ (M : MDP S A ℝ) π, M.IsStandard →
  M.γ * (1 - M.γ) ^ 2 * totalDev M π ≤ 13 / 100

/-- Inside only: the variance of a coin is 0 at both ends. -/
def plugin_inside_variance : Prop := ∀ (μ f : S → ℝ), IsDist μ → (∀ s, 0 ≤ f s ∧ f s ≤ 1) →
  (μ ⬝ᵥ f) * distVar μ f ≤ 49 / 50 * (4 / 27)

end
end Finite

/-! ## Double reinforcement learning -/

section
open DRL
variable [MeasurableSpace S] [MeasurableSpace A]

/-- The bound on the next state's error as printed, with `√Cs` alone. -/
def drl_jensen : Prop := ∀ (M : Model S A ℝ) Cs q', M.IsValid → M.NextLe Cs →
  l2Norm (fun o => M.v q' o.2.2 - M.v M.q o.2.2) M.P ≤ √Cs * M.errQ q'

/-- The triple product as printed. -/
def drl_triple_product : Prop := ∀ (M : Model S A ℝ) w η (w' : S → ℝ) (q' : S × A → ℝ), M.IsValid →
  M.HasRatios w η → |∫ x, (w' x.1 - w x.1) * η x * (q' x - M.q x) ∂M.μ ⊗ₘ M.πb| ≤
    M.errW w w' * l2Norm η (M.μ ⊗ₘ M.πb) * M.errQ q'

/-- The value identity without the ratio of the policies. -/
def drl_value_without_eta : Prop := ∀ (M : Model S A ℝ) w η, M.IsValid → M.HasRatios w η →
  M.ρ = ∫ o, w o.1.1 * o.2.1 ∂M.P

/-- Stationarity with the wrong sign. -/
def drl_stationarity_sign : Prop := ∀ (M : Model S A ℝ) w η (f : S → ℝ), M.IsValid →
  M.HasRatios w η →
  ∫ o, M.γ * (w o.1.1 * η o.1 * f o.2.2) - w o.1.1 * f o.1.1 ∂M.P = (1 - M.γ) * ∫ s, f s ∂M.ν

/-- The bias without the constant of the policies. -/
def drl_bias_constant : Prop := ∀ (M : Model S A ℝ) w η Cw Cs Cη w' q', M.IsValid →
  M.HasRatios w η → M.HasBounds w η Cw Cs Cη → M.InRange Cw w' q' →
  |∫ o, M.ψ η w' q' o ∂M.P - M.ρ| ≤ M.κ Cs Cη * (M.errW w w' * M.errQ q')

/-- The sharp bound on the bias, 2% too small. -/
def drl_bias_sharp : Prop := ∀ (M : Model S A ℝ) w η Cw Cs Cη w' q', M.IsValid →
  M.HasRatios w η → M.HasBounds w η Cw Cs Cη → M.InRange Cw w' q' →
  |∫ o, M.ψ η w' q' o ∂M.P - M.ρ| ≤ 49 / 50 * √Cη * M.κ Cs Cη * (M.errW w w' * M.errQ q')

/-- The variance without the error of `w`. -/
def drl_variance_one_term : Prop := ∀ (M : Model S A ℝ) w η Cw Cs Cη w' q', M.IsValid →
  M.HasRatios w η → M.HasBounds w η Cw Cs Cη → M.InRange Cw w' q' →
  variance (fun o => M.ψ η w' q' o - M.ψ η w M.q o) M.P ≤
    2 * (Cw * Cη * M.κ Cs Cη) ^ 2 * M.errQ q' ^ 2

/-- The efficiency bound without the ratios. -/
def drl_efficiency : Prop := ∀ (M : Model S A ℝ) w η, M.IsValid → M.HasRatios w η →
  M.EB w η ≤ M.Qmax ^ 2

end

end Wrong
