import Formal.Chain.Hitting
import Formal.Chain.Sample
import Formal.Chain.SpectralGap

/-! False statements in the library's words, of kinds that `tests/lean/cases/` does not have. -/

namespace Library

open Formal

variable {ℝ : Type} [RealField ℝ] {S : Type} [Fintype S]

theorem irrational (x y : ℝ) (hx : 1 < x) (h : y = √(x + 1) + log x) : y ≤ 1 := sorry
theorem function (f : ℝ → ℝ) (h : ∀ x, f x = exp x - x) (x : ℝ) : f x ≤ 1 := sorry
theorem steps (α : Nat → ℝ) (h : ∀ n, α n = 1 / (n + 1)) (T : Nat) : ∑ t < T, α t ≤ 2 := sorry

theorem iterates (P : Matrix S S ℝ) (hP : IsStochastic P) (v : Nat → S → ℝ)
    (h : ∀ n, v (n + 1) = P *ᵥ v n) (s : S) : v 2 s = v 0 s := sorry

theorem decay (e : Nat → ℝ) (h : ∀ n, e (n + 1) ≤ e n / 2 + 1) (n : Nat) : e n ≤ e 0 + 1 := sorry

theorem unit (x : Fin 2 → ℝ) (h : ‖x‖₂ = 1) : ‖x‖₁ ≤ 7 / 5 := sorry

theorem reachable (P : Matrix S S ℝ) (hP : IsStochastic P) (s t : S)
    (h : ∃ n : Nat, 0 < (P ^ n) s t) : ∃ n : Nat, 0 < (P ^ n) t s := sorry

theorem periodic (P : Matrix S S ℝ) (hP : IsStochastic P) [Nonempty S] (h : IsIrreducible P) :
    IsPrimitive P := sorry

theorem gap (P : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P) (h : IsStationary P ρ) :
    spectralGap P ρ ≤ 1 := sorry

theorem limit (x : ℝ) (h : |x| ≤ 1) : Tendsto (fun n : Nat => x ^ n) 0 := sorry

theorem tail (p : ℝ) (h0 : 0 ≤ p) (h1 : p ≤ 1) :
    eventProb (iidDist (coin p) 60) (fun x => p + 1 / 10 < (empiricalDist x 0 : ℝ)) ≤ 1 / 50 :=
  sorry

end Library
