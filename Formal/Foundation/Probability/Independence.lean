module

public import Formal.Foundation.Probability.Sample

/-!
# Independent variables

Random variables are independent if, for any finitely many of them, the probability that each falls
in a measurable set is the product of the probabilities. Any `n` independent variables of law `P`,
on any space, have the joint law `P.iid n` (`IsIID.map_eq_iid`), so a theorem about that measure
holds for every such sample. Conversely the coordinates under `P.iid n` are such variables
(`isIID_eval`).
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {Ω : Type _} {α : Type _} {ι : Type _} {κ : Type _}
  [MeasurableSpace Ω] [MeasurableSpace α] {μ : Measure ℝ Ω} {P : Measure ℝ α} {X : ι → Ω → α}
  {m k n : Nat}

/-- The variables `X i` are mutually independent under `μ`. -/
def iIndepFun (X : ι → Ω → α) (μ : Measure ℝ Ω) : Prop :=
  ∀ l : List ι, l.Nodup → ∀ A : ι → α → Prop, (∀ i, MeasurableSet (A i)) →
    μ {ω | ∀ i ∈ l, A i (X i ω)} = ∏ i ∈ l, μ {ω | A i (X i ω)}

/-- Under `μ` the variables `X i` are independent, each with law `P`. -/
structure IsIID (X : ι → Ω → α) (μ : Measure ℝ Ω) (P : Measure ℝ α) : Prop where
  /-- Each variable is measurable. -/
  measurable : ∀ i, Measurable (X i)
  /-- They are independent. -/
  indep : iIndepFun X μ
  /-- Each has law `P`. -/
  map_eq : ∀ i, μ.map (X i) = P

theorem iIndepFun.isProbabilityMeasure (h : iIndepFun X μ) : IsProbabilityMeasure μ :=
  ⟨by simpa using h [] (by simp) _ fun _ => .const True⟩

/-- A subfamily of an independent family is independent. -/
theorem iIndepFun.precomp (h : iIndepFun X μ) {e : κ → ι} (he : ∀ i j, e i = e j → i = j) :
    iIndepFun (fun j => X (e j)) μ := fun l hl A hA => by
  have at_e (j : κ) (x : α) : (∃ j', e j' = e j ∧ A j' x) ↔ A j x := by grind
  have := h (l.map e) (nodup_map_of_injective hl he) (fun i x => ∃ j, e j = i ∧ A j x) fun i => by
    by_cases hi : ∃ j, e j = i
    · exact hi.elim fun j hj => hj ▸ .of_iff (A j) (at_e j)
    · exact .of_iff (fun _ => False) (by grind)
  simpa only [prod_map, List.forall_mem_map, at_e] using this

/-- The coordinates of a sample are independent, with the law that was sampled. -/
@[hunt_model] theorem isIID_eval (P : Measure ℝ α) [IsProbabilityMeasure P] (n : Nat) :
    IsIID (fun i v => v i) (P.iid n) P := by
  refine ⟨by measurability, fun l hl A _ => ?_, map_eval_iid⟩
  rw [iid_box (A := fun i x => i ∈ l → A i x), ← prod_ite_mem hl]
  refine prod_congr fun i => ?_
  rw [← map_apply (B := A i), map_eval_iid]
  split <;> simp [*]

namespace IsIID

theorem precomp (h : IsIID X μ P) {e : κ → ι} (he : ∀ i j, e i = e j → i = j) :
    IsIID (fun j => X (e j)) μ P :=
  ⟨fun _ => h.measurable _, h.indep.precomp he, fun _ => h.map_eq _⟩

/-- The first `n` terms of a sequence. -/
theorem take {X : Nat → Ω → α} (h : IsIID X μ P) (n : Nat) : IsIID (fun i : Fin n => X i) μ P :=
  h.precomp fun _ _ => Fin.ext

/-- Any `n` independent variables of law `P` have the joint law `Pⁿ`. -/
theorem map_eq_iid {X : Fin n → Ω → α} (h : IsIID X μ P) : μ.map (fun ω i => X i ω) = P.iid n :=
  eq_iid fun A hA => by
    have := h.indep univ nodup_univ A hA
    simp only [mem_univ, true_imp_iff] at this
    rw [map_apply, this]
    exact prod_congr fun i => by rw [← h.map_eq i, map_apply]

theorem measure_eq {X : Fin n → Ω → α} (h : IsIID X μ P) (S : (Fin n → α) → Prop)
    (hS : MeasurableSet S := by measurability) : μ {ω | S fun i => X i ω} = P.iid n S := by
  rw [← h.map_eq_iid, map_apply]

/-- Two disjoint folds of independent variables are independent samples. -/
theorem map_folds (h : IsIID X μ P) {e : Fin m → ι} {e' : Fin k → ι}
    (he : ∀ i j, e i = e j → i = j) (he' : ∀ i j, e' i = e' j → i = j) (hee' : ∀ i j, e i ≠ e' j) :
    μ.map (fun ω => (fun i => X (e i) ω, fun j => X (e' j) ω)) = (P.iid m).prod (P.iid k) := by
  have both := h.precomp (e := vecAppend e e') fun i j => by
    induction i using Fin.addCases <;> induction j using Fin.addCases <;>
      simp only [vecAppend_castAdd, vecAppend_natAdd] <;> grind
  rw [← map_split_iid, ← both.map_eq_iid, map_map]
  simp

end IsIID

end Formal
