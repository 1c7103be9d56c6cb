module

public import Formal.Meta.Certificate.Matrix
public meta import Formal.Meta.Certificate.Matrix

/-!
# Certificates that a state is never reached

The set of the states that can be reached from `s` is guessed, and the chain is shown never to leave
it. Outside that set, the row `s` of every power is 0.
-/

public section

namespace Formal.Meta.Certificate

theorem pow_apply_eq_zero {K : Type} [OrderedField K] {S : Type} [Fintype S] (P : Matrix S S K)
    (n : Nat) (s t : S) (inside : List S) (hs : s ∈ inside) (ht : t ∉ inside)
    (closed : ∀ a ∈ inside, ∀ b, b ∉ inside → P a b = 0) : (P ^ n) s t = 0 := by
  induction n generalizing t with
  | zero => simp [Matrix.one_apply, show s ≠ t by grind]
  | succ n ih =>
    rw [Matrix.pow_succ, Matrix.mul_apply]
    exact sum_eq_zero fun u _ => by by_cases hu : u ∈ inside <;> simp [closed u, ih u, hu, ht]

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The states that the matrix `P` can reach from those of `found`, by depth-first search. -/
private partial def reachable (P : Expr) (states found : List Expr) : List Expr → EvalM (List Expr)
  | [] => return found
  | s :: waiting => do
    let new ← states.filterM fun t => pure (!found.contains t) <&&> do
      let x ← number (mkApp2 P s t)
      return !x.isExact || x.bounds.lo != 0
    reachable P states (new ++ found) (new ++ waiting)

/-- An entry of a power whose exponent is a variable, if it is 0 for every exponent. -/
@[certificate_extension Matrix.pow] def neverReached : Extension := fun e => do
  let #[K, field, S, finite, P, n, s, t] := e.getAppArgs | return none
  unless ← isSymbolic n <&&> not <$> #[P, s, t].anyM isSymbolic do return none
  let start := [(← normal s).next]
  let inside ← reachable P (← elements S finite) start start
  if inside.contains (← normal t).next then return none
  Finding.ofProof <| ← discharge <|
    mkAppN (mkConst ``pow_apply_eq_zero) #[K, field, S, finite, P, n, s, t, ← mkListLit S inside]

end

end Formal.Meta.Certificate
