module

public import Mathlib.Topology.Algebra.InfiniteSum.Real

/-!
# Series whose terms follow a linear recurrence

These are the lemmas with which a certificate sums a series, in Mathlib's unconditional sense. A
recurrence `q` is proved for all terms. Then any linear identity between shifts of the sequence
holds once it holds `q.length` times.
-/

@[expose] public section

namespace FormalMathlib.Hunting.Recurrence

open Finset Filter Topology

/-- `c₀ f n + c₁ f (n + 1) + …`. -/
def combination (f : ℕ → ℝ) (c : List ℝ) (n : ℕ) : ℝ := ∑ i ∈ range c.length, c.getD i 0 * f (n + i)

/-- Each term of `f` is the combination `q` of the terms before it. -/
def Follows (f : ℕ → ℝ) (q : List ℝ) : Prop := ∀ n, f (n + q.length) = combination f q n

variable {f g : ℕ → ℝ} {c q : List ℝ} {m : ℕ}

theorem Follows.shift (h : Follows f q) (m : ℕ) : Follows (fun n => f (n + m)) q := fun n => by
  simpa only [combination, add_right_comm _ m] using h (n + m)

theorem Follows.combine (h : Follows f q) (c : List ℝ) : Follows (combination f c) q := fun n => by
  simp only [combination, add_right_comm _ q.length, h _, mul_sum]
  rw [sum_comm]
  exact sum_congr rfl fun i _ => sum_congr rfl fun j _ => by rw [mul_left_comm, add_right_comm]

theorem Follows.ext (hf : Follows f q) (hg : Follows g q) (first : ∀ n < q.length, f n = g n)
    (n : ℕ) : f n = g n := by
  induction n using Nat.strong_induction_on with | _ n earlier
  obtain small | large := lt_or_ge n q.length
  · exact first n small
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le' large
  rw [hf, hg]
  exact sum_congr rfl fun i hi => by rw [earlier _ (by simpa using hi)]

/-- If the recurrence contracts, the partial sums of `|f|` are bounded. -/
theorem summable_of_contracts (step : ∀ n, f (n + m) = combination f c n) (short : c.length ≤ m)
    (small : ∑ i ∈ range c.length, |c.getD i 0| < 1) : Summable f := by
  set rate := ∑ i ∈ range c.length, |c.getD i 0|
  let S (n : ℕ) := ∑ k ∈ range n, |f k|
  have split (i N : ℕ) : S (N + i) = S i + ∑ n ∈ range N, |f (n + i)| := by
    simp only [S, add_comm _ i, sum_range_add]
  have mono : Monotone S := fun a b h =>
    sum_le_sum_of_subset_of_nonneg (range_mono h) fun _ _ _ => abs_nonneg _
  have window (N i : ℕ) (h : i ≤ m) : ∑ n ∈ range N, |f (n + i)| ≤ S (N + m) := by
    have nonneg : 0 ≤ S i := mono (Nat.zero_le i)
    linarith [split i N, mono (add_le_add_right h N)]
  have tail (N : ℕ) : ∑ n ∈ range N, |f (n + m)| ≤ rate * S (N + m) := calc
    ∑ n ∈ range N, |f (n + m)|
      ≤ ∑ n ∈ range N, ∑ i ∈ range c.length, |c.getD i 0| * |f (n + i)| :=
        sum_le_sum fun n _ => by simp only [step, ← abs_mul]; exact abs_sum_le_sum_abs _ _
    _ ≤ rate * S (N + m) := by
        rw [sum_comm, sum_mul]
        refine sum_le_sum fun i hi => ?_
        rw [← mul_sum]
        exact mul_le_mul_of_nonneg_left (window N i (by grind)) (abs_nonneg _)
  refine .of_abs (summable_of_sum_range_le (c := S m / (1 - rate)) (fun _ => abs_nonneg _) fun N =>
    (mono (Nat.le_add_right N m)).trans ?_)
  rw [le_div_iff₀ (sub_pos.2 small)]
  linarith [split m N, tail N]

/-- The sum of a series whose terms follow a recurrence that contracts over `m` steps. -/
theorem Follows.hasSum (h : Follows f q) (c : List ℝ) (m : ℕ) (short : c.length ≤ m)
    (first : ∀ n < q.length, f (n + m) = combination f c n)
    (small : ∑ i ∈ range c.length, |c.getD i 0| < 1) :
    HasSum f ((∑ k ∈ range m, f k - ∑ i ∈ range c.length, c.getD i 0 * ∑ k ∈ range i, f k) /
      (1 - ∑ i ∈ range c.length, c.getD i 0)) := by
  have step := (h.shift m).ext (h.combine c) first
  obtain ⟨total, sum⟩ := summable_of_contracts step short small
  have tail (i : ℕ) : HasSum (fun n => f (n + i)) (total - ∑ k ∈ range i, f k) :=
    (hasSum_nat_add_iff' i).2 sum
  have balance : total - ∑ k ∈ range m, f k =
      ∑ i ∈ range c.length, c.getD i 0 * (total - ∑ k ∈ range i, f k) :=
    (tail m).unique (funext step ▸ hasSum_sum fun i _ => (tail i).mul_left _)
  have below := (sum_le_sum fun i _ => le_abs_self (c.getD i 0)).trans_lt small
  simp only [mul_sub, sum_sub_distrib, ← sum_mul] at balance
  convert sum
  rw [div_eq_iff (sub_pos.2 below).ne']
  linarith

/-- A series diverges if a combination of its terms is geometric and does not decay. -/
theorem Follows.not_summable (h : Follows f q) (c : List ℝ) (r : ℝ) (large : 1 ≤ |r|)
    (first : ∀ n < q.length, combination f c (n + 1) = r * combination f c n)
    (ne : combination f c 0 ≠ 0) : ¬Summable f := fun summable => by
  have single (g : ℕ → ℝ) (n : ℕ) : combination g [r] n = r * g n := by simp [combination]
  have step := ((h.combine c).shift 1).ext ((h.combine c).combine [r]) (by simpa only [single])
  have grows : Monotone fun n => |combination f c n| := monotone_nat_of_le_succ fun n => by
    rw [step n, single, abs_mul]
    exact le_mul_of_one_le_left (abs_nonneg _) large
  have sums : Summable (combination f c) :=
    summable_sum fun i _ => ((summable_nat_add_iff i).2 summable).mul_left _
  exact ne (abs_nonpos_iff.1 (grows.ge_of_tendsto sums.abs.tendsto_atTop_zero 0))

end FormalMathlib.Hunting.Recurrence
