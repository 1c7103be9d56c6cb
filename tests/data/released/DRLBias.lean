import Formal.Meta.Certificate
import Formal.DRL.Bounds

-- On the model below this fails: |∫ o, M.ψ η w' q' o ∂M.P - M.ρ| ≤ Cη * M.κ Cs Cη * (M.errW w w' * M.errQ q')
-- The left side is 1 and the right side is 1/1000.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.DRL.bias) := by
  counterexample
    | S := Fin 1
    | A := Fin 1
    | M :=
      Formal.DRL.FiniteModel.IsValid.toModel (F :=
      ⟨![![![1]]],  -- M.P
       ![![![0, 0]]],  -- M.reward
       ![![![1, 0]]],  -- M.prob
       ![![1]],  -- M.πe
       ![![1]],  -- M.πb
       ![1],  -- M.ν
       ![1],  -- M.μ
       0,  -- M.γ
       1⟩  -- M.Rmax
      ) (by evaluate)
    | w := ![1]
    | w' := ![2]
    | η := table (1) []
    | q' := table (1) []
    | Cw := 2
    | Cs := 1
    | Cη := 1

#print axioms _root_.refutation
