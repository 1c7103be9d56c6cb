module

public import Formal.Chain.SoftMean
public import Formal.MDP.Comparison
import Formal.MDP.Tilt

/-!
# Bellman inequalities with soft means

Chernoff's bound turns an empirical Bellman equation into an inequality in which a soft mean stands
for the true mean. One step then errs by up to `θ / (1 - γ)²`, but all the steps together err by no
more than that. This saves the factor `1 - γ` in the sample sizes, with no variance in the proof.

A function is a *soft supersolution* if it is at least its `softBackup`, and a *soft subsolution* if
it is at most that.

## Main statements

* `IsStandard.le_V_of_le_softBackup`, `IsStandard.V_le_of_softBackup_le`: the two comparisons.
* `IsStandard.exists_softSupersolution`: a soft supersolution that is close to `Qopt`.
-/

@[expose] public section

namespace Formal.MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] {M : MDP S A ℝ}
  {π : S → A} {f g : S → ℝ} {θ c : ℝ}

/-- The reward of one step, plus the discounted soft mean of `f` where it leads. -/
noncomputable def softBackup (M : MDP S A ℝ) (θ : ℝ) (f : S → ℝ) (s : S) (a : A) : ℝ :=
  M.r s a + M.γ * softMean θ (M.P s a) f

theorem mul_softBackup (hθ : θ ≠ 0) (f : S → ℝ) (s : S) (a : A) :
    θ * M.softBackup θ f s a = θ * M.r s a + M.γ * logMeanExp (M.P s a) fun t => θ * f t := by
  rw [softBackup, ← mul_softMean hθ]
  ring

theorem IsValid.softBackup_le_add (h : M.IsValid) (hθ : θ ≠ 0) (hf : ∀ s, f s ≤ g s + c) (s : S)
    (a : A) : M.softBackup θ f s a ≤ M.softBackup θ g s a + M.γ * c := by
  unfold softBackup
  linarith [mul_le_mul_of_nonneg_left ((h.kernel.row s a).softMean_le_add hθ hf) h.nonneg]

theorem IsValid.mul_backup_le (h : M.IsValid) (hθ : θ ≠ 0) (f : S → ℝ) (s : S) (a : A) :
    θ * M.backup f s a ≤ θ * M.softBackup θ f s a := by
  unfold softBackup backup
  linarith [mul_le_mul_of_nonneg_left ((h.kernel.row s a).mul_dotProduct_le_mul_softMean hθ f)
    h.nonneg]

variable [Fintype A]

namespace IsStandard
variable (h : M.IsStandard)
include h

/-- The logarithm of the tilted value of `π`, over `θ`, is a soft supersolution wherever the action
does not improve on `π` under the tilted rewards. Its soft backup is close to the value of `π`. -/
private theorem exists_tilted (hθ : θ ≠ 0) (π : S → A) : ∃ u : S → ℝ, ∀ s a,
    ((M.tilt (θ / (1 - M.γ))).Q (deterministic π) s a ≤
      (M.tilt (θ / (1 - M.γ))).V (deterministic π) s → θ * M.softBackup θ u s a ≤ θ * u s) ∧
    θ * M.softBackup θ u s a ≤
      θ * M.Q (deterministic π) s a + M.γ * θ ^ 2 / (8 * (1 - M.γ) ^ 2) := by
  have scale : (1 - M.γ) * (θ / (1 - M.γ)) = θ := by field
  refine ⟨fun s => M.logTilt (θ / (1 - M.γ)) π s / θ, fun s a => ?_⟩
  simp only [mul_softBackup hθ, mul_div_cancel₀ _ hθ]
  refine ⟨fun ha => by simpa only [scale] using h.le_logTilt ha, ?_⟩
  have hoeffding := h.logMeanExp_logTilt_le (θ := θ / (1 - M.γ)) (π := π) (h.kernel.row s a)
  rw [scale] at hoeffding
  simp only [Q, backup]
  linarith [mul_le_mul_of_nonneg_left hoeffding h.nonneg]

/-- A soft subsolution for the policy `π` is at most a little above its value. -/
theorem le_V_of_le_softBackup (hθ : 0 < θ) (hf : ∀ s, f s ≤ M.softBackup θ f s (π s) + c) (s : S) :
    f s ≤ M.V (deterministic π) s + c / (1 - M.γ) + M.γ * θ / (8 * (1 - M.γ) ^ 2) := by
  obtain ⟨u, hu⟩ := h.exists_tilted (ne_of_gt hθ) π
  have : Nonempty S := ⟨s⟩
  obtain ⟨top, htop⟩ := exists_eq_iSup fun t => f t - u t
  have step (t : S) := h.softBackup_le_add (ne_of_gt hθ) (f := f) (g := u) (c := f top - u top)
    (fun t => by linarith [le_iSup (fun t => f t - u t) t]) t (π t)
  have super : M.softBackup θ u top (π top) ≤ u top := le_of_mul_le_mul_left
    ((hu top _).1 (le_of_eq ((h.withReward _).Q_deterministic π top))) hθ
  have excess : f top - u top ≤ c / (1 - M.γ) :=
    (le_div_iff₀ (by positivity)).2 (by linarith [hf top, step top])
  have close : M.softBackup θ u s (π s) ≤
      M.V (deterministic π) s + M.γ * θ / (8 * (1 - M.γ) ^ 2) :=
    le_of_mul_le_mul_left (by rw [← h.Q_deterministic]; linarith [(hu s (π s)).2]) hθ
  linarith [hf s, step s, mul_le_mul_of_nonneg_left excess h.nonneg,
    show c + M.γ * (c / (1 - M.γ)) = c / (1 - M.γ) by field]

/-- For each sign of `θ` there is a soft supersolution of the optimality equation that passes `Qopt`
by at most `|θ| / (8 (1 - γ)²)`. -/
theorem exists_softSupersolution [Nonempty A] (hθ : θ ≠ 0) : ∃ U : S → A → ℝ, ∀ s a,
    θ * M.softBackup θ (fun t => ⨆ b, U t b) s a ≤ θ * U s a ∧
      θ * U s a ≤ θ * M.Qopt s a + θ ^ 2 * (1 / (8 * (1 - M.γ) ^ 2)) := by
  have slack : M.γ * θ ^ 2 / (8 * (1 - M.γ) ^ 2) ≤ 1 * θ ^ 2 / (8 * (1 - M.γ) ^ 2) := by gcongr
  have tilted : (M.tilt (θ / (1 - M.γ))).IsValid := h.withReward _
  obtain neg | pos : θ < 0 ∨ 0 < θ := by grind
  · -- Below, tilt an optimal policy.
    obtain ⟨π, optimal⟩ := h.exists_optimal
    obtain ⟨u, hu⟩ := h.exists_tilted hθ π
    have below (t : S) : u t ≤ (⨆ b, M.softBackup θ u t b) + 0 := by
      nlinarith [(hu t (π t)).1 (le_of_eq (tilted.Q_deterministic π t)),
        le_iSup (M.softBackup θ u t) (π t)]
    refine ⟨M.softBackup θ u, fun s a => ⟨by nlinarith [h.softBackup_le_add hθ below s a], ?_⟩⟩
    rw [Qopt, ← optimal, ← Q]
    linarith [(hu s a).2]
  · -- Above, take a policy that is optimal for the tilted rewards.
    obtain ⟨π, optimal⟩ := tilted.exists_optimal
    obtain ⟨u, hu⟩ := h.exists_tilted hθ π
    have above (t : S) : ⨆ b, M.softBackup θ u t b ≤ u t + 0 := iSup_le fun b => by
      have := (hu t b).1 (by rw [Q, optimal]; exact tilted.Qopt_le_Vopt t b)
      linarith [le_of_mul_le_mul_left this pos]
    refine ⟨M.softBackup θ u, fun s a => ⟨by gcongr 1 [h.softBackup_le_add hθ above s a], ?_⟩⟩
    linarith [(hu s a).2,
      mul_le_mul_of_nonneg_left (h.Q_le_Qopt (isStochastic_deterministic π) s a) (le_of_lt pos)]

omit [Fintype A] in
/-- A soft inequality for `f` is an ordinary one for `exp (-θ f)`. -/
private theorem exp_le_of_softBackup_le {s : S} {a : A} (hθ : 0 < θ) (hc : 0 ≤ c) (h0 : 0 ≤ f s)
    (hf : M.softBackup (-θ) f s a - c ≤ f s) :
    exp (-θ * f s) ≤ θ * c + (1 - M.γ) - θ * M.r s a + θ ^ 2 / (2 * (1 - M.γ)) +
      M.γ * M.P s a ⬝ᵥ fun t => exp (-θ * f t) := by
  let x := θ * M.r s a / (1 - M.γ)
  have hx : (1 - M.γ) * x = θ * M.r s a := by unfold x; field
  have small : (1 - M.γ) * (x ^ 2 / 2) ≤ θ ^ 2 / (2 * (1 - M.γ)) := calc
    (1 - M.γ) * (x ^ 2 / 2) ≤ (1 - M.γ) * ((θ * 1 / (1 - M.γ)) ^ 2 / 2) := by unfold x; gcongr
    _ = θ ^ 2 / (2 * (1 - M.γ)) := by field
  have tangent : exp (-θ * f s) - θ * c ≤ exp (-θ * f s - θ * c) := by
    linarith [exp_mul_le_exp (-θ * f s) (-θ * f s - θ * c), mul_le_of_le_one_left
      (b := θ * c) (by positivity) (exp_le_one (x := -θ * f s) (by nlinarith))]
  have convex : exp (-θ * f s - θ * c) ≤
      (1 - M.γ) * exp (-x) + M.γ * M.P s a ⬝ᵥ fun t => exp (-θ * f t) := by
    rw [← (h.kernel.row s a).exp_logMeanExp]
    refine le_trans (exp_le_exp_of_le ?_) (exp_mix_le h.nonneg (le_of_lt h.lt_one) _ _)
    linarith [mul_softBackup (M := M) (θ := -θ) (by linarith) f s a,
      mul_le_mul_of_nonneg_left hf (le_of_lt hθ)]
  linarith [mul_le_mul_of_nonneg_left (exp_neg_le_quadratic (x := x) (by unfold x; positivity))
    (sub_nonneg.2 (le_of_lt h.lt_one))]

/-- A soft supersolution for the policy `π`, up to the costs `c`, is at most a little below the
value of `π` less the value of the costs. -/
theorem V_le_of_softBackup_le {c : S → A → ℝ} (hθ : 0 < θ) (hc : ∀ s, 0 ≤ c s (π s))
    (h0 : ∀ s, 0 ≤ f s) (hf : ∀ s, M.softBackup (-θ) f s (π s) - c s (π s) ≤ f s) (s : S) :
    M.V (deterministic π) s ≤
      f s + (M.withReward c).V (deterministic π) s + θ / (2 * (1 - M.γ) ^ 2) := by
  let g (t : S) := -θ⁻¹ * exp (-θ * f t) + θ⁻¹
  have scaled (y : ℝ) : θ * (-θ⁻¹ * y + θ⁻¹) = 1 - y := by field
  have below : g s ≤ f s :=
    le_of_mul_le_mul_left (by rw [scaled]; linarith [add_one_le_exp (-θ * f s)]) hθ
  refine le_trans (h.V_le (isStochastic_deterministic π) (fun t => ?_) s
    (f := fun t => (g + (M.withReward c).V (deterministic π)) t + θ / (2 * (1 - M.γ) ^ 2)))
    (by rw [add_apply]; linarith)
  have step : M.r t (π t) + M.γ * M.P t (π t) ⬝ᵥ g ≤ g t + c t (π t) + θ / (2 * (1 - M.γ)) := by
    refine le_of_mul_le_mul_left ?_ hθ
    simp only [mul_add θ (M.r ..), mul_add θ (g t + _), mul_add θ (g t), mul_left_comm θ M.γ]
    simp only [g, (h.kernel.row t (π t)).dotProduct_affine, scaled]
    linarith [h.exp_le_of_softBackup_le hθ (hc t) (h0 t) (hf t)]
  have costs := (h.withReward c).Q_deterministic π t
  rw [deterministic_dotProduct, h.backup_add_const]
  simp only [Q, backup, dotProduct_add, add_apply] at costs ⊢
  linarith [show θ / (2 * (1 - M.γ)) = (1 - M.γ) * (θ / (2 * (1 - M.γ) ^ 2)) by field]

end IsStandard

end Formal.MDP
