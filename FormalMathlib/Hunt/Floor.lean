module

public import FormalMathlib.Hunt.Numbers
public import Mathlib.Algebra.Order.Floor.Defs  -- trigger
public import Mathlib.Algebra.Order.Floor.Ring

/-! # Hunting with floors and ceilings -/

@[expose] public section

namespace FormalMathlib.Hunting

attribute [hunt_field] FloorRing

variable {K : Type} [Field K] [LinearOrder K] [FloorRing K]

/-- Primitive: the largest integer that is at most `x`. -/
def floor [Scalar K] (x : K) : ℤ := ⌊x⌋

@[hunt_rule] theorem floor_eq [Scalar K] (x : K) : ⌊x⌋ = floor x := rfl

variable (x : K)

@[hunt_rule] theorem natFloor_eq : ⌊x⌋₊ = ⌊x⌋.toNat := (Int.floor_toNat x).symm
@[hunt_rule] theorem natCeil_eq : ⌈x⌉₊ = ⌈x⌉.toNat := (Int.ceil_toNat x).symm

variable [IsStrictOrderedRing K]

@[hunt_rule] theorem ceil_eq : ⌈x⌉ = -⌊-x⌋ := by rw [Int.floor_neg, neg_neg]

theorem floor_eq_of_between (n : ℤ) (h : n ≤ x ∧ x < n + 1) : floor x = n := Int.floor_eq_iff.2 h

open Lean Meta Hunt.Certificate in
/-- A floor, from bounds on its argument. -/
@[certificate_extension floor] meta def findFloor : Extension := fun e => do
  let guess := (← number e.appArg!).bounds.hi.floor
  Finding.ofProof (← discharge (← mkAppM ``floor_eq_of_between #[e.appArg!, toExpr guess]))

end FormalMathlib.Hunting
