module

public meta import Hunt.Attr
public meta import Lean.Meta.Tactic.Simp.Attr
public meta import Lean.Meta.DiscrTree

/-!
# Rule sets of the tactics

`@[positivity]` and `@[gcongr]` index a lemma by its conclusion, and the tactics of the same names
apply it backwards. `@[arith_norm]` holds the rewriting that `ring` and `linarith` do before they
read a term as a polynomial.

## Implementation notes

Lean has one table of attributes, and Mathlib's have the same names as ours. So each is registered
with the prefix `formal_`, and its short name is scoped syntax: Lean looks an attribute up by the
name of its syntax, not by its keyword. Where `Formal` is open, the high priority makes ours win.
-/

public meta section

open Lean Meta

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

/-- The lemmas marked `@[positivity]`. -/
initialize positivityRules : RuleSet ← registerRuleSet `formal_positivity "a rule for `positivity`"

/-- The lemmas marked `@[gcongr]`. -/
initialize gcongrRules : RuleSet ← registerRuleSet `formal_gcongr "a rule for `gcongr`"

/-- The lemmas marked `@[arith_norm]`. -/
initialize arithNormRules : SimpExtension ←
  registerSimpAttr `formal_arith_norm "a rewrite for `ring` and `linarith`"

end Formal.Tactic

namespace Formal

/-- Marks a lemma that concludes `0 ≤ e`, `0 < e` or `e ≠ 0`, for the tactic `positivity`. -/
scoped syntax (name := formal_positivity) (priority := high) &"positivity" (ppSpace prio)? : attr

/-- Marks a lemma that concludes `f a ≤ f b` or `f a < f b`, for the tactic `gcongr`. -/
scoped syntax (name := formal_gcongr) (priority := high) &"gcongr" (ppSpace prio)? : attr

open Parser.Tactic in
/-- Marks a rewrite that `ring` and `linarith` apply to the arithmetic skeleton of a term. It takes
the same arguments as `@[simp]`. -/
scoped syntax (name := formal_arith_norm) (priority := high)
  &"arith_norm" (simpPre <|> simpPost)? unicode(" ←", " <-")? (ppSpace prio)? : attr

end Formal
