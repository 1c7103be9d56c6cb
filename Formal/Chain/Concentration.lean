module

public import Formal.Chain.ExpMoment
public import Formal.Chain.Sample

/-!
# Concentration of sample means

The inequalities of Chernoff, Hoeffding and Bernstein for `N` independent draws from a finite
distribution. Each failure is a strict inequality, so none needs a positive variance or range.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {μ f : S → ℝ} {c t θ ε : ℝ} {N : Nat}

namespace IsDist
variable (h : IsDist μ) (hN : 0 < N)
include h hN

/-- **Chernoff's bound.** -/
theorem chernoff (f : S → ℝ) (t : ℝ) :
    eventProb (iidDist μ N) (fun x => logMeanExp μ f + t < empiricalDist x ⬝ᵥ f) ≤ exp (-(N * t)) :=
  calc eventProb (iidDist μ N) (fun x => logMeanExp μ f + t < empiricalDist x ⬝ᵥ f)
      ≤ iidDist μ N ⬝ᵥ (exp (-(N * (logMeanExp μ f + t))) • fun x => ∏ i, exp (f (x i))) := by
        refine (h.iid N).eventProb_le_dotProduct (fun x => ?_) fun x hx => ?_ <;>
          simp only [smul_apply, smul_eq_mul, ← exp_sum, ← exp_add, exp_nonneg]
        rw [empiricalDist_dotProduct, lt_div_iff₀ (by positivity)] at hx
        exact one_le_exp (by linarith)
    _ = exp (-(N * t)) := by
      rw [dotProduct_smul, iidDist, piDist_dotProduct_prod _ fun _ s => exp (f s), prod_const,
        length_univ, card_fin, ← h.exp_logMeanExp, ← exp_nat_mul, ← exp_add]
      congr 1
      ring

/-- Chernoff's bound with a chosen slope `θ`. -/
theorem chernoff_of_le (hθ : 0 < θ) (hf : logMeanExp μ (fun s => θ * f s) + t ≤ θ * c) :
    eventProb (iidDist μ N) (fun x => c < empiricalDist x ⬝ᵥ f) ≤ exp (-(N * t)) :=
  (h.iid N).eventProb_le_of_imp (h.chernoff hN (θ • f) t) fun x hx => by
    rw [dotProduct_smul]
    exact lt_of_le_of_lt hf (by gcongr)

/-- **Hoeffding's inequality**, for one tail. -/
theorem hoeffding (hf : ∀ s, 0 ≤ f s ∧ f s ≤ 1) (hε : 0 < ε) :
    eventProb (iidDist μ N) (fun x => μ ⬝ᵥ f + ε < empiricalDist x ⬝ᵥ f) ≤
      exp (-(N * (2 * ε ^ 2))) :=
  h.chernoff_of_le hN (θ := 4 * ε) (by positivity)
    (by linarith [h.logMeanExp_le_hoeffding hf (4 * ε)])

/-- **Hoeffding's inequality**, for both tails. -/
theorem hoeffding_abs (hf : ∀ s, 0 ≤ f s ∧ f s ≤ 1) (hε : 0 < ε) :
    eventProb (iidDist μ N) (fun x => ε < |empiricalDist x ⬝ᵥ f - μ ⬝ᵥ f|) ≤
      2 * exp (-(N * (2 * ε ^ 2))) :=
  (h.iid N).eventProb_le_two_mul (h.hoeffding hN hf hε)
    (h.hoeffding hN (f := fun s => -1 * f s + 1) (by grind) hε) fun x hx => by
      rw [h.dotProduct_affine, (isDist_empiricalDist hN x).dotProduct_affine]
      grind

/-- Hoeffding's inequality for both tails, for a function with values in an interval of length
`w`. -/
theorem hoeffding_abs_of_mem {w : ℝ} (hw : 0 < w) (hf : ∀ s, c ≤ f s ∧ f s ≤ c + w) (hε : 0 < ε) :
    eventProb (iidDist μ N) (fun x => w * ε < |empiricalDist x ⬝ᵥ f - μ ⬝ᵥ f|) ≤
      2 * exp (-(N * (2 * ε ^ 2))) := by
  have unit (s : S) : 0 ≤ w⁻¹ * f s + -c / w ∧ w⁻¹ * f s + -c / w ≤ 1 := by
    rw [show w⁻¹ * f s + -c / w = (f s - c) / w by ring, div_le_one hw]
    exact ⟨by positivity [hf s], by linarith [hf s]⟩
  have rescaled (u v : ℝ) : w⁻¹ * u + -c / w - (w⁻¹ * v + -c / w) = (u - v) / w := by ring
  refine (h.iid N).eventProb_le_of_imp (h.hoeffding_abs hN unit hε) fun x far => ?_
  rw [h.dotProduct_affine, (isDist_empiricalDist hN x).dotProduct_affine, rescaled, abs_div,
    abs_of_pos hw, lt_div_iff₀ hw]
  linarith

/-- Without variance, the sample mean is surely the mean. -/
theorem empirical_eq_of_distVar_eq_zero (hv : distVar μ f = 0) {x : Fin N → S}
    (hx : iidDist μ N x ≠ 0) : empiricalDist x ⬝ᵥ f = μ ⬝ᵥ f := by
  have := eq_zero_of_sum_nonpos (by positivity [h.iid N])
    (le_of_eq ((h.iid_sq_error hN f).trans (by simp [hv]))) x
  simpa [hx, sub_eq_zero] using this

/-- Chernoff's bound at `θ = u / (1 + c * u / 3)`, for a deviation of about `u` variances. -/
private theorem bernstein_param {u : ℝ} (hf : ∀ s, |f s - μ ⬝ᵥ f| ≤ c) (hc : 0 ≤ c) (hu : 0 < u) :
    let t := distVar μ f * u ^ 2 / 2
    eventProb (iidDist μ N)
      (fun x => distVar μ f * u + c * t / 3 < empiricalDist x ⬝ᵥ f - μ ⬝ᵥ f) ≤ exp (-(N * t)) := by
  have slack : 1 - u / (1 + c * u / 3) * c / 3 = 1 / (1 + c * u / 3) := by field
  have moment := h.logMeanExp_le_bernstein hf (θ := u / (1 + c * u / 3)) (by positivity)
    (by linarith [show 0 < 1 / (1 + c * u / 3) by positivity])
  refine (h.iid N).eventProb_le_of_imp (h.chernoff_of_le hN (by positivity)
    (le_trans (add_le_add moment le_rfl) (le_of_eq (by rw [slack]; field)))
    (c := distVar μ f * u + c * (distVar μ f * u ^ 2 / 2) / 3)) fun x hx => ?_
  rwa [(isDist_empiricalDist hN x).dotProduct_sub_const]

/-- **Bernstein's inequality**, for one tail. -/
theorem bernstein (hf : ∀ s, |f s - μ ⬝ᵥ f| ≤ c) (ht : 0 < t) :
    eventProb (iidDist μ N)
      (fun x => √(2 * t * distVar μ f) + c * t / 3 < empiricalDist x ⬝ᵥ f - μ ⬝ᵥ f) ≤
      exp (-(N * t)) := by
  have hc : 0 ≤ c := h.nonempty.elim fun s => le_trans (abs_nonneg _) (hf s)
  obtain hv | hv := eq_or_lt_of_le (h.distVar_nonneg f)
  · refine le_trans (le_of_eq (eventProb_eq_zero fun x hx => ?_)) (exp_nonneg _)
    by_contra h0
    rw [h.empirical_eq_of_distVar_eq_zero hN hv.symm h0, sub_self] at hx
    exact not_lt.2 (by positivity) hx
  obtain ⟨u, hu, rfl⟩ : ∃ u, 0 < u ∧ t = distVar μ f * u ^ 2 / 2 :=
    ⟨√(2 * t / distVar μ f), by positivity, by rw [sq_sqrt (by positivity)]; field⟩
  rw [sqrt_eq_of_sq_eq (y := distVar μ f * u) (by positivity) (by ring)]
  exact h.bernstein_param hN hf hc hu

/-- **Bernstein's inequality**, for both tails. -/
theorem bernstein_abs (hf : ∀ s, |f s - μ ⬝ᵥ f| ≤ c) (ht : 0 < t) :
    eventProb (iidDist μ N)
      (fun x => √(2 * t * distVar μ f) + c * t / 3 < |empiricalDist x ⬝ᵥ f - μ ⬝ᵥ f|) ≤
      2 * exp (-(N * t)) := by
  have neg : distVar μ (-f) = distVar μ f := distVar_neg μ f
  refine (h.iid N).eventProb_le_two_mul (h.bernstein hN hf ht)
    (h.bernstein hN (f := -f) (c := c) (fun s => ?_) ht) fun x hx => ?_
  · grind [hf s, dotProduct_neg]
  · simp only [neg, dotProduct_neg]
    grind

/-- Bernstein's inequality for a function that is not negative, at the confidence `2 * exp (-L)`. -/
theorem bernstein_of_nonneg {L : ℝ} (hf : ∀ s, 0 ≤ f s) (hL : 0 < L) :
    eventProb (iidDist μ N)
      (fun x => √(2 * L / N) * √(distVar μ f) + L / N * ‖f‖ < |empiricalDist x ⬝ᵥ f - μ ⬝ᵥ f|) ≤
      2 * exp (-L) := by
  have tail := h.bernstein_abs hN (f := f) (c := ‖f‖) (t := L / N)
    (fun s => by grind [hf s, le_supNorm f s, h.le_dotProduct hf, h.dotProduct_le (le_supNorm f)])
    (by positivity)
  rw [mul_div_cancel₀ _ (by positivity), sqrt_mul (by positivity), ← mul_div_assoc] at tail
  exact (h.iid N).eventProb_le_of_imp tail fun x _ => by
    linarith [show 0 ≤ L / N * ‖f‖ by positivity]

end IsDist

end Formal
