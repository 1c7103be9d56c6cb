import Formal.Meta.Certificate
import Formal.TD.Rates

-- On the model below this fails: M.averageError M.π (fun x => 1 / √↑T) T ≤ (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * (9 + 12 * ↑(mixingTime m ρ (1 / √↑T)))) / (2 * √↑T * (1 - M.γ))
-- The left side is 1 and the right side is 37/2000.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬scaled% (≤) (1/1000) (claim% Formal.TD.theorem3a) := by
  counterexample
    | S := Fin 1
    | d := 1
    | M :=
      ⟨⟨![![1]],  -- M.P
        ![1],  -- M.π
        ![![0]],  -- M.reward
        ![![1]],  -- M.φ
        0⟩,  -- M.γ
       0,  -- M.rmax
       1,  -- M.R
       ![-1],  -- M.θ₀
       ![0]⟩  -- M.θstar
    | T := 1
    | m := 0
    | ρ := 1/2

#print axioms _root_.refutation
