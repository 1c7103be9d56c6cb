module

public import Formal.Foundation.Measure.Density

/-!
# The Radon–Nikodym theorem

A measure has a density against another exactly when it is absolutely continuous.

## Implementation notes

The proof minimises `cost f = ∫ (1 - f) ^ 2 ∂ν + ∫ f ^ 2 ∂μ` over bounded measurable `f`. The lower
limit of a quickly minimising sequence is a minimiser, so no completeness of `L²` is needed. The
minimiser satisfies `(1 - f) ν = f μ`, and the density is `f / (1 - f)`.
-/

public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {μ ν : Measure ℝ α} {f g : α → ℝ}

namespace RadonNikodym

/-- A measurable function with values in `[0, 1]`. -/
private structure IsFraction (f : α → ℝ) : Prop where
  measurable : Measurable f
  nonneg : ∀ x, 0 ≤ f x
  le_one : ∀ x, f x ≤ 1

private theorem IsFraction.min (hf : IsFraction f) (hg : IsFraction g) :
    IsFraction fun x => min (f x) (g x) :=
  ⟨by measurability, by positivity, fun x => le_trans (min_le_left ..) (hf.le_one x)⟩

/-- The quadratic functional whose minimiser gives the density. -/
private noncomputable def cost (ν μ : Measure ℝ α) (f : α → ℝ) : ℝ :=
  ∫ x, (1 - f x) ^ 2 ∂ν + ∫ x, f x ^ 2 ∂μ

private theorem cost_min_add_cost_max (hf : IsFraction f) (hg : IsFraction g) :
    cost ν μ (fun x => min (f x) (g x)) + cost ν μ (fun x => max (f x) (g x)) =
      cost ν μ f + cost ν μ g := by
  have swap (F : ℝ → ℝ) (μ : Measure ℝ α) :
      ∫ x, F (min (f x) (g x)) + F (max (f x) (g x)) ∂μ = ∫ x, F (f x) + F (g x) ∂μ :=
    integral_congr (by grind)
  have hν := swap (fun y => (1 - y) ^ 2) ν
  have hμ := swap (· ^ 2) μ
  integral_simp at hν hμ
  unfold cost
  linarith

private theorem tendsto_cost {F : Nat → α → ℝ} (hF : ∀ n, IsFraction (F n))
    (h : ∀ x, Tendsto (F · x) (f x)) :
    IsFraction f ∧ Tendsto (fun n => cost ν μ (F n)) (cost ν μ f) := by
  have sq_le {y : ℝ} (_ : 0 ≤ y) (_ : y ≤ 1) : |y ^ 2| ≤ 1 := by
    rw [abs_of_nonneg (sq_nonneg y)]; nlinarith
  exact ⟨⟨.of_tendsto h, fun x => (h x).const_le (hF · |>.nonneg x),
    fun x => (h x).le_const (hF · |>.le_one x)⟩,
    (tendsto_integral_of_bounded
      (fun n x => sq_le (sub_nonneg.2 ((hF n).le_one x)) (by linarith [(hF n).nonneg x]))
      fun x => ((tendsto_const 1).sub (h x)).pow 2).add
    (tendsto_integral_of_bounded (fun n x => sq_le ((hF n).nonneg x) ((hF n).le_one x))
      fun x => (h x).pow 2)⟩

/-- The infimum of the cost is approached by functions with values in `[0, 1]`. -/
private theorem exists_infimum (ν μ : Measure ℝ α) : ∃ c, (∀ g, BddMeasurable g → c ≤ cost ν μ g) ∧
    ∀ ε, 0 < ε → ∃ f, IsFraction f ∧ cost ν μ f ≤ c + ε := by
  let costs := {r | ∃ g, BddMeasurable g ∧ cost ν μ g = r}
  refine ⟨sInf costs, fun g hg => sInf_le (c := 0) ?_ ⟨g, hg, rfl⟩, fun ε hε => ?_⟩
  · exact fun _ ⟨_, _, e⟩ => e ▸ by unfold cost; positivity
  obtain ⟨_, ⟨g, _, rfl⟩, h⟩ := exists_lt_of_sInf_lt (p := costs) (c := sInf costs + ε)
    ⟨fun _ => 0, by measurability, rfl⟩ (by linarith)
  refine ⟨fun x => max 0 (min (g x) 1), ⟨by measurability, by grind, by grind⟩,
    le_trans (add_le_add (integral_mono fun x => ?_) (integral_mono fun x => ?_)) (le_of_lt h)⟩
  · exact sq_abs (1 - g x) ▸ sq_le_sq_of_abs_le (by grind)
  · exact sq_abs (g x) ▸ sq_le_sq_of_abs_le (by grind)

/-- The least of `F n, …, F (n + j)`. -/
private def window (F : Nat → α → ℝ) : (j n : Nat) → α → ℝ
  | 0, n => F n
  | j + 1, n => fun x => min (F n x) (window F j (n + 1) x)

omit [MeasurableSpace α] in
private theorem window_succ_le (F : Nat → α → ℝ) (j n : Nat) (x : α) :
    window F (j + 1) n x ≤ window F j n x := by
  induction j generalizing n with
  | zero => exact min_le_left ..
  | succ j ih => exact min_le_min le_rfl (ih _)

private theorem cost_window_le {F : Nat → α → ℝ} {c : ℝ}
    (least : ∀ g, BddMeasurable g → c ≤ cost ν μ g)
    (hF : ∀ n, IsFraction (F n) ∧ cost ν μ (F n) ≤ c + (1 / 2) ^ n) (j n : Nat) :
    IsFraction (window F j n) ∧ cost ν μ (window F j n) ≤ c + 2 * (1 / 2) ^ n := by
  induction j generalizing n with
  | zero =>
    exact (hF n).imp_right (le_trans · (by linarith [show (0 : ℝ) ≤ (1 / 2) ^ n by positivity]))
  | succ j ih =>
    obtain ⟨⟨hf, _⟩, hg, _⟩ := And.intro (hF n) (ih (n + 1))
    refine ⟨hf.min hg, ?_⟩
    have := least (fun x => max (F n x) (window F j (n + 1) x)) (by measurability)
    rw [window]
    linarith [cost_min_add_cost_max (ν := ν) (μ := μ) hf hg]

private theorem exists_minimiser (ν μ : Measure ℝ α) :
    ∃ f, IsFraction f ∧ ∀ g, BddMeasurable g → cost ν μ f ≤ cost ν μ g := by
  obtain ⟨c, least, near⟩ := exists_infimum ν μ
  obtain ⟨F, hF⟩ := Classical.axiomOfChoice fun n : Nat => near ((1 / 2) ^ n) (by positivity)
  have hW := cost_window_le least hF
  have hG (n x) := tendsto_lim <|
    exists_tendsto_of_antitone (window_succ_le F · n x) fun j => (hW j n).1.nonneg x
  have G (n) := tendsto_cost (ν := ν) (μ := μ) (hW · n |>.1) (hG n)
  have hf (x) := tendsto_lim <| exists_tendsto_of_monotone
    (fun n => ((hG n x).shift 1).le_of_le (hG (n + 1) x) fun _ => min_le_right ..)
    fun n => (G n).1.le_one x
  obtain ⟨hf, limit⟩ := tendsto_cost (ν := ν) (μ := μ) (G · |>.1) hf
  refine ⟨_, hf, fun g hg => le_trans ?_ (least g hg)⟩
  simpa using limit.le_of_le ((tendsto_const c).add
    ((tendsto_pow_zero (c := 1 / 2) (by simp) (by simp)).const_mul 2))
    fun n => (G n).2.le_const (hW · n |>.2)

/-- The first-order condition at a minimiser. -/
private theorem exists_balance (ν μ : Measure ℝ α) : ∃ f, IsFraction f ∧
    ∀ g, BddMeasurable g → ∫ x, (1 - f x) * g x ∂ν = ∫ x, f x * g x ∂μ := by
  obtain ⟨f, hf, least⟩ := exists_minimiser ν μ
  refine ⟨f, hf, fun g _ => sub_eq_zero.1 (sq_eq_zero_iff.1 (le_antisymm ?_ (sq_nonneg _)))⟩
  rw [← mul_zero (∫ x, g x ^ 2 ∂ν + ∫ x, g x ^ 2 ∂μ)]
  refine sq_le_mul_of_quadratic_nonneg (by positivity) fun t => ?_
  have left (a b : ℝ) :
      (1 - (a + t * b)) ^ 2 = (1 - a) ^ 2 - 2 * t * ((1 - a) * b) + t ^ 2 * b ^ 2 := by ring
  have right (a b : ℝ) : (a + t * b) ^ 2 = a ^ 2 + 2 * t * (a * b) + t ^ 2 * b ^ 2 := by ring
  have := least (fun x => f x + t * g x) (by measurability)
  integral_simp [cost, left, right] at this
  linarith

private theorem tendsto_min_cast (y : ℝ) : Tendsto (fun N : Nat => min y N) y :=
  (tendsto_const y).congr' <| (eventually_lt_cast y).mono fun _ h => (min_eq_left (le_of_lt h)).symm

private theorem abs_mul_min_inv_le {y : ℝ} (hy : 0 ≤ y) (p : Prop) (N : Nat) :
    |y * (indicator p * min y⁻¹ N)| ≤ 1 := calc
  |y * (indicator p * min y⁻¹ N)| = y * (indicator p * min y⁻¹ N) := abs_of_nonneg (by positivity)
  _ ≤ y * (1 * y⁻¹) := by gcongr <;> simp
  _ ≤ 1 := by by_cases h : y = 0 <;> simp [h]

/-- Testing the balance against `min (1 - f)⁻¹ N` on `A`, for large `N`, gives the density. -/
private theorem apply_of_balance (hf : IsFraction f) (h1 : ∀ᵐ x ∂ν, f x ≠ 1)
    (balance : ∀ g, BddMeasurable g → ∫ x, (1 - f x) * g x ∂ν = ∫ x, f x * g x ∂μ) (A : α → Prop)
    (hA : MeasurableSet A) : Integrable (fun x => indicator (A x) * (f x / (1 - f x))) μ ∧
      ν A = ∫ x in A, f x / (1 - f x) ∂μ := by
  have pos (x) : 0 ≤ 1 - f x := sub_nonneg.2 (hf.le_one x)
  let g (N : Nat) (x : α) : ℝ := indicator (A x) * min (1 - f x)⁻¹ N
  have g0 (N x) : 0 ≤ g N x := by simp only [g]; positivity
  have bound (N x) : |(1 - f x) * g N x| ≤ 1 := abs_mul_min_inv_le (pos x) (A x) N
  have limit (x) : Tendsto (g · x) (indicator (A x) * (1 - f x)⁻¹) :=
    (tendsto_min_cast _).const_mul _
  have eq (N) := balance (g N) (by measurability)
  obtain ⟨int, right⟩ := tendsto_integral_of_monotone (μ := μ) (F := fun N x => f x * g N x)
    (f := fun x => indicator (A x) * (f x / (1 - f x))) (by positivity)
    (fun _ _ => by simp only [g]; gcongr)
    (fun x => by simpa only [div_eq_mul_inv, mul_left_comm] using (limit x).const_mul (f x))
    fun N => eq N ▸ le_trans (le_abs_self _) (abs_integral_le_mul (bound N))
  refine ⟨int, Tendsto.unique ?_ (right.congr (eq · |>.symm))⟩
  rw [← integral_indicator]
  refine tendsto_integral_of_dominated (g := fun _ => 1) (.of_forall <| bound ·)
    (h1.mono fun x _ => ?_)
  simpa [mul_left_comm (1 - f x), show 1 - f x ≠ 0 by grind] using (limit x).const_mul (1 - f x)

end RadonNikodym

open RadonNikodym in
/-- The Radon–Nikodym theorem. -/
theorem Measure.AbsolutelyContinuous.exists_isDensity (h : ν ≪ μ) : ∃ g, IsDensity g ν μ := by
  obtain ⟨f, hf, balance⟩ := exists_balance ν μ
  have null : μ {x | f x = 1} = 0 := calc
    μ {x | f x = 1} = ∫ x, f x * indicator (f x = 1) ∂μ := by
      rw [← integral_indicator]
      exact integral_congr fun x => by by_cases h : f x = 1 <;> simp [h]
    _ = ∫ x, (1 - f x) * indicator (f x = 1) ∂ν := (balance _ (by measurability)).symm
    _ = 0 := integral_eq_zero_of_ae (.of_forall fun x => by by_cases h : f x = 1 <;> simp [h])
  have key := apply_of_balance hf (h.ae_le (measure_eq_zero_iff_ae.1 null)) balance
  exact ⟨fun x => f x / (1 - f x), fun x => div_nonneg (hf.nonneg x) (sub_nonneg.2 (hf.le_one x)),
    by simpa using (key _ (.const True)).1, fun A hA => (key A hA).2⟩

/-- A density exists exactly for an absolutely continuous measure. -/
theorem absolutelyContinuous_iff_exists_isDensity : ν ≪ μ ↔ ∃ g, IsDensity g ν μ :=
  ⟨(·.exists_isDensity), fun ⟨_, h⟩ => h.absolutelyContinuous⟩

end Formal
