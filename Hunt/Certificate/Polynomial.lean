module

public meta import Lean.Expr
public meta import Lean.Meta.Offset
public meta import Std.Data.TreeMap

/-!
# Polynomials and formulas, for guessing

What `expand` leaves is read as a polynomial in its atoms, or as a formula of comparisons. Nothing
here is proved: these serve to guess a point, a bound or a recurrence, which is then checked.
-/

public meta section

namespace Hunt.Certificate

open Lean

/-- The nonzero coefficients, by the monomial: the sorted list of its unknowns' numbers. -/
structure Polynomial where
  /-- The coefficients. -/
  terms : Std.TreeMap (List Nat) Rat := {}
  deriving Inhabited

namespace Polynomial

/-- The coefficient of a monomial. -/
def get (p : Polynomial) (monomial : List Nat) : Rat := p.terms.getD monomial 0

/-- `p` with `c` more of a monomial. -/
def plus (p : Polynomial) (monomial : List Nat) (c : Rat) : Polynomial :=
  let total := p.get monomial + c
  ⟨if total == 0 then p.terms.erase monomial else p.terms.insert monomial total⟩

/-- A constant. -/
def constant (c : Rat) : Polynomial := plus {} [] c

/-- The unknown number `i`. -/
def unknown (i : Nat) : Polynomial := plus {} [i] 1

instance : Add Polynomial := ⟨fun p q => q.terms.foldl plus p⟩

instance : Mul Polynomial := ⟨fun p q => p.terms.foldl (init := {}) fun total m a =>
  q.terms.foldl (init := total) fun total n b => total.plus (m.merge n) (a * b)⟩

instance : SMul Rat Polynomial := ⟨fun c p => constant c * p⟩
instance : Sub Polynomial := ⟨fun p q => p + (-1 : Rat) • q⟩

/-- The largest length of a monomial. -/
def degree (p : Polynomial) : Nat := p.terms.keys.foldl (max · ·.length) 0

/-- An unknown that occurs in `p`, the one with the largest number. -/
def lastUnknown? (p : Polynomial) : Option Nat := p.terms.keys.flatten.max?

/-- `p` with `value i` in place of each unknown `i`. -/
def substitute (p : Polynomial) (value : Nat → Polynomial) : Polynomial :=
  p.terms.foldl (init := {}) fun total m c => total + m.foldl (· * value ·) (constant c)

/-- `p` with `q` in place of the unknown `i`. -/
def replace (p : Polynomial) (i : Nat) (q : Polynomial) : Polynomial :=
  p.substitute fun j => if j == i then q else unknown j

/-- The value of the unknown `i` at which `p`, which is linear, vanishes. -/
def root (p : Polynomial) (i : Nat) : Polynomial := unknown i - (p.get [i])⁻¹ • p

/-- The value at a point. An unknown that the point leaves out is 0. -/
def at_ (p : Polynomial) (point : Std.HashMap Nat Rat) : Rat :=
  (p.substitute fun i => constant (point.getD i 0)).get []

/-- The coefficients `c` with `p d = ∑ i < d, c i * p i` for the least `d ≤ limit` that has such, by
Gaussian elimination. -/
def firstDependence? {m : Type → Type} [Monad m] (p : Nat → m Polynomial) (limit : Nat) :
    m (Option (List Rat)) := do
  -- Each row is kept with the combination of the `p i` that it is.
  let mut rows : Array (List Nat × Polynomial × Polynomial) := #[]
  for d in [:limit + 1] do
    let (row, combination) := rows.foldl (init := (← p d, unknown d))
      fun (row, combination) (pivot, other, its) =>
        let factor := row.get pivot / other.get pivot
        (row - factor • other, combination - factor • its)
    let some pivot := row.terms.minKey? | return (List.range d).map fun i => -combination.get [i]
    rows := rows.push (pivot, row, combination)
  return none

end Polynomial

/-- How a polynomial compares with 0. -/
inductive Sign where
  /-- It is 0. -/
  | zero
  /-- It is at least 0. -/
  | nonnegative
  /-- It is above 0. -/
  | positive
  deriving BEq, Inhabited

/-- A formula without negations. -/
inductive Formula where
  /-- A comparison with 0. -/
  | has (p : Polynomial) (sign : Sign)
  /-- A conjunction. -/
  | all (parts : List Formula)
  /-- A disjunction. -/
  | any (parts : List Formula)
  deriving Inhabited

/-- What has been read so far. -/
structure Reading where
  /-- The terms that the unknowns stand for, by their numbers. -/
  atoms : Array Expr := #[]
  /-- For each unknown that stands for a conditional, the formula that defines it. -/
  definitions : List Formula := []
  /-- The polynomial of each term. -/
  known : Std.HashMap Expr Polynomial := {}

/-- The monad of reading. -/
abbrev ReadM := StateRefT Reading MetaM

mutual

/-- A number as a polynomial. -/
partial def readNumber (e : Expr) : ReadM Polynomial := do
  if let some p := (← get).known[e]? then return p
  let atom : ReadM Polynomial :=
    modifyGet fun s => (.unknown s.atoms.size, { s with atoms := s.atoms.push e })
  let quotient (p : Polynomial) (y : Expr) := do
    let q ← readNumber y
    if q.degree == 0 then pure ((q.get [])⁻¹ • p) else atom
  let p ← match_expr e with
    | OfNat.ofNat _ _ _ => e.nat?.elim atom fun n => pure (.constant n)
    | HAdd.hAdd _ _ _ _ x y => pure ((← readNumber x) + (← readNumber y))
    | HSub.hSub _ _ _ _ x y => pure ((← readNumber x) - (← readNumber y))
    | HMul.hMul _ _ _ _ x y => pure ((← readNumber x) * (← readNumber y))
    | HDiv.hDiv _ _ _ _ x y => quotient (← readNumber x) y
    | Inv.inv _ _ y => quotient (.constant 1) y
    | Neg.neg _ _ x => pure ((-1 : Rat) • (← readNumber x))
    | HPow.hPow _ _ _ _ x n => n.nat?.elim atom fun n => do
      let base ← readNumber x
      return n.repeat (· * base) (.constant 1)
    | ite _ test _ x y =>
      let value ← atom
      let branch (holds : Bool) (x : Expr) :=
        return Formula.all [← readFormula holds test, .has (value - (← readNumber x)) .zero]
      let definition := Formula.any [← branch true x, ← branch false y]
      modify fun s => { s with definitions := definition :: s.definitions }
      pure value
    | _ => atom
  modify fun s => { s with known := s.known.insert e p }
  return p

/-- The formula that says that `p` has the truth value `holds`. A variable that only has to exist
for that gives more unknowns. -/
partial def readFormula (holds : Bool) (p : Expr) : ReadM Formula := do
  let (both, either) := if holds then (Formula.all, Formula.any) else (.any, .all)
  let opened (f : Expr) := do readFormula holds (f.beta #[.fvar (← mkFreshFVarId)])
  let gap (x y : Expr) := return (← readNumber y) - (← readNumber x)
  let unreadable : ReadM Formula := throwError "{p} is no formula of arithmetic"
  if let .forallE name domain body _ := p then
    if ← pure p.isArrow <&&> isFormula domain then
      return either [← readFormula (!holds) domain, ← readFormula holds body]
    return ← if holds then unreadable else opened (.lam name domain body .default)
  match_expr p with
  | True => return both []
  | False => return either []
  | Not q => readFormula (!holds) q
  | And q r => return both [← readFormula holds q, ← readFormula holds r]
  | Or q r => return either [← readFormula holds q, ← readFormula holds r]
  | Iff q r => return .any [.all [← readFormula true q, ← readFormula holds r],
      .all [← readFormula false q, ← readFormula (!holds) r]]
  | Exists _ f => if holds then opened f else unreadable
  | LE.le _ _ x y =>
    if holds then (.has · .nonnegative) <$> gap x y else (.has · .positive) <$> gap y x
  | LT.lt _ _ x y =>
    if holds then (.has · .positive) <$> gap x y else (.has · .nonnegative) <$> gap y x
  | Eq _ x y =>
    if holds then return .has (← gap x y) .zero
    return .any [.has (← gap x y) .positive, .has (← gap y x) .positive]
  | _ => unreadable
where
  /-- Whether the domain of an arrow is a proposition. Its variables have no declared types. -/
  isFormula : Expr → ReadM Bool
    | .forallE _ _ body _ => isFormula body
    | e => pure ([``True, ``False, ``Not, ``And, ``Or, ``Iff, ``Exists, ``LE.le, ``LT.lt, ``Eq].any
      e.isAppOf)

end

/-- The formula for `p` having the truth value `holds`, with the definitions of its conditionals;
and the atoms that its unknowns stand for. The `first` atoms get the first numbers. -/
def readAll (holds : Bool) (p : Expr) (first : Array Expr := #[]) :
    MetaM (Formula × Array Expr) := do
  let (formula, reading) ← (first.forM (discard <| readNumber ·) *> readFormula holds p).run {}
  return (.all (formula :: reading.definitions.reverse), reading.atoms)

end Hunt.Certificate
