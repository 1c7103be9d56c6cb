module

public import Formal.Foundation.Result
public import Formal.MDP.Interaction

/-!
# Regret

The regret of an episode is the optimal value of `s₀` less the rewards that the agent expects from
that episode, given the episodes before it. The regret of `K` episodes is the sum.

## Main statements

* `episodeRegret_eq_gaps`: the regret of an episode is the mean of the gaps of its actions.
* `episodeRegret_eq_of_follows`: if the episode follows a Markov policy, it is `V* - V^π`.
* `meanRegret_eq`: the mean regret is `K V*` less the mean of all rewards.
-/

@[expose] public section

namespace Formal.Episodic

open MDP

variable {𝕜 : Type} [OrderedField 𝕜] {Z : Type _} {A : Type _} {S : Type _} [Fintype Z] [Fintype A]
  [Fintype S] {H j : Nat} (M : Episodic S A H 𝕜) (s₀ : S) (agent : Agent Z A S 𝕜)

/-- What the action `a` loses at step `j`, if the play is optimal afterwards. -/
def gap (j : Nat) (s : S) (a : A) : 𝕜 := M.Vopt j s - M.Qopt j s a

/-- The mean total of the cost `c` over the episode that begins after `h`, given `h`. -/
def episodeMean (c : History Z A S → Nat → S → A → 𝕜) (h : History Z A S) : 𝕜 :=
  procMean (M.law s₀ agent) H (fun g => costSum H s₀ c g - costSum H s₀ c h) h

/-- The regret of the episode that begins after `h`. -/
def episodeRegret (h : History Z A S) : 𝕜 := M.Vopt 0 s₀ - M.episodeMean s₀ agent (fun _ => M.r) h

/-- The regret of the first `K` episodes of the history `h`. -/
def regret (K : Nat) (h : History Z A S) : 𝕜 := ∑ k < K, M.episodeRegret s₀ agent (past h (k * H))

/-- The mean of the regret of `K` episodes. -/
def meanRegret (K : Nat) : 𝕜 := procMean (M.law s₀ agent) (K * H) (M.regret s₀ agent K) []

/-- Throughout the episode that begins after `h`, the agent draws its actions from `π`. -/
def Follows (h : History Z A S) (π : Nat → Matrix S A 𝕜) : Prop :=
  ∀ j < H, ∀ g, Reaches (M.law s₀ agent) h j g → ∀ a, ∑ z, agent g (z, a) = π j (stateAt H s₀ g) a

theorem gap_nonneg (hj : j < H) (s : S) (a : A) : 0 ≤ M.gap j s a := by
  rw [gap, M.Vopt_of_lt hj]
  exact sub_nonneg.2 (le_iSup _ a)

theorem V_deterministic (π : Nat → S → A) (hj : j < H) (s : S) :
    M.V (fun j => deterministic (π j)) j s =
      M.r j s (π j s) + M.P j s (π j s) ⬝ᵥ M.V (fun j => deterministic (π j)) (j + 1) := by
  rw [M.V_of_lt _ hj, deterministic_dotProduct, Q, backup]

omit [Fintype A] [Fintype S] in
theorem follows_markovAgent (π : History Unit A S → Nat → Matrix S A 𝕜) {h : History Unit A S}
    (hh : H ∣ h.length) : M.Follows s₀ (markovAgent H s₀ π) h (π h) := fun j hj g r a => by
  simp [markovAgent, (r.inEpisode hh hj).step_eq, (r.inEpisode hh hj).start_eq]

variable {M s₀ agent} {h : History Z A S} {c : History Z A S → Nat → S → A → 𝕜}

theorem episodeMean_add (c c' : History Z A S → Nat → S → A → 𝕜) :
    M.episodeMean s₀ agent (fun h j s a => c h j s a + c' h j s a) h =
      M.episodeMean s₀ agent c h + M.episodeMean s₀ agent c' h := by
  simp only [episodeMean, costSum, pathSum_add, ← procMean_add]
  exact procMean_congr fun _ _ => by ring

namespace IsStandard
variable (hM : M.IsStandard)
include hM

/-- The optimal value lies between `0` and `H`. -/
theorem Vopt_mem_horizon [Nonempty A] (j : Nat) (s : S) : 0 ≤ M.Vopt j s ∧ M.Vopt j s ≤ H :=
  (hM.Vopt_mem j s).imp_right (le_trans · (cast_le.2 (Nat.sub_le ..)))

/-- What a policy loses lies between `0` and `H`. -/
theorem Vopt_sub_V_mem {π : Nat → Matrix S A 𝕜} (hπ : ∀ j, IsStochastic (π j)) (j : Nat) (s : S) :
    0 ≤ M.Vopt j s - M.V π j s ∧ M.Vopt j s - M.V π j s ≤ H := by
  have := ((hπ 0).row s).nonempty
  constructor <;> linarith [hM.V_le_Vopt hπ j s, (hM.V_mem hπ j s).1, hM.Vopt_mem_horizon j s]

variable (ha : IsStochastic agent)
include ha

/-- A solution `W` of the Bellman equation of the cost `c` gives its mean over an episode. -/
theorem episodeMean_eq (hh : H ∣ h.length) (W : Nat → S → 𝕜) (last : W H = 0)
    (bellman : ∀ j < H, ∀ g, Reaches (M.law s₀ agent) h j g → (agent g ⬝ᵥ fun x =>
      c h j (stateAt H s₀ g) x.2 + M.P j (stateAt H s₀ g) x.2 ⬝ᵥ W (j + 1)) =
        W j (stateAt H s₀ g)) :
    M.episodeMean s₀ agent c h = W 0 s₀ := by
  have := procMean_eq_of_step (p := M.law s₀ agent) (h := h) (n := H)
    (fun j g => costSum H s₀ c g - costSum H s₀ c h + W j (stateAt H s₀ g)) fun j hj g r => by
      have e := r.inEpisode hh hj
      simp only [law_dotProduct, e.costSum_cons, e.apply_stateAt_cons last, e.step_eq,
        ← bellman j hj g r, mean_add, mean_sub, ((hM.kernel j).row ..).dotProduct_const,
        (ha.row g).dotProduct_const]
      ring
  simpa [episodeMean, last, stateAt_of_dvd hh] using this

/-- Along a Markov policy, the mean of a cost is its value. -/
theorem episodeMean_eq_of_follows {π : Nat → Matrix S A 𝕜} (hh : H ∣ h.length)
    (hπ : M.Follows s₀ agent h π) : M.episodeMean s₀ agent c h = (M.withReward (c h)).V π 0 s₀ := by
  refine hM.episodeMean_eq ha hh _ (V_of_le _ _ (Nat.le_refl H)) fun j hj g r => ?_
  rw [V_of_lt _ _ hj, dotProduct, sum_prod_type, sum_comm]
  exact sum_congr fun a => by rw [← hπ j hj g r, sum_mul]; rfl

theorem episodeMean_nonneg (hH : 0 < H) (hc : ∀ h, ∀ j < H, ∀ s a, 0 ≤ c h j s a) :
    0 ≤ M.episodeMean s₀ agent c h :=
  (hM.law ha s₀).le_procMean fun _ r =>
    sub_nonneg.2 (pathSum_le_of_suffix (fun _ _ => hc _ _ (Nat.mod_lt _ hH) _ _) r.suffix)

theorem episodeRegret_eq_gaps (hh : H ∣ h.length) :
    M.episodeRegret s₀ agent h = M.episodeMean s₀ agent (fun _ => M.gap) h := by
  have := hM.episodeMean_eq (s₀ := s₀) (c := fun _ j s a => M.r j s a + M.gap j s a) ha hh M.Vopt
    (M.Vopt_of_le (Nat.le_refl H)) fun j _ g _ =>
      (mean_congr fun _ _ => by simp only [gap, Qopt, backup]; ring).trans
        ((ha.row g).dotProduct_const _)
  rw [episodeMean_add] at this
  rw [episodeRegret]
  linarith

theorem episodeRegret_mem (hH : 0 < H) (hh : H ∣ h.length) :
    0 ≤ M.episodeRegret s₀ agent h ∧ M.episodeRegret s₀ agent h ≤ H := by
  have : Nonempty A := (ha.row h).nonempty.elim (⟨·.2⟩)
  constructor
  · rw [hM.episodeRegret_eq_gaps ha hh]
    exact hM.episodeMean_nonneg ha hH fun _ _ => M.gap_nonneg
  · rw [episodeRegret]
    linarith [hM.Vopt_mem_horizon 0 s₀,
      hM.episodeMean_nonneg (s₀ := s₀) (h := h) (c := fun _ => M.r) ha hH fun _ j _ =>
        hM.r_nonneg j]

theorem episodeRegret_eq_of_follows {π : Nat → Matrix S A 𝕜} (hh : H ∣ h.length)
    (hπ : M.Follows s₀ agent h π) : M.episodeRegret s₀ agent h = M.Vopt 0 s₀ - M.V π 0 s₀ := by
  rw [episodeRegret, hM.episodeMean_eq_of_follows ha hh hπ]

/-- The mean of a total cost, episode by episode. -/
theorem procMean_costSum (c : History Z A S → Nat → S → A → 𝕜) (K : Nat) :
    procMean (M.law s₀ agent) (K * H) (costSum H s₀ c) [] =
      ∑ k < K, procMean (M.law s₀ agent) (k * H) (M.episodeMean s₀ agent c) [] := by
  induction K with
  | zero => simp
  | succ K ih =>
    rw [sum_range_succ, ← ih, Nat.succ_mul, procMean_add_steps, ← procMean_add]
    exact procMean_congr fun h _ => by
      rw [episodeMean, procMean_sub, (hM.law ha s₀).procMean_const]; ring

/-- The mean regret, episode by episode. -/
theorem meanRegret_eq_sum (K : Nat) : M.meanRegret s₀ agent K =
    ∑ k < K, procMean (M.law s₀ agent) (k * H) (M.episodeRegret s₀ agent) [] :=
  (procMean_sum ..).trans <| sum_range_congr fun _ hk =>
    (hM.law ha s₀).procMean_past (Nat.mul_le_mul_right H (Nat.le_of_lt hk)) _

theorem meanRegret_eq (K : Nat) : M.meanRegret s₀ agent K =
    K * M.Vopt 0 s₀ - procMean (M.law s₀ agent) (K * H) (costSum H s₀ fun _ => M.r) [] := by
  rw [hM.meanRegret_eq_sum ha, hM.procMean_costSum ha]
  unfold episodeRegret
  simp [procMean_sub, (hM.law ha s₀).procMean_const, sum_sub_distrib]

end IsStandard

omit [Fintype Z] [Fintype A] [Fintype S] in
theorem dvd_length_past {k K : Nat} (hh : h.length = K * H) (hk : k < K) :
    H ∣ (past h (k * H)).length := by
  rw [length_past (hh ▸ Nat.mul_le_mul_right H (Nat.le_of_lt hk))]
  exact Nat.dvd_mul_left ..

/-- The regret of a policy agent is the total of what its policies lose. -/
theorem IsStandard.regret_policyAgent (hM : M.IsStandard) (π : History Unit A S → Nat → S → A)
    {K : Nat} {h : History Unit A S} (hh : h.length = K * H) :
    M.regret s₀ (policyAgent H s₀ π) K h =
      ∑ k < K, (M.Vopt 0 s₀ - M.V (fun j => deterministic (π (past h (k * H)) j)) 0 s₀) :=
  sum_range_congr fun _ hk => hM.episodeRegret_eq_of_follows (isStochastic_policyAgent π)
    (dvd_length_past hh hk) (M.follows_markovAgent s₀ _ (dvd_length_past hh hk))

/-- The weights of the histories are a distribution. The regret of an episode is the mean of its
gaps, lies in `[0, H]`, and is `V* - V^π` if the episode follows the Markov policy `π`. The mean
regret is `K V*` less the mean of all rewards. -/
@[result "online.regret_basic"]
theorem regret_basic (hM : M.IsStandard) (ha : IsStochastic agent) (hH : 0 < H) (K : Nat) :
    IsDist (procLaw (M.law s₀ agent) (K * H)) ∧
    (∀ h : History Z A S, H ∣ h.length →
      M.episodeRegret s₀ agent h = M.episodeMean s₀ agent (fun _ => M.gap) h ∧
      (0 ≤ M.episodeRegret s₀ agent h ∧ M.episodeRegret s₀ agent h ≤ H) ∧
      ∀ π, M.Follows s₀ agent h π → M.episodeRegret s₀ agent h = M.Vopt 0 s₀ - M.V π 0 s₀) ∧
    M.meanRegret s₀ agent K =
      K * M.Vopt 0 s₀ - procMean (M.law s₀ agent) (K * H) (costSum H s₀ fun _ => M.r) [] :=
  ⟨(hM.law ha s₀).isDist_procLaw _, fun _ hh => ⟨hM.episodeRegret_eq_gaps ha hh,
    hM.episodeRegret_mem ha hH hh, fun _ => hM.episodeRegret_eq_of_follows ha hh⟩,
    hM.meanRegret_eq ha K⟩

end Formal.Episodic
