module

public import Formal.Foundation.Probability.Independence
public import FormalMathlib.Measure.Kernel
public import Mathlib.Probability.Independence.Basic

/-!
# Independence

Both libraries ask for the product rule on finitely many of the variables: Mathlib over a `Finset`,
and the library over a list without repeats.
-/

public section

namespace FormalMathlib.Bridge

open MeasureTheory ProbabilityTheory

variable {Ω α ι : Type*} [MeasurableSpace Ω] [Formal.MeasurableSpace Ω] [Agree Ω]
  [MeasurableSpace α] [Formal.MeasurableSpace α] [Agree α] {μ : Formal.Measure ℝ Ω}
  {P : Formal.Measure ℝ α} {X : ι → Ω → α}

private theorem product_rule_iff {l : List ι} (hl : l.Nodup) (A : ι → Set Ω) :
    toMeasure μ (⋂ i ∈ (⟨l, hl⟩ : Finset ι), A i) = ∏ i ∈ (⟨l, hl⟩ : Finset ι), toMeasure μ (A i) ↔
      μ (fun ω => ∀ i ∈ l, ω ∈ A i) = Formal.prod l fun i => μ (· ∈ A i) := by
  have nonneg (B : Ω → Prop) : 0 ≤ μ B := Formal.measure_nonneg μ B
  simp only [toMeasure_apply, Set.mem_iInter]
  rw [← ENNReal.ofReal_prod_of_nonneg fun _ _ => nonneg _,
    ENNReal.ofReal_eq_ofReal_iff (nonneg _) (Finset.prod_nonneg fun _ _ => nonneg _),
    ← list_prod_eq]
  rfl

theorem iIndepFun_iff : iIndepFun X (toMeasure μ) ↔ Formal.iIndepFun X μ := by
  classical
  rw [iIndepFun_iff_measure_inter_preimage_eq_mul]
  refine ⟨fun h l hl A hA => (product_rule_iff hl fun i => X i ⁻¹' {a | A i a}).1 <|
    h _ fun i _ => measurableSet_setOf (hA i), ?_⟩
  rintro h ⟨⟨l⟩, hl⟩ A hA
  -- The library asks that all the sets be measurable, so empty those outside the list.
  have rule := h l hl (fun i a => i ∈ l ∧ a ∈ A i) fun i => by
    by_cases hi : i ∈ l
    · exact (measurableSet_iff.1 (hA i hi)).congr fun _ => (and_iff_right hi).symm
    · exact (Formal.MeasurableSet.const False).congr fun _ => by simp only [hi, false_and]
  refine (product_rule_iff hl fun i => X i ⁻¹' A i).2 <|
    (Formal.measure_congr fun ω => ?_).trans <| rule.trans <| Formal.prod_congr_of_mem fun i hi =>
      Formal.measure_congr fun _ => and_iff_right hi
  exact forall₂_congr fun i hi => (and_iff_right hi).symm

theorem isIID_iff : (∀ i, Measurable (X i)) ∧ iIndepFun X (toMeasure μ) ∧
    (∀ i, (toMeasure μ).map (X i) = toMeasure P) ↔ Formal.IsIID X μ P := by
  refine ⟨fun ⟨measurable, indep, law⟩ => ⟨fun i => measurable_iff.1 (measurable i),
    iIndepFun_iff.1 indep, fun i => ?_⟩, fun h => ?_⟩
  · rw [← toMeasure_inj, ← map_eq μ (measurable i), law]
  · have measurable (i : ι) := measurable_iff.2 (h.measurable i)
    exact ⟨measurable, iIndepFun_iff.2 h.indep, fun i => by rw [map_eq μ (measurable i), h.map_eq]⟩

theorem pi_eq (P : Formal.Measure ℝ α) [Formal.IsProbabilityMeasure P] (n : ℕ) :
    Measure.pi (fun _ : Fin n => toMeasure P) = toMeasure (P.iid n) := by
  refine Measure.pi_eq fun A hA => ?_
  simp only [toMeasure_apply, Set.mem_univ_pi]
  rw [← ENNReal.ofReal_prod_of_nonneg fun _ _ => Formal.measure_nonneg P _, prod_eq]
  exact congrArg _ (Formal.iid_box fun i => measurableSet_iff.1 (hA i))

end FormalMathlib.Bridge
