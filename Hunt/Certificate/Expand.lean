module

public import Hunt.Certificate.Evaluate
public meta import Hunt.Certificate.Evaluate

/-!
# Terms with variables, as plain arithmetic

A statement about all real vectors cannot be evaluated case by case. `expand` unfolds it until only
numerals, operations of the field, conditionals and *atoms* are left: entries of the variables, and
whatever does not unfold. `grind` can then reason about it, and `Polynomial.lean` can read it.
-/

public section

namespace Hunt.Certificate

open Classical in
theorem ite_eq_ite {α : Type} {c c' : Prop} [Decidable c] {x x' y y' : α} (hc : c = c')
    (hx : x = x') (hy : y = y') : (if c then x else y) = if c' then x' else y' := by
  subst hc hx hy
  congr

theorem pow_mul_eq {K : Type} [Lean.Grind.Semiring K] (x : K) (c n : Nat) :
    x ^ (c * n) = (x ^ c) ^ n := by
  induction n <;>
    simp only [Nat.mul_zero, Nat.mul_succ, Lean.Grind.Semiring.pow_zero,
      Lean.Grind.Semiring.pow_add, Lean.Grind.Semiring.pow_one, *]

meta section

open Lean Meta

/-- The proof of the step `s` from `e`. -/
def Step.proof (s : Step) (e : Expr) : MetaM Expr :=
  s.proof?.getDM (mkExpectedPropHint <$> mkEqRefl e <*> mkEq e s.next)

/-- The rational `q` in numerals of `K`. -/
def numeral (K : Numbers) (q : Rat) : MetaM Expr := do
  let size ← mkNumeral K.type q.num.natAbs
  let size ← if q.den == 1 then pure size else mkAppM ``HDiv.hDiv #[size, ← mkNumeral K.type q.den]
  if q < 0 then mkAppM ``Neg.neg #[size] else return size

/-- A natural number as `n + c`, or as `n` if `c` is 0. The two are equal by definition. -/
private def withOffset (e : Expr) : MetaM Expr := withTransparency .instances do
  let some (n, c) ← (isOffset? e).run | return e
  return if c == 0 then n else mkNatAdd n (mkNatLit c)

/-- `e` with its indices in one form, so that equal atoms are the same term. -/
private def withPlainIndices (e : Expr) : EvalM Step := do
  let args ← e.getAppArgs.mapM fun x => do
    if (← inferType x).isConstOf ``Nat then withOffset x else return x
  discreteArguments normal (mkAppN e.getAppFn args)

/-- The step that takes `x ^ n` apart, if `n` has a variable and is a sum or a multiple. -/
private def splitPower? (K : Numbers) (x n : Expr) : EvalM (Option Step) := do
  unless ← isSymbolic n do return none
  let by_ (name : Name) (a b : Expr) : EvalM (Option Step) := do
    Step.ofProof (← mkAppOptM name #[K.type, none, x, a, b])
  match_expr n with
  | HAdd.hAdd _ _ _ _ a b => by_ ``Grind.Semiring.pow_add a b
  | HMul.hMul _ _ _ _ a b => if ← isSymbolic a then return none else by_ ``pow_mul_eq a b
  | _ => return none

/-- The next form of a number, unless it is an atom: a call whose `match` cannot be decided, or a
notion that only its rules or extensions know. -/
private def next? (e : Expr) : EvalM (Option Step) := attempt <|
  find e (fun | .step s => pure s | .bounds _ => throwUnknown e) do
    unless (← extensionsFor e).isEmpty || (← isRecursiveDefinition e.getAppFn.constName) do
      throwUnknown e
    let s ← unfold normal verdict e
    if ← isMatcherApp s.next then s.trans (← unfold normal verdict s.next) else return s

/-- The step from a structure of propositions to the conjunction of its fields. -/
private def asConjunction (p : Expr) : MetaM Step := do
  let .const name levels := p.getAppFn | unreachable!
  let constructor := mkAppN (.const (getStructureCtor (← getEnv) name).name levels) p.getAppArgs
  let parts ← forallTelescope (← inferType constructor) fun xs _ => xs.mapM (inferType ·)
  let all := parts.foldr mkAnd (mkConst ``True)
  let mp ← withLocalDeclD `h p fun h => do
    mkLambdaFVars #[h] <| ← (Array.range parts.size).foldrM (init := mkConst ``trivial)
      fun i rest => mkAppM ``And.intro #[.proj name i h, rest]
  let fields := (Array.range parts.size).map fun i =>
    Expr.proj ``And 0 (i.repeat (.proj ``And 1) (.bvar 0))
  let mpr := Expr.lam `h all (mkAppN constructor fields) .default
  Step.ofProof (mkApp4 (mkConst ``Iff.intro) p all mp mpr)

mutual

/-- `e` with its arguments at `positions` expanded. -/
partial def expandAt (e : Expr) (positions : Array Nat) : EvalM Step :=
  positions.foldlM (init := ⟨e, none⟩) fun done i => do
    let s ← expand (e.getArg! i)
    let some s ← replaceArgument? done.next i ⟨s.next, ← s.proof (e.getArg! i)⟩ | throwUnknown e
    done.trans s

/-- `e` with its last `count` arguments expanded. -/
partial def expandArguments (e : Expr) (count : Nat) : EvalM Step :=
  expandAt e (Array.range' (e.getAppNumArgs - count) count)

/-- A number that has a variable in it, or is irrational. -/
partial def expandNumber (K : Numbers) (e : Expr) : EvalM Step := do
  let after (s : Step) : EvalM Step := do s.trans (← expand s.next)
  let e := withNotation e
  let name := e.getAppFn.constName
  if [``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv].contains name then
    if ← isOwn K e 2 then return ← expandArguments e 2
  if ← pure (name == ``Neg.neg || name == ``Inv.inv) <&&> isOwn K e 1 then
    return ← expandArguments e 1
  let plain ← withPlainIndices e
  if plain.next != e then return ← after plain
  if ← pure (name == ``HPow.hPow) <&&> isOwn K e 2 then
    -- A rule may know a power whose base is irrational, such as the square of a norm.
    if let some s ← attempt (firstOf (← ruleSteps e) (throwUnknown e)) then return ← after s
    let (x, n) := (e.appFn!.appArg!, e.appArg!)
    if let (true, some (k, c + 1)) := (← isSymbolic n, ← (isOffset? n).run) then
      return ← after (← Step.ofProof (K.lemma ``pow_succ_eq #[x, mkNatAdd k (mkNatLit c)]))
    if let some s ← splitPower? K x n then return ← after s
    let some s ← replaceArgument? e 4 (← expand x) | throwUnknown e
    return s
  if ← pure (name == ``NatCast.natCast) <&&> isOwn K e 1 then
    let some (k, c) ← (isOffset? e.appArg!).run | return plain
    return ← after (← Step.ofProof (K.lemma ``natCast_add_eq #[k, mkNatLit c]))
  if let some s ← next? e then return ← after s
  let_expr ite _ test decidable x y := e |
    let positions ← (Array.range e.getAppNumArgs).filterM fun i =>
      return (← inferType (e.getArg! i)) == K.type
    expandAt e positions
  let proofs ← #[test, x, y].mapM fun part => do (← expand part).proof part
  Step.ofProof <| ← mkAppOptM ``ite_eq_ite <|
    #[some K.type, test, none, decidable, x, none, y, none] ++ proofs.map some

/-- The step for the body of a quantifier, as a function. -/
partial def expandBody (f : Expr) : EvalM Step := do
  let .forallE name domain _ _ ← whnf (← inferType f) | throwUnknown f
  withSymbol name domain fun x => do
    let s ← expand (f.beta #[x])
    let same ← mkFunExt (← mkLambdaFVars #[x] (← s.proof (f.beta #[x])))
    return ⟨← mkLambdaFVars #[x] s.next, same⟩

/-- A proposition that has a variable in it, or is about all real numbers. -/
partial def expandProposition (p : Expr) : EvalM Step := do
  let after (s : Step) : EvalM Step := do s.trans (← expand s.next)
  let byRules (last : EvalM Step) := do
    firstOf ((← ruleSteps p).map fun way => do (← way).mapM after) last
  if let .forallE name domain body _ := p then
    if ← pure p.isArrow <&&> isProp domain then
      let (first, second) := (← expand domain, ← expand body)
      return ← Step.ofProof (← mkImpCongr (← first.proof domain) (← second.proof body))
    return ← byRules <| withSymbol name domain fun x => do
      let s ← expand (body.instantiate1 x)
      let same ← mkForallCongr (← mkLambdaFVars #[x] (← s.proof (body.instantiate1 x)))
      return ⟨← mkForallFVars #[x] s.next, same⟩
  let relation (type : Expr) (otherwise : EvalM Step) : EvalM Step := do
    if (← field? type).isSome then expandArguments p 2 else otherwise
  match_expr p with
  | Not _ => expandArguments p 1
  | And _ _ => expandArguments p 2
  | Or _ _ => expandArguments p 2
  | Iff _ _ => expandArguments p 2
  | Exists _ f => (← replaceArgument? p 1 (← expandBody f)).getDM (throwUnknown p)
  | LE.le type _ _ _ => relation type (pure ⟨p, none⟩)
  | LT.lt type _ _ _ => relation type (pure ⟨p, none⟩)
  | Eq type a b => relation type do
    unless (← whnfD type).isForall do return ⟨p, none⟩
    after (← Step.ofProof (← mkAppOptM ``funext_iff #[none, none, a, b]))
  | _ =>
    if isStructure (← getEnv) p.getAppFn.constName then return ← after (← asConjunction p)
    (← attempt (step p)).elim (pure ⟨p, none⟩) after

/-- A number or a proposition as plain arithmetic. A rational part is replaced by its value. -/
partial def expand (e : Expr) : EvalM Step :=
  cached (·.expanded) (fun s f => { s with expanded := f s.expanded }) e do
    let isClosed := !(← isSymbolic e)
    let some K ← field? (← inferType e) |
      let decided ← if isClosed then attempt (verdict e) else pure none
      decided.elim (expandProposition e.cleanupAnnotations) (pure <| ·.toStep e)
    unless isClosed do return ← expandNumber K e
    let x ← numberIn K e
    unless x.isExact do return ← expandNumber K e
    let written ← numeral K x.bounds.lo
    return (sameValue? K x (← numberIn K written)).elim ⟨e, none⟩ fun same => ⟨written, same.proof⟩

end

/-- How many cases `grind` may split into, one after another. Each maximum takes one. -/
private def splitLimit : Nat := 64

/-- A proof by `grind` of `p`, which is plain arithmetic. -/
def byGrind (p : Expr) : EvalM Expr := do
  byTactic p (← `(tactic| grind (splits := $(quote splitLimit)) only))

/-- A proof of `p` by `grind`, once `p` is expanded. -/
def byExpanding (p : Expr) : EvalM Expr := do
  let s ← expandProposition p
  return (Verdict.before ⟨true, ← byGrind s.next⟩ p s).proof

end

end Hunt.Certificate
