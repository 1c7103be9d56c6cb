module

public import FormalMathlib.Hunt.Matrix
public import FormalMathlib.Hunt.Supremum
public import Mathlib.Data.Matrix.Mul  -- trigger
public import Mathlib.Data.Real.Basic  -- trigger

/-!
# Hunting with geometric mixing

`∀ t s, ∑ s', |(P ^ t) s s' - ρ s'| ≤ C * r ^ t` speaks of all powers of a chain, and no number of
cases settles it. It is read as one primitive, in either order of its quantifiers and with or
without the half of the total variation. A certificate finds a power that contracts (Dobrushin).
-/

@[expose] public section

namespace FormalMathlib.Hunting

open Finset
open scoped Matrix

variable {S : Type} [Fintype S]

/-- Dobrushin's inequality: if the rows of `Q` are within `2 * δ` of each other, then `Q` shrinks a
vector whose sum is `0` by the factor `δ`. -/
theorem sum_abs_vecMul_le [Nonempty S] {Q : Matrix S S ℝ} {x : S → ℝ} {δ : ℝ} (zero : ∑ s, x s = 0)
    (near : ∀ a b, ∑ t, |Q a t - Q b t| ≤ 2 * δ) : ∑ t, |(x ᵥ* Q) t| ≤ (∑ s, |x s|) * δ := by
  let sign (t : S) : ℝ := if 0 ≤ (x ᵥ* Q) t then 1 else -1
  let g := Q *ᵥ sign
  have gap (a b : S) : g a - g b ≤ 2 * δ := by
    refine le_trans ?_ (near a b)
    simp only [g, Matrix.mulVec, dotProduct, ← sum_sub_distrib]
    exact sum_le_sum fun t _ => by simp only [sign]; split <;> grind
  obtain ⟨top, -, highest⟩ := exists_max_image univ g univ_nonempty
  calc ∑ t, |(x ᵥ* Q) t| = ∑ s, x s * g s := by
        rw [← dotProduct, Matrix.dotProduct_mulVec]
        exact sum_congr rfl fun t _ => by grind
    _ = ∑ s, x s * (g s - (g top - δ)) := by
        simp only [mul_sub, sum_sub_distrib, ← sum_mul, zero, zero_mul, sub_zero]
    _ ≤ (∑ s, |x s|) * δ := by
        rw [sum_mul]
        refine sum_le_sum fun s _ => (le_abs_self _).trans ?_
        rw [abs_mul]
        refine mul_le_mul_of_nonneg_left ?_ (abs_nonneg _)
        grind [highest s (mem_univ s), gap top s]

/-- Primitive: the rows of `P ^ t` are within `C * r ^ t` of `ρ`, and `0 < r < 1`. -/
def RowMixes [DecidableEq S] (P : Matrix S S ℝ) (ρ : S → ℝ) (C r : ℝ) : Prop :=
  0 < r ∧ r < 1 ∧ ¬∃ t s, C * r ^ t < ∑ s', |(P ^ t) s s' - ρ s'|

variable {_ : DecidableEq S} (P : Matrix S S ℝ) (ρ : S → ℝ) (C r : ℝ)

section
variable (pos : 0 < r) (small : r < 1)
include pos small

@[hunt_rule] theorem rowMixes_iff :
    (∀ (t : ℕ) s, ∑ s', |(P ^ t) s s' - ρ s'| ≤ C * r ^ t) ↔ RowMixes P ρ C r := by
  simp [RowMixes, pos, small]

end

@[hunt_rule] theorem rowMixes_swap :
    (∀ s (t : ℕ), ∑ s', |(P ^ t) s s' - ρ s'| ≤ C * r ^ t) ↔
      ∀ (t : ℕ) s, ∑ s', |(P ^ t) s s' - ρ s'| ≤ C * r ^ t := forall_comm

@[hunt_rule] theorem mixes_div :
    (∀ (t : ℕ) s, (∑ s', |(P ^ t) s s' - ρ s'|) / 2 ≤ C * r ^ t) ↔
      ∀ (t : ℕ) s, ∑ s', |(P ^ t) s s' - ρ s'| ≤ 2 * C * r ^ t := forall₂_congr fun _ _ => by grind

@[hunt_rule] theorem mixes_div_swap :
    (∀ s (t : ℕ), (∑ s', |(P ^ t) s s' - ρ s'|) / 2 ≤ C * r ^ t) ↔
      ∀ (t : ℕ) s, (∑ s', |(P ^ t) s s' - ρ s'|) / 2 ≤ C * r ^ t := forall_comm

@[hunt_rule] theorem mixes_mul (half : ℝ) (h : half = 1 / 2) :
    (∀ (t : ℕ) s, half * ∑ s', |(P ^ t) s s' - ρ s'| ≤ C * r ^ t) ↔
      ∀ (t : ℕ) s, ∑ s', |(P ^ t) s s' - ρ s'| ≤ 2 * C * r ^ t :=
  forall₂_congr fun _ _ => by subst h; constructor <;> intro <;> linarith

@[hunt_rule] theorem mixes_mul_swap (half : ℝ) :
    (∀ s (t : ℕ), half * ∑ s', |(P ^ t) s s' - ρ s'| ≤ C * r ^ t) ↔
      ∀ (t : ℕ) s, half * ∑ s', |(P ^ t) s s' - ρ s'| ≤ C * r ^ t := forall_comm

/-- A finite test. It needs no sign of `P` or `ρ`. -/
@[certificate_rule] theorem rowMixes_of_contracts (pos : 0 < r) (small : r < 1) (fixed : ρ ᵥ* P = ρ)
    (rows : ∀ s, ∑ t, P s t = 1) (mass : ∑ s, ρ s = 1)
    (test : ∃ n : ℕ, (∀ a b, ∑ t, |(P ^ (n + 1)) a t - (P ^ (n + 1)) b t| ≤ 2 * r ^ (n + 1)) ∧
      ∀ (k : Fin (n + 1)) s, ∑ t, |(P ^ k.1) s t - ρ t| ≤ C * r ^ k.1) : RowMixes P ρ C r := by
  obtain ⟨n, near, first⟩ := test
  have stays (k : ℕ) : ρ ᵥ* P ^ k = ρ := by
    induction k <;> simp [pow_succ, ← Matrix.vecMul_vecMul, *]
  have sums (k : ℕ) (s : S) : ∑ t, (P ^ k) s t = 1 := by
    induction k with
    | zero => simp [Matrix.one_apply]
    | succ k ih => simp only [pow_succ, Matrix.mul_apply]; rw [sum_comm]; simp [← mul_sum, rows, ih]
  refine (rowMixes_iff P ρ C r pos small).1 fun k s => ?_
  have : Nonempty S := ⟨s⟩
  induction k using Nat.strong_induction_on with | _ k earlier
  obtain early | late := lt_or_ge k (n + 1)
  · exact first ⟨k, early⟩ s
  obtain ⟨j, rfl⟩ := Nat.exists_eq_add_of_le' late
  have step := sum_abs_vecMul_le (x := (P ^ j) s - ρ) (by simp [sums, mass]) near
  rw [Matrix.sub_vecMul, stays] at step
  rw [pow_add P, pow_add r, ← mul_assoc]
  exact step.trans (mul_le_mul_of_nonneg_right (earlier j (by omega)) (pow_pos pos _).le)

end FormalMathlib.Hunting
