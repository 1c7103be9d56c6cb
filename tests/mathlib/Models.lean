import FormalMathlib.Main

/-!
The three finite theorems of `FormalMathlib.Main`, each applied to a model on two states. So their
hypotheses, as restated there, can all hold. `FormalMathlib.Witness` does this for the fourth.
-/

open FormalMathlib Matrix

noncomputable section

/-- The law that gives the second state the probability `p`. -/
def law (p : ℝ) : Fin 2 → ℝ := ![1 - p, p]

/-- The chain that stays put with probability `l`, and otherwise draws its state from `law p`. -/
def sticky (p l : ℝ) : Matrix (Fin 2) (Fin 2) ℝ :=
  !![1 - (1 - l) * p, (1 - l) * p; (1 - l) * (1 - p), 1 - (1 - l) * (1 - p)]

theorem sticky_pow (p l : ℝ) (k : ℕ) : sticky p l ^ k = sticky p (l ^ k) := by
  induction k with
  | zero => simp [sticky, one_fin_two]
  | succ k ih =>
    rw [pow_succ, ih]
    ext s t
    fin_cases s <;> fin_cases t <;> simp [sticky] <;> ring

theorem sticky_mixes {p l : ℝ} (hp : p ∈ Set.Icc 0 (1 / 2)) (hl : l ∈ Set.Ioo 0 1) :
    Mixes (sticky p l) (law p) (1 - p) l := by
  refine ⟨hl.1, hl.2, fun s k => ?_⟩
  have near : 0 ≤ p * l ^ k := mul_nonneg hp.1 (pow_pos hl.1 k).le
  have far : p * l ^ k ≤ (1 - p) * l ^ k :=
    mul_le_mul_of_nonneg_right (by linarith [hp.2]) (pow_pos hl.1 k).le
  have each (t : Fin 2) : |sticky p (l ^ k) s t - law p t| ≤ (1 - p) * l ^ k := by
    rw [abs_le]
    fin_cases s <;> fin_cases t <;> constructor <;> simp [sticky, law] <;> linarith
  rw [sticky_pow, tvDist, Fin.sum_univ_two]
  linarith [each 0, each 1]

/-- The treatment moves the chain towards the state that pays, and doubles the pay. -/
def experiment : DQ.Model (Fin 2) where
  P := ![!![3 / 4, 1 / 4; 1 / 2, 1 / 2], !![1 / 2, 1 / 2; 1 / 2, 1 / 2]]
  r := ![![0, 1], ![0, 2]]
  ρ := ![law (1 / 3), law (1 / 2)]

theorem experiment_meanP : experiment.meanP = sticky (3 / 7) (1 / 8) := by
  norm_num [DQ.Model.meanP, experiment, sticky]

theorem experiment_stochastic : ∀ a, experiment.P a ∈ rowStochastic ℝ (Fin 2) := by
  norm_num [mem_rowStochastic_iff_sum, experiment]

theorem experiment_primitive (a : Fin 2) : (experiment.P a).IsPrimitive := by
  have pos : ∀ a s t, 0 < experiment.P a s t := by norm_num [experiment]
  exact ⟨fun s t => (pos a s t).le, 1, one_pos, by rw [pow_one]; exact pos a⟩

theorem experiment_stationary : ∀ a, IsStationary (experiment.P a) (experiment.ρ a) := by
  norm_num [FormalMathlib.IsStationary, stdSimplex, experiment, law]

theorem meanP_stationary : IsStationary experiment.meanP (law (3 / 7)) := by
  norm_num [FormalMathlib.IsStationary, stdSimplex, experiment_meanP, sticky, law]

theorem meanP_mixes : Mixes experiment.meanP (law (3 / 7)) (4 / 7) (1 / 8) := by
  rw [experiment_meanP, show (4 / 7 : ℝ) = 1 - 3 / 7 by norm_num]
  exact sticky_mixes (by norm_num) (by norm_num)

theorem experiment_impact : ∀ s, tvDist (experiment.P 1 s) (experiment.P 0 s) ≤ 1 / 4 := by
  norm_num [tvDist, experiment]

example : ∃ q : Polynomial ℝ, |experiment.bias (law (3 / 7))| ≤
    q.eval (Real.log (4 / 7)) * (1 / (1 - 1 / 8)) ^ 2 * max ‖experiment.r 0‖ ‖experiment.r 1‖ *
      (1 / 4) ^ 2 :=
  dq_bias.imp fun _ bound => bound _ experiment _ _ _ _ experiment_stochastic experiment_primitive
    experiment_stationary meanP_stationary meanP_mixes experiment_impact

/-- The series in `Q` is geometric here. Its sum gives a bias that is not zero. -/
theorem experiment_bias : experiment.bias (law (3 / 7)) = -1 / 147 := by
  have meanR : experiment.meanR = ![0, 3 / 2] := by norm_num [DQ.Model.meanR, experiment]
  have term (s a : Fin 2) (t : ℕ) :
      (experiment.P a *ᵥ experiment.meanP ^ t *ᵥ experiment.meanR) s -
        law (3 / 7) ⬝ᵥ experiment.meanR = 3 / 2 * (experiment.P a s 1 - 3 / 7) * (1 / 8) ^ t := by
    rw [experiment_meanP, sticky_pow, meanR]
    generalize (1 / 8 : ℝ) ^ t = l
    simp only [mulVec, dotProduct, Fin.sum_univ_two]
    fin_cases s <;> fin_cases a <;> simp [experiment, sticky, law] <;> ring
  simp only [DQ.Model.bias, DQ.Model.Q, term, tsum_mul_left]
  rw [tsum_geometric_of_lt_one (by norm_num) (by norm_num), meanR]
  norm_num [experiment, law]

/-- Successive states are dependent, the reward is the next state, and there is one feature. -/
def problem : TD.Problem (Fin 2) 1 where
  P := !![3 / 4, 1 / 4; 1 / 2, 1 / 2]
  law := law (1 / 3)
  reward _ := ![0, 1]
  φ := ![.single 0 1, .single 0 (1 / 2)]
  γ := 1 / 2
  rmax := 1
  R := 2 / 3
  θ₀ := 0
  θstar := .single 0 (12 / 19)

theorem problem_isValid : problem.IsValid where
  stochastic := experiment_stochastic 0
  stationary := experiment_stationary 0
  discount := by norm_num [problem]
  reward_le := by simp [problem]
  φ_le := by norm_num [problem]
  fixed := by
    ext i
    fin_cases i
    norm_num [problem, TD.Problem.g, law, EuclideanSpace.inner_single_left]
  θstar_le := by norm_num [problem]
  θ₀_le := by norm_num [problem]

theorem problem_mixes : Mixes problem.P problem.law (2 / 3) (1 / 4) := by
  rw [show problem.P = sticky (1 / 3) (1 / 4) by norm_num [problem, sticky],
    show (2 / 3 : ℝ) = 1 - 1 / 3 by norm_num]
  exact sticky_mixes (by norm_num) (by norm_num)

theorem least : IsLeast (problem.valueNormSq '' Metric.sphere 0 1) (3 / 4) := by
  have eq (x : EuclideanSpace ℝ (Fin 1)) : problem.valueNormSq x = 3 / 4 * ‖x‖ ^ 2 := by
    simp [TD.Problem.valueNormSq, problem, law, EuclideanSpace.inner_single_left,
      EuclideanSpace.real_norm_sq_eq]
    ring
  refine ⟨⟨.single 0 1, by simp, by simp [eq]⟩, ?_⟩
  rintro _ ⟨x, hx, rfl⟩
  simp [eq, mem_sphere_zero_iff_norm.1 hx]

example (T : ℕ) := td_theorem3 (T := T) problem_isValid problem_mixes (by norm_num) least

/-- Each action draws the next state from its own law, and the second state pays. -/
def process : MDP (Fin 2) Bool := ⟨fun _ a => law (if a then 3 / 4 else 1 / 4), fun s _ => s, 1 / 2⟩

theorem process_isStandard : process.IsStandard where
  kernel := by norm_num [process, law]
  reward := by norm_num [process]
  discount := by norm_num [process]

/-- Some number of samples gives the value to within `1 / 10`, with probability `19 / 20`. -/
example (policy : Fin 2 → Bool) : ∃ N, process.failureProb policy N (1 / 10) ≤ 1 / 20 := by
  obtain ⟨c₀, -, bound⟩ := plugin_theorem3
  have enough := fun N => bound _ _ process policy (1 / 20) (1 / 10) N process_isStandard
    (by norm_num) (by norm_num) (by norm_num) (by norm_num [process])
  exact ((Filter.eventually_gt_atTop 0).and
    (tendsto_natCast_atTop_atTop.eventually_ge_atTop _)).exists.imp fun N h => enough N h.1 h.2
