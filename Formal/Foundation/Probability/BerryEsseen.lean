module

public import Formal.Foundation.Probability.Normal
public import Formal.Foundation.Probability.Sample
import Formal.Foundation.Probability.Stein

/-!
# The Berry–Esseen bound for bounded variables

The distribution function of a standardised sum of `n` independent copies of a variable bounded by
`B` is within `10 B / (σ √n)` of `Φ`.

The proof is Stein's. Let `W` be the sum, and `W'` the sum without one of its terms `ξ`. By symmetry
the mean of `W f(W)` is `n` times that of `ξ (f(W' + ξ) - f(W'))`, and for `f = stein z` that
difference is known up to the size of `ξ`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {P : Measure ℝ α}
  [IsProbabilityMeasure P] {ξ f : α → ℝ} {δ σ B : ℝ} {n : Nat}

omit [IsProbabilityMeasure P] in
private theorem integral_sum_succ (ξ : α → ℝ) (g : ℝ → ℝ)
    (hg : BddMeasurable fun v : Fin (n + 1) → α => g (∑ i, ξ (v i)) := by measurability) :
    ∫ v, g (∑ i, ξ (v i)) ∂P.iid (n + 1) = ∫ v, ∫ a, g (ξ a + ∑ i, ξ (v i)) ∂P ∂P.iid n := by
  rw [integral_iid_succ']
  simp only [sum_fin_succ, vecCons_zero, vecCons_succ]

private theorem bddMeasurable_stein (z : ℝ) : BddMeasurable (stein z) :=
  ⟨measurable_of_lipschitz (abs_stein_sub_le z), 2, abs_stein_le z⟩

private theorem integral_integral_mono {β : Type _} [MeasurableSpace β] (μ : Measure ℝ α)
    (ν : Measure ℝ β) {g h : α → β → ℝ} (le : ∀ a b, g a b ≤ h a b)
    (hg : BddMeasurable fun p : α × β => g p.1 p.2 := by measurability)
    (hh : BddMeasurable fun p : α × β => h p.1 p.2 := by measurability) :
    ∫ b, ∫ a, g a b ∂μ ∂ν ≤ ∫ b, ∫ a, h a b ∂μ ∂ν :=
  integral_mono fun b => integral_mono fun a => le a b

/-- Each term of the sum `W` contributes equally to the mean of `W F(W)`. -/
private theorem integral_sum_mul (hξ : BddMeasurable ξ) {F : ℝ → ℝ} (hF : BddMeasurable F) :
    ∫ v, (∑ i, ξ (v i)) * F (∑ i, ξ (v i)) ∂P.iid (n + 1) =
      (n + 1) * ∫ v, ∫ a, ξ a * F (ξ a + ∑ i, ξ (v i)) ∂P ∂P.iid n := by
  induction n generalizing F with
  | zero => rw [integral_sum_succ ξ fun y => y * F y]; simp
  | succ n ih =>
    have swap (y : ℝ) : ∫ b, ξ b * ∫ a, F (ξ a + (ξ b + y)) ∂P ∂P =
        ∫ a, ∫ b, ξ b * F (ξ b + (ξ a + y)) ∂P ∂P := by
      rw [integral_integral_swap (f := fun a b => ξ b * F (ξ b + (ξ a + y)))]
      simp only [integral_const_mul, ← add_assoc]
      exact integral_congr fun b => by simp only [add_comm (ξ b) (ξ _)]
    have rest := ih (F := fun y => ∫ a, F (ξ a + y) ∂P) (by measurability)
    simp only [swap] at rest
    rw [← integral_sum_succ ξ fun y => ∫ b, ξ b * F (ξ b + y) ∂P] at rest
    rw [integral_sum_succ ξ fun y => y * F y]
    integral_simp [add_mul (ξ _)]
    linarith

/-- The mean of `W * stein z W`, where `W` is the sum of `n` copies of `ξ`. -/
private noncomputable def steinMean (P : Measure ℝ α) (ξ : α → ℝ) (z : ℝ) (n : Nat) : ℝ :=
  ∫ v, (∑ i, ξ (v i)) * stein z (∑ i, ξ (v i)) ∂P.iid n

section
variable (hm : Measurable ξ) (hδ : ∀ a, |ξ a| ≤ δ) (h0 : ∫ a, ξ a ∂P = 0)
  (h1 : (n + 1) * ∫ a, ξ a ^ 2 ∂P = 1)
include hm hδ h0 h1

omit hm h0 h1 in
private theorem bound_nonneg (P : Measure ℝ α) [IsProbabilityMeasure P] : 0 ≤ δ :=
  (AlmostEverywhere.of_forall (μ := P) hδ).exists.elim fun _ => le_trans (abs_nonneg _)

private theorem integral_abs_sum_le : ∫ v, |∑ i, ξ (v i)| ∂P.iid n ≤ 1 := by
  refine le_of_sq_le_sq (le_trans sq_integral_le ?_) zero_le_one
  simp only [sq_abs]
  rw [integral_sq_sum_iid n h0]
  linarith [show 0 ≤ ∫ a, ξ a ^ 2 ∂P by positivity]

/-- One more term hardly changes `steinMean`. -/
private theorem steinMean_succ_near (z : ℝ) :
    steinMean P ξ z n - 4 * δ ≤ steinMean P ξ z (n + 1) ∧
      steinMean P ξ z (n + 1) ≤ steinMean P ξ z n + 4 * δ := by
  have near (a : α) (y : ℝ) := abs_le.1 <|
    abs_mul_stein_sub_le (z := z) (x := ξ a + y) (y := y) (δ := δ) (by simpa using hδ a)
  have size := mul_le_mul_of_nonneg_left (integral_abs_sum_le hm hδ h0 h1) (bound_nonneg hδ P)
  have hf := bddMeasurable_stein z
  have near₁ := integral_integral_mono P (P.iid n) fun a v => (near a (∑ i, ξ (v i))).1
  have near₂ := integral_integral_mono P (P.iid n) fun a v => (near a (∑ i, ξ (v i))).2
  integral_simp at near₁ near₂
  rw [steinMean, steinMean, integral_sum_succ ξ fun y => y * stein z y]
  constructor <;> linarith

/-- By Stein's equation, that change is nearly the error of the normal approximation. -/
private theorem steinMean_succ_mem (z : ℝ) :
    steinMean P ξ z n - 4 * δ + P.iid n {v | ∑ i, ξ (v i) ≤ z - δ} - Φ z ≤ steinMean P ξ z (n + 1) ∧
      steinMean P ξ z (n + 1) ≤
        steinMean P ξ z n + 4 * δ + P.iid n {v | ∑ i, ξ (v i) ≤ z + δ} - Φ z := by
  have step := fun a y => stein_step (hδ a) z y
  simp only [← indicator_eq_ite, add_comm _ (ξ _)] at step
  have size := mul_le_mul_of_nonneg_left (integral_abs_sum_le hm hδ h0 h1) (bound_nonneg hδ P)
  have hf := bddMeasurable_stein z
  have step₁ := integral_integral_mono P (P.iid n) fun a v => (step a (∑ i, ξ (v i))).1
  have step₂ := integral_integral_mono P (P.iid n) fun a v => (step a (∑ i, ξ (v i))).2
  integral_simp [mul_sub (ξ _), h0, zero_mul, sub_zero] at step₁ step₂
  replace step₁ := mul_le_mul_of_nonneg_left (c := (n : ℝ) + 1) step₁ (by positivity)
  replace step₂ := mul_le_mul_of_nonneg_left (c := (n : ℝ) + 1) step₂ (by positivity)
  rw [← mul_assoc, h1] at step₁ step₂
  rw [steinMean, steinMean, integral_sum_mul (by measurability) hf]
  constructor <;> linarith

/-- Stein's method, for the sum that leaves one term out. -/
private theorem leave_one_out (z : ℝ) :
    P.iid n {v | ∑ i, ξ (v i) ≤ z - δ} - 8 * δ ≤ Φ z ∧
      Φ z ≤ P.iid n {v | ∑ i, ξ (v i) ≤ z + δ} + 8 * δ := by
  constructor <;> linarith [steinMean_succ_near hm hδ h0 h1 z, steinMean_succ_mem hm hδ h0 h1 z]

omit h0 h1 in
/-- One more term shifts the distribution function of the sum by at most `δ`. -/
private theorem measure_sum_succ_mem (z : ℝ) :
    P.iid n {v | ∑ i, ξ (v i) ≤ z - δ} ≤ P.iid (n + 1) {v | ∑ i, ξ (v i) ≤ z} ∧
      P.iid (n + 1) {v | ∑ i, ξ (v i) ≤ z} ≤ P.iid n {v | ∑ i, ξ (v i) ≤ z + δ} := by
  have rest (c : ℝ) :
      P.iid n {v | ∑ i, ξ (v i) ≤ c} = (P.prod (P.iid n)) {p | ∑ i, ξ (p.2 i) ≤ c} := by
    rw [prod_apply]; simp
  rw [rest, rest, Measure.iid, map_apply]
  simp only [sum_fin_succ, vecCons_zero, vecCons_succ]
  constructor <;> exact measure_mono fun p _ => by linarith [abs_le.1 (hδ p.1)]

private theorem abs_sub_Φ_le (z : ℝ) : |P.iid (n + 1) {v | ∑ i, ξ (v i) ≤ z} - Φ z| ≤ 10 * δ := by
  have := bound_nonneg hδ P
  have above := leave_one_out hm hδ h0 h1 (z + 2 * δ)
  have below := leave_one_out hm hδ h0 h1 (z - 2 * δ)
  rw [show z + 2 * δ - δ = z + δ by ring] at above
  rw [show z - 2 * δ + δ = z - δ by ring] at below
  have right := Φ_sub_le (x := z) (y := z + 2 * δ) (by linarith)
  have left := Φ_sub_le (x := z - 2 * δ) (y := z) (by linarith)
  rw [abs_le]
  constructor <;> linarith [measure_sum_succ_mem (P := P) (n := n) hm hδ z]

end

/-- **The Berry–Esseen bound**, for a variable that is bounded almost everywhere. -/
theorem berry_esseen (hf : Measurable f) (hB : ∀ᵐ a ∂P, |f a| ≤ B) (h0 : ∫ a, f a ∂P = 0)
    (hσ : 0 < σ) (h2 : ∫ a, f a ^ 2 ∂P = σ ^ 2) (hn : 1 ≤ n) (z : ℝ) :
    |P.iid n {v | (∑ i, f (v i)) / (σ * √(n : ℝ)) ≤ z} - Φ z| ≤ 10 * B / (σ * √(n : ℝ)) := by
  have : 0 ≤ B := hB.exists.elim fun _ => le_trans (abs_nonneg _)
  have same : ∀ᵐ a ∂P, clip B (f a) = f a := hB.mono fun _ => clip_of_abs_le
  have root := sq_sqrt (cast_nonneg (K := ℝ) n)
  have : 0 < √(n : ℝ) := by positivity
  generalize √(n : ℝ) = r at *
  obtain ⟨n, rfl⟩ := Nat.exists_eq_add_one.2 hn
  rw [mul_div_assoc, measure_congr_ae (B := {v | ∑ i, clip B (f (v i)) / (σ * r) ≤ z})
    ((same.iid _).mono fun v h => by simp only [h, sum_div])]
  refine abs_sub_Φ_le (ξ := fun a => clip B (f a) / (σ * r)) (by measurability)
    (fun a => ?_) ?_ ?_ z
  · rw [abs_div, abs_clip ‹_›, abs_of_pos (a := σ * r) (by positivity)]
    gcongr [min_le_right |f a| B]
  · rw [integral_div, integral_congr_ae same, h0, zero_div]
  · simp only [div_pow, integral_div]
    rw [integral_congr_ae (g := (f · ^ 2)) (same.mono fun _ h => by rw [h])]
    field [h2, root]

end Formal
