module

public import Formal.DRL.Bounds
public import Formal.Foundation.Probability.CrossFitLimit

/-!
# The estimator as an instance of cross-fitting

The learnt score is `ψ` at the learnt candidates, and the oracle's is `ψ` at the true `w` and `q`.
This file proves that the estimator and the errors are measurable, and turns the milestones into
what `Formal.Foundation.Probability.CrossFitLimit` asks for.
-/

@[expose] public section

namespace Formal.DRL.Model

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [MeasurableSpace S] [MeasurableSpace A]
  {M : Model S A ℝ} {w w' : S → ℝ} {η q' : S × A → ℝ} {Cw Cs Cη : ℝ} {L : Learners S A ℝ} {n : Nat}

/-! ### Measurability -/

theorem isMeasurable_score (hη : Measurable η) (hL : L.IsMeasurable) : (M.score η L).IsMeasurable :=
  ⟨by measurability⟩

theorem measurable_estimate (hη : Measurable η) (hL : L.IsMeasurable) :
    Measurable (M.estimate η L (n := n)) := by
  have := M.isMeasurable_score hη hL
  measurability

theorem measurable_errW (hw : Measurable w) (hL : L.IsMeasurable) (j : Fin 2) :
    Measurable fun v : Fin n → _ => M.errW w (L.w.fit j v) := by measurability

theorem IsValid.measurable_errQ (h : M.IsValid) (hL : L.IsMeasurable) (j : Fin 2) :
    Measurable fun v : Fin n → _ => M.errQ (L.q.fit j v) := by measurability [h.bddMeasurable_q]

/-! ### The oracle's score -/

theorem InRange.errW_le (hb : M.InRange Cw w' q') (hr : M.HasRatios w η)
    (hB : M.HasBounds w η Cw Cs Cη) : M.errW w w' ≤ Cw :=
  l2Norm_le_of_ae <| hB.state.mono fun s _ =>
    abs_le.2 ⟨by linarith [hb.w s], by linarith [hb.w s, hr.state.nonneg s]⟩

theorem InRange.errQ_le (hb : M.InRange Cw w' q') (h : M.IsValid) : M.errQ q' ≤ M.Qmax :=
  l2Norm_le_of_ae <| .of_forall fun x =>
    abs_le.2 (by constructor <;> linarith [hb.q x, h.q_mem x])

namespace IsValid
variable (h : M.IsValid) (hr : M.HasRatios w η)
include h hr

theorem integral_oracle : ∫ o, M.ψ η w M.q o ∂M.P = M.ρ := (robust_w h hr h.bddMeasurable_q).2

theorem variance_oracle : variance (M.ψ η w M.q) M.P = M.EB w η := by
  rw [variance, h.integral_oracle hr]
  simp only [h.ψ_eq, add_sub_cancel_left, EB]

variable (hB : M.HasBounds w η Cw Cs Cη)
include hB

theorem essBounded_oracle : EssBounded (M.ψ η w M.q) M.P :=
  h.essBounded_ψ hr hB (hr.essBounded_w hB) h.bddMeasurable_q

/-! ### The error of a learnt score -/

variable (hL : L.IsMeasurable) {j : Fin 2}
include hL

section
variable {v : Fin n → Obs S A ℝ} (hb : M.InRange Cw (L.w.fit j v) (L.q.fit j v))
include hb

private theorem essBounded_fit : EssBounded (M.ψ η (L.w.fit j v) (L.q.fit j v)) M.P :=
  h.essBounded_ψ hr hB .of_bounded (by measurability)

theorem essBounded_error : EssBounded ((M.score η L).error (M.ψ η w M.q) j v) M.P :=
  (h.essBounded_fit hr hB hL hb).sub (h.essBounded_oracle hr hB)

theorem abs_integral_error_le : |∫ o, (M.score η L).error (M.ψ η w M.q) j v o ∂M.P| ≤
    √Cη * M.κ Cs Cη * (M.errW w (L.w.fit j v) * M.errQ (L.q.fit j v)) := by
  have := (bias_sharp h hr hB (by measurability) (by measurability) hb).1
  rwa [← h.integral_oracle hr, ← integral_sub (h.essBounded_fit hr hB hL hb).integrable
    (h.essBounded_oracle hr hB).integrable] at this

theorem variance_error_le {x y : ℝ} (hx : M.errW w (L.w.fit j v) ≤ x)
    (hy : M.errQ (L.q.fit j v) ≤ y) : variance ((M.score η L).error (M.ψ η w M.q) j v) M.P ≤
      2 * (√Cη * M.Qmax) ^ 2 * x ^ 2 + 2 * (Cw * Cη * M.κ Cs Cη) ^ 2 * y ^ 2 :=
  le_trans (bias_sharp h hr hB (by measurability) (by measurability) hb).2 (by gcongr)

end

variable {Ω : Nat → Type _} [∀ n, MeasurableSpace (Ω n)] {Pr : ∀ n, Measure ℝ (Ω n)}
  {O : ∀ n, Fin n → Ω n → Obs S A ℝ} (hO : ∀ n, IsIID (O n) (Pr n) M.P)
include hO

theorem crossFitting
    (hb : ∀ j n, ∀ᵐ ω ∂Pr n, M.InRange Cw (L.w.fit j (O n · ω)) (L.q.fit j (O n · ω))) :
    CrossFitting Pr O M.P (M.score η L) (M.ψ η w M.q) :=
  ⟨hO, M.isMeasurable_score hr.action.measurable hL, h.essBounded_oracle hr hB,
    fun j n => (hb j n).mono fun _ => h.essBounded_error hr hB hL⟩

variable (hb : ∀ n, ∀ᵐ ω ∂Pr n, M.InRange Cw (L.w.fit j (O n · ω)) (L.q.fit j (O n · ω)))
include hb

theorem tendsto_variance_error
    (hw : TendstoInProbability Pr (fun n ω => M.errW w (L.w.fit j (O n · ω))) 0)
    (hq : TendstoInProbability Pr (fun n ω => M.errQ (L.q.fit j (O n · ω))) 0) :
    TendstoInProbability Pr
      (fun n ω => variance ((M.score η L).error (M.ψ η w M.q) j (O n · ω)) M.P) 0 := by
  have := M.isMeasurable_score hr.action.measurable hL
  have := (h.essBounded_oracle hr hB).measurable
  refine .of_le ?_ (by positivity) fun n =>
    (hb n).mono fun _ hb => h.variance_error_le hr hB hL hb le_rfl le_rfl
  simpa using ((hw.pow 2).const_mul _).add ((hq.pow 2).const_mul _)

/-- The bias of a learnt score vanishes at the rate `r n` if the product of the errors does. -/
theorem tendsto_integral_error {r : Nat → ℝ} (hwq : TendstoInProbability Pr
      (fun n ω => r n * (M.errW w (L.w.fit j (O n · ω)) * M.errQ (L.q.fit j (O n · ω)))) 0) :
    TendstoInProbability Pr
      (fun n ω => r n * ∫ o, (M.score η L).error (M.ψ η w M.q) j (O n · ω) o ∂M.P) 0 := by
  have := M.isMeasurable_score hr.action.measurable hL
  have := (h.essBounded_oracle hr hB).measurable
  have null := hwq.abs.const_mul (√Cη * M.κ Cs Cη)
  rw [abs_zero, mul_zero] at null
  refine null.squeeze' (.of_forall fun n => (hb n).mono fun ω hb => ?_)
  rw [sub_zero, abs_mul, abs_mul, abs_of_nonneg (mul_nonneg errW_nonneg errQ_nonneg), mul_left_comm]
  exact mul_le_mul_of_nonneg_left (h.abs_integral_error_le hr hB hL hb) (abs_nonneg _)

end IsValid

end Formal.DRL.Model
