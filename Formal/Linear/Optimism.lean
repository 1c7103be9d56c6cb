module

public import Formal.Linear.Defs

/-!
# A small noise makes LSVI-UCB optimistic

No probability is used here. The ridge regression errs through the noise of the transitions, and
because the ridge shrinks the weights towards `0`. When the bonus exceeds that error, the values of
LSVI-UCB lie above the optimal ones, and exceed their own backup by at most twice the bonus.
-/

@[expose] public section

namespace Formal.Linear

open Matrix

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} {ι : Type _} [Fintype S] [Fintype ι]
  {H j : Nat} {M : Episodic S A H ℝ} {φ : S → A → ι → ℝ} {μ : Nat → S → ι → ℝ} {θ : Nat → ι → ℝ}
  {β : ℝ} {l : List (Record S A ℝ)} {f g : S → ℝ}

/-- The sum over the records of the feature times the deviation of `f` from its mean under `P`. -/
def noise (P : S → A → S → ℝ) (φ : S → A → ι → ℝ) (l : List (Record S A ℝ)) (f : S → ℝ) : ι → ℝ :=
  linearCombo (fun e => f e.next - P e.state e.action ⬝ᵥ f) (fun e => φ e.state e.action) l

/-- Close functions have close noises. -/
theorem invNorm_noise_le {P : S → A → S → ℝ} {ε : ℝ} (hP : MDP.IsKernel P)
    (hφ : ∀ s a, ‖φ s a‖₂ ≤ 1) (close : ∀ s, |g s - f s| ≤ ε) :
    invNorm (gram φ l) (noise P φ l f) ≤
      invNorm (gram φ l) (noise P φ l g) + l.length * (2 * ε) := by
  have h := isCoercive_gram φ l
  have close' (s : S) : |(f - g) s| ≤ ε := abs_sub_comm (g s) (f s) ▸ close s
  have rest : ‖noise P φ l (f - g)‖₂ ≤ l.length * (2 * ε) := twoNorm_linearCombo_le
    (fun e _ => le_trans (abs_sub _ _) (by
      linarith [close' e.next, (hP.row e.state e.action).abs_dotProduct_le close']))
    fun e => hφ e.state e.action
  rw [show noise P φ l f = noise P φ l g + noise P φ l (f - g) by entrywise [noise, linearCombo]]
  linarith [h.invNorm_add_le (noise P φ l g) (noise P φ l (f - g)),
    h.invNorm_le (noise P φ l (f - g))]

/-- The fitted weights miss the true ones `w` by the inverse Gram matrix times the noise less
`w`. -/
private theorem weights_eq {w : ι → ℝ} (hw : ∀ s a, M.backup j f s a = φ s a ⬝ᵥ w)
    (rewards : ∀ e ∈ l, e.reward = M.r j e.state e.action) :
    weights φ l f = w + (gram φ l)⁻¹ *ᵥ (noise (M.P j) φ l f - w) := by
  have targets : linearCombo (fun e => e.reward + f e.next) (fun e => φ e.state e.action) l =
      gram φ l *ᵥ w + (noise (M.P j) φ l f - w) := funext fun i => by
    have split : ∑ e ∈ l, (e.reward + f e.next) * φ e.state e.action i =
        ∑ e ∈ l, (w ⬝ᵥ φ e.state e.action * φ e.state e.action i +
          (f e.next - M.P j e.state e.action ⬝ᵥ f) * φ e.state e.action i) :=
      sum_congr_of_mem fun e he => by
        rw [dotProduct_comm w, ← hw, Episodic.backup, rewards e he]; ring
    simp only [gram, ridgeGram_mulVec, noise, linearCombo, add_apply, sub_apply, smul_apply,
      smul_eq_mul, split, sum_add_distrib]
    ring
  rw [weights, targets, mulVec_add, (isCoercive_gram φ l).isInverse.cancel_mulVec]

/-- The error of the regression, for a function `f` with values in `[0, H]`. -/
theorem abs_fit_sub_le (hM : IsLinearMDP M φ μ θ) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ H)
    (rewards : ∀ e ∈ l, e.reward = M.r j e.state e.action) (s : S) (a : A) :
    |φ s a ⬝ᵥ weights φ l f - M.backup j f s a| ≤
      (invNorm (gram φ l) (noise (M.P j) φ l f) + √(card ι : ℝ) * (1 + H)) *
        invNorm (gram φ l) (φ s a) := by
  have h := isCoercive_gram φ l
  have size : ‖θ j + f ᵥ* μ j‖₂ ≤ √(card ι : ℝ) * (1 + H) := by
    have bounded := supNorm_le_of_nonneg (cast_nonneg H) (hf · |>.1) (hf · |>.2)
    linarith [twoNorm_add_le (θ j) (f ᵥ* μ j), hM.reward_le j, hM.mean_le j f (hf · |>.1),
      mul_le_mul_of_nonneg_left bounded (sqrt_nonneg (card ι : ℝ))]
  rw [weights_eq (hM.linear.backup_eq j f) rewards, hM.linear.backup_eq, dotProduct_add _ (_ + _),
    add_sub_cancel_left, mulVec_sub, dotProduct_sub]
  refine le_trans (abs_sub _ _) ?_
  linarith [h.abs_inv_le (φ s a) (noise (M.P j) φ l f), h.abs_inv_le (φ s a) (θ j + f ᵥ* μ j),
    mul_le_mul_of_nonneg_left (le_trans (h.invNorm_le _) size) (invNorm_nonneg (gram φ l) (φ s a))]

variable [Fintype A] {data : Nat → List (Record S A ℝ)}

/-- At every step and pair, the bonus covers the error of the regression. -/
def Covers (M : Episodic S A H ℝ) (φ : S → A → ι → ℝ) (β : ℝ) (data : Nat → List (Record S A ℝ)) :
    Prop :=
  ∀ j < H, ∀ s a,
    |φ s a ⬝ᵥ weights φ (data j) (lsviV φ β H data (j + 1)) -
      M.backup j (lsviV φ β H data (j + 1)) s a| ≤
      β * invNorm (gram φ (data j)) (φ s a)

namespace Covers
variable (covers : Covers M φ β data) (hM : M.IsStandard)
include covers hM

/-- **Optimism.** -/
theorem Vopt_le (j : Nat) : ∀ s, M.Vopt j s ≤ lsviV φ β H data j s := by
  induction j using backward_induction H with
  | last j hj => simp [M.Vopt_of_le hj, lsviV_of_le hj]
  | step j hj ih =>
    intro s
    rw [M.Vopt_of_lt hj, lsviV_of_lt hj]
    refine iSup_mono fun a => le_max_of_le_right ?_
    have : Nonempty A := ⟨a⟩
    have cover := abs_le.1 (covers j hj s a)
    refine le_min (hM.backup_mem hj (hM.Vopt_mem _) s a).2 ?_
    simp only [Episodic.Qopt, Episodic.backup, invNorm] at cover ⊢
    linarith [dotProduct_le_dotProduct ((hM.kernel j).row s a).nonneg ih]

theorem lsviQ_le (hj : j < H) (s : S) (a : A) : lsviQ φ β H data j s a ≤
    M.backup j (lsviV φ β H data (j + 1)) s a + 2 * β * invNorm (gram φ (data j)) (φ s a) := by
  have cover := abs_le.1 (covers j hj s a)
  have nonneg := (hM.backup_mem hj (lsviV_mem (φ := φ) (β := β) (data := data) (j + 1)) s a).1
  simp only [invNorm] at cover ⊢
  exact max_le (by linarith) (le_trans (min_le_right _ _) (by linarith))

end Covers

end Formal.Linear
