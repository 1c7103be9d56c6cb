module

public import Formal.MDP.Comparison
import Formal.Foundation.Grid

/-!
# Making one state absorbing

An empirical optimal value depends on the data at every state. Make the state `s` absorbing, with a
reward from a grid of `m` points, and the optimal value no longer depends on the data at `s`. Yet
for one point of the grid it is within `1 / (m (1 - γ))` of the original (`exists_absorbedValue`).
-/

@[expose] public section

namespace Formal.MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] {M M' : MDP S A ℝ}
  {m : Nat} {s : S}

/-- The process in which every action at `s` pays `v` and stays. -/
def absorb (M : MDP S A ℝ) (s : S) (v : ℝ) : MDP S A ℝ where
  P t a := if t = s then (1 : Matrix S S ℝ) s else M.P t a
  r t a := if t = s then v else M.r t a
  γ := M.γ

theorem IsValid.absorb (h : M.IsValid) (s : S) (v : ℝ) : (M.absorb s v).IsValid := by
  refine ⟨⟨fun t a => ?_⟩, h.nonneg, h.lt_one⟩
  simp only [MDP.absorb]
  split
  · exact isStochastic_one.row s
  · exact h.kernel.row t a

theorem backup_absorb (M : MDP S A ℝ) (s : S) (v : ℝ) (f : S → ℝ) (t : S) (a : A) :
    (M.absorb s v).backup f t a = if t = s then v + M.γ * f s else M.backup f t a := by
  split <;> simp [backup, absorb, dotProduct, Matrix.one_apply, *]

variable [Fintype A]

/-- The optimal value when `s` absorbs and pays `(j + 1) / m`. -/
noncomputable def absorbedValue (M : MDP S A ℝ) (s : S) (j : Fin m) : S → ℝ :=
  (M.absorb s ((j.val + 1) / m)).Vopt

/-- It does not depend on the transitions or rewards at `s`. -/
theorem absorbedValue_congr (hγ : M.γ = M'.γ) (same : ∀ t, t ≠ s → M.P t = M'.P t ∧ M.r t = M'.r t)
    (j : Fin m) : M.absorbedValue s j = M'.absorbedValue s j := by
  unfold absorbedValue absorb
  congr 2 <;> funext t a <;> split <;> simp [*]

/-- For some point of the grid, the absorbed value is just above the optimal value. -/
theorem IsValid.exists_absorbedValue [Nonempty A] (h : M.IsValid) (hm : 0 < m)
    (range : 0 ≤ M.Vopt s ∧ M.Vopt s ≤ 1 / (1 - M.γ)) : ∃ j : Fin m, ∀ t,
      M.Vopt t ≤ M.absorbedValue s j t ∧
        M.absorbedValue s j t ≤ M.Vopt t + 1 / (m * (1 - M.γ)) := by
  obtain ⟨j, above, below⟩ := exists_round_up (y := M.Vopt s * (1 - M.γ)) hm (by positivity)
    ((le_div_iff₀ (by positivity)).1 range.2)
  have mesh : (1 / m : ℝ) = (1 - M.γ) * (1 / (m * (1 - M.γ))) := by field
  refine ⟨j, fun t => ⟨(h.absorb s _).le_Vopt (fun t => ?_) t,
    (h.absorb s _).Vopt_le (f := fun t => M.Vopt t + 1 / (m * (1 - M.γ))) (fun t a => ?_) t⟩⟩
  · refine (h.exists_Qopt_eq t).imp fun a best => ?_
    rw [backup_absorb]
    split
    · subst t; linarith
    · exact le_of_eq best.symm
  · rw [backup_absorb, h.backup_add_const, ← Qopt]
    split
    · subst t; linarith
    · linarith [h.Qopt_le_Vopt t a, show (0 : ℝ) ≤ 1 / m by positivity]

end Formal.MDP
