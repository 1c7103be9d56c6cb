module

public meta import Hunt.Attr
public meta import Lean.Meta.SynthInstance

/-!
# Ordered fields and their operations

A type of numbers is any that has the instances with which `grind` reasons in an ordered field:
`Rat`, this library's fields and Mathlib's. An operation counts as the field's own if its instance
equals the field's by definition, wherever that instance was declared.
-/

public meta section

namespace Hunt

open Lean Meta Grind

attribute [hunt_field] Field

/-- The instances that make a type an ordered field. -/
structure Numbers where
  /-- The type. -/
  type : Expr
  /-- Its `Lean.Grind.Field`. -/
  field : Expr
  /-- Its `LE`. -/
  le : Expr
  /-- Its `LT`. -/
  lt : Expr
  /-- Its `Std.IsLinearOrder`, `Std.LawfulOrderLT` and `Lean.Grind.OrderedRing`. -/
  laws : Array Expr

/-- The instances of `K`, if it is an ordered field. -/
def numbers? (K : Expr) : MetaM (Option Numbers) := observing? do
  let find (class_ : Name) (instances : Nat := 0) := do
    synthInstance (← mkAppOptM class_ (#[some K] ++ Array.replicate instances none))
  let field ← find ``Field
  let laws := #[← find ``Std.IsLinearOrder 1, ← find ``Std.LawfulOrderLT 2, ← find ``OrderedRing 4]
  return { type := K, field, le := ← find ``LE, lt := ← find ``LT, laws }

/-- The field's own instance for the overloaded operation `e`, and the instance that `e` has. -/
private def Numbers.instances? (K : Numbers) (e : Expr) : MetaM (Option (Expr × Expr)) := do
  let level ← getDecLevel K.type
  let apply (name : Name) (inst : Expr) := mkApp2 (.const name [level]) K.type inst
  let ring := apply ``CommRing.toRing (apply ``Field.toCommRing K.field)
  let semiring := apply ``Ring.toSemiring ring
  match_expr e with
  | HAdd.hAdd _ _ _ i _ _ => return (apply ``instHAdd (apply ``Semiring.toAdd semiring), i)
  | HSub.hSub _ _ _ i _ _ => return (apply ``instHSub (apply ``Ring.toSub ring), i)
  | HMul.hMul _ _ _ i _ _ => return (apply ``instHMul (apply ``Semiring.toMul semiring), i)
  | HDiv.hDiv _ _ _ i _ _ => return (apply ``instHDiv (apply ``Field.toDiv K.field), i)
  | HPow.hPow _ exponent _ i _ _ =>
    let isInteger := (← whnfR exponent).isConstOf ``Int
    return (if isInteger then apply ``Field.zpow K.field else apply ``Semiring.npow semiring, i)
  | Neg.neg _ i _ => return (apply ``Ring.toNeg ring, i)
  | Inv.inv _ i _ => return (apply ``Field.toInv K.field, i)
  | NatCast.natCast _ i _ => return (apply ``Semiring.natCast semiring, i)
  | IntCast.intCast _ i _ => return (apply ``Ring.intCast ring, i)
  | OfNat.ofNat _ n i => return ((apply ``Semiring.ofNat semiring).app n, i)
  | LE.le _ i _ _ => return (K.le, i)
  | LT.lt _ i _ _ => return (K.lt, i)
  | _ => return none

/-- Whether `e` is `+`, `-`, `*`, `/`, `^`, `⁻¹`, `≤`, `<`, a numeral or a cast from `Nat` or `Int`
of the ordered field `K`. -/
def Numbers.isOperation (K : Numbers) (e : Expr) : MetaM Bool := withDefault <| withNewMCtxDepth do
  if e.isAppOfArity ``OfScientific.ofScientific 5 then
    let lawful ← mkAppOptM ``LawfulOfScientific #[K.type, K.field, e.getArg! 1]
    return (← synthInstance? lawful).isSome
  let some (own, used) ← K.instances? e | return false
  isDefEq (← inferType own) (← inferType used) <&&> isDefEq own used

/-- `Add.add a b` as `a + b`, and so for `-`, `*`, `/`, `^`, `Zero.zero` and `One.one`, if both are
equal by definition. Instances such as that of `•` unfold to the first form. -/
def Numbers.inNotation? (K : Numbers) (e : Expr) : MetaM (Option Expr) := observing? do
  let written ← match_expr e with
    | Add.add _ _ a b => mkAdd a b
    | Sub.sub _ _ a b => mkSub a b
    | Mul.mul _ _ a b => mkMul a b
    | Div.div _ _ a b => mkAppM ``HDiv.hDiv #[a, b]
    | Pow.pow _ _ _ a n => mkAppM ``HPow.hPow #[a, n]
    | Zero.zero _ _ => mkNumeral K.type 0
    | One.one _ _ => mkNumeral K.type 1
    | _ => failure
  guard (← K.isOperation written <&&> withDefault (isDefEq e written))
  return written

/-- Whether `class_` holds of the real numbers. An order alone does not make a type stand for them,
so the classes of order carry no tag. -/
def holdsOfNumbers (class_ : Name) : CoreM Bool :=
  return (← fieldClasses.names).contains class_ ||
    [``LE, ``LT, ``Std.IsLinearOrder, ``Std.LawfulOrderLT, ``OrderedRing].contains class_

/-- Whether the universal statement `p` starts by binding a type that stands for the reals. A class
that `Fin 2` has too, such as Mathlib's `LinearOrder`, does not make it so. -/
def bindsNumbers (p : Expr) : MetaM Bool := do
  let classes ← fieldClasses.names
  forallBoundedTelescope p (some 1) fun xs body => do
    classes.anyM fun class_ => do
      unless (body.find? fun e => e.isAppOfArity class_ 1 && e.appArg! == xs[0]!).isSome do
        return false
      return (← synthInstance? (← mkAppM class_ #[.app (mkConst ``Fin) (mkNatLit 2)])).isNone

end Hunt
