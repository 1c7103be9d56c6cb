module

public import Formal.Foundation.Probability.CrossFitBound

/-!
# Cross-fitting: limit theorems

The template of double machine learning. All that is asked of a learnt score is that the variance
and the bias of its error vanish in probability, at a rate that depends on the conclusion.

## Main statements

* `CrossFitting.consistent`: a bounded variance and a vanishing bias give consistency.
* `CrossFitting.linear`, `CrossFitting.normal`: a vanishing variance and a bias that vanishes faster
  than `1 / √n` give the oracle's linear expansion and its normal limit.
* `CrossFitting.tendsto_crossFitVariance`: the sample variance estimates the limit's variance.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {Ω : Nat → Type _}
  [∀ n, MeasurableSpace (Ω n)] {Pr : ∀ n, Measure ℝ (Ω n)} {O : ∀ n, Fin n → Ω n → α}
  {P : Measure ℝ α} [IsProbabilityMeasure P] {F : Learner α α ℝ} {f : α → ℝ} {X : ∀ n, Ω n → ℝ}

/-- A nonnegative statistic of two folds vanishes in probability if its mean given one does. -/
theorem TendstoInProbability.of_fold (hX : TendstoInProbability Pr X 0)
    (hO : ∀ n, IsIID (O n) (Pr n) P) (j : Fin 2)
    (g : ∀ n, (Fin (foldSize n j) → α) → (Fin (foldSize n j.rev) → α) → ℝ)
    (h0 : ∀ n x y, 0 ≤ g n x y)
    (h : ∀ n, ∀ᵐ ω ∂Pr n, Integrable (g n (fold j (O n · ω))) (P.iid _) ∧
      ∫ y, g n (fold j (O n · ω)) y ∂P.iid _ ≤ X n ω)
    (hg : ∀ n, Measurable fun p : _ × _ => g n p.1 p.2 := by measurability) :
    TendstoInProbability Pr (fun n ω => g n (fold j (O n · ω)) (fold j.rev (O n · ω))) 0 := by
  refine ⟨by measurability, fun ε hε => tendsto_of_abs_le_mul (1 + 1 / ε) fun δ hδ =>
    ((hX.tendsto δ hδ).eventually_lt hδ).mono fun n _ => ?_⟩
  obtain ⟨Z, Z0, int, mean, cut⟩ :=
    exists_truncation ((hO n).map_fold j) (g n) (h0 n) (le_of_lt hδ) (hg n)
  have := le_trans (measure_le_integral_div hε Z0) (div_le_div_of_nonneg_right mean (le_of_lt hε))
  simp only [sub_zero, abs_of_nonneg (measure_nonneg ..), abs_of_nonneg (h0 ..)] at *
  refine le_trans (measure_mono_ae (B := {ω | δ < |X n ω| ∨ ε ≤ Z ω}) ((h n).mono fun ω h _ => ?_))
    (le_trans (measure_union_le ..) (by linarith))
  refine (lt_or_ge δ |X n ω|).imp_right fun _ => ?_
  linarith [cut ω h.1 (by linarith [le_abs_self (X n ω)])]

theorem TendstoInProbability.foldSize_mul (hX : TendstoInProbability Pr X 0) (j : Fin 2) :
    TendstoInProbability Pr (fun n ω => foldSize n j / n * X n ω) 0 :=
  hX.bdd_mul (c := 1) fun n _ => by
    obtain rfl | _ := Nat.eq_zero_or_pos n
    · simp
    rw [abs_div, abs_cast, abs_cast, div_le_one (by positivity)]
    exact cast_le_cast (foldSize_le n j)

/-- The centred sum of the error, over the fold that it was not learnt from, vanishes on the scale
`c n` if its variance given the other fold does. -/
theorem Learner.tendsto_centredSum (hO : ∀ n, IsIID (O n) (Pr n) P) (hF : F.IsMeasurable)
    (hf : Measurable f) (j : Fin 2) (hb : ∀ n, ∀ᵐ ω ∂Pr n, EssBounded (F.error f j (O n · ω)) P)
    (c : Nat → ℝ) (hV : TendstoInProbability Pr
      (fun n ω => c n ^ 2 * foldSize n j.rev * variance (F.error f j (O n · ω)) P) 0) :
    TendstoInProbability Pr
      (fun n ω => c n * centredSum P (F.error f j (O n · ω)) (fold j.rev (O n · ω))) 0 := by
  refine .of_sq <| hV.of_fold hO j
    (fun n x y => (c n * centredSum P (fun a => F n j x a - f a) y) ^ 2) (by positivity)
    fun n => (hb n).mono fun ω hb => ?_
  obtain ⟨int, eq⟩ := hb.sq_centredSum (foldSize n j.rev)
  simp only [mul_pow, integral_const_mul, mul_assoc]
  exact ⟨.bdd_mul (by measurability) int, le_of_eq (congrArg _ eq)⟩

/-- `F` learns an essentially bounded score from samples `O n` of `P`; `f` is the oracle's score. -/
structure CrossFitting (Pr : ∀ n, Measure ℝ (Ω n)) (O : ∀ n, Fin n → Ω n → α) (P : Measure ℝ α)
    (F : Learner α α ℝ) (f : α → ℝ) : Prop where
  /-- The observations are independent, each with law `P`. -/
  iid : ∀ n, IsIID (O n) (Pr n) P
  /-- The learner is measurable. -/
  learner : F.IsMeasurable
  /-- The oracle's score is essentially bounded. -/
  oracle : EssBounded f P
  /-- Almost surely, so are the errors of the learnt scores. -/
  error : ∀ j n, ∀ᵐ ω ∂Pr n, EssBounded (F.error f j (O n · ω)) P

namespace CrossFitting
variable (h : CrossFitting Pr O P F f)
include h

/-- The cross-fitted mean is as good as the oracle's at any rate `r n` that the errors allow. -/
theorem tendsto_sub_mean (r : Nat → ℝ) (hV : ∀ j, TendstoInProbability Pr
      (fun n ω => r n ^ 2 / n * variance (F.error f j (O n · ω)) P) 0)
    (hB : ∀ j, TendstoInProbability Pr (fun n ω => r n * ∫ a, F.error f j (O n · ω) a ∂P) 0) :
    TendstoInProbability Pr
      (fun n ω => r n * (F.crossFit (O n · ω) - (∑ i, f (O n i ω)) / n)) 0 := by
  have part (j : Fin 2) := (F.tendsto_centredSum h.iid h.learner h.oracle.measurable j (h.error j)
    (fun n => r n / n) (((hV j).foldSize_mul j.rev).congr fun _ _ => by ring)).add
      ((hB j).foldSize_mul j.rev)
  have both := (part 0).add (part 1)
  simp only [add_zero] at both
  refine both.congr fun n ω => ?_
  rw [Learner.crossFit, ← sub_div, F.sum_heldOut_sub f P (O n · ω), sum_fin_two]
  ring

/-- Consistency needs only a bounded variance and a vanishing bias. -/
theorem consistent {V : ℝ} (hV : ∀ j n, ∀ᵐ ω ∂Pr n, variance (F.error f j (O n · ω)) P ≤ V)
    (hB : ∀ j, TendstoInProbability Pr (fun n ω => ∫ a, F.error f j (O n · ω) a ∂P) 0) :
    TendstoInProbability Pr (fun n ω => F.crossFit (O n · ω)) (∫ a, f a ∂P) := by
  simpa using (h.tendsto_sub_mean (fun _ => 1)
    (fun j => (tendsto_div_cast V).inProbability.of_le (by positivity) fun n =>
      (hV j n).mono fun _ _ => by rw [one_pow, div_mul_eq_mul_div, one_mul]; gcongr)
    (by simpa using hB)).add (h.oracle.tendsto_mean h.iid)

variable (hV : ∀ j, TendstoInProbability Pr (fun n ω => variance (F.error f j (O n · ω)) P) 0)
include hV

section
variable (hB : ∀ j,
  TendstoInProbability Pr (fun n ω => √(n : ℝ) * ∫ a, F.error f j (O n · ω) a ∂P) 0)
include hB

/-- The cross-fitted estimate is asymptotically linear, with the oracle's influence function. -/
theorem linear :
    TendstoInProbability Pr (fun n ω => √(n : ℝ) * (F.crossFit (O n · ω) - ∫ a, f a ∂P) -
      (∑ i, (f (O n i ω) - ∫ a, f a ∂P)) / √(n : ℝ)) 0 :=
  (h.tendsto_sub_mean (fun n => √(n : ℝ)) (fun j => (hV j).bdd_mul (c := 1) fun n _ => by
    by_cases (n : ℝ) = 0 <;> simp [-cast_eq_zero, *]) hB).congr fun _ _ => (F.remainder_eq ..).symm

/-- The cross-fitted estimate has the oracle's normal limit. -/
theorem normal : TendstoInLaw Pr (fun n ω => √(n : ℝ) * (F.crossFit (O n · ω) - ∫ a, f a ∂P))
    (normalCDF (variance f P)) :=
  have (n : Nat) := (h.iid n).indep.isProbabilityMeasure
  (h.oracle.central_limit h.iid).of_sub (h.linear hV hB)

end

variable (hB : ∀ j, TendstoInProbability Pr (fun n ω => ∫ a, F.error f j (O n · ω) a ∂P) 0)
include hB

/-- The held-out scores approach the oracle's in mean square. -/
theorem tendsto_mean_sq : TendstoInProbability Pr
    (fun n ω => (∑ i, (F.heldOut (O n · ω) i - f (O n i ω)) ^ 2) / n) 0 := by
  have part (j : Fin 2) := TendstoInProbability.foldSize_mul
    (by simpa using (hV j).add ((hB j).pow 2) : TendstoInProbability Pr (fun n ω =>
      variance (F.error f j (O n · ω)) P + (∫ a, F.error f j (O n · ω) a ∂P) ^ 2) 0) j.rev
    |>.of_fold h.iid j (fun n x y => (∑ i, (F n j x (y i) - f (y i)) ^ 2) / n) (by positivity)
      fun n => (h.error j n).mono fun ω e => ⟨(e.sq.sum_iid _).integrable.div_const _, by
        rw [integral_div, variance_eq e.integrable e.sq.integrable, sub_add_cancel,
          div_mul_eq_mul_div, ← e.sq.integral_sum_iid]
        exact le_rfl⟩
  refine (add_zero (0 : ℝ) ▸ (part 0).add (part 1)).congr fun n ω => ?_
  rw [F.sum_heldOut (O n · ω) fun y a => (y - f a) ^ 2, sum_fin_two, add_div]
  rfl

private theorem tendsto_mean_mul {g : α → ℝ} (hg : EssBounded g P) :
    TendstoInProbability Pr (fun n ω => (∑ i, g (O n i ω) * F.heldOut (O n · ω) i) / n)
      (∫ a, g a * f a ∂P) := by
  have : TendstoInProbability Pr
      (fun n ω => (∑ i, g (O n i ω) * (F.heldOut (O n · ω) i - f (O n i ω))) / n) 0 := by
    refine .of_sq <| (mul_zero (∫ a, g a ^ 2 ∂P) ▸ (hg.sq.tendsto_mean h.iid).mul
      (h.tendsto_mean_sq hV hB)).of_le (by positivity) fun n => .of_forall fun ω => ?_
    rw [div_pow]
    exact le_trans (div_le_div_of_nonneg_right (sq_sum_mul_le ..) (sq_nonneg _))
      (le_of_eq (by ring))
  exact (zero_add (∫ a, g a * f a ∂P) ▸ this.add ((hg.mul h.oracle).tendsto_mean h.iid)).congr
    fun _ _ => by sum_ring

/-- The sample variance of the held-out scores estimates the variance of the oracle's score. -/
theorem tendsto_crossFitVariance :
    TendstoInProbability Pr (fun n ω => F.crossFitVariance (O n · ω)) (variance f P) := by
  have := (((h.tendsto_mean_sq hV hB).add ((h.tendsto_mean_mul hV hB h.oracle).const_mul 2)).sub
    (h.oracle.sq.tendsto_mean h.iid)).sub ((h.tendsto_mean_mul hV hB (.const 1)).pow 2)
  refine cast (congrArg _ ?_) (this.congr fun n ω => ?_)
  · simp only [variance_eq h.oracle.integrable h.oracle.sq.integrable, one_mul, ← sq]
    ring
  · simp only [Learner.crossFitVariance, Learner.crossFit, one_mul, mean_sq_sub_mean]
    congr 1
    sum_ring

end CrossFitting

end Formal
