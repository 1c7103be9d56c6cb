module

public import Formal.Chain.Perturbation
public import Formal.DQ.Defs
public import Formal.Foundation.Result

/-!
# Differences-in-Q: the five milestones

Lemma 1, Lemma 2 and Eq. (6) of the paper, and the two identities of its §3.3. Lemma 2 and the bound
in Eq. (6) are stated with row-norm mixing and `C ≥ 1`; `Formal.DQ.Refutations` shows why.

Primitivity is assumed only where a proof needs it: of `P`, and only if no mixing is assumed.
-/

@[expose] public section

namespace Formal.DQ

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {M : Model S ℝ} {P P' A : Matrix S S ℝ}
  {ρ ρ' : S → ℝ} {C lam δ : ℝ}

@[hunt_rule]
theorem hasSum_actionValue (h : IsErgodic P ρ) (hP' : IsStochastic P') (r : S → ℝ) (s : S) :
    HasSum (fun t : Nat => (P' *ᵥ P ^ t *ᵥ r) s - ρ ⬝ᵥ r) ((P' *ᵥ groupInverse P ρ *ᵥ r) s) :=
  (hasSum_sum univ fun u => (h.hasSum_excess r u).mul_left (P' s u)).congr fun t => by
    simp only [mul_sub, sum_sub_distrib, (hP'.row s).sum_mul_const, mulVec_apply P']

theorem actionValue_sub (h : IsErgodic P ρ) (h₀ : IsStochastic M.P₀) (h₁ : IsStochastic M.P₁)
    (r : S → ℝ) : actionValue P r ρ M.P₁ M.r₁ - actionValue P r ρ M.P₀ M.r₀ =
      M.r₁ - M.r₀ + (M.P₁ - M.P₀) *ᵥ groupInverse P ρ *ᵥ r := by
  entrywise [actionValue, (hasSum_actionValue h h₀ r _).tsum_eq,
    (hasSum_actionValue h h₁ r _).tsum_eq, sub_mulVec]

namespace Model

theorem IsValid.stochastic_mixture (h : M.IsValid) {p : ℝ} (h0 : 0 ≤ p) (h1 : p ≤ 1) :
    IsStochastic (M.mixture p) :=
  ⟨fun s => (h.stochastic₀.row s).convex (h.stochastic₁.row s) h0 h1⟩

omit [Fintype S] in
theorem mixture_half (M : Model S ℝ) : M.mixture (1 / 2) = M.P := by entrywise [mixture, Model.P]

theorem IsValid.stochastic (h : M.IsValid) : IsStochastic M.P :=
  M.mixture_half ▸ h.stochastic_mixture (by simp) (by simp)

/-- The closed form of `D`. -/
theorem IsValid.D_eq (hM : M.IsValid) (h : IsErgodic M.P ρ) :
    M.D ρ = ρ ⬝ᵥ (M.r₁ - M.r₀ + (M.P₁ - M.P₀) *ᵥ M.G ρ *ᵥ M.r) :=
  congrArg (ρ ⬝ᵥ ·) (actionValue_sub h hM.stochastic₀ hM.stochastic₁ M.r)

theorem IsValid.D_eq_of_smul (hM : M.IsValid) (h : IsErgodic M.P ρ) (hA : M.Δ = δ • A) :
    M.D ρ = ρ ⬝ᵥ M.r₁ - ρ ⬝ᵥ M.r₀ + δ * ρ ⬝ᵥ (A * M.G ρ) *ᵥ (M.r₁ + M.r₀) := by
  rw [hM.D_eq h, show M.P₁ - M.P₀ = (2 : ℝ) • M.Δ by entrywise [Δ], hA]
  entrywise [r, smul_mulVec, mulVec_smul, mulVec_add, mul_mulVec]

end Model

/-- **Lemma 1.** The stationary laws of two chains differ by `ρ' (P' - P) G`. -/
@[result "dq.perturbation"]
theorem perturbation (hP : IsStochastic P) (hprim : IsPrimitive P) (hρ : IsStationary P ρ)
    (hρ' : IsStationary P' ρ') : ρ' = ρ + ρ' ᵥ* ((P' - P) * groupInverse P ρ) :=
  (hprim.isErgodic hP hρ).stationary_eq hρ'

/-- **Lemma 2**, as in Appendix F and with `C ≥ 1`. The group inverse grows only as `log C`. -/
@[result "dq.group_inverse_bound"]
theorem group_inverse_bound (hP : IsStochastic P) (hρ : IsStationary P ρ)
    (hmix : RowMixes P ρ C lam) (hC : 1 ≤ C) :
    rowNorm (groupInverse P ρ) ≤ (2 * log C + 1) / (1 - lam) := by
  have := hρ.nonempty
  refine le_trans ((rowMixes_iff.1 hmix).rowNorm_groupInverse_le hP hρ) ?_
  rw [← mul_div_assoc]
  gcongr 1 [two_mul_clippedLog_half_le hC]

/-- The bound on each of the two terms of the remainder. -/
private theorem abs_dotProduct_pow_le {c b : ℝ} {v : S → ℝ} (hρ : IsDist ρ) (hA : rowNorm A ≤ 1)
    (hP : rowNorm P ≤ c) (hv : ‖v‖ ≤ b) (n : Nat) : |ρ ⬝ᵥ (A * P) ^ n *ᵥ v| ≤ c ^ n * b :=
  have : rowNorm (A * P) ≤ c := by nlinarith [rowNorm_mul_le A P, rowNorm_nonneg P]
  hρ.abs_dotProduct_le fun s => le_trans (abs_le_supNorm _ s) <|
    le_trans (supNorm_pow_mulVec_le ..) (by gcongr)

/-- **Eq. (6).** `ATE` is a polynomial in `δ` of any degree `n`, up to `δ ^ (n + 1)` times a
remainder that mixing bounds. -/
@[result "dq.ate_expansion"]
theorem ate_expansion (hM : M.IsValid) (hρ : IsStationary M.P ρ) (hA : rowNorm A ≤ 1)
    (h₀ : M.P₀ = M.P - δ • A) (h₁ : M.P₁ = M.P + δ • A) (hmix : RowMixes M.P ρ C lam) (hC : 1 ≤ C)
    (n : Nat) :
    M.ATE = ∑ k < n + 1, δ ^ k * (ρ ⬝ᵥ (A * M.G ρ) ^ k *ᵥ M.r₁ - ρ ⬝ᵥ (-A * M.G ρ) ^ k *ᵥ M.r₀) +
        δ ^ (n + 1) * M.remainder ρ A n ∧
      |M.remainder ρ A n| ≤ 2 * ((2 * log C + 1) / (1 - lam)) ^ (n + 1) * M.rmax := by
  have := hρ.nonempty
  have h := (rowMixes_iff.1 hmix).isErgodic hM.stochastic hρ
  have hG := group_inverse_bound hM.stochastic hρ hmix hC
  constructor
  · rw [Model.ATE, h.dotProduct_expansion hM.stationary₁ _ (n + 1),
      h.dotProduct_expansion hM.stationary₀ _ (n + 1),
      show M.P₁ - M.P = δ • A by rw [h₁]; entrywise,
      show M.P₀ - M.P = δ • -A by rw [h₀]; entrywise]
    simp only [Model.remainder, Matrix.smul_mul, Matrix.smul_pow, smul_mulVec, dotProduct_smul,
      mul_sub, sum_sub_distrib]
    ring
  · rw [mul_assoc, show ∀ x : ℝ, 2 * x = x + x from fun _ => by ring]
    exact le_trans (abs_sub _ _) <| add_le_add
      (abs_dotProduct_pow_le hM.stationary₁.toIsDist hA hG (le_max_right ..) _)
      (abs_dotProduct_pow_le hM.stationary₀.toIsDist (by simpa) hG (le_max_left ..) _)

/-- **§3.3.** The series for the relative value converges, to `G r`. -/
@[result "dq.relative_value"]
theorem relative_value (hM : M.IsValid) (hprim : IsPrimitive M.P) (hρ : IsStationary M.P ρ) :
    (∀ s, HasSum (fun t : Nat => (M.P ^ t *ᵥ M.r) s - ρ ⬝ᵥ M.r) (M.V ρ s)) ∧
      M.V ρ = M.G ρ *ᵥ M.r :=
  have h := (hprim.isErgodic hM.stochastic hρ).hasSum_excess M.r
  ⟨fun s => (h s).summable.hasSum, funext fun s => (h s).tsum_eq⟩

/-- **§3.3.** The series for `Q` converge, and `D` is the expansion of `ATE` to first order. -/
@[result "dq.first_order"]
theorem first_order (hM : M.IsValid) (hprim : IsPrimitive M.P) (hρ : IsStationary M.P ρ) :
    (∀ s a, Summable fun t : Nat => (![M.P₀, M.P₁] a *ᵥ M.P ^ t *ᵥ M.r) s - ρ ⬝ᵥ M.r) ∧
      M.D ρ = ρ ⬝ᵥ (M.r₁ - M.r₀ + (M.P₁ - M.P₀) *ᵥ M.G ρ *ᵥ M.r) ∧
      ∀ (δ : ℝ) (A : Matrix S S ℝ), M.P₀ = M.P - δ • A → M.P₁ = M.P + δ • A →
        M.D ρ = ρ ⬝ᵥ M.r₁ - ρ ⬝ᵥ M.r₀ + δ * ρ ⬝ᵥ (A * M.G ρ) *ᵥ (M.r₁ + M.r₀) := by
  have h := hprim.isErgodic hM.stochastic hρ
  refine ⟨fun s a => (hasSum_actionValue h ?_ _ s).summable, hM.D_eq h,
    fun δ A h₀ h₁ => hM.D_eq_of_smul h ?_⟩
  · exact Fin.forall_fin_two (p := fun a => IsStochastic (![M.P₀, M.P₁] a)) |>.2
      ⟨hM.stochastic₀, hM.stochastic₁⟩ a
  · rw [Model.Δ, h₀, h₁]
    entrywise

end Formal.DQ
