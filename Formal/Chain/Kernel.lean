module

public import Formal.Chain.Stochastic
public import Formal.Foundation.Measure.Mixture
public import Formal.Foundation.Probability.Sample

/-!
# Distributions as measures, and stochastic matrices as kernels

On a finite type whose sets are all measurable, a distribution `μ` is the probability measure
`Measure.ofWeights μ`, and a stochastic matrix is a Markov kernel. Integrals become dot products,
composition becomes multiplication, and independent samples have the product of the weights.

`Fin n`, `Bool`, `Unit` and their products are discrete already; any other finite type becomes so
with the local instance `MeasurableSpace.discrete S`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} {T : Type _} [Fintype T] [MeasurableSpace T]
  [DiscreteMeasurableSpace T] [MeasurableSpace S] [DiscreteMeasurableSpace S]

namespace IsDist
variable {μ : T → ℝ} (h : IsDist μ)
include h

theorem integral_eq (f : T → ℝ) : ∫ t, f t ∂.ofWeights μ = μ ⬝ᵥ f := integral_ofWeights h.nonneg f

theorem isProbabilityMeasure : IsProbabilityMeasure (.ofWeights μ) :=
  (isProbabilityMeasure_ofWeights_iff h.nonneg).2 h.sum_eq_one

/-- The weight of a sample is the product of the weights of its draws. -/
theorem iid_ofWeights (n : Nat) :
    (Measure.ofWeights μ).iid n = .ofWeights fun v => ∏ i, μ (v i) :=
  eq_ofWeights fun v => by
    simp only [funext_iff]
    rw [iid_box (A := fun i t => t = v i)]
    simp only [ofWeights_singleton h.nonneg]

end IsDist

/-- The weights of a probability measure on a finite space are a distribution. -/
theorem isDist_measure (μ : Measure ℝ T) [IsProbabilityMeasure μ] :
    IsDist fun a => μ {t | t = a} :=
  ⟨by simp, by simpa using (integral_fintype μ fun _ => 1).symm⟩

namespace IsStochastic

/-- The Markov kernel of a stochastic matrix. -/
@[hunt_model]
noncomputable def toKernel {P : Matrix S T ℝ} (h : IsStochastic P) : Kernel ℝ S T where
  toFun s := .ofWeights (P s)
  isProbabilityMeasure s := (h.row s).isProbabilityMeasure

variable {P : Matrix S T ℝ} (h : IsStochastic P) {μ : S → ℝ}

theorem toKernel_apply (s : S) : h.toKernel s = .ofWeights (P s) := rfl

theorem integral_toKernel (f : T → ℝ) (s : S) : ∫ t, f t ∂h.toKernel s = (P *ᵥ f) s :=
  (h.row s).integral_eq f

variable [Fintype S]

theorem toKernel_comp (hμ : ∀ s, 0 ≤ μ s) : h.toKernel ∘ₘ .ofWeights μ = .ofWeights (μ ᵥ* P) :=
  eq_ofWeights fun t => by
    rw [comp_apply, integral_ofWeights hμ]
    simp only [toKernel_apply, ofWeights_singleton (h.nonneg _), vecMul_apply]

theorem compProd_toKernel (hμ : ∀ s, 0 ≤ μ s) :
    Measure.ofWeights μ ⊗ₘ h.toKernel = .ofWeights fun p => μ p.1 * P p.1 p.2 :=
  Measure.ext_of_integral fun f _ => by
    rw [integral_compProd, integral_ofWeights hμ, integral_ofWeights (by positivity), sum_prod_type]
    simp only [integral_toKernel, mulVec_apply, mul_sum, mul_assoc]

theorem toKernel_pow {P : Matrix S S ℝ} (h : IsStochastic P) (n : Nat) :
    h.toKernel ^ n = (h.pow n).toKernel := by
  refine Kernel.ext fun s => ?_
  induction n with
  | zero =>
    refine eq_ofWeights fun t => ?_
    rw [Kernel.pow_zero, Kernel.id_apply, dirac_apply]
    simp [Matrix.one_apply, indicator_eq_ite]
  | succ n ih =>
    rw [Kernel.pow_succ', Kernel.comp_apply, ih, toKernel_apply, h.toKernel_comp (h.pow_nonneg n s)]
    rfl

end IsStochastic

end Formal
