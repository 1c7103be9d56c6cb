module

public import Formal.Foundation.Measure.Measure
public import FormalMathlib.Limit
public import FormalMathlib.Measure.Space
public import Mathlib.MeasureTheory.Measure.Real

/-!
# Measures

The library's measures are finite, with real values. `toMeasure` turns one into a measure of
Mathlib's, and every finite measure arises so. The two agree on all sets, measurable or not.
-/

public section

namespace FormalMathlib.Bridge

open MeasureTheory

variable {α : Type*} [MeasurableSpace α] [Formal.MeasurableSpace α] [Agree α]
  {μ ν : Formal.Measure ℝ α}

theorem pairwise_disjoint_iff {β : Type*} {A : ℕ → Set β} :
    Pairwise (Function.onFun Disjoint A) ↔ Formal.PairwiseDisjoint fun n x => x ∈ A n :=
  ⟨fun h _ _ _ hm hn => by_contra fun ne => Set.disjoint_left.1 (h ne) hm hn,
    fun h m n ne => Set.disjoint_left.2 fun x hm hn => ne (h m n x hm hn)⟩

/-- A series of the library's with terms that are not negative, as a sum in `ℝ≥0∞`. -/
theorem tsum_ofReal_eq {f : ℕ → ℝ} {a : ℝ} (h0 : ∀ n, 0 ≤ f n) (h : Formal.HasSum f a) :
    ∑' n, ENNReal.ofReal (f n) = .ofReal a := by
  rw [← hasSum_iff_of_nonneg h0] at h
  rw [← ENNReal.ofReal_tsum_of_nonneg h0 h.summable, h.tsum_eq]

/-- A measure of the library's as one of Mathlib's. -/
noncomputable def toMeasure (μ : Formal.Measure ℝ α) : Measure α :=
  .ofMeasurable (fun A _ => .ofReal (μ (· ∈ A)))
    (ENNReal.ofReal_eq_zero.2 (Formal.measure_empty μ).le)
    fun A hA disjoint => by
      simp only [Set.mem_iUnion]
      exact .symm <| tsum_ofReal_eq (fun _ => Formal.measure_nonneg μ _) <|
        Formal.hasSum_measure μ (pairwise_disjoint_iff.1 disjoint) fun n =>
          measurableSet_iff.1 (hA n)

theorem toMeasure_apply (μ : Formal.Measure ℝ α) (A : Set α) :
    toMeasure μ A = .ofReal (μ (· ∈ A)) := by
  have measurable {B : Set α} (hB : MeasurableSet B) : toMeasure μ B = .ofReal (μ (· ∈ B)) :=
    Measure.ofMeasurable_apply B hB
  apply le_antisymm
  · obtain ⟨B, hB, subset, eq⟩ := Formal.exists_measurable_superset μ (· ∈ A)
    rw [← eq]
    exact (measure_mono subset).trans_eq (measurable (measurableSet_setOf hB))
  · obtain ⟨B, subset, hB, eq⟩ := exists_measurable_superset (toMeasure μ) A
    rw [← eq, measurable hB]
    exact ENNReal.ofReal_le_ofReal (Formal.measure_mono subset)

theorem toMeasure_real (μ : Formal.Measure ℝ α) (A : Set α) : (toMeasure μ).real A = μ (· ∈ A) := by
  rw [measureReal_def, toMeasure_apply, ENNReal.toReal_ofReal (Formal.measure_nonneg μ _)]

theorem toMeasure_eq_zero_iff {A : Set α} : toMeasure μ A = 0 ↔ μ (· ∈ A) = 0 := by
  rw [toMeasure_apply, ENNReal.ofReal_eq_zero]
  exact (Formal.measure_nonneg μ _).ge_iff_eq'

instance : IsFiniteMeasure (toMeasure μ) := ⟨toMeasure_apply μ _ ▸ ENNReal.ofReal_lt_top⟩

theorem isProbabilityMeasure_iff :
    IsProbabilityMeasure (toMeasure μ) ↔ Formal.IsProbabilityMeasure μ := by
  rw [MeasureTheory.isProbabilityMeasure_iff, toMeasure_apply, ENNReal.ofReal_eq_one]
  exact ⟨.mk, fun h => h.measure_univ⟩

instance [h : Formal.IsProbabilityMeasure μ] : IsProbabilityMeasure (toMeasure μ) :=
  isProbabilityMeasure_iff.2 h

theorem toMeasure_inj : toMeasure μ = toMeasure ν ↔ μ = ν := by
  refine ⟨fun h => Formal.Measure.ext fun A _ => ?_, congrArg _⟩
  exact (toMeasure_real μ {x | A x}).symm.trans (h ▸ toMeasure_real ν {x | A x})

/-- Every finite measure of Mathlib's is one of the library's. -/
theorem exists_toMeasure_eq (P : Measure α) [IsFiniteMeasure P] :
    ∃ μ : Formal.Measure ℝ α, toMeasure μ = P := by
  have additive (A : ℕ → α → Prop) (hA : ∀ n, Formal.MeasurableSet (A n))
      (disjoint : Formal.PairwiseDisjoint A) :
      Formal.HasSum (fun n => P.real {x | A n x}) (P.real {x | ∃ n, A n x}) := by
    have union : P {x | ∃ n, A n x} = ∑' n, P {x | A n x} := by
      rw [Set.setOf_exists]
      exact measure_iUnion (pairwise_disjoint_iff.2 disjoint) fun n => measurableSet_setOf (hA n)
    rw [← hasSum_iff_of_nonneg fun _ => measureReal_nonneg, measureReal_def, union,
      ENNReal.tsum_toReal_eq fun _ => measure_ne_top P _]
    exact ENNReal.hasSum_toReal (union ▸ measure_ne_top P _)
  refine ⟨⟨fun A _ => P.real {x | A x}, fun _ _ => measureReal_nonneg, additive⟩,
    Measure.ext fun A hA => ?_⟩
  rw [toMeasure_apply, ← Formal.Measure.mass_eq _ (measurableSet_iff.1 hA)]
  exact ofReal_measureReal

theorem ae_iff {p : α → Prop} : (∀ᵐ x ∂toMeasure μ, p x) ↔ Formal.AlmostEverywhere μ p :=
  toMeasure_eq_zero_iff

theorem absolutelyContinuous_iff : toMeasure ν ≪ toMeasure μ ↔ ν.AbsolutelyContinuous μ :=
  ⟨fun h A _ null => toMeasure_eq_zero_iff.1 (h (s := {x | A x}) (toMeasure_eq_zero_iff.2 null)),
    fun h => .mk fun _ hA null =>
      toMeasure_eq_zero_iff.2 (h _ (measurableSet_iff.1 hA) (toMeasure_eq_zero_iff.1 null))⟩

end FormalMathlib.Bridge
