module

public import Formal.Chain.Sample
public import Formal.Foundation.RatCast
public import Formal.Meta.Certificate.Counts

/-!
# The law of the counts of independent draws

The counts of one row of draws are multinomial, and those of independent rows are independent. So a
mean of a function of the counts is a sum over *tables* of counts. Some of the tables already bound
the probability of an event from both sides: the others add at most their own weight.
-/

public section

namespace Formal.Meta.Certificate

open Classical

variable {K : Type} [OrderedField K] {Ω C S ι : Type} [Fintype Ω] [Fintype S] [Fintype ι]

/-- If `valid` holds, then `μ` is a distribution, and under it `stat` is `c` with probability
`w c`. -/
structure HasLaw (valid : Prop) (μ : Ω → K) (stat : Ω → C) (w : C → K) : Prop where
  /-- The weights are a distribution. -/
  isDist : valid → IsDist μ
  /-- The weight of each value. -/
  weight (c : C) : ∑ x, (if stat x = c then μ x else 0) = w c

/-- The probability that `N` draws from `p` have the counts `c`. -/
@[expose] def multinomial (p : S → K) (N : Nat) (c : S → Nat) : K :=
  if ∑ s, (c s : K) = N then factorial N * ∏ s, p s ^ c s / factorial (c s) else 0

private theorem multinomial_zero (p : S → K) (c : S → Nat) :
    multinomial p 0 c = if (fun _ => 0) = c then 1 else 0 := by
  split
  next h => simp [← h, multinomial, factorial]
  next h =>
    refine if_neg fun zero => h (funext fun s => Eq.symm ?_)
    simpa using eq_zero_of_sum_nonpos (f := fun s => (c s : K)) (fun _ => by positivity)
      (by simp [zero]) s

/-- Of the samples with given counts, the share that starts with `a` is the frequency of `a`. -/
private theorem multinomial_bump (p : S → K) (N : Nat) (c : S → Nat) (a : S) :
    (N + 1) * (p a * multinomial p N c) = (c a + 1) * multinomial p (N + 1) (bump c a 1) := by
  have ne (n : Nat) : (factorial n : K) ≠ 0 := by simpa using Nat.ne_of_gt (factorial_pos n)
  have succ_ne : (c a : K) + 1 ≠ 0 := by positivity
  have count (s : S) : (bump c a 1 s : K) = c s + if s = a then 1 else 0 := by
    unfold bump
    split <;> simp
  have factor (s : S) : p s ^ bump c a 1 s / (factorial (bump c a 1 s) : K) =
      p s ^ c s / factorial (c s) * if s = a then p a / (c a + 1) else 1 := by
    unfold bump
    split
    next h => subst h; simp only [factorial, pow_succ, cast_mul, cast_add, cast_one]; grind
    next => simp
  rw [multinomial, multinomial, sum_congr count, sum_add_distrib, sum_ite_eq' a fun _ => 1,
    prod_congr factor, prod_mul_distrib,
    prod_eq_single (f := fun s => if s = a then p a / (c a + 1) else 1) a (by simp +contextual)]
  simp only [factorial, cast_mul, cast_add, cast_one]
  grind

/-- The counts of independent draws from one distribution. -/
theorem hasLaw_iid (p : S → K) (N : Nat) :
    HasLaw (IsDist p) (iidDist p N) counts (multinomial p N) := by
  refine ⟨(·.iid N), fun c => ?_⟩
  induction N generalizing c with
  | zero => rw [sum_tuple_zero]; simp [multinomial_zero, counts_zero, iidDist, piDist]
  | succ N ih =>
    have first (a : S) (x : Fin N → S) : iidDist p (N + 1) (vecCons a x) = p a * iidDist p N x := by
      simp [iidDist, piDist, prod_fin_succ]
    have share (a : S) :
        (N + 1) * ∑ x, (if bump (counts x) a 1 = c then p a * iidDist p N x else 0) =
          c a * multinomial p (N + 1) c := by
      by_cases absent : c a = 0
      · rw [sum_eq_zero fun x _ => if_neg fun h => by simp [← h, bump] at absent]
        simp [absent]
      obtain ⟨d, rfl⟩ : ∃ d, c = bump d a 1 :=
        ⟨fun s => if s = a then c s - 1 else c s, funext (by grind [bump])⟩
      have same (e : S → Nat) : bump e a 1 = bump d a 1 ↔ e = d :=
        ⟨fun h => funext fun s => by grind [bump, congrFun h s], (· ▸ rfl)⟩
      rw [show (bump d a 1 a : K) = d a + 1 by simp [bump], ← multinomial_bump, ← ih, mul_sum (p a)]
      exact congrArg _ (sum_congr fun x => by simp [same])
    have total :
        (∑ a, (c a : K)) * multinomial p (N + 1) c = (N + 1) * multinomial p (N + 1) c := by
      unfold multinomial
      split <;> simp [*]
    rw [sum_mul, ← sum_congr share, ← mul_sum] at total
    have succ_ne : (N : K) + 1 ≠ 0 := by positivity
    simp only [sum_tuple_succ, counts_vecCons, first]
    grind

/-- Independent parts have independent statistics. -/
theorem hasLaw_pi {valid : ι → Prop} {μ : ι → Ω → K} {stat : Ω → C} {w : ι → C → K}
    (h : ∀ i, HasLaw (valid i) (μ i) stat (w i)) :
    HasLaw (∀ i, valid i) (piDist μ) (fun x i => stat (x i)) fun c => ∏ i, w i (c i) := by
  refine ⟨fun all => isDist_piDist fun i => (h i).isDist (all i), fun c => ?_⟩
  simp only [← (h _).weight, prod_sum]
  refine sum_congr fun x => ?_
  split
  next same => simp [← same, piDist]
  next differ =>
    obtain ⟨i, hi⟩ := not_forall.1 (mt funext differ)
    exact (prod_eq_zero_iff.2 ⟨i, mem_univ i, if_neg hi⟩).symm

/-- Whether each number is below the next. -/
@[expose] def isIncreasing : List Nat → Bool
  | a :: b :: l => a.blt b && isIncreasing (b :: l)
  | _ => true

/-- This takes the kernel one pass, where comparing all pairs would be slow. -/
theorem nodup_of_isIncreasing (key : C → Nat) (l : List C) (h : isIncreasing (l.map key)) :
    l.Nodup := by
  have sorted (keys : List Nat) (h : isIncreasing keys) : keys.Pairwise (· < ·) := by
    induction keys with
    | nil => exact .nil
    | cons a keys ih =>
      obtain _ | ⟨b, keys⟩ := keys
      · simp
      simp only [isIncreasing, Bool.and_eq_true, Nat.blt_eq] at h
      have rest := List.pairwise_cons.1 (ih h.2)
      exact .cons (by grind) (ih h.2)
  exact (List.pairwise_map.1 (sorted _ h)).imp (by grind)

namespace HasLaw
variable {valid : Prop} {μ : Ω → K} {stat : Ω → C} {w : C → K} (h : HasLaw valid μ stat w)
  {tables : List C} (nodup : tables.Nodup)
include h nodup

private theorem sum_tables (F : C → K) :
    ∑ c ∈ tables, w c * F c = ∑ x, if stat x ∈ tables then μ x * F (stat x) else 0 := by
  induction tables with
  | nil => simp
  | cons c l ih =>
    rw [sum_cons, ih (List.nodup_cons.1 nodup).2, ← h.weight, sum_mul, ← sum_add_distrib]
    exact sum_congr fun x => by grind

private theorem rest_eq (hv : valid) :
    1 - ∑ c ∈ tables, w c = ∑ x, if stat x ∈ tables then 0 else μ x := by
  have listed := h.sum_tables nodup fun _ => 1
  simp only [mul_one] at listed
  rw [listed, ← (h.isDist hv).sum_eq_one, ← sum_sub_distrib]
  exact sum_congr fun x => by grind

/-- A mean, from tables that have all the weight. -/
theorem mean_eq (f : Ω → K) (F : C → K) (same : ∀ x, f x = F (stat x)) (hv : valid)
    (all : ∑ c ∈ tables, w c = 1) : ∑ x, μ x * f x = ∑ c ∈ tables, w c * F c := by
  have none := eq_zero_of_sum_nonpos (f := fun x => if stat x ∈ tables then 0 else μ x)
    (fun x => by grind [(h.isDist hv).nonneg x]) (by linarith [h.rest_eq nodup hv])
  rw [h.sum_tables nodup]
  exact sum_congr fun x => by grind [none x]

/-- Bounds on a probability, from any tables. -/
theorem contains (E : Ω → Prop) (_ : DecidablePred E) (F : C → Prop) (same : ∀ x, E x = F (stat x))
    (a : Hunt.Certificate.Interval) (hv : valid)
    (lower : (a.lo : K) ≤ ∑ c ∈ tables, w c * if F c then 1 else 0)
    (upper : (∑ c ∈ tables, w c * if F c then 1 else 0) + (1 - ∑ c ∈ tables, w c) ≤ (a.hi : K)) :
    a.Contains (∑ x, μ x * if E x then 1 else 0) := by
  have nonneg := (h.isDist hv).nonneg
  rw [h.sum_tables nodup] at lower upper
  rw [h.rest_eq nodup hv, ← sum_add_distrib] at upper
  refine ⟨le_trans lower (sum_le_sum fun x => ?_), le_trans (sum_le_sum fun x => ?_) upper⟩
  all_goals by_cases stat x ∈ tables <;> by_cases F (stat x) <;> simp [*]

end HasLaw

end Formal.Meta.Certificate
