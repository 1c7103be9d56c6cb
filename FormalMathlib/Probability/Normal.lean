module

public import Formal.Foundation.Probability.CentralLimit
public import FormalMathlib.Exp
public import FormalMathlib.Sqrt
public import FormalMathlib.Slope
public import Mathlib.Probability.CDF
public import Mathlib.Probability.Distributions.Gaussian.Real

/-!
# The normal law

The library defines the constant of `Φ` as an area, and never evaluates it. Both `Φ` and Mathlib's
distribution function grow in proportion to the area under `exp (-x² / 2)`, and both go from `0` to
`1`. So they are equal, and the area is `√(2π)`.
-/

public section

namespace FormalMathlib.Bridge

open Filter MeasureTheory ProbabilityTheory Real Topology
open scoped NNReal

theorem gaussianPDFReal_eq (x : ℝ) : gaussianPDFReal 0 1 x = (√(2 * π))⁻¹ * Formal.gauss x := by
  simp only [gaussianPDFReal, NNReal.coe_one, mul_one, sub_zero, exp_eq]
  rfl

private theorem cdf_sub (a b : ℝ) : cdf (gaussianReal 0 1) b - cdf (gaussianReal 0 1) a =
    (√(2 * π))⁻¹ * (Formal.gaussArea b - Formal.gaussArea a) := by
  have integrable := integrable_gaussianPDFReal 0 1
  have area (x : ℝ) : cdf (gaussianReal 0 1) x = ∫ y in Set.Iic x, gaussianPDFReal 0 1 y := by
    rw [cdf_eq_real, measureReal_def, gaussianReal_apply_eq_integral 0 one_ne_zero,
      ENNReal.toReal_ofReal (integral_nonneg (gaussianPDFReal_nonneg 0 1))]
  rw [area, area, intervalIntegral.integral_Iic_sub_Iic integrable.integrableOn
    integrable.integrableOn, mul_sub]
  refine intervalIntegral.integral_eq_sub_of_hasDerivAt
    (f := fun x => (√(2 * π))⁻¹ * Formal.gaussArea x) (fun x _ => ?_) integrable.intervalIntegrable
  rw [gaussianPDFReal_eq]
  exact (hasDerivAt_of_hasSlope Formal.hasSlope_gaussArea x).const_mul _

theorem cdf_eq_Φ (x : ℝ) : cdf (gaussianReal 0 1) x = Formal.Φ x := by
  have slope := (Formal.hasSlope_const (cdf (gaussianReal 0 1) 0)).add
    (Formal.hasSlope_gaussArea.const_mul (√(2 * π))⁻¹)
  have eq (x : ℝ) : cdf (gaussianReal 0 1) 0 + (√(2 * π))⁻¹ * Formal.gaussArea x =
      cdf (gaussianReal 0 1) x := by
    have zero : Formal.gaussArea (0 : ℝ) = 0 := Formal.gaussArea_zero
    rw [← sub_zero (Formal.gaussArea x), ← eq_sub_iff_add_eq', cdf_sub, zero]
  refine congrFun (Formal.eq_Φ_of_hasSlope (F := cdf (gaussianReal 0 1)) (c := (√(2 * π))⁻¹)
    (funext eq ▸ slope.congr fun _ => zero_add _) ?_ ?_) x
  · exact tendsto_iff.1 <| (tendsto_cdf_atBot _).comp <|
      tendsto_neg_atTop_atBot.comp tendsto_natCast_atTop_atTop
  · exact tendsto_iff.1 <| (tendsto_cdf_atTop _).comp tendsto_natCast_atTop_atTop

/-- The area under `exp (-x² / 2)`, of which the library defines one half. -/
theorem sqrt_two_pi_eq : √(2 * π) = 2 * Formal.halfMass ℝ := by
  have ours : Formal.Φ (1 : ℝ) - Formal.Φ 0 =
      (2 * Formal.halfMass ℝ)⁻¹ * (Formal.gaussArea 1 - Formal.gaussArea 0) :=
    (add_sub_add_left_eq_sub _ _ _).trans (mul_sub _ _ _).symm
  rw [← cdf_eq_Φ, ← cdf_eq_Φ, cdf_sub] at ours
  exact inv_injective <| mul_right_cancel₀ (sub_pos.2 (Formal.gaussArea_lt one_pos)).ne' ours

theorem cdf_eq_normalCDF (v : ℝ≥0) (u : ℝ) :
    cdf (gaussianReal 0 v) u = Formal.normalCDF (v : ℝ) u := by
  rcases eq_zero_or_pos v with rfl | hv
  · refine Eq.trans ?_ (Formal.normalCDF_zero u).symm
    rw [cdf_eq_real, gaussianReal_zero_var]
    split_ifs with h
    · simp [measureReal_def, show (0 : ℝ) ≤ u from h]
    · simp [measureReal_def, show ¬(0 : ℝ) ≤ u from h]
  · have scale : gaussianReal 0 v = (gaussianReal 0 1).map (√v * ·) := by
      rw [gaussianReal_map_const_mul, mul_zero, mul_one]
      exact congrArg _ (NNReal.eq (sq_sqrt v.2).symm)
    refine Eq.trans ?_ (Formal.normalCDF_of_pos (v := (v : ℝ)) hv u).symm
    rw [← cdf_eq_Φ, ← sqrt_eq, cdf_eq_real, cdf_eq_real, scale,
      map_measureReal_apply (by fun_prop) measurableSet_Iic,
      Set.preimage_const_mul_Iic₀ _ (sqrt_pos.2 (NNReal.coe_pos.2 hv))]

end FormalMathlib.Bridge
