module

public import Formal.Meta.CertificateNumbers
public import Formal.Meta.CertificateRules
public meta import Formal.Meta.CertificateNumbers
public meta import Formal.Meta.CertificateRules
public meta import Formal.Meta.ExportShape
public meta import Lean.Elab.PreDefinition.Structural.Eqns
public meta import Lean.Elab.SyntheticMVars

/-!
# The single steps of the evaluator

Arithmetic on numbers with proved bounds, the evaluation of discrete terms, unfolding, and the
matching of rules. `Formal.Meta.CertificateEvaluate` chains them.
-/

public meta section

namespace Formal.Meta.Certificate

open Lean Meta

/-- A number with proved bounds. -/
structure Value where
  /-- The number. -/
  term : Expr
  /-- Its bounds. -/
  bounds : Interval
  /-- A proof of `bounds.Contains term`. -/
  proof : Expr

/-- A decided proposition. -/
structure Verdict where
  /-- Whether it is true. -/
  holds : Bool
  /-- A proof of it, or of its negation. -/
  proof : Expr

/-- What has been evaluated. Each term is evaluated once, and its proof is shared. -/
structure Cache where
  /-- Numbers. -/
  values : Std.HashMap Expr Value := {}
  /-- Propositions. -/
  verdicts : Std.HashMap Expr Verdict := {}
  /-- For a matrix `A`, an equation for `A⁻¹`. -/
  inverses : Std.HashMap Expr Expr := {}
  /-- The rules, by the constant that they speak of. -/
  rules : NameMap (Array Name) := {}

/-- The monad of the evaluator. It reads the field of numbers and its `OrderedField` instance. -/
abbrev EvalM := ReaderT (Array Expr) <| StateRefT Cache MetaM

/-- The result of `k`, unless it fails. -/
def attempt {α : Type} (k : EvalM α) : EvalM (Option α) := try some <$> k catch _ => pure none

/-- A lemma, on the field of numbers and `args`. -/
def inField (name : Name) (args : Array Expr) (levels : List Level := []) : EvalM Expr :=
  return mkAppN (.const name levels) ((← read) ++ args)

/-- The proof of `b = true`, for the kernel to check by evaluating `b`. -/
def byKernel : Expr := mkApp2 (.const ``Eq.refl [1]) (mkConst ``Bool) (toExpr true)

/-- The right side of the equation or equivalence that `h` proves. -/
def rightSide (h : Expr) : MetaM Expr := return (← inferType h).appArg!

namespace Value

/-- Whether the bounds are equal. -/
def isExact (x : Value) : Bool := x.bounds.lo == x.bounds.hi

/-- The bounds, for reading. -/
def describe (x : Value) : String :=
  let decimal (q : Rat) := Float.ofInt (q * 10 ^ 6).floor / 1e6
  if x.isExact && x.bounds.lo.den < 10 ^ 6 then s!"{x.bounds.lo}" else s!"≈{decimal x.bounds.lo}"

/-- The bounds `c` on `e`, by a lemma of `Interval` about the arguments `xs`. With `exact` the lemma
takes rationals in place of intervals. -/
def by_ (name : Name) (e : Expr) (xs : Array Value) (c : Interval) (exact := false)
    (extra : Array Expr := #[]) : EvalM Value := do
  let quote (a : Interval) := if exact then ratExpr a.lo else intervalExpr a
  let numbers := xs.map (·.term) ++ xs.map (quote ·.bounds) |>.push (quote c)
  return ⟨e, c, ← inField name (numbers ++ extra ++ xs.map (·.proof) |>.push byKernel)⟩

/-- `e`, which is `x + y`. -/
def add (e : Expr) (x y : Value) : EvalM Value :=
  let c := around (x.bounds.lo + y.bounds.lo) [x.bounds.hi + y.bounds.hi]
  if x.isExact && y.isExact then by_ ``Interval.contains_add_point e #[x, y] c true
  else by_ ``Interval.Contains.add e #[x, y] c

/-- `e`, which is `x * y`. -/
def mul (e : Expr) (x y : Value) : EvalM Value :=
  let (a, b) := (x.bounds, y.bounds)
  if x.isExact && y.isExact then
    by_ ``Interval.contains_mul_point e #[x, y] (.point (a.lo * b.lo)) true
  else by_ ``Interval.Contains.mul e #[x, y]
    (around (a.lo * b.lo) [a.lo * b.hi, a.hi * b.lo, a.hi * b.hi])

end Value

/-- The weak head normal form of a term that holds no real number. -/
def compute (e : Expr) : MetaM Expr := do
  ofExceptKernelException (Kernel.whnf (← getEnv) (← getLCtx) e)

/-- The value of a natural number. -/
partial def natValue (e : Expr) : MetaM Nat := do
  if let some n := e.rawNatLit? then return n
  let reduced ← compute e
  if let some n := reduced.rawNatLit? then return n
  if reduced.isConstOf ``Nat.zero then return 0
  if reduced.isAppOfArity ``Nat.succ 1 then return (← natValue reduced.appArg!) + 1
  throwError "the natural number {e} cannot be computed"

/-- The value of a rational number. -/
def ratValue (q : Expr) : MetaM Rat := do
  let num := mkApp (mkConst ``Rat.num) q
  let part (n : Expr) := natValue (mkApp (mkConst ``Int.toNat) n)
  return mkRat ((← part num) - (← part (mkApp (mkConst ``Int.neg) num)) : Int)
    (← natValue (mkApp (mkConst ``Rat.den) q))

/-- The items of a list. Equal numbers and equal indices are the same term. -/
partial def items (list : Expr) : MetaM (List Expr) := do
  match_expr ← compute list with
  | List.nil _ => return []
  | List.cons α a rest =>
    let a ← if α.isConstOf ``Nat then mkNatLit <$> natValue a else compute a
    let_expr Fin.mk n i _ := a | return a :: (← items rest)
    let (n, i) := (mkNatLit (← natValue n), mkNatLit (← natValue i))
    let bound := mkApp3 (mkConst ``Nat.le_of_ble_eq_true) (mkNatSucc i) n byKernel
    return mkApp3 (mkConst ``Fin.mk) n i bound :: (← items rest)
  | _ => throwError "the list {list} cannot be computed"

/-- A proof of `list = [a, b, …]`. -/
def spell (α list : Expr) : MetaM (Expr × Expr) := do
  return (← mkListLit α (← items list), ← mkEqRefl list)

/-- One step of unfolding at the head: the new term, and an equation unless they are the same by
definition. -/
def unfoldStep (e : Expr) : MetaM (Expr × Option Expr) := do
  let reduced ← whnfCore e
  if reduced != e then return (reduced, none)
  let args := e.getAppArgs
  if let .const name levels := e.getAppFn then
    if name == ``vecCons && args.size ≥ 5 then
      let i ← natValue (← mkAppM ``Fin.val #[args[4]!])
      let mut v := mkAppN e.getAppFn args[:4]
      for _ in [:i] do v := if v.isAppOfArity ``vecCons 4 then v.appArg! else v
      if v.isAppOfArity ``vecCons 4 then return ((v.getArg! 2).beta args[5:], none)
    if let some info := Elab.Structural.eqnInfoExt.find? (← getEnv) name then
      if let some n := args[info.recArgPos]? then
        if (← inferType n).isConstOf ``Nat then
          let literal := mkNatLit (← natValue n)
          if literal != n then return (mkAppN e.getAppFn (args.set! info.recArgPos literal), none)
    if ← isRecursiveDefinition name then
      let some equation ← getUnfoldEqnFor? name | throwError "{name} cannot be unfolded"
      let arity := (← getConstInfo equation).type.getNumHeadForalls
      let h ← args[arity:].foldlM mkCongrFun (mkAppN (.const equation levels) args[:arity])
      return (← rightSide h, h)
  if e.isAppOf ``Classical.choose || e.isAppOf ``lim then
    throwError "{e} is defined by a choice or a limit, and no rule gives its value"
  let some unfolded ← unfoldDefinition? e | throwError "{e} cannot be evaluated"
  return (unfolded, none)

/-- The rules by the constant that they speak of. -/
def indexRules : MetaM (NameMap (Array Name)) :=
  rules.foldlM (init := {}) fun index name => do
    let head := (Export.subject (← getConstInfo name).type.getForallBody).1.getAppFn.constName
    return index.insert head (((index.find? head).getD #[]).push name)

/-- If the rule speaks of `e` without its last arguments: the rule as a function of its premises,
their number, and those arguments. -/
def matchRule (name : Name) (e : Expr) : MetaM (Option (Expr × Nat × Array Expr)) :=
  withNewMCtxDepth <| withTransparency .instances do
    let rule ← mkConstWithFreshMVarLevels name
    let (holes, infos, claim) ← forallMetaTelescope (← inferType rule)
    let pattern := (Export.subject claim).1
    let (args, arity) := (e.getAppArgs, pattern.getAppNumArgs)
    let target := mkAppN e.getAppFn args[:arity]
    let settle := (holes.zip infos).forM fun (hole, info) => do
      if info.isInstImplicit && !(← hole.mvarId!.isAssigned) then
        if let .some found ← trySynthInstance (← inferType hole) then discard (isDefEq hole found)
    unless args.size ≥ arity && (← isDefEq (← inferType pattern) (← inferType target)) do
      return none
    settle
    unless ← isDefEq pattern target do return none
    settle
    let premises ← holes.filterM fun hole => return (← instantiateMVars hole).isMVar
    unless ← premises.allM (isProof ·) do return none
    let proof := mkAppN rule holes
    let proof ← if claim.isAppOf ``HasSum then mkAppM ``HasSum.tsum_eq #[proof] else pure proof
    let proof ← instantiateMVars (← mkLambdaFVars premises proof)
    return if proof.hasMVar then none else some (proof, premises.size, args[arity:])

/-- A proof of `p` by a tactic. -/
def byTactic (p : Expr) (tactic : TSyntax `tactic) : MetaM Expr := withTransparency .default do
  let proof ← Elab.Term.TermElabM.run' <| Elab.Term.withoutErrToSorry do
    Elab.Term.elabTermAndSynthesize (← `(by $tactic:tactic)) p
  if proof.hasSorry || proof.hasMVar then throwError "{p} was not proved"
  return proof

/-- Decides a proposition about discrete values. One that has a variable in it goes to `omega`. -/
def decideDiscrete (p : Expr) : MetaM Verdict := do
  let decidable ← synthInstance (mkApp (mkConst ``Decidable) p)
  let result ← compute (mkApp2 (mkConst ``Decidable.decide) p decidable)
  let by_ (name : Name) := return mkApp3 (mkConst name) p decidable (← mkEqRefl result)
  if result.isConstOf ``true then return ⟨true, ← by_ ``of_decide_eq_true⟩
  if result.isConstOf ``false then return ⟨false, ← by_ ``of_decide_eq_false⟩
  try return ⟨false, ← byTactic (mkNot p) (← `(tactic| ((try dsimp only); omega)))⟩
  catch _ => throwError "{p} cannot be decided"

end Formal.Meta.Certificate
