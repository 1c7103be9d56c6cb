module

public import Formal.Foundation.Measure.Functional

/-!
# Measurable families of measures

The measures on `β` form a measurable space, in which a family `m x` is measurable exactly when each
`fun x => m x B` is. The main statement is `Measurable.integral`: the integral of a jointly
measurable function against such a family is measurable in the parameter.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} {β : Type _} [MeasurableSpace β]
  {m : α → Measure ℝ β} {f : α → β → ℝ}

/-! ### Bounds -/

@[measurability] theorem isBounded_measure (μ : Measure ℝ β) (A : α → β → Prop) :
    IsBounded fun x => μ (A x) :=
  .of_le_of_le (fun _ => measure_le_univ μ _) fun _ => measure_nonneg ..

@[measurability] theorem isBounded_probability [∀ x, IsProbabilityMeasure (m x)]
    (A : α → β → Prop) : IsBounded fun x => m x (A x) :=
  .of_le_of_le (fun _ => measure_le_one ..) fun _ => measure_nonneg ..

theorem IsBounded.measure (h : IsBounded fun x => m x fun _ => True) (A : α → β → Prop) :
    IsBounded fun x => m x (A x) :=
  h.imp fun _ h x => by grind [h x, measure_le_univ (m x) (A x), measure_nonneg (m x) (A x)]

@[measurability] protected theorem IsBounded.integral (hm : IsBounded fun x => m x fun _ => True)
    (hf : IsBounded fun p : α × β => f p.1 p.2) : IsBounded fun x => ∫ y, f x y ∂m x := by
  obtain ⟨C, hC⟩ := hf
  exact (hm.mul (.const C)).imp fun _ h x =>
    le_trans (abs_integral_le_mul fun y => hC (x, y)) (le_trans (le_abs_self _) (h x))

/-! ### Measurability -/

variable [MeasurableSpace α]

/-- The least σ-algebra that makes the measure of each measurable set a measurable function. -/
instance : MeasurableSpace (Measure ℝ β) :=
  generateFrom fun S => ∃ (B : β → Prop) (C : ℝ → Prop),
    MeasurableSet B ∧ MeasurableSet C ∧ S = {μ : Measure ℝ β | C (μ B)}

theorem measurable_measure_iff :
    Measurable m ↔ ∀ B, MeasurableSet B → Measurable fun x => m x B :=
  ⟨fun h B hB C hC => h {μ | C (μ B)} (.basic _ ⟨B, C, hB, hC, rfl⟩),
    fun h => measurable_generateFrom fun _ ⟨B, C, hB, hC, e⟩ => e ▸ h B hB C hC⟩

@[measurability] protected theorem Measurable.measure {A : α → β → Prop} (hm : Measurable m)
    (hA : MeasurableSet {p : α × β | A p.1 p.2}) : Measurable fun x => m x (A x) := by
  rw [measurable_measure_iff] at hm
  refine isGeneratingPiSystem_rectangle.induction
    (P := fun S => Measurable fun x => m x {y | S (x, y)}) ?_ ?_ (fun S _ _ => ?_)
    (fun S hd _ _ => ?_) _ hA
  · rintro _ ⟨A, B, _, _, rfl⟩
    exact .of_eq (fun x => indicator (A x) * m x B) fun x => by by_cases h : A x <;> simp [h]
  · exact hm _ (.const _)
  · exact .of_eq (fun x => m x (fun _ => True) - m x {y | S (x, y)}) fun _ => measure_compl
  · exact .of_hasSum fun x =>
      hasSum_measure (m x) (A := fun n y => S n (x, y)) fun i j _ => hd i j _

private theorem measurable_integral_of_bounded (hm : Measurable m)
    (hf : BddMeasurable fun p : α × β => f p.1 p.2) : Measurable fun x => ∫ y, f x y ∂m x := by
  obtain ⟨s, hs⟩ := Classical.axiomOfChoice fun n : Nat =>
    Simple.exists_approx hf (ε := 1 / (n + 1 : Nat)) (by positivity)
  refine .of_tendsto (f := fun n x => ∫ y, Simple.eval (s n) (x, y) ∂m x) (fun x => ?_) fun n => ?_
  · refine (mul_zero (m x fun _ => True) ▸ ((tendsto_div_cast 1).shift 1).const_mul _).squeeze
      fun n => ?_
    rw [← integral_sub]
    exact abs_integral_le_mul fun y => by grind [hs n (x, y)]
  · integral_simp [Simple.eval]
    measurability

theorem measurableSet_integrable (hm : Measurable m := by measurability)
    (hf : Measurable fun p : α × β => f p.1 p.2 := by measurability) :
    MeasurableSet {x | Integrable (f x) (m x)} := by
  have (N : Nat) := measurable_integral_of_bounded (f := fun x y => min |f x y| N) hm
    (by measurability)
  refine .of_iff {x | ∃ C : Nat, ∀ N : Nat, ∫ y, min |f x y| N ∂m x ≤ C} fun x => ?_
  rw [integrable_iff]
  exact ⟨fun ⟨C, h⟩ => (exists_nat_gt C).imp fun _ _ N => by linarith [h N], fun ⟨_, h⟩ => ⟨_, h⟩⟩

/-- An integral is measurable in a parameter on which the integrand and the measure depend. -/
@[measurability] protected theorem Measurable.integral (hm : Measurable m)
    (hf : Measurable fun p : α × β => f p.1 p.2) : Measurable fun x => ∫ y, f x y ∂m x := by
  have := measurableSet_integrable hm hf
  have (N : Nat) := measurable_integral_of_bounded (f := fun x y => clip (N : ℝ) (f x y)) hm
    (by measurability)
  refine .of_tendsto
    (f := fun N x => indicator (Integrable (f x) (m x)) * ∫ y, clip (N : ℝ) (f x y) ∂m x)
    fun x => ?_
  by_cases h : Integrable (f x) (m x)
  · simpa [h] using tendsto_integral_clip h
  · simpa [h, integral_undef h] using tendsto_const (0 : ℝ)

@[measurability] protected theorem Measurable.dirac {g : α → β} (hg : Measurable g) :
    Measurable fun x => (dirac (g x) : Measure ℝ β) :=
  measurable_measure_iff.2 fun _ hB => .of_eq _ fun _ => dirac_apply _ hB

end Formal
