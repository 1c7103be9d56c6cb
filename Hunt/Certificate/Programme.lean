module

public meta import Hunt.Certificate.Polynomial

/-!
# Small linear and quadratic problems, solved in rationals

Linear constraints are solved by Fourier–Motzkin elimination, which handles strict inequalities and
is quick for the few unknowns of a shrunk model. A quadratic form is decided by completing squares.
-/

public meta section

namespace Hunt.Certificate

open Lean

/-- Values for the unknowns. One that is left out is 0. -/
abbrev Point := Std.HashMap Nat Rat

/-- A conjunction of comparisons. -/
abbrev Cell := List (Polynomial × Sign)

/-- The most constraints that an elimination may make. -/
private def rowLimit : Nat := 2000

/-- The constraints, each scaled to one form and listed once. -/
private def tidy (cell : Cell) : Cell :=
  let scaled := cell.map fun (p, sign) =>
    (p.lastUnknown?.elim p fun i => (p.get [i]).abs⁻¹ • p, sign)
  scaled.eraseDupsBy fun a b => a.2 == b.2 && a.1.terms.toList == b.1.terms.toList

/-- A point that meets linear constraints, if there is one. The unknown 0 is eliminated last, and is
as large as it can be if there is such a value. -/
partial def solveCell (cell : Cell) : MetaM (Option Point) := do
  Core.checkSystem "certificate"
  let (settled, cell) := cell.partition (·.1.degree == 0)
  let isMet | (p, Sign.zero) => p.get [] == 0
            | (p, .nonnegative) => 0 ≤ p.get []
            | (p, .positive) => (0 : Rat) < Polynomial.get p []
  unless settled.all isMet do return none
  let some last := (cell.filterMap (·.1.lastUnknown?)).max? | return some {}
  let isPivot (row : Polynomial × Sign) :=
    row.2 == .zero && (last == 0 || row.1.lastUnknown? != some 0)
  if let some (equation, _) := cell.find? isPivot then
    let i := equation.lastUnknown?.get!
    let value := equation.root i
    let rest ← solveCell (cell.map fun (p, sign) => (p.replace i value, sign))
    return rest.map fun point => point.insert i (value.at_ point)
  let bounds (side : Rat) := (cell.filter fun (p, _) => 0 < side * p.get [last]).map
    fun (p, sign) => (p.root last, sign)
  let (lower, upper) := (bounds 1, bounds (-1))
  if lower.length * upper.length > rowLimit then throwError "its linear programme is too large"
  let between := lower.flatMap fun (lo, s) => upper.map fun (hi, t) =>
    (hi - lo, if s == .positive then s else t)
  let some point ← solveCell (tidy (between ++ cell.filter (·.1.get [last] == 0))) | return none
  let lo := (lower.map (·.1.at_ point)).max?
  let value := match (upper.map (·.1.at_ point)).min? with
    | none => lo.getD 0 + 1
    | some hi =>
      let isStrict := upper.any fun (p, sign) => sign == .positive && p.at_ point == hi
      if isStrict then (lo.getD (hi - 1) + hi) / 2 else hi
  return point.insert last value

/-- The conjunctions into which the disjunctions of some formulas split `cell`. A branch is left as
soon as `isPossible` rejects it. -/
partial def cells (isPossible : Cell → MetaM Bool) (cell : Cell) (splits : List (List Formula)) :
    List Formula → MetaM (List Cell)
  | .has p sign :: rest => cells isPossible ((p, sign) :: cell) splits rest
  | .all parts :: rest => cells isPossible cell splits (parts ++ rest)
  | .any parts :: rest => cells isPossible cell (splits.concat parts) rest
  | [] => do
    unless ← isPossible cell do return []
    let parts :: later := splits | return [cell]
    parts.flatMapM fun part => cells isPossible cell later [part]

/-- Whether every comparison of a formula is linear. -/
partial def Formula.isLinear : Formula → Bool
  | .has p _ => p.degree ≤ 1
  | .all parts | .any parts => parts.all isLinear

/-- A point in each branch of a linear formula that has one. -/
def Formula.points (formula : Formula) : MetaM (List Point) := do
  (← cells (Option.isSome <$> solveCell ·) [] [] [formula]).filterMapM solveCell

/-- A polynomial of degree two as a sum of squares, each with its positive weight; or else, as an
error, a point where it is negative. -/
partial def completeSquares (p : Polynomial) : Except Point (List (Rat × Polynomial)) := do
  let some i := p.lastUnknown? |
    if p.get [] < 0 then throw {} else return [(p.get [], .constant 1)]
  let (weight, rest) := (p.get [i, i], p.replace i {})
  let slope := p.replace i (.constant 1) - rest - .constant weight
  if 0 < weight then
    let shift := (2 * weight)⁻¹ • slope
    let squares ← (completeSquares (rest - weight • (shift * shift))).mapError fun point =>
      point.insert i (-shift.at_ point)
    return (weight, .unknown i + shift) :: squares
  -- The polynomial falls without bound along the unknown `i`, from a point where it has a slope.
  let start : Point :=
    if weight < 0 || slope.get [] != 0 then {} else {(slope.lastUnknown?.getD 0, 1)}
  let size := 1 + (rest.at_ start).abs
  if weight < 0 then throw (start.insert i (1 + (size + (slope.at_ start).abs) / -weight))
  throw (start.insert i (-size / slope.at_ start))

end Hunt.Certificate
