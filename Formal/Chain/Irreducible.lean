module

public import Formal.Chain.Ergodic

/-!
# Irreducible chains

A chain is irreducible when every state can reach every other. Fewer steps than there are states are
then enough. Such a chain has exactly one stationary distribution, which is positive, and its
harmonic functions are constant. It may be periodic; `IsPrimitive` rules that out too.
-/

@[expose] public section

namespace Formal

section OrderedField
variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {P : Matrix S S K} {ρ f : S → K}
  {s t : S}

/-- From every state, every state has a positive probability after some number of steps. -/
def IsIrreducible (P : Matrix S S K) : Prop := ∀ s t, ∃ n : Nat, 0 < (P ^ n) s t

theorem IsPrimitive.isIrreducible (h : IsPrimitive P) : IsIrreducible P :=
  fun s t => h.imp fun _ pos => pos s t

theorem IsDist.exists_pos (h : IsDist ρ) : ∃ s, 0 < ρ s := Classical.byContradiction fun none => by
  have := sum_le_sum (g := fun _ => (0 : K)) fun s => not_lt.1 fun pos => none ⟨s, pos⟩
  simp [h.sum_eq_one] at this

private theorem dotProduct_pos_iff {x y : S → K} (hx : ∀ s, 0 ≤ x s) (hy : ∀ s, 0 ≤ y s) :
    0 < x ⬝ᵥ y ↔ ∃ s, 0 < x s ∧ 0 < y s := by
  refine ⟨fun pos => Classical.byContradiction fun none => ne_of_gt pos (sum_eq_zero fun s _ => ?_),
    fun ⟨s, left, right⟩ => lt_of_lt_of_le (mul_pos left right)
      (single_le_sum (fun s => mul_nonneg (hx s) (hy s)) s)⟩
  have : ¬(0 < x s ∧ 0 < y s) := fun both => none ⟨s, both⟩
  exact mul_eq_zero.2 (by grind [hx s, hy s])

private theorem countP_lt_countP {p q : S → Prop} [DecidablePred p] [DecidablePred q]
    (sub : ∀ u, p u → q u) (hp : ¬p t) (hq : q t) :
    (univ : List S).countP (p ·) < (univ : List S).countP (q ·) := by
  obtain ⟨front, back, split⟩ := List.append_of_mem (mem_univ t)
  have mono (l : List S) : l.countP (p ·) ≤ l.countP (q ·) :=
    List.countP_mono_left fun u _ => by simpa using sub u
  have := mono front
  have := mono back
  simp [split, hp, hq]
  omega

@[simp] theorem Matrix.one_pos_iff : 0 < (1 : Matrix S S K) s t ↔ s = t := by
  by_cases same : s = t <;> simp [Matrix.one_apply, same]

namespace IsStochastic
variable (hP : IsStochastic P)
include hP

theorem pow_succ_pos_iff (n : Nat) : 0 < (P ^ (n + 1)) s t ↔ ∃ u, 0 < (P ^ n) s u ∧ 0 < P u t :=
  dotProduct_pos_iff (hP.pow_nonneg n s) (hP.nonneg · t)

/-- A property that every possible step preserves holds wherever the chain can go. -/
theorem reach_induction {p : S → Prop} {n : Nat} (start : p s) (step : ∀ u v, p u → 0 < P u v → p v)
    (pos : 0 < (P ^ n) s t) : p t := by
  induction n generalizing t with
  | zero => exact Matrix.one_pos_iff.1 pos ▸ start
  | succ n ih =>
    obtain ⟨u, before, last⟩ := (hP.pow_succ_pos_iff n).1 pos
    exact step u t (ih before) last

/-- While a state that can be reached is missing, each further step reaches a new one. -/
private theorem le_countP_reached {m : Nat} (pos : 0 < (P ^ m) s t) (n : Nat)
    (missing : ¬∃ k ≤ n, 0 < (P ^ k) s t) :
    n + 1 ≤ (univ : List S).countP fun u => ∃ k ≤ n, 0 < (P ^ k) s u := by
  induction n with
  | zero => exact List.countP_pos_iff.2 ⟨s, mem_univ s, by simp⟩
  | succ n ih =>
    have earlier : ¬∃ k ≤ n, 0 < (P ^ k) s t := fun ⟨k, hk, pos⟩ => missing ⟨k, by omega, pos⟩
    refine Nat.lt_of_le_of_lt (ih earlier) (Nat.lt_of_not_le fun stuck => earlier ?_)
    refine hP.reach_induction (p := fun u => ∃ k ≤ n, 0 < (P ^ k) s u) ⟨0, by omega, by simp⟩
      (fun u v ⟨k, hk, before⟩ last => Classical.byContradiction fun new => ?_) pos
    have now : ∃ k ≤ n + 1, 0 < (P ^ k) s v :=
      ⟨k + 1, by omega, (hP.pow_succ_pos_iff k).2 ⟨u, before, last⟩⟩
    exact Nat.not_lt.2 stuck <| countP_lt_countP
      (fun u ⟨k, hk, pos⟩ => ⟨k, by omega, pos⟩) new now

/-- A state that can be reached is reached in fewer steps than there are states. -/
theorem exists_pow_pos_iff : (∃ n : Nat, 0 < (P ^ n) s t) ↔ ∃ n < card S, 0 < (P ^ n) s t := by
  refine ⟨fun ⟨_, pos⟩ => Classical.byContradiction fun none => ?_, fun ⟨n, _, pos⟩ => ⟨n, pos⟩⟩
  have size := @card_pos S _ ⟨s⟩
  have missing : ¬∃ k ≤ card S - 1, 0 < (P ^ k) s t := fun ⟨k, hk, pos⟩ => none ⟨k, by omega, pos⟩
  have many := hP.le_countP_reached pos _ missing
  have few := countP_lt_countP (p := fun u => ∃ k ≤ card S - 1, 0 < (P ^ k) s u)
    (q := fun _ => True) (fun _ _ => trivial) missing trivial
  simp only [decide_true, List.countP_true, length_univ] at few
  omega

@[hunt_rule]
theorem isIrreducible_iff : IsIrreducible P ↔ ∀ s t, ∃ n < card S, 0 < (P ^ n) s t := by
  simp only [IsIrreducible, hP.exists_pow_pos_iff]

/-- **The maximum principle.** From a largest value that is at most its mean after one step, the
chain moves only to largest values. -/
theorem eq_of_isMax (largest : ∀ u, f u ≤ f s) (mean : f s ≤ (P *ᵥ f) s) (pos : 0 < P s t) :
    f t = f s := by
  have loss := eq_zero_of_sum_nonpos (f := fun u => P s u * (f s - f u))
    (fun u => mul_nonneg (hP.nonneg s u) (sub_nonneg.2 (largest u)))
    (by simp only [mul_sub, sum_sub_distrib, (hP.row s).sum_mul_const, ← mulVec_apply]; linarith) t
  exact (sub_eq_zero.1 ((mul_eq_zero.1 loss).resolve_left (ne_of_gt pos))).symm

end IsStochastic

namespace IsIrreducible
variable (h : IsIrreducible P) (hP : IsStochastic P)
include h hP

theorem induction {p : S → Prop} (start : p s) (step : ∀ u v, p u → 0 < P u v → p v) (t : S) :
    p t :=
  (h s t).elim fun _ => hP.reach_induction start step

/-- A harmonic function is constant. -/
theorem eq_of_harmonic (harmonic : P *ᵥ f = f) (s t : S) : f s = f t := by
  have : Nonempty S := ⟨s⟩
  obtain ⟨top, largest⟩ := exists_eq_iSup f
  have all := h.induction hP (p := fun u => f u = ⨆ u, f u) largest fun u v hu pos =>
    hu ▸ hP.eq_of_isMax (hu ▸ le_iSup f) (by rw [harmonic]) pos
  rw [all s, all t]

theorem stationary_pos (hρ : IsStationary P ρ) (t : S) : 0 < ρ t := by
  obtain ⟨s, start⟩ := hρ.toIsDist.exists_pos
  refine h.induction hP (p := (0 < ρ ·)) start (fun u v before step => ?_) t
  rw [← hρ.vecMul_eq]
  exact (dotProduct_pos_iff hρ.nonneg (hP.nonneg · v)).2 ⟨u, before, step⟩

end IsIrreducible

/-! ### The lazy chain -/

/-- The chain that stays with probability `1 / 2`, and else moves as `P`. -/
def lazyChain (P : Matrix S S K) : Matrix S S K := (1 - 1 / 2 : K) • 1 + (1 / 2 : K) • P

theorem IsStochastic.lazyChain (hP : IsStochastic P) : IsStochastic (lazyChain P) :=
  ⟨fun s => (isStochastic_one.row s).convex (hP.row s) (by simp) (by simp)⟩

theorem isStationary_lazyChain_iff : IsStationary (lazyChain P) ρ ↔ IsStationary P ρ := by
  have step (t : S) : (ρ ᵥ* lazyChain P) t = (ρ t + (ρ ᵥ* P) t) / 2 := by
    entrywise [lazyChain, vecMul_add, vecMul_smul]
  refine ⟨fun h => ⟨h.toIsDist, funext fun t => ?_⟩, fun h => ⟨h.toIsDist, funext fun t => ?_⟩⟩
  all_goals linarith [step t, congrFun h.vecMul_eq t]

private theorem lazyChain_pow_pos (hP : IsStochastic P) {k n : Nat} (hk : k ≤ n)
    (pos : 0 < (P ^ k) s t) : 0 < (lazyChain P ^ n) s t := by
  have entry (u v : S) : lazyChain P u v = ((1 : Matrix S S K) u v + P u v) / 2 := by
    entrywise [lazyChain]
  induction n generalizing k t with
  | zero => rwa [Nat.le_zero.1 hk] at pos
  | succ n ih =>
    rw [hP.lazyChain.pow_succ_pos_iff]
    obtain rfl | early := Nat.eq_or_lt_of_le hk
    · obtain ⟨u, before, last⟩ := (hP.pow_succ_pos_iff n).1 pos
      exact ⟨u, ih (Nat.le_refl n) before,
        by linarith [entry u t, isStochastic_one.nonneg (K := K) u t]⟩
    · exact ⟨t, ih (by omega) pos,
        by linarith [entry t t, hP.nonneg t t, (Matrix.one_pos_iff (K := K) (s := t)).2 rfl]⟩

theorem IsIrreducible.isPrimitive_lazyChain (h : IsIrreducible P) (hP : IsStochastic P) :
    IsPrimitive (lazyChain P) :=
  ⟨card S, fun s t => (hP.isIrreducible_iff.1 h s t).elim fun _ ⟨early, pos⟩ =>
    lazyChain_pow_pos hP (Nat.le_of_lt early) pos⟩

end OrderedField

/-- An irreducible chain has exactly one stationary distribution. -/
theorem IsIrreducible.existsUnique_isStationary {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S]
    [Nonempty S] {P : Matrix S S ℝ} (h : IsIrreducible P) (hP : IsStochastic P) :
    ∃ ρ, IsStationary P ρ ∧ ∀ μ, IsStationary P μ → μ = ρ := by
  have primitive := h.isPrimitive_lazyChain hP
  obtain ⟨ρ, hρ⟩ := primitive.exists_isStationary hP.lazyChain
  obtain ⟨_, _, mixes⟩ := (primitive.isErgodic hP.lazyChain hρ).mixes
  exact ⟨ρ, isStationary_lazyChain_iff.1 hρ,
    fun _ hμ => mixes.eq_of_isStationary (isStationary_lazyChain_iff.2 hμ)⟩

end Formal
