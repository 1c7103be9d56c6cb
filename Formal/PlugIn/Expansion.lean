module

public import Formal.PlugIn.Variance

/-!
# From close transitions to close values

Display (80) and Lemma 2 of the paper. Both are deterministic: they hold for any transitions that
are close to the true ones at every level, and the policy may depend on those transitions.

The error at one level is bounded by the next level under the wrong transitions. Each step down
costs `1 / √(1 - γ)` and gains `√(1 - γ) / 2`, so a crude bound at the depth is enough. Throughout,
`x` stands for `√(β / (N (1 - γ)))`.
-/

@[expose] public section

namespace Formal.PlugIn

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A]
  {P P' : Matrix S S ℝ} {γ x a b β c : ℝ} {r : S → ℝ} {N : Nat}

theorem depth_eq (h : γ < 1) : depth γ = 1 - log (1 - γ) := by
  rw [depth, log_div (exp_pos 1) (by linarith), log_exp]

theorem one_le_depth (h0 : 0 ≤ γ) (h1 : γ < 1) : 1 ≤ depth γ := by
  linarith [depth_eq h1, log_nonpos (x := 1 - γ) (by linarith) (by linarith)]

/-- The last level is `k + 1`, and halving that many times gets below `√(1 - γ)`. -/
private theorem exists_last_level (h0 : 0 ≤ γ) (h1 : γ < 1) :
    ∃ k : Nat, k + 1 ≤ depth γ ∧ (1 / 2) ^ (k + 1) ≤ √(1 - γ) := by
  obtain ⟨k, hk, hk'⟩ := exists_nat_le_lt_add_one (sub_nonneg.2 (one_le_depth h0 h1))
  refine ⟨k, by linarith, le_sqrt_of_sq_le ?_⟩
  rw [← exp_log (x := 1 - γ) (by linarith), ← log_le_iff_le_exp (by positivity),
    log_pow (by positivity), log_pow (by simp), one_div, log_inv (by simp)]
  nlinarith [depth_eq h1, half_le_log_two (ℝ := ℝ)]

theorem level_succ (l : Nat) :
    level P γ r (l + 1) = level P γ (stepDev P (resolvent P γ *ᵥ r)) l := by
  induction l with
  | zero => rfl
  | succ l ih => rw [level, ih, level]

theorem level_nonneg (h : IsDiscounted P γ) (hr : ∀ s, 0 ≤ r s) (l : Nat) (s : S) :
    0 ≤ level P γ r l s := by cases l <;> rw [level] <;> positivity

section
variable (h : IsDiscounted P γ) (h' : IsDiscounted P' γ)
include h h'

/-- The crude bound at the last level, which holds under any transitions. -/
private theorem supNorm_le_crude (hr : ∀ s, 0 ≤ r s) :
    ‖resolvent P' γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ ≤ ‖resolvent P γ *ᵥ r‖ / 2 / (1 - γ) :=
  le_trans (h'.supNorm_resolvent_le _) <|
    div_le_div_of_nonneg_right (h.stochastic.supNorm_stepDev_le (by positivity)) (by positivity)

/-- One step of the expansion. -/
theorem Close.supNorm_sub_le (ha : 0 ≤ a) (hb : 0 ≤ b) (hc : Close P P' a b (resolvent P γ *ᵥ r)) :
    ‖resolvent P' γ *ᵥ r - resolvent P γ *ᵥ r‖ ≤
      γ * (a * ‖resolvent P' γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ +
        b * ‖resolvent P γ *ᵥ r‖ / (1 - γ)) := by
  refine supNorm_le (by positivity) fun s => ?_
  rw [h.resolvent_sub h', mulVec_smul, smul_apply, smul_eq_mul, abs_mul_of_nonneg h.nonneg]
  generalize resolvent P γ *ᵥ r = W at *
  refine mul_le_mul_of_nonneg_left (le_trans (h'.abs_resolvent_le
    (f := a • stepDev P W + fun _ => b * ‖W‖) (fun t => by exact hc t) s) ?_) h.nonneg
  simp only [mulVec_add, mulVec_smul, h'.resolvent_const, add_apply, smul_apply, smul_eq_mul]
  gcongr [le_supNorm (resolvent P' γ *ᵥ stepDev P W) s]

variable (hx : 0 ≤ x) (hx2 : x ≤ 1 / 2)
include hx hx2

private theorem supNorm_le_next
    (hc : Close P P' (x * √(1 - γ)) (x ^ 2 * (1 - γ)) (resolvent P γ *ᵥ r)) :
    ‖resolvent P' γ *ᵥ r‖ ≤ 5 / 4 * ‖resolvent P γ *ᵥ r‖ +
      √(1 - γ) / 2 * ‖resolvent P' γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ := by
  have step := hc.supNorm_sub_le h h' (by positivity) (by positivity)
  have split := supNorm_add_le (resolvent P' γ *ᵥ r - resolvent P γ *ᵥ r) (resolvent P γ *ᵥ r)
  rw [show ∀ u v : S → ℝ, u - v + v = u by intros; entrywise] at split
  rw [mul_right_comm (x ^ 2), mul_div_cancel_right₀ _ (by positivity)] at step
  generalize resolvent P γ *ᵥ r = W at *
  have : γ * (x * √(1 - γ) * ‖resolvent P' γ *ᵥ stepDev P W‖ + x ^ 2 * ‖W‖) ≤
      1 * (1 / 2 * √(1 - γ) * ‖resolvent P' γ *ᵥ stepDev P W‖ + (1 / 2) ^ 2 * ‖W‖) := by gcongr
  linarith

/-- The wrong transitions inflate a value by little if they are close at `k + 1` levels. -/
private theorem supNorm_le_of_close (k : Nat) (hr : ∀ s, 0 ≤ r s)
    (hc : ∀ l ≤ k, Close P P' (x * √(1 - γ)) (x ^ 2 * (1 - γ)) (level P γ r l)) :
    ‖resolvent P' γ *ᵥ r‖ ≤ (5 / 2 + (1 / 2) ^ (k + 2) / √(1 - γ)) * ‖resolvent P γ *ᵥ r‖ := by
  induction k generalizing r <;>
    refine le_trans (supNorm_le_next h h' hx hx2 (hc 0 (Nat.zero_le _))) ?_
  case zero =>
    calc 5 / 4 * ‖resolvent P γ *ᵥ r‖ +
          √(1 - γ) / 2 * ‖resolvent P' γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖
        ≤ 5 / 2 * ‖resolvent P γ *ᵥ r‖ +
          √(1 - γ) / 2 * (‖resolvent P γ *ᵥ r‖ / 2 / (1 - γ)) := by
          gcongr 2 [supNorm_le_crude h h' hr]
      _ = (5 / 2 + (1 / 2) ^ (0 + 2) / √(1 - γ)) * ‖resolvent P γ *ᵥ r‖ := by
        field [sq_sqrt (x := 1 - γ) (by linarith)]
  case succ k ih =>
    have next := ih (r := stepDev P (resolvent P γ *ᵥ r)) stepDev_nonneg fun l hl =>
      level_succ (P := P) l ▸ hc (l + 1) (by omega)
    calc 5 / 4 * ‖resolvent P γ *ᵥ r‖ +
          √(1 - γ) / 2 * ‖resolvent P' γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖
        ≤ 5 / 4 * ‖resolvent P γ *ᵥ r‖ + √(1 - γ) / 2 *
          ((5 / 2 + (1 / 2) ^ (k + 2) / √(1 - γ)) * (‖resolvent P γ *ᵥ r‖ / √(1 - γ))) := by
          gcongr 2
          exact le_trans next (by gcongr [h.resolvent_stepDev_le hr])
      _ = (5 / 2 + (1 / 2) ^ (k + 1 + 2) / √(1 - γ)) * ‖resolvent P γ *ᵥ r‖ := by field

/-- Close at every level up to the depth, the wrong transitions at most triple the first level. -/
private theorem supNorm_le_three_mul
    (hc : ∀ l : Nat, l ≤ depth γ → Close P P' (x * √(1 - γ)) (x ^ 2 * (1 - γ)) (level P γ r l)) :
    ‖resolvent P' γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ ≤
      3 * ‖resolvent P γ *ᵥ stepDev P (resolvent P γ *ᵥ r)‖ := by
  obtain ⟨k, hk, halved⟩ := exists_last_level h.nonneg h.lt_one
  have : (1 / 2) ^ (k + 2) / √(1 - γ) ≤ 1 / 2 := by rw [div_le_iff₀ (by positivity)]; linarith
  refine le_trans (supNorm_le_of_close h h' hx hx2 k stepDev_nonneg fun l hl => ?_) (by gcongr 1)
  exact level_succ (P := P) l ▸ hc (l + 1) (by linarith)

end

variable {M : MDP S A ℝ} {π : S → A} {P' : S → A → S → ℝ}

@[positivity] theorem totalDev_nonneg : 0 ≤ totalDev M π := supNorm_nonneg _

/-- The substitution `x = √(β / (N (1 - γ)))`. -/
private theorem exists_scale (hγ : γ < 1) (hβ : 0 < β) (hN : 4 * β / (1 - γ) ≤ N) :
    0 < N ∧ ∃ x, 0 ≤ x ∧ x ≤ 1 / 2 ∧ √(β / (N * (1 - γ))) = x ∧ √(β / N) = x * √(1 - γ) ∧
      β / N = x ^ 2 * (1 - γ) := by
  have pos : (0 : ℝ) < N := lt_of_lt_of_le (by positivity) hN
  rw [div_le_iff₀ (by positivity)] at hN
  refine ⟨cast_pos.1 pos, _, sqrt_nonneg _, sqrt_le_of_le_sq (by simp) ?_, rfl, ?_, ?_⟩
  · rw [div_le_iff₀ (by positivity)]; linarith
  · rw [← sqrt_mul (by positivity)]; congr 1; field
  · rw [sq_sqrt (by positivity)]; field

/-- Display (80) for any constant from `3` on, and from a quarter of the samples over `e²`. -/
theorem valueError_le (h : M.IsStandard) (hP' : IsKernel P') (hβ : 0 < β)
    (hN : 4 * β / (1 - M.γ) ≤ N) (hB : CloseLevels M π P' √(β / N) (β / N)) (hc : 3 ≤ c) :
    valueError M π P' ≤ instanceBound M π c β N := by
  obtain ⟨-, x, hx, hx2, -, ea, eb⟩ := exists_scale h.lt_one hβ hN
  have hπ := isStochastic_deterministic (K := ℝ) π
  have d := h.discounted hπ
  have d' : IsDiscounted (fun s => P' s (π s)) M.γ := ⟨⟨fun s => hP'.row s _⟩, h.nonneg, h.lt_one⟩
  have first := (hB 0 (by linarith [one_le_depth h.nonneg h.lt_one])).supNorm_sub_le d d'
    (by positivity) (by positivity)
  have rest := supNorm_le_three_mul d d' hx hx2 (r := M.reward (deterministic π)) (ea ▸ eb ▸ hB)
  rw [valueError, (h.withKernel hP').V_eq hπ, G, chain_deterministic]
  rw [← h.V_eq hπ] at first rest
  let G' := resolvent (fun s => P' s (π s)) M.γ
  let V := M.V (deterministic π)
  calc ‖G' *ᵥ M.reward (deterministic π) - V‖
      ≤ M.γ * (√(β / N) * ‖G' *ᵥ stepDev (M.chain (deterministic π)) V‖ +
          β / N * ‖V‖ / (1 - M.γ)) := first
    _ ≤ M.γ * (√(β / N) * (c * totalDev M π) + β / N * ‖M.V (deterministic π)‖ / (1 - M.γ)) := by
      gcongr 3
      exact le_trans rest (mul_le_mul_of_nonneg_right hc totalDev_nonneg)
    _ = instanceBound M π c β N := by rw [instanceBound]; ring

/-- The instance-dependent bound in the worst case. -/
theorem instanceBound_le [Nonempty S] (h : M.IsStandard) (hβ : 0 < β) (hN : 4 * β / (1 - M.γ) ≤ N)
    (hc : 0 ≤ c) :
    instanceBound M π c β N ≤ (c + 1) / 2 * M.γ / (1 - M.γ) * √(β / (N * (1 - M.γ))) := by
  obtain ⟨-, x, hx, hx2, ex, ea, eb⟩ := exists_scale h.lt_one hβ hN
  calc instanceBound M π c β N ≤ c * M.γ * √(β / N) * (1 / (2 * (1 - M.γ) * √(1 - M.γ))) +
        M.γ * β * (1 / (1 - M.γ)) / ((1 - M.γ) * N) := by
        rw [instanceBound]
        gcongr [totalDev_le h.toIsValid h.r_nonneg h.r_le_one π,
          h.supNorm_V_le (isStochastic_deterministic π)]
    _ = (c / 2 + x) * M.γ / (1 - M.γ) * x := by field [ea, eb]
    _ ≤ (c + 1) / 2 * M.γ / (1 - M.γ) * √(β / (N * (1 - M.γ))) := by rw [ex]; gcongr

private theorem enough_samples (hγ : γ < 1) (hβ : 0 < β) (hN : 16 * exp 1 ^ 2 * β / (1 - γ) ≤ N) :
    4 * β / (1 - γ) ≤ N := le_trans (by gcongr 2 [four_le_exp_one_sq (ℝ := ℝ)]) hN

/-- **Display (80).** Transitions that are close to the true ones at every level give a value whose
error is at most `4 γ √(β / N) ‖G σ(V)‖ + γ β ‖V‖ / ((1 - γ) N)`. -/
@[result "plugin.instance_bound"]
theorem instance_bound (h : M.IsStandard) (hP' : IsKernel P') (hβ : 0 < β)
    (hN : 16 * exp 1 ^ 2 * β / (1 - M.γ) ≤ N) (hB : CloseLevels M π P' √(β / N) (β / N)) :
    valueError M π P' ≤ instanceBound M π 4 β N :=
  valueError_le h hP' hβ (enough_samples h.lt_one hβ hN) hB (by simp)

/-- **Lemma 2.** Transitions that are close to the true ones at every level give a value whose error
is at most `6 / (1 - γ) · √(β / (N (1 - γ)))`. The policy may depend on them. -/
@[result "plugin.worst_case"]
theorem worst_case [Nonempty S] (h : M.IsStandard) (hP' : IsKernel P') (hβ : 0 < β)
    (hN : 16 * exp 1 ^ 2 * β / (1 - M.γ) < N) (hB : CloseLevels M π P' √(β / N) (β / N)) :
    valueError M π P' ≤ 6 / (1 - M.γ) * √(β / (N * (1 - M.γ))) :=
  calc valueError M π P' ≤ instanceBound M π 4 β N := instance_bound h hP' hβ (le_of_lt hN) hB
    _ ≤ (4 + 1) / 2 * M.γ / (1 - M.γ) * √(β / (N * (1 - M.γ))) :=
      instanceBound_le h hβ (enough_samples h.lt_one hβ (le_of_lt hN)) (by simp)
    _ ≤ 6 / (1 - M.γ) * √(β / (N * (1 - M.γ))) := by gcongr 2

end Formal.PlugIn
