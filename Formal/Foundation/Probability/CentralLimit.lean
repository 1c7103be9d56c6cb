module

public import Formal.Foundation.Probability.BerryEsseen
public import Formal.Foundation.Probability.InProbability

/-!
# Convergence in law, and the central limit theorem

`TendstoInLaw P X F` says that the distribution function of `X n` converges to `F` at each point
where `F` is continuous. For `F = normalCDF v` with `v > 0` that is every point, and for `v = 0` it
is convergence to `0` in probability.

## Main statements

* `tendstoInLaw_normal_iff`, `tendstoInLaw_normal_zero_iff`: the two cases.
* `TendstoInLaw.of_sub`: Slutsky's theorem.
* `central_limit`: for variables that are bounded almost everywhere.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {Ω : Nat → Type _} [∀ n, MeasurableSpace (Ω n)]
  {P : ∀ n, Measure ℝ (Ω n)} {X Y : ∀ n, Ω n → ℝ} {v u : ℝ}

/-- `F` is continuous at `u`. -/
def ContinuousAt (F : ℝ → ℝ) (u : ℝ) : Prop :=
  ∀ ε : ℝ, 0 < ε → ∃ δ, 0 < δ ∧ ∀ y, |y - u| < δ → |F y - F u| < ε

/-- The distribution function of the normal law with mean `0` and variance `v`. For `v = 0` that law
is the point mass at `0`. -/
noncomputable def normalCDF (v u : ℝ) : ℝ := if 0 < v then Φ (u / √v) else if 0 ≤ u then 1 else 0

/-- `X n`, under `P n`, converges in law to the law with the distribution function `F`. -/
structure TendstoInLaw (P : ∀ n, Measure ℝ (Ω n)) (X : ∀ n, Ω n → ℝ) (F : ℝ → ℝ) : Prop where
  /-- Each `X n` is measurable. -/
  measurable : ∀ n, Measurable (X n)
  /-- The distribution functions converge wherever `F` is continuous. -/
  tendsto : ∀ u, ContinuousAt F u → Tendsto (fun n => P n {ω | X n ω ≤ u}) (F u)

theorem normalCDF_of_pos (hv : 0 < v) (u : ℝ) : normalCDF v u = Φ (u / √v) := if_pos hv
theorem normalCDF_zero (u : ℝ) : normalCDF 0 u = if 0 ≤ u then 1 else 0 := if_neg (lt_irrefl 0)

theorem continuousAt_normalCDF (hv : 0 < v) (u : ℝ) : ContinuousAt (normalCDF v) u := fun ε _ =>
  ⟨ε * √v, by positivity, fun y hy => by
    simp only [normalCDF_of_pos hv]
    exact lt_of_le_of_lt (abs_Φ_div_sub_le (sqrt_pos hv) u y) ((div_lt_iff₀ (sqrt_pos hv)).2 hy)⟩

theorem continuousAt_normalCDF_zero : ContinuousAt (normalCDF 0) u ↔ u ≠ 0 := by
  simp only [ContinuousAt, normalCDF_zero]
  refine ⟨fun h hu => ?_, fun hu ε _ => ⟨|u|, abs_pos.2 hu, fun y _ => by grind⟩⟩
  obtain ⟨δ, _, hδ⟩ := h 1 zero_lt_one
  have := hδ (-δ / 2) (abs_lt.2 ⟨by linarith, by linarith⟩)
  rw [if_neg (by linarith), if_pos (by linarith)] at this
  simp at this

/-- With a positive variance, the distribution functions converge everywhere. -/
theorem tendstoInLaw_normal_iff (hv : 0 < v) : TendstoInLaw P X (normalCDF v) ↔
    (∀ n, Measurable (X n)) ∧ ∀ u, Tendsto (fun n => P n {ω | X n ω ≤ u}) (Φ (u / √v)) := by
  simp only [← normalCDF_of_pos hv]
  exact ⟨fun h => ⟨h.measurable, fun u => h.tendsto u (continuousAt_normalCDF hv u)⟩,
    fun h => ⟨h.1, fun u _ => h.2 u⟩⟩

variable [∀ n, IsProbabilityMeasure (P n)]

private theorem measure_not_le (h : ∀ n, Measurable (X n)) (n : Nat) (u : ℝ) :
    P n {ω | ¬X n ω ≤ u} = 1 - P n {ω | X n ω ≤ u} := by
  rw [measure_compl, IsProbabilityMeasure.measure_univ]

private theorem inProbability_of_inLaw (h : TendstoInLaw P X (normalCDF 0)) :
    TendstoInProbability P X 0 := by
  refine ⟨h.measurable, fun ε hε => ?_⟩
  have left := h.tendsto (-ε) (continuousAt_normalCDF_zero.2 (by linarith))
  have right := h.tendsto ε (continuousAt_normalCDF_zero.2 (by linarith))
  have both := left.add ((tendsto_const 1).sub right)
  rw [normalCDF_zero, normalCDF_zero, if_neg (by linarith), if_pos (by linarith), sub_self,
    add_zero] at both
  exact tendsto_measure_of_le both <| .of_forall fun n =>
    measure_not_le (P := P) h.measurable n ε ▸ measure_le_add fun ω => by grind

private theorem inLaw_of_inProbability (h : TendstoInProbability P X 0) :
    TendstoInLaw P X (normalCDF 0) := by
  refine ⟨h.measurable, fun u hu => ?_⟩
  have hu := continuousAt_normalCDF_zero.1 hu
  refine (h.tendsto (|u| / 2) (by positivity [abs_pos.2 hu])).squeeze fun n => ?_
  rw [normalCDF_zero]
  split
  · rw [abs_sub_comm, ← measure_not_le h.measurable, abs_of_nonneg (measure_nonneg ..)]
    exact measure_mono fun ω => by grind
  · rw [sub_zero, abs_of_nonneg (measure_nonneg ..)]
    exact measure_mono fun ω => by grind

/-- With variance zero, convergence in law is convergence to `0` in probability. -/
theorem tendstoInLaw_normal_zero_iff :
    TendstoInLaw P X (normalCDF 0) ↔ TendstoInProbability P X 0 :=
  ⟨inProbability_of_inLaw, inLaw_of_inProbability⟩

/-- **Slutsky's theorem**: a difference that vanishes in probability keeps the normal limit. -/
theorem TendstoInLaw.of_sub (hX : TendstoInLaw P X (normalCDF v))
    (h : TendstoInProbability P (fun n ω => Y n ω - X n ω) 0) : TendstoInLaw P Y (normalCDF v) := by
  obtain hv | hv := le_or_gt v 0
  · rw [show normalCDF v = normalCDF 0 from funext fun _ => by simp [normalCDF, not_lt.2 hv],
      tendstoInLaw_normal_zero_iff] at hX ⊢
    simpa using h.add hX
  obtain ⟨hm, hX⟩ := (tendstoInLaw_normal_iff hv).1 hX
  refine (tendstoInLaw_normal_iff hv).2 ⟨fun n => by simpa using (h.measurable n).add (hm n),
    fun u => ?_⟩
  refine tendsto_of_abs_le_mul (2 + 1 / √v) fun ε hε =>
    (((hX (u - ε) ε hε).and (hX (u + ε) ε hε)).and
      ((h.tendsto ε hε).eventually_lt hε)).mono fun n hn => ?_
  have left := abs_Φ_div_sub_le (sqrt_pos hv) (u - ε) u
  have right := abs_Φ_div_sub_le (sqrt_pos hv) u (u + ε)
  simp only [sub_zero, sub_sub_cancel, add_sub_cancel_left, abs_of_pos hε, abs_le,
    abs_lt] at hn left right ⊢
  constructor <;> linarith [slutsky (P n) (X n) (Y n) u ε]

/-- **The central limit theorem**, for a centred variable that is bounded almost everywhere. Its
variance may be zero. -/
theorem central_limit {α : Type _} [MeasurableSpace α] {P : Measure ℝ α} [IsProbabilityMeasure P]
    {f : α → ℝ} {B : ℝ} (hf : Measurable f) (hB : ∀ᵐ a ∂P, |f a| ≤ B) (h0 : ∫ a, f a ∂P = 0) :
    TendstoInLaw P.iid (fun n x => (∑ i, f (x i)) / √(n : ℝ)) (normalCDF (∫ a, f a ^ 2 ∂P)) := by
  obtain hv | hv := eq_or_lt_of_le (show 0 ≤ ∫ a, f a ^ 2 ∂P by positivity)
  · have zero := ae_eq_zero_of_integral_sq_eq_zero hv.symm <| .of_ae_bound (c := B ^ 2) <|
      hB.mono fun _ h => by rw [abs_pow]; gcongr
    rw [← hv, tendstoInLaw_normal_zero_iff]
    exact (tendstoInProbability_const 0).congr_ae (.of_forall fun n =>
      (zero.iid n).mono fun _ h => by simp [h])
  refine (tendstoInLaw_normal_iff hv).2 ⟨by measurability, fun u => ?_⟩
  refine (tendsto_div_sqrt (10 * B / √(∫ a, f a ^ 2 ∂P))).squeeze' ⟨1, fun n hn => ?_⟩
  have := berry_esseen hf hB h0 (sqrt_pos hv) (sq_sqrt (le_of_lt hv)).symm hn
    (u / √(∫ a, f a ^ 2 ∂P))
  dsimp only
  rw [div_div]
  simp only [← div_div (∑ _, _), mul_comm √(∫ a, f a ^ 2 ∂P)] at this ⊢
  simpa only [div_le_iff₀ (sqrt_pos hv), div_mul_cancel₀ u (ne_of_gt (sqrt_pos hv))] using this

end Formal
