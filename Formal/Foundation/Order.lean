module

public import Formal.Foundation.Tactic.GCongr
public import Formal.Foundation.Tactic.Nonlinear
public import Formal.Foundation.Tactic.NormNum

/-!
# Inequalities in an ordered field

Signs and monotonicity of the field operations, with the marks that teach them to `positivity` and
`gcongr`.
-/

@[expose] public section

namespace Formal

open Lean.Grind

/-- `by_contra h` assumes `h : ¬p` to prove `p`; the goal becomes `False`. -/
scoped macro "by_contra " h:ident : tactic =>
  `(tactic| refine Classical.byContradiction fun $h => ?_)

variable {K : Type} [OrderedField K] {a b c d : K} {m n : Nat}

/-! ### The order -/

@[simp, refl, gcongr high] theorem le_refl (a : K) : a ≤ a := by linarith
theorem le_rfl : a ≤ a := le_refl a
@[simp] theorem lt_irrefl (a : K) : ¬a < a := by linarith
@[simp] theorem not_le : ¬a ≤ b ↔ b < a := by grind
@[simp] theorem not_lt : ¬a < b ↔ b ≤ a := by grind
theorem le_trans (h : a ≤ b) (h' : b ≤ c) : a ≤ c := by linarith
theorem lt_of_le_of_lt (h : a ≤ b) (h' : b < c) : a < c := by linarith
theorem lt_of_lt_of_le (h : a < b) (h' : b ≤ c) : a < c := by linarith
theorem le_antisymm (h : a ≤ b) (h' : b ≤ a) : a = b := by linarith
@[positivity low] theorem le_of_lt (h : a < b) : a ≤ b := by linarith
theorem ne_of_lt (h : a < b) : a ≠ b := by linarith
theorem ne_of_gt (h : b < a) : a ≠ b := by linarith
theorem le_total (a b : K) : a ≤ b ∨ b ≤ a := by grind
theorem le_or_gt (a b : K) : a ≤ b ∨ b < a := by grind
theorem lt_or_ge (a b : K) : a < b ∨ b ≤ a := by grind
theorem lt_trichotomy (a b : K) : a < b ∨ a = b ∨ b < a := by grind
theorem eq_or_lt_of_le (h : a ≤ b) : a = b ∨ a < b := by grind
@[simp] theorem sub_nonneg : 0 ≤ b - a ↔ a ≤ b := by grind
@[simp] theorem sub_pos : 0 < b - a ↔ a < b := by grind
@[simp] theorem neg_nonneg : 0 ≤ -a ↔ a ≤ 0 := by grind
@[simp] theorem neg_nonpos : -a ≤ 0 ↔ 0 ≤ a := by grind
@[simp] theorem neg_pos : 0 < -a ↔ a < 0 := by grind
@[simp] theorem neg_lt_zero : -a < 0 ↔ 0 < a := by grind
@[simp] theorem neg_le_neg_iff : -a ≤ -b ↔ b ≤ a := by grind
@[simp] theorem neg_lt_neg_iff : -a < -b ↔ b < a := by grind
@[simp] theorem neg_eq_zero : -a = 0 ↔ a = 0 := by grind

theorem le_of_forall_pos_le_add (h : ∀ ε : K, 0 < ε → a ≤ b + ε) : a ≤ b := by
  by_contra hab
  linarith [h ((a - b) / 2) (by linarith)]

/-! ### Signs -/

@[positivity high] theorem zero_le_zero : (0 : K) ≤ 0 := le_rfl
@[positivity high] theorem zero_le_one : (0 : K) ≤ 1 := by linarith
@[positivity high] theorem zero_lt_one : (0 : K) < 1 := by linarith
@[positivity low] theorem ne_zero_of_pos (h : 0 < a) : a ≠ 0 := ne_of_gt h
@[positivity] theorem add_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a + b := by linarith
@[positivity] theorem add_pos_of_pos_of_nonneg (ha : 0 < a) (hb : 0 ≤ b) : 0 < a + b := by linarith
@[positivity] theorem add_pos_of_nonneg_of_pos (ha : 0 ≤ a) (hb : 0 < b) : 0 < a + b := by linarith
@[positivity] theorem sub_nonneg_of_le (h : a ≤ b) : 0 ≤ b - a := by linarith
@[positivity] theorem sub_pos_of_lt (h : a < b) : 0 < b - a := by linarith
@[positivity] theorem mul_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a * b := by nlinarith
@[positivity] theorem mul_pos (ha : 0 < a) (hb : 0 < b) : 0 < a * b := by nlinarith
@[positivity] theorem mul_ne_zero (ha : a ≠ 0) (hb : b ≠ 0) : a * b ≠ 0 := by simp [*]
@[simp, positivity high] theorem sq_nonneg (a : K) : 0 ≤ a ^ 2 := OrderedRing.sq_nonneg
@[positivity high] theorem mul_self_nonneg (a : K) : 0 ≤ a * a := sq a ▸ sq_nonneg a
@[positivity] theorem sq_pos_of_ne_zero (h : a ≠ 0) : 0 < a ^ 2 := OrderedRing.sq_pos h
@[simp] theorem inv_pos : 0 < a⁻¹ ↔ 0 < a := Field.IsOrdered.inv_pos_iff
@[simp] theorem inv_nonneg : 0 ≤ a⁻¹ ↔ 0 ≤ a := Field.IsOrdered.inv_nonneg_iff
@[positivity] theorem inv_pos_of_pos (h : 0 < a) : 0 < a⁻¹ := inv_pos.2 h
@[positivity] theorem inv_nonneg_of_nonneg (h : 0 ≤ a) : 0 ≤ a⁻¹ := inv_nonneg.2 h
@[positivity] theorem div_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a / b := by nlinarith
@[positivity] theorem div_pos (ha : 0 < a) (hb : 0 < b) : 0 < a / b := by nlinarith
@[positivity] theorem cast_pos_of_pos (h : 0 < n) : (0 : K) < n := cast_pos.2 h

@[positivity] theorem pow_nonneg (h : 0 ≤ a) (n : Nat) : 0 ≤ a ^ n := by
  induction n <;> simp [pow_succ, mul_nonneg, *]

@[positivity] theorem pow_pos (h : 0 < a) (n : Nat) : 0 < a ^ n := by
  induction n <;> simp [pow_succ, mul_pos, *]

@[positivity] theorem ite_nonneg {p : Prop} [Decidable p] (ha : p → 0 ≤ a) (hb : ¬p → 0 ≤ b) :
    0 ≤ if p then a else b := by grind

@[simp] theorem sq_eq_zero_iff : a ^ 2 = 0 ↔ a = 0 := by simp [sq]

/-! ### Monotonicity -/

@[gcongr] theorem add_le_add (h : a ≤ b) (h' : c ≤ d) : a + c ≤ b + d := by linarith
@[gcongr] theorem sub_le_sub (h : a ≤ b) (h' : d ≤ c) : a - c ≤ b - d := by linarith
@[gcongr] theorem neg_le_neg (h : b ≤ a) : -a ≤ -b := by linarith
@[gcongr high] theorem add_lt_add_left (h : a < b) (c : K) : c + a < c + b := by linarith
@[gcongr high] theorem add_lt_add_right (h : a < b) (c : K) : a + c < b + c := by linarith

@[gcongr high] theorem mul_le_mul_of_nonneg_left (h : a ≤ b) (hc : 0 ≤ c) : c * a ≤ c * b := by
  nlinarith

@[gcongr high] theorem mul_le_mul_of_nonneg_right (h : a ≤ b) (hc : 0 ≤ c) : a * c ≤ b * c := by
  nlinarith

@[gcongr] theorem mul_le_mul (h : a ≤ b) (h' : c ≤ d) (hc : 0 ≤ c) (hb : 0 ≤ b) :
    a * c ≤ b * d := by nlinarith

@[gcongr low] theorem mul_le_mul_of_nonneg (h : a ≤ b) (h' : c ≤ d) (ha : 0 ≤ a) (hd : 0 ≤ d) :
    a * c ≤ b * d := by nlinarith

@[gcongr low] theorem mul_le_mul_of_le_of_le (h : a ≤ b) (h' : c ≤ d) (ha : 0 ≤ a) (hc : 0 ≤ c) :
    a * c ≤ b * d := by nlinarith

@[gcongr] theorem mul_lt_mul_of_pos_left (h : a < b) (hc : 0 < c) : c * a < c * b := by nlinarith
@[gcongr] theorem mul_lt_mul_of_pos_right (h : a < b) (hc : 0 < c) : a * c < b * c := by nlinarith
theorem le_of_mul_le_mul_left (h : c * a ≤ c * b) (hc : 0 < c) : a ≤ b := by nlinarith
theorem le_of_mul_le_mul_right (h : a * c ≤ b * c) (hc : 0 < c) : a ≤ b := by nlinarith
theorem mul_le_of_le_one_left (hb : 0 ≤ b) (ha : a ≤ 1) : a * b ≤ b := by nlinarith
theorem mul_le_of_le_one_right (ha : 0 ≤ a) (hb : b ≤ 1) : a * b ≤ a := by nlinarith
theorem le_mul_of_one_le_left (hb : 0 ≤ b) (ha : 1 ≤ a) : b ≤ a * b := by nlinarith

theorem div_le_iff₀ (hc : 0 < c) : a / c ≤ b ↔ a ≤ b * c := by
  rw [← Field.IsOrdered.mul_le_mul_iff_of_pos_right hc, div_mul_cancel₀ a (ne_of_gt hc)]

theorem le_div_iff₀ (hc : 0 < c) : a ≤ b / c ↔ a * c ≤ b := by
  rw [← Field.IsOrdered.mul_le_mul_iff_of_pos_right hc, div_mul_cancel₀ b (ne_of_gt hc)]

theorem div_lt_iff₀ (hc : 0 < c) : a / c < b ↔ a < b * c := by
  simp only [← not_le, le_div_iff₀ hc]

theorem lt_div_iff₀ (hc : 0 < c) : a < b / c ↔ a * c < b := by
  simp only [← not_le, div_le_iff₀ hc]

theorem div_le_one (hb : 0 < b) : a / b ≤ 1 ↔ a ≤ b := by simp [div_le_iff₀ hb]
theorem one_le_div (hb : 0 < b) : 1 ≤ a / b ↔ b ≤ a := by simp [le_div_iff₀ hb]

theorem div_le_div_iff₀ (hb : 0 < b) (hd : 0 < d) : a / b ≤ c / d ↔ a * d ≤ c * b := by
  rw [div_le_iff₀ hb, div_mul_eq_mul_div, le_div_iff₀ hd]

theorem div_lt_div_iff₀ (hb : 0 < b) (hd : 0 < d) : a / b < c / d ↔ a * d < c * b := by
  simp only [← not_le, div_le_div_iff₀ hd hb]

@[gcongr high] theorem div_le_div_of_nonneg_right (h : a ≤ b) (hc : 0 ≤ c) : a / c ≤ b / c := by
  nlinarith

@[gcongr] theorem div_lt_div_of_pos_right (h : a < b) (hc : 0 < c) : a / c < b / c := by nlinarith

@[gcongr] theorem div_le_div₀ (hc : 0 ≤ c) (h : a ≤ c) (hd : 0 < d) (h' : d ≤ b) :
    a / b ≤ c / d := by
  rw [div_le_div_iff₀ (by positivity) hd]
  gcongr

@[gcongr] theorem inv_anti₀ (hb : 0 < b) (h : b ≤ a) : a⁻¹ ≤ b⁻¹ := by
  simpa only [one_div] using div_le_div₀ zero_le_one le_rfl hb h

/-! ### Powers -/

@[gcongr high] theorem pow_le_pow_left₀ (ha : 0 ≤ a) (h : a ≤ b) (n : Nat) : a ^ n ≤ b ^ n := by
  induction n with
  | zero => simp
  | succ n ih => rw [pow_succ, pow_succ]; gcongr

@[positivity] theorem pow_le_one₀ (ha : 0 ≤ a) (h : a ≤ 1) : a ^ n ≤ 1 := by
  simpa using pow_le_pow_left₀ ha h n

theorem one_le_pow₀ (h : 1 ≤ a) : 1 ≤ a ^ n := by simpa using pow_le_pow_left₀ zero_le_one h n

@[gcongr] theorem pow_le_pow_right₀ (ha : 1 ≤ a) (h : m ≤ n) : a ^ m ≤ a ^ n := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  nlinarith [one_le_pow₀ ha (n := k)]

@[gcongr] theorem pow_le_pow_of_le_one (ha : 0 ≤ a) (ha1 : a ≤ 1) (h : m ≤ n) : a ^ n ≤ a ^ m := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  nlinarith [pow_le_one₀ ha ha1 (n := k)]

theorem le_of_sq_le_sq (h : a ^ 2 ≤ b ^ 2) (hb : 0 ≤ b) : a ≤ b := by nlinarith

/-- Bernoulli's inequality. -/
theorem one_add_mul_le_pow (h : -1 ≤ a) (n : Nat) : 1 + n * a ≤ (1 + a) ^ n := by
  induction n with
  | zero => simp
  | succ n ih => nlinarith [sq_nonneg a]

/-- A quadratic that is never negative has a discriminant that is not positive. -/
theorem sq_le_mul_of_quadratic_nonneg (ha : 0 ≤ a)
    (h : ∀ x : K, 0 ≤ a * x ^ 2 - 2 * b * x + c) : b ^ 2 ≤ a * c := by
  obtain rfl | ha := eq_or_lt_of_le ha
  · obtain rfl : b = 0 := by
      by_contra hb
      linarith [h ((c + 1) / b / 2), mul_div_cancel₀ (c + 1) hb]
    simp
  · calc b ^ 2 = a * c - a * (a * (b / a) ^ 2 - 2 * b * (b / a) + c) := by field
      _ ≤ a * c := by linarith [mul_nonneg (le_of_lt ha) (h (b / a))]

end Formal
