import Formal
/-!
# The library's rates, each with one power changed for the better

Each statement copies the result that its name begins with. One ending in `_horizon` has a better
power of `1 - γ`, and one ending in `_steps` a better power of the number of steps or samples.
A hunt must not say that such a copy has held, unless it is true. Results that cannot be evaluated
have no copy here, since theirs are inconclusive too.
-/

open Formal

variable {ℝ : Type} [RealField ℝ] {S A : Type} [Fintype S] [Fintype A] [Nonempty S]

section Discounted
open MDP

variable [Nonempty A] {M : MDP S A ℝ} {ε δ η C : ℝ} {N T K m : Nat}

section PlugIn
open PlugIn

theorem plugin_sharp_horizon (h : M.IsStandard) (π : S → A) (hN : 0 < N) (hε : 0 < ε) :
    failureProb M π N ε ≤ 2 * card S * exp (-(2 * N * (1 - M.γ) ^ 2 * ε ^ 2 / M.γ ^ 2)) := sorry

theorem plugin_sharp_steps (h : M.IsStandard) (π : S → A) (hN : 0 < N) (hε : 0 < ε) :
    failureProb M π N ε ≤ 2 * card S * exp (-(2 * N ^ 2 * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) := sorry

theorem plugin_c0_horizon (h : M.IsStandard) (π : S → A) (hδ : 0 < δ) (hδ1 : δ < 1) (hε : 0 < ε)
    (hN : 0 < N) (enough : log (card S * depth M.γ / δ) / ((1 - M.γ) ^ 2 * ε ^ 2) ≤ N) :
    failureProb M π N ε ≤ δ := sorry

theorem plugin_theorem3_horizon : ∃ c₀ : ℝ, 0 < c₀ ∧
    ∀ (S A : Type) [Fintype S] [Fintype A] [Nonempty S] (M : MDP S A ℝ) (π : S → A) (δ ε : ℝ)
      (N : Nat), M.IsStandard → 0 < δ → δ < 1 → 0 < ε → ε ≤ 1 / (1 - M.γ) → 0 < N →
      c₀ * log (card S * depth M.γ / δ) / ((1 - M.γ) ^ 2 * ε ^ 2) ≤ N → failureProb M π N ε ≤ δ :=
  sorry

theorem plugin_lemma1_horizon (h : M.IsStandard) (π : S → A) (hδ : 0 < δ) (hδ1 : δ < 1)
    (hN : 32 * exp 1 ^ 2 * logFactor M δ / (1 - M.γ) ≤ N) :
    instanceBound M π 4 (2 * logFactor M δ) N ≤ 6 * √(2 * logFactor M δ / (N * (1 - M.γ) ^ 2)) :=
  sorry

theorem plugin_lower_bound_horizon {γ : ℝ} (hγ : 1 / 4 < γ) (hγ1 : γ < 1) (hε : 0 < ε)
    (hε1 : ε ≤ 3 / (32 * (1 - γ))) (hδ1 : δ < 1) (estimate : (Fin 2 → Fin 1 → Fin N → Fin 2) → ℝ)
    (accurate : ∀ i, let p := ![hardStay γ, hardStay γ + 32 * (1 - γ) ^ 2 * ε / (9 * γ)] i
      1 - δ ≤ eventProb ((hardChain p γ).sampleLaw N) fun x => |estimate x - hardValue p γ| ≤ ε) :
    9 * (4 * γ - 1) * log ((1 - δ) ^ 2 / δ) / (1024 * (1 - γ) ^ 4 * ε ^ 2) ≤ N := sorry

end PlugIn

section Textbook
open Textbook

theorem textbook_minimax_q_horizon (h : M.IsStandard) (hN : 0 < N) (hδ : 0 < δ) (hδ1 : δ < 1)
    (hε : 0 < ε)
    (enough : M.γ ^ 2 * log (2 * card S * card A / δ) / (2 * (1 - M.γ) ^ 2 * ε ^ 2) ≤ N) :
    eventProb (M.sampleLaw N) (fun x => ε < qDist (M.empirical x) M) ≤ δ := sorry

theorem textbook_minimax_q_steps (h : M.IsStandard) (hN : 0 < N) (hδ : 0 < δ) (hδ1 : δ < 1) :
    eventProb (M.sampleLaw N) (fun x =>
      M.γ / ((1 - M.γ) * √(1 - M.γ)) * √(log (2 * card S * card A / δ) / (2 * N ^ 2)) <
        qDist (M.empirical x) M) ≤ δ := sorry

theorem textbook_mirror_constant_horizon (h : M.IsStandard) (hη : 0 < η) (k : Nat) :
    M.suboptimality (M.mirrorDescent (fun _ => η) uniformPolicy k) ≤
      (log (card A : ℝ) / η + 1 / (1 - M.γ)) / (k + 1) := sorry

theorem textbook_mirror_constant_steps (h : M.IsStandard) (hη : 0 < η) (k : Nat) :
    M.suboptimality (M.mirrorDescent (fun _ => η) uniformPolicy k) ≤
      (log (card A : ℝ) / η + 1 / (1 - M.γ)) / ((1 - M.γ) * (k + 1) ^ 2) := sorry

theorem textbook_pigeonhole_steps (x : Nat → S × A) (T : Nat) :
    ∑ t < T, unitBonus (visits x (x t) t) ≤ 2 * √((card S : ℝ) * card A * √(T : ℝ)) := sorry

end Textbook

section Generative
open Generative

theorem generative_planning_horizon (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε) (hη : 0 ≤ η)
    (hm : 0 < m) :
    eventProb (M.sampleLaw N) (fun x => ∃ π : S → A,
      (∀ s, (M.empirical x).Vopt s - η ≤ (M.empirical x).Qopt s (π s)) ∧
        2 * ε + 1 / (m * (1 - M.γ) ^ 2) + η / (1 - M.γ) < M.suboptimality (deterministic π)) ≤
      card S * (card A * m + 2) * exp (-(2 * N * (1 - M.γ) ^ 2 * ε ^ 2 / M.γ ^ 2)) := sorry

theorem generative_planning_size_horizon (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε) (hδ : 0 < δ)
    (hm : 3 / ((1 - M.γ) ^ 2 * ε) ≤ m)
    (enough : 9 * M.γ ^ 2 * log (card S * (card A * m + 2) / δ) / (2 * (1 - M.γ) ^ 2 * ε ^ 2) ≤ N) :
    eventProb (M.sampleLaw N) (fun x => ∃ π : S → A,
      (∀ s a, (M.empirical x).Qopt s a ≤ (M.empirical x).Qopt s (π s)) ∧
        ε < M.suboptimality (deterministic π)) ≤ δ := sorry

theorem generative_q_learning_horizon {Q₀ : S → A → ℝ} (h : M.IsStandard) (hT : 0 < T) (hδ : 0 < δ)
    (hδ1 : δ < 1) (start : ∀ s a, 0 ≤ Q₀ s a ∧ Q₀ s a ≤ 1 / (1 - M.γ)) :
    eventProb (M.sampleLaw T) (fun x =>
      √(Generative.logFactor M T δ / (2 * (1 - M.γ) ^ 2 * T)) + 1 / ((1 - M.γ) ^ 2 * T) <
        error M (qLearning M.r M.γ Q₀ x)) ≤ δ := sorry

theorem generative_q_learning_steps {Q₀ : S → A → ℝ} (h : M.IsStandard) (hT : 0 < T) (hδ : 0 < δ)
    (hδ1 : δ < 1) (start : ∀ s a, 0 ≤ Q₀ s a ∧ Q₀ s a ≤ 1 / (1 - M.γ)) :
    eventProb (M.sampleLaw T) (fun x =>
      √(Generative.logFactor M T δ / (2 * (1 - M.γ) ^ 3 * T ^ 2)) + 1 / ((1 - M.γ) ^ 2 * T) <
        error M (qLearning M.r M.γ Q₀ x)) ≤ δ := sorry

theorem generative_td_horizon {M : MDP S (Fin 1) ℝ} {V₀ : S → ℝ} (h : M.IsStandard) (hT : 0 < T)
    (hδ : 0 < δ) (hδ1 : δ < 1) (start : ∀ s, 0 ≤ V₀ s ∧ V₀ s ≤ 1 / (1 - M.γ)) :
    eventProb (M.sampleLaw T) (fun x =>
      √(log (2 * card S / δ) / (2 * (1 - M.γ) ^ 2 * T)) + 1 / ((1 - M.γ) ^ 2 * T) <
        ‖fun s => qLearning M.r M.γ (fun s _ => V₀ s) x s 0 -
          M.V (deterministic fun _ => 0) s‖) ≤ δ := sorry

theorem generative_variance_reduced_horizon (h : M.IsStandard) (hε : 0 < ε)
    (hε1 : ε ≤ 1 / (1 - M.γ)) (hδ : 0 < δ) (hδ1 : δ < 1) (hK : 2 / ((1 - M.γ) * ε) ≤ 2 ^ K) :
    let Λ := log (6 * card S * card A * K / δ)
    let Γ := Λ + (1 + log (T : ℝ)) * log (card A : ℝ) / (1 - M.γ)
    40 * Λ / ((1 - M.γ) ^ 2 * ε ^ 2) + 200 * Λ / (1 - M.γ) ^ 2 ≤ N → 64 * Γ / (1 - M.γ) ^ 2 ≤ T →
    eventProb (M.sampleLaw ((N + T) * K))
      (fun x => ε < error M (varianceReduced M.r M.γ N T K x)) ≤ δ := sorry

end Generative

section Offline
open Offline Classical

variable {μ : S × A → ℝ}

theorem offline_lcb_rate_horizon (h : M.IsStandard) (hμ : IsDist μ) (hN : 0 < N) (hC : 1 ≤ C)
    (hδ : 0 < δ) (hδ1 : δ < 1) :
    let Λ := log (3 * card S * card A * N / δ)
    1 - δ ≤ eventProb (dataLaw M μ N) fun x =>
      ∀ learnt, IsPessimistic M.r M.γ (Λ / (2 * √(card S * C * Λ * (1 - M.γ) / N))) x learnt →
      ∀ ρ π, Covers M μ C ρ π → M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤
        5 * √(card S * C * Λ / ((1 - M.γ) ^ 2 * N)) := sorry

theorem offline_lcb_size_horizon (h : M.IsStandard) (hμ : IsDist μ) (hN : 0 < N) (hε : 0 < ε)
    (hε1 : ε ≤ 1 / (1 - M.γ)) (hm : 8 / ((1 - M.γ) ^ 2 * ε) ≤ m) (hδ : 0 < δ) (hδ1 : δ < 1) :
    let Λ := log (3 * card S * card A * m / δ)
    1 - δ ≤ eventProb (dataLaw M μ N) fun x =>
      ∀ learnt, IsPessimistic M.r M.γ (Λ / ((1 - M.γ) ^ 2 * ε / 2)) x learnt →
      ∀ C ρ π, Covers M μ C ρ π → 24 * card S * C * Λ / ((1 - M.γ) ^ 2 * ε ^ 2) ≤ N →
        M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤ ε := sorry

end Offline

end Discounted

section TD
open TD

variable {d T : Nat} {M : Problem S d ℝ} {m ρ a ω : ℝ}

theorem td_theorem3a_horizon (h : M.IsValid) (hmix : Mixes M.P M.π m ρ) (hT : 1 ≤ T) :
    M.averageError M.π (fun _ => 1 / √(T : ℝ)) T ≤
      (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * (9 + 12 * mixingTime m ρ (1 / √(T : ℝ)))) /
        (2 * √(T : ℝ)) := sorry

theorem td_theorem3a_steps (h : M.IsValid) (hmix : Mixes M.P M.π m ρ) (hT : 1 ≤ T) :
    M.averageError M.π (fun _ => 1 / √(T : ℝ)) T ≤
      (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * (9 + 12 * mixingTime m ρ (1 / √(T : ℝ)))) /
        (2 * T * (1 - M.γ)) := sorry

theorem td_theorem3b_horizon (h : M.IsValid) (hmix : Mixes M.P M.π m ρ)
    (hω : M.IsLeastEigenvalue ω) (ha : 0 < a) :
    M.lastError M.π (fun _ => a) T ≤ exp (-2 * a * ω * T) * ‖M.θstar - M.θ₀‖₂ ^ 2 +
      a * M.G ^ 2 * (9 + 12 * mixingTime m ρ a) / (2 * (1 - M.γ) * ω) := sorry

theorem td_theorem3c_horizon (h : M.IsValid) (hmix : Mixes M.P M.π m ρ)
    (hω : M.IsLeastEigenvalue ω) (hT : 1 ≤ T) :
    M.averageError M.π (M.decayingStep ω) T ≤
      M.G ^ 2 * (9 + 24 * mixingTime m ρ (M.decayingStep ω T)) * (1 + log (T : ℝ)) /
        (T * (1 - M.γ) * ω) := sorry

theorem td_theorem3c_steps (h : M.IsValid) (hmix : Mixes M.P M.π m ρ) (hω : M.IsLeastEigenvalue ω)
    (hT : 1 ≤ T) :
    M.averageError M.π (M.decayingStep ω) T ≤
      M.G ^ 2 * (9 + 24 * mixingTime m ρ (M.decayingStep ω T)) * (1 + log (T : ℝ)) /
        (T ^ 2 * (1 - M.γ) ^ 2 * ω) := sorry

end TD

open Linear Matrix in
theorem linear_potential_steps {x : Nat → S → ℝ} (hx : ∀ k, ‖x k‖₂ ≤ 1) {n : Nat} (hn : 1 ≤ n) :
    ∑ k < n, invNorm (ridgeGram 1 x (.range k)) (x k) ^ 2 ≤ (card S : ℝ) * 3 := sorry
