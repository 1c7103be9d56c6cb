import Formal.Meta.Audit

/-!
# What the site says of a declaration

`blueprint/library.py` puts the library's imports before this file and a call of `describeAll`
after it. The file is no `module`, so it sees every proof.
-/

open Lean Formal.Meta

/-- Print the `Entry` of each of `names` that `library` declares, as JSON. Its `uses` are the
nearest others of `names`. A definition counts as proved if it rests on the standard axioms. -/
def describeAll (library : Name) (names : Array String) : MetaM Unit := do
  let graph ← Graph.ofLibrary library
  let dependants := graph.dependants
  let label (name : Name) := (privateToUserName name).toString (escape := false)
  let wanted := Std.HashSet.ofArray names
  let marked := Std.HashSet.ofArray (graph.uses.keysArray.filter (wanted.contains <| label ·))
  for name in marked do
    let axioms := (dependants.filter (·.2.contains name)).map (·.1)
    let entry ← describe name (label name) axioms ((graph.nearest marked.contains name).map label)
    let entry := { entry with proved := axioms.all Hunt.standardAxioms.contains }
    let isTheorem := (← getConstInfo name) matches .thmInfo _
    IO.println ((toJson entry).setObjVal! "theorem" (toJson isTheorem)).compress
