module

public import Formal.Foundation.Measure.Convergence

/-!
# Inequalities between integrals

Markov's and Chebyshev's inequalities, the Cauchy–Schwarz inequality and its consequences, and the
variance.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {μ ν : Measure ℝ α}
  {f g w : α → ℝ} {c t : ℝ}

/-- Markov's inequality. -/
theorem measure_le_integral_div (ht : 0 < t) (h0 : ∀ x, 0 ≤ f x)
    (hf : Integrable f μ := by measurability) : μ {x | t ≤ f x} ≤ ∫ x, f x ∂μ / t := by
  rw [le_div_iff₀ ht, mul_comm]
  exact mul_measure_le_integral h0 fun _ => id

/-- Markov's inequality for the square. -/
theorem measure_lt_abs_le (ht : 0 < t) (hf : Integrable (fun x => f x ^ 2) μ := by measurability) :
    μ {x | t < |f x|} ≤ ∫ x, f x ^ 2 ∂μ / t ^ 2 :=
  le_trans (measure_mono fun x _ => by rw [← sq_abs (f x)]; gcongr)
    (measure_le_integral_div (by positivity) fun _ => sq_nonneg _)

/-- A nonnegative function with integral zero vanishes almost everywhere. -/
theorem ae_eq_zero_of_integral_nonpos (h0 : ∀ x, 0 ≤ f x) (h : ∫ x, f x ∂μ ≤ 0)
    (hf : Integrable f μ := by measurability) : ∀ᵐ x ∂μ, f x = 0 := by
  have (n : Nat) : ∀ᵐ x ∂μ, f x ≤ 1 / (n + 1 : Nat) := by
    have := mul_measure_le_integral (μ := μ) (A := {x | ¬f x ≤ 1 / (n + 1 : Nat)}) h0 fun _ h =>
      le_of_lt (not_le.1 h)
    exact le_antisymm
      (le_of_mul_le_mul_left (c := 1 / (n + 1 : Nat)) (by linarith) (by positivity)) (by simp)
  exact (ae_all_iff.2 this).mono fun x hx =>
    le_antisymm (((tendsto_div_cast 1).shift 1).const_le hx) (h0 x)

theorem ae_eq_zero_of_integral_sq_eq_zero (h : ∫ x, f x ^ 2 ∂μ = 0)
    (hf : Integrable (fun x => f x ^ 2) μ := by measurability) : ∀ᵐ x ∂μ, f x = 0 := by
  simpa using ae_eq_zero_of_integral_nonpos (fun x => sq_nonneg (f x)) (le_of_eq h)

/-- Functions are compared almost everywhere by their integrals over all measurable sets. -/
theorem ae_le_of_forall_setIntegral_le
    (h : ∀ A, MeasurableSet A → ∫ x in A, f x ∂μ ≤ ∫ x in A, g x ∂μ)
    (hf : Integrable f μ := by measurability) (hg : Integrable g μ := by measurability) :
    ∀ᵐ x ∂μ, f x ≤ g x := by
  refine (ae_eq_zero_of_integral_nonpos (μ := μ)
    (f := fun x => indicator (g x < f x) * f x - indicator (g x < f x) * g x) ?_ ?_).mono ?_
  · simp only [indicator_mul]; grind
  · rw [integral_sub]
    linarith [h {x | g x < f x} (by measurability)]
  · simp only [indicator_mul]; grind

/-- A number in `[0, n ε)` is within `ε` of the total height of the steps that it has climbed. -/
private theorem abs_sub_stair_le {y ε : ℝ} {n : Nat} (hε : 0 < ε) (h0 : 0 ≤ y) (hn : y < n * ε) :
    |y - ∑ k < n, ε * indicator ((k + 1 : Nat) * ε ≤ y)| ≤ ε := by
  have (n : Nat) : let s : ℝ := ∑ k < n, ε * indicator ((k + 1 : Nat) * ε ≤ y)
      s ≤ y ∧ (s = n * ε ∨ y < s + ε ∧ y < n * ε) := by
    induction n with
    | zero => simp [h0]
    | succ n ih => simp only [sum_range_succ, cast_add, cast_one, mul_indicator] at *; grind
  grind [this n]

/-- A bound of one measure by a multiple of another passes to integrals. -/
theorem integral_le_mul_of_measure_le (h : ∀ A, MeasurableSet A → ν A ≤ c * μ A) (h0 : ∀ x, 0 ≤ f x)
    (hf : BddMeasurable f := by measurability) : ∫ x, f x ∂ν ≤ c * ∫ x, f x ∂μ := by
  refine le_of_forall_pos_le_add_mul (ν (fun _ => True) + |c| * μ fun _ => True) fun ε hε => ?_
  obtain ⟨N, hN⟩ := hf.isBounded
  obtain ⟨n, hn⟩ := exists_nat_gt (N / ε)
  rw [div_lt_iff₀ hε] at hn
  let stair (x : α) : ℝ := ∑ k < n, ε * indicator ((k + 1 : Nat) * ε ≤ f x)
  have near (x : α) : |f x - stair x| ≤ ε := abs_sub_stair_le hε (h0 x) (by grind [hN x])
  have steps : ∫ x, stair x ∂ν ≤ c * ∫ x, stair x ∂μ := by
    integral_simp [stair, mul_sum, mul_left_comm c]
    gcongr
    exact h _ (by measurability)
  have hν := abs_integral_le_mul (μ := ν) near
  have hμ := abs_mul_le (le_refl |c|) (abs_integral_le_mul (μ := μ) near)
  rw [integral_sub, abs_le] at hν hμ
  linarith

/-! ### The Cauchy–Schwarz inequality -/

/-- The Cauchy–Schwarz inequality with a weight. -/
theorem sq_integral_mul_mul_le (h0 : ∀ x, 0 ≤ w x)
    (hf : Integrable (fun x => w x * f x ^ 2) μ := by measurability)
    (hg : Integrable (fun x => w x * g x ^ 2) μ := by measurability) :
    (∫ x, w x * (f x * g x) ∂μ) ^ 2 ≤ ∫ x, w x * f x ^ 2 ∂μ * ∫ x, w x * g x ^ 2 ∂μ := by
  by_cases hfg : Integrable (fun x => w x * (f x * g x)) μ
  · refine sq_le_mul_of_quadratic_nonneg (by positivity) fun t => ?_
    calc 0 ≤ ∫ x, w x * (f x * t - g x) ^ 2 ∂μ := by positivity
      _ = ∫ x, w x * f x ^ 2 * t ^ 2 - 2 * (w x * (f x * g x)) * t + w x * g x ^ 2 ∂μ :=
        integral_congr fun _ => by ring
      _ = (∫ x, w x * f x ^ 2 ∂μ) * t ^ 2 - 2 * (∫ x, w x * (f x * g x) ∂μ) * t +
          ∫ x, w x * g x ^ 2 ∂μ := by integral_simp
  · rw [integral_undef hfg, zero_pow (by decide)]
    positivity

/-- The Cauchy–Schwarz inequality. -/
theorem sq_integral_mul_le (hf : Integrable (fun x => f x ^ 2) μ := by measurability)
    (hg : Integrable (fun x => g x ^ 2) μ := by measurability) :
    (∫ x, f x * g x ∂μ) ^ 2 ≤ ∫ x, f x ^ 2 ∂μ * ∫ x, g x ^ 2 ∂μ := by
  simpa using sq_integral_mul_mul_le (μ := μ) (f := f) (g := g) fun _ => zero_le_one

/-- Jensen's inequality for the square. -/
theorem sq_integral_le [IsProbabilityMeasure μ]
    (hf : Integrable (fun x => f x ^ 2) μ := by measurability) :
    (∫ x, f x ∂μ) ^ 2 ≤ ∫ x, f x ^ 2 ∂μ := by
  simpa using sq_integral_mul_le (μ := μ) (f := f) (g := fun _ => 1)

/-- The norm of `f` in `L²(μ)`; `0` if its square is not integrable. -/
noncomputable def l2Norm (f : α → ℝ) (μ : Measure ℝ α) : ℝ := √(∫ x, f x ^ 2 ∂μ)

@[simp, positivity] theorem l2Norm_nonneg (f : α → ℝ) (μ : Measure ℝ α) : 0 ≤ l2Norm f μ :=
  sqrt_nonneg _

theorem l2Norm_const_mul (c : ℝ) (f : α → ℝ) (μ : Measure ℝ α) :
    l2Norm (fun x => c * f x) μ = |c| * l2Norm f μ := by
  simp only [l2Norm, mul_pow, integral_const_mul, sqrt_mul (sq_nonneg c), sqrt_sq_eq_abs]

theorem l2Norm_le_of_ae [IsProbabilityMeasure μ]
    (h : ∀ᵐ x ∂μ, |f x| ≤ c) : l2Norm f μ ≤ c := by
  have := abs_integral_le_of_ae (μ := μ) (f := (f · ^ 2)) (g := fun _ => c ^ 2) <|
    h.mono fun x h => by rw [abs_pow]; gcongr
  rw [integral_const, measure_univ, one_mul] at this
  exact sqrt_le_of_le_sq (h.exists.elim fun _ => le_trans (abs_nonneg _)) (abs_le.1 this).2

theorem sq_l2Norm (f : α → ℝ) (μ : Measure ℝ α) : l2Norm f μ ^ 2 = ∫ x, f x ^ 2 ∂μ :=
  sq_sqrt (by positivity)

theorem abs_integral_mul_le (hf : Integrable (fun x => f x ^ 2) μ := by measurability)
    (hg : Integrable (fun x => g x ^ 2) μ := by measurability) :
    |∫ x, f x * g x ∂μ| ≤ l2Norm f μ * l2Norm g μ :=
  abs_le_of_sq_le_sq (by simpa only [mul_pow, sq_l2Norm] using sq_integral_mul_le) (by positivity)

theorem Integrable.mul_of_sq (hf : Integrable (fun x => f x ^ 2) μ)
    (hg : Integrable (fun x => g x ^ 2) μ)
    (h : Measurable (fun x => f x * g x) := by measurability) : Integrable (fun x => f x * g x) μ :=
  (hf.add hg).mono fun x => by
    rw [abs_le]
    constructor <;> linarith [sq_nonneg (f x), sq_nonneg (g x), sq_nonneg (f x + g x),
      sq_nonneg (f x - g x)]

/-- The triangle inequality in `L²`. -/
theorem l2Norm_add_le (hf : Integrable (fun x => f x ^ 2) μ := by measurability)
    (hg : Integrable (fun x => g x ^ 2) μ := by measurability)
    (h : Measurable (fun x => f x * g x) := by measurability) :
    l2Norm (fun x => f x + g x) μ ≤ l2Norm f μ + l2Norm g μ := by
  refine sqrt_le_of_le_sq (by positivity) ?_
  have := hf.mul_of_sq hg
  calc ∫ x, (f x + g x) ^ 2 ∂μ = ∫ x, f x ^ 2 + 2 * (f x * g x) + g x ^ 2 ∂μ :=
        integral_congr fun _ => by ring
    _ ≤ (l2Norm f μ + l2Norm g μ) ^ 2 := by
      integral_simp [← sq_l2Norm]
      linarith [abs_le.1 (abs_integral_mul_le hf hg)]

/-! ### Variance -/

/-- The variance of `f` under `μ`; `0` if `f` has no second moment. -/
noncomputable def variance (f : α → ℝ) (μ : Measure ℝ α) : ℝ := ∫ x, (f x - ∫ y, f y ∂μ) ^ 2 ∂μ

@[simp, positivity] theorem variance_nonneg (f : α → ℝ) (μ : Measure ℝ α) : 0 ≤ variance f μ :=
  integral_nonneg fun _ => sq_nonneg _

theorem variance_congr_ae (h : ∀ᵐ x ∂μ, f x = g x) (hf : Measurable f := by measurability)
    (hg : Measurable g := by measurability) : variance f μ = variance g μ :=
  integral_congr_ae (h.mono fun x hx => by rw [hx, integral_congr_ae h])

/-- Chebyshev's inequality. -/
theorem measure_lt_abs_sub_integral_le (ht : 0 < t)
    (hf : Integrable (fun x => (f x - ∫ y, f y ∂μ) ^ 2) μ := by measurability) :
    μ {x | t < |f x - ∫ y, f y ∂μ|} ≤ variance f μ / t ^ 2 := measure_lt_abs_le ht hf

variable [IsProbabilityMeasure μ]

/-- The mean square about any point is the variance plus the squared bias. -/
theorem integral_sub_sq (c : ℝ) (hf : Integrable f μ := by measurability)
    (hf2 : Integrable (fun x => f x ^ 2) μ := by measurability) :
    ∫ x, (f x - c) ^ 2 ∂μ = variance f μ + (∫ x, f x ∂μ - c) ^ 2 := by
  have (c : ℝ) (x : α) : (f x - c) ^ 2 = f x ^ 2 - 2 * c * f x + c ^ 2 := by ring
  integral_simp [variance, this]
  ring

theorem variance_eq (hf : Integrable f μ := by measurability)
    (hf2 : Integrable (fun x => f x ^ 2) μ := by measurability) :
    variance f μ = ∫ x, f x ^ 2 ∂μ - (∫ x, f x ∂μ) ^ 2 := by
  have := integral_sub_sq 0 hf
  simp only [sub_zero] at this
  linarith

theorem variance_le (c : ℝ) (hf : Integrable f μ := by measurability)
    (hf2 : Integrable (fun x => f x ^ 2) μ := by measurability) :
    variance f μ ≤ ∫ x, (f x - c) ^ 2 ∂μ := by
  linarith [integral_sub_sq c hf, sq_nonneg (∫ x, f x ∂μ - c)]

end Formal
