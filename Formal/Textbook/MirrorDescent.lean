module

public import Formal.Foundation.Result
public import Formal.MDP.Mirror

/-!
# The rates of policy mirror descent

Exercise 8. Steps that grow fast enough give the linear rate of policy iteration. Constant steps
give `O(1 / k)`, which is the true order over all models, though not on each one.

## Implementation notes

The start must have full support, since an action of probability zero is never recovered
(`gibbs_eq_zero`). In the limit of large steps, ties are split in proportion to the old policy.
-/

@[expose] public section

namespace Formal.Textbook

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {π : Matrix S A ℝ} {η c u γ : ℝ}

/-- Along any step sizes that tend to infinity, the update tends to the old policy conditioned on
the greedy actions. -/
@[result "textbook.mirror_limit"]
theorem mirror_limit (hπ : HasFullSupport π) {η : Nat → ℝ} (hη : ∀ c, Eventually fun n => c ≤ η n)
    (s : S) (a : A) : Tendsto (fun n => M.mirrorStep (η n) π s a)
      ((if M.Q π s a = ⨆ b, M.Q π s b then π s a else 0) / topMass (π s) (M.Q π s)) :=
  tendsto_gibbs hη (hπ.topMass_pos s _) a

variable [Nonempty A]

/-- A step of mirror descent never lowers the value, and contracts the suboptimality by `γ` up to
the error `greedyGap / η`. -/
@[result "textbook.mirror_step"]
theorem mirror_step (h : M.IsValid) (hπ : HasFullSupport π) (hη : 0 < η) :
    (∀ s, M.V π s ≤ M.V (M.mirrorStep η π) s) ∧
      M.suboptimality (M.mirrorStep η π) ≤ M.γ * M.suboptimality π + M.greedyGap π / η :=
  ⟨h.V_le_V_mirrorStep hπ hη, h.suboptimality_le (hπ.mirrorStep M η).stochastic
    (by positivity [hπ.greedyGap_nonneg M]) (h.bellman_sub_le_V_mirrorStep hπ hη)⟩

/-- If step `k` has a size of at least `greedyGap / (c γ^(2k+2))`, the suboptimality falls at the
linear rate `γ`. -/
@[result "textbook.mirror_linear"]
theorem mirror_linear {η : Nat → ℝ} (h : M.IsValid) (hγ : 0 < M.γ) (hπ : HasFullSupport π)
    (hc : 0 < c) (hη : ∀ k, 0 < η k)
    (large : ∀ k, M.greedyGap (M.mirrorDescent η π k) / (c * M.γ ^ (2 * k + 2)) ≤ η k) (k : Nat) :
    M.suboptimality (M.mirrorDescent η π k) ≤
      M.γ ^ k * (M.suboptimality π + c * M.γ / (1 - M.γ)) := by
  suffices M.suboptimality (M.mirrorDescent η π k) ≤
      M.γ ^ k * (M.suboptimality π + c * M.γ * ∑ j < k, M.γ ^ j) from
    le_trans this (by
      rw [div_eq_mul_inv, ← one_div]; gcongr 3; exact geom_sum_le h.nonneg h.lt_one k)
  induction k with
  | zero => simp [mirrorDescent]
  | succ k ih =>
    have error : M.greedyGap (M.mirrorDescent η π k) / η k ≤ c * M.γ ^ (2 * k + 2) := by
      rw [div_le_iff₀ (hη k), mul_comm, ← div_le_iff₀ (by positivity)]
      exact large k
    rw [mirrorDescent, sum_range_succ]
    rw [Nat.two_mul] at error
    linarith [(mirror_step h (hπ.mirrorDescent M η k) (hη k)).2,
      mul_le_mul_of_nonneg_left ih h.nonneg]

/-- From the uniform policy, the advantages of any one action have a bounded sum. -/
private theorem sum_advantage_le (h : M.IsStandard) (hη : 0 < η) (s : S) (a : A) (n : Nat) :
    let π := M.mirrorDescent (fun _ => η) uniformPolicy
    ∑ k < n, (M.Q (π k) s a - M.V (π k) s) ≤ log (card A : ℝ) / η + 1 / (1 - M.γ) := by
  intro π
  have full (k : Nat) : HasFullSupport (π k) := hasFullSupport_uniformPolicy.mirrorDescent M _ k
  let potential (k : Nat) := log (π k s a) / η + M.V (π k) s
  have start : log (π 0 s a) = -log (card A : ℝ) := by
    rw [← log_inv (cast_pos.2 card_pos), ← one_div]; rfl
  have finish : log (π n s a) / η ≤ 0 / η := by
    gcongr [log_nonpos ((full n).pos s a) (((full n).stochastic.row s).le_one a)]
  calc ∑ k < n, (M.Q (π k) s a - M.V (π k) s)
      ≤ ∑ k < n, (potential (k + 1) - potential k) := sum_range_le_sum_range fun k _ => by
        have : η * (M.Q (π k) s a - M.V (π (k + 1)) s) ≤ log (π (k + 1) s a) - log (π k s a) :=
          h.Q_sub_V_mirrorStep_le (full k) hη s a
        rw [mul_comm, ← le_div_iff₀ hη] at this
        simp only [potential]
        linarith
    _ ≤ log (card A : ℝ) / η + 1 / (1 - M.γ) := by
      rw [sum_range_sub]
      simp only [potential, start]
      linarith [h.V_mem (full 0).stochastic s, h.V_mem (full n).stochastic s]

/-- With constant steps from the uniform policy, the suboptimality after `k` steps is at most
`(log |A| / η + 1 / (1 - γ)) / ((1 - γ) (k + 1))`. -/
@[result "textbook.mirror_constant"]
theorem mirror_constant (h : M.IsStandard) (hη : 0 < η) (k : Nat) :
    M.suboptimality (M.mirrorDescent (fun _ => η) uniformPolicy k) ≤
      (log (card A : ℝ) / η + 1 / (1 - M.γ)) / ((1 - M.γ) * (k + 1)) := by
  let π := M.mirrorDescent (fun _ => η) uniformPolicy
  have full (k : Nat) : HasFullSupport (π k) := hasFullSupport_uniformPolicy.mirrorDescent M _ k
  refine supNorm_le (by positivity [card_pos (α := A)]) fun s => ?_
  rw [sub_apply, abs_of_nonneg (sub_nonneg.2 (h.V_le_Vopt (full k).stochastic s)), ← div_div,
    le_div_iff₀ (by positivity), mul_comm]
  refine le_trans ?_ (h.sum_Vopt_sub_V_le (sum_advantage_le h hη · · (k + 1)) s)
  simpa using sum_range_le_sum_range (n := k + 1) fun j hj => sub_le_sub (le_refl (M.Vopt s)) <|
    le_of_forall_le_succ (u := fun j => M.V (π j) s) (fun j => h.V_le_V_mirrorStep (full j) hη s)
      (Nat.le_of_lt_succ hj)

/-- One state and two actions, which pay `u` and `0`. -/
def bandit (u γ : ℝ) : MDP (Fin 1) (Fin 2) ℝ := ⟨fun _ _ _ => 1, fun _ => ![u, 0], γ⟩

theorem isStandard_bandit (hu : 0 ≤ u) (hu1 : u ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) :
    (bandit u γ).IsStandard := by
  refine ⟨⟨⟨?_⟩, le_of_lt hγ, hγ1⟩, hγ, ?_, ?_⟩ <;> simp [bandit, isDist_iff, Fin.forall_fin_two, *]

private theorem Q_bandit (π : Matrix (Fin 1) (Fin 2) ℝ) (s : Fin 1) :
    (bandit u γ).Q π s = fun a => ![u, 0] a - -(γ * (bandit u γ).V π 0) := by
  entrywise [Q, backup, bandit, dotProduct]

/-- On the bandit, the log-odds of the paying action are `u` times the sum of the steps. -/
theorem mirrorDescent_bandit (η : Nat → ℝ) (k : Nat) :
    (bandit u γ).mirrorDescent η uniformPolicy k = fun _ =>
      ![exp (u * ∑ j < k, η j) / (1 + exp (u * ∑ j < k, η j)),
        1 / (1 + exp (u * ∑ j < k, η j))] := by
  induction k with
  | zero => simp [mirrorDescent, uniformPolicy, funext_iff, Fin.forall_fin_two]
  | succ k ih =>
    funext s
    rw [mirrorDescent, mirrorStep, Q_bandit, gibbs_sub_const, ih, sum_range_succ, mul_add, exp_add,
      mul_comm u (η k)]
    simp [funext_iff, Fin.forall_fin_two, gibbs, dotProduct]
    constructor <;> field

/-- On the bandit, the greedy action always keeps half the weight. -/
theorem greedyGap_bandit_le {η : Nat → ℝ} (hu : 0 ≤ u) (hη : ∀ k, 0 ≤ η k) (k : Nat) :
    (bandit u γ).greedyGap ((bandit u γ).mirrorDescent η uniformPolicy k) ≤ 1 := by
  have full := hasFullSupport_uniformPolicy.mirrorDescent (bandit u γ) η k
  have half : 1 / 2 ≤ (bandit u γ).mirrorDescent η uniformPolicy k 0 0 := by
    simp only [mirrorDescent_bandit, vecCons_zero]
    rw [le_div_iff₀ (by positivity)]
    linarith [one_le_exp (x := u * ∑ j < k, η j) (by positivity)]
  generalize (bandit u γ).mirrorDescent η uniformPolicy k = π at *
  have : π 0 0 ≤ topMass (π 0) ((bandit u γ).Q π 0) :=
    (full.stochastic.row 0).le_eventProb (by simp [Q_bandit]; grind)
  calc (bandit u γ).greedyGap π ≤ log (1 / (1 / 2) : ℝ) := by rw [greedyGap, iSup_fin_one]; gcongr
    _ ≤ 1 := by simpa using log_two_le_one

theorem suboptimality_bandit (hu : 0 ≤ u) (hu1 : u ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1)
    {π : Matrix (Fin 1) (Fin 2) ℝ} (hπ : IsStochastic π) :
    (bandit u γ).suboptimality π = π 0 1 * u / (1 - γ) := by
  have h := isStandard_bandit hu hu1 hγ hγ1
  have one : π 0 0 = 1 - π 0 1 := by linarith [sum_fin_two (π 0), hπ.sum_eq_one 0]
  have hV := h.V_eq_of_bellman hπ (f := fun _ => u / (1 - γ) - π 0 1 * u / (1 - γ)) <| by
    simp [Fin.forall_fin_one, backup, bandit, dotProduct, one]; field
  have hopt := h.eq_Vopt (f := fun _ => u / (1 - γ)) <| funext fun _ => by
    simp [bellman, backup, bandit, dotProduct]
    rw [max_eq_left (by linarith)]; field
  simp only [suboptimality, hV, ← hopt, supNorm, iSup_fin_one, sub_apply, sub_sub_cancel]
  exact abs_of_nonneg (by positivity)

/-- On the bandit, constant steps have the suboptimality `u / ((1 - γ) (1 + exp (η u k)))`. For
fixed `u` that is geometric; at `u = 1 / (η k)` it is of the order `1 / k`. -/
@[result "textbook.mirror_constant_tight"]
theorem mirror_constant_tight (hu : 0 < u) (hu1 : u ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) (k : Nat) :
    (bandit u γ).suboptimality ((bandit u γ).mirrorDescent (fun _ => η) uniformPolicy k) =
      u / ((1 - γ) * (1 + exp (η * u * k))) := by
  rw [suboptimality_bandit (le_of_lt hu) hu1 hγ hγ1
    (hasFullSupport_uniformPolicy.mirrorDescent _ _ k).stochastic, mirrorDescent_bandit]
  simp [show u * (k * η) = η * u * k by ring]
  ring

end Formal.Textbook
