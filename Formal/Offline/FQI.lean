module

public import Formal.Foundation.Result
public import Formal.Offline.Regression
import Formal.Offline.Propagation

/-!
# Fitted Q-iteration

Each step fits a member of a finite family to the one-step targets of the last, by least squares.
The bound is free of the number of states. It needs the family to be nearly closed under the Bellman
backup, and the data to cover every law that any sequence of policies reaches.

## Implementation notes

Completeness holds only up to `β`. With `β = 0` and a finite family, value iteration would reach
`Qopt` in finitely many steps, which few processes allow.

The order `(1 - γ)⁻⁴ ε⁻²` of the sample size is for the policy that changes with time. For the last
greedy policy alone, the bound gives `(1 - γ)⁻⁶ ε⁻²`.
-/

public section

namespace Formal.Offline

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} {ι : Type _} [Fintype S] [Fintype A]
  [Fintype ι] [Nonempty A] [Nonempty ι] {M : MDP S A ℝ} {μ : S × A → ℝ} {ρ : S → ℝ}
  {F : ι → S → A → ℝ} {N : Nat} {β C δ : ℝ}

omit [Fintype S] [Nonempty ι] in
/-- From every member of the family there is a run. -/
theorem exists_isFitted (r : S → A → ℝ) (γ : ℝ) (F : ι → S → A → ℝ) (x : Fin N → (S × A) × S)
    (first : ι) : ∃ f π, f 0 = first ∧ IsFitted r γ F x f π := by
  have : Nonempty ι := ⟨first⟩
  obtain ⟨next, least⟩ := Classical.axiomOfChoice fun f : ι =>
    exists_eq_iInf fun g => loss r γ x (F f) (F g)
  obtain ⟨act, best⟩ := Classical.axiomOfChoice fun i : ι × S => exists_eq_iSup (F i.1 i.2)
  exact ⟨(Nat.repeat next · first), fun k s => act (Nat.repeat next k first, s), rfl,
    fun k g => le_trans (le_of_eq (least _)) (iInf_le _ g),
    fun k s a => le_trans (le_iSup _ a) (le_of_eq (best (_, s)).symm)⟩

open Classical in
/-- **Fitted Q-iteration.** Let the family be complete up to `β`, and let `C μ` cover every
reachable law at every action. With probability `1 - δ`, in every run and after any number `K` of
steps, the last greedy policy loses at most `2 (√C e + γ ^ K) / (1 - γ)²`, and the `K` greedy
policies played from the last to the first lose at most `2 (√C e + γ ^ K) / (1 - γ)`. -/
@[result "offline.fqi"]
theorem fqi (h : M.IsStandard) (hμ : IsDist μ) (hρ : IsDist ρ) (range : ∀ f, InRange M (F f))
    (complete : ∀ f, ∃ g, meanSqResidual M μ (F f) (F g) ≤ β)
    (cover : ∀ ν, Reachable M ρ ν → ∀ s a, ν s ≤ C * μ (s, a)) (hN : 0 < N) (hδ : 0 < δ) :
    let e := √(12 * β + 6 * log (2 * card ι ^ 2 / δ) / ((1 - M.γ) ^ 2 * N))
    1 - δ ≤ eventProb (dataLaw M μ N) fun x => ∀ f π, IsFitted M.r M.γ F x f π → ∀ K,
      ρ ⬝ᵥ M.Vopt - M.J (deterministic (π K)) ρ ≤ 2 * (√C * e + M.γ ^ K) / (1 - M.γ) ^ 2 ∧
      ρ ⬝ᵥ M.Vopt - ρ ⬝ᵥ rollout M π K ≤ 2 * (√C * e + M.γ ^ K) / (1 - M.γ) := by
  intro e
  have hC : 0 ≤ C := not_lt.1 fun neg => by
    obtain ⟨a⟩ := ‹Nonempty A›
    have none := sum_le_sum (f := ρ) (g := fun _ => 0) fun s => by
      nlinarith [cover ρ .start s a, hμ.nonneg (s, a)]
    rw [hρ.sum_eq_one, sum_const] at none
    linarith
  refine le_trans (least_squares h hμ range hN hδ)
    ((isDist_dataLaw h.toIsValid hμ N).eventProb_mono fun x fits f π fitted K => ?_)
  have run : IsApproximateIteration M ρ (fun k => F (f k)) π (√C * e) := by
    refine ⟨h, hρ, fun _ => range _, fitted.greedy, fun k ν σ reach => ?_⟩
    obtain ⟨g, close⟩ := complete (f k)
    refine le_trans (dotProduct_abs_le_sqrt hμ (reach.isDist h.toIsValid hρ) hC σ
      (fun s => cover ν reach s _) _) ?_
    rw [sqrt_mul hC, ← meanSqResidual]
    exact mul_le_mul_of_nonneg_left
      (sqrt_le_sqrt (by linarith [fits _ _ g (fitted.least k g)])) (sqrt_nonneg C)
  exact ⟨run.sub_J_le K, run.sub_rollout_le K⟩

end Formal.Offline
