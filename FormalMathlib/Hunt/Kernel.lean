module

public import FormalMathlib.Hunt.Lebesgue
public import Mathlib.Probability.Kernel.Composition.MeasureComp
public import Mathlib.Probability.Kernel.Defs  -- trigger

/-!
# Hunting with kernels on finite types

A kernel is known by the measure that it gives each point.
-/

@[expose] public noncomputable section

namespace FormalMathlib.Hunting

open MeasureTheory ProbabilityTheory ENNReal

variable {α β γ : Type _} [MeasurableSpace α] [MeasurableSpace β] [MeasurableSpace γ]

/-- Observer: the measure at a point. -/
@[hunt_observer] def row (κ : Kernel α β) (a : α) : Measure β := κ a

section
variable (κ η : Kernel α β) (a : α)

@[hunt_rule] theorem kernel_apply : κ a = row κ a := rfl
@[hunt_rule] theorem kernel_eq_iff : κ = η ↔ ∀ a, κ a = η a := Kernel.ext_iff

@[hunt_rule] theorem isMarkovKernel_iff : IsMarkovKernel κ ↔ ∀ a, IsProbabilityMeasure (κ a) :=
  ⟨(·.1), .mk⟩

@[hunt_rule] theorem row_zero : row (0 : Kernel α β) a = 0 := rfl
@[hunt_rule] theorem row_add : row (κ + η) a = κ a + η a := rfl
@[hunt_rule] theorem row_const (μ : Measure β) : row (.const α μ) a = μ := rfl
@[hunt_rule] theorem row_id : row .id a = .dirac a := rfl
@[hunt_rule] theorem row_copy : row (.copy α) a = .dirac (a, a) := rfl
@[hunt_rule] theorem row_comp (η : Kernel β γ) : row (η ∘ₖ κ) a = (κ a).bind η := rfl
@[hunt_rule low] theorem row_mk (f : α → Measure β) (h) : row ⟨f, h⟩ a = f a := rfl

@[hunt_rule] theorem row_deterministic (f : α → β) (h) :
    row (.deterministic f h) a = .dirac (f a) := rfl

@[hunt_rule] theorem row_comap (g : γ → α) (h) (c : γ) : row (κ.comap g h) c = κ (g c) := rfl

@[hunt_rule] theorem row_map (f : β → γ) (h : Measurable f) : row (κ.map f) a = (κ a).map f :=
  Kernel.map_apply κ h a

@[hunt_rule] theorem row_prod (η : Kernel α γ) [IsSFiniteKernel κ] [IsSFiniteKernel η] :
    row (κ ×ₖ η) a = (κ a).prod (η a) := Kernel.prod_apply κ η a

end

@[hunt_rule] theorem row_ofFun [MeasurableSingletonClass α] [Fintype α] (f : α → Measure β)
    (a : α) : row (.ofFunOfCountable f) a = f a := rfl

@[hunt_rule] theorem isFiniteKernel_iff [Fintype α] (κ : Kernel α β) :
    IsFiniteKernel κ ↔ ∀ a, IsFiniteMeasure (κ a) := by
  refine ⟨fun _ _ => inferInstance, fun _ => ⟨∑ a, κ a .univ, by simp, fun a => ?_⟩⟩
  exact Finset.single_le_sum (f := (κ · .univ)) (by simp) (Finset.mem_univ a)

@[hunt_rule] theorem isSFiniteKernel (κ : Kernel α β) (h : IsFiniteKernel κ) : IsSFiniteKernel κ :=
  inferInstance

@[hunt_rule] theorem weight_compProd [MeasurableSingletonClass α] [MeasurableSingletonClass β]
    (μ : Measure α) [SFinite μ] (κ : Kernel α β) [IsSFiniteKernel κ] (p : α × β) :
    weight (μ ⊗ₘ κ) p = weight μ p.1 * weight (κ p.1) p.2 := by
  rw [weight, ← Set.singleton_prod_singleton (a := p.1) (b := p.2),
    Measure.compProd_apply_prod (.singleton _) (.singleton _), lintegral_singleton, mul_comm]
  rfl

/-! ### Variables -/

variable [MeasurableSingletonClass α] [Fintype α] [Fintype β]

/-- Any kernel between finite types. -/
@[hunt_model] abbrev ofExtendedRows (w : α → β → Extended) (nonneg : ∀ a b, 0 ≤ (w a b).value) :
    Kernel α β := .ofFunOfCountable fun a => ofExtended (w a) (nonneg a)

/-- Any finite kernel between finite types. -/
@[hunt_model_if IsFiniteKernel IsMarkovKernel]
abbrev ofRows (w : α → β → ℝ) (nonneg : ∀ a b, 0 ≤ w a b) : Kernel α β :=
  .ofFunOfCountable fun a => ofMasses (w a) (nonneg a)

instance (w : α → β → ℝ) (h : ∀ a b, 0 ≤ w a b) : IsFiniteKernel (ofRows w h) :=
  (isFiniteKernel_iff _).2 fun a => inferInstanceAs (IsFiniteMeasure (ofMasses (w a) (h a)))

@[hunt_rule high] theorem isMarkovKernel_ofExtendedRows (w : α → β → Extended) (h) :
    IsMarkovKernel (ofExtendedRows w h) ↔ ∀ a, IsProbabilityMeasure (ofExtended (w a) (h a)) :=
  isMarkovKernel_iff _

end FormalMathlib.Hunting
