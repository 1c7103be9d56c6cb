module

public import Formal.Chain.Path
public import Formal.Foundation.Euclid

/-!
# Projected TD(0): the definitions

A Markov reward process is evaluated with linear features `φ`. Each transition of one trajectory
moves the weights `θ` along the TD direction `g`, and the result is projected onto a ball of radius
`R`. Errors are measured from the TD fixed point `θ*`, at which the stationary mean of `g` vanishes.

## References

* J. Bhandari, D. Russo, R. Singal, *A Finite Time Analysis of Temporal Difference Learning With
  Linear Function Approximation*, arXiv:1806.02450v2, Theorem 3.
-/

@[expose] public section

namespace Formal.TD

/-- A Markov reward process with `d` features. -/
structure Process (S : Type _) (d : Nat) (K : Type) where
  /-- The transitions. -/
  P : Matrix S S K
  /-- A stationary law. -/
  π : S → K
  /-- The reward of each transition. -/
  reward : S → S → K
  /-- The features of each state. -/
  φ : S → Fin d → K
  /-- The discount. -/
  γ : K

/-- A process, with what projected TD(0) and its bounds need besides. -/
structure Problem (S : Type _) (d : Nat) (K : Type) extends Process S d K where
  /-- A bound on the rewards. -/
  rmax : K
  /-- The radius of the projection. -/
  R : K
  /-- The first iterate. -/
  θ₀ : Fin d → K
  /-- The TD fixed point. -/
  θstar : Fin d → K

variable {S : Type _} [Fintype S] {d : Nat}

section OrderedField
variable {K : Type} [OrderedField K]

/-- The mean of `θ 0, …, θ (T - 1)`; zero if `T = 0`. -/
def average (θ : Nat → Fin d → K) (T : Nat) : Fin d → K := fun i => (∑ t < T, θ t i) / T

namespace Process
variable (M : Process S d K)

/-- The chain is stochastic, `π` is stationary, and `0 ≤ γ < 1`. -/
structure IsValid : Prop where
  /-- The chain is stochastic. -/
  stochastic : IsStochastic M.P
  /-- `π` is stationary. -/
  stationary : IsStationary M.P M.π
  /-- The discount is not negative. -/
  γ_nonneg : 0 ≤ M.γ
  /-- The discount is below one. -/
  γ_lt_one : M.γ < 1

/-- `‖V_x‖²_D`, the stationary mean square of the value function with weights `x`. -/
def valueNormSq (x : Fin d → K) : K := ∑ s, M.π s * (M.φ s ⬝ᵥ x) ^ 2

/-- The TD direction at the transition from `s` to `s'`. -/
def g (θ : Fin d → K) (s s' : S) : Fin d → K :=
  (M.reward s s' + M.γ * M.φ s' ⬝ᵥ θ - M.φ s ⬝ᵥ θ) • M.φ s

/-- The stationary mean of the TD direction. -/
def gbar (θ : Fin d → K) : Fin d → K := fun i => pairMean M.π M.P fun s s' => M.g θ s s' i

/-- The matrix `A` for which `gbar θ = gbar 0 - A *ᵥ θ`. -/
def drift : Matrix (Fin d) (Fin d) K := fun i j =>
  pairMean M.π M.P fun s s' => M.φ s i * (M.φ s j - M.γ * M.φ s' j)

/-- The iterates of TD(0) along the path `s`, with step sizes `α` and the map `project`. -/
def run (project : (Fin d → K) → Fin d → K) (θ₀ : Fin d → K) (α : Nat → K) (s : Nat → S) :
    Nat → Fin d → K
  | 0 => θ₀
  | t + 1 =>
    let θ := run project θ₀ α s t
    project (θ + α t • M.g θ (s t) (s (t + 1)))

end Process

/-- The bound `rmax + 2 R` on the TD direction in the ball. -/
def Problem.G (M : Problem S d K) : K := M.rmax + 2 * M.R

/-- The gradient error: how far one transition is from the mean, in the direction of `θ - θ*`. -/
def Problem.ζ (M : Problem S d K) (θ : Fin d → K) (s s' : S) : K :=
  (M.g θ s s' - M.gbar θ) ⬝ᵥ (θ - M.θstar)

/-- The sum of the first `T` distances from stationarity. Under geometric mixing it is bounded. -/
def Process.mixSum (M : Process S d K) (T : Nat) : K := ∑ k < T, mixDist M.P M.π k

end OrderedField

variable {ℝ : Type} [RealField ℝ]

/-- `ω` is positive, and is the least value of `valueNormSq` on the unit sphere: the least
eigenvalue of the feature covariance. -/
structure Process.IsLeastEigenvalue (M : Process S d ℝ) (ω : ℝ) : Prop where
  /-- The covariance has full rank. -/
  pos : 0 < ω
  /-- `ω` is a lower bound. -/
  le : ∀ x, ‖x‖₂ = 1 → ω ≤ M.valueNormSq x
  /-- `ω` is attained. -/
  attained : ∃ x, ‖x‖₂ = 1 ∧ M.valueNormSq x = ω

/-- `ω` is positive, and at most the least eigenvalue of the feature covariance. -/
structure Process.IsCoercive (M : Process S d ℝ) (ω : ℝ) : Prop where
  /-- `ω` is positive. -/
  pos : 0 < ω
  /-- `ω` is a lower bound. -/
  le : ∀ x, ω * ‖x‖₂ ^ 2 ≤ M.valueNormSq x

namespace Problem
variable (M : Problem S d ℝ)

/-- The standing assumptions. -/
structure IsValid : Prop extends process : M.toProcess.IsValid where
  /-- Rewards are bounded. -/
  reward_le : ∀ s s', |M.reward s s'| ≤ M.rmax
  /-- Features lie in the unit ball. -/
  φ_le : ∀ s, ‖M.φ s‖₂ ≤ 1
  /-- `θstar` is a TD fixed point. -/
  fixed : M.gbar M.θstar = 0
  /-- The fixed point lies in the ball. -/
  θstar_le : ‖M.θstar‖₂ ≤ M.R
  /-- The first iterate lies in the ball. -/
  θ₀_le : ‖M.θ₀‖₂ ≤ M.R

/-- The iterates of projected TD(0) along the path `s`. -/
noncomputable def θ (α : Nat → ℝ) (s : Nat → S) : Nat → Fin d → ℝ :=
  M.run (projBall M.R) M.θ₀ α s

/-- The step sizes `1 / (ω (t + 1) (1 - γ))`. -/
def decayingStep (ω : ℝ) (t : Nat) : ℝ := 1 / (ω * (t + 1) * (1 - M.γ))

/-- The mean gradient error at time `t`, over the first `T` steps from the law `μ`. The iterate and
the transition come from the same path. -/
noncomputable def bias (μ : S → ℝ) (α : Nat → ℝ) (T t : Nat) : ℝ :=
  pathExpect μ M.P T fun s => M.ζ (M.θ α s t) (s t) (s (t + 1))

/-- The mean of `‖θ* - θ_T‖²`, from the law `μ`. -/
noncomputable def lastError (μ : S → ℝ) (α : Nat → ℝ) (T : Nat) : ℝ :=
  pathExpect μ M.P T fun s => ‖M.θstar - M.θ α s T‖₂ ^ 2

/-- The mean of `‖V_θ* - V_θ‖²_D` at the average `θ` of `θ_0, …, θ_{T-1}`, from the law `μ`. -/
noncomputable def averageError (μ : S → ℝ) (α : Nat → ℝ) (T : Nat) : ℝ :=
  pathExpect μ M.P T fun s => M.valueNormSq (M.θstar - average (M.θ α s) T)

/-- The same for the average of `θ_1, …, θ_T`. -/
noncomputable def shiftedError (μ : S → ℝ) (α : Nat → ℝ) (T : Nat) : ℝ :=
  pathExpect μ M.P T fun s => M.valueNormSq (M.θstar - average (fun t => M.θ α s (t + 1)) T)

end Problem

end Formal.TD
