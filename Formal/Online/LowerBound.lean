module

public import Formal.Online.Lottery

/-!
# No agent has regret below `√(H S A T)`

In the model `θ`, the action `θ s` has the edge `ε` in the context `s`, and the others have none. A
context is met `K / (S - 3)` times, too rarely to find its best action. On average over `θ`, the
agent plays that action with probability at most `19 / 24`, and each miss costs `(H - 2) ε`.

The rewards are known, so the range matters: with `H = 1`, one state or one action, an agent can
have no regret.
-/

@[expose] public section

universe w

namespace Formal.Online

open Episodic Lottery

variable {ℝ : Type} [RealField ℝ] {A : Type _} {S : Type _} [Fintype A] [Fintype S] {H K k : Nat}

section

variable {Z : Type _} [Fintype Z] (G : Lottery S) {agent : Agent Z A S ℝ} {ε : ℝ} {i : S}

/-- The edges of the model `θ`. -/
private def edge (ε : ℝ) (θ : S → A) (s : S) (a : A) : ℝ := if a = θ s then ε else 0

/-- `θ`, with the best action of the context `i` replaced by `a`. -/
private def replace (θ : S → A) (i : S) (a : A) (s : S) : A := if s = i then a else θ s

/-- The probability that the agent plays `a` in the episode after `h`, if it is in the context
`i`. -/
private def plays (agent : Agent Z A S ℝ) (i : S) (a : A) (h : History Z A S) : ℝ :=
  choiceMean agent h i fun a' => if a' = a then 1 else 0

/-- The probability that, in the model `θ`, episode `k` would play the best action of `i`. -/
private def hits (H : Nat) (ε : ℝ) (agent : Agent Z A S ℝ) (k : Nat) (i : S) (θ : S → A) : ℝ :=
  procMean ((G.model H (edge ε θ)).law G.start agent) (k * H) (plays agent i (θ i)) []

variable (ha : IsStochastic agent) (hH : 2 ≤ H) (hε : 0 ≤ ε ∧ ε ≤ 1 / 4)

omit [Fintype S] in
include hε in
private theorem edge_mem (θ : S → A) (s : S) (a : A) : 0 ≤ edge ε θ s a ∧ edge ε θ s a < 1 / 2 := by
  unfold edge; split <;> constructor <;> linarith

include ha hH hε

private theorem le_meanRegret (θ : S → A) (K : Nat) :
    ∑ k < K, (H - 2) * ε * (1 - G.contexts ⬝ᵥ fun i => hits G H ε agent k i θ) ≤
      (G.model H (edge ε θ)).meanRegret G.start agent K := by
  have hM := (G.isHomogeneous (H := H) (edge_mem hε θ)).toIsStandard
  rw [hM.meanRegret_eq_sum ha]
  refine sum_range_le_sum_range fun k _ => le_trans (le_of_eq ?_) ((hM.law ha G.start).procMean_mono
    (F := fun h => (H - 2) * ε * (1 - G.contexts ⬝ᵥ fun i => plays agent i (θ i) h)) fun h r => ?_)
  · simp only [procMean_const_mul, procMean_sub, (hM.law ha G.start).procMean_const, dotProduct,
      procMean_sum, hits]
  have hh : H ∣ h.length := r.length ▸ Nat.dvd_mul_left ..
  rw [hM.episodeRegret_eq_gaps ha hh,
    G.episodeMean_eq hM ha hH hh fun _ hj _ => G.gap_of_not_isContext hj]
  refine le_trans (le_of_eq ?_) (G.isDist_contexts.mean_mono
    (f := fun i => (H - 2) * ε * (1 - plays agent i (θ i) h)) fun i positive => ?_)
  · mean_simp (G.isDist_contexts (ℝ := ℝ))
  have hi : G.IsContext i := Classical.byContradiction fun other => positive (if_neg other)
  refine le_trans (le_of_eq ?_) (choiceMean_mono ha
    (q := fun a => (H - 2) * ε * (1 - if a = θ i then 1 else 0))
    fun a => le_trans ?_ (G.le_gap hH hi (θ i) a))
  · simp only [plays, choiceMean]
    mean_simp (ha.row _)
  · by_cases best : a = θ i <;> simp [edge, best]

/-- Each choice of the best action in `i` is compared with the model in which `i` has none. -/
private theorem sum_hits_replace_le (hi : G.IsContext i) (θ : S → A) :
    ∑ a, hits G H ε agent k i (replace θ i a) ≤
      1 + 8 / 3 * ε ^ 2 * (k / (card S - 3)) + card A / 8 := by
  let fair (s : S) (a : A) : ℝ := if s = i then 0 else edge ε θ s a
  have fair_mem (s a) : 0 ≤ fair s a ∧ fair s a < 1 / 2 := by
    simp only [fair]; split
    · norm_num
    · exact edge_mem hε θ s a
  have h₀ := G.isHomogeneous (H := H) fair_mem
  have compare (a : A) : hits G H ε agent k i (replace θ i a) ≤
      procMean ((G.model H fair).law G.start agent) (k * H) (plays agent i a) [] +
        8 / 3 * ε ^ 2 * meanVisits (G.model H fair) G.start agent (k * H) i a + 1 / 8 := by
    have change := change_of_measure (s₀ := G.start) (f := plays agent i a) h₀
      (G.isHomogeneous (edge_mem hε (replace θ i a))) (fun s a' t => by
        simp only [Lottery.kernel]
        repeat' split
        all_goals simp only [G.toss_eq_zero (fair_mem ..), G.toss_eq_zero (edge_mem hε ..)]) ha
      (fun h => (ha.row _).mean_mem fun _ => (ha.row _).mean_mem fun y => by
        by_cases e : y.2 = a <;> simp [e])
      zero_lt_one (k * H)
    rw [sum_eq_single (i, a) fun x other => ?_] at change
    · have visits : 0 ≤ meanVisits (G.model H fair) G.start agent (k * H) i a :=
        (h₀.law ha G.start).le_procMean fun _ _ => cast_nonneg _
      simp only [G.kernel_context hi, show fair i a = 0 from if_pos rfl,
        show edge ε (replace θ i a) i a = ε by simp [edge, replace]] at change
      rw [hits, show replace θ i a i = a from if_pos rfl]
      linarith [mul_le_mul_of_nonneg_left (G.klDiv_toss_le hε.1 hε.2) visits]
    · have : fair x.1 x.2 = edge ε (replace θ i a) x.1 x.2 := by
        by_cases here : x.1 = i
        · simp [fair, edge, replace, here, show x.2 ≠ a from fun e => other (Prod.ext here e)]
        · simp [fair, edge, replace, here]
      simp only [Lottery.kernel, this, klDiv_self, mul_zero]
  have total (h : History Z A S) : ∑ a, plays agent i a h = 1 := by
    simp only [plays, choiceMean, ← mean_sum, sum_ite_eq, (ha.row _).dotProduct_const]
  refine le_trans (sum_le_sum compare) ?_
  simp only [sum_add_distrib, ← procMean_sum, total, (h₀.law ha G.start).procMean_const, ← mul_sum,
    G.sum_meanVisits h₀.toIsStandard ha hH hi, sum_const, length_univ]
  linarith

variable (hA : 2 ≤ card A) (small : 16 * ε ^ 2 * K ≤ (card S - 3) * card A)
include hA small

private theorem sum_hits_le (hi : G.IsContext i) (hk : k < K) :
    ∑ θ, hits G H ε agent k i θ ≤ card (S → A) * (19 / 24) := by
  let swap (x : (S → A) × A) := (replace x.1 i x.2, x.1 i)
  have involution (x) : swap (swap x) = x :=
    Prod.ext (funext fun s => by by_cases here : s = i <;> simp [swap, replace, here]) (if_pos rfl)
  have regroup := sum_bij swap swap involution involution fun x => hits G H ε agent k i x.1
  simp only [sum_prod_type, sum_const, length_univ, ← mul_sum, swap] at regroup
  have information : 16 * ε ^ 2 * k / (card S - 3) ≤ card A :=
    (div_le_iff₀ (by linarith [G.four_le])).2 (by
      linarith [mul_le_mul_of_nonneg_left (cast_le_cast (Nat.le_of_lt hk)) (sq_nonneg ε)])
  have each (θ : S → A) : ∑ a, hits G H ε agent k i (replace θ i a) ≤ card A * (19 / 24) := by
    linarith [sum_hits_replace_le (k := k) G ha hH hε hi θ]
  have := sum_le_sum each
  rw [← regroup, sum_const, length_univ] at this
  exact le_of_mul_le_mul_left (c := (card A : ℝ)) (by linarith) (by linarith)

private theorem exists_meanRegret_ge :
    ∃ θ, 5 / 24 * (H - 2) * ε * K ≤ (G.model H (edge ε θ)).meanRegret G.start agent K := by
  have : Nonempty (S → A) := (ha.row []).nonempty.elim fun x => ⟨fun _ => x.2⟩
  have models : (0 : ℝ) < card (S → A) := cast_pos.2 card_pos
  have uniform : IsDist fun _ : S → A => 1 / (card (S → A) : ℝ) :=
    ⟨fun _ => by positivity, by rw [sum_const, length_univ]; field⟩
  refine (uniform.exists_mean_le fun θ => (G.model H (edge ε θ)).meanRegret G.start agent K).imp
    fun _ => le_trans (le_trans ?_ (uniform.mean_mono fun θ _ => le_meanRegret G ha hH hε θ K))
  rw [mean_sum]
  refine le_trans (le_of_eq (by rw [sum_const, List.length_range]; ring))
    (sum_range_le_sum_range (f := fun _ => (H - 2) * ε * (1 - 19 / 24)) fun k hk => ?_)
  mean_simp uniform
  refine mul_le_mul_of_nonneg_left (sub_le_sub le_rfl ?_) (mul_nonneg (by linarith) hε.1)
  simp only [dotProduct.eq_1 G.contexts, mean_sum, mean_const_mul]
  refine le_trans (G.isDist_contexts.mean_mono fun i positive => ?_)
    (le_of_eq (G.isDist_contexts.dotProduct_const (19 / 24)))
  have hi : G.IsContext i := Classical.byContradiction fun other => positive (if_neg other)
  rw [dotProduct, ← mul_sum, div_mul_eq_mul_div, div_le_iff₀ models]
  linarith [sum_hits_le G ha hH hε hA small hi hk]

end

/-- From `K ≥ S A` on, the bound is at least `√(H S A T) / 120`. -/
private theorem rate_le {S A : Nat} (hS : 4 ≤ S) (hH : 3 ≤ H) (hK : S * A ≤ K) :
    √((H : ℝ) * S * A * (K * H)) / 120 ≤ (H - 2) * min (K : ℝ) (√((S - 3) * A * K : ℝ)) / 20 := by
  have contexts : (0 : ℝ) ≤ S - 3 := by linarith
  have steps : (0 : ℝ) ≤ H - 2 := by linarith
  rw [min_eq_right (sqrt_le_of_le_sq (cast_nonneg K) (by
    linarith [mul_le_mul_of_nonneg_left (cast_le_cast (K := ℝ) hK) (cast_nonneg K),
      show (0 : ℝ) ≤ A * K by positivity]))]
  have : √((H : ℝ) * S * A * (K * H)) ≤ 3 * (H - 2) * 2 * √((S - 3) * A * K : ℝ) := by
    refine sqrt_le_of_le_sq (by positivity) ?_
    rw [mul_pow, sq_sqrt (by positivity)]
    calc (H : ℝ) * S * A * (K * H) = H ^ 2 * (S * (A * K)) := by ring
      _ ≤ (3 * (H - 2)) ^ 2 * (4 * (S - 3) * (A * K)) := by gcongr
      _ = (3 * (H - 2) * 2) ^ 2 * ((S - 3) * A * K) := by ring
  linarith

/-- **The lower bound.** There are rewards and a start such that every agent, in some model whose
transitions do not depend on the step, has mean regret at least
`(H - 2) min (K, √((S - 3) A K)) / 20`. For `K ≥ S A` that is at least `√(H S A T) / 120`. -/
@[result "online.lower_bound"]
theorem lower_bound (hS : 4 ≤ card S) (hA : 2 ≤ card A) (hH : 3 ≤ H) (hK : 0 < K) :
    ∃ (r : Nat → S → A → ℝ) (s₀ : S), ∀ (Z : Type w) [Fintype Z] (agent : Agent Z A S ℝ),
      IsStochastic agent → ∃ M : Episodic S A H ℝ, M.IsHomogeneous ∧ M.r = r ∧
        (H - 2) * min (K : ℝ) (√((card S - 3) * card A * K : ℝ)) / 20 ≤ M.meanRegret s₀ agent K ∧
        (card S * card A ≤ K →
          √((H : ℝ) * card S * card A * (K * H)) / 120 ≤ M.meanRegret s₀ agent K) := by
  obtain ⟨G⟩ := Lottery.nonempty hS
  refine ⟨G.reward, G.start, fun Z _ agent ha => ?_⟩
  have contexts : (0 : ℝ) ≤ card S - 3 := by linarith
  obtain ⟨ε, size⟩ : ∃ ε : ℝ, 4 * ε * K = min (K : ℝ) (√((card S - 3) * card A * K : ℝ)) :=
    ⟨min (K : ℝ) (√((card S - 3) * card A * K : ℝ)) / (4 * K), by field⟩
  have nonneg : 0 ≤ 4 * ε * K := size ▸ le_min (cast_nonneg K) (sqrt_nonneg _)
  have hε : 0 ≤ ε ∧ ε ≤ 1 / 4 := by
    constructor <;> refine le_of_mul_le_mul_left ?_ (cast_pos.2 hK) <;>
      linarith [min_le_left (K : ℝ) (√((card S - 3) * card A * K : ℝ))]
  have small := pow_le_pow_left₀ nonneg (le_trans (le_of_eq size) (min_le_right ..)) 2
  rw [sq_sqrt (by positivity)] at small
  obtain ⟨θ, large⟩ := exists_meanRegret_ge (H := H) (K := K) G ha (by omega) hε hA
    (le_of_mul_le_mul_left (by linarith) (cast_pos.2 hK))
  have bound : (H - 2) * min (K : ℝ) (√((card S - 3) * card A * K : ℝ)) / 20 ≤
      (G.model H (edge ε θ)).meanRegret G.start agent K := by
    rw [← size]
    linarith [mul_nonneg (show (0 : ℝ) ≤ H - 2 by linarith) nonneg]
  exact ⟨_, G.isHomogeneous (edge_mem hε θ), rfl, bound,
    fun many => le_trans (rate_le hS hH many) bound⟩

end Formal.Online
