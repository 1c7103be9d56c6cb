module

public import Formal.Foundation.Result
public import Formal.MDP.Linear

/-!
# Linear MDPs

Exercise 6. When transitions and rewards are linear in known features, the Bellman backup of any
function is linear. That the optimal action value is linear is much weaker, and does not keep fitted
value iteration stable.
-/

@[expose] public section

namespace Formal.Textbook

variable {K : Type} [OrderedField K] {S : Type _} {A : Type _} {ι : Type _} [Fintype S] [Fintype ι]
  {H : Nat} {M : Episodic S A H K} {φ : S → A → ι → K} {μ : Nat → S → ι → K} {θ : Nat → ι → K}

variable [Fintype A]

/-- The squared error of the linear fit `w` to the targets `y`, with the weights `ν` on pairs. -/
def fitError (φ : S → A → ι → K) (ν y : S → A → K) (w : ι → K) : K :=
  ∑ s, ∑ a, ν s a * (φ s a ⬝ᵥ w - y s a) ^ 2

/-- Half the gradient of `fitError` in `w`. -/
def fitGradient (φ : S → A → ι → K) (ν y : S → A → K) (w : ι → K) (i : ι) : K :=
  ∑ s, ∑ a, ν s a * (φ s a ⬝ᵥ w - y s a) * φ s a i

theorem fitError_add_smul (ν y : S → A → K) (w v : ι → K) (t : K) : fitError φ ν y (w + t • v) =
    fitError φ ν y w + 2 * t * (fitGradient φ ν y w ⬝ᵥ v) + t ^ 2 * fitError φ ν 0 v := by
  have : fitGradient φ ν y w ⬝ᵥ v = ∑ s, ∑ a, ν s a * (φ s a ⬝ᵥ w - y s a) * (φ s a ⬝ᵥ v) := by
    simp only [dotProduct.eq_1 _ v, fitGradient, sum_mul, mul_sum, mul_assoc]
    exact sum_comm.trans (sum_congr fun _ => sum_comm)
  simp only [this, fitError, dotProduct_add, dotProduct_smul, zero_apply]
  sum_ring

/-- The least-squares fits are the solutions of the normal equations. -/
@[hunt_rule] theorem fitError_le_iff {ν y : S → A → K} {w : ι → K} (hν : ∀ s a, 0 ≤ ν s a) :
    (∀ w', fitError φ ν y w ≤ fitError φ ν y w') ↔ ∀ i, fitGradient φ ν y w i = 0 := by
  have curved (v : ι → K) : 0 ≤ fitError φ ν 0 v := by unfold fitError; positivity
  refine ⟨fun least i => ?_, fun flat w' => ?_⟩
  · let e : ι → K := fun j => if j = i then 1 else 0
    have slope : fitGradient φ ν y w ⬝ᵥ e = fitGradient φ ν y w i := by simp [dotProduct, e]
    have : fitGradient φ ν y w i ^ 2 ≤ fitError φ ν 0 e * 0 :=
      sq_le_mul_of_quadratic_nonneg (curved e) fun t => by
        have := least (w + -t • e)
        rw [fitError_add_smul, slope] at this
        linarith
    exact sq_eq_zero_iff.1 (le_antisymm (by simpa using this) (sq_nonneg _))
  · rw [show w' = w + (1 : K) • (w' - w) by entrywise, fitError_add_smul]
    linarith [curved (w' - w), show fitGradient φ ν y w ⬝ᵥ (w' - w) = 0 by simp [dotProduct, flat]]

/-- The backup of every function is linear, so a least-squares fit of it has no residual. -/
@[result "textbook.linear_complete"]
theorem linear_complete (h : IsLinear M φ μ θ) (j : Nat) (f : S → K) :
    (∀ s a, M.backup j f s a = φ s a ⬝ᵥ (θ j + f ᵥ* μ j)) ∧
      ∀ (ν : S → A → K) (w : ι → K), (∀ s a, 0 ≤ ν s a) →
        (∀ w', fitError φ ν (M.backup j f) w ≤ fitError φ ν (M.backup j f) w') →
        fitError φ ν (M.backup j f) w = 0 :=
  ⟨h.backup_eq j f, fun ν w _ least => le_antisymm
    (le_trans (least (θ j + f ᵥ* μ j)) (by simp [fitError, h.backup_eq]))
    (by unfold fitError; positivity)⟩

/-- The action value of every policy is linear, and so is the optimal one. -/
@[result "textbook.linear_q"]
theorem linear_q (h : IsLinear M φ μ θ) (π : Nat → Matrix S A K) (j : Nat) (s : S) (a : A) :
    M.Q π j s a = φ s a ⬝ᵥ (θ j + M.V π (j + 1) ᵥ* μ j) ∧
      M.Qopt j s a = φ s a ⬝ᵥ (θ j + M.Vopt (j + 1) ᵥ* μ j) :=
  ⟨h.backup_eq .., h.backup_eq ..⟩

/-- Two states and one action, with no reward. Every step leads to the second state. -/
def drain (H : Nat) : Episodic (Fin 2) (Fin 1) H K := ⟨fun _ _ _ => ![0, 1], fun _ _ _ => 0⟩

theorem isStandard_drain (H : Nat) : (drain H : Episodic _ _ H K).IsStandard := by
  refine ⟨fun _ => ⟨?_⟩, ?_, ?_⟩ <;> simp [drain, isDist_iff, Fin.forall_fin_two]

theorem backup_drain (j : Nat) (f : Fin 2 → K) (s a) : (drain H).backup j f s a = f 1 := by
  simp [Episodic.backup, drain, dotProduct]

theorem Vopt_drain (j : Nat) : (drain H : Episodic _ _ H K).Vopt j = 0 := by
  induction j using backward_induction H with
  | last j h => exact Episodic.Vopt_of_le _ h
  | step j h ih => funext s; simp [Episodic.Vopt_of_lt _ h, Episodic.Qopt, backup_drain, ih]

/-- On `drain` with the feature `(1, 2)`, the optimal action value `0` is linear, but the backup of
the feature is not. The least-squares fit to the backup of `c φ` is `6 / 5 * c φ`, so errors
grow. -/
@[result "textbook.realizable_not_complete"]
theorem realizable_not_complete (H j : Nat) :
    let M : Episodic (Fin 2) (Fin 1) H K := drain H
    let φ : Fin 2 → Fin 1 → Fin 1 → K := fun s _ _ => ![1, 2] s
    M.IsStandard ∧ (∀ s a, M.Qopt j s a = φ s a ⬝ᵥ 0) ∧ (∀ s a, M.backup j ![1, 2] s a = 2) ∧
      (∀ w, ¬∀ s a, M.backup j ![1, 2] s a = φ s a ⬝ᵥ w) ∧
      ∀ c w : K, fitError φ (fun _ _ => 1) (M.backup j (c • ![1, 2])) ![w] =
        fitError φ (fun _ _ => 1) (M.backup j (c • ![1, 2])) ![6 / 5 * c] +
          5 * (w - 6 / 5 * c) ^ 2 := by
  intro M φ
  refine ⟨isStandard_drain H, by simp [M, Episodic.Qopt, backup_drain, Vopt_drain],
    by simp [M, backup_drain], ?_,
    fun c w => by entrywise [M, fitError, backup_drain, φ, dotProduct]⟩
  simp [M, backup_drain, φ, dotProduct, Fin.forall_fin_two]
  intros
  linarith

end Formal.Textbook
