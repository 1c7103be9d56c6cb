module

public import Formal.Foundation.Measure.Borel
public import FormalMathlib.Real
public import Mathlib.MeasureTheory.Constructions.BorelSpace.Real

/-!
# Measurable spaces

Each library puts its own σ-algebra on `ℝ`, on a product and on a space of functions. `Agree α` says
that the two σ-algebras of `α` have the same sets. It holds of those three, and of any σ-algebra of
Mathlib's with its copy in the library.
-/

@[expose] public section

namespace FormalMathlib.Bridge

variable {α β ι : Type*}

/-- A σ-algebra of Mathlib's as one of the library's. The priority is below that of the library's
own σ-algebras. -/
scoped instance (priority := 50) sigmaAlgebra [MeasurableSpace α] : Formal.MeasurableSpace α where
  sets A := MeasurableSet {x | A x}
  empty := MeasurableSet.empty
  compl _ h := h.compl
  iUnion A h := by simpa only [Set.setOf_exists] using MeasurableSet.iUnion h

/-- A σ-algebra of the library's as one of Mathlib's. -/
@[implicit_reducible]
def toMeasurableSpace (α : Type*) [Formal.MeasurableSpace α] : MeasurableSpace α where
  MeasurableSet' A := Formal.MeasurableSet (· ∈ A)
  measurableSet_empty := .const False
  measurableSet_compl _ h := h.compl
  measurableSet_iUnion _ h := (Formal.MeasurableSet.iUnion h).congr fun _ => Set.mem_iUnion.symm

/-- Mathlib's σ-algebra on `α` and the library's have the same sets. -/
class Agree (α : Type*) [MeasurableSpace α] [Formal.MeasurableSpace α] : Prop where
  /-- A set is measurable in one sense just when it is in the other. -/
  measurableSet_iff {A : Set α} : MeasurableSet A ↔ Formal.MeasurableSet (· ∈ A)

export Agree (measurableSet_iff)

instance [MeasurableSpace α] : @Agree α _ sigmaAlgebra := ⟨Iff.rfl⟩

variable [m : MeasurableSpace α] [Formal.MeasurableSpace α]

theorem Agree.of_le (le : m ≤ toMeasurableSpace α)
    (ge : ∀ A : α → Prop, Formal.MeasurableSet A → MeasurableSet {x | A x}) : Agree α :=
  ⟨⟨le _, ge _⟩⟩

instance [DiscreteMeasurableSpace α] [Formal.DiscreteMeasurableSpace α] : Agree α :=
  ⟨iff_of_true .of_discrete (.of_discrete _)⟩

instance : Agree ℝ := by
  refine .of_le ((borel_eq_generateFrom_Iic ℝ).trans_le (MeasurableSpace.generateFrom_le ?_))
    (Formal.generateFrom_le sigmaAlgebra ?_)
  · rintro _ ⟨c, rfl⟩
    exact Formal.measurable_iff_le.1 (Formal.measurable_id (α := ℝ)) c
  · rintro _ ⟨c, rfl⟩
    exact measurableSet_Iic (a := c)

variable [Agree α] [MeasurableSpace β] [Formal.MeasurableSpace β] [Agree β]

theorem measurableSet_setOf {A : α → Prop} (h : Formal.MeasurableSet A) :
    MeasurableSet {x | A x} := measurableSet_iff.2 h

theorem measurable_iff {f : α → β} : Measurable f ↔ Formal.Measurable f :=
  ⟨fun h _ hB => measurableSet_iff.1 (h (measurableSet_setOf hB)),
    fun h _ hB => measurableSet_iff.2 (h _ (measurableSet_iff.1 hB))⟩

instance : Agree (α × β) := by
  refine .of_le (sup_le ?_ ?_) (Formal.generateFrom_le sigmaAlgebra ?_)
  · rintro _ ⟨A, hA, rfl⟩
    exact (Formal.measurable_id (α := α × β)).fst _ (measurableSet_iff.1 hA)
  · rintro _ ⟨B, hB, rfl⟩
    exact (Formal.measurable_id (α := α × β)).snd _ (measurableSet_iff.1 hB)
  · rintro _ ⟨A, B, hA, hB, rfl⟩
    exact (measurableSet_setOf hA).prod (measurableSet_setOf hB)

instance : Agree (ι → α) := by
  refine .of_le (iSup_le fun i => ?_) (Formal.generateFrom_le sigmaAlgebra ?_)
  · rintro _ ⟨A, hA, rfl⟩
    exact (Formal.measurable_id (α := ι → α)).eval i _ (measurableSet_iff.1 hA)
  · rintro _ ⟨i, A, hA, rfl⟩
    exact measurable_pi_apply (X := fun _ => α) i (measurableSet_setOf hA)

end FormalMathlib.Bridge
