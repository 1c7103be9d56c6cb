module

public import Formal.Foundation.Measure.Simple

/-!
# The integral

A measurable function is integrable if the integrals of the simple functions below `|f|` are
bounded. Then `∫ x, f x ∂μ` is the integral of its positive part less that of its negative part.
This file has linearity and monotonicity.

## Implementation notes

Hypotheses of measurability and integrability come last, and `measurability` proves them when they
are left out. So `rw [integral_add]` usually needs no arguments, and `integral_simp` applies all the
rules of linearity at once.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {ι : Type _} {μ : Measure ℝ α}
  {f g h : α → ℝ} {a b c : ℝ} {A : α → Prop}

/-- `f` is measurable and `|f|` has a finite integral. -/
structure Integrable (f : α → ℝ) (μ : Measure ℝ α) : Prop where
  /-- It is measurable. -/
  measurable : Measurable f
  /-- The simple functions below `|f|` have bounded integrals. -/
  finite : ∃ C, ∀ s, (∀ x, Simple.eval s x ≤ |f x|) → Simple.integral μ s ≤ C

open Classical in
/-- The Lebesgue integral, written `∫ x, f x ∂μ`; `0` if `f` is not integrable. -/
@[irreducible] noncomputable def integral (μ : Measure ℝ α) (f : α → ℝ) : ℝ :=
  if Integrable f μ then
    lowerIntegral μ (fun x => max (f x) 0) - lowerIntegral μ fun x => max (-f x) 0
  else 0

@[inherit_doc integral]
scoped macro "∫ " x:ident type:(Lean.Parser.Term.typeSpec)? ", " f:term:60 " ∂" μ:term:71 : term =>
  `(integral $μ fun $x:ident $[$type:typeSpec]? => $f)

@[inherit_doc integral]
scoped macro "∫ " "_" ", " f:term:60 " ∂" μ:term:71 : term => `(integral $μ fun _ => $f)

/-- The integral over the set `A`: that of the product with its indicator. -/
scoped macro "∫ " x:ident " in " A:term ", " f:term:60 " ∂" μ:term:71 : term =>
  `(integral $μ fun $x:ident => indicator ($A $x) * $f)

/-- Prints integrals with `∫`. -/
@[scoped app_unexpander integral] meta def unexpandIntegral : Lean.PrettyPrinter.Unexpander
  | `($_ $μ fun $x:ident => $f) => `(∫ $x:ident, $f ∂$μ)
  | _ => throw ()

theorem integral_undef (h : ¬Integrable f μ) : ∫ x, f x ∂μ = 0 := by rw [integral, if_neg h]

theorem integral_congr (h : ∀ x, f x = g x) : ∫ x, f x ∂μ = ∫ x, g x ∂μ := by simp only [h]

theorem Integrable.congr (hf : Integrable f μ) (h : ∀ x, f x = g x) : Integrable g μ :=
  funext h ▸ hf

/-! ### Differences of nonnegative functions -/

private theorem Integrable.part (hf : Integrable f μ) (g : α → ℝ) (h : ∀ x, 0 ≤ g x ∧ g x ≤ |f x|)
    (hg : Measurable g := by measurability) : HasNonnegIntegral μ g (lowerIntegral μ g) :=
  hf.finite.elim fun _ hC => hasNonnegIntegral_lowerIntegral hg (h · |>.1) fun s hs =>
    hC s fun x => le_trans (hs x) (h x).2

private theorem Integrable.parts (hf : Integrable f μ) : ∃ g h a b, HasNonnegIntegral μ g a ∧
    HasNonnegIntegral μ h b ∧ (∀ x, f x = g x - h x) ∧ ∫ x, f x ∂μ = a - b :=
  ⟨_, _, _, _, hf.part (fun x => max (f x) 0) (by grind),
    hf.part (fun x => max (-f x) 0) (by grind), by grind, by rw [integral, if_pos hf]⟩

private theorem of_parts (hg : HasNonnegIntegral μ g a) (hh : HasNonnegIntegral μ h b)
    (hf : ∀ x, f x = g x - h x) (hc : a - b = c) : Integrable f μ ∧ ∫ x, f x ∂μ = c := by
  have int : Integrable f μ := ⟨.of_eq _ hf, _, fun s hs => (hg.add hh).le s fun x => by
    grind [hs x, hg.nonneg x, hh.nonneg x]⟩
  obtain ⟨g', h', a', b', hg', hh', hf', _⟩ := int.parts
  have := (hg.add hh').unique ((hg'.add hh).congr fun x => by linarith [hf x, hf' x])
  exact ⟨int, by linarith⟩

theorem HasNonnegIntegral.integral_eq (h : HasNonnegIntegral μ f a) : ∫ x, f x ∂μ = a :=
  (of_parts h .zero (by simp) (by simp)).2

/-- The integral of a nonnegative function is the supremum over the simple functions below it. -/
theorem Integrable.hasNonnegIntegral (hf : Integrable f μ) (h0 : ∀ x, 0 ≤ f x) :
    HasNonnegIntegral μ f (∫ x, f x ∂μ) := by
  have := hf.part f (by grind)
  rwa [this.integral_eq]

private theorem add_spec (hf : Integrable f μ) (hg : Integrable g μ) :
    Integrable (fun x => f x + g x) μ ∧ ∫ x, f x + g x ∂μ = ∫ x, f x ∂μ + ∫ x, g x ∂μ := by
  obtain ⟨_, _, _, _, f₁, f₂, hf, _⟩ := hf.parts
  obtain ⟨_, _, _, _, g₁, g₂, hg, _⟩ := hg.parts
  exact of_parts (f₁.add g₁) (f₂.add g₂) (fun x => by linarith [hf x, hg x]) (by linarith)

private theorem const_mul_spec (c : ℝ) (hf : Integrable f μ) :
    Integrable (fun x => c * f x) μ ∧ ∫ x, c * f x ∂μ = c * ∫ x, f x ∂μ := by
  obtain ⟨_, _, _, _, f₁, f₂, hf, e⟩ := hf.parts
  obtain hc | hc := le_total 0 c
  · exact of_parts (f₁.const_mul hc) (f₂.const_mul hc) (by grind) (by grind)
  · rw [← neg_nonneg] at hc
    exact of_parts (f₂.const_mul hc) (f₁.const_mul hc) (by grind) (by grind)

/-! ### Integrable functions -/

namespace Integrable

@[measurability high] theorem of_bounded (hb : IsBounded f) (hf : Measurable f) : Integrable f μ :=
  ⟨hf, hb.elim fun C hC => ⟨Simple.integral μ [Simple.const C], fun _ hs =>
    Simple.integral_mono fun x => by simpa using le_trans (hs x) (hC x)⟩⟩

@[measurability] protected theorem abs (hf : Integrable f μ) : Integrable (fun x => |f x|) μ :=
  ⟨by measurability, by simpa using hf.finite⟩

/-- A measurable function below an integrable one, almost everywhere, is integrable. -/
theorem mono_ae (hg : Integrable g μ) (h : ∀ᵐ x ∂μ, |f x| ≤ g x)
    (hf : Measurable f := by measurability) : Integrable f μ :=
  ⟨hf, _, fun _ hs => (hg.abs.hasNonnegIntegral (by simp)).le_of_ae <| h.mono fun x _ => by
    grind [hs x]⟩

theorem mono (hg : Integrable g μ) (h : ∀ x, |f x| ≤ g x) (hf : Measurable f := by measurability) :
    Integrable f μ := hg.mono_ae (.of_forall h)

theorem congr_ae (hg : Integrable g μ) (h : ∀ᵐ x ∂μ, g x = f x)
    (hf : Measurable f := by measurability) : Integrable f μ :=
  hg.abs.mono_ae (h.mono fun _ h => by simp [h])

theorem of_ae_bound (h : ∀ᵐ x ∂μ, |f x| ≤ c) (hf : Measurable f := by measurability) :
    Integrable f μ := mono_ae (by measurability) h

@[measurability] protected theorem add (hf : Integrable f μ) (hg : Integrable g μ) :
    Integrable (fun x => f x + g x) μ := (add_spec hf hg).1

theorem mul_of_ae_bound (hf : Integrable f μ) (h : ∀ᵐ x ∂μ, |g x| ≤ c)
    (hg : Measurable g := by measurability) : Integrable (fun x => f x * g x) μ :=
  (const_mul_spec c hf.abs).1.mono_ae (h.mono fun _ h => mul_comm c _ ▸ abs_mul_le le_rfl h)

@[measurability] theorem mul_bdd (hg : BddMeasurable g) (hf : Integrable f μ) :
    Integrable (fun x => f x * g x) μ :=
  hg.isBounded.elim fun _ h => hf.mul_of_ae_bound (.of_forall h)

@[measurability] theorem bdd_mul (hg : BddMeasurable g) (hf : Integrable f μ) :
    Integrable (fun x => g x * f x) μ := (hf.mul_bdd hg).congr fun _ => mul_comm ..

@[measurability] protected theorem neg (hf : Integrable f μ) : Integrable (fun x => -f x) μ :=
  hf.abs.mono (by simp)

@[measurability] protected theorem sub (hf : Integrable f μ) (hg : Integrable g μ) :
    Integrable (fun x => f x - g x) μ := by simpa only [sub_eq_add_neg] using hf.add hg.neg

@[measurability] theorem div_const (hf : Integrable f μ) (c : ℝ) :
    Integrable (fun x => f x / c) μ := by simp only [div_eq_mul_inv]; measurability

@[measurability] protected theorem ite {_ : ∀ x, Decidable (A x)} (hA : MeasurableSet A)
    (hf : Integrable f μ) (hg : Integrable g μ) :
    Integrable (fun x => if A x then f x else g x) μ :=
  (hf.abs.add hg.abs).mono (by grind)

@[measurability] protected theorem max (hf : Integrable f μ) (hg : Integrable g μ) :
    Integrable (fun x => max (f x) (g x)) μ := (hf.abs.add hg.abs).mono (by grind)

@[measurability] protected theorem min (hf : Integrable f μ) (hg : Integrable g μ) :
    Integrable (fun x => min (f x) (g x)) μ := (hf.abs.add hg.abs).mono (by grind)

@[measurability] protected theorem sum (l : List ι) {f : ι → α → ℝ} (h : ∀ i, Integrable (f i) μ) :
    Integrable (fun x => ∑ i ∈ l, f i x) μ := by
  induction l <;> simp only [sum_nil, sum_cons] <;> measurability

end Integrable

/-! ### Linearity -/

theorem integral_add (hf : Integrable f μ := by measurability)
    (hg : Integrable g μ := by measurability) : ∫ x, f x + g x ∂μ = ∫ x, f x ∂μ + ∫ x, g x ∂μ :=
  (add_spec hf hg).2

@[simp] theorem integral_zero : ∫ _, 0 ∂μ = 0 := HasNonnegIntegral.zero.integral_eq

theorem integral_const_mul (c : ℝ) (f : α → ℝ) : ∫ x, c * f x ∂μ = c * ∫ x, f x ∂μ := by
  by_cases hf : Integrable f μ
  · exact (const_mul_spec c hf).2
  by_cases hc : c = 0
  · simp [hc]
  rw [integral_undef hf, mul_zero,
    integral_undef fun h => hf ((h.div_const c).congr (by simp [hc]))]

theorem integral_mul_const (c : ℝ) (f : α → ℝ) : ∫ x, f x * c ∂μ = ∫ x, f x ∂μ * c := by
  simpa only [mul_comm c] using integral_const_mul c f

theorem integral_div (c : ℝ) (f : α → ℝ) : ∫ x, f x / c ∂μ = ∫ x, f x ∂μ / c := by
  simp only [div_eq_mul_inv, integral_mul_const]

theorem integral_neg (f : α → ℝ) : ∫ x, -f x ∂μ = -∫ x, f x ∂μ := by
  simpa using integral_const_mul (μ := μ) (-1) f

theorem integral_sub (hf : Integrable f μ := by measurability)
    (hg : Integrable g μ := by measurability) : ∫ x, f x - g x ∂μ = ∫ x, f x ∂μ - ∫ x, g x ∂μ := by
  simp only [sub_eq_add_neg]
  rw [integral_add, integral_neg]

theorem integral_sum (l : List ι) {f : ι → α → ℝ}
    (h : ∀ i, Integrable (f i) μ := by measurability) :
    ∫ x, ∑ i ∈ l, f i x ∂μ = ∑ i ∈ l, ∫ x, f i x ∂μ := by
  induction l with
  | nil => simp
  | cons i l ih => simp only [sum_cons]; rw [integral_add, ih]

theorem integral_indicator (hA : MeasurableSet A := by measurability) :
    ∫ x, indicator (A x) ∂μ = μ A := by
  simpa using (HasNonnegIntegral.simple (μ := μ) [⟨1, A, hA⟩] (by simp)).integral_eq

@[simp] theorem integral_const (c : ℝ) : ∫ _, c ∂μ = μ (fun _ => True) * c := by
  simp [← integral_indicator (.const True), ← integral_mul_const]

open Lean.Parser.Tactic in
/-- `integral_simp [h] at loc` pushes integrals through sums, differences and constant factors, and
evaluates those of constants and indicators. It also rewrites with the given lemmas, and
`measurability` proves all side conditions. -/
scoped macro "integral_simp" args:(simpArgs)? loc:(location)? : tactic => do
  let args := (args.map (·.raw[1].getSepArgs)).getD #[] |>.map Lean.TSyntax.mk
  let args : Array (Lean.TSyntax [``simpStar, ``simpErase, ``simpLemma]) := args
  `(tactic| simp (disch := measurability) only [integral_add, integral_sub, integral_neg,
    integral_const_mul, integral_mul_const, integral_div, integral_sum, integral_const,
    integral_indicator, measure_univ, one_mul, $args,*] $[$loc]?)

/-! ### Monotonicity -/

theorem integral_nonneg_of_ae (h : ∀ᵐ x ∂μ, 0 ≤ f x) : 0 ≤ ∫ x, f x ∂μ := by
  by_cases hf : Integrable f μ
  · have pos := (hf.part (fun x => max (f x) 0) (by grind)).le [] (by simp)
    have neg := (hf.part (fun x => max (-f x) 0) (by grind)).least 0 fun s hs =>
      HasNonnegIntegral.zero.le_of_ae (h.mono fun x _ => by grind [hs x])
    rw [integral, if_pos hf, sub_nonneg]
    exact le_trans neg pos
  · simp [integral_undef hf]

@[positivity] theorem integral_nonneg (h : ∀ x, 0 ≤ f x) : 0 ≤ ∫ x, f x ∂μ :=
  integral_nonneg_of_ae (.of_forall h)

theorem integral_mono_ae (h : ∀ᵐ x ∂μ, f x ≤ g x) (hf : Integrable f μ := by measurability)
    (hg : Integrable g μ := by measurability) : ∫ x, f x ∂μ ≤ ∫ x, g x ∂μ := by
  rw [← sub_nonneg, ← integral_sub]
  exact integral_nonneg_of_ae (by simpa)

@[gcongr] theorem integral_mono (h : ∀ x, f x ≤ g x) (hf : Integrable f μ := by measurability)
    (hg : Integrable g μ := by measurability) : ∫ x, f x ∂μ ≤ ∫ x, g x ∂μ :=
  integral_mono_ae (.of_forall h)

theorem integral_congr_ae (h : ∀ᵐ x ∂μ, f x = g x) (hf : Measurable f := by measurability)
    (hg : Measurable g := by measurability) : ∫ x, f x ∂μ = ∫ x, g x ∂μ := by
  by_cases int : Integrable f μ
  · have := int.congr_ae h
    exact le_antisymm (integral_mono_ae (h.mono (by grind))) (integral_mono_ae (h.mono (by grind)))
  · rw [integral_undef int, integral_undef fun h' => int (h'.congr_ae (h.mono fun _ => .symm))]

theorem integral_eq_zero_of_ae (h : ∀ᵐ x ∂μ, f x = 0) : ∫ x, f x ∂μ = 0 := by
  by_cases hf : Integrable f μ
  · rw [integral_congr_ae h, integral_zero]
  · exact integral_undef hf

theorem abs_integral_le_of_ae (h : ∀ᵐ x ∂μ, |f x| ≤ g x) (hg : Integrable g μ := by measurability) :
    |∫ x, f x ∂μ| ≤ ∫ x, g x ∂μ := by
  by_cases hf : Integrable f μ
  · rw [abs_le, ← integral_neg]
    constructor <;> exact integral_mono_ae (h.mono (by grind))
  · simpa [integral_undef hf] using integral_nonneg_of_ae (h.mono (by grind))

theorem abs_integral_le_mul (h : ∀ x, |f x| ≤ c) : |∫ x, f x ∂μ| ≤ μ (fun _ => True) * c := by
  simpa using abs_integral_le_of_ae (μ := μ) (.of_forall h)

section
variable [IsProbabilityMeasure μ]

theorem abs_integral_le_const (h : ∀ x, |f x| ≤ c) : |∫ x, f x ∂μ| ≤ c := by
  simpa using abs_integral_le_mul (μ := μ) h

theorem integral_le_const (h : ∀ x, f x ≤ c) (hf : Integrable f μ := by measurability) :
    ∫ x, f x ∂μ ≤ c := by simpa using integral_mono (μ := μ) h

end

end Formal
