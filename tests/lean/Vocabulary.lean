import Formal.Chain.Entropy
import Formal.Chain.Hitting
import Formal.Chain.SpectralGap
import Formal.Foundation.Enumeration
import Formal.Foundation.Option
import Formal.MDP.Advantage

/-! The field's notions have their known values on small chains, and enumerations are finite. -/

open Formal

variable {ℝ : Type} [RealField ℝ]

/-! ### `deriving Fintype` -/

inductive Wear | good | worn | broken deriving Fintype
inductive Action | run | repair deriving DecidableEq, Fintype
inductive Only | one deriving Fintype
private inductive Hidden | left | right
deriving instance Fintype for Hidden

example : (univ : List Wear) = [.good, .worn, .broken] := rfl
example : card (Option Wear × Action) = 8 ∧ card Only = 1 ∧ card Hidden = 2 := by decide +kernel
example : ∑ w : Wear, (if w = .good then 5 else 1 : Rat) = 7 := by decide +kernel
#guard (univ : List (Option Action)) = [none, some .run, some .repair]

/--
error: `Fintype` can be derived only for an enumeration, a type without parameters whose
constructors take no arguments. For `Tagged`, use `Fintype.ofInverse`.
-/
#guard_msgs in
inductive Tagged | plain | count (n : Nat) deriving Fintype

/-! ### Chains -/

/-- Leaves the first state with probability `1 / 4`, and the second with `1 / 2`. -/
def weather {K : Type} [OrderedField K] : Matrix (Fin 2) (Fin 2) K :=
  ![![3 / 4, 1 / 4], ![1 / 2, 1 / 2]]

theorem isStochastic_weather : IsStochastic (weather : Matrix _ _ ℝ) := by
  simp [isStochastic_iff, isDist_iff, weather, Fin.forall_fin_two]

theorem isReversible_weather : IsReversible (weather : Matrix _ _ ℝ) ![2 / 3, 1 / 3] := by
  simp [IsReversible, weather, Fin.forall_fin_two]

theorem isIrreducible_weather : IsIrreducible (weather : Matrix _ _ ℝ) :=
  IsPrimitive.isIrreducible ⟨1, by simp [weather, Fin.forall_fin_two]⟩

example : hittingTime (weather : Matrix _ _ ℝ) (· = 1) = ![4, 0] := by
  have accessible := (isIrreducible_weather (ℝ := ℝ)).isAccessible (B := (· = 1)) rfl
  rw [accessible.hittingTime_eq_iff isStochastic_weather]
  simp [weather, Fin.forall_fin_two, mulVec_apply]

example : spectralGap (weather : Matrix _ _ ℝ) ![2 / 3, 1 / 3] = 3 / 4 := by
  have hρ := isReversible_weather.isStationary (isStochastic_weather (ℝ := ℝ))
    (by simp [isDist_iff, Fin.forall_fin_two])
  refine le_antisymm ?_ ((le_spectralGap_iff isStochastic_weather hρ.toIsDist ⟨0, by simp⟩).2 ?_)
  · simpa using spectralGap_le_of_eigenvector (f := ![1, -2]) (c := (1 / 4 : ℝ))
      isStochastic_weather hρ (by simp [funext_iff, Fin.forall_fin_two, mulVec_apply, weather])
      (by simp [distVar, dotProduct])
  · intro f
    simp [distVar, dotProduct, dirichletForm, weather]
    linarith

/-- A cycle is irreducible although it is periodic, and a chain that never moves is not. -/
example : IsIrreducible (![![0, 1, 0], ![0, 0, 1], ![1, 0, 0]] : Matrix _ (Fin 3) Rat) ∧
    ¬IsIrreducible (1 : Matrix (Fin 2) (Fin 2) Rat) := by
  rw [IsStochastic.isIrreducible_iff (by simp only [isStochastic_iff, isDist_iff]; decide +kernel),
    isStochastic_one.isIrreducible_iff]
  decide +kernel

example : survivalProb (weather : Matrix _ _ Rat) (· = 1) 2 = ![9 / 16, 0] := by decide +kernel

/-! ### Entropy -/

example : shannonEntropy ![(1 : ℝ), 0] = 0 := by simp [shannonEntropy]
example : klDiv ![(1 : ℝ), 0] ![1 / 2, 1 / 2] = log 2 := by simp [klDiv]
