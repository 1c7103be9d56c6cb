module

public import Formal.Chain.Variance
public import Formal.Foundation.Estimates
public import Formal.MDP.Optimal

/-!
# Comparison for optimal values

A *supersolution* of the optimality equation is a function that is at least its own Bellman backup,
and a *subsolution* one that is at most that. The first lies above the optimal value, and the second
below it. The same holds for action values.
-/

@[expose] public section

namespace Formal.MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] [Nonempty A]
  {M : MDP S A ℝ} {f : S → ℝ} {U : S → A → ℝ}

namespace IsValid
variable (h : M.IsValid)
include h

omit [Fintype A] [Nonempty A] in
theorem backup_add_const (f : S → ℝ) (c : ℝ) (s : S) (a : A) :
    M.backup (fun t => f t + c) s a = M.backup f s a + M.γ * c := by
  have := (h.kernel.row s a).dotProduct_affine f 1 c
  simp only [one_mul] at this
  simp only [backup, this]
  ring

omit [Fintype A] [Nonempty A] in
/-- A backup discounts a lead of at most `c`. -/
theorem backup_le_add {g : S → ℝ} {c : ℝ} (hf : ∀ s, f s ≤ g s + c) (s : S) (a : A) :
    M.backup f s a ≤ M.backup g s a + M.γ * c :=
  h.backup_add_const g c s a ▸ h.backup_mono hf s a

theorem Qopt_le_Vopt (s : S) (a : A) : M.Qopt s a ≤ M.Vopt s := h.iSup_Qopt s ▸ le_iSup _ a

theorem exists_Qopt_eq (s : S) : ∃ a, M.Qopt s a = M.Vopt s := h.iSup_Qopt s ▸ exists_eq_iSup _

theorem Vopt_le (hf : ∀ s a, M.backup f s a ≤ f s) (s : S) : M.Vopt s ≤ f s :=
  iSup_le fun π => h.V_le_of_bellman_le (isStochastic_deterministic π) (fun s => iSup_le (hf s)) s

theorem le_Vopt (hf : ∀ s, ∃ a, f s ≤ M.backup f s a) (s : S) : f s ≤ M.Vopt s := by
  obtain ⟨π, hπ⟩ := Classical.axiomOfChoice hf
  have policy := isStochastic_deterministic (K := ℝ) π
  exact le_trans (h.le_V policy (by simpa using hπ) s) (h.V_le_Vopt policy s)

theorem Qopt_le (hU : ∀ s a, M.backup (fun t => ⨆ b, U t b) s a ≤ U s a) (s : S) (a : A) :
    M.Qopt s a ≤ U s a :=
  le_trans (h.backup_mono (h.Vopt_le fun s a => le_trans (hU s a) (le_iSup _ a)) s a) (hU s a)

theorem le_Qopt (hU : ∀ s a, U s a ≤ M.backup (fun t => ⨆ b, U t b) s a) (s : S) (a : A) :
    U s a ≤ M.Qopt s a :=
  le_trans (hU s a) <| h.backup_mono
    (h.le_Vopt fun s => (exists_eq_iSup (U s)).imp fun a ha => by linarith [hU s a]) s a

/-- Both comparisons at once: the sign of `θ` gives the side. -/
theorem mul_Qopt_le {θ : ℝ} (hU : ∀ s a, θ * M.backup (fun t => ⨆ b, U t b) s a ≤ θ * U s a) (s : S)
    (a : A) : θ * M.Qopt s a ≤ θ * U s a := by
  obtain neg | rfl | pos := lt_trichotomy θ 0
  · nlinarith [h.le_Qopt (U := U) (fun s a => by nlinarith [hU s a]) s a]
  · simp
  · gcongr [h.Qopt_le (fun s a => le_of_mul_le_mul_left (hU s a) pos) s a]

/-- **Reward shaping.** Adding `γ P φ - φ` to the rewards lowers the optimal action value by `φ`. -/
theorem Qopt_shaped (φ : S → ℝ) (s : S) (a : A) :
    (M.withReward fun s a => M.backup φ s a - φ s).Qopt s a = M.Qopt s a - φ s := by
  have backup_eq (s : S) (a : A) :
      (M.withReward fun s a => M.backup φ s a - φ s).backup (M.Vopt - φ) s a =
        M.Qopt s a - φ s := by
    simp only [Qopt, backup, dotProduct_sub]
    ring
  rw [Qopt, ← (h.withReward _).eq_Vopt (f := M.Vopt - φ) (funext fun s => ?_), backup_eq]
  simp only [bellman, backup_eq, iSup_sub_const, h.iSup_Qopt, sub_apply]

end IsValid

namespace IsStandard
variable (h : M.IsStandard)
include h

omit [Fintype A] [Nonempty A] in
/-- A backup keeps the range `[0, 1 / (1 - γ)]`. -/
theorem backup_mem (hf : ∀ s, 0 ≤ f s ∧ f s ≤ 1 / (1 - M.γ)) (s : S) (a : A) :
    0 ≤ M.backup f s a ∧ M.backup f s a ≤ 1 / (1 - M.γ) := by
  have row := h.kernel.row s a
  refine ⟨add_nonneg (h.r_nonneg s a) (mul_nonneg h.nonneg (row.le_dotProduct (hf · |>.1))), ?_⟩
  calc M.r s a + M.γ * M.P s a ⬝ᵥ f ≤ 1 + M.γ * (1 / (1 - M.γ)) := by
        gcongr [row.dotProduct_le (hf · |>.2)]
    _ = 1 / (1 - M.γ) := by field

theorem Qopt_mem (s : S) (a : A) : 0 ≤ M.Qopt s a ∧ M.Qopt s a ≤ 1 / (1 - M.γ) :=
  h.backup_mem h.Vopt_mem s a

end IsStandard

end Formal.MDP
