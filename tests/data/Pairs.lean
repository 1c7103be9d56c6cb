import Formal

/-! Pairs of statements that differ a little, one false and one true, for `test_kinds.py`. -/

open Formal

variable {ℝ : Type} [RealField ℝ] {S A : Type} [Fintype S] [Fintype A]

/-! ## Comparisons of norms -/

theorem false_operator_norm {d : Nat} (B : Matrix (Fin d) (Fin d) ℝ) (L : ℝ) (hL : 0 ≤ L)
    (h : ∀ x, ‖B *ᵥ x‖₂ ≤ L * ‖x‖₂) (i : Fin d) : ∑ j, B i j ≤ L := sorry

theorem true_operator_norm {d : Nat} (B : Matrix (Fin d) (Fin d) ℝ) (L : ℝ)
    (h : ∀ x y, ‖B *ᵥ x - B *ᵥ y‖₂ ≤ ‖x - y‖₂ * L) (i j : Fin d) : |B i j| ≤ L := sorry

/-! ## Sub-Gaussian hypotheses -/

theorem false_sub_gaussian (μ X : S → ℝ) (σ : ℝ) (hμ : IsDist μ)
    (h : ∀ η, ∑ s, μ s * exp (η * X s) ≤ exp (η ^ 2 * σ ^ 2 / 2)) :
    ∑ s, μ s * X s ^ 2 ≤ 9 / 10 * σ ^ 2 := sorry

theorem true_sub_gaussian (μ X : S → ℝ) (σ : ℝ) (hμ : IsDist μ)
    (h : ∀ η, ∑ s, μ s * exp (η * X s) ≤ exp (η ^ 2 * σ ^ 2 / 2)) :
    ∑ s, μ s * X s ^ 2 ≤ σ ^ 2 := sorry

/-! ## Linear programmes with an irrational limit, or with a constraint that is not linear -/

theorem false_radius (c : ℝ) (h : ∀ x y : ℝ, |x| + |y| ≤ √2 → x + 2 * y ≤ c) : 2.83 ≤ c := sorry

theorem true_radius (c : ℝ) (h : ∀ x y : ℝ, |x| + |y| ≤ √2 → x + 2 * y ≤ c) : 2.82 ≤ c := sorry

theorem false_supremum : sSup (fun x : ℝ => 2 * x ≤ √2) ≤ 0.7071 := sorry

theorem true_supremum : sSup (fun x : ℝ => 2 * x ≤ √2) ≤ 0.7072 := sorry

theorem false_linear_part (a : ℝ) (h : 0 < a) : ∃ x : ℝ, exp x ≤ 9 ∧ a ≤ x ∧ x ≤ 1 := sorry

theorem true_linear_part (a : ℝ) (h : a ≤ 1) : ∃ x : ℝ, exp x ≤ 9 ∧ a ≤ x ∧ x ≤ 1 := sorry

/-! ## Models that are the same at every step, or at every state of a ring -/

theorem false_steady {H : Nat} (M : Episodic S A H ℝ) (π : Nat → Matrix S A ℝ)
    (hM : M.IsStandard) (hπ : ∀ j, IsStochastic (π j)) (s : S) :
    M.expectedSum π s (fun j t a => distVar (M.P j t a) (M.V π (j + 1))) ≤ (H : ℝ) := sorry

theorem false_ring (P : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P) (hprim : IsPrimitive P)
    (hρ : IsStationary P ρ) (h : ∀ x y z, P x y * P y z * P z x = P x z * P z y * P y x)
    (s t : S) : ρ s * P s t = ρ t * P t s := sorry
