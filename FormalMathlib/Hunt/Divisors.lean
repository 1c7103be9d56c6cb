module

public import FormalMathlib.Hunt.Range
public import Mathlib.NumberTheory.Divisors  -- trigger

/-! # Hunting with divisors -/

public section

namespace FormalMathlib.Hunting

variable (n : ℕ)

@[hunt_rule] theorem divisors_eq : n.divisors = {d ∈ Finset.Ico 1 (n + 1) | d ∣ n} := rfl
@[hunt_rule] theorem properDivisors_eq : n.properDivisors = {d ∈ Finset.Ico 1 n | d ∣ n} := rfl

end FormalMathlib.Hunting
