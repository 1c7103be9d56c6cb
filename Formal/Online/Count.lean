module

public import Formal.MDP.Transfer
public import Formal.Online.Level

/-!
# Costs of order `1 / n` add up to order `S A L`

If `W` is at most the expected sum of `C / (n + 1)` over the rest of the episode, its values at the
start total `O(S A L)` with high probability. Azuma's inequality would add a term in `√T`. Instead,
the product `Φ` of all `n + 1` grows in each episode by as much as `W` promises, and it never
exceeds `(T + 1) ^ (S A)`.
-/

@[expose] public section

namespace Formal.Online

open Episodic

variable {ℝ : Type} [RealField ℝ] {A : Type _} {S : Type _} [Fintype A] [Fintype S] {H : Nat}
  {M : Episodic S A H ℝ} {s₀ : S} {π : History Unit A S → Nat → S → A} {g h : History Unit A S}
  {W : History Unit A S → Nat → S → ℝ} {B C : ℝ}

/-- The product over the pairs of their counts plus one. -/
private def volume (H : Nat) (s₀ : S) (h : History Unit A S) : ℝ :=
  ∏ i, ((tally (pairAt H s₀) i h : ℝ) + 1)

/-- `1 / (n + 1)`, for a pair with `n` visits. -/
private def novelty (H : Nat) (s₀ : S) (h : History Unit A S) (_ : Nat) (s : S) (a : A) : ℝ :=
  1 / (visitCount H s₀ h s a + 1)

/-- One plus the novelty that `g` has collected since `h`. -/
private def growth (H : Nat) (s₀ : S) (h g : History Unit A S) : ℝ :=
  1 + (costSum H s₀ (novelty H s₀) g - costSum H s₀ (novelty H s₀) h)

private theorem volume_pos (h : History Unit A S) : (0 : ℝ) < volume H s₀ h :=
  prod_pos fun _ => by positivity

private theorem one_le_growth (hg : h <:+ g) : (1 : ℝ) ≤ growth H s₀ h g := by
  have : costSum H s₀ (novelty H s₀) h ≤ (costSum H s₀ (novelty H s₀) g : ℝ) :=
    pathSum_le_of_suffix (fun _ _ => by unfold novelty; positivity) hg
  rw [growth]
  linarith

/-- A visit adds the product of the other factors, and those have only grown since `h`. -/
private theorem volume_cons (hg : h <:+ g) (ω : Step Unit A S) (j : Nat) :
    volume H s₀ g + volume H s₀ h * novelty H s₀ h j (stateAt H s₀ g) ω.action ≤
      (volume H s₀ (ω :: g) : ℝ) := by
  let others (k : History Unit A S) : ℝ :=
    ∏ i, if pairAt H s₀ g ω = i then 1 else (tally (pairAt H s₀) i k : ℝ) + 1
  have factor (k : History Unit A S) :
      volume H s₀ k = (tally (pairAt H s₀) (pairAt H s₀ g ω) k + 1) * others k := by
    have := prod_eq_single (pairAt H s₀ g ω)
      (f := fun i => if pairAt H s₀ g ω = i then (tally (pairAt H s₀) i k : ℝ) + 1 else 1)
      fun i hi => if_neg (Ne.symm hi)
    rw [if_pos rfl] at this
    rw [← this, ← prod_mul_distrib]
    exact prod_congr fun i => by split <;> simp
  have same : others (ω :: g) = others g := prod_congr fun i => by split <;> simp [tally, *]
  have grown : others h ≤ others g := prod_le_prod (fun _ => by positivity) fun i => by
    split
    · exact le_rfl
    · linarith [tally_le_of_suffix (pairAt H s₀) i hg]
  have : volume H s₀ h * novelty H s₀ h j (stateAt H s₀ g) ω.action = others h := by
    rw [factor, novelty, visitCount, pairAt]
    field
  rw [this, factor g, factor (ω :: g), same, tally, if_pos rfl]
  linarith

private theorem volume_mul_growth_le {p : History Unit A S → Step Unit A S → ℝ} {j : Nat}
    (hh : H ∣ h.length) (r : Reaches p h j g) (hj : j ≤ H) :
    volume H s₀ h * growth H s₀ h g ≤ (volume H s₀ g : ℝ) := by
  unfold growth
  induction r with
  | refl => simp
  | @step j g ω r _ ih =>
    rw [(r.inEpisode hh hj).costSum_cons]
    linarith [ih (by omega), volume_cons (ℝ := ℝ) (H := H) (s₀ := s₀) r.suffix ω j]

/-- The arithmetic of one step: the growth goes from `y` to `y + u`, and `W` from `w` to `w'`. -/
private theorem inverse_step {y u w w' : ℝ} (hy : 1 ≤ y) (hu : 0 ≤ u) (hB : 0 < B) (hC : 0 < C)
    (hw : w ≤ B) (bellman : w ≤ C * u + w') :
    1 / (y + u) - w' / ((C + 2 * B) * (y + u) ^ 2) ≤ 1 / y - w / ((C + 2 * B) * y ^ 2) := by
  have : 1 / y - w / ((C + 2 * B) * y ^ 2) - (1 / (y + u) - w' / ((C + 2 * B) * (y + u) ^ 2)) =
      ((C * u + w' - w) * y ^ 2 + (B - w) * u * (2 * y + u) + C * u ^ 2 * y +
        B * u * (2 * (y - 1) * (y + u) + u)) / ((C + 2 * B) * y ^ 2 * (y + u) ^ 2) := by
    have : 0 < y := by linarith
    have : 0 < y + u := by linarith
    obtain ⟨D, hD, rfl⟩ : ∃ D, 0 < D ∧ C = D - 2 * B := ⟨C + 2 * B, by linarith, by ring⟩
    rw [sub_add_cancel]
    generalize hz : y + u = z at *
    field [hz]
  rw [← sub_nonneg, this]
  positivity

section
variable (hM : M.IsStandard) (hB : 0 < B) (hC : 0 < C) (last : ∀ h, W h H = 0)
  (bound : ∀ h j s, W h j s ≤ B) (bellman : ∀ h, ∀ j < H, ∀ s,
    W h j s ≤ C / (visitCount H s₀ h s (π h j s) + 1) + M.P j s (π h j s) ⬝ᵥ W h (j + 1))
include hM hB hC last bound bellman

private theorem procMean_inv_growth_le (hh : H ∣ h.length) :
    procMean (M.law s₀ (policyAgent H s₀ π)) H (fun g => 1 / growth H s₀ h g) h ≤
      1 - W h 0 s₀ / (C + 2 * B) := by
  have := (hM.law_policyAgent s₀ π).procMean_le_of_step (h := h) (n := H)
    (fun j g => 1 / growth H s₀ h g - W h j (stateAt H s₀ g) / ((C + 2 * B) * growth H s₀ h g ^ 2))
    fun j hj g r => by
      have e := r.inEpisode hh hj
      have grows (ω : Step Unit A S) : (growth H s₀ h (ω :: g) : ℝ) =
          growth H s₀ h g + novelty H s₀ h j (stateAt H s₀ g) ω.action := by
        simp only [growth, e.costSum_cons]; ring
      simp only [law_policyAgent_dotProduct M s₀ e, grows, e.apply_stateAt_cons (last h)]
      mean_simp ((hM.kernel j).row _ _)
      exact inverse_step (one_le_growth r.suffix) (by unfold novelty; positivity) hB hC (bound ..)
        (by unfold novelty; linarith [bellman h j hj (stateAt H s₀ g)])
  simpa [last, stateAt_of_dvd hh, show growth H s₀ h h = (1 : ℝ) by simp [growth]] using this

/-- In the mean, an episode multiplies the volume by `exp (W / (C + 2 B))` at least. -/
private theorem procMean_inv_volume_le (hh : H ∣ h.length) :
    procMean (M.law s₀ (policyAgent H s₀ π)) H (fun g => 1 / volume H s₀ g) h ≤
      1 / volume H s₀ h * exp (-(W h 0 s₀ / (C + 2 * B))) := by
  have positive := volume_pos (ℝ := ℝ) (H := H) (s₀ := s₀) h
  calc procMean (M.law s₀ (policyAgent H s₀ π)) H (fun g => 1 / volume H s₀ g) h
      ≤ procMean (M.law s₀ (policyAgent H s₀ π)) H
          (fun g => 1 / volume H s₀ h * (1 / growth H s₀ h g)) h :=
        (hM.law_policyAgent s₀ π).procMean_mono fun g r => by
          have := one_le_growth (ℝ := ℝ) (H := H) (s₀ := s₀) r.suffix
          simp only [one_div, ← mul_inv]
          exact inv_anti₀ (by positivity) (volume_mul_growth_le hh r (Nat.le_refl H))
    _ ≤ 1 / volume H s₀ h * exp (-(W h 0 s₀ / (C + 2 * B))) := by
      rw [procMean_const_mul]
      refine mul_le_mul_of_nonneg_left ?_ (by positivity)
      linarith [procMean_inv_growth_le hM hB hC last bound bellman hh,
        add_one_le_exp (-(W h 0 s₀ / (C + 2 * B)))]

private theorem procMean_exp_le (K : Nat) : procMean (M.law s₀ (policyAgent H s₀ π)) (K * H)
    (fun h => exp ((∑ k < K, W (past h (k * H)) 0 s₀) / (C + 2 * B)) * (1 / volume H s₀ h))
    [] ≤ 1 := by
  induction K with
  | zero => simp [volume, tally]
  | succ K ih =>
    rw [Nat.succ_mul, procMean_add_steps]
    refine le_trans ((hM.law_policyAgent s₀ π).procMean_mono fun h r => ?_) ih
    rw [procMean_congr fun g r' => by rw [sum_past_succ (W · 0 s₀) r'.suffix r.length],
      procMean_const_mul]
    refine le_trans (mul_le_mul_of_nonneg_left (procMean_inv_volume_le hM hB hC last bound bellman
      (r.length ▸ Nat.dvd_mul_left ..)) (exp_nonneg _)) (le_of_eq ?_)
    rw [add_div, exp_add, exp_neg]
    field

/-- If `W ≤ B`, and its Bellman error along a policy agent is at most `C / (n + 1)`, then outside
probability `(T + 1) exp (-L)` its values at the start total at most `(C + 2 B) S A L`. -/
@[result "online.count"]
theorem count (L : ℝ) (K : Nat) : procProb (M.law s₀ (policyAgent H s₀ π)) (K * H)
    (fun h => (C + 2 * B) * (card S * card A * L) < ∑ k < K, W (past h (k * H)) 0 s₀) ≤
      (K * H + 1) * exp (-L) := by
  have hp := hM.law_policyAgent s₀ π
  refine le_of_le_pow hp.procProb_le_one (by positivity) (card_pos (h := ⟨(s₀, π [] 0 s₀)⟩)) ?_
  have mean := mul_le_of_le_one_right (a := ((K * H + 1) * exp (-L)) ^ card (S × A)) (by positivity)
    (procMean_exp_le hM hB hC last bound bellman K)
  rw [← procMean_const_mul] at mean
  refine le_trans (hp.procProb_le_procMean (fun h => ?_) fun h r large => ?_) mean
  · positivity [volume_pos (ℝ := ℝ) (H := H) (s₀ := s₀) h]
  have small : volume H s₀ h ≤ ((K : ℝ) * H + 1) ^ card (S × A) := by
    rw [← length_univ, ← prod_const]
    exact prod_le_prod (fun _ => by positivity) fun i => by
      linarith [r.length ▸ tally_le_length (pairAt H s₀) i h]
  have : 1 ≤ exp (-L) ^ card (S × A) * exp ((∑ k < K, W (past h (k * H)) 0 s₀) / (C + 2 * B)) := by
    rw [mul_comm, ← lt_div_iff₀ (by positivity)] at large
    rw [← exp_nat_mul, ← exp_add, card_prod]
    exact one_le_exp (by linarith)
  rw [mul_pow]
  linarith [mul_le_mul_of_le_of_le ((one_le_div (volume_pos h)).2 small) this
    zero_le_one zero_le_one]

end

end Formal.Online
