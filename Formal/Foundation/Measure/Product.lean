module

public import Formal.Foundation.Measure.Bind

/-!
# Products of measures

`μ.pair m` is the law of `(x, y)` when `x` is drawn from `μ` and then `y` from `m x`. For a constant
family it is the product `μ.prod ν`, the only measure with mass `μ A * ν B` on each rectangle
(`eq_prod`), and the order of integration does not matter (`integral_integral_swap`).
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} {β : Type _} {γ : Type _} [MeasurableSpace α]
  [MeasurableSpace β] [MeasurableSpace γ] {μ : Measure ℝ α} {ν : Measure ℝ β} {m : α → Measure ℝ β}
  {f : α × β → ℝ} {S : α × β → Prop} {A : α → Prop} {B : β → Prop}

/-- Two measures on a product that agree on rectangles are equal. -/
theorem Measure.ext_rectangle {P Q : Measure ℝ (α × β)} (h : ∀ A B, MeasurableSet A →
    MeasurableSet B → P {p | A p.1 ∧ B p.2} = Q {p | A p.1 ∧ B p.2}) : P = Q :=
  isGeneratingPiSystem_rectangle.ext (by simpa using h _ _ (.const True) (.const True))
    fun _ ⟨A, B, hA, hB, e⟩ => e ▸ h A B hA hB

/-- The joint law of `x` drawn from `μ` and `y` from `m x`; meant for a family with
`IsFiniteFamily`. -/
noncomputable def Measure.pair (μ : Measure ℝ α) (m : α → Measure ℝ β) : Measure ℝ (α × β) :=
  μ.bind fun x => (m x).map fun y => (x, y)

namespace IsFiniteFamily
variable (hm : IsFiniteFamily m)
include hm

theorem pair : IsFiniteFamily fun x => (m x).map fun y => (x, y) :=
  ⟨by measurability, by integral_simp [map_apply]; exact hm.isBounded⟩

theorem pair_apply (hS : MeasurableSet S) : μ.pair m S = ∫ x, m x {y | S (x, y)} ∂μ :=
  (hm.pair.bind_apply hS).trans (integral_congr fun _ => map_apply)

theorem pair_rectangle (hA : MeasurableSet A) (hB : MeasurableSet B) :
    μ.pair m {p | A p.1 ∧ B p.2} = ∫ x in A, m x B ∂μ :=
  (hm.pair_apply (by measurability)).trans <| integral_congr fun x => by
    by_cases h : A x <;> simp [h]

theorem integral_pair (hf : Integrable f (μ.pair m)) :
    ∫ p, f p ∂μ.pair m = ∫ x, ∫ y, f (x, y) ∂m x ∂μ :=
  (hm.pair.integral_bind hf).trans (integral_congr fun _ => integral_map)

theorem integrable_pair_iff (hf : Measurable f) : Integrable f (μ.pair m) ↔
    (∀ᵐ x ∂μ, Integrable (fun y => f (x, y)) (m x)) ∧
      Integrable (fun x => ∫ y, |f (x, y)| ∂m x) μ := by
  rw [Measure.pair, hm.pair.integrable_bind_iff]
  integral_simp [integrable_map_iff, integral_map]

theorem ae_pair_iff (hS : MeasurableSet S) :
    (∀ᵐ p ∂μ.pair m, S p) ↔ ∀ᵐ x ∂μ, ∀ᵐ y ∂m x, S (x, y) := by
  rw [Measure.pair, hm.pair.ae_bind_iff]
  integral_simp [ae_map_iff]

end IsFiniteFamily

theorem isFiniteFamily_const (ν : Measure ℝ β) : IsFiniteFamily fun _ : α => ν :=
  ⟨by measurability, by measurability⟩

/-- The product measure. -/
noncomputable def Measure.prod (μ : Measure ℝ α) (ν : Measure ℝ β) : Measure ℝ (α × β) :=
  μ.pair fun _ => ν

theorem prod_apply (hS : MeasurableSet S := by measurability) :
    μ.prod ν S = ∫ x, ν {y | S (x, y)} ∂μ := (isFiniteFamily_const ν).pair_apply hS

theorem prod_rectangle (hA : MeasurableSet A := by measurability)
    (hB : MeasurableSet B := by measurability) : μ.prod ν {p | A p.1 ∧ B p.2} = μ A * ν B := by
  rw [Measure.prod, (isFiniteFamily_const ν).pair_rectangle hA hB]
  integral_simp

/-- The product is the only measure with the product of the masses on each rectangle. -/
theorem eq_prod {P : Measure ℝ (α × β)}
    (h : ∀ A B, MeasurableSet A → MeasurableSet B → P {p | A p.1 ∧ B p.2} = μ A * ν B) :
    P = μ.prod ν := Measure.ext_rectangle fun A B hA hB => by rw [h A B hA hB, prod_rectangle]

instance [IsProbabilityMeasure μ] [IsProbabilityMeasure ν] : IsProbabilityMeasure (μ.prod ν) :=
  ⟨by rw [prod_apply]; simp⟩

@[certificate_rule low]
theorem integral_prod (hf : Integrable f (μ.prod ν) := by measurability) :
    ∫ p, f p ∂μ.prod ν = ∫ x, ∫ y, f (x, y) ∂ν ∂μ := (isFiniteFamily_const ν).integral_pair hf

theorem ae_prod_iff (hS : MeasurableSet S := by measurability) :
    (∀ᵐ p ∂μ.prod ν, S p) ↔ ∀ᵐ x ∂μ, ∀ᵐ y ∂ν, S (x, y) := (isFiniteFamily_const ν).ae_pair_iff hS

theorem map_swap_prod (μ : Measure ℝ α) (ν : Measure ℝ β) :
    (μ.prod ν).map (fun p => (p.2, p.1)) = ν.prod μ :=
  eq_prod fun B A _ _ => by
    rw [map_apply, mul_comm, ← prod_rectangle]
    exact measure_congr fun _ => and_comm

theorem integral_prod_symm (hf : Integrable f (μ.prod ν) := by measurability) :
    ∫ p, f p ∂μ.prod ν = ∫ y, ∫ x, f (x, y) ∂μ ∂ν := by
  rw [← map_swap_prod ν μ] at hf ⊢
  rw [integrable_map_iff] at hf
  rw [integral_map, integral_prod hf]

/-- Fubini's theorem. -/
theorem integral_integral_swap {f : α → β → ℝ}
    (hf : Integrable (fun p : α × β => f p.1 p.2) (μ.prod ν) := by measurability) :
    ∫ x, ∫ y, f x y ∂ν ∂μ = ∫ y, ∫ x, f x y ∂μ ∂ν :=
  (integral_prod hf).symm.trans (integral_prod_symm hf)

@[simp] theorem map_fst_prod [IsProbabilityMeasure ν] : (μ.prod ν).map (·.1) = μ :=
  Measure.ext fun A hA => by rw [map_apply]; simpa using prod_rectangle (ν := ν) hA (.const True)

@[simp] theorem map_snd_prod [IsProbabilityMeasure μ] : (μ.prod ν).map (·.2) = ν :=
  Measure.ext fun B hB => by rw [map_apply]; simpa using prod_rectangle (μ := μ) (.const True) hB

@[measurability] theorem Measurable.prod_measure {m' : α → Measure ℝ γ} (hm : Measurable m)
    (hm' : Measurable m') : Measurable fun x => (m x).prod (m' x) :=
  measurable_measure_iff.2 fun _ hS => .of_eq _ fun _ => prod_apply hS

end Formal
