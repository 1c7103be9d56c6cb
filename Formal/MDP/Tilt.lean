module

public import Formal.Chain.Concentration
public import Formal.MDP.Generative

/-!
# Exponential moments of empirical values

An empirical value depends on all the data, so no concentration inequality applies to it directly.
Let `z` be a value for the tilted rewards `(1 - γ) exp (θ r)`. It does not depend on the data, and
`log z` is a supersolution of the Bellman equation for the rewards `(1 - γ) θ r`. By Chernoff's
bound it nearly is one in the empirical process too, so it bounds the empirical value. Hoeffding's
lemma then compares `log z` with the true value.

This gives the rate `(1 - γ) ^ (-3 / 2)` for every sample size, with no variance in the proof.

## Main statements

* `IsValid.eventProb_overshoots_le`: the chance that the data at one pair overshoot.
* `IsStandard.mul_Q_sub_le`: what follows where they do not.
* `IsStandard.eventProb_V_error_le`: the tail bound for a fixed policy.
-/

@[expose] public section

namespace Formal.MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {π π' : S → A} {θ t ε : ℝ} {N : Nat}

/-- The process with the tilted rewards `(1 - γ) exp (θ r)`. -/
noncomputable abbrev tilt (M : MDP S A ℝ) (θ : ℝ) : MDP S A ℝ :=
  M.withReward fun s a => (1 - M.γ) * exp (θ * M.r s a)

/-- The logarithm of the tilted value of the policy `π`. -/
noncomputable def logTilt (M : MDP S A ℝ) (θ : ℝ) (π : S → A) (s : S) : ℝ :=
  log ((M.tilt θ).V (deterministic π) s)

/-- The mean of `logTilt` over the sample `y`, drawn at `s` and `a`, is too large. -/
abbrev Overshoots (M : MDP S A ℝ) (θ : ℝ) (π : S → A) (s : S) (a : A) (y : Fin N → S) : Prop :=
  logMeanExp (M.P s a) (M.logTilt θ π) + (1 - M.γ) * θ ^ 2 / 8 < empiricalDist y ⬝ᵥ M.logTilt θ π

namespace IsValid
variable (h : M.IsValid)
include h

theorem eventProb_overshoots_le (hN : 0 < N) (hγ : 0 < M.γ) (hθ : |θ| = 4 * (1 - M.γ) * ε / M.γ)
    (π : S → A) (s : S) (a : A) : eventProb (iidDist (M.P s a) N) (M.Overshoots θ π s a) ≤
      exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) := by
  refine le_trans ((h.kernel.row s a).chernoff hN _ _) (le_of_eq ?_)
  rw [← sq_abs θ, hθ]
  congr 1
  field

private theorem V_tilt (θ : ℝ) (π : S → A) : (M.tilt θ).V (deterministic π) =
    ((1 - M.γ) • M.G (deterministic π)) *ᵥ fun s => exp (θ * M.r s (π s)) := by
  rw [(h.withReward _).V_eq (isStochastic_deterministic π), smul_mulVec, ← mulVec_smul,
    reward_deterministic]
  rfl

private theorem V_tilt_pos (θ : ℝ) (π : S → A) (s : S) : 0 < (M.tilt θ).V (deterministic π) s :=
  have d := (h.discounted (isStochastic_deterministic π)).isStochastic_smul.row s
  h.V_tilt θ π ▸ d.dotProduct_pos fun _ => exp_pos _

private theorem logMeanExp_logTilt (μ : S → ℝ) :
    logMeanExp μ (M.logTilt θ π) = log (μ ⬝ᵥ (M.tilt θ).V (deterministic π)) := by
  simp only [logMeanExp, logTilt, exp_log (h.V_tilt_pos θ π _)]

/-- By the concavity of `log`, `logTilt` is a supersolution wherever the tilted value is one. -/
theorem le_logTilt {s : S} {a : A}
    (ha : (M.tilt θ).Q (deterministic π) s a ≤ (M.tilt θ).V (deterministic π) s) :
    (1 - M.γ) * θ * M.r s a + M.γ * logMeanExp (M.P s a) (M.logTilt θ π) ≤ M.logTilt θ π s := by
  have jensen := (isDist_coin h.nonneg (le_of_lt h.lt_one)).exp_dotProduct_le
    ![logMeanExp (M.P s a) (M.logTilt θ π), θ * M.r s a]
  simp only [dotProduct.eq_1 (coin _), sum_fin_two] at jensen
  simp only [coin, vecCons_zero, vecCons_one, (h.kernel.row s a).exp_logMeanExp, logTilt,
    exp_log (h.V_tilt_pos θ π _)] at jensen
  simp only [Q, backup] at ha
  rw [logTilt, le_log_iff_exp_le (h.V_tilt_pos θ π s)]
  exact le_trans (by gcongr 1) (le_trans jensen (by linarith))

/-- Where the data do not overshoot, `logTilt` bounds the empirical value. -/
private theorem mul_V_le (hN : 0 < N) {x : S → A → Fin N → S}
    (hπ : ∀ s, (M.tilt θ).Q (deterministic π) s (π' s) ≤ (M.tilt θ).V (deterministic π) s)
    (hx : ∀ s, ¬M.Overshoots θ π s (π' s) (x s (π' s))) (s : S) :
    (1 - M.γ) * θ * (M.empirical x).V (deterministic π') s ≤
      1 * M.logTilt θ π s + M.γ * θ ^ 2 / 8 := by
  have h' := h.empirical hN x
  have := (h'.discounted (isStochastic_deterministic π')).resolvent_le
    (r := ((1 - M.γ) * θ) • (M.empirical x).reward (deterministic π'))
    (f := fun s => 1 * M.logTilt θ π s + M.γ * θ ^ 2 / 8) (fun s => ?_) s
  · rwa [mulVec_smul, ← h'.V_eq (isStochastic_deterministic π')] at this
  simp only [chain_deterministic, reward_deterministic, mulVec, smul_apply, smul_eq_mul,
    (isDist_empiricalDist hN _).dotProduct_affine]
  linarith [h.le_logTilt (hπ s), mul_le_mul_of_nonneg_left (not_lt.1 (hx s)) h.nonneg]

end IsValid

/-- By Hoeffding's lemma, `logTilt` exceeds the scaled value by little. -/
theorem IsStandard.logMeanExp_logTilt_le (h : M.IsStandard) {μ : S → ℝ} (hμ : IsDist μ) :
    logMeanExp μ (M.logTilt θ π) ≤ (1 - M.γ) * θ * μ ⬝ᵥ M.V (deterministic π) + θ ^ 2 / 8 := by
  have hπ := isStochastic_deterministic (K := ℝ) π
  have := (hμ.vecMul (h.discounted hπ).isStochastic_smul).logMeanExp_le_hoeffding
    (f := fun s => M.r s (π s)) (fun s => ⟨h.r_nonneg s _, h.r_le_one s _⟩) θ
  rw [h.logMeanExp_logTilt, h.V_tilt, h.V_eq hπ, dotProduct_mulVec, dotProduct_mulVec]
  refine le_trans this (le_of_eq ?_)
  simp only [vecMul_smul, smul_dotProduct, reward_deterministic]
  ring

/-- The empirical action value of `π'` against the true one of `π`, on the side given by the sign
of `θ`. The policy `π'` may depend on the data, if its actions do not improve on `π` under the
tilted rewards. -/
theorem IsStandard.mul_Q_sub_le (h : M.IsStandard) (hN : 0 < N) {x : S → A → Fin N → S}
    (hθ : |θ| = 4 * (1 - M.γ) * ε / M.γ)
    (hπ : ∀ s, (M.tilt θ).Q (deterministic π) s (π' s) ≤ (M.tilt θ).V (deterministic π) s)
    (hx : ∀ s, ¬M.Overshoots θ π s (π' s) (x s (π' s))) {s : S} {a : A}
    (ha : ¬M.Overshoots θ π s a (x s a)) :
    θ * ((M.empirical x).Q (deterministic π') s a - M.Q (deterministic π) s a) ≤ |θ| * ε := by
  have d := isDist_empiricalDist (K := ℝ) hN (x s a)
  have mean := dotProduct_le_dotProduct d.nonneg (h.mul_V_le hN hπ hx)
  rw [d.dotProduct_affine, show (fun s => (1 - M.γ) * θ * (M.empirical x).V (deterministic π') s) =
    ((1 - M.γ) * θ) • (M.empirical x).V (deterministic π') from rfl, dotProduct_smul] at mean
  have key : (1 - M.γ) * θ * (empiricalDist (x s a) ⬝ᵥ (M.empirical x).V (deterministic π') -
      M.P s a ⬝ᵥ M.V (deterministic π)) ≤ θ ^ 2 / 4 := by
    linarith [not_lt.1 ha, h.logMeanExp_logTilt_le (θ := θ) (π := π) (h.kernel.row s a)]
  have scale : (1 - M.γ) * (|θ| * ε) = M.γ * (θ ^ 2 / 4) := by rw [← sq_abs θ, hθ]; field
  refine le_of_mul_le_mul_left (c := 1 - M.γ) ?_ (by positivity)
  simp only [Q, backup]
  linarith [mul_le_mul_of_nonneg_left key h.nonneg]

/-- The tail of the error in the empirical value of a policy that is fixed in advance. -/
theorem IsStandard.eventProb_V_error_le (h : M.IsStandard) (π : S → A) (hN : 0 < N) (hε : 0 < ε) :
    eventProb (M.sampleLaw N)
      (fun x => ε < ‖(M.empirical x).V (deterministic π) - M.V (deterministic π)‖) ≤
      2 * card S * exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) := by
  let θ := 4 * (1 - M.γ) * ε / M.γ
  have pos : 0 < θ := by unfold θ; positivity
  have hθ : ∀ i, |![θ, -θ] i| = θ := by simp [Fin.forall_fin_two, abs_of_pos pos]
  refine le_trans (h.eventProb_le_card_mul (ι := Fin 2 × S) (·.2) (π ·.2)
    (fun i => h.eventProb_overshoots_le hN h.pos (hθ i.1) π i.2 (π i.2)) fun x hx => ?_) (by simp)
  refine not_lt.2 (supNorm_le (le_of_lt hε) fun s => ?_)
  have side (i : Fin 2) := h.mul_Q_sub_le hN (hθ i)
    (fun s => le_of_eq ((h.withReward _).Q_deterministic π s)) (fun s => hx (i, s)) (hx (i, s))
  simp only [hθ, h.Q_deterministic, (h.empirical hN x).Q_deterministic, Fin.forall_fin_two,
    vecCons_zero, vecCons_one] at side
  rw [sub_apply, abs_le]
  constructor <;> refine le_of_mul_le_mul_left ?_ pos <;> linarith

end Formal.MDP
