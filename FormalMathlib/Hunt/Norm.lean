module

public import FormalMathlib.Hunt.ENNReal
public import Mathlib.Analysis.Normed.Group.Constructions
public import Mathlib.Analysis.Normed.Group.Real  -- trigger

/-!
# Hunting with norms and distances

The norm of a function or a pair is the largest of those of its entries. `Euclidean.lean` has the
others.
-/

public section

namespace FormalMathlib.Hunting

@[hunt_rule] theorem pi_norm_eq {ι : Type _} {E : Type _} {_ : Fintype ι} [SeminormedAddGroup E]
    (f : ι → E) : ‖f‖ = largest ι (‖f ·‖) := by
  rcases isEmpty_or_nonempty ι with h | h
  · rw [largest_of_isEmpty, Subsingleton.elim f 0, norm_zero]
  · exact eq_of_forall_ge_iff fun c => by rw [largest_le, pi_norm_le_iff_of_nonempty]

attribute [hunt_rule] Real.norm_eq_abs Real.dist_eq Prod.norm_def coe_nnnorm coe_nndist
  enorm_eq_nnnorm edist_nndist

attribute [hunt_rule low] dist_eq_norm

end FormalMathlib.Hunting
