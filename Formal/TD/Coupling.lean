module

public import Formal.Chain.Path
public import Formal.Foundation.Measure.Mixture
public import Formal.Foundation.Measure.Product
public import Formal.Foundation.Result

/-!
# Coupling across a gap in a Markov chain

Lemma 9 of the paper. Let `X → sₜ → sₜ₊ₙ → Y` be Markov, with `X` and `Y` in any measurable spaces.
Then `X` and `Y` are nearly independent: their joint law is close to the product of its marginals.
-/

@[expose] public section

namespace Formal.TD

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {α : Type _} {β : Type _}
  [MeasurableSpace α] [MeasurableSpace β] {P Q : Matrix S S ℝ} {π : S → ℝ} {κ : S → Measure ℝ α}
  {η : S → Measure ℝ β} {v : α × β → ℝ} {m ρ b : ℝ}

/-- The law of `(X, Y)` when `s` has the law `π`, `u` given `s` has the law `Q s`, and given both,
`X` has the law `κ s` and `Y` independently the law `η u`. -/
noncomputable def linkedLaw (π : S → ℝ) (Q : Matrix S S ℝ) (κ : S → Measure ℝ α)
    (η : S → Measure ℝ β) : Measure ℝ (α × β) :=
  .mixture (fun p : S × S => π p.1 * Q p.1 p.2) fun p => (κ p.1).prod (η p.2)

theorem integral_linkedLaw (hπ : IsDist π) (hQ : IsStochastic Q)
    (hv : BddMeasurable v := by measurability) :
    ∫ z, v z ∂linkedLaw π Q κ η = pairMean π Q fun s u => ∫ x, ∫ y, v (x, y) ∂η u ∂κ s := by
  rw [linkedLaw, integral_mixture (by positivity), sum_prod_type]
  simp (disch := measurability) only [integral_prod, pairMean, dotProduct, mul_sum, mul_assoc]

variable [∀ s, IsProbabilityMeasure (κ s)] [∀ s, IsProbabilityMeasure (η s)]

/-- Under the product of the two marginals, the two states are drawn independently. -/
theorem integral_marginals (hπ : IsStationary Q π) (hQ : IsStochastic Q) (hv : BddMeasurable v) :
    ∫ z, v z ∂((linkedLaw π Q κ η).map (·.1)).prod ((linkedLaw π Q κ η).map (·.2)) =
      pairMean π (fun _ => π) fun s u => ∫ x, ∫ y, v (x, y) ∂η u ∂κ s := by
  have second (x : α) : ∫ y, v (x, y) ∂(linkedLaw π Q κ η).map (·.2) =
      ∑ u, π u * ∫ y, v (x, y) ∂η u := by
    rw [integral_map, integral_linkedLaw hπ.toIsDist hQ]
    integral_simp
    exact hπ.dotProduct_mulVec _
  rw [integral_prod]
  simp only [second]
  rw [integral_map, integral_linkedLaw hπ.toIsDist hQ]
  integral_simp [pairMean, (hQ.row _).dotProduct_const]
  rfl

/-- **Lemma 9.** A function of `X` and `Y` bounded by `b` has nearly the mean that it has under
independent copies `X'` and `Y'`. The gap `n` may be `0`. -/
@[result "td.coupling"]
theorem coupling (hP : IsStochastic P) (hπ : IsStationary P π) (hmix : Mixes P π m ρ) (n : Nat)
    (hv : Measurable v) (hb : ∀ z, |v z| ≤ b) :
    let joint := linkedLaw π (P ^ n) κ η
    |∫ z, v z ∂joint - ∫ z, v z ∂(joint.map (·.1)).prod (joint.map (·.2))| ≤ 2 * b * m * ρ ^ n := by
  have bound (s u : S) : |∫ x, ∫ y, v (x, y) ∂η u ∂κ s| ≤ b :=
    abs_integral_le_const fun x => abs_integral_le_const fun y => hb (x, y)
  dsimp only
  rw [integral_marginals (hπ.pow n) (hP.pow n) (by measurability),
    integral_linkedLaw hπ.toIsDist (hP.pow n), pairMean, pairMean, ← dotProduct_sub]
  refine hπ.abs_dotProduct_le fun s => le_trans (abs_dotProduct_sub_le _ π (bound s)) ?_
  linarith [mul_le_mul_of_nonneg_left (hmix.tvDist_le s n) (le_trans (abs_nonneg _) (bound s s))]

end Formal.TD
