module

public import FormalMathlib.Hunt.NNReal
public import Mathlib.Data.ENNReal.Basic  -- trigger
public import Mathlib.Data.ENNReal.BigOperators

/-!
# Hunting with `ℝ≥0∞`

Such a number is known by two observers: whether it is `∞`, and `ENNReal.toReal`, which is `0` if it
is. The rules are written with conditionals. Where nothing can be `∞` these fall away, and the
search is left with a plain inequality.
-/

@[expose] public section

namespace FormalMathlib.Hunting

open ENNReal NNReal Classical

/-- Observer: `x` is `∞`. -/
@[hunt_observer] def Infinite (x : ℝ≥0∞) : Prop := x = ∞

/-- Messages show it as what it means. -/
@[app_unexpander Infinite] meta def showInfinite : Lean.PrettyPrinter.Unexpander
  | `($_ $x) => `($x = ⊤)
  | _ => throw ()

attribute [hunt_observer] ENNReal.toReal

/-- The parts of a variable in `ℝ≥0∞`. -/
structure Extended where
  /-- Whether it is `∞`. -/
  infinite : Bool
  /-- Its value otherwise. -/
  value : ℝ

/-- The number with these parts. -/
@[hunt_model] def ofParts (x : Extended) (nonneg : 0 ≤ x.value) : ℝ≥0∞ :=
  if x.infinite then ∞ else NNReal.mk x.value nonneg

@[hunt_rule] theorem ofParts_eq (x : Extended) (h : 0 ≤ x.value) :
    ofParts x h = if x.infinite then ∞ else (NNReal.mk x.value h : ℝ≥0∞) := rfl

variable (a b : ℝ≥0∞) (x : ℝ≥0) (n : ℕ)

/-- Proves a rule by whether `a` and `b` are `∞`. -/
local macro "by_infinity " a:ident b:ident : tactic => `(tactic|
  (cases $a:ident <;> cases $b:ident <;> simp [Infinite]))

/-! ### Comparisons -/

@[hunt_rule] theorem ennreal_le_iff :
    a ≤ b ↔ if Infinite b then True else if Infinite a then False else a.toReal ≤ b.toReal := by
  by_infinity a b

@[hunt_rule] theorem ennreal_lt_iff :
    a < b ↔ if Infinite a then False else if Infinite b then True else a.toReal < b.toReal := by
  by_infinity a b

@[hunt_rule] theorem ennreal_eq_iff : a = b ↔
    if Infinite a then Infinite b else if Infinite b then False else a.toReal = b.toReal := by
  by_infinity a b

/-! ### The basic numbers and operations -/

@[hunt_rule] theorem infinite_top : Infinite ∞ := rfl
@[hunt_rule] theorem not_infinite_coe : ¬Infinite x := coe_ne_top

@[hunt_rule] theorem infinite_add : Infinite (a + b) ↔ if Infinite a then True else Infinite b := by
  by_infinity a b

@[hunt_rule] theorem infinite_sub :
    Infinite (a - b) ↔ if Infinite b then False else Infinite a := by
  by_infinity a b

@[hunt_rule] theorem infinite_mul : Infinite (a * b) ↔
    if Infinite a then b ≠ 0 else if Infinite b then a.toReal ≠ 0 else False := by
  cases a <;> cases b <;> simp [Infinite, mul_eq_top]

@[hunt_rule] theorem infinite_inv : Infinite a⁻¹ ↔ a = 0 := inv_eq_top
@[hunt_rule] theorem infinite_pow : Infinite (a ^ n) ↔ Infinite a ∧ n ≠ 0 := pow_eq_top_iff

@[hunt_rule] theorem toReal_add_eq :
    (a + b).toReal = if Infinite (a + b) then 0 else a.toReal + b.toReal := by
  cases a <;> cases b <;> simp [Infinite, toReal_add]

@[hunt_rule] theorem toReal_sub_eq :
    (a - b).toReal = if Infinite b then 0 else max (a.toReal - b.toReal) 0 := by
  cases a <;> cases b <;> simp [Infinite, ← ENNReal.coe_sub, coe_sub_def]

attribute [hunt_rule] toReal_top coe_toReal toReal_mul toReal_inv toReal_div toReal_pow toReal_prod
  coe_toNNReal_eq_toReal

/-! ### Others in terms of those -/

@[hunt_rule] theorem ennreal_zero_eq : (0 : ℝ≥0∞) = (0 : ℝ≥0) := rfl
@[hunt_rule] theorem ennreal_one_eq : (1 : ℝ≥0∞) = (1 : ℝ≥0) := rfl
@[hunt_rule] theorem ennreal_bot_eq : (⊥ : ℝ≥0∞) = 0 := rfl
@[hunt_rule] theorem ennreal_natCast_eq : (n : ℝ≥0∞) = (n : ℝ≥0) := rfl
@[hunt_rule] theorem ennreal_ofNat_eq [n.AtLeastTwo] : (OfNat.ofNat n : ℝ≥0∞) = (n : ℝ≥0) := rfl
@[hunt_rule] theorem ofReal_eq (r : ℝ) : ENNReal.ofReal r = r.toNNReal := rfl
@[hunt_rule] theorem ennreal_div_eq : a / b = a * b⁻¹ := rfl
@[hunt_rule] theorem ennreal_smul_eq : a • b = a * b := rfl

@[hunt_rule] theorem indicator_eq {α : Type _} (s : Set α) (f : α → ℝ≥0∞) (i : α) :
    s.indicator f i = if i ∈ s then f i else 0 := rfl

/-! ### Sums and products -/

variable {α : Type _} (s : Finset α) (f : α → ℝ≥0∞)

@[hunt_rule] theorem infinite_sum : Infinite (∑ i ∈ s, f i) ↔ ∃ i ∈ s, Infinite (f i) := sum_eq_top

@[hunt_rule] theorem toReal_sum_eq :
    (∑ i ∈ s, f i).toReal = if Infinite (∑ i ∈ s, f i) then 0 else ∑ i ∈ s, (f i).toReal := by
  split_ifs with h
  · exact congrArg ENNReal.toReal h
  · exact toReal_sum (sum_ne_top.1 h)

@[hunt_rule] theorem infinite_prod :
    Infinite (∏ i ∈ s, f i) ↔ (∃ i ∈ s, Infinite (f i)) ∧ ∀ i ∈ s, f i ≠ 0 :=
  WithTop.prod_eq_top_iff

/-! ### Extremes over a finite set -/

@[hunt_rule] theorem infinite_sup : Infinite (s.sup f) ↔ ∃ i ∈ s, Infinite (f i) :=
  Finset.sup_eq_top_iff

@[hunt_rule] theorem toReal_sup_eq :
    (s.sup f).toReal = if Infinite (s.sup f) then 0 else maxOver s (fun i => (f i).toReal) 0 := by
  split_ifs with h
  · exact congrArg ENNReal.toReal h
  · refine eq_of_forall_ge_iff fun c => ?_
    have finite (i) (hi : i ∈ s) : f i ≠ ∞ := fun top => h ((infinite_sup s f).2 ⟨i, hi, top⟩)
    rw [maxOver_le]
    by_cases hc : 0 ≤ c
    · rw [← le_ofReal_iff_toReal_le h hc, Finset.sup_le_iff, and_iff_right hc]
      exact forall₂_congr fun i hi => le_ofReal_iff_toReal_le (finite i hi) hc
    · exact iff_of_false (fun le => hc (toReal_nonneg.trans le)) (hc ·.1)

@[hunt_rule] theorem ennreal_iSup_eq [Fintype α] : ⨆ i, f i = Finset.univ.sup f :=
  eq_of_forall_ge_iff fun c => by simp

@[hunt_rule] theorem ennreal_iSup_prop_eq (p : Prop) (g : p → ℝ≥0∞) :
    ⨆ h, g h = if h : p then g h else 0 := iSup_eq_dif g

@[hunt_rule] theorem ennreal_iInf_eq {ι : Sort _} (g : ι → ℝ≥0∞) : ⨅ i, g i = (⨆ i, (g i)⁻¹)⁻¹ := by
  simp [inv_iSup]

end FormalMathlib.Hunting
