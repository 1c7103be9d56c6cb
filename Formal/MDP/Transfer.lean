module

public import Formal.Chain.Sample
public import Formal.MDP.Regret

/-!
# The successors of a pair, at a random count

How often an agent visits a pair depends on what it has seen, so given that count the successors are
not independent draws. But the first `N` of them, if there are that many, are no more likely to lie
in a set than `N` independent draws are (`transfer`). So each bound for independent samples holds at
a random count, at the price of a union over `N`.

## Main definitions

* `visitCount`, `successors`, `estimate`: what a history says of a pair. The visits of all steps are
  pooled, those of the last step of an episode included.
* `Episodic.IsHomogeneous`: the transitions do not depend on the step, which pooling needs.
-/

@[expose] public section

namespace Formal

variable {𝕜 : Type} [OrderedField 𝕜] {Z : Type _} {A : Type _} {S : Type _} [Fintype A] [Fintype S]
  {H N : Nat} {s₀ s : S} {a : A} {g h : History Z A S}

/-- The pair that the step `ω` plays after the history `h`. -/
def pairAt (H : Nat) (s₀ : S) (h : History Z A S) (ω : Step Z A S) : S × A :=
  (stateAt H s₀ h, ω.action)

/-- The number of visits to a pair. -/
def visitCount (H : Nat) (s₀ : S) (h : History Z A S) (s : S) (a : A) : Nat :=
  tally (pairAt H s₀) (s, a) h

/-- The successors of the visits to a pair, oldest first. -/
def successors (H : Nat) (s₀ s : S) (a : A) : History Z A S → List S
  | [] => []
  | ω :: h => successors H s₀ s a h ++ if pairAt H s₀ h ω = (s, a) then [ω.next] else []

/-- The empirical law of the successors of a pair; uniform if it has not been visited. -/
def estimate (H : Nat) (s₀ : S) (h : History Z A S) (s : S) (a : A) (t : S) : 𝕜 :=
  if visitCount H s₀ h s a = 0 then 1 / card S
  else (successors H s₀ s a h).count t / visitCount H s₀ h s a

theorem length_successors (h : History Z A S) :
    (successors H s₀ s a h).length = visitCount H s₀ h s a := by
  unfold visitCount
  induction h with
  | nil => rfl
  | cons ω h ih => rw [successors, tally, List.length_append, ih]; split <;> rfl

theorem successors_prefix (hg : g <:+ h) : successors H s₀ s a g <+: successors H s₀ s a h := by
  obtain ⟨e, rfl⟩ := hg
  induction e with
  | nil => exact List.prefix_refl _
  | cons ω e ih => exact ih.trans (List.prefix_append ..)

private theorem count_ofFn (x : Fin N → S) (t : S) :
    ((List.ofFn x).count t : 𝕜) = ∑ i, if x i = t then 1 else 0 := by
  induction N with
  | zero => simp
  | succ N ih =>
    rw [List.ofFn_succ, List.count_cons, cast_add, ih, sum_fin_succ, add_comm]
    by_cases e : x 0 = t <;> simp [e]

/-- After `N ≥ 1` visits, the estimate is the empirical law of a sample of size `N`. -/
theorem exists_estimate_eq (hN : 0 < N) (count : visitCount H s₀ h s a = N) : ∃ x : Fin N → S,
    List.ofFn x = successors H s₀ s a h ∧ (estimate H s₀ h s a : S → 𝕜) = empiricalDist x := by
  obtain ⟨x, hx⟩ : ∃ x : Fin N → S, List.ofFn x = successors H s₀ s a h := by
    rw [← length_successors] at count
    subst count
    exact ⟨_, List.ofFn_getElem⟩
  exact ⟨x, hx, funext fun t => by
    rw [estimate, count, if_neg (by omega), ← hx, count_ofFn, empiricalDist]⟩

theorem isDist_estimate (H : Nat) (s₀ : S) (h : History Z A S) (s : S) (a : A) :
    IsDist (estimate H s₀ h s a : S → 𝕜) := by
  obtain zero | positive := Nat.eq_zero_or_pos (visitCount H s₀ h s a)
  · have : 0 < card S := card_pos (h := ⟨s⟩)
    exact ⟨fun t => by rw [estimate, if_pos zero]; positivity,
      by simp [estimate, zero, Nat.ne_of_gt this]⟩
  · obtain ⟨x, -, e⟩ := exists_estimate_eq (𝕜 := 𝕜) positive rfl
    exact e ▸ isDist_empiricalDist positive x

/-- The mean of `f` over `N` independent draws from `μ`, given that they begin as a list does. -/
private def meanGiven (μ : S → 𝕜) : (N : Nat) → ((Fin N → S) → 𝕜) → List S → 𝕜
  | 0, f, _ => f ![]
  | N + 1, f, [] => μ ⬝ᵥ fun s => meanGiven μ N (fun x => f (vecCons s x)) []
  | N + 1, f, s :: l => meanGiven μ N (fun x => f (vecCons s x)) l

section
variable {μ : S → 𝕜} {f : (Fin N → S) → 𝕜} {l : List S}

private theorem meanGiven_nil : meanGiven μ N f [] = iidDist μ N ⬝ᵥ f := by
  induction N with
  | zero => simp [meanGiven, dotProduct, iidDist, piDist]
  | succ N ih => simp only [meanGiven, ih, iidDist_succ_dotProduct]

private theorem meanGiven_nonneg (hμ : IsDist μ) (hf : ∀ x, 0 ≤ f x) : 0 ≤ meanGiven μ N f l := by
  fun_induction meanGiven μ N f l with
  | case1 => exact hf _
  | case2 _ _ ih => exact hμ.le_dotProduct fun s => ih s fun _ => hf _
  | case3 _ _ _ _ ih => exact ih fun _ => hf _

private theorem mean_meanGiven (hμ : IsDist μ) :
    μ ⬝ᵥ (fun t => meanGiven μ N f (l ++ [t])) = meanGiven μ N f l := by
  induction N generalizing l with
  | zero => exact hμ.dotProduct_const _
  | succ N ih => cases l <;> simp only [List.nil_append, List.cons_append, meanGiven, ih]

private theorem meanGiven_ofFn (x : Fin N → S) : meanGiven μ N f (List.ofFn x ++ l) = f x := by
  induction N with
  | zero => exact congrArg f (funext (·.elim0))
  | succ N ih => rw [List.ofFn_succ, List.cons_append, meanGiven, ih, vecCons_head_tail]

end

namespace Episodic

/-- A standard model whose transitions do not depend on the step. The rewards may. -/
structure IsHomogeneous (M : Episodic S A H 𝕜) : Prop extends M.IsStandard where
  /-- Every step has the transitions of the first. -/
  P_eq : ∀ j, M.P j = M.P 0

variable [Fintype Z] {M : Episodic S A H 𝕜} {agent : Agent Z A S 𝕜}

/-- Whatever the agent does, the probability that a pair is visited at least `N` times and that its
first `N` successors lie in `F` is at most that of `F` under independent draws. -/
@[result "online.transfer"]
theorem transfer (hM : M.IsHomogeneous) (ha : IsStochastic agent) (s : S) (a : A)
    (F : (Fin N → S) → Prop) [DecidablePred F] (T : Nat) :
    procProb (M.law s₀ agent) T (fun h => ∃ x, List.ofFn x <+: successors H s₀ s a h ∧ F x) ≤
      eventProb (iidDist (M.P 0 s a) N) F := by
  have hμ := (hM.kernel 0).row s a
  let Y (h : History Z A S) :=
    meanGiven (M.P 0 s a) N (fun x => if F x then 1 else 0) (successors H s₀ s a h)
  have martingale (h : History Z A S) : M.law s₀ agent h ⬝ᵥ (fun ω => Y (ω :: h)) = Y h := by
    rw [law_dotProduct, hM.P_eq, ← (ha.row h).dotProduct_const (Y h)]
    refine mean_congr fun x _ => ?_
    by_cases visit : stateAt H s₀ h = s ∧ x.2 = a
    · simpa [Y, successors, pairAt, visit] using mean_meanGiven hμ
    · simpa [Y, successors, pairAt, visit] using ((hM.kernel 0).row ..).dotProduct_const _
  calc procProb (M.law s₀ agent) T (fun h => ∃ x, List.ofFn x <+: successors H s₀ s a h ∧ F x)
      ≤ procMean (M.law s₀ agent) T Y [] :=
        (hM.law ha s₀).procProb_le_procMean (fun _ => meanGiven_nonneg hμ fun _ => by positivity)
          fun h _ ⟨x, ⟨l, hl⟩, hx⟩ => by simp [Y, ← hl, meanGiven_ofFn, hx]
    _ = Y [] := procMean_eq_of_step (fun _ => Y) fun _ _ g _ => martingale g
    _ = eventProb (iidDist (M.P 0 s a) N) F := meanGiven_nil.trans eventProb_eq_dotProduct.symm

/-- The estimate after exactly `N` visits is no more likely to be bad than that of `N` independent
draws. -/
theorem transfer_estimate (hM : M.IsHomogeneous) (ha : IsStochastic agent) (s : S) (a : A)
    (hN : 0 < N) (Bad : (S → 𝕜) → Prop)
    {_ : DecidablePred fun x : Fin N → S => Bad (empiricalDist x)}
    (T : Nat) : procProb (M.law s₀ agent) T
        (fun h => ∃ g, g <:+ h ∧ visitCount H s₀ g s a = N ∧ Bad (estimate H s₀ g s a)) ≤
      eventProb (iidDist (M.P 0 s a) N) fun x => Bad (empiricalDist x) :=
  (hM.law ha s₀).procProb_le_of_imp (transfer hM ha s a _ T) fun _ _ ⟨_, hg, count, bad⟩ =>
    (exists_estimate_eq (𝕜 := 𝕜) hN count).imp fun _ ⟨hx, e⟩ => ⟨hx ▸ successors_prefix hg, e ▸ bad⟩

end Episodic

end Formal
