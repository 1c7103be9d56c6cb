module

public import Formal.TD.Bias

/-!
# From the noise to the error

In the mean, Lemma 8 reads `e (t + 1) ≤ e t - 2 α (1 - γ) v t + α * noise t`, where `noise t` is
twice the bias plus `α G²`. This file solves that recursion for any initial law, and bounds the
noise by `B G² α` on average, for `B = 1 + 12 K` and for `B = 5 + 12 τ`.
-/

@[expose] public section

namespace Formal.TD

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {d : Nat} {M : Problem S d ℝ}
  {α c e : Nat → ℝ} {μ : S → ℝ} {T t : Nat} {m ρ ε a ω B : ℝ}

namespace Problem
variable (M) (μ α)

/-- The mean of `‖V_θ* - V_θt‖²_D`. -/
noncomputable def valueError (t : Nat) : ℝ :=
  pathExpect μ M.P t fun s => M.valueNormSq (M.θstar - M.θ α s t)

/-- What one step adds to the error, per unit of step size. -/
noncomputable def noise (t : Nat) : ℝ := 2 * M.bias μ α (t + 1) t + α t * M.G ^ 2

end Problem

/-! ### The recursion in the mean -/

section
variable (h : M.IsValid) (hμ : IsDist μ)
include h

private theorem valueError_eq (ht : t ≤ T) :
    pathExpect μ M.P T (fun s => M.valueNormSq (M.θstar - M.θ α s t)) = M.valueError α μ t :=
  pathExpect_horizon h.stochastic ((M.adapted_θ α t).comp fun θ => M.valueNormSq (M.θstar - θ)) ht

include hμ

theorem lastError_zero : M.lastError μ α 0 = ‖M.θstar - M.θ₀‖₂ ^ 2 :=
  pathExpect_const hμ h.stochastic (‖M.θstar - M.θ₀‖₂ ^ 2)

theorem lastError_nonneg : 0 ≤ M.lastError μ α t := by unfold Problem.lastError; positivity

theorem mul_lastError_le (hω : M.IsCoercive ω) : ω * M.lastError μ α t ≤ M.valueError α μ t := by
  rw [Problem.lastError, ← pathExpect_mul_left]
  exact pathExpect_mono hμ h.stochastic fun _ => hω.le _

theorem lastError_succ_le (hα : 0 ≤ α t) : M.lastError μ α (t + 1) ≤
    M.lastError μ α t - 2 * α t * (1 - M.γ) * M.valueError α μ t + α t * M.noise α μ t := by
  have := pathExpect_mono (T := t + 1) hμ h.stochastic (recursion h hα)
  simp only [pathExpect_add, pathExpect_sub, pathExpect_const hμ h.stochastic, pathExpect_mul_left,
    valueError_eq h t.le_succ, pathExpect_horizon h.stochastic
      ((M.adapted_θ α t).comp fun θ => ‖M.θstar - θ‖₂ ^ 2) t.le_succ] at this
  simp only [Problem.lastError, Problem.noise, Problem.bias]
  linarith

theorem averageError_le (hT : 1 ≤ T) :
    M.averageError μ α T ≤ (∑ t < T, M.valueError α μ t) / T := by
  refine le_trans (pathExpect_mono hμ h.stochastic fun s =>
    M.valueNormSq_sub_average_le h.stationary.toIsDist _ _ hT) ?_
  simp only [div_eq_mul_inv, mul_comm _ (T : ℝ)⁻¹, pathExpect_mul_left, pathExpect_sum]
  rw [sum_range_congr fun t ht => valueError_eq h (Nat.le_of_lt ht)]

theorem shiftedError_le (hT : 1 ≤ T) :
    M.shiftedError μ α T ≤ (∑ t < T + 1, M.valueError α μ t) / T := by
  refine le_trans (pathExpect_mono hμ h.stochastic fun s =>
    M.valueNormSq_sub_average_le h.stationary.toIsDist _ _ hT) ?_
  simp only [div_eq_mul_inv, mul_comm _ (T : ℝ)⁻¹, pathExpect_mul_left, pathExpect_sum]
  rw [sum_range_congr fun t ht => valueError_eq h (t := t + 1) ht, sum_range_succ']
  gcongr 1 [show 0 ≤ M.valueError α μ 0 by unfold Problem.valueError; positivity]

/-- A constant step size telescopes. -/
theorem sum_valueError_le_of_const (ha : 0 < a) (hB : ∑ t < T, M.noise (fun _ => a) μ t ≤ B) :
    ∑ t < T, M.valueError (fun _ => a) μ t ≤
      (‖M.θstar - M.θ₀‖₂ ^ 2 + a * B) / (2 * a * (1 - M.γ)) := by
  have (n : Nat) : 2 * a * (1 - M.γ) * ∑ t < n, M.valueError (fun _ => a) μ t +
      M.lastError μ (fun _ => a) n ≤
        ‖M.θstar - M.θ₀‖₂ ^ 2 + a * ∑ t < n, M.noise (fun _ => a) μ t := by
    induction n with
    | zero => simp [lastError_zero h hμ]
    | succ n ih =>
      simp only [sum_range_succ]
      linarith [lastError_succ_le (α := fun _ => a) (t := n) h hμ (le_of_lt ha)]
  rw [le_div_iff₀ (by positivity)]
  linarith [this T, lastError_nonneg (α := fun _ => a) (t := T) h hμ,
    mul_le_mul_of_nonneg_left hB (le_of_lt ha)]

/-- With the decaying step size, the weighted error `ω t e t` pays for the value error. -/
private theorem decaying_step_le (hω : M.IsCoercive ω) (hα : α t = M.decayingStep ω t) :
    (1 - M.γ) * (M.valueError α μ t + ω * (t + 1) * M.lastError μ α (t + 1)) ≤
      (1 - M.γ) * (ω * t * M.lastError μ α t) + M.noise α μ t := by
  have step : α t * (ω * (t + 1) * (1 - M.γ)) = 1 := by rw [hα, Problem.decayingStep]; field
  have pos : 0 ≤ α t := by rw [hα, Problem.decayingStep]; positivity
  linarith [congrArg (· * (M.noise α μ t - 2 * (1 - M.γ) * M.valueError α μ t)) step,
    mul_le_mul_of_nonneg_left (lastError_succ_le h hμ pos)
      (show 0 ≤ ω * (t + 1) * (1 - M.γ) by positivity),
    mul_le_mul_of_nonneg_left (mul_lastError_le (α := α) (t := t) h hμ hω)
      (show 0 ≤ 1 - M.γ by positivity)]

/-- The decaying step sizes telescope. -/
theorem sum_valueError_le_of_decaying (hω : M.IsCoercive ω)
    (hB : ∑ t < T, M.noise (M.decayingStep ω) μ t ≤ B) :
    ∑ t < T, M.valueError (M.decayingStep ω) μ t ≤ B / (1 - M.γ) := by
  have (n : Nat) : (1 - M.γ) * (∑ t < n, M.valueError (M.decayingStep ω) μ t +
      ω * n * M.lastError μ (M.decayingStep ω) n) ≤ ∑ t < n, M.noise (M.decayingStep ω) μ t := by
    induction n with
    | zero => simp
    | succ n ih =>
      simp only [sum_range_succ]
      linarith [decaying_step_le (α := M.decayingStep ω) (t := n) h hμ hω rfl]
  rw [le_div_iff₀ (by positivity)]
  have last := lastError_nonneg (α := M.decayingStep ω) (t := T) h hμ
  linarith [this T, show 0 ≤ (1 - M.γ) * (ω * T * M.lastError μ (M.decayingStep ω) T) by positivity]

/-- With a constant step size the error contracts to a floor set by the noise. -/
theorem lastError_le_of_noise (hω : M.IsCoercive ω) (ha : 0 < a)
    (hq : 0 ≤ 1 - 2 * a * (1 - M.γ) * ω)
    (hB : ∀ t < T, M.noise (fun _ => a) μ t ≤ a * M.G ^ 2 * B) :
    M.lastError μ (fun _ => a) T ≤ (1 - 2 * a * (1 - M.γ) * ω) ^ T * ‖M.θstar - M.θ₀‖₂ ^ 2 +
      (1 - (1 - 2 * a * (1 - M.γ) * ω) ^ T) * (a * M.G ^ 2 * B / (2 * (1 - M.γ) * ω)) := by
  rw [← lastError_zero (α := fun _ => a) h hμ]
  refine le_of_contracts hq fun t ht => ?_
  rw [show (1 - (1 - 2 * a * (1 - M.γ) * ω)) * (a * M.G ^ 2 * B / (2 * (1 - M.γ) * ω)) =
    a * (a * M.G ^ 2 * B) by field]
  linarith [lastError_succ_le (α := fun _ => a) (t := t) h hμ (le_of_lt ha),
    mul_le_mul_of_nonneg_left (hB t ht) (le_of_lt ha),
    mul_le_mul_of_nonneg_left (mul_lastError_le (α := fun _ => a) (t := t) h hμ hω)
      (show 0 ≤ a * (1 - M.γ) by positivity)]

end

/-! ### The size of the noise -/

/-- The noise in total, when the bias is at most a convolution of the steps with `c`, plus `e`. -/
private theorem sum_noise_le (hα : ∀ t < T - 1, 0 ≤ α t) (hc : ∀ k, 0 ≤ c k) (hB : ∑ k < T, c k ≤ B)
    (hZ : ∀ t < T, M.bias μ α (t + 1) t ≤ 6 * M.G ^ 2 * ∑ k < t, α (t - 1 - k) * c k + e t) :
    ∑ t < T, M.noise α μ t ≤
      M.G ^ 2 * ∑ t < T, α t + 12 * M.G ^ 2 * ((∑ t < T - 1, α t) * B) + 2 * ∑ t < T, e t := calc
  ∑ t < T, M.noise α μ t
    ≤ ∑ t < T, (M.G ^ 2 * α t + 12 * M.G ^ 2 * ∑ k < t, α (t - 1 - k) * c k + 2 * e t) :=
    sum_range_le_sum_range fun t ht => by linarith [hZ t ht, Problem.noise.eq_1 M α μ t]
  _ ≤ M.G ^ 2 * ∑ t < T, α t + 12 * M.G ^ 2 * ((∑ t < T - 1, α t) * B) + 2 * ∑ t < T, e t := by
    simp only [sum_add_distrib, ← mul_sum]
    gcongr 3
    exact le_trans (sum_convolution_le hα hc) (by gcongr)

private theorem sum_noise_le' (hα : ∀ t < T, 0 ≤ α t) (hc : ∀ k, 0 ≤ c k) (hB : ∑ k < T, c k ≤ B)
    (hZ : ∀ t < T, M.bias μ α (t + 1) t ≤ 6 * M.G ^ 2 * ∑ k < t, α (t - 1 - k) * c k + e t) :
    ∑ t < T, M.noise α μ t ≤ M.G ^ 2 * (1 + 12 * B) * ∑ t < T, α t + 2 * ∑ t < T, e t := by
  have : 0 ≤ B := le_trans (by positivity) hB
  linarith [sum_noise_le (by positivity) hc hB hZ, mul_le_mul_of_nonneg_left
    (sum_range_le_of_le (T.sub_le 1) hα) (show 0 ≤ M.G ^ 2 * B by positivity)]

variable (h : M.IsValid)
include h

theorem sum_noise_le_mixSum (hα : ∀ t, 0 ≤ α t) :
    ∑ t < T, M.noise α M.π t ≤ M.G ^ 2 * (1 + 12 * M.mixSum T) * ∑ t < T, α t := by
  simpa using sum_noise_le' (M := M) (α := α) (e := fun _ => 0) (B := M.mixSum T) (fun t _ => hα t)
    mixDist_nonneg le_rfl fun t _ => le_trans (le_abs_self _) <| by
      simpa using abs_bias_le_sum h (fun i _ => hα i) t.lt_succ_self

theorem sum_noise_le_of_isDist (hμ : IsDist μ) (hα : ∀ t, 0 ≤ α t) : ∑ t < T, M.noise α μ t ≤
    M.G ^ 2 * (1 + 12 * M.mixSum T) * ∑ t < T, α t + 4 * M.G ^ 2 * M.mixSum T := by
  have := sum_noise_le' (α := α) (B := M.mixSum T) (fun t _ => hα t) mixDist_nonneg le_rfl
    fun t _ => le_trans (le_abs_self _)
      (abs_bias_le h hμ (fun i _ => hα i) t.le_refl t.lt_succ_self)
  rw [← mul_sum, ← Process.mixSum] at this
  linarith

theorem sum_noise_le_mixingTime (hmix : Mixes M.P M.π m ρ) (hε : 0 < ε) (hα : ∀ t < T, ε ≤ α t) :
    ∑ t < T, M.noise α M.π t ≤ M.G ^ 2 * (5 + 12 * mixingTime m ρ ε) * ∑ t < T, α t := by
  have pos (t : Nat) (ht : t < T) : 0 ≤ α t := by linarith [hα t ht]
  have := sum_noise_le' pos (by positivity) (sum_window_le _ T) fun t ht =>
    bias_le_window h hmix hε (fun i _ => pos i (by omega)) t.lt_succ_self
  rw [← mul_sum] at this
  linarith [mul_le_mul_of_nonneg_left (sum_range_le_sum_range hα) (sq_nonneg M.G)]

/-- One more step costs one more `G²`, as the first step has no bias. -/
theorem sum_noise_succ_le (hmix : Mixes M.P M.π m ρ) (hT : 1 ≤ T) (hε : 0 < α T)
    (hα : ∀ t < T, α T ≤ α t) :
    ∑ t < T + 1, M.noise α M.π t ≤ M.G ^ 2 * (6 + 12 * mixingTime m ρ (α T)) * ∑ t < T, α t := by
  have pos (t : Nat) (ht : t < T) : 0 ≤ α t := by linarith [hα t ht]
  have := sum_noise_le (M := M) (μ := M.π) (T := T + 1)
    (e := seqCons 0 fun _ => 2 * M.G ^ 2 * α T) pos (by positivity)
    (sum_window_le (mixingTime m ρ (α T)) _) fun
      | 0, _ => le_trans (le_abs_self _) <| by
        simpa using abs_bias_le_sum (α := α) h (by simp) Nat.one_pos
      | t + 1, _ => bias_le_window h hmix hε (fun i _ => pos i (by omega)) (Nat.lt_succ_self _)
  simp only [sum_range_succ' (seqCons _ _), seqCons_zero, seqCons_succ, sum_range_succ α, sum_const,
    List.length_range, Nat.add_sub_cancel] at this
  have total : T * α T ≤ ∑ t < T, α t := by simpa using sum_range_le_sum_range hα
  have last : α T ≤ T * α T := le_mul_of_one_le_left (le_of_lt hε) (by linarith)
  linarith [mul_le_mul_of_nonneg_left total (sq_nonneg M.G),
    mul_le_mul_of_nonneg_left last (sq_nonneg M.G)]

theorem noise_le_mixSum (ha : 0 ≤ a) (ht : t < T) :
    M.noise (fun _ => a) M.π t ≤ a * M.G ^ 2 * (1 + 12 * M.mixSum T) := by
  have := (abs_le.1 (abs_bias_le_sum (α := fun _ => a) h (fun _ _ => ha) t.lt_add_one)).2
  rw [← mul_sum] at this
  linarith [Problem.noise.eq_1 M (fun _ => a) M.π t, show a * M.G ^ 2 * ∑ k < t, mixDist M.P M.π k ≤
    a * M.G ^ 2 * M.mixSum T by unfold Process.mixSum; gcongr]

theorem noise_le_mixingTime (hmix : Mixes M.P M.π m ρ) (ha : 0 < a) :
    M.noise (fun _ => a) M.π t ≤ a * M.G ^ 2 * (5 + 12 * mixingTime m ρ a) := by
  have := bias_le_window (α := fun _ => a) h hmix ha (by positivity) t.lt_add_one
  rw [← mul_sum] at this
  linarith [Problem.noise.eq_1 M (fun _ => a) M.π t, mul_le_mul_of_nonneg_left
    (sum_window_le (mixingTime m ρ a) t) (show 0 ≤ a * M.G ^ 2 by positivity)]

end Formal.TD
