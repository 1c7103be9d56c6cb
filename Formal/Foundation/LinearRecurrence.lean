module

public import Formal.Foundation.RatCast
public import Formal.Foundation.Series

/-!
# Series whose terms follow a linear recurrence

Two sequences that follow the same recurrence are equal once their first terms are. So finitely many
comparisons show that a sequence also follows another recurrence. If that one contracts, the series
converges, to a sum that the first terms give. If a combination of the terms is geometric and does
not decay, the series diverges.
-/

@[expose] public section

namespace Formal.LinearRecurrence

variable {ℝ : Type} [RealField ℝ] {f g : Nat → ℝ} {c q : List ℝ} {m n : Nat} {b : ℝ}

/-- `c₀ f n + c₁ f (n + 1) + …`. -/
def combination (f : Nat → ℝ) : List ℝ → Nat → ℝ
  | [], _ => 0
  | a :: c, n => a * f n + combination f c (n + 1)

/-- Each term of `f` is the combination `q` of the terms before it. -/
def Follows (f : Nat → ℝ) (q : List ℝ) : Prop := ∀ n, f (n + q.length) = combination f q n

private theorem combination_congr (h : ∀ i < c.length, f (n + i) = g (m + i)) :
    combination f c n = combination g c m := by
  induction c generalizing n m with
  | nil => rfl
  | cons a c ih =>
    rw [combination, combination, show f n = g m from h 0 (by simp),
      ih (m := m + 1) fun i hi => by
        simpa only [Nat.add_assoc, Nat.add_comm 1] using h (i + 1) (by simpa)]

private theorem combination_linear (a : ℝ) :
    combination (fun n => a * f n + g n) c n = a * combination f c n + combination g c n := by
  induction c generalizing n <;> grind [combination]

private theorem abs_combination_le (h : ∀ i < c.length, |f (n + i)| ≤ b) :
    |combination f c n| ≤ (∑ a ∈ c, |a|) * b := by
  induction c generalizing n with
  | nil => simp [combination]
  | cons a c ih =>
    have rest := ih (n := n + 1) fun i hi => by
      simpa only [Nat.add_assoc, Nat.add_comm 1] using h (i + 1) (by simpa)
    have first : |a * f n| ≤ |a| * b := abs_mul_le (le_refl _) (h 0 (by simp))
    rw [combination, sum_cons]
    linarith [abs_add_le (a * f n) (combination f c (n + 1))]

private theorem tendsto_combination (h : Tendsto f 0) (c : List ℝ) :
    Tendsto (combination f c) 0 := by
  induction c with
  | nil => exact tendsto_const 0
  | cons a c ih => simpa [combination] using (h.const_mul a).add (ih.shift 1)

namespace Follows

theorem shift (h : Follows f q) (m : Nat) : Follows (fun n => f (n + m)) q := fun n => by
  rw [combination_congr (f := fun n => f (n + m)) (g := f) (n := n) (m := n + m)
    fun i _ => congrArg f (by omega), ← h]
  exact congrArg f (by omega)

theorem combine (h : Follows f q) (c : List ℝ) : Follows (combination f c) q := by
  induction c with
  | nil =>
    have (n : Nat) : combination (combination f []) q n = 0 := by
      clear h
      induction q generalizing n <;> simp_all [combination]
    exact fun n => (this n).symm
  | cons a c ih =>
    refine fun n => .trans ?_ (combination_linear (f := f) (g := fun n => _) a).symm
    rw [← h, ← ih.shift 1]
    rfl

/-- The first terms determine the rest. -/
theorem eq_of_first (hf : Follows f q) (hg : Follows g q) (h : ∀ n < q.length, f n = g n)
    (n : Nat) : f n = g n := by
  induction n using Nat.strongRecOn with | _ n ih
  by_cases hn : n < q.length
  · exact h n hn
  obtain ⟨k, rfl⟩ : ∃ k, n = k + q.length := ⟨n - q.length, by omega⟩
  rw [hf, hg, combination_congr fun i hi => ih (k + i) (by omega)]

end Follows

/-- A sequence tends to 0 if each term is a small combination of terms that came before. -/
theorem tendsto_zero_of_contracts (step : ∀ n, f (n + m) = combination f c n) (short : c.length ≤ m)
    (small : ∑ a ∈ c, |a| < 1) : Tendsto f 0 := by
  have nonneg : 0 ≤ ∑ a ∈ c, |a| := by positivity
  have bounded (n : Nat) : |f n| ≤ ∑ i < m, |f i| := by
    induction n using Nat.strongRecOn with | _ n ih
    by_cases hn : n < m
    · exact single_le_sum_of_mem (f := (|f ·|)) (fun i _ => abs_nonneg _) (List.mem_range.2 hn)
    obtain ⟨k, rfl⟩ : ∃ k, n = k + m := ⟨n - m, by omega⟩
    have := abs_combination_le (c := c) fun i hi => ih (k + i) (by omega)
    have total : 0 ≤ ∑ i < m, |f i| := by positivity
    rw [step]
    nlinarith
  have decays (k n : Nat) (h : k * m ≤ n) : |f n| ≤ (∑ a ∈ c, |a|) ^ k * ∑ i < m, |f i| := by
    induction k generalizing n with
    | zero => simpa using bounded n
    | succ k ih =>
      rw [Nat.succ_mul] at h
      obtain ⟨j, rfl⟩ : ∃ j, n = j + m := ⟨n - m, by omega⟩
      rw [step, pow_succ', mul_assoc]
      exact abs_combination_le fun i _ => ih (j + i) (by omega)
  intro ε hε
  obtain ⟨k, hk⟩ := (((tendsto_pow_zero nonneg small).mul_const (∑ i < m, |f i|)).eventually_lt
    (c := ε) (by simpa)).exists
  exact ⟨k * m, fun n hn => by simpa using lt_of_le_of_lt (decays k n hn) hk⟩

/-- The sum of a series whose terms follow a recurrence that contracts over `m` steps. -/
theorem Follows.hasSum (h : Follows f q) (c : List ℝ) (m : Nat) (short : c.length ≤ m)
    (first : ∀ n < q.length, f (n + m) = combination f c n) (small : ∑ a ∈ c, |a| < 1) :
    HasSum f ((∑ i < m, f i - combination (fun n => ∑ i < n, f i) c 0) / (1 - ∑ a ∈ c, a)) := by
  have step := (h.shift m).eq_of_first (h.combine c) first
  have zero := tendsto_zero_of_contracts step short small
  let S (n : Nat) := ∑ i < n, f i
  have grows (c : List ℝ) (n : Nat) :
      combination S c (n + 1) = combination S c n + combination f c n := by
    induction c generalizing n <;> grind [combination, sum_range_succ]
  have constant (n : Nat) :
      S (n + m) - combination S c n = S m - combination S c 0 := by
    induction n with
    | zero => simp
    | succ n ih =>
      have : S (n + 1 + m) = S (n + m) + f (n + m) := Nat.add_right_comm .. ▸ sum_range_succ f _
      linarith [grows c n, step n]
  have near (k : Nat) : Tendsto (fun n => S (n + k) - S n) 0 := by
    induction k with
    | zero => simpa using tendsto_const (0 : ℝ)
    | succ k ih =>
      refine Tendsto.congr (by simpa using ih.add (zero.shift k)) fun n => ?_
      linarith [show S (n + (k + 1)) = S (n + k) + f (n + k) from sum_range_succ f _]
  have alike (c : List ℝ) (k : Nat) :
      Tendsto (fun n => combination S c (n + k) - (∑ a ∈ c, a) * S n) 0 := by
    induction c generalizing k with
    | nil => simpa [combination] using tendsto_const (0 : ℝ)
    | cons a c ih =>
      refine Tendsto.congr (by simpa using ((near k).const_mul a).add (ih (k + 1))) fun n => ?_
      simp only [combination, sum_cons, Nat.add_assoc]
      ring
  have below : ∑ a ∈ c, a ≤ ∑ a ∈ c, |a| := sum_le_sum_of_mem fun a _ => le_abs_self a
  have limit := (((tendsto_const (S m - combination S c 0)).sub (near m)).add
    (alike c 0)).div_const (1 - ∑ a ∈ c, a)
  rw [sub_zero, add_zero] at limit
  refine limit.congr fun n => ((eq_div_iff (by linarith)).2 ?_).symm
  simp only [Nat.add_zero]
  linarith [constant n]

/-- A series diverges if a combination of its terms is geometric and does not decay. -/
theorem Follows.not_summable (h : Follows f q) (c : List ℝ) (r : ℝ) (large : 1 ≤ |r|)
    (first : ∀ n < q.length, combination f c (n + 1) = r * combination f c n)
    (ne : combination f c 0 ≠ 0) : ¬Summable f := fun ⟨_, sum⟩ => by
  have step := ((h.combine c).shift 1).eq_of_first ((h.combine c).combine [r])
    (by simpa [combination] using first)
  have stays (n : Nat) : |combination f c 0| ≤ |combination f c n| := by
    induction n with
    | zero => exact le_refl _
    | succ n ih =>
      simp only [step n, combination, add_zero, abs_mul]
      exact le_trans ih (le_mul_of_one_le_left (abs_nonneg _) large)
  obtain ⟨n, hn⟩ := (tendsto_combination sum.tendsto_zero c _ (abs_pos.2 ne)).exists
  rw [sub_zero] at hn
  linarith [stays n]

end Formal.LinearRecurrence
