module

public import Formal.DRL.Finite
public import Formal.DRL.Limit

/-!
# A witness for Theorem 6

Two states and two actions. The action is the next state, and it earns a Bernoulli reward of mean
`θ = 1 / 2` if it equals the state. The learners know the transitions, but neither `μ` nor `θ`:
they estimate both from their fold. Every hypothesis of the theorem holds, and `EB = 393 / 4096`.
-/

@[expose] public section

namespace Formal.DRL.Witness

section
variable {K : Type} [OrderedField K] {m : Nat}

/-- The tables of the model. -/
def table (K : Type) [OrderedField K] : FiniteModel (Fin 2) (Fin 2) (Fin 2) K where
  P _ a t := if a = t then 1 else 0
  reward _ _ := ![0, 1]
  prob s a := if s = a then ![1 / 2, 1 / 2] else ![1, 0]
  πe _ := ![1 / 4, 3 / 4]
  πb _ := ![1 / 2, 1 / 2]
  ν := ![1, 0]
  μ := ![1 / 3, 2 / 3]
  γ := 1 / 2
  Rmax := 1

/-- The discounted visitation. -/
def d : Fin 2 → K := ![5 / 8, 3 / 8]

/-- The ratio of the state laws. -/
def w : Fin 2 → K := ![15 / 8, 9 / 16]

/-- The action value that `θ = 1` would give. -/
def q₁ (x : Fin 2 × Fin 2) : K := ![![23, 11], ![7, 27]] x.1 x.2 / 16

/-- The share of the observations that are in the state `s`. -/
def frequency (data : Fin m → Obs (Fin 2) (Fin 2) K) (s : Fin 2) : K :=
  (∑ i, if (data i).1.1 = s then 1 else 0) / m

/-- The estimate of `θ`: twice the mean reward, moved into `[0, 1]`. -/
def θ (data : Fin m → Obs (Fin 2) (Fin 2) K) : K := max 0 (min (2 * ((∑ i, (data i).2.1) / m)) 1)

/-- The learners put the frequencies of the states, and the estimate of `θ`, for the true ones. -/
def learners (K : Type) [OrderedField K] : Learners (Fin 2) (Fin 2) K where
  w _ _ data s := d s / max (frequency data s) (1 / 4)
  q _ _ data x := θ data * q₁ x

/-- Five observations. -/
def sample : Fin 5 → Obs (Fin 2) (Fin 2) K :=
  ![((0, 0), 1, 0), ((1, 0), 0, 0), ((1, 1), 1, 1), ((0, 1), 0, 1), ((1, 1), 0, 1)]

theorem isValid_table : (table K).IsValid := by
  constructor <;> norm_num [table, isStochastic_iff, isDist_iff, Fin.forall_fin_two]

private theorem sq_div_max_sub_le (c x : K) {μ : K} (h : 1 / 4 ≤ μ) :
    (c / max x (1 / 4) - c / μ) ^ 2 ≤ (16 * c) ^ 2 * (x - μ) ^ 2 := by
  have near : |μ - max x (1 / 4)| ≤ |x - μ| := by generalize (1 / 4 : K) = a at h; grind
  have := le_max_right x (1 / 4)
  generalize max x (1 / 4) = y at *
  calc (c / y - c / μ) ^ 2 = c ^ 2 * |μ - y| ^ 2 / (y * μ) ^ 2 := by rw [sq_abs]; field
    _ ≤ c ^ 2 * |x - μ| ^ 2 / (1 / 4 * (1 / 4)) ^ 2 := by gcongr
    _ = (16 * c) ^ 2 * (x - μ) ^ 2 := by rw [sq_abs]; ring

end

variable {ℝ : Type} [RealField ℝ]

/-- The model. -/
noncomputable def model (ℝ : Type) [RealField ℝ] : Model (Fin 2) (Fin 2) ℝ := isValid_table.toModel

local notation "M" => model ℝ
local notation "L" => learners ℝ
local notation "η" => FiniteModel.η (table ℝ)

attribute [local simp] Fin.forall_fin_two funext_iff vecMul_apply dotProduct MDP.chain MDP.backup
  FiniteModel.toMDP FiniteModel.v FiniteModel.η FiniteModel.expect

/-! ### The model -/

theorem d_eq : (table ℝ).d = d := isValid_table.d_eq_of_balance (by norm_num [table, d])

theorem w_eq : (table ℝ).w = w := by
  simp only [funext_iff, FiniteModel.w, d_eq]
  norm_num [table, d, w]

theorem overlap : (table ℝ).Overlap := ⟨by norm_num [table], by rw [d_eq]; norm_num [table]⟩
theorem isValid : (M).IsValid := isValid_table.isValid_toModel overlap
theorem hasRatios : (M).HasRatios w η := w_eq (ℝ := ℝ) ▸ isValid_table.hasRatios overlap

theorem hasBounds : (M).HasBounds w η (5 / 2) (3 / 2) (3 / 2) :=
  ⟨.of_forall (by norm_num [w]), isValid_table.nextLe (by norm_num [table]),
    .of_forall (by norm_num [table])⟩

theorem q_eq : (M).q = fun x => 1 / 2 * q₁ x :=
  isValid_table.q_eq_of_bellman (by norm_num [table, q₁])

theorem ψ_eq (w' : Fin 2 → ℝ) (q' : Fin 2 × Fin 2 → ℝ) :
    (M).ψ η w' q' = fun o => 1 / 2 * (table ℝ).v q' 0 +
      w' o.1.1 * η o.1 * (o.2.1 + 1 / 2 * (table ℝ).v q' o.2.2 - q' o.1) := by
  funext o
  simp only [Model.ψ, Model.residual, model, FiniteModel.IsValid.integral_ν,
    FiniteModel.IsValid.v_eq, FiniteModel.IsValid.toModel_γ]
  norm_num [table]

theorem ρ_eq : (M).ρ = 7 / 32 := by
  rw [isValid.ρ_eq_integral_v, q_eq, model, isValid_table.integral_ν]
  simp only [FiniteModel.IsValid.v_eq, FiniteModel.IsValid.toModel_γ]
  norm_num [table, q₁]

theorem EB_eq : (M).EB w η = 393 / 4096 := by
  rw [model, isValid_table.EB_eq, ← model, q_eq]
  norm_num [FiniteModel.EB, table, w, q₁]

/-- The quantities of milestones 6 to 8 at the candidates `w' = 1` and `q' (s, a) = a`. -/
theorem fixed_candidates :
    let w' (_ : Fin 2) : ℝ := 1
    let q' (x : Fin 2 × Fin 2) : ℝ := ![0, 1] x.2
    ∫ o, (M).ψ η w' q' o ∂(M).P - (M).ρ = 7 / 96 ∧ (M).errW w w' ^ 2 = 49 / 128 ∧
    (M).errQ q' ^ 2 = 559 / 3072 ∧ ∫ o, ((M).v q' o.2.2 - (M).v (M).q o.2.2) ^ 2 ∂(M).P = 13 / 256 ∧
    variance (fun o => (M).ψ η w' q' o - (M).ψ η w (M).q o) (M).P = 8801 / 36864 := by
  simp only [ρ_eq, q_eq, ψ_eq, variance, Model.errW, Model.errQ, sq_l2Norm]
  simp (disch := measurability) only [model, isValid_table.v_eq, FiniteModel.IsValid.integral_P,
    isValid_table.integral_μ, isValid_table.integral_pairs]
  norm_num [table, w, q₁]

/-! ### The learners -/

theorem isMeasurable_learners : (L).IsMeasurable := by
  refine ⟨⟨fun _ _ => ?_⟩, ⟨fun _ _ => ?_⟩⟩
  · exact .of_countable (F := fun s (p : _ × Fin 2) => d s / max (frequency p.1 s) (1 / 4))
      (by measurability) measurable_id.snd
  · simp only [learners]
    measurability

theorem inRange (n : Nat) (j : Fin 2) (data) :
    (M).InRange (5 / 2) ((L).w n j data) ((L).q n j data) := by
  refine ⟨fun s => ?_, fun x => ?_⟩ <;> simp only [learners]
  · have : (0 : ℝ) ≤ d s ∧ (d s : ℝ) ≤ 5 / 8 := by revert s; norm_num [d]
    exact ⟨by positivity,
      (div_le_iff₀ (by positivity)).2 (by linarith [le_max_right (frequency data s) (1 / 4)])⟩
  · have : (0 : ℝ) ≤ q₁ x ∧ (q₁ x : ℝ) ≤ 2 := by revert x; norm_num [q₁]
    have : 0 ≤ θ data ∧ θ data ≤ 1 := ⟨le_max_left .., max_le zero_le_one (min_le_right ..)⟩
    rw [show (M).Qmax = 2 by norm_num [model, table]]
    constructor <;> nlinarith

private theorem tendsto_fold {f : Obs (Fin 2) (Fin 2) ℝ → ℝ} {c : ℝ} (hf : EssBounded f (M).P)
    (hc : (table ℝ).expect f = c) (j : Fin 2) : TendstoInProbability (M).P.iid
      (fun n v => √(n : ℝ) * ((∑ i, f (fold j v i)) / foldSize n j - c) ^ 2) 0 := by
  rw [← hc, ← isValid_table.integral_P f]
  exact hf.tendsto_sq_mean_sub (le_foldSize · j) fun n =>
    (isIID_eval _ n).precomp (foldIndex_injective j)

theorem tendsto_errW (j : Fin 2) : TendstoInProbability (M).P.iid
    (fun n v => √(n : ℝ) * (M).errW w ((L).w.fit j v) ^ 2) 0 := by
  have part (s : Fin 2) := (tendsto_fold (f := fun o => if o.1.1 = s then 1 else 0)
    (c := (table ℝ).μ s) .of_bounded (by revert s; norm_num [table]) j).const_mul
      ((table ℝ).μ s * (16 * d s) ^ 2)
  have both := (part 0).add (part 1)
  simp only [mul_zero, add_zero] at both
  refine both.of_le (by positivity) (fun n => .of_forall fun v => ?_)
    (by measurability [isMeasurable_learners (ℝ := ℝ)])
  rw [Model.errW, sq_l2Norm, model, isValid_table.integral_μ]
  calc √(n : ℝ) * ∑ s, (table ℝ).μ s * ((L).w.fit j v s - w s) ^ 2 ≤ √(n : ℝ) * ∑ s, (table ℝ).μ s *
        ((16 * d s) ^ 2 * (frequency (fold j v) s - (table ℝ).μ s) ^ 2) := by
        refine mul_le_mul_of_nonneg_left (sum_le_sum fun s =>
          mul_le_mul_of_nonneg_left ?_ (isValid_table.μ.nonneg s)) (sqrt_nonneg _)
        rw [← w_eq, FiniteModel.w, d_eq]
        exact sq_div_max_sub_le _ _ (by revert s; norm_num [table])
    _ = (table ℝ).μ 0 * (16 * d 0) ^ 2 *
          (√(n : ℝ) * (frequency (fold j v) 0 - (table ℝ).μ 0) ^ 2) +
        (table ℝ).μ 1 * (16 * d 1) ^ 2 *
          (√(n : ℝ) * (frequency (fold j v) 1 - (table ℝ).μ 1) ^ 2) := by
      simp only [sum_fin_two, frequency]; ring

theorem tendsto_errQ (j : Fin 2) : TendstoInProbability (M).P.iid
    (fun n v => √(n : ℝ) * (M).errQ ((L).q.fit j v) ^ 2) 0 := by
  have null :=
    (tendsto_fold (c := (1 / 4 : ℝ)) isValid.essBounded_reward (by norm_num [table]) j).const_mul 6
  refine (mul_zero (6 : ℝ) ▸ null).of_le (by positivity) (fun n => .of_forall fun v => ?_)
    (by measurability [isMeasurable_learners (ℝ := ℝ)])
  have near : |θ (fold j v) - 1 / 2| ≤ 2 * |(∑ i, (fold j v i).2.1) / foldSize n j - 1 / 4| := by
    unfold θ; grind
  have := sq_le_sq_of_abs_le near
  rw [mul_pow, sq_abs] at this
  rw [mul_left_comm, Model.errQ, sq_l2Norm, q_eq, model, isValid_table.integral_pairs]
  refine mul_le_mul_of_nonneg_left ?_ (sqrt_nonneg _)
  norm_num [Learner.fit, learners, table, q₁]
  linarith [sq_nonneg (θ (fold j v) - 1 / 2)]

/-- Each learner's output changes with its data, between folds that have positive probability. -/
theorem learners_vary {n : Nat} (hn : 2 ≤ n) (j : Fin 2) : ∃ x y,
    0 < (M).P.iid _ {v | v = x} ∧ 0 < (M).P.iid _ {v | v = y} ∧
      (L).w n j x ≠ (L).w n j y ∧ (L).q n j x ≠ (L).q n j y := by
  have atom (o : Obs (Fin 2) (Fin 2) ℝ)
      (h : 0 < (table ℝ).expect fun p => indicator (p.1 = o.1 ∧ p.2.1 = o.2.1 ∧ p.2.2 = o.2.2)) :
      0 < (M).P.iid (foldSize n j) {v | v = fun _ => o} := by
    rw [← isValid_table.integral_P _, integral_indicator] at h
    refine lt_of_lt_of_le ?_ (measure_mono (A := {v | ∀ i, (v i).1 = o.1 ∧ (v i).2.1 = o.2.1 ∧
      (v i).2.2 = o.2.2}) fun v h => funext fun i => by grind)
    rw [iid_box (A := fun _ (p : Obs _ _ ℝ) => p.1 = o.1 ∧ p.2.1 = o.2.1 ∧ p.2.2 = o.2.2),
      prod_const]
    exact pow_pos h _
  have : foldSize n j ≠ 0 := by grind [le_foldSize n j]
  refine ⟨_, _, atom ((0, 0), 1, 0) (by norm_num [table]),
    atom ((1, 0), 0, 0) (by norm_num [table]), fun h => ?_, fun h => ?_⟩
  · simpa [learners, frequency, d, this, max_def] using congrFun h 0
  · simpa [learners, θ, q₁, this, max_def, min_def] using congrFun h (0, 0)

/-! ### A worked sample -/

theorem fit_sample : (L).w.fit 0 sample = ![5 / 4, 3 / 4] ∧ (L).q.fit 0 sample = q₁ ∧
    (L).w.fit 1 sample = w ∧ (L).q.fit 1 sample = fun x => 2 / 3 * q₁ x := by
  have first (f : Obs (Fin 2) (Fin 2) ℝ → ℝ) : (∑ i, f (fold 0 sample i)) / foldSize 5 0 =
    (f ((0, 0), 1, 0) + (f ((1, 0), 0, 0) + 0)) / (2 : Nat) := rfl
  have second (f : Obs (Fin 2) (Fin 2) ℝ → ℝ) : (∑ i, f (fold 1 sample i)) / foldSize 5 1 =
    (f ((1, 1), 1, 1) + (f ((0, 1), 0, 1) + (f ((1, 1), 0, 1) + 0))) / (3 : Nat) := rfl
  simp only [Learner.fit, learners, frequency, θ, first (·.2.1), second (·.2.1),
    fun s => first fun o => if o.1.1 = s then 1 else 0,
    fun s => second fun o => if o.1.1 = s then 1 else 0]
  norm_num [d, w]

theorem heldOut_sample :
    ((M).score η L).heldOut sample = ![29 / 48, 7 / 24, 7 / 16, 7 / 16, -(11 / 16)] := by
  have (i : Fin 5) : ((M).score η L).heldOut sample i = (M).ψ η
      ((L).w.fit (![1, 1, 0, 0, 0] i) sample) ((L).q.fit (![1, 1, 0, 0, 0] i) sample)
      (sample i) := by
    rw [← show (foldOf i).rev = ![1, 1, 0, 0, 0] i by revert i; decide]
    rfl
  simp only [funext_iff, this, Fin.forall_fin_succ, vecCons_zero, vecCons_succ, fit_sample, ψ_eq]
  norm_num [sample, table, w, q₁]

theorem estimate_sample :
    (M).estimate η L sample = 13 / 60 ∧ (M).varianceEstimate η L sample = 257 / 1200 := by
  simp only [Model.estimate, Model.varianceEstimate, Learner.crossFit, Learner.crossFitVariance,
    heldOut_sample]
  norm_num [sum_fin_succ]

/-- Theorem 6 is not vacuous. This model and these learners meet all its hypotheses, with (6d) for
every pair of folds. Both learners depend on their data, and the limit is `N(0, 393 / 4096)`. -/
@[result "drl.witness"]
theorem witness : (M).IsValid ∧ (M).HasRatios w η ∧ (M).HasBounds w η (5 / 2) (3 / 2) (3 / 2) ∧
    (L).IsMeasurable ∧ (∀ n j data, (M).InRange (5 / 2) ((L).w n j data) ((L).q n j data)) ∧
    (∀ j, TendstoInProbability (M).P.iid (fun _ v => (M).errW w ((L).w.fit j v)) 0) ∧
    (∀ j, TendstoInProbability (M).P.iid (fun _ v => (M).errQ ((L).q.fit j v)) 0) ∧
    (∀ j k, TendstoInProbability (M).P.iid
      (fun n v => √(n : ℝ) * ((M).errW w ((L).w.fit j v) * (M).errQ ((L).q.fit k v))) 0) ∧
    (∀ n j, 2 ≤ n → ∃ x y, 0 < (M).P.iid _ {v | v = x} ∧ 0 < (M).P.iid _ {v | v = y} ∧
      (L).w n j x ≠ (L).w n j y ∧ (L).q n j x ≠ (L).q n j y) ∧
    (M).ρ = 7 / 32 ∧ (M).EB w η = 393 / 4096 ∧
    (M).estimate η L sample = 13 / 60 ∧ (M).varianceEstimate η L sample = 257 / 1200 ∧
    TendstoInLaw (M).P.iid (fun n v => √(n : ℝ) * ((M).estimate η L v - 7 / 32))
      (normalCDF (393 / 4096)) := by
  have mw (n j) := (M).measurable_errW (n := n) (w := w) (by measurability) isMeasurable_learners j
  have mq (n j) := (isValid (ℝ := ℝ)).measurable_errQ (n := n) isMeasurable_learners j
  have hw (j) := (tendsto_errW (ℝ := ℝ) j).of_sqrt_mul.of_sq
  have hq (j) := (tendsto_errQ (ℝ := ℝ) j).of_sqrt_mul.of_sq
  have hwq (j k) := (tendsto_errW (ℝ := ℝ) j).sqrt_mul_mul (tendsto_errQ k)
  have normal := (theorem6 isValid hasRatios hasBounds isMeasurable_learners (isIID_eval (M).P)
    (fun _ _ => .of_forall fun _ => inRange ..) hw hq fun j => hwq j j).2.2.1
  rw [ρ_eq, EB_eq] at normal
  exact ⟨isValid, hasRatios, hasBounds, isMeasurable_learners, inRange, hw, hq, hwq,
    fun _ j hn => learners_vary hn j, ρ_eq, EB_eq, estimate_sample.1, estimate_sample.2, normal⟩

end Formal.DRL.Witness
