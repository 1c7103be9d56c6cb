module

public import Formal.Linear.Observed
public import Formal.Linear.Optimism
import Formal.Linear.Cover
import Formal.Linear.SelfNormalised

/-!
# The bonus of LSVI-UCB covers its errors

The self-normalised bound holds for every step and every rounded function at once, by a union bound.
Undoing the rounding gives it for the values that the algorithm really computes.
-/

namespace Formal.Linear

open Matrix

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} {ι : Type _}
  [Fintype S] [Fintype A] [Fintype ι]
  {H K N j : Nat} {M : Episodic S A H ℝ} {φ : S → A → ι → ℝ} {μ : Nat → S → ι → ℝ} {θ : Nat → ι → ℝ}
  {L : ℝ} {s₀ : S} {π : History Unit A S → Nat → S → A}

/-- On a history that can occur, the recorded action is the policy's, which is known beforehand. -/
theorem normalisedNoise_eq {n : Nat} {g h : History Unit A S} (hH : 0 < H)
    (reach : Reaches (M.law s₀ (policyAgent H s₀ π)) [] n h) (hg : g <:+ h) (f : S → ℝ) :
    normalisedNoise (M.law s₀ (policyAgent H s₀ π)) (fun _ ω => f ω.next)
      (fun g => φ (stateAt H s₀ g) (π (episodeStart H g) (g.length % H) (stateAt H s₀ g)))
      ((pathEntries g).filter (·.1.length % H = j)) =
      invNorm (gram φ (observed H M.r s₀ g j)) (noise (M.P j) φ (observed H M.r s₀ g j) f) ^ 2 := by
  have played (e) (he : e ∈ (pathEntries g).filter (·.1.length % H = j)) :=
    Episodic.action_eq_of_reaches reach
      ((suffix_of_mem_pathEntries (List.mem_filter.1 he).1).trans hg)
  rw [normalisedNoise]
  congr 2
  · funext a b
    simp only [gram, ridgeGram, observed, sum_map]
    exact congrArg _ (sum_congr_of_mem fun e he => by rw [played e he])
  · funext a
    simp only [noise, linearCombo, observed, sum_map]
    refine sum_congr_of_mem fun e he => ?_
    rw [M.law_policyAgent_dotProduct s₀ (inEpisode_episodeStart hH e.1), played e he,
      show e.1.length % H = j by simpa using (List.mem_filter.1 he).2]

/-- The noise of a fixed function, at one step of the episodes. -/
theorem procProb_noise_le {f : S → ℝ} (hM : IsLinearMDP M φ μ θ) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ H)
    (hj : j < H) (hK : 0 < K) (Λ : ℝ) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h => ∃ g, g <:+ h ∧
      (H : ℝ) ^ 2 * (card ι * log (4 * K : ℝ) + Λ / 2) <
        invNorm (gram φ (observed H M.r s₀ g j)) (noise (M.P j) φ (observed H M.r s₀ g j) f) ^ 2) ≤
      exp (-Λ) := by
  have hp := hM.standard.law (isStochastic_policyAgent (H := H) (s₀ := s₀) π) s₀
  refine hp.procProb_le_of_imp (procProb_normalisedNoise_le (Y := fun _ ω => f ω.next) hp
    (fun g => hM.feature_le (stateAt H s₀ g) (π (episodeStart H g) (g.length % H) (stateAt H s₀ g)))
    (fun _ ω => hf ω.next) (·.length % H = j) hK Λ (K * H))
    fun h reach ⟨g, hg, large⟩ => ⟨g, hg, ?_, ?_⟩
  · simpa [observed] using
      length_observed_le (r := M.r) (s₀ := s₀) hj (reach.length ▸ hg.length_le : g.length ≤ K * H)
  · rwa [normalisedNoise_eq (by omega) reach hg]

/-- The sizes are positive, and `L` is at least the logarithm of `4 d K`. -/
public structure Sizes (d H K : Nat) (L : ℝ) : Prop where
  /-- There is a feature. -/
  one_le_d : (1 : ℝ) ≤ d
  /-- There is a step. -/
  one_le_H : (1 : ℝ) ≤ H
  /-- There is an episode. -/
  one_le_K : (1 : ℝ) ≤ K
  /-- `L` is large enough. -/
  le_exp : (4 * d * K : ℝ) ≤ exp L

namespace Sizes
variable {d : Nat} (z : Sizes d H K L)
include z

public theorem log_le : log (4 * K : ℝ) ≤ L := (log_le_iff_le_exp (by positivity)).2 <| by
  linarith [mul_le_mul_of_nonneg_right z.one_le_d (cast_nonneg K)]

public theorem le_log : 1 + log (K : ℝ) ≤ L := by
  have four : log (4 : ℝ) = 2 * log 2 := by simpa using log_pow (x := (2 : ℝ)) (by simp) 2
  have split : log (4 * K : ℝ) = log 4 + log (K : ℝ) := log_mul (by simp) (by positivity)
  linarith [z.log_le, half_le_log_two (ℝ := ℝ)]

public theorem one_le : 1 ≤ L := by linarith [z.le_log, log_nonneg z.one_le_K]

public theorem one_le_sqrt : 1 ≤ √L := le_sqrt_of_sq_le (by simpa using z.one_le)

/-- A grid that is fine enough for the rounding, and coarse enough for the union bound. -/
theorem exists_grid : ∃ N : Nat, (16 * (d : ℝ) ^ 2 * K * √L) ^ 2 ≤ N ∧ N ≤ exp (5 * L) := by
  obtain ⟨N, below, above⟩ := exists_nat_le_lt_add_one (exp_nonneg (5 * L))
  have L1 := z.one_le
  have power : (4 * d * K : ℝ) ^ 4 * (L + 1) ≤ exp (5 * L) := by
    rw [show 5 * L = (4 : Nat) * L + L by push_cast; ring, exp_add, exp_nat_mul]
    gcongr [z.le_exp, add_one_le_exp L]
  have big : 1 ≤ (4 * d * K : ℝ) ^ 4 := one_le_pow₀ (by nlinarith [z.one_le_d, z.one_le_K])
  have main : (16 * (d : ℝ) ^ 2 * K * √L) ^ 2 ≤ (4 * d * K : ℝ) ^ 4 * L := by
    rw [mul_pow _ (√L), sq_sqrt (by linarith)]
    linarith [le_mul_of_one_le_left (b := (16 * (d : ℝ) ^ 2 * K) ^ 2 * L) (by positivity)
      (one_le_pow₀ (n := 2) z.one_le_K)]
  exact ⟨N, by linarith, below⟩

/-- On such a grid the rounding moves a value by at most `H / K`. -/
theorem rounding_le (fine : (16 * (d : ℝ) ^ 2 * K * √L) ^ 2 ≤ N) :
    d * (H * K / N : ℝ) + 8 * d * H * √L * (d * (1 / (16 * (d : ℝ) ^ 2 * K * √L))) ≤
      (H / K : ℝ) := by
  have root := z.one_le_sqrt
  have coarse : 2 * d * (K : ℝ) ^ 2 ≤ N := calc
    2 * d * (K : ℝ) ^ 2 ≤ 256 * (d : ℝ) ^ 4 * (K : ℝ) ^ 2 * 1 ^ 2 := by
      have := pow_le_pow_right₀ z.one_le_d (show 1 ≤ 4 by omega)
      linarith [mul_le_mul_of_nonneg_right this (sq_nonneg (K : ℝ)),
        show 0 ≤ (d : ℝ) ^ 4 * (K : ℝ) ^ 2 by positivity]
    _ ≤ 256 * (d : ℝ) ^ 4 * (K : ℝ) ^ 2 * √L ^ 2 := by gcongr
    _ ≤ N := by linarith
  have mean : (d * (H * K / N) : ℝ) ≤ H / K / 2 := calc
    (d * (H * K / N) : ℝ) ≤ d * (H * K / (2 * d * (K : ℝ) ^ 2)) := by gcongr
    _ = H / K / 2 := by field
  have bonus : 8 * d * H * √L * (d * (1 / (16 * (d : ℝ) ^ 2 * K * √L))) = (H / K / 2 : ℝ) := by
    field
  linarith

theorem noise_le : (H : ℝ) ^ 2 * (d * log (4 * K : ℝ) + (10 * (d : ℝ) ^ 2 * L + L) / 2) ≤
    (3 * d * H * √L) ^ 2 := by
  have L1 := z.one_le
  have d1 := mul_le_mul_of_nonneg_right z.one_le_d (show 0 ≤ L by linarith)
  have d2 := mul_le_mul_of_nonneg_left d1 (cast_nonneg d)
  rw [show (3 * d * H * √L) ^ 2 = (H : ℝ) ^ 2 * (9 * (d : ℝ) ^ 2 * √L ^ 2) by ring,
    sq_sqrt (by linarith)]
  exact mul_le_mul_of_nonneg_left
    (by linarith [mul_le_mul_of_nonneg_left z.log_le (cast_nonneg d)]) (sq_nonneg _)

theorem error_le : 3 * d * H * √L + 2 * H + √(d : ℝ) * (1 + H) ≤ 8 * d * H * √L := by
  have dH : (H : ℝ) ≤ d * H := le_mul_of_one_le_left (cast_nonneg H) z.one_le_d
  have root : (d * H : ℝ) ≤ √L * (d * H) := le_mul_of_one_le_left (by positivity) z.one_le_sqrt
  have ridge : √(d : ℝ) * (1 + H) ≤ d * (H + H) := by gcongr [sqrt_le_self z.one_le_d, z.one_le_H]
  linarith

end Sizes

omit [Fintype S] [Fintype A] in
theorem card_rounding_le (z : Sizes (card ι) H K L) (coarse : N ≤ exp (5 * L)) :
    (card (Rounding ι N) : ℝ) ≤ exp (10 * (card ι : ℝ) ^ 2 * L) := by
  have L1 := z.one_le
  calc (card (Rounding ι N) : ℝ) = (N : ℝ) ^ (card ι + card ι * card ι) := by
        simp [card_fun, pow_add, pow_mul]
    _ ≤ exp (5 * L) ^ (card ι + card ι * card ι) := by gcongr
    _ ≤ exp (10 * (card ι : ℝ) ^ 2 * L) := by
        rw [← exp_nat_mul, exp_le_exp, cast_add, cast_mul]
        linarith [le_mul_of_one_le_left (b := card ι * L) (by positivity) z.one_le_d]

/-- If every rounded function has a small noise, the bonus covers the errors. -/
theorem covers_of_noise_le [Nonempty A] {h : History Unit A S} (hM : IsLinearMDP M φ μ θ)
    (z : Sizes (card ι) H K L) (fine : (16 * (card ι : ℝ) ^ 2 * K * √L) ^ 2 ≤ N)
    (hh : h.length ≤ K * H)
    (small : ∀ j < H, ∀ c : Rounding ι N, invNorm (gram φ (observed H M.r s₀ h j))
      (noise (M.P j) φ (observed H M.r s₀ h j)
        (roundedValue φ (8 * card ι * H * √L) H K (j + 1) c)) ≤ 3 * card ι * H * √L) :
    Covers M φ (8 * card ι * H * √L) (observed H M.r s₀ h) := by
  intro j hj s a
  have root := z.one_le_sqrt
  have few (j : Nat) (hj : j < H) := length_observed_le (r := M.r) (s₀ := s₀) hj hh
  have mesh : (0 : ℝ) < (16 * (card ι : ℝ) ^ 2 * K * √L) ^ 2 := by positivity
  obtain ⟨c, close⟩ := exists_roundedValue (β := 8 * card ι * H * √L) (N := N)
    (c := 1 / (16 * (card ι : ℝ) ^ 2 * K * √L)) hM.feature_le few
    (fun j e he => reward_of_mem_observed he ▸ ⟨hM.standard.r_nonneg .., hM.standard.r_le_one ..⟩)
    (by positivity) (cast_pos.1 (lt_of_lt_of_le mesh fine)) (by positivity)
    (by rw [div_pow, one_pow]; exact div_le_div₀ zero_le_one le_rfl mesh fine) (j + 1)
  have unrounded := invNorm_noise_le (l := observed H M.r s₀ h j) (hM.standard.kernel j)
    hM.feature_le fun s => le_trans (close s) (z.rounding_le fine)
  have cost : (observed H M.r s₀ h j).length * (2 * (H / K : ℝ)) ≤ 2 * H := calc
    (observed H M.r s₀ h j).length * (2 * (H / K : ℝ)) ≤ K * (2 * (H / K : ℝ)) := by
      gcongr [few j hj]
    _ = 2 * H := by field
  refine le_trans (abs_fit_sub_le hM
    (fun s => (lsviV_mem (j + 1) s).imp_right (le_trans · (cast_le_cast (Nat.sub_le ..))))
    (fun _ => reward_of_mem_observed) s a) (mul_le_mul_of_nonneg_right ?_ (invNorm_nonneg _ _))
  linarith [small j hj c, z.error_le]

/-- Outside probability `H exp (-L)`, the bonus covers the errors throughout `K` episodes. -/
public theorem procProb_not_covers_le [Nonempty A] (hM : IsLinearMDP M φ μ θ)
    (z : Sizes (card ι) H K L) (s₀ : S) (π : History Unit A S → Nat → S → A) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H)
      (fun h => ∃ g, g <:+ h ∧ ¬Covers M φ (8 * card ι * H * √L) (observed H M.r s₀ g)) ≤
      H * exp (-L) := by
  have hp := hM.standard.law (isStochastic_policyAgent (H := H) (s₀ := s₀) π) s₀
  obtain ⟨N, fine, coarse⟩ := z.exists_grid
  have union := hp.procProb_exists_lt_le (m := H) fun j hj =>
    hp.procProb_exists_le fun c : Rounding ι N => procProb_noise_le (s₀ := s₀) (π := π) (K := K) hM
      (roundedValue_mem (φ := φ) (β := 8 * card ι * H * √L) (K := K) (j := j + 1) c) hj
      (cast_pos.1 (lt_of_lt_of_le zero_lt_one z.one_le_K)) (10 * (card ι : ℝ) ^ 2 * L + L)
  have total : card (Rounding ι N) * exp (-(10 * (card ι : ℝ) ^ 2 * L + L)) ≤ exp (-L) := by
    refine le_trans (mul_le_mul_of_nonneg_right (card_rounding_le z coarse) (exp_nonneg _)) ?_
    rw [← exp_add, exp_le_exp]
    linarith
  refine hp.procProb_le_of_imp (le_trans union (mul_le_mul_of_nonneg_left total (cast_nonneg H)))
    fun h reach ⟨g, hg, fails⟩ => Classical.byContradiction fun none => fails ?_
  exact covers_of_noise_le hM z fine (reach.length ▸ hg.length_le) fun j hj c =>
    le_of_sq_le_sq (le_trans (not_lt.1 fun large => none ⟨j, hj, c, g, hg, large⟩) z.noise_le)
      (by positivity)

end Formal.Linear
