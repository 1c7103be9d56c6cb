module

import Formal.Foundation.Probability.Asymptotics
import Formal.Foundation.Probability.CrossFit
import FormalMathlib.Probability.InMeasure
import FormalMathlib.Probability.Independence
import FormalMathlib.Sqrt
import Mathlib.Analysis.SpecialFunctions.Integrals.Basic
public import FormalMathlib.Main
public import Mathlib.MeasureTheory.Constructions.UnitInterval
public import Mathlib.Probability.Independence.InfinitePi

/-!
# Double reinforcement learning with a continuous state

All the hypotheses of `drl_theorem6` hold together for a state that has no atoms and for one
infinite sequence of independent transitions. The library's own foundation builds neither.

The state is uniform on `[0, 1]` at every step, and is the reward. The behaviour policy tosses a
coin, and the target policy always plays `true`. With `γ = 1 / 2` the action value is `s + 1 / 2`.
The ratio `w` is `1`. Neither learner is exact: they return `1 / 2 + m` and `s + m`, where `m` is
the mean of the next states in the fold. The limit is normal with variance `1 / 24`.
-/

@[expose] public noncomputable section

namespace FormalMathlib.DRL.Witness

open Filter MeasureTheory ProbabilityTheory unitInterval
open scoped ENNReal

/-- A fair coin. -/
def coin : Measure Bool := (2⁻¹ : ℝ≥0∞) • .count

instance : IsProbabilityMeasure coin := ⟨by simp [coin, -Bool.univ_eq, ENNReal.inv_mul_cancel]⟩

/-- The process. -/
def model : Model I Bool where
  p := .const _ volume
  R := .deterministic (fun x => x.1) (by fun_prop)
  πe := .const _ (.dirac true)
  πb := .const _ coin
  ν := volume
  μ := volume
  γ := 1 / 2
  Rmax := 1
  markov := by refine ⟨?_, ?_, ?_, ?_⟩ <;> infer_instance
  probability := ⟨inferInstance, inferInstance⟩

/-- The mean of the next states in some observations; `0` if there are none. -/
def meanNext {m : ℕ} (data : Fin m → Obs I Bool) : ℝ := (∑ i, ((data i).2.2 : ℝ)) / m

/-- The learner of `w`. -/
def learnW : Learner (Obs I Bool) I where
  rule _ _ data _ := 1 / 2 + meanNext data
  measurable _ _ := by unfold meanNext Function.uncurry; fun_prop

/-- The learner of `q`. -/
def learnQ : Learner (Obs I Bool) (I × Bool) where
  rule _ _ data x := x.1 + meanNext data
  measurable _ _ := by unfold meanNext Function.uncurry; fun_prop

/-! ### The values of the process -/

theorem integral_comp_coe (f : ℝ → ℝ) : ∫ s : I, f s = ∫ x in 0..1, f x := by
  rw [measurePreserving_coe.integral_comp measurableEmbedding_coe,
    intervalIntegral.integral_of_le zero_le_one, integral_Icc_eq_integral_Ioc]

theorem integral_state : ∫ s : I, (s : ℝ) = 1 / 2 := by
  simpa using integral_comp_coe fun x => x

theorem meanReward_eq (x : I × Bool) : model.meanReward x = x.1 := by
  simp [Model.meanReward, model, Kernel.deterministic_apply]

theorem integral_meanReward : ∫ x, model.meanReward x ∂volume ⊗ₘ model.πe = 1 / 2 := by
  simp only [meanReward_eq]
  simp [model, -Bool.univ_eq, integral_fun_fst (fun s : I => (s : ℝ)), integral_state]

theorem stateLaw_eq (t : ℕ) : model.stateLaw t = volume := by
  induction t with
  | zero => rfl
  | succ t ih => rw [Model.stateLaw, ih]; simp [model]

theorem d_eq : model.d = volume := by
  have weights : HasSum (fun t : ℕ => (1 - model.γ) * model.γ ^ t) 1 := by
    have := hasSum_geometric_two.mul_left (1 - 1 / 2 : ℝ)
    rwa [show (1 - 1 / 2 : ℝ) * 2 = 1 by norm_num] at this
  ext B hB
  simp only [Model.d, Measure.sum_apply _ hB, Measure.smul_apply, stateLaw_eq, smul_eq_mul]
  rw [ENNReal.tsum_mul_right, ← ENNReal.ofReal_tsum_of_nonneg (fun _ => by norm_num [model])
    weights.summable, weights.tsum_eq, ENNReal.ofReal_one, one_mul]

theorem ρ_eq : model.ρ = 1 / 2 := by
  refine (tendsto_const_nhds.congr fun T => ?_).limUnder_eq
  have : 0 < ∑ t ∈ Finset.range (T + 1), model.γ ^ t :=
    Finset.sum_pos (fun _ _ => pow_pos one_half_pos _) Finset.nonempty_range_add_one
  simp only [stateLaw_eq, integral_meanReward, ← Finset.sum_mul]
  field_simp

theorem q_eq (x : I × Bool) : model.q x = x.1 + 1 / 2 := by
  set step := (Kernel.id ×ₖ model.πe) ∘ₖ model.p with step_def
  have const : step = .const _ (volume ⊗ₘ model.πe) := by
    have := model.markov.2.2.1
    rw [Measure.compProd_eq_comp_prod]
    rfl
  have later (k : ℕ) : step ^ (k + 1) = step := by
    induction k with
    | zero => exact pow_one step
    | succ k ih =>
      rw [pow_succ, ih, const]
      ext1 x
      exact Measure.const_comp.trans (by simp [model])
  refine HasSum.tsum_eq <| (hasSum_nat_add_iff' 1).1 ?_
  simp only [← step_def, later, Finset.sum_range_one, pow_zero]
  rw [show (1 : Kernel _ _) x = .dirac x from Kernel.id_apply x, integral_dirac, meanReward_eq,
    const]
  simp only [Kernel.const_apply, integral_meanReward, show model.γ = 1 / 2 from rfl]
  rw [show (x.1 : ℝ) + 1 / 2 - 1 * x.1 = 2 * (1 / 2) * (1 / 2) by ring]
  simpa only [pow_succ] using (hasSum_geometric_two.mul_right (1 / 2)).mul_right (1 / 2)

/-! ### The ratios and the variance -/

theorem w_ae : ∀ᵐ s, model.w s = 1 := by
  filter_upwards [Measure.rnDeriv_self (volume : Measure I)] with s hs
  rw [Model.w, d_eq]
  exact congrArg ENNReal.toReal hs

theorem dirac_eq : Measure.dirac true = coin.withDensity fun a => if a then 2 else 0 :=
  Measure.ext_of_singleton fun a => by
    cases a <;> simp [coin, ENNReal.inv_mul_cancel]

theorem η_eq (x : I × Bool) : model.η x = if x.2 then 2 else 0 := by
  obtain ⟨-, -, _, _⟩ := model.markov
  have ae : model.πe.rnDeriv model.πb x.1 =ᵐ[coin] fun a => if a then 2 else 0 := by
    refine (Kernel.rnDeriv_eq_rnDeriv_measure (κ := model.πe) (η := model.πb)).trans ?_
    rw [show model.πe x.1 = _ from dirac_eq]
    exact Measure.rnDeriv_withDensity coin .of_discrete
  rw [Model.η, ae_iff_of_countable.1 ae x.2 (by simp [coin])]
  split <;> simp [*]

/-- An observation is made of three independent draws: a state, a toss and another state. -/
theorem P_eq : model.P =
    ((volume.prod coin).prod volume).map fun y : (I × Bool) × I => (y.1, (y.1.1 : ℝ), y.2) := by
  ext B hB
  have measurable : Measurable fun y : (I × Bool) × I => (y.1, (y.1.1 : ℝ), y.2) := by fun_prop
  simp only [Model.P, model, Measure.compProd_const]
  rw [Measure.compProd_apply hB, Measure.map_apply measurable hB,
    Measure.prod_apply (measurable hB)]
  refine lintegral_congr fun x => ?_
  rw [Kernel.prod_apply, Kernel.deterministic_apply, Measure.dirac_prod,
    Measure.map_apply measurable_prodMk_left (measurable_prodMk_left hB)]
  rfl

instance : IsProbabilityMeasure model.P :=
  P_eq ▸ Measure.isProbabilityMeasure_map (by fun_prop)

theorem map_next : model.P.map (·.2.2) = volume := by
  rw [P_eq, Measure.map_map (by fun_prop) (by fun_prop)]
  exact Measure.snd_prod

theorem variance_eq : ∫ o, model.φ o ^ 2 ∂model.P = 1 / 24 := by
  have φ_eq (o : Obs I Bool) : model.φ o =
      model.w o.1.1 * (if o.1.2 then 2 else 0) * (o.2.1 - o.1.1 + (o.2.2 - 1 / 2) / 2) := by
    simp only [Model.φ, Model.v, q_eq, η_eq]
    congr 1
    simp [model, -Bool.univ_eq]
    ring
  have hw : Measurable model.w := (Measure.measurable_rnDeriv _ _).ennreal_toReal
  have hη : Measurable fun a : Bool => if a then (2 : ℝ) else 0 := .of_discrete
  have state : ∫ s, model.w s ^ 2 = 1 :=
    (integral_congr_ae (g := fun _ => 1) (w_ae.mono fun _ h => by simp [h])).trans (by simp)
  have toss : ∫ a, (if a then (2 : ℝ) else 0) ^ 2 ∂coin = 2 := by
    rw [integral_fintype .of_finite]
    norm_num [coin, measureReal_def]
  have next : ∫ s : I, ((s - 1 / 2) / 2 : ℝ) ^ 2 = 1 / 48 := by
    rw [integral_comp_coe fun x => ((x - 1 / 2) / 2) ^ 2]
    simp only [div_pow, intervalIntegral.integral_div,
      intervalIntegral.integral_comp_sub_right (· ^ 2), integral_pow]
    norm_num
  simp only [φ_eq]
  rw [P_eq, integral_map (by fun_prop) (Measurable.aestronglyMeasurable ?measurable)]
  case measurable =>
    exact (((hw.comp measurable_fst.fst).mul (hη.comp measurable_fst.snd)).mul
      (by fun_prop)).pow_const 2
  simp only [sub_self, zero_add, mul_pow]
  rw [integral_prod_mul (fun x : I × Bool => model.w x.1 ^ 2 * (if x.2 then 2 else 0) ^ 2)
    fun s : I => ((s - 1 / 2) / 2 : ℝ) ^ 2,
    integral_prod_mul (model.w · ^ 2) fun a : Bool => (if a then (2 : ℝ) else 0) ^ 2, state, toss,
    next]
  norm_num

/-! ### The hypotheses -/

theorem isValid : model.IsValid where
  discount := by norm_num [model]
  reward x := (ae_dirac_iff measurableSet_Icc).2 x.1.2
  policy _ := show Measure.dirac true ≪ coin from dirac_eq ▸ withDensity_absolutelyContinuous _ _
  visitation := d_eq ▸ .rfl

theorem hasBounds : model.HasBounds 2 1 2 where
  state := w_ae.mono fun _ h => h.trans_le one_le_two
  next B hB := by
    rw [one_mul, show model.μ = _ from map_next.symm, map_measureReal_apply (by fun_prop) hB]
    rfl
  action := .of_forall fun x => by rw [η_eq]; split <;> norm_num

/-- The law of an infinite sequence of independent observations. -/
abbrev sequence : Measure (ℕ → Obs I Bool) := .infinitePi fun _ => model.P

theorem isIID : IsIID (fun i ω => ω i) sequence model.P :=
  ⟨measurable_pi_apply, iIndepFun_infinitePi (X := fun _ o => o) fun _ => measurable_id,
    Measure.infinitePi_map_eval _⟩

theorem inRange {n : ℕ} (j : Fin 2) (sample : Fin n → Obs I Bool) :
    model.InRange 2 (learnW.fit j sample) (learnQ.fit j sample) := by
  have nonneg : 0 ≤ meanNext (fold j sample) :=
    div_nonneg (Finset.sum_nonneg fun _ _ => unitInterval.nonneg _) (Nat.cast_nonneg _)
  have le_one : meanNext (fold j sample) ≤ 1 := div_le_one_of_le₀
    ((Finset.sum_le_sum fun _ _ => unitInterval.le_one _).trans (by simp)) (Nat.cast_nonneg _)
  refine ⟨fun _ => ⟨add_nonneg one_half_pos.le nonneg, ?_⟩,
    fun x => ⟨add_nonneg x.1.2.1 nonneg, ?_⟩⟩
  · exact (add_le_add le_rfl le_one).trans (by norm_num)
  · exact (add_le_add x.1.2.2 le_one).trans (by norm_num [model])

/-- The square of the error of the mean of the next states, in fold `j` of the first `n` terms. -/
def sqError (j : Fin 2) (n : ℕ) (ω : ℕ → Obs I Bool) : ℝ :=
  (meanNext (fold j fun i : Fin n => ω i) - 1 / 2) ^ 2

theorem errW_eq (j : Fin 2) (n : ℕ) (ω : ℕ → Obs I Bool) :
    model.errW (learnW.fit j fun i : Fin n => ω i) = √(sqError j n ω) := by
  rw [Model.errW, integral_congr_ae (g := fun _ => sqError j n ω)]
  · simp [model]
  · filter_upwards [w_ae] with s hs
    simp only [hs, Learner.fit, learnW, sqError]
    ring

theorem errQ_eq (j : Fin 2) (n : ℕ) (ω : ℕ → Obs I Bool) :
    model.errQ (learnQ.fit j fun i : Fin n => ω i) = √(sqError j n ω) := by
  simp only [Model.errQ, q_eq, Learner.fit, learnQ, add_sub_add_left_eq_sub]
  simp [model, sqError]

/-- The error vanishes, and so does `√n` times its square, by the library's law of large numbers. -/
theorem tendsto_sqError (j : Fin 2) :
    TendstoInMeasure sequence (fun n ω => √(sqError j n ω)) atTop (fun _ => 0) ∧
      TendstoInMeasure sequence (fun (n : ℕ) ω => √n * sqError j n ω) atTop fun _ => 0 := by
  open Bridge in
  obtain ⟨Pr, hPr⟩ := exists_toMeasure_eq sequence
  obtain ⟨P, hP⟩ := exists_toMeasure_eq model.P
  have : Formal.IsProbabilityMeasure P := Bridge.isProbabilityMeasure_iff.1 (hP ▸ inferInstance)
  have iid : Formal.IsIID (fun i ω => ω i) Pr P := isIID_iff.1 (hPr ▸ hP ▸ isIID)
  have measurable : Measurable fun o : Obs I Bool => (o.2.2 : ℝ) := by fun_prop
  have bounded : Formal.EssBounded (fun o : Obs I Bool => (o.2.2 : ℝ)) P :=
    ⟨measurable_iff.1 measurable, 1, .of_forall fun o =>
      (Bridge.abs_eq _).ge.trans ((abs_of_nonneg o.2.2.2.1).trans_le o.2.2.2.2)⟩
  have mean : Formal.integral P (fun o => (o.2.2 : ℝ)) = 1 / 2 := by
    rw [← Bridge.integral_eq measurable, hP, ← integral_state, ← map_next,
      integral_map (by fun_prop) (by fun_prop)]
  have fast : Formal.TendstoInProbability (fun _ => Pr)
      (fun n ω => Formal.sqrt (n : ℝ) * sqError j n ω) 0 := by
    simp only [sqError, meanNext, sum_eq, ← mean]
    exact bounded.tendsto_sq_mean_sub (Formal.le_foldSize · j) fun n =>
      (iid.take n).precomp (Formal.foldIndex_injective j)
  have slow := (fast.of_sqrt_mul fun n => measurable_iff.1 <| by
    unfold sqError meanNext fold
    fun_prop).sqrt
  rw [Formal.sqrt_zero] at slow
  simp only [sqrt_eq, ← hPr]
  exact ⟨(tendstoInMeasure_iff.2 slow).2, (tendstoInMeasure_iff.2 fast).2⟩

/-! ### The conclusion -/

/-- Along one infinite sequence of transitions, the estimate is asymptotically normal about the true
value `1 / 2`, with variance `1 / 24`. -/
theorem normal : TendstoInDistribution
    (fun (n : ℕ) ω => √n * (model.estimate learnW learnQ (fun i : Fin n => ω i) - 1 / 2)) atTop id
    (fun _ => sequence) (gaussianReal 0 (1 / 24)) := by
  have product (j n ω) : √(sqError j n ω) * √(sqError j n ω) = sqError j n ω :=
    Real.mul_self_sqrt (sq_nonneg _)
  have limit := drl_theorem6 (Lw := learnW) (Lq := learnQ) isIID isValid hasBounds
    fun j _ => .of_forall fun _ => inRange j _
  simp only [errW_eq, errQ_eq, product] at limit
  replace limit := (limit (tendsto_sqError · |>.1) (tendsto_sqError · |>.1)
    (tendsto_sqError · |>.2)).2
  have variance : (∫ o, model.φ o ^ 2 ∂model.P).toNNReal = 1 / 24 := by
    rw [variance_eq]
    ext
    norm_num
  simpa only [variance, ρ_eq] using limit

end FormalMathlib.DRL.Witness
