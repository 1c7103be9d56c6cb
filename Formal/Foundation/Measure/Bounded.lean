module

public import Formal.Foundation.Measure.Borel

/-!
# Bounded measurable functions

Every finite measure integrates them, so they do most of the work. Indicators are the first
examples, and `clip N` makes any measurable function one.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {α : Type _} {β : Type _} {ι : Type _} {f g : α → ℝ} {p q : Prop}

open Classical in
/-- `1` if `p` holds and `0` if not. The indicator of a set `A` is `fun x => indicator (A x)`. -/
noncomputable def indicator (p : Prop) : ℝ := if p then 1 else 0

@[simp, grind =] theorem indicator_of_pos (h : p) : indicator p = (1 : ℝ) := if_pos h
@[simp, grind =] theorem indicator_of_neg (h : ¬p) : indicator p = (0 : ℝ) := if_neg h

theorem indicator_eq_ite (p : Prop) [Decidable p] : (indicator p : ℝ) = if p then 1 else 0 := by
  grind

@[simp, positivity] theorem indicator_nonneg (p : Prop) : (0 : ℝ) ≤ indicator p := by
  by_cases p <;> simp [*]

@[simp] theorem indicator_le_one (p : Prop) : indicator p ≤ (1 : ℝ) := by by_cases p <;> simp [*]

theorem indicator_mul (p : Prop) [Decidable p] (c : ℝ) : indicator p * c = if p then c else 0 := by
  simp [indicator_eq_ite]

theorem mul_indicator (p : Prop) [Decidable p] (c : ℝ) : c * indicator p = if p then c else 0 := by
  simp [indicator_eq_ite]

theorem indicator_and (p q : Prop) : (indicator (p ∧ q) : ℝ) = indicator p * indicator q := by
  by_cases p <;> simp [*]

/-- The point of `[-N, N]` that is nearest to `y`. -/
def clip (N y : ℝ) : ℝ := max (-N) (min y N)

theorem clip_of_abs_le {N y : ℝ} (h : |y| ≤ N) : clip N y = y := by grind [clip]
theorem abs_clip {N : ℝ} (h : 0 ≤ N) (y : ℝ) : |clip N y| = min |y| N := by grind [clip]

theorem tendsto_clip (y : ℝ) : Tendsto (fun N => clip (N : ℝ) y) y :=
  (tendsto_const y).congr' <| (eventually_lt_cast |y|).mono fun _ h =>
    (clip_of_abs_le (le_of_lt h)).symm

/-- Some constant bounds `|f x|` for every `x`. -/
def IsBounded (f : α → ℝ) : Prop := ∃ C, ∀ x, |f x| ≤ C

namespace IsBounded

@[measurability low] theorem of_abs_le {C : ℝ} (h : ∀ x, |f x| ≤ C) : IsBounded f := ⟨C, h⟩

@[measurability low] theorem of_le_of_le {a b : ℝ} (hb : ∀ x, f x ≤ b) (ha : ∀ x, a ≤ f x) :
    IsBounded f := ⟨|a| + |b|, by grind⟩

theorem exists_nat (h : IsBounded f) : ∃ N : Nat, ∀ x, |f x| ≤ N :=
  h.elim fun C h => (exists_nat_gt C).imp fun _ _ x => by linarith [h x]

theorem comp {g : β → α} (hf : IsBounded f) : IsBounded fun x => f (g x) := hf.imp fun _ h _ => h _

@[measurability high] theorem const (c : ℝ) : IsBounded fun _ : α => c := ⟨_, fun _ => le_rfl⟩

@[measurability high] theorem of_fintype [Fintype α] (f : α → ℝ) : IsBounded f :=
  ⟨_, single_le_sum fun x => abs_nonneg (f x)⟩

@[measurability low] theorem comp_fintype [Fintype β] (F : β → ℝ) (g : α → β) :
    IsBounded fun x => F (g x) := (of_fintype F).comp

@[measurability low] theorem comp_fintype₂ [Fintype β] [Fintype ι] (F : β → ι → ℝ) (g : α → β)
    (h : α → ι) : IsBounded fun x => F (g x) (h x) :=
  comp_fintype (fun p : β × ι => F p.1 p.2) fun x => (g x, h x)

@[measurability] protected theorem add : IsBounded f → IsBounded g → IsBounded fun x => f x + g x
  | ⟨C, _⟩, ⟨D, _⟩ => ⟨C + D, by grind⟩

@[measurability] protected theorem sub : IsBounded f → IsBounded g → IsBounded fun x => f x - g x
  | ⟨C, _⟩, ⟨D, _⟩ => ⟨C + D, by grind⟩

@[measurability] protected theorem mul : IsBounded f → IsBounded g → IsBounded fun x => f x * g x
  | ⟨_, hf⟩, ⟨_, hg⟩ => ⟨_, fun x => abs_mul_le (hf x) (hg x)⟩

@[measurability] protected theorem ite {A : α → Prop} {_ : ∀ x, Decidable (A x)} :
    IsBounded f → IsBounded g → IsBounded fun x => if A x then f x else g x
  | ⟨C, _⟩, ⟨D, _⟩ => ⟨max C D, by grind⟩

@[measurability] protected theorem neg (h : IsBounded f) : IsBounded fun x => -f x :=
  h.imp (by simp)

@[measurability] protected theorem abs (h : IsBounded f) : IsBounded fun x => |f x| :=
  h.imp (by simp)

@[measurability] protected theorem max (hf : IsBounded f) (hg : IsBounded g) :
    IsBounded fun x => max (f x) (g x) := hg.ite hf

@[measurability] protected theorem min (hf : IsBounded f) (hg : IsBounded g) :
    IsBounded fun x => min (f x) (g x) := hf.ite hg

@[measurability] theorem max_min (a b : ℝ) : IsBounded fun x => max a (min (f x) b) :=
  of_le_of_le (a := a) (b := max a b) (by grind) (by grind)

@[measurability] theorem min_max (a b : ℝ) : IsBounded fun x => min (max (f x) a) b :=
  of_le_of_le (a := min a b) (b := b) (by grind) (by grind)

@[measurability] theorem min_of_nonneg (b : ℝ) (h : ∀ x, 0 ≤ f x) :
    IsBounded fun x => min (f x) b :=
  of_le_of_le (a := min 0 b) (b := b) (by grind) (by grind)

@[measurability] theorem div_const (h : IsBounded f) (c : ℝ) : IsBounded fun x => f x / c := by
  simpa only [div_eq_mul_inv] using h.mul (const c⁻¹)

@[measurability] protected theorem pow (h : IsBounded f) (n : Nat) :
    IsBounded fun x => f x ^ n := by
  induction n <;> simp only [pow_zero, pow_succ] <;> measurability

@[measurability] protected theorem sum (l : List ι) {f : ι → α → ℝ} (h : ∀ i, IsBounded (f i)) :
    IsBounded fun x => ∑ i ∈ l, f i x := by
  induction l <;> simp only [sum_nil, sum_cons] <;> measurability

@[measurability] protected theorem prod (l : List ι) {f : ι → α → ℝ} (h : ∀ i, IsBounded (f i)) :
    IsBounded fun x => ∏ i ∈ l, f i x := by
  induction l <;> simp only [prod_nil, prod_cons] <;> measurability

@[measurability] protected theorem sqrt : IsBounded f → IsBounded fun x => √(f x)
  | ⟨C, _⟩ => of_le_of_le (b := √C) (fun _ => sqrt_le_sqrt (by grind)) fun _ => sqrt_nonneg _

@[measurability] protected theorem exp : IsBounded f → IsBounded fun x => exp (f x)
  | ⟨C, _⟩ => of_le_of_le (a := 0) (b := exp C) (fun _ => exp_le_exp.2 (by grind)) (by positivity)

@[measurability] protected theorem indicator (A : α → Prop) :
    IsBounded fun x => (indicator (A x) : ℝ) :=
  of_le_of_le (fun _ => indicator_le_one _) fun _ => indicator_nonneg _

end IsBounded

variable [MeasurableSpace α]

@[measurability] protected theorem Measurable.indicator {A : α → Prop} (h : MeasurableSet A) :
    Measurable fun x => (indicator (A x) : ℝ) := by unfold indicator; measurability

/-- `f` is bounded and measurable. -/
structure BddMeasurable (f : α → ℝ) : Prop where
  /-- It is measurable. -/
  measurable : Measurable f
  /-- It is bounded. -/
  isBounded : IsBounded f

attribute [measurability] BddMeasurable.mk

end Formal
