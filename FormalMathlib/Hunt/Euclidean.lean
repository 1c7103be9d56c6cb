module

public import FormalMathlib.Hunt.Matrix
public import FormalMathlib.Hunt.Norm
public import FormalMathlib.Hunt.Sqrt
public import Mathlib.Analysis.InnerProductSpace.PiL2
public import Mathlib.Analysis.Normed.Lp.PiLp  -- trigger

/-!
# Hunting with `EuclideanSpace`

A point is a structure around its coordinates `ofLp`, and its norm is not theirs. The norms of
`PiLp 1` and `PiLp ∞` are here too.
-/

@[expose] public section

namespace FormalMathlib.Hunting

open WithLp
open scoped ENNReal

variable {ι : Type} {_ : Fintype ι}

/-- A point, by its coordinates. -/
@[hunt_model] abbrev ofCoordinates {p : ℝ≥0∞} {V : Type} (x : V) (_valid : True) : WithLp p V :=
  toLp p x

section
variable {p : ℝ≥0∞} {V : Type} (x y : WithLp p V)

@[hunt_rule] theorem withLp_eq_iff : x = y ↔ x.ofLp = y.ofLp := (ofLp_injective p).eq_iff.symm

variable [AddCommGroup V]

@[hunt_rule] theorem withLp_zero : (0 : WithLp p V) = toLp p 0 := rfl
@[hunt_rule] theorem withLp_add : x + y = toLp p (x.ofLp + y.ofLp) := rfl
@[hunt_rule] theorem withLp_sub : x - y = toLp p (x.ofLp - y.ofLp) := rfl
@[hunt_rule] theorem withLp_neg : -x = toLp p (-x.ofLp) := rfl
@[hunt_rule] theorem withLp_smul [Module ℝ V] (c : ℝ) : c • x = toLp p (c • x.ofLp) := rfl

@[hunt_rule] theorem withLp_sum {α : Type _} (s : Finset α) (f : α → WithLp p V) :
    ∑ a ∈ s, f a = toLp p (∑ a ∈ s, (f a).ofLp) := by simp

end

@[hunt_rule] theorem euclidean_norm_eq (x : EuclideanSpace ℝ ι) : ‖x‖ = √(x.ofLp ⬝ᵥ x.ofLp) := by
  simp [EuclideanSpace.norm_eq, dotProduct, sq]

@[hunt_rule] theorem euclidean_inner_eq (x y : EuclideanSpace ℝ ι) :
    inner ℝ x y = x.ofLp ⬝ᵥ y.ofLp := by simp [PiLp.inner_apply, dotProduct, mul_comm]

/-- The square of the norm is rational, though the norm is not. -/
@[certificate_rule] theorem euclidean_norm_sq (x : EuclideanSpace ℝ ι) :
    ‖x‖ ^ 2 = x.ofLp ⬝ᵥ x.ofLp := by rw [← euclidean_inner_eq, real_inner_self_eq_norm_sq]

@[hunt_rule] theorem real_inner_eq (x y : ℝ) : inner ℝ x y = x * y := mul_comm y x

@[hunt_rule] theorem one_norm_eq (x : PiLp 1 fun _ : ι => ℝ) : ‖x‖ = ∑ i, |x.ofLp i| :=
  PiLp.norm_eq_of_L1 x

@[hunt_rule] theorem sup_norm_eq (x : PiLp ∞ fun _ : ι => ℝ) : ‖x‖ = ‖x.ofLp‖ :=
  (PiLp.norm_ofLp x).symm

end FormalMathlib.Hunting
