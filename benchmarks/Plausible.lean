import Mathlib.Algebra.BigOperators.Intervals
import Mathlib.Data.Fin.VecNotation
import Mathlib.Data.Int.Interval
import Mathlib.Data.Matrix.Mul
import Mathlib.Data.Nat.Prime.Defs
import Mathlib.Data.Rat.Floor
import Plausible

/-!
# False statements that `plausible` can run

Their variables are whole numbers and lists, and all that they say is decidable. They are
model-labelled as false. `mathlib_hunts.py` puts each tactic in the place of `sorry`.
-/

open Finset Matrix

theorem sub_then_add (m n : ℕ) : m - n + n = m := by sorry
theorem div_then_mul (m n : ℕ) (h : 0 < n) : m / n * n = m := by sorry
theorem div_add (a b c : ℕ) : (a + b) / c = a / c + b / c := by sorry
theorem pow_grows (n : ℕ) : n ^ 2 ≤ 2 ^ n := by sorry
theorem pow_cubed (n : ℕ) (h : 5 ≤ n) : n ^ 3 ≤ 2 ^ n := by sorry
theorem factorial_le (n : ℕ) : n.factorial ≤ 4 ^ n := by sorry
theorem choose_le (n k : ℕ) : n.choose k ≤ n ^ 2 + 1 := by sorry
theorem gcd_mul (a b c : ℕ) : Nat.gcd (a * b) c = Nat.gcd a c * Nat.gcd b c := by sorry
theorem dvd_product (a b c : ℕ) (h : c ∣ a * b) : c ∣ a ∨ c ∣ b := by sorry
theorem euler (n : ℕ) : (n ^ 2 + n + 41).Prime := by sorry
theorem odd_prime (p : ℕ) (h : p.Prime) : Odd p := by sorry
theorem no_triple (a b c : ℕ) (ha : 0 < a) (hb : 0 < b) : a ^ 2 + b ^ 2 ≠ c ^ 2 := by sorry
theorem residue (n : ℕ) : n ^ 2 % 17 ≠ 13 := by sorry
theorem large (n : ℕ) : n * 3 < 3000 := by sorry
theorem abs_add_eq (a b : ℤ) : |a + b| = |a| + |b| := by sorry
theorem neg_div_eq (a b : ℤ) : -a / b = -(a / b) := by sorry
theorem mul_mono (a b c : ℤ) (h : a ≤ b) : a * c ≤ b * c := by sorry
theorem cubes (a b c : ℤ) : 3 * a * b * c ≤ a ^ 3 + b ^ 3 + c ^ 3 := by sorry
theorem cast_sub_eq (m n : ℕ) : ((m - n : ℕ) : ℚ) = m - n := by sorry
theorem floor_half (a b : ℤ) : ⌊(a + b : ℚ) / 2⌋ = ⌊(a : ℚ) / 2⌋ + ⌊(b : ℚ) / 2⌋ := by sorry
theorem gauss (n : ℕ) : ∑ k ∈ range n, k = n * (n + 1) / 2 := by sorry
theorem harmonic_le (n : ℕ) : ∑ k ∈ Icc 1 n, (1 / k : ℚ) ≤ 4 := by sorry
theorem product_le (n : ℕ) : ∏ k ∈ Icc 1 n, (1 + 1 / k ^ 2 : ℚ) ≤ 7 / 2 := by sorry
theorem evens (n : ℕ) : #{k ∈ range n | Even k} = n / 2 := by sorry
theorem interval (a b : ℤ) : (#(Icc a b) : ℤ) = b - a + 1 := by sorry
theorem reverse_eq (l : List ℕ) : l.reverse = l := by sorry
theorem sum_le_prod (l : List ℕ) (h : 0 ∉ l) : l.sum ≤ l.prod := by sorry
theorem distinct (l : List ℕ) : #l.toFinset = l.length := by sorry

theorem commute (a b c : ℤ) :
    of ![![a, b], ![0, 1]] * of ![![1, 0], ![c, 1]] =
      of ![![1, 0], ![c, 1]] * of ![![a, b], ![0, 1]] := by sorry

theorem dot_le (a b c : ℤ) : ![a, b] ⬝ᵥ ![b, c] ≤ ![a, b] ⬝ᵥ ![a, b] := by sorry
