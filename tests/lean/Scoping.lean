import Formal
import Lean

/-!
Importing the library changes nothing in a file that does not open `Formal`. So a file that uses
Mathlib means what it meant, in either order of imports.

`leaks` reads what each of our modules adds to Lean's tables, and reports the entries that are
neither scoped nor confined to our own notions. The last section plants leaks, which it must find.
-/

open Lean Meta

namespace Scoping

/-- The roots of our modules, which are also the namespaces of all that they declare. -/
def roots : List Name := [`Formal, `Hunt]

/-- The words that may be global, for a tactic or an attribute. Mathlib uses none of them. -/
def isOurWord (word : String) : Bool :=
  ["result", "hunt"].contains word || ["formal_", "hunt_", "certificate_"].any (word.startsWith ·)

/-- The words of the audit and of certificates are global: stored certificates use them so. -/
def isExempt (module : Name) : Bool := [`Formal.Meta, `Hunt.Certificate].any (·.isPrefixOf module)

/-- A rule that needs one of these classes applies to no type until `Formal` is opened. -/
def guards : List Name := [``Formal.OrderedField, ``Formal.RealField]

def isOurName (name : Name) : Bool := roots.contains (privateToUserName name).getRoot

def isChecked (module : Name) : Bool := roots.contains module.getRoot && !isExempt module

/-- The entries of a table that are not scoped: from the modules that `select` picks, and from this
file if `here`. -/
def globalEntries {α β σ : Type} (table : ScopedEnvExtension α β σ) (select := isChecked)
    (here := true) : MetaM (Array α) := do
  let env ← getEnv
  let imported := env.header.moduleNames.zipIdx.flatMap fun (module, i) =>
    if select module then table.ext.getModuleEntries env i else #[]
  let own := if here then (table.ext.getState env).newEntries.reverse.toArray else #[]
  return (imported ++ own).filterMap fun | .global entry => some entry | .scoped .. => none

/-- The constants of our modules and of this file, but for the test itself. -/
def declarations : MetaM (Array Name) := do
  let env ← getEnv
  let imported := (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if roots.contains module.getRoot then data.constNames else #[]
  let own := env.constants.map₂.toArray.map (·.1)
  return imported ++ own.filter (·.getRoot != `Scoping)

/-! ### Names and syntax -/

/-- Names outside our namespaces. Lean makes up the reserved ones, such as `List.map.eq_1`. -/
def leakedNames : MetaM (Array Name) := do
  let env ← getEnv
  let aliases := env.header.moduleNames.zipIdx.flatMap fun (module, i) =>
    if isChecked module then (aliasExtension.getModuleEntries env i).map (·.1) else #[]
  return ((← declarations) ++ aliases).filter fun name =>
    !(isOurName name || name.isInternal || isReservedName env name || isOurWord name.getString!)

def leakedAttributes : MetaM (Array Name) := do
  let ours := Std.HashSet.ofArray (← declarations)
  (← getBuiltinAttributeNames).toArray.filterM fun name =>
    return ours.contains (← getBuiltinAttributeImpl name).ref && !isOurWord name.toString

/-- New keywords, and parsers that start with anything but a word of ours. -/
def leakedSyntax : MetaM (Array Name) := do
  let mut known ← Parser.builtinTokenTable.get
  for entry in ← globalEntries Parser.parserExtension (!roots.contains ·.getRoot) false do
    if let .token token := entry then known := known.insert token token
  let categories := (Parser.parserExtension.getState (← getEnv)).categories
  (← globalEntries Parser.parserExtension).filterMapM fun
    | .token token =>
      return if (known.find? token).isSome || isOurWord token then none else Name.mkSimple token
    | .parser _ name _ => do
      let (_, parser) ← (Parser.mkParserOfConstant categories name).run ⟨← getEnv, ← getOptions⟩
      let .tokens first := parser.info.firstTokens | return name
      -- A word that is not reserved is filed under `ident` too.
      return if (first.erase "ident").all isOurWord then none else name
    | .category name .. => return if isOurWord name.toString then none else name
    | .kind _ => return none

/-- Macros, elaborators and printers for what is not ours. -/
def leakedHandlers : MetaM (Array Name) := do
  let entries := (← globalEntries Elab.macroAttribute.ext) ++
    (← globalEntries Elab.Term.termElabAttribute.ext) ++
    (← globalEntries Elab.Tactic.tacticElabAttribute.ext) ++
    (← globalEntries Elab.Command.commandElabAttribute.ext) ++
    (← globalEntries PrettyPrinter.Delaborator.appUnexpanderAttribute.ext) ++
    (← globalEntries PrettyPrinter.Delaborator.delabAttribute.ext)
  return (entries.map (·.key.replacePrefix `app .anonymous)).filter (!isOurName ·)

/-! ### Instances and rules -/

def namesOurs (keys : Array DiscrTree.Key) : Bool := keys.any fun
  | .const name _ | .proj name .. => isOurName name
  | _ => false

/-- Whether the declaration takes an instance of one of the `guards`. -/
def isGuarded (name : Name) : MetaM Bool := do
  forallTelescope (← getConstInfo name).type fun arguments _ =>
    arguments.anyM fun x => return guards.any (← inferType x).isAppOf

/-- Of some rules, each with whether its pattern names a constant of ours, those that can apply to
a term that has nothing of ours in it. -/
def unconfined (rules : Array (Name × Bool)) : MetaM (Array Name) :=
  rules.filterMapM fun (name, ours) => return if ours || (← isGuarded name) then none else name

def leakedInstances : MetaM (Array Name) := do
  unconfined <| (← globalEntries instanceExtension).map fun entry =>
    let isGuard := guards.any fun guard => entry.keys[0]! == .const guard 1
    (entry.globalName?.get!, namesOurs (if isGuard then entry.keys.extract 1 else entry.keys))

def leakedSimpRules : MetaM (Array Name) := do
  let casts := NormCast.normCastExt
  let sets := #[simpExtension, NormCast.pushCastExt, casts.up, casts.down, casts.squash]
  let lemmas := (← sets.flatMapM (globalEntries ·)).map fun
    | .thm rule => (rule.origin.key, namesOurs rule.keys)
    | .toUnfold name | .toUnfoldThms name _ => (name, isOurName name)
  let procedures := (← globalEntries Simp.simprocExtension).map fun procedure =>
    (procedure.declName, namesOurs procedure.keys)
  unconfined (lemmas ++ procedures)

def leakedGrindRules : MetaM (Array Name) := do
  unconfined <| (← globalEntries Grind.grindExt).map fun
    | .ematch rule =>
      (rule.origin.key, rule.symbols.any fun | .const name => isOurName name | _ => false)
    | .inj rule => (rule.origin.key, false)
    | .ext name | .funCC name | .cases name _ => (name, isOurName name)

/-- Lemmas of `ext` and `rfl`, and unification hints. -/
def leakedOtherRules : MetaM (Array Name) := do
  unconfined <|
    (← globalEntries Ext.extExtension).map (fun rule => (rule.declName, namesOurs rule.keys)) ++
    (← globalEntries Rfl.reflExt).map (fun (name, keys) => (name, namesOurs keys)) ++
    (← globalEntries unificationHintExtension).map fun hint => (hint.val, namesOurs hint.keys)

/-- Prints each kind of leak that there is, with its cases. -/
def leaks : MetaM Unit := do
  let kinds := [("names", leakedNames), ("attributes", leakedAttributes), ("syntax", leakedSyntax),
    ("handlers", leakedHandlers), ("instances", leakedInstances), ("simp", leakedSimpRules),
    ("grind", leakedGrindRules), ("other rules", leakedOtherRules)]
  for (kind, find) in kinds do
    let found ← find
    unless found.isEmpty do IO.println s!"{kind}: {found.toList}"

end Scoping

#guard_msgs in #eval Scoping.leaks

/-! ### The library's words are free for others -/

example (ring linarith positivity gcongr norm_num field by_contra : Nat) : List Nat :=
  [ring, linarith, positivity, gcongr, norm_num, field, by_contra]

/-- error: Unknown attribute `[gcongr]` -/
#guard_msgs in attribute [gcongr] Nat.succ_le_succ

open Formal in
#guard_msgs in attribute [local gcongr] Nat.succ_le_succ

/-! ### The check can fail -/

def stray := 0

namespace Formal

syntax (name := tactic) "planted" : tactic
macro_rules | `(tactic| trivial) => `(tactic| omega)
instance addOfBool : Add Bool := ⟨or⟩
instance fieldOfRat : OrderedField Rat := inferInstance
@[simp, grind =] theorem reverse_twice (l : List Nat) : l.reverse.reverse = l := by simp
@[ext] theorem unit_ext (a b : Unit) : a = b := rfl

-- The same, but scoped or confined, is not reported.
scoped syntax "confined" : tactic
scoped instance : Mul Bool := ⟨and⟩
@[scoped simp] theorem append_nil (l : List Nat) : l ++ [] = l := by simp
@[simp] theorem add_sub_self {K : Type} [OrderedField K] (a : K) : a + a - a = a := by simp

end Formal

/--
info: names: [stray]
syntax: [Formal.tactic]
handlers: [Lean.Parser.Tactic.tacticTrivial]
instances: [Formal.addOfBool, Formal.fieldOfRat]
simp: [Formal.reverse_twice]
grind: [Formal.reverse_twice]
other rules: [Formal.unit_ext]
-/
#guard_msgs in #eval Scoping.leaks
