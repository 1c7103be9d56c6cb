module

public import Formal.Foundation.Measure.Product

/-!
# Markov kernels

A kernel `κ` gives each `x` a probability measure `κ x`, measurably. With `x` drawn from `μ` and `y`
from `κ x`, the law of `y` is `κ ∘ₘ μ` and the law of `(x, y)` is `μ ⊗ₘ κ`. Kernels are composed by
`η ∘ₖ κ`, run side by side by `κ ×ₖ η` and iterated by `κ ^ n`.

## Main statements

* `integral_compProd`: the integral against `μ ⊗ₘ κ` is the iterated one.
* `eq_compProd`: no other measure has the same masses on rectangles.
* `ae_compProd_iff`: a measurable set is null exactly when almost all its sections are.
-/

@[expose] public section

namespace Formal

/-- A Markov kernel from `α` to `β`. -/
structure Kernel (ℝ : Type) [RealField ℝ] (α : Type _) (β : Type _) [MeasurableSpace α]
    [MeasurableSpace β] where
  /-- The measure at a point, written `κ x`. -/
  toFun : α → Measure ℝ β
  /-- Each is a probability measure. -/
  isProbabilityMeasure : ∀ x, IsProbabilityMeasure (toFun x) := by infer_instance
  /-- The mass of each measurable set is measurable in the point: see `measurable_measure_iff`. -/
  measurable : Measurable toFun := by measurability

variable {ℝ : Type} [RealField ℝ] {α : Type _} {β : Type _} {γ : Type _} {δ : Type _}
  [MeasurableSpace α] [MeasurableSpace β] [MeasurableSpace γ] [MeasurableSpace δ]

instance : CoeFun (Kernel ℝ α β) fun _ => α → Measure ℝ β := ⟨Kernel.toFun⟩
attribute [instance] Kernel.isProbabilityMeasure
attribute [measurability] Kernel.measurable

/-- Prints `κ.toFun x` as `κ x`. -/
@[app_unexpander Kernel.toFun] meta def Kernel.unexpandToFun : Lean.PrettyPrinter.Unexpander
  | `($_ $κ $x) => `($κ $x)
  | _ => throw ()

variable {μ ν : Measure ℝ α} {κ κ' : Kernel ℝ α β} {A : α → Prop} {B : β → Prop} {S : α × β → Prop}

@[ext] theorem Kernel.ext (h : ∀ x, κ x = κ' x) : κ = κ' := by
  cases κ; cases κ'; congr; exact funext h

theorem Kernel.isFiniteFamily (κ : Kernel ℝ α β) : IsFiniteFamily κ :=
  ⟨κ.measurable, by measurability⟩

/-! ### A kernel after a measure -/

/-- The law of `y` when `x` is drawn from `μ` and `y` from `κ x`; written `κ ∘ₘ μ`. -/
noncomputable def Measure.comp (κ : Kernel ℝ α β) (μ : Measure ℝ α) : Measure ℝ β := μ.bind κ

@[inherit_doc] scoped infixr:100 " ∘ₘ " => Measure.comp

instance [IsProbabilityMeasure μ] : IsProbabilityMeasure (κ ∘ₘ μ) :=
  κ.isFiniteFamily.isProbabilityMeasure κ.isProbabilityMeasure

theorem comp_apply (hB : MeasurableSet B := by measurability) : (κ ∘ₘ μ) B = ∫ x, κ x B ∂μ :=
  κ.isFiniteFamily.bind_apply hB

@[certificate_rule low]
theorem integral_comp {f : β → ℝ} (hf : Integrable f (κ ∘ₘ μ) := by measurability) :
    ∫ y, f y ∂κ ∘ₘ μ = ∫ x, ∫ y, f y ∂κ x ∂μ := κ.isFiniteFamily.integral_bind hf

@[simp] theorem comp_dirac (κ : Kernel ℝ α β) (x : α) : κ ∘ₘ dirac x = κ x :=
  Measure.ext fun _ _ => by rw [comp_apply, integral_dirac]

@[measurability] theorem Measurable.comp_measure {m : γ → Measure ℝ α} (κ : Kernel ℝ α β)
    (hm : Measurable m) : Measurable fun z => κ ∘ₘ m z :=
  measurable_measure_iff.2 fun _ hB => .of_eq _ fun _ => comp_apply hB

/-! ### The joint law -/

/-- The law of `(x, y)` when `x` is drawn from `μ` and `y` from `κ x`; written `μ ⊗ₘ κ`. -/
noncomputable def Measure.compProd (μ : Measure ℝ α) (κ : Kernel ℝ α β) : Measure ℝ (α × β) :=
  μ.pair κ

@[inherit_doc] scoped infixl:100 " ⊗ₘ " => Measure.compProd

theorem compProd_apply (hS : MeasurableSet S := by measurability) :
    (μ ⊗ₘ κ) S = ∫ x, κ x {y | S (x, y)} ∂μ := κ.isFiniteFamily.pair_apply hS

theorem compProd_rectangle (hA : MeasurableSet A := by measurability)
    (hB : MeasurableSet B := by measurability) :
    (μ ⊗ₘ κ) {p | A p.1 ∧ B p.2} = ∫ x in A, κ x B ∂μ := κ.isFiniteFamily.pair_rectangle hA hB

/-- `μ ⊗ₘ κ` is the only measure with these masses on rectangles. -/
theorem eq_compProd {P : Measure ℝ (α × β)} (h : ∀ A B, MeasurableSet A → MeasurableSet B →
    P {p | A p.1 ∧ B p.2} = ∫ x in A, κ x B ∂μ) : P = μ ⊗ₘ κ :=
  Measure.ext_rectangle fun A B hA hB => by rw [h A B hA hB, compProd_rectangle]

instance [IsProbabilityMeasure μ] : IsProbabilityMeasure (μ ⊗ₘ κ) := ⟨by rw [compProd_apply]; simp⟩

@[certificate_rule low]
theorem integral_compProd {f : α × β → ℝ} (hf : Integrable f (μ ⊗ₘ κ) := by measurability) :
    ∫ p, f p ∂μ ⊗ₘ κ = ∫ x, ∫ y, f (x, y) ∂κ x ∂μ := κ.isFiniteFamily.integral_pair hf

theorem integrable_compProd_iff {f : α × β → ℝ} (hf : Measurable f := by measurability) :
    Integrable f (μ ⊗ₘ κ) ↔ (∀ᵐ x ∂μ, Integrable (fun y => f (x, y)) (κ x)) ∧
      Integrable (fun x => ∫ y, |f (x, y)| ∂κ x) μ := κ.isFiniteFamily.integrable_pair_iff hf

theorem ae_compProd_iff (hS : MeasurableSet S := by measurability) :
    (∀ᵐ p ∂μ ⊗ₘ κ, S p) ↔ ∀ᵐ x ∂μ, ∀ᵐ y ∂κ x, S (x, y) := κ.isFiniteFamily.ae_pair_iff hS

@[simp] theorem map_fst_compProd (μ : Measure ℝ α) (κ : Kernel ℝ α β) : (μ ⊗ₘ κ).map (·.1) = μ :=
  Measure.ext_of_integral fun _ _ => by integral_simp [integral_map, integral_compProd]

@[simp] theorem map_snd_compProd (μ : Measure ℝ α) (κ : Kernel ℝ α β) :
    (μ ⊗ₘ κ).map (·.2) = κ ∘ₘ μ :=
  Measure.ext_of_integral fun _ _ => by
    integral_simp [integral_map, integral_compProd, integral_comp]

theorem AlmostEverywhere.compProd_fst (h : ∀ᵐ x ∂μ, A x) (κ : Kernel ℝ α β) :
    ∀ᵐ p ∂μ ⊗ₘ κ, A p.1 := ae_of_ae_map (by rwa [map_fst_compProd])

theorem integral_compProd_fst (f : α → ℝ) (hf : Measurable f := by measurability) :
    ∫ p, f p.1 ∂μ ⊗ₘ κ = ∫ x, f x ∂μ := by rw [← integral_map (f := f), map_fst_compProd]

@[measurability] theorem Integrable.compProd_fst {f : α → ℝ} (hf : Integrable f μ)
    (κ : Kernel ℝ α β) : Integrable (fun p => f p.1) (μ ⊗ₘ κ) := by
  rwa [← integrable_map_iff (f := f), map_fst_compProd]

/-- Absolute continuity of the marginals and of almost all sections gives that of the joint laws. -/
theorem Measure.AbsolutelyContinuous.compProd (h : ν ≪ μ) (hκ : ∀ᵐ x ∂ν, κ' x ≪ κ x) :
    ν ⊗ₘ κ' ≪ μ ⊗ₘ κ := fun S _ => by
  simp only [measure_eq_zero_iff_ae]
  rw [ae_compProd_iff, ae_compProd_iff]
  exact fun hS => ((h.ae_le hS).and hκ).mono fun _ h => h.2.ae_le h.1

/-! ### Operations on kernels -/

namespace Kernel

/-- The kernel that ignores its argument. -/
def const (α : Type _) [MeasurableSpace α] (ν : Measure ℝ β) [IsProbabilityMeasure ν] :
    Kernel ℝ α β where
  toFun _ := ν

/-- The kernel that moves `x` to `g x`. -/
noncomputable def deterministic (g : α → β) (hg : Measurable g := by measurability) :
    Kernel ℝ α β where
  toFun x := dirac (g x)

/-- The kernel that stays put. -/
protected noncomputable def id : Kernel ℝ α α := deterministic fun x => x

/-- The kernel that draws from `κ (g x)`. -/
def comap (κ : Kernel ℝ α β) (g : γ → α) (hg : Measurable g := by measurability) :
    Kernel ℝ γ β where
  toFun x := κ (g x)

/-- The kernel that draws from `κ x` and applies `g`. -/
noncomputable def map (κ : Kernel ℝ α β) (g : β → γ) (hg : Measurable g := by measurability) :
    Kernel ℝ α γ where
  toFun x := (κ x).map g
  isProbabilityMeasure _ := isProbabilityMeasure_map hg

/-- A step of `κ` and then one of `η`; written `η ∘ₖ κ`. -/
noncomputable def comp (η : Kernel ℝ β γ) (κ : Kernel ℝ α β) : Kernel ℝ α γ where
  toFun x := η ∘ₘ κ x

/-- Independent draws from `κ x` and `η x`; written `κ ×ₖ η`. -/
noncomputable def prod (κ : Kernel ℝ α β) (η : Kernel ℝ α γ) : Kernel ℝ α (β × γ) where
  toFun x := (κ x).prod (η x)

end Kernel

@[inherit_doc] scoped infixl:100 " ∘ₖ " => Kernel.comp
@[inherit_doc] scoped infixl:100 " ×ₖ " => Kernel.prod

/-- `κ ^ n` makes `n` steps of `κ`. -/
noncomputable instance : Pow (Kernel ℝ α α) Nat := ⟨fun κ n => n.repeat (κ ∘ₖ ·) .id⟩

theorem comp_comp (η : Kernel ℝ β γ) (κ : Kernel ℝ α β) (μ : Measure ℝ α) :
    η ∘ₘ κ ∘ₘ μ = (η ∘ₖ κ) ∘ₘ μ :=
  Measure.ext_of_integral fun _ _ => by integral_simp [integral_comp, Kernel.comp]

@[simp] theorem id_comp (μ : Measure ℝ α) : Kernel.id ∘ₘ μ = μ := map_id μ

namespace Kernel

@[simp] theorem const_apply (ν : Measure ℝ β) [IsProbabilityMeasure ν] (x : α) : const α ν x = ν :=
  rfl

@[simp] theorem id_apply (x : α) : (Kernel.id : Kernel ℝ α α) x = dirac x := rfl

@[simp] theorem deterministic_apply {g : α → β} (hg : Measurable g) (x : α) :
    (deterministic g hg : Kernel ℝ α β) x = dirac (g x) := rfl

@[simp] theorem comap_apply {g : γ → α} (hg : Measurable g) (x : γ) : κ.comap g hg x = κ (g x) :=
  rfl

@[simp] protected theorem map_apply {g : β → γ} (hg : Measurable g) (x : α) :
    κ.map g hg x = (κ x).map g := rfl

@[simp] protected theorem comp_apply (η : Kernel ℝ β γ) (x : α) : (η ∘ₖ κ) x = η ∘ₘ κ x := rfl

@[simp] protected theorem prod_apply (η : Kernel ℝ α γ) (x : α) : (κ ×ₖ η) x = (κ x).prod (η x) :=
  rfl

theorem comp_assoc (ξ : Kernel ℝ γ δ) (η : Kernel ℝ β γ) (κ : Kernel ℝ α β) :
    ξ ∘ₖ η ∘ₖ κ = ξ ∘ₖ (η ∘ₖ κ) := ext fun x => (comp_comp ξ η (κ x)).symm

@[simp] protected theorem pow_zero (κ : Kernel ℝ α α) : κ ^ 0 = .id := rfl
protected theorem pow_succ' (κ : Kernel ℝ α α) (n : Nat) : κ ^ (n + 1) = κ ∘ₖ (κ ^ n) := rfl

protected theorem pow_succ (κ : Kernel ℝ α α) (n : Nat) : κ ^ (n + 1) = (κ ^ n) ∘ₖ κ := by
  induction n with
  | zero => exact ext fun x => by simp [Kernel.pow_succ']
  | succ n ih => rw [Kernel.pow_succ', ih, ← comp_assoc, ← Kernel.pow_succ', ih]

end Kernel

theorem compProd_eq_comp (μ : Measure ℝ α) (κ : Kernel ℝ α β) : μ ⊗ₘ κ = (.id ×ₖ κ) ∘ₘ μ :=
  Measure.ext_of_integral fun _ _ => by
    integral_simp [integral_compProd, integral_comp, Kernel.prod_apply, Kernel.id_apply,
      integral_prod, integral_dirac]

end Formal
