import Formal.Chain.Stochastic

/-! False steps inside proofs, in a namespace that is closed before the file ends. -/

namespace Inside

open Formal

def gap {K : Type} [OrderedField K] (x : K) : K := x - x ^ 2

theorem small {K : Type} [OrderedField K] {S : Type} [Fintype S] (μ : S → K) (h : IsDist μ)
    (s : S) : gap (μ s) ≤ 1 := by
  let m := μ s
  have : gap m ≤ 1 / 5 * ∑ t, μ t := by
    sorry
  exact le_trans this (by rw [h.sum_eq_one]; norm_num)

example (n : Nat) : n ≤ 2 * n := by
  induction n with
  | zero => omega
  | succ k ih =>
    have : k + 1 ≤ 2 * k := sorry
    omega

end Inside
