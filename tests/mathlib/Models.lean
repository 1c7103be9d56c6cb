import FormalMathlib.Main

/-!
The three finite theorems of `FormalMathlib.Main`, each applied to a model on two states. So their
hypotheses, as restated there, can all hold. `FormalMathlib.Witness` does this for the fourth.
-/

open FormalMathlib Matrix

noncomputable section

/-- The law that gives the second state the probability `p`. -/
def law (p : ℝ) : Fin 2 → ℝ := ![1 - p, p]

/-- The chain that draws each state afresh from `law p`. -/
def fresh (p : ℝ) : Matrix (Fin 2) (Fin 2) ℝ := of fun _ => law p

section

variable {p : ℝ} (h : p ∈ Set.Ioo 0 1)

theorem fresh_pow (k : ℕ) : fresh p ^ (k + 1) = fresh p := by
  induction k with
  | zero => exact pow_one _
  | succ k ih => ext; rw [pow_succ, ih]; simp [fresh, law, mul_apply]; ring

include h

theorem law_pos (s : Fin 2) : 0 < law p s := by fin_cases s <;> simp [law, h.1, h.2]

theorem stochastic : fresh p ∈ rowStochastic ℝ (Fin 2) :=
  mem_rowStochastic_iff_sum.2 ⟨fun _ s => (law_pos h s).le, by simp [fresh, law]⟩

theorem primitive : (fresh p).IsPrimitive :=
  ⟨fun _ s => (law_pos h s).le, 1, one_pos, fun _ s => by rw [pow_one]; exact law_pos h s⟩

theorem stationary : IsStationary (fresh p) (law p) :=
  ⟨⟨fun s => (law_pos h s).le, by simp [law]⟩, by ext; simp [fresh, law, vecMul, dotProduct]; ring⟩

end

theorem mixes : Mixes (fresh (1 / 2)) (law (1 / 2)) 1 (1 / 2) := by
  refine ⟨by norm_num, by norm_num, fun s k => ?_⟩
  rcases k with _ | k
  · fin_cases s <;> norm_num [tvDist, law]
  · rw [fresh_pow]
    simp [tvDist, fresh]

/-- The treatment moves the chain towards the state that pays. -/
def experiment : DQ.Model (Fin 2) :=
  ⟨![fresh (1 / 4), fresh (3 / 4)], fun _ => ![0, 1], ![law (1 / 4), law (3 / 4)]⟩

example : ∃ q : Polynomial ℝ, |experiment.bias (law (1 / 2))| ≤
    q.eval (Real.log 1) * (1 / (1 - 1 / 2)) ^ 2 * max ‖experiment.r 0‖ ‖experiment.r 1‖ *
      (1 / 2) ^ 2 := by
  have mean : experiment.meanP = fresh (1 / 2) := by
    ext s t
    fin_cases t <;> norm_num [DQ.Model.meanP, experiment, fresh, law]
  refine dq_bias.imp fun q bound => bound _ experiment _ _ _ _
    (Fin.forall_fin_two.2 ⟨stochastic (by norm_num), stochastic (by norm_num)⟩)
    (Fin.forall_fin_two.2 ⟨primitive (by norm_num), primitive (by norm_num)⟩)
    (Fin.forall_fin_two.2 ⟨stationary (by norm_num), stationary (by norm_num)⟩)
    (mean ▸ stationary (by norm_num)) (mean ▸ mixes) fun s => ?_
  norm_num [tvDist, experiment, fresh, law]

/-- The reward is the next state, and the one feature is constant. -/
def problem : TD.Problem (Fin 2) 1 where
  P := fresh (1 / 2)
  law := law (1 / 2)
  reward _ := ![0, 1]
  φ _ := .single 0 1
  γ := 1 / 2
  rmax := 1
  R := 1
  θ₀ := 0
  θstar := .single 0 1

theorem problem_isValid : problem.IsValid where
  stochastic := stochastic (by norm_num)
  stationary := stationary (by norm_num)
  discount := by norm_num [problem]
  reward_le := by simp [problem]
  φ_le := by simp [problem]
  fixed := by ext; norm_num [problem, TD.Problem.g, fresh, law]
  θstar_le := by simp [problem]
  θ₀_le := by simp [problem]

theorem least : IsLeast (problem.valueNormSq '' Metric.sphere 0 1) 1 := by
  have eq (x : EuclideanSpace ℝ (Fin 1)) : problem.valueNormSq x = ‖x‖ ^ 2 := by
    simp [TD.Problem.valueNormSq, problem, law, EuclideanSpace.inner_single_left,
      EuclideanSpace.real_norm_sq_eq]
    ring
  refine ⟨⟨.single 0 1, by simp, by simp [eq]⟩, ?_⟩
  rintro _ ⟨x, hx, rfl⟩
  simp [eq, mem_sphere_zero_iff_norm.1 hx]

example (T : ℕ) := td_theorem3 (T := T) problem_isValid mixes one_pos least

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
