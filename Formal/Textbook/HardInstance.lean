module

public import Formal.Foundation.Result
public import Formal.MDP.HardChain

/-!
# The hard instance

Exercises 2 and 3: the variance and the estimation error on `hardChain (hardStay γ) γ`, and
the two facts from which the lower bound on the sample size follows.

## Implementation notes

`hardStay γ` is a probability only for `γ ≥ 1 / 4`. The standard deviation is used to bound the
mean square error, and is not put in place of the range in Hoeffding's inequality.
-/

@[expose] public section

namespace Formal.Textbook

open MDP

variable {ℝ : Type} [RealField ℝ] {γ p Δ δ : ℝ} {N : Nat}

/-- The standard deviation of the next state's value, from the first state of the hard chain. -/
noncomputable def hardDev (γ : ℝ) : ℝ :=
  let M := hardChain (hardStay γ) γ
  stepDev (M.chain (deterministic fun _ => 0)) (M.V (deterministic fun _ => 0)) 0

section
variable (hγ : 1 / 4 ≤ γ) (hγ1 : γ < 1)
include hγ hγ1

private theorem hardDev_eq : hardDev γ = √(4 * γ - 1) / (4 * γ * √(1 - γ)) := by
  obtain ⟨h0, h1⟩ := hardStay_mem hγ hγ1
  refine sqrt_eq_of_sq_eq (by positivity) ?_
  rw [V_hardChain h0 (le_of_lt h1) (by linarith) hγ1,
    ← hardValue_eq h0 (le_of_lt h1) (by linarith) hγ1, hardValue_hardStay hγ hγ1, div_pow, mul_pow,
    sq_sqrt (by linarith), sq_sqrt (by linarith)]
  simp [stepVar, distVar, hardChain, coin, dotProduct, hardStay]
  field

/-- The value of the hard chain is `3 / (4 (1 - γ))`, but the standard deviation of the next state's
value is smaller by a factor of the order `√(1 - γ)`. -/
@[result "textbook.hard_variance"]
theorem hard_variance : hardValue (hardStay γ) γ = 3 / (4 * (1 - γ)) ∧
    hardDev γ = √(4 * γ - 1) / (4 * γ * √(1 - γ)) ∧
    hardDev γ / hardValue (hardStay γ) γ = √((4 * γ - 1) * (1 - γ)) / (3 * γ) ∧
    √((4 * γ - 1) * (1 - γ)) / (3 * γ) ≤ 2 / 3 * √((1 - γ) / γ) := by
  refine ⟨hardValue_hardStay hγ hγ1, hardDev_eq hγ hγ1, ?_, ?_⟩
  · rw [hardValue_hardStay hγ hγ1, hardDev_eq hγ hγ1, sqrt_mul (by linarith)]
    field [sq_sqrt (x := 1 - γ) (by linarith)]
  · refine le_of_sq_le_sq ?_ (by positivity)
    rw [div_pow, mul_pow (2 / 3), sq_sqrt (by positivity), sq_sqrt (by positivity)]
    calc (4 * γ - 1) * (1 - γ) / (3 * γ) ^ 2 ≤ 4 * γ * (1 - γ) / (3 * γ) ^ 2 := by gcongr
      _ = (2 / 3) ^ 2 * ((1 - γ) / γ) := by field

private theorem sq_hardValue_sub_le {q : ℝ} (h0 : 0 ≤ q) (h1 : q ≤ 1) :
    (hardValue q γ - hardValue (hardStay γ) γ) ^ 2 ≤
      (3 * γ / (4 * (1 - γ) ^ 2)) ^ 2 * (q - hardStay γ) ^ 2 := by
  have hp := hardStay_mem hγ hγ1
  have hq : 0 ≤ hardValue q γ ∧ hardValue q γ ≤ 1 / (1 - γ) :=
    (isStandard_hardChain h0 h1 (by linarith) hγ1).V_mem (isStochastic_deterministic _) 0
  rw [hardValue_sub (by grind) ⟨h0, h1⟩ (by linarith) hγ1, hardValue_hardStay hγ hγ1, mul_pow]
  calc (γ * (q - hardStay γ) * (3 / (4 * (1 - γ)))) ^ 2 * hardValue q γ ^ 2
      ≤ (γ * (q - hardStay γ) * (3 / (4 * (1 - γ)))) ^ 2 * (1 / (1 - γ)) ^ 2 := by gcongr
    _ = (3 * γ / (4 * (1 - γ) ^ 2)) ^ 2 * (q - hardStay γ) ^ 2 := by field

private theorem hardValue_sq_error_le (hN : 0 < N) : iidDist (coin (hardStay γ)) N ⬝ᵥ
    (fun y => (hardValue (empiricalDist y 0) γ - hardValue (hardStay γ) γ) ^ 2) ≤
      (4 * γ - 1) / (16 * (1 - γ) ^ 3 * N) := by
  obtain ⟨h0, h1⟩ := hardStay_mem hγ hγ1
  calc iidDist (coin (hardStay γ)) N ⬝ᵥ
        (fun y => (hardValue (empiricalDist y 0) γ - hardValue (hardStay γ) γ) ^ 2)
      ≤ iidDist (coin (hardStay γ)) N ⬝ᵥ
        fun y => (3 * γ / (4 * (1 - γ) ^ 2)) ^ 2 * (empiricalDist y 0 - hardStay γ) ^ 2 :=
        dotProduct_le_dotProduct ((isDist_coin h0 (le_of_lt h1)).iid N).nonneg fun y =>
        have e := isDist_empiricalDist (K := ℝ) hN y
        sq_hardValue_sub_le hγ hγ1 (e.nonneg 0) (e.le_one 0)
    _ = (4 * γ - 1) / (16 * (1 - γ) ^ 3 * N) := by
      rw [coin_sq_error h0 (le_of_lt h1) hN, hardStay]; field

/-- With `N` samples, the one-step error has the mean square `σ² / N`, and the value at the
estimated probability of staying has a mean square error of at most `(4 γ - 1) / (16 (1 - γ)³ N)`.
With two identical actions and the larger of their two estimates, the bound doubles. -/
@[result "textbook.hard_error"]
theorem hard_error (hN : 0 < N) :
    let p := hardStay γ
    let law := iidDist (coin p) N
    law ⬝ᵥ (fun y => ((empiricalDist y 0 - p) * hardValue p γ) ^ 2) = hardDev γ ^ 2 / N ∧
      law ⬝ᵥ (fun y => (hardValue (empiricalDist y 0) γ - hardValue p γ) ^ 2) ≤
        (4 * γ - 1) / (16 * (1 - γ) ^ 3 * N) ∧
      piDist (fun _ : Fin 2 => law) ⬝ᵥ
          (fun y => (hardValue (⨆ a, empiricalDist (y a) 0) γ - hardValue p γ) ^ 2) ≤
        2 * ((4 * γ - 1) / (16 * (1 - γ) ^ 3 * N)) := by
  intro p law
  obtain ⟨h0, h1⟩ := hardStay_mem hγ hγ1
  have one := hardValue_sq_error_le hγ hγ1 hN
  refine ⟨?_, one, le_trans (((isDist_coin h0 (le_of_lt h1)).iid N).piDist_dotProduct_iSup_le
    (F := fun q => (hardValue q γ - hardValue p γ) ^ 2) (by positivity) (empiricalDist · 0)) ?_⟩
  · simp only [mul_pow, mul_comm _ (hardValue p γ ^ 2)]
    rw [coin_sq_error h0 (le_of_lt h1) hN, hardValue_hardStay hγ hγ1, hardDev_eq hγ hγ1, div_pow √_,
      mul_pow _ √_, sq_sqrt (by linarith), sq_sqrt (by linarith), hardStay]
    field
  · simpa using mul_le_mul_of_nonneg_left (c := 2) one (by simp)

/-- Raising the probability of staying by `Δ` raises the value by more than the first-order term
`9 γ Δ / (16 (1 - γ)²)`. -/
@[result "textbook.value_gap"]
theorem value_gap (hΔ : 0 < Δ) (hΔ1 : Δ ≤ 1 - hardStay γ) :
    let p := hardStay γ
    hardValue (p + Δ) γ - hardValue p γ = γ * Δ * hardValue p γ * hardValue (p + Δ) γ ∧
      9 * γ * Δ / (16 * (1 - γ) ^ 2) < hardValue (p + Δ) γ - hardValue p γ := by
  have hp := hardStay_mem hγ hγ1
  refine ⟨?_, lt_hardValue_sub hγ hγ1 hΔ hΔ1⟩
  rw [hardValue_sub (by grind) (by grind) (by linarith) hγ1, add_sub_cancel_left]

end

/-- A test that tells a coin of bias `p + Δ` from one of bias `p`, with both error probabilities at
most `δ`, needs `p (1 - p) log ((1 - δ)² / δ) / Δ²` tosses. -/
@[result "textbook.two_point"]
theorem two_point (h0 : 0 < p) (hΔ : 0 < Δ) (hΔ1 : Δ ≤ 1 - p) (hδ : δ < 1)
    (test : (Fin N → Fin 2) → Bool) (h₀ : eventProb (iidDist (coin p) N) (test · = true) ≤ δ)
    (h₁ : eventProb (iidDist (coin (p + Δ)) N) (test · = false) ≤ δ) :
    p * (1 - p) * log ((1 - δ) ^ 2 / δ) / Δ ^ 2 ≤ N := by
  have := ((hasRatioMoment_coin h0 (by linarith) Δ).iid N).log_le
    ((isDist_coin (by linarith) (by linarith)).iid N) (by positivity) hδ h₀
    (((isDist_coin (by linarith) (by linarith)).iid N).one_sub_le_eventProb h₁ (by simp))
  rw [← mul_div_assoc, le_div_iff₀ (by positivity)] at this
  rw [div_le_iff₀ (by positivity)]
  linarith

end Formal.Textbook
