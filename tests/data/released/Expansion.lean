import Formal.Meta.Certificate
import Formal.DQ.Milestones

-- On the model below this fails: |M.remainder ρ A n| ≤ 2 * ((2 * log C + 1) / (1 - lam)) ^ (n + 1) * M.rmax
-- The left side is 1/2 and the right side is 1/250.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.DQ.ate_expansion) := by
  counterexample
    | S := Fin 2
    | M :=
      ⟨![![1/2, 1/2], ![0, 1]],  -- M.P₀
       ![![1/2, 1/2], ![1, 0]],  -- M.P₁
       ![0, -1],  -- M.r₀
       ![0, 0],  -- M.r₁
       ![0, 1],  -- M.ρ₀
       ![2/3, 1/3]⟩  -- M.ρ₁
    | A := ![![0, 0], ![1/2, -1/2]]
    | ρ := ![1/2, 1/2]
    | C := 1
    | lam := 1/2
    | δ := 1
    | n := 0
    | part 2 of 2

#print axioms _root_.refutation
