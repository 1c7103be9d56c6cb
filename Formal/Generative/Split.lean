module

public import Formal.Chain.Conditioning
public import Formal.Generative.Defs

/-!
# The earlier and the later samples are independent

`N + T` samples of each pair are `N` samples and, independently of them, `T` more. So a step or an
epoch may be studied with the past held fixed.
-/

@[expose] public section

namespace Formal.Generative

open MDP

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {N T : Nat}
  {M : MDP S A K}

theorem sampleLaw_add (x : S → A → Fin (N + T) → S) :
    M.sampleLaw (N + T) x = M.sampleLaw N (take x) * M.sampleLaw T (drop x) := by
  simp only [sampleLaw, prod_fin_add, prod_mul_distrib, take, drop]

theorem sampleLaw_add_dotProduct (F : (S → A → Fin N → S) → (S → A → Fin T → S) → K) :
    M.sampleLaw (N + T) ⬝ᵥ (fun x => F (take x) (drop x)) =
      M.sampleLaw N ⬝ᵥ fun x => M.sampleLaw T ⬝ᵥ fun y => F x y := by
  simp only [dotProduct, mul_sum, ← mul_assoc, sampleLaw_add]
  rw [← sum_prod_type fun p : (S → A → Fin N → S) × (S → A → Fin T → S) =>
    M.sampleLaw N p.1 * M.sampleLaw T p.2 * F p.1 p.2]
  refine (sum_bij (fun x : S → A → Fin (N + T) → S => (take x, drop x))
    (fun p s a => Fin.addCases (p.1 s a) (p.2 s a)) (fun x => ?_) (fun p => ?_)
    fun p => M.sampleLaw N p.1 * M.sampleLaw T p.2 * F p.1 p.2).symm
  · funext s a i
    cases i using Fin.addCases <;> simp [take, drop]
  · ext s a i <;> simp [take, drop]

/-- If the earlier samples are bad with probability at most `δ`, and after good ones the event has
probability at most `δ'`, then it has probability at most `δ + δ'`. -/
theorem eventProb_take_drop_le (h : M.IsValid) {δ δ' : K} {Bad : (S → A → Fin N → S) → Prop}
    {_ : DecidablePred Bad} (E : (S → A → Fin N → S) → (S → A → Fin T → S) → Prop)
    [∀ x, DecidablePred (E x)] (earlier : eventProb (M.sampleLaw N) Bad ≤ δ) (hδ' : 0 ≤ δ')
    (later : ∀ x, ¬Bad x → eventProb (M.sampleLaw T) (E x) ≤ δ') :
    eventProb (M.sampleLaw (N + T)) (fun x => E (take x) (drop x)) ≤ δ + δ' := by
  rw [eventProb_eq_dotProduct, sampleLaw_add_dotProduct fun x y => if E x y then 1 else 0]
  simp only [← eventProb_eq_dotProduct]
  exact (h.isDist_sampleLaw N).dotProduct_le_add_of_eventProb_le earlier hδ'
    (fun _ => (h.isDist_sampleLaw T).eventProb_le_one) later

end Formal.Generative
