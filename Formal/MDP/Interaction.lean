module

public import Formal.Chain.Process
public import Formal.MDP.Episodic

/-!
# An agent in an episodic MDP

An agent plays episode after episode of `H` steps, each from the state `s₀`. It is any map from the
history so far to a distribution of its next action. With the action it draws a private *mark*, so
that it can remember its own coins. The agent and the model together make a process, `M.law`.

## Main definitions

* `Step`, `History`, `Agent`; `stateAt` and `episodeStart` read a history.
* `markovAgent`, `policyAgent`: the agents that fix a Markov policy before each episode.
* `Episodic.law`: the distribution of the next step.
* `costSum`: the total of a cost that may depend on the episodes before the current one.

## Implementation notes

A step records its successor even at the end of an episode, where the next state is `s₀`. The field
is called `𝕜` here, since `K` is the number of episodes.
-/

@[expose] public section

namespace Formal

open MDP

/-- One step of the interaction. -/
structure Step (Z : Type _) (A : Type _) (S : Type _) where
  /-- The agent's private mark. -/
  mark : Z
  /-- The action played. -/
  action : A
  /-- The successor that the model drew. -/
  next : S
  deriving DecidableEq

/-- The steps so far, newest first. -/
abbrev History (Z : Type _) (A : Type _) (S : Type _) := List (Step Z A S)

/-- The weight of each mark and action after each history. `IsStochastic` says that the weights are
distributions. -/
abbrev Agent (Z : Type _) (A : Type _) (S : Type _) (𝕜 : Type) := History Z A S → Z × A → 𝕜

variable {𝕜 : Type} [OrderedField 𝕜] {Z : Type _} {A : Type _} {S : Type _} {H j : Nat} {s₀ : S}
  {g h : History Z A S}

/-! ### Reading a history -/

/-- The current state: `s₀` at the start of an episode, and otherwise the last successor. -/
def stateAt (H : Nat) (s₀ : S) : History Z A S → S
  | [] => s₀
  | ω :: h => if (h.length + 1) % H = 0 then s₀ else ω.next

/-- The history as it was when the current episode began. -/
def episodeStart (H : Nat) (h : History Z A S) : History Z A S := h.drop (h.length % H)

theorem episodeStart_suffix (H : Nat) (h : History Z A S) : episodeStart H h <:+ h :=
  List.drop_suffix ..

theorem stateAt_of_dvd (hh : H ∣ h.length) : stateAt H s₀ h = s₀ := by
  cases h with
  | nil => rfl
  | cons ω h => exact if_pos (Nat.mod_eq_zero_of_dvd hh)

/-- `g` lies `j` steps into the episode that begins after `h`. -/
structure InEpisode (H : Nat) (h : History Z A S) (j : Nat) (g : History Z A S) : Prop where
  /-- `h` consists of whole episodes. -/
  dvd : H ∣ h.length
  /-- `g` continues `h`. -/
  suffix : h <:+ g
  /-- It does so by `j` steps. -/
  length_eq : g.length = h.length + j
  /-- The episode is not over. -/
  lt : j < H

theorem Reaches.inEpisode {p : History Z A S → Step Z A S → 𝕜} (r : Reaches p h j g)
    (hh : H ∣ h.length) (hj : j < H) : InEpisode H h j g := ⟨hh, r.suffix, r.length_eq, hj⟩

theorem inEpisode_episodeStart (hH : 0 < H) (g : History Z A S) :
    InEpisode H (episodeStart H g) (g.length % H) g := by
  have := Nat.mod_le g.length H
  refine ⟨?_, episodeStart_suffix H g, ?_, Nat.mod_lt _ hH⟩ <;> rw [episodeStart, List.length_drop]
  · exact Nat.dvd_sub_mod _
  · omega

namespace InEpisode
variable (e : InEpisode H h j g)
include e

theorem step_eq : g.length % H = j := by
  obtain ⟨k, hk⟩ := e.dvd
  rw [e.length_eq, hk, Nat.mul_add_mod, Nat.mod_eq_of_lt e.lt]

theorem start_eq : episodeStart H g = h := by
  rw [episodeStart, e.step_eq]
  obtain ⟨l, rfl⟩ := e.suffix
  exact List.drop_left' (by have := e.length_eq; rw [List.length_append] at this; omega)

theorem stateAt_cons (hj : j + 1 < H) (ω : Step Z A S) : stateAt H s₀ (ω :: g) = ω.next := by
  rw [stateAt, ← Nat.mod_add_mod, e.step_eq, Nat.mod_eq_of_lt hj, if_neg (by omega)]

/-- A function that vanishes at step `H` does not see the return to `s₀`. -/
theorem apply_stateAt_cons {W : Nat → S → 𝕜} (hW : W H = 0) (ω : Step Z A S) :
    W (j + 1) (stateAt H s₀ (ω :: g)) = W (j + 1) ω.next := by
  obtain last | hj := Nat.eq_or_lt_of_le e.lt
  · simp [show j + 1 = H from last, hW]
  · rw [e.stateAt_cons hj]

end InEpisode

/-- The total of `c h j s a` over the steps of a history, where the action `a` was played in the
state `s` at step `j` of the episode that began after `h`. -/
def costSum (H : Nat) (s₀ : S) (c : History Z A S → Nat → S → A → 𝕜) : History Z A S → 𝕜 :=
  pathSum fun g ω => c (episodeStart H g) (g.length % H) (stateAt H s₀ g) ω.action

@[simp] theorem costSum_nil (c : History Z A S → Nat → S → A → 𝕜) : costSum H s₀ c [] = 0 := rfl

theorem costSum_const_mul (k : 𝕜) (c : History Z A S → Nat → S → A → 𝕜) (h : History Z A S) :
    costSum H s₀ (fun h j s a => k * c h j s a) h = k * costSum H s₀ c h := pathSum_const_mul ..

theorem InEpisode.costSum_cons (e : InEpisode H h j g) (c : History Z A S → Nat → S → A → 𝕜)
    (ω : Step Z A S) :
    costSum H s₀ c (ω :: g) = costSum H s₀ c g + c h j (stateAt H s₀ g) ω.action := by
  rw [costSum, pathSum_cons, e.step_eq, e.start_eq]

/-- The first `k` episodes, for each `k < K`, are the same at every later stage. -/
theorem sum_past_succ {K : Nat} (f : History Z A S → 𝕜) (hg : h <:+ g) (hh : h.length = K * H) :
    ∑ k < K + 1, f (past g (k * H)) = ∑ k < K, f (past h (k * H)) + f h := by
  rw [sum_range_succ, past_eq_of_suffix hg hh, sum_range_congr fun k hk =>
    congrArg f (past_of_suffix hg (hh ▸ Nat.mul_le_mul_right H (Nat.le_of_lt hk)))]

/-! ### Agents -/

variable [Fintype Z] [Fintype A] [Fintype S]

instance : Fintype (Step Z A S) :=
  .ofInverse (fun x : (Z × A) × S => ⟨x.1.1, x.1.2, x.2⟩) (fun ω => ((ω.mark, ω.action), ω.next))
    (fun _ => rfl) fun _ => rfl

theorem sum_step (f : Step Z A S → 𝕜) : ∑ ω, f ω = ∑ x : Z × A, ∑ t, f ⟨x.1, x.2, t⟩ := by
  rw [sum_bij (fun x : (Z × A) × S => (⟨x.1.1, x.1.2, x.2⟩ : Step Z A S))
    (fun ω => ((ω.mark, ω.action), ω.next)) (fun _ => rfl) fun _ => rfl, sum_prod_type]

/-- The agent that follows the Markov policy `π h` in the episode that begins after `h`. -/
def markovAgent (H : Nat) (s₀ : S) (π : History Unit A S → Nat → Matrix S A 𝕜) :
    Agent Unit A S 𝕜 := fun g x => π (episodeStart H g) (g.length % H) (stateAt H s₀ g) x.2

/-- The agent that plays `π h j s` in the state `s` at step `j` of the episode that begins after
`h`. -/
def policyAgent (H : Nat) (s₀ : S) (π : History Unit A S → Nat → S → A) : Agent Unit A S 𝕜 :=
  markovAgent H s₀ fun h j => deterministic (π h j)

section
omit [Fintype S]

theorem markovAgent_dotProduct (π : History Unit A S → Nat → Matrix S A 𝕜) (g : History Unit A S)
    (f : Unit × A → 𝕜) : markovAgent H s₀ π g ⬝ᵥ f =
      π (episodeStart H g) (g.length % H) (stateAt H s₀ g) ⬝ᵥ fun a => f ((), a) := by
  simp [dotProduct, markovAgent, sum_prod_type]

theorem isStochastic_markovAgent {π : History Unit A S → Nat → Matrix S A 𝕜}
    (hπ : ∀ h j, IsStochastic (π h j)) : IsStochastic (markovAgent H s₀ π) :=
  ⟨fun _ => ⟨fun _ => (hπ _ _).nonneg _ _, by
    simp [markovAgent, sum_prod_type, (hπ _ _).sum_eq_one]⟩⟩

theorem isStochastic_policyAgent (π : History Unit A S → Nat → S → A) :
    IsStochastic (policyAgent H s₀ π : Agent Unit A S 𝕜) :=
  isStochastic_markovAgent fun _ _ => isStochastic_deterministic _

theorem eq_of_policyAgent_ne_zero {π : History Unit A S → Nat → S → A} {g : History Unit A S}
    {x : Unit × A} (hx : (policyAgent H s₀ π g x : 𝕜) ≠ 0) :
    x.2 = π (episodeStart H g) (g.length % H) (stateAt H s₀ g) := by
  simpa [policyAgent, markovAgent, deterministic, eq_comm] using hx

end

/-! ### The law of the interaction -/

namespace Episodic

variable (M : Episodic S A H 𝕜) (s₀ : S) (agent : Agent Z A S 𝕜)

/-- The weight of the next step: the agent draws a mark and an action, and the model a successor. -/
def law (h : History Z A S) (ω : Step Z A S) : 𝕜 :=
  agent h (ω.mark, ω.action) * M.P (h.length % H) (stateAt H s₀ h) ω.action ω.next

theorem law_dotProduct (h : History Z A S) (F : Step Z A S → 𝕜) : M.law s₀ agent h ⬝ᵥ F =
    agent h ⬝ᵥ fun x => M.P (h.length % H) (stateAt H s₀ h) x.2 ⬝ᵥ fun t => F ⟨x.1, x.2, t⟩ := by
  simp only [dotProduct, sum_step, law, mul_sum, mul_assoc]

theorem law_policyAgent_dotProduct {π : History Unit A S → Nat → S → A} {h g : History Unit A S}
    (e : InEpisode H h j g) (F : Step Unit A S → 𝕜) : M.law s₀ (policyAgent H s₀ π) g ⬝ᵥ F =
      M.P j (stateAt H s₀ g) (π h j (stateAt H s₀ g)) ⬝ᵥ
        fun t => F ⟨(), π h j (stateAt H s₀ g), t⟩ := by
  rw [law_dotProduct, policyAgent, markovAgent_dotProduct, deterministic_dotProduct, e.step_eq,
    e.start_eq]

variable {M s₀ agent}

theorem IsStandard.law (hM : M.IsStandard) (ha : IsStochastic agent) (s₀ : S) :
    IsStochastic (M.law s₀ agent) :=
  ⟨fun h => ⟨fun ω => mul_nonneg (ha.nonneg ..) (((hM.kernel _).row ..).nonneg _), by
    have := M.law_dotProduct s₀ agent h fun _ => 1
    simp only [((hM.kernel _).row ..).dotProduct_const, (ha.row h).dotProduct_const] at this
    simpa [dotProduct] using this⟩⟩

theorem IsStandard.law_policyAgent (hM : M.IsStandard) (s₀ : S)
    (π : History Unit A S → Nat → S → A) : IsStochastic (M.law s₀ (policyAgent H s₀ π)) :=
  hM.law (isStochastic_policyAgent π) s₀

omit [Fintype S] in
/-- On a history that can occur, a policy agent has played its policy. -/
theorem action_eq_of_reaches {π : History Unit A S → Nat → S → A} {h g : History Unit A S}
    {ω : Step Unit A S} {n : Nat} (r : Reaches (M.law s₀ (policyAgent H s₀ π)) [] n h)
    (hg : ω :: g <:+ h) : ω.action = π (episodeStart H g) (g.length % H) (stateAt H s₀ g) :=
  eq_of_policyAgent_ne_zero (𝕜 := 𝕜) (x := (ω.mark, ω.action)) fun zero =>
    r.ne_zero hg (by rw [law, zero, zero_mul])

end Episodic

end Formal
