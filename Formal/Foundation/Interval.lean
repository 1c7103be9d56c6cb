module

public import Formal.Foundation.RatCast
public import Formal.Foundation.Sqrt
public import Hunt.Certificate.Interval

/-!
# Rational bounds on roots, exponentials and logarithms

Each lemma passes from bounds `a` on the argument to bounds `c` on the value. The caller chooses
`c`; what it has to satisfy is a `Bool` on rationals, which the kernel evaluates.
-/

@[expose] public section

namespace Formal.Meta.Certificate

open Hunt.Certificate (Interval)

/-- The Taylor polynomial of `exp` with 24 terms. -/
def expSum (q : Rat) : Rat := ∑ i < 24, q ^ i / factorial i

/-- A bound on the error of `expSum`, for `|q| ≤ 1`. -/
def expError (q : Rat) : Rat := 2 * (|q| ^ 24 / factorial 24)

variable {ℝ : Type} [RealField ℝ] {x : ℝ} {a c : Interval}

theorem contains_iff : a.Contains x ↔ a.lo ≤ x ∧ x ≤ a.hi := .rfl

theorem contains_sqrt (hx : a.Contains x)
    (h : (c.lo ≤ 0 || c.lo ^ 2 ≤ a.lo) && 0 ≤ c.hi && a.hi ≤ c.hi ^ 2) : c.Contains √x := by
  simp only [Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, ← ratCast_le (K := ℝ),
    ratCast_pow, ratCast_zero] at h
  rw [contains_iff] at hx ⊢
  exact ⟨h.1.1.elim (le_trans · (sqrt_nonneg x)) fun h => le_sqrt_of_sq_le (le_trans h hx.1),
    sqrt_le_of_le_sq h.1.2 (le_trans hx.2 h.2)⟩

theorem abs_exp_sub_expSum_le {q : Rat} (h : |q| ≤ 1) : |exp (q : ℝ) - expSum q| ≤ expError q := by
  have : |(q : ℝ)| ≤ 1 := by simpa using ratCast_le (K := ℝ).2 h
  simpa only [expSum, expError, ratCast_sum, ratCast_mul, ratCast_div, ratCast_pow, ratCast_abs,
    ratCast_natCast, ratCast_ofNat] using abs_exp_sub_sum_le (x := (q : ℝ)) (n := 24) (by linarith)

theorem contains_exp (hx : a.Contains x) (h : |a.lo| ≤ 1 && |a.hi| ≤ 1 &&
    c.lo ≤ expSum a.lo - expError a.lo && expSum a.hi + expError a.hi ≤ c.hi) :
    c.Contains (exp x) := by
  simp only [Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨⟨hlo, hhi⟩, below⟩, above⟩ := h
  simp only [← ratCast_le (K := ℝ), ratCast_sub, ratCast_add] at below above
  rw [contains_iff] at hx ⊢
  constructor
  · linarith [(abs_le.1 (abs_exp_sub_expSum_le (ℝ := ℝ) hlo)).1, exp_le_exp_of_le hx.1]
  · linarith [(abs_le.1 (abs_exp_sub_expSum_le (ℝ := ℝ) hhi)).2, exp_le_exp_of_le hx.2]

theorem contains_log (c : Interval) (h : exp (c.lo : ℝ) ≤ x ∧ x ≤ exp (c.hi : ℝ)) :
    c.Contains (log x) :=
  have pos := lt_of_lt_of_le (exp_pos _) h.1
  ⟨(le_log_iff_exp_le pos).2 h.1, (log_le_iff_le_exp pos).2 h.2⟩

end Formal.Meta.Certificate
