module

public import Formal.Foundation.Probability.Independence

/-!
# Convergence in probability

Each variable `X n` lives on a space of its own, such as that of the samples of size `n`. This file
has the rules of convergence in probability, Slutsky's inequality, and the mean squared error of a
sample mean.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α]

/-- Slutsky's inequality: two variables that are close with high probability have close distribution
functions. -/
theorem slutsky (μ : Measure ℝ α) (X Y : α → ℝ) (u ε : ℝ) :
    μ {x | X x ≤ u - ε} - μ {x | ε < |Y x - X x|} ≤ μ {x | Y x ≤ u} ∧
      μ {x | Y x ≤ u} ≤ μ {x | X x ≤ u + ε} + μ {x | ε < |Y x - X x|} := by
  have : μ {x | X x ≤ u - ε} ≤ μ {x | Y x ≤ u} + μ {x | ε < |Y x - X x|} :=
    measure_le_add (by grind)
  exact ⟨by linarith, measure_le_add (by grind)⟩

variable {Ω : Nat → Type _} [∀ n, MeasurableSpace (Ω n)] {P : ∀ n, Measure ℝ (Ω n)}
  {X Y : ∀ n, Ω n → ℝ} {a b c : ℝ}

/-- The variables `X n`, under `P n`, converge in probability to the number `a`. -/
structure TendstoInProbability (P : ∀ n, Measure ℝ (Ω n)) (X : ∀ n, Ω n → ℝ) (a : ℝ) : Prop where
  /-- Each variable is measurable. -/
  measurable : ∀ n, Measurable (X n)
  /-- The probability of any fixed deviation tends to zero. -/
  tendsto : ∀ ε : ℝ, 0 < ε → Tendsto (fun n => P n {ω | ε < |X n ω - a|}) 0

/-- Probabilities that are eventually below a null sequence tend to zero. -/
theorem tendsto_measure_of_le {A : ∀ n, Ω n → Prop} {u : Nat → ℝ} (hu : Tendsto u 0)
    (h : Eventually fun n => P n (A n) ≤ u n) : Tendsto (fun n => P n (A n)) 0 :=
  hu.squeeze' (by simpa [abs_of_nonneg] using h)

theorem tendstoInProbability_iff_sub :
    TendstoInProbability P X a ↔ TendstoInProbability P (fun n ω => X n ω - a) 0 :=
  ⟨fun h => ⟨by measurability, by simpa using h.tendsto⟩, fun h =>
    ⟨fun n => .of_eq (fun ω => X n ω - a + a) (by simp), by simpa using h.tendsto⟩⟩

theorem Tendsto.inProbability {u : Nat → ℝ} (h : Tendsto u a) :
    TendstoInProbability P (fun n _ => u n) a :=
  ⟨by measurability, fun ε hε => (tendsto_const 0).congr' <| (h ε hε).mono fun _ _ =>
    (measure_eq_zero_of_forall_not fun _ => by linarith).symm⟩

theorem tendstoInProbability_const (a : ℝ) : TendstoInProbability P (fun _ _ => a) a :=
  (tendsto_const a).inProbability

namespace TendstoInProbability

/-- Convergence in mean implies convergence in probability. -/
theorem of_integral_abs (h : Tendsto (fun n => ∫ ω, |X n ω - a| ∂P n) 0)
    (hX : ∀ n, Integrable (X n) (P n) := by measurability) : TendstoInProbability P X a :=
  ⟨by measurability, fun ε hε => tendsto_measure_of_le (zero_div ε ▸ h.div_const ε) <|
    .of_forall fun _ => le_trans (measure_mono fun _ => le_of_lt)
      (measure_le_integral_div hε fun _ => abs_nonneg _)⟩

/-- Domination, for large `n` and almost everywhere. -/
theorem squeeze' (hY : TendstoInProbability P Y 0)
    (h : Eventually fun n => ∀ᵐ ω ∂P n, |X n ω - a| ≤ Y n ω)
    (hX : ∀ n, Measurable (X n) := by measurability) : TendstoInProbability P X a :=
  ⟨hX, fun ε hε => tendsto_measure_of_le (hY.tendsto ε hε) <| h.mono fun _ h =>
    measure_mono_ae (h.mono (by grind))⟩

/-- Domination. -/
theorem squeeze (hY : TendstoInProbability P Y 0) (h : ∀ n ω, |X n ω - a| ≤ Y n ω)
    (hX : ∀ n, Measurable (X n) := by measurability) : TendstoInProbability P X a :=
  hY.squeeze' (.of_forall fun n => .of_forall (h n))

theorem congr (hX : TendstoInProbability P X a) (h : ∀ n ω, X n ω = Y n ω) :
    TendstoInProbability P Y a := funext (fun n => funext (h n)) ▸ hX

theorem congr_ae (hX : TendstoInProbability P X a)
    (h : Eventually fun n => ∀ᵐ ω ∂P n, X n ω = Y n ω)
    (hY : ∀ n, Measurable (Y n) := by measurability) : TendstoInProbability P Y a :=
  ⟨hY, fun ε hε => (hX.tendsto ε hε).congr' <| h.mono fun _ h =>
    measure_congr_ae (h.mono fun _ h => by rw [h])⟩

/-- A function of two variables that is continuous at the limits preserves convergence. -/
theorem map₂ (hX : TendstoInProbability P X a) (hY : TendstoInProbability P Y b) (F : ℝ → ℝ → ℝ)
    (hF : ∀ u v, Tendsto u a → Tendsto v b → Tendsto (fun n => F (u n) (v n)) (F a b))
    (hm : ∀ n, Measurable fun ω => F (X n ω) (Y n ω) := by measurability) :
    TendstoInProbability P (fun n ω => F (X n ω) (Y n ω)) (F a b) := by
  refine ⟨hm, fun ε hε => ?_⟩
  obtain ⟨δ, hδ, h⟩ : ∃ δ, 0 < δ ∧ ∀ x y, |x - a| ≤ δ → |y - b| ≤ δ → |F x y - F a b| ≤ ε := by
    by_contra h
    simp only [not_exists, not_and, Classical.not_forall] at h
    obtain ⟨u, hu⟩ := Classical.axiomOfChoice fun n : Nat => h (1 / (n + 1 : Nat)) (by positivity)
    obtain ⟨v, hv⟩ := Classical.axiomOfChoice hu
    have null := (tendsto_div_cast (1 : ℝ)).shift 1
    obtain ⟨n, hn⟩ := (hF u v (null.squeeze (hv · |>.1)) (null.squeeze (hv · |>.2.1)) ε hε).exists
    exact (hv n).2.2 (le_of_lt hn)
  exact tendsto_measure_of_le (add_zero (0 : ℝ) ▸ (hX.tendsto δ hδ).add (hY.tendsto δ hδ)) <|
    .of_forall fun n => measure_le_add fun ω => by grind [h (X n ω) (Y n ω)]

/-- A function that is continuous at the limit preserves convergence. -/
theorem map (hX : TendstoInProbability P X a) (F : ℝ → ℝ)
    (hF : ∀ u, Tendsto u a → Tendsto (fun n => F (u n)) (F a))
    (hm : ∀ n, Measurable fun ω => F (X n ω) := by measurability) :
    TendstoInProbability P (fun n ω => F (X n ω)) (F a) :=
  hX.map₂ hX (fun x _ => F x) (fun u _ h _ => hF u h) hm

variable (hX : TendstoInProbability P X a)
include hX

protected theorem add (hY : TendstoInProbability P Y b) :
    TendstoInProbability P (fun n ω => X n ω + Y n ω) (a + b) := hX.map₂ hY (· + ·) fun _ _ => .add

protected theorem sub (hY : TendstoInProbability P Y b) :
    TendstoInProbability P (fun n ω => X n ω - Y n ω) (a - b) := hX.map₂ hY (· - ·) fun _ _ => .sub

protected theorem mul (hY : TendstoInProbability P Y b) :
    TendstoInProbability P (fun n ω => X n ω * Y n ω) (a * b) := hX.map₂ hY (· * ·) fun _ _ => .mul

theorem const_mul (c : ℝ) : TendstoInProbability P (fun n ω => c * X n ω) (c * a) :=
  (tendstoInProbability_const c).mul hX

protected theorem abs : TendstoInProbability P (fun n ω => |X n ω|) |a| := hX.map abs fun _ => .abs

protected theorem pow (k : Nat) : TendstoInProbability P (fun n ω => X n ω ^ k) (a ^ k) :=
  hX.map (· ^ k) fun _ h => h.pow k

protected theorem sqrt : TendstoInProbability P (fun n ω => √(X n ω)) √a :=
  hX.map sqrt fun u h => tendsto_of_abs_le_mul 1 fun ε hε =>
    (h (ε ^ 2) (by positivity)).mono fun n hn => by
      have near (x y : ℝ) (_ : x - y ≤ ε ^ 2) : √x ≤ √y + ε :=
        sqrt_le_of_le_sq (by positivity) (by nlinarith [le_sq_sqrt y, sqrt_nonneg y])
      rw [abs_lt] at hn
      exact abs_le.2 ⟨by linarith [near a (u n) (by linarith)],
        by linarith [near (u n) a (by linarith)]⟩

omit hX in
/-- A bounded multiple of a sequence that tends to zero tends to zero. -/
theorem bdd_mul (hX : TendstoInProbability P X 0) (h : ∀ n ω, |Y n ω| ≤ c)
    (hY : ∀ n, Measurable (Y n) := by measurability) :
    TendstoInProbability P (fun n ω => Y n ω * X n ω) 0 :=
  squeeze (Y := fun n ω => c * |X n ω|) (by simpa using hX.abs.const_mul c) fun n ω => by
    simpa using abs_mul_le (h n ω) le_rfl

end TendstoInProbability

/-- Convergence in probability depends on the laws alone. -/
theorem tendstoInProbability_map_iff {Ω' : Nat → Type _} [∀ n, MeasurableSpace (Ω' n)]
    {Q : ∀ n, Measure ℝ (Ω' n)} {g : ∀ n, Ω' n → Ω n} (h : ∀ n, (Q n).map (g n) = P n)
    (hg : ∀ n, Measurable (g n) := by measurability)
    (hX : ∀ n, Measurable (X n) := by measurability) :
    TendstoInProbability P X a ↔ TendstoInProbability Q (fun n ω => X n (g n ω)) a := by
  have (ε : ℝ) (n : Nat) : P n {ω | ε < |X n ω - a|} = Q n {ω | ε < |X n (g n ω) - a|} := by
    rw [← h, map_apply]
  exact ⟨fun h => ⟨by measurability, by simpa only [this] using h.tendsto⟩,
    fun h => ⟨hX, by simpa only [this] using h.tendsto⟩⟩

/-- The mean squared error of a sample mean. -/
theorem integral_sq_mean_sub_iid (P : Measure ℝ α) [IsProbabilityMeasure P] {n : Nat} (hn : 0 < n)
    (f : α → ℝ) (hf : BddMeasurable f := by measurability) :
    ∫ v, ((∑ i, f (v i)) / n - ∫ x, f x ∂P) ^ 2 ∂P.iid n = variance f P / n := calc
  ∫ v, ((∑ i, f (v i)) / n - ∫ x, f x ∂P) ^ 2 ∂P.iid n
    = ∫ v, (∑ i, (f (v i) - ∫ x, f x ∂P)) ^ 2 / (n : ℝ) ^ 2 ∂P.iid n := integral_congr fun v => by
    simp only [sum_sub_distrib, sum_const, length_univ, card_fin]
    field
  _ = variance f P / n := by rw [integral_div, integral_sq_sum_sub_iid n f]; field

end Formal
