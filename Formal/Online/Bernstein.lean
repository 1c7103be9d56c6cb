module

public import Formal.Online.Confidence
public import Formal.Online.Count
public import Formal.Online.UCBVI

/-!
# The regret of UCBVI with Bernstein's bonus

With the bonus `√(2 L / n) σ + 5 H L / n`, where `σ` is the estimated deviation of the next
optimistic value, the regret is at most `6 H L √(S A K) + 9 (S + 5) H S A L²`, outside probability
`δ`. The first term is `√(H S A T)` up to the logarithm, which is the rate of `lower_bound`.

## Main statements

* `bernstein_optimism`: the plan is optimistic. The backup need not be monotone.
* `regret_bernstein`: the bound.
-/

@[expose] public section

namespace Formal.Online.UCBVI

open Episodic

variable {ℝ : Type} [RealField ℝ] {A : Type _} {S : Type _} [Fintype A] [Fintype S] {H K j : Nat}
  {M : Episodic S A H ℝ} {s₀ : S} {b : Nat → ℝ → ℝ} {h : History Unit A S}
  {π : History Unit A S → Nat → S → A} {δ L : ℝ}

/-- The bonus is `√(2 L / n) √v + 5 H L / n`, rounded up by at most `H / n`. -/
abbrev IsBernsteinBonus (H : Nat) (L : ℝ) : (Nat → ℝ → ℝ) → Prop :=
  IsBonus H fun n v => √(2 * (L / n)) * √v + 5 * H * (L / n)

theorem isBernsteinBonus (hH : 0 < H) (L : Nat) :
    IsBernsteinBonus H (L : ℝ) (bernsteinBonus H L) := by
  intro n hn v h0 hv
  have rounded := ceilSqrt_mem (bound := 2 * n * L * H ^ 2) (x := 2 * n * L * v)
    (by linarith [mul_le_mul_of_nonneg_left hv (show (0 : ℝ) ≤ n * L by positivity)])
  have : √(2 * ((L : ℝ) / n)) * √v = √(2 * n * L * v) / n := by
    rw [← sqrt_mul (by positivity)]
    exact sqrt_eq_of_sq_eq (by positivity) (by rw [div_pow, sq_sqrt (by positivity)]; field)
  simp only [this, bernsteinBonus]
  constructor
  · linarith [div_le_div_of_nonneg_right rounded.1 (cast_nonneg n)]
  · linarith [div_le_div_of_nonneg_right (le_of_lt rounded.2) (cast_nonneg n),
      div_le_div_of_nonneg_right (show (1 : ℝ) ≤ H by linarith) (cast_nonneg n)]

/-! ### One pair -/

section Pair

variable {μ ν f U : S → ℝ} {H ℓ lam : ℝ} (hμ : IsDist μ) (hν : IsDist ν) (hH : 0 < H) (hℓ : 0 ≤ ℓ)
  (hf : ∀ t, 0 ≤ f t ∧ f t ≤ H) (hU : ∀ t, f t ≤ U t ∧ U t ≤ H) (close : BernsteinClose H f ℓ μ ν)
include hμ hν hH hℓ hf close

/-- The true deviation is at most the estimated one, plus a term of order `H √ℓ`. -/
private theorem deviation_le (variance : VarianceClose H f ℓ μ ν) (small : 2 * ℓ ≤ 1) :
    √(distVar μ f) ≤ √(distVar ν f) + (2 / 3 + 6 / 5) * (H * √(2 * ℓ)) := by
  have τ_sq := sq_sqrt (show 0 ≤ 2 * ℓ by linarith)
  have τ_le : √(2 * ℓ) ≤ 1 := sqrt_le_of_le_sq zero_le_one (by linarith)
  have σ_le : √(distVar μ f) ≤ H / 2 := sqrt_le_of_le_sq (by positivity) (hμ.distVar_le hf)
  have error : |ν ⬝ᵥ f - μ ⬝ᵥ f| ≤ 2 / 3 * (H * √(2 * ℓ)) := le_trans close (by
    linarith [mul_le_mul_of_nonneg_left σ_le (sqrt_nonneg (2 * ℓ)), congrArg (H * ·) τ_sq,
      mul_le_mul_of_nonneg_left τ_le (show 0 ≤ H * √(2 * ℓ) by positivity)])
  obtain low | high := le_total (√(distVar μ f)) (6 / 5 * (H * √(2 * ℓ)))
  · linarith [sqrt_nonneg (distVar ν f), show 0 ≤ H * √(2 * ℓ) by positivity]
  have quadratic : (√(distVar μ f) - 6 / 5 * (H * √(2 * ℓ))) ^ 2 ≤
      √(distVar ν f) ^ 2 + |ν ⬝ᵥ f - μ ⬝ᵥ f| ^ 2 := by
    rw [VarianceClose, hν.dotProduct_sq_sub] at variance
    rw [sq_abs, sq_sqrt (hν.distVar_nonneg f)]
    linarith [sq_sqrt (hμ.distVar_nonneg f), congrArg (H ^ 2 * ·) τ_sq, sq_nonneg (H * √(2 * ℓ)),
      mul_le_mul_of_nonneg_left high (show 0 ≤ H * √(2 * ℓ) by positivity)]
  linarith [le_trans (le_sqrt_of_sq_le quadratic)
    (sqrt_le_add (sqrt_nonneg _) (abs_nonneg _) le_rfl)]

include hU

omit hμ hν hH hℓ close [Fintype S] in
private theorem gap_mem (t : S) : 0 ≤ U t - f t ∧ U t - f t ≤ H := by
  constructor <;> linarith [hf t, hU t]

/-- The bonus at an optimistic `U` covers the error on the optimal `f`. -/
private theorem mean_le_bonus (variance : VarianceClose H f ℓ μ ν) :
    μ ⬝ᵥ f ≤ √(2 * ℓ) * √(distVar ν U) + 5 * H * ℓ + ν ⬝ᵥ U := by
  obtain large | small := le_total 1 (2 * ℓ)
  · linarith [hμ.mean_mem hf, hν.le_dotProduct fun t => le_trans (hf t).1 (hU t).1,
      mul_le_mul_of_nonneg_left large (le_of_lt hH),
        show 0 ≤ √(2 * ℓ) * √(distVar ν U) by positivity]
  have τ_sq := congrArg (H * ·) (sq_sqrt (show 0 ≤ 2 * ℓ by linarith))
  have triangle : √(distVar ν f) ≤ √(distVar ν U) + √(distVar ν fun t => U t - f t) := by
    rw [show distVar ν (fun t => U t - f t) = distVar ν fun t => -(U t - f t) from
      (distVar_neg _ _).symm]
    exact hν.sqrt_distVar_le_add fun t => by ring
  have gap : √(2 * ℓ) * √(distVar ν fun t => U t - f t) ≤ ν ⬝ᵥ U - ν ⬝ᵥ f + H * ℓ / 2 := by
    have := (div_le_iff₀ hH).2 (mul_comm H _ ▸ hν.distVar_le_mul_mean (gap_mem hf hU))
    rw [mean_sub] at this
    linarith [mul_sqrt_le (inv_pos.2 hH) (hν.distVar_nonneg fun t => U t - f t) (√(2 * ℓ))]
  linarith [abs_le.1 close, mul_nonneg (le_of_lt hH) hℓ,
    mul_le_mul_of_nonneg_left triangle (sqrt_nonneg (2 * ℓ)),
    mul_le_mul_of_nonneg_left (deviation_le hμ hν hH hℓ hf close variance small)
      (sqrt_nonneg (2 * ℓ))]

/-- The bonus and the two errors of the estimate, in the form that the potential absorbs. -/
private theorem bonus_add_errors_le (uniform : UniformClose ℓ μ ν) (hlam : 0 < lam) :
    √(2 * ℓ) * √(distVar ν U) + 6 * H * ℓ + (ν ⬝ᵥ f - μ ⬝ᵥ f) +
        (ν ⬝ᵥ (fun t => U t - f t) - μ ⬝ᵥ fun t => U t - f t) ≤
      (3 / lam + (6 * card S + 24) * H) * ℓ + lam * distVar μ f +
        distVar μ (fun t => U t - f t) / (6 * H) := by
  have τ_sq := sq_sqrt (show 0 ≤ 2 * ℓ by linarith)
  have states : (1 : ℝ) ≤ card S := by linarith [card_pos (h := hμ.nonempty)]
  have triangle :=
    hμ.sqrt_distVar_le_add (f := f) (g := fun t => U t - f t) (k := U) fun t => by ring
  have estimated : √(distVar ν U) ≤ 17 / 12 * √(distVar μ U) + H * √(card S * ℓ) := by
    refine sqrt_le_add (by positivity) (by positivity) ?_
    rw [mul_pow, mul_pow, sq_sqrt (hμ.distVar_nonneg U), sq_sqrt (by positivity)]
    linarith [hμ.distVar_nonneg U,
      uniform.distVar_le hμ hν hH (f := U) fun t => ⟨le_trans (hf t).1 (hU t).1, (hU t).2⟩]
  have scale : 1 / (5 * H) * H = 1 / 5 := by field
  have rest := uniform.mean_sub_le hμ hν (η := 1 / (5 * H))
    (hμ.abs_sub_mean_le (a := 0) (H := H) (f := fun t => U t - f t) (by simpa using gap_mem hf hU))
    (by positivity) (by linarith)
  have optimal := mul_sqrt_le hlam (hμ.distVar_nonneg f) (29 / 12 * √(2 * ℓ))
  have surplus := mul_sqrt_le (η := 5 / (84 * H)) (by positivity)
    (hμ.distVar_nonneg fun t => U t - f t) (17 / 12 * √(2 * ℓ))
  have cross := mul_sqrt_le (η := 1 / 2) (x := card S * ℓ) (by simp) (by positivity) (√(2 * ℓ))
  rw [scale] at rest
  rw [mul_pow, τ_sq] at optimal surplus
  rw [τ_sq] at cross
  linarith [abs_le.1 close, mul_le_mul_of_nonneg_left estimated (sqrt_nonneg (2 * ℓ)),
    mul_le_mul_of_nonneg_left triangle (sqrt_nonneg (2 * ℓ)),
    mul_le_mul_of_nonneg_left cross (le_of_lt hH), show 0 ≤ ℓ / lam by positivity,
    mul_le_mul_of_nonneg_left states (show 0 ≤ H * ℓ by positivity), show 0 ≤ H * ℓ by positivity]

end Pair

/-! ### The plan -/

private theorem covers_of_bernstein (hM : M.IsHomogeneous) (hb : IsBernsteinBonus H L b)
    (hL : 0 ≤ L)
    (close : AtOptimal M s₀ L BernsteinClose h) (variance : AtOptimal M s₀ L VarianceClose h) :
    Covers M s₀ b h := fun j hj s a visited f hf => by
  have : Nonempty A := ⟨a⟩
  have hν := isDist_estimate (𝕜 := ℝ) H s₀ h s a
  rw [hM.P_eq]
  linarith [(hb.mem visited hν fun t => ⟨le_trans (hM.Vopt_mem _ t).1 (hf t).1, (hf t).2⟩).1,
    mean_le_bonus ((hM.kernel 0).row s a) hν (cast_pos.2 (by omega)) (by positivity)
      (hM.Vopt_mem_horizon _) hf (close j hj s a visited) (variance j hj s a visited)]

/-- If the means and variances of the optimal value are estimated well, the plan is optimistic. -/
@[result "online.bernstein_optimism"]
theorem bernstein_optimism (hM : M.IsHomogeneous) (hb : IsBernsteinBonus H L b) (hL : 0 ≤ L)
    (close : AtOptimal M s₀ L BernsteinClose h) (variance : AtOptimal M s₀ L VarianceClose h)
    (hj : j < H) (s : S) (a : A) : M.Qopt j s a ≤ Q H s₀ M.r b h j s a :=
  (covers_of_bernstein hM hb hL close variance).Qopt_le hM.toIsStandard hj s a

private theorem excess_le_bernstein {lam : ℝ} (hM : M.IsHomogeneous) (hb : IsBernsteinBonus H L b)
    (hL : 1 ≤ L) (hlam : 0 < lam) (hπ : IsGreedyFor H (Q H s₀ M.r b) π)
    (hU : IsOptimistic M (V H s₀ M.r b h)) (close : AtOptimal M s₀ L BernsteinClose h)
    (uniform : AtVisited M s₀ L UniformClose h) (hj : j < H) {s : S}
    (visited : 0 < visitCount H s₀ h s (π h j s)) : excess M (V H s₀ M.r b h) j s (π h j s) ≤
      (3 / lam + (6 * card S + 24) * H) * L / visitCount H s₀ h s (π h j s) +
      lam * distVar (M.P j s (π h j s)) (M.Vopt (j + 1)) +
      distVar (M.P j s (π h j s)) (surplus M (V H s₀ M.r b h) (j + 1)) / (6 * H) := by
  have : Nonempty A := ⟨π h j s⟩
  have hν := isDist_estimate (𝕜 := ℝ) H s₀ h s (π h j s)
  have error := excess_le hπ hj visited
  have pair := bonus_add_errors_le ((hM.kernel 0).row s _) hν (cast_pos.2 (by omega))
    (by positivity) (hM.Vopt_mem_horizon _) (fun t => ⟨hU.Vopt_le (j + 1) t, hU.le_horizon _ t⟩)
    (close j hj s _ visited) (uniform s _ visited) hlam
  unfold surplus at error ⊢
  simp only [hM.P_eq j] at error ⊢
  linarith [(hb.mem visited hν (hU.mem hM.toIsStandard (j + 1))).2,
    mul_le_mul_of_nonneg_left hL (show (0 : ℝ) ≤ H / visitCount H s₀ h s (π h j s) by positivity)]

/-- **UCBVI with Bernstein's bonus.** Outside probability `δ`, every greedy agent has regret at most
`6 H L √(S A K) + 9 (S + 5) H S A L²`. -/
@[result "online.ucbvi_bernstein"]
theorem regret_bernstein (hM : M.IsHomogeneous) (hL : IsLevel (card S) (card A) H K δ L)
    (hb : IsBernsteinBonus H L b) (hπ : IsGreedyFor H (Q H s₀ M.r b) π) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h =>
      6 * H * L * √((card S : ℝ) * card A * K) + 9 * (card S + 5) * H * card S * card A * L ^ 2 <
        M.regret s₀ (policyAgent H s₀ π) K h) ≤ δ := by
  have hp := hM.law_policyAgent s₀ π
  have hS := hM.toIsStandard
  have L_pos := hL.pos
  obtain ⟨lam, hlam, variances, counts⟩ := hL.exists_balance
  let Good (h : History Unit A S) := AtOptimal M s₀ L BernsteinClose h ∧
    AtOptimal M s₀ L VarianceClose h ∧ AtVisited M s₀ L UniformClose h
  have covers (h) (good : Good h) := covers_of_bernstein hM hb (le_of_lt L_pos) good.1 good.2.1
  have hC : 0 ≤ (3 / lam + (6 * card S + 24) * H) * L := by positivity
  have sums := count (s₀ := s₀) (π := π) (W := cutPotential M s₀ b π lam Good) (B := 5 * H / 4)
    (C := 3 / 2 * ((3 / lam + (6 * card S + 24) * H) * L + H)) hS (by positivity) (by positivity)
    (cutPotential_last covers hS)
    (fun h j s => (cutPotential_mem covers hS hL.horizon (le_of_lt hlam) h j s).2)
    (fun h j hj s => by
      linarith [lagCost_zero_le (H := H) (n := visitCount H s₀ h s (π h j s)) hC,
        cutPotential_le (π := π) (h := h) covers hS (le_of_lt hlam) le_rfl hC hj s
          fun good visited => by
          linarith [excess_le_bernstein hM hb hL.one_le hlam hπ ((covers h good).isOptimistic hS)
            good.1 good.2.2 hj visited]]) L K
  obtain ⟨-, close, variance, uniform⟩ :=
    confidence (s₀ := s₀) hM (isStochastic_policyAgent (H := H) (s₀ := s₀) π) hL.horizon L_pos K
  have fails := hp.procProb_le_add close (hp.procProb_le_add variance uniform fun _ _ => id)
    fun _ _ => id
  refine le_trans (hp.procProb_le_add fails sums
    fun h r large => Classical.or_iff_not_imp_left.2 fun fine => ?_) ?_
  · have regret := regret_le_cutPotential (π := π) covers hS hL.horizon (le_of_lt hlam) r.length
      fun k hk => ⟨of_not_failsOnce (fine ∘ .inl) hk, of_not_failsOnce (fine ∘ .inr ∘ .inl) hk,
        of_not_failsOnce (fine ∘ .inr ∘ .inr) hk⟩
    linarith [mul_le_mul_of_nonneg_left hL.one_le (show 0 ≤ H * card S * card A * L by positivity),
      show 0 ≤ H * card S * card A * L by positivity,
      show 0 ≤ H * L * √((card S : ℝ) * card A * K) by positivity]
  · linarith [hL.budget, hL.exp_le, hL.steps_mul_exp_le]

end Formal.Online.UCBVI
