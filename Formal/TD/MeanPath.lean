module

public import Formal.Foundation.Definite
public import Formal.Foundation.Result
public import Formal.TD.Defs

/-!
# The mean TD direction

Lemmas 1, 3 and 6 of the paper. The mean direction is affine, and its linear part is definite when
the features have full rank, so the fixed point exists and is unique.
-/

@[expose] public section

namespace Formal.TD

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {d : Nat} {M : Process S d ℝ}
  {ω rmax : ℝ} {θstar : Fin d → ℝ}

namespace Process

@[positivity] theorem valueNormSq_nonneg (h : IsDist M.π) (x : Fin d → ℝ) :
    0 ≤ M.valueNormSq x := by
  unfold valueNormSq; positivity

@[positivity] theorem mixSum_nonneg (T : Nat) : 0 ≤ M.mixSum T := by unfold mixSum; positivity

theorem valueNormSq_smul (c : ℝ) (x : Fin d → ℝ) :
    M.valueNormSq (c • x) = c ^ 2 * M.valueNormSq x := by entrywise [valueNormSq]

theorem valueNormSq_le (hπ : IsDist M.π) (hφ : ∀ s, ‖M.φ s‖₂ ≤ 1) (x : Fin d → ℝ) :
    M.valueNormSq x ≤ ‖x‖₂ ^ 2 :=
  hπ.dotProduct_le fun s => sq_le_sq_of_abs_le <| by simpa using abs_dotProduct_le_mul (hφ s) le_rfl

/-- Jensen's inequality for the average of the iterates. -/
theorem valueNormSq_sub_average_le (hπ : IsDist M.π) (x : Fin d → ℝ) (θ : Nat → Fin d → ℝ) {T : Nat}
    (hT : 1 ≤ T) : M.valueNormSq (x - average θ T) ≤ (∑ t < T, M.valueNormSq (x - θ t)) / T := by
  have mean (y : Fin d → ℝ) : y ⬝ᵥ (x - average θ T) = (∑ t < T, y ⬝ᵥ (x - θ t)) / T := by
    have : y ⬝ᵥ average θ T = (∑ t < T, y ⬝ᵥ θ t) / T := by
      simp only [dotProduct, average]; rw [sum_comm]; sum_ring
    simp only [dotProduct_sub, sum_sub_distrib, sum_const, List.length_range]
    field [this]
  simp only [valueNormSq, mean]
  rw [sum_comm, sum_div]
  refine sum_le_sum fun s => ?_
  rw [← mul_sum, mul_div_assoc]
  exact mul_le_mul_of_nonneg_left (sq_mean_le _ T) (hπ.nonneg s)

theorem IsLeastEigenvalue.isCoercive (h : M.IsLeastEigenvalue ω) : M.IsCoercive ω := by
  refine ⟨h.pos, fun x => ?_⟩
  obtain hx | hx := eq_or_lt_of_le (twoNorm_nonneg x)
  · simp [eq_zero_of_twoNorm_sq_nonpos (x := x) (by simp [← hx]), valueNormSq]
  · have := h.le (‖x‖₂⁻¹ • x) (by rw [twoNorm_smul, abs_of_pos (by positivity)]; field)
    rwa [valueNormSq_smul, inv_pow, mul_comm, ← div_eq_mul_inv, le_div_iff₀ (by positivity)] at this

theorem gbar_dotProduct (θ x : Fin d → ℝ) :
    M.gbar θ ⬝ᵥ x = pairMean M.π M.P fun s s' => M.g θ s s' ⬝ᵥ x := pairMean_dotProduct ..

/-- The mean direction is affine. -/
theorem gbar_eq (θ : Fin d → ℝ) : M.gbar θ = M.gbar 0 - M.drift *ᵥ θ := funext fun i => by
  have : (M.drift *ᵥ θ) i = pairMean M.π M.P fun s s' => (M.φ s i • (M.φ s - M.γ • M.φ s')) ⬝ᵥ θ :=
    pairMean_dotProduct (fun s s' => M.φ s i • (M.φ s - M.γ • M.φ s')) θ
  simp only [sub_apply, this, gbar, ← pairMean_sub]
  congr 1
  entrywise [g]

theorem IsValid.le_dotProduct_gbar_sub (h : M.IsValid) (θ θ' : Fin d → ℝ) :
    (1 - M.γ) * M.valueNormSq (θ' - θ) ≤ (M.gbar θ - M.gbar θ') ⬝ᵥ (θ' - θ) := by
  let ξ (s : S) := M.φ s ⬝ᵥ (θ' - θ)
  have split : (M.gbar θ - M.gbar θ') ⬝ᵥ (θ' - θ) =
      pairMean M.π M.P (fun s _ => ξ s ^ 2) - M.γ * pairMean M.π M.P fun s s' => ξ s * ξ s' := by
    rw [sub_dotProduct, gbar_dotProduct, gbar_dotProduct]
    simp only [g, ξ, smul_dotProduct, dotProduct_sub, pairMean, dotProduct.eq_1 (S := S)]
    sum_ring
  have square : pairMean M.π M.P (fun s _ => ξ s ^ 2) = M.valueNormSq (θ' - θ) := by
    simp only [pairMean, (h.stochastic.row _).dotProduct_const]; rfl
  have cross : _ ≤ M.valueNormSq (θ' - θ) := h.stationary.pairMean_mul_le h.stochastic ξ
  linarith [mul_le_mul_of_nonneg_left cross h.γ_nonneg]

omit [Fintype S] in
theorem norm_smul_φ_le (hφ : ∀ s, ‖M.φ s‖₂ ≤ 1) (h0 : 0 ≤ M.γ) (h1 : M.γ < 1) (c : ℝ)
    (x : Fin d → ℝ) (s s' : S) :
    ‖(c + M.γ * M.φ s' ⬝ᵥ x - M.φ s ⬝ᵥ x) • M.φ s‖₂ ≤ |c| + 2 * ‖x‖₂ := by
  have now := abs_dotProduct_le_mul (y := x) (hφ s) le_rfl
  have next :=
    abs_mul_le (a := M.γ) (c := 1) (by grind) (abs_dotProduct_le_mul (y := x) (hφ s') le_rfl)
  rw [twoNorm_smul]
  exact le_trans (mul_le_of_le_one_right (abs_nonneg _) (hφ s)) (by grind)

end Process

/-- **Lemma 1.** The norm of a value function is equivalent to that of its weights. -/
@[result "td.norm_equivalence"]
theorem norm_equivalence (hπ : IsDist M.π) (hφ : ∀ s, ‖M.φ s‖₂ ≤ 1) (hω : M.IsLeastEigenvalue ω)
    (θ : Fin d → ℝ) : √ω * ‖θ‖₂ ≤ √(M.valueNormSq θ) ∧ √(M.valueNormSq θ) ≤ ‖θ‖₂ :=
  ⟨le_sqrt_of_sq_le (by simpa [mul_pow, le_of_lt hω.pos] using hω.isCoercive.le θ),
    sqrt_le_of_le_sq (by simp) (M.valueNormSq_le hπ hφ θ)⟩

/-- **Lemma 3.** The mean direction points towards the fixed point. -/
@[result "td.descent"]
theorem descent (h : M.IsValid) (hstar : M.gbar θstar = 0) (θ : Fin d → ℝ) :
    (1 - M.γ) * M.valueNormSq (θstar - θ) ≤ (θstar - θ) ⬝ᵥ M.gbar θ := by
  have := h.le_dotProduct_gbar_sub θ θstar
  rwa [sub_dotProduct, hstar, zero_dotProduct, sub_zero, dotProduct_comm] at this

omit [Fintype S] in
/-- **Lemma 6.** The TD direction grows at most linearly. -/
@[result "td.gradient_bound"]
theorem gradient_bound (hr : ∀ s s', |M.reward s s'| ≤ rmax) (hφ : ∀ s, ‖M.φ s‖₂ ≤ 1)
    (h0 : 0 ≤ M.γ) (h1 : M.γ < 1) (θ : Fin d → ℝ) (s s' : S) : ‖M.g θ s s'‖₂ ≤ rmax + 2 * ‖θ‖₂ :=
  le_trans (M.norm_smul_φ_le hφ h0 h1 _ θ s s') (by gcongr)

/-- When the features have full rank, the TD fixed point exists and is unique. -/
@[result "td.fixed_point"]
theorem fixed_point (h : M.IsValid) (hω : M.IsCoercive ω) :
    ∃ θ, M.gbar θ = 0 ∧ ∀ θ', M.gbar θ' = 0 → θ' = θ := by
  have definite (θ θ') (e : (M.gbar θ - M.gbar θ') ⬝ᵥ (θ' - θ) = 0) : θ' - θ = 0 := by
    have : M.valueNormSq (θ' - θ) ≤ 0 := by nlinarith [h.le_dotProduct_gbar_sub θ θ']
    exact eq_zero_of_twoNorm_sq_nonpos (by nlinarith [hω.le (θ' - θ)])
  obtain ⟨θ, hθ⟩ := exists_mulVec_eq (A := M.drift) (fun x hx => by
    simpa [funext_iff] using definite 0 x (by simpa [M.gbar_eq x, dotProduct_comm x] using hx))
    (M.gbar 0)
  have fixed : M.gbar θ = 0 := by rw [M.gbar_eq, hθ]; entrywise
  exact ⟨θ, fixed, fun θ' e => by
    simpa [funext_iff, sub_eq_zero] using definite θ θ' (by simp [fixed, e])⟩

end Formal.TD
