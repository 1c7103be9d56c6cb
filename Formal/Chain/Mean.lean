module

public import Formal.Chain.Stochastic

/-!
# Means of functions that are written out

The laws of `μ ⬝ᵥ f` for an `f` of the form `fun s => …`, which is how a mean arises when one step
of a process is unfolded. `mean_simp` applies them all.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {S : Type _} {ι : Type _} [Fintype S] {μ f g : S → K}

theorem mean_add (μ f g : S → K) : μ ⬝ᵥ (fun s => f s + g s) = μ ⬝ᵥ f + μ ⬝ᵥ g :=
  dotProduct_add μ f g

theorem mean_sub (μ f g : S → K) : μ ⬝ᵥ (fun s => f s - g s) = μ ⬝ᵥ f - μ ⬝ᵥ g :=
  dotProduct_sub μ f g

theorem mean_neg (μ f : S → K) : μ ⬝ᵥ (fun s => -f s) = -(μ ⬝ᵥ f) := dotProduct_neg μ f

theorem mean_const_mul (μ f : S → K) (c : K) : μ ⬝ᵥ (fun s => c * f s) = c * μ ⬝ᵥ f :=
  dotProduct_smul c μ f

theorem mean_mul_const (μ f : S → K) (c : K) : μ ⬝ᵥ (fun s => f s * c) = μ ⬝ᵥ f * c := by
  unfold dotProduct; sum_ring

theorem mean_div (μ f : S → K) (c : K) : μ ⬝ᵥ (fun s => f s / c) = μ ⬝ᵥ f / c := by
  unfold dotProduct; sum_ring

theorem mean_sum (μ : S → K) (l : List ι) (f : S → ι → K) :
    μ ⬝ᵥ (fun s => ∑ i ∈ l, f s i) = ∑ i ∈ l, μ ⬝ᵥ fun s => f s i := by
  simp only [dotProduct, mul_sum]
  exact sum_comm

/-- The order of two independent means does not matter. -/
theorem dotProduct_dotProduct_comm {Ω : Type _} [Fintype Ω] (μ : Ω → K) (ν : S → K)
    (F : Ω → S → K) :
    μ ⬝ᵥ (fun x => ν ⬝ᵥ fun y => F x y) = ν ⬝ᵥ fun y => μ ⬝ᵥ fun x => F x y := by
  simp only [dotProduct.eq_1 ν, mean_sum, mean_const_mul]

/-- Points of weight zero do not matter. -/
theorem mean_congr (h : ∀ s, μ s ≠ 0 → f s = g s) : μ ⬝ᵥ f = μ ⬝ᵥ g :=
  sum_congr fun s => by by_cases zero : μ s = 0 <;> simp [h s, zero]

/-- Points of weight zero do not matter. -/
theorem IsDist.mean_mono (hμ : IsDist μ) (h : ∀ s, μ s ≠ 0 → f s ≤ g s) : μ ⬝ᵥ f ≤ μ ⬝ᵥ g :=
  sum_le_sum fun s => by
    by_cases zero : μ s = 0
    · simp [zero]
    · exact mul_le_mul_of_nonneg_left (h s zero) (hμ.nonneg s)

theorem IsDist.mean_mem {a b : K} (hμ : IsDist μ) (h : ∀ s, a ≤ f s ∧ f s ≤ b) :
    a ≤ μ ⬝ᵥ f ∧ μ ⬝ᵥ f ≤ b := ⟨hμ.le_dotProduct (h · |>.1), hμ.dotProduct_le (h · |>.2)⟩

/-- Some point is at least the mean. -/
theorem IsDist.exists_mean_le (hμ : IsDist μ) (f : S → K) : ∃ s, μ ⬝ᵥ f ≤ f s :=
  have := hμ.nonempty
  (exists_eq_iSup f).imp fun _ e => by rw [e]; exact hμ.dotProduct_le (le_iSup f)

/-- `mean_simp hμ`, for `hμ : IsDist μ`, expands each mean under `μ` by linearity. -/
scoped macro "mean_simp " h:term:max loc:(Lean.Parser.Tactic.location)? : tactic =>
  `(tactic| simp only [mean_add, mean_sub, mean_neg, mean_const_mul, mean_mul_const, mean_div,
    IsDist.dotProduct_const $h] $[$loc]?)

end Formal
