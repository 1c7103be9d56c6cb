module

public import Formal.Meta.CertificateSteps
public meta import Formal.Meta.CertificateSteps
public meta import Lean.Meta.Tactic.Delta

/-!
# An evaluator that writes proofs

`number` encloses a closed term of an ordered field between two rationals, which are equal unless an
irrational `√`, `exp` or `log` occurs. `verdict` decides a proposition from such bounds. Both unfold
definitions, or rewrite by `rules`, until they reach an operation that they know, and both return a
proof in which each step of arithmetic is left to the kernel.
-/

public meta section

namespace Formal.Meta.Certificate

open Lean Meta Interval

/-- How many cases of a statement about all natural numbers are tried. -/
def caseLimit : Nat := 128

/-- The predicates that are left to `measurability`. -/
def regularity : List Name :=
  [``Measurable, ``MeasurableSet, ``BddMeasurable, ``Integrable, ``EssBounded, ``IsBounded]

/-- Runs `k` in the field `α`, if that is one. -/
def withField? {β : Type} (α : Expr) (k : EvalM β) : EvalM (Option β) := do
  if (← read)[0]? == some α then return ← k
  let some inst ← synthInstance? (mkApp (mkConst ``OrderedField) α) | return none
  withReader (fun _ => #[α, inst]) k

/-- A proof of `Measurable f` or the like, with the definitions in `f` unfolded if need be. -/
def proveRegular (p : Expr) : MetaM Expr := do
  let tactic ← `(tactic| measurability)
  try byTactic p tactic catch _ =>
    let env ← getEnv
    let opens (name : Name) := !env.isImportedConst name ||
      [``DRL.Model.ψ, ``DRL.Model.φ, ``DRL.Model.residual].contains name
    try byTactic (← deltaExpand p opens) tactic catch _ => throwError "{p} was not proved"

/-- Whether a type is one of numerals, indices or truth values. -/
def isDiscrete (α : Expr) : Bool := [``Nat, ``Fin, ``Bool].any α.isAppOf

/-- Whether `e` is a discrete value that may depend on a comparison of real numbers. -/
def isChoice (e : Expr) : Bool :=
  !e.hasLooseBVars && (e.isAppOfArity ``mixingTime 5 || e.isAppOfArity ``Decidable.decide 2 ||
    e.isAppOfArity ``ite 5 && isDiscrete (e.getArg! 0))

mutual

/-- A proof of `p`. -/
partial def prove (p : Expr) : EvalM Expr := do
  let result ← verdict p
  unless result.holds do throwError "{p} is false"
  return result.proof

/-- Applies `h` to proofs of its first `n` premises. -/
partial def discharge (h : Expr) (n : Nat := 1) : EvalM Expr :=
  n.foldM (init := h) fun _ _ h => do
    return h.beta #[← prove (← inferType h).bindingDomain!.cleanupAnnotations]

/-- What the first rule that applies says of `e`. If rules match but their premises fail, so does
this. -/
partial def byRule? (e : Expr) : EvalM (Option Expr) := do
  let mut failure := none
  for name in ((← get).rules.find? e.getAppFn.constName).getD #[] do
    let some (rule, premises, extra) ← matchRule name e | continue
    try return ← extra.foldlM (mkCongrFun · ·) (← discharge rule premises)
    catch error => failure := some m!"{name} does not apply: {error.toMessageData}"
  if let some reason := failure then throwError reason
  return none

/-- The next form of `e`, by a rule, a branch or unfolding, and an equation if one is needed. -/
partial def step (e : Expr) : EvalM (Expr × Option Expr) := do
  let (head, args) := (e.getAppFn, e.getAppArgs)
  let finish (h : Expr) (used : Nat) : EvalM _ := do
    let h ← args[used:].foldlM (mkCongrFun · ·) h
    return (← rightSide h, some h)
  if let some h ← byRule? e then return ← finish h args.size
  if (e.isAppOf ``ite || e.isAppOf ``dite) && args.size ≥ 5 then
    let ⟨holds, h⟩ ← verdict args[1]!
    let name := if e.isAppOf ``ite then if holds then ``if_pos else ``if_neg
      else if holds then ``dif_pos else ``dif_neg
    let rule := Expr.const name head.constLevels!
    return ← finish (mkAppN rule #[args[1]!, args[2]!, h, args[0]!, args[3]!, args[4]!]) 5
  if e.isAppOf ``Matrix.inv && args.size ≥ 5 then return ← finish (← inverse args) 5
  if e.isAppOfArity ``integral 6 then
    let (μ, h) ← step args[4]!
    let withMeasure (μ : Expr) := mkAppN head (args.set! 4 μ)
    let motive := Expr.lam `μ (← inferType μ) (withMeasure (.bvar 0)) .default
    return (withMeasure μ, ← h.mapM (mkCongrArg motive ·))
  unfoldStep e

/-- An equation for the inverse of a matrix with rational entries. -/
partial def inverse (args : Array Expr) : EvalM Expr := do
  let (S, finite, A) := (args[2]!, args[3]!, args[4]!)
  if let some h := (← get).inverses[A]? then return h
  let states ← items (mkApp2 (.const ``univ [0]) S finite)
  let entries ← states.mapM fun s => states.mapM fun t => do
    let x ← number (mkApp2 A s t)
    unless x.isExact do throwError "the matrix {A} is inverted, and has an irrational entry"
    return x.bounds.lo
  let (name, rows) := match guessInverse entries with
    | .ok rows => (``inv_eq_ofRows, rows)
    | .error rows => (``inv_eq_zero, rows)
  let rat := mkConst ``Rat
  let rows ← rows.mapM fun row => mkListLit rat (row.map ratExpr)
  let rows ← mkListLit (mkApp (.const ``List [0]) rat) rows
  let h ← discharge (← inField name #[S, finite, A, rows])
  modify fun s => { s with inverses := s.inverses.insert A h }
  return h

/-- An equation for a discrete value that depends on real numbers. -/
partial def choice (τ : Expr) : EvalM Expr := do
  let args := τ.getAppArgs
  if τ.isAppOf ``ite then return ← (← step τ).2.getDM (mkEqRefl τ)
  if τ.isAppOf ``Decidable.decide then
    let ⟨holds, h⟩ ← verdict args[0]!
    return mkAppN (mkConst (if holds then ``decide_eq_true else ``decide_eq_false)) (args.push h)
  withReader (fun _ => #[args[0]!, mkAppN (mkConst ``RealField.toOrderedField) args[:2]]) do
    let value (i : Nat) := return (← number args[i]!).bounds.hi
    let t := guessMixingTime (← value 2) (← value 3) (← value 4)
    discharge (mkAppN (mkConst ``mixingTime_eq_of) (args.push (mkNatLit t)))

/-- An equation that replaces such a value in `e`, if `e` or the user's definitions show one. -/
partial def withoutChoice? (e : Expr) : EvalM (Option Expr) := do
  let env ← getEnv
  let e ← deltaExpand e fun name =>
    !env.isImportedConst name && (env.find? name).any (isDiscrete ·.type.getForallBody)
  let some τ := e.find? isChoice | return none
  let h ← choice τ
  let body ← withLocalDeclD `t (← inferType τ) fun t =>
    mkLambdaFVars #[t] (e.replace fun x => if x == τ then t else none)
  mkCongrArg body h

/-- Bounds on `e`, from an equation for it. -/
partial def via (e h : Expr) : EvalM Value := do
  let y ← number (← rightSide h)
  return ⟨e, y.bounds, ← inField ``Contains.congr #[e, y.term, intervalExpr y.bounds, h, y.proof]⟩

/-- Bounds on `√`, `exp` or `log`. -/
partial def analytic (name : Name) (e : Expr) : EvalM Value := do
  let x ← number e.appArg!
  let (a, field) := (x.bounds, e.getAppArgs.pop)
  let rule (name : Name) := mkAppN (mkConst name) e.getAppArgs
  let by_ (name : Name) (c : Interval) := withReader (fun _ => field) (Value.by_ name e #[x] c)
  if name == ``sqrt then by_ ``Contains.sqrt (around (sqrtBounds a.lo).lo [(sqrtBounds a.hi).hi])
  else if name == ``exp then
    if a.lo < -2 ^ 16 || 2 ^ 16 < a.hi then throwError "the exponent of {e} is beyond ±65536"
    if a.lo < -1 || 1 < a.hi then via e (rule ``exp_eq_sq)
    else by_ ``Contains.exp (around (expSum a.lo - expError a.lo) [expSum a.hi + expError a.hi])
  else if a.hi < 0 then via e (rule ``log_eq_neg)
  else if a.lo ≤ 0 then via e (← discharge (rule ``log_eq_zero))
  else
    let c := around (logBounds a.lo).lo [(logBounds a.hi).hi]
    return ⟨e, c, ← discharge ((rule ``contains_log).app (intervalExpr c))⟩

/-- Bounds on `e`, if it is an operation of the field. -/
partial def arithmetic? (e : Expr) : EvalM (Option Value) := do
  let rewrite (name : Name) (args : Array Expr) := do some <$> via e (← inField name args)
  let K := (← read)[0]!
  match_expr e with
  | ratCast _ _ q =>
    let r ← ratValue q
    return some ⟨e, .point r, ← inField ``contains_ratCast #[q, ratExpr r, byKernel]⟩
  | OfNat.ofNat _ n _ => rewrite ``ofNat_eq #[n]
  | OfScientific.ofScientific _ _ m negative exponent =>
    if K.isConstOf ``Rat then via e (.app (mkConst ``eq_ratCast) e)
    else rewrite ``ofScientific_eq #[m, negative, exponent]
  | Nat.cast _ _ n => rewrite ``natCast_eq #[n]
  | NatCast.natCast _ _ n => rewrite ``natCast_eq #[n]
  | HAdd.hAdd _ _ _ _ x y => Value.add e (← number x) (← number y)
  | HSub.hSub _ _ _ _ x y => rewrite ``Formal.sub_eq_add_neg #[x, y]
  | HDiv.hDiv _ _ _ _ x y => rewrite ``Formal.div_eq_mul_inv #[x, y]
  | HSMul.hSMul α _ _ _ x y => if α == K then rewrite ``smul_eq_mul #[x, y] else return none
  | Min.min _ _ x y => rewrite ``min_eq #[x, y]
  | abs _ _ x => rewrite ``abs_eq #[x]
  | HMul.hMul _ _ _ _ x y =>
    let x ← number x
    unless x.isExact && x.bounds.lo == 0 do return ← Value.mul e x (← number y)
    return some ⟨e, x.bounds, ← inField ``contains_zero_mul #[x.term, y, x.proof]⟩
  | Neg.neg _ _ x =>
    let x ← number x
    Value.by_ ``Contains.neg e #[x] ⟨-x.bounds.hi, -x.bounds.lo⟩
  | Max.max _ _ x y =>
    let (x, y) := (← number x, ← number y)
    Value.by_ ``Contains.max e #[x, y] ⟨max x.bounds.lo y.bounds.lo, max x.bounds.hi y.bounds.hi⟩
  | Inv.inv _ _ x =>
    let x ← number x
    let a := x.bounds
    if x.isExact then Value.by_ ``contains_inv_point e #[x] (.point a.lo⁻¹) true
    else if 0 < a.lo then Value.by_ ``Contains.inv e #[x] (around a.lo⁻¹ [a.hi⁻¹])
    else if a.hi < 0 then rewrite ``inv_eq_neg #[x.term]
    else throwError "the divisor {x.term} is irrational and too close to 0 for its sign to be known"
  | HPow.hPow _ β _ _ x n =>
    unless β.isConstOf ``Nat do return none
    let (n, x) := (← natValue n, ← number x)
    if x.isExact then
      Value.by_ ``contains_pow_point e #[x] (.point (x.bounds.lo ^ n)) true #[mkNatLit n]
    else if n == 0 then rewrite ``Formal.pow_zero #[x.term]
    else if n % 2 == 0 then rewrite ``pow_even #[x.term, mkNatLit (n / 2)]
    else rewrite ``Formal.pow_succ #[x.term, mkNatLit (n - 1)]
  | _ => return none

/-- Bounds on a finite sum or product: its first term, and the rest. -/
partial def big (e : Expr) (ofEq nil cons : Name) : EvalM Value := do
  let (α, l, f) := (e.getArg! 2, e.getArg! 3, e.appArg!)
  if l.isAppOf ``List.nil then return ← via e (← inField nil #[α, f] [0])
  if l.isAppOf ``List.cons then
    return ← via e (← inField cons #[α, l.appFn!.appArg!, l.appArg!, f] [0])
  if α.isForall then
    if let some h ← byRule? e then return ← via e h
  let (spelt, h) ← spell α l
  via e (← inField ofEq #[α, l, spelt, h, f])

/-- Bounds on a number that has not been seen. -/
partial def newNumber (e : Expr) : EvalM Value := do
  if let some x ← arithmetic? e then return x
  match_expr e with
  | sqrt _ _ _ => analytic ``sqrt e
  | exp _ _ _ => analytic ``exp e
  | log _ _ _ => analytic ``log e
  | Φ _ _ _ =>
    try via e (← discharge (mkAppN (mkConst ``Φ_eq_half) e.getAppArgs))
    catch _ => throwError "{e} has no proved rational bounds: only `Φ 0` has"
  | sum _ _ _ _ _ => big e ``sum_of_eq ``sum_nil ``sum_cons
  | prod _ _ _ _ _ => big e ``prod_of_eq ``prod_nil ``prod_cons
  | iSup _ _ α finite f =>
    let (spelt, h) ← spell α (mkApp2 (.const ``univ [0]) α finite)
    via e (← inField ``iSup_of_eq #[α, finite, spelt, h, f])
  | _ =>
    let next ← try step e catch error =>
      let_expr ite _ t decidable x y := e | throw error
      let (x, y) := (← number x, ← number y)
      let c := around x.bounds.lo [x.bounds.hi, y.bounds.lo, y.bounds.hi]
      if c.hi - c.lo > 1 / 2 ^ 32 then throw error
      return ← Value.by_ ``Contains.ite e #[x, y] c false #[t, decidable]
    match next with
    | (_, some h) => via e h
    | (next, none) => return { ← number next with term := e }

/-- Rational bounds on a number. -/
partial def number (e : Expr) : EvalM Value := do
  if let some x := (← get).values[e]? then return x
  checkSystem "certificate"
  let x ← try newNumber e catch error =>
    let some h ← withoutChoice? e | throw error
    via e h
  modify fun s => { s with values := s.values.insert e x }
  return x

/-- The verdict on `p`, from an equivalence. -/
partial def viaIff (p h : Expr) : EvalM Verdict := do
  let q ← rightSide h
  let ⟨holds, hq⟩ ← verdict q
  return ⟨holds, mkApp4 (mkConst (if holds then ``Iff.mpr else ``not_of_iff)) p q h hq⟩

/-- The verdict on `p` by a rule. -/
partial def verdictByRule? (p : Expr) : EvalM (Option Verdict) := do
  let some h ← byRule? p | return none
  let claim ← inferType h
  if claim.isAppOf ``Iff then viaIff p h else return some ⟨!claim.isAppOf ``Not, h⟩

/-- The verdict on `p`, which is `x ≤ y`. -/
partial def compare (p x y : Expr) : EvalM Verdict := do
  try
    let (x, y) := (← number x, ← number y)
    let holds := x.bounds.hi ≤ y.bounds.lo
    unless holds || y.bounds.hi < x.bounds.lo do
      throwError "the sides of {p} are irrational and too close to be told apart"
    return ⟨holds, ← inField (if holds then ``Contains.le else ``Contains.not_le)
      #[x.term, y.term, intervalExpr x.bounds, intervalExpr y.bounds, x.proof, y.proof, byKernel]⟩
  catch error =>
    let some (some result) ← attempt (verdictByRule? p) | throw error
    return result

/-- The verdict on a universal statement `p`, given that it fails at `x`. -/
partial def failsAt (p x h : Expr) : EvalM Verdict :=
  return ⟨false, .lam `all p (h.app (.app (.bvar 0) x)) .default⟩

/-- An implication. If its premise is undecided, its conclusion may still be true. -/
partial def implication (p premise body : Expr) : EvalM Verdict := do
  let always (h : Expr) : Verdict := ⟨true, .lam `h premise h .default⟩
  let result ← try verdict premise catch error =>
    if body.hasLooseBVars then throw error
    let some h ← attempt (prove body) | throw error
    return always h
  unless result.holds do
    return always (mkApp4 (.const ``absurd [0]) premise body (.bvar 0) result.proof)
  let ⟨holds, h⟩ ← verdict (body.instantiate1 result.proof)
  if holds then return always h else failsAt p result.proof h

/-- `∀ n : Nat, f n`. Cases are tried in turn, until one fails or all later ones go alike. -/
partial def allNaturals (p f : Expr) : EvalM Verdict := do
  for n in [:caseLimit + 1] do
    if n &&& (n - 1) == 0 then
      let tail ← withLocalDeclD `k Nat.mkType fun k => attempt do
        mkLambdaFVars #[k] (← prove (f.beta #[mkNatAdd k (mkNatLit n)]))
      if let some tail := tail then
        return ⟨true, (← discharge (mkApp2 (mkConst ``forall_of_tail) f (mkNatLit n))).app tail⟩
    let ⟨holds, h⟩ ← verdict (f.beta #[mkNatLit n])
    unless holds do return ← failsAt p (mkNatLit n) h
  throwError "{p} is about all natural numbers, and {caseLimit} cases do not settle it"

/-- A universal statement or an implication. -/
partial def universal (p domain body : Expr) : EvalM Verdict := do
  if ← isProp domain then return ← implication p domain body
  let f := Expr.lam p.bindingName! domain body .default
  if domain.isConstOf ``Nat then return ← allNaturals p f
  let some finite ← synthInstance? (mkApp (.const ``Fintype [0]) domain)
    | (← verdictByRule? p).getDM (throwError "{p} ranges over an infinite set")
  let (spelt, h) ← spell domain (mkApp2 (.const ``univ [0]) domain finite)
  viaIff p (mkAppN (mkConst ``forall_iff_every) #[domain, finite, spelt, h, f])

/-- A structure of propositions, such as a conjunction. -/
partial def fields (p : Expr) (name : Name) : EvalM Verdict := do
  let constructor := getStructureCtor (← getEnv) name
  let mut proof := mkAppN (.const constructor.name p.getAppFn.constLevels!) p.getAppArgs
  for i in [:constructor.numFields] do
    let ⟨holds, h⟩ ← verdict (← inferType proof).bindingDomain!
    unless holds do return ⟨false, .lam `h p (h.app (.proj name i (.bvar 0))) .default⟩
    proof := proof.app h
  return ⟨true, proof⟩

/-- The verdict on a proposition that has not been seen. -/
partial def newVerdict (p : Expr) : EvalM Verdict := do
  if let .forallE _ domain body _ := p then return ← universal p domain body
  let relation (α : Expr) (k : EvalM Verdict) : EvalM Verdict := do
    (← withField? α k).getDM (decideDiscrete p)
  match_expr p with
  | True => return ⟨true, mkConst ``trivial⟩
  | False => return ⟨false, mkConst ``not_false⟩
  | Not q =>
    let ⟨holds, h⟩ ← verdict q
    return ⟨!holds, if holds then mkApp2 (mkConst ``not_not_intro) q h else h⟩
  | LE.le α _ x y => relation α (compare p x y)
  | LT.lt α _ x y => relation α do viaIff p (← inField ``lt_iff #[x, y])
  | Eq α x y =>
    let α ← whnfR α
    if α.isForall then viaIff p (← mkAppOptM ``funext_iff #[none, none, x, y])
    else if α.isProp then viaIff p (← mkAppOptM ``eq_iff_iff #[x, y])
    else if α.isAppOf ``Prod then viaIff p (← mkAppOptM ``Prod.ext_iff #[none, none, x, y])
    else if α.isAppOf ``Measure then (← verdictByRule? p).getDM (throwError "{p} cannot be decided")
    else relation α do viaIff p (← inField ``eq_iff #[x, y])
  | _ =>
    let name := p.getAppFn.constName
    if regularity.contains name then return ⟨true, ← proveRegular p⟩
    if let some result ← verdictByRule? p then return result
    if isStructure (← getEnv) name then return ← fields p name
    if ← isInductive name then return ← decideDiscrete p
    match ← step p with
    | (_, some h) => viaIff p (← mkAppM ``Iff.of_eq #[h])
    | (next, none) => verdict next

/-- Decides a proposition, or fails with the reason. -/
partial def verdict (p : Expr) : EvalM Verdict := do
  if let some result := (← get).verdicts[p]? then return result
  checkSystem "certificate"
  let result ← try newVerdict p catch error =>
    let some h ← withoutChoice? p | throw error
    viaIff p (← mkAppM ``Iff.of_eq #[h])
  modify fun s => { s with verdicts := s.verdicts.insert p result }
  return result

end

/-- Runs the evaluator. -/
def EvalM.run {α : Type} (k : EvalM α) : MetaM α := do
  (k #[]).run' { rules := ← indexRules }

end Formal.Meta.Certificate
