module

public import Formal.Foundation.RatCast
public import Mathlib.Algebra.Order.Archimedean.Real.Basic

/-!
# Mathlib's real numbers are a `RealField`

The instance is assembled from Mathlib's own, so the library's `+`, `*`, `/`, `^`, `≤`, numerals and
casts of naturals and integers at `ℝ` are Mathlib's by definition. `|x|`, `max`, `min` and the cast
of a rational are defined apart, and are identified here.

Throughout the bridge an identification is an equation or an equivalence with Mathlib's notion on
the left and the library's on the right.

## Implementation notes

The instances of the bridge are scoped in `FormalMathlib.Bridge`. A global `RealField ℝ` would let
the library's `simp` lemmas and instances apply in every Mathlib file.
-/

@[expose] public section

namespace FormalMathlib.Bridge

/-- Mathlib's real numbers are an ordered field. -/
noncomputable scoped instance orderedField : Formal.OrderedField ℝ where
  decLE := Real.decidableLE

/-- Mathlib's real numbers are complete. -/
noncomputable scoped instance realField : Formal.RealField ℝ where
  exists_isLUB p nonempty bounded :=
    have ⟨b, hb⟩ := Real.exists_isLUB (s := {x | p x}) nonempty bounded
    ⟨b, fun _ hx => hb.1 hx, fun _ hc => hb.2 hc⟩

theorem abs_eq (x : ℝ) : |x| = Formal.abs x := by
  rcases le_or_gt 0 x with h | h
  · exact (abs_of_nonneg h).trans (if_pos h).symm
  · exact (abs_of_neg h).trans (if_neg h.not_ge).symm

theorem max_eq (x y : ℝ) : max x y = Formal.OrderedField.instMax.max x y := by
  rw [max_def, Formal.max_def]

theorem min_eq (x y : ℝ) : min x y = Formal.OrderedField.instMin.min x y := by
  rw [min_def, Formal.min_def]

theorem ratCast_eq (q : ℚ) : (q : ℝ) = Formal.ratCast q :=
  (Rat.cast_def q).trans (Formal.ratCast_def q).symm

end FormalMathlib.Bridge
