module

public import Formal.DRL.Value
public import Formal.Foundation.Measure.EssBounded
public import Formal.Foundation.Result

/-!
# Double reinforcement learning: the identities

Milestones 1 to 5. They assume no bound on the ratios, so each proves that its integrand is
integrable. All rest on two steps: average the reward and the next state out, given the state and
the action, and change the measure by `w * η`.
-/

@[expose] public section

namespace Formal.DRL

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [MeasurableSpace S] [MeasurableSpace A]
  {M : Model S A ℝ} {w w' f : S → ℝ} {η q' g : S × A → ℝ}

namespace Model

/-- The product of the ratios is a density of the target's pairs against the data's. -/
theorem HasRatios.isDensity (hr : M.HasRatios w η) :
    IsDensity (fun x => w x.1 * η x) (M.d ⊗ₘ M.πe) (M.μ ⊗ₘ M.πb) := by
  simpa only [mul_comm] using hr.action.mul (hr.state.compProd_left M.πe)

theorem integral_state (f : S → ℝ) (hf : Measurable f := by measurability) :
    ∫ o, f o.1.1 ∂M.P = ∫ s, f s ∂M.μ :=
  (integral_compProd_fst fun x : S × A => f x.1).trans (integral_compProd_fst f)

theorem integral_mul_next (hg : Integrable g (M.μ ⊗ₘ M.πb)) (hf : BddMeasurable f) :
    ∫ o, g o.1 * f o.2.2 ∂M.P = ∫ x, g x * ∫ s, f s ∂M.p x ∂M.μ ⊗ₘ M.πb := by
  rw [integral_compProd ((hg.compProd_fst _).mul_bdd (by measurability))]
  integral_simp [Kernel.prod_apply, integral_prod]

namespace IsValid
variable (h : M.IsValid)
include h

theorem ae_reward : ∀ᵐ o ∂M.P, 0 ≤ o.2.1 ∧ o.2.1 ≤ M.Rmax :=
  (ae_compProd_iff (by measurability)).2 <| .of_forall fun x =>
    (ae_prod_iff (by measurability)).2 ((h.reward x).mono fun _ hr => .of_forall fun _ => hr)

theorem essBounded_reward : EssBounded (fun o => o.2.1) M.P :=
  ⟨by measurability, M.Rmax, h.ae_reward.mono (by grind)⟩

theorem essBounded_residual (hq : BddMeasurable q') : EssBounded (M.residual q') M.P :=
  .sub (h.essBounded_reward.add (.of_bounded (by measurability))) (.of_bounded (by measurability))

theorem integral_mul_reward (hg : Integrable g (M.μ ⊗ₘ M.πb)) :
    ∫ o, g o.1 * o.2.1 ∂M.P = ∫ x, g x * M.meanReward x ∂M.μ ⊗ₘ M.πb := by
  rw [integral_compProd (h.essBounded_reward.integrable_mul (hg.compProd_fst _))]
  refine integral_congr fun x => ?_
  rw [meanReward, ← map_fst_prod (μ := M.R x) (ν := M.p x), integral_map]
  exact integral_const_mul (g x) _

/-- The mean of the temporal difference, given the state and the action, is the Bellman error. -/
theorem integral_mul_residual (hg : Integrable g (M.μ ⊗ₘ M.πb)) (hq : BddMeasurable q') :
    ∫ o, g o.1 * M.residual q' o ∂M.P =
      ∫ x, g x * (M.meanReward x + M.γ * ∫ s, M.v q' s ∂M.p x - q' x) ∂M.μ ⊗ₘ M.πb := by
  have := h.bddMeasurable_meanReward
  have := hg.compProd_fst (M.R ×ₖ M.p)
  have := h.essBounded_reward.integrable_mul this
  integral_simp [residual, mul_add, mul_sub, mul_left_comm _ M.γ]
  rw [h.integral_mul_reward hg, integral_mul_next hg (f := M.v q') (by measurability),
    integral_compProd_fst fun x => g x * q' x]

theorem integral_ψ (hg : Integrable (fun x => w' x.1 * η x) (M.μ ⊗ₘ M.πb))
    (hq : BddMeasurable q') : Integrable (M.ψ η w' q') M.P ∧
      ∫ o, M.ψ η w' q' o ∂M.P = (1 - M.γ) * ∫ s, M.v q' s ∂M.ν + ∫ x, w' x.1 * η x *
        (M.meanReward x + M.γ * ∫ s, M.v q' s ∂M.p x - q' x) ∂M.μ ⊗ₘ M.πb := by
  have int := (h.essBounded_residual hq).integrable_mul (hg.compProd_fst _)
  refine ⟨.add (by measurability) int, ?_⟩
  rw [← h.integral_mul_residual hg hq]
  exact (integral_add (hg := int)).trans (by simp)

theorem ψ_eq (w : S → ℝ) (η : S × A → ℝ) (o : Obs S A ℝ) : M.ψ η w M.q o = M.ρ + M.φ w η o := by
  rw [h.ρ_eq_integral_v, ψ, φ]

end IsValid

end Model

variable (h : M.IsValid) (hr : M.HasRatios w η)
include h hr

/-- **Milestone 1** (Lemma 1, forward). The ratio `w` satisfies the balance equation of the
visitation, tested against any bounded measurable `f`. -/
@[result "drl.stationarity"]
theorem stationarity (hf : BddMeasurable f) :
    Integrable (fun o => M.γ * (w o.1.1 * η o.1 * f o.2.2) - w o.1.1 * f o.1.1) M.P ∧
      ∫ o, M.γ * (w o.1.1 * η o.1 * f o.2.2) - w o.1.1 * f o.1.1 ∂M.P +
        (1 - M.γ) * ∫ s, f s ∂M.ν = 0 := by
  have := hr.isDensity.integrable.compProd_fst (M.R ×ₖ M.p)
  have := (hr.state.integrable.compProd_fst M.πb).compProd_fst (M.R ×ₖ M.p)
  refine ⟨by measurability, ?_⟩
  rw [integral_sub, integral_const_mul, M.integral_mul_next hr.isDensity.integrable hf,
    M.integral_state fun s => w s * f s, ← hr.isDensity.integral_eq _, ← hr.state.integral_eq f]
  linarith [h.balance hf]

/-- **Milestone 2.** The value is the mean of the reweighted reward. -/
@[result "drl.value_identity"]
theorem value_identity : Integrable (fun o => w o.1.1 * η o.1 * o.2.1) M.P ∧
    M.ρ = ∫ o, w o.1.1 * η o.1 * o.2.1 ∂M.P :=
  ⟨h.essBounded_reward.integrable_mul (hr.isDensity.integrable.compProd_fst _), by
    rw [h.integral_mul_reward hr.isDensity.integrable, h.ρ_eq, hr.isDensity.integral_eq _]⟩

/-- **Milestone 3** (Eq. (5)). With the true `q`, the estimating function is unbiased for every
bounded measurable `w'`. -/
@[result "drl.robust_q"]
theorem robust_q (hw : BddMeasurable w') : Integrable (M.ψ η w' M.q) M.P ∧
    ∫ o, M.ψ η w' M.q o ∂M.P = (1 - M.γ) * ∫ s, M.v M.q s ∂M.ν ∧
      (1 - M.γ) * ∫ s, M.v M.q s ∂M.ν = M.ρ := by
  simpa [← h.bellman, ← h.ρ_eq_integral_v] using
    h.integral_ψ (w' := w') (η := η) (by measurability) h.bddMeasurable_q

/-- **Milestone 5** (Eqs. (6)–(8)). With the true `w`, the estimating function is unbiased for every
bounded measurable `q'`. -/
@[result "drl.robust_w"]
theorem robust_w (hq : BddMeasurable q') :
    Integrable (M.ψ η w q') M.P ∧ ∫ o, M.ψ η w q' o ∂M.P = M.ρ := by
  rw [h.ρ_eq_add hq, hr.isDensity.integral_eq _]
  exact h.integral_ψ hr.isDensity.integrable hq

/-- **Milestone 4.** At the true `w` and `q`, the estimating function is the value plus the
influence function, at every observation. So the influence function has mean zero. -/
@[result "drl.influence"]
theorem influence : (∀ o, M.ψ η w M.q o = M.ρ + M.φ w η o) ∧
    Integrable (M.φ w η) M.P ∧ ∫ o, M.φ w η o ∂M.P = 0 := by
  have := h.bddMeasurable_q
  refine ⟨h.ψ_eq w η,
    (h.essBounded_residual this).integrable_mul (hr.isDensity.integrable.compProd_fst _), ?_⟩
  exact (h.integral_mul_residual hr.isDensity.integrable this).trans (by simp [← h.bellman])

/-- The bias of the estimating function is a product of the two errors. -/
theorem bias_eq (hw : BddMeasurable w') (hq : BddMeasurable q') :
    ∫ o, M.ψ η w' q' o ∂M.P - M.ρ = ∫ o, (w' o.1.1 - w o.1.1) * η o.1 *
      (M.γ * (M.v q' o.2.2 - M.v M.q o.2.2) - (q' o.1 - M.q o.1)) ∂M.P := by
  obtain ⟨i₁, -⟩ := h.integral_ψ (w' := w') (η := η) (by measurability) hq
  obtain ⟨i₂, _⟩ := robust_q h hr hw
  obtain ⟨i₃, _⟩ := robust_w h hr hq
  obtain ⟨i₄, _⟩ := robust_w h hr h.bddMeasurable_q
  calc ∫ o, M.ψ η w' q' o ∂M.P - M.ρ
      = ∫ o, M.ψ η w' q' o - M.ψ η w' M.q o - (M.ψ η w q' o - M.ψ η w M.q o) ∂M.P := by
        rw [integral_sub (i₁.sub i₂) (i₃.sub i₄), integral_sub i₁ i₂, integral_sub i₃ i₄]
        linarith
    _ = ∫ o, (w' o.1.1 - w o.1.1) * η o.1 *
        (M.γ * (M.v q' o.2.2 - M.v M.q o.2.2) - (q' o.1 - M.q o.1)) ∂M.P :=
      integral_congr fun o => by simp only [Model.ψ, Model.residual]; ring

end Formal.DRL
