import Formal.Meta.Certificate
import Formal.TD.Coupling

-- On the model below this fails: |∫ z, v z ∂joint - ∫ z, v z ∂(Measure.map (fun x => x.fst) joint).prod (Measure.map (fun x => x.snd) joint)| ≤ 2 * b * m * ρ ^ n
-- The left side is 2/9 and the right side is 1/500.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.TD.coupling) := by
  counterexample
    | S := Fin 2
    | α := Fin 2
    | β := Fin 2
    | P := ![![0, 1], ![1/2, 1/2]]
    | π := ![1/3, 2/3]
    | κ :=
      fun i => Formal.Meta.Export.ofMasses (w := entry i (
      ![![0, 1], ![1, 0]]  -- κ
      )) (by revert i; evaluate)
    | η :=
      fun i => Formal.Meta.Export.ofMasses (w := entry i (
      ![![0, 1], ![1, 0]]  -- η
      )) (by revert i; evaluate)
    | v := table (0) [0, 0, 1]
    | m := 1
    | ρ := 1/2
    | b := 1
    | n := 0

#print axioms _root_.refutation
