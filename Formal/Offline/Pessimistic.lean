module

public import Formal.MDP.Absorbing
public import Formal.MDP.SoftBackup
public import Formal.Offline.Data

/-!
# The pessimistic process

Call the data *accurate* if, at each pair, the empirical mean of each absorbed value lies between
its two soft means, up to the penalty. That is likely. On accurate data the pessimistic optimal
value is a soft subsolution of the true Bellman equation along any pessimistic policy, and at every
pair a soft supersolution up to twice the penalty.
-/

@[expose] public section

namespace Formal.Offline

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {μ : S × A → ℝ} {N m : Nat} {x : Fin N → (S × A) × S} {θ Λ penalty : ℝ} {s : S} {a : A}

theorem isValid_pessimistic (h : M.IsValid) (penalty : ℝ) (x : Fin N → (S × A) × S) :
    (pessimistic M.r M.γ penalty x).IsValid := by
  refine ⟨⟨fun s o => ?_⟩, h.nonneg, h.lt_one⟩
  cases o <;> simp only [pessimistic]
  · exact isStochastic_one.row s
  · split
    · exact isStochastic_one.row s
    · exact isDist_frequency ‹_›

theorem backup_pessimistic_none (f : S → ℝ) :
    (pessimistic M.r M.γ penalty x).backup f s none = M.γ * f s := by
  simp [backup, pessimistic, dotProduct, Matrix.one_apply]

theorem backup_pessimistic_of_unseen (unseen : (visits x (s, a) : ℝ) = 0) (f : S → ℝ) :
    (pessimistic M.r M.γ penalty x).backup f s (some a) = M.γ * f s := by
  simp [backup, pessimistic, dotProduct, Matrix.one_apply, unseen]

theorem backup_pessimistic_of_seen (seen : (visits x (s, a) : ℝ) ≠ 0) (f : S → ℝ) :
    (pessimistic M.r M.γ penalty x).backup f s (some a) =
      M.r s a - penalty / visits x (s, a) + M.γ * frequency x (s, a) ⬝ᵥ f := by
  simp [backup, pessimistic, seen]

/-- There is a pessimistic policy. -/
theorem exists_isPessimistic [Nonempty A] (r : S → A → ℝ) (γ penalty : ℝ)
    (x : Fin N → (S × A) × S) : ∃ π, IsPessimistic r γ penalty x π :=
  (exists_isGreedy fun s a => (pessimistic r γ penalty x).Qopt s (some a)).imp fun _ greedy => by
    simpa [IsPessimistic] using greedy.le

theorem Vopt_pessimistic_mem (h : M.IsStandard) (hp : 0 ≤ penalty) (x : Fin N → (S × A) × S)
    (s : S) : 0 ≤ (pessimistic M.r M.γ penalty x).Vopt s ∧
      (pessimistic M.r M.γ penalty x).Vopt s ≤ 1 / (1 - M.γ) := by
  have valid := isValid_pessimistic h.toIsValid penalty x
  refine ⟨valid.le_Vopt (f := fun _ => 0) (fun s => ⟨none, by simp [backup_pessimistic_none]⟩) s,
    valid.Vopt_le (f := fun _ => 1 / (1 - M.γ)) (fun s o => ?_) s⟩
  have reward : (pessimistic M.r M.γ penalty x).r s o ≤ 1 := by
    cases o <;> simp only [pessimistic]
    · simp
    · rename_i a
      split <;> linarith [h.r_le_one s a, show 0 ≤ penalty / visits x (s, a) by positivity]
  rw [backup, (valid.kernel.row s o).dotProduct_const]
  exact le_trans (add_le_add reward le_rfl) (le_of_eq (by simp only [pessimistic]; field))

/-! ### Accurate data -/

/-- Summed over the visits to `p`, `θ W` at the next state passes its `logMeanExp` by more than
`Λ`. -/
abbrev Deviates (M : MDP S A ℝ) (θ Λ : ℝ) (p : S × A) (W : S → ℝ) (x : Fin N → (S × A) × S) :
    Prop :=
  Λ < ∑ i, if (x i).1 = p then θ * W (x i).2 - logMeanExp (M.P p.1 p.2) (θ * W ·) else 0

/-- An absorbed value ignores the next states drawn at its own state, so Chernoff's bound applies
there. -/
theorem eventProb_deviates_le (h : M.IsValid) (hμ : IsDist μ) (θ Λ penalty : ℝ) (p : S × A)
    (j : Fin m) : eventProb (dataLaw M μ N)
      (fun x => Deviates M θ Λ p ((pessimistic M.r M.γ penalty x).absorbedValue p.1 j) x) ≤
        exp (-Λ) := by
  refine eventProb_dataLaw_le hμ fun pairs => ?_
  have rows (i : Fin N) := h.kernel.row (pairs i).1 (pairs i).2
  refine eventProb_frozen_le rows (fun i => (pairs i).1 = p.1)
    (fun next => (pessimistic M.r M.γ penalty fun i => (pairs i, next i)).absorbedValue p.1 j)
    (fun W next => Deviates M θ Λ p W fun i => (pairs i, next i))
    (fun y z same => absorbedValue_congr (by rfl) (fun t ht => ⟨?_, by rfl⟩) j)
    (fun W y z same far => lt_of_lt_of_le far (le_of_eq (sum_congr fun i => ?_))) fun W => ?_
  · have (a : A) : (frequency (fun i => (pairs i, y i)) (t, a) : S → ℝ) =
        frequency (fun i => (pairs i, z i)) (t, a) :=
      funext fun u => congrArg (· / _) (sum_congr fun i => by
        by_cases here : pairs i = (t, a) <;> simp [here, same i, ht])
    simp only [pessimistic, this]
    rfl
  · by_cases here : pairs i = p <;> simp [here, same i]
  · refine eventProb_sum_gt_le rows (g := fun i t =>
      if pairs i = p then θ * W t - logMeanExp (M.P p.1 p.2) (θ * W ·) else 0) (fun i => ?_) Λ
    split
    · subst p
      exact le_of_eq ((rows i).dotProduct_exp_sub_logMeanExp _)
    · simp [(rows i).dotProduct_const]

private theorem mul_frequency_le {W : S → ℝ} {p : S × A} (hθ : θ ≠ 0) (seen : (visits x p : ℝ) ≠ 0)
    (good : ¬Deviates M θ Λ p W x) :
    θ * frequency x p ⬝ᵥ W ≤ θ * softMean θ (M.P p.1 p.2) W + Λ / visits x p := by
  have pos : (0 : ℝ) < visits x p := by grind [visits_nonneg (ℝ := ℝ) (x := x) (p := p)]
  have total : θ * (∑ i, if (x i).1 = p then W (x i).2 else 0) -
      logMeanExp (M.P p.1 p.2) (θ * W ·) * visits x p ≤ Λ := by
    refine le_trans (le_of_eq ?_) (not_lt.1 good)
    simp only [visits, mul_sum, ← sum_sub_distrib]
    exact sum_congr fun i => by split <;> simp
  rw [frequency_dotProduct, mul_softMean hθ, ← mul_div_assoc, div_le_iff₀ pos, add_mul,
    div_mul_cancel₀ _ seen]
  linarith

/-- No absorbed value of the pessimistic process deviates, at any pair and to either side. -/
def IsAccurate (M : MDP S A ℝ) (θ Λ : ℝ) (m : Nat) (x : Fin N → (S × A) × S) : Prop :=
  ∀ (side : Fin 2) (p : S × A) (j : Fin m),
    ¬Deviates M (![θ, -θ] side) Λ p ((pessimistic M.r M.γ (Λ / θ) x).absorbedValue p.1 j) x

namespace IsAccurate
variable (good : IsAccurate M θ Λ m x) (h : M.IsStandard) (hθ : 0 < θ) (hΛ : 0 ≤ Λ) (hm : 0 < m)
include good h hθ hΛ hm

/-- At a visited pair, the empirical mean of the pessimistic value is nearly between its soft
means. -/
private theorem frequency_mem (seen : (visits x (s, a) : ℝ) ≠ 0) :
    let f := (pessimistic M.r M.γ (Λ / θ) x).Vopt
    let slack := Λ / θ / visits x (s, a) + 1 / (m * (1 - M.γ))
    softMean (-θ) (M.P s a) f - slack ≤ frequency x (s, a) ⬝ᵥ f ∧
      frequency x (s, a) ⬝ᵥ f ≤ softMean θ (M.P s a) f + slack := by
  obtain ⟨j, close⟩ := (isValid_pessimistic h.toIsValid (Λ / θ) x).exists_absorbedValue hm
    (Vopt_pessimistic_mem h (by positivity) x s)
  have above := mul_frequency_le (θ := θ) (by linarith) seen (good 0 (s, a) j)
  have below := mul_frequency_le (θ := -θ) (by linarith) seen (good 1 (s, a) j)
  rw [show Λ / visits x (s, a) = θ * (Λ / θ / visits x (s, a)) by field] at above below
  rw [show (pessimistic M.r M.γ (Λ / θ) x).γ = M.γ from rfl] at close
  dsimp only at above below ⊢
  generalize (pessimistic M.r M.γ (Λ / θ) x).absorbedValue s j = W at close above below
  generalize (pessimistic M.r M.γ (Λ / θ) x).Vopt = f at close ⊢
  have row := h.kernel.row s a
  have law := isDist_frequency seen
  have mean_le := dotProduct_le_dotProduct law.nonneg (close · |>.1)
  have le_mean := dotProduct_le_dotProduct law.nonneg (v := fun t => W t - 1 / (m * (1 - M.γ)))
    (w := f) fun t => by linarith [close t]
  rw [law.dotProduct_sub_const] at le_mean
  have soft_le := row.softMean_le_add (θ := -θ) (f := f) (g := W) (c := 0) (by linarith)
    fun t => by linarith [close t]
  have le_soft := row.softMean_le_add (ne_of_gt hθ) (close · |>.2)
  constructor <;> refine le_of_mul_le_mul_left ?_ hθ
  · linarith [mul_le_mul_of_nonneg_left (add_le_add le_mean soft_le) (le_of_lt hθ)]
  · linarith [mul_le_mul_of_nonneg_left (add_le_add mean_le le_soft) (le_of_lt hθ)]

/-- Along a pessimistic policy, the pessimistic value is a soft subsolution. -/
theorem le_softBackup {π : S → A} (hπ : IsPessimistic M.r M.γ (Λ / θ) x π) (s : S) :
    (pessimistic M.r M.γ (Λ / θ) x).Vopt s ≤
      M.softBackup θ (pessimistic M.r M.γ (Λ / θ) x).Vopt s (π s) + 1 / (m * (1 - M.γ)) := by
  have range := Vopt_pessimistic_mem (penalty := Λ / θ) h (by positivity) x
  have grid : 0 ≤ 1 / (m * (1 - M.γ)) := by positivity
  -- Where staying is optimal the value is zero, and there is nothing to prove.
  have of_stays (stays : (pessimistic M.r M.γ (Λ / θ) x).Vopt s ≤
      M.γ * (pessimistic M.r M.γ (Λ / θ) x).Vopt s) : (pessimistic M.r M.γ (Λ / θ) x).Vopt s ≤
      M.softBackup θ (pessimistic M.r M.γ (Λ / θ) x).Vopt s (π s) + 1 / (m * (1 - M.γ)) := by
    refine le_trans (b := 0) (le_of_mul_le_mul_left (c := 1 - M.γ) (by linarith) (by positivity)) ?_
    unfold softBackup
    positivity [(h.kernel.row s (π s)).le_softMean (ne_of_gt hθ) (range · |>.1)]
  obtain ⟨_ | a, best⟩ := (isValid_pessimistic h.toIsValid (Λ / θ) x).exists_Qopt_eq s
  · exact of_stays (le_of_eq (best.symm.trans (backup_pessimistic_none _)))
  have chosen := hπ s a
  rw [best, Qopt] at chosen
  by_cases seen : (visits x (s, π s) : ℝ) = 0
  · exact of_stays (backup_pessimistic_of_unseen (M := M) seen _ ▸ chosen)
  rw [backup_pessimistic_of_seen seen] at chosen
  rw [softBackup]
  linarith [mul_le_mul_of_nonneg_left (good.frequency_mem h hθ hΛ hm seen).2 h.nonneg,
    mul_le_of_le_one_left (b := Λ / θ / visits x (s, π s) + 1 / (m * (1 - M.γ))) (by positivity)
      (le_of_lt h.lt_one)]

/-- At every pair, the pessimistic value is a soft supersolution up to a cost `c`. The cost is at
most `1 / (1 - γ)`, and at most twice the penalty over the visits. -/
theorem exists_softBackup_le (s : S) (a : A) : ∃ c, 0 ≤ c ∧ c ≤ 1 / (1 - M.γ) ∧
    visits x (s, a) * c ≤ 2 * (Λ / θ) ∧
    M.softBackup (-θ) (pessimistic M.r M.γ (Λ / θ) x).Vopt s a - (c + 1 / (m * (1 - M.γ))) ≤
      (pessimistic M.r M.γ (Λ / θ) x).Vopt s := by
  have range := Vopt_pessimistic_mem (penalty := Λ / θ) h (by positivity) x
  obtain few | many := le_or_gt (visits x (s, a) * (1 / (1 - M.γ))) (2 * (Λ / θ))
  · refine ⟨1 / (1 - M.γ), by positivity, le_rfl, few, ?_⟩
    have soft := (h.kernel.row s a).softMean_le (θ := -θ) (by linarith) (range · |>.2)
    rw [softBackup]
    linarith [mul_le_mul_of_nonneg_left soft h.nonneg, h.r_le_one s a, (range s).1,
      show 1 + M.γ * (1 / (1 - M.γ)) = 1 / (1 - M.γ) by field,
      show 0 ≤ 1 / (m * (1 - M.γ)) by positivity]
  have pos : (0 : ℝ) < visits x (s, a) := not_le.1 fun none => by
    linarith [mul_le_mul_of_nonneg_right none (c := 1 / (1 - M.γ)) (by positivity),
      show 0 ≤ Λ / θ by positivity]
  refine ⟨2 * (Λ / θ) / visits x (s, a), by positivity, (div_le_iff₀ pos).2 (by linarith),
    le_of_eq (by field), ?_⟩
  have played := (isValid_pessimistic h.toIsValid (Λ / θ) x).Qopt_le_Vopt s (some a)
  rw [Qopt, backup_pessimistic_of_seen (ne_of_gt pos)] at played
  rw [softBackup]
  linarith [mul_le_mul_of_nonneg_left (good.frequency_mem h hθ hΛ hm (ne_of_gt pos)).1 h.nonneg,
    mul_le_of_le_one_left (b := Λ / θ / visits x (s, a) + 1 / (m * (1 - M.γ))) (by positivity)
      (le_of_lt h.lt_one)]

end IsAccurate

end Formal.Offline
