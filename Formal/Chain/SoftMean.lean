module

public import Formal.Chain.ExpMoment

/-!
# Soft means

`softMean θ μ f` is `log (μ ⬝ᵥ exp (θ f)) / θ`. It lies above the mean of `f` if `θ > 0`, and below
it if `θ < 0`. By Chernoff's bound, a sample mean seldom passes it by much. Like a mean, it is
monotone and commutes with constants, so it can stand in a Bellman equation.

To cover both signs at once, an inequality is multiplied by `θ`: `θ * a ≤ θ * b` says `a ≤ b` if
`θ > 0`, and `b ≤ a` if `θ < 0`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {μ f g : S → ℝ} {θ c w : ℝ}

/-- The soft mean `log (μ ⬝ᵥ exp (θ f)) / θ`; `0` if `θ = 0`. -/
noncomputable def softMean (θ : ℝ) (μ f : S → ℝ) : ℝ := logMeanExp μ (fun s => θ * f s) / θ

theorem mul_softMean (hθ : θ ≠ 0) (μ f : S → ℝ) :
    θ * softMean θ μ f = logMeanExp μ fun s => θ * f s := mul_div_cancel₀ _ hθ

namespace IsDist
variable (h : IsDist μ)
include h

/-- `logMeanExp` is monotone and commutes with constants. -/
theorem logMeanExp_le_add (hf : ∀ s, f s ≤ g s + c) : logMeanExp μ f ≤ logMeanExp μ g + c := by
  rw [← exp_le_exp, exp_add, h.exp_logMeanExp, h.exp_logMeanExp, mul_comm, ← dotProduct_smul]
  exact dotProduct_le_dotProduct h.nonneg fun s => by simpa [← exp_add, add_comm] using hf s

theorem logMeanExp_const (c : ℝ) : logMeanExp μ (fun _ => c) = c := by
  rw [logMeanExp, h.dotProduct_const, log_exp]

/-- Once its `logMeanExp` is subtracted, a function has the exponential moment `1`. -/
theorem dotProduct_exp_sub_logMeanExp (f : S → ℝ) :
    μ ⬝ᵥ (fun s => exp (f s - logMeanExp μ f)) = 1 := by
  simp only [exp_sub, dotProduct, ← mul_div_assoc, ← sum_div]
  exact (congrArg (· / _) (h.exp_logMeanExp f).symm).trans (div_self (exp_ne_zero _))

/-- The soft mean is monotone and commutes with constants. -/
theorem softMean_le_add (hθ : θ ≠ 0) (hf : ∀ s, f s ≤ g s + c) :
    softMean θ μ f ≤ softMean θ μ g + c := by
  have ef := mul_softMean hθ μ f
  have eg := mul_softMean hθ μ g
  obtain neg | pos : θ < 0 ∨ 0 < θ := by grind
  · have := h.logMeanExp_le_add (f := (θ * g ·)) (g := (θ * f ·)) (c := -θ * c)
      fun s => by nlinarith [hf s]
    exact le_of_mul_le_mul_left (c := -θ) (by linarith) (by linarith)
  · have := h.logMeanExp_le_add (f := (θ * f ·)) (g := (θ * g ·)) (c := θ * c)
      fun s => by nlinarith [hf s]
    exact le_of_mul_le_mul_left (by linarith) pos

theorem softMean_const (hθ : θ ≠ 0) (c : ℝ) : softMean θ μ (fun _ => c) = c := by
  rw [softMean, h.logMeanExp_const, mul_div_cancel_left₀ c hθ]

theorem softMean_le (hθ : θ ≠ 0) (hf : ∀ s, f s ≤ c) : softMean θ μ f ≤ c := by
  simpa [h.softMean_const hθ] using h.softMean_le_add hθ (g := fun _ => c) (c := 0) (by simpa)

theorem le_softMean (hθ : θ ≠ 0) (hf : ∀ s, c ≤ f s) : c ≤ softMean θ μ f := by
  simpa [h.softMean_const hθ] using h.softMean_le_add hθ (f := fun _ => c) (c := 0) (by simpa)

/-- Jensen's inequality, for either sign of `θ`. -/
theorem mul_dotProduct_le_mul_softMean (hθ : θ ≠ 0) (f : S → ℝ) :
    θ * μ ⬝ᵥ f ≤ θ * softMean θ μ f := by
  rw [mul_softMean hθ, ← dotProduct_smul]
  exact h.le_logMeanExp _

/-- Hoeffding's lemma for a function with values in an interval of length `w`. -/
theorem logMeanExp_le_of_mem (hf : ∀ s, c ≤ f s ∧ f s ≤ c + w) (θ : ℝ) :
    logMeanExp μ (fun s => θ * f s) ≤ θ * μ ⬝ᵥ f + θ ^ 2 * w ^ 2 / 8 := by
  obtain flat | hw := le_or_gt w 0
  · obtain rfl : f = fun _ => c := funext fun s => by linarith [hf s]
    rw [h.logMeanExp_const, h.dotProduct_const]
    linarith [show 0 ≤ θ ^ 2 * w ^ 2 by positivity]
  have unit (s : S) : 0 ≤ w⁻¹ * f s + -c / w ∧ w⁻¹ * f s + -c / w ≤ 1 := by
    rw [show w⁻¹ * f s + -c / w = (f s - c) / w by ring, div_le_one hw]
    exact ⟨by positivity [hf s], by linarith [hf s]⟩
  calc logMeanExp μ (fun s => θ * f s)
      ≤ logMeanExp μ (fun s => θ * w * (w⁻¹ * f s + -c / w)) + θ * c :=
        h.logMeanExp_le_add fun s => le_of_eq (by field)
    _ ≤ θ * w * (μ ⬝ᵥ fun s => w⁻¹ * f s + -c / w) + (θ * w) ^ 2 / 8 + θ * c :=
        add_le_add (h.logMeanExp_le_hoeffding unit _) le_rfl
    _ = θ * μ ⬝ᵥ f + θ ^ 2 * w ^ 2 / 8 := by rw [h.dotProduct_affine]; field

/-- Hoeffding's lemma, as a bound on the exponential moment about the mean. -/
theorem mean_exp_centred_le (hf : ∀ s, c ≤ f s ∧ f s ≤ c + w) (θ : ℝ) :
    μ ⬝ᵥ (fun s => exp (θ * (f s - μ ⬝ᵥ f))) ≤ exp (θ ^ 2 * w ^ 2 / 8) := by
  rw [← h.exp_logMeanExp, exp_le_exp]
  linarith [h.logMeanExp_le_of_mem hf θ, h.logMeanExp_le_add (f := fun s => θ * (f s - μ ⬝ᵥ f))
    (g := fun s => θ * f s) (c := -(θ * μ ⬝ᵥ f)) fun s => by linarith]

end IsDist

end Formal
