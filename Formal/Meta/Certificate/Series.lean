module

public import Formal.Foundation.LinearRecurrence
public import Hunt.Certificate.Series
public meta import Hunt.Certificate.Series

/-!
# Certificates for series and limits with a linear recurrence

`Hunt.Certificate.decideByRecurrence` finds the recurrence. A limit is a series of increments.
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

open Lean Lean.Meta Hunt.Certificate

private def decideSeries := decideByRecurrence `Formal.LinearRecurrence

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
