module

public import Formal.Foundation.Measure.Space

/-!
# Dynkin's π–λ theorem

To prove a property of all measurable sets, it is enough to prove it on a generating family that is
closed under intersection, and to show that complements and *disjoint* unions preserve it.
-/

@[expose] public section

namespace Formal

variable {α : Type _} {C : (α → Prop) → Prop} {A B : α → Prop}

/-- No point lies in two sets of the sequence. -/
def PairwiseDisjoint (A : Nat → α → Prop) : Prop := ∀ m n x, A m x → A n x → m = n

/-- The part of `A n` that lies in no earlier set. -/
def disjointed (A : Nat → α → Prop) (n : Nat) : α → Prop := {x | A n x ∧ ∀ k < n, ¬A k x}

theorem pairwiseDisjoint_disjointed (A : Nat → α → Prop) : PairwiseDisjoint (disjointed A) :=
  fun m n _ hm hn => Nat.le_antisymm (Nat.not_lt.1 (hm.2 n · hn.1)) (Nat.not_lt.1 (hn.2 m · hm.1))

theorem exists_disjointed (A : Nat → α → Prop) (x : α) : (∃ n, disjointed A n x) ↔ ∃ n, A n x := by
  refine ⟨.imp fun _ h => h.1, fun ⟨n, hn⟩ => ?_⟩
  induction n using Nat.strongRecOn with | ind n ih
  by_cases h : ∃ k < n, A k x
  · exact h.elim fun k hk => ih k hk.1 hk.2
  · exact ⟨n, hn, by simpa using h⟩

/-- The sequence `A, B, ∅, ∅, …`. -/
def pairSeq (A B : α → Prop) : Nat → α → Prop
  | 0 => A
  | 1 => B
  | _ + 2 => fun _ => False

theorem pairSeq_iff {n : Nat} {x : α} : pairSeq A B n x ↔ n = 0 ∧ A x ∨ n = 1 ∧ B x := by
  obtain _ | _ | n := n <;> simp [pairSeq]

theorem exists_pairSeq (x : α) : (∃ n, pairSeq A B n x) ↔ A x ∨ B x := by
  simp [pairSeq_iff, exists_or]

theorem pairwiseDisjoint_pairSeq (h : ∀ x, A x → ¬B x) : PairwiseDisjoint (pairSeq A B) := by
  grind [PairwiseDisjoint, pairSeq_iff]

/-- The intersection of two sets of the family is in the family. -/
def IsPiSystem (C : (α → Prop) → Prop) : Prop := ∀ A B, C A → C B → C {x | A x ∧ B x}

/-- The sets that complements and disjoint unions make from those in `C`. -/
inductive GenerateDynkin (C : (α → Prop) → Prop) : (α → Prop) → Prop
  /-- A set of the family. -/
  | basic (A : α → Prop) : C A → GenerateDynkin C A
  /-- The empty set. -/
  | empty : GenerateDynkin C fun _ => False
  /-- A complement. -/
  | compl (A : α → Prop) : GenerateDynkin C A → GenerateDynkin C {x | ¬A x}
  /-- A disjoint union. -/
  | iUnion (A : Nat → α → Prop) :
    PairwiseDisjoint A → (∀ n, GenerateDynkin C (A n)) → GenerateDynkin C {x | ∃ n, A n x}

namespace GenerateDynkin

theorem congr (hA : GenerateDynkin C A) (h : ∀ x, A x ↔ B x) : GenerateDynkin C B := set_ext h ▸ hA

theorem union (hA : GenerateDynkin C A) (hB : GenerateDynkin C B) (h : ∀ x, A x → ¬B x) :
    GenerateDynkin C {x | A x ∨ B x} :=
  (iUnion _ (pairwiseDisjoint_pairSeq h) fun | 0 => hA | 1 => hB | _ + 2 => empty).congr
    exists_pairSeq

private theorem inter_of_basic (hA : GenerateDynkin C A) (hB : GenerateDynkin C B)
    (h : ∀ A, C A → GenerateDynkin C {x | A x ∧ B x}) : GenerateDynkin C {x | A x ∧ B x} := by
  induction hA with
  | basic A hA => exact h A hA
  | empty => exact empty.congr (by simp)
  | compl A _ ih => exact (ih.union hB.compl (by grind)).compl.congr (by grind)
  | iUnion A hA _ ih => exact (iUnion _ (fun m n x h h' => hA m n x h.1 h'.1) ih).congr (by simp)

theorem inter (hC : IsPiSystem C) (hA : GenerateDynkin C A) (hB : GenerateDynkin C B) :
    GenerateDynkin C {x | A x ∧ B x} :=
  inter_of_basic hA hB fun A hA =>
    (inter_of_basic hB (basic A hA) fun B hB => basic _ (hC B A hB hA)).congr fun _ => and_comm

/-- Dynkin's theorem: disjoint unions generate from a π-system all that unions do. -/
theorem of_generateMeasurable (hC : IsPiSystem C) (h : GenerateMeasurable C A) :
    GenerateDynkin C A := by
  refine generateFrom_le ⟨GenerateDynkin C, empty, compl, fun A hA => ?_⟩ basic A h
  have before (n : Nat) : GenerateDynkin C {x | ∀ k < n, ¬A k x} := by
    induction n with
    | zero => exact empty.compl.congr (by simp)
    | succ n ih => exact (ih.inter hC (hA n).compl).congr fun _ => Nat.forall_lt_succ_right.symm
  exact (iUnion _ (pairwiseDisjoint_disjointed A) fun n => (hA n).inter hC (before n)).congr
    (exists_disjointed A)

end GenerateDynkin

/-- `C` is a π-system that generates the σ-algebra. -/
structure IsGeneratingPiSystem [MeasurableSpace α] (C : (α → Prop) → Prop) : Prop where
  /-- It is closed under intersection. -/
  isPiSystem : IsPiSystem C
  /-- It generates the measurable sets. -/
  generates : ∀ A, MeasurableSet A ↔ GenerateMeasurable C A

variable [MeasurableSpace α] {β : Type _} [MeasurableSpace β]

/-- The π–λ theorem as a principle of induction on measurable sets. -/
theorem IsGeneratingPiSystem.induction (hC : IsGeneratingPiSystem C) {P : (α → Prop) → Prop}
    (basic : ∀ A, C A → P A) (empty : P fun _ => False)
    (compl : ∀ A, MeasurableSet A → P A → P {x | ¬A x})
    (iUnion : ∀ A, PairwiseDisjoint A → (∀ n, MeasurableSet (A n)) → (∀ n, P (A n)) →
      P {x | ∃ n, A n x}) (A : α → Prop) (hA : MeasurableSet A) : P A := by
  refine And.right (a := MeasurableSet A) ?_
  have h := GenerateDynkin.of_generateMeasurable hC.isPiSystem ((hC.generates A).1 hA)
  clear hA
  induction h with
  | basic A hA => exact ⟨(hC.generates A).2 (.basic A hA), basic A hA⟩
  | empty => exact ⟨.const _, empty⟩
  | compl A _ ih => exact ⟨ih.1.compl, compl A ih.1 ih.2⟩
  | iUnion A hA _ ih => exact ⟨by measurability, iUnion A hA (ih · |>.1) (ih · |>.2)⟩

theorem isGeneratingPiSystem_rectangle : IsGeneratingPiSystem (IsRectangle (α := α) (β := β)) where
  generates _ := .rfl
  isPiSystem := by
    rintro _ _ ⟨A, B, hA, hB, rfl⟩ ⟨A', B', hA', hB', rfl⟩
    exact ⟨_, _, hA.inter hA', hB.inter hB', set_ext (by grind)⟩

/-- `S` is a product of measurable sets, one for each coordinate. -/
def IsBox {ι : Type _} (S : (ι → α) → Prop) : Prop :=
  ∃ A : ι → α → Prop, (∀ i, MeasurableSet (A i)) ∧ S = {v | ∀ i, A i (v i)}

theorem isGeneratingPiSystem_box {ι : Type _} [Countable ι] :
    IsGeneratingPiSystem (IsBox (α := α) (ι := ι)) where
  isPiSystem := by
    rintro _ _ ⟨A, hA, rfl⟩ ⟨B, hB, rfl⟩
    exact ⟨_, fun i => (hA i).inter (hB i), set_ext (by grind)⟩
  generates S := by
    refine ⟨generateFrom_le (generateFrom IsBox) ?_ S, generateFrom_le _ ?_ S⟩
    · rintro _ ⟨i, A, hA, rfl⟩
      exact .basic _ ⟨fun j x => j = i → A x, by measurability, by simp⟩
    · rintro _ ⟨A, hA, rfl⟩
      exact MeasurableSet.iInter (by measurability)

end Formal
