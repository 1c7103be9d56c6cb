module

public import Formal.Foundation.Result
public import Formal.Foundation.Sqrt
public import Formal.MDP.Value

/-!
# Pessimism in offline learning

Exercise 7. Maximising a lower bound on the value loses only the penalties along the comparator's
own occupancy, so the data need to cover that one policy alone.

## Implementation notes

Coverage is an inequality between counts and the data's law, and the penalty at an unseen pair is
that of one visit.
-/

@[expose] public section

namespace Formal.Textbook

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {π : Matrix S A ℝ} {μ : S → ℝ} {b : S → A → ℝ}

/-- Twice the mean of the penalty `b` under the occupancy of `π`, over `1 - γ`. -/
noncomputable def penaltyCost {K : Type} [OrderedField K] (M : MDP S A K) (π : Matrix S A K)
    (μ : S → K) (b : S → A → K) : K :=
  2 * (M.occupancy π μ ⬝ᵥ fun i => b i.1 i.2) / (1 - M.γ)

/-- If `lower` underestimates each policy of a class by at most its penalty cost, the policy that
maximises `lower` loses to each policy of the class at most that policy's cost. -/
@[result "textbook.pessimism"]
theorem pessimism {ι : Type _} (π : ι → Matrix S A ℝ) (lower : ι → ℝ) (best : ι)
    (valid : ∀ i, M.J (π i) μ - penaltyCost M (π i) μ b ≤ lower i ∧ lower i ≤ M.J (π i) μ)
    (maximal : ∀ i, lower i ≤ lower best) (i : ι) :
    M.J (π i) μ - M.J (π best) μ ≤ penaltyCost M (π i) μ b := by
  linarith [valid i, valid best, maximal i]

/-- If each backup of `M'` falls short of that of `M` by at most `2 b`, its value falls short by at
most twice the value of `b`. -/
private theorem V_mem_of_covers {M' : MDP S A ℝ} (h : M.IsValid) (h' : M'.IsValid)
    (hπ : IsStochastic π) (hb : ∀ s a, M'.Q π s a ≤ M.backup (M'.V π) s a ∧
      M.backup (M'.V π) s a ≤ M'.Q π s a + 2 * b s a) :
    (∀ s, M'.V π s ≤ M.V π s) ∧ ∀ s, M.V π s ≤ (M'.V π + (2 : ℝ) • (M.withReward b).V π) s := by
  refine ⟨h.le_V hπ fun s => ?_, h.V_le hπ fun s => ?_⟩
  · exact h'.dotProduct_Q hπ s ▸ dotProduct_le_dotProduct (hπ.nonneg s) (hb s · |>.1)
  calc π s ⬝ᵥ M.backup (M'.V π + (2 : ℝ) • (M.withReward b).V π) s
      ≤ π s ⬝ᵥ (M'.Q π s + (2 : ℝ) • (M.withReward b).Q π s) :=
        dotProduct_le_dotProduct (hπ.nonneg s) fun a => by
          have := (hb s a).2
          simp [Q.eq_1 (M.withReward b), backup] at this ⊢
          linarith
    _ = (M'.V π + (2 : ℝ) • (M.withReward b).V π) s := by
      simp [h'.dotProduct_Q hπ, (h.withReward b).dotProduct_Q hπ]

/-- The value of the rewards `r - b` under other transitions is such a lower bound, if `b` covers
the one-step error of those transitions on that value. -/
@[result "textbook.pessimism_valid"]
theorem pessimism_valid {P' : S → A → S → ℝ} (h : M.IsValid) (hP' : IsKernel P')
    (hπ : IsStochastic π) (hμ : IsDist μ) :
    let M' : MDP S A ℝ := ⟨P', M.r - b, M.γ⟩
    (∀ s a, M.γ * |(P' s a - M.P s a) ⬝ᵥ M'.V π| ≤ b s a) →
      M.J π μ - penaltyCost M π μ b ≤ M'.J π μ ∧ M'.J π μ ≤ M.J π μ := by
  intro M' hb
  have h' : M'.IsValid := ⟨hP', h.nonneg, h.lt_one⟩
  obtain ⟨below, above⟩ := V_mem_of_covers (b := b) h h' hπ fun s a => by
    simp only [← abs_mul_of_nonneg h.nonneg, sub_dotProduct, abs_le] at hb
    rw [show M'.Q π s a = M.r s a - b s a + M.γ * P' s a ⬝ᵥ M'.V π from rfl, backup]
    constructor <;> linarith [hb s a]
  have cost := h.J_withReward hπ μ b
  have := dotProduct_le_dotProduct hμ.nonneg above
  simp only [penaltyCost, J, dotProduct_add, dotProduct_smul] at cost this ⊢
  exact ⟨by linarith, dotProduct_le_dotProduct hμ.nonneg below⟩

variable {ν : S × A → ℝ} {n : S → A → Nat} {C κ c : ℝ} {N : Nat}

/-- At one pair, of occupancy `d` and data weight `p`, with `k` samples where `m * p` are due. -/
private theorem mul_sq_penalty_le {d p m k : ℝ} (hC : 0 ≤ C) (hm : 0 < m) (covered : d ≤ C * p)
    (count : m * p ≤ k) : d * (1 / √(max k 1)) ^ 2 ≤ C / m := by
  rw [div_pow, sq_sqrt (by positivity), ← mul_div_assoc, div_le_div_iff₀ (by positivity) hm]
  calc d * 1 ^ 2 * m ≤ C * p * 1 ^ 2 * m := by gcongr
    _ = C * (m * p) := by ring
    _ ≤ C * max k 1 := by gcongr [le_max_left k 1]

/-- The cost of the penalty `c / √n`, when the occupancy lives where the weight `w` is one. -/
private theorem cost_le (h : M.IsValid) (hπ : IsStochastic π) (hμ : IsDist μ) (hν : IsDist ν)
    (hκ : 0 < κ) (hN : 0 < N) (hc : 0 ≤ c) (covered : ∀ i, M.occupancy π μ i ≤ C * ν i)
    (counts : ∀ s a, κ * N * ν (s, a) ≤ n s a) (w : S × A → ℝ)
    (hw : ∀ i, w i = 1 ∨ w i = 0 ∧ M.occupancy π μ i = 0) :
    penaltyCost M π μ (fun s a => c / √(max (n s a : ℝ) 1)) ≤
      2 * c / (1 - M.γ) * √((∑ i, w i) * C / (κ * N)) := by
  have d := h.isDist_occupancy hπ hμ
  have hC : 1 ≤ C := by
    simpa [← mul_sum, d.sum_eq_one, hν.sum_eq_one] using sum_le_sum covered
  calc penaltyCost M π μ (fun s a => c / √(max (n s a : ℝ) 1))
      = 2 * c / (1 - M.γ) * M.occupancy π μ ⬝ᵥ fun i => 1 / √(max (n i.1 i.2 : ℝ) 1) := by
        simp only [penaltyCost, dotProduct]; sum_ring
    _ ≤ 2 * c / (1 - M.γ) * √((∑ i, w i) * C / (κ * N)) := by
      refine mul_le_mul_of_nonneg_left (le_sqrt_of_sq_le ?_) (by positivity)
      rw [mul_div_assoc, sum_mul]
      refine le_trans (d.sq_dotProduct_le _) (sum_le_sum fun i => ?_)
      obtain e | ⟨e, e'⟩ := hw i
      · rw [e, one_mul]
        exact mul_sq_penalty_le (by linarith) (by positivity) (covered i) (counts i.1 i.2)
      · simp [e, e']

/-- If the data's law `ν` covers the occupancy of a policy up to the factor `C`, and each pair has
at least `κ N ν` samples, the penalty `c / √n` costs at most `2 c / (1 - γ) · √(|S| |A| C / (κ N))`.
For a deterministic policy the factor `|A|` drops out. -/
@[result "textbook.coverage"]
theorem coverage (h : M.IsValid) (hμ : IsDist μ) (hν : IsDist ν) (hκ : 0 < κ) (hN : 0 < N)
    (hc : 0 ≤ c) (counts : ∀ s a, κ * N * ν (s, a) ≤ n s a) :
    let b := fun s a => c / √(max (n s a : ℝ) 1)
    (∀ π : S → A, (∀ i, M.occupancy (deterministic π) μ i ≤ C * ν i) →
      penaltyCost M (deterministic π) μ b ≤ 2 * c / (1 - M.γ) * √(card S * C / (κ * N))) ∧
    ∀ π, IsStochastic π → (∀ i, M.occupancy π μ i ≤ C * ν i) →
      penaltyCost M π μ b ≤ 2 * c / (1 - M.γ) * √(card S * card A * C / (κ * N)) := by
  refine ⟨fun π covered => ?_, fun π hπ covered => ?_⟩
  · have hπ := isStochastic_deterministic (K := ℝ) π
    simpa [sum_prod_type, hπ.sum_eq_one] using cost_le h hπ hμ hν hκ hN hc covered counts
      (fun i => deterministic π i.1 i.2) fun i => by
        by_cases e : π i.1 = i.2 <;> simp [occupancy, deterministic, e]
  · simpa using cost_le h hπ hμ hν hκ hN hc covered counts (fun _ => 1) (by simp)

end Formal.Textbook
