module

public import Formal.Chain.SmoothMax
public import Formal.Foundation.Euclid
public import Formal.Foundation.Result
public import Formal.MDP.Advantage

/-!
# The policy gradient

For the softmax policy of a table `θ`, the gradient of the value is the occupancy times the
advantage, over `1 - γ`. The library has no derivatives in several variables, so `gradient` gives
the first-order expansion with an explicit quadratic remainder. `domination` says that a small
gradient means a near-optimal policy, as long as the optimal actions and states keep some weight.
-/

@[expose] public section

namespace Formal.Policy

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A]

/-- The policy that plays `a` in the state `s` in proportion to `exp (θ (s, a))`. -/
noncomputable def softmaxPolicy (θ : S × A → ℝ) : Matrix S A ℝ :=
  fun s => boltzmann 1 fun a => θ (s, a)

/-- The gradient in `θ` of the value of `softmaxPolicy θ` from the initial law `μ`. -/
noncomputable def policyGradient (M : MDP S A ℝ) (μ : S → ℝ) (θ : S × A → ℝ) (i : S × A) : ℝ :=
  M.occupancy (softmaxPolicy θ) μ i * M.advantage (softmaxPolicy θ) i.1 i.2 / (1 - M.γ)

variable [Nonempty A] {M : MDP S A ℝ} {μ ρ : S → ℝ} {θ v : S × A → ℝ} {c D p : ℝ} {f : A → ℝ}

omit [Fintype S] in
theorem isStochastic_softmaxPolicy (θ : S × A → ℝ) : IsStochastic (softmaxPolicy θ) :=
  ⟨fun _ => isDist_boltzmann _ _⟩

/-! ### How the policy moves in one state -/

/-- Each probability is multiplied by `1 + (v - m) + e`, where `m` is a constant and `e` is of
second order. -/
private theorem exists_expansion (hv : ‖v‖ ≤ 1 / 2) (s : S) : ∃ (m : ℝ) (e : A → ℝ), ∀ a,
    softmaxPolicy (θ + v) s a = softmaxPolicy θ s a * (1 + (v (s, a) - m) + e a) ∧
      |v (s, a) - m| ≤ 2 * ‖v‖ ∧ |e a| ≤ 4 * ‖v‖ ^ 2 := by
  have small (a : A) := abs_le.1 (abs_le_supNorm v (s, a))
  let q (a : A) := θ (s, a)
  let q' (a : A) := θ (s, a) + v (s, a)
  have up : smoothMax 1 q' ≤ smoothMax 1 q + ‖v‖ :=
    smoothMax_le_add zero_lt_one fun a => by simp only [q, q']; linarith [small a]
  have down : smoothMax 1 q ≤ smoothMax 1 q' + ‖v‖ :=
    smoothMax_le_add zero_lt_one fun a => by simp only [q, q']; linarith [small a]
  obtain ⟨m, hm⟩ : ∃ m, m = smoothMax 1 q' - smoothMax 1 q := ⟨_, rfl⟩
  refine ⟨m, fun a => exp (v (s, a) - m) - 1 - (v (s, a) - m), fun a => ?_⟩
  have first : |v (s, a) - m| ≤ 2 * ‖v‖ := abs_le.2 ⟨by linarith [small a], by linarith [small a]⟩
  have ratio : log (boltzmann 1 q' a) = log (boltzmann 1 q a) + (v (s, a) - m) := by
    linarith [mul_log_boltzmann zero_lt_one q a, mul_log_boltzmann zero_lt_one q' a,
      show q' a = q a + v (s, a) from rfl]
  refine ⟨?_, first, ?_⟩
  · show boltzmann 1 q' a = boltzmann 1 q a *
      (1 + (v (s, a) - m) + (exp (v (s, a) - m) - 1 - (v (s, a) - m)))
    rw [← exp_log (boltzmann_pos 1 q' a), ratio, exp_add, exp_log (boltzmann_pos 1 q a)]
    ring
  · rw [abs_of_nonneg (by linarith [add_one_le_exp (v (s, a) - m)])]
    linarith [exp_le_one_add_add_sq (x := v (s, a) - m) (by linarith), sq_le_sq_of_abs_le first]

/-- A mean under the policy moves by at most `4 ‖v‖` times the size of the function. -/
private theorem abs_mean_sub_le (hv : ‖v‖ ≤ 1 / 2) (hf : ∀ a, |f a| ≤ c) (s : S) :
    |softmaxPolicy (θ + v) s ⬝ᵥ f - softmaxPolicy θ s ⬝ᵥ f| ≤ 4 * ‖v‖ * c := by
  obtain ⟨m, e, h⟩ := exists_expansion (θ := θ) hv s
  rw [show softmaxPolicy (θ + v) s ⬝ᵥ f - softmaxPolicy θ s ⬝ᵥ f =
      softmaxPolicy θ s ⬝ᵥ fun a => (v (s, a) - m + e a) * f a by
    simp only [dotProduct, (h _).1]; sum_ring]
  refine ((isStochastic_softmaxPolicy θ).row s).abs_dotProduct_le fun a => abs_mul_le ?_ (hf a)
  linarith [abs_add_le (v (s, a) - m) (e a), (h a).2,
    mul_le_mul_of_nonneg_left hv (supNorm_nonneg v)]

/-- To first order, the mean of a centred function moves by the mean of its product with `v`. -/
private theorem abs_mean_sub_linear_le (hv : ‖v‖ ≤ 1 / 2) (hf : ∀ a, |f a| ≤ c) (s : S)
    (centred : softmaxPolicy θ s ⬝ᵥ f = 0) :
    |softmaxPolicy (θ + v) s ⬝ᵥ f - softmaxPolicy θ s ⬝ᵥ fun a => f a * v (s, a)| ≤
      4 * ‖v‖ ^ 2 * c := by
  obtain ⟨m, e, h⟩ := exists_expansion (θ := θ) hv s
  rw [show (softmaxPolicy (θ + v) s ⬝ᵥ f - softmaxPolicy θ s ⬝ᵥ fun a => f a * v (s, a)) =
      (1 - m) * softmaxPolicy θ s ⬝ᵥ f + softmaxPolicy θ s ⬝ᵥ fun a => e a * f a by
    simp only [dotProduct, (h _).1]; sum_ring, centred, mul_zero, zero_add]
  exact ((isStochastic_softmaxPolicy θ).row s).abs_dotProduct_le fun a =>
    abs_mul_le (h a).2.2 (hf a)

/-! ### The gradient -/

/-- How far the resolvent moves with the policy. -/
private theorem abs_G_sub_le (h : M.IsValid) (hv : ‖v‖ ≤ 1 / 2) {r : S → ℝ} (hr : ∀ s, |r s| ≤ c)
    (s : S) : |(M.G (softmaxPolicy (θ + v)) *ᵥ r - M.G (softmaxPolicy θ) *ᵥ r) s| ≤
      1 * (4 * ‖v‖ * (c / (1 - M.γ))) / (1 - M.γ) := by
  have d := h.discounted (isStochastic_softmaxPolicy θ)
  have d' := h.discounted (isStochastic_softmaxPolicy (θ + v))
  rw [d.resolvent_sub d']
  refine d'.abs_resolvent_le_div (fun t => abs_mul_le (by grind [h.nonneg, h.lt_one]) ?_) s
  have := abs_mean_sub_le (θ := θ) (f := M.P t *ᵥ M.G (softmaxPolicy θ) *ᵥ r) hv
    (fun a => (h.kernel.row t a).abs_dotProduct_le (d.abs_resolvent_le_div hr)) t
  rw [dotProduct_mulVec, dotProduct_mulVec (M.P t)] at this
  rwa [sub_mulVec]

theorem abs_J_sub_gradient_le (h : M.IsStandard) (hμ : IsDist μ) (θ : S × A → ℝ)
    (hv : ‖v‖ ≤ 1 / 2) :
    |M.J (softmaxPolicy (θ + v)) μ - M.J (softmaxPolicy θ) μ - policyGradient M μ θ ⬝ᵥ v| ≤
      20 * ‖v‖ ^ 2 / (1 - M.γ) ^ 3 := by
  let π := softmaxPolicy θ
  let π' := softmaxPolicy (θ + v)
  have hπ : IsStochastic π := isStochastic_softmaxPolicy θ
  let gain (s : S) := π' s ⬝ᵥ M.advantage π s
  let linear (s : S) := π s ⬝ᵥ fun a => M.advantage π s a * v (s, a)
  have change : M.J π' μ - M.J π μ = μ ⬝ᵥ M.G π' *ᵥ gain := by
    rw [J, J, ← dotProduct_sub, h.V_sub_V (isStochastic_softmaxPolicy _)]
  have slope : policyGradient M μ θ ⬝ᵥ v = μ ⬝ᵥ M.G π *ᵥ linear := by
    refine .trans ?_ (h.occupancy_dotProduct hπ μ fun i => M.advantage π i.1 i.2 * v i)
    simp only [dotProduct, policyGradient, π]
    sum_ring
  have first (s : S) : |gain s| ≤ 4 * ‖v‖ * (1 / (1 - M.γ)) := by
    simpa only [h.dotProduct_advantage (isStochastic_softmaxPolicy θ), sub_zero, π] using
      abs_mean_sub_le (θ := θ) hv (h.abs_advantage_le hπ s) s
  have second (s : S) : |(gain - linear) s| ≤ 4 * ‖v‖ ^ 2 * (1 / (1 - M.γ)) :=
    abs_mean_sub_linear_le hv (h.abs_advantage_le hπ s) s (h.dotProduct_advantage hπ s)
  calc |M.J π' μ - M.J π μ - policyGradient M μ θ ⬝ᵥ v|
      = |μ ⬝ᵥ (M.G π' *ᵥ gain - M.G π *ᵥ gain) + μ ⬝ᵥ M.G π *ᵥ (gain - linear)| := by
        rw [change, slope, mulVec_sub, dotProduct_sub, dotProduct_sub]; congr 1; ring
    _ ≤ 1 * (4 * ‖v‖ * (4 * ‖v‖ * (1 / (1 - M.γ)) / (1 - M.γ))) / (1 - M.γ) +
          4 * ‖v‖ ^ 2 * (1 / (1 - M.γ)) / (1 - M.γ) :=
        le_trans (abs_add_le _ _) <| add_le_add
          (hμ.abs_dotProduct_le (abs_G_sub_le h.toIsValid hv first))
          (hμ.abs_dotProduct_le ((h.discounted hπ).abs_resolvent_le_div second))
    _ = (20 - 4 * M.γ) * ‖v‖ ^ 2 / (1 - M.γ) ^ 3 := by field
    _ ≤ 20 * ‖v‖ ^ 2 / (1 - M.γ) ^ 3 := by gcongr

theorem tendsto_gradient (h : M.IsStandard) (hμ : IsDist μ) (θ v : S × A → ℝ) {t : Nat → ℝ}
    (ht : Tendsto t 0) (h0 : ∀ n, t n ≠ 0) :
    Tendsto (fun n => (M.J (softmaxPolicy (θ + t n • v)) μ - M.J (softmaxPolicy θ) μ) / t n)
      (policyGradient M μ θ ⬝ᵥ v) := by
  have shrinks (c : ℝ) : Tendsto (fun n => |t n| * c) 0 := by simpa using ht.abs.mul_const c
  refine (shrinks (20 * ‖v‖ ^ 2 / (1 - M.γ) ^ 3)).squeeze' <|
    ((shrinks ‖v‖).eventually_lt (c := 1 / 2) (by simp)).mono fun n small => ?_
  have size : ‖t n • v‖ ≤ |t n| * ‖v‖ :=
    supNorm_le (by positivity) fun i => abs_mul_le le_rfl (abs_le_supNorm v i)
  have ne := h0 n
  refine le_of_mul_le_mul_right ?_ (abs_pos.2 ne)
  rw [← abs_mul, sub_mul, div_mul_cancel₀ _ ne, mul_comm _ (t n), ← dotProduct_smul]
  calc |M.J (softmaxPolicy (θ + t n • v)) μ - M.J (softmaxPolicy θ) μ -
          policyGradient M μ θ ⬝ᵥ (t n • v)|
      ≤ 20 * ‖t n • v‖ ^ 2 / (1 - M.γ) ^ 3 := abs_J_sub_gradient_le h hμ θ (by linarith)
    _ ≤ 20 * (|t n| * ‖v‖) ^ 2 / (1 - M.γ) ^ 3 := by gcongr
    _ = |t n| * (20 * ‖v‖ ^ 2 / (1 - M.γ) ^ 3) * |t n| := by ring

/-- **The policy gradient theorem,** with a quadratic remainder. So `policyGradient` gives the
derivative in every direction. -/
@[result "policy.gradient"]
theorem gradient (h : M.IsStandard) (hμ : IsDist μ) (θ v : S × A → ℝ) :
    (‖v‖ ≤ 1 / 2 →
      |M.J (softmaxPolicy (θ + v)) μ - M.J (softmaxPolicy θ) μ - policyGradient M μ θ ⬝ᵥ v| ≤
        20 * ‖v‖ ^ 2 / (1 - M.γ) ^ 3) ∧
      ∀ t : Nat → ℝ, Tendsto t 0 → (∀ n, t n ≠ 0) →
        Tendsto (fun n => (M.J (softmaxPolicy (θ + t n • v)) μ - M.J (softmaxPolicy θ) μ) / t n)
          (policyGradient M μ θ ⬝ᵥ v) :=
  ⟨abs_J_sub_gradient_le h hμ θ, fun _ => tendsto_gradient h hμ θ v⟩

/-! ### Gradient domination -/

omit [Nonempty A] in
/-- One entry from each state totals at most `√|S|` times the Euclidean norm. -/
private theorem sum_abs_le_twoNorm (g : S × A → ℝ) (σ : S → A) :
    ∑ s, |g (s, σ s)| ≤ √(card S : ℝ) * ‖g‖₂ := by
  rw [twoNorm, ← sqrt_mul (cast_nonneg _)]
  refine le_sqrt_of_sq_le (le_trans (sq_sum_le_length_mul _) ?_)
  rw [length_univ, dotProduct, sum_prod_type]
  refine mul_le_mul_of_nonneg_left (sum_le_sum fun s => ?_) (cast_nonneg _)
  rw [sq_abs, sq]
  exact single_le_sum (fun a => mul_self_nonneg (g (s, a))) (σ s)

omit [Nonempty A] in
private theorem gap_eq (h : M.IsValid) {σ : S → A} (optimal : M.V (deterministic σ) = M.Vopt)
    (π : Matrix S A ℝ) (ρ : S → ℝ) : ρ ⬝ᵥ (M.Vopt - M.V π) =
      ∑ s, M.stateOccupancy (deterministic σ) ρ s * (M.advantage π s (σ s) / (1 - M.γ)) := by
  have hσ := isStochastic_deterministic (K := ℝ) σ
  rw [← optimal, h.V_sub_V hσ, dotProduct_mulVec]
  exact sum_congr fun s => by simp only [deterministic_dotProduct, h.stateOccupancy_eq hσ]; field

private theorem abs_policyGradient (h : M.IsValid) (hμ : IsDist μ) (s : S) (a : A) :
    |policyGradient M μ θ (s, a)| = M.stateOccupancy (softmaxPolicy θ) μ s * softmaxPolicy θ s a *
      |M.advantage (softmaxPolicy θ) s a / (1 - M.γ)| := by
  have hπ := isStochastic_softmaxPolicy θ
  rw [policyGradient, mul_div_assoc, abs_mul_of_nonneg ((h.isDist_occupancy hπ hμ).nonneg _),
    h.occupancy_eq_mul hπ]

/-- **Gradient domination.** Let the policy give each optimal action the probability `p` or more,
and let its state occupancy from `μ` be at least `1 / D` of the optimal one from `ρ`. Then its
gradient bounds its loss. If `μ` is positive, `D = 1 / ((1 - γ) min μ)` always serves. -/
@[result "policy.domination"]
theorem domination {σ : S → A} (h : M.IsValid) (hμ : IsDist μ) (hρ : IsDist ρ)
    (optimal : M.V (deterministic σ) = M.Vopt) (hp : 0 < p)
    (plays : ∀ s, p ≤ softmaxPolicy θ s (σ s)) :
    let Covers (D : ℝ) :=
      ∀ s, M.stateOccupancy (deterministic σ) ρ s ≤ D * M.stateOccupancy (softmaxPolicy θ) μ s
    (∀ D, Covers D →
      ρ ⬝ᵥ (M.Vopt - M.V (softmaxPolicy θ)) ≤ D / p * ∑ s, |policyGradient M μ θ (s, σ s)| ∧
      D / p * ∑ s, |policyGradient M μ θ (s, σ s)| ≤
        D * √(card S : ℝ) / p * ‖policyGradient M μ θ‖₂) ∧
      ((∀ s, 0 < μ s) → Covers (1 / ((1 - M.γ) * ⨅ s, μ s))) := by
  have hπ := isStochastic_softmaxPolicy θ
  have best := h.isDist_stateOccupancy (isStochastic_deterministic σ) hρ
  have own := h.isDist_stateOccupancy hπ hμ
  refine ⟨fun D covers => ?_, fun pos s => ?_⟩
  · have hD : 1 ≤ D := by
      simpa only [← mul_sum, best.sum_eq_one, own.sum_eq_one, mul_one] using sum_le_sum covers
    constructor
    · rw [gap_eq h optimal, mul_sum]
      refine sum_le_sum fun s => ?_
      rw [abs_policyGradient h hμ]
      generalize M.advantage (softmaxPolicy θ) s (σ s) / (1 - M.γ) = x
      have := own.nonneg s
      calc M.stateOccupancy (deterministic σ) ρ s * x
          ≤ D * M.stateOccupancy (softmaxPolicy θ) μ s * |x| :=
            mul_le_mul_of_nonneg (covers s) (le_abs_self x) (best.nonneg s) (abs_nonneg x)
        _ = D / p * (M.stateOccupancy (softmaxPolicy θ) μ s * p * |x|) := by field
        _ ≤ D / p * (M.stateOccupancy (softmaxPolicy θ) μ s * softmaxPolicy θ s (σ s) * |x|) := by
            gcongr [plays s]
    · linarith [mul_le_mul_of_nonneg_left (sum_abs_le_twoNorm (policyGradient M μ θ) σ)
        (show 0 ≤ D / p by positivity)]
  · have := hμ.nonempty
    have least : 0 < ⨅ s, μ s := (exists_eq_iInf μ).elim fun t e => e ▸ pos t
    calc M.stateOccupancy (deterministic σ) ρ s ≤ 1 := best.le_one s
      _ = 1 / ((1 - M.γ) * ⨅ s, μ s) * ((1 - M.γ) * ⨅ s, μ s) := by field
      _ ≤ 1 / ((1 - M.γ) * ⨅ s, μ s) * M.stateOccupancy (softmaxPolicy θ) μ s :=
        mul_le_mul_of_nonneg_left (le_trans (by gcongr [iInf_le μ s]) (h.le_stateOccupancy hπ hμ s))
          (by positivity)

/-- With one state, `D = 1` and the largest `p`, the first bound of `domination` is an equality. -/
theorem domination_tight {M : MDP (Fin 1) A ℝ} {σ : Fin 1 → A} (h : M.IsValid)
    (optimal : M.V (deterministic σ) = M.Vopt) (θ : Fin 1 × A → ℝ) :
    M.Vopt 0 - M.V (softmaxPolicy θ) 0 =
      1 / softmaxPolicy θ 0 (σ 0) * |policyGradient M (fun _ => 1) θ (0, σ 0)| := by
  have hπ := isStochastic_softmaxPolicy θ
  have start : IsDist fun _ : Fin 1 => (1 : ℝ) := by simp [isDist_iff]
  have always {π : Matrix (Fin 1) A ℝ} (hπ : IsStochastic π) :
      M.stateOccupancy π (fun _ => 1) 0 = 1 := by
    simpa using (h.isDist_stateOccupancy hπ start).sum_eq_one
  have gap : M.Vopt 0 - M.V (softmaxPolicy θ) 0 =
      M.advantage (softmaxPolicy θ) 0 (σ 0) / (1 - M.γ) := by
    simpa [dotProduct, always (isStochastic_deterministic σ)] using
      gap_eq h optimal (softmaxPolicy θ) fun _ => 1
  have pos : 0 < softmaxPolicy θ 0 (σ 0) := boltzmann_pos ..
  rw [abs_policyGradient h start, always hπ, ← gap, abs_of_nonneg (sub_nonneg.2 (h.V_le_Vopt hπ 0))]
  field

end Formal.Policy
