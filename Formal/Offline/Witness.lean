module

public import Formal.Offline.Defs
public import Formal.Offline.Exponential
import Formal.Offline.FQI
import Formal.Offline.LCB
import Formal.Offline.Propagation

/-!
# The bounds with offline data are not vacuous

With two states, two actions and `γ = 1 / 2`, every value lies in `[0, 2]`, so the trivial bound on
a loss is `2`. In the settings below, each theorem does better.
-/

@[expose] public section

namespace Formal.Offline

open MDP

variable {ℝ : Type} [RealField ℝ] {M : MDP (Fin 2) (Fin 2) ℝ} {μ : Fin 2 × Fin 2 → ℝ}
  {ρ : Fin 2 → ℝ} {π : Fin 2 → Fin 2} {N : Nat}

/-- Every action leads to the state `1`. Only the action `0` at the state `0` pays, and it pays
`1`. -/
def oneChance : MDP (Fin 2) (Fin 2) ℝ := ⟨fun _ _ => coin 0, ![![1, 0], ![0, 0]], 1 / 2⟩

theorem isStandard_oneChance : (oneChance : MDP _ _ ℝ).IsStandard := by
  refine ⟨⟨⟨fun _ _ => isDist_coin le_rfl zero_le_one⟩, ?_, ?_⟩, ?_, ?_, ?_⟩ <;>
    simp [oneChance, Fin.forall_fin_two]

/-- Data that are uniform on the two pairs of `π` cover it with `C = 2`. -/
private theorem covers_two (h : M.IsValid) (hρ : IsDist ρ) (π : Fin 2 → Fin 2) :
    IsDist (fun p : Fin 2 × Fin 2 => (deterministic π p.1 p.2 / 2 : ℝ)) ∧
      Covers M (fun p => deterministic π p.1 p.2 / 2) 2 ρ π := by
  have policy := isStochastic_deterministic (K := ℝ) π
  refine ⟨⟨fun p => div_nonneg (policy.nonneg _ _) (by simp), ?_⟩, hρ, fun p => ?_⟩
  · rw [sum_prod_type]
    simp only [← sum_div, policy.sum_eq_one]
    simp
  · by_cases played : π p.1 = p.2
    · simpa [deterministic, played] using (h.isDist_occupancy policy hρ).le_one p
    · simp [occupancy, deterministic, played]

open Classical in
private theorem lcb_size_example (h : M.IsStandard) (hγ : M.γ = 1 / 2) (hμ : IsDist μ)
    (cover : Covers M μ 2 ρ π) (hN : N = 40000) :
    9 / 10 ≤ eventProb (dataLaw M μ N) fun x => ∀ learnt,
      IsPessimistic M.r M.γ (16 * log (7680 : ℝ)) x learnt →
        M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤ 1 / 2 := by
  have := log_le_of_le_two_pow (x := (7680 : ℝ)) 13 (by simp) (by simp)
  refine le_trans (by simp) (le_trans (lcb_size (N := N) (ε := 1 / 2) (m := 64) (δ := 1 / 10) h hμ
    (by omega) (by simp) (by simp [hγ]) (by simp [hγ]) (by simp) (by simp))
    ((isDist_dataLaw h.toIsValid hμ N).eventProb_mono fun x bound learnt chosen =>
      bound learnt (cast ?_ chosen) 2 ρ π cover ?_))
  · congr 1
    entrywise [hγ]
  · simp [hγ, hN]
    linarith

open Classical in
private theorem lcb_rate_example (h : M.IsStandard) (hγ : M.γ = 1 / 2) (hμ : IsDist μ)
    (cover : Covers M μ 2 ρ π) (hN : N = 10 ^ 6) :
    let Λ := log (120000000 : ℝ)
    9 / 10 ≤ eventProb (dataLaw M μ N) fun x => ∀ learnt,
      IsPessimistic M.r M.γ (Λ / (2 * √(2 * Λ / 10 ^ 6))) x learnt →
        M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤ 3 / 20 := by
  have := log_le_of_le_two_pow (x := (120000000 : ℝ)) 27 (by simp) (by simp)
  refine le_trans (by simp) (le_trans (lcb_rate (N := N) (C := 2) (δ := 1 / 10) h hμ (by omega)
    (by simp) (by simp) (by simp))
    ((isDist_dataLaw h.toIsValid hμ N).eventProb_mono fun x bound learnt chosen =>
      le_trans (bound learnt (cast ?_ chosen) ρ π cover) ?_))
  · have level : (3 * card (Fin 2) * card (Fin 2) * N / (1 / 10) : ℝ) = 120000000 := by simp [hN]
    rw [level, card_fin, hγ, show (N : ℝ) = 10 ^ 6 by exact_mod_cast hN]
    congr 4
    ring
  refine le_trans (mul_le_mul_of_nonneg_left (sqrt_le_of_le_sq (y := 3 / 100) (by simp) ?_)
    (by simp)) (by simp)
  simp [hγ, hN]
  linarith

open Classical in
private theorem fqi_example (hρ : IsDist ρ) (hN : N = 10 ^ 6) :
    let M : MDP (Fin 2) (Fin 2) ℝ := oneChance
    9 / 10 ≤ eventProb (dataLaw M (fun _ => 1 / 4) N) fun x => ∀ f π,
      IsFitted M.r M.γ ![0, M.r] x f π → ρ ⬝ᵥ M.Vopt - M.J (deterministic (π 10)) ρ ≤ 1 / 4 := by
  intro M
  have h : M.IsStandard := isStandard_oneChance
  have hμ : IsDist fun _ : Fin 2 × Fin 2 => (1 / 4 : ℝ) := by simp [isDist_iff]
  have := log_le_of_le_two_pow (x := (80 : ℝ)) 7 (by simp) (by simp)
  have bound := fqi (F := ![0, M.r]) (β := 0) (C := 4) (N := N) (δ := 1 / 10) h hμ hρ
    (by simp [InRange, Fin.forall_fin_two, M, oneChance])
    (Fin.forall_fin_two.2 (by constructor <;> exact ⟨1, by
      simp [meanSqResidual, residual, backup, dotProduct, M, oneChance, coin]⟩))
    (fun ν reach s _ => by simpa using (reach.isDist h.toIsValid hρ).le_one s) (by omega) (by simp)
  refine le_trans (by simp) (le_trans bound ((isDist_dataLaw h.toIsValid hμ N).eventProb_mono
    fun x bound f π run => le_trans (bound f π run 10).1 ?_))
  have noise : √(12 * 0 + 6 * log (2 * card (Fin 2) ^ 2 / (1 / 10) : ℝ) / ((1 - M.γ) ^ 2 * N)) ≤
      13 / 1000 := sqrt_le_of_le_sq (by simp) (by simp [M, oneChance, hN]; linarith)
  rw [sqrt_eq_of_sq_eq (x := 4) (y := 2) (by simp) (by simp)]
  rw [show M.γ = 1 / 2 from rfl] at noise ⊢
  linarith

open Exponential in
private theorem exponential_example {estimate : (Fin 11 → Fin N → State 4 × ℝ × State 4) → ℝ}
    (accurate : ∀ i, 9 / 10 ≤ successProb (model 4 11 (![0, 1 / 1024] i)) estimate (1 / 4)) :
    10 ^ 6 ≤ N := by
  have logs := one_le_log (x := ((1 - 1 / 10) ^ 2 / (1 / 10) : ℝ)) (by simp)
  have root : √((4 : Nat) : ℝ) = 2 := sqrt_eq_of_sq_eq (by simp) (by simp)
  have bound := (exponential (d := 4) (H := 11) (by omega) (by omega)).2.2 N estimate (1 / 4)
    (1 / 10) (by simp) (by simp) fun i => by
      rw [root]
      simpa using accurate i
  exact cast_le.1 (by simp at bound logs ⊢; linarith : ((10 ^ 6 : Nat) : ℝ) ≤ N)

open Classical Exponential in
/-- There is a standard process with two states, two actions and `γ = 1 / 2`. In every one, let the
data be uniform on the two pairs of a policy. With probability `9 / 10`, pessimistic planning then
comes within `1 / 2` of that policy from 40,000 transitions, and within `3 / 20` from a million.
On `oneChance`, ten steps of fitted Q-iteration on a million uniform transitions lose at most
`1 / 4`. With four features and eleven steps, evaluation takes a million records of each step. -/
@[result "offline.witness"]
theorem witness (hρ : IsDist ρ) :
    let M₀ : MDP (Fin 2) (Fin 2) ℝ := oneChance
    M₀.IsStandard ∧
    (∀ (M : MDP (Fin 2) (Fin 2) ℝ) (π : Fin 2 → Fin 2), M.IsStandard → M.γ = 1 / 2 →
      let success (N : Nat) (penalty ε : ℝ) :=
        eventProb (dataLaw M (fun p => deterministic π p.1 p.2 / 2) N) fun x => ∀ learnt,
          IsPessimistic M.r M.γ penalty x learnt →
            M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤ ε
      let Λ := log (120000000 : ℝ)
      9 / 10 ≤ success 40000 (16 * log (7680 : ℝ)) (1 / 2) ∧
        9 / 10 ≤ success (10 ^ 6) (Λ / (2 * √(2 * Λ / 10 ^ 6))) (3 / 20)) ∧
    (9 / 10 ≤ eventProb (dataLaw M₀ (fun _ => 1 / 4) (10 ^ 6)) fun x => ∀ f π,
      IsFitted M₀.r M₀.γ ![0, M₀.r] x f π → ρ ⬝ᵥ M₀.Vopt - M₀.J (deterministic (π 10)) ρ ≤ 1 / 4) ∧
    ∀ (N : Nat) (estimate : (Fin 11 → Fin N → State 4 × ℝ × State 4) → ℝ),
      (∀ i, 9 / 10 ≤ successProb (model 4 11 (![0, 1 / 1024] i)) estimate (1 / 4)) → 10 ^ 6 ≤ N :=
  ⟨isStandard_oneChance, fun _ π h hγ =>
    have ⟨hμ, cover⟩ := covers_two h.toIsValid hρ π
    ⟨lcb_size_example h hγ hμ cover rfl, lcb_rate_example h hγ hμ cover rfl⟩,
    fqi_example hρ rfl, fun _ _ => exponential_example⟩

end Formal.Offline
