module

public import Formal.Foundation.Exp
public import FormalMathlib.Limit
public import Mathlib.Analysis.Complex.Exponential

/-!
# The exponential

Both libraries define it as the limit of the partial sums of its series, Mathlib by way of `ℂ`.
-/

public section

namespace FormalMathlib.Bridge

theorem factorial_eq (n : ℕ) : n.factorial = Formal.factorial n := by
  induction n with
  | zero => rfl
  | succ n ih => rw [Nat.factorial_succ, Formal.factorial_succ, ih]

theorem exp_eq (x : ℝ) : Real.exp x = Formal.exp x := by
  have series : Formal.HasSum (fun i => x ^ i / i.factorial) (Real.exp x) := by
    rw [← tendsto_sum_range_iff, Metric.tendsto_atTop]
    intro ε hε
    refine (CauSeq.equiv_lim (Complex.exp' x) ε hε).imp fun _ close n hn => ?_
    have : ‖∑ i ∈ Finset.range n, (x : ℂ) ^ i / i.factorial - Complex.exp x‖ < ε := by
      rw [Complex.exp]
      exact close n hn
    rw [Real.dist_eq, ← Real.norm_eq_abs, ← Complex.norm_real]
    simpa using this
  simp only [factorial_eq] at series
  exact series.unique (Formal.hasSum_exp x)

end FormalMathlib.Bridge
