module

public import Formal.Meta.Certificate.Matrix
public import Formal.Meta.Certificate.Multinomial
public import Formal.Meta.Certificate.Values
public meta import Formal.Meta.Certificate.Counts
public meta import Formal.Meta.Certificate.Matrix

/-!
# Certificates for means and probabilities under independent draws

A sample may have one row of draws, as under `iidDist`, or a row for each of some indices, as under
`MDP.sampleLaw`. If a function uses each row only through its counts, its mean is a sum over the
possible tables of counts (`Multinomial.lean`).

A probability is first bounded by the likeliest tables. More are added only while a comparison is
left open, so a hundred draws may need a few dozen tables.
-/

public section

namespace Formal.Meta.Certificate

variable {K : Type} [OrderedField K] {Ω ι α : Type}

/-- A term of `mean`, under a name that keeps the rule below from matching again. -/
@[expose] def weighted (μ f : Ω → K) (x : Ω) : K := μ x * f x

/-- A weighted sum, for the extension below. -/
@[expose] def mean [Fintype Ω] (μ f : Ω → K) : K := ∑ x, weighted μ f x

@[certificate_rule high + 1] theorem sum_eq_mean {_ : Fintype (ι → α)} (μ f : (ι → α) → K) :
    ∑ x, μ x * f x = mean μ f := rfl

meta section

open Lean Lean.Meta Hunt.Certificate

/-! ### The likeliest tables -/

/-- The counts of all rows, one row after another. -/
private abbrev Counts := List Nat

/-- Counts of `N` draws that are near their means `N * p`, and 0 where `p` is. -/
private def nearMeans (N : Nat) (p : List Rat) : Counts :=
  let upTo (i : Nat) := ((N : Rat) * (p.take i).sum + 1 / 2).floor.toNat
  (List.range p.length).map fun i => upTo (i + 1) - upTo i

/-- The possible tables in which one draw of `c` has another outcome, each with its weight relative
to that of `c`. A row has `width` outcomes, and `p` holds their chances. -/
private def neighbours (p : Array Rat) (width : Nat) (c : Counts) : List (Counts × Rat) :=
  (List.range p.size).flatMap fun i => (List.range' (i - i % width) width).filterMap fun j => do
    guard (i != j && c[i]! > 0 && p[j]! > 0)
    return ((c.modify i (· - 1)).modify j (· + 1), c[i]! * p[j]! / ((c[j]! + 1) * p[i]!))

/-- Up to `limit` possible tables for `N` draws from each of the `rows`, by a best-first search from
the means. They are in lexicographic order. -/
private def likeliest (rows : List (List Rat)) (N limit : Nat) : List Counts := Id.run do
  let (p, width) := (rows.flatten.toArray, (rows.headD []).length)
  let start := rows.flatMap (nearMeans N)
  let mut (found, waiting, seen) := ([], [(start, (1 : Rat))], Std.HashSet.ofList [start])
  let isLikelier (a b : Counts × Rat) : Bool := b.2 ≤ a.2
  for _ in [:limit] do
    let (c, weight) :: others := waiting | break
    let new := (neighbours p width c).filterMap fun (d, ratio) =>
      if seen.contains d then none else some (d, roundDown (weight * ratio))
    found := c :: found
    waiting := (new.mergeSort isLikelier).merge others isLikelier
    seen := seen.insertMany (new.map (·.1))
  return found.mergeSort (· ≤ ·)

/-! ### Reading a law -/

/-- Independent rows of independent draws. -/
private structure Law where
  /-- The proof of `HasLaw` for their counts. -/
  proof : Expr
  /-- The types that index the rows, and last the type of the outcomes. -/
  axes : List Expr
  /-- The chance of an outcome, as a function on the axes. -/
  chance : Expr
  /-- The number of draws in a row. -/
  draws : Expr

/-- The law `μ`, if it unfolds to products over the rows and over the draws of a row. -/
private partial def readLaw (μ : Expr) : OptionT MetaM Law := do
  let .forallE _ Ω _ _ ← whnfR (← inferType μ) | failure
  let .forallE _ index part _ ← whnfR Ω | failure
  withLocalDeclD `x Ω fun x => withLocalDeclD `i index fun i => do
    let product ← OptionT.mk (whnfUntil (μ.beta #[x]) ``prod)
    guard (product.appFn!.appArg!.isAppOf ``univ)
    let body ← Core.betaReduce (product.appArg!.app i)
    let factor ← withLocalDeclD `y part fun y =>
      mkLambdaFVars #[y] (body.replace fun e => if e == x.app i then y else none)
    guard !(x.occurs factor)
    let ofRows : OptionT MetaM Law := do
      let row ← readLaw factor
      let proof ← mkAppM ``hasLaw_pi #[← mkLambdaFVars #[i] row.proof]
      return ⟨proof, index :: row.axes, ← mkLambdaFVars #[i] row.chance, row.draws⟩
    ofRows <|> do
      let_expr Fin N := ← whnfR index | failure
      guard !(i.occurs factor)
      return ⟨← mkAppM ``hasLaw_iid #[factor, N], [part], factor, N⟩

/-- The elements of each axis. -/
private def Law.elements (law : Law) : EvalM (List (List Expr)) :=
  law.axes.mapM fun S => do
    Certificate.elements S (← synthInstance (.app (.const ``Fintype [0]) S))

/-- The entries of the function `f` on axes with these elements, one row after another. -/
private def entries (f : Expr) : List (List Expr) → List Expr
  | [] => [f]
  | axis :: axes => axis.flatMap fun a => entries (f.beta #[a]) axes

/-- `l` in `count` pieces of one length. -/
private def pieces {α : Type} (l : List α) (count : Nat) : List (List α) :=
  let size := l.length / count
  (List.range count).map fun i => (l.drop (i * size)).take size

/-- The counts `c` as a function on axes, each given by its type and its size. -/
private def tableExpr (c : Counts) : List (Expr × Nat) → MetaM Expr
  | [] => pure (mkNatLit c.head!)
  | (S, size) :: axes => do
    let first :: rest ← (pieces c size).mapM (tableExpr · axes) | throwError "{S} is empty"
    let type ← inferType first
    let finite ← synthInstance (.app (.const ``Fintype [0]) S)
    return mkApp5 (mkConst ``table) S type finite first (← mkListLit type rest)

/-- The type of the tables of counts. -/
private def Law.tableType (law : Law) : MetaM Expr := mkArrowN law.axes.toArray Nat.mkType

/-- A proof that the list of the `limit` likeliest tables has no repeats. -/
private def Law.tables (law : Law) (limit : Nat) : EvalM Expr := do
  let (axes, type) := (← law.elements, ← law.tableType)
  let N := (integerOf (← normal law.draws).next).toNat
  let chances ← (entries law.chance axes).mapM (exactNumber · "is the chance of a draw")
  let rows := pieces chances (chances.length / axes.getLast!.length)
  let shape := law.axes.zip (axes.map (·.length))
  let tables ← mkListLit type (← (likeliest rows N limit).mapM (tableExpr · shape))
  -- The key of a table has its counts as digits.
  let key ← withLocalDeclD `c type fun c => mkLambdaFVars #[c] <|
    (entries c axes).foldl (fun high => mkNatAdd (mkNatMul high (mkNatLit (N + 1)))) (mkNatLit 0)
  return mkApp4 (mkConst ``nodup_of_isIncreasing) type key tables byKernel

/-! ### Means and probabilities -/

/-- The most tables of a mean that is no probability. It needs all of them. -/
private def tableLimit : Nat := 2000

/-- How many tables first bound a probability. -/
private def firstTables : Nat := 16

/-- The event of which `f` is the indicator, and its instance of `DecidablePred`. -/
private def event? (f : Expr) : Option (Expr × Expr) := do
  let .lam name Ω body info := f | none
  let_expr ite _ test decidable yes no := body.headBeta | none
  guard (yes.nat? == some 1 && no.nat? == some 0)
  return (.lam name Ω test info, .lam name Ω decidable info)

/-- Bounds on the probability `e`, by the lemma `HasLaw.contains` up to its interval. -/
private def enclose (e lemma : Expr) : EvalM Value := do
  let premises := (← inferType (lemma.app (intervalExpr default))).bindingBody!
  let lower ← number premises.bindingDomain!.appArg!
  let upper ← number premises.bindingBody!.bindingDomain!.appFn!.appArg!
  let bounds : Interval := ⟨lower.bounds.lo, upper.bounds.hi⟩
  return ⟨e, bounds, ← discharge (lemma.app (intervalExpr bounds))⟩

/-- The mean `e` of `f`, if the `law` is a distribution and `f` uses only the counts. -/
private def byTables (e f : Expr) (law : Law) : OptionT EvalM Finding := do
  let valid ← OptionT.mk (attempt (prove ((← inferType law.proof).getAppArgs.reverse[3]!)))
  let (type, depth) := (← law.tableType, law.axes.length - 1)
  let apply (name : Name) (limit : Nat) (args : Array Expr) : EvalM Expr := do
    return mkAppN (← withDefault (mkAppM name #[law.proof, ← law.tables limit])) args
  if let some (E, decidable) := event? f then
    let (F, same) ← OptionT.mk (throughCounts? E type depth)
    let limit := (← guessOnce e (pure ⟨mkNatLit firstTables, none⟩)).next.nat?.get!
    return .bounds (← enclose e (← apply ``HasLaw.contains limit #[E, decidable, F, same]))
  let (F, same) ← OptionT.mk (throughCounts? f type depth)
  Finding.ofProof (← discharge (← apply ``HasLaw.mean_eq tableLimit #[f, F, same, valid]))

/-- A mean or a probability under independent draws. Any other weighted sum is left to be listed. -/
@[certificate_extension mean] def meanByTables : Extension := fun e => do
  let listed : Finding := .step ⟨← unfoldDefinition e, none⟩
  if ← isSymbolic e then return listed
  let some (some law) ← attempt (withDefault (readLaw e.appFn!.appArg!).run) | return listed
  return (← (byTables e e.appArg! law).run).getD listed

/-- The probabilities that the cache holds with unequal bounds. -/
private def openProbabilities : EvalM (List Expr) := do
  let cache ← get
  return cache.guesses.keys.filter fun e =>
    e.isAppOf ``mean && (cache.values[e]?.bind (·.toOption)).any (!·.isExact)

/-- Forgets what closer bounds may change: the numbers that are not exact, and all failures. -/
private def forgetInexact : EvalM Unit := modify fun cache => { cache with
  values := cache.values.filter fun _ x => x.toOption.any (·.isExact)
  verdicts := cache.verdicts.filter fun _ x => x.isOk
  normal := cache.normal.filter fun _ x => x.isOk
  guesses := cache.guesses.filter fun _ x => x.isOk
  expanded := {} }

/-- `x ≤ y`, by half as many tables again for each probability in it, until that decides it. -/
@[certificate_extension LE.le] def byMoreTables : Extension := fun p => do
  let_expr LE.le type _ x y := p | return none
  let some K ← field? type | return none
  if (← isSymbolic p) || !(← get).guesses.keys.any (·.isAppOf ``mean) then return none
  repeat
    forgetInexact
    if let some result ← attempt do compare K p (← numberIn K x) (← numberIn K y) then
      return some (.step (result.toStep p))
    let needed ← openProbabilities
    if needed.isEmpty then break
    let more (s : Step) : Step := ⟨mkNatLit (s.next.nat?.get! * 3 / 2), none⟩
    modify fun cache => { cache with
      guesses := needed.foldl (·.modify · (·.map more)) cache.guesses }
  return none

end

end Formal.Meta.Certificate
