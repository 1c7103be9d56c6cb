module

public import Formal.Foundation.Result
public import Formal.Generative.Defs
import Formal.Chain.Conditioning
import Formal.Generative.Moment

/-!
# The error of Q-learning

Markov's inequality turns the exponential moment of `Formal.Generative.Moment` into a tail bound.
Two choices of the soft supersolution give two theorems: one for rewards in `[0, 1]`, and one for
any rewards, in terms of the range of the optimal value.

With several actions the sample size has the order `(1 - γ)⁻⁴ ε⁻²`. The fourth power enters only
through the term `log |A| / (1 - γ)`, so with one action the order is `(1 - γ)⁻³ ε⁻²`.
-/

@[expose] public section

namespace Formal.Generative

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {Q₀ : S → A → ℝ} {δ ε κ θ w lo : ℝ} {T : Nat}

/-- The logarithmic factor of Q-learning, `log (2 |S| |A| / δ) + (1 + log T) log |A| / (1 - γ)`. -/
noncomputable def logFactor (M : MDP S A ℝ) (T : Nat) (δ : ℝ) : ℝ :=
  log (2 * card S * card A / δ) + (1 + log (T : ℝ)) * log (card A : ℝ) / (1 - M.γ)

/-- For each sign of `θ`, some soft supersolution passes `Qopt` by at most `|θ| κ`. -/
private def HasSoftBounds (M : MDP S A ℝ) (κ : ℝ) : Prop := ∀ θ : ℝ, θ ≠ 0 → ∃ U : S → A → ℝ, ∀ s a,
  θ * M.softBackup θ (fun t => ⨆ b, U t b) s a ≤ θ * U s a ∧ θ * U s a ≤ θ * M.Qopt s a + θ ^ 2 * κ

variable [Nonempty A]

/-- One tail of the error at one pair. The sign of `θ` gives the side. -/
private theorem eventProb_side_le (h : M.IsValid) (hγ : 0 < M.γ) (hT : 0 < T) (hθ : θ ≠ 0)
    (soft : HasSoftBounds M κ) (hΓ : 0 ≤ logFactor M T δ) (s : S) (a : A) :
    eventProb (M.sampleLaw T) (fun x =>
      θ ^ 2 * κ + (|θ| * error M Q₀ + logFactor M T δ) / ((1 - M.γ) * T) <
        θ * (qLearning M.r M.γ Q₀ x s a - M.Qopt s a)) ≤ exp (-log (2 * card S * card A / δ)) := by
  obtain ⟨U, hU⟩ := soft θ hθ
  have start (s : S) (a : A) : θ * (Q₀ s a - U s a) ≤ |θ| * error M Q₀ := by
    linarith [h.mul_Qopt_le (fun s a => le_trans (h.mul_backup_le hθ _ s a) (hU s a).1) s a,
      (abs_le.1 (abs_mul_le (le_refl |θ|) (abs_sub_le_error M Q₀ s a))).2]
  have law := h.isDist_sampleLaw T
  refine law.eventProb_le_of_imp
    (law.eventProb_gt_le_exp (q_moment h hγ hθ (hU · · |>.1) start T s a) _) fun x far => ?_
  have gap : (|θ| * error M Q₀ + logFactor M T δ) / ((1 - M.γ) * T) <
      θ * (qLearning M.r M.γ Q₀ x s a - U s a) := by linarith [(hU s a).2]
  have pos := lt_of_le_of_lt (a := 0) (by positivity) gap
  rw [div_lt_iff₀ (by positivity), logFactor] at gap
  linarith [mul_pos hγ pos,
    mul_le_of_le_one_left (b := |θ| * error M Q₀) (by positivity) (le_of_lt h.lt_one)]

theorem log_le_logFactor (h : M.IsValid) (T : Nat) (δ : ℝ) :
    log (2 * card S * card A / δ) ≤ logFactor M T δ := by
  have actions : 0 ≤ log (card A : ℝ) := log_nonneg (by linarith [card_pos (α := A)])
  have steps : 0 ≤ log (T : ℝ) := by
    obtain rfl | pos := Nat.eq_zero_or_pos T
    · simp
    · exact log_nonneg (by linarith)
  linarith [logFactor.eq_1 M T δ,
    show 0 ≤ (1 + log (T : ℝ)) * log (card A : ℝ) / (1 - M.γ) by positivity]

variable [Nonempty S]

theorem half_le_logFactor (h : M.IsValid) (T : Nat) (hδ : 0 < δ) (hδ1 : δ < 1) :
    1 / 2 ≤ logFactor M T δ := by
  have states : (1 : ℝ) ≤ card S := by linarith [card_pos (α := S)]
  have actions : (1 : ℝ) ≤ card A := by linarith [card_pos (α := A)]
  have : log (2 * 1 * 1 / 1) ≤ log (2 * card S * card A / δ) := by gcongr
  rw [mul_one, mul_one, div_one] at this
  linarith [half_le_log_two (ℝ := ℝ), log_le_logFactor h T δ]

/-- Both tails at every pair, with the best `θ`. -/
private theorem eventProb_error_le (h : M.IsValid) (hγ : 0 < M.γ) (hT : 0 < T) (hδ : 0 < δ)
    (hδ1 : δ < 1) (hκ : 0 < κ) (soft : HasSoftBounds M κ) :
    eventProb (M.sampleLaw T) (fun x =>
      √(4 * κ * logFactor M T δ / ((1 - M.γ) * T)) + error M Q₀ / ((1 - M.γ) * T) <
        error M (qLearning M.r M.γ Q₀ x)) ≤ δ := by
  have := card_pos (α := S)
  have := card_pos (α := A)
  have hΓ := half_le_logFactor h T hδ hδ1
  obtain ⟨θ, pos, best⟩ : ∃ θ, 0 < θ ∧ logFactor M T δ = θ ^ 2 * κ * ((1 - M.γ) * T) :=
    ⟨√(logFactor M T δ / (κ * ((1 - M.γ) * T))), by positivity, by
      rw [sq_sqrt (by positivity)]; field⟩
  have bound : θ ^ 2 * κ + (θ * error M Q₀ + logFactor M T δ) / ((1 - M.γ) * T) =
      θ * (2 * θ * κ + error M Q₀ / ((1 - M.γ) * T)) := by rw [best]; field
  rw [sqrt_eq_of_sq_eq (y := 2 * θ * κ) (by positivity) (by rw [best]; field)]
  have signs : ∀ i, ![θ, -θ] i ≠ 0 := by simp [Fin.forall_fin_two, ne_of_gt pos]
  refine le_trans ((h.isDist_sampleLaw T).eventProb_le_card_mul (fun i : Fin 2 × S × A =>
    eventProb_side_le (Q₀ := Q₀) (δ := δ) h hγ hT (signs i.1) soft (by linarith) i.2.1 i.2.2)
    fun x far => ?_) ?_
  · by_contra good
    simp only [not_exists, Prod.forall, Fin.forall_fin_two, vecCons_zero, vecCons_one, abs_neg,
      abs_of_pos pos, not_lt] at good
    refine not_le.2 far (error_le (by positivity) fun s a => abs_le.2 ⟨?_, ?_⟩)
    · exact le_of_mul_le_mul_left (by linarith [good.2 s a]) pos
    · exact le_of_mul_le_mul_left (by linarith [good.1 s a]) pos
  · simpa [mul_assoc] using
      mul_exp_neg_le (c := (2 * card S * card A : ℝ)) (by positivity) hδ le_rfl

/-- **Q-learning.** From any start in `[0, 1 / (1 - γ)]`, outside probability `δ`, the error after
`T` steps is at most `√(Γ / (2 (1 - γ)³ T)) + 1 / ((1 - γ)² T)`, where `Γ` is `logFactor`. -/
@[result "generative.q_learning"]
theorem q_learning (h : M.IsStandard) (hT : 0 < T) (hδ : 0 < δ) (hδ1 : δ < 1)
    (start : ∀ s a, 0 ≤ Q₀ s a ∧ Q₀ s a ≤ 1 / (1 - M.γ)) :
    eventProb (M.sampleLaw T) (fun x =>
      √(logFactor M T δ / (2 * (1 - M.γ) ^ 3 * T)) + 1 / ((1 - M.γ) ^ 2 * T) <
        error M (qLearning M.r M.γ Q₀ x)) ≤ δ := by
  have first : error M Q₀ ≤ 1 / (1 - M.γ) := error_le (by positivity) fun s a =>
    abs_sub_le_of_mem (start s a) (h.Qopt_mem s a)
  refine (h.isDist_sampleLaw T).eventProb_le_of_imp (eventProb_error_le (Q₀ := Q₀)
    (κ := 1 / (8 * (1 - M.γ) ^ 2)) h.toIsValid h.pos hT hδ hδ1 (by positivity)
    fun _ => h.exists_softSupersolution) fun x => lt_of_le_of_lt (add_le_add ?_ ?_)
  · exact sqrt_le_sqrt (le_of_eq (by field))
  · calc error M Q₀ / ((1 - M.γ) * T) ≤ 1 / (1 - M.γ) / ((1 - M.γ) * T) := by gcongr
      _ = 1 / ((1 - M.γ) ^ 2 * T) := by field

/-- The number of steps that suffices for the accuracy `ε`. It stands on both sides, as `logFactor`
grows like `log T`, and the condition holds for all large `T`. -/
theorem q_learning_size (h : M.IsStandard) (hT : 0 < T) (hδ : 0 < δ) (hδ1 : δ < 1)
    (start : ∀ s a, 0 ≤ Q₀ s a ∧ Q₀ s a ≤ 1 / (1 - M.γ)) (hε : 0 < ε) (hε1 : ε ≤ 1 / (1 - M.γ))
    (enough : 4 * logFactor M T δ / ((1 - M.γ) ^ 3 * ε ^ 2) ≤ T) :
    eventProb (M.sampleLaw T) (fun x => ε < error M (qLearning M.r M.γ Q₀ x)) ≤ δ := by
  have hΓ := half_le_logFactor h.toIsValid T hδ hδ1
  rw [div_le_iff₀ (by positivity)] at enough
  rw [le_div_iff₀ (by positivity)] at hε1
  have noise : √(logFactor M T δ / (2 * (1 - M.γ) ^ 3 * T)) ≤ ε / 2 :=
    sqrt_le_of_le_sq (by positivity) ((div_le_iff₀ (by positivity)).2 (by linarith))
  have bias : 1 / ((1 - M.γ) ^ 2 * T) ≤ ε / 2 := (div_le_iff₀ (by positivity)).2 <| by
    linarith [mul_le_of_le_one_left (b := ε * (1 - M.γ) ^ 2 * T) (by positivity) hε1]
  exact (h.isDist_sampleLaw T).eventProb_le_of_imp (q_learning h hT hδ hδ1 start)
    fun x _ => by linarith

/-- **Temporal differences.** With one action, Q-learning evaluates a chain at the order
`(1 - γ)⁻³ ε⁻²`, with no `log T`. -/
@[result "generative.td"]
theorem td {M : MDP S (Fin 1) ℝ} {V₀ : S → ℝ} (h : M.IsStandard) (hT : 0 < T) (hδ : 0 < δ)
    (hδ1 : δ < 1) (start : ∀ s, 0 ≤ V₀ s ∧ V₀ s ≤ 1 / (1 - M.γ)) :
    eventProb (M.sampleLaw T) (fun x =>
      √(log (2 * card S / δ) / (2 * (1 - M.γ) ^ 3 * T)) + 1 / ((1 - M.γ) ^ 2 * T) <
        ‖fun s => qLearning M.r M.γ (fun s _ => V₀ s) x s 0 -
          M.V (deterministic fun _ => 0) s‖) ≤ δ := by
  have value (s : S) : M.V (deterministic fun _ => 0) s = M.Qopt s 0 := by
    obtain ⟨π, optimal⟩ := h.exists_optimal
    rw [show (fun _ => 0) = π from Subsingleton.elim _ _, optimal, ← h.iSup_Qopt, iSup_fin_one]
  refine (h.isDist_sampleLaw T).eventProb_le_of_imp
    (q_learning (Q₀ := fun s _ => V₀ s) h hT hδ hδ1 fun s _ => start s) fun x far => ?_
  rw [show logFactor M T δ = log (2 * card S / δ) by simp [logFactor]]
  exact lt_of_lt_of_le far (supNorm_le error_nonneg fun s => value s ▸ abs_sub_le_error M _ s 0)

/-- **Q-learning with any rewards and any start.** If the optimal value lies in an interval of
length `w`, then outside probability `δ` the error is at most `w √(Γ / (2 (1 - γ)² T))`, plus the
first error over `(1 - γ) T`. -/
@[result "generative.q_learning_span"]
theorem q_learning_span (h : M.IsValid) (hγ : 0 < M.γ) (hT : 0 < T) (hδ : 0 < δ) (hδ1 : δ < 1)
    (hw : 0 < w) (range : ∀ s, lo ≤ M.Vopt s ∧ M.Vopt s ≤ lo + w) :
    eventProb (M.sampleLaw T) (fun x =>
      w * √(logFactor M T δ / (2 * (1 - M.γ) ^ 2 * T)) + error M Q₀ / ((1 - M.γ) * T) <
        error M (qLearning M.r M.γ Q₀ x)) ≤ δ := by
  obtain ⟨κ, hκ, square⟩ : ∃ κ, 0 < κ ∧ w ^ 2 = 8 * (1 - M.γ) * κ :=
    ⟨w ^ 2 / (8 * (1 - M.γ)), by positivity, by field⟩
  have soft : HasSoftBounds M κ := fun θ hθ => by
    refine ⟨fun s a => M.Qopt s a + θ * κ, fun s a => ⟨?_, by linarith⟩⟩
    have row := h.kernel.row s a
    have hoeffding := row.logMeanExp_le_of_mem range θ
    have shift := row.logMeanExp_le_add (f := fun t => θ * (M.Vopt t + θ * κ))
      (g := fun t => θ * M.Vopt t) (c := θ ^ 2 * κ) fun t => by linarith
    simp only [iSup_add_const, h.iSup_Qopt, mul_softBackup hθ]
    rw [square] at hoeffding
    rw [Qopt, backup]
    linarith [mul_le_mul_of_nonneg_left (le_trans shift (add_le_add hoeffding le_rfl)) h.nonneg,
      show 0 ≤ θ ^ 2 * κ * (1 - M.γ) ^ 2 by positivity]
  have root : √(4 * κ * logFactor M T δ / ((1 - M.γ) * T)) =
      w * √(logFactor M T δ / (2 * (1 - M.γ) ^ 2 * T)) :=
    sqrt_eq_of_sq_eq (by positivity) <| by
      rw [mul_pow, sq_sqrt (by positivity [half_le_logFactor h T hδ hδ1]), square]; field
  exact (h.isDist_sampleLaw T).eventProb_le_of_imp
    (eventProb_error_le (Q₀ := Q₀) h hγ hT hδ hδ1 hκ soft) fun x far => root ▸ far

end Formal.Generative
