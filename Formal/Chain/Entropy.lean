module

public import Formal.Chain.Gibbs
public import Formal.Chain.TotalVariation

/-!
# Entropy and the Kullback–Leibler divergence

Both are in nats, with `0 * log 0 = 0`. Everything follows from `log x ≤ x - 1`: first Gibbs'
inequality, then the Donsker–Varadhan bound, and from that, by Hoeffding's lemma, Pinsker's
inequality.

## Implementation notes

The divergence is infinite when `μ` has mass where `ν` has none. A field has no such value, and
`klDiv` then leaves those points out. So the theorems ask that `ν s = 0 → μ s = 0`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {μ ν : S → ℝ}

/-- The entropy of `μ`, in nats. A point without mass adds nothing. -/
noncomputable def shannonEntropy (μ : S → ℝ) : ℝ := -∑ s, μ s * log (μ s)

/-- The Kullback–Leibler divergence of `μ` from `ν`, in nats. A point where either has no mass adds
nothing, so this is the divergence only if `ν s = 0 → μ s = 0`. -/
noncomputable def klDiv (μ ν : S → ℝ) : ℝ := ∑ s, μ s * log (μ s / ν s)

@[simp] theorem klDiv_self (μ : S → ℝ) : klDiv μ μ = 0 :=
  sum_eq_zero fun s _ => by by_cases h : μ s = 0 <;> simp [h]

private theorem sub_le_mul_log_div {a b : ℝ} (ha : 0 ≤ a) (hb : 0 ≤ b) (h : b = 0 → a = 0) :
    a - b ≤ a * log (a / b) := by
  obtain rfl | pos := eq_or_lt_of_le ha
  · simpa using hb
  have : 0 < b := by grind
  calc a - b = a * (1 - (a / b)⁻¹) := by field
    _ ≤ a * log (a / b) := by gcongr [one_sub_inv_le_log (div_pos pos this)]

namespace IsDist
variable (hμ : IsDist μ)
include hμ

/-- The divergence is the cross entropy less the entropy. -/
theorem klDiv_eq (hν : IsDist ν) (support : ∀ s, ν s = 0 → μ s = 0) :
    klDiv μ ν = -shannonEntropy μ - μ ⬝ᵥ fun s => log (ν s) := by
  rw [shannonEntropy, neg_neg, dotProduct, ← sum_sub_distrib]
  refine sum_congr fun s => ?_
  obtain zero | pos := eq_or_lt_of_le (hμ.nonneg s)
  · simp [← zero]
  · rw [log_div pos (by grind [hν.nonneg s, support s]), mul_sub]

/-- **Gibbs' inequality.** -/
theorem klDiv_nonneg (hν : IsDist ν) (support : ∀ s, ν s = 0 → μ s = 0) : 0 ≤ klDiv μ ν := calc
  0 = ∑ s, (μ s - ν s) := (hμ.sum_sub_eq_zero hν).symm
  _ ≤ klDiv μ ν := sum_le_sum fun s => sub_le_mul_log_div (hμ.nonneg s) (hν.nonneg s) (support s)

/-- **The Donsker–Varadhan bound.** -/
theorem dotProduct_le_klDiv_add (hν : IsDist ν) (support : ∀ s, ν s = 0 → μ s = 0) (f : S → ℝ) :
    μ ⬝ᵥ f ≤ klDiv μ ν + logMeanExp ν f := by
  have tilted := hν.isDist_gibbs 1 f
  have support' (s : S) (h : gibbs ν 1 f s = 0) : μ s = 0 := by
    obtain zero | pos := eq_or_lt_of_le (hν.nonneg s)
    · exact support s zero.symm
    · exact absurd h (ne_of_gt (hν.gibbs_pos pos))
  have cross : μ ⬝ᵥ (fun s => log (gibbs ν 1 f s)) =
      μ ⬝ᵥ (fun s => log (ν s)) + μ ⬝ᵥ f - μ ⬝ᵥ fun _ => logMeanExp ν f := by
    rw [← dotProduct_add, ← dotProduct_sub]
    refine sum_congr fun s => ?_
    obtain zero | pos := eq_or_lt_of_le (hν.nonneg s)
    · simp [support s zero.symm]
    · simp [hν.log_gibbs pos]
  linarith [hμ.klDiv_nonneg tilted support', hμ.klDiv_eq tilted support', hμ.klDiv_eq hν support,
    hμ.dotProduct_const (logMeanExp ν f)]

/-- **Pinsker's inequality.** -/
theorem two_mul_tvDist_sq_le_klDiv (hν : IsDist ν) (support : ∀ s, ν s = 0 → μ s = 0) :
    2 * tvDist μ ν ^ 2 ≤ klDiv μ ν := by
  obtain ⟨B, best⟩ := (hμ.tvDist_isGreatest hν).2
  let f (s : S) : ℝ := if B s then 1 else 0
  have gap : μ ⬝ᵥ f = tvDist μ ν + ν ⬝ᵥ f := by
    rw [← best, dotProduct, dotProduct, ← sum_add_distrib]
    exact sum_congr fun s => by by_cases h : B s <;> simp [f, h]
  have hoeffding := hν.logMeanExp_le_hoeffding (f := f) (by grind) (4 * tvDist μ ν)
  have change : μ ⬝ᵥ ((4 * tvDist μ ν) • f) ≤
      klDiv μ ν + logMeanExp ν fun s => 4 * tvDist μ ν * f s :=
    hμ.dotProduct_le_klDiv_add hν support fun s => 4 * tvDist μ ν * f s
  rw [dotProduct_smul, gap] at change
  linarith

/-- Pinsker's inequality, as a bound on the total variation. -/
theorem tvDist_le_sqrt_klDiv (hν : IsDist ν) (support : ∀ s, ν s = 0 → μ s = 0) :
    tvDist μ ν ≤ √(klDiv μ ν / 2) :=
  le_sqrt_of_sq_le (by linarith [hμ.two_mul_tvDist_sq_le_klDiv hν support])

theorem klDiv_eq_zero_iff (hν : IsDist ν) (support : ∀ s, ν s = 0 → μ s = 0) :
    klDiv μ ν = 0 ↔ μ = ν := by
  refine ⟨fun h => funext fun s => ?_, fun h => by simp [h]⟩
  have close : tvDist μ ν ≤ 0 := by simpa [h] using hμ.tvDist_le_sqrt_klDiv hν support
  grind [abs_le_oneNorm (μ - ν) s, oneNorm_sub μ ν]

theorem shannonEntropy_nonneg : 0 ≤ shannonEntropy μ := by
  rw [shannonEntropy, ← sum_neg_distrib]
  refine sum_nonneg fun s => ?_
  obtain zero | pos := eq_or_lt_of_le (hμ.nonneg s)
  · simp [← zero]
  · nlinarith [log_nonpos pos (hμ.le_one s)]

/-- No distribution has more entropy than the uniform one. -/
theorem shannonEntropy_le_log_card : shannonEntropy μ ≤ log (card S : ℝ) := by
  have := hμ.nonempty
  have size := card_pos (α := S)
  have pos : (0 : ℝ) < (card S : ℝ)⁻¹ := by positivity
  have uniform : IsDist fun _ : S => (card S : ℝ)⁻¹ :=
    ⟨fun _ => le_of_lt pos, by simp [Nat.ne_of_gt size]⟩
  have support (s : S) (h : (card S : ℝ)⁻¹ = 0) : μ s = 0 := absurd h (ne_of_gt pos)
  have := hμ.klDiv_nonneg uniform support
  rw [hμ.klDiv_eq uniform support, hμ.dotProduct_const, log_inv (by positivity)] at this
  linarith

end IsDist

theorem shannonEntropy_uniform [Nonempty S] :
    shannonEntropy (fun _ : S => (1 / card S : ℝ)) = log (card S : ℝ) := by
  have : (0 : ℝ) < card S := cast_pos.2 card_pos
  rw [shannonEntropy, sum_const, length_univ, one_div, log_inv this, ← mul_assoc,
    mul_inv_cancel₀ (ne_of_gt this), one_mul, neg_neg]

end Formal
