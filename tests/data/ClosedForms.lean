import Formal.Chain.Variance
import Formal.DQ.Bias
import Formal.DRL.Finite
import Formal.Foundation.Elimination
import Formal.MDP.Episodic
import Formal.MDP.HardChain
import Formal.MDP.Value
import Formal.PlugIn.Defs
import Formal.TD.Defs
import Formal.Textbook.Optimism

/-!
Computable forms of the library's series and inverses, each proved equal to its definition wherever
elimination finds the inverse. `tests/test_against_lean.py` appends its `#eval`s to this file.
-/

open Formal

/-- Rationals, and tables of them, as flat lists of numerals. -/
class Entries (α : Type) where
  entries : α → List String

export Entries (entries)

instance : Entries Rat := ⟨fun x => [toString x]⟩
instance {n : Nat} {α : Type} [Entries α] : Entries (Fin n → α) :=
  ⟨fun v => (List.finRange n).flatMap fun i => entries (v i)⟩

variable {K ℝ S A : Type} [OrderedField K] [RealField ℝ] [Fintype S] [Fintype A]

def inverse (B : Matrix S S K) : Matrix S S K := (Matrix.inv? B).getD 0

def closedG (P : Matrix S S K) (ρ : S → K) : Matrix S S K := inverse (1 - P + rankOne ρ) - rankOne ρ

def closedD (M : DQ.Model S K) (ρ : S → K) : K :=
  ρ ⬝ᵥ (M.r₁ - M.r₀ + (M.P₁ - M.P₀) *ᵥ closedG M.P ρ *ᵥ M.r)

def closedQ (M : DQ.Model S K) (ρ : S → K) (s : S) (a : Fin 2) : K :=
  ![M.r₀, M.r₁] a s - ρ ⬝ᵥ M.r + (![M.P₀, M.P₁] a *ᵥ closedG M.P ρ *ᵥ M.r) s

def closedWeightedD (M : DQ.Model S K) (ρ : S → K) (p w : K) : K :=
  ρ ⬝ᵥ (M.r₁ - M.r₀ + (2 : K) • M.Δ *ᵥ closedG (M.mixture p) ρ *ᵥ ((1 - w) • M.r₀ + w • M.r₁))

def closedCorrected (M : DQ.Model S K) (ρ : S → K) (n : Nat) : K := ∑ k < n + 1,
  (ρ ⬝ᵥ (M.Δ * closedG M.P ρ) ^ k *ᵥ M.r₁ - ρ ⬝ᵥ (-M.Δ * closedG M.P ρ) ^ k *ᵥ M.r₀)

def closedV (M : MDP S A K) (π : Matrix S A K) : S → K :=
  inverse (1 - M.γ • M.chain π) *ᵥ M.reward π

def closedOccupancy (M : MDP S A K) (π : Matrix S A K) (μ : S → K) (i : S × A) : K :=
  (1 - M.γ) * (μ ᵥ* inverse (1 - M.γ • M.chain π)) i.1 * π i.1 i.2

def closedFailure (M : MDP S A K) (π : S → A) (N : Nat) (ε : K) : K :=
  eventProb (M.sampleLaw N) fun x =>
    ε < ‖closedV (M.empirical x) (MDP.deterministic π) - closedV M (MDP.deterministic π)‖

section
variable {ι : Type} [Fintype ι] (F : DRL.FiniteModel S A ι K)

def closedVisitation (s : S) : K := (1 - F.γ) * (F.ν ᵥ* inverse (1 - F.γ • F.toMDP.chain F.πe)) s

def closedPairQ (x : S × A) : K := F.toMDP.backup (closedV F.toMDP F.πe) x.1 x.2

def closedψ (w : S → K) (q : S × A → K) (o : DRL.Obs S A K) : K :=
  (1 - F.γ) * ∑ s, F.ν s * F.v q s + w o.1.1 * F.η o.1 * (o.2.1 + F.γ * F.v q o.2.2 - q o.1)

end

theorem inverse_eq {B : Matrix S S K} (h : (Matrix.inv? B).isSome) : inverse B = B⁻¹ := by
  obtain ⟨C, hC⟩ := Option.isSome_iff_exists.1 h
  rw [inverse, hC, (Matrix.isInverse_of_inv? hC).inv_eq, Option.getD_some]

theorem closedG_eq {P : Matrix S S K} {ρ : S → K} (h : (Matrix.inv? (1 - P + rankOne ρ)).isSome) :
    closedG P ρ = groupInverse P ρ := by
  rw [closedG, inverse_eq h, groupInverse]

example {M : DQ.Model S ℝ} {ρ : S → ℝ} (hM : M.IsValid) (hP : IsPrimitive M.P)
    (hρ : IsStationary M.P ρ) (h : (Matrix.inv? (1 - M.P + rankOne ρ)).isSome) (n : Nat) :
    closedG M.P ρ *ᵥ M.r = M.V ρ ∧ closedD M ρ = M.D ρ ∧
      closedCorrected M ρ n = M.corrected ρ n := by
  rw [closedD, closedCorrected, closedG_eq h]
  exact ⟨(DQ.relative_value hM hP hρ).2.symm, (DQ.first_order hM hP hρ).2.1.symm, rfl⟩

example {M : DQ.Model S ℝ} {ρ : S → ℝ} (hP : IsErgodic M.P ρ) (s : S) (a : Fin 2)
    (ha : IsStochastic (![M.P₀, M.P₁] a)) (h : (Matrix.inv? (1 - M.P + rankOne ρ)).isSome) :
    closedQ M ρ s a = M.Q ρ s a := by
  rw [closedQ, closedG_eq h, DQ.Model.Q, DQ.actionValue, (DQ.hasSum_actionValue hP ha _ s).tsum_eq]

example {M : DQ.Model S ℝ} {ρ : S → ℝ} {p : ℝ} (hM : M.IsValid) (hP : IsErgodic (M.mixture p) ρ)
    (h : (Matrix.inv? (1 - M.mixture p + rankOne ρ)).isSome) (w : ℝ) :
    closedWeightedD M ρ p w = M.weightedD ρ p w := by
  rw [closedWeightedD, closedG_eq h, hM.weightedD_eq hP]

section
variable {M : MDP S A ℝ} (hM : M.IsValid)
include hM

theorem closedV_eq {π : Matrix S A ℝ} (hπ : IsStochastic π)
    (h : (Matrix.inv? (1 - M.γ • M.chain π)).isSome) : closedV M π = M.V π := by
  rw [closedV, inverse_eq h, hM.V_eq hπ]
  rfl

example {π : Matrix S A ℝ} (hπ : IsStochastic π) (h : (Matrix.inv? (1 - M.γ • M.chain π)).isSome)
    (μ : S → ℝ) (i : S × A) : closedOccupancy M π μ i = M.occupancy π μ i := by
  rw [closedOccupancy, inverse_eq h, hM.occupancy_eq hπ]
  rfl

end

example {M : MDP S A ℝ} {π : S → A} {N : Nat} (ε : ℝ)
    (h : closedV M (MDP.deterministic π) = M.V (MDP.deterministic π))
    (hx : ∀ x : S → A → Fin N → S,
      closedV (M.empirical x) (MDP.deterministic π) = (M.empirical x).V (MDP.deterministic π)) :
    closedFailure M π N ε = PlugIn.failureProb M π N ε := by
  simp only [closedFailure, PlugIn.failureProb, PlugIn.error, eventProb, h, hx]
  rfl

section
variable {ι : Type} [Fintype ι] [MeasurableSpace S] [MeasurableSpace A] [DiscreteMeasurableSpace S]
  [DiscreteMeasurableSpace A] {F : DRL.FiniteModel S A ι ℝ} (hF : F.IsValid)

example (h : (Matrix.inv? (1 - F.γ • F.toMDP.chain F.πe)).isSome) :
    closedVisitation F = F.d ∧ closedPairQ F = hF.toModel.q ∧
      (1 - F.γ) * F.ν ⬝ᵥ closedV F.toMDP F.πe = hF.toModel.ρ := by
  unfold closedVisitation closedPairQ
  rw [inverse_eq h, closedV_eq hF.toMDP hF.πe h, hF.q_eq, hF.ρ_eq]
  exact ⟨rfl, rfl, rfl⟩

example (w : S → ℝ) (q : S × A → ℝ) : closedψ F w q = hF.toModel.ψ F.η w q := by
  funext o
  simp [closedψ, DRL.Model.ψ, DRL.Model.residual, hF.integral_ν]

end
