module

public import Formal.Foundation.Tactic.Attr
public meta import Lean.Meta.Transform

/-!
# The rule set of `measurability`

A rule concludes that a function is measurable, bounded or integrable, or that a set is measurable.
It is filed under the outermost symbol of that function's value: `fun x => f x + g x` under `+`.
-/

public meta section

namespace Formal.Tactic

open Lean Meta

/-- The properties that `measurability` proves. -/
def measureProperties : List Name :=
  [`Measurable, `MeasurableSet, `IsBounded, `BddMeasurable, `Integrable].map (`Formal ++ ·)

/-- Applies functions to their arguments and projections to pairs, throughout `e`. -/
def tidy (e : Expr) : MetaM Expr := do
  let e ← Core.betaReduce (← instantiateMVars e)
  let reducible (e : Expr) := e.isMData || e.isProj ||
    (e.isAppOfArity ``Prod.fst 3 || e.isAppOfArity ``Prod.snd 3) && e.appArg!.isAppOf ``Prod.mk
  if (e.find? reducible).isNone then return e
  Meta.transform e (post := fun e => do
    match_expr e.consumeMData with
    | Prod.fst _ _ p => return .done (if p.isAppOfArity ``Prod.mk 4 then p.appFn!.appArg! else e)
    | Prod.snd _ _ p => return .done (if p.isAppOfArity ``Prod.mk 4 then p.appArg! else e)
    | _ => match e.consumeMData with
      | .proj ``Prod i p =>
        return .visit (← mkAppM (if i == 0 then ``Prod.fst else ``Prod.snd) #[p])
      | e => return .done e.headBeta)

/-- A statement that a function has one of `measureProperties`. -/
structure Claim where
  /-- The property. -/
  property : Name
  /-- The function. -/
  fn : Expr
  /-- The same statement about another function. -/
  about : Expr → Expr

/-- Reads `type` as a claim; the function is the first explicit argument of the property. -/
def Claim.of? (type : Expr) : MetaM (Option Claim) := do
  let type := (← instantiateMVars type).cleanupAnnotations.headBeta
  let (head, args) := (type.getAppFn, type.getAppArgs)
  let some property := head.constName?.filter measureProperties.contains | return none
  let some i := (← getFunInfo head).paramInfo.findIdx? (·.isExplicit) | return none
  return args[i]?.map fun fn => ⟨property, fn, fun g => mkAppN head (args.set! i g)⟩

/-- The domain of the function. -/
def Claim.domain (claim : Claim) : MetaM Expr :=
  return (← whnf (← inferType claim.fn)).bindingDomain!

/-- Continues with a new variable and the function's value at it. -/
def Claim.withValue {α : Type} (claim : Claim) (k : Expr → Expr → MetaM α) : MetaM α := do
  withLocalDeclD `x (← claim.domain) fun x => do k x (← tidy (.app claim.fn x))

/-- The outermost symbol of the function's value; `star` if that is a variable. -/
def Claim.key (claim : Claim) : MetaM DiscrTree.Key := claim.withValue fun _ value =>
  return if value.isForall then .arrow else
    (value.getAppFn.constName?.map (.const · value.getAppNumArgs)).getD .star

/-- The lemmas marked `@[measurability]`. -/
initialize measurabilityRules :
    SimpleScopedEnvExtension (DiscrTree.Key × Rule) (PHashMap DiscrTree.Key (Array Rule)) ←
  registerSimpleScopedEnvExtension {
    initial := {}
    addEntry := fun map (key, rule) => map.insert key ((map.findD key #[]).push rule) }

initialize registerBuiltinAttribute {
  name := `formal_measurability, descr := "a rule for `measurability`"
  add := fun name stx kind => MetaM.run' do
    forallTelescope (← getConstVal name).type fun _ conclusion => do
      let some claim ← Claim.of? conclusion
        | throwError "the conclusion must be one of {measureProperties}"
      measurabilityRules.add (← claim.key, ⟨name, ← getAttrParamOptPrio stx[1]⟩) kind }

end Formal.Tactic

namespace Formal

/-- Marks a lemma that concludes `Measurable f`, `MeasurableSet A`, `IsBounded f`, `BddMeasurable f`
or `Integrable f μ`, for the tactic `measurability`. -/
scoped syntax (name := formal_measurability) (priority := high)
  &"measurability" (ppSpace prio)? : attr

end Formal
