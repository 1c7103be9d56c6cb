module

public meta import Hunt.Number
public meta import Lean.Data.Json
public meta import Lean.PrettyPrinter.Delaborator.Options

/-!
# The tree that a statement is exported to

A tree is a list of nodes `[operation, children, data]`. A child is the position of an earlier node,
so equal subterms are stored once. Types are nodes too. `harness/lean/tree.py` lists the operations.
-/

public meta section

namespace Hunt.Export

open Lean Meta

/-- A constant that the harness evaluates itself. `harness/hunt/notions/` defines them. -/
structure Primitive where
  /-- The constant. -/
  name : Name
  /-- How many explicit values it takes. -/
  arity : Nat
  /-- Whether the constant's definition is exported too, as the node's last child. -/
  withDefinition : Bool
  /-- A constant that lists a whole type, such as `univ`. The primitive does not depend on the order
  of that list, so an argument of this form is exported as the type. -/
  listing : Option Name
  deriving FromJson

/-- A recursive function whose body is being exported. -/
structure Recursion where
  /-- The function on the arguments that its calls never change, with `Prop` for the others. -/
  key : Expr
  /-- The node that stands for the function in its own body. -/
  self : Nat

/-- What the export knows about the place of the term that it is at. -/
structure Context where
  /-- The primitives, by name. -/
  primitives : NameMap Primitive
  /-- The definitions that were unfolded on the way here, innermost first. -/
  inside : List Name := []
  /-- The recursive functions among them. -/
  recursions : List Recursion := []
  /-- Whether this is part of the statement's outline: the binders and conjuncts on the way to its
  conclusions. Those are printed for the reader. -/
  outline : Bool := true
  /-- The type variables that the statement does not assume to be finite, each with its size. -/
  anyTypes : List (FVarId × FVarId) := []

/-- The tree so far. -/
structure State where
  /-- The nodes. -/
  nodes : Array Json := #[]
  /-- The position of each node, by its text. -/
  positions : Std.HashMap String Nat := {}
  /-- The node of each expression that has been exported. -/
  seen : Std.HashMap Expr Nat := {}
  /-- For each type that was asked about, its instances if it is an ordered field. -/
  numbers : Std.HashMap Expr (Option Numbers) := {}
  /-- For each operation that was asked about, whether it is that of an ordered field. -/
  operations : Std.HashMap Expr Bool := {}
  /-- Nodes, each with a definition that was unfolded to give it. -/
  origins : Array (Nat × Name) := #[]
  /-- For some of the `anyTypes`, a notion that is used on it and is tame if it is finite. -/
  tamed : Std.HashMap FVarId Name := {}

/-- The monad of the export. -/
abbrev ExportM := ReaderT Context <| StateRefT State MetaM

/-- Runs `k` off the statement's outline. -/
def inner {α : Type} (k : ExportM α) : ExportM α := withReader ({ · with outline := false }) k

/-- Runs `k`, which exports the body of the definition `name`. -/
def within (name : Name) (k : ExportM Nat) : ExportM Nat := do
  let i ← withReader (fun c => { c with inside := name :: c.inside }) k
  modify fun s => { s with origins := s.origins.push (i, name) }
  return i

/-- Records that `i` is the node of `e`. -/
def remember (e : Expr) (i : Nat) : ExportM Nat :=
  modifyGet fun s => (i, { s with seen := s.seen.insert e i })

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

/-- The operation of a node. -/
def operation (i : Nat) : ExportM String :=
  return (((← get).nodes[i]!.getArrVal? 0).bind (·.getStr?)).toOption.getD ""

/-- The node of a numeral. -/
def numeral (value : String) : ExportM Nat := node "num" #[] value

/-- A new variable, whose type is the node `type`. -/
def newVariable (name : Name) (type : Nat) : ExportM Nat :=
  push (.arr #["var", toJson #[type], name.eraseMacroScopes.toString (escape := false)])

/-- An expression as Lean prints it, on one line. -/
def text (e : Expr) : MetaM String := return (← ppExpr e).pretty (width := 100000)

/-- The same with enough types shown for Lean to read it back. -/
def source (e : Expr) : MetaM String :=
  let shown := [pp.funBinderTypes, pp.numericTypes, pp.coercions.types, pp.proofs]
  withOptions (shown.foldl (fun options option => option.set options true)) (text e)

/-- A node for what cannot be evaluated. It names what the user wrote: the first imported definition
on the way here if there is one, and otherwise `what`, at which the export stopped. -/
def unknown (what : String) : ExportM Nat := do
  let env ← getEnv
  let (own, imported) := (← read).inside.reverse.span (!env.isImportedConst ·)
  node "unknown" #[] <| .mkObj [("what", (imported.head?.map toString).getD what), ("stop", what),
    ("inside", toJson (own.map privateToUserName))]

end Hunt.Export
