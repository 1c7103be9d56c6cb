module

public import Formal.Chain.TwoState
public import Formal.TD.Rates

/-!
# The floor of constant-step TD(0) is attained

Two states pay `1` and `-1`, and switch with probability `(1 - ρ) / 2`. With one constant feature
and no discount, TD is an exponential average of the rewards. Its error tends to a limit of order
`α / (1 - ρ)`, which is the order of the upper bound `td.sharp_b`.
-/

@[expose] public section

namespace Formal.TD

variable {ℝ : Type} [RealField ℝ] {ρ a : ℝ}

/-- The problem on which the floor is attained. -/
def switching (ρ : ℝ) : Problem (Fin 2) 1 ℝ where
  P := twoState ((1 - ρ) / 2) ((1 - ρ) / 2)
  π := fun _ => 1 / 2
  reward s _ := ![1, -1] s
  φ _ _ := 1
  γ := 0
  rmax := 1
  R := 1
  θ₀ := 0
  θstar := 0

/-- The mean of the iterate times the reward that it is about to see. -/
private noncomputable def cross (ρ a : ℝ) (t : Nat) : ℝ :=
  pathExpect (switching ρ).π (switching ρ).P t fun s =>
    (switching ρ).θ (fun _ => a) s t 0 * ![1, -1] (s t)

private theorem switching_least : (switching ρ).IsLeastEigenvalue 1 := by
  refine ⟨by simp, fun x hx => ?_, fun _ => 1, ?_⟩
  · have : x 0 ^ 2 = 1 := by rw [← sq_abs, ← twoNorm_fin_one, hx, one_pow]
    simp [Process.valueNormSq, switching, dotProduct, this]
  · simp [Process.valueNormSq, switching, dotProduct]

section
variable (h0 : 0 < ρ) (h1 : ρ < 1)
include h0 h1

private theorem switching_valid : (switching ρ).IsValid := by
  refine ⟨⟨by apply isStochastic_twoState <;> linarith, ?_, le_rfl, zero_lt_one⟩,
      ?_, ?_, ?_, ?_, ?_⟩ <;>
    simp [switching, isStationary_iff, isDist_iff, Fin.forall_fin_two, twoState, funext_iff,
      Process.gbar, Process.g, pairMean, dotProduct] <;> and_intros <;> ring

private theorem switching_mixes : Mixes (switching ρ).P (switching ρ).π (1 / 2) ρ := by
  have : (switching ρ).π = twoStateLaw ((1 - ρ) / 2) ((1 - ρ) / 2) := by
    simp only [switching, twoStateLaw, funext_iff, Fin.forall_fin_two, vecCons_zero, vecCons_one,
      and_self]
    field
  rw [this]
  apply mixes_twoState <;> grind

variable (ha : 0 < a) (ha1 : a ≤ 1 / 2)
include ha ha1

/-- The projection never acts. -/
private theorem switching_θ (s : Nat → Fin 2) (t : Nat) : (switching ρ).θ (fun _ => a) s (t + 1) 0 =
    (1 - a) * (switching ρ).θ (fun _ => a) s t 0 + a * ![1, -1] (s t) := by
  have hθ := (switching_valid h0 h1).norm_θ_le (α := fun _ => a) s t
  have hr := (switching_valid h0 h1).reward_le (s t) (s t)
  rw [Problem.θ_succ]
  generalize (switching ρ).θ (fun _ => a) s t = θ at *
  simp only [switching, twoNorm_fin_one, abs_le] at hθ hr
  rw [projBall_of_le]
  · entrywise [switching, Process.g, dotProduct]
  · simp [switching, Process.g, dotProduct, abs_le]
    constructor <;> nlinarith

/-- The mean of a function of the next iterate and state, in terms of the present ones. -/
private theorem switching_step (f : ℝ → Fin 2 → ℝ) (t : Nat) :
    let M := switching ρ
    pathExpect M.π M.P (t + 1) (fun s => f (M.θ (fun _ => a) s (t + 1) 0) (s (t + 1))) =
      pathExpect M.π M.P t fun s =>
        M.P (s t) ⬝ᵥ f ((1 - a) * M.θ (fun _ => a) s t 0 + a * ![1, -1] (s t)) := by
  intro M
  have hP := (switching_valid h0 h1).stochastic
  simp only [M, switching_θ h0 h1 ha ha1]
  rw [pathExpect_step hP (F := fun s => f ((1 - a) * M.θ (fun _ => a) s t 0 + a * ![1, -1] (s t)))
    _ t.lt_add_one, pathExpect_horizon hP _ t.le_succ] <;>
  exact fun s s' e => by simp only [M, Problem.adapted_θ _ _ t s s' e, e t t.le_refl]

private theorem cross_succ (t : Nat) : cross ρ a (t + 1) = (1 - a) * ρ * cross ρ a t + a * ρ := by
  have h := switching_valid h0 h1
  rw [cross, cross, ← pathExpect_mul_left,
    ← pathExpect_const (T := t) h.stationary.toIsDist h.stochastic (a * ρ), ← pathExpect_add]
  refine (switching_step h0 h1 ha ha1 (· * ![1, -1] ·) t).trans (pathExpect_congr fun s => ?_)
  obtain e | e : s t = 0 ∨ s t = 1 := by omega
  all_goals entrywise [e, dotProduct, show (switching ρ).P = twoState _ _ from rfl, twoState]

private theorem switching_error_succ (t : Nat) :
    let error := (switching ρ).lastError (switching ρ).π fun _ => a
    error (t + 1) = (1 - a) ^ 2 * error t + (2 * a * (1 - a) * cross ρ a t + a ^ 2) := by
  have h := switching_valid h0 h1
  have square (θ : Fin 1 → ℝ) : ‖(switching ρ).θstar - θ‖₂ ^ 2 = θ 0 ^ 2 := by entrywise [switching]
  simp only [Problem.lastError, square, cross, ← pathExpect_mul_left]
  rw [← pathExpect_const (T := t) h.stationary.toIsDist h.stochastic (a ^ 2), ← pathExpect_add,
    ← pathExpect_add]
  refine (switching_step h0 h1 ha ha1 (fun x _ => x ^ 2) t).trans (pathExpect_congr fun s => ?_)
  rw [(h.stochastic.row _).dotProduct_const]
  obtain e | e : s t = 0 ∨ s t = 1 := by omega
  all_goals entrywise [e]

private theorem switching_tendsto : Tendsto ((switching ρ).lastError (switching ρ).π fun _ => a)
    (a * (1 + (1 - a) * ρ) / ((2 - a) * (1 - (1 - a) * ρ))) := by
  have : (1 - a) * ρ < 1 := by nlinarith
  have limit : Tendsto (cross ρ a) (a * ρ / (1 - (1 - a) * ρ)) :=
    tendsto_of_recurrence (by positivity) this (cross_succ h0 h1 ha ha1) <| by
      rw [mul_div_cancel₀ _ (by positivity)]; exact tendsto_const _
  refine tendsto_of_recurrence (by positivity) (by nlinarith) (switching_error_succ h0 h1 ha ha1) ?_
  exact cast (congrArg _ (by field)) ((limit.const_mul _).add (tendsto_const _))

private theorem switching_le (T : Nat) :
    (switching ρ).lastError (switching ρ).π (fun _ => a) T ≤ 32 * a / (1 - ρ) := by
  have h := switching_valid h0 h1
  have hK : (switching ρ).mixSum T ≤ clippedLog (1 / 2) / (1 - ρ) :=
    (switching_mixes h0 h1).sum_mixDist_le h.stochastic h.stationary.toIsDist T
  rw [clippedLog_of_le_one (by simp)] at hK
  have one : 1 ≤ 1 / (1 - ρ) := (one_le_div (by linarith)).2 (by linarith)
  refine le_trans (sharp_b h switching_least.isCoercive ha (by simp [switching]; linarith)).1 ?_
  have nonneg := (switching ρ).mixSum_nonneg T
  generalize (switching ρ).mixSum T = K at *
  let M := switching ρ
  let q := 1 - 2 * a * (1 - M.γ) * 1
  calc q ^ T * ‖M.θstar - M.θ₀‖₂ ^ 2 +
        (1 - q ^ T) * (a * M.G ^ 2 * (1 + 12 * K) / (2 * (1 - M.γ) * 1))
      = (1 - (1 - 2 * a) ^ T) * (a * 9 * (1 + 12 * K) / 2) := by
        entrywise [q, M, switching, Problem.G]
    _ ≤ a * 9 * (1 + 12 * K) / 2 :=
      mul_le_of_le_one_left (by positivity)
        (by linarith [pow_nonneg (a := 1 - 2 * a) (by linarith) T])
    _ ≤ a * 9 * (1 / (1 - ρ) + 12 * (1 / 2 / (1 - ρ))) / 2 := by gcongr
    _ ≤ 32 * a / (1 - ρ) := by linarith [show 0 ≤ a / (1 - ρ) by positivity]

/-- On `switching ρ` the error of constant-step TD(0) converges. For `a ≤ 1 - ρ` its limit is at
least `a / (4 (1 - ρ))`, while `td.sharp_b` gives `32 a / (1 - ρ)`: both orders are exact. -/
@[result "td.lower_bound"]
theorem lower_bound :
    let M := switching ρ
    let limit := a * (1 + (1 - a) * ρ) / ((2 - a) * (1 - (1 - a) * ρ))
    M.IsValid ∧ Mixes M.P M.π (1 / 2) ρ ∧ M.IsLeastEigenvalue 1 ∧
      Tendsto (M.lastError M.π fun _ => a) limit ∧ (a ≤ 1 - ρ → a / (4 * (1 - ρ)) ≤ limit) ∧
      ∀ T, M.lastError M.π (fun _ => a) T ≤ 32 * a / (1 - ρ) := by
  refine ⟨switching_valid h0 h1, switching_mixes h0 h1, switching_least,
    switching_tendsto h0 h1 ha ha1, fun h => ?_, switching_le h0 h1 ha ha1⟩
  have : 0 ≤ (1 - a) * ρ ∧ (1 - a) * ρ < 1 ∧ a * ρ ≤ a := ⟨by positivity, by nlinarith, by
    nlinarith⟩
  calc a / (4 * (1 - ρ)) = a * 1 / (2 * (2 * (1 - ρ))) := by ring
    _ ≤ a * (1 + (1 - a) * ρ) / ((2 - a) * (1 - (1 - a) * ρ)) := by gcongr 2

end

end Formal.TD
