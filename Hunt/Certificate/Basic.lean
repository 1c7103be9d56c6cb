module

public import Hunt.Certificate.Interval
public import Hunt.Certificate.Logic
public meta import Hunt.Certificate.Interval
public meta import Hunt.Number
public meta import Lean.KeyedDeclsAttribute
public meta import Lean.Elab.InfoTree.Main

/-!
# What the evaluator returns, and how a library extends it

The evaluator encloses a number between two rationals (`Value`), decides a proposition (`Verdict`),
or replaces a term by an equal one (`Step`). Each comes with its proof.

A notion whose lemma needs a guess, such as the inverse of a matrix, gets an `Extension`. Nothing
here is trusted: the kernel rejects a wrong guess.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta

/-- A number with proved bounds. -/
structure Value where
  /-- The number. -/
  term : Expr
  /-- Its bounds. -/
  bounds : Interval
  /-- A proof of `bounds.Contains term`. -/
  proof : Expr
  deriving Inhabited

/-- Whether the bounds are equal. -/
def Value.isExact (x : Value) : Bool := x.bounds.lo == x.bounds.hi

/-- A decided proposition. -/
structure Verdict where
  /-- Whether it is true. -/
  holds : Bool
  /-- A proof of it, or of its negation. -/
  proof : Expr
  deriving Inhabited

/-- A term that equals the one at hand. -/
structure Step where
  /-- The new term. -/
  next : Expr
  /-- A proof of `e = next`, unless the two are equal by definition. -/
  proof? : Option Expr := none
  deriving Inhabited

/-- One step after another. -/
def Step.trans (first second : Step) : MetaM Step :=
  return ⟨second.next, ← mkEqTrans? first.proof? second.proof?⟩

/-- The step for a function, as one for its value at `args`. -/
def Step.apply (s : Step) (args : Array Expr) : MetaM Step :=
  return ⟨s.next.beta args, ← s.proof?.mapM fun h => args.foldlM mkCongrFun h⟩

/-- The step that a proof gives. It proves an equation or an equivalence, or else the proposition at
hand or its negation. -/
def Step.ofProof (h : Expr) : MetaM Step := do
  let claim := (← inferType h).cleanupAnnotations
  let equation ← if claim.isEq then pure h
    else if claim.isAppOf ``Iff then mkPropExt h
    else if claim.isAppOf ``Not then mkEqFalse h
    else mkEqTrue h
  return ⟨(sides claim).2, equation⟩

/-- The step from `p` to `True` or `False`. -/
def Verdict.toStep (v : Verdict) (p : Expr) : Step :=
  if v.holds then ⟨mkConst ``True, mkApp2 (mkConst ``eq_true) p v.proof⟩
  else ⟨mkConst ``False, mkApp2 (mkConst ``eq_false) p v.proof⟩

/-- The verdict on `p`, from the verdict on what `s` leads to. -/
def Verdict.before (v : Verdict) (p : Expr) (s : Step) : Verdict :=
  let transfer := if v.holds then Expr.const ``Eq.mpr [0] else mkConst ``not_of_eq
  ⟨v.holds, s.proof?.elim v.proof (mkApp4 transfer p s.next · v.proof)⟩

/-- What is found out about a term. -/
inductive Finding where
  /-- It equals another. -/
  | step (s : Step)
  /-- It is a number with these bounds. -/
  | bounds (x : Value)

/-- The finding that a proof gives, as in `Step.ofProof`. -/
def Finding.ofProof (h : Expr) : MetaM Finding := .step <$> Step.ofProof h

/-- Results by the term, failures among them. -/
abbrev Table (α : Type) := Std.HashMap Expr (Except Exception α)

/-- What has been evaluated. Each term is evaluated once, and its proof is shared. -/
structure Cache where
  /-- Numbers. -/
  values : Table Value := {}
  /-- Propositions. -/
  verdicts : Table Verdict := {}
  /-- The normal forms of other values. -/
  normal : Table Step := {}
  /-- Terms with variables, as plain arithmetic. -/
  expanded : Table Step := {}
  /-- What extensions have guessed. -/
  guesses : Table Step := {}
  /-- The normal forms that the kernel computes. -/
  computed : Std.HashMap Expr (Option Expr) := {}
  /-- For each type that was asked about, its instances if it is an ordered field. -/
  numbers : Std.HashMap Expr (Option Numbers) := {}
  /-- For each operation that was asked about, whether it is that of an ordered field. -/
  operations : Std.HashMap Expr Bool := {}
  /-- For each type that was asked about, whether its values hold no numbers of a field. -/
  discrete : Std.HashMap Expr Bool := {}
  /-- For each relation that was asked about, how to decide it. -/
  deciders : Std.HashMap Expr (Option Expr) := {}

/-- What the evaluator knows of the place that it is at. -/
structure Context where
  /-- The variables that have no value, since a statement is being proved for all of them. -/
  symbols : Array Expr := #[]
  /-- The values of the model, each with the name by which messages call it. -/
  names : Array (Expr × Name) := #[]
  /-- Values to try for `∃ x`, each with the name `x` and as a function of the type of `x`. -/
  witnesses : List (Name × (Expr → MetaM Expr)) := []

/-- The monad of the evaluator. -/
abbrev EvalM := ReaderT Context <| StateRefT Cache MetaM

/-- How many parts of a term a message shows. -/
private def shownParts : Nat := 120

/-- Runs the evaluator. It may unfold every definition. -/
def EvalM.run {α : Type} (k : EvalM α) : MetaM α :=
  withOptions (fun o => (o.set `pp.maxSteps shownParts).set `pp.beta true) <|
    withTransparency .all ((k {}).run' {})

/-- Finds something out about a term, or returns `none` if the term is not of its kind. It is tried
after the rules and before unfolding. It may call the evaluator, and may fail with a reason. -/
abbrev Extension := Expr → EvalM (Option Finding)

/-- `@[certificate_extension f]` registers an `Extension` for the terms that start with the constant
`f`. Without a constant it is one for universal statements that nothing else decides. -/
unsafe initialize extensions : KeyedDeclsAttribute Extension ← KeyedDeclsAttribute.init {
  name := `certificate_extension, valueTypeName := ``Extension
  descr := "evaluates a notion whose lemma needs a guess"
  evalKey := fun _ stx => do
    (← Attribute.Builtin.getIdent? stx).elim (pure .anonymous)
      Elab.realizeGlobalConstNoOverloadWithInfo }

/-- `@[certificate_field]` marks a theorem `(∀ (K : Type) [C K], False) → False`, which says that
some field has the class `C`. A certificate may then let a type variable stand for such a field. -/
initialize realFields : Tag ← registerTag `certificate_field "a field in which to refute statements"

/-! ### Failure -/

/-- The result of `k`, unless it fails. -/
def attempt {α : Type} (k : EvalM α) : EvalM (Option α) := try some <$> k catch _ => pure none

/-- The first result that one of `ways` gives, or else that of `last`. If all fail, so does this,
for the first reason. -/
def firstOf {α : Type} (ways : List (EvalM (Option α))) (last : EvalM α) : EvalM α :=
  match ways with
  | [] => last
  | way :: later => do
    match ← observing way with
    | .ok (some result) => return result
    | .ok none => firstOf later last
    | .error reason => try firstOf later last catch _ => throw reason

/-- A term for a message, with the model's names in place of its tables. -/
def shown (e : Expr) : EvalM MessageData := do
  let names := (← read).names
  let name? (part : Expr) := (names.find? (·.1 == part)).map (Expr.const ·.2 [])
  return .ofLazy (fun _ => return .mk (MessageData.ofExpr (e.replace name?))) (fun _ => false)

/-- Fails because nothing is known of `e`. -/
def throwUnknown {α : Type} (e : Expr) (reason : String := "cannot be evaluated") : EvalM α := do
  let message ← addMessageContext m!"{← shown e} {reason}"
  throw (.error (← getRef) (.tagged `unknown (.tagged e.getAppFn.constName message)))

/-- Fails for `reason`. If that is an undecided universal statement, it names `p` instead. -/
def renameUnknown {α : Type} (p : Expr) (reason : Exception) : EvalM α := do
  let .error _ (.tagged `unknown (.tagged .anonymous _)) := reason | throw reason
  throwUnknown p "ranges over an infinite set, and no value settles it"

/-- Runs `k` on the body of `e`. If something in the body of an imported definition is unknown, the
failure names `e`, which the user wrote. -/
def inBodyOf {α : Type} (e : Expr) (k : EvalM α) : EvalM α :=
  try k catch failure =>
    let .error _ (.tagged `unknown (.tagged culprit _)) := failure | throw failure
    let isCulprit (part : Expr) := part.isConstOf culprit ||
      culprit.isAnonymous && (part.isForall && !part.isArrow || part.isConstOf ``Exists)
    if (← getEnv).isImportedConst e.getAppFn.constName && (e.find? isCulprit).isNone then
      throwUnknown e
    else throw failure

/-- The result of `k`, which is kept for `e` in one table of the cache. -/
@[inline] def cached {α : Type} (table : Cache → Table α)
    (update : Cache → (Table α → Table α) → Cache) (e : Expr) (k : EvalM α) : EvalM α := do
  if let some known := (table (← get))[e]? then return ← ofExcept known
  checkSystem "certificate"
  let circular := Exception.error .missing "a rule leads back to the term that it rewrites"
  modify (update · (·.insert e (.error circular)))
  let result ← observing k
  modify (update · (·.insert e result))
  ofExcept result

/-- A step for `e` that is guessed only once. -/
def guessOnce (e : Expr) (k : EvalM Step) : EvalM Step :=
  cached (·.guesses) (fun s f => { s with guesses := f s.guesses }) e k

/-- Whether `e` speaks of a variable that has no value. -/
def isSymbolic (e : Expr) : EvalM Bool := do
  let symbols := (← read).symbols
  return !symbols.isEmpty && e.hasAnyFVar (symbols.contains <| .fvar ·)

/-- Continues with a new variable that has no value. -/
def withSymbol {α : Type} (name : Name) (type : Expr) (k : Expr → EvalM α) : EvalM α :=
  withLocalDeclD name type fun x =>
    withReader (fun c => { c with symbols := c.symbols.push x }) (k x)

/-! ### Ordered fields -/

/-- The instances of `type`, if it is an ordered field. -/
def field? (type : Expr) : EvalM (Option Numbers) := do
  if let some known := (← get).numbers[type]? then return known
  let reduced ← whnfR type
  let found ← if reduced.isFVar || reduced.isConst then numbers? reduced else pure none
  modify fun s => { s with numbers := s.numbers.insert type found }
  return found

/-- Whether the overloaded operation `e`, which takes `operands` values, is that of `K`. -/
def isOwn (K : Numbers) (e : Expr) (operands : Nat) : EvalM Bool := do
  let operation := e.getBoundedAppFn operands
  if let some known := (← get).operations[operation]? then return known
  let own ← K.isOperation e
  modify fun s => { s with operations := s.operations.insert operation own }
  return own

/-- A lemma of `Hunt.Certificate.Interval`, in the field `K` and at `args`. -/
def _root_.Hunt.Numbers.lemma (K : Numbers) (name : Name) (args : Array Expr) : Expr :=
  mkAppN (mkAppN (mkApp4 (mkConst name) K.type K.field K.le K.lt) K.laws) args

/-- The rational `q` as a number of `K`. -/
def _root_.Hunt.Numbers.ofRat (K : Numbers) (q : Expr) : Expr :=
  mkApp3 (.const ``Grind.Field.NormNum.ofRat [0]) K.type K.field q

/-- The proof of `b = true`, for the kernel to check by evaluating `b`. -/
def byKernel : Expr := mkApp2 (.const ``Eq.refl [1]) (mkConst ``Bool) (toExpr true)

/-- A rational number as a term that the kernel evaluates quickly. -/
def ratExpr (q : Rat) : Expr :=
  let num := match q.num with
    | .ofNat n => mkApp (mkConst ``Int.ofNat) (mkRawNatLit n)
    | .negSucc n => mkApp (mkConst ``Int.negSucc) (mkRawNatLit n)
  mkApp2 (mkConst ``mkRat) num (mkRawNatLit q.den)

/-- An interval as a term. -/
def intervalExpr (a : Interval) : Expr :=
  if a.lo == a.hi then mkApp (mkConst ``Interval.point) (ratExpr a.lo)
  else mkApp2 (mkConst ``Interval.mk) (ratExpr a.lo) (ratExpr a.hi)

end Hunt.Certificate
