module

public import Formal.DRL.Finite
public import Formal.DRL.Score

/-!
# Double reinforcement learning: forms that are false

Two steps of the printed proof fail when the ratio `η` of the policies is large: the Jensen step,
and a bound on a triple product. And the product rate (6d) cannot be dropped from Theorem 6. In both
counterexamples the state never moves and nothing is earned, so `w = 1` and `q = 0`.
-/

@[expose] public section

namespace Formal.DRL

variable {ℝ : Type} [RealField ℝ]

/-- A process that stays in its state and earns nothing. The behaviour policy is uniform on two
actions, and the target starts from the law `μ` of the data. -/
def still {S : Type} [Fintype S] (πe : Matrix S (Fin 2) ℝ) (μ : S → ℝ) (γ : ℝ) :
    FiniteModel S (Fin 2) Unit ℝ :=
  .ofMDP ⟨fun s _ t => if s = t then 1 else 0, fun _ _ => 0, γ⟩ πe (fun _ _ => 1 / 2) μ μ 1

/-- One state, and a target policy that always takes the first action. -/
def oneState (ℝ : Type) [RealField ℝ] : FiniteModel (Fin 1) (Fin 2) Unit ℝ :=
  still (fun _ => ![1, 0]) (fun _ => 1) (1 / 2)

/-- Two equally likely states and no discount. The policies differ in the first state only. -/
def twoStates (ℝ : Type) [RealField ℝ] : FiniteModel (Fin 2) (Fin 2) Unit ℝ :=
  still ![![1, 0], ![1 / 2, 1 / 2]] (fun _ => 1 / 2) 0

attribute [local simp] Fin.forall_fin_succ vecMul_apply dotProduct MDP.chain MDP.backup still
  FiniteModel.ofMDP FiniteModel.toMDP FiniteModel.v FiniteModel.η FiniteModel.expect isDist_iff
  isStochastic_iff

theorem isValid_oneState : (oneState ℝ).IsValid := by constructor <;> norm_num [oneState]
theorem isValid_twoStates : (twoStates ℝ).IsValid := by constructor <;> norm_num [twoStates]

/-- What the two counterexamples have in common. -/
private structure IsStill {S : Type} [MeasurableSpace S] (M : Model S (Fin 2) ℝ)
    (η : S × Fin 2 → ℝ) : Prop where
  valid : M.IsValid
  ratios : M.HasRatios (fun _ => 1) η
  bounds : M.HasBounds (fun _ => 1) η 1 1 2
  q_eq : M.q = fun _ => 0

private theorem d_still {S : Type} [Fintype S] {πe : Matrix S (Fin 2) ℝ} {μ : S → ℝ} {γ : ℝ}
    (h : (still πe μ γ).IsValid) : (still πe μ γ).d = μ := h.d_eq_of_balance fun t => by
  have row (s : S) : πe s 0 + πe s 1 = 1 := by simpa using h.πe.sum_eq_one s
  have (s : S) : (still πe μ γ).toMDP.chain πe s t = if s = t then 1 else 0 := by
    simp; grind [row s]
  show (1 - γ) * μ t + γ * ∑ s, μ s * (still πe μ γ).toMDP.chain πe s t = μ t
  simp only [this, mul_ite_zero, sum_ite_eq']
  ring

private theorem isStill {S : Type} [Fintype S] [MeasurableSpace S] [DiscreteMeasurableSpace S]
    {πe : Matrix S (Fin 2) ℝ} {μ : S → ℝ} {γ : ℝ} (h : (still πe μ γ).IsValid) :
    IsStill h.toModel (still πe μ γ).η := by
  have d := d_still h
  have overlap : (still πe μ γ).Overlap := ⟨by simp, by rw [d]; exact fun _ => id⟩
  refine ⟨h.isValid_toModel overlap, ⟨?_, (h.hasRatios overlap).action⟩,
    ⟨.of_forall fun _ => le_rfl, h.nextLe fun t => ?_, .of_forall fun x => ?_⟩,
    h.q_eq_of_bellman (by simp [sum_eq_zero])⟩
  · rw [h.d_eq, d]
    exact isDensity_one _
  · simp
    linarith
  · have : πe x.1 x.2 ≤ 1 := (h.πe.row x.1).le_one x.2
    simp
    linarith

/-- The Jensen step fails with `√Cs` alone. With one state, a target that always takes the first
action and `q' = (1, 0)`, the squares of the two sides are `1` and `1 / 2`. -/
@[result "drl.refute.jensen"]
theorem refute_jensen : ¬∀ (S A : Type) [MeasurableSpace S] [MeasurableSpace A] (M : Model S A ℝ)
    (w : S → ℝ) (η q' : S × A → ℝ) (Cw Cs Cη : ℝ), M.IsValid → M.HasRatios w η →
    M.HasBounds w η Cw Cs Cη → Measurable q' → (∀ x, 0 ≤ q' x ∧ q' x ≤ M.Qmax) →
    l2Norm (fun o => M.v q' o.2.2 - M.v M.q o.2.2) M.P ≤ √Cs * M.errQ q' := fun claim => by
  have h := isValid_oneState (ℝ := ℝ)
  obtain ⟨valid, ratios, bounds, q⟩ : IsStill h.toModel _ := isStill h
  have := claim _ _ _ _ _ (fun x => ![1, 0] x.2) _ _ _ valid ratios bounds (by measurability)
    (by rw [h.toModel_Qmax]; norm_num [oneState])
  rw [l2Norm, h.integral_P _, h.errQ_eq, q, h.v_eq] at this
  norm_num [oneState] at this
  exact absurd (pow_le_pow_left₀ zero_le_one this 2) (by simp)

/-- The mean of a triple product is not bounded by the three `L²` norms. With two states,
`w' = (0, 1)` and `q'` the indicator of `(0, 0)`, the squares of the sides are `1 / 4` and
`3 / 16`. -/
@[result "drl.refute.triple_product"]
theorem refute_triple_product : ¬∀ (S A : Type) [MeasurableSpace S] [MeasurableSpace A]
    (M : Model S A ℝ) (w w' : S → ℝ) (η q' : S × A → ℝ) (Cw Cs Cη : ℝ), M.IsValid →
    M.HasRatios w η → M.HasBounds w η Cw Cs Cη → Measurable w' → Measurable q' →
    M.InRange Cw w' q' → |∫ o, (w' o.1.1 - w o.1.1) * η o.1 * (q' o.1 - M.q o.1) ∂M.P| ≤
      M.errW w w' * l2Norm η (M.μ ⊗ₘ M.πb) * M.errQ q' := fun claim => by
  have h := isValid_twoStates (ℝ := ℝ)
  obtain ⟨valid, ratios, bounds, q⟩ : IsStill h.toModel (twoStates ℝ).η := isStill h
  have := sq_le_sq_of_abs_le <| claim _ _ _ _ ![0, 1] _ (fun x => if x = (0, 0) then 1 else 0) _ _ _
    valid ratios bounds (by measurability) (by measurability)
    ⟨by norm_num, by rw [h.toModel_Qmax]; norm_num [twoStates]⟩
  simp only [mul_pow, Model.errW, Model.errQ, sq_l2Norm, q, h.integral_pairs, h.integral_μ] at this
  rw [h.integral_P _] at this
  norm_num [twoStates] at this

/-- The same example attains the constant `√Cη * κ` of `bias_sharp`, with a bias of `1 / 2`. -/
theorem bias_sharp_attained : ∃ (M : Model (Fin 2) (Fin 2) ℝ) (w w' : Fin 2 → ℝ)
    (η q' : Fin 2 × Fin 2 → ℝ), M.IsValid ∧ M.HasRatios w η ∧ M.HasBounds w η 1 1 2 ∧
    M.InRange 1 w' q' ∧ ∫ o, M.ψ η w' q' o ∂M.P - M.ρ = 1 / 2 ∧
    √(2 : ℝ) * M.κ 1 2 * (M.errW w w' * M.errQ q') = 1 / 2 := by
  have h := isValid_twoStates (ℝ := ℝ)
  obtain ⟨valid, ratios, bounds, q⟩ : IsStill h.toModel (twoStates ℝ).η := isStill h
  refine ⟨_, _, ![0, 1], _, fun x => if x = (0, 0) then 1 else 0, valid, ratios, bounds,
    ⟨by norm_num, by rw [h.toModel_Qmax]; norm_num [twoStates]⟩, ?_, ?_⟩
  · rw [bias_eq valid ratios (by measurability) (by measurability), q, h.v_eq, h.toModel_γ,
      h.integral_P _]
    norm_num [twoStates]
  · rw [Model.κ, h.errW_eq, h.errQ_eq, q, h.toModel_γ]
    norm_num [twoStates, ← sqrt_mul]
    exact sqrt_eq_of_sq_eq (by simp) (by simp)

/-! ### The product rate -/

/-- The errors of the second counterexample, scaled by `n ^ (-1 / 4)`. -/
noncomputable def slowLearners (ℝ : Type) [RealField ℝ] : Learners (Fin 2) (Fin 2) ℝ where
  w n _ _ := ![1 - 1 / √(√(n : ℝ)), 1]
  q n _ _ x := if x = (0, 0) then 1 / √(√(n : ℝ)) else 0

private theorem scale_mem (n : Nat) : 0 ≤ 1 / √(√(n : ℝ)) ∧ 1 / √(√(n : ℝ)) ≤ 1 := by
  obtain rfl | _ := Nat.eq_zero_or_pos n
  · simp
  exact ⟨by positivity, (div_le_one (by positivity)).2 <|
    le_sqrt_of_sq_le (le_sqrt_of_sq_le (by linarith))⟩

private theorem isMeasurable_slowLearners : (slowLearners ℝ).IsMeasurable := by
  refine ⟨⟨fun _ _ => ?_⟩, ⟨fun _ _ => ?_⟩⟩ <;> simp only [slowLearners] <;> measurability

local notation "M₂" => FiniteModel.IsValid.toModel (isValid_twoStates (ℝ := ℝ))

private theorem inRange_slowLearners (n : Nat) (j : Fin 2) (data) :
    (M₂).InRange 1 ((slowLearners ℝ).w n j data) ((slowLearners ℝ).q n j data) := by
  have := scale_mem (ℝ := ℝ) n
  constructor
  · simp only [slowLearners, Fin.forall_fin_two, vecCons_zero, vecCons_one]; grind
  · rw [show (M₂).Qmax = 1 by norm_num [twoStates]]; simp only [slowLearners]; grind

private theorem sq_scale (n : Nat) : (1 / √(√(n : ℝ))) ^ 2 = 1 / √(n : ℝ) := by simp [div_pow]

private theorem tendsto_errW_slowLearners (j : Fin 2) : TendstoInProbability (M₂).P.iid
    (fun _ v => (M₂).errW (fun _ => 1) ((slowLearners ℝ).w.fit j v)) 0 := by
  refine .of_sq ((tendsto_div_sqrt (1 / 2)).inProbability.congr fun n _ => ?_)
    fun _ => Model.measurable_errW (by measurability) isMeasurable_slowLearners j
  rw [Model.errW, sq_l2Norm, isValid_twoStates.integral_μ]
  norm_num [Learner.fit, slowLearners, twoStates]
  linarith [sq_scale (ℝ := ℝ) n]

private theorem tendsto_errQ_slowLearners (j : Fin 2) :
    TendstoInProbability (M₂).P.iid (fun _ v => (M₂).errQ ((slowLearners ℝ).q.fit j v)) 0 := by
  have h : IsStill M₂ (twoStates ℝ).η := isStill isValid_twoStates
  refine .of_sq ((tendsto_div_sqrt (1 / 4)).inProbability.congr fun n _ => ?_)
    fun _ => h.valid.measurable_errQ isMeasurable_slowLearners j
  rw [Model.errQ, sq_l2Norm, isValid_twoStates.integral_pairs, h.q_eq]
  norm_num [Learner.fit, slowLearners, twoStates]
  linarith [sq_scale (ℝ := ℝ) n]

/-- The frequency of the pair `(0, 0)` tends to `1 / 4` faster than `n ^ (-1 / 4)`. -/
private theorem tendsto_frequency : TendstoInProbability (M₂).P.iid
    (fun n v => √(√(n : ℝ)) * ((∑ i, if (v i).1 = (0, 0) then 1 else 0) / n - 1 / 4)) 0 := by
  let f (o : Obs (Fin 2) (Fin 2) ℝ) : ℝ := if o.1 = (0, 0) then 1 else 0
  have mean := (EssBounded.of_bounded (f := f)).tendsto_sq_mean_sub (m := fun n => n)
    (Nat.div_le_self · 2) (isIID_eval (M₂).P)
  rw [isValid_twoStates.integral_P f,
    show (twoStates ℝ).expect f = 1 / 4 by norm_num [twoStates, f]] at mean
  exact .of_sq (mean.congr fun _ _ => by rw [mul_pow, sq_sqrt (sqrt_nonneg _)])

/-- On a sample without rewards, the estimate depends on that frequency alone. -/
private theorem sqrt_mul_estimate {n : Nat} (hn : 1 ≤ n) {v : Fin n → Obs (Fin 2) (Fin 2) ℝ}
    (hv : ∀ i, (v i).2.1 = 0) : √(n : ℝ) * (M₂).estimate (twoStates ℝ).η (slowLearners ℝ) v =
      1 / 2 - 2 * (1 - 1 / √(√(n : ℝ))) *
        (√(√(n : ℝ)) * ((∑ i, if (v i).1 = (0, 0) then 1 else 0) / n - 1 / 4)) := by
  have h := isValid_twoStates (ℝ := ℝ)
  obtain ⟨k, hk⟩ : ∃ k, √(√(n : ℝ)) = k := ⟨_, rfl⟩
  have : 0 < k := by rw [← hk]; positivity
  have term (i : Fin n) : ((M₂).score (twoStates ℝ).η (slowLearners ℝ)).heldOut v i =
      1 / k / 2 - 2 * (1 - 1 / k) / k * if (v i).1 = (0, 0) then 1 else 0 := by
    simp only [Learner.heldOut, Learner.fit, Model.score, Model.ψ, Model.residual, h.integral_ν,
      h.v_eq, h.toModel_γ, hv, slowLearners, hk]
    by_cases e : (v i).1 = (0, 0) <;> norm_num [twoStates, e] <;> ring
  simp only [Model.estimate, Learner.crossFit, term, sum_sub_distrib, ← mul_sum, sum_const,
    length_univ, card_fin, hk]
  rw [← sq_sqrt (sqrt_nonneg (n : ℝ)), hk]
  field

private theorem tendsto_half : TendstoInProbability (M₂).P.iid
    (fun n v => √(n : ℝ) * (M₂).estimate (twoStates ℝ).η (slowLearners ℝ) v) (1 / 2) := by
  have h := isValid_twoStates (ℝ := ℝ)
  have noise := (tendsto_frequency (ℝ := ℝ)).bdd_mul (Y := fun n _ => 2 * (1 - 1 / √(√(n : ℝ))))
    (c := 2) fun n _ => abs_le.2 (by constructor <;> linarith [scale_mem (ℝ := ℝ) n])
  have nothing : ∀ᵐ o ∂(M₂).P, o.2.1 = 0 := ae_eq_zero_of_integral_sq_eq_zero
    (by rw [h.integral_P _]; norm_num [twoStates]) (isStill h).valid.essBounded_reward.sq.integrable
  exact (sub_zero (1 / 2 : ℝ) ▸ (tendstoInProbability_const (1 / 2)).sub noise).congr_ae
    ⟨1, fun n hn => (nothing.iid n).mono fun v hv => (sqrt_mul_estimate hn hv).symm⟩ fun n =>
      .mul (by measurability) <|
        Model.measurable_estimate (by measurability) isMeasurable_slowLearners

/-- The product rate (6d) cannot be dropped from Theorem 6. With both errors of order
`n ^ (-1 / 4)`, all its other hypotheses hold and `EB = 0`, but `√n (ρ̂ - ρ)` tends to `1 / 2`. -/
@[result "drl.refute.product_rate"]
theorem refute_product_rate : ∃ (M : Model (Fin 2) (Fin 2) ℝ) (w : Fin 2 → ℝ)
    (η : Fin 2 × Fin 2 → ℝ) (L : Learners (Fin 2) (Fin 2) ℝ),
    M.IsValid ∧ M.HasRatios w η ∧ M.HasBounds w η 1 1 2 ∧ L.IsMeasurable ∧
    (∀ n j data, M.InRange 1 (L.w n j data) (L.q n j data)) ∧
    (∀ j, TendstoInProbability M.P.iid (fun _ v => M.errW w (L.w.fit j v)) 0) ∧
    (∀ j, TendstoInProbability M.P.iid (fun _ v => M.errQ (L.q.fit j v)) 0) ∧ M.EB w η = 0 ∧
    TendstoInProbability M.P.iid (fun n v => √(n : ℝ) * (M.estimate η L v - M.ρ)) (1 / 2) ∧
    ¬TendstoInLaw M.P.iid (fun n v => √(n : ℝ) * (M.estimate η L v - M.ρ))
      (normalCDF (M.EB w η)) := by
  have h := isValid_twoStates (ℝ := ℝ)
  obtain ⟨valid, ratios, bounds, q⟩ : IsStill h.toModel (twoStates ℝ).η := isStill h
  have ρ : (M₂).ρ = 0 := by simp [valid.ρ_eq_integral_v, q]
  have EB : (M₂).EB (fun _ => 1) (twoStates ℝ).η = 0 := by
    rw [h.EB_eq, q]
    norm_num [FiniteModel.EB, twoStates]
  refine ⟨_, _, _, _, valid, ratios, bounds, isMeasurable_slowLearners, inRange_slowLearners,
    tendsto_errW_slowLearners, tendsto_errQ_slowLearners, EB, ?_⟩
  simp only [ρ, EB, sub_zero, tendstoInLaw_normal_zero_iff]
  exact ⟨tendsto_half, fun zero => absurd (zero.unique tendsto_half) (by simp)⟩

end Formal.DRL
