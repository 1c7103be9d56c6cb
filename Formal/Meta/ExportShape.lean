module

public import Formal.Meta.ExportModels
public meta import Formal.Meta.ExportModels
public meta import Formal.Meta.ExportTree

/-!
# The shapes that the export recognises

Tests on a Lean expression that decide how `Formal.Meta.ExportTerm` translates it, and the matching
of `closedForms` and `finiteModels` against it.
-/

public meta section

namespace Formal.Meta.Export

open Lean Meta

/-- Whether `type` is a class that holds of the real numbers, or of a type variable once it is a
nonempty finite set with the discrete σ-algebra. -/
def isHarmless (type : Expr) : ExportM Bool := do
  let some name ← isClass? type | return false
  let some carrier := type.getAppArgs[0]?.filter (·.isFVar) | return false
  if ← carrier.fvarId!.isLetVar then return false
  if ← isField carrier then return [``OrderedField, ``RealField].contains name
  return [``Fintype, ``Countable, ``Nonempty, ``Inhabited, ``MeasurableSpace,
    ``DiscreteMeasurableSpace].contains name

/-- The operations that the harness also applies to whole tables, entry by entry. -/
def entrywise : List Name := [``HAdd.hAdd, ``HSub.hSub, ``Neg.neg, ``HSMul.hSMul]

/-- The node of a numeral. -/
def number (value : String) : ExportM Nat := node "num" #[] value

/-- Whether `e` is a proof or an instance. The tree leaves those out. -/
def isErased (e : Expr) : MetaM Bool := do
  isProof e <||> return (← isClass? (← inferType e)).isSome

/-- Whether the instance `e` is the one that the harness assumes: a variable, or made by Lean's or
the library's constants from types, sizes and such instances. Any `Fintype` or `Decidable` is. -/
partial def isStandard (e : Expr) : MetaM Bool := do
  if ← isProof e <||> isType e then return true
  let type ← inferType e
  let some class_ ← isClass? type | return type.isConstOf ``Nat
  if [``Fintype, ``Decidable].contains class_ then return true
  lambdaTelescope (← whnfCore e) fun _ e => do
    let env ← getEnv
    let head ← match e.getAppFn with
      | .fvar _ => pure true
      | .proj _ _ whole => isStandard whole
      | .const name _ => pure <| !env.isConstructor name && (env.getModuleIdxFor? name).any fun i =>
        [`Init, `Std, `Formal].contains env.header.moduleNames[i]!.getRoot
      | _ => pure false
    pure head <&&> e.getAppArgs.allM isStandard

/-- An instance among the arguments of `e` that is not standard. -/
def oddInstance? (e : Expr) : MetaM (Option Expr) :=
  e.getAppArgs.findM? fun arg => isErased arg <&&> return !(← isStandard arg)

/-- Whether an overloaded operation is one that the vocabulary means: that of an ordered field. -/
def isArithmetic (name : Name) (e : Expr) : ExportM Bool := do
  if (← oddInstance? e).isSome then return false
  let type ← inferType (if ← isProp e then e.appArg! else e)
  isField (← if entrywise.contains name then entryType type else pure type)

/-- If `x` is a σ-algebra on a type variable, run `k` with that type finite and discrete. -/
def withDiscrete (x : Expr) (k : ExportM Nat) : ExportM Nat := do
  let_expr MeasurableSpace α := ← inferType x | k
  let assume (class_ : Expr) (k : ExportM Nat) := do
    if (← synthInstance? class_).isSome then k
    else withLocalDecl `inst .instImplicit class_ fun _ => k
  assume (← mkAppM ``Fintype #[α]) <| assume (← mkAppOptM ``DiscreteMeasurableSpace #[α, x]) k

/-- The function of a finite object and its validity that `finiteModels` gives for `type`. -/
def finiteModel? (type : Expr) : MetaM (Option (Name × Expr)) :=
  finiteModels.findSomeM? fun name => withNewMCtxDepth do
    let f ← mkConstWithFreshMVarLevels name
    let (holes, infos, result) ← forallMetaTelescope (← inferType f)
    unless ← withReducible (isDefEq result type) do return none
    let mut rest := #[]
    for hole in holes, info in infos do
      if ← hole.mvarId!.isAssigned then continue
      let holeType ← instantiateMVars (← inferType hole)
      if holeType.isSort then discard (isDefEq hole (.app (.const ``Fin []) (mkNatLit 2)))
      else if info.isInstImplicit then
        let some found ← synthInstance? holeType | return none
        hole.mvarId!.assign found
      else rest := rest.push hole
    return some (name, ← instantiateMVars (← mkLambdaFVars rest (mkAppN f holes)))

/-- Whether `e` is an entry of a table. -/
def isLookup (e : Expr) : ExportM Bool := do
  let .app f _ := e | return false
  isTable (← inferType f)

/-- Whether `e` is a vector whose indices are themselves functions. -/
def isVector (e : Expr) : ExportM Bool := do
  let .forallE _ domain entry _ ← whnfR (← inferType e) | return false
  unless domain.isArrow && !entry.hasLooseBVars do return false
  isField entry <&&> return (← synthInstance? (← mkAppM ``Fintype #[domain])).isSome

/-- The items of a literal `![a, b, …]`. -/
partial def items? (e : Expr) : Option (List Expr) :=
  if e.isAppOfArity `Formal.vecEmpty 1 then some []
  else if e.isAppOfArity `Formal.vecCons 4 then (items? e.appArg!).map (e.getArg! 2 :: ·)
  else none

/-- The term that the conclusion of a lemma speaks of, and the value that it gives that term. -/
def subject (claim : Expr) : Expr × Expr :=
  if claim.isAppOf ``HasSum then
    (mkAppN (mkConst ``tsum) claim.appFn!.getAppArgs, claim.appArg!)
  else if claim.isEq || claim.isAppOf ``Iff then (claim.appFn!.appArg!, claim.appArg!)
  else if let some p := claim.not? then (p, mkConst ``False)
  else (claim, mkConst ``True)

/-- The premises and the value that `lemma` gives for `e`. -/
def rewrite? (lemma : Name) (e : Expr) : MetaM (Option (Array Expr × Expr)) := do
  let head := (subject (← getConstInfo lemma).type.getForallBody).1.getAppFn
  unless head.isForall == e.isForall && head.constName == e.getAppFn.constName do return none
  withNewMCtxDepth do
    let type ← inferType (← mkConstWithFreshMVarLevels lemma)
    let (holes, infos, claim) ← forallMetaTelescope type
    let (pattern, value) := subject claim
    let instances := (holes.zip infos).filter (·.2.isInstImplicit) |>.map (·.1)
    let settle := instances.forM fun hole => do
      if let .some found ← trySynthInstance (← inferType hole) then discard (isDefEq hole found)
    unless ← isDefEq (← inferType value) (← inferType e) do return none
    settle
    unless ← withReducibleAndInstances (isDefEq pattern e) do return none
    settle
    let open_ ← holes.filterM fun hole => return (← instantiateMVars hole).isMVar
    let premises ← open_.mapM fun hole => do instantiateMVars (← inferType hole)
    let value ← instantiateMVars value
    if (premises.push value).any (·.hasExprMVar) || !(← premises.allM isProp) then return none
    return some (premises, value)

/-- How many arguments a constant has taken when it has taken `explicit` explicit ones, with the
instances that follow them. -/
def lastPosition (info : ConstantInfo) (explicit : Nat) : MetaM Nat :=
  forallTelescopeReducing info.type fun xs _ => do
    let positions ← (Array.range xs.size).filterM fun i =>
      return (← xs[i]!.fvarId!.getBinderInfo).isExplicit && !(← isProof xs[i]!)
    return positions[explicit]?.getD xs.size

end Formal.Meta.Export
