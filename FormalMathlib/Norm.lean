module

public import Formal.Foundation.Vector
public import FormalMathlib.Sum
public import Mathlib.Analysis.Normed.Group.Constructions
public import Mathlib.Analysis.Normed.Group.Real

/-!
# The supremum norm

Mathlib's norm of a function on a finite type is the library's `‖v‖`.
-/

public section

namespace FormalMathlib.Bridge

theorem norm_real_eq (x : ℝ) : ‖x‖ = Formal.abs x := abs_eq x

theorem norm_eq {S : Type*} [Fintype S] [Formal.Fintype S] (v : S → ℝ) : ‖v‖ = Formal.supNorm v :=
  le_antisymm
    ((pi_norm_le_iff_of_nonneg (Formal.supNorm_nonneg v)).2 fun s =>
      (norm_real_eq _).trans_le (Formal.abs_le_supNorm v s))
    (Formal.supNorm_le (norm_nonneg v) fun s => (norm_real_eq _).ge.trans (norm_le_pi_norm v s))

end FormalMathlib.Bridge
