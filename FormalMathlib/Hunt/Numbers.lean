module

public import Hunt
public import Mathlib.Algebra.Field.Basic
public import Mathlib.Algebra.Order.Ring.Abs
public import Mathlib.Algebra.Ring.Defs  -- trigger
public import Mathlib.Data.Rat.Cast.Defs

/-!
# Hunting with Mathlib's numbers

Mathlib's ordered fields have the instances by which the hunt knows one, so their arithmetic needs
no rule. This file adds casts, `|x|`, maxima and parity, and the class that guards the primitives.
-/

@[expose] public section

namespace FormalMathlib.Hunting

/-- `K` is `ℕ`, `ℤ` or an ordered field, and these are its usual instances. A primitive over any
type of numbers asks for this class, so a term with other instances never becomes a primitive. It is
no proposition, since the hunt would take a missing one for a hypothesis, and find it true. -/
@[hunt_standard] class Scalar (K : Type) [CommSemiring K] [LinearOrder K] : Type

instance : Scalar ℕ := ⟨⟩
instance : Scalar ℤ := ⟨⟩
instance {K : Type} [Field K] [LinearOrder K] [IsStrictOrderedRing K] : Scalar K := ⟨⟩

attribute [hunt_field] Field LinearOrder IsStrictOrderedRing
attribute [hunt_standard] CommSemiring CommRing

open Lean.Grind.Field.NormNum in
/-- With this instance a decimal is read as one numeral. -/
instance (priority := low) {K : Type} [Field K] [LinearOrder K] [IsStrictOrderedRing K] :
    Lean.Grind.LawfulOfScientific K where
  ofScientific_def {m negative e} := by
    have same (q : ℚ≥0) : (q : K) = ofRat q := by
      rw [NNRat.cast_def, ← Int.cast_natCast, ← NNRat.num_coe]
      rfl
    have cast : (OfScientific.ofScientific m negative e : K) =
        ofRat (OfScientific.ofScientific m negative e : ℚ) := same _
    have ten : (ofRat 10 : K) = 10 := (ofNat_eq 10).symm
    have digits : (ofRat m : K) = m := (natCast_eq m).symm
    rw [cast, Lean.Grind.LawfulOfScientific.ofScientific_def]
    split <;> simp only [ofRat_div, ofRat_mul, ofRat_npow, ten, digits]

/-- Primitive: a rational number in an ordered field. -/
def ofRat {K : Type} [Field K] [LinearOrder K] [Scalar K] (q : ℚ) : K :=
  Lean.Grind.Field.NormNum.ofRat q

@[hunt_rule] theorem ratCast_eq {K : Type} [Field K] [LinearOrder K] [Scalar K] (q : ℚ) :
    (q : K) = ofRat q := Rat.cast_def q

section
variable {K : Type} [CommRing K] [LinearOrder K]

@[hunt_rule] theorem abs_eq [IsStrictOrderedRing K] (x : K) : |x| = if 0 ≤ x then x else -x := by
  grind

/-- This form needs no decision on the sign. -/
@[certificate_rule high] theorem abs_eq_max (x : K) : |x| = max x (-x) := abs_eq_max_neg

end

attribute [hunt_rule] max_def min_def Nat.even_iff Nat.odd_iff Int.even_iff Int.odd_iff

@[hunt_rule] theorem nsmul_eq {K : Type} [CommSemiring K] (n : ℕ) (x : K) : n • x = n * x :=
  nsmul_eq_mul n x

@[hunt_rule] theorem zsmul_eq {K : Type} [CommRing K] (n : ℤ) (x : K) : n • x = n * x :=
  zsmul_eq_mul x n

/-- Primitive: the tuple that starts with `a` and goes on as `v`. -/
abbrev prepend {α : Type _} {n : ℕ} (a : α) (v : Fin n → α) (i : Fin (n + 1)) : α :=
  if h : i.1 = 0 then a else v ⟨i.1 - 1, by omega⟩

theorem cons_eq_prepend {α : Type _} {n : ℕ} (a : α) (v : Fin n → α) :
    (fun i => Fin.cases a v i) = prepend a v :=
  funext fun i => by cases i using Fin.cases <;> simp [prepend]

end FormalMathlib.Hunting
