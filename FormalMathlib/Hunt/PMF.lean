module

public import FormalMathlib.Hunt.Measure
public import FormalMathlib.Hunt.Series
public import Mathlib.Probability.ProbabilityMassFunction.Basic  -- trigger
public import Mathlib.Probability.ProbabilityMassFunction.Constructions

/-! # Hunting with probability mass functions on finite types -/

@[expose] public noncomputable section

namespace FormalMathlib.Hunting

open ENNReal NNReal Classical

attribute [hunt_tame_if_finite] PMF

variable {α β : Type _} (p q : PMF α) (a : α)

/-- Observer: the mass of a point. -/
@[hunt_observer] def mass : ℝ≥0∞ := p a

/-- Any law on a finite type. -/
@[hunt_model] abbrev ofLaw [Fintype α] (w : α → ℝ) (law : (∀ a, 0 ≤ w a) ∧ ∑ a, w a = 1) : PMF α :=
  .ofFintype (fun a => NNReal.mk (w a) (law.1 a)) <| by
    rw [← ENNReal.ofNNReal_finsetSum, ENNReal.coe_eq_one, nnreal_eq_iff]
    simpa using law.2

@[hunt_rule] theorem pmf_apply : p a = mass p a := rfl
@[hunt_rule] theorem not_infinite_mass : ¬Infinite (mass p a) := p.apply_ne_top a
@[hunt_rule] theorem pmf_eq_iff : p = q ↔ ∀ a, p a = q a := PMF.ext_iff
@[hunt_rule] theorem support_eq : p.support = {a | p a ≠ 0} := rfl

@[hunt_rule low] theorem mass_mk (f : α → ℝ≥0∞) (h) : mass ⟨f, h⟩ a = f a := rfl
@[hunt_rule] theorem mass_pure (b : α) : mass (.pure b) a = if a = b then 1 else 0 := rfl

@[hunt_rule] theorem mass_ofFintype {_ : Fintype α} (f : α → ℝ≥0∞) (h) :
    mass (.ofFintype f h) a = f a := rfl

@[hunt_rule] theorem mass_bind (f : α → PMF β) (b : β) :
    mass (p.bind f) b = ∑' a, p a * f a b := rfl

@[hunt_rule] theorem mass_map (f : α → β) (b : β) :
    mass (p.map f) b = ∑' a, if b = f a then p a else 0 := PMF.map_apply f p b

@[hunt_rule] theorem weight_toMeasure [MeasurableSpace α] [MeasurableSingletonClass α] :
    weight p.toMeasure a = p a := p.toMeasure_apply_singleton a (.singleton a)

end FormalMathlib.Hunting
