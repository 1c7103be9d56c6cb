module

public import Formal.Chain.Conditioning
public import Formal.Offline.Defs
import Formal.Foundation.Estimates

/-!
# Independent transitions

Given the pairs, the next states are independent. A pair is seldom visited much less than its share.
-/

public section

namespace Formal.Offline

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {μ : S × A → ℝ} {N : Nat} {x y : Fin N → (S × A) × S} {p : S × A}

theorem transitionLaw_dotProduct (F : (S × A) × S → ℝ) :
    transitionLaw M μ ⬝ᵥ F = μ ⬝ᵥ fun p => M.P p.1 p.2 ⬝ᵥ fun t => F (p, t) := by
  rw [dotProduct, sum_prod_type]
  simp only [dotProduct, transitionLaw, mul_sum, mul_assoc]

theorem isDist_transitionLaw (h : M.IsValid) (hμ : IsDist μ) : IsDist (transitionLaw M μ) :=
  ⟨fun o => mul_nonneg (hμ.nonneg _) ((h.kernel.row _ _).nonneg _), by
    rw [sum_prod_type]
    simp only [transitionLaw, ← mul_sum, (h.kernel.row _ _).sum_eq_one, mul_one, hμ.sum_eq_one]⟩

/-- The weights of the data sum to one. -/
theorem isDist_dataLaw (h : M.IsValid) (hμ : IsDist μ) (N : Nat) : IsDist (dataLaw M μ N) :=
  (isDist_transitionLaw h hμ).iid N

/-- A bound that holds for each fixed sequence of pairs holds for random pairs. -/
theorem eventProb_dataLaw_le (hμ : IsDist μ) {E : (Fin N → (S × A) × S) → Prop} [DecidablePred E]
    {δ : ℝ} (bound : ∀ pairs : Fin N → S × A,
      eventProb (piDist fun i => M.P (pairs i).1 (pairs i).2)
        (fun next => E fun i => (pairs i, next i)) ≤ δ) : eventProb (dataLaw M μ N) E ≤ δ := by
  refine le_trans (le_of_eq ?_) ((hμ.iid N).dotProduct_le bound)
  rw [eventProb, sum_bij (fun z : (Fin N → S × A) × (Fin N → S) => fun i => (z.1 i, z.2 i))
    (fun x => (fun i => (x i).1, fun i => (x i).2)) (fun _ => rfl) (fun _ => rfl), sum_prod_type]
  simp only [dotProduct, eventProb, mul_sum, mul_ite_zero, dataLaw, iidDist, piDist, transitionLaw,
    prod_mul_distrib]

@[positivity] theorem visits_nonneg : (0 : ℝ) ≤ visits x p := by unfold visits; positivity

/-- The mean under the frequencies is the mean over the visits. -/
theorem frequency_dotProduct (x : Fin N → (S × A) × S) (p : S × A) (f : S → ℝ) :
    frequency x p ⬝ᵥ f = (∑ i, if (x i).1 = p then f (x i).2 else 0) / visits x p := by
  simp only [dotProduct, frequency, div_mul_eq_mul_div, ← sum_div, sum_mul]
  rw [sum_comm]
  refine congrArg (· / _) (sum_congr fun i => ?_)
  by_cases here : (x i).1 = p <;> simp [Prod.ext_iff (x := x i), here]

theorem isDist_frequency (seen : (visits x p : ℝ) ≠ 0) : IsDist (frequency x p : S → ℝ) :=
  ⟨fun t => by unfold frequency; positivity, by
    have := frequency_dotProduct x p fun _ => (1 : ℝ)
    rw [← visits, div_self seen] at this
    simpa [dotProduct] using this⟩

/-- Outside probability `exp (-Λ)`, a pair has at least half its share of the visits, less `Λ`. -/
theorem eventProb_few_visits_le (h : M.IsValid) (hμ : IsDist μ) (p : S × A) (Λ : ℝ) :
    eventProb (dataLaw M μ N) (fun x => 2 * (visits x p + Λ) < N * μ p) ≤ exp (-Λ) := by
  have moment : transitionLaw M μ ⬝ᵥ (fun o => exp (-if o.1 = p then 1 else 0)) ≤ 1 + -μ p / 2 := by
    calc transitionLaw M μ ⬝ᵥ (fun o => exp (-if o.1 = p then 1 else 0))
        = μ ⬝ᵥ fun q => exp (-if q = p then 1 else 0) :=
          (transitionLaw_dotProduct _).trans <| congrArg _ <| funext fun q =>
            (h.kernel.row q.1 q.2).dotProduct_const (exp (-if q = p then 1 else 0))
      _ ≤ μ ⬝ᵥ fun q => -(1 / 2) * (if q = p then 1 else 0) + 1 :=
          dotProduct_le_dotProduct hμ.nonneg fun q => by
            split
            · linarith [exp_neg_le_quadratic (zero_le_one (K := ℝ))]
            · simp
      _ = 1 + -μ p / 2 := by rw [hμ.dotProduct_affine]; entrywise [dotProduct]
  refine (isDist_dataLaw h hμ N).eventProb_le_of_imp
    ((isDist_transitionLaw h hμ).eventProb_iid_sum_gt_le moment N Λ) fun x few => ?_
  rw [sum_neg_distrib, ← visits]
  linarith

end Formal.Offline
