module

public import Formal.Foundation.Measure.Density
public import Formal.Foundation.Probability.CrossFit

/-!
# Double reinforcement learning: the definitions

States and actions lie in arbitrary measurable spaces. The data are independent transitions under a
behaviour policy, and the quantity of interest is the normalised discounted value `ρ` of a target
policy. The estimator combines a learnt ratio of state laws with a learnt action value, and
cross-fits them.

## Implementation notes

`q` is a series, `d` a mixture of the laws of the states and `ρ` a limit. That they converge is
proved in `Formal.DRL.Value`. The ratios `w` and `η` are any versions of two densities, which exist
by `IsValid.exists_hasRatios`. Here `η` is a density of the joint laws, so the actions need no
countably generated σ-algebra; a jointly measurable ratio of the two policies is one
(`IsDensity.compProd_right`).

## References

* N. Kallus, M. Uehara, *Efficiently Breaking the Curse of Horizon in Off-Policy Evaluation with
  Double Reinforcement Learning*, arXiv:1909.05850v6, Theorem 6.
-/

@[expose] public section

namespace Formal.DRL

/-- An observation `o = ((s, a), r, s')`. So `o.1.1` is the state, `o.1` the state and the action,
`o.2.1` the reward and `o.2.2` the next state. -/
abbrev Obs (S : Type _) (A : Type _) (K : Type) := (S × A) × K × S

/-- A decision process, a target policy and the way in which the data are drawn. -/
structure Model (S : Type _) (A : Type _) (ℝ : Type) [RealField ℝ] [MeasurableSpace S]
    [MeasurableSpace A] where
  /-- The law of the next state. -/
  p : Kernel ℝ (S × A) S
  /-- The law of the reward. -/
  R : Kernel ℝ (S × A) ℝ
  /-- The target policy. -/
  πe : Kernel ℝ S A
  /-- The behaviour policy. -/
  πb : Kernel ℝ S A
  /-- The initial law of the target policy. -/
  ν : Measure ℝ S
  /-- The law of the state in the data. -/
  μ : Measure ℝ S
  /-- The discount factor. -/
  γ : ℝ
  /-- A bound on the rewards. -/
  Rmax : ℝ
  /-- `ν` has mass one. -/
  [isProbabilityMeasure_ν : IsProbabilityMeasure ν]
  /-- `μ` has mass one. -/
  [isProbabilityMeasure_μ : IsProbabilityMeasure μ]

attribute [instance] Model.isProbabilityMeasure_ν Model.isProbabilityMeasure_μ

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [MeasurableSpace S] [MeasurableSpace A]

/-- The two learners. Each sees one fold of the sample. -/
structure Learners (S : Type _) (A : Type _) (K : Type) where
  /-- The learner of the ratio `w`. -/
  w : Learner (Obs S A K) S K
  /-- The learner of the action value `q`. -/
  q : Learner (Obs S A K) (S × A) K

/-- Both learners are jointly measurable in the data and the argument. -/
structure Learners.IsMeasurable (L : Learners S A ℝ) : Prop where
  /-- The learner of `w` is. -/
  w : L.w.IsMeasurable
  /-- The learner of `q` is. -/
  q : L.q.IsMeasurable

namespace Model
variable (M : Model S A ℝ)

/-! ### The process -/

/-- The law of one observation: `s` from `μ`, `a` from `πb`, then `r` and `s'` independently. -/
noncomputable abbrev P : Measure ℝ (Obs S A ℝ) := M.μ ⊗ₘ M.πb ⊗ₘ (M.R ×ₖ M.p)

/-- The mean reward of a state and an action. -/
noncomputable def meanReward (x : S × A) : ℝ := ∫ r, r ∂M.R x

/-- The law of the state at time `t` under the target policy. -/
noncomputable def stateLaw : Nat → Measure ℝ S
  | 0 => M.ν
  | t + 1 => M.p ∘ₘ (stateLaw t ⊗ₘ M.πe)

/-- The discounted visitation `∑' t, (1 - γ) * γ ^ t * stateLaw t`. -/
noncomputable def d : Measure ℝ S := .geometricMixture M.γ M.stateLaw

/-- The normalised expected discounted reward of the target policy up to time `T`. -/
noncomputable def valueUpTo (T : Nat) : ℝ :=
  (∑ t < T + 1, M.γ ^ t * ∫ x, M.meanReward x ∂M.stateLaw t ⊗ₘ M.πe) / ∑ t < T + 1, M.γ ^ t

/-- The value of the target policy. -/
noncomputable def ρ : ℝ := lim M.valueUpTo

/-- One step of the chain of states and actions under the target policy. -/
noncomputable def step : Kernel ℝ (S × A) (S × A) := (.id ×ₖ M.πe) ∘ₖ M.p

/-- The action value: the series of expected discounted rewards from a state and an action. -/
noncomputable def q (x : S × A) : ℝ := ∑' k : Nat, M.γ ^ k * ∫ y, M.meanReward y ∂(M.step ^ k) x

/-- The state value that an action value `q'` induces under the target policy. -/
noncomputable def v (q' : S × A → ℝ) (s : S) : ℝ := ∫ a, q' (s, a) ∂M.πe s

/-- The largest action value that the rewards allow. -/
def Qmax : ℝ := M.Rmax / (1 - M.γ)

/-! ### The assumptions -/

/-- Discounting and bounded rewards: what makes the values converge. -/
structure IsDiscounted : Prop where
  /-- The discount is not negative. -/
  nonneg : 0 ≤ M.γ
  /-- The discount is below one. -/
  lt_one : M.γ < 1
  /-- The rewards lie in `[0, Rmax]` almost surely. -/
  reward : ∀ x, ∀ᵐ r ∂M.R x, 0 ≤ r ∧ r ≤ M.Rmax

/-- The standing assumptions: discounting, bounded rewards and overlap. -/
structure IsValid : Prop extends M.IsDiscounted where
  /-- The behaviour policy takes the actions of the target policy. -/
  policy : ∀ s, M.πe s ≪ M.πb s
  /-- The data visit the states of the target policy. -/
  visitation : M.d ≪ M.μ

/-- `w` and `η` are versions of the two density ratios. -/
structure HasRatios (w : S → ℝ) (η : S × A → ℝ) : Prop where
  /-- `w` is a density of the visitation against the law of the state in the data. -/
  state : IsDensity w M.d M.μ
  /-- `η` is a density of the target policy against the behaviour policy. -/
  action : IsDensity η (M.μ ⊗ₘ M.πe) (M.μ ⊗ₘ M.πb)

/-- In the data, the law of the next state is at most `Cs` times the law of the state. -/
def NextLe (Cs : ℝ) : Prop := ∀ B, MeasurableSet B → M.P {o | B o.2.2} ≤ Cs * M.μ B

/-- Assumption (6a) of the paper, and a bound on `η`. -/
structure HasBounds (w : S → ℝ) (η : S × A → ℝ) (Cw Cs Cη : ℝ) : Prop where
  /-- `w` is at most `Cw` almost everywhere. -/
  state : ∀ᵐ s ∂M.μ, w s ≤ Cw
  /-- The law of the next state is at most `Cs` times `μ`. -/
  next : M.NextLe Cs
  /-- `η` is at most `Cη` almost everywhere. -/
  action : ∀ᵐ x ∂M.μ ⊗ₘ M.πb, η x ≤ Cη

/-- Assumption (6b): the candidates `w'` and `q'` lie in `[0, Cw]` and `[0, Qmax]`. -/
structure InRange (Cw : ℝ) (w' : S → ℝ) (q' : S × A → ℝ) : Prop where
  /-- The range of `w'`. -/
  w : ∀ s, 0 ≤ w' s ∧ w' s ≤ Cw
  /-- The range of `q'`. -/
  q : ∀ x, 0 ≤ q' x ∧ q' x ≤ M.Qmax

/-! ### The estimator -/

/-- The temporal difference `r + γ v'(s') - q'(s, a)`. -/
noncomputable def residual (q' : S × A → ℝ) (o : Obs S A ℝ) : ℝ :=
  o.2.1 + M.γ * M.v q' o.2.2 - q' o.1

/-- The estimating function at the candidates `w'` and `q'`. -/
noncomputable def ψ (η : S × A → ℝ) (w' : S → ℝ) (q' : S × A → ℝ) (o : Obs S A ℝ) : ℝ :=
  (1 - M.γ) * ∫ s, M.v q' s ∂M.ν + w' o.1.1 * η o.1 * M.residual q' o

/-- The efficient influence function. -/
noncomputable def φ (w : S → ℝ) (η : S × A → ℝ) (o : Obs S A ℝ) : ℝ :=
  w o.1.1 * η o.1 * M.residual M.q o

/-- The efficiency bound, defined as the mean square of `φ`. That no regular estimator has a smaller
variance is not stated or proved here. -/
noncomputable def EB (w : S → ℝ) (η : S × A → ℝ) : ℝ := ∫ o, M.φ w η o ^ 2 ∂M.P

/-- The error of the candidate `w'`, in `L²` of the law of the state in the data. -/
noncomputable def errW (w w' : S → ℝ) : ℝ := l2Norm (fun s => w' s - w s) M.μ

/-- The error of the candidate `q'`, in `L²` of the law of the state and the action in the data. -/
noncomputable def errQ (q' : S × A → ℝ) : ℝ := l2Norm (fun x => q' x - M.q x) (M.μ ⊗ₘ M.πb)

/-- The factor by which a temporal difference can exceed the error in `q`. -/
noncomputable def κ (Cs Cη : ℝ) : ℝ := 1 + M.γ * √(Cs * Cη)

/-- The estimating function at what the learners make of one fold. -/
noncomputable def score (η : S × A → ℝ) (L : Learners S A ℝ) : Learner (Obs S A ℝ) (Obs S A ℝ) ℝ :=
  fun n j data => M.ψ η (L.w n j data) (L.q n j data)

/-- The estimator `ρ̂`: the mean of `ψ` over the sample, each observation at the candidates that
were learnt on the other fold. -/
noncomputable def estimate (η : S × A → ℝ) (L : Learners S A ℝ) {n : Nat}
    (sample : Fin n → Obs S A ℝ) : ℝ := (M.score η L).crossFit sample

/-- The estimator `σ̂²` of the efficiency bound: the sample variance of the terms of `ρ̂`. -/
noncomputable def varianceEstimate (η : S × A → ℝ) (L : Learners S A ℝ) {n : Nat}
    (sample : Fin n → Obs S A ℝ) : ℝ := (M.score η L).crossFitVariance sample

/-- In some fold the error in `w` exceeds `x`, or that in `q` exceeds `y`, or their product `z`. -/
def ErrorsExceed (w : S → ℝ) (L : Learners S A ℝ) (x y z : ℝ) {n : Nat}
    (sample : Fin n → Obs S A ℝ) : Prop :=
  ∃ j, x < M.errW w (L.w.fit j sample) ∨ y < M.errQ (L.q.fit j sample) ∨
    z < M.errW w (L.w.fit j sample) * M.errQ (L.q.fit j sample)

end Model

end Formal.DRL
