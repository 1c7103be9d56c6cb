module

public import Formal.Generative.QLearning
import Formal.Generative.Split
import Formal.MDP.Perturbation

/-!
# Variance-reduced Q-learning

An epoch recentres at the last estimate. Its first samples fix new rewards, whose optimal action
value is close to the true one. Its other samples run plain Q-learning for those rewards, shaped so
that the optimal value is as small as the last error. So each epoch halves the error, down to `ε`.

All epochs together take order `(1 - γ)⁻³ (1 + ε⁻²)` samples of each pair, up to logarithms. That
matches the lower bound for `ε ≤ 1` only.
-/

public section

namespace Formal.Generative

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] {M : MDP S A ℝ}
  {Q : S → A → ℝ} {V : S → ℝ} {δ ε b e Λ : ℝ} {N T K : Nat}

/-- The rewards that absorb the error of the sample `x` in the backup of `V`. -/
private abbrev recentred (M : MDP S A ℝ) (V : S → ℝ) (x : S → A → Fin N → S) (s : S) (a : A) : ℝ :=
  M.r s a + M.γ * (empiricalDist (x s a) ⬝ᵥ V - M.P s a ⬝ᵥ V)

/-- Hoeffding's inequality, for a function that is at most `b` in size. -/
private theorem eventProb_small_deviation_le {μ f : S → ℝ} (hμ : IsDist μ) (hN : 0 < N) (hb : 0 < b)
    (hf : ∀ s, |f s| ≤ b) (he : 0 < e) (enough : Λ ≤ N * (2 * e ^ 2)) :
    eventProb (iidDist μ N) (fun y => 2 * b * e < |empiricalDist y ⬝ᵥ f - μ ⬝ᵥ f|) ≤
      2 * exp (-Λ) := by
  have range (s : S) : -b ≤ f s ∧ f s ≤ -b + 2 * b := by
    constructor <;> linarith [abs_le.1 (hf s)]
  exact le_trans (hμ.hoeffding_abs_of_mem hN (by positivity) range he) (by gcongr)

variable [Fintype A] [Nonempty A]

/-- Bernstein's inequality for the optimal value, with the root of the variance split off. -/
private theorem eventProb_Vopt_deviation_le (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε)
    (hε1 : ε ≤ 1 / (1 - M.γ)) (enough : 40 * Λ / ((1 - M.γ) ^ 3 * ε ^ 2) ≤ N) (s : S) (a : A) :
    eventProb (iidDist (M.P s a) N) (fun y =>
      (1 - M.γ) ^ 2 * ε / 8 * distVar (M.P s a) M.Vopt + (1 - M.γ) * ε / 8 <
        |empiricalDist y ⬝ᵥ M.Vopt - M.P s a ⬝ᵥ M.Vopt|) ≤ 2 * exp (-Λ) := by
  have row := h.kernel.row s a
  rw [div_le_iff₀ (by positivity)] at enough
  rw [le_div_iff₀ (by positivity)] at hε1
  have centred (t : S) : |M.Vopt t - M.P s a ⬝ᵥ M.Vopt| ≤ 1 / (1 - M.γ) :=
    abs_sub_le_of_mem (h.Vopt_mem t)
      ⟨row.le_dotProduct (h.Vopt_mem · |>.1), row.dotProduct_le (h.Vopt_mem · |>.2)⟩
  have tail := row.bernstein_abs hN (t := (1 - M.γ) ^ 3 * ε ^ 2 / 40) centred (by positivity)
  have root : √(2 * ((1 - M.γ) ^ 3 * ε ^ 2 / 40) * distVar (M.P s a) M.Vopt) ≤
      (1 - M.γ) ^ 2 * ε / 8 * distVar (M.P s a) M.Vopt + (1 - M.γ) * ε / 10 :=
    sqrt_le_of_le_sq (by positivity) <| by
      linarith [sq_nonneg ((1 - M.γ) ^ 2 * ε / 8 * distVar (M.P s a) M.Vopt - (1 - M.γ) * ε / 10)]
  have rest : 1 / (1 - M.γ) * ((1 - M.γ) ^ 3 * ε ^ 2 / 40) / 3 ≤ (1 - M.γ) * ε / 40 := calc
    1 / (1 - M.γ) * ((1 - M.γ) ^ 3 * ε ^ 2 / 40) / 3
      = ε * (1 - M.γ) * ((1 - M.γ) * ε / 120) := by field
    _ ≤ 1 * ((1 - M.γ) * ε / 40) := by gcongr
    _ = (1 - M.γ) * ε / 40 := one_mul _
  exact (row.iid N).eventProb_le_of_imp (le_trans tail (by gcongr 2))
    fun y far => by linarith

/-- The first part of an epoch: the recentred rewards nearly keep the optimal action value. -/
private theorem eventProb_recentred_le (h : M.IsStandard) (hε : 0 < ε) (hε1 : ε ≤ 1 / (1 - M.γ))
    (hb : 0 < b) (hV : ∀ s, |V s - M.Vopt s| ≤ b) (hΛ : 0 < Λ)
    (enough : 40 * Λ / ((1 - M.γ) ^ 3 * ε ^ 2) + 200 * Λ / (1 - M.γ) ^ 2 ≤ N) :
    eventProb (M.sampleLaw N)
      (fun x => ε / 4 + b / 10 < error M (M.withReward (recentred M V x)).Qopt) ≤
        card (S × A) * (2 * exp (-Λ) + 2 * exp (-Λ)) := by
  have first : 0 < 40 * Λ / ((1 - M.γ) ^ 3 * ε ^ 2) := by positivity
  have second : 0 < 200 * Λ / (1 - M.γ) ^ 2 := by positivity
  have hN : 0 < N := cast_pos.1 (by linarith : (0 : ℝ) < N)
  have for_rest : 200 * Λ ≤ N * (1 - M.γ) ^ 2 := (div_le_iff₀ (by positivity)).1 (by linarith)
  have pair (i : S × A) := ((h.kernel.row i.1 i.2).iid N).eventProb_or_le
    (eventProb_Vopt_deviation_le h hN hε hε1 (Λ := Λ) (by linarith) i.1 i.2)
    (eventProb_small_deviation_le (f := V - M.Vopt) (e := (1 - M.γ) / 20) (Λ := Λ)
      (h.kernel.row i.1 i.2) hN hb hV (by positivity) (by linarith))
  refine h.eventProb_le_card_mul (·.1) (·.2) pair fun x good =>
    not_lt.2 (error_le (by positivity) fun s a => ?_)
  refine le_trans (h.abs_Qopt_withReward_sub_le (κ := (1 - M.γ) ^ 2 * ε / 8)
    (c := (1 - M.γ) * ε / 8 + (1 - M.γ) * b / 10) (by positivity) ?_ (fun s a => ?_) s a)
    (le_of_eq (by field))
  · linarith [mul_le_of_le_one_left (b := 1 - M.γ) (by positivity)
      ((le_div_iff₀ (by positivity)).1 hε1), h.lt_one]
  · have good := good (s, a)
    simp only [not_or, not_lt, dotProduct_sub, abs_le] at good
    have : |empiricalDist (x s a) ⬝ᵥ V - M.P s a ⬝ᵥ V| ≤ (1 - M.γ) ^ 2 * ε / 8 *
        distVar (M.P s a) M.Vopt + ((1 - M.γ) * ε / 8 + (1 - M.γ) * b / 10) :=
      abs_le.2 ⟨by linarith, by linarith⟩
    rw [add_sub_cancel_left, abs_mul_of_nonneg h.nonneg]
    linarith [mul_le_mul_of_nonneg_left this h.nonneg, mul_le_of_le_one_left
      (b := (1 - M.γ) * ε / 8 + (1 - M.γ) * b / 10) (by positivity) (le_of_lt h.lt_one)]

omit [Fintype S] in
/-- Once `V` is subtracted, the inner loop of an epoch is plain Q-learning for shaped rewards. -/
private theorem track_sub (r : S → A → ℝ) (γ : ℝ) (y : S → A → Fin T → S) (s : S) (a : A) :
    track γ (fun s a next v => r s a + γ * (v - V next)) Q y s a - V s =
      qLearning (fun s a => r s a - V s) γ (fun s a => Q s a - V s) y s a := by
  unfold qLearning
  induction T generalizing s a with
  | zero => rfl
  | succ T ih => simp only [track, ← ih, iSup_sub_const]; ring

variable [Nonempty S]

/-- The second part of an epoch: if the optimal action value of `M` is within `b` of the start, the
recentred loop ends within `b / 5` of it. -/
private theorem eventProb_track_le (h : M.IsValid) (hγ : 0 < M.γ) (hδ : 0 < δ) (hδ1 : δ < 1)
    (hb : 0 < b) (start : error M Q ≤ b) (hΓ : 1 ≤ logFactor M T δ)
    (enough : 64 * logFactor M T δ / (1 - M.γ) ^ 2 ≤ T) :
    let V (s : S) := ⨆ a, Q s a
    eventProb (M.sampleLaw T) (fun y =>
      b / 5 < error M (track M.γ (fun s a next v => M.backup V s a + M.γ * (v - V next)) Q y)) ≤
        δ := by
  intro V
  have hT : 0 < T := cast_pos.1 (lt_of_lt_of_le (by positivity) enough)
  rw [div_le_iff₀ (by positivity)] at enough
  let shaped := M.withReward fun s a => M.backup V s a - V s
  have error_eq (R : S → A → ℝ) : error shaped (fun s a => R s a - V s) = error M R := by
    simp only [error, shaped, h.Qopt_shaped]
    congr 1
    entrywise
  have range (s : S) : -b ≤ shaped.Vopt s ∧ shaped.Vopt s ≤ -b + 2 * b := by
    have := abs_le.1 (abs_iSup_sub_iSup_le fun a => le_trans (abs_sub_le_error M Q s a) start)
    simp only [shaped, ← (h.withReward _).iSup_Qopt, h.Qopt_shaped, iSup_sub_const]
    constructor <;> simp only [V] <;> linarith
  have noise : √(logFactor M T δ / (2 * (1 - M.γ) ^ 2 * T)) ≤ 9 / 100 :=
    sqrt_le_of_le_sq (by simp) ((div_le_iff₀ (by positivity)).2 (by linarith))
  have bias : error M Q / ((1 - M.γ) * T) ≤ b / 64 := by
    have : 64 ≤ (1 - M.γ) * T := by linarith [show 0 ≤ M.γ * (1 - M.γ) * T by positivity]
    gcongr
  refine (h.isDist_sampleLaw T).eventProb_le_of_imp (q_learning_span (M := shaped)
    (Q₀ := fun s a => Q s a - V s) (h.withReward _) hγ hT hδ hδ1 (by positivity) range)
    fun y far => ?_
  rw [← error_eq] at far
  simp only [track_sub] at far
  rw [error_eq, show logFactor shaped T δ = logFactor M T δ from rfl]
  refine lt_of_le_of_lt (b := b / 5) ?_ far
  simp only [shaped]
  linarith [mul_le_mul_of_nonneg_left noise (le_of_lt hb)]

/-- An epoch takes the error `b` to `0.3 ε + 0.32 b`, outside probability `3 δ`. -/
private theorem eventProb_epoch_le (h : M.IsStandard) (hε : 0 < ε) (hε1 : ε ≤ 1 / (1 - M.γ))
    (hδ : 0 < δ) (hδ1 : δ ≤ 1 / 3) (hb : 0 < b) (start : error M Q ≤ b)
    (hΛ : Λ = log (2 * card S * card A / δ))
    (hN : 40 * Λ / ((1 - M.γ) ^ 3 * ε ^ 2) + 200 * Λ / (1 - M.γ) ^ 2 ≤ N)
    (hT : 64 * logFactor M T δ / (1 - M.γ) ^ 2 ≤ T) :
    eventProb (M.sampleLaw (N + T))
      (fun x => 3 / 10 * ε + 8 / 25 * b < error M (epoch M.r M.γ Q x)) ≤ 2 * δ + δ := by
  let V (s : S) := ⨆ a, Q s a
  have states : (1 : ℝ) ≤ card S := by linarith [card_pos (α := S)]
  have actions : (1 : ℝ) ≤ card A := by linarith [card_pos (α := A)]
  have one_le : 1 ≤ Λ := hΛ ▸ one_le_log ((le_div_iff₀ hδ).2 (by nlinarith))
  have hV (s : S) : |V s - M.Vopt s| ≤ b :=
    h.iSup_Qopt s ▸ abs_iSup_sub_iSup_le fun a => le_trans (abs_sub_le_error M Q s a) start
  have level :=
    mul_exp_neg_le (c := (2 * card S * card A : ℝ)) (by positivity) hδ (le_of_eq hΛ.symm)
  refine eventProb_take_drop_le h.toIsValid (fun x y => 3 / 10 * ε + 8 / 25 * b < error M
      (track M.γ (fun s a next v => M.r s a + M.γ * empiricalDist (x s a) ⬝ᵥ V +
        M.γ * (v - V next)) Q y))
    (le_trans (eventProb_recentred_le h hε hε1 hb hV (by linarith) hN)
      (by rw [card_prod]; linarith)) (le_of_lt hδ) fun x good => ?_
  let M' := M.withReward (recentred M V x)
  have near (s : S) (a : A) : |M'.Qopt s a - M.Qopt s a| ≤ ε / 4 + b / 10 :=
    le_trans (abs_sub_le_error M _ s a) (not_lt.1 good)
  have target (s : S) (a : A) :
      M.r s a + M.γ * empiricalDist (x s a) ⬝ᵥ V = M'.backup V s a := by
    simp only [M', backup, recentred]; ring
  have start' : error M' Q ≤ b + (ε / 4 + b / 10) := error_le (by positivity) fun s a => by
    linarith [abs_sub_le (Q s a) (M.Qopt s a) (M'.Qopt s a), abs_sub_le_error M Q s a, near s a,
      abs_sub_comm (M.Qopt s a) (M'.Qopt s a)]
  refine (h.isDist_sampleLaw T).eventProb_le_of_imp (eventProb_track_le (M := M') (h.withReward _)
    h.pos hδ (by linarith) (by positivity) start'
    (le_trans (hΛ ▸ one_le) (log_le_logFactor h.toIsValid T δ)) hT) fun y far => ?_
  simp only [target] at far
  change _ < error M' (track M.γ (fun s a next v => M'.backup V s a + M.γ * (v - V next)) Q y)
  generalize track M.γ _ Q y = R at far ⊢
  have : error M R ≤ error M' R + (ε / 4 + b / 10) := error_le (by positivity) fun s a => by
    linarith [abs_sub_le (R s a) (M'.Qopt s a) (M.Qopt s a), abs_sub_le_error M' R s a, near s a]
  linarith

/-- **Variance-reduced Q-learning.** With `2 ^ K ≥ 2 / ((1 - γ) ε)` epochs of these sizes, the error
is at most `ε` outside probability `δ`. -/
@[result "generative.variance_reduced"]
theorem variance_reduced (h : M.IsStandard) (hε : 0 < ε) (hε1 : ε ≤ 1 / (1 - M.γ)) (hδ : 0 < δ)
    (hδ1 : δ < 1) (hK : 2 / ((1 - M.γ) * ε) ≤ 2 ^ K) :
    let Λ := log (6 * card S * card A * K / δ)
    let Γ := Λ + (1 + log (T : ℝ)) * log (card A : ℝ) / (1 - M.γ)
    40 * Λ / ((1 - M.γ) ^ 3 * ε ^ 2) + 200 * Λ / (1 - M.γ) ^ 2 ≤ N → 64 * Γ / (1 - M.γ) ^ 2 ≤ T →
    eventProb (M.sampleLaw ((N + T) * K))
      (fun x => ε < error M (varianceReduced M.r M.γ N T K x)) ≤ δ := by
  intro Λ Γ hN hT
  rw [div_le_iff₀ (by positivity)] at hK
  have K_pos : 0 < K := Nat.pos_of_ne_zero fun zero => by
    rw [zero, pow_zero] at hK
    linarith [(le_div_iff₀ (by positivity)).1 hε1]
  have hΛ : Λ = log (2 * card S * card A / (δ / (3 * K))) := congrArg log (by field)
  have epochs (k : Nat) : eventProb (M.sampleLaw ((N + T) * k)) (fun x =>
      1 / (2 ^ k * (1 - M.γ)) + ε / 2 < error M (varianceReduced M.r M.γ N T k x)) ≤
        k * (δ / K) := by
    induction k with
    | zero =>
      refine le_trans (le_of_eq (eventProb_eq_zero fun x far => (not_le.2 far ?_).elim)) (by simp)
      refine error_le (by positivity) fun s a => abs_le.2 ?_
      simp only [varianceReduced, zero_apply, pow_zero, one_mul]
      constructor <;> linarith [h.Qopt_mem s a]
    | succ k ih =>
      refine le_trans (eventProb_take_drop_le (T := N + T) (δ' := 2 * (δ / (3 * K)) + δ / (3 * K))
        h.toIsValid (fun x y => 1 / (2 ^ (k + 1) * (1 - M.γ)) + ε / 2 <
          error M (epoch M.r M.γ (varianceReduced M.r M.γ N T k x) y)) ih (by positivity)
        fun x good => ?_) (by linarith)
      refine (h.isDist_sampleLaw _).eventProb_le_of_imp (eventProb_epoch_le (δ := δ / (3 * K)) h hε
        hε1 (by positivity) ((div_le_iff₀ (by positivity)).2 (by linarith)) (by positivity)
        (not_lt.1 good) hΛ hN (by rw [logFactor, ← hΛ]; exact hT)) fun y far => ?_
      linarith [show 0 < 1 / (2 ^ k * (1 - M.γ)) by positivity]
  have last : 1 / (2 ^ K * (1 - M.γ)) ≤ ε / 2 := (div_le_iff₀ (by positivity)).2 (by linarith)
  exact (h.isDist_sampleLaw _).eventProb_le_of_imp (le_trans (epochs K) (le_of_eq (by field)))
    fun x far => by linarith

end Formal.Generative
