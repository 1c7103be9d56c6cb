module

public import Formal.Foundation.Recurrence
public import Formal.Foundation.SqrtBounds
public import Formal.MDP.Transfer

/-!
# The total cost of uncertainty

A pair with `n` visits before the episode costs `min H (c / √n + C / n)`, and `H` if `n = 0`. The
counts lag by less than `H` behind the true ones. So the first `H` visits to a pair cost at most `H`
each, and visit `H + i` has `n ≥ i`.
-/

@[expose] public section

namespace Formal.Online

variable {ℝ : Type} [RealField ℝ] {H m n : Nat} {c C : ℝ}

/-- The cost of a pair with `n` visits: `min H (c / √n + C / n)`, and `H` if `n = 0`. -/
noncomputable def lagCost (H : Nat) (c C : ℝ) (n : Nat) : ℝ :=
  if n = 0 then H else min (H : ℝ) (c / √(n : ℝ) + C / n)

theorem lagCost_le : lagCost H c C n ≤ H := by unfold lagCost; split <;> simp

theorem lagCost_nonneg (hc : 0 ≤ c) (hC : 0 ≤ C) : 0 ≤ lagCost H c C n := by
  unfold lagCost
  split
  · simp
  · exact le_min (by simp) (by positivity)

/-- An error `x ≤ H` is at most the cost plus `v`, if it is at most `c / √n + C / n + v` whenever
the pair has been visited. -/
theorem le_lagCost_add {x v : ℝ} (hv : 0 ≤ v) (hx : x ≤ H)
    (visited : 0 < n → x ≤ c / √(n : ℝ) + C / n + v) : x ≤ lagCost H c C n + v := by
  unfold lagCost
  split
  · linarith
  · rw [min_def]
    split <;> linarith [visited (by omega)]

theorem lagCost_le_of_le (hc : 0 ≤ c) (hC : 0 ≤ C) (hm : 0 < m) (hn : m ≤ n) :
    lagCost H c C n ≤ c / √(m : ℝ) + C / m := by
  rw [lagCost, if_neg (by omega)]
  exact le_trans (min_le_right ..) (by gcongr)

theorem lagCost_zero_le (hC : 0 ≤ C) : lagCost H 0 C n ≤ (C + H) / (n + 1) := by
  rw [le_div_iff₀ (by positivity)]
  obtain rfl | hn := Nat.eq_zero_or_pos n
  · simpa [lagCost] using (by linarith : (H : ℝ) ≤ C + H)
  · have := lagCost_le_of_le (H := H) le_rfl hC hn (Nat.le_refl n)
    rw [zero_div, zero_add, le_div_iff₀ (by positivity)] at this
    linarith [lagCost_le (H := H) (c := 0) (C := C) (n := n)]

/-- A bound on the cost of a visit that has `m` visits before it, those of its episode included. -/
private noncomputable def visitCost (H : Nat) (c C : ℝ) (m : Nat) : ℝ :=
  if m < H then H else c / √((m - H : Nat) + 1 : ℝ) + C / ((m - H : Nat) + 1)

private theorem sum_visitCost_le (hc : 0 ≤ c) (hC : 0 ≤ C) {T : Nat} (hT : 0 < T) (hn : n ≤ T) :
    ∑ m < n, visitCost H c C m ≤ H ^ 2 + 2 * c * √(n : ℝ) + C * (1 + log (T : ℝ)) := calc
  ∑ m < n, visitCost H c C m ≤ ∑ m < H + n, visitCost H c C m :=
    sum_range_mono (by omega) fun _ => by unfold visitCost; positivity
  _ = H ^ 2 + c * ∑ i < n, 1 / √((i : ℝ) + 1) + C * harmonic n := by
    rw [sum_range_add, sum_range_congr (f := visitCost H c C) (g := fun _ => H)
      fun _ hm => if_pos hm, add_assoc, harmonic]
    congr 1
    · simp [sq]
    · simp only [visitCost, Nat.not_lt.2 (Nat.le_add_right ..), if_false, Nat.add_sub_cancel_left]
      sum_ring
  _ ≤ H ^ 2 + 2 * c * √(n : ℝ) + C * (1 + log (T : ℝ)) := by
    have : (harmonic n : ℝ) ≤ harmonic T := sum_range_mono hn fun _ => by positivity
    linarith [mul_le_mul_of_nonneg_left (sum_one_div_sqrt_le n) hc,
      mul_le_mul_of_nonneg_left (le_trans this (harmonic_le hT)) hC]

variable {Z : Type _} {A : Type _} {S : Type _} [Fintype A] [Fintype S]

/-- On every history of `T` steps, the costs total at most
`H² S A + 2 c √(S A T) + C S A (1 + log T)`. -/
@[result "online.lag"]
theorem lag (hH : 0 < H) (hc : 0 ≤ c) (hC : 0 ≤ C) (s₀ : S) (h : History Z A S) :
    costSum H s₀ (fun g _ s a => lagCost H c C (visitCount H s₀ g s a)) h ≤
      H ^ 2 * (card S * card A) + 2 * c * √((card S : ℝ) * card A * h.length) +
        C * (card S * card A) * (1 + log (h.length : ℝ)) := by
  obtain empty | hT := Nat.eq_zero_or_pos h.length
  · simp [List.length_eq_zero_iff.1 empty]
    positivity
  let count (i : S × A) (g : History Z A S) := tally (pairAt H s₀) i g
  have lagged (g : History Z A S) (i : S × A) :
      lagCost H c C (count i (episodeStart H g)) ≤ visitCost H c C (count i g) := by
    have : count i g ≤ count i (episodeStart H g) + (g.take (g.length % H)).length := by
      simpa only [List.take_append_drop, count, episodeStart] using
        (tally_append (pairAt H s₀) i (g.take (g.length % H)) (g.drop (g.length % H))).2
    have := Nat.mod_lt g.length hH
    have := List.length_take_le (g.length % H) g
    unfold visitCost
    split
    · exact lagCost_le
    · simpa using lagCost_le_of_le (H := H) hc hC (Nat.succ_pos (count i g - H)) (by omega)
  calc costSum H s₀ (fun g _ s a => lagCost H c C (visitCount H s₀ g s a)) h
      ≤ pathSum (fun g ω => visitCost H c C (count (pairAt H s₀ g ω) g)) h :=
        pathSum_mono fun g _ _ => lagged g _
    _ = ∑ i, ∑ m < count i h, visitCost H c C m := by
      rw [pathSum_eq_sum_keySum (pairAt H s₀) fun i g _ => visitCost H c C (count i g)]
      exact sum_congr fun i => keySum_tally ..
    _ ≤ ∑ i, (H ^ 2 + 2 * c * √(count i h : ℝ) + C * (1 + log (h.length : ℝ))) :=
      sum_le_sum fun i => sum_visitCost_le hc hC hT (tally_le_length ..)
    _ ≤ H ^ 2 * (card S * card A) + 2 * c * √((card S : ℝ) * card A * h.length) +
        C * (card S * card A) * (1 + log (h.length : ℝ)) := by
      have roots := sum_sqrt_le fun i => cast_nonneg (K := ℝ) (count i h)
      rw [sum_tally, card_prod, cast_mul] at roots
      simp only [sum_add_distrib, sum_const, ← mul_sum, length_univ, card_prod]
      linarith [mul_le_mul_of_nonneg_left roots hc]

end Formal.Online
