module

public import Formal.TD.MeanPath

/-!
# Projected TD(0) along one path

Lemmas 8 and 10 of the paper. Projection keeps the iterates in the ball, where the TD direction is
at most `G`, so a step moves them by at most `α G`.
-/

@[expose] public section

namespace Formal.TD

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {d : Nat} {M : Problem S d ℝ}
  {α : Nat → ℝ} {θ θ' : Fin d → ℝ} {t : Nat}

namespace Problem

/-- The part of the gradient error that depends on the transition. -/
def progress (M : Problem S d ℝ) (θ : Fin d → ℝ) (s s' : S) : ℝ := M.g θ s s' ⬝ᵥ (θ - M.θstar)

theorem ζ_eq (θ : Fin d → ℝ) (s s' : S) :
    M.ζ θ s s' = M.progress θ s s' - pairMean M.π M.P (M.progress θ) := by
  rw [ζ, sub_dotProduct, M.gbar_dotProduct]; rfl

theorem ζ_sub (θ θ' : Fin d → ℝ) (s s' : S) : M.ζ θ s s' - M.ζ θ' s s' =
    (M.progress θ - M.progress θ') s s' - pairMean M.π M.P (M.progress θ - M.progress θ') := by
  have : pairMean M.π M.P (M.progress θ - M.progress θ') =
      pairMean M.π M.P (M.progress θ) - pairMean M.π M.P (M.progress θ') := pairMean_sub ..
  simp only [ζ_eq, this, sub_apply]
  ring

omit [Fintype S] in
@[simp] theorem θ_zero (s : Nat → S) : M.θ α s 0 = M.θ₀ := rfl

omit [Fintype S] in
theorem θ_succ (s : Nat → S) (t : Nat) :
    M.θ α s (t + 1) = projBall M.R (M.θ α s t + α t • M.g (M.θ α s t) (s t) (s (t + 1))) := rfl

omit [Fintype S] in
theorem adapted_θ (M : Problem S d ℝ) (α : Nat → ℝ) (t : Nat) : Adapted t (M.θ α · t) := by
  induction t with
  | zero => exact fun _ _ _ => rfl
  | succ t ih => exact fun s s' e => by simp only [θ_succ, ih.mono t.le_succ s s' e]; simp [e]

namespace IsValid
variable (h : M.IsValid)
include h

@[positivity] theorem R_nonneg : 0 ≤ M.R := le_trans (twoNorm_nonneg _) h.θ₀_le

theorem two_mul_R_le : 2 * M.R ≤ M.G := h.stationary.nonempty.elim fun s => by
  grind [G, h.reward_le s s]

@[positivity] theorem G_nonneg : 0 ≤ M.G := by linarith [h.two_mul_R_le, h.R_nonneg]

theorem norm_θ_le (s : Nat → S) : ∀ t, ‖M.θ α s t‖₂ ≤ M.R
  | 0 => h.θ₀_le
  | _ + 1 => norm_projBall_le h.R_nonneg _

theorem norm_g_le (hθ : ‖θ‖₂ ≤ M.R) (s s' : S) : ‖M.g θ s s'‖₂ ≤ M.G := by
  linarith [gradient_bound h.reward_le h.φ_le h.γ_nonneg h.γ_lt_one θ s s', G.eq_1 M]

theorem norm_sub_le (hθ : ‖θ‖₂ ≤ M.R) : ‖θ - M.θstar‖₂ ≤ M.G := by
  linarith [twoNorm_sub_le θ M.θstar, h.two_mul_R_le]

theorem norm_step_le (hα : 0 ≤ α t) (s : Nat → S) : ‖M.θ α s (t + 1) - M.θ α s t‖₂ ≤ α t * M.G := by
  rw [θ_succ]
  refine le_trans (norm_projBall_sub_le (h.norm_θ_le s t) _) ?_
  rw [show ∀ x y : Fin d → ℝ, x + y - x = y by intros; entrywise, twoNorm_smul, abs_of_nonneg hα]
  gcongr
  exact h.norm_g_le (h.norm_θ_le s t) ..

theorem abs_progress_le (hθ : ‖θ‖₂ ≤ M.R) (s s' : S) : |M.progress θ s s'| ≤ M.G ^ 2 :=
  sq M.G ▸ abs_dotProduct_le_mul (h.norm_g_le hθ s s') (h.norm_sub_le hθ)

theorem abs_progress_sub_le (hθ : ‖θ‖₂ ≤ M.R) (hθ' : ‖θ'‖₂ ≤ M.R) (s s' : S) :
    |(M.progress θ - M.progress θ') s s'| ≤ 3 * M.G * ‖θ - θ'‖₂ := by
  have first := abs_dotProduct_le_mul (y := θ - θ') (h.norm_g_le hθ s s') le_rfl
  have second := abs_dotProduct_le_mul
    (M.norm_smul_φ_le h.φ_le h.γ_nonneg h.γ_lt_one 0 (θ - θ') s s') (h.norm_sub_le hθ')
  simp only [abs_le, abs_zero, progress, Process.g, sub_apply, smul_dotProduct, dotProduct_sub] at *
  constructor <;> linarith

end IsValid

end Problem

/-- **Lemma 8.** The recursion for the error, on every path. -/
@[result "td.recursion"]
theorem recursion (h : M.IsValid) (hα : 0 ≤ α t) (s : Nat → S) :
    ‖M.θstar - M.θ α s (t + 1)‖₂ ^ 2 ≤ ‖M.θstar - M.θ α s t‖₂ ^ 2 -
      2 * α t * (1 - M.γ) * M.valueNormSq (M.θstar - M.θ α s t) +
      2 * α t * M.ζ (M.θ α s t) (s t) (s (t + 1)) + α t ^ 2 * M.G ^ 2 := by
  rw [M.θ_succ, twoNorm_sub_comm]
  have hg := h.norm_g_le (h.norm_θ_le (α := α) s t) (s t) (s (t + 1))
  generalize M.θ α s t = θ at *
  have mean := mul_le_mul_of_nonneg_left (descent h.process h.fixed θ) hα
  calc ‖projBall M.R (θ + α t • M.g θ (s t) (s (t + 1))) - M.θstar‖₂ ^ 2
      ≤ ‖θ + α t • M.g θ (s t) (s (t + 1)) - M.θstar‖₂ ^ 2 := by
        gcongr; exact norm_projBall_sub_le h.θstar_le _
    _ = ‖M.θstar - θ‖₂ ^ 2 - 2 * α t * (M.θstar - θ) ⬝ᵥ M.gbar θ +
        2 * α t * M.ζ θ (s t) (s (t + 1)) + α t ^ 2 * ‖M.g θ (s t) (s (t + 1))‖₂ ^ 2 := by
      simp only [twoNorm_sq, Problem.ζ, dotProduct, add_apply, sub_apply, smul_apply, smul_eq_mul]
      sum_ring
    _ ≤ ‖M.θstar - θ‖₂ ^ 2 - 2 * α t * (1 - M.γ) * M.valueNormSq (M.θstar - θ) +
        2 * α t * M.ζ θ (s t) (s (t + 1)) + α t ^ 2 * M.G ^ 2 := by gcongr 2; gcongr

/-- **Lemma 10.** In the ball, the gradient error is bounded and Lipschitz. -/
@[result "td.zeta"]
theorem zeta (h : M.IsValid) (hθ : ‖θ‖₂ ≤ M.R) (hθ' : ‖θ'‖₂ ≤ M.R) (s s' : S) :
    |M.ζ θ s s'| ≤ 2 * M.G ^ 2 ∧ |M.ζ θ s s' - M.ζ θ' s s'| ≤ 6 * M.G * ‖θ - θ'‖₂ := by
  have centred {f : S → S → ℝ} {b : ℝ} (hf : ∀ s s', |f s s'| ≤ b) :
      |f s s' - pairMean M.π M.P f| ≤ 2 * b := by
    grind [hf s s', abs_pairMean_le h.stochastic h.stationary.toIsDist hf]
  rw [M.ζ_sub, M.ζ_eq]
  exact ⟨centred (h.abs_progress_le hθ), by linarith [centred (h.abs_progress_sub_le hθ hθ')]⟩

end Formal.TD
