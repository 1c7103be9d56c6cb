module

public import Hunt.Certificate.Compute
public meta import Hunt.Certificate.Compute

/-!
# Deciding conjunctions, implications and universal statements

Each function takes `verdict`, which decides the parts.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta

/-- How many cases of a statement about all natural numbers are tried. -/
def caseLimit : Nat := 128

/-- That the universal statement `p` is false, given that `h` refutes it at `xs`. -/
def failsAt (p : Expr) (xs : Array Expr) (h : Expr) : Verdict :=
  ⟨false, .lam `all p (h.app (mkAppN (.bvar 0) xs)) .default⟩

variable (verdict : Expr → EvalM Verdict)

/-- A proof of `p`, if it is decided and true. -/
private def proof? (p : Expr) : EvalM (Option Expr) :=
  return ((← attempt (verdict p)).filter (·.holds)).map (·.proof)

/-- A structure of propositions, such as a conjunction. One false field settles it, even if an
earlier one is undecided. -/
def conjunction (p : Expr) : EvalM Verdict := do
  let .const name levels := p.getAppFn | throwUnknown p
  let constructor := getStructureCtor (← getEnv) name
  let mut proof := mkAppN (.const constructor.name levels) p.getAppArgs
  let mut rest ← inferType proof
  let mut undecided := none
  for i in [:constructor.numFields] do
    let part := rest.bindingDomain!
    if part.hasLooseBVars then break
    match ← observing (verdict part) with
    | .ok ⟨false, h⟩ => return ⟨false, .lam `h p (h.app (.proj name i (.bvar 0))) .default⟩
    | .ok ⟨true, h⟩ => (proof, rest) := (proof.app h, rest.bindingBody!.instantiate1 h)
    | .error reason =>
      (undecided, rest) := (undecided <|> some reason, rest.bindingBody!)
      if rest.hasLooseBVars then break
  undecided.elim (pure ⟨true, proof⟩) throw

/-- An implication. If its premise is undecided, its conclusion may still be true. -/
def implication (p premise body : Expr) : EvalM Verdict := do
  let always (h : Expr) : Verdict := ⟨true, .lam `h premise h .default⟩
  match ← observing (verdict premise) with
  | .error reason =>
    if body.hasLooseBVars then throw reason
    (← proof? verdict body).elim (throw reason) (pure <| always ·)
  | .ok ⟨false, h⟩ => return always (mkApp4 (.const ``absurd [0]) premise body (.bvar 0) h)
  | .ok ⟨true, given⟩ =>
    let ⟨holds, h⟩ ← verdict (body.instantiate1 given)
    return if holds then always h else failsAt p #[given] h

/-- `∀ n : Nat, f n`. Cases are tried in turn, until one fails or all later ones go alike. -/
def allNaturals (p f : Expr) : EvalM Verdict := do
  for n in [:caseLimit + 1] do
    if n == 0 || n.isPowerOfTwo then
      let tail ← withSymbol `k Nat.mkType fun k => do
        (← proof? verdict (f.beta #[mkNatAdd k (mkNatLit n)])).mapM (mkLambdaFVars #[k] ·)
      if let some tail := tail then
        let split := mkApp2 (mkConst ``forall_of_tail) f (mkNatLit n)
        return ⟨true, mkApp2 split (← verdict (← inferType split).bindingDomain!).proof tail⟩
    let ⟨holds, h⟩ ← verdict (f.beta #[mkNatLit n])
    unless holds do return failsAt p #[mkNatLit n] h
  throwUnknown p s!"is about all natural numbers, and {caseLimit} cases do not settle it"

/-- `∀ x, f x` by the constructors of `x`, if its type is inductive and not recursive. -/
def allConstructors? (p f : Expr) : EvalM (Option Verdict) := do
  let domain ← whnfD p.bindingDomain!
  let .const name levels := domain.getAppFn | return none
  let .inductInfo info ← getConstInfo name | return none
  if info.isRec || info.numIndices > 0 || name == ``Fin || (← field? p.bindingDomain!).isSome then
    return none
  let mut cases := #[]
  for name in info.ctors do
    let constructor := mkAppN (.const name levels) domain.getAppArgs
    let (case, fromAll) ← forallTelescope (← inferType constructor) fun xs _ => do
      let x := mkAppN constructor xs
      withLocalDeclD `all p fun all =>
        return (← mkForallFVars xs (f.beta #[x]), ← mkLambdaFVars (#[all] ++ xs) (all.app x))
    let ⟨holds, h⟩ ← verdict case
    unless holds do return some ⟨false, .lam `all p (h.app (fromAll.app (.bvar 0))) .default⟩
    cases := cases.push h
  let casesOn := mkAppN (.const (mkCasesOnName name) (0 :: levels)) domain.getAppArgs
  return some ⟨true, .lam `x domain (mkAppN casesOn (#[f, .bvar 0] ++ cases)) .default⟩

/-- `∀ x, f x`, if `f x` is true whatever `x` is. -/
def forAnyValue? (p f : Expr) : EvalM (Option Verdict) :=
  withSymbol p.bindingName! p.bindingDomain! fun x => do
    (← proof? verdict (f.beta #[x])).mapM fun h => return ⟨true, ← mkLambdaFVars #[x] h⟩

/-- `∃ x, f x`, if one of the witnesses that were given for `x` shows it. -/
def byWitness? (p f : Expr) : EvalM (Option Verdict) := do
  let name := if f.isLambda then f.bindingName!.eraseMacroScopes else .anonymous
  let (named, others) := (← read).witnesses.partition (·.1 == name)
  (if named.isEmpty then others else named).findSomeM? fun (_, value) => do
    let some x ← attempt (value (p.getArg! 0)) | return none
    return (← proof? verdict (f.beta #[x])).map fun h =>
      ⟨true, mkAppN (.const ``Exists.intro p.getAppFn.constLevels!) #[p.getArg! 0, f, x, h]⟩

/-- The verdict on `a = b`, where both start with a constructor: that on their fields. -/
def sameConstructor (p a b : Expr) : EvalM Verdict := do
  let name := a.getAppFn.constName
  if name != b.getAppFn.constName then
    return ⟨false, ← withLocalDeclD `h p fun h => do
      mkLambdaFVars #[h] (← mkNoConfusion (mkConst ``False) h)⟩
  if a == b then return ⟨true, ← mkEqRefl a⟩
  let injective ← mkConstWithFreshMVarLevels (name ++ `injEq)
  let (holes, _, equation) ← forallMetaTelescope (← inferType injective)
  unless ← withReducible (isDefEq (sides equation).1 p) do throwUnknown p
  let s ← Step.ofProof (← instantiateMVars (mkAppN injective holes))
  return (← verdict s.next).before p s

end Hunt.Certificate
