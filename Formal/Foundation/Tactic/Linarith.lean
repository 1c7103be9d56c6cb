module

public import Formal.Foundation.Tactic.Facts
public import Formal.Foundation.Tactic.Reify
public import Formal.Foundation.Tactic.Simplex

/-!
# Linear arithmetic over monomials

`linarith` negates the goal, reads each comparison as a polynomial that is nonnegative or positive,
and looks for a positive combination that vanishes. Unlike `grind` it never splits cases, so it
answers quickly either way.
-/

public meta section

namespace Formal.Tactic

open Lean Meta Elab Tactic Lean.Grind.CommRing

/-- A term known to be nonnegative or positive. -/
structure Constraint where
  /-- Whether the term is positive. -/
  strict : Bool
  /-- The term. -/
  term : Term
  /-- The proof of `Holds`, given the way to apply a lemma to the field and the atoms. -/
  proof : (Name → Array Lean.Expr → Lean.Expr) → Lean.Expr
  deriving Inhabited

namespace Constraint

/-- The numeral `n + 1` is positive. -/
def succ (n : Nat) : Constraint := ⟨true, .num (n + 1), (· ``Holds.succ #[mkRawNatLit n])⟩

/-- A square is nonnegative. -/
def sq (t : Term) : Constraint := ⟨false, t.pow 2, (· ``Holds.sq #[t.quote])⟩

/-- The proof that the lemma `name` builds from those of two constraints. -/
private def combine (name : Name) (a b : Constraint) (app : Name → Array Lean.Expr → Lean.Expr) :=
  app name #[toExpr a.strict, toExpr b.strict, a.term.quote, b.term.quote, a.proof app, b.proof app]

/-- The sum of two constraints. -/
def add (a b : Constraint) : Constraint :=
  ⟨a.strict || b.strict, a.term.add b.term, combine ``Holds.add a b⟩

/-- The product of two constraints. -/
def mul (a b : Constraint) : Constraint :=
  ⟨a.strict && b.strict, a.term.mul b.term, combine ``Holds.mul a b⟩

/-- What `proof`, a proof of `type`, says in the field `K`. Comparisons of naturals are cast. -/
partial def of (K : Carrier) (proof type : Lean.Expr) : AtomM (Array Constraint) := do
  let via (name : Name) (a b : Lean.Expr) := do
    let proof := K.app name #[a, b, proof]
    of K proof (← inferType proof)
  let viaNat (name : Name) := do
    let proof ← mkAppM name #[proof]
    of K proof (← inferType proof)
  let read (strict : Bool) : AtomM (Array Constraint) := do
    let result ← normalize type
    let a ← reify result.expr.appFn!.appArg!
    let b ← reify result.expr.appArg!
    let proof ← result.mkEqMP proof
    let name := if strict then ``Holds.of_lt else ``Holds.of_le
    return #[⟨strict, b.sub a, (· name #[a.quote, b.quote, proof])⟩]
  let on (α : Lean.Expr) (field nat : AtomM (Array Constraint)) := do
    if α.isConstOf ``Nat then nat
    else if ← withNewMCtxDepth (withReducible (isDefEq α K.type)) then field else pure #[]
  match_expr type with
  | LE.le α _ a b => on α (read false) (via ``cast_le_cast a b)
  | LT.lt α _ a b => on α (read true) (via ``cast_le_of_lt a b)
  | Eq α a b =>
    on α (return (← via ``le_of_eq a b) ++ (← via ``ge_of_eq a b))
      (return (← viaNat ``Nat.le_of_eq) ++ (← viaNat ``nat_ge_of_eq))
  | Not p =>
    match_expr ← whnfR p with
    | LE.le α _ a b => on α (via ``lt_of_not_ge b a) (viaNat ``Nat.lt_of_not_le)
    | LT.lt α _ a b => on α (via ``le_of_not_gt b a) (viaNat ``Nat.le_of_not_lt)
    | Eq α _ b =>
      on α (pure #[]) (if b.nat? == some 0 then viaNat ``Nat.pos_of_ne_zero else pure #[])
    | _ => return #[]
  | _ => return #[]

/-- The constraints of some facts. -/
def ofFacts (K : Carrier) (facts : Array Fact) : AtomM (Array Constraint) :=
  facts.flatMapM fun fact => of K fact.proof fact.type

end Constraint

/-- The monomials of a polynomial, with their coefficients. -/
def monomials : Poly → Array (Mon × Int)
  | .num k => if k == 0 then #[] else #[(.unit, k)]
  | .add k m p => (monomials p).push (m, k)

/-- A proof of `False` from a positive combination of the constraints, if there is one. -/
def refute? (K : Carrier) (constraints : Array Constraint) : AtomM (Option Lean.Expr) := do
  let mut constraints := constraints.push (.succ 0)
  for atom in ← get do
    if atom.isAppOfArity ``Nat.cast 3 then
      let proof := K.app ``cast_nonneg #[atom.appArg!]
      let t ← reify atom
      constraints := constraints.push
        ⟨false, t.sub (.num 0), (· ``Holds.of_le #[(Term.num 0).quote, t.quote, proof])⟩
  let fractions := constraints.map (·.term.fraction)
  let mut rows : Std.HashMap Mon Nat := {}
  let mut columns : Array Simplex.Column := #[]
  for c in constraints, (numerator, denominator) in fractions do
    let mut entries := #[]
    for (m, k) in monomials numerator.toPoly do
      rows := rows.insertIfNew m rows.size
      entries := entries.push (rows[m]!, k * denominator.sign)
    columns := columns.push ⟨entries, c.strict⟩
  let some weights := Simplex.solve rows.size columns | return none
  let weights := weights.map fun (j, w) => (j, w * (fractions[j]!.2.natAbs : Nat))
  let scale := weights.foldl (·.lcm ·.2.den) 1
  let parts := weights.map fun (j, w) =>
    (Constraint.succ ((w * scale).num.toNat - 1)).mul constraints[j]!
  let total := parts[1:].foldl .add parts[0]!
  let atoms ← K.atomsExpr (← get)
  let app (name : Name) (args : Array Lean.Expr) := K.app name (#[atoms] ++ args)
  return app ``Holds.absurd #[total.term.quote, total.proof app, eagerReflBoolTrue]

/-- A proof of the comparison `goal`, where `refute` derives `False` from its negation. -/
partial def byRefutation? (K : Carrier) (goal : Lean.Expr)
    (refute : Array Constraint → AtomM (Option Lean.Expr)) : AtomM (Option Lean.Expr) := do
  let negation (p : Lean.Expr) : OptionT AtomM Lean.Expr := withLocalDeclD `h p fun h => do
    mkLambdaFVars #[h] (← OptionT.mk (refute (← Constraint.of K h (← whnfR p))))
  let lt (a b : Lean.Expr) := do negation (← mkLT a b)
  let goal ← whnfR goal
  OptionT.run <| match_expr goal with
  | LE.le _ _ a b => return K.app ``le_of_not_gt #[a, b, ← lt b a]
  | LT.lt _ _ a b => return K.app ``lt_of_not_ge #[a, b, ← negation (← mkLE b a)]
  | Eq _ a b => return K.app ``eq_of_not_lt #[a, b, ← lt a b, ← lt b a]
  | Not p => negation p
  | _ => do mkFalseElim goal (← OptionT.mk (refute #[]))

/-- The field in which the comparison `p`, or its negation, lies. -/
partial def Carrier.ofComparison? (p : Lean.Expr) : MetaM (Option Carrier) := do
  let p ← whnfR p
  if let some q := p.not? then return ← ofComparison? q
  unless [``LE.le, ``LT.lt, ``Eq].any p.isAppOf do return none
  Carrier.of? p.appArg!

/-- Closes the main goal by refutation. `refute` gets the facts, their constraints, and those of the
negated goal. A goal that is not a comparison in a field follows from `False`. -/
def closeByRefutation (tactic : Name) (hints : Array Fact)
    (refute : Carrier → Array Fact → Array Constraint → Array Constraint →
      AtomM (Option Lean.Expr)) : TacticM Unit :=
  liftMetaFinishingTactic fun original => do
    let (_, goal) ← original.intros
    let goal ← if (← Carrier.ofComparison? (← goal.getType)).isSome then pure goal else goal.exfalso
    goal.withContext do
    let facts := (← localFacts) ++ hints
    let type ← instantiateMVars (← goal.getType)
    let some K ← ((facts.map (·.type)).push type).findSomeRevM? Carrier.ofComparison?
      | throwTacticEx tactic original "found no comparison in an ordered field"
    let search : AtomM _ := do byRefutation? K type (refute K facts (← Constraint.ofFacts K facts))
    let some proof ← search.run' #[] | throwTacticEx tactic original "found no contradiction"
    goal.assign proof

end Formal.Tactic

namespace Formal

open Lean Meta Elab Tactic Formal.Tactic

/-- `linarith [h₁, h₂]` proves a comparison in an ordered field, or any goal from a contradiction,
by a linear combination of the hypotheses and hints. Products are multiplied out, and each monomial
counts as a variable. It also reads the fields of structures and comparisons of naturals. -/
scoped elab "linarith" stx:(hints)? : tactic => do
  closeByRefutation `linarith (← hintFacts stx) fun K _ known goal => refute? K (known ++ goal)

end Formal
