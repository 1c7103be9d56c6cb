module

public import Formal.Foundation.LinearRecurrence
public import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Expand
public meta import Hunt.Certificate.Polynomial

/-!
# Certificates for series and limits with a linear recurrence

The terms `f n`, `f (n + 1)`, … are expanded as polynomials in atoms such as `γ ^ n` and the entries
of `P ^ n`. The first linear dependence among them is a recurrence that `grind` proves. The values
of the first terms then give the least recurrence, which decides whether the series converges.
-/

public section

namespace Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ] {f : Nat → ℝ} {a : ℝ}

theorem tsum_eq_zero_of_diverges (h : ¬Summable f) : ∑' n, f n = 0 := dif_neg h

theorem hasSum_iff_eq {b : ℝ} (h : HasSum f b) (a : ℝ) : HasSum f a ↔ a = b :=
  ⟨(·.unique h), (· ▸ h)⟩

theorem not_hasSum (h : ¬Summable f) (a : ℝ) : ¬HasSum f a := fun sum => h sum.summable

/-- The steps from each term of a sequence to the next. -/
@[expose] def increments (f : Nat → ℝ) (n : Nat) : ℝ := f (n + 1) - f n

theorem tendsto_iff_hasSum (f : Nat → ℝ) (a : ℝ) :
    Tendsto f a ↔ HasSum (increments f) (a - f 0) := by
  simp only [HasSum, increments, sum_range_sub]
  exact ⟨(·.sub (tendsto_const _)), fun h => by simpa using h.add (tendsto_const (f 0))⟩

theorem lim_eq_of_converges (h : HasSum (increments f) a) : lim f = f 0 + a :=
  ((tendsto_iff_hasSum f _).2 (by simpa)).lim_eq

theorem lim_eq_zero_of_diverges (h : ¬Summable (increments f)) : lim f = 0 :=
  dif_neg fun ⟨a, limit⟩ => h ((tendsto_iff_hasSum f a).1 limit).summable

meta section

open Lean Lean.Meta Hunt.Certificate LinearRecurrence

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

/-- A proof of `HasSum f a` or of `¬Summable f`. A failure speaks of `e`, in which `f` stands. -/
private def decideSeries (e f : Expr) : EvalM Verdict := do
  let K ← fieldOf (f.beta #[mkNatLit 0])
  let numerals (c : List Rat) := do mkListLit K.type (← c.mapM (numeral K ·))
  let found ← withSymbol `n Nat.mkType fun n => StateRefT'.run' (s := ({} : Reading)) <|
    Polynomial.firstDependence? (limit := orderLimit) fun i reading => do
      readNumber (← expand (f.beta #[if i == 0 then n else mkNatAdd n (mkNatLit i)])).next reading
  let some q := found | throwUnknown e "has terms that follow no short linear recurrence"
  let claim ← mkAppM ``Follows #[f, ← numerals q]
  let written ← withLocalDeclD `n Nat.mkType fun n => do
    mkForallFVars #[n] <| ← mkEq (f.beta #[mkNatAdd n (mkNatLit q.length)])
      (← mkAppM ``combination #[f, claim.appArg!, n])
  let follows := mkExpectedPropHint (← byExpanding written) claim
  let window (i : Nat) : EvalM Polynomial := (List.range q.length).foldlM (init := {}) fun p j =>
    return p.plus [j] (← exactNumber (f.beta #[mkNatLit (i + j)]) "is a term of a series")
  let least := (← Polynomial.firstDependence? window q.length).getD q
  if let some (r, c) := largeRoot? least then
    let diverges ← mkAppM ``Follows.not_summable #[follows, ← numerals c, ← numeral K r]
    return ⟨false, ← discharge diverges⟩
  let some (m, c) := contraction? least
    | throwUnknown e "converges too slowly, or diverges at an irrational rate"
  return ⟨true, ← discharge (← mkAppM ``Follows.hasSum #[follows, ← numerals c, mkNatLit m])⟩

/-- The sum of a series, which is 0 if it diverges. -/
@[certificate_extension tsum] def findSum : Extension := fun e => do
  let ⟨converges, h⟩ ← decideSeries e e.appArg!
  let name := if converges then ``HasSum.tsum_eq else ``tsum_eq_zero_of_diverges
  Finding.ofProof (← mkAppM name #[h])

/-- Whether a series converges. -/
@[certificate_extension Summable] def decideSummable : Extension := fun p => do
  let ⟨converges, h⟩ ← decideSeries p p.appArg!
  Finding.ofProof (← if converges then mkAppM ``HasSum.summable #[h] else pure h)

/-- Whether a series has a given sum. -/
@[certificate_extension HasSum] def decideSum : Extension := fun p => do
  let ⟨converges, h⟩ ← decideSeries p p.appFn!.appArg!
  Finding.ofProof (← mkAppM (if converges then ``hasSum_iff_eq else ``not_hasSum) #[h, p.appArg!])

/-- Whether a sequence has a given limit, by the series of its increments. -/
@[certificate_extension Tendsto] def decideLimit : Extension := fun p => do
  let s ← Step.ofProof (← mkAppM ``tendsto_iff_hasSum #[p.appFn!.appArg!, p.appArg!])
  let ⟨converges, h⟩ ← decideSeries p s.next.appFn!.appArg!
  let decided ← mkAppM (if converges then ``hasSum_iff_eq else ``not_hasSum) #[h, s.next.appArg!]
  return some (.step (← s.trans (← Step.ofProof decided)))

/-- The limit of a sequence, which is 0 if it has none. -/
@[certificate_extension lim] def findLimit : Extension := fun e => do
  let ⟨converges, h⟩ ← decideSeries e (← mkAppM ``increments #[e.appArg!])
  let name := if converges then ``lim_eq_of_converges else ``lim_eq_zero_of_diverges
  Finding.ofProof (← mkAppM name #[h])

end

end Formal.Meta.Certificate
