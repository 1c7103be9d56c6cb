module

public import Formal.Foundation.Order

/-!
# Maximum, minimum and absolute value

`grind` splits cases on all three, so it proves any linear fact about them. The tactic `norm_num`
is here because it evaluates them.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {a b c d : K}

@[grind =] theorem max_def (a b : K) : max a b = if a ≤ b then b else a := rfl
@[grind =] theorem min_def (a b : K) : min a b = if a ≤ b then a else b := rfl
@[simp] theorem le_max_left (a b : K) : a ≤ max a b := by grind
@[simp] theorem le_max_right (a b : K) : b ≤ max a b := by grind
@[simp] theorem min_le_left (a b : K) : min a b ≤ a := by grind
@[simp] theorem min_le_right (a b : K) : min a b ≤ b := by grind
@[simp] theorem max_self (a : K) : max a a = a := by grind
@[simp] theorem min_self (a : K) : min a a = a := by grind
theorem max_le_iff : max a b ≤ c ↔ a ≤ c ∧ b ≤ c := by grind
theorem max_le (ha : a ≤ c) (hb : b ≤ c) : max a b ≤ c := by grind
@[positivity] theorem le_min (hb : a ≤ b) (hc : a ≤ c) : a ≤ min b c := by grind
@[positivity] theorem lt_min (hb : a < b) (hc : a < c) : a < min b c := by grind
@[positivity] theorem le_max_of_le_left (h : a ≤ b) : a ≤ max b c := by grind
@[positivity] theorem le_max_of_le_right (h : a ≤ c) : a ≤ max b c := by grind
@[positivity] theorem lt_max_of_lt_left (h : a < b) : a < max b c := by grind
@[positivity] theorem lt_max_of_lt_right (h : a < c) : a < max b c := by grind
theorem max_eq_left (h : b ≤ a) : max a b = a := by grind
theorem max_eq_right (h : a ≤ b) : max a b = b := by grind
theorem min_eq_left (h : a ≤ b) : min a b = a := by grind
theorem min_eq_right (h : b ≤ a) : min a b = b := by grind
@[gcongr] theorem max_le_max (h : a ≤ b) (h' : c ≤ d) : max a c ≤ max b d := by grind
@[gcongr] theorem min_le_min (h : a ≤ b) (h' : c ≤ d) : min a c ≤ min b d := by grind

/-- The absolute value, written `|a|`. -/
def abs (a : K) : K := if 0 ≤ a then a else -a

@[inherit_doc abs]
scoped macro:max atomic("|" noWs) a:term noWs "|" : term => `(abs $a)

/-- Prints `abs a` as `|a|`. -/
@[scoped app_unexpander abs] meta def unexpandAbs : Lean.PrettyPrinter.Unexpander
  | `($_ $a) => `(|$a|)
  | _ => throw ()

@[grind =] theorem abs_def (a : K) : |a| = if 0 ≤ a then a else -a := rfl
theorem abs_of_nonneg (h : 0 ≤ a) : |a| = a := by grind
theorem abs_of_nonpos (h : a ≤ 0) : |a| = -a := by grind
theorem abs_of_pos (h : 0 < a) : |a| = a := by grind
@[simp] theorem abs_zero : |(0 : K)| = 0 := by grind
@[simp] theorem abs_one : |(1 : K)| = 1 := by grind
@[simp] theorem abs_two : |(2 : K)| = 2 := by grind
@[simp] theorem abs_neg (a : K) : |-a| = |a| := by grind
@[simp] theorem abs_abs (a : K) : |(|a|)| = |a| := by grind
@[simp] theorem abs_cast (n : Nat) : |(n : K)| = n := abs_of_nonneg (cast_nonneg n)
@[simp, positivity] theorem abs_nonneg (a : K) : 0 ≤ |a| := by grind
@[simp] theorem abs_eq_zero : |a| = 0 ↔ a = 0 := by grind
@[simp] theorem abs_pos : 0 < |a| ↔ a ≠ 0 := by grind
@[simp] theorem abs_nonpos_iff : |a| ≤ 0 ↔ a = 0 := by grind
@[simp] theorem sq_abs (a : K) : |a| ^ 2 = a ^ 2 := by grind
theorem le_abs_self (a : K) : a ≤ |a| := by grind
theorem abs_le : |a| ≤ b ↔ -b ≤ a ∧ a ≤ b := by grind
theorem abs_lt : |a| < b ↔ -b < a ∧ a < b := by grind
theorem abs_sub_comm (a b : K) : |a - b| = |b - a| := by grind
theorem abs_add_le (a b : K) : |a + b| ≤ |a| + |b| := by grind
theorem abs_sub (a b : K) : |a - b| ≤ |a| + |b| := by grind
theorem abs_sub_le (a b c : K) : |a - c| ≤ |a - b| + |b - c| := by grind
theorem abs_abs_sub_abs_le (a b : K) : |(|a| - |b|)| ≤ |a - b| := by grind

theorem abs_mul (a b : K) : |a * b| = |a| * |b| := by
  simp only [abs_def]
  (repeat' split) <;> nlinarith

theorem abs_inv (a : K) : |a⁻¹| = |a|⁻¹ := by
  simp only [abs_def, inv_nonneg]
  split <;> simp [inv_neg]

theorem abs_div (a b : K) : |a / b| = |a| / |b| := by simp [div_eq_mul_inv, abs_mul, abs_inv]

theorem abs_pow (a : K) (n : Nat) : |a ^ n| = |a| ^ n := by
  induction n <;> simp [pow_succ, abs_mul, *]

theorem abs_mul_of_nonneg (h : 0 ≤ a) (b : K) : |a * b| = a * |b| := by
  rw [abs_mul, abs_of_nonneg h]

theorem abs_mul_le (ha : |a| ≤ c) (hb : |b| ≤ d) : |a * b| ≤ c * d := by
  rw [abs_mul]
  gcongr

theorem abs_le_of_sq_le_sq (h : a ^ 2 ≤ b ^ 2) (hb : 0 ≤ b) : |a| ≤ b :=
  le_of_sq_le_sq (by simpa) hb

theorem sq_le_sq_of_abs_le (h : |a| ≤ b) : a ^ 2 ≤ b ^ 2 := by
  simpa using pow_le_pow_left₀ (abs_nonneg a) h 2

theorem sq_mul_add_mul_le {x y : K} (a b : K) (hx : |x| ≤ c)
    (hy : |y| ≤ d) : (a * x + y * b) ^ 2 ≤ 2 * (a ^ 2 * c ^ 2) + 2 * (d ^ 2 * b ^ 2) := calc
  (a * x + y * b) ^ 2
    ≤ 2 * (a ^ 2 * x ^ 2) + 2 * (y ^ 2 * b ^ 2) := by linarith [sq_nonneg (a * x - y * b)]
  _ ≤ 2 * (a ^ 2 * c ^ 2) + 2 * (d ^ 2 * b ^ 2) := by gcongr 3 <;> exact sq_le_sq_of_abs_le ‹_›

theorem le_of_forall_pos_le_add_mul (c : K) (h : ∀ ε : K, 0 < ε → a ≤ b + c * ε) : a ≤ b :=
  le_of_forall_pos_le_add fun ε hε => le_trans (h (ε / (|c| + 1)) (by positivity)) <| by
    gcongr 1
    rw [← mul_div_assoc, div_le_iff₀ (by positivity)]
    nlinarith [le_abs_self c]

open Lean.Parser.Tactic in
/-- `norm_num [defs] at h` is `simp` that also evaluates `|a|`, `max` and `min` at numbers. -/
scoped macro "norm_num" args:(simpArgs)? loc:(location)? : tactic => do
  let args := (args.map (·.raw[1].getSepArgs)).getD #[] |>.map Lean.TSyntax.mk
  let args : Array (Lean.TSyntax [``simpStar, ``simpErase, ``simpLemma]) := args
  `(tactic| simp [abs_of_nonneg, max_eq_left, max_eq_right, min_eq_left, min_eq_right,
    ofScientific_true, ofScientific_false, $args,*] $[$loc]?)

end Formal
