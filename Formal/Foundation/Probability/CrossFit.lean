module

public import Formal.Foundation.Probability.Independence

/-!
# Cross-fitting: the definitions

A sample of size `n` is cut into fold `0`, its first `⌊n / 2⌋` observations, and fold `1`, the rest.
A learner turns one fold into a function. The cross-fitted mean of a learnt score evaluates each
observation with the score that was learnt on the other fold. The other fold of `j` is `j.rev`.

## Implementation notes

A learner is handed its own fold and nothing else, so it cannot see the observations at which it is
evaluated. For `n < 2` a fold is empty, and an empty mean is `0`.

## References

* V. Chernozhukov et al., *Double/Debiased Machine Learning for Treatment and Structural
  Parameters*, arXiv:1608.00060.
-/

@[expose] public section

namespace Formal

variable {K : Type} {α : Type _} {β : Type _} {n : Nat}

/-- The number of observations in fold `j` of a sample of size `n`. -/
def foldSize (n : Nat) (j : Fin 2) : Nat := if j = 0 then n / 2 else n - n / 2

/-- The place in the sample of observation `i` of fold `j`. -/
def foldIndex (j : Fin 2) (i : Fin (foldSize n j)) : Fin n :=
  ⟨if j = 0 then i else n / 2 + i, by have := i.2; grind [foldSize]⟩

/-- The fold that contains observation `i`. -/
def foldOf (i : Fin n) : Fin 2 := if i.1 < n / 2 then 0 else 1

/-- Fold `j` of the sample `v`. -/
def fold (j : Fin 2) (v : Fin n → α) : Fin (foldSize n j) → α := fun i => v (foldIndex j i)

/-- For each sample size and fold, a rule that turns the fold's observations into a function. -/
abbrev Learner (α : Type _) (β : Type _) (K : Type) :=
  ∀ (n : Nat) (j : Fin 2), (Fin (foldSize n j) → α) → β → K

/-- The function that `L` learns from fold `j` of the sample `v`. -/
def Learner.fit (L : Learner α β K) (j : Fin 2) (v : Fin n → α) : β → K := L n j (fold j v)

/-- The score of observation `i`, as learnt on the fold that does not contain it. -/
def Learner.heldOut (F : Learner α α K) (v : Fin n → α) (i : Fin n) : K :=
  F.fit (foldOf i).rev v (v i)

/-- What is learnt is jointly measurable in the data and the argument. -/
structure Learner.IsMeasurable {ℝ : Type} [RealField ℝ] [MeasurableSpace α] [MeasurableSpace β]
    (L : Learner α β ℝ) : Prop where
  /-- It is so for each sample size and fold. -/
  measurable : ∀ n j, Measurable fun p : (Fin (foldSize n j) → α) × β => L n j p.1 p.2

variable [OrderedField K]

/-- The cross-fitted estimate: the mean of the held-out scores. -/
def Learner.crossFit (F : Learner α α K) (v : Fin n → α) : K := (∑ i, F.heldOut v i) / n

/-- The sample variance of the held-out scores. -/
def Learner.crossFitVariance (F : Learner α α K) (v : Fin n → α) : K :=
  (∑ i, (F.heldOut v i - F.crossFit v) ^ 2) / n

/-! ### The folds are a partition -/

theorem foldSize_le (n : Nat) (j : Fin 2) : foldSize n j ≤ n := by grind [foldSize]
theorem le_foldSize (n : Nat) (j : Fin 2) : n / 2 ≤ foldSize n j := by grind [foldSize]

@[simp] theorem foldOf_foldIndex (j : Fin 2) (i : Fin (foldSize n j)) :
    foldOf (foldIndex j i) = j := by
  have := i.2
  grind [foldOf, foldIndex, foldSize]

theorem foldIndex_injective (j : Fin 2) (i k : Fin (foldSize n j))
    (h : foldIndex j i = foldIndex j k) : i = k := by grind [foldIndex]

theorem sum_foldIndex (g : Fin n → K) :
    ∑ i, g i = ∑ j : Fin 2, ∑ i, g (foldIndex j.rev i) := by
  let G (k : Nat) : K := if h : k < n then g ⟨k, h⟩ else 0
  have := sum_range_add G (n / 2) (n - n / 2)
  simp only [show n / 2 + (n - n / 2) = n by omega, ← sum_fin_eq_sum_range] at this
  simp only [show ∀ i, g i = G i by simp [G]]
  rw [this, sum_fin_two, add_comm]
  rfl

theorem sum_foldSize (n : Nat) : ∑ j : Fin 2, (foldSize n j.rev : K) = n := by
  simpa [-sum_fin_two] using (sum_foldIndex (n := n) fun _ => (1 : K)).symm

/-- A sum over the held-out scores is a sum over each fold, with the other fold's score. -/
theorem Learner.sum_heldOut (F : Learner α α K) (v : Fin n → α) (g : K → α → K) :
    ∑ i, g (F.heldOut v i) (v i) =
      ∑ j : Fin 2, ∑ i, g (F.fit j v (fold j.rev v i)) (fold j.rev v i) := by
  rw [sum_foldIndex]
  simp only [heldOut, foldOf_foldIndex, Fin.rev_rev, fold]

/-- The two folds of independent observations are independent samples. -/
theorem IsIID.map_fold {ℝ : Type} [RealField ℝ] [MeasurableSpace α] [MeasurableSpace β]
    {Pr : Measure ℝ β} {P : Measure ℝ α} {O : Fin n → β → α} (h : IsIID O Pr P) (j : Fin 2) :
    Pr.map (fun ω => (fold j (O · ω), fold j.rev (O · ω))) =
      (P.iid (foldSize n j)).prod (P.iid (foldSize n j.rev)) :=
  h.map_folds (foldIndex_injective j) (foldIndex_injective j.rev) fun i k e => by
    have := congrArg foldOf e
    simp only [foldOf_foldIndex] at this
    grind

end Formal
