module

public import Formal.Foundation.Measure.Attr
public import Formal.Foundation.Tactic.Positivity

/-!
# The tactic `measurability`

A claim about `fun x => e` is proved from a hypothesis or a `@[measurability]` lemma that matches
`e`, as it stands or after a change of variable: `Measurable fun p => q p.1 p.2` reduces
`Measurable fun x => q (f x) (g x)` to `Measurable fun x => (f x, g x)`. A definition that has no
lemma is unfolded.

## Implementation notes

The change of variable for a property `P` is the lemma `P.comp`, in which the inner function is
called `g` and the claim about the outer one `hf`.
-/

public meta section

namespace Formal.Tactic

open Lean Meta Elab Tactic

/-- An unknown of type `type`; if that is a product, a tuple of unknowns. -/
private partial def unknownTuple (type : Expr) : MetaM Expr := do
  let_expr Prod a b := ← whnfR type | mkFreshExprMVar type
  mkAppM ``Prod.mk #[← unknownTuple a, ← unknownTuple b]

/-- A function `g` such that the function of `claim` is that of `outer` after `g`. -/
private def innerFunction? (claim outer : Claim) : MetaM (Option Expr) := do
  let generic := outer.fn.find? fun e => e.getAppFn.isMVar && e.hasLooseBVars
  if outer.fn.getAppFn.isMVar || generic.isSome then return none
  withLocalDeclD `x (← claim.domain) fun x => do
    let domain ← outer.domain
    for unknown in [mkFreshExprMVar domain, unknownTuple domain] do
      let y ← unknown
      if ← withReducible (isDefEq (← tidy (.app outer.fn y)) (claim.fn.beta #[x])) then
        let y ← instantiateMVars y
        return ← if y.hasExprMVar then pure none else some <$> mkLambdaFVars #[x] y
    return none

/-- Finds the instances among `args`. -/
private def synthesize (args : Array Expr) (infos : Array BinderInfo) : MetaM Bool :=
  (args.zip infos).allM fun (arg, info) => do
    if !info.isInstImplicit || (← arg.mvarId!.isAssigned) then return true
    let .some inst ← trySynthInstance (← inferType arg) | return false
    isDefEq arg inst

/-- Applies `fact` to `goal` after a change of variable, and returns all the arguments. -/
private def applyComposed? (goal : MVarId) (claim : Claim) (fact : Fact) :
    MetaM (Option (Array Expr)) := do
  let comp := claim.property ++ `comp
  unless ← hasConst comp do return none
  let (args, infos, conclusion) ← forallMetaTelescope fact.type
  let some outer ← Claim.of? conclusion | return none
  let some inner ← innerFunction? claim outer | return none
  unless ← synthesize args infos do return none
  let comp ← mkConstWithFreshMVarLevels comp
  let (more, infos, conclusion) ← forallMetaTelescope (← inferType comp)
  for arg in more do
    let name := (← arg.mvarId!.getDecl).userName
    if let some value := [(`g, inner), (`hf, mkAppN fact.proof args)].lookup name then
      unless ← isDefEq arg value do return none
  unless ← isDefEq conclusion (← goal.getType) <&&> synthesize more infos do return none
  goal.assign (mkAppN comp more)
  return args ++ more

/-- Whether `fact` concludes that something has `property`. -/
private def Fact.concludes (fact : Fact) (property : Name) : Bool :=
  fact.type.getForallBody.cleanupAnnotations.isAppOf property

/-- The rules filed under `key` that bear on `claim`, with their priorities. A rule that some
particular function is bounded and measurable also counts for each of the two. -/
private def rulesFor (claim : Claim) (key : DiscrTree.Key) : MetaM (Array (Fact × Nat)) := do
  ((measurabilityRules.getState (← getEnv)).findD key #[]).flatMapM fun rule => do
    let proof ← mkConstWithFreshMVarLevels rule.name
    let fact : Fact := ⟨proof, ← inferType proof⟩
    let split := key != .star && fact.concludes `Formal.BddMeasurable
    let facts ← if split then Fact.expand proof else pure #[fact]
    return (facts.filter (·.concludes claim.property)).map (·, rule.priority)

/-- Whether a value with this key may be a coordinate of a measurable tuple. Reading every `a + c`
as the coordinate `c` of `(a + ·)` would make a failing search exponential. -/
private def isCoordinate : DiscrTree.Key → MetaM Bool
  | .const name (arity + 1) => do
    let rules := measurabilityRules.getState (← getEnv)
    return (List.range (arity + 1)).any fun fewer => rules.contains (.const name fewer)
  | _ => return true

/-- The function of `claim` with its outermost symbol unfolded. -/
private def unfolded? (claim : Claim) : MetaM (Option Expr) := claim.withValue fun x value => do
  let reduced ← tidy (← whnfCore value)
  let next ← if reduced != value then pure (some reduced) else unfoldDefinition? value
  next.mapM (mkLambdaFVars #[x] ·)

/-- Lets unification read `f (g x)` as an unknown function applied to another, and guess no more. -/
private def firstOrder {α : Type} (x : MetaM α) : MetaM α :=
  withConfig ({ · with foApprox := true, quasiPatternApprox := false, constApprox := false }) x

/-- Proves `goal` by facts and `@[measurability]` lemmas, without coming back to a goal in `above`.
A premise of any other kind goes to `positivity`. -/
partial def byMeasurability (above : List Expr) (goal : MVarId) : SearchM Bool :=
  withIncRecDepth <| underBinders goal [] fun goal _ => do
    let some claim ← Claim.of? (← goal.getType) | byPositivity goal
    let claim := { claim with fn := ← claim.withValue fun x value => mkLambdaFVars #[x] value }
    let type := claim.about claim.fn
    if above.contains type then return false
    goal.setType type
    let next := byMeasurability (type :: above)
    let directly (fact : Fact) : SearchM Bool :=
      attempt do proveArguments (← firstOrder (applyProof? goal fact.proof fact.type)) next
    let use (fact : Fact) : SearchM Bool :=
      directly fact <||> attempt do proveArguments (← applyComposed? goal claim fact) next
    if ← ((← read).filter (·.concludes claim.property)).reverse.anyM use then return true
    let key ← claim.key
    let special ← if key == .star then pure #[] else rulesFor claim key
    let isCoordinate ← isCoordinate key
    let general := (← rulesFor claim .star).filter fun (fact, _) =>
      !fact.proof.isConstOf `Formal.Measurable.eval || isCoordinate
    let steps := special.map (Prod.map use id) ++ general.map (Prod.map directly id)
    if ← (steps.insertionSort (·.2 > ·.2)).anyM (·.1) then return true
    unless special.isEmpty do return false
    let some fn ← unfolded? claim | return false
    attempt do next (← goal.replaceTargetDefEq (claim.about fn))

end Formal.Tactic

namespace Formal

open Lean Meta Elab Tactic Formal.Tactic

/-- `measurability [h₁, h₂]` proves `Measurable f`, `MeasurableSet A`, `IsBounded f`,
`BddMeasurable f` or `Integrable f μ` from the shape of the function. Its parts may have the
property by a hypothesis or hint (under `∀` or in a structure too); `∀ x, |f x| ≤ C` counts as a
bound, and so do `∀ x, a ≤ f x` and `∀ x, f x ≤ b` together. -/
scoped elab "measurability" stx:(hints)? : tactic => do
  let hints ← hintFacts stx
  liftMetaFinishingTactic fun goal => do
    unless ← (attempt (byMeasurability [] goal)).from ((← localFacts) ++ hints) do
      throwTacticEx `measurability goal "no hypothesis or rule accounts for some part of it"

end Formal
