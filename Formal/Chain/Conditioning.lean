module

public import Formal.Chain.Concentration
public import Formal.Chain.Mean

/-!
# Conditioning on a part of the data

A bound that holds for each fixed value of one part of the data holds when that part is random.

## Main statements

* `eventProb_frozen_le`: a function that ignores some independent coordinates may be treated as a
  constant in an event about those coordinates.
* `eventProb_sum_gt_le`: Chernoff's bound for independent terms that need not have the same law.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {Ω : Type _} {ι : Type _} {S : Type _} [Fintype Ω] [Fintype ι]
  [Fintype S] {δ δ' : K}

namespace IsDist
variable {μ : Ω → K} {E F G : Ω → Prop} {_ : DecidablePred E} {_ : DecidablePred F}
  {_ : DecidablePred G} (hμ : IsDist μ)
include hμ

theorem eventProb_or_le (hF : eventProb μ F ≤ δ) (hG : eventProb μ G ≤ δ') :
    eventProb μ (fun x => F x ∨ G x) ≤ δ + δ' := hμ.eventProb_le_add hF hG fun _ => id

/-- The union bound for a family of events. -/
theorem eventProb_exists_le {F : ι → Ω → Prop} [∀ i, DecidablePred (F i)]
    (hF : ∀ i, eventProb μ (F i) ≤ δ) : eventProb μ (fun x => ∃ i, F i x) ≤ card ι * δ :=
  hμ.eventProb_le_card_mul hF fun _ => id

/-- A conditional probability `p` that is at most `δ'` outside an event of probability `δ`. -/
theorem dotProduct_le_add_of_eventProb_le {p : Ω → K} (hF : eventProb μ F ≤ δ) (hδ' : 0 ≤ δ')
    (le_one : ∀ x, p x ≤ 1) (h : ∀ x, ¬F x → p x ≤ δ') : μ ⬝ᵥ p ≤ δ + δ' := calc
  μ ⬝ᵥ p ≤ μ ⬝ᵥ fun x => 1 * (if F x then 1 else 0) + δ' :=
    dotProduct_le_dotProduct hμ.nonneg fun x => by grind [le_one x, h x]
  _ ≤ δ + δ' := by rw [hμ.dotProduct_affine, ← eventProb_eq_dotProduct]; linarith

end IsDist

variable {μ : ι → S → K}

open Classical in
/-- Drawing the coordinates in `I` afresh does not change the law of independent draws. -/
theorem piDist_dotProduct_redraw (hμ : ∀ i, IsDist (μ i)) (I : ι → Prop)
    (F : (ι → S) → K) : piDist μ ⬝ᵥ F =
      piDist μ ⬝ᵥ fun x => piDist μ ⬝ᵥ fun y => F fun i => if I i then y i else x i := by
  let swap (p : (ι → S) × (ι → S)) : (ι → S) × (ι → S) :=
    (fun i => if I i then p.2 i else p.1 i, fun i => if I i then p.1 i else p.2 i)
  have twice (p) : swap (swap p) = p := by ext i <;> simp only [swap] <;> split <;> rfl
  have weight (p) : piDist μ (swap p).1 * piDist μ (swap p).2 = piDist μ p.1 * piDist μ p.2 := by
    simp only [piDist, ← prod_mul_distrib, swap]
    exact prod_congr fun i => by split <;> ring
  calc piDist μ ⬝ᵥ F = piDist μ ⬝ᵥ fun x => piDist μ ⬝ᵥ fun _ => F x := by
        simp only [(isDist_piDist hμ).dotProduct_const]
    _ = ∑ p : (ι → S) × (ι → S), piDist μ p.1 * piDist μ p.2 * F p.1 := by
        simp only [dotProduct, sum_prod_type, mul_sum, mul_assoc]
    _ = ∑ p : (ι → S) × (ι → S), piDist μ p.1 * piDist μ p.2 * F (swap p).1 := by
        rw [sum_bij swap swap twice twice]; simp only [weight]
    _ = piDist μ ⬝ᵥ fun x => piDist μ ⬝ᵥ fun y => F fun i => if I i then y i else x i := by
        simp only [dotProduct, sum_prod_type, mul_sum, mul_assoc, swap]

/-- Let `W` ignore the coordinates in `I`, and let each event `E w` concern only those. Then a bound
on `E w` for every constant `w` holds for the random `W` too. -/
theorem eventProb_frozen_le {β : Type _} (hμ : ∀ i, IsDist (μ i)) (I : ι → Prop)
    (W : (ι → S) → β) (E : β → (ι → S) → Prop) [∀ w, DecidablePred (E w)]
    (hW : ∀ x y, (∀ i, ¬I i → x i = y i) → W x = W y)
    (hE : ∀ w x y, (∀ i, I i → x i = y i) → E w x → E w y)
    (bound : ∀ w, eventProb (piDist μ) (E w) ≤ δ) :
    eventProb (piDist μ) (fun x => E (W x) x) ≤ δ := by
  rw [eventProb_eq_dotProduct, piDist_dotProduct_redraw hμ I]
  refine (isDist_piDist hμ).dotProduct_le fun x => ?_
  rw [← eventProb_eq_dotProduct]
  refine (isDist_piDist hμ).eventProb_le_of_imp (bound (W x)) fun y hy => ?_
  rw [hW _ x fun i hi => if_neg hi] at hy
  exact hE _ _ y (fun i hi => if_pos hi) hy

end OrderedField

variable {ℝ : Type} [RealField ℝ] {ι : Type _} {S : Type _} [Fintype ι] [Fintype S]

/-- Markov's inequality for an exponential moment. -/
theorem IsDist.eventProb_gt_le_exp {μ f : S → ℝ} {B : ℝ} (h : IsDist μ)
    (moment : μ ⬝ᵥ (fun s => exp (f s)) ≤ exp B) (L : ℝ) :
    eventProb μ (fun s => B + L < f s) ≤ exp (-L) := calc
  eventProb μ (fun s => B + L < f s) ≤ μ ⬝ᵥ (exp (-(B + L)) • fun s => exp (f s)) := by
    refine h.eventProb_le_dotProduct (fun s => ?_) fun s hs => ?_ <;>
      simp only [smul_apply, smul_eq_mul, ← exp_add, exp_nonneg]
    exact one_le_exp (by linarith)
  _ ≤ exp (-(B + L)) * exp B := by rw [dotProduct_smul]; gcongr
  _ = exp (-L) := by rw [← exp_add]; congr 1; ring

/-- **Chernoff's bound** for a sum of independent terms with exponential moments at most `1`. -/
theorem eventProb_sum_gt_le {μ g : ι → S → ℝ} (hμ : ∀ i, IsDist (μ i))
    (moment : ∀ i, μ i ⬝ᵥ (fun s => exp (g i s)) ≤ 1) (L : ℝ) :
    eventProb (piDist μ) (fun x => L < ∑ i, g i (x i)) ≤ exp (-L) := by
  have product : piDist μ ⬝ᵥ (fun x => exp (∑ i, g i (x i))) ≤ exp 0 := by
    simp only [exp_sum, piDist_dotProduct_prod μ fun i s => exp (g i s)]
    simpa using prod_le_prod (l := univ) (fun i => by positivity [hμ i]) moment
  simpa only [zero_add] using (isDist_piDist hμ).eventProb_gt_le_exp product L

/-- Chernoff's bound for independent draws, when the exponential moment is at most `1 + c`. -/
theorem IsDist.eventProb_iid_sum_gt_le {μ g : S → ℝ} {c : ℝ} (h : IsDist μ)
    (moment : μ ⬝ᵥ (fun s => exp (g s)) ≤ 1 + c) (N : Nat) (L : ℝ) :
    eventProb (iidDist μ N) (fun x => N * c + L < ∑ i, g (x i)) ≤ exp (-L) := by
  refine (h.iid N).eventProb_gt_le_exp ?_ L
  simp only [exp_sum, iidDist, piDist_dotProduct_prod _ fun _ s => exp (g s), prod_const,
    length_univ, card_fin, exp_nat_mul]
  gcongr [add_one_le_exp c]

end Formal
