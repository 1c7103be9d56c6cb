module

public import Formal.Chain.Variance

/-!
# Exponential moments

`logMeanExp μ f` is the logarithm of the mean of `exp f`. Jensen's inequality bounds it from below,
and the lemmas of Hoeffding and Bernstein from above.

## Implementation notes

Hoeffding's lemma is proved without derivatives. Doubling `θ` raises the excess of `logMeanExp` over
its claimed bound at most twofold, while for small `θ` that excess is `O(θ²)`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {μ f : S → ℝ} {c θ : ℝ}

/-- The logarithm of the mean of `exp f` under `μ`. -/
noncomputable def logMeanExp (μ f : S → ℝ) : ℝ := log (μ ⬝ᵥ fun s => exp (f s))

/-- `exp (θ * x)` lies between `1` and `exp θ`, so its square is below the chord. -/
private theorem exp_two_mul_le {x : ℝ} (h0 : 0 ≤ x) (h1 : x ≤ 1) (θ : ℝ) :
    exp (2 * θ * x) ≤ (1 + exp θ) * exp (θ * x) + -exp θ := by
  rw [show 2 * θ * x = θ * x + θ * x by ring, exp_add]
  obtain hθ | hθ := le_total 0 θ
  · linarith [mul_nonneg (sub_nonneg.2 (one_le_exp (mul_nonneg hθ h0)))
      (sub_nonneg.2 (exp_le_exp_of_le (mul_le_of_le_one_right hθ h1)))]
  · linarith [mul_nonneg (sub_nonneg.2 (exp_le_one (x := θ * x) (by nlinarith)))
      (sub_nonneg.2 (exp_le_exp_of_le (x := θ) (y := θ * x) (by nlinarith)))]

/-- That chord is a tangent of the parabola `(cosh (θ / 2) * y) ^ 2`. -/
private theorem chord_le_sq (θ y : ℝ) :
    (1 + exp θ) * y + -exp θ ≤ ((exp (θ / 2) + exp (-(θ / 2))) / 2 * y) ^ 2 := by
  rw [show exp θ = exp (θ / 2) * exp (θ / 2) by rw [← exp_add]; congr 1; ring]
  linarith [sq_nonneg ((exp (θ / 2) + exp (-(θ / 2))) / 2 * y - exp (θ / 2)),
    congrArg (· * y) (exp_mul_exp_neg (θ / 2))]

namespace IsDist
variable (h : IsDist μ)
include h

/-- Jensen's inequality for `exp`. -/
theorem exp_dotProduct_le (f : S → ℝ) : exp (μ ⬝ᵥ f) ≤ μ ⬝ᵥ fun s => exp (f s) := calc
  exp (μ ⬝ᵥ f) = μ ⬝ᵥ fun s => exp (μ ⬝ᵥ f) * f s + exp (μ ⬝ᵥ f) * (1 - μ ⬝ᵥ f) := by
    rw [h.dotProduct_affine]; ring
  _ ≤ μ ⬝ᵥ fun s => exp (f s) :=
    dotProduct_le_dotProduct h.nonneg fun s => by linarith [exp_mul_le_exp (μ ⬝ᵥ f) (f s)]

@[positivity] theorem dotProduct_pos (hf : ∀ s, 0 < f s) : 0 < μ ⬝ᵥ f := by
  simpa only [exp_log (hf _)] using
    lt_of_lt_of_le (exp_pos _) (h.exp_dotProduct_le fun s => log (f s))

theorem exp_logMeanExp (f : S → ℝ) : exp (logMeanExp μ f) = μ ⬝ᵥ fun s => exp (f s) :=
  exp_log (h.dotProduct_pos fun _ => exp_pos _)

theorem le_logMeanExp (f : S → ℝ) : μ ⬝ᵥ f ≤ logMeanExp μ f := by
  rw [← exp_le_exp, h.exp_logMeanExp]
  exact h.exp_dotProduct_le f

/-- A quadratic bound on `exp f` gives one on `logMeanExp`. -/
theorem logMeanExp_le {g : S → ℝ} (hf : ∀ s, exp (θ * f s) ≤ 1 + θ * f s + c * g s) :
    logMeanExp μ (fun s => θ * f s) ≤ θ * μ ⬝ᵥ f + c * μ ⬝ᵥ g := by
  have : μ ⬝ᵥ (fun s => exp (θ * f s)) ≤ μ ⬝ᵥ (fun _ => 1) + θ * μ ⬝ᵥ f + c * μ ⬝ᵥ g :=
    le_trans (dotProduct_le_dotProduct h.nonneg hf) (le_of_eq (by simp only [dotProduct]; sum_ring))
  linarith [h.dotProduct_const 1, h.exp_logMeanExp fun s => θ * f s,
    add_one_le_exp (logMeanExp μ fun s => θ * f s)]

private theorem logMeanExp_double (hf : ∀ s, 0 ≤ f s ∧ f s ≤ 1) (θ : ℝ) :
    logMeanExp μ (fun s => 2 * θ * f s) ≤ 2 * logMeanExp μ (fun s => θ * f s) + θ ^ 2 / 4 := by
  let m := logMeanExp μ fun s => θ * f s
  rw [← exp_le_exp, h.exp_logMeanExp]
  calc μ ⬝ᵥ (fun s => exp (2 * θ * f s)) ≤ (1 + exp θ) * exp m + -exp θ := by
        rw [h.exp_logMeanExp, ← h.dotProduct_affine]
        exact dotProduct_le_dotProduct h.nonneg fun s => exp_two_mul_le (hf s).1 (hf s).2 θ
    _ ≤ ((exp (θ / 2) + exp (-(θ / 2))) / 2 * exp m) ^ 2 := chord_le_sq θ _
    _ ≤ (exp ((θ / 2) ^ 2 / 2) * exp m) ^ 2 := by gcongr [exp_add_exp_neg_le (θ / 2)]
    _ = exp (2 * m + θ ^ 2 / 4) := by rw [sq, ← exp_add, ← exp_add]; congr 1; linarith

/-- **Hoeffding's lemma.** -/
theorem logMeanExp_le_hoeffding (hf : ∀ s, 0 ≤ f s ∧ f s ≤ 1) (θ : ℝ) :
    logMeanExp μ (fun s => θ * f s) ≤ θ * μ ⬝ᵥ f + θ ^ 2 / 8 := by
  have approx (k : Nat) (θ : ℝ) (hθ : |θ| * (1 / 2) ^ k < 1) :
      logMeanExp μ (fun s => θ * f s) ≤ θ * μ ⬝ᵥ f + θ ^ 2 / 8 + θ ^ 2 * (1 / 2) ^ k := by
    induction k generalizing θ with
    | zero =>
      have := h.logMeanExp_le (θ := θ) (f := f) (c := θ ^ 2) (g := fun _ => 1) fun s => by
        have : |θ * f s| ≤ |θ| * 1 := abs_mul_le le_rfl (by grind [hf s])
        linarith [exp_le_one_add_add_sq (x := θ * f s) (by linarith), sq_le_sq_of_abs_le this,
          sq_abs θ]
      rw [h.dotProduct_const] at this
      linarith [sq_nonneg θ]
    | succ k ih =>
      have := h.logMeanExp_double hf (θ / 2)
      rw [mul_div_cancel₀ θ (by simp)] at this
      linarith [ih (θ / 2) (by rw [abs_div, abs_two]; linarith)]
  have small := tendsto_pow_zero (c := (1 / 2 : ℝ)) (by simp) (by simp)
  simpa using (tendsto_const _).le_of_eventually ((tendsto_const _).add (small.const_mul (θ ^ 2)))
    (((small.const_mul |θ|).eventually_lt (c := 1) (by simp)).mono (approx · θ))

/-- The exponential moment behind Bernstein's inequality. -/
theorem logMeanExp_le_bernstein (hf : ∀ s, |f s - μ ⬝ᵥ f| ≤ c) (h0 : 0 ≤ θ) (h3 : θ * c < 3) :
    logMeanExp μ (fun s => θ * (f s - μ ⬝ᵥ f)) ≤ θ ^ 2 / (2 * (1 - θ * c / 3)) * distVar μ f := by
  refine le_trans (h.logMeanExp_le (c := θ ^ 2 / (2 * (1 - θ * c / 3)))
    (g := fun s => (f s - μ ⬝ᵥ f) ^ 2) fun s => ?_) ?_
  · linarith [exp_le_of_abs_le (abs_mul_le (le_of_eq (abs_of_nonneg h0)) (hf s)) h3]
  · simp [h.dotProduct_sub_const, h.dotProduct_sq_sub]

end IsDist

end Formal
