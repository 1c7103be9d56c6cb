module

public import Formal.MDP.Transfer
public import Formal.Online.Greedy

/-!
# ε-greedy needs exponential time

In a corridor of length `m`, *left* returns to the start and pays `1/2`. *Right* moves on, and pays
`1` at the far end only. Until the agent has seen that end, its plan without a bonus prefers *left*
everywhere. So it gets there only by `m` random moves in a row, and until then it loses a quarter of
a reward in each step.

## Implementation notes

The states above `m` are never reached. They spread the uniform estimate of an unvisited pair so
thinly that it does not act as a bonus. The action `true` is *right*.
-/

@[expose] public section

namespace Formal.Online.EpsilonGreedy

open Episodic

variable {𝕜 : Type} [OrderedField 𝕜]

section Agent

variable {S : Type _} [Fintype S]

/-- The optimal action values of the estimated model, with no bonus. -/
def Q {A : Type _} [Fintype A] (H : Nat) (s₀ : S) (r : Nat → S → A → 𝕜) (h : History Unit A S) :
    Nat → S → A → 𝕜 := Qopt (⟨fun _ => estimate H s₀ h, r⟩ : Episodic S A H 𝕜)

/-- With two actions: play `best` with probability `1 - ε / 2`, and the other with `ε / 2`. -/
def explore (ε : 𝕜) (best a : Bool) : 𝕜 := if a = best then 1 - ε / 2 else ε / 2

/-- The agent that explores around the policy `π`. It is ε-greedy if `π` is greedy for `Q`. -/
def agent (H : Nat) (s₀ : S) (ε : 𝕜) (π : History Unit Bool S → Nat → S → Bool) :
    Agent Unit Bool S 𝕜 :=
  markovAgent H s₀ fun h j s => explore ε (π h j s)

theorem isDist_explore {ε : 𝕜} (h0 : 0 ≤ ε) (h1 : ε ≤ 1) (best : Bool) : IsDist (explore ε best) :=
  ⟨fun _ => by unfold explore; split <;> linarith, by cases best <;> simp [explore]⟩

end Agent

variable {m j : Nat} {ε : 𝕜}

/-- *Right* leads one state on, up to `m`, and *left* leads to `0`. -/
def move (m : Nat) (s : Fin (4 * m + 1)) (right : Bool) : Fin (4 * m + 1) :=
  if right then ⟨min (s + 1) m, by omega⟩ else 0

/-- The corridor, with `4 m + 1` states and the horizon `4 m`. -/
def corridor (m : Nat) : Episodic (Fin (4 * m + 1)) Bool (4 * m) 𝕜 where
  P _ s a t := if move m s a = t then 1 else 0
  r _ s a := if a then (if s.1 = m then 1 else 0) else 1 / 2

theorem corridor_P_dotProduct (s : Fin (4 * m + 1)) (a : Bool) (f : Fin (4 * m + 1) → 𝕜) :
    (corridor m).P j s a ⬝ᵥ f = f (move m s a) := by simp [corridor, dotProduct]

theorem corridor_r_left (s : Fin (4 * m + 1)) : (corridor m).r j s false = (1 / 2 : 𝕜) := rfl

theorem corridor_r_right (s : Fin (4 * m + 1)) :
    (corridor m).r j s true = (if s.1 = m then 1 else 0 : 𝕜) := rfl

theorem isHomogeneous_corridor (m : Nat) : (corridor (𝕜 := 𝕜) m).IsHomogeneous := by
  refine ⟨⟨fun _ => ⟨fun s a => ⟨fun _ => ?_, by simp [corridor]⟩⟩, fun _ _ _ => ?_,
    fun _ s a => ?_⟩, fun _ => rfl⟩
  · simp only [corridor]; positivity
  · simp only [corridor]; positivity
  · cases a <;> by_cases far : s.1 = m <;> norm_num [corridor, far]

private theorem bellman_inside {n d m : 𝕜} (hd : d ≤ m) :
    max (1 / 2 + max ((n - 1) / 2) (n - 1 - m)) (max ((n - 1) / 2) (n - d)) =
      max (n / 2) (n - d) := by
  grind

private theorem bellman_far {n m : 𝕜} (hn : 1 ≤ n) (hm : 0 ≤ m) :
    max (1 / 2 + max ((n - 1) / 2) (n - 1 - m)) (1 + max ((n - 1) / 2) (n - 1)) =
      max (n / 2) n := by
  grind

/-- With `n` steps left it is best to go left throughout, or right throughout. -/
theorem Vopt_corridor (n : Nat) (hj : j + n = 4 * m) (s : Fin (4 * m + 1)) (hs : s.1 ≤ m) :
    (corridor m).Vopt j s = max ((n : 𝕜) / 2) (n - (m - s.1)) := by
  induction n generalizing j s with
  | zero => rw [Vopt_of_le _ (by omega), max_eq_left (by linarith)]; simp
  | succ n ih =>
    rw [Vopt_of_lt _ (by omega), iSup_bool]
    simp only [Qopt, backup, corridor_P_dotProduct, corridor_r_left, corridor_r_right]
    rw [ih (by omega) (move m s false) (Nat.zero_le m),
      ih (by omega) (move m s true) (Nat.min_le_right ..)]
    obtain far | inside := Nat.eq_or_lt_of_le hs
    · simpa [move, far] using bellman_far (n := (n : 𝕜) + 1) (m := m) (by linarith) (cast_nonneg m)
    · have := bellman_inside (n := (n : 𝕜) + 1) (d := m - s.1) (m := m) (by linarith)
      simpa [move, Nat.ne_of_lt inside, Nat.min_eq_left inside,
        show (n : 𝕜) - (m - (s.1 + 1)) = n + 1 - (m - s.1) by ring] using this

theorem Vopt_corridor_start (m : Nat) : (corridor m).Vopt 0 0 = (3 * m : 𝕜) := by
  rw [Vopt_corridor (4 * m) (by omega) 0 (Nat.zero_le m), Fin.val_zero, max_eq_right] <;> linarith

variable {π : History Unit Bool (Fin (4 * m + 1)) → Nat → Fin (4 * m + 1) → Bool}
  {g h : History Unit Bool (Fin (4 * m + 1))}

/-- The first step goes left with probability `ε / 2` at least, which loses `1 / 2`. -/
theorem le_episodeRegret (hm : 0 < m) (h0 : 0 ≤ ε) (h1 : ε ≤ 1) (hh : 4 * m ∣ h.length) :
    ε / 4 ≤ (corridor m).episodeRegret 0 (agent (4 * m) 0 ε π) h := by
  have hM := (isHomogeneous_corridor (𝕜 := 𝕜) m).toIsStandard
  have policy (h j) : IsStochastic fun s => explore ε (π h j s) := ⟨fun _ => isDist_explore h0 h1 _⟩
  have left : (corridor m).Qopt 0 0 false = (3 * m - 1 / 2 : 𝕜) := by
    have : (4 * m - 1) + 1 = 4 * m := by omega
    rw [Qopt, backup, corridor_P_dotProduct, corridor_r_left, show move m 0 false = 0 from rfl,
      Vopt_corridor (4 * m - 1) (by omega) 0 (Nat.zero_le m), Fin.val_zero, max_eq_right] <;>
        linarith
  have right := sub_nonneg.1 ((corridor (𝕜 := 𝕜) m).gap_nonneg (j := 0) (by omega) 0 true)
  have value := (isDist_explore h0 h1 (π h 0 0)).mean_mono
    (f := (corridor m).Q (fun j s => explore ε (π h j s)) 0 0)
    (g := (corridor m).Qopt 0 0) fun a _ =>
      add_le_add le_rfl (((hM.kernel 0).row 0 a).mean_mono fun t _ => hM.V_le_Vopt (policy h) 1 t)
  rw [agent, hM.episodeRegret_eq_of_follows (isStochastic_markovAgent policy) hh
    (follows_markovAgent _ _ _ hh), V_of_lt _ _ (by omega)]
  rw [Vopt_corridor_start] at right ⊢
  rw [dotProduct.eq_1 _ ((corridor m).Qopt 0 0), sum_bool, left] at value
  have rights := mul_le_mul_of_nonneg_left right ((isDist_explore h0 h1 (π h 0 0)).nonneg true)
  revert value rights
  cases π h 0 0 <;> simp only [explore.eq_1 ε _ true, explore.eq_1 ε _ false, if_true, reduceCtorEq,
    if_false] <;> intros <;> linarith

/-- No successor so far has been `m` or above. -/
private abbrev Unseen (h : History Unit Bool (Fin (4 * m + 1))) : Prop := ∀ ω ∈ h, ω.next.1 < m

private theorem stateAt_lt (hm : 0 < m) (unseen : Unseen h) : (stateAt (4 * m) 0 h).1 < m := by
  cases h with
  | nil => exact hm
  | cons ω h =>
    rw [stateAt]
    split
    · exact hm
    · exact unseen ω (by simp)

private theorem estimate_far_le (unseen : Unseen h) (s : Fin (4 * m + 1)) (a : Bool) :
    estimate (4 * m) 0 h s a ⬝ᵥ (fun t => if t.1 = m then 1 else 0) ≤ (1 / (4 * m + 1) : 𝕜) := by
  have never : (⟨m, by omega⟩ : Fin (4 * m + 1)) ∉ successors (4 * m) 0 s a h := by
    induction h with
    | nil => simp [successors]
    | cons ω h ih =>
      have := unseen ω (by simp)
      simp [successors, ih fun ω hω => unseen ω (by simp [hω]), Fin.ext_iff]
      omega
  rw [dotProduct, sum_eq_single ⟨m, by omega⟩ fun t ht => by
      rw [if_neg fun e => ht (Fin.ext e), mul_zero],
    estimate, List.count_eq_zero.2 never]
  split <;> simp
  positivity

/-- Until the far end has been seen, *left* is the only greedy action at every other state. -/
private theorem Q_right_lt (unseen : Unseen h) (hj : j < 4 * m) {s : Fin (4 * m + 1)}
    (hs : s.1 ≠ m) :
    Q (4 * m) 0 (corridor (𝕜 := 𝕜) m).r h j s true < Q (4 * m) 0 (corridor m).r h j s false := by
  let M : Episodic (Fin (4 * m + 1)) Bool (4 * m) 𝕜 :=
    ⟨fun _ => estimate (4 * m) 0 h, (corridor m).r⟩
  let Near (j : Nat) : Prop := ∀ t, ((4 * m - j : Nat) : 𝕜) / 2 ≤ M.Vopt j t ∧ M.Vopt j t ≤
    (4 * m - j : Nat) / 2 * (1 + 1 / (4 * m + 1)) + (if t.1 = m then 1 else 0) / 2
  have planned (j : Nat) (hj : j < 4 * m) (near : Near (j + 1)) (s a) :
      ((4 * m - j : Nat) : 𝕜) / 2 ≤ M.Qopt j s a - (corridor m).r j s a + 1 / 2 ∧
      M.Qopt j s a - (corridor m).r j s a + 1 / 2 ≤
        (4 * m - j : Nat) / 2 * (1 + 1 / (4 * m + 1)) := by
    have hν := isDist_estimate (𝕜 := 𝕜) (4 * m) 0 h s a
    have above := hν.mean_mono fun t _ => (near t).2
    rw [mean_add, hν.dotProduct_const, mean_div] at above
    rw [show M.Qopt j s a =
        (corridor m).r j s a + estimate (4 * m) 0 h s a ⬝ᵥ M.Vopt (j + 1) from rfl,
      show 4 * m - j = 4 * m - (j + 1) + 1 by omega]
    constructor <;> linarith [hν.le_dotProduct (near · |>.1), estimate_far_le (𝕜 := 𝕜) unseen s a]
  have near (j : Nat) : Near j := by
    induction j using backward_induction (4 * m) with
    | last j hj => intro t; simp [M.Vopt_of_le hj, Nat.sub_eq_zero_of_le hj]; positivity
    | step j hj ih =>
      intro t
      have left := planned j hj ih t false
      have right := planned j hj ih t true
      rw [corridor_r_left] at left
      rw [corridor_r_right] at right
      rw [M.Vopt_of_lt hj, iSup_bool]
      refine ⟨le_max_of_le_left (by linarith), max_le ?_ ?_⟩ <;> split at right <;>
        simp only [*, if_true, if_false] <;> linarith
  have left := (planned j hj (near _) s false).1
  have right := (planned j hj (near _) s true).2
  rw [corridor_r_left] at left
  rw [corridor_r_right, if_neg hs] at right
  have : ((4 * m - j : Nat) : 𝕜) / (4 * m + 1) < 1 :=
    (div_lt_iff₀ (by positivity)).2 (by linarith [Nat.sub_le (4 * m) j])
  show M.Qopt j s true < M.Qopt j s false
  linarith

/-- One once the far end has been seen; before that, the chance that the current run reaches it. -/
private def progress (ε : 𝕜) (h : History Unit Bool (Fin (4 * m + 1))) : 𝕜 :=
  if Unseen h then
    if (stateAt (4 * m) 0 h).1 = 0 then 0 else (ε / 2) ^ (m - (stateAt (4 * m) 0 h).1)
  else 1

private theorem progress_nonneg (h0 : 0 ≤ ε) : 0 ≤ progress ε h := by unfold progress; positivity

private theorem progress_cons_le (h0 : 0 ≤ ε) (unseen : Unseen h)
    (ω : Step Unit Bool (Fin (4 * m + 1))) : progress ε (ω :: h) ≤ (ε / 2) ^ (m - ω.next.1) := by
  unfold progress
  split
  · rw [stateAt]
    split <;> split <;> first | exact le_rfl | positivity | simp_all
  next seen =>
    rw [Nat.sub_eq_zero_of_le (Nat.le_of_not_lt fun lt =>
      seen (List.forall_mem_cons.2 ⟨lt, unseen⟩))]
    simp

section
variable (hm : 0 < m) (h0 : 0 ≤ ε) (h1 : ε ≤ 1)
  (hπ : IsGreedyFor (4 * m) (Q (4 * m) 0 (corridor (𝕜 := 𝕜) m).r) π)
include hm h0 h1 hπ

private theorem mean_progress_le : (corridor m).law 0 (agent (4 * m) 0 ε π) h ⬝ᵥ
    (fun ω => progress ε (ω :: h)) ≤ progress ε h + (ε / 2) ^ m := by
  rw [law_dotProduct, agent, markovAgent_dotProduct]
  simp only [corridor_P_dotProduct]
  by_cases unseen : Unseen h
  case neg =>
    have stays (ω) : progress ε (ω :: h) = 1 :=
      if_neg fun all => unseen (List.forall_mem_cons.1 all).2
    simp only [stays, (isDist_explore h0 h1 _).dotProduct_const]
    rw [progress, if_neg unseen]
    linarith [show 0 ≤ (ε / 2) ^ m by positivity]
  have inside := stateAt_lt hm unseen
  have hj := Nat.mod_lt h.length (show 0 < 4 * m by omega)
  have greedy : π (episodeStart (4 * m) h) (h.length % (4 * m)) (stateAt (4 * m) 0 h) = false :=
    Bool.eq_false_iff.2 fun right => not_le.2
      (Q_right_lt (fun ω hω => unseen ω ((episodeStart_suffix ..).subset hω)) hj
        (Nat.ne_of_lt inside))
      (right ▸ hπ _ _ hj _ false)
  have back : progress ε (⟨(), false, 0⟩ :: h) = 0 := by
    rw [progress, if_pos (by simpa [Unseen, hm] using unseen), if_pos (by simp [stateAt])]
  have on := mul_le_mul_of_nonneg_left (progress_cons_le h0 unseen
    ⟨(), true, move m (stateAt (4 * m) 0 h) true⟩) (show 0 ≤ ε / 2 by linarith)
  rw [← pow_succ',
    show m - (move m (stateAt (4 * m) 0 h) true).1 + 1 = m - (stateAt (4 * m) 0 h).1 by
      simp only [move, if_true]; omega] at on
  rw [greedy, dotProduct, sum_bool, show move m _ false = 0 from rfl, back, mul_zero, zero_add]
  refine le_trans on ?_
  rw [progress, if_pos unseen]
  split
  next start => simp [start]
  next => linarith [show 0 ≤ (ε / 2) ^ m by positivity]

private theorem procMean_rewards_le (T : Nat) :
    procMean ((corridor m).law 0 (agent (4 * m) 0 ε π)) T
      (costSum (4 * m) 0 fun _ => (corridor m).r) [] ≤ T / 2 + (ε / 2) ^ m * T ^ 2 / 4 := by
  have hM := (isHomogeneous_corridor (𝕜 := 𝕜) m).toIsStandard
  have hp : IsStochastic ((corridor m).law 0 (agent (4 * m) 0 ε π)) :=
    hM.law (isStochastic_markovAgent fun _ _ => ⟨fun _ => isDist_explore h0 h1 _⟩) 0
  have reward (g : History Unit Bool (Fin (4 * m + 1))) (j a) :
      (corridor m).r j (stateAt (4 * m) 0 g) a ≤ (1 + progress ε g) / 2 := by
    by_cases unseen : Unseen g
    · have := progress_nonneg (h := g) h0
      cases a <;> simp only [corridor_r_left, corridor_r_right,
        if_neg (Nat.ne_of_lt (stateAt_lt hm unseen))] <;> linarith
    · rw [progress, if_neg unseen]
      linarith [hM.r_le_one j (stateAt (4 * m) 0 g) a]
  have := hp.procMean_le_of_step (h := []) (n := T) (fun t g =>
    costSum (4 * m) 0 (fun _ => (corridor m).r) g + (T - t) * (1 + progress ε g) / 2 +
      (ε / 2) ^ m * (T - t) ^ 2 / 4) fun t ht g _ => by
      have now := (hp.row g).dotProduct_le fun ω => reward g (g.length % (4 * m)) ω.action
      simp only [costSum, pathSum_cons]
      mean_simp (hp.row g)
      linarith [mul_le_mul_of_nonneg_left (mean_progress_le (h := g) hm h0 h1 hπ)
        (show (0 : 𝕜) ≤ T - (t + 1) by linarith), show 0 ≤ (ε / 2) ^ m by positivity]
  simpa [show progress (m := m) ε [] = 0 by simp [progress, stateAt]] using this

end

/-- **ε-greedy fails in the corridor.** Its regret is surely at least `ε K / 4`. Its mean regret is
at least `(T / 4) (1 - T (ε / 2) ^ m)`, which is linear in `T` for a time exponential in the
horizon. -/
@[result "online.epsilon_greedy"]
theorem regret_ge (hm : 0 < m) (h0 : 0 < ε) (h1 : ε ≤ 1)
    (hπ : IsGreedyFor (4 * m) (Q (4 * m) 0 (corridor (𝕜 := 𝕜) m).r) π) (K : Nat) :
    let T : 𝕜 := K * (4 * m)
    let mean := (corridor m).meanRegret 0 (agent (4 * m) 0 ε π) K
    (∀ h, h.length = K * (4 * m) → ε * K / 4 ≤ (corridor m).regret 0 (agent (4 * m) 0 ε π) K h) ∧
      T / 4 * (1 - T * (ε / 2) ^ m) ≤ mean ∧ (T ≤ (2 / ε) ^ m / 2 → T / 8 ≤ mean) := by
  intro T mean
  have linear : T / 4 * (1 - T * (ε / 2) ^ m) ≤ mean := by
    simp only [mean, T]
    rw [(isHomogeneous_corridor m).meanRegret_eq (agent := agent (4 * m) 0 ε π)
      (isStochastic_markovAgent fun _ _ => ⟨fun _ => isDist_explore (le_of_lt h0) h1 _⟩),
      Vopt_corridor_start]
    linarith [procMean_rewards_le hm (le_of_lt h0) h1 hπ (K * (4 * m))]
  refine ⟨fun h hh => ?_, linear, fun early => le_trans ?_ linear⟩
  · exact le_trans (le_of_eq (by rw [sum_const, List.length_range]; ring))
      (sum_range_le_sum_range fun k hk =>
        le_episodeRegret hm (le_of_lt h0) h1 (dvd_length_past hh hk))
  · have cancel : (2 / ε) ^ m * (ε / 2) ^ m = 1 := by
      rw [← mul_pow, show 2 / ε * (ε / 2) = 1 by field, one_pow]
    have rare : T * (ε / 2) ^ m ≤ 1 / 2 := by
      linarith [mul_le_mul_of_nonneg_right early (show 0 ≤ (ε / 2) ^ m by positivity)]
    linarith [mul_le_mul_of_nonneg_left rare (show 0 ≤ T by simp only [T]; positivity)]

end Formal.Online.EpsilonGreedy
