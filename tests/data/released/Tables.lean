import Formal.Meta.Certificate
import Formal.Chain.Path
open Formal

def own {K : Type} [OrderedField K] : Prop :=
  ∀ (a : Nat → K) (f : Bool × Fin 2 → K) (i : Bool × Fin 2) (p : Prop), p → (∀ k, 0 < a k) →
    0 < a 0 ∧ (i.1 = true → f i + a 1 ≤ f (false, 0) ^ 2 + a 0)

-- On the model below this fails: f i + a 1 ≤ f (false, 0) ^ 2 + a 0
-- The left side is 2 and the right side is 1.
open Formal Formal.Meta.Certificate in
theorem _root_.refutation : ¬claim% own := by
  counterexample
    | a := sequence (1) [1, 1, 1, 1, 1, 1, 1]
    | f := table (0) [0, 1, 0]
    | i :=
      ⟨element 1,  -- i.fst
       0⟩  -- i.snd
    | p := True
    | part 2 of 2

#print axioms _root_.refutation
