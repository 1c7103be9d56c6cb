module

public import Formal.Foundation.Gram
public import Formal.MDP.Linear

/-!
# Least-squares value iteration with upper confidence bounds

LSVI-UCB goes backward through the steps. At each it fits the reward plus the next value by ridge
regression on the features, adds a bonus in the directions that the data say little about, and
clips.

## Implementation notes

`lsviQ` takes the features, the size of the bonus, the horizon and the records. It never sees the
model. Each step has its own records and Gram matrix, and the targets are computed anew from the
current value of the next step.
-/

@[expose] public section

namespace Formal.Linear

/-- One observed step. -/
structure Record (S : Type _) (A : Type _) (K : Type) where
  /-- The state. -/
  state : S
  /-- The action played in it. -/
  action : A
  /-- The reward received. -/
  reward : K
  /-- The state that followed. -/
  next : S

variable {S : Type _} {A : Type _} {ι : Type _} [Fintype ι]

section OrderedField
variable {K : Type} [OrderedField K] (φ : S → A → ι → K) (data : List (Record S A K))

/-- The identity plus the outer products of the features of the records. -/
def gram : Matrix ι ι K := ridgeGram 1 (fun e : Record S A K => φ e.state e.action) data

/-- The weights of the ridge regression of the reward plus `f` at the next state. -/
noncomputable def weights (f : S → K) : ι → K :=
  (gram φ data)⁻¹ *ᵥ linearCombo (fun e => e.reward + f e.next) (fun e => φ e.state e.action) data

theorem isCoercive_gram : (gram φ data).IsCoercive 1 := isCoercive_ridgeGram _ _ zero_lt_one

end OrderedField

variable {ℝ : Type} [RealField ℝ] (φ : S → A → ι → ℝ) (β : ℝ)

/-- `φ ⬝ᵥ w + β √(φᵀ B φ)`, clipped to `[0, cap]`. -/
noncomputable def optimistic (cap : ℝ) (w : ι → ℝ) (B : Matrix ι ι ℝ) (s : S) (a : A) : ℝ :=
  max 0 (min cap (φ s a ⬝ᵥ w + β * √(φ s a ⬝ᵥ B *ᵥ φ s a)))

variable (H : Nat) (data : Nat → List (Record S A ℝ))

/-- The optimistic fit at step `j` to the next value `f`. The records of step `j` are `data j`. -/
noncomputable def lsviBackup (j : Nat) (f : S → ℝ) : S → A → ℝ :=
  optimistic φ β (H - j : Nat) (weights φ (data j) f) (gram φ (data j))⁻¹

variable [Fintype A]

/-- The value of LSVI-UCB from step `j` on; zero from step `H`. -/
noncomputable def lsviV (j : Nat) : S → ℝ :=
  backward (fun j f s => ⨆ a, lsviBackup φ β H data j f s a) (H - j) j

/-- The action value of LSVI-UCB at step `j`. -/
noncomputable def lsviQ (j : Nat) : S → A → ℝ := lsviBackup φ β H data j (lsviV φ β H data (j + 1))

variable {φ β H data} {j : Nat}

theorem lsviV_of_le (h : H ≤ j) : lsviV φ β H data j = 0 := backward_of_le _ h

theorem lsviV_of_lt (h : j < H) (s : S) : lsviV φ β H data j s = ⨆ a, lsviQ φ β H data j s a :=
  congrFun (backward_of_lt _ h) s

theorem iSup_optimistic_mem {cap : ℝ} (h : 0 ≤ cap) (w : ι → ℝ) (B : Matrix ι ι ℝ) (s : S) :
    0 ≤ ⨆ a, optimistic φ β cap w B s a ∧ ⨆ a, optimistic φ β cap w B s a ≤ cap :=
  ⟨iSup_nonneg fun _ => le_max_left _ _, iSup_le_of_nonneg h fun _ => max_le h (min_le_left _ _)⟩

theorem lsviV_mem (j : Nat) (s : S) :
    0 ≤ lsviV φ β H data j s ∧ lsviV φ β H data j s ≤ (H - j : Nat) := by
  obtain h | h := Nat.lt_or_ge j H
  · rw [lsviV_of_lt h]
    exact iSup_optimistic_mem (cast_nonneg _) _ _ s
  · simp [lsviV_of_le h]

variable [Fintype S]

/-- `M` is a standard process that is linear in the features `φ`, in the usual scale. -/
structure IsLinearMDP (M : Episodic S A H ℝ) (φ : S → A → ι → ℝ) (μ : Nat → S → ι → ℝ)
    (θ : Nat → ι → ℝ) : Prop where
  /-- The transitions are kernels and the rewards lie in `[0, 1]`. -/
  standard : M.IsStandard
  /-- The transitions and the rewards are linear. -/
  linear : Textbook.IsLinear M φ μ θ
  /-- The features lie in the unit ball. -/
  feature_le : ∀ s a, ‖φ s a‖₂ ≤ 1
  /-- The weights of the rewards have length at most `√d`. -/
  reward_le : ∀ j, ‖θ j‖₂ ≤ √(card ι : ℝ)
  /-- The weights of the mean of a function `f ≥ 0` have length at most `√d ‖f‖`. -/
  mean_le : ∀ j (f : S → ℝ), (∀ t, 0 ≤ f t) → ‖f ᵥ* μ j‖₂ ≤ √(card ι : ℝ) * ‖f‖

end Formal.Linear
