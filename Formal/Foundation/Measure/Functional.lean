module

public import Formal.Foundation.Measure.Convergence

/-!
# Measures from functionals

On bounded measurable functions the integral is the only linear monotone functional that gives each
indicator the measure of its set (`IsLinearMonotone.eq_integral`). Conversely, such a functional
that is continuous at the empty set is the integral of a measure (`Measure.ofFunctional`). Every
measure of the library is built in this way, so its integral is known from the start.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {μ ν : Measure ℝ α}
  {I J : (α → ℝ) → ℝ} {f : α → ℝ} {A : α → Prop}

/-- `I` is linear and monotone on bounded measurable functions. -/
structure IsLinearMonotone (I : (α → ℝ) → ℝ) : Prop where
  /-- It is linear. -/
  linear : ∀ (c : ℝ) (f g : α → ℝ), BddMeasurable f → BddMeasurable g →
    I (fun x => c * f x + g x) = c * I f + I g
  /-- It is monotone. -/
  mono : ∀ f g : α → ℝ, (∀ x, f x ≤ g x) → BddMeasurable f → BddMeasurable g → I f ≤ I g

theorem isLinearMonotone_integral (μ : Measure ℝ α) : IsLinearMonotone fun f => ∫ x, f x ∂μ :=
  ⟨fun _ _ _ _ _ => by integral_simp, fun _ _ h _ _ => integral_mono h⟩

namespace IsLinearMonotone

theorem zero (hI : IsLinearMonotone I) : I (fun _ => 0) = 0 := by
  have := hI.linear 1 (fun _ => 0) (fun _ => 0) (by measurability) (by measurability)
  simp only [one_mul, add_zero] at this
  linarith

theorem simple (hI : IsLinearMonotone I)
    (h : ∀ A, MeasurableSet A → I (fun x => indicator (A x)) = μ A) (s : List (Simple.Step ℝ α)) :
    I (Simple.eval s) = Simple.integral μ s := by
  induction s with
  | nil => exact hI.zero
  | cons p s ih =>
    rw [Simple.integral_cons, ← ih, ← h _ p.measurableSet]
    exact hI.linear _ _ (Simple.eval s) (by measurability) (by measurability)

private theorem le (hI : IsLinearMonotone I) (hJ : IsLinearMonotone J)
    (hIμ : ∀ A, MeasurableSet A → I (fun x => indicator (A x)) = μ A)
    (hJμ : ∀ A, MeasurableSet A → J (fun x => indicator (A x)) = μ A) (hf : BddMeasurable f) :
    I f ≤ J f := by
  refine le_of_forall_pos_le_add_mul (μ fun _ => True) fun ε hε => ?_
  obtain ⟨s, hs⟩ := Simple.exists_approx hf hε
  have upper := hI.mono f (Simple.eval (Simple.const ε :: s))
    (fun x => by simpa [add_comm] using (hs x).2) hf (by measurability)
  have lower := hJ.mono (Simple.eval s) f (hs · |>.1) (by measurability) hf
  rw [hI.simple hIμ, Simple.integral_cons] at upper
  linarith [hJ.simple hJμ s]

/-- The integral is the only linear monotone extension of the measure. -/
theorem eq_integral (hI : IsLinearMonotone I)
    (h : ∀ A, MeasurableSet A → I (fun x => indicator (A x)) = μ A)
    (hf : BddMeasurable f := by measurability) : I f = ∫ x, f x ∂μ :=
  have hJ := isLinearMonotone_integral μ
  le_antisymm (le hI hJ h (fun _ hA => integral_indicator hA) hf)
    (le hJ hI (fun _ hA => integral_indicator hA) h hf)

end IsLinearMonotone

/-- `I` is linear and monotone, and tends to zero on sets that every point eventually leaves. -/
structure IsIntegralFunctional (I : (α → ℝ) → ℝ) : Prop extends IsLinearMonotone I where
  /-- It is continuous at the empty set. -/
  tendsto_zero : ∀ A : Nat → α → Prop, (∀ n, MeasurableSet (A n)) → (∀ x, Eventually (¬A · x)) →
    Tendsto (fun n => I fun x => indicator (A n x)) 0

theorem IsIntegralFunctional.hasSum (hI : IsIntegralFunctional I) (A : Nat → α → Prop)
    (hA : ∀ n, MeasurableSet (A n)) (hd : PairwiseDisjoint A) :
    HasSum (fun n => I fun x => indicator (A n x)) (I fun x => indicator (∃ n, A n x)) := by
  let tail (n : Nat) : α → Prop := {x | ∃ k, n ≤ k ∧ A k x}
  have split (n : Nat) : I (fun x => indicator (A n x)) =
      I (fun x => indicator (tail n x)) - I fun x => indicator (tail (n + 1) x) := by
    rw [sub_eq_add_neg, add_comm, ← one_mul (I fun x => indicator (tail (n + 1) x)), ← neg_mul,
      ← hI.linear _ _ _ (by measurability) (by measurability)]
    refine congrArg I (funext fun x => ?_)
    have : (tail n x ↔ A n x ∨ tail (n + 1) x) ∧ (A n x → ¬tail (n + 1) x) := by
      grind [PairwiseDisjoint]
    by_cases A n x <;> by_cases tail (n + 1) x <;> simp_all
  have null := hI.tendsto_zero tail (by measurability) fun x => by
    by_cases h : ∃ k, A k x
    · exact h.elim fun k _ => ⟨k + 1, by grind [PairwiseDisjoint]⟩
    · exact .of_forall (by grind)
  simp only [HasSum, split, sum_range_sub' fun n => I fun x => indicator (tail n x)]
  simpa [tail] using (tendsto_const _).sub null

instance : Zero (Measure ℝ α) := ⟨fun _ _ => 0, by simp, fun _ _ _ => hasSum_zero⟩

open Classical in
/-- The measure whose integral is `I`; zero if there is none. -/
@[irreducible] noncomputable def Measure.ofFunctional (I : (α → ℝ) → ℝ) : Measure ℝ α :=
  if hI : IsIntegralFunctional I then
    { mass A _ := I fun x => indicator (A x)
      mass_nonneg _ _ := hI.zero ▸ hI.mono _ _ (by simp) (by measurability) (by measurability)
      hasSum_mass := hI.hasSum }
  else 0

theorem IsIntegralFunctional.apply (hI : IsIntegralFunctional I) (hA : MeasurableSet A) :
    Measure.ofFunctional I A = I fun x => indicator (A x) := by
  rw [← Measure.mass_eq _ hA, Measure.ofFunctional, dif_pos hI]

theorem IsIntegralFunctional.integral (hI : IsIntegralFunctional I) (hf : BddMeasurable f) :
    ∫ x, f x ∂Measure.ofFunctional I = I f := (hI.eq_integral fun _ hA => (hI.apply hA).symm).symm

/-- A measure is determined by its integrals. -/
theorem Measure.ext_of_integral (h : ∀ f : α → ℝ, BddMeasurable f → ∫ x, f x ∂μ = ∫ x, f x ∂ν) :
    μ = ν := Measure.ext fun A _ => by
  rw [← integral_indicator, h _ (by measurability), integral_indicator]

/-! ### Point masses -/

/-- The unit mass at `a`. -/
noncomputable def Measure.dirac (a : α) : Measure ℝ α := .ofFunctional fun f => f a

export Measure (dirac)

theorem dirac_apply (a : α) (hA : MeasurableSet A := by measurability) :
    (dirac a : Measure ℝ α) A = indicator (A a) :=
  IsIntegralFunctional.apply ⟨⟨fun _ _ _ _ _ => rfl, fun _ _ h _ _ => h a⟩, fun _ _ h =>
    (tendsto_const 0).congr' ((h a).mono fun _ h => by simp [h])⟩ hA

instance (a : α) : IsProbabilityMeasure (dirac a : Measure ℝ α) :=
  ⟨by simp [dirac_apply a (.const _)]⟩

theorem ae_dirac_iff {a : α} (hA : MeasurableSet A := by measurability) :
    (∀ᵐ x ∂(dirac a : Measure ℝ α), A x) ↔ A a := by
  by_cases h : A a <;> simp [ae_iff, dirac_apply a hA.compl, h]

@[certificate_rule low]
theorem integral_dirac (a : α) (hf : Measurable f := by
  measurability) : ∫ x, f x ∂dirac a = f a := by

  simp [integral_congr_ae ((ae_dirac_iff (ℝ := ℝ) (a := a) (A := {x | f x = f a})).2 rfl)]

end Formal
