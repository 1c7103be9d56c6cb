module

public meta import Hunt.Export.Tree
public meta import Hunt.Rule
public meta import Lean.Elab.InfoTree.Main
public meta import Lean.Meta.WHNF

/-!
# The kinds of type and of instance that the export tells apart

An *index* is a finite type that is no function space. A function from indices to numbers, indices
or truth values is a *table*, which the harness keeps as an array.
-/

public meta section

namespace Hunt.Export

open Lean Meta

/-- The instances of `type`, if it is an ordered field. -/
def numbersOf? (type : Expr) : ExportM (Option Numbers) := do
  let type ← whnfR type
  unless type.isFVar || type.isConst do return none
  if let some known := (← get).numbers[type]? then return known
  let found ← numbers? type
  modify fun s => { s with numbers := s.numbers.insert type found }
  return found

/-- Whether `type` is an ordered field. -/
def isField (type : Expr) : ExportM Bool := return (← numbersOf? type).isSome

/-- Whether `type` is an ordered field, `Nat` or `Int`. -/
def isNumber (type : Expr) : ExportM Bool := do
  let type ← whnfR type
  pure (type.isConstOf ``Nat || type.isConstOf ``Int) <||> isField type

/-- Whether the overloaded operation `e`, which takes `operands` values, is an ordered field's. -/
def isArithmetic (e : Expr) (operands : Nat) : ExportM Bool := do
  let operation := e.getBoundedAppFn operands
  if let some known := (← get).operations[operation]? then return known
  let some K ← numbersOf? (e.getArg! 0) | return false
  let own ← K.isOperation e
  modify fun s => { s with operations := s.operations.insert operation own }
  return own

/-- An inductive type whose fields are all values, with types that do not depend on each other. -/
structure Data where
  /-- The type's declaration. -/
  info : InductiveVal
  /-- The types of each constructor's fields. -/
  fields : List (Array Expr)

/-- Whether no constructor has a field. -/
def Data.isEnumeration (data : Data) : Bool := data.fields.all (·.isEmpty)

/-- The constructors of `type`, if it is such a type and no type of numbers. -/
def data? (type : Expr) : ExportM (Option Data) := do
  let .const name levels := type.getAppFn | return none
  let .inductInfo info ← getConstInfo name | return none
  if info.numIndices > 0 || info.isNested || info.all.length > 1 then return none
  if ← isProp type <||> isNumber type then return none
  let fields ← info.ctors.mapM fun constructor => do
    let applied := mkAppN (.const constructor levels) type.getAppArgs
    forallTelescope (← inferType applied) fun xs _ => do
      let types ← xs.mapM (inferType ·)
      let isOdd (t : Expr) := pure (t.isSort || t.hasAnyFVar (xs.contains <| .fvar ·)) <||> isProp t
      return if ← types.anyM (isOdd ·) then none else some types
  return (fields.mapM id).map (⟨info, ·⟩)

/-- `type` without abbreviations, and as a type of functions if it is one under another name, as
Mathlib's matrices and sets are. -/
def plainType (type : Expr) : MetaM Expr := do
  let unfolded ← whnfD type
  if unfolded.isForall then Core.betaReduce unfolded else whnfR type

/-- Whether `type` is an index. -/
partial def isIndex (type : Expr) : ExportM Bool := do
  let type ← whnfR type
  if type.isAppOf ``Fin then return true
  let some data ← data? type | return false
  pure (!data.info.isRec) <&&> data.fields.allM (·.allM isIndex)

/-- The type of the entries, if `type` is one of functions on indices, and otherwise `type`. -/
partial def entryType (type : Expr) : ExportM Expr := do
  let type ← plainType type
  if type.isArrow then
    if ← isIndex type.bindingDomain! then return ← entryType type.bindingBody!
  return type

/-- Whether the values of `type` can be the entries of a table. -/
def isEntry (type : Expr) : ExportM Bool := do
  let entry ← entryType type
  pure entry.isProp <||> isNumber entry <||> isIndex entry

/-- Whether the values of `type` are tables. -/
def isTable (type : Expr) : ExportM Bool := do
  pure (← plainType type).isArrow <&&> isEntry type

/-- Whether `e` is an entry of a table. -/
def isLookup (e : Expr) : ExportM Bool := do
  let .app f _ := e | return false
  isTable (← inferType f)

/-- Whether `type` is one of finitely many elements: an index, or the functions between two such. -/
partial def isFinite (type : Expr) : ExportM Bool := do
  let type ← plainType type
  if type.isArrow then isFinite type.bindingDomain! <&&> isFinite type.bindingBody!
  else isIndex type

/-- Whether `e` is a vector whose indices are themselves functions, such as a law of samples. -/
def isVector (e : Expr) : ExportM Bool := do
  let type ← whnfR (← inferType e)
  unless type.isArrow && type.bindingDomain!.isArrow do return false
  isField type.bindingBody! <&&> isFinite type.bindingDomain!

/-- Whether the values of `type` carry no information: proofs, and decision procedures. -/
def isIrrelevant (type : Expr) : MetaM Bool :=
  isProp type <||> return (← isClass? type) == some ``Decidable

/-- Whether the tree leaves `e` out. -/
def isErased (e : Expr) : MetaM Bool := do isIrrelevant (← inferType e)

/-- Whether primitives have their usual meaning with the instance `e`. That is so if its class is
tagged `hunt_standard` or `hunt_field`, or if tagged instances make it from such instances. -/
partial def isStandard (e : Expr) : MetaM Bool := do
  if ← isErased e then return true
  let some class_ ← isClass? (← inferType e) | return true
  let tagged ← standards.names
  if ← pure (tagged.contains class_) <||> holdsOfNumbers class_ then return true
  lambdaTelescope (← whnfCore e) fun _ e => do
    pure (tagged.contains e.getAppFn.constName) <&&> e.getAppArgs.allM isStandard

/-- `@[hunt_model_if C D]` marks a model, as `hunt_model` does, for the variables of which the
statement assumes `C` or `D`. It must cover all that the general model does under that assumption.
Its values are simpler, so the search does better with them. -/
syntax (name := hunt_model_if) &"hunt_model_if" (ppSpace ident)+ : attr

/-- Those models, each with its assumptions. -/
initialize specialModels : SimpleScopedEnvExtension (Name × Array Name) (NameMap (Array Name)) ←
  registerSimpleScopedEnvExtension { initial := {}, addEntry := fun all m => all.insert m.1 m.2 }

initialize registerBuiltinAttribute {
  name := `hunt_model_if, descr := "a finite model of a type, under an assumption"
  add := fun name stx kind => do
    let assumptions ← stx[1].getArgs.mapM Elab.realizeGlobalConstNoOverloadWithInfo
    specialModels.add (name, assumptions) kind }

/-- The predicates that the hypotheses of `p` assert of the bound variable `i`, or of its values. -/
def assumedOf (p : Expr) (i : Nat := 0) : List Name :=
  let rec asserted (i : Nat) : Expr → List Name
    | .forallE _ _ body _ => if body.hasLooseBVar 0 then asserted (i + 1) body else []
    | .app f x => if x.getAppFn == .bvar i then [f.getAppFn.constName] else []
    | _ => []
  match p with
  | .forallE _ domain body _ => asserted i domain ++ assumedOf body (i + 1)
  | _ => []

/-- `@[hunt_tame_if_finite]` marks a notion whose hard cases arise only on infinite types, as a
series diverges only there. A statement that uses it on an arbitrary type can be refuted by a finite
model, but has not *held* if none refutes it. -/
initialize tameIfFinite : Tag ← registerTag `hunt_tame_if_finite "is too simple on finite types"

/-- Records it if `e` is such a notion, on a type that is not assumed to be finite. -/
def noteIfTamed (e : Expr) : ExportM Unit := do
  let name := e.getAppFn.constName
  unless (← tameIfFinite.names).contains name do return
  for type in ← e.getAppArgs.filterM (isType ·) do
    for (S, size) in (← read).anyTypes do
      if type.containsFVar S || type.containsFVar size then
        modify fun s => { s with tamed := s.tamed.insertIfNew S name }

/-- The function of a finite object and its validity that a model gives for `type`, if `assumed`
holds of the variable. A type that the model leaves open gets two elements. -/
def finiteModel? (type : Expr) (assumed : List Name) : MetaM (Option (Name × Expr)) := do
  let special := (specialModels.getState (← getEnv)).toArray.filter (·.2.any assumed.contains)
  (special.map (·.1) ++ (← models.names)).findSomeM? fun name => withNewMCtxDepth do
    let model ← mkConstWithFreshMVarLevels name
    let (holes, infos, result) ← forallMetaTelescope (← inferType model)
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
    return some (name, ← instantiateMVars (← mkLambdaFVars rest (mkAppN model holes)))

/-- The types of the arguments of a function, as far as they are independent, and that of its
values. -/
partial def signature (type : Expr) : MetaM (List Expr × Expr) := do
  let type ← plainType type
  unless type.isArrow do return ([], type)
  let (domains, result) ← signature type.bindingBody!
  return (type.bindingDomain! :: domains, result)

/-- Whether `class_` is one of Lean's core, or of the user's own project. -/
def isCoreOrOwn (class_ : Name) : CoreM Bool := isOwnConstant class_ <||> do
  let env ← getEnv
  return (env.getModuleIdxFor? class_).any fun i =>
    [`Init, `Std].contains env.header.modules[i]!.module.getRoot

/-- How many arguments a constant has taken when it has taken `explicit` explicit values, with the
instances that follow them. -/
def argumentCount (info : ConstantInfo) (explicit : Nat) : MetaM Nat :=
  forallTelescopeReducing info.type fun xs _ => do
    let positions ← (Array.range xs.size).filterM fun i =>
      return (← xs[i]!.fvarId!.getBinderInfo).isExplicit && !(← isProof xs[i]!)
    return positions[explicit]?.getD xs.size

end Hunt.Export
