import Formal.Meta.Audit
import FormalMathlib

/-! The axioms of the bridge, and what the statements of `FormalMathlib.Main` are made of. -/

open Lean Meta

/-- The constants of the library that one must know to read `name`: those in its statement, and in
the definitions of the bridge that it names. -/
partial def libraryConstants (name : Name) : StateT NameSet MetaM (Array Name) := do
  if (← get).contains name then return #[]
  modify (·.insert name)
  if name.getRoot == `Formal then return #[name]
  unless (privateToUserName name).getRoot == `FormalMathlib do return #[]
  let info ← getConstInfo name
  let parts :=
    if info.isTheorem then info.type.getUsedConstantsAsSet else info.getUsedConstantsAsSet
  parts.toArray.flatMapM libraryConstants

-- Every declaration rests on the three standard axioms alone.
run_meta do
  let modules := (← getEnv).header.moduleNames.filter (·.getRoot == `FormalMathlib)
  let report ← Formal.Meta.audit { modules, primitives := #[] }
  guard (report.declarations.any fun (name, count) => name == `FormalMathlib.Main && 0 < count)
  unless report.problems.isEmpty do throwError "{report.problems}"

/-- The theorems that `FormalMathlib.Main` restates from `Formal.Main`. -/
def headlines : List Name :=
  [`dq_bias, `dq_bias_sharp, `td_theorem3, `td_sharp, `plugin_theorem3, `plugin_sharp,
    `drl_theorem6, `drl_sharp]

-- Each is derived from the library's theorem of its name.
run_meta do
  for name in headlines do
    let .thmInfo info ← getConstInfo (`FormalMathlib ++ name) | throwError "{name} is no theorem"
    unless info.value.getUsedConstants.contains (`Formal.Main ++ name) do
      throwError "{name} does not use the library's theorem"

-- Nothing public in `Main` needs a constant of the library.
run_meta do
  let env ← getEnv
  let some main := env.getModuleIdx? `FormalMathlib.Main | throwError "`Main` is not imported"
  let names := env.header.moduleData[main]!.constNames.filter (!·.isInternal)
  guard (headlines.all fun name => names.contains (`FormalMathlib ++ name))
  for name in names do
    let found ← (libraryConstants name).run' {}
    unless found.isEmpty do throwError "{name} mentions {found}"

-- The search does find one where there is one.
run_meta guard <| (← (libraryConstants ``FormalMathlib.Bridge.exp_eq).run' {}).contains ``Formal.exp

/-! The library's arithmetic at `ℝ` is Mathlib's by definition. -/

open FormalMathlib.Bridge in
example (x y : ℝ) (n : ℕ) (k : ℤ) :
    (open Formal in fun (K : Type) [OrderedField K] (x y : K) =>
      0 + x * y - 1 / x⁻¹ ≤ -x ^ n + 2 * (n : K) ∧ 37 < (k : K)) ℝ x y ↔
    0 + x * y - 1 / x⁻¹ ≤ -x ^ n + 2 * (n : ℝ) ∧ 37 < (k : ℝ) := Iff.rfl
