module

public meta import Lean.Meta.Basic
public meta import Lean.Data.Json

/-!
# The tree that a statement is exported to

A tree is a list of nodes `[operation, children, data]`. A child is the position of an earlier node,
so equal subterms are stored once. Types are nodes too. `harness/hunt/tree.py` reads the format.
-/

public meta section

namespace Formal.Meta.Export

open Lean Meta

/-- What the harness asks for. `harness/hunt/vocabulary.py` is the source of the lists. -/
structure Request where
  /-- The constants that the harness evaluates itself, and how many explicit values each takes. -/
  vocabulary : Array (Name × Nat)
  /-- The structures of hypotheses that it can establish. They keep their fields as well. -/
  predicates : Array Name
  /-- The constants that speak of limits. -/
  limits : Array Name
  /-- The statements to export. -/
  targets : Array Name
  deriving FromJson

/-- Where the translation stands. -/
structure Context extends Request where
  /-- The definitions that were unfolded on the way here, innermost first. -/
  inside : List Name := []
  /-- Whether this is part of the conclusion's outline, whose pieces are printed for the reader. -/
  outline : Bool := true

/-- The tree so far. -/
structure State where
  /-- The nodes. -/
  nodes : Array Json := #[]
  /-- The position of each node, by its text. -/
  positions : Std.HashMap String Nat := {}
  /-- The node of each expression that has been translated. -/
  seen : Std.HashMap Expr Nat := {}
  /-- The type variables that are ordered fields. -/
  fields : Array Expr := #[]

/-- The monad of the translation. -/
abbrev ExportM := ReaderT Context <| StateRefT State MetaM

/-- Run `k` off the outline of the conclusion. -/
def inner {α : Type} (k : ExportM α) : ExportM α := withReader ({ · with outline := false }) k

/-- Run `k` inside the definition `name`. -/
def within {α : Type} (name : Name) (k : ExportM α) : ExportM α :=
  withReader (fun c => { c with inside := name :: c.inside }) k

private def push (json : Json) : ExportM Nat :=
  modifyGet fun s => (s.nodes.size, { s with nodes := s.nodes.push json })

/-- The position of a node, which is added if it is new. -/
def node (op : String) (children : Array Nat := #[]) (data : Json := .null) : ExportM Nat := do
  let json := Json.arr (#[toJson op, toJson children] ++ if data.isNull then #[] else #[data])
  let key := json.compress
  if let some i := (← get).positions[key]? then return i
  let i ← push json
  modify fun s => { s with positions := s.positions.insert key i }
  return i

/-- A new node for the local variable `x`. -/
def variableNode (x : Expr) (name : String) (type : Nat) : ExportM Nat := do
  let i ← push (.arr #["var", toJson #[type], name])
  modify fun s => { s with seen := s.seen.insert x i }
  return i

/-- An expression as Lean prints it, on one line. -/
def text (e : Expr) : MetaM String := return (← ppExpr e).pretty (width := 100000)

/-- A node for what cannot be evaluated. `kind` is `limit`, `series`, `absurd` or `construct`. -/
def unknown (kind what : String) : ExportM Nat := do
  node "unknown" #[] <|
    .mkObj [("kind", kind), ("what", what), ("inside", toJson (← read).inside.reverse)]

/-- Whether `type` is an ordered field. -/
def isField (type : Expr) : ExportM Bool := do
  let type ← whnfR type
  return type.isConstOf ``Rat || type.isConstOf `Formal.Real || (← get).fields.contains type

/-- Whether `type` is finite and no function space, so that functions on it are kept as tables. -/
partial def isIndex (type : Expr) : ExportM Bool := do
  if ← isField type then return false
  let type ← whnfR type
  if type.isAppOfArity ``Prod 2 then return ← type.getAppArgs.allM isIndex
  return type.isFVar || type.isAppOf ``Fin || type.isConstOf ``Bool || type.isConstOf ``PUnit

/-- The type of the entries, if `type` is one of tables, and otherwise `type` itself. -/
partial def entryType (type : Expr) : ExportM Expr := do
  let type ← whnfR type
  if type.isArrow then
    if ← isIndex type.bindingDomain! then return ← entryType type.bindingBody!
  return type

/-- Whether the values of `type` are kept as tables of numbers, indices or truth values. -/
def isTable (type : Expr) : ExportM Bool := do
  let entry ← entryType type
  return (← whnfR type).isArrow && !entry.isForall &&
    (entry.isProp || entry.isConstOf ``Nat || (← isField entry) || (← isIndex entry))

end Formal.Meta.Export
