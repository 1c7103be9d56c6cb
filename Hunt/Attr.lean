module

public meta import Lean.Meta.AppBuilder
public meta import Lean.Attributes

/-!
# The tags that teach the hunt

A library teaches the hunt a notion by a tag beside the notion's definition. The export of a
statement and its certificate read the same tags.

| tag | stands on |
|---|---|
| `hunt_rule` | a lemma that rewrites a notion into what the hunt knows |
| `certificate_rule` | such a lemma that only certificates need |
| `hunt_adapter` | a lemma that turns a form of conclusion, such as `HasSum`, into an equation |
| `hunt_model` | a finite model of a type, or a theorem that gives a model of a hypothesis |
| `hunt_field` | a class of which the real numbers are an instance |
| `hunt_standard` | an instance, or a whole class, with which a primitive has its usual meaning |
-/

public meta section

namespace Hunt

open Lean Meta

/-- A set of tagged names, in the order of tagging. -/
abbrev Tag := SimpleScopedEnvExtension Name (Array Name)

/-- Registers the attribute `attr`, which collects the names that it stands on. -/
def registerTag (attr : Name) (descr : String) (ref : Name := by exact decl_name%) : IO Tag := do
  let tag ← registerSimpleScopedEnvExtension { name := ref, initial := #[], addEntry := Array.push }
  registerBuiltinAttribute {
    ref, name := attr, descr
    add := fun name stx kind => do
      Attribute.Builtin.ensureNoArgs stx
      tag.add name kind }
  return tag

/-- The names that carry the tag. -/
def Tag.names (tag : Tag) : CoreM (Array Name) := return tag.getState (← getEnv)

/-- `@[hunt_adapter]` marks a lemma `form → equation`, so that a lemma which concludes with that
form can be a rule. -/
initialize adapters : Tag ← registerTag `hunt_adapter "reads a form of conclusion as an equation"

/-- `@[hunt_model]` marks a definition that makes a value of some type from a finite object and a
proof that the object is valid. The hunt samples that object in place of a variable of the type.

On a theorem it marks a model of a hypothesis: a statement that assumes the theorem's conclusion of
its variables is hunted in the case that the theorem describes. -/
initialize models : Tag ← registerTag `hunt_model "a finite model of a type or of a hypothesis"

/-- `@[hunt_field]` marks a class of which the real numbers are an instance. A type variable that
has such a class stands for them. -/
initialize fieldClasses : Tag ← registerTag `hunt_field "a class that holds of the real numbers"

/-- `@[hunt_standard]` marks an instance with which the hunt's primitives have their usual meaning,
or a class of which every instance is such. -/
initialize standards : Tag ← registerTag `hunt_standard "an instance that primitives may assume"

/-- A lemma that gives the value of a term. -/
structure Rule where
  /-- The lemma. -/
  name : Name
  /-- The lemma that turns its conclusion into an equation, if it needs one. -/
  adapter : Option Name
  /-- The constant at the head of the term; anonymous for a universal statement. -/
  head : Name
  /-- Rules are tried by falling priority, and then in the order of tagging. -/
  priority : Nat
  /-- Whether the export uses it, and not certificates alone. -/
  exported : Bool
  deriving Inhabited

/-- The rules, by their heads. -/
initialize rules : SimpleScopedEnvExtension Rule (NameMap (Array Rule)) ←
  registerSimpleScopedEnvExtension {
    initial := {}
    addEntry := fun byHead rule =>
      let (first, later) := (byHead.getD rule.head #[]).partition (·.priority ≥ rule.priority)
      byHead.insert rule.head (first.push rule ++ later) }

/-- The term that a rule's conclusion speaks of, and the value that it gives that term. A conclusion
that is no equation or equivalence gives a truth value. -/
def sides (conclusion : Expr) : Expr × Expr :=
  if conclusion.isEq || conclusion.isAppOfArity ``Iff 2 then
    (conclusion.appFn!.appArg!, conclusion.appArg!)
  else if let some p := conclusion.not? then (p, mkConst ``False)
  else (conclusion, mkConst ``True)

private def addRule (exported : Bool) (name : Name) (stx : Syntax) (kind : AttributeKind) :
    AttrM Unit := MetaM.run' do
  let info ← getConstVal name
  unless ← isProp info.type do throwError "{name} is no theorem"
  forallTelescope info.type fun xs _ => do
    let proof := mkAppN (.const name (info.levelParams.map .param)) xs
    let adapted? (adapter : Name) := observing? do withReducible (mkAppM adapter #[proof])
    let adapter ← (← adapters.names).findM? fun adapter => return (← adapted? adapter).isSome
    let proof := (← adapter.bindM adapted?).getD proof
    let term := (sides (← instantiateMVars (← inferType proof))).1
    unless term.isForall || term.getAppFn.isConst do
      throwError "the left side of a rule must start with a constant or with `∀`:{indentExpr term}"
    let priority ← getAttrParamOptPrio stx[1]
    rules.add { name, adapter, head := term.getAppFn.constName, priority, exported } kind

initialize
  registerBuiltinAttribute {
    name := `hunt_rule, add := addRule (exported := true)
    descr := "an equation or equivalence that rewrites a notion into what the hunt knows" }
  registerBuiltinAttribute {
    name := `certificate_rule, add := addRule (exported := false)
    descr := "a rule that only certificates use" }

end Hunt
