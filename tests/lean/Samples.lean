import Formal.MDP.Generative
import Formal.Meta.Certificate

/-! Means and probabilities under independent draws, as certificates evaluate them. -/

open Formal

def slow : MDP (Fin 2) (Fin 1) Rat :=
  ⟨![![![9 / 10, 1 / 10]], ![![1 / 20, 19 / 20]]], ![![0], ![1]], 1 / 2⟩

/-- The chance of no head in `N` tosses. -/
def noHead (p : Rat) (N : Nat) : Rat :=
  eventProb (iidDist (coin p) N) fun x => (empiricalDist x 0 : Rat) = 0

-- The likeliest of 301 tables give bounds on both sides, and prove nothing false.
example : 134 / 1000 < noHead (1 / 150) 300 ∧ noHead (1 / 150) 300 < 135 / 1000 := by
  fail_if_success have : noHead (1 / 150) 300 < 134 / 1000 := by evaluate
  evaluate

-- An equation takes every table, here the least likely one too.
example : noHead (3 / 4) 20 = 1 / 4 ^ 20 := by evaluate

example : noHead (1 / 2) 0 = 1 := by evaluate

-- Two rows are independent.
example : eventProb (slow.sampleLaw 3) (fun x => (slow.empirical x).P 0 0 0 = 1 ∧
    (slow.empirical x).P 1 0 1 = 1) = (9 / 10) ^ 3 * (19 / 20) ^ 3 := by evaluate

-- A mean: the variance of a frequency, over 2 ^ 12 samples.
example : slow.sampleLaw 6 ⬝ᵥ (fun x => ((slow.empirical x).P 0 0 1 - 1 / 10) ^ 2) =
    1 / 10 * (9 / 10) / 6 := by evaluate

-- A law that is written out, an impossible outcome, and one sum over the draws inside another.
example : ∑ x : Fin 12 → Fin 3, (∏ i, ![(1 / 2 : Rat), 0, 1 / 2] (x i)) *
    ∑ i, (((x i).val : Rat) - (∑ j, ((x j).val : Rat)) / 12) ^ 2 = 11 := by evaluate

-- Where the order matters, or the weights are no distribution, the samples are listed.
example : eventProb (slow.sampleLaw 2) (fun x => x 0 0 0 = 0 ∧ x 0 0 1 = 1) = 9 / 100 := by evaluate
example : iidDist ![(1 : Rat), 2] 3 ⬝ᵥ (fun _ => 1) = 27 := by evaluate
