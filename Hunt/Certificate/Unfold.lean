module

public import Hunt.Certificate.Compute
public meta import Hunt.Certificate.Compute
public meta import Lean.Meta.CasesInfo
public meta import Lean.Meta.Eqns

/-!
# Unfolding a term by one step

Before a `match` or a recursive function is unfolded, its discrete arguments are brought to normal
form. So equal calls are the same term, and are evaluated once.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta

/-- The step that replaces the argument `i` of `e` as `s` does. It is `none` if that needs a proof
and the types of other arguments stand in its way. -/
def replaceArgument? (e : Expr) (i : Nat) (s : Step) : MetaM (Option Step) := do
  let at_ (x : Expr) := mkAppN e.getAppFn (e.getAppArgs.set! i x)
  let some h := s.proof? | return some ⟨at_ s.next, none⟩
  let motive := Expr.lam `x (← inferType s.next) (at_ (.bvar 0)) .default
  let isIndependent := ((← getFunInfo e.getAppFn).paramInfo[i]?).all (!·.hasFwdDeps)
  unless ← pure isIndependent <||> isTypeCorrect motive do return none
  observing? (return ⟨at_ s.next, ← mkCongrArg motive h⟩)

variable (normal : Expr → EvalM Step) (verdict : Expr → EvalM Verdict)

/-- `e` with those arguments at `positions` in normal form that have one. -/
def normalArguments (e : Expr) (positions : Array Nat) : EvalM Step :=
  positions.foldlM (init := ⟨e, none⟩) fun done i => do
    let some s ← attempt (normal (e.getArg! i)) | return done
    if s.next == e.getArg! i then return done
    let some s ← replaceArgument? done.next i s | return done
    done.trans s

/-- `e` with its discrete arguments, other than functions, in normal form. -/
def discreteArguments (e : Expr) (positions := Array.range e.getAppNumArgs) : EvalM Step := do
  normalArguments normal e <| ← positions.filterM fun i => do
    let type ← inferType (e.getArg! i)
    pure (!type.isForall && !type.isSort) <&&> isDiscrete type

/-- The positions of the values that `e` analyses, if it is a `match`, a `casesOn` or a recursor. -/
private def discriminants (e : Expr) : MetaM (Array Nat) := do
  let .const name _ := e.getAppFn | return #[]
  let positions ← if let some info ← getMatcherInfo? name then
      pure (Array.range' info.getFirstDiscrPos info.numDiscrs)
    else if let some info ← getCasesInfo? name then pure #[info.discrPos]
    else if let .recInfo info ← getConstInfo name then pure #[info.getMajorIdx]
    else pure #[]
  return positions.filter (· < e.getAppNumArgs)

/-- The branch that a conditional takes, or the truth value that `decide` gives. -/
private def branch? (e : Expr) : EvalM (Option Step) := do
  let args := e.getAppArgs
  if e.isAppOfArity ``Decidable.decide 2 then
    let ⟨holds, h⟩ ← verdict args[0]!
    let name := if holds then ``decide_eq_true else ``decide_eq_false
    return some ⟨toExpr holds, mkAppN (mkConst name) (args.push h)⟩
  let isDependent := e.isAppOf ``dite
  unless (isDependent || e.isAppOf ``ite) && args.size ≥ 5 do return none
  let ⟨holds, h⟩ ← verdict args[1]!
  let name := match isDependent, holds with
    | false, true => ``if_pos | false, false => ``if_neg
    | true, true => ``dif_pos | true, false => ``dif_neg
  let proof := mkAppN (.const name e.getAppFn.constLevels!)
    #[args[1]!, args[2]!, h, args[0]!, args[3]!, args[4]!]
  let taken := if holds then args[3]! else args[4]!
  Step.apply ⟨if isDependent then taken.beta #[h] else taken, proof⟩ args[5:]

/-- One item of a right fold, which is what sums and products over a list come to. It is much
faster than the general way of a recursive function. -/
private def fold? (e : Expr) : EvalM (Option Step) := do
  let_expr List.foldr α β f last list := e | return none
  let s ← normal list
  if s.next != list then
    let same ← s.proof?.getDM (mkExpectedPropHint <$> mkEqRefl list <*> mkEq list s.next)
    return some ⟨e.appFn!.app s.next, ← mkCongrArg e.appFn! same⟩
  let_expr List.cons _ a rest := list | return some ⟨last, none⟩
  let proof := mkAppN (.const ``List.foldr_cons e.getAppFn.constLevels!) #[α, β, a, rest, f, last]
  return some ⟨f.beta #[a, e.appFn!.app rest], proof⟩

/-- A call of a recursive function, by its defining equation. -/
private def call (e : Expr) : EvalM Step := do
  let s ← discreteArguments normal e
  if s.next != e then return s
  let some equation ← getUnfoldEqnFor? e.getAppFn.constName | throwUnknown e
  let (args, arity) := (e.getAppArgs, (← getConstVal equation).type.getNumHeadForalls)
  if args.size < arity then throwUnknown e
  let h := mkAppN (.const equation e.getAppFn.constLevels!) args[:arity]
  (← Step.ofProof h).apply args[arity:]

/-- A field of a structure whose value depends on real numbers. -/
private def field (e : Expr) : EvalM Step := do
  let .proj name i x := e.getAppFn | throwUnknown e
  let ⟨value, some h⟩ ← normal x | throwUnknown e
  let projection := Expr.lam `x (← inferType x) (.proj name i (.bvar 0)) .default
  Step.apply ⟨.proj name i value, ← mkCongrArg projection h⟩ e.getAppArgs

/-- One step of unfolding at the head of `e`. `normal` gives the normal form of a value, and
`verdict` decides a condition. -/
def unfold (e : Expr) : EvalM Step := do
  if let some s ← branch? verdict e then return s
  if let some s ← fold? normal e then return s
  let analysed ← discriminants e
  let s ← discreteArguments normal e analysed
  let reduced ← whnfCore s.next
  if reduced != e then return { s with next := reduced }
  unless analysed.isEmpty do
    let s ← normalArguments normal e (← analysed.filterM fun i => not <$> isProof (e.getArg! i))
    if s.next != e then return s
    -- If a discriminant has no value, its own failure says why.
    for i in analysed do discard (normal (e.getArg! i))
    throwUnknown e
  let .const name _ := e.getAppFn | field normal e
  if ← isRecursiveDefinition name then return ← call normal e
  if name == ``Classical.choose then throwUnknown e "is a choice, and no rule gives its value"
  let some unfolded ← unfoldDefinition? e | throwUnknown e
  return ⟨unfolded, none⟩

/-- The size in a type `Fin n` of `e`, or the part of it, that the kernel cannot compute. -/
private partial def stuckSize? (e : Expr) : EvalM (Option Expr) := do
  let rec innermost (n : Expr) : EvalM Expr := do
    let isStuck (x : Expr) : EvalM Bool :=
      return (← inferType x).isConstOf ``Nat && (← computed? x).isNone
    (← n.getAppArgs.findM? isStuck).elim (pure n) innermost
  let some type := e.find? fun part =>
    part.isAppOfArity ``Fin 1 && !part.hasLooseBVars && (part.appArg!.find? fun x =>
      x.isFVar || x.isConstOf ``Rat).isSome | return none
  if (← computed? type.appArg!).isSome then return none
  innermost type.appArg!

/-- The step that gives a size its value throughout `e`, if a type in `e` depends on one that the
kernel cannot compute, such as a mixing time. -/
def withSize? (e : Expr) : EvalM (Option Step) := do
  let some size ← stuckSize? e | return none
  let ⟨value, some h⟩ ← normal size | return none
  let motive ← withLocalDeclD `n Nat.mkType fun n =>
    mkLambdaFVars #[n] (e.replace fun x => if x == size then n else none)
  unless ← isTypeCorrect motive do return none
  return some ⟨motive.beta #[value], ← mkCongrArg motive h⟩

end Hunt.Certificate
