module

public meta import Hunt.Attr
public meta import Lean.Meta.Tactic.Simp.RegisterCommand
public meta import Lean.Meta.DiscrTree

/-!
# Rule sets of the tactics

`@[positivity]` and `@[gcongr]` index a lemma by its conclusion, and the tactics of the same names
apply it backwards. `@[arith_norm]` holds the rewriting that `ring` and `linarith` do before they
read a term as a polynomial.
-/

public meta section

open Lean Meta

/-- Rewrites that `ring` and `linarith` apply to the arithmetic skeleton of a term. -/
register_simp_attr arith_norm

namespace Formal.Tactic

/-- A lemma, and the priority with which it is tried. -/
structure Rule where
  /-- The name of the lemma. -/
  name : Name
  /-- Higher priorities are tried first. -/
  priority : Nat
  deriving BEq, Inhabited

/-- Lemmas indexed by their conclusions. -/
abbrev RuleSet := SimpleScopedEnvExtension (Array DiscrTree.Key × Rule) (DiscrTree Rule)

/-- Creates a rule set with the attribute `attr`, which takes an optional priority. -/
def registerRuleSet (attr : Name) (descr : String) (ref : Name := by exact decl_name%) :
    IO RuleSet := do
  let rules ← registerSimpleScopedEnvExtension {
    name := ref, initial := {}, addEntry := fun tree (keys, rule) => tree.insertKeyValue keys rule }
  registerBuiltinAttribute {
    ref, name := attr, descr
    add := fun name stx kind => MetaM.run' do
      let (_, _, conclusion) ← forallMetaTelescope (← getConstVal name).type
      let keys ← withReducible (DiscrTree.mkPath conclusion)
      rules.add (keys, ⟨name, ← getAttrParamOptPrio stx[1]⟩) kind }
  return rules

/-- The lemmas whose conclusion may match `goal`, highest priority first. -/
def RuleSet.candidates (rules : RuleSet) (goal : Expr) : MetaM (Array Name) := do
  let found ← withReducible ((rules.getState (← getEnv)).getMatch goal)
  return (found.insertionSort (·.priority > ·.priority)).map (·.name)

/-- Marks a lemma that concludes `0 ≤ e`, `0 < e` or `e ≠ 0`, for the tactic `positivity`. -/
syntax (name := _root_.Parser.Attr.positivity) &"positivity" (ppSpace prio)? : attr

/-- Marks a lemma that concludes `f a ≤ f b` or `f a < f b`, for the tactic `gcongr`. -/
syntax (name := _root_.Parser.Attr.gcongr) &"gcongr" (ppSpace prio)? : attr

/-- The lemmas marked `@[positivity]`. -/
initialize positivityRules : RuleSet ← registerRuleSet `positivity "a rule for `positivity`"

/-- The lemmas marked `@[gcongr]`. -/
initialize gcongrRules : RuleSet ← registerRuleSet `gcongr "a rule for `gcongr`"

end Formal.Tactic
