module

public import Formal.Chain.Irreducible
public import Formal.Chain.Path
public import Formal.Foundation.Series
import Formal.Foundation.Neumann
import Formal.Foundation.Outer

/-!
# Hitting times

`hittingTime P B s` is the mean number of steps until the chain from `s` first lies in the set `B`.
It is the sum of the probabilities of still being outside. If `B` can be reached from every state,
it is the one solution of the first-step equations, and a matrix inverse gives it.

## Implementation notes

A field has no infinity. Where the chain may never reach `B`, the series diverges and its value is
`0`, so the theorems assume `IsAccessible P B`.
-/

@[expose] public section

namespace Formal

section OrderedField
variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] (P : Matrix S S K) (B : S → Prop)

/-- From every state, the chain can reach the set `B`. -/
def IsAccessible : Prop := ∀ s, ∃ t, B t ∧ ∃ n : Nat, 0 < (P ^ n) s t

variable [DecidablePred B]

/-- `P` with the rows of the states in `B` set to zero. -/
def killedChain : Matrix S S K := fun s t => if B s then 0 else P s t

/-- The probability that the chain from `s` is outside `B` at each of the times `0, …, n`. -/
def survivalProb (n : Nat) : S → K := killedChain P B ^ n *ᵥ fun s => if B s then 0 else 1

/-- The mean number of steps from `s` until the chain lies in `B`: `0` if `s` is in `B`, and also if
the true mean is infinite. -/
noncomputable def hittingTime (s : S) : K := ∑' n, survivalProb P B n s

variable {P B} {s t : S}

theorem killedChain_mulVec (f : S → K) (s : S) :
    (killedChain P B *ᵥ f) s = if B s then 0 else (P *ᵥ f) s := by
  by_cases h : B s <;> simp [mulVec_apply, killedChain, h]

theorem survivalProb_zero (s : S) : survivalProb P B 0 s = if B s then 0 else 1 := by
  simp [survivalProb]

theorem survivalProb_succ (n : Nat) (s : S) :
    survivalProb P B (n + 1) s = if B s then 0 else (P *ᵥ survivalProb P B n) s := by
  rw [survivalProb, Matrix.pow_succ', mul_mulVec, killedChain_mulVec, survivalProb]

/-- `survivalProb` is the probability of the paths that stay outside `B`. -/
theorem dotProduct_survivalProb (μ : S → K) (n : Nat) :
    μ ⬝ᵥ survivalProb P B n = pathExpect μ P n fun x => if ∀ i < n + 1, ¬B (x i) then 1 else 0 := by
  induction n generalizing μ with
  | zero =>
    rw [pathExpect_zero]
    exact sum_congr fun s => by by_cases h : B s <;> simp [survivalProb_zero, h]
  | succ n ih =>
    rw [pathExpect_succ]
    refine sum_congr fun s => congrArg _ ?_
    simp only [survivalProb_succ, Nat.forall_lt_succ_left (n := n + 1), seqCons_zero, seqCons_succ]
    by_cases h : B s
    · simp [h, pathExpect]
    · simpa [h, mulVec] using ih (P s)

omit [DecidablePred B] in
theorem IsIrreducible.isAccessible (h : IsIrreducible P) (ht : B t) : IsAccessible P B :=
  fun s => ⟨t, ht, h s t⟩

namespace IsStochastic
variable (hP : IsStochastic P)
include hP

omit [DecidablePred B] in
@[hunt_rule]
theorem isAccessible_iff : IsAccessible P B ↔ ∀ s, ∃ t, B t ∧ ∃ n < card S, 0 < (P ^ n) s t := by
  simp only [IsAccessible, hP.exists_pow_pos_iff]

theorem survivalProb_mem (n : Nat) (s : S) :
    0 ≤ survivalProb P B n s ∧ survivalProb P B n s ≤ 1 := by
  induction n generalizing s with
  | zero => rw [survivalProb_zero]; split <;> simp
  | succ n ih =>
    rw [survivalProb_succ]
    split
    · simp
    · exact ⟨(hP.row s).le_dotProduct (ih · |>.1), (hP.row s).dotProduct_le (ih · |>.2)⟩

/-- A chain that survives is not in `B` at the last step. -/
private theorem survivalProb_le (ht : B t) (n : Nat) (s : S) :
    survivalProb P B n s ≤ 1 - (P ^ n) s t := by
  induction n generalizing s with
  | zero => simp only [survivalProb_zero, Matrix.pow_zero, Matrix.one_apply]; grind
  | succ n ih =>
    rw [survivalProb_succ]
    split
    · exact sub_nonneg.2 (((hP.pow _).row s).le_one t)
    · refine le_trans (dotProduct_le_dotProduct (hP.nonneg s) ih) (le_of_eq ?_)
      simp [dotProduct, mul_sub, sum_sub_distrib, hP.sum_eq_one, Matrix.pow_succ', Matrix.mul_apply]

private theorem survivalProb_succ_le (n : Nat) (s : S) :
    survivalProb P B (n + 1) s ≤ survivalProb P B n s := by
  induction n generalizing s with
  | zero =>
    rw [survivalProb_zero]
    split
    · simp [survivalProb_succ, *]
    · exact (hP.survivalProb_mem _ s).2
  | succ n ih =>
    rw [survivalProb_succ (n + 1), survivalProb_succ n]
    split
    · exact le_rfl
    · exact mulVec_le_mulVec hP.nonneg ih s

end IsStochastic

private theorem sum_survivalProb_succ (n : Nat) (s : S) : ∑ k < n + 1, survivalProb P B k s =
    if B s then 0 else 1 + (P *ᵥ fun t => ∑ k < n, survivalProb P B k t) s := by
  simp only [sum_range_succ', survivalProb_zero, survivalProb_succ, mulVec_apply, mul_sum]
  split
  · simp
  · rw [sum_comm]

/-- The first-step equations without their constant have no positive solution. -/
private theorem IsAccessible.nonpos (h : IsAccessible P B) (hP : IsStochastic P) {f : S → K}
    (hf : ∀ s, f s ≤ if B s then 0 else (P *ᵥ f) s) (s : S) : f s ≤ 0 := by
  have : Nonempty S := ⟨s⟩
  obtain ⟨top, largest⟩ := exists_eq_iSup f
  obtain ⟨t, ht, n, pos⟩ := h top
  refine le_trans (le_iSup f s) (not_lt.1 fun positive => ?_)
  have outside (u : S) (hu : f u = ⨆ u, f u) : ¬B u := fun inside => by
    linarith [if_pos inside ▸ hf u]
  refine outside t
    (hP.reach_induction (p := fun u => f u = ⨆ u, f u) largest (fun u v hu step => ?_) pos) ht
  exact hu ▸ hP.eq_of_isMax (hu ▸ le_iSup f) (by simpa [outside u hu] using hf u) step

end OrderedField

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {P : Matrix S S ℝ}
  {B : S → Prop} [DecidablePred B] {f ρ : S → ℝ}

namespace IsAccessible
variable (h : IsAccessible P B) (hP : IsStochastic P)
include h hP

omit [DecidablePred B] in
/-- A multiple of the time survived in the first `card S` steps is a supersolution. -/
private theorem exists_supersolution [Nonempty S] :
    ∃ f : S → ℝ, (∀ s, 0 ≤ f s) ∧ ∀ s, ¬B s → 1 + (P *ᵥ f) s ≤ f s := by
  classical
  obtain ⟨worst, largest⟩ := exists_eq_iSup (survivalProb P B (card S))
  obtain ⟨t, ht, n, early, pos⟩ := hP.isAccessible_iff.1 h worst
  let g (s : S) := ∑ k < card S, survivalProb P B k s
  have falls := le_of_forall_le_succ (u := fun k => -survivalProb P B k worst)
    (fun k => neg_le_neg (hP.survivalProb_succ_le k worst)) (Nat.le_of_lt early)
  refine ⟨((P ^ n) worst t)⁻¹ • g, fun s => mul_nonneg (by positivity)
    (sum_range_nonneg fun k _ => (hP.survivalProb_mem k s).1), fun s outside => ?_⟩
  have step : g s + survivalProb P B (card S) s = 1 + (P *ᵥ g) s := by
    rw [← sum_range_succ, sum_survivalProb_succ, if_neg outside]
  have gain : (P ^ n) worst t + (P *ᵥ g) s ≤ g s := by
    linarith [le_iSup (survivalProb P B (card S)) s, hP.survivalProb_le ht n worst]
  simpa [mulVec_smul, mul_add, ne_of_gt pos] using
    mul_le_mul_of_nonneg_left gain (le_of_lt (inv_pos.2 pos))

/-- The series of the hitting time converges. -/
theorem hasSum_hittingTime (s : S) : HasSum (survivalProb P B · s) (hittingTime P B s) := by
  have : Nonempty S := ⟨s⟩
  obtain ⟨f, nonneg, super⟩ := h.exists_supersolution hP
  refine (summable_of_sum_le (c := f s) (fun n => (hP.survivalProb_mem n s).1) fun n => ?_).hasSum
  induction n generalizing s with
  | zero => exact nonneg s
  | succ n ih =>
    rw [sum_survivalProb_succ]
    split
    next => exact nonneg s
    next outside => linarith [super s outside, mulVec_le_mulVec hP.nonneg ih s]

theorem hittingTime_nonneg (s : S) : 0 ≤ hittingTime P B s :=
  (h.hasSum_hittingTime hP s).nonneg fun n => (hP.survivalProb_mem n s).1

/-- The first-step equations. -/
theorem hittingTime_step (s : S) :
    hittingTime P B s = if B s then 0 else 1 + (P *ᵥ hittingTime P B) s := by
  refine (Tendsto.shift (h.hasSum_hittingTime hP s) 1).unique ?_
  simp only [sum_survivalProb_succ]
  split
  · exact tendsto_const 0
  · exact (tendsto_const 1).add
      (tendsto_sum univ fun t => Tendsto.const_mul (h.hasSum_hittingTime hP t) _)

/-- The hitting time lies below every supersolution. -/
theorem hittingTime_le (hf : ∀ s, (if B s then 0 else 1 + (P *ᵥ f) s) ≤ f s) (s : S) :
    hittingTime P B s ≤ f s := by
  have := h.nonpos hP (f := hittingTime P B - f)
    (fun s => by rw [mulVec_sub]; grind [hf s, h.hittingTime_step hP s]) s
  grind

/-- The hitting time lies above every subsolution. -/
theorem le_hittingTime (hf : ∀ s, f s ≤ if B s then 0 else 1 + (P *ᵥ f) s) (s : S) :
    f s ≤ hittingTime P B s := by
  have := h.nonpos hP (f := f - hittingTime P B)
    (fun s => by rw [mulVec_sub]; grind [hf s, h.hittingTime_step hP s]) s
  grind

/-- The first-step equations have no other solution. -/
theorem hittingTime_eq_iff : hittingTime P B = f ↔ ∀ s, f s = if B s then 0 else 1 + (P *ᵥ f) s :=
  ⟨fun same => same ▸ h.hittingTime_step hP, fun hf => funext fun s => le_antisymm
    (h.hittingTime_le hP (fun s => le_of_eq (hf s).symm) s)
    (h.le_hittingTime hP (fun s => le_of_eq (hf s)) s)⟩

private theorem summable_killedChain (s t : S) : Summable fun n => (killedChain P B ^ n) s t := by
  have bound (n : Nat) : ∀ s, |(killedChain P B ^ (n + 1)) s t| ≤ survivalProb P B n s := by
    induction n with
    | zero =>
      intro s
      by_cases inside : B s <;>
        simp [killedChain, survivalProb_zero, inside, abs_of_nonneg (hP.nonneg s t),
          (hP.row s).le_one]
    | succ n ih =>
      intro s
      rw [Matrix.pow_succ', Matrix.mul_apply, ← mulVec_apply, killedChain_mulVec, survivalProb_succ]
      split
      · simp
      · exact le_trans (abs_sum_le_sum_abs _) (sum_le_sum fun u =>
          abs_mul_le (le_of_eq (abs_of_nonneg (hP.nonneg s u))) (ih u))
  obtain ⟨total, tail⟩ := (h.hasSum_hittingTime hP s).summable.of_abs_le (bound · s)
  exact ⟨_, Tendsto.of_shift (k := 1) <|
    ((tendsto_const _).add tail).congr fun n =>
      (sum_range_succ' (fun n => (killedChain P B ^ n) s t) n).symm⟩

theorem isInverse_killedChain : Matrix.IsInverse (1 - killedChain P B) (1 - killedChain P B)⁻¹ :=
  have inverse := Matrix.isInverse_of_hasSum fun s t => (h.summable_killedChain hP s t).hasSum
  inverse.inv_eq.symm ▸ inverse

/-- The hitting time by a matrix inverse. -/
@[hunt_rule] theorem hittingTime_eq_inv :
    hittingTime P B = (1 - killedChain P B)⁻¹ *ᵥ fun s => if B s then 0 else 1 := by
  rw [← (h.isInverse_killedChain hP).cancel_mulVec (hittingTime P B)]
  refine congrArg _ (funext fun s => ?_)
  rw [sub_mulVec, one_mulVec, sub_apply, killedChain_mulVec, h.hittingTime_step hP s]
  split <;> simp

end IsAccessible

namespace IsIrreducible
variable (h : IsIrreducible P) (hP : IsStochastic P) (hρ : IsStationary P ρ)
include h hP hρ

omit hρ in
private theorem one_add_mulVec (s t : S) : 1 + (P *ᵥ hittingTime P (· = t)) s =
    hittingTime P (· = t) s + if s = t then 1 + (P *ᵥ hittingTime P (· = t)) t else 0 := by
  rw [(h.isAccessible (B := (· = t)) rfl).hittingTime_step hP s]
  split <;> simp [*]

/-- **Kac's formula.** The mean time to return to a state is one over its stationary probability. -/
theorem stationary_mul_returnTime (t : S) : ρ t * (1 + (P *ᵥ hittingTime P (· = t)) t) = 1 := by
  have mean := sum_congr (l := univ) fun s => congrArg (ρ s * ·) (h.one_add_mulVec hP s t)
  have fixed := hρ.dotProduct_mulVec (hittingTime P (· = t))
  simp only [mul_add, sum_add_distrib, mul_one, hρ.sum_eq_one, mul_ite_zero, sum_ite_eq'] at mean
  simp only [dotProduct] at fixed
  linarith

/-- **Kemeny's constant.** The mean time to reach a stationary target does not depend on the
start. -/
theorem sum_mul_hittingTime_eq (s s' : S) :
    ∑ t, ρ t * hittingTime P (· = t) s = ∑ t, ρ t * hittingTime P (· = t) s' := by
  refine h.eq_of_harmonic hP (f := fun s => ∑ t, ρ t * hittingTime P (· = t) s)
    (funext fun s => ?_) s s'
  have mean := sum_congr (l := univ) fun t => congrArg (ρ t * ·) (h.one_add_mulVec hP s t)
  simp only [mul_add _ (hittingTime _ _ _), mul_ite_zero, h.stationary_mul_returnTime hP hρ] at mean
  simp only [mul_add, sum_add_distrib, mul_one, hρ.sum_eq_one, sum_ite_eq] at mean
  have swap : (P *ᵥ fun s => ∑ t, ρ t * hittingTime P (· = t) s) s =
      ∑ t, ρ t * (P *ᵥ hittingTime P (· = t)) s := by
    simp only [mulVec_apply, mul_sum, mul_left_comm (P s _)]
    exact sum_comm
  linarith

end IsIrreducible

end Formal
