module

public import Formal.Meta.ExportShape
public meta import Formal.Meta.ExportShape
public meta import Formal.Meta.ExportTree
public meta import Lean.Elab.PreDefinition.Structural.Eqns

/-!
# Translating an expression into a tree

Definitions are unfolded until they reach the vocabulary. A structure-valued binder becomes one
variable for each field, a structure of hypotheses becomes a conjunction, a structural recursion on
`Nat` becomes a loop, and a series becomes its closed form from `closedForms`. Instances and proofs
are erased. Whatever is left is marked `unknown` where it stands, so that the rest of the statement
can still be hunted.
-/

public meta section

namespace Formal.Meta.Export

open Lean Meta

mutual

/-- The node of a type. -/
partial def type (e : Expr) : ExportM Nat := do
  if ← isField e then return ← node "real"
  let e ← whnfR e
  if e.isFVar then return ← term e
  if e.isProp then return ← node "prop"
  if e.isArrow then return ← node "fun" #[← type e.bindingDomain!, ← type e.bindingBody!]
  match_expr e with
  | Nat => node "nat"
  | Fin n => node "fin" #[← term n]
  | Bool => node "fin" #[← number "2"] "Bool"
  | PUnit => node "fin" #[← number "1"] "Unit"
  | Prod a b => node "prod" #[← type a, ← type b]
  | _ =>
    if e.isAppOf `Formal.Measure then return ← node "measure" #[← type (e.getArg! 2)]
    if let some e ← unfoldDefinition? e then type e else node "other" #[] (← text e)

/-- The node `op` that binds the argument of the function `f`. -/
partial def binder (op : String) (f : Expr) (extra : Array Nat := #[]) : ExportM Nat := do
  let .forallE name domain _ _ ← whnfD (← inferType f) | unknown "construct" (← text f)
  let name := if f.isLambda then f.bindingName! else name
  withLocalDeclD name domain fun x => do
    if ← isErased x then
      if op == "lambda" || op == "table" then return ← term (f.beta #[x])
      unless op == "exists" && (← isProof x) do return ← unknown "construct" (← text domain)
      let fails ← node "Not" #[← term (f.beta #[x])]
      return ← node "Not" #[← node "implies" #[← term domain, fails]]
    let v ← variableNode x name.eraseMacroScopes.toString (← type domain)
    node op (#[v, ← term (f.beta #[x])] ++ extra)

/-- Continue with a value of type `domain` made of new variables, their nodes, and its pattern. -/
partial def withValue (name : Name) (domain : Expr)
    (k : Expr → Array Nat → Json → ExportM Nat) : ExportM Nat := do
  let reduced ← whnfR domain
  let result ← if reduced.isArrow then whnfR reduced.bindingBody! else pure reduced
  let head := result.getAppFn.constName
  let finite ← finiteModel? result
  let isPair := head == ``Prod && (reduced.isArrow || (!(← read).outline && (← isIndex reduced)))
  let atomic := [``Fin, ``PUnit, ``Rat].contains head || (head == ``Measure && finite.isNone) ||
    isPair
  if atomic || !isStructure (← getEnv) head || (← isClass? domain).isSome then
    return ← withLocalDeclD name domain fun x => do
      let v ← variableNode x (name.toString (escape := false)) (← type domain)
      k x #[v] (toJson v)
  let own := (getStructureCtor (← getEnv) head).name
  let (constructor, start) := finite.getD
    (own, mkAppN (.const own result.getAppFn.constLevels!) result.getAppArgs)
  let described := [("constructor", toJson constructor), ("family", toJson reduced.isArrow),
    ("argument", toJson (finite.map (·.2.bindingName!)))]
  -- A family of structures is made of one family for each field.
  let overIndex (f : Array Expr → ExportM Expr) : ExportM Expr :=
    if reduced.isArrow then withLocalDeclD `i reduced.bindingDomain! fun i => f #[i] else f #[]
  let rec fields (value : Expr) (nodes : Array Nat) (patterns : Array Json) : ExportM Nat := do
    let rest ← inferType value
    let .forallE field fieldType _ _ := if reduced.isArrow then rest.bindingBody! else rest
      | withLetDecl name domain value fun x =>
        k x nodes (.mkObj (("fields", toJson patterns) :: described))
    let fieldType := if reduced.isArrow then rest.updateForallE! rest.bindingDomain! fieldType
      else fieldType
    let filled (x : Expr) := overIndex fun i => mkLambdaFVars i (value.beta (i.push (x.beta i)))
    if ← isProp fieldType then
      withLocalDeclD field fieldType fun h => do
        let rest ← fields (← filled h) nodes (patterns.push .null)
        node "field" #[← inner (term fieldType), rest] (name ++ field.eraseMacroScopes).toString
    else
      let parent := finite.isSome || (isSubobjectField? (← getEnv) head field).isSome
      withValue (if parent then name else name ++ field) fieldType fun x more pattern => do
        fields (← filled x) (nodes ++ more) (patterns.push pattern)
  fields (← overIndex (mkLambdaFVars · start)) #[] #[]

/-- The node of `e` by the first of `closedForms` that speaks of it. -/
partial def closedForm? (e : Expr) : ExportM (Option Nat) :=
  closedForms.findSomeM? fun lemma => do
    let some (premises, value) ← rewrite? lemma e | return none
    node "given" (← (#[value] ++ premises).mapM (inner <| term ·)) (toJson lemma)

/-- A universal statement or an implication. -/
partial def universal (name : Name) (domain body : Expr) (info : BinderInfo) : ExportM Nat := do
  let label := name.eraseMacroScopes
  let describe (kind : String) (more : List (String × Json) := []) : ExportM Json := do
    let printed ← if (← read).outline then text domain else pure ""
    let name := if name.hasMacroScopes && kind == "hypothesis" then "" else label.toString
    return .mkObj (("name", name) :: ("kind", kind) :: ("type", printed) :: more)
  if (← isClass? domain) == some ``Decidable then
    return ← withLocalDecl name info domain fun x => term (body.instantiate1 x)
  if ← isHarmless domain then
    return ← withLocalDecl name info domain fun x => withDiscrete x do
      node "forall" #[← term (body.instantiate1 x)] (← describe "instance")
  if ← isProp domain then
    return ← withLocalDecl name info domain fun x => do
      node "implies" #[← inner (term domain), ← term (body.instantiate1 x)]
        (← describe "hypothesis")
  if domain.isSort && !domain.isProp then
    return ← withLocalDeclD name domain fun x => do
      let body := body.instantiate1 x
      let isInstance (e : Expr) :=
        [``OrderedField, ``RealField].any fun c => e == .app (mkConst c) x
      if (body.find? isInstance).isSome then
        modify fun s => { s with fields := s.fields.push x }
        node "forall" #[← term body] (← describe "field")
      else
        let v ← variableNode x label.toString (← node "type")
        node "forall" #[v, ← term body] (← describe "type" [("pattern", toJson v)])
  withValue label domain fun x nodes pattern => do
    node "forall" (nodes.push (← term (body.instantiate1 x)))
      (← describe "value" [("pattern", pattern)])

/-- The conjunction of named parts. -/
partial def conjunction (parts : Array (String × Expr)) : ExportM Nat := do
  node "and" (← parts.mapM (term ·.2)) (toJson (parts.map (·.1)))

/-- A constant of the vocabulary, on its arguments other than instances, proofs and implicit
types. -/
partial def primitive (name : Name) (e : Expr) (extra : Array Nat := #[]) : ExportM Nat := inner do
  if let some odd ← oddInstance? e then return ← unknown "construct" s!"the instance {← text odd}"
  let infos := (← getFunInfoNArgs e.getAppFn e.getAppNumArgs).paramInfo
  let mut children := #[]
  for arg in e.getAppArgs, info in infos do
    if ← isErased arg then continue
    if (← isType arg) && !(← isProp arg) then
      if info.isExplicit then children := children.push (← type arg)
    else children := children.push (← if ← isVector arg then binder "table" arg else term arg)
  node name.toString (children ++ extra)

/-- A function that is defined by structural recursion on its argument at `position`. -/
partial def recursion (name : Name) (e : Expr) (position : Nat) : ExportM Nat := do
  let f := mkAppN e.getAppFn (e.getAppArgs.extract 0 position)
  let some equation ← getUnfoldEqnFor? name | unknown "construct" name.toString
  let equation ← inferType (.const equation e.getAppFn.constLevels!)
  let body ← forallTelescope equation fun xs claim => mkLambdaFVars xs claim.appArg!
  let case (n : Expr) := do
    lambdaTelescope (body.beta (f.getAppArgs.push n)) fun xs rhs => do
      mkLambdaFVars xs (← whnfCore rhs)
  unless (← whnfD (← inferType f)).isArrow do return ← unknown "construct" name.toString
  withLocalDeclD `k Nat.mkType fun k => do
    withLocalDeclD `previous (← inferType (f.app k)) fun previous => do
      let step ← Meta.transform (← case (mkNatAdd k (mkNatLit 1))) (pre := fun e => do
        if let (true, n :: rest) := (e.isAppOf name, e.getAppArgs.toList.drop position) then
          let front := mkAppN e.getAppFn (e.getAppArgs.extract 0 position)
          if ← withReducible (isDefEq front f) <&&> isDefEq n k then
            return .visit (mkAppN previous rest.toArray)
        return .continue)
      if step.getUsedConstants.contains name then
        return ← unknown "construct" s!"the recursion of {name}, which is not from k to k + 1"
      let start ← term (← case (mkNatLit 0))
      let k ← variableNode k "k" (← node "nat")
      let previous ← variableNode previous "previous" (← node "other")
      node "recursion" #[k, previous, ← term step, start]

/-- `casesOn` for `Nat`, `Bool` and structures, as a conditional or as projections. -/
partial def cases (name : Name) (e : Expr) : ExportM Nat := do
  let info ← getConstInfoInduct name.getPrefix
  let args := e.getAppArgs.extract (info.numParams + 1)
  let x := args[0]!
  let branch (i : Nat) (fields : Array Expr) :=
    term (args[i]!.beta (fields ++ args.extract (1 + info.numCtors)))
  if info.name == ``Nat then
    node "ite" #[← term (← mkEq x (mkNatLit 0)), ← branch 1 #[],
      ← branch 2 #[mkNatSub x (mkNatLit 1)]]
  else if info.name == ``Bool then
    node "ite" #[← term (← mkEq x (toExpr false)), ← branch 1 #[], ← branch 2 #[]]
  else if isStructure (← getEnv) info.name then
    branch 1 (← (getStructureFields (← getEnv) info.name).mapM (mkProjection x ·))
  else unknown "construct" s!"a match on {info.name}"

/-- The connectives, literals and big operators, which need more than their arguments' values. -/
partial def special? (e : Expr) : ExportM (Option Nat) := do
  let big (op : String) (l f : Expr) := do
    if l.isAppOf `Formal.univ then binder op f
    else if l.isAppOfArity ``List.range 1 then binder op f #[← term l.appArg!]
    else unknown "construct" s!"a {op} over the list {← text l}"
  if e.isAppOfArity `Formal.sum 5 then return ← big "sum" (e.getArg! 3) e.appArg!
  if e.isAppOfArity `Formal.prod 5 then return ← big "product" (e.getArg! 3) e.appArg!
  if e.isAppOfArity `Formal.iSup 5 then return ← binder "sup" e.appArg!
  if let some (items@(_ :: _)) := items? e then
    if ← isTable (← inferType e) then return ← node "vector" (← items.toArray.mapM term)
  if e.isAppOf ``False.rec then return ← unknown "absurd" "a case that cannot occur"
  if e.isAppOf ``Eq.rec && e.getAppNumArgs ≥ 6 then
    return ← term ((e.getArg! 3).beta (e.getAppArgs.extract 6))
  match_expr e with
  | Exists _ p => binder "exists" p
  | dite _ c _ a b => node "ite" #[← term c, ← term a, ← term b]
  | Decidable.decide p _ => node "ite" #[← term p, ← term (toExpr true), ← term (toExpr false)]
  | Bool.true => node "Fin.mk" #[← number "2", ← number "1"] "Bool"
  | Bool.false => node "Fin.mk" #[← number "2", ← number "0"] "Bool"
  | PUnit.unit => node "Fin.mk" #[← number "1", ← number "0"]
  | Eq t a b =>
    let t ← whnfR t
    if t.isProp then return ← node "Iff" #[← term a, ← term b]
    if t.isAppOf ``Measure then
      return ← (← closedForm? e).getDM (unknown "construct" "an equation of measures")
    if t.isForall && !(← isTable t) then
      return ← withLocalDeclD `x t.bindingDomain! fun x => do
        term (← mkForallFVars #[x] (← mkEq (a.app x) (b.app x)))
    node "Eq" #[← term a, ← term b] (if ← isField (← entryType t) then "real" else .null)
  | OfNat.ofNat t n inst =>
    if ((← isField t) || t.isConstOf ``Nat) && (← isStandard inst) then term n else return none
  | OfScientific.ofScientific t inst m negative exponent =>
    let usual := (← isField t) && (← isStandard inst) && [``true, ``false].any negative.isConstOf
    let (true, some m, some exponent) := (usual, m.rawNatLit?, exponent.rawNatLit?) | return none
    number s!"{m}e{if negative.isConstOf ``true then "-" else ""}{exponent}"
  | _ => return none

/-- A function's value, applied to the last argument of `e`. -/
partial def application (e : Expr) : ExportM Nat := inner do
  let .app f x := e | unknown "construct" (← text e)
  if ← isErased x then term f else node "app" #[← term f, ← term x]

/-- A constant applied to arguments. -/
partial def constant (name : Name) (e : Expr) : ExportM Nat := do
  let env ← getEnv
  let info ← getConstInfo name
  let (args, arity) := (e.getAppArgs, info.type.getNumHeadForalls)
  if (← read).limits.contains name then return ← unknown "limit" name.toString
  if name.getRoot == ``Int then return ← unknown "construct" "integers"
  if e.isAppOfArity ``Not 1 then return ← node "Not" #[← term e.appArg!]
  if let some i ← inner (special? e) then return i
  let abstracted := do binder (if ← isTable (← inferType e) then "table" else "lambda") e
  if let some (_, wanted) := (← read).vocabulary.find? (·.1 == name) then
    let wanted ← lastPosition info wanted
    if args.size > wanted then return ← application e
    if args.size < wanted then return ← abstracted
    let overloaded := (env.getProjectionFnInfo? name).any (·.fromClass)
    if ← pure (!overloaded) <||> isArithmetic name e then return ← primitive name e
  if let some i ← closedForm? e then return i
  if name == `Formal.tsum then return ← unknown "series" (← text e)
  if let some fn := env.getProjectionFnInfo? name then
    if !fn.fromClass && args.size > fn.numParams + 1 && (← isLookup e) then return ← application e
  else if !args.isEmpty && !(info matches .ctorInfo _) && !isCasesOnRecursor env name then
    if (← isLookup e) && !(← read).outline then return ← application e
  if let some eqns := Elab.Structural.eqnInfoExt.find? env name then
    if args.size > eqns.recArgPos then return ← application e
    if args.size < eqns.recArgPos then return ← abstracted
    unless (← whnfD (← inferType e)).bindingDomain!.isConstOf ``Nat do
      return ← unknown "construct" s!"the recursion of {name}, which is not on Nat"
    return ← within name (recursion name e eqns.recArgPos)
  if isCasesOnRecursor env name then
    return ← if args.size < arity then abstracted else cases name e
  match info with
  | .inductInfo _ =>
    if args.size < arity then return ← abstracted
    unless isStructure env name do return ← unknown "construct" name.toString
    let constructor := Expr.const (getStructureCtor env name).name e.getAppFn.constLevels!
    forallTelescope (← inferType (mkAppN constructor args)) fun fields _ => do
      let parts ← fields.mapM fun x => return ((← x.fvarId!.getUserName).toString, ← inferType x)
      if name == ``And then return ← conjunction parts
      let body ← within name (conjunction parts)
      if (← read).predicates.contains name then primitive name e #[body] else return body
  | .ctorInfo c =>
    if args.size < arity then return ← abstracted
    unless isStructure env c.induct do return ← unknown "construct" name.toString
    node "tuple" (← (args.extract c.numParams).mapM fun field => do
      if ← isErased field then node "True" else term field)
  | .defnInfo _ =>
    if [``Classical.choose, ``WellFounded.fix, ``WellFounded.Nat.fix].contains name then
      return ← unknown "construct" name.toString
    let body := (← instantiateValueLevelParams info e.getAppFn.constLevels!).beta args
    if env.isProjectionFn name || (← isMatcher name) || (← isReducible name) then term body
    else within name (term body)
  | _ => unknown "construct" name.toString

/-- The node of an expression that has not been seen. -/
partial def translate (e : Expr) : ExportM Nat := do
  let args := e.getAppArgs
  match e.getAppFn with
  | .lit (.natVal n) => number (toString n)
  | .mdata _ f => term (f.beta args)
  | .letE name t value body _ =>
    let rest (x : Expr) := term ((body.instantiate1 x).beta args)
    if (← read).outline then withLetDecl name t value rest else rest value
  | .lam .. =>
    if e.isApp then term e.headBeta
    else inner do binder (if ← isTable (← inferType e) then "table" else "lambda") e
  | .forallE name domain body info => (← closedForm? e).getDM (universal name domain body info)
  | .const name _ => constant name e
  | .fvar x =>
    if let some value ← x.getValue? then
      if ← isLookup e then application e else term (value.beta args)
    else if e.isApp then application e
    else (← get).seen[e]?.getDM (do unknown "construct" (← text e))
  | .proj name i x =>
    let isInstance := isClass (← getEnv) name
    let reduced ← if isInstance then withTransparency .all (whnf x) else whnfR x
    if name != ``Fin then
      if let some field ← projectCore? reduced i then
        if !isInstance && (← isLookup e) then return ← application e
        return ← term (field.beta args)
    if isInstance then unknown "construct" (← text e)
    else if e.isApp then application e
    else if name == ``Fin then term (← mkAppM ``Fin.val #[x])
    else if name == ``Rat then unknown "construct" (← text e)
    else inner do node "part" #[← term x] (toJson i)
  | _ => unknown "construct" (← text e)

/-- The node of a value or a proposition. -/
partial def term (e : Expr) : ExportM Nat := withIncRecDepth do
  checkSystem "export"
  if (← read).outline then
    if ← isProp e then
      let i ← translate e
      return ← if e.isForall || e.isLet || e.isAppOf ``And then pure i
        else node "text" #[i] (← text e)
    return ← inner (term e)
  if let some i := (← get).seen[e]? then return i
  let i ← if (← inferType e).isConstOf ``Int then unknown "construct" s!"the integer {← text e}"
    else translate e
  modify fun s => { s with seen := s.seen.insert e i }
  return i

end

end Formal.Meta.Export
