module

public import Formal.Foundation.Matrix

/-!
# Outer products, the trace, and updates of rank one

The Sherman–Morrison formula gives the inverse of a matrix after an outer product is added to it.
-/

@[expose] public section

namespace Formal.Matrix

variable {K : Type} [OrderedField K] {S : Type _} {T : Type _}

/-- The outer product of `x` and `y`. -/
def vecMulVec (x : S → K) (y : T → K) : Matrix S T K := fun s t => x s * y t

theorem vecMulVec_mulVec [Fintype T] (x : S → K) (y v : T → K) :
    vecMulVec x y *ᵥ v = (y ⬝ᵥ v) • x := by
  entrywise [mulVec, vecMulVec, dotProduct]

theorem add_mulVec [Fintype T] (M N : Matrix S T K) (v : T → K) : (M + N) *ᵥ v = M *ᵥ v + N *ᵥ v :=
  funext fun _ => add_dotProduct ..

variable [Fintype S] {A B : Matrix S S K}

/-- The sum of the diagonal. -/
def trace (A : Matrix S S K) : K := ∑ s, A s s

theorem trace_sub (A B : Matrix S S K) : trace (A - B) = trace A - trace B := sum_sub_distrib
theorem trace_smul (c : K) (A : Matrix S S K) : trace (c • A) = c * trace A := (mul_sum c).symm
theorem trace_vecMulVec (x y : S → K) : trace (vecMulVec x y) = x ⬝ᵥ y := rfl

/-- The rows of the identity are the unit vectors. -/
@[simp] theorem one_dotProduct (s : S) (v : S → K) : (1 : Matrix S S K) s ⬝ᵥ v = v s :=
  congrFun (one_mulVec v) s

@[simp] theorem mulVec_one_apply (A : Matrix S S K) (s t : S) :
    (A *ᵥ (1 : Matrix S S K) t) s = A s t :=
  (dotProduct_comm _ _).trans (one_dotProduct t (A s))

theorem ext_mulVec (h : ∀ v, A *ᵥ v = B *ᵥ v) : A = B :=
  funext fun s => funext fun t => by simpa using congrFun (h ((1 : Matrix S S K) t)) s

theorem isInverse_of_mulVec (h : ∀ v, A *ᵥ B *ᵥ v = v) (h' : ∀ v, B *ᵥ A *ᵥ v = v) :
    IsInverse A B :=
  ⟨ext_mulVec (by simp [mul_mulVec, h]), ext_mulVec (by simp [mul_mulVec, h'])⟩

namespace IsInverse
variable (h : IsInverse A B)
include h

theorem mulVec_cancel (v : S → K) : A *ᵥ B *ᵥ v = v := by
  rw [← mul_mulVec, h.mul_eq_one, one_mulVec]
theorem cancel_mulVec (v : S → K) : B *ᵥ A *ᵥ v = v := by
  rw [← mul_mulVec, h.mul_eq_one', one_mulVec]

/-- **The Sherman–Morrison formula.** -/
theorem add_vecMulVec {x y : S → K} (ne : 1 + y ⬝ᵥ B *ᵥ x ≠ 0) :
    IsInverse (A + vecMulVec x y) (B - (1 + y ⬝ᵥ B *ᵥ x)⁻¹ • vecMulVec (B *ᵥ x) (y ᵥ* B)) := by
  refine isInverse_of_mulVec (fun v => funext fun s => ?_) fun v => funext fun s => ?_
  all_goals
    simp only [add_mulVec, sub_mulVec, smul_mulVec, vecMulVec_mulVec, mulVec_add, mulVec_sub,
      mulVec_smul, ← dotProduct_mulVec, h.mulVec_cancel, h.cancel_mulVec]
    simp only [add_apply, sub_apply, smul_apply, smul_eq_mul]
    field

end IsInverse

end Formal.Matrix
