module

public import Formal.Online.Greedy
public import Formal.Online.Lag
public import Formal.Online.Potential

/-!
# UCBVI: value iteration with a bonus

Before each episode the agent plans backward in the estimated model, and adds a bonus to each
reward. It knows the rewards `r`, the horizon and the history, and not the transitions. This file
has the planner, two bonuses that are rational, and the steps that the proofs of both regret bounds
share.

## Implementation notes

An unvisited pair has the largest possible value by a case of its own. With `x / 0 = 0` a formula
would give it no bonus, and the theorems would be false.
-/

@[expose] public section

namespace Formal.Online.UCBVI

open Episodic

section Planner

variable {𝕜 : Type} [OrderedField 𝕜] {A : Type _} {S : Type _} [Fintype A] [Fintype S]
  (H : Nat) (s₀ : S) (r : Nat → S → A → 𝕜) (b : Nat → 𝕜 → 𝕜) (h : History Unit A S)

/-- One step of planning from the next value `f`. The bonus `b` takes the count of the pair and the
estimated variance of `f`. The result is capped at the number of steps left. -/
def plan (j : Nat) (f : S → 𝕜) (s : S) (a : A) : 𝕜 :=
  let n := visitCount H s₀ h s a
  let P := estimate H s₀ h s a
  if n = 0 then (H - j : Nat) else min ((H - j : Nat) : 𝕜) (r j s a + b n (distVar P f) + P ⬝ᵥ f)

/-- The optimistic value from step `j` on, after the history `h`; zero from step `H`. -/
def V (j : Nat) : S → 𝕜 := backward (fun j f s => ⨆ a, plan H s₀ r b h j f s a) (H - j) j

/-- The optimistic action value. UCBVI is any policy agent that is greedy for it. -/
def Q (j : Nat) : S → A → 𝕜 := plan H s₀ r b h j (V H s₀ r b h (j + 1))

/-- Hoeffding's bonus, rounded up: `H ⌈√(n L / 2)⌉ / n`. -/
def hoeffdingBonus (H L n : Nat) (_ : 𝕜) : 𝕜 := H * ceilSqrt (n * L) (n * L / 2 : 𝕜) / n

/-- Bernstein's bonus, rounded up: `(⌈√(2 n L v)⌉ + 5 H L) / n`, for a variance `v ≤ H²`. -/
def bernsteinBonus (H L n : Nat) (v : 𝕜) : 𝕜 :=
  (ceilSqrt (2 * n * L * H ^ 2) (2 * n * L * v) + 5 * H * L) / n

/-- At each count `n ≥ 1` and variance `v ≤ H²`, the bonus `b` is `β` rounded up by at most
`H / n`. -/
def IsBonus (H : Nat) (β b : Nat → 𝕜 → 𝕜) : Prop :=
  ∀ n, 0 < n → ∀ v, 0 ≤ v → v ≤ (H : 𝕜) ^ 2 → β n v ≤ b n v ∧ b n v ≤ β n v + H / n

variable {H s₀ r b h} {j : Nat}

theorem V_of_le (hj : H ≤ j) : V H s₀ r b h j = 0 := backward_of_le _ hj

theorem V_of_lt (hj : j < H) (s : S) : V H s₀ r b h j s = ⨆ a, Q H s₀ r b h j s a :=
  congrFun (backward_of_lt _ hj) s

theorem V_le_horizon (j : Nat) (s : S) : V H s₀ r b h j s ≤ H := by
  obtain hj | hj := Nat.lt_or_ge j H
  · rw [V_of_lt hj]
    refine iSup_le_of_nonneg (cast_nonneg H) fun a => le_trans ?_ (cast_le.2 (Nat.sub_le H j))
    simp only [Q, plan]
    split <;> simp
  · simp [V_of_le hj]

theorem IsBonus.mem {β : Nat → 𝕜 → 𝕜} {ν f : S → 𝕜} {n : Nat} (hb : IsBonus H β b) (hn : 0 < n)
    (hν : IsDist ν) (hf : ∀ t, 0 ≤ f t ∧ f t ≤ H) :
    β n (distVar ν f) ≤ b n (distVar ν f) ∧ b n (distVar ν f) ≤ β n (distVar ν f) + H / n :=
  hb n hn _ (hν.distVar_nonneg f) (by linarith [hν.distVar_le hf, sq_nonneg (H : 𝕜)])

end Planner

variable {ℝ : Type} [RealField ℝ] {A : Type _} {S : Type _} [Fintype A] [Fintype S] {H j : Nat}
  {M : Episodic S A H ℝ} {s₀ : S} {b : Nat → ℝ → ℝ} {h : History Unit A S}
  {π : History Unit A S → Nat → S → A}

/-- At each visited pair, the bonus lifts the estimated mean of any optimistic value above the true
mean of the optimal one. -/
def Covers (M : Episodic S A H ℝ) (s₀ : S) (b : Nat → ℝ → ℝ) (h : History Unit A S) : Prop :=
  ∀ j < H, ∀ s a, 0 < visitCount H s₀ h s a → ∀ f : S → ℝ, (∀ t, M.Vopt (j + 1) t ≤ f t ∧ f t ≤ H) →
    M.P j s a ⬝ᵥ M.Vopt (j + 1) ≤
      b (visitCount H s₀ h s a) (distVar (estimate H s₀ h s a) f) + estimate H s₀ h s a ⬝ᵥ f

namespace Covers
variable (covers : Covers M s₀ b h) (hM : M.IsStandard)
include covers hM

private theorem Qopt_le_of_next (hj : j < H)
    (next : ∀ t, M.Vopt (j + 1) t ≤ V H s₀ M.r b h (j + 1) t)
    (s : S) (a : A) : M.Qopt j s a ≤ Q H s₀ M.r b h j s a := by
  have : Nonempty A := ⟨a⟩
  have cap : M.Qopt j s a ≤ (H - j : Nat) := (hM.backup_mem hj (hM.Vopt_mem _) s a).2
  simp only [Q, plan]
  split
  · exact cap
  · refine le_min cap ?_
    rw [Qopt, backup]
    linarith [covers j hj s a (by omega) _ fun t => ⟨next t, V_le_horizon _ t⟩]

theorem isOptimistic : IsOptimistic M (V H s₀ M.r b h) := by
  refine ⟨fun j => ?_, fun j s => by
    split
    next => exact V_le_horizon j s
    next hj => simp [V_of_le (Nat.le_of_not_lt hj)]⟩
  induction j using backward_induction H with
  | last j hj => simp [M.Vopt_of_le hj, V_of_le hj]
  | step j hj ih =>
    intro s
    rw [M.Vopt_of_lt hj, V_of_lt hj]
    exact iSup_mono (covers.Qopt_le_of_next hM hj ih s)

theorem Qopt_le (hj : j < H) (s : S) (a : A) : M.Qopt j s a ≤ Q H s₀ M.r b h j s a :=
  covers.Qopt_le_of_next hM hj ((covers.isOptimistic hM).Vopt_le _) s a

end Covers

/-- At a greedy action that has been tried, the Bellman error is at most the bonus plus the errors
of the estimate on the optimal value and on the surplus. -/
theorem excess_le (hπ : IsGreedyFor H (Q H s₀ M.r b) π) (hj : j < H) {s : S}
    (visited : 0 < visitCount H s₀ h s (π h j s)) :
    let U := V H s₀ M.r b h
    let μ := M.P j s (π h j s)
    let ν := estimate H s₀ h s (π h j s)
    excess M U j s (π h j s) ≤ b (visitCount H s₀ h s (π h j s)) (distVar ν (U (j + 1))) +
      (ν ⬝ᵥ M.Vopt (j + 1) - μ ⬝ᵥ M.Vopt (j + 1)) +
      (ν ⬝ᵥ surplus M U (j + 1) - μ ⬝ᵥ surplus M U (j + 1)) := by
  intro U μ ν
  have planned : U j s ≤ M.r j s (π h j s) +
      b (visitCount H s₀ h s (π h j s)) (distVar ν (U (j + 1))) + ν ⬝ᵥ U (j + 1) := by
    simp only [U, V_of_lt hj, hπ.iSup_eq h hj]
    simp only [Q, plan, if_neg (Nat.ne_of_gt visited)]
    exact min_le_right ..
  have : ν ⬝ᵥ surplus M U (j + 1) = ν ⬝ᵥ U (j + 1) - ν ⬝ᵥ M.Vopt (j + 1) := mean_sub ..
  simp only [excess, Qopt, backup, μ]
  linarith

open Classical in
/-- The potential of the episode after `h`, and zero if `h` is not `Good`. Whether it is good is
known before the episode, as the martingale bounds need. -/
noncomputable def cutPotential (M : Episodic S A H ℝ) (s₀ : S) (b : Nat → ℝ → ℝ)
    (π : History Unit A S → Nat → S → A) (lam : ℝ) (Good : History Unit A S → Prop)
    (h : History Unit A S) : Nat → S → ℝ :=
  if Good h then potential M (V H s₀ M.r b h) (π h) lam else fun _ _ => 0

section
variable {lam : ℝ} {Good : History Unit A S → Prop} (covers : ∀ h, Good h → Covers M s₀ b h)
  (hM : M.IsStandard)
include covers hM

theorem cutPotential_last (h : History Unit A S) : cutPotential M s₀ b π lam Good h H = 0 := by
  unfold cutPotential
  split
  next good => exact ((covers h good).isOptimistic hM).potential_last
  next => rfl

theorem cutPotential_mem (hH : 0 < H) (hlam : 0 ≤ lam) (h : History Unit A S) (j : Nat) (s : S) :
    -(3 / 2 * lam * H ^ 2) ≤ cutPotential M s₀ b π lam Good h j s ∧
      cutPotential M s₀ b π lam Good h j s ≤ 5 * H / 4 := by
  unfold cutPotential
  split
  next good =>
    exact (((covers h good).isOptimistic hM).potential_mem hM hH hlam j s).imp_left
      (le_trans (by linarith [loss_mem (π := π h) hM j s]))
  next => exact ⟨neg_nonpos.2 (by positivity), by positivity⟩

/-- If the Bellman error at visited pairs is at most `c / √n + C / n` plus the two variances, that
of the potential is at most `3 / 2` times the cost of the pair. -/
theorem cutPotential_le {c C : ℝ} (hlam : 0 ≤ lam) (hc : 0 ≤ c) (hC : 0 ≤ C) (hj : j < H) (s : S)
    (small : Good h → 0 < visitCount H s₀ h s (π h j s) →
      excess M (V H s₀ M.r b h) j s (π h j s) ≤
        c / √(visitCount H s₀ h s (π h j s) : ℝ) + C / visitCount H s₀ h s (π h j s) +
        lam * distVar (M.P j s (π h j s)) (M.Vopt (j + 1)) +
        distVar (M.P j s (π h j s)) (surplus M (V H s₀ M.r b h) (j + 1)) / (6 * H)) :
    cutPotential M s₀ b π lam Good h j s ≤ 3 / 2 * lagCost H c C (visitCount H s₀ h s (π h j s)) +
      M.P j s (π h j s) ⬝ᵥ cutPotential M s₀ b π lam Good h (j + 1) := by
  have row := (hM.kernel j).row s (π h j s)
  have cost := lagCost_nonneg (H := H) (n := visitCount H s₀ h s (π h j s)) hc hC
  unfold cutPotential
  split
  next good =>
    have hU := (covers h good).isOptimistic hM
    refine hU.potential_le hM hlam hj s cost ?_
    rw [add_assoc]
    exact le_lagCost_add (by positivity) (hU.excess_le hM j s _) fun visited => by
      linarith [small good visited]
  next => rw [row.dotProduct_const]; linarith

/-- If every episode starts well, the potentials bound the regret. -/
theorem regret_le_cutPotential (hH : 0 < H) (hlam : 0 ≤ lam) {K : Nat} (hh : h.length = K * H)
    (good : ∀ k < K, Good (past h (k * H))) : M.regret s₀ (policyAgent H s₀ π) K h ≤
      ∑ k < K, cutPotential M s₀ b π lam Good (past h (k * H)) 0 s₀ +
        3 / 2 * (lam * H ^ 2 * K) := calc
  M.regret s₀ (policyAgent H s₀ π) K h
    ≤ ∑ k < K, (cutPotential M s₀ b π lam Good (past h (k * H)) 0 s₀ + 3 / 2 * lam * H ^ 2) := by
    rw [hM.regret_policyAgent π hh]
    refine sum_range_le_sum_range fun k hk => ?_
    rw [cutPotential, if_pos (good k hk), ← loss]
    linarith [((covers _ (good k hk)).isOptimistic hM).potential_mem (π := π (past h (k * H))) hM hH
      hlam 0 s₀]
  _ = ∑ k < K, cutPotential M s₀ b π lam Good (past h (k * H)) 0 s₀ +
      3 / 2 * (lam * H ^ 2 * K) := by rw [sum_add_distrib, sum_const, List.length_range]; ring

end

end Formal.Online.UCBVI
