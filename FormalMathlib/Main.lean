module

import Formal.Main
import FormalMathlib.Chain
import FormalMathlib.Euclid
import FormalMathlib.Exp
import FormalMathlib.Log
import FormalMathlib.MDP
import FormalMathlib.Norm
public import Mathlib.Analysis.Complex.Exponential
public import Mathlib.Analysis.Convex.StdSimplex
public import Mathlib.Analysis.InnerProductSpace.PiL2
public import Mathlib.Analysis.Normed.Group.Constructions
public import Mathlib.Analysis.Normed.Group.Real
public import Mathlib.Analysis.SpecialFunctions.Log.Basic
public import Mathlib.Data.Matrix.Mul
public import Mathlib.LinearAlgebra.Matrix.Irreducible.Defs
public import Mathlib.LinearAlgebra.Matrix.NonsingularInverse
public import Mathlib.LinearAlgebra.Matrix.Stochastic
public import Mathlib.NumberTheory.Harmonic.Defs
public import Mathlib.Topology.Algebra.InfiniteSum.Real

/-!
# The headline theorems, in Mathlib's words

A reader who knows Mathlib needs this file alone. Its first part has the definitions, and its last
part the theorems. The part between them is private and can be skipped: it translates the
definitions into the library's, from whose theorems these are derived.

The library is imported privately, so Lean itself refuses a definition or a statement here that
mentions one of its constants.
-/

@[expose] public noncomputable section

universe u v

namespace FormalMathlib

open Finset Real
open Matrix

/-! ## Definitions -/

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

/-! ## Translation

Nothing here is public, and no statement below depends on it. -/

section Translation

open Bridge

section Chain

variable {S : Type*} [Fintype S] {P : Matrix S S ℝ} {ρ : S → ℝ} {C lam : ℝ}

private theorem tvDist_eq (μ ν : S → ℝ) : tvDist μ ν = Formal.tvDist μ ν := by
  simp only [tvDist, sum_eq, Bridge.abs_eq]
  rfl

private theorem clippedLog_eq (x : ℝ) : clippedLog x = Formal.clippedLog x := by
  rw [clippedLog, log_eq]
  rfl

private theorem IsStationary.toFormal (h : IsStationary P ρ) : Formal.IsStationary (entries P) ρ :=
  ⟨(mem_stdSimplex_iff ρ).1 h.1, (vecMul_eq ρ P).symm.trans h.2⟩

private theorem Mixes.toFormal [DecidableEq S] (h : Mixes P ρ C lam) :
    Formal.Mixes (entries P) ρ C lam := by
  simp only [Mixes, tvDist_eq, pow_eq] at h
  exact ⟨h.1, h.2.1, h.2.2⟩

end Chain

namespace DQ.Model

variable {S : Type*} [Fintype S] [DecidableEq S] {M : Model S} {ρ : S → ℝ} {C lam : ℝ}

private def toFormal (M : Model S) : Formal.DQ.Model S ℝ :=
  ⟨entries (M.P 0), entries (M.P 1), M.r 0, M.r 1, M.ρ 0, M.ρ 1⟩

private theorem bias_eq (hP : ∀ a, M.P a ∈ rowStochastic ℝ S) (hmix : Mixes M.meanP ρ C lam) :
    M.bias ρ = M.toFormal.ATE - M.toFormal.D ρ := by
  have Q_eq (s : S) (a : Fin 2) :
      M.Q ρ s a = Formal.DQ.actionValue (entries M.meanP) M.meanR ρ (entries (M.P a)) (M.r a) s := by
    simp only [Q, pow_eq, mulVec_eq, dotProduct_eq]
    exact congrArg (_ + ·) <|
      Bridge.tsum_eq (summable_excess hmix.toFormal ((mem_rowStochastic_iff _).1 (hP a)) _ s)
  simp only [bias, Q_eq, dotProduct_eq, sum_eq]
  rfl

end DQ.Model

namespace TD.Problem

variable {S : Type*} {d : ℕ} (M : Problem S d)

private def toFormal : Formal.TD.Problem S d ℝ where
  P := entries M.P
  «π» := M.law
  reward := M.reward
  φ s := (M.φ s).ofLp
  γ := M.γ
  rmax := M.rmax
  R := M.R
  θ₀ := M.θ₀.ofLp
  θstar := M.θstar.ofLp

private theorem g_eq (θ : EuclideanSpace ℝ (Fin d)) (s s' : S) :
    (M.g θ s s').ofLp = M.toFormal.g θ.ofLp s s' := by
  simp only [g, inner_eq]
  rfl

private theorem θ_eq (α : ℕ → ℝ) (s : ℕ → S) (t : ℕ) : (M.θ α s t).ofLp = M.toFormal.θ α s t := by
  have project_eq (y : EuclideanSpace ℝ (Fin d)) :
      (M.project y).ofLp = Formal.projBall M.R y.ofLp := by
    rw [project, apply_ite WithLp.ofLp, euclideanNorm_eq]
    rfl
  induction t with
  | zero => rfl
  | succ t ih => rw [θ, project_eq, WithLp.ofLp_add, WithLp.ofLp_smul, g_eq, ih]; rfl

variable [Fintype S]

private theorem valueNormSq_eq (x : EuclideanSpace ℝ (Fin d)) :
    M.valueNormSq x = M.toFormal.valueNormSq x.ofLp := by
  simp only [valueNormSq, inner_eq, sum_eq]
  rfl

private theorem pathMean_eq (T : ℕ) (F : (ℕ → S) → ℝ) :
    M.pathMean T F = Formal.pathExpect M.law (entries M.P) T F := by
  simp only [pathMean, sum_eq, Bridge.prod_eq]
  rfl

private theorem lastError_eq (α : ℕ → ℝ) (T : ℕ) :
    M.lastError α T = M.toFormal.lastError M.law α T := by
  simp only [lastError, pathMean_eq, euclideanNorm_eq, WithLp.ofLp_sub, θ_eq]
  rfl

private theorem averageError_eq (α : ℕ → ℝ) (T : ℕ) :
    M.averageError α T = M.toFormal.averageError M.law α T := by
  have average (s : ℕ → S) : ((T : ℝ)⁻¹ • ∑ t ∈ range T, M.θ α s t).ofLp =
      Formal.TD.average (M.toFormal.θ α s) T := funext fun i => by
    simp only [WithLp.ofLp_smul, WithLp.ofLp_sum, θ_eq, Pi.smul_apply, Finset.sum_apply,
      sum_range_eq]
    exact inv_mul_eq_div (T : ℝ) _
  simp only [averageError, pathMean_eq, valueNormSq_eq, WithLp.ofLp_sub, average]
  rfl

private theorem IsValid.toFormal [DecidableEq S] {M : Problem S d} (h : M.IsValid) :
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

private def toFormal (M : MDP S A) : Formal.MDP S A ℝ := ⟨M.P, M.r, M.γ⟩

private theorem IsStandard.toFormal (h : M.IsStandard) : M.toFormal.IsStandard where
  kernel := ⟨fun s a => ⟨(h.kernel s a).1, (sum_eq _).symm.trans (h.kernel s a).2⟩⟩
  nonneg := h.discount.1.le
  lt_one := h.discount.2
  pos := h.discount.1
  r_nonneg s a := (h.reward s a).1
  r_le_one s a := (h.reward s a).2

private theorem failureProb_eq [DecidableEq S] [Fintype A] [DecidableEq A] {N : ℕ}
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

end Translation

/-! ## Theorems -/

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
logarithm. `ω` need only be a lower bound on the eigenvalues. -/
theorem td_sharp (h : M.IsValid) (hmix : Mixes M.P M.law m ρ) (pos : 0 < ω)
    (le : ∀ x, ω * ‖x‖ ^ 2 ≤ M.valueNormSq x) (hT : 1 ≤ T) :
    let K := ∑ k ∈ range T, ⨆ s, tvDist ((M.P ^ k) s) M.law
    let B (ε : ℝ) : ℝ := min (1 + 12 * K) (5 + 12 * TD.mixingTime m ρ ε)
    let G := M.rmax + 2 * M.R
    let decaying (t : ℕ) := 1 / (ω * (t + 1) * (1 - M.γ))
    K ≤ clippedLog m / (1 - ρ) ∧
    M.averageError (fun _ => 1 / √T) T ≤
      (‖M.θstar - M.θ₀‖ ^ 2 + G ^ 2 * B (1 / √T)) / (2 * √T * (1 - M.γ)) ∧
    (∀ a q : ℝ, 0 < a → 0 ≤ q → q = 1 - 2 * a * (1 - M.γ) * ω → M.lastError (fun _ => a) T ≤
      q ^ T * ‖M.θstar - M.θ₀‖ ^ 2 + (1 - q ^ T) * (a * G ^ 2 * B a / (2 * (1 - M.γ) * ω))) ∧
    M.averageError decaying T ≤ G ^ 2 * B (decaying T) * harmonic T / (T * (1 - M.γ) ^ 2 * ω) := by
  open Bridge in
  have harmonic_eq : (harmonic T : ℝ) = Formal.harmonic T := by
    rw [harmonic, Formal.harmonic, ← sum_range_eq, ← Rat.coe_castHom, map_sum]
    simp
  simp only [M.averageError_eq, M.lastError_eq, M.valueNormSq_eq, TD.mixingTime, harmonic_eq,
    sInf_eq_mixingTime, euclideanNorm_eq, sqrt_eq, clippedLog_eq, tvDist_eq, Bridge.iSup_eq, pow_eq,
    sum_range_eq, min_eq] at le ⊢
  have sharp := Formal.Main.td_sharp (M := M.toFormal) h.toFormal hmix.toFormal
    ⟨pos, fun y => le (.toLp 2 y)⟩ hT
  simp only [Formal.mixDist, Formal.TD.Problem.G, Formal.TD.Problem.decayingStep] at sharp
  exact sharp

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

end FormalMathlib
