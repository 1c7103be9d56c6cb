module

public import Hunt.Certificate.Basic
public meta import Hunt.Certificate.Basic
public meta import Lean.Elab.SyntheticMVars

/-!
# What the kernel computes by itself

A *discrete* value holds no number of an ordered field: a natural number, an index, a list of
integers. The kernel computes such a value unless it depends on a comparison of real numbers.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta

/-- The weak head normal form of `e`, by the kernel. -/
def kernelWhnf (e : Expr) : MetaM Expr := do
  ofExceptKernelException (Kernel.whnf (← getEnv) (← getLCtx) e)

/-- Whether the values of `type` are made of constructors and functions alone. -/
partial def isDiscrete (type : Expr) : EvalM Bool := do
  if let some known := (← get).discrete[type]? then return known
  let record (answer : Bool) : EvalM Bool :=
    modifyGet fun s => (answer, { s with discrete := s.discrete.insert type answer })
  if ← isProp type <||> Option.isSome <$> field? type <||> Option.isSome <$> isClass? type then
    return ← record false
  let reduced ← whnfD type
  if reduced.isArrow then return ← record (← isDiscrete reduced.bindingBody!)
  let .const name levels := reduced.getAppFn | record false
  let .inductInfo info ← getConstInfo name | record false
  if info.numIndices > 0 then return ← record false
  -- A recursive type is discrete if its other fields are.
  discard (record true)
  record <| ← info.ctors.allM fun constructor => do
    forallTelescope (← inferType (mkAppN (.const constructor levels) reduced.getAppArgs))
      fun fields _ => fields.allM fun x => isProof x <||> do isDiscrete (← inferType x)

/-- The positions of those arguments of a constructor that its normal form has in normal form: the
discrete ones, and those of its own type, such as the rest of a list of numbers. -/
def normalFields (constructor : ConstructorVal) (e : Expr) : EvalM (Array Nat) :=
  (Array.range' constructor.numParams constructor.numFields).filterM fun i => do
    let type ← inferType (e.getArg! i)
    isDiscrete type <||> return (← whnfR type).isAppOf constructor.induct

/-- The element `i` of `Fin n`, in normal form. -/
def finLiteral (n i : Expr) : Expr :=
  mkApp3 (mkConst ``Fin.mk) n i (mkApp3 (mkConst ``Nat.le_of_ble_eq_true) (mkNatSucc i) n byKernel)

/-- The normal form of `e`, if the kernel reaches it. Equal numbers and equal indices have the same
one. A function is left as the kernel's first `fun`. -/
partial def computed? (e : Expr) : EvalM (Option Expr) := do
  if let some known := (← get).computed[e]? then return known
  let result ← OptionT.run do
    let reduced ← if e.isAppOf ``List.cons then pure e else kernelWhnf e
    if let some n := reduced.rawNatLit? then return mkNatLit n
    if reduced.isLambda || reduced.isLit then return reduced
    match_expr reduced with
    | Nat.zero => return mkNatLit 0
    | Nat.succ n => return mkNatLit ((← OptionT.mk (computed? n)).nat?.get! + 1)
    | Fin.mk n i _ => return finLiteral (← OptionT.mk (computed? n)) (← OptionT.mk (computed? i))
    | _ =>
      let some (.ctorInfo constructor) := (← getEnv).find? reduced.getAppFn.constName | failure
      let args ← (← normalFields constructor reduced).foldlM (init := reduced.getAppArgs)
        fun args i => return args.set! i (← OptionT.mk (computed? args[i]!))
      return mkAppN reduced.getAppFn args
  modify fun s => { s with computed := (result.toList ++ [e]).foldl (·.insert · result) s.computed }
  return result

/-- The integer that a normal form of `Nat` or `Int` stands for. -/
def integerOf (normal : Expr) : Int :=
  match_expr normal with
  | Int.ofNat n => n.nat?.get!
  | Int.negSucc n => .negSucc n.nat?.get!
  | _ => normal.nat?.get!

/-- The items of a list in normal form. -/
partial def itemsOf (normal : Expr) : List Expr :=
  if normal.isAppOfArity ``List.cons 3 then normal.appFn!.appArg! :: itemsOf normal.appArg! else []

/-- The value of a rational number that the kernel can compute. -/
def ratValue (q : Expr) : EvalM Rat := do
  let some num ← computed? (.app (mkConst ``Rat.num) q) | throwUnknown q
  let some den ← computed? (.app (mkConst ``Rat.den) q) | throwUnknown q
  return mkRat (integerOf num) (integerOf den).toNat

/-- An instance of `Decidable p`. That of a binary relation is looked up once for the relation. -/
private def decider? (p : Expr) : EvalM (Option Expr) := do
  let decidable (p : Expr) := Expr.app (mkConst ``Decidable) p
  unless p.isEq || p.isAppOfArity ``LE.le 4 || p.isAppOfArity ``LT.lt 4 do
    return ← synthInstance? (decidable p)
  let (relation, sides) := (p.appFn!.appFn!, #[p.appFn!.appArg!, p.appArg!])
  let found ← (← get).deciders[relation]?.getDM do
    forallTelescopeReducing (← inferType relation) fun xs _ => do
      synthInstance? (← mkForallFVars xs (decidable (mkAppN relation xs)))
  modify fun s => { s with deciders := s.deciders.insert relation found }
  return found.map (·.beta sides)

/-- The verdict on `p`, if it has a decision procedure that the kernel can run. -/
def decided? (p : Expr) : EvalM (Option Verdict) := do
  let some decidable ← decider? p | return none
  let result ← kernelWhnf (mkApp2 (mkConst ``Decidable.decide) p decidable)
  let by_ (name : Name) := mkApp3 (mkConst name) p decidable (byKernel.appFn!.app result)
  if result.isConstOf ``true then return some ⟨true, by_ ``of_decide_eq_true⟩
  if result.isConstOf ``false then return some ⟨false, by_ ``of_decide_eq_false⟩
  return none

/-- A proof of `p` by a tactic. -/
def byTactic (p : Expr) (tactic : TSyntax `tactic) : MetaM Expr := withTransparency .default do
  let goal ← mkFreshExprSyntheticOpaqueMVar p
  discard <| Elab.Term.TermElabM.run' <| Elab.Term.withoutErrToSorry <|
    Elab.Tactic.run goal.mvarId! (Elab.Tactic.withoutRecover (Elab.Tactic.evalTactic tactic))
  let proof ← instantiateMVars goal
  if proof.hasSorry || proof.hasMVar then throwError "{p} was not proved"
  return proof

/-- The verdict of `omega` on a statement about integers that has a variable in it. -/
def byOmega? (p : Expr) : EvalM (Option Verdict) := do
  unless ← isSymbolic p do return none
  let tactic ← `(tactic| ((try dsimp only) <;> omega))
  if let some h ← attempt (byTactic (mkNot p) tactic) then return some ⟨false, h⟩
  return (← attempt (byTactic p tactic)).map (⟨true, ·⟩)

end Hunt.Certificate
