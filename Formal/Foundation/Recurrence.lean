module

public import Formal.Foundation.Log

/-!
# Recurrences, convolutions and the harmonic sum

The estimates on sequences by which the analysis of an iterative method ends.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {u a c : Nat → K} {q b : K} {T : Nat}

theorem le_of_forall_lt_succ_le (h : ∀ t < T, u (t + 1) ≤ u t) {i j : Nat} (hij : i ≤ j)
    (hj : j ≤ T) : u j ≤ u i := by induction hij <;> grind

/-- A sequence that contracts towards `b` by the factor `q`. -/
theorem le_of_contracts (hq : 0 ≤ q) (h : ∀ t < T, u (t + 1) ≤ q * u t + (1 - q) * b) :
    u T ≤ q ^ T * u 0 + (1 - q ^ T) * b := by
  induction T with
  | zero => simp
  | succ T ih => linarith [h T (by omega), mul_le_mul_of_nonneg_left (ih (by grind)) hq]

/-- The partial sums of a convolution are at most the product of the partial sums. -/
theorem sum_convolution_le (ha : ∀ t < T - 1, 0 ≤ a t) (hc : ∀ k, 0 ≤ c k) :
    ∑ t < T, ∑ k < t, a (t - 1 - k) * c k ≤ (∑ t < T - 1, a t) * ∑ k < T, c k := by
  have swap (T : Nat) :
      ∑ t < T, ∑ k < t, a (t - 1 - k) * c k = ∑ k < T, (∑ t < T - 1 - k, a t) * c k := by
    induction T with
    | zero => rfl
    | succ T ih =>
      rw [sum_range_succ, ih, ← sum_add_distrib, sum_range_succ, Nat.add_sub_cancel, Nat.sub_self]
      simp only [List.range_zero, sum_nil, zero_mul, add_zero]
      exact sum_range_congr fun k _ => by
        rw [show T - k = T - 1 - k + 1 by omega, sum_range_succ, add_mul]
  rw [swap, mul_sum]
  gcongr 2 with k
  exact sum_range_le_of_le (by omega) ha

/-- A window of length `τ` holds at most `τ` terms. -/
theorem sum_window_le (τ n : Nat) : ∑ k < n, (if k < τ then 1 else 0 : K) ≤ τ := by
  have : ∑ k < n, (if k < τ then 1 else 0 : K) = (min n τ : Nat) := by
    induction n with
    | zero => simp
    | succ n ih => rw [sum_range_succ, ih]; split <;> norm_cast <;> omega
  simpa [this] using Nat.min_le_right n τ

theorem sum_mul_window_le {τ : Nat} (hb : 0 ≤ b) (h : ∀ k < τ, a k ≤ b) (n : Nat) :
    ∑ k < n, a k * (if k < τ then 1 else 0) ≤ b * τ := calc
  ∑ k < n, a k * (if k < τ then 1 else 0)
    ≤ ∑ k < n, b * (if k < τ then 1 else 0) := sum_range_le_sum_range fun k _ => by
    split <;> simp [*]
  _ ≤ b * τ := by rw [← mul_sum]; gcongr [sum_window_le (K := K) τ n]

/-- The harmonic sum `1 + 1/2 + ⋯ + 1/n`. -/
def harmonic (n : Nat) : K := ∑ t < n, 1 / ((t : K) + 1)

@[positivity] theorem harmonic_nonneg (n : Nat) : (0 : K) ≤ harmonic n := by
  unfold harmonic; positivity

end OrderedField

variable {ℝ : Type} [RealField ℝ]

theorem harmonic_le {n : Nat} (h : 1 ≤ n) : harmonic n ≤ 1 + log (n : ℝ) := by
  induction h with
  | refl => simp [harmonic]
  | @step n hn ih =>
    have : (1 : ℝ) ≤ n := by linarith [show 1 ≤ n from hn]
    have step := log_le_sub_one (x := (n : ℝ) / (n + 1)) (by positivity)
    rw [log_div (by positivity) (by positivity)] at step
    simp only [harmonic, Nat.succ_eq_add_one, sum_range_succ, cast_add, cast_one] at ih ⊢
    linarith [div_self (a := (n : ℝ) + 1) (by positivity)]

/-- A stable linear recurrence with a convergent input converges. -/
theorem tendsto_of_recurrence {u v : Nat → ℝ} {q b : ℝ} (h0 : 0 ≤ q) (h1 : q < 1)
    (h : ∀ n, u (n + 1) = q * u n + v n) (hv : Tendsto v ((1 - q) * b)) : Tendsto u b := by
  have input := tendsto_sum_mul_rev (f := (q ^ ·)) (g := (v · - (1 - q) * b))
    (by simpa only [abs_pow, abs_of_nonneg h0] using hasSum_geometric h0 h1)
    (by simpa using hv.sub (tendsto_const ((1 - q) * b)))
  have all := ((tendsto_const b).add ((tendsto_pow_zero h0 h1).mul_const (u 0 - b))).add input
  simp only [zero_mul, add_zero] at all
  refine all.congr fun n => ?_
  induction n with
  | zero => simp
  | succ n ih =>
    rw [h, ← ih, sum_range_succ, mul_add q, mul_sum, Nat.add_sub_cancel, Nat.sub_self,
      sum_range_congr (g := fun k => q * (q ^ (n - 1 - k) * (v k - (1 - q) * b))) fun k _ => by
        rw [show n - k = n - 1 - k + 1 by omega]; ring]
    ring

end Formal
