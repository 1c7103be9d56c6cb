module

public import FormalMathlib.Hunt.ENNReal
public import FormalMathlib.Hunt.Recurrence
public import Mathlib.Topology.Algebra.InfiniteSum.Defs  -- trigger

/-!
# Hunting with `∑'`

Mathlib's series is unconditional, and `0` if it has no sum. The hunt sums a series over `ℕ` only if
its terms follow a linear recurrence. Such a series converges absolutely if it converges at all, so
the order of its terms does not matter.
-/

@[expose] public section

namespace FormalMathlib.Hunting

open ENNReal NNReal Classical

/-- Primitive: the sum of a series, and `0` if it has none. -/
noncomputable def series (f : ℕ → ℝ) : ℝ := ∑' n, f n

/-- Primitive: a series has a sum. -/
def Converges (f : ℕ → ℝ) : Prop := Summable f

@[hunt_rule] theorem tsum_eq (f : ℕ → ℝ) : ∑' n, f n = series f := rfl
@[hunt_rule] theorem summable_iff (f : ℕ → ℝ) : Summable f ↔ Converges f := .rfl

section
variable {α ι M : Type _} [AddCommMonoid M] [TopologicalSpace M]

@[hunt_rule] theorem tsum_finite [Fintype α] (f : α → M) : ∑' a, f a = ∑ a, f a := tsum_fintype f
@[hunt_rule] theorem summable_finite [Fintype α] (f : α → M) : Summable f := .of_finite

@[hunt_rule] theorem hasSum_iff [T2Space M] (f : α → M) (x : M) :
    HasSum f x ↔ Summable f ∧ ∑' a, f a = x :=
  ⟨fun h => ⟨h.summable, h.tsum_eq⟩, fun h => h.2 ▸ h.1.hasSum⟩

@[hunt_rule] theorem summable_entries (f : α → ι → M) : Summable f ↔ ∀ i, Summable (f · i) :=
  Pi.summable

/-- If one entry has no sum, all entries are `0`. -/
@[hunt_rule] theorem tsum_entries [T2Space M] (f : α → ι → M) :
    ∑' a, f a = fun i => if Summable f then ∑' a, f a i else 0 := funext fun i => by
  split_ifs with h
  · exact tsum_apply h
  · rw [tsum_eq_zero_of_not_summable h, Pi.zero_apply]

end

attribute [hunt_tame_if_finite] tsum Summable HasSum
attribute [hunt_rule] NNReal.coe_tsum ENNReal.summable

@[hunt_rule] theorem summable_nnreal (f : ℕ → ℝ≥0) : Summable f ↔ Summable fun n => (f n : ℝ) :=
  NNReal.summable_coe.symm

@[hunt_rule] theorem infinite_tsum (f : ℕ → ℝ≥0∞) : Infinite (∑' n, f n) ↔
    if ∃ n, Infinite (f n) then True else ¬Summable fun n => (f n).toReal := by
  split_ifs with h
  · exact iff_true_intro (ENNReal.tsum_eq_top_of_eq_top h)
  · lift f to ℕ → ℝ≥0 using not_exists.1 h
    exact tsum_coe_eq_top_iff_not_summable_coe

@[hunt_rule] theorem toReal_tsum (f : ℕ → ℝ≥0∞) :
    (∑' n, f n).toReal = if ∃ n, Infinite (f n) then 0 else ∑' n, (f n).toReal := by
  split_ifs with h
  · rw [ENNReal.tsum_eq_top_of_eq_top h, toReal_top]
  · exact tsum_toReal_eq (not_exists.1 h)

variable {f : ℕ → ℝ} {x : ℝ}

theorem series_eq (h : HasSum f x) : series f = x := h.tsum_eq
theorem series_eq_zero (h : ¬Summable f) : series f = 0 := tsum_eq_zero_of_not_summable h
theorem converges (h : HasSum f x) : Converges f := h.summable

meta section

open Lean Lean.Meta Hunt.Certificate

/-- The sum of a series, which is 0 if it diverges. -/
@[certificate_extension series] def findSum : Extension := fun e => do
  let ⟨sums, h⟩ ← decideByRecurrence `FormalMathlib.Hunting.Recurrence e e.appArg!
  Finding.ofProof (← mkAppM (if sums then ``series_eq else ``series_eq_zero) #[h])

/-- Whether a series converges. -/
@[certificate_extension Converges] def decideConverges : Extension := fun p => do
  let ⟨sums, h⟩ ← decideByRecurrence `FormalMathlib.Hunting.Recurrence p p.appArg!
  Finding.ofProof (← if sums then mkAppM ``converges #[h] else pure h)

end

end FormalMathlib.Hunting
