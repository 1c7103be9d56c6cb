import Mathlib.Analysis.Convex.StdSimplex
import Mathlib.Analysis.InnerProductSpace.PiL2
import Mathlib.LinearAlgebra.Matrix.Irreducible.Defs
import Mathlib.MeasureTheory.Integral.Bochner.SumMeasure
import Mathlib.Probability.Kernel.Composition.MeasureComp

/-!
# The false statements, in Mathlib's vocabulary

These are the propositions of `FalseStatements.lean`, under the same names and with the same
constants. The file imports Mathlib alone, and tags nothing.

Three things differ. A mixing time is a variable with hypotheses. In double reinforcement learning
the spaces are finite and a reward is `0` or `Rmax`; and there the visitation law and the action
values are given by a matrix inverse, where the library has a series.
-/

open Finset Matrix
open Real (exp log)

noncomputable section

namespace Wrong

variable {S A : Type} [Fintype S] [DecidableEq S] [Fintype A] [DecidableEq A]

/-! ## Markov chains -/

def IsStochastic {T : Type} (P : T → S → ℝ) : Prop := ∀ t, P t ∈ stdSimplex ℝ S
def IsStationary (P : Matrix S S ℝ) (ρ : S → ℝ) : Prop := ρ ∈ stdSimplex ℝ S ∧ ρ ᵥ* P = ρ
def tvDist (μ ν : S → ℝ) : ℝ := (∑ s, |μ s - ν s|) / 2
def rowNorm (G : Matrix S S ℝ) : ℝ := ⨆ s, ∑ t, |G s t|
def spread (G : Matrix S S ℝ) : ℝ := ⨆ s, ⨆ t, tvDist (G s) (G t)
def span (v : S → ℝ) : ℝ := (⨆ s, v s) - ⨅ s, v s

def Mixes (P : Matrix S S ℝ) (ρ : S → ℝ) (C lam : ℝ) : Prop :=
  lam ∈ Set.Ioo 0 1 ∧ ∀ s (k : ℕ), tvDist ((P ^ k) s) ρ ≤ C * lam ^ k

def RowMixes (P : Matrix S S ℝ) (ρ : S → ℝ) (C lam : ℝ) : Prop :=
  lam ∈ Set.Ioo 0 1 ∧ ∀ (k : ℕ) s, ∑ t, |(P ^ k) s t - ρ t| ≤ C * lam ^ k

def groupInverse (P : Matrix S S ℝ) (ρ : S → ℝ) : Matrix S S ℝ :=
  (1 - P + vecMulVec 1 ρ)⁻¹ - vecMulVec 1 ρ

/-! ## Differences in Q -/

namespace DQ

structure Model (S : Type) where
  (P₀ P₁ : Matrix S S ℝ)
  (r₀ r₁ ρ₀ ρ₁ : S → ℝ)

def actionValue (P : Matrix S S ℝ) (r ρ : S → ℝ) (P' : Matrix S S ℝ) (r' : S → ℝ) (s : S) : ℝ :=
  r' s - ρ ⬝ᵥ r + ∑' t : ℕ, ((P' *ᵥ P ^ t *ᵥ r) s - ρ ⬝ᵥ r)

namespace Model
variable (M : Model S) (ρ : S → ℝ)

def IsValid : Prop :=
  IsStochastic M.P₀ ∧ IsStochastic M.P₁ ∧ IsStationary M.P₀ M.ρ₀ ∧ IsStationary M.P₁ M.ρ₁

def Impact (δ : ℝ) : Prop := ∀ s, tvDist (M.P₁ s) (M.P₀ s) ≤ δ
def mixture (p : ℝ) : Matrix S S ℝ := (1 - p) • M.P₀ + p • M.P₁
def P : Matrix S S ℝ := M.mixture (1 / 2)
def rmax : ℝ := max ‖M.r₀‖ ‖M.r₁‖
def width : ℝ := (span M.r₀ + span M.r₁) / 2
def ATE : ℝ := M.ρ₁ ⬝ᵥ M.r₁ - M.ρ₀ ⬝ᵥ M.r₀
def naive : ℝ := ρ ⬝ᵥ (M.r₁ - M.r₀)
def G : Matrix S S ℝ := groupInverse M.P ρ

def weightedD (p w : ℝ) : ℝ :=
  ρ ⬝ᵥ (actionValue (M.mixture p) ((1 - w) • M.r₀ + w • M.r₁) ρ M.P₁ M.r₁ -
    actionValue (M.mixture p) ((1 - w) • M.r₀ + w • M.r₁) ρ M.P₀ M.r₀)

def D : ℝ := M.weightedD ρ (1 / 2) (1 / 2)

def remainder (A : Matrix S S ℝ) (n : ℕ) : ℝ :=
  M.ρ₁ ⬝ᵥ (A * M.G ρ) ^ (n + 1) *ᵥ M.r₁ - M.ρ₀ ⬝ᵥ (-A * M.G ρ) ^ (n + 1) *ᵥ M.r₀

end Model
end DQ

section
open DQ
variable (S)

def dq_small_c : Prop := ∀ (P : Matrix S S ℝ) ρ C lam, IsStochastic P → IsStationary P ρ → 0 < C →
  RowMixes P ρ C lam → rowNorm (groupInverse P ρ) ≤ (2 * log C + 1) / (1 - lam)

def dq_total_variation : Prop := ∀ (P : Matrix S S ℝ) ρ C lam, IsStochastic P → IsStationary P ρ →
  1 ≤ C → Mixes P ρ C lam → rowNorm (groupInverse P ρ) ≤ (2 * log C + 1) / (1 - lam)

def dq_group_inverse_constant : Prop := ∀ (P : Matrix S S ℝ) ρ C lam, IsStochastic P →
  IsStationary P ρ → 1 ≤ C → RowMixes P ρ C lam →
  rowNorm (groupInverse P ρ) ≤ 49 / 50 * (2 * log C + 1) / (1 - lam)

def dq_perturbation_sign : Prop := ∀ (P P' : Matrix S S ℝ) ρ ρ', IsStochastic P → IsStochastic P' →
  P.IsPrimitive → IsStationary P ρ → IsStationary P' ρ' →
  ρ' = ρ - ρ' ᵥ* ((P' - P) * groupInverse P ρ)

def dq_naive_second_order : Prop := ∀ (M : Model S) ρ C lam δ, M.IsValid → IsStationary M.P ρ →
  Mixes M.P ρ C lam → M.Impact δ →
  |M.ATE - M.naive ρ| ≤ 2 * (log C + 2) ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 2

def dq_sharp_constant : Prop := ∀ (M : Model S) ρ C lam δ, M.IsValid → IsStationary M.P ρ →
  Mixes M.P ρ C lam → M.Impact δ → |M.ATE - M.D ρ| ≤ 49 / 50 * M.width * spread (M.G ρ) ^ 2 * δ ^ 2

def dq_one_mixing_time : Prop := ∀ (M : Model S) ρ C lam δ, M.IsValid → IsStationary M.P ρ →
  Mixes M.P ρ C lam → M.Impact δ →
  |M.ATE - M.D ρ| ≤ 2 * (log C + 2) ^ 2 * (1 / (1 - lam)) * M.rmax * δ ^ 2

def dq_third_order : Prop := ∀ (M : Model S) ρ C lam δ, M.IsValid → IsStationary M.P ρ →
  Mixes M.P ρ C lam → M.Impact δ →
  |M.ATE - M.D ρ| ≤ 2 * (log C + 2) ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 3

def dq_never_worse : Prop := ∀ (M : Model S) ρ, M.IsValid → M.P.IsPrimitive →
  IsStationary M.P ρ → |M.ATE - M.D ρ| ≤ |M.ATE - M.naive ρ|

def dq_plain_weights : Prop := ∀ (M : Model S) ρ p δ, M.IsValid → p ∈ Set.Icc (1 / 4) (3 / 4) →
  (M.mixture p).IsPrimitive → IsStationary (M.mixture p) ρ → M.Impact δ →
  |M.ATE - M.weightedD ρ p p| ≤ 4 * M.width * (spread (groupInverse (M.mixture p) ρ) * δ) ^ 2

def dq_spread_constant : Prop := ∀ (P : Matrix S S ℝ) ρ C lam, IsStochastic P → IsStationary P ρ →
  Mixes P ρ C lam →
  spread (groupInverse P ρ) ≤ 49 / 50 * (if 2 * C ≤ 1 then 2 * C else 1 + log (2 * C)) / (1 - lam)

def dq_inside : Prop := ∀ a b : ℝ, a ∈ Set.Ioc 0 1 → b ∈ Set.Ioc 0 1 →
  a * b * (1 - a) * (1 - b) * |a - b| ≤ 49 / 50 * (1 / (25 * √5))

def dq_remainder : Prop := ∀ (M : Model S) ρ A C lam (δ : ℝ) n, M.IsValid → M.P.IsPrimitive →
  IsStationary M.P ρ → rowNorm A ≤ 1 → M.P₀ = M.P - δ • A → M.P₁ = M.P + δ • A → 1 ≤ C →
  Mixes M.P ρ C lam → |M.remainder ρ A n| ≤ 2 * ((2 * log C + 1) / (1 - lam)) ^ (n + 1) * M.rmax

end

/-! ## Temporal differences -/

namespace TD

abbrev Weights (d : ℕ) := EuclideanSpace ℝ (Fin d)

structure Process (S : Type) (d : ℕ) where
  P : Matrix S S ℝ
  π : S → ℝ
  reward : S → S → ℝ
  φ : S → Weights d
  γ : ℝ

structure Problem (S : Type) (d : ℕ) extends Process S d where
  (rmax R : ℝ)
  (θ₀ θstar : Weights d)

variable {d : ℕ}

namespace Process
variable (M : Process S d) (θ : Weights d)

def IsValid : Prop := IsStochastic M.P ∧ IsStationary M.P M.π ∧ M.γ ∈ Set.Ico 0 1
def valueNormSq : ℝ := ∑ s, M.π s * inner ℝ (M.φ s) θ ^ 2
def IsCoercive (ω : ℝ) : Prop := 0 < ω ∧ ∀ x, ω * ‖x‖ ^ 2 ≤ M.valueNormSq x

def g (s s' : S) : Weights d :=
  (M.reward s s' + M.γ * inner ℝ (M.φ s') θ - inner ℝ (M.φ s) θ) • M.φ s

def gbar : Weights d := ∑ s, ∑ s', (M.π s * M.P s s') • M.g θ s s'

/-- The mean of `F` over the first `T` steps of the stationary chain. -/
def mean (T : ℕ) (F : (ℕ → S) → ℝ) : ℝ := ∑ w : Fin (T + 1) → S,
  M.π (w 0) * (∏ i : Fin T, M.P (w i.castSucc) (w i.succ)) * F fun t => w (Fin.clamp t T)

end Process

namespace Problem
variable (M : Problem S d)

def IsValid : Prop := M.toProcess.IsValid ∧ (∀ s s', |M.reward s s'| ≤ M.rmax) ∧
  (∀ s, ‖M.φ s‖ ≤ 1) ∧ M.gbar M.θstar = 0 ∧ ‖M.θstar‖ ≤ M.R ∧ ‖M.θ₀‖ ≤ M.R

def G : ℝ := M.rmax + 2 * M.R
def ζ (θ : Weights d) (s s' : S) : ℝ := inner ℝ (M.g θ s s' - M.gbar θ) (θ - M.θstar)
def project (y : Weights d) : Weights d := if ‖y‖ ≤ M.R then y else (M.R / ‖y‖) • y

def θ (α : ℕ → ℝ) (s : ℕ → S) : ℕ → Weights d
  | 0 => M.θ₀
  | t + 1 => M.project (θ α s t + α t • M.g (θ α s t) (s t) (s (t + 1)))

end Problem
end TD

section
open TD MeasureTheory ProbabilityTheory
variable (S) (d : ℕ)

def td_coupling_constant [MeasurableSpace S] [MeasurableSingletonClass S] : Prop :=
  ∀ (P : Matrix S S ℝ) π m ρ (n : ℕ) b (κ η : Kernel S Bool) [IsMarkovKernel κ] [IsMarkovKernel η]
  (v : Bool × Bool → ℝ), IsStochastic P → IsStationary P π → Mixes P π m ρ → (∀ z, |v z| ≤ b) →
  let joint := ∑ s, ∑ t, (π s * (P ^ n) s t).toNNReal • (κ s).prod (η t)
  |∫ z, v z ∂joint - ∫ z, v z ∂joint.fst.prod joint.snd| ≤ 49 / 25 * b * m * ρ ^ n

def td_norm_upper : Prop := ∀ (M : Process S d) ω θ, M.π ∈ stdSimplex ℝ S → (∀ s, ‖M.φ s‖ ≤ 1) →
  M.IsCoercive ω → √(M.valueNormSq θ) ≤ √ω * ‖θ‖

def td_descent_factor : Prop := ∀ (M : Process S d) θstar θ, M.IsValid → M.gbar θstar = 0 →
  M.valueNormSq (θstar - θ) ≤ inner ℝ (θstar - θ) (M.gbar θ)

def td_descent_off_policy : Prop := ∀ (M : Process S d) θstar θ, IsStochastic M.P →
  M.π ∈ stdSimplex ℝ S → M.γ ∈ Set.Ico 0 1 → M.gbar θstar = 0 → 0 ≤ inner ℝ (θstar - θ) (M.gbar θ)

def td_gradient_constant : Prop := ∀ (M : Process S d) rmax θ s s',
  (∀ s s', |M.reward s s'| ≤ rmax) → (∀ s, ‖M.φ s‖ ≤ 1) → M.γ ∈ Set.Ico 0 1 →
  ‖M.g θ s s'‖ ≤ rmax + 49 / 25 * ‖θ‖

def td_gradient_norm : Prop := ∀ (M : Process S d) rmax θ s s',
  (∀ s s', |M.reward s s'| ≤ rmax) → (∀ s, ‖(M.φ s).ofLp‖ ≤ 1) → M.γ ∈ Set.Ico 0 1 →
  ‖M.g θ s s'‖ ≤ rmax + 2 * ‖θ‖

def td_recursion_noise : Prop := ∀ (M : Problem S d) α s t, M.IsValid → 0 ≤ α t →
  ‖M.θstar - M.θ α s (t + 1)‖ ^ 2 ≤ ‖M.θstar - M.θ α s t‖ ^ 2 -
    2 * α t * (1 - M.γ) * M.valueNormSq (M.θstar - M.θ α s t) + α t ^ 2 * M.G ^ 2

def td_recursion_sign : Prop := ∀ (M : Problem S d) α s t, M.IsValid → 0 ≤ α t →
  ‖M.θstar - M.θ α s (t + 1)‖ ^ 2 ≤ ‖M.θstar - M.θ α s t‖ ^ 2 -
    2 * α t * M.ζ (M.θ α s t) (s t) (s (t + 1)) + α t ^ 2 * M.G ^ 2

def td_zeta_constant : Prop := ∀ (M : Problem S d) θ s s', M.IsValid → ‖θ‖ ≤ M.R →
  |M.ζ θ s s'| ≤ M.G ^ 2 / 2

def td_unbiased : Prop := ∀ (M : Problem S d) a T t, M.IsValid → 0 < a → t < T →
  M.mean T (fun s => M.ζ (M.θ (fun _ => a) s t) (s t) (s (t + 1))) ≤ a * M.G ^ 2 / 8

def td_no_floor : Prop := ∀ (M : Problem S d) ω a (T : ℕ), M.IsValid → M.IsCoercive ω →
  a ∈ Set.Ioc 0 (1 / 2) → M.mean T (fun s => ‖M.θstar - M.θ (fun _ => a) s T‖ ^ 2) ≤
    exp (-a * (1 - M.γ) * ω * T) * ‖M.θstar - M.θ₀‖ ^ 2

def td_average_start : Prop := ∀ (M : Problem S d) (T : ℕ), M.IsValid → 2 ≤ T →
  M.mean T (fun s => M.valueNormSq
    (M.θstar - (T : ℝ)⁻¹ • ∑ t ∈ range T, M.θ (fun _ => 1 / √T) s t)) ≤
    (‖M.θstar - M.θ₀‖ ^ 2 + M.G ^ 2 / 8) / (2 * √T * (1 - M.γ))

def td_mixing_time_early : Prop := ∀ (P : Matrix S S ℝ) π m ρ ε (τ : ℕ), IsStochastic P →
  IsStationary P π → Mixes P π m ρ → ε ∈ Set.Ioo 0 (1 / 4) → m * ρ ^ τ ≤ ε →
  (∀ k < τ, ε < m * ρ ^ k) → ⨆ s, tvDist ((P ^ (τ - 1)) s) π ≤ ε

end

/-! ## Plug-in evaluation -/

def IsDiscounted (P : Matrix S S ℝ) (γ : ℝ) : Prop := IsStochastic P ∧ γ ∈ Set.Ico 0 1
def resolvent (P : Matrix S S ℝ) (γ : ℝ) : Matrix S S ℝ := (1 - γ • P)⁻¹
def distVar (μ f : S → ℝ) : ℝ := μ ⬝ᵥ f ^ 2 - (μ ⬝ᵥ f) ^ 2
def stepDev (P : Matrix S S ℝ) (f : S → ℝ) (s : S) : ℝ := √(distVar (P s) f)

structure MDP (S A : Type) where
  P : S → A → S → ℝ
  r : S → A → ℝ
  γ : ℝ

namespace MDP
variable (M : MDP S A)

def IsValid : Prop := (∀ s, IsStochastic (M.P s)) ∧ M.γ ∈ Set.Ico 0 1
def IsStandard : Prop := M.IsValid ∧ 0 < M.γ ∧ ∀ s a, M.r s a ∈ Set.Icc 0 1
def deterministic (π : S → A) (s : S) : A → ℝ := Pi.single (π s) 1
def chain (π : S → A → ℝ) : Matrix S S ℝ := of fun s t => ∑ a, π s a * M.P s a t
def reward (π : S → A → ℝ) (s : S) : ℝ := π s ⬝ᵥ M.r s
def V (π : S → A → ℝ) (s : S) : ℝ := ∑' t : ℕ, M.γ ^ t * (M.chain π ^ t *ᵥ M.reward π) s

def totalDev (π : S → A) : ℝ := ‖resolvent (M.chain (deterministic π)) M.γ *ᵥ
  stepDev (M.chain (deterministic π)) (M.V (deterministic π))‖

def valueError (π : S → A) (P' : S → A → S → ℝ) : ℝ :=
  ‖{ M with P := P' }.V (deterministic π) - M.V (deterministic π)‖

def failureProb (π : S → A) (N : ℕ) (ε : ℝ) : ℝ :=
  ∑ x : S → A → Fin N → S with ε < M.valueError π fun s a t => #{i | x s a i = t} / N,
    ∏ s, ∏ a, ∏ i, M.P s a (x s a i)

end MDP

section
open MDP
variable (S A)

def plugin_signed_rewards : Prop := ∀ (P : Matrix S S ℝ) γ r, IsDiscounted P γ → 0 < γ →
  ‖resolvent P γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ ≤ 4 * ‖resolvent P γ *ᵥ r‖ / (γ * √(1 - γ))

def plugin_no_horizon : Prop := ∀ (P : Matrix S S ℝ) γ (r : S → ℝ), IsDiscounted P γ → 0 ≤ r →
  ‖resolvent P γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ ≤ 2 * ‖resolvent P γ *ᵥ r‖

def plugin_variance_constant : Prop := ∀ (M : MDP S A) π, M.IsValid →
  totalDev M π ≤ 49 / 50 * span (M.reward (deterministic π)) / (2 * (1 - M.γ) * √(1 - M.γ))

def plugin_one_horizon : Prop := ∀ (M : MDP S A) π, M.IsStandard → totalDev M π ≤ 1 / (1 - M.γ)

def plugin_columns : Prop := ∀ (P : Matrix S S ℝ) γ t, IsDiscounted P γ →
  ∑ s, resolvent P γ s t ≤ 1 / (1 - γ)

def plugin_two_norm : Prop := ∀ (P : Matrix S S ℝ) γ (r : EuclideanSpace ℝ S), IsDiscounted P γ →
  ‖WithLp.toLp 2 (resolvent P γ *ᵥ r.ofLp)‖ ≤ ‖r‖ / (1 - γ)

def plugin_transposed : Prop := ∀ (M : MDP S A) π, M.IsValid → IsStochastic π →
  M.V π = M.reward π + M.γ • ((M.chain π)ᵀ *ᵥ M.V π)

def plugin_tail_horizon : Prop := ∀ (M : MDP S A) π (N : ℕ) ε, M.IsStandard → 0 < N → 0 < ε →
  failureProb M π N ε ≤ 2 * Fintype.card S * exp (-(2 * N * (1 - M.γ) * ε ^ 2 / M.γ ^ 2))

def plugin_simulation : Prop := ∀ (M : MDP S A) π (P' : S → A → S → ℝ) ε, M.IsStandard →
  (∀ s, IsStochastic (P' s)) → (∀ s a, tvDist (P' s a) (M.P s a) ≤ ε) →
  valueError M π P' ≤ 2 * ε / (1 - M.γ)

def plugin_simulation_constant : Prop := ∀ (M : MDP S A) π (P' : S → A → S → ℝ) ε, M.IsStandard →
  (∀ s, IsStochastic (P' s)) → (∀ s a, tvDist (P' s a) (M.P s a) ≤ ε) →
  valueError M π P' ≤ 49 / 50 * M.γ * ε / (1 - M.γ) ^ 2

def plugin_inside_discount : Prop := ∀ (M : MDP S A) π, M.IsStandard →
  M.γ * (1 - M.γ) ^ 2 * totalDev M π ≤ 13 / 100

def plugin_inside_variance : Prop := ∀ (μ f : S → ℝ), μ ∈ stdSimplex ℝ S →
  (∀ s, f s ∈ Set.Icc 0 1) → (μ ⬝ᵥ f) * distVar μ f ≤ 49 / 50 * (4 / 27)

end

/-! ## Double reinforcement learning -/

open MeasureTheory ProbabilityTheory

variable [MeasurableSpace S] [MeasurableSingletonClass S] [MeasurableSpace A]
  [MeasurableSingletonClass A]

namespace DRL

def l2Norm {X : Type} [MeasurableSpace X] (f : X → ℝ) (μ : Measure X) : ℝ := √(∫ x, f x ^ 2 ∂μ)

/-- A state and an action, whether they were rewarded, and the next state. -/
abbrev Obs (S A : Type) := (S × A) × Bool × S

structure Model (S A : Type) [MeasurableSpace S] [MeasurableSpace A] where
  p : Kernel (S × A) S
  R : Kernel (S × A) Bool
  (πe πb : Kernel S A)
  (ν μ : Measure S)
  (γ Rmax : ℝ)
  [markov_p : IsMarkovKernel p]
  [markov_R : IsMarkovKernel R]
  [markov_πe : IsMarkovKernel πe]
  [markov_πb : IsMarkovKernel πb]
  [probability_ν : IsProbabilityMeasure ν]
  [probability_μ : IsProbabilityMeasure μ]

namespace Model
variable (M : Model S A) (w w' : S → ℝ) (η q' : S × A → ℝ)

def P : Measure (Obs S A) := M.μ ⊗ₘ M.πb ⊗ₘ (M.R ×ₖ M.p)
def reward (paid : Bool) : ℝ := if paid then M.Rmax else 0
def meanReward (x : S × A) : ℝ := ∫ r, M.reward r ∂M.R x
def v (s : S) : ℝ := ∫ a, q' (s, a) ∂M.πe s
def chain : Matrix S S ℝ := of fun s t => M.v (fun x => (M.p x).real {t}) s
def d : S → ℝ := (1 - M.γ) • ((fun s => M.ν.real {s}) ᵥ* resolvent M.chain M.γ)
def ρ : ℝ := M.d ⬝ᵥ M.v M.meanReward

def q (x : S × A) : ℝ :=
  M.meanReward x + M.γ * ∫ s, (resolvent M.chain M.γ *ᵥ M.v M.meanReward) s ∂M.p x

def Qmax : ℝ := M.Rmax / (1 - M.γ)

def IsValid : Prop := M.γ ∈ Set.Ico 0 1 ∧ 0 ≤ M.Rmax ∧ (∀ s, M.πe s ≪ M.πb s) ∧
  ∀ s, M.μ {s} = 0 → M.d s = 0

def HasRatios : Prop := 0 ≤ w ∧ 0 ≤ η ∧ (∀ s, M.d s = w s * M.μ.real {s}) ∧
  ∀ x, (M.μ ⊗ₘ M.πe).real {x} = η x * (M.μ ⊗ₘ M.πb).real {x}

def NextLe (Cs : ℝ) : Prop := ∀ s, M.P.real {o | o.2.2 = s} ≤ Cs * M.μ.real {s}

def HasBounds (Cw Cs Cη : ℝ) : Prop :=
  (∀ᵐ s ∂M.μ, w s ≤ Cw) ∧ M.NextLe Cs ∧ ∀ᵐ x ∂M.μ ⊗ₘ M.πb, η x ≤ Cη

def InRange (Cw : ℝ) (w' : S → ℝ) (q' : S × A → ℝ) : Prop :=
  (∀ s, w' s ∈ Set.Icc 0 Cw) ∧ ∀ x, q' x ∈ Set.Icc 0 M.Qmax

def residual (o : Obs S A) : ℝ := M.reward o.2.1 + M.γ * M.v q' o.2.2 - q' o.1

def ψ (η : S × A → ℝ) (w' : S → ℝ) (q' : S × A → ℝ) (o : Obs S A) : ℝ :=
  (1 - M.γ) * ∫ s, M.v q' s ∂M.ν + w' o.1.1 * η o.1 * M.residual q' o

def EB : ℝ := ∫ o, (w o.1.1 * η o.1 * M.residual M.q o) ^ 2 ∂M.P
def errW : ℝ := l2Norm (w' - w) M.μ
def errQ : ℝ := l2Norm (q' - M.q) (M.μ ⊗ₘ M.πb)
def κ (Cs Cη : ℝ) : ℝ := 1 + M.γ * √(Cs * Cη)

end Model
end DRL

open DRL
variable (S A)

def drl_jensen : Prop := ∀ (M : Model S A) Cs q', M.IsValid → M.NextLe Cs →
  l2Norm (fun o => M.v q' o.2.2 - M.v M.q o.2.2) M.P ≤ √Cs * M.errQ q'

def drl_triple_product : Prop := ∀ (M : Model S A) w η (w' : S → ℝ) (q' : S × A → ℝ), M.IsValid →
  M.HasRatios w η → |∫ x, (w' x.1 - w x.1) * η x * (q' x - M.q x) ∂M.μ ⊗ₘ M.πb| ≤
    M.errW w w' * l2Norm η (M.μ ⊗ₘ M.πb) * M.errQ q'

def drl_value_without_eta : Prop := ∀ (M : Model S A) w η, M.IsValid → M.HasRatios w η →
  M.ρ = ∫ o, w o.1.1 * M.reward o.2.1 ∂M.P

def drl_stationarity_sign : Prop := ∀ (M : Model S A) w η (f : S → ℝ), M.IsValid →
  M.HasRatios w η →
  ∫ o, M.γ * (w o.1.1 * η o.1 * f o.2.2) - w o.1.1 * f o.1.1 ∂M.P = (1 - M.γ) * ∫ s, f s ∂M.ν

def drl_bias_constant : Prop := ∀ (M : Model S A) w η Cw Cs Cη w' q', M.IsValid →
  M.HasRatios w η → M.HasBounds w η Cw Cs Cη → M.InRange Cw w' q' →
  |∫ o, M.ψ η w' q' o ∂M.P - M.ρ| ≤ M.κ Cs Cη * (M.errW w w' * M.errQ q')

def drl_bias_sharp : Prop := ∀ (M : Model S A) w η Cw Cs Cη w' q', M.IsValid →
  M.HasRatios w η → M.HasBounds w η Cw Cs Cη → M.InRange Cw w' q' →
  |∫ o, M.ψ η w' q' o ∂M.P - M.ρ| ≤ 49 / 50 * √Cη * M.κ Cs Cη * (M.errW w w' * M.errQ q')

def drl_variance_one_term : Prop := ∀ (M : Model S A) w η Cw Cs Cη w' q', M.IsValid →
  M.HasRatios w η → M.HasBounds w η Cw Cs Cη → M.InRange Cw w' q' →
  let gap := fun o => M.ψ η w' q' o - M.ψ η w M.q o
  ∫ o, (gap o - ∫ o, gap o ∂M.P) ^ 2 ∂M.P ≤ 2 * (Cw * Cη * M.κ Cs Cη) ^ 2 * M.errQ q' ^ 2

def drl_efficiency : Prop := ∀ (M : Model S A) w η, M.IsValid → M.HasRatios w η →
  M.EB w η ≤ M.Qmax ^ 2

end Wrong
