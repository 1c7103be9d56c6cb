module

public import Formal.Foundation.Measure.Kernel
public import Formal.Foundation.Measure.Mixture
public import FormalMathlib.Measure.Integral
public import Mathlib.Probability.Kernel.Composition.MeasureComp

/-!
# Kernels, and the ways to build a measure

`toKernel` turns a kernel of the library's into a Markov kernel of Mathlib's, and every Markov
kernel arises so. Point masses, images, products, compositions, powers and mixtures all correspond.
-/

@[expose] public section

namespace FormalMathlib.Bridge

open MeasureTheory ProbabilityTheory

variable {α β γ : Type*} [MeasurableSpace α] [Formal.MeasurableSpace α] [Agree α]
  [MeasurableSpace β] [Formal.MeasurableSpace β] [Agree β]
  [MeasurableSpace γ] [Formal.MeasurableSpace γ] [Agree γ]

/-! ### Measures -/

theorem dirac_eq (a : α) : Measure.dirac a = toMeasure (Formal.dirac a) := by
  ext A hA
  rw [toMeasure_apply, Formal.dirac_apply a (measurableSet_iff.1 hA), Measure.dirac_apply' a hA]
  by_cases h : a ∈ A <;> simp [h]

theorem map_eq (μ : Formal.Measure ℝ α) {g : α → β} (hg : Measurable g) :
    (toMeasure μ).map g = toMeasure (μ.map g) := by
  ext A hA
  rw [Measure.map_apply hg hA, toMeasure_apply, toMeasure_apply,
    Formal.map_apply (measurable_iff.1 hg) (measurableSet_iff.1 hA)]
  rfl

theorem measure_prod_eq (μ : Formal.Measure ℝ α) (ν : Formal.Measure ℝ β) :
    (toMeasure μ).prod (toMeasure ν) = toMeasure (μ.prod ν) :=
  Measure.prod_eq fun A B hA hB => by
    simp only [toMeasure_apply, ← ENNReal.ofReal_mul (Formal.measure_nonneg μ _)]
    exact congrArg _ (Formal.prod_rectangle (measurableSet_iff.1 hA) (measurableSet_iff.1 hB))

theorem geometricMixture_eq {c : ℝ} (h0 : 0 ≤ c) (h1 : c < 1) (p : ℕ → Formal.Measure ℝ α)
    [∀ t, Formal.IsProbabilityMeasure (p t)] :
    Measure.sum (fun t => ENNReal.ofReal ((1 - c) * c ^ t) • toMeasure (p t)) =
      toMeasure (.geometricMixture c p) := by
  have weight (t : ℕ) : 0 ≤ (1 - c) * c ^ t := mul_nonneg (sub_nonneg.2 h1.le) (pow_nonneg h0 t)
  ext A hA
  simp only [Measure.sum_apply _ hA, Measure.smul_apply, smul_eq_mul, toMeasure_apply,
    ← ENNReal.ofReal_mul (weight _)]
  exact tsum_ofReal_eq (fun t => mul_nonneg (weight t) (Formal.measure_nonneg _ _))
    (Formal.hasSum_geometricMixture h0 h1 p (measurableSet_iff.1 hA))

/-! ### Kernels -/

theorem measurable_toMeasure_iff {m : α → Formal.Measure ℝ β} :
    (Measurable fun x => toMeasure (m x)) ↔ Formal.Measurable m := by
  rw [Formal.measurable_measure_iff, Measure.measurable_measure]
  simp only [← measurable_iff, toMeasure_apply]
  refine ⟨fun h B hB => ?_, fun h B hB => (h _ (measurableSet_iff.1 hB)).ennreal_ofReal⟩
  have := (h _ (measurableSet_setOf hB)).ennreal_toReal
  simp only [ENNReal.toReal_ofReal (Formal.measure_nonneg _ _)] at this
  exact this

/-- A kernel of the library's as one of Mathlib's. -/
noncomputable def toKernel (κ : Formal.Kernel ℝ α β) : Kernel α β :=
  ⟨fun x => toMeasure (κ x), measurable_toMeasure_iff.2 κ.measurable⟩

variable (μ : Formal.Measure ℝ α) (κ : Formal.Kernel ℝ α β)

theorem toKernel_apply (x : α) : toKernel κ x = toMeasure (κ x) := rfl

instance : IsMarkovKernel (toKernel κ) :=
  ⟨fun x => isProbabilityMeasure_iff.2 (κ.isProbabilityMeasure x)⟩

/-- Every Markov kernel of Mathlib's is one of the library's. -/
theorem exists_toKernel_eq (K : Kernel α β) [IsMarkovKernel K] :
    ∃ κ : Formal.Kernel ℝ α β, toKernel κ = K := by
  choose m hm using fun x => exists_toMeasure_eq (K x)
  refine ⟨⟨m, fun x => isProbabilityMeasure_iff.1 ?_, measurable_toMeasure_iff.1 ?_⟩, Kernel.ext hm⟩
  · rw [hm]; infer_instance
  · simpa only [hm] using K.measurable

private theorem lintegral_toKernel {A : Set (α × β)} (hA : MeasurableSet A) :
    ∫⁻ x, toKernel κ x (Prod.mk x ⁻¹' A) ∂toMeasure μ =
      .ofReal (Formal.integral μ fun x => κ x fun y => (x, y) ∈ A) := by
  simp only [toKernel_apply, toMeasure_apply]
  exact lintegral_eq ⟨κ.measurable.measure (A := fun x y => (x, y) ∈ A) (measurableSet_iff.1 hA),
    Formal.isBounded_probability _⟩ fun _ => Formal.measure_nonneg _ _

theorem compProd_eq : toMeasure μ ⊗ₘ toKernel κ = toMeasure (μ.compProd κ) := by
  ext A hA
  rw [Measure.compProd_apply hA, lintegral_toKernel μ κ hA, toMeasure_apply,
    Formal.compProd_apply (measurableSet_iff.1 hA)]

theorem comp_eq : toKernel κ ∘ₘ toMeasure μ = toMeasure (.comp κ μ) := by
  rw [← Measure.snd_compProd, compProd_eq, Measure.snd, map_eq _ measurable_snd,
    Formal.map_snd_compProd]

theorem kernel_id_eq : (Kernel.id : Kernel α α) = toKernel .id :=
  Kernel.ext fun x => (Kernel.id_apply x).trans (dirac_eq x)

theorem kernel_comp_eq (η : Formal.Kernel ℝ β γ) : toKernel η ∘ₖ toKernel κ = toKernel (η.comp κ) :=
  Kernel.ext fun x => comp_eq (κ x) η

theorem kernel_prod_eq (η : Formal.Kernel ℝ α γ) : toKernel κ ×ₖ toKernel η = toKernel (κ.prod η) :=
  Kernel.ext fun x => (Kernel.prod_apply _ _ x).trans (measure_prod_eq (κ x) (η x))

theorem kernel_pow_eq (κ : Formal.Kernel ℝ α α) (n : ℕ) : toKernel κ ^ n = toKernel (κ ^ n) := by
  induction n with
  | zero => exact kernel_id_eq
  | succ n ih => rw [pow_succ', ih, Formal.Kernel.pow_succ', ← kernel_comp_eq]; rfl

end FormalMathlib.Bridge
