module

public import Formal.Online.ChangeOfMeasure

/-!
# The hard models

From the start every action leads to a uniformly drawn *context*. There the action `a` leads to
*win* with probability `1/2 + β s a`, and otherwise to *lose*. Those two absorb, and only *win*
pays. So an episode holds one decision, at step 1, and `H - 2` rewards hang on it.
-/

@[expose] public section

namespace Formal.Online

open Episodic

/-- Three distinct states of at least four. The others are the contexts. -/
structure Lottery (S : Type _) [Fintype S] where
  /-- Where each episode starts. -/
  start : S
  /-- The state that pays. -/
  win : S
  /-- The other state that absorbs. -/
  lose : S
  /-- `win` is not the start. -/
  win_ne_start : win ≠ start
  /-- `lose` is not the start. -/
  lose_ne_start : lose ≠ start
  /-- `lose` is not `win`. -/
  lose_ne_win : lose ≠ win
  /-- There is a context. -/
  four_le : 4 ≤ card S

namespace Lottery

variable {ℝ : Type} [RealField ℝ] {Z : Type _} {A : Type _} {S : Type _} [Fintype S] (G : Lottery S)
  {H j : Nat} {β : S → A → ℝ} {s t : S} {a : A}

theorem nonempty (hS : 4 ≤ card S) : Nonempty (Lottery S) :=
  have apart {i j : Fin (card S)} (ne : i.1 ≠ j.1) : Fintype.get i ≠ Fintype.get j :=
    fun e => ne (by simpa using congrArg (Fintype.index · |>.1) e)
  ⟨Fintype.get ⟨0, by omega⟩, Fintype.get ⟨1, by omega⟩, Fintype.get ⟨2, by omega⟩,
    apart (by simp), apart (by simp), apart (by simp), hS⟩

/-- `s` is none of the three special states. -/
abbrev IsContext (s : S) : Prop := s ≠ G.start ∧ s ≠ G.win ∧ s ≠ G.lose

/-- The uniform distribution on the contexts. -/
def contexts (s : S) : ℝ := if G.IsContext s then 1 / (card S - 3) else 0

/-- The distribution that wins with probability `1/2 + b`, and otherwise loses. -/
def toss (b : ℝ) (t : S) : ℝ :=
  (if G.win = t then 1 / 2 + b else 0) + if G.lose = t then 1 / 2 - b else 0

/-- The transitions, when the action `a` has the edge `β s a` in the context `s`. -/
def kernel (β : S → A → ℝ) (s : S) (a : A) : S → ℝ :=
  if s = G.start then G.contexts else if G.IsContext s then G.toss (β s a)
  else fun t => if s = t then 1 else 0

/-- Only `win` pays. -/
def reward (_ : Nat) (s : S) (_ : A) : ℝ := if s = G.win then 1 else 0

/-- The model with the edges `β`. -/
abbrev model (H : Nat) (β : S → A → ℝ) : Episodic S A H ℝ := ⟨fun _ => G.kernel β, G.reward⟩

theorem kernel_start : G.kernel β G.start a = G.contexts := if_pos rfl

theorem kernel_context (hs : G.IsContext s) : G.kernel β s a = G.toss (β s a) := by
  rw [kernel, if_neg hs.1, if_pos hs]

theorem toss_dotProduct (b : ℝ) (f : S → ℝ) :
    G.toss b ⬝ᵥ f = (1 / 2 + b) * f G.win + (1 / 2 - b) * f G.lose := by
  simp only [dotProduct, toss, add_mul _ _ (f _), sum_add_distrib, ite_zero_mul, sum_ite_eq]

theorem isDist_contexts : IsDist (G.contexts : S → ℝ) := by
  have positive : (0 : ℝ) < card S - 3 := by linarith [G.four_le]
  have split (s : S) : (G.contexts s : ℝ) = (1 - (if s = G.start then 1 else 0) -
      (if s = G.win then 1 else 0) - if s = G.lose then 1 else 0) / (card S - 3) := by
    have := G.win_ne_start; have := G.lose_ne_start; have := G.lose_ne_win
    by_cases s = G.start <;> by_cases s = G.win <;> by_cases s = G.lose <;> simp_all [contexts]
  refine ⟨fun s => by unfold contexts; positivity, ?_⟩
  simp only [split, ← sum_div, sum_sub_distrib, sum_ite_eq', sum_const, length_univ]
  field

theorem isHomogeneous (hβ : ∀ s a, 0 ≤ β s a ∧ β s a < 1 / 2) : (G.model H β).IsHomogeneous := by
  refine ⟨⟨fun _ => ⟨fun s a => ?_⟩, fun _ _ _ => ?_, fun _ _ _ => ?_⟩, fun _ => rfl⟩
  · simp only [kernel]
    split
    · exact G.isDist_contexts
    split
    · have := hβ s a
      exact ⟨fun t => by unfold toss; positivity,
        by simp only [toss, sum_add_distrib, sum_ite_eq]; ring⟩
    · exact ⟨fun _ => by positivity, by simp⟩
  all_goals simp only [reward]; split <;> simp

theorem toss_eq_zero {b : ℝ} (hb : 0 ≤ b ∧ b < 1 / 2) :
    G.toss b t = 0 ↔ G.win ≠ t ∧ G.lose ≠ t := by
  unfold toss
  split <;> split <;> simp only [ne_eq, not_true, not_false_iff, and_false, false_and, and_self,
    iff_false, add_zero, *] <;> intro _ <;> linarith

/-- Nothing leads to the start, and only the start leads to a context. -/
theorem of_kernel_ne_zero (positive : G.kernel β s a t ≠ 0) :
    t ≠ G.start ∧ (s ≠ G.start → ¬G.IsContext t) := by
  unfold kernel at positive
  split at positive
  next start =>
    have : G.IsContext t := Classical.byContradiction fun ht => positive (if_neg ht)
    exact ⟨this.1, absurd start⟩
  split at positive
  · by_cases win : G.win = t
    · simp [← win, G.win_ne_start]
    by_cases lose : G.lose = t
    · simp [← lose, G.lose_ne_start]
    · simp [toss, win, lose] at positive
  next start other =>
    obtain rfl : s = t := by simpa using positive
    exact ⟨start, fun _ => other⟩

theorem klDiv_toss_le {ε : ℝ} (h0 : 0 ≤ ε) (hε : ε ≤ 1 / 4) :
    klDiv (G.toss 0) (G.toss ε) ≤ 8 / 3 * ε ^ 2 := by
  have : 0 < 1 / 2 - ε := by linarith
  have product : (1 / 2 / (1 / 2 + ε)) * (1 / 2 / (1 / 2 - ε)) ≤ 1 + 16 / 3 * ε ^ 2 := by
    rw [div_mul_eq_mul_div, div_le_iff₀ (by positivity), ← mul_div_assoc, div_le_iff₀ this]
    linarith [mul_le_mul_of_nonneg_left (pow_le_pow_left₀ h0 hε 2) (sq_nonneg ε)]
  have logs := log_le_sub_one (x := (1 / 2 / (1 / 2 + ε)) * (1 / 2 / (1 / 2 - ε))) (by positivity)
  rw [log_mul (by positivity) (by positivity)] at logs
  rw [klDiv, ← dotProduct, toss_dotProduct]
  simp only [toss, G.lose_ne_win, G.lose_ne_win.symm, if_true, if_false, add_zero, zero_add,
    sub_zero]
  linarith

/-! ### Values and gaps -/

variable [Fintype A]

theorem Vopt_absorbing [Nonempty A] (start : s ≠ G.start) (other : ¬G.IsContext s) (j : Nat) :
    (G.model H β).Vopt j s = (H - j : Nat) * if s = G.win then 1 else 0 := by
  induction j using backward_induction H with
  | last j hj => simp [Vopt_of_le _ hj, Nat.sub_eq_zero_of_le hj]
  | step j hj ih =>
    rw [Vopt_of_lt _ hj, show H - j = H - (j + 1) + 1 by omega]
    simp only [Qopt, backup, kernel, if_neg start, if_neg other, dotProduct, ite_zero_mul,
      sum_ite_eq, reward, iSup_const, ih]
    ring

theorem gap_of_not_isContext (hj : j < H) (other : ¬G.IsContext s) (a : A) :
    (G.model H β).gap j s a = 0 := by
  have : Nonempty A := ⟨a⟩
  simp only [gap, Vopt_of_lt _ hj, Qopt, backup, kernel, if_neg other, reward, iSup_const, sub_self]

theorem le_gap (hH : 2 ≤ H) (hs : G.IsContext s) (best a : A) :
    (H - 2) * (β s best - β s a) ≤ (G.model H β).gap 1 s a := by
  have : Nonempty A := ⟨a⟩
  have value (a : A) : (G.model H β).Qopt 1 s a = (1 / 2 + β s a) * (H - 2) := by
    simp [Qopt, backup, G.kernel_context hs, toss_dotProduct, reward, hs.2.1,
      G.Vopt_absorbing G.win_ne_start (by simp), G.Vopt_absorbing G.lose_ne_start (by simp),
      G.lose_ne_win, cast_sub hH]
  have := (G.model H β).gap_nonneg (j := 1) hH s best
  rw [gap, value] at this ⊢
  linarith

/-! ### One episode -/

variable [Fintype Z] {agent : Agent Z A S ℝ} {g h : History Z A S}

/-- The mean of `q` of the action at step 1 of the episode after `h`, if that step finds the agent
in the state `s`. It does not depend on the model. -/
def choiceMean (agent : Agent Z A S ℝ) (h : History Z A S) (s : S) (q : A → ℝ) : ℝ :=
  agent h ⬝ᵥ fun x => agent (⟨x.1, x.2, s⟩ :: h) ⬝ᵥ fun y => q y.2

omit [Fintype S] in
theorem choiceMean_const (ha : IsStochastic agent) (c : ℝ) :
    choiceMean agent h s (fun _ => c) = c := by
  simp only [choiceMean, (ha.row _).dotProduct_const]

omit [Fintype S] in
theorem choiceMean_mono (ha : IsStochastic agent) {q q' : A → ℝ} (le : ∀ a, q a ≤ q' a) :
    choiceMean agent h s q ≤ choiceMean agent h s q' :=
  (ha.row _).mean_mono fun _ _ => (ha.row _).mean_mono fun _ _ => le _

omit [Fintype A] [Fintype Z] in
private theorem stateAt_of_reaches (hh : H ∣ h.length)
    (r : Reaches ((G.model H β).law G.start agent) h j g) (hj : j < H) :
    (1 ≤ j → stateAt H G.start g ≠ G.start) ∧ (2 ≤ j → ¬G.IsContext (stateAt H G.start g)) := by
  induction r with
  | refl => simp
  | @step j g ω r positive ih =>
    have := G.of_kernel_ne_zero fun zero => positive (mul_eq_zero.2 (.inr zero))
    rw [(r.inEpisode hh (by omega)).stateAt_cons hj]
    exact ⟨fun _ => this.1, fun _ => this.2 ((ih (by omega)).1 (by omega))⟩

/-- A cost that only the contexts charge is paid at step 1. -/
theorem episodeMean_eq (hM : (G.model H β).IsStandard) (ha : IsStochastic agent) (hH : 2 ≤ H)
    (hh : H ∣ h.length) {c : Nat → S → A → ℝ}
    (free : ∀ j < H, ∀ s, ¬G.IsContext s → ∀ a, c j s a = 0) :
    (G.model H β).episodeMean G.start agent (fun _ => c) h =
      G.contexts ⬝ᵥ fun s => choiceMean agent h s (c 1 s) := by
  let toCome : Nat → History Z A S → ℝ
    | 0, _ => G.contexts ⬝ᵥ fun s => choiceMean agent h s (c 1 s)
    | 1, g => agent g ⬝ᵥ fun y => c 1 (stateAt H G.start g) y.2
    | _ + 2, _ => 0
  have step (j : Nat) (hj : j < H) (g) (r : Reaches ((G.model H β).law G.start agent) h j g) :
      (G.model H β).law G.start agent g ⬝ᵥ
        (fun ω => c j (stateAt H G.start g) ω.action + toCome (j + 1) (ω :: g)) = toCome j g := by
    rw [law_dotProduct]
    match j, r with
    | 0, r =>
      cases r
      have start : InEpisode H h 0 h := ⟨hh, List.suffix_refl h, rfl, hj⟩
      simp only [toCome, start.stateAt_cons hH, stateAt_of_dvd hh, free 0 hj G.start (by simp),
        zero_add, kernel_start, choiceMean]
      simp only [dotProduct.eq_1 G.contexts, mean_sum, mean_const_mul]
    | 1, _ => simp only [toCome, add_zero, ((hM.kernel 0).row _ _).dotProduct_const]
    | j + 2, r =>
      simp only [toCome, free _ hj _ ((G.stateAt_of_reaches hh r hj).2 (by omega)), add_zero,
        dotProduct_const, mul_zero]
  have := procMean_eq_of_step (p := (G.model H β).law G.start agent) (h := h) (n := H)
    (fun j g => costSum H G.start (fun _ => c) g - costSum H G.start (fun _ => c) h + toCome j g)
    fun j hj g r => by
      simp only [(r.inEpisode hh hj).costSum_cons, ← step j hj g r]
      mean_simp ((hM.law ha G.start).row g)
      ring
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le' hH
  simpa [episodeMean, toCome] using this

/-- In `k` episodes, each context is visited `k / (S - 3)` times in the mean. -/
theorem sum_meanVisits (hM : (G.model H β).IsStandard) (ha : IsStochastic agent) (hH : 2 ≤ H)
    (hs : G.IsContext s) (k : Nat) :
    ∑ a, meanVisits (G.model H β) G.start agent (k * H) s a = k / (card S - 3) := by
  have visits (h : History Z A S) : ∑ a, (visitCount H G.start h s a : ℝ) =
      costSum H G.start (fun _ _ t _ => if t = s then 1 else 0) h := by
    simp only [visitCount, ← keySum_one, keySum, ← pathSum_sum]
    exact pathSum_congr fun g ω _ => by
      by_cases here : stateAt H G.start g = s <;> simp [pairAt, here]
  simp only [meanVisits, ← procMean_sum, visits]
  rw [hM.procMean_costSum ha, sum_range_congr (g := fun _ => 1 / ((card S : ℝ) - 3)) fun k _ => ?_]
  · rw [sum_const, List.length_range]; ring
  refine (procMean_congr fun h r => ?_).trans ((hM.law ha G.start).procMean_const _)
  rw [G.episodeMean_eq hM ha hH (r.length ▸ Nat.dvd_mul_left ..) fun _ _ t other _ =>
    if_neg fun e : t = s => other (e ▸ hs)]
  simp only [choiceMean_const ha, dotProduct, mul_ite_zero, sum_ite_eq', contexts, if_pos hs,
    mul_one]

end Lottery

end Formal.Online
