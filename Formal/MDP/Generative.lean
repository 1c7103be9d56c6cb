module

public import Formal.Chain.Sample
public import Formal.MDP.Value

/-!
# The generative model

A simulator returns `N` independent next states for every state and action. `M.sampleLaw N` is the
law of that array, and `M.empirical x` the process whose transitions are the frequencies in `x`.
-/

@[expose] public section

namespace Formal.MDP

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} [Fintype S] {M : MDP S A K} {N : Nat}

/-- The empirical process: the same rewards and discount, and the frequencies in the data `x` as
transitions. It is valid if `N ≥ 1`. -/
abbrev empirical (M : MDP S A K) (x : S → A → Fin N → S) : MDP S A K :=
  M.withKernel fun s a => empiricalDist (x s a)

theorem isKernel_empirical (hN : 0 < N) (x : S → A → Fin N → S) :
    IsKernel fun s a => (empiricalDist (x s a) : S → K) := ⟨fun _ _ => isDist_empiricalDist hN _⟩

theorem IsValid.empirical (h : M.IsValid) (hN : 0 < N) (x : S → A → Fin N → S) :
    (M.empirical x).IsValid := h.withKernel (isKernel_empirical hN x)

variable [Fintype A]

/-- The weight of the data `x`: `N` independent next states for every state and action. -/
def sampleLaw (M : MDP S A K) (N : Nat) (x : S → A → Fin N → S) : K :=
  ∏ s, ∏ a, ∏ i, M.P s a (x s a i)

theorem sampleLaw_eq (M : MDP S A K) (N : Nat) :
    M.sampleLaw N = piDist fun s => piDist fun a => iidDist (M.P s a) N := rfl

/-- The weights of the data sum to one. -/
theorem IsValid.isDist_sampleLaw (h : M.IsValid) (N : Nat) : IsDist (M.sampleLaw N) :=
  isDist_piDist fun s => isDist_piDist fun a => (h.kernel.row s a).iid N

/-- The data at one state and action are independent draws from its row. -/
theorem IsValid.eventProb_sampleLaw (h : M.IsValid) (s : S) (a : A) (E : (Fin N → S) → Prop)
    [DecidablePred E] :
    eventProb (M.sampleLaw N) (fun x => E (x s a)) = eventProb (iidDist (M.P s a) N) E :=
  (eventProb_piDist_apply (fun s => isDist_piDist fun a => (h.kernel.row s a).iid N) s
    fun y : A → Fin N → S => E (y a)).trans
      (eventProb_piDist_apply (fun a => (h.kernel.row s a).iid N) a E)

/-- The one sample of a pair has the law of its row. -/
theorem IsValid.sampleLaw_one_dotProduct (h : M.IsValid) (s : S) (a : A) (f : S → K) :
    M.sampleLaw 1 ⬝ᵥ (fun x => f (x s a 0)) = M.P s a ⬝ᵥ f := by
  have row (s : S) (a : A) := (h.kernel.row s a).iid 1
  rw [sampleLaw_eq, piDist_dotProduct_apply (fun s => isDist_piDist (row s)) s
    fun y : A → Fin 1 → S => f (y a 0), piDist_dotProduct_apply (row s) a fun y => f (y 0)]
  exact piDist_dotProduct_apply (fun _ => h.kernel.row s a) 0 f

/-- The union bound over events that each concern the data at one state and action. -/
theorem IsValid.eventProb_le_card_mul (h : M.IsValid) {ι : Type _} [Fintype ι] (s : ι → S)
    (a : ι → A) {F : ι → (Fin N → S) → Prop} {_ : ∀ i, DecidablePred (F i)} {δ : K}
    (hF : ∀ i, eventProb (iidDist (M.P (s i) (a i)) N) (F i) ≤ δ)
    {E : (S → A → Fin N → S) → Prop} {_ : DecidablePred E}
    (hE : ∀ x, (∀ i, ¬F i (x (s i) (a i))) → ¬E x) : eventProb (M.sampleLaw N) E ≤ card ι * δ :=
  (h.isDist_sampleLaw N).eventProb_le_card_mul
    (fun i => le_trans (le_of_eq (h.eventProb_sampleLaw (s i) (a i) (F i))) (hF i))
    fun x hx => Classical.not_forall_not.1 (hE x · hx)

end Formal.MDP
