module

public import Formal.Chain.GroupInverse

/-!
# Mixing from finitely many powers

A power `P ^ n` shrinks the distance between two laws by the factor `spread (P ^ n)`. If that is at
most `lam ^ n`, a bound `C * lam ^ k` on the first `n` powers holds for all of them.
-/

public section

namespace Formal

section OrderedField
variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {P : Matrix S S K} {ρ x : S → K}
  {C lam c : K}

/-- Dobrushin's inequality. -/
theorem oneNorm_vecMul_le_spread [Nonempty S] (hP : ∀ s, ∑ t, P s t = c) (hx : ∑ s, x s = 0) :
    ‖x ᵥ* P‖₁ ≤ ‖x‖₁ * spread P := by
  let sign (t : S) : K := if 0 ≤ (x ᵥ* P) t then 1 else -1
  have h2 : span sign ≤ 2 := span_le fun s t => by grind
  calc ‖x ᵥ* P‖₁ = x ⬝ᵥ P *ᵥ sign := by rw [dotProduct_mulVec]; exact sum_congr fun t => by grind
    _ ≤ ‖x‖₁ * (span (P *ᵥ sign) / 2) := le_trans (le_abs_self _) (abs_dotProduct_le_span hx _)
    _ ≤ ‖x‖₁ * spread P := mul_le_mul_of_nonneg_left
      (by linarith [span_mulVec_le hP sign, mul_le_mul_of_nonneg_left h2 (spread_nonneg P)])
      (oneNorm_nonneg x)

/-- `n` more steps shrink the distance from a fixed vector by the factor `spread (P ^ n)`. -/
theorem tvDist_pow_add_le (hP : ∀ s, ∑ t, P s t = 1) (hρ : ∑ s, ρ s = 1) (fixed : ρ ᵥ* P = ρ)
    (j n : Nat) (s : S) : tvDist ((P ^ (j + n)) s) ρ ≤ tvDist ((P ^ j) s) ρ * spread (P ^ n) := by
  have : Nonempty S := ⟨s⟩
  have rows (k : Nat) (s : S) : ∑ t, (P ^ k) s t = 1 := by
    induction k with
    | zero => simp [Matrix.one_apply]
    | succ k ih => simp [Matrix.pow_succ, Matrix.mul_row, sum_vecMul, hP, ih]
  have stays (k : Nat) : ρ ᵥ* P ^ k = ρ := by
    induction k <;> simp [Matrix.pow_succ, vecMul_mul, *]
  have step := oneNorm_vecMul_le_spread (x := (P ^ j) s - ρ) (rows n)
    (by simp [sum_sub_distrib, rows, hρ])
  rw [sub_vecMul, stays, ← Matrix.mul_row, ← Matrix.pow_add, oneNorm_sub, oneNorm_sub] at step
  linarith

/-- A finite test for mixing. It needs no sign of `P` or `ρ`. -/
@[certificate_rule]
theorem mixes_of_spread_le (h0 : 0 < lam) (h1 : lam < 1) (hP : ∀ s, ∑ t, P s t = 1)
    (hρ : ∑ s, ρ s = 1) (fixed : ρ ᵥ* P = ρ) (h : ∃ n : Nat, spread (P ^ (n + 1)) ≤ lam ^ (n + 1) ∧
      ∀ (k : Fin (n + 1)) s, tvDist ((P ^ k.1) s) ρ ≤ C * lam ^ k.1) : Mixes P ρ C lam := by
  obtain ⟨n, hn, first⟩ := h
  refine ⟨h0, h1, fun s k => ?_⟩
  induction k using Nat.strongRecOn with | _ k ih
  by_cases hk : k < n + 1
  · exact first ⟨k, hk⟩ s
  obtain ⟨j, rfl⟩ : ∃ j, k = j + (n + 1) := ⟨k - (n + 1), by omega⟩
  rw [pow_add lam j]
  linarith [tvDist_pow_add_le hP hρ fixed j (n + 1) s,
    mul_le_mul_of_le_of_le (ih j (by omega)) hn (tvDist_nonneg _ _) (spread_nonneg _)]

end OrderedField

/-- A finite test for ergodicity. -/
@[certificate_rule]
theorem isErgodic_of_spread_lt {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {P : Matrix S S ℝ}
    {ρ : S → ℝ} (hP : IsStochastic P) (hρ : IsStationary P ρ)
    (h : ∃ n : Nat, spread (P ^ (n + 1)) < 1) : IsErgodic P ρ := by
  obtain ⟨n, hn⟩ := h
  obtain ⟨ε, pos, hε⟩ : ∃ ε : ℝ, 0 < ε ∧ (n + 2) * ε = 1 - spread (P ^ (n + 1)) :=
    ⟨(1 - spread (P ^ (n + 1))) / (n + 2), by positivity, mul_div_cancel₀ _ (by positivity)⟩
  have h0 : 0 < 1 + -ε := by
    linarith [spread_nonneg (P ^ (n + 1)), mul_nonneg (cast_nonneg (K := ℝ) n) (le_of_lt pos)]
  refine ⟨hP, hρ, 1 / (1 + -ε) ^ n, 1 + -ε, mixes_of_spread_le h0 (by linarith) hP.sum_eq_one
    hρ.sum_eq_one hρ.vecMul_eq ⟨n, ?_, fun k s => ?_⟩⟩
  · linarith [one_add_mul_le_pow (a := -ε) (by linarith) (n + 1)]
  · refine le_trans (((hP.pow k).row s).tvDist_le_one hρ.toIsDist) ?_
    rw [div_mul_eq_mul_div, one_mul, one_le_div (pow_pos h0 n)]
    exact pow_le_pow_of_le_one (le_of_lt h0) (by linarith) (by omega)

end Formal
