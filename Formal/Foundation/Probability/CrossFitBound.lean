module

public import Formal.Foundation.Probability.Asymptotics
public import Formal.Foundation.Probability.CrossFit

/-!
# Cross-fitting: the error in a finite sample

`F` learns a score, and `f` is the score that an oracle would use. The cross-fitted mean of `F`
differs from the sample mean of `f` by a centred sum and a bias for each fold. Given the fold that
`F` learnt from, the centred sum is one of independent terms, so only the variance of the error of
the score matters, and not the complexity of the learner.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} {Ω : Type _} [MeasurableSpace α] [MeasurableSpace Ω]
  {P : Measure ℝ α} {Pr : Measure ℝ Ω} {F : Learner α α ℝ} {f : α → ℝ} {n m : Nat}

/-- The sum of `g` over the observations `y`, less its mean under `P`. -/
noncomputable def centredSum (P : Measure ℝ α) (g : α → ℝ) (y : Fin m → α) : ℝ :=
  ∑ i, (g (y i) - ∫ a, g a ∂P)

theorem EssBounded.sq_centredSum [IsProbabilityMeasure P] (hf : EssBounded f P) (m : Nat) :
    Integrable (fun y => centredSum P f y ^ 2) (P.iid m) ∧
      ∫ y, centredSum P f y ^ 2 ∂P.iid m = m * variance f P :=
  ⟨((hf.sub (.const _)).sum_iid m).sq.integrable, hf.integral_sq_sum_sub_iid m⟩

namespace Learner

/-- The score that was learnt from fold `j`, less the oracle's. -/
def error (F : Learner α α ℝ) (f : α → ℝ) (j : Fin 2) (v : Fin n → α) (a : α) : ℝ :=
  F.fit j v a - f a

/-- The held-out scores exceed the oracle's by a centred sum and a bias for each fold. -/
theorem sum_heldOut_sub (F : Learner α α ℝ) (f : α → ℝ) (P : Measure ℝ α) (v : Fin n → α) :
    ∑ i, F.heldOut v i - ∑ i, f (v i) = ∑ j : Fin 2, (centredSum P (F.error f j v) (fold j.rev v) +
      foldSize n j.rev * ∫ a, F.error f j v a ∂P) := by
  rw [← sum_sub_distrib, F.sum_heldOut v fun y a => y - f a]
  refine sum_congr fun j => ?_
  rw [centredSum, sum_sub_distrib (f := fun _ => F.error ..)]
  simp [error]

omit [MeasurableSpace α] in
/-- The remainder of the linear expansion is the scaled distance from the oracle's mean. -/
theorem remainder_eq (F : Learner α α ℝ) (f : α → ℝ) (θ : ℝ) (v : Fin n → α) :
    √(n : ℝ) * (F.crossFit v - θ) - (∑ i, (f (v i) - θ)) / √(n : ℝ) =
      √(n : ℝ) * (F.crossFit v - (∑ i, f (v i)) / n) := by
  obtain rfl | _ := Nat.eq_zero_or_pos n
  · simp
  simp only [sum_sub_distrib, sum_const, length_univ, card_fin]
  field [sq_sqrt (cast_nonneg (K := ℝ) n)]

/-- If a scaled error is large and its bias small, then one of its two centred parts is large. -/
private theorem le_sq_add_sq {x a b t B : ℝ} (hn : 0 < n) (ht : 0 < t)
    (far : t + √(n : ℝ) * B < |√(n : ℝ) * (x / n)|) (near : |x| ≤ |a + b| + n * B) :
    n * t ^ 2 / 2 ≤ a ^ 2 + b ^ 2 := by
  rw [abs_mul_of_nonneg (sqrt_nonneg _), abs_div, abs_cast, ← mul_div_assoc,
    lt_div_iff₀ (by positivity)] at far
  have large : √(n : ℝ) * t ≤ |a + b| := by
    refine le_of_mul_le_mul_left (c := √(n : ℝ)) ?_ (by positivity)
    rw [← mul_assoc, mul_self_sqrt (cast_nonneg n)]
    linarith [mul_le_mul_of_nonneg_left near (sqrt_nonneg (n : ℝ))]
  have := pow_le_pow_left₀ (by positivity) large 2
  rw [sq_abs, mul_pow, sq_sqrt (cast_nonneg n)] at this
  linarith [sq_nonneg (a - b)]

/-- If the errors of both scores have variance at most `V` and bias at most `B`, the cross-fitted
mean is within `t / √n + B` of the oracle's, except with probability `2 * V / t ^ 2`. -/
theorem measure_lt_remainder_le [IsProbabilityMeasure P] {O : Fin n → Ω → α} (hO : IsIID O Pr P)
    (hF : F.IsMeasurable) (hf : Measurable f) (hn : 0 < n) {V t : ℝ} (hV : 0 ≤ V) (ht : 0 < t)
    (B : ℝ) :
    Pr {ω | t + √(n : ℝ) * B < |√(n : ℝ) * (F.crossFit (O · ω) - (∑ i, f (O i ω)) / n)|} ≤
      Pr {ω | ¬∀ j, EssBounded (F.error f j (O · ω)) P ∧ variance (F.error f j (O · ω)) P ≤ V ∧
        |∫ a, F.error f j (O · ω) a ∂P| ≤ B} + 2 * V / t ^ 2 := by
  obtain ⟨Z, hZ⟩ := Classical.axiomOfChoice fun j : Fin 2 =>
    exists_truncation (V := foldSize n j.rev * V) (hO.map_fold j)
      (fun x y => centredSum P (fun a => F n j x a - f a) y ^ 2) (by positivity) (by positivity)
  have markov : Pr {ω | n * t ^ 2 / 2 ≤ ∑ j, Z j ω} ≤ 2 * V / t ^ 2 := calc
    _ ≤ ∫ ω, ∑ j, Z j ω ∂Pr / (n * t ^ 2 / 2) := measure_le_integral_div (by positivity)
      (fun ω => sum_nonneg (hZ · |>.1 ω)) (.sum _ (hZ · |>.2.1))
    _ ≤ (∑ j : Fin 2, foldSize n j.rev * V) / (n * t ^ 2 / 2) := by
      rw [integral_sum _ (hZ · |>.2.1)]
      exact div_le_div_of_nonneg_right (sum_le_sum (hZ · |>.2.2.1)) (by positivity)
    _ = _ := by rw [← sum_mul, sum_foldSize]; field
  refine le_trans (measure_le_add fun ω far => ?_) (add_le_add le_rfl markov)
  refine Classical.or_iff_not_imp_left.2 fun good => ?_
  have good := Classical.not_not.1 good
  let C (j : Fin 2) := centredSum P (F.error f j (O · ω)) (fold j.rev (O · ω))
  have cut (j : Fin 2) : Z j ω = C j ^ 2 :=
    have moment := (good j).1.sq_centredSum (foldSize n j.rev)
    (hZ j).2.2.2 ω moment.1 (le_trans (le_of_eq moment.2) (by gcongr [(good j).2.1]))
  have near : |∑ i, F.heldOut (O · ω) i - ∑ i, f (O i ω)| ≤ |∑ j, C j| + n * B := by
    rw [F.sum_heldOut_sub f P (O · ω), sum_add_distrib, ← sum_foldSize n, sum_mul]
    refine le_trans (abs_add_le ..) (add_le_add le_rfl (le_trans (abs_sum_le_sum_abs _) ?_))
    exact sum_le_sum fun j => abs_mul_le (by simp) (good j).2.2
  rw [crossFit, ← sub_div] at far
  simpa only [sum_fin_two, cut] using le_sq_add_sq hn ht far (sum_fin_two C ▸ near)

end Learner

end Formal
