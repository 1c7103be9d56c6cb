module

public import Formal.DRL.Score

/-!
# Double reinforcement learning attains the efficiency bound

Theorem 6 of the paper and the last step towards it, with double robustness and Wald intervals. The
bound on `η` is added to the paper's hypotheses. Its (6d) is asked here only within each fold.

For each `n` the observations `O n i` are independent with law `M.P`, on any probability space
`Ω n`. The first `n` terms of one sequence are an instance (`theorem6_sequence`), and so are the
coordinates under `M.P.iid n`. The learners have to lie in their ranges only at the data that occur,
and only almost surely. That an infinite independent sequence exists is classical, and is not proved
here; the witness uses the coordinates.
-/

@[expose] public section

namespace Formal.DRL

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [MeasurableSpace S] [MeasurableSpace A]
  {M : Model S A ℝ} {w : S → ℝ} {η : S × A → ℝ} {Cw Cs Cη : ℝ} {L : Learners S A ℝ}
  (h : M.IsValid) (hr : M.HasRatios w η) (hB : M.HasBounds w η Cw Cs Cη) (hL : L.IsMeasurable)
include h hr hB hL

section
variable {Ω : Nat → Type _} [∀ n, MeasurableSpace (Ω n)] {Pr : ∀ n, Measure ℝ (Ω n)}
  {O : ∀ n, Fin n → Ω n → Obs S A ℝ} (hO : ∀ n, IsIID (O n) (Pr n) M.P)
include hO

/-- **Milestone 9** (term (28) vanishes). If the candidates from fold `j` are in range and
consistent, then the change in `ψ` that they cause, centred, summed over the other fold and divided
by the root of its size, tends to zero in probability. -/
@[result "drl.empirical_process"]
theorem empirical_process (j : Fin 2)
    (hb : ∀ n, ∀ᵐ ω ∂Pr n, M.InRange Cw (L.w.fit j (O n · ω)) (L.q.fit j (O n · ω)))
    (hw : TendstoInProbability Pr (fun n ω => M.errW w (L.w.fit j (O n · ω))) 0)
    (hq : TendstoInProbability Pr (fun n ω => M.errQ (L.q.fit j (O n · ω))) 0) :
    TendstoInProbability Pr (fun n ω => (√(foldSize n j.rev : ℝ))⁻¹ * centredSum M.P
      (fun o => M.ψ η (L.w.fit j (O n · ω)) (L.q.fit j (O n · ω)) o - M.ψ η w M.q o)
      (fold j.rev (O n · ω))) 0 :=
  Learner.tendsto_centredSum hO (M.isMeasurable_score hr.action.measurable hL)
    (h.essBounded_oracle hr hB).measurable j
    (fun n => (hb n).mono fun _ => h.essBounded_error hr hB hL) _ <|
    (h.tendsto_variance_error hr hB hL hO hb hw hq).bdd_mul (c := 1) fun n _ => by
      by_cases (foldSize n j.rev : ℝ) = 0 <;> simp [inv_pow, -cast_eq_zero, *]

variable (hb : ∀ j n, ∀ᵐ ω ∂Pr n, M.InRange Cw (L.w.fit j (O n · ω)) (L.q.fit j (O n · ω)))
include hb

/-- **Double robustness.** The estimator is consistent if in each fold one of the two learners is.
The other need not converge. -/
@[result "drl.double_robust"]
theorem double_robust
    (hc : ∀ j, TendstoInProbability Pr (fun n ω => M.errW w (L.w.fit j (O n · ω))) 0 ∨
      TendstoInProbability Pr (fun n ω => M.errQ (L.q.fit j (O n · ω))) 0) :
    TendstoInProbability Pr (fun n ω => M.estimate η L (O n · ω)) M.ρ := by
  have := h.bddMeasurable_q
  refine h.integral_oracle hr ▸ (h.crossFitting hr hB hL hO hb).consistent (fun j n => (hb j n).mono
    fun _ hb => h.variance_error_le hr hB hL hb (hb.errW_le hr hB) (hb.errQ_le h)) fun j => ?_
  refine (h.tendsto_integral_error hr hB hL hO (hb j) (r := fun _ => 1) ?_).congr
    fun _ _ => one_mul _
  obtain hw | hq := hc j
  · exact (mul_zero M.Qmax ▸ hw.const_mul M.Qmax).of_le (by positivity) fun n => (hb j n).mono
      fun _ hb => by rw [one_mul, mul_comm]; gcongr [hb.errQ_le h]
  · exact (mul_zero Cw ▸ hq.const_mul Cw).of_le (by positivity) fun n => (hb j n).mono
      fun _ hb => by rw [one_mul]; gcongr [hb.errW_le hr hB]

variable (hw : ∀ j, TendstoInProbability Pr (fun n ω => M.errW w (L.w.fit j (O n · ω))) 0)
  (hq : ∀ j, TendstoInProbability Pr (fun n ω => M.errQ (L.q.fit j (O n · ω))) 0)
include hw hq

/-- With consistent learners, the sample variance of the terms of the estimator converges to the
efficiency bound in probability. No rate is needed. -/
@[result "drl.variance_estimate"]
theorem variance_estimate :
    TendstoInProbability Pr (fun n ω => M.varianceEstimate η L (O n · ω)) (M.EB w η) :=
  h.variance_oracle hr ▸ (h.crossFitting hr hB hL hO hb).tendsto_crossFitVariance
    (fun j => h.tendsto_variance_error hr hB hL hO (hb j) (hw j) (hq j)) fun j => by
      simpa using h.tendsto_integral_error hr hB hL hO (hb j) (r := fun _ => 1)
        (by simpa using (hw j).mul (hq j))

variable (hwq : ∀ j, TendstoInProbability Pr
  (fun n ω => √(n : ℝ) * (M.errW w (L.w.fit j (O n · ω)) * M.errQ (L.q.fit j (O n · ω)))) 0)
include hwq

/-- **Theorem 6.** Assume the bounds (6a) and on `η`, learners in range (6b) and consistent (6c),
and in each fold a product of errors that vanishes faster than `1 / √n` (6d). Then the estimator is
measurable, it is asymptotically linear with the influence function `φ`, and `√n (ρ̂ - ρ)` converges
in law to `N(0, EB)`. That is: if `EB > 0` its distribution function tends to `Φ (u / √EB)` at every
`u`, and if `EB = 0` it tends to zero in probability. -/
@[result "drl.theorem6"]
theorem theorem6 : (∀ n, Measurable fun ω => M.estimate η L (O n · ω)) ∧
    TendstoInProbability Pr (fun n ω => √(n : ℝ) * (M.estimate η L (O n · ω) - M.ρ) -
      (∑ i, M.φ w η (O n i ω)) / √(n : ℝ)) 0 ∧
    TendstoInLaw Pr (fun n ω => √(n : ℝ) * (M.estimate η L (O n · ω) - M.ρ))
      (normalCDF (M.EB w η)) ∧
    (0 < M.EB w η → ∀ u, Tendsto
      (fun n => Pr n {ω | √(n : ℝ) * (M.estimate η L (O n · ω) - M.ρ) ≤ u}) (Φ (u / √(M.EB w η)))) ∧
    (M.EB w η = 0 →
      TendstoInProbability Pr (fun n ω => √(n : ℝ) * (M.estimate η L (O n · ω) - M.ρ)) 0) := by
  have (n : Nat) := (hO n).indep.isProbabilityMeasure
  have var (j : Fin 2) := h.tendsto_variance_error hr hB hL hO (hb j) (hw j) (hq j)
  have bias (j : Fin 2) := h.tendsto_integral_error hr hB hL hO (hb j) (hwq j)
  have linear := (h.crossFitting hr hB hL hO hb).linear var bias
  have normal := (h.crossFitting hr hB hL hO hb).normal var bias
  rw [h.integral_oracle hr] at linear normal
  rw [h.variance_oracle hr] at normal
  simp only [h.ψ_eq, add_sub_cancel_left] at linear
  exact ⟨fun n => (M.measurable_estimate hr.action.measurable hL).comp (by measurability), linear,
    normal, fun pos => ((tendstoInLaw_normal_iff pos).1 normal).2,
    fun zero => tendstoInLaw_normal_zero_iff.1 (zero ▸ normal)⟩

/-- **Wald intervals.** Under the hypotheses of Theorem 6 and `EB > 0`, the interval
`ρ̂ ± z σ̂ / √n` contains `ρ` with a probability that tends to `2 Φ z - 1`. -/
@[result "drl.wald"]
theorem wald (hEB : 0 < M.EB w η) {z : ℝ} (hz : 0 ≤ z) :
    Tendsto (fun n => Pr n {ω | |M.estimate η L (O n · ω) - M.ρ| ≤
      z * √(M.varianceEstimate η L (O n · ω)) / √(n : ℝ)}) (2 * Φ z - 1) :=
  have (n : Nat) := (hO n).indep.isProbabilityMeasure
  ((theorem6 h hr hB hL hO hb hw hq hwq).2.2.1.tendsto_wald
    (variance_estimate h hr hB hL hO hb hw hq) hEB hz).congr' ⟨1, fun n _ =>
      measure_congr fun ω => by
        rw [le_div_iff₀ (by positivity), abs_mul_of_nonneg (sqrt_nonneg _), mul_comm]⟩

end

/-- Theorem 6 for one sequence of independent observations, on any probability space. -/
theorem theorem6_sequence {Ω : Type _} [MeasurableSpace Ω] {Pr : Measure ℝ Ω}
    {O : Nat → Ω → Obs S A ℝ} (hO : IsIID O Pr M.P) :
    let sample (n : Nat) (ω : Ω) (i : Fin n) := O i ω
    let errW (j : Fin 2) (n : Nat) (ω : Ω) := M.errW w (L.w.fit j (sample n ω))
    let errQ (j : Fin 2) (n : Nat) (ω : Ω) := M.errQ (L.q.fit j (sample n ω))
    let T (n : Nat) (ω : Ω) := √(n : ℝ) * (M.estimate η L (sample n ω) - M.ρ)
    (∀ j n, ∀ᵐ ω ∂Pr, M.InRange Cw (L.w.fit j (sample n ω)) (L.q.fit j (sample n ω))) →
    (∀ j, TendstoInProbability (fun _ => Pr) (errW j) 0) →
    (∀ j, TendstoInProbability (fun _ => Pr) (errQ j) 0) →
    (∀ j, TendstoInProbability (fun _ => Pr) (fun n ω => √(n : ℝ) * (errW j n ω * errQ j n ω)) 0) →
    TendstoInProbability (fun _ => Pr)
        (fun n ω => T n ω - (∑ i < n, M.φ w η (O i ω)) / √(n : ℝ)) 0 ∧
      TendstoInLaw (fun _ => Pr) T (normalCDF (M.EB w η)) := by
  intro _ _ _ _ hb hw hq hwq
  obtain ⟨-, linear, normal, -⟩ := theorem6 h hr hB hL hO.take hb hw hq hwq
  exact ⟨linear.congr fun n ω => by rw [← sum_fin_eq_sum_range], normal⟩

end Formal.DRL
