module

public import Formal.MDP.Telescope
public import Formal.Online.Confidence
public import Formal.Online.UCBVI

/-!
# The regret of UCBVI with Hoeffding's bonus

With the bonus `H √(L / (2 n))`, the regret is at most `5 H √(S A T L) + 6 H S² A L² + 2 H² S A`,
outside probability `δ`. The potential, with no weight on the variances, has Bellman errors of order
`H √(L / n) + H S L / n`, which `telescope` and `lag` sum.
-/

@[expose] public section

namespace Formal.Online.UCBVI

open Episodic

variable {ℝ : Type} [RealField ℝ] {A : Type _} {S : Type _} [Fintype A] [Fintype S] {H K j : Nat}
  {M : Episodic S A H ℝ} {s₀ : S} {b : Nat → ℝ → ℝ} {h : History Unit A S}
  {π : History Unit A S → Nat → S → A} {δ L : ℝ}

/-- The bonus is `H √(L / (2 n))`, rounded up by at most `H / n`. -/
abbrev IsHoeffdingBonus (H : Nat) (L : ℝ) : (Nat → ℝ → ℝ) → Prop :=
  IsBonus H fun n _ => H * √(L / (2 * n))

theorem isHoeffdingBonus (H L : Nat) : IsHoeffdingBonus H (L : ℝ) (hoeffdingBonus H L) := by
  intro n hn v _ _
  have rounded := ceilSqrt_mem (bound := n * L) (x := (n * L / 2 : ℝ))
    (by linarith [show (0 : ℝ) ≤ n * L by positivity])
  have : √((L : ℝ) / (2 * n)) = √(n * L / 2 : ℝ) / n :=
    sqrt_eq_of_sq_eq (by positivity) (by rw [div_pow, sq_sqrt (by positivity)]; field)
  have scale : (0 : ℝ) ≤ H / n := by positivity
  simp only [this, hoeffdingBonus]
  constructor <;> linarith [mul_le_mul_of_nonneg_left rounded.1 scale,
    mul_le_mul_of_nonneg_left (le_of_lt rounded.2) scale]

private theorem radius_eq (hL : 0 ≤ L) (n : Nat) : √(L / (2 * n)) = √(2 * (L / n)) / 2 :=
  sqrt_eq_of_sq_eq (by positivity) (by rw [div_pow, sq_sqrt (by positivity)]; ring)

private theorem covers_of_hoeffding (hM : M.IsHomogeneous) (hb : IsHoeffdingBonus H L b)
    (hL : 0 ≤ L)
    (close : AtOptimal M s₀ L HoeffdingClose h) : Covers M s₀ b h := fun j hj s a visited f hf => by
  have : Nonempty A := ⟨a⟩
  have hν := isDist_estimate (𝕜 := ℝ) H s₀ h s a
  have bonus := (hb.mem visited hν fun t => ⟨le_trans (hM.Vopt_mem _ t).1 (hf t).1, (hf t).2⟩).1
  rw [radius_eq hL] at bonus
  rw [hM.P_eq]
  linarith [abs_le.1 (close j hj s a visited), hν.mean_mono fun t _ => (hf t).1]

private theorem excess_le_hoeffding (hM : M.IsHomogeneous) (hb : IsHoeffdingBonus H L b)
    (hL : 0 ≤ L) (hπ : IsGreedyFor H (Q H s₀ M.r b) π) (close : AtOptimal M s₀ L HoeffdingClose h)
    (uniform : AtVisited M s₀ L UniformClose h) (hj : j < H) {s : S}
    (visited : 0 < visitCount H s₀ h s (π h j s)) :
    excess M (V H s₀ M.r b h) j s (π h j s) ≤ H * √(2 * L) / √(visitCount H s₀ h s (π h j s) : ℝ) +
      (10 * card S * L / 3 + 1) * H / visitCount H s₀ h s (π h j s) +
      distVar (M.P j s (π h j s)) (surplus M (V H s₀ M.r b h) (j + 1)) / (6 * H) := by
  have : Nonempty A := ⟨π h j s⟩
  have hH : (0 : ℝ) < H := cast_pos.2 (by omega)
  have hU := (covers_of_hoeffding hM hb hL close).isOptimistic hM.toIsStandard
  have hμ := (hM.kernel 0).row s (π h j s)
  have hν := isDist_estimate (𝕜 := ℝ) H s₀ h s (π h j s)
  have bonus := (hb.mem visited hν (hU.mem hM.toIsStandard (j + 1))).2
  have optimal := (abs_le.1 (close j hj s _ visited)).2
  have scale : 3 / (10 * H) * (H : ℝ) = 3 / 10 := by field
  have rest := (uniform s _ visited).mean_sub_le hμ hν (η := 3 / (10 * (H : ℝ)))
    (hμ.abs_sub_mean_le (a := (0 : ℝ)) (H := (H : ℝ))
      (by simpa using hU.surplus_mem hM.toIsStandard (j + 1)))
    (by positivity) (by linarith)
  have error := excess_le hπ hj visited
  rw [radius_eq hL] at bonus
  rw [scale] at rest
  rw [← mul_div_assoc 2 L, sqrt_div (by positivity)] at bonus optimal
  simp only [hM.P_eq j] at error ⊢
  linarith

/-- With one action there is no regret. -/
private theorem regret_eq_zero (hM : M.IsStandard) (hA : card A < 2) (hh : h.length = K * H) :
    M.regret s₀ (policyAgent H s₀ π) K h = 0 := by
  have same (a a' : A) : a = a' := Classical.byContradiction fun ne => by
    have := two_le_card_of_ne ne
    omega
  rw [hM.regret_policyAgent π hh]
  refine sum_eq_zero fun k _ => ?_
  rw [V_eq_Vopt fun j => ⟨MDP.isStochastic_deterministic _, fun s a => ?_⟩, sub_self]
  simp [same a (π (past h (k * H)) j s)]

/-- The sum of the costs and the deviation of the martingale, with the constants gathered. -/
private theorem total_le {S A : Nat} (hL : IsLevel S A H K δ L) (hA : 2 ≤ A) :
    3 / 2 * (H ^ 2 * (S * A) + 2 * (H * √(2 * L)) * √((S : ℝ) * A * (K * H)) +
      (10 * S * L / 3 + 1) * H * (S * A) * (1 + log ((K : ℝ) * H))) + 5 * H / 4 * √(K * H * L / 2) ≤
    5 * H * √(S * A * (K * H) * L) + 6 * H * S ^ 2 * A * L ^ 2 + 2 * H ^ 2 * S * A := by
  have := hL.pos
  have square := sq_sqrt (show 0 ≤ S * A * (K * H) * L by positivity)
  have first : √(2 * L) * √((S : ℝ) * A * (K * H)) ≤ 17 / 12 * √(S * A * (K * H) * L) := by
    rw [← sqrt_mul (by positivity)]
    exact sqrt_le_of_le_sq (by positivity) (by linarith [sq_nonneg (√(S * A * (K * H) * L))])
  have second : √(K * H * L / 2) ≤ √(S * A * (K * H) * L) / 2 :=
    sqrt_le_of_le_sq (by positivity) (by
      have : (2 : ℝ) ≤ S * A := by linarith [Nat.mul_le_mul (show 1 ≤ S from hL.states) hA]
      linarith [mul_le_mul_of_nonneg_right this (show 0 ≤ K * H * L by positivity)])
  have many : 3 / 2 ≤ S * L := le_trans (hL.three_halves_le hA)
    (le_mul_of_one_le_left (by linarith) (by linarith))
  linarith [mul_le_mul_of_nonneg_left first (cast_nonneg H),
    mul_le_mul_of_nonneg_left second (cast_nonneg H),
    mul_le_mul_of_nonneg_left hL.one_add_log_le
      (show 0 ≤ (10 * S * L / 3 + 1) * H * (S * A) by positivity),
    mul_le_mul_of_nonneg_left many (show 0 ≤ H * S * A * L by positivity),
    show 0 ≤ H * √(S * A * (K * H) * L) by positivity, show (0 : ℝ) ≤ H ^ 2 * S * A by positivity]

/-- **UCBVI with Hoeffding's bonus.** Outside probability `δ`, every greedy agent has regret at most
`5 H √(S A T L) + 6 H S² A L² + 2 H² S A`, where `T = K H`. -/
@[result "online.ucbvi_hoeffding"]
theorem regret_hoeffding (hM : M.IsHomogeneous) (hL : IsLevel (card S) (card A) H K δ L)
    (hb : IsHoeffdingBonus H L b) (hπ : IsGreedyFor H (Q H s₀ M.r b) π) :
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h =>
      5 * H * √(card S * card A * (K * H) * L) + 6 * H * card S ^ 2 * card A * L ^ 2 +
        2 * H ^ 2 * card S * card A < M.regret s₀ (policyAgent H s₀ π) K h) ≤ δ := by
  have hp := hM.law_policyAgent s₀ π
  have hS := hM.toIsStandard
  have L_pos := hL.pos
  obtain hA | hA := Nat.lt_or_ge (card A) 2
  · exact hp.procProb_le_of_not (le_of_lt hL.δ_pos) fun h r => by
      rw [regret_eq_zero hS hA r.length, not_lt]; positivity
  let Good (h : History Unit A S) :=
    AtOptimal M s₀ L HoeffdingClose h ∧ AtVisited M s₀ L UniformClose h
  have covers (h) (good : Good h) := covers_of_hoeffding hM hb (le_of_lt L_pos) good.1
  have hc : 0 ≤ H * √(2 * L) := by positivity
  have hC : 0 ≤ (10 * card S * L / 3 + 1) * H := by positivity
  have sums := telescope_policyAgent (s₀ := s₀) (π := π) (B := 5 * (H : ℝ) / 4) hS hL.horizon
    (cutPotential M s₀ b π 0 Good) (fun h _ s a =>
      3 / 2 * lagCost H (H * √(2 * L)) ((10 * card S * L / 3 + 1) * H) (visitCount H s₀ h s a))
    (cutPotential_last covers hS)
    (fun h j s => by simpa using cutPotential_mem (π := π) covers hS hL.horizon le_rfl h j s)
    (fun h j hj s => cutPotential_le covers hS le_rfl hc hC hj s fun good visited => by
      linarith [excess_le_hoeffding hM hb (le_of_lt L_pos) hπ good.1 good.2 hj visited]) L_pos K
  obtain ⟨close, -, -, uniform⟩ :=
    confidence (s₀ := s₀) hM (isStochastic_policyAgent (H := H) (s₀ := s₀) π) hL.horizon L_pos K
  refine le_trans (hp.procProb_le_add (hp.procProb_le_add close uniform fun _ _ => id) sums
    fun h r large => Classical.or_iff_not_imp_left.2 fun fine => ?_) ?_
  · have regret := regret_le_cutPotential (π := π) covers hS hL.horizon le_rfl r.length fun k hk =>
      ⟨of_not_failsOnce (fine ∘ .inl) hk, of_not_failsOnce (fine ∘ .inr) hk⟩
    have costs := lag hL.horizon hc hC s₀ h
    rw [r.length, cast_mul] at costs
    rw [costSum_const_mul]
    linarith [total_le hL hA]
  · linarith [hL.budget, hL.exp_le,
    show 0 ≤ H * (card S * card A * (K * H) * exp (-L)) by positivity]

end Formal.Online.UCBVI
