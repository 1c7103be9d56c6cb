module

public import Formal.Foundation.Pivots
public import Formal.TD.Defs

/-!
# Deciding a bound on the covariance of the features

Completing squares shows that a number is below its eigenvalues, or is the least of them.
-/

@[expose] public section

namespace Formal.TD

variable {ℝ : Type} [RealField ℝ] {S : Type} [Fintype S] {d : Nat}

/-- The covariance of the features, less `ω` times the identity. -/
def shiftedCovariance (M : Process S d ℝ) (ω : ℝ) : Matrix (Fin d) (Fin d) ℝ :=
  (fun i j => ∑ s, M.π s * M.φ s i * M.φ s j) - ω • 1

theorem quadratic_shiftedCovariance (M : Process S d ℝ) (ω : ℝ) (x : Fin d → ℝ) :
    x ⬝ᵥ shiftedCovariance M ω *ᵥ x = M.valueNormSq x - ω * ‖x‖₂ ^ 2 := by
  rw [shiftedCovariance, sub_mulVec, smul_mulVec, one_mulVec, dotProduct_sub, dotProduct_smul,
    twoNorm_sq]
  congr 1
  simp only [Process.valueNormSq, mulVec, dotProduct, sq, mul_sum, sum_mul]
  refine ((sum_congr fun _ => sum_comm).trans sum_comm).trans ?_
  exact sum_congr fun s => sum_congr fun i => sum_congr fun j => by ring

@[certificate_rule]
theorem isCoercive_of {M : Process S d ℝ} {ω : ℝ} (pos : 0 < ω)
    (h : Matrix.PivotsNonneg (shiftedCovariance M ω)) : M.IsCoercive ω :=
  ⟨pos, fun x => sub_nonneg.1 (quadratic_shiftedCovariance M ω x ▸ h.nonneg x)⟩

@[certificate_rule]
theorem isLeastEigenvalue_of {M : Process S d ℝ} {ω : ℝ} (h : M.IsCoercive ω)
    (zero : Matrix.HasZeroPivot (shiftedCovariance M ω)) : M.IsLeastEigenvalue ω := by
  refine ⟨h.pos, fun x hx => by simpa [hx] using h.le x, ?_⟩
  obtain ⟨x, ⟨i, hi⟩, hx⟩ := zero.exists_eq_zero
  have ne : ‖x‖₂ ≠ 0 := fun h => hi (congrFun (eq_zero_of_twoNorm_sq_nonpos (by simp [h])) i)
  have unit : ‖‖x‖₂⁻¹ • x‖₂ = 1 := by simp [twoNorm_smul, abs_of_nonneg, ne]
  have := quadratic_shiftedCovariance M ω (‖x‖₂⁻¹ • x)
  rw [mulVec_smul, smul_dotProduct, dotProduct_smul, hx, unit] at this
  exact ⟨_, unit, by linarith⟩

end Formal.TD
