module

public import Formal.MDP.Transfer

/-!
# Posterior sampling

The true transitions are `P θ`, for a `θ` drawn from the prior `μ` on a finite family. Before each
episode the agent draws `z` from the posterior, and follows the policy `π z` to the end of it. The
mark of each step is `z`, which is how the agent remembers its draw.

## Main statements

* `episodeMean_eq`: an episode is the mixture of the policies under the posterior.
* `mean_posterior`: given the history, the sample has the law of the true model.
-/

@[expose] public section

namespace Formal.Online.PSRL

open Episodic
open MDP (deterministic IsKernel)

variable {𝕜 : Type} [OrderedField 𝕜] {Θ : Type _} {A : Type _} {S : Type _} [Fintype Θ]
  (H : Nat) (s₀ : S) (μ : Θ → 𝕜) (P : Θ → S → A → S → 𝕜) (π : Θ → Nat → S → A)

/-- The prior of `z`, times the probabilities under `P z` of all the transitions of `h`. -/
def weight (h : History Θ A S) (z : Θ) : 𝕜 :=
  μ z * pathProd (fun g ω => P z (stateAt H s₀ g) ω.action ω.next) h

/-- The posterior; the prior, after a history that no model of the prior allows. -/
def posterior (h : History Θ A S) (z : Θ) : 𝕜 :=
  if ∑ θ, weight H s₀ μ P h θ = 0 then μ z else weight H s₀ μ P h z / ∑ θ, weight H s₀ μ P h θ

/-- The law of the next mark: the posterior at the start of an episode, and then the last mark. -/
def markLaw : History Θ A S → Θ → 𝕜
  | [] => posterior H s₀ μ P []
  | ω :: h =>
    if (h.length + 1) % H = 0 then posterior H s₀ μ P (ω :: h)
    else fun z => if ω.mark = z then 1 else 0

/-- Posterior sampling: draw the mark `z`, and play the action of `π z`. -/
def agent [Fintype A] : Agent Θ A S 𝕜 := fun h x =>
  if π x.1 (h.length % H) (stateAt H s₀ h) = x.2 then markLaw H s₀ μ P h x.1 else 0

/-- The model `θ` of the family, with the rewards `r` that all share. -/
abbrev model (r : Nat → S → A → 𝕜) (θ : Θ) : Episodic S A H 𝕜 := ⟨fun _ => P θ, r⟩

variable [Fintype A] [Fintype S]

/-- The mean regret of `K` episodes, when the true model is drawn from the prior. -/
def bayesRegret (r : Nat → S → A → 𝕜) (K : Nat) : 𝕜 :=
  μ ⬝ᵥ fun θ => (model H P r θ).meanRegret s₀ (agent H s₀ μ P π) K

variable {H s₀ μ P π} {r : Nat → S → A → 𝕜} {h : History Θ A S}

omit [Fintype S] in
theorem agent_dotProduct (F : Θ × A → 𝕜) : agent H s₀ μ P π h ⬝ᵥ F =
    markLaw H s₀ μ P h ⬝ᵥ fun z => F (z, π z (h.length % H) (stateAt H s₀ h)) := by
  simp only [dotProduct, agent, sum_prod_type, ite_zero_mul, sum_ite_eq]

omit [Fintype A] [Fintype S] in
theorem markLaw_of_dvd (hh : H ∣ h.length) : markLaw H s₀ μ P h = posterior H s₀ μ P h := by
  cases h with
  | nil => rfl
  | cons ω h => exact if_pos (Nat.mod_eq_zero_of_dvd hh)

variable (hμ : IsDist μ) (hM : ∀ θ, (model H P r θ).IsStandard)
include hμ hM

section
omit [Fintype A]

theorem weight_nonneg (h : History Θ A S) (z : Θ) : 0 ≤ weight H s₀ μ P h z :=
  mul_nonneg (hμ.nonneg z) (pathProd_nonneg (fun _ _ => (((hM z).kernel 0).row ..).nonneg _) h)

theorem isDist_posterior (h : History Θ A S) : IsDist (posterior H s₀ μ P h) := by
  have := weight_nonneg (s₀ := s₀) hμ hM h
  unfold posterior
  split
  · exact hμ
  · exact ⟨fun _ => by positivity, by rw [← sum_div]; exact div_self ‹_›⟩

theorem sum_weight_mul_posterior (h : History Θ A S) (z : Θ) :
    (∑ θ, weight H s₀ μ P h θ) * posterior H s₀ μ P h z = weight H s₀ μ P h z := by
  unfold posterior
  split
  next zero => rw [zero, zero_mul, eq_zero_of_sum_nonpos (weight_nonneg hμ hM h) (le_of_eq zero)]
  next positive => exact mul_div_cancel₀ _ positive

theorem isDist_markLaw (h : History Θ A S) : IsDist (markLaw H s₀ μ P h) := by
  cases h with
  | nil => exact isDist_posterior hμ hM _
  | cons ω h =>
    rw [markLaw]
    split
    · exact isDist_posterior hμ hM _
    · exact ⟨fun _ => by positivity, by simp⟩

end

theorem isStochastic_agent : IsStochastic (agent H s₀ μ P π) := ⟨fun h =>
  have marks := isDist_markLaw (s₀ := s₀) hμ hM h
  ⟨fun _ => by unfold agent; positivity, by simpa [agent, sum_prod_type] using marks.sum_eq_one⟩⟩

/-- The mean of a cost over an episode is its value along `π z`, averaged over the posterior. -/
theorem episodeMean_eq (hh : H ∣ h.length) (θ : Θ) (c : History Θ A S → Nat → S → A → 𝕜) :
    (model H P r θ).episodeMean s₀ (agent H s₀ μ P π) c h = posterior H s₀ μ P h ⬝ᵥ
      fun z => ((model H P r θ).withReward (c h)).V (fun j => deterministic (π z j)) 0 s₀ := by
  let V (z : Θ) := ((model H P r θ).withReward (c h)).V (fun j => deterministic (π z j))
  have last (z : Θ) : V z H = 0 := V_of_le _ _ (Nat.le_refl H)
  have := procMean_eq_of_step (p := (model H P r θ).law s₀ (agent H s₀ μ P π)) (h := h) (n := H)
    (fun j g => costSum H s₀ c g - costSum H s₀ c h +
      markLaw H s₀ μ P g ⬝ᵥ fun z => V z j (stateAt H s₀ g)) fun j hj g reach => by
      have e := reach.inEpisode hh hj
      have kept (ω : Step Θ A S) : (markLaw H s₀ μ P (ω :: g) ⬝ᵥ
          fun z => V z (j + 1) (stateAt H s₀ (ω :: g))) = V ω.mark (j + 1) ω.next := by
        obtain over | inside := Nat.eq_or_lt_of_le hj
        · simp [show j + 1 = H from over, last, dotProduct]
        · rw [e.stateAt_cons inside, markLaw, ← Nat.mod_add_mod, e.step_eq, Nat.mod_eq_of_lt inside]
          simp [dotProduct]
      have bellman (z : Θ) (s : S) : V z j s = c h j s (π z j s) + P θ s (π z j s) ⬝ᵥ V z (j + 1) :=
        V_deterministic _ _ hj s
      simp only [kept, law_dotProduct, agent_dotProduct, e.costSum_cons, e.step_eq, bellman]
      mean_simp (((hM θ).kernel 0).row _ _)
      simp only [(isDist_markLaw hμ hM g).dotProduct_const]
      ring
  simpa [episodeMean, last, dotProduct_const, markLaw_of_dvd hh, stateAt_of_dvd hh] using this

/-- A function of a model and the history has the same mean at the sample as at the true model. -/
theorem mean_posterior (t : Nat) (F : History Θ A S → Θ → 𝕜) :
    (μ ⬝ᵥ fun θ => procMean ((model H P r θ).law s₀ (agent H s₀ μ P π)) t
      (fun h => posterior H s₀ μ P h ⬝ᵥ F h) []) =
    μ ⬝ᵥ fun θ => procMean ((model H P r θ).law s₀ (agent H s₀ μ P π)) t (F · θ) [] := by
  let choices : History Θ A S → 𝕜 := pathProd fun g ω => agent H s₀ μ P π g (ω.mark, ω.action)
  have factor (G : History Θ A S → Θ → 𝕜) :
      (μ ⬝ᵥ fun θ => procMean ((model H P r θ).law s₀ (agent H s₀ μ P π)) t (G · θ) []) =
      ∑ x : Fin t → Step Θ A S,
        choices (List.ofFn x) * weight H s₀ μ P (List.ofFn x) ⬝ᵥ G (List.ofFn x) := by
    simp only [procMean_eq_dotProduct, dotProduct, mul_sum]
    rw [sum_comm]
    refine sum_congr fun x => sum_congr fun θ => ?_
    unfold procLaw law weight
    rw [pathProd_mul]
    simp only [choices]
    ring
  rw [factor F, factor fun h _ => posterior H s₀ μ P h ⬝ᵥ F h]
  refine sum_congr fun x => congrArg _ ?_
  rw [dotProduct_const, dotProduct, mul_sum]
  exact sum_congr fun z => by rw [← mul_assoc, sum_weight_mul_posterior hμ hM]

end Formal.Online.PSRL
