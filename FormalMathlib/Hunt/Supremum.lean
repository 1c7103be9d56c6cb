module

public import FormalMathlib.Hunt.Maximum
public import Mathlib.Algebra.Order.Archimedean.Real.Basic  -- trigger

/-!
# Hunting with suprema and infima of real numbers

Each is `0` for an empty set. So `⨆ i ∈ s, f i` counts a `0` for every `i` outside `s`.
-/

@[expose] public section

namespace FormalMathlib.Hunting

attribute [hunt_tame_if_finite] iSup iInf BddAbove BddBelow Set.range

variable {α : Type _}

/-- Primitive: the supremum of the numbers of which `p` holds. -/
noncomputable def supremum (p : ℝ → Prop) : ℝ := sSup {x | p x}

@[hunt_rule] theorem iSup_eq [Fintype α] (f : α → ℝ) : ⨆ a, f a = largest α f := by
  rcases isEmpty_or_nonempty α with h | h
  · rw [Real.iSup_of_isEmpty, largest_of_isEmpty]
  · refine IsLUB.csSup_eq (isLUB_iff_le_iff.2 fun c => ?_) (Set.range_nonempty f)
    simp [largest_le, upperBounds]

open Classical in
@[hunt_rule] theorem iSup_prop_eq (p : Prop) (f : p → ℝ) :
    ⨆ h, f h = if h : p then f h else 0 := by
  split_ifs with h
  · have : Nonempty p := ⟨h⟩
    rw [iSup, (Set.range_eq_singleton_iff (y := f h)).2 fun _ => rfl, csSup_singleton]
  · exact @Real.iSup_of_isEmpty _ ⟨h⟩ f

@[hunt_rule] theorem iInf_eq {ι : Sort _} (f : ι → ℝ) : ⨅ i, f i = -⨆ i, -f i := by
  rw [iInf, Real.sInf_def, iSup]
  congr 2
  ext
  simp [neg_eq_iff_eq_neg]

@[hunt_rule] theorem sSup_range_eq [Fintype α] (f : α → ℝ) : sSup (Set.range f) = ⨆ a, f a := rfl
@[hunt_rule] theorem sInf_range_eq [Fintype α] (f : α → ℝ) : sInf (Set.range f) = ⨅ a, f a := rfl
@[hunt_rule] theorem sSup_pair_eq (x y : ℝ) : sSup {x, y} = max x y := csSup_pair x y
@[hunt_rule] theorem sInf_pair_eq (x y : ℝ) : sInf {x, y} = min x y := csInf_pair x y
@[hunt_rule low] theorem sSup_eq (s : Set ℝ) : sSup s = supremum (· ∈ s) := rfl
@[hunt_rule low] theorem sInf_eq (s : Set ℝ) : sInf s = -supremum (-· ∈ s) := Real.sInf_def s

theorem supremum_eq_of_greatest (p : ℝ → Prop) (b : ℝ) (mem : p b) (le : ∀ x, p x → x ≤ b) :
    supremum p = b := IsGreatest.csSup_eq ⟨mem, le⟩

theorem supremum_eq_zero (p : ℝ → Prop) (h : ∀ x, ¬p x) : supremum p = 0 := by simp [supremum, h]

open Lean Meta Hunt.Certificate in
/-- The supremum of a set with linear constraints, if it is attained or the set is empty. -/
@[certificate_extension supremum] meta def findSupremum : Extension := fun e => do
  let (K, p) := (← fieldOf e, e.appArg!)
  let lemma_ ← match ← guessGreatest K p with
    | some b => pure (mkApp2 (mkConst ``supremum_eq_of_greatest) p (← numeral K b))
    | none => pure (mkApp (mkConst ``supremum_eq_zero) p)
  Finding.ofProof (← discharge lemma_)

end FormalMathlib.Hunting
