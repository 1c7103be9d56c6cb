module

public import Formal.DRL.Identities

/-!
# Double reinforcement learning: bias and variance at fixed candidates

Milestones 6 to 8, and sharper forms of the last two. The constants involve a bound `Cη` on the
ratio of the policies. The printed ones do not, and are false even when that ratio is bounded
(`Formal.DRL.Refutations`).
-/

@[expose] public section

namespace Formal.DRL

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [MeasurableSpace S] [MeasurableSpace A]
  {M : Model S A ℝ} {w w' : S → ℝ} {η q' : S × A → ℝ} {Cw Cs Cη : ℝ}

namespace Model

@[positivity] theorem errW_nonneg : 0 ≤ M.errW w w' := l2Norm_nonneg ..
@[positivity] theorem errQ_nonneg : 0 ≤ M.errQ q' := l2Norm_nonneg ..
@[positivity] theorem κ_pos (h : 0 ≤ M.γ) : 0 < M.κ Cs Cη := by unfold κ; positivity

theorem NextLe.one_le (h : M.NextLe Cs) : 1 ≤ Cs := by simpa using h _ (.const True)

theorem HasBounds.one_le (hB : M.HasBounds w η Cw Cs Cη) (hr : M.HasRatios w η) : 1 ≤ Cη := by
  simpa using hr.action.ae_le_iff.1 hB.action _ (.const True)

theorem IsValid.ae_abs_residual_le (h : M.IsValid) (hq : ∀ x, 0 ≤ q' x ∧ q' x ≤ M.Qmax)
    (hm : Measurable q') : ∀ᵐ o ∂M.P, |M.residual q' o| ≤ M.Qmax :=
  h.ae_reward.mono fun o _ => by
    have : M.Rmax = (1 - M.γ) * M.Qmax := by unfold Qmax; field
    have := M.v_mem hq o.2.2
    rw [residual, abs_le]
    constructor <;> nlinarith [hq o.1]

/-- Jensen's inequality over the action of the target policy. -/
theorem integral_sq_v_sub_le {q : S × A → ℝ} (hq' : BddMeasurable q') (hq : BddMeasurable q) :
    ∫ s, (M.v q' s - M.v q s) ^ 2 ∂M.μ ≤ ∫ x, (q' x - q x) ^ 2 ∂M.μ ⊗ₘ M.πe := by
  rw [integral_compProd]
  refine integral_mono fun s => ?_
  rw [v, v, ← integral_sub]
  exact sq_integral_le

section
variable (hr : M.HasRatios w η) (hB : M.HasBounds w η Cw Cs Cη)
include hr hB

theorem HasRatios.essBounded_w : EssBounded w M.μ := .of_nonneg hr.state.nonneg hB.state

theorem HasRatios.essBounded_mul {f : S → ℝ} (hf : EssBounded f M.μ) :
    EssBounded (fun o => f o.1.1 * η o.1) M.P :=
  ((hf.compProd_fst _).mul (.of_nonneg hr.action.nonneg hB.action)).compProd_fst _

theorem HasRatios.ae_abs_mul_le : ∀ᵐ o ∂M.P, |w o.1.1 * η o.1| ≤ Cw * Cη :=
  (((hB.state.compProd_fst _).and hB.action).compProd_fst _).mono fun o h =>
    abs_mul_le (by grind [hr.state.nonneg o.1.1]) (by grind [hr.action.nonneg o.1])

/-- One factor `η` is absorbed by the change of measure, and only the other costs `Cη`. -/
theorem HasRatios.integral_sq_mul_le {f : S → ℝ} (hf : EssBounded f M.μ) :
    ∫ o, (f o.1.1 * η o.1) ^ 2 ∂M.P ≤ Cη * ∫ s, f s ^ 2 ∂M.μ := calc
  ∫ o, (f o.1.1 * η o.1) ^ 2 ∂M.P ≤ ∫ o, Cη * (η o.1 * f o.1.1 ^ 2) ∂M.P :=
    integral_mono_ae ((hB.action.compProd_fst _).mono fun o _ => by
      nlinarith [mul_nonneg (hr.action.nonneg o.1) (sq_nonneg (f o.1.1))])
      (hr.essBounded_mul hB hf).sq.integrable <| .bdd_mul (by measurability) <|
        ((hf.sq.compProd_fst _).integrable_mul hr.action.integrable).compProd_fst _
  _ = Cη * ∫ s, f s ^ 2 ∂M.μ := by
    rw [integral_const_mul, integral_compProd_fst fun x => η x * f x.1 ^ 2,
      ← hr.action.integral_eq _, integral_compProd_fst (f · ^ 2)]

theorem IsValid.essBounded_ψ (h : M.IsValid) (hw : EssBounded w' M.μ) (hq : BddMeasurable q') :
    EssBounded (M.ψ η w' q') M.P :=
  (EssBounded.const _).add ((hr.essBounded_mul hB hw).mul (h.essBounded_residual hq))

theorem IsValid.ae_abs_φ_le (h : M.IsValid) : ∀ᵐ o ∂M.P, |M.φ w η o| ≤ Cw * Cη * M.Qmax :=
  ((hr.ae_abs_mul_le hB).and (h.ae_abs_residual_le h.q_mem h.bddMeasurable_q.measurable)).mono
    fun _ h => abs_mul_le h.1 h.2

end

end Model

/-- **Milestone 6**, the corrected Jensen step. The error of the induced state value, at the next
state, is at most `√(Cs * Cη)` times the error of the action value. -/
@[result "drl.jensen"]
theorem jensen (h : M.IsValid) (hr : M.HasRatios w η) (hs : M.NextLe Cs)
    (hη : ∀ᵐ x ∂M.μ ⊗ₘ M.πb, η x ≤ Cη) (hq : BddMeasurable q') :
    l2Norm (fun o => M.v q' o.2.2 - M.v M.q o.2.2) M.P ≤ √(Cs * Cη) * M.errQ q' := by
  have := h.bddMeasurable_q
  have := hs.one_le
  rw [Model.errQ, l2Norm, l2Norm, mul_comm, ← sqrt_mul (by positivity)]
  refine sqrt_le_sqrt ?_
  calc ∫ o, (M.v q' o.2.2 - M.v M.q o.2.2) ^ 2 ∂M.P
      = ∫ s, (M.v q' s - M.v M.q s) ^ 2 ∂M.P.map (·.2.2) := by rw [integral_map]
    _ ≤ Cs * ∫ s, (M.v q' s - M.v M.q s) ^ 2 ∂M.μ :=
      integral_le_mul_of_measure_le (fun B hB => by rw [map_apply]; exact hs B hB) (by positivity)
    _ ≤ Cs * ∫ x, (q' x - M.q x) ^ 2 ∂M.μ ⊗ₘ M.πe := by
      gcongr 1 [M.integral_sq_v_sub_le hq h.bddMeasurable_q]
    _ ≤ Cs * (Cη * ∫ x, (q' x - M.q x) ^ 2 ∂M.μ ⊗ₘ M.πb) := by
      gcongr 1
      exact integral_le_mul_of_measure_le (hr.action.ae_le_iff.1 hη) (by positivity)
    _ = (∫ x, (q' x - M.q x) ^ 2 ∂M.μ ⊗ₘ M.πb) * (Cs * Cη) := by ring

variable (h : M.IsValid) (hr : M.HasRatios w η) (hB : M.HasBounds w η Cw Cs Cη)
include h hr hB

/-- The error of the temporal difference. -/
theorem l2Norm_residual_sub_le (hq : BddMeasurable q') :
    l2Norm (fun o => M.γ * (M.v q' o.2.2 - M.v M.q o.2.2) - (q' o.1 - M.q o.1)) M.P ≤
      M.κ Cs Cη * M.errQ q' := by
  have := h.bddMeasurable_q
  have triangle := l2Norm_add_le (μ := M.P) (f := fun o => M.γ * (M.v q' o.2.2 - M.v M.q o.2.2))
    (g := fun o => -1 * (q' o.1 - M.q o.1))
  have first : l2Norm (fun o => q' o.1 - M.q o.1) M.P = M.errQ q' :=
    congrArg sqrt (integral_compProd_fst fun x => (q' x - M.q x) ^ 2)
  rw [l2Norm_const_mul, l2Norm_const_mul, first, abs_of_nonneg h.nonneg] at triangle
  simp only [neg_mul, one_mul, ← sub_eq_add_neg, abs_neg, abs_one] at triangle
  rw [Model.κ]
  linarith [mul_le_mul_of_nonneg_left (jensen h hr hB.next hB.action hq) h.nonneg]

theorem abs_bias_le (hw : BddMeasurable w') (hq : BddMeasurable q') :
    |∫ o, M.ψ η w' q' o ∂M.P - M.ρ| ≤ √Cη * M.κ Cs Cη * (M.errW w w' * M.errQ q') := by
  have := h.bddMeasurable_q
  have Δ := (EssBounded.of_bounded hw).sub (hr.essBounded_w hB)
  have : l2Norm (fun o => (w' o.1.1 - w o.1.1) * η o.1) M.P ≤ √Cη * M.errW w w' := by
    rw [Model.errW, l2Norm, l2Norm, ← sqrt_mul (by linarith [hB.one_le hr])]
    exact sqrt_le_sqrt (hr.integral_sq_mul_le hB Δ)
  rw [bias_eq h hr hw hq]
  refine le_trans (abs_integral_mul_le (hr.essBounded_mul hB Δ).sq.integrable) ?_
  linarith [mul_le_mul this (l2Norm_residual_sub_le h hr hB hq) (by positivity) (by positivity)]

/-- Up to a constant, the change in `ψ` is a term in the error of `w'` and one in that of `q'`. -/
private theorem ae_sq_ψ_sub_le (hq : Measurable q') (hb : M.InRange Cw w' q') : ∃ c, ∀ᵐ o ∂M.P,
    (M.ψ η w' q' o - M.ψ η w M.q o - c) ^ 2 ≤
      2 * (((w' o.1.1 - w o.1.1) * η o.1) ^ 2 * M.Qmax ^ 2) +
      2 * ((Cw * Cη) ^ 2 * (M.γ * (M.v q' o.2.2 - M.v M.q o.2.2) - (q' o.1 - M.q o.1)) ^ 2) := by
  refine ⟨(1 - M.γ) * (∫ s, M.v q' s ∂M.ν - ∫ s, M.v M.q s ∂M.ν), ?_⟩
  filter_upwards [h.ae_abs_residual_le hb.q hq, hr.ae_abs_mul_le hB] with o h₁ h₂
  refine le_trans (le_of_eq ?_) (sq_mul_add_mul_le _ _ h₁ h₂)
  simp only [Model.ψ, Model.residual]
  ring

theorem variance_sub_le (hw : Measurable w') (hq : Measurable q') (hb : M.InRange Cw w' q') :
    variance (fun o => M.ψ η w' q' o - M.ψ η w M.q o) M.P ≤
      2 * (√Cη * M.Qmax) ^ 2 * M.errW w w' ^ 2 +
        2 * (Cw * Cη * M.κ Cs Cη) ^ 2 * M.errQ q' ^ 2 := by
  have bdd := h.bddMeasurable_q
  have Δ := (EssBounded.of_bounded (f := w')).sub (hr.essBounded_w hB)
  have int := (hr.essBounded_mul hB Δ).sq.integrable
  have D := (h.essBounded_ψ hr hB (w' := w') (q' := q') .of_bounded (by measurability)).sub
    (h.essBounded_ψ hr hB (hr.essBounded_w hB) bdd)
  obtain ⟨c, pointwise⟩ := ae_sq_ψ_sub_le h hr hB hq hb
  calc variance (fun o => M.ψ η w' q' o - M.ψ η w M.q o) M.P
      ≤ ∫ o, (M.ψ η w' q' o - M.ψ η w M.q o - c) ^ 2 ∂M.P :=
        variance_le c D.integrable D.sq.integrable
    _ ≤ ∫ o, 2 * (((w' o.1.1 - w o.1.1) * η o.1) ^ 2 * M.Qmax ^ 2) + 2 * ((Cw * Cη) ^ 2 *
        (M.γ * (M.v q' o.2.2 - M.v M.q o.2.2) - (q' o.1 - M.q o.1)) ^ 2) ∂M.P :=
      integral_mono_ae pointwise (D.sub (.const c)).sq.integrable
    _ ≤ 2 * (Cη * M.errW w w' ^ 2 * M.Qmax ^ 2) +
        2 * ((Cw * Cη) ^ 2 * (M.κ Cs Cη * M.errQ q') ^ 2) := by
      rw [integral_add]
      simp only [integral_const_mul, integral_mul_const]
      gcongr 3
      · exact sq_l2Norm _ M.μ ▸ hr.integral_sq_mul_le hB Δ
      · rw [← sq_l2Norm]
        gcongr [l2Norm_residual_sub_le h hr hB (q' := q') (by measurability)]
    _ = 2 * (√Cη * M.Qmax) ^ 2 * M.errW w w' ^ 2 +
        2 * (Cw * Cη * M.κ Cs Cη) ^ 2 * M.errQ q' ^ 2 := by
      rw [mul_pow √Cη, sq_sqrt (by linarith [hB.one_le hr])]; ring

variable (hw : Measurable w') (hq : Measurable q') (hb : M.InRange Cw w' q')
include hw hq hb

/-- Milestones 7 and 8 with `√Cη` for a factor `Cη`: in the bias, and in the variance that the error
of `w'` causes. As `1 ≤ Cη`, this is sharper. -/
@[result "drl.bias_sharp"]
theorem bias_sharp :
    |∫ o, M.ψ η w' q' o ∂M.P - M.ρ| ≤ √Cη * M.κ Cs Cη * (M.errW w w' * M.errQ q') ∧
      variance (fun o => M.ψ η w' q' o - M.ψ η w M.q o) M.P ≤
        2 * (√Cη * M.Qmax) ^ 2 * M.errW w w' ^ 2 + 2 * (Cw * Cη * M.κ Cs Cη) ^ 2 * M.errQ q' ^ 2 :=
  ⟨abs_bias_le h hr hB (by measurability) (by measurability), variance_sub_le h hr hB hw hq hb⟩

/-- **Milestone 7** (term (30)). The bias of the estimating function is at most a multiple of the
product of the two errors. -/
@[result "drl.bias"]
theorem bias : |∫ o, M.ψ η w' q' o ∂M.P - M.ρ| ≤ Cη * M.κ Cs Cη * (M.errW w w' * M.errQ q') :=
  le_trans (bias_sharp h hr hB hw hq hb).1 (by gcongr [sqrt_le_self (hB.one_le hr)])

/-- **Milestone 8** (term (28)). The variance of the change in the estimating function is at most
`2 a² e_w² + 2 b² e_q²`, with `a = Cη * Qmax` and `b = Cw * Cη * κ`. -/
@[result "drl.variance"]
theorem variance_bound : variance (fun o => M.ψ η w' q' o - M.ψ η w M.q o) M.P ≤
    2 * (Cη * M.Qmax) ^ 2 * M.errW w w' ^ 2 + 2 * (Cw * Cη * M.κ Cs Cη) ^ 2 * M.errQ q' ^ 2 :=
  le_trans (bias_sharp h hr hB hw hq hb).2 <| by
    simp only [mul_pow _ M.Qmax]
    gcongr [sqrt_le_self (hB.one_le hr)]

end Formal.DRL
