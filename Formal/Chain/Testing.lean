module

public import Formal.Chain.Sample

/-!
# Testing one distribution against another

An event that is likely under `ν` and unlikely under `μ` exists only if the likelihood ratio has a
large second moment, `1 + χ²`. That moment multiplies over independent draws, which gives lower
bounds on sample sizes.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {ι : Type _} {S : Type _} [Fintype ι] [Fintype S]

/-- `ν` has no mass where `μ` has none, and the ratio `ν / μ` has the second moment `c` under `μ`.
For distributions, `c - 1` is the `χ²` divergence. -/
structure HasRatioMoment (ν μ : S → K) (c : K) : Prop where
  /-- `ν` vanishes where `μ` does. -/
  eq_zero : ∀ s, μ s = 0 → ν s = 0
  /-- The second moment. -/
  sum_eq : ∑ s, ν s * (ν s / μ s) = c

theorem IsDist.hasRatioMoment_self {μ : S → K} (h : IsDist μ) : HasRatioMoment μ μ 1 :=
  ⟨fun _ => id, h.sum_eq_one ▸ sum_congr fun s => by grind⟩

theorem hasRatioMoment_coin {p : K} (h0 : 0 < p) (h1 : p < 1) (Δ : K) :
    HasRatioMoment (coin (p + Δ)) (coin p) (1 + Δ ^ 2 / (p * (1 - p))) :=
  ⟨by simp [coin, Fin.forall_fin_two]; grind, by simp [coin]; field⟩

theorem HasRatioMoment.pi {ν μ : ι → S → K} {c : ι → K}
    (h : ∀ i, HasRatioMoment (ν i) (μ i) (c i)) :
    HasRatioMoment (piDist ν) (piDist μ) (∏ i, c i) where
  eq_zero x := by simpa only [piDist_eq_zero_iff] using Exists.imp fun i => (h i).eq_zero (x i)
  sum_eq := by simp only [← (h _).sum_eq, prod_sum, piDist, prod_mul_distrib, prod_div_distrib]

theorem HasRatioMoment.iid {ν μ : S → K} {c : K} (h : HasRatioMoment ν μ c) (N : Nat) :
    HasRatioMoment (iidDist ν N) (iidDist μ N) (c ^ N) := by
  simpa [iidDist] using HasRatioMoment.pi fun _ : Fin N => h

/-- A change of measure, by the Cauchy–Schwarz inequality. -/
theorem HasRatioMoment.sq_eventProb_le {ν μ : S → K} {c : K} (h : HasRatioMoment ν μ c)
    (hμ : IsDist μ) (E : S → Prop) [DecidablePred E] : eventProb ν E ^ 2 ≤ eventProb μ E * c := by
  have cancel (s : S) : μ s * (ν s / μ s) = ν s := by grind [h.eq_zero s]
  simpa +contextual [sq, ← mul_assoc, cancel, eventProb, h.sum_eq] using
    sq_sum_mul_mul_le (l := univ) hμ.nonneg (fun s => if E s then 1 else 0) fun s => ν s / μ s

end OrderedField

namespace HasRatioMoment

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {ν μ : S → ℝ} {χ δ : ℝ} {N : Nat}
  {E F : S → Prop} {_ : DecidablePred E} {_ : DecidablePred F}
  (h : HasRatioMoment ν μ ((1 + χ) ^ N)) (hμ : IsDist μ) (hχ : 0 ≤ χ) (hδ : δ < 1)
include h hμ hχ hδ

/-- **The two-point bound.** If the ratio has the moment `(1 + χ²) ^ N` and a test errs with
probability at most `δ` under each law, then `log ((1 - δ)² / δ) ≤ N χ²`. -/
theorem log_le (h₀ : eventProb μ E ≤ δ) (h₁ : 1 - δ ≤ eventProb ν E) :
    log ((1 - δ) ^ 2 / δ) ≤ N * χ := by
  have key : (1 - δ) ^ 2 ≤ δ * exp (N * χ) := calc
    (1 - δ) ^ 2 ≤ eventProb ν E ^ 2 := by gcongr
    _ ≤ eventProb μ E * (1 + χ) ^ N := h.sq_eventProb_le hμ E
    _ ≤ δ * exp (N * χ) := by gcongr [one_add_pow_le_exp (x := χ) (by linarith) N]
  have : 0 < δ := by nlinarith [show 0 < (1 - δ) ^ 2 by positivity]
  rwa [log_le_iff_le_exp (by positivity), div_le_iff₀ this, mul_comm]

/-- The two-point bound, for disjoint events that are each likely under their own law. -/
theorem log_le_of_disjoint (h₀ : 1 - δ ≤ eventProb μ F) (h₁ : 1 - δ ≤ eventProb ν E)
    (apart : ∀ x, F x → ¬E x) : log ((1 - δ) ^ 2 / δ) ≤ N * χ := by
  have : eventProb μ F + eventProb μ E ≤ 1 := hμ.eventProb_add_le_one apart
  exact h.log_le hμ hχ hδ (by linarith) h₁

end HasRatioMoment

end Formal
