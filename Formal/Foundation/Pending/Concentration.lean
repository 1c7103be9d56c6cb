module

public import Formal.Foundation.Sqrt
public import Formal.Foundation.Vector

/-!
# Lemmas on products, `exp` and vectors for finite probability
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {ι : Type _} {l : List ι} {f g : ι → K}

-- Home: Product.lean

theorem prod_div_distrib : ∏ i ∈ l, f i / g i = (∏ i ∈ l, f i) / ∏ i ∈ l, g i := by
  induction l <;> simp [*]
  ring

theorem prod_eq_zero_iff : ∏ i ∈ l, f i = 0 ↔ ∃ i ∈ l, f i = 0 := by induction l <;> simp [*]

-- Home: Maximum.lean

theorem iSup_prod {κ : Type _} [Fintype ι] [Fintype κ] [Nonempty ι] [Nonempty κ] (f : ι × κ → K) :
    ⨆ p, f p = ⨆ i, ⨆ j, f (i, j) :=
  le_antisymm (iSup_le fun (i, j) => le_trans (le_iSup (f ⟨i, ·⟩) j)
    (le_iSup (fun i => ⨆ j, f (i, j)) i)) (iSup_le fun _ => iSup_le fun _ => le_iSup f _)

-- Home: Vector.lean

theorem supNorm_le_of_nonneg [Fintype ι] {c : K} (hc : 0 ≤ c) (h0 : ∀ i, 0 ≤ f i)
    (h : ∀ i, f i ≤ c) : ‖f‖ ≤ c := supNorm_le hc fun i => by grind

end OrderedField

variable {ℝ : Type} [RealField ℝ] {x b : ℝ}

-- Home: Real.lean

/-- A number that is not negative has an integer part. -/
theorem exists_nat_le_lt_add_one (h : 0 ≤ x) : ∃ n : Nat, n ≤ x ∧ x < n + 1 := by
  obtain ⟨n, hn⟩ := exists_nat_gt x
  induction n with
  | zero => linarith
  | succ n ih => exact (lt_or_ge x n).elim ih fun _ => ⟨n, by linarith, by linarith⟩

-- Home: Exp.lean

theorem two_pow_mul_factorial_le (n : Nat) : 2 ^ n * factorial n ≤ factorial (2 * n) := by
  induction n with
  | zero => simp
  | succ n ih => calc
    _ = (2 * n + 1 + 1) * (1 * (2 ^ n * factorial n)) := by grind [factorial_succ]
    _ ≤ _ := Nat.mul_le_mul_left _ (Nat.mul_le_mul (Nat.le_add_left 1 (2 * n)) ih)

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
theorem exp_le_of_abs_le (h : |x| ≤ b) (hb : b < 3) :
    exp x ≤ 1 + x + x ^ 2 / (2 * (1 - b / 3)) := by
  have := abs_nonneg x
  have term (k : Nat) : |x ^ (2 + k) / factorial (2 + k)| ≤ x ^ 2 / 2 * (b / 3) ^ k := by
    induction k with
    | zero => simp [factorial, abs_div, abs_of_nonneg]
    | succ k ih => calc
      _ = |x ^ (2 + k) / factorial (2 + k) * (x / (3 + k))| := by
        rw [← Nat.add_assoc, factorial_succ]; congr 1; field
      _ ≤ x ^ 2 / 2 * (b / 3) ^ k * (b / 3) := abs_mul_le ih <| by
        rw [abs_div, abs_of_pos (a := 3 + _) (by positivity)]; gcongr [cast_nonneg (K := ℝ) k]
      _ = _ := by ring
  have := (abs_le.1 <| ((hasSum_exp x).tail 2).abs_le
    ((hasSum_geometric (by linarith) (by linarith)).mul_left _) term).2
  simp [sum_range_succ, factorial] at this
  linarith

-- Home: Log.lean

/-- `exp (u n * x)` tends to zero if `x` is negative and `u` tends to infinity. -/
theorem tendsto_exp_mul_zero {u : Nat → ℝ} (hu : ∀ c, Eventually fun n => c ≤ u n) (hx : x < 0) :
    Tendsto (fun n => exp (u n * x)) 0 := fun ε hε => (hu ((1 - log ε) / -x)).mono fun n hn => by
  rw [div_le_iff₀ (by linarith)] at hn
  rw [sub_zero, abs_of_pos (exp_pos _), ← lt_log_iff_exp_lt hε]
  linarith

/-- Solves a tail bound for its exponent. -/
theorem mul_exp_neg_le {c δ : ℝ} (hc : 0 < c) (hδ : 0 < δ) (h : log (c / δ) ≤ x) :
    c * exp (-x) ≤ δ := by
  rwa [log_le_iff_le_exp (by positivity), div_le_iff₀ hδ, mul_comm, ← div_le_iff₀ (exp_pos x),
    div_eq_mul_inv, ← exp_neg] at h

end Formal
