module

public import Formal.Foundation.Measure.Bounded
public import Formal.Foundation.Measure.Dynkin

/-!
# Finite measures

A measure gives each measurable set a nonnegative real mass, and is countably additive. All measures
of this library are finite.

## Implementation notes

As in Mathlib, `μ A` makes sense for every set: it is the least mass of a measurable set that
contains `A`. So monotonicity and the union bound have no side conditions, and an upper bound on
`μ A` says something whether or not `A` is measurable.
-/

@[expose] public section

namespace Formal

/-- A finite measure on `α` with values in `ℝ`. -/
structure Measure (ℝ : Type) [RealField ℝ] (α : Type _) [MeasurableSpace α] where
  /-- The mass of a measurable set. -/
  mass : (A : α → Prop) → MeasurableSet A → ℝ
  /-- No mass is negative. -/
  mass_nonneg : ∀ A hA, 0 ≤ mass A hA
  /-- The mass of a disjoint union is the sum of the masses. -/
  hasSum_mass : ∀ (A : Nat → α → Prop) (hA : ∀ n, MeasurableSet (A n)), PairwiseDisjoint A →
    HasSum (fun n => mass (A n) (hA n)) (mass {x | ∃ n, A n x} (.iUnion hA))

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {ι : Type _} {μ ν : Measure ℝ α}
  {A B : α → Prop}

namespace Measure

/-- The measure of any set, written `μ A`: the infimum of the masses of its measurable supersets. -/
noncomputable def outer (μ : Measure ℝ α) (A : α → Prop) : ℝ :=
  sInf {m | ∃ B hB, (∀ x, A x → B x) ∧ μ.mass B hB = m}

noncomputable instance : CoeFun (Measure ℝ α) fun _ => (α → Prop) → ℝ := ⟨outer⟩

/-- Prints `μ.outer A` as `μ A`. -/
@[app_unexpander outer] meta def unexpandOuter : Lean.PrettyPrinter.Unexpander
  | `($_ $μ $A) => `($μ $A)
  | _ => throw ()

private theorem mass_empty : μ.mass (fun _ => False) (.const _) = 0 :=
  (tendsto_const _).unique
    (μ.hasSum_mass (fun _ _ => False) (fun _ => .const _) fun _ _ _ => nofun).tendsto_zero

private theorem mass_union (hA : MeasurableSet A) (hB : MeasurableSet B) (h : ∀ x, A x → ¬B x) :
    μ.mass {x | A x ∨ B x} (hA.union hB) = μ.mass A hA + μ.mass B hB := by
  have := (μ.hasSum_mass (pairSeq A B) (fun | 0 => hA | 1 => hB | _ + 2 => .const _)
    (pairwiseDisjoint_pairSeq h)).succ.succ
  simp only [exists_pairSeq] at this
  simp only [pairSeq, mass_empty] at this
  linarith [this.unique hasSum_zero]

private theorem outer_le_mass (hB : MeasurableSet B) (h : ∀ x, A x → B x) : μ A ≤ μ.mass B hB :=
  sInf_le (c := 0) (fun _ ⟨_, _, _, e⟩ => e ▸ μ.mass_nonneg ..) ⟨B, hB, h, rfl⟩

private theorem le_outer {c : ℝ} (h : ∀ B hB, (∀ x, A x → B x) → c ≤ μ.mass B hB) : c ≤ μ A :=
  le_sInf ⟨_, .const True, by simp, rfl⟩ fun _ ⟨B, hB, hAB, e⟩ => e ▸ h B hB hAB

/-- On a measurable set, `μ A` is its mass. -/
theorem mass_eq (μ : Measure ℝ α) (hA : MeasurableSet A) : μ.mass A hA = μ A := by
  refine le_antisymm (le_outer fun B hB h => ?_) (outer_le_mass hA fun _ => id)
  have := mass_union (μ := μ) hA (hB.inter hA.compl) (by grind)
  simp only [show ∀ x, A x ∨ B x ∧ ¬A x ↔ B x by grind] at this
  linarith [μ.mass_nonneg _ (hB.inter hA.compl)]

@[ext] theorem ext (h : ∀ A, MeasurableSet A → μ A = ν A) : μ = ν := by
  have : μ.mass = ν.mass := funext fun A => funext fun hA => by rw [mass_eq, mass_eq, h A hA]
  cases μ; cases ν; congr

end Measure

open Measure

/-- The whole space has measure one. -/
class IsProbabilityMeasure (μ : Measure ℝ α) : Prop where
  /-- The whole space has measure one. -/
  measure_univ : μ (fun _ => True) = 1

export IsProbabilityMeasure (measure_univ)
attribute [simp] measure_univ

@[simp, positivity] theorem measure_nonneg (μ : Measure ℝ α) (A : α → Prop) : 0 ≤ μ A :=
  le_outer fun _ _ _ => μ.mass_nonneg ..

@[simp] theorem measure_empty (μ : Measure ℝ α) : μ (fun _ => False) = 0 := by
  rw [← mass_eq μ (.const _), mass_empty]

theorem measure_congr (h : ∀ x, A x ↔ B x) : μ A = μ B := congrArg _ (set_ext h)

theorem measure_mono (h : ∀ x, A x → B x) : μ A ≤ μ B :=
  le_outer fun _ hC hBC => outer_le_mass hC fun x hx => hBC x (h x hx)

theorem measure_le_univ (μ : Measure ℝ α) (A : α → Prop) : μ A ≤ μ fun _ => True :=
  measure_mono (by simp)

@[simp] theorem measure_le_one (μ : Measure ℝ α) [IsProbabilityMeasure μ] (A : α → Prop) :
    μ A ≤ 1 := by simpa using measure_le_univ μ A

theorem measure_eq_zero_of_forall_not (h : ∀ x, ¬A x) : μ A = 0 := by
  rw [measure_congr (B := fun _ => False) (by simpa), measure_empty]

theorem measure_mono_null (h : ∀ x, A x → B x) (hB : μ B = 0) : μ A = 0 :=
  le_antisymm (hB ▸ measure_mono h) (by simp)

/-- Every set lies in a measurable set of the same measure. -/
theorem exists_measurable_superset (μ : Measure ℝ α) (A : α → Prop) :
    ∃ B, MeasurableSet B ∧ (∀ x, A x → B x) ∧ μ B = μ A := by
  have (n : Nat) : ∃ B, MeasurableSet B ∧ (∀ x, A x → B x) ∧ μ B ≤ μ A + 1 / (n + 1 : Nat) := by
    have : (0 : ℝ) < 1 / (n + 1 : Nat) := by positivity
    obtain ⟨_, ⟨B, hB, h, rfl⟩, hlt⟩ := exists_lt_of_sInf_lt ⟨_, .const True, by simp, rfl⟩
      (show μ A < μ A + 1 / (n + 1 : Nat) by linarith)
    exact ⟨B, hB, h, le_of_lt (mass_eq μ hB ▸ hlt)⟩
  obtain ⟨B, hB⟩ := Classical.axiomOfChoice this
  refine ⟨{x | ∀ n, B n x}, by measurability, by grind, le_antisymm ?_ (measure_mono (by grind))⟩
  simpa using ((tendsto_const (μ A)).add ((tendsto_div_cast 1).shift 1)).const_le fun n =>
    le_trans (measure_mono fun _ h => h n) (hB n).2.2

/-- Countable additivity. -/
theorem hasSum_measure (μ : Measure ℝ α) {A : Nat → α → Prop} (h : PairwiseDisjoint A)
    (hA : ∀ n, MeasurableSet (A n) := by measurability) :
    HasSum (fun n => μ (A n)) (μ {x | ∃ n, A n x}) := by
  simpa only [mass_eq] using μ.hasSum_mass A hA h

theorem measure_union (h : ∀ x, A x → ¬B x) (hA : MeasurableSet A := by measurability)
    (hB : MeasurableSet B := by measurability) : μ {x | A x ∨ B x} = μ A + μ B := by
  simpa only [mass_eq] using mass_union hA hB h

theorem measure_inter_add_diff (μ : Measure ℝ α) (A B : α → Prop)
    (hA : MeasurableSet A := by measurability) (hB : MeasurableSet B := by measurability) :
    μ {x | A x ∧ B x} + μ {x | A x ∧ ¬B x} = μ A := by
  rw [← measure_union (by grind)]
  exact measure_congr (by grind)

theorem measure_compl (hA : MeasurableSet A := by measurability) :
    μ {x | ¬A x} = μ (fun _ => True) - μ A := by
  simp [← measure_inter_add_diff μ (fun _ => True) A]

theorem measure_union_le (μ : Measure ℝ α) (A B : α → Prop) : μ {x | A x ∨ B x} ≤ μ A + μ B := by
  obtain ⟨A', _, _, hA⟩ := exists_measurable_superset μ A
  obtain ⟨B', _, _, hB⟩ := exists_measurable_superset μ B
  calc μ {x | A x ∨ B x} ≤ μ {x | A' x ∨ B' x ∧ ¬A' x} := measure_mono (by grind)
    _ = μ A' + μ {x | B' x ∧ ¬A' x} := measure_union (by grind)
    _ ≤ μ A + μ B := add_le_add (le_of_eq hA) (hB ▸ measure_mono fun _ h => h.1)

/-- The union bound for two sets that cover a third. -/
theorem measure_le_add {C : α → Prop} (h : ∀ x, C x → A x ∨ B x) : μ C ≤ μ A + μ B :=
  le_trans (measure_mono h) (measure_union_le μ A B)

/-- The union bound over a sequence. -/
theorem measure_iUnion_le {A : Nat → α → Prop} {a : ℝ} (h : HasSum (fun n => μ (A n)) a) :
    μ {x | ∃ n, A n x} ≤ a := by
  obtain ⟨B, hB⟩ := Classical.axiomOfChoice fun n => exists_measurable_superset μ (A n)
  refine le_trans (measure_mono fun x hx => (exists_disjointed B x).2 (by grind)) ?_
  exact (hasSum_measure μ (pairwiseDisjoint_disjointed B)).le_of_le h fun n =>
    (hB n).2.2 ▸ measure_mono fun _ h => h.1

/-- Two measures of the same total that agree on a generating π-system are equal. -/
theorem IsGeneratingPiSystem.ext {C : (α → Prop) → Prop} (hC : IsGeneratingPiSystem C)
    (huniv : μ (fun _ => True) = ν fun _ => True) (h : ∀ A, C A → μ A = ν A) : μ = ν :=
  Measure.ext <| hC.induction h (by simp)
    (fun _ hA ih => by rw [measure_compl hA, measure_compl hA, huniv, ih])
    fun _ hd hA ih => ((hasSum_measure μ hd hA).congr ih).unique (hasSum_measure ν hd hA)

/-! ### Almost everywhere -/

/-- `p` fails only on a set of measure zero; written `∀ᵐ x ∂μ, p x`. -/
def AlmostEverywhere (μ : Measure ℝ α) (p : α → Prop) : Prop := μ {x | ¬p x} = 0

@[inherit_doc AlmostEverywhere]
scoped macro "∀ᵐ " x:Lean.Parser.Term.funBinder " ∂" μ:term ", " p:term : term =>
  `(AlmostEverywhere $μ fun $x => $p)

/-- Prints `∀ᵐ`. -/
@[scoped app_unexpander AlmostEverywhere] meta def unexpandAE : Lean.PrettyPrinter.Unexpander
  | `($_ $μ fun $x:ident => $p) => `(∀ᵐ $x:ident ∂$μ, $p)
  | _ => throw ()

variable {p q : α → Prop}

theorem ae_iff : (∀ᵐ x ∂μ, p x) ↔ μ {x | ¬p x} = 0 := .rfl
theorem measure_eq_zero_iff_ae : μ A = 0 ↔ ∀ᵐ x ∂μ, ¬A x := by simp [ae_iff]

namespace AlmostEverywhere

theorem of_forall (h : ∀ x, p x) : ∀ᵐ x ∂μ, p x := measure_eq_zero_of_forall_not (by simpa)

theorem mono (hp : ∀ᵐ x ∂μ, p x) (h : ∀ x, p x → q x) : ∀ᵐ x ∂μ, q x :=
  measure_mono_null (fun x => mt (h x)) hp

theorem and (hp : ∀ᵐ x ∂μ, p x) (hq : ∀ᵐ x ∂μ, q x) : ∀ᵐ x ∂μ, p x ∧ q x := by
  have := measure_le_add (μ := μ) fun x => Classical.not_and_iff_not_or_not (a := p x) (b := q x).mp
  rw [ae_iff] at *
  exact le_antisymm (by linarith) (by simp)

theorem mp (hp : ∀ᵐ x ∂μ, p x) (h : ∀ᵐ x ∂μ, p x → q x) : ∀ᵐ x ∂μ, q x :=
  (hp.and h).mono fun _ h => h.2 h.1

theorem «exists» [IsProbabilityMeasure μ] (h : ∀ᵐ x ∂μ, p x) : ∃ x, p x := by
  by_contra hp
  simp [ae_iff, not_exists.1 hp] at h

/-- What holds almost everywhere holds on a measurable set whose complement is null. -/
theorem exists_measurable (h : ∀ᵐ x ∂μ, p x) :
    ∃ A, MeasurableSet A ∧ (∀ᵐ x ∂μ, A x) ∧ ∀ x, A x → p x := by
  obtain ⟨B, hB, hp, h0⟩ := exists_measurable_superset μ {x | ¬p x}
  exact ⟨_, hB.compl, measure_eq_zero_iff_ae.1 (h0.trans h), by grind⟩

end AlmostEverywhere

/-- `filter_upwards [h₁, h₂] with x h₁ h₂` proves `∀ᵐ x ∂μ, p x` at a point `x` where the facts `h₁`
and `h₂`, which hold almost everywhere, do hold. -/
scoped macro "filter_upwards" " [" hs:term,* "]" " with" xs:(ppSpace colGt term:max)+ :
    tactic => do
  let proof ← hs.getElems.foldlM (fun rest h => `(AlmostEverywhere.mp $h $rest))
    (← `(AlmostEverywhere.of_forall ?_))
  `(tactic| (refine $proof; intro $xs*))

theorem ae_all_iff [hι : Countable ι] {p : ι → α → Prop} :
    (∀ᵐ x ∂μ, ∀ i, p i x) ↔ ∀ i, ∀ᵐ x ∂μ, p i x := by
  refine ⟨fun h i => h.mono fun _ h => h i, fun h => ?_⟩
  obtain ⟨code, hcode⟩ := hι
  have null (n : Nat) : 0 = μ {x | ∃ i, code i = n ∧ ¬p i x} := by
    by_cases hn : ∃ i, code i = n
    · exact hn.elim fun i _ => (measure_mono_null (by grind) (h i)).symm
    · exact (measure_eq_zero_of_forall_not (by grind)).symm
  exact le_antisymm (le_trans (measure_mono fun x hx => (Classical.not_forall.1 hx).elim
    fun i hi => ⟨_, i, rfl, hi⟩) (measure_iUnion_le (hasSum_zero.congr null))) (by simp)

theorem measure_mono_ae (h : ∀ᵐ x ∂μ, A x → B x) : μ A ≤ μ B := by
  simpa only [ae_iff.1 h, add_zero] using
    measure_le_add (μ := μ) (C := A) (A := B) (B := {x | ¬(A x → B x)}) (by grind)

theorem measure_congr_ae (h : ∀ᵐ x ∂μ, A x ↔ B x) : μ A = μ B :=
  le_antisymm (measure_mono_ae (h.mono fun _ h => h.1)) (measure_mono_ae (h.mono fun _ h => h.2))

/-- Every measurable set that is null for `μ` is null for `ν`; written `ν ≪ μ`. -/
def Measure.AbsolutelyContinuous (ν μ : Measure ℝ α) : Prop :=
  ∀ A, MeasurableSet A → μ A = 0 → ν A = 0

@[inherit_doc] scoped infixl:50 " ≪ " => Measure.AbsolutelyContinuous

namespace Measure.AbsolutelyContinuous

protected theorem refl (μ : Measure ℝ α) : μ ≪ μ := fun _ _ => id

theorem ae_le (h : ν ≪ μ) (hp : ∀ᵐ x ∂μ, p x) : ∀ᵐ x ∂ν, p x :=
  hp.exists_measurable.elim fun _ hA => AlmostEverywhere.mono (h _ hA.1.compl hA.2.1) hA.2.2

end Measure.AbsolutelyContinuous

/-! ### Continuity -/

theorem measure_biUnion_range {A : Nat → α → Prop} (h : PairwiseDisjoint A)
    (hA : ∀ n, MeasurableSet (A n)) (n : Nat) : μ {x | ∃ k < n, A k x} = ∑ k < n, μ (A k) := by
  induction n with
  | zero => simp
  | succ n ih =>
    simp only [Nat.exists_lt_succ_right]
    rw [measure_union fun x ⟨k, hk⟩ hn => Nat.ne_of_lt hk.1 (h k n x hk.2 hn), ih, sum_range_succ]

/-- Continuity from below. -/
theorem tendsto_measure_iUnion (μ : Measure ℝ α) {A : Nat → α → Prop}
    (h : ∀ m n x, m ≤ n → A m x → A n x) (hA : ∀ n, MeasurableSet (A n) := by measurability) :
    Tendsto (fun n => μ (A n)) (μ {x | ∃ n, A n x}) := by
  have hd := pairwiseDisjoint_disjointed A
  rw [← measure_congr (exists_disjointed A)]
  refine ((hasSum_measure μ hd).tendsto.shift 1).congr fun n => ?_
  rw [← measure_biUnion_range hd (by measurability)]
  refine measure_congr fun x => ⟨fun ⟨k, hk⟩ => h k n x (by omega) hk.2.1, fun hx => ?_⟩
  obtain ⟨k, hk⟩ := (exists_disjointed A x).2 ⟨n, hx⟩
  exact ⟨k, Nat.lt_succ_of_le (Nat.not_lt.1 (hk.2 n · hx)), hk⟩

/-- Continuity from above. -/
theorem tendsto_measure_iInter (μ : Measure ℝ α) {A : Nat → α → Prop}
    (h : ∀ m n x, m ≤ n → A n x → A m x) (hA : ∀ n, MeasurableSet (A n) := by measurability) :
    Tendsto (fun n => μ (A n)) (μ {x | ∀ n, A n x}) := by
  have := (tendsto_const (μ fun _ => True)).sub
    (tendsto_measure_iUnion μ (A := fun n x => ¬A n x) (by grind))
  rw [← measure_compl] at this
  simpa [measure_compl (hA _)] using this

/-- If almost every point eventually leaves the sets, their measures tend to zero. -/
theorem tendsto_measure_zero {A : Nat → α → Prop} (h : ∀ᵐ x ∂μ, Eventually (¬A · x))
    (hA : ∀ n, MeasurableSet (A n) := by measurability) : Tendsto (fun n => μ (A n)) 0 := by
  have := tendsto_measure_iInter μ (A := fun n x => ∃ k, n ≤ k ∧ A k x) (by grind)
  rw [measure_mono_null (fun x hx ⟨N, hN⟩ => (hx N).elim fun k hk => hN k hk.1 hk.2) h] at this
  refine this.squeeze fun n => ?_
  rw [sub_zero, abs_of_nonneg (measure_nonneg ..)]
  exact measure_mono fun x hx => ⟨n, Nat.le_refl n, hx⟩

end Formal
