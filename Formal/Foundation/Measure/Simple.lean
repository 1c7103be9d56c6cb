module

public import Formal.Foundation.Measure.Measure

/-!
# Simple functions, and the integral of a nonnegative function

A simple function is a list of steps, each a height on a measurable set. Its integral is the sum of
height times measure. The integral of a nonnegative measurable function is the least upper bound of
the integrals of the simple functions below it (`HasNonnegIntegral`).
-/

@[expose] public section

namespace Formal

/-- A constant on a measurable set, and zero off it. -/
structure Simple.Step (ℝ : Type) (α : Type _) [MeasurableSpace α] where
  /-- The constant. -/
  height : ℝ
  /-- The set. -/
  set : α → Prop
  /-- The set is measurable. -/
  measurableSet : MeasurableSet set

attribute [measurability] Simple.Step.measurableSet

variable {ℝ : Type} [RealField ℝ] {α : Type _} [MeasurableSpace α] {μ : Measure ℝ α}
  {f g : α → ℝ} {a b c : ℝ}

namespace Simple

variable {s t : List (Step ℝ α)} {p : Step ℝ α} {x : α}

/-- The value of a simple function. -/
noncomputable def eval (s : List (Step ℝ α)) (x : α) : ℝ := ∑ p ∈ s, p.height * indicator (p.set x)

/-- The integral of a simple function. -/
noncomputable def integral (μ : Measure ℝ α) (s : List (Step ℝ α)) : ℝ :=
  ∑ p ∈ s, p.height * μ p.set

/-- A multiple of a simple function. -/
def scale (c : ℝ) (s : List (Step ℝ α)) : List (Step ℝ α) :=
  s.map fun p => { p with height := c * p.height }

/-- The step of height `c` on the whole space. -/
abbrev const (c : ℝ) : Step ℝ α := ⟨c, fun _ => True, .const _⟩

@[simp] theorem eval_nil : eval ([] : List (Step ℝ α)) x = 0 := rfl
@[simp] theorem eval_cons : eval (p :: s) x = p.height * indicator (p.set x) + eval s x := rfl
@[simp] theorem eval_append : eval (s ++ t) x = eval s x + eval t x := sum_append ..
@[simp] theorem integral_nil : integral μ [] = 0 := rfl
@[simp] theorem integral_cons : integral μ (p :: s) = p.height * μ p.set + integral μ s := rfl
@[simp] theorem integral_append : integral μ (s ++ t) = integral μ s + integral μ t := sum_append ..

@[simp] theorem eval_scale : eval (scale c s) x = c * eval s x := by
  simp [eval, scale, sum_map, mul_sum, mul_assoc]

@[simp] theorem integral_scale : integral μ (scale c s) = c * integral μ s := by
  simp [integral, scale, sum_map, mul_sum, mul_assoc]

@[measurability] theorem bddMeasurable_eval (s : List (Step ℝ α)) : BddMeasurable (eval s) := by
  measurability

private theorem nonneg_on (s : List (Step ℝ α)) (c : ℝ) (B : α → Prop) (hB : MeasurableSet B)
    (h : ∀ x, B x → 0 ≤ c + eval s x) :
    0 ≤ c * μ B + ∑ p ∈ s, p.height * μ {x | B x ∧ p.set x} := by
  induction s generalizing c B with
  | nil =>
    by_cases hx : ∃ x, B x
    · obtain ⟨x, hx⟩ := hx
      simpa using mul_nonneg (by simpa using h x hx) (measure_nonneg μ B)
    · simp [measure_eq_zero_of_forall_not (not_exists.1 hx)]
  | cons q s ih =>
    have inside := ih (c + q.height) {x | B x ∧ q.set x} (by measurability) fun x hx => by
      simpa [hx.2, add_assoc] using h x hx.1
    have outside := ih c {x | B x ∧ ¬q.set x} (by measurability) fun x hx => by
      simpa [hx.2] using h x hx.1
    have split (p : Step ℝ α) := (measure_inter_add_diff μ {x | B x ∧ p.set x} q.set).symm
    rw [sum_cons, sum_congr fun p => congrArg _ (split p), ← measure_inter_add_diff μ B q.set]
    simp only [mul_add, sum_add_distrib, and_right_comm (c := q.set _),
      and_right_comm (c := ¬q.set _)]
    linarith

/-- The integral of a simple function is monotone; so it depends on the values alone. -/
theorem integral_mono (h : ∀ x, eval s x ≤ eval t x) : integral μ s ≤ integral μ t := by
  have : 0 ≤ integral μ (t ++ scale (-1) s) := by
    simpa [integral] using nonneg_on (μ := μ) (t ++ scale (-1) s) 0 _ (.const True) fun x _ => by
      simpa [← sub_eq_add_neg] using h x
  simpa [← sub_eq_add_neg] using this

/-- A staircase below `f` that comes within `ε` of it wherever it is at most `N`. -/
theorem exists_le_of_le (hf : Measurable f) (ha : ∀ x, a ≤ f x) (N : ℝ) {ε : ℝ} (hε : 0 < ε) :
    ∃ s : List (Step ℝ α), ∀ x, eval s x ≤ f x ∧ min (f x) N ≤ eval s x + ε := by
  have (n : Nat) : ∃ s : List (Step ℝ α), ∀ x,
      eval s x ≤ f x ∧ (f x < eval s x + ε ∨ a + n * ε ≤ eval s x) := by
    induction n with
    | zero => exact ⟨[const a], by simp [ha]⟩
    | succ n ih =>
      obtain ⟨s, hs⟩ := ih
      refine ⟨⟨ε, {x | eval s x + ε ≤ f x}, by measurability⟩ :: s, fun x => ?_⟩
      simp only [eval_cons, mul_indicator, cast_add, cast_one]
      grind [hs x]
  obtain ⟨n, hn⟩ := exists_nat_gt ((N - a) / ε)
  rw [div_lt_iff₀ hε] at hn
  exact (this n).imp fun s hs x => by grind [hs x]

/-- A bounded measurable function is a uniform limit of simple ones. -/
theorem exists_approx (hf : BddMeasurable f) {ε : ℝ} (hε : 0 < ε) :
    ∃ s : List (Step ℝ α), ∀ x, eval s x ≤ f x ∧ f x ≤ eval s x + ε := by
  obtain ⟨C, hC⟩ := hf.isBounded
  exact (exists_le_of_le hf.measurable (a := -C) (by grind) C hε).imp fun s hs x => by
    grind [hs x, hC x]

end Simple

open Simple

/-- `f` is measurable and nonnegative, and `a` is the least upper bound of the integrals of the
simple functions below it. -/
structure HasNonnegIntegral (μ : Measure ℝ α) (f : α → ℝ) (a : ℝ) : Prop where
  /-- The function is measurable. -/
  measurable : Measurable f
  /-- The function is nonnegative. -/
  nonneg : ∀ x, 0 ≤ f x
  /-- `a` is an upper bound. -/
  le : ∀ s, (∀ x, eval s x ≤ f x) → Simple.integral μ s ≤ a
  /-- No upper bound is smaller. -/
  least : ∀ c, (∀ s, (∀ x, eval s x ≤ f x) → Simple.integral μ s ≤ c) → a ≤ c

/-- The supremum of the integrals of the simple functions below `f`; `0` if there is none. -/
noncomputable def lowerIntegral (μ : Measure ℝ α) (f : α → ℝ) : ℝ :=
  sSup {r | ∃ s, (∀ x, eval s x ≤ f x) ∧ Simple.integral μ s = r}

theorem hasNonnegIntegral_lowerIntegral (hf : Measurable f) (h0 : ∀ x, 0 ≤ f x)
    (h : ∀ s, (∀ x, eval s x ≤ f x) → Simple.integral μ s ≤ c) :
    HasNonnegIntegral μ f (lowerIntegral μ f) :=
  have lub : IsLUB _ (lowerIntegral μ f) :=
    isLUB_sSup (c := c) ⟨[], h0, rfl⟩ fun _ ⟨s, hs, e⟩ => e ▸ h s hs
  ⟨hf, h0, fun s hs => lub.le _ ⟨s, hs, rfl⟩, fun c h => lub.least c fun _ ⟨s, hs, e⟩ => e ▸ h s hs⟩

namespace HasNonnegIntegral

theorem congr (h : HasNonnegIntegral μ f a) (hg : ∀ x, f x = g x) : HasNonnegIntegral μ g a :=
  funext hg ▸ h

theorem unique (h : HasNonnegIntegral μ f a) (h' : HasNonnegIntegral μ f b) : a = b :=
  le_antisymm (h.least b h'.le) (h'.least a h.le)

theorem simple (s : List (Step ℝ α)) (h : ∀ x, 0 ≤ eval s x) :
    HasNonnegIntegral μ (eval s) (Simple.integral μ s) :=
  ⟨by measurability, h, fun _ => integral_mono, fun _ h => h s fun _ => le_rfl⟩

protected theorem zero : HasNonnegIntegral μ (fun _ => 0) 0 := simple [] (by simp)

/-- The upper bound ignores a null set. -/
theorem le_of_ae (h : HasNonnegIntegral μ f a) {s : List (Step ℝ α)}
    (hs : ∀ᵐ x ∂μ, eval s x ≤ f x) : Simple.integral μ s ≤ a := by
  obtain ⟨A, hA, null, hs⟩ := hs.exists_measurable
  obtain ⟨C, hC⟩ := (bddMeasurable_eval s).isBounded
  simpa [ae_iff.1 null] using h.le (⟨-C, _, hA.compl⟩ :: s) fun x => by
    by_cases hx : A x <;> simp [hx] <;> grind [h.nonneg x, hC x]

theorem const_mul (h : HasNonnegIntegral μ f a) (hc : 0 ≤ c) :
    HasNonnegIntegral μ (fun x => c * f x) (c * a) := by
  obtain rfl | hc := eq_or_lt_of_le hc
  · simpa using HasNonnegIntegral.zero
  refine ⟨by measurability, by positivity, fun s hs => ?_, fun d hd => ?_⟩
  · have := h.le (scale c⁻¹ s) fun x => by
      rw [eval_scale, mul_comm, ← div_eq_mul_inv, div_le_iff₀ hc, mul_comm]; exact hs x
    rwa [integral_scale, mul_comm, ← div_eq_mul_inv, div_le_iff₀ hc, mul_comm] at this
  · rw [mul_comm, ← le_div_iff₀ hc]
    refine h.least _ fun s hs => ?_
    rw [le_div_iff₀ hc, mul_comm, ← integral_scale]
    exact hd _ fun x => by rw [eval_scale]; gcongr

theorem add (hf : HasNonnegIntegral μ f a) (hg : HasNonnegIntegral μ g b) :
    HasNonnegIntegral μ (fun x => f x + g x) (a + b) := by
  refine ⟨by measurability, by positivity, fun s hs => ?_, fun c hc => ?_⟩
  · obtain ⟨N, hN⟩ := (bddMeasurable_eval s).isBounded
    refine le_of_forall_pos_le_add_mul (2 * μ fun _ => True) fun ε hε => ?_
    obtain ⟨t, ht⟩ := exists_le_of_le hf.measurable hf.nonneg N hε
    obtain ⟨u, hu⟩ := exists_le_of_le hg.measurable hg.nonneg N hε
    have := integral_mono (μ := μ) (s := s) (t := const (2 * ε) :: (t ++ u)) fun x => by
      simp only [eval_cons, eval_append, mul_indicator, if_true]
      grind [hs x, ht x, hu x, hN x, hf.nonneg x, hg.nonneg x]
    simp only [integral_cons, integral_append] at this
    linarith [hf.le t (ht · |>.1), hg.le u (hu · |>.1)]
  · suffices a ≤ c - b by linarith
    refine hf.least _ fun s hs => ?_
    suffices b ≤ c - Simple.integral μ s by linarith
    refine hg.least _ fun t ht => ?_
    linarith [hc (s ++ t) fun x => by simpa using add_le_add (hs x) (ht x),
      integral_append (μ := μ) (s := s) (t := t)]

end HasNonnegIntegral

end Formal
