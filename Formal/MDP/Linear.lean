module

public import Formal.MDP.Episodic

/-!
# Episodic processes that are linear in known features

When the transitions and the rewards are linear in the features, so is the backup of every function.
The exercises and the regret of LSVI-UCB share this definition.
-/

@[expose] public section

namespace Formal.Textbook

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} {ι : Type _} [Fintype S] [Fintype ι]
  {H : Nat} {M : Episodic S A H K} {φ : S → A → ι → K} {μ : Nat → S → ι → K} {θ : Nat → ι → K}

/-- The transitions and rewards of `M` are linear in the features `φ`. -/
structure IsLinear (M : Episodic S A H K) (φ : S → A → ι → K) (μ : Nat → S → ι → K)
    (θ : Nat → ι → K) : Prop where
  /-- The transitions are linear. -/
  P_eq : ∀ j s a t, M.P j s a t = φ s a ⬝ᵥ μ j t
  /-- The rewards are linear. -/
  r_eq : ∀ j s a, M.r j s a = φ s a ⬝ᵥ θ j

theorem IsLinear.backup_eq (h : IsLinear M φ μ θ) (j : Nat) (f : S → K) (s : S) (a : A) :
    M.backup j f s a = φ s a ⬝ᵥ (θ j + f ᵥ* μ j) := by
  rw [dotProduct_add, dotProduct_comm _ (f ᵥ* _), ← dotProduct_mulVec, Episodic.backup, h.r_eq]
  simp only [dotProduct, mulVec, h.P_eq]
  congr 1
  sum_ring

end Formal.Textbook
