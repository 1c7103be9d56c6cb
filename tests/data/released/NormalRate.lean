import Formal.Meta.Certificate
import Formal.DRL.Remainder

-- On the model below this fails: |((M.P.iid n) fun ω => √↑n * ((M.estimate η L fun x => ω x) - M.ρ) ≤ u) - Φ (u / √(M.EB w η))| ≤ 10 * (Cw * Cη * M.Qmax) / (√(M.EB w η) * √↑n) + (t + √Cη * M.κ Cs Cη * √↑n * z) / √(M.EB w η) + (((M.P.iid n) fun ω => M.ErrorsExceed w L x y z fun x => ω x) + 4 * ((√Cη * M.Qmax) ^ 2 * x ^ 2 + (Cw * Cη * M.κ Cs Cη) ^ 2 * y ^ 2) / t ^ 2)
-- The left side is 1/2 and the right side is 23/1000.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.DRL.normal_rate) := by
  counterexample
    | S := Fin 1
    | A := Fin 1
    | M :=
      Formal.DRL.FiniteModel.IsValid.toModel (F :=
      ⟨![![![1]]],  -- M.P
       ![![![1, 0]]],  -- M.reward
       ![![![1/2, 1/2]]],  -- M.prob
       ![![1]],  -- M.πe
       ![![1]],  -- M.πb
       ![1],  -- M.ν
       ![1],  -- M.μ
       0,  -- M.γ
       1⟩  -- M.Rmax
      ) (by evaluate)
    | w := ![1]
    | η := table (1) []
    | Cw := 1
    | Cs := 1
    | Cη := 1
    | t := 1
    | L :=
      Formal.DRL.LearnerTables.IsValid.toLearners (T :=
      ⟨table (![0]) [],  -- L.w
       table (table (0) []) []⟩  -- L.q
      ) (by evaluate)
    | n := 1
    | x := 0
    | y := 0
    | z := 0
    | u := 0

#print axioms _root_.refutation
