module

public import Formal.MDP.Generative
public import FormalMathlib.Limit
public import FormalMathlib.Matrix

/-!
# Discounted values and empirical frequencies

The value of a deterministic policy as one of Mathlib's series, and a frequency as a cardinality.
-/

public section

namespace FormalMathlib.Bridge

open Finset Matrix

variable {S A : Type*} [Formal.Fintype S] [DecidableEq S]

theorem frequency_eq {N : ℕ} (x : Fin N → S) (s : S) :
    (#{i | x i = s} / N : ℝ) = Formal.empiricalDist x s := by
  rw [Formal.empiricalDist, ← sum_eq, ← sum_boole]
  congr!

theorem value_eq [Fintype S] [Formal.Fintype A] {M : Formal.MDP S A ℝ} (h : M.IsValid)
    (hr : ∀ s a, 0 ≤ M.r s a) (π : S → A) (s : S) :
    ∑' t : ℕ, M.γ ^ t * ((of fun s => M.P s (π s)) ^ t *ᵥ fun s => M.r s (π s)) s =
      M.V (Formal.MDP.deterministic π) s := by
  have hπ := Formal.MDP.isStochastic_deterministic (K := ℝ) π
  have reward (t : ℕ) : ((of fun s => M.P s (π s)) ^ t *ᵥ fun s => M.r s (π s)) s =
      M.expectedReward (Formal.MDP.deterministic π) s t := by
    rw [h.expectedReward_eq hπ, Formal.MDP.chain_deterministic, Formal.MDP.reward_deterministic,
      pow_eq, mulVec_eq]
    rfl
  have chain : Formal.IsStochastic fun s => M.P s (π s) := ⟨fun s => h.kernel.row s (π s)⟩
  rw [tsum_eq_of_nonneg fun t => mul_nonneg (pow_nonneg h.nonneg t) ?_]
  · simp only [reward, Formal.MDP.V]
  · rw [pow_eq, mulVec_eq]
    exact Formal.mulVec_nonneg (chain.pow_nonneg t) (fun s => hr s (π s)) s

end FormalMathlib.Bridge
