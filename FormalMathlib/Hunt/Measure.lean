module

public import FormalMathlib.Hunt.ENNReal
public import Mathlib.MeasureTheory.Measure.Dirac
public import Mathlib.MeasureTheory.Measure.MeasureSpaceDef  -- trigger

/-!
# Hunting with measures on finite types

Where every point is measurable, such a measure is known by the weight of each point. A weight may
be `∞`, unless the statement assumes that the measure is finite.
-/

@[expose] public noncomputable section

namespace FormalMathlib.Hunting

open MeasureTheory ENNReal NNReal Classical

attribute [hunt_standard] Fin.instMeasurableSpace
attribute [hunt_tame_if_finite] MeasurableSpace

variable {α β : Type _} [MeasurableSpace α] [MeasurableSpace β]

/-- Observer: the weight of a point. -/
@[hunt_observer] def weight (μ : Measure α) (a : α) : ℝ≥0∞ := μ {a}

/-- Messages show it as what it means. -/
@[app_unexpander weight] meta def showWeight : Lean.PrettyPrinter.Unexpander
  | `($_ $μ $a) => `($μ {$a:term})
  | _ => throw ()

/-! ### Variables -/

/-- The measure with these weights. -/
def ofWeights [Fintype α] (w : α → ℝ≥0∞) : Measure α := ∑ a, w a • .dirac a

/-- Any measure on a finite type. -/
@[hunt_model] abbrev ofExtended [Fintype α] (w : α → Extended) (nonneg : ∀ a, 0 ≤ (w a).value) :
    Measure α := ofWeights fun a => ofParts (w a) (nonneg a)

/-- Any finite measure on a finite type. -/
@[hunt_model_if IsFiniteMeasure IsProbabilityMeasure]
abbrev ofMasses [Fintype α] (w : α → ℝ) (nonneg : ∀ a, 0 ≤ w a) : Measure α :=
  ofWeights fun a => NNReal.mk (w a) (nonneg a)

instance [Fintype α] (w : α → ℝ) (h : ∀ a, 0 ≤ w a) : IsFiniteMeasure (ofMasses w h) :=
  ⟨by simp [ofWeights]⟩

/-! ### Weights -/

variable (μ ν : Measure α) (a : α)

@[hunt_rule high] theorem measure_singleton : μ {a} = weight μ a := rfl
@[hunt_rule] theorem coe_smul_eq (c : ℝ≥0) (x : ℝ≥0∞) : c • x = c * x := rfl
@[hunt_rule] theorem weight_zero : weight (0 : Measure α) a = 0 := rfl
@[hunt_rule] theorem weight_add : weight (μ + ν) a = weight μ a + weight ν a := rfl
@[hunt_rule] theorem weight_smul (c : ℝ≥0∞) : weight (c • μ) a = c * weight μ a := rfl
@[hunt_rule] theorem weight_coe_smul (c : ℝ≥0) : weight (c • μ) a = c * weight μ a := rfl

@[hunt_rule] theorem weight_finset_sum {ι : Type _} (s : Finset ι) (μ : ι → Measure α) :
    weight (∑ i ∈ s, μ i) a = ∑ i ∈ s, weight (μ i) a := by simp [weight]

@[hunt_rule] theorem isProbabilityMeasure_iff : IsProbabilityMeasure μ ↔ μ .univ = 1 :=
  MeasureTheory.isProbabilityMeasure_iff

@[hunt_rule] theorem isFiniteMeasure_iff : IsFiniteMeasure μ ↔ μ .univ < ∞ :=
  MeasureTheory.isFiniteMeasure_iff μ

variable [MeasurableSingletonClass α]

@[hunt_rule] theorem weight_dirac (b : α) : weight (.dirac b) a = if b = a then 1 else 0 := by
  simp [weight, Set.indicator]

@[hunt_rule] theorem weight_sum {ι : Type _} (μ : ι → Measure α) :
    weight (.sum μ) a = ∑' i, weight (μ i) a := Measure.sum_apply μ (.singleton a)

@[hunt_rule] theorem weight_restrict (s : Set α) :
    weight (μ.restrict s) a = if a ∈ s then weight μ a else 0 := by
  split <;> simp [weight, *]

variable [Fintype α]

@[hunt_rule] theorem weight_ofWeights (w : α → ℝ≥0∞) : weight (ofWeights w) a = w a := by
  rw [ofWeights, weight_finset_sum]
  simp [weight_smul, weight_dirac]

/-! ### Everything else, by weights -/

@[hunt_rule] theorem measure_eq (s : Set α) : μ s = ∑ a, if a ∈ s then weight μ a else 0 := by
  simp [weight, ← Finset.sum_filter, sum_measure_singleton]

@[hunt_rule] theorem weight_map [MeasurableSingletonClass β] (f : α → β) (b : β) :
    weight (μ.map f) b = μ {a | f a = b} := Measure.map_apply .of_discrete (.singleton b)

/-- In this form the search normalises the weights. -/
@[hunt_rule high] theorem isProbabilityMeasure_ofExtended (w : α → Extended) (h) :
    IsProbabilityMeasure (ofExtended w h) ↔
      (∀ a, (w a).infinite = false) ∧ ∑ a, (w a).value = 1 := by
  have infinite (a : α) : Infinite (ofParts (w a) (h a)) ↔ (w a).infinite := by
    simp [Infinite, ofParts]
  simp only [isProbabilityMeasure_iff, measure_eq, Set.mem_univ, if_true, weight_ofWeights]
  rw [← toReal_eq_one_iff, toReal_sum_eq]
  by_cases finite : ∀ a, (w a).infinite = false
  · simp [infinite_sum, not_infinite_coe, finite, ofParts]
  · rw [if_pos (by simpa [infinite_sum, infinite] using finite)]
    simp only [finite, zero_ne_one, false_and]

omit [MeasurableSingletonClass α] in
@[hunt_rule] theorem measure_eq_iff : μ = ν ↔ ∀ a, weight μ a = weight ν a :=
  Measure.ext_iff_singleton

@[hunt_rule] theorem measure_le_iff : μ ≤ ν ↔ ∀ a, weight μ a ≤ weight ν a := by
  refine ⟨fun h a => h {a}, fun h s => ?_⟩
  rw [measure_eq μ, measure_eq ν]
  gcongr with a
  split <;> simp [h a]

omit [MeasurableSingletonClass α] in
@[hunt_rule] theorem ae_iff (p : α → Prop) : (∀ᵐ a ∂μ, p a) ↔ ∀ a, weight μ a ≠ 0 → p a :=
  ae_iff_of_countable

@[hunt_rule] theorem absolutelyContinuous_iff : μ ≪ ν ↔ ∀ a, weight ν a = 0 → weight μ a = 0 := by
  refine ⟨fun h a zero => h zero, fun h s zero => ?_⟩
  simp only [measure_eq _ s, Finset.sum_eq_zero_iff, ite_eq_right_iff] at zero ⊢
  grind

@[hunt_rule] theorem measurableSet (s : Set α) : MeasurableSet s := .of_discrete
@[hunt_rule] theorem measurable (f : α → β) : Measurable f := .of_discrete
@[hunt_rule] theorem aeMeasurable (f : α → β) : AEMeasurable f μ := .of_discrete

end FormalMathlib.Hunting
