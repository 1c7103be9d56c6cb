module

public import Formal.Foundation.Product

/-!
# Grids

`N` evenly spaced points come within `g` of every number of size at most `N g`. One such grid in
each coordinate covers a box, for a union bound.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {ι : Type _} {N : Nat} {g : K}

/-- The midpoint of cell `i`, when `[-N g, N g]` is cut into `N` equal cells. -/
def gridPoint (g : K) (i : Fin N) : K := (2 * i.1 + 1 - N) * g

private theorem exists_cell {y : K} (h0 : 0 ≤ y) (n : Nat) (h : y ≤ 2 * (n + 1) * g) :
    ∃ i ≤ n, 2 * i * g ≤ y ∧ y ≤ 2 * (i + 1) * g := by
  induction n with
  | zero => exact ⟨0, Nat.le_refl 0, by simpa using h0, h⟩
  | succ n ih =>
    obtain below | above := le_total y (2 * (n + 1) * g)
    · exact (ih below).imp fun i hi => ⟨by omega, hi.2⟩
    · exact ⟨n + 1, Nat.le_refl _, by simpa using above, h⟩

/-- Rounds a point of `[0, 1]` up to one of `1 / m, …, m / m`. -/
theorem exists_round_up {y : K} {m : Nat} (hm : 0 < m) (h0 : 0 ≤ y) (h1 : y ≤ 1) :
    ∃ j : Fin m, y ≤ (j.val + 1) / m ∧ (j.val + 1) / m ≤ y + 1 / m := by
  obtain ⟨j, hj, below, above⟩ := exists_cell (g := (1 / (2 * m) : K)) h0 (m - 1) <|
    le_trans h1 (le_of_eq (by rw [cast_sub (m := 1) hm]; field))
  exact ⟨⟨j, by omega⟩, by linarith, by linarith⟩

theorem exists_gridPoint {x : K} (hN : 0 < N) (h : |x| ≤ N * g) :
    ∃ i : Fin N, |gridPoint g i - x| ≤ g := by
  obtain ⟨n, rfl⟩ : ∃ n, N = n + 1 := ⟨N - 1, by omega⟩
  rw [abs_le, cast_add, cast_one] at h
  obtain ⟨i, hi, cell⟩ := exists_cell (g := g) (y := x + (n + 1) * g) (by linarith) n (by linarith)
  refine ⟨⟨i, by omega⟩, ?_⟩
  simp only [gridPoint, abs_le, cast_add, cast_one]
  constructor <;> linarith

theorem exists_gridPoints {x : ι → K} (hN : 0 < N) (h : ∀ a, |x a| ≤ N * g) :
    ∃ i : ι → Fin N, ∀ a, |gridPoint g (i a) - x a| ≤ g :=
  Classical.skolem.1 fun a => exists_gridPoint hN (h a)

theorem card_fun (ι κ : Type _) [Fintype ι] [Fintype κ] : card (ι → κ) = card κ ^ card ι := by
  have count := prod_sum (fun (_ : ι) (_ : κ) => (1 : Rat))
  simp only [sum_const, prod_const, length_univ, one_pow, mul_one] at count
  exact (cast_inj (K := Rat)).1 (by rw [cast_pow]; exact count.symm)

end Formal
