module

public import Formal.Foundation.Euclid
public import FormalMathlib.Sqrt
public import FormalMathlib.Sum
public import Mathlib.Analysis.InnerProductSpace.PiL2

/-!
# Euclidean space

A point `x` of `EuclideanSpace ℝ ι` has the plain function `x.ofLp` for its coordinates. Its norm is
the library's `‖x.ofLp‖₂`, and the inner product is the dot product.
-/

public section

namespace FormalMathlib.Bridge

variable {ι : Type*} [Fintype ι] [Formal.Fintype ι]

theorem inner_eq (x y : EuclideanSpace ℝ ι) : inner ℝ x y = Formal.dotProduct x.ofLp y.ofLp :=
  (sum_eq _).trans (Formal.dotProduct_comm y.ofLp x.ofLp)

theorem euclideanNorm_eq (x : EuclideanSpace ℝ ι) : ‖x‖ = Formal.twoNorm x.ofLp := by
  rw [norm_eq_sqrt_real_inner, inner_eq, sqrt_eq, Formal.twoNorm]

end FormalMathlib.Bridge
