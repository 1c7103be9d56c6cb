module

public import Formal.Foundation.Probability.Sample

/-!
# Essentially bounded functions

A measurable function that is bounded almost everywhere agrees almost everywhere with a bounded one.
So these functions form an algebra of integrable functions, and what is known of sums of bounded
independent terms holds for them.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} {β : Type _} [MeasurableSpace α] [MeasurableSpace β]
  {μ : Measure ℝ α} {f g : α → ℝ} {c : ℝ}

/-- `f` is measurable, and bounded outside a null set of `μ`. -/
structure EssBounded (f : α → ℝ) (μ : Measure ℝ α) : Prop where
  /-- It is measurable. -/
  measurable : Measurable f
  /-- Some constant bounds it almost everywhere. -/
  exists_bound : ∃ C, ∀ᵐ x ∂μ, |f x| ≤ C

namespace EssBounded

theorem of_bounded (hf : BddMeasurable f := by measurability) : EssBounded f μ :=
  ⟨hf.measurable, hf.isBounded.imp fun _ => .of_forall⟩

theorem of_nonneg (h0 : ∀ x, 0 ≤ f x) (h : ∀ᵐ x ∂μ, f x ≤ c)
    (hf : Measurable f := by measurability) : EssBounded f μ :=
  ⟨hf, c, h.mono fun x => by rw [abs_of_nonneg (h0 x)]; exact id⟩

theorem const (c : ℝ) : EssBounded (fun _ => c) μ := of_bounded

variable (hf : EssBounded f μ)
include hf

theorem integrable : Integrable f μ := hf.exists_bound.elim fun _ h => .of_ae_bound h

theorem integrable_mul (hg : Integrable g μ) : Integrable (fun x => g x * f x) μ :=
  hf.exists_bound.elim fun _ h => hg.mul_of_ae_bound h

theorem exists_ae_eq : ∃ g, BddMeasurable g ∧ ∀ᵐ x ∂μ, f x = g x :=
  hf.exists_bound.elim fun C h =>
    ⟨fun x => clip C (f x), by measurability, h.mono fun _ h => (clip_of_abs_le h).symm⟩

protected theorem add (hg : EssBounded g μ) : EssBounded (fun x => f x + g x) μ :=
  hf.exists_bound.elim fun C hC => hg.exists_bound.elim fun D hD =>
    ⟨by measurability, C + D, (hC.and hD).mono fun _ h =>
      le_trans (abs_add_le ..) (add_le_add h.1 h.2)⟩

protected theorem mul (hg : EssBounded g μ) : EssBounded (fun x => f x * g x) μ :=
  hf.exists_bound.elim fun C hC => hg.exists_bound.elim fun D hD =>
    ⟨by measurability, C * D, (hC.and hD).mono fun _ h => abs_mul_le h.1 h.2⟩

protected theorem sub (hg : EssBounded g μ) : EssBounded (fun x => f x - g x) μ := by
  simpa [sub_eq_add_neg] using hf.add ((const (-1)).mul hg)

protected theorem sq : EssBounded (fun x => f x ^ 2) μ := by simpa only [sq] using hf.mul hf

theorem compProd_fst (κ : Kernel ℝ α β) : EssBounded (fun p => f p.1) (μ ⊗ₘ κ) :=
  ⟨by measurability, hf.exists_bound.imp fun _ h => h.compProd_fst κ⟩

variable [IsProbabilityMeasure μ]

theorem sum_iid (n : Nat) : EssBounded (fun v => ∑ i, f (v i)) (μ.iid n) :=
  hf.exists_bound.elim fun C hC => ⟨by measurability, ∑ _ : Fin n, C,
    (hC.iid n).mono fun _ h => le_trans (abs_sum_le_sum_abs _) (sum_le_sum h)⟩

theorem integral_sum_iid (n : Nat) : ∫ v, ∑ i, f (v i) ∂μ.iid n = n * ∫ x, f x ∂μ := by
  obtain ⟨g, _, h⟩ := hf.exists_ae_eq
  rw [integral_congr_ae h, ← Formal.integral_sum_iid n g]
  exact integral_congr_ae ((h.iid n).mono fun _ h => by simp only [h])

/-- The second moment of a sum of independent terms about its mean. -/
theorem integral_sq_sum_sub_iid (n : Nat) :
    ∫ v, (∑ i, (f (v i) - ∫ x, f x ∂μ)) ^ 2 ∂μ.iid n = n * variance f μ := by
  obtain ⟨g, _, h⟩ := hf.exists_ae_eq
  rw [variance_congr_ae h, integral_congr_ae h, ← Formal.integral_sq_sum_sub_iid n g]
  exact integral_congr_ae ((h.iid n).mono fun _ h => by simp only [h])

end EssBounded

end Formal
