module

public import Formal.Linear.Regret
public import Formal.Linear.SelfNormalised
import Formal.Foundation.Estimates

/-!
# The bounds on linear MDPs are not vacuous

Mixtures of `d` laws, with the features as the weights, are linear MDPs on any number of states.
With two features, each bound is well below the trivial one.
-/

@[expose] public section

namespace Formal.Linear

open Matrix

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} {ι : Type _} [Fintype S] [Fintype ι]

/-- The process whose transitions and rewards are `φ ⬝ᵥ μ` and `φ ⬝ᵥ θ`. -/
def ofFeatures (H : Nat) (φ : S → A → ι → ℝ) (μ : Nat → S → ι → ℝ) (θ : Nat → ι → ℝ) :
    Episodic S A H ℝ :=
  ⟨fun j s a t => φ s a ⬝ᵥ μ j t, fun j s a => φ s a ⬝ᵥ θ j⟩

/-- If each feature vector is a distribution, each coordinate of `μ j` a law on the states and each
entry of `θ j` in `[0, 1]`, then all the assumptions hold. -/
theorem isLinearMDP_ofFeatures {φ : S → A → ι → ℝ} {μ : Nat → S → ι → ℝ} {θ : Nat → ι → ℝ} (H : Nat)
    (hφ : ∀ s a, IsDist (φ s a)) (hμ : ∀ j i, IsDist (μ j · i))
    (hθ : ∀ j i, 0 ≤ θ j i ∧ θ j i ≤ 1) :
    IsLinearMDP (ofFeatures H φ μ θ) φ μ θ where
  standard := ⟨fun j => ⟨fun s a => (hφ s a).vecMul ⟨hμ j⟩⟩,
    fun j s a => (hφ s a).le_dotProduct (hθ j · |>.1),
    fun j s a => (hφ s a).dotProduct_le (hθ j · |>.2)⟩
  linear := ⟨fun _ _ _ _ => rfl, fun _ _ _ => rfl⟩
  feature_le s a :=
    sqrt_le_of_le_sq zero_le_one (by simpa using (hφ s a).dotProduct_le (hφ s a).le_one)
  reward_le j := by
    simpa using twoNorm_le_of_abs_le (v := θ j) zero_le_one fun i => by grind [hθ j i]
  mean_le j f _ := twoNorm_le_of_abs_le (supNorm_nonneg f) fun i => by
    rw [show (f ᵥ* μ j) i = (μ j · i) ⬝ᵥ f from dotProduct_comm f _]
    exact (hμ j i).abs_dotProduct_le (abs_le_supNorm f)

private theorem noise_witness {Ω : Type _} [Fintype Ω] {p Y : List Ω → Ω → ℝ}
    {x : List Ω → Fin 2 → ℝ}
    (hp : IsStochastic p) (hx : ∀ h, ‖x h‖₂ ≤ 1) (hY : ∀ h ω, 0 ≤ Y h ω ∧ Y h ω ≤ 1) :
    procProb p 1024 (fun h => 26 < normalisedNoise p Y x (pathEntries h)) ≤ 1 / 16 := by
  refine hp.procProb_le_of_imp (self_normalised (n := 1024) (δ := (1 / 16 : ℝ)) hp hx hY (by omega)
    (fun h hh => Nat.le_trans List.countP_le_length (by simp [hh])) (by simp))
    fun h _ large => ⟨h, List.suffix_refl h, lt_of_le_of_lt ?_ large⟩
  rw [show 4 * ((1024 : Nat) : ℝ) = 2 ^ 12 by simp,
    show (1 / (1 / 16) : ℝ) = 2 ^ 4 by simp, card_fin]
  linarith [log_le_of_le_two_pow (x := (2 ^ 12 : ℝ)) 12 (by simp) le_rfl,
    log_le_of_le_two_pow (x := (2 ^ 4 : ℝ)) 4 (by simp) le_rfl]

private theorem regret_witness [Fintype A] {M : Episodic S A 2 ℝ} {φ : S → A → Fin 2 → ℝ}
    {μ : Nat → S → Fin 2 → ℝ} {θ : Nat → Fin 2 → ℝ} {s₀ : S} {π : History Unit A S → Nat → S → A}
    {K : Nat} (hM : IsLinearMDP M φ μ θ) (greedy : IsLsviUcb φ (32 * √(38 : ℝ)) 2 M.r s₀ π)
    (hK : K = 2 ^ 30) :
    procProb (M.law s₀ (policyAgent 2 s₀ π)) (K * 2)
      (fun h => K * 2 / 4 < M.regret s₀ (policyAgent 2 s₀ π) K h) ≤ 1 / 16 := by
  have episodes : (K : ℝ) = 2 ^ 30 := by exact_mod_cast hK
  have bound := lsvi_ucb (K := K) (L := (38 : ℝ)) (δ := (1 / 16 : ℝ)) (s₀ := s₀) (π := π) hM
    (by omega) (by omega) (by simp) (by simp)
    (by simpa [episodes] using log_le_of_le_two_pow (x := (2 ^ 38 : ℝ)) 38 (by simp) le_rfl)
    (by simpa using greedy)
  refine (hM.standard.law (isStochastic_policyAgent π) s₀).procProb_le_of_imp bound
    fun h _ large => lt_of_le_of_lt ?_ large
  have root : √((card (Fin 2) : ℝ) ^ 3 * ((2 : Nat) : ℝ) ^ 3 * (K * (2 : Nat))) ≤ 371000 :=
    sqrt_le_of_le_sq (by simp) (by simp [episodes])
  linarith

/-- With two features and 1024 vectors, the potential is at most 41 and, outside probability
`1 / 16`, the normalised noise at most 26; the trivial bounds are 1024. In every mixture of two laws
with `H = 2`, some policy follows LSVI-UCB, and each that does has, outside probability `1 / 16`, a
regret of at most `K H / 4` after `2 ^ 30` episodes. -/
@[result "linear.witness"]
theorem witness {Ω : Type _} [Fintype Ω] [Fintype A] [Nonempty A] :
    (∀ x : Nat → Fin 2 → ℝ, (∀ k, ‖x k‖₂ ≤ 1) →
      ∑ k < 1024, invNorm (ridgeGram 1 x (.range k)) (x k) ^ 2 ≤ 41) ∧
    (∀ (p Y : List Ω → Ω → ℝ) (x : List Ω → Fin 2 → ℝ), IsStochastic p → (∀ h, ‖x h‖₂ ≤ 1) →
      (∀ h ω, 0 ≤ Y h ω ∧ Y h ω ≤ 1) →
      procProb p 1024 (fun h => 26 < normalisedNoise p Y x (pathEntries h)) ≤ 1 / 16) ∧
    ∀ (φ : S → A → Fin 2 → ℝ) (μ : Nat → S → Fin 2 → ℝ) (θ : Nat → Fin 2 → ℝ) (s₀ : S) (K : Nat),
      (∀ s a, IsDist (φ s a)) → (∀ j i, IsDist (μ j · i)) → (∀ j i, 0 ≤ θ j i ∧ θ j i ≤ 1) →
      K = 2 ^ 30 →
      let M := ofFeatures 2 φ μ θ
      (∃ π, IsLsviUcb φ (32 * √(38 : ℝ)) 2 M.r s₀ π) ∧
      ∀ π, IsLsviUcb φ (32 * √(38 : ℝ)) 2 M.r s₀ π →
        procProb (M.law s₀ (policyAgent 2 s₀ π)) (K * 2)
          (fun h => K * 2 / 4 < M.regret s₀ (policyAgent 2 s₀ π) K h) ≤ 1 / 16 :=
  ⟨fun _ hx => le_trans ((potential hx 1024).1 10) (by simp), fun _ _ _ => noise_witness,
    fun _ _ _ _ _ hφ hμ hθ hK => ⟨exists_isLsviUcb .., fun _ greedy =>
      regret_witness (isLinearMDP_ofFeatures 2 hφ hμ hθ) greedy hK⟩⟩

end Formal.Linear
