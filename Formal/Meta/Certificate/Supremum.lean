module

public import Formal.Foundation.Supremum
public import Hunt.Certificate.Vectors
public meta import Hunt.Certificate.Vectors

/-!
# Certificates for the value of a linear programme

The optimum is guessed. A point shows that it is attained, and `grind` that it is a bound.
-/

public section

namespace Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ]

theorem sSup_eq_of_greatest (p : ℝ → Prop) (b : ℝ) (mem : p b) (le : ∀ x, p x → x ≤ b) :
    sSup p = b :=
  have h := isLUB_sSup mem le
  le_antisymm (h.least b le) (h.le b mem)

theorem sSup_eq_zero_of_empty (p : ℝ → Prop) (h : ∀ x, ¬p x) : sSup p = 0 :=
  dif_neg fun ⟨b, hb⟩ => by linarith [hb.least (b - 1) fun x hx => (h x hx).elim]

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The supremum of a set that linear constraints describe, if it is attained or the set is empty. -/
@[certificate_extension sSup] def findSupremum : Extension := fun e => do
  let (K, args) := (← fieldOf e, e.getAppArgs)
  let some proof ← attempt do
      let some b ← guessGreatest K e.appArg!
        | discharge (mkAppN (mkConst ``sSup_eq_zero_of_empty) args)
      discharge (mkAppN (mkConst ``sSup_eq_of_greatest) (args.push (← numeral K b)))
    | throwUnknown e "is not the attained optimum of a small linear programme"
  Finding.ofProof proof

end

end Formal.Meta.Certificate
