module

public import Formal.Chain.GroupInverse
public import Formal.Chain.MixingTime
public import FormalMathlib.Log
public import FormalMathlib.Inverse
public import FormalMathlib.Norm
public import Mathlib.Analysis.Convex.StdSimplex
public import Mathlib.LinearAlgebra.Matrix.Irreducible.Defs
public import Mathlib.LinearAlgebra.Matrix.Stochastic

/-!
# Finite Markov chains

Distributions, stochastic matrices and the mixing time in Mathlib's words. Under geometric mixing
the series of excess rewards converges absolutely, so it has a sum in Mathlib's sense too.
-/

public section

namespace FormalMathlib.Bridge

open Matrix

theorem sInf_eq_mixingTime (m ρ ε : ℝ) :
    sInf {t : ℕ | m * ρ ^ t ≤ ε} = Formal.mixingTime m ρ ε := by
  rcases Set.eq_empty_or_nonempty {t : ℕ | m * ρ ^ t ≤ ε} with h | h
  · rw [h, Nat.sInf_empty]
    rw [Formal.mixingTime, dif_neg]
    exact fun ⟨t, ht, _⟩ => Set.eq_empty_iff_forall_notMem.1 h t ht
  · refine (Formal.mixingTime_eq (m := m) (ρ := ρ) (ε := ε) (Nat.sInf_mem h) fun k hk => ?_).symm
    exact lt_of_not_ge (α := ℝ) (Nat.notMem_of_lt_sInf hk)

variable {S : Type*} [Fintype S] [Formal.Fintype S]

theorem mem_stdSimplex_iff (μ : S → ℝ) : μ ∈ stdSimplex ℝ S ↔ Formal.IsDist μ := by
  rw [Formal.isDist_iff, ← sum_eq]
  rfl

theorem mem_rowStochastic_iff {_ : DecidableEq S} (P : Matrix S S ℝ) :
    P ∈ rowStochastic ℝ S ↔ Formal.IsStochastic (entries P) := by
  simp only [mem_rowStochastic_iff_sum, Formal.isStochastic_iff, ← mem_stdSimplex_iff, ← forall_and]
  rfl

theorem isPrimitive {_ : DecidableEq S} {P : Matrix S S ℝ} (h : P.IsPrimitive) :
    Formal.IsPrimitive (entries P) :=
  have ⟨k, _, hk⟩ := h.exists_pos_pow
  ⟨k, by rwa [pow_eq] at hk⟩

omit [Fintype S] in
/-- After any first step `P'`, the excess rewards of a chain that mixes are summable. -/
theorem summable_excess {P P' : Formal.Matrix S S ℝ} {ρ : S → ℝ} {C lam : ℝ}
    (hmix : Formal.Mixes P ρ C lam) (hP' : Formal.IsStochastic P') (r : S → ℝ) (s : S) :
    Summable fun t =>
      Formal.mulVec P' (Formal.mulVec (P.pow t) r) s - Formal.dotProduct ρ r := by
  refine .of_norm_bounded ((summable_geometric_of_lt_one hmix.pos.le hmix.lt_one).mul_left
    (2 * C * Formal.supNorm r)) fun t => ?_
  have row (u : S) : |Formal.mulVec (P.pow t) r u - Formal.dotProduct ρ r| ≤
      2 * C * Formal.supNorm r * lam ^ t := calc
    _ ≤ 2 * Formal.tvDist (P.pow t u) ρ * Formal.supNorm r :=
      (abs_eq _).trans_le (Formal.abs_dotProduct_sub_le _ ρ (Formal.abs_le_supNorm r))
    _ ≤ 2 * (C * lam ^ t) * Formal.supNorm r := by
      gcongr
      exacts [Formal.supNorm_nonneg r, hmix.tvDist_le u t]
    _ = 2 * C * Formal.supNorm r * lam ^ t := by ring
  simp only [Real.norm_eq_abs, abs_sub_le_iff, sub_le_iff_le_add] at row ⊢
  exact ⟨(hP'.row s).dotProduct_le fun u => (row u).1,
    sub_le_iff_le_add'.1 <| (hP'.row s).le_dotProduct fun u => sub_le_iff_le_add'.2 (row u).2⟩

end FormalMathlib.Bridge
