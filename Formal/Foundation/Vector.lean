module

public import Formal.Foundation.Maximum

/-!
# Vectors

A vector is a function `S → K`. Sums, differences and multiples are pointwise.

## Main definitions

* `x ⬝ᵥ y`, the dot product.
* `‖v‖`, the largest absolute entry, as for functions in Mathlib; `‖v‖₁`, the sum of absolute
  entries; `span v`, the largest entry less the least.

## Main statements

* `abs_dotProduct_le`: Hölder's inequality for these two norms.
* `abs_dotProduct_le_span`: its sharper form for a vector whose entries sum to zero.
-/

@[expose] public section

namespace Formal

section Pointwise

variable {ι : Type _} {M : Type _} {R : Type}

scoped instance [Zero M] : Zero (ι → M) := ⟨fun _ => 0⟩
scoped instance [Add M] : Add (ι → M) := ⟨fun f g i => f i + g i⟩
scoped instance [Sub M] : Sub (ι → M) := ⟨fun f g i => f i - g i⟩
scoped instance [Neg M] : Neg (ι → M) := ⟨fun f i => -f i⟩
scoped instance [SMul R M] : SMul R (ι → M) := ⟨fun c f i => c • f i⟩

@[scoped simp] theorem zero_apply [Zero M] (i : ι) : (0 : ι → M) i = 0 := rfl

@[scoped simp, scoped grind =]
theorem add_apply [Add M] (f g : ι → M) (i : ι) : (f + g) i = f i + g i := rfl

@[scoped simp, scoped grind =]
theorem sub_apply [Sub M] (f g : ι → M) (i : ι) : (f - g) i = f i - g i := rfl

@[scoped simp, scoped grind =]
theorem neg_apply [Neg M] (f : ι → M) (i : ι) : (-f) i = -f i := rfl

@[scoped simp]
theorem smul_apply [SMul R M] (c : R) (f : ι → M) (i : ι) : (c • f) i = c • f i := rfl

end Pointwise

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {v x : S → K} {c : K}

@[simp] theorem smul_eq_mul (a b : K) : a • b = a * b := rfl

/-- `entrywise [defs]` proves an identity of vectors or matrices by `simp` and `sum_ring`. -/
scoped macro "entrywise" args:(Lean.Parser.Tactic.simpArgs)? : tactic =>
  `(tactic| ((repeat refine funext fun _ => ?_); (try norm_num $[$args]?); all_goals sum_ring))

/-! ### The dot product -/

/-- The dot product, written `x ⬝ᵥ y`. -/
def dotProduct (x y : S → K) : K := ∑ s, x s * y s

@[inherit_doc] scoped infixl:72 " ⬝ᵥ " => dotProduct

theorem dotProduct_comm (x y : S → K) : x ⬝ᵥ y = y ⬝ᵥ x := by simp only [dotProduct, mul_comm]
@[simp] theorem zero_dotProduct (x : S → K) : 0 ⬝ᵥ x = 0 := by simp [dotProduct]
@[simp] theorem dotProduct_zero (x : S → K) : x ⬝ᵥ 0 = 0 := by simp [dotProduct]
@[simp] theorem neg_dotProduct (x y : S → K) : -x ⬝ᵥ y = -(x ⬝ᵥ y) := by simp [dotProduct]
@[simp] theorem dotProduct_neg (x y : S → K) : x ⬝ᵥ -y = -(x ⬝ᵥ y) := by simp [dotProduct]

@[simp] theorem add_dotProduct (x y z : S → K) : (x + y) ⬝ᵥ z = x ⬝ᵥ z + y ⬝ᵥ z := by
  entrywise [dotProduct]

@[simp] theorem dotProduct_add (x y z : S → K) : x ⬝ᵥ (y + z) = x ⬝ᵥ y + x ⬝ᵥ z := by
  entrywise [dotProduct]

@[simp] theorem sub_dotProduct (x y z : S → K) : (x - y) ⬝ᵥ z = x ⬝ᵥ z - y ⬝ᵥ z := by
  entrywise [dotProduct]

@[simp] theorem dotProduct_sub (x y z : S → K) : x ⬝ᵥ (y - z) = x ⬝ᵥ y - x ⬝ᵥ z := by
  entrywise [dotProduct]

@[simp] theorem smul_dotProduct (c : K) (x y : S → K) : (c • x) ⬝ᵥ y = c * x ⬝ᵥ y := by
  entrywise [dotProduct]

@[simp] theorem dotProduct_smul (c : K) (x y : S → K) : x ⬝ᵥ (c • y) = c * x ⬝ᵥ y := by
  entrywise [dotProduct]

theorem dotProduct_const (x : S → K) (c : K) : x ⬝ᵥ (fun _ => c) = (∑ s, x s) * c :=
  (sum_mul c).symm

@[positivity high] theorem dotProduct_self_nonneg (x : S → K) : 0 ≤ x ⬝ᵥ x := by
  unfold dotProduct; positivity

@[positivity] theorem dotProduct_nonneg (hx : ∀ s, 0 ≤ x s) (hv : ∀ s, 0 ≤ v s) : 0 ≤ x ⬝ᵥ v := by
  unfold dotProduct; positivity

@[gcongr] theorem dotProduct_le_dotProduct {w : S → K} (hx : ∀ s, 0 ≤ x s) (h : ∀ s, v s ≤ w s) :
    x ⬝ᵥ v ≤ x ⬝ᵥ w := by unfold dotProduct; gcongr

/-! ### Norms -/

/-- The largest absolute entry, written `‖v‖`; `0` if there is no entry. -/
def supNorm (v : S → K) : K := ⨆ s, |v s|

/-- The sum of the absolute entries, written `‖v‖₁`. -/
def oneNorm (v : S → K) : K := ∑ s, |v s|

@[inherit_doc] scoped notation "‖" v "‖" => supNorm v
@[inherit_doc] scoped notation "‖" v "‖₁" => oneNorm v

@[simp, positivity] theorem supNorm_nonneg (v : S → K) : 0 ≤ ‖v‖ := by unfold supNorm; positivity
@[simp, positivity] theorem oneNorm_nonneg (v : S → K) : 0 ≤ ‖v‖₁ := by unfold oneNorm; positivity
theorem abs_le_supNorm (v : S → K) (s : S) : |v s| ≤ ‖v‖ := le_iSup (fun s => |v s|) s
theorem le_supNorm (v : S → K) (s : S) : v s ≤ ‖v‖ := le_trans (le_abs_self _) (abs_le_supNorm v s)
theorem abs_le_oneNorm (v : S → K) (s : S) : |v s| ≤ ‖v‖₁ := single_le_sum (abs_nonneg <| v ·) s
theorem supNorm_le (hc : 0 ≤ c) (h : ∀ s, |v s| ≤ c) : ‖v‖ ≤ c := iSup_le_of_nonneg hc h
theorem supNorm_le_iff [Nonempty S] : ‖v‖ ≤ c ↔ ∀ s, |v s| ≤ c := iSup_le_iff
@[simp] theorem supNorm_neg (v : S → K) : ‖-v‖ = ‖v‖ := by simp [supNorm]
@[simp] theorem oneNorm_zero : ‖(0 : S → K)‖₁ = 0 := by simp [oneNorm]

@[simp] theorem supNorm_zero : ‖(0 : S → K)‖ = 0 :=
  le_antisymm (supNorm_le le_rfl (by simp)) (supNorm_nonneg _)

theorem supNorm_le_of_nonneg (hc : 0 ≤ c) (h0 : ∀ s, 0 ≤ v s)
    (h : ∀ s, v s ≤ c) : ‖v‖ ≤ c := supNorm_le hc fun s => by grind

theorem supNorm_add_le (v x : S → K) : ‖v + x‖ ≤ ‖v‖ + ‖x‖ :=
  supNorm_le (by positivity) fun s => by grind [abs_le_supNorm v s, abs_le_supNorm x s]

theorem oneNorm_sub_le (v x : S → K) : ‖v - x‖₁ ≤ ‖v‖₁ + ‖x‖₁ := by
  simpa only [oneNorm, sub_apply, ← sum_add_distrib] using sum_le_sum fun s => abs_sub (v s) (x s)

theorem oneNorm_smul (c : K) (v : S → K) : ‖c • v‖₁ = |c| * ‖v‖₁ := by
  simp [oneNorm, abs_mul, mul_sum]

theorem abs_dotProduct_le_of_abs_le (x : S → K) (h : ∀ s, |v s| ≤ c) : |x ⬝ᵥ v| ≤ ‖x‖₁ * c := calc
  |x ⬝ᵥ v| ≤ ∑ s, |x s * v s| := abs_sum_le_sum_abs _
  _ ≤ ∑ s, |x s| * c := sum_le_sum fun s => abs_mul_le le_rfl (h s)
  _ = ‖x‖₁ * c := (sum_mul c).symm

theorem abs_dotProduct_le (x v : S → K) : |x ⬝ᵥ v| ≤ ‖x‖₁ * ‖v‖ :=
  abs_dotProduct_le_of_abs_le x (abs_le_supNorm v)

/-! ### The span -/

/-- The largest entry less the least; `0` if there is no entry. -/
def span (v : S → K) : K := (⨆ s, v s) - ⨅ s, v s

theorem sub_le_span (v : S → K) (s t : S) : v s - v t ≤ span v :=
  sub_le_sub (le_iSup v s) (iInf_le v t)

theorem span_le [Nonempty S] (h : ∀ s t, v s - v t ≤ c) : span v ≤ c := by
  obtain ⟨s, hs⟩ := exists_eq_iSup v
  obtain ⟨t, ht⟩ := exists_eq_iInf v
  linarith [h s t, span.eq_1 v]

@[positivity] theorem span_nonneg (v : S → K) : 0 ≤ span v := by
  by_cases h : Nonempty S
  · exact h.elim fun s => by simpa using sub_le_span v s s
  · simp [span, iInf, iSup_of_isEmpty h]

theorem span_le_two_mul_supNorm [Nonempty S] (v : S → K) : span v ≤ 2 * ‖v‖ :=
  span_le fun s t => by grind [abs_le_supNorm v s, abs_le_supNorm v t]

/-- Every entry is within half the span of the midrange. -/
theorem exists_abs_sub_le_span (v : S → K) : ∃ c, ∀ s, |v s - c| ≤ span v / 2 :=
  ⟨((⨆ s, v s) + ⨅ s, v s) / 2, fun s => by grind [span, le_iSup v s, iInf_le v s]⟩

theorem abs_dotProduct_le_span (hx : ∑ s, x s = 0) (v : S → K) :
    |x ⬝ᵥ v| ≤ ‖x‖₁ * (span v / 2) := by
  obtain ⟨c, hc⟩ := exists_abs_sub_le_span v
  have := abs_dotProduct_le_of_abs_le (v := v - fun _ => c) x hc
  simpa [dotProduct_const, hx] using this

end Formal
