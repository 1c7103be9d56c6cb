module

public import Formal.Chain.Stochastic
public import Formal.Meta.Certificate.Matrix
public meta import Formal.Meta.Certificate.Matrix

/-!
# Certificates that a state is never reached

The set of the states that can be reached from `s` is guessed, and the chain is shown never to leave
it. Outside that set, the row `s` of every power is 0. For a periodic chain, the sets that it can be
in after 0, 1, 2, … steps are guessed, until they repeat.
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

theorem not_isPrimitive {K : Type} [OrderedField K] {S : Type} [Fintype S] (P : Matrix S S K)
    (s : S) (sets : List (List S)) (start : [s] ∈ sets) (proper : ∀ A ∈ sets, ∃ t, t ∉ A)
    (closed : ∀ A ∈ sets, ∃ B ∈ sets, ∀ a ∈ A, ∀ b, b ∉ B → P a b = 0) : ¬IsPrimitive P := by
  have within (n : Nat) : ∃ A ∈ sets, ∀ t, t ∉ A → (P ^ n) s t = 0 := by
    induction n with
    | zero => exact ⟨_, start, fun t ht => by simp [Matrix.one_apply, show s ≠ t by grind]⟩
    | succ n ih =>
      obtain ⟨A, hA, zero⟩ := ih
      obtain ⟨B, hB, step⟩ := closed A hA
      refine ⟨B, hB, fun t ht => ?_⟩
      rw [Matrix.pow_succ, Matrix.mul_apply]
      exact sum_eq_zero fun u _ => by by_cases hu : u ∈ A <;> simp [step u, zero u, hu, ht]
  intro ⟨n, pos⟩
  obtain ⟨A, hA, zero⟩ := within n
  obtain ⟨t, ht⟩ := proper A hA
  exact ne_of_gt (pos s t) (zero t ht)

meta section

open Lean Lean.Meta Hunt.Certificate

/-- Whether the entry of `P` from `s` to `t` may differ from 0. -/
private def mayMove (P s t : Expr) : EvalM Bool := do
  let x ← number (mkApp2 P s t)
  return !x.isExact || x.bounds.lo != 0

/-- The sets of states that `P` can be in from the set `now` on, with the `earlier` ones, unless one
has all states. -/
private partial def supports? (P : Expr) (states now : List Expr) (earlier : List (List Expr)) :
    EvalM (Option (List (List Expr))) := do
  if now == states then return none
  if earlier.contains now then return earlier
  supports? P states (← states.filterM fun t => now.anyM (mayMove P · t)) (now :: earlier)

/-- That a chain is not primitive, if from some state it can never be everywhere at once. -/
@[certificate_extension IsPrimitive] def neverEverywhere : Extension := fun p => do
  let #[K, field, S, finite, P] := p.getAppArgs | return none
  let states ← elements S finite
  states.findSomeM? fun s => do
    let some sets ← supports? P states [s] [] | return none
    let sets ← mkListLit (.app (.const ``List [0]) S) (← sets.mapM (mkListLit S ·))
    Finding.ofProof <| ← discharge <|
      mkAppN (mkConst ``not_isPrimitive) #[K, field, S, finite, P, s, sets]

/-- The states that the matrix `P` can reach from those of `found`, by depth-first search. -/
private partial def reachable (P : Expr) (states found : List Expr) : List Expr → EvalM (List Expr)
  | [] => return found
  | s :: waiting => do
    let new ← states.filterM fun t => pure (!found.contains t) <&&> mayMove P s t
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
