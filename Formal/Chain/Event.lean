module

public import Formal.Chain.Stochastic

/-!
# Events on a finite space

The probability of an event is the sum of the weights of its points. This file has the union bound
and Markov's inequality.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {Ω : Type _} {ι : Type _} [Fintype Ω] [Fintype ι]

/-- The probability of the event `E` under the weights `μ`. -/
def eventProb (μ : Ω → K) (E : Ω → Prop) [DecidablePred E] : K := ∑ x, if E x then μ x else 0

variable {μ f : Ω → K} {E F G : Ω → Prop} {_ : DecidablePred E} {δ : K}

theorem eventProb_eq_dotProduct : eventProb μ E = μ ⬝ᵥ fun x => if E x then 1 else 0 := by
  simp [eventProb, dotProduct]

/-- Points of weight zero do not matter. -/
theorem eventProb_congr [DecidablePred F] (h : ∀ x, μ x ≠ 0 → (E x ↔ F x)) :
    eventProb μ E = eventProb μ F := sum_congr fun x => by grind

theorem eventProb_eq_zero (h : ∀ x, E x → μ x = 0) : eventProb μ E = 0 :=
  sum_eq_zero fun x _ => by grind

namespace IsDist
variable (hμ : IsDist μ)
include hμ

@[positivity] theorem eventProb_nonneg : 0 ≤ eventProb μ E := by unfold eventProb; positivity

theorem eventProb_le_one : eventProb μ E ≤ 1 :=
  hμ.sum_eq_one ▸ sum_le_sum fun x => by grind [hμ.nonneg x]

theorem le_eventProb {x : Ω} (hx : E x) : μ x ≤ eventProb μ E := by
  simpa [hx, eventProb] using single_le_sum (f := fun x => if E x then μ x else 0) (by positivity) x

theorem eventProb_mono {_ : DecidablePred F} (h : ∀ x, E x → F x) : eventProb μ E ≤ eventProb μ F :=
  sum_le_sum fun x => by grind [hμ.nonneg x]

/-- An event inside one of probability at most `δ` has probability at most `δ`. -/
theorem eventProb_le_of_imp {_ : DecidablePred F} (hF : eventProb μ F ≤ δ) (h : ∀ x, E x → F x) :
    eventProb μ E ≤ δ := le_trans (hμ.eventProb_mono h) hF

/-- The probabilities of disjoint events sum to at most one. -/
theorem eventProb_add_le_one {_ : DecidablePred F} (h : ∀ x, E x → ¬F x) :
    eventProb μ E + eventProb μ F ≤ 1 := by
  rw [← hμ.sum_eq_one, eventProb, eventProb, ← sum_add_distrib]
  exact sum_le_sum fun x => by grind [hμ.nonneg x]

/-- What holds outside an event of probability `δ` has probability at least `1 - δ`. -/
theorem one_sub_le_eventProb {_ : DecidablePred F} (hF : eventProb μ F ≤ δ) (h : ∀ x, ¬F x → E x) :
    1 - δ ≤ eventProb μ E := by
  have : 1 ≤ eventProb μ E + eventProb μ F := by
    rw [← hμ.sum_eq_one, eventProb, eventProb, ← sum_add_distrib]
    exact sum_le_sum fun x => by grind [hμ.nonneg x]
  linarith

/-- Markov's inequality. -/
theorem eventProb_le_dotProduct (h0 : ∀ x, 0 ≤ f x) (h1 : ∀ x, E x → 1 ≤ f x) :
    eventProb μ E ≤ μ ⬝ᵥ f :=
  eventProb_eq_dotProduct (μ := μ) ▸ dotProduct_le_dotProduct hμ.nonneg fun x => by grind

/-- The union bound for two events. -/
theorem eventProb_le_add {_ : DecidablePred F} {_ : DecidablePred G} {δ' : K}
    (hF : eventProb μ F ≤ δ) (hG : eventProb μ G ≤ δ') (h : ∀ x, E x → F x ∨ G x) :
    eventProb μ E ≤ δ + δ' := by
  refine le_trans ?_ (add_le_add hF hG)
  simp only [eventProb, ← sum_add_distrib]
  exact sum_le_sum fun x => by grind [hμ.nonneg x]

/-- The union bound for two events with the same bound. -/
theorem eventProb_le_two_mul {_ : DecidablePred F} {_ : DecidablePred G} (hF : eventProb μ F ≤ δ)
    (hG : eventProb μ G ≤ δ) (h : ∀ x, E x → F x ∨ G x) : eventProb μ E ≤ 2 * δ := by
  have union : eventProb μ E ≤ δ + δ := hμ.eventProb_le_add hF hG h
  linarith

/-- The union bound. -/
theorem eventProb_le_card_mul {F : ι → Ω → Prop} {_ : ∀ i, DecidablePred (F i)}
    (hF : ∀ i, eventProb μ (F i) ≤ δ) (h : ∀ x, E x → ∃ i, F i x) : eventProb μ E ≤ card ι * δ :=
  calc eventProb μ E ≤ ∑ x, ∑ i, if F i x then μ x else 0 := sum_le_sum fun x => by
        split
        · obtain ⟨i, hi⟩ := h x ‹_›
          simpa [hi] using single_le_sum (f := fun i => if F i x then μ x else 0) (by positivity) i
        · positivity
    _ ≤ ∑ _ : ι, δ := by rw [sum_comm]; exact sum_le_sum hF
    _ = card ι * δ := by simp

end IsDist

end Formal
