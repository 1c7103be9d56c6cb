module

public import Formal.MDP.Mirror
public import Formal.Policy.Soft

/-!
# Natural policy gradient with entropy converges linearly

Each iterate is the Boltzmann policy of a table `ξ`, and a step moves `ξ` towards the policy's own
soft action value. The table stays below that value, which rises, and its distance from the soft
optimum shrinks by the factor `1 - η τ`.

## Implementation notes

The first policy must have full support, since `log 0 = 0`. The step size is that of the update with
the factor `1 / (1 - γ)`, which is not the scale of `MDP.mirrorStep`.
-/

namespace Formal.Policy

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A]

@[expose] public section Definitions
variable (M : MDP S A ℝ) (τ η : ℝ) (π : Matrix S A ℝ)

/-- One step of natural policy gradient with the temperature `τ` and the step size `η`. -/
noncomputable def npgStep : Matrix S A ℝ := fun s =>
  boltzmann 1 fun a => (1 - η * τ / (1 - M.γ)) * log (π s a) + η * softQ M τ π s a / (1 - M.γ)

/-- The policy after `k` steps of natural policy gradient from `π`. -/
noncomputable def npg : Nat → Matrix S A ℝ
  | 0 => π
  | k + 1 => npgStep M τ η (npg k)

/-- The bound on the error after `k` steps from `π`. -/
noncomputable def npgBound (k : Nat) : ℝ :=
  (1 - η * τ) ^ k * ⨆ i : S × A, (softQopt M τ i.1 i.2 - τ * log (π i.1 i.2))

end Definitions

variable [Nonempty A] {M : MDP S A ℝ} {τ η x : ℝ} {π : Matrix S A ℝ} {ξ : S → A → ℝ}

public theorem hasFullSupport_npg (hπ : HasFullSupport π) : ∀ k, HasFullSupport (npg M τ η π k)
  | 0 => hπ
  | _ + 1 => ⟨⟨fun _ => isDist_boltzmann _ _⟩, fun _ _ => by rw [npg, npgStep]; positivity⟩

/-- `π` is the Boltzmann policy of a table `ξ` that lies below its action value, and within `x` of
the soft optimal one. -/
structure Tracks (M : MDP S A ℝ) (τ : ℝ) (π : Matrix S A ℝ) (ξ : S → A → ℝ) (x : ℝ) : Prop where
  eq : ∀ s, π s = boltzmann τ (ξ s)
  le_softQ : ∀ s a, ξ s a ≤ softQ M τ π s a
  close : ∀ s a, softQopt M τ s a ≤ ξ s a + x

namespace Tracks
variable (t : Tracks M τ π ξ x)
include t

theorem stochastic : IsStochastic π := ⟨fun s => t.eq s ▸ isDist_boltzmann _ _⟩

variable (h : M.IsValid) (hτ : 0 < τ)
include h hτ

theorem smoothMax_le (s : S) : smoothMax τ (ξ s) ≤ softV M τ π s := by
  rw [smoothMax_eq hτ, ← t.eq, softV_eq h t.stochastic]
  linarith [dotProduct_le_dotProduct (t.stochastic.nonneg s) (t.le_softQ s)]

theorem softVopt_le_smoothMax (s : S) : softVopt M τ s ≤ smoothMax τ (ξ s) + x :=
  smoothMax_softQopt h hτ s ▸ smoothMax_le_add hτ (t.close s)

theorem softVopt_le (s : S) : softVopt M τ s ≤ softV M τ π s + x := by
  linarith [t.smoothMax_le h hτ s, t.softVopt_le_smoothMax h hτ s]

theorem abs_log_sub_le (s : S) (a : A) :
    |log (softPolicy M τ s a) - log (π s a)| ≤ x / τ := by
  have best := softV_le_softVopt h hτ t.stochastic
  have below : ξ s a ≤ softQopt M τ s a := le_trans (t.le_softQ s a) (h.backup_mono best s a)
  rw [le_div_iff₀ hτ, mul_comm, ← abs_mul_of_nonneg (le_of_lt hτ), mul_sub, softPolicy, t.eq,
    mul_log_boltzmann hτ, mul_log_boltzmann hτ, smoothMax_softQopt h hτ, abs_le]
  constructor <;>
    linarith [t.close s a, t.smoothMax_le h hτ s, t.softVopt_le_smoothMax h hτ s, best s]

/-- A step moves the table towards the action value by the fraction `w`. -/
theorem npgStep_eq {w : ℝ} (hw : w = η * τ / (1 - M.γ)) (s : S) :
    npgStep M τ η π s = boltzmann τ ((1 - w) • ξ s + w • softQ M τ π s) := by
  have logit (a : A) : (1 - η * τ / (1 - M.γ)) * log (π s a) + η * softQ M τ π s a / (1 - M.γ) =
      ((1 - w) * ξ s a + w * softQ M τ π s a + -((1 - w) * smoothMax τ (ξ s))) / τ := by
    rw [show ξ s a = τ * log (π s a) + smoothMax τ (ξ s) by simp [t.eq, mul_log_boltzmann hτ], hw]
    field
  rw [← boltzmann_add_const τ (-((1 - w) * smoothMax τ (ξ s)))]
  funext a
  simp only [npgStep, logit, boltzmann, div_one, add_apply, smul_apply, smul_eq_mul]

theorem step (h0 : 0 < η) (h1 : η ≤ (1 - M.γ) / τ) :
    ∃ ξ', Tracks M τ (npgStep M τ η π) ξ' ((1 - η * τ) * x) := by
  obtain ⟨w, hw⟩ : ∃ w, w = η * τ / (1 - M.γ) := ⟨_, rfl⟩
  have w0 : 0 < w := by rw [hw]; positivity
  have w1 : w ≤ 1 := hw ▸ (div_le_one (by positivity)).2 ((le_div_iff₀ hτ).1 h1)
  have improves : ∀ s, softV M τ π s ≤ softV M τ (npgStep M τ η π) s :=
    le_softV h ⟨fun _ => isDist_boltzmann _ _⟩ fun s => by
      rw [softV_eq h t.stochastic, t.npgStep_eq h hτ hw, t.eq]
      exact boltzmann_improves hτ w0 w1 _ _
  refine ⟨fun s => (1 - w) • ξ s + w • softQ M τ π s, t.npgStep_eq h hτ hw, fun s a => ?_,
    fun s a => ?_⟩
  · calc (1 - w) * ξ s a + w * softQ M τ π s a
        ≤ softQ M τ π s a := by
          linarith [mul_le_mul_of_nonneg_left (t.le_softQ s a) (sub_nonneg.2 w1)]
      _ ≤ softQ M τ (npgStep M τ η π) s a := h.backup_mono improves s a
  · have value : softQopt M τ s a ≤ softQ M τ π s a + M.γ * x :=
      h.backup_le_add (t.softVopt_le h hτ) s a
    rw [show η * τ = w * (1 - M.γ) by rw [hw]; field]
    simp only [add_apply, smul_apply, smul_eq_mul]
    linarith [mul_le_mul_of_nonneg_left (t.close s a) (sub_nonneg.2 w1),
      mul_le_mul_of_nonneg_left value (le_of_lt w0)]

end Tracks

omit [Nonempty A] in
theorem tracks_start (h : M.IsStandard) (hτ : 0 < τ) (hπ : HasFullSupport π) :
    Tracks M τ π (fun s a => τ * log (π s a)) (npgBound M τ η π 0) where
  eq s := ((hπ.stochastic.row s).boltzmann_mul_log (hπ.pos s) hτ).symm
  le_softQ s a := by
    have value (t : S) : 0 ≤ softV M τ π t :=
      le_trans (h.V_mem hπ.stochastic t).1 (V_le_softV h.toIsValid hπ.stochastic hτ t)
    calc τ * log (π s a) ≤ τ * 0 := by
          gcongr [log_nonpos (hπ.pos s a) ((hπ.stochastic.row s).le_one a)]
      _ ≤ M.r s a + M.γ * M.P s a ⬝ᵥ softV M τ π := by
          linarith [h.r_nonneg s a, mul_nonneg h.nonneg ((h.kernel.row s a).le_dotProduct value)]
  close s a := by
    rw [npgBound, pow_zero, one_mul]
    linarith [le_iSup (fun i : S × A => softQopt M τ i.1 i.2 - τ * log (π i.1 i.2)) (s, a)]

theorem exists_tracks (h : M.IsStandard) (hτ : 0 < τ) (h0 : 0 < η) (h1 : η ≤ (1 - M.γ) / τ)
    (hπ : HasFullSupport π) (k : Nat) : ∃ ξ, Tracks M τ (npg M τ η π k) ξ (npgBound M τ η π k) := by
  induction k with
  | zero => exact ⟨_, tracks_start h hτ hπ⟩
  | succ k ih =>
    rw [npgBound, pow_succ', mul_assoc]
    exact ih.elim fun _ t => t.step h.toIsValid hτ h0 h1

/-- From the uniform policy the bound starts below `(1 + τ log |A|) / (1 - γ)`. -/
public theorem npgBound_uniformPolicy_le (h : M.IsStandard) (hτ : 0 < τ) (h1 : η ≤ (1 - M.γ) / τ)
    (k : Nat) :
    npgBound M τ η uniformPolicy k ≤
      (1 - η * τ) ^ k * ((1 + τ * log (card A : ℝ)) / (1 - M.γ)) := by
  have size : (1 : ℝ) ≤ card A := by exact_mod_cast card_pos (α := A)
  have rate : 0 ≤ 1 - η * τ := by linarith [(le_div_iff₀ hτ).1 h1]
  have value (t : S) : softVopt M τ t ≤ (1 + τ * log (card A : ℝ)) / (1 - M.γ) := by
    linarith [softVopt_le_Vopt_add h.toIsValid hτ t, h.Vopt_mem t]
  refine mul_le_mul_of_nonneg_left (iSup_le_of_nonneg (by positivity) fun (s, a) => ?_)
    (by positivity)
  calc M.r s a + M.γ * M.P s a ⬝ᵥ softVopt M τ - τ * log (1 / card A : ℝ)
      ≤ 1 + M.γ * ((1 + τ * log (card A : ℝ)) / (1 - M.γ)) - τ * log (1 / card A : ℝ) := by
        gcongr [h.r_le_one s a, (h.kernel.row s a).dotProduct_le value]
    _ = (1 + τ * log (card A : ℝ)) / (1 - M.γ) := by rw [one_div, log_inv (by positivity)]; field

/-- **Linear convergence of natural policy gradient with entropy,** for the value, the action value
and the policy, and for the value without regularisation up to its bias. -/
@[result "policy.entropy_npg"]
public theorem entropy_npg (h : M.IsStandard) (hτ : 0 < τ) (h0 : 0 < η) (h1 : η ≤ (1 - M.γ) / τ)
    (hπ : HasFullSupport π) (k : Nat) :
    let πk := npg M τ η π k
    let x := npgBound M τ η π k
    (∀ s, 0 ≤ softVopt M τ s - softV M τ πk s ∧ softVopt M τ s - softV M τ πk s ≤ x) ∧
      (∀ s a, 0 ≤ softQopt M τ s a - softQ M τ πk s a ∧
        softQopt M τ s a - softQ M τ πk s a ≤ M.γ * x) ∧
      (∀ s a, |log (softPolicy M τ s a) - log (πk s a)| ≤ x / τ) ∧
      (∀ s, M.Vopt s - M.V πk s ≤ x + τ * log (card A : ℝ) / (1 - M.γ)) ∧
      (π = uniformPolicy → x ≤ (1 - η * τ) ^ k * ((1 + τ * log (card A : ℝ)) / (1 - M.γ))) := by
  intro πk x
  obtain ⟨ξ, t⟩ : ∃ ξ, Tracks M τ πk ξ x := exists_tracks h hτ h0 h1 hπ k
  have valid := h.toIsValid
  have best := softV_le_softVopt valid hτ t.stochastic
  have near := t.softVopt_le valid hτ
  refine ⟨fun s => ⟨sub_nonneg.2 (best s), by linarith [near s]⟩,
    fun s a => ⟨sub_nonneg.2 (h.backup_mono best s a), ?_⟩, t.abs_log_sub_le valid hτ,
    fun s => ?_, ?_⟩
  · rw [softQopt, softQ]
    linarith [valid.backup_le_add near s a]
  · linarith [near s, Vopt_le_softVopt valid hτ s, softV_le_V_add valid t.stochastic hτ s]
  · rintro rfl
    exact npgBound_uniformPolicy_le h hτ h1 k

end Formal.Policy
