import Formal.Chain.Kernel
import Formal.Foundation.Measure.RadonNikodym
import Formal.Foundation.Model
import Formal.Foundation.Probability.InProbability

/-! What `measurability` and `integral_simp` prove, and that they refuse a false neighbour. -/

open Formal

variable {ℝ : Type} [RealField ℝ] {S A : Type} [MeasurableSpace S] [MeasurableSpace A]
  (μ : Measure ℝ S) (π : Kernel ℝ S A) (p : Kernel ℝ (S × A) S) (f g w : S → ℝ) (q : S × A → ℝ)
  (c γ : ℝ) (n : Nat)

/-- `measurability` fails on the statement. -/
macro "refuses " statement:term : term =>
  `(show True by
    have : Prop := $statement
    fail_if_success have : $statement := by intros; measurability
    trivial)

/-! ### Functions and sets -/

example (hf : Measurable f) (hg : Measurable g) :
    Measurable fun s => exp (f s * g s) / √(1 + |g s|) - max (log (f s)) c ^ n := by measurability

example (hf : Measurable f) (hq : Measurable q) :
    MeasurableSet {o : (S × A) × S | f o.2 ≥ q o.1 ∨ ∃ k : Nat, q (o.2, o.1.2) ≠ k} := by
  measurability

example (F : S → A → ℝ) (hF : Measurable fun z : S × A => F z.1 z.2) :
    Measurable fun v : Fin n → S × A => ∑ i, ∏ j, F (v i).1 (v j).2 := by measurability

example (hf : Measurable f) (hg : Measurable g) : Measurable ((f + g) ∘ Prod.fst (β := A)) := by
  measurability

example (hq : Measurable q) : Measurable fun ((s, a, r) : S × A × ℝ) => r - q (s, a) := by
  measurability

example (table : Fin 2 → Bool → ℝ) :
    BddMeasurable fun o : ℝ × Fin 2 × Bool => table o.2.1 o.2.2 * indicator (0 < o.1) := by
  measurability

example := refuses Measurable f
example := refuses Measurable f → Measurable fun s => f s + g s
example := refuses ∀ F : S → A → ℝ, (∀ s, Measurable (F s)) → Measurable fun z : S × A => F z.1 z.2
example := refuses ∀ B : ℝ → S → Prop, (∀ r, MeasurableSet (B r)) → MeasurableSet {s | ∃ r, B r s}

/-! ### Bounds and integrability -/

example (hf : Measurable f) (h : ∀ s, 0 ≤ f s ∧ f s ≤ c) (hg : BddMeasurable g) :
    BddMeasurable fun z : S × S => (f z.1 - g z.2) ^ 2 / c := by measurability

example (hf : Measurable f) : BddMeasurable fun s => clip c (f s) := by measurability

example (hw : Integrable w μ) (hq : BddMeasurable q) :
    Integrable (fun z => w z.1 * q z - 1) (μ ⊗ₘ π) := by measurability

example := refuses Measurable f → BddMeasurable f
example := refuses Measurable f → (∀ s, f s ≤ c) → BddMeasurable f
example := refuses BddMeasurable f → BddMeasurable fun s => 1 / f s
example := refuses Integrable f μ → Integrable (fun s => f s * f s) μ
example := refuses Integrable f μ → ∀ ν : Measure ℝ S, Integrable f ν

/-! ### Kernels, definitions and parameters -/

/-- A definition without lemmas, which the tactic has to unfold. -/
noncomputable def stateValue (π : Kernel ℝ S A) (q : S × A → ℝ) (s : S) : ℝ := ∫ a, q (s, a) ∂π s

example (hq : BddMeasurable q) :
    BddMeasurable fun z => q z - γ * ∫ s, stateValue π q s ∂p z := by measurability

example (learner : ∀ n, (Fin n → S × A) → S × A → ℝ) (hq : Measurable q)
    (h : ∀ n, Measurable fun z : (Fin n → S × A) × S × A => learner n z.1 z.2) (m : Nat) :
    Measurable fun v : Fin (n + m) → S × A =>
      l2Norm (fun s => stateValue π (learner n fun i => v (i.castAdd m)) s - stateValue π q s)
        μ := by measurability

example (P : Measure ℝ ((S × A) × ℝ × S)) (hq : BddMeasurable q) (hw : BddMeasurable w)
    (hr : Integrable (fun o => o.2.1) P) :
    Integrable (fun o => (1 - γ) * ∫ s, stateValue π q s ∂μ +
      w o.1.1 * (o.2.1 + γ * stateValue π q o.2.2 - q o.1)) P := by measurability

example := refuses Measurable q → BddMeasurable (stateValue π q)
example := refuses ∀ m : S → Measure ℝ S, Measurable f → Measurable fun s => ∫ t, f t ∂m s

/-! ### Integrals -/

example [IsProbabilityMeasure μ] (hf : BddMeasurable f) (hw : Integrable w μ) :
    ∫ s, 2 * (w s * f s) - f s / c + γ ∂μ = 2 * ∫ s, w s * f s ∂μ - ∫ s, f s ∂μ / c + γ := by
  integral_simp

example (hq : BddMeasurable q) (hf : BddMeasurable f) :
    ∫ o, q o.1 * f o.2 ∂μ ⊗ₘ π ⊗ₘ p = ∫ s, ∫ a, q (s, a) * ∫ t, f t ∂p (s, a) ∂π s ∂μ := by
  integral_simp [integral_compProd]

example (h : ∀ s, f s ≤ g s) (hf : Integrable f μ) (hg : BddMeasurable g) :
    2 * ∫ s, f s ∂μ ≤ 2 * ∫ s, g s ∂μ := by gcongr <;> measurability

example (hf : ∀ᵐ s ∂μ, f s ≤ c) (hg : ∀ᵐ s ∂μ, c < g s) : ∀ᵐ s ∂μ, f s < g s := by
  filter_upwards [hf, hg] with s hf hg
  exact lt_of_le_of_lt hf hg

example : True := by
  fail_if_success have : ∫ s, f s + g s ∂μ = ∫ s, f s ∂μ + ∫ s, g s ∂μ := by integral_simp
  trivial

/-! ### In the constructed reals -/

example : variance (fun b => ![0, 3] b) (.ofWeights ![(2 / 3 : Real), 1 / 3]) = 2 := by
  have h : ∀ b, 0 ≤ ![(2 / 3 : Real), 1 / 3] b := by simp [Fin.forall_fin_two]
  simp [variance, integral_ofWeights h]

example (x y : Rat) (h : |x| + 1 < max y 3) : |(x : ℝ)| + 1 < max (y : ℝ) 3 := by
  exact_mod_cast h
