module

public import Formal.Foundation.RatCast
public import Formal.Foundation.Supremum
public import Hunt.Certificate.Vectors
public meta import Hunt.Certificate.Vectors

/-!
# Certificates for the value of a linear programme, and for the least ratio of two quadratic forms

The optimum is guessed. A point shows that it is attained, or nearly so, and `grind` that it is a
bound. A spectral gap is such a ratio.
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

section
variable {V : Type} (N D : V → ℝ)

theorem contains_sInf_ratio (a : Hunt.Certificate.Interval) (v : V) (pos : 0 < D v)
    (near : N v ≤ (a.hi : ℝ) * D v) (le : ∀ v, (a.lo : ℝ) * D v ≤ N v) :
    a.Contains (sInf fun c => ∃ v, 0 < D v ∧ c = N v / D v) :=
  have below : ∀ c, (∃ v, 0 < D v ∧ c = N v / D v) → (a.lo : ℝ) ≤ c :=
    fun _ ⟨v, pos, e⟩ => e ▸ (le_div_iff₀ pos).2 (le v)
  ⟨le_sInf ⟨v, pos, rfl⟩ below, le_trans (sInf_le below ⟨v, pos, rfl⟩) ((div_le_iff₀ pos).2 near)⟩

theorem sInf_ratio_eq_zero (h : ∀ v, D v ≤ 0) :
    (sInf fun c => ∃ v, 0 < D v ∧ c = N v / D v) = 0 := by
  rw [sInf, sSup_eq_zero_of_empty _ fun _ ⟨v, pos, _⟩ => not_le.2 pos (h v), neg_zero]

end

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The supremum of a set with linear constraints, if it is attained or the set is empty. -/
@[certificate_extension sSup] def findSupremum : Extension := fun e => do
  let (K, args) := (← fieldOf e, e.getAppArgs)
  let some proof ← attempt do
      let some b ← guessGreatest K e.appArg!
        | discharge (mkAppN (mkConst ``sSup_eq_zero_of_empty) args)
      discharge (mkAppN (mkConst ``sSup_eq_of_greatest) (args.push (← numeral K b)))
    | throwUnknown e "is not the attained optimum of a small linear programme"
  Finding.ofProof proof

/-- The infimum of a ratio of quadratic forms, where the denominator is positive. -/
@[certificate_extension sInf] def findLeastRatio : Extension := fun e => do
  let (holes, _, claim) ← forallMetaBoundedTelescope (← inferType (mkConst ``sInf_ratio_eq_zero)) 5
  unless ← withReducible (isDefEq (Hunt.sides claim.bindingBody!).1 e) do return none
  let args ← holes.mapM instantiateMVars
  let some (bounds, v) ← guessLeastRatio args[3]! args[4]!
    | Finding.ofProof (← discharge (mkAppN (mkConst ``sInf_ratio_eq_zero) args))
  let proof := mkAppN (mkConst ``contains_sInf_ratio) (args ++ #[intervalExpr bounds, v])
  return some (.bounds ⟨e, bounds, ← discharge proof⟩)

end

end Formal.Meta.Certificate
