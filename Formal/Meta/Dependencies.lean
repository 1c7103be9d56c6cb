module

public import Lean.CoreM
import Lean.Util.CollectAxioms
import Lean.Util.FoldConsts

/-!
# What each declaration of a library rests on

The graph of a library has an edge from each declaration to each declaration that its type or its
value mentions. The audit reads two things from it: the axioms that a declaration rests on, and the
nearest results that a proof uses.

## Implementation notes

`#print axioms` looks an imported declaration up in a table that its own module wrote. We believe
that table only outside the library, and walk the library's terms ourselves. They are taken from
each module's own data, because the environment keeps one copy of a theorem that two modules state.
-/

public section

namespace Formal.Meta

open Lean

/-- The declarations of a library, and what each of them mentions. -/
structure Graph where
  /-- The declarations of the library that each declaration mentions. -/
  uses : Std.HashMap Name (Array Name) := {}
  /-- For each axiom, the declarations that reach it without passing another of the library. -/
  sources : Std.HashMap Name (Array Name) := {}

private def addEdge (edges : Std.HashMap Name (Array Name)) (source target : Name) :
    Std.HashMap Name (Array Name) :=
  edges.alter source fun targets => (targets.getD #[]).push target

/-- All that `edges` lead to from `start`, with `start` itself. A path ends where `stop` holds. -/
private def reachable (edges : Std.HashMap Name (Array Name)) (start : Array Name)
    (stop : Name → Bool := fun _ => false) : Std.HashSet Name := Id.run do
  let mut seen : Std.HashSet Name := {}
  let mut todo := start
  while !todo.isEmpty do
    let name := todo.back!
    todo := todo.pop
    unless seen.contains name do
      seen := seen.insert name
      unless stop name do todo := todo ++ edges.getD name #[]
  return seen

/-- The graph of all declarations, private ones too, of those imported modules that are in
`library`. It fails inside a `module` file, from which imported proofs are hidden. -/
def Graph.ofLibrary (library : NameSet) : CoreM Graph := do
  let header := (← getEnv).header
  if header.isModule then throwError "a `module` file cannot see the proofs that it imports"
  let declarations := (header.moduleNames.zip header.moduleData).flatMap fun (name, data) =>
    if library.contains name then data.constants else #[]
  let mut uses := Std.HashMap.ofList (declarations.toList.map (·.name, (#[] : Array Name)))
  let mut sources := {}
  let mut outside : Std.HashMap Name (Array Name) := {}
  for info in declarations do
    let mut axioms : NameSet := if info matches .axiomInfo _ then {info.name} else {}
    for used in info.getUsedConstantsAsSet do
      if uses.contains used then
        uses := addEdge uses info.name used
      else
        unless outside.contains used do outside := outside.insert used (← collectAxioms used)
        axioms := outside[used]!.foldl .insert axioms
    sources := axioms.foldl (addEdge · · info.name) sources
  return { uses, sources }

/-- For each axiom in use, the declarations that rest on it, however indirectly. -/
def Graph.dependants (graph : Graph) : Array (Name × Std.HashSet Name) :=
  let usedBy := graph.uses.fold (init := {}) fun edges name used =>
    used.foldl (addEdge · · name) edges
  graph.sources.toArray.map fun (ax, sources) => (ax, reachable usedBy sources)

/-- The marked declarations that `name` uses, directly or through unmarked ones. -/
def Graph.nearest (graph : Graph) (marked : Name → Bool) (name : Name) : Array Name :=
  (reachable graph.uses (graph.uses.getD name #[]) marked).toArray.filter marked

end Formal.Meta
