module

public import Formal.Foundation.Tactic.Attr

/-!
# Ordered fields

Every finite, algebraic definition of the library takes a field `K` with `[OrderedField K]`, so it
can be run at `Rat`. This file has the class, its identities, the casts of natural numbers, and
the few facts of order that the tactics rest on.

## Implementation notes

The class is assembled from the ones that `grind` reasons with, so `grind` works in any `K`.
As in all of Lean, `a / 0 = 0`.
-/

@[expose] public section

namespace Formal

open Lean.Grind

/-- A field with a decidable linear order that addition and positive multiples preserve. -/
@[hunt_field] class OrderedField (K : Type) extends Field K, LE K, LT K, Std.IsLinearOrder K,
    Std.LawfulOrderLT K, OrderedRing K where
  /-- Comparison is decidable, so that definitions by cases run. -/
  decLE : DecidableLE K

attribute [scoped instance 100] Semiring.natCast Ring.intCast

scoped instance : OrderedField Rat where
  decLE := inferInstance

variable {K : Type} [OrderedField K] {a b c : K}

namespace OrderedField

instance (priority := 100) : DecidableLE K := decLE

instance (priority := 100) : DecidableLT K := fun a b => decidable_of_iff (¬b ≤ a) (by grind)

instance (priority := 100) : DecidableEq K := fun a b =>
  decidable_of_iff (a ≤ b ∧ b ≤ a) (by grind)

instance (priority := 100) : Max K := maxOfLe

instance (priority := 100) : Min K := minOfLe

instance (priority := 100) : Inhabited K := ⟨0⟩

end OrderedField

theorem le_of_eq (h : a = b) : a ≤ b := by grind

/-! ### Rings -/

theorem add_comm (a b : K) : a + b = b + a := by grind
theorem add_assoc (a b c : K) : a + b + c = a + (b + c) := by grind
theorem mul_comm (a b : K) : a * b = b * a := by grind
theorem mul_assoc (a b c : K) : a * b * c = a * (b * c) := by grind
theorem mul_left_comm (a b c : K) : a * (b * c) = b * (a * c) := by grind
theorem mul_right_comm (a b c : K) : a * b * c = a * c * b := by grind
theorem mul_add (a b c : K) : a * (b + c) = a * b + a * c := by grind
theorem add_mul (a b c : K) : (a + b) * c = a * c + b * c := by grind
theorem mul_sub (a b c : K) : a * (b - c) = a * b - a * c := by grind
theorem sub_mul (a b c : K) : (a - b) * c = a * c - b * c := by grind
theorem sub_eq_add_neg (a b : K) : a - b = a + -b := by grind
theorem neg_add (a b : K) : -(a + b) = -a + -b := by grind
theorem sub_eq_zero : a - b = 0 ↔ a = b := by grind
@[simp] theorem add_zero (a : K) : a + 0 = a := by grind
@[simp] theorem zero_add (a : K) : 0 + a = a := by grind
@[simp] theorem mul_zero (a : K) : a * 0 = 0 := by grind
@[simp] theorem zero_mul (a : K) : 0 * a = 0 := by grind
@[simp] theorem mul_one (a : K) : a * 1 = a := by grind
@[simp] theorem one_mul (a : K) : 1 * a = a := by grind
@[simp] theorem sub_zero (a : K) : a - 0 = a := by grind
@[simp] theorem zero_sub (a : K) : 0 - a = -a := by grind
@[simp] theorem sub_self (a : K) : a - a = 0 := by grind
@[simp] theorem neg_zero : -(0 : K) = 0 := by grind
@[simp] theorem neg_neg (a : K) : - -a = a := by grind
@[simp] theorem neg_sub (a b : K) : -(a - b) = b - a := by grind
@[simp] theorem neg_mul (a b : K) : -a * b = -(a * b) := by grind
@[simp] theorem mul_neg (a b : K) : a * -b = -(a * b) := by grind
@[simp] theorem sub_neg_eq_add (a b : K) : a - -b = a + b := by grind
@[simp] theorem add_neg_cancel (a : K) : a + -a = 0 := by grind
@[simp] theorem sub_add_cancel (a b : K) : a - b + b = a := by grind
@[simp] theorem add_sub_cancel (a b : K) : a + (b - a) = b := by grind
@[simp] theorem add_sub_cancel_left (a b : K) : a + b - a = b := by grind
@[simp] theorem add_sub_cancel_right (a b : K) : a + b - b = a := by grind
@[simp] theorem sub_sub_cancel (a b : K) : a - (a - b) = b := by grind
@[simp] theorem one_ne_zero : (1 : K) ≠ 0 := by grind
@[simp] theorem zero_ne_one : (0 : K) ≠ 1 := by grind

@[simp] theorem mul_eq_zero : a * b = 0 ↔ a = 0 ∨ b = 0 :=
  ⟨Field.of_mul_eq_zero, by grind⟩

/-! ### Powers -/

@[simp] theorem pow_zero (a : K) : a ^ 0 = 1 := Semiring.pow_zero a
@[simp] theorem pow_one (a : K) : a ^ 1 = a := Semiring.pow_one a
@[simp, arith_norm] theorem one_pow (n : Nat) : (1 : K) ^ n = 1 := Semiring.one_pow n
theorem pow_succ (a : K) (n : Nat) : a ^ (n + 1) = a ^ n * a := Semiring.pow_succ a n
theorem pow_succ' (a : K) (n : Nat) : a ^ (n + 1) = a * a ^ n := by grind
theorem sq (a : K) : a ^ 2 = a * a := by grind

@[arith_norm] theorem pow_add (a : K) (m n : Nat) : a ^ (m + n) = a ^ m * a ^ n :=
  Semiring.pow_add a m n

theorem pow_mul (a : K) (m n : Nat) : a ^ (m * n) = (a ^ m) ^ n := by
  induction n <;> simp [Nat.mul_succ, pow_add, *]

@[arith_norm] theorem mul_pow (a b : K) (n : Nat) : (a * b) ^ n = a ^ n * b ^ n := by
  induction n <;> grind

@[simp] theorem zero_pow {n : Nat} (h : n ≠ 0) : (0 : K) ^ n = 0 := by cases n <;> grind

/-! ### Division -/

@[arith_norm] theorem div_eq_mul_inv (a b : K) : a / b = a * b⁻¹ := Field.div_eq_mul_inv a b
@[arith_norm] theorem mul_inv (a b : K) : (a * b)⁻¹ = a⁻¹ * b⁻¹ := Field.inv_mul a b
@[simp, arith_norm] theorem inv_inv (a : K) : a⁻¹⁻¹ = a := Field.inv_inv a
@[arith_norm] theorem inv_neg (a : K) : (-a)⁻¹ = -a⁻¹ := Field.inv_neg a
@[simp] theorem inv_zero : (0 : K)⁻¹ = 0 := Field.inv_zero
@[simp] theorem inv_one : (1 : K)⁻¹ = 1 := Field.inv_one
@[simp] theorem div_zero (a : K) : a / 0 = 0 := by grind
@[simp] theorem zero_div (a : K) : 0 / a = 0 := by grind
@[simp] theorem div_one (a : K) : a / 1 = a := by grind
theorem one_div (a : K) : 1 / a = a⁻¹ := by grind
theorem add_div (a b c : K) : (a + b) / c = a / c + b / c := by grind
theorem sub_div (a b c : K) : (a - b) / c = a / c - b / c := by grind
theorem neg_div (a b : K) : -a / b = -(a / b) := by grind
theorem mul_div_assoc (a b c : K) : a * b / c = a * (b / c) := by grind
theorem div_mul_eq_mul_div (a b c : K) : a / b * c = a * c / b := by grind
theorem div_div (a b c : K) : a / b / c = a / (b * c) := Field.div_div_left
@[simp] theorem div_self (h : a ≠ 0) : a / a = 1 := by grind
@[simp] theorem mul_inv_cancel₀ (h : a ≠ 0) : a * a⁻¹ = 1 := by grind
@[simp] theorem inv_mul_cancel₀ (h : a ≠ 0) : a⁻¹ * a = 1 := by grind
@[simp] theorem div_mul_cancel₀ (a : K) (h : b ≠ 0) : a / b * b = a := by grind
@[simp] theorem mul_div_cancel₀ (a : K) (h : b ≠ 0) : b * (a / b) = a := by grind
@[simp] theorem mul_div_cancel_left₀ (b : K) (h : a ≠ 0) : a * b / a = b := by grind
@[simp] theorem mul_div_cancel_right₀ (a : K) (h : b ≠ 0) : a * b / b = a := by grind
theorem eq_div_iff (h : b ≠ 0) : c = a / b ↔ c * b = a := by grind

theorem inv_pow (a : K) (n : Nat) : a⁻¹ ^ n = (a ^ n)⁻¹ := by
  induction n <;> simp [pow_succ, mul_inv, *]

attribute [arith_norm ←] inv_pow

theorem div_pow (a b : K) (n : Nat) : (a / b) ^ n = a ^ n / b ^ n := by
  simp [div_eq_mul_inv, mul_pow, inv_pow]

/-! ### Casts of natural numbers -/

@[simp, norm_cast] theorem cast_zero : ((0 : Nat) : K) = 0 := Semiring.natCast_zero
@[simp, norm_cast] theorem cast_one : ((1 : Nat) : K) = 1 := Semiring.natCast_one

@[simp, norm_cast, arith_norm]
theorem cast_ofNat (n : Nat) : ((no_index (OfNat.ofNat n) : Nat) : K) = OfNat.ofNat n :=
  Semiring.natCast_eq_ofNat n

@[simp, norm_cast, arith_norm]
theorem cast_add (m n : Nat) : ((m + n : Nat) : K) = m + n := Semiring.natCast_add m n

@[simp, norm_cast, arith_norm]
theorem cast_mul (m n : Nat) : ((m * n : Nat) : K) = m * n := Semiring.natCast_mul m n

@[simp, norm_cast, arith_norm]
theorem cast_pow (m n : Nat) : ((m ^ n : Nat) : K) = (m : K) ^ n := Semiring.natCast_pow m n

@[norm_cast] theorem cast_sub {m n : Nat} (h : m ≤ n) : ((n - m : Nat) : K) = n - m := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  simp

@[simp, norm_cast] theorem cast_le {m n : Nat} : (m : K) ≤ n ↔ m ≤ n :=
  ⟨OrderedRing.le_of_natCast_le_natCast m n, OrderedRing.natCast_le_natCast_of_le m n⟩

@[gcongr] theorem cast_le_cast {m n : Nat} (h : m ≤ n) : (m : K) ≤ n := cast_le.2 h

@[simp, norm_cast] theorem cast_lt {m n : Nat} : (m : K) < n ↔ m < n :=
  ⟨OrderedRing.lt_of_natCast_lt_natCast m n, OrderedRing.natCast_lt_natCast_of_lt m n⟩

@[simp, norm_cast] theorem cast_inj {m n : Nat} : (m : K) = n ↔ m = n := by
  grind [cast_le (K := K) (m := m) (n := n), cast_le (K := K) (m := n) (n := m)]

@[simp, positivity] theorem cast_nonneg (n : Nat) : (0 : K) ≤ n := OrderedRing.natCast_nonneg
@[simp] theorem cast_pos {n : Nat} : (0 : K) < n ↔ 0 < n := by rw [← cast_zero, cast_lt]
@[simp] theorem cast_eq_zero {n : Nat} : (n : K) = 0 ↔ n = 0 := by rw [← cast_zero, cast_inj]

/-! ### Decimals -/

/-- A decimal such as `0.25` or `1e3` is the rational number that it spells. -/
scoped instance (priority := 100) : OfScientific K where
  ofScientific m negative e := if negative then (m : K) / 10 ^ e else (m : K) * 10 ^ e

instance (priority := 100) : LawfulOfScientific K := ⟨rfl⟩

@[arith_norm] theorem ofScientific_true [OfScientific K] [LawfulOfScientific K] (m e : Nat) :
    (OfScientific.ofScientific m true e : K) = OfNat.ofNat m / 10 ^ (OfNat.ofNat e : Nat) := by
  rw [LawfulOfScientific.ofScientific_def, if_pos rfl, ← Semiring.natCast_eq_ofNat m]; rfl

@[arith_norm] theorem ofScientific_false [OfScientific K] [LawfulOfScientific K] (m e : Nat) :
    (OfScientific.ofScientific m false e : K) = OfNat.ofNat m * 10 ^ (OfNat.ofNat e : Nat) := by
  rw [LawfulOfScientific.ofScientific_def, if_neg nofun, ← Semiring.natCast_eq_ofNat m]; rfl

end Formal
