module

public import Formal.Chain.Martingale
public import Formal.MDP.Regret

/-!
# From Bellman errors to the values at the start

Let `W h j` be a function of the state at step `j`, fixed by the history `h` before the episode, and
zero at step `H`. Its values at `s₀`, summed over the episodes, telescope into the differences
`W j s - W (j + 1) s'` along the path. By Azuma's inequality, `W (j + 1) s'` may be replaced by its
mean. The transitions may depend on the step.
-/

@[expose] public section

namespace Formal

open MDP

variable {Z : Type _} {A : Type _} {S : Type _} {H K : Nat} {s₀ : S}

/-- On every history of whole episodes, the values at the start telescope. -/
theorem sum_start_eq_pathSum {𝕜 : Type} [OrderedField 𝕜] (W : History Z A S → Nat → S → 𝕜)
    (last : ∀ h, W h H = 0) {h : History Z A S} (hh : h.length = K * H) :
    ∑ k < K, W (past h (k * H)) 0 s₀ =
      pathSum (fun g ω => W (episodeStart H g) (g.length % H) (stateAt H s₀ g) -
        W (episodeStart H g) (g.length % H + 1) ω.next) h := by
  generalize hX : (fun (g : History Z A S) (ω : Step Z A S) => W _ _ _ - W _ _ ω.next) = X
  have episode (h e : History Z A S) (hh : H ∣ h.length) (he : e.length ≤ H) :
      pathSum X (e ++ h) = pathSum X h + W h 0 s₀ - W h e.length (stateAt H s₀ (e ++ h)) := by
    induction e with
    | nil => simp [stateAt_of_dvd hh]
    | cons ω e ih =>
      have inside : InEpisode H h e.length (e ++ h) := ⟨hh, ⟨e, rfl⟩, by simp [Nat.add_comm], he⟩
      rw [List.cons_append, pathSum_cons, ih (Nat.le_of_lt he), List.length_cons,
        inside.apply_stateAt_cons (last h), ← hX]
      simp only [inside.step_eq, inside.start_eq]
      ring
  induction K generalizing h with
  | zero => simp [List.length_eq_zero_iff.1 (hh.trans (Nat.zero_mul H))]
  | succ K ih =>
    rw [Nat.succ_mul] at hh
    have before : (h.drop H).length = K * H := by rw [List.length_drop]; omega
    have whole : (h.take H).length = H := by rw [List.length_take]; omega
    have := episode (h.drop H) (h.take H) (before ▸ Nat.dvd_mul_left ..) (Nat.le_of_eq whole)
    rw [List.take_append_drop, whole, last] at this
    rw [sum_past_succ (W · 0 s₀) (List.drop_suffix H h) before, ih before, this]
    simp

namespace Episodic

variable {ℝ : Type} [RealField ℝ] [Fintype Z] [Fintype A] [Fintype S] {M : Episodic S A H ℝ}
  {agent : Agent Z A S ℝ} {B L u : ℝ}

/-- Azuma's inequality for the noise of the transitions. The function `f g a` of the successor need
lie in an interval of length `c g` only given the action, and only for actions that can be
played. -/
theorem IsStandard.azuma (hM : M.IsStandard) (ha : IsStochastic agent)
    (f : History Z A S → A → S → ℝ) (c : History Z A S → ℝ)
    (hf : ∀ g x, agent g x ≠ 0 → ∃ a, ∀ t, a ≤ f g x.2 t ∧ f g x.2 t ≤ a + c g)
    (hu : 0 < u) (hL : 0 < L) (T : Nat) :
    procProb (M.law s₀ agent) T (fun h => ∃ g, g <:+ h ∧ √(u * L / 2) < pathSum (fun g ω =>
      f g ω.action ω.next - M.P (g.length % H) (stateAt H s₀ g) ω.action ⬝ᵥ f g ω.action) g ∧
      pathSum (fun g _ => c g ^ 2) g ≤ u) ≤ exp (-L) := by
  refine azuma_of_moment (hM.law ha s₀) (fun g θ => ?_) hu hL T
  rw [law_dotProduct, ← (ha.row g).dotProduct_const (exp (θ ^ 2 * c g ^ 2 / 8))]
  exact (ha.row g).mean_mono fun x hx =>
    (hf g x hx).elim fun _ range => ((hM.kernel _).row ..).mean_exp_centred_le range θ

/-- Outside probability `exp (-L)`, the values of `W` at the start total at most its Bellman errors
along the path, plus `B √(T L / 2)`. -/
@[result "online.telescope"]
theorem telescope (hM : M.IsStandard) (ha : IsStochastic agent) (W : History Z A S → Nat → S → ℝ)
    (last : ∀ h, W h H = 0) (hW : ∀ h j s, 0 ≤ W h j s ∧ W h j s ≤ B) (hL : 0 < L) (K : Nat) :
    procProb (M.law s₀ agent) (K * H) (fun h =>
      costSum H s₀ (fun h j s a => W h j s - M.P j s a ⬝ᵥ W h (j + 1)) h +
        B * √(K * H * L / 2) < ∑ k < K, W (past h (k * H)) 0 s₀) ≤ exp (-L) := by
  have hp := hM.law ha s₀
  have hB : 0 ≤ B := by linarith [hW [] 0 s₀]
  let f (g : History Z A S) (_ : A) (t : S) := -W (episodeStart H g) (g.length % H + 1) t
  let noise (g : History Z A S) (ω : Step Z A S) :=
    f g ω.action ω.next - M.P (g.length % H) (stateAt H s₀ g) ω.action ⬝ᵥ f g ω.action
  have split (h : History Z A S) (hh : h.length = K * H) : ∑ k < K, W (past h (k * H)) 0 s₀ =
      costSum H s₀ (fun h j s a => W h j s - M.P j s a ⬝ᵥ W h (j + 1)) h + pathSum noise h := by
    rw [sum_start_eq_pathSum W last hh, costSum, ← pathSum_add]
    exact pathSum_congr fun g ω _ => by simp only [noise, f, mean_neg]; ring
  obtain zero | positive := eq_or_lt_of_le (show 0 ≤ K * H * B by positivity)
  · refine hp.procProb_le_of_not (exp_nonneg _) fun h r => not_lt.2 ?_
    have : pathSum noise h ≤ pathSum (fun _ _ => B) h := pathSum_mono fun g ω _ => by
      simp only [noise, f, mean_neg]
      linarith [hW (episodeStart H g) (g.length % H + 1) ω.next, ((hM.kernel (g.length % H)).row
        (stateAt H s₀ g) ω.action).mean_mem (hW (episodeStart H g) (g.length % H + 1))]
    rw [pathSum_const, r.length] at this
    linarith [split h r.length, mul_nonneg hB (sqrt_nonneg (K * H * L / 2))]
  have : 0 < B := (eq_or_lt_of_le hB).resolve_left fun e => by simp [← e] at positive
  refine hp.procProb_le_of_imp (hM.azuma ha f (fun _ => B) (u := K * H * B * B)
    (fun g _ _ => ⟨-B, fun t => by
      simp only [f]
      constructor <;> linarith [hW (episodeStart H g) (g.length % H + 1) t]⟩)
    (mul_pos positive this) hL _)
    fun h r large => ⟨h, List.suffix_refl h, ?_, by rw [pathSum_const, r.length]; linarith⟩
  rw [show K * H * B * B * L / 2 = B ^ 2 * (K * H * L / 2) by ring, sqrt_mul (sq_nonneg B),
    sqrt_sq hB]
  show B * √(K * H * L / 2) < pathSum noise h
  linarith [split h r.length]

/-- For a policy agent, a bound `c` on the Bellman errors is needed at the policy's actions only. -/
theorem telescope_policyAgent {π : History Unit A S → Nat → S → A} (hM : M.IsStandard) (hH : 0 < H)
    (W : History Unit A S → Nat → S → ℝ) (c : History Unit A S → Nat → S → A → ℝ)
    (last : ∀ h, W h H = 0) (hW : ∀ h j s, 0 ≤ W h j s ∧ W h j s ≤ B)
    (bellman : ∀ h, ∀ j < H, ∀ s, W h j s ≤ c h j s (π h j s) + M.P j s (π h j s) ⬝ᵥ W h (j + 1))
    (hL : 0 < L) (K : Nat) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h =>
      costSum H s₀ c h + B * √(K * H * L / 2) < ∑ k < K, W (past h (k * H)) 0 s₀) ≤ exp (-L) := by
  have ha := isStochastic_policyAgent (𝕜 := ℝ) (H := H) (s₀ := s₀) π
  refine (hM.law ha s₀).procProb_le_of_imp (telescope hM ha W last hW hL K) fun h r =>
    lt_of_le_of_lt (add_le_add (pathSum_mono fun g ω hg => ?_) le_rfl)
  rw [action_eq_of_reaches r hg]
  linarith [bellman (episodeStart H g) _ (Nat.mod_lt g.length hH) (stateAt H s₀ g)]

end Episodic

end Formal
