module

public import Formal.Chain.Entries
public import Formal.Linear.Defs
public import Formal.Linear.Potential
public import Formal.MDP.Interaction

/-!
# The records of a history

`observed` sorts what an agent has seen by the step of the episode. Each episode adds one record to
each step, so the elliptical potential bounds the bonuses that are collected along any history.
-/

@[expose] public section

namespace Formal.Linear

open Matrix

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} {ι : Type _} [Fintype ι] {H K j : Nat}
  {r : Nat → S → A → ℝ} {s₀ : S} {φ : S → A → ι → ℝ} {h : History Unit A S}

/-- The records of step `j` in the history `h`, newest first, when the rewards are `r`. -/
def observed (H : Nat) (r : Nat → S → A → ℝ) (s₀ : S) (h : History Unit A S) (j : Nat) :
    List (Record S A ℝ) :=
  ((pathEntries h).filter (·.1.length % H = j)).map fun e =>
    ⟨stateAt H s₀ e.1, e.2.action, r j (stateAt H s₀ e.1) e.2.action, e.2.next⟩

/-- In each episode, `π` plays an action with the largest value of LSVI-UCB on the earlier episodes.
It may break ties in any way. -/
def IsLsviUcb [Fintype A] (φ : S → A → ι → ℝ) (β : ℝ) (H : Nat) (r : Nat → S → A → ℝ) (s₀ : S)
    (π : History Unit A S → Nat → S → A) : Prop :=
  ∀ h : History Unit A S, H ∣ h.length → ∀ j < H, ∀ s a,
    lsviQ φ β H (observed H r s₀ h) j s a ≤ lsviQ φ β H (observed H r s₀ h) j s (π h j s)

theorem exists_isLsviUcb [Fintype A] [Nonempty A] (φ : S → A → ι → ℝ) (β : ℝ) (H : Nat)
    (r : Nat → S → A → ℝ) (s₀ : S) : ∃ π, IsLsviUcb φ β H r s₀ π := by
  have best (h : History Unit A S) (j : Nat) (s : S) :=
    exists_eq_iSup (lsviQ φ β H (observed H r s₀ h) j s)
  exact ⟨fun h j s => (best h j s).choose,
    fun h _ j _ s a => (best h j s).choose_spec ▸ le_iSup _ a⟩

section
omit [RealField ℝ]

theorem observed_cons (ω : Step Unit A S) : observed H r s₀ (ω :: h) j =
    if h.length % H = j then
      ⟨stateAt H s₀ h, ω.action, r j (stateAt H s₀ h) ω.action, ω.next⟩ :: observed H r s₀ h j
    else observed H r s₀ h j := by
  split <;> simp [observed, pathEntries, *]

theorem reward_of_mem_observed {e : Record S A ℝ} (he : e ∈ observed H r s₀ h j) :
    e.reward = r j e.state e.action := by
  obtain ⟨_, _, rfl⟩ := List.mem_map.1 he
  rfl

private theorem length_observed_mul_lt (hj : j < H) (h : History Unit A S) :
    (observed H r s₀ h j).length * H + j < h.length + H := by
  induction h with
  | nil => simpa [observed, pathEntries] using hj
  | cons ω h ih =>
    rw [observed_cons]
    split
    · have division := Nat.div_add_mod' h.length H
      have : (observed H r s₀ h j).length < h.length / H + 1 :=
        Nat.lt_of_mul_lt_mul_right (a := H) (by rw [Nat.succ_mul]; omega)
      have := Nat.mul_le_mul_right H (Nat.le_of_lt_succ this)
      simp only [List.length_cons, Nat.succ_mul]
      omega
    · exact Nat.lt_of_lt_of_le ih (by simp)

theorem length_observed_le (hj : j < H) (hh : h.length ≤ K * H) :
    (observed H r s₀ h j).length ≤ K :=
  have := length_observed_mul_lt (r := r) (s₀ := s₀) hj h
  Nat.le_of_lt_succ (Nat.lt_of_mul_lt_mul_right (a := H) (by rw [Nat.succ_mul]; omega))

/-- The current episode has no record yet of the steps still to come. -/
private theorem observed_drop (hH : 0 < H) {n : Nat} (hn : n ≤ h.length % H)
    (hj : h.length % H ≤ j) :
    observed H r s₀ (h.drop n) j = observed H r s₀ h j := by
  induction n generalizing h with
  | zero => rfl
  | succ n ih =>
    obtain _ | ⟨ω, h⟩ := h
    · rfl
    have step : (ω :: h).length % H = h.length % H + 1 := by
      rw [List.length_cons, ← Nat.mod_add_mod] at hn ⊢
      obtain less | wraps := Nat.lt_or_eq_of_le (Nat.succ_le_of_lt (Nat.mod_lt h.length hH))
      · exact Nat.mod_eq_of_lt less
      · simp [show h.length % H + 1 = H from wraps] at hn
    rw [List.drop_succ_cons, ih (by omega) (by omega), observed_cons, if_neg (by omega)]

end

/-- The squared widths along a history total the elliptical sums of the steps. -/
private theorem costSum_sq (hH : 0 < H) (h : History Unit A S) :
    costSum H s₀ (fun g j s a => invNorm (gram φ (observed H r s₀ g j)) (φ s a) ^ 2) h =
      ∑ j : Fin H, ellipticalSum 1 (fun e : Record S A ℝ => φ e.state e.action)
        (observed H r s₀ h j) := by
  induction h with
  | nil => simp [observed, pathEntries, ellipticalSum]
  | cons ω h ih =>
    let now : Fin H := ⟨h.length % H, Nat.mod_lt _ hH⟩
    rw [(inEpisode_episodeStart hH h).costSum_cons, ih, episodeStart,
      observed_drop hH (Nat.le_refl _) (Nat.le_refl _), (isCoercive_gram ..).invNorm_sq,
      ← sum_ite_eq now fun j => φ (stateAt H s₀ h) ω.action ⬝ᵥ
        (gram φ (observed H r s₀ h j))⁻¹ *ᵥ φ (stateAt H s₀ h) ω.action, ← sum_add_distrib]
    · refine sum_congr fun j => ?_
      by_cases same : h.length % H = j <;>
        simp [observed_cons, same, now, Fin.ext_iff, ellipticalSum, gram]
    · exact inferInstance

/-- The widths of the pairs played in `K` episodes total at most `2 H √(d K L)`. -/
theorem costSum_width_le {L : ℝ} (hφ : ∀ s a, ‖φ s a‖₂ ≤ 1) (hH : 0 < H) (hK : 0 < K)
    (hL : 3 + 4 * log (K : ℝ) ≤ 4 * L) (hh : h.length = K * H) :
    costSum H s₀ (fun g j s a => invNorm (gram φ (observed H r s₀ g j)) (φ s a)) h ≤
      2 * H * √(card ι * K : ℝ) * √L := by
  have K1 : (1 : ℝ) ≤ K := by exact_mod_cast hK
  have pos : 0 < L := by linarith [log_nonneg K1]
  have squares :
      costSum H s₀ (fun g j s a => invNorm (gram φ (observed H r s₀ g j)) (φ s a) ^ 2) h ≤
        H * (card ι * (4 * L)) := by
    rw [costSum_sq hH]
    refine le_trans (sum_le_sum (g := fun _ => card ι * (4 * L)) fun j => ?_) (by simp)
    exact le_trans (ellipticalSum_le_log (fun e : Record S A ℝ => hφ e.state e.action) hK
      (length_observed_le j.2 (Nat.le_of_eq hh))) (by gcongr)
  have cauchy (X : History Unit A S → Step Unit A S → ℝ) :
      pathSum X h ^ 2 ≤ h.length * pathSum (fun g ω => X g ω ^ 2) h := by
    simpa only [pathSum_eq_sum_pathEntries, length_pathEntries] using
      sq_sum_le_length_mul (l := pathEntries h) fun e => X e.1 e.2
  refine le_of_sq_le_sq (le_trans (cauchy _) ?_) (by positivity)
  rw [mul_pow, mul_pow, sq_sqrt (by positivity), sq_sqrt (le_of_lt pos), hh, cast_mul]
  exact le_trans (mul_le_mul_of_nonneg_left squares (by positivity)) (le_of_eq (by ring))

end Formal.Linear
