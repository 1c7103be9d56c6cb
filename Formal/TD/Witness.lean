module

public import Formal.Chain.TwoState
public import Formal.Foundation.RatCast
public import Formal.TD.Rates

/-!
# Projected TD(0): a worked example

Two states, one feature, and a radius small enough that the projection acts. In one dimension the
projection clips, so the iterates are rational and the kernel sums over all paths.
-/

@[expose] public section

namespace Formal.TD

/-- The worked example, in any ordered field. -/
def workedExample (K : Type) [OrderedField K] : Problem (Fin 2) 1 K where
  P := twoState (1 / 4) (1 / 2)
  π := ![2 / 3, 1 / 3]
  reward _ := ![0, 1]
  φ s _ := ![1, 1 / 2] s
  γ := 1 / 2
  rmax := 1
  R := 2 / 3
  θ₀ := 0
  θstar _ := 12 / 19

variable {ℝ : Type} [RealField ℝ]

/-- The iterates of the example with the step size `1 / 2`, as rationals. -/
def exampleRun (s : Nat → Fin 2) (t : Nat) : Fin 1 → Rat :=
  (workedExample Rat).run (fun y i => max (-(2 / 3)) (min (2 / 3) (y i))) 0 (fun _ => 1 / 2) s t

private theorem cast_pair (x y : Rat) (s : Fin 2) : ((![x, y] s : Rat) : ℝ) = ![(x : ℝ), y] s := by
  revert s; simp [Fin.forall_fin_two]

private theorem θ_eq (s : Nat → Fin 2) (t : Nat) :
    (workedExample ℝ).θ (fun _ => 1 / 2) s t = fun i => (exampleRun s t i : ℝ) := by
  induction t with
  | zero => funext i; simp [exampleRun, Process.run, workedExample]
  | succ t ih =>
    rw [Problem.θ_succ, projBall_fin_one (by simp [workedExample]), ih]
    simp [exampleRun, Process.run, workedExample, Process.g, dotProduct, cast_pair]

private theorem pathExpect_eq {T : Nat} {F : (Nat → Fin 2) → ℝ} (f : (Nat → Fin 2) → Rat) (q : Rat)
    (hq : pathExpect (workedExample Rat).π (workedExample Rat).P T f = q) (hF : ∀ s, F s = f s) :
    pathExpect (workedExample ℝ).π (workedExample ℝ).P T F = q := by
  have (s t : Fin 2) : (((workedExample Rat).P s t : Rat) : ℝ) = (workedExample ℝ).P s t := by
    revert s t; simp [Fin.forall_fin_two, workedExample, twoState]
  simp only [← hq, pathExpect, ratCast_sum, ratCast_mul, ratCast_prod, this, hF]
  simp [workedExample, cast_pair]

private theorem lastError_eq (T : Nat) (q : Rat)
    (hq : pathExpect (workedExample Rat).π (workedExample Rat).P T
      (fun s => (12 / 19 - exampleRun s T 0) ^ 2) = q) :
    (workedExample ℝ).lastError (workedExample ℝ).π (fun _ => 1 / 2) T = q :=
  pathExpect_eq _ q hq fun s => by rw [θ_eq]; simp [workedExample]

private theorem averageError_eq (T : Nat) (q : Rat)
    (hq : pathExpect (workedExample Rat).π (workedExample Rat).P T
      (fun s => 3 / 4 * (12 / 19 - average (exampleRun s) T 0) ^ 2) = q) :
    (workedExample ℝ).averageError (workedExample ℝ).π (fun _ => 1 / 2) T = q :=
  pathExpect_eq _ q hq fun s => by
    simp only [Process.valueNormSq, dotProduct, average, sub_apply, θ_eq]
    entrywise [workedExample]

private theorem bias_eq (t : Nat) (q : Rat)
    (hq : pathExpect (workedExample Rat).π (workedExample Rat).P 2
      (fun s => (workedExample Rat).ζ (exampleRun s t) (s t) (s (t + 1))) = q) :
    (workedExample ℝ).bias (workedExample ℝ).π (fun _ => 1 / 2) 2 t = q :=
  pathExpect_eq _ q hq fun s => by
    rw [θ_eq]
    simp [Problem.ζ, Process.gbar, Process.g, pairMean, dotProduct, workedExample, twoState,
      cast_pair]

/-- The projection acts on the second step with probability `1 / 12`. -/
theorem workedExample_projects : let M := workedExample Rat
    pathExpect M.π M.P 2 (fun s =>
      if exampleRun s 2 = exampleRun s 1 + (1 / 2 : Rat) • M.g (exampleRun s 1) (s 1) (s 2) then 0
      else 1) = 1 / 12 := by decide +kernel

theorem workedExample_isValid : (workedExample ℝ).IsValid := by
  refine ⟨⟨by apply isStochastic_twoState <;> simp, ?_, ?_, ?_⟩, ?_, ?_, ?_, ?_, ?_⟩ <;>
    norm_num [workedExample, isStationary_iff, isDist_iff, Fin.forall_fin_two, twoState, funext_iff,
      Process.gbar, Process.g, pairMean, dotProduct]

theorem workedExample_mixes : Mixes (workedExample ℝ).P (workedExample ℝ).π (2 / 3) (1 / 4) := by
  rw [show (workedExample ℝ).π = twoStateLaw (1 / 4) (1 / 2) by simp [workedExample, twoStateLaw]]
  apply mixes_twoState <;> norm_num

theorem workedExample_isLeastEigenvalue : (workedExample ℝ).IsLeastEigenvalue (3 / 4) := by
  refine ⟨by simp, fun x hx => ?_, fun _ => 1,
    by simp [Process.valueNormSq, workedExample, dotProduct]⟩
  have : x 0 ^ 2 = 1 := by rw [← sq_abs, ← twoNorm_fin_one, hx, one_pow]
  simp [Process.valueNormSq, workedExample, dotProduct, mul_pow, this]

private theorem mixingTime_eq_one (ε : ℝ) (h : 1 / 6 ≤ ε ∧ ε < 2 / 3) :
    mixingTime (2 / 3) (1 / 4) ε = 1 := mixingTime_eq (by linarith) (by simp [h])

/-- Parts (a), (b) and (c) of Theorem 3 at `T = 4`. -/
private theorem workedExample_rates :
    let M := workedExample ℝ
    M.averageError M.π (fun _ => 1 / 2) 4 ≤ 124255 / 2166 ∧
      M.lastError M.π (fun _ => 1 / 2) 4 ≤ exp (-(3 / 2) : ℝ) * (144 / 361) + 686 / 9 ∧
      M.averageError M.π (M.decayingStep (3 / 4)) 4 ≤ 2156 / 9 * (1 + log (4 : ℝ)) := by
  have a := theorem3a (ℝ := ℝ) (T := 4) workedExample_isValid workedExample_mixes (by simp)
  have b := theorem3b (ℝ := ℝ) (T := 4) (a := 1 / 2) workedExample_isValid workedExample_mixes
    workedExample_isLeastEigenvalue (by simp)
  have c := theorem3c (ℝ := ℝ) (T := 4) workedExample_isValid workedExample_mixes
    workedExample_isLeastEigenvalue (by simp)
  rw [cast_ofNat, show √(4 : ℝ) = 2 from sqrt_eq_of_sq_eq (by simp) (by simp)] at a
  refine ⟨le_trans a (le_of_eq ?_), le_trans b (le_of_eq ?_), le_trans c (le_of_eq ?_)⟩ <;>
    entrywise [workedExample, Problem.G, Problem.decayingStep, mixingTime_eq_one]

/-- The worked example meets every hypothesis of Theorem 3. The kernel sums its bias and errors over
all paths of two and four steps, and parts (a), (b) and (c) apply to it. -/
@[result "td.witness"]
theorem witness :
    let M := workedExample ℝ
    M.IsValid ∧ Mixes M.P M.π (2 / 3) (1 / 4) ∧ M.IsLeastEigenvalue (3 / 4) ∧
      mixingTime (2 / 3) (1 / 4) (1 / 2 : ℝ) = 1 ∧
      M.bias M.π (fun _ => 1 / 2) 2 0 = 0 ∧ M.bias M.π (fun _ => 1 / 2) 2 1 = -(49 / 5472) ∧
      M.lastError M.π (fun _ => 1 / 2) 2 = 34784113 / 159694848 ∧
      M.averageError M.π (fun _ => 1 / 2) 2 = 46157 / 184832 ∧
      M.lastError M.π (fun _ => 1 / 2) 4 = 2846418425 / 20440940544 ∧
      M.averageError M.π (fun _ => 1 / 2) 4 = 1203293983 / 6813646848 ∧
      M.averageError M.π (fun _ => 1 / 2) 4 ≤ 124255 / 2166 ∧
      M.lastError M.π (fun _ => 1 / 2) 4 ≤ exp (-(3 / 2) : ℝ) * (144 / 361) + 686 / 9 ∧
      M.averageError M.π (M.decayingStep (3 / 4)) 4 ≤ 2156 / 9 * (1 + log (4 : ℝ)) := by
  refine ⟨workedExample_isValid, workedExample_mixes, workedExample_isLeastEigenvalue,
    mixingTime_eq_one _ (by simp), ?_, ?_, ?_, ?_, ?_, ?_, workedExample_rates⟩
  · exact (bias_eq 0 0 (by decide +kernel)).trans (by simp)
  · exact (bias_eq 1 (-(49 / 5472)) (by decide +kernel)).trans (by simp)
  · exact (lastError_eq 2 (34784113 / 159694848) (by decide +kernel)).trans (by simp)
  · exact (averageError_eq 2 (46157 / 184832) (by decide +kernel)).trans (by simp)
  · exact (lastError_eq 4 (2846418425 / 20440940544) (by decide +kernel)).trans (by simp)
  · exact (averageError_eq 4 (1203293983 / 6813646848) (by decide +kernel)).trans (by simp)

end Formal.TD
