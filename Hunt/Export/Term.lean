module

public meta import Hunt.Export.Recursion
public meta import Hunt.Rule
public meta import Lean.Meta.CasesInfo

/-!
# Exporting an expression

A constant is a primitive of the harness, or is rewritten by its rules, or is unfolded, in that
order. A binder of a structure becomes one variable for each field, and a structure of hypotheses a
conjunction. Proofs are erased. Whatever is left is marked `unknown` where it stands, so that the
rest of the statement can still be hunted.

A type variable becomes `Fin n` for a new variable `n`, with the instances that `Fin n` has. So the
tree describes an instance of the statement, the same one that a certificate refutes.
-/

public meta section

namespace Hunt.Export

open Lean Meta

/-- How a binder of the outline is described to the harness. -/
private def describe (name : Name) (kind : String) (domain : Expr) (pattern : Json := .null) :
    ExportM Json := do
  let printed ← if (← read).outline then text domain else pure ""
  let label := if name.hasMacroScopes && kind == "hypothesis" then "" else
    name.eraseMacroScopes.toString
  return .mkObj [("name", label), ("kind", kind), ("type", printed), ("pattern", pattern)]

/-- The node of the `i`-th of the `n` constructors of an enumeration. -/
private def element (i n : Nat) : ExportM Nat := do
  node "Fin.mk" #[← numeral (toString n), ← numeral (toString i)]

/-- Whether `name` is a method of a class, such as `HAdd.hAdd`. -/
private def isOverloaded (name : Name) : CoreM Bool :=
  return ((← getEnv).getProjectionFnInfo? name).any (·.fromClass)

mutual

/-- The node of a type. Inside the definition of an inductive type, `self` is that type. -/
partial def type (e : Expr) (self : Option Expr := none) : ExportM Nat := do
  let e ← plainType e
  if some e == self then return ← node "self"
  if ← isField e then return ← node "real" #[] (if e.isConst then toJson e.constName else .null)
  if e.isProp then return ← node "prop"
  if e.isArrow then return ← node "fun" #[← type e.bindingDomain! self, ← type e.bindingBody! self]
  match_expr e with
  | Nat => node "nat"
  | Int => node "int"
  | Fin n => node "fin" #[← inner (term n)]
  | _ =>
    if let some data ← data? e then
      let names := toJson data.info.ctors
      if data.isEnumeration then
        return ← node "fin" #[← numeral (toString data.info.numCtors)] names
      let self := if data.info.isRec then some e else self
      let products ← (data.info.ctors.zip data.fields).toArray.mapM fun (name, fields) => do
        node "prod" (← fields.mapM (type · self)) (toJson name)
      return ← if isStructure (← getEnv) data.info.name then pure products[0]!
        else node "data" products (toJson data.info.name)
    if let some e ← unfoldDefinition? e then type e self else node "other" #[] (← text e)

/-- A new node for the local variable `x`. -/
partial def variable_ (x : Expr) : ExportM Nat := do
  remember x (← newVariable (← x.fvarId!.getUserName) (← type (← inferType x)))

/-- The node `op` that binds the argument of the function `f`. -/
partial def binder (op : String) (f : Expr) : ExportM Nat := do
  let .forallE name domain _ _ ← whnfD (← inferType f) | unknown (← text f)
  withLocalDeclD (if f.isLambda then f.bindingName! else name) domain fun x => do
    unless ← isErased x do return ← node op #[← variable_ x, ← term (f.beta #[x])]
    unless op == "exists" && (← isProof x) do return ← term (f.beta #[x])
    inner do node "and" #[← term domain, ← term (f.beta #[x])] (toJson ["proof", "property"])

/-- A function, as a table if it is one. -/
partial def abstraction (f : Expr) : ExportM Nat := inner do
  binder (if ← isTable (← inferType f) then "table" else "lambda") f

/-- Continues with a value of type `domain` made of new variables, their nodes, and its pattern.
The statement assumes the predicates `assumed` of it. -/
partial def withValue (name : Name) (domain : Expr) (assumed : List Name)
    (k : Expr → Array Nat → Json → ExportM Nat) : ExportM Nat := do
  let (domains, result) ← signature domain
  noteIfTamed result
  let isFamily := !domains.isEmpty
  let head := result.getAppFn.constName
  let finite ← finiteModel? result assumed
  let isWhole ← pure (head == ``Fin || (head == ``Prod && isFamily)) <||> isField result <||>
    (isIndex result <&&> pure (head != ``Prod || !(← read).outline))
  if finite.isNone && (isWhole || !isStructure (← getEnv) head) then
    return ← withLocalDeclD name domain fun x => do
      let v ← variable_ x
      k x #[v] (toJson v)
  let (constructor, start) ← finite.getDM do
    let own := (getStructureCtor (← getEnv) head).name
    return (own, mkAppN (.const own result.getAppFn.constLevels!) result.getAppArgs)
  -- `⟨a, b⟩` cannot give a field that is an instance, so such a structure's fields go by name.
  let names ← forallTelescope (← inferType start) fun xs _ => xs.mapM (·.fvarId!.getDecl)
  let byName := if names.all (·.binderInfo.isExplicit) then [] else
    [("names", toJson (names.map (·.userName)))]
  let described := byName ++ [("constructor", toJson constructor), ("family", toJson isFamily),
    ("argument", toJson (finite.map (·.2.bindingName!)))] ++
    if domains.length > 1 then [("indices", toJson domains.length)] else []
  -- A family of structures is made of one family for each field.
  let overIndices (f : Array Expr → ExportM Expr) : ExportM Expr :=
    withLocalDeclsDND (domains.toArray.map (`i, ·)) f
  let rec fields (value : Expr) (nodes : Array Nat) (patterns : Array Json) : ExportM Nat := do
    let .forallE field _ later _ := (← inferType value).getForallBodyMaxDepth domains.length
      | withLetDecl name domain value fun x =>
        k x nodes (.mkObj (("fields", toJson patterns) :: described))
    let fieldType ← overIndices fun i => do
      mkForallFVars i (← inferType (value.beta i)).bindingDomain!
    let filled (x : Expr) := overIndices fun i => mkLambdaFVars i (value.beta (i.push (x.beta i)))
    if ← isProp fieldType then
      withLocalDeclD field fieldType fun h => do
        let rest ← fields (← filled h) nodes (patterns.push .null)
        node "field" #[← inner (term fieldType), rest] (name ++ field.eraseMacroScopes).toString
    else
      let parent := finite.isSome || (isSubobjectField? (← getEnv) head field).isSome
      let name := if parent then name else name ++ field
      withValue name fieldType (assumedOf later) fun x more pattern => do
        fields (← filled x) (nodes ++ more) (patterns.push pattern)
  fields (← overIndices (mkLambdaFVars · start)) #[] #[]

/-- A statement about every type. The type becomes the numbers, or `Fin n`. -/
partial def overTypes (p : Expr) : ExportM Nat := do
  let .forallE name domain body _ := p | unreachable!
  if ← bindsNumbers p then
    return ← withLocalDeclD name domain fun K => do
      node "forall" #[← term (body.instantiate1 K)] (← describe name "field" domain)
  withLocalDeclD name Nat.mkType fun n => do
    let size ← remember n (← newVariable name (← node "type"))
    withLetDecl name domain (.app (mkConst ``Fin) n) fun S => do
      let isFinite := (assumedOf body).any fun p => [`Fintype, `Finite].any (·.isSuffixOf p)
      let more := if isFinite then [] else [(S.fvarId!, n.fvarId!)]
      let rest ← withReader (fun c => { c with anyTypes := more ++ c.anyTypes }) do
        term (body.instantiate1 S)
      let tamed := ((← get).tamed[S.fvarId!]?.map fun notion => ("tamed", toJson notion)).toList
      let described ← describe name "type" domain (toJson size)
      node "forall" #[size, rest] (described.mergeObj (.mkObj tamed))

/-- A statement about every instance of a class, at the instance that is known, if one is. -/
partial def overInstances? (p : Expr) (class_ : Name) : ExportM (Option Nat) := do
  let .forallE name domain body _ := p | unreachable!
  let at_ (x : Expr) := do
    node "forall" #[← term (body.instantiate1 x)] (← describe name "instance" domain)
  let some carrier := domain.getAppArgs[0]? | return none
  if ← pure carrier.isFVar <&&> holdsOfNumbers class_ <&&> (not <$> carrier.fvarId!.isLetVar) then
    modify fun s => { s with numbers := {} }
    return some (← withLocalDecl name .instImplicit domain at_)
  if ← isProp domain then
    let some found ← synthInstance? domain | return none
    return some (← term (body.instantiate1 found))
  unless ← isType carrier do return none
  -- One instance says little of a library's class, such as that of monoids, unless it is tagged.
  let general (found : Option Expr) (k : ExportM (Option Nat)) : ExportM (Option Nat) := do
    if ← isCoreOrOwn class_ <||> (found.elim (pure false) (isStandard ·) : MetaM Bool) then k
    else unknown s!"an arbitrary instance of {class_}"
  if let some found ← synthInstance? domain then return ← general found (at_ found)
  -- `Fin n` has some instances, such as `Inhabited`, only if it is not empty.
  let_expr Fin n := ← whnfR carrier | general none (pure none)
  withLocalDecl `nonempty .instImplicit (← mkAppM ``NeZero #[n]) fun h => do
    let found ← synthInstance? domain
    general found <| found.mapM fun found => do
      node "field" #[← inner (term (← inferType h)), ← at_ found] (← text domain)

/-- A universal statement or an implication. -/
partial def universal (p : Expr) : ExportM Nat := do
  let .forallE name domain body info := p | unreachable!
  if let some class_ ← isClass? domain then
    noteIfTamed domain
    if class_ == ``Decidable then
      return ← withLocalDecl name info domain fun x => term (body.instantiate1 x)
    if let some i ← overInstances? p class_ then return i
  if ← isProp domain then
    return ← withLocalDecl name info domain fun x => do
      node "implies" #[← inner (term domain), ← term (body.instantiate1 x)]
        (← describe name "hypothesis" domain)
  if domain.isSort && !domain.isProp then return ← overTypes p
  withValue name.eraseMacroScopes domain (assumedOf body) fun x nodes pattern => do
    node "forall" (nodes.push (← term (body.instantiate1 x)))
      (← describe name "value" domain pattern)

/-- The node of `e` by its rules. Where the premises of one fail, the next is tried, and `otherwise`
after the last. -/
partial def byRules (e : Expr) (otherwise : ExportM Nat) : ExportM Nat := do
  let rec chain : List (Name × MetaM (Option Match)) → ExportM Nat
    | [] => otherwise
    | (rule, way) :: later => do
      let some found ← way | chain later
      inner do
        let value ← term (found.value.beta found.extra)
        if found.premises.isEmpty then return ← node "rewritten" #[value]
        let premises ← node "and" (← found.premises.mapM term)
        let fallback ← tryCatchRuntimeEx (chain later) fun _ => unknown "too deep a definition"
        node "given" #[value, premises, fallback] (toJson rule)
  chain (← rewrites e (·.exported))

/-- An argument of a primitive. A structure of values is passed with the names of its fields. -/
partial def operand (primitive : Primitive) (arg : Expr) : ExportM Nat := do
  if primitive.listing.any arg.isAppOf then return ← node "every" #[← type (arg.getArg! 0)]
  if ← isVector arg then return ← binder "table" arg
  let some data ← data? (← whnfR (← inferType arg)) | term arg
  unless isStructure (← getEnv) data.info.name && !data.isEnumeration do return ← term arg
  let names := getStructureFields (← getEnv) data.info.name
  node "tuple" (← names.mapM fun name => do term (← mkProjection arg name)) (toJson names)

/-- A primitive, on its arguments other than instances, proofs and implicit types. -/
partial def primitiveNode (primitive : Primitive) (e : Expr) : ExportM Nat := do
  let overloaded ← isOverloaded primitive.name
  let infos := (← getFunInfoNArgs e.getAppFn e.getAppNumArgs).paramInfo
  let mut children := #[]
  for arg in e.getAppArgs, info in infos do
    if info.isInstImplicit then
      unless ← pure overloaded <||> isStandard arg do
        return ← unknown s!"the instance {← text arg}"
    else if (← isType arg) && !(← isProp arg) then
      if info.isExplicit then children := children.push (← type arg)
    else unless ← isErased arg do children := children.push (← inner (operand primitive arg))
  if primitive.withDefinition then children := children.push (← unfold e)
  node primitive.name.toString children

/-- A call of a recursive function. -/
partial def recursiveCall (e : Expr) : ExportM Nat := inner do
  let name := e.getAppFn.constName
  let some equation ← equation? e.getAppFn | unknown s!"the mutual recursion of {name}"
  if e.getAppNumArgs < equation.varies.size then return ← abstraction e
  if e.getAppNumArgs > equation.varies.size then return ← application e
  let (key, (values, indices)) := (equation.key e, ← equation.order e)
  let known := ((← read).recursions.find? (·.key == key)).map (·.self) <|> (← get).seen[key]?
  let function ← known.getDM <| within name <| equation.withParameters e fun xs => do
    let seen := (← get).seen
    let self ← newVariable name (← node "other")
    let binders := values.map ("lambda", ·) ++ indices.map ("table", ·)
    for (_, i) in binders do discard (variable_ xs[i]!)
    let body ← withReader (fun c => { c with recursions := ⟨key, self⟩ :: c.recursions }) do
      term (equation.body.beta xs)
    let body ← binders.foldrM (fun (op, i) body => do node op #[← term xs[i]!, body]) body
    modify fun s => { s with seen }
    let decreasing := equation.decreasing.bind values.idxOf?
    remember key (← node "recursion" #[self, body] <| .mkObj
      [("name", toJson name), ("arity", toJson values.size), ("decreasing", toJson decreasing)])
  (values ++ indices).foldlM (fun f i => do node "app" #[f, ← term (e.getArg! i)]) function

/-- That `x`, of the inductive type `info`, is made by `constructor`; and its fields' nodes. -/
partial def destructure (info : InductiveVal) (constructor : ConstructorVal) (x : Expr) :
    ExportM (Option (Nat × Array Nat)) := do
  let xType ← whnfD (← inferType x)
  if info.name == ``Decidable then
    let p ← term xType.appArg!
    let test ← if constructor.name == ``isTrue then pure p else node "Not" #[p]
    return some (test, #[])
  if ← isProp xType then return some (← node "True", #[])
  if ← isField xType then return none
  let (v, nought, one) := (← term x, ← numeral "0", ← numeral "1")
  let fields (make : Nat → ExportM Nat) := (Array.range constructor.numFields).mapM make
  match constructor.name with
  | ``Nat.zero => return some (← node "Eq" #[v, nought] "whole", #[])
  | ``Nat.succ => return some (← node "Nat.lt" #[nought, v], #[← node "Nat.sub" #[v, one]])
  | ``Int.ofNat => return some (← node "Int.le" #[nought, v], #[← node "Int.toNat" #[v]])
  | ``Int.negSucc =>
    let size ← node "Int.toNat" #[← node "Int.neg" #[v]]
    return some (← node "Int.lt" #[v, nought], #[← node "Nat.sub" #[size, one]])
  | ``Fin.mk => return some (← node "True", #[← term (← mkAppM ``Fin.val #[x])])
  | _ =>
    let data ← data? xType
    if data.any (·.isEnumeration) then
      return some (← node "Eq" #[v, ← element constructor.cidx info.numCtors], #[])
    if isStructure (← getEnv) info.name then
      return some (← node "True", ← fields fun i => do term (.proj info.name i x))
    if data.isNone then return none
    return some (← node "is" #[v] (toJson constructor.cidx),
      ← fields fun i => node "argument" #[v] (toJson [constructor.cidx, i]))

/-- An analysis by cases, as a chain of conditionals. -/
partial def cases (shape : CasesInfo) (e : Expr) : ExportM Nat := inner do
  let args := e.getAppArgs
  let info ← getConstInfoInduct shape.indName
  let branch (alternative : Expr) (count : Nat) (fields : Array Nat) : ExportM Nat := do
    forallBoundedTelescope (← inferType alternative) count fun xs _ => do
      for x in xs, i in fields do discard (remember x i)
      term (alternative.beta (xs ++ args[shape.arity:]))
  let rec chain : List (Nat × CasesAltInfo) → ExportM Nat
    | [] => node "absurd"
    | (i, .default hypotheses) :: _ => branch args[i]! hypotheses #[]
    | (i, .ctor name count) :: later => do
      let some (test, fields) ← destructure info (← getConstInfoCtor name) args[shape.discrPos]!
        | unknown s!"a match on {info.name}"
      node "ite" #[test, ← branch args[i]! count fields, ← chain later]
  chain (shape.altsRange.toList.zip shape.altNumParams.toList)

/-- An equation, with the types of the arguments if its sides are tables. One between
functions that are no tables holds at every argument. -/
partial def equality (t a b : Expr) : ExportM Nat := inner do
  let t ← plainType t
  if t.isProp then return ← node "Iff" #[← term a, ← term b]
  if ← isIrrelevant t then return ← node "True"
  let entry ← entryType t
  if (← whnfD t).isForall && !(← isTable t) then
    return ← withLocalDeclD `x (← whnfD t).bindingDomain! fun x => do
      term (← mkForallFVars #[x] (← mkEq (a.app x) (b.app x)))
  let (real, number) := (← isField entry, ← isNumber entry)
  let kind : Json := if real then "real" else if number then "whole" else .null
  let domains ← forallTelescopeReducing t fun xs _ => xs.mapM fun x => do type (← inferType x)
  node "Eq" (#[← term a, ← term b] ++ domains) kind

/-- The connectives and literals, which need more than their arguments' values. -/
partial def special? (e : Expr) : ExportM (Option Nat) := do
  if e.isAppOf ``False.rec then return ← node "absurd"
  if e.isAppOf ``Eq.rec && e.getAppNumArgs ≥ 6 then
    return ← term ((e.getArg! 3).beta (e.getAppArgs.extract 6))
  match_expr e with
  | Not p => node "Not" #[← term p]
  | Iff p q =>
    unless (← read).outline do return ← node "Iff" #[← term p, ← term q]
    let directions ← #[← mkArrow p q, ← mkArrow q p].mapM term
    node "directions" (directions.push (← inner (term e)))
  | Exists _ p => binder "exists" p
  | Eq t a b => equality t a b
  | ite _ c _ a b => inner do node "ite" #[← term c, ← term a, ← term b]
  | dite _ c _ a b => inner do node "ite" #[← term c, ← term a, ← term b]
  | Decidable.decide p _ => inner do node "ite" #[← term p, ← element 1 2, ← element 0 2]
  | OfNat.ofNat _ n _ => if ← isArithmetic e 0 then inner (term n) else return none
  | OfScientific.ofScientific _ _ m negative exponent =>
    let usual := (← isArithmetic e 3) && [``true, ``false].any negative.isConstOf
    let (true, some m, some exponent) := (usual, m.rawNatLit?, exponent.rawNatLit?) | return none
    numeral s!"{m}e{if negative.isConstOf ``true then "-" else ""}{exponent}"
  | _ => return none

/-- A function's value, applied to the last argument of `e`. -/
partial def application (e : Expr) : ExportM Nat := inner do
  let .app f x := e | unknown (← text e)
  if ← isErased x then term f else node "app" #[← term f, ← term x]

/-- A structure of propositions, as the conjunction of its fields. -/
partial def conjunction (e : Expr) : ExportM Nat := do
  let .const name levels := e.getAppFn | unreachable!
  let constructor := mkAppN (.const (getStructureCtor (← getEnv) name).name levels) e.getAppArgs
  forallTelescope (← inferType constructor) fun fields _ => do
    let names ← fields.mapM (·.fvarId!.getUserName)
    node "and" (← fields.mapM fun x => do term (← inferType x)) (toJson names)

/-- A constructor on all its fields. -/
partial def construction (constructor : ConstructorVal) (e : Expr) : ExportM Nat := inner do
  let eType ← whnfD (← inferType e)
  if ← isField eType then return ← unknown (← text e)
  let data ← data? eType
  if let some data := data.filter (·.isEnumeration) then
    return ← element constructor.cidx data.info.numCtors
  let fields ← (e.getAppArgs.extract constructor.numParams).mapM fun field => do
    if ← isErased field then node "True" else term field
  if isStructure (← getEnv) constructor.induct then node "tuple" fields
  else if data.isSome then node "construct" fields (toJson constructor.cidx)
  else unknown (← text e)

/-- A constant that is no primitive, by what it is declared to be. -/
partial def unfold (e : Expr) : ExportM Nat := do
  let .const name levels := e.getAppFn | unreachable!
  let env ← getEnv
  let info ← getConstInfo name
  let isPartial := e.getAppNumArgs < info.type.getNumHeadForalls
  if let some shape ← getCasesInfo? name then
    return ← if e.getAppNumArgs < shape.arity then abstraction e else cases shape e
  if ← isRecursiveDefinition name then return ← recursiveCall e
  match info with
  | .inductInfo _ =>
    if isPartial then abstraction e
    else if name == ``And then conjunction e
    else if isStructure env name && (← isProp e) then within name (conjunction e)
    else unknown name.toString
  | .ctorInfo constructor => if isPartial then abstraction e else construction constructor e
  | .defnInfo _ =>
    if name == ``Classical.choose then return ← unknown name.toString
    let body := (← instantiateValueLevelParams info levels).beta e.getAppArgs
    if env.isProjectionFn name || (← isMatcher name) || (← isReducible name) then term body
    else within name (term body)
  | _ => unknown name.toString

/-- The node of `e` as a primitive, if it is one. An overloaded operation is a primitive only on an
ordered field. -/
partial def asPrimitive? (name : Name) (e : Expr) : ExportM (Option Nat) := do
  let some primitive := (← read).primitives.find? name | return none
  let count ← argumentCount (← getConstInfo name) primitive.arity
  if e.getAppNumArgs < count then return ← abstraction e
  if ← isOverloaded name then
    unless ← pure (e.getAppNumArgs == count) <&&> isArithmetic e primitive.arity do return none
  if e.getAppNumArgs > count then application e else primitiveNode primitive e

/-- Whether the table of which `e` is an entry is best exported whole, once, and then looked up. -/
partial def isSharedEntry (name : Name) (e : Expr) : ExportM Bool := do
  if (← read).outline || name == ``dite || !(← getConstInfo name).isDefinition then return false
  let needsArguments ← match (← getEnv).getProjectionFnInfo? name with
    | some projection => pure (projection.fromClass || e.getAppNumArgs ≤ projection.numParams + 1)
    | none => pure (isCasesOnLike (← getEnv) name) <||> isRecursiveDefinition name
  let hasOwnRule ← (← rulesFor e).anyM fun rule => return (← rule.match? e).any (·.extra.isEmpty)
  let isKnown := (← observed? e).isSome || (← read).primitives.contains name
  return !needsArguments && !hasOwnRule && !isKnown

/-- A constant applied to arguments. -/
partial def constant (name : Name) (e : Expr) : ExportM Nat := do
  noteIfTamed e
  if ← isLookup e <&&> isSharedEntry name e then return ← application e
  byRules e do
    if let some i ← special? e then return i
    if let some i ← asPrimitive? name e then return i
    if (← observed? e).isSome then
      if e.getAppNumArgs < (← getConstInfo name).type.getNumHeadForalls then return ← abstraction e
      return ← unknown (← text e)
    if ← pure e.isApp <&&> isOverloaded name then
      if let some K ← numbersOf? (e.getArg! 0) then
        if let some written ← K.inNotation? e then return ← term written
    unfold e

/-- A field of a structure, perhaps applied to arguments. -/
partial def projection (name : Name) (i : Nat) (x e : Expr) : ExportM Nat := do
  let isInstance := isClass (← getEnv) name
  if name == ``Fin then return ← term (← mkAppM ``Fin.val #[x])
  if ← isField (← inferType x) then
    return ← unknown (name ++ (getStructureFields (← getEnv) name)[i]!).toString
  let reduced ← if isInstance then withTransparency .all (whnf x) else whnfR x
  if let some field ← projectCore? reduced i then
    if !isInstance && (← isLookup e) then return ← application e
    return ← term (field.beta e.getAppArgs)
  if isInstance && x.isFVar && !(← get).seen.contains x then return ← unknown (← text e)
  if e.isApp then application e else inner do node "part" #[← term x] (toJson i)

/-- The node of an expression that has not been seen. -/
partial def translate (e : Expr) : ExportM Nat := do
  let args := e.getAppArgs
  match e.getAppFn with
  | .lit (.natVal n) => numeral (toString n)
  | .mdata _ f => term (f.beta args)
  | .letE name t value body _ =>
    let rest (x : Expr) := term ((body.instantiate1 x).beta args)
    if (← read).outline then withLetDecl name t value rest else rest value
  | .lam .. => if e.isApp then term e.headBeta else abstraction e
  | .forallE .. => byRules e (universal e)
  | .const name _ => constant name e
  | .fvar x =>
    if let some value ← x.getValue? then
      if ← isLookup e then application e else term (value.beta args)
    else if e.isApp then application e
    else (← get).seen[e]?.getDM (do unknown (← text e))
  | .proj name i x => projection name i x e
  | _ => unknown (← text e)

/-- The node of a value or a proposition. A conclusion is wrapped in its printed form. -/
partial def term (e : Expr) : ExportM Nat := withIncRecDepth do
  checkSystem "export"
  unless (← read).outline do
    return ← (← get).seen[e]?.getDM do remember e (← translate e)
  unless ← isProp e do return ← inner (term e)
  let i ← translate e
  if e.isLet || e.isMData || e.isAppOf ``And then return i
  let reversed := e.isAppOf ``GE.ge || e.isAppOf ``GT.gt
  if e.isForall && ["forall", "implies", "field"].contains (← operation i) then return i
  node "text" #[i] (.mkObj [("text", ← text e), ("reversed", reversed)])

end

end Hunt.Export
