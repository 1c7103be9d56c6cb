module

public import Formal.DRL.Defs

/-!
# Learners that are given by tables

On finite spaces, a learner may look up its answer by the first state and action of its fold. These
are the simplest learners that depend on the data, and the hunt samples them.
-/

@[expose] public section

namespace Formal.DRL

/-- What the two learners answer, for each first state and action of a fold. -/
structure LearnerTables (S : Type _) (A : Type _) (K : Type) where
  /-- The candidates for the ratio `w`. -/
  w : S × A → S → K
  /-- The candidates for the action value `q`. -/
  q : S × A → S × A → K

namespace LearnerTables

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} {β : Type _}

/-- The learner that reads `table` at the first state and action. An empty fold gives `0`. -/
def lookUp (table : S × A → β → ℝ) : Learner (Obs S A ℝ) β ℝ := fun n j data b =>
  if h : 0 < foldSize n j then table (data ⟨0, h⟩).1 b else 0

/-- No candidate is negative. -/
structure IsValid (T : LearnerTables S A ℝ) : Prop where
  /-- None for `w` is. -/
  w : ∀ x s, 0 ≤ T.w x s
  /-- None for `q` is. -/
  q : ∀ x y, 0 ≤ T.q x y

/-- The tables as learners. -/
@[hunt_model] def IsValid.toLearners {T : LearnerTables S A ℝ} (_ : T.IsValid) : Learners S A ℝ :=
  ⟨lookUp T.w, lookUp T.q⟩

variable [Fintype A] [MeasurableSpace S] [MeasurableSpace A] [DiscreteMeasurableSpace S]
  [DiscreteMeasurableSpace A]

theorem isMeasurable_lookUp [Fintype β] [MeasurableSpace β] [DiscreteMeasurableSpace β]
    (table : S × A → β → ℝ) : (lookUp table).IsMeasurable := ⟨fun n j => by
  by_cases h : 0 < foldSize n j <;> simp only [lookUp, h, ↓reduceDIte] <;> measurability⟩

@[hunt_rule] theorem IsValid.isMeasurable [Fintype S] {T : LearnerTables S A ℝ} (h : T.IsValid) :
    h.toLearners.IsMeasurable := ⟨isMeasurable_lookUp _, isMeasurable_lookUp _⟩

end LearnerTables

end Formal.DRL
