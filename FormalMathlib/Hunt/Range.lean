module

public import FormalMathlib.Hunt.Finset
public import Mathlib.Order.Interval.Finset.Defs  -- trigger
public import Mathlib.Order.Interval.Finset.Nat

/-!
# Hunting with intervals as finite sets

Membership is two comparisons in any order. An interval of natural numbers is a shifted range.
-/

public section

namespace FormalMathlib.Hunting

open Finset

section
variable {α : Type _} [Preorder α] (a b x : α)

@[hunt_rule] theorem has_Icc [LocallyFiniteOrder α] : Has (Icc a b) x ↔ a ≤ x ∧ x ≤ b := mem_Icc
@[hunt_rule] theorem has_Ico [LocallyFiniteOrder α] : Has (Ico a b) x ↔ a ≤ x ∧ x < b := mem_Ico
@[hunt_rule] theorem has_Ioc [LocallyFiniteOrder α] : Has (Ioc a b) x ↔ a < x ∧ x ≤ b := mem_Ioc
@[hunt_rule] theorem has_Ioo [LocallyFiniteOrder α] : Has (Ioo a b) x ↔ a < x ∧ x < b := mem_Ioo
@[hunt_rule] theorem has_Iic [LocallyFiniteOrderBot α] : Has (Iic b) x ↔ x ≤ b := mem_Iic
@[hunt_rule] theorem has_Iio [LocallyFiniteOrderBot α] : Has (Iio b) x ↔ x < b := mem_Iio
@[hunt_rule] theorem has_Ici [LocallyFiniteOrderTop α] : Has (Ici a) x ↔ a ≤ x := mem_Ici
@[hunt_rule] theorem has_Ioi [LocallyFiniteOrderTop α] : Has (Ioi a) x ↔ a < x := mem_Ioi

end

variable (a b : ℕ)

@[hunt_rule] theorem Ico_eq : Ico a b = (range (b - a)).map ⟨(a + ·), add_right_injective a⟩ := by
  ext x
  simp only [mem_Ico, mem_map, mem_range, Function.Embedding.coeFn_mk]
  exact ⟨fun h => ⟨x - a, by omega⟩, by omega⟩

@[hunt_rule] theorem Icc_eq : Icc a b = Ico a (b + 1) := by grind
@[hunt_rule] theorem Ioc_eq : Ioc a b = Ico (a + 1) (b + 1) := by grind
@[hunt_rule] theorem Ioo_eq : Ioo a b = Ico (a + 1) b := by grind
@[hunt_rule] theorem Iic_eq : Iic b = range (b + 1) := by grind
@[hunt_rule] theorem Iio_eq : Iio b = range b := by grind

end FormalMathlib.Hunting
