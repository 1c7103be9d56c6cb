module

public import Formal.Foundation.Measure.Kernel

/-!
# Samples

`P.iid n`, on `Fin n → α`, is the law of `n` independent draws from the probability measure `P`.

## Main statements

* `eq_iid`: it is the only measure that gives each box the product of its masses.
* `map_split_iid`: the first `m` and the last `k` draws are independent samples.
* `integral_sq_sum_iid`: the second moment of a centred sum is `n` times that of one term.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {P : Measure ℝ α} {m k n : Nat}

/-- The law `Pⁿ` of `n` independent draws from `P`. -/
noncomputable def Measure.iid (P : Measure ℝ α) : (n : Nat) → Measure ℝ (Fin n → α)
  | 0 => dirac ![]
  | n + 1 => (P.prod (P.iid n)).map fun p => vecCons p.1 p.2

/-- Integrates the first draw last. -/
theorem integral_iid_succ {f : (Fin (n + 1) → α) → ℝ}
    (hf : Integrable f (P.iid (n + 1)) := by measurability) :
    ∫ v, f v ∂P.iid (n + 1) = ∫ a, ∫ v, f (vecCons a v) ∂P.iid n ∂P := by
  rw [Measure.iid, integral_map, integral_prod (by rwa [Measure.iid, integrable_map_iff] at hf)]

/-- Integrates the first draw first. -/
theorem integral_iid_succ' {f : (Fin (n + 1) → α) → ℝ}
    (hf : Integrable f (P.iid (n + 1)) := by measurability) :
    ∫ v, f v ∂P.iid (n + 1) = ∫ v, ∫ a, f (vecCons a v) ∂P ∂P.iid n := by
  rw [Measure.iid, integral_map,
    integral_prod_symm (by rwa [Measure.iid, integrable_map_iff] at hf)]

theorem iid_box {A : Fin n → α → Prop} (hA : ∀ i, MeasurableSet (A i) := by measurability) :
    P.iid n {v | ∀ i, A i (v i)} = ∏ i, P (A i) := by
  induction n with
  | zero => rw [Measure.iid, dirac_apply]; simp
  | succ n ih =>
    rw [Measure.iid, map_apply, prod_fin_succ, ← ih fun i => hA i.succ, ← prod_rectangle]
    simp [Fin.forall_fin_succ]

/-- `Pⁿ` is the only measure that gives each box the product of its masses. -/
theorem eq_iid {Q : Measure ℝ (Fin n → α)} (h : ∀ A : Fin n → α → Prop,
    (∀ i, MeasurableSet (A i)) → Q {v | ∀ i, A i (v i)} = ∏ i, P (A i)) : Q = P.iid n := by
  have box (A) (hA) := (h A hA).trans (iid_box hA).symm
  exact isGeneratingPiSystem_box.ext (by simpa using box _ fun _ => .const True)
    fun _ ⟨A, hA, e⟩ => e ▸ box A hA

/-! ### Two folds -/

/-- The tuple `x` followed by the tuple `y`. -/
def vecAppend {β : Type _} (x : Fin m → β) (y : Fin k → β) : Fin (m + k) → β := Fin.addCases x y

@[simp] theorem vecAppend_castAdd {β : Type _} (x : Fin m → β) (y : Fin k → β) (i : Fin m) :
    vecAppend x y (i.castAdd k) = x i := Fin.addCases_left i

@[simp] theorem vecAppend_natAdd {β : Type _} (x : Fin m → β) (y : Fin k → β) (i : Fin k) :
    vecAppend x y (i.natAdd m) = y i := Fin.addCases_right i

@[measurability] theorem Measurable.vecAppend {β : Type _} [MeasurableSpace β] {f : β → Fin m → α}
    {g : β → Fin k → α} (hf : Measurable f) (hg : Measurable g) :
    Measurable fun x => vecAppend (f x) (g x) :=
  measurable_pi_lambda (Fin.addCases (by simpa using hf.eval) (by simpa using hg.eval))

/-- Two independent samples, one after the other, are a sample. -/
theorem map_vecAppend_iid (P : Measure ℝ α) (m k : Nat) :
    ((P.iid m).prod (P.iid k)).map (fun p => vecAppend p.1 p.2) = P.iid (m + k) :=
  eq_iid fun A _ => by
    rw [map_apply, prod_fin_add, ← iid_box, ← iid_box, ← prod_rectangle]
    exact measure_congr fun p => ⟨fun h => ⟨fun i => by simpa using h (i.castAdd k),
      fun i => by simpa using h (i.natAdd m)⟩,
      fun h => Fin.addCases (by simp [h.1]) (by simp [h.2])⟩

/-- The two parts of a sample are independent samples. -/
theorem map_split_iid (P : Measure ℝ α) (m k : Nat) :
    (P.iid (m + k)).map
        (fun v => (fun i : Fin m => v (i.castAdd k), fun i : Fin k => v (i.natAdd m))) =
      (P.iid m).prod (P.iid k) := by
  rw [← map_vecAppend_iid, map_map]
  simp

/-! ### One coordinate, and sums -/

variable [IsProbabilityMeasure P] {f : α → ℝ}

instance : IsProbabilityMeasure (P.iid n) :=
  ⟨by simpa using iid_box (P := P) (n := n) fun _ => .const True⟩

theorem map_eval_iid (i : Fin n) : (P.iid n).map (fun v => v i) = P := Measure.ext fun A _ => by
  have := iid_box (P := P) (A := fun j x => j = i → A x)
  rw [prod_eq_single i fun j h => by simp [h]] at this
  rw [map_apply]
  simpa using this

theorem integral_eval_iid (i : Fin n) (f : α → ℝ) (hf : Measurable f := by measurability) :
    ∫ v, f (v i) ∂P.iid n = ∫ x, f x ∂P := by rw [← integral_map (f := f), map_eval_iid]

/-- What holds for almost every draw holds, almost surely, for all draws of a sample. -/
theorem AlmostEverywhere.iid {p : α → Prop} (h : ∀ᵐ x ∂P, p x) (n : Nat) :
    ∀ᵐ v ∂P.iid n, ∀ i, p (v i) :=
  ae_all_iff.2 fun i => ae_of_ae_map (by rwa [map_eval_iid])

theorem integral_sum_iid (n : Nat) (f : α → ℝ) (hf : BddMeasurable f := by measurability) :
    ∫ v, ∑ i, f (v i) ∂P.iid n = n * ∫ x, f x ∂P := by
  integral_simp [integral_eval_iid _ f]
  simp

/-- The second moment of a sum of centred independent terms. -/
theorem integral_sq_sum_iid (n : Nat) (h0 : ∫ x, f x ∂P = 0)
    (hf : BddMeasurable f := by measurability) :
    ∫ v, (∑ i, f (v i)) ^ 2 ∂P.iid n = n * ∫ x, f x ^ 2 ∂P := by
  induction n with
  | zero => simp
  | succ n ih =>
    have expand (a b : ℝ) : (a + b) ^ 2 = a ^ 2 + a * (2 * b) + b ^ 2 := by ring
    rw [integral_iid_succ]
    integral_simp [sum_fin_succ, vecCons_zero, vecCons_succ, expand, ih, h0]
    ring

/-- The second moment of a sum about its mean. -/
theorem integral_sq_sum_sub_iid (n : Nat) (f : α → ℝ) (hf : BddMeasurable f := by measurability) :
    ∫ v, (∑ i, (f (v i) - ∫ x, f x ∂P)) ^ 2 ∂P.iid n = n * variance f P :=
  integral_sq_sum_iid (f := fun x => f x - ∫ x, f x ∂P) n (by integral_simp [sub_self])

end Formal
