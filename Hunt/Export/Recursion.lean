module

public meta import Hunt.Export.Types
public meta import Lean.Elab.PreDefinition.Structural.Eqns
public meta import Lean.Meta.Tactic.Delta

/-!
# The parameters of a recursive function

The harness runs a recursive function from its defining equation, and remembers its value at each
argument. A parameter that no recursive call changes is put into the equation. One that is an index
becomes an argument of the result, so that a value function is computed for all states at once.
-/

public meta section

namespace Hunt.Export

open Lean Meta

/-- The defining equation of a recursive function. -/
structure Equation where
  /-- Its right side, as a function of all parameters. -/
  body : Expr
  /-- For each parameter, whether some recursive call changes it. -/
  varies : Array Bool
  /-- The parameter that every call makes smaller, if the recursion is structural. -/
  decreasing : Option Nat

/-- The equation of the constant `f`, unless it is one of several mutually recursive functions. -/
def equation? (f : Expr) : MetaM (Option Equation) := do
  let env ← getEnv
  if (← getConstInfo f.constName).all.length > 1 then return none
  let some theorem_ ← getUnfoldEqnFor? f.constName | return none
  forallTelescope (← inferType (.const theorem_ f.constLevels!)) fun xs claim => do
    -- A `match` binds its discriminants anew, which hides that a call passes one on unchanged.
    let plain ← Core.betaReduce (← deltaExpand claim.appArg! (isMatcherCore env))
    let varies := xs.mapIdx fun i x => Option.isSome <| plain.findExt? fun e =>
      let isCall := e.isApp && e.isAppOf f.constName
      if isCall && e.getAppArgs[i]? != some x then .found else .visit
    let decreasing := (Elab.Structural.eqnInfoExt.find? env f.constName).map (·.recArgPos)
    return some { body := ← mkLambdaFVars xs claim.appArg!, varies, decreasing }

/-- What a call has in common with the calls in its own body: it is the call with `Prop` in place of
the arguments that vary. -/
def Equation.key (equation : Equation) (call : Expr) : Expr :=
  mkAppN call.getAppFn <| call.getAppArgs.zipWith (bs := equation.varies) fun arg varies =>
    if varies then .sort 0 else arg

/-- Continues with the arguments of `call`, a new variable standing for each one that varies. -/
partial def Equation.withParameters {α : Type} (equation : Equation) (call : Expr)
    (k : Array Expr → ExportM α) (done : Array Expr := #[]) : ExportM α := do
  let i := done.size
  if i == equation.varies.size then return ← k done
  unless equation.varies[i]! do
    return ← equation.withParameters call k (done.push (call.getArg! i))
  let .lam name type _ info := equation.body.beta done | throwError "{call} has too many arguments"
  withLocalDecl name info type fun x => equation.withParameters call k (done.push x)

/-- The positions of the values that vary: first those that the function is remembered by, and then
the indices that its result is a table over. -/
def Equation.order (equation : Equation) (call : Expr) : ExportM (Array Nat × Array Nat) :=
  equation.withParameters call fun xs => do
    let varying ← (Array.range xs.size).filterM fun i =>
      pure equation.varies[i]! <&&> return !(← isErased xs[i]!)
    let result ← inferType (mkAppN call.getAppFn xs)
    let types ← varying.mapM (inferType xs[·]!)
    let dependent := (types.push result).any fun type =>
      varying.any (type.containsFVar xs[·]!.fvarId!)
    if dependent || equation.decreasing.isNone || !(← isEntry result) then return (varying, #[])
    let indices ← varying.filterM fun i =>
      pure (some i != equation.decreasing) <&&> do isIndex (← inferType xs[i]!)
    return (varying.filter (!indices.contains ·), indices)

end Hunt.Export
