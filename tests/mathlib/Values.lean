import FormalMathlib.Hunt
import Mathlib.Analysis.SpecialFunctions.Log.Base

/-!
Values of Mathlib's notions, at their edges too. Lean proves each with the certificates' evaluator,
and `tests/test_mathlib_hunts.py` requires that the hunt finds each true in exact arithmetic.
-/

open Finset Matrix MeasureTheory ProbabilityTheory NNReal ENNReal

noncomputable section

namespace Value

def A : Matrix (Fin 2) (Fin 2) ℝ := !![1 / 3, -2; 5, 1 / 7]
def B : Matrix (Fin 3) (Fin 3) ℤ := !![2, 0, 1; 1, 3, -1; 0, 5, 4]
def P : Matrix (Fin 2) (Fin 2) ℝ := !![0, 1; 1 / 2, 1 / 2]
def v : Fin 2 → ℝ := ![-3, 4]
def evens : Finset ℕ := {k ∈ range 7 | Even k}

/-! ### Numbers -/

theorem casts : ((2 - 5 : ℕ) : ℝ) + ((-7 / 2 : ℤ) : ℝ) + ((1 / 4 : ℚ) : ℝ) = -3.75 := by evaluate
theorem by_zero : (1 : ℝ) / 0 + (0 : ℚ)⁻¹ + (0 : ℝ) ^ (-2 : ℤ) + 0 ^ 0 = 1 := by evaluate
theorem extremes : |v 0| + max (v 0) 1 + min (v 0) 1 + |(-2 : ℤ)| + (max 2 3 : ℕ) = 6 := by evaluate
theorem multiples : 2 • v 0 + (-1 : ℤ) • v 1 + ((2 : ℝ) • v) 1 = -2 := by evaluate
theorem parity : Even 4 ∧ Odd (-3 : ℤ) ∧ ¬Even 7 ∧ (3 : ℤ) ∣ -6 := by evaluate
theorem counts : Nat.factorial 5 + Nat.choose 5 2 + Nat.lcm 4 6 = 142 := by evaluate
theorem divisors : ∑ d ∈ Nat.divisors 12, d = 28 ∧ Nat.properDivisors 4 = {1, 2} := by evaluate
theorem primes : Nat.Prime 13 ∧ ¬Nat.Prime 1 ∧ ¬Nat.Prime 15 := by evaluate
theorem bases : Real.logb 2 8 ∈ Set.Ioo 2.99 3.01 := by evaluate
theorem floors : ⌊v 0 / 2⌋ = -2 ∧ ⌈v 0 / 2⌉ = -1 ∧ ⌊v 0⌋₊ = 0 ∧ ⌈√2⌉₊ = 2 := by evaluate
theorem rounding : round (5 / 2 : ℝ) = 3 ∧ Int.fract (-1 / 4 : ℚ) = 3 / 4 := by evaluate
theorem intervals : v 1 ∈ Set.Ioc 0 4 ∧ v 1 ∉ Set.Ico 0 4 ∧ v ∈ Set.Icc (-3) 4 := by evaluate
theorem dual_order : OrderDual.toDual (2 : ℝ) ≤ OrderDual.toDual 1 := by evaluate

/-! ### Roots, logarithms and powers -/

theorem roots : √(9 / 4) + √(-1) = 3 / 2 ∧ √2 ∈ Set.Ioo 1.414 1.415 := by evaluate
theorem exps : Real.exp 0 = 1 ∧ Real.exp (7 / 2) ∈ Set.Ioo 33.11 33.12 := by evaluate
theorem logs : Real.log 0 = 0 ∧ Real.log (-3) ∈ Set.Ioo 1.098 1.099 := by evaluate
theorem whole_powers : v 0 ^ (3 : ℝ) + (0 : ℝ) ^ (0 : ℝ) + v 1 ^ (-1 : ℝ) = -25.75 := by evaluate
theorem half_powers : v 1 ^ (3 / 2 : ℝ) + v 0 ^ (1 / 2 : ℝ) + (0 : ℝ) ^ (-0.3 : ℝ) = 8 := by
  evaluate
theorem cube_root : (2 : ℝ) ^ (1 / 3 : ℝ) ∈ Set.Ioo 1.259 1.26 := by evaluate

/-! ### Finite sets -/

theorem sums : ∑ i, v i + ∑ k ∈ range 4, (k : ℝ) ^ 2 + ∑ k ∈ evens, (k : ℝ) = 27 := by evaluate
theorem products : (∏ i, v i) * (∏ k ∈ Icc 1 4, k : ℕ) * ∏ _ ∈ (∅ : Finset ℕ), 2 = -288 := by
  evaluate
theorem ranges : ∑ k ∈ Ico 2 5, k + ∑ k ∈ Ioc 5 2, k + ∑ k ∈ Ioo 1 4, k + #(Iic 3) = 18 := by
  evaluate
theorem integers : ∑ k ∈ Icc (-2 : ℤ) 1, k + ∑ k ∈ Ioo (-2 : ℤ) 1, k = -3 := by evaluate
theorem repeats : ∑ x ∈ ({v 0, -3, 1} : Finset ℝ), x = -2 ∧ #(evens ∪ {1, 2}) = 5 := by evaluate
theorem images : ∑ k ∈ (range 5).image (· % 2 + 1), k = 3 := by evaluate
theorem set_algebra : #(evens \ {2} ∩ range 5) = 2 ∧ ∑ i ∈ {0}ᶜ, v i = 4 := by evaluate
theorem subsets : evens ⊆ range 7 ∧ ¬Disjoint evens {4} ∧ evens.erase 0 = {2, 4, 6} := by evaluate
theorem pairs : ∑ p ∈ range 2 ×ˢ range 3, p.1 * p.2 + Fintype.card (Fin 2 × Bool) = 7 := by evaluate
theorem tuples : ∑ f : Fin 2 → Fin 2, v (f 0) * v (f 1) = 1 := by evaluate
theorem vector_sum : ∑ i, A i = ![16 / 3, -13 / 7] ∧ (∑ k ∈ range 3, P ^ k) 0 0 = 3 / 2 := by
  evaluate
theorem subtypes : Fintype.card {i : Fin 2 // v i < 0} = 1 := by evaluate

theorem maxima : univ.sup' univ_nonempty v = 4 ∧ univ.inf' univ_nonempty v = -3 := by evaluate
theorem negative_maximum : (Icc 2 4).sup' (by simp) (fun k : ℕ => -(k : ℝ)) = -2 := by evaluate
theorem ends : evens.max' ⟨0, by decide⟩ = 6 ∧ (Icc 3 5).min' (by simp) = 3 := by evaluate
theorem natural_sup : evens.sup (· + 1) = 7 ∧ (∅ : Finset ℕ).sup id = 0 := by evaluate
theorem suprema : ⨆ i, v i = 4 ∧ ⨅ i, v i = -3 ∧ ⨆ _ : Fin 0, v 0 = 0 := by evaluate
theorem restricted_supremum : ⨆ i ∈ ({0} : Finset (Fin 2)), v i = 0 := by evaluate
theorem sets : sSup (Set.Icc 0 (v 1)) = 4 ∧ sInf (Set.Icc 1 (v 1)) = 1 := by evaluate
theorem empty_set : sSup (Set.Icc 0 (v 0)) = 0 ∧ sInf (Set.range v) = -3 := by evaluate

/-! ### Matrices and norms -/

theorem products_of_matrices : (A * P) 0 1 = -2 / 3 ∧ (v * v) 0 = 9 ∧ v ⬝ᵥ v = 25 := by evaluate
theorem sides : (A *ᵥ v) 0 = -9 ∧ (v ᵥ* A) 0 = 19 ∧ Aᵀ 0 1 = 5 := by evaluate
theorem powers : (P ^ 3) 0 0 = 1 / 4 ∧ P ^ 0 = 1 ∧ (v ^ 2) 1 = 16 := by evaluate
theorem ones : (1 : Matrix (Fin 2) (Fin 2) ℝ) 0 1 = 0 ∧ (1 : Fin 2 → Fin 2 → ℝ) 0 1 = 1 := by
  evaluate
theorem traces : A.trace = 10 / 21 ∧ (diagonal v - 2).trace = -3 := by evaluate
theorem determinants : A.det = 211 / 21 ∧ B.det = 39 := by evaluate
theorem inverses : P⁻¹ = !![-1, 2; 1, 0] ∧ v⁻¹ 1 = 1 / 4 ∧ IsUnit P := by evaluate
theorem singular : (!![1, 2; 2, 4] : Matrix _ _ ℝ)⁻¹ = 0 := by evaluate
theorem semidefinite : (vecMulVec v v).PosSemidef ∧ ¬(vecMulVec v v).PosDef := by evaluate
theorem definite : (Aᵀ * A).PosDef ∧ ¬(diagonal v).PosSemidef := by evaluate
theorem asymmetric : ¬(!![1, 1; 0, 1] : Matrix _ _ ℝ).PosSemidef := by evaluate
theorem simplex : P 1 ∈ stdSimplex ℝ (Fin 2) ∧ v ∉ stdSimplex ℝ (Fin 2) := by evaluate
theorem stochastic : P ∈ rowStochastic ℝ (Fin 2) ∧ P ∉ colStochastic ℝ (Fin 2) := by evaluate
theorem mixes : ∀ (t : ℕ) s, ∑ u, |(P ^ t) s u - ![1 / 3, 2 / 3] u| ≤ 4 / 3 * (1 / 2) ^ t := by
  evaluate

theorem sup_norm : ‖v‖ = 4 ∧ ‖(v 0, v 0)‖ = 3 ∧ dist v 1 = 4 ∧ ‖(![] : Fin 0 → ℝ)‖ = 0 := by
  evaluate
open scoped Matrix.Norms.Elementwise in
theorem entrywise_norm : ‖A‖ = 5 := by evaluate
open scoped Matrix.Norms.Operator in
theorem operator_norm : ‖A‖ = 36 / 7 := by evaluate
open scoped Matrix.Norms.Frobenius in
theorem frobenius_norm : ‖diagonal v‖ = 5 := by evaluate
theorem two_norm : ‖WithLp.toLp 2 v‖ = 5 ∧ dist !₂[(1 : ℝ), 1] !₂[4, 5] = 5 := by evaluate
theorem other_norms : ‖WithLp.toLp 1 v‖ = 7 ∧ ‖WithLp.toLp ∞ v‖ = 4 ∧ ‖v‖₊ = 4 := by evaluate
theorem inner_product : inner ℝ (WithLp.toLp 2 v) (EuclideanSpace.single 1 2) = 8 := by evaluate

/-! ### `ℝ≥0` and `ℝ≥0∞` -/

theorem truncated : (2 - 5 + 3 / 2 : ℝ≥0) = 1.5 ∧ (v 0).toNNReal = 0 := by evaluate
theorem nonnegative : ∑ i, (v i).toNNReal = NNReal.sqrt 16 ∧ max (2⁻¹ : ℝ≥0) 1 < 2 := by evaluate
theorem top_product : (0 * ∞ : ℝ≥0∞) = 0 ∧ (2 * ∞ : ℝ≥0∞) = ∞ ∧ (∞ : ℝ≥0∞) ^ 0 = 1 := by evaluate
theorem top_difference : (∞ - ∞ : ℝ≥0∞) = 0 ∧ (∞ - 1 : ℝ≥0∞) = ∞ ∧ (1 - 2 : ℝ≥0∞) = 0 := by evaluate
theorem top_quotient : (1 / 0 : ℝ≥0∞) = ∞ ∧ (0 / 0 : ℝ≥0∞) = 0 ∧ (∞ / ∞ : ℝ≥0∞) = 0 := by evaluate
theorem top_real : (∞ + 1 : ℝ≥0∞).toReal = 0 ∧ ENNReal.ofReal (v 0) = 0 ∧ ¬(∞ : ℝ≥0∞) < ∞ := by
  evaluate
theorem top_sum : ∑ i, ![1, ∞] i = ∞ ∧ ∏ i, ![0, ∞] i = 0 ∧ min 3 ∞ = 3 := by evaluate
theorem top_extremes : ⨆ i, ![1, ∞] i = ∞ ∧ ⨅ i, ![2, ∞] i = 2 ∧ ⨅ _ : Fin 0, 1 = ∞ := by evaluate
theorem top_powers : (0 : ℝ≥0∞) ^ (-1 : ℝ) = ∞ ∧ (4 : ℝ≥0) ^ (1 / 2 : ℝ) = 2 := by evaluate

/-! ### Series -/

theorem geometric : ∑' n : ℕ, (-1 / 2 : ℝ) ^ n = 2 / 3 ∧ ∑' i, v i = 1 := by evaluate
theorem weighted : HasSum (fun n : ℕ => n * (1 / 2 : ℝ) ^ n) 2 := by evaluate
theorem divergent : ∑' n : ℕ, (-1 : ℝ) ^ n = 0 ∧ ¬Summable fun n : ℕ => (2 : ℝ) ^ n := by evaluate
theorem discounted : ∑' t : ℕ, (1 / 2) ^ t * (P ^ t *ᵥ v) 0 = -2 / 5 := by evaluate
theorem one_entry_diverges : ∑' n : ℕ, ![(1 / 2 : ℝ) ^ n, 1] = 0 := by evaluate
theorem resolvent : ∑' t : ℕ, (1 / 2 : ℝ) ^ t • P ^ t = (1 - (1 / 2 : ℝ) • P)⁻¹ := by evaluate
theorem extended_series : ∑' _ : ℕ, (1 : ℝ≥0∞) = ∞ ∧ ∑' n : ℕ, (2⁻¹ : ℝ≥0∞) ^ n = 2 := by evaluate

/-! ### Measures, kernels and laws -/

def μ : Measure (Fin 2) := (1 / 3 : ℝ≥0∞) • .dirac 0 + (2 / 3 : ℝ≥0) • .dirac 1
def heavy : Measure (Fin 2) := ∞ • .dirac 0 + .dirac 1
def κ : Kernel (Fin 2) (Fin 2) := .ofFunOfCountable ![.dirac 1, μ]
def coin : PMF (Fin 2) := .ofFintype ![1 / 4, 3 / 4] (by evaluate)

theorem masses : μ {1} = 2 / 3 ∧ μ.real {i | v i < 0} = 1 / 3 ∧ heavy.real .univ = 0 := by evaluate
theorem kinds : IsProbabilityMeasure μ ∧ ¬IsFiniteMeasure heavy ∧ IsMarkovKernel κ := by evaluate
theorem integrals : ∫ i, v i ∂μ = 5 / 3 ∧ ∫ i in {1}, v i ∂μ = 8 / 3 := by evaluate
theorem not_integrable : ∫ i, v i ∂heavy = 0 ∧ ∫ i, ![0, v 1] i ∂heavy = 4 := by evaluate
theorem lower_integral : ∫⁻ i, ‖v i‖ₑ ∂heavy = ∞ ∧ ∫⁻ i, ‖v i‖ₑ ∂.count = 7 := by evaluate
theorem variances : variance v μ = 98 / 9 := by evaluate
theorem null_sets : (∀ᵐ i ∂κ 0, 0 < v i) ∧ κ 0 ≪ μ ∧ ¬μ ≪ κ 0 := by evaluate
theorem images_of_measures : (μ.prod μ).map (fun p => p.1 + p.2) {1} = 4 / 9 := by evaluate
theorem samples : Measure.pi (fun _ : Fin 2 => μ) {x | x 0 = x 1} = 5 / 9 := by evaluate
theorem indicators : ∫⁻ i, Set.indicator {0} 1 i ∂μ = 1 / 3 := by evaluate
theorem densities : μ.withDensity ![3, 0] = .dirac 0 ∧ μ ≤ .count := by evaluate
theorem kernels : (κ ∘ₘ μ) {0} = 2 / 9 ∧ (κ ∘ₖ κ) 0 = μ ∧ (μ ⊗ₘ κ) {(0, 1)} = 1 / 3 := by evaluate
theorem laws : coin.bind ![.pure 1, coin] 0 = 3 / 16 ∧ coin.map (· + 1) 0 = 3 / 4 := by evaluate
theorem law_as_measure : ∫ i, v i ∂coin.toMeasure = 9 / 4 ∧ 0 ∈ coin.support := by evaluate

end Value
