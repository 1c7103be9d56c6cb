module

public import Hunt.Certificate.Arithmetic
public import Hunt.Certificate.Quantifiers
public import Hunt.Certificate.Unfold
public meta import Hunt.Certificate.Arithmetic
public meta import Hunt.Certificate.Quantifiers
public meta import Hunt.Certificate.Unfold
public meta import Hunt.Rule

/-!
# An evaluator that writes proofs

`number` encloses a term of an ordered field between two rationals, which are equal unless something
irrational occurs. `verdict` decides a proposition from such bounds, and `normal` computes any other
value. Each returns a proof in which the steps of arithmetic are left to the kernel.

A term that is no operation of the field and no connective is rewritten by the first of its rules
whose premises hold. If there is none, its extensions are tried, and then it is unfolded.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta

/-- The extensions that may know `e`, in the order of their registration. -/
def extensionsFor (e : Expr) : CoreM (List Extension) := do
  unless e.isForall || e.getAppFn.isConst do return []
  return (extensions.getValues (← getEnv) e.getAppFn.constName).reverse

mutual

/-- A proof of `p`. -/
partial def prove (p : Expr) : EvalM Expr := do
  let result ← verdict p
  unless result.holds do throwError "{← shown p} is false"
  return result.proof

/-- The step that each rule gives `e`, if it matches. It fails if a premise is not proved. -/
partial def ruleSteps (e : Expr) : EvalM (List (EvalM (Option Step))) :=
  return (← rewrites e).map fun (rule, way) => do
    let some found ← way | return none
    let proofs ← try found.premises.mapM prove catch reason =>
      throwError "the rule {rule} for {← shown e} does not apply: {reason.toMessageData}"
    (← Step.ofProof (found.proof.beta proofs)).apply found.extra

/-- What the rules or the extensions find out about `e`, or else `last`. `k` goes on from there. -/
partial def find {α : Type} [Inhabited α] (e : Expr) (k : Finding → EvalM α)
    (last : EvalM α) : EvalM α := do
  let byRules := (← ruleSteps e).map fun way => return (← way).map Finding.step
  let mut failure := none
  for way in byRules ++ (← extensionsFor e).map (· e) do
    match ← observing way with
    | .ok (some finding) => return ← inBodyOf e (k finding)
    | .ok none => pure ()
    | .error reason => failure := failure <|> some reason
  try inBodyOf e last catch reason => throw (failure.getD reason)

/-- The next form of `e`, by a rule, an extension or unfolding. -/
partial def step (e : Expr) : EvalM Step :=
  find e (fun | .step s => pure s | .bounds _ => throwUnknown e) (unfold normal verdict e)

/-- The normal form of a value that the kernel cannot compute. -/
partial def newNormal (e : Expr) : EvalM Step := do
  if ← isSymbolic e then throwUnknown e
  let after (s : Step) : EvalM Step := do s.trans (← normal s.next)
  if let some (.ctorInfo constructor) := (← getEnv).find? e.getAppFn.constName then
    let positions ← normalFields constructor e
    let steps ← positions.mapM (normal <| e.getArg! ·)
    if let (true, #[⟨i, some h⟩]) := (e.isAppOfArity ``Fin.mk 3, steps) then
      let next := finLiteral (e.getArg! 0) i
      return ← after ⟨next, ← mkAppM ``fin_mk_eq #[e.appArg!, next.appArg!, h]⟩
    let s ← normalArguments normal e positions
    return ⟨(← computed? s.next).getD s.next, s.proof?⟩
  find e (fun | .step s => after s | .bounds _ => throwUnknown e) do
    let isLazy := e.isAppOf ``ite || e.isAppOf ``dite || e.isAppOf ``cond
    let s ← if isLazy then pure ⟨e, none⟩ else discreteArguments normal e
    after (← if s.proof?.isSome then pure s else unfold normal verdict e)

/-- The normal form of a value that is no number of a field: see `computed?`. -/
partial def normal (e : Expr) : EvalM Step := do
  if let some value ← computed? e then return ⟨value, none⟩
  cached (·.normal) (fun s f => { s with normal := f s.normal }) e (newNormal e)

/-- Rational bounds on a number of the field `K`. -/
partial def numberIn (K : Numbers) (e : Expr) : EvalM Value :=
  cached (·.values) (fun s f => { s with values := f s.values }) e do
    let after (s : Step) : EvalM Value := return (← numberIn K s.next).before K e s
    let continue_ : Finding → EvalM Value := fun | .step s => after s | .bounds x => pure x
    let unfolded := do
      if e.isAppOf ``Rat.mk' then after (← Step.ofProof (.app (mkConst ``eq_ofRat) e))
      else after (← unfold normal verdict e)
    match ← observing (arithmetic? K (numberIn K) normal e) with
    | .ok (some x) => return x
    | .error reason => try find e continue_ (throw reason) catch _ => throw reason
    | .ok none =>
      firstOf [some <$> find e continue_ unfolded, bothBranches? K (numberIn K) e,
        do (← withSize? normal e).mapM after] (throwUnknown e)

/-- The verdict on `p`, from that on what `s` leads to. -/
partial def verdictAfter (p : Expr) (s : Step) : EvalM Verdict :=
  return (← verdict s.next).before p s

/-- The verdict on `p` by its rules and extensions, or else `last`. -/
partial def verdictOr (p : Expr) (last : EvalM Verdict) : EvalM Verdict :=
  find p (fun | .step s => verdictAfter p s | .bounds _ => throwUnknown p) last

/-- The verdict on `p`, from an equivalence. -/
partial def verdictByIff (p h : Expr) : EvalM Verdict := do verdictAfter p (← Step.ofProof h)

/-- A universal statement that is no implication. -/
partial def universal (p : Expr) : EvalM Verdict := do
  let f := Expr.lam p.bindingName! p.bindingDomain! p.bindingBody! .default
  let byRules := (← ruleSteps p).map fun way => do (← way).mapM (verdictAfter p)
  let byCases := do
    if (← whnfR p.bindingDomain!).isConstOf ``Nat then some <$> allNaturals verdict p f
    else allConstructors? verdict p f
  let byExtensions := (← extensionsFor p).map fun extension => do
    let some (.step s) ← extension p | return none
    some <$> verdictAfter p s
  firstOf (byRules ++ [byCases, forAnyValue? verdict p f] ++ byExtensions) <|
    throwUnknown p "ranges over an infinite set, and is no linear or quadratic problem"

/-- A relation between discrete values, or an inductive predicate. -/
partial def discreteVerdict? (p : Expr) : EvalM (Option Verdict) := do
  if let some result ← decided? p then return result
  let s ← discreteArguments normal p
  if s.proof?.isSome then some <$> verdictAfter p s else byOmega? p

/-- The verdict on `p`, which is `a = b` in `type`. -/
partial def equality (p type a b : Expr) : EvalM Verdict := do
  if a == b then return ⟨true, ← mkEqRefl a⟩
  if let some K ← field? type then
    if let some [x, y] ← attempt ([a, b].mapM (numberIn K)) then
      if let some result := sameValue? K x y then return result
    return ← firstOf [some <$> verdictByIff p (K.lemma ``eq_iff #[a, b])]
      (verdictOr p (throwUnknown p))
  let type ← whnfD type
  if type.isForall then return ← verdictByIff p (← mkAppOptM ``funext_iff #[none, none, a, b])
  if type.isProp then return ← verdictByIff p (← mkAppOptM ``eq_iff_iff #[a, b])
  if ← isDiscrete type then
    if let some result ← discreteVerdict? p then return result
  verdictOr p do
    let (x, y) := (← normal a, ← normal b)
    let s ← normalArguments normal p #[1, 2]
    unless ← isConstructorApp x.next <&&> isConstructorApp y.next do throwUnknown p
    return (← sameConstructor verdict s.next x.next y.next).before p s

/-- The verdict on `p`, which is `x ≤ y` or `x < y` in `type`. -/
partial def inequality (p type x y : Expr) : EvalM Verdict := do
  if let some K ← (← field? type).filterM (isOwn · p 2) then
    if p.isAppOf ``LT.lt then return ← verdictByIff p (K.lemma ``lt_iff #[x, y])
    return ← firstOf [do some <$> compare K p (← numberIn K x) (← numberIn K y)]
      (verdictOr p (throwUnknown p))
  if ← isDiscrete type then
    if let some result ← discreteVerdict? p then return result
    return ← verdictOr p do
      discard (normal x *> normal y)
      verdictAfter p (← unfold normal verdict p)
  verdictOr p do verdictAfter p (← unfold normal verdict p)

/-- The verdict on a proposition that has not been seen. -/
partial def newVerdict (p : Expr) : EvalM Verdict := do
  if let .forallE _ domain body _ := p then
    return ← if ← isProp domain then implication verdict p domain body else universal p
  match_expr p with
  | True => return ⟨true, mkConst ``trivial⟩
  | False => return ⟨false, mkConst ``not_false⟩
  | Not q =>
    let ⟨holds, h⟩ ← verdict q
    return ⟨!holds, if holds then mkApp2 (mkConst ``not_not_intro) q h else h⟩
  | Iff q r => if q == r then return ⟨true, .app (mkConst ``Iff.refl) q⟩ else conjunction verdict p
  | Eq type a b => equality p type a b
  | LE.le type _ x y => inequality p type x y
  | LT.lt type _ x y => inequality p type x y
  | Exists _ f =>
    if let some result ← byWitness? verdict p f then return result
    verdictOr p do
      try verdictByIff p (← mkAppM ``exists_iff #[f]) catch reason => renameUnknown p reason
  | _ => verdictOr p do
    let name := p.getAppFn.constName
    if isStructure (← getEnv) name then conjunction verdict p
    else if ← isInductive name then (← discreteVerdict? p).getDM (throwUnknown p)
    else verdictAfter p (← unfold normal verdict p)

/-- Decides a proposition, or fails with the reason. -/
partial def verdict (p : Expr) : EvalM Verdict :=
  let p := p.cleanupAnnotations
  cached (·.verdicts) (fun s f => { s with verdicts := f s.verdicts }) p <|
    firstOf [some <$> newVerdict p, do (← withSize? normal p).mapM (verdictAfter p)]
      (throwUnknown p)

end

/-- The instances of the ordered field in which `e` lies. -/
def fieldOf (e : Expr) : EvalM Numbers := do (← field? (← inferType e)).getDM (throwUnknown e)

/-- Rational bounds on a number. -/
def number (e : Expr) : EvalM Value := do numberIn (← fieldOf e) e

/-- The value of a number that has to be rational. `role` says why, as in "is inverted". -/
def exactNumber (e : Expr) (role : String) : EvalM Rat := do
  let x ← number e
  unless x.isExact do throwError "{← shown e} {role}, and is irrational"
  return x.bounds.lo

/-- Applies `h` to proofs of all its premises. -/
partial def discharge (h : Expr) : EvalM Expr := do
  let .forallE _ premise _ _ ← inferType h | return h
  if ← isProp premise then discharge (h.app (← prove premise)) else return h

end Hunt.Certificate
