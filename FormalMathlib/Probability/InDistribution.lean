module

public import Formal.Foundation.Probability.CentralLimit
public import FormalMathlib.Measure.Measure
public import Mathlib.MeasureTheory.Function.ConvergenceInDistribution
public import Mathlib.Probability.CDF
import Mathlib.Topology.Algebra.Module.Cardinality

/-!
# Convergence in distribution

The library asks that distribution functions converge where the limit is continuous, and Mathlib
that the laws converge weakly. These are the same. Intervals whose ends lie in a dense set are
enough to test weak convergence, and the converse is the portmanteau theorem.
-/

public section

namespace FormalMathlib.Bridge

open Filter MeasureTheory ProbabilityTheory Set Topology

/-- Laws on `ℝ` converge weakly if their distribution functions converge on a dense set. -/
theorem tendsto_of_tendsto_Iic {μ : ℕ → ProbabilityMeasure ℝ} {ν : ProbabilityMeasure ℝ} {D : Set ℝ}
    (dense : Dense D) (h : ∀ u ∈ D, Tendsto (fun n => (μ n : Measure ℝ).real (Iic u)) atTop
      (𝓝 ((ν : Measure ℝ).real (Iic u)))) : Tendsto μ atTop (𝓝 ν) := by
  refine (isPiSystem_Ioc_mem D D).tendsto_probabilityMeasure_of_tendsto_of_mem ?_ ?_ ?_
  · rintro _ ⟨a, -, b, -, -, rfl⟩
    exact measurableSet_Ioc
  · intro U hU x hx
    obtain ⟨l, r, ⟨hl, hr⟩, subset⟩ := mem_nhds_iff_exists_Ioo_subset.1 (hU.mem_nhds hx)
    obtain ⟨a, ha, hla, hax⟩ := dense.exists_between hl
    obtain ⟨b, hb, hxb, hbr⟩ := dense.exists_between hr
    exact ⟨Ioc a b, ⟨a, ha, b, hb, hax.trans hxb, rfl⟩, Ioc_mem_nhds hax hxb,
      fun y hy => subset ⟨hla.trans hy.1, hy.2.trans_lt hbr⟩⟩
  · rintro _ ⟨a, ha, b, hb, hab, rfl⟩
    have interval (P : ProbabilityMeasure ℝ) :
        (P (Ioc a b) : ℝ) = (P : Measure ℝ).real (Iic b) - (P : Measure ℝ).real (Iic a) := by
      rw [← measureReal_sdiff (Iic_subset_Iic.2 hab.le) measurableSet_Iic, Iic_sdiff_Iic,
        ProbabilityMeasure.measureReal_eq_coe_coeFn]
    simpa only [← NNReal.tendsto_coe, interval] using (h b hb).sub (h a ha)

theorem continuousAt_iff {F : ℝ → ℝ} {u : ℝ} : ContinuousAt F u ↔ Formal.ContinuousAt F u := by
  simp only [Metric.continuousAt_iff, Real.dist_eq, abs_eq]
  rfl

/-- A law has no atom where its distribution function is continuous. -/
theorem measure_singleton_of_continuousAt {ν : Measure ℝ} [IsProbabilityMeasure ν] {u : ℝ}
    (h : ContinuousAt (cdf ν) u) : ν {u} = 0 := by
  rw [← measure_cdf ν, StieltjesFunction.measure_singleton, h.continuousWithinAt.leftLim_eq,
    sub_self, ENNReal.ofReal_zero]

/-- Laws on `ℝ` converge weakly just when their distribution functions converge wherever that of the
limit is continuous. -/
theorem tendsto_iff_tendsto_Iic {μ : ℕ → ProbabilityMeasure ℝ} {ν : ProbabilityMeasure ℝ} :
    Tendsto μ atTop (𝓝 ν) ↔ ∀ u, ContinuousAt (cdf ν) u →
      Tendsto (fun n => (μ n : Measure ℝ).real (Iic u)) atTop
        (𝓝 ((ν : Measure ℝ).real (Iic u))) := by
  constructor
  · refine fun h u continuous => (ENNReal.tendsto_toReal (measure_ne_top _ _)).comp <|
      ProbabilityMeasure.tendsto_measure_of_null_frontier_of_tendsto' h ?_
    rw [frontier_Iic, measure_singleton_of_continuousAt continuous]
  · exact fun h => tendsto_of_tendsto_Iic ((cdf ν).mono.countable_not_continuousAt.dense_compl ℝ)
      fun u hu => h u (not_not.1 hu)

variable {Ω : ℕ → Type*} [∀ n, MeasurableSpace (Ω n)] [∀ n, Formal.MeasurableSpace (Ω n)]
  [∀ n, Agree (Ω n)] {P : ∀ n, Formal.Measure ℝ (Ω n)} [∀ n, Formal.IsProbabilityMeasure (P n)]
  {X : ∀ n, Ω n → ℝ} {ν : Measure ℝ} [IsProbabilityMeasure ν]

theorem tendstoInDistribution_iff :
    (∀ n, Measurable (X n)) ∧ TendstoInDistribution X atTop id (fun n => toMeasure (P n)) ν ↔
      Formal.TendstoInLaw P X (cdf ν) := by
  have weak (hX : ∀ n, Measurable (X n)) := tendsto_iff_tendsto_Iic
    (μ := fun n => ⟨_, (toMeasure (P n)).isProbabilityMeasure_map (hX n).aemeasurable⟩)
    (ν := ⟨_, ν.isProbabilityMeasure_map aemeasurable_id⟩)
  have iff (hX : ∀ n, Measurable (X n)) :
      TendstoInDistribution X atTop id (fun n => toMeasure (P n)) ν ↔
        ∀ u, Formal.ContinuousAt (cdf ν) u →
          Formal.Tendsto (fun n => P n fun ω => X n ω ≤ u) (cdf ν u) := by
    refine Iff.trans ⟨(·.tendsto), .mk (fun n => (hX n).aemeasurable) aemeasurable_id⟩ <|
      (weak hX).trans ?_
    simp only [ProbabilityMeasure.coe_mk, Measure.map_id, continuousAt_iff, tendsto_iff,
      map_measureReal_apply (hX _) measurableSet_Iic, toMeasure_real, cdf_eq_real]
    rfl
  refine ⟨fun ⟨hX, h⟩ => ⟨fun n => measurable_iff.1 (hX n), (iff hX).1 h⟩, fun h => ?_⟩
  have hX (n : ℕ) := measurable_iff.2 (h.measurable n)
  exact ⟨hX, (iff hX).2 h.tendsto⟩

end FormalMathlib.Bridge
