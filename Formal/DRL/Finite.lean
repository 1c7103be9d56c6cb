module

public import Formal.Chain.Kernel
public import Formal.DRL.Identities
public import Formal.MDP.Value

/-!
# Finite decision processes are models

A `FiniteModel` is a table: finitely many states and actions, and for each pair a reward with
finitely many values. It is a `Model` (`IsValid.toModel`), with the action value and the value of
the finite process `toMDP` of its mean rewards. `FiniteModel.ofMDP` starts from such a process.

Every quantity has a closed form, as a finite sum or through the resolvent. The sums take the
candidates as arguments, so that they run at `Rat`.
-/

@[expose] public section

namespace Formal.DRL

/-- A model given by tables. The reward of `(s, a)` is `reward s a i` with probability
`prob s a i`. -/
structure FiniteModel (S : Type _) (A : Type _) (ι : Type _) (K : Type) where
  /-- `P s a t` is the probability of moving from `s` to `t` under the action `a`. -/
  P : S → A → S → K
  /-- The values that the reward takes. -/
  reward : S → A → ι → K
  /-- Their probabilities. -/
  prob : S → A → ι → K
  /-- The target policy. -/
  πe : Matrix S A K
  /-- The behaviour policy. -/
  πb : Matrix S A K
  /-- The initial law of the target policy. -/
  ν : S → K
  /-- The law of the state in the data. -/
  μ : S → K
  /-- The discount factor. -/
  γ : K
  /-- A bound on the rewards. -/
  Rmax : K

namespace FiniteModel

variable {S : Type _} {A : Type _} {ι : Type _} [Fintype S] [Fintype A] [Fintype ι]

section OrderedField
variable {K : Type} [OrderedField K] (F : FiniteModel S A ι K)

/-- The laws are distributions, `0 ≤ γ < 1`, and the rewards lie in `[0, Rmax]`. -/
structure IsValid : Prop where
  /-- Each row of transitions is a distribution. -/
  P : ∀ s a, IsDist (F.P s a)
  /-- So are the probabilities of the rewards. -/
  prob : ∀ s a, IsDist (F.prob s a)
  /-- The rewards lie in `[0, Rmax]`. -/
  reward : ∀ s a i, 0 ≤ F.reward s a i ∧ F.reward s a i ≤ F.Rmax
  /-- The target policy is one. -/
  πe : IsStochastic F.πe
  /-- The behaviour policy is one. -/
  πb : IsStochastic F.πb
  /-- `ν` is a distribution. -/
  ν : IsDist F.ν
  /-- `μ` is a distribution. -/
  μ : IsDist F.μ
  /-- The discount is not negative. -/
  nonneg : 0 ≤ F.γ
  /-- The discount is below one. -/
  lt_one : F.γ < 1

/-- The decision process of the mean rewards. -/
def toMDP : MDP S A K := ⟨F.P, fun s a => F.prob s a ⬝ᵥ F.reward s a, F.γ⟩

/-- The model of a decision process, whose rewards are certain. -/
def ofMDP (M : MDP S A K) (πe πb : Matrix S A K) (ν μ : S → K) (Rmax : K) :
    FiniteModel S A Unit K := ⟨M.P, fun s a _ => M.r s a, fun _ _ _ => 1, πe, πb, ν, μ, M.γ, Rmax⟩

/-- The discounted visitation, through the resolvent. -/
noncomputable def d (s : S) : K := (1 - F.γ) * (F.ν ᵥ* F.toMDP.G F.πe) s

/-- The ratio of the state laws; `0` at a state that the data do not visit. -/
noncomputable def w (s : S) : K := F.d s / F.μ s

/-- The ratio of the policies; `0` at an action that the behaviour policy does not take. -/
def η (x : S × A) : K := F.πe x.1 x.2 / F.πb x.1 x.2

/-- The data cover the actions and the states of the target policy. -/
structure Overlap : Prop where
  /-- They cover the actions. -/
  policy : ∀ s a, F.πb s a = 0 → F.πe s a = 0
  /-- They cover the states. -/
  visitation : ∀ s, F.μ s = 0 → F.d s = 0

/-- The mean of a function of one observation. -/
def expect (f : Obs S A K → K) : K :=
  ∑ s, ∑ a, F.μ s * F.πb s a * ∑ i, F.prob s a i * ∑ t, F.P s a t * f ((s, a), F.reward s a i, t)

/-- The state value that `q` induces. -/
def v (q : S × A → K) (s : S) : K := ∑ a, F.πe s a * q (s, a)

/-- The efficiency bound, when `w` and `q` are the true ratio and action value. -/
def EB (w : S → K) (q : S × A → K) : K :=
  F.expect fun o => (w o.1.1 * F.η o.1 * (o.2.1 + F.γ * F.v q o.2.2 - q o.1)) ^ 2

variable {F}

theorem IsValid.toMDP (h : F.IsValid) : F.toMDP.IsValid := ⟨⟨h.P⟩, h.nonneg, h.lt_one⟩

omit [Fintype S] [Fintype A] in
@[simp] theorem toMDP_ofMDP (M : MDP S A K) (πe πb : Matrix S A K) (ν μ : S → K) (Rmax : K) :
    (ofMDP M πe πb ν μ Rmax).toMDP = M := by simp [toMDP, ofMDP, dotProduct, -sum_const]

theorem isValid_ofMDP {M : MDP S A K} {πe πb : Matrix S A K} {ν μ : S → K} {Rmax : K}
    (h : M.IsValid) (hr : ∀ s a, 0 ≤ M.r s a ∧ M.r s a ≤ Rmax) (he : IsStochastic πe)
    (hb : IsStochastic πb) (hν : IsDist ν) (hμ : IsDist μ) : (ofMDP M πe πb ν μ Rmax).IsValid :=
  ⟨h.kernel.row, fun _ _ => ⟨fun _ => zero_le_one, sum_unit _⟩, fun s a _ => hr s a, he, hb, hν, hμ,
    h.nonneg, h.lt_one⟩

end OrderedField

namespace IsValid

variable {ℝ : Type} [RealField ℝ] {F : FiniteModel S A ι ℝ} (h : F.IsValid)
include h

@[positivity] theorem d_nonneg (s : S) : 0 ≤ F.d s := by
  have := h.toMDP.discounted h.πe
  rw [d, vecMul_apply]
  positivity

/-- The visitation is the one solution of its balance equation. -/
theorem d_eq_of_balance {d : S → ℝ}
    (hd : ∀ t, (1 - F.γ) * F.ν t + F.γ * (d ᵥ* F.toMDP.chain F.πe) t = d t) : F.d = d := by
  have : d ᵥ* (1 - F.γ • F.toMDP.chain F.πe) = (1 - F.γ) • F.ν := funext fun t => by
    simp [vecMul_sub, vecMul_smul]
    linarith [hd t]
  have := congrArg (· ᵥ* F.toMDP.G F.πe) this
  have inverse := (h.toMDP.discounted h.πe).isInverse.mul_eq_one
  simp only [← vecMul_mul, smul_vecMul] at this
  rw [show (1 - F.γ • F.toMDP.chain F.πe) * F.toMDP.G F.πe = 1 from inverse, vecMul_one] at this
  exact this.symm

variable [MeasurableSpace S] [MeasurableSpace A] [DiscreteMeasurableSpace S]
  [DiscreteMeasurableSpace A]

/-- The tables as a model. -/
@[hunt_model] noncomputable def toModel : Model S A ℝ where
  p := IsStochastic.toKernel (P := fun x : S × A => F.P x.1 x.2) ⟨fun x => h.P x.1 x.2⟩
  R := { toFun x := .mixture (F.prob x.1 x.2) fun i => dirac (F.reward x.1 x.2 i)
         isProbabilityMeasure x := ⟨by
           rw [mixture_apply (h.prob _ _).nonneg]
           simpa using (h.prob _ _).sum_eq_one⟩ }
  πe := h.πe.toKernel
  πb := h.πb.toKernel
  ν := .ofWeights F.ν
  μ := .ofWeights F.μ
  γ := F.γ
  Rmax := F.Rmax
  isProbabilityMeasure_ν := h.ν.isProbabilityMeasure
  isProbabilityMeasure_μ := h.μ.isProbabilityMeasure

@[simp] theorem toModel_γ : h.toModel.γ = F.γ := rfl
@[simp] theorem toModel_Qmax : h.toModel.Qmax = F.Rmax / (1 - F.γ) := rfl

/-! ### Integrals -/

theorem integral_ν (f : S → ℝ) : ∫ s, f s ∂h.toModel.ν = ∑ s, F.ν s * f s := h.ν.integral_eq f
theorem integral_μ (f : S → ℝ) : ∫ s, f s ∂h.toModel.μ = ∑ s, F.μ s * f s := h.μ.integral_eq f

theorem integral_p (f : S → ℝ) (x : S × A) : ∫ t, f t ∂h.toModel.p x = ∑ t, F.P x.1 x.2 t * f t :=
  (h.P x.1 x.2).integral_eq f

@[certificate_rule]
theorem integral_R (f : ℝ → ℝ) (x : S × A) (hf : Measurable f := by measurability) :
    ∫ r, f r ∂h.toModel.R x = ∑ i, F.prob x.1 x.2 i * f (F.reward x.1 x.2 i) := by
  have eq : ∀ᵐ r ∂h.toModel.R x, f r = clip ‖fun i => f (F.reward x.1 x.2 i)‖ (f r) :=
    ae_mixture_dirac (h.prob _ _).nonneg fun i =>
      (clip_of_abs_le (abs_le_supNorm (fun i => f (F.reward x.1 x.2 i)) i)).symm
  rw [integral_congr_ae eq]
  refine (integral_mixture (h.prob _ _).nonneg).trans (sum_congr fun i => ?_)
  rw [integral_dirac _, clip_of_abs_le (abs_le_supNorm (fun i => f (F.reward x.1 x.2 i)) i)]

theorem pairs_eq : h.toModel.μ ⊗ₘ h.toModel.πb = .ofWeights fun x => F.μ x.1 * F.πb x.1 x.2 :=
  h.πb.compProd_toKernel h.μ.nonneg

@[certificate_rule] theorem integral_pairs (f : S × A → ℝ) :
    ∫ x, f x ∂h.toModel.μ ⊗ₘ h.toModel.πb = ∑ s, ∑ a, F.μ s * F.πb s a * f (s, a) := by
  rw [pairs_eq, integral_ofWeights (by positivity), sum_prod_type]

/-- The mean of a function of one observation is a finite sum. -/
@[certificate_rule] theorem integral_P (f : Obs S A ℝ → ℝ) (hf : Measurable f := by measurability) :
    ∫ o, f o ∂h.toModel.P = F.expect f := by
  let g (y : (S × A) × ι × S) := f (y.1, F.reward y.1.1 y.1.2 y.2.1, y.2.2)
  have same (x : S × A) (i : ι) (t : S) := clip_of_abs_le (abs_le_supNorm g (x, i, t))
  have eq : ∀ᵐ o ∂h.toModel.P, f o = clip ‖g‖ (f o) :=
    (ae_compProd_iff (by measurability)).2 <| .of_forall fun x => (ae_prod_iff (by measurability)).2
      <| ae_mixture_dirac (h.prob _ _).nonneg (fun i => .of_forall fun t => (same x i t).symm)
        (by unfold AlmostEverywhere; measurability)
  rw [integral_congr_ae eq, integral_compProd, integral_pairs]
  refine sum_congr fun s => sum_congr fun a => congrArg _ ?_
  rw [Kernel.prod_apply, integral_prod, h.integral_R _ _]
  simp only [integral_p]
  exact sum_congr fun i => congrArg _ (sum_congr fun t => congrArg _ (same (s, a) i t))

/-! ### Closed forms -/

@[simp] theorem v_eq : h.toModel.v = F.v :=
  funext fun _ => funext fun s => (h.πe.row s).integral_eq _

theorem meanReward_eq (x : S × A) : h.toModel.meanReward x = F.toMDP.r x.1 x.2 := h.integral_R _ x

@[certificate_rule] theorem stateLaw_eq (t : Nat) :
    h.toModel.stateLaw t = .ofWeights (F.ν ᵥ* F.toMDP.chain F.πe ^ t) := by
  induction t with
  | zero => simp [Model.stateLaw, toModel]
  | succ t ih =>
    have law := h.ν.vecMul ((h.toMDP.discounted h.πe).stochastic.pow t)
    rw [Model.stateLaw, ih, Matrix.pow_succ, vecMul_mul]
    simp only [toModel]
    rw [h.πe.compProd_toKernel law.nonneg, IsStochastic.toKernel_comp _ (by positivity)]
    refine congrArg _ (funext fun u => ?_)
    generalize F.ν ᵥ* F.toMDP.chain F.πe ^ t = m
    simp only [vecMul_apply, sum_prod_type, MDP.chain, FiniteModel.toMDP, mul_sum, mul_assoc]

@[hunt_rule] theorem d_eq : h.toModel.d = .ofWeights F.d := eq_ofWeights fun s => by
  have D := h.toMDP.discounted h.πe
  refine (hasSum_geometricMixture h.nonneg h.lt_one h.toModel.stateLaw).unique <|
    ((D.hasSum_vecMul F.ν s).mul_left (1 - F.γ)).congr fun t => ?_
  rw [stateLaw_eq, ofWeights_singleton (h.ν.vecMul (D.stochastic.pow t)).nonneg, mul_assoc]
  rfl

theorem errW_eq (w w' : S → ℝ) : h.toModel.errW w w' = √(∑ s, F.μ s * (w' s - w s) ^ 2) :=
  congrArg sqrt (h.integral_μ _)

theorem errQ_eq (q' : S × A → ℝ) : h.toModel.errQ q' =
    √(∑ s, ∑ a, F.μ s * F.πb s a * (q' (s, a) - h.toModel.q (s, a)) ^ 2) :=
  congrArg sqrt (h.integral_pairs _)

theorem EB_eq (w : S → ℝ) : h.toModel.EB w F.η = F.EB w h.toModel.q := by
  simp only [Model.EB, Model.φ, Model.residual, v_eq]
  exact h.integral_P _

@[certificate_rule]
theorem nextLe {Cs : ℝ} (hs : ∀ t, ∑ s, ∑ a, F.μ s * F.πb s a * F.P s a t ≤ Cs * F.μ t) :
    h.toModel.NextLe Cs := fun B _ => by
  rw [← integral_indicator, ← integral_indicator, h.integral_P _, integral_μ]
  simp only [expect, (h.prob _ _).sum_mul_const]
  calc ∑ s, ∑ a, F.μ s * F.πb s a * ∑ t, F.P s a t * indicator (B t)
      = ∑ t, (∑ s, ∑ a, F.μ s * F.πb s a * F.P s a t) * indicator (B t) := by
        simp only [mul_sum, sum_mul, mul_assoc]
        exact (sum_congr fun _ => sum_comm).trans sum_comm
    _ ≤ ∑ t, Cs * F.μ t * indicator (B t) :=
      sum_le_sum fun t => mul_le_mul_of_nonneg_right (hs t) (indicator_nonneg _)
    _ = Cs * ∑ t, F.μ t * indicator (B t) := by sum_ring

theorem isDiscounted_toModel : h.toModel.IsDiscounted :=
  ⟨h.nonneg, h.lt_one, fun _ => ae_mixture_dirac (h.prob _ _).nonneg (h.reward _ _)⟩

private theorem backup_v (s : S) (a : A) :
    F.toMDP.backup (F.v h.toModel.q) s a = h.toModel.q (s, a) := by
  rw [h.isDiscounted_toModel.bellman, meanReward_eq, integral_p, v_eq]
  rfl

/-- The state value is that of the finite process. -/
theorem v_q_eq : F.v h.toModel.q = F.toMDP.V F.πe :=
  .symm <| h.toMDP.V_eq_of_bellman h.πe fun s => sum_congr fun a => by rw [h.backup_v]

/-- The action value is that of the finite process. -/
@[hunt_rule] theorem q_eq : h.toModel.q = fun x => F.toMDP.Q F.πe x.1 x.2 :=
  funext fun x => by rw [MDP.Q, ← h.v_q_eq, h.backup_v]

/-- The value is that of the finite process, normalised. -/
@[hunt_rule] theorem ρ_eq : h.toModel.ρ = (1 - F.γ) * F.toMDP.J F.πe F.ν := by
  rw [h.isDiscounted_toModel.ρ_eq_integral_v, integral_ν, v_eq, h.v_q_eq]
  rfl

/-- The action value is the one solution of the Bellman equation. -/
theorem q_eq_of_bellman {q : S × A → ℝ} (hq : ∀ s a, F.toMDP.backup (F.v q) s a = q (s, a)) :
    h.toModel.q = q := funext fun x => by
  rw [h.q_eq, MDP.Q, h.toMDP.V_eq_of_bellman h.πe (f := F.v q) fun s => sum_congr fun a => by
    rw [hq]]
  exact hq ..

variable (ho : F.Overlap)
include ho

/-- A finite model with overlap meets the standing assumptions. -/
@[certificate_rule] theorem isValid_toModel : h.toModel.IsValid where
  toIsDiscounted := h.isDiscounted_toModel
  policy s := ofWeights_absolutelyContinuous (h.πe.nonneg s) (h.πb.nonneg s) (ho.policy s)
  visitation := h.d_eq ▸ ofWeights_absolutelyContinuous h.d_nonneg h.μ.nonneg ho.visitation

/-- The ratios of the weights are the two densities. -/
theorem hasRatios : h.toModel.HasRatios F.w F.η where
  state := h.d_eq ▸ isDensity_ofWeights h.μ.nonneg
    (fun s => div_nonneg (h.d_nonneg s) (h.μ.nonneg s)) fun s => by grind [w, ho.visitation s]
  action := IsDensity.compProd_right (κ' := h.πe.toKernel) (κ := h.πb.toKernel)
    (η := fun s a => F.η (s, a)) (fun s =>
    isDensity_ofWeights (h.πb.nonneg s) (fun a => div_nonneg (h.πe.nonneg s a) (h.πb.nonneg s a))
      fun a => by grind [η, ho.policy s a]) _

end IsValid

/-- A finite decision process is a model, with the same action value and the same value, normalised
by `1 - γ`. With overlap it meets the standing assumptions. -/
theorem ofMDP_spec {ℝ : Type} [RealField ℝ] [MeasurableSpace S] [MeasurableSpace A]
    [DiscreteMeasurableSpace S] [DiscreteMeasurableSpace A] {M : MDP S A ℝ} {πe πb : Matrix S A ℝ}
    {ν μ : S → ℝ} {Rmax : ℝ} (h : (ofMDP M πe πb ν μ Rmax).IsValid) :
    (∀ s a, h.toModel.q (s, a) = M.Q πe s a) ∧ h.toModel.ρ = (1 - M.γ) * M.J πe ν ∧
      ((ofMDP M πe πb ν μ Rmax).Overlap → h.toModel.IsValid) := by
  rw [h.q_eq, h.ρ_eq, toMDP_ofMDP]
  exact ⟨fun _ _ => rfl, rfl, h.isValid_toModel⟩

end FiniteModel

end Formal.DRL
