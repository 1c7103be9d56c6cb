module

public import Hunt.Certificate.Compute
public meta import Hunt.Certificate.Compute

/-!
# Interval arithmetic, with proofs

Rational values stay exact. Other bounds are rounded outwards, so that they stay short.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta Interval

/-- The binary digits of a rounded bound. -/
def precision : Nat := 96

/-- `q`, rounded down to about `precision` binary digits. -/
def roundDown (q : Rat) : Rat :=
  let scale : Rat := 2 ^ (precision + (q.den.log2 : Int) - q.num.natAbs.log2)
  (q * scale).floor / scale

/-- An interval with short ends around `first :: rest`. A single number stays exact. -/
def around (first : Rat) (rest : List Rat) : Interval :=
  let (lo, hi) := (rest.foldl min first, rest.foldl max first)
  if lo == hi then .point lo else ⟨roundDown lo, -roundDown (-hi)⟩

/-- The arguments with which a lemma passes from bounds on `xs` to the bounds `c`. The lemma may
take `extra` ones before its hypotheses. -/
def boundsArguments (xs : Array Value) (c : Interval) (extra : Array Expr := #[])
    (quote : Interval → Expr := intervalExpr) : Array Expr :=
  xs.map (·.term) ++ xs.map (quote ·.bounds) ++ #[quote c] ++ extra ++ xs.map (·.proof) ++
    #[byKernel]

variable (K : Numbers)

/-- The bounds `c` on `e`, by a lemma about bounds on `xs`. -/
private def bounded (name : Name) (e : Expr) (xs : Array Value) (c : Interval)
    (extra : Array Expr := #[]) : Value := ⟨e, c, K.lemma name (boundsArguments xs c extra)⟩

/-- The value `q` of `e`, by a lemma about the exact values of `xs`. -/
private def exact (name : Name) (e : Expr) (xs : Array Value) (q : Rat)
    (extra : Array Expr := #[]) : Value :=
  ⟨e, .point q, K.lemma name (boundsArguments xs (.point q) extra (ratExpr ·.lo))⟩

/-- Bounds on `e`, from the bounds `y` on what `s` leads to. -/
def Value.before (y : Value) (K : Numbers) (e : Expr) (s : Step) : Value :=
  ⟨e, y.bounds, s.proof?.elim y.proof fun h =>
    K.lemma ``Contains.congr #[e, s.next, intervalExpr y.bounds, h, y.proof]⟩

/-- The rational `q`, which the kernel computes, as a number of `K`. -/
def rational (q : Expr) : EvalM Value := do
  let value ← ratValue q
  return ⟨K.ofRat q, .point value, K.lemma ``contains_ofRat #[q, ratExpr value, byKernel]⟩

variable (number : Expr → EvalM Value) (normal : Expr → EvalM Step)

/-- Bounds on `e` through a lemma that equates it to another term. -/
private def rewritten (e : Expr) (name : Name) (args : Array Expr) : EvalM Value := do
  let s ← Step.ofProof (K.lemma name args)
  return (← number s.next).before K e s

/-- Bounds on `e`, from those that `k` finds when its last argument is in normal form. -/
private def withInteger (e : Expr) (k : Expr → Expr → EvalM Value) : EvalM Value := do
  let s ← normal e.appArg!
  let next := e.appFn!.app s.next
  return (← k next s.next).before K e ⟨next, ← s.proof?.mapM (mkCongrArg e.appFn! ·)⟩

/-- Bounds on `e`, which is `x * y`. Beside a zero, the other factor need not have a value. -/
private def product (e x y : Expr) : EvalM Value := do
  let isZero (x : Value) := x.isExact && x.bounds.lo == 0
  let zero (name : Name) (z : Value) : Value := ⟨e, z.bounds, K.lemma name #[x, y, z.proof]⟩
  match ← observing (number x) with
  | .error reason =>
    let some y := (← attempt (number y)).filter isZero | throw reason
    return zero ``contains_mul_zero y
  | .ok x =>
    if isZero x then return zero ``contains_zero_mul x
    let y ← number y
    let (a, b) := (x.bounds, y.bounds)
    if x.isExact && y.isExact then return exact K ``contains_mul_point e #[x, y] (a.lo * b.lo)
    return bounded K ``Contains.mul e #[x, y]
      (around (a.lo * b.lo) [a.lo * b.hi, a.hi * b.lo, a.hi * b.hi])

/-- Bounds on `e`, which is `x ^ n` for an exponent in normal form. -/
private def power (x e n : Expr) : EvalM Value := do
  match_expr n with
  | Int.ofNat n => rewritten K number e ``zpow_ofNat_eq #[x, n]
  | Int.negSucc n => rewritten K number e ``zpow_negSucc_eq #[x, n]
  | _ =>
    let count := (integerOf n).toNat
    if count == 0 then return ← rewritten K number e ``pow_zero_eq #[x]
    let base ← number x
    if base.isExact then return exact K ``contains_pow_point e #[base] (base.bounds.lo ^ count) #[n]
    if count % 2 == 0 then rewritten K number e ``pow_even_eq #[x, mkNatLit (count / 2)]
    else rewritten K number e ``pow_succ_eq #[x, mkNatLit (count - 1)]

/-- Bounds on `e`, which is `x⁻¹`. -/
private def inverse (e : Expr) (x : Value) : EvalM Value := do
  let a := x.bounds
  if x.isExact then return exact K ``contains_inv_point e #[x] a.lo⁻¹
  if 0 < a.lo then return bounded K ``Contains.inv e #[x] (around a.lo⁻¹ [a.hi⁻¹])
  if a.hi < 0 then return ← rewritten K number e ``inv_eq_neg #[x.term]
  throwError "the divisor {← shown x.term} is irrational and too close to 0 to know its sign"

/-- `e` with `x * y` for `Mul.mul x y`, and so on. Some instances unfold to the latter. -/
def withNotation (e : Expr) : Expr :=
  let written (operation instance_ : Name) (K i x y : Expr) :=
    mkApp6 (.const operation [0, 0, 0]) K K K (mkApp2 (.const instance_ [0]) K i) x y
  match_expr e with
  | Add.add K i x y => written ``HAdd.hAdd ``instHAdd K i x y
  | Sub.sub K i x y => written ``HSub.hSub ``instHSub K i x y
  | Mul.mul K i x y => written ``HMul.hMul ``instHMul K i x y
  | Div.div K i x y => written ``HDiv.hDiv ``instHDiv K i x y
  | _ => e

/-- Bounds on `e`, if it is an operation of the field `K`. `number` encloses the operands, and
`normal` computes integers. -/
def arithmetic? (e : Expr) : EvalM (Option Value) := do
  let e := withNotation e
  let own (operands : Nat) (k : EvalM Value) : EvalM (Option Value) := do
    if ← isOwn K e operands then k else return none
  let cast (name : Name) (e n : Expr) : EvalM Value := return exact K name e #[] (integerOf n) #[n]
  match_expr e with
  | Grind.Field.NormNum.ofRat _ _ q => attempt (rational K q)
  | OfNat.ofNat _ n _ => own 0 do
    return exact K ``contains_ofNat e #[] (integerOf (← normal n).next) #[n]
  | NatCast.natCast _ _ _ => own 1 (withInteger K normal e (cast ``contains_natCast))
  | IntCast.intCast _ _ _ => own 1 (withInteger K normal e (cast ``contains_intCast))
  | OfScientific.ofScientific _ inst m negative exponent => own 3 do
    let s ← Step.ofProof <| ← mkAppOptM ``Grind.LawfulOfScientific.ofScientific_def
      #[K.type, K.field, inst, none, m, negative, exponent]
    return (← number s.next).before K e s
  | HAdd.hAdd _ _ _ _ x y => own 2 do
    let (x, y) := (← number x, ← number y)
    let (a, b) := (x.bounds, y.bounds)
    if x.isExact && y.isExact then return exact K ``contains_add_point e #[x, y] (a.lo + b.lo)
    return bounded K ``Contains.add e #[x, y] (around (a.lo + b.lo) [a.hi + b.hi])
  | HSub.hSub _ _ _ _ x y => own 2 do
    let (x, y) := (← number x, ← number y)
    unless x.isExact && y.isExact do return ← rewritten K number e ``sub_eq #[x.term, y.term]
    return exact K ``contains_sub_point e #[x, y] (x.bounds.lo - y.bounds.lo)
  | HDiv.hDiv _ _ _ _ x y => own 2 do
    let some xs := (← attempt (#[x, y].mapM number)).filter (·.all (·.isExact))
      | rewritten K number e ``div_eq #[x, y]
    let values := xs.map (·.bounds.lo)
    return exact K ``contains_div_point e xs (values[0]! / values[1]!)
  | HMul.hMul _ _ _ _ x y => own 2 (product K number e x y)
  | HPow.hPow _ _ _ _ x _ => own 2 (withInteger K normal e (power K number x))
  | Inv.inv _ _ x => own 1 do inverse K number e (← number x)
  | Neg.neg _ _ x => own 1 do
    let x ← number x
    return bounded K ``Contains.neg e #[x] ⟨-x.bounds.hi, -x.bounds.lo⟩
  | ite _ test decidable first second =>
    let_expr LE.le _ _ x y := test | return none
    let isMax := first == y && second == x
    unless ← pure (isMax || first == x && second == y) <&&> isOwn K test 2 do return none
    let (x, y) := (← number x, ← number y)
    let (name, pick) := if isMax then (``Contains.max, max) else (``Contains.min, min)
    return bounded K name e #[x, y] ⟨pick x.bounds.lo y.bounds.lo, pick x.bounds.hi y.bounds.hi⟩
      #[decidable]
  | _ => return none

/-- How far apart two branches may be, relative to their size, to count as the same number. -/
private def branchTolerance : Rat := 1 / 2 ^ 32

/-- Bounds on `e`, if it is a conditional whose two branches are nearly equal. -/
def bothBranches? (e : Expr) : EvalM (Option Value) := do
  let_expr ite _ test decidable x y := e | return none
  let (x, y) := (← number x, ← number y)
  let c := around x.bounds.lo [x.bounds.hi, y.bounds.lo, y.bounds.hi]
  if c.hi - c.lo > branchTolerance * max 1 c.hi.abs then return none
  return bounded K ``Contains.ite e #[x, y] c #[test, decidable]

/-- The verdict on `p`, which is `x ≤ y`. -/
def compare (p : Expr) (x y : Value) : EvalM Verdict := do
  let holds := x.bounds.hi ≤ y.bounds.lo
  unless holds || y.bounds.hi < x.bounds.lo do
    throwError "the sides of {← shown p} are irrational and too close to be told apart"
  return ⟨holds, K.lemma (if holds then ``Contains.le else ``Contains.not_le)
    #[x.term, y.term, intervalExpr x.bounds, intervalExpr y.bounds, x.proof, y.proof, byKernel]⟩

/-- A proof of `x = y`, if both are the same rational. -/
def sameValue? (x y : Value) : Option Verdict :=
  if x.isExact && y.isExact && x.bounds.lo == y.bounds.lo then
    some ⟨true, K.lemma ``eq_of_contains #[x.term, y.term, ratExpr x.bounds.lo, x.proof, y.proof]⟩
  else none

end Hunt.Certificate
