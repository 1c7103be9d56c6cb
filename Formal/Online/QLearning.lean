module

public import Formal.MDP.Regret
public import Formal.Online.Greedy
public import Formal.Online.RunningMean

/-!
# Q-learning with a bonus

The agent keeps no model. It has one table for each step, which starts at `H`. After each move it
shifts the entry that it played towards the reward, plus a bonus, plus the next value. Counts are
kept for each step, so the transitions may depend on the step.

## Main statements

* `Q_eq_of_inEpisode`: within an episode each table is read before it is written. So being greedy
  for the current table is being greedy for the one at the start, and this is a policy agent.
* `Q_sub_Qopt`: the error of an entry is a running mean of later errors, noise and bonuses.
-/

@[expose] public section

namespace Formal.Online.QLearning

open Episodic

variable {𝕜 : Type} [OrderedField 𝕜] {A : Type _} {S : Type _} [Fintype A] [Fintype S]

/-- The entry of the tables that the step `ω` plays after the history `h`. -/
def entryAt (H : Nat) (s₀ : S) (h : History Unit A S) (ω : Step Unit A S) : Nat × S × A :=
  (h.length % H, stateAt H s₀ h, ω.action)

/-- The value of a state in the tables `q`: the best entry capped at `H`, and zero from step `H`. -/
def value (H : Nat) (q : Nat → S → A → 𝕜) (j : Nat) (s : S) : 𝕜 :=
  if j < H then min (H : 𝕜) (⨆ a, q j s a) else 0

/-- The tables after a history, for the rewards `r` and the bonus `b t` of visit number `t ≥ 1`.
Q-learning is any policy agent that is greedy for them. -/
def Q (H : Nat) (s₀ : S) (r : Nat → S → A → 𝕜) (b : Nat → 𝕜) : History Unit A S → Nat → S → A → 𝕜
  | [], _, _, _ => H
  | ω :: h, j, s, a =>
    let t := tally (entryAt H s₀) (j, s, a) h + 1
    if entryAt H s₀ h ω = (j, s, a) then
      (1 - stepSize H t) * Q H s₀ r b h j s a +
        stepSize H t * (r j s a + value H (Q H s₀ r b h) (j + 1) ω.next + b t)
    else Q H s₀ r b h j s a

/-- The bonus `√(H³ L / (2 t))`, rounded up: `⌈√(128 H³ L t)⌉ / (16 t)`. -/
def bonus (H L t : Nat) : 𝕜 :=
  ceilSqrt (128 * H ^ 3 * L * t) (128 * H ^ 3 * L * t : 𝕜) / (16 * t)

variable {H j j' : Nat} {s₀ : S} {r : Nat → S → A → 𝕜} {b : Nat → 𝕜} {g h : History Unit A S}

/-- At step `j`, the episode has not yet changed the tables of that step and the later ones. -/
theorem Q_eq_of_inEpisode (e : InEpisode H h j g) (hj : j ≤ j') :
    Q H s₀ r b g j' = Q H s₀ r b h j' := by
  obtain ⟨dvd, ⟨l, rfl⟩, length, lt⟩ := e
  obtain rfl : l.length = j := by rw [List.length_append] at length; omega
  clear length
  induction l with
  | nil => rfl
  | cons ω l ih =>
    rw [List.length_cons] at lt hj
    have e : InEpisode H h l.length (l ++ h) := ⟨dvd, ⟨l, rfl⟩, by simp [Nat.add_comm], by omega⟩
    rw [← ih (by omega) (by omega)]
    funext s a
    rw [List.cons_append, Q]
    exact if_neg fun same => by
      have := e.step_eq.symm.trans (congrArg Prod.fst same)
      omega

theorem value_eq_of_inEpisode (e : InEpisode H h j g) (hj : j ≤ j') :
    value H (Q H s₀ r b g) j' = value H (Q H s₀ r b h) j' := by
  funext s; rw [value, value, Q_eq_of_inEpisode e hj]

variable (M : Episodic S A H 𝕜) (s₀ : S) (b : Nat → 𝕜)

/-- How far the value of the successor lies above the optimal one. -/
def nextError (g : History Unit A S) (ω : Step Unit A S) : 𝕜 :=
  value H (Q H s₀ M.r b g) (g.length % H + 1) ω.next - M.Vopt (g.length % H + 1) ω.next

/-- The optimal value of the successor, less its mean. -/
def noise (g : History Unit A S) (ω : Step Unit A S) : 𝕜 :=
  M.Vopt (g.length % H + 1) ω.next -
    M.P (g.length % H) (stateAt H s₀ g) ω.action ⬝ᵥ M.Vopt (g.length % H + 1)

theorem Q_sub_Qopt (h : History Unit A S) (j : Nat) (s : S) (a : A) :
    Q H s₀ M.r b h j s a - M.Qopt j s a =
      (if tally (entryAt H s₀) (j, s, a) h = 0 then H - M.Qopt j s a else 0) +
      runningMean H (entryAt H s₀) (j, s, a) (nextError M s₀ b) h +
      runningMean H (entryAt H s₀) (j, s, a) (noise M s₀) h +
      runningMean H (entryAt H s₀) (j, s, a)
        (fun g _ => b (tally (entryAt H s₀) (j, s, a) g + 1)) h := by
  induction h with
  | nil => simp [Q, runningMean, tally]
  | cons ω h ih =>
    by_cases visit : entryAt H s₀ h ω = (j, s, a)
    case neg => simpa only [Q, runningMean, tally, if_neg visit, Nat.add_zero] using ih
    have target : M.r j s a + value H (Q H s₀ M.r b h) (j + 1) ω.next =
        M.Qopt j s a + nextError M s₀ b h ω + noise M s₀ h ω := by
      cases visit
      simp only [nextError, noise, Qopt, backup]
      ring
    have erased : (1 - stepSize H (tally (entryAt H s₀) (j, s, a) h + 1)) *
        (if tally (entryAt H s₀) (j, s, a) h = 0 then H - M.Qopt j s a else 0) = 0 := by
      split <;> simp [*]
    simp only [Q, runningMean, tally, if_pos visit, target, Nat.add_one_ne_zero, if_false]
    linarith [congrArg ((1 - stepSize H (tally (entryAt H s₀) (j, s, a) h + 1)) * ·) ih]

end Formal.Online.QLearning
