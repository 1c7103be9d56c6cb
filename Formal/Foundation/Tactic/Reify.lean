module

public import Formal.Foundation.Tactic.Term
public meta import Formal.Foundation.Tactic.Term
public meta import Lean.Data.RArray
public meta import Lean.Elab.Tactic.ElabTerm
public meta import Lean.Meta.Tactic.Simp.Main

/-!
# Reading an expression as a polynomial, and the tactic `ring`

The arithmetic skeleton of an expression is first rewritten by the `arith_norm` set, which pushes
casts, inverses and powers inwards. Whatever is then not `+`, `-`, `*`, a numeral power or a
rational constant is an atom. Atoms are not looked into.
-/

public meta section

namespace Formal.Tactic

open Lean Meta Elab Tactic

/-- A type and its `OrderedField` instance. -/
structure Carrier where
  /-- The field. -/
  type : Expr
  /-- Its instance. -/
  inst : Expr

/-- The ordered field in which `e` lies, if any. -/
def Carrier.of? (e : Expr) : MetaM (Option Carrier) := do
  let type ← whnfR (← instantiateMVars (← inferType e))
  unless (type.isFVar || type.isConst) && !type.isConstOf ``Nat do return none
  unless ← isDefEq (← inferType type) (.sort 1) do return none
  return (← synthInstance? (.app (.const ``OrderedField []) type)).map (⟨type, ·⟩)

/-- Applies the constant `name`, whose first arguments are a field and its instance. -/
def Carrier.app (K : Carrier) (name : Name) (args : Array Expr) : Expr :=
  mkAppN (mkApp2 (.const name []) K.type K.inst) args

/-- The atoms, as `Term.eval` takes them. -/
def Carrier.atomsExpr (K : Carrier) (atoms : Array Expr) : MetaM Expr := do
  if h : 0 < atoms.size then (RArray.ofArray atoms h).toExpr K.type id
  else (RArray.leaf (← mkNumeral K.type 0)).toExpr K.type id

/-- The syntax of a term. -/
def Term.quote : Term → Expr
  | .num n => .app (.const ``Term.num []) (mkRawNatLit n)
  | .atom i => .app (.const ``Term.atom []) (mkRawNatLit i)
  | .add a b => mkApp2 (.const ``Term.add []) a.quote b.quote
  | .sub a b => mkApp2 (.const ``Term.sub []) a.quote b.quote
  | .mul a b => mkApp2 (.const ``Term.mul []) a.quote b.quote
  | .neg a => .app (.const ``Term.neg []) a.quote
  | .pow a n => mkApp2 (.const ``Term.pow []) a.quote (mkNatLit n)
  | .inv a => .app (.const ``Term.inv []) a.quote

/-- The value of a term that is constant. -/
def Term.value? (t : Term) : Option Rat :=
  match t.fraction.1.toPoly with
  | .num k => some (k / t.fraction.2)
  | _ => none

/-- Whether the head of `e` is an arithmetic operation, a cast or a decimal. -/
def isArithmetic (e : Expr) : Bool :=
  [(``HAdd.hAdd, 6), (``HSub.hSub, 6), (``HMul.hMul, 6), (``HDiv.hDiv, 6), (``HPow.hPow, 6),
    (``Neg.neg, 3), (``Inv.inv, 3), (``Nat.cast, 3), (`Formal.ratCast, 3),
    (``OfScientific.ofScientific, 5)].any fun (f, n) => e.isAppOfArity f n

/-- Rewrites the arithmetic skeleton of `e`, or of both sides if `e` is a relation. -/
def normalize (e : Expr) : MetaM Simp.Result := do
  let context ← Simp.mkContext { zeta := false } #[← arithNormRules.getTheorems]
  let pre (e : Expr) : SimpM Simp.Step := do
    if e.isHeadBetaTarget || e.isMData then return .visit { expr := e.consumeMData.headBeta }
    if isArithmetic e || [``LE.le, ``LT.lt, ``Eq].any e.isAppOf then return .continue
    return .done { expr := e }
  let methods := { pre, post := Simp.rewritePost }
  return (← Simp.main (← instantiateMVars e) context (methods := methods)).1

/-- Numbers the atoms. -/
abbrev AtomM := StateRefT (Array Expr) MetaM

/-- The term of a normalised expression. -/
partial def reify (e : Expr) : AtomM Term := do
  match_expr e with
  | HAdd.hAdd _ _ _ _ a b => return .add (← reify a) (← reify b)
  | HSub.hSub _ _ _ _ a b => return .sub (← reify a) (← reify b)
  | HMul.hMul _ _ _ _ a b => return .mul (← reify a) (← reify b)
  | Neg.neg _ _ a => return .neg (← reify a)
  | OfNat.ofNat _ n _ => if let some n := n.rawNatLit? then return .num n else atom
  | HPow.hPow _ N _ _ a n =>
    if let (some n, true) := (n.nat?, N.isConstOf ``Nat) then return .pow (← reify a) n else atom
  | Inv.inv _ _ a =>
    let saved ← get
    let t ← reify a
    if t.value?.isSome then return .inv t else set saved; atom
  | _ => atom
where
  /-- The number of `e` as an atom. -/
  atom : AtomM Term := do
    let atoms ← get
    if let some i := atoms.idxOf? e then return .atom i
    let same (a : Expr) : MetaM Bool := withNewMCtxDepth (withReducible (isDefEq a e))
    if let some i ← (atoms.findIdxM? same : MetaM _) then return .atom i
    modify (·.push e)
    return .atom atoms.size

/-- A proof of `a = b`, if that is an identity of polynomials. -/
def proveRing? (K : Carrier) (a b : Expr) : MetaM (Option Expr) := do
  let a ← normalize a
  let b ← normalize b
  let ((s, t), atoms) ← (return (← reify a.expr, ← reify b.expr) : AtomM _).run #[]
  unless (s.sub t).value? == some 0 do return none
  let proof := K.app ``Term.eval_eq #[← K.atomsExpr atoms, s.quote, t.quote, eagerReflBoolTrue]
  let proof ← mkExpectedTypeHint proof (← mkEq a.expr b.expr)
  mkEqTrans (← a.getProof) (← mkEqTrans proof (← mkEqSymm (← b.getProof)))

end Formal.Tactic

namespace Formal

open Lean Meta Elab Tactic Formal.Tactic

/-- Proves an identity of commutative rings in an ordered field. It knows rational constants and
casts, and reads `a / b` as `a * b⁻¹`; it does not cancel `b * b⁻¹`, which `field` does. -/
scoped elab "ring" : tactic => liftMetaFinishingTactic fun goal => do
  let some (_, a, b) := (← goal.getType').eq? | throwTacticEx `ring goal "expected an equation"
  let some K ← Carrier.of? a | throwTacticEx `ring goal "expected an ordered field"
  let some proof ← proveRing? K a b | throwTacticEx `ring goal "the two sides differ as polynomials"
  goal.assign proof

end Formal
