module

public import FormalMathlib.Hunt.Numbers
public import Mathlib.Data.Fin.VecNotation  -- trigger

/-! # Hunting with `![a, b, c]` -/

@[expose] public section

namespace FormalMathlib.Hunting

variable {α : Type _} {n : ℕ}

/-- Primitive: the empty tuple. -/
def emptyTuple : Fin 0 → α := Fin.elim0

@[hunt_rule] theorem vecEmpty_eq : (![] : Fin 0 → α) = emptyTuple := Subsingleton.elim _ _

/-- With this rule an observer never reaches the empty tuple. -/
@[hunt_rule] theorem single_apply (a : α) (i : Fin 1) : ![a] i = a := Matrix.cons_val_fin_one ..

@[hunt_rule] theorem vecCons_eq (a : α) (v : Fin n → α) : Matrix.vecCons a v = prepend a v :=
  cons_eq_prepend a v

end FormalMathlib.Hunting
