module

public import Formal.Chain.Resolvent
public import Formal.Foundation.Sqrt

/-!
# Variance

`distVar μ f` is the variance of `f` under a distribution, and `stepVar P f s` its variance one step
on from `s`. The discounted sum of the one-step variances of a value function is far below the
crude bound: this is the source of the rate `(1 - γ) ^ (-3 / 2)` in reinforcement learning.

## Main statements

* `IsDiscounted.resolvent_stepVar_le`: the bound by the value, for rewards that are not negative.
* `IsDiscounted.resolvent_stepVar_le_span`: the bound by the span of the rewards.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {μ f : S → K} {c : K}

/-- The variance of `f` under the distribution `μ`. -/
def distVar (μ f : S → K) : K := μ ⬝ᵥ (fun s => f s ^ 2) - (μ ⬝ᵥ f) ^ 2

/-- The variance of `f` one step on from `s`. -/
def stepVar (P : Matrix S S K) (f : S → K) (s : S) : K := distVar (P s) f

theorem distVar_neg (μ f : S → K) : distVar μ (fun s => -f s) = distVar μ f := by
  simp [distVar, dotProduct, sq]

namespace IsDist
variable (h : IsDist μ)
include h

theorem dotProduct_affine (f : S → K) (a b : K) :
    μ ⬝ᵥ (fun s => a * f s + b) = a * μ ⬝ᵥ f + b := by
  conv => rhs; rw [← h.dotProduct_const b]
  entrywise [dotProduct]

theorem dotProduct_sub_const (f : S → K) (c : K) : μ ⬝ᵥ (fun s => f s - c) = μ ⬝ᵥ f - c := by
  simpa [sub_eq_add_neg] using h.dotProduct_affine f 1 (-c)

@[positivity] theorem distVar_nonneg (f : S → K) : 0 ≤ distVar μ f :=
  sub_nonneg.2 (h.sq_dotProduct_le f)

/-- The mean square about any point is the variance plus the squared bias. -/
theorem dotProduct_sq_sub (f : S → K) (c : K) :
    μ ⬝ᵥ (fun s => (f s - c) ^ 2) = distVar μ f + (μ ⬝ᵥ f - c) ^ 2 := by
  have : μ ⬝ᵥ (fun s => (f s - c) ^ 2) =
      μ ⬝ᵥ (fun s => f s ^ 2) + μ ⬝ᵥ fun s => -2 * c * f s + c ^ 2 := by entrywise [dotProduct]
  rw [this, h.dotProduct_affine, distVar]
  ring

theorem distVar_le (hf : ∀ s, 0 ≤ f s ∧ f s ≤ c) : distVar μ f ≤ (c / 2) ^ 2 := by
  linarith [h.dotProduct_sq_sub f (c / 2), sq_nonneg (μ ⬝ᵥ f - c / 2), h.dotProduct_le
    (f := fun s => (f s - c / 2) ^ 2) (c := (c / 2) ^ 2) fun s => by nlinarith [hf s]]

end IsDist

end OrderedField

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {P : Matrix S S ℝ} {γ c : ℝ}
  {r f : S → ℝ}

/-- The standard deviation of `f` one step on from `s`. -/
noncomputable def stepDev (P : Matrix S S ℝ) (f : S → ℝ) (s : S) : ℝ := √(stepVar P f s)

@[positivity] theorem stepDev_nonneg (s : S) : 0 ≤ stepDev P f s := sqrt_nonneg _

theorem IsStochastic.supNorm_stepDev_le (h : IsStochastic P) (hf : ∀ s, 0 ≤ f s) :
    ‖stepDev P f‖ ≤ ‖f‖ / 2 :=
  supNorm_le_of_nonneg (by positivity) stepDev_nonneg fun s =>
    sqrt_le_of_le_sq (by positivity) ((h.row s).distVar_le fun t => ⟨hf t, le_supNorm f t⟩)

namespace IsDiscounted
variable (h : IsDiscounted P γ)
include h

/-- The discounted variances are at most `b` if `b - (f - c)²` shrinks by at most `γ` in a step. -/
private theorem resolvent_stepVar_le_of_sq_le {b : ℝ}
    (hf : ∀ s, (f s - c) ^ 2 ≤ (1 - γ) * b + γ * ((P *ᵥ f) s - c) ^ 2) (s : S) :
    (resolvent P γ *ᵥ stepVar P f) s ≤ b := by
  refine le_trans (h.resolvent_le (f := fun s => -1 * ((P *ᵥ f) s - c) ^ 2 + b) (fun s => ?_) s)
    (by linarith [sq_nonneg ((P *ᵥ f) s - c)])
  have hs := h.stochastic.row s
  have := dotProduct_le_dotProduct hs.nonneg fun t => add_comm ((1 - γ) * b) _ ▸ hf t
  simp only [hs.dotProduct_sq_sub f, stepVar, mulVec, hs.dotProduct_affine] at this ⊢
  linarith

/-- With rewards that are not negative, the discounted variances are at most the squared value. -/
theorem resolvent_stepVar_le (hr : ∀ s, 0 ≤ r s) (s : S) :
    (resolvent P γ *ᵥ stepVar P (resolvent P γ *ᵥ r)) s ≤ ‖resolvent P γ *ᵥ r‖ ^ 2 := by
  refine h.resolvent_stepVar_le_of_sq_le (c := ‖resolvent P γ *ᵥ r‖) (fun s => ?_) s
  have hW := h.bellman r s
  have hM := le_supNorm (resolvent P γ *ᵥ r) s
  generalize resolvent P γ *ᵥ r = W at *
  calc (W s - ‖W‖) ^ 2 ≤ (‖W‖ - γ * (P *ᵥ W) s) ^ 2 := sq_le_sq_of_abs_le (by grind [hr s])
    _ ≤ (1 - γ) * ‖W‖ ^ 2 + γ * ((P *ᵥ W) s - ‖W‖) ^ 2 := by
      linarith [show 0 ≤ γ * (1 - γ) * (P *ᵥ W) s ^ 2 by positivity]

/-- The discounted variances of a value are at most the square of half its possible range. -/
theorem resolvent_stepVar_le_span (r : S → ℝ) (s : S) :
    (resolvent P γ *ᵥ stepVar P (resolvent P γ *ᵥ r)) s ≤ (span r / (2 * (1 - γ))) ^ 2 := by
  obtain ⟨c, hc⟩ := exists_abs_sub_le_span r
  refine h.resolvent_stepVar_le_of_sq_le (c := c / (1 - γ)) (fun s => ?_) s
  have convex (x u : ℝ) : ((1 - γ) * x + γ * u) ^ 2 ≤ (1 - γ) * x ^ 2 + γ * u ^ 2 := by
    linarith [show 0 ≤ γ * (1 - γ) * (x - u) ^ 2 by positivity]
  have : ((r s - c) / (1 - γ)) ^ 2 ≤ (span r / (2 * (1 - γ))) ^ 2 := by
    rw [← div_div, div_pow, div_pow _ (1 - γ)]
    gcongr [sq_le_sq_of_abs_le (hc s)]
  refine le_trans (le_trans (le_of_eq ?_) (convex ((r s - c) / (1 - γ)) _))
    (add_le_add (by gcongr) le_rfl)
  rw [h.bellman r s]
  field

/-- The Cauchy–Schwarz inequality turns a bound on variances into one on standard deviations. -/
theorem supNorm_resolvent_stepDev_le (hc : 0 ≤ c)
    (hf : ∀ s, (resolvent P γ *ᵥ stepVar P f) s ≤ c ^ 2) :
    ‖resolvent P γ *ᵥ stepDev P f‖ ≤ c / √(1 - γ) := by
  refine supNorm_le (by positivity) fun s => abs_le_of_sq_le_sq ?_ (by positivity)
  have e : (fun t => stepDev P f t ^ 2) = stepVar P f :=
    funext fun t => sq_sqrt ((h.stochastic.row t).distVar_nonneg f)
  have := (h.isStochastic_smul.row s).sq_dotProduct_le (stepDev P f)
  simp only [smul_apply, smul_dotProduct, e] at this
  rw [div_pow, sq_sqrt (by linarith), le_div_iff₀ (by positivity)]
  refine le_trans (le_of_mul_le_mul_left (c := 1 - γ) ?_ (by positivity)) (hf s)
  simp only [mulVec]
  linarith

theorem resolvent_stepDev_le (hr : ∀ s, 0 ≤ r s) :
    ‖resolvent P γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ ≤ ‖resolvent P γ *ᵥ r‖ / √(1 - γ) :=
  h.supNorm_resolvent_stepDev_le (by positivity) (h.resolvent_stepVar_le hr)

theorem resolvent_stepDev_le_span (r : S → ℝ) :
    ‖resolvent P γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ ≤ span r / (2 * (1 - γ) * √(1 - γ)) :=
  div_div (span r) .. ▸
    h.supNorm_resolvent_stepDev_le (by positivity) (h.resolvent_stepVar_le_span r)

end IsDiscounted

end Formal
