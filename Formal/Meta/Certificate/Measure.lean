module

public import Formal.DRL.Finite
public import Formal.Foundation.Probability.Atoms
public import Hunt.Certificate.Evaluate
public meta import Hunt.Certificate.Evaluate
public meta import Lean.Meta.Tactic.Delta

/-!
# Certificates for measures on finite spaces

An integral becomes a finite sum, and the conditions of regularity are left to `measurability`.
-/

public section

namespace Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ] {S : Type} [Fintype S]

section
variable [MeasurableSpace S] [DiscreteMeasurableSpace S] {μ ν : Measure ℝ S}

@[certificate_rule]
theorem isDensity_of {f : S → ℝ} (h0 : ∀ a, 0 ≤ f a)
    (h : ∀ a, ν {x | x = a} = μ {x | x = a} * f a) : IsDensity f ν μ := by
  have := isDensity_ofWeights (fun a => measure_nonneg μ {x | x = a}) h0 h
  rwa [← eq_ofWeights fun _ => rfl, ← eq_ofWeights fun _ => rfl] at this

@[certificate_rule]
theorem absolutelyContinuous_of (h : ∀ a, μ {x | x = a} = 0 → ν {x | x = a} = 0) : ν ≪ μ := by
  have := ofWeights_absolutelyContinuous (fun a => measure_nonneg ν {x | x = a})
    (fun a => measure_nonneg μ {x | x = a}) h
  rwa [← eq_ofWeights fun _ => rfl, ← eq_ofWeights fun _ => rfl] at this

/-- The probability of any event of a sample from a finite model. -/
@[certificate_rule]
theorem sample_apply {A ι : Type} [Fintype A] [Fintype ι] [MeasurableSpace A]
    [DiscreteMeasurableSpace A] {F : DRL.FiniteModel S A ι ℝ} (h : F.IsValid) (n : Nat)
    (E : (Fin n → DRL.Obs S A ℝ) → Prop) : h.toModel.P.iid n E = ∑ v : Fin n → S × A × ι × S,
      (∏ k, let (s, a, i, t) := v k; F.μ s * F.πb s a * F.prob s a i * F.P s a t) *
        indicator (E fun k => let (s, a, i, t) := v k; ((s, a), F.reward s a i, t)) := by
  refine (HasAtoms.iid (w := fun (s, a, i, t) => F.μ s * F.πb s a * F.prob s a i * F.P s a t)
    (x := fun (s, a, i, t) => ((s, a), F.reward s a i, t)) ⟨fun _ => ?_, fun f hf => ?_⟩ n).apply E
  · simp only [Prod.ext_iff]
    measurability
  · simp only [h.integral_P f, DRL.FiniteModel.expect, sum_prod_type, mul_sum, mul_assoc]

end

@[certificate_rule]
theorem measure_eq_integral {α : Type} [MeasurableSpace α] (μ : Measure ℝ α) {A : α → Prop}
    (h : MeasurableSet A) : μ A = ∫ x, indicator (A x) ∂μ := (integral_indicator h).symm

meta section

open Lean Lean.Meta Hunt.Certificate

/-- `Measurable f` and the like, with the definitions in `f` unfolded if need be. -/
@[certificate_extension Measurable, certificate_extension MeasurableSet,
  certificate_extension BddMeasurable, certificate_extension Integrable,
  certificate_extension EssBounded, certificate_extension IsBounded]
def regular : Extension := fun p => do
  let env ← getEnv
  let opens (name : Name) := !env.isImportedConst name ||
    [``DRL.Model.ψ, ``DRL.Model.φ, ``DRL.Model.residual].contains name
  let tactic ← `(tactic| measurability)
  let ways := [attempt (byTactic p tactic), attempt do byTactic (← deltaExpand p opens) tactic]
  let proof ← firstOf ways do throwError "{← shown p} was not proved"
  return some (.step (Verdict.toStep ⟨true, proof⟩ p))

/-- An integral that no rule knows, with its measure unfolded. -/
@[certificate_extension integral] def unfoldMeasure : Extension := fun e => do
  unless e.getAppNumArgs == 6 do return none
  return (← replaceArgument? e 4 (← step (e.getArg! 4))).map .step

end

end Formal.Meta.Certificate
