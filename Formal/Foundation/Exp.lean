module

public import Formal.Foundation.Product
public import Formal.Foundation.Series

/-!
# The exponential function

`exp x` is the sum of `x ^ n / n!`.

## Main statements

* `hasSum_exp`: the series converges; `abs_exp_sub_sum_le` bounds its remainder.
* `exp_add`, `add_one_le_exp`: the two facts from which the rest follows.
* `exp_one_bounds`: `2.718 < e < 2.719`.
-/

@[expose] public section

namespace Formal

/-- `factorial n` is `1 * 2 * ⋯ * n`. -/
def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

@[simp] theorem factorial_zero : factorial 0 = 1 := rfl
theorem factorial_succ (n : Nat) : factorial (n + 1) = (n + 1) * factorial n := rfl
@[positivity] theorem factorial_pos (n : Nat) : 0 < factorial n := by
  induction n <;> simp [factorial_succ, *]

theorem two_pow_mul_factorial_le (n : Nat) : 2 ^ n * factorial n ≤ factorial (2 * n) := by
  induction n with
  | zero => simp
  | succ n ih => calc
    2 ^ (n + 1) * factorial (n + 1)
      = (2 * n + 1 + 1) * (1 * (2 ^ n * factorial n)) := by grind [factorial_succ]
    _ ≤ factorial (2 * (n + 1)) :=
      Nat.mul_le_mul_left _ (Nat.mul_le_mul (Nat.le_add_left 1 (2 * n)) ih)

variable {ℝ : Type} [RealField ℝ] {x y : ℝ}

/-- The exponential function, as its power series. -/
noncomputable def exp (x : ℝ) : ℝ := ∑' n, x ^ n / factorial n

private theorem term_succ (x : ℝ) (n : Nat) :
    x ^ (n + 1) / factorial (n + 1) = x / (n + 1) * (x ^ n / factorial n) := by
  rw [factorial_succ]
  ring

private theorem abs_term_add_le {n : Nat} (h : 2 * |x| ≤ n + 1) (k : Nat) :
    |x ^ (n + k) / factorial (n + k)| ≤ |x| ^ n / factorial n * (1 / 2) ^ k := by
  induction k with
  | zero => simp [abs_div, abs_pow]
  | succ k ih =>
    have : |x / ((n + k : Nat) + 1)| ≤ 1 / 2 := by
      rw [abs_div, abs_of_pos (a := _ + 1) (by positivity), div_le_iff₀ (by positivity)]
      linarith
    rw [← Nat.add_assoc, term_succ]
    linarith [abs_mul_le this ih]

theorem hasSum_exp (x : ℝ) : HasSum (fun n => x ^ n / factorial n) (exp x) := by
  obtain ⟨n, hn⟩ := exists_nat_gt (2 * |x|)
  obtain ⟨a, ha⟩ := summable_of_abs_le_geometric (by simp) (by simp)
    (abs_term_add_le (x := x) (n := n) (by linarith))
  refine Summable.hasSum ⟨_, .of_shift (k := n) <|
    ((tendsto_const (∑ i < n, x ^ i / factorial i)).add ha).congr fun k => ?_⟩
  rw [Nat.add_comm k, sum_range_add]

/-- The remainder of the series is at most twice its first term. -/
theorem abs_exp_sub_sum_le {n : Nat} (h : 2 * |x| ≤ n + 1) :
    |exp x - ∑ i < n, x ^ i / factorial i| ≤ 2 * (|x| ^ n / factorial n) := by
  linarith [((hasSum_exp x).tail n).abs_le
    ((hasSum_geometric (by simp) (by simp)).mul_left _) (abs_term_add_le h)]

theorem sum_le_exp (h : 0 ≤ x) (n : Nat) : ∑ i < n, x ^ i / factorial i ≤ exp x :=
  (hasSum_exp x).sum_le (by positivity) n

@[simp] theorem exp_zero : exp (0 : ℝ) = 1 := by
  simpa [sub_eq_zero] using abs_exp_sub_sum_le (x := (0 : ℝ)) (n := 1) (by simp)

/-- Pascal's rule: weigh each term by `n + 1 = (n + 1 - k) + k`, and cancel a factorial. -/
private theorem binomial_step (x y : ℝ) (n : Nat) :
    let t (n k : Nat) := x ^ (n - k) / factorial (n - k) * (y ^ k / factorial k)
    (n + 1) * ∑ k < n + 2, t (n + 1) k = (x + y) * ∑ k < n + 1, t n k := by
  intro t
  have hx : ∑ k < n + 2, (n + 1 - k) * t (n + 1) k = x * ∑ k < n + 1, t n k := by
    rw [sum_range_succ, mul_sum, cast_add, cast_one, sub_self, zero_mul, add_zero]
    refine sum_range_congr fun k hk => ?_
    obtain ⟨j, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_lt_succ hk)
    simp only [t, Nat.add_assoc, Nat.add_sub_cancel_left, term_succ]
    field
  have hy : ∑ k < n + 2, k * t (n + 1) k = y * ∑ k < n + 1, t n k := by
    rw [sum_range_succ', mul_sum, cast_zero, zero_mul, zero_add]
    exact sum_congr fun k => by simp only [t, Nat.add_sub_add_right, term_succ]; field
  rw [add_mul x, ← hx, ← hy]
  sum_ring

/-- The binomial theorem, divided by `n!`. -/
private theorem sum_term_mul_term (x y : ℝ) (n : Nat) :
    ∑ k < n + 1, x ^ (n - k) / factorial (n - k) * (y ^ k / factorial k) =
      (x + y) ^ n / factorial n := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [term_succ (x + y), ← ih, div_mul_eq_mul_div (x + y), eq_div_iff (by positivity), mul_comm]
    exact binomial_step x y n

theorem exp_add (x y : ℝ) : exp (x + y) = exp x * exp y :=
  (hasSum_exp (x + y)).unique <| ((hasSum_exp x).mul
    ⟨_, by simpa only [abs_div, abs_pow, abs_cast] using hasSum_exp |x|⟩ (hasSum_exp y)).congr
      (sum_term_mul_term x y)

theorem exp_mul_exp_neg (x : ℝ) : exp x * exp (-x) = 1 := by simp [← exp_add]

@[simp, positivity] theorem exp_pos (x : ℝ) : 0 < exp x := by
  rw [show x = x / 2 + x / 2 by ring, exp_add, ← sq]
  exact sq_pos_of_ne_zero (by grind [exp_mul_exp_neg (x / 2)])

@[simp, positivity] theorem exp_nonneg (x : ℝ) : 0 ≤ exp x := le_of_lt (exp_pos x)
@[simp] theorem exp_ne_zero (x : ℝ) : exp x ≠ 0 := by positivity
theorem exp_neg (x : ℝ) : exp (-x) = (exp x)⁻¹ := by field [exp_mul_exp_neg x]

theorem exp_sub (x y : ℝ) : exp (x - y) = exp x / exp y := by
  rw [sub_eq_add_neg, exp_add, exp_neg]; ring

theorem exp_nat_mul (x : ℝ) (n : Nat) : exp (n * x) = exp x ^ n := by
  induction n <;> simp [add_mul, exp_add, pow_succ, *]

theorem exp_sum {ι : Type _} (l : List ι) (f : ι → ℝ) :
    exp (∑ i ∈ l, f i) = ∏ i ∈ l, exp (f i) := by
  induction l <;> simp [exp_add, *]

theorem add_one_le_exp (x : ℝ) : x + 1 ≤ exp x := by
  obtain h | h := le_total 0 x
  · simpa [sum_range_succ, factorial, add_comm] using sum_le_exp h 2
  obtain h1 | h1 := le_or_gt x (-1)
  · linarith [exp_pos x]
  have : exp (-x) ≤ 1 / (1 - -x) :=
    (hasSum_exp (-x)).le_of_le (hasSum_geometric (by linarith) (by linarith)) fun n => calc
      (-x) ^ n / factorial n ≤ (-x) ^ n / 1 := by gcongr [factorial_pos n]
      _ = (-x) ^ n := div_one _
  rw [le_div_iff₀ (by linarith), exp_neg, mul_comm, ← div_eq_mul_inv,
    div_le_one (exp_pos x)] at this
  linarith

/-- `exp` lies above each of its tangents. -/
theorem exp_mul_le_exp (a x : ℝ) : exp a * (1 + x - a) ≤ exp x := calc
  exp a * (1 + x - a) ≤ exp a * exp (x - a) := by gcongr [add_one_le_exp (x - a)]
  _ = exp x := by simp [← exp_add]

@[gcongr] theorem exp_le_exp_of_le (h : x ≤ y) : exp x ≤ exp y := by nlinarith [exp_mul_le_exp x y]
@[gcongr] theorem exp_lt_exp_of_lt (h : x < y) : exp x < exp y := by nlinarith [exp_mul_le_exp x y]
@[simp] theorem exp_le_exp : exp x ≤ exp y ↔ x ≤ y :=
  ⟨fun h => not_lt.1 fun hxy => not_lt.2 h (exp_lt_exp_of_lt hxy), exp_le_exp_of_le⟩

@[simp] theorem exp_lt_exp : exp x < exp y ↔ x < y := by simp only [← not_le, exp_le_exp]
theorem exp_injective (h : exp x = exp y) : x = y := by
  apply le_antisymm <;> rw [← exp_le_exp] <;> linarith

theorem one_le_exp (h : 0 ≤ x) : 1 ≤ exp x := by linarith [add_one_le_exp x]
theorem exp_le_one (h : x ≤ 0) : exp x ≤ 1 := by simpa using exp_le_exp_of_le h

theorem one_add_pow_le_exp (h : -1 ≤ x) (n : Nat) : (1 + x) ^ n ≤ exp (n * x) := by
  rw [exp_nat_mul]
  gcongr [add_one_le_exp x]

theorem exp_le_one_add_add_sq (h : |x| ≤ 1) : exp x ≤ 1 + x + x ^ 2 := by
  have := (abs_le.1 (abs_exp_sub_sum_le (x := x) (n := 2) (by linarith))).2
  simp [sum_range_succ, factorial] at this
  linarith

/-- The hyperbolic cosine is at most `exp (x ^ 2 / 2)`. -/
theorem exp_add_exp_neg_le (x : ℝ) : exp x + exp (-x) ≤ 2 * exp (x ^ 2 / 2) := by
  refine (((hasSum_exp x).add (hasSum_exp (-x))).tendsto.comp (k := (2 * ·))
    fun N => ⟨N, by omega⟩).le_of_le ((hasSum_exp (x ^ 2 / 2)).mul_left 2) fun n => ?_
  induction n with
  | zero => simp
  | succ n ih =>
    have : (x ^ 2) ^ n / factorial (2 * n) ≤ (x ^ 2 / 2) ^ n / factorial n := by
      rw [div_pow, div_div]
      gcongr
      exact_mod_cast two_pow_mul_factorial_le n
    simp only [Nat.mul_succ, sum_range_succ, pow_succ _ (2 * n), pow_mul,
      show (-x) ^ 2 = x ^ 2 by ring]
    linarith

/-- The bound on `exp` behind Bernstein's inequality. -/
theorem exp_le_of_abs_le {b : ℝ} (h : |x| ≤ b) (hb : b < 3) :
    exp x ≤ 1 + x + x ^ 2 / (2 * (1 - b / 3)) := by
  have := abs_nonneg x
  have term (k : Nat) : |x ^ (2 + k) / factorial (2 + k)| ≤ x ^ 2 / 2 * (b / 3) ^ k := by
    induction k with
    | zero => simp [factorial, abs_div, abs_of_nonneg]
    | succ k ih => calc
      |x ^ (2 + (k + 1)) / factorial (2 + (k + 1))|
        = |x ^ (2 + k) / factorial (2 + k) * (x / (3 + k))| := by
        rw [← Nat.add_assoc, factorial_succ]; congr 1; field
      _ ≤ x ^ 2 / 2 * (b / 3) ^ k * (b / 3) := abs_mul_le ih <| by
        rw [abs_div, abs_of_pos (a := 3 + _) (by positivity)]; gcongr [cast_nonneg (K := ℝ) k]
      _ = x ^ 2 / 2 * (b / 3) ^ (k + 1) := by ring
  have := (abs_le.1 <| ((hasSum_exp x).tail 2).abs_le
    ((hasSum_geometric (by linarith) (by linarith)).mul_left _) term).2
  simp [sum_range_succ, factorial] at this
  linarith

theorem exp_one_bounds : 2718 / 1000 < exp (1 : ℝ) ∧ exp (1 : ℝ) < 2719 / 1000 := by
  have := abs_le.1 (abs_exp_sub_sum_le (x := (1 : ℝ)) (n := 8) (by simp))
  simp [sum_range_succ, factorial] at this
  constructor <;> linarith

theorem four_le_exp_one_sq : 4 ≤ exp (1 : ℝ) ^ 2 := by nlinarith [add_one_le_exp (1 : ℝ)]

end Formal
