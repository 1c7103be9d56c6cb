module

public import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Programme

/-!
# Statements about all real numbers or vectors

If such a statement is linear, up to maxima and absolute values, or compares two quadratic forms,
then either a point refutes it or `grind` proves it. For a quadratic form `grind` is given the sum
of squares.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta

/-- The value that `point` gives the variable `x`, a number or a table, whose entries are among the
`atoms`. -/
private def valueAt? (x : Expr) (atoms : Array Expr) (point : Point) : EvalM (Option Expr) := do
  forallTelescopeReducing (← inferType x) fun indices entry => do
    let some K ← field? entry | return none
    let mut value ← numeral K 0
    for atom in atoms, i in [:atoms.size] do
      unless atom.getAppFn == x && point.getD i 0 != 0 do continue
      let own ← numeral K point[i]!
      let isIt := mkAndN (← (indices.zip atom.getAppArgs).toList.mapM fun (a, b) => mkEq a b)
      let decidable := Expr.app (mkConst ``Classical.propDecidable) isIt
      value := mkApp5 (.const ``ite [1]) entry isIt decidable own value
    mkLambdaFVars indices value

/-- A polynomial as a number of `K`. -/
private def written (K : Numbers) (atoms : Array Expr) (p : Polynomial) : MetaM Expr := do
  p.terms.foldlM (init := ← numeral K 0) fun total monomial c => do
    mkAdd total (← monomial.foldlM (mkMul · atoms[·]!) (← numeral K c))

/-- A proof of `p`, which is `∀ …, equations → x ≤ y`, given that `y - x` is a sum of `squares` in
the atoms wherever the equations hold. -/
private def bySquares (p : Expr) (atoms : Array Expr) (squares : List (Rat × Polynomial)) :
    EvalM Expr := forallTelescope p fun hypotheses conclusion => do
  let_expr LE.le _ _ x y := conclusion | throwUnknown p
  let K ← fieldOf x
  let start := K.lemma ``le_self_of_field #[x]
  let below ← squares.foldlM (init := start) fun h (weight, root) => do
    let (weight, last) := (← numeral K weight, (← inferType h).appArg!)
    let sign ← prove (← mkLE (← numeral K 0) weight)
    return K.lemma ``le_add_square #[x, last, weight, ← written K atoms root, h, sign]
  let total := (← inferType below).appArg!
  let same ← byGrind (← mkEq total y)
  mkLambdaFVars hypotheses (K.lemma ``le_of_le_of_same #[x, total, y, below, same])

/-- For a cell that asks for equations and one positive quadratic form: the sum of squares that
shows that there is no such point or, as an error, a point. -/
private partial def solveQuadratic? (cell : Cell) :
    Option (Except Point (List (Rat × Polynomial))) := do
  let cell := cell.filter fun (p, sign) => sign != .zero || !p.terms.isEmpty
  let some (equation, _) := cell.find? (·.2 == .zero) |
    let [(form, .positive)] := cell | none
    guard (form.degree ≤ 2)
    return completeSquares ((-1 : Rat) • form)
  guard (equation.degree == 1)
  let i ← equation.lastUnknown?
  let value := equation.root i
  let solved ← solveQuadratic? (cell.map fun (p, sign) => (p.replace i value, sign))
  return solved.mapError fun point => point.insert i (value.at_ point)

/-- Continues with symbols for the first variable of `p` and the vectors after it, and the rest. -/
private partial def withVariables {α : Type} (p : Expr) (k : Array Expr → Expr → EvalM α)
    (xs : Array Expr := #[]) : EvalM α := do
  let .forallE name domain body _ := p | k xs p
  let isVector := forallTelescopeReducing domain fun _ entry => Option.isSome <$> field? entry
  unless ← pure xs.isEmpty <||> isVector do return ← k xs p
  withSymbol name domain fun x => withVariables (body.instantiate1 x) k (xs.push x)

/-- A universal statement, as a linear or a quadratic problem. -/
@[certificate_extension] def allVectors : Extension := fun p => do
  if ← isSymbolic p then return none
  let result ← withVariables p fun xs body => attempt do
    let s ← expand body
    let proved (h : Expr) : EvalM (Verdict ⊕ Expr) :=
      return .inl ⟨true, ← mkLambdaFVars xs (Verdict.before ⟨true, h⟩ body s).proof⟩
    let some (formula, atoms) ← attempt (readAll false s.next) | proved (← byGrind s.next)
    let refuted (point : Point) : EvalM (Verdict ⊕ Expr) := do
      .inr <$> (← valueAt? xs[0]! atoms point).getDM (throwUnknown p)
    if formula.isLinear then
      return ← (← formula.points).head?.elim (byGrind s.next >>= proved) refuted
    let [cell] ← cells (fun _ => pure true) [] [] [formula] | proved (← byGrind s.next)
    match solveQuadratic? cell with
    | some (.error point) => refuted point
    | some (.ok squares) => proved (← bySquares s.next atoms squares)
    | none => proved (← byGrind s.next)
  match result with
  | none => return none
  | some (.inl holds) => return some (.step (holds.toStep p))
  | some (.inr x) =>
    let ⟨false, h⟩ ← verdict (p.bindingBody!.instantiate1 x) | return none
    return some (.step ((failsAt p #[x] h).toStep p))

/-- A guess at the largest number of which `p` holds, if `p` is a linear programme; `none` if it
holds of no number. -/
def guessGreatest (K : Numbers) (p : Expr) : EvalM (Option Rat) := withSymbol `x K.type fun x => do
  let (formula, _) ← readAll true (← expand (p.beta #[x])).next #[x]
  unless formula.isLinear do throwUnknown p "is no linear programme"
  return ((← formula.points).map (·.getD 0 0)).max?

/-- The fraction with the least denominator from `lo` to `hi`, by continued fractions. -/
private partial def simplestBetween (lo hi : Rat) : Rat :=
  if lo.ceil ≤ hi then lo.ceil
  else lo.floor + (simplestBetween (hi - lo.floor)⁻¹ (lo - lo.floor)⁻¹)⁻¹

/-- How often the range of a least ratio is doubled, and then halved. -/
private def bisections : Nat := 64

/-- A guess at the infimum of `N v / D v` where `0 < D v`, for two quadratic forms: bounds on it,
and a `v` whose ratio is within them. It is `none` if `D` is nowhere positive. -/
def guessLeastRatio (N D : Expr) : EvalM (Option (Interval × Expr)) := do
  withSymbol `v (← whnf (← inferType N)).bindingDomain! fun v => do
    let (top, bottom) := (← expand (N.beta #[v]), ← expand (D.beta #[v]))
    let ((top, bottom), reading) ←
      (Prod.mk <$> readNumber top.next <*> readNumber bottom.next).run {}
    unless top.degree ≤ 2 && bottom.degree ≤ 2 do throwUnknown N "is no quadratic form"
    let .error start := completeSquares ((-1 : Rat) • bottom) | return none
    let squares (c : Rat) := completeSquares (top - c • bottom)
    let mut (hi, point) := (top.at_ start / bottom.at_ start, start)
    let some lo := ((List.range bisections).map (hi - 2 ^ ·)).find? (squares · |>.isOk)
      | throwUnknown N "has no least ratio"
    let mut lo := lo
    for _ in [:bisections] do
      match squares ((lo + hi) / 2) with
      | .ok _ => lo := (lo + hi) / 2
      | .error below => (hi, point) := ((lo + hi) / 2, below)
    -- A rational infimum is attained where all the squares vanish.
    let simplest := simplestBetween lo hi
    if let .ok parts := squares simplest then
      let zeros : Cell := (parts.filter (·.1 != 0)).map (·.2, .zero)
      if let some (.error attained) := solveQuadratic? ((bottom, .positive) :: zeros) then
        (lo, hi, point) := (simplest, simplest, attained)
    return (← valueAt? v reading.atoms point).map (⟨lo, hi⟩, ·)

end Hunt.Certificate
