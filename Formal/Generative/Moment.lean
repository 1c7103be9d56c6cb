module

public import Formal.Foundation.Result
public import Formal.Generative.Defs
public import Formal.MDP.SoftBackup
import Formal.Foundation.Recurrence
import Formal.Generative.Split

/-!
# The exponential moment of Q-learning

Let `U` be a soft supersolution of the optimality equation, and scale the error `Q - U` at time `t`
by `θ (γ + (1 - γ) t)`. A step mixes the scaled error of a pair with the largest one at the next
state, and adds noise whose exponential moment is at most `1`. Bounding that largest error by a sum
over the actions costs the factor `|A|`, but only to the power of its weight in the mixture. The
weights sum to `log T / (1 - γ)`.
-/

public section

namespace Formal.Generative

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype A] [Nonempty A]

/-- The exponential moment of a mixture of `X` and the largest of the `Y a`, with the weight `q`. -/
private theorem dotProduct_exp_mix_iSup_le {Ω : Type _} [Fintype Ω] {ν X : Ω → ℝ} {Y : A → Ω → ℝ}
    {q B : ℝ} (hν : IsDist ν) (h0 : 0 ≤ q) (h1 : q ≤ 1) (hX : ν ⬝ᵥ (fun x => exp (X x)) ≤ exp B)
    (hY : ∀ a, ν ⬝ᵥ (fun x => exp (Y a x)) ≤ exp B) :
    ν ⬝ᵥ (fun x => exp ((1 - q) * X x + q * ((⨆ a, Y a x) - log (card A : ℝ)))) ≤ exp B := by
  have := card_pos (α := A)
  have linear (f g : Ω → ℝ) : ν ⬝ᵥ (fun x => (1 - q) * f x + q * (g x / card A)) =
      (1 - q) * ν ⬝ᵥ f + q * (ν ⬝ᵥ g / card A) := by simp only [dotProduct]; sum_ring
  have largest (x : Ω) : exp ((⨆ a, Y a x) - log (card A : ℝ)) ≤ (∑ a, exp (Y a x)) / card A := by
    obtain ⟨a, ha⟩ := exists_eq_iSup (Y · x)
    rw [exp_sub, exp_log (by positivity), ← ha]
    gcongr 1
    exact single_le_sum (fun a => exp_nonneg (Y a x)) a
  calc ν ⬝ᵥ (fun x => exp ((1 - q) * X x + q * ((⨆ a, Y a x) - log (card A : ℝ))))
      ≤ ν ⬝ᵥ fun x => (1 - q) * exp (X x) + q * ((∑ a, exp (Y a x)) / card A) :=
        dotProduct_le_dotProduct hν.nonneg fun x =>
          le_trans (exp_mix_le h0 h1 _ _) (by gcongr 2 [largest x])
    _ = (1 - q) * (ν ⬝ᵥ fun x => exp (X x)) + q * ((∑ a, ν ⬝ᵥ fun x => exp (Y a x)) / card A) := by
        rw [← mean_sum]; exact linear _ _
    _ ≤ (1 - q) * exp B + q * ((∑ _ : A, exp B) / card A) := by gcongr
    _ = exp B := by rw [sum_const, length_univ]; field

variable [Fintype S] {M : MDP S A ℝ} {U Q₀ : S → A → ℝ} {θ b B : ℝ} {T : Nat}

/-- The error of `Q` against `U` at time `t`, scaled by `θ (γ + (1 - γ) t)`. -/
private abbrev scaledError (γ θ : ℝ) (U Q : S → A → ℝ) (t : Nat) (s : S) (a : A) : ℝ :=
  θ * (γ + (1 - γ) * t) * (Q s a - U s a)

/-- One step, in terms of the scaled errors. The last term is the noise. -/
private theorem scaledError_succ_le (h : M.IsValid) (hγ : 0 < M.γ) (hθ : θ ≠ 0) {s : S} {a : A}
    (hU : θ * M.softBackup θ (fun t => ⨆ b, U t b) s a ≤ θ * U s a) (Q : S → A → ℝ) (next : S) :
    let q := M.γ / (M.γ + (1 - M.γ) * T)
    θ * (M.γ + (1 - M.γ) * (T + 1 : Nat)) * ((1 - stepSize M.γ T) * Q s a +
        stepSize M.γ T * (M.r s a + M.γ * ⨆ b, Q next b) - U s a) ≤
      (1 - q) * scaledError M.γ θ U Q T s a + q * (⨆ b, scaledError M.γ θ U Q T next b) +
        M.γ * (θ * (⨆ b, U next b) - logMeanExp (M.P s a) fun t => θ * ⨆ b, U t b) := by
  intro q
  have hq : q * (M.γ + (1 - M.γ) * T) = M.γ := by unfold q; field
  have hα : stepSize M.γ T * (1 + (1 - M.γ) * T) = 1 := by unfold stepSize; field
  obtain ⟨b, hb⟩ := exists_mul_iSup_sub_le (θ * (M.γ + (1 - M.γ) * T)) (Q next) (U next)
  have largest := mul_le_mul_of_nonneg_left (c := q)
    (le_trans hb (le_iSup (scaledError M.γ θ U Q T next) b)) (by unfold q; positivity)
  rw [mul_softBackup hθ] at hU
  simp only [scaledError] at largest ⊢
  linarith [congrArg (· * (θ * (Q s a - U s a - ((⨆ b, Q next b) - ⨆ b, U next b)))) hq,
    congrArg (· * (θ * (M.r s a + M.γ * (⨆ b, Q next b) - Q s a))) hα]

/-- A step raises the logarithm of the moment by at most its weight times `log |A|`. -/
private theorem moment_succ_le (h : M.IsValid) (hγ : 0 < M.γ) (hθ : θ ≠ 0)
    (hU : ∀ s a, θ * M.softBackup θ (fun t => ⨆ b, U t b) s a ≤ θ * U s a)
    (past : ∀ s a, M.sampleLaw T ⬝ᵥ
      (fun x => exp (scaledError M.γ θ U (qLearning M.r M.γ Q₀ x) T s a)) ≤ exp B) (s : S) (a : A) :
    M.sampleLaw (T + 1) ⬝ᵥ
        (fun x => exp (scaledError M.γ θ U (qLearning M.r M.γ Q₀ x) (T + 1) s a)) ≤
      exp (B + M.γ / (M.γ + (1 - M.γ) * T) * log (card A : ℝ)) := by
  let q := M.γ / (M.γ + (1 - M.γ) * T)
  let X (x : S → A → Fin T → S) := scaledError M.γ θ U (qLearning M.r M.γ Q₀ x) T
  let noise (next : S) := θ * (⨆ b, U next b) - logMeanExp (M.P s a) fun t => θ * ⨆ b, U t b
  let mix (x) (next : S) := exp ((1 - q) * X x s a + q * ((⨆ b, X x next b) - log (card A : ℝ)))
  let factor (next : S) := exp (q * log (card A : ℝ)) * exp ((1 - M.γ) * 0 + M.γ * noise next)
  have row := h.kernel.row s a
  have q_le : q ≤ 1 :=
    (div_le_one (by positivity)).2 (by linarith [show 0 ≤ (1 - M.γ) * T by positivity])
  calc M.sampleLaw (T + 1) ⬝ᵥ
        (fun x => exp (scaledError M.γ θ U (qLearning M.r M.γ Q₀ x) (T + 1) s a))
      ≤ M.sampleLaw (T + 1) ⬝ᵥ fun x => factor (drop x s a 0) * mix (take x) (drop x s a 0) := by
        refine dotProduct_le_dotProduct (h.isDist_sampleLaw _).nonneg fun x => ?_
        simp only [factor, mix, ← exp_add, exp_le_exp]
        exact le_trans (scaledError_succ_le h hγ hθ (hU s a) (qLearning M.r M.γ Q₀ (take x)) _)
          (le_of_eq (by simp only [q, X, noise]; ring))
    _ = M.P s a ⬝ᵥ fun next => factor next * M.sampleLaw T ⬝ᵥ (mix · next) := by
        rw [sampleLaw_add_dotProduct fun x y => factor (y s a 0) * mix x (y s a 0),
          dotProduct_dotProduct_comm, ← h.sampleLaw_one_dotProduct]
        exact congrArg _ (funext fun _ => dotProduct_smul ..)
    _ ≤ M.P s a ⬝ᵥ fun next =>
          exp (q * log (card A : ℝ)) * ((1 - M.γ) * exp 0 + M.γ * exp (noise next)) * exp B := by
        refine dotProduct_le_dotProduct row.nonneg fun next => mul_le_mul_of_nonneg ?_ ?_
          (by unfold factor; positivity) (exp_nonneg B)
        · exact mul_le_mul_of_nonneg_left (exp_mix_le h.nonneg (le_of_lt h.lt_one) _ _) (by simp)
        · exact dotProduct_exp_mix_iSup_le (h.isDist_sampleLaw T) (by unfold q; positivity) q_le
            (past s a) (past next)
    _ = exp (B + q * log (card A : ℝ)) *
          M.P s a ⬝ᵥ fun next => M.γ * exp (noise next) + (1 - M.γ) := by
        simp only [dotProduct, exp_add, exp_zero]; sum_ring
    _ = exp (B + q * log (card A : ℝ)) := by
        rw [row.dotProduct_affine, row.dotProduct_exp_sub_logMeanExp]; ring

/-- **The exponential moment of Q-learning**, for any rewards and either sign of `θ`. `U` is a soft
supersolution of the optimality equation if `θ > 0`, and a soft subsolution if `θ < 0`. -/
@[result "generative.q_moment"]
theorem q_moment (h : M.IsValid) (hγ : 0 < M.γ) (hθ : θ ≠ 0)
    (hU : ∀ s a, θ * M.softBackup θ (fun t => ⨆ a, U t a) s a ≤ θ * U s a)
    (start : ∀ s a, θ * (Q₀ s a - U s a) ≤ b) (T : Nat) (s : S) (a : A) :
    M.sampleLaw T ⬝ᵥ
        (fun x => exp (θ * (M.γ + (1 - M.γ) * T) * (qLearning M.r M.γ Q₀ x s a - U s a))) ≤
      exp (M.γ * b + (1 + log (T : ℝ)) * log (card A : ℝ) / (1 - M.γ)) := by
  have actions : 0 ≤ log (card A : ℝ) := log_nonneg (by linarith [card_pos (α := A)])
  have sharp (T : Nat) : ∀ s a, M.sampleLaw T ⬝ᵥ
      (fun x => exp (scaledError M.γ θ U (qLearning M.r M.γ Q₀ x) T s a)) ≤
        exp (M.γ * b + harmonic T / (1 - M.γ) * log (card A : ℝ)) := by
    induction T with
    | zero =>
      refine fun s a => (h.isDist_sampleLaw 0).dotProduct_le fun x => exp_le_exp_of_le ?_
      simp only [scaledError, qLearning, track, harmonic, List.range_zero, sum_nil]
      linarith [mul_le_mul_of_nonneg_left (start s a) h.nonneg]
    | succ T ih =>
      have weight : M.γ / (M.γ + (1 - M.γ) * T) ≤ 1 / (T + 1) / (1 - M.γ) := by
        rw [div_div, div_le_div_iff₀ (by positivity) (by positivity)]
        linarith [show 0 ≤ (1 - M.γ) ^ 2 * T + M.γ ^ 2 by positivity]
      refine fun s a => le_trans (moment_succ_le h hγ hθ hU ih s a) (exp_le_exp_of_le ?_)
      simp only [harmonic, sum_range_succ]
      linarith [mul_le_mul_of_nonneg_right weight actions]
  have : harmonic T ≤ 1 + log (T : ℝ) := by
    obtain rfl | pos := Nat.eq_zero_or_pos T
    · simp [harmonic]
    · exact harmonic_le pos
  exact le_trans (sharp T s a) (by rw [div_mul_eq_mul_div]; gcongr)

end Formal.Generative
