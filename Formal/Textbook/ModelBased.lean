module

public import Formal.Foundation.Result
public import Formal.MDP.Optimal
public import Formal.MDP.Tilt

/-!
# Optimal action values from a generative model

Exercise 1: a perturbation bound and Hoeffding's inequality give the rate `(1 - γ)⁻²`. The
exponential-moment argument improves it to the minimax rate `(1 - γ) ^ (-3 / 2)`, with the same
constant and for every sample size.
-/

@[expose] public section

namespace Formal.Textbook

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {ε δ : ℝ} {N : Nat}

/-- The largest difference between the optimal action values of two processes. -/
noncomputable def qDist {K : Type} [OrderedField K] (M' M : MDP S A K) : K :=
  ‖fun i : S × A => M'.Qopt i.1 i.2 - M.Qopt i.1 i.2‖

variable [Nonempty A]

/-- A change of transitions moves the optimal action values by at most `γ / (1 - γ)` times the
largest change in the mean of the optimal value. -/
@[result "textbook.q_perturbation"]
theorem q_perturbation {P' : S → A → S → ℝ} (h : M.IsValid) (hP' : IsKernel P') :
    qDist (M.withKernel P') M ≤
      M.γ / (1 - M.γ) * ‖fun i : S × A => (P' i.1 i.2 - M.P i.1 i.2) ⬝ᵥ M.Vopt‖ := by
  have h' := h.withKernel hP'
  let noise (i : S × A) := (P' i.1 i.2 - M.P i.1 i.2) ⬝ᵥ M.Vopt
  have values (s : S) : |((M.withKernel P').Vopt - M.Vopt) s| ≤ qDist (M.withKernel P') M := by
    rw [sub_apply, ← h.iSup_Qopt, ← h'.iSup_Qopt]
    exact abs_iSup_sub_iSup_le fun a =>
      abs_le_supNorm (fun i : S × A => (M.withKernel P').Qopt i.1 i.2 - M.Qopt i.1 i.2) (s, a)
  have : qDist (M.withKernel P') M ≤ M.γ * (qDist (M.withKernel P') M + ‖noise‖) :=
    supNorm_le (by unfold qDist; positivity) fun i => calc
      |(M.withKernel P').Qopt i.1 i.2 - M.Qopt i.1 i.2|
        = |M.γ * (P' i.1 i.2 ⬝ᵥ ((M.withKernel P').Vopt - M.Vopt) + noise i)| := by
        congr 1; entrywise [Qopt, backup, noise]
      _ ≤ M.γ * (qDist (M.withKernel P') M + ‖noise‖) :=
        abs_mul_le (by grind [h.nonneg]) <| le_trans (abs_add_le _ _) <|
        add_le_add ((hP'.row _ _).abs_dotProduct_le values) (abs_le_supNorm noise i)
  rw [div_mul_eq_mul_div, le_div_iff₀ (by positivity)]
  show qDist (M.withKernel P') M * (1 - M.γ) ≤ M.γ * ‖noise‖
  linarith

/-- The tail bound that Hoeffding's inequality gives. -/
theorem hoeffding_tail (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε) :
    eventProb (M.sampleLaw N) (fun x => M.γ / (1 - M.γ) ^ 2 * ε < qDist (M.empirical x) M) ≤
      2 * card S * card A * exp (-(N * (2 * ε ^ 2))) := by
  have unit (s : S) : 0 ≤ ((1 - M.γ) • M.Vopt) s ∧ ((1 - M.γ) • M.Vopt) s ≤ 1 := by
    have := h.Vopt_mem s
    rw [le_div_iff₀ (by positivity)] at this
    simp only [smul_apply, smul_eq_mul]
    exact ⟨by positivity, by linarith⟩
  refine le_trans (h.eventProb_le_card_mul (ι := S × A) (·.1) (·.2)
    (fun i => (h.kernel.row i.1 i.2).hoeffding_abs hN unit hε) fun x hx => not_lt.2 ?_)
    (by rw [card_prod]; linarith)
  calc qDist (M.empirical x) M
      ≤ M.γ / (1 - M.γ) *
        ‖fun i : S × A => (empiricalDist (x i.1 i.2) - M.P i.1 i.2) ⬝ᵥ M.Vopt‖ :=
        q_perturbation h.toIsValid (isKernel_empirical hN x)
    _ ≤ M.γ / (1 - M.γ) * (ε / (1 - M.γ)) := by
      refine mul_le_mul_of_nonneg_left (supNorm_le (by positivity) fun i => ?_) (by positivity)
      rw [le_div_iff₀ (by positivity), mul_comm, ← abs_mul_of_nonneg (by positivity)]
      simpa [mul_sub] using hx i
    _ = M.γ / (1 - M.γ) ^ 2 * ε := by field

section
variable {θ : ℝ} {π : S → A} {x : S → A → Fin N → S} (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε)
  (hθ : θ = 4 * (1 - M.γ) * ε / M.γ)
include h hN hε hθ

/-- From above, compare with a policy that is optimal for the tilted rewards. -/
private theorem Qopt_empirical_sub_le (hπ : (M.tilt θ).V (deterministic π) = (M.tilt θ).Vopt)
    (hx : ∀ s a, ¬M.Overshoots θ π s a (x s a)) (s : S) (a : A) :
    (M.empirical x).Qopt s a - M.Qopt s a ≤ ε := by
  have pos : 0 < θ := by rw [hθ]; positivity
  have tilted : (M.tilt θ).IsValid := h.withReward _
  obtain ⟨π', hπ'⟩ := (h.empirical hN x).exists_optimal
  have above := h.mul_Q_sub_le hN ((abs_of_pos pos).trans hθ) (π' := π')
    (fun s => by rw [Q, hπ, ← tilted.iSup_Qopt]; exact le_iSup _ _) (fun s => hx s _) (hx s a)
  rw [abs_of_pos pos, Q, hπ', ← Qopt] at above
  linarith [le_of_mul_le_mul_left above pos, h.Q_le_Qopt (isStochastic_deterministic π) s a]

/-- From below, compare with an optimal policy. -/
private theorem le_Qopt_empirical_sub (hπ : M.V (deterministic π) = M.Vopt)
    (hx : ∀ s a, ¬M.Overshoots (-θ) π s a (x s a)) (s : S) (a : A) :
    -ε ≤ (M.empirical x).Qopt s a - M.Qopt s a := by
  have pos : 0 < θ := by rw [hθ]; positivity
  have size : |-θ| = θ := by rw [abs_neg, abs_of_pos pos]
  have tilted : (M.tilt (-θ)).IsValid := h.withReward _
  have below := h.mul_Q_sub_le hN (size.trans hθ) (fun s => le_of_eq (tilted.Q_deterministic π s))
    (fun s => hx s _) (hx s a)
  rw [size, Q.eq_1 M, hπ, ← Qopt, neg_mul, ← mul_neg] at below
  linarith [le_of_mul_le_mul_left below pos,
    (h.empirical hN x).Q_le_Qopt (isStochastic_deterministic π) s a]

end

/-- The tail bound that the exponential-moment argument gives. -/
theorem minimax_tail (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε) :
    eventProb (M.sampleLaw N) (fun x => ε < qDist (M.empirical x) M) ≤
      2 * card S * card A * exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) := by
  let θ := 4 * (1 - M.γ) * ε / M.γ
  have hθ : ∀ i, |![θ, -θ] i| = θ := by
    simp [Fin.forall_fin_two, abs_of_pos (show 0 < θ by unfold θ; positivity)]
  obtain ⟨σ, hσ⟩ := IsValid.exists_optimal (M := M.tilt θ) (h.withReward _)
  obtain ⟨π, hπ⟩ := h.exists_optimal
  refine le_trans (h.eventProb_le_card_mul (ι := Fin 2 × S × A) (·.2.1) (·.2.2)
    (fun i => h.eventProb_overshoots_le hN h.pos (hθ i.1) (![σ, π] i.1) _ _) fun x hx => ?_)
    (by simp [mul_assoc])
  refine not_lt.2 (supNorm_le (le_of_lt hε) fun (s, a) => abs_le.2 ⟨?_, ?_⟩)
  · exact le_Qopt_empirical_sub h hN hε rfl hπ (fun s a => hx (1, s, a)) s a
  · exact Qopt_empirical_sub_le h hN hε rfl hσ (fun s a => hx (0, s, a)) s a

variable [Nonempty S]

/-- From a tail bound at the scale `b` to a radius and a sample size. -/
private theorem radius_and_size (h : M.IsStandard) (hN : 0 < N) (hδ : 0 < δ) (hδ1 : δ < 1) {b : ℝ}
    (tail : ∀ ε, 0 < ε →
      eventProb (M.sampleLaw N) (fun x => b * ε < qDist (M.empirical x) M) ≤
        2 * card S * card A * exp (-(N * (2 * ε ^ 2)))) :
    let Λ := log (2 * card S * card A / δ)
    eventProb (M.sampleLaw N) (fun x => b * √(Λ / (2 * N)) < qDist (M.empirical x) M) ≤ δ ∧
      ∀ ε, 0 < ε → b ^ 2 * Λ / (2 * ε ^ 2) ≤ N →
        eventProb (M.sampleLaw N) (fun x => ε < qDist (M.empirical x) M) ≤ δ := by
  intro Λ
  have := And.intro (card_pos (α := S)) (card_pos (α := A))
  have hΛ : 0 < Λ := log_pos (by rw [lt_div_iff₀ hδ]; nlinarith)
  have exponent : Λ = N * (2 * √(Λ / (2 * N)) ^ 2) := by rw [sq_sqrt (by positivity)]; field
  have radius := le_trans (tail √(Λ / (2 * N)) (by positivity)) <|
    mul_exp_neg_le (by positivity) hδ (le_of_eq exponent)
  refine ⟨radius, fun ε hε enough => (h.isDist_sampleLaw N).eventProb_le_of_imp radius fun x =>
    lt_of_le_of_lt (le_of_sq_le_sq ?_ (le_of_lt hε))⟩
  rw [div_le_iff₀ (by positivity)] at enough
  rw [mul_pow, sq_sqrt (by positivity), ← mul_div_assoc, div_le_iff₀ (by positivity)]
  linarith

/-- With `Λ = log (2 |S| |A| / δ)`, the empirical optimal action values are within
`γ / (1 - γ)² · √(Λ / 2N)` outside an event of probability `δ`. So `γ² Λ / (2 (1 - γ)⁴ ε²)` samples
give the accuracy `ε`. -/
@[result "textbook.hoeffding_bound"]
theorem hoeffding_bound (h : M.IsStandard) (hN : 0 < N) (hδ : 0 < δ) (hδ1 : δ < 1) :
    let Λ := log (2 * card S * card A / δ)
    eventProb (M.sampleLaw N)
        (fun x => M.γ / (1 - M.γ) ^ 2 * √(Λ / (2 * N)) < qDist (M.empirical x) M) ≤ δ ∧
      ∀ ε, 0 < ε → M.γ ^ 2 * Λ / (2 * (1 - M.γ) ^ 4 * ε ^ 2) ≤ N →
        eventProb (M.sampleLaw N) (fun x => ε < qDist (M.empirical x) M) ≤ δ :=
  (radius_and_size h hN hδ hδ1 fun _ => hoeffding_tail h hN).imp_right
    fun size ε hε enough => size ε hε (by linarith)

/-- The same bound holds with `(1 - γ)^(3/2)` in place of `(1 - γ)²`, for every sample size. So
`γ² Λ / (2 (1 - γ)³ ε²)` samples give the accuracy `ε`. -/
@[result "textbook.minimax_q"]
theorem minimax_q (h : M.IsStandard) (hN : 0 < N) (hδ : 0 < δ) (hδ1 : δ < 1) :
    let Λ := log (2 * card S * card A / δ)
    eventProb (M.sampleLaw N) (fun x =>
        M.γ / ((1 - M.γ) * √(1 - M.γ)) * √(Λ / (2 * N)) < qDist (M.empirical x) M) ≤ δ ∧
      ∀ ε, 0 < ε → M.γ ^ 2 * Λ / (2 * (1 - M.γ) ^ 3 * ε ^ 2) ≤ N →
        eventProb (M.sampleLaw N) (fun x => ε < qDist (M.empirical x) M) ≤ δ := by
  have scale : (M.γ / ((1 - M.γ) * √(1 - M.γ))) ^ 2 = M.γ ^ 2 / (1 - M.γ) ^ 3 := by
    rw [div_pow, mul_pow, sq_sqrt (by positivity), ← pow_succ]
  refine (radius_and_size h hN hδ hδ1 fun ε hε =>
    le_trans (minimax_tail h hN (by positivity)) (le_of_eq ?_)).imp_right
      fun size ε hε enough => size ε hε (by rw [scale]; linarith)
  rw [mul_pow, scale]
  congr 2
  field

end Formal.Textbook
