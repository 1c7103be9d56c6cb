module

public import Formal.Foundation.Abs

/-!
# Complete ordered fields

Analysis in this library takes any `ℝ` with `[RealField ℝ]`: an ordered field in which a nonempty
set with an upper bound has a least one. `Formal.Foundation.Model` constructs one. That any two are
isomorphic is classical, and is not proved here.
-/

@[expose] public section

namespace Formal

/-- `b` is the least upper bound of the numbers that satisfy `p`. -/
structure IsLUB {K : Type} [OrderedField K] (p : K → Prop) (b : K) : Prop where
  /-- It is an upper bound. -/
  le : ∀ x, p x → x ≤ b
  /-- No upper bound is smaller. -/
  least : ∀ c, (∀ x, p x → x ≤ c) → b ≤ c

theorem IsLUB.exists_gt {K : Type} [OrderedField K] {p : K → Prop} {b c : K} (h : IsLUB p b)
    (hc : c < b) : ∃ x, p x ∧ c < x := by
  by_contra hx
  linarith [h.least c (by simpa using hx)]

/-- An ordered field with least upper bounds. -/
@[hunt_field] class RealField (ℝ : Type) extends OrderedField ℝ where
  /-- A nonempty set with an upper bound has a least upper bound. -/
  exists_isLUB (p : ℝ → Prop) : (∃ x, p x) → (∃ c, ∀ x, p x → x ≤ c) → ∃ b, IsLUB p b

export RealField (exists_isLUB)

variable {ℝ : Type} [RealField ℝ]

/-- The Archimedean property. -/
theorem exists_nat_gt (x : ℝ) : ∃ n : Nat, x < n := by
  by_contra h
  obtain ⟨b, hb⟩ := exists_isLUB (fun y : ℝ => ∃ n : Nat, n = y) ⟨_, 0, rfl⟩ ⟨x, by simpa using h⟩
  obtain ⟨_, ⟨n, rfl⟩, hn⟩ := hb.exists_gt (c := b - 1) (by linarith)
  linarith [hb.le _ ⟨n + 1, rfl⟩]

/-- A number that is not negative has an integer part. -/
theorem exists_nat_le_lt_add_one {x : ℝ} (h : 0 ≤ x) : ∃ n : Nat, n ≤ x ∧ x < n + 1 := by
  obtain ⟨n, hn⟩ := exists_nat_gt x
  induction n with
  | zero => linarith
  | succ n ih => exact (lt_or_ge x n).elim ih fun _ => ⟨n, by linarith, by linarith⟩

end Formal
