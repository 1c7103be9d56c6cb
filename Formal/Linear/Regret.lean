module

public import Formal.Linear.Observed
public import Formal.MDP.Regret
import Formal.Linear.Confidence
import Formal.MDP.Telescope

/-!
# The regret of LSVI-UCB

While the bonus covers the errors, an episode loses at most twice the bonuses that it expects to
collect. Those are close to the bonuses that it does collect, and the elliptical potential bounds
their total. The number of states and actions does not enter.
-/

namespace Formal.Linear

open Matrix MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} {ι : Type _}
  [Fintype S] [Fintype A] [Fintype ι]
  {H K j : Nat} {M : Episodic S A H ℝ} {φ : S → A → ι → ℝ} {μ : Nat → S → ι → ℝ} {θ : Nat → ι → ℝ}
  {β L δ : ℝ} {s₀ : S} {π : History Unit A S → Nat → S → A}

open Classical in
/-- How far the value of LSVI-UCB exceeds that of its policy, in an episode at whose start `h` the
bonus covers the errors; else `0`. -/
noncomputable def excess (M : Episodic S A H ℝ) (φ : S → A → ι → ℝ) (β : ℝ) (s₀ : S)
    (π : History Unit A S → Nat → S → A) (h : History Unit A S) (j : Nat) : S → ℝ :=
  if H ∣ h.length ∧ Covers M φ β (observed H M.r s₀ h) then
    lsviV φ β H (observed H M.r s₀ h) j - M.V (fun j => deterministic (π h j)) j
  else 0

theorem excess_last (h : History Unit A S) : excess M φ β s₀ π h H = 0 := by
  funext s
  unfold excess
  split <;> simp [lsviV_of_le (Nat.le_refl H), Episodic.V_of_le _ _ (Nat.le_refl H)]

theorem excess_mem (hM : M.IsStandard) (h : History Unit A S) (j : Nat) (s : S) :
    0 ≤ excess M φ β s₀ π h j s ∧ excess M φ β s₀ π h j s ≤ H := by
  unfold excess
  split
  next good =>
    have hπ (j : Nat) := isStochastic_deterministic (K := ℝ) (π h j)
    rw [sub_apply]
    constructor
    · linarith [good.2.Vopt_le hM j s, hM.V_le_Vopt hπ j s]
    · linarith [lsviV_mem (φ := φ) (β := β) (H := H) (data := observed H M.r s₀ h) j s,
        hM.V_mem hπ j s, cast_le_cast (K := ℝ) (Nat.sub_le H j)]
  next => simp

theorem excess_le (hM : M.IsStandard) (hβ : 0 ≤ β) (greedy : IsLsviUcb φ β H M.r s₀ π)
    (h : History Unit A S) (j : Nat) (hj : j < H) (s : S) :
    excess M φ β s₀ π h j s ≤ 2 * β * invNorm (gram φ (observed H M.r s₀ h j)) (φ s (π h j s)) +
      M.P j s (π h j s) ⬝ᵥ excess M φ β s₀ π h (j + 1) := by
  unfold excess
  split
  next good =>
    have upper := good.2.lsviQ_le hM hj s (π h j s)
    rw [Episodic.backup] at upper
    rw [sub_apply, lsviV_of_lt hj, iSup_eq (π h j s) (greedy h good.1 j hj s),
      M.V_deterministic (π h) hj, dotProduct_sub]
    linarith
  next =>
    rw [zero_apply, dotProduct_zero]
    positivity

/-- The bonuses and the deviation from their mean total less than the bound. -/
theorem total_le {d : Nat} (z : Sizes d H K L) :
    2 * (8 * d * H * √L) * (2 * H * √(d * K : ℝ) * √L) + H * √(K * H * L / 2) ≤
      36 * L * √((d : ℝ) ^ 3 * (H : ℝ) ^ 3 * (K * H)) := by
  have L1 := z.one_le
  have leading : √((d : ℝ) ^ 3 * (H : ℝ) ^ 3 * (K * H)) = d * (H : ℝ) ^ 2 * √(d * K : ℝ) :=
    sqrt_eq_of_sq_eq (by positivity) (by rw [mul_pow, sq_sqrt (by positivity)]; ring)
  have deviation : √(K * H * L / 2) ≤ d * H * L * √(d * K : ℝ) := by
    refine sqrt_le_of_le_sq (by positivity) ?_
    have factor : (1 : ℝ) ^ 3 * 1 * 1 ≤ (d : ℝ) ^ 3 * H * L := by gcongr [z.one_le_d, z.one_le_H]
    have pos : 0 ≤ K * H * L := by positivity
    rw [mul_pow, sq_sqrt (by positivity)]
    linarith [mul_le_mul_of_nonneg_right factor pos]
  calc 2 * (8 * d * H * √L) * (2 * H * √(d * K : ℝ) * √L) + H * √(K * H * L / 2)
      ≤ 2 * (8 * d * H * √L) * (2 * H * √(d * K : ℝ) * √L) + H * (d * H * L * √(d * K : ℝ)) := by
        gcongr
    _ = (32 * √L ^ 2 + L) * (d * (H : ℝ) ^ 2 * √(d * K : ℝ)) := by ring
    _ ≤ 36 * L * √((d : ℝ) ^ 3 * (H : ℝ) ^ 3 * (K * H)) := by
        rw [leading, sq_sqrt (by linarith)]
        exact mul_le_mul_of_nonneg_right (by linarith) (by positivity)

theorem procProb_regret_le [Nonempty A] (hM : IsLinearMDP M φ μ θ) (z : Sizes (card ι) H K L)
    (greedy : IsLsviUcb φ (8 * card ι * H * √L) H M.r s₀ π) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h =>
      36 * L * √((card ι : ℝ) ^ 3 * (H : ℝ) ^ 3 * (K * H)) < M.regret s₀ (policyAgent H s₀ π) K h) ≤
      H * exp (-L) + exp (-L) := by
  have pos {n : Nat} (h : (1 : ℝ) ≤ n) : 0 < n := cast_pos.1 (lt_of_lt_of_le zero_lt_one h)
  have hp := hM.standard.law (isStochastic_policyAgent (H := H) (s₀ := s₀) π) s₀
  have hβ : 0 ≤ 8 * card ι * H * √L := by positivity
  refine hp.procProb_le_add (procProb_not_covers_le hM z s₀ π)
    (Episodic.telescope_policyAgent hM.standard (pos z.one_le_H)
      (excess M φ (8 * card ι * H * √L) s₀ π)
      (fun h j s a => 2 * (8 * card ι * H * √L) * invNorm (gram φ (observed H M.r s₀ h j)) (φ s a))
      excess_last (excess_mem hM.standard) (excess_le hM.standard hβ greedy)
      (lt_of_lt_of_le zero_lt_one z.one_le) K)
    fun h reach large => Classical.or_iff_not_imp_left.2 fun never =>
      lt_of_le_of_lt ?_ (lt_of_lt_of_le large ?_)
  · have widths := costSum_width_le (r := M.r) (s₀ := s₀) (L := L) hM.feature_le
      (pos z.one_le_H) (pos z.one_le_K) (by linarith [z.le_log]) reach.length
    rw [costSum, pathSum_const_mul]
    exact le_trans (add_le_add (mul_le_mul_of_nonneg_left widths (by positivity)) le_rfl)
      (total_le z)
  · rw [hM.standard.regret_policyAgent π reach.length]
    refine sum_range_le_sum_range fun k hk => ?_
    have covers := Classical.not_not.1 fun fails => never ⟨past h (k * H), past_suffix _ _, fails⟩
    rw [excess, if_pos ⟨Episodic.dvd_length_past reach.length hk, covers⟩, sub_apply]
    linarith [covers.Vopt_le hM.standard 0 s₀]

omit [Fintype A] in
/-- Without a feature the transitions would be zero. -/
theorem IsLinearMDP.card_pos (hM : IsLinearMDP M φ μ θ) (s : S) (a : A) : 0 < card ι :=
  Nat.pos_of_ne_zero fun empty => by
    simpa [hM.linear.P_eq, dotProduct, List.eq_nil_of_length_eq_zero empty] using
      ((hM.standard.kernel 0).row s a).sum_eq_one

/-- **The regret of LSVI-UCB** in `K` episodes of a linear MDP with `d` features, for any
`L ≥ log (4 d H K / δ)`, the bonus `8 d H √L`, and any rule for ties. -/
@[result "linear.lsvi_ucb"]
public theorem lsvi_ucb (hM : IsLinearMDP M φ μ θ) (hH : 0 < H) (hK : 0 < K) (h0 : 0 < δ)
    (h1 : δ ≤ 1) (hL : log (4 * card ι * H * K / δ) ≤ L)
    (greedy : IsLsviUcb φ (8 * card ι * H * √L) H M.r s₀ π) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h =>
      36 * L * √((card ι : ℝ) ^ 3 * (H : ℝ) ^ 3 * (K * H)) <
        M.regret s₀ (policyAgent H s₀ π) K h) ≤ δ := by
  have : Nonempty A := ⟨π [] 0 s₀⟩
  have d1 : (1 : ℝ) ≤ card ι := by exact_mod_cast hM.card_pos s₀ (π [] 0 s₀)
  have H1 : (1 : ℝ) ≤ H := by exact_mod_cast hH
  have K1 : (1 : ℝ) ≤ K := by exact_mod_cast hK
  have level : 4 * card ι * H * K * exp (-L) ≤ δ := mul_exp_neg_le (by positivity) h0 hL
  have large : (4 * card ι * K : ℝ) ≤ exp L := calc
    (4 * card ι * K : ℝ) = 4 * card ι * 1 * K / 1 := by ring
    _ ≤ 4 * card ι * H * K / δ := by gcongr
    _ ≤ exp L := (log_le_iff_le_exp (by positivity)).1 hL
  have count : (4 * 1 * H * 1 : ℝ) ≤ 4 * card ι * H * K := by gcongr
  refine le_trans (procProb_regret_le hM ⟨d1, H1, K1, large⟩ greedy) (le_trans ?_ level)
  linarith [mul_le_mul_of_nonneg_right (show (H + 1 : ℝ) ≤ 4 * card ι * H * K by linarith)
    (exp_nonneg (-L))]

end Formal.Linear
