module

public import Formal.Chain.TotalVariation
public import Formal.Foundation.Log

/-!
# Geometric mixing

`Mixes P ρ C lam` says that from every state the law after `k` steps is within `C * lam ^ k` of `ρ`
in total variation, for every `k ≥ 0`. A distance is also at most `1`, so the distances sum to at
most `clippedLog C / (1 - lam)`, which grows only as `log C`.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {P : Matrix S S K} {ρ : S → K}
  {C lam : K}

/-- The largest total variation distance from `ρ` after `k` steps. -/
def mixDist (P : Matrix S S K) (ρ : S → K) (k : Nat) : K := ⨆ s, tvDist ((P ^ k) s) ρ

/-- The chain `P` approaches `ρ` at the geometric rate `lam`, with the constant `C`. -/
structure Mixes (P : Matrix S S K) (ρ : S → K) (C lam : K) : Prop where
  /-- The rate is positive. -/
  pos : 0 < lam
  /-- The rate is below one. -/
  lt_one : lam < 1
  /-- The bound, from every state and at every time, `0` included. -/
  tvDist_le : ∀ (s : S) (k : Nat), tvDist ((P ^ k) s) ρ ≤ C * lam ^ k

theorem tvDist_le_mixDist (P : Matrix S S K) (ρ : S → K) (k : Nat) (s : S) :
    tvDist ((P ^ k) s) ρ ≤ mixDist P ρ k := le_iSup (fun s => tvDist ((P ^ k) s) ρ) s

@[positivity] theorem mixDist_nonneg (k : Nat) : 0 ≤ mixDist P ρ k := by unfold mixDist; positivity

theorem mixDist_le_one (hP : IsStochastic P) (hρ : IsDist ρ) (k : Nat) : mixDist P ρ k ≤ 1 :=
  iSup_le_of_nonneg zero_le_one fun s => ((hP.pow k).row s).tvDist_le_one hρ

theorem Mixes.mixDist_le [Nonempty S] (h : Mixes P ρ C lam) (k : Nat) :
    mixDist P ρ k ≤ C * lam ^ k := iSup_le fun s => h.tvDist_le s k

theorem Mixes.nonneg [Nonempty S] (h : Mixes P ρ C lam) : 0 ≤ C := by
  simpa using le_trans (mixDist_nonneg 0) (h.mixDist_le 0)

end OrderedField

variable {ℝ : Type} [RealField ℝ] {x lam : ℝ}

/-- `x` up to `1`, and `1 + log x` from there on. -/
noncomputable def clippedLog (x : ℝ) : ℝ := if x ≤ 1 then x else 1 + log x

theorem clippedLog_of_le_one (h : x ≤ 1) : clippedLog x = x := if_pos h

theorem clippedLog_of_one_le (h : 1 ≤ x) : clippedLog x = 1 + log x := by
  grind [clippedLog, log_one]

@[positivity] theorem clippedLog_nonneg (h : 0 ≤ x) : 0 ≤ clippedLog x := by
  unfold clippedLog; positivity

theorem two_mul_clippedLog_half_le (hx : 1 ≤ x) :
    2 * clippedLog (x / 2) ≤ 2 * log x + 1 := by
  obtain h | h := le_total x 2
  · rw [clippedLog_of_le_one (by linarith)]
    nlinarith [one_sub_inv_le_log (x := x) (by linarith),
      mul_nonneg (sub_nonneg.2 h) (sub_nonneg.2 hx)]
  · rw [clippedLog_of_one_le (by linarith), log_div (by linarith) (by simp)]
    linarith [half_le_log_two (ℝ := ℝ)]

private theorem mul_min_le_clippedLog_sub (hx : 0 ≤ x) (h0 : 0 < lam) (h1 : lam < 1) :
    (1 - lam) * min 1 x ≤ clippedLog x - clippedLog (x * lam) := by
  obtain h | h := le_total x 1
  · rw [min_eq_right h, clippedLog_of_le_one h, clippedLog_of_le_one (by nlinarith)]
    linarith
  rw [min_eq_left h, clippedLog_of_one_le h]
  obtain h' | h' := le_total (x * lam) 1
  · rw [clippedLog_of_le_one h']
    have := one_sub_inv_le_log (x := x) (by linarith)
    nlinarith [mul_nonneg (sub_nonneg.2 h) (sub_nonneg.2 h')]
  · linarith [clippedLog_of_one_le h', log_mul (x := x) (by linarith) h0, log_le_sub_one h0]

/-- The geometric sum whose terms are clipped at `1`. -/
theorem sum_min_geometric_le (hx : 0 ≤ x) (h0 : 0 < lam) (h1 : lam < 1) (n : Nat) :
    ∑ k < n, min 1 (x * lam ^ k) ≤ clippedLog x / (1 - lam) := by
  rw [le_div_iff₀ (by positivity), mul_comm, mul_sum]
  calc ∑ k < n, (1 - lam) * min 1 (x * lam ^ k)
      ≤ ∑ k < n, (clippedLog (x * lam ^ k) - clippedLog (x * lam ^ (k + 1))) :=
        sum_range_le_sum_range fun k _ => by
          simpa only [pow_succ, mul_assoc] using
            mul_min_le_clippedLog_sub (x := x * lam ^ k) (by positivity) h0 h1
    _ = clippedLog x - clippedLog (x * lam ^ n) := by
      simp [sum_range_sub' fun k => clippedLog (x * lam ^ k)]
    _ ≤ clippedLog x := by linarith [clippedLog_nonneg (x := x * lam ^ n) (by positivity)]

theorem Mixes.sum_mixDist_le {S : Type _} [Fintype S] {P : Matrix S S ℝ} {ρ : S → ℝ} {C : ℝ}
    (h : Mixes P ρ C lam) (hP : IsStochastic P) (hρ : IsDist ρ) (n : Nat) :
    ∑ k < n, mixDist P ρ k ≤ clippedLog C / (1 - lam) :=
  have := hρ.nonempty
  le_trans (sum_range_le_sum_range fun k _ => le_min (mixDist_le_one hP hρ k) (h.mixDist_le k))
    (sum_min_geometric_le h.nonneg h.pos h.lt_one n)

end Formal
