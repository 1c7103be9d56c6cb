module

/-!
# The search behind `linarith`

Given vectors, some of them marked strict, find nonnegative weights under which they sum to zero and
some strict vector has a positive weight. The weights form a cone, so this is the simplex method on
a tableau whose right side is zero, with Bland's rule against cycling. Nothing here is trusted: the
kernel checks the weights.
-/

public meta section

namespace Formal.Tactic.Simplex

/-- A sparse vector, and whether it is strict. -/
structure Column where
  /-- The nonzero entries, by row. -/
  entries : Array (Nat × Int)
  /-- Whether a positive weight on this column is what is sought. -/
  strict : Bool
  deriving Inhabited

/-- Drops the columns that must have weight zero, because one of their rows has a single sign. -/
private partial def presolve (rows : Nat) (columns : Array Column) (live : Array Nat) :
    Array Nat := Id.run do
  let mut signs := Array.replicate rows 0
  for j in live do
    for (i, x) in columns[j]!.entries do
      signs := signs.modify i (· ||| if x > 0 then 1 else 2)
  let kept := live.filter fun j => columns[j]!.entries.all (signs[·.1]! == 3)
  if kept.size == live.size then live else presolve rows columns kept

/-- Scales row `i` to have `1` in column `j`, and clears the rest of that column. -/
private def pivot (table : Array (Array Rat)) (i j : Nat) : Array (Array Rat) :=
  let p := table[i]![j]!
  let support := table[i]!.zipIdx.filterMap fun (x, k) => if x == 0 then none else some (x / p, k)
  table.mapIdx fun i' row =>
    let c := if i' == i then p - 1 else row[j]!
    if c == 0 then row else support.foldl (fun row (x, k) => row.modify k (· - c * x)) row

/-- The weights, as pairs of a column's position and a positive rational, if there are any. -/
def solve (rows : Nat) (columns : Array Column) : Option (Array (Nat × Rat)) := Id.run do
  let live := presolve rows columns (Array.range columns.size)
  unless live.any (columns[·]!.strict) do return none
  let mut table : Array (Array Rat) := Array.replicate rows (Array.replicate live.size 0)
  for (j, k) in live.zipIdx do
    for (i, x) in columns[j]!.entries do
      table := table.modify i (·.set! k x)
  table := table.filter (·.any (· != 0))
  let objective := table.size
  table := table.push (live.map fun j => if columns[j]!.strict then 1 else 0)
  let mut basis : Array (Nat × Nat) := #[]
  for i in [:objective] do
    if let some j := table[i]!.findIdx? (· != 0) then
      table := pivot table i j
      basis := basis.push (i, j)
  while true do
    let some j := table[objective]!.findIdx? (· > 0) | break
    let blocking := basis.filter fun (i, _) => table[i]![j]! > 0
    let some (i, _) := blocking.getMax? (·.2 > ·.2)
      | let ray := basis.map fun (i, k) => (live[k]!, -table[i]![j]!)
        return some ((ray.filter (·.2 != 0)).push (live[j]!, 1))
    table := pivot table i j
    basis := basis.map fun (i', k) => (i', if i' == i then j else k)
  return none

end Formal.Tactic.Simplex
