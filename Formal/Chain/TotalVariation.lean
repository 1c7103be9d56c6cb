module

public import Formal.Chain.Stochastic

/-!
# Total variation

`tvDist μ ν` is half the `ℓ¹` distance. `IsDist.tvDist_isGreatest` shows that it is the standard
notion: the largest difference between the probabilities of an event.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {μ ν f : S → K} {c : K}

/-- The total variation distance. -/
def tvDist (μ ν : S → K) : K := (∑ s, |μ s - ν s|) / 2

theorem oneNorm_sub (μ ν : S → K) : ‖μ - ν‖₁ = 2 * tvDist μ ν := by simp [tvDist, oneNorm]
@[positivity] theorem tvDist_nonneg (μ ν : S → K) : 0 ≤ tvDist μ ν := by unfold tvDist; positivity
@[simp] theorem tvDist_self (μ : S → K) : tvDist μ μ = 0 := by simp [tvDist]
theorem tvDist_comm (μ ν : S → K) : tvDist μ ν = tvDist ν μ := by simp [tvDist, abs_sub_comm]

theorem tvDist_triangle (μ ν ρ : S → K) : tvDist μ ρ ≤ tvDist μ ν + tvDist ν ρ := by
  simp only [tvDist, ← add_div, ← sum_add_distrib]
  gcongr
  exact abs_sub_le ..

theorem abs_dotProduct_sub_le (μ ν : S → K) (hf : ∀ s, |f s| ≤ c) :
    |μ ⬝ᵥ f - ν ⬝ᵥ f| ≤ 2 * tvDist μ ν * c := by
  simpa [oneNorm_sub] using abs_dotProduct_le_of_abs_le (μ - ν) hf

namespace IsDist

theorem tvDist_le_one (hμ : IsDist μ) (hν : IsDist ν) : tvDist μ ν ≤ 1 := by
  linarith [oneNorm_sub μ ν, oneNorm_sub_le μ ν, hμ.oneNorm_eq, hν.oneNorm_eq]

theorem abs_dotProduct_sub_le (hμ : IsDist μ) (hν : IsDist ν) (f : S → K) :
    |μ ⬝ᵥ f - ν ⬝ᵥ f| ≤ tvDist μ ν * span f := by
  have := abs_dotProduct_le_span (hμ.sum_sub_eq_zero hν) f
  rw [sub_dotProduct, oneNorm_sub] at this
  linarith

/-- The total variation distance is the largest difference in the probability of an event. -/
theorem tvDist_isGreatest (hμ : IsDist μ) (hν : IsDist ν) :
    (∀ A : S → Bool, ∑ s, (if A s then μ s - ν s else 0) ≤ tvDist μ ν) ∧
      ∃ A : S → Bool, ∑ s, (if A s then μ s - ν s else 0) = tvDist μ ν := by
  have : tvDist μ ν = ∑ s, (|μ s - ν s| + (μ s - ν s)) / 2 := by
    simp [tvDist, ← sum_div, sum_add_distrib, sum_sub_distrib, hμ.sum_eq_one, hν.sum_eq_one]
  rw [this]
  exact ⟨fun A => sum_le_sum (by grind), fun s => ν s ≤ μ s, sum_congr (by grind)⟩

end IsDist

end Formal
