module

public import Formal.Foundation.Measure.Integral

/-!
# Limits under the integral

Truncation, and the theorems of bounded, dominated and monotone convergence.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {μ : Measure ℝ α}
  {f g : α → ℝ} {F : Nat → α → ℝ} {a c : ℝ}

/-- Markov's inequality, for any set on which `f` is at least `c`. -/
theorem mul_measure_le_integral {A : α → Prop} (h0 : ∀ x, 0 ≤ f x) (h : ∀ x, A x → c ≤ f x)
    (hf : Integrable f μ := by measurability) : c * μ A ≤ ∫ x, f x ∂μ := by
  obtain hc | hc := le_total c 0
  · exact le_trans (by nlinarith [measure_nonneg μ A]) (integral_nonneg h0)
  calc c * μ A ≤ c * μ {x | c ≤ f x} := mul_le_mul_of_nonneg_left (measure_mono h) hc
    _ = ∫ x, c * indicator (c ≤ f x) ∂μ := by integral_simp
    _ ≤ ∫ x, f x ∂μ := integral_mono (by simp only [mul_indicator]; grind)

/-! ### Truncation -/

private theorem simple_le (hf : Measurable f) (h0 : ∀ x, 0 ≤ f x)
    (h : ∀ N : Nat, ∫ x, min (f x) N ∂μ ≤ c) (s) (hs : ∀ x, Simple.eval s x ≤ f x) :
    Simple.integral μ s ≤ c := by
  obtain ⟨N, hN⟩ := (Simple.bddMeasurable_eval s).isBounded.exists_nat
  refine le_trans ((Integrable.hasNonnegIntegral (by measurability) (by positivity)).le s ?_) (h N)
  exact fun x => le_min (hs x) (le_trans (le_abs_self _) (hN x))

/-- A measurable function is integrable exactly when its truncations have bounded integrals. -/
theorem integrable_iff (hf : Measurable f := by measurability) :
    Integrable f μ ↔ ∃ C, ∀ N : Nat, ∫ x, min |f x| N ∂μ ≤ C :=
  ⟨fun _ => ⟨∫ x, |f x| ∂μ, fun _ => integral_mono (by simp)⟩,
    fun ⟨C, h⟩ => ⟨hf, C, simple_le hf.abs (by simp) h⟩⟩

theorem tendsto_integral_min (h0 : ∀ x, 0 ≤ f x) (hf : Integrable f μ := by measurability) :
    Tendsto (fun N => ∫ x, min (f x) N ∂μ) (∫ x, f x ∂μ) := by
  have mono (N : Nat) : ∫ x, min (f x) N ∂μ ≤ ∫ x, min (f x) (N + 1 : Nat) ∂μ :=
    integral_mono fun _ => by gcongr
  have le (N : Nat) : ∫ x, min (f x) N ∂μ ≤ ∫ x, f x ∂μ := integral_mono (by simp)
  obtain ⟨a, ha⟩ := exists_tendsto_of_monotone mono le
  rwa [le_antisymm ((hf.hasNonnegIntegral h0).least a
    (simple_le hf.measurable h0 (ha.le_of_monotone mono))) (ha.le_const le)]

/-! ### Dominated convergence -/

private theorem tendsto_integral_zero (hg : Integrable g μ) (h0 : ∀ x, 0 ≤ g x)
    (hF : ∀ n, Measurable (F n)) (bound : ∀ n, ∀ᵐ x ∂μ, |F n x| ≤ g x)
    (h : ∀ᵐ x ∂μ, Tendsto (F · x) 0) : Tendsto (fun n => ∫ x, F n x ∂μ) 0 := by
  refine tendsto_of_abs_le_mul (μ (fun _ => True) + 2) fun ε hε => ?_
  obtain ⟨N, hN⟩ := (tendsto_integral_min h0 hg ε hε).exists
  have far := tendsto_measure_zero (A := fun n x => ε ≤ |F n x|)
    (h.mono fun x hx => by simpa using hx ε hε)
  refine ((far.const_mul N).eventually_lt (c := ε) (by simpa)).mono fun n hn => ?_
  have : |∫ x, F n x ∂μ| ≤ ∫ x, ε + N * indicator (ε ≤ |F n x|) + (g x - min (g x) N) ∂μ :=
    abs_integral_le_of_ae ((bound n).mono (by simp only [mul_indicator]; grind))
  integral_simp at this
  rw [sub_zero]
  linarith [abs_lt.1 hN]

/-- The dominated convergence theorem. -/
theorem tendsto_integral_of_dominated (bound : ∀ n, ∀ᵐ x ∂μ, |F n x| ≤ g x)
    (h : ∀ᵐ x ∂μ, Tendsto (F · x) (f x)) (hg : Integrable g μ := by measurability)
    (hF : ∀ n, Measurable (F n) := by measurability) (hf : Measurable f := by measurability) :
    Tendsto (fun n => ∫ x, F n x ∂μ) (∫ x, f x ∂μ) := by
  have limit : ∀ᵐ x ∂μ, |f x| ≤ g x := by
    filter_upwards [h, ae_all_iff.2 bound] with x h bound
    exact h.abs.le_const bound
  have (n : Nat) : Integrable (F n) μ := hg.mono_ae (bound n)
  have : Integrable f μ := hg.mono_ae limit
  have := tendsto_integral_zero (μ := μ) (F := fun n x => F n x - f x) (g := fun x => 2 * |g x|)
    (by measurability) (by positivity) (by measurability)
    (fun n => ((bound n).and limit).mono (by grind))
    (h.mono fun x h => by simpa using h.sub (tendsto_const (f x)))
  integral_simp at this
  simpa using this.add (tendsto_const (∫ x, f x ∂μ))

/-- The bounded convergence theorem. -/
theorem tendsto_integral_of_bounded (bound : ∀ n x, |F n x| ≤ c) (h : ∀ x, Tendsto (F · x) (f x))
    (hF : ∀ n, Measurable (F n) := by measurability) :
    Tendsto (fun n => ∫ x, F n x ∂μ) (∫ x, f x ∂μ) :=
  tendsto_integral_of_dominated (g := fun _ => c) (fun n => .of_forall (bound n)) (.of_forall h)
    (hf := .of_tendsto h)

theorem tendsto_integral_clip (hf : Integrable f μ := by measurability) :
    Tendsto (fun N => ∫ x, clip (N : ℝ) (f x) ∂μ) (∫ x, f x ∂μ) :=
  tendsto_integral_of_dominated (g := (|f ·|)) (fun _ => .of_forall (by simp [abs_clip]))
    (.of_forall fun _ => tendsto_clip _)

/-- A series with a summable bound may be integrated term by term. -/
theorem hasSum_integral {b : Nat → ℝ} (hb : HasSum b c) (bound : ∀ n x, |F n x| ≤ b n)
    (h : ∀ x, HasSum (F · x) (f x)) (hF : ∀ n, Measurable (F n) := by measurability) :
    HasSum (fun n => ∫ x, F n x ∂μ) (∫ x, f x ∂μ) := by
  refine (tendsto_integral_of_bounded (F := fun n x => ∑ i < n, F i x) (c := c) (fun n x => ?_)
    h).congr fun n => integral_sum _
  calc |∑ i < n, F i x| ≤ ∑ i < n, |F i x| := abs_sum_le_sum_abs _
    _ ≤ ∑ i < n, b i := by gcongr
    _ ≤ c := hb.sum_le (fun i => le_trans (abs_nonneg _) (bound i x)) n

/-! ### Monotone convergence -/

/-- A limit of functions with bounded integrals is integrable. -/
theorem Integrable.of_tendsto (h : ∀ᵐ x ∂μ, Tendsto (F · x) (f x)) (hc : ∀ n, ∫ x, |F n x| ∂μ ≤ c)
    (hF : ∀ n, Integrable (F n) μ := by measurability) (hf : Measurable f := by measurability) :
    Integrable f μ := by
  refine (integrable_iff hf).2 ⟨c, fun N => ?_⟩
  refine (tendsto_integral_of_dominated (g := fun _ => (N : ℝ)) (F := fun n x => min |F n x| N)
    (fun n => .of_forall fun x => by grind [cast_nonneg (K := ℝ) N])
    (h.mono fun x h => h.abs.min (tendsto_const _))).le_const fun n => ?_
  exact le_trans (integral_mono (by simp)) (hc n)

/-- The monotone convergence theorem. -/
theorem tendsto_integral_of_monotone (h0 : ∀ n x, 0 ≤ F n x) (mono : ∀ n x, F n x ≤ F (n + 1) x)
    (h : ∀ x, Tendsto (F · x) (f x)) (hc : ∀ n, ∫ x, F n x ∂μ ≤ c)
    (hF : ∀ n, Integrable (F n) μ := by measurability) :
    Integrable f μ ∧ Tendsto (fun n => ∫ x, F n x ∂μ) (∫ x, f x ∂μ) := by
  have abs (n x) := abs_of_nonneg (h0 n x)
  have hf : Integrable f μ :=
    .of_tendsto (c := c) (.of_forall h) (by simpa only [abs]) hF (.of_tendsto h)
  exact ⟨hf, tendsto_integral_of_dominated (g := f)
    (fun n => .of_forall fun x => (abs n x).symm ▸ (h x).le_of_monotone (mono · x) n)
    (.of_forall h)⟩

/-- An increasing sequence with bounded integrals is bounded at almost every point. -/
theorem ae_bounded_of_monotone (h0 : ∀ n x, 0 ≤ F n x) (mono : ∀ n x, F n x ≤ F (n + 1) x)
    (hc : ∀ n, ∫ x, F n x ∂μ ≤ c) (hF : ∀ n, Integrable (F n) μ := by measurability) :
    ∀ᵐ x ∂μ, ∃ C, ∀ n, F n x ≤ C := by
  refine le_antisymm (((tendsto_div_cast c).shift 1).const_le fun K => ?_) (by simp)
  refine le_trans (measure_mono fun x hx => by simpa using not_exists.1 hx (K + 1 : Nat)) <|
    (tendsto_measure_iUnion μ (A := fun n x => (K + 1 : ℝ) < F n x) fun m n x h hx =>
      lt_of_lt_of_le hx (le_of_forall_le_succ (u := (F · x)) (mono · x) h)).le_const fun n => ?_
  rw [le_div_iff₀ (by positivity), mul_comm]
  exact le_trans (mul_measure_le_integral (h0 n) fun _ _ => by linarith) (hc n)

end Formal
