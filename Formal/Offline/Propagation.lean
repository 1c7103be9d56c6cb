module

public import Formal.MDP.Comparison
public import Formal.Offline.Regression

/-!
# How residuals propagate

No data appear here. If each function of a sequence is close to the backup of the one before, in the
mean under every law that the process can reach, then the greedy policies are nearly optimal.
-/

@[expose] public section

namespace Formal.Offline

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {μ : S × A → ℝ} {ρ ν : S → ℝ} {f : Nat → S → A → ℝ} {π : Nat → S → A} {b C : ℝ}

omit [Fintype A] in
theorem Reachable.isDist (reach : Reachable M ρ ν) (h : M.IsValid) (hρ : IsDist ρ) : IsDist ν := by
  induction reach with
  | start => exact hρ
  | step σ _ ih => exact ih.vecMul ⟨fun s => h.kernel.row s (σ s)⟩

/-- By the Cauchy–Schwarz inequality, a mean square under `μ` bounds a mean under a covered law. -/
theorem dotProduct_abs_le_sqrt (hμ : IsDist μ) (hν : IsDist ν) (hC : 0 ≤ C) (σ : S → A)
    (cover : ∀ s, ν s ≤ C * μ (s, σ s)) (d : S × A → ℝ) :
    ν ⬝ᵥ (fun s => |d (s, σ s)|) ≤ √(C * μ ⬝ᵥ fun p => d p ^ 2) := le_sqrt_of_sq_le <| calc
  (ν ⬝ᵥ fun s => |d (s, σ s)|) ^ 2 ≤ ∑ s, ν s * d (s, σ s) ^ 2 := by
    simpa only [sq_abs, dotProduct] using hν.sq_dotProduct_le fun s => |d (s, σ s)|
  _ ≤ ∑ s, C * (μ (s, σ s) * d (s, σ s) ^ 2) := sum_le_sum fun s =>
    mul_assoc C .. ▸ mul_le_mul_of_nonneg_right (cover s) (sq_nonneg _)
  _ ≤ ∑ s, C * ∑ a, μ (s, a) * d (s, a) ^ 2 := sum_le_sum fun s => mul_le_mul_of_nonneg_left
    (single_le_sum (f := fun a => μ (s, a) * d (s, a) ^ 2) (by positivity) (σ s)) hC
  _ = C * μ ⬝ᵥ fun p => d p ^ 2 := by rw [← mul_sum, dotProduct, sum_prod_type]

/-- A policy whose one-step gap has the mean `b` under every reachable law loses `b / (1 - γ)`. -/
theorem dotProduct_Vopt_sub_V_le (h : M.IsValid) {σ : S → A}
    (gap : ∀ ν, Reachable M ρ ν → ν ⬝ᵥ (fun s => M.Vopt s - M.Qopt s (σ s)) ≤ b) :
    ρ ⬝ᵥ M.Vopt - M.J (deterministic σ) ρ ≤ b / (1 - M.γ) := by
  have d := h.discounted (isStochastic_deterministic σ)
  have resolvent_gap : M.G (deterministic σ) *ᵥ (fun s => M.Vopt s - M.Qopt s (σ s)) =
      M.Vopt - M.V (deterministic σ) := d.resolvent_eq fun s => by
    simp only [chain_deterministic, mulVec, dotProduct_sub, sub_apply, ← h.Q_deterministic σ s,
      Qopt, Q, backup]
    ring
  have reach (n : Nat) : Reachable M ρ (ρ ᵥ* M.chain (deterministic σ) ^ n) := by
    induction n with
    | zero => simpa using Reachable.start
    | succ n ih => simpa only [Matrix.pow_succ, vecMul_mul, chain_deterministic] using ih.step σ
  rw [J, ← dotProduct_sub, ← resolvent_gap, dotProduct_mulVec,
    show b / (1 - M.γ) = 1 / (1 - M.γ) * b by ring]
  refine (hasSum_sum univ fun t => (d.hasSum_vecMul ρ t).mul_right _).le_of_le
    ((hasSum_geometric h.nonneg h.lt_one).mul_right b) fun n => ?_
  simp only [mul_assoc, ← mul_sum]
  exact mul_le_mul_of_nonneg_left (gap _ (reach n)) (pow_nonneg h.nonneg n)

/-- The functions `f k` are in range, `π k` is greedy for `f k`, and each residual has a mean size
of at most `b` under every reachable law and every policy. -/
structure IsApproximateIteration (M : MDP S A ℝ) (ρ : S → ℝ) (f : Nat → S → A → ℝ) (π : Nat → S → A)
    (b : ℝ) : Prop where
  /-- The process is standard. -/
  standard : M.IsStandard
  /-- The initial law is a distribution. -/
  initial : IsDist ρ
  /-- The functions are in range. -/
  range : ∀ k, InRange M (f k)
  /-- The policies are greedy. -/
  greedy : ∀ k s a, f k s a ≤ f k s (π k s)
  /-- The residuals are small. -/
  small : ∀ k ν (σ : S → A), Reachable M ρ ν →
    ν ⬝ᵥ (fun s => |residual M (f k) (f (k + 1)) (s, σ s)|) ≤ b

namespace IsApproximateIteration
variable (run : IsApproximateIteration M ρ f π b)
include run

/-- An error that each step discounts, and raises by at most the residual, stays small. -/
private theorem dotProduct_le (u : Nat → S → ℝ) (first : ∀ s, u 0 s ≤ 1 / (1 - M.γ))
    (step : ∀ k s, ∃ a,
      u (k + 1) s ≤ |residual M (f k) (f (k + 1)) (s, a)| + M.γ * M.P s a ⬝ᵥ u k) (k : Nat)
    (reach : Reachable M ρ ν) : ν ⬝ᵥ u k ≤ (b + M.γ ^ k) / (1 - M.γ) := by
  have h := run.standard
  induction k generalizing ν with
  | zero =>
    have : 0 ≤ b := le_trans (by positivity) (run.small 0 ρ (π 0) .start)
    exact le_trans ((reach.isDist h.toIsValid run.initial).dotProduct_le first)
      (by rw [pow_zero]; gcongr)
  | succ k ih =>
    obtain ⟨σ, hσ⟩ := Classical.axiomOfChoice (step k)
    calc ν ⬝ᵥ u (k + 1)
        ≤ ν ⬝ᵥ ((fun s => |residual M (f k) (f (k + 1)) (s, σ s)|) +
            M.γ • (fun s => M.P s (σ s)) *ᵥ u k) :=
          dotProduct_le_dotProduct (reach.isDist h.toIsValid run.initial).nonneg hσ
      _ ≤ b + M.γ * ((b + M.γ ^ k) / (1 - M.γ)) := by
          rw [dotProduct_add, dotProduct_smul, dotProduct_mulVec]
          exact add_le_add (run.small k ν σ reach)
            (mul_le_mul_of_nonneg_left (ih (reach.step σ)) h.nonneg)
      _ = (b + M.γ ^ (k + 1)) / (1 - M.γ) := by rw [pow_succ]; field

variable [Nonempty A]

/-- Playing the greedy policies from the last to the first is nearly optimal. -/
theorem sub_rollout_le (K : Nat) :
    ρ ⬝ᵥ M.Vopt - ρ ⬝ᵥ rollout M π K ≤ 2 * (b + M.γ ^ K) / (1 - M.γ) := by
  have h := run.standard
  let V (k : Nat) (s : S) := ⨆ a, f k s a
  have under := run.dotProduct_le (fun k => M.Vopt - V k)
    (fun s => by linarith [h.Vopt_mem s, (run.range 0).iSup_mem s, sub_apply M.Vopt (V 0) s])
    (fun k s => (h.exists_Qopt_eq s).imp fun a best => by
      have := (abs_le.1 (le_refl |residual M (f k) (f (k + 1)) (s, a)|)).1
      simp only [sub_apply, dotProduct_sub, ← best, Qopt, residual, backup, V] at this ⊢
      linarith [le_iSup (f (k + 1) s) a]) K .start
  have over := run.dotProduct_le (fun k => V k - rollout M π k)
    (fun s => by simpa [rollout] using ((run.range 0).iSup_mem s).2)
    (fun k s => ⟨π (k + 1) s, by
      have := le_abs_self (residual M (f k) (f (k + 1)) (s, π (k + 1) s))
      simp only [sub_apply, dotProduct_sub, rollout, residual, backup, V] at this ⊢
      linarith [iSup_le (run.greedy (k + 1) s)]⟩) K .start
  simp only [dotProduct_sub] at under over
  linarith

/-- The last greedy policy alone is nearly optimal, with one more factor `1 / (1 - γ)`. -/
theorem sub_J_le (K : Nat) :
    ρ ⬝ᵥ M.Vopt - M.J (deterministic (π K)) ρ ≤ 2 * (b + M.γ ^ K) / (1 - M.γ) ^ 2 := by
  have h := run.standard
  let u (k : Nat) (s : S) := ⨆ a, |f k s a - M.Qopt s a|
  have entry (k : Nat) (s : S) (a : A) : |f k s a - M.Qopt s a| ≤ u k s :=
    le_iSup (fun a => |f k s a - M.Qopt s a|) a
  have value (k : Nat) (s : S) : |(⨆ a, f k s a) - M.Vopt s| ≤ u k s :=
    h.iSup_Qopt s ▸ abs_iSup_sub_iSup_le (entry k s)
  have first (s : S) : u 0 s ≤ 1 / (1 - M.γ) := iSup_le fun a =>
    abs_sub_le_of_mem (run.range 0 s a) (h.Qopt_mem s a)
  have step (k : Nat) (s : S) : ∃ a,
      u (k + 1) s ≤ |residual M (f k) (f (k + 1)) (s, a)| + M.γ * M.P s a ⬝ᵥ u k := by
    obtain ⟨a, worst⟩ := exists_eq_iSup fun a => |f (k + 1) s a - M.Qopt s a|
    have next : |M.P s a ⬝ᵥ ((fun t => ⨆ b, f k t b) - M.Vopt)| ≤ M.P s a ⬝ᵥ u k :=
      le_trans (abs_sum_le_sum_abs _) <| sum_le_sum fun t =>
        abs_mul_le (le_of_eq (abs_of_nonneg ((h.kernel.row s a).nonneg t))) (value k t)
    refine ⟨a, le_trans (le_of_eq ?_) (le_trans (abs_add_le _ _)
      (add_le_add le_rfl (abs_mul_le (le_of_eq (abs_of_nonneg h.nonneg)) next)))⟩
    refine worst.symm.trans (congrArg abs ?_)
    simp only [residual, Qopt, backup, dotProduct_sub]
    ring
  refine le_trans (dotProduct_Vopt_sub_V_le (b := 2 * ((b + M.γ ^ K) / (1 - M.γ))) h.toIsValid
    fun ν reach => ?_) (le_of_eq (by field))
  calc ν ⬝ᵥ (fun s => M.Vopt s - M.Qopt s (π K s)) ≤ ν ⬝ᵥ ((2 : ℝ) • u K) :=
        dotProduct_le_dotProduct (reach.isDist h.toIsValid run.initial).nonneg fun s => by
          rw [smul_apply, smul_eq_mul]
          linarith [abs_le.1 (value K s), abs_le.1 (entry K s (π K s)), iSup_le (run.greedy K s)]
    _ ≤ 2 * ((b + M.γ ^ K) / (1 - M.γ)) := by
        rw [dotProduct_smul]
        exact mul_le_mul_of_nonneg_left (run.dotProduct_le u first step K reach) (by simp)

end IsApproximateIteration

end Formal.Offline
