module

public import Formal.Foundation.Maximum
public import Formal.Foundation.Sqrt

/-!
# Elementary estimates

The convexity of `exp`, bounds on logarithms by powers, the pigeonhole principle for sums,
and the effect of a shift on a maximum.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {ι : Type _} [Fintype ι] [Nonempty ι]

theorem abs_sub_le_of_mem {x y c : K} (hx : 0 ≤ x ∧ x ≤ c) (hy : 0 ≤ y ∧ y ≤ c) : |x - y| ≤ c := by
  grind

/-- A bound `y ^ n` on a probability gives the bound `y`. -/
theorem le_of_le_pow {x y : K} {n : Nat} (hx : x ≤ 1) (hy : 0 ≤ y) (hn : 0 < n) (h : x ≤ y ^ n) :
    x ≤ y := by
  obtain small | large := le_total y 1
  · simpa using le_trans h (pow_le_pow_of_le_one hy small hn)
  · exact le_trans hx large

theorem iSup_add_const (f : ι → K) (c : K) : ⨆ i, (f i + c) = (⨆ i, f i) + c := by
  obtain ⟨i, hi⟩ := exists_eq_iSup f
  rw [iSup_eq i fun j => by linarith [le_iSup f j], hi]

theorem iSup_sub_const (f : ι → K) (c : K) : ⨆ i, (f i - c) = (⨆ i, f i) - c := by
  simpa only [sub_eq_add_neg] using iSup_add_const f (-c)

/-- Whatever the sign of `θ`, some entry bounds the scaled difference of two maxima. -/
theorem exists_mul_iSup_sub_le (θ : K) (f g : ι → K) :
    ∃ i, θ * ((⨆ i, f i) - ⨆ i, g i) ≤ θ * (f i - g i) := by
  obtain hθ | hθ := le_total 0 θ
  · exact (exists_eq_iSup f).imp fun i hi => by gcongr [le_iSup g i]
  · exact (exists_eq_iSup g).imp fun i hi => by nlinarith [le_iSup f i]

omit [Nonempty ι] in
/-- Of `m` marked terms that total at most `c`, one is at most `c / m`. -/
theorem exists_le_div_of_sum_le {f : ι → K} {m c : K} (marked : ι → Prop) [DecidablePred marked]
    (pos : 0 < m) (hm : ∑ i, (if marked i then 1 else 0) = m) (nonneg : ∀ i, 0 ≤ f i)
    (total : ∑ i, f i ≤ c) : ∃ i, marked i ∧ f i ≤ c / m := by
  by_contra none
  have above (i : ι) (hi : marked i) : c / m < f i := not_le.1 fun le => none ⟨i, hi, le⟩
  have zero := eq_zero_of_sum_nonpos (f := fun i => f i - c / m * if marked i then 1 else 0)
    (fun i => by split <;> simp [le_of_lt, *]) <| by
      rw [sum_sub_distrib, ← mul_sum, hm, div_mul_cancel₀ c (ne_of_gt pos)]
      linarith
  have unmarked (i : ι) : ¬marked i := fun hi => by
    have := zero i
    rw [if_pos hi] at this
    linarith [above i hi]
  simp only [unmarked, if_false, sum_const, mul_zero] at hm
  linarith

end OrderedField

variable {ℝ : Type} [RealField ℝ] {x q : ℝ}

/-- `exp` is convex. -/
theorem exp_mix_le (h0 : 0 ≤ q) (h1 : q ≤ 1) (x y : ℝ) :
    exp ((1 - q) * x + q * y) ≤ (1 - q) * exp x + q * exp y := by
  linarith [mul_le_mul_of_nonneg_left (exp_mul_le_exp ((1 - q) * x + q * y) x) (sub_nonneg.2 h1),
    mul_le_mul_of_nonneg_left (exp_mul_le_exp ((1 - q) * x + q * y) y) h0]

theorem exp_neg_le_quadratic (h : 0 ≤ x) : exp (-x) ≤ 1 - x + x ^ 2 / 2 := by
  have series : 1 + x + x ^ 2 / 2 ≤ exp x := by
    simpa [sum_range_succ, factorial] using sum_le_exp h 3
  have pos : 0 ≤ 1 - x + x ^ 2 / 2 := by linarith [sq_nonneg (x - 1)]
  rw [exp_neg, ← one_div, div_le_iff₀ (exp_pos x)]
  linarith [mul_le_mul_of_nonneg_left series pos, sq_nonneg (x ^ 2)]

theorem one_le_log (h : 3 ≤ x) : 1 ≤ log x :=
  (le_log_iff_exp_le (by linarith)).2 (by linarith [(exp_one_bounds (ℝ := ℝ)).2])

/-- `27 / 10` is just below `exp 1`. -/
theorem log_le_of_le_pow (n : Nat) (hx : 0 < x) (h : x ≤ (27 / 10) ^ n) : log x ≤ n := by
  rw [log_le_iff_le_exp hx, ← mul_one (n : ℝ), exp_nat_mul]
  exact le_trans h (pow_le_pow_left₀ (by simp) (by linarith [exp_one_bounds (ℝ := ℝ)]) n)

theorem log_le_of_le_two_pow (n : Nat) (h0 : 0 < x) (h : x ≤ 2 ^ n) : log x ≤ n :=
  log_le_of_le_pow n h0 (le_trans h (pow_le_pow_left₀ (by simp) (by simp) n))

theorem le_log_of_two_pow_le (n : Nat) (h : 2 ^ n ≤ x) : n / 2 ≤ log x := calc
  (n / 2 : ℝ) = n * (1 / 2) := by ring
  _ ≤ n * log 2 := by gcongr [half_le_log_two (ℝ := ℝ)]
  _ = log (2 ^ n) := (log_pow (by simp) n).symm
  _ ≤ log x := log_le_log (by positivity) h

end Formal
