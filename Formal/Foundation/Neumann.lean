module

public import Formal.Foundation.Matrix
public import Formal.Foundation.Series

/-!
# The Neumann series

Where the powers of a matrix `Q` have a sum, it is the inverse of `1 - Q`.
-/

public section

namespace Formal.Matrix

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {Q G : Matrix S S K}

theorem isInverse_of_hasSum (hG : ∀ s t, HasSum (fun n => (Q ^ n) s t) (G s t)) :
    IsInverse (1 - Q) G := by
  have left (s t : S) : (Q * G) s t = G s t - (1 : Matrix S S K) s t :=
    (hasSum_sum univ fun u => (hG u t).mul_left (Q s u)).unique <|
      (hG s t).succ.congr fun n => by rw [pow_succ', mul_apply]
  have right (s t : S) : (G * Q) s t = G s t - (1 : Matrix S S K) s t :=
    (hasSum_sum univ fun u => (hG s u).mul_right (Q u t)).unique <|
      (hG s t).succ.congr fun n => by rw [pow_succ, mul_apply]
  exact ⟨by entrywise [sub_mul, left], by entrywise [mul_sub, right]⟩

end Formal.Matrix
