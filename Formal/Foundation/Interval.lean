module

public import Formal.Foundation.RatCast
public import Formal.Foundation.Sqrt

/-!
# Rational bounds on a number

`a.Contains x` says that `x` lies between the rationals `a.lo` and `a.hi`. Each lemma passes from
bounds on the arguments of an operation to bounds `c` on its value. The caller chooses `c`, and so
the rounding; what `c` has to satisfy is a `Bool` on rationals, which the kernel evaluates.
-/

@[expose] public section

namespace Formal

/-- A closed interval with rational ends. It is empty if `hi < lo`. -/
structure Interval where
  /-- The lower end. -/
  lo : Rat
  /-- The upper end. -/
  hi : Rat

namespace Interval

/-- The interval of one number. -/
def point (q : Rat) : Interval := ⟨q, q⟩

/-- Whether `q` lies in `c`. -/
def has (c : Interval) (q : Rat) : Bool := c.lo ≤ q && q ≤ c.hi

/-- The Taylor polynomial of `exp` with 24 terms. -/
def expSum (q : Rat) : Rat := ∑ i < 24, q ^ i / factorial i

/-- A bound on the error of `expSum`, for `|q| ≤ 1`. -/
def expError (q : Rat) : Rat := 2 * (|q| ^ 24 / factorial 24)

/-- `x` lies in `a`. -/
def Contains {K : Type} [OrderedField K] (a : Interval) (x : K) : Prop := a.lo ≤ x ∧ x ≤ a.hi

section OrderedField
variable {K : Type} [OrderedField K] {x y : K} {a b c : Interval} {p q r : Rat}

theorem contains_point : (point q).Contains x ↔ x = q := by grind [Contains, point]

theorem contains_of_has (h : c.has q) : c.Contains (q : K) := by simpa [has, Contains] using h

theorem contains_ratCast (h : p == q) : (point q).Contains (p : K) := by simp_all [contains_point]

theorem contains_zero_mul (hx : (point 0).Contains x) : (point 0).Contains (x * y) := by
  simp_all [contains_point]

theorem contains_add_point (hx : (point p).Contains x) (hy : (point q).Contains y)
    (h : p + q == r) : (point r).Contains (x + y) := by
  simp_all [contains_point, ← ratCast_add]

theorem contains_mul_point (hx : (point p).Contains x) (hy : (point q).Contains y)
    (h : p * q == r) : (point r).Contains (x * y) := by
  simp_all [contains_point, ← ratCast_mul]

theorem contains_inv_point (hx : (point p).Contains x) (h : p⁻¹ == r) : (point r).Contains x⁻¹ := by
  simp_all [contains_point, ← ratCast_inv]

theorem contains_pow_point (n : Nat) (hx : (point p).Contains x) (h : p ^ n == r) :
    (point r).Contains (x ^ n) := by simp_all [contains_point, ← ratCast_pow]

namespace Contains

theorem congr (h : x = y) (hy : a.Contains y) : a.Contains x := h ▸ hy

theorem add (hx : a.Contains x) (hy : b.Contains y)
    (h : c.lo ≤ a.lo + b.lo && a.hi + b.hi ≤ c.hi) : c.Contains (x + y) := by
  simp only [Bool.and_eq_true, decide_eq_true_eq, ← ratCast_le (K := K), ratCast_add] at h
  grind [Contains]

theorem neg (hx : a.Contains x) (h : c.lo == -a.hi && c.hi == -a.lo) : c.Contains (-x) := by
  simp_all [Contains]

private theorem mul_left (hy : b.Contains y) (h : c.Contains (x * b.lo))
    (h' : c.Contains (x * b.hi)) : c.Contains (x * y) := by
  obtain ⟨⟨_, _⟩, ⟨_, _⟩, _, _⟩ := And.intro hy (And.intro h h')
  rcases le_total 0 x with _ | _ <;> constructor <;> nlinarith

theorem mul (hx : a.Contains x) (hy : b.Contains y)
    (h : [a.lo, a.hi].all fun p => c.has (b.lo * p) && c.has (b.hi * p)) : c.Contains (x * y) := by
  have corner {p q : Rat} (h : c.has (p * q)) : c.Contains ((p : K) * q) :=
    ratCast_mul (K := K) p q ▸ contains_of_has h
  simp only [List.all_cons, List.all_nil, Bool.and_eq_true] at h
  refine hy.mul_left ?_ ?_ <;> rw [mul_comm]
  · exact hx.mul_left (corner h.1.1) (corner h.2.1.1)
  · exact hx.mul_left (corner h.1.2) (corner h.2.1.2)

theorem inv (hx : a.Contains x) (h : 0 < a.lo && c.lo ≤ a.hi⁻¹ && a.lo⁻¹ ≤ c.hi) :
    c.Contains x⁻¹ := by
  simp only [Bool.and_eq_true, decide_eq_true_eq, ← ratCast_le (K := K), ratCast_inv] at h
  have pos : (0 : K) < a.lo := ratCast_pos.2 h.1.1
  exact ⟨le_trans h.1.2 (inv_anti₀ (lt_of_lt_of_le pos hx.1) hx.2),
    le_trans (inv_anti₀ pos hx.1) h.2⟩

theorem max (hx : a.Contains x) (hy : b.Contains y)
    (h : (c.lo ≤ a.lo || c.lo ≤ b.lo) && a.hi ≤ c.hi && b.hi ≤ c.hi) : c.Contains (max x y) := by
  simp only [Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, ← ratCast_le (K := K)] at h
  grind [Contains]

/-- Bounds on both branches need no decision. -/
theorem ite (t : Prop) [Decidable t] (hx : a.Contains x) (hy : b.Contains y)
    (h : c.has a.lo && c.has a.hi && c.has b.lo && c.has b.hi) :
    c.Contains (if t then x else y) := by
  simp only [has, Bool.and_eq_true, decide_eq_true_eq, ← ratCast_le (K := K)] at h
  grind [Contains]

theorem le (hx : a.Contains x) (hy : b.Contains y) (h : decide (a.hi ≤ b.lo)) : x ≤ y :=
  le_trans hx.2 (le_trans (ratCast_le.2 (of_decide_eq_true h)) hy.1)

theorem not_le (hx : a.Contains x) (hy : b.Contains y) (h : decide (b.hi < a.lo)) : ¬x ≤ y := by
  linarith [ratCast_lt (K := K).2 (of_decide_eq_true h), hx.1, hy.2]

end Contains
end OrderedField

variable {ℝ : Type} [RealField ℝ] {x : ℝ} {a c : Interval}

theorem Contains.sqrt (hx : a.Contains x)
    (h : (c.lo ≤ 0 || c.lo ^ 2 ≤ a.lo) && 0 ≤ c.hi && a.hi ≤ c.hi ^ 2) : c.Contains √x := by
  simp only [Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, ← ratCast_le (K := ℝ),
    ratCast_pow, ratCast_zero] at h
  exact ⟨h.1.1.elim (le_trans · (sqrt_nonneg x)) fun h => le_sqrt_of_sq_le (le_trans h hx.1),
    sqrt_le_of_le_sq h.1.2 (le_trans hx.2 h.2)⟩

theorem abs_exp_sub_expSum_le {q : Rat} (h : |q| ≤ 1) : |exp (q : ℝ) - expSum q| ≤ expError q := by
  have : |(q : ℝ)| ≤ 1 := by simpa using ratCast_le (K := ℝ).2 h
  simpa only [expSum, expError, ratCast_sum, ratCast_mul, ratCast_div, ratCast_pow, ratCast_abs,
    ratCast_natCast, ratCast_ofNat] using abs_exp_sub_sum_le (x := (q : ℝ)) (n := 24) (by linarith)

theorem Contains.exp (hx : a.Contains x) (h : |a.lo| ≤ 1 && |a.hi| ≤ 1 &&
    c.lo ≤ expSum a.lo - expError a.lo && expSum a.hi + expError a.hi ≤ c.hi) :
    c.Contains (exp x) := by
  simp only [Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨⟨hlo, hhi⟩, below⟩, above⟩ := h
  simp only [← ratCast_le (K := ℝ), ratCast_sub, ratCast_add] at below above
  constructor
  · linarith [(abs_le.1 (abs_exp_sub_expSum_le (ℝ := ℝ) hlo)).1, exp_le_exp_of_le hx.1]
  · linarith [(abs_le.1 (abs_exp_sub_expSum_le (ℝ := ℝ) hhi)).2, exp_le_exp_of_le hx.2]

theorem contains_log (h : exp (c.lo : ℝ) ≤ x ∧ x ≤ exp (c.hi : ℝ)) : c.Contains (log x) :=
  have pos := lt_of_lt_of_le (exp_pos _) h.1
  ⟨(le_log_iff_exp_le pos).2 h.1, (log_le_iff_le_exp pos).2 h.2⟩

end Interval

end Formal
