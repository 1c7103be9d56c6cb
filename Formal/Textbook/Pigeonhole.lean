module

public import Formal.Foundation.Result
public import Formal.Foundation.SqrtBounds

/-!
# The pigeonhole bound on bonuses

Exercise 5, second half. A pair that is visited `k` times collects bonuses `1 / √n` worth at most
`2 √k`, and Cauchy–Schwarz sums over the pairs. The exercise's extra term `S A` is not needed.
-/

@[expose] public section

namespace Formal.Textbook

variable {ℝ : Type} [RealField ℝ] {ι : Type _} [Fintype ι]

/-- The number of times before `t` at which the sequence `x` is at `i`. -/
def visits (x : Nat → ι) (i : ι) : Nat → Nat
  | 0 => 0
  | t + 1 => visits x i t + if x t = i then 1 else 0

/-- The bonus `1 / √n` after `n` visits; that of one visit if there has been none. -/
noncomputable def unitBonus (n : Nat) : ℝ := 1 / √(max (n : ℝ) 1)

theorem visits_add_le (x : Nat → ι) (i : ι) (t k : Nat) :
    visits x i (t + k) ≤ visits x i t + k := by
  induction k <;> grind [visits]

/-- A sum along the sequence, regrouped by the place visited. -/
theorem sum_visits (x : Nat → ι) (f : Nat → ℝ) (T : Nat) :
    ∑ t < T, f (visits x (x t) t) = ∑ i, ∑ n < visits x i T, f n := by
  induction T with
  | zero => simp [visits]
  | succ T ih =>
    rw [sum_range_succ, ih, ← sum_ite_eq (x T) (fun i => f (visits x i T)), ← sum_add_distrib]
    · exact sum_congr fun i => by rw [visits]; split <;> simp [sum_range_succ]
    · exact fun _ => inferInstance

private theorem unitBonus_nonneg (n : Nat) : (0 : ℝ) ≤ unitBonus n := by
  unfold unitBonus; positivity

private theorem unitBonus_anti {m n : Nat} (h : m ≤ n) : (unitBonus n : ℝ) ≤ unitBonus m := by
  unfold unitBonus; gcongr

private theorem sum_unitBonus_le (k : Nat) : ∑ n < k, unitBonus n ≤ 2 * √(k : ℝ) := by
  have shifted (k : Nat) : ∑ n < k + 2, unitBonus n ≤ 2 * √((k : ℝ) + 1) := by
    induction k with
    | zero => norm_num [sum_range_succ, unitBonus]
    | succ k ih =>
      rw [sum_range_succ, unitBonus, max_eq_left (by linarith),
        show ((k + 2 : Nat) : ℝ) = k + 1 + 1 by ring, cast_add, cast_one]
      linarith [one_div_sqrt_le (x := (k : ℝ) + 1) (by positivity)]
  match k with
  | 0 => simp
  | k + 1 =>
    exact le_trans (sum_range_mono (k + 1).le_succ unitBonus_nonneg) (by simpa using shifted k)

/-- Counts that lag by `L` add `L` bonuses of `1`. -/
private theorem sum_unitBonus_sub_le (L k : Nat) :
    ∑ n < k, unitBonus (n - L) ≤ (L : ℝ) + ∑ n < k, unitBonus n := by
  refine le_trans (sum_range_mono (n := L + k) (by omega) fun _ => unitBonus_nonneg _) ?_
  rw [sum_range_add, sum_range_congr (g := fun _ => 1) fun n hn => by
    norm_num [Nat.sub_eq_zero_of_le (Nat.le_of_lt hn), unitBonus]]
  simp

private theorem sum_sum_unitBonus_le (x : Nat → ι) (T : Nat) :
    ∑ i, ∑ n < visits x i T, unitBonus n ≤ 2 * √((card ι : ℝ) * T) := calc
  ∑ i, ∑ n < visits x i T, (unitBonus n : ℝ)
    ≤ ∑ i, 2 * √(visits x i T : ℝ) := sum_le_sum fun _ => sum_unitBonus_le _
  _ ≤ 2 * √((card ι : ℝ) * T) := by
    have total : (T : ℝ) = ∑ i, (visits x i T : ℝ) := by
      simpa using sum_visits x (fun _ => (1 : ℝ)) T
    rw [← mul_sum, total]
    gcongr 1
    exact sum_sqrt_le fun _ => cast_nonneg _

variable {S : Type _} {A : Type _} [Fintype S] [Fintype A]

/-- Along any sequence of `T` pairs, the bonuses total at most `2 √(S A T)`. -/
@[result "textbook.pigeonhole"]
theorem pigeonhole (x : Nat → S × A) (T : Nat) :
    ∑ t < T, unitBonus (visits x (x t) t) ≤ 2 * √((card S : ℝ) * card A * T) := by
  simpa [sum_visits] using sum_sum_unitBonus_le (ℝ := ℝ) x T

/-- With the counts frozen at the start of each of `K` episodes of `H` steps, the total grows only
by `S A (H - 1)`. -/
@[result "textbook.pigeonhole_episodic"]
theorem pigeonhole_episodic (x : Nat → S × A) (K : Nat) {H : Nat} (hH : 1 ≤ H) :
    ∑ t < K * H, unitBonus (visits x (x t) (t / H * H)) ≤
      (card S : ℝ) * card A * (H - 1) + 2 * √((card S : ℝ) * card A * (K * H)) := by
  have lag (t : Nat) : visits x (x t) t - (H - 1) ≤ visits x (x t) (t / H * H) := by
    have := Nat.div_add_mod' t H ▸ visits_add_le x (x t) (t / H * H) (t % H)
    have := Nat.mod_lt t hH
    omega
  calc ∑ t < K * H, (unitBonus (visits x (x t) (t / H * H)) : ℝ)
      ≤ ∑ t < K * H, unitBonus (visits x (x t) t - (H - 1)) :=
        sum_range_le_sum_range fun t _ => unitBonus_anti (lag t)
    _ ≤ ∑ i, (((H : ℝ) - 1) + ∑ n < visits x i (K * H), unitBonus n) := by
      rw [sum_visits x fun n => unitBonus (n - (H - 1))]
      exact sum_le_sum fun _ => by simpa [cast_sub hH] using sum_unitBonus_sub_le (H - 1) _
    _ ≤ (card S : ℝ) * card A * (H - 1) + 2 * √((card S : ℝ) * card A * (K * H)) := by
      rw [sum_add_distrib]
      exact add_le_add (by simp) (by simpa using sum_sum_unitBonus_le (ℝ := ℝ) x (K * H))

/-- On any trajectory, the bonuses `c H / √n` total at most `c H (S A (H - 1) + 2 √(S A T))`. -/
theorem sum_bonus_le (x : Nat → S × A) (K : Nat) {H : Nat} (hH : 1 ≤ H) {c : ℝ} (hc : 0 ≤ c) :
    ∑ t < K * H, c * H * unitBonus (visits x (x t) (t / H * H)) ≤
      c * H * ((card S : ℝ) * card A * (H - 1) + 2 * √((card S : ℝ) * card A * (K * H))) := by
  rw [← mul_sum]
  gcongr 1 [pigeonhole_episodic (ℝ := ℝ) x K hH]

end Formal.Textbook
