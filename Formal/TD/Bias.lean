module

public import Formal.Chain.MixingTime
public import Formal.Foundation.Recurrence
public import Formal.TD.Iterates

/-!
# The bias of the TD direction under Markov sampling

The iterate `θ_t` is correlated with the transition at which it is evaluated. Write it as an earlier
iterate plus single steps: each step is small, and is nearly independent of a transition long after
it. That gives `td.bias_sharp`, of which Lemma 11 and its companion bound are cases.
-/

@[expose] public section

namespace Formal.TD

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {d : Nat} {M : Problem S d ℝ}
  {α : Nat → ℝ} {μ : S → ℝ} {T t j n : Nat} {m ρ ε : ℝ}

/-- The mean gradient error of the iterate `θ_j` at the transition of time `t`. -/
private noncomputable def lagged (M : Problem S d ℝ) (μ : S → ℝ) (α : Nat → ℝ) (T t j : Nat) : ℝ :=
  pathExpect μ M.P T fun s => M.ζ (M.θ α s j) (s t) (s (t + 1))

private theorem abs_lagged_le (h : M.IsValid) (hμ : IsDist μ) (hn : j + n = t) (ht : t < T) :
    |lagged M μ α T t j| ≤ 2 * M.G ^ 2 * mixDist M.P M.π n := by
  subst hn
  simpa only [lagged, M.ζ_eq] using abs_pathExpect_sub_le h.stochastic hμ
    ((M.adapted_θ α j).comp M.progress) ht fun s => h.abs_progress_le (h.norm_θ_le s j)

private theorem abs_lagged_sub_le (h : M.IsValid) (hμ : IsDist μ) (hα : 0 ≤ α j)
    (hn : j + 1 + n = t) (ht : t < T) : |lagged M μ α T t (j + 1) - lagged M μ α T t j| ≤
      2 * (3 * M.G * (α j * M.G)) * mixDist M.P M.π n := by
  subst hn
  simp only [lagged, ← pathExpect_sub, M.ζ_sub]
  refine abs_pathExpect_sub_le h.stochastic hμ (fun s s' e => ?_) ht fun s u v =>
    le_trans (h.abs_progress_sub_le (h.norm_θ_le s _) (h.norm_θ_le s _) u v)
      (by gcongr [h.norm_step_le hα s])
  simp only [M.adapted_θ α (j + 1) s s' e, (M.adapted_θ α j).mono j.le_succ s s' e]

private theorem abs_bias_le_lagged (h : M.IsValid) (hμ : IsDist μ) (hα : ∀ i < t, 0 ≤ α i)
    (hn : n ≤ t) (ht : t < T) : |M.bias μ α T t| ≤
      6 * M.G ^ 2 * ∑ k < n, α (t - 1 - k) * mixDist M.P M.π k + |lagged M μ α T t (t - n)| := by
  induction n with
  | zero => simp [lagged, Problem.bias]
  | succ n ih =>
    have step := abs_lagged_sub_le (j := t - 1 - n) (n := n) h hμ (hα _ (by omega)) (by omega) ht
    rw [show t - 1 - n + 1 = t - n by omega] at step
    rw [sum_range_succ, show t - (n + 1) = t - 1 - n by omega]
    linarith [ih (by omega), abs_le.1 (le_trans (abs_abs_sub_abs_le _ _) step)]

private theorem lagged_zero (h : M.IsValid) (ht : t < T) : lagged M M.π α T t 0 = 0 := by
  simp only [lagged, M.ζ_eq, M.θ_zero, pathExpect_sub]
  rw [pathExpect_transition h.stochastic (F := fun _ => M.progress M.θ₀) (fun _ _ _ => rfl) ht,
    pathExpect_state h.stochastic (fun u => M.P u ⬝ᵥ M.progress M.θ₀ u) (by omega),
    (h.stationary.pow t).dotProduct_mulVec, pathExpect_const h.stationary.toIsDist h.stochastic]
  exact sub_self _

/-- The bias from any initial law, looking `n` steps back. -/
theorem abs_bias_le (h : M.IsValid) (hμ : IsDist μ) (hα : ∀ i < t, 0 ≤ α i) (hn : n ≤ t)
    (ht : t < T) : |M.bias μ α T t| ≤
      6 * M.G ^ 2 * ∑ k < n, α (t - 1 - k) * mixDist M.P M.π k + 2 * M.G ^ 2 * mixDist M.P M.π n :=
  le_trans (abs_bias_le_lagged h hμ hα hn ht) <| by
    gcongr 1 [abs_lagged_le (α := α) h hμ (Nat.sub_add_cancel hn) ht]

/-- The bias of a stationary path, looking all the way back. -/
theorem abs_bias_le_sum (h : M.IsValid) (hα : ∀ i < t, 0 ≤ α i) (ht : t < T) :
    |M.bias M.π α T t| ≤ 6 * M.G ^ 2 * ∑ k < t, α (t - 1 - k) * mixDist M.P M.π k := by
  simpa [lagged_zero h ht] using abs_bias_le_lagged h h.stationary.toIsDist hα t.le_refl ht

/-- Each earlier step adds to the bias in proportion to the distance from stationarity at its lag.
Looking back only `n` steps leaves a last term, which is absent for `n = t`. -/
@[result "td.bias_sharp"]
theorem bias_sharp (h : M.IsValid) (hα : ∀ i < t, 0 ≤ α i) (hn : n ≤ t) (ht : t < T) :
    |M.bias M.π α T t| ≤ 6 * M.G ^ 2 * ∑ k < n, α (t - 1 - k) * mixDist M.P M.π k +
        2 * M.G ^ 2 * mixDist M.P M.π n ∧
      |M.bias M.π α T t| ≤ 6 * M.G ^ 2 * ∑ k < t, α (t - 1 - k) * mixDist M.P M.π k :=
  ⟨abs_bias_le h h.stationary.toIsDist hα hn ht, abs_bias_le_sum h hα ht⟩

/-- The bias of a stationary path, looking one mixing time back. -/
theorem bias_le_window (h : M.IsValid) (hmix : Mixes M.P M.π m ρ) (hε : 0 < ε)
    (hα : ∀ i < t, 0 ≤ α i) (ht : t < T) : M.bias M.π α T t ≤
      6 * M.G ^ 2 * ∑ k < t, α (t - 1 - k) * (if k < mixingTime m ρ ε then 1 else 0) +
        2 * M.G ^ 2 * ε := by
  have := h.stationary.nonempty
  have window {n : Nat} (hn : n ≤ t) (hτ : n ≤ mixingTime m ρ ε) :
      ∑ k < n, α (t - 1 - k) * mixDist M.P M.π k ≤
        ∑ k < t, α (t - 1 - k) * (if k < mixingTime m ρ ε then 1 else 0) := by
    refine le_trans (sum_range_le_sum_range fun k hk => ?_) (sum_range_le_of_le hn (by positivity))
    rw [if_pos (by omega)]
    gcongr [mixDist_le_one h.stochastic h.stationary.toIsDist]
  refine le_trans (le_abs_self _) ?_
  obtain hτ | hτ := Nat.le_total t (mixingTime m ρ ε)
  · nlinarith [abs_bias_le_sum h hα ht, window t.le_refl hτ]
  · refine le_trans (abs_bias_le h h.stationary.toIsDist hα hτ ht) ?_
    gcongr 2 [window hτ (Nat.le_refl _), hmix.mixDist_mixingTime_le hε]

/-- **Lemma 11**, and a second bound that serves for the early steps. -/
@[result "td.bias"]
theorem bias (h : M.IsValid) (hmix : Mixes M.P M.π m ρ) (hα : ∀ i < T, α (i + 1) ≤ α i)
    (hT : 0 < α T) (ht : t < T) :
    M.bias M.π α T t ≤ M.G ^ 2 * (4 + 6 * mixingTime m ρ (α T)) * α (t - mixingTime m ρ (α T)) ∧
      M.bias M.π α T t ≤ 6 * M.G ^ 2 * ∑ i < t, α i := by
  have anti {i j : Nat} := le_of_forall_lt_succ_le hα (i := i) (j := j)
  have pos (i : Nat) (hi : i ≤ T) : 0 ≤ α i := by linarith [anti hi T.le_refl]
  constructor
  · have window := bias_le_window (α := α) h hmix hT (fun i _ => pos i (by omega)) ht
    generalize mixingTime m ρ (α T) = τ at *
    have := sum_mul_window_le (a := fun k => α (t - 1 - k)) (τ := τ) (pos (t - τ) (by omega))
      (fun k _ => anti (by omega) (by omega)) t
    nlinarith [anti (i := t - τ) (by omega) T.le_refl]
  · refine le_trans (le_abs_self _)
      (le_trans (abs_bias_le_sum h (fun i _ => pos i (by omega)) ht) ?_)
    rw [← sum_range_reflect α]
    gcongr 2 with k
    exact mul_le_of_le_one_right (pos _ (by omega))
      (mixDist_le_one h.stochastic h.stationary.toIsDist k)

end Formal.TD
