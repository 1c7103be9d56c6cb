module

public import Hunt.Certificate.Tactic
public import Hunt.Export.Statement
public meta import Hunt.Export.Statement
public meta import Lean.Elab.Tactic.Basic

/-!
# The tactic `hunt`

It exports the goal with its local context, and has the program `formal-rl` look for a
counterexample. The two exchange lines of JSON: the program's primitives, then the goal's tree, and
then the outcome. `harness/commands/tactic.py` is the other side.
-/

public meta section

namespace Hunt

open Lean Meta Elab

/-- What the program answers. -/
private structure Outcome where
  /-- `refuted`, `held` or `inconclusive`. -/
  verdict : String
  /-- The outcome for reading. -/
  text : String
  /-- A tactic that should prove the claim false. -/
  proof : Option String
  deriving FromJson

/-- How often a running hunt looks whether the editor has cancelled it, in milliseconds. -/
private def pollInterval : UInt32 := 20

/-- The program: the one that `FORMAL_RL` names, or that of the checkout from which this module was
built, or else the one on `PATH`. -/
private def program : IO String := do
  if let some path ← IO.getEnv "FORMAL_RL" then return path
  let compiled ← (findOLean `Hunt.Tactic).toBaseIO
  let folders := (List.range 8).filterMap fun n => n.repeat (·.bind (·.parent)) compiled.toOption
  let own ← (folders.map (· / ".venv" / "bin" / "formal-rl")).findM? (·.pathExists)
  return (own.map toString).getD "formal-rl"

/-- The next line of JSON that a process writes. The wait can be cancelled. -/
private def receive (source errors : IO.FS.Handle) : CoreM Json := do
  let reading ← IO.asTask source.getLine .dedicated
  while !(← IO.hasFinished reading) do
    Core.checkInterrupted
    IO.sleep pollInterval
  let .ok json := Json.parse (← IO.ofExcept reading.get)
    | throwError "`hunt` could not run the program `formal-rl`. Put it on PATH, or name it in the \
        environment variable FORMAL_RL.\n{← errors.readToEnd}"
  return json

/-- Hunts the proposition `claim`. -/
private def ask (claim : Expr) (seconds : Nat) : TermElabM Outcome := do
  let child ← IO.Process.spawn {
    cmd := ← program, args := #["tactic", "--seconds", toString seconds]
    stdin := .piped, stdout := .piped, stderr := .piped }
  try
    let primitives ← IO.ofExcept (fromJson? (← receive child.stdout child.stderr))
    let name := (← Term.getDeclName?).getD `example
    let tree ← withLCtx {} {} (Export.statement primitives name (pure claim))
    child.stdin.putStrLn tree.compress
    child.stdin.flush
    IO.ofExcept (fromJson? (← receive child.stdout child.stderr))
  finally
    discard (child.kill *> child.wait).toBaseIO

/-- An `example` that proves `claim` false by the tactic `proof`, if the kernel accepts that. -/
private def certificate? (claim : Expr) (proof : String) : TermElabM (Option String) :=
  withLCtx {} {} <| withoutModifyingEnv <| withCurrHeartbeats do
    let messages ← Core.getMessageLog
    let check : TermElabM (Option String) := Term.withoutErrToSorry do
      let text := s!"by\n  {proof}"
      let .ok stx := Parser.runParserCategory (← getEnv) `term text | return none
      let value ← withEnableInfoTree false (Term.elabTermAndSynthesize stx (mkNot claim))
      if value.hasSorry then return none
      let declaration :=
        .thmDecl { name := `_refutation, levelParams := [], type := mkNot claim, value }
      let kernel := (← getEnv).toKernelEnv
      discard <| ofExceptKernelException (kernel.addDecl (← getOptions) declaration)
      return s!"example : ¬({← Export.source claim}) := {text}"
    let result ← tryCatchRuntimeEx check fun _ => return none
    Core.setMessageLog messages
    return result

/-- `hunt` looks for a counterexample to the goal, under the hypotheses of its context. If it finds
one, that is an error which shows the model, and a proof of the negation if Lean can check one.
Otherwise it says what was covered, and leaves the goal as `sorry` does.

`hunt 30` searches for 30 seconds instead of 5. -/
syntax (name := huntTactic) &"hunt" (ppSpace colGt num)? : tactic

elab_rules : tactic
  | `(tactic| hunt $[$seconds]?) => Tactic.withMainContext do
    -- When `formal-rl` reads this file, it hunts the `sorry` below itself.
    if (← IO.getEnv "HUNT_REQUEST").isNone then
      let claim ← inContext (← Tactic.getMainTarget)
      let outcome ← ask claim ((seconds.map (·.getNat)).getD 5)
      if outcome.verdict == "refuted" then
        let offered ← outcome.proof.bindM (certificate? claim ·)
        let offer := offered.elim "" ("\n\nLean has checked this certificate:\n\n" ++ ·)
        throwError "{outcome.text}{offer}"
      if outcome.verdict == "held" then logInfo outcome.text else logWarning outcome.text
    Tactic.evalTactic (← `(tactic| sorry))

end Hunt
