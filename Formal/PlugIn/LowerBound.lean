module

public import Formal.Foundation.Result
public import Formal.MDP.HardChain

/-!
# No estimator needs fewer samples

Two hard chains have values more than `2 ε` apart, so an accurate estimator tells them apart. The
two-point bound then asks for `(1 - γ)⁻³ ε⁻² log (1 / δ)` samples, up to a constant.

The accuracy has to be limited: from `ε = 1 / (2 (1 - γ))` on, a constant guess needs no data.
-/

@[expose] public section

namespace Formal.PlugIn

open MDP

variable {ℝ : Type} [RealField ℝ] {γ ε δ : ℝ} {N : Nat}

/-- The limit on `ε` keeps the second chain's probability of staying at most one. -/
theorem shift_le (hγ : 0 < γ) (hγ1 : γ < 1) (hε : ε ≤ 3 / (32 * (1 - γ))) :
    32 * (1 - γ) ^ 2 * ε / (9 * γ) ≤ 1 - hardStay γ := calc
  32 * (1 - γ) ^ 2 * ε / (9 * γ) ≤ 32 * (1 - γ) ^ 2 * (3 / (32 * (1 - γ))) / (9 * γ) := by gcongr
  _ = 1 - hardStay γ := by rw [one_sub_hardStay hγ]; field

/-- An estimate that is accurate on two chains with values more than `2 ε` apart is a test. -/
private theorem log_le_of_accurate {p Δ : ℝ} {estimate : (Fin 2 → Fin 1 → Fin N → Fin 2) → ℝ}
    (p0 : 0 < p) (p1 : p < 1) (hγ : 0 < γ) (hγ1 : γ < 1) (hδ1 : δ < 1)
    (gap : 2 * ε < hardValue (p + Δ) γ - hardValue p γ)
    (h₀ : 1 - δ ≤ eventProb ((hardChain p γ).sampleLaw N) fun x => |estimate x - hardValue p γ| ≤ ε)
    (h₁ : 1 - δ ≤ eventProb ((hardChain (p + Δ) γ).sampleLaw N)
      fun x => |estimate x - hardValue (p + Δ) γ| ≤ ε) :
    log ((1 - δ) ^ 2 / δ) ≤ N * (Δ ^ 2 / (p * (1 - p))) :=
  (hasRatioMoment_hardChain p0 p1 Δ γ N).log_le_of_disjoint
    ((isStandard_hardChain (le_of_lt p0) (le_of_lt p1) hγ hγ1).isDist_sampleLaw N)
    (by positivity) hδ1 h₀ h₁ fun x near far => by linarith [abs_le.1 near, abs_le.1 far]

/-- The `χ²` divergence of one toss between the two chains. -/
private theorem chiSquare_eq (hγ : 1 / 4 < γ) (hγ1 : γ < 1) :
    (32 * (1 - γ) ^ 2 * ε / (9 * γ)) ^ 2 / (hardStay γ * (1 - hardStay γ)) =
      1024 * (1 - γ) ^ 3 * ε ^ 2 / (9 * (4 * γ - 1)) := by
  rw [one_sub_hardStay (by linarith), hardStay]
  field

/-- Any function of the data that is within `ε` of the value with probability `1 - δ`, on each of
two hard chains, needs `9 (4 γ - 1) log ((1 - δ)² / δ) / (1024 (1 - γ)³ ε²)` samples. -/
@[result "plugin.lower_bound"]
theorem lower_bound (hγ : 1 / 4 < γ) (hγ1 : γ < 1) (hε : 0 < ε) (hε1 : ε ≤ 3 / (32 * (1 - γ)))
    (hδ1 : δ < 1) (estimate : (Fin 2 → Fin 1 → Fin N → Fin 2) → ℝ)
    (accurate : ∀ i, let p := ![hardStay γ, hardStay γ + 32 * (1 - γ) ^ 2 * ε / (9 * γ)] i
      1 - δ ≤ eventProb ((hardChain p γ).sampleLaw N) fun x => |estimate x - hardValue p γ| ≤ ε) :
    9 * (4 * γ - 1) * log ((1 - δ) ^ 2 / δ) / (1024 * (1 - γ) ^ 3 * ε ^ 2) ≤ N := by
  obtain ⟨h₀, h₁⟩ := Fin.forall_fin_two.1 accurate
  simp only [vecCons_zero, vecCons_one] at h₀ h₁
  have gap := lt_hardValue_sub (le_of_lt hγ) hγ1 (by positivity) (shift_le (by linarith) hγ1 hε1)
  have bound := log_le_of_accurate (hardStay_pos hγ) (hardStay_mem (le_of_lt hγ) hγ1).2
    (by linarith) hγ1 hδ1 (lt_of_le_of_lt (le_of_eq (by field)) gap) h₀ h₁
  rw [chiSquare_eq hγ hγ1, ← mul_div_assoc, le_div_iff₀ (by linarith)] at bound
  rw [div_le_iff₀ (by positivity)]
  linarith

end Formal.PlugIn
