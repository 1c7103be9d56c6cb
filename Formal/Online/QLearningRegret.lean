module

public import Formal.MDP.Telescope
public import Formal.Online.Level
public import Formal.Online.Potential
public import Formal.Online.QLearning

/-!
# The regret of Q-learning

With the bonus `√(H³ L / (2 t))`, the regret is at most `7 H² √(S A T L) + 2 H² S A`, outside
probability `δ`. By Azuma's inequality the bonus covers the noise of each entry, so the tables are
optimistic. An error at step `j + 1` returns at step `j` with the factor `1 + 1 / H`. Weighted by
the powers of that factor, the errors telescope, and leave the gaps of the actions below the
bonuses.
-/

@[expose] public section

namespace Formal.Online.QLearning

open Episodic

variable {ℝ : Type} [RealField ℝ] {A : Type _} {S : Type _} [Fintype A] [Fintype S] {H K j : Nat}
  {M : Episodic S A H ℝ} {s₀ : S} {b : Nat → ℝ} {g h : History Unit A S}
  {π : History Unit A S → Nat → S → A} {δ L c : ℝ}

/-- The bonus of visit `t ≥ 1` is `√(H³ L / (2 t))`, rounded up by at most an eighth. -/
def IsBonus (H : Nat) (L : ℝ) (b : Nat → ℝ) : Prop :=
  ∀ t : Nat, 0 < t → √(H ^ 3 * L / (2 * t)) ≤ b t ∧ b t ≤ 9 / 8 * √(H ^ 3 * L / (2 * t))

theorem isBonus {L : Nat} (hH : 0 < H) (hL : 0 < L) : IsBonus H (L : ℝ) (bonus H L) := by
  intro t ht
  have rounded := ceilSqrt_mem (bound := 128 * H ^ 3 * L * t) (x := (128 * H ^ 3 * L * t : ℝ))
    (by linarith)
  have large : 8 ≤ √(128 * H ^ 3 * L * t : ℝ) := le_sqrt_of_sq_le (by
    linarith [Nat.mul_pos (Nat.mul_pos (Nat.pow_pos (n := 3) hH) hL) ht])
  rw [sqrt_eq_of_sq_eq (y := √(128 * H ^ 3 * L * t : ℝ) / (16 * t)) (by positivity)
    (by rw [div_pow, sq_sqrt (by positivity)]; field), ← mul_div_assoc, bonus]
  constructor <;> exact div_le_div_of_nonneg_right (by linarith) (by positivity)

/-! ### The noise -/

/-- At every stage of `h`, the mean noise of each entry with `t` visits is at most `c / √t`. -/
def IsQuiet (M : Episodic S A H ℝ) (s₀ : S) (c : ℝ) (h : History Unit A S) : Prop :=
  ∀ g, g <:+ h → ∀ j < H, ∀ s a, |runningMean H (entryAt H s₀) (j, s, a) (noise M s₀) g| ≤
    c / √(tally (entryAt H s₀) (j, s, a) g : ℝ)

omit [Fintype S] in
private theorem range_mul {f : S → ℝ} {D : ℝ} (hf : ∀ t, 0 ≤ f t ∧ f t ≤ D) (k : ℝ) :
    ∃ a, ∀ t, a ≤ k * f t ∧ k * f t ≤ a + |k| * D := by
  obtain hk | hk := le_total 0 k
  · exact ⟨0, fun t => by
      rw [abs_of_nonneg hk, zero_add]
      exact ⟨mul_nonneg hk (hf t).1, mul_le_mul_of_nonneg_left (hf t).2 hk⟩⟩
  · exact ⟨k * D, fun t => by
      rw [abs_of_nonpos hk]
      constructor <;> linarith [mul_le_mul_of_nonneg_left (hf t).2 (neg_nonneg.2 hk),
        mul_nonneg (neg_nonneg.2 hk) (hf t).1]⟩

private theorem sq_mul_stepSize_le (hH : 0 < H) {t : Nat} (ht : 0 < t) :
    ((H : ℝ) - 1) ^ 2 * stepSize H t ≤ H ^ 3 / t := by
  rw [stepSize, ← mul_div_assoc]
  exact div_le_div₀ (by positivity) (by nlinarith) (cast_pos.2 ht) (by linarith)

/-- Azuma's inequality for one entry, one count `t` and one sign `σ`. The range of a step must be
known before it, so a visit is recognised by the action of the policy. -/
private theorem procProb_noise_le (hM : M.IsStandard) (hH : 0 < H) (hL : 0 < L) (i : Nat × S × A)
    {t : Nat} (ht : 0 < t) {σ : ℝ} (sign : σ ^ 2 = 1) (T : Nat) :
    procProb (M.law s₀ (policyAgent H s₀ π)) T (fun h =>
      ∃ g, g <:+ h ∧ tally (entryAt H s₀) i g = t ∧
      √(H ^ 3 * L / 2) / √(t : ℝ) < σ * runningMean H (entryAt H s₀) i (noise M s₀) g) ≤
        exp (-L) := by
  have : Nonempty A := ⟨i.2.2⟩
  let k (g : History Unit A S) (a : A) : ℝ :=
    if entryAt H s₀ g ⟨(), a, s₀⟩ = i then σ * visitWeight H t (tally (entryAt H s₀) i g) else 0
  have later (j : Nat) (s : S) : 0 ≤ M.Vopt (j + 1) s ∧ M.Vopt (j + 1) s ≤ H - 1 :=
    (hM.Vopt_mem _ s).imp_right (le_trans · (by linarith [show H - (j + 1) + 1 ≤ H by omega]))
  have tail := hM.azuma (s₀ := s₀) (isStochastic_policyAgent (H := H) (s₀ := s₀) π)
    (fun g a s => k g a * M.Vopt (g.length % H + 1) s)
    (fun g => |k g (π (episodeStart H g) (g.length % H) (stateAt H s₀ g))| * (H - 1))
    (fun g x hx => eq_of_policyAgent_ne_zero hx ▸ range_mul (later _) _)
    (u := (H : ℝ) ^ 3 / t) (by positivity) hL T
  refine (hM.law_policyAgent s₀ π).procProb_le_of_imp tail fun h r ⟨g, hg, count, large⟩ =>
    ⟨g, hg, ?_, ?_⟩
  · have weights := keySum_visitWeight (H := H) (z := noise M s₀) (Nat.le_of_eq count)
    rw [count, retention_self, one_mul] at weights
    rw [← weights, keySum, ← pathSum_const_mul, ← sqrt_div (by positivity)] at large
    refine lt_of_le_of_lt (le_of_eq (by congr 1; ring)) (lt_of_lt_of_le large
      (pathSum_mono fun g ω _ => ?_))
    rw [mean_const_mul, ← mul_sub, ← noise]
    by_cases visit : entryAt H s₀ g ω = i <;> simp_all [k, entryAt, mul_assoc]
  · calc pathSum (fun g _ =>
          (|k g (π (episodeStart H g) (g.length % H) (stateAt H s₀ g))| * (H - 1)) ^ 2) g
        = ((H : ℝ) - 1) ^ 2 *
          keySum (entryAt H s₀) i
            (fun g _ => (visitWeight H t (tally (entryAt H s₀) i g) : ℝ) ^ 2) g := by
          rw [keySum, ← pathSum_const_mul]
          refine pathSum_congr fun g' ω hg' => ?_
          rw [← action_eq_of_reaches r (hg'.trans hg), mul_pow, sq_abs, mul_comm]
          by_cases visit : entryAt H s₀ g' ω = i <;> unfold entryAt at visit <;>
            simp only [k, entryAt, visit, if_true, if_false, mul_pow, sign] <;> ring
      _ ≤ ((H : ℝ) - 1) ^ 2 * stepSize H t := by
        rw [keySum_tally _ _ fun n => (visitWeight H t n : ℝ) ^ 2, count]
        exact mul_le_mul_of_nonneg_left (sum_visitWeight_sq_le H t) (sq_nonneg _)
      _ ≤ H ^ 3 / t := sq_mul_stepSize_le hH ht

private theorem procProb_not_isQuiet_le (hM : M.IsStandard) (hH : 0 < H) (hL : 0 < L) (T : Nat) :
    procProb (M.law s₀ (policyAgent H s₀ π)) T (fun h => ¬IsQuiet M s₀ (√(H ^ 3 * L / 2)) h) ≤
      H * (card S * (card A * (T * (exp (-L) + exp (-L))))) := by
  have hp := hM.law_policyAgent s₀ π
  have tail (i : Nat × S × A) (n : Nat) (σ : ℝ) (sign : σ ^ 2 = 1) :=
    procProb_noise_le (s₀ := s₀) (π := π) hM hH hL i (Nat.succ_pos n) sign T
  refine hp.procProb_le_of_imp (hp.procProb_exists_lt_le fun j _ => hp.procProb_exists_le fun s =>
    hp.procProb_exists_le fun a => hp.procProb_exists_lt_le fun n _ => hp.procProb_le_add
      (tail (j, s, a) n 1 (by ring)) (tail (j, s, a) n (-1) (by ring)) fun _ _ => id)
        fun h r loud => ?_
  simp only [IsQuiet, Classical.not_forall] at loud
  obtain ⟨g, hg, j, hj, s, a, loud⟩ := loud
  obtain ⟨n, count⟩ : ∃ n, tally (entryAt H s₀) (j, s, a) g = n + 1 :=
    Nat.exists_eq_succ_of_ne_zero fun none => by
      simp [runningMean_of_tally_eq_zero none, none] at loud
  have := Nat.le_trans (tally_le_length (entryAt H s₀) (j, s, a) g) hg.length_le
  rw [abs_le, count, Classical.not_and_iff_not_or_not, not_le, not_le] at loud
  exact ⟨j, hj, s, a, n, by have := r.length; omega,
    loud.symm.imp (fun high => ⟨g, hg, count, by linarith⟩) fun low => ⟨g, hg, count, by linarith⟩⟩

/-! ### The tables, while the noise is small -/

/-- What an entry with `t` visits may exceed the optimal one by, apart from later errors. -/
private noncomputable def slack (H : Nat) (c : ℝ) (t : Nat) : ℝ :=
  if t = 0 then H else 5 / 2 * c / √(t : ℝ)

private theorem sum_slack_le (hc : 0 ≤ c) (n : Nat) : ∑ t < n, slack H c t ≤ H + 5 * c * √(n : ℝ) :=
  calc ∑ t < n, slack H c t
      ≤ ∑ t < n + 1, slack H c t := sum_range_mono n.le_succ fun _ => by unfold slack; positivity
    _ = H + 5 / 2 * c * ∑ t < n, 1 / √((t : ℝ) + 1) := by
      simp only [sum_range_succ', slack, if_true, Nat.add_one_ne_zero, if_false, cast_add, cast_one]
      congr 1
      sum_ring
    _ ≤ H + 5 * c * √(n : ℝ) := by linarith [mul_le_mul_of_nonneg_left (sum_one_div_sqrt_le n) hc]

private theorem pathSum_by_entry (hH : 0 < H)
    (X : Nat × S × A → History Unit A S → Step Unit A S → ℝ) :
    pathSum (fun g ω => X (entryAt H s₀ g ω) g ω) h =
      ∑ j < H, ∑ x, keySum (entryAt H s₀) (j, x) (X (j, x)) h := by
  simp only [keySum, ← pathSum_sum]
  refine pathSum_congr fun g ω _ => ?_
  rw [← sum_fin_eq_sum_range, sum_eq_single ⟨g.length % H, Nat.mod_lt _ hH⟩ fun j hj =>
    sum_eq_zero fun x _ => if_neg fun e => hj (Fin.ext (congrArg Prod.fst e).symm)]
  simp [entryAt]

/-- Each episode visits one entry of each step. -/
private theorem sum_tally_entryAt (hh : h.length = K * H) (hj : j < H) :
    ∑ x : S × A, (tally (entryAt H s₀) (j, x) h : ℝ) = K := by
  have episodes := sum_start_eq_pathSum (s₀ := s₀) (fun _ j' _ => if j' ≤ j then (1 : ℝ) else 0)
    (fun _ => funext fun _ => if_neg (by omega)) hh
  simp only [Nat.zero_le, if_true, sum_const, List.length_range, mul_one] at episodes
  simp only [episodes, ← keySum_one, keySum, ← pathSum_sum]
  refine pathSum_congr fun g ω _ => ?_
  obtain lt | rfl | gt := Nat.lt_trichotomy (g.length % H) j
  · simp [entryAt, Nat.ne_of_lt lt, Nat.le_of_lt lt, Nat.succ_le_of_lt lt]
  · simp [entryAt, Nat.not_succ_le_self]
  · simp [entryAt, Nat.ne_of_gt gt, Nat.not_le.2 gt, Nat.not_le.2 (Nat.lt_succ_of_lt gt)]

/-- The weighted slack of all steps. -/
private theorem pathSum_slack_le (hH : 0 < H) (hc : 0 ≤ c) (hh : h.length = K * H) :
    pathSum (fun g ω => (1 + 1 / H) ^ (g.length % H) *
      slack H c (tally (entryAt H s₀) (entryAt H s₀ g ω) g)) h ≤
      7 / 4 * H * (H * (card S * card A) + 5 * c * √((card S : ℝ) * card A * K)) := by
  have step (j : Nat) (hj : j < H) : ∑ x : S × A, ∑ t < tally (entryAt H s₀) (j, x) h, slack H c t ≤
      H * (card S * card A) + 5 * c * √((card S : ℝ) * card A * K) := by
    have roots := sum_sqrt_le fun x : S × A => cast_nonneg (K := ℝ) (tally (entryAt H s₀) (j, x) h)
    rw [sum_tally_entryAt hh hj, card_prod, cast_mul] at roots
    refine le_trans (sum_le_sum fun _ => sum_slack_le hc _) ?_
    rw [sum_add_distrib, sum_const, ← mul_sum, length_univ, card_prod]
    linarith [mul_le_mul_of_nonneg_left roots hc]
  have weights : ∑ j < H, (1 + 1 / (H : ℝ)) ^ j ≤ 7 / 4 * H := by
    have power := one_add_pow_le_exp (x := 1 / (H : ℝ))
      (by linarith [show 0 < 1 / (H : ℝ) by positivity]) H
    rw [mul_div_cancel₀ _ (by positivity)] at power
    have : (∑ j < H, (1 + 1 / (H : ℝ)) ^ j) / H ≤ 7 / 4 := by
      linarith [one_sub_mul_geom_sum (1 + 1 / (H : ℝ)) H, exp_one_bounds (ℝ := ℝ)]
    exact (div_le_iff₀ (by positivity)).1 this
  refine le_trans (le_of_eq (pathSum_by_entry hH fun i g _ =>
    (1 + 1 / H) ^ i.1 * slack H c (tally (entryAt H s₀) i g))) ?_
  refine le_trans ?_ (mul_le_mul_of_nonneg_right weights (by positivity))
  rw [sum_mul]
  refine sum_range_le_sum_range fun j hj => ?_
  simp only [keySum_const_mul, keySum_tally, ← mul_sum]
  exact mul_le_mul_of_nonneg_left (step j hj) (by positivity)

section Quiet

variable (hM : M.IsStandard) (hH : 0 < H) (hc : 0 ≤ c) (quiet : IsQuiet M s₀ c h)
  (hb : ∀ t : Nat, 0 < t → c / √(t : ℝ) ≤ b t ∧ b t ≤ 9 / 8 * c / √(t : ℝ))
include hM hH hc quiet hb

private theorem Q_sub_Qopt_mem (hg : g <:+ h) (hj : j < H) (s : S) (a : A) :
    let later := runningMean H (entryAt H s₀) (j, s, a) (nextError M s₀ b) g
    later ≤ Q H s₀ M.r b g j s a - M.Qopt j s a ∧
      Q H s₀ M.r b g j s a - M.Qopt j s a ≤
        later + slack H c (tally (entryAt H s₀) (j, s, a) g) := by
  have : Nonempty A := ⟨a⟩
  have optimal : 0 ≤ M.Qopt j s a ∧ M.Qopt j s a ≤ (H - j : Nat) :=
    hM.backup_mem hj (hM.Vopt_mem _) s a
  have small := abs_le.1 (quiet g hg j hj s a)
  have bonuses := runningMean_bonus_mem (key := entryAt H s₀) (i := (j, s, a))
    (C := 9 / 8 * c) hH hc (by positivity) hb g
  simp only [Q_sub_Qopt, slack]
  split
  next none =>
    simp only [runningMean_of_tally_eq_zero none]
    constructor <;> linarith [Nat.sub_le H j]
  next => constructor <;> linarith

/-- The tables are optimistic at every stage. -/
private theorem Vopt_le_value [Nonempty A] (g : History Unit A S) (hg : g <:+ h) (j : Nat) (s : S) :
    M.Vopt j s ≤ value H (Q H s₀ M.r b g) j s := by
  induction hn : g.length using Nat.strongRecOn generalizing g j s with | _ n ih
  unfold value
  split
  next hj =>
    refine le_min (hM.Vopt_mem_horizon j s).2 ?_
    rw [M.Vopt_of_lt hj]
    refine iSup_mono fun a =>
      sub_nonneg.1 (le_trans ?_ (Q_sub_Qopt_mem hM hH hc quiet hb hg hj s a).1)
    exact runningMean_nonneg fun g' ω hg' => sub_nonneg.2
      (ih _ (hn ▸ hg'.length_le) g' ((suffix_of_cons_suffix hg').trans hg) _ _ rfl)
  next hj => simp [M.Vopt_of_le (Nat.le_of_not_lt hj)]

/-- Weighted by `(1 + 1 / H) ^ j`, the later errors that the entries carry total at most the errors
at the states visited. -/
private theorem pathSum_later_le [Nonempty A] (hh : h.length = K * H) :
    pathSum (fun g ω => (1 + 1 / H) ^ (g.length % H) *
      runningMean H (entryAt H s₀) (entryAt H s₀ g ω) (nextError M s₀ b) g) h ≤
    pathSum (fun g _ => (1 + 1 / H) ^ (g.length % H) *
      surplus M (value H (Q H s₀ M.r b (episodeStart H g))) (g.length % H) (stateAt H s₀ g)) h := by
  have optimistic (g) (hg : g <:+ h) (j s) :=
    sub_nonneg.2 (Vopt_le_value (s₀ := s₀) hM hH hc quiet hb g hg j s)
  let W (g : History Unit A S) (j : Nat) (s : S) : ℝ :=
    (1 + 1 / H) ^ j * surplus M (value H (Q H s₀ M.r b g)) j s
  calc pathSum (fun g ω => (1 + 1 / H) ^ (g.length % H) *
        runningMean H (entryAt H s₀) (entryAt H s₀ g ω) (nextError M s₀ b) g) h
      ≤ pathSum (fun g ω => (1 + 1 / H) ^ (g.length % H + 1) * nextError M s₀ b g ω) h := by
        refine le_trans (le_of_eq (pathSum_by_entry hH fun i g _ =>
          (1 + 1 / H) ^ i.1 * runningMean H (entryAt H s₀) i (nextError M s₀ b) g)) (le_trans ?_
          (le_of_eq (pathSum_by_entry (s₀ := s₀) hH fun i g ω =>
            (1 + 1 / H) ^ (i.1 + 1) * nextError M s₀ b g ω).symm))
        refine sum_range_le_sum_range fun j _ => sum_le_sum fun x => ?_
        simp only [keySum_const_mul]
        rw [pow_succ, mul_assoc]
        exact mul_le_mul_of_nonneg_left (keySum_runningMean_le hH fun g _ hg =>
          optimistic g (suffix_of_cons_suffix hg) _ _) (by positivity)
    _ = pathSum (fun g ω => W (episodeStart H g) (g.length % H + 1) ω.next) h :=
      pathSum_congr fun g ω _ => by
        rw [nextError, value_eq_of_inEpisode (inEpisode_episodeStart hH g) (Nat.le_succ _)]; rfl
    _ ≤ pathSum (fun g _ => W (episodeStart H g) (g.length % H) (stateAt H s₀ g)) h := by
      rw [← sub_nonneg, ← pathSum_sub, ← sum_start_eq_pathSum W
        (fun _ => funext fun _ => by simp [W, surplus, value, Vopt_of_le]) hh]
      exact sum_range_nonneg fun _ _ => mul_nonneg (by simp) (optimistic _ (past_suffix ..) _ _)

/-- The gaps of the actions played total at most the weighted slack. -/
private theorem gaps_le (hπ : IsGreedyFor H (Q H s₀ M.r b) π)
    (r : Reaches (M.law s₀ (policyAgent H s₀ π)) [] (K * H) h) : costSum H s₀ (fun _ => M.gap) h ≤
      7 / 4 * H * (H * (card S * card A) + 5 * c * √((card S : ℝ) * card A * K)) := by
  have : Nonempty A := ⟨π [] 0 s₀⟩
  have later := pathSum_later_le (s₀ := s₀) hM hH hc quiet hb r.length
  rw [← sub_nonneg, ← pathSum_sub] at later
  refine le_trans (le_trans (le_of_eq (add_zero _).symm) (add_le_add le_rfl later))
    (le_trans ?_ (pathSum_slack_le (s₀ := s₀) hH hc r.length))
  rw [costSum, ← pathSum_add]
  refine pathSum_mono fun g ω hg => ?_
  have e := inEpisode_episodeStart hH g
  have entry := (Q_sub_Qopt_mem hM hH hc quiet hb (suffix_of_cons_suffix hg) e.lt (stateAt H s₀ g)
    ω.action).2
  have greedy : value H (Q H s₀ M.r b (episodeStart H g)) (g.length % H) (stateAt H s₀ g) ≤
      Q H s₀ M.r b g (g.length % H) (stateAt H s₀ g) ω.action := by
    rw [value, if_pos e.lt, hπ.iSup_eq _ e.lt, Q_eq_of_inEpisode e (Nat.le_refl _),
      action_eq_of_reaches r hg]
    exact min_le_right ..
  have weight : 1 ≤ (1 + 1 / (H : ℝ)) ^ (g.length % H) :=
    one_le_pow₀ (by linarith [show 0 < 1 / (H : ℝ) by positivity])
  have gap := le_mul_of_one_le_left (M.gap_nonneg e.lt (stateAt H s₀ g) ω.action) weight
  rw [entryAt, surplus]
  rw [Episodic.gap] at gap ⊢
  generalize (1 + 1 / (H : ℝ)) ^ (g.length % H) = w at *
  linarith [mul_le_mul_of_nonneg_left (add_le_add entry greedy) (le_trans zero_le_one weight)]

end Quiet

/-- The gaps and the deviation of the martingale, with the constants gathered. -/
private theorem total_le {S A : Nat} (hL : IsLevel S A H K δ L) :
    7 / 4 * H * (H * (S * A) + 5 * √(H ^ 3 * L / 2) * √((S : ℝ) * A * K)) + H * √(K * H * L / 2) ≤
      7 * H ^ 2 * √(S * A * (K * H) * L) + 2 * H ^ 2 * S * A := by
  have := hL.pos
  have square := sq_sqrt (show 0 ≤ S * A * (K * H) * L by positivity)
  have enough {x : ℝ} (hx : x ≤ H ^ 2 * (S * A * (K * H) * L) / 2) :
      √x ≤ 5 / 7 * H * √(S * A * (K * H) * L) := sqrt_le_of_le_sq (by positivity) (by
    rw [mul_pow, square]; linarith [show 0 ≤ H ^ 2 * (S * A * (K * H) * L) by positivity])
  have first := enough (x := H ^ 3 * L / 2 * (S * A * K)) (by linarith)
  have second := enough (x := K * H * L / 2) (by
    linarith [le_mul_of_one_le_left (b := K * H * L) (by positivity)
      (mul_le_mul_of_le_of_le (one_le_pow₀ (a := (H : ℝ)) (n := 2) (by linarith)) hL.one_le_pairs
        zero_le_one zero_le_one |> le_trans (le_of_eq (mul_one 1).symm))])
  rw [sqrt_mul (by positivity)] at first
  linarith [mul_le_mul_of_nonneg_left first (cast_nonneg H),
    mul_le_mul_of_nonneg_left second (cast_nonneg H),
    show 0 ≤ H ^ 2 * √(S * A * (K * H) * L) by positivity,
      show (0 : ℝ) ≤ H ^ 2 * S * A by positivity]

/-- **Q-learning with Hoeffding's bonus.** Outside probability `δ`, every greedy agent has regret at
most `7 H² √(S A T L) + 2 H² S A`, where `T = K H`. The transitions may depend on the step. -/
@[result "online.q_learning"]
theorem regret_le (hM : M.IsStandard) (hL : IsLevel (card S) (card A) H K δ L) (hb : IsBonus H L b)
    (hπ : IsGreedyFor H (Q H s₀ M.r b) π) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h =>
      7 * H ^ 2 * √(card S * card A * (K * H) * L) + 2 * H ^ 2 * card S * card A <
        M.regret s₀ (policyAgent H s₀ π) K h) ≤ δ := by
  have L_pos := hL.pos
  have sums := telescope_policyAgent (s₀ := s₀) (π := π) hM hL.horizon (fun h => loss M (π h))
    (fun _ => M.gap) (fun _ => loss_last ..) (fun _ => loss_mem hM)
    (fun _ _ hj s => le_of_eq (loss_eq _ _ hj s)) L_pos K
  refine le_trans ((hM.law_policyAgent s₀ π).procProb_le_add
    (procProb_not_isQuiet_le hM hL.horizon L_pos _) sums
    fun h r large => Classical.or_iff_not_imp_left.2 fun quiet => ?_) ?_
  · have gaps := gaps_le (c := √(H ^ 3 * L / 2)) hM hL.horizon (sqrt_nonneg _)
      (Classical.not_not.1 quiet) (fun t ht => by
        rw [mul_div_assoc (9 / 8), ← sqrt_div (by positivity), div_div]; exact hb t ht) hπ r
    rw [hM.regret_policyAgent π r.length] at large
    exact lt_of_le_of_lt (by linarith [total_le hL]) large
  · linarith [hL.budget, hL.exp_le, le_mul_of_one_le_left (a := (H : ℝ))
      (b := card S * card A * (K * H) * exp (-L)) (by positivity) (by linarith)]

end Formal.Online.QLearning
