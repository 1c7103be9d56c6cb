module

public import FormalMathlib.Hunt.Matrix
public import FormalMathlib.Hunt.Series
public import Mathlib.Topology.Instances.Matrix  -- trigger

/-! # Hunting with series of matrices -/

public section

namespace FormalMathlib.Hunting

variable {m n : Type _} (A : ℕ → Matrix m n ℝ)

@[hunt_rule] theorem summable_matrix : Summable A ↔ Summable fun k i j => A k i j := .rfl
@[hunt_rule] theorem tsum_matrix : ∑' k, A k = ∑' k, (fun i j => A k i j : m → n → ℝ) := rfl

end FormalMathlib.Hunting
