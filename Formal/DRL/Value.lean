module

public import Formal.DRL.Defs
import Formal.Foundation.Measure.RadonNikodym

/-!
# Values and visitations on a general state space

The series and the limit that define `q`, `d` and `ρ` converge. Shifting them by one step gives the
Bellman equation of `q` and the balance equation of `d`. Both density ratios exist.
-/

@[expose] public section

namespace Formal.DRL.Model

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [MeasurableSpace S] [MeasurableSpace A]
  {M : Model S A ℝ} {f : S → ℝ} {g : S × A → ℝ}

instance (t : Nat) : IsProbabilityMeasure (M.stateLaw t) := by
  induction t <;> unfold stateLaw <;> infer_instance

@[measurability] theorem measurable_v {α : Type _} [MeasurableSpace α] {g : α → S × A → ℝ}
    {s : α → S} (hg : Measurable fun p : α × S × A => g p.1 p.2) (hs : Measurable s) :
    Measurable fun x => M.v (g x) (s x) := by unfold v; measurability

@[measurability] theorem isBounded_v (hg : IsBounded g) : IsBounded (M.v g) := by
  unfold v; measurability

theorem integral_step (x : S × A) (hg : BddMeasurable g := by measurability) :
    ∫ y, g y ∂M.step x = ∫ s, M.v g s ∂M.p x := by
  rw [step, Kernel.comp_apply, ← compProd_eq_comp, integral_compProd]
  rfl

theorem v_mem {c : ℝ} (h : ∀ x, 0 ≤ g x ∧ g x ≤ c) (s : S) (hg : Measurable g := by measurability) :
    0 ≤ M.v g s ∧ M.v g s ≤ c :=
  ⟨integral_nonneg fun _ => (h _).1, integral_le_const fun _ => (h _).2⟩

/-- Both ratios exist. -/
theorem IsValid.exists_hasRatios (h : M.IsValid) : ∃ w η, M.HasRatios w η :=
  h.visitation.exists_isDensity.elim fun w hw =>
    ((Measure.AbsolutelyContinuous.refl M.μ).compProd (.of_forall h.policy)).exists_isDensity.elim
      fun η hη => ⟨w, η, hw, hη⟩

namespace IsDiscounted
variable (h : M.IsDiscounted)
include h

theorem integrable_reward (x : S × A) : Integrable (fun r => r) (M.R x) :=
  .of_ae_bound (c := M.Rmax) ((h.reward x).mono (by grind))

theorem meanReward_mem (x : S × A) : 0 ≤ M.meanReward x ∧ M.meanReward x ≤ M.Rmax :=
  ⟨integral_nonneg_of_ae ((h.reward x).mono fun _ => And.left), by
    simpa [meanReward] using
      integral_mono_ae ((h.reward x).mono fun _ => And.right) (h.integrable_reward x)⟩

theorem bddMeasurable_meanReward : BddMeasurable M.meanReward := by
  measurability [h.meanReward_mem]

/-! ### The action value -/

private theorem hasSum_Qmax : HasSum (fun k => M.γ ^ k * M.Rmax) M.Qmax :=
  cast (congrArg _ (by unfold Qmax; ring)) ((hasSum_geometric h.nonneg h.lt_one).mul_right M.Rmax)

private theorem abs_term_le (k : Nat) (x : S × A) :
    |M.γ ^ k * ∫ y, M.meanReward y ∂(M.step ^ k) x| ≤ M.γ ^ k * M.Rmax := by
  rw [abs_mul_of_nonneg (by positivity)]
  gcongr
  exact abs_integral_le_const fun y => by grind [h.meanReward_mem y]

/-- The series of the action value converges. -/
theorem hasSum_q (x : S × A) :
    HasSum (fun k => M.γ ^ k * ∫ y, M.meanReward y ∂(M.step ^ k) x) (M.q x) :=
  (h.hasSum_Qmax.summable.of_abs_le (h.abs_term_le · x)).hasSum

theorem q_mem (x : S × A) : 0 ≤ M.q x ∧ M.q x ≤ M.Qmax :=
  ⟨(h.hasSum_q x).nonneg (by positivity [h.meanReward_mem]),
    (h.hasSum_q x).le_of_le h.hasSum_Qmax fun k => le_trans (le_abs_self _) (h.abs_term_le k x)⟩

theorem bddMeasurable_q : BddMeasurable M.q :=
  ⟨.of_hasSum h.hasSum_q, by measurability [h.q_mem]⟩

/-- The Bellman equation. -/
theorem bellman (x : S × A) : M.q x = M.meanReward x + M.γ * ∫ s, M.v M.q s ∂M.p x := by
  have := h.bddMeasurable_meanReward
  have shifted := (hasSum_integral (μ := M.step x) h.hasSum_Qmax h.abs_term_le h.hasSum_q).mul_left
    M.γ |>.unique <| (h.hasSum_q x).succ.congr fun k => by
      rw [Kernel.pow_succ, Kernel.comp_apply, integral_comp, integral_const_mul]
      ring
  rw [integral_step x h.bddMeasurable_q, Kernel.pow_zero, Kernel.id_apply, integral_dirac x]
    at shifted
  linarith

/-! ### The visitation and the value -/

theorem isProbabilityMeasure_d : IsProbabilityMeasure M.d :=
  isProbabilityMeasure_geometricMixture h.nonneg h.lt_one _

/-- The series of the visitation converges. -/
theorem hasSum_d (hf : BddMeasurable f := by measurability) :
    HasSum (fun t => (1 - M.γ) * M.γ ^ t * ∫ s, f s ∂M.stateLaw t) (∫ s, f s ∂M.d) :=
  hasSum_integral_geometricMixture h.nonneg h.lt_one _ hf

private theorem hasSum_pairs (hg : BddMeasurable g) :
    HasSum (fun t => (1 - M.γ) * M.γ ^ t * ∫ x, g x ∂M.stateLaw t ⊗ₘ M.πe)
      (∫ x, g x ∂M.d ⊗ₘ M.πe) := by
  integral_simp [integral_compProd]
  exact h.hasSum_d

/-- The balance equation of the visitation. -/
theorem balance (hf : BddMeasurable f := by measurability) :
    ∫ s, f s ∂M.d = (1 - M.γ) * ∫ s, f s ∂M.ν + M.γ * ∫ x, ∫ s, f s ∂M.p x ∂M.d ⊗ₘ M.πe := by
  have := ((h.hasSum_pairs (g := fun x => ∫ s, f s ∂M.p x) (by measurability)).mul_left M.γ).unique
    <| (h.hasSum_d hf).succ.congr fun t => by rw [stateLaw, integral_comp]; ring
  rw [stateLaw] at this
  linarith

private theorem tendsto_valueUpTo' : Tendsto M.valueUpTo (∫ x, M.meanReward x ∂M.d ⊗ₘ M.πe) := by
  have := Tendsto.div (h.hasSum_pairs h.bddMeasurable_meanReward)
    ((hasSum_geometric h.nonneg h.lt_one).mul_left (1 - M.γ)) (by positivity)
  rw [mul_div_cancel₀ _ (by positivity), div_one] at this
  refine (this.shift 1).congr fun T => ?_
  simp only [mul_assoc, ← mul_sum]
  rw [← div_div, mul_div_cancel_left₀ _ (by positivity), valueUpTo]

/-- The value is the mean reward under the visitation. -/
theorem ρ_eq : M.ρ = ∫ x, M.meanReward x ∂M.d ⊗ₘ M.πe := h.tendsto_valueUpTo'.lim_eq

/-- The limit that defines the value exists. -/
theorem tendsto_valueUpTo : Tendsto M.valueUpTo M.ρ := h.ρ_eq ▸ h.tendsto_valueUpTo'

/-- Any action value, corrected by its mean Bellman error under the visitation, gives the value. -/
theorem ρ_eq_add (hg : BddMeasurable g := by measurability) : M.ρ = (1 - M.γ) * ∫ s, M.v g s ∂M.ν +
    ∫ x, M.meanReward x + M.γ * ∫ s, M.v g s ∂M.p x - g x ∂M.d ⊗ₘ M.πe := by
  have := h.bddMeasurable_meanReward
  have : ∫ x, g x ∂M.d ⊗ₘ M.πe = ∫ s, M.v g s ∂M.d := integral_compProd
  integral_simp
  linarith [h.balance (f := M.v g), h.ρ_eq]

theorem ρ_eq_integral_v : M.ρ = (1 - M.γ) * ∫ s, M.v M.q s ∂M.ν := by
  simpa [← h.bellman] using h.ρ_eq_add h.bddMeasurable_q

end IsDiscounted

end Formal.DRL.Model
