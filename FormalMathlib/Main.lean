module

import Formal.Main
import FormalMathlib.Chain
import FormalMathlib.Euclid
import FormalMathlib.Exp
import FormalMathlib.Log
import FormalMathlib.MDP
import FormalMathlib.Measure.Density
import FormalMathlib.Norm
import FormalMathlib.Probability.InDistribution
import FormalMathlib.Probability.InMeasure
import FormalMathlib.Probability.Independence
import FormalMathlib.Probability.Normal
public import Mathlib.Analysis.Convex.StdSimplex
public import Mathlib.Analysis.InnerProductSpace.PiL2
public import Mathlib.LinearAlgebra.Matrix.Irreducible.Defs
public import Mathlib.LinearAlgebra.Matrix.NonsingularInverse
public import Mathlib.LinearAlgebra.Matrix.Stochastic
public import Mathlib.MeasureTheory.Function.ConvergenceInDistribution
public import Mathlib.NumberTheory.Harmonic.Defs
public import Mathlib.Probability.Distributions.Gaussian.Real
public import Mathlib.Probability.Kernel.Composition.MeasureComp
public import Mathlib.Probability.Kernel.RadonNikodym

/-!
# The headline theorems, in Mathlib's words

A reader who knows Mathlib needs this file alone. Its first part has the definitions. The second is
private and can be skipped: it translates the definitions into the library's, from whose theorems
these are derived. The third shows that the series, the limit and the inverse in the statements
exist, and the last has the theorems.

The library is imported privately, so Lean itself refuses a definition or a statement here that
mentions one of its constants.

The hypotheses can all hold: `FormalMathlib.Witness` has a model for `drl_theorem6`, and
`tests/mathlib/Models.lean` one for each of the other three theorems.
-/

noncomputable section

universe u v

namespace FormalMathlib

open Filter Finset Matrix MeasureTheory ProbabilityTheory Real

/-! ## Definitions -/

@[expose] public section Definitions

/-! ### Finite Markov chains -/

section Chain

variable {S : Type*} [Fintype S]

/-- The total variation distance: half the sum of the absolute differences. -/
def tvDist (μ ν : S → ℝ) : ℝ := (∑ s, |μ s - ν s|) / 2

/-- `ρ` is a distribution that one step of `P` leaves as it is. -/
def IsStationary (P : Matrix S S ℝ) (ρ : S → ℝ) : Prop := ρ ∈ stdSimplex ℝ S ∧ ρ ᵥ* P = ρ

/-- From every state, the law after `k` steps is within `C * lam ^ k` of `ρ`, and `0 < lam < 1`. -/
def Mixes [DecidableEq S] (P : Matrix S S ℝ) (ρ : S → ℝ) (C lam : ℝ) : Prop :=
  0 < lam ∧ lam < 1 ∧ ∀ s (k : ℕ), tvDist ((P ^ k) s) ρ ≤ C * lam ^ k

/-- `x` up to `1`, and `1 + log x` beyond. -/
def clippedLog (x : ℝ) : ℝ := if x ≤ 1 then x else 1 + log x

end Chain

/-! ### Differences-in-Q -/

/-- Control (`0`) and treatment (`1`) on the states `S`. -/
structure DQ.Model (S : Type*) where
  /-- The transitions under each action. -/
  P : Fin 2 → Matrix S S ℝ
  /-- The rewards under each action. -/
  r : Fin 2 → S → ℝ
  /-- A stationary law under each action. -/
  ρ : Fin 2 → S → ℝ

namespace DQ.Model

variable {S : Type*} [Fintype S] [DecidableEq S] (M : Model S) (ρ : S → ℝ)

/-- The transitions of the experiment, which treats each step with probability one half. -/
def meanP : Matrix S S ℝ := (1 / 2 : ℝ) • (M.P 0 + M.P 1)

/-- The rewards of the experiment. -/
def meanR : S → ℝ := (1 / 2 : ℝ) • (M.r 0 + M.r 1)

/-- The expected total excess reward of taking action `a` in state `s` and following the experiment
after. Excess is over the experiment's mean reward under `ρ`. -/
def Q (s : S) (a : Fin 2) : ℝ :=
  M.r a s - ρ ⬝ᵥ M.meanR + ∑' t : ℕ, ((M.P a *ᵥ M.meanP ^ t *ᵥ M.meanR) s - ρ ⬝ᵥ M.meanR)

/-- The average treatment effect, less the differences-in-Q value. -/
def bias : ℝ := (M.ρ 1 ⬝ᵥ M.r 1 - M.ρ 0 ⬝ᵥ M.r 0) - ∑ s, ρ s * (M.Q ρ s 1 - M.Q ρ s 0)

end DQ.Model

/-! ### Projected TD(0) -/

/-- A Markov reward process with `d` features, and the settings of projected TD(0). -/
structure TD.Problem (S : Type*) (d : ℕ) where
  /-- The transitions. -/
  P : Matrix S S ℝ
  /-- A stationary law. -/
  law : S → ℝ
  /-- The reward of each transition. -/
  reward : S → S → ℝ
  /-- The features of each state. -/
  φ : S → EuclideanSpace ℝ (Fin d)
  /-- The discount. -/
  γ : ℝ
  /-- A bound on the rewards. -/
  rmax : ℝ
  /-- The radius of the projection. -/
  R : ℝ
  /-- The first iterate. -/
  θ₀ : EuclideanSpace ℝ (Fin d)
  /-- The TD fixed point. -/
  θstar : EuclideanSpace ℝ (Fin d)

/-- The first `t` with `m * ρ ^ t ≤ ε`. There is one if `0 ≤ ρ < 1` and `0 < ε`. -/
def TD.mixingTime (m ρ ε : ℝ) : ℕ := sInf {t | m * ρ ^ t ≤ ε}

namespace TD.Problem

variable {S : Type*} [Fintype S] {d : ℕ} (M : Problem S d)

/-- The TD direction at the transition from `s` to `s'`. -/
def g (θ : EuclideanSpace ℝ (Fin d)) (s s' : S) : EuclideanSpace ℝ (Fin d) :=
  (M.reward s s' + M.γ * inner ℝ (M.φ s') θ - inner ℝ (M.φ s) θ) • M.φ s

/-- The standing assumptions. -/
structure IsValid [DecidableEq S] : Prop where
  /-- The chain is stochastic. -/
  stochastic : M.P ∈ rowStochastic ℝ S
  /-- The law is stationary. -/
  stationary : IsStationary M.P M.law
  /-- The discount is in `[0, 1)`. -/
  discount : M.γ ∈ Set.Ico 0 1
  /-- Rewards are bounded. -/
  reward_le : ∀ s s', |M.reward s s'| ≤ M.rmax
  /-- Features lie in the unit ball. -/
  φ_le : ∀ s, ‖M.φ s‖ ≤ 1
  /-- At `θstar` the stationary mean of the TD direction is zero. -/
  fixed : ∑ s, M.law s • ∑ s', M.P s s' • M.g M.θstar s s' = 0
  /-- The fixed point lies in the ball. -/
  θstar_le : ‖M.θstar‖ ≤ M.R
  /-- The first iterate lies in the ball. -/
  θ₀_le : ‖M.θ₀‖ ≤ M.R

/-- The projection onto the ball of radius `R`. -/
def project (y : EuclideanSpace ℝ (Fin d)) : EuclideanSpace ℝ (Fin d) :=
  if ‖y‖ ≤ M.R then y else (M.R / ‖y‖) • y

/-- The iterates along the path `s`, with the step sizes `α`. -/
def θ (α : ℕ → ℝ) (s : ℕ → S) : ℕ → EuclideanSpace ℝ (Fin d)
  | 0 => M.θ₀
  | t + 1 => M.project (θ α s t + α t • M.g (θ α s t) (s t) (s (t + 1)))

/-- The stationary mean square of the value function with the weights `x`. -/
def valueNormSq (x : EuclideanSpace ℝ (Fin d)) : ℝ := ∑ s, M.law s * inner ℝ (M.φ s) x ^ 2

/-- The mean of `F` over the stationary paths of `T` steps. A path stays at its last state. -/
def pathMean (T : ℕ) (F : (ℕ → S) → ℝ) : ℝ :=
  ∑ w : Fin (T + 1) → S, M.law (w 0) * (∏ i : Fin T, M.P (w i.castSucc) (w i.succ)) *
    F fun t => w ⟨min t T, by omega⟩

/-- The mean square distance of the iterate at time `T` from the fixed point. -/
def lastError (α : ℕ → ℝ) (T : ℕ) : ℝ := M.pathMean T fun s => ‖M.θstar - M.θ α s T‖ ^ 2

/-- The mean square error in the value function, at the average of the first `T` iterates. -/
def averageError (α : ℕ → ℝ) (T : ℕ) : ℝ :=
  M.pathMean T fun s => M.valueNormSq (M.θstar - (T : ℝ)⁻¹ • ∑ t ∈ range T, M.θ α s t)

end TD.Problem

/-! ### Plug-in policy evaluation -/

/-- A discounted Markov decision process. -/
structure MDP (S A : Type*) where
  /-- `P s a s'` is the probability of moving from `s` to `s'` under the action `a`. -/
  P : S → A → S → ℝ
  /-- The rewards. -/
  r : S → A → ℝ
  /-- The discount. -/
  γ : ℝ

namespace MDP

variable {S A : Type*} [Fintype S] [DecidableEq S] (M : MDP S A)

/-- The standing assumptions. -/
structure IsStandard : Prop where
  /-- Each row of `P` is a distribution. -/
  kernel : ∀ s a, (∀ s', 0 ≤ M.P s a s') ∧ ∑ s', M.P s a s' = 1
  /-- The rewards are in `[0, 1]`. -/
  reward : ∀ s a, M.r s a ∈ Set.Icc 0 1
  /-- The discount is in `(0, 1)`. -/
  discount : M.γ ∈ Set.Ioo 0 1

/-- The value of a policy: the series of its expected discounted rewards from the state `s`. -/
def value (policy : S → A) (s : S) : ℝ :=
  ∑' t : ℕ, M.γ ^ t * ((of fun s => M.P s (policy s)) ^ t *ᵥ fun s => M.r s (policy s)) s

/-- The process whose transitions are the frequencies in `x`, which gives `N` next states for each
state and action. -/
def empirical {N : ℕ} (x : S → A → Fin N → S) : MDP S A :=
  { M with P := fun s a s' => #{i | x s a i = s'} / N }

/-- The probability, over independent draws of the data, that the value in the empirical process is
off by more than `ε` in some state. -/
def failureProb [Fintype A] [DecidableEq A] (policy : S → A) (N : ℕ) (ε : ℝ) : ℝ :=
  ∑ x : S → A → Fin N → S with ε < ‖(M.empirical x).value policy - M.value policy‖,
    ∏ s, ∏ a, ∏ i, M.P s a (x s a i)

end MDP

/-! ### Double reinforcement learning -/

/-- The variables `O i` are independent, and each has the law `P`. -/
def IsIID {ι Ω α : Type*} [MeasurableSpace Ω] [MeasurableSpace α] (O : ι → Ω → α) (Pr : Measure Ω)
    (P : Measure α) : Prop := (∀ i, Measurable (O i)) ∧ iIndepFun O Pr ∧ ∀ i, Pr.map (O i) = P

namespace DRL

/-- An observation `((s, a), r, s')`: a state, an action, the reward and the next state. -/
abbrev Obs (S A : Type*) := (S × A) × ℝ × S

/-- A decision process, a target policy and the way in which the data are drawn. -/
structure Model (S A : Type*) [MeasurableSpace S] [MeasurableSpace A] where
  /-- The law of the next state. -/
  p : Kernel (S × A) S
  /-- The law of the reward. -/
  R : Kernel (S × A) ℝ
  /-- The target policy. -/
  πe : Kernel S A
  /-- The behaviour policy. -/
  πb : Kernel S A
  /-- The initial law of the target policy. -/
  ν : Measure S
  /-- The law of the state in the data. -/
  μ : Measure S
  /-- The discount. -/
  γ : ℝ
  /-- A bound on the rewards. -/
  Rmax : ℝ
  /-- The four kernels are Markov. -/
  markov : IsMarkovKernel p ∧ IsMarkovKernel R ∧ IsMarkovKernel πe ∧ IsMarkovKernel πb
  /-- The two laws have mass one. -/
  probability : IsProbabilityMeasure ν ∧ IsProbabilityMeasure μ

/-- Fold `0` is the first `n / 2` observations, and fold `1` the rest. -/
def foldSize (n : ℕ) (j : Fin 2) : ℕ := if j = 0 then n / 2 else n - n / 2

/-- Fold `j` of a sample. -/
def fold {α : Type*} {n : ℕ} (j : Fin 2) (sample : Fin n → α) (i : Fin (foldSize n j)) : α :=
  sample ⟨if j = 0 then i else n / 2 + i, by have := i.2; grind [foldSize]⟩

/-- For each sample size and fold, a jointly measurable rule that makes a function on `β` from the
observations of that fold alone. -/
structure Learner (α β : Type*) [MeasurableSpace α] [MeasurableSpace β] where
  /-- The rule. -/
  rule (n : ℕ) (j : Fin 2) : (Fin (foldSize n j) → α) → β → ℝ
  /-- It is measurable in the data and the argument together. -/
  measurable (n : ℕ) (j : Fin 2) : Measurable (rule n j).uncurry

/-- The function that `L` learns from fold `j` of a sample. -/
def Learner.fit {α β : Type*} [MeasurableSpace α] [MeasurableSpace β] (L : Learner α β) {n : ℕ}
    (j : Fin 2) (sample : Fin n → α) : β → ℝ := L.rule n j (fold j sample)

namespace Model

variable {S A : Type*} [MeasurableSpace S] [MeasurableSpace A] (M : Model S A)

/-- The law of one observation: `s` from `μ`, `a` from `πb`, then `r` and `s'` independently. -/
def P : Measure (Obs S A) := M.μ ⊗ₘ M.πb ⊗ₘ (M.R ×ₖ M.p)

/-- The mean reward of a state and an action. -/
def meanReward (x : S × A) : ℝ := ∫ r, r ∂M.R x

/-- The law of the state at time `t` under the target policy. -/
def stateLaw : ℕ → Measure S
  | 0 => M.ν
  | t + 1 => M.p ∘ₘ (stateLaw t ⊗ₘ M.πe)

/-- The discounted visitation of the target policy. -/
def d : Measure S := .sum fun t => ENNReal.ofReal ((1 - M.γ) * M.γ ^ t) • M.stateLaw t

/-- The value of the target policy: the limit of its normalised expected discounted rewards. -/
def ρ : ℝ := limUnder atTop fun T =>
  (∑ t ∈ range (T + 1), M.γ ^ t * ∫ x, M.meanReward x ∂M.stateLaw t ⊗ₘ M.πe) /
    ∑ t ∈ range (T + 1), M.γ ^ t

/-- The action value: the series of expected discounted rewards from a state and an action. -/
def q (x : S × A) : ℝ :=
  ∑' k : ℕ, M.γ ^ k * ∫ y, M.meanReward y ∂(((Kernel.id ×ₖ M.πe) ∘ₖ M.p) ^ k) x

/-- The state value that an action value `q'` induces under the target policy. -/
def v (q' : S × A → ℝ) (s : S) : ℝ := ∫ a, q' (s, a) ∂M.πe s

/-- The ratio of the visitation to the law of the state in the data. -/
def w (s : S) : ℝ := (M.d.rnDeriv M.μ s).toReal

/-- The error of a candidate for `w`, in `L²` of the data. -/
def errW (w' : S → ℝ) : ℝ := √(∫ s, (w' s - M.w s) ^ 2 ∂M.μ)

/-- The error of a candidate for `q`, in `L²` of the data. -/
def errQ (q' : S × A → ℝ) : ℝ := √(∫ x, (q' x - M.q x) ^ 2 ∂M.μ ⊗ₘ M.πb)

/-- The standing assumptions: discounting, bounded rewards and overlap. -/
structure IsValid : Prop where
  /-- The discount is in `[0, 1)`. -/
  discount : M.γ ∈ Set.Ico 0 1
  /-- The rewards are in `[0, Rmax]` almost surely. -/
  reward : ∀ x, ∀ᵐ r ∂M.R x, r ∈ Set.Icc 0 M.Rmax
  /-- The behaviour policy takes the actions of the target policy. -/
  policy : ∀ s, M.πe s ≪ M.πb s
  /-- The data visit the states of the target policy. -/
  visitation : M.d ≪ M.μ

/-- The paper's (6b): the candidates lie in the ranges of the true functions. -/
def InRange (Cw : ℝ) (w' : S → ℝ) (q' : S × A → ℝ) : Prop :=
  (∀ s, w' s ∈ Set.Icc 0 Cw) ∧ ∀ x, q' x ∈ Set.Icc 0 (M.Rmax / (1 - M.γ))

variable [MeasurableSpace.CountableOrCountablyGenerated S A]

/-- The ratio of the target policy to the behaviour policy. -/
def η (x : S × A) : ℝ := (M.πe.rnDeriv M.πb x.1 x.2).toReal

/-- The paper's (6a), and a bound on `η`, which is added to the paper's hypotheses. -/
structure HasBounds (Cw Cs Cη : ℝ) : Prop where
  /-- `w` is at most `Cw` almost everywhere. -/
  state : ∀ᵐ s ∂M.μ, M.w s ≤ Cw
  /-- In the data, the law of the next state is at most `Cs` times the law of the state. -/
  next : ∀ B, MeasurableSet B → M.P.real {o | o.2.2 ∈ B} ≤ Cs * M.μ.real B
  /-- `η` is at most `Cη` almost everywhere. -/
  action : ∀ᵐ x ∂M.μ ⊗ₘ M.πb, M.η x ≤ Cη

/-- The efficient influence function. -/
def φ (o : Obs S A) : ℝ := M.w o.1.1 * M.η o.1 * (o.2.1 + M.γ * M.v M.q o.2.2 - M.q o.1)

/-- The estimating function at the candidates `w'` and `q'`. -/
def ψ (w' : S → ℝ) (q' : S × A → ℝ) (o : Obs S A) : ℝ :=
  (1 - M.γ) * ∫ s, M.v q' s ∂M.ν + w' o.1.1 * M.η o.1 * (o.2.1 + M.γ * M.v q' o.2.2 - q' o.1)

/-- The mean of `ψ` over the sample, each observation at the candidates of the other fold. -/
def estimate (Lw : Learner (Obs S A) S) (Lq : Learner (Obs S A) (S × A)) {n : ℕ}
    (sample : Fin n → Obs S A) : ℝ :=
  (∑ i : Fin n, let other : Fin 2 := if i < n / 2 then 1 else 0
    M.ψ (Lw.fit other sample) (Lq.fit other sample) (sample i)) / n

/-- What is left of `√n (estimate - ρ)` after its linear part. -/
def remainder (Lw : Learner (Obs S A) S) (Lq : Learner (Obs S A) (S × A)) {n : ℕ}
    (sample : Fin n → Obs S A) : ℝ :=
  √n * (M.estimate Lw Lq sample - M.ρ) - (∑ i, M.φ (sample i)) / √n

end Model

end DRL

end Definitions

/-! ## Translation

This section is private, and no statement below depends on it. -/

section Translation

open Bridge

section Chain

variable {S : Type*} [Fintype S] {P : Matrix S S ℝ} {ρ : S → ℝ} {C lam : ℝ}

theorem tvDist_eq (μ ν : S → ℝ) : tvDist μ ν = Formal.tvDist μ ν := by
  simp only [tvDist, sum_eq, Bridge.abs_eq]
  rfl

theorem clippedLog_eq (x : ℝ) : clippedLog x = Formal.clippedLog x := by
  rw [clippedLog, log_eq]
  rfl

theorem IsStationary.toFormal (h : IsStationary P ρ) : Formal.IsStationary (entries P) ρ :=
  ⟨(mem_stdSimplex_iff ρ).1 h.1, (vecMul_eq ρ P).symm.trans h.2⟩

theorem Mixes.toFormal [DecidableEq S] (h : Mixes P ρ C lam) :
    Formal.Mixes (entries P) ρ C lam := by
  simp only [Mixes, tvDist_eq, pow_eq] at h
  exact ⟨h.1, h.2.1, h.2.2⟩

end Chain

namespace DQ.Model

variable {S : Type*} [Fintype S] [DecidableEq S] {M : Model S} {ρ : S → ℝ} {C lam : ℝ}

def toFormal (M : Model S) : Formal.DQ.Model S ℝ :=
  ⟨entries (M.P 0), entries (M.P 1), M.r 0, M.r 1, M.ρ 0, M.ρ 1⟩

theorem bias_eq (hP : ∀ a, M.P a ∈ rowStochastic ℝ S) (hmix : Mixes M.meanP ρ C lam) :
    M.bias ρ = M.toFormal.ATE - M.toFormal.D ρ := by
  have Q_eq (s : S) (a : Fin 2) : M.Q ρ s a =
      Formal.DQ.actionValue (entries M.meanP) M.meanR ρ (entries (M.P a)) (M.r a) s := by
    simp only [Q, pow_eq, mulVec_eq, Bridge.dotProduct_eq]
    exact congrArg (_ + ·) <|
      Bridge.tsum_eq (summable_excess hmix.toFormal ((mem_rowStochastic_iff _).1 (hP a)) _ s)
  simp only [bias, Q_eq, Bridge.dotProduct_eq, sum_eq]
  rfl

end DQ.Model

namespace TD.Problem

variable {S : Type*} {d : ℕ} (M : Problem S d)

def toFormal : Formal.TD.Problem S d ℝ where
  P := entries M.P
  «π» := M.law
  reward := M.reward
  φ s := (M.φ s).ofLp
  γ := M.γ
  rmax := M.rmax
  R := M.R
  θ₀ := M.θ₀.ofLp
  θstar := M.θstar.ofLp

theorem g_eq (θ : EuclideanSpace ℝ (Fin d)) (s s' : S) :
    (M.g θ s s').ofLp = M.toFormal.g θ.ofLp s s' := by
  simp only [g, inner_eq]
  rfl

theorem θ_eq (α : ℕ → ℝ) (s : ℕ → S) (t : ℕ) : (M.θ α s t).ofLp = M.toFormal.θ α s t := by
  have project_eq (y : EuclideanSpace ℝ (Fin d)) :
      (M.project y).ofLp = Formal.projBall M.R y.ofLp := by
    rw [project, apply_ite WithLp.ofLp, euclideanNorm_eq]
    rfl
  induction t with
  | zero => rfl
  | succ t ih => rw [θ, project_eq, WithLp.ofLp_add, WithLp.ofLp_smul, g_eq, ih]; rfl

variable [Fintype S]

theorem valueNormSq_eq (x : EuclideanSpace ℝ (Fin d)) :
    M.valueNormSq x = M.toFormal.valueNormSq x.ofLp := by
  simp only [valueNormSq, inner_eq, sum_eq]
  rfl

theorem pathMean_eq (T : ℕ) (F : (ℕ → S) → ℝ) :
    M.pathMean T F = Formal.pathExpect M.law (entries M.P) T F := by
  simp only [pathMean, sum_eq, Bridge.prod_eq]
  rfl

theorem lastError_eq (α : ℕ → ℝ) (T : ℕ) :
    M.lastError α T = M.toFormal.lastError M.law α T := by
  simp only [lastError, pathMean_eq, euclideanNorm_eq, WithLp.ofLp_sub, θ_eq]
  rfl

theorem averageError_eq (α : ℕ → ℝ) (T : ℕ) :
    M.averageError α T = M.toFormal.averageError M.law α T := by
  have average (s : ℕ → S) : ((T : ℝ)⁻¹ • ∑ t ∈ range T, M.θ α s t).ofLp =
      Formal.TD.average (M.toFormal.θ α s) T := funext fun i => by
    simp only [WithLp.ofLp_smul, WithLp.ofLp_sum, θ_eq, Pi.smul_apply, Finset.sum_apply,
      sum_range_eq]
    exact inv_mul_eq_div (T : ℝ) _
  simp only [averageError, pathMean_eq, valueNormSq_eq, WithLp.ofLp_sub, average]
  rfl

theorem IsValid.toFormal [DecidableEq S] {M : Problem S d} (h : M.IsValid) :
    M.toFormal.IsValid where
  stochastic := (mem_rowStochastic_iff _).1 h.stochastic
  stationary := h.stationary.toFormal
  γ_nonneg := h.discount.1
  γ_lt_one := h.discount.2
  reward_le s s' := (Bridge.abs_eq _).ge.trans (h.reward_le s s')
  φ_le s := (euclideanNorm_eq _).ge.trans (h.φ_le s)
  fixed := funext fun i => by
    have := congrArg (·.ofLp i) h.fixed
    simp only [WithLp.ofLp_sum, WithLp.ofLp_smul, g_eq, Finset.sum_apply, Pi.smul_apply] at this
    simp only [sum_eq] at this
    exact this
  θstar_le := (euclideanNorm_eq _).ge.trans h.θstar_le
  θ₀_le := (euclideanNorm_eq _).ge.trans h.θ₀_le

end TD.Problem

namespace MDP

variable {S A : Type*} [Fintype S] {M : MDP S A}

def toFormal (M : MDP S A) : Formal.MDP S A ℝ := ⟨M.P, M.r, M.γ⟩

theorem IsStandard.toFormal (h : M.IsStandard) : M.toFormal.IsStandard where
  kernel := ⟨fun s a => ⟨(h.kernel s a).1, (sum_eq _).symm.trans (h.kernel s a).2⟩⟩
  nonneg := h.discount.1.le
  lt_one := h.discount.2
  pos := h.discount.1
  r_nonneg s a := (h.reward s a).1
  r_le_one s a := (h.reward s a).2

theorem failureProb_eq [DecidableEq S] [Fintype A] [DecidableEq A] {N : ℕ}
    (h : M.IsStandard) (hN : 0 < N) (policy : S → A) (ε : ℝ) :
    M.failureProb policy N ε = Formal.PlugIn.failureProb M.toFormal policy N ε := by
  have truth : M.value policy = M.toFormal.V (Formal.MDP.deterministic policy) :=
    funext (value_eq h.toFormal.toIsValid h.toFormal.r_nonneg policy)
  have estimate (x : S → A → Fin N → S) : (M.empirical x).value policy =
      (M.toFormal.empirical x).V (Formal.MDP.deterministic policy) := by
    simp only [empirical, frequency_eq]
    exact funext (value_eq (h.toFormal.empirical hN x) h.toFormal.r_nonneg policy)
  simp only [failureProb, sum_filter, truth, estimate, Bridge.norm_eq, sum_eq, Bridge.prod_eq]
  unfold Formal.PlugIn.failureProb Formal.eventProb
  congr!

end MDP

namespace DRL

section Learner

variable {α β : Type*} [MeasurableSpace α] [MeasurableSpace β]

def Learner.toFormal (L : Learner α β) : Formal.Learner α β ℝ := L.rule

theorem Learner.measurable_fit (L : Learner α β) {n : ℕ} (j : Fin 2) (sample : Fin n → α) :
    Measurable (L.fit j sample) := (L.measurable n j).of_uncurry_left

theorem Learner.isMeasurable [Formal.MeasurableSpace α] [Formal.MeasurableSpace β] [Agree α]
    [Agree β] (L : Learner α β) : L.toFormal.IsMeasurable :=
  ⟨fun n j => (measurable_iff (α := (Fin (foldSize n j) → α) × β)).1 (L.measurable n j)⟩

end Learner

variable {S A : Type*} [MeasurableSpace S] [MeasurableSpace A] {M : Formal.DRL.Model S A ℝ}

def ofFormal (M : Formal.DRL.Model S A ℝ) : Model S A :=
  ⟨toKernel M.p, toKernel M.R, toKernel M.πe, toKernel M.πb, toMeasure M.ν, toMeasure M.μ, M.γ,
    M.Rmax, by refine ⟨?_, ?_, ?_, ?_⟩ <;> infer_instance, ⟨inferInstance, inferInstance⟩⟩

theorem exists_ofFormal_eq (M : Model S A) : ∃ M', ofFormal M' = M := by
  obtain ⟨p, R, πe, πb, ν, μ, γ, Rmax, ⟨_, _, _, _⟩, hν, hμ⟩ := M
  obtain ⟨p, rfl⟩ := exists_toKernel_eq p
  obtain ⟨R, rfl⟩ := exists_toKernel_eq R
  obtain ⟨πe, rfl⟩ := exists_toKernel_eq πe
  obtain ⟨πb, rfl⟩ := exists_toKernel_eq πb
  obtain ⟨ν, rfl⟩ := exists_toMeasure_eq ν
  obtain ⟨μ, rfl⟩ := exists_toMeasure_eq μ
  have := Bridge.isProbabilityMeasure_iff.1 hν
  have := Bridge.isProbabilityMeasure_iff.1 hμ
  exact ⟨{ p, R, πe, πb, ν, μ, γ, Rmax }, rfl⟩

theorem P_eq : (ofFormal M).P = toMeasure M.P := by
  simp only [Model.P, ofFormal, compProd_eq, kernel_prod_eq]

theorem meanReward_eq : (ofFormal M).meanReward = M.meanReward :=
  funext fun x => Bridge.integral_eq (μ := M.R x) measurable_id

theorem stateLaw_eq (t : ℕ) : (ofFormal M).stateLaw t = toMeasure (M.stateLaw t) := by
  induction t with
  | zero => rfl
  | succ t ih =>
    rw [Model.stateLaw, ih]
    simp only [ofFormal, compProd_eq, Bridge.comp_eq, Formal.DRL.Model.stateLaw]

theorem v_eq {q' : S × A → ℝ} (hq : Measurable q') : (ofFormal M).v q' = M.v q' :=
  funext fun s => Bridge.integral_eq (μ := M.πe s) (hq.comp measurable_prodMk_left)

section Valid

variable (h : (ofFormal M).IsValid)
include h

theorem d_eq : (ofFormal M).d = toMeasure M.d := by
  simp only [Model.d, stateLaw_eq]
  exact geometricMixture_eq h.discount.1 h.discount.2 M.stateLaw

theorem isValid : M.IsValid where
  nonneg := h.discount.1
  lt_one := h.discount.2
  reward x := Bridge.ae_iff.1 (h.reward x)
  policy s := absolutelyContinuous_iff.1 (h.policy s)
  visitation := absolutelyContinuous_iff.1 (d_eq h ▸ h.visitation)

theorem integral_meanReward (P : Formal.Measure ℝ (S × A)) :
    ∫ x, (ofFormal M).meanReward x ∂toMeasure P = Formal.integral P M.meanReward := by
  rw [meanReward_eq]
  exact Bridge.integral_eq (measurable_iff.2 (isValid h).bddMeasurable_meanReward.measurable)

theorem tendsto_formal_ρ : Tendsto (fun T => (∑ t ∈ range (T + 1), (ofFormal M).γ ^ t *
      ∫ x, (ofFormal M).meanReward x ∂(ofFormal M).stateLaw t ⊗ₘ (ofFormal M).πe) /
    ∑ t ∈ range (T + 1), (ofFormal M).γ ^ t) atTop (nhds M.ρ) := by
  refine tendsto_iff.2 ((isValid h).tendsto_valueUpTo.congr fun T => ?_)
  simp only [stateLaw_eq, show (ofFormal M).πe = toKernel M.πe from rfl, compProd_eq,
    integral_meanReward h, sum_range_eq]
  rfl

theorem ρ_eq : (ofFormal M).ρ = M.ρ := (tendsto_formal_ρ h).limUnder_eq

theorem hasSum_formal_q (x : S × A) : HasSum (fun k : ℕ => (ofFormal M).γ ^ k *
    ∫ y, (ofFormal M).meanReward y ∂(((Kernel.id ×ₖ (ofFormal M).πe) ∘ₖ (ofFormal M).p) ^ k) x)
    (M.q x) := by
  have step : (Kernel.id ×ₖ (ofFormal M).πe) ∘ₖ (ofFormal M).p = toKernel M.step := by
    simp only [ofFormal, kernel_id_eq, kernel_prod_eq, kernel_comp_eq, Formal.DRL.Model.step]
  simp only [step, kernel_pow_eq, toKernel_apply, integral_meanReward h]
  exact (hasSum_iff_of_nonneg fun k => mul_nonneg (pow_nonneg h.discount.1 k) <|
    Formal.integral_nonneg fun y => ((isValid h).meanReward_mem y).1).2 ((isValid h).hasSum_q x)

theorem q_eq : (ofFormal M).q = M.q := funext fun x => (hasSum_formal_q h x).tsum_eq

theorem measurable_q : Measurable M.q :=
  measurable_iff.2 (isValid h).bddMeasurable_q.measurable

theorem errQ_eq (Lq : Learner (Obs S A) (S × A)) {n : ℕ} (j : Fin 2)
    (sample : Fin n → Obs S A) :
    (ofFormal M).errQ (Lq.fit j sample) = M.errQ (Lq.toFormal.fit j sample) := by
  rw [Model.errQ, q_eq h, show (ofFormal M).μ ⊗ₘ (ofFormal M).πb = _ from compProd_eq M.μ M.πb]
  exact (sqrt_eq _).trans <| congrArg Formal.sqrt <|
    Bridge.integral_eq (((Lq.measurable_fit j sample).sub (measurable_q h)).pow_const 2)

omit h in
theorem errW_eq (Lw : Learner (Obs S A) S) {n : ℕ} (j : Fin 2) (sample : Fin n → Obs S A) :
    (ofFormal M).errW (Lw.fit j sample) = M.errW (ofFormal M).w (Lw.toFormal.fit j sample) := by
  have hw : Measurable (ofFormal M).w := (Measure.measurable_rnDeriv _ _).ennreal_toReal
  exact (sqrt_eq _).trans <| congrArg Formal.sqrt <|
    Bridge.integral_eq (μ := M.μ) (((Lw.measurable_fit j sample).sub hw).pow_const 2)

variable [MeasurableSpace.CountableOrCountablyGenerated S A]

theorem hasRatios : M.HasRatios (ofFormal M).w (ofFormal M).η where
  state := by
    unfold Model.w
    rw [d_eq h]
    exact isDensity_rnDeriv (d_eq h ▸ h.visitation)
  action := isDensity_kernel_rnDeriv (κ' := M.πe) (κ := M.πb) h.policy M.μ

omit h in
theorem hasBounds {Cw Cs Cη : ℝ} (hB : (ofFormal M).HasBounds Cw Cs Cη) :
    M.HasBounds (ofFormal M).w (ofFormal M).η Cw Cs Cη where
  state := Bridge.ae_iff.1 hB.state
  next B measurable := by
    have := hB.next _ (measurableSet_setOf measurable)
    rwa [P_eq, toMeasure_real, show (ofFormal M).μ = toMeasure M.μ from rfl, toMeasure_real] at this
  action := Bridge.ae_iff.1 (compProd_eq M.μ M.πb ▸ hB.action)

theorem φ_eq : (ofFormal M).φ = M.φ (ofFormal M).w (ofFormal M).η := funext fun o => by
  rw [Model.φ, q_eq h, v_eq (measurable_q h)]
  rfl

variable (Lw : Learner (Obs S A) S) (Lq : Learner (Obs S A) (S × A)) {n : ℕ}
  (sample : Fin n → Obs S A)

omit h in
theorem estimate_eq : (ofFormal M).estimate Lw Lq sample =
    M.estimate (ofFormal M).η ⟨Lw.toFormal, Lq.toFormal⟩ sample := by
  have ψ_eq (w' : S → ℝ) {q' : S × A → ℝ} (hq : Measurable q') (o : Obs S A) :
      (ofFormal M).ψ w' q' o = M.ψ (ofFormal M).η w' q' o := by
    have hv : Measurable (M.v q') := measurable_iff.2 <| Formal.DRL.Model.measurable_v
      (g := fun _ => q') ((measurable_iff.1 hq).comp Formal.measurable_id.snd) Formal.measurable_id
    rw [Model.ψ, v_eq hq, show (ofFormal M).ν = toMeasure M.ν from rfl, Bridge.integral_eq hv]
    rfl
  have other (i : Fin n) : (if i < n / 2 then 1 else 0 : Fin 2) = (Formal.foldOf i).rev := by
    unfold Formal.foldOf
    split <;> rfl
  simp only [Model.estimate, other, ψ_eq _ (Lq.measurable_fit _ _), sum_eq]
  rfl

theorem remainder_eq : (ofFormal M).remainder Lw Lq sample =
    Formal.sqrt (n : ℝ) * (M.estimate (ofFormal M).η ⟨Lw.toFormal, Lq.toFormal⟩ sample - M.ρ) -
      Formal.sum Formal.univ (fun i => M.φ (ofFormal M).w (ofFormal M).η (sample i)) /
        Formal.sqrt (n : ℝ) := by
  rw [Model.remainder, estimate_eq, ρ_eq h, φ_eq h, sum_eq, sqrt_eq]

end Valid

end DRL

end Translation

/-! ## The series, the limit and the inverse exist

Mathlib gives a default value to a series or a sequence that diverges, to the inverse of a singular
matrix and to the integral of a function that is not integrable. These lemmas assume no more than
the theorems do. -/

public section Existence

namespace DQ.Model

variable {S : Type*} [Fintype S] [DecidableEq S] {M : Model S} {ρ : S → ℝ} {C lam : ℝ}

/-- The series in `Q` converges. -/
theorem summable_Q (hP : ∀ a, M.P a ∈ rowStochastic ℝ S) (hmix : Mixes M.meanP ρ C lam) (s : S)
    (a : Fin 2) : Summable fun t : ℕ => (M.P a *ᵥ M.meanP ^ t *ᵥ M.meanR) s - ρ ⬝ᵥ M.meanR := by
  open Bridge in
  simp only [pow_eq, mulVec_eq, Bridge.dotProduct_eq]
  exact summable_excess hmix.toFormal ((mem_rowStochastic_iff _).1 (hP a)) _ s

/-- The matrix that `dq_bias_sharp` inverts has an inverse. -/
theorem isUnit_fundamental (hP : ∀ a, M.P a ∈ rowStochastic ℝ S) (hρ : IsStationary M.meanP ρ)
    (hmix : Mixes M.meanP ρ C lam) : IsUnit (1 - M.meanP + replicateRow S ρ) := by
  open Bridge in
  have stochastic : M.meanP ∈ rowStochastic ℝ S := by
    rw [meanP, smul_add]
    exact convex_rowStochastic (hP 0) (hP 1) (by norm_num) (by norm_num) (by norm_num)
  have ergodic : Formal.IsErgodic (entries M.meanP) ρ :=
    ⟨(mem_rowStochastic_iff _).1 stochastic, hρ.toFormal, C, lam, hmix.toFormal⟩
  obtain ⟨B, inverse⟩ :
      ∃ B, Formal.Matrix.IsInverse (entries (1 - M.meanP + replicateRow S ρ)) B := by
    rw [Bridge.one_eq]
    exact ⟨_, ergodic.isInverse⟩
  exact isUnit_iff_exists.2 ⟨of B, (isInverse_iff _ (of B)).2 inverse⟩

end DQ.Model

namespace MDP.IsStandard

variable {S A : Type*} [Fintype S] [DecidableEq S] {M : MDP S A}

/-- The series in `value` converges. -/
theorem summable_value (h : M.IsStandard) (policy : S → A) (s : S) : Summable fun t : ℕ =>
    M.γ ^ t * ((of fun s => M.P s (policy s)) ^ t *ᵥ fun s => M.r s (policy s)) s := by
  have stochastic : (of fun s => M.P s (policy s)) ∈ rowStochastic ℝ S :=
    mem_rowStochastic_iff_sum.2 ⟨fun s => (h.kernel s _).1, fun s => (h.kernel s _).2⟩
  have row (t : ℕ) := mem_rowStochastic_iff_sum.1 (pow_mem stochastic t)
  have discount (t : ℕ) := pow_nonneg h.discount.1.le t
  refine (summable_geometric_of_lt_one h.discount.1.le h.discount.2).of_nonneg_of_le
    (fun t => mul_nonneg (discount t) ?_) fun t => mul_le_of_le_one_right (discount t) ?_
  · exact sum_nonneg fun u _ => mul_nonneg ((row t).1 s u) (h.reward u _).1
  · exact (sum_le_sum fun u _ =>
      mul_le_of_le_one_right ((row t).1 s u) (h.reward u _).2).trans_eq ((row t).2 s)

/-- The empirical process meets the standing assumptions, so its series converges too. -/
theorem empirical (h : M.IsStandard) {N : ℕ} (hN : 0 < N) (x : S → A → Fin N → S) :
    (M.empirical x).IsStandard := by
  open Bridge in
  refine ⟨fun s a => ?_, h.reward, h.discount⟩
  simp only [MDP.empirical, frequency_eq]
  exact (mem_stdSimplex_iff _).2 ((h.toFormal.empirical hN x).kernel.row s a)

end MDP.IsStandard

namespace DRL.Model

variable {S A : Type*} [MeasurableSpace S] [MeasurableSpace A] {M : Model S A} {Cw Cs Cη : ℝ}

/-- The series in `q` converges. -/
theorem summable_q (h : M.IsValid) (x : S × A) : Summable fun k : ℕ =>
    M.γ ^ k * ∫ y, M.meanReward y ∂(((Kernel.id ×ₖ M.πe) ∘ₖ M.p) ^ k) x := by
  obtain ⟨M, rfl⟩ := exists_ofFormal_eq M
  exact (hasSum_formal_q h x).summable

/-- The limit in `ρ` exists. -/
theorem tendsto_ρ (h : M.IsValid) : Tendsto (fun T =>
    (∑ t ∈ range (T + 1), M.γ ^ t * ∫ x, M.meanReward x ∂M.stateLaw t ⊗ₘ M.πe) /
      ∑ t ∈ range (T + 1), M.γ ^ t) atTop (nhds M.ρ) := by
  obtain ⟨M, rfl⟩ := exists_ofFormal_eq M
  rw [ρ_eq h]
  exact tendsto_formal_ρ h

/-- The error of the learnt `q` is a measurable function of the sample. -/
theorem measurable_errQ (h : M.IsValid) (Lq : Learner (Obs S A) (S × A)) (n : ℕ) (j : Fin 2) :
    Measurable fun sample : Fin n → Obs S A => M.errQ (Lq.fit j sample) := by
  open Bridge in
  obtain ⟨M, rfl⟩ := exists_ofFormal_eq M
  let Lw : Learner (Obs S A) S := ⟨fun _ _ _ _ => 0, fun _ _ => measurable_const⟩
  simp only [errQ_eq h]
  exact measurable_iff.2 <| (isValid h).measurable_errQ (L := ⟨Lw.toFormal, Lq.toFormal⟩)
    ⟨Lw.isMeasurable, Lq.isMeasurable⟩ j

/-- The error of the learnt `w` is a measurable function of the sample. -/
theorem measurable_errW (Lw : Learner (Obs S A) S) (n : ℕ) (j : Fin 2) :
    Measurable fun sample : Fin n → Obs S A => M.errW (Lw.fit j sample) := by
  open Bridge in
  obtain ⟨M, rfl⟩ := exists_ofFormal_eq M
  let Lq : Learner (Obs S A) (S × A) := ⟨fun _ _ _ _ => 0, fun _ _ => measurable_const⟩
  have hw : Measurable (ofFormal M).w := (Measure.measurable_rnDeriv _ _).ennreal_toReal
  simp only [errW_eq]
  exact measurable_iff.2 <| Formal.DRL.Model.measurable_errW (M := M)
    (L := ⟨Lw.toFormal, Lq.toFormal⟩) (measurable_iff.1 hw) ⟨Lw.isMeasurable, Lq.isMeasurable⟩ j

variable [MeasurableSpace.CountableOrCountablyGenerated S A]

/-- The estimate is a measurable function of the sample. -/
theorem measurable_estimate (h : M.IsValid) (Lw : Learner (Obs S A) S)
    (Lq : Learner (Obs S A) (S × A)) (n : ℕ) : Measurable (M.estimate Lw Lq (n := n)) := by
  open Bridge in
  obtain ⟨M, rfl⟩ := exists_ofFormal_eq M
  rw [funext (estimate_eq Lw Lq)]
  exact measurable_iff.2 <| Formal.DRL.Model.measurable_estimate (M := M)
    (L := ⟨Lw.toFormal, Lq.toFormal⟩) (hasRatios h).action.measurable
    ⟨Lw.isMeasurable, Lq.isMeasurable⟩

/-- The integral that gives the variance of the limit exists. -/
theorem integrable_φ_sq (h : M.IsValid) (hB : M.HasBounds Cw Cs Cη) :
    Integrable (fun o => M.φ o ^ 2) M.P := by
  open Bridge in
  obtain ⟨M, rfl⟩ := exists_ofFormal_eq M
  have hφ := (Formal.DRL.influence (isValid h) (hasRatios h)).2.1.measurable
  have bounded : Formal.EssBounded (M.φ (ofFormal M).w (ofFormal M).η) M.P :=
    ⟨hφ, _, (isValid h).ae_abs_φ_le (hasRatios h) (hasBounds hB)⟩
  rw [P_eq, φ_eq h]
  exact (Bridge.integrable_iff ((measurable_iff.2 hφ).pow_const 2)).2 bounded.sq.integrable

end DRL.Model

end Existence

/-! ## Theorems -/

public section Theorems

/-! ### Differences-in-Q (Farias, Li, Peng and Zheng, Theorem 1) -/

/-- There is one polynomial `q` such that, in every finite model whose experiment mixes and whose
treatment moves each row by at most `δ`, the bias of differences-in-Q is at most
`q (log C) (1 - λ)⁻² r_max δ²`. -/
theorem dq_bias : ∃ q : Polynomial ℝ,
    ∀ (S : Type u) [Fintype S] [DecidableEq S] (M : DQ.Model S) (ρ : S → ℝ) (C lam δ : ℝ),
      (∀ a, M.P a ∈ rowStochastic ℝ S) → (∀ a, (M.P a).IsPrimitive) →
      (∀ a, IsStationary (M.P a) (M.ρ a)) → IsStationary M.meanP ρ → Mixes M.meanP ρ C lam →
      (∀ s, tvDist (M.P 1 s) (M.P 0 s) ≤ δ) →
      |M.bias ρ| ≤ q.eval (log C) * (1 / (1 - lam)) ^ 2 * max ‖M.r 0‖ ‖M.r 1‖ * δ ^ 2 := by
  open Bridge in
  obtain ⟨degree, q, bound⟩ := Formal.Main.dq_bias.{u} («ℝ» := ℝ)
  refine ⟨∑ i ∈ range (degree + 1), .monomial i (q i), ?_⟩
  intro S _ _ M ρ C lam δ hP primitive stationary hρ hmix hδ
  have stochastic (a : Fin 2) := (mem_rowStochastic_iff _).1 (hP a)
  simp only [Polynomial.eval_finsetSum, Polynomial.eval_monomial, sum_range_eq,
    DQ.Model.bias_eq hP hmix, Bridge.abs_eq, log_eq, Bridge.norm_eq, max_eq, tvDist_eq] at hδ ⊢
  exact bound S M.toFormal ρ C lam δ (stochastic 0) (stochastic 1) (isPrimitive (primitive 0))
    (isPrimitive (primitive 1)) (stationary 0).toFormal (stationary 1).toFormal hρ.toFormal hmix.1
    hmix.2.1 hmix.toFormal.tvDist_le hδ

/-- Sharper, and without primitivity: the bias is at most `w κ² δ²`, where `w` is the mean span of
the rewards and `κ` the spread of the rows of the group inverse `G`, and `κ` grows only as `log C`.
-/
theorem dq_bias_sharp {S : Type u} [Fintype S] [DecidableEq S] {M : DQ.Model S} {ρ : S → ℝ}
    {C lam δ : ℝ} (hP : ∀ a, M.P a ∈ rowStochastic ℝ S)
    (stationary : ∀ a, IsStationary (M.P a) (M.ρ a)) (hρ : IsStationary M.meanP ρ)
    (hmix : Mixes M.meanP ρ C lam) (hδ : ∀ s, tvDist (M.P 1 s) (M.P 0 s) ≤ δ) :
    let G := (1 - M.meanP + replicateRow S ρ)⁻¹ - replicateRow S ρ
    let κ := ⨆ s, ⨆ t, tvDist (G s) (G t)
    let span (a : Fin 2) := (⨆ s, M.r a s) - ⨅ s, M.r a s
    |M.bias ρ| ≤ (span 0 + span 1) / 2 * κ ^ 2 * δ ^ 2 ∧ κ ≤ clippedLog (2 * C) / (1 - lam) := by
  open Bridge in
  have stochastic (a : Fin 2) := (mem_rowStochastic_iff _).1 (hP a)
  simp only [DQ.Model.bias_eq hP hmix, Bridge.abs_eq, Bridge.iSup_eq, Bridge.iInf_eq, tvDist_eq,
    clippedLog_eq, Bridge.inv_eq, Bridge.one_eq] at hδ ⊢
  exact Formal.Main.dq_bias_sharp (M := M.toFormal)
    ⟨stochastic 0, stochastic 1, (stationary 0).toFormal, (stationary 1).toFormal⟩ hρ.toFormal
    hmix.toFormal hδ

/-! ### Projected TD(0) under Markov sampling (Bhandari, Russo and Singal, Theorem 3) -/

section TD

variable {S : Type u} [Fintype S] [DecidableEq S] {d : ℕ} {M : TD.Problem S d} {m ρ ω : ℝ} {T : ℕ}

/-- Along one stationary trajectory: (a) the step size `1 / √T`, (b) a constant step size, and
(c) decaying step sizes. `ω` is the least eigenvalue of the covariance of the features. -/
theorem td_theorem3 (h : M.IsValid) (hmix : Mixes M.P M.law m ρ) (pos : 0 < ω)
    (least : IsLeast (M.valueNormSq '' Metric.sphere 0 1) ω) :
    let τ (ε : ℝ) : ℝ := TD.mixingTime m ρ ε
    let G := M.rmax + 2 * M.R
    (1 ≤ T → M.averageError (fun _ => 1 / √T) T ≤
      (‖M.θstar - M.θ₀‖ ^ 2 + G ^ 2 * (9 + 12 * τ (1 / √T))) / (2 * √T * (1 - M.γ))) ∧
    (∀ a : ℝ, 0 < a → a < 1 / (2 * ω * (1 - M.γ)) → M.lastError (fun _ => a) T ≤
      exp (-2 * a * (1 - M.γ) * ω * T) * ‖M.θstar - M.θ₀‖ ^ 2 +
        a * G ^ 2 * (9 + 12 * τ a) / (2 * (1 - M.γ) * ω)) ∧
    (1 ≤ T → M.averageError (fun t => 1 / (ω * (t + 1) * (1 - M.γ))) T ≤
      G ^ 2 * (9 + 24 * τ (1 / (ω * (T + 1) * (1 - M.γ)))) * (1 + log T) /
        (T * (1 - M.γ) ^ 2 * ω)) := by
  open Bridge in
  simp only [IsLeast, mem_lowerBounds, Set.forall_mem_image] at least
  simp only [Set.mem_image, mem_sphere_zero_iff_norm, euclideanNorm_eq, M.valueNormSq_eq] at least
  obtain ⟨⟨x, attained⟩, le⟩ := least
  simp only [M.averageError_eq, M.lastError_eq, TD.mixingTime, sInf_eq_mixingTime,
    euclideanNorm_eq, sqrt_eq, exp_eq, log_eq]
  exact Formal.Main.td_theorem3 h.toFormal hmix.toFormal
    ⟨pos, fun y => le (x := .toLp 2 y), x.ofLp, attained⟩

/-- Sharper: each part holds with the smaller of `5 + 12 τ` and `1 + 12 K` for its constant. Here
`K` is at most `clippedLog m / (1 - ρ)` whatever `T` and the step size, so each rate loses a
logarithm. Only (b) and (c) need features of full rank, and there `ω` is any positive lower bound on
the eigenvalues. -/
theorem td_sharp (h : M.IsValid) (hmix : Mixes M.P M.law m ρ) (hT : 1 ≤ T) :
    let K := ∑ k ∈ range T, ⨆ s, tvDist ((M.P ^ k) s) M.law
    let B (ε : ℝ) : ℝ := min (1 + 12 * K) (5 + 12 * TD.mixingTime m ρ ε)
    let G := M.rmax + 2 * M.R
    K ≤ clippedLog m / (1 - ρ) ∧
    M.averageError (fun _ => 1 / √T) T ≤
      (‖M.θstar - M.θ₀‖ ^ 2 + G ^ 2 * B (1 / √T)) / (2 * √T * (1 - M.γ)) ∧
    ∀ ω : ℝ, 0 < ω → (∀ x, ω * ‖x‖ ^ 2 ≤ M.valueNormSq x) →
      let decaying (t : ℕ) := 1 / (ω * (t + 1) * (1 - M.γ))
      (∀ a q : ℝ, 0 < a → 0 ≤ q → q = 1 - 2 * a * (1 - M.γ) * ω → M.lastError (fun _ => a) T ≤
        q ^ T * ‖M.θstar - M.θ₀‖ ^ 2 + (1 - q ^ T) * (a * G ^ 2 * B a / (2 * (1 - M.γ) * ω))) ∧
      M.averageError decaying T ≤
        G ^ 2 * B (decaying T) * harmonic T / (T * (1 - M.γ) ^ 2 * ω) := by
  open Bridge in
  have harmonic_eq : (harmonic T : ℝ) = Formal.harmonic T := by
    rw [harmonic, Formal.harmonic, ← sum_range_eq, ← Rat.coe_castHom, map_sum]
    simp
  have valid := h.toFormal
  simp only [M.averageError_eq, M.lastError_eq, M.valueNormSq_eq, TD.mixingTime, harmonic_eq,
    sInf_eq_mixingTime, euclideanNorm_eq, sqrt_eq, clippedLog_eq, tvDist_eq, Bridge.iSup_eq, pow_eq,
    sum_range_eq]
  refine ⟨hmix.toFormal.sum_mixDist_le valid.stochastic valid.stationary.toIsDist T, ?_,
    fun ω pos le => ?_⟩
  · obtain ⟨withK, withτ⟩ := Formal.TD.sharp_a valid hT
    rw [min_def]
    split
    exacts [withK, withτ m ρ hmix.toFormal]
  · have sharp := Formal.Main.td_sharp (M := M.toFormal) valid hmix.toFormal
      ⟨pos, fun y => le (.toLp 2 y)⟩ hT
    simp only [Formal.mixDist, Formal.TD.Problem.G, Formal.TD.Problem.decayingStep] at sharp
    simp only [min_eq]
    exact sharp.2.2

end TD

/-! ### Plug-in policy evaluation (Li, Wei, Chi and Chen, Theorem 3) -/

/-- There is one constant `c₀` such that, for every discounted MDP and every policy fixed in
advance, this many samples per pair make the value in the empirical MDP accurate to `ε`, except with
probability `δ`. -/
theorem plugin_theorem3 : ∃ c₀ : ℝ, 0 < c₀ ∧
    ∀ (S : Type u) (A : Type v) [Fintype S] [DecidableEq S] [Nonempty S] [Fintype A] [DecidableEq A]
      (M : MDP S A) (policy : S → A) (δ ε : ℝ) (N : ℕ),
      M.IsStandard → 0 < δ → δ < 1 → 0 < ε → ε ≤ 1 / (1 - M.γ) → 0 < N →
      c₀ * log (Fintype.card S * log (exp 1 / (1 - M.γ)) / δ) / ((1 - M.γ) ^ 3 * ε ^ 2) ≤ N →
      M.failureProb policy N ε ≤ δ := by
  open Bridge in
  obtain ⟨c₀, pos, bound⟩ := Formal.Main.plugin_theorem3.{u, v} («ℝ» := ℝ)
  refine ⟨c₀, pos, fun S A _ _ _ _ _ M policy δ ε N h δ_pos δ_lt ε_pos ε_le hN enough => ?_⟩
  simp only [log_eq, exp_eq, Bridge.card_eq] at enough
  rw [MDP.failureProb_eq h hN]
  exact bound S A M.toFormal policy δ ε N h.toFormal δ_pos δ_lt ε_pos ε_le hN enough

/-- The sharp form: a tail bound for every `N` and `ε`, with no iterated logarithm. -/
theorem plugin_sharp {S : Type u} {A : Type v} [Fintype S] [DecidableEq S] [Fintype A]
    [DecidableEq A] {M : MDP S A} {N : ℕ} {ε : ℝ} (h : M.IsStandard) (policy : S → A) (hN : 0 < N)
    (hε : 0 < ε) : M.failureProb policy N ε ≤
      2 * Fintype.card S * exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) := by
  open Bridge in
  rw [MDP.failureProb_eq h hN, exp_eq, Bridge.card_eq]
  exact Formal.Main.plugin_sharp h.toFormal policy hN hε

/-! ### Double reinforcement learning (Kallus and Uehara, Theorem 6) -/

section DRL

open DRL

variable {S : Type u} {A : Type v} {Ω : Type*} [MeasurableSpace S] [MeasurableSpace A]
  [MeasurableSpace.CountableOrCountablyGenerated S A] [MeasurableSpace Ω] {Pr : Measure Ω}
  [IsProbabilityMeasure Pr] {M : Model S A} {Lw : Learner (Obs S A) S}
  {Lq : Learner (Obs S A) (S × A)} {Cw Cs Cη : ℝ}

/-- From the first `n` of a sequence of independent transitions, the cross-fitted estimate of the
target's value `ρ` is asymptotically linear in `φ`, and normal with the variance `∫ φ²`, which may
be zero. -/
theorem drl_theorem6 {O : ℕ → Ω → Obs S A} (hO : IsIID O Pr M.P) (h : M.IsValid)
    (hB : M.HasBounds Cw Cs Cη) :
    let sample (n : ℕ) (ω : Ω) (i : Fin n) := O i ω
    let errW j n ω := M.errW (Lw.fit j (sample n ω))
    let errQ j n ω := M.errQ (Lq.fit j (sample n ω))
    let Vanishes (X : ℕ → Ω → ℝ) := TendstoInMeasure Pr X atTop fun _ => 0
    -- (6b): the candidates lie in the ranges of the true functions.
    (∀ j n, ∀ᵐ ω ∂Pr, M.InRange Cw (Lw.fit j (sample n ω)) (Lq.fit j (sample n ω))) →
    -- (6c): both learners are consistent.
    (∀ j, Vanishes (errW j)) → (∀ j, Vanishes (errQ j)) →
    -- (6d), needed only within each fold: the product of the errors is `o(1 / √n)`.
    (∀ j, Vanishes fun n ω => √n * (errW j n ω * errQ j n ω)) →
    Vanishes (fun n ω => M.remainder Lw Lq (sample n ω)) ∧
      TendstoInDistribution (fun (n : ℕ) ω => √n * (M.estimate Lw Lq (sample n ω) - M.ρ)) atTop id
        (fun _ => Pr) (gaussianReal 0 (∫ o, M.φ o ^ 2 ∂M.P).toNNReal) := by
  open Bridge in
  obtain ⟨M, rfl⟩ := exists_ofFormal_eq M
  obtain ⟨Pr, rfl⟩ := exists_toMeasure_eq Pr
  have := Bridge.isProbabilityMeasure_iff (μ := Pr).1 ‹_›
  have iid (n : ℕ) := (isIID_iff.1 (P_eq (M := M) ▸ hO)).take n
  have hL : Formal.DRL.Learners.IsMeasurable ⟨Lw.toFormal, Lq.toFormal⟩ :=
    ⟨Lw.isMeasurable, Lq.isMeasurable⟩
  have sample (n : ℕ) := Formal.measurable_pi_lambda (iid n).measurable
  have mw (j : Fin 2) (n : ℕ) := measurable_iff.2 <|
    (Formal.DRL.Model.measurable_errW (M := M) (hasRatios h).state.measurable hL j).comp (sample n)
  have mq (j : Fin 2) (n : ℕ) := measurable_iff.2 <|
    ((isValid h).measurable_errQ hL j).comp (sample n)
  have variance : (∫ o, (ofFormal M).φ o ^ 2 ∂(ofFormal M).P).toNNReal =
      M.EB (ofFormal M).w (ofFormal M).η := by
    have hφ := measurable_iff.2 (Formal.DRL.influence (isValid h) (hasRatios h)).2.1.measurable
    rw [coe_toNNReal _ (integral_nonneg fun _ => sq_nonneg _), P_eq, φ_eq h]
    exact Bridge.integral_eq (hφ.pow_const 2)
  simp only [errW_eq, errQ_eq h, remainder_eq h, estimate_eq, ρ_eq h, sqrt_eq]
  intro range errW errQ product
  obtain ⟨state, next, action⟩ := hasBounds hB
  obtain ⟨linear, normal⟩ := Formal.Main.drl_theorem6 (Pr := fun _ => Pr) iid (isValid h)
    (hasRatios h).state (hasRatios h).action hL state next action
    (fun j n => Bridge.ae_iff.1 (range j n))
    (fun j => tendstoInMeasure_iff.1 ⟨mw j, errW j⟩)
    (fun j => tendstoInMeasure_iff.1 ⟨mq j, errQ j⟩)
    fun j => tendstoInMeasure_iff.1 ⟨fun n => ((mw j n).mul (mq j n)).const_mul _, product j⟩
  refine ⟨(tendstoInMeasure_iff.2 linear).2,
    ((tendstoInDistribution_iff (P := fun _ => Pr)).2 ?_).2⟩
  rw [funext (cdf_eq_normalCDF _), variance]
  exact normal

/-- Sharper: a tail bound on the remainder for every `n`. The learners enter only through the
probability that in some fold their errors exceed `x` or `y`, or the product exceeds `z`. -/
theorem drl_sharp {n : ℕ} {O : Fin n → Ω → Obs S A} {t : ℝ} (hO : IsIID O Pr M.P) (h : M.IsValid)
    (hB : M.HasBounds Cw Cs Cη)
    (range : ∀ j, ∀ᵐ ω ∂Pr, M.InRange Cw (Lw.fit j (O · ω)) (Lq.fit j (O · ω))) (hn : 0 < n)
    (ht : 0 < t) (x y z : ℝ) :
    let κ := 1 + M.γ * √(Cs * Cη)
    let errW j ω := M.errW (Lw.fit j (O · ω))
    let errQ j ω := M.errQ (Lq.fit j (O · ω))
    Pr.real {ω | t + √Cη * κ * √n * z < |M.remainder Lw Lq (O · ω)|} ≤
      Pr.real {ω | ∃ j, x < errW j ω ∨ y < errQ j ω ∨ z < errW j ω * errQ j ω} +
        4 * ((√Cη * (M.Rmax / (1 - M.γ))) ^ 2 * x ^ 2 + (Cw * Cη * κ) ^ 2 * y ^ 2) / t ^ 2 := by
  open Bridge in
  obtain ⟨M, rfl⟩ := exists_ofFormal_eq M
  obtain ⟨Pr, rfl⟩ := exists_toMeasure_eq Pr
  simp only [errW_eq, errQ_eq h, remainder_eq h, toMeasure_real, sqrt_eq, Bridge.abs_eq]
  exact Formal.Main.drl_sharp (L := ⟨Lw.toFormal, Lq.toFormal⟩) (isIID_iff.1 (P_eq (M := M) ▸ hO))
    (isValid h) (hasRatios h) (hasBounds hB) ⟨Lw.isMeasurable, Lq.isMeasurable⟩
    (fun j => (Bridge.ae_iff.1 (range j)).mono fun _ h => ⟨h.1, h.2⟩) hn ht x y z

end DRL

end Theorems

end FormalMathlib
