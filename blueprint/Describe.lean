import Formal.Meta.Audit
import Lean.Widget.TaggedText

/-!
# What the site says of a declaration

`blueprint/library.py` puts the library's imports before this file and a call of `describeAll`
after it. The file is no `module`, so it sees every proof.
-/

open Lean Formal.Meta

/-- Printed text in pieces, each with the constant at the head of the innermost term around it. -/
partial def pieces (infos : PrettyPrinter.InfoPerPos) (head : Option Name) :
    Widget.TaggedText (Nat × Nat) → Array (String × Option Name)
  | .text text => #[(text, head)]
  | .append parts => parts.flatMap (pieces infos head)
  | .tag (position, _) inner =>
    let head := match infos.get? position with
      | some (.ofTermInfo term) => term.expr.getAppFn.constName?
      | some (.ofDelabTermInfo term) => term.expr.getAppFn.constName?
      | some (.ofFieldInfo field) => field.projName
      | _ => none
    pieces infos head inner

/-- The signature of `name` as the catalogue prints it, in `pieces`. -/
def signaturePieces (name : Name) : MetaM (Array (String × Option Name)) := withoutModifyingEnv do
  let currNamespace := (privateToUserName name).getPrefix
  let mut outer := Name.anonymous
  for part in currNamespace.components do
    outer := outer ++ part
    activateScoped outer
  withTheReader Core.Context ({ · with currNamespace }) do
    withOptions (fun options => pp.tagAppFns.set (pp.maxSteps.set options 1000000) true) do
      let printed ← PrettyPrinter.ppSignature name
      return pieces printed.infos none (.prettyTagged printed.fmt (w := 100))

/-- Print, as JSON, the place of each declaration that is written in `library`, and a description
of those among `names`. Its `uses` and `mentions` are the nearest others of `names`. -/
def describeAll (library : Name) (names : Array String) : MetaM Unit := do
  let modules := (← getEnv).header.moduleNames.filter library.isPrefixOf
  let graph ← Graph.ofLibrary (.ofArray modules)
  let dependants := graph.dependants
  let label (name : Name) := (privateToUserName name).toString (escape := false)
  let wanted := Std.HashSet.ofArray names
  let marked := Std.HashSet.ofArray (graph.uses.keysArray.filter (wanted.contains <| label ·))
  let env ← getEnv
  let isTheorem (name : Name) := env.find? name matches some (.thmInfo _)
  -- What a statement means rests on definitions alone, and not on the proofs inside them.
  let meanings := { graph with uses := graph.uses.filter fun name _ => !isTheorem name }
  let mut places := #[]
  for name in graph.uses.keysArray do
    if let some ranges := declRangeExt.find? (level := .server) env name then
      places := places.push <| json% {
        name: $(name), «public»: $(!name.isInternalDetail), «module»: $(← findModuleOf? name),
        first: $(ranges.range.pos.line), last: $(ranges.range.endPos.line),
        line: $(ranges.selectionRange.pos.line),
        doc: $((← findSimpleDocString? env name).getD "") }
  let mut described := #[]
  for name in marked do
    let axioms := (dependants.filter (·.2.contains name)).map (·.1)
    let stated := (← getConstInfo name).type.getUsedConstants
    let statement := { meanings with uses := meanings.uses.insert name stated }
    described := described.push <| json% {
      id: $(label name), name: $(name), «theorem»: $(isTheorem name), axioms: $(axioms),
      proved: $(axioms.all Hunt.standardAxioms.contains), statement: $(← signaturePieces name),
      uses: $((graph.nearest marked.contains name).map label),
      mentions: $((statement.nearest marked.contains name).map label) }
  IO.println (json% { places: $(places), described: $(described) }).compress
