module

public import Formal.Chain.Testing
import Formal.Chain.Conditioning
import Formal.Foundation.Estimates

/-!
# Adaptive queries

An algorithm chooses each query from the answers so far, and the query `i` is answered from the law
`μ i`. The second moment of a likelihood ratio then no longer multiplies out. But the ratio, squared
and divided by the moments of the queries that were made, still has the mean `1`. That gives a
change of measure on any event on which few informative queries are made.
-/

@[expose] public section

namespace Formal.Generative

variable {K : Type} [OrderedField K] {I : Type _} {S : Type _} {n : Nat} {query : List S → I}

/-- The query at time `t`: the choice of `query` after the answers `y 0, …, y (t - 1)`. -/
def asked (query : List S → I) (y : Fin n → S) (t : Fin n) : I := query ((List.ofFn y).take t)

/-- The weight of the `n` answers `y`, when the query `i` is answered from `μ i`. -/
def answerLaw (μ : I → S → K) (query : List S → I) (n : Nat) (y : Fin n → S) : K :=
  ∏ t, μ (asked query y t) (y t)

/-- How many of the queries are `i`. -/
def queryCount [DecidableEq I] (query : List S → I) (y : Fin n → S) (i : I) : K :=
  ∑ t, if asked query y t = i then 1 else 0

variable [Fintype S] {μ ν : I → S → K}

theorem sum_answerLaw (h : ∀ i, ∑ s, μ i s = 1) (query : List S → I) (n : Nat) :
    ∑ y, answerLaw μ query n y = 1 := by
  induction n generalizing query with
  | zero => exact sum_tuple_zero _
  | succ n ih =>
    have first (s : S) (y : Fin n → S) : answerLaw μ query (n + 1) (vecCons s y) =
        μ (query []) s * answerLaw μ (fun l => query (s :: l)) n y := by
      simp [answerLaw, asked, prod_fin_succ]
    simp only [sum_tuple_succ, first, ← mul_sum, ih, mul_one, h]

theorem isDist_answerLaw (h : ∀ i, IsDist (μ i)) (query : List S → I) (n : Nat) :
    IsDist (answerLaw μ query n) :=
  ⟨fun _ => prod_nonneg fun _ => (h _).nonneg _, sum_answerLaw (h · |>.sum_eq_one) query n⟩

/-- A change of measure, on an event where the moments of the queries made multiply to at most
`C`. -/
theorem sq_eventProb_answerLaw_le {c : I → K} {C : K} {F : (Fin n → S) → Prop} [DecidablePred F]
    (hμ : ∀ i, IsDist (μ i)) (ratio : ∀ i, HasRatioMoment (ν i) (μ i) (c i)) (hc : ∀ i, 0 < c i)
    (hC : 0 ≤ C) (few : ∀ y, F y → ∏ t, c (asked query y t) ≤ C) :
    eventProb (answerLaw ν query n) F ^ 2 ≤ eventProb (answerLaw μ query n) F * C := by
  have law := isDist_answerLaw hμ query n
  let L (y : Fin n → S) := answerLaw ν query n y / answerLaw μ query n y
  have cancel (y : Fin n → S) : answerLaw μ query n y * L y = answerLaw ν query n y := by
    by_cases zero : answerLaw μ query n y = 0
    · obtain ⟨t, mem, ht⟩ := prod_eq_zero_iff.1 zero
      rw [zero, zero_mul]
      exact (prod_eq_zero_iff.2 ⟨t, mem, (ratio _).eq_zero _ ht⟩).symm
    · exact mul_div_cancel₀ _ zero
  have normalised : ∑ y, answerLaw μ query n y * L y ^ 2 / ∏ t, c (asked query y t) = 1 := by
    simp only [sq, ← mul_assoc, cancel]
    simpa only [answerLaw, prod_div_distrib, prod_mul_distrib, L] using
      sum_answerLaw (μ := fun i s => ν i s * (ν i s / μ i s) / c i)
        (fun i => by rw [← sum_div, (ratio i).sum_eq, div_self (ne_of_gt (hc i))]) query n
  calc eventProb (answerLaw ν query n) F ^ 2
      ≤ eventProb (answerLaw μ query n) F *
          ∑ y, answerLaw μ query n y * (if F y then L y else 0) ^ 2 := by
        simpa +contextual [sq, eventProb, cancel] using sq_sum_mul_mul_le (l := univ) law.nonneg
          (fun y => if F y then 1 else 0) fun y => if F y then L y else 0
    _ ≤ eventProb (answerLaw μ query n) F *
          ∑ y, C * (answerLaw μ query n y * L y ^ 2 / ∏ t, c (asked query y t)) := by
        refine mul_le_mul_of_nonneg_left (sum_le_sum fun y => ?_) law.eventProb_nonneg
        have pos : 0 < ∏ t, c (asked query y t) := prod_pos fun _ => hc _
        split
        · rw [← mul_div_assoc, le_div_iff₀ pos, mul_comm C]
          gcongr 1 [few y ‹_›]
        · rw [zero_pow (by simp), mul_zero]
          positivity
    _ = eventProb (answerLaw μ query n) F * C := by rw [← mul_sum, normalised, mul_one]

/-- Of `m` marked queries, one is made more than `2 n / m` times with probability at most a half. -/
theorem exists_seldom_asked [Fintype I] {p : (Fin n → S) → K} (hp : IsDist p) (query : List S → I)
    (marked : I → Prop) [DecidablePred marked] {m : K} (pos : 0 < m)
    (hm : ∑ i, (if marked i then 1 else 0) = m) :
    ∃ i, marked i ∧ eventProb p (fun y => 2 * n / m < queryCount query y i) ≤ 1 / 2 := by
  have nonneg (y : Fin n → S) (i : I) : (0 : K) ≤ queryCount query y i := by
    unfold queryCount; positivity
  have total : ∑ i, p ⬝ᵥ (queryCount query · i) = n := by
    have (y : Fin n → S) : ∑ i, queryCount query y i = (n : K) := by
      unfold queryCount; rw [sum_comm]; simp
    simp only [← mean_sum, this, hp.dotProduct_const]
  obtain ⟨i, hi, mean⟩ := exists_le_div_of_sum_le marked pos hm
    (fun i => dotProduct_nonneg hp.nonneg (nonneg · i)) (le_of_eq total)
  refine ⟨i, hi, ?_⟩
  obtain rfl | hn := Nat.eq_zero_or_pos n
  · rw [eventProb_eq_zero (by simp [queryCount])]; simp
  calc eventProb p (fun y => 2 * n / m < queryCount query y i)
      ≤ p ⬝ᵥ ((m / (2 * n)) • (queryCount query · i)) := by
        refine hp.eventProb_le_dotProduct (fun y => mul_nonneg (by positivity) (nonneg y i))
          fun y many => le_trans (le_of_eq (by field)) (mul_le_mul_of_nonneg_left (le_of_lt many)
            (c := m / (2 * n)) (by positivity))
    _ ≤ m / (2 * n) * (n / m) := by rw [dotProduct_smul]; gcongr 1
    _ = 1 / 2 := by field

end Formal.Generative
