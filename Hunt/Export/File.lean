module

public import Hunt.Export.Statement
public meta import Hunt.Export.Statement
public meta import Lean.Elab.Command
public meta import Lean.Server.InfoUtils

/-!
# Exporting the statements of a file

`formal-rl` adds this module to the imports of a copy of the user's file, ends the copy with
`#export_statements`, and names a `Request` in the environment variable `HUNT_REQUEST`. Each tree
comes back as a message. The goal of a `sorry` is read by a linter, which sees each command's goals.
-/

public meta section

namespace Hunt.Export

open Lean Meta Elab

/-- What the harness asks of a file. -/
structure Request where
  /-- The constants that it evaluates itself. -/
  primitives : Array Primitive
  /-- Declarations to export, by name. -/
  names : Array String
  /-- Lines whose `sorry`, or else whose declaration, is to be exported. -/
  lines : Array Nat
  /-- Whether to export every `sorry`. -/
  everySorry : Bool
  deriving FromJson

/-- The request, if `formal-rl` is running this file. -/
def request? : IO (Option Request) := do
  let some path ← IO.getEnv "HUNT_REQUEST" | return none
  IO.ofExcept (Json.parse (← IO.FS.readFile path) >>= fromJson?)

/-- Passes an answer to the harness. -/
private def answer (json : Json) : Command.CommandElabM Unit :=
  logInfo s!"hunt tree: {json.compress}"

/-- The tree of the goal of a `sorry`. If that goal is the whole statement of its declaration, the
tree is the declaration's. Otherwise it has the key `goal`, the proposition in Lean's syntax. -/
def sorryTree (primitives : Array Primitive) (name : Name) (goal : Expr)
    (about : List (String × Json)) : MetaM Json := do
  let some claim ← observing? (inContext goal) | statement primitives name (inContext goal) about
  withLCtx {} {} do
    let whole ← observing? do guard (← withReducible (isDefEq (← proposition name) claim))
    if whole.isSome then return ← statement primitives name (proposition name) about
    statement primitives name (pure claim) (("goal", ← source claim) :: about)

/-- Exports the goals of the `sorry`s in a command, as far as the request asks for them. -/
def exportSorries : Linter where
  run command := do
    let isSorry (stx : Syntax) := stx.isOfKind ``Parser.Term.sorry
    let sorries := (← getInfoTrees).foldl (init := #[]) fun found tree =>
      tree.foldInfo (init := found) fun context info found =>
        match info with
        | .ofTermInfo info => if isSorry info.stx then found.push (context, info) else found
        | _ => found
    if sorries.isEmpty then return
    let some request ← request? | return
    let map ← getFileMap
    let line (position : Option String.Pos.Raw) := (map.toPosition (position.getD 0)).line
    let (first, last) := (line command.getPos?, line command.getTailPos?)
    unless request.everySorry || request.lines.any fun n => first ≤ n && n ≤ last do return
    let env ← getEnv
    for (context, info) in sorries do
      let name := context.parentDecl?.getD `example
      let about := [("line", toJson (line info.stx.getPos?)), ("command", toJson [first, last])]
      let context := if env.contains name then { context with env } else context
      let tree ← context.runMetaM info.lctx do
        let goal ← instantiateMVars (← inferType info.expr)
        if ← isProp goal then some <$> sorryTree request.primitives name goal about else pure none
      tree.forM answer

initialize addLinter exportSorries

/-- The first and last lines of a declaration. -/
private def linesOf (name : Name) : MetaM (Option (Nat × Nat × Nat)) :=
  return (← findDeclarationRanges? name).map fun r =>
    (r.selectionRange.pos.line, r.range.pos.line, r.range.endPos.line)

/-- The tree of a declaration. -/
private def declarationTree (request : Request) (name : Name) (about : List (String × Json)) :
    MetaM Json := do
  let line := (← linesOf name).map (·.1)
  statement request.primitives name (proposition name) (("line", toJson line) :: about)

/-- The tree of the one declaration that `written` names. -/
private def namedTree (request : Request) (written : String) : MetaM Json := do
  let name := (Syntax.decodeNameLit s!"`{written}").getD (.mkSimple written)
  let about := [("target", toJson written)]
  match ← candidates name with
  | [found] => declarationTree request found about
  | [] => statement #[] name (throwError "no such name is declared") about
  | found =>
    let choices := " or ".intercalate (found.map (toString <| privateToUserName ·))
    statement #[] name (throwError "it could be {choices}") about

/-- The tree of the declaration of this file that spans `line`, if there is one. -/
private def lineTree? (request : Request) (line : Nat) : MetaM (Option Json) := do
  let own := (← getEnv).constants.map₂.toList.map (·.1)
  let spanning ← own.filterM fun name =>
    return (← linesOf name).any fun (_, first, last) => first ≤ line && line ≤ last
  let some name := (spanning.mergeSort (·.getNumParts ≤ ·.getNumParts)).head? | return none
  declarationTree request name [("target", toJson line)]

/-- Exports the declarations that the request names, and then says that the file was read. -/
scoped elab "#export_statements" : command => do
  let some request ← request? | throwError "only formal-rl runs this command"
  for name in request.names do answer (← Command.liftTermElabM (namedTree request name))
  for line in request.lines do (← Command.liftTermElabM (lineTree? request line)).forM answer
  answer .null

end Hunt.Export
