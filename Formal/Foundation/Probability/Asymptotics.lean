module

public import Formal.Foundation.Measure.EssBounded
public import Formal.Foundation.Probability.CentralLimit

/-!
# Limit theorems on any probability space

For each `n` the variables `O n i` are a sample on a space `Ω n`. That covers the first `n` terms of
one independent sequence (`IsIID.take`) and the coordinates under `P.iid n` (`isIID_eval`). This
file has the law of large numbers and the central limit theorem in that form, Markov's inequality
given an independent variable, and the coverage of Wald intervals.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} {β : Type _} {γ : Type _} [MeasurableSpace α]
  [MeasurableSpace β] [MeasurableSpace γ]

/-- A bound on the mean over `y`, for every `x`, bounds the mean over both. -/
theorem integral_prod_le_of_forall (μ : Measure ℝ β) (ν : Measure ℝ γ) [IsProbabilityMeasure μ]
    [IsProbabilityMeasure ν] {Z : β × γ → ℝ} (hZ : Measurable Z) (h0 : ∀ p, 0 ≤ Z p) {V : ℝ}
    (inner : ∀ x, Integrable (fun y => Z (x, y)) ν ∧ ∫ y, Z (x, y) ∂ν ≤ V) :
    Integrable Z (μ.prod ν) ∧ ∫ p, Z p ∂μ.prod ν ≤ V := by
  have outer : Integrable (fun x => ∫ y, Z (x, y) ∂ν) μ :=
    (EssBounded.of_nonneg (by positivity) (.of_forall (inner · |>.2))).integrable
  have int : Integrable Z (μ.prod ν) := (integrable_compProd_iff (κ := .const β ν)).2
    ⟨.of_forall (inner · |>.1), by simpa [abs_of_nonneg (h0 _)] using outer⟩
  exact ⟨int, integral_prod int ▸ integral_le_const (inner · |>.2) outer⟩

/-- For independent `X` and `Y`, the variable `g X Y` can be cut down to one with mean at most `V`,
without a change wherever its mean given `X` is at most `V`. -/
theorem exists_truncation {Pr : Measure ℝ α} {μ : Measure ℝ β} {ν : Measure ℝ γ}
    [IsProbabilityMeasure μ] [IsProbabilityMeasure ν] {X : α → β} {Y : α → γ} {V : ℝ}
    (law : Pr.map (fun ω => (X ω, Y ω)) = μ.prod ν) (g : β → γ → ℝ) (h0 : ∀ x y, 0 ≤ g x y)
    (hV : 0 ≤ V) (hg : Measurable fun p : β × γ => g p.1 p.2 := by measurability)
    (hXY : Measurable fun ω => (X ω, Y ω) := by measurability) :
    ∃ Z : α → ℝ, (∀ ω, 0 ≤ Z ω) ∧ Integrable Z Pr ∧ ∫ ω, Z ω ∂Pr ≤ V ∧
      ∀ ω, Integrable (g (X ω)) ν → ∫ y, g (X ω) y ∂ν ≤ V → Z ω = g (X ω) (Y ω) := by
  obtain ⟨G, _, hG⟩ : ∃ G, MeasurableSet G ∧ ∀ x, G x ↔ Integrable (g x) ν ∧ ∫ y, g x y ∂ν ≤ V :=
    ⟨_, .inter (measurableSet_integrable (by measurability) hg) (by measurability), fun _ => .rfl⟩
  let Z (p : β × γ) : ℝ := indicator (G p.1) * g p.1 p.2
  have hZ : Measurable Z := by measurability
  have nonneg (p) : 0 ≤ Z p := mul_nonneg (indicator_nonneg _) (h0 ..)
  obtain ⟨int, mean⟩ := integral_prod_le_of_forall μ ν hZ nonneg (V := V) fun x => by
    by_cases hx : G x
    · simpa [Z, hx] using (hG x).1 hx
    · simpa [Z, hx, hV] using (EssBounded.const (μ := ν) 0).integrable
  exact ⟨fun ω => Z (X ω, Y ω), fun _ => nonneg _, (integrable_map_iff hXY hZ).1 (law ▸ int),
    by rwa [← integral_map hXY hZ, law], fun ω h h' => by simp [Z, (hG _).2 ⟨h, h'⟩]⟩

/-- A variable that is near a nearly normal one is nearly normal. -/
theorem abs_measure_le_sub_Φ_le {Pr : Measure ℝ α} {X : α → ℝ} {σ e ε : ℝ} (hσ : 0 < σ) (hε : 0 ≤ ε)
    (h : ∀ u, |Pr {ω | X ω ≤ u} - Φ (u / σ)| ≤ e) (Y : α → ℝ) (u : ℝ) :
    |Pr {ω | Y ω ≤ u} - Φ (u / σ)| ≤ e + ε / σ + Pr {ω | ε < |Y ω - X ω|} := by
  have left := abs_Φ_div_sub_le hσ (u - ε) u
  have right := abs_Φ_div_sub_le hσ u (u + ε)
  simp only [sub_sub_cancel, add_sub_cancel_left, abs_of_nonneg hε, abs_le] at h left right ⊢
  constructor <;> linarith [slutsky Pr X Y u ε, h (u - ε), h (u + ε)]

/-- The Berry–Esseen bound for a sample on any space. -/
theorem IsIID.berry_esseen {Pr : Measure ℝ β} {P : Measure ℝ α} [IsProbabilityMeasure P] {n : Nat}
    {O : Fin n → β → α} (hO : IsIID O Pr P) {f : α → ℝ} {B σ : ℝ} (hf : Measurable f)
    (hB : ∀ᵐ a ∂P, |f a| ≤ B) (h0 : ∫ a, f a ∂P = 0) (hσ : 0 < σ) (h2 : ∫ a, f a ^ 2 ∂P = σ ^ 2)
    (hn : 1 ≤ n) (u : ℝ) :
    |Pr {ω | (∑ i, f (O i ω)) / √(n : ℝ) ≤ u} - Φ (u / σ)| ≤ 10 * B / (σ * √(n : ℝ)) := by
  rw [hO.measure_eq {v | (∑ i, f (v i)) / √(n : ℝ) ≤ u}]
  refine le_trans (le_of_eq ?_) (Formal.berry_esseen hf hB h0 hσ h2 hn (u / σ))
  simp only [mul_comm σ, ← div_div, div_le_iff₀ hσ, div_mul_cancel₀ u (ne_of_gt hσ)]

variable {Ω : Nat → Type _} [∀ n, MeasurableSpace (Ω n)] {Pr : ∀ n, Measure ℝ (Ω n)}
  {X Y : ∀ n, Ω n → ℝ} {P : Measure ℝ α} [IsProbabilityMeasure P] {f : α → ℝ} {a v : ℝ}

namespace TendstoInProbability

theorem of_le (hY : TendstoInProbability Pr Y 0) (h0 : ∀ n ω, 0 ≤ X n ω)
    (h : ∀ n, ∀ᵐ ω ∂Pr n, X n ω ≤ Y n ω) (hX : ∀ n, Measurable (X n) := by measurability) :
    TendstoInProbability Pr X 0 :=
  hY.squeeze' (.of_forall fun n => by simpa [abs_of_nonneg (h0 n _)] using h n)

theorem of_sq (h : TendstoInProbability Pr (fun n ω => X n ω ^ 2) 0)
    (hX : ∀ n, Measurable (X n) := by measurability) : TendstoInProbability Pr X 0 :=
  (sqrt_zero (ℝ := ℝ) ▸ h.sqrt).squeeze fun n ω => by simp [sqrt_sq_eq_abs]

theorem of_sqrt_mul (h : TendstoInProbability Pr (fun n ω => √(n : ℝ) * X n ω) 0)
    (hX : ∀ n, Measurable (X n) := by measurability) : TendstoInProbability Pr X 0 :=
  (zero_mul (0 : ℝ) ▸ (tendsto_div_sqrt 1).inProbability.mul h).congr_ae
    ⟨1, fun n _ => .of_forall fun ω => by field⟩

/-- Two errors that vanish faster than `n ^ (-1 / 4)` have a product that beats `1 / √n`. -/
theorem sqrt_mul_mul (hX : TendstoInProbability Pr (fun n ω => √(n : ℝ) * X n ω ^ 2) 0)
    (hY : TendstoInProbability Pr (fun n ω => √(n : ℝ) * Y n ω ^ 2) 0)
    (mX : ∀ n, Measurable (X n) := by measurability)
    (mY : ∀ n, Measurable (Y n) := by measurability) :
    TendstoInProbability Pr (fun n ω => √(n : ℝ) * (X n ω * Y n ω)) 0 :=
  (add_zero (0 : ℝ) ▸ hX.add hY).squeeze fun n ω => by
    rw [sub_zero, abs_mul_of_nonneg (sqrt_nonneg _), ← mul_add, abs_mul, ← sq_abs (X n ω),
      ← sq_abs (Y n ω)]
    gcongr 1
    nlinarith [sq_nonneg (|X n ω| - |Y n ω|)]

theorem unique [∀ n, IsProbabilityMeasure (Pr n)] {b : ℝ} (ha : TendstoInProbability Pr X a)
    (hb : TendstoInProbability Pr X b) : a = b := by
  by_contra h
  have : 0 < |a - b| := by grind
  have certain := (ha.sub hb).tendsto (|a - b| / 2) (by linarith)
  simp only [sub_self, zero_sub, abs_neg, show |a - b| / 2 < |a - b| by linarith, measure_univ]
    at certain
  exact one_ne_zero ((tendsto_const 1).unique certain)

end TendstoInProbability

/-- The squared error of the mean of at least `⌊n / 2⌋` observations vanishes faster than
`1 / √n`. -/
theorem EssBounded.tendsto_sq_mean_sub (hf : EssBounded f P) {m : Nat → Nat} (hm : ∀ n, n / 2 ≤ m n)
    {O : ∀ n, Fin (m n) → Ω n → α} (hO : ∀ n, IsIID (O n) (Pr n) P) : TendstoInProbability Pr
      (fun n ω => √(n : ℝ) * ((∑ i, f (O n i ω)) / m n - ∫ a, f a ∂P) ^ 2) 0 := by
  obtain ⟨g, _, eq⟩ := hf.exists_ae_eq
  let T (n : Nat) (v : Fin (m n) → α) := √(n : ℝ) * ((∑ i, g (v i)) / m n - ∫ a, g a ∂P) ^ 2
  refine (tendstoInProbability_map_iff (hO · |>.map_eq_iid) (X := fun n v =>
    √(n : ℝ) * ((∑ i, f (v i)) / m n - ∫ a, f a ∂P) ^ 2)).1 <| .congr_ae (X := T) ?_ <| .of_forall
      fun n => (eq.iid _).mono fun _ h => by simp only [T, h, integral_congr_ae eq]
  refine .of_integral_abs <| (tendsto_div_sqrt (3 * variance g P)).squeeze' ⟨2, fun n _ => ?_⟩
  have size : n ≤ 3 * m n := by grind
  simp only [T, sub_zero, abs_of_nonneg (mul_nonneg (sqrt_nonneg _) (sq_nonneg _))]
  rw [integral_const_mul, integral_sq_mean_sub_iid P (by omega) g, abs_of_nonneg (by positivity),
    ← mul_div_assoc, div_le_div_iff₀ (by positivity) (by positivity), mul_right_comm,
    mul_self_sqrt (cast_nonneg n), mul_right_comm]
  gcongr

variable {O : ∀ n, Fin n → Ω n → α}

/-- The weak law of large numbers. -/
theorem EssBounded.tendsto_mean (hf : EssBounded f P) (hO : ∀ n, IsIID (O n) (Pr n) P) :
    TendstoInProbability Pr (fun n ω => (∑ i, f (O n i ω)) / n) (∫ a, f a ∂P) :=
  tendstoInProbability_iff_sub.2 <| .of_sq <| .of_sqrt_mul <|
    hf.tendsto_sq_mean_sub (m := fun n => n) (Nat.div_le_self · 2) hO

/-- The central limit theorem. -/
theorem EssBounded.central_limit (hf : EssBounded f P) (hO : ∀ n, IsIID (O n) (Pr n) P) :
    TendstoInLaw Pr (fun n ω => (∑ i, (f (O n i ω) - ∫ a, f a ∂P)) / √(n : ℝ))
      (normalCDF (variance f P)) := by
  obtain ⟨hm, _, hB⟩ := hf.sub (.const (∫ a, f a ∂P))
  have := Formal.central_limit hm hB (by simp [integral_sub hf.integrable (g := fun _ => _)])
  exact ⟨by measurability, fun u hu =>
    (this.tendsto u hu).congr fun n => ((hO n).measure_eq _).symm⟩

/-- A normal limit has no atom, so strict inequalities have the same limit. -/
theorem TendstoInLaw.tendsto_lt (h : TendstoInLaw Pr X (normalCDF v)) (hv : 0 < v) (u : ℝ) :
    Tendsto (fun n => Pr n {ω | X n ω < u}) (Φ (u / √v)) := by
  have h := ((tendstoInLaw_normal_iff hv).1 h).2
  refine tendsto_of_abs_le_mul (1 + 1 / √v) fun ε hε =>
    ((h (u - ε) ε hε).and (h u ε hε)).mono fun n hn => ?_
  have near := abs_Φ_div_sub_le (sqrt_pos hv) (u - ε) u
  have : Pr n {ω | X n ω ≤ u - ε} ≤ Pr n {ω | X n ω < u} := measure_mono fun _ _ => by linarith
  have : Pr n {ω | X n ω < u} ≤ Pr n {ω | X n ω ≤ u} := measure_mono fun _ => le_of_lt
  simp only [sub_sub_cancel, abs_of_pos hε, abs_le, abs_lt] at hn near ⊢
  constructor <;> linarith

/-- An interval of `z` estimated standard deviations has the nominal coverage in the limit. -/
theorem TendstoInLaw.tendsto_wald [∀ n, IsProbabilityMeasure (Pr n)] {z : ℝ}
    (hX : TendstoInLaw Pr X (normalCDF v)) (hY : TendstoInProbability Pr Y v) (hv : 0 < v)
    (hz : 0 ≤ z) : Tendsto (fun n => Pr n {ω | |X n ω| ≤ z * √(Y n ω)}) (2 * Φ z - 1) := by
  have shifted (c : ℝ) : TendstoInLaw Pr (fun n ω => X n ω + c * (√(Y n ω) - √v)) (normalCDF v) :=
    hX.of_sub (by simpa using (tendstoInProbability_iff_sub.1 hY.sqrt).const_mul c)
  have := (((tendstoInLaw_normal_iff hv).1 (shifted (-z))).2 (z * √v)).sub
    ((shifted z).tendsto_lt hv (-z * √v))
  simp only [mul_div_cancel_right₀ _ (ne_of_gt (sqrt_pos hv)), Φ_neg] at this
  refine (show Φ z - (1 - Φ z) = 2 * Φ z - 1 by ring) ▸ this.congr fun n => ?_
  have nonneg (ω) : 0 ≤ z * √(Y n ω) := by positivity
  rw [measure_congr (B := {ω | |X n ω| ≤ z * √(Y n ω) ∨ X n ω + z * (√(Y n ω) - √v) < -z * √v})
    fun ω => by grind [nonneg ω], measure_union (by grind), add_sub_cancel_right]

end Formal
