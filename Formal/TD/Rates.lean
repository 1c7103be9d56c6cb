module

public import Formal.TD.Noise

/-!
# The rates of projected TD(0)

Theorem 3 of the paper follows from sharper forms, which hold for either of two constants `B`:

* `5 + 12 τ`, in place of the printed `9 + 12 τ` and `9 + 24 τ`;
* `1 + 12 K`, where `K = mixSum T`. This needs no geometric mixing, and under it `K` is bounded
  (`Mixes.sum_mixDist_le`), which takes a logarithm out of each rate.

In the sharper forms `ω` may be any positive lower bound for the least eigenvalue.
-/

@[expose] public section

namespace Formal.TD

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {d : Nat} {M : Problem S d ℝ}
  {μ : S → ℝ} {T n : Nat} {m ρ a ω B C : ℝ} (h : M.IsValid)
include h

private theorem rate_a (hμ : IsDist μ) (hT : 1 ≤ T)
    (hB : ∑ t < n, M.noise (fun _ => 1 / √(T : ℝ)) μ t ≤ M.G ^ 2 * B * ∑ _ < T, 1 / √(T : ℝ) + C) :
    (∑ t < n, M.valueError (fun _ => 1 / √(T : ℝ)) μ t) / T ≤
      (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * B) / (2 * √(T : ℝ) * (1 - M.γ)) + C /
        (2 * T * (1 - M.γ)) := by
  refine le_trans (div_le_div_of_nonneg_right (sum_valueError_le_of_const h hμ (by positivity) hB)
    (cast_nonneg T)) (le_of_eq ?_)
  rw [sum_const, List.length_range]
  field [sq_sqrt (cast_nonneg (K := ℝ) T)]

private theorem rate_c (hμ : IsDist μ) (hω : M.IsCoercive ω)
    (hB : ∑ t < n, M.noise (M.decayingStep ω) μ t ≤ M.G ^ 2 * B * ∑ t < T, M.decayingStep ω t + C) :
    (∑ t < n, M.valueError (M.decayingStep ω) μ t) / T ≤
      M.G ^ 2 * B * harmonic T / (T * (1 - M.γ) ^ 2 * ω) + C / (T * (1 - M.γ)) := by
  refine le_trans (div_le_div_of_nonneg_right (sum_valueError_le_of_decaying h hμ hω hB)
    (cast_nonneg T)) ?_
  linarith [congrArg (M.G ^ 2 * B * · / (1 - M.γ) / T) (show ∑ t < T, M.decayingStep ω t =
    harmonic T / (ω * (1 - M.γ)) by unfold Problem.decayingStep harmonic; sum_ring)]

private theorem decayingStep_pos (hω : M.IsCoercive ω) (t : Nat) : 0 < M.decayingStep ω t := by
  unfold Problem.decayingStep; positivity

private theorem decayingStep_le (hω : M.IsCoercive ω) (t : Nat) (ht : t < T) :
    M.decayingStep ω T ≤ M.decayingStep ω t := by unfold Problem.decayingStep; gcongr

/-- Part (a), with either constant and without full rank. -/
@[result "td.sharp_a"]
theorem sharp_a (hT : 1 ≤ T) :
    let bound (B : ℝ) := (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * B) / (2 * √(T : ℝ) * (1 - M.γ))
    M.averageError M.π (fun _ => 1 / √(T : ℝ)) T ≤ bound (1 + 12 * M.mixSum T) ∧
      ∀ m ρ, Mixes M.P M.π m ρ → M.averageError M.π (fun _ => 1 / √(T : ℝ)) T ≤
        bound (5 + 12 * mixingTime m ρ (1 / √(T : ℝ))) := by
  have hπ := h.stationary.toIsDist
  have rate {B : ℝ} := rate_a (B := B) (n := T) (C := 0) h hπ hT
  simp only [add_zero, zero_div] at rate
  exact ⟨le_trans (averageError_le h hπ hT) (rate (sum_noise_le_mixSum h (by positivity))),
    fun m ρ hmix => le_trans (averageError_le h hπ hT)
      (rate (sum_noise_le_mixingTime h hmix (by positivity) fun _ _ => le_rfl))⟩

/-- Part (b), with either constant and the exact factor of contraction `q`. -/
@[result "td.sharp_b"]
theorem sharp_b (hω : M.IsCoercive ω) (ha : 0 < a) (hq : 0 ≤ 1 - 2 * a * (1 - M.γ) * ω) :
    let q := 1 - 2 * a * (1 - M.γ) * ω
    let bound (B : ℝ) :=
      q ^ T * ‖M.θstar - M.θ₀‖₂ ^ 2 + (1 - q ^ T) * (a * M.G ^ 2 * B / (2 * (1 - M.γ) * ω))
    M.lastError M.π (fun _ => a) T ≤ bound (1 + 12 * M.mixSum T) ∧
      ∀ m ρ, Mixes M.P M.π m ρ → M.lastError M.π (fun _ => a) T ≤
        bound (5 + 12 * mixingTime m ρ a) :=
  have hπ := h.stationary.toIsDist
  ⟨lastError_le_of_noise h hπ hω ha hq fun _ => noise_le_mixSum h (le_of_lt ha),
    fun _ _ hmix => lastError_le_of_noise h hπ hω ha hq fun _ _ => noise_le_mixingTime h hmix ha⟩

/-- Part (c), with either constant and the harmonic sum in place of `1 + log T`. -/
@[result "td.sharp_c"]
theorem sharp_c (hω : M.IsCoercive ω) (hT : 1 ≤ T) :
    let bound (B : ℝ) := M.G ^ 2 * B * harmonic T / (T * (1 - M.γ) ^ 2 * ω)
    M.averageError M.π (M.decayingStep ω) T ≤ bound (1 + 12 * M.mixSum T) ∧
      ∀ m ρ, Mixes M.P M.π m ρ → M.averageError M.π (M.decayingStep ω) T ≤
        bound (5 + 12 * mixingTime m ρ (M.decayingStep ω T)) := by
  have hπ := h.stationary.toIsDist
  have pos := decayingStep_pos h hω
  have rate {B : ℝ} := rate_c (B := B) (n := T) (T := T) (C := 0) h hπ hω
  simp only [add_zero, zero_div] at rate
  exact ⟨le_trans (averageError_le h hπ hT) (rate (sum_noise_le_mixSum h (by positivity))),
    fun m ρ hmix => le_trans (averageError_le h hπ hT)
      (rate (sum_noise_le_mixingTime h hmix (pos T) (decayingStep_le h hω)))⟩

/-- From any initial law `μ`, parts (a) and (c) hold with one more term of order `K / T`. -/
@[result "td.any_start"]
theorem any_start (hμ : IsDist μ) (hT : 1 ≤ T) :
    M.averageError μ (fun _ => 1 / √(T : ℝ)) T ≤
        (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * (1 + 12 * M.mixSum T)) / (2 * √(T : ℝ) * (1 - M.γ)) +
          2 * M.G ^ 2 * M.mixSum T / (T * (1 - M.γ)) ∧
      ∀ ω, M.IsCoercive ω → M.averageError μ (M.decayingStep ω) T ≤
        M.G ^ 2 * (1 + 12 * M.mixSum T) * harmonic T / (T * (1 - M.γ) ^ 2 * ω) +
          4 * M.G ^ 2 * M.mixSum T / (T * (1 - M.γ)) := by
  refine ⟨le_trans (averageError_le h hμ hT) ?_, fun ω hω => le_trans (averageError_le h hμ hT) ?_⟩
  · linarith [rate_a h hμ hT (sum_noise_le_of_isDist h hμ (by positivity))]
  · exact rate_c h hμ hω (sum_noise_le_of_isDist h hμ fun t => le_of_lt (decayingStep_pos h hω t))

/-- Parts (a) and (c) also hold for the average of `θ_1, …, θ_T`, with the constant `6 + 12 τ`,
which is below the printed ones. -/
@[result "td.shifted_average"]
theorem shifted_average (hmix : Mixes M.P M.π m ρ) (hT : 1 ≤ T) :
    M.shiftedError M.π (fun _ => 1 / √(T : ℝ)) T ≤
        (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * (6 + 12 * mixingTime m ρ (1 / √(T : ℝ)))) /
          (2 * √(T : ℝ) * (1 - M.γ)) ∧
      ∀ ω, M.IsCoercive ω → M.shiftedError M.π (M.decayingStep ω) T ≤
        M.G ^ 2 * (6 + 12 * mixingTime m ρ (M.decayingStep ω T)) * (1 + log (T : ℝ)) /
          (T * (1 - M.γ) ^ 2 * ω) := by
  have hπ := h.stationary.toIsDist
  refine ⟨le_trans (shiftedError_le h hπ hT) ?_, fun ω hω => le_trans (shiftedError_le h hπ hT) ?_⟩
  · have rate {B : ℝ} := rate_a (B := B) (n := T + 1) (C := 0) h hπ hT
    simp only [add_zero, zero_div] at rate
    exact rate (sum_noise_succ_le h hmix hT (by positivity) fun _ _ => le_rfl)
  · have rate {B : ℝ} := rate_c (B := B) (n := T + 1) (T := T) (C := 0) h hπ hω
    simp only [add_zero, zero_div] at rate
    exact le_trans (rate (sum_noise_succ_le h hmix hT (decayingStep_pos h hω T)
      (decayingStep_le h hω))) (by gcongr [harmonic_le (ℝ := ℝ) hT])

/-- **Theorem 3 (a).** The step size `1 / √T` gives the rate `1 / √T`, whatever the features. -/
@[result "td.theorem3a"]
theorem theorem3a (hmix : Mixes M.P M.π m ρ) (hT : 1 ≤ T) :
    M.averageError M.π (fun _ => 1 / √(T : ℝ)) T ≤
      (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * (9 + 12 * mixingTime m ρ (1 / √(T : ℝ)))) /
        (2 * √(T : ℝ) * (1 - M.γ)) :=
  le_trans ((sharp_a h hT).2 m ρ hmix) (by gcongr)

private theorem theorem3b_of_le (hmix : Mixes M.P M.π m ρ) (hω : M.IsCoercive ω) (ha : 0 < a)
    (hq : 0 ≤ 1 - 2 * a * (1 - M.γ) * ω) :
    M.lastError M.π (fun _ => a) T ≤ exp (-2 * a * (1 - M.γ) * ω * T) * ‖M.θstar - M.θ₀‖₂ ^ 2 +
      1 * (a * M.G ^ 2 * (9 + 12 * mixingTime m ρ a) / (2 * (1 - M.γ) * ω)) := by
  refine le_trans ((sharp_b h hω ha hq).2 m ρ hmix) (add_le_add ?_ ?_)
  · rw [mul_comm _ (T : ℝ), exp_nat_mul]
    gcongr [add_one_le_exp (-2 * a * (1 - M.γ) * ω)]
  · gcongr [pow_nonneg hq T]

/-- **Theorem 3 (b).** A constant step size converges geometrically to a neighbourhood of `θ*`. The
paper asks for `a < 1 / (2 ω (1 - γ))`; the bound holds for every `a > 0`. -/
@[result "td.theorem3b"]
theorem theorem3b (hmix : Mixes M.P M.π m ρ) (hω : M.IsLeastEigenvalue ω) (ha : 0 < a) :
    M.lastError M.π (fun _ => a) T ≤ exp (-2 * a * (1 - M.γ) * ω * T) * ‖M.θstar - M.θ₀‖₂ ^ 2 +
      a * M.G ^ 2 * (9 + 12 * mixingTime m ρ a) / (2 * (1 - M.γ) * ω) := by
  obtain hq | hq := le_total 0 (1 - 2 * a * (1 - M.γ) * ω)
  · simpa only [one_mul] using theorem3b_of_le h hmix hω.isCoercive ha hq
  obtain ⟨x, hx, e⟩ := hω.attained
  have : ω ≤ 1 := by simpa [hx, e] using M.valueNormSq_le h.stationary.toIsDist h.φ_le x
  have : (1 - M.γ) * ω ≤ 1 * 1 := by gcongr
  have : 1 ≤ 2 * a := by nlinarith
  calc M.lastError M.π (fun _ => a) T ≤ pathExpect M.π M.P T fun _ => M.G ^ 2 :=
        pathExpect_mono h.stationary.toIsDist h.stochastic fun s => by
          rw [twoNorm_sub_comm]; gcongr [h.norm_sub_le (h.norm_θ_le (α := fun _ => a) s T)]
    _ = 0 + 1 / 2 * M.G ^ 2 * 4 / 2 := by
      rw [pathExpect_const h.stationary.toIsDist h.stochastic]; ring
    _ ≤ exp (-2 * a * (1 - M.γ) * ω * T) * ‖M.θstar - M.θ₀‖₂ ^ 2 +
        a * M.G ^ 2 * (9 + 12 * mixingTime m ρ a) / (2 * (1 - M.γ) * ω) :=
      add_le_add (by positivity) (by gcongr)

/-- **Theorem 3 (c).** Decaying step sizes give the rate `log T / T`, up to the mixing time. -/
@[result "td.theorem3c"]
theorem theorem3c (hmix : Mixes M.P M.π m ρ) (hω : M.IsLeastEigenvalue ω) (hT : 1 ≤ T) :
    M.averageError M.π (M.decayingStep ω) T ≤
      M.G ^ 2 * (9 + 24 * mixingTime m ρ (M.decayingStep ω T)) * (1 + log (T : ℝ)) /
        (T * (1 - M.γ) ^ 2 * ω) :=
  le_trans ((sharp_c h hω.isCoercive hT).2 m ρ hmix) (by gcongr [harmonic_le (ℝ := ℝ) hT])

end Formal.TD
