module

public import Formal.Chain.Kernel
public import Formal.MDP.Generative

/-!
# The finite product law is the product measure

The plug-in theorem takes probabilities as finite sums of products of weights. These are the
probabilities of measure theory: under `sampleLaw` each box has the product of the masses of its
sides, which characterises the product measure.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {ι : Type _} {S : Type _} {A : Type _} [Fintype ι] [Fintype S]
  [Fintype A] [MeasurableSpace S] [DiscreteMeasurableSpace S]

/-- The finite probability of an event is its measure. -/
theorem IsDist.ofWeights_eq_eventProb {μ : S → ℝ} (h : IsDist μ) (E : S → Prop) [DecidablePred E] :
    Measure.ofWeights μ E = eventProb μ E := by
  simp only [ofWeights_apply h.nonneg, mul_indicator, eventProb]

/-- The law of `N` independent draws is the `N`-fold product measure. -/
theorem IsDist.ofWeights_iidDist {μ : S → ℝ} (h : IsDist μ) (N : Nat) :
    Measure.ofWeights (iidDist μ N) = (Measure.ofWeights μ).iid N := (h.iid_ofWeights N).symm

/-- Under a finite product law, a box has the product of the masses of its sides. -/
theorem ofWeights_piDist_box {μ : ι → S → ℝ} (h : ∀ i, IsDist (μ i)) (E : ι → S → Prop) :
    Measure.ofWeights (piDist μ) {x | ∀ i, E i (x i)} = ∏ i, Measure.ofWeights (μ i) (E i) := by
  have box (x : ι → S) (l : List ι) :
      (indicator (∀ i ∈ l, E i (x i)) : ℝ) = ∏ i ∈ l, indicator (E i (x i)) := by
    induction l with
    | nil => simp
    | cons i l ih => simp only [List.forall_mem_cons, indicator_and, ih, prod_cons]
  simp only [ofWeights_apply (isDist_piDist h).nonneg, ofWeights_apply (h _).nonneg, prod_sum,
    prod_mul_distrib, ← box, mem_univ, true_imp_iff, piDist]

/-- The law of the generative model's data is the one measure under which all draws are independent,
each with the law of its pair. -/
theorem MDP.IsValid.eq_ofWeights_sampleLaw_iff {M : MDP S A ℝ} (h : M.IsValid) (N : Nat)
    (Q : Measure ℝ (S → A → Fin N → S)) : Q = .ofWeights (M.sampleLaw N) ↔
      ∀ E : S → A → Fin N → S → Prop, Q {x | ∀ s a i, E s a i (x s a i)} =
        ∏ s, ∏ a, ∏ i, Measure.ofWeights (M.P s a) (E s a i) := by
  have draws (s : S) (a : A) := (h.kernel.row s a).iid N
  refine ⟨fun e E => ?_, fun box => eq_ofWeights fun x => ?_⟩
  · rw [e, sampleLaw_eq, ofWeights_piDist_box (fun s => isDist_piDist (draws s))
      fun s y => ∀ a i, E s a i (y a i)]
    refine prod_congr fun s => ?_
    rw [ofWeights_piDist_box (draws s) fun a y => ∀ i, E s a i (y i)]
    exact prod_congr fun a => ofWeights_piDist_box (fun _ => h.kernel.row s a) (E s a)
  · simpa only [funext_iff, sampleLaw, ofWeights_singleton (h.kernel.row _ _).nonneg] using
      box fun s a i t => t = x s a i

end Formal
