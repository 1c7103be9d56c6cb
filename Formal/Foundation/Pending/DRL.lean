module

public import Formal.Foundation.Measure.Mixture

/-!
# General lemmas first needed by double reinforcement learning
-/

@[expose] public section

namespace Formal

/-! ### For `Fintype` -/

@[simp] theorem card_unit : card Unit = 1 := rfl

@[simp] theorem vecCons_four {γ : Type _} {n : Nat} (a : γ) (v : Fin (n + 4) → γ) :
    vecCons a v 4 = v 3 := rfl

/-! ### For `Abs` -/

theorem sq_mul_add_mul_le {K : Type} [OrderedField K] {x y c d : K} (a b : K) (hx : |x| ≤ c)
    (hy : |y| ≤ d) : (a * x + y * b) ^ 2 ≤ 2 * (a ^ 2 * c ^ 2) + 2 * (d ^ 2 * b ^ 2) := calc
  _ ≤ 2 * (a ^ 2 * x ^ 2) + 2 * (y ^ 2 * b ^ 2) := by linarith [sq_nonneg (a * x - y * b)]
  _ ≤ _ := by gcongr 3 <;> exact sq_le_sq_of_abs_le ‹_›

/-! ### For `Sum` -/

theorem mean_sq_sub_mean {K : Type} [OrderedField K] {n : Nat} (x : Fin n → K) :
    (∑ i, (x i - (∑ k, x k) / n) ^ 2) / n = (∑ i, x i ^ 2) / n - ((∑ i, x i) / n) ^ 2 := by
  obtain rfl | _ := Nat.eq_zero_or_pos n
  · simp
  have (a m : K) : (a - m) ^ 2 = a ^ 2 - 2 * m * a + m ^ 2 := by ring
  simp only [this, sum_add_distrib, sum_sub_distrib, ← mul_sum, sum_const, length_univ, card_fin]
  field

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α]

/-! ### For `Sqrt` -/

theorem sqrt_le_self {x : ℝ} (h : 1 ≤ x) : √x ≤ x := sqrt_le_of_le_sq (by linarith) (by nlinarith)

/-! ### For `Measure.Inequalities` -/

theorem l2Norm_const_mul (c : ℝ) (f : α → ℝ) (μ : Measure ℝ α) :
    l2Norm (fun x => c * f x) μ = |c| * l2Norm f μ := by
  simp only [l2Norm, mul_pow, integral_const_mul, sqrt_mul (sq_nonneg c), sqrt_sq_eq_abs]

theorem l2Norm_le_of_ae {f : α → ℝ} {μ : Measure ℝ α} [IsProbabilityMeasure μ] {c : ℝ}
    (h : ∀ᵐ x ∂μ, |f x| ≤ c) : l2Norm f μ ≤ c := by
  have := abs_integral_le_of_ae (μ := μ) (f := (f · ^ 2)) (g := fun _ => c ^ 2) <|
    h.mono fun x h => by rw [abs_pow]; gcongr
  rw [integral_const, measure_univ, one_mul] at this
  exact sqrt_le_of_le_sq (h.exists.elim fun _ => le_trans (abs_nonneg _)) (abs_le.1 this).2

/-! ### For `Measure.Mixture` -/

theorem ae_mixture_dirac {ι : Type _} [Fintype ι] {w : ι → ℝ} {x : ι → α} {p : α → Prop}
    (hw : ∀ i, 0 ≤ w i) (h : ∀ i, p (x i)) (hp : MeasurableSet p := by measurability) :
    ∀ᵐ a ∂.mixture w fun i => dirac (x i), p a := by
  simp [ae_iff, mixture_apply hw hp.compl, dirac_apply _ hp.compl, h]

end Formal
