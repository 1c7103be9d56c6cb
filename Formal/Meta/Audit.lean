module

public meta import Formal.Foundation.Result
public meta import Formal.Meta.Dependencies
public meta import Hunt.Axioms
public meta import Hunt.Export.Statement
public meta import Lean.DocString
public meta import Lean.Elab.Command
public meta import Lean.PrettyPrinter
public meta import Std.Data.HashMap.AdditionalOperations

/-!
# The audit and the catalogue

`#audit "request.json" "report.json"`, in a file that imports the modules of a library, holds each
declaration to the three standard axioms and describes each `@[result]`. `harness/lean/audit.py`
writes that file, runs it, and has the kernel replay the modules.

To export more about each result, add a field to `Entry`, fill it in `describe`, and name it in
`harness/lean/catalogue.py`.
-/

public meta section

namespace Formal.Meta

open Lean
open Hunt (standardAxioms)

/-- What the harness asks of the audit. -/
structure Request where
  /-- The modules of the library. Those that are imported are audited. -/
  modules : Array Name
  /-- The constants at which the export of a statement stops. -/
  primitives : Array Hunt.Export.Primitive
  deriving FromJson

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
  /-- Its statement, as the hunt reads it. -/
  tree : Json
  deriving ToJson

/-- The audit of a library. -/
structure Report where
  /-- The results. -/
  results : Array Entry
  /-- One sentence for each fault. The library passes when there is none. -/
  problems : Array String
  /-- Each module that was audited, with the number of its declarations. -/
  declarations : Array (Name × Nat)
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
def describe (request : Request) (name : Name) (id : String) (axioms : Array Name)
    (uses : Array String) : MetaM Entry := withCurrHeartbeats do
  let ranges ← findDeclarationRanges? name
  let about := [("line", toJson (ranges.map (·.selectionRange.pos.line)))]
  return {
    id
    lean := privateToUserName name
    proved := (← getConstInfo name) matches .thmInfo _ && axioms.all standardAxioms.contains
    axioms := sorted (axioms.map toString)
    «module» := (← findModuleOf? name).getD .anonymous
    lines := ranges.map fun r => (r.range.pos.line, r.range.endPos.line)
    doc := ((← findDocString? (← getEnv) name).getD "").trimAscii.copy
    statement := ← signature name
    uses := sorted uses
    tree := ← Hunt.Export.statement request.primitives name (Hunt.proposition name) about }

/-- Audit the imported modules of the library. An axiom is blamed on the declarations that bring
it in, not on all that follow from them. -/
def audit (request : Request) : CoreM Report := do
  let env ← getEnv
  let library := NameSet.ofArray request.modules
  let graph ← Graph.ofLibrary library
  let dependants := graph.dependants
  let ids := graph.uses.filterMap fun name _ => resultAttribute.getParam? env name
  let mut problems := #[]
  for (ax, sources) in graph.sources do
    unless standardAxioms.contains ax do
      for name in sources do
        let fault := if name == ax then "is a new axiom" else s!"rests on the axiom {ax}"
        problems := problems.push s!"{privateToUserName name} {fault}"
  -- Exporting the statements takes most of the time, so each result gets a task.
  let tasks ← ids.toArray.mapM fun (name, id) => do
    let axioms := (dependants.filter (·.2.contains name)).map (·.1)
    let uses := (graph.nearest ids.contains name).map (ids[·]!)
    let work ← Core.wrapAsync (fun () => (describe request name id axioms uses).run') none
    EIO.asTask (work ())
  let results ← tasks.mapM (MonadExcept.ofExcept ·.get)
  for (name, id) in ids do
    unless (← getConstInfo name) matches .thmInfo _ do
      problems := problems.push s!"{privateToUserName name} has the id {id} but is not a theorem"
  let sizes := env.header.moduleNames.zip (env.header.moduleData.map (·.constants.size))
  return { results, problems, declarations := sizes.filter (library.contains ·.1) }

/-- `#audit "request.json" "report.json"` reads a `Request` and writes the `Report`. -/
scoped elab "#audit " input:str output:str : command => Elab.Command.liftCoreM do
  let request ← IO.ofExcept (Json.parse (← IO.FS.readFile input.getString) >>= fromJson?)
  IO.FS.writeFile output.getString (toJson (← audit request)).compress

end Formal.Meta
