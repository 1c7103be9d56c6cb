module

public import Formal.Foundation.Result
public import Formal.Offline.Defs
import Formal.Offline.Data

/-!
# With a discount, the data may not identify the value

Two states have the features `γ` and `1`, and both lead to the second. Whatever the second pays, the
value is a multiple of the feature. Data drawn at the first state cover that feature well, yet they
say nothing of what the second state pays.
-/

@[expose] public section

namespace Formal.Offline

open MDP

variable {ℝ : Type} [RealField ℝ] {γ : ℝ}

/-- Both states lead to the second. The first pays `0`, and the second pays `b`. -/
def hiddenReward (γ b : ℝ) : MDP (Fin 2) (Fin 1) ℝ := ⟨fun _ _ => coin 0, fun s _ => ![0, b] s, γ⟩

theorem isStandard_hiddenReward {b : ℝ} (hγ : 0 < γ) (hγ1 : γ < 1) (h0 : 0 ≤ b) (h1 : b ≤ 1) :
    (hiddenReward γ b).IsStandard := by
  refine ⟨⟨⟨fun _ _ => isDist_coin le_rfl zero_le_one⟩, le_of_lt hγ, hγ1⟩, hγ, ?_, ?_⟩ <;>
    simp [hiddenReward, Fin.forall_fin_two, *]

theorem V_hiddenReward (hγ : 0 ≤ γ) (hγ1 : γ < 1) (b : ℝ) :
    (hiddenReward γ b).V (deterministic fun _ => 0) = (b / (1 - γ)) • ![γ, 1] := by
  refine IsValid.V_eq_of_bellman ⟨⟨fun _ _ => isDist_coin le_rfl zero_le_one⟩, hγ, hγ1⟩
    (isStochastic_deterministic _) ?_
  simp only [deterministic_dotProduct]
  simp [Fin.forall_fin_two, backup, hiddenReward, coin, dotProduct]
  constructor <;> field

/-- **The value is not identified.** In the two models in which the second state pays `0` and `1`,
the value is a multiple of the feature, and data drawn at the first state give the feature the
second moment `γ²`. Yet, for every `N`, every estimate of the first value from the states, rewards
and next states surely errs by `γ / (2 (1 - γ))` in one of the two. -/
@[result "offline.unidentifiable"]
theorem unidentifiable (hγ : 0 < γ) (hγ1 : γ < 1) :
    let M (i : Fin 2) := hiddenReward γ (![0, 1] i)
    let V (i : Fin 2) := (M i).V (deterministic fun _ => 0)
    let φ := ![γ, 1]
    let μ (p : Fin 2 × Fin 1) : ℝ := coin 1 p.1
    (∀ i, (M i).IsStandard ∧ ∃ w : ℝ, V i = w • φ) ∧ μ ⬝ᵥ (fun p => φ p.1 ^ 2) = γ ^ 2 ∧
    ∀ (N : Nat) (estimate : (Fin N → Fin 2 × ℝ × Fin 2) → ℝ), ∃ i,
      eventProb (dataLaw (M i) μ N) (fun x => γ / (2 * (1 - γ)) ≤
        |estimate (fun k => ((x k).1.1, (M i).r (x k).1.1 0, (x k).2)) - V i 0|) = 1 := by
  intro M V φ μ
  have standard : ∀ i, (M i).IsStandard := Fin.forall_fin_two.2
    ⟨isStandard_hiddenReward hγ hγ1 le_rfl zero_le_one,
      isStandard_hiddenReward hγ hγ1 zero_le_one le_rfl⟩
  have value (i : Fin 2) : V i = (![0, 1] i / (1 - γ)) • ![γ, 1] :=
    V_hiddenReward (le_of_lt hγ) hγ1 _
  have hμ : IsDist μ := by simp [isDist_iff, μ, coin, sum_prod_type, Fin.forall_fin_two]
  refine ⟨fun i => ⟨standard i, _, value i⟩, by simp [dotProduct, sum_prod_type, μ, φ, coin],
    fun N estimate => ?_⟩
  -- Every record that can occur is the same, in both models.
  have same (i : Fin 2) (x : Fin N → (Fin 2 × Fin 1) × Fin 2) (hx : dataLaw (M i) μ N x ≠ 0) :
      (fun k => ((x k).1.1, (M i).r (x k).1.1 0, (x k).2)) = fun _ => (0, 0, 1) := by
    funext k
    have possible : transitionLaw (M i) μ (x k) ≠ 0 :=
      fun zero => hx (piDist_eq_zero_iff.2 ⟨k, zero⟩)
    generalize x k = o at possible
    revert o
    simp [Fin.forall_fin_two, transitionLaw, M, μ, hiddenReward, coin]
  obtain ⟨i, far⟩ : ∃ i, γ / (2 * (1 - γ)) ≤ |estimate (fun _ => (0, 0, 1)) - V i 0| := by
    obtain low | high := le_total (estimate fun _ => (0, 0, 1)) (γ / (2 * (1 - γ)))
    · refine ⟨1, le_trans ?_ (abs_sub_comm (V 1 0) _ ▸ le_abs_self _)⟩
      simp [value]
      linarith
    · exact ⟨0, le_trans (by simpa [value] using high) (le_abs_self _)⟩
  refine ⟨i, (eventProb_congr (F := fun _ => True) fun x hx => by
    simp only [same i x hx, far]).trans ?_⟩
  simpa [eventProb] using (isDist_dataLaw (standard i).toIsValid hμ N).sum_eq_one

end Formal.Offline
