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

/-- With biases of at most `B`, the two centred sums account for all but `n * B` of that excess. -/
private theorem abs_sum_heldOut_sub_le (F : Learner α α ℝ) (v : Fin n → α) {B : ℝ}
    (hB : ∀ j, |∫ a, F.error f j v a ∂P| ≤ B) :
    let C (j : Fin 2) := centredSum P (F.error f j v) (fold j.rev v)
    |∑ i, F.heldOut v i - ∑ i, f (v i)| ≤ |C 0 + C 1| + n * B := by
  intro C
  rw [F.sum_heldOut_sub f P v, sum_add_distrib, ← sum_foldSize n, sum_mul, ← sum_fin_two C]
  refine le_trans (abs_add_le ..) (add_le_add le_rfl (le_trans (abs_sum_le_sum_abs _) ?_))
  exact sum_le_sum fun j => abs_mul_le (by simp) (hB j)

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

/-- The squared centred sums equal variables `Z j` wherever the error has variance at most `V`, and
Markov's inequality holds for the sum of those. -/
private theorem exists_cut_sq_centredSum [IsProbabilityMeasure P] {O : Fin n → Ω → α}
    (hO : IsIID O Pr P) (hF : F.IsMeasurable) (hf : Measurable f) {V : ℝ} (hV : 0 ≤ V) :
    ∃ Z : Fin 2 → Ω → ℝ, (∀ c, 0 < c → Pr {ω | c ≤ ∑ j, Z j ω} ≤ n * V / c) ∧
      ∀ ω j, EssBounded (F.error f j (O · ω)) P → variance (F.error f j (O · ω)) P ≤ V →
        Z j ω = centredSum P (F.error f j (O · ω)) (fold j.rev (O · ω)) ^ 2 := by
  obtain ⟨Z, hZ⟩ := Classical.axiomOfChoice fun j : Fin 2 =>
    exists_truncation (V := foldSize n j.rev * V) (hO.map_fold j)
      (fun x y => centredSum P (fun a => F n j x a - f a) y ^ 2) (by positivity) (by positivity)
  refine ⟨Z, fun c hc => ?_, fun ω j bounded small => ?_⟩
  · refine le_trans
      (measure_le_integral_div hc (fun ω => sum_nonneg (hZ · |>.1 ω)) (.sum _ (hZ · |>.2.1))) ?_
    rw [integral_sum _ (hZ · |>.2.1), ← sum_foldSize n, sum_mul]
    exact div_le_div_of_nonneg_right (sum_le_sum (hZ · |>.2.2.1)) (le_of_lt hc)
  · have moment := bounded.sq_centredSum (foldSize n j.rev)
    exact (hZ j).2.2.2 ω moment.1 (le_trans (le_of_eq moment.2) (by gcongr))

/-- If the errors of both scores have variance at most `V` and bias at most `B`, the cross-fitted
mean is within `t / √n + B` of the oracle's, except with probability `2 * V / t ^ 2`. -/
theorem measure_lt_remainder_le [IsProbabilityMeasure P] {O : Fin n → Ω → α} (hO : IsIID O Pr P)
    (hF : F.IsMeasurable) (hf : Measurable f) (hn : 0 < n) {V t : ℝ} (hV : 0 ≤ V) (ht : 0 < t)
    (B : ℝ) :
    Pr {ω | t + √(n : ℝ) * B < |√(n : ℝ) * (F.crossFit (O · ω) - (∑ i, f (O i ω)) / n)|} ≤
      Pr {ω | ¬∀ j, EssBounded (F.error f j (O · ω)) P ∧ variance (F.error f j (O · ω)) P ≤ V ∧
        |∫ a, F.error f j (O · ω) a ∂P| ≤ B} + 2 * V / t ^ 2 := by
  obtain ⟨Z, markov, cut⟩ := exists_cut_sq_centredSum hO hF hf hV
  refine le_trans (measure_le_add fun ω far => ?_)
    (add_le_add le_rfl (le_trans (markov (n * t ^ 2 / 2) (by positivity)) (le_of_eq (by field))))
  refine Classical.or_iff_not_imp_left.2 fun good => ?_
  have good := Classical.not_not.1 good
  have near := F.abs_sum_heldOut_sub_le (O · ω) (good · |>.2.2)
  rw [crossFit, ← sub_div] at far
  simpa only [sum_fin_two, cut ω _ (good _).1 (good _).2.1] using le_sq_add_sq hn ht far near

end Learner

end Formal
