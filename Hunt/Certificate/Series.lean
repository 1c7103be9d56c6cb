module

public import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Polynomial

/-!
# Series with a linear recurrence

The terms `f n`, `f (n + 1)`, … are expanded as polynomials in atoms such as `γ ^ n` and the entries
of `P ^ n`. The first linear dependence among them is a recurrence that `grind` proves. The values
of the first terms then give the least recurrence, which decides whether the series converges.
A library that defines the sum of a series supplies the lemmas.
-/

public meta section

namespace Hunt.Certificate

open Lean Meta

/-- The highest order of a recurrence that is looked for. -/
private def orderLimit : Nat := 8

/-- The most steps over which a recurrence may take to contract. -/
private def lagLimit : Nat := 512

/-- The largest number whose divisors are tried as parts of a rational root. -/
private def divisorLimit : Nat := 10000

/-- A number of steps over which the recurrence `q` contracts, and its coefficients over that many:
the remainder of `x ^ m` by the characteristic polynomial. -/
private def contraction? (q : List Rat) : Option (Nat × List Rat) := Id.run do
  let mut c := q
  for m in [q.length:lagLimit] do
    if (c.map (·.abs)).sum < 1 then return some (m, c)
    c := (0 :: c).zipWith (fun shifted a => shifted + c.getLastD 0 * a) q
  return none

/-- A rational root `r` of the characteristic polynomial of `q` with `1 ≤ |r|`, and the quotient by
`x - r`. -/
private def largeRoot? (q : List Rat) : Option (Rat × List Rat) :=
  let divisors (n : Nat) := (List.range' 1 (min n divisorLimit)).filter (n % · == 0)
  let scale : Nat := (q.map (·.den)).foldl Nat.lcm 1
  let lowest := ((q.find? (· != 0)).getD 0 * scale).num.natAbs
  let sizes := (divisors lowest).flatMap fun (a : Nat) => (divisors scale).map (mkRat a)
  (1 :: q ++ sizes).flatMap (fun r => [r, -r]) |>.findSome? fun r =>
    -- Horner's scheme, which leaves the value at `r` before the coefficients of the quotient.
    let divided := q.foldr (fun a higher => (higher.head! * r - a) :: higher) [1]
    if 1 ≤ r.abs && divided.head! == 0 then some (r, divided.tail) else none

/-- A proof of `HasSum f a` or of `¬Summable f`. A failure speaks of `e`, in which `f` stands. The
namespace `theory` has `combination`, `Follows`, `Follows.hasSum` and `Follows.not_summable`. -/
def decideByRecurrence (theory : Name) (e f : Expr) : EvalM Verdict := do
  let K ← fieldOf (f.beta #[mkNatLit 0])
  let numerals (c : List Rat) := do mkListLit K.type (← c.mapM (numeral K ·))
  let found ← withSymbol `n Nat.mkType fun n => StateRefT'.run' (s := ({} : Reading)) <|
    Polynomial.firstDependence? (limit := orderLimit) fun i reading => do
      readNumber (← expand (f.beta #[if i == 0 then n else mkNatAdd n (mkNatLit i)])).next reading
  let some q := found | throwUnknown e "has terms that follow no short linear recurrence"
  let claim ← mkAppM (theory ++ `Follows) #[f, ← numerals q]
  let written ← withLocalDeclD `n Nat.mkType fun n => do
    mkForallFVars #[n] <| ← mkEq (f.beta #[mkNatAdd n (mkNatLit q.length)])
      (← mkAppM (theory ++ `combination) #[f, claim.appArg!, n])
  let follows := mkExpectedPropHint (← byExpanding written) claim
  let window (i : Nat) : EvalM Polynomial := (List.range q.length).foldlM (init := {}) fun p j =>
    return p.plus [j] (← exactNumber (f.beta #[mkNatLit (i + j)]) "is a term of a series")
  let least := (← Polynomial.firstDependence? window q.length).getD q
  if let some (r, c) := largeRoot? least then
    let diverges ←
      mkAppM (theory ++ `Follows.not_summable) #[follows, ← numerals c, ← numeral K r]
    return ⟨false, ← discharge diverges⟩
  let some (m, c) := contraction? least
    | throwUnknown e "converges too slowly, or diverges at an irrational rate"
  let converges ← mkAppM (theory ++ `Follows.hasSum) #[follows, ← numerals c, mkNatLit m]
  return ⟨true, ← discharge converges⟩

end Hunt.Certificate
