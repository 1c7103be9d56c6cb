module

public import Formal.Generative.LowerBound
import Formal.Foundation.Estimates
import Formal.Generative.Planning
import Formal.Generative.VarianceReduced

/-!
# The bounds with a generative model are not vacuous

With two states, two actions and `γ = 1 / 2`, every value lies in `[0, 2]`, so the trivial bound on
an error is `2`. At the sample sizes below, each theorem does better.
-/

public section

namespace Formal.Generative

open MDP

variable {ℝ : Type} [RealField ℝ] {M : MDP (Fin 2) (Fin 2) ℝ}

private theorem log_actions_le {T : Nat} (n : Nat) (hT : T = 2 ^ n) :
    (1 + log (T : ℝ)) * log (card (Fin 2) : ℝ) ≤ 1 + n := by
  have : log (T : ℝ) ≤ n := log_le_of_le_two_pow n (by simp [hT, pow_pos]) (by simp [hT])
  calc (1 + log (T : ℝ)) * log (card (Fin 2) : ℝ) ≤ (1 + n) * 1 :=
        mul_le_mul (by linarith) (by simpa using log_two_le_one) (by simp [log_nonneg])
          (by positivity)
    _ = 1 + n := mul_one _

private theorem planning_example (h : M.IsStandard) (hγ : M.γ = 1 / 2) {N : Nat} (hN : N = 360) :
    eventProb (M.sampleLaw N) (fun x => ∃ π : Fin 2 → Fin 2,
      (∀ s a, (M.empirical x).Qopt s a ≤ (M.empirical x).Qopt s (π s)) ∧
        1 / 2 < M.suboptimality (deterministic π)) ≤ 1 / 10 := by
  have := log_le_of_le_two_pow (x := (1000 : ℝ)) 10 (by simp) (by simp)
  refine (h.isDist_sampleLaw N).eventProb_le_of_imp (planning_size (N := N) (m := 24) (ε := 1 / 2)
    (δ := 1 / 10) h (by omega) (by simp) (by simp) (by simp [hγ]) ?_) fun _ => id
  simp [hγ, hN]
  linarith

private theorem q_learning_example (h : M.IsStandard) (hγ : M.γ = 1 / 2) {T : Nat} (hT : T = 4096) :
    eventProb (M.sampleLaw T) (fun x => 1 / 5 < error M (qLearning M.r M.γ 0 x)) ≤ 1 / 10 := by
  have factor : logFactor M T (1 / 10) ≤ 33 := by
    have := log_le_of_le_two_pow (x := (80 : ℝ)) 7 (by simp) (by simp)
    have actions := log_actions_le (ℝ := ℝ) 12 hT
    simp [logFactor, hγ] at actions ⊢
    linarith
  have noise : √(logFactor M T (1 / 10) / (2 * (1 - M.γ) ^ 3 * T)) ≤ 19 / 100 := by
    refine sqrt_le_of_le_sq (by simp) ?_
    generalize logFactor M T (1 / 10) = Γ at factor
    rw [hγ, hT]
    linarith
  have bias : 1 / ((1 - M.γ) ^ 2 * T) ≤ 1 / 100 := by simp [hγ, hT]
  exact (h.isDist_sampleLaw T).eventProb_le_of_imp
    (q_learning (Q₀ := 0) (δ := 1 / 10) h (by omega) (by simp) (by simp) (by simp [hγ]))
    fun x far => by linarith

private theorem variance_reduced_example (h : M.IsStandard) (hγ : M.γ = 1 / 2) {N T : Nat}
    (hN : N = 20800) (hT : T = 2 ^ 14) : eventProb (M.sampleLaw ((N + T) * 3))
      (fun x => 1 / 2 < error M (varianceReduced M.r M.γ N T 3 x)) ≤ 1 / 10 := by
  have := log_le_of_le_two_pow (x := (720 : ℝ)) 10 (by simp) (by simp)
  have actions := log_actions_le (ℝ := ℝ) 14 hT
  refine variance_reduced h (by simp) (by simp [hγ]) (by simp) (by simp) (by simp [hγ]) ?_ ?_
  · simp [hγ, hN]
    linarith
  · simp [hγ] at actions ⊢
    linarith

private theorem lower_bound_example {n : Nat} {query : List (Fin 2) → Fin 2 × Fin 2}
    {estimate : (Fin n → Fin 2) → Fin 2 → Fin 2 → ℝ}
    (accurate : ∀ M : MDP (Fin 2) (Fin 2) ℝ, M.IsStandard → M.γ = 1 / 2 →
      99 / 100 ≤ successProb M query estimate (3 / 32)) : 8 ≤ n := by
  have logs := le_log_of_two_pow_le (x := ((1 / 2 - 1 / 100) ^ 2 / (1 / 100) : ℝ)) 4 (by simp)
  have each (p : Fin 2 × Fin 2 → ℝ) (hp : ∀ i, 0 ≤ p i ∧ p i ≤ 1) :
      1 - 1 / 100 ≤ successProb (sinkModel 0 p (1 / 2)) query estimate (3 / 32) := by
    linarith [accurate _ (isStandard_sinkModel (sink := 0) (γ := 1 / 2) hp (by simp) (by simp)) rfl]
  have bound := lower_bound (γ := 1 / 2) (ε := 3 / 32) (δ := 1 / 100) 0 (by simp) (by simp)
    (by simp) (by simp) (by simp) (by simp) query estimate (each _ fun _ => by simp [hardStay])
    fun i _ => each _ fun j => by split <;> simp [hardStay]
  rw [card_fin] at bound
  exact cast_le.1 (by linarith : ((8 : Nat) : ℝ) ≤ n)

/-- There is a standard process with two states, two actions and `γ = 1 / 2`. In every one, outside
probability `1 / 10`: planning from 360 samples of each pair loses at most `1 / 2`; Q-learning errs
by at most `1 / 5` after 4096 steps; and three epochs of variance reduction err by at most `1 / 2`.
An error of `3 / 32` in all of them, outside probability `1 / 100`, takes at least eight queries. -/
@[result "generative.witness"]
theorem witness :
    (∃ M : MDP (Fin 2) (Fin 2) ℝ, M.IsStandard ∧ M.γ = 1 / 2) ∧
    (∀ M : MDP (Fin 2) (Fin 2) ℝ, M.IsStandard → M.γ = 1 / 2 →
      eventProb (M.sampleLaw 360) (fun x => ∃ π : Fin 2 → Fin 2,
        (∀ s a, (M.empirical x).Qopt s a ≤ (M.empirical x).Qopt s (π s)) ∧
          1 / 2 < M.suboptimality (deterministic π)) ≤ 1 / 10 ∧
      eventProb (M.sampleLaw 4096) (fun x => 1 / 5 < error M (qLearning M.r M.γ 0 x)) ≤ 1 / 10 ∧
      eventProb (M.sampleLaw ((20800 + 2 ^ 14) * 3))
        (fun x => 1 / 2 < error M (varianceReduced M.r M.γ 20800 (2 ^ 14) 3 x)) ≤ 1 / 10) ∧
    ∀ (n : Nat) query (estimate : (Fin n → Fin 2) → Fin 2 → Fin 2 → ℝ),
      (∀ M : MDP (Fin 2) (Fin 2) ℝ, M.IsStandard → M.γ = 1 / 2 →
        99 / 100 ≤ successProb M query estimate (3 / 32)) → 8 ≤ n :=
  ⟨⟨sinkModel 0 (fun _ => 1 / 2) (1 / 2), isStandard_sinkModel (by simp) (by simp) (by simp), rfl⟩,
    fun _ h hγ => ⟨planning_example h hγ rfl, q_learning_example h hγ rfl,
      variance_reduced_example h hγ rfl rfl⟩, fun _ _ _ => lower_bound_example⟩

end Formal.Generative
