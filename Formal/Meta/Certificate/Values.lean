module

public import Formal.Foundation.Measure.Mixture
public import Formal.Foundation.Model
public meta import Hunt.Certificate.Basic

/-!
# Writing a model down

The notation in which a certificate gives the library's objects their values.
-/

@[expose] public section

namespace Formal.Meta.Certificate

/-- `sequence a [b, c]` is `a, b, c, c, …`. -/
def sequence {γ : Type} (a : γ) : List γ → Nat → γ
  | [], _ => a
  | b :: l, n => match n with | 0 => a | n + 1 => sequence b l n

/-- The function whose values are `a :: l`, in the order of `univ`. -/
def table {α γ : Type} [Fintype α] (a : γ) (l : List γ) (x : α) : γ := sequence a l (univ.idxOf x)

/-- The element at position `i` of `univ`. -/
def element {α : Type} [Fintype α] [Inhabited α] (i : Nat) : α := univ[i]!

/-- `f i`, for a table `f` whose type is inferred from `i` and from the result. -/
def entry {α γ : Type} (i : α) (f : α → γ) : γ := f i

/-- A statement about every real field may be tested in an unspecified one. -/
@[certificate_field]
theorem false_of_realField (h : ∀ (ℝ : Type) [RealField ℝ], False) : False := h Real

end Formal.Meta.Certificate

namespace Formal.Meta.Export

/-- The measure with the masses `w`, which are not negative. -/
@[hunt_model]
noncomputable abbrev ofMasses {ℝ : Type} [RealField ℝ] {α : Type} [MeasurableSpace α] [Fintype α]
    (w : α → ℝ) (_nonneg : ∀ a, 0 ≤ w a) : Measure ℝ α := .ofWeights w

end Formal.Meta.Export
