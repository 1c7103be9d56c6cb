module

public import Formal.Chain.Mixing

/-!
# The law of a path

`pathExpect μ P T F` is the mean of `F` over the paths `s₀, …, s_T` of the chain `P` started from
the law `μ`: a finite sum, in which a path has the weight `μ s₀ * ∏ P sᵢ sᵢ₊₁`.

## Main statements

* `pathExpect_markov`: the Markov property, for any number of steps.
* `abs_pathExpect_sub_le`: what happens `n` steps on is nearly independent of the past.

## Implementation notes

`F` takes a sequence `Nat → S`, so that times need no bounds. A path is read as a sequence that
stays at `s_T` after time `T`. `Adapted i F` says that `F` looks no further than time `i`.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {S : Type _} {β : Type _}

/-- A finite path as a sequence, which stays at the last state. -/
def pathSeq {T : Nat} (w : Fin (T + 1) → S) (n : Nat) : S := w ⟨min n T, by omega⟩

/-- The sequence that starts with `a` and goes on as `s`. -/
def seqCons (a : S) (s : Nat → S) : Nat → S
  | 0 => a
  | n + 1 => s n

@[simp] theorem seqCons_zero (a : S) (s : Nat → S) : seqCons a s 0 = a := rfl
@[simp] theorem seqCons_succ (a : S) (s : Nat → S) (n : Nat) : seqCons a s (n + 1) = s n := rfl

/-- `F` depends on the states up to time `i` alone. -/
def Adapted (i : Nat) (F : (Nat → S) → β) : Prop :=
  ∀ s s' : Nat → S, (∀ j ≤ i, s j = s' j) → F s = F s'

namespace Adapted
variable {i j : Nat} {F : (Nat → S) → β}

theorem mono (h : Adapted i F) (hij : i ≤ j) : Adapted j F := fun s s' e => h s s' (by grind)

theorem comp {γ : Type _} (h : Adapted i F) (g : β → γ) : Adapted i fun s => g (F s) :=
  fun s s' e => congrArg g (h s s' e)

theorem cons (h : Adapted (i + 1) F) (a : S) : Adapted i fun s => F (seqCons a s) :=
  fun s s' e => h _ _ fun j hj => by cases j <;> simp_all

theorem eq_const (h : Adapted 0 F) (s : Nat → S) : F s = F fun _ => s 0 := h _ _ (by simp)

end Adapted

variable [Fintype S] {μ π : S → K} {P : Matrix S S K} {T i n : Nat} {F G : (Nat → S) → K} {b : K}

/-- The mean of `F` over the first `T` steps of the chain `P` with the initial law `μ`. -/
def pathExpect (μ : S → K) (P : Matrix S S K) (T : Nat) (F : (Nat → S) → K) : K :=
  ∑ w : Fin (T + 1) → S, μ (w 0) * (∏ i : Fin T, P (w i.castSucc) (w i.succ)) * F (pathSeq w)

theorem pathExpect_zero : pathExpect μ P 0 F = ∑ a, μ a * F fun _ => a := by
  rw [pathExpect, sum_tuple_succ]
  exact sum_congr fun a => by
    rw [sum_tuple_zero, show pathSeq ![a] = fun _ => a by funext n; simp [pathSeq]]
    simp

/-- Conditioning on the first state. -/
theorem pathExpect_succ :
    pathExpect μ P (T + 1) F = ∑ a, μ a * pathExpect (P a) P T fun s => F (seqCons a s) := by
  rw [pathExpect, sum_tuple_succ]
  refine sum_congr fun a => (sum_congr fun w => ?_).trans (mul_sum _).symm
  have : pathSeq (vecCons a w) = seqCons a (pathSeq w) := funext fun n => by
    cases n <;> simp only [pathSeq, Nat.zero_min, Nat.add_min_add_right] <;> rfl
  simp only [this, prod_fin_succ, Fin.castSucc_zero, ← Fin.succ_castSucc, vecCons_zero,
    vecCons_succ, mul_assoc]

theorem pathExpect_congr (h : ∀ s, F s = G s) : pathExpect μ P T F = pathExpect μ P T G := by
  rw [funext h]

theorem pathExpect_add :
    pathExpect μ P T (fun s => F s + G s) = pathExpect μ P T F + pathExpect μ P T G := by
  unfold pathExpect; sum_ring

theorem pathExpect_sub :
    pathExpect μ P T (fun s => F s - G s) = pathExpect μ P T F - pathExpect μ P T G := by
  unfold pathExpect; sum_ring

theorem pathExpect_mul_left (c : K) :
    pathExpect μ P T (fun s => c * F s) = c * pathExpect μ P T F := by unfold pathExpect; sum_ring

theorem pathExpect_sum {ι : Type _} (l : List ι) (F : ι → (Nat → S) → K) :
    pathExpect μ P T (fun s => ∑ j ∈ l, F j s) = ∑ j ∈ l, pathExpect μ P T (F j) := by
  simp only [pathExpect, mul_sum]
  exact sum_comm

@[gcongr] theorem pathExpect_mono (hμ : IsDist μ) (hP : IsStochastic P) (h : ∀ s, F s ≤ G s) :
    pathExpect μ P T F ≤ pathExpect μ P T G := by unfold pathExpect; gcongr

@[positivity] theorem pathExpect_nonneg (hμ : IsDist μ) (hP : IsStochastic P) (h : ∀ s, 0 ≤ F s) :
    0 ≤ pathExpect μ P T F := by unfold pathExpect; positivity

theorem pathExpect_const (hμ : IsDist μ) (hP : IsStochastic P) (c : K) :
    pathExpect μ P T (fun _ => c) = c := by
  induction T generalizing μ with
  | zero => rw [pathExpect_zero, hμ.sum_mul_const]
  | succ T ih => simp only [pathExpect_succ, ih (hP.row _), hμ.sum_mul_const]

theorem abs_pathExpect_le (hμ : IsDist μ) (hP : IsStochastic P) (h : ∀ s, |F s| ≤ b) :
    |pathExpect μ P T F| ≤ b := by
  simp only [abs_le] at h ⊢
  rw [← pathExpect_const (T := T) hμ hP (-b)]
  exact ⟨by gcongr, by rw [← pathExpect_const (T := T) hμ hP b]; gcongr⟩

variable (hP : IsStochastic P)
include hP

theorem pathExpect_start (f : S → K) : pathExpect μ P T (fun s => f (s 0)) = μ ⬝ᵥ f := by
  cases T <;> simp [pathExpect_zero, pathExpect_succ, pathExpect_const (hP.row _) hP, dotProduct]

/-- States after the last one that matters sum out. -/
theorem pathExpect_horizon (hF : Adapted i F) (h : i ≤ T) :
    pathExpect μ P T F = pathExpect μ P i F := by
  induction i generalizing T μ F with
  | zero => simp only [pathExpect_congr hF.eq_const, pathExpect_start hP fun a => F fun _ => a]
  | succ i ih =>
    obtain ⟨T, rfl⟩ := Nat.exists_eq_add_one.2 (show 0 < T by omega)
    simp only [pathExpect_succ, ih (hF.cons _) (Nat.le_of_succ_le_succ h)]

/-- The Markov property for one step. -/
theorem pathExpect_step {F : (Nat → S) → S → K} (hF : Adapted i F) (h : i < T) :
    pathExpect μ P T (fun s => F s (s (i + 1))) = pathExpect μ P T fun s => P (s i) ⬝ᵥ F s := by
  induction T generalizing i μ F with
  | zero => contradiction
  | succ T ih =>
    rw [pathExpect_succ, pathExpect_succ]
    refine sum_congr fun a => congrArg (μ a * ·) ?_
    match i with
    | 0 => simp [hF.eq_const (seqCons a _), pathExpect_start hP, pathExpect_const (hP.row a) hP]
    | i + 1 => exact ih (hF.cons a) (by omega)

/-- The Markov property: given the past up to time `i`, the state `n` steps on has the law `Pⁿ`. -/
theorem pathExpect_markov {F : (Nat → S) → S → K} (hF : Adapted i F) (h : i + n ≤ T) :
    pathExpect μ P T (fun s => F s (s (i + n))) =
      pathExpect μ P T fun s => (P ^ n *ᵥ F s) (s i) := by
  induction n generalizing F with
  | zero => simp
  | succ n ih =>
    rw [← Nat.add_assoc, pathExpect_step (i := i + n) hP (hF.mono (by omega)) h]
    simp only [Matrix.pow_succ, mul_mulVec]
    exact ih (hF.comp (P *ᵥ ·)) (by omega)

/-- The state at time `n` has the law `μ Pⁿ`. -/
theorem pathExpect_state (f : S → K) (h : n ≤ T) :
    pathExpect μ P T (fun s => f (s n)) = μ ⬝ᵥ P ^ n *ᵥ f := by
  simpa [pathExpect_start hP] using
    pathExpect_markov (μ := μ) hP (i := 0) (n := n) (T := T) (F := fun _ => f) (fun _ _ _ => rfl)
      (by omega)

/-- A transition may be averaged over where it leads. -/
theorem pathExpect_transition {F : (Nat → S) → S → S → K} (hF : Adapted i F) (h : i < T) :
    pathExpect μ P T (fun s => F s (s i) (s (i + 1))) =
      pathExpect μ P T fun s => P (s i) ⬝ᵥ F s (s i) :=
  pathExpect_step hP (F := fun s => F s (s i)) (fun s s' e => by simp [hF s s' e, e i]) h

omit hP in
/-- The mean of `f` over one transition from the law `π`. -/
def pairMean (π : S → K) (P : Matrix S S K) (f : S → S → K) : K := π ⬝ᵥ fun s => P s ⬝ᵥ f s

theorem abs_pairMean_le (hπ : IsDist π) {f : S → S → K} (h : ∀ s t, |f s t| ≤ b) :
    |pairMean π P f| ≤ b := hπ.abs_dotProduct_le fun s => (hP.row s).abs_dotProduct_le (h s)

/-- The transition `n` steps after time `i` is like a fresh one from `π`, up to `mixDist P π n`. -/
theorem abs_pathExpect_sub_le (hμ : IsDist μ) {F : (Nat → S) → S → S → K} (hF : Adapted i F)
    (h : i + n < T) (hb : ∀ s u v, |F s u v| ≤ b) :
    |pathExpect μ P T fun s => F s (s (i + n)) (s (i + n + 1)) - pairMean π P (F s)| ≤
      2 * b * mixDist P π n := by
  rw [pathExpect_sub, pathExpect_transition hP (hF.mono (by omega)) h,
    pathExpect_markov hP (hF.comp fun f u => P u ⬝ᵥ f u) (by omega), ← pathExpect_sub]
  refine abs_pathExpect_le hμ hP fun s => le_trans
    (abs_dotProduct_sub_le _ π fun u => (hP.row u).abs_dotProduct_le (hb s u)) ?_
  nlinarith [tvDist_le_mixDist P π n (s i), le_trans (abs_nonneg _) (hb s (s 0) (s 0))]

omit hP

theorem pairMean_sub (f g : S → S → K) :
    pairMean π P (fun s t => f s t - g s t) = pairMean π P f - pairMean π P g := by
  entrywise [pairMean, dotProduct]

theorem pairMean_dotProduct {ι : Type _} [Fintype ι] (F : S → S → ι → K) (x : ι → K) :
    (fun j => pairMean π P fun s t => F s t j) ⬝ᵥ x = pairMean π P fun s t => F s t ⬝ᵥ x := by
  simp only [pairMean, dotProduct, mul_sum, sum_mul, mul_assoc]
  exact sum_comm.trans (sum_congr fun _ => sum_comm)

/-- Under a stationary law, neighbouring values are correlated by at most one. -/
theorem IsStationary.pairMean_mul_le (hπ : IsStationary P π) (hP : IsStochastic P) (f : S → K) :
    pairMean π P (fun s t => f s * f t) ≤ π ⬝ᵥ fun s => f s ^ 2 := by
  have : pairMean π P (fun s t => f s * f t) ≤ pairMean π P fun s t => (f s ^ 2 + f t ^ 2) / 2 := by
    unfold pairMean
    gcongr with s t
    linarith [sq_nonneg (f s - f t)]
  have split : (pairMean π P fun s t => (f s ^ 2 + f t ^ 2) / 2) =
      ((π ⬝ᵥ fun s => P s ⬝ᵥ fun _ => f s ^ 2) + π ⬝ᵥ P *ᵥ fun t => f t ^ 2) / 2 := by
    simp only [pairMean, dotProduct, mulVec]
    sum_ring
  simp only [(hP.row _).dotProduct_const, hπ.dotProduct_mulVec] at split
  linarith

end Formal
