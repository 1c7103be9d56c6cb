module

public import Formal.Foundation.Maximum
public import Formal.Foundation.Product
public import FormalMathlib.Real
public import Mathlib.Algebra.BigOperators.Group.Finset.Basic
public import Mathlib.Data.Fintype.Order

/-!
# Finite sums, products and extrema

The library sums over a list, and Mathlib over a `Finset`. The identifications hold whichever way a
type is finite in either sense, so the order of the list never matters.
-/

@[expose] public section

namespace FormalMathlib.Bridge

variable {ι : Type*}

/-- A type that is finite in Mathlib can be listed. The priority is low, so that `Fin n`, pairs and
functions keep the library's own lists, which can be evaluated. -/
noncomputable scoped instance (priority := low) listing [Fintype ι] : Formal.Fintype ι where
  elems := Finset.univ.toList
  nodup := Finset.nodup_toList _
  complete _ := Finset.mem_toList.2 (Finset.mem_univ _)
  decEq := Classical.decEq ι

/-! ### Over a list or a range -/

theorem list_sum_eq (l : List ι) (f : ι → ℝ) : (l.map f).sum = Formal.sum l f :=
  List.foldr_map

theorem list_prod_eq (l : List ι) (f : ι → ℝ) : (l.map f).prod = Formal.prod l f :=
  List.foldr_map

theorem sum_range_eq (n : ℕ) (f : ℕ → ℝ) :
    ∑ i ∈ Finset.range n, f i = Formal.sum (List.range n) f := list_sum_eq _ f

theorem prod_range_eq (n : ℕ) (f : ℕ → ℝ) :
    ∏ i ∈ Finset.range n, f i = Formal.prod (List.range n) f := list_prod_eq _ f

/-! ### Over a finite type -/

variable [Fintype ι] [Formal.Fintype ι]

theorem univ_eq : (Finset.univ : Finset ι) = ⟨(Formal.univ : List ι), Formal.nodup_univ⟩ :=
  (Finset.eq_univ_of_forall Formal.mem_univ).symm

theorem card_eq : Fintype.card ι = Formal.card ι := congrArg Finset.card univ_eq

theorem sum_eq (f : ι → ℝ) : ∑ i, f i = Formal.sum Formal.univ f :=
  univ_eq (ι := ι) ▸ list_sum_eq _ f

theorem prod_eq (f : ι → ℝ) : ∏ i, f i = Formal.prod Formal.univ f :=
  univ_eq (ι := ι) ▸ list_prod_eq _ f

omit [Fintype ι]

theorem finite_of_listing : Finite ι :=
  .of_surjective (Formal.Fintype.get (α := ι)) fun i => ⟨_, Formal.Fintype.get_index i⟩

/-- Over an empty type both suprema are `0`. -/
theorem iSup_eq (f : ι → ℝ) : ⨆ i, f i = Formal.iSup f := by
  have := finite_of_listing (ι := ι)
  rcases isEmpty_or_nonempty ι with h | h
  · exact (Real.iSup_of_isEmpty f).trans (Formal.iSup_of_isEmpty (not_nonempty_iff.2 h) f).symm
  · exact le_antisymm (ciSup_le (Formal.le_iSup f)) (Formal.iSup_le (Finite.le_ciSup f))

theorem iInf_eq (f : ι → ℝ) : ⨅ i, f i = Formal.iInf f := by
  have := finite_of_listing (ι := ι)
  rcases isEmpty_or_nonempty ι with h | h
  · rw [Real.iInf_of_isEmpty, Formal.iInf, ← iSup_eq, Real.iSup_of_isEmpty]
    exact neg_zero.symm
  · obtain ⟨i, hi⟩ := Formal.exists_eq_iInf f
    exact le_antisymm ((Finite.ciInf_le f i).trans_eq hi) (le_ciInf (Formal.iInf_le f))

end FormalMathlib.Bridge
