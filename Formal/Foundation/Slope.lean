module

public import Formal.Foundation.Exp

/-!
# Slopes

`HasSlope F F'` says that on every bounded interval `F'` is bounded and `F y - F x` is
`(y - x) * F' x` up to a multiple of `(y - x) ^ 2`. That is all the calculus that the normal law
needs.

## Main statements

* `HasSlope.tendsto_quotient`: a slope is the limit of the difference quotients.
* `HasSlope.tendsto_riemannSum`: the Riemann sums of `F'` converge to the increment of `F`.
* `HasSlope.sub_le`: the mean value inequality.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {f g : ℝ → ℝ → ℝ} {m n : Nat} {F F' H H' : ℝ → ℝ} {a b c e : ℝ}

/-- On every bounded interval, `|f x y|` is at most a multiple of `|y - x| ^ n`. -/
def IsOfOrder (n : Nat) (f : ℝ → ℝ → ℝ) : Prop :=
  ∀ R, ∃ C, 0 ≤ C ∧ ∀ x y, |x| ≤ R → |y| ≤ R → |f x y| ≤ C * |y - x| ^ n

namespace IsOfOrder

theorem congr (h : IsOfOrder n f) (e : ∀ x y, f x y = g x y) : IsOfOrder n g :=
  funext (fun x => funext (e x)) ▸ h

theorem const (c : ℝ) : IsOfOrder 0 fun _ _ : ℝ => c := fun _ => ⟨|c|, by simp⟩
theorem sub : IsOfOrder 1 fun x y : ℝ => y - x := fun _ => ⟨1, by simp⟩

theorem add (hf : IsOfOrder n f) (hg : IsOfOrder n g) : IsOfOrder n fun x y => f x y + g x y :=
  fun R => (hf R).elim fun C ⟨_, hC⟩ => (hg R).elim fun D ⟨_, hD⟩ =>
    ⟨C + D, by linarith, fun x y hx hy => by
      linarith [hC x y hx hy, hD x y hx hy, abs_add_le (f x y) (g x y)]⟩

theorem mul (hf : IsOfOrder m f) (hg : IsOfOrder n g) :
    IsOfOrder (m + n) fun x y => f x y * g x y :=
  fun R => (hf R).elim fun C ⟨_, hC⟩ => (hg R).elim fun D ⟨_, hD⟩ =>
    ⟨C * D, by positivity, fun x y hx hy => by linarith [abs_mul_le (hC x y hx hy) (hD x y hx hy)]⟩

theorem weaken (h : IsOfOrder (n + 1) f) : IsOfOrder n f := fun R => (h R).elim fun C ⟨_, hC⟩ =>
  ⟨C * (2 * |R|), by positivity, fun x y hx hy => le_trans (hC x y hx hy) <| by
    rw [pow_succ', ← mul_assoc]
    gcongr 2
    linarith [abs_sub y x, le_abs_self R]⟩

/-- A function with increments of order zero is bounded on bounded intervals. -/
theorem bounded (h : IsOfOrder 0 fun x y => F y - F x) : IsOfOrder 0 fun x _ => F x :=
  fun R => (h R).elim fun C ⟨_, hC⟩ => ⟨C + |F 0|, by positivity, fun x _ hx _ => by
    have := hC 0 x (by simpa using le_trans (abs_nonneg x) hx) hx
    linarith [sub_add_cancel (F x) (F 0) ▸ abs_add_le (F x - F 0) (F 0)]⟩

theorem comp (h : IsOfOrder n f) (hF : IsOfOrder 1 fun x y => F y - F x) :
    IsOfOrder n fun x y => f (F x) (F y) := fun R => by
  obtain ⟨B, -, hB⟩ := hF.weaken.bounded R
  obtain ⟨L, _, hL⟩ := hF R
  obtain ⟨C, _, hC⟩ := h B
  simp only [pow_zero, mul_one, pow_one] at hB hL
  refine ⟨C * L ^ n, by positivity, fun x y hx hy =>
    le_trans (hC _ _ (hB x x hx hx) (hB y y hy hy)) ?_⟩
  rw [mul_assoc, ← mul_pow]
  gcongr [hL x y hx hy]

end IsOfOrder

/-- `F` has the slope `F'`, with a remainder of second order on every bounded interval. -/
structure HasSlope (F F' : ℝ → ℝ) : Prop where
  /-- The slope is bounded on bounded intervals. -/
  bounded : IsOfOrder 0 fun x _ => F' x
  /-- The remainder is of second order. -/
  remainder : IsOfOrder 2 fun x y => F y - F x - (y - x) * F' x

theorem hasSlope_const (c : ℝ) : HasSlope (fun _ => c) fun _ => 0 :=
  ⟨.const 0, fun _ => ⟨0, by simp⟩⟩

theorem hasSlope_id : HasSlope (fun x : ℝ => x) fun _ => 1 := ⟨.const 1, fun _ => ⟨0, by simp⟩⟩

theorem hasSlope_exp : HasSlope (exp : ℝ → ℝ) exp := by
  have bound {x R : ℝ} (h : |x| ≤ R) : exp x ≤ exp R := by grind [exp_le_exp]
  refine ⟨fun R => ⟨exp R, by simp, fun x _ hx _ => by simpa [abs_of_nonneg] using bound hx⟩,
    fun R => ⟨exp R, by simp, fun x y hx hy => ?_⟩⟩
  have hxy := exp_mul_le_exp x y
  have hyx := exp_mul_le_exp y x
  have : (y - x) * (exp y - exp x) ≤ exp R * (y - x) ^ 2 := by
    obtain h | h := le_total x y
    · linarith [mul_le_mul_of_nonneg_left hyx (sub_nonneg.2 h),
        mul_le_mul_of_nonneg_left (bound hy) (sq_nonneg (y - x))]
    · linarith [mul_le_mul_of_nonneg_left hxy (sub_nonneg.2 h),
        mul_le_mul_of_nonneg_left (bound hx) (sq_nonneg (y - x))]
  rw [sq_abs, abs_of_nonneg (by linarith)]
  linarith

namespace HasSlope

theorem congr (h : HasSlope F F') (e : ∀ x, F' x = H' x) : HasSlope F H' := funext e ▸ h

theorem lipschitz (h : HasSlope F F') : IsOfOrder 1 fun x y => F y - F x :=
  (h.remainder.weaken.add (IsOfOrder.sub.mul h.bounded)).congr fun _ _ => by ring

theorem add (hF : HasSlope F F') (hH : HasSlope H H') :
    HasSlope (fun x => F x + H x) fun x => F' x + H' x :=
  ⟨hF.bounded.add hH.bounded, (hF.remainder.add hH.remainder).congr fun _ _ => by ring⟩

theorem mul (hF : HasSlope F F') (hH : HasSlope H H') :
    HasSlope (fun x => F x * H x) fun x => F' x * H x + F x * H' x :=
  have bF := hF.lipschitz.weaken.bounded
  have bH := hH.lipschitz.weaken.bounded
  ⟨(hF.bounded.mul bH).add (bF.mul hH.bounded),
    (((hF.remainder.mul bH).add (hH.remainder.mul bF)).add (hF.lipschitz.mul hH.lipschitz)).congr
      fun _ _ => by ring⟩

theorem const_mul (h : HasSlope F F') (c : ℝ) : HasSlope (fun x => c * F x) fun x => c * F' x :=
  ((hasSlope_const c).mul h).congr (by simp)

theorem neg (h : HasSlope F F') : HasSlope (-F ·) (-F' ·) := by simpa using h.const_mul (-1)

theorem sub (hF : HasSlope F F') (hH : HasSlope H H') :
    HasSlope (fun x => F x - H x) fun x => F' x - H' x := by
  simpa only [sub_eq_add_neg] using hF.add hH.neg

/-- The chain rule. -/
theorem comp (hH : HasSlope H H') (hF : HasSlope F F') :
    HasSlope (fun x => H (F x)) fun x => H' (F x) * F' x :=
  have bound := hH.bounded.comp hF.lipschitz
  ⟨bound.mul hF.bounded,
    ((hH.remainder.comp hF.lipschitz).add (hF.remainder.mul bound)).congr fun _ _ => by ring⟩

/-- A slope is the limit of the difference quotients. -/
theorem tendsto_quotient (h : HasSlope F F') {u : Nat → ℝ} (hu : Tendsto u 0) (h0 : ∀ n, u n ≠ 0) :
    Tendsto (fun n => (F (a + u n) - F a) / u n) (F' a) := by
  obtain ⟨C, -, hC⟩ := h.remainder (|a| + 1)
  refine Tendsto.squeeze' (by simpa using hu.abs.const_mul C)
    ((hu 1 zero_lt_one).mono fun n hn => ?_)
  have := hC a (a + u n) (by linarith) (by linarith [abs_add_le a (u n), sub_zero (u n) ▸ hn])
  rw [show (F (a + u n) - F a) / u n - F' a = (F (a + u n) - F a - u n * F' a) / u n by field,
    abs_div, div_le_iff₀ (abs_pos.2 (h0 n))]
  simp only [add_sub_cancel_left] at this
  linarith

private theorem node_mem (hab : a ≤ b) {i : Nat} (hi : i ≤ n + 1) :
    a ≤ a + i * ((b - a) / (n + 1)) ∧ a + i * ((b - a) / (n + 1)) ≤ b := by
  have step : 0 ≤ (b - a) / (n + 1) := by positivity
  constructor
  · linarith [mul_nonneg (cast_nonneg i) step]
  · linarith [mul_le_mul_of_nonneg_right (cast_le.2 hi) step,
      mul_div_cancel₀ (b - a) (b := (n : ℝ) + 1) (by positivity)]

/-- The Riemann sums of a slope, with `n + 1` equal steps, converge to the increment. -/
theorem tendsto_riemannSum (h : HasSlope F F') (hab : a ≤ b) :
    Tendsto (fun n => ∑ i < n + 1, (b - a) / (n + 1) * F' (a + i * ((b - a) / (n + 1))))
      (F b - F a) := by
  have inside (x : ℝ) (hx : a ≤ x ∧ x ≤ b) : |x| ≤ |a| + |b| := by grind
  obtain ⟨C, -, hC⟩ := h.remainder (|a| + |b|)
  refine ((tendsto_div_cast (C * (b - a) ^ 2)).shift 1).squeeze fun n => ?_
  have node {i : Nat} (hi : i ≤ n + 1) := inside _ (node_mem hab hi)
  have total : ((n + 1 : Nat) : ℝ) * ((b - a) / (n + 1)) = b - a := by field
  rw [show C * (b - a) ^ 2 / (n + 1 : Nat) = ∑ _ < n + 1, C * ((b - a) / (n + 1)) ^ 2 by
    simp; field]
  generalize (b - a) / (n + 1) = δ at *
  have := sum_range_sub (fun i => F (a + i * δ)) (n + 1)
  simp only [total, add_sub_cancel, cast_zero, zero_mul, add_zero] at this
  rw [← this, abs_sub_comm, ← sum_sub_distrib]
  refine le_trans (abs_sum_le_sum_abs _) (sum_range_le_sum_range fun i hi => ?_)
  have step := hC _ _ (node (Nat.le_of_lt hi)) (node (i := i + 1) hi)
  simpa only [show a + (i + 1 : Nat) * δ - (a + i * δ) = δ by ring, sq_abs] using step

/-- The mean value inequality. -/
theorem sub_le (h : HasSlope F F') (hab : a ≤ b) (hc : ∀ t, a ≤ t → t ≤ b → F' t ≤ c) :
    F b - F a ≤ (b - a) * c := (h.tendsto_riemannSum hab).le_const fun n => calc
  ∑ i < n + 1, (b - a) / (n + 1) * F' (a + i * ((b - a) / (n + 1)))
    ≤ ∑ _ < n + 1, (b - a) / (n + 1) * c := sum_range_le_sum_range fun i hi =>
    have := node_mem hab (Nat.le_of_lt hi)
    mul_le_mul_of_nonneg_left (hc _ this.1 this.2) (by positivity)
  _ = (b - a) * c := by simp; field

/-- The mean value inequality, from both sides and for points in either order. -/
theorem abs_sub_le (h : HasSlope F F') (hc : ∀ t, min a b ≤ t → t ≤ max a b → |F' t - c| ≤ e) :
    |F b - F a - (b - a) * c| ≤ |b - a| * e := by
  obtain hab | hab := le_total a b <;>
  have up := h.sub_le (c := c + e) hab (fun t _ _ => by grind [hc t]) <;>
  have down := h.neg.sub_le (c := e - c) hab (fun t _ _ => by grind [hc t])
  · rw [abs_of_nonneg (sub_nonneg.2 hab), abs_le]; constructor <;> linarith
  · rw [abs_sub_comm b, abs_of_nonneg (sub_nonneg.2 hab), abs_le]; constructor <;> linarith

end HasSlope

end Formal
