import Mathlib.Analysis.InnerProductSpace.PiL2
import Mathlib.LinearAlgebra.Matrix.PosDef
import Mathlib.LinearAlgebra.Matrix.Stochastic
import Mathlib.Probability.Kernel.Composition.MeasureComp
import Mathlib.Probability.ProbabilityMassFunction.Constructions

/-!
Statements in Mathlib's terms, by the verdict that the hunt must give. Each one in `Refuted` gets a
certificate, and each one in `Held` is proved. Most of the false ones fail by a convention alone.
-/

open Finset Matrix MeasureTheory ProbabilityTheory NNReal ENNReal

variable {S A : Type} [Fintype S] [DecidableEq S] [Fintype A]

namespace Refuted

theorem square (x : ℝ) (h : 0 ≤ x) : x ≤ x ^ 2 := sorry
theorem rational (q : ℚ) (h : 0 < q) : (q : ℝ) + 1 / q ≥ 2.5 := sorry
theorem any_field {K : Type} [Field K] [LinearOrder K] [IsStrictOrderedRing K] (x y : K) :
    |x + y| = |x| + |y| := sorry
theorem cast_sub (m n : ℕ) : ((m - n : ℕ) : ℝ) = m - n := sorry
theorem cast_div (m : ℤ) : ((m / 2 : ℤ) : ℝ) = m / 2 := sorry
theorem floor_add (x y : ℝ) : ⌊x + y⌋ = ⌊x⌋ + ⌊y⌋ := sorry
theorem sq_sqrt (x : ℝ) : √x ^ 2 = x := sorry
theorem exp_log (x : ℝ) (h : x ≠ 0) : Real.exp (Real.log x) ≤ x + 1 := sorry
theorem log_mono (x y : ℝ) (h : x ≤ y) : Real.log x ≤ Real.log y := sorry
theorem rpow_mul (x : ℝ) : (x ^ (2 : ℝ)) ^ (1 / 2 : ℝ) = x := sorry
theorem bernoulli (x p : ℝ) (hx : 0 < x) (hp : 0 < p) : 1 + p * x ≤ (1 + x) ^ p := sorry

theorem sub_add (x y : ℝ≥0) : x - y + y = x := sorry
theorem table (f : S → A → ℝ≥0) : ∑ s, ∑ a, f s a ^ 2 ≤ ∑ s, ∑ a, f s a := sorry
theorem add_sub (x y : ℝ≥0∞) : x + y - y = x := sorry
theorem toReal_mono (x y : ℝ≥0∞) (h : x ≤ y) : x.toReal ≤ y.toReal := sorry
theorem toReal_sum (f : S → ℝ≥0∞) : (∑ s, f s).toReal = ∑ s, (f s).toReal := sorry

theorem gauss (n : ℕ) : ∑ k ∈ range n, k = n * (n + 1) / 2 := sorry
theorem divisors (n : ℕ) : #n.divisors ≤ 5 := sorry
theorem distinct (l : List ℕ) : #l.toFinset = l.length := sorry
theorem subset (s t : Finset S) (f : S → ℝ) (h : s ⊆ t) : ∑ i ∈ s, f i ≤ ∑ i ∈ t, f i := sorry
theorem numbers (s : Finset ℕ) : #s ≤ ∑ k ∈ s, k := sorry
theorem set_of (s : Set S) (a b : S) (h : a ∈ s) : b ∈ s := sorry
theorem sup_add [Nonempty S] (f g : S → ℝ) :
    univ.sup' univ_nonempty (f + g) = univ.sup' univ_nonempty f + univ.sup' univ_nonempty g := sorry
theorem restricted_sup (s : Finset S) (h : s.Nonempty) (f : S → ℝ) :
    ⨆ i ∈ s, f i = s.sup' h f := sorry
theorem empty_sup (a b : ℝ) : sSup (Set.Icc a b) = b := sorry

theorem commute (X Y : Matrix S S ℝ) : X * Y = Y * X := sorry
theorem det_add (X Y : Matrix (Fin 2) (Fin 2) ℤ) : (X + Y).det = X.det + Y.det := sorry
theorem mul_inv (X : Matrix S S ℝ) : X * X⁻¹ = 1 := sorry
theorem trace_mul (X Y : Matrix S S ℝ) : (X * Y).trace = X.trace * Y.trace := sorry
theorem entries (X : Matrix S S ℝ) (h : X.PosSemidef) (s t : S) : 0 ≤ X s t := sorry
theorem form (X : Matrix S S ℝ) (h : ∀ x, 0 ≤ x ⬝ᵥ X *ᵥ x) : X.PosSemidef := sorry
theorem columns (P : Matrix S S ℝ) (h : P ∈ rowStochastic ℝ S) (t : S) : ∑ s, P s t ≤ 1 := sorry
theorem cauchy_schwarz (x y : S → ℝ) : x ⬝ᵥ y ≤ ‖x‖ * ‖y‖ := sorry
theorem euclidean (x : EuclideanSpace ℝ S) : ‖x‖ ≤ ‖x.ofLp‖ := sorry
theorem geometric (γ : ℝ) (h : γ < 1) : ∑' n : ℕ, γ ^ n = 1 / (1 - γ) := sorry

theorem collision (p : PMF S) : ∑ s, (p s).toReal ^ 2 ≤ 1 / 2 := sorry
theorem step (P : S → A → PMF S) (π : S → PMF A) (s : S) : (π s).bind (P s) s ≤ 1 / 2 := sorry

variable [MeasurableSpace S] [MeasurableSingletonClass S]

theorem complement (μ : Measure S) (s : Set S) : μ sᶜ = μ .univ - μ s := sorry
theorem independent (μ : Measure S) [IsProbabilityMeasure μ] (s t : Set S) :
    μ (s ∩ t) ≤ μ s * μ t := sorry
theorem jensen (μ : Measure S) [IsFiniteMeasure μ] (f : S → ℝ) :
    (∫ s, f s ∂μ) ^ 2 ≤ ∫ s, f s ^ 2 ∂μ := sorry
theorem linear (μ : Measure S) (f g : S → ℝ) :
    ∫ s, f s + g s ∂μ = ∫ s, f s ∂μ + ∫ s, g s ∂μ := sorry
theorem reversible (κ : Kernel S S) [IsMarkovKernel κ] (μ : Measure S) [IsProbabilityMeasure μ]
    (h : κ ∘ₘ μ = μ) (s t : S) : μ {s} * κ s {t} = μ {t} * κ t {s} := sorry
theorem any_kernel (κ : Kernel S S) (s : S) : κ s .univ < ∞ := sorry

end Refuted

namespace Held

theorem two_mul_le (x y : ℝ) : 2 * x * y ≤ x ^ 2 + y ^ 2 := two_mul_le_add_sq x y
theorem sqrt_sq (x : ℝ) : √(x ^ 2) = |x| := Real.sqrt_sq_eq_abs x
theorem log_le (x : ℝ) (h : 0 < x) : Real.log x ≤ x - 1 := Real.log_le_sub_one_of_pos h
theorem floor_le (x : ℝ) : ⌊x⌋ ≤ x := Int.floor_le x
theorem le_sub_add (x y : ℝ≥0) : x ≤ x - y + y := le_tsub_add
theorem mul_add (x y z : ℝ≥0∞) : x * (y + z) = x * y + x * z := _root_.mul_add x y z
theorem gauss (n : ℕ) : ∑ k ∈ range n, k = n * (n - 1) / 2 := sum_range_id n
theorem card_union (s t : Finset S) : #(s ∪ t) ≤ #s + #t := card_union_le s t
theorem det_mul (X Y : Matrix S S ℝ) : (X * Y).det = X.det * Y.det := Matrix.det_mul X Y
theorem trace_comm (X Y : Matrix S S ℝ) : (X * Y).trace = (Y * X).trace := trace_mul_comm X Y
theorem trace_nonneg (X : Matrix S S ℝ) (h : X.PosSemidef) : 0 ≤ X.trace := h.trace_nonneg
theorem triangle (x y : S → ℝ) : ‖x + y‖ ≤ ‖x‖ + ‖y‖ := norm_add_le x y
theorem cauchy_schwarz (x y : EuclideanSpace ℝ S) : inner ℝ x y ≤ ‖x‖ * ‖y‖ :=
  real_inner_le_norm x y
theorem geometric (γ : ℝ) (h0 : 0 ≤ γ) (h1 : γ < 1) : ∑' n : ℕ, γ ^ n = (1 - γ)⁻¹ :=
  tsum_geometric_of_lt_one h0 h1
theorem mass_le {n : ℕ} (p : PMF (Fin n)) (s : Fin n) : p s ≤ 1 := p.coe_le_one s

variable [MeasurableSpace S] [MeasurableSingletonClass S]

theorem union (μ : Measure S) (s t : Set S) : μ (s ∪ t) ≤ μ s + μ t := measure_union_le s t
theorem complement (μ : Measure S) [IsFiniteMeasure μ] (s : Set S) : μ sᶜ = μ .univ - μ s :=
  measure_compl .of_discrete (measure_ne_top μ s)
theorem markov (κ η : Kernel S S) [IsMarkovKernel κ] [IsMarkovKernel η] (s : S) :
    (η ∘ₖ κ) s .univ = 1 := measure_univ

end Held

/-! The docstring of each is what the hunt must name. -/

namespace Inconclusive

/-- Real.sin -/
def sine : Prop := ∀ x : ℝ, Real.sin x ≤ 1 / 2
/-- rpow -/
def negative_base : Prop := ∀ x : ℝ, x ≤ 0 → 0 ≤ x ^ (1 / 3 : ℝ)
/-- series -/
def alternating : Prop := ∑' n : ℕ, (-1 : ℝ) ^ n / (n + 1) = Real.log 2
/-- supremum -/
def unbounded : Prop := ∀ a : ℝ, a ≤ sSup (Set.Ici a)
/-- powerset -/
def subsets : Prop := ∀ n : ℕ, #(range n).powerset ≤ n + 1
/-- Rat.den -/
def denominator : Prop := ∀ q : ℚ, q.den ≤ 7
/-- Monoid -/
def monoid : Prop := ∀ (M : Type) [Monoid M] (a b : M), a * b = b * a
/-- PartialOrder -/
def order : Prop := ∀ (α : Type) [PartialOrder α] (a b : α), a ≤ b ∨ b ≤ a
/-- tsum -/
def any_series : Prop := ∀ (α : Type) (f g : α → ℝ), ∑' a, (f a + g a) = ∑' a, f a + ∑' a, g a
/-- iSup -/
def any_supremum : Prop := ∀ (α : Type) (f : α → ℝ) (a : α), f a ≤ ⨆ b, f b
/-- MeasurableSpace -/
def any_integral : Prop := ∀ (α : Type) [MeasurableSpace α] (μ : Measure α) [IsFiniteMeasure μ]
  (f g : α → ℝ), ∫ a, f a + g a ∂μ = ∫ a, f a ∂μ + ∫ a, g a ∂μ
/-- μ {0} -/
def on_reals : Prop := ∀ μ : Measure ℝ, μ {0} = 0

-- `+` is `max` here.
@[instance_reducible] def tropical : AddCommMonoid ℕ where
  add := max
  zero := 0
  add_assoc := Nat.max_assoc
  add_comm := Nat.max_comm
  zero_add := Nat.zero_max
  add_zero := Nat.max_zero
  nsmul := @nsmulRec ℕ ⟨0⟩ ⟨max⟩

/-- ∑ x ∈ range n -/
def other_sum : Prop := ∀ n : ℕ, @Finset.sum _ _ tropical (range n) (fun _ => 1) = n

end Inconclusive
