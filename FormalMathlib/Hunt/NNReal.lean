module

public import FormalMathlib.Hunt.Maximum
public import Mathlib.Data.NNReal.Basic
public import Mathlib.Data.NNReal.Defs  -- trigger

/-!
# Hunting with `ℝ≥0`

Such a number is known by the real number that it is. A difference stops at `0`.
-/

public section

namespace FormalMathlib.Hunting

open NNReal

attribute [hunt_model] NNReal.mk

variable (x y : ℝ≥0)

@[hunt_rule] theorem nnreal_eq_iff : x = y ↔ (x : ℝ) = y := coe_inj.symm
@[hunt_rule] theorem nnreal_le_iff : x ≤ y ↔ (x : ℝ) ≤ y := .rfl
@[hunt_rule] theorem nnreal_lt_iff : x < y ↔ (x : ℝ) < y := .rfl

attribute [hunt_rule] coe_mk NNReal.coe_zero NNReal.coe_one NNReal.coe_add NNReal.coe_mul
  NNReal.coe_div NNReal.coe_inv NNReal.coe_pow NNReal.coe_zpow coe_sub_def NNReal.coe_natCast
  NNReal.coe_max NNReal.coe_min NNReal.coe_sum NNReal.coe_prod Real.coe_toNNReal' NNReal.smul_def
  NNReal.exists

@[hunt_rule] theorem coe_ofNat (n : ℕ) [n.AtLeastTwo] : ((OfNat.ofNat n : ℝ≥0) : ℝ) = n := rfl

@[hunt_rule] theorem coe_ofScientific (m : ℕ) (negative : Bool) (e : ℕ) :
    ((OfScientific.ofScientific m negative e : ℝ≥0) : ℝ) = OfScientific.ofScientific m negative e :=
  NNReal.coe_ofScientific m negative e

@[hunt_rule] theorem coe_ite (p : Prop) {_ : Decidable p} :
    ((if p then x else y : ℝ≥0) : ℝ) = if p then (x : ℝ) else y := apply_ite ..

@[hunt_rule] theorem coe_sup {α : Type _} (s : Finset α) (f : α → ℝ≥0) :
    ((s.sup f : ℝ≥0) : ℝ) = maxOver s (fun a => (f a : ℝ)) 0 :=
  (Finset.fold_hom (m := toReal) NNReal.coe_max).symm

end FormalMathlib.Hunting
