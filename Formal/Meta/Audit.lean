module

public meta import Formal.Foundation.Result
public meta import Formal.Meta.Dependencies
public meta import Hunt.Axioms
public meta import Lean.DocString
public meta import Lean.Elab.Command
public meta import Lean.PrettyPrinter
public meta import Std.Data.HashMap.AdditionalOperations

/-!
# The audit and the catalogue

`#audit Formal "out.json"`, in a file that imports every module of the library, holds each
declaration to the three standard axioms and describes each `@[result]`. `harness/lean/audit.py`
writes that file, runs it, and has the kernel replay the modules.

To export more about each result, add a field to `Entry`, fill it in `describe`, and name it in
`harness/lean/catalogue.py`.
-/

public meta section

namespace Formal.Meta

open Lean
open Hunt (standardAxioms)

/-- What the catalogue records of a result. -/
structure Entry where
  /-- The id in `@[result "id"]`. -/
  id : String
  /-- The full name of the declaration. -/
  lean : Name
  /-- Whether it is a theorem that rests on the standard axioms alone. -/
  proved : Bool
  /-- The axioms that it rests on. -/
  axioms : Array String
  /-- The module that declares it. -/
  «module» : Name
  /-- Its first and last source lines, with the docstring, counted from 1. -/
  lines : Option (Nat × Nat)
  /-- Its docstring, empty if it has none. -/
  doc : String
  /-- Its name, binders and conclusion, as Lean prints them. -/
  statement : String
  /-- The ids of the results that it uses, directly or through unmarked lemmas. -/
  uses : Array String
  deriving ToJson

/-- The audit of a library. -/
structure Report where
  /-- The results, in the order of their ids. -/
  results : Array Entry
  /-- One sentence for each fault. The library passes when there is none. -/
  problems : Array String
  /-- How many declarations were audited. -/
  declarations : Nat
  deriving ToJson

private def sorted (strings : Array String) : Array String := strings.qsort (· < ·)

/-- The signature of `name`, with the names and notation of the namespace that it stands in. -/
private def signature (name : Name) : MetaM String := withoutModifyingEnv do
  let currNamespace := (privateToUserName name).getPrefix
  discard <| currNamespace.components.foldlM (init := Name.anonymous) fun outer part => do
    activateScoped (outer ++ part)
    return outer ++ part
  withTheReader Core.Context ({ · with currNamespace }) do
    withOptions (pp.maxSteps.set · 1000000) do
      return (← PrettyPrinter.ppSignature name).fmt.pretty (width := 100)

/-- The catalogue's entry for the result `name`. -/
def describe (name : Name) (id : String) (axioms : Array Name) (uses : Array String) :
    MetaM Entry := do
  let ranges ← findDeclarationRanges? name
  return {
    id
    lean := privateToUserName name
    proved := (← getConstInfo name) matches .thmInfo _ && axioms.all standardAxioms.contains
    axioms := sorted (axioms.map toString)
    «module» := (← findModuleOf? name).getD .anonymous
    lines := ranges.map fun r => (r.range.pos.line, r.range.endPos.line)
    doc := ((← findDocString? (← getEnv) name).getD "").trimAscii.copy
    statement := ← signature name
    uses := sorted uses }

/-- Audit the imported modules under `library`. An axiom is blamed on the declarations that bring
it in, not on all that follow from them. -/
def audit (library : Name) : MetaM Report := do
  let env ← getEnv
  let graph ← Graph.ofLibrary library
  let dependants := graph.dependants
  let ids := graph.uses.filterMap fun name _ => resultAttribute.getParam? env name
  let mut problems := #[]
  for (ax, sources) in graph.sources do
    unless standardAxioms.contains ax do
      for name in sources do
        let fault := if name == ax then "is a new axiom" else s!"rests on the axiom {ax}"
        problems := problems.push s!"{privateToUserName name} {fault}"
  let mut results : Array Entry := #[]
  for (name, id) in ids.toArray.qsort (Name.lt ·.1 ·.1) do
    let axioms := (dependants.filter (·.2.contains name)).map (·.1)
    let entry ← describe name id axioms ((graph.nearest ids.contains name).map (ids[·]!))
    unless (← getConstInfo name) matches .thmInfo _ do
      problems := problems.push s!"{entry.lean} has the id {id} but is not a theorem"
    if let some other := results.find? (·.id == id) then
      problems := problems.push s!"{other.lean} and {entry.lean} share the id {id}"
    results := results.push entry
  return {
    results := results.qsort (·.id < ·.id)
    problems := sorted problems
    declarations := graph.uses.size }

/-- `#audit Formal "out.json"` writes the `Report` on the imported modules under `Formal`. -/
elab "#audit " library:ident file:str : command => Elab.Command.liftTermElabM do
  IO.FS.writeFile file.getString (toJson (← audit library.getId)).compress

end Formal.Meta
