import Formal.Meta.Certificate
import Formal.DQ.Bias

-- On the model below this fails: |M.ATE - M.D ρ| ≤ 2 * (log C + 2) ^ 2 * (1 / (1 - lam)) ^ 2 * M.rmax * δ ^ 2
-- The left side is 1 and the right side is 4/125.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.DQ.bias_explicit) := by
  counterexample
    | S := Fin 2
    | M :=
      ⟨![![1, 0], ![0, 1]],  -- M.P₀
       ![![0, 1], ![0, 1]],  -- M.P₁
       ![-1, 0],  -- M.r₀
       ![0, 0],  -- M.r₁
       ![1, 0],  -- M.ρ₀
       ![0, 1]⟩  -- M.ρ₁
    | ρ := ![0, 1]
    | C := 1
    | lam := 1/2
    | δ := 1

#print axioms _root_.refutation
