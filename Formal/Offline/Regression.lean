module

public import Formal.Chain.SoftMean
public import Formal.Offline.Data
import Formal.Foundation.Estimates
import Formal.MDP.Comparison

/-!
# Least squares on one-step targets

The targets `r + γ max f(s')` have the Bellman backup of `f` as their mean. So the loss of `g`, less
that of the backup, estimates the mean square residual of `g`. Its noise shrinks with that residual,
which gives the fast rate `1 / N`. One union bound covers every pair `f`, `g` of a finite family, so
`f` may depend on the data.
-/

@[expose] public section

namespace Formal.Offline

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {μ : S × A → ℝ} {f g : S → A → ℝ} {N : Nat}

/-- The mean square residual of `g` against the backup of `f`. -/
def meanSqResidual (M : MDP S A ℝ) (μ : S × A → ℝ) (f g : S → A → ℝ) : ℝ :=
  μ ⬝ᵥ fun p => residual M f g p ^ 2

/-- The entries of `f` lie in `[0, 1 / (1 - γ)]`. -/
def InRange (M : MDP S A ℝ) (f : S → A → ℝ) : Prop := ∀ s a, 0 ≤ f s a ∧ f s a ≤ 1 / (1 - M.γ)

variable [Nonempty A]

omit [Fintype S] in
theorem InRange.iSup_mem (hf : InRange M f) (s : S) :
    0 ≤ ⨆ a, f s a ∧ ⨆ a, f s a ≤ 1 / (1 - M.γ) :=
  ⟨iSup_nonneg (hf s · |>.1), iSup_le (hf s · |>.2)⟩

/-- The loss of `g` on one transition less that of the backup of `f`, scaled by `(1 - γ)²`. -/
private def excess (M : MDP S A ℝ) (f g : S → A → ℝ) (o : (S × A) × S) : ℝ :=
  let y := M.r o.1.1 o.1.2 + M.γ * ⨆ b, f o.2 b
  (1 - M.γ) ^ 2 * ((g o.1.1 o.1.2 - y) ^ 2 - (M.backup (fun t => ⨆ b, f t b) o.1.1 o.1.2 - y) ^ 2)

/-- Given the pair, Hoeffding's lemma bounds the exponential moments of the excess loss. -/
private theorem logMeanExp_excess_le (h : M.IsStandard) (hf : InRange M f) (σ : ℝ) (p : S × A) :
    logMeanExp (M.P p.1 p.2) (fun t => σ * excess M f g (p, t)) ≤
      (σ + σ ^ 2 / 2) * ((1 - M.γ) * residual M f g p) ^ 2 := by
  have row := h.kernel.row p.1 p.2
  let slope := -2 * σ * (1 - M.γ) ^ 2 * M.γ * residual M f g p
  have hoeffding := row.logMeanExp_le_of_mem (f := fun t => ⨆ b, f t b) (c := 0)
    (w := 1 / (1 - M.γ)) (by simpa using hf.iSup_mem) slope
  have affine := row.logMeanExp_le_add (f := fun t => σ * excess M f g (p, t))
    (g := fun t => slope * ⨆ b, f t b)
    (c := σ * ((1 - M.γ) * residual M f g p) ^ 2 - slope * M.P p.1 p.2 ⬝ᵥ fun t => ⨆ b, f t b)
    fun t => le_of_eq (by simp only [excess, slope, residual, backup]; ring)
  rw [show slope ^ 2 * (1 / (1 - M.γ)) ^ 2 / 8 =
    M.γ ^ 2 * (σ ^ 2 / 2 * ((1 - M.γ) * residual M f g p) ^ 2) by unfold slope; field] at hoeffding
  linarith [mul_le_of_le_one_left (b := σ ^ 2 / 2 * ((1 - M.γ) * residual M f g p) ^ 2)
    (by positivity) (pow_le_one₀ (n := 2) h.nonneg (le_of_lt h.lt_one))]

/-- A tail of the excess loss, given a linear bound `1 + c x` on its moment at a pair. -/
private theorem eventProb_excess_le (h : M.IsStandard) (hμ : IsDist μ) (hf : InRange M f)
    (hg : InRange M g) {σ c : ℝ}
    (chord : ∀ x : ℝ, 0 ≤ x → x ≤ 1 → exp ((σ + σ ^ 2 / 2) * x) ≤ c * x + 1) (Λ : ℝ) :
    eventProb (dataLaw M μ N) (fun x =>
      N * (c * (1 - M.γ) ^ 2 * meanSqResidual M μ f g) + Λ < ∑ i, σ * excess M f g (x i)) ≤
        exp (-Λ) := by
  refine (isDist_transitionLaw h.toIsValid hμ).eventProb_iid_sum_gt_le
    (g := fun o => σ * excess M f g o) ?_ N Λ
  rw [transitionLaw_dotProduct, add_comm (1 : ℝ), meanSqResidual, ← hμ.dotProduct_affine]
  refine dotProduct_le_dotProduct hμ.nonneg fun p => ?_
  have bounded : |residual M f g p| ≤ 1 / (1 - M.γ) :=
    abs_sub_le_of_mem (hg p.1 p.2) (h.backup_mem hf.iSup_mem p.1 p.2)
  have small : |(1 - M.γ) * residual M f g p| ≤ 1 := by
    rwa [abs_mul_of_nonneg (by positivity), mul_comm, ← le_div_iff₀ (by positivity)]
  rw [← (h.kernel.row p.1 p.2).exp_logMeanExp]
  linarith [exp_le_exp_of_le (logMeanExp_excess_le (g := g) h hf σ p),
    chord _ (sq_nonneg ((1 - M.γ) * residual M f g p)) (by simpa using sq_le_sq_of_abs_le small)]

open Classical in
/-- **Least squares.** With probability `1 - δ`, whenever `g` has no more loss than `g'` against any
`f` of the family, its mean square residual is at most `12` times that of `g'`, plus
`6 log (2 |F|² / δ) / ((1 - γ)² N)`. -/
theorem least_squares {ι : Type _} [Fintype ι] [Nonempty ι] {F : ι → S → A → ℝ} {δ : ℝ}
    (h : M.IsStandard) (hμ : IsDist μ) (range : ∀ f, InRange M (F f)) (hN : 0 < N) (hδ : 0 < δ) :
    1 - δ ≤ eventProb (dataLaw M μ N) fun x => ∀ f g g',
      loss M.r M.γ x (F f) (F g) ≤ loss M.r M.γ x (F f) (F g') →
      meanSqResidual M μ (F f) (F g) ≤ 12 * meanSqResidual M μ (F f) (F g') +
        6 * log (2 * card ι ^ 2 / δ) / ((1 - M.γ) ^ 2 * N) := by
  have := card_pos (α := ι)
  have level := mul_exp_neg_le (c := (2 * card ι ^ 2 : ℝ)) (by positivity) hδ le_rfl
  generalize log (2 * card ι ^ 2 / δ) = Λ at level ⊢
  have law := isDist_dataLaw h.toIsValid hμ N
  have low := law.eventProb_exists_le fun i : ι × ι =>
    eventProb_excess_le (σ := -1) (c := -1 / 3) h hμ (range i.1) (range i.2) (fun x h0 h1 => by
      rw [show (-1 + (-1) ^ 2 / 2) * x = -(x / 2) by ring]
      linarith [exp_neg_le_quadratic (x := x / 2) (by linarith), mul_le_of_le_one_left h0 h1]) Λ
  have high := law.eventProb_exists_le fun i : ι × ι =>
    eventProb_excess_le (σ := 1) (c := 4) h hμ (range i.1) (range i.2) (fun x h0 h1 => by
      linarith [exp_le_of_abs_le (x := (1 + 1 ^ 2 / 2) * x) (b := 3 / 2)
        (abs_le.2 ⟨by linarith, by linarith⟩) (by simp), mul_le_of_le_one_left h0 h1]) Λ
  refine law.one_sub_le_eventProb
    (le_trans (law.eventProb_or_le low high)
      (by rw [card_prod]; linarith)) fun x good f g g' better => ?_
  have above := not_lt.1 fun bad => good (.inl ⟨(f, g), bad⟩)
  have below := not_lt.1 fun bad => good (.inr ⟨(f, g'), bad⟩)
  have order : ∑ i, excess M (F f) (F g) (x i) ≤ ∑ i, excess M (F f) (F g') (x i) := by
    simp only [excess, ← mul_sum, sum_sub_distrib]
    exact mul_le_mul_of_nonneg_left (sub_le_sub better le_rfl) (sq_nonneg _)
  simp only [← mul_sum] at above below
  refine le_of_mul_le_mul_left (c := (1 - M.γ) ^ 2 * N) ?_ (by positivity)
  rw [mul_add, mul_div_cancel₀ _ (by positivity)]
  linarith

end Formal.Offline
